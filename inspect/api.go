// Package inspect is rtdb's debugger engine. It builds a program, runs it in a simulated process,
// stops it, and answers questions about it with values. It prints nothing: the LLDB commands, the
// views, replay and the debug adapter are front ends to it.
package inspect

import (
	"errors"
	"io"

	"rtdb/arch"
	"rtdb/heap"
	"rtdb/layout"
)

// This file is the API as promised; the bodies are on their way, and it will be split by subject.

// Errors that front ends word for themselves.
var (
	ErrNoProcess  = errors.New("the program has not been launched")
	ErrNotStopped = errors.New("the process is not stopped")
)

// Options say what to build and how to run it.
type Options struct {
	// Sources are files and folders on the host; Files are sources held in memory.
	Sources []string
	Files   []File
	// Name names the program's module. By default it comes from the sources.
	Name   string
	Target *arch.Target
	// IncludeDirs, Defines and Includes are the compiler's -I, -D and -include.
	IncludeDirs, Defines, Includes []string
	NoARC                          bool

	// Args and Env (NAME=VALUE) are the program's; SetArgs changes Args.
	Args, Env      []string
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	// Seed chooses another, equally repeatable set of addresses.
	Seed uint64
	// SelectorBits asks for the low bits of some selectors' addresses, which decide their buckets.
	SelectorBits map[string]uint64
	// StepBudget ends a run or an expression after that many steps. HeapLimit bounds malloc. 0 is the default.
	StepBudget, HeapLimit uint64
}

// A File is a source file's name and text.
type File struct{ Name, Text string }

// A BuildError is the compiler's refusal. Its text is clang's form: position, message, source line and caret.
type BuildError struct {
	Text string
	// Diagnostics are the errors one by one.
	Diagnostics []Diagnostic
}

func (e *BuildError) Error() string { return e.Text }

// A Diagnostic is one of the compiler's messages.
type Diagnostic struct {
	File         string
	Line, Column int
	Message      string
}

// A Debugger holds one program and, once launched, its process. Only Interrupt may be called from another goroutine.
type Debugger struct{}

// Open builds a program. A program that does not compile gives a *BuildError.
func Open(Options) (*Debugger, error) { panic("pending") }

// Close ends the process, if there is one.
func (d *Debugger) Close() { panic("pending") }

// Name is the name of the program's module.
func (d *Debugger) Name() string { panic("pending") }

// Target is what the program was built for.
func (d *Debugger) Target() *arch.Target { panic("pending") }

// Warnings is what the compiler had to say of a program that it accepted.
func (d *Debugger) Warnings() string { panic("pending") }

// SourceFiles names the program's files.
func (d *Debugger) SourceFiles() []string { panic("pending") }

// SourceLines returns a file's full name and its lines. The name may be the end of a path.
func (d *Debugger) SourceLines(name string) (path string, lines []string, ok bool) { panic("pending") }

// SetArgs sets the arguments of the next launch.
func (d *Debugger) SetArgs(args []string) { panic("pending") }

// SetEnv sets the environment (NAME=VALUE) of the next launch.
func (d *Debugger) SetEnv(env []string) { panic("pending") }

// SetOutput redirects what the program prints.
func (d *Debugger) SetOutput(stdout, stderr io.Writer) { panic("pending") }

// State is where a process is in its life.
type State uint8

// The states that a caller can see.
const (
	NotLaunched State = iota
	Stopped
	Exited
)

// State tells whether there is a process.
func (d *Debugger) State() State { panic("pending") }

// PID is the simulated process's number.
func (d *Debugger) PID() int { panic("pending") }

// Run runs the program to its end with no debugger. A crash comes back as a Stop with its frames
// intact; Stop.Status is what a shell would report in either case.
func (d *Debugger) Run() (*Stop, error) { panic("pending") }

// Launch starts a new process, ending any earlier one, and stops it before anything has run. Continue runs it.
func (d *Debugger) Launch() (*Stop, error) { panic("pending") }

// Kill ends the process with status 9.
func (d *Debugger) Kill() (*Stop, error) { panic("pending") }

// Interrupt stops a running program or expression. It is safe to call at any time, from any goroutine.
func (d *Debugger) Interrupt() { panic("pending") }

// Reason is why a process stopped.
type Reason uint8

// The reasons.
const (
	ReasonEntry Reason = iota
	ReasonBreakpoint
	ReasonWatchpoint
	ReasonStep
	ReasonInterrupt
	ReasonBudget
	// ReasonCrash is a bad access, an abort, an uncaught exception or something not simulated.
	ReasonCrash
	ReasonExit
	// ReasonHistoryStart is the end of the way backwards.
	ReasonHistoryStart
)

// A Stop says why the process stopped or ended.
type Stop struct {
	Reason Reason
	// Description is LLDB's stop reason: "breakpoint 1.1", "step over", "signal SIGABRT".
	Description string
	// Status is the exit status, or for a crash what it would be (134, 139).
	Status int
	// Locations are the breakpoints that were hit, and Watches the watchpoints.
	Locations []*Location
	Watches   []WatchHit
	// Returned is the result of the function that a step out left, already numbered.
	Returned *Value
	// Notes are things to tell the user first, such as a condition that failed to evaluate.
	Notes []string
	// AutoContinue is set when the process stopped only so that the Commands of what it hit can be run. Resume goes on.
	AutoContinue bool
}

// LastStop is the current stop, or the exit. It is nil before a launch.
func (d *Debugger) LastStop() *Stop { panic("pending") }

// Continue runs to the next stop.
func (d *Debugger) Continue() (*Stop, error) { panic("pending") }

// Resume carries on with the step or continue that an AutoContinue stop interrupted.
func (d *Debugger) Resume() (*Stop, error) { panic("pending") }

// StepOver runs to the next line of the selected frame, or of its caller.
func (d *Debugger) StepOver() (*Stop, error) { panic("pending") }

// StepIn is StepOver, but it stops in a function with source that the line calls. A target, if given, names the only one to stop in.
func (d *Debugger) StepIn(target string) (*Stop, error) { panic("pending") }

// StepOut runs until the selected frame returns.
func (d *Debugger) StepOut() (*Stop, error) { panic("pending") }

// StepInstruction runs one instruction, or one step of code that has none. With over set it does not enter calls.
func (d *Debugger) StepInstruction(over bool) (*Stop, error) { panic("pending") }

// StepUntil runs until the selected frame reaches one of the lines or addresses, or returns.
func (d *Debugger) StepUntil(lines []int, addresses []uint64) (*Stop, error) { panic("pending") }

// Return makes the selected frame return at once, with the expression's value if there is one.
func (d *Debugger) Return(expression string) (*Stop, error) { panic("pending") }

// UnwindExpression abandons the innermost expression that is stopped, as `thread return -x` does.
func (d *Debugger) UnwindExpression() (*Stop, error) { panic("pending") }

// A Place is what is known of an address.
type Place struct {
	Address uint64
	// Module and Symbol are empty if nothing is there. Offset is from the symbol's start.
	Module, Symbol string
	Offset, Size   uint64
	// Section is, for example, "__TEXT.__text", and SectionOffset is from its start.
	Section       string
	SectionOffset uint64
	IsFunction    bool
	// Line is 0 where there is no source. Column is 0 at a function's entry.
	File         string
	Line, Column int
	// Doc says in a line what a function of the runtime is about to do.
	Doc string
}

// String is LLDB's description of the address: "demo`main + 20 at main.m:7:18".
func (p Place) String() string { panic("pending") }

// PlaceOf describes an address.
func (d *Debugger) PlaceOf(addr uint64) Place { panic("pending") }

// Note is what `register read` adds after a value: a symbol, a string, a class. It may be empty.
func (d *Debugger) Note(addr uint64) string { panic("pending") }

// Symbols finds functions and data whose name the test accepts.
func (d *Debugger) Symbols(match func(name string) bool) []Place { panic("pending") }

// Functions finds the functions that a breakpoint on the name would.
func (d *Debugger) Functions(name string) []Place { panic("pending") }

// LinePlaces finds the code of a line, or of the next one that has any.
func (d *Debugger) LinePlaces(file string, line int) []Place { panic("pending") }

// A Module is a loaded image.
type Module struct {
	Name, Path string
	Address    uint64
}

// Modules lists the images, the program's first.
func (d *Debugger) Modules() []Module { panic("pending") }

// LookupType finds a type by the name that the prompt knows it by, such as "Mixed", "cache_t" or "int *".
func (d *Debugger) LookupType(name string) (*layout.Type, error) { panic("pending") }

// A Frame is one call on the stack. It is valid until the process runs again.
type Frame struct {
	Index int
	// Place is where the frame is; its Address is the pc.
	Place
	// HasCode tells that the function is real instructions. HasVariables tells that it has debug
	// information, so LLDB would show "name(arguments)" and not "name + offset".
	HasCode, HasVariables bool
}

// Frames is the stack, innermost first. It is empty unless the process is stopped.
func (d *Debugger) Frames() []*Frame { panic("pending") }

// SelectedFrame is the frame in which expressions and steps happen, or nil.
func (d *Debugger) SelectedFrame() *Frame { panic("pending") }

// SelectFrame selects a frame. Each stop selects frame 0.
func (d *Debugger) SelectFrame(index int) (*Frame, error) { panic("pending") }

// Scope is where a variable was declared.
type Scope uint8

// The scopes.
const (
	ScopeNone Scope = iota
	ScopeArgument
	ScopeLocal
	ScopeStatic
	ScopeGlobal
)

// Variables are the frame's arguments, then the locals in scope, outermost first.
func (f *Frame) Variables() []*Value { panic("pending") }

// Arguments are the frame's parameters, with their current values.
func (f *Frame) Arguments() []*Value { panic("pending") }

// Variable follows a path as `frame variable` does: "shape->corner.y", "*p", "&a[1]". Its errors are LLDB's.
func (f *Frame) Variable(path string) (*Value, error) { panic("pending") }

// Globals are the program's variables with static storage, in one file or, for "", in all.
func (d *Debugger) Globals(file string) []*Value { panic("pending") }

// Global follows a path as `target variable` does. It works before a launch too.
func (d *Debugger) Global(path string) (*Value, error) { panic("pending") }

// A RegisterSet is a heading of `register read --all` and its registers.
type RegisterSet struct {
	Name      string
	Registers []*Value
}

// Registers lists the frame's registers, the general ones first. In an outer frame those
// that a call does not preserve have an Err.
func (f *Frame) Registers() []RegisterSet { panic("pending") }

// Register finds a register by any of its names ("x1", "$rsi", "arg1", "w0"). The Value has the real name.
func (f *Frame) Register(name string) (*Value, error) { panic("pending") }

// WriteRegister sets a register of frame 0 to little-endian bytes.
func (d *Debugger) WriteRegister(name string, data []byte) error { panic("pending") }

// ReadMemory returns up to size bytes. It fails only if it can read none.
func (d *Debugger) ReadMemory(addr, size uint64) ([]byte, error) { panic("pending") }

// WriteMemory writes all of data or nothing, whatever the permissions.
func (d *Debugger) WriteMemory(addr uint64, data []byte) error { panic("pending") }

// Regions lists the mapped memory, by address.
func (d *Debugger) Regions() []heap.Region { panic("pending") }

// An Instruction is one line of a disassembly.
type Instruction struct {
	Place
	Bytes []byte
	// Comment is what follows "; ": a branch's target, an immediate's value.
	Mnemonic, Operands, Comment string
}

// ErrInterpreted is Disassemble's answer for a function that has steps but no instructions.
var ErrInterpreted = errors.New("this function has no machine code")

// Disassemble decodes from start: count instructions if count is positive, else up to end.
func (d *Debugger) Disassemble(start, end uint64, count int) ([]Instruction, error) { panic("pending") }

// EvalOptions adjust Evaluate. The zero value is LLDB's `expression --`.
type EvalOptions struct {
	// Frame is the scope; nil means the selected frame, or none when there is no process.
	Frame *Frame
	// Unnumbered uses no $N, as for a hover or a view's argument.
	Unnumbered bool
	// ReadOnly refuses an expression that calls or assigns.
	ReadOnly bool
	// StopAtBreakpoints (-i false) and KeepOnError (-u false) leave the process stopped inside the expression.
	StopAtBreakpoints, KeepOnError bool
	NoFixIts                       bool
}

// A Result is what an expression gave.
type Result struct {
	// Value is nil for void, a declaration or a statement.
	Value *Value
	// Fixed is the expression after Fix-Its, if any were applied.
	Fixed string
}

// Evaluate compiles and runs an expression, or statements. An error's text is what LLDB prints after "error: ".
func (d *Debugger) Evaluate(text string, options EvalOptions) (Result, error) { panic("pending") }

// EvaluateAddress reads the address argument of a command: a number, which uses no $N, or an expression.
func (d *Debugger) EvaluateAddress(text string) (uint64, error) { panic("pending") }

// Complete returns the words that can end an unfinished expression, and where in it the last word starts.
func (d *Debugger) Complete(expression string) (start int, words []string) { panic("pending") }

// Description is what `po` prints. It sends debugDescription to an object, which runs the program.
func (v *Value) Description() (string, error) { panic("pending") }

// Set assigns an expression's value.
func (v *Value) Set(expression string) error { panic("pending") }

// A BreakpointSpec says where to stop. One way of saying it is used.
type BreakpointSpec struct {
	// File and Line; with no Line, Files limits the other ways.
	File         string
	Line, Column int
	// Exact keeps a line with no code from moving to the next.
	Exact bool
	// Names are functions, methods ("-[Robot wave]") or bare selectors.
	Names       []string
	Selector    string
	Regex       string
	SourceRegex string
	Address     uint64
	// Exception stops where an Objective-C exception is thrown.
	Exception      bool
	Files, Modules []string
}

// Trigger is what breakpoints, their locations and watchpoints share. Its fields may be changed at any stop.
type Trigger struct {
	Disabled     bool
	Condition    string
	IgnoreCount  int
	OneShot      bool
	AutoContinue bool
	// Commands are the front end's, to run at a stop. The engine only keeps them.
	Commands []string
	HitCount int
}

// A Breakpoint is a request to stop, and the places that it found.
type Breakpoint struct {
	ID   int
	Spec BreakpointSpec
	Trigger
	// Names are LLDB's breakpoint names.
	Names     []string
	Locations []*Location
	// Note warns of a surprise, such as a compiler shortcut that skips the method.
	Note string
}

// A Location is one address of a breakpoint. A condition of its own replaces the breakpoint's.
type Location struct {
	Breakpoint *Breakpoint
	ID         int
	Place
	Trigger
}

// SetBreakpoint adds a breakpoint, which may have no locations. It works before a launch, and lasts across launches.
func (d *Debugger) SetBreakpoint(BreakpointSpec) (*Breakpoint, error) { panic("pending") }

// Breakpoints lists the breakpoints by ID.
func (d *Debugger) Breakpoints() []*Breakpoint { panic("pending") }

// DeleteBreakpoint removes a breakpoint.
func (d *Debugger) DeleteBreakpoint(*Breakpoint) { panic("pending") }

// WatchKind is the accesses that a watchpoint stops at.
type WatchKind uint8

// The kinds. WatchModify is a write that changes the value.
const (
	WatchModify WatchKind = iota
	WatchWrite
	WatchRead
	WatchReadWrite
)

// A Watchpoint stops the process after an access to a range of memory.
type Watchpoint struct {
	ID            int
	Address, Size uint64
	Kind          WatchKind
	// Spec is what the user typed; the engine only keeps it.
	Spec string
	Trigger
	// Value is the contents when last seen, and Previous what they were before the last hit.
	Value, Previous *Value
}

// A WatchHit is a watchpoint's part in a stop. Old is nil for a read.
type WatchHit struct {
	Watchpoint *Watchpoint
	Old, New   *Value
}

// SetWatchpoint watches size bytes. They are shown as t, or if that is nil as unsigned bytes of that size.
func (d *Debugger) SetWatchpoint(addr, size uint64, t *layout.Type, kind WatchKind) (*Watchpoint, error) {
	panic("pending")
}

// Watchpoints lists the watchpoints by ID.
func (d *Debugger) Watchpoints() []*Watchpoint { panic("pending") }

// DeleteWatchpoint removes a watchpoint.
func (d *Debugger) DeleteWatchpoint(*Watchpoint) { panic("pending") }

type classInfo struct {
	name   string
	isMeta bool
}

type contents struct {
	count int
	item  func(int) *Value
}

func (d *Debugger) memory() *heap.Memory                { panic("pending") }
func (d *Debugger) strip(uint64) uint64                 { panic("pending") }
func (d *Debugger) classAt(uint64) (classInfo, bool)    { panic("pending") }
func (d *Debugger) instanceType(classInfo) *layout.Type { panic("pending") }
func (d *Debugger) interfaceType(string) *layout.Type   { panic("pending") }
func (v *Value) dynamicClass() (classInfo, bool)        { panic("pending") }
func (v *Value) collection() (contents, bool)           { panic("pending") }
func (v *Value) objectSummary() string                  { panic("pending") }
func isSummarizedClass(string) bool                     { panic("pending") }
