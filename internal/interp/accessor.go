package interp

import (
	"rtdb/heap"
	"rtdb/internal/compiler/ir"
	"rtdb/internal/lower"
	"rtdb/layout"
	"rtdb/machine"
)

// Most synthesized accessors only load or store one ivar, and a frame costs several times as much as that. So while
// nothing observes them, they run from the registers as a machine.Leaf.

// An accessor is such a method's ivar.
type accessor struct {
	offset *int32 // realization may move the ivar
	wrap   extension
	// bits are those that the ivar has of the word that starts with it.
	bits    uint64
	isFloat bool
}

// leafOf is nil unless the lowered function is such an accessor.
func (b *builder) leafOf(body *ir.Compound) *machine.Leaf {
	if !b.Func.Synthesized || len(body.Stmts) != 1 {
		return nil
	}
	var run func(*machine.Machine) bool
	switch s := body.Stmts[0].(type) {
	case *ir.Return:
		run = b.getter(s.Value)
	case *ir.Eval:
		if !b.Concurrent { // another thread may get its turn at the store
			run = b.setter(s.X)
		}
	}
	if run == nil {
		return nil
	}
	return &machine.Leaf{Run: run, Steps: machine.StepsPerCall + b.straightSteps()}
}

// accessorOf is nil unless the place is a whole ivar that fits a register.
func (b *builder) accessorOf(place ir.Expr) *accessor {
	ref, isIvar := place.(*ir.IvarRef)
	if !isIvar || ref.Ivar.Bits.Width > 0 || !ref.Type.IsScalar() || ref.Type.Size > heap.WordSize {
		return nil
	}
	return &accessor{
		offset: heap.Pinned[int32](b.mem, b.image.IvarOffset(ref.Ivar)), wrap: extensionOf(ref.Type),
		bits: extensionOfBits(8*ref.Type.Size, false).mask, isFloat: ref.Type.Kind == layout.KindFloat,
	}
}

func (a *accessor) address(m *machine.Machine) uint64 { return m.Register(0) + uint64(*a.offset) }

func (b *builder) getter(result ir.Expr) func(*machine.Machine) bool {
	if load, isLoad := lower.WithoutBitcasts(result).(*ir.Load); isLoad {
		if a := b.accessorOf(load.X); a != nil {
			return a.get
		}
	}
	return nil
}

func (a *accessor) get(m *machine.Machine) bool {
	word, isRead := m.Mem.Word(a.address(m))
	if isRead && a.isFloat {
		m.Regs.V[0] = machine.Vector{word & a.bits}
	} else if isRead {
		m.SetResult(a.wrap.of(word))
	}
	return isRead
}

func (b *builder) setter(body ir.Expr) func(*machine.Machine) bool {
	switch e := body.(type) {
	case *ir.Assign:
		_, isParameter := lower.WithoutBitcasts(e.Value).(*ir.Load)
		if a := b.accessorOf(e.Place); a != nil && isParameter {
			return a.set
		}
	case *lower.Call:
		if e.Runtime == "objc_storeStrong" {
			return b.strongSetter(e)
		}
	}
	return nil
}

func (a *accessor) set(m *machine.Machine) bool {
	word := heap.Writable[uint64](m.Mem, a.address(m))
	if word == nil {
		return false
	}
	value := m.Register(2)
	if a.isFloat {
		value = m.Regs.V[0][0]
	}
	*word = *word&^a.bits | value&a.bits
	return true
}

// strongSetter leaves nil to the frame, which a last release would have to name.
func (b *builder) strongSetter(e *lower.Call) func(*machine.Machine) bool {
	addr, isAddr := lower.WithoutBitcasts(e.Args[0]).(*ir.Addr)
	_, isParameter := lower.WithoutBitcasts(e.Args[1]).(*ir.Load)
	if !isAddr || !isParameter || !e.IsHidden() {
		return nil
	}
	a, rt := b.accessorOf(addr.X), b.rt
	if a == nil {
		return nil
	}
	return func(m *machine.Machine) bool {
		return m.Register(2) != 0 && rt.TryStoreStrong(a.address(m), m.Register(2))
	}
}
