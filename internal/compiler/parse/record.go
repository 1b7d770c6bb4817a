package parse

import (
	"cmp"

	"rtdb/internal/compiler/ast"
	"rtdb/internal/compiler/token"
)

// recordType: (struct | union | class) [tag] [: bases] [{ members }]
func (p *parser) recordType() *ast.Record {
	r := &ast.Record{At: p.here(), Union: p.tok.Text == "union", Class: p.tok.Text == "class"}
	p.next()
	for p.tok.keyword == kwAttribute || p.tok.keyword == kwAlignas {
		r.Attributes = p.attributes(r.Attributes)
		if p.tok.keyword == kwAlignas {
			r.Attributes = append(r.Attributes, p.alignas())
		}
	}
	r.Tag = p.tag()
	if p.cpp && r.Tag != "" && p.accept(token.Colon) {
		r.Bases = p.bases()
	}
	if !p.is(token.LBrace) {
		if r.Tag == "" || r.Bases != nil {
			p.fail("expected identifier or '{'")
		}
		return r
	}
	r.Defined, r.Pack = true, int(p.tok.pack)
	outer := p.record
	p.record = cmp.Or(r.Tag, outer)
	r.Members = p.members(false)
	p.record = outer
	r.Attributes = p.attributes(r.Attributes)
	return r
}

// tag takes a tag, if one comes next. In C++ it becomes the name of a type.
func (p *parser) tag() string {
	if !p.tok.isName() {
		return ""
	}
	name, kind, length := p.nameAt(0)
	p.skip(length)
	if p.cpp && kind == Unknown {
		p.declare(name, Type)
	}
	return name
}

// declare puts a name in scope. That of a C++ member is also known by its record's.
func (p *parser) declare(name string, kind NameKind) {
	p.scopes.declare(name, kind)
	if p.cpp && p.record != "" && kind == Type {
		p.scopes.declare(p.record+"::"+name, kind)
	}
}

// bases: [access] name, ...
func (p *parser) bases() []*ast.Named {
	var bases []*ast.Named
	for range p.commas {
		if p.tok.keyword == kwAccess {
			p.next()
		}
		if !p.tok.isName() {
			p.fail("expected class name")
		}
		bases = append(bases, p.namedType(inTypeName))
	}
	return bases
}

// members: { (access label | member declaration)* }
func (p *parser) members(ivars bool) []ast.Member {
	p.enter()
	open := p.next()
	var members []ast.Member
	access := ast.DefaultAccess
	for p.isInBraces() {
		p.recovering(func() {
			switch {
			case p.accept(token.Semicolon):
			case ivars && p.accept(token.At):
				access = p.access()
			case p.tok.keyword == kwAccess:
				access = p.access()
				p.expect(token.Colon)
			case p.directive() == "defs":
				p.failAt(p.here(), "use of @defs is not supported on this architecture and platform")
			default:
				members = append(members, ast.Member{Access: access, Decl: p.member()})
			}
		})
	}
	p.closing(token.RBrace, open)
	p.depth--
	return members
}

func (p *parser) access() ast.Access {
	for i, word := range [...]string{"private", "protected", "public", "package"} {
		if p.acceptWord(word) {
			return ast.Private + ast.Access(i)
		}
	}
	p.fail("illegal visibility specification")
	return ast.DefaultAccess
}

func (p *parser) member() ast.Decl {
	if p.startsStructor(p.record, 0) {
		return p.memberStructor()
	}
	if !p.is(token.Ident) {
		p.fail("type name requires a specifier or qualifier")
	}
	return p.declaration(inRecord)
}

// enumType: enum [tag] [: type] [{ name [= constant], ... }]
func (p *parser) enumType() *ast.Enum {
	e := &ast.Enum{At: p.next()}
	if p.tok.keyword == kwRecord {
		p.lacks("C++ scoped enumerations are")
	}
	e.Attributes = p.attributes(nil)
	e.Tag = p.tag()
	// A colon may also start the width of an unnamed bit-field.
	if p.is(token.Colon) && p.namesUnderlyingType() {
		p.next()
		p.enter()
		e.Underlying = &ast.TypeName{Specifiers: p.specifiers(inTypeName)}
		p.depth--
	}
	open := p.here()
	if !p.accept(token.LBrace) {
		if e.Tag == "" {
			p.fail("expected identifier or '{'")
		}
		return e
	}
	e.Defined = true
	for range p.commasUntil(token.RBrace) {
		name := p.name()
		enumerator := &ast.Enumerator{At: name.At, Name: name.Text}
		p.attributes(nil)
		if p.accept(token.Assign) {
			enumerator.Value = p.conditional()
		}
		p.scopes.declare(name.Text, Value)
		e.Enumerators = append(e.Enumerators, enumerator)
	}
	if p.tok.isName() {
		p.failAt(ast.At(p.prevEnd), "missing ',' between enumerators")
	}
	p.closing(token.RBrace, open)
	e.Attributes = p.attributes(e.Attributes)
	return e
}

func (p *parser) namesUnderlyingType() bool {
	t := p.peek(1)
	return t.Kind == token.Ident && t.keyword <= kwAttribute && p.kindOf(t.Text) != Value
}
