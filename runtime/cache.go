package runtime

import (
	"math/bits"

	"rtdb/arch"
	"rtdb/machine"
)

// This file reads a method cache. Where the mask lies, and how a bucket encodes its IMP, depend on the target. A cache
// that has no table of its own points at shared empty buckets, so the messenger needs no test for that.

// EndMarker is the selector word of the bucket that sends an x86_64 probe back to the start.
const EndMarker = 1

// garbageThreshold is how many bytes of replaced tables libobjc lets pile up before it frees them.
const garbageThreshold = 32 << 10

// cacheState is what libobjc keeps about caches outside of them.
type cacheState struct {
	empty       uint64   // _objc_empty_cache
	largerEmpty []uint64 // shared empty tables, by the logarithm of their capacity
	garbage     []uint64
	garbageSize uint64
}

func (r *Runtime) setUpCaches() {
	size := uint64(r.Target.Cache.EmptyCapacity+1) * r.offset.bucketSize
	r.caches.empty = r.Module.Text.Alloc(size, r.offset.bucketSize)
	r.Machine.DefineSymbol(r.Module, machine.Symbol{Name: "_objc_empty_cache", Addr: r.caches.empty, Size: size})
}

// A Cache is what a class's cache_t holds.
type Cache struct {
	Class, Buckets uint64
	Mask, Occupied uint32
}

// Capacity returns the number of buckets, or 0 for a cache that was never used.
func (c Cache) Capacity() uint32 {
	if c.Mask == 0 {
		return 0
	}
	return c.Mask + 1
}

// Cache returns a class's cache.
func (r *Reader) Cache(cls uint64) Cache {
	c := Cache{Class: cls}
	policy, word := &r.Target.Cache, r.mem.U64(cls+r.offset.cache)
	if policy.MaskInBuckets {
		c.Buckets, c.Mask = word&policy.BucketsMask, uint32(word>>policy.MaskShift)
	} else {
		c.Buckets, c.Mask = word, r.mem.U32(cls+r.offset.cacheMask)
	}
	if policy.HasFlags {
		c.Occupied = uint32(r.mem.U16(cls + r.offset.cacheOccupied))
	} else {
		c.Occupied = r.mem.U32(cls + r.offset.cacheOccupied)
	}
	return c
}

// cacheAt is Cache for the address of a cache_t, which is the `this` of its member functions.
func (r *Reader) cacheAt(this uint64) Cache { return r.Cache(this - r.offset.cache) }

func (r *Runtime) setOccupied(cls uint64, occupied uint32) {
	if r.Target.Cache.HasFlags {
		r.mem.SetU16(cls+r.offset.cacheOccupied, uint16(occupied))
	} else {
		r.mem.SetU32(cls+r.offset.cacheOccupied, occupied)
	}
}

// A Bucket is one slot of a cache.
type Bucket struct {
	Addr uint64
	// Sel is 0 in a free bucket, and EndMarker in the end marker.
	Sel uint64
	// Stored is the IMP as it lies in memory, and IMP is that decoded.
	Stored, IMP uint64
}

// Bucket returns slot i of a cache. It does not check a signature.
func (r *Reader) Bucket(c Cache, i uint32) Bucket {
	addr := r.bucketAddr(c.Buckets, uint64(i))
	b := Bucket{Addr: addr, Sel: r.mem.U64(addr + r.offset.bucketSel), Stored: r.mem.U64(addr + r.offset.bucketIMP)}
	if b.Sel != EndMarker {
		b.IMP = r.uncheckedIMP(b.Stored, c.Class)
	}
	return b
}

// CheckBucket faults, as a hit would, if the IMP in a bucket has a wrong signature. It changes nothing.
func (r *Reader) CheckBucket(c Cache, b Bucket) {
	r.decodeIMP(b.Stored, cacheSlot{c.Class, c.Buckets, b.Addr, b.Sel})
}

// bucketAddr cuts the index to a mask_t, as the user may have assigned anything to it.
func (r *Reader) bucketAddr(buckets, i uint64) uint64 {
	return buckets + uint64(uint32(i))*r.offset.bucketSize
}

// A cacheSlot is what the encoding of a cached IMP can depend on.
type cacheSlot struct{ cls, buckets, bucket, sel uint64 }

func (r *Reader) cacheModifier(s cacheSlot) uint64 {
	signing := &r.Target.Signing
	modifier := s.bucket
	if signing.CacheUsesArray {
		modifier = s.buckets
	}
	if signing.CacheUsesSelector {
		modifier ^= s.sel
	}
	if signing.CacheUsesClass {
		modifier ^= s.cls
	}
	return modifier
}

func (r *Reader) encodeIMP(imp uint64, s cacheSlot) uint64 {
	switch encoding := r.Target.Cache.IMPEncoding; {
	case imp == 0 || encoding == arch.IMPPlain:
		return imp
	case encoding == arch.IMPXorClass:
		return imp ^ s.cls
	}
	return r.m.Sign(r.m.CodeAddress(imp), machine.KeyIB, r.cacheModifier(s))
}

// decodeIMP faults on a wrong signature.
func (r *Reader) decodeIMP(stored uint64, s cacheSlot) uint64 {
	if r.Target.Cache.IMPEncoding == arch.IMPSigned {
		r.m.Authenticate(stored, machine.KeyIB, r.cacheModifier(s))
	}
	return r.uncheckedIMP(stored, s.cls)
}

func (r *Reader) uncheckedIMP(stored, cls uint64) uint64 {
	switch encoding := r.Target.Cache.IMPEncoding; {
	case stored == 0 || encoding == arch.IMPPlain:
		return stored
	case encoding == arch.IMPXorClass:
		return stored ^ cls
	}
	return r.m.FunctionPointer(r.m.Strip(stored, machine.KeyIB))
}

// Probe returns the slots that a search for sel examines, in order, and whether the last one holds it.
func (r *Reader) Probe(c Cache, sel uint64) (slots []uint32, hit bool) {
	policy := &r.Target.Cache
	i := policy.Hash(sel, c.Mask)
	for range uint64(c.Mask) + 1 { // a mask that is not all ones may never lead back to the start
		slots = append(slots, i)
		if held := r.bucketSel(c.Buckets, uint64(i)); held == 0 || held == sel {
			return slots, held != 0
		}
		i = policy.Next(i, c.Mask)
		r.m.Poll()
	}
	return slots, false
}

// CachedEntries returns the buckets of a cache that are in use.
func (r *Reader) CachedEntries(c Cache) (entries []Bucket) {
	r.checkList(c.Buckets, uint64(c.Capacity())*r.offset.bucketSize)
	for i := range c.Capacity() {
		if b := r.Bucket(c, i); b.Sel > EndMarker {
			entries = append(entries, b)
		}
	}
	return entries
}

func (r *Reader) tableSize(capacity uint32) uint64 {
	if r.Target.Cache.EndMarker == arch.EndMarkerExtra {
		return (uint64(capacity) + 1) * r.offset.bucketSize
	}
	return uint64(capacity) * r.offset.bucketSize
}

// emptyBuckets gives the shared table that stands for an emptied cache, or 0 if it has not been made.
func (r *Reader) emptyBuckets(capacity uint32) uint64 {
	if capacity <= r.Target.Cache.EmptyCapacity {
		return r.caches.empty
	}
	if index := bits.Len32(capacity) - 1; index < len(r.caches.largerEmpty) {
		return r.caches.largerEmpty[index]
	}
	return 0
}

func (r *Runtime) ensureEmptyBuckets(capacity uint32) uint64 {
	if r.emptyBuckets(capacity) == 0 {
		table := r.fn.calloc.Call(r.tableSize(capacity), 1)
		for len(r.caches.largerEmpty) < bits.Len32(capacity) {
			r.caches.largerEmpty = append(r.caches.largerEmpty, table)
		}
	}
	return r.emptyBuckets(capacity)
}

// IsConstantEmpty reports whether a cache points at shared empty buckets instead of a table of its own.
func (r *Reader) IsConstantEmpty(c Cache) bool {
	return c.Occupied == 0 && c.Buckets == r.emptyBuckets(c.Capacity())
}

// IsFull reports whether a cache's own table has to be replaced before it takes another entry.
func (r *Reader) IsFull(c Cache) bool {
	return !r.IsConstantEmpty(c) && !r.hasRoom(uint64(c.Occupied)+1, uint64(c.Capacity()))
}

func (r *Reader) hasRoom(entries, capacity uint64) bool {
	return entries <= uint64(r.Target.Cache.Limit(uint32(capacity)))
}

func (r *Reader) bucketSel(buckets, i uint64) uint64 {
	return r.mem.U64(r.bucketAddr(buckets, i) + r.offset.bucketSel)
}
