package rewrite

import (
	"fmt"
	"strings"

	"rtdb/internal/compiler/ir"
	"rtdb/internal/lower"
	"rtdb/internal/pick"
	"rtdb/layout"
)

// text is a printed expression, with how tightly its outermost operator binds.
type text struct {
	s       string
	binding int
}

// C's levels of precedence, weakest first.
const (
	assignment = iota
	conditional
	logicalOr
	logicalAnd
	bitOr
	bitXor
	bitAnd
	equality
	relation
	shift
	sum
	product
	unary
	primary
)

var operators = [...]text{
	ir.Add: {"+", sum}, ir.Sub: {"-", sum}, ir.Mul: {"*", product}, ir.Div: {"/", product}, ir.Rem: {"%", product},
	ir.And: {"&", bitAnd}, ir.Or: {"|", bitOr}, ir.Xor: {"^", bitXor}, ir.Shl: {"<<", shift}, ir.Shr: {">>", shift},
	ir.Eq: {"==", equality}, ir.Ne: {"!=", equality},
	ir.Lt: {"<", relation}, ir.Le: {"<=", relation}, ir.Gt: {">", relation}, ir.Ge: {">=", relation},
	ir.Neg: {"-", unary}, ir.Complement: {"~", unary}, ir.Not: {"!", unary},
}

var intrinsics = [...]string{
	ir.VaStart: "va_start", ir.VaArg: "va_arg", ir.Alloca: "alloca", ir.Trap: "trap", ir.FrameAddress: "frame_address",
	ir.ReturnAddress: "return_address", ir.Reinterpret: "bit_cast", ir.CountLeadingZeros: "clzg",
	ir.CountTrailingZeros: "ctzg", ir.CountOnes: "popcountg", ir.SwapBytes: "bswap",
}

// at gives the text for a place that needs it to bind at least so tightly.
func (x text) at(binding int) string {
	if x.binding < binding {
		return "(" + x.s + ")"
	}
	return x.s
}

func (b *body) at(e ir.Expr, binding int) string { return b.expr(e).at(binding) }

func word(format string, args ...any) text { return text{fmt.Sprintf(format, args...), primary} }

func prefixed(prefix string, x text) text {
	operand := x.at(unary)
	if prefix == "-" && strings.HasPrefix(operand, "-") {
		operand = "(" + operand + ")"
	}
	return text{prefix + operand, unary}
}

func castTo(t *layout.Type, x text) text { return prefixed("("+declare(t, "")+")", x) }

func infix(x, operator, y text) text {
	return text{x.at(operator.binding) + " " + operator.s + " " + y.at(operator.binding+1), operator.binding}
}

func (b *body) expr(e ir.Expr) text {
	switch e := e.(type) {
	case *ir.Load:
		if field, ok := e.X.(*ir.Field); ok && field.Bits.Width > 0 && e.Type.Size > 4 { // C might promote it to int
			return castTo(e.Type, b.expr(e.X))
		}
		return b.expr(e.X)
	case *ir.Addr:
		return b.address(e)
	case *ir.Convert:
		return b.convert(e)
	case *ir.Unary:
		if e.Op == ir.Not {
			return prefixed("!", b.condition(e.X))
		}
		return prefixed(operators[e.Op].s, b.expr(promoted(e.X)))
	case *ir.Binary:
		x, y := operands(e)
		return infix(b.expr(x), operators[e.Op], b.expr(y))
	case *ir.PtrAdd:
		return b.pointerAdd(e)
	case *ir.Logical:
		operator := pick.If(e.Or, text{"||", logicalOr}, text{"&&", logicalAnd})
		return infix(b.condition(e.X), operator, b.apart(func() text { return b.condition(e.Y) }))
	case *ir.Cond:
		test := b.condition(e.If).at(logicalOr)
		then := b.apart(func() text { return b.expr(e.Then) })
		otherwise := b.apart(func() text { return b.expr(e.Else) })
		return text{test + " ? " + then.at(conditional) + " : " + otherwise.at(conditional), conditional}
	case *ir.Assign:
		if isTemporary(e.Place) && !b.hadEffect && b.enclosed == 0 {
			return b.hoisted(e)
		}
		value := b.at(implicit(e.Value), assignment)
		return b.effect(text{b.at(e.Place, unary) + " = " + value, assignment})
	case *ir.Update:
		return b.effect(b.update(e))
	case *ir.Intrinsic:
		return b.intrinsic(e)
	case *lower.Call:
		return b.effect(b.call(e))
	case *ir.Comma, *ir.StmtExpr, *lower.Then, *lower.Exchange, *lower.Fill:
		return b.hoisted(e)
	case *lower.NotSimulated:
		return b.effect(word("not_simulated(%s)", quote(e.What)))
	}
	if ir.IsPlace(e) {
		return b.place(e)
	}
	return b.constant(e)
}

func (b *body) effect(x text) text {
	b.hadEffect = true
	return x
}

func (b *body) condition(e ir.Expr) text {
	conversion, ok := e.(*ir.Convert)
	if ok && (conversion.Kind == ir.ToBool || conversion.Type == conversion.X.Info().Type) {
		return b.condition(conversion.X)
	}
	return b.expr(e)
}

func (b *body) pointerAdd(e *ir.PtrAdd) text {
	x, index := b.expr(e.X), b.expr(widened(e.Index))
	switch size := int64(max(e.Type.Elem.Size, 1)); e.Scale {
	case size:
		return infix(x, operators[ir.Add], index)
	case -size:
		return infix(x, operators[ir.Sub], index)
	}
	bytes := infix(index, operators[ir.Mul], signed(fmt.Sprint(e.Scale)))
	return castTo(e.Type, infix(prefixed("(char *)", x), operators[ir.Add], bytes))
}

func (b *body) update(e *ir.Update) text {
	amount := e.Operand
	if e.Compute.IsPointer() || layout.Compatible(e.Compute, e.Type) {
		amount = widened(amount)
	}
	operand, place := b.expr(amount), b.expr(e.Place)
	operator := operators[e.Op].s
	if e.Scale < 0 {
		operator = "-"
	}
	switch {
	case e.Post:
		return word("%s%s%[2]s", place.at(primary), operator)
	case operand.s == "1" && (operator == "+" || operator == "-"):
		return prefixed(operator+operator, place)
	}
	return text{place.at(unary) + " " + operator + "= " + operand.s, assignment}
}

func (b *body) intrinsic(e *ir.Intrinsic) text {
	if e.Kind == ir.IvarOffset {
		return text{ivarOffset(e.Args[0].(*ir.IvarRef).Ivar), primary}
	}
	var args []string
	for _, arg := range e.Args {
		args = append(args, b.at(arg, assignment))
	}
	if e.Kind == ir.VaArg || e.Kind == ir.Reinterpret {
		args = append(args, declare(e.Type, ""))
	}
	return b.effect(word("__builtin_%s(%s)", intrinsics[e.Kind], strings.Join(args, ", ")))
}

// call casts a messenger, and a block's function, to the type that the call has.
func (b *body) call(e *lower.Call) text {
	callee := text{e.Runtime, primary}
	var args []string
	signature := layout.Signature{Result: e.Type, Variadic: e.Fixed < len(e.Args)}
	if e.Callee != nil && e.Callee.Info().Type.Kind == layout.KindBlock {
		block := e.Callee
		if hasEffects(block) && !b.hadEffect {
			block = b.keep(block, "")
		}
		header := layout.PointerTo(lower.BlockHeader())
		b.defineRecord(header.Elem)
		args, signature.Params = []string{castTo(header, b.expr(block)).s}, []*layout.Type{header}
		callee = word("(%s)->FuncPtr", args[0])
	} else if e.Callee != nil {
		callee = b.expr(e.Callee)
	}
	isCast := e.Message != nil || args != nil

	for i, arg := range e.Args {
		if i < e.Fixed {
			signature.Params = append(signature.Params, arg.Info().Type)
			arg = implicit(arg)
		}
		args = append(args, b.at(promoted(arg), assignment))
	}
	if e.Message != nil {
		callee = prefixed("(void *)", callee)
		if e.Message.Super == "" {
			signature.Params[0], args[0] = layout.ID, "(id)"+parenthesized(args[0])
		}
	}
	if isCast {
		callee = castTo(layout.PointerTo(layout.FunctionOf(signature)), callee)
	}
	return word("%s(%s)", callee.at(primary), strings.Join(args, ", "))
}

// parenthesized guards the text of an argument, unless it surely binds as tightly as a cast.
func parenthesized(argument string) string {
	depth := 0
	for _, r := range argument {
		switch {
		case r == '(':
			depth++
		case r == ')':
			depth--
		case r == ' ' && depth == 0:
			return "(" + argument + ")"
		}
	}
	return argument
}
