package check

import (
	"rtdb/internal/compiler/ir"
	"rtdb/internal/compiler/source"
	"rtdb/internal/pick"
	"rtdb/layout"
)

// The constructors of nodes. They trust their operands' types, and fold constants.

// A maker gives a new node for one value or place each time, since no node may appear twice in a tree.
type maker func() ir.Expr

func newVariable(name string, t *layout.Type, pos source.Pos) *ir.Var {
	return &ir.Var{Name: name, Type: t, Pos: pos, Align: t.Align}
}

func constant(t *layout.Type, value uint64, pos source.Pos) *ir.Const {
	return &ir.Const{Node: node(t, pos), Value: t.Extend(value)}
}

// nothing is the void expression that has no effect.
func nothing(pos source.Pos) ir.Expr { return constant(layout.Void, 0, pos) }

// sizeConstant is a constant of type size_t.
func sizeConstant(value uint64, pos source.Pos) ir.Expr { return constant(layout.ULong, value, pos) }

func floatConstant(t *layout.Type, value float64, pos source.Pos) *ir.FloatConst {
	if t.Size == layout.Float.Size {
		value = float64(float32(value))
	}
	return &ir.FloatConst{Node: node(t, pos), Value: value}
}

func bit(condition bool) uint64 { return pick.If[uint64](condition, 1, 0) }

// onlyIf returns value if a condition holds, and otherwise the zero value.
func onlyIf[T any](condition bool, value T) (zero T) { return pick.If(condition, value, zero) }

func varRef(v *ir.Var, pos source.Pos) *ir.VarRef { return &ir.VarRef{Node: node(v.Type, pos), Var: v} }

// valueOf gives a variable's value.
func valueOf(v *ir.Var, pos source.Pos) ir.Expr { return load(varRef(v, pos)) }

func fieldOf(record ir.Expr, f layout.Field, pos source.Pos) *ir.Field {
	offset, bits := placeOf(f)
	return &ir.Field{Node: node(f.Type, pos), X: record, Offset: offset, Bits: bits}
}

func classRef(name string, pos source.Pos) ir.Expr {
	return &ir.ClassRef{Node: node(layout.Class, pos), Name: name}
}

func funcRef(f *ir.Function, t *layout.Type, pos source.Pos) *ir.FuncRef {
	return &ir.FuncRef{Node: node(layout.PointerTo(t), pos), Func: f}
}

func load(place ir.Expr) ir.Expr {
	return &ir.Load{Node: node(typeOf(place).Unqualified(), posOf(place)), X: place}
}

func deref(pointer ir.Expr, pos source.Pos) *ir.Deref {
	return &ir.Deref{Node: node(typeOf(pointer).Elem, pos), X: pointer}
}

func addressOf(place ir.Expr) ir.Expr { return pointerTo(place, layout.PointerTo(typeOf(place))) }

// pointerTo returns a place's address, with the type t.
func pointerTo(place ir.Expr, t *layout.Type) ir.Expr {
	if d, ok := place.(*ir.Deref); ok {
		return bitcast(d.X, t)
	}
	return &ir.Addr{Node: node(t, posOf(place)), X: place}
}

// bitcast gives a scalar another type of the same representation.
func bitcast(x ir.Expr, t *layout.Type) ir.Expr {
	switch x := x.(type) {
	case *ir.Const:
		return constant(t, x.Value, x.Pos)
	case *ir.FuncRef:
		return &ir.FuncRef{Node: node(t, x.Pos), Func: x.Func}
	}
	if typeOf(x) == t {
		return x
	}
	return &ir.Convert{Node: node(t, posOf(x)), Kind: ir.Bitcast, X: x}
}

// convert changes a scalar to the scalar type t as a cast does. Pointers and floats do not mix.
func convert(x ir.Expr, t *layout.Type) ir.Expr {
	from := typeOf(x)
	kind := ir.IntToInt
	switch {
	case from == t || isBad(from):
		return x
	case from.IsWide() && from.Basic != t.Basic, t.IsWide() && from.Basic != t.Basic:
		return intrinsic(ir.ConvertWide, t, posOf(x), x)
	case t.IsPointer():
		return bitcast(x, t)
	case from.Basic == t.Basic:
		return retyped(x, t)
	case t.Kind == layout.KindBool:
		kind = ir.ToBool
	case t.Kind == layout.KindFloat:
		kind = pick.If(from.Kind == layout.KindFloat, ir.FloatToFloat, ir.IntToFloat)
	case from.Kind == layout.KindFloat:
		kind = ir.FloatToInt
	}
	if folded := foldConversion(kind, x, t); folded != nil {
		return folded
	}
	return &ir.Convert{Node: node(t, posOf(x)), Kind: kind, X: x}
}

// retyped gives a value another name for its type. The node is the caller's own, so it changes in place.
func retyped(x ir.Expr, t *layout.Type) ir.Expr {
	x.Info().Type = t
	return x
}

func binary(op ir.Op, t *layout.Type, x, y ir.Expr, pos source.Pos) ir.Expr {
	if typeOf(x).IsWide() {
		return wideOperation(op, t, x, y, pos)
	}
	if folded := foldBinary(op, t, x, y); folded != nil {
		return folded
	}
	return &ir.Binary{Node: node(t, pos), Op: op, X: x, Y: y}
}

func comma(x, y ir.Expr) ir.Expr { return &ir.Comma{Node: *y.Info(), X: x, Y: y} }

func assignment(place, value ir.Expr) *ir.Assign {
	return &ir.Assign{Node: node(typeOf(place).Unqualified(), posOf(place)), Place: place, Value: value}
}

func intrinsic(kind ir.IntrinsicKind, t *layout.Type, pos source.Pos, args ...ir.Expr) ir.Expr {
	return &ir.Intrinsic{Node: node(t, pos), Kind: kind, Args: args}
}

func discard(x ir.Expr) ir.Expr {
	return &ir.Convert{Node: node(layout.Void, posOf(x)), Kind: ir.ToVoid, X: x}
}
