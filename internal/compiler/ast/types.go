package ast

import "rtdb/internal/compiler/source"

// Qualifiers is a set of type qualifiers.
type Qualifiers uint32

// The qualifiers. Those from In to Oneway occur only on a method's types.
const (
	Const Qualifiers = 1 << iota
	Volatile
	Restrict
	Atomic // also for _Atomic(T), whose base is a *Typeof
	Strong
	Weak
	UnsafeUnretained
	Autoreleasing
	Kindof
	Nullable
	Nonnull
	NullUnspecified
	In
	Inout
	Out
	Bycopy
	Byref
	Oneway

	Ownership = Strong | Weak | UnsafeUnretained | Autoreleasing
)

// Storage is a storage class.
type Storage uint8

// The storage classes.
const (
	NoStorage Storage = iota
	Typedef
	Extern
	Static
	Auto
	Register
)

// Specifiers is the part of a declaration that its declarators share.
type Specifiers struct {
	At
	Base        BaseType // never nil: where C implies int, it is int
	Qualifiers  Qualifiers
	Storage     Storage
	Inline      bool
	ThreadLocal bool
	ByRef       bool // __block
	Attributes  Attributes
}

// BaseType is one of *Basic, *Named, *Record, *Enum, *Typeof and *Inferred.
type BaseType interface {
	Node
	baseType()
}

// BasicKind is a valid combination of C's type keywords.
type BasicKind uint8

// The basic types.
const (
	Void BasicKind = iota
	Bool
	Char
	SignedChar
	UnsignedChar
	Short
	UnsignedShort
	Int
	UnsignedInt
	Long
	UnsignedLong
	LongLong
	UnsignedLongLong
	Int128
	UnsignedInt128
	Float
	Double
	LongDouble
)

// Basic is a type made of keywords.
type Basic struct {
	isBaseType
	At
	Kind BasicKind
}

// Named is a typedef, an Objective-C class, a class's type parameter or, in C++,
// a bare tag. The compiler's own names arrive here too: id, Class, SEL, Protocol,
// instancetype, __builtin_va_list, __int128_t and __uint128_t. A C++ name is
// spelled out whole, as in "method_t::big" or "explicit_atomic<bucket_t *>";
// compare such names without their spaces.
type Named struct {
	isBaseType
	At
	Name      string
	TypeArgs  []*TypeName // NSArray<NSString *>
	Protocols []Name      // id<NSCopying>
}

// Access is the visibility of an instance variable or a C++ member.
type Access uint8

// The access levels. DefaultAccess means that no label came before.
const (
	DefaultAccess Access = iota
	Private
	Protected
	Public
	Package
)

// Member is a declaration inside a record or a list of instance variables.
type Member struct {
	Access Access
	Decl   Decl // *Declaration, *StaticAssert, or in C++ *Function
}

// Record is a struct, a union or a C++ class.
type Record struct {
	isBaseType
	At
	Union, Class bool
	Tag          string // "" if it has none
	Defined      bool   // it has braces
	Bases        []*Named
	Members      []Member
	Pack         int // the #pragma pack in force, or 0
	Attributes   Attributes
}

// Enum is an enumeration.
type Enum struct {
	isBaseType
	At
	Tag         string
	Underlying  *TypeName // after a colon, or nil
	Defined     bool
	Enumerators []*Enumerator
	Attributes  Attributes
}

// Enumerator is one constant of an Enum.
type Enumerator struct {
	At
	Name  string
	Value Expr // or nil
}

// Typeof is typeof or decltype. Exactly one field is set.
type Typeof struct {
	isBaseType
	At
	X    Expr
	Type *TypeName
}

// Inferred is __auto_type, or C++'s auto.
type Inferred struct {
	isBaseType
	At
}

// DerivedKind says how a Derived makes a type from another.
type DerivedKind uint8

// The derivations.
const (
	Pointer DerivedKind = iota
	BlockPointer
	Reference
	Array
	Func
)

// Derived is one step from a base type towards a declared type. Steps are
// listed in the order in which they apply: int *a[3] is [Pointer, Array], and
// int (*f)(void) is [Func, Pointer].
type Derived struct {
	At
	Kind       DerivedKind
	Qualifiers Qualifiers // of the pointer; inside an array's brackets; after a member function
	Length     Expr       // Array: nil for []
	Params     []*Param   // Func: empty for (void)
	Variadic   bool       // Func
	NoProto    bool       // Func: () in C
}

// TypeName is a type with no name declared, as in a cast. Its position is its Specifiers'.
type TypeName struct {
	*Specifiers
	Derived []Derived
}

// BasicTypeName returns a type that was not written, such as the int that C implies.
func BasicTypeName(at At, kind BasicKind) *TypeName {
	return &TypeName{Specifiers: &Specifiers{At: at, Base: &Basic{At: at, Kind: kind}}}
}

// Param is a parameter of a function, block or method. Its attributes, wherever
// they were written, are in Type.Attributes.
type Param struct {
	At
	Name string // "" if it has none
	Type *TypeName
}

// Declarator declares one name.
type Declarator struct {
	At
	Name       string // "" for an unnamed bit-field; "A::f" for a C++ member defined outside its record
	Derived    []Derived
	Attributes Attributes
	AsmLabel   string     // __asm__("_name"), as written
	Width      Expr       // of a bit-field, or nil
	Init       Expr       // an expression, an *InitList, or nil
	Equals     source.Pos // of the = before Init
}

// FunctionStep returns the parameters of a declarator that declares a function, or nil.
func FunctionStep(derived []Derived) *Derived {
	if n := len(derived); n > 0 && derived[n-1].Kind == Func {
		return &derived[n-1]
	}
	return nil
}
