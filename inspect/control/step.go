package control

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"rtdb/heap"
	"rtdb/inspect/value"
	"rtdb/internal/pick"
	"rtdb/layout"
	"rtdb/machine"
)

// StepOver runs to the next line of the selected frame, or into its caller. Where there are no lines it is
// StepInstruction.
func (ctl *Controller) StepOver() (*Stop, error) { return ctl.stepLine("step over", nil, nil) }

// StepIn is StepOver, but it stops in a function with source that the line calls. A target, if given, names the only
// one to stop in.
func (ctl *Controller) StepIn(target string) (*Stop, error) { return ctl.StepInThrough(target, nil) }

// StepInThrough is StepIn, but it goes on through the statements of the selected frame that passes accepts.
func (ctl *Controller) StepInThrough(target string, passes func(*machine.Frame) bool) (*Stop, error) {
	from, err := ctl.SelectedCall()
	if err != nil {
		return nil, err
	}
	entersRoutines := ctl.StepsIntoRuntime || target != "" || hasOutline(from.Fn)
	return ctl.stepLine("step in", func(fn *machine.Function) bool {
		canEnter := fn.IsUsers() || entersRoutines && hasOutline(fn)
		return canEnter && strings.Contains(fn.Name, target)
	}, passes)
}

// stepLine goes into the functions that enters accepts, and on through the lines that passes does. Either may be nil.
func (ctl *Controller) stepLine(description string, enters func(*machine.Function) bool,
	passes func(*machine.Frame) bool) (*Stop, error) {
	from, err := ctl.SelectedCall()
	if err != nil {
		return nil, err
	}
	if !hasLines(from.Fn) {
		return ctl.StepInstruction(enters == nil)
	}
	start, line := CallOf(from), ctl.process.lineAt(from)
	inRoutine := hasOutline(from.Fn)
	return ctl.Follow(NewStep(description, func(p *Process, f *machine.Frame) bool {
		switch {
		case CallOf(f) == start:
			isNext := p.startsOutlineStatement(f) || p.StartsStatement(f) && p.lineAt(f) != line
			return isNext && (passes == nil || !passes(f))
		case f.Depth <= start.Depth:
			return p.canEndStep(f) && (inRoutine || !f.Fn.Shortcut)
		case enters == nil:
			return p.skipTo(f, f.Depth-1)
		case f.Depth == start.Depth+1 && p.startsOutlineStatement(f) && enters(f.Fn):
			return true
		case !leadsToMethod(f, start.Depth) || f.Fn.IsUsers() && !enters(f.Fn):
			return p.skipTo(f, f.Depth-1)
		}
		return p.StartsStatement(f)
	}))
}

// leadsToMethod reports whether a step in from that depth goes on into f. It passes through the messengers
// and the compiler's shortcuts for a send, and over everything else that has no source.
func leadsToMethod(f *machine.Frame, depth int) bool {
	if f.Depth == depth+1 && (f.Fn.IsUsers() || f.Fn.IsMachineCode()) {
		return true
	}
	for ; f.Depth > depth+1; f = f.Caller {
		if f.Caller.Fn.IsMachineCode() || f.Caller.Fn.IsUsers() {
			return false
		}
	}
	return f.Fn.Shortcut
}

// canEndStep reports whether a step that has left its frame ends at this event. A call that ends its
// statement returns, in compiled code, to the first instruction of the next one, so the step goes on to there.
func (p *Process) canEndStep(f *machine.Frame) bool {
	return !f.Fn.IsUsers() || p.StartsStatement(f) || p.Event == machine.Return && !p.pointAt(f).Discards
}

// StepInstruction runs one instruction. The program's own functions have none, so there it runs to the next step or
// into the next call. With over set it runs to just before the next call, if the function has any.
func (ctl *Controller) StepInstruction(over bool) (*Stop, error) {
	from, err := ctl.SelectedCall()
	if err != nil {
		return nil, err
	}
	start, byCalls := CallOf(from), ctl.process.pointAt(from).MakesCalls
	description := pick.If(over, "instruction step over", "instruction step into")
	return ctl.Follow(NewStep(description, func(p *Process, f *machine.Frame) bool {
		switch {
		case over && f.Depth > start.Depth:
			return p.skipTo(f, start.Depth)
		case over && byCalls && CallOf(f) == start:
			return p.isBeforeCall(f)
		}
		return !p.isBeforeCall(f)
	}))
}

// isBeforeCall reports whether the current event is that of a call in the program's own code, with its arguments in
// place.
func (p *Process) isBeforeCall(f *machine.Frame) bool {
	return p.Event == machine.Instruction && f.Fn.IsUsers()
}

// StepOut runs until the selected frame returns.
func (ctl *Controller) StepOut() (*Stop, error) {
	from, err := ctl.SelectedCall()
	if err != nil {
		return nil, err
	}
	if from.Outer() == nil {
		return nil, errors.New("Could not create return address breakpoint.")
	}
	result := ctl.program.ResultType(from.Fn)
	caller := CallOf(from.Caller)
	if from.Fn.IsUsers() && from.Caller.Fn.Shortcut {
		caller = CallOf(from.Caller.Caller)
	}
	return ctl.Follow(NewStep("step out", func(p *Process, f *machine.Frame) bool {
		if f.Depth > caller.Depth {
			return p.skipTo(f, caller.Depth)
		}
		if result != nil && p.Event == machine.Return && CallOf(f) == caller {
			p.plan.returned = p.returnedValue(result)
		}
		result = nil
		return p.canEndStep(f)
	}))
}

// returnedValue numbers the result that is in the registers. It is nil for void, and
// on arm64 for a result in memory, whose address the callee need not have kept.
func (p *Process) returnedValue(t *layout.Type) *value.Value {
	if t.Size == 0 {
		return nil
	}
	if data, direct := p.M.ResultBytes(t); direct {
		return p.ctl.evaluator.Number(p.ctl.values.Held("", data, t))
	}
	if p.M.Target.CPU.ARM {
		return nil
	}
	return p.ctl.evaluator.Number(p.ctl.values.Held("", p.ctl.values.At("", p.M.Result(), t).Bytes(), t))
}

// RunUntil runs until the selected frame reaches one of the addresses, or returns.
func (ctl *Controller) RunUntil(targets []uint64) (*Stop, error) {
	from, err := ctl.SelectedCall()
	if err != nil {
		return nil, err
	}
	if len(targets) == 0 {
		return nil, errors.New("No line entries matching until target.")
	}
	if !slices.ContainsFunc(targets, from.Fn.Contains) {
		return nil, errors.New("Until target outside of the current function.")
	}
	start := CallOf(from)
	return ctl.Follow(NewStep("step until", func(p *Process, f *machine.Frame) bool {
		switch {
		case f.Depth > start.Depth:
			return p.skipTo(f, start.Depth)
		case CallOf(f) == start:
			return slices.Contains(targets, f.PC)
		}
		return p.canEndStep(f)
	}))
}

// ForceReturn makes the selected frame return at once, with the bytes that result gives, which may be none.
// None of the frame's cleanups run.
func (ctl *Controller) ForceReturn(result func(*layout.Type) ([]byte, error)) (*Stop, error) {
	from, err := ctl.SelectedCall()
	if err != nil {
		return nil, err
	}
	p, depth := ctl.process, from.Depth
	if !from.Fn.IsUsers() || p.innermost().hides(from) {
		return nil, fmt.Errorf("cannot force a return from %s: only the program's own functions can be left early",
			from.Fn.Name)
	}
	if !p.M.ForcesReturns {
		return nil, errors.New("cannot force a return in a process that Run started; start it with Launch")
	}
	if from.Thread != p.M.RunningThread() {
		return nil, errors.New("only the thread that stopped can be made to return; step this one first")
	}
	if from.PC == from.Fn.Addr {
		return nil, fmt.Errorf("cannot force a return from %s before its first statement", from.Fn.Name)
	}
	t := ctl.program.ResultType(from.Fn)
	data, err := result(t)
	if err != nil {
		return nil, err
	}
	place := machine.PlaceResult(p.M.Target.CPU, t)
	if data != nil && place.Indirect {
		return nil, errors.New("a result that is returned in memory cannot be set")
	}
	p.perform(change{moves: true, apply: func(p *Process) {
		if data != nil {
			scratch := p.scratchStack() - heap.RoundUp(t.Size, 16)
			p.Restore(Saved{scratch, data})
			p.M.Put(&place, scratch, 0)
		}
		p.M.ForceReturn(OuterAt(p.M.Top(), depth))
	}})
	return ctl.resumeWith(NewStep(ctl.stop.Description, func(p *Process, f *machine.Frame) bool {
		return f.Depth < depth && p.canEndStep(f)
	}))
}
