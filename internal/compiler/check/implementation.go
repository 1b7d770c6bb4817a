package check

import (
	"cmp"
	"slices"

	"rtdb/internal/compiler/ast"
	"rtdb/internal/compiler/ir"
	"rtdb/internal/compiler/source"
	"rtdb/internal/pick"
	"rtdb/layout"
)

func (c *checker) implementation(d *ast.Implementation) {
	cls := c.implementedClass(d)
	if cls == nil {
		return
	}
	impl := c.newContainer(implementationContainer, cls.name, &d.Container)
	impl.name = d.Category
	if other := c.additionsTo(cls.name).implementations[impl.name]; other != nil {
		what := pick.If(impl.name == "", "", "category '"+impl.name+"' for ")
		c.errorf(d.Pos(), "reimplementation of %sclass '%s'", what, cls.name).
			Notef(other.pos, "previous definition is here")
		return
	}
	c.additionsTo(cls.name).add(impl)
	c.impl = impl
	if impl.name == "" {
		cls.impl = impl
		c.declareIvars(cls, c.newIvars(cls, d.Ivars), ast.Private)
		for _, v := range cls.ivars {
			if v.Type.Ownership == layout.Weak {
				c.needWeak(v.Pos)
			}
		}
	}
	for _, member := range d.Members {
		switch member := member.(type) {
		case *ast.Method:
			c.defineMethod(cls, member)
		case *ast.PropertyImpl:
			c.propertyImpl(cls, member)
		case *ast.Property:
			c.errorf(member.Pos(), "unexpected '@' in program")
		default:
			c.topLevel(member)
		}
	}
	if impl.name == "" {
		c.completeClass(cls)
	} else {
		c.runDelayed()
		c.output.Categories = append(c.output.Categories, c.categoryMetadata(cls, impl))
	}
	c.impl = nil
}

func (c *checker) implementedClass(d *ast.Implementation) *class {
	if d.Category != "" {
		return c.definedClass(d.Name, d.Pos())
	}
	cls := c.file.classes[d.Name]
	if cls == nil || cls.decl == nil { // clang warns, and makes up the @interface
		made := &ast.Interface{Container: ast.Container{At: d.At, Name: d.Name}, Super: d.Super}
		if builtin := c.namedClass(d.Name); builtin != nil && builtin.super != nil && d.Super == nil {
			made.Super = &ast.Named{At: d.At, Name: builtin.super.name}
		}
		c.interfaceDecl(made)
		return c.file.classes[d.Name]
	}
	if d.Super != nil && (cls.super == nil || cls.super != c.namedClass(d.Super.Name)) {
		c.errorf(d.Super.Pos(), "conflicting super class name '%s'", d.Super.Name)
	}
	return cls
}

// newIvars reports an implementation's ivars that the interface already has, and returns the rest.
func (c *checker) newIvars(cls *class, members []ast.Member) []ast.Member {
	return slices.DeleteFunc(slices.Clone(members), func(m ast.Member) bool {
		d, ok := m.Decl.(*ast.Declaration)
		if !ok || len(d.Declarators) == 0 {
			return false
		}
		old := cls.ivarNames[d.Declarators[0].Name]
		if old != nil {
			c.errorf(d.Declarators[0].Pos(), "instance variable is already declared").
				Notef(old.Pos, "previous definition is here")
		}
		return old != nil
	})
}

func (c *checker) completeClass(cls *class) {
	c.synthesizeDefaults(cls)
	slices.SortStableFunc(cls.ivars, func(a, b *ivar) int { // the synthesized ones go last, smallest first
		return cmp.Compare(pick.If(a.synthesized, a.Type.Size+1, 0), pick.If(b.synthesized, b.Type.Size+1, 0))
	})
	layOutIvars(cls)
	written := c.delayed
	c.delayed = nil
	for _, b := range cls.impl.backings {
		c.synthesizeAccessors(cls, b)
	}
	c.delayed = append(written, c.delayed...)
	c.runDelayed()
	c.synthesizeStructors(cls)
	c.output.Classes = append(c.output.Classes, c.classMetadata(cls))
}

// synthesizeStructors adds the methods by which the runtime ends and starts the life of an object's ivars.
func (c *checker) synthesizeStructors(cls *class) {
	pos := cls.impl.pos
	add := func(selector string, result *layout.Type, arc bool, each func(*ivar, maker)) {
		m := &method{
			methodKey: methodKey{selector: selector}, pos: pos, owner: cls.impl,
			result: result, written: []layout.Param{{Type: result}},
		}
		cls.impl.order = append(cls.impl.order, m)
		c.synthesizeMethod(cls, m, arc, func() {
			for _, v := range cls.ivars {
				each(v, func() ir.Expr { return &ir.IvarRef{Node: node(v.Type, pos), X: c.self(pos), Ivar: v.Ivar} })
			}
			if !isVoid(result) {
				c.emit(&ir.Return{At: ir.At{Pos: pos}, Value: c.self(pos)})
			}
		})
	}
	if c.destroysIvars(cls) {
		add(ir.CxxDestruct, layout.Void, c.arc, func(v *ivar, place maker) { v.Cleanup = c.destroy(place) })
	}
	if c.constructsIvars(cls) {
		add(".cxx_construct", layout.ID, false, func(v *ivar, place maker) {
			if c.runsCode(v.Type, nil) {
				c.eval(c.construct(place, nil), pos)
			}
		})
	}
}

func (c *checker) destroysIvars(cls *class) bool {
	return slices.ContainsFunc(cls.ivars, func(v *ivar) bool {
		return c.traitsOf(v.Type).managed || c.constructionOf(v.Type).destroys
	})
}

func (c *checker) constructsIvars(cls *class) bool {
	return slices.ContainsFunc(cls.ivars, func(v *ivar) bool { return c.runsCode(v.Type, nil) })
}

func (c *checker) defineMethod(cls *class, d *ast.Method) {
	m, p := c.newMethod(c.impl, d)
	declared := c.findMethod(cls, nil, m.methodKey)
	if declared != nil && declared.annotated && !m.annotated {
		m.family, m.convention = declared.family, declared.convention
	}
	if declared != nil {
		m.direct = m.direct || declared.direct
	} else {
		m.direct = m.direct || c.impl.direct
	}
	if declared != nil && declared.owner.class != cls.name {
		c.checkOverride(m)
	}
	if c.arc && !m.isClass && isCountingSelector(m.selector) {
		c.errorf(m.pos, "ARC forbids implementation of '%s'", m.selector)
	}
	if d.Body == nil {
		c.errorf(m.pos, "expected method body")
		return
	}
	if !c.addMethod(m) {
		return
	}
	fn := c.methodFunction(cls, m, p, c.arc)
	fn.CallsSuperDealloc = c.arc && m.methodKey == methodKey{selector: "dealloc"} && cls.super != nil
	c.delayed = append(c.delayed, func() { c.body(fn, p, d.Body) })
}

var unretainedClass = layout.Class.WithOwnership(layout.Unretained)

// methodFunction makes a method's function, with self and _cmd.
func (c *checker) methodFunction(cls *class, m *method, p *prototype, arc bool) *function {
	owner := cls.typ.Record.Name + onlyIf(m.owner.name != "", "("+m.owner.name+")")
	name := directSymbol(owner, m)
	m.function = &ir.Function{
		Name: name, Symbol: name, Kind: pick.If(m.isClass, ir.ClassMethod, ir.InstanceMethod), Linkage: ir.Internal,
		Pos:   m.pos,
		Class: cls.name, Selector: m.selector, Convention: onlyIf(arc, m.convention),
	}
	fn := &function{Function: m.function, result: m.result, method: m, class: cls, variadic: m.variadic}
	selfType := pick.If(m.isClass, layout.Class, cls.pointer)
	fn.Type = m.functionType(selfType)
	if arc {
		selfType = pick.If(m.isClass, unretainedClass, cls.strong)
	}
	fn.Params = make([]*ir.Var, 0, len(fn.Type.Func.Params))
	fn.self = hiddenParameter(fn, p, "self", selfType)
	fn.self.PseudoStrong = arc && !m.convention.ConsumesSelf
	hiddenParameter(fn, p, "_cmd", layout.SEL)
	if m.direct {
		fn.Symbol, fn.Linkage = directSymbol(cls.name, m), ir.External
		fn.prologue = c.directPrologue
	}
	return fn
}

// currentClass is the class of the method that is being checked, or nil.
func (c *checker) currentClass() *class {
	if c.fn == nil {
		return nil
	}
	return c.fn.class
}

func (c *checker) currentMethod() *method {
	if c.fn == nil {
		return nil
	}
	return c.fn.method
}

// self returns the method's receiver. A bare ivar and super use it even where another variable is called self.
func (c *checker) self(pos source.Pos) ir.Expr { return valueOf(c.capture(c.fn.self, pos), pos) }
