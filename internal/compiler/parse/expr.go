package parse

import (
	"slices"

	"rtdb/internal/compiler/ast"
	"rtdb/internal/compiler/token"
)

// expression: assignment, ...
func (p *parser) expression() ast.Expr {
	outer := p.beginChain()
	x := p.assignment()
	for p.is(token.Comma) {
		x = &ast.Binary{At: p.next(), Op: token.Comma, X: x, Y: p.assignment()}
		p.link()
	}
	p.endChain(outer)
	return x
}

// expressionList: [assignment, ...], up to end
func (p *parser) expressionList(end token.Kind) []ast.Expr {
	var list []ast.Expr
	for more := !p.is(end); more; more = p.accept(token.Comma) {
		list = append(list, p.assignment())
	}
	return list
}

// assignment: conditional [assignment-operator assignment]
func (p *parser) assignment() ast.Expr {
	x := p.conditional()
	if op := p.tok.Kind; op.IsAssign() && !p.isOperatorInSelector() {
		p.enter()
		x = &ast.Assign{At: p.next(), Op: op, X: x, Y: p.assignment()}
		p.depth--
	}
	return x
}

// conditional: binary [? [expression] : conditional]
func (p *parser) conditional() ast.Expr {
	x := p.binary(1)
	if !p.is(token.Question) {
		return x
	}
	p.enter()
	c := &ast.Conditional{At: p.next(), Cond: x}
	if !p.is(token.Colon) {
		c.Then = p.expression()
	}
	p.expect(token.Colon)
	if p.cpp {
		c.Else = p.assignment()
	} else {
		c.Else = p.conditional()
	}
	p.depth--
	return c
}

// binary parses operators of at least this precedence.
func (p *parser) binary(lowest int) ast.Expr {
	outer := p.beginChain()
	x := p.unary()
	for op := p.tok.Kind; op.Precedence() >= lowest && !p.isOperatorInSelector(); op = p.tok.Kind {
		x = &ast.Binary{At: p.next(), Op: op, X: x, Y: p.binary(op.Precedence() + 1)}
		p.link()
	}
	p.endChain(outer)
	return x
}

var prefixOperators = []token.Kind{
	token.Add, token.Sub, token.Not, token.Tilde, token.Mul, token.And, token.Inc, token.Dec,
}

// unary: operator unary | ( type-name ) unary | sizeof ... | postfix
func (p *parser) unary() ast.Expr {
	p.enter()
	outer := p.beginChain()
	var x ast.Expr
	switch op := p.tok.Kind; {
	case slices.Contains(prefixOperators, op):
		x = &ast.Unary{At: p.next(), Op: op, X: p.unary()}
	case op == token.LParen && (p.peek(1).keyword == kwBridge || p.startsType(1)):
		x = p.cast()
	case p.tok.keyword == kwSizeof || p.tok.keyword == kwAlignof:
		x = p.sizeof()
	case p.tok.keyword == kwExtension:
		p.next()
		x = p.unary()
	default:
		x = p.postfix(p.primary())
	}
	p.endChain(outer)
	p.depth--
	return x
}

// cast: ( [bridge] type-name ) unary | ( type-name ) { initializers }
func (p *parser) cast() ast.Expr {
	c := &ast.Cast{At: p.next()}
	if p.tok.keyword == kwBridge {
		c.Kind = castKindOf(p.tok.Text)
		p.next()
	}
	c.Type = p.typeName(inStatement)
	p.closing(token.RParen, c.At)
	if p.is(token.LBrace) {
		return p.postfix(&ast.CompoundLit{At: c.At, Type: c.Type, Init: p.initList()})
	}
	c.X = p.unary()
	return c
}

// castWords is in the order of the ast.CastKinds.
var castWords = [...]string{
	"", "__bridge", "__bridge_transfer", "__bridge_retained", "static_cast", "reinterpret_cast", "const_cast",
}

func castKindOf(word string) ast.CastKind { return ast.CastKind(slices.Index(castWords[:], word)) }

// sizeof: (sizeof | _Alignof) (( type-name ) | unary)
func (p *parser) sizeof() ast.Expr {
	s := &ast.Sizeof{Align: p.tok.keyword == kwAlignof}
	s.At = p.next()
	if !p.is(token.LParen) || !p.startsType(1) {
		s.X = p.unary()
		return s
	}
	open := p.next()
	t := p.typeName(inStatement)
	p.closing(token.RParen, open)
	if p.is(token.LBrace) {
		s.X = p.postfix(&ast.CompoundLit{At: open, Type: t, Init: p.initList()})
	} else {
		s.Type = t
	}
	return s
}

// postfix: primary ([ expression ] | ( arguments ) | . name | -> name | ++ | --)*
func (p *parser) postfix(x ast.Expr) ast.Expr {
	for ; ; p.link() {
		switch op, at := p.tok.Kind, p.here(); op {
		case token.LBracket:
			if p.objc && p.tok.startsLine() && p.startsMessageLine() {
				return x
			}
			p.next()
			x = &ast.Index{At: at, X: x, Index: p.expression()}
			p.closing(token.RBracket, at)
		case token.LParen:
			p.next()
			x = &ast.Call{
				At: ast.At(x.Pos()), Func: x, Args: p.expressionList(token.RParen), End: p.closing(token.RParen, at),
			}
		case token.Dot, token.Arrow:
			p.next()
			name := p.word()
			x = &ast.Select{At: name.At, X: x, Name: name.Text, Arrow: op == token.Arrow, Op: at.Pos()}
		case token.Inc, token.Dec:
			x = &ast.Postfix{At: p.next(), Op: op, X: x}
		default:
			return x
		}
	}
}

// startsMessageLine reports whether a bracket at the start of a line is a
// message after a forgotten semicolon. Like clang, it takes that for granted
// unless the brackets hold just one token.
func (p *parser) startsMessageLine() bool { return !p.isAt(2, token.RBracket) }

func (p *parser) primary() ast.Expr {
	switch p.tok.Kind {
	case token.Ident:
		return p.wordExpression()
	case token.Number:
		return p.number()
	case token.Char:
		return p.character()
	case token.String:
		return p.stringLiteral()
	case token.LParen:
		return p.parenthesized()
	case token.Xor:
		return p.blockLiteral()
	case token.LBracket:
		if p.objc {
			return p.message()
		}
	case token.At:
		if p.objc {
			return p.atExpression()
		}
	case token.ColonColon:
		if p.cpp && p.peek(1).isName() {
			p.next()
			return p.wordExpression()
		}
	case token.AndAnd:
		if p.peek(1).isName() && !p.openEnded {
			p.lacks("the address of a label is")
		}
	}
	p.fail("expected expression")
	return nil
}

// parenthesized: ( expression ) | ( compound )
func (p *parser) parenthesized() ast.Expr {
	var x ast.Expr
	open := p.next()
	if p.is(token.LBrace) {
		x = &ast.StmtExpr{At: open, Body: p.compound()}
	} else {
		x = &ast.Paren{At: open, X: p.expression()}
	}
	p.closing(token.RParen, open)
	return x
}

// wordExpression parses a primary expression that starts with a name or a keyword.
func (p *parser) wordExpression() ast.Expr {
	switch k, text := p.tok.keyword, p.tok.Text; {
	case k == notKeyword:
		return p.identifier()
	case k <= kwUnsigned && p.cpp:
		return p.functionalCast()
	case k == kwTruth:
		return &ast.BoolLit{At: p.next(), Value: text == "true" || text == "__objc_yes", ObjC: text[0] == '_'}
	case k == kwNullptr:
		return &ast.Nullptr{At: p.next()}
	case k == kwNamedCast:
		c := &ast.Cast{At: p.next(), Kind: castKindOf(text)}
		p.expectAfter(token.Less, "'"+text+"'")
		c.Type = p.typeName(inTypeName)
		p.closeAngle()
		c.X = p.condition("the type")
		return c
	case k == kwAvailable:
		return p.available(p.next())
	case k == kwGeneric, k == kwVaArg, k == kwOffsetof, k == kwTypesCompatible:
		at, open := p.next(), p.expectAfter(token.LParen, "'"+text+"'")
		x := p.builtinOperands(k, at)
		p.closing(token.RParen, open)
		return x
	}
	p.fail("expected expression")
	return nil
}

// afterTypeName has what can follow a word that is, or starts, the name of a C++ type in an expression.
var afterTypeName = []token.Kind{token.LParen, token.LBrace, token.Less, token.ColonColon}

func (p *parser) identifier() ast.Expr {
	name, length := p.tok.Text, 1
	if p.cpp && slices.Contains(afterTypeName, p.peek(1).Kind) {
		var kind NameKind
		name, kind, length = p.nameAt(0)
		if after := p.peek(length).Kind; kind == Type && (after == token.LParen || after == token.LBrace) {
			return p.functionalCast()
		}
	}
	if p.pasted != nil && !p.scopes.isLocal(name) {
		p.pasted.names = append(p.pasted.names, name)
	}
	x := &ast.Ident{At: p.here(), Name: name}
	p.skip(length)
	return x
}

// functionalCast: type ( [expression] ) | type { initializers }
func (p *parser) functionalCast() ast.Expr {
	t := &ast.TypeName{Specifiers: p.specifiers(inTypeName)}
	if !p.is(token.LBrace) && !p.is(token.LParen) {
		p.fail("expected '(' for function-style cast or type construction")
	}
	braced := p.is(token.LBrace)
	list := p.arguments()
	if len(list.Items) == 1 && !braced {
		return &ast.Cast{At: t.At, Type: t, X: list.Items[0].Value}
	}
	return &ast.CompoundLit{At: t.At, Type: t, Init: list}
}

// builtinOperands parses the operands of a built-in that takes a type.
func (p *parser) builtinOperands(k keyword, at ast.At) ast.Expr {
	if k == kwGeneric {
		return p.generic(at)
	}
	if k == kwVaArg {
		list := p.assignment()
		p.expect(token.Comma)
		return &ast.VaArg{At: at, List: list, Type: p.typeName(inTypeName)}
	}
	t := p.typeName(inTypeName)
	p.expect(token.Comma)
	if k == kwTypesCompatible {
		return &ast.TypesCompatible{At: at, A: t, B: p.typeName(inTypeName)}
	}
	return &ast.Offsetof{At: at, Type: t, Path: p.designators([]ast.Designator{p.fieldDesignator()})}
}

// generic: assignment (, (type-name | default) : assignment)*
func (p *parser) generic(at ast.At) ast.Expr {
	g := &ast.Generic{At: at, X: p.assignment()}
	for p.accept(token.Comma) {
		var c ast.GenericCase
		if !p.acceptWord("default") {
			c.Type = p.typeName(inTypeName)
		}
		p.expect(token.Colon)
		c.Value = p.assignment()
		g.Cases = append(g.Cases, c)
	}
	return g
}

// blockLiteral: ^ [type-name] [( parameters )] compound
func (p *parser) blockLiteral() ast.Expr {
	b := &ast.BlockLit{At: p.next()}
	b.Attributes = p.attributes(nil)
	var step *ast.Derived
	if p.is(token.LParen) {
		step = new(p.function())
	} else if p.is(token.Ident) {
		b.Result = p.typeName(inTypeName)
		step = ast.FunctionStep(b.Result.Derived)
		if step != nil {
			b.Result.Derived = b.Result.Derived[:len(b.Result.Derived)-1]
		}
	}
	if step != nil {
		b.Params, b.Variadic = step.Params, step.Variadic
	}
	b.Attributes = p.attributes(b.Attributes)
	if !p.is(token.LBrace) {
		p.fail("expected expression")
	}
	b.Body = p.body(b.Params)
	return b
}
