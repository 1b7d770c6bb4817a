package program

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"

	"rtdb/internal/compiler/check"
	"rtdb/internal/compiler/ir"
	"rtdb/internal/host"
	"rtdb/internal/image"
	"rtdb/internal/interp"
	"rtdb/internal/sdk/builtin"
	"rtdb/internal/sdk/foundation"
	"rtdb/internal/sdk/uikit"
	"rtdb/machine"
	"rtdb/runtime"
)

// A Process is a program in memory, with the runtime and the system's libraries.
type Process struct {
	Program *Program
	M       *machine.Machine
	RT      *runtime.Runtime
	SDK     *builtin.Process
	Interp  *interp.Process
	Image   *image.Loaded
	// Debugger is room for the debugger's own code and data.
	Debugger *machine.Module

	// The outermost frame is launcher's until main is called, and then start's.
	launcher, start *machine.Function
	callers         callers
}

// debuggerModule is the name of Process.Debugger.
const debuggerModule = "JIT"

// Load maps everything and runs nothing. selectors may fix the addresses of some selectors.
// With the same arguments, every address is the same each time.
func (p *Program) Load(config machine.Config, selectors map[string]uint64) (*Process, error) {
	config.Target, config.Name = p.Target, cmp.Or(config.Name, p.Name)
	m, err := machine.New(config)
	if err != nil {
		return nil, err
	}
	process := &Process{Program: p, M: m}
	failure := m.Try(func() { err = process.load(selectors) })
	if failure != nil {
		return nil, fmt.Errorf("error: cannot load %s: %w", p.Name, failure)
	}
	if err != nil {
		return nil, err
	}
	return process, nil
}

func (p *Process) load(selectors map[string]uint64) (err error) {
	program, m := p.Program, p.M
	p.RT, err = runtime.New(m, runtime.Options{Types: program.Types, Selectors: selectors})
	if err != nil {
		return err
	}
	p.SDK, err = program.sdk.Install(p.RT, program.System)
	if err != nil {
		return err
	}
	uikit.SetStoryboard(p.SDK,
		uikit.Storyboard{Controller: program.project.Controller, InNavigation: program.project.InNavigation})
	if program.bundle != nil {
		foundation.SetResources(p.SDK, program.bundle)
	}
	p.Image, err = program.image.Load(p.RT, m.Name)
	if err != nil {
		return err
	}
	// A program that uses neither Foundation nor forwarding is taken to link libobjc alone.
	forwards := p.RT.FindSelector("forwardingTargetForSelector:") != 0 || p.RT.FindSelector("forwardInvocation:") != 0
	if !program.usesFoundation && !forwards {
		p.RT.ResetForwardHandler()
	}
	p.RT.HasFrameworks = program.usesFoundation
	p.Interp = interp.New(m, p.RT)
	p.Interp.Bind(p.Image)
	p.prepareThreads()
	p.RT.Locate = p.locate
	p.defineLoader()

	room := m.Addresses.Debugger
	p.Debugger, err = m.NewModule(debuggerModule, room.Start, room.Size()/2, room.Size()/2)
	return err
}

// locate gives the file and line of an address in the program's code.
func (p *Process) locate(pc uint64) string {
	code := p.Interp.Code(p.M.FunctionAt(pc))
	if code == nil {
		return ""
	}
	position := p.Program.Sources.Position(code.PointAt(pc).Pos)
	if position.File == nil {
		return ""
	}
	return fmt.Sprintf("%s:%d", filepath.Base(position.File.Name), position.Line)
}

// Main is the body of the process's task. It does not return: the task ends in an Exited stop, or a worse one.
func (p *Process) Main() {
	host.GrowStack()
	p.M.CallFunction(p.start)
}

func (p *Process) run(f *machine.Frame) {
	m := p.M
	args := append([]string{m.Name}, m.Args...)
	envp := p.pushStrings(m.Env)
	argv := p.pushStrings(args)
	enter := func(fn *machine.Function) uint64 { return m.Invoke(fn.Addr, uint64(len(args)), argv, envp) }

	rename(f, p.launcher)
	p.RT.Load()
	for _, destructor := range p.byPriority(func(fn *ir.Function) bool { return fn.Destructor }) {
		m.Invoke(m.FunctionNamed("atexit").Addr, m.FunctionPointer(destructor.Function.Addr))
	}
	for _, constructor := range p.byPriority(func(fn *ir.Function) bool { return fn.Constructor }) {
		p.under(p.callers.constructors, func() { enter(constructor.Function) })
	}
	rename(f, p.start)
	p.clearLoadersStack()
	m.Invoke(m.FunctionNamed("exit").Addr, enter(p.entry()))
}

// entry is main, or XCTest's runner.
func (p *Process) entry() *machine.Function {
	if p.Program.project.IsTests() {
		return p.SDK.Function("_XCTestMain")
	}
	return p.Image.Function(p.Image.Main())
}

// pushStrings puts a null-terminated array of C strings on the stack.
func (p *Process) pushStrings(texts []string) uint64 {
	m := p.M
	array := m.Alloca(8 * uint64(len(texts)+1))
	m.Mem.Fill(array, 8*uint64(len(texts)+1), 0)
	for i, text := range texts {
		addr := m.Alloca(uint64(len(text)) + 1)
		m.Mem.Write(addr, append([]byte(text), 0))
		m.Mem.SetU64(array+8*uint64(i), addr)
	}
	return array
}

func (p *Process) byPriority(wanted func(*ir.Function) bool) (bodies []image.Body) {
	for _, body := range p.Image.Bodies {
		if wanted(body.Source) {
			bodies = append(bodies, body)
		}
	}
	slices.SortStableFunc(bodies, func(a, b image.Body) int {
		return cmp.Compare(a.Source.Priority, b.Source.Priority)
	})
	return bodies
}

// Prepare links text from the prompt into the process. stopped is the code of the frame that it was checked in, or nil.
func (p *Process) Prepare(e *check.Expression, stopped *interp.Code) (*interp.Prompt, error) {
	linked, err := image.Link(p.Program.Target, p.Program.Sources, []*ir.Unit{e.Unit})
	if err != nil {
		return nil, err
	}
	loaded, err := linked.LoadOver(p.Image, p.Debugger)
	if err != nil {
		return nil, err
	}
	return p.Interp.BindPrompt(loaded, e.Func, stopped), nil
}
