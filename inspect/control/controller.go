// Package control runs a process and stops it: breakpoints, watchpoints, steps, and going backwards. It knows the
// machine and the runtime. What it needs to know of the source and of expressions it asks of a [Program] and an
// [Evaluator].
//
// Runs repeat exactly, and every write or call that the debugger makes is logged, so the process can also go backwards.
// Where LLDB has words for something, an error's text is LLDB's.
package control

import (
	"errors"
	"fmt"
	"io"
	"sync/atomic"

	"rtdb/inspect/value"
	"rtdb/layout"
	"rtdb/machine"
	"rtdb/runtime"
)

// Errors that front ends word for themselves.
var (
	ErrNoProcess  = errors.New("the program has not been launched")
	ErrNotStopped = errors.New("the process is not stopped")
)

// A Program is what a Controller runs.
type Program interface {
	// Load maps it into a new machine, and sets p.M and p.Loaded.
	Load(p *Process, config machine.Config) error

	// PointAt and LineAt tell where a frame is. The lines of different files differ; without source both are zero.
	PointAt(f *machine.Frame) Point
	LineAt(f *machine.Frame) uint64
	// ResultType is nil for a function that has no debug information.
	ResultType(fn *machine.Function) *layout.Type
	// BreakPlace is where a breakpoint on a function goes.
	BreakPlace(fn *machine.Function, spec BreakpointSpec) Place
}

// An Evaluator is what a Controller needs of expressions.
type Evaluator interface {
	// WillLaunch tells that a new history starts.
	WillLaunch()
	// Condition compiles a condition for the place where a frame is.
	Condition(text string, f *machine.Frame) (Condition, error)
	// Number makes a value the next $N. It gives nil for nil, and for one that cannot be read.
	Number(v *value.Value) *value.Value
	// OwnMemory is the part of p.Own that is in use.
	OwnMemory(p *Process) []Saved
}

// Loaded is a program in a machine.
type Loaded struct {
	RT *runtime.Runtime
	// Own is the debugger's own module. Each process starts with a copy of the last one's, so what it holds outlasts a
	// launch and does not go back in time.
	Own *machine.Module
	// Main is the body of the process's task, and Unload is called when the process is over.
	Main, Unload func()
}

// A Controller holds a program's process. Only Interrupt and Abandon may be called from another goroutine.
type Controller struct {
	// StepsIntoRuntime has StepIn go from the program's own code into libobjc's functions too.
	StepsIntoRuntime bool

	program    Program
	evaluator  Evaluator
	values     *value.Reader
	config     machine.Config
	stepBudget uint64

	// process is the one that is stopped. With none, it is nil or the program as loaded, which never runs.
	process   *Process
	pid       int
	history   *history
	input     recordedInput
	ownMemory []Saved
	stop      *Stop
	selected  int
	// selectedIn has the selected frames of the other threads.
	selectedIn map[int]int
	version    uint64

	breakpoints                    []*Breakpoint
	watchpoints                    []*Watchpoint
	lastBreakpoint, lastWatchpoint int
	// command is the one that RunAtStop is running.
	command  string
	observer func(*runtime.Reader, runtime.Event)

	interruptAt            uint64
	interruptible          atomic.Pointer[machine.Machine]
	interrupted, abandoned atomic.Bool
	// inCondition is set while a condition is being evaluated, which an interrupt leaves time to finish.
	inCondition atomic.Bool
}

// New returns a Controller with no process. A budget other than 0 ends the run and each expression after that many
// steps.
func New(program Program, values *value.Reader, config machine.Config, stepBudget uint64) *Controller {
	return &Controller{program: program, values: values, config: config, stepBudget: stepBudget}
}

// Load maps the program, to find out whether it can be. Launch takes up that process. The evaluator comes only now,
// since it is made with the Controller.
func (ctl *Controller) Load(evaluator Evaluator) error {
	ctl.evaluator = evaluator
	return ctl.replaceProcess(ctl.newHistory())
}

func (ctl *Controller) replaceProcess(h *history) error {
	ctl.dropProcess()
	p, err := ctl.load(h)
	ctl.adopt(p)
	return err
}

// Close ends the process, if there is one.
func (ctl *Controller) Close() {
	if !ctl.abandoned.Load() {
		ctl.dropProcess()
		ctl.stop = nil
	}
}

// Abandon leaves the controller to a goroutine that is stuck in it: from now on Close does nothing.
func (ctl *Controller) Abandon() { ctl.abandoned.Store(true) }

// Version changes whenever the process has run or been changed.
func (ctl *Controller) Version() uint64 { return ctl.version }

// SetArgs sets the arguments of the next launch.
func (ctl *Controller) SetArgs(args []string) { ctl.config.Args = args }

// SetEnv sets the environment (NAME=VALUE) of the next launch.
func (ctl *Controller) SetEnv(env []string) { ctl.config.Env = env }

// SetOutput redirects what the program prints.
func (ctl *Controller) SetOutput(stdout, stderr io.Writer) {
	ctl.config.Stdout, ctl.config.Stderr = stdout, stderr
}

// NumFrames is the depth of the stack. It is 0 unless the process is stopped.
func (ctl *Controller) NumFrames() int {
	if ctl.State() != Stopped || ctl.process.M.Top() == nil {
		return 0
	}
	return ctl.process.M.Top().Depth
}

// Selected is the index of the frame in which expressions and steps happen.
func (ctl *Controller) Selected() int { return ctl.selected }

// Select selects a frame. Each stop selects frame 0.
func (ctl *Controller) Select(index int) error {
	if err := ctl.RequireStopped(); err != nil {
		return err
	}
	if index < 0 || index >= ctl.NumFrames() {
		return fmt.Errorf("Frame index (%d) out of range.", index)
	}
	ctl.selected = index
	return nil
}

// SelectedCall is the machine's record of the selected frame.
func (ctl *Controller) SelectedCall() (*machine.Frame, error) {
	if err := ctl.Select(ctl.selected); err != nil {
		return nil, err
	}
	return OuterAt(ctl.process.M.Top(), ctl.NumFrames()-ctl.selected), nil
}
