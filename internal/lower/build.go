package lower

import (
	"rtdb/internal/compiler/ir"
	"rtdb/layout"
)

// The constructors of nodes that the source did not write.

func typed(t *layout.Type) ir.Node { return ir.Node{Type: t} }

func typeOf(e ir.Expr) *layout.Type { return e.Info().Type }

// newVar makes a variable of the compiler's own, which no debugger shows. Its name is a hint for listings.
func newVar(hint string, t *layout.Type) *ir.Var {
	return &ir.Var{Symbol: hint, Type: t.Unqualified(), Align: t.Align}
}

func newField(name string, t *layout.Type) layout.Field { return layout.Field{Name: name, Type: t} }

func temporary(hint string, t *layout.Type) *ir.VarRef { return variable(newVar(hint, t)) }

func variable(v *ir.Var) *ir.VarRef { return &ir.VarRef{Node: typed(v.Type), Var: v} }

func constant(t *layout.Type, value uint64) ir.Expr {
	return &ir.Const{Node: typed(t), Value: t.Extend(value)}
}

func null(t *layout.Type) ir.Expr { return &ir.Const{Node: typed(t)} }

func load(place ir.Expr) ir.Expr { return &ir.Load{Node: typed(typeOf(place)), X: place} }

func store(place, x ir.Expr) ir.Expr {
	return &ir.Assign{Node: typed(typeOf(place)), Place: place, Value: x}
}

func exchange(place, x ir.Expr) ir.Expr {
	return &Exchange{Node: typed(typeOf(place)), Place: place, Value: x}
}

func address(place ir.Expr) ir.Expr {
	return &ir.Addr{Node: typed(layout.PointerTo(typeOf(place))), X: place}
}

// firstElement is the pointer that an array decays to.
func firstElement(array ir.Expr) ir.Expr {
	return &ir.Addr{Node: typed(layout.PointerTo(typeOf(array).Elem)), X: array}
}

func pointee(pointer ir.Expr) ir.Expr {
	return &ir.Deref{Node: typed(typeOf(pointer).Elem), X: pointer}
}

func element(pointer, index ir.Expr) ir.Expr {
	t := typeOf(pointer)
	return pointee(&ir.PtrAdd{Node: typed(t), X: pointer, Index: index, Scale: int64(t.Elem.Size)})
}

// part is what lies that many bytes into a record or an array.
func part(whole ir.Expr, offset uint64, t *layout.Type) ir.Expr {
	if offset == 0 && typeOf(whole).IsScalar() {
		return whole
	}
	return &ir.Field{Node: typed(t), X: whole, Offset: offset}
}

func member(record ir.Expr, name string) ir.Expr {
	field, _ := typeOf(record).Field(name)
	return part(record, field.Offset, field.Type)
}

func cast(x ir.Expr, t *layout.Type) ir.Expr {
	if typeOf(x) == t {
		return x
	}
	return &ir.Convert{Node: typed(t), Kind: ir.Bitcast, X: x}
}

func compare(op ir.Op, x, y ir.Expr) ir.Expr {
	return &ir.Binary{Node: typed(layout.Int), Op: op, X: x, Y: y}
}

func not(x ir.Expr) ir.Expr { return &ir.Unary{Node: typed(layout.Int), Op: ir.Not, X: x} }

// step is ++ or -- before an unsigned long.
func step(op ir.Op, place ir.Expr) ir.Expr {
	t := layout.ULong
	return &ir.Update{Node: typed(t), Op: op, Place: place, Operand: constant(t, 1), Compute: t}
}

func when(condition, effect ir.Expr) ir.Expr {
	return &ir.Cond{Node: typed(layout.Void), If: condition, Then: effect, Else: null(layout.Void)}
}

// sequence evaluates the parts that are not nil, and gives the value of the last. It is nil if they all are.
func sequence(parts ...ir.Expr) (all ir.Expr) {
	for _, next := range parts {
		switch {
		case next == nil:
		case all == nil:
			all = next
		default:
			all = &ir.Comma{Node: typed(typeOf(next)), X: all, Y: next}
		}
	}
	return all
}

// then evaluates x, then rest if there is any, and gives x.
func then(x, rest ir.Expr) ir.Expr {
	if x == nil || rest == nil {
		return sequence(x, rest)
	}
	return &Then{Node: typed(typeOf(x)), X: x, Rest: rest}
}

func runtimeCall(name string, result *layout.Type, args ...ir.Expr) *Call {
	return &Call{Node: typed(result), Runtime: name, Args: args, Fixed: len(args)}
}

func retain(object ir.Expr) ir.Expr { return runtimeCall("objc_retain", typeOf(object), object) }

func release(object ir.Expr) ir.Expr { return runtimeCall("objc_release", layout.Void, object) }

func copyWeak(to, from ir.Expr) ir.Expr {
	return runtimeCall("objc_copyWeak", layout.Void, address(to), address(from))
}

func storeStrong(place, object ir.Expr) ir.Expr {
	return runtimeCall("objc_storeStrong", layout.Void, address(place), object)
}

// WithoutBitcasts sees through the conversions that change only a type.
func WithoutBitcasts(e ir.Expr) ir.Expr {
	for {
		conversion, ok := e.(*ir.Convert)
		if !ok || conversion.Kind != ir.Bitcast {
			return e
		}
		e = conversion.X
	}
}

func isNil(e ir.Expr) bool {
	c, ok := WithoutBitcasts(e).(*ir.Const)
	return ok && c.Value == 0
}

// loadedPlace is the place that e does nothing but read, or nil.
func loadedPlace(e ir.Expr) ir.Expr {
	if read, ok := WithoutBitcasts(e).(*ir.Load); ok {
		return read.X
	}
	return nil
}

// loadedVariable is the variable that e does nothing but read, or nil.
func loadedVariable(e ir.Expr) *ir.Var {
	if ref, ok := loadedPlace(e).(*ir.VarRef); ok {
		return ref.Var
	}
	return nil
}
