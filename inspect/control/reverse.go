package control

import (
	"errors"

	"rtdb/machine"
)

// Going backwards is two re-runs of the history. The first, a search, runs up to the present and keeps the
// last moment that qualifies; the second runs to that moment and becomes the process. Seeing every event
// is slow, so a step searches only the recent past, and widens that if it finds nothing.
const (
	firstWindow  = 512
	windowGrowth = 64
)

// ReverseContinue goes back to the latest earlier hit of a breakpoint or watchpoint, or to the start of the run.
// Like the other ways back, it works from a crash and after an exit, and it neither counts nor ignores hits.
func (ctl *Controller) ReverseContinue() (*Stop, error) { return ctl.goBack(nil, 0) }

// ReverseStepInstruction goes back one instruction or, in a function that has none, one step, call or return.
func (ctl *Controller) ReverseStepInstruction() (*Stop, error) {
	return ctl.goBack(NewStep("reverse instruction step", func(p *Process, f *machine.Frame) bool {
		return !p.isBeforeCall(f) && p.keep()
	}), machine.Never)
}

// ReverseStepIn goes back to the start of the line that ran last, in whatever function. The runtime's count only for a
// step that begins in one of them.
func (ctl *Controller) ReverseStepIn() (*Stop, error) {
	from, _ := ctl.SelectedCall() // after an exit there is none
	inRoutine := from != nil && hasOutline(from.Fn)
	return ctl.goBack(NewStep("reverse step in", func(p *Process, f *machine.Frame) bool {
		return p.keepLineStart(f, inRoutine)
	}), machine.Never)
}

// ReverseStepOver goes back to the start of the selected frame's previous line, or from the middle
// of a line to its start. From a function's first line it goes to the line that called it.
func (ctl *Controller) ReverseStepOver() (*Stop, error) {
	from, err := ctl.SelectedCall()
	if err != nil {
		return ctl.ReverseStepIn()
	}
	byLines, inRoutine := hasLines(from.Fn), hasOutline(from.Fn)
	if inRoutine && from.PC == from.Fn.Addr {
		from = from.Caller // a Call does not tell this one from an earlier one of the same step
	}
	return ctl.goBack(NewStep("reverse step over", within(from, func(p *Process, f *machine.Frame) bool {
		if !byLines {
			return p.keep()
		}
		return p.keepLineStart(f, inRoutine)
	})), machine.Never)
}

// ReverseStepOut goes back to the caller of the selected frame, just before the call.
func (ctl *Controller) ReverseStepOut() (*Stop, error) {
	from, err := ctl.SelectedCall()
	if err != nil {
		return nil, err
	}
	if from.Outer() == nil {
		return nil, errors.New("the outermost frame has no caller to go back to")
	}
	keepAll := func(p *Process, _ *machine.Frame) bool { return p.keep() }
	return ctl.goBack(NewStep("reverse step out", within(from.Caller, keepAll)), from.Born)
}

// within shows a visitor only the events of a frame and its callers, and lets the other calls run at full speed.
func within(innermost *machine.Frame, visit visitor) visitor {
	stack := make([]Call, innermost.Depth+1)
	for f := innermost; f != nil; f = f.Outer() {
		stack[f.Depth] = CallOf(f)
	}
	onStack := func(f *machine.Frame) bool { return f.Depth < len(stack) && stack[f.Depth] == CallOf(f) }
	return func(p *Process, f *machine.Frame) bool {
		if onStack(f) {
			return visit(p, f)
		}
		callee := f
		for callee.Depth > 1 && !onStack(callee.Caller) {
			callee = callee.Caller
		}
		depth := callee.Depth - 1
		if !callee.Fn.IsUsers() && depth < innermost.Depth {
			depth++ // it may end in a jump, as a messenger does, to the frame that is on the stack now
		}
		return f.Depth > depth && p.skipTo(f, depth)
	}
}

// goBack finds the latest earlier moment that is a hit or that the plan keeps, and goes there.
// The plan, which may be nil, is first shown the events just before that count of steps, or before the present.
func (ctl *Controller) goBack(step *Plan, before uint64) (*Stop, error) {
	return ctl.land(func() (*landing, error) { return ctl.find(step, ctl.present(), before) })
}

// land replaces the process with one that has run to the moment that choose gives.
func (ctl *Controller) land(choose func() (*landing, error)) (*Stop, error) {
	if ctl.State() == NotLaunched {
		return nil, ErrNoProcess
	}
	ctl.interrupted.Store(false)
	ctl.saveOwnMemory()
	present := ctl.process
	found, err := choose()
	var p *Process
	if err == nil {
		p, err = ctl.rerun(runRequest{mode: repeating, goal: found.at})
	}
	if err != nil {
		ctl.adopt(present)
		return nil, err
	}
	if present != nil {
		present.close()
	}
	p.Restore(ctl.ownMemory...)
	return ctl.stopAt(found.arrive(p)), nil
}

// present is the moment before which to search. A watchpoint's stop stands for the access that caused it.
func (ctl *Controller) present() moment {
	switch {
	case ctl.State() == Exited:
		return ctl.history.end
	case ctl.stop.Reason == ReasonWatchpoint && ctl.process.now.Steps-ctl.process.lastHit.Steps <= 1:
		return ctl.process.lastHit
	}
	return ctl.process.now
}

func (ctl *Controller) find(step *Plan, present moment, before uint64) (*landing, error) {
	drops := ctl.watchedDrops()
	thread := 0 // after an exit a step goes back on whichever thread ran last
	if ctl.State() == Stopped {
		thread = ctl.process.M.Thread().Number
	}
	for window := uint64(firstWindow); ; {
		s := &search{drops: drops}
		var pl *Plan
		if step != nil {
			pl = new(*step) // a plan serves one run
			s.from = max(min(before, present.Steps), window) - window
			pl.alarm, pl.thread = s.from, thread
		}
		p, err := ctl.rerun(runRequest{mode: searching, goal: present, plan: pl, search: s})
		if err != nil {
			return nil, err
		}
		p.close()
		switch found := s.found; {
		case found == nil && s.from == 0:
			return &landing{at: ctl.history.start, reason: ReasonHistoryStart, description: "history boundary"}, nil
		case found == nil || found.at.Steps < s.from:
			window *= windowGrowth
		default:
			if holds, err := ctl.verify(found); holds || err != nil {
				return found, err
			}
			present = found.at
		}
	}
}

// verify evaluates a condition that would have disturbed the search, in a process made for that alone.
func (ctl *Controller) verify(l *landing) (bool, error) {
	if l.unverified == nil {
		return true, nil
	}
	p, err := ctl.rerun(runRequest{mode: repeating, goal: l.at})
	if err != nil {
		return false, err
	}
	defer p.close()
	p.history = &history{printed: machine.Never}
	p.applied = 0
	holds, err := l.unverified.evaluate(p, p.M.Top())
	return holds || err != nil, nil
}

// rerun makes a process and runs it to the requested goal. The debugger works on it until it adopts another.
func (ctl *Controller) rerun(request runRequest) (*Process, error) {
	p, err := ctl.load(ctl.history)
	if err != nil {
		return nil, err
	}
	ctl.adopt(p)
	if request.tracker != nil {
		p.RT.Track(request.tracker)
	}
	p.start()
	if ctl.interrupted.Load() {
		p.M.Interrupt()
	}
	stop := p.runWith(request)
	switch {
	case stop == nil:
		return p, nil
	case stop.Reason == ReasonInterrupt:
		err = errors.New("interrupted; the process is where it was")
	default:
		err = errors.New("the run did not repeat itself, so there is no way back; the process is where it was")
	}
	p.close()
	return nil, err
}
