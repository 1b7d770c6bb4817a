package runtime

import (
	"slices"
	"strings"

	"rtdb/arch"
	"rtdb/heap"
	"rtdb/internal/pick"
	"rtdb/machine"
)

// This file has the routines that put lists in front of a class's own: a category's, or those that a program adds.

type attachmentRoutines struct {
	attachCategories, prepareMethodLists, fixupMethodList *machine.Function
	attachLists                                           [listKinds]*machine.Function
}

// The flags of attachCategories.
const attachClass, attachMetaclass, attachExisting = 1, 2, 8

// attachBufferSize is how many lists of a kind attachCategories gathers before it attaches them.
const attachBufferSize = 64

// listNames are objc4's words for each kind of list: its records' prefix, and attachCategories' variables.
var listNames = [listKinds]struct{ record, list, count, plural string }{
	MethodList:   {"method", "mlist", "mcount", "methods"},
	PropertyList: {"property", "proplist", "propcount", "properties"},
	ProtocolList: {"protocol", "protolist", "protocount", "protocols"},
}

func attachSide(meta bool) uint64 { return pick.If[uint64](meta, attachMetaclass, attachClass) }

func (r *Runtime) defineAttachmentRoutines() {
	if r.Target.Loading.Categories == arch.AfterNonLazyClasses {
		r.defineRemethodize()
		r.defineAttachCategoryList()
	} else {
		r.defineUnattachedCategories()
		r.defineAttachCategories()
	}
	r.definePrepareMethodLists()
	r.defineFixupMethodList()
	for kind := range listKinds {
		r.defineAttachLists(kind)
	}
}

// A gathering is attachCategories' variables and statements for one kind of list.
type gathering struct {
	lists, count, list machine.Var
	gather             machine.Line
}

// declareGatherings declares the body of the loop over the categories. Each array's name has the suffix.
func (d declaration) declareGatherings(arraysShown bool, array func(name string) string) (all [listKinds]gathering) {
	for kind, names := range listNames {
		all[kind] = gathering{
			lists: d.localIf(arraysShown, names.record+"_list_t *"+array(names.list+"s")),
			count: d.localIf(arraysShown, "uint32_t "+names.count),
			list:  d.local(names.record + "_list_t *" + names.list),
			gather: d.step("  "+names.list+" is its "+names.plural+". If it has any, put them before those gathered.",
				names.record+"_list_t "+names.list),
		}
	}
	return all
}

// listOfEntry gives one of the lists of a locstamped_category_t, and remembers where it came from.
func (r *Runtime) listOfEntry(entry uint64, meta bool, kind ListKind) uint64 {
	category := r.mem.U64(entry)
	list := r.categoryLists(category, meta)[kind]
	if list != 0 {
		r.loader.listCategory[list] = category
	}
	return list
}

const attachCategoriesDoc = "Puts the categories' lists in front of the class's own, with the last category's first."

func (r *Runtime) defineAttachCategories() {
	d := r.declare(&r.fn.attachCategories,
		"void attachCategories(Class cls, const locstamped_category_t *cats_list, uint32_t cats_count, int flags, "+
			"Class catsListKey)", attachCategoriesDoc)
	const cls, catsList, catsCount, flags, catsListKey = 0, 1, 2, 3, 4
	if r.Target.Loading.KeysCategoryLists {
		d.takes(cls, catsList, catsCount, catsListKey, flags)
	} else {
		d.takes(cls, catsList, catsCount, flags)
	}
	fromBundle := d.local("bool fromBundle")
	isMeta := d.local("bool isMeta")
	rwe := d.local(pick.If(r.Target.Class.HasRWExt, "class_rw_ext_t *rwe", "class_rw_t *rw"))
	i := d.local("uint32_t i")
	entry := d.local("const locstamped_category_t &entry")
	d.step("Set aside room for 64 lists of each kind, which is filled from its end.", "ATTACH_BUFSIZ 64")
	extend := d.step(pick.If(r.Target.Class.HasRWExt, "rwe is the class's class_rw_ext_t, which may be new.",
		"rw is the class's data."), "cls data")
	each := d.step("For each category in the order of loading, entry:", "entry cats_list")
	all := d.declareGatherings(!r.Target.Class.ListUnions, func(name string) string { return name + "[64]" })
	prepare := d.step("If there are method lists, sort each one.", pick.If(r.Target.Class.ListUnions,
		"prepareMethodLists begin", "prepareMethodLists ATTACH_BUFSIZ"))
	methods := d.step("Put them in front of the class's.", "methods attachLists")
	invalidate := d.step("If the class was in use, empty its cache and its subclasses'.", "flags ATTACH_EXISTING")
	others := d.step("Attach the lists of properties and of protocols too.", "properties attachLists")
	d.does(func(f *machine.Frame) uint64 {
		first := func(g gathering) uint64 { return f.Get(g.lists) + heap.WordSize*(attachBufferSize-f.Get(g.count)) }
		sortMethods := func() {
			r.fn.prepareMethodLists.Call(f.Get(cls), first(all[MethodList]), f.Get(all[MethodList].count), 0,
				f.Get(fromBundle), r.textOnStack(d.fn.Name))
		}
		added := 0
		attach := func(kind ListKind) {
			lists := f.Get(rwe) + r.offset.ext.lists[kind]
			r.fn.attachLists[kind].Call(lists, first(all[kind]), f.Get(all[kind].count))
		}
		for _, g := range all {
			f.Set(g.lists, r.m.Alloca(heap.WordSize*attachBufferSize))
			f.Set(g.count, 0)
		}
		f.SetBool(fromBundle, false)
		f.SetBool(isMeta, f.Get(flags)&attachMetaclass != 0)
		f.At(extend)
		f.Set(rwe, r.ensureExt(f.Get(cls)))
		for f.Set(i, 0); f.Get(i) < f.Get(catsCount); f.Set(i, f.Get(i)+1) {
			f.At(each)
			f.Set(entry, f.Get(catsList)+stampedCategorySize*f.Get(i))
			for kind := range listKinds {
				g := all[kind]
				f.At(g.gather)
				f.Set(g.list, r.listOfEntry(f.Get(entry), f.Is(isMeta), kind))
				if f.Get(g.list) == 0 {
					continue
				}
				if f.Get(g.count) >= attachBufferSize {
					if kind == MethodList {
						sortMethods()
						added += attachBufferSize
					}
					attach(kind)
					f.Set(g.count, 0)
				}
				f.Set(g.count, f.Get(g.count)+1)
				r.mem.SetU64(first(g), f.Get(g.list))
			}
			r.m.Poll()
		}
		f.At(prepare)
		if f.Get(all[MethodList].count) > 0 {
			sortMethods()
			f.At(methods)
			attach(MethodList)
			r.reportReplacements(f.Get(cls), added+int(f.Get(all[MethodList].count)))
			f.At(invalidate)
			if f.Get(flags)&attachExisting != 0 {
				r.flushForCategory(f.Get(cls))
			}
		}
		f.At(others)
		attach(PropertyList)
		attach(ProtocolList)
		return void
	})
}

// defineAttachCategoryList is attachCategories in the releases that keep a category_list for each class.
func (r *Runtime) defineAttachCategoryList() {
	d := r.declare(&r.fn.attachCategories, "void attachCategories(Class cls, category_list *cats, bool flush_caches)",
		attachCategoriesDoc)
	const cls, cats, flushCaches = 0, 1, 2
	isMeta := d.local("bool isMeta")
	i := d.local("int i")
	entry := d.local("locstamped_category_t &entry")
	rw := d.local("class_rw_t *rw")
	d.step("Return if there are no categories.", "if cats")
	allocate := d.step("Allocate an array for each kind of list.", "mlists")
	each := d.step("For each category from the last that was loaded, entry:", "entry cats list")
	all := d.declareGatherings(true, func(name string) string { return "*" + name })
	prepare := d.step("Sort each method list.", "prepareMethodLists")
	methods := d.step("Put them in front of the class's.", "methods attachLists")
	invalidate := d.step("If flush_caches, empty the class's cache and its subclasses'.", "flush_caches")
	others := d.step("Attach the lists of properties and of protocols too.", "properties attachLists")
	d.does(func(f *machine.Frame) uint64 {
		attach := func(kind ListKind) {
			r.fn.attachLists[kind].Call(f.Get(rw)+r.offset.ext.lists[kind], f.Get(all[kind].lists),
				f.Get(all[kind].count))
			r.free(f.Get(all[kind].lists))
		}
		if f.Get(cats) == 0 {
			return void
		}
		f.SetBool(isMeta, r.IsMetaclass(f.Get(cls)))
		f.At(allocate)
		f.Set(i, uint64(r.mem.U32(f.Get(cats))))
		for _, g := range all {
			f.Set(g.lists, r.malloc(heap.WordSize*f.Get(i)))
			f.Set(g.count, 0)
		}
		for f.Get(i) > 0 {
			f.Set(i, f.Get(i)-1)
			f.At(each)
			f.Set(entry, f.Get(cats)+heap.WordSize+stampedCategorySize*f.Get(i))
			for kind := range listKinds {
				g := all[kind]
				f.At(g.gather)
				f.Set(g.list, r.listOfEntry(f.Get(entry), f.Is(isMeta), kind))
				if f.Get(g.list) != 0 {
					r.mem.SetU64(f.Get(g.lists)+heap.WordSize*f.Get(g.count), f.Get(g.list))
					f.Set(g.count, f.Get(g.count)+1)
				}
			}
			r.m.Poll()
		}
		f.Set(rw, r.Data(f.Get(cls)))
		f.At(prepare)
		r.fn.prepareMethodLists.Call(f.Get(cls), f.Get(all[MethodList].lists), f.Get(all[MethodList].count), 0, 0)
		f.At(methods)
		attach(MethodList)
		r.reportReplacements(f.Get(cls), int(f.Get(all[MethodList].count)))
		f.At(invalidate)
		if f.Is(flushCaches) && f.Get(all[MethodList].count) > 0 {
			r.flushForCategory(f.Get(cls))
		}
		f.At(others)
		attach(PropertyList)
		attach(ProtocolList)
		return void
	})
}

func (r *Runtime) flushForCategory(cls uint64) {
	r.flushSubtree(cls, flush{reason: "a category was attached"})
}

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
		for f.Set(i, 0); f.Get(i) < f.Get(addedCount); f.Set(i, f.Get(i)+1) {
			f.At(each)
			f.Set(mlist, r.mem.U64(f.Get(addedLists)+heap.WordSize*f.Get(i)))
			f.At(fix)
			if !r.isFixedUp(f.Get(mlist)) {
				r.fn.fixupMethodList.Call(f.Get(mlist), f.Get(methodsFromBundle), 1, 0)
			}
			r.m.Poll()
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

// attachLists puts lists in front of those that a list array has.
func (r *Runtime) attachLists(field uint64, kind ListKind, added ...uint64) {
	sp := r.m.SP()
	r.fn.attachLists[kind].Call(field, r.onStack(added...), uint64(len(added)))
	r.m.Release(sp)
}

// attachMethods gives a class a list that was made at run time.
func (r *Runtime) attachMethods(cls, list uint64) {
	ext, sp := r.ensureExt(cls), r.m.SP()
	r.fn.prepareMethodLists.Call(cls, r.onStack(list), 1, 0, 0, r.textOnStack("addMethods_finish"))
	r.m.Release(sp)
	r.attachLists(ext+r.offset.ext.lists[MethodList], MethodList, list)
}

// The parameters of attachLists.
const listArray, addedLists, addedCount = 0, 1, 2

// An attachment is what the three branches of attachLists share. Each reports whether it was taken.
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
	var branches [3]func(*machine.Frame) bool
	if r.Target.Class.ListUnions {
		branches = [...]func(*machine.Frame) bool{a.toNone(), a.toOne(), a.toMany()}
	} else {
		branches = [...]func(*machine.Frame) bool{a.toMany(), a.toNone(), a.toOne()}
	}
	d.does(func(f *machine.Frame) uint64 {
		for _, taken := range branches {
			if f.Get(addedCount) == 0 || taken(f) {
				break
			}
		}
		return void
	})
}

func (a attachment) toNone() func(*machine.Frame) bool {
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

func (a attachment) toOne() func(*machine.Frame) bool {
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

func (a attachment) toMany() func(*machine.Frame) bool {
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
