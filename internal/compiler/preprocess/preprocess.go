// Package preprocess turns source text into the tokens that the parser reads.
//
// It works on demand, token to token, and keeps no list of a whole file. A macro's
// expansion is pushed on a stack and read again; the macro is switched off until
// its tokens are used up, and its name, if met meanwhile, is marked never to expand.
// A token from a macro's body takes the position of the macro's use, and a token
// of an argument keeps its own, so stepping enters a block passed to a macro.
package preprocess

import (
	"rtdb/internal/compiler/header"
	"rtdb/internal/compiler/source"
	"rtdb/internal/compiler/token"
)

// Preprocessor yields the tokens of one unit, one built-in row or one line of
// the prompt. After the last token it still holds the macros.
type Preprocessor struct {
	Env         *Env
	Options     Options
	Visible     *header.Visible // the built-in headers imported so far
	Diagnostics *source.Diagnostics
	Main        *source.File // nil for a built-in row, or if the file cannot be read
	// Shadows, if set, reports the names that are variables where the prompt
	// stands. They are not taken for macros from elsewhere.
	Shadows func(name string) bool

	// hasOperatorWords is set for a file of C++. At LLDB's prompt "and" and its kin are plain names.
	hasOperatorWords bool

	macros    map[string]*macro // nil for a name that was undefined
	inherited map[string]*macro
	saved     map[string][]*macro // by #pragma push_macro

	input    *input // the innermost file; nil if none could be opened
	seen     map[*source.File]inclusion
	included int // bytes

	useEnds    map[source.Pos]source.Pos // the closing parenthesis of each use of a macro, by its start
	expansions []expansion
	nesting    int // arguments being expanded, one inside another
	spent      int // tokens made by this use of a macro
	spentInAll int
	inIf       bool // defined is an operator
	counter    int  // __COUNTER__

	pack  int
	packs []packEntry
}

// input is a file being read.
type input struct {
	lexer
	includer   *input
	depth      int
	conditions []condition
	name       string // as __FILE__ gives it
	lineShift  int    // set by #line
}

// expansion is a list of tokens being read again.
type expansion struct {
	tokens []token.Token
	macro  *macro // nil for an argument, whose end reads as EOF
}

// Next returns the next token, and EOF for ever after the last or a fatal error.
func (pp *Preprocessor) Next() token.Token {
	for {
		t := pp.expanded()
		if t.Kind != token.Ident || t.Text != "_Pragma" {
			return t
		}
		pp.pragmaOperator(t)
	}
}

// End returns the position after t, which Next has just returned. For a token
// of a macro's body, that is the end of the macro's use.
func (pp *Preprocessor) End(t token.Token) source.Pos {
	if t.Flags&token.Expanded != 0 {
		return pp.input.pos()
	}
	return t.Pos + source.Pos(len(t.Text))
}

// Pack returns the #pragma pack in force, or 0.
func (pp *Preprocessor) Pack() int { return pp.pack }

// expanded returns the next token that is not a macro's use.
func (pp *Preprocessor) expanded() token.Token {
	var space token.Flags
	for {
		if len(pp.expansions) == 0 {
			pp.spent = 0
		}
		t := pp.raw()
		t.Flags |= space
		if t.Kind != token.Ident || t.Flags&token.NoExpand != 0 {
			return t
		}
		if pp.inIf && pp.nesting == 0 && t.Text == "defined" {
			return pp.defined(t)
		}
		if pp.hasOperatorWords && token.OperatorWords[t.Text] != token.EOF {
			t.Kind = token.OperatorWords[t.Text]
			return t
		}
		m := pp.lookup(t.Text)
		switch {
		case m == nil:
			return t
		case m.active:
			t.Flags |= token.NoExpand
			return t
		case m.isFunction && !pp.parenFollows():
			return t
		case m.isComputed:
			return pp.computed(m, t)
		}
		pp.expand(m, t)
		space = t.Flags & (token.AfterSpace | token.LineStart)
	}
}

// innermost drops the macro expansions that are used up, and returns the one
// to read from, or nil for the file.
func (pp *Preprocessor) innermost() *expansion {
	for n := len(pp.expansions); n > 0; n-- {
		e := &pp.expansions[n-1]
		if len(e.tokens) > 0 || e.macro == nil {
			return e
		}
		e.macro.active = false
		pp.expansions = pp.expansions[:n-1]
	}
	return nil
}

// raw returns the next token without expanding it, and obeys directives.
func (pp *Preprocessor) raw() token.Token {
	for !pp.Diagnostics.Stopped() {
		if e := pp.innermost(); e != nil {
			if len(e.tokens) == 0 {
				break
			}
			t := e.tokens[0]
			e.tokens = e.tokens[1:]
			return t
		}
		in := pp.input
		if in == nil {
			break
		}
		switch t := in.next(); {
		case t.Kind == token.Hash && t.Flags&token.LineStart != 0:
			pp.directive()
		case t.Kind != token.EOF || in.inDirective || !pp.pop():
			return t
		}
	}
	return token.Token{}
}

// parenFollows reports whether the next token is an opening parenthesis.
func (pp *Preprocessor) parenFollows() bool {
	if e := pp.innermost(); e != nil {
		return len(e.tokens) > 0 && e.tokens[0].Kind == token.LParen
	}
	return pp.input.peek() == '('
}

// pop ends the current file, and reports whether another goes on.
func (pp *Preprocessor) pop() bool {
	in := pp.input
	for _, c := range in.conditions {
		pp.Diagnostics.Errorf(c.pos, "unterminated conditional directive")
	}
	in.conditions = nil
	if in.includer == nil {
		return false
	}
	pp.input = in.includer
	return true
}
