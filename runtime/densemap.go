package runtime

import (
	"iter"
	"math/bits"

	"rtdb/heap"
	"rtdb/internal/pick"
	"rtdb/layout"
)

// A denseMap is objc4's hash table of pointers: an array of pairs of a key and a value, probed quadratically.
type denseMap struct {
	*Reader
	addr, pairSize uint64
	// disguised says that a key is stored as a DisguisedPtr.
	disguised bool
}

// denseMapOffsets are those of the counts. The pointer to the pairs comes first.
type denseMapOffsets struct{ entries, tombstones, buckets, size uint64 }

const (
	emptyKey, tombstoneKey = 1<<64 - 1, 1<<64 - 2
	fewestPairs            = 4
)

func denseMapOffsetsOf(t *layout.Type) denseMapOffsets {
	of := func(name string) uint64 {
		field, _ := t.Field(name)
		return field.Offset
	}
	return denseMapOffsets{of("NumEntries"), of("NumTombstones"), of("NumBuckets"), t.Size}
}

// disguise hides a pointer from leak checkers, as libobjc's tables do. It is its own inverse.
func disguise(pointer uint64) uint64 { return -pointer }

func pointerHash(pointer uint64) uint64 {
	hash := (pointer ^ pointer>>4) * 0x8a970be7488fda55
	return uint64(uint32(hash ^ bits.ReverseBytes64(hash)))
}

// code turns a key into the word that stands for it, and back.
func (d denseMap) code(word uint64) uint64 {
	if d.disguised {
		return disguise(word)
	}
	return word
}

func (d denseMap) key(pair uint64) uint64 { return d.code(d.mem.U64(pair)) }
func (d denseMap) size() uint64           { return uint64(d.mem.U32(d.addr + d.denseMaps.entries)) }
func (d denseMap) tombstones() uint64     { return uint64(d.mem.U32(d.addr + d.denseMaps.tombstones)) }
func (d denseMap) capacity() uint64       { return uint64(d.mem.U32(d.addr + d.denseMaps.buckets)) }
func (d denseMap) end() uint64            { return d.mem.U64(d.addr) + d.capacity()*d.pairSize }

// pairs gives the pairs that are in use, in the order of the array as it is now.
func (d denseMap) pairs() iter.Seq[uint64] {
	first, end := d.mem.U64(d.addr), d.end()
	return func(yield func(uint64) bool) {
		for pair := first; pair < end; pair += d.pairSize {
			if d.key(pair) < tombstoneKey && !yield(pair) {
				return
			}
			d.m.Poll()
		}
	}
}

// find gives the pair that holds a key or else the one to put it in, which is 0 if there is none.
func (d denseMap) find(key uint64) (pair uint64, found bool) {
	pairs, capacity := d.mem.U64(d.addr), d.capacity()
	var free uint64
	for i, step := pointerHash(key), uint64(1); step <= capacity; i, step = i+step, step+1 {
		pair = pairs + (i&(capacity-1))*d.pairSize
		held := d.key(pair)
		if held == key {
			return pair, true
		}
		if free == 0 && held >= tombstoneKey {
			free = pair
		}
		if held == emptyKey {
			break
		}
	}
	return free, false
}

// get gives the pair that holds a key, or 0.
func (d denseMap) get(key uint64) uint64 {
	pair, found := d.find(key)
	return pick.If(found, pair, 0)
}

// valueIn is the address of a pair's value.
func valueIn(pair uint64) uint64 { return pair + heap.WordSize }

func (r *Runtime) setPairCounts(d denseMap, entries, tombstones uint64) {
	r.mem.SetU32(d.addr+r.denseMaps.entries, uint32(entries))
	r.mem.SetU32(d.addr+r.denseMaps.tombstones, uint32(tombstones))
}

// emplace gives a key's pair. The value of one that it has added is all zeros.
func (r *Runtime) emplace(d denseMap, key uint64) (pair uint64, added bool) {
	pair, found := d.find(key)
	if found {
		return pair, false
	}
	entries, capacity := d.size()+1, d.capacity()
	if entries*4 >= capacity*3 {
		r.rehash(d, max(capacity*2, fewestPairs))
	} else if entries+d.tombstones()+capacity/8 >= capacity {
		r.rehash(d, capacity)
	}
	pair, _ = d.find(key)
	tombstones := d.tombstones()
	if d.key(pair) == tombstoneKey {
		tombstones--
	}
	r.setPairCounts(d, entries, tombstones)
	r.mem.Fill(pair, d.pairSize, 0)
	r.mem.SetU64(pair, d.code(key))
	return pair, true
}

// rehash moves the pairs to a new array. With no capacity the map has none.
func (r *Runtime) rehash(d denseMap, capacity uint64) {
	old, used := d.mem.U64(d.addr), d.pairs()
	var pairs uint64
	if capacity > 0 {
		pairs = r.calloc(capacity * d.pairSize)
	}
	for i := range capacity {
		r.mem.SetU64(pairs+i*d.pairSize, d.code(emptyKey))
	}
	r.mem.SetU64(d.addr, pairs)
	r.mem.SetU32(d.addr+r.denseMaps.buckets, uint32(capacity))
	r.setPairCounts(d, d.size(), 0)
	for from := range used {
		to, _ := d.find(d.key(from))
		r.mem.Copy(to, from, d.pairSize)
	}
	r.freeIfOwned(old)
}

// erasePair leaves a tombstone. Then it gives back the array if that is empty, or most of one that is huge and sparse.
func (r *Runtime) erasePair(d denseMap, pair uint64) {
	const largestSparse = 1024
	r.mem.SetU64(pair, d.code(tombstoneKey))
	r.setPairCounts(d, d.size()-1, d.tombstones()+1)
	if left := d.size(); left == 0 {
		r.rehash(d, 0)
	} else if d.capacity()/16 > left && d.capacity() > largestSparse {
		r.rehash(d, max(uint64(1)<<bits.Len64(left*2-1), fewestPairs))
	}
}
