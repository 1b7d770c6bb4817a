package check

import (
	"cmp"
	"slices"

	"rtdb/arch"
	"rtdb/internal/compiler/ast"
	"rtdb/internal/compiler/ir"
	"rtdb/internal/compiler/lazy"
	"rtdb/internal/compiler/source"
	"rtdb/internal/pick"
	"rtdb/internal/plural"
	"rtdb/layout"
)

func (c *checker) recordType(r *ast.Record) *layout.Type {
	old := c.existingTag(r.Tag, r.Defined, r.Pos(), func(t *layout.Type) bool {
		return t.Kind == layout.KindRecord && t.Record.Union == r.Union
	})
	switch {
	case old != nil && !isBad(old.typ) && !r.Defined && c.session != nil:
		// LLDB keeps a keyword that was typed
		return layout.Typedef(pick.If(r.Union, "union ", "struct ")+r.Tag, old.typ)
	case old != nil && (isBad(old.typ) || !r.Defined):
		return old.typ
	}
	e := old
	if e == nil {
		e = c.newRecord(r)
	}
	if r.Defined {
		e.defined, e.pos = true, r.Pos()
		c.defineRecord(e.typ, r)
	}
	return e.typ
}

func (c *checker) newRecord(r *ast.Record) *entity {
	t := layout.NewRecord(r.Tag, r.Union)
	t.Record.CXX = c.cxx
	e := &entity{kind: typeEntity, typ: t, pos: r.Pos()}
	if r.Tag == "" {
		t.Record.Where = c.sys.files.Position(r.Pos()).String()
		return e
	}
	c.bindTag(r.Tag, e)
	if c.record != nil && c.record.Record.Name != "" && r.Defined {
		t.Record.Name = c.record.Record.Name + "::" + r.Tag
	}
	return e
}

// existingTag returns the declaration that a tag refers to or completes, or nil if it declares a new one.
func (c *checker) existingTag(tag string, defines bool, pos source.Pos, sameKind func(*layout.Type) bool) *entity {
	if tag == "" {
		return nil
	}
	old := c.scope.tags[tag]
	if old == nil && !defines {
		old = c.lookupTag(tag)
	}
	switch {
	case old == nil:
		return nil
	case !sameKind(old.typ):
		c.errorf(pos, "use of '%s' with tag type that does not match previous declaration", tag).
			Notef(old.pos, "previous use is here")
	case defines && old.defined:
		c.redefinition(tag, pos, old, typeEntity)
	default:
		return old
	}
	return &entity{typ: layout.Invalid}
}

// maxSpread bounds a type encoding, which can double in length with each nested record.
const maxSpread = 1 << 20

// fieldList gathers the fields of a record or a class.
type fieldList struct {
	fields    []layout.Field
	positions []source.Pos
	seen      map[string]source.Pos
}

func (c *checker) defineRecord(t *layout.Type, r *ast.Record) {
	record := t.Record
	record.Transparent = r.Attributes.Find("transparent_union") != nil
	record.Packed = r.Attributes.Find("packed") != nil
	record.MinAlign, record.MaxAlign = c.alignment(r.Attributes), uint64(r.Pack)
	if c.cxx {
		defer c.enterRecord(t)()
	}
	var list fieldList
	for _, base := range r.Bases {
		c.baseClass(&list, base)
	}
	var accesses []ast.Access // of the fields
	for _, m := range r.Members {
		before := len(list.fields)
		c.member(&list, m.Decl)
		if len(list.fields) > before {
			accesses = append(accesses,
				cmp.Or(m.Access, pick.If(r.Class, ast.Private, ast.Public)))
		}
	}
	record.NotPOD = c.accessRulesOutPOD(accesses)
	c.noteConstruction(t, r, list.fields)
	var total uint64
	for i := range list.fields {
		f := &list.fields[i]
		if f.Type.Kind == layout.KindArray && f.Type.Bound == layout.Unbounded && i < len(list.fields)-1 && !r.Union {
			c.errorf(list.positions[i], "flexible array member '%s' with type %s is not at the end of struct",
				f.Name, f.Type)
		}
		total = pick.If(r.Union, 0, total) + f.Type.Size + f.MinAlign
		if total > maxObjectSize/2 {
			c.errorf(r.Pos(), "type %s is too large", t)
			list.fields = nil
			break
		}
	}
	if layout.Spread(list.fields) > maxSpread {
		c.errorf(r.Pos(), "the members of %s, nested ones included, exceed the limit of %d", t, maxSpread)
		list.fields = nil
	}
	record.Define(list.fields)
}

// accessRulesOutPOD follows C++03 on x86_64, where every field must be public, and C++11 on arm64, where they need only
// agree.
func (c *checker) accessRulesOutPOD(accesses []ast.Access) bool {
	return slices.ContainsFunc(accesses, func(access ast.Access) bool {
		return access != pick.If(c.sys.target.Arch == arch.X86_64, ast.Public, accesses[0])
	})
}

func (c *checker) member(list *fieldList, d ast.Decl) {
	switch d := d.(type) {
	case *ast.StaticAssert:
		c.staticAssert(d)
	case *ast.Function:
		c.memberFunction(c.baseType(d.Specifiers), d.Specifiers, d.Declarator, d.Body)
	case *ast.Declaration:
		if c.record != nil && d.Storage == ast.Typedef {
			c.declaration(d)
			return
		}
		base := c.baseType(d.Specifiers)
		if r, ok := d.Base.(*ast.Record); ok && len(d.Declarators) == 0 && r.Tag == "" && !isBad(base) {
			c.addField(list, layout.Field{Type: base}, d.Pos())
		}
		for _, declarator := range d.Declarators {
			c.memberDeclarator(list, base, d.Specifiers, declarator)
		}
	}
}

func (c *checker) memberDeclarator(list *fieldList, base *layout.Type, s *ast.Specifiers, d *ast.Declarator) {
	switch {
	case c.record != nil && ast.FunctionStep(d.Derived) != nil:
		c.memberFunction(base, s, d, nil)
	case c.record != nil && s.Storage == ast.Static:
		c.staticMember(base, s, d)
	case d.Init != nil && c.record == nil:
		c.lacks(d.Equals, "C++ default member initializers")
	case s.Storage != ast.NoStorage:
		c.errorf(s.Pos(), "type name does not allow storage class to be specified")
	default:
		f := layout.Field{
			Name: d.Name, Type: c.fieldType(c.declaredType(base, s, d), d),
			Packed: attribute(s, d, "packed") != nil, MinAlign: c.alignment(s.Attributes, d.Attributes),
		}
		if d.Width != nil && !isBad(f.Type) {
			c.bitField(&f, d)
		}
		c.addField(list, f, d.Pos())
	}
}

func (c *checker) fieldType(t *layout.Type, d *ast.Declarator) *layout.Type {
	switch {
	case t.Kind == layout.KindFunction:
		c.errorf(d.Pos(), "field '%s' declared as a function", d.Name)
	case t.Kind == layout.KindInterface:
		c.errorf(d.Pos(), "interface type cannot be statically allocated")
	case isVariablyModified(t):
		c.lengths = nil
		c.errorf(d.Pos(),
			"fields must have a constant size: 'variable length array in structure' extension will never be supported")
	case !t.IsComplete() && t.Kind != layout.KindArray:
		needsDefinition(c.errorf(d.Pos(), "field has incomplete type %s", t), t)
	case t.Ownership == layout.Autoreleasing:
		c.errorf(d.Pos(), "fields cannot have __autoreleasing ownership")
	default:
		return c.inferOwnership(t)
	}
	return layout.Invalid
}

func (c *checker) bitField(f *layout.Field, d *ast.Declarator) {
	what := pick.If(d.Name == "", "anonymous bit-field", "bit-field '"+d.Name+"'")
	t := f.Type
	f.Type = layout.Invalid
	if !t.IsInteger() {
		c.errorf(d.Pos(), "%s has non-integral type %s", what, t)
		return
	}
	if t.IsWide() {
		c.lacks(d.Pos(), "a bit-field of type __int128")
		return
	}
	width, ok := c.integerConstant(d.Width)
	limit := pick.If(t.Kind == layout.KindBool && !c.cxx, 1, 8*t.Size)
	switch {
	case !ok:
	case int64(width) < 0:
		c.errorf(d.Pos(), "%s has negative width (%d)", what, int64(width))
	case width == 0 && d.Name != "":
		c.errorf(d.Pos(), "named bit-field '%s' has zero width", d.Name)
	case width > limit:
		c.errorf(d.Pos(), "width of %s (%d bits) exceeds the width of its type (%s)", what, width,
			plural.Count(limit, "bit", "bits"))
	default:
		f.Type = t
		f.BitField = true
		f.Width = uint(width)
	}
}

func (c *checker) addField(list *fieldList, f layout.Field, pos source.Pos) {
	if f.Name == "" && isBad(f.Type) {
		return
	}
	c.claimNames(list, f, pos)
	list.fields, list.positions = append(list.fields, f), append(list.positions, pos)
}

func (c *checker) claimNames(list *fieldList, f layout.Field, pos source.Pos) {
	if f.IsAnonymous() {
		for _, inner := range f.Type.Record.Fields {
			c.claimNames(list, inner, pos)
		}
	}
	if old, ok := list.seen[f.Name]; ok {
		c.errorf(pos, "duplicate member '%s'", f.Name).Notef(old, "previous declaration is here")
	} else if f.Name != "" {
		lazy.Put(&list.seen, f.Name, pos)
	}
}

// fieldIndex finds the field of a record that has a name, or the anonymous member or base that holds it.
func (c *checker) fieldIndex(r *layout.Record, name string) (int, bool) {
	const worthIndexing = 32
	if len(r.Fields) > worthIndexing && c.sys.fields[r] == nil {
		index := make(map[string]int, len(r.Fields))
		for i, f := range r.Fields {
			index[f.Name] = i
		}
		lazy.Put(&c.sys.fields, r, index)
	}
	if i, ok := c.sys.fields[r][name]; ok {
		return i, true
	}
	for i := len(r.Fields) - 1; i >= 0; i-- { // bases come first, and are hidden by what follows
		if f := &r.Fields[i]; f.Name == name {
			return i, true
		} else if f.Name == "" {
			if _, inside := f.Type.Field(name); inside {
				return i, true
			}
		}
	}
	return 0, false
}

// field is Type.Field for a record, without a search if it is large.
func (c *checker) field(t *layout.Type, name string) (layout.Field, bool) {
	if i, ok := c.fieldIndex(t.Record, name); ok && t.Record.Fields[i].Name == name {
		return t.Record.Fields[i], true
	}
	return t.Field(name)
}

// placeOf returns a field's offset and bit range in the form that the tree has.
func placeOf(f layout.Field) (uint64, ir.BitRange) {
	if !f.BitField {
		return f.Offset, ir.BitRange{}
	}
	return f.Offset + uint64(f.Bit/8), ir.BitRange{Shift: uint8(f.Bit % 8), Width: uint8(f.Width)}
}

// traits are facts about a type that take a walk over its fields.
type traits struct {
	managed  bool // it holds a strong or weak reference
	weak     bool
	readOnly bool // it holds a const member
}

func (c *checker) traitsOf(t *layout.Type) traits {
	t = t.Element()
	if t.Kind != layout.KindRecord || !t.Record.Complete {
		weak := t.Ownership == layout.Weak
		return traits{managed: weak || t.Ownership == layout.Strong, weak: weak}
	}
	all, ok := c.sys.traits[t.Record]
	if !ok {
		for _, f := range t.Record.Fields {
			one := c.traitsOf(f.Type)
			all = traits{
				all.managed || one.managed, all.weak || one.weak, all.readOnly || one.readOnly || f.Type.IsConst(),
			}
		}
		lazy.Put(&c.sys.traits, t.Record, all)
	}
	return all
}
