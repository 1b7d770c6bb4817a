package runtime

import (
	"cmp"
	"slices"

	"rtdb/heap"
	"rtdb/internal/pick"
	"rtdb/machine"
)

// In a compiled method list each name is the image's own copy of the text. Fixing the list up makes each the one
// selector with that text, and sorts the methods by those addresses, so that a lookup can search by halving.

func (r *Runtime) definePrepareMethodLists() {
	d := r.declare(&r.fn.prepareMethodLists, "void prepareMethodLists(Class cls, method_list_t **addedLists, "+
		"int addedCount, bool baseMethods, bool methodsFromBundle, const char *why)",
		"Sorts the method lists that a class is about to get, and notes what they override.")
	const cls, addedLists, addedCount, baseMethods, methodsFromBundle = 0, 1, 2, 3, 4
	if !r.Target.Loading.SaysWhoAddsMethods {
		d.takes(cls, addedLists, addedCount, baseMethods, methodsFromBundle)
	}
	i := d.local("int i")
	mlist := d.local("method_list_t *mlist")
	d.step("Return if there are no lists.", "addedCount 0")
	each := d.step("For each of the lists, mlist:", "mlist addedLists")
	fix := d.step("  If it is not sorted yet, sort it.", "isFixedUp")
	scan := d.step("Note whether they override retain, alloc or another method that has a shortcut.",
		pick.If(r.Target.Functions.CacheInsert, "isInitialized", "methodListImplementsRR"))
	d.does(func(f *machine.Frame) uint64 {
		if f.Get(addedCount) == 0 {
			return void
		}
		for range counting(f, i, addedCount) {
			f.At(each)
			f.Set(mlist, r.mem.U64(f.Get(addedLists)+heap.WordSize*f.Get(i)))
			f.At(fix)
			if !r.isFixedUp(f.Get(mlist)) {
				r.fn.fixupMethodList.Call(f.Get(mlist), f.Get(methodsFromBundle), 1, 0)
			}
		}
		f.At(scan)
		if !f.Is(baseMethods) {
			r.noteAddedMethods(f.Get(cls), slices.Collect(r.words(f.Get(addedLists), f.Get(addedCount)))...)
		}
		return void
	})
}

func (r *Runtime) defineFixupMethodList() {
	d := r.declare(&r.fn.fixupMethodList, "void fixupMethodList(method_list_t *mlist, bool bundleCopy, bool sort)",
		"Makes each method's name a selector, and sorts the list by their addresses.")
	const mlist, sort = 0, 2
	extended := d.extra("")
	meth := d.local("method_t &meth")
	name := d.local("const char *name")
	d.step(pick.If(r.Target.Class.SmallMethods, "A small list is read-only and stays as it is. In any other, for each "+
		"method meth:", "For each method meth of the list:"), "meth mlist")
	read := d.step("  name is the text of its name.", "name sel_cname")
	unique := d.step("  Replace that with the one selector that has this text.", "sel_registerNameNoLock")
	order := d.step("If sort, order the methods by the addresses of their selectors.", "if sort")
	mark := d.step("Mark the list as fixed up, so that lookups use a binary search.", "setFixedUp")
	d.does(func(f *machine.Frame) uint64 {
		if r.IsSmallList(f.Get(mlist)) {
			return void
		}
		for method := range r.Entries(f.Get(mlist)) {
			f.Set(meth, method)
			f.At(read)
			f.Set(name, r.MethodName(method))
			f.At(unique)
			r.setMethodName(method, r.RegisterCString(f.Get(name)))
		}
		f.At(order)
		if f.Is(sort) {
			r.sortMethods(f.Get(mlist), f.Get(extended))
		}
		f.At(mark)
		r.setFixedUp(f.Get(mlist))
		return void
	})
}

func (r *Reader) isFixedUp(list uint64) bool {
	return r.mem.U32(list)&sortedFlags == r.Target.Class.FixedUpFlags
}

// sortMethods orders a list by selector address, keeping equal ones in order. extended, unless 0,
// points at a parallel array of pointers, which is reordered with it.
func (r *Runtime) sortMethods(list, extended uint64) {
	type entry struct{ sel, types, imp, extended uint64 }
	var entries []entry
	for method := range r.Entries(list) {
		e := entry{sel: r.MethodName(method), types: r.MethodTypes(method), imp: r.MethodIMP(method)}
		if extended != 0 {
			e.extended = r.mem.U64(extended + heap.WordSize*uint64(len(entries)))
		}
		entries = append(entries, e)
	}
	slices.SortStableFunc(entries, func(a, b entry) int { return cmp.Compare(a.sel, b.sel) })
	for i, e := range entries {
		r.setMethod(r.ListEntry(list, uint64(i)), e.sel, e.types, e.imp)
		if extended != 0 {
			r.mem.SetU64(extended+heap.WordSize*uint64(i), e.extended)
		}
	}
}

func (r *Runtime) setFixedUp(list uint64) {
	r.mem.SetU32(list, r.mem.U32(list)&^sortedFlags|r.Target.Class.FixedUpFlags)
}
