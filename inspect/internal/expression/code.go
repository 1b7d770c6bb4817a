package expression

import (
	"fmt"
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
	variables  []*persistent
	resultAddr uint64
	// reads has the variables of a routine whose values it needs.
	reads map[*ir.Var]machine.Variable
	// text and data are where in the debugger's module it goes, once placed is set.
	text, data uint64
	placed     bool
	// kept tells that the debugger has it for the next time.
	kept bool
}

// A registerSlot is where an expression finds a register.
type registerSlot struct {
	arch.Register
	variable *ir.Var
}

type checker func(name, text string, scope check.Scope) (*check.Expression, error)

// maxKeptCode is how many expressions are kept compiled.
const maxKeptCode = 64

// A codeKey is all that decides what plain text means.
type codeKey struct {
	text      string
	pc        uint64
	innermost bool
	locals    uint64
}

// compileExpression keeps code for the next time that the same text comes at the same place, as a
// logpoint's or a watch expression's does. Text that declares something, or uses a $ variable, is not kept.
func (ev *Evaluator) compileExpression(text string, stopped *machine.Frame) (*code, error) {
	key := codeKey{text: text}
	if stopped != nil {
		key.pc, key.innermost = stopped.PC, stopped == stopped.M.Top()
		key.locals = control.LocalsOffset(stopped)
	}
	if c := ev.compiled[key]; c != nil {
		ev.expressions++
		return c, nil
	}
	c, err := ev.compile(text, stopped, ev.prompt.Expression)
	mayDeclare := strings.ContainsAny(text, ";{") || strings.Contains(text, "typedef")
	if err == nil && !mayDeclare && len(c.variables)+len(c.Declared) == 0 {
		if len(ev.compiled) == maxKeptCode {
			for _, old := range ev.compiled {
				ev.current().unlink(old)
			}
			clear(ev.compiled)
		}
		ev.compiled[key], c.kept = c, true
	}
	return c, err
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
	name := "<user expression " + strconv.Itoa(ev.expressions) + ">"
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
	c.effects = effectsOf(checked, ev.current().M, func(v *ir.Var) bool {
		return slices.ContainsFunc(c.variables, func(p *persistent) bool { return p.variable == v && !p.isTied() })
	})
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

func promptError(err error) error {
	return &cause.Error{Cause: cause.Of(err), Text: strings.TrimPrefix(err.Error(), "error: ")}
}

// scopeOf gives the checker a frame's names and the $ names, and notes in c those that it uses.
func (ev *Evaluator) scopeOf(f *machine.Frame, c *code) check.Scope {
	p := ev.current() // loading uses the checker, so it cannot wait until the checker asks
	scope := check.Scope{Lookup: func(name string) *ir.Var {
		if known := ev.persistents[name]; known != nil {
			c.variables = append(c.variables, known)
			return known.bind(ev)
		}
		if f == nil {
			return nil
		}
		if strings.HasPrefix(name, "$") {
			return ev.bindRegister(name, c)
		}
		for _, v := range RuntimeVariables(f) {
			if v.Name == name {
				bound := &ir.Var{Name: name, Type: v.Type, Storage: ir.FrameSlot, Address: v.Addr - f.FP}
				if c.reads == nil {
					c.reads = map[*ir.Var]machine.Variable{}
				}
				c.reads[bound] = v.Variable
				return bound
			}
		}
		return nil
	}}
	scope.Private = func(name string) *ir.Var {
		symbols := p.RT.Module.Symbols()
		at := slices.IndexFunc(symbols, func(s machine.Symbol) bool { return s.Name == name && s.Type != nil })
		if at < 0 {
			return nil
		}
		return &ir.Var{Name: name, Type: symbols[at].Type, Storage: ir.Absolute, Address: symbols[at].Addr}
	}
	scope.Routine = p.RT.RoutineType
	scope.HasClass = func(name string) bool { return p.RT.FindClass(name) != 0 }
	if f != nil && f.Fn.IsUsers() {
		source := p.loaded.Interp.Code(f.Fn)
		scope.Func, scope.Pos = source.Func, source.PointAt(f.PC).Pos
	}
	scope.Struct = func(tag string, ivars check.IvarFinder) *layout.Type {
		return p.loaded.ListedStruct(tag, scope.Func, ivars)
	}
	return scope
}

func (ev *Evaluator) bindRegister(name string, c *code) *ir.Var {
	r, err := LookupRegister(ev.current().M.Target.CPU, name)
	if err != nil {
		return nil
	}
	i := slices.IndexFunc(ev.registerSlots, func(slot *registerSlot) bool { return slot.Register == r })
	if i < 0 {
		addr, err := ev.reserve(layout.ArrayOf(layout.UInt128, 2))
		if err != nil {
			return nil
		}
		i = len(ev.registerSlots)
		ev.registerSlots = append(ev.registerSlots,
			&registerSlot{r, &ir.Var{Name: "$" + r.Name, Type: RegisterType(r), Storage: ir.Absolute, Address: addr}})
	}
	if !slices.Contains(c.registers, ev.registerSlots[i]) {
		c.registers = append(c.registers, ev.registerSlots[i])
	}
	return ev.registerSlots[i].variable
}

func (ev *Evaluator) isRegisterSlot(addr uint64) bool {
	return slices.ContainsFunc(ev.registerSlots, func(slot *registerSlot) bool {
		return addr-slot.variable.Address < uint64(slot.Size)
	})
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
			p.Define(func(again *control.Process) { _ = p.ev.processes[again].link(c) }) // an error comes again below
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
	setUp, processes := p.repeatable(c, stopped), p.ev.processes
	failure = p.PerformCall("the expression "+c.source, func(again *control.Process) {
		p, stopped := setUp(again)
		bits = p.call(c, stopped)
	}, func(again *control.Process) {
		for _, slot := range c.registers {
			processes[again].storeRegister(slot)
		}
	})
	return bits, failure
}

// repeatable returns a function that readies any run at this moment for linked code, and finds the frame in it.
func (p *process) repeatable(c *code, stopped *machine.Frame) func(*control.Process) (*process, *machine.Frame) {
	depth, inputs := stopped.Depth, p.inputsOf(c)
	processes := p.ev.processes
	return func(again *control.Process) (*process, *machine.Frame) {
		p := processes[again]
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
