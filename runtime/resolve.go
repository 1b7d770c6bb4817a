package runtime

import (
	"cmp"

	"rtdb/internal/pick"
	"rtdb/machine"
)

func (r *Runtime) defineResolvers() {
	prefix := pick.If(r.Target.Functions.SwiftWrappers, "", "_class_")
	r.defineResolve(prefix)
	r.defineAskResolver(&r.fn.resolveInstance, prefix, r.sel.resolveInstance)
	r.defineAskResolver(&r.fn.resolveClass, prefix, r.sel.resolveClass)
}

func (r *Runtime) defineResolve(prefix string) {
	bits := &r.Target.Lookup
	head := pick.If(bits.HasBehavior, "IMP resolveMethod_locked", "void "+prefix+"resolveMethod")
	d := r.declare(&r.fn.resolve, head+behaviorParams, "Gives the class one chance to add the missing method.")
	const inst, sel, cls, behavior = 0, 1, 2, 3
	if !bits.HasBehavior {
		d.takes(cls, sel, inst)
	}
	d.step("For an instance method, ask +resolveInstanceMethod:.", "isMetaClass")
	forClass := d.step("For a class method, ask +resolveClassMethod:.", prefix+"resolveClassMethod")
	again := d.step("  If that added none, ask the root class's +resolveInstanceMethod: too.", "if sel cls inst")
	retry := d.stepIf(bits.HasBehavior, "Look the method up again, this time without the resolver.", "return behavior")
	d.does(func(f *machine.Frame) uint64 {
		missing := !r.IsMetaclass(f.Get(cls))
		if !missing {
			f.At(forClass)
			r.fn.resolveClass.Call(f.Get(inst), f.Get(sel), f.Get(cls))
			f.At(again)
			missing = r.lookUpOrNil(search{f.Get(inst), f.Get(sel), f.Get(cls)}, 0) == 0
		}
		if missing {
			r.fn.resolveInstance.Call(f.Get(inst), f.Get(sel), f.Get(cls))
		}
		if !bits.HasBehavior {
			return void
		}
		f.At(retry)
		lookUp := cmp.Or(r.fn.lookUpOrForward, r.fn.lookUp)
		return lookUp.Call(f.Get(inst), f.Get(sel), f.Get(cls), f.Get(behavior)|bits.Cache)
	})
}

// defineAskResolver defines the routine that sends one of the two resolving messages.
func (r *Runtime) defineAskResolver(into **machine.Function, prefix string, resolver uint64) {
	message, forClass := "+"+r.SelName(resolver), resolver == r.sel.resolveClass
	name := prefix + pick.If(forClass, "resolveClassMethod", "resolveInstanceMethod")
	d := r.declare(into, "void "+name+"(id inst, SEL sel, Class cls)",
		"Sends "+message+", then looks for the method again.")
	const inst, sel, cls = 0, 1, 2
	if !r.Target.Lookup.HasBehavior {
		d.takes(cls, sel, inst)
	}
	selector := d.localIf(!forClass && r.Target.Lookup.HasBehavior, "SEL resolve_sel")
	target := d.localIf(forClass && r.Target.Functions.SwiftWrappers, "Class nonmeta")
	resolved := d.local("bool resolved")
	imp := d.local("IMP imp")
	d.step("Return if the class has no "+message+".", "if cls")
	send := d.step("Send it. resolved is its answer, on which nothing but a log depends.", "resolved msg")
	look := d.step("imp is what a lookup finds now. That caches the outcome, good or bad.", "IMP imp")
	report := d.step("If OBJC_PRINT_RESOLVED_METHODS is set, say what happened.", "resolved PrintResolving")
	d.does(func(f *machine.Frame) uint64 {
		f.Set(selector, resolver)
		f.Set(target, f.Get(cls))
		if forClass {
			f.Set(target, r.classOfMetaclass(f.Get(cls), f.Get(inst)))
		}
		resolverIMP := r.lookUpOrNil(search{f.Get(target), resolver, r.Isa(f.Get(target))}, 0)
		if resolverIMP == 0 {
			return void
		}
		f.At(send)
		r.notify(Event{Kind: Resolving, Receiver: f.Get(inst), Sel: f.Get(sel), Class: f.Get(cls)})
		f.SetBool(resolved, machine.IsTrue(r.Send(f.Get(target), f.Get(selector), f.Get(sel))))
		f.At(look)
		f.Set(imp, r.lookUpOrNil(search{f.Get(inst), f.Get(sel), f.Get(cls)}, 0))
		f.At(report)
		if !f.Is(resolved) || !r.env.printResolutions {
			return void
		}
		if title := r.methodTitle(f.Get(cls), f.Get(sel)); f.Get(imp) != 0 {
			r.Inform("RESOLVE: method %s dynamically resolved to %#x", title, f.Get(imp))
		} else {
			r.Inform("RESOLVE: +[%s %s%s] returned YES, but no new implementation of %s was found",
				r.ClassName(f.Get(cls)), r.SelName(resolver), r.SelName(f.Get(sel)), title)
		}
		return void
	})
}
