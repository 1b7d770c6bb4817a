package runtime

import (
	"rtdb/arch"
	"rtdb/heap"
	"rtdb/internal/pick"
	"rtdb/machine"
)

// A category never changes a class's own lists. Its lists are put in front of them, where a search meets them first.
// attachCategories gathers the lists of several categories, has their methods sorted (fixup.go), and adds them all at
// once (attachlists.go). Older releases gather on the heap and newer ones on the stack, so there are two outlines.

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
		for range counting(f, i, catsCount) {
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
