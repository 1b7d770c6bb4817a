package control

import (
	"rtdb/inspect/value"
	"rtdb/machine"
)

// A visitor is shown an event of a process, in its innermost frame.
type visitor = func(p *Process, f *machine.Frame) bool

// A Plan watches events until it finds the one that it wants: the end of a step, or the place to go back to.
type Plan struct {
	reason      Reason
	description string
	// visit reports whether the event in p.Event ends the plan.
	visit visitor
	// thread is the only one whose events the plan sees, or 0 for all.
	thread int
	// alarm is the count of steps from which the plan sees every event.
	alarm uint64
	// While skipping is not 0, the plan sees nothing deeper.
	skipping int
	// traps are the addresses that end a skip.
	traps    map[uint64]*machine.Function
	returned *value.Value
	// narration is what the plan has to tell at the next stop.
	narration []string
}

// NewStep returns a plan that ends, with that description, at the first event that visit accepts.
func NewStep(description string, visit visitor) *Plan {
	return &Plan{reason: ReasonStep, description: description, visit: visit}
}

// Tell adds a line to the Narration of the next stop.
func (pl *Plan) Tell(line string) { pl.narration = append(pl.narration, line) }

func always(*Process, *machine.Frame) bool { return true }

func (pl *Plan) done(p *Process, f *machine.Frame) bool {
	switch {
	case pl.thread != 0 && pl.thread != f.Thread.Number:
		if p.mode == debugging && p.M.ThreadNumbered(pl.thread).Ended() {
			pl.alarm = machine.Never // nothing can end the plan now, so the run goes on at full speed
			p.setAlarm()
		}
		return false
	case pl.skipping == 0:
		if p.M.Steps < pl.alarm {
			return false
		}
	case f.Depth <= pl.skipping:
		pl.skipping, pl.alarm = 0, 0
		p.setAlarm()
	default:
		if f.Fn == p.throw {
			// The exception may land anywhere, not only at the return point.
			pl.alarm = 0
			p.setAlarm()
		}
		return false
	}
	return pl.visit(p, f)
}

// skipTo lets the program run at full speed until it is back in the caller of f at that depth, or further out.
// It returns false, as a plan that goes on does.
func (p *Process) skipTo(f *machine.Frame, depth int) bool {
	if caller := OuterAt(f, depth); caller != nil {
		p.plan.skipping, p.plan.alarm = depth, machine.Never
		p.trapForPlan(caller.Fn, caller.PC)
		if p.throw != nil {
			p.trapForPlan(p.throw, p.throw.Addr)
		}
		p.setAlarm()
	}
	return false
}

func (p *Process) trapForPlan(fn *machine.Function, addr uint64) {
	pl := p.plan
	if pl.traps[addr] != nil {
		return
	}
	if pl.traps == nil {
		pl.traps = map[uint64]*machine.Function{}
	}
	pl.traps[addr] = fn
	p.setTrap(trap{fn: fn, addr: addr})
}

// stop is the plan's reason to stop, with what else was hit there.
func (pl *Plan) stop(hit *Stop) *Stop {
	if hit == nil {
		hit = &Stop{}
	}
	hit.Reason = pl.reason
	hit.Description = pl.description
	hit.AutoContinue = false
	return hit
}

// OuterAt is f or its caller at that depth. It is nil for depth 0.
func OuterAt(f *machine.Frame, depth int) *machine.Frame {
	for f != nil && f.Depth > depth {
		f = f.Outer()
	}
	return f
}

// A Call identifies a frame for as long as it lasts, and in a re-run too.
type Call struct {
	Depth  int
	thread int
	born   uint64
	// entry tells apart the routines that one step calls.
	entry uint64
}

// CallOf identifies the call that a frame is.
func CallOf(f *machine.Frame) Call { return Call{f.Depth, f.Thread.Number, f.Born, f.Fn.Addr} }

// isActive reports whether the call is on its thread's stack.
func (c Call) isActive(m *machine.Machine) bool {
	f := OuterAt(m.ThreadNumbered(c.thread).Top(), c.Depth)
	return f != nil && CallOf(f) == c
}
