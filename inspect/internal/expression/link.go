package expression

import (
	"slices"

	"rtdb/inspect/control"
	"rtdb/inspect/internal/endian"
	"rtdb/internal/interp"
	"rtdb/machine"
)

// Checked code belongs to no process. Each process that runs it links it into the debugger's module, at the addresses
// that it got the first time, so that a re-run finds everything where the history has it.

// unlink lets go of code that will not be typed again, unless the history needs it.
func (p *process) unlink(c *code) {
	if linked := p.linked[c]; linked != nil && !c.changesProcess && !c.defines {
		p.M.Undefine(linked.Function)
		delete(p.linked, c)
		p.lastCode = nil
	}
}

// link makes code ready to run in the process.
func (p *process) link(c *code) error {
	if p.linked[c] != nil {
		return nil
	}
	linked, err := p.place(c)
	if err != nil {
		return promptError(err)
	}
	p.linked[c] = linked
	return nil
}

// place links code at the addresses that it had in any earlier process.
func (p *process) place(c *code) (linked *interp.Prompt, err error) {
	area, module := &p.ev.area, p.Own
	if !c.placed {
		c.text, c.data = area.textUsed, area.dataUsed
	}
	module.Text.Used, module.Data.Used = c.text, c.data
	var stopped *interp.Code
	if c.scope != 0 {
		stopped = p.loaded.Interp.Code(p.M.FunctionAt(c.scope))
	}
	if failure := p.TryReading(func() { linked, err = p.loaded.Prepare(c.Expression, stopped) }); failure != nil {
		err = failure
	}
	if !c.placed {
		c.placed = true
		area.textUsed = module.Text.Used
		area.dataUsed = module.Data.Used
	}
	return linked, err
}

// runCode runs code to its end, logging it if the program could notice. The error is the linker's.
func (p *process) runCode(c *code, stopped *machine.Frame) (bits uint64, failure *machine.Stop, err error) {
	if c != p.lastCode {
		if c.defines && !c.changesProcess && p.linked[c] == nil {
			p.Define(func(again *control.Process) { _ = p.ev.process(again).link(c) }) // an error comes again below
		}
		if err := p.link(c); err != nil {
			return 0, nil, err
		}
		p.lastCode, p.lastLinked = c, p.linked[c]
	}
	if !c.changesProcess {
		p.loadRegisters(c, stopped) // first, as TryReading moves the stack pointer
		failure = p.TryReading(func() { bits = p.lastLinked.Run(p.M, stopped, c.resultAddr) })
		return bits, failure, nil
	}
	bits, failure = p.callLogged(c, stopped)
	return bits, failure, nil
}

// callLogged is call for code that changes the process. The registers whose slots it changed keep their new values.
func (p *process) callLogged(c *code, stopped *machine.Frame) (bits uint64, failure *machine.Stop) {
	setUp, ev := p.repeatable(c, stopped), p.ev
	failure = p.PerformCall("the expression "+c.source, func(again *control.Process) {
		p, stopped := setUp(again)
		bits = p.call(c, stopped)
	}, func(again *control.Process) {
		for _, slot := range c.registers {
			ev.process(again).storeRegister(slot)
		}
	})
	return bits, failure
}

// repeatable returns a function that readies any run at this moment for linked code, and finds the frame in it.
func (p *process) repeatable(c *code, stopped *machine.Frame) func(*control.Process) (*process, *machine.Frame) {
	depth, inputs := stopped.Depth, p.inputsOf(c)
	ev := p.ev
	return func(again *control.Process) (*process, *machine.Frame) {
		p := ev.process(again)
		_ = p.link(c) // it linked the first time
		p.Restore(inputs...)
		return p, control.OuterAt(p.M.Top(), depth)
	}
}

func (p *process) storeRegister(slot *registerSlot) {
	var cell [32]byte
	_, _ = p.M.Mem.Peek(slot.variable.Address, cell[:]) // the debugger's own memory is mapped
	now, before := cell[:slot.Size], cell[16:][:slot.Size]
	if !slices.Equal(now, before) && p.CanWrite(slot.Register, endian.Uint(now)) == nil {
		p.WriteRegister(slot.Register, now)
	}
}

// call runs linked code, inside a trial or a task.
func (p *process) call(c *code, stopped *machine.Frame) uint64 {
	p.loadRegisters(c, stopped)
	return p.linked[c].Run(p.M, stopped, c.resultAddr)
}

func (p *process) loadRegisters(c *code, stopped *machine.Frame) {
	for _, slot := range c.registers {
		// The slot holds the register twice, so that a change can be told.
		bits, _ := control.ReadRegister(stopped, slot.Register) // compile made sure of it
		for i := range uint64(4) {
			p.M.Mem.SetU64(slot.variable.Address+8*i, bits[i&1])
		}
	}
}
