package value

import (
	"cmp"
	"slices"
	"strings"

	"rtdb/internal/sdk/keyvalue"
	"rtdb/layout"
)

// A Class is one that the runtime knows.
type Class struct {
	Addr   uint64
	Name   string
	IsMeta bool
}

// ClassAt takes a Class, or an isa that is packed or signed.
func (r *Reader) ClassAt(word uint64) (class Class, ok bool) {
	rt := r.process.Runtime()
	class.Addr = word & rt.Target.Isa.AddressMask
	return class, rt.IsKnownClass(class.Addr) && r.process.Read(func() {
		class.Name, class.IsMeta = rt.ClassName(class.Addr), rt.IsMetaclass(class.Addr)
	})
}

// ClassOf reports false for anything that is not an object.
func (r *Reader) ClassOf(object uint64) (Class, bool) {
	rt := r.process.Runtime()
	var class uint64
	if rt.IsTagged(object) || object%8 == 0 {
		r.process.Read(func() { class = rt.ClassOf(object) }) // after a fault it stays 0, which is no class
	}
	return r.ClassAt(class)
}

// dynamicClass is the class of the instance that an object pointer points at.
func (v *Value) dynamicClass() (Class, bool) {
	if v.Type.Kind != layout.KindObject {
		return Class{}, false
	}
	class, ok := v.r.ClassOf(v.Uint())
	if ok && strings.HasPrefix(class.Name, keyvalue.NotifyingPrefix) { // LLDB looks past such a class
		class, ok = v.r.superclassOf(class)
	}
	return class, ok && !class.IsMeta
}

func (r *Reader) superclassOf(class Class) (Class, bool) {
	var super uint64
	r.process.Read(func() { super = r.process.Runtime().Superclass(class.Addr) })
	return r.ClassAt(super)
}

// ClassRecord is the objc_class that a Class points at. It is nil for any other value, and if there is no class there.
func (v *Value) ClassRecord() *Value {
	class, ok := v.r.ClassAt(v.Uint())
	if !ok || v.Type.Kind != layout.KindClass {
		return nil
	}
	return v.r.At("*"+v.Name, class.Addr, v.r.process.Runtime().Types.Type("objc_class"))
}

// IsUnrealizedClass reports a Class that the runtime has not used yet.
func (v *Value) IsUnrealizedClass() (unrealized bool) {
	if v.Type.Kind != layout.KindClass {
		return false
	}
	if class, ok := v.r.ClassAt(v.Uint()); ok {
		v.r.process.Read(func() { unrealized = !v.r.process.Runtime().IsRealized(class.Addr) })
	}
	return unrealized
}

// InterfaceType is InstanceType by name. With no such class in memory it has only an isa.
func (r *Reader) InterfaceType(name string) *layout.Type {
	if class, ok := r.ClassAt(r.process.Runtime().WrittenClass(name)); ok {
		return r.InstanceType(class)
	}
	t := layout.NewInterface(cmp.Or(name, "objc_object"))
	t.Record.Define([]layout.Field{{Name: "isa", Type: layout.Class}})
	return t
}

// InstanceType is a class's instances as the runtime lays them out now: the superclass as a base, then the ivars.
// Their types are the declared ones where there is a declaration, and otherwise what their encodings say.
func (r *Reader) InstanceType(class Class) *layout.Type {
	rt := r.process.Runtime()
	known := r.remembered()
	if t := known.instanceTypes[class.Addr]; t != nil {
		return t
	}
	t := emptyInterface(class.Name, 8)
	r.process.Read(func() {
		var base *layout.Type
		for _, cls := range slices.Backward(slices.Collect(rt.Ancestry(class.Addr))) {
			next := emptyInterface(rt.ClassName(cls), max(rt.InstanceSize(cls), 8))
			if base != nil {
				next.Record.Fields = []layout.Field{{Type: base, Base: true}}
			}
			next.Record.Fields = append(next.Record.Fields, r.ivarFields(cls)...)
			base = next
		}
		t = base
	})
	known.instanceTypes[class.Addr] = t
	return t
}

func emptyInterface(name string, size uint64) *layout.Type {
	t := layout.NewInterface(name)
	t.Size = size
	t.Align = 8
	t.Record.Complete = true
	return t
}

func (r *Reader) ivarFields(class uint64) (fields []layout.Field) {
	rt := r.process.Runtime()
	declared := r.process.DeclaredIvars(rt.ClassName(class))
	for ivar := range rt.Ivars(class) {
		f := layout.Field{Name: r.memory().CString(rt.IvarName(ivar))}
		if i := slices.IndexFunc(declared, func(known layout.Field) bool { return known.Name == f.Name }); i >= 0 {
			f = declared[i]
		} else {
			f.Type = r.encodedType(rt.IvarEncoding(ivar), rt.IvarSize(ivar))
		}
		f.Offset = rt.IvarOffset(ivar)
		fields = append(fields, f)
	}
	return fields
}

// encodedType falls back on plain bytes for an encoding that is missing, wrong or of another size.
func (r *Reader) encodedType(encoding, size uint64) *layout.Type {
	text, _ := r.memory().PeekCString(encoding, MaxSummaryLength)
	if t, _, err := layout.Decode(r.process.Runtime().Target, text); err == nil && t.Size == size {
		return t
	}
	return UnsignedOfSize(size)
}

// UnsignedOfSize is an unsigned integer type, or else an array of bytes.
func UnsignedOfSize(size uint64) *layout.Type {
	for _, t := range []*layout.Type{layout.UChar, layout.UShort, layout.UInt, layout.ULong} {
		if t.Size == size {
			return t
		}
	}
	return layout.ArrayOf(layout.UChar, size)
}
