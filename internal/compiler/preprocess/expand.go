package preprocess

import (
	"strings"

	"rtdb/internal/compiler/lazy"
	"rtdb/internal/compiler/source"
	"rtdb/internal/compiler/token"
	"rtdb/internal/host"
)

// call is one use of a macro.
type call struct {
	pp    *Preprocessor
	macro *macro
	use   token.Token
	args  []argument
	// omitted says that not even a comma stood for the variadic arguments.
	omitted bool
}

type argument struct {
	raw, expanded []token.Token
	isExpanded    bool
}

// expand replaces a use of m, whose name has been read, and pushes the result.
func (pp *Preprocessor) expand(m *macro, use token.Token) {
	c := call{pp: pp, macro: m, use: use}
	if m.isFunction && !c.readArguments() || !pp.spend(1+len(m.body), use.Pos) {
		return
	}
	tokens := c.substitute(0, len(m.body))
	if len(tokens) > 0 {
		tokens[0].Flags &^= token.AfterSpace
		m.active = true
		pp.expansions = append(pp.expansions, expansion{tokens, m})
	}
}

// readArguments reads from the opening parenthesis to the closing one.
func (c *call) readArguments() bool {
	pp, m := c.pp, c.macro
	pp.raw()
	var all []token.Token
	c.args = make([]argument, 0, m.params)
	for depth, start := 1, 0; depth > 0; {
		t := pp.raw()
		if t.Kind == token.EOF {
			pp.Diagnostics.Errorf(c.use.Pos, "unterminated function-like macro invocation")
			return false
		}
		if !pp.spend(1, c.use.Pos) {
			return false
		}
		depth += parenStep(t.Kind)
		takesRest := m.variadic && len(c.args) == m.params-1
		if depth == 0 {
			lazy.Put(&pp.useEnds, c.use.Pos, max(pp.useEnds[c.use.Pos], pp.endOfUse(t)))
		}
		if depth == 0 || depth == 1 && t.Kind == token.Comma && !takesRest {
			c.args = append(c.args, argument{raw: all[start:]})
			start = len(all)
			continue
		}
		if t.Kind == token.Ident && len(pp.expansions) > 0 {
			if inner := pp.macros[t.Text]; inner != nil && inner.active {
				t.Flags |= token.NoExpand
			}
		}
		all = append(all, t)
	}
	return c.checkCount()
}

func (c *call) checkCount() bool {
	m := c.macro
	none := len(c.args) == 1 && len(c.args[0].raw) == 0
	switch {
	case none && m.params == 0, len(c.args) == m.params:
		c.omitted = none
	case m.variadic && len(c.args) == m.params-1:
		c.args, c.omitted = append(c.args, argument{}), true
	case len(c.args) < m.params:
		c.pp.Diagnostics.Errorf(c.use.Pos, "too few arguments provided to function-like macro invocation")
		return false
	default:
		c.pp.Diagnostics.Errorf(c.use.Pos, "too many arguments provided to function-like macro invocation")
		return false
	}
	return true
}

// expandedArgument returns an argument with its own macros replaced.
func (c *call) expandedArgument(param int) []token.Token {
	pp, arg := c.pp, &c.args[param-1]
	if arg.isExpanded {
		return arg.expanded
	}
	host.Descend(pp.nesting)
	if pp.nesting == source.MaxMacroDepth {
		pp.Diagnostics.Fatalf(c.use.Pos, "macro arguments are nested too deeply; the limit is %d", source.MaxMacroDepth)
		return nil
	}
	floor := len(pp.expansions)
	pp.expansions = append(pp.expansions, expansion{tokens: arg.raw})
	pp.nesting++
	arg.expanded, arg.isExpanded = make([]token.Token, 0, len(arg.raw)), true
	for t := pp.expanded(); t.Kind != token.EOF; t = pp.expanded() {
		arg.expanded = append(arg.expanded, t)
	}
	pp.nesting--
	pp.expansions = pp.expansions[:floor]
	return arg.expanded
}

// substitute returns what a stretch of the body stands for.
func (c *call) substitute(from, to int) []token.Token {
	body := c.macro.body
	out := make([]token.Token, 0, to-from)
	left := 0 // where the left operand of a ## starts in out
	for i := from; i < to; {
		pastes := body[i].Kind == token.HashHash && i+1 < to
		if pastes {
			i++
		} else {
			left = len(out)
		}
		p, start := body[i], len(out)
		out, i = c.appendOperand(out, i, pastes || i+1 < to && body[i+1].Kind == token.HashHash)
		if p.param != 0 && !c.pp.spend(weight(out[start:]...), c.use.Pos) {
			return nil
		}
		afterComma := pastes && start > left && out[start-1].Kind == token.Comma
		switch {
		case afterComma && c.macro.variadic && p.param == c.macro.params:
			// GNU's ", ##__VA_ARGS__" pastes nothing, and may drop the comma.
			if c.omitted {
				out = out[:start-1]
			}
		case start == len(out):
		case pastes && start > left:
			out[start-1] = c.paste(out[start-1], out[start])
			out = append(out[:start], out[start+1:]...)
		case !pastes:
			out[start].Flags = out[start].Flags&^token.AfterSpace | p.Flags&token.AfterSpace
		}
	}
	return out
}

// appendOperand appends the token, parameter, #parameter or __VA_OPT__ at index
// i of the body, and returns the index after it.
func (c *call) appendOperand(out []token.Token, i int, raw bool) ([]token.Token, int) {
	p := c.macro.body[i]
	switch end := c.macro.optionEnd(i); {
	case p.Kind == token.Hash && c.macro.isFunction:
		operand, next := c.appendOperand(nil, i+1, true)
		return append(out, c.made(token.String, quote(spell(operand, true)))), next
	case end != 0:
		if len(c.expandedArgument(c.macro.params)) > 0 {
			out = append(out, c.substitute(i+2, end)...)
		}
		return out, end + 1
	case p.param == 0:
		return append(out, c.made(p.Kind, p.Text)), i + 1
	case raw:
		return append(out, c.args[p.param-1].raw...), i + 1
	default:
		return append(out, c.expandedArgument(p.param)...), i + 1
	}
}

// made returns a token that the macro itself supplies.
func (c *call) made(kind token.Kind, text string) token.Token {
	if len(text) >= 32 {
		c.pp.spend(len(text)/32, c.use.Pos)
	}
	return token.Token{Kind: kind, Text: text, Pos: c.use.Pos, Flags: token.Expanded}
}

func (c *call) paste(left, right token.Token) token.Token {
	joined := left.Text + right.Text
	if c.pp.Diagnostics.Stopped() {
		return left
	}
	l := lexer{src: joined, diags: &source.Diagnostics{}}
	t := l.next()
	if t.Text != joined || t.Kind == token.Invalid {
		c.pp.Diagnostics.Errorf(c.use.Pos, "pasting formed '%s', an invalid preprocessing token", joined)
		return left
	}
	t = c.made(t.Kind, joined)
	t.Flags |= left.Flags & token.AfterSpace
	return t
}

// spell writes tokens out again. With escape set, the result can stand between quotes.
func spell(tokens []token.Token, escape bool) string {
	var b strings.Builder
	for i, t := range tokens {
		if i > 0 && t.Flags&token.AfterSpace != 0 {
			b.WriteByte(' ')
		}
		if escape && (t.Kind == token.String || t.Kind == token.Char) {
			t.Text = escapeQuotes(t.Text)
		}
		b.WriteString(t.Text)
	}
	return b.String()
}

func escapeQuotes(s string) string {
	return strings.ReplaceAll(strings.ReplaceAll(s, `\`, `\\`), `"`, `\"`)
}

// quote makes a string literal. Like clang, it drops a last backslash that
// would escape the closing quote.
func quote(s string) string {
	if backslashes := len(s) - len(strings.TrimRight(s, `\`)); backslashes%2 == 1 {
		s = s[:len(s)-1]
	}
	return `"` + s + `"`
}

// endOfUse returns where the use of the macro that made t ends, or t's own position if no macro made it.
func (pp *Preprocessor) endOfUse(t token.Token) source.Pos {
	if t.Flags&token.Expanded == 0 {
		return t.Pos
	}
	return max(t.Pos, pp.useEnds[t.Pos])
}
