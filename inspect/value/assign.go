package value

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"rtdb/inspect/internal/endian"
	"rtdb/internal/compiler/ir"
	"rtdb/layout"
	"rtdb/machine"
)

// BytesAs gives the value's bytes once it is converted to a type, as C would for an assignment.
func (v *Value) BytesAs(t *layout.Type) ([]byte, error) {
	switch {
	case layout.Compatible(v.Type.Unqualified(), t.Unqualified()):
		return v.Bytes(), nil
	case v.Type.Kind == layout.KindArray && v.inMemory && t.Kind == layout.KindPointer:
		return endian.Bytes(v.addr, 8), nil
	case !v.Type.IsScalar() || !t.IsScalar() || v.Type.Size > 8 || t.Size > 8:
		return nil, fmt.Errorf("cannot convert from '%s' to '%s'", v.Type.Display(), t.Display())
	}
	return endian.Bytes(convertScalar(v, t), t.Size), nil
}

func convertScalar(v *Value, to *layout.Type) uint64 {
	bits, number := v.Uint(), float64(v.Uint())
	switch {
	case v.Type.Kind == layout.KindFloat:
		number = float(v.Bytes())
		if to.Kind != layout.KindFloat {
			bits = to.Saturate(number)
		}
	case v.Type.Signed:
		number = float64(int64(bits))
	}
	switch {
	case to.Kind == layout.KindBool:
		return machine.Bool(number != 0)
	case to.Kind == layout.KindFloat && to.Size == 4:
		return uint64(math.Float32bits(float32(number)))
	case to.Kind == layout.KindFloat:
		return math.Float64bits(number)
	}
	return bits
}

// Store has write put new bytes in the value's place. A bit-field's neighbours stay as they are.
func (v *Value) Store(data []byte, write func(addr uint64, data []byte) error) error {
	if errors.Is(v.err, ErrUnassigned) && v.parent == nil {
		v.err = nil
	}
	storage, err := v.storage()
	if err != nil || !v.inMemory {
		return cmp.Or(err, fmt.Errorf("%s is not in memory", v.Path()))
	}
	if v.width != 0 {
		storage = slices.Clone(storage)
		ir.BitRange{Shift: v.bit, Width: v.width}.Put(storage, data)
		data = storage
	}
	if err := write(v.addr, data); err != nil {
		return err
	}
	copy(v.held, data)
	return nil
}
