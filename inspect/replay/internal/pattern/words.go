package pattern

import (
	"slices"
	"strings"
)

var identifier = Lazy(`[\pL_][\pL\w]*`)

// Identifiers returns the names in some code, in order.
func Identifiers(code string) []string { return identifier().FindAllString(code, -1) }

// IsIdentifier reports whether text is one name.
func IsIdentifier(text string) bool { return text != "" && identifier().FindString(text) == text }

// ContainsAny reports whether text has one of the parts.
func ContainsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

// IsOneOf reports whether a word is in a list whose words are parted by spaces.
func IsOneOf(word, list string) bool { return slices.Contains(strings.Fields(list), word) }

// Around returns the text near the first mentions of a word, which is all that is worth a pattern's time.
func Around(text, word string) string {
	const reach, maxMentions = 64, 200
	var b strings.Builder
	from := 0
	for range maxMentions {
		i := strings.Index(text[from:], word)
		if i < 0 {
			break
		}
		from += i + len(word)
		b.WriteString(text[max(0, from-len(word)-reach):min(len(text), from+reach)] + "\n")
	}
	return b.String()
}

// Mentions reports whether a name stands in some text as a whole word.
func Mentions(text, name string) bool {
	return strings.Contains(text, name) && slices.Contains(Identifiers(text), name)
}

// CutRemark drops the end of a line from the first of some marks that is not between quotes.
func CutRemark(line, quotes string, marks ...string) string {
	var quote byte
	for i := 0; i < len(line); i++ {
		switch c := line[i]; {
		case c == '\\' || strings.HasPrefix(line[i:], "://"):
			i++
		case c == quote:
			quote = 0
		case quote != 0:
		case strings.IndexByte(quotes, c) >= 0:
			quote = c
		case StartsWithAny(line[i:], marks...):
			return strings.TrimSpace(line[:i])
		}
	}
	return strings.TrimSpace(line)
}

// StartsWithAny reports whether text has one of the prefixes.
func StartsWithAny(text string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}
