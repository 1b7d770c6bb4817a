package check

import (
	"cmp"

	"rtdb/internal/compiler/ast"
	"rtdb/internal/compiler/ir"
	"rtdb/internal/compiler/lazy"
	"rtdb/internal/compiler/source"
	"rtdb/internal/pick"
	"rtdb/layout"
)

// A backing is how an implementation provides a property: with an ivar, or dynamically if ivar is nil.
type backing struct {
	*property
	ivar *ivar
	pos  source.Pos
}

func (c *checker) addBacking(p *property, v *ivar, pos source.Pos) {
	b := &backing{p, v, pos}
	c.impl.backings = append(c.impl.backings, b)
	lazy.Put(&c.impl.backed, p.key(), b)
}

func (c *checker) propertyImpl(cls *class, d *ast.PropertyImpl) {
	p := c.findProperty(cls, nil, d.Name, d.IsClass)
	if p == nil && d.Dynamic {
		p = c.findProperty(cls, nil, d.Name, true)
	}
	switch {
	case !d.Dynamic && c.impl.name != "":
		c.errorf(d.Pos(), "@synthesize not allowed in a category's implementation")
	case p == nil && c.findProperty(cls, nil, d.Name, true) != nil:
		c.errorf(d.Pos(), "@synthesize not allowed on a class property '%s'", d.Name)
	case p == nil:
		c.errorf(d.Pos(),
			"property implementation must have its declaration in interface '%s' or one of its extensions", cls.name)
	case c.impl.backed[p.key()] != nil:
		c.errorf(d.Pos(), "property '%s' is already implemented", d.Name).
			Notef(c.impl.backed[p.key()].pos, "previous declaration is here")
	case d.Dynamic:
		c.addBacking(p, nil, d.Pos())
	default:
		c.synthesize(cls, p, cmp.Or(d.Ivar, d.Name), d.Pos())
	}
}

// ownProperties returns the instance properties that a class and its extensions declare, in that order.
func (c *checker) ownProperties(cls *class) []*property {
	var list []*property
	for _, k := range append([]*container{cls.decl}, c.additionsTo(cls.name).extensions...) {
		for _, p := range k.propertyOrder {
			if !p.has(ast.PropertyClass) {
				list = append(list, cmp.Or(p.reopened, p))
			}
		}
	}
	return list
}

// synthesizeDefaults gives an ivar to each property that nothing else provides.
func (c *checker) synthesizeDefaults(cls *class) {
	for _, p := range c.ownProperties(cls) {
		hasGetter := c.impl.methods[methodKey{selector: p.getter}] != nil
		hasSetter := c.impl.methods[methodKey{selector: p.setter}] != nil
		if c.impl.backed[p.key()] != nil || hasGetter && (hasSetter || p.has(ast.PropertyReadonly)) {
			continue
		}
		inherited := c.findProperty(cls.super, nil, p.name, false)
		if inherited == nil || inherited.owner.kind == categoryContainer {
			c.synthesize(cls, p, "_"+p.name, p.pos)
		}
	}
}

func (c *checker) synthesize(cls *class, p *property, name string, pos source.Pos) {
	ownership := layout.NoOwnership
	switch {
	case p.has(ast.PropertyWeak) && (c.arc || c.weak):
		ownership = layout.Weak
	case p.has(ast.PropertyWeak):
		if cls.ivarNames[name] == nil {
			c.errorf(pos, "cannot synthesize weak property in file using manual reference counting")
		}
	case c.arc && p.typ.IsRetainable():
		ownership = pick.If(p.has(assigningFlags), layout.Unretained, layout.Strong)
	}
	v := cls.ivarNames[name]
	inherited := c.findIvar(cls.super, name)
	if v == nil && inherited != nil && !inherited.System && inherited.access != ast.Private {
		c.errorf(pos, "property '%s' attempting to use instance variable '%s' declared in super class '%s'", p.name,
			name, inherited.Class)
		return
	}
	switch {
	case isBad(p.typ):
		c.addIvar(cls, layout.Field{Name: name, Type: p.typ}, pos, ast.Private)
		return
	case !p.typ.IsComplete():
		c.errorf(pos, "cannot synthesize property '%s' with incomplete type %s", p.name, p.typ)
		return
	case v == nil:
		v = c.addIvar(cls, layout.Field{Name: name, Type: p.typ.WithOwnership(ownership)}, pos, ast.Private)
		v.synthesized = true
	case !c.canHold(v, p, ownership, pos):
		return
	}
	c.addBacking(p, v, pos)
}

// canHold reports an ivar that cannot hold a property.
func (c *checker) canHold(v *ivar, p *property, ownership layout.Ownership, pos source.Pos) bool {
	have, want := v.Type, p.typ
	isConvertible := have.IsPointer() && want.IsPointer() || have.IsArithmetic() && want.IsArithmetic() ||
		sameRecord(have, want)
	switch {
	case isBad(have):
	case !isConvertible:
		c.errorf(pos, "type of property '%s' (%s) does not match type of instance variable '%s' (%s)",
			p.name, want, v.Name, have)
	case have.Ownership == ownership || ownership == layout.NoOwnership || !p.has(ownershipFlags) ||
		want.Kind == layout.KindClass:
		return true
	case ownership == layout.Weak:
		c.errorf(v.Pos, "existing instance variable '%s' for __weak property '%s' must be __weak", v.Name, p.name)
	case ownership == layout.Strong:
		c.errorf(v.Pos, "existing instance variable '%s' for strong property '%s' may not be %s", v.Name, p.name,
			pick.If(have.Ownership == layout.Weak, "__weak", "__unsafe_unretained"))
	default:
		c.errorf(v.Pos,
			"existing instance variable '%s' for property '%s' with %s attribute must be __unsafe_unretained", v.Name,
			p.name, pick.If(p.has(ast.PropertyAssign), "assign", "unsafe_unretained"))
	}
	return false
}

// synthesizeAccessors writes the accessors that the implementation lacks. They call the runtime as clang's
// do, and ARC adds nothing to them.
func (c *checker) synthesizeAccessors(cls *class, b *backing) {
	if b.ivar == nil {
		return
	}
	for i, m := range b.accessors(c.impl) {
		if c.impl.methods[m.methodKey] != nil {
			continue
		}
		if c.arc && m.convention.ReturnsRetained {
			c.errorf(b.property.pos, "property follows Cocoa naming convention for returning 'owned' objects")
		}
		m.pos = b.pos
		c.addMethod(m)
		c.delayed = append(c.delayed, func() {
			c.synthesizeMethod(cls, m, false, func() {
				if i == 0 {
					c.emit(&ir.Return{At: ir.At{Pos: b.pos}, Value: c.getterBody(b)})
				} else {
					c.fn.Params[2].Name = b.name
					c.eval(c.setterBody(b), b.pos)
				}
			})
		})
	}
}

func (c *checker) synthesizeMethod(cls *class, m *method, arc bool, fill func()) {
	fn := c.methodFunction(cls, m, &prototype{scope: &scope{}}, arc)
	fn.ARC, fn.Synthesized = arc, true
	for _, t := range m.params {
		fn.Params = append(fn.Params, newVariable("", t, m.pos))
	}
	for _, v := range fn.Params {
		v.Owner = fn.Function
	}
	c.output.Functions = append(c.output.Functions, fn.Function)
	c.fn = fn
	fn.Body = c.openCompound(m.pos, m.pos)
	if fn.prologue != nil {
		fn.prologue()
	}
	fill()
	c.fn = nil
}

// accessorOperand reads one of the current accessor's parameters.
func (c *checker) accessorOperand(index int) ir.Expr {
	return valueOf(c.fn.Params[index], c.fn.Pos)
}

func (c *checker) backingPlace(b *backing) ir.Expr {
	return &ir.IvarRef{
		Node: node(b.ivar.Type.WithOwnership(layout.NoOwnership), b.pos), X: c.accessorOperand(0), Ivar: b.ivar.Ivar,
		Atomic: !b.has(ast.PropertyNonatomic),
	}
}

func (c *checker) getterBody(b *backing) ir.Expr {
	place := c.backingPlace(b)
	t := b.typ.Unqualified()
	pos := b.pos
	switch {
	case b.ivar.Type.Ownership == layout.Weak:
		object := c.libraryCall("objc_loadWeakRetained", layout.ID, pos, addressOf(place))
		return bitcast(c.libraryCall("objc_autoreleaseReturnValue", layout.ID, pos, object), t)
	case b.has(retainingFlags) && !b.has(ast.PropertyNonatomic):
		offset, atomic := intrinsic(ir.IvarOffset, layout.Long, pos, place), constant(layout.BOOL(c.sys.target), 1, pos)
		return bitcast(c.libraryCall("objc_getProperty", layout.ID, pos, c.accessorOperand(0), c.accessorOperand(1),
			offset, atomic), t)
	case t.Kind == layout.KindRecord:
		c.fn.ARC = c.arc && c.traitsOf(b.typ).managed
		return load(place)
	}
	return convert(load(place), t)
}

func (c *checker) setterBody(b *backing) ir.Expr {
	place := c.backingPlace(b)
	value := c.accessorOperand(2)
	pos := b.pos
	atomic := !b.has(ast.PropertyNonatomic)
	switch ownership := b.ivar.Type.Ownership; {
	case ownership == layout.Weak:
		return c.libraryCall("objc_storeWeak", layout.ID, pos, addressOf(place), value)
	case ownership == layout.Strong && !b.copies() && (!atomic || !b.has(retainingFlags)):
		return c.libraryCall("objc_storeStrong", layout.Void, pos, addressOf(place), value)
	case b.has(retainingFlags):
		name := "objc_setProperty_" + pick.If(atomic, "atomic", "nonatomic") + onlyIf(b.copies(), "_copy")
		return c.libraryCall(name, layout.Void, pos, c.accessorOperand(0), c.accessorOperand(1), value,
			intrinsic(ir.IvarOffset, layout.Long, pos, place))
	case b.typ.Kind == layout.KindRecord:
		c.fn.ARC = c.arc && c.traitsOf(b.typ).managed
		return assignment(place, value)
	}
	return assignment(place, convert(value, typeOf(place).Unqualified()))
}
