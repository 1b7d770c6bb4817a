package runtime

import (
	"fmt"

	"rtdb/machine"
)

// This file has what a lookup does before and after its search: making the class ready, and caching or logging the
// answer.

// Stages are the routines that mark the stages of a lookup. One that the release lacks is nil.
type Stages struct {
	LookUp, Realize, Initialize, SearchClass *machine.Function
	ResolveInstance, ResolveClass            *machine.Function
	LogAndFill, Fill, Insert                 *machine.Function
}

func (r *Runtime) definePrepare() {
	d := r.declare(&r.fn.prepare, "Class realizeAndInitializeIfNeeded_locked(id inst, Class cls, bool initialize)",
		"Realizes the class and sends it +initialize, unless that is done.")
	const inst, cls, mayInitialize = 0, 1, 2
	d.step(realizeStep, "isRealized")
	initialize := d.step(initializeStep, "initialize isInitialized")
	done := d.step("Return the class.", "return cls")
	d.does(func(f *machine.Frame) uint64 {
		r.realizeForLookup(f.Get(cls))
		f.At(initialize)
		if f.Is(mayInitialize) {
			r.initializeIfNeeded(f.Get(cls), f.Get(inst))
		}
		f.At(done)
		return f.Get(cls)
	})
}

func (r *Runtime) realizeForLookup(cls uint64) {
	switch {
	case r.IsRealized(cls):
	case r.fn.realizeLocked != nil:
		r.fn.realizeLocked.Call(cls)
	default:
		r.Realize(cls)
	}
}

func (r *Runtime) defineRealizeWrappers() {
	const doc = "Realizes a class that is being used for the first time."
	r.simple(&r.fn.realizeLocked, "Class realizeClassMaybeSwiftAndLeaveLocked(Class cls)", doc,
		"realizeClassMaybeSwiftMaybeRelock",
		func(f *machine.Frame) uint64 { return r.fn.realizeRelock.Call(f.Get(0), 1) })
	r.simple(&r.fn.realizeRelock, "Class realizeClassMaybeSwiftMaybeRelock(Class cls, bool leaveLocked)", doc,
		"realizeClassWithoutSwift", func(f *machine.Frame) uint64 { return r.Realize(f.Get(0)) })
}

func (r *Runtime) defineLogAndFill() {
	logs := r.Target.Lookup.MessageLogging
	d := r.declare(&r.fn.logAndFill,
		"void log_and_fill_cache(Class cls, IMP imp, SEL sel, id receiver, Class implementer)",
		"Caches the answer in the class that the search began at.")
	const cls, imp, sel, receiver, implementer = 0, 1, 2, 3, 4
	log := d.stepIf(logs, "While sends are being logged, write a line and cache nothing.", "objcMsgLogEnabled")
	fill := d.step("Add imp to the cache of cls.", "cache insert or cache_fill")
	d.does(func(f *machine.Frame) uint64 {
		f.At(log)
		if r.logSends && f.Get(implementer) != 0 {
			fmt.Fprintln(r.Machine.Stderr, r.sign(f.Get(implementer)), r.ClassName(f.Get(cls)),
				r.ClassName(f.Get(implementer)), r.SelName(f.Get(sel)))
			return void
		}
		f.At(fill)
		r.Fill(f.Get(cls), f.Get(sel), f.Get(imp), f.Get(receiver))
		return void
	})
}

// LogsSends reports whether lookups are being logged instead of cached.
func (r *Reader) LogsSends() bool { return r.logSends }

// LogSends is instrumentObjcMessageSends. The log goes to standard error, not to a file.
func (r *Runtime) LogSends(on bool) {
	if !r.Target.Lookup.MessageLogging || on == r.logSends {
		return
	}
	if on {
		r.FlushCaches(0)
	}
	r.logSends = on
}
