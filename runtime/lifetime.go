package runtime

import "rtdb/layout"

// `objc lifetime` runs the program again with a Tracker, which hears of each change to the counts of a few objects.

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
		return uint64(r.blockFlags(obj) & layout.BlockCountMask / blockCountOne)
	}
	if count := r.Count(obj); !count.Deallocating {
		return count.Total
	}
	return 0
}
