package runtime

import (
	"rtdb/internal/pick"
	"rtdb/machine"
)

// A send that misses the cache calls lookUpImpOrForward. That makes the class ready, searches it and its superclasses
// (search.go), asks the resolver once if there is no method (resolve.go), and caches the answer, which may be "forward
// it". objc4 rewrote the function when it replaced three flags with one behavior, so there are two outlines.

type lookupRoutines struct {
	messengerLookup, lookUp, lookUpOrNil, lookUpOrForward, tryCache *machine.Function
	prepare, realizeLocked, realizeRelock, logAndFill, structor     *machine.Function
	resolve, resolveInstance, resolveClass                          *machine.Function
}

func (r *Runtime) defineLookupRoutines() {
	if r.Target.Lookup.HasBehavior {
		r.defineLookUp()
	} else {
		r.defineLookUpWithRetry()
	}
	if r.Target.Functions.TryCache {
		r.defineTryCache()
		r.definePrepare()
	} else {
		r.defineLookUpOrNil()
	}
	if r.Target.Functions.SwiftWrappers {
		r.defineRealizeWrappers()
	}
	r.defineLogAndFill()
	r.defineStructorLookUp()
	r.defineSearchRoutines()
	r.defineResolvers()
}

const (
	lookUpDoc      = "Searches the class and its superclasses, asks the resolver if need be, and caches the answer."
	lookUpOrNilDoc = "Looks a method up, and gives nil where a send would be forwarded."

	behaviorParams = "(id inst, SEL sel, Class cls, int behavior)"
	flagParams     = "(Class cls, SEL sel, id inst, bool initialize, bool cache, bool resolver)"
)

func (r *Runtime) defineLookUp() {
	bits, prepares := &r.Target.Lookup, r.Target.Functions.TryCache
	d := r.declare(&r.fn.lookUp, "IMP lookUpImpOrForward"+behaviorParams, lookUpDoc)
	const inst, sel, cls, behavior = 0, 1, 2, 3
	forward := d.local("const IMP forward_imp")
	imp := d.local("IMP imp")
	curClass := d.local("Class curClass")
	attempts := d.local("unsigned attempts")
	meth := d.local(pick.If(r.Target.Functions.MethodPointers, "method_t *meth", "Method meth"))
	d.step("forward_imp is the IMP that stands for no method; imp starts as nil.", "forward_imp")
	probe := d.stepIf(bits.Cache != 0, "If behavior has LOOKUP_CACHE, try the class's cache first.", "LOOKUP_CACHE")
	first := d.stepIf(bits.SkipsFillOnFirstSend, "If the class is not yet initialized, add LOOKUP_NOCACHE to behavior.",
		"isInitialized")
	check := d.step("Make sure that cls is a class.", "checkIsKnownClass")
	prepare := d.stepIf(prepares, "Realize the class and send it +initialize, unless that is done.",
		"realizeAndInitializeIfNeeded_locked")
	realize := d.stepIf(!prepares, realizeStep, "isRealized")
	initialize := d.stepIf(!prepares, initializeStep, "isInitialized")
	start := d.step("Start with curClass as cls, and repeat:", "curClass cls")
	look := d.step("  meth is what the lists of curClass have for sel.", "meth getMethodNoSuper_nolock")
	found := d.step("  If there is one, imp is its IMP, and the search is over.", "if meth")
	climb := d.step("  Move curClass to its superclass. Past the root, imp is forward_imp: leave the loop.",
		"curClass nil")
	count := d.step("  Count down attempts, in case the superclasses form a cycle.", "attempts 0")
	cached := d.step("  imp is what the cache of curClass has for sel.", "imp cache_getImp curClass")
	test := d.step("  If that is forward_imp, leave the loop. If it is a method's, the search is over.",
		"imp forward_imp")
	resolve := d.step("There is no method. If behavior has LOOKUP_RESOLVER, clear that and ask the resolver.",
		"behavior LOOKUP_RESOLVER")
	fill := d.step(pick.If(bits.SkipsFillOnFirstSend, "Unless behavior has LOOKUP_NOCACHE, cache imp in cls.",
		"Cache imp in cls."), pick.If(bits.SkipsFillOnFirstSend, "behavior LOOKUP_NOCACHE 0", "log_and_fill_cache"))
	done := d.step("Return imp, or nil in place of forward_imp if behavior has LOOKUP_NIL.", "LOOKUP_NIL forward_imp")

	// searchAncestry reports whether there is a method.
	searchAncestry := func(f *machine.Frame) bool {
		f.At(start)
		f.Set(curClass, f.Get(cls))
		f.Set(attempts, uint64(r.unreasonableCount()))
		for {
			f.At(look)
			f.Set(meth, r.FindOwnMethod(f.Get(curClass), f.Get(sel)))
			f.At(found)
			if f.Get(meth) != 0 {
				f.Set(imp, r.checkedIMP(f.Get(meth)))
				return true
			}
			f.At(climb)
			f.Set(curClass, r.Superclass(f.Get(curClass)))
			if f.Get(curClass) == 0 {
				f.Set(imp, f.Get(forward))
				return false
			}
			f.At(count)
			r.countDown(f, attempts)
			f.At(cached)
			f.Set(imp, r.cachedIMP(f.Get(curClass), f.Get(sel)))
			f.At(test)
			if f.Get(imp) != 0 {
				return f.Get(imp) != f.Get(forward)
			}
		}
	}
	finish := func(f *machine.Frame) uint64 {
		f.At(done)
		return r.nilIfForwarded(f.Get(imp), f.Get(behavior))
	}
	d.does(func(f *machine.Frame) uint64 {
		f.Set(forward, r.forwardEntry)
		f.Set(imp, 0)
		f.At(probe)
		if f.Get(behavior)&bits.Cache != 0 {
			f.Set(imp, r.cachedIMP(f.Get(cls), f.Get(sel)))
			if f.Get(imp) != 0 {
				return finish(f)
			}
		}
		f.At(first)
		if bits.SkipsFillOnFirstSend && !r.IsInitialized(f.Get(cls)) {
			f.Set(behavior, f.Get(behavior)|bits.NoCache)
		}
		f.At(check)
		r.checkKnown(f.Get(cls))
		f.At(prepare)
		if prepares {
			r.fn.prepare.Call(f.Get(inst), f.Get(cls), machine.Bool(f.Get(behavior)&bits.Initialize != 0))
		} else {
			f.At(realize)
			r.realizeForLookup(f.Get(cls))
			f.At(initialize)
			if f.Get(behavior)&bits.Initialize != 0 {
				r.initializeIfNeeded(f.Get(cls), f.Get(inst))
			}
		}
		if !searchAncestry(f) {
			f.At(resolve)
			if f.Get(behavior)&bits.Resolver != 0 {
				f.Set(behavior, f.Get(behavior)^bits.Resolver)
				return r.fn.resolve.Call(f.Get(inst), f.Get(sel), f.Get(cls), f.Get(behavior))
			}
		}
		f.At(fill)
		r.notifySearched(search{f.Get(inst), f.Get(sel), f.Get(cls)}, f.Get(imp), f.Get(curClass))
		if f.Get(behavior)&bits.NoCache == 0 {
			r.fn.logAndFill.Call(f.Get(cls), f.Get(imp), f.Get(sel), f.Get(inst), f.Get(curClass))
		}
		return finish(f)
	})
}

const (
	realizeStep    = "If this is the class's first use, realize it."
	initializeStep = "If the class is to be initialized and is not yet, send it +initialize."
)

// defineLookUpWithRetry is the older lookUpImpOrForward, which goes round again after the resolver.
func (r *Runtime) defineLookUpWithRetry() {
	r.simple(&r.fn.messengerLookup, "IMP _class_lookupMethodAndLoadCache3(id obj, SEL sel, Class cls)",
		"Starts the slow path for a messenger that missed the cache.", "lookUpImpOrForward",
		func(f *machine.Frame) uint64 {
			return r.callLookUp(r.fn.lookUp, search{f.Get(0), f.Get(1), f.Get(2)}, initializes|resolves)
		})

	d := r.declare(&r.fn.lookUp, "IMP lookUpImpOrForward"+flagParams, lookUpDoc)
	const cls, sel, inst, mayInitialize, cache, resolver = 0, 1, 2, 3, 4, 5
	imp := d.local("IMP imp")
	triedResolver := d.local("bool triedResolver")
	meth := d.local("Method meth")
	attempts := d.local("unsigned attempts")
	curClass := d.local("Class curClass")
	d.step("imp starts as nil, and the resolver has not been tried.", "imp nil")
	probe := d.step("If cache is set, try the class's cache first.", "if cache")
	check := d.step("Make sure that cls is a class.", "checkIsKnownClass")
	realize := d.step(realizeStep, "isRealized")
	initialize := d.step(initializeStep, "initialize isInitialized")
	retry := d.step("If the class's cache has sel by now, that is imp.", "imp cache_getImp cls")
	look := d.step("meth is what the class's own lists have for sel.", "meth getMethodNoSuper_nolock cls")
	found := d.step("If there is one, cache it, and its IMP is imp.", "if meth")
	climb := d.step("For each superclass curClass, counting down attempts in case of a cycle:", "for curClass")
	cached := d.step("  imp is what the cache of curClass has for sel.", "imp cache_getImp curClass")
	test := d.step("  If that is a method's, cache it in cls. If it stands for no method, leave the loop.", "if imp")
	lookUp := d.step("  meth is what the lists of curClass have for sel.", "meth getMethodNoSuper_nolock curClass")
	inherited := d.step("  If there is one, cache it in cls, and its IMP is imp.", "if meth")
	resolve := d.step("There is no method. Ask the resolver, once, and go back to the class's cache.",
		"resolver triedResolver")
	forward := d.step("Cache the forwarding entry, which is imp.", "imp _objc_msgForward_impcache")
	done := d.step("Return imp.", "return imp")

	answer := func(f *machine.Frame, found, implementer uint64) bool {
		r.notifySearched(search{f.Get(inst), f.Get(sel), f.Get(cls)}, found, implementer)
		r.fn.logAndFill.Call(f.Get(cls), found, f.Get(sel), f.Get(inst), implementer)
		f.Set(imp, found)
		return true
	}
	// searchAncestry reports whether it has the answer.
	searchAncestry := func(f *machine.Frame) bool {
		f.At(retry)
		f.Set(imp, r.cachedIMP(f.Get(cls), f.Get(sel)))
		if f.Get(imp) != 0 {
			return true
		}
		f.At(look)
		f.Set(meth, r.FindOwnMethod(f.Get(cls), f.Get(sel)))
		f.At(found)
		if f.Get(meth) != 0 {
			return answer(f, r.checkedIMP(f.Get(meth)), f.Get(cls))
		}
		f.Set(attempts, uint64(r.unreasonableCount()))
		for below := f.Get(cls); ; below = f.Get(curClass) {
			f.At(climb)
			f.Set(curClass, r.Superclass(below))
			if f.Get(curClass) == 0 {
				return false
			}
			r.countDown(f, attempts)
			f.At(cached)
			f.Set(imp, r.cachedIMP(f.Get(curClass), f.Get(sel)))
			f.At(test)
			if f.Get(imp) != 0 {
				if f.Get(imp) == r.forwardEntry {
					return false
				}
				return answer(f, f.Get(imp), f.Get(curClass))
			}
			f.At(lookUp)
			f.Set(meth, r.FindOwnMethod(f.Get(curClass), f.Get(sel)))
			f.At(inherited)
			if f.Get(meth) != 0 {
				return answer(f, r.checkedIMP(f.Get(meth)), f.Get(curClass))
			}
		}
	}
	d.does(func(f *machine.Frame) uint64 {
		f.Set(imp, 0)
		f.SetBool(triedResolver, false)
		f.At(probe)
		if f.Is(cache) {
			f.Set(imp, r.cachedIMP(f.Get(cls), f.Get(sel)))
			if f.Get(imp) != 0 {
				return f.Get(imp)
			}
		}
		f.At(check)
		r.checkKnown(f.Get(cls))
		f.At(realize)
		r.realizeForLookup(f.Get(cls))
		f.At(initialize)
		if f.Is(mayInitialize) {
			r.initializeIfNeeded(f.Get(cls), f.Get(inst))
		}
		for !searchAncestry(f) {
			f.At(resolve)
			if !f.Is(resolver) || f.Is(triedResolver) {
				f.At(forward)
				f.Set(imp, r.forwardEntry)
				r.notifySearched(search{f.Get(inst), f.Get(sel), f.Get(cls)}, f.Get(imp), f.Get(curClass))
				r.Fill(f.Get(cls), f.Get(sel), f.Get(imp), f.Get(inst))
				break
			}
			r.fn.resolve.Call(f.Get(inst), f.Get(sel), f.Get(cls), 0)
			f.SetBool(triedResolver, true)
		}
		f.At(done)
		return f.Get(imp)
	})
}

func (r *Runtime) countDown(f *machine.Frame, attempts machine.Var) {
	f.Set(attempts, uint64(uint32(f.Get(attempts)-1)))
	if f.Get(attempts) == 0 {
		r.corruptClassList()
	}
	r.m.Poll()
}

func (r *Runtime) notifySearched(s search, imp, implementer uint64) {
	r.notify(Event{
		Kind: Searched, Receiver: s.inst, Sel: s.sel, Class: s.cls, IMP: imp, Implementer: implementer,
		Forwards: imp == r.forwardEntry,
	})
}
