// Package cmdline reads a command line by LLDB's rules: words and quotes, options, and the "--" that ends the
// options of a command whose remaining text is an expression.
package cmdline

import (
	"slices"
	"strings"
)

// A Word is one argument, without its quotes.
type Word struct {
	Text  string
	Quote byte // the quote that the word began with, or 0
}

// Cut returns the first word of line and the text after it. A quote that is never closed runs to the end.
func Cut(line string) (word Word, rest string) {
	line = trimBlanks(line)
	end := strings.IndexFunc(line, isSpecial)
	if end < 0 {
		return Word{Text: line}, ""
	}
	if isBlank(line[end]) {
		return Word{Text: line[:end]}, trimBlanks(line[end:])
	}
	var text []byte
	var quote byte
	i := 0
	for ; i < len(line) && (quote != 0 || !isBlank(line[i])); i++ {
		switch c := line[i]; {
		case c == '\\' && i+1 < len(line) && escapes(quote, line[i+1]):
			i++
			text = append(text, line[i])
		case quote != 0 && c == quote:
			quote = 0
		case quote == 0 && (c == '"' || c == '\'' || c == '`'):
			quote = c
			if i == 0 {
				word.Quote = c
			}
		default:
			text = append(text, c)
		}
	}
	word.Text = string(text)
	return word, trimBlanks(line[i:])
}

func isBlank(c byte) bool { return c == ' ' || c == '\t' || c == '\r' || c == '\n' }

// isSpecial reports what ends a word or has to be quoted in one.
func isSpecial(r rune) bool {
	return r <= ' ' && isBlank(byte(r)) || r == '"' || r == '\'' || r == '`' || r == '\\'
}

// trimBlanks is strings.TrimLeft, which would make a set of the blanks at each call.
func trimBlanks(text string) string {
	for text != "" && isBlank(text[0]) {
		text = text[1:]
	}
	return text
}

// escapes reports whether a backslash before c is dropped, inside the given quote.
func escapes(quote, c byte) bool {
	switch quote {
	case 0:
		return strings.IndexByte(" \t\\'\"`", c) >= 0
	case '"':
		return c == '"' || c == '\\'
	}
	return false
}

// Split returns the words of line.
func Split(line string) []Word {
	var words []Word
	for line = trimBlanks(line); line != ""; {
		var word Word
		word, line = Cut(line)
		words = append(words, word)
	}
	return words
}

// Quote returns text in a form that Cut reads back as one word.
func Quote(text string) string {
	if text != "" && !strings.ContainsFunc(text, isSpecial) {
		return text
	}
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(text) + `"`
}

// SplitRaw divides the input of a command that ends in free text. Options count as such only when the input
// starts with one and a bare "--" ends them, so "-1" and "-x + 2" are expressions.
func SplitRaw(line string) (options []Word, raw string) {
	line = trimBlanks(line)
	if !strings.HasPrefix(line, "-") {
		return nil, line
	}
	for rest := line; rest != ""; {
		var word Word
		word, rest = Cut(rest)
		if word == (Word{Text: "--"}) {
			return options, rest
		}
		options = append(options, word)
	}
	return nil, line
}

// SplitLoose divides the input of a command whose long options may stand anywhere around its free text, up to a bare
// "--".
func SplitLoose(line string, sets [][]Option) (options []Word, raw string) {
	for rest := trimBlanks(line); rest != ""; {
		word, after := Cut(rest)
		switch name, isOption := strings.CutPrefix(word.Text, "--"); {
		case word.Quote != 0 || !isOption:
			raw += rest[:len(rest)-len(after)]
		case name == "":
			return options, strings.TrimSpace(raw + after)
		default:
			options = append(options, word)
			p := parser{sets: sets}
			if o := p.starting(name); o != nil && o.Kind != Flag && after != "" {
				word, after = Cut(after)
				options = append(options, word)
			}
		}
		rest = after
	}
	return options, strings.TrimSpace(raw)
}

// Starting returns the words that can complete a prefix, sorted and once each. It reuses the slice.
func Starting(words []string, prefix string) []string {
	words = slices.DeleteFunc(words, func(word string) bool { return word == "" || !strings.HasPrefix(word, prefix) })
	slices.Sort(words)
	return slices.Compact(words)
}
