package layout

import (
	"slices"

	"rtdb/arch"
	"rtdb/internal/pick"
)

// objc4's records are declared in Go, one call to a record, so that a field can depend on the target's switches and the
// ordinary layout rules place it. This file has the words for that.

// declarer fills in an ObjC4.
type declarer struct {
	*ObjC4
	t *arch.Target
}

func (d declarer) name(name string, t *Type) *Type {
	d.types[name] = t
	d.typeNames = append(d.typeNames, name)
	return t
}

func (d declarer) typedef(name string, t *Type) *Type { return d.name(name, Typedef(name, t)) }

// ref returns the record of that name, which may be defined later.
func (d declarer) ref(name string) *Type {
	if t := d.types[name]; t != nil {
		return t
	}
	t := NewRecord(name, false)
	t.Record.CXX = true
	return d.name(name, t)
}

func (d declarer) ptr(name string) *Type { return PointerTo(d.ref(name)) }

func (d declarer) constPtr(name string) *Type { return PointerTo(d.ref(name).Qualified(Const)) }

func opaquePointer(name string) *Type {
	t := Opaque(name)
	t.Record.CXX = true
	return PointerTo(t)
}

// record defines a struct, unless it is a template's instance that is already defined.
func (d declarer) record(name string, fields ...Field) *Type {
	t := d.ref(name)
	if !t.Record.Complete {
		t.Record.Define(present(fields))
	}
	return t
}

// atomic returns explicit_atomic<t>, or t itself before objc4 used atomics.
func (d declarer) atomic(t *Type) *Type { return d.signedAtomic(t, "PtrauthRaw") }

func (d declarer) signedAtomic(t *Type, scheme string) *Type {
	if !d.t.Source.Atomics {
		return t
	}
	name := pick.If(t == SEL, "objc_selector *", t.DisplayCanonical())
	std := d.record(atomicPrefix+name+">", field("__a_", t.Desugared()))
	return d.record("explicit_atomic<"+name+pick.If(d.t.Source.AtomicsAreAuthd, ", "+scheme, "")+">", base(std))
}

func field(name string, t *Type) Field { return Field{Name: name, Type: t} }

func base(t *Type) Field { return Field{Type: t, Base: true} }

func bitField(name string, t *Type, width uint) Field {
	return when(width > 0, Field{Name: name, Type: t, BitField: true, Width: width})
}

// when returns f, or else a blank that record and anonymous leave out.
func when(condition bool, f Field) Field { return pick.If(condition, f, Field{}) }

func present(fields []Field) []Field {
	return slices.DeleteFunc(fields, func(f Field) bool { return f.Type == nil })
}

func anonymousStruct(fields ...Field) Field { return anonymous(false, fields) }

func anonymousUnion(fields ...Field) Field { return anonymous(true, fields) }

func anonymous(union bool, fields []Field) Field {
	t := NewRecord("", union)
	t.Record.CXX = true
	t.Record.Define(present(fields))
	return Field{Type: t}
}
