package runtime

import (
	"iter"

	"rtdb/arch"
	"rtdb/heap"
	"rtdb/internal/pick"
	"rtdb/layout"
	"rtdb/machine"
)

// A method, property or ivar list is a header, with the size of an entry and their count, and then the entries. A class
// holds all its lists of one kind in a single word, a list array: null, one list, or a tagged pointer to an array_t of
// lists. A count may be corrupt, so each loop over a list first checks that the list fits its memory.

// A ListKind is one of the three kinds of list that categories can add to a class.
type ListKind uint8

// The kinds of list.
const (
	MethodList ListKind = iota
	PropertyList
	ProtocolList
	listKinds
)

const (
	// arrayTag marks a list array that points at an array_t of lists, not at one list.
	arrayTag    = 1
	sortedFlags = 3
	// signedListFlag marks a pointer to a list of bigSigned methods. It is in the top byte, which arm64 ignores.
	signedListFlag = 1 << 63
)

func (r *Runtime) setListHeader(list, entrySize, count uint64) {
	r.mem.SetU32(list, uint32(entrySize))
	r.mem.SetU32(list+r.offset.list.count, uint32(count))
}

func (r *Reader) entrySize(list uint64) uint64 {
	return uint64(r.mem.U32(list) &^ layout.MethodListFlags)
}

// ListCount returns the length of a method, property or ivar list, which may be null.
func (r *Reader) ListCount(list uint64) uint64 {
	if list == 0 {
		return 0
	}
	return uint64(r.mem.U32(list + r.offset.list.count))
}

// ListEntry returns the address of entry i of a method, property or ivar list. As in libobjc, a method's has its
// kind in the lowest two bits.
func (r *Reader) ListEntry(list, i uint64) uint64 {
	return (list + r.ListSize(list, i)) | r.listKind(list)
}

// listKind gives the tag that a list's methods have.
func (r *Reader) listKind(list uint64) uint64 {
	switch {
	case list&signedListFlag != 0 && r.Target.Classes.SignsAddedMethods:
		return signedMethodTag
	case r.Target.Class.SmallMethods && r.mem.U32(list)&layout.SmallMethodList != 0:
		return smallMethodTag
	}
	return 0
}

// ListSize returns the size of a list's header and its first count entries.
func (r *Reader) ListSize(list, count uint64) uint64 {
	return layout.ListHeaderSize + count*r.entrySize(list)
}

// ListAddress takes the flag off a pointer to a list.
func (r *Reader) ListAddress(list uint64) uint64 { return list &^ signedListFlag }

// IsSmallList reports whether a list's methods are offsets instead of pointers.
func (r *Reader) IsSmallList(list uint64) bool { return r.listKind(list) == smallMethodTag }

// Entries returns the addresses of the entries of a method, property or ivar list, which may be null.
func (r *Reader) Entries(list uint64) iter.Seq[uint64] {
	return func(yield func(uint64) bool) {
		count := r.ListCount(list)
		if count > 0 {
			r.checkList(list, count*max(r.entrySize(list), heap.WordSize))
		}
		for i := uint64(0); i < count && yield(r.ListEntry(list, i)); i++ {
			r.m.Poll()
		}
	}
}

// checkList faults if a list's count is so wild that it would end in unmapped memory. Far more is
// mapped here than a real process has, so a page past the list's block, or its image's data, counts as that.
func (r *Reader) checkList(list, size uint64) {
	list = r.ListAddress(list)
	region, _ := r.mem.RegionAt(list)
	end := region.End()
	if size > heap.PageSize {
		if block, ok := r.m.Heap.BlockAt(list); ok {
			end = min(end, block.Addr+block.Size+heap.PageSize)
		} else if module := r.m.ModuleAt(list); module != nil && module.Data.Contains(list) {
			end = min(end, max(list, module.Data.Start+module.Data.Used)+heap.PageSize)
		}
	}
	if size > end-list {
		r.m.BadAccess(end, "a list's count runs past the end of its memory")
	}
}

// words gives the count pointers at an address.
func (r *Reader) words(first, count uint64) iter.Seq[uint64] {
	return func(yield func(uint64) bool) {
		if count > 0 {
			r.checkList(first, min(count, 1<<40)*heap.WordSize)
		}
		for i := uint64(0); i < count && yield(r.dataPointer(first+heap.WordSize*i)); i++ {
			r.m.Poll()
		}
	}
}

// protocolsIn returns the protocols of a protocol list, which may be null.
func (r *Reader) protocolsIn(list uint64) iter.Seq[uint64] {
	if list == 0 {
		return r.words(0, 0)
	}
	return r.words(list+r.offset.list.entries, r.mem.U64(list))
}

// appendEntry lengthens the list that a field points at, which is null or on the heap, and gives the new entry.
func (r *Runtime) appendEntry(field, entrySize uint64) uint64 {
	old := r.mem.U64(field)
	count := r.ListCount(old)
	list := r.realloc(old, r.offset.list.entries+(count+1)*entrySize)
	r.setListHeader(list, entrySize, count+1)
	r.mem.SetU64(field, list)
	return r.ListEntry(list, count)
}

// BaseList returns the list that the compiler gave a class, or 0.
func (r *Reader) BaseList(cls uint64, kind ListKind) uint64 { return r.baseList(r.RO(cls), kind) }

func (r *Reader) baseList(ro uint64, kind ListKind) uint64 {
	return r.dataPointer(ro + r.offset.ro.lists[kind])
}

func (r *Runtime) setListPointer(field uint64, kind ListKind, list uint64) {
	r.storeSigned(kind == MethodList && r.Target.Signing.MethodLists, field, list, machine.KeyDA,
		arch.MethodListDiscriminator)
}

// listArrayField gives the address of the word that stands for all of a class's lists of one kind.
func (r *Reader) listArrayField(cls uint64, kind ListKind) uint64 {
	data := r.Data(cls)
	if r.mem.U32(data)&layout.RWRealized == 0 {
		return data + r.offset.ro.lists[kind]
	}
	if ext := r.extOfRW(data); ext != 0 {
		return ext + r.offset.ext.lists[kind]
	}
	return r.roOfRW(data) + r.offset.ro.lists[kind]
}

// listSpan gives where the pointers to a list array's lists are, and how many there are.
func (r *Reader) listSpan(field uint64) (first, count uint64) {
	word := r.dataPointer(field)
	if word&arrayTag == 0 {
		return field, pick.If[uint64](word == 0, 0, 1)
	}
	array := word &^ arrayTag
	return array + r.offset.list.arrayLists, uint64(r.mem.U32(array))
}

// Lists returns a class's lists of one kind in the order that they are searched: the newest first.
func (r *Reader) Lists(cls uint64, kind ListKind) iter.Seq[uint64] {
	return r.words(r.listSpan(r.listArrayField(cls, kind)))
}

// Members returns the addresses of a class's own methods or properties, or its own protocols, in search order.
func (r *Reader) Members(cls uint64, kind ListKind) iter.Seq[uint64] {
	return r.membersAt(r.listArrayField(cls, kind), kind)
}

func (r *Reader) membersAt(field uint64, kind ListKind) iter.Seq[uint64] {
	each := r.Entries
	if kind == ProtocolList {
		each = r.protocolsIn
	}
	return func(yield func(uint64) bool) {
		for list := range r.words(r.listSpan(field)) {
			for member := range each(list) {
				if !yield(member) {
					return
				}
			}
		}
	}
}

func (r *Runtime) freeListArray(field uint64) {
	if word := r.dataPointer(field); word&arrayTag != 0 {
		r.free(word &^ arrayTag)
	}
}
