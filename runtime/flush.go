package runtime

import (
	"slices"

	"rtdb/internal/pick"
	"rtdb/machine"
)

// A change to a class's methods makes cached IMPs stale, in it and in its subclasses. Flushing points each such cache
// at a shared empty table of the same capacity. Newer releases spare a cache that does not hold the changed entry.

// A flush says which caches to empty, and why.
type flush struct {
	reason string
	// stale, if set, spares the caches that hold none of these entries.
	stale []cacheEntry
}

type cacheEntry struct{ sel, imp uint64 }

// staleOnly makes a flush selective, on the releases where it is.
func (r *Runtime) staleOnly(reason string, entries ...cacheEntry) flush {
	if !r.Target.Cache.SelectiveFlush {
		entries = nil
	}
	return flush{reason, entries}
}

// FlushCaches is _objc_flush_caches. It takes 0 for every class.
func (r *Runtime) FlushCaches(cls uint64) {
	f := flush{reason: "the program asked for a flush"}
	if cls == 0 {
		r.flushSubtree(0, f)
		r.fn.collectGarbage.Call(1)
		return
	}
	if !r.IsRealized(cls) {
		return
	}
	r.flushSubtree(cls, f)
	if !r.IsMetaclass(cls) && r.Superclass(cls) != 0 { // a root's metaclass is one of its subclasses
		r.flushSubtree(r.Isa(cls), f)
	}
}

// flushSubtree empties the caches of a class and its subclasses, or with 0 of every class.
func (r *Runtime) flushSubtree(top uint64, f flush) {
	r.flushing = f
	r.fn.flushCaches.Call(top)
}

func (r *Runtime) defineFlushCaches() {
	member := r.Target.Functions.CacheMembers
	d := r.declare(&r.fn.flushCaches, "void flushCaches(Class cls)",
		"Empties the caches that a change has made stale: of this class and its subclasses, or of all.")
	const cls = 0
	c := d.local("Class c")
	d.step("For each realized class c under cls or, if cls is nil, anywhere:",
		pick.If(member, "handler Class c", "if cls"))
	erase := d.step(pick.If(member, "  If its cache may be stale, empty it.", "  Empty its cache."),
		pick.If(member, "predicate c", "cache_erase_nolock"))
	d.does(func(f *machine.Frame) uint64 {
		visit := func(each uint64) bool {
			f.Set(c, each)
			f.At(erase)
			holds := func(e cacheEntry) bool { return r.cachedIMP(f.Get(c), e.sel) == e.imp }
			if stale := r.flushing.stale; stale == nil || slices.ContainsFunc(stale, holds) {
				r.fn.erase.Call(f.Get(c)+r.offset.cache, f.Get(c))
			}
			return true
		}
		if f.Get(cls) == 0 {
			r.eachRealized(visit)
		} else {
			r.eachInSubtree(f.Get(cls), visit)
		}
		return void
	})
}

func (r *Runtime) defineErase() {
	member := r.Target.Functions.CacheMembers
	d := r.declare(&r.fn.erase,
		"void "+pick.If(member, "cache_t::eraseNolock", "cache_erase_nolock")+"(cache_t *this, Class cls)",
		"Empties one cache, which keeps its capacity.")
	const this, cls = 0, 1
	d.takes(pick.If[machine.Var](member, this, cls))
	capacity := d.local(pick.If(member, "unsigned capacity", "mask_t capacity"))
	oldBuckets := d.local("bucket_t *oldBuckets")
	buckets := d.local("bucket_t *buckets")
	d.step("A cache with no entries stays as it is.", "occupied 0")
	find := d.step("oldBuckets is its table; buckets is the shared empty one of that capacity.", "oldBuckets buckets")
	install := d.step("Point the cache at the empty table.", "setBucketsAndMask capacity")
	discard := d.step("Put the old table with the garbage.", "oldBuckets capacity")
	d.does(func(f *machine.Frame) uint64 {
		c := r.Cache(pick.If(member, f.Get(this)-r.offset.cache, f.Get(cls)))
		if c.Occupied == 0 {
			return void
		}
		f.Set(capacity, uint64(c.Capacity()))
		f.At(find)
		f.Set(oldBuckets, c.Buckets)
		f.Set(buckets, r.ensureEmptyBuckets(uint32(f.Get(capacity))))
		f.At(install)
		change := r.record(Flushed, c)
		change.Reason, change.NewBuckets = r.flushing.reason, f.Get(buckets)
		r.recordDropped(change, c)
		r.fn.setBuckets.Call(c.Class+r.offset.cache, f.Get(buckets), max(f.Get(capacity), 1)-1)
		f.At(discard)
		return r.fn.discardTable.Call(f.Get(oldBuckets), f.Get(capacity))
	})
}
