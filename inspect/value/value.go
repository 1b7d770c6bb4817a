package value

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"rtdb/inspect/internal/endian"
	"rtdb/layout"
)

// MaxSize bounds what one value copies out of the process.
const MaxSize = 64 << 20

// ErrUnassigned is the Err of a variable of the runtime's that has no value yet.
var ErrUnassigned = errors.New("not yet assigned")

var errParentIsNull = errors.New("parent is NULL")

// Scope is where a variable was declared.
type Scope uint8

// The scopes.
const (
	ScopeNone Scope = iota
	ScopeArgument
	ScopeLocal
	ScopeStatic
	ScopeGlobal
)

// A Value is a typed piece of the process: a variable, a result, a register, or a part of one.
// A result keeps the bytes that it had when it was made; any other value reads memory when asked.
type Value struct {
	// Name is "count", "$0", "[1]" or a base class's name; it is empty for an anonymous member.
	Name string
	// Type is the declared type.
	Type *layout.Type
	// DeclaredIn and DeclaredAt are the file and line of a variable of the program.
	DeclaredIn string
	DeclaredAt int
	Scope      Scope
	// IsBase tells that the value is its parent's base class.
	IsBase bool

	inMemory bool
	// format replaces the type's default.
	format Format
	// A bit-field is width bits, from bit, of the bytes at addr.
	bit, width uint8
	addr       uint64
	r          *Reader
	parent     *Value
	// path overrides the path that the parents give.
	path string
	// held is the value's own copy of its bytes, if it has one.
	held []byte
	err  error
}

// Freeze makes the value keep the bytes that it has now, and returns it.
func (v *Value) Freeze() *Value {
	v.held, v.err = v.storage()
	return v
}

// Detach is Freeze, after which the value is in no memory.
func (v *Value) Detach() *Value {
	v.Freeze().inMemory = false
	return v
}

// Holding returns the value as it is when its memory holds those bytes.
func (v *Value) Holding(data []byte) *Value {
	other := *v
	other.held, other.err = slices.Clone(data), nil
	return &other
}

// MarkUnassigned makes ErrUnassigned the value's Err. It keeps its address, and can be stored to.
func (v *Value) MarkUnassigned() { v.err = ErrUnassigned }

// IsRegister reports a value that Reader.Register made.
func (v *Value) IsRegister() bool { return v.format != FormatDefault }

// Unreadable is Err, but for a record or an array it tries the first byte.
func (v *Value) Unreadable() bool {
	return v.Err() != nil || v.isAggregate() && v.Type.Size > 0 && v.part("", 0, layout.UChar).Err() != nil
}

// storage returns the bytes that the value occupies.
func (v *Value) storage() ([]byte, error) {
	if v.err != nil || v.held != nil || !v.inMemory {
		return v.held, v.err
	}
	if v.Type.Size > MaxSize {
		return nil, fmt.Errorf("the value is larger than %d MiB", MaxSize>>20)
	}
	data := make([]byte, v.span())
	if n, _ := v.r.memory().Peek(v.addr, data); n < len(data) {
		return nil, fmt.Errorf("read memory from 0x%x failed (%d of %d bytes read)", v.addr, n, len(data))
	}
	return data, nil
}

func (v *Value) span() uint64 {
	if v.width != 0 {
		return (uint64(v.bit) + uint64(v.width) + 7) / 8
	}
	return v.Type.Size
}

// Err tells why the value cannot be read; LLDB shows it as <...>.
func (v *Value) Err() error {
	if v.isAggregate() && v.err == nil {
		// Its members speak for themselves, and a large array is not read whole to find out.
		return nil
	}
	_, err := v.storage()
	return err
}

// Bytes are the value's bytes, or nil if it cannot be read. A bit-field's are those of its whole type.
func (v *Value) Bytes() []byte { return v.extended(v.Type.Signed) }

func (v *Value) extended(withSign bool) []byte {
	data, err := v.storage()
	if err != nil || v.width == 0 {
		return data
	}
	bits := endian.Uint(data) >> v.bit
	if len(data) > 8 {
		bits |= uint64(data[8]) << (64 - v.bit)
	}
	spare := 64 - min(v.width, 64)
	if withSign {
		return endian.Bytes(uint64(int64(bits<<spare)>>spare), v.Type.Size)
	}
	return endian.Bytes(bits<<spare>>spare, v.Type.Size)
}

// Uint is a scalar's bits, with the sign extended if its type has one.
func (v *Value) Uint() uint64 {
	if v.Type.Signed && v.Type.IsInteger() {
		return uint64(signed(v.Bytes()))
	}
	return endian.Uint(v.Bytes())
}

// Address is where the value is in memory, if it is.
func (v *Value) Address() (uint64, bool) { return v.addr, v.inMemory }

// IsPointer reports a pointer of any kind, whose children LLDB shows only under -P.
func (v *Value) IsPointer() bool { return v.Type.IsPointer() || v.Type.Kind == layout.KindReference }

func (v *Value) isAggregate() bool {
	kind := v.Type.Kind
	return v.format == FormatDefault &&
		(kind == layout.KindRecord || kind == layout.KindInterface || kind == layout.KindArray)
}

// TypeName is the name that LLDB shows: with an object's dynamic class, and a bit-field's width.
func (v *Value) TypeName() string {
	if class, ok := v.dynamicClass(); ok {
		return class.Name + " *"
	}
	if v.width != 0 {
		return fmt.Sprintf("%s:%d", v.Type.Display(), v.width)
	}
	return v.Type.Display()
}

// Path is the value's name from its root, as `-F` shows it: "$11.inner.a", "*(shape).name".
func (v *Value) Path() string {
	switch {
	case v.path != "":
		return v.path
	case v.parent == nil:
		return v.Name
	case v.IsBase || v.Name == "":
		return v.parent.Path()
	case strings.HasPrefix(v.Name, "["):
		return v.parent.Path() + v.Name
	}
	owner := v.parent
	for owner.parent != nil && (owner.IsBase || owner.Name == "") {
		owner = owner.parent
	}
	if owner.IsPointer() {
		return owner.Path() + "->" + v.Name
	}
	return owner.Path() + "." + v.Name
}
