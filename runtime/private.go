package runtime

import "rtdb/machine"

// SetImplementationRaw is _method_setImplementationRawUnsafe: no cache and no class's flags hear of the change.
func (r *Runtime) SetImplementationRaw(method, imp uint64) { r.setMethodIMP(r.methodAddr(method), imp) }

// InitiateDeallocs is _class_setCustomDeallocInitiation: the last release of an instance of the class, or of a
// subclass, will send -_objc_initiateDealloc.
func (r *Runtime) InitiateDeallocs(cls uint64) {
	r.eachInSubtree(r.Realize(cls), func(c uint64) bool {
		r.setFlag(c, flagInitiatesDealloc, true)
		return true
	})
}

func (r *Runtime) performDealloc(f *machine.Frame) uint64 {
	if r.hasFlag(r.Isa(f.Get(0)), flagInitiatesDealloc) {
		return r.Send(f.Get(0), r.Sel("_objc_initiateDealloc"))
	}
	return r.Send(f.Get(0), r.sel.dealloc)
}
