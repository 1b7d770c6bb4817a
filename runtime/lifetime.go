package runtime

import (
	"rtdb/heap"
	"rtdb/layout"
)

// A LifeEventKind is something that happens to an object.
type LifeEventKind uint8

// The kinds. Created and Deallocated come for any block of the heap, object or not.
const (
	Created LifeEventKind = iota
	Retained
	Released
	Autoreleased
	// Drained is a pool's release.
	Drained
	Deallocated
	// Used is a message to an object that has been freed.
	Used
)

func (k LifeEventKind) String() string {
	return [...]string{"alloc", "retain", "release", "autorelease", "pool drain", "dealloc", "use"}[k]
}

// Change is what the event does to the retain count.
func (k LifeEventKind) Change() int {
	return [...]int{Created: 1, Retained: 1, Released: -1, Drained: -1, Used: 0}[k]
}

// A LifeEvent is heard before the count changes.
type LifeEvent struct {
	Kind   LifeEventKind
	Object uint64
	// Steps is the machine's count, by which a debugger can find the moment again.
	Steps uint64
}

// A Tracker hears what happens to some objects. It must only read.
type Tracker struct {
	Follows func(addr uint64) bool
	Hear    func(*Reader, LifeEvent)
}

// Track starts a tracker. It has to come before the program runs.
func (r *Runtime) Track(t *Tracker) {
	r.tracker = t
	r.quickRetain, r.quickRelease = countChange{}, countChange{} // 0 is no packed isa
	r.Machine.Heap.OnChange = func(addr uint64, isLive bool) {
		if isLive {
			r.track(Created, addr)
		} else {
			r.track(Deallocated, addr)
		}
	}
}

// isTracked reports whether a shortcut must not be taken for an object.
func (r *Runtime) isTracked(obj uint64) bool { return r.tracker != nil && r.tracker.Follows(obj) }

func (r *Runtime) track(kind LifeEventKind, obj uint64) {
	if r.tracker != nil {
		r.tellTracker(kind, obj)
	}
}

func (r *Runtime) tellTracker(kind LifeEventKind, obj uint64) {
	// A pool's release has been told as a drain.
	isTold := kind == Released && r.draining == obj
	if isTold {
		r.draining = 0
	}
	// So has an autorelease that waited outside the pool.
	isTold = isTold || kind == Autoreleased && r.current.parked.blocked
	if isTold || !r.tracker.Follows(obj) {
		return
	}
	if kind == Drained {
		r.draining = obj
	}
	r.tracker.Hear(&r.Reader, LifeEvent{kind, obj, r.Machine.Steps})
}

// References returns the retain count of an object or a block on the heap, or 0 while it is being deallocated.
func (r *Reader) References(obj uint64) uint64 {
	if r.IsBlock(obj) {
		return uint64(r.mem.U32(obj+r.blocks.flags) & layout.BlockCountMask / blockCountOne)
	}
	if count := r.Count(obj); !count.Deallocating {
		return count.Total
	}
	return 0
}

// Instances tells objects from the other blocks of the heap. It remembers what it has read of each class.
type Instances struct {
	r     *Reader
	rules map[uint64]*instanceRule
	last  *instanceRule
}

// An instanceRule tells a class's instances from other blocks that start with its address.
type instanceRule struct {
	class, size uint64
	isPacked    bool
}

// Instances starts a survey of the heap, which is good until the process changes.
func (r *Reader) Instances() *Instances {
	return &Instances{r, map[uint64]*instanceRule{}, &instanceRule{}}
}

// ClassIn returns the class of the object that a live block holds, or 0.
func (s *Instances) ClassIn(block heap.Block) uint64 {
	r := s.r
	isa := r.mem.U64(block.Addr)
	cls := isa & r.isa.address
	if cls != s.last.class {
		if !r.IsKnownClass(cls) || r.IsKnownMetaclass(cls) {
			return 0
		}
		if s.rules[cls] == nil {
			rule := &instanceRule{class: cls}
			_ = r.Attempt(func() { // a corrupt class has no instances
				rule.size, rule.isPacked = r.InstanceSize(cls), !r.RequiresRawIsa(cls) && !r.IsBlock(block.Addr)
			})
			s.rules[cls] = rule
		}
		s.last = s.rules[cls]
	}
	if block.Size < s.last.size || s.last.isPacked && isa&r.isa.packed == 0 {
		return 0
	}
	return cls
}
