package runtime

import (
	"cmp"

	"rtdb/machine"
	"rtdb/runtime/messenger"
)

func (r *Runtime) defineMessengers() {
	r.Messengers = messenger.Install(r.Machine, r.Module, r.Types, cmp.Or(r.fn.messengerLookup, r.fn.lookUp).Addr)
	r.Messengers.ReadMethod = func(method uint64) (imp, sel uint64) { return r.MethodIMP(method), r.MethodName(method) }
	r.forwardEntry = r.pointerTo(r.Messengers.ForwardImpcache)
	r.ResetForwardHandler()
}

// ResetForwardHandler puts back libobjc's own handler, which ends the process, as in one without CoreFoundation.
func (r *Runtime) ResetForwardHandler() {
	r.SetForwardHandler(r.pointerTo(r.fn.defaultForward), r.pointerTo(r.fn.defaultForwardStret))
}

// Send is objc_msgSend with up to four integer or pointer arguments. It gives the integer result.
func (r *Runtime) Send(receiver, sel uint64, args ...uint64) uint64 {
	m := r.Machine
	m.SetArgs(receiver, sel)
	m.SetArgsFrom(2, args)
	m.CallFunction(r.Messengers.Send)
	return m.Result()
}

// cachedIMP is cache_getImp.
func (r *Runtime) cachedIMP(cls, sel uint64) uint64 {
	return r.Machine.InvokeFunction(r.Messengers.GetImp, cls, sel)
}

// SetForwardHandler is objc_setForwardHandler. Only x86_64 uses the second.
func (r *Runtime) SetForwardHandler(handler, stretHandler uint64) {
	r.mem.SetU64(r.Messengers.ForwardHandler, handler)
	if r.Target.Messenger.Stret {
		r.mem.SetU64(r.Messengers.ForwardStretHandler, stretHandler)
	}
}

// ForwardIMP returns _objc_msgForward, or where the target has it _objc_msgForward_stret.
func (r *Reader) ForwardIMP(stret bool) uint64 {
	if stret && r.Target.Messenger.Stret {
		return r.pointerTo(r.Messengers.ForwardStret)
	}
	return r.pointerTo(r.Messengers.Forward)
}

// ForwardEntry returns the IMP that a cache holds for a selector that has no method.
func (r *Reader) ForwardEntry() uint64 { return r.forwardEntry }

// refuseForward is the forward handler of a process without Foundation. The receiver is argument number first.
func (r *Runtime) refuseForward(first int) frameBody {
	return func(*machine.Frame) uint64 {
		self, sel := r.Machine.Register(first), r.Machine.Register(first+1)
		r.Fatal("%s: unrecognized selector sent to instance %#x (no message forward handler is installed)",
			r.methodTitle(r.ClassOf(self), sel), self)
		return 0
	}
}
