package runtime

import (
	"iter"

	"rtdb/arch"
	"rtdb/heap"
	"rtdb/internal/pick"
	"rtdb/machine"
)

// Reading an image goes through the sections in which the linker lists its classes, protocols and categories. Only a
// class with a +load is realized now; the rest wait for their first use. Releases load the categories at different
// moments, so that loop is declared once and put where the release has it.

// A sectionLoop is the variables with which a routine goes through one of an image's sections.
type sectionLoop struct{ count, i machine.Var }

func (d declaration) declareSectionLoop() sectionLoop {
	return sectionLoop{d.local("size_t count"), d.local("size_t i")}
}

// eachPointer stops at a statement for each pointer of a section, and gives the pointer.
func (r *Runtime) eachPointer(f *machine.Frame, loop sectionLoop, section arch.Range,
	at machine.Line) iter.Seq[uint64] {
	return func(yield func(uint64) bool) {
		f.Set(loop.count, pointerCount(section))
		for range counting(f, loop.i, loop.count) {
			f.At(at)
			if !yield(r.mem.U64(section.Start + heap.WordSize*f.Get(loop.i))) {
				return
			}
		}
	}
}

func (r *Runtime) defineReadImages() {
	when := r.Target.Loading.Categories
	d := r.declare(&r.fn.readImages,
		"void _read_images(header_info **hList, uint32_t hCount, int totalClasses, int unoptimizedTotalClasses)",
		"Registers the images' classes and protocols, and realizes the classes that have a +load.")
	if r.Target.Loading.PassesImageInfo {
		d.takes(1, 2, 3)
	}
	hi := d.localIf(!r.Target.Loading.PassesImageInfo, "header_info *hi")
	loop := d.declareSectionLoop()
	classlist := d.local("Class *classlist")
	cls := d.local("Class cls")
	newCls := d.local("Class newCls")
	d.step("The first time, set up tagged pointers and the table of classes by name.", "if doneOnce")
	const uniquing = "Make each reference to a selector point at the one copy of its name."
	selectorsFirst := d.stepIf(when != arch.AfterNonLazyClasses, uniquing, "sel_registerNameNoLock")
	eachClass := d.step("For each class cls of an image that the system has not prepared:", "cls classlist i")
	read := d.step("  Enter it in the tables.", "readClass")
	selectorsLater := d.stepIf(when == arch.AfterNonLazyClasses, uniquing, "sel_registerNameNoLock")
	protocols := d.step("Enter each protocol in the table of protocols.", "readProtocol")
	var loadCategories func(*machine.Frame, arch.Range)
	if when == arch.BeforeNonLazyClasses {
		loadCategories = d.declareCategoryLoop(loop, cls)
	}
	eachNonLazy := d.step("For each class cls that has a +load:", "cls remapClass classlist")
	realize := d.step("  Realize it.", r.fn.realize.Name)
	if when == arch.AfterNonLazyClasses {
		loadCategories = d.declareCategoryLoop(loop, cls)
	}
	d.does(func(f *machine.Frame) uint64 {
		images := func(yield func(image) bool) {
			for _, img := range r.loader.images {
				f.Set(hi, img.header())
				yield(img)
			}
		}
		categoriesIf := func(time arch.CategoryTime) {
			for img := range images { // this moves hi on, whether or not the time is right
				if when == time {
					loadCategories(f, img.Categories)
				}
			}
		}
		f.At(selectorsFirst) // the linker has left nothing to do
		for img := range images {
			if img.system {
				continue
			}
			f.Set(classlist, img.Classes.Start)
			for class := range r.eachPointer(f, loop, img.Classes, eachClass) {
				f.Set(cls, class)
				f.At(read)
				f.Set(newCls, r.fn.readClass.Call(f.Get(cls), 0, 0))
			}
		}
		f.At(selectorsLater)
		f.At(protocols)
		for img := range images {
			r.readProtocols(img)
		}
		categoriesIf(arch.BeforeNonLazyClasses)
		for _, name := range [...]string{"NSObject", "Protocol"} {
			f.Set(cls, r.SystemClass(name))
			f.At(realize)
			r.Realize(f.Get(cls))
		}
		for img := range images {
			f.Set(classlist, img.NonLazyClasses.Start)
			for class := range r.eachPointer(f, loop, img.NonLazyClasses, eachNonLazy) {
				f.Set(cls, class)
				f.At(realize)
				r.fn.realize.Call(f.Get(cls), 0)
			}
		}
		categoriesIf(arch.AfterNonLazyClasses)
		return void
	})
}

// defineReadClass has little left to do, because AddImage has made the names known.
func (r *Runtime) defineReadClass() {
	d := r.declare(&r.fn.readClass, "Class readClass(Class cls, bool headerIsBundle, bool headerIsPreoptimized)",
		"Makes a class known by its name. It does not realize it.")
	const cls = 0
	mangledName := d.local("const char *mangledName")
	d.step("mangledName is the class's name.", "mangledName cls")
	enter := d.step("Enter the class in the table of names, and it and its metaclass among the known classes.",
		"addNamedClass")
	done := d.step("Return cls.", "return cls")
	d.does(func(f *machine.Frame) uint64 {
		f.Set(mangledName, r.mangledName(f.Get(cls)))
		f.At(enter)
		f.At(done)
		return f.Get(cls)
	})

	r.simple(&r.fn.readProtocol, "void readProtocol(protocol_t *newproto, Class protocol_class)",
		"Makes a protocol an instance of Protocol, and known by its name.", "newproto initIsa",
		func(f *machine.Frame) uint64 { return r.fn.initIsa.Call(f.Get(0), f.Get(1)) })
}

func (r *Runtime) readProtocols(img image) {
	for protocol := range r.section(img.Protocols) {
		if img.system {
			r.setRawIsa(protocol, r.SystemClass("Protocol"))
		} else {
			r.fn.readProtocol.Call(protocol, r.SystemClass("Protocol"))
		}
	}
}

func (r *Runtime) defineLoadAllCategories() {
	name := pick.If(r.Target.Loading.LoadsCategoriesIfNeeded, "loadAllCategoriesIfNeeded", "loadAllCategories")
	d := r.declare(&r.fn.loadAllCategories, "void "+name+"()", "Goes through every image's categories.")
	hi := d.local("header_info *hi")
	d.step("For each image hi, in the order of loading:", "hi FirstHeader")
	load := d.step("  Load its categories.", "load_categories_nolock")
	d.does(func(f *machine.Frame) uint64 {
		for i, img := range r.loader.images {
			if img.system && img.Categories.Size() == 0 {
				continue
			}
			f.Set(hi, img.header())
			f.At(load)
			r.fn.loadCategories.Call(f.Get(hi), uint64(i))
		}
		return void
	})

	d = r.declare(&r.fn.loadCategories, "void load_categories_nolock(header_info *hi)",
		"Attaches each category whose class is realized, and leaves the others waiting.")
	index := d.extra("")
	d.step("catlist is the image's categories, of which there are count.", "size_t count")
	loadCategories := d.declareCategoryLoop(d.declareSectionLoop(), d.local("Class cls"))
	d.does(func(f *machine.Frame) uint64 {
		loadCategories(f, r.loader.images[f.Get(index)].Categories)
		return void
	})
}

// declareCategoryLoop declares the statements that load an image's categories, which releases have in different places.
func (d declaration) declareCategoryLoop(loop sectionLoop, cls machine.Var) func(*machine.Frame, arch.Range) {
	r := d.r
	catlist := d.local("category_t **catlist")
	cat := d.local("category_t *cat")
	each := d.step("For each category cat, whose class is cls:", "cat catlist i")
	instances := d.step("  If it adds to the class, attach it if cls is realized, or else leave it waiting.",
		"cls isRealized")
	meta := d.step("  If it adds to the metaclass, do the same there.", "cls ISA isRealized")
	return func(f *machine.Frame, categories arch.Range) {
		f.Set(catlist, categories.Start)
		for category := range r.eachPointer(f, loop, categories, each) {
			isNew := r.startLoading(category)
			if !isNew {
				continue
			}
			f.Set(cat, category)
			f.Set(cls, r.categoryClass(category))
			f.At(instances)
			r.loadCategory(f.Get(cls), f.Get(cat), false)
			f.At(meta)
			r.loadCategory(r.Isa(f.Get(cls)), f.Get(cat), true)
		}
	}
}
