package foundation

import "rtdb/internal/sdk/builtin"

// An __NSArrayI is its count and then its objects. An __NSArrayM is a deque: its
// objects lie together somewhere in a larger buffer, so both ends grow cheaply.
const (
	singleObject = 8

	fixedCount   = 8
	fixedObjects = 16

	dequeSharers   = 8
	dequeList      = 16
	dequeOffset    = 24
	dequeCapacity  = 28
	dequeMutations = 32
	dequeCount     = 36
	dequeSize      = 40
)

// Array makes an autoreleased immutable array.
func Array(p *builtin.Process, objects ...uint64) uint64 { return p.Autorelease(newArray(p, objects)) }

// MutableArray makes an autoreleased mutable array.
func MutableArray(p *builtin.Process, objects ...uint64) uint64 {
	return p.Autorelease(newMutableArray(p, objects))
}

func newArray(p *process, objects []uint64) uint64 {
	array, slots := allocArray(p, uint64(len(objects)), false)
	storeRetained(p, slots, objects)
	return array
}

func newMutableArray(p *process, objects []uint64) uint64 {
	array, slots := allocArray(p, uint64(len(objects)), true)
	storeRetained(p, slots, objects)
	return array
}

// allocArray makes an array of the class that suits the count. The caller fills its slots.
func allocArray(p *process, count uint64, mutable bool) (array, slots uint64) {
	switch {
	case mutable:
		array = newObject(p, mutableArray, 0)
		return array, deque{p, array}.open(0, count)
	case count == 0:
		return staticObject(p, emptyArray, false), 0
	case count == 1:
		array = newObject(p, singleArray, 0)
		return array, array + singleObject
	}
	array = newObject(p, fixedArray, 8*count)
	p.Mem.SetU64(array+fixedCount, count)
	return array, array + fixedObjects
}

func storeRetained(p *process, slots uint64, objects []uint64) {
	for i, object := range objects {
		p.Mem.SetU64(slots+8*uint64(i), p.Retain(object))
	}
}

// storedObjects finds the objects of a concrete array or ordered set.
func storedObjects(p *process, array uint64, k kind) (slots, count uint64) {
	switch k {
	case singleArray:
		return array + singleObject, 1
	case constantArray:
		return p.Mem.U64(array + literalObjects), p.Mem.U64(array + literalCount)
	case fixedArray:
		return array + fixedObjects, p.Mem.U64(array + fixedCount)
	case frozenArray, mutableArray, fixedOrderedSet, mutableOrderedSet:
		mem := p.Mem
		return mem.U64(array+dequeList) + 8*uint64(mem.U32(array+dequeOffset)), uint64(mem.U32(array + dequeCount))
	}
	return 0, 0
}

// countOf is -count, for any collection.
func countOf(p *process, collection uint64) uint64 {
	switch k := kindOf(p, collection); {
	case k.isArray(), k.isOrderedSet():
		_, count := storedObjects(p, collection, k)
		return count
	case k.isDictionary(), k.isSet():
		return tableIn(p, collection).count()
	}
	return p.Send(collection, "count")
}

// objectAt is -objectAtIndex:, for an index that is in range.
func objectAt(p *process, array, index uint64) uint64 {
	if slots, count := storedObjects(p, array, kindOf(p, array)); index < count {
		return p.Mem.U64(slots + 8*index)
	}
	return p.Send(array, "objectAtIndex:", index)
}

// Elements lists what a for-in loop over the collection would visit: for a
// dictionary, its keys. It retains nothing, and gives none for nil.
func Elements(p *builtin.Process, collection uint64) []uint64 {
	switch k := kindOf(p, collection); {
	case k == nothing:
		return nil
	case k.isArray(), k.isOrderedSet():
		slots, count := storedObjects(p, collection, k)
		return words(p, slots, count)
	case k.isDictionary(), k.isSet():
		return tableIn(p, collection).liveKeys()
	}
	var objects []uint64
	for object := range fastEnumerated(p, collection) {
		objects = append(objects, object)
		limitList(p, len(objects))
	}
	return objects
}

// deque is the storage of an __NSArrayM or an ordered set. It neither retains nor releases.
type deque struct {
	p  *process
	at uint64
}

func (d deque) get(field uint64) uint64 { return uint64(d.p.Mem.U32(d.at + field)) }
func (d deque) set(field, value uint64) { d.p.Mem.SetU32(d.at+field, uint32(value)) }
func (d deque) count() uint64           { return d.get(dequeCount) }
func (d deque) mutated()                { d.set(dequeMutations, d.get(dequeMutations)+1) }

func (d deque) slot(index uint64) uint64 {
	return d.p.Mem.U64(d.at+dequeList) + 8*(d.get(dequeOffset)+index)
}

// open makes n slots at index, moving the shorter side, and returns the first.
func (d deque) open(index, n uint64) uint64 {
	d.own()
	mem := d.p.Mem
	count, offset := uint64(mem.U32(d.at+dequeCount)), uint64(mem.U32(d.at+dequeOffset))
	atFront := index < count-index
	if atFront && offset < n || !atFront && offset+count+n > uint64(mem.U32(d.at+dequeCapacity)) {
		offset = d.grow(n, atFront)
	}
	if atFront {
		d.p.Mem.Copy(d.slot(0)-8*n, d.slot(0), 8*index)
		offset -= n
		d.set(dequeOffset, offset)
	} else if index < count {
		d.p.Mem.Copy(d.slot(index+n), d.slot(index), 8*(count-index))
	}
	mem.SetU32(d.at+dequeCount, uint32(count+n))
	mem.SetU32(d.at+dequeMutations, mem.U32(d.at+dequeMutations)+1)
	return mem.U64(d.at+dequeList) + 8*(offset+index)
}

// grow moves to a buffer with room for n more at one end, and returns the new offset.
func (d deque) grow(n uint64, atFront bool) uint64 {
	count := d.count()
	spare := count/2 + 2
	before, after := min(d.get(dequeOffset), spare/2), n+spare
	if atFront {
		before, after = n+spare, spare/2
	}
	list := d.p.Malloc(8 * (before + count + after))
	d.p.Mem.Copy(list+8*before, d.slot(0), 8*count)
	d.free()
	d.p.Mem.SetU64(d.at+dequeList, list)
	d.set(dequeOffset, before)
	d.set(dequeCapacity, before+count+after)
	return before
}

// close drops a range of slots, moving the shorter side.
func (d deque) close(part span) {
	count := d.count()
	if after := count - part.end(); part.start < after {
		if part.start > 0 {
			d.p.Mem.Copy(d.slot(part.length), d.slot(0), 8*part.start)
		}
		d.set(dequeOffset, d.get(dequeOffset)+part.length)
	} else if after > 0 {
		d.p.Mem.Copy(d.slot(part.start), d.slot(part.end()), 8*after)
	}
	d.set(dequeCount, count-part.length)
	d.mutated()
}

func (d deque) free() { d.p.Free(d.p.Mem.U64(d.at + dequeList)) }

// splice replaces a range of an __NSArrayM. It releases last, since a -dealloc may use the array.
func (d deque) splice(old span, objects []uint64) {
	d.own()
	var room [4]uint64
	removed := room[:0]
	for i := range old.length {
		removed = append(removed, d.p.Mem.U64(d.slot(old.start+i)))
	}
	for _, object := range objects {
		d.p.Retain(object)
	}
	if n := uint64(len(objects)); n > old.length {
		d.open(old.end(), n-old.length)
	} else {
		d.close(span{old.start + n, old.length - n})
	}
	if len(objects) > 0 {
		d.p.SetWords(d.slot(old.start), objects)
	}
	releaseAll(d.p, removed)
}
