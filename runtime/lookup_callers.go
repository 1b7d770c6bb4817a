package runtime

import (
	"rtdb/internal/pick"
	"rtdb/machine"
)

// libobjc looks methods up for itself too, as respondsToSelector: and the resolvers do. This file has those ways into
// the slow path. Releases pass the same three choices in different forms, so callers give a search and a behavior, and
// callLookUp spells them as the release does.

// A behavior says what a lookup may do. Releases spell it as other bits, or as separate arguments.
type behavior uint8

const (
	initializes behavior = 1 << iota
	resolves
	triesCache
)

// A search is one lookup of a selector, begun at a class on behalf of a receiver, which may be nil.
type search struct{ inst, sel, cls uint64 }

// callLookUp calls one of the routines that take a search and a behavior, as the release spells those.
func (r *Runtime) callLookUp(fn *machine.Function, s search, b behavior) uint64 {
	bits := &r.Target.Lookup
	if !bits.HasBehavior {
		return fn.Call(s.cls, s.sel, s.inst,
			machine.Bool(b&initializes != 0), machine.Bool(b&triesCache != 0), machine.Bool(b&resolves != 0))
	}
	word := pick.If(b&initializes != 0, bits.Initialize, 0) | pick.If(b&resolves != 0, bits.Resolver, 0)
	return fn.Call(s.inst, s.sel, s.cls, word)
}

// lookUpOrNil tries the cache and then the slow path, and gives 0 where a send would be forwarded.
func (r *Runtime) lookUpOrNil(s search, b behavior) uint64 {
	return r.callLookUp(r.fn.lookUpOrNil, s, b|triesCache)
}

// nilIfForwarded takes a behavior in the release's own bits.
func (r *Runtime) nilIfForwarded(imp, behavior uint64) uint64 {
	if behavior&r.Target.Lookup.Nil != 0 && imp == r.forwardEntry {
		return 0
	}
	return imp
}

func (r *Runtime) defineLookUpOrNil() {
	if bits := &r.Target.Lookup; bits.HasBehavior {
		r.simple(&r.fn.lookUpOrNil, "IMP lookUpImpOrNil(id obj, SEL sel, Class cls, int behavior)", lookUpOrNilDoc,
			"lookUpImpOrForward", func(f *machine.Frame) uint64 {
				return r.fn.lookUp.Call(f.Get(0), f.Get(1), f.Get(2), f.Get(3)|bits.Cache|bits.Nil)
			})
		return
	}
	d := r.declare(&r.fn.lookUpOrNil, "IMP lookUpImpOrNil"+flagParams, lookUpOrNilDoc)
	imp := d.local("IMP imp")
	d.step("imp is what the slow path finds.", "imp lookUpImpOrForward")
	done := d.step("Return imp, or nil in place of the forwarding entry.", "imp _objc_msgForward_impcache")
	d.does(func(f *machine.Frame) uint64 {
		f.Set(imp, r.fn.lookUp.Call(f.Get(0), f.Get(1), f.Get(2), f.Get(3), f.Get(4), f.Get(5)))
		f.At(done)
		return pick.If(f.Get(imp) == r.forwardEntry, 0, f.Get(imp))
	})
}

func (r *Runtime) defineTryCache() {
	const inst, sel, cls, behavior = 0, 1, 2, 3
	adding := func(bit uint64) frameBody {
		return func(f *machine.Frame) uint64 {
			return r.fn.tryCache.Call(f.Get(inst), f.Get(sel), f.Get(cls), f.Get(behavior)|bit)
		}
	}
	r.simple(&r.fn.lookUpOrNil, "IMP lookUpImpOrNilTryCache"+behaviorParams, lookUpOrNilDoc, "_lookUpImpTryCache",
		adding(r.Target.Lookup.Nil))
	r.simple(&r.fn.lookUpOrForward, "IMP lookUpImpOrForwardTryCache"+behaviorParams,
		"Looks a method up, trying the cache first.", "_lookUpImpTryCache", adding(0))

	d := r.declare(&r.fn.tryCache, "IMP _lookUpImpTryCache"+behaviorParams,
		"Probes the class's cache, and takes the slow path on a miss.")
	imp := d.local("IMP imp")
	d.step("A class that is not yet initialized goes straight to the slow path.", "isInitialized")
	probe := d.step("imp is what the class's cache has for sel.", "imp cache_getImp")
	miss := d.step("If that is nothing, take the slow path.", "slowpath imp NULL")
	done := d.step("Return imp, or nil in place of the forwarding entry if behavior has LOOKUP_NIL.", "LOOKUP_NIL")
	d.does(func(f *machine.Frame) uint64 {
		if r.IsInitialized(f.Get(cls)) {
			f.At(probe)
			f.Set(imp, r.cachedIMP(f.Get(cls), f.Get(sel)))
			f.At(miss)
			if f.Get(imp) != 0 {
				f.At(done)
				return r.nilIfForwarded(f.Get(imp), f.Get(behavior))
			}
		}
		return r.fn.lookUp.Call(f.Get(inst), f.Get(sel), f.Get(cls), f.Get(behavior))
	})
}

func (r *Runtime) defineStructorLookUp() {
	d := r.declare(&r.fn.structor, "IMP lookupMethodInClassAndLoadCache(Class cls, SEL sel)",
		"Finds a class's own .cxx_construct or .cxx_destruct, and caches a miss as the forwarding entry.")
	const cls, sel = 0, 1
	imp := d.local("IMP imp")
	meth := d.local("method_t *meth")
	d.step("If the class's cache has sel, return that imp.", "imp cache_getImp")
	look := d.step("meth is what the class's own lists have for sel.", "meth getMethodNoSuper_nolock")
	fill := d.step("Cache and return its IMP or, if there is none, the forwarding entry.", "sel imp nil")
	d.does(func(f *machine.Frame) uint64 {
		f.Set(imp, r.cachedIMP(f.Get(cls), f.Get(sel)))
		if f.Get(imp) != 0 {
			return f.Get(imp)
		}
		f.At(look)
		f.Set(meth, r.FindOwnMethod(f.Get(cls), f.Get(sel)))
		f.At(fill)
		f.Set(imp, r.forwardEntry)
		if f.Get(meth) != 0 {
			f.Set(imp, r.checkedIMP(f.Get(meth)))
		}
		r.Fill(f.Get(cls), f.Get(sel), f.Get(imp), 0)
		return f.Get(imp)
	})
}
