package check

import (
	"cmp"
	"strings"

	"rtdb/cause"
	"rtdb/internal/compiler/ast"
	"rtdb/internal/compiler/ir"
	"rtdb/internal/compiler/source"
	"rtdb/internal/host"
	"rtdb/internal/pick"
	"rtdb/layout"
)

// expr checks an expression. The result may be a place, a value, a function (as a Deref of its address)
// or an accessor, which value and resolved turn into a message.
func (c *checker) expr(x ast.Expr) ir.Expr {
	host.Nest()
	if c.fn != nil {
		c.fn.last = max(c.fn.last, x.Pos())
	}
	switch x := x.(type) {
	case *ast.Ident:
		return c.identifier(x)
	case *ast.Paren:
		return c.expr(x.X)
	case *ast.Unary:
		return c.unary(x)
	case *ast.Postfix:
		return c.increment(x.X, x.Op, x.Pos(), yieldOld)
	case *ast.Binary:
		return c.binaryExpr(x)
	case *ast.Assign:
		return c.assign(x, yieldNew)
	case *ast.Conditional:
		return c.conditional(x)
	case *ast.Cast:
		return c.cast(x, false)
	case *ast.Call:
		return c.call(x)
	case *ast.Index:
		return c.index(x)
	case *ast.Select:
		return c.selection(x)
	case *ast.Message:
		return c.message(x, layout.ID)
	case *ast.BlockLit:
		return c.blockLiteral(x)
	case *ast.CompoundLit:
		return c.compoundLiteral(x)
	case *ast.StmtExpr:
		return c.statementExpression(x)
	case *checked:
		return x.result
	case *ast.InitList:
		return c.fail(x.Pos(), "expected expression")
	}
	return c.typeQuery(x)
}

// typeQuery checks the expressions that are about a type, and passes on the literals.
func (c *checker) typeQuery(x ast.Expr) ir.Expr {
	switch x := x.(type) {
	case *ast.Sizeof:
		return c.sizeofExpr(x)
	case *ast.Offsetof:
		return c.offsetof(x)
	case *ast.Generic:
		return c.genericSelection(x)
	case *ast.VaArg:
		return c.vaArg(x)
	case *ast.TypesCompatible:
		compatible := sameType(c.typeName(x.A), c.typeName(x.B))
		return constant(layout.Int, bit(compatible), x.Pos())
	case *ast.Encode:
		t := c.typeName(x.Type)
		if isBad(t) {
			return invalid()
		}
		return c.stringLiteral(layout.Encode(c.withAllIvars(t)), x.Pos())
	}
	return c.literal(x)
}

func (c *checker) rvalue(x ast.Expr) ir.Expr { return c.value(c.expr(x)) }

// effect checks an expression whose value is not used.
func (c *checker) effect(x ast.Expr) ir.Expr {
	switch x := unparen(x).(type) {
	case *ast.Assign:
		return c.assign(x, yieldNothing)
	case *ast.Postfix:
		return c.increment(x.X, x.Op, x.Pos(), yieldNothing)
	}
	checked := c.resolved(c.expr(x))
	if t := typeOf(checked); t.IsScalar() || t.Kind == layout.KindFunction {
		return c.value(checked) // C reads it, so a bad address faults
	}
	return checked
}

func unparen(x ast.Expr) ast.Expr {
	for {
		paren, ok := x.(*ast.Paren)
		if !ok {
			return x
		}
		x = paren.X
	}
}

// start returns where an expression begins.
func start(x ast.Expr) source.Pos {
	for {
		switch e := x.(type) {
		case *ast.Binary:
			x = e.X
		case *ast.Assign:
			x = e.X
		case *ast.Postfix:
			x = e.X
		case *ast.Conditional:
			x = e.Cond
		case *ast.Select:
			x = e.X
		case *ast.Index:
			x = e.X
		case *ast.Call:
			x = e.Func
		default:
			return x.Pos()
		}
	}
}

func (c *checker) identifier(x *ast.Ident) ir.Expr {
	if e := c.findName(x.Name, x.Pos()); e != nil {
		return e
	}
	return c.undeclared(x)
}

func (c *checker) undeclared(x *ast.Ident) ir.Expr {
	if m := c.currentMethod(); m != nil && m.isClass && c.findIvar(c.fn.class, x.Name) != nil {
		return c.fail(x.Pos(), "instance variable '%s' accessed in class method", x.Name)
	}
	if x.Name == "this" && c.cxx {
		c.errorf(x.Pos(), "invalid use of 'this' outside of a non-static member function").Because(cause.NoName, x.Name)
		return invalid()
	}
	d := c.errorf(x.Pos(), "use of undeclared identifier '%s'", x.Name)
	c.explainMissing(d, x.Name)
	if c.fn != nil && strings.HasPrefix(x.Name, "_") && len(d.Notes) == 0 {
		c.listIvars(d, c.fn.class)
	}
	return invalid()
}

// findName returns what a name refers to, or nil.
func (c *checker) findName(name string, pos source.Pos) ir.Expr {
	if e := c.lookupLocal(name); e != nil {
		return c.reference(e, name, pos)
	}
	if x := c.implicitMember(name, pos); x != nil {
		return x
	}
	if c.fn != nil && (name == "__func__" || name == "__FUNCTION__" || name == "__PRETTY_FUNCTION__") {
		s := c.stringLiteral(c.functionName(name == "__PRETTY_FUNCTION__"), pos)
		s.Type = s.Type.Qualified(layout.Const)
		return s
	}
	if e := c.lookupGlobal(name); e != nil {
		return c.reference(e, name, pos)
	}
	return nil
}

// implicitMember returns the ivar of self, or the field of this, that a bare name means, or nil.
func (c *checker) implicitMember(name string, pos source.Pos) ir.Expr {
	if c.fn == nil {
		return nil
	}
	if m := c.currentMethod(); m != nil && !m.isClass {
		if v := c.findIvar(c.fn.class, name); v != nil {
			return c.ivarRef(c.self(pos), v, pos)
		}
	}
	if t := c.fn.this; t != nil {
		if _, ok := t.Field(name); ok {
			return c.recordMember(c.thisObject(pos), name, pos)
		}
		if e := c.staticMemberOf(t, name); e != nil {
			return c.reference(e, name, pos)
		}
	}
	return nil
}

func (c *checker) functionName(pretty bool) string {
	fn := c.fn
	outer := fn.outermost()
	if fn.Kind == ir.BlockBody && (fn.method != nil || pretty && outer.Kind != ir.BlockBody) {
		_, suffix, _ := strings.Cut(fn.Name, outer.Name+"_block_invoke")
		return prettyName(outer.Function, pretty) + "_block_invoke" + suffix
	}
	if fn.Kind == ir.BlockBody && fn.outer != nil {
		return strings.TrimPrefix(fn.Name, "__")
	}
	return prettyName(fn.Function, pretty)
}

func prettyName(fn *ir.Function, pretty bool) string {
	switch {
	case pretty && fn.Kind == ir.Plain:
		return fn.Type.Declare(fn.Name)
	case !pretty && fn.Kind == ir.MemberFunction:
		return lastName(fn.Name)
	}
	return fn.Name
}

func (c *checker) reference(e *entity, name string, pos source.Pos) ir.Expr {
	switch {
	case isBad(e.typ):
		return invalid()
	case e.overloads != nil:
		return c.lacks(pos, "naming an overloaded function other than to call it")
	case e.kind == constantEntity:
		return constant(c.constantType(e), e.value, pos)
	case e.kind == functionEntity:
		return &ir.Deref{Node: node(e.typ, pos), X: &knownFunction{funcRef(e.function, e.typ, pos), e.convention}}
	case e.kind == classEntity:
		return c.fail(pos, "unexpected interface name '%s': expected expression", name)
	case e.kind == typeEntity:
		return c.fail(pos, "unexpected type name '%s': expected expression", name)
	}
	ref := varRef(c.capture(e.variable, pos), pos)
	switch {
	case ref.Type.Kind == layout.KindReference:
		return referent(ref)
	case isVariableArray(e.typ):
		return &ir.Deref{Node: node(e.typ, pos), X: load(ref)}
	}
	return ref
}

// constantType gives an enumerator its enumeration's type in C++, and at the prompt if that has a name to show.
func (c *checker) constantType(e *entity) *layout.Type {
	switch {
	case !c.cxx || e.enum == nil:
		return e.typ
	case c.session != nil && e.enum.Enum.Name == "" && e.enum.Enum.TypedefName == "":
		return layout.Integer(e.typ.Basic)
	}
	return e.enum
}

// A knownFunction is a function's address with what its declaration says about ownership. It lives only
// under the Deref that stands for the function's name.
type knownFunction struct {
	*ir.FuncRef
	convention ir.Convention
}

// referent turns a place or a call of reference type into the place that it refers to.
func referent(x ir.Expr) ir.Expr {
	retyped(x, layout.PointerTo(typeOf(x).Elem))
	if ir.IsPlace(x) {
		x = load(x)
	}
	return deref(x, posOf(x))
}

func (c *checker) sizeofExpr(x *ast.Sizeof) ir.Expr {
	what, pending := pick.If(x.Align, "alignof", "sizeof"), c.lengths
	defer func() { c.lengths = pending }()
	c.lengths = nil
	var t *layout.Type
	var align uint64
	if x.Type != nil {
		t = c.typeName(x.Type)
	} else {
		operand := c.operand(x.X)
		if ir.IsPlace(operand) && bitWidth(operand) != 0 {
			return c.fail(x.Pos(), "invalid application of '%s' to bit-field", what)
		}
		if ref, ok := operand.(*ir.VarRef); ok {
			align = ref.Var.Align
		}
		t = typeOf(operand)
	}
	if t.Kind == layout.KindReference {
		t = t.Elem
	}
	switch {
	case isBad(t):
		return invalid()
	case t.Kind == layout.KindInterface:
		return c.fail(x.Pos(), "application of '%s' to interface %s is not supported on this architecture and platform",
			what, t)
	case isVoid(t), t.Kind == layout.KindFunction:
		return sizeConstant(pick.If(x.Align, t.Align, 1), x.Pos())
	case !t.IsComplete() && (!x.Align || t.Kind != layout.KindArray):
		needsDefinition(c.errorf(x.Pos(), "invalid application of '%s' to an incomplete type %s", what, t), t)
		return invalid()
	case x.Align:
		return sizeConstant(max(align, t.Align), x.Pos())
	}
	return c.afterLengths(c.sizeOf(t, x.Pos()))
}

func (c *checker) offsetof(x *ast.Offsetof) ir.Expr {
	t, pos := c.typeName(x.Type), x.Pos()
	offset := sizeConstant(0, pos)
	for _, d := range x.Path {
		var step ir.Expr
		switch f, found := t.Field(d.Field); {
		case isBad(t):
			return invalid()
		case d.Field == "" && t.Kind != layout.KindArray:
			return c.fail(d.Pos(), "offsetof requires array type, %s invalid", t)
		case d.Field == "":
			index := c.rvalue(d.Index)
			if !typeOf(index).IsInteger() {
				return c.unlessFailed(index, d.Pos(), "array subscript is not an integer")
			}
			t = t.Elem
			step = binary(ir.Mul, layout.ULong, convert(index, layout.ULong), c.sizeOf(t, pos), pos)
		case t.Kind != layout.KindRecord:
			return c.fail(d.Pos(), "offsetof requires struct, union, or class type, %s invalid", t)
		case !found:
			c.noMember(t, d.Field, d.Pos())
			return invalid()
		case f.BitField:
			return c.fail(d.Pos(), "cannot compute offset of bit-field '%s'", d.Field)
		default:
			t, step = f.Type, sizeConstant(f.Offset, pos)
		}
		offset = binary(ir.Add, layout.ULong, offset, step, pos)
	}
	return offset
}

// unlessFailed is fail for an operand whose own mistake may have been reported.
func (c *checker) unlessFailed(operand ir.Expr, pos source.Pos, format string, args ...any) ir.Expr {
	if failed(operand) {
		return invalid()
	}
	return c.fail(pos, format, args...)
}

func (c *checker) genericSelection(x *ast.Generic) ir.Expr {
	t := decayed(c.operandType(x.X))
	var chosen, fallback ast.Expr
	for _, association := range x.Cases {
		if association.Type == nil {
			fallback = association.Value
		} else if layout.Compatible(t, c.typeName(association.Type)) && chosen == nil {
			chosen = association.Value
		}
	}
	if isBad(t) {
		return invalid()
	}
	if value := cmp.Or(chosen, fallback); value != nil {
		return c.expr(value)
	}
	return c.fail(x.X.Pos(), "controlling expression type %s not compatible with any generic association type", t)
}
