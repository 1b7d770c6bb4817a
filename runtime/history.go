package runtime

import "rtdb/machine"

// A real cache forgets how it came to be. rtdb keeps a ring of the latest changes to all caches, with the line of the
// program that caused each, for `objc history` and the narration. It is not in the simulated memory.

// The bounds of the history: changes in all, and dropped selectors in one change.
const (
	HistoryLimit = 1 << 14
	DroppedLimit = 64
)

// A ChangeKind is a thing that can happen to a cache.
type ChangeKind uint8

// The kinds of change.
const (
	// Inserted is a new entry.
	Inserted ChangeKind = iota
	// Allocated is a table for a cache that had none of its own.
	Allocated
	// Grew is a new table in place of one that was too full.
	Grew
	// Flushed is a cache that was emptied.
	Flushed
)

// A CacheChange is one event in the life of a cache.
type CacheChange struct {
	Kind  ChangeKind
	Class uint64
	// Steps is the machine's count at the time.
	Steps uint64
	// Sel was inserted, or is the selector that needed the new table. IMP and Slot are an insert's.
	Sel, IMP uint64
	Slot     uint32
	// OldBuckets and NewBuckets are the table's address before and after.
	OldBuckets, NewBuckets uint64
	// Occupied is as the change left it.
	OldCapacity, NewCapacity, Occupied uint32
	// Dropped holds the first DroppedLimit of the DroppedCount selectors that were lost.
	Dropped      []uint64
	DroppedCount uint32
	// Reason says why a cache was flushed.
	Reason string
	Cause
}

// A Cause says what was running.
type Cause struct {
	// PC is in the innermost function of the program, or 0 if there is none nearby.
	PC uint64
	// Via is the system function that was called from there, such as objc_alloc_init or
	// method_exchangeImplementations. For a plain send it is _objc_msgSend_uncached. It may be nil.
	Via *machine.Function
	// Actor is the Runtime's, so it is empty unless the debugger did this.
	Actor string
}

// history is a ring of the latest changes to all caches.
type history struct {
	changes []CacheChange
	total   uint64
}

// cause looks at a bounded number of frames, so that it costs the same at any depth.
func (r *Runtime) cause() Cause {
	const reach = 96
	c := Cause{Actor: r.Actor}
	for f, left := r.Machine.Top(), reach; f != nil && left > 0; f, left = f.Outer(), left-1 {
		if f.Fn.IsUsers() {
			c.PC = f.PC
			break
		}
		c.Via = f.Fn
	}
	return c
}

// record starts a change to a cache that is still as it was. The caller fills in the rest at once.
func (r *Runtime) record(kind ChangeKind, c Cache) *CacheChange {
	h := &r.history
	if len(h.changes) < HistoryLimit {
		h.changes = append(h.changes, CacheChange{})
	}
	change := &h.changes[h.total%HistoryLimit]
	h.total++
	*change = CacheChange{
		Kind: kind, Class: c.Class, Steps: r.Machine.Steps, OldCapacity: c.Capacity(), NewCapacity: c.Capacity(),
		OldBuckets: c.Buckets, NewBuckets: c.Buckets, Dropped: change.Dropped[:0], Cause: r.cause(),
	}
	return change
}

// recordDropped peeks, so that keeping history fires no watch and cannot fault.
func (r *Runtime) recordDropped(change *CacheChange, c Cache) {
	change.DroppedCount = c.Occupied
	wanted := int(min(c.Occupied, DroppedLimit))
	for i := uint32(0); i < c.Capacity() && len(change.Dropped) < wanted; i++ {
		sel, err := r.mem.PeekU64(r.bucketAddr(c.Buckets, uint64(i)) + r.offset.bucketSel)
		if err != nil {
			return
		}
		if sel > EndMarker {
			change.Dropped = append(change.Dropped, sel)
		}
	}
}

// History returns the remembered changes to a class's cache, or with 0 to any, oldest first.
// forgotten is how many older changes, to any cache, are no longer remembered.
func (r *Reader) History(cls uint64) (changes []CacheChange, forgotten uint64) {
	h := &r.history
	forgotten = h.total - uint64(len(h.changes))
	for n := forgotten; n < h.total; n++ {
		if change := h.changes[n%HistoryLimit]; cls == 0 || change.Class == cls {
			change.Dropped = append([]uint64(nil), change.Dropped...) // the ring uses its own again
			changes = append(changes, change)
		}
	}
	return changes, forgotten
}
