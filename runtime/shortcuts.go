package runtime

import "rtdb/machine"

// defineShortcuts defines the functions that the compiler calls in place of a message.
func (r *Runtime) defineShortcuts() {
	alloc := func(name, doc string, body func(cls uint64) uint64) *machine.Function {
		fn := r.simple(nil, "id "+name+"(Class cls)", doc, "callAlloc",
			func(f *machine.Frame) uint64 { return body(f.Get(0)) })
		fn.Shortcut = true
		return fn
	}
	plain := alloc("objc_alloc", standsFor("+alloc"), func(cls uint64) uint64 { return r.callAlloc(cls, 1, 0) })
	plain.StandIn = r.standInForAlloc
	alloc("objc_allocWithZone", standsFor("+allocWithZone:"), func(cls uint64) uint64 {
		return r.callAlloc(cls, 1, 1)
	})
	if r.Target.Shortcuts.AllocInit {
		alloc("objc_alloc_init", "Does what objc_alloc does, then sends -init.", func(cls uint64) uint64 {
			return r.sendInit(r.callAlloc(cls, 1, 0))
		}).StandIn = r.standInForAllocInit
	}
	if !r.Target.Shortcuts.Opt {
		return
	}
	withZone := machine.Bool(r.Target.Objects.NewSendsAllocWithZone)
	r.defineCore("id objc_opt_new(Class cls)", r.sel.new, func(obj, _, _ uint64) uint64 {
		return r.sendInit(r.callAlloc(obj, 0, withZone))
	}).StandIn = r.standInForNew
	r.defineCore("id objc_opt_self(id obj)", r.sel.self, func(obj, _, _ uint64) uint64 { return obj })
	r.defineCore("Class objc_opt_class(id obj)", r.sel.class, func(obj, _, _ uint64) uint64 {
		return r.CompiledClass(obj)
	})
	r.defineCore("BOOL objc_opt_isKindOfClass(id obj, Class otherClass)", r.sel.isKindOf,
		func(_, cls, other uint64) uint64 { return machine.Bool(r.Inherits(cls, other)) })
	r.defineCore("BOOL objc_opt_respondsToSelector(id obj, SEL sel)", r.sel.respondsTo,
		func(obj, cls, sel uint64) uint64 { return machine.Bool(r.Responds(cls, sel, obj)) })
}

func standsFor(message string) string {
	return "Stands for " + message + ", and sends it only if the class overrides it or is not yet initialized."
}

// defineCore defines the shortcut for one of the five core methods, given NSObject's version of it.
func (r *Runtime) defineCore(prototype string, sel uint64,
	direct func(obj, cls, arg uint64) uint64) *machine.Function {
	d := r.declare(nil, prototype, standsFor(r.SelName(sel)))
	const obj = 0
	last := machine.Var(d.fn.Info.Arguments - 1)
	d.step("If the class overrides none of the five core methods, do what NSObject's would.", "hasCustomCore")
	send := d.step("Otherwise send the message.", "objc_msgSend")
	fn := d.does(func(f *machine.Frame) uint64 {
		if f.Get(obj) == 0 {
			return 0
		}
		if cls := r.ClassOf(f.Get(obj)); !r.isCustom(cls, coreGroup) {
			return direct(f.Get(obj), cls, f.Get(last))
		}
		f.At(send)
		return r.Send(f.Get(obj), sel, f.Get(last))
	})
	fn.Shortcut = true
	return fn
}
