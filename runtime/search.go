package runtime

import (
	"cmp"

	"rtdb/heap"
	"rtdb/internal/pick"
	"rtdb/machine"
)

// Every search of a method list is here: dispatch, the views and the narration all call these routines. A class's lists
// go newest first. A list that is fixed up is sorted by selector address, and is searched by halving.

// searchRoutines look through lists and tables and change nothing, so libobjc and the views share them.
type searchRoutines struct{ ancestry, class, array, list, sorted, weakEntry *machine.Function }

// FindInList returns the first method with that selector in one list, or 0.
func (r *Reader) FindInList(list, sel uint64) uint64 {
	if list == 0 {
		return 0
	}
	return r.search.list.Call(list, sel)
}

// FindOwnMethod returns the method that one class's lists give for a selector, or 0.
func (r *Reader) FindOwnMethod(cls, sel uint64) uint64 { return r.search.class.Call(cls, sel) }

// FindMethod returns the method that a class has or inherits, and the class that has it, without using any cache.
func (r *Reader) FindMethod(cls, sel uint64) (method, implementer uint64) {
	f := r.m.Push(r.search.ancestry, cls, sel)
	method = f.Fn.Body(f)
	implementer = f.Get(0) // the routine leaves its first argument at that class
	return r.m.Pop(f, method), implementer
}

func (r *Runtime) defineSearchRoutines() {
	r.defineSearchAncestry()
	r.defineSearchClass()
	r.defineSearchList()
	r.defineSearchSorted()
}

func (r *Runtime) defineSearchAncestry() {
	d := r.declare(&r.search.ancestry, "method_t *getMethod_nolock(Class cls, SEL sel)",
		"Searches the lists of a class and of its superclasses.")
	const cls, sel = 0, 1
	m := d.local("method_t *m")
	d.step("m starts as nil.", "m nil")
	look := d.step("While there is a class, and its own lists have no method m for sel:", "getMethodNoSuper_nolock")
	climb := d.step("  Move cls to its superclass.", "cls")
	done := d.step("Return m.", "return m")
	d.does(func(f *machine.Frame) uint64 {
		f.Set(m, 0)
		for left := r.unreasonableCount(); f.Get(cls) != 0; left-- {
			if left == 0 {
				r.corruptClassList()
			}
			f.At(look)
			f.Set(m, r.FindOwnMethod(f.Get(cls), f.Get(sel)))
			if f.Get(m) != 0 {
				break
			}
			f.At(climb)
			f.Set(cls, r.Superclass(f.Get(cls)))
		}
		f.At(done)
		return f.Get(m)
	})
}

const searchClassPrototype, searchClassDoc = "method_t *getMethodNoSuper_nolock(Class cls, SEL sel)",
	"Searches one class's method lists, the newest category's first."

func (r *Runtime) defineSearchClass() {
	if r.Target.Functions.SearchesListArray {
		r.defineSearchListArray()
		return
	}
	d := r.declare(&r.search.class, searchClassPrototype, searchClassDoc)
	const cls, sel = 0, 1
	mlists := d.local("method_list_t **mlists")
	end := d.local("method_list_t **end")
	m := d.local("method_t *m")
	d.step("For each of the class's lists, from mlists up to end:", "mlists beginLists")
	look := d.step("  m is what that list has for sel.", "m mlists sel")
	found := d.step("  If there is one, return it.", "if m return")
	none := d.step("Return nil.", "return nil")
	d.does(func(f *machine.Frame) uint64 {
		first, count := r.methodListSpan(f.Get(cls))
		f.Set(end, first+heap.WordSize*count)
		for f.Set(mlists, first); f.Get(mlists) < f.Get(end); f.Set(mlists, f.Get(mlists)+heap.WordSize) {
			f.At(look)
			f.Set(m, r.search.list.Call(r.dataPointer(f.Get(mlists)), f.Get(sel)))
			f.At(found)
			if f.Get(m) != 0 {
				return f.Get(m)
			}
			r.m.Poll()
		}
		f.At(none)
		return 0
	})
}

func (r *Runtime) methodListSpan(cls uint64) (first, count uint64) {
	return r.listSpan(r.listArrayField(cls, MethodList))
}

func (r *Runtime) defineSearchListArray() {
	r.simple(&r.search.class, searchClassPrototype, searchClassDoc, "methodAlternates", func(f *machine.Frame) uint64 {
		first, count := r.methodListSpan(f.Get(0))
		if count == 0 {
			return 0
		}
		return r.search.array.Call(first, count, f.Get(1))
	})

	d := r.declare(&r.search.array, "method_t *getMethodFromListArray(method_list_t **array, unsigned count, SEL sel)",
		"Searches each of a class's method lists in turn.")
	const array, count, sel = 0, 1, 2
	i := d.local("unsigned i")
	m := d.local("method_t *m")
	d.step("For each list i of the count in array:", "for i count")
	look := d.step("  m is what that list has for sel.", "m search_method_list_inline")
	found := d.step("  If there is one, return it.", "if m return")
	none := d.step("Return nil.", "return nullptr")
	d.does(func(f *machine.Frame) uint64 {
		f.Set(i, 0)
		for f.Get(i) < f.Get(count) { // the counting iterator would slow every cache miss
			f.At(look)
			f.Set(m, r.search.list.Call(r.dataPointer(f.Get(array)+heap.WordSize*f.Get(i)), f.Get(sel)))
			f.At(found)
			if f.Get(m) != 0 {
				return f.Get(m)
			}
			r.m.Poll()
			f.Set(i, f.Get(i)+1)
		}
		f.At(none)
		return 0
	})
}

func (r *Runtime) defineSearchList() {
	name := pick.If(r.Target.Functions.InlineSearch, "search_method_list_inline", "search_method_list")
	d := r.declare(&r.search.list, "method_t *"+name+"(const method_list_t *mlist, SEL sel)",
		"Searches one method list.")
	const mlist, sel = 0, 1
	fixedUp := d.local("int methodListIsFixedUp")
	d.step("Note whether the list is fixed up, which means sorted.", "methodListIsFixedUp isFixedUp")
	halve := d.step("If it is, search it by halving.", "methodListIsFixedUp methodListHasExpectedSize")
	scan := d.step("Otherwise try each method in turn.", "findMethodInUnsortedMethodList or for mlist")
	d.does(func(f *machine.Frame) uint64 {
		f.SetBool(fixedUp, r.isFixedUp(f.Get(mlist)))
		f.At(halve)
		if f.Get(fixedUp) != 0 { // an int, which Is would cut to a byte
			return r.search.sorted.Call(f.Get(sel), f.Get(mlist))
		}
		f.At(scan)
		for method := range r.Entries(f.Get(mlist)) {
			// Until a list is fixed up, its names are its image's own copies.
			name := r.MethodName(method)
			if name == f.Get(sel) || !isSmall(method) && r.selectors[r.stringAt(name)] == f.Get(sel) {
				return method
			}
		}
		return 0
	})
}

func (r *Runtime) defineSearchSorted() {
	tail := uint64(r.Target.Lookup.LinearTail)
	compares := tail != 0
	d := r.declare(&r.search.sorted, "method_t *findMethodInSortedMethodList(SEL key, const method_list_t *list)",
		"Searches by halving a list that is sorted by selector address.")
	const key, list = 0, 1
	first := d.local("method_t *first")
	base := d.local("method_t *base")
	probe := d.local("method_t *probe")
	keyValue := d.localIf(!compares, "uintptr_t keyValue")
	count := d.local("uint32_t count")
	probeValue := d.localIf(!compares, "uintptr_t probeValue")
	comparison := d.localIf(compares, "int comparison")
	d.step("first and base are the list's first method.", "first list")
	loop := d.step(pick.If(compares, "While count, which halves each time, is more than 4:",
		"While count, which halves each time, is not 0:"), "for count")
	middle := d.step("  probe is the middle one of the count methods from base.", "probe base count")
	compare := d.step("  Compare the address of key with that of probe's selector.",
		pick.If(compares, "comparison compare probe", "probeValue probe"))
	found := d.step("  If they are equal, go back to the first method with that selector, and return it.",
		pick.If(compares, "comparison 0", "keyValue probeValue"))
	upper := d.step("  If key is higher, move base past probe.",
		pick.If(compares, "comparison 0", "keyValue probeValue"))
	scan := d.stepIf(compares, "Try the few that are left in turn, from base.", "while count")
	none := d.step("Return nil.", "return nil")
	d.does(func(f *machine.Frame) uint64 {
		size := r.entrySize(f.Get(list))
		f.Set(first, r.ListEntry(f.Get(list), 0))
		f.Set(base, f.Get(first))
		f.Set(keyValue, f.Get(key))
		f.At(loop)
		f.Set(count, r.ListCount(f.Get(list)))
		for f.Get(count) > tail {
			f.At(middle)
			f.Set(probe, f.Get(base)+f.Get(count)/2*size)
			f.At(compare)
			f.Set(probeValue, r.MethodName(f.Get(probe)))
			order := func() int32 {
				if compares {
					return int32(f.Get(comparison))
				}
				return int32(cmp.Compare(f.Get(keyValue), f.Get(probeValue)))
			}
			f.Set(comparison, uint64(cmp.Compare(f.Get(key), f.Get(probeValue))))
			f.At(found)
			if order() == 0 {
				for f.Get(probe) > f.Get(first) && r.MethodName(f.Get(probe)-size) == f.Get(key) {
					f.Set(probe, f.Get(probe)-size)
				}
				return f.Get(probe)
			}
			f.At(upper)
			if order() > 0 && f.Get(count) > 0 {
				f.Set(base, f.Get(probe)+size)
				f.Set(count, f.Get(count)-1)
			}
			f.At(loop)
			f.Set(count, f.Get(count)/2)
		}
		for ; f.Get(count) > 0; f.Set(count, f.Get(count)-1) {
			f.At(scan)
			name := r.MethodName(f.Get(base))
			if name == f.Get(key) {
				return f.Get(base)
			}
			if name > f.Get(key) || f.Get(count) == 0 {
				break
			}
			f.Set(base, f.Get(base)+size)
		}
		f.At(none)
		return 0
	})
}
