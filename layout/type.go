// Package layout is the model of C, Objective-C and C++ types that all of rtdb shares: their sizes and offsets, their
// names as clang and LLDB spell them, their type encodings, and objc4's own records for each target.
package layout

import (
	"cmp"

	"rtdb/heap"
)

// Kind is what sort of type a Type is, whatever typedefs and qualifiers it wears.
type Kind uint8

// The kinds.
const (
	KindInvalid Kind = iota // the type of an expression with an error
	KindVoid
	KindBool
	KindInt
	KindEnum
	KindFloat
	KindComplex
	KindPointer
	KindObject   // id, or a pointer to an interface
	KindClass    // Class
	KindSelector // SEL
	KindBlock    // a block pointer; Elem is its function type
	KindReference
	KindArray
	KindRecord    // a struct, union or C++ class
	KindInterface // what an object pointer points at: NSString, not NSString *
	KindFunction
)

// Qualifiers is a set of C's type qualifiers.
type Qualifiers uint8

// The qualifiers.
const (
	Const Qualifiers = 1 << iota
	Volatile
	Restrict
	Atomic
)

// Ownership is ARC's qualifier on a retainable type.
type Ownership uint8

// The ownership qualifiers.
const (
	NoOwnership Ownership = iota
	Strong
	Weak
	Unretained
	Autoreleasing
)

// Bound says whether an array's length is known.
type Bound uint8

// The bounds of an array.
const (
	Fixed     Bound = iota // T[Len]
	Unbounded              // T[]
	Variable               // T[n]
)

// Type is a type. Typedefs and qualifiers copy the facts of the type under them, so no field needs unwrapping. Types
// are shared and never changed, except that a record or enum is completed in place; derive new ones with the
// constructors and With methods, and compare them with Identical or Compatible rather than ==.
type Type struct {
	Kind      Kind
	Basic     Basic // which arithmetic type it is; for an enum, its underlying type
	Signed    bool
	Quals     Qualifiers // including a typedef's own; an array has its elements'
	Ownership Ownership  // likewise
	Bound     Bound
	KindOf    bool // __kindof

	Size, Align uint64 // in bytes; Size is 0 while the type is incomplete

	Elem *Type  // of a pointer, reference, block, array or complex; the interface of an object pointer, nil for id
	Len  uint64 // of a Fixed array

	Name    string // a typedef's name, or empty
	Aliased *Type  // what the typedef stands for

	Record *Record    // of a record or interface
	Enum   *Enum      // of an enum
	Func   *Signature // of a function

	Protocols []string // of an object pointer, Class or interface
	TypeArgs  []*Type  // likewise
	TypeParam int      // for a class's type parameter, which is a typedef of its bound: its position, from 1
}

// Signature is a function type's result and parameters.
type Signature struct {
	Result       *Type
	Params       []*Type
	Variadic     bool
	Unprototyped bool   // declared with (), in C
	NoEscape     uint64 // bit i: parameter i has the noescape attribute

	spread uint64
}

// derive copies t, and keeps the copy up to date if t is yet to be completed.
func (t *Type) derive() *Type {
	c := *t
	if t.Record != nil && !t.Record.Complete && !t.Record.opaque {
		t.Record.uses = append(t.Record.uses, &c)
	} else if t.Enum != nil && !t.Enum.Complete {
		t.Enum.uses = append(t.Enum.uses, &c)
	}
	return &c
}

// PointerTo returns elem *. A pointer to an interface is an object pointer.
func PointerTo(elem *Type) *Type {
	t := word(KindPointer, elem)
	if elem.Kind == KindInterface {
		t.Kind = KindObject
		t.Protocols = elem.Protocols
		t.TypeArgs = elem.TypeArgs
		t.KindOf = elem.KindOf
	}
	return t
}

// ReferenceTo returns elem &. Its Size is that of the pointer that holds it.
func ReferenceTo(elem *Type) *Type { return word(KindReference, elem) }

// BlockOf returns the block pointer for a function type.
func BlockOf(function *Type) *Type { return word(KindBlock, function) }

// word returns a type that holds an address.
func word(kind Kind, elem *Type) *Type {
	return &Type{Kind: kind, Size: heap.WordSize, Align: heap.WordSize, Elem: elem}
}

// ArrayOf returns elem[n]. The caller makes sure that its size does not overflow.
func ArrayOf(elem *Type, n uint64) *Type { return array(elem, Fixed, n) }

// UnboundedArrayOf returns elem[].
func UnboundedArrayOf(elem *Type) *Type { return array(elem, Unbounded, 0) }

// VariableArrayOf returns an array whose length is known only at run time. Each call makes a type of its own.
func VariableArrayOf(elem *Type) *Type { return array(elem, Variable, 0) }

func array(elem *Type, bound Bound, n uint64) *Type {
	return &Type{
		Kind: KindArray, Elem: elem, Bound: bound, Len: n, Size: elem.Size * n, Align: elem.Align,
		Quals: elem.Quals, Ownership: elem.Ownership,
	}
}

// complexOf returns _Complex elem.
func complexOf(elem *Type) *Type {
	return &Type{Kind: KindComplex, Elem: elem, Size: 2 * elem.Size, Align: elem.Align}
}

// FunctionOf returns the function type with that signature.
func FunctionOf(s Signature) *Type {
	s.spread = s.Result.Spread()
	for _, p := range s.Params {
		s.spread += 1 + p.Spread()
	}
	return &Type{Kind: KindFunction, Align: 4, Func: &s}
}

// Function returns the type of a prototyped function that is not variadic.
func Function(result *Type, params ...*Type) *Type {
	return FunctionOf(Signature{Result: result, Params: params})
}

// Typedef returns another name for t.
func Typedef(name string, t *Type) *Type {
	c := t.derive()
	c.Name = name
	c.Aliased = t
	c.TypeParam = 0
	return c
}

// TypeParameter returns a generic class's parameter, such as ObjectType. The first has position 1.
func TypeParameter(name string, position int, bound *Type) *Type {
	c := Typedef(name, bound)
	c.TypeParam = position
	return c
}

// Qualified returns t with q added. Qualifying an array qualifies its elements.
func (t *Type) Qualified(q Qualifiers) *Type {
	if t.Quals&q == q {
		return t
	}
	c := t.derive()
	c.Quals |= q
	if t.Kind == KindArray {
		c.Elem = t.Elem.Qualified(q)
	}
	return c
}

// WithOwnership returns t with that ownership in place of its own. For an array it is the elements'.
func (t *Type) WithOwnership(o Ownership) *Type {
	if t.Ownership == o {
		return t
	}
	c := t.derive()
	c.Ownership = o
	if t.Kind == KindArray {
		c.Elem = t.Elem.WithOwnership(o)
	}
	return c
}

// Unqualified returns t without qualifiers or ownership. It keeps the outermost typedef that has none of its own.
func (t *Type) Unqualified() *Type {
	if t.Quals == 0 && t.Ownership == NoOwnership {
		return t
	}
	if t.Aliased != nil && (t.Aliased.Quals != 0 || t.Aliased.Ownership != NoOwnership) {
		return t.Aliased.Unqualified()
	}
	c := t.derive()
	c.Quals, c.Ownership = 0, NoOwnership
	if t.Kind == KindArray {
		c.Elem = t.Elem.Unqualified()
	}
	return c
}

// WithAlign returns t as an aligned attribute on a typedef leaves it.
func (t *Type) WithAlign(align uint64) *Type {
	c := t.derive()
	c.Align = align
	return c
}

// WithProtocols returns id, Class, an interface or an object pointer with that protocol list.
func (t *Type) WithProtocols(protocols []string) *Type {
	return t.refine(func(c *Type) { c.Protocols = protocols })
}

// WithTypeArgs returns an interface or an object pointer with those type arguments.
func (t *Type) WithTypeArgs(args []*Type) *Type { return t.refine(func(c *Type) { c.TypeArgs = args }) }

// WithKindOf returns an interface or an object pointer marked __kindof.
func (t *Type) WithKindOf() *Type { return t.refine(func(c *Type) { c.KindOf = true }) }

// refine changes an object type and its interface alike. The result is no longer what a typedef named.
func (t *Type) refine(change func(*Type)) *Type {
	c := t.unnamed()
	change(c)
	if t.Kind == KindObject && t.Elem != nil {
		c.Elem = t.Elem.refine(change)
	}
	return c
}

// Desugared returns t without its outer typedefs, with the same qualifiers.
func (t *Type) Desugared() *Type {
	if t.Aliased == nil {
		return t
	}
	return t.unnamed()
}

// unnamed returns a copy of t that is no typedef.
func (t *Type) unnamed() *Type {
	c := t.derive()
	c.Name = ""
	c.Aliased = nil
	c.TypeParam = 0
	return c
}

// IsNamed reports whether t is the typedef of that name, or a typedef of it.
func (t *Type) IsNamed(name string) bool {
	for ; t.Aliased != nil; t = t.Aliased {
		if t.Name == name {
			return true
		}
	}
	return false
}

// ClassName returns the runtime's name for the class of an interface or object pointer, or "" for any other type, id
// included.
func (t *Type) ClassName() string {
	if t.Kind == KindObject && t.Elem != nil {
		t = t.Elem
	}
	if t.Kind != KindInterface {
		return ""
	}
	return cmp.Or(t.Record.RuntimeName, t.Record.Name)
}

// IsInteger reports whether t is a bool, integer or enum.
func (t *Type) IsInteger() bool { return t.Kind >= KindBool && t.Kind <= KindEnum }

// IsArithmetic reports whether t is an integer or a real floating type.
func (t *Type) IsArithmetic() bool { return t.Kind >= KindBool && t.Kind <= KindFloat }

// IsPointer reports whether t is a C pointer, an object pointer, Class, SEL or a block pointer.
func (t *Type) IsPointer() bool { return t.Kind >= KindPointer && t.Kind <= KindBlock }

// IsScalar reports whether t is arithmetic or a pointer.
func (t *Type) IsScalar() bool { return t.IsArithmetic() || t.IsPointer() }

// IsObject reports whether t is an object pointer or Class.
func (t *Type) IsObject() bool { return t.Kind == KindObject || t.Kind == KindClass }

// IsRetainable reports whether ARC manages values of type t: objects, classes and blocks.
func (t *Type) IsRetainable() bool { return t.IsObject() || t.Kind == KindBlock }

// IsID reports whether t is id, with or without protocols.
func (t *Type) IsID() bool { return t.Kind == KindObject && t.Elem == nil }

// IsInstancetype reports whether t is instancetype.
func (t *Type) IsInstancetype() bool { return t.Name == Instancetype.Name }

// IsChar reports whether t is char, signed char or unsigned char.
func (t *Type) IsChar() bool { return t.Kind == KindInt && t.Size == 1 }

// IsConst reports whether t is const.
func (t *Type) IsConst() bool { return t.Quals&Const != 0 }

// IsFunctionPointer reports whether t is a C pointer to a function.
func (t *Type) IsFunctionPointer() bool { return t.Kind == KindPointer && t.Elem.Kind == KindFunction }

// IsComplete reports whether an object of type t has a size, if only at run time.
func (t *Type) IsComplete() bool {
	switch t.Kind {
	case KindVoid, KindFunction:
		return false
	case KindArray:
		return t.Bound != Unbounded && t.Elem.IsComplete()
	case KindRecord, KindInterface:
		return t.Record.Complete
	case KindEnum:
		return t.Enum.Complete || t.Enum.Fixed
	}
	return true
}

// Element returns what an array holds, through all its dimensions, or t if it is no array.
func (t *Type) Element() *Type {
	for t.Kind == KindArray {
		t = t.Elem
	}
	return t
}
