package check

import (
	"math"
	"slices"

	"rtdb/internal/compiler/ast"
	"rtdb/internal/compiler/ir"
	"rtdb/internal/pick"
	"rtdb/layout"
)

// resolved turns a property or a subscript into the message that reads it.
func (c *checker) resolved(x ir.Expr) ir.Expr {
	if a, ok := x.(*accessor); ok {
		return c.get(a, a.receiver)
	}
	return x
}

// value reads a place. An array or a function becomes a pointer.
func (c *checker) value(x ir.Expr) ir.Expr {
	x = c.resolved(x)
	t := typeOf(x)
	switch {
	case isBad(t):
		return invalid()
	case !ir.IsPlace(x):
		return x
	case t.Kind == layout.KindArray:
		return pointerTo(x, layout.PointerTo(t.Elem))
	case t.Kind == layout.KindFunction:
		pointer := x.(*ir.Deref).X
		if known, ok := pointer.(*knownFunction); ok {
			return known.FuncRef
		}
		return pointer
	case isVoid(t):
		return discard(addressOf(x))
	case t.Kind == layout.KindInterface:
		return c.fail(posOf(x), "cannot use an object of interface type %s by value", t)
	case !t.IsComplete():
		return c.fail(posOf(x), "incomplete type %s where a complete type is required", t)
	}
	return load(x)
}

// decayed returns the type of the value of an expression of type t.
func decayed(t *layout.Type) *layout.Type {
	switch t.Kind {
	case layout.KindArray:
		return layout.PointerTo(t.Elem)
	case layout.KindFunction:
		return layout.PointerTo(t)
	}
	return t.Unqualified()
}

// isLvalue reports whether x designates an object, and not just a part of a value.
func isLvalue(x ir.Expr) bool { return ir.IsPlace(wholeObject(x)) }

// wholeObject returns the outermost record that x is a field of, or else x.
func wholeObject(x ir.Expr) ir.Expr {
	if field, ok := x.(*ir.Field); ok {
		return wholeObject(field.X)
	}
	return x
}

// bitWidth returns the width of the bit-field that x is or whose value it has, or 0.
func bitWidth(x ir.Expr) uint8 {
	switch x := x.(type) {
	case *ir.Field:
		return x.Bits.Width
	case *ir.IvarRef:
		return x.Ivar.Bits.Width
	case *ir.Load:
		return bitWidth(x.X)
	case *ir.Assign:
		return bitWidth(x.Place)
	case *ir.Update:
		return pick.If(x.Post, 0, bitWidth(x.Place))
	case *ir.Comma:
		return bitWidth(x.Y)
	}
	return 0
}

func promotedType(t *layout.Type) *layout.Type {
	switch {
	case !t.IsInteger():
		return t
	case t.Size < layout.Int.Size:
		return layout.Int
	case t.Kind == layout.KindEnum:
		return layout.Integer(t.Basic)
	}
	return t
}

// promotion returns the type that the integer promotions give the value or place x.
func (c *checker) promotion(x ir.Expr) *layout.Type {
	const intWidth = 32
	t := typeOf(x).Unqualified()
	isUnfixed := t.Kind == layout.KindEnum && !t.Enum.Fixed && c.session == nil // LLDB takes every enum for fixed
	switch width := bitWidth(x); {
	case width != 0 && width <= intWidth:
		return pick.If(width < intWidth || t.Signed, layout.Int, layout.UInt)
	case c.cxx && isUnfixed && t.Basic == layout.BasicUInt:
		tooLarge := func(e layout.Enumerator) bool { return e.Value > math.MaxInt32 }
		return pick.If(slices.ContainsFunc(t.Enum.Enumerators, tooLarge), layout.UInt, layout.Int)
	}
	return promotedType(t)
}

func (c *checker) promote(x ir.Expr) ir.Expr { return convert(x, c.promotion(x)) }

// commonType applies the usual arithmetic conversions to two promoted types.
func commonType(a, b *layout.Type) *layout.Type {
	switch {
	case a.Basic == b.Basic:
		return sharedName(a, b)
	case a.Kind == layout.KindFloat || b.Kind == layout.KindFloat || a.Signed == b.Signed:
		return pick.If(a.Rank() > b.Rank(), a, b)
	}
	signed, unsigned := pick.If(a.Signed, a, b), pick.If(a.Signed, b, a)
	switch {
	case unsigned.Rank() >= signed.Rank():
		return unsigned
	case signed.Size > unsigned.Size:
		return signed
	}
	return signed.Unsigned()
}

// sharedName returns the outermost typedef that two names for one type have in common.
func sharedName(a, b *layout.Type) *layout.Type {
	for a.Aliased != nil && !b.IsNamed(a.Name) {
		a = a.Aliased
	}
	return a.Unqualified()
}

// variadicArgument applies the default argument promotions.
func (c *checker) variadicArgument(x ir.Expr) ir.Expr {
	x = c.value(x)
	switch t := typeOf(x); {
	case isVoid(t):
		return c.fail(posOf(x), "argument type 'void' is incomplete")
	case t.Basic == layout.BasicFloat:
		return convert(x, layout.Double)
	case t.Kind == layout.KindBlock && c.arc && c.sys.target.Compiler.CopiesVariadicBlocks: // it may be kept
		return c.pointerCast(x, layout.ID)
	}
	return c.promote(x)
}

func (c *checker) condition(x ast.Expr) ir.Expr {
	value := c.rvalue(x)
	switch t := typeOf(value); {
	case t.IsScalar():
		return truthValue(value)
	case c.cxx:
		return c.unlessFailed(value, x.Pos(), "value of type %s is not contextually convertible to 'bool'", t)
	default:
		return c.unlessFailed(value, x.Pos(), "statement requires expression of scalar type (%s invalid)", t)
	}
}

// truthValue makes a scalar fit to be a condition.
func truthValue(x ir.Expr) ir.Expr {
	if t := typeOf(x); t.Kind == layout.KindFloat || t.IsWide() {
		return convert(x, layout.Bool)
	}
	return x
}

func isVoidPointer(t *layout.Type) bool { return t.Kind == layout.KindPointer && isVoid(t.Elem) }

func pointsToRecord(t *layout.Type) bool {
	return t.Kind == layout.KindPointer && t.Elem.Kind == layout.KindRecord
}

// areCPointers reports whether both types are plain pointers, as opposed to objects, blocks and selectors.
func areCPointers(a, b *layout.Type) bool {
	return a.Kind == layout.KindPointer && b.Kind == layout.KindPointer
}

// isNull reports whether x is a null pointer constant.
func isNull(x ir.Expr) bool {
	k, ok := x.(*ir.Const)
	return ok && k.Value == 0 && (k.Type.IsInteger() || isVoidPointer(k.Type))
}

// A purpose is why a value is converted. It is the wording of the error, given the two types.
type purpose string

const (
	assigning    purpose = "assigning to %[2]s from incompatible type %[1]s"
	initializing purpose = "initializing %[2]s with an expression of incompatible type %[1]s"
	passing      purpose = "passing %[1]s to parameter of incompatible type %[2]s"
	sending      purpose = "sending %[1]s to parameter of incompatible type %[2]s"
	returning    purpose = "returning %[1]s from a function with incompatible result type %[2]s"
)

// assignable converts x to the type of the object that takes it.
func (c *checker) assignable(x ir.Expr, object *layout.Type, why purpose) ir.Expr {
	if object.Kind == layout.KindReference {
		return c.bindReference(x, object)
	}
	x, t := c.value(x), object.Unqualified()
	from := typeOf(x)
	switch {
	case isBad(from) || isBad(t):
		return invalid()
	case from.IsArithmetic() && t.IsArithmetic(), from.IsPointer() && t.Kind == layout.KindBool:
		return convert(x, t)
	case isNull(x) && (t.IsPointer() || t.IsInteger() && !t.IsWide()): // in C++, NULL is a zero
		return bitcast(x, t)
	case from.IsPointer() && t.IsPointer():
		return c.implicitPointer(x, t, why)
	case sameRecord(from, t):
		return x
	case from.Kind == layout.KindRecord && t.Kind == layout.KindRecord:
		if offset, ok := baseOffset(from, t); ok {
			return load(&ir.Field{Node: node(t, posOf(x)), X: x, Offset: offset})
		}
	case c.cxx:
	case from.IsInteger() && t.IsRetainable() && c.arc:
		return c.fail(posOf(x), "implicit conversion of %s to %s is disallowed with ARC", from, t)
	case from.IsInteger() && t.IsPointer() && t.Kind != layout.KindBlock, from.IsPointer() && t.IsInteger():
		return convert(x, t)
	}
	return c.incompatible(x, object, why)
}

func (c *checker) incompatible(x ir.Expr, t *layout.Type, why purpose) ir.Expr {
	from, to := c.quote(typeOf(x)), c.quote(t)
	switch {
	case c.cxx && why == initializing:
		read, isLoad := x.(*ir.Load)
		return c.fail(posOf(x), "cannot initialize a variable of type %s with an %s of type %s", to,
			pick.If(isLoad && isLvalue(read.X), "lvalue", "rvalue"), from)
	case c.cxx && why == assigning && typeOf(x).IsInteger() && t.IsPointer():
		return c.fail(posOf(x), "incompatible integer to pointer conversion assigning to %s from %s", to, from)
	case c.cxx && why == assigning && typeOf(x).IsPointer() && t.IsInteger():
		return c.fail(posOf(x), "incompatible pointer to integer conversion assigning to %s from %s", to, from)
	}
	return c.fail(posOf(x), string(why), from, to)
}

// implicitPointer converts between two pointer types. Most mismatches are only warnings.
func (c *checker) implicitPointer(x ir.Expr, t *layout.Type, why purpose) ir.Expr {
	from := typeOf(x)
	switch {
	case from.Kind == layout.KindBlock && t.Kind == layout.KindBlock:
		if !callableAs(from.Elem.Func, t.Elem.Func) {
			return c.fail(posOf(x), "incompatible block pointer types %s",
				blockMismatch(why, c.quote(from), c.quote(t)))
		}
	case t.Kind == layout.KindBlock && !from.IsID() && !isVoidPointer(from),
		from.Kind == layout.KindBlock && t.Kind != layout.KindObject && !isVoidPointer(t):
		return c.incompatible(x, t, why)
	case c.session != nil && why == assigning && !pointsToSameKind(from, t):
		if isVoidPointer(from) {
			return c.incompatible(x, t, why)
		}
		return c.fail(posOf(x), "incompatible pointer types assigning to %s from %s", t, from)
	case c.arc && from.IsRetainable() != t.IsRetainable() && !needsNoBridge(x):
		return c.unbridged(x, t, "implicit conversion")
	case c.arc && areCPointers(from, t):
		return c.indirectPointer(x, t, why)
	}
	return c.pointerCast(x, t)
}

// pointsToSameKind reports whether C++ converts one pointer to another without a cast, qualifiers aside.
func pointsToSameKind(from, t *layout.Type) bool {
	if !areCPointers(from, t) {
		return true
	}
	_, isBase := baseOffset(from.Elem, t.Elem)
	return isBase || isVoid(t.Elem) || sameType(from.Elem, t.Elem)
}

func blockMismatch(why purpose, from, to string) string {
	switch why {
	case assigning:
		return "assigning to " + to + " from " + from
	case initializing:
		return "initializing " + to + " with an expression of type " + from
	case returning:
		return "returning " + from + " from a function with result type " + to
	}
	return string(why[:len("passing")]) + " " + from + " to parameter of type " + to
}

// callableAs reports whether a block of type have can stand for one of type want.
func callableAs(have, want *layout.Signature) bool {
	return interchangeable(have.Result, want.Result) &&
		(have.Unprototyped || want.Unprototyped || slices.EqualFunc(have.Params, want.Params, interchangeable))
}

// interchangeable reports whether the bits of one type mean the same in the other. That is looser than
// clang, which also weighs classes, protocols and type arguments.
func interchangeable(a, b *layout.Type) bool {
	return a.IsRetainable() && b.IsRetainable() || a.IsInteger() && b.IsInteger() && a.Size == b.Size ||
		areCPointers(a, b) ||
		sameType(a, b)
}

// pointerCast changes one pointer type to another.
func (c *checker) pointerCast(x ir.Expr, t *layout.Type) ir.Expr {
	from := typeOf(x)
	if c.arc && from.Kind == layout.KindBlock && t.IsObject() {
		return &ir.Convert{Node: node(t, posOf(x)), Kind: ir.BlockToObject, X: x}
	}
	if areCPointers(from, t) {
		if offset, ok := baseOffset(from.Elem, t.Elem); ok && offset != 0 {
			return c.adjustPointer(x, t, int64(offset))
		}
		if offset, ok := baseOffset(t.Elem, from.Elem); ok && offset != 0 {
			return c.adjustPointer(x, t, -int64(offset))
		}
	}
	return bitcast(x, t)
}
