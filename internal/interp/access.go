package interp

import (
	"math"
	"unsafe"

	"rtdb/heap"
	"rtdb/internal/compiler/ir"
	"rtdb/layout"
	"rtdb/machine"
)

// Reading and writing places. A variable of the frame, and a global, is reached through the host's address of its
// bytes, which is quick but passes the watchpoints by. So each such closure asks whether any watch could be missed,
// and then reports the access itself or takes the slow way.

// read gives what is in p. A record's value is its address.
func (p place) read() expr {
	t := p.typ
	switch {
	case p.bits.Width > 0:
		return p.readBits()
	case t.Kind == layout.KindVoid || isHeldByAddress(t) || t.Kind == layout.KindArray:
		return p.address()
	case t.IsExtended():
		return p.readExtended()
	case t.Size == 8:
		return reader[uint64](p)
	case t.Size == 4 && isSigned(t):
		return reader[int32](p)
	case t.Size == 4:
		return reader[uint32](p)
	case t.Size == 2 && isSigned(t):
		return reader[int16](p)
	case t.Size == 2:
		return reader[uint16](p)
	case t.Size == 1 && isSigned(t):
		return reader[int8](p)
	case t.Size == 1:
		return reader[uint8](p)
	}
	return p.b.notSimulated("a value of type '" + t.String() + "'")
}

func isSigned(t *layout.Type) bool { return t.Signed && t.Kind != layout.KindFloat }

// local reads a variable of the frame, straight from the stack's bytes.
func local[T heap.Scalar](f *machine.Frame, offset int) uint64 { return uint64(*(*T)(f.Local(offset))) }

// touched reports an access to a variable of the frame, and gives value. A closure that
// ends with it has nothing to save across the call, which makes its usual way shorter too.
//
//go:noinline
func touched(f *machine.Frame, offset int, size uint64, kind heap.Perm, value uint64) uint64 {
	f.M.Mem.Touch(f.FP+uint64(offset), size, kind)
	return value
}

func sizeOf[T heap.Scalar]() uint64 { return uint64(unsafe.Sizeof(T(0))) }

// An access is what the closure that reads or writes a place needs. Go loads and saves each captured variable whether
// or not the closure comes to use it, so the hot closures capture one pointer.
type access struct {
	base    expr
	offset  uint64
	pointer localPointer
	value   operand // of a write
}

func (p place) access(value operand) *access {
	a := &access{base: orNothing(p.base), offset: uint64(p.offset), value: value}
	if p.pointer != nil {
		a.pointer = *p.pointer
	}
	return a
}

//go:noinline
func reader[T heap.Scalar](p place) expr {
	offset := p.offset
	switch {
	case p.inFrame:
		return func(f *machine.Frame) uint64 {
			if f.M.DirectWatched() {
				return touched(f, offset, sizeOf[T](), heap.Read, local[T](f, offset))
			}
			return local[T](f, offset)
		}
	case p.base == nil:
		pinned := pin[T](p)
		return func(f *machine.Frame) uint64 {
			if pinned == nil || f.M.DirectWatched() {
				return uint64(heap.Load[T](f.M.Mem, uint64(offset)))
			}
			return uint64(*pinned)
		}
	}
	a := p.access(operand{})
	anywhere := func(f *machine.Frame) uint64 {
		addr := a.base(f) + a.offset
		return uint64(*(*T)(f.M.Mem.Source(addr, uint64(unsafe.Sizeof(T(0))))))
	}
	if p.pointer == nil {
		return anywhere
	}
	return func(f *machine.Frame) uint64 {
		if f.M.DirectWatched() {
			return anywhere(f)
		}
		addr := a.pointer.target(f) + a.offset
		return uint64(*(*T)(f.M.Mem.Source(addr, uint64(unsafe.Sizeof(T(0))))))
	}
}

// pin is nil unless p, a fixed address, lies in a module.
func pin[T heap.Scalar](p place) *T {
	if p.b.m.ModuleAt(uint64(p.offset)) == nil {
		return nil
	}
	return heap.Pinned[T](p.b.mem, uint64(p.offset))
}

// write evaluates value and then the place, stores, and gives what it stored.
func (p place) write(value expr) expr { return p.assign(operand{eval: value}) }

// assign is write for an operand.
func (p place) assign(value operand) expr {
	t := p.typ
	switch {
	case p.bits.Width > 0:
		return p.writeBits(value.eval)
	case isHeldByAddress(t) || t.Kind == layout.KindArray:
		return p.copyFrom(value.eval, t.Size)
	case t.IsExtended():
		return p.writeExtended(value.eval)
	case t.Size == 8:
		return writer[uint64](p, value)
	case t.Size == 4:
		return writer[uint32](p, value)
	case t.Size == 2:
		return writer[uint16](p, value)
	case t.Size == 1:
		return writer[uint8](p, value)
	}
	return p.b.notSimulated("a value of type '" + t.String() + "'")
}

//go:noinline
func writer[T heap.Scalar](p place, value operand) expr {
	a := p.access(value)
	if p.inFrame {
		return func(f *machine.Frame) uint64 {
			v := a.value.get(f)
			*(*T)(f.Local(int(a.offset))) = T(v)
			if f.M.DirectWatched() {
				return touched(f, int(a.offset), uint64(unsafe.Sizeof(T(0))), heap.Write, v)
			}
			return v
		}
	}
	return func(f *machine.Frame) uint64 {
		v := a.value.get(f)
		var addr uint64
		if a.pointer.displacement != nil && !f.M.DirectWatched() {
			addr = a.pointer.target(f) + a.offset
		} else {
			addr = a.base(f) + a.offset
		}
		if cached := heap.Writable[T](f.M.Mem, addr); cached != nil {
			*cached = T(v)
		} else {
			f.M.Mem.SetUint(addr, uint64(unsafe.Sizeof(T(0))), v)
		}
		return v
	}
}

func (p place) copyFrom(source expr, size uint64) expr {
	mem, address := p.b.mem, p.address()
	return func(f *machine.Frame) uint64 {
		from := source(f)
		to := address(f)
		if to != from {
			mem.Copy(to, from, size)
		}
		return to
	}
}

func (p place) clear() expr {
	if p.typ.IsScalar() && p.typ.Size <= 8 {
		return p.assign(constantOperand(0))
	}
	address, size := p.address(), p.typ.Size
	return func(f *machine.Frame) uint64 {
		f.M.Mem.Fill(address(f), size, 0)
		return 0
	}
}

// inMemory gives the address of a value: a record's own, or that of a copy of a scalar.
func (b *builder) inMemory(value expr, t *layout.Type) expr {
	if isHeldByAddress(t) {
		return value
	}
	kept := b.temporary(t)
	return sequence(kept.write(value), kept.address())
}

// A bitField spans up to nine bytes: as many as eight in low, and one more in high.
type bitField struct {
	mem      *heap.Memory
	shift    uint64
	low      uint64
	high     bool
	mask     uint64
	extended extension
}

func newBitField(mem *heap.Memory, bits ir.BitRange, t *layout.Type) bitField {
	span := (uint64(bits.Shift) + uint64(bits.Width) + 7) / 8
	return bitField{
		mem: mem, shift: uint64(bits.Shift), low: min(span, 8), high: span > 8,
		mask: math.MaxUint64 >> (64 - bits.Width), extended: extensionOfBits(uint64(bits.Width), t.Signed),
	}
}

func (p place) readBits() expr {
	field, address := newBitField(p.b.mem, p.bits, p.typ), p.address()
	return func(f *machine.Frame) uint64 {
		addr := address(f)
		value := field.mem.Uint(addr, field.low) >> field.shift
		if field.high {
			value |= uint64(field.mem.U8(addr+8)) << (64 - field.shift)
		}
		return field.extended.of(value)
	}
}

func (p place) writeBits(value expr) expr {
	field, address := newBitField(p.b.mem, p.bits, p.typ), p.address()
	return func(f *machine.Frame) uint64 {
		v := value(f) & field.mask
		addr, mem := address(f), field.mem
		mem.SetUint(addr, field.low, mem.Uint(addr, field.low)&^(field.mask<<field.shift)|v<<field.shift)
		if field.high {
			rest := 64 - field.shift
			mem.SetU8(addr+8, mem.U8(addr+8)&^uint8(field.mask>>rest)|uint8(v>>rest))
		}
		return field.extended.of(v)
	}
}

// inexactExtended explains the one limit on x86_64's long double, whose values are held as doubles.
const inexactExtended = "a long double value that a double cannot hold is not simulated on x86_64"

func (p place) readExtended() expr {
	mem, address := p.b.mem, p.address()
	return func(f *machine.Frame) uint64 {
		addr := address(f)
		value, exact := machine.FromExtended(machine.Vector{mem.U64(addr), uint64(mem.U16(addr + 8))})
		if !exact {
			f.M.NotSimulated(inexactExtended)
		}
		return math.Float64bits(value)
	}
}

func (p place) writeExtended(value expr) expr {
	mem, address := p.b.mem, p.address()
	return func(f *machine.Frame) uint64 {
		v := value(f)
		addr, extended := address(f), machine.ToExtended(math.Float64frombits(v))
		mem.SetU64(addr, extended[0])
		mem.SetU16(addr+8, uint16(extended[1]))
		return v
	}
}
