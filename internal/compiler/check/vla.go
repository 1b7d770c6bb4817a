package check

import (
	"rtdb/internal/compiler/ast"
	"rtdb/internal/compiler/ir"
	"rtdb/internal/compiler/source"
	"rtdb/layout"
)

// A variable-length array's length is computed once, into a hidden variable. The type's Len indexes
// the file's list of those variables, so it survives typedefs and qualifiers.
func (c *checker) variableArray(elem *layout.Type, length ir.Expr) *layout.Type {
	v := newVariable("", layout.ULong, posOf(length))
	t := layout.VariableArrayOf(elem)
	t.Len = uint64(len(c.file.lengths))
	c.file.lengths = append(c.file.lengths, v)
	c.lengths = append(c.lengths, assignment(varRef(v, v.Pos), convert(length, layout.ULong)))
	return t
}

func isVariableArray(t *layout.Type) bool {
	return t.Kind == layout.KindArray && (t.Bound == layout.Variable || isVariableArray(t.Elem))
}

func isVariablyModified(t *layout.Type) bool {
	for ; t.Kind == layout.KindArray || t.Kind == layout.KindPointer; t = t.Elem {
		if t.Bound == layout.Variable {
			return true
		}
	}
	return false
}

// emitLengths computes the lengths in a declarator's type.
func (c *checker) emitLengths(d *ast.Declarator) {
	if len(c.lengths) == 0 {
		return
	}
	if c.fn == nil {
		c.lengths = nil
		c.errorf(d.Pos(), "variable length array declaration not allowed at file scope")
		return
	}
	c.eval(c.afterLengths(nothing(d.Pos())), d.Pos())
	c.guard(d.Pos(), "jump bypasses initialization of variable length array")
}

// afterLengths makes x follow the computation of the lengths in the type name before it.
func (c *checker) afterLengths(x ir.Expr) ir.Expr {
	for i := len(c.lengths) - 1; i >= 0 && !failed(x); i-- {
		c.adopt(c.lengths[i].Place.(*ir.VarRef).Var)
		x = comma(c.lengths[i], x)
	}
	c.lengths = nil
	return x
}

// sizeOf returns a complete type's size in bytes.
func (c *checker) sizeOf(t *layout.Type, pos source.Pos) ir.Expr {
	if !isVariableArray(t) {
		return sizeConstant(t.Size, pos)
	}
	length := sizeConstant(t.Len, pos)
	if t.Bound == layout.Variable {
		lengths := c.file.lengths
		if c.session != nil && c.session.stopped != nil && len(lengths) == 0 {
			lengths = c.session.stopped.lengths
		}
		if t.Len >= uint64(len(lengths)) {
			return c.fail(pos, "the length of %s is not known here", t)
		}
		length = valueOf(c.capture(lengths[t.Len], pos), pos)
	}
	return binary(ir.Mul, layout.ULong, length, c.sizeOf(t.Elem, pos), pos)
}

// declareVariableArray turns v into a pointer to room on the stack.
func (c *checker) declareVariableArray(v *ir.Var, d *ast.Declarator) {
	t, pos := v.Type, d.Pos()
	switch {
	case d.Init != nil:
		c.errorf(pos, "variable-sized object may not be initialized")
	case v.ByRef:
		c.errorf(pos, "__block attribute not allowed on declaration with a variably modified type")
	case c.traitsOf(t).managed && !t.Element().IsRetainable():
		c.lacks(pos, "variable-length arrays of structs that own objects")
	}
	v.Type, v.Align = layout.PointerTo(t.Elem), layout.VoidPointer.Align
	if !isVariableArray(t.Elem) && t.Len < uint64(len(c.file.lengths)) {
		v.Length = c.file.lengths[t.Len]
	}
	room := intrinsic(ir.Alloca, v.Type, pos, c.sizeOf(t, pos))
	if t.Element().Ownership != layout.NoOwnership {
		room = c.libraryCall("memset", layout.VoidPointer, pos, bitcast(room, layout.VoidPointer),
			constant(layout.Int, 0, pos), c.sizeOf(t, pos))
		room = bitcast(room, v.Type)
	}
	c.fn.compound.FreesStack = true
	if c.traitsOf(t).managed {
		v.Cleanup = c.releaseElements(v, t)
	}
	c.emit(&ir.Declare{At: ir.At{Pos: pos}, Var: v, Init: []ir.Init{{Type: v.Type, Value: room}}})
	c.guard(pos, "jump bypasses initialization of variable length array")
}

// releaseElements builds a loop that sets each object in the array v, of type t, to nil, last first.
func (c *checker) releaseElements(v *ir.Var, t *layout.Type) ir.Expr {
	pos, elem := c.fn.compound.End, t.Element()
	at, left := ir.At{Pos: pos}, c.newLocal("", layout.ULong, pos)
	count := binary(ir.Div, layout.ULong, c.sizeOf(t, pos), sizeConstant(elem.Size, pos), pos)
	first := bitcast(valueOf(v, pos), layout.PointerTo(elem))
	place := deref(c.pointerSum(first, valueOf(left, pos), false, pos), pos)
	more := &ir.Update{
		Node: node(layout.ULong, pos), Op: ir.Sub, Place: varRef(left, pos), Operand: sizeConstant(1, pos),
		Compute: layout.ULong, Post: true,
	}
	body := &ir.Compound{At: at, End: pos, Implicit: true, Stmts: []ir.Stmt{
		&ir.Eval{At: at, X: assignment(varRef(left, pos), count)},
		&ir.Loop{
			At: at, Cond: more, Body: &ir.Eval{At: at, X: assignment(place, constant(elem.Unqualified(), 0, pos))},
		},
	}}
	return &ir.StmtExpr{Node: node(layout.Void, pos), Body: body}
}
