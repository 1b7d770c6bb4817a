package check

import (
	"cmp"
	"slices"

	"rtdb/internal/compiler/ast"
	"rtdb/internal/compiler/header"
	"rtdb/internal/compiler/lazy"
	"rtdb/internal/compiler/source"
	"rtdb/internal/pick"
	"rtdb/layout"
)

const (
	retainingFlags = ast.PropertyRetain | ast.PropertyStrong | ast.PropertyCopy
	assigningFlags = ast.PropertyAssign | ast.PropertyUnsafeUnretained
	ownershipFlags = retainingFlags | assigningFlags | ast.PropertyWeak
	atomicityFlags = ast.PropertyAtomic | ast.PropertyNonatomic
)

type property struct {
	name           string
	pos            source.Pos
	owner          *container
	typ            *layout.Type
	flags          ast.PropertyFlags // as written, or as the type and ARC imply
	getter, setter string
	namesGetter    bool
	namesSetter    bool
	optional       bool
	attributes     ast.Attributes
	reopened       *property // an extension's redeclaration
}

func (p *property) has(flags ast.PropertyFlags) bool { return p.flags&flags != 0 }
func (p *property) key() methodKey                   { return methodKey{p.name, p.has(ast.PropertyClass)} }

func (c *checker) declareProperties(k *container, d *ast.Property) {
	c.inMember = true
	defer func() { c.inMember = false }()
	s := d.Decl.Specifiers
	base := c.baseType(s)
	for _, declarator := range d.Decl.Declarators {
		p := &property{
			name: declarator.Name, pos: declarator.Pos(), owner: k, flags: d.Flags, optional: d.Optional,
			getter: d.Getter, setter: d.Setter, namesGetter: d.Getter != "", namesSetter: d.Setter != "",
			typ: c.propertyType(c.derive(base, s, declarator.Derived, forParameter), declarator),
		}
		if p.name == "" {
			continue
		}
		p.attributes = declarator.Attributes
		if len(p.attributes) == 0 {
			p.attributes = s.Attributes
		}
		if old := k.properties[p.key()]; old != nil {
			c.errorf(p.pos, "property has a previous declaration").Notef(old.pos, "property declared here")
			continue
		}
		c.checkFlags(p)
		c.settle(p)
		lazy.Put(&k.properties, p.key(), p)
		k.propertyOrder = append(k.propertyOrder, p)
		if all := k.merged; all != nil && all.properties[p.key()] == nil {
			lazy.Put(&all.properties, p.key(), p)
		}
	}
}

func (c *checker) propertyType(t *layout.Type, d *ast.Declarator) *layout.Type {
	switch {
	case t.Kind == layout.KindArray || t.Kind == layout.KindFunction:
		c.errorf(d.Pos(), "property cannot have array or function type %s", t)
	case t.Kind == layout.KindInterface:
		c.errorf(d.Pos(), "interface type cannot be statically allocated")
	case d.Width != nil:
		c.errorf(d.Pos(), "property name cannot be a bit-field")
	case t.Kind == layout.KindReference:
		c.lacks(d.Pos(), "properties of reference type")
	default:
		return t
	}
	return layout.Invalid
}

// exclusiveFlags lists the attributes of a property, each with the later ones that contradict it.
var exclusiveFlags = [...]struct {
	name           string
	flag, excludes ast.PropertyFlags
}{
	{"readonly", ast.PropertyReadonly, ast.PropertyReadwrite},
	{"readwrite", ast.PropertyReadwrite, 0},
	{"assign", ast.PropertyAssign, retainingFlags | ast.PropertyWeak},
	{"retain", ast.PropertyRetain, ownershipFlags &^ ast.PropertyStrong},
	{"strong", ast.PropertyStrong, ownershipFlags},
	{"copy", ast.PropertyCopy, ownershipFlags},
	{"weak", ast.PropertyWeak, ownershipFlags},
	{"unsafe_unretained", ast.PropertyUnsafeUnretained, 0},
	{"atomic", ast.PropertyAtomic, ast.PropertyNonatomic},
	{"nonatomic", ast.PropertyNonatomic, 0},
}

func (c *checker) checkFlags(p *property) {
	for i, later := range exclusiveFlags {
		for _, earlier := range exclusiveFlags[:i] {
			if p.has(earlier.flag) && p.has(later.flag) && earlier.excludes&later.flag != 0 {
				c.errorf(p.pos, "property attributes '%s' and '%s' are mutually exclusive", earlier.name, later.name)
				return
			}
		}
	}
	isMarked := p.attributes.Find("NSObject") != nil || slices.ContainsFunc(c.file.counted, p.typ.IsNamed)
	counted := p.typ.IsRetainable() || p.typ.IsPointer() && isMarked
	if p.has(retainingFlags|ast.PropertyWeak) && !counted && !isBad(p.typ) {
		name := cmp.Or(onlyIf(p.has(ast.PropertyWeak), "weak"), onlyIf(p.has(ast.PropertyCopy), "copy"))
		c.errorf(p.pos, "property with '%s' attribute must be of object type", cmp.Or(name, "retain (or strong)"))
		p.flags &^= ownershipFlags
	}
	if p.owner.direct {
		p.flags |= ast.PropertyDirect
	}
	c.file.hasDirect = c.file.hasDirect || p.has(ast.PropertyDirect)
	if p.has(ast.PropertyDirect) && p.owner.kind == protocolContainer {
		c.errorf(p.pos, "'objc_direct' attribute cannot be applied to properties declared in an Objective-C protocol")
	}
}

// settle fills in what a property leaves unsaid.
func (c *checker) settle(p *property) {
	if !p.has(ownershipFlags) {
		p.flags |= [...]ast.PropertyFlags{
			layout.Strong: ast.PropertyStrong, layout.Weak: ast.PropertyWeak,
			layout.Unretained: ast.PropertyAssign, layout.Autoreleasing: 0,
		}[p.typ.Ownership]
	}
	p.typ = p.typ.WithOwnership(layout.NoOwnership)
	if p.owner.kind == extensionContainer {
		c.reopen(p)
	}
	if c.arc && p.typ.IsRetainable() && !p.has(ownershipFlags|ast.PropertyReadonly) {
		p.flags |= ast.PropertyStrong
	}
	p.getter = cmp.Or(p.getter, p.name)
	p.setter = cmp.Or(p.setter, header.SetterFor(p.name))
}

// reopen makes an extension's property agree with the public one of its name.
func (c *checker) reopen(p *property) {
	cls := c.findClass(p.owner.class)
	public := cls.decl.properties[p.key()]
	if public == nil || cls.system {
		return
	}
	if !public.has(ast.PropertyReadonly) || p.has(ast.PropertyReadonly) {
		c.errorf(p.pos,
			"illegal redeclaration of property in class extension '%s' "+
				"(attribute must be 'readwrite', while its primary must be 'readonly')", cls.name).
			Notef(public.pos, "property declared here")
	}
	public.reopened = p
	p.getter, p.namesGetter = public.getter, public.namesGetter
	if public.has(ownershipFlags) {
		p.flags = p.flags&^ownershipFlags | public.flags&ownershipFlags
	}
	if !p.has(atomicityFlags) {
		p.flags |= public.flags & atomicityFlags
	}
}

// accessors returns a property's getter and, unless it is readonly, its setter, as methods of owner.
func (p *property) accessors(owner *container) []*method {
	isClass := p.has(ast.PropertyClass)
	value := pick.If(p.typ.Quals&layout.Atomic != 0, p.typ.Unqualified(), p.typ) // only the ivar is _Atomic
	getter := &method{methodKey: methodKey{p.getter, isClass}, result: value, written: []layout.Param{{Type: value}}}
	getter.classify(p.attributes)
	list := []*method{getter}
	if !p.has(ast.PropertyReadonly) {
		list = append(list, &method{
			methodKey: methodKey{p.setter, isClass}, result: layout.Void, params: []*layout.Type{p.typ.Unqualified()},
			written: []layout.Param{{Type: layout.Void}, {Type: value}},
		})
	}
	for _, m := range list {
		m.pos = p.pos
		m.owner = owner
		m.optional = p.optional
		m.direct = p.has(ast.PropertyDirect)
	}
	return list
}

func (c *checker) declareAccessors(p *property) {
	for _, m := range p.accessors(p.owner) {
		if p.owner.methods[m.methodKey] == nil {
			c.addMethod(m)
		}
	}
}

// attributeString returns what property_getAttributes does. b is nil unless an implementation names p.
func (p *property) attributeString(b *backing) string {
	text := "T" + layout.EncodeProperty(p.typ) + onlyIf(p.optional, ",?") +
		onlyIf(p.has(ast.PropertyReadonly), ",R")
	switch {
	case p.copies() && (p.has(ast.PropertyCopy) || !p.has(ast.PropertyReadonly)):
		text += ",C"
	case p.has(ast.PropertyRetain), p.has(ast.PropertyStrong) && !p.has(ast.PropertyReadonly):
		text += ",&"
	case p.has(ast.PropertyWeak):
		text += ",W"
	}
	text += onlyIf(b != nil && b.ivar == nil, ",D") + onlyIf(p.has(ast.PropertyNonatomic), ",N")
	text += onlyIf(p.namesGetter, ",G"+p.getter) + onlyIf(p.namesSetter, ",S"+p.setter)
	if b != nil && b.ivar != nil {
		text += ",V" + b.ivar.Name
	}
	return text
}

// copies reports whether the setter copies, as that of a strong block does too.
func (p *property) copies() bool {
	return p.has(ast.PropertyCopy) || p.has(ast.PropertyStrong) && p.typ.Kind == layout.KindBlock
}
