package check

import (
	"math"

	"rtdb/internal/compiler/ast"
	"rtdb/internal/compiler/ir"
	"rtdb/internal/compiler/source"
	"rtdb/internal/compiler/token"
	"rtdb/internal/pick"
	"rtdb/layout"
)

// truthType is the type of a comparison.
func (c *checker) truthType() *layout.Type { return pick.If(c.cxx, layout.Bool, layout.Int) }

func (c *checker) unary(n *ast.Unary) ir.Expr {
	switch n.Op {
	case token.Inc, token.Dec:
		return c.increment(n.X, n.Op, n.Pos(), yieldNew)
	case token.And:
		return c.address(c.expr(n.X), n.Pos())
	case token.Mul:
		return c.indirection(c.rvalue(n.X), n.Pos())
	}
	x := c.rvalue(n.X)
	switch t := typeOf(x); {
	case n.Op == token.Not && t.IsScalar():
		return unaryOperation(ir.Not, c.truthType(), truthValue(x), n.Pos())
	case n.Op == token.Add && (t.IsArithmetic() || t.IsPointer() && c.cxx):
		return c.promote(x)
	case n.Op == token.Sub && t.IsArithmetic(), n.Op == token.Tilde && t.IsInteger():
		x = c.promote(x)
		return unaryOperation(pick.If(n.Op == token.Sub, ir.Neg, ir.Complement), typeOf(x), x, n.Pos())
	default:
		return c.unlessFailed(x, n.Pos(), "invalid argument type %s to unary expression", t)
	}
}

func unaryOperation(op ir.Op, t *layout.Type, x ir.Expr, pos source.Pos) ir.Expr {
	if t.IsWide() { // -x is 0 - x, and ~x is -1 - x
		from := constant(layout.Long, pick.If[uint64](op == ir.Neg, 0, math.MaxUint64), pos)
		return wideOperation(ir.Sub, t, convert(from, t), x, pos)
	}
	if folded := foldUnary(op, t, x); folded != nil {
		return folded
	}
	return &ir.Unary{Node: node(t, pos), Op: op, X: x}
}

func (c *checker) address(x ir.Expr, pos source.Pos) ir.Expr {
	if _, ok := x.(*accessor); ok {
		return c.fail(pos, "address of property expression requested")
	}
	switch t := typeOf(x); {
	case t.Kind == layout.KindFunction:
		return c.value(x)
	case !isLvalue(x) || isBad(t):
		return c.unlessFailed(x, pos, "cannot take the address of an rvalue of type %s", t)
	case bitWidth(x) != 0:
		return c.fail(pos, "address of bit-field requested")
	}
	return addressOf(x)
}

func (c *checker) indirection(x ir.Expr, pos source.Pos) ir.Expr {
	if c.session != nil {
		x = c.session.openObject(c.unwrapped(x))
	}
	t := typeOf(x)
	switch {
	case isVoidPointer(t) && c.cxx:
		return c.fail(pos, "indirection not permitted on operand of type %s", t)
	case t.Kind == layout.KindPointer, t.Kind == layout.KindObject && t.Elem != nil:
		return deref(x, pos)
	case t.IsObject():
		return &ir.Deref{Node: node(layout.Opaque(pick.If(t.IsID(), "objc_object", "objc_class")), pos), X: x}
	}
	return c.unlessFailed(x, pos, "indirection requires pointer operand (%s invalid)", t)
}

func operatorOf(kind token.Kind) ir.Op {
	if kind >= token.Add && kind <= token.Shr {
		return ir.Add + ir.Op(kind-token.Add)
	}
	return [...]ir.Op{ir.Eq, ir.Ne, ir.Lt, ir.Gt, ir.Le, ir.Ge}[kind-token.Equal]
}

func (c *checker) binaryExpr(n *ast.Binary) ir.Expr {
	if n.Op == token.Comma {
		return sequence(c.effect(n.X), c.rvalue(n.Y))
	}
	x, y := c.rvalue(n.X), c.rvalue(n.Y)
	if n.Op != token.AndAnd && n.Op != token.OrOr {
		return c.operation(operatorOf(n.Op), x, y, n.Pos())
	}
	if !typeOf(x).IsScalar() || !typeOf(y).IsScalar() {
		return c.invalidOperands(x, y, n.Pos())
	}
	logical := &ir.Logical{
		Node: node(c.truthType(), n.Pos()), Or: n.Op == token.OrOr, X: truthValue(x), Y: truthValue(y),
	}
	if isConstant(logical.X) && isConstant(logical.Y) {
		return c.fold(logical)
	}
	return logical
}

func isConstant(x ir.Expr) bool {
	_, ok := x.(*ir.Const)
	return ok
}

func (c *checker) invalidOperands(x, y ir.Expr, pos source.Pos) ir.Expr {
	if failed(x, y) {
		return invalid()
	}
	return c.fail(pos, "invalid operands to binary expression (%s and %s)", typeOf(x), typeOf(y))
}

// arithmeticOperands reports whether op takes numbers of these types.
func arithmeticOperands(op ir.Op, a, b *layout.Type) bool {
	if op >= ir.Rem && op <= ir.Shr {
		return a.IsInteger() && b.IsInteger()
	}
	return a.IsArithmetic() && b.IsArithmetic()
}

func isShift(op ir.Op) bool { return op == ir.Shl || op == ir.Shr }

// operation applies an arithmetic operator or a comparison to two values.
func (c *checker) operation(op ir.Op, x, y ir.Expr, pos source.Pos) ir.Expr {
	a, b := typeOf(x), typeOf(y)
	switch {
	case arithmeticOperands(op, a, b) && isShift(op):
		x = c.promote(x)
		return binary(op, typeOf(x), x, narrowed(c.promote(y)), pos)
	case arithmeticOperands(op, a, b):
		t := commonType(c.promotion(x), c.promotion(y))
		return binary(op, pick.If(op.IsComparison(), c.truthType(), t), convert(x, t), convert(y, t), pos)
	case a.IsWide() || b.IsWide():
		return c.operation(op, narrowed(x), narrowed(y), pos)
	case op.IsComparison() && (a.IsPointer() || a.IsInteger()) && (b.IsPointer() || b.IsInteger()):
		t := pick.If(a.IsPointer(), a, b)
		x, y = pick.If(a.IsPointer(), x, bitcast(x, t)), pick.If(b.IsPointer(), y, bitcast(y, t))
		return binary(op, c.truthType(), x, y, pos)
	case (op == ir.Add || op == ir.Sub) && a.IsPointer() && b.IsInteger():
		return c.pointerSum(x, y, op == ir.Sub, pos)
	case op == ir.Add && a.IsInteger() && b.IsPointer():
		return c.let(x, func(index maker) ir.Expr { return c.pointerSum(y, index(), false, pos) })
	case op == ir.Sub && a.IsPointer() && b.IsPointer():
		return c.pointerDifference(x, y, pos)
	}
	return c.invalidOperands(x, y, pos)
}

// stride returns the size of what a pointer of type t steps over.
func (c *checker) stride(t *layout.Type, pos source.Pos) ir.Expr {
	switch {
	case t.Kind != layout.KindPointer:
		return c.fail(pos,
			"arithmetic on pointer to interface %s, which is not a constant size for this architecture and platform",
			pick.If(t.ClassName() != "", t.Elem, t))
	case isVoid(t.Elem) && c.cxx:
		return c.fail(pos, "arithmetic on a pointer to void")
	case isVoid(t.Elem), t.Elem.Kind == layout.KindFunction:
		return sizeConstant(1, pos)
	case !t.Elem.IsComplete():
		return c.fail(pos, "arithmetic on a pointer to an incomplete type %s", t.Elem)
	}
	return c.sizeOf(t.Elem, pos)
}

// scaled returns an index and the factor that turns it into bytes.
func (c *checker) scaled(t *layout.Type, index ir.Expr, backwards bool, pos source.Pos) (ir.Expr, int64) {
	size, sign := c.stride(t, pos), pick.If[int64](backwards, -1, 1)
	if failed(size) {
		return size, 0
	}
	if k, ok := size.(*ir.Const); ok {
		return index, sign * int64(k.Value)
	}
	return binary(ir.Mul, layout.Long, convert(index, layout.Long), convert(size, layout.Long), pos), sign
}

func (c *checker) pointerSum(pointer, index ir.Expr, backwards bool, pos source.Pos) ir.Expr {
	index, scale := c.scaled(typeOf(pointer), index, backwards, pos)
	if failed(index) {
		return index
	}
	return &ir.PtrAdd{Node: node(typeOf(pointer), pos), X: pointer, Index: index, Scale: scale}
}

func (c *checker) pointerDifference(x, y ir.Expr, pos source.Pos) ir.Expr {
	a, b := typeOf(x), typeOf(y)
	size := c.stride(a, pos)
	switch {
	case failed(size):
		return size
	case b.Kind != layout.KindPointer || !sameType(a.Elem, b.Elem):
		return c.fail(pos, "%s and %s are not pointers to compatible types", a, b)
	}
	bytes := binary(ir.Sub, layout.Long, convert(x, layout.Long), convert(y, layout.Long), pos)
	if k, ok := size.(*ir.Const); ok && k.Value <= 1 {
		return bytes
	}
	return binary(ir.Div, layout.Long, bytes, convert(size, layout.Long), pos)
}

func (c *checker) index(n *ast.Index) ir.Expr {
	x := c.expr(n.X)
	if element := c.runtimeOperator(x, "operator[]", n.Pos(), n.Index); element != nil {
		return element
	}
	x, index := c.value(x), c.rvalue(n.Index)
	a, b := typeOf(x), typeOf(index)
	switch {
	case failed(x, index):
		return invalid()
	case a.Kind == layout.KindObject:
		return c.subscript(x, index, n.Pos())
	case a.Kind != layout.KindPointer && b.Kind != layout.KindPointer:
		return c.fail(n.Pos(), "subscripted value is not an array, pointer, or vector")
	case !a.IsInteger() && !b.IsInteger():
		return c.fail(n.Pos(), "array subscript is not an integer")
	}
	elem := pick.If(a.IsInteger(), b, a).Elem
	switch {
	case elem.Kind == layout.KindFunction:
		return c.fail(n.Pos(), "subscript of pointer to function type %s", elem)
	case !elem.IsComplete() && (c.cxx || !isVoid(elem)):
		return c.fail(n.Pos(), "subscript of pointer to incomplete type %s", elem)
	}
	sum := c.operation(ir.Add, x, index, n.Pos())
	if failed(sum) {
		return sum
	}
	return deref(sum, n.Pos())
}

func (c *checker) conditional(n *ast.Conditional) ir.Expr {
	if n.Then != nil {
		return c.choose(c.condition(n.Cond), c.rvalue(n.Then), c.rvalue(n.Else), n.Pos())
	}
	x := c.rvalue(n.Cond)
	if !typeOf(x).IsScalar() {
		return c.unlessFailed(x, n.Pos(), "used type %s where arithmetic or pointer type is required", typeOf(x))
	}
	return c.let(x, func(read maker) ir.Expr {
		return c.choose(truthValue(read()), read(), c.rvalue(n.Else), n.Pos())
	})
}

// choose builds cond ? x : y.
func (c *checker) choose(cond, x, y ir.Expr, pos source.Pos) ir.Expr {
	a, b := typeOf(x), typeOf(y)
	var t *layout.Type
	switch {
	case failed(cond, x, y):
		return invalid()
	case a.IsArithmetic() && b.IsArithmetic():
		t = c.arithmeticChoice(x, y)
		x, y = convert(x, t), convert(y, t)
	case isVoid(a) || isVoid(b):
		t = layout.Void
		x = discard(x)
		y = discard(y)
	case sameRecord(a, b):
		t = a
	case (a.IsPointer() || a.IsInteger()) && (b.IsPointer() || b.IsInteger()):
		t = c.pointerChoice(x, y)
		x, y = c.pointerCast(x, t), c.pointerCast(y, t)
	default:
		return c.fail(pos, "incompatible operand types (%s and %s)", a, b)
	}
	if k, ok := cond.(*ir.Const); ok && isConstant(x) && isConstant(y) {
		return pick.If(k.Value != 0, x, y)
	}
	return &ir.Cond{Node: node(t, pos), If: cond, Then: x, Else: y}
}

func (c *checker) arithmeticChoice(x, y ir.Expr) *layout.Type {
	if a, b := typeOf(x), typeOf(y); c.cxx && layout.Identical(a, b) {
		return sharedName(a, b)
	}
	return commonType(c.promotion(x), c.promotion(y))
}

// pointerChoice returns the type of a conditional that has at least one pointer.
func (c *checker) pointerChoice(x, y ir.Expr) *layout.Type {
	a, b := typeOf(x), typeOf(y)
	switch {
	case a.IsPointer() && (isNull(y) || b.IsInteger()):
		return a
	case isNull(x) || a.IsInteger():
		return b
	case a.Kind == layout.KindObject && b.Kind == layout.KindObject:
		return c.commonClass(a, b)
	case a.IsRetainable() && b.IsRetainable():
		return pick.If(a.Kind == b.Kind, a, layout.ID)
	case !areCPointers(a, b):
		return pick.If(a.Kind == b.Kind, a, layout.VoidPointer)
	case a.Elem.Quals == b.Elem.Quals && layout.Compatible(a, b):
		return a
	case sameType(a.Elem, b.Elem):
		return layout.PointerTo(a.Elem.Qualified(b.Elem.Quals))
	}
	return layout.PointerTo(layout.Void.Qualified(a.Elem.Quals | b.Elem.Quals))
}
