package parse

import (
	"slices"
	"strings"

	"rtdb/internal/compiler/ast"
	"rtdb/internal/compiler/source"
	"rtdb/internal/compiler/token"
)

// naming says whether a declarator has a name.
type naming uint8

const (
	named naming = iota
	maybeNamed
	unnamed
)

// typeName: specifiers abstract-declarator
func (p *parser) typeName(where place) *ast.TypeName {
	p.enter()
	s := p.specifiers(where)
	if s.Storage != ast.NoStorage {
		p.failAt(s.At, "type name does not allow storage class to be specified")
	}
	var d ast.Declarator
	p.declarator(&d, unnamed)
	s.Attributes = append(s.Attributes, d.Attributes...)
	p.depth--
	return &ast.TypeName{Specifiers: s, Derived: d.Derived}
}

// declarator: pointer* (name | ( declarator )) ([ length ] | ( parameters ))*
func (p *parser) declarator(d *ast.Declarator, naming naming) {
	d.Attributes = p.attributes(d.Attributes)
	derived := p.pointers(d)
	d.At = p.here()
	switch {
	case p.tok.isName() && naming != unnamed:
		p.declaratorName(d)
	case p.is(token.LParen) && (naming == named || p.startsInnerDeclarator(naming)):
		p.enter()
		open := p.next()
		p.declarator(d, naming)
		p.closing(token.RParen, open)
		p.depth--
	case naming == named:
		p.fail("expected identifier or '('")
	}
	pointers := len(derived)
	for {
		if p.is(token.LBracket) {
			derived = append(derived, p.array())
		} else if p.is(token.LParen) && (naming != named || !p.startsArguments()) {
			derived = append(derived, p.function())
		} else {
			break
		}
	}
	slices.Reverse(derived[pointers:])
	d.Derived = append(derived, d.Derived...)
	if len(d.Derived) > source.MaxBracketDepth {
		p.failAt(d.At, "the declarator is nested too deeply; the limit is %d", source.MaxBracketDepth)
	}
}

func (p *parser) declaratorName(d *ast.Declarator) {
	name, length := p.tok.Text, 1
	if p.cpp {
		name, length = p.spellName(0, false)
	}
	record, member, _ := strings.Cut(name, "::")
	if member == record || p.cpp && p.isAt(length, token.ColonColon) {
		p.lacks("C++ operators, and the constructors of a nested type outside it, are")
	}
	d.Name = name
	p.skip(length)
}

// startsInnerDeclarator tells the parenthesis of int (*) from that of int (int).
func (p *parser) startsInnerDeclarator(naming naming) bool {
	t := *p.peek(1)
	switch t.Kind {
	case token.Mul, token.Xor, token.And, token.LParen, token.LBracket:
		return true
	case token.Ident:
		if t.keyword == kwAttribute { // void (NS_NOESCAPE ^)(void), and not ^(__unused id x)
			after := p.afterAttributes(1)
			return after == token.Mul || after == token.Xor
		}
		return naming == maybeNamed && t.isName() && !p.builtin && !p.startsType(1)
	default:
		return false
	}
}

// pointers: ((* | ^ | &) (qualifier | attribute)*)*
func (p *parser) pointers(d *ast.Declarator) []ast.Derived {
	var derived []ast.Derived
	for {
		var step ast.Derived
		switch {
		case p.is(token.Mul):
			step.Kind = ast.Pointer
		case p.is(token.Xor):
			step.Kind = ast.BlockPointer
		case p.is(token.And) && p.cpp:
			step.Kind = ast.Reference
		case p.is(token.AndAnd) && p.cpp:
			p.lacks("C++ rvalue references are")
		default:
			return derived
		}
		step.At = p.next()
		for p.tok.keyword == kwQualifier || p.tok.keyword == kwAttribute || p.tok.keyword == kwByRef {
			if p.tok.keyword == kwByRef {
				d.Attributes = append(d.Attributes, &ast.Attribute{At: p.next(), Name: "blocks"})
			}
			attributes := p.attributes(nil)
			step.Qualifiers |= ownershipIn(attributes) | p.qualifiers()
			d.Attributes = append(d.Attributes, attributes...)
		}
		derived = append(derived, step)
	}
}

func (p *parser) qualifiers() ast.Qualifiers {
	var q ast.Qualifiers
	for ; p.tok.keyword == kwQualifier; p.next() {
		q |= qualifierOf(p.tok.Text)
	}
	return q
}

// array: [ [static] qualifier* [length | *] ]
func (p *parser) array() ast.Derived {
	step := ast.Derived{At: p.next(), Kind: ast.Array}
	step.Qualifiers = p.qualifiers()
	p.acceptWord("static")
	step.Qualifiers |= p.qualifiers()
	if p.is(token.Mul) && p.isAt(1, token.RBracket) {
		p.next()
	} else if !p.is(token.RBracket) {
		step.Length = p.assignment()
	}
	p.closing(token.RBracket, step.At)
	return step
}

// function: ( [void | parameter, ... [, ...] | name, ...] )
func (p *parser) function() ast.Derived {
	p.enter()
	step := ast.Derived{At: p.next(), Kind: ast.Func}
	switch {
	case p.is(token.RParen):
		step.NoProto = !p.cpp
	case p.tok.keyword == kwVoid && p.isAt(1, token.RParen):
		p.next()
	case p.startsNameList():
		for range p.commas {
			step.Params = append(step.Params, p.namedParameter(ast.BasicTypeName(p.here(), ast.Int)))
		}
	default:
		for range p.commas {
			step.Variadic = p.accept(token.Ellipsis)
			if step.Variadic {
				break
			}
			step.Params = append(step.Params, p.parameter())
		}
	}
	p.closing(token.RParen, step.At)
	if p.cpp {
		step.Qualifiers = p.qualifiers()
		p.acceptWord("noexcept")
	}
	p.depth--
	return step
}

// startsNameList reports whether the parameters are in the style before
// prototypes: f(a, b) int a, b; { ... }
func (p *parser) startsNameList() bool {
	if p.cpp || p.builtin || p.open.round > 1 || !p.tok.isName() || p.kindOf(p.tok.Text) >= Type {
		return false
	}
	n := 1
	for n < longestName && p.isAt(n, token.Comma) && p.peek(n+1).isName() {
		n += 2
	}
	after := *p.peek(n + 1)
	return p.isAt(n, token.RParen) &&
		(after.Kind == token.LBrace || after.keyword != kwAttribute && p.startsType(n+1))
}

// namedParameter takes the name of a parameter whose type is known.
func (p *parser) namedParameter(t *ast.TypeName) *ast.Param {
	name := p.name()
	return &ast.Param{At: name.At, Name: name.Text, Type: t}
}

// parameter: specifiers (declarator | abstract-declarator)
func (p *parser) parameter() *ast.Param {
	if !p.is(token.Ident) {
		p.fail("expected parameter declarator")
	}
	s := p.specifiers(inTypeName)
	var d ast.Declarator
	p.declarator(&d, maybeNamed)
	if d.Name == "" {
		d.At = s.At
	}
	s.Attributes = p.attributes(append(s.Attributes, d.Attributes...))
	if p.cpp && p.is(token.Assign) {
		p.lacks("C++ default arguments are")
	}
	return &ast.Param{At: d.At, Name: d.Name, Type: &ast.TypeName{Specifiers: s, Derived: d.Derived}}
}
