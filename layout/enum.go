package layout

import (
	"cmp"

	"rtdb/internal/pick"
)

// Enum is an enumeration's declaration.
type Enum struct {
	Name        string // its tag, or empty
	TypedefName string // the first typedef of an enum without a tag
	Fixed       bool   // the underlying type was written out
	Complete    bool
	Enumerators []Enumerator

	uses []*Type
}

// Enumerator is one of an enumeration's constants. An unsigned 64-bit value keeps its bits.
type Enumerator struct {
	Name  string
	Value int64
}

// NewEnum declares an enumeration. underlying is nil unless the source fixes it.
func NewEnum(name string, underlying *Type) *Type {
	t := &Type{Kind: KindEnum, Enum: &Enum{Name: name, Fixed: underlying != nil}}
	t.Enum.uses = []*Type{t}
	t.Enum.setUnderlying(cmp.Or(underlying, UInt))
	return t
}

// Define completes the enumeration. Unless it is fixed, the underlying type is the one that clang chooses for C.
func (e *Enum) Define(enumerators []Enumerator, packed bool) {
	e.Enumerators = enumerators
	if !e.Fixed {
		e.setUnderlying(smallestHolding(enumerators, packed))
	}
	e.Complete, e.uses = true, nil
}

func (e *Enum) setUnderlying(u *Type) {
	for _, t := range e.uses {
		t.Basic = u.Basic
		t.Signed = u.Signed
		t.Size = u.Size
		t.Align = u.Align
	}
}

func smallestHolding(enumerators []Enumerator, packed bool) *Type {
	var low, high int64
	for _, e := range enumerators {
		low, high = min(low, e.Value), max(high, e.Value)
	}
	candidates := []*Type{SChar, Short, Int}
	if !packed {
		candidates = candidates[2:]
	}
	for _, t := range candidates {
		half := int64(1) << (8*t.Size - 1)
		if low == 0 && high < 2*half {
			return t.Unsigned()
		}
		if low >= -half && high < half {
			return t
		}
	}
	return pick.If(low < 0, Long, ULong)
}
