package runtime

import (
	"rtdb/internal/pick"
	"rtdb/layout"
	"rtdb/machine"
)

// The compiler leaves a class read-only and unconnected. Realizing it, at its first use, gives it a class_rw_t, links
// it to its superclass and metaclass, slides its ivars if the superclass has grown, and attaches its lists and
// categories. Each of objc4's functions for that is a routine, because articles stop in them: see also subclasses.go,
// slide.go and methodize.go.

// dispatchRoot is the superclass of libdispatch's objects, which read their isa as a pointer.
const dispatchRoot = "OS_object"

type realizationRoutines struct {
	realize, reconcileIvars, moveIvars, addSubclass, addRootClass *machine.Function
	methodize, extAllocIfNeeded, extAlloc, initClassIsa           *machine.Function
}

func (r *Runtime) defineRealizationRoutines() {
	r.defineRealize()
	r.defineInitClassIsa()
	r.defineReconcileIvars()
	r.defineMoveIvars()
	r.defineAddSubclass()
	r.defineMethodize()
	if r.Target.Class.HasRWExt {
		r.defineExtAlloc()
	}
}

// Realize gives a class, and those that it depends on, what dispatch needs. It returns cls, which may be 0.
func (r *Runtime) Realize(cls uint64) uint64 {
	if cls == 0 || r.IsRealized(cls) {
		return cls
	}
	return r.fn.realize.Call(cls, 0)
}

// realizeOrValidate is Realize, with validateAlreadyRealizedClass for a class that needs no realizing.
func (r *Runtime) realizeOrValidate(cls uint64) uint64 {
	if cls == 0 || !r.IsRealized(cls) || !r.Target.Classes.ValidatesData {
		return r.Realize(cls)
	}
	rw := r.Data(cls)
	switch size := r.Machine.Heap.Size(rw); {
	case r.Target.Classes.ValidatesExactSize && size != r.offset.rw.size:
		r.Fatal("realized class %#x has corrupt data pointer %#x", cls, rw)
	case size < r.offset.rw.size:
		r.Fatal("realized class %#x has corrupt data pointer: malloc_size(%#x) = %d", cls, rw, size)
	}
	return cls
}

func (r *Runtime) defineRealize() {
	has := &r.Target.Functions
	name := pick.If(has.SwiftWrappers, "realizeClassWithoutSwift", "realizeClass")
	d := r.declare(&r.fn.realize, "Class "+name+"(Class cls, Class previously)",
		"Gives the class its class_rw_t, realizes its superclass and metaclass, and attaches its categories.")
	const cls, previously = 0, 1
	if !has.RealizesInPlace {
		d.takes(cls)
	}
	ro := d.local("const class_ro_t *ro")
	rw := d.local("class_rw_t *rw")
	supercls := d.local("Class supercls")
	metacls := d.local("Class metacls")
	isMeta := d.local("bool isMeta")
	d.step("Return if there is no class, or if it is realized already.", "if cls nil")
	read := d.step("ro is the class's data as the compiler wrote it; isMeta says if this is a metaclass.", "ro cls")
	allocate := d.step("rw is a new class_rw_t that points at ro. Make it the class's data.", "rw class_rw_t")
	super := d.step("Realize the superclass, supercls.", "supercls remapClass")
	meta := d.step("Realize the metaclass, metacls.", "metacls remapClass")
	raw := d.stepIf(r.Target.Isa.Packed, "Note whether instances need an isa that is a plain pointer.",
		"instancesRequireRawIsa cls")
	link := d.step("Point the class at supercls and metacls.", "cls supercls")
	slide := d.step("Move the ivars if the superclass has grown.", "reconcileInstanceVariables")
	size := d.step("Store the size of an instance where allocation finds it quickly.", "setInstanceSize")
	flags := d.step("Copy ro's flags, such as whether there are ivars to destroy.", "RO_HAS_CXX_STRUCTORS")
	list := d.step("List the class among its superclass's subclasses, or among the roots.", "if supercls")
	methodize := d.step("Sort its methods and attach its categories.", "methodizeClass")
	done := d.step("Return cls.", "return cls")
	d.does(func(f *machine.Frame) uint64 {
		if f.Get(cls) == 0 || r.IsRealized(f.Get(cls)) {
			return r.realizeOrValidate(f.Get(cls))
		}
		if owner := r.NonMetaclass(f.Get(cls)); owner != 0 {
			r.writeDeferredLists(r.RO(owner))
		}
		f.At(read)
		f.Set(ro, r.Data(f.Get(cls)))
		f.SetBool(isMeta, r.mem.U32(f.Get(ro))&layout.ROMeta != 0)
		f.At(allocate)
		f.Set(rw, r.newRW(f.Get(cls), f.Get(ro), layout.RWRealized|layout.RWRealizing))
		f.At(super)
		f.Set(supercls, r.realizeOrValidate(r.Superclass(f.Get(cls))))
		f.At(meta)
		f.Set(metacls, r.realizeOrValidate(r.Isa(f.Get(cls))))
		f.At(raw)
		if r.needsRawIsa(f.Get(cls), f.Is(isMeta)) {
			r.setFlag(f.Get(cls), flagRawIsa, true)
		}
		f.At(link)
		r.setClassIsa(f.Get(cls), f.Get(metacls))
		f.At(slide)
		if f.Get(supercls) != 0 && !f.Is(isMeta) {
			r.fn.reconcileIvars.Call(f.Get(cls), f.Get(supercls), f.Get(ro))
			f.Set(ro, r.RO(f.Get(cls)))
		}
		f.At(size)
		r.setInstanceSize(f.Get(cls), r.UnalignedSize(f.Get(cls)))
		f.At(flags)
		r.copyROFlags(f.Get(cls), r.mem.U32(f.Get(ro)))
		f.At(list)
		r.addSubclass(f.Get(supercls), f.Get(cls))
		f.At(methodize)
		r.fn.methodize.Call(f.Get(cls), f.Get(previously))
		f.At(done)
		return f.Get(cls)
	})
}

func (r *Reader) needsRawIsa(cls uint64, meta bool) bool {
	if !r.Target.Isa.Packed {
		return false
	}
	return meta && r.Target.Class.RawIsaInMeta || r.env.noPackedIsa || r.ClassName(cls) == dispatchRoot
}

func (r *Runtime) copyROFlags(cls uint64, flags uint32) {
	if flags&layout.ROHasCxxStructors != 0 {
		r.setFlag(cls, flagCxxDtor, true)
		r.setFlag(cls, flagCxxCtor, flags&layout.ROHasCxxDtorOnly == 0)
	}
	if flags&layout.ROForbidsAssociation != 0 {
		r.setFlag(cls, flagForbidsAssociations, true)
	}
}

func (r *Runtime) setClassIsa(cls, meta uint64) { r.fn.initClassIsa.Call(cls, meta) }

func (r *Runtime) defineInitClassIsa() {
	const this, cls = 0, 1
	r.simple(&r.fn.initClassIsa, "void objc_object::initClassIsa(objc_object *this, Class cls)",
		"Points a class's isa at its metaclass, cls.", "initIsa", func(f *machine.Frame) uint64 {
			needsRawIsa := r.env.noPackedIsa || r.IsRealized(f.Get(cls)) && r.RequiresRawIsa(f.Get(cls))
			packed := r.Target.Isa.PackedInClasses && !needsRawIsa
			return r.fn.initIsa.Call(f.Get(this), f.Get(cls), machine.Bool(packed), 0)
		})
}
