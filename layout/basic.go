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
	Char      = signedInt(BasicChar, 1)
	SChar     = signedInt(BasicSChar, 1)
	UChar     = unsignedInt(BasicUChar, 1)
	Short     = signedInt(BasicShort, 2)
	UShort    = unsignedInt(BasicUShort, 2)
	Int       = signedInt(BasicInt, 4)
	UInt      = unsignedInt(BasicUInt, 4)
	Long      = signedInt(BasicLong, 8)
	ULong     = unsignedInt(BasicULong, 8)
	LongLong  = signedInt(BasicLongLong, 8)
	ULongLong = unsignedInt(BasicULongLong, 8)
	Int128    = signedInt(BasicInt128, 16)
	UInt128   = unsignedInt(BasicUInt128, 16)
	Float     = floating(BasicFloat, 4)
	Double    = floating(BasicDouble, 8)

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
	longDouble64 = floating(BasicLongDouble, 8)
	longDouble80 = floating(BasicLongDouble, 16)
	boolAsBool   = Typedef("BOOL", Bool)
	boolAsChar   = Typedef("BOOL", SChar)
	vaListARM    = Typedef("__builtin_va_list", CharPointer)
	vaListX86    = Typedef("__builtin_va_list", ArrayOf(Struct("__va_list_tag",
		field("gp_offset", UInt), field("fp_offset", UInt),
		field("overflow_arg_area", VoidPointer), field("reg_save_area", VoidPointer)), 1))
)

func signedInt(b Basic, size uint64) *Type {
	return &Type{Kind: KindInt, Basic: b, Signed: true, Size: size, Align: size}
}

func unsignedInt(b Basic, size uint64) *Type {
	return &Type{Kind: KindInt, Basic: b, Size: size, Align: size}
}

func floating(b Basic, size uint64) *Type {
	return &Type{Kind: KindFloat, Basic: b, Signed: true, Size: size, Align: size}
}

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
