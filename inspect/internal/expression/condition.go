package expression

import (
	"fmt"

	"rtdb/inspect/control"
	"rtdb/machine"
)

type condition struct {
	ev *Evaluator
	*code
}

// Condition compiles a breakpoint's or a watchpoint's condition.
func (ev *Evaluator) Condition(text string, f *machine.Frame) (control.Condition, error) {
	c, err := ev.compile(text, f, ev.prompt.Condition)
	if err != nil {
		return nil, fmt.Errorf("Couldn't parse conditional expression:\nerror: %w", err)
	}
	c.resultAddr = 0 // the result register is enough
	return condition{ev, c}, ev.declare(c)
}

func (c condition) ChangesProcess() bool { return c.changesProcess }

func (c condition) Holds(in *control.Process, f *machine.Frame) (bool, error) {
	p := c.ev.process(in)
	if err := c.checkAssigned(f); err != nil {
		return false, fmt.Errorf("error: %w", err)
	}
	bits, failure, err := p.runCode(c.code, f)
	if failure != nil {
		err = p.runError(c.code, failure)
	}
	if err != nil {
		return false, fmt.Errorf("Couldn't execute expression:\nerror: %w", err)
	}
	return machine.IsTrue(bits), nil
}
