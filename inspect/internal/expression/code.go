package expression

import (
	"fmt"
	"hash/fnv"
	"maps"
	"slices"
	"strconv"
	"strings"

	"rtdb/arch"
	"rtdb/cause"
	"rtdb/inspect/control"
	"rtdb/inspect/internal/endian"
	"rtdb/inspect/value"
	"rtdb/internal/compiler/check"
	"rtdb/internal/compiler/ir"
	"rtdb/internal/interp"
	"rtdb/layout"
	"rtdb/machine"
)

// code is checked text from the prompt. It belongs to no process: each one that runs it links it, at the same
// addresses.
type code struct {
	*check.Expression
	effects
	source string
	// scope is the address of the function whose variables it can use, or 0.
	scope      uint64
	registers  []*registerSlot
	variables  []*ir.Var // the $ variables
	resultAddr uint64
	// reads has the variables of a routine whose values it needs.
	reads map[*ir.Var]machine.Variable
	// text and data are where in the debugger's module it goes, once placed is set.
	text, data uint64
	placed     bool
	// kept tells that the debugger has it for the next time that its text comes at that site.
	kept bool
	site site
}

// A registerSlot is where an expression finds a register.
type registerSlot struct {
	arch.Register
	variable *ir.Var
}

type checker func(name, text string, scope check.Scope) (*check.Expression, error)

// A logpoint's or a watch expression's text comes again and again at one place, so its code is kept. Most text comes
// only once, and keeping that would cost more than it saves. So a slot first remembers only that it has seen the text.
type keptCode struct {
	hash uint64
	code *code
}

// maxKeptCode is how many slots there are. The hash of the text and the pc chooses one.
const maxKeptCode = 256

// A site is all that decides, with the text, what a plain expression means.
type site struct {
	pc        uint64
	innermost bool
	locals    uint64
}

// compileExpression is compile, unless the code has been kept. Text that declares something, or uses a $ variable, is
// never kept.
func (ev *Evaluator) compileExpression(text string, stopped *machine.Frame) (*code, error) {
	var here site
	if stopped != nil {
		here = site{stopped.PC, stopped == stopped.M.Top(), control.LocalsOffset(stopped)}
	}
	hasher := fnv.New64a() // it has no seed, so code gets the same addresses in every run
	hasher.Write([]byte(text))
	hash := hasher.Sum64() + here.pc
	slot := &ev.kept[hash%maxKeptCode]
	if c := slot.code; c != nil && c.site == here && c.source == text {
		ev.expressions++
		return c, nil
	}
	c, err := ev.compile(text, stopped, ev.prompt.Expression)
	if err == nil && slot.hash == hash && c.canBeKept() {
		if slot.code != nil {
			ev.current().unlink(slot.code)
		}
		c.site, c.kept = here, true
		slot.code = c
	}
	slot.hash = hash
	return c, err
}

func (c *code) canBeKept() bool {
	mayDeclare := strings.ContainsAny(c.source, ";{") || strings.Contains(c.source, "typedef")
	return !mayDeclare && len(c.variables)+len(c.Declared) == 0
}

// unlink lets go of code that will not be typed again, unless the history needs it.
func (p *process) unlink(c *code) {
	if linked := p.linked[c]; linked != nil && !c.changesProcess && !c.defines {
		p.M.Undefine(linked.Function)
		delete(p.linked, c)
	}
}

// compile checks text in the scope of a frame, which may be nil.
func (ev *Evaluator) compile(text string, stopped *machine.Frame, checkText checker) (*code, error) {
	c := &code{source: text}
	name := numbered("<user expression ", ev.expressions, ">")
	ev.expressions++
	checked, err := checkText(name, text, ev.scopeOf(stopped, c))
	if err != nil {
		return nil, promptError(err)
	}
	c.Expression = checked
	if c.reads != nil {
		read := variablesRead(checked)
		maps.DeleteFunc(c.reads, func(v *ir.Var, _ machine.Variable) bool { return read[v] == 0 })
	}
	if stopped != nil && stopped.Fn.IsUsers() {
		c.scope = stopped.Fn.Addr
	}
	for _, slot := range c.registers {
		if _, ok := control.ReadRegister(stopped, slot.Register); !ok {
			return nil, fmt.Errorf("Couldn't materialize: couldn't read the value of register %s", slot.Name)
		}
	}
	c.findEffects(ev)
	if !c.IsPlace && c.Type.Kind != layout.KindVoid {
		c.resultAddr, err = ev.reserve(c.Type)
	}
	return c, err
}

// checkAssigned refuses code that would read a routine's variable before that has a value.
func (c *code) checkAssigned(stopped *machine.Frame) error {
	if len(c.reads) == 0 { // a condition comes here at every hit
		return nil
	}
	var missing []string
	for _, v := range c.reads {
		if !stopped.IsAssigned(v) {
			missing = append(missing, v.Name)
		}
	}
	if missing == nil {
		return nil
	}
	return fmt.Errorf("'%s' is %w at statement %d of %s", slices.Min(missing), value.ErrUnassigned,
		stopped.Fn.LineAt(stopped.PC), stopped.Fn.Name)
}

// numbered joins the three in one allocation.
func numbered(before string, n int, after string) string {
	var digits [20]byte
	return before + string(strconv.AppendInt(digits[:0], int64(n), 10)) + after
}

func promptError(err error) error {
	return &cause.Error{Cause: cause.Of(err), Text: strings.TrimPrefix(err.Error(), "error: ")}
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
	linked := p.linked[c]
	if linked == nil {
		if c.defines && !c.changesProcess {
			p.Define(func(again *control.Process) { _ = p.ev.process(again).link(c) }) // an error comes again below
		}
		if err := p.link(c); err != nil {
			return 0, nil, err
		}
		linked = p.linked[c]
	}
	if !c.changesProcess {
		p.loadRegisters(c, stopped) // first, as TryReading moves the stack pointer
		failure = p.TryReading(func() { bits = linked.Run(p.M, stopped, c.resultAddr) })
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
