package preprocess

import (
	"strings"

	"rtdb/internal/compiler/lazy"
	"rtdb/internal/compiler/source"
	"rtdb/internal/compiler/token"
)

// macro is one definition.
type macro struct {
	isFunction bool
	variadic   bool // the last parameter takes the remaining arguments
	params     int
	body       []part
	isComputed bool // it has no body, like __LINE__
	active     bool // it is being expanded
}

// part is a token of a macro's body.
type part struct {
	token.Token
	param int // counting from 1; 0 for a token that is not a parameter
}

// lookup returns the macro called name, or nil. A definition from elsewhere is
// copied at first use, since a macro has state.
func (pp *Preprocessor) lookup(name string) *macro {
	m, ok := pp.macros[name]
	if ok {
		return m
	}
	if pp.Options.CPlusPlus && (name == "bool" || name == "true" || name == "false") {
		return nil // keywords, whatever <stdbool.h> says for C
	}
	if outer := pp.inherited[name]; outer != nil {
		own := *outer
		own.active, m = false, &own
	} else {
		m = pp.predefined(name)
	}
	if m == nil {
		entry := pp.Env.Headers.Macro(name)
		if !pp.Visible.Sees(entry) {
			return nil
		}
		_, definition, _ := strings.Cut(entry.Text, "define")
		m = pp.defineText(definition)
	}
	if m != nil && !m.isFunction && pp.Shadows != nil && pp.Shadows(name) {
		m = nil
	}
	lazy.Put(&pp.macros, name, m)
	return m
}

// defineText reads a definition that is in no file.
func (pp *Preprocessor) defineText(definition string) *macro {
	l := lexer{src: strings.ReplaceAll(definition, "\\\n", ""), diags: pp.Diagnostics}
	l.next()
	return readMacro(&l)
}

// readMacro reads what follows the name in a #define. It returns nil after an error.
func readMacro(l *lexer) *macro {
	m := &macro{}
	var params map[string]int
	if strings.HasPrefix(l.src[l.at:], "(") {
		params = m.readParams(l)
		if params == nil {
			return nil
		}
	}
	for t := l.next(); t.Kind != token.EOF; t = l.next() {
		t.Flags = t.Flags&token.AfterSpace | token.Expanded
		m.body = append(m.body, part{t, params[t.Text]})
	}
	for i, p := range m.body {
		isLast := i == len(m.body)-1
		switch {
		case p.Kind == token.HashHash && i == 0:
			l.diags.Errorf(p.Pos, "'##' cannot appear at start of macro expansion")
		case p.Kind == token.HashHash && isLast:
			l.diags.Errorf(p.Pos, "'##' cannot appear at end of macro expansion")
		case p.Kind == token.Hash && m.isFunction && (isLast || m.body[i+1].param == 0 && m.optionEnd(i+1) == 0):
			l.diags.Errorf(m.body[min(i+1, len(m.body)-1)].Pos, "'#' is not followed by a macro parameter")
		default:
			continue
		}
		return nil
	}
	return m
}

// readParams returns the number of each parameter, or nil after an error.
func (m *macro) readParams(l *lexer) map[string]int {
	m.isFunction = true
	params := map[string]int{}
	l.next()
	t := l.next()
	if t.Kind == token.RParen {
		return params
	}
	for ; ; t = l.next() {
		switch {
		case t.Kind == token.Ellipsis:
			t.Text, m.variadic = "__VA_ARGS__", true
		case t.Kind != token.Ident:
			l.diags.Errorf(t.Pos, "invalid token in macro parameter list")
			return nil
		case params[t.Text] != 0:
			l.diags.Errorf(t.Pos, "duplicate macro parameter name '%s'", t.Text)
			return nil
		}
		m.params++
		params[t.Text] = m.params
		t = l.next()
		if t.Kind == token.Ellipsis && !m.variadic {
			t, m.variadic = l.next(), true
		}
		if t.Kind == token.RParen {
			return params
		}
		if t.Kind != token.Comma || m.variadic {
			l.diags.Errorf(t.Pos, "missing ')' in macro parameter list")
			return nil
		}
	}
}

// optionEnd returns the index of the parenthesis that closes a __VA_OPT__ at
// index i of the body, or 0 if none starts there.
func (m *macro) optionEnd(i int) int {
	if !m.variadic || m.body[i].Text != "__VA_OPT__" || i+1 == len(m.body) || m.body[i+1].Kind != token.LParen {
		return 0
	}
	depth := 0
	for i++; i < len(m.body) && m.body[i].Text != "__VA_OPT__"; i++ {
		depth += parenStep(m.body[i].Kind)
		if depth == 0 {
			return i
		}
	}
	return 0
}

func parenStep(kind token.Kind) int {
	switch kind {
	case token.LParen:
		return 1
	case token.RParen:
		return -1
	default:
		return 0
	}
}

// spend counts tokens against the limits, and reports whether work may go on.
func (pp *Preprocessor) spend(n int, at source.Pos) bool {
	pp.spent += n
	pp.spentInAll += n
	if pp.spent > source.MaxMacroTokens {
		pp.Diagnostics.Fatalf(at, "macro expansion exceeds the limit of %d tokens", source.MaxMacroTokens)
	} else if pp.spentInAll > source.MaxUnitTokens {
		pp.Diagnostics.Fatalf(at, "macro expansion in this file exceeds the limit of %d tokens", source.MaxUnitTokens)
	}
	return !pp.Diagnostics.Stopped()
}

// weight counts tokens for spend. A very long token counts as several.
func weight(tokens ...token.Token) int {
	n := len(tokens)
	for i := range tokens {
		n += len(tokens[i].Text) / 32
	}
	return n
}
