package check

import (
	"cmp"
	"slices"

	"rtdb/heap"
	"rtdb/internal/compiler/ast"
	"rtdb/internal/compiler/ir"
	"rtdb/internal/compiler/lazy"
	"rtdb/internal/pick"
	"rtdb/layout"
)

// What clang would emit for a class, a category or a protocol: flags, layout strings and lists, in its order.

func (c *checker) classMetadata(cls *class) *ir.Class {
	out := &ir.Class{Name: cls.name, Pos: cls.impl.pos, InstanceStart: cls.size, InstanceSize: cls.size}
	if cls.super != nil {
		out.Super = cls.super.name
	}
	var all traits
	for i, v := range cls.ivars {
		if i == 0 {
			out.InstanceStart = v.Offset
		}
		if v.Name != "" && !isBad(v.Type) {
			v.Encoding = layout.EncodeIvar(v.field)
			out.Ivars = append(out.Ivars, v.Ivar)
			one := c.traitsOf(v.Type)
			all.managed, all.weak = all.managed || one.managed, all.weak || one.weak
		}
	}
	constructs, destroys := c.constructsIvars(cls), c.destroysIvars(cls)
	out.Flags = uint32(onlyIf(cls.super == nil, layout.RORoot) |
		onlyIf(constructs || destroys, layout.ROHasCxxStructors) |
		onlyIf(destroys && !constructs, layout.ROHasCxxDtorOnly) |
		onlyIf(cls.isException, layout.ROException) |
		onlyIf(c.arc, layout.ROIsARC) |
		onlyIf(all.weak && !c.arc, layout.ROHasWeakWithoutARC))
	if all.managed {
		out.IvarLayout, out.WeakIvarLayout = c.ivarLayout(out, layout.Strong), c.ivarLayout(out, layout.Weak)
	}
	declarations := slices.Clone(c.additionsTo(cls.name).extensions)
	out.Members = c.members(cls.impl, append(declarations, cls.decl), cls.protocols)
	return out
}

func (c *checker) categoryMetadata(cls *class, impl *container) *ir.Category {
	var declarations []*container
	var protocols []string
	if k := c.additionsTo(cls.name).categories[impl.name]; k != nil {
		declarations, protocols = []*container{k}, k.protocols
	}
	return &ir.Category{
		Name: impl.name, Class: cls.name, Pos: impl.pos, Members: c.members(impl, declarations, protocols),
	}
}

// members lists an implementation's methods, and the properties of its declarations and protocols.
func (c *checker) members(impl *container, declarations []*container, protocols []string) ir.Members {
	var out ir.Members
	if c.diags.ErrorCount() > 0 {
		return out
	}
	for _, m := range impl.order {
		if m.direct {
			continue
		}
		list := pick.If(m.isClass, &out.ClassMethods, &out.InstanceMethods)
		*list = append(*list, ir.Method{Selector: m.selector, Types: m.encode(false), Function: m.function})
	}
	var listed map[methodKey]bool
	for _, k := range append(declarations, c.protocolClosure(protocols)...) {
		c.loadAllMembers(k)
		for _, p := range k.propertyOrder {
			if !listed[p.key()] && !p.has(ast.PropertyDirect) {
				lazy.Put(&listed, p.key(), true)
				addProperty(&out, p, impl.backed[p.key()])
			}
		}
	}
	out.Protocols = c.useProtocols(protocols)
	return out
}

func addProperty(out *ir.Members, p *property, b *backing) {
	list := pick.If(p.key().isClass, &out.ClassProperties, &out.Properties)
	*list = append(*list, ir.Property{Name: p.name, Attributes: p.attributeString(b)})
}

func (c *checker) useProtocols(names []string) []*ir.Protocol {
	var list []*ir.Protocol
	for _, name := range names {
		if p := c.findProtocol(name); p != nil {
			list = append(list, c.useProtocol(p))
		}
	}
	return list
}

// useProtocol returns a protocol's metadata, and makes the unit emit it.
func (c *checker) useProtocol(p *container) *ir.Protocol {
	if c.output.used[p.metadata] {
		return p.metadata
	}
	parents := c.useProtocols(p.protocols)
	if p.metadata == nil {
		c.loadAllMembers(p)
		p.metadata = protocolMetadata(p)
		p.metadata.Protocols = parents
	}
	lazy.Put(&c.output.used, p.metadata, true)
	c.output.Protocols = append(c.output.Protocols, p.metadata)
	return p.metadata
}

func protocolMetadata(p *container) *ir.Protocol {
	out := &ir.Protocol{Name: p.name, System: p.entry != nil}
	for _, m := range p.order {
		list := pick.If(m.isClass, &out.ClassMethods, &out.InstanceMethods)
		if m.optional {
			list = pick.If(m.isClass, &out.OptionalClassMethods, &out.OptionalInstanceMethods)
		}
		*list = append(*list, m.declaration())
	}
	for _, property := range p.propertyOrder {
		addProperty(&out.Members, property, nil)
	}
	return out
}

// A run is some consecutive words that hold references.
type run struct{ offset, words uint64 }

// ivarLayout describes the words of one ownership: each byte skips its high nibble and scans its low one.
func (c *checker) ivarLayout(cls *ir.Class, ownership layout.Ownership) []byte {
	var runs []run
	for _, v := range cls.Ivars {
		runs = c.appendRuns(runs, v.Type, v.Offset, ownership)
	}
	slices.SortFunc(runs, func(a, b run) int { return cmp.Compare(a.offset, b.offset) })
	const most = 15
	var out []byte
	at := heap.RoundUp(cls.InstanceStart, heap.WordSize)
	for _, r := range runs {
		if r.offset < at || r.offset%heap.WordSize != 0 {
			continue
		}
		for skip := (r.offset - at) / heap.WordSize; skip > 0; skip -= min(skip, most) {
			out = append(out, byte(min(skip, most))<<4)
		}
		for scan := r.words; scan > 0; {
			if len(out) == 0 || out[len(out)-1]&most == most {
				out = append(out, 0)
			}
			taken := min(scan, most-uint64(out[len(out)-1]&most))
			out[len(out)-1] += byte(taken)
			scan -= taken
		}
		at = r.offset + r.words*heap.WordSize
	}
	return out
}

func (c *checker) appendRuns(runs []run, t *layout.Type, offset uint64, ownership layout.Ownership) []run {
	elem := t.Element()
	switch {
	case !c.traitsOf(t).managed || t.Size == 0:
	case elem.Kind == layout.KindRecord:
		for at := offset; at < offset+t.Size; at += elem.Size {
			for _, f := range elem.Record.Fields {
				runs = c.appendRuns(runs, f.Type, at+f.Offset, ownership)
			}
		}
	case elem.Ownership == ownership:
		runs = append(runs, run{offset, t.Size / heap.WordSize})
	}
	return runs
}
