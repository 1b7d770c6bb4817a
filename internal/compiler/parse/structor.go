package parse

import (
	"slices"

	"rtdb/internal/compiler/ast"
	"rtdb/internal/compiler/source"
	"rtdb/internal/compiler/token"
)

// modifiersAt returns the index after the words that may stand before a constructor, from n tokens ahead.
func (p *parser) modifiersAt(n int) int {
	for slices.Contains([]string{"explicit", "constexpr", "inline"}, p.peek(n).Text) && n < longestName {
		n++
	}
	return n
}

// startsStructor reports whether a record's constructor or destructor starts n tokens ahead.
func (p *parser) startsStructor(record string, n int) bool {
	if !p.cpp {
		return false
	}
	n = p.modifiersAt(n)
	if p.isAt(n, token.Tilde) {
		n++
	}
	return p.peek(n).Text == record && p.isAt(n+1, token.LParen) && !p.isAt(n+2, token.Mul)
}

// startsOuterStructor reports whether A::A( or A::~A( comes next.
func (p *parser) startsOuterStructor() bool {
	if !p.cpp {
		return false
	}
	n := p.modifiersAt(0)
	return p.isAt(n+1, token.ColonColon) && p.startsStructor(p.peek(n).Text, n+2)
}

// memberStructor first passes over a constructor or destructor, and then parses its tokens with the errors kept aside.
func (p *parser) memberStructor() *ast.Structor {
	p.skip(p.modifiersAt(0))
	isReferenceAt := func(n int) bool { return p.peek(n).Text == p.record && p.isAt(n+1, token.And) }
	if isReferenceAt(2) || isReferenceAt(3) {
		p.lacks("C++ copy constructors are")
	}
	inner := *p
	inner.ahead, inner.head = p.structorTokens(), 1
	inner.tok, inner.replaying = inner.ahead[0], true
	inner.diags = &source.Diagnostics{Files: p.diags.Files}
	inner.scopes.undo = slices.Clip(p.scopes.undo)
	s := &ast.Structor{}
	inner.recovering(func() { inner.structor(s) })
	if inner.diags.Err() != nil {
		s.Errors = inner.diags
	}
	return s
}

// structorTokens takes the tokens up to a semicolon or the end of a body. Braces after a name are an initializer.
func (p *parser) structorTokens() (items []item) {
	start := p.open
	inBody := false
	for !p.is(token.EOF) && (!p.is(token.RBrace) || p.open.curly > start.curly) {
		if p.is(token.LBrace) && p.open == start {
			last := items[len(items)-1]
			inBody = last.Kind != token.Ident || last.Text == "noexcept"
		}
		items = append(items, p.tok)
		p.next()
		if p.open == start && (inBody || items[len(items)-1].Kind == token.Semicolon) {
			break
		}
	}
	return items
}

// structor: [~] tag ( parameters ) (; | = default ; | = delete ; | [: name arguments, ...] compound)
func (p *parser) structor(s *ast.Structor) {
	s.Destructor = p.accept(token.Tilde)
	s.TakesNothing = p.isAt(2, token.RParen) || p.peek(2).keyword == kwVoid && p.isAt(3, token.RParen)
	s.Record = p.tok.Text
	s.At = p.next()
	s.Params = p.function().Params
	if p.accept(token.Assign) {
		s.Deleted = p.word().Text == "delete"
		s.Body = &ast.Compound{At: s.At, End: s.Pos()}
	}
	if p.accept(token.Semicolon) {
		return
	}
	scope := p.declareParameters(s.Params)
	for more := p.accept(token.Colon); more; more = p.accept(token.Comma) {
		s.Inits = append(s.Inits, ast.MemberInit{Name: p.name(), Args: p.arguments()})
	}
	s.Body = p.compound()
	p.scopes.restore(scope)
}

// arguments: ( assignment, ... ) | { initializers }
func (p *parser) arguments() *ast.InitList {
	if p.is(token.LBrace) {
		return p.initList()
	}
	list := &ast.InitList{At: p.expect(token.LParen)}
	for _, x := range p.expressionList(token.RParen) {
		list.Items = append(list.Items, ast.InitItem{Value: x})
	}
	p.closing(token.RParen, list.At)
	return list
}

// startsArguments tells the parenthesis of C++'s "A a(1);" from that of a function's parameters.
func (p *parser) startsArguments() bool {
	if !p.cpp || !p.is(token.LParen) {
		return false
	}
	switch t := p.peek(1); t.Kind {
	case token.RParen, token.Ellipsis:
		return false
	case token.Ident:
		return t.keyword > kwUsing || t.isName() && p.kindOf(t.Text) == Value
	}
	return true
}
