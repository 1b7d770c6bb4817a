package runtime

import (
	"cmp"
	"fmt"

	"rtdb/internal/pick"
	"rtdb/machine"
)

// A cache is an open-addressed table. An insert probes from the selector's hash for a free bucket. If the table would
// be too full, it first gets a larger, empty one (reallocate.go). The rule for that is the target's Cache.Limit, which
// the views ask too. objc4 merged three functions into cache_t::insert, so there are two outlines.

type cacheRoutines struct {
	// fill takes the class, and insert its cache and then the class. Both go on with sel, imp and the receiver.
	fill, insert, find, expand                         *machine.Function
	reallocate, allocateBuckets, setBuckets, setBucket *machine.Function
	incrementOccupied, discardTable, collectGarbage    *machine.Function
	erase, flushCaches                                 *machine.Function
}

func (r *Runtime) defineCacheRoutines() {
	has := &r.Target.Functions
	if !has.CacheMembers {
		r.defineFill()
	}
	if has.CacheInsert {
		r.defineInsert()
	} else {
		r.defineFillNolock()
		r.defineFind()
		r.defineExpand()
	}
	r.defineReallocate()
	r.defineAllocateBuckets()
	r.defineCacheStores()
	r.defineDiscardTable()
	r.defineCollectGarbage()
	r.defineErase()
	r.defineFlushCaches()
}

// Fill caches an IMP, unless the class is not yet initialized. It never reads at sel.
func (r *Runtime) Fill(cls, sel, imp, receiver uint64) {
	if r.fn.fill != nil {
		r.fn.fill.Call(cls, sel, imp, receiver)
	} else {
		r.fn.insert.Call(cls+r.offset.cache, cls, sel, imp, receiver)
	}
}

func (r *Runtime) defineFill() {
	checks := r.Target.Functions.CacheInsert
	d := r.declare(&r.fn.fill, "void cache_fill(Class cls, SEL sel, IMP imp, id receiver)",
		"Adds an entry to the class's cache.")
	const cls, sel, imp, receiver = 0, 1, 2, 3
	cache := d.localIf(checks, "cache_t *cache")
	check := d.stepIf(checks, "Cache nothing until the class has finished +initialize.", "isInitialized")
	insert := d.step("Add the entry to the class's cache.", pick.If(checks, "cache insert", "cache_fill_nolock"))
	d.does(func(f *machine.Frame) uint64 {
		f.At(check)
		if checks && !r.IsInitialized(f.Get(cls)) {
			return void
		}
		f.Set(cache, f.Get(cls)+r.offset.cache)
		f.At(insert)
		return r.fn.insert.Call(f.Get(cache), f.Get(cls), f.Get(sel), f.Get(imp), f.Get(receiver))
	})
}

const insertDoc = "Replaces the table if it is missing or too full, then stores the entry in the first free bucket " +
	"from its hash."

func (r *Runtime) defineInsert() {
	policy, ownsClass := &r.Target.Cache, r.Target.Functions.CacheMembers
	d := r.declare(&r.fn.insert, "void cache_t::insert(cache_t *this, Class cls, SEL sel, IMP imp, id receiver)",
		insertDoc)
	const this, cls, sel, imp, receiver = 0, 1, 2, 3, 4
	if ownsClass {
		d.takes(this, sel, imp, receiver)
	}
	newOccupied := d.local("mask_t newOccupied")
	oldCapacity := d.local("unsigned oldCapacity")
	capacity := d.local("unsigned capacity")
	b := d.local("bucket_t *b")
	m := d.local("mask_t m")
	begin := d.local("mask_t begin")
	i := d.local("mask_t i")
	check := d.stepIf(ownsClass, "Cache nothing until the class has finished +initialize.", "isInitialized")
	count := d.step("newOccupied is one more than the entries in use; capacity is the table's size.",
		"newOccupied occupied")
	first := d.step("If the cache has no table of its own, allocate one.", "isConstantEmptyCache")
	grow := d.step("If the table has no room for newOccupied, double capacity and allocate a new one.",
		"newOccupied capacity")
	hash := d.step("m = capacity - 1; begin and i are the selector's hash under m.", "bucket_t b buckets")
	store := d.step("If bucket i is free, count it and store sel and imp there.", "b i sel 0")
	same := d.step("If bucket i holds sel already, there is nothing to do.", "if b i sel")
	next := d.step("Move i to the next bucket and try that, until i is back at begin.", "cache_next begin")
	corrupt := d.step("No bucket is free, so report a corrupt cache.", "bad_cache")
	d.does(func(f *machine.Frame) uint64 {
		cache := func() Cache { return r.cacheAt(f.Get(this)) }
		f.At(check)
		if ownsClass && !r.IsInitialized(cache().Class) {
			return void
		}
		f.At(count)
		f.Set(newOccupied, uint64(cache().Occupied+1))
		f.Set(oldCapacity, uint64(cache().Capacity()))
		f.Set(capacity, f.Get(oldCapacity))
		f.At(first)
		if r.IsConstantEmpty(cache()) {
			f.Set(capacity, cmp.Or(f.Get(capacity), uint64(policy.InitialCapacity)))
			r.fn.reallocate.Call(f.Get(this), f.Get(oldCapacity), f.Get(capacity), 0, f.Get(sel))
		} else {
			f.At(grow)
			if !r.hasRoom(f.Get(newOccupied), f.Get(capacity)) {
				f.Set(capacity, r.grownCapacity(f.Get(capacity)))
				r.fn.reallocate.Call(f.Get(this), f.Get(oldCapacity), f.Get(capacity), 1, f.Get(sel))
			}
		}
		f.At(hash)
		f.Set(b, cache().Buckets)
		f.Set(m, uint64(uint32(f.Get(capacity)-1)))
		f.Set(begin, r.compute(&r.helpers.cacheHash, f.Get(sel), f.Get(m)))
		f.Set(i, f.Get(begin))
		for tried := uint64(0); tried <= f.Get(m); tried++ { // a mask that is not all ones may never lead back to begin
			f.At(store)
			if r.bucketSel(f.Get(b), f.Get(i)) == 0 {
				r.occupy(cache(), r.bucketAddr(f.Get(b), f.Get(i)), f.Get(sel), f.Get(imp))
				return void
			}
			f.At(same)
			if r.bucketSel(f.Get(b), f.Get(i)) == f.Get(sel) {
				return void
			}
			f.At(next)
			f.Set(i, r.compute(&r.helpers.cacheNext, f.Get(i), f.Get(m)))
			r.m.Poll()
		}
		f.At(corrupt)
		r.badCache(cache(), f.Get(sel), f.Get(receiver))
		return void
	})
}

func (r *Runtime) defineFillNolock() {
	hasKey := r.Target.Source.BucketKey
	d := r.declare(&r.fn.insert, "void cache_fill_nolock(cache_t *this, Class cls, SEL sel, IMP imp, id receiver)",
		insertDoc)
	const cls, sel, imp, receiver = 1, 2, 3, 4
	d.takes(cls, sel, imp, receiver)
	cache := d.local("cache_t *cache")
	key := d.localIf(hasKey, "cache_key_t key")
	newOccupied := d.local("mask_t newOccupied")
	capacity := d.local("mask_t capacity")
	bucket := d.local("bucket_t *bucket")
	d.step("Cache nothing until the class has finished +initialize.", "isInitialized")
	same := d.step("If the cache holds sel already, there is nothing to do.", "cache_getImp")
	get := d.step("cache is the class's cache.", "cache getCache")
	count := d.step("newOccupied is one more than the entries in use; capacity is the table's size.",
		"newOccupied occupied")
	first := d.step("If the cache has no table of its own, allocate one.", "isConstantEmptyCache")
	grow := d.step("If the table has no room for newOccupied, expand it.", "newOccupied capacity")
	find := d.step("bucket is the selector's own bucket, or the first free one from its hash.", "bucket find")
	store := d.step("If bucket is free, count it and store sel and imp there.", "incrementOccupied")
	d.does(func(f *machine.Frame) uint64 {
		if !r.IsInitialized(f.Get(cls)) {
			return void
		}
		f.At(same)
		if r.cachedIMP(f.Get(cls), f.Get(sel)) != 0 {
			return void
		}
		f.At(get)
		f.Set(cache, f.Get(cls)+r.offset.cache)
		f.Set(key, f.Get(sel))
		current := func() Cache { return r.cacheAt(f.Get(cache)) }
		f.At(count)
		f.Set(newOccupied, uint64(current().Occupied+1))
		f.Set(capacity, uint64(current().Capacity()))
		f.At(first)
		if r.IsConstantEmpty(current()) {
			size := cmp.Or(f.Get(capacity), uint64(r.Target.Cache.InitialCapacity))
			r.fn.reallocate.Call(f.Get(cache), f.Get(capacity), size, 0, f.Get(key))
		} else {
			f.At(grow)
			if !r.hasRoom(f.Get(newOccupied), f.Get(capacity)) {
				r.fn.expand.Call(f.Get(cache), f.Get(key))
			}
		}
		f.At(find)
		f.Set(bucket, r.fn.find.Call(f.Get(cache), f.Get(key), f.Get(receiver)))
		f.At(store)
		if r.bucketSel(f.Get(bucket), 0) == 0 {
			r.occupy(current(), f.Get(bucket), f.Get(key), f.Get(imp))
		}
		return void
	})
}

func (r *Runtime) defineFind() {
	key := pick.If(r.Target.Source.BucketKey, "cache_key_t k", "SEL s")
	d := r.declare(&r.fn.find, "bucket_t *cache_t::find(cache_t *this, "+key+", id receiver)",
		"Probes from the selector's hash for its bucket or a free one.")
	const this, sel, receiver = 0, 1, 2
	b := d.local("bucket_t *b")
	m := d.local("mask_t m")
	begin := d.local("mask_t begin")
	i := d.local("mask_t i")
	d.step("b is the table and m its mask.", "b buckets")
	hash := d.step("begin and i are the selector's hash under m.", "begin cache_hash")
	test := d.step("If bucket i is free or holds the selector, return it.", "b i 0")
	next := d.step("Move i to the next bucket and try that, until i is back at begin.", "cache_next begin")
	corrupt := d.step("No bucket is free, so report a corrupt cache.", "bad_cache")
	d.does(func(f *machine.Frame) uint64 {
		c := r.cacheAt(f.Get(this))
		f.Set(b, c.Buckets)
		f.Set(m, uint64(c.Mask))
		f.At(hash)
		f.Set(begin, r.compute(&r.helpers.cacheHash, f.Get(sel), f.Get(m)))
		f.Set(i, f.Get(begin))
		for tried := uint64(0); tried <= f.Get(m); tried++ {
			f.At(test)
			if held := r.bucketSel(f.Get(b), f.Get(i)); held == 0 || held == f.Get(sel) {
				return r.bucketAddr(f.Get(b), f.Get(i))
			}
			f.At(next)
			f.Set(i, r.compute(&r.helpers.cacheNext, f.Get(i), f.Get(m)))
			r.m.Poll()
		}
		f.At(corrupt)
		r.badCache(c, f.Get(sel), f.Get(receiver))
		return 0
	})
}

// occupy counts a free bucket and fills it.
func (r *Runtime) occupy(c Cache, bucket, sel, imp uint64) {
	change := r.record(Inserted, c)
	change.Sel, change.IMP = sel, imp
	change.Slot, change.Occupied = uint32((bucket-c.Buckets)/r.offset.bucketSize), c.Occupied+1
	r.fn.incrementOccupied.Call(c.Class + r.offset.cache)
	r.fn.setBucket.Call(bucket, c.Buckets, sel, imp, c.Class)
}

func (r *Runtime) defineCacheStores() {
	r.simple(&r.fn.incrementOccupied, "void cache_t::incrementOccupied(cache_t *this)",
		"Counts one more bucket in use.", "_occupied", func(f *machine.Frame) uint64 {
			c := r.cacheAt(f.Get(0))
			r.setOccupied(c.Class, c.Occupied+1)
			return void
		})
	r.defineSetBuckets()
	r.defineSetBucket()
}

func (r *Runtime) defineSetBucket() {
	has, key := &r.Target.Functions, pick.If(r.Target.Source.BucketKey, "cache_key_t newKey", "SEL newSel")
	d := r.declare(&r.fn.setBucket,
		"void bucket_t::set(bucket_t *this, bucket_t *base, "+key+", IMP newImp, Class cls)",
		"Stores a selector and its IMP in one bucket.")
	const this, base, newSel, newImp, cls = 0, 1, 2, 3, 4
	switch {
	case !has.CacheInsert:
		d.takes(this, newSel, newImp)
	case !has.CacheMembers:
		d.takes(this, newSel, newImp, cls)
	}
	encoded := d.localIf(has.CacheInsert, pick.If(r.Target.CPU.ARM, "uintptr_t encodedImp", "uintptr_t newIMP"))
	encode := d.stepIf(has.CacheInsert, "Encode newImp as this target's buckets hold it.", "impEncoding Encoded")
	store := d.step("Store the IMP and then the selector, so that no send finds half an entry.",
		pick.If(r.Target.CPU.ARM, "stp this", "_imp"))
	d.does(func(f *machine.Frame) uint64 {
		f.At(encode)
		f.Set(encoded, f.Get(newImp))
		if f.Get(cls) != 0 { // the end marker has no class, and is stored as it is
			slot := cacheSlot{f.Get(cls), f.Get(base), f.Get(this), f.Get(newSel)}
			f.Set(encoded, r.encodeIMP(f.Get(newImp), slot))
		}
		f.At(store)
		r.mem.SetU64(f.Get(this)+r.offset.bucketIMP, f.Get(encoded))
		r.mem.SetU64(f.Get(this)+r.offset.bucketSel, f.Get(newSel))
		return void
	})
}

func (r *Runtime) badCache(c Cache, sel, receiver uint64) {
	const complaint = "Method cache corrupted. This may be a message to an invalid object, or a memory error " +
		"somewhere else."
	zone, role := r.Machine.Heap, pick.If(receiver == 0, "unused", "receiver")
	table := fmt.Sprintf("buckets %#x, mask %#x", c.Buckets, c.Mask)
	if r.Target.Cache.MaskInBuckets {
		table = fmt.Sprintf("buckets and mask %#x", r.mem.U64(c.Class+r.offset.cache))
	}
	r.Inform(complaint)
	r.Inform("%s %#x, SEL %#x, isa %#x, cache %#x, %s, occupied %#x", role, receiver, sel, c.Class,
		c.Class+r.offset.cache, table, c.Occupied)
	r.Inform("%s %d bytes, buckets %d bytes", role, zone.Size(receiver), zone.Size(c.Buckets))
	r.Inform("selector '%s'", r.SelName(sel))
	r.Inform("isa '%s'", r.ClassName(c.Class))
	r.Fatal(complaint)
}
