package runtime

import (
	"cmp"
	"slices"

	"rtdb/arch"
	"rtdb/internal/pick"
	"rtdb/machine"
)

// A full cache gets a new, empty table of twice the size. Its entries are not copied: they come back as they are sent.
// Another thread may still be probing the old table, so that joins the garbage, which is freed when there is enough.

func (r *Runtime) defineExpand() {
	d := r.declare(&r.fn.expand, "void cache_t::expand(cache_t *this)", "Doubles the cache's capacity.")
	const this = 0
	sel := d.extra("")
	oldCapacity := d.local("uint32_t oldCapacity")
	newCapacity := d.local("uint32_t newCapacity")
	d.step("oldCapacity is the table's size, and newCapacity twice that.", "oldCapacity capacity")
	replace := d.step("Replace the table with an empty one of newCapacity.", "reallocate")
	d.does(func(f *machine.Frame) uint64 {
		f.Set(oldCapacity, uint64(r.cacheAt(f.Get(this)).Capacity()))
		f.Set(newCapacity, r.grownCapacity(f.Get(oldCapacity)))
		f.At(replace)
		return r.fn.reallocate.Call(f.Get(this), f.Get(oldCapacity), f.Get(newCapacity), 1, f.Get(sel))
	})
}

// grownCapacity is the size of the table that replaces a full one.
func (r *Runtime) grownCapacity(capacity uint64) uint64 {
	policy := &r.Target.Cache
	if capacity == 0 {
		return uint64(policy.InitialCapacity)
	}
	const largestPowerOfTwo = 1 << 31
	return min(capacity*2, uint64(cmp.Or(policy.MaxCapacity, largestPowerOfTwo)))
}

func (r *Runtime) defineReallocate() {
	toldToFree := r.Target.Functions.CacheInsert
	d := r.declare(&r.fn.reallocate,
		"void cache_t::reallocate(cache_t *this, mask_t oldCapacity, mask_t newCapacity"+
			pick.If(toldToFree, ", bool freeOld)", ")"),
		"Allocates an empty table. The old one's entries are not copied.")
	const this, oldCapacity, newCapacity, freeOld = 0, 1, 2, 3
	if !toldToFree {
		d.extra("bool freeOld")
	}
	sel := d.extra("")
	oldBuckets := d.local("bucket_t *oldBuckets")
	newBuckets := d.local("bucket_t *newBuckets")
	d.step("oldBuckets is the present table.", "oldBuckets buckets")
	allocate := d.step("newBuckets is an empty table of newCapacity.", "newBuckets allocateBuckets")
	install := d.step("Point the cache at newBuckets. No entry is copied, so all of them are lost.",
		"setBucketsAndMask")
	discard := d.step("If freeOld, put the old table with the garbage.", "if freeOld")
	d.does(func(f *machine.Frame) uint64 {
		c := r.cacheAt(f.Get(this))
		f.Set(oldBuckets, c.Buckets)
		f.At(allocate)
		f.Set(newBuckets, r.fn.allocateBuckets.Call(f.Get(newCapacity)))
		f.At(install)
		change := r.record(Allocated, c)
		change.Sel = f.Get(sel)
		change.NewCapacity, change.NewBuckets = uint32(f.Get(newCapacity)), f.Get(newBuckets)
		if f.Is(freeOld) {
			change.Kind = Grew
			r.recordDropped(change, c)
		}
		r.fn.setBuckets.Call(f.Get(this), f.Get(newBuckets), uint64(uint32(f.Get(newCapacity)-1)))
		f.At(discard)
		if f.Is(freeOld) {
			r.fn.discardTable.Call(f.Get(oldBuckets), f.Get(oldCapacity))
		}
		return void
	})
}

func (r *Runtime) defineAllocateBuckets() {
	marked := r.Target.Cache.EndMarker != arch.NoEndMarker
	scope := pick.If(r.Target.Functions.CacheMembers, "cache_t::", "")
	d := r.declare(&r.fn.allocateBuckets, "bucket_t *"+scope+"allocateBuckets(mask_t newCapacity)",
		"Allocates a table of free buckets.")
	const newCapacity = 0
	newBuckets := d.localIf(marked, "bucket_t *newBuckets")
	end := d.localIf(marked, "bucket_t *end")
	d.step("Allocate zeroed memory for newCapacity buckets.", "calloc or mallocBuckets")
	find := d.stepIf(marked, "end is the last bucket.", "end endMarker")
	mark := d.stepIf(marked, "Make end the end marker: its selector is 1, and its IMP leads back to the start.",
		"end newBuckets")
	d.does(func(f *machine.Frame) uint64 {
		size := r.tableSize(uint32(f.Get(newCapacity)))
		f.Set(newBuckets, r.fn.calloc.Call(size, 1))
		if marked {
			f.At(find)
			f.Set(end, f.Get(newBuckets)+size-r.offset.bucketSize)
			f.At(mark)
			r.fn.setBucket.Call(f.Get(end), f.Get(newBuckets), EndMarker, f.Get(newBuckets), 0)
		}
		return f.Get(newBuckets)
	})
}

func (r *Runtime) defineSetBuckets() {
	policy := &r.Target.Cache
	d := r.declare(&r.fn.setBuckets,
		"void cache_t::setBucketsAndMask(cache_t *this, bucket_t *newBuckets, mask_t newMask)",
		"Points the cache at another table, with no bucket in use.")
	const this, newBuckets, newMask = 0, 1, 2
	d.step(pick.If(policy.MaskInBuckets, "Store newBuckets, with newMask in the top bits of the same word.",
		"Store newBuckets and then newMask."), pick.If(policy.MaskInBuckets, "maskShift", "newBuckets"))
	reset := d.step("No bucket is in use.", "_occupied 0")
	d.does(func(f *machine.Frame) uint64 {
		cls := f.Get(this) - r.offset.cache
		if policy.MaskInBuckets {
			r.mem.SetU64(f.Get(this), f.Get(newMask)<<policy.MaskShift|f.Get(newBuckets))
		} else {
			r.mem.SetU64(f.Get(this), f.Get(newBuckets))
			r.mem.SetU32(cls+r.offset.cacheMask, uint32(f.Get(newMask)))
		}
		f.At(reset)
		r.setOccupied(cls, 0)
		return void
	})
}

// A replaced table is not freed at once: as in libobjc, its entries stay readable for a while.
func (r *Runtime) defineDiscardTable() {
	has := &r.Target.Functions
	name := pick.If(has.CacheMembers, "cache_t::collect_free", "cache_collect_free")
	d := r.declare(&r.fn.discardTable, "void "+name+"(bucket_t *data, mask_t capacity)",
		"Keeps a replaced table until no send can still be reading it.")
	const data, capacity = 0, 1
	d.step("Add the table to the garbage, and count its bytes.", "garbage_byte_size")
	collect := d.stepIf(has.CacheInsert, "Free the garbage if there is enough of it.", "false")
	d.does(func(f *machine.Frame) uint64 {
		r.caches.garbage = append(r.caches.garbage, f.Get(data))
		r.caches.garbageSize += r.tableSize(uint32(f.Get(capacity)))
		f.At(collect)
		return r.fn.collectGarbage.Call(0)
	})
}

func (r *Runtime) defineCollectGarbage() {
	name := pick.If(r.Target.Functions.CacheMembers, "cache_t::collectNolock", "cache_collect")
	d := r.declare(&r.fn.collectGarbage, "void "+name+"(bool collectALot)", "Frees the replaced tables.")
	const collectALot = 0
	dead := d.local("bucket_t *dead")
	d.step("Unless collectALot, wait until there are 32 KiB of garbage.", "garbage_threshold")
	release := d.step("Free each dead table, the newest first.", "free dead")
	d.does(func(f *machine.Frame) uint64 {
		if r.caches.garbageSize < garbageThreshold && !f.Is(collectALot) {
			return void
		}
		garbage := r.caches.garbage
		r.caches.garbage, r.caches.garbageSize = nil, 0
		for _, table := range slices.Backward(garbage) {
			f.Set(dead, table)
			f.At(release)
			r.freeIfOwned(f.Get(dead))
		}
		return void
	})
}
