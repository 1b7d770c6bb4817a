package interp

import (
	"rtdb/internal/compiler/ir"
	"rtdb/internal/image"
	"rtdb/machine"
)

// A Prompt is text from the debugger, ready to run in one process.
type Prompt struct {
	// Function is the code's frame, as backtraces show it.
	Function *machine.Function

	codes []Code
}

// BindPrompt is Bind for an image of prompt text, whose main function is fn. That may use
// the variables of stopped, which is nil unless the selected frame is interpreted.
func (p *Process) BindPrompt(img *image.Loaded, fn *ir.Function, stopped *Code) *Prompt {
	return &Prompt{Function: img.Function(fn), codes: p.bind(img, stopped)}
}

// Run calls the code, inside Try or a task, with stopped as the selected frame; that may be nil.
// It gives an integer or pointer result, and stores a result of any type at resultAddr unless that is 0.
func (c *Prompt) Run(m *machine.Machine, stopped *machine.Frame, resultAddr uint64) uint64 {
	if stopped != nil {
		for i := range c.codes {
			c.codes[i].stoppedFP = stopped.FP
		}
	}
	main := c.Function.Source.(*Code)
	main.compile()
	result := &main.plan.Result
	if result.Indirect {
		m.PutScalar(result.Pieces()[0], resultAddr, 0)
	}
	m.CallFunction(c.Function)
	if resultAddr != 0 && !result.Indirect {
		m.Get(result, resultAddr, 0)
	}
	return m.Result()
}
