package check

import (
	"rtdb/internal/compiler/ast"
	"rtdb/internal/compiler/ir"
	"rtdb/internal/pick"
	"rtdb/layout"
)

// cast checks a cast. With lends set, it takes one from an object to a C pointer for __bridge.
func (c *checker) cast(n *ast.Cast, lends bool) ir.Expr {
	pending := c.lengths
	c.lengths = nil
	t := c.typeName(n.Type)
	lengths := c.lengths
	c.lengths = nil
	var x ir.Expr
	canBeResult := !isBad(t) && t.Kind != layout.KindArray && (t.IsComplete() || isVoid(t))
	if m, ok := unparen(n.X).(*ast.Message); ok && c.session != nil && canBeResult {
		x = c.message(m, t.Unqualified()) // the cast gives an unknown method its result type
	} else {
		x = c.expr(n.X)
	}
	if isBad(t) || failed(x) {
		x = invalid()
	} else if lends && n.Kind == ast.PlainCast && typeOf(x).IsRetainable() && isBridgeable(t) {
		x = bitcast(c.value(x), t.Unqualified())
	} else {
		x = c.castTo(n, x, t)
	}
	c.lengths = lengths
	if !ir.IsPlace(x) {
		x = c.afterLengths(x)
	}
	c.lengths = pending
	return x
}

func (c *checker) castTo(n *ast.Cast, x ir.Expr, t *layout.Type) ir.Expr {
	switch {
	case t.Kind == layout.KindReference && isLvalue(x) && bitWidth(x) == 0:
		return deref(c.pointerCast(addressOf(x), layout.PointerTo(t.Elem)), n.Pos())
	case t.Kind == layout.KindReference:
		return c.fail(n.Pos(), "C-style cast from rvalue to reference type %s", t)
	case isVoid(t) && ir.IsPlace(x) && !typeOf(x).IsScalar() && typeOf(x).Kind != layout.KindFunction:
		return comma(x, nothing(n.Pos()))
	}
	if c.session != nil && t.IsPointer() {
		x = c.unwrapped(x)
	}
	x, t = c.value(x), t.Unqualified()
	from := typeOf(x)
	switch {
	case isBad(from):
		return x
	case isVoid(t):
		return discard(x)
	case n.Kind >= ast.Bridge && n.Kind <= ast.BridgeRetained && c.arc:
		return c.bridge(n, x, t)
	case c.constructionOf(t).inBraces && !sameRecord(from, t):
		return c.value(c.constructedTemporary(t, &checked{n.X, x}, n.Pos()))
	case t.Kind == layout.KindRecord:
		return c.recordCast(n, x, t)
	case !t.IsScalar() || !t.IsComplete() || !from.IsScalar():
		return c.badCast(n, from, t)
	case from.IsPointer() && t.Kind == layout.KindFloat, from.Kind == layout.KindFloat && t.IsPointer():
		return c.badCast(n, from, t)
	case c.arc && t.IsPointer() && from.IsRetainable() != t.IsRetainable() && !isNull(x) && !needsNoBridge(x):
		return c.unbridged(x, t, pick.If(c.cxx, "C-style cast", "cast"))
	case from.IsPointer() && t.IsPointer() && n.Kind != ast.ReinterpretCast:
		return c.pointerCast(x, inheritOwnership(t, from))
	case bitWidth(x) != 0 && from.Basic == t.Basic: // no longer a bit-field, so not promoted like one
		return &ir.Convert{Node: node(t, n.Pos()), Kind: ir.IntToInt, X: x}
	}
	return convert(x, t)
}

func (c *checker) badCast(n *ast.Cast, from, t *layout.Type) ir.Expr {
	switch {
	case c.cxx && from.Kind == layout.KindRecord:
		return c.fail(n.Pos(), "cannot convert %s to %s without a conversion operator", from, t)
	case c.cxx && from.Kind == layout.KindFloat && t.IsPointer():
		return c.fail(n.Pos(), "cannot cast from type %s to pointer type %s", from, t)
	case c.cxx:
		return c.fail(n.Pos(), "C-style cast from %s to %s is not allowed", from, t)
	case !t.IsScalar() || !t.IsComplete():
		return c.fail(n.Pos(), "used type %s where arithmetic or pointer type is required", t)
	case !from.IsScalar():
		return c.fail(n.X.Pos(), "operand of type %s where arithmetic or pointer type is required", from)
	case from.IsPointer():
		return c.fail(n.X.Pos(), "pointer cannot be cast to type %s", t)
	}
	return c.fail(n.X.Pos(), "operand of type %s cannot be cast to a pointer type", from)
}

// recordCast allows a record's own type, a base, and GNU's cast to a union from a member's type.
func (c *checker) recordCast(n *ast.Cast, x ir.Expr, t *layout.Type) ir.Expr {
	from := typeOf(x)
	if _, isBase := baseOffset(from, t); isBase || sameRecord(from, t) {
		return retyped(c.assignable(x, t, initializing), t)
	}
	if c.session != nil && t.Record.Name == "isa_t" && from.IsInteger() { // it has a constructor from its bits
		return load(c.temporary(t, n.Pos(), ir.Init{Type: layout.ULong, Value: convert(x, layout.ULong)}))
	}
	if c.cxx {
		return c.fail(n.Pos(), "no matching conversion for C-style cast from %s to %s", from, t)
	}
	if !t.Record.Union {
		return c.badCast(n, from, t)
	}
	for _, f := range t.Record.Fields {
		if !f.BitField && layout.Compatible(f.Type.Unqualified(), from) {
			return load(c.temporary(t, n.Pos(), ir.Init{Type: f.Type, Value: x}))
		}
	}
	return c.fail(n.Pos(), "cast to union type from type %s not present in union", from)
}
