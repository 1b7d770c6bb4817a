package control

import (
	"slices"
	"time"

	"rtdb/machine"
)

// conditionGrace is how long an interrupt waits for a condition to finish.
const conditionGrace = 100 * time.Millisecond

// A Condition is a compiled test.
type Condition interface {
	Holds(p *Process, f *machine.Frame) (bool, error)
	// ChangesProcess errs on the side of yes.
	ChangesProcess() bool
}

// A condition is compiled once for the place at which it is evaluated.
type condition struct {
	text       string
	pc, locals uint64
	test       Condition
	err        error
}

// A verdict is the logged outcome of a condition that changed the process. A re-run does not evaluate it a second time.
type verdict struct {
	of    *condition
	holds bool
}

func (p *Process) conditionAt(t *Trigger, text string, f *machine.Frame) *condition {
	// A watchpoint has one for each place that it has been hit.
	for _, c := range t.compiled {
		if c.pc == f.PC && c.locals == LocalsOffset(f) && c.text == text && c.err == nil {
			return c
		}
	}
	c := &condition{text: text, pc: f.PC, locals: LocalsOffset(f)}
	c.test, c.err = p.ctl.evaluator.Condition(text, f)
	if c.err == nil {
		t.compiled = append(slices.DeleteFunc(t.compiled, func(old *condition) bool { return old.text != text }), c)
	}
	return c
}

// holds evaluates a condition, which may be empty.
func (p *Process) holds(t *Trigger, text string, f *machine.Frame) (bool, error) {
	if text == "" {
		return true, nil
	}
	c := p.conditionAt(t, text, f)
	if v := p.verdictOn(c); v != nil {
		return v.holds, nil
	}
	ctl := p.ctl
	// Holding an interrupt back costs two atomic stores. A condition that only reads can be tried again instead.
	if c.err == nil && !c.test.ChangesProcess() && !ctl.interrupted.Load() {
		holds, err := c.evaluate(p, f)
		if !ctl.interrupted.Load() {
			return holds, err
		}
	}
	ctl.inCondition.Store(true)
	if ctl.interrupted.Load() {
		p.M.ClearInterrupt()
	}
	holds, err := c.evaluate(p, f)
	ctl.inCondition.Store(false)
	if ctl.interrupted.Load() {
		p.M.Interrupt()
	}
	return holds, err
}

// mayHold is holds for a search, which must not change the process. It gives back a condition that would.
func (p *Process) mayHold(t *Trigger, text string, f *machine.Frame) (holds bool, unverified *condition) {
	if text != "" {
		if c := p.conditionAt(t, text, f); c.err == nil && c.test.ChangesProcess() && p.verdictOn(c) == nil {
			return true, c
		}
	}
	holds, err := p.holds(t, text, f)
	return holds || err != nil, nil
}

func (p *Process) verdictOn(c *condition) *verdict {
	for _, replayed := range p.replayedHere() {
		if v := replayed.verdict; v != nil && v.of == c {
			return v
		}
	}
	return nil
}

// evaluate logs the verdict with the change that the evaluation made, if it made one.
func (c *condition) evaluate(p *Process, f *machine.Frame) (bool, error) {
	if c.err != nil {
		return false, c.err
	}
	before := p.applied
	holds, err := c.test.Holds(p, f)
	if p.applied > before && c.test.ChangesProcess() {
		p.history.changes[p.applied-1].verdict = &verdict{c, holds}
	}
	return holds, err
}

// LocalsOffset is how far a routine's variables are from the frame pointer. It shares that with its callers, so code
// that was compiled for one call may not fit the next.
func LocalsOffset(f *machine.Frame) uint64 {
	if f.Fn.Body == nil {
		return 0
	}
	return f.FP - f.Addr(0)
}
