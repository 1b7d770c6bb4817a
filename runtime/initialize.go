package runtime

import (
	"slices"

	"rtdb/internal/pick"
	"rtdb/layout"
	"rtdb/machine"
)

// A class gets +initialize before its first message, and after its superclass. Only one thread sends it; the others
// wait. A superclass's +initialize may message a subclass, whose own then returns first. That subclass counts as
// initialized only when the superclass does, so that no other thread uses it early.

type pendingInitializations struct {
	// waiting holds, by superclass, the classes whose +initialize returned while the superclass's was still running.
	waiting   map[uint64][]uint64
	callbacks []initializeCallback
	// threads has the one that is initializing each class. Only that one may send the class messages.
	threads map[uint64]*machine.Thread
	// searches counts the calls of classOfMetaclass, and foundByName those that had only the name to go by.
	searches, foundByName int
}

type initializeCallback struct{ function, context uint64 }

type initializeRoutines struct{ initializeLocked, initializeRelock, initialize, callInitialize *machine.Function }

// initializeIfNeeded sends +initialize to the class that cls is or belongs to. inst may be nil.
func (r *Runtime) initializeIfNeeded(cls, inst uint64) {
	switch {
	case r.IsInitialized(cls):
	case r.fn.initializeLocked != nil:
		r.fn.initializeLocked.Call(cls, inst)
	default:
		r.fn.initialize.Call(r.Realize(r.classOfMetaclass(cls, inst)))
	}
}

func (r *Runtime) defineInitializeRoutines() {
	const cls, inst = 0, 1
	r.defineInitialize()
	r.simple(&r.fn.callInitialize, "void CALLING_SOME_+initialize_METHOD(Class cls)",
		"Sends +initialize as an ordinary message.", "objc_msgSend",
		func(f *machine.Frame) uint64 { return r.Send(f.Get(cls), r.sel.initialize) }).Alias = "callInitialize"
	if !r.Target.Functions.SwiftWrappers {
		return
	}
	r.simple(&r.fn.initializeLocked, "Class initializeAndLeaveLocked(Class cls, id obj)",
		"Initializes a class before its first message.", "initializeAndMaybeRelock",
		func(f *machine.Frame) uint64 { return r.fn.initializeRelock.Call(f.Get(cls), f.Get(inst), 1) })

	d := r.declare(&r.fn.initializeRelock, "Class initializeAndMaybeRelock(Class cls, id inst, bool leaveLocked)",
		"Finds the class that +initialize has to go to.")
	nonmeta := d.local("Class nonmeta")
	d.step("nonmeta is cls or, if that is a metaclass, its class.", "nonmeta getMaybeUnrealizedNonMetaClass")
	realize := d.step("Realize nonmeta, unless that is done.", "nonmeta isRealized")
	initialize := d.step("Initialize it.", "initializeNonMetaClass")
	d.does(func(f *machine.Frame) uint64 {
		f.Set(nonmeta, r.classOfMetaclass(f.Get(cls), f.Get(inst)))
		f.At(realize)
		r.Realize(f.Get(nonmeta))
		f.At(initialize)
		r.fn.initialize.Call(f.Get(nonmeta))
		return f.Get(cls)
	})
}

// classOfMetaclass is getMaybeUnrealizedNonMetaClass. inst, unless nil, is the class or a subclass of it.
func (r *Runtime) classOfMetaclass(cls, inst uint64) uint64 {
	r.pending.searches++
	if !r.IsMetaclass(cls) {
		return cls
	}
	if r.Isa(cls) == cls {
		return r.Superclass(cls)
	}
	for candidate := range r.Ancestry(inst) {
		if r.Isa(candidate) == cls {
			return candidate
		}
	}
	owner := r.NonMetaclass(cls)
	if owner == 0 {
		r.fail("no class for metaclass %#x", cls)
	}
	if name := r.ClassName(owner); r.classes.named[name] == owner || r.isSystemClass(owner) {
		r.countFoundByName()
	}
	return owner
}

func (r *Runtime) countFoundByName() {
	r.pending.foundByName++
	if r.env.printInitializes {
		found, total := r.pending.foundByName, r.pending.searches
		r.Inform("INITIALIZE: %d/%d (%.6g%%) successful by-name metaclass lookups", found, total,
			float64(found)*100/float64(total))
	}
}

func (r *Runtime) defineInitialize() {
	name := pick.If(r.Target.Functions.SwiftWrappers, "initializeNonMetaClass", "_class_initialize")
	d := r.declare(&r.fn.initialize, "void "+name+"(Class cls)",
		"Initializes the superclasses, sends +initialize, and marks the class initialized.")
	const cls = 0
	supercls := d.local("Class supercls")
	d.step("supercls is the superclass.", "supercls cls")
	climb := d.step("Initialize it first, unless that is done.", "supercls isInitialized")
	claim := d.step("Mark cls as initializing. If it is past that, there is no more to do.", "setInitializing")
	send := d.step("Send +initialize.", "callInitialize")
	finish := d.step("Mark cls as initialized, now or when supercls is.", "lockAndFinishInitializing")
	d.does(func(f *machine.Frame) uint64 {
		r.loadSystemCategories()
		f.Set(supercls, r.Superclass(f.Get(cls)))
		f.At(climb)
		if f.Get(supercls) != 0 && !r.IsInitialized(f.Get(supercls)) {
			r.fn.initialize.Call(f.Get(supercls))
		}
		f.At(claim)
		isOurs := r.beginInitializing(f.Get(cls))
		if !isOurs {
			return void
		}
		f.At(send)
		r.reportInitialize("calling +[%s initialize]", f.Get(cls))
		exception, thrown := f.Catch(func() {
			r.fn.callInitialize.Call(f.Get(cls))
			r.reportInitialize("finished +[%s initialize]", f.Get(cls))
		})
		if thrown {
			r.reportInitialize("+[%s initialize] threw an exception", f.Get(cls))
		}
		f.At(finish)
		r.finishAfter(f.Get(supercls), f.Get(cls))
		if thrown {
			r.Rethrow(exception)
		}
		return void
	})
}

// beginInitializing reports whether it is for this thread to send +initialize.
func (r *Runtime) beginInitializing(cls uint64) bool {
	if r.Target.Logs.ClassLocks {
		r.reportInitialize("acquiring lock for +[%s initialize]", cls)
	}
	r.waitForInitialize(cls)
	if r.IsInitialized(cls) || r.IsInitializing(cls) {
		return false
	}
	r.changeDataFlags(r.Isa(cls), layout.RWInitializing, 0)
	r.pending.threads[cls] = r.Machine.Thread()
	for _, callback := range r.pending.callbacks {
		r.callPointer(callback.function, callback.context, cls)
	}
	return true
}

// waitForInitialize blocks while another thread is initializing the class.
func (r *Runtime) waitForInitialize(cls uint64) {
	initializer := r.pending.threads[cls]
	if initializer == nil || initializer == r.Machine.Thread() {
		return
	}
	r.reportInitialize("blocking until +[%s initialize] completes", cls)
	r.Machine.Wait(machine.Wait{
		On: cls, For: "+[" + r.ClassName(cls) + " initialize]", Holder: func() *machine.Thread { return initializer },
	})
}

// finishAfter marks a class whose +initialize has returned, but not before its superclass is marked.
func (r *Runtime) finishAfter(super, cls uint64) {
	if super == 0 || r.IsInitialized(super) {
		r.finishInitializing(cls)
		return
	}
	r.reportInitialize("class %s will be marked as fully +initialized after superclass +[%s initialize] completes",
		cls, super)
	r.pending.waiting[super] = append(r.pending.waiting[super], cls)
}

// initializeRoot stands for the system's own messages, which initialize NSObject before any of the program's code runs.
// A +initialize that the program has put in a category waits for the program's first message.
func (r *Runtime) initializeRoot() {
	meta := r.nsObject(true)
	if !r.HasFrameworks || meta == 0 || r.IsInitialized(meta) {
		return
	}
	for list := range r.Lists(meta, MethodList) {
		if list != r.BaseList(meta, MethodList) && r.FindInList(list, r.sel.initialize) != 0 {
			return
		}
	}
	r.finishInitializing(r.nsObject(false))
}

func (r *Runtime) finishInitializing(cls uint64) {
	r.reportInitialize("%s is fully +initialized", cls)
	r.findDefaults(cls)
	if r.Target.Logs.SetInitialized {
		r.reportInitialize("setInitialized(%s)", cls)
	}
	r.changeDataFlags(r.Isa(cls), layout.RWInitialized, layout.RWInitializing)
	delete(r.pending.threads, cls)
	r.Machine.WakeAll(cls)
	waiting := r.pending.waiting[cls]
	delete(r.pending.waiting, cls)
	for _, subclass := range slices.Backward(waiting) {
		r.finishInitializing(subclass)
	}
}

func (r *Runtime) reportInitialize(format string, classes ...uint64) {
	if !r.env.printInitializes {
		return
	}
	args := []any{r.thread()}
	for _, cls := range classes {
		args = append(args, r.ClassName(cls))
	}
	r.Inform("INITIALIZE: thread %#x: "+format, args...)
}

// OnInitialize is _objc_addWillInitializeClassFunc.
func (r *Runtime) OnInitialize(function, context uint64) {
	r.pending.callbacks = append(r.pending.callbacks, initializeCallback{function, context})
	begun := slices.DeleteFunc(r.RealizedClasses(), func(cls uint64) bool {
		return !r.IsInitialized(cls) && !r.IsInitializing(cls)
	})
	for _, cls := range begun {
		r.callPointer(function, context, cls)
	}
}
