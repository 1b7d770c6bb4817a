package runtime

import (
	"rtdb/heap"
	"rtdb/internal/pick"
	"rtdb/layout"
)

// This file has the member functions of methods, of their lists, and of arrays of lists.

func (r *Runtime) methodMember(name string) memberBody {
	lines := &r.Target.Source.Asserts
	ifBig, ifSmall := "!isSmall()", "isSmall()"
	if r.Target.Class.BigSignedMethods {
		ifBig, ifSmall = "getKind() == Kind::big", "getKind() == Kind::small"
	}
	switch name {
	case "big":
		return getter(func(method uint64) uint64 {
			if isSmall(method) {
				r.failAssertion(ifBig, name, lines.Big, smallMethodNote)
			}
			r.assert(!r.isSigned(method), ifBig, name, lines.Big)
			return method
		})
	case "small":
		return getter(func(method uint64) uint64 {
			r.assert(isSmall(method), ifSmall, name, lines.Small)
			return method &^ smallMethodTag
		})
	case "bigSigned":
		return getter(func(method uint64) uint64 {
			condition, takesBig := "getKind() == Kind::bigSigned", r.Target.Classes.BigPassesAsSigned
			if takesBig {
				condition += " || getKind() == Kind::big"
			}
			// The assertion that takes a big method stands three lines below the other.
			holds := r.isSigned(method) || takesBig && !isSmall(method)
			r.assert(holds, condition, name, lines.BigSigned+pick.If(takesBig, 3, 0))
			return method &^ methodTags
		})
	case "getDescription", "getSmallDescription":
		return getter(r.MethodDescription)
	case "name":
		return getter(r.MethodName)
	case "types":
		return getter(r.MethodTypes)
	case "imp":
		return getter(r.MethodIMP)
	case "isSmall":
		return predicate(isSmall)
	case "getKind": // a method's kind is in the low bits of its address
		return getter(func(method uint64) uint64 { return method & methodTags })
	}
	return nil
}

func (r *Runtime) listMember(name string, static bool) memberBody {
	switch name {
	case "get":
		return func(list, i, _ uint64) uint64 {
			i = uint64(uint32(i))
			r.assert(i < uint64(r.mem.U32(list+r.offset.list.count)), "i < count", name, r.Target.Source.Asserts.Get)
			return r.ListEntry(list, i)
		}
	case "getOrEnd":
		return func(list, i, _ uint64) uint64 { return r.ListEntry(list, uint64(uint32(i))) }
	case "begin", "end": // an iterator is the entry's size, its index and its address
		return getter(func(list uint64) uint64 {
			index := pick.If(name == "end", r.ListCount(list), 0)
			position := r.entrySize(list) | index<<32
			r.Machine.SetResultPair(position, r.ListEntry(list, index))
			return position
		})
	case "entsize":
		return getter(r.entrySize)
	case "flags":
		return getter(func(list uint64) uint64 { return uint64(r.mem.U32(list) & layout.MethodListFlags) })
	case "byteSize":
		if static {
			return func(size, count, _ uint64) uint64 {
				return r.offset.list.entries + uint64(uint32(size))*uint64(uint32(count))
			}
		}
		return getter(func(list uint64) uint64 { return r.ListSize(list, r.ListCount(list)) })
	case "isFixedUp":
		return predicate(r.isFixedUp)
	case "isSmallList":
		return predicate(r.IsSmallList)
	case "listKind":
		return getter(r.listKind)
	}
	return nil
}

func (r *Runtime) arrayMember(name string, kind ListKind) memberBody {
	switch name {
	case "count":
		return getter(func(array uint64) (count uint64) {
			for range r.membersAt(array, kind) {
				count++
			}
			return count
		})
	case "countLists":
		return getter(func(array uint64) uint64 {
			_, count := r.listSpan(array)
			return count
		})
	case "hasArray":
		return predicate(func(array uint64) bool { return r.dataPointer(array)&arrayTag != 0 })
	case "array":
		return getter(func(array uint64) uint64 { return r.dataPointer(array) &^ arrayTag })
	case "beginLists", "beginCategoryMethodLists":
		return getter(func(array uint64) uint64 { return r.listIterator(array, 0) })
	case "endLists":
		return getter(func(array uint64) uint64 {
			_, count := r.listSpan(array)
			return r.listIterator(array, count)
		})
	case "endCategoryMethodLists":
		return func(array, cls, _ uint64) uint64 {
			_, count := r.listSpan(array)
			if count > 0 && r.BaseList(cls, MethodList) != 0 {
				count-- // the class's own list is the last
			}
			return r.listIterator(array, count)
		}
	}
	return nil
}

// listIterator gives a pointer to the i'th list's pointer or, in newer releases, an iterator of two words.
func (r *Runtime) listIterator(array, i uint64) uint64 {
	first, _ := r.listSpan(array)
	bound := first + heap.WordSize*i
	if !r.Target.Class.ListUnions {
		return bound
	}
	if first == array { // the iterator holds a single list itself
		bound = pick.If(i > 0, 0, r.dataPointer(array))
	}
	r.Machine.SetResultPair(array, bound)
	return array
}

const smallMethodNote = "on arm64 the linker gives a program small methods, which hold offsets and have no big(). " +
	"Type name(), types() or imp(false) in its place, or *getDescription(). " +
	"To follow an article from an Intel Mac as it stands, start rtdb with --arch x86_64."
