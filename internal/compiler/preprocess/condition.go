package preprocess

import (
	"cmp"

	"rtdb/internal/compiler/source"
	"rtdb/internal/compiler/token"
	"rtdb/internal/host"
	"rtdb/internal/pick"
)

// value is a number in an #if, where every type is 64 bits wide.
type value struct {
	bits     uint64
	unsigned bool
}

func truth(holds bool) value { return pick.If(holds, value{bits: 1}, value{}) }

// evaluator computes the expression of one #if.
type evaluator struct {
	pp       *Preprocessor
	tok      token.Token
	depth    int
	unneeded int // above 0 in an operand whose value does not count
	failed   bool
}

// evaluate reads and tests the rest of an #if line.
func (pp *Preprocessor) evaluate() bool {
	pp.inIf = true
	e := evaluator{pp: pp}
	e.next()
	v := e.conditional()
	if e.tok.Kind != token.EOF {
		e.fail("token is not a valid binary operator in a preprocessor subexpression")
	}
	pp.inIf = false
	return !e.failed && v.bits != 0
}

// defined reads the operand of defined, and returns 0 or 1.
func (pp *Preprocessor) defined(use token.Token) token.Token {
	name := pp.raw()
	if name.Kind == token.LParen {
		name = pp.raw()
		if pp.raw().Kind != token.RParen {
			pp.Diagnostics.Errorf(use.Pos, "missing ')' after 'defined'")
		}
	}
	if name.Kind != token.Ident {
		pp.Diagnostics.Errorf(use.Pos, "macro name must be an identifier")
	}
	result := flag(name.Kind == token.Ident && pp.lookup(name.Text) != nil)
	result.Pos = use.Pos
	return result
}

func (e *evaluator) next() {
	if !e.failed {
		e.tok = e.pp.expanded()
	}
}

// fail reports the first error, and makes the rest of the line read as EOF.
func (e *evaluator) fail(message string) {
	if !e.failed {
		e.pp.Diagnostics.Errorf(e.tok.Pos, "%s", message)
	}
	e.failed, e.tok.Kind = true, token.EOF
}

func (e *evaluator) expect(kind token.Kind) {
	if e.tok.Kind != kind {
		e.fail("expected '" + kind.String() + "' in preprocessor expression")
	}
	e.next()
}

// nested evaluates an operand one level down.
func (e *evaluator) nested(needed bool, operand func() value) value {
	host.Descend(e.depth)
	if e.depth == source.MaxTreeDepth {
		e.fail("preprocessor expression is nested too deeply")
		return value{}
	}
	outer := e.unneeded
	if !needed {
		e.unneeded++
	}
	e.depth++
	v := operand()
	e.depth--
	e.unneeded = outer
	return v
}

func (e *evaluator) conditional() value {
	v := e.binary(1)
	if e.tok.Kind != token.Question {
		return v
	}
	e.next()
	then := e.nested(v.bits != 0, e.conditional)
	e.expect(token.Colon)
	otherwise := e.nested(v.bits == 0, e.conditional)
	return value{pick.If(v.bits != 0, then, otherwise).bits, then.unsigned || otherwise.unsigned}
}

func (e *evaluator) binary(lowest int) value {
	x := e.unary()
	for e.tok.Kind.Precedence() >= lowest {
		op := e.tok.Kind
		e.next()
		decided := op == token.AndAnd && x.bits == 0 || op == token.OrOr && x.bits != 0
		y := e.nested(!decided, func() value { return e.binary(op.Precedence() + 1) })
		if (op == token.Div || op == token.Rem) && y.bits == 0 {
			y.bits = 1
			if e.unneeded == 0 {
				e.fail("division by zero in preprocessor expression")
			}
		}
		x = apply(op, x, y)
	}
	return x
}

func apply(op token.Kind, x, y value) value {
	unsigned := x.unsigned || y.unsigned
	order := pick.If(unsigned, cmp.Compare(x.bits, y.bits), cmp.Compare(int64(x.bits), int64(y.bits)))
	switch op {
	case token.OrOr:
		return truth(x.bits != 0 || y.bits != 0)
	case token.AndAnd:
		return truth(x.bits != 0 && y.bits != 0)
	case token.Equal:
		return truth(order == 0)
	case token.NotEqual:
		return truth(order != 0)
	case token.Less:
		return truth(order < 0)
	case token.Greater:
		return truth(order > 0)
	case token.LessEq:
		return truth(order <= 0)
	case token.GreaterEq:
		return truth(order >= 0)
	case token.Shl, token.Shr:
		unsigned = x.unsigned
	}
	if unsigned {
		return value{arithmetic(op, x.bits, y.bits), true}
	}
	return value{uint64(arithmetic(op, int64(x.bits), int64(y.bits))), false}
}

func arithmetic[T int64 | uint64](op token.Kind, x, y T) T {
	switch op {
	case token.Add:
		return x + y
	case token.Sub:
		return x - y
	case token.Mul:
		return x * y
	case token.Div:
		return x / y
	case token.Rem:
		return x % y
	case token.And:
		return x & y
	case token.Or:
		return x | y
	case token.Xor:
		return x ^ y
	case token.Shl:
		return x << uint64(y)
	default:
		return x >> uint64(y)
	}
}

func (e *evaluator) unary() value {
	op := e.tok.Kind
	if op != token.Add && op != token.Sub && op != token.Tilde && op != token.Not {
		return e.primary()
	}
	e.next()
	v := e.nested(true, e.unary)
	switch op {
	case token.Sub:
		v.bits = -v.bits
	case token.Tilde:
		v.bits = ^v.bits
	case token.Not:
		v = truth(v.bits == 0)
	}
	return v
}

func (e *evaluator) primary() value {
	var v value
	switch t := e.tok; t.Kind {
	case token.LParen:
		e.next()
		v = e.nested(true, e.conditional)
		e.expect(token.RParen)
		return v
	case token.Ident:
		e.next()
		if e.tok.Kind == token.LParen {
			e.tok = t
			e.fail("function-like macro '" + t.Text + "' is not defined")
		}
		return truth(t.Text == "true" && e.pp.Options.CPlusPlus)
	case token.Number:
		n, err := token.ParseInt(t.Text)
		if token.IsFloat(t.Text) {
			e.fail("floating point literal in preprocessor expression")
		} else if err != nil {
			e.fail(err.Error())
		}
		v = value{n.Value, n.Unsigned || int64(n.Value) < 0}
	case token.Char:
		c, err := token.ParseChar(t.Text)
		if err != nil {
			e.fail(err.Error())
		}
		if c.Encoding == token.Narrow && !c.Multi && !e.pp.Options.UnsignedChar {
			c.Value = int64(int8(c.Value))
		}
		v.bits = uint64(c.Value)
	case token.EOF:
		e.fail("expected value in expression")
	case token.Invalid:
		e.fail(Explain(t))
	default:
		e.fail("invalid token at start of a preprocessor expression")
	}
	e.next()
	return v
}
