// Package narration steps through a message send, and says what each stage of it does.
//
// A step through dispatch goes from the start of one stage to the start of the next, and tells what the stage did
// once it has done it. It keeps nothing between steps: the stack alone says where a send has got to, so the steps mix
// freely with breakpoints, `si` and going backwards.
package narration

import (
	"slices"
	"strings"

	"rtdb/inspect/control"
	"rtdb/machine"
	"rtdb/runtime"
	"rtdb/runtime/messenger"
)

// Step returns the plan for one stage of a send or, outside one, for the way to the program's next.
func Step(p *control.Process) *control.Plan {
	w := &walk{p: p, rt: &p.RT.Reader, began: p.M.Steps}
	w.plan = control.NewStep("objc step", w.reach)
	if top := p.M.Top(); InDispatch(p, top) {
		w.following = true
		w.stage, _ = w.stageAt(top)
	}
	return w.plan
}

const forwardingFunction = "___forwarding___"

// InDispatch reports whether f is a messenger, the slow path or forwarding, or a helper of theirs.
func InDispatch(p *control.Process, f *machine.Frame) bool {
	for ; f != nil && !f.Fn.IsUsers() && !IsMethodName(f.Fn.Name); f = f.Outer() {
		if p.RT.Messengers.Dispatches(f.Fn) || f.Fn == p.RT.Stages.LookUp {
			return true
		}
	}
	return false
}

// IsMethodName tells "-[Robot wave]" from the name of a C or C++ function.
func IsMethodName(name string) bool {
	return strings.HasPrefix(name, "-[") || strings.HasPrefix(name, "+[")
}

// isProgramsSend reports whether f is a send that the program made, itself or through a function of libobjc such as
// objc_alloc_init.
func isProgramsSend(p *control.Process, f *machine.Frame) bool {
	if f.PC != f.Fn.Addr || !p.RT.Messengers.IsSend(f.Fn) || InDispatch(p, f.Outer()) {
		return false
	}
	for f != nil && f.Fn.Module == p.RT.Module {
		f = f.Outer()
	}
	return f != nil && f.Fn.IsUsers()
}

// A walk is the plan of one Step.
type walk struct {
	plan  *control.Plan
	p     *control.Process
	rt    *runtime.Reader
	began uint64
	// following is set once the walk is inside a send, and told once it has something to say.
	following, told bool
	stage           *dispatchStage
}

// A dispatchStage is a stage that has begun.
type dispatchStage struct {
	// goesOn reports whether an event is still part of the stage.
	goesOn func(f *machine.Frame) bool
	// tell, which may be nil, is called at the first event that is not.
	tell func(f *machine.Frame)
}

func (w *walk) reach(p *control.Process, f *machine.Frame) bool {
	if s := w.stage; s != nil {
		if s.goesOn(f) {
			return false
		}
		w.stage = nil
		if s.tell != nil {
			w.read(func() { s.tell(f) })
		}
	}
	switch {
	case w.following && !InDispatch(p, f):
		if w.told {
			return w.lands(f)
		}
		w.following = false
	case !w.following:
		// A callback such as +initialize returns into the send that caused it.
		w.following = isProgramsSend(p, f) || f.Born < w.began && InDispatch(p, f)
	}
	if !w.following {
		return false
	}
	stage, stops := w.stageAt(f)
	if stops && f.PC == f.Fn.Addr && p.RT.Messengers.IsSend(f.Fn) && f.Caller.Fn.Name != forwardingFunction {
		w.read(func() { w.tellSend(f) })
	}
	w.stage = stage
	return stops && w.told
}

// lands reports whether the walk can end in f, which the send has led or returned to. In a method with source it goes
// on to the first statement, past whatever ARC calls before that.
func (w *walk) lands(f *machine.Frame) bool {
	if !f.Fn.IsUsers() || w.p.Event == machine.Return || w.p.StartsStatement(f) {
		return true
	}
	method := control.CallOf(f)
	w.stage = &dispatchStage{goesOn: func(f *machine.Frame) bool {
		return f.Depth > method.Depth || control.CallOf(f) == method && !w.p.StartsStatement(f)
	}}
	return false
}

// read runs the runtime's readers. If memory is too damaged for them, the narration goes without.
func (w *walk) read(body func()) { _ = w.p.TryReading(body) }

// stageAt returns the stage that begins at this event, if one does, and whether a step may end there.
func (w *walk) stageAt(f *machine.Frame) (stage *dispatchStage, stops bool) {
	messengers, entered := w.rt.Messengers, f.PC == f.Fn.Addr
	switch at := messengers.StageAt(f.PC); {
	case entered && f.Caller.Fn.Name == forwardingFunction:
		stage = w.forwardingStage(f)
		return stage, stage.tell != nil
	case at != messenger.NoStage && f.Fn != messengers.GetImp:
		return w.messengerStage(f, at), true
	case !entered:
		return nil, false
	case f.Fn.Name == forwardingFunction || f.Fn == w.rt.Stages.LookUp:
		return nil, true
	}
	w.read(func() { stage = w.slowPathStage(f) })
	return stage, stage != nil
}

// messengerStage lasts until the next one starts or the messenger is left.
func (w *walk) messengerStage(f *machine.Frame, stage messenger.Stage) *dispatchStage {
	messengers, within := w.rt.Messengers, control.CallOf(f)
	first := messengers.State(f.Fn)
	last := first
	return &dispatchStage{
		goesOn: func(f *machine.Frame) bool {
			if control.CallOf(f) != within {
				return false
			}
			last = messengers.State(f.Fn)
			return messengers.StageAt(f.PC) == messenger.NoStage
		},
		tell: func(next *machine.Frame) { w.tellMessengerStage(stage, first, last, next) },
	}
}

// wholeCall is a stage that lasts until f returns. tell, which may be nil, gets the result.
func (w *walk) wholeCall(f *machine.Frame, tell func(result uint64)) *dispatchStage {
	depth, name := f.Depth, f.Fn.Name
	stage := &dispatchStage{goesOn: func(f *machine.Frame) bool { return f.Depth >= depth }}
	if tell != nil {
		stage.tell = func(f *machine.Frame) {
			if w.p.Event == machine.Return && f.Depth == depth-1 {
				tell(w.p.M.Result())
			} else {
				w.say("exception: %s did not return", name)
			}
		}
	}
	return stage
}

// argument reads a parameter of one of the slow path's functions, whose order depends on the release.
func argument(f *machine.Frame, name string) uint64 {
	if i := slices.IndexFunc(f.Fn.Info.Params, func(v machine.Variable) bool { return v.Name == name }); i >= 0 {
		return f.Get(f.Fn.Info.Params[i].Slot)
	}
	return 0
}

func (w *walk) slowPathStage(f *machine.Frame) *dispatchStage {
	rt, m := w.rt, w.p.M
	routines := &rt.Stages
	if f.Fn == rt.Messengers.GetImp {
		cls, sel := m.Register(0), m.Register(1)
		return w.wholeCall(f, func(imp uint64) { w.tellCacheProbe(cls, sel, imp) })
	}
	if f.Fn.Body == nil {
		return nil
	}
	cls := argument(f, "cls")
	sel := argument(f, "sel")
	began := m.Steps
	switch f.Fn {
	case routines.Realize:
		if !rt.IsRealized(cls) {
			return w.wholeCall(f, func(uint64) { w.tellRealized(cls) })
		}
	case routines.Initialize:
		if !rt.IsInitializing(cls) {
			return w.wholeCall(f, func(uint64) { w.tellInitialized(cls) })
		}
	case routines.SearchClass:
		return w.wholeCall(f, func(method uint64) { w.tellSearch(cls, sel, method) })
	case routines.ResolveInstance, routines.ResolveClass:
		forClass := f.Fn == routines.ResolveClass
		return w.wholeCall(f, func(uint64) {
			w.tellResolved(cls, sel, forClass)
			w.tellChanges(cls, began)
		})
	case routines.LogAndFill, routines.Fill, routines.Insert:
		return w.wholeCall(f, func(uint64) { w.tellChanges(0, began) })
	}
	return nil
}

// forwardingStage is one call that CoreFoundation makes. Only its messages are worth telling.
func (w *walk) forwardingStage(f *machine.Frame) *dispatchStage {
	if !w.rt.Messengers.IsSend(f.Fn) {
		return w.wholeCall(f, nil)
	}
	send := w.rt.Messengers.State(f.Fn)
	var selector, method string
	w.read(func() {
		selector = w.rt.SelName(send.Selector)
		method = w.methodFor(w.rt.ClassOf(send.Receiver), send.Selector)
	})
	switch selector {
	case "forwardingTargetForSelector:":
		return w.wholeCall(f, func(target uint64) { w.tellTarget(method, send.Receiver, target) })
	case "methodSignatureForSelector:":
		return w.wholeCall(f, func(signature uint64) { w.tellSignature(method, signature) })
	case "forwardInvocation:":
		return w.untilMethod(f, "forward: pass the invocation to "+method)
	case "doesNotRecognizeSelector:":
		return w.untilMethod(f, "forward: nothing took the message: call "+method)
	}
	return w.wholeCall(f, nil)
}

// untilMethod is a stage that covers the whole of the send that f is.
func (w *walk) untilMethod(f *machine.Frame, line string) *dispatchStage {
	depth := f.Depth
	return &dispatchStage{
		goesOn: func(f *machine.Frame) bool { return f.Depth > depth || f.Depth == depth && f.Fn.IsMachineCode() },
		tell:   func(*machine.Frame) { w.say("%s", line) },
	}
}
