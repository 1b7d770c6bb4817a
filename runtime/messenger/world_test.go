package messenger

import (
	"math/rand/v2"
	"testing"

	"rtdb/arch"
	"rtdb/layout"
	"rtdb/machine"
)

// A world is a process with the messengers and hand-made classes, but no runtime.
type world struct {
	*Set
	random *rand.Rand
	// methods are what caches hold; found is what the slow path gives.
	methods []*machine.Function
	found   *machine.Function
	caller  *machine.Function
	last    outcome
}

// An outcome is all that a send leaves to be seen.
type outcome struct {
	reached  string // the method's name, or "" after a return
	regs     machine.Registers
	steps    uint64
	lookedUp [4]uint64
	reported [4]uint64
	failure  machine.Reason
}

func newWorld(t testing.TB, target *arch.Target) *world {
	t.Helper()
	m, err := machine.New(machine.Config{Target: target})
	if err != nil {
		t.Fatal(err)
	}
	module, err := m.NewModule("libobjc.A.dylib", m.Addresses.LibObjC.Start, 1<<16, 1<<16)
	if err != nil {
		t.Fatal(err)
	}
	w := &world{random: rand.New(rand.NewPCG(1, 2))}
	method := func(name string) *machine.Function {
		return m.Define(module, &machine.Function{Name: name, Run: func(*machine.Frame) {
			w.last.reached, w.last.regs = name, m.Regs
		}})
	}
	w.methods = []*machine.Function{method("a"), method("b"), method("c")}
	w.found, w.caller = method("found"), method("caller")
	lookup := m.Define(module, &machine.Function{Name: "lookup", Run: func(f *machine.Frame) {
		w.last.lookedUp = [4]uint64{f.Arg(0), f.Arg(1), f.Arg(2), f.Arg(3) & allIf(target.Lookup.HasBehavior)}
		w.clobber()
		f.Return(m.FunctionPointer(w.found.Addr))
	}})
	w.Set = Install(m, module, layout.NewObjC4(target), lookup.Addr)
	m.Mem.SetU64(w.ForwardHandler, m.FunctionPointer(method("handler").Addr))
	if target.Messenger.Stret {
		m.Mem.SetU64(w.ForwardStretHandler, method("stret handler").Addr)
	}
	return w
}

// clobber ruins every register that a function need not preserve.
func (w *world) clobber() {
	for r := range 18 {
		if r != w.t.CPU.SP && r != w.t.CPU.FP && r < w.t.CPU.General {
			w.m.Regs.X[r] = 0xbad
		}
		w.m.Regs.V[r%w.t.CPU.Vectors] = machine.Vector{0xbad, 0xbad}
	}
}

// class makes a class whose cache holds the selectors, placed as the target's policy says.
func (w *world) class(capacity uint32, cached map[uint64]*machine.Function, order []uint64) uint64 {
	m, c := w.m, &w.t.Cache
	cls, buckets := m.Calloc(48), m.Calloc(uint64(capacity+1)*w.bucketSize)
	slot := func(i uint32) uint64 { return buckets + uint64(i)*w.bucketSize }
	mask := capacity - 1
	if c.EndMarker != arch.NoEndMarker {
		marker := slot(capacity)
		if c.EndMarker == arch.EndMarkerLastSlot {
			marker = slot(mask)
		}
		m.Mem.SetU64(marker+w.sel, 1)
		m.Mem.SetU64(marker+w.imp, buckets)
	}
	for _, sel := range order {
		i := c.Hash(sel, mask)
		for m.Mem.U64(slot(i)+w.sel) != 0 {
			i = c.Next(i, mask)
		}
		imp := cached[sel].Addr
		if c.IMPEncoding == arch.IMPXorClass {
			imp ^= cls
		}
		m.Mem.SetU64(slot(i)+w.sel, sel)
		m.Mem.SetU64(slot(i)+w.imp, m.Sign(imp, machine.KeyIB, w.fast.modifier(buckets, slot(i), sel, cls)))
	}
	if c.MaskInBuckets {
		buckets |= uint64(mask) << c.MaskShift
	} else {
		m.Mem.SetU64(cls+w.mask, uint64(mask)|uint64(len(order))<<32)
	}
	m.Mem.SetU64(cls+w.buckets, buckets)
	return cls
}

func (w *world) classWith(sel uint64, imp *machine.Function) uint64 {
	return w.class(4, map[uint64]*machine.Function{sel: imp}, []uint64{sel})
}

func (w *world) signIf(signed bool, pointer uint64) uint64 {
	if signed {
		return w.m.Sign(pointer, machine.KeyDA, w.random.Uint64())
	}
	return pointer
}

func (w *world) instance(cls uint64) uint64 {
	object := w.m.Calloc(16)
	w.m.Mem.SetU64(object, w.signIf(w.t.Signing.Isa, cls)|w.random.Uint64()&^w.t.Isa.Mask)
	return object
}

// tagged registers cls under a random tag, and returns a pointer with that tag.
func (w *world) tagged(cls uint64, extended bool) uint64 {
	const marker = 0x1230
	tags, mem := &w.t.Tags, w.m.Mem
	pointer := tags.Index.Set(w.random.Uint64()|tags.Mask, w.random.Uint64N(7))
	slot := w.TaggedClasses + 8*tags.Slot.Get(pointer)
	mem.SetU64(w.UnrecognizedTag, marker)
	if extended {
		pointer |= tags.ExtMask
		mem.SetU64(w.TaggedClasses+8*tags.Slot.Get(pointer), marker)
		slot = w.TaggedExtClasses + 8*tags.ExtSlot.Get(pointer)
	}
	mem.SetU64(slot, w.signIf(w.t.Signing.TagTables, cls))
	return pointer
}

// super returns an objc_super that makes the entry point search cls.
func (w *world) super(e *entry, receiver, cls uint64) uint64 {
	if e.source == fromSuper2 {
		subclass := w.m.Calloc(48)
		w.m.Mem.SetU64(subclass+w.superclass, w.signIf(w.t.Signing.Isa, cls))
		cls = subclass
	}
	super := w.m.Calloc(16)
	w.m.Mem.SetU64(super, receiver)
	w.m.Mem.SetU64(super+w.superClass, cls)
	return super
}

// registers returns random ones, but for the stack and the first two arguments.
func (w *world) registers(e *entry, first, sel uint64) machine.Registers {
	regs, cpu := w.m.Regs, w.t.CPU
	for r := range cpu.General {
		if r != cpu.SP && r != cpu.FP {
			regs.X[r] = w.random.Uint64()
		}
		regs.V[r] = machine.Vector{w.random.Uint64(), w.random.Uint64()}
	}
	regs.X[w.roles(e).receiver], regs.X[w.roles(e).selector] = first, sel
	return regs
}

// call runs fn on the CPU, or else lets its shortcut try first. It reports whether the shortcut did it all.
func (w *world) call(fn *machine.Function, regs machine.Registers, onCPU bool) (result outcome, shortcutTaken bool) {
	m, shortcut := w.m, fn.StandIn
	defer func() { fn.StandIn = shortcut }()
	fn.StandIn = nil
	if !onCPU {
		fn.StandIn = func(m *machine.Machine) (next *machine.Function, ok bool) {
			next, shortcutTaken = shortcut(m)
			return next, shortcutTaken
		}
	}
	w.last = outcome{}
	w.OnSend(func(receiver, cls, sel uint64, hit bool) {
		w.last.reported = [4]uint64{receiver, cls, sel, 1 & allIf(hit)}
	})
	failure := m.Try(func() {
		m.Enter(w.caller)
		regs.X[w.t.CPU.SP], regs.X[w.t.CPU.FP] = m.SP(), m.Regs.X[w.t.CPU.FP]
		m.Regs = regs
		m.CallFunction(fn)
		w.last.steps = m.Steps
		if w.last.reached == "" {
			w.last.regs = m.Regs
		}
	})
	if failure != nil {
		w.last.failure = failure.Reason
	}
	return w.last, shortcutTaken
}
