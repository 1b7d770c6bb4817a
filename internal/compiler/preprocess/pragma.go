package preprocess

import (
	"slices"
	"strconv"

	"rtdb/internal/compiler/lazy"
	"rtdb/internal/compiler/source"
	"rtdb/internal/compiler/token"
)

// packEntry is one #pragma pack(push).
type packEntry struct {
	label string
	pack  int
}

// pragma obeys the pragmas that change a program's meaning, and ignores the rest.
func (pp *Preprocessor) pragma(l *lexer, at source.Pos) {
	switch name := l.next().Text; name {
	case "once":
		pp.mark(pp.input.file, onceOnly)
	case "pack":
		pp.pragmaPack(pragmaArguments(l))
	case "push_macro", "pop_macro":
		if args := pragmaArguments(l); len(args) == 1 && args[0].Kind == token.String {
			_, macroName := token.SplitQuoted(args[0].Text)
			pp.saveOrRestore(macroName, name == "push_macro")
		}
	case "mark":
		l.restOfLine()
	case "ms_struct", "options", "align":
		pp.Diagnostics.Errorf(at, "'#pragma %s' is not supported by rtdb", name)
	}
}

// pragmaArguments returns the tokens in parentheses, without the commas.
func pragmaArguments(l *lexer) []token.Token {
	var args []token.Token
	l.next()
	for t := l.next(); t.Kind != token.RParen && t.Kind != token.EOF; t = l.next() {
		if t.Kind != token.Comma {
			args = append(args, t)
		}
	}
	return args
}

func (pp *Preprocessor) saveOrRestore(name string, save bool) {
	if stack := pp.saved[name]; save {
		lazy.Put(&pp.saved, name, append(stack, pp.lookup(name)))
	} else if last := len(stack) - 1; last >= 0 {
		lazy.Put(&pp.macros, name, stack[last])
		pp.saved[name] = stack[:last]
	}
}

// pragmaPack obeys pack(), pack(N) and pack(push or pop [, label] [, N]). As
// clang does, it ignores one whose N is not a small power of two.
func (pp *Preprocessor) pragmaPack(args []token.Token) {
	action := ""
	label := ""
	n := -1
	for i, t := range args {
		if m := pp.lookup(t.Text); m != nil && len(m.body) == 1 {
			t = m.body[0].Token
		}
		switch {
		case t.Kind == token.Number:
			n, _ = strconv.Atoi(t.Text)
			if n > 16 || n&(n-1) != 0 {
				return
			}
		case i == 0:
			action = t.Text
		default:
			label = t.Text
		}
	}
	switch action {
	case "":
		pp.pack = 0
	case "push":
		pp.packs = append(pp.packs, packEntry{label, pp.pack})
	case "pop":
		for i, entry := range slices.Backward(pp.packs) {
			if label == "" || entry.label == label {
				pp.pack, pp.packs = entry.pack, pp.packs[:i]
				break
			}
		}
	}
	if n >= 0 {
		pp.pack = n
	}
}

// pragmaOperator obeys _Pragma("..."), whose name has been read.
func (pp *Preprocessor) pragmaOperator(name token.Token) {
	if pp.expanded().Kind == token.LParen {
		if t := pp.expanded(); t.Kind == token.String && pp.expanded().Kind == token.RParen {
			_, body := token.SplitQuoted(t.Text)
			body, _ = token.UnescapeBytes(body)
			pp.pragma(&lexer{src: body, diags: &source.Diagnostics{}}, name.Pos)
			return
		}
	}
	pp.Diagnostics.Errorf(name.Pos, "_Pragma takes a parenthesized string literal")
}
