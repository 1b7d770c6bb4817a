package runtime

import (
	"slices"

	"rtdb/heap"
	"rtdb/layout"
)

// A class that is made at run time has all its records on the heap, and counts as realized from the start. It can take
// ivars only until it is registered, which is also when its name becomes known.

// AllocateClass is objc_allocateClassPair. super is 0 for a new root class.
func (r *Runtime) AllocateClass(super uint64, name string, extra uint64) uint64 {
	find := r.FindClass
	if r.Target.Classes.HasLookUpHook {
		find = r.GetClass
	}
	if find(name) != 0 || super != 0 && !r.verifySuperclass(super) {
		return 0
	}
	size := r.offset.classSize + min(extra, r.Machine.HeapLimit)
	cls := r.calloc(size)
	meta := r.calloc(size)
	superMeta := cls
	rootMeta := meta
	flags := uint32(layout.RORoot)
	var start uint64
	if super != 0 {
		superMeta = r.Isa(super)
		flags = 0
		start = r.UnalignedSize(super)
		rootMeta = r.Isa(superMeta)
	}
	r.constructHalf(cls, name, flags, start, max(start, heap.WordSize))
	r.constructHalf(meta, name, flags|layout.ROMeta, r.offset.classSize, r.offset.classSize)
	r.mem.SetU64(r.ivarLayoutField(cls, false), r.emptyString)
	r.mem.SetU64(r.ivarLayoutField(cls, true), r.emptyString)
	r.setFlag(meta, flagRawIsa, r.Target.Class.RawIsaInMeta)
	r.setClassIsa(cls, meta)
	r.setClassIsa(meta, rootMeta)
	r.setSuperclass(cls, super)
	r.setSuperclass(meta, superMeta)
	r.addClass(cls, meta)
	r.addSubclass(super, cls)
	r.addSubclass(superMeta, meta)
	return cls
}

// verifySuperclass never refuses a system class for being unrealized: a real launch realizes many that wait here.
func (r *Runtime) verifySuperclass(super uint64) bool {
	mustBeRealized := !r.Target.Classes.RealizesSuperclass && !r.isSystemClass(super)
	if mustBeRealized && !r.IsRealized(super) {
		return false
	}
	return r.dataFlags(r.Realize(super))&layout.RWConstructing == 0
}

func (r *Runtime) constructHalf(cls uint64, name string, flags uint32, start, size uint64) {
	ro := r.calloc(r.offset.ro.size)
	r.mem.SetU32(ro, flags)
	r.mem.SetU32(ro+r.offset.ro.instanceStart, uint32(start))
	r.mem.SetU64(ro+r.offset.ro.name, r.strdup(name))
	r.initClass(cls, ro)
	r.newRW(cls, ro, layout.RWConstructing|layout.RWCopiedRO|layout.RWRealized|layout.RWRealizing)
	r.setInstanceSize(cls, size)
	r.setFlag(cls, flagRawIsa, r.env.noPackedIsa && r.Target.Isa.Packed)
}

// RegisterClass is objc_registerClassPair.
func (r *Runtime) RegisterClass(cls uint64) {
	r.checkKnown(cls)
	switch flags, name := r.dataFlags(cls), r.ClassName(cls); {
	case flags&layout.RWConstructed != 0:
		r.Inform("objc_registerClassPair: class '%s' was already registered!", name)
	case flags&layout.RWConstructing == 0:
		r.Inform("objc_registerClassPair: class '%s' was not allocated with objc_allocateClassPair!", name)
	default:
		for _, half := range [...]uint64{cls, r.Isa(cls)} {
			r.changeDataFlags(half, layout.RWConstructed, layout.RWConstructing|layout.RWRealizing)
		}
		r.addClassName(name, cls, false)
	}
}

// DisposeClass is objc_disposeClassPair.
func (r *Runtime) DisposeClass(cls uint64) {
	if r.Target.Classes.DisposesAssociations {
		r.removeAssociations(cls, true)
		r.removeAssociations(r.Isa(cls), true)
	}
	r.checkKnown(cls)
	name := r.ClassName(cls)
	if r.dataFlags(cls)&(layout.RWConstructed|layout.RWConstructing) == 0 {
		r.Inform("objc_disposeClassPair: class '%s' was not allocated with objc_allocateClassPair!", name)
		return
	}
	if r.IsMetaclass(cls) {
		r.Inform("objc_disposeClassPair: class '%s' is a metaclass, not a class!", name)
		return
	}
	halves := [...]uint64{r.Isa(cls), cls}
	r.warnOfSubclasses(cls)
	for _, half := range halves {
		r.removeSubclass(r.Superclass(half), half)
	}
	if r.classes.named[name] == cls {
		delete(r.classes.named, name)
	}
	for _, half := range halves {
		delete(r.classes.known, half)
		r.freeClass(half)
	}
	if len(r.classes.all) > len(r.classes.known) {
		r.classes.all = r.Classes()
	}
	r.forgetFreedClass(cls)
}

// warnOfSubclasses counts a root class's own metaclass among its subclasses, as most releases do.
func (r *Runtime) warnOfSubclasses(cls uint64) {
	for _, half := range [...]uint64{cls, r.Isa(cls)} {
		subclass := r.firstSubclass(half)
		onlyOwnMetaclass := subclass == r.Isa(cls) && r.nextSibling(subclass) == 0
		isQuiet := onlyOwnMetaclass && r.Target.Classes.DisposesRootsQuietly
		if subclass != 0 && !isQuiet {
			r.Inform("objc_disposeClassPair: class '%s' still has subclasses, including '%s'!", r.ClassName(cls),
				r.ClassName(subclass))
		}
	}
}

func (r *Runtime) freeClass(cls uint64) {
	rw, ro := r.Data(cls), r.RO(cls)
	owned := []uint64{r.mangledName(cls), r.IvarLayout(cls, false), r.IvarLayout(cls, true), r.IvarList(cls),
		r.Ext(cls), ro, rw, cls}
	if cache := r.Cache(cls); !r.IsConstantEmpty(cache) {
		owned = append(owned, cache.Buckets)
	}
	for ivar := range r.Ivars(cls) {
		owned = append(owned, r.mem.U64(ivar), r.IvarName(ivar), r.IvarEncoding(ivar))
	}
	for method := range r.Members(cls, MethodList) {
		owned = append(owned, r.MethodTypes(method))
		delete(r.small.descriptions, method)
	}
	for property := range r.Members(cls, PropertyList) {
		owned = append(owned, r.PropertyName(property), r.PropertyAttributes(property))
	}
	for kind := range listKinds {
		owned = slices.AppendSeq(owned, r.Lists(cls, kind))
		r.freeListArray(r.listArrayField(cls, kind))
	}
	for _, addr := range owned {
		r.freeIfOwned(addr &^ r.mem.IgnoredBits)
	}
}

// DuplicateClass is objc_duplicateClass. The duplicate has its own method lists, and shares the metaclass.
func (r *Runtime) DuplicateClass(original uint64, name string, extra uint64) uint64 {
	r.checkKnown(original)
	r.Realize(original)
	cls := r.calloc(r.offset.classSize + min(extra, r.Machine.HeapLimit))
	ro := r.duplicateRO(r.RO(original))
	r.mem.SetU64(ro+r.offset.ro.name, r.strdup(name))
	r.setClassIsa(cls, r.Isa(original))
	r.setSuperclass(cls, r.Superclass(original))
	r.initClass(cls, ro)
	r.newRW(cls, ro, r.dataFlags(original)&^layout.RWRealizing|layout.RWCopiedRO)
	r.setInstanceSize(cls, r.UnalignedSize(cls))
	for flag := range classFlags {
		r.setFlag(cls, flag, r.hasFlag(original, flag))
	}
	r.setCustom(cls, retainGroup, r.isCustom(original, retainGroup))
	ext := r.ensureExt(cls)
	for kind := range listKinds {
		lists := slices.Collect(r.Lists(original, kind))
		if kind == MethodList {
			for i, list := range lists {
				lists[i] = r.duplicateMethodList(list)
			}
		}
		r.mem.SetU64(ext+r.offset.ext.lists[kind], 0)
		r.attachLists(ext, kind, lists...)
	}
	r.SetVersion(cls, r.Version(original))
	r.addClass(cls, r.Isa(cls))
	r.addClassName(name, cls, false)
	r.addSubclass(r.Superclass(cls), cls)
	return cls
}

func (r *Runtime) duplicateMethodList(list uint64) uint64 {
	var methods []NewMethod
	for method := range r.Entries(list) {
		methods = append(methods, NewMethod{r.MethodName(method), r.MethodIMP(method), r.MethodTypes(method)})
	}
	return r.newMethodList(methods)
}

// SetSuperclass is class_setSuperclass.
func (r *Runtime) SetSuperclass(cls, super uint64) (old uint64) {
	old = r.Superclass(r.Realize(cls))
	superMeta := r.Isa(r.Realize(super))
	r.moveUnder(super, cls)
	r.moveUnder(superMeta, r.Isa(cls))
	changed := flush{reason: "a superclass was changed"}
	r.flushSubtree(cls, changed)
	r.flushSubtree(r.Isa(cls), changed)
	return old
}

func (r *Runtime) moveUnder(super, cls uint64) {
	r.removeSubclass(r.Superclass(cls), cls)
	r.setSuperclass(cls, super)
	r.addSubclass(super, cls)
}
