package runtime

import (
	"rtdb/heap"
	"rtdb/layout"
	"rtdb/machine"
)

// libobjc itself sends -init, -retain and -release, and the method that it reaches often does nothing, or only moves a
// count by one. While nothing observes, such a message is passed over: its steps go by, and the count is changed in
// place.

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
	sel uint64
	// idle is the role of a method that does nothing with this message.
	idle  machine.Role
	known outcomes[knownMethod]
}

type messages struct{ init, retain, release message }

func (r *Runtime) setUpMessages() {
	all := &r.messages
	all.init.sel, all.init.idle = r.sel.init, machine.ReturnsSelf
	all.retain.sel, all.retain.idle = r.sel.retain, machine.ReturnsSelf
	all.release.sel, all.release.idle = r.sel.release, machine.ReturnsZero
}

func (r *Runtime) methodFor(cls uint64, msg *message) *knownMethod {
	known := msg.known.slot(cls)
	if known.holdsFor(cls) {
		return known
	}
	known.restart(cls)
	known.role = 0
	fn := r.Messengers.Cached(cls, msg.sel, &known.witness)
	if fn != nil && fn.Role.Result() == msg.idle {
		known.role, known.isTrapped = fn.Role, fn.HasTraps() || r.Messengers.Send.HasTraps()
		r.m.WitnessTraps(&known.witness)
	}
	return known
}

// An effect is all that a method does to an object: it adds delta, which may be 0, to the word at addr.
type effect struct{ addr, delta uint64 }

// The counts of a heap block that a retain and a release can move by one. A full count sticks.
var (
	blockUp   = countChange{blockCountOne, blockCountOne, layout.BlockCountMask - 2*blockCountOne}
	blockDown = countChange{^uint64(blockCountOne - 1), 2 * blockCountOne, layout.BlockCountMask - 3*blockCountOne}
)

// foresee reports false if a method with that role would have more to do for the object, such as ending its life.
func (r *Runtime) foresee(obj uint64, role machine.Role) (effect, bool) {
	switch role {
	case machine.ReturnsSelf, machine.ReturnsZero:
		return effect{}, true
	case machine.RetainsObject:
		return r.foreseeInIsa(obj, &r.isa.up)
	case machine.ReleasesObject:
		return r.foreseeInIsa(obj, &r.isa.down)
	case machine.RetainsBlock:
		return r.foreseeInBlock(obj, &blockUp)
	case machine.ReleasesBlock:
		return r.foreseeInBlock(obj, &blockDown)
	}
	return effect{}, false
}

func (r *Runtime) foreseeInIsa(obj uint64, change *countChange) (effect, bool) {
	return effect{obj, change.delta}, r.isa.takes(r.peekWord(obj), change)
}

func (r *Runtime) foreseeInBlock(block uint64, change *countChange) (effect, bool) {
	flags := r.peekWord(block + r.blocks.flags)
	isLive := flags&(layout.BlockOnHeap|layout.BlockDeallocating) == layout.BlockOnHeap
	return effect{block + r.blocks.flags, change.delta}, isLive && change.fits(flags&layout.BlockCountMask)
}

// mayPassOver reports whether nothing could tell if a message were left out.
func (r *Runtime) mayPassOver(known *knownMethod) bool {
	return !known.isTrapped && r.observer == nil && r.m.CanPass(stepsPerSend)
}

// passesOver has a message's effect and lets its steps go by. If it reports false, it has changed nothing.
func (r *Runtime) passesOver(known *knownMethod, e effect) bool {
	if !r.mayPassOver(known) {
		return false
	}
	if e.delta != 0 {
		word := heap.Writable[uint64](r.mem, e.addr)
		if word == nil || r.tracker != nil {
			return false
		}
		*word += e.delta
	}
	r.m.Steps += stepsPerSend
	return true
}

// skipsMessage passes over -retain or -release, for an object whose class overrides counting.
func (r *Runtime) skipsMessage(obj uint64, msg *message) bool {
	cls := r.peekClass(obj)
	bits, cached := r.mem.Word(cls + r.offset.bits)
	if !cached || bits&r.offset.defaultRR != 0 {
		return false
	}
	known := r.methodFor(cls, msg)
	e, isForeseen := r.foresee(obj, known.role)
	return isForeseen && r.passesOver(known, e)
}

// sendUnlessIdle is Send for a message that can often be passed over.
func (r *Runtime) sendUnlessIdle(obj uint64, msg *message) (result uint64) {
	if !r.isInMemory(obj) {
		return r.Send(obj, msg.sel)
	}
	known := r.methodFor(r.peekClass(obj), msg)
	e, isForeseen := r.foresee(obj, known.role)
	switch {
	case !isForeseen:
		return r.Send(obj, msg.sel)
	case !r.passesOver(known, e):
		r.m.Aside(func() { result = r.Send(obj, msg.sel) })
	case msg.idle == machine.ReturnsSelf:
		return obj
	}
	return result
}

// peekWord reads with no fault and no watch. It gives 0 for a wild address.
func (r *Reader) peekWord(addr uint64) uint64 {
	word, cached := r.mem.Word(addr)
	if !cached {
		word, _ = r.mem.PeekU64(addr)
	}
	return word
}

func (r *Reader) peekClass(obj uint64) uint64 { return r.peekWord(obj) & r.isa.address }

func (r *Runtime) sendInit(obj uint64) uint64 { return r.sendUnlessIdle(obj, &r.messages.init) }
