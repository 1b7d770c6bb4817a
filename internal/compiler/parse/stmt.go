package parse

import (
	"rtdb/internal/compiler/ast"
	"rtdb/internal/compiler/token"
)

// compound: { statement* }
func (p *parser) compound() *ast.Compound {
	c := &ast.Compound{At: p.expect(token.LBrace)}
	defer p.scopes.restore(p.scopes.push())
	for p.isInBraces() {
		if p.startsMethod() {
			// The closing brace was forgotten; the next method can still be read.
			p.diags.Errorf(p.tok.Pos, "expected '}'").Notef(c.Pos(), "to match this '{'")
			p.open.curly--
			return c
		}
		p.recovering(func() { c.List = append(c.List, p.statement()) })
	}
	c.End = p.closing(token.RBrace, c.At)
	return c
}

// isInBraces is false at a closing brace, and where one must have been forgotten.
func (p *parser) isInBraces() bool {
	return !p.is(token.RBrace) && !p.is(token.EOF) && p.directive() != "end"
}

// startsMethod reports whether a line inside a body starts "- (type) name {" or "- (type) name:".
func (p *parser) startsMethod() bool {
	if !p.isSign() || !p.objc || !p.tok.startsLine() || !p.isAt(1, token.LParen) {
		return false
	}
	for i := 2; i < longestName; i++ {
		if p.isAt(i, token.RParen) {
			after := p.peek(i + 2).Kind
			return p.isAt(i+1, token.Ident) && (after == token.LBrace || after == token.Colon)
		}
	}
	return false
}

// statement also takes a declaration.
func (p *parser) statement() ast.Stmt {
	p.enter()
	s := p.labeled()
	p.depth--
	return s
}

// labeled: (name : | case constant [... constant] : | default :)* unlabeled
func (p *parser) labeled() ast.Stmt {
	var labels []ast.Label
	for p.tok.keyword == kwCase || p.tok.keyword == kwDefault || p.tok.isName() && p.isAt(1, token.Colon) {
		labels = append(labels, p.label())
	}
	if labels == nil {
		return p.unlabeled()
	}
	s := &ast.Labeled{At: labels[0].At, Labels: labels, Body: &ast.Empty{At: p.here()}}
	if !p.is(token.RBrace) {
		s.Body = p.unlabeled()
	}
	return s
}

func (p *parser) label() ast.Label {
	first := p.tok
	label := ast.Label{At: p.next()}
	switch first.keyword {
	case notKeyword:
		label.Name = first.Text
	case kwCase:
		label.Low = p.conditional()
		if p.accept(token.Ellipsis) {
			label.High = p.conditional()
		}
	}
	p.expectAfter(token.Colon, "'"+first.Text+"'")
	return label
}

func (p *parser) unlabeled() ast.Stmt {
	switch p.tok.keyword {
	case kwIf:
		return p.ifStatement()
	case kwSwitch:
		return &ast.Switch{At: p.next(), X: p.condition("'switch'"), Body: p.substatement()}
	case kwWhile:
		return &ast.While{At: p.next(), Cond: p.condition("'while'"), Body: p.substatement()}
	case kwDo:
		return p.doWhile()
	case kwFor:
		return p.forStatement()
	case kwGoto, kwBreak, kwContinue, kwReturn:
		return p.jump()
	case kwAsm:
		return p.asm()
	}
	switch {
	case p.is(token.LBrace):
		return p.compound()
	case p.is(token.Semicolon):
		return &ast.Empty{At: p.next()}
	case p.is(token.LBracket) && p.isAt(1, token.LBracket) && p.isAt(3, token.RBracket):
		p.skip(3) // an attribute such as [[fallthrough]]
		p.expect(token.RBracket)
		p.expect(token.RBracket)
		return p.statement()
	case p.is(token.At):
		if s := p.objcStatement(); s != nil {
			return s
		}
	case p.startsDeclaration():
		return p.localDeclaration(inBlock)
	}
	s := &ast.ExprStmt{At: p.here(), X: p.expression()}
	if m, ok := s.X.(*ast.Message); ok && p.pasted != nil {
		p.pasted.Discarded = append(p.pasted.Discarded, m)
	}
	p.semicolon("after expression")
	return s
}

func (p *parser) localDeclaration(where level) ast.Stmt {
	switch d := p.declaration(where).(type) {
	case *ast.Declaration:
		if _, basic := d.Base.(*ast.Basic); basic && len(d.Declarators) == 0 && len(d.Attributes) > 0 {
			return &ast.Empty{At: d.At} // __attribute__((fallthrough));
		}
		return d
	default:
		return d.(*ast.StaticAssert)
	}
}

// substatement is the body of a loop or a branch, which is no declaration in C.
func (p *parser) substatement() ast.Stmt {
	s := p.statement()
	if d, ok := s.(*ast.Declaration); ok {
		if !p.cpp {
			p.diags.Errorf(d.Pos(), "expected expression")
		}
		return &ast.Compound{At: d.At, List: []ast.Stmt{d}, End: d.Pos()}
	}
	return s
}

// condition: ( expression )
func (p *parser) condition(after string) ast.Expr {
	open := p.expectAfter(token.LParen, after)
	if p.cpp && p.startsType(0) {
		p.lacks("C++ declarations in conditions are")
	}
	x := p.expression()
	p.closing(token.RParen, open)
	return x
}

func (p *parser) ifStatement() ast.Stmt {
	s := &ast.If{At: p.next(), Cond: p.condition("'if'"), Then: p.substatement()}
	if p.acceptWord("else") {
		s.Else = p.substatement()
	}
	return s
}

func (p *parser) doWhile() ast.Stmt {
	s := &ast.DoWhile{At: p.next(), Body: p.substatement()}
	if !p.acceptWord("while") {
		p.fail("expected 'while' in do/while loop")
	}
	s.Cond = p.condition("'do/while'")
	p.semicolon("after do/while statement")
	return s
}

// forStatement: for ( [init] ; [condition] ; [step] ) body | for ( element in collection ) body
func (p *parser) forStatement() ast.Stmt {
	s := &ast.For{At: p.next()}
	open := p.expectAfter(token.LParen, "'for'")
	defer p.scopes.restore(p.scopes.push())
	if p.startsDeclaration() {
		s.Init = p.localDeclaration(inFor)
	} else if !p.is(token.Semicolon) {
		s.Init = &ast.ExprStmt{At: p.here(), X: p.expression()}
	}
	if p.objc && p.acceptWord("in") {
		if d, ok := s.Init.(*ast.Declaration); ok && (len(d.Declarators) != 1 || d.Declarators[0].Init != nil) {
			p.failAt(d.At, "only one element declaration, with no initializer, is allowed")
		}
		loop := &ast.ForIn{At: s.At, Element: s.Init, Collection: p.expression()}
		p.closing(token.RParen, open)
		loop.Body = p.substatement()
		return loop
	}
	if p.cpp && p.is(token.Colon) {
		p.lacks("C++ range-based for loops are")
	}
	s.Cond = p.forClause(token.Semicolon)
	s.Post = p.forClause(token.RParen)
	p.closing(token.RParen, open)
	s.Body = p.substatement()
	return s
}

// forClause: ; [expression], up to end
func (p *parser) forClause(end token.Kind) ast.Expr {
	if !p.accept(token.Semicolon) {
		p.fail("expected ';' in 'for' statement specifier")
	}
	if p.is(end) {
		return nil
	}
	return p.expression()
}

// jump: goto name ; | break ; | continue ; | return [expression] ;
func (p *parser) jump() ast.Stmt {
	keyword := p.tok.keyword
	at := p.next()
	switch keyword {
	case kwGoto:
		if p.is(token.Mul) {
			p.lacks("computed goto is")
		}
		s := &ast.Goto{At: at, Label: p.name()}
		p.semicolon("after goto statement")
		return s
	case kwBreak:
		p.semicolon("after break statement")
		return &ast.Break{At: at}
	case kwContinue:
		p.semicolon("after continue statement")
		return &ast.Continue{At: at}
	}
	s := &ast.Return{At: at}
	if !p.is(token.Semicolon) && !p.is(token.EOF) {
		s.X = p.expression()
	}
	p.semicolon("after return statement")
	return s
}

// asm takes only what programs use as a barrier: assembly with no instruction but nop.
func (p *parser) asm() ast.Stmt {
	at := p.next()
	p.qualifiers()
	if code := p.peek(1).Text; !p.is(token.LParen) || code != `""` && code != `"nop"` {
		p.failAt(at, "inline assembly is not supported by rtdb")
	}
	p.skipParens()
	p.semicolon("after asm statement")
	return &ast.Empty{At: at}
}

// objcStatement returns nil if the @ starts an expression.
func (p *parser) objcStatement() ast.Stmt {
	switch at := p.here(); p.directive() {
	case "try":
		return p.try()
	case "throw":
		s := &ast.Throw{At: at}
		p.skip(2)
		if !p.is(token.Semicolon) {
			s.X = p.expression()
		}
		p.semicolon("after @throw")
		return s
	case "synchronized":
		p.skip(2)
		return &ast.Synchronized{At: at, X: p.condition("'@synchronized'"), Body: p.compound()}
	case "autoreleasepool":
		p.skip(2)
		return &ast.AutoreleasePool{At: at, Body: p.compound()}
	case "import":
		p.importModule()
		return &ast.Empty{At: at}
	}
	return nil
}

// try: @try compound (@catch ( parameter | ... ) compound)* [@finally compound]
func (p *parser) try() ast.Stmt {
	s := &ast.Try{At: p.here()}
	p.skip(2)
	s.Body = p.compound()
	for p.directive() == "catch" {
		c := &ast.Catch{At: p.here()}
		p.skip(2)
		open := p.expectAfter(token.LParen, "'@catch'")
		var params []*ast.Param
		if !p.accept(token.Ellipsis) {
			c.Param = p.parameter()
			params = append(params, c.Param)
		}
		p.closing(token.RParen, open)
		c.Body = p.body(params)
		s.Catches = append(s.Catches, c)
	}
	if p.directive() == "finally" {
		p.skip(2)
		s.Finally = p.compound()
	} else if s.Catches == nil {
		p.diags.Errorf(s.Pos(), "@try statement without a @catch and @finally clause")
	}
	return s
}
