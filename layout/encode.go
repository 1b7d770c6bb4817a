package layout

import (
	"bytes"
	"cmp"
	"strconv"

	"rtdb/heap"
	"rtdb/internal/pick"
)

// A type's encoding depends on where the type stands: clang spells a struct's fields at the top and behind one pointer,
// and less further down. Programs compare these strings, so detail carries that context exactly as clang does.

// Encode returns what @encode gives for t.
func Encode(t *Type) string { return string(appendType(nil, t, whole)) }

// EncodeIvar returns an ivar's type string, which also names classes and the fields of structs.
func EncodeIvar(f Field) string { return string(appendField(nil, f, whole|fieldNames)) }

// EncodeProperty returns what follows the T in a property's attributes, which also names classes.
func EncodeProperty(t *Type) string { return string(appendType(nil, t, whole|classNames)) }

// Param is a method's parameter or result.
type Param struct {
	// Type is as written: an array has not yet become a pointer.
	Type *Type
	// Modifiers has the letters for in, inout, out, bycopy, byref and oneway, in the order "nNoORV".
	Modifiers string
}

// EncodeMethod returns a method's type string, such as "v24@0:8@16". params leaves out self and _cmd. The extended
// form, which protocols keep, also names classes and gives the signatures of blocks.
func EncodeMethod(result Param, params []Param, extended bool) string {
	return encodeCall(result, append([]Param{{Type: ID}, {Type: SEL}}, params...),
		pick.If(extended, classNames|blockSignatures, 0))
}

// EncodeBlock returns the signature in the descriptor of a block with that function type, such as "v12@?0i8".
func EncodeBlock(function *Type) string {
	params := []Param{{Type: BlockOf(nil)}}
	for _, p := range function.Func.Params {
		params = append(params, Param{Type: p})
	}
	return encodeCall(Param{Type: function.Func.Result}, params, classNames|blockSignatures)
}

// encodeCall numbers the arguments by their offsets in a notional frame, which has no padding.
func encodeCall(result Param, params []Param, d detail) string {
	var rest []byte
	var offset uint64
	for _, p := range params {
		t, size := p.Type, p.Type.Size
		switch {
		case t.Kind == KindFunction:
			t, size = PointerTo(t), heap.WordSize
		case t.Kind == KindArray:
			t, size = pick.If(t.Bound == Fixed, t, PointerTo(t.Elem)), heap.WordSize
		case t.IsInteger():
			size = max(size, Int.Size)
		}
		rest = append(rest, p.Modifiers...)
		rest = appendType(rest, t, whole|d)
		rest = strconv.AppendUint(rest, offset, 10)
		offset += size
	}
	text := strconv.AppendUint(appendType([]byte(result.Modifiers), result.Type, whole|d), offset, 10)
	return string(append(text, rest...))
}

// detail says how much of a type is spelled out. Clang spells less the deeper it goes.
type detail uint8

const (
	outermost       detail = 1 << iota // may get the r for const
	fields                             // a struct lists its fields
	pointeeFields                      // so does a struct behind one pointer
	inStruct                           // T[] stays an array
	fieldNames                         // implies classNames
	classNames                         // @"NSString"
	blockSignatures                    // @?<v@?i>

	whole         = outermost | fields | pointeeFields
	elementDetail = fields | fieldNames // what an array passes on
)

// basicCodes is indexed by Basic.
const basicCodes = " BccCsSiIqQqQtTfdD"

func appendType(b []byte, t *Type, d detail) []byte {
	if t.Quals&Atomic != 0 && t.Kind != KindArray {
		b = append(b, 'A')
		d = 0
	}
	switch t.Kind {
	case KindVoid:
		return append(b, 'v')
	case KindBool, KindInt, KindFloat:
		return append(b, basicCodes[t.Basic])
	case KindEnum:
		return append(b, pick.If(t.Enum.Fixed, basicCodes[t.Basic], 'i'))
	case KindComplex:
		return appendType(append(b, 'j'), t.Elem, 0)
	case KindClass:
		return append(b, '#')
	case KindSelector:
		return append(b, ':')
	case KindObject:
		return appendObject(b, t, d)
	case KindBlock:
		return appendBlock(b, t.Elem, d)
	case KindPointer, KindReference:
		return appendPointer(b, t, d)
	case KindArray:
		if t.Bound == Unbounded && d&inStruct == 0 {
			return appendType(append(b, '^'), t.Elem, d&elementDetail)
		}
		b = strconv.AppendUint(append(b, '['), t.Len, 10)
		return append(appendType(b, t.Elem, d&elementDetail), ']')
	case KindRecord, KindInterface:
		return appendRecord(b, t.Record, d)
	}
	return append(b, '?')
}

func appendObject(b []byte, t *Type, d detail) []byte {
	b = append(b, '@')
	if d&(classNames|fieldNames) == 0 || t.IsID() && len(t.Protocols) == 0 {
		return b
	}
	b = append(append(b, '"'), t.ClassName()...)
	for _, p := range t.Protocols {
		b = append(b, "<"+p+">"...)
	}
	return append(b, '"')
}

func appendBlock(b []byte, function *Type, d detail) []byte {
	b = append(b, "@?"...)
	if d&blockSignatures == 0 || function == nil {
		return b
	}
	d &^= outermost | inStruct
	b = append(appendType(append(b, '<'), function.Func.Result, d), "@?"...)
	for _, p := range function.Func.Params {
		b = appendType(b, p, d)
	}
	return append(b, '>')
}

func appendPointer(b []byte, t *Type, d detail) []byte {
	// The const that counts is the innermost pointee's, except that for a typedef it is the pointer's own.
	counted := t
	if t.Aliased == nil {
		for counted = t.Elem; counted.Kind == KindPointer; {
			counted = counted.Elem
		}
	}
	if d&outermost != 0 && counted.IsConst() && counted.Kind != KindSelector { // clang sees through SEL too
		rest, isIn := bytes.CutSuffix(b, []byte("n"))
		b = append(rest, pick.If(isIn, "rn", "r")...)
	}
	switch to := t.Elem; {
	case to.IsChar() && to.Name != "BOOL":
		return append(b, '*')
	case to.Kind == KindRecord && to.Record.Name == "objc_class":
		return append(b, '#')
	case to.Kind == KindRecord && to.Record.Name == "objc_object":
		return append(b, '@')
	}
	return appendType(append(b, '^'), t.Elem, pick.If(d&pointeeFields != 0, fields, 0))
}

func appendRecord(b []byte, r *Record, d detail) []byte {
	brackets := pick.If(r.Union, "()", "{}")
	b = append(append(b, brackets[0]), cmp.Or(r.Name, "?")...)
	if d&fields != 0 {
		b = appendFields(append(b, '='), r, d&fieldNames|fields|inStruct)
	}
	return append(b, brackets[1])
}

func appendFields(b []byte, r *Record, d detail) []byte {
	for _, f := range r.Fields {
		if f.Base {
			b = appendFields(b, f.Type.Record, d)
			continue
		}
		if d&fieldNames != 0 {
			b = append(b, `"`+f.Name+`"`...)
		}
		b = appendField(b, f, d)
	}
	return b
}

func appendField(b []byte, f Field, d detail) []byte {
	if f.BitField {
		return strconv.AppendUint(append(b, 'b'), uint64(f.Width), 10)
	}
	return appendType(b, f.Type, d)
}
