package layout

import (
	"cmp"
	"slices"

	"rtdb/arch"
	"rtdb/heap"
	"rtdb/internal/pick"
)

// Record is the declaration of a struct, union, C++ class or Objective-C interface. Set its public fields, then call
// Define.
type Record struct {
	Name        string // its tag, or empty; a template's has all its arguments
	RuntimeName string // an interface's objc_runtime_name, or empty
	TypedefName string // the first typedef of a record without a tag
	Where       string // "main.m:3:9", which names a record that has neither
	Union       bool
	CXX         bool // C++: spelled without its keyword, and never of size 0

	// C++: it has a constructor, an initializer or fields of the wrong access; Define adds what the fields imply
	NotPOD bool

	Transparent bool   // __attribute__((transparent_union))
	Packed      bool   // __attribute__((packed))
	MinAlign    uint64 // __attribute__((aligned(N))), or 0
	MaxAlign    uint64 // #pragma pack(N), or 0

	Complete bool
	Fields   []Field // bases first
	Methods  []Method
	// DataSize is where the last field ends, before the size is rounded up. It is an interface's instanceSize.
	DataSize uint64
	// Spread counts the fields, those of nested records included, that a type encoding spells out.
	Spread uint64

	opaque bool    // never completed, so it can be shared
	uses   []*Type // the types to update on completion
}

// Field is a member, ivar or base class. The caller of Define gives all but Offset and Bit.
type Field struct {
	Name string // empty for a base, an anonymous struct or union, and a bit-field that only pads
	Type *Type
	Base bool

	BitField bool
	Width    uint // of a bit-field, in bits

	Packed   bool   // __attribute__((packed))
	MinAlign uint64 // __attribute__((aligned(N))) or _Alignas, or 0

	// Offset is in bytes from the start of the record. A bit-field begins Bit bits above the lowest bit there:
	// Offset is its storage unit's, or that of its first byte if packing has pushed it out of any unit.
	Offset uint64
	Bit    uint
}

// Method is a C++ member function.
type Method struct {
	Name   string
	Symbol string // such as "cache_t::buckets"
	Type   *Type  // a function type, without this
	Static bool
	Const  bool
}

// NewRecord declares a struct or union, incomplete until its Record is defined.
func NewRecord(name string, union bool) *Type {
	return declare(KindRecord, &Record{Name: name, Union: union})
}

// NewInterface declares a class. Defining its Record is optional: the superclass is a Base, and the ivars follow.
func NewInterface(name string) *Type { return declare(KindInterface, &Record{Name: name}) }

func declare(kind Kind, r *Record) *Type {
	t := &Type{Kind: kind, Align: 1, Record: r}
	r.uses = []*Type{t}
	return t
}

// Opaque returns a struct that is never defined. Unlike other incomplete types, goroutines may share it.
func Opaque(name string) *Type {
	return &Type{Kind: KindRecord, Align: 1, Record: &Record{Name: name, opaque: true}}
}

// ObjectOf returns a pointer to a class that is known only by name. Goroutines may share it.
func ObjectOf(class string) *Type {
	return PointerTo(&Type{Kind: KindInterface, Align: 1, Record: &Record{Name: class, opaque: true}})
}

// Struct returns a complete C struct.
func Struct(name string, fields ...Field) *Type {
	t := NewRecord(name, false)
	t.Record.Define(fields)
	return t
}

// LinkageName returns the record's tag, or else the typedef that names it.
func (r *Record) LinkageName() string { return cmp.Or(r.Name, r.TypedefName) }

// Define lays out the fields as clang does and completes the record, with every typedef and qualified type of it.
// The record keeps the slice.
func (r *Record) Define(fields []Field) {
	p := placer{Record: r, align: max(1, r.MinAlign)}
	for i := range fields {
		p.place(&fields[i])
	}
	r.Spread = Spread(fields)
	r.Fields = fields
	r.DataSize = p.size()
	r.Complete = true
	r.NotPOD = !r.isPOD()
	size := heap.RoundUp(max(r.DataSize, pick.If[uint64](r.CXX, 1, 0)), p.align)
	for _, t := range r.uses {
		t.Size, t.Align = size, p.align
	}
	r.uses = nil
}

// Spread returns what a record with these fields has as its Spread.
func Spread(fields []Field) (spread uint64) {
	for i := range fields {
		spread += 1 + fields[i].Type.Spread()
	}
	return spread
}

// Spread counts the parts that t's type encoding can spell out: a record's fields and a block's parameters, nested
// ones included.
func (t *Type) Spread() uint64 {
	t = t.Element()
	switch {
	case t.Record != nil:
		return t.Record.Spread
	case t.Kind == KindBlock && t.Elem != nil:
		return t.Elem.Func.spread
	}
	return 0
}

// PlaceIvars gives offsets to a class's own ivars, which follow the start bytes that its superclass takes, and
// returns where the last one ends.
func PlaceIvars(ivars []Field, start uint64) (end uint64) {
	p := placer{Record: &Record{}, end: 8 * start}
	for i := range ivars {
		p.place(&ivars[i])
	}
	return p.size()
}

// placer follows the Itanium C++ ABI, which gives C's layout too.
type placer struct {
	*Record
	end   uint64 // in bits
	align uint64
}

func (p *placer) size() uint64 { return (p.end + 7) / 8 }

func (p *placer) place(f *Field) {
	if f.BitField {
		p.placeBits(f)
		return
	}
	isPacked := f.Packed || p.Packed && !f.Base
	align := p.capped(max(pick.If(isPacked, 1, f.Type.Align), f.MinAlign))
	size := f.Type.Size
	base := f.Type.Record
	if f.Base && (f.Type.Kind == KindInterface || base.DataSize == 0 || base.NotPOD) {
		size = base.DataSize // tail padding is reused unless the base is plain old data
	}
	f.Offset = pick.If(p.Union || f.Base && size == 0, 0, heap.RoundUp(p.size(), align))
	p.end = max(p.end, 8*(f.Offset+size))
	p.align = max(p.align, align)
}

// placeBits counts in bits. A bit-field goes right after the last field, unless it would straddle two units of its
// type.
func (p *placer) placeBits(f *Field) {
	width := uint64(f.Width)
	unit := 8 * f.Type.Size
	align := 8 * f.Type.Align
	if width > 0 && (p.Packed || f.Packed) && p.MaxAlign == 0 {
		align = 1
	}
	align = max(align, 8*f.MinAlign)
	if width > 0 && p.MaxAlign > 0 {
		align = min(align, 8*p.MaxAlign)
	}
	at := pick.If(p.Union, 0, p.end)
	straddles := p.MaxAlign == 0 && at%align+width > unit
	if width == 0 || straddles {
		at = heap.RoundUp(at, align)
	} else if f.MinAlign > 0 && p.capped(f.MinAlign) == f.MinAlign {
		at = heap.RoundUp(at, 8*f.MinAlign)
	}
	start := pick.If(at%unit+width <= unit, at-at%unit, at&^7)
	f.Offset, f.Bit = start/8, uint(at-start)
	p.end = max(p.end, at+width)
	if f.Name != "" {
		p.align = max(p.align, align/8)
	}
}

func (p *placer) capped(align uint64) uint64 {
	return pick.If(p.MaxAlign > 0, min(align, p.MaxAlign), align)
}

// isPOD reports whether r is plain old data, which layout depends on.
func (r *Record) isPOD() bool {
	return !r.NotPOD && !slices.ContainsFunc(r.Fields, func(f Field) bool {
		t := f.Type.Element()
		return f.Base || t.Kind == KindReference || t.Ownership == Strong || t.Ownership == Weak ||
			t.Kind == KindRecord && t.Record.NotPOD
	})
}

// IsAnonymous reports whether f is a struct or union whose members count as its parent's.
func (f Field) IsAnonymous() bool { return f.Name == "" && !f.Base && !f.BitField }

// Bits returns a bit-field's place in the bytes at its Offset.
func (f Field) Bits() arch.Bits { return arch.Bits{Shift: f.Bit, Width: f.Width} }

// Span returns how many bytes from Offset hold the field. A packed bit-field may need nine.
func (f Field) Span() uint64 {
	if f.BitField {
		return uint64(f.Bit+f.Width+7) / 8
	}
	return f.Type.Size
}

// Field finds a member of a record or interface, looking into anonymous members and then bases. Its Offset counts
// from the start of t.
func (t *Type) Field(name string) (Field, bool) {
	if t.Record == nil || name == "" {
		return Field{}, false
	}
	fields := t.Record.Fields
	for i := len(fields) - 1; i >= 0; i-- { // bases come first, and are hidden by what follows
		f := &fields[i]
		if f.Name == name {
			return *f, true
		}
		if f.Name == "" {
			if inner, ok := f.Type.Field(name); ok {
				inner.Offset += f.Offset
				return inner, true
			}
		}
	}
	return Field{}, false
}

// Methods returns the overloads of a member function of t, or of the nearest base that has one, with that base's
// offset.
func (t *Type) Methods(name string) (overloads []Method, offset uint64) {
	if t.Record == nil {
		return nil, 0
	}
	for _, m := range t.Record.Methods {
		if m.Name == name {
			overloads = append(overloads, m)
		}
	}
	for _, f := range t.Record.Fields {
		if f.Base && overloads == nil {
			overloads, offset = f.Type.Methods(name)
			if overloads != nil {
				offset += f.Offset
			}
		}
	}
	return overloads, offset
}
