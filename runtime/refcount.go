package runtime

import "rtdb/heap"

// TryRetain stands in for objc_retain while nothing observes that, for nil, a tagged pointer and a count that stays in
// the isa. If it reports false, it has changed nothing.
func (r *Runtime) TryRetain(obj uint64) bool { return r.tryCount(obj, &r.quickRetain) }

// TryRelease is to objc_release as TryRetain is to objc_retain. It leaves the last release alone.
func (r *Runtime) TryRelease(obj uint64) bool { return r.tryCount(obj, &r.quickRelease) }

// tryCount calls nothing, which spares it a Go frame.
func (r *Runtime) tryCount(obj uint64, change *countChange) bool {
	if r.m.Observed() {
		return false
	}
	if !r.isInMemory(obj) {
		return true
	}
	word := heap.Writable[uint64](r.mem, obj)
	if word == nil {
		return false
	}
	isa := *word
	if !r.isa.takes(isa, change) {
		return false
	}
	if bits, _ := r.mem.Word(isa&r.isa.address + r.offset.bits); bits&r.offset.defaultRR == 0 {
		return false
	}
	*word = isa + change.delta
	return true
}

// TryStoreStrong stands in for objc_storeStrong while nothing observes that, unless an object needs the routines. If it
// reports false, they will come to the same state as if it had not been called.
func (r *Runtime) TryStoreStrong(location, obj uint64) bool {
	variable := heap.Writable[uint64](r.mem, location)
	if variable == nil || r.m.Observed() {
		return false
	}
	old := *variable
	switch {
	case old == obj:
		return true
	case obj == 0:
		*variable = 0
		if r.TryRelease(old) || r.SkipsRelease(old) {
			return true
		}
		*variable = old
		return false
	case old == 0:
		if !r.TryRetain(obj) && !r.SkipsRetain(obj) {
			return false
		}
	case !r.TryRetain(obj):
		return false
	case !r.TryRelease(old):
		r.TryRelease(obj)
		return false
	}
	*variable = obj
	return true
}

// SkipsRetain is for an object that TryRetain has declined. It too stands in for objc_retain, in the rarer cases.
func (r *Runtime) SkipsRetain(obj uint64) bool {
	if r.m.Observed() {
		return false
	}
	return r.fetches(obj) && r.TryRetain(obj) || r.countsUntracked(obj, &r.isa.up) ||
		r.skipsMessage(obj, &r.messages.retain)
}

// SkipsRelease is SkipsRetain for objc_release. The last release of a plain object is one such case.
func (r *Runtime) SkipsRelease(obj uint64) bool {
	if r.m.Observed() {
		return false
	}
	return r.fetches(obj) && r.TryRelease(obj) || r.tryTearDown(obj) || r.countsUntracked(obj, &r.isa.down) ||
		r.skipsMessage(obj, &r.messages.release)
}

// fetches reports whether an object was declined only because its page had not been used lately, and now has been.
func (r *Runtime) fetches(obj uint64) bool {
	return r.m.Heap.Contains(obj) && heap.Writable[uint64](r.mem, obj) == nil && r.fetchWord(obj) != nil
}

func (r *Runtime) countsUntracked(obj uint64, change *countChange) bool {
	return r.tracker != nil && !r.tracker.Follows(obj) && r.tryCount(obj, change)
}

// Retain is objc_retain.
func (r *Runtime) Retain(obj uint64) uint64 {
	if r.TryRetain(obj) || r.SkipsRetain(obj) {
		return obj
	}
	return r.fn.retain.Call(obj)
}

// Release is objc_release.
func (r *Runtime) Release(obj uint64) {
	if !r.TryRelease(obj) && !r.SkipsRelease(obj) {
		r.fn.release.Call(obj)
	}
}

// StoreStrong is objc_storeStrong for a library's own variable, with no other thread in between.
func (r *Runtime) StoreStrong(location, obj uint64) { r.fn.storeStrong.Call(location, obj, 1) }

// isClassWithRawIsa reports whether an isa belongs to a class, which is not counted.
func (r *Reader) isClassWithRawIsa(isa uint64) bool { return r.hasFlag(isa&r.isa.address, flagMeta) }

func (r *Reader) halfCount() uint64 { return 1 << r.Target.Isa.ExtraRC.Width / 2 }

// RootReleaseWasZero is _objc_rootReleaseWasZero: it reports whether the caller has to deallocate the object.
func (r *Runtime) RootReleaseWasZero(obj uint64) bool {
	return r.fn.rootRelease.Call(obj, 0, r.variant(variantFast)) != 0
}

// A Count is where an object's reference count is kept.
type Count struct {
	// Total is what -retainCount gives. It may be one more than the two parts.
	Total, Inline, SideTable uint64
	Deallocating             bool
}

// Count returns the reference count of an object that is neither nil nor tagged.
func (r *Reader) Count(obj uint64) Count { return r.countIn(obj, r.mem.U64(obj)) }

func (r *Reader) countIn(obj, isa uint64) (c Count) {
	b := &r.isa
	if isa&b.packed == 0 {
		bits := r.sideTableBits(obj)
		return Count{Total: 1 + bits/sideTableOne, SideTable: bits / sideTableOne,
			Deallocating: bits&sideTableDeallocating != 0}
	}
	if isa&b.inSideTable != 0 {
		c.SideTable = r.sideTableBits(obj) / sideTableOne
	}
	c.Inline, c.Deallocating = isa&b.count/b.countOne, b.isDeallocating(isa)
	c.Total = c.Inline + c.SideTable
	if !b.countsFromOne {
		c.Total++
	}
	return c
}

// IsDeallocating returns what _objc_rootIsDeallocating does.
func (r *Reader) IsDeallocating(obj uint64) bool {
	return !r.IsTagged(obj) && r.Count(obj).Deallocating
}
