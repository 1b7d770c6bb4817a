package control

import (
	"errors"

	"rtdb/inspect/value"
	"rtdb/internal/pick"
	"rtdb/machine"
)

// A task is the program, or an expression that can be stopped in, on top of the stop at which it was typed.
// Unlike other expressions it advances the count of steps, so that its moments are part of the history.
type task struct {
	*machine.Task
	// base is the frame that it was started on.
	base *machine.Frame
	// below is the stop that it was started at. It is nil in a re-run, which does not stop at the task's end.
	below  *Stop
	result *value.Value
	// detached tells that RunExpression has returned without its result.
	detached bool
}

// hides reports whether a frame lies below the task.
func (t *task) hides(f *machine.Frame) bool {
	return t.base != nil && f.Thread == t.base.Thread && f.Depth <= t.base.Depth
}

func (p *Process) innermost() *task { return p.tasks[len(p.tasks)-1] }

// RunExpression runs code in which the process may stay stopped, on top of the selected thread. Each run through the
// history calls prepare, which gives the code. If that does not get to its end, the process is stopped inside it.
func (ctl *Controller) RunExpression(stopAtBreakpoints bool,
	prepare func(*Process) func() *value.Value) (result *value.Value, unfinished *Stop) {
	p, selected := ctl.process, ctl.selected
	p.perform(change{moves: true, apply: func(p *Process) {
		t, body := &task{base: p.M.Top()}, prepare(p)
		t.Task = p.M.Start(func() {
			p.M.Steps++ // even a fault before its first event is a moment of its own
			t.result = body()
		})
		p.tasks = append(p.tasks, t)
	}})
	t := p.innermost()
	t.below = ctl.stop
	stop := ctl.stopAt(p.runWith(runRequest{mode: pick.If(stopAtBreakpoints, debugging, ignoringBreakpoints)}))
	if stop.Reason == ReasonExit || p.innermost() == t {
		t.detached = true
		return nil, stop
	}
	ctl.selected = selected
	return t.result, nil
}

// endExpression pops a task that has finished, and returns the stop to report, if any.
func (p *Process) endExpression() *Stop {
	t := p.popTask()
	if !t.detached {
		return t.below
	}
	return &Stop{
		Reason: ReasonStep, Description: "User Expression thread plan", Returned: p.ctl.evaluator.Number(t.result),
	}
}

func (p *Process) popTask() *task {
	t := p.innermost()
	t.Abandon()
	p.tasks = p.tasks[:len(p.tasks)-1]
	p.M.Steps++
	p.now, p.deferred = moment{Position: p.M.Position()}, nil
	return t
}

// UnwindExpression abandons the innermost expression that is stopped, as `thread return -x` does.
func (ctl *Controller) UnwindExpression() (*Stop, error) {
	if err := ctl.RequireStopped(); err != nil {
		return nil, err
	}
	p := ctl.process
	if len(p.tasks) == 1 {
		return nil, errors.New("Unwinding expression failed - No expressions currently active on this thread.")
	}
	below := p.innermost().below
	p.perform(change{moves: true, apply: func(p *Process) { p.popTask() }})
	if below == nil {
		below = &Stop{Reason: ReasonStep, Description: "expression unwound"}
	}
	return ctl.stopAt(below), nil
}
