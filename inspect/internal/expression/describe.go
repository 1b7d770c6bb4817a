package expression

import (
	"math"

	"rtdb/inspect/control"
	"rtdb/inspect/value"
	"rtdb/internal/sdk/foundation"
	"rtdb/layout"
	"rtdb/machine"
)

// checkObject is LLDB's test of each message in an expression. The test sends respondsToSelector:, which asks for the
// class, so one message typed at the prompt puts three in the cache.
func (p *process) checkObject(receiver, selector uint64) {
	if receiver == 0 {
		return
	}
	actor := p.RT.Actor
	defer func() { p.RT.Actor = actor }()
	p.checking, p.RT.Actor = true, "the debugger's own check before a send"
	if !p.loaded.SDK.SendBool(receiver, "respondsToSelector:", selector) {
		p.M.BadAccess(0, "")
	}
	p.checking = false
}

// Describe is what `po` prints. It sends debugDescription to an object, which runs the program.
// A number or a pointer is tried as an object first.
func (ev *Evaluator) Describe(v *value.Value) (string, error) {
	if err := v.Err(); err != nil {
		return "", err
	}
	t, object := v.Type, v.Uint()
	isObject := t.IsRetainable()
	if !v.CouldBeObject() {
		return v.PlainDescription(), nil
	}
	if object == 0 && isObject {
		return "nil", nil
	}
	// On arm64e a masked isa still has its signature.
	class, isClass := ev.values.ClassAt(object)
	if isClass && (class.Addr == ev.current().M.Strip(object, machine.KeyIA) || t.Kind == layout.KindClass) {
		// A class gets the message too, which shows in its metaclass's cache.
		if text, failure := ev.describe(class.Addr); failure == nil && text != nil {
			return *text, nil
		}
		return class.Name, nil
	}
	_, hasClass := ev.values.ClassOf(object)
	if !hasClass || ev.ctl.State() != control.Stopped || !isObject && !ev.isPlausibleObject(object) {
		return v.PlainDescription(), nil
	}
	switch text, failure := ev.describe(object); {
	case failure != nil && !isObject:
		return v.PlainDescription(), nil
	case failure != nil:
		return "", ev.current().unwoundError(failure)
	case text == nil:
		return "<object returned empty description>", nil
	default:
		return *text, nil
	}
}

// describe sends debugDescription. The text is nil if the answer is no string, or if the runtime has yet to start.
func (ev *Evaluator) describe(object uint64) (text *string, failure *machine.Stop) {
	if ev.ctl.State() != control.Stopped {
		return nil, nil
	}
	p, started := ev.current(), false
	p.Read(func() { started = p.RT.IsRealized(p.RT.WrittenClass("NSObject")) })
	if !started {
		return nil, nil
	}
	ev.ctl.ForgetInterrupt()
	failure = p.PerformCall("po", func(again *control.Process) {
		sdk := ev.process(again).loaded.SDK
		contents, _ := foundation.Peek(sdk, sdk.Send(object, "debugDescription"), math.MaxUint32)
		if contents.Family == foundation.StringFamily {
			text = &contents.Text
		}
	}, nil)
	return text, failure
}

// isPlausibleObject keeps a number that merely has the tag bit from passing for a tagged pointer.
func (ev *Evaluator) isPlausibleObject(word uint64) bool {
	p := ev.current()
	if !p.RT.IsTagged(word) {
		return true
	}
	// The obfuscator has high bits set, so a real one is next to never a small number of either sign.
	const small = 1 << 48
	_, isPackedIsa := ev.values.ClassAt(word)
	var wellFormed bool
	if word+small > 2*small && !isPackedIsa {
		p.Read(func() { wellFormed = foundation.IsWellFormed(p.loaded.SDK, word) })
	}
	return wellFormed
}

// Call runs a function that changes the stopped process or runs its code, as part of the history.
func (ev *Evaluator) Call(body func(*control.Process)) error {
	ev.ctl.ForgetInterrupt()
	if failure := ev.current().PerformCall("the debugger", body, nil); failure != nil {
		return ev.current().unwoundError(failure)
	}
	return nil
}
