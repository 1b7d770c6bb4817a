package check

import (
	"rtdb/internal/compiler/ast"
	"rtdb/internal/compiler/ir"
	"rtdb/internal/compiler/source"
	"rtdb/internal/compiler/token"
	"rtdb/internal/pick"
	"rtdb/layout"
)

// yield says which value an assignment or an increment has to give.
type yield uint8

const (
	yieldNothing yield = iota
	yieldNew
	yieldOld
)

func (c *checker) assign(n *ast.Assign, want yield) ir.Expr {
	place := c.expr(n.X)
	var value ir.Expr
	if list, ok := n.Y.(*ast.InitList); ok && c.cxx && typeOf(place).IsComplete() {
		value = c.bracedTemporary(typeOf(place), list, n.Pos())
	} else {
		value = c.expr(n.Y)
	}
	if failed(place, value) {
		return invalid()
	}
	if n.Op != token.Assign {
		return c.update(place, operatorOf(n.Op.Operator()), c.value(value), n.Pos(), want)
	}
	if a, ok := place.(*accessor); ok {
		return c.set(a, a.receiver, value, n.Pos(), want)
	}
	if !c.modifiable(place, n.Pos()) {
		return invalid()
	}
	value = c.assignable(value, typeOf(place), assigning)
	if failed(value) {
		return value
	}
	stored := assignment(place, value)
	stored.Pos = n.Pos()
	return stored
}

func (c *checker) increment(operand ast.Expr, op token.Kind, pos source.Pos, want yield) ir.Expr {
	place := c.expr(operand)
	if t := typeOf(place); !t.IsScalar() {
		return c.unlessFailed(place, pos, "cannot %s value of type %s",
			pick.If(op == token.Inc, "increment", "decrement"), t)
	}
	return c.update(place, pick.If(op == token.Inc, ir.Add, ir.Sub), constant(layout.Int, 1, pos), pos, want)
}

// update checks place op= operand.
func (c *checker) update(place ir.Expr, op ir.Op, operand ir.Expr, pos source.Pos, want yield) ir.Expr {
	if a, ok := place.(*accessor); ok {
		return c.updateAccessor(a, op, operand, pos, want)
	}
	if failed(operand) || !c.modifiable(place, pos) {
		return invalid()
	}
	t := typeOf(place).Unqualified()
	u := &ir.Update{Node: node(t, pos), Op: op, Place: place, Post: want == yieldOld}
	switch {
	case t.IsWide() || typeOf(operand).IsWide():
		return c.updateWide(place, op, operand, pos, want)
	case arithmeticOperands(op, t, typeOf(operand)) && isShift(op):
		u.Compute, u.Operand = c.promotion(place), c.promote(operand)
	case arithmeticOperands(op, t, typeOf(operand)):
		u.Compute = commonType(c.promotion(place), c.promotion(operand))
		u.Operand = convert(operand, u.Compute)
	case (op == ir.Add || op == ir.Sub) && t.IsPointer() && typeOf(operand).IsInteger():
		u.Op, u.Compute = ir.Add, t
		u.Operand, u.Scale = c.scaled(t, operand, op == ir.Sub, pos)
		if failed(u.Operand) {
			return invalid()
		}
	default:
		return c.invalidOperands(load(place), operand, pos)
	}
	return u
}

// modifiable reports a place that cannot be assigned to.
func (c *checker) modifiable(place ir.Expr, pos source.Pos) bool {
	t := typeOf(place)
	var v *ir.Var
	if ref, ok := wholeObject(place).(*ir.VarRef); ok {
		v = ref.Var
	}
	switch {
	case !isLvalue(place):
		c.errorf(pos, "expression is not assignable")
	case t.Kind == layout.KindArray:
		c.errorf(pos, "array type %s is not assignable", t)
	case t.Kind == layout.KindFunction:
		c.errorf(pos, "non-object type %s is not assignable", t)
	case t.Kind == layout.KindInterface:
		c.errorf(pos, "cannot assign to class object (%s invalid)", t)
	case !t.IsComplete():
		c.errorf(pos, "incomplete type %s is not assignable", t)
	case v != nil && c.isImplicitlyConst(v):
		c.errorf(pos, "%s", c.whyConst(v))
	case t.IsConst() && v != nil && v.Type.IsConst():
		c.errorf(pos, "cannot assign to variable '%s' with const-qualified type %s", v.Name, v.Type)
	case t.IsConst():
		c.errorf(pos, "read-only variable is not assignable")
	case c.traitsOf(t).readOnly:
		c.errorf(pos, "cannot assign to lvalue with const-qualified data member")
	default:
		return true
	}
	return false
}

// isImplicitlyConst reports whether v is const though not declared so. The debugger may change a stopped frame's.
func (c *checker) isImplicitlyConst(v *ir.Var) bool {
	if c.session != nil && v.Owner == c.session.scope.Func {
		return false
	}
	return v.PseudoStrong || v.Storage == ir.Captured && !v.ByRef
}

func (c *checker) whyConst(v *ir.Var) string {
	switch m := c.currentMethod(); {
	case v.Storage == ir.Captured:
		return "variable is not assignable (missing __block type specifier)"
	case v.Scope != nil || m == nil:
		return "fast enumeration variables cannot be modified in ARC by default; " +
			"declare the variable __strong to allow this"
	case m.isClass:
		return "cannot assign to 'self' in a class method"
	}
	return "cannot assign to 'self' outside of a method in the init family"
}
