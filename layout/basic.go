package layout

import (
	"math"

	"rtdb/arch"
	"rtdb/internal/pick"
)

// Basic tells apart the arithmetic types, some of which have the same size and signedness.
type Basic uint8

// The arithmetic types, in order of conversion rank.
const (
	NotBasic Basic = iota
	BasicBool
	BasicChar
	BasicSChar
	BasicUChar
	BasicShort
	BasicUShort
	BasicInt
	BasicUInt
	BasicLong
	BasicULong
	BasicLongLong
	BasicULongLong
	BasicInt128
	BasicUInt128
	BasicFloat
	BasicDouble
	BasicLongDouble
)

// The types that are the same on every target.
var (
	Invalid   = &Type{Kind: KindInvalid, Align: 1}
	Void      = &Type{Kind: KindVoid, Align: 1}
	Bool      = &Type{Kind: KindBool, Basic: BasicBool, Size: 1, Align: 1}
	Char      = &Type{Kind: KindInt, Basic: BasicChar, Signed: true, Size: 1, Align: 1}
	SChar     = &Type{Kind: KindInt, Basic: BasicSChar, Signed: true, Size: 1, Align: 1}
	UChar     = &Type{Kind: KindInt, Basic: BasicUChar, Size: 1, Align: 1}
	Short     = &Type{Kind: KindInt, Basic: BasicShort, Signed: true, Size: 2, Align: 2}
	UShort    = &Type{Kind: KindInt, Basic: BasicUShort, Size: 2, Align: 2}
	Int       = &Type{Kind: KindInt, Basic: BasicInt, Signed: true, Size: 4, Align: 4}
	UInt      = &Type{Kind: KindInt, Basic: BasicUInt, Size: 4, Align: 4}
	Long      = &Type{Kind: KindInt, Basic: BasicLong, Signed: true, Size: 8, Align: 8}
	ULong     = &Type{Kind: KindInt, Basic: BasicULong, Size: 8, Align: 8}
	LongLong  = &Type{Kind: KindInt, Basic: BasicLongLong, Signed: true, Size: 8, Align: 8}
	ULongLong = &Type{Kind: KindInt, Basic: BasicULongLong, Size: 8, Align: 8}
	Int128    = &Type{Kind: KindInt, Basic: BasicInt128, Signed: true, Size: 16, Align: 16}
	UInt128   = &Type{Kind: KindInt, Basic: BasicUInt128, Size: 16, Align: 16}
	Float     = &Type{Kind: KindFloat, Basic: BasicFloat, Signed: true, Size: 4, Align: 4}
	Double    = &Type{Kind: KindFloat, Basic: BasicDouble, Signed: true, Size: 8, Align: 8}

	ID    = word(KindObject, nil)
	Class = word(KindClass, nil)
	SEL   = word(KindSelector, nil)

	Instancetype     = Typedef("instancetype", ID)
	IMP              = Typedef("IMP", PointerTo(Function(Void)))
	VoidPointer      = PointerTo(Void)
	CharPointer      = PointerTo(Char)
	ConstVoidPointer = PointerTo(Void.Qualified(Const))
	CString          = PointerTo(Char.Qualified(Const))

	SizeT   = Typedef("size_t", ULong)
	Uintptr = Typedef("uintptr_t", ULong)
	Uint8   = Typedef("uint8_t", UChar)
	Uint16  = Typedef("uint16_t", UShort)
	Uint32  = Typedef("uint32_t", UInt)
	Uint64  = Typedef("uint64_t", ULongLong)
	Int32   = Typedef("int32_t", Int)
	Int64   = Typedef("int64_t", LongLong)
)

var (
	longDouble64 = &Type{Kind: KindFloat, Basic: BasicLongDouble, Signed: true, Size: 8, Align: 8}
	longDouble80 = &Type{Kind: KindFloat, Basic: BasicLongDouble, Signed: true, Size: 16, Align: 16}
	boolAsBool   = Typedef("BOOL", Bool)
	boolAsChar   = Typedef("BOOL", SChar)
	vaListARM    = Typedef("__builtin_va_list", CharPointer)
	vaListX86    = Typedef("__builtin_va_list", ArrayOf(Struct("__va_list_tag",
		Field{Name: "gp_offset", Type: UInt}, Field{Name: "fp_offset", Type: UInt},
		Field{Name: "overflow_arg_area", Type: VoidPointer}, Field{Name: "reg_save_area", Type: VoidPointer}), 1))
)

// LongDouble returns the target's long double.
func LongDouble(t *arch.Target) *Type {
	return pick.If(t.LongDoubleSize == longDouble80.Size, longDouble80, longDouble64)
}

// IsExtended reports whether t is x86_64's long double.
func (t *Type) IsExtended() bool { return t.Kind == KindFloat && t.Size > Double.Size }

// IsWide reports whether t is __int128 or its unsigned twin.
func (t *Type) IsWide() bool { return t.IsInteger() && t.Size > Long.Size }

// Extend cuts bits to the size of an integer type, and widens them to 64 again as its sign says.
func (t *Type) Extend(bits uint64) uint64 {
	if t.Size == 0 || t.Size >= 8 {
		return bits
	}
	shift := 64 - 8*t.Size
	if t.Signed {
		return uint64(int64(bits<<shift) >> shift)
	}
	return bits << shift >> shift
}

// BOOL returns the target's BOOL.
func BOOL(t *arch.Target) *Type { return pick.If(t.BoolIsBool, boolAsBool, boolAsChar) }

// VaList returns the target's __builtin_va_list: a char * on arm64, an array of one __va_list_tag on x86_64.
func VaList(t *arch.Target) *Type { return pick.If(t.CPU.VariadicOnStack, vaListARM, vaListX86) }

// Integer returns the plain type of an integer Basic.
func Integer(b Basic) *Type {
	return [...]*Type{
		Invalid, Bool, Char, SChar, UChar, Short, UShort, Int, UInt, Long, ULong, LongLong, ULongLong, Int128, UInt128,
	}[b]
}

// Rank orders arithmetic types for C's conversions. A signed type and its unsigned twin have the same rank.
func (t *Type) Rank() int {
	switch {
	case t.Basic >= BasicFloat:
		return int(t.Basic)
	case t.Basic == BasicChar:
		return int(BasicSChar+1) / 2
	}
	return int(t.Basic+1) / 2
}

// Unsigned returns the unsigned twin of an integer type.
func (t *Type) Unsigned() *Type {
	switch {
	case t.Basic == BasicChar:
		return UChar
	case t.Signed:
		return Integer(t.Basic + 1)
	}
	return Integer(t.Basic)
}

// Saturate gives the value of an integer type that is nearest to a number's whole part, or 0 for a NaN, as clang's
// constant folder does. Go leaves such conversions to the host.
func (t *Type) Saturate(value float64) uint64 {
	width := int(8*t.Size) - pick.If(t.Signed, 1, 0)
	limit := math.Ldexp(1, width)
	switch {
	case math.IsNaN(value), value < 0 && !t.Signed:
		return 0
	case value >= limit:
		return math.MaxUint64 >> (64 - width)
	case value < 0:
		return uint64(int64(max(value, -limit)))
	}
	return uint64(value)
}
