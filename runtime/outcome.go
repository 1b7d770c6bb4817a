package runtime

import (
	"rtdb/heap"
	"rtdb/machine"
)

// Most objects live a life that libobjc can foresee from their class: the same allocation, an -init that does nothing,
// the same ivars to release. It keeps each such outcome with the words of memory that decide it, and while nothing
// observes, uses that in place of the routines and messages. Nothing has to announce a change, so a flushed cache, a
// swizzled method and the debugger's write all end an outcome alike.

// A basis is what an outcome was worked out from.
type basis struct {
	key     uint64 // the class, and whatever else is not in the witness
	witness heap.Witness
}

func (b *basis) holdsFor(key uint64) bool { return b.key == key && b.witness.Holds() }

func (b *basis) restart(key uint64) {
	b.key = key
	b.witness.Reset()
}

const outcomeBits = 8

// outcomes has the latest outcome for each of some classes.
type outcomes[T any] [1 << outcomeBits]*T

func (all *outcomes[T]) slot(key uint64) *T {
	slot := &all[uint32(key)*0x9e3779b1>>(32-outcomeBits)]
	if *slot == nil {
		*slot = new(T)
	}
	return *slot
}

// witnessFlags adds the words that hasFlag reads for a class.
func (r *Reader) witnessFlags(w *heap.Witness, cls uint64) {
	w.Read(r.mem, w.Read(r.mem, cls+r.offset.bits)&r.Target.Class.AddressMask)
	if r.offset.cacheFlags != 0 {
		w.Read(r.mem, cls+r.offset.cacheFlags)
	}
}

// stepsPerSend is for a message that hits, and whose method calls nothing through the ABI.
const stepsPerSend = 1 + machine.StepsPerCall

// A knownMethod is the role of the method that a class's cache has for a selector.
type knownMethod struct {
	basis
	role      machine.Role
	isTrapped bool
}

// A message is a selector that libobjc itself sends, with what it knows of the methods.
type message struct {
	sel   uint64
	known outcomes[knownMethod]
}

type messages struct{ init, retain, release message }

func (r *Runtime) methodFor(cls uint64, msg *message) *knownMethod {
	known := msg.known.slot(cls)
	if known.holdsFor(cls) {
		return known
	}
	known.restart(cls)
	known.role = 0
	fn := r.Messengers.Cached(cls, msg.sel, &known.witness)
	if fn != nil && fn.Role != machine.DeallocatesSelf {
		known.role, known.isTrapped = fn.Role, fn.HasTraps() || r.Messengers.Send.HasTraps()
		r.m.WitnessTraps(&known.witness)
	}
	return known
}

// mayPassOver reports whether a message's method has that role, and nothing could tell if it were left out.
func (r *Runtime) mayPassOver(known *knownMethod, role machine.Role) bool {
	return known.role == role && !known.isTrapped && r.observer == nil && r.m.CanPass(stepsPerSend)
}

// passesOver lets the steps of such a message go by.
func (r *Runtime) passesOver(known *knownMethod, role machine.Role) bool {
	if !r.mayPassOver(known, role) {
		return false
	}
	r.m.Steps += stepsPerSend
	return true
}

// sendUnlessIdle is Send for a message whose method often does nothing but return what its role says.
func (r *Runtime) sendUnlessIdle(obj uint64, msg *message, role machine.Role) (result uint64) {
	if !r.isInMemory(obj) {
		return r.Send(obj, msg.sel)
	}
	switch known := r.methodFor(r.peekClass(obj), msg); {
	case known.role != role:
		return r.Send(obj, msg.sel)
	case !r.passesOver(known, role):
		r.m.Aside(func() { result = r.Send(obj, msg.sel) })
	case role == machine.ReturnsSelf:
		return obj
	}
	return result
}

// peekClass is Isa with no fault and no watch. It gives 0 for a wild pointer.
func (r *Reader) peekClass(obj uint64) uint64 {
	isa, cached := r.mem.Word(obj)
	if !cached {
		isa, _ = r.mem.PeekU64(obj)
	}
	return isa & r.isa.address
}

func (r *Runtime) sendInit(obj uint64) uint64 {
	return r.sendUnlessIdle(obj, &r.messages.init, machine.ReturnsSelf)
}
