package runtime

import (
	"rtdb/internal/pick"
	"rtdb/machine"
)

// This file has the routines that end an object's life, from -[NSObject dealloc] down to free. They nest deeply, and
// the processor predicts only so many returns, so a routine that only calls the next is pushed and run in line.

type deallocationRoutines struct {
	rootDealloc, dealloc, dispose, destructInstance, cxxDestruct, cxxDestructFrom *machine.Function
	clearDeallocating, clearSlowly, clearSideTable                                *machine.Function
}

// Dealloc is _objc_rootDealloc, the body of -[NSObject dealloc].
func (r *Runtime) Dealloc(obj uint64) {
	if isa, ok := r.mem.Word(obj); ok && r.isOnlyMemory(isa) && !r.m.Observed() && r.m.Heap.Contains(obj) &&
		r.tracker == nil {
		r.retire(obj)
		return
	}
	f := r.m.Push(r.fn.rootDealloc, obj)
	r.m.Pop(f, r.fn.dealloc.Call(f.Get(0)))
}

// Dispose is object_dispose: it destroys an object and frees it.
func (r *Runtime) Dispose(obj uint64) { r.fn.dispose.Call(obj) }

func (r *Runtime) defineDeallocationRoutines() {
	r.defineRootDealloc()
	r.defineDispose()
	r.defineDestructInstance()
	r.defineCxxDestruct()
	r.defineClearDeallocating()
	r.defineClearing(&r.fn.clearSlowly, "clearDeallocating_slow", true)
	r.defineClearing(&r.fn.clearSideTable, "sidetable_clearDeallocating", false)

	// Newer releases keep the two public functions as wrappers.
	wrap := func(prototype string, inner *machine.Function) {
		r.simple(nil, prototype, inner.Info.Doc, inner.Name,
			func(f *machine.Frame) uint64 { return inner.Call(f.Get(0)) })
	}
	if r.fn.dispose.Name != "object_dispose" {
		wrap("id object_dispose(id obj)", r.fn.dispose)
		wrap("void *objc_destructInstance(id obj)", r.fn.destructInstance)
	}
}

func (r *Runtime) defineRootDealloc() {
	const doc = "Frees the object at once if its isa shows nothing to clean up; otherwise disposes of it."
	r.simple(&r.fn.rootDealloc, "void _objc_rootDealloc(id obj)", doc, "rootDealloc",
		func(f *machine.Frame) uint64 { return r.fn.dealloc.Call(f.Get(0)) })

	d := r.declare(&r.fn.dealloc, "void objc_object::rootDealloc(objc_object *this)", doc)
	const this = 0
	d.step("A tagged pointer has no memory to free.", "isTaggedPointer")
	test := d.step("If the isa is packed and shows no weak reference, association, destructor or side-table count:",
		"nonpointer")
	free := d.step("  Free the memory.", "free this")
	dispose := d.step("Otherwise destroy the object first.", r.Target.Objects.Dispose)
	d.does(func(f *machine.Frame) uint64 {
		if r.IsTagged(f.Get(this)) {
			return void
		}
		f.At(test)
		if r.isOnlyMemory(r.mem.U64(f.Get(this))) {
			f.At(free)
			r.freeObject(f.Get(this))
			return void
		}
		f.At(dispose)
		return r.fn.dispose.Call(f.Get(this))
	})
}

// isOnlyMemory reports whether an isa shows nothing to clean up.
func (r *Reader) isOnlyMemory(isa uint64) bool {
	return isa&r.isa.packed != 0 && isa&r.isa.needsDispose == 0 && !r.hasDestructor(isa)
}

func (r *Reader) mayBeInSideTable(isa uint64) bool {
	return isa&r.isa.packed == 0 || isa&(r.isa.weak|r.isa.inSideTable) != 0
}

func (r *Reader) hasDestructor(isa uint64) bool {
	if isa&r.isa.packed != 0 && r.isa.hasDtor != 0 {
		return isa&r.isa.hasDtor != 0
	}
	return r.hasFlag(isa&r.isa.address, flagCxxDtor)
}

func (r *Runtime) defineDispose() {
	names := &r.Target.Objects
	d := r.declare(&r.fn.dispose, "id "+names.Dispose+"(id obj)", "Destroys the object, then frees it.")
	const obj = 0
	d.step("Let go of everything that the object holds.", names.Destruct)
	free := d.step("Free its memory.", "free obj")
	d.does(func(f *machine.Frame) uint64 {
		if f.Get(obj) != 0 {
			r.fn.destructInstance.Call(f.Get(obj))
			f.At(free)
			r.freeObject(f.Get(obj))
		}
		return 0
	})
}

func (r *Runtime) defineDestructInstance() {
	d := r.declare(&r.fn.destructInstance, "void *"+r.Target.Objects.Destruct+"(id obj)",
		"Releases the ivars, then the associated objects, then clears weak references.")
	const obj = 0
	cxx := d.local("bool cxx")
	assoc := d.local("bool assoc")
	d.step("cxx says whether the object has ivars to destroy; assoc, whether it may have associations.", "bool cxx")
	destruct := d.step("If cxx, destroy the ivars.", "object_cxxDestruct")
	remove := d.step("If assoc, release the associated objects.", "if assoc")
	forget := d.step("Set weak references to nil, and take the object out of its side table.", "clearDeallocating")
	d.does(func(f *machine.Frame) uint64 {
		if !r.isInMemory(f.Get(obj)) {
			return f.Get(obj)
		}
		f.SetBool(cxx, r.hasDestructor(r.mem.U64(f.Get(obj))))
		f.SetBool(assoc, r.mayHaveAssociations(f.Get(obj)))
		f.At(destruct)
		if f.Is(cxx) {
			outer := r.m.Push(r.fn.cxxDestruct, f.Get(obj))
			r.m.Pop(outer, r.fn.cxxDestructFrom.Call(outer.Get(obj), r.Isa(outer.Get(obj))))
		}
		f.At(remove)
		if f.Is(assoc) {
			r.removeAssociations(f.Get(obj), true)
		}
		f.At(forget)
		if r.m.Observed() || r.mayBeInSideTable(r.mem.U64(f.Get(obj))) {
			r.fn.clearDeallocating.Call(f.Get(obj))
		}
		return f.Get(obj)
	})
}

func (r *Runtime) defineCxxDestruct() {
	const obj, cls = 0, 1
	r.simple(&r.fn.cxxDestruct, "void object_cxxDestruct(id obj)", "Destroys the ivars, from the object's class up.",
		"object_cxxDestructFromClass",
		func(f *machine.Frame) uint64 { return r.fn.cxxDestructFrom.Call(f.Get(obj), r.Isa(f.Get(obj))) })

	d := r.declare(&r.fn.cxxDestructFrom, "void object_cxxDestructFromClass(id obj, Class cls)",
		"Calls each class's .cxx_destruct, from this one up.")
	dtor := d.local("IMP dtor")
	d.step("For cls and each of its superclasses:", "for cls")
	test := d.step("  Stop at a class that has no ivars to destroy, and inherits none.", "hasCxxDtor")
	find := d.step("  dtor is the class's own .cxx_destruct.", "lookupMethodInClassAndLoadCache")
	run := d.step("  If it has one, call it. Under ARC that releases the class's strong ivars.", "dtor obj")
	d.does(func(f *machine.Frame) uint64 {
		for ; f.Get(cls) != 0; f.Set(cls, r.Superclass(f.Get(cls))) {
			f.At(test)
			if !r.hasFlag(f.Get(cls), flagCxxDtor) {
				break
			}
			f.At(find)
			f.Set(dtor, r.fn.structor.Call(f.Get(cls), r.sel.cxxDestruct))
			f.At(run)
			if f.Get(dtor) != r.forwardEntry {
				r.callPointer(f.Get(dtor), f.Get(obj), r.sel.cxxDestruct)
			}
			r.m.Poll()
		}
		return void
	})
}

const clearDoc = "Sets weak references to the object to nil, and takes it out of its side table."

func (r *Runtime) defineClearDeallocating() {
	d := r.declare(&r.fn.clearDeallocating, "void objc_object::clearDeallocating(objc_object *this)", clearDoc)
	const this = 0
	d.step("With a raw isa, only the side table knows what there is to clear.", "nonpointer")
	packed := d.step("With a packed isa, there is work only if it shows a weak reference or a side-table count.",
		"weakly_referenced has_sidetable_rc")
	d.does(func(f *machine.Frame) uint64 {
		if r.mem.U64(f.Get(this))&r.isa.packed == 0 {
			return r.fn.clearSideTable.Call(f.Get(this))
		}
		f.At(packed)
		if r.mayBeInSideTable(r.mem.U64(f.Get(this))) {
			r.fn.clearSlowly.Call(f.Get(this))
		}
		return void
	}).MakeLeaf()
}

// defineClearing defines the routine that clears the side table for an object with a packed isa, or with a raw one.
func (r *Runtime) defineClearing(into **machine.Function, name string, packed bool) {
	d := r.declare(into, "void objc_object::"+name+"(objc_object *this)", clearDoc)
	const this = 0
	table := d.sideTable()
	weak := d.step("If the object is weakly referenced, set those variables to nil.",
		pick.If(packed, "weakly_referenced", "SIDE_TABLE_WEAKLY_REFERENCED"))
	erase := d.step("If the table has a count for it, erase that.", "refcnts erase")
	d.does(func(f *machine.Frame) uint64 {
		f.Set(table, r.sideTableFor(f.Get(this)))
		f.At(weak)
		if r.isWeaklyReferenced(f.Get(this)) {
			r.fn.weakClear.Call(f.Get(table)+r.sideTables.weakTable, f.Get(this))
		}
		f.At(erase)
		if !packed || r.mem.U64(f.Get(this))&r.isa.inSideTable != 0 {
			r.eraseCount(f.Get(table), f.Get(this))
		}
		return void
	})
}
