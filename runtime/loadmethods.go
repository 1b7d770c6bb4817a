package runtime

import (
	"rtdb/arch"
	"rtdb/heap"
	"rtdb/internal/pick"
	"rtdb/layout"
	"rtdb/machine"
)

// Each +load is called through its IMP, with no message, so a category's does not hide its class's and a subclass does
// not inherit one. libobjc first lists them all, superclasses before subclasses and classes before categories, and then
// calls them in that order.

func (r *Runtime) defineLoadImages() {
	loading := &r.Target.Loading
	d := r.declare(&r.fn.loadImages, "void load_images(const char *path, const mach_header *mh)",
		"Orders the +load methods, then calls them.")
	if loading.PassesImageInfo {
		d.takes()
	}
	categories := d.stepIf(loading.Categories == arch.InLoadImages, "The first time, load every image's categories.",
		pick.If(loading.LoadsCategoriesIfNeeded, "loadAllCategoriesIfNeeded", "didInitialAttachCategories"))
	prepare := d.step("List the image's +load methods in the order of calling.", "prepare_load_methods")
	call := d.step("Call them.", "call_load_methods")
	d.does(func(f *machine.Frame) uint64 {
		if loading.Categories == arch.InLoadImages {
			f.At(categories)
			r.fn.loadAllCategories.Call()
		}
		r.loader.hasCategories = true
		r.initializeRoot()
		f.At(prepare)
		for i, img := range r.loader.images {
			if !img.system || img.NonLazyClasses.Size() > 0 {
				r.fn.prepareLoadMethods.Call(img.header(), uint64(i))
			}
		}
		f.At(call)
		return r.fn.callLoadMethods.Call()
	})
}

func (r *Runtime) definePrepareLoadMethods() {
	d := r.declare(&r.fn.prepareLoadMethods, "void prepare_load_methods(const mach_header *mhdr)",
		"Orders the +load methods, and realizes each class whose category has one.")
	index := d.extra("")
	loop := d.declareSectionLoop()
	classlist := d.local("Class *classlist")
	categorylist := d.local("category_t **categorylist")
	cat := d.local("category_t *cat")
	cls := d.local("Class cls")
	d.step("classlist is the image's classes that have a +load.", "classlist")
	schedule := d.step("Schedule each one's, after its superclasses'.", "schedule_class_load")
	each := d.step("For each category cat that has a +load, whose class is cls:", "cat categorylist i")
	realize := d.step("  Realize cls.", r.fn.realize.Name)
	add := d.step("  Schedule the category's +load.", "add_category_to_loadable_list")
	d.does(func(f *machine.Frame) uint64 {
		img := r.loader.images[f.Get(index)]
		f.Set(classlist, img.NonLazyClasses.Start)
		for class := range r.eachPointer(f, loop, img.NonLazyClasses, schedule) {
			r.fn.scheduleClassLoad.Call(class)
		}
		f.Set(categorylist, img.NonLazyCategories.Start)
		for category := range r.eachPointer(f, loop, img.NonLazyCategories, each) {
			f.Set(cat, category)
			f.Set(cls, r.categoryClass(category))
			f.At(realize)
			r.fn.realize.Call(f.Get(cls), 0)
			f.At(add)
			r.fn.addLoadableCategory.Call(f.Get(cat))
		}
		return void
	})
}

func (r *Runtime) defineScheduleClassLoad() {
	d := r.declare(&r.fn.scheduleClassLoad, "void schedule_class_load(Class cls)",
		"Schedules a class's +load, after its superclass's.")
	const cls = 0
	d.step("Return if there is no class, or if it is scheduled already.", "if cls return")
	super := d.step("Schedule the superclass first.", "schedule_class_load")
	add := d.step("Add the class to the list, if it has a +load.", "add_class_to_loadable_list")
	mark := d.step("Mark it as scheduled.", "setInfo RW_LOADED")
	d.does(func(f *machine.Frame) uint64 {
		if f.Get(cls) == 0 || r.dataFlags(f.Get(cls))&layout.RWLoaded != 0 {
			return void
		}
		f.At(super)
		r.fn.scheduleClassLoad.Call(r.Superclass(f.Get(cls)))
		f.At(add)
		if !r.isSystemClass(f.Get(cls)) {
			r.fn.addLoadableClass.Call(f.Get(cls))
		}
		f.At(mark)
		r.changeDataFlags(f.Get(cls), layout.RWLoaded, 0)
		return void
	})
}

func (r *Runtime) defineLoadableLists() {
	define := func(into **machine.Function, kind, param, listName string, list *[]uint64,
		loadIMP func(owner uint64) uint64, title func(owner uint64) string) {
		d := r.declare(into, "void add_"+kind+"_to_loadable_list("+param+")", "Schedules a "+kind+"'s +load.")
		const owner = 0
		method := d.local("IMP method")
		d.step("method is the "+kind+"'s own +load.", "method =")
		add := d.step("If it has one, put it at the end of "+listName+".", "if method")
		d.does(func(f *machine.Frame) uint64 {
			f.Set(method, loadIMP(f.Get(owner)))
			f.At(add)
			if f.Get(method) == 0 {
				return void
			}
			if r.env.printLoads {
				r.Inform("LOAD: %s '%s' scheduled for +load", kind, title(f.Get(owner)))
			}
			*list = append(*list, f.Get(owner), f.Get(method))
			return void
		})
	}
	define(&r.fn.addLoadableClass, "class", "Class cls", "loadable_classes", &r.loader.loadableClasses,
		r.classLoadIMP, r.ClassName)
	define(&r.fn.addLoadableCategory, "category", "Category cat", "loadable_categories", &r.loader.loadableCategories,
		r.categoryLoadIMP, r.categoryTitle)
}

func (r *Reader) classLoadIMP(cls uint64) uint64 {
	return r.loadIMP(r.BaseList(r.Isa(cls), MethodList))
}

func (r *Reader) categoryLoadIMP(category uint64) uint64 {
	return r.loadIMP(r.categoryLists(category, true)[MethodList])
}

// loadIMP gives the +load in a method list, or 0.
func (r *Reader) loadIMP(list uint64) uint64 {
	if method := r.FindInList(list, r.sel.load); method != 0 {
		return r.MethodIMP(method)
	}
	return 0
}

func (r *Runtime) defineCallLoadMethods() {
	d := r.declare(&r.fn.callLoadMethods, "void call_load_methods()", "Calls each +load inside an autorelease pool.")
	pool := d.local("void *pool")
	d.step("Push an autorelease pool.", "objc_autoreleasePoolPush")
	classes := d.step("Call the classes' +load methods.", "call_class_loads")
	categories := d.step("Call the categories'.", "call_category_loads")
	pop := d.step("Pop the pool.", "objc_autoreleasePoolPop")
	d.does(func(f *machine.Frame) uint64 {
		f.Set(pool, r.PushPool())
		f.At(classes)
		if len(r.loader.loadableClasses) > 0 {
			r.fn.callClassLoads.Call()
		}
		f.At(categories)
		r.fn.callCategoryLoads.Call()
		f.At(pop)
		r.PopPool(f.Get(pool))
		return void
	})
}

// loadableSize is the size of a loadable_class or a loadable_category: what has the +load, and then its IMP.
const loadableSize = 2 * heap.WordSize

func (r *Runtime) defineCallClassLoads() {
	d := r.declare(&r.fn.callClassLoads, "void call_class_loads()",
		"Calls each class's +load directly, superclasses first.")
	classes := d.local("loadable_class *classes")
	used := d.local("int used")
	i := d.local("int i")
	cls := d.local("Class cls")
	method := d.local("IMP load_method")
	d.step("classes is the scheduled classes, of which there are used.", "classes loadable_classes")
	each := d.step("For each class cls, whose +load is load_method:", "cls classes i")
	call := d.step("  Call load_method. No message is sent, so no category or subclass comes into it.",
		"load_method cls")
	d.does(func(f *machine.Frame) uint64 {
		f.Set(classes, r.onStack(r.loader.loadableClasses...))
		f.Set(used, uint64(len(r.loader.loadableClasses)/2))
		r.loader.loadableClasses = nil
		for range counting(f, i, used) {
			f.At(each)
			entry := f.Get(classes) + loadableSize*f.Get(i)
			f.Set(cls, r.mem.U64(entry))
			f.Set(method, r.mem.U64(entry+heap.WordSize))
			f.At(call)
			r.callLoad(f.Get(method), f.Get(cls), r.ClassName(f.Get(cls)))
		}
		return void
	})
}

func (r *Runtime) defineCallCategoryLoads() {
	d := r.declare(&r.fn.callCategoryLoads, "bool call_category_loads()",
		"Calls each category's +load directly, in link order.")
	cats := d.local("loadable_category *cats")
	used := d.local("int used")
	i := d.local("int i")
	cat := d.local("Category cat")
	method := d.local("IMP load_method")
	cls := d.local("Class cls")
	d.step("cats is the scheduled categories, of which there are used.", "cats loadable_categories")
	each := d.step("For each category cat, whose +load is load_method and whose class is cls:", "cat cats i")
	call := d.step("  Call load_method.", "load_method cls")
	d.does(func(f *machine.Frame) uint64 {
		f.Set(cats, r.onStack(r.loader.loadableCategories...))
		f.Set(used, uint64(len(r.loader.loadableCategories)/2))
		r.loader.loadableCategories = nil
		for range counting(f, i, used) {
			f.At(each)
			entry := f.Get(cats) + loadableSize*f.Get(i)
			f.Set(cat, r.mem.U64(entry))
			f.Set(method, r.mem.U64(entry+heap.WordSize))
			f.Set(cls, r.categoryClass(f.Get(cat)))
			f.At(call)
			r.callLoad(f.Get(method), f.Get(cls), r.categoryTitle(f.Get(cat)))
		}
		return 0 // no category has been scheduled meanwhile
	})
}

func (r *Runtime) callLoad(imp, cls uint64, owner string) {
	if r.env.printLoads {
		r.Inform("LOAD: +[%s load]\n", owner)
	}
	r.callPointer(imp, cls, r.sel.load)
}
