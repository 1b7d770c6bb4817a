package parse

import (
	"slices"

	"rtdb/internal/compiler/ast"
	"rtdb/internal/compiler/token"
	"rtdb/internal/pick"
)

// level is where a declaration stands.
type level uint8

const (
	inFile level = iota
	inBlock
	inFor
	inRecord
	inProperty
)

// topLevel parses one item of a file, and appends what it declares.
func (p *parser) topLevel(decls []ast.Decl) []ast.Decl {
	switch {
	case p.accept(token.Semicolon):
		return decls
	case p.tok.Text == "extern" && p.isAt(1, token.String):
		return p.linkage(decls)
	case p.is(token.At) || p.tok.keyword == kwAttribute && p.afterAttributes(0) == token.At:
		return p.objcDeclaration(decls)
	case p.startsOuterStructor():
		p.skip(p.modifiersAt(0) + 2)
		s := &ast.Structor{}
		p.structor(s)
		return append(decls, s)
	case p.tok.keyword == kwAsm:
		p.asm()
		return decls
	case p.is(token.RBrace):
		p.fail("extraneous closing brace ('}')")
	case p.objc && p.isSign():
		p.fail("missing context for method declaration")
	case !p.is(token.Ident) || p.tok.keyword > kwUsing && p.tok.keyword != kwExtension:
		p.fail("expected identifier or '('")
	}
	return append(decls, p.declaration(inFile))
}

// afterAttributes returns the kind of the token that follows the attributes which start n tokens ahead.
func (p *parser) afterAttributes(n int) token.Kind {
	for depth := 0; ; n++ {
		switch t := p.peek(n); {
		case t.Kind == token.LParen:
			depth++
		case t.Kind == token.RParen && depth > 0:
			depth--
		case t.Kind == token.EOF || depth == 0 && t.keyword != kwAttribute:
			return t.Kind
		}
	}
}

// startsTopLevel tells a declaration from a statement, in a fragment.
func (p *parser) startsTopLevel() bool {
	switch p.directive() {
	case "interface", "implementation", "protocol", "class", "import", "compatibility_alias":
		return true
	}
	return p.is(token.Semicolon) || p.startsDeclaration()
}

func (p *parser) startsDeclaration() bool {
	n := pick.If(p.tok.keyword == kwExtension, 1, 0)
	k := p.peek(n).keyword
	return k >= kwStorage && k <= kwUsing || p.startsType(n)
}

// linkage: extern "C" (declaration | { declaration* })
func (p *parser) linkage(decls []ast.Decl) []ast.Decl {
	p.skip(2)
	if !p.is(token.LBrace) {
		decl := p.declaration(inFile)
		if d, ok := decl.(*ast.Declaration); ok && d.Storage == ast.NoStorage && len(d.Declarators) > 0 {
			d.Storage = ast.Extern
		}
		return append(decls, decl)
	}
	open := p.next()
	for !p.is(token.RBrace) && !p.is(token.EOF) {
		p.recovering(func() { decls = p.topLevel(decls) })
	}
	p.closing(token.RBrace, open)
	return decls
}

// declaration: specifiers [init-declarator, ...] ; | function-definition | static-assert
//
// In a for statement it leaves the semicolon, since "in" may stand there.
func (p *parser) declaration(where level) ast.Decl {
	switch p.tok.keyword {
	case kwStaticAssert:
		return p.staticAssert()
	case kwUsing:
		return p.using()
	}
	place := pick.If(where == inBlock || where == inFor, inStatement, inDeclaration)
	decl := &ast.Declaration{Specifiers: p.specifiers(place)}
	if tag := definedTag(decl.Specifiers); tag != "" && p.endsWithoutSemicolon() {
		p.semicolon("after " + tag)
		return decl
	}
	for more := !p.is(token.Semicolon) && !p.is(token.EOF); more; more = p.accept(token.Comma) {
		d := p.fullDeclarator(decl.Specifiers, where)
		if len(decl.Declarators) == 0 && p.startsBody(d) {
			return p.functionDefinition(decl.Specifiers, d, where)
		}
		p.initializerOf(d, where)
		decl.Declarators = append(decl.Declarators, d)
	}
	switch where {
	case inFile:
		p.semicolon("after top level declarator")
	case inBlock:
		p.semicolon("at end of declaration")
	case inRecord, inProperty:
		// Clang lets the last member go without its semicolon.
		if !p.is(token.RBrace) {
			p.semicolon("at end of declaration list")
		}
	}
	return decl
}

// endsWithoutSemicolon reports whether what follows a tag's closing brace cannot be a declarator.
func (p *parser) endsWithoutSemicolon() bool {
	typeStartsLine := p.tok.startsLine() && p.tok.isName() && p.kindOf(p.tok.Text) >= Type
	return p.is(token.At) || typeStartsLine && (p.isAt(1, token.Ident) || p.isAt(1, token.Mul))
}

// fullDeclarator: [declarator] [: width] [asm-label] attributes
func (p *parser) fullDeclarator(s *ast.Specifiers, where level) *ast.Declarator {
	d := &ast.Declarator{At: p.here()}
	isMember := where == inRecord || where == inProperty
	if !isMember || !p.is(token.Colon) {
		p.declarator(d, named)
	}
	d.Attributes = p.attributes(d.Attributes)
	if isMember && p.accept(token.Colon) {
		d.Width = p.conditional()
	}
	if p.tok.keyword == kwAsm {
		p.next()
		open := p.expectAfter(token.LParen, "'asm'")
		d.AsmLabel = p.stringLiteral().Value
		p.closing(token.RParen, open)
	}
	d.Attributes = p.attributes(d.Attributes)
	s.ByRef = s.ByRef || d.Attributes.Find("blocks") != nil
	if s.Storage == ast.Typedef {
		p.declare(d.Name, Type)
	} else if !isMember {
		p.declare(d.Name, Value)
	}
	return d
}

func (p *parser) initializerOf(d *ast.Declarator, where level) {
	braced := p.cpp && p.is(token.LBrace) || p.startsArguments()
	switch {
	case !braced && !p.is(token.Assign):
	case where == inRecord && !p.cpp || where == inProperty:
	case braced:
		d.Equals = p.tok.Pos
		d.Init = p.arguments()
	default:
		d.Equals = p.next().Pos()
		d.Init = p.initializer()
	}
}

// startsBody reports whether a function's body follows d. It first takes the
// declarations of parameters in the style before prototypes.
func (p *parser) startsBody(d *ast.Declarator) bool {
	step := ast.FunctionStep(d.Derived)
	if step == nil {
		return false
	}
	// Only a list of names gives a parameter the same position as its type.
	oldStyle := len(step.Params) > 0 && step.Params[0].Name != "" && step.Params[0].At == step.Params[0].Type.At
	for oldStyle && p.tok.Flags&token.Expanded == 0 && p.startsDeclaration() {
		s := p.specifiers(inTypeName)
		for range p.commas {
			var declared ast.Declarator
			p.declarator(&declared, named)
			i := slices.IndexFunc(step.Params, func(param *ast.Param) bool { return param.Name == declared.Name })
			if i < 0 {
				p.failAt(declared.At, "parameter named '%s' is missing", declared.Name)
			}
			step.Params[i].Type = &ast.TypeName{Specifiers: s, Derived: declared.Derived}
		}
		p.semicolon("at end of declaration")
	}
	return p.is(token.LBrace)
}

func (p *parser) functionDefinition(s *ast.Specifiers, d *ast.Declarator, where level) *ast.Function {
	if where != inFile && (where != inRecord || !p.cpp) {
		p.fail("function definition is not allowed here")
	}
	return &ast.Function{Specifiers: s, Declarator: d, Body: p.body(ast.FunctionStep(d.Derived).Params)}
}

// body parses the braces of a function, a method or a block.
func (p *parser) body(params []*ast.Param) *ast.Compound {
	defer p.scopes.restore(p.declareParameters(params))
	return p.compound()
}

// staticAssert: _Static_assert ( constant [, string] ) ;
func (p *parser) staticAssert() *ast.StaticAssert {
	a := &ast.StaticAssert{At: p.next()}
	open := p.expect(token.LParen)
	a.Cond = p.conditional()
	if p.accept(token.Comma) {
		a.Message = p.stringLiteral().Value
	}
	p.closing(token.RParen, open)
	p.semicolon("after '_Static_assert'")
	return a
}

// using: using name = type-name ;
func (p *parser) using() *ast.Declaration {
	p.next()
	if !p.isAt(1, token.Assign) {
		p.lacks("C++ namespaces and using-declarations are")
	}
	name := p.name()
	p.next()
	t := p.typeName(inTypeName)
	t.Storage = ast.Typedef
	p.declare(name.Text, Type)
	p.semicolon("after alias declaration")
	return &ast.Declaration{
		Specifiers: t.Specifiers, Declarators: []*ast.Declarator{{At: name.At, Name: name.Text, Derived: t.Derived}},
	}
}

// initializer: assignment | { [designation] initializer, ... }
func (p *parser) initializer() ast.Expr {
	if !p.is(token.LBrace) {
		return p.assignment()
	}
	return p.initList()
}

func (p *parser) initList() *ast.InitList {
	p.enter()
	list := &ast.InitList{At: p.next()}
	for range p.commasUntil(token.RBrace) {
		var item ast.InitItem
		switch {
		case p.tok.isName() && p.isAt(1, token.Colon):
			item.Designators = []ast.Designator{p.fieldDesignator()}
			p.next()
		case p.is(token.Dot) || p.is(token.LBracket) && !p.startsMessage():
			item.Designators = p.designators(nil)
			p.expectAfter(token.Assign, "the designator")
		}
		item.Value = p.initializer()
		list.Items = append(list.Items, item)
	}
	p.closing(token.RBrace, list.At)
	p.depth--
	return list
}

// startsMessage tells { [a b] } from { [a] = b }: a designator leads to =.
func (p *parser) startsMessage() bool {
	for i, depth := 0, 0; p.objc; i++ {
		switch kind := p.peek(i).Kind; {
		case kind == token.EOF || i == 2*longestName:
			return true
		case kind == token.LBracket:
			depth++
		case kind == token.RBracket:
			depth--
		case depth <= 0 && kind != token.Dot && kind != token.Ident:
			return kind != token.Assign
		}
	}
	return false
}

// designators: (. name | [ constant [... constant] ])*
func (p *parser) designators(list []ast.Designator) []ast.Designator {
	outer := p.beginChain()
	for p.is(token.Dot) || p.is(token.LBracket) {
		p.link()
		if p.accept(token.Dot) {
			list = append(list, p.fieldDesignator())
			continue
		}
		d := ast.Designator{At: p.next()}
		d.Index = p.conditional()
		if p.accept(token.Ellipsis) {
			d.Last = p.conditional()
		}
		p.closing(token.RBracket, d.At)
		list = append(list, d)
	}
	p.endChain(outer)
	return list
}

func (p *parser) fieldDesignator() ast.Designator {
	name := p.word()
	return ast.Designator{At: name.At, Field: name.Text}
}

// declareParameters opens a body's scope.
func (p *parser) declareParameters(params []*ast.Param) scopeMark {
	scope := p.scopes.push()
	for _, param := range params {
		p.scopes.declare(param.Name, Value)
	}
	return scope
}
