package runtime

import (
	"rtdb/internal/pick"
	"rtdb/machine"
)

// This file has the routines that make an object, from objc_alloc down to its isa.

type allocationRoutines struct {
	callAlloc, rootAlloc, rootAllocWithZone, classCreateInstance, createInstance *machine.Function
	instanceSize, fastInstanceSize, mallocInstance                               *machine.Function
	initInstanceIsa, initIsa, setClass, construct                                *machine.Function
}

// callsBadAlloc is OBJECT_CONSTRUCT_CALL_BADALLOC.
const callsBadAlloc = 2

// Alloc is _objc_rootAlloc, the body of +[NSObject alloc].
func (r *Runtime) Alloc(cls uint64) uint64 { return r.fn.rootAlloc.Call(cls) }

// AllocWithZone is _objc_rootAllocWithZone, the body of +[NSObject allocWithZone:].
func (r *Runtime) AllocWithZone(cls uint64) uint64 { return r.fn.rootAllocWithZone.Call(cls, 0) }

// New is the body of +[NSObject new].
func (r *Runtime) New(cls uint64) uint64 {
	return r.sendInit(r.callAlloc(cls, 0, 0))
}

// CreateInstance is class_createInstance.
func (r *Runtime) CreateInstance(cls, extra uint64) uint64 {
	if obj := r.tryCreate(cls, extra, false); obj != 0 {
		return obj
	}
	return r.fn.classCreateInstance.Call(cls, extra)
}

func (r *Runtime) defineAllocationRoutines() {
	r.defineShortcuts()
	r.defineCallAlloc()
	r.defineRootAlloc()
	r.defineCreateInstance()
	r.defineInstanceSize()
	r.defineInitIsa()
	r.simple(&r.fn.construct, "id object_cxxConstructFromClass(id obj, Class cls)",
		"Calls each class's .cxx_construct, from the root down.", "supercls", func(f *machine.Frame) uint64 {
			return pick.If(r.construct(f.Get(0), f.Get(1)), f.Get(0), 0)
		})
}

func (r *Runtime) defineCallAlloc() {
	creates := r.Target.Shortcuts.CreatesInstance
	d := r.declare(&r.fn.callAlloc, "id callAlloc(Class cls, bool checkNil, bool allocWithZone)",
		"Allocates directly if the class is initialized and overrides neither +alloc nor +allocWithZone:; "+
			"otherwise sends the message.")
	const cls, checkNil, allocWithZone = 0, 1, 2
	obj := d.localIf(creates, "id obj")
	d.step("If checkNil, a nil class gives nil.", "checkNil cls")
	test := d.step("If the class is initialized and does not override the allocating methods:", "hasCustomAWZ")
	direct := d.step("  Make the instance with no message.",
		pick.If(creates, "class_createInstance", "_objc_rootAllocWithZone"))
	check := d.stepIf(creates, "  Return obj, or ask the bad-allocation handler if it is nil.", "callBadAllocHandler")
	withZone := d.step("If allocWithZone, send +allocWithZone:.", "if allocWithZone")
	send := d.step("Send +alloc.", "return cls alloc")
	d.does(func(f *machine.Frame) uint64 {
		if f.Is(checkNil) && f.Get(cls) == 0 {
			return 0
		}
		f.At(test)
		if r.hasFlag(r.Isa(f.Get(cls)), flagDefaultAlloc) {
			f.At(direct)
			if !creates {
				return r.fn.rootAllocWithZone.Call(f.Get(cls), 0)
			}
			f.Set(obj, r.CreateInstance(f.Get(cls), 0))
			f.At(check)
			return r.orBadAlloc(f.Get(obj), f.Get(cls))
		}
		f.At(withZone)
		if f.Is(allocWithZone) {
			return r.Send(f.Get(cls), r.sel.allocWithZone, 0)
		}
		f.At(send)
		return r.Send(f.Get(cls), r.sel.alloc)
	}).Info.Inlined = true
}

// orBadAlloc gives obj or, if there is none, what the program's handler makes of that.
func (r *Runtime) orBadAlloc(obj, cls uint64) uint64 {
	if obj != 0 {
		return obj
	}
	if r.Hooks.BadAlloc == 0 {
		r.Fatal("attempt to allocate object of class '%s' failed", r.ClassName(cls))
	}
	return r.callPointer(r.Hooks.BadAlloc, cls)
}

func (r *Runtime) defineRootAlloc() {
	const cls, extraBytes = 0, 1
	creates, create := r.Target.Shortcuts.CreatesInstance, r.Target.Objects.CreateInstance
	r.simple(&r.fn.rootAlloc, "id _objc_rootAlloc(Class cls)", "Does the work of +[NSObject alloc].", "callAlloc",
		func(f *machine.Frame) uint64 { return r.callAlloc(f.Get(cls), 0, 1) })
	r.simple(&r.fn.rootAllocWithZone, "id _objc_rootAllocWithZone(Class cls, void *zone)",
		"Does the work of +[NSObject allocWithZone:].", pick.If(creates, "class_createInstance", create),
		func(f *machine.Frame) uint64 {
			if creates {
				return r.orBadAlloc(r.CreateInstance(f.Get(cls), 0), f.Get(cls))
			}
			return r.fn.createInstance.Call(f.Get(cls), 0, 0, callsBadAlloc, 1, 0)
		})
	r.simple(&r.fn.classCreateInstance, "id class_createInstance(Class cls, size_t extraBytes)",
		"Makes an instance without sending a message.", create, func(f *machine.Frame) uint64 {
			if f.Get(cls) == 0 {
				return 0
			}
			return r.fn.createInstance.Call(r.Realize(f.Get(cls)), f.Get(extraBytes), 0, 0, 1, 0)
		})
}

func (r *Runtime) defineCreateInstance() {
	has := &r.Target.Functions
	d := r.declare(&r.fn.createInstance, "id "+r.Target.Objects.CreateInstance+"(Class cls, size_t extraBytes, "+
		"void *zone, int construct_flags, bool cxxConstruct, size_t *outAllocatedSize)",
		"Allocates zeroed memory of the instance size, and writes the isa.")
	const cls, extraBytes, zone, flags, cxxConstruct, outSize = 0, 1, 2, 3, 4, 5
	switch {
	case r.Target.Shortcuts.CreatesInstance:
		d.takes(cls, extraBytes, zone, cxxConstruct, outSize)
	case has.MallocInstance:
		d.takes(cls, extraBytes, flags, cxxConstruct, outSize)
	}
	hasCxxCtor := d.local("bool hasCxxCtor")
	hasCxxDtor := d.local("bool hasCxxDtor")
	fast := d.local("bool fast")
	size := d.local("size_t size")
	obj := d.local("id obj")
	d.step("hasCxxCtor and hasCxxDtor say whether the class has ivars to construct and to destroy.", "bool hasCxxCtor")
	packs := d.step("fast says whether its instances may have a packed isa.", "fast canAllocNonpointer")
	measure := d.step("size is the instance's size, with extraBytes.", "size instanceSize")
	allocate := d.step("obj is zeroed memory of that size. It is no object yet.",
		pick.If(has.MallocInstance, "obj malloc_instance", "obj calloc"))
	check := d.step("Give up if there was no memory.", "if obj")
	packed := d.step("If fast, write a packed isa.", "initInstanceIsa")
	raw := d.step("Otherwise write the class's address as the isa.", "obj initIsa")
	done := d.step("Return obj, after running its constructors if it has any.", "if hasCxxCtor")
	d.does(func(f *machine.Frame) uint64 {
		class := r.flagsOf(f.Get(cls))
		f.SetBool(hasCxxCtor, f.Is(cxxConstruct) && r.has(class, flagCxxCtor))
		f.SetBool(hasCxxDtor, r.has(class, flagCxxDtor))
		f.At(packs)
		f.SetBool(fast, r.Target.Isa.Packed && !r.has(class, flagRawIsa))
		f.At(measure)
		f.Set(size, r.fn.instanceSize.Call(f.Get(cls), f.Get(extraBytes)))
		f.At(allocate)
		switch {
		case f.Get(extraBytes) > r.Machine.HeapLimit:
			f.Set(obj, 0)
		case has.MallocInstance:
			f.Set(obj, r.fn.mallocInstance.Call(f.Get(size), f.Get(cls)))
		default:
			f.Set(obj, r.calloc(f.Get(size)))
		}
		f.At(check)
		if f.Get(obj) != 0 {
			if f.Is(fast) {
				f.At(packed)
				r.fn.initInstanceIsa.Call(f.Get(obj), f.Get(cls), f.Get(hasCxxDtor))
			} else {
				f.At(raw)
				r.fn.initIsa.Call(f.Get(obj), f.Get(cls), 0, 0)
			}
			r.noteRecipe(f.Get(obj), f.Get(cls), f.Get(extraBytes))
			f.At(done)
			if !f.Is(hasCxxCtor) || r.fn.construct.Call(f.Get(obj), f.Get(cls)) != 0 {
				return f.Get(obj)
			}
			r.free(f.Get(obj))
		}
		if f.Get(flags)&callsBadAlloc != 0 {
			return r.orBadAlloc(0, f.Get(cls))
		}
		return 0
	})
	if has.MallocInstance {
		r.simple(&r.fn.mallocInstance, "id objc::malloc_instance(size_t size, Class cls)",
			"Allocates zeroed memory for an instance.", "calloc",
			func(f *machine.Frame) uint64 { return r.calloc(f.Get(0)) }).MakeLeaf()
	}
}

const minimumObjectSize = 16

func (r *Runtime) defineInstanceSize() {
	caches := r.Target.Cache.HasFlags
	d := r.declare(&r.fn.instanceSize, "size_t objc_class::instanceSize(objc_class *this, size_t extraBytes)",
		"Gives the size to allocate for an instance.")
	const this, extraBytes = 0, 1
	size := d.local("size_t size")
	d.stepIf(caches, "If the cache's flags hold the size, take it from there.", "hasFastInstanceSize")
	measure := d.step("size is the end of the last ivar, rounded up to 8, and extraBytes.", "size alignedInstanceSize")
	least := d.step("No object is smaller than 16 bytes.", "size 16")
	d.does(func(f *machine.Frame) uint64 {
		if caches && r.storedInstanceSize(f.Get(this)) != 0 {
			return r.fn.fastInstanceSize.Call(f.Get(this)+r.offset.cache, f.Get(extraBytes))
		}
		f.At(measure)
		f.Set(size, r.AlignedInstanceSize(f.Get(this))+f.Get(extraBytes))
		f.At(least)
		return max(f.Get(size), minimumObjectSize)
	}).MakeLeaf()
	if caches {
		r.defineFastInstanceSize()
	}
}

// storedInstanceSize is the part of the cache's flags that holds a size, or 0.
func (r *Reader) storedInstanceSize(cls uint64) uint64 {
	return uint64(r.mem.U16(cls+r.offset.cacheFlags)) & r.offset.fastSizeMask
}

func (r *Runtime) defineFastInstanceSize() {
	d := r.declare(&r.fn.fastInstanceSize, "size_t cache_t::fastInstanceSize(cache_t *this, size_t extra)",
		"Gives the size to allocate from the cache's flags.")
	const this, extra = 0, 1
	size := d.local("size_t size")
	d.step("size is what the flags hold: the instance's size and 8 more.", "size FAST_CACHE_ALLOC_MASK")
	round := d.step("Add extra, take the 8 off, and round up to 16.", "align16")
	d.does(func(f *machine.Frame) uint64 {
		f.Set(size, r.storedInstanceSize(f.Get(this)-r.offset.cache))
		f.At(round)
		return r.compute(&r.helpers.align16, f.Get(size)+f.Get(extra)-r.offset.fastSizeDelta, 0)
	}).MakeLeaf()
}

// initIsa gives new memory the isa that instances of a realized class have.
func (r *Runtime) initIsa(obj, cls uint64) {
	r.fn.initIsa.Call(obj, cls, machine.Bool(!r.RequiresRawIsa(cls)), machine.Bool(r.hasFlag(cls, flagCxxDtor)))
}

func (r *Runtime) defineInitIsa() {
	const this, cls, nonpointer, hasCxxDtor = 0, 1, 2, 3
	isa, accessors := &r.isa, r.Target.Source.IsaAccessors
	r.simple(&r.fn.initInstanceIsa, "void objc_object::initInstanceIsa(objc_object *this, Class cls, bool hasCxxDtor)",
		"Gives a new instance a packed isa.", "initIsa",
		func(f *machine.Frame) uint64 { return r.fn.initIsa.Call(f.Get(this), f.Get(cls), 1, f.Get(2)) }).MakeLeaf()
	if accessors {
		// The caller puts the result in, as its variable has an address only while it is revealed.
		r.simple(&r.fn.setClass, "void isa_t::setClass(isa_t *this, Class newCls, objc_object *obj)",
			"Puts the class in the isa's class bits, signed if the target signs it.", "newCls 3",
			func(f *machine.Frame) uint64 { return r.signedClass(f.Get(2), f.Get(cls)) }).MakeLeaf()
	}

	d := r.declare(&r.fn.initIsa,
		"void objc_object::initIsa(objc_object *this, Class cls, bool nonpointer, bool hasCxxDtor)",
		"Builds an isa field by field, and stores it in the object.")
	newisa := d.local("isa_t newisa")
	d.stepIf(accessors, "newisa starts as 0.", "isa_t newisa")
	raw := d.step("Unless nonpointer, the isa is just the class's address.", "if nonpointer")
	magic := d.step("Start newisa with the nonpointer bit and the magic value.", "ISA_MAGIC_VALUE")
	dtor := d.stepIf(isa.hasDtor != 0, "Set has_cxx_dtor from hasCxxDtor.", "has_cxx_dtor hasCxxDtor")
	class := d.step("Put the class's address, without its three low bits, in the class bits.",
		pick.If(accessors, "newisa setClass", "newisa shiftcls"))
	count := d.stepIf(isa.countsFromOne, "Set extra_rc to 1, for the reference that the caller gets.", "extra_rc 1")
	store := d.step("Store newisa in the object.", "isa newisa")
	addClass := func(f *machine.Frame) {
		bits := r.signedClass(f.Get(this), f.Get(cls))
		if accessors && r.m.Observed() {
			bits = r.fn.setClass.Call(f.Addr(newisa), f.Get(cls), f.Get(this))
		}
		f.Set(newisa, f.Get(newisa)|bits)
	}
	d.does(func(f *machine.Frame) uint64 {
		f.Set(newisa, 0)
		f.At(raw)
		if f.Is(nonpointer) {
			f.At(magic)
			f.Set(newisa, r.Target.Isa.MagicValue)
			f.At(dtor)
			f.Set(newisa, f.Get(newisa)|pick.If(f.Is(hasCxxDtor), isa.hasDtor, 0))
			f.At(class)
			addClass(f)
			f.At(count)
			f.Set(newisa, f.Get(newisa)|pick.If(isa.countsFromOne, isa.countOne, 0))
		} else {
			addClass(f)
		}
		f.At(store)
		r.mem.SetU64(f.Get(this), f.Get(newisa))
		return void
	}).MakeLeaf()
}
