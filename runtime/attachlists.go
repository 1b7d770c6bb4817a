package runtime

import (
	"slices"
	"strings"

	"rtdb/arch"
	"rtdb/heap"
	"rtdb/internal/pick"
	"rtdb/machine"
)

// attachLists adds to a list array, which is null, one list, or an array of lists. Each of the three has its branch,
// with its own statements. The added lists go first, so they hide the methods that were there.

// attachLists puts lists in front of those of their kind in ext, the record that ensureExt gives.
func (r *Runtime) attachLists(ext uint64, kind ListKind, added ...uint64) {
	sp := r.m.SP()
	r.fn.attachLists[kind].Call(ext+r.offset.ext.lists[kind], r.onStack(added...), uint64(len(added)))
	r.m.Release(sp)
}

// attachMethods gives a class a list that was made at run time.
func (r *Runtime) attachMethods(cls, list uint64) {
	ext, sp := r.ensureExt(cls), r.m.SP()
	r.fn.prepareMethodLists.Call(cls, r.onStack(list), 1, 0, 0, r.textOnStack("addMethods_finish"))
	r.m.Release(sp)
	r.attachLists(ext, MethodList, list)
}

// The parameters of attachLists.
const listArray, addedLists, addedCount = 0, 1, 2

// An attachment is what the three branches of attachLists share.
type attachment struct {
	declaration
	kind               ListKind
	oldCount, newCount machine.Var
}

func (r *Runtime) defineAttachLists(kind ListKind) {
	record := listNames[kind].record
	d := r.declare(&r.fn.attachLists[kind], strings.ReplaceAll(
		"void attachLists(X_array_t *this, X_list_t **addedLists, uint32_t addedCount)", "X", record),
		"Puts lists in front of those that the class has.")
	d.fn.Name = r.Types.Type(record + "_array_t").Record.Fields[0].Type.Record.Name + "::attachLists"
	a := attachment{d, kind, d.local("uint32_t oldCount"), d.local("uint32_t newCount")}
	d.step("Return if there is nothing to add.", "addedCount 0")
	var branches []branch // declared in the order of the release's source
	if r.Target.Class.ListUnions {
		branches = []branch{a.toNone(), a.toOne(), a.toMany()}
	} else {
		branches = []branch{a.toMany(), a.toNone(), a.toOne()}
	}
	d.does(func(f *machine.Frame) uint64 {
		for _, run := range branches {
			if f.Get(addedCount) == 0 || run(f) {
				break
			}
		}
		return void
	})
}

// A branch is one case of attachLists. It reports whether it was the right one.
type branch func(*machine.Frame) (taken bool)

func (a attachment) toNone() branch {
	test := a.step("If there is no list yet and one is added, point straight at it.", "addedCount 1")
	return func(f *machine.Frame) bool {
		r := a.r
		f.At(test)
		if r.dataPointer(f.Get(listArray)) != 0 || f.Get(addedCount) != 1 {
			return false
		}
		r.setListArray(f.Get(listArray), a.kind, r.mem.U64(f.Get(addedLists)))
		return true
	}
}

func (a attachment) toOne() branch {
	oldList := a.local(listNames[a.kind].record + "_list_t *oldList")
	test := a.step("If there is no array of lists yet, oldList is the only list, or null:", "oldList")
	allocate := a.step("  Allocate an array of newCount lists.", "malloc newCount")
	last := a.step("  Put oldList last.", "oldList addedCount")
	first := a.step("  Put the added lists first.", "lists addedLists")
	return func(f *machine.Frame) bool {
		r := a.r
		f.At(test)
		if r.dataPointer(f.Get(listArray))&arrayTag != 0 {
			return false
		}
		f.Set(oldList, r.dataPointer(f.Get(listArray)))
		a.count(f)
		f.At(allocate)
		array := r.malloc(r.listSlot(0, f.Get(a.newCount)))
		r.mem.SetU64(array, f.Get(a.newCount))
		r.setListArray(f.Get(listArray), a.kind, array|arrayTag)
		f.At(last)
		if f.Get(oldList) != 0 {
			r.setListPointer(r.listSlot(array, f.Get(addedCount)), a.kind, f.Get(oldList))
		}
		f.At(first)
		a.copyAdded(f, array)
		return true
	}
}

func (a attachment) toMany() branch {
	inPlace := a.r.Target.Loading.ReallocatesLists
	test := a.step("If there is an array of lists already, of oldCount:", "oldCount array count")
	allocate := a.step(pick.If(inPlace, "  Lengthen it to newCount.", "  Allocate an array of newCount lists."),
		"newCount byteSize")
	last := a.step("  Move the old lists to the end.", "lists addedCount")
	first := a.step("  Put the added lists first.", "lists addedLists")
	install := a.stepIf(!inPlace, "  Free the old array, and point at the new one.", "free array")
	return func(f *machine.Frame) bool {
		r := a.r
		f.At(test)
		if r.dataPointer(f.Get(listArray))&arrayTag == 0 {
			return false
		}
		a.count(f)
		f.At(allocate)
		old, size := r.dataPointer(f.Get(listArray))&^arrayTag, r.listSlot(0, f.Get(a.newCount))
		var array uint64
		if inPlace {
			array = r.realloc(old, size)
			old = array
			r.setListArray(f.Get(listArray), a.kind, array|arrayTag)
		} else {
			array = r.malloc(size)
		}
		r.mem.SetU64(array, f.Get(a.newCount))
		f.At(last)
		for i, list := range slices.Collect(r.words(r.listSlot(old, 0), f.Get(a.oldCount))) {
			r.setListPointer(r.listSlot(array, f.Get(addedCount)+uint64(i)), a.kind, list)
		}
		f.At(first)
		a.copyAdded(f, array)
		if !inPlace {
			f.At(install)
			r.free(old)
			r.setListArray(f.Get(listArray), a.kind, array|arrayTag)
		}
		return true
	}
}

func (a attachment) count(f *machine.Frame) {
	_, count := a.r.listSpan(f.Get(listArray))
	f.Set(a.oldCount, count)
	f.Set(a.newCount, count+f.Get(addedCount))
}

func (a attachment) copyAdded(f *machine.Frame, array uint64) {
	slot := a.r.listSlot(array, 0)
	for list := range a.r.words(f.Get(addedLists), f.Get(addedCount)) {
		a.r.setListPointer(slot, a.kind, list)
		slot += heap.WordSize
	}
}

// listSlot is the address of an array_t's i'th pointer.
func (r *Reader) listSlot(array, i uint64) uint64 {
	return array + r.offset.list.arrayLists + heap.WordSize*i
}

func (r *Runtime) setListArray(field uint64, kind ListKind, word uint64) {
	switch {
	case r.Target.Signing.ListStorage:
		r.storeSigned(true, field, word, machine.KeyDB, arch.MethodListDiscriminator)
	case word&arrayTag != 0:
		r.mem.SetU64(field, word)
	default:
		r.setListPointer(field, kind, word)
	}
}
