package runtime

import (
	"rtdb/heap"
	"rtdb/internal/host"
	"rtdb/machine"
)

// The last release of an object takes a dozen routines and several calls. If its class has NSObject's -dealloc and only
// strong ivars to destroy, all that they come to is releasing those ivars and freeing the memory. While nothing
// observes, one pass does that.
//
// The pass may meet an object that needs the routines, such as one with a -dealloc of its own, and the debugger could
// stop there and list the frames. So the pass gives up. It leaves that object and its owners as they were, except that
// the ivars which it has released are nil. The routines find nothing to do for those, and come to the same state.

// A Destructor is the machine.Source of a function that may be a .cxx_destruct.
type Destructor interface {
	// StrongIvars gives the ivars that it releases, in order, and the steps of its body. It reports false if the
	// function does anything else.
	StrongIvars() (ivars []StrongIvar, steps uint64, ok bool)
}

// A StrongIvar is one that a .cxx_destruct releases.
type StrongIvar struct {
	// OffsetAt is the address of its offset variable, and PC the return address of the call that releases it.
	OffsetAt, PC uint64
}

// A teardown is what deallocating an instance of a class comes to.
type teardown struct {
	basis
	isPlain, isTrapped bool
	ivars              []releasedIvar
	steps              uint64
	ownsMore           func(obj uint64) bool // see machine.Function
	checkedIn          uint64                // the latest pass that has found its basis to hold
}

type releasedIvar struct{ offset, pc uint64 }

type teardowns struct {
	known outcomes[teardown]
	// pass numbers the one in progress, which until and depthLimit bound. No class changes during it.
	pass       uint64
	until      uint64
	depthLimit int
	// owners counts those that the last pass gave up on. Their releases come next, and are not worth another.
	owners int
}

func (r *Runtime) teardownFor(isa uint64) *teardown {
	r.teardowns.pass++
	return r.teardownInPass(isa)
}

func (r *Runtime) teardownInPass(isa uint64) *teardown {
	key := isa & (r.isa.address | r.isa.packed | r.isa.hasDtor)
	t := r.teardowns.known.slot(key)
	if t.key != key || t.checkedIn != r.teardowns.pass && !t.witness.Holds() {
		r.replan(t, key)
	}
	t.checkedIn = r.teardowns.pass
	return t
}

func (r *Runtime) replan(t *teardown, isa uint64) {
	t.restart(isa)
	t.ivars, t.isTrapped = nil, r.Messengers.Send.HasTraps() || r.Messengers.GetImp.HasTraps()
	r.m.WitnessTraps(&t.witness)
	t.isPlain = false
	if isa&r.isa.packed != 0 && !r.env.zombies {
		_ = r.m.Try(func() { t.isPlain = r.plan(t, isa) }) // a corrupt class is left for the routines to meet
	}
}

// plan reports whether the class's teardown is plain. It goes by the caches alone, since the routines would fill them.
func (r *Runtime) plan(t *teardown, isa uint64) bool {
	cls := isa & r.isa.address
	dealloc := r.Messengers.Cached(cls, r.sel.dealloc, &t.witness)
	if dealloc == nil || dealloc.Role != machine.DeallocatesSelf {
		return false
	}
	t.steps, t.ownsMore = stepsPerSend, dealloc.OwnsMore
	t.isTrapped = t.isTrapped || dealloc.HasTraps()
	r.witnessFlags(&t.witness, cls)
	if r.isCustom(cls, retainGroup) || r.hasFlag(cls, flagInitiatesDealloc) {
		return false
	}
	const deepest = 64 // a cycle of superclasses ends here
	for depth := 0; r.hasDestructor(isa) && cls != 0 && r.hasFlag(cls, flagCxxDtor); depth++ {
		if depth == deepest || !r.planDestructor(t, cls) {
			return false
		}
		t.witness.Read(r.mem, cls+r.offset.superclass)
		cls = r.Superclass(cls)
		r.witnessFlags(&t.witness, cls)
	}
	return true
}

func (r *Runtime) planDestructor(t *teardown, cls uint64) bool {
	fn := r.Messengers.Cached(cls, r.sel.cxxDestruct, &t.witness)
	t.steps += machine.StepsPerCall // cache_getImp
	if fn == nil || fn == r.Messengers.ForwardImpcache {
		return fn != nil
	}
	destructor, isInterpreted := fn.Source.(Destructor)
	if !isInterpreted {
		return false
	}
	ivars, steps, ok := destructor.StrongIvars()
	for _, ivar := range ivars {
		t.witness.Read(r.mem, ivar.OffsetAt)
		t.ivars = append(t.ivars, releasedIvar{uint64(int32(r.mem.U32(ivar.OffsetAt))), ivar.PC})
	}
	t.steps += machine.StepsPerCall + steps
	t.isTrapped = t.isTrapped || fn.HasTraps()
	return ok
}

// tryTearDown reports whether that was the object's last release, and the pass has freed it.
func (r *Runtime) tryTearDown(obj uint64) bool {
	all := &r.teardowns
	word := heap.Writable[uint64](r.mem, obj)
	if word == nil || !r.isa.isLastReference(*word) || r.tracker != nil || r.observer != nil {
		return false
	}
	if all.owners > 0 {
		all.owners--
		return false
	}
	// The routines would take less than this much stack for each object, so the pass ends before they would overflow.
	const roomPerObject = 2 * machine.AsideRoom
	all.pass++
	all.until, all.depthLimit = r.m.MayPass(), int(r.m.StackRoom()/roomPerObject)
	return all.until != 0 && r.tearDown(obj, word, r.lastReleasePC(), 1)
}

// tearDown is for an object whose isa, at word, shows its last reference.
func (r *Runtime) tearDown(obj uint64, word *uint64, pc uint64, depth int) bool {
	if depth >= r.teardowns.depthLimit {
		return false
	}
	isa := *word
	t := r.teardownInPass(isa)
	ivars, steps := t.ivars, t.steps // another class may take t's place
	if !t.isPlain || t.isTrapped || r.m.Steps+steps >= r.teardowns.until {
		return false
	}
	if t.ownsMore != nil && t.ownsMore(obj) {
		return false
	}
	host.Descend(depth)
	r.m.Steps += steps
	*word = isa&^r.isa.count | r.isa.deallocating
	if len(ivars) == 0 || r.releaseIvars(obj, ivars, depth) {
		*word = r.freedIsa(freedSite{isa & r.isa.address, pc})
		if r.m.Heap.Free(obj) == nil {
			return true
		}
	}
	*word = isa
	r.m.Steps -= steps
	r.teardowns.owners++
	return false
}

func (r *Runtime) releaseIvars(obj uint64, ivars []releasedIvar, depth int) bool {
	for _, ivar := range ivars {
		slot := heap.Writable[uint64](r.mem, obj+ivar.offset)
		if slot == nil {
			slot = r.fetchWord(obj + ivar.offset)
		}
		if slot == nil {
			return false
		}
		value := *slot
		*slot = 0
		if value != 0 && !r.releaseInPass(value, ivar.pc, depth) {
			*slot = value
			return false
		}
	}
	return true
}

func (r *Runtime) releaseInPass(obj, pc uint64, depth int) bool {
	if !r.isInMemory(obj) {
		return true
	}
	word := heap.Writable[uint64](r.mem, obj)
	if word == nil {
		if r.skipsMessage(obj, &r.messages.release) { // a constant cannot be written
			return true
		}
		word = r.fetchWord(obj)
	}
	if word != nil && r.isa.isLastReference(*word) {
		return r.tearDown(obj, word, pc, depth+1)
	}
	return r.TryRelease(obj) || r.skipsMessage(obj, &r.messages.release)
}

// fetchWord is heap.Writable for a page that may not be among those used lately.
func (r *Runtime) fetchWord(addr uint64) *uint64 {
	r.mem.Prefetch(addr, heap.Write)
	return heap.Writable[uint64](r.mem, addr)
}
