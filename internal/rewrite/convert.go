package rewrite

import (
	"rtdb/internal/compiler/ir"
	"rtdb/layout"
)

// The tree has every conversion. The listing leaves out those that C would make by itself in the same place.

func (b *body) convert(e *ir.Convert) text {
	from, x := e.X.Info().Type, b.expr(e.X)
	if from.IsRetainable() && e.Type.IsRetainable() || declare(from, "") == declare(e.Type, "") {
		return x // to C, every object is a struct objc_object
	}
	return castTo(e.Type, x)
}

// implicit is e for where it is converted as if by assignment.
func implicit(e ir.Expr) ir.Expr {
	switch e := e.(type) {
	case *ir.Const:
		if e.Type.Kind == layout.KindInt && int64(e.Value) == int64(int32(e.Value)) &&
			(e.Type.Signed || int64(e.Value) >= 0) {
			return &ir.Const{Node: ir.Node{Type: layout.Int}, Value: e.Value}
		}
		if e.Type.Kind == layout.KindInt && e.Type.Size == 4 {
			return &ir.Const{Node: ir.Node{Type: layout.UShort}, Value: e.Value} // any type that has no suffix
		}
	case *ir.Convert:
		from, to := e.X.Info().Type, e.Type
		areNumbers := from.IsArithmetic() && to.IsArithmetic()
		arePointers := from.Kind == layout.KindPointer && to.Kind == layout.KindPointer
		if areNumbers || arePointers && pointAlike(from.Elem, to.Elem) {
			return e.X
		}
	}
	return e
}

func pointAlike(a, b *layout.Type) bool {
	return a.Kind == layout.KindVoid || b.Kind == layout.KindVoid || a.IsRetainable() && b.IsRetainable() ||
		layout.Compatible(a.Unqualified(), b.Unqualified())
}

// promoted is e for where a small integer becomes an int.
func promoted(e ir.Expr) ir.Expr {
	if conversion, ok := e.(*ir.Convert); ok && conversion.Type.Basic == layout.BasicInt {
		if from := conversion.X.Info().Type; from.IsInteger() && from.Size < 4 {
			return conversion.X
		}
	}
	return e
}

// operands lets one operand give its type to the other.
func operands(e *ir.Binary) (x, y ir.Expr) {
	x, y = promoted(e.X), promoted(e.Y)
	switch _, isConstant := x.(*ir.Const); {
	case e.Op == ir.Shl || e.Op == ir.Shr:
		return x, widened(y)
	case e.X.Info().Type.Basic == layout.BasicInt: // both are promoted
	case widens(y) && !isConstant:
		return x, widened(y)
	default:
		return widened(x), y
	}
	return x, y
}

// widened is e for where it meets an operand of its type, or any integer will do.
func widened(e ir.Expr) ir.Expr {
	if widens(e) {
		return implicit(e)
	}
	return e
}

// widens reports whether e is a number that an operand of its type would convert just so.
func widens(e ir.Expr) bool {
	switch e := e.(type) {
	case *ir.Const:
		return int64(e.Value) == int64(int32(e.Value))
	case *ir.Convert:
		from := e.X.Info().Type
		return e.Kind == ir.IntToFloat ||
			(e.Kind == ir.IntToInt || e.Kind == ir.FloatToFloat) && from.Size < e.Type.Size
	}
	return false
}
