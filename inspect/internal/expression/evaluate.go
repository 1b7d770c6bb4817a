package expression

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"rtdb/cause"
	"rtdb/heap"
	"rtdb/inspect/control"
	"rtdb/inspect/value"
	"rtdb/internal/pick"
	"rtdb/layout"
	"rtdb/machine"
)

// LLDB's endings for an expression that did not finish.
const (
	wasUnwound = "The process has been returned to the state before expression evaluation."
	wasLeft    = `The process has been left at the point where it was interrupted, ` +
		`use "thread return -x" to return to the state before expression evaluation.`
)

// ErrCouldChange is the refusal of an expression under Options.ReadOnly.
var ErrCouldChange = errors.New("this expression could change the program, so it was not evaluated")

var errUnreadableResult = cause.New(cause.BadAccess, "",
	"Couldn't apply expression side effects : Couldn't dematerialize a result variable: couldn't read its memory")

// Options are those of inspect.EvalOptions.
type Options struct {
	Unnumbered, ReadOnly, StopAtBreakpoints, KeepOnError, AllThreads, NoFixIts bool
}

// A Result is what an expression gave, or how far it got.
type Result struct {
	Value *value.Value
	Fixed string
	// Halt is what ended one that was unwound.
	Halt *machine.Stop
}

// Evaluate compiles and runs an expression, or statements. An error's text is what LLDB prints after "error: ".
// An expression that faults or is interrupted is unwound, and the stop stays as it was.
func (ev *Evaluator) Evaluate(text string, stopped *machine.Frame, options Options) (Result, error) {
	if known := ev.persistent(strings.TrimSpace(text)); known != nil {
		return Result{Value: known.value(ev)}, nil
	}
	c, err := ev.compileExpression(text, stopped)
	if err != nil {
		return Result{}, err
	}
	switch {
	case options.NoFixIts && c.Fixed != "":
		return Result{}, fmt.Errorf("the expression needs a Fix-It:\n  %s", c.Fixed)
	case options.ReadOnly && (c.changesProcess || len(c.Declared) > 0):
		return Result{}, ErrCouldChange
	case c.changesProcess && ev.ctl.State() != control.Stopped:
		return Result{}, errors.New("Can't evaluate the expression without a running target: " +
			"it calls a function or changes the program's memory")
	}
	if err := cmp.Or(c.checkAssigned(stopped), ev.declare(c)); err != nil {
		return Result{}, err
	}
	ev.ctl.ForgetInterrupt()
	var result Result
	if c.changesProcess && (options.StopAtBreakpoints || options.KeepOnError || options.AllThreads) {
		result.Value, err = ev.runAsTask(c, stopped, options)
	} else {
		result, err = ev.runAtOnce(c, stopped)
	}
	if err == nil {
		result.Value, err = ev.finishResult(result.Value, options.Unnumbered)
	}
	result.Fixed = c.Fixed
	return result, err
}

// finishResult numbers a result, which may be nil. One that cannot be read uses up its number too.
func (ev *Evaluator) finishResult(v *value.Value, unnumbered bool) (*value.Value, error) {
	switch {
	case v == nil:
		return nil, nil
	case unnumbered && v.Unreadable():
		return nil, errUnreadableResult
	case unnumbered:
		return v, nil
	}
	v.Freeze().Name = numbered("$", len(ev.results), "")
	ev.results = append(ev.results, persistent{})
	switch {
	case v.Type.Size > value.MaxSize:
		return nil, v.Err()
	case v.Err() != nil:
		return nil, errUnreadableResult
	}
	ev.results[len(ev.results)-1].result = v
	return v, nil
}

// Number makes a value the next $N. It gives nil for nil, and for one that cannot be read.
func (ev *Evaluator) Number(v *value.Value) *value.Value {
	v, _ = ev.finishResult(v, false)
	return v
}

// runAtOnce runs code with no way to stop inside it.
func (ev *Evaluator) runAtOnce(c *code, stopped *machine.Frame) (Result, error) {
	p := ev.current()
	bits, failure, err := p.runCode(c, stopped)
	if !c.kept {
		p.unlink(c)
	}
	switch {
	case err != nil:
		return Result{}, err
	case failure == nil:
		return Result{Value: p.resultOf(c, bits)}, nil
	case failure.Reason == machine.Exited:
		ev.ctl.NoteExit(*failure)
		return Result{}, fmt.Errorf("Couldn't complete execution: the process %s", failure.Description())
	}
	return Result{Halt: failure}, p.runError(c, failure)
}

// runAsTask runs code in which the process may stay stopped.
func (ev *Evaluator) runAsTask(c *code, stopped *machine.Frame, options Options) (*value.Value, error) {
	p, selected := ev.current(), ev.ctl.Selected()
	if err := p.link(c); err != nil {
		return nil, err
	}
	setUp := p.repeatable(c, stopped)
	result, stop := ev.ctl.RunExpression(options.StopAtBreakpoints, func(again *control.Process) func() *value.Value {
		p, stopped := setUp(again)
		return func() *value.Value { return p.resultOf(c, p.call(c, stopped)) }
	})
	switch {
	case stop == nil:
		return result, nil
	case stop.Reason == control.ReasonExit:
		return nil, errors.New("Couldn't complete execution: the process exited")
	case stop.Reason == control.ReasonBreakpoint || stop.Reason == control.ReasonWatchpoint || options.KeepOnError:
		return nil, interrupted(kindOf(&stop.Halt), stop.Description, strings.Join(stop.Notes, "\n"), wasLeft)
	}
	_, _ = ev.ctl.UnwindExpression() // there is one
	_ = ev.ctl.Select(selected)      // the stack is as it was
	return nil, p.unwoundError(&stop.Halt)
}

// runError words a failure as LLDB does, which interprets an expression that calls nothing.
func (p *process) runError(c *code, failure *machine.Stop) error {
	if failure.Reason == machine.BadAccess && !c.calls {
		access := pick.If(p.LastFault.Access == heap.Write, "write to", "read from")
		return cause.New(cause.BadAccess, "",
			"supposed to interpret, but failed: Interpreter couldn't "+access+" memory")
	}
	return p.unwoundError(failure)
}

func (p *process) unwoundError(failure *machine.Stop) error {
	if p.checking {
		p.checking = false
		if failure.Reason == machine.BadAccess {
			return interrupted(cause.NoMethod,
				"Attempted to dereference an invalid ObjC Object or send it an unrecognized selector", "", wasUnwound)
		}
	}
	if failure.Reason == machine.Aborted && failure.Addr != 0 {
		thrown := p.ev.values.Of(failure.Addr, layout.ID)
		note := strings.TrimSpace("thrown: (" + thrown.TypeName() + ") " + thrown.Line(value.FormatDefault))
		return interrupted(cause.Aborted, "internal ObjC exception breakpoint(-3).", note, wasUnwound)
	}
	return interrupted(kindOf(failure), failure.Description(), failure.Note, wasUnwound)
}

func kindOf(failure *machine.Stop) cause.Kind {
	return pick.If(failure.Reason == machine.BadAccess, cause.BadAccess, cause.Aborted)
}

func interrupted(kind cause.Kind, reason, note, outcome string) error {
	if note != "" {
		outcome = note + "\n" + outcome
	}
	return cause.New(kind, "", "Execution was interrupted, reason: "+reason+".\n"+outcome)
}

// resultOf makes the value of code that has just returned those bits.
func (p *process) resultOf(c *code, bits uint64) *value.Value {
	if c.Type.Kind == layout.KindVoid {
		return nil
	}
	if !c.IsPlace {
		bits = c.resultAddr
	}
	v := p.ev.values.At("", bits, c.Type)
	if c.Type.Kind == layout.KindInterface {
		v.Type = p.ev.values.Of(bits, layout.PointerTo(c.Type)).Shape()
	}
	if !c.IsPlace || p.ev.isRegisterSlot(bits) {
		return v.Detach()
	}
	return v
}
