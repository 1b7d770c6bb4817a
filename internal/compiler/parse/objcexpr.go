package parse

import (
	"strings"

	"rtdb/internal/compiler/ast"
	"rtdb/internal/compiler/token"
)

// message: [ receiver (word | ([word] : assignment)+ (, assignment)*) ]
func (p *parser) message() ast.Expr {
	m := &ast.Message{At: p.next()}
	capturesAll := p.is(token.Assign) || p.is(token.And) && p.isAt(1, token.RBracket)
	switch {
	case p.cpp && (p.is(token.RBracket) || capturesAll):
		p.failAt(m.At, "C++ lambdas are not supported by rtdb")
	case p.tok.keyword == kwTypeof || p.tok.isName() && p.isAt(1, token.Less) && p.kindOf(p.tok.Text) >= Type:
		m.Class = &ast.TypeName{Specifiers: p.specifiers(inTypeName)}
	default:
		m.Receiver = p.expression()
	}
	m.SelectorPos = p.tok.Pos
	argument := func() { m.Args = append(m.Args, p.assignment()) }
	m.Selector = p.selectorWith(argument)
	if len(m.Args) > 0 {
		for p.accept(token.Comma) {
			argument()
		}
		if p.is(token.Ident) && !p.tok.startsLine() {
			p.next()
			p.fail("expected ':'")
		}
	}
	p.closing(token.RBracket, m.At)
	return m
}

// selectorWith reads a selector that is one word, or keywords, and calls argument for what follows each keyword.
func (p *parser) selectorWith(argument func()) string {
	if !p.startsKeyword() {
		return p.word().Text
	}
	var selector strings.Builder
	for p.startsKeyword() {
		p.selectorPiece(&selector)
		argument()
	}
	return selector.String()
}

// startsKeyword reports whether a piece of a selector, with its colon, comes next.
func (p *parser) startsKeyword() bool {
	return p.is(token.Colon) || p.tok.isWord() && p.isAt(1, token.Colon)
}

// isOperatorInSelector reports whether a word such as "and" is part of a message's selector, as in [a and:b].
func (p *parser) isOperatorInSelector() bool {
	return p.cpp && p.tok.isWord() && (p.isAt(1, token.Colon) || p.isAt(1, token.RBracket))
}

// selectorPiece: [word] :
//
// C++ reads two colons as one token.
func (p *parser) selectorPiece(selector *strings.Builder) {
	if p.tok.isWord() {
		selector.WriteString(p.word().Text)
	}
	if !p.is(token.Colon) && !p.is(token.ColonColon) {
		p.fail("expected ':'")
	}
	selector.WriteString(p.tok.Kind.String())
	p.next()
}

// directive returns the word after an @ that comes next, or "".
func (p *parser) directive() string {
	if p.tok.Kind == token.At && p.isAt(1, token.Ident) {
		return p.peek(1).Text
	}
	return ""
}

// atExpression parses a literal, @selector, @protocol, @encode or @available.
func (p *parser) atExpression() ast.Expr {
	if p.directive() == "end" {
		p.fail("expected expression")
	}
	at := p.next()
	switch p.tok.Kind {
	case token.String:
		s := p.strings(true)
		if s.Encoding != token.Narrow {
			p.failAt(at, "an Objective-C string literal cannot be wide")
		}
		return &ast.ObjCString{At: at, Value: s.Value}
	case token.Number, token.Char:
		return &ast.Boxed{At: at, X: p.primary()}
	case token.Add, token.Sub:
		sign := &ast.Unary{At: p.here(), Op: p.tok.Kind}
		p.next()
		if !p.is(token.Number) {
			p.fail("@%s must be followed by a number to form an NSNumber object", sign.Op)
		}
		sign.X = p.number()
		return &ast.Boxed{At: at, X: sign}
	case token.LParen:
		return &ast.Boxed{At: at, X: p.condition("'@'")}
	case token.LBracket:
		return p.arrayLiteral(at)
	case token.LBrace:
		return p.dictionaryLiteral(at)
	case token.Invalid:
		p.fail("")
	}
	return p.atWord(at)
}

func (p *parser) atWord(at ast.At) ast.Expr {
	if p.tok.keyword == kwTruth {
		return &ast.Boxed{At: at, X: p.primary()}
	}
	word := p.tok.Text
	switch word {
	case "available":
		p.next()
		return p.available(at)
	case "selector", "protocol", "encode":
		p.next()
	default:
		p.failAt(at, "unexpected '@' in program")
	}
	var x ast.Expr
	open := p.expectAfter(token.LParen, "'@"+word+"'")
	switch word {
	case "selector":
		x = &ast.SelectorExpr{At: at, Name: p.selector()}
	case "protocol":
		x = &ast.ProtocolExpr{At: at, Name: p.name()}
	default:
		x = &ast.Encode{At: at, Type: p.typeName(inTypeName)}
	}
	p.closing(token.RParen, open)
	return x
}

// selector: word | ([word] :)+
func (p *parser) selector() string {
	if p.tok.isWord() && p.isAt(1, token.RParen) {
		return p.word().Text
	}
	var selector strings.Builder
	for selector.Len() == 0 || !p.is(token.RParen) {
		p.selectorPiece(&selector)
	}
	return selector.String()
}

// arrayLiteral: [ assignment, ... ]
func (p *parser) arrayLiteral(at ast.At) ast.Expr {
	x, open := &ast.ArrayLit{At: at}, p.next()
	for range p.commasUntil(token.RBracket) {
		x.Items = append(x.Items, p.assignment())
	}
	p.closing(token.RBracket, open)
	return x
}

// dictionaryLiteral: { assignment : assignment, ... }
func (p *parser) dictionaryLiteral(at ast.At) ast.Expr {
	x, open := &ast.DictionaryLit{At: at}, p.next()
	for range p.commasUntil(token.RBrace) {
		x.Keys = append(x.Keys, p.assignment())
		p.expect(token.Colon)
		x.Values = append(x.Values, p.assignment())
	}
	p.closing(token.RBrace, open)
	return x
}

// available: ( (platform version ,)* * )
func (p *parser) available(at ast.At) ast.Expr {
	x, open := &ast.Available{At: at}, p.expect(token.LParen)
	for !p.accept(token.Mul) {
		platform := p.word().Text
		if !p.is(token.Number) {
			p.fail("expected a version of the form 'major[.minor[.subminor]]'")
		}
		x.Versions = append(x.Versions, ast.PlatformVersion{Platform: platform, Version: p.tok.Text})
		p.next()
		if !p.accept(token.Comma) {
			p.fail("must handle potential future platforms with '*'")
		}
	}
	p.closing(token.RParen, open)
	return x
}
