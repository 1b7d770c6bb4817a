package check

import (
	"strings"

	"rtdb/cause"
	"rtdb/internal/compiler/ast"
	"rtdb/internal/compiler/ir"
	"rtdb/internal/compiler/source"
	"rtdb/internal/pick"
	"rtdb/layout"
)

// selection checks x.name and x->name.
func (c *checker) selection(n *ast.Select) ir.Expr {
	if name, ok := n.X.(*ast.Ident); ok && !n.Arrow {
		if r := c.namedReceiver(name); r != nil {
			return c.property(r, n)
		}
	}
	owner := c.owner(n, c.expr(n.X))
	if typeOf(owner).Kind != layout.KindRecord {
		return c.objectMember(n, owner)
	}
	if _, isField := c.field(typeOf(owner), n.Name); !isField {
		if overloads, _ := typeOf(owner).Methods(n.Name); overloads != nil {
			return c.uncalledMember(owner, n)
		}
	}
	return c.recordMember(owner, n.Name, n.Pos())
}

// owner returns the record that a selection looks into, or else the value before the operator.
func (c *checker) owner(n *ast.Select, x ir.Expr) ir.Expr {
	x = c.resolved(x)
	if c.session != nil && n.Arrow && n.Name != "ptr" {
		x = c.unwrapped(x)
	}
	switch t := typeOf(x); {
	case t.Kind == layout.KindInterface && !n.Arrow:
		return x
	case t.Kind == layout.KindRecord && n.Arrow && !c.fixIt(n.Op, "->", "."):
		return c.fail(n.Op, "member reference type %s is not a pointer; did you mean to use '.'?", t)
	case t.Kind == layout.KindRecord, t.Kind == layout.KindArray && !n.Arrow:
		return x
	}
	x = c.value(x)
	if c.session != nil && n.Arrow {
		x = c.session.openRuntimeRecord(x, n.Name)
	}
	switch t := typeOf(x); {
	case !pointsToRecord(t):
		return x
	case !n.Arrow && !c.fixIt(n.Op, ".", "->"):
		return c.fail(n.Op, "member reference type %s is a pointer; did you mean to use '->'?", t)
	}
	return deref(x, n.Op)
}

func (c *checker) objectMember(n *ast.Select, x ir.Expr) ir.Expr {
	switch t := typeOf(x); {
	case t.Kind == layout.KindInterface:
		return c.ivarOf(addressOf(x), n)
	case (t.IsID() || t.Kind == layout.KindClass) && !n.Arrow && n.Name == "isa" && c.fixIt(n.Op, ".", "->"):
		return c.ivarOf(x, n)
	case t.IsObject() && !n.Arrow:
		return c.property(c.valueReceiver(x), n)
	case t.IsObject():
		return c.ivarOf(x, n)
	case t.Kind == layout.KindPointer && n.Arrow:
		return c.fail(n.Op, "member reference base type %s is not a structure or union", t.Elem)
	case n.Arrow:
		return c.unlessFailed(x, n.Pos(), "member reference type %s is not a pointer", t)
	default:
		return c.unlessFailed(x, n.Op, "member reference base type %s is not a structure or union", t)
	}
}

func (c *checker) recordMember(owner ir.Expr, name string, pos source.Pos) ir.Expr {
	t := typeOf(owner)
	if isBad(t) {
		return owner
	}
	if c.session != nil {
		t = c.session.completed(t)
	}
	f, ok := c.field(t, name)
	if !ok {
		if e := c.staticMemberOf(t, name); e != nil {
			return c.reference(e, name, pos)
		}
		c.noMember(t, name, pos)
		return invalid()
	}
	if isBad(f.Type) {
		return invalid()
	}
	field := fieldOf(owner, f, pos)
	if f.Type.Kind == layout.KindReference {
		return referent(field)
	}
	field.Type = f.Type.Qualified(t.Quals & (layout.Const | layout.Volatile))
	return field
}

func (c *checker) noMember(t *layout.Type, name string, pos source.Pos) (d *source.Diagnostic) {
	record := c.quote(t.Desugared().Unqualified())
	if !t.Record.Complete {
		what := pick.If(c.cxx, "member access into incomplete type", "incomplete definition of type")
		d = c.errorf(pos, "%s %s", what, record)
		needsDefinition(d, t)
		return d
	}
	d = c.errorf(pos, "no member named '%s' in %s", name, record)
	c.explainMissing(d, t.Record.Name+"::"+name)
	d.Because(cause.NoMember, name).Owner = t.Record.Name
	return d
}

// needsDefinition makes an error about an incomplete type name the record that lacks its definition.
func needsDefinition(d *source.Diagnostic, t *layout.Type) {
	if t.Record != nil {
		d.Name = t.Record.Name
	}
}

func (c *checker) ivarOf(object ir.Expr, n *ast.Select) ir.Expr {
	t := typeOf(object)
	cls := c.findClass(t.ClassName())
	v := c.findIvar(cls, n.Name)
	switch {
	case v != nil:
		return c.ivarRef(object, v, n.Pos())
	case n.Name == "isa" && (cls == nil || c.session != nil):
		return deref(bitcast(object, layout.PointerTo(layout.Class)), n.Pos())
	case cls == nil:
		record := pick.If(t.IsID(), "objc_object", "objc_class")
		c.errorf(n.Pos(), "no member named '%s' in 'struct %s'", n.Name, record).Because(cause.NoMember, n.Name)
		return invalid()
	case c.findProperty(cls, nil, n.Name, false) != nil && c.fixIt(n.Op, "->", "."):
		return c.property(c.valueReceiver(object), n)
	}
	d := c.errorf(n.Pos(), "'%s' does not have a member named '%s'", cls.name, n.Name)
	d.Because(cause.NoMember, n.Name).Owner = cls.name
	c.listIvars(d, cls)
	return invalid()
}

// listIvars tells the user at the prompt which ivars a class does have.
func (c *checker) listIvars(d *source.Diagnostic, cls *class) {
	var names []string
	for each := cls; each != nil && c.session != nil; each = each.super {
		for _, v := range each.ivars {
			names = append(names, v.Name)
		}
	}
	if names != nil {
		d.Notef(source.NoPos, "the ivars of %s are %s", cls.name, strings.Join(names, ", "))
	}
}

func (c *checker) ivarRef(object ir.Expr, v *ivar, pos source.Pos) ir.Expr {
	inside := c.currentClass()
	if inside == nil && c.impl != nil {
		inside = c.findClass(c.impl.class)
	}
	switch {
	case isBad(v.Type) || failed(object):
		return invalid()
	case c.session != nil, v.access == ast.Public, v.access == ast.Package:
	case v.access == ast.Private && (inside == nil || inside.name != v.Class):
		return c.fail(pos, "instance variable '%s' is private", v.Name)
	case !c.inherits(inside, v.Class):
		return c.fail(pos, "instance variable '%s' is protected", v.Name)
	}
	if read, ok := object.(*ir.Load); ok && c.arc && typeOf(read.X).Ownership == layout.Weak {
		return c.fail(pos,
			"dereferencing a __weak pointer is not allowed due to possible null value caused by race "+
				"condition, assign it to strong variable first")
	}
	if v.System && v.Name == "isa" {
		return deref(bitcast(object, layout.PointerTo(v.Type)), pos)
	}
	return &ir.IvarRef{Node: node(v.Type, pos), X: object, Ivar: v.Ivar}
}
