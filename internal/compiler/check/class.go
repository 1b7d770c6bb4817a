package check

import (
	"cmp"
	"slices"

	"rtdb/internal/compiler/ast"
	"rtdb/internal/compiler/ir"
	"rtdb/internal/compiler/lazy"
	"rtdb/internal/compiler/source"
	"rtdb/internal/pick"
	"rtdb/layout"
)

// A class is one unit's view of a class, or a built-in class.
type class struct {
	name            string // the runtime's; its type has the one that is written
	pos             source.Pos
	typ             *layout.Type
	pointer, strong *layout.Type // to an instance, without and with ownership
	system          bool

	decl      *container // the @interface; nil after just a @class
	impl      *container
	super     *class
	superArgs []*layout.Type // the superclass's type arguments, in terms of this class's parameters
	// protocols has those of the extensions and then those of the @interface.
	protocols   []string
	isException bool

	ivars     []*ivar
	ivarNames map[string]*ivar
	size      uint64 // where the last ivar ends
}

type ivar struct {
	*ir.Ivar
	field       layout.Field
	access      ast.Access
	synthesized bool
}

// findClass returns a class whether or not its header was imported, or nil.
func (c *checker) findClass(name string) *class {
	if cls := c.file.classes[name]; cls != nil || name == "" {
		return cls
	}
	if c.session != nil {
		if cls := c.session.class(name); cls != nil {
			return cls
		}
	}
	return c.builtinClass(name)
}

// superOf gives the prompt the best view of the superclass that any unit has.
func (c *checker) superOf(cls *class) *class {
	if c.session != nil && cls.super != nil && !cls.super.system {
		return c.findClass(cls.super.name)
	}
	return cls.super
}

func (c *checker) inherits(cls *class, ancestor string) bool {
	for ; cls != nil; cls = c.superOf(cls) {
		if cls.name == ancestor {
			return true
		}
	}
	return false
}

// commonClass returns the type of a conditional between two objects.
func (c *checker) commonClass(a, b *layout.Type) *layout.Type {
	if a.ClassName() == b.ClassName() && (a.Elem != nil || slices.Equal(a.Protocols, b.Protocols)) {
		return a
	}
	other := c.findClass(b.ClassName())
	for cls := c.findClass(a.ClassName()); cls != nil; cls = c.superOf(cls) {
		switch {
		case !c.inherits(other, cls.name):
		case cls.name == a.ClassName():
			return a
		default:
			return pick.If(cls == other, b, cls.pointer)
		}
	}
	return layout.ID
}

func (c *checker) newClass(name string, pos source.Pos) *class {
	cls := &class{name: name, pos: pos, typ: layout.NewInterface(name), system: c.builtin}
	cls.pointer = layout.PointerTo(cls.typ)
	cls.strong = cls.pointer.WithOwnership(layout.Strong)
	lazy.Put(&c.file.classes, name, cls)
	c.bindClass(name, cls, pos)
	return cls
}

func (c *checker) bindClass(name string, cls *class, pos source.Pos) {
	if old := c.file.scope.names[name]; old != nil && old.kind != classEntity {
		c.redefinition(name, pos, old, classEntity)
		return
	}
	lazy.Put(&c.file.scope.names, name, &entity{kind: classEntity, typ: cls.typ, pos: pos})
}

// declareClass is @class.
func (c *checker) declareClass(name string, pos source.Pos) {
	if cls := c.findClass(name); cls == nil {
		c.newClass(name, pos)
	} else if c.file.scope.names[name] == nil {
		c.bindClass(name, cls, pos)
	}
}

func (c *checker) classAlias(d *ast.Alias) {
	if cls := c.namedClass(d.Class.Text); cls != nil {
		c.bindClass(d.Name.Text, cls, d.Name.Pos())
	}
}

// namedClass returns the class that a visible name, an alias or a typedef stands for, or nil.
func (c *checker) namedClass(name string) *class {
	if t := c.findType(name); t != nil && t.Kind == layout.KindInterface {
		return c.findClass(t.ClassName())
	}
	return nil
}

// definedClass is namedClass for a class that must have its @interface.
func (c *checker) definedClass(name string, pos source.Pos) *class {
	cls := c.namedClass(name)
	if cls == nil || cls.decl == nil {
		c.explainMissing(c.errorf(pos, "cannot find interface declaration for '%s'", name), name)
		return nil
	}
	return cls
}

func (c *checker) interfaceDecl(d *ast.Interface) {
	if d.IsCategory {
		c.categoryDecl(d)
		return
	}
	cls := c.file.classes[d.Name]
	switch {
	case cls == nil:
		cls = c.newClass(d.Name, d.Pos())
	case cls.decl != nil:
		c.errorf(d.Pos(), "duplicate interface definition for class '%s'", d.Name).
			Notef(cls.pos, "previous definition is here")
		return
	}
	if name := runtimeName(d.Attributes); name != "" {
		cls.name, cls.typ.Record.RuntimeName = name, name
		c.file.classes[name] = cls
	}
	decl := c.newContainer(interfaceContainer, cls.name, &d.Container)
	decl.typeParams = c.typeParameters(d.TypeParams)
	c.within(decl, func() {
		c.setSuper(cls, d.Super)
		cls.pos = d.Pos()
		cls.decl = decl
		cls.protocols = decl.protocols
		cls.isException = cls.isException || d.Attributes.Find("objc_exception") != nil
		c.declareIvars(cls, d.Ivars, ast.Protected)
	})
	c.declareMembers(decl, d.Members)
}

// runtimeName returns the argument of objc_runtime_name, or "".
func runtimeName(attributes ast.Attributes) string {
	if a := attributes.Find("objc_runtime_name"); a != nil && len(a.Args) == 1 {
		if text, ok := a.Args[0].(*ast.StringLit); ok {
			return text.Value
		}
	}
	return ""
}

func (c *checker) setSuper(cls *class, name *ast.Named) {
	if name == nil {
		return
	}
	super := c.namedClass(name.Name)
	switch {
	case super == cls:
		c.errorf(name.Pos(), "trying to recursively use '%s' as superclass of '%[1]s'", cls.name)
	case super == nil:
		c.explainMissing(c.errorf(name.Pos(), "cannot find interface declaration for '%s', superclass of '%s'",
			name.Name, cls.name), name.Name)
	case super.decl == nil:
		c.errorf(name.Pos(), "attempting to use the forward class '%s' as superclass of '%s'", name.Name, cls.name)
	default:
		cls.super = super
		cls.superArgs = mapped(name.TypeArgs, c.typeArgument)
		cls.isException = super.isException
		return
	}
	cls.super = c.builtinClass("NSObject") // so that every message to the class is not an error too
}

func (c *checker) typeParameters(list []ast.TypeParam) map[string]*entity {
	var names map[string]*entity
	for i, p := range list {
		bound := layout.ID
		if p.Bound != nil {
			bound = c.typeArgument(p.Bound)
		}
		lazy.Put(&names, p.Text, &entity{kind: typeEntity, typ: layout.TypeParameter(p.Text, i+1, bound), pos: p.Pos()})
	}
	return names
}

func (c *checker) categoryDecl(d *ast.Interface) *container {
	cls := c.definedClass(d.Name, d.Pos())
	if cls == nil {
		return nil
	}
	category := c.newContainer(pick.If(d.Category == "", extensionContainer, categoryContainer), cls.name, &d.Container)
	category.name, category.typeParams = d.Category, c.typeParameters(d.TypeParams)
	c.additionsTo(cls.name).add(category)
	switch {
	case len(d.Ivars) == 0:
	case d.Category != "":
		c.errorf(d.Ivars[0].Decl.Pos(), "instance variables may not be placed in categories")
	case cls.system || cls.impl != nil:
		c.errorf(d.Pos(), "cannot declare class extension for '%s' after class implementation", cls.name)
	default:
		c.within(category, func() { c.declareIvars(cls, d.Ivars, ast.Private) })
	}
	if d.Category == "" && !cls.system {
		isKnown := func(name string) bool { return c.adopts(cls.protocols, name) }
		added := slices.DeleteFunc(slices.Clone(category.protocols), isKnown)
		cls.protocols = append(added, cls.protocols...)
	}
	c.declareMembers(category, d.Members)
	return category
}

func (c *checker) declareIvars(cls *class, members []ast.Member, access ast.Access) {
	for _, m := range members {
		list := fieldList{}
		c.inMember = true
		c.member(&list, m.Decl)
		c.inMember = false
		for i, f := range list.fields {
			c.addIvar(cls, f, list.positions[i], cmp.Or(m.Access, access))
		}
	}
	layOutIvars(cls)
}

func (c *checker) addIvar(cls *class, f layout.Field, pos source.Pos, access ast.Access) *ivar {
	old := cls.ivarNames[f.Name]
	if old != nil {
		c.errorf(pos, "duplicate member '%s'", f.Name).Notef(old.Pos, "previous declaration is here")
		return old
	}
	v := &ivar{
		Ivar: &ir.Ivar{Class: cls.name, Name: f.Name, Type: f.Type, Pos: pos, System: c.builtin}, field: f,
		access: access,
	}
	cls.ivars = append(cls.ivars, v)
	if f.Name != "" {
		lazy.Put(&cls.ivarNames, f.Name, v)
	}
	return v
}

func (c *checker) findIvar(cls *class, name string) *ivar {
	for ; cls != nil; cls = c.superOf(cls) {
		if v := cls.ivarNames[name]; v != nil {
			return v
		}
	}
	return nil
}

func (cls *class) fields() []layout.Field {
	return mapped(cls.ivars, func(v *ivar) layout.Field { return v.field })
}

// layOutIvars places a class's ivars after those of its superclass that this unit can see.
func layOutIvars(cls *class) {
	fields := cls.fields()
	var start uint64
	if cls.super != nil {
		start = cls.super.size
	}
	cls.size = layout.PlaceIvars(fields, start)
	for i, v := range cls.ivars {
		v.Offset, v.Bits = placeOf(fields[i])
	}
}

// withAllIvars returns an interface as @encode sees it, with its superclasses' ivars before its own.
func (c *checker) withAllIvars(t *layout.Type) *layout.Type {
	if t.Kind != layout.KindInterface {
		return t
	}
	var fields []layout.Field
	for cls := c.findClass(t.ClassName()); cls != nil; cls = cls.super {
		fields = append(cls.fields(), fields...)
	}
	return layout.Struct(t.ClassName(), fields...)
}

// defineInterface completes the type that the debugger shows for *object.
func (c *checker) defineInterface(cls *class) {
	if cls.decl == nil || cls.typ.Record.Complete {
		return
	}
	fields := cls.fields()
	if cls.super != nil {
		c.defineInterface(cls.super)
		fields = slices.Insert(fields, 0, layout.Field{Type: cls.super.typ, Base: true})
	}
	cls.typ.Record.Define(fields)
}
