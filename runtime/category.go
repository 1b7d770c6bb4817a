package runtime

import (
	"fmt"
	"slices"

	"rtdb/arch"
	"rtdb/heap"
	"rtdb/internal/pick"
	"rtdb/machine"
)

// Loading a category does not realize its class. If the class is realized, the category is attached at once; otherwise
// it waits in a table until the class is. A category goes to the class and to the metaclass separately.

func (r *Reader) categoryName(category uint64) string { return r.stringAt(r.mem.U64(category)) }

// categoryTitle is the form Class(Category).
func (r *Reader) categoryTitle(category uint64) string {
	return r.ClassName(r.categoryClass(category)) + "(" + r.categoryName(category) + ")"
}

func (r *Reader) categoryClass(category uint64) uint64 {
	return r.mem.U64(category + r.offset.category.class)
}

// categoryLists gives what a category adds to its class, or to the metaclass.
func (r *Reader) categoryLists(category uint64, meta bool) (lists [listKinds]uint64) {
	at := &r.offset.category
	lists[MethodList] = r.dataPointer(category + at.methods.of(meta))
	lists[PropertyList] = r.mem.U64(category + at.properties.of(meta))
	if !meta || r.Target.Loading.MetaclassAdoptsProtocols {
		lists[ProtocolList] = r.mem.U64(category + at.protocols)
	}
	return lists
}

// addsTo reports whether libobjc takes a category to the class, or to the metaclass. Protocols count for both.
func (r *Reader) addsTo(category uint64, meta bool) bool {
	return r.categoryLists(category, meta) != [listKinds]uint64{} ||
		r.mem.U64(category+r.offset.category.protocols) != 0
}

// loadCategories is for a built-in image, whose categories can be wanted before or after the launch comes to them.
func (r *Runtime) loadCategories(img image) {
	for category := range r.section(img.Categories) {
		isNew := r.startLoading(category)
		if isNew {
			cls := r.categoryClass(category)
			r.loadCategory(cls, category, false)
			r.loadCategory(r.Isa(cls), category, true)
		}
	}
}

// startLoading reports whether this is the first time that a category is loaded.
func (r *Runtime) startLoading(category uint64) bool {
	first := !r.loader.loaded[category]
	r.loader.loaded[category] = true
	return first
}

// loadCategory attaches a category to a class or a metaclass that is realized, or else leaves it waiting.
func (r *Runtime) loadCategory(cls, category uint64, meta bool) {
	realized, sp := r.IsRealized(cls), r.m.SP()
	if realized {
		r.writeDeferredLists(category)
	}
	switch {
	case r.loader.deferred[category] == nil && !r.addsTo(category, meta):
	case r.Target.Loading.Categories == arch.AfterNonLazyClasses:
		r.fn.addUnattached.Call(category, cls, r.headerOf(category))
		if realized {
			r.fn.remethodizeClass.Call(cls)
		}
	case realized:
		flags := pick.If[uint64](meta, attachExisting|attachMetaclass, attachExisting)
		r.fn.attachCategories.Call(cls, r.onStack(r.stamp(category)...), 1, flags, r.NonMetaclass(cls))
	default:
		r.fn.addUnattached.Call(r.loader.unattachedAddr, r.onStack(r.stamp(category)...), cls)
	}
	r.m.Release(sp)
}

// stampedCategorySize is that of a locstamped_category_t: a category and then its image's header.
const stampedCategorySize = 2 * heap.WordSize

// stamp gives the words of an array of locstamped_category_t.
func (r *Reader) stamp(categories ...uint64) (words []uint64) {
	for _, category := range categories {
		words = append(words, category, r.headerOf(category))
	}
	return words
}

func (r *Reader) headerOf(addr uint64) uint64 {
	if module := r.m.ModuleAt(addr); module != nil {
		return module.Text.Start
	}
	return 0
}

// takeWaiting gives the categories that wait for a class, oldest first, and forgets them.
func (r *Runtime) takeWaiting(cls uint64) []uint64 {
	categories := r.loader.unattached[cls]
	delete(r.loader.unattached, cls)
	return slices.DeleteFunc(categories, func(category uint64) bool {
		r.writeDeferredLists(category)
		return !r.addsTo(category, r.IsMetaclass(cls))
	})
}

// takeCategoryList is takeWaiting as a category_list on the stack, which is null if there are none.
func (r *Runtime) takeCategoryList(cls uint64) uint64 {
	categories := r.takeWaiting(cls)
	if len(categories) == 0 {
		return 0
	}
	return r.onStack(append([]uint64{uint64(len(categories))}, r.stamp(categories...)...)...)
}

type waitingRoutines struct{ addUnattached, attachToClass, remethodizeClass *machine.Function }

const addUnattachedDoc = "Puts a category last among those that wait for a class."

func (r *Runtime) leaveWaiting(cls, category uint64) uint64 {
	r.loader.unattached[cls] = append(r.loader.unattached[cls], category)
	return void
}

func (r *Runtime) defineUnattachedCategories() {
	const table = "objc::UnattachedCategories"
	r.loader.unattachedAddr = r.Module.Data.Alloc(r.denseMaps.size, heap.WordSize)
	r.simple(&r.fn.addUnattached, "void "+table+"::addForClass("+table+" *this, locstamped_category_t lc, Class cls)",
		addUnattachedDoc, "try_emplace",
		func(f *machine.Frame) uint64 { return r.leaveWaiting(f.Get(2), r.mem.U64(f.Get(1))) })

	d := r.declare(&r.fn.attachToClass,
		"void "+table+"::attachToClass("+table+" *this, Class cls, Class previously, int flags)",
		"Attaches the categories that have waited for a class.")
	const cls, previously, flags = 1, 2, 3
	d.step("Look for categories that wait under the address previously, which is normally cls.", "find previously")
	attach := d.step("If there are any, attach them all, and forget them.", "attachCategories cls flags")
	d.does(func(f *machine.Frame) uint64 {
		categories := r.takeWaiting(f.Get(previously))
		if len(categories) == 0 {
			return void
		}
		f.At(attach)
		return r.fn.attachCategories.Call(f.Get(cls), r.onStack(r.stamp(categories...)...), uint64(len(categories)),
			f.Get(flags), f.Get(previously))
	})
}

func (r *Runtime) defineRemethodize() {
	r.simple(&r.fn.addUnattached,
		"void addUnattachedCategoryForClass(category_t *cat, Class cls, header_info *catHeader)",
		addUnattachedDoc, "list count cat", func(f *machine.Frame) uint64 { return r.leaveWaiting(f.Get(1), f.Get(0)) })

	d := r.declare(&r.fn.remethodizeClass, "void remethodizeClass(Class cls)",
		"Attaches the categories that wait for a class that is realized already.")
	const cls = 0
	cats := d.local("category_list *cats")
	d.step("cats is the categories that wait for the class.", "unattachedCategoriesForClass")
	attach := d.step("Attach them, and have the caches emptied.", "attachCategories")
	d.does(func(f *machine.Frame) uint64 {
		f.Set(cats, r.takeCategoryList(f.Get(cls)))
		f.At(attach)
		return r.fn.attachCategories.Call(f.Get(cls), f.Get(cats), 1)
	})
}

// loadSystemCategories is for a message that the debugger sends before the launch has come to the categories.
// The built-in libraries could not answer it without theirs.
func (r *Runtime) loadSystemCategories() {
	if r.loader.hasCategories {
		return
	}
	r.loader.hasCategories = true
	for _, img := range r.loader.images {
		if img.system {
			r.loadCategories(img)
		}
	}
}

// reportReplacements names the methods that a class's first count lists hide.
func (r *Runtime) reportReplacements(cls uint64, count int) {
	if !r.env.printReplacements {
		return
	}
	lists := slices.Collect(r.Lists(cls, MethodList))
	for i, list := range slices.Backward(lists[:min(count, len(lists))]) {
		for method := range r.Entries(list) {
			sel := r.MethodName(method)
			for _, older := range lists[i+1:] {
				if hidden := r.FindInList(older, sel); hidden != 0 && sel != r.sel.load {
					r.Inform("REPLACED: %s  by category %s  (IMP was %s, now %s)", r.methodTitle(cls, sel),
						r.CategoryOf(list), r.impAndImage(hidden), r.impAndImage(method))
					break
				}
			}
		}
	}
}

func (r *Reader) impAndImage(method uint64) string {
	imp, image := r.MethodIMP(method), "??"
	if module := r.m.ModuleAt(r.m.CodeAddress(imp)); module != nil {
		image = module.Name
	}
	return fmt.Sprintf("%#x (%s)", imp, image)
}

// CategoryOf returns the name of the category that a class's method list came from, or "".
func (r *Reader) CategoryOf(list uint64) string {
	if category := r.loader.listCategory[list]; category != 0 {
		return r.categoryName(category)
	}
	return ""
}

// WaitingMethodLists returns the method lists of the categories that an unrealized class or
// metaclass will get, in the order that they will be searched.
func (r *Reader) WaitingMethodLists(cls uint64) (lists []uint64) {
	for _, category := range slices.Backward(r.loader.unattached[cls]) {
		if list := r.categoryLists(category, r.IsMetaclass(cls))[MethodList]; list != 0 {
			lists = append(lists, list)
		}
	}
	return lists
}
