package check

import (
	"strings"

	"rtdb/internal/compiler/ast"
	"rtdb/internal/compiler/ir"
	"rtdb/internal/compiler/source"
	"rtdb/internal/pick"
	"rtdb/layout"
)

// The checker's share of ARC is to give each retainable type its ownership, and to refuse the conversions that would
// lose track of one. It adds no retain or release: lowering derives those from the types.

func (c *checker) needWeak(pos source.Pos) {
	if !c.arc && !c.weak {
		c.errorf(pos, "cannot create __weak reference in file using manual reference counting")
	}
}

// own applies a written ownership qualifier. Without ARC only __weak means anything.
func (c *checker) own(t *layout.Type, q ast.Qualifiers, pos source.Pos) *layout.Type {
	switch {
	case q&ast.Weak != 0:
		if !c.inMember { // a class that is compiled with ARC may have its header read without
			c.needWeak(pos)
		}
		return t.WithOwnership(layout.Weak)
	case !c.arc:
		return t.WithOwnership(layout.NoOwnership)
	case q&ast.Strong != 0:
		return t.WithOwnership(layout.Strong)
	case q&ast.Autoreleasing != 0:
		return t.WithOwnership(layout.Autoreleasing)
	}
	return t.WithOwnership(layout.Unretained)
}

func (c *checker) lacksOwnership(t *layout.Type) bool {
	return c.arc && t.Ownership == layout.NoOwnership && t.Element().IsRetainable()
}

// inferOwnership gives a variable or a field the ownership that ARC assumes.
func (c *checker) inferOwnership(t *layout.Type) *layout.Type {
	switch {
	case !c.lacksOwnership(t):
		return t
	case t.Element().Kind == layout.KindClass, c.builtin && c.fn == nil && c.scope == c.file.scope:
		return t.WithOwnership(layout.Unretained)
	}
	return t.WithOwnership(layout.Strong)
}

// ownPointee gives what a pointer points to the ownership that ARC assumes.
func (c *checker) ownPointee(t *layout.Type, pos source.Pos, u use) *layout.Type {
	switch {
	case !c.lacksOwnership(t):
		return t
	case t.IsConst() || t.Element().Kind == layout.KindClass:
	case u == forParameter:
		return t.WithOwnership(layout.Autoreleasing)
	case u == forTypeName:
		return t
	case !c.builtin && c.unevaluated == 0:
		c.errorf(pos, "pointer to non-const type %s with no explicit ownership", t)
	}
	return t.WithOwnership(layout.Unretained)
}

// inheritOwnership lets a cast such as (id *)p keep the ownership behind p.
func inheritOwnership(t, from *layout.Type) *layout.Type {
	if !areCPointers(t, from) || !t.Elem.IsRetainable() || t.Elem.Ownership != layout.NoOwnership {
		return t
	}
	return layout.PointerTo(t.Elem.WithOwnership(from.Elem.Ownership))
}

// needsNoBridge reports whether ARC lets x cross between object and C pointers unmarked: a constant, or
// a Core Foundation object whose ownership the SDK tells.
func needsNoBridge(x ir.Expr) bool {
	opaque := isBridgeable(typeOf(x))
	switch x := x.(type) {
	case *ir.Const:
		return x.Value == 0
	case *ir.ObjCString:
		return true
	case *ir.Convert:
		return x.Kind == ir.Bitcast && needsNoBridge(x.X)
	case *ir.Cond:
		return needsNoBridge(x.Then) && needsNoBridge(x.Else)
	case *ir.Send:
		return opaque
	case *ir.Call:
		f, ok := x.Callee.(*ir.FuncRef)
		return ok && opaque && isAudited(f.Func) && !strings.Contains(f.Func.Name, "Create") &&
			!strings.Contains(f.Func.Name, "Copy")
	case *ir.Load:
		v, ok := x.X.(*ir.VarRef)
		return ok && opaque && v.Var.Storage == ir.Static && v.Var.Type.IsConst() && !v.Var.Defined
	}
	return false
}

// isAudited reports whether f follows Core Foundation's ownership rules, so its arguments need no bridge.
func isAudited(f *ir.Function) bool {
	return f.System && strings.HasPrefix(f.Name, "CF") && f.Name != "CFRetain" && f.Name != "CFRelease" &&
		f.Name != "CFAutorelease"
}

func isBridgeable(t *layout.Type) bool {
	return isVoidPointer(t) || pointsToRecord(t)
}

func pointerKind(t *layout.Type) string {
	if t.Kind == layout.KindBlock {
		return "block"
	}
	return pick.If(t.IsObject(), "Objective-C", "C")
}

// unbridged reports a conversion that ARC forbids, between a retainable type and another.
func (c *checker) unbridged(x ir.Expr, t *layout.Type, what string) ir.Expr {
	from := typeOf(x)
	if isBridgeable(from) || isBridgeable(t) {
		c.errorf(posOf(x), "%s of %s pointer type %s to %s pointer type %s requires a bridged cast",
			what, pointerKind(from), from, pointerKind(t), t).
			Notef(posOf(x), "use __bridge to convert directly (no change in ownership)")
		return invalid()
	}
	source := c.quote(from)
	switch {
	case from.IsRetainable():
		source = pick.If(from.IsObject(), "an Objective-C pointer", "a block pointer")
	case from.Kind == layout.KindPointer && from.Elem.IsRetainable():
		source = "an indirect pointer to an Objective-C pointer"
	case from.IsPointer():
		source = "a non-Objective-C pointer type " + source
	}
	return c.fail(posOf(x), "%s of %s to %s is disallowed with ARC", strings.TrimPrefix(what, "C-style "), source, t)
}

func (c *checker) bridge(n *ast.Cast, x ir.Expr, t *layout.Type) ir.Expr {
	from := typeOf(x)
	keyword := [...]string{
		ast.Bridge: "__bridge", ast.BridgeTransfer: "__bridge_transfer", ast.BridgeRetained: "__bridge_retained",
	}[n.Kind]
	switch {
	case !from.IsPointer() || !t.IsPointer() || from.IsRetainable() == t.IsRetainable():
		return c.fail(n.Pos(), "incompatible types casting %s to %s with a %s cast", from, t, keyword)
	case n.Kind == ast.Bridge:
		return bitcast(x, t)
	case t.IsRetainable() != (n.Kind == ast.BridgeTransfer):
		return c.fail(n.Pos(), "cast of %s pointer type %s to %s pointer type %s cannot use %s",
			pointerKind(from), from, pointerKind(t), t, keyword)
	}
	return &ir.Convert{
		Node: node(t, n.Pos()), Kind: pick.If(t.IsRetainable(), ir.BridgeTransfer, ir.BridgeRetained), X: x,
	}
}

// indirectPointer converts between two C pointers, which under ARC must agree on the ownership behind them.
func (c *checker) indirectPointer(x ir.Expr, t *layout.Type, why purpose) ir.Expr {
	have, want := typeOf(x).Elem, t.Elem
	switch {
	case !have.IsRetainable() || !want.IsRetainable() || have.Ownership == want.Ownership,
		have.Ownership == layout.NoOwnership || want.Ownership == layout.NoOwnership,
		want.IsConst() && have.Ownership != layout.Weak && want.Ownership != layout.Weak:
		return c.pointerCast(x, t)
	case (why == passing || why == sending) && want.Ownership == layout.Autoreleasing &&
		have.Ownership != layout.Unretained:
		if !isLocalAddress(x) {
			return c.fail(posOf(x), "passing address of non-local object to __autoreleasing parameter for write-back")
		}
		return &ir.Writeback{Node: node(t, posOf(x)), X: x, Temp: c.newLocal("", want, posOf(x))}
	}
	return c.fail(posOf(x), "%s changes retain/release properties of pointer",
		blockMismatch(why, c.quote(typeOf(x)), c.quote(t)))
}

func isLocalAddress(x ir.Expr) bool {
	switch x := x.(type) {
	case *ir.Const:
		return true
	case *ir.Convert:
		return isLocalAddress(x.X)
	case *ir.Cond:
		return isLocalAddress(x.Then) && isLocalAddress(x.Else)
	case *ir.Addr:
		ref, ok := x.X.(*ir.VarRef)
		return ok && ref.Var.Storage != ir.Static
	}
	return false
}
