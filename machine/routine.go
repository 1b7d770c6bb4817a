package machine

import (
	"math/bits"

	"rtdb/heap"
	"rtdb/internal/host"
)

// A routine is a Go function that the debugger can step through: one of libobjc's. Routines are small and call each
// other all the time, so they do not pay for the ABI, and what happens in them does not advance Steps.
//
// While nobody looks, a routine's frame is only a Go record. It reserves room in the simulated stack, but writes
// neither there nor to a register, and it has no events. So a caller that knows the outcome may leave a call out
// altogether while the machine is not Observed, and the run stays the same.
//
// Before the debugger gets control, Reveal moves the variables of every routine in progress into that room, where
// the Go code goes on reading them. From then on those routines have events, which are numbered within the step.
// When one returns, the bytes that its variables covered are put back.

// A Var is the number of a word in a routine's frame. The arguments come first.
type Var uint8

// MaxVars is how many words a routine's variables can take.
const MaxVars = 32

// Unassigned fills the word of a revealed variable that has no value yet.
const Unassigned = 0xa5dead00dead00a5

// routinePadding lies below a routine's variables, where a callee on x86_64 looks for its seventh and eighth arguments.
// It copies those whether or not it has so many, and what it copies must not depend on who is looking.
const routinePadding = 16

// routineCost estimates the bytes of Go's stack that a routine needs.
const routineCost = 512

// A Line is the address at which a statement of a routine is in progress. The zero Line stands for a statement that
// the routine does not have.
type Line uint64

// A routine has lineSize addresses for each statement, which starts at the first and whose calls return to the middle.
// The routine's entry is the start of its first statement.
const (
	lineSize = 8
	// RoutineSize is the address range of a routine.
	RoutineSize = 48 * lineSize
)

// LineAddr is the address at which a routine's n'th statement starts, counting from 1.
func (fn *Function) LineAddr(n int) uint64 { return fn.Addr + lineSize*uint64(n-1) }

// Line is the n'th statement, for Frame.At.
func (fn *Function) Line(n int) Line { return Line(fn.LineAddr(n) + lineSize/2) }

// LineAt is the number of the statement that holds an address. It is 0 if the function has no outline.
func (fn *Function) LineAt(addr uint64) int {
	if fn.Info == nil {
		return 0
	}
	return min(int(addr-fn.Addr)/lineSize+1, len(fn.Info.Outline))
}

// routineState is the part of a Frame that only a routine uses.
type routineState struct {
	// vars points at own, or into the simulated stack once the frame is revealed. Then own holds what was there.
	vars, own *[MaxVars]uint64
	// written has a bit for each variable that was set: ever, or once the frame is revealed, in this statement.
	written uint32
	// observed is set if the frame has events. A revealed frame always has.
	observed bool
}

// Observed reports whether the debugger could notice a routine that was called now.
func (m *Machine) Observed() bool { return m.ObservesCalls() || m.top.observed }

// ObservesCalls is Observed for a caller that is no routine.
func (m *Machine) ObservesCalls() bool { return m.Steps >= m.observedFrom }

// Call runs a routine. The arguments are its first variables, whatever the order of Info.Params. Any that are left
// out, up to Info.Arguments, are 0.
//
// It inlines, which halves the depth of Go's stack under libobjc: the processor predicts only so many returns.
func (fn *Function) Call(args ...uint64) uint64 { return call(fn, args, begin, fn.Body, end) }

// call takes its parts as parameters because that costs so little of Go's budget for inlining.
func call(fn *Function, args []uint64, begin func(*Function, []uint64) *Frame, body func(*Frame) uint64,
	end func(*Frame, uint64) uint64) uint64 {
	f := begin(fn, args)
	return end(f, body(f))
}

// MakeLeaf is for a routine that never calls itself, nor anything through the ABI. Nothing can look at such a routine
// while it runs unobserved, so then it gets no frame at all, and keeps its variables in a spare one.
func (fn *Function) MakeLeaf() {
	fn.spare = &Frame{M: fn.machine, Fn: fn}
	fn.spare.vars = new([MaxVars]uint64)
}

// Push is the first part of Call, for a caller that has the routine's body in line. Pop is the last.
// There is no need to defer that: the unwinder pops frames itself.
func (m *Machine) Push(fn *Function, args ...uint64) *Frame { return begin(fn, args) }

// Pop returns from a routine, and gives its result.
func (m *Machine) Pop(f *Frame, result uint64) uint64 { return end(f, result) }

func begin(fn *Function, args []uint64) *Frame {
	m := fn.machine
	caller, sp := m.top, m.abi.sp
	observed := m.Observed()
	f := fn.spare
	if f != nil && !observed {
		f.Caller, f.entrySP = caller, *sp // so that end changes nothing
	} else {
		f = caller.callee
		if f == nil || f.own == nil || caller.goStack > goStackBudget {
			f = m.prepareRoutine(fn)
		}
		host.Descend(f.Depth)
		f.Fn = fn
		f.PC = fn.Addr + lineSize/2
		f.FP = *m.abi.fp
		f.Born = m.Steps
		f.Claims = false
		f.entrySP = *sp
		f.goStack = caller.goStack + routineCost
		f.written = fn.passed
		*sp -= fn.shape.Size
		m.top = f
	}
	// The usual case has no loop, whose end the processor could not predict.
	if last := uint(len(args) - 1); last < 3 && last+1 == fn.arguments {
		vars := f.vars
		vars[0], vars[1] = args[0], args[(last+1)/2]
		vars[2] = args[last]
	} else {
		f.receive(fn, args)
	}
	if observed {
		f.reportEntry()
	}
	return f
}

func (f *Frame) receive(fn *Function, args []uint64) {
	for i, arg := range args {
		f.vars[uint(i)%MaxVars] = arg
	}
	for i := uint(len(args)); i < fn.arguments; i++ {
		f.vars[i%MaxVars] = 0
	}
}

func end(f *Frame, result uint64) uint64 {
	if f.observed {
		return f.reportReturn(result)
	}
	*f.M.abi.sp, f.M.top = f.entrySP, f.Caller
	return result
}

func (m *Machine) prepareRoutine(fn *Function) *Frame {
	if m.top.goStack > goStackBudget {
		m.overflowGoStack(fn)
	}
	f := m.nextFrame()
	f.own = new([MaxVars]uint64)
	f.vars = f.own
	return f
}

// runFromRegisters calls a routine through the ABI, which is one step of the program.
func (m *Machine) runFromRegisters(fn *Function) {
	if fn.StandIn != nil && !m.Observed() {
		if _, ok := fn.StandIn(m); ok {
			m.returnTo(m.top)
			return
		}
	}
	var args [argumentSlots]uint64
	if fn.plainWords > 0 {
		for i := range fn.plainWords {
			args[i] = *m.abi.argument[i]
		}
	} else {
		for i, param := range fn.Info.Params {
			args[param.Slot] = param.Type.Extend(m.argument(i))
		}
	}
	var f *Frame
	if spare := fn.spare; spare == nil {
		f = begin(fn, args[:fn.arguments])
	} else { // the program's own call gets a frame, for the backtrace of a crash
		fn.spare = nil
		f = begin(fn, args[:fn.arguments])
		fn.spare = spare
	}
	m.SetResult(fn.Body(f))
	if f.observed {
		f.reportWrites()
		m.popTo(f.Caller)
	}
	m.top = f.Caller
	m.setSP(f.entrySP)
	m.returnTo(f.Caller)
}

// countPlainWords is the number of parameters if each is a whole register, in order. Otherwise it is 0.
func (m *Machine) countPlainWords(params []Variable) uint8 {
	for i, param := range params {
		if i == len(m.abi.arguments) || int(param.Slot) != i || param.Type.Size < heap.WordSize {
			return 0
		}
	}
	return uint8(len(params))
}

// argument is the i'th integer argument of a call that has not pushed its frame.
func (m *Machine) argument(i int) uint64 {
	if spilled := i - len(m.abi.arguments); spilled >= 0 {
		return m.Mem.U64(m.SP() + 8*uint64(spilled))
	}
	return m.Register(i)
}

// Get reads a variable of a routine.
func (f *Frame) Get(v Var) uint64 { return f.vars[v%MaxVars] }

// Is reads a variable that holds a BOOL or a bool.
func (f *Frame) Is(v Var) bool { return IsTrue(f.Get(v)) }

// Set assigns to a variable of a routine.
func (f *Frame) Set(v Var, value uint64) {
	f.vars[v%MaxVars] = value
	f.written |= 1 << (v % MaxVars)
}

// SetBool assigns to a variable that holds a BOOL or a bool.
func (f *Frame) SetBool(v Var, value bool) { f.Set(v, Bool(value)) }

// At starts a statement of a routine.
func (f *Frame) At(line Line) {
	if f.observed {
		f.reportLine(line)
	} else if line != 0 {
		f.PC = uint64(line)
	}
}

// VariableAddr is the address of a parameter or a local that the function's Info lists.
func (f *Frame) VariableAddr(v Variable) uint64 {
	if f.Fn.Body == nil {
		return f.ParamAddr(int(v.Slot))
	}
	if v.Type.Size > 8 && f.IsAssigned(v) { // it does not fit its word, which holds its address
		return f.Get(v.Slot)
	}
	return f.Addr(v.Slot)
}

// Addr is where a routine's variable is while the frame is revealed.
func (f *Frame) Addr(v Var) uint64 { return f.entrySP - f.Fn.shape.Size + routinePadding + 8*uint64(v) }

// IsAssigned reports whether a variable of a revealed frame has been given a value.
func (f *Frame) IsAssigned(v Variable) bool { return f.Fn.Body == nil || f.Get(v.Slot) != Unassigned }

// Reveal puts the variables of the routines in progress into the simulated stack, and gives those routines events.
// The machine does so before it stops or calls a hook.
func (m *Machine) Reveal() {
	for f := m.top; f != nil && f.vars == f.own; f = f.Caller {
		switch {
		case f.Fn.Body != nil:
			f.reveal()
		case f.revealedBirth == f.Born+1:
			return // an earlier walk went on from here
		default:
			f.revealedBirth = f.Born + 1
		}
	}
}

func (f *Frame) reveal() {
	m, count := f.M, f.Fn.Info.Words
	f.observed = true
	if !m.Stack.Contains(f.Addr(0)) {
		return // the stack has overflowed, which the next call through the ABI will report
	}
	f.vars = (*[MaxVars]uint64)(m.stackAt(f.Addr(0)))
	for i := range count {
		f.vars[i], f.own[i] = f.own[i], f.vars[i]
		if f.written>>i&1 == 0 {
			f.vars[i] = Unassigned
		}
	}
	f.written = 0
}

// popTo makes a caller the innermost frame, and hides the revealed routines on the way.
func (m *Machine) popTo(caller *Frame) {
	for f := m.top; f != caller; f = f.Caller {
		if f.vars != f.own {
			copy(f.vars[:f.Fn.Info.Words], f.own[:])
			f.vars = f.own
		}
		f.observed = false
	}
	m.top = caller
}

// countEvent numbers an event in f, and reports whether Hook wants to hear of it.
func (m *Machine) countEvent(f *Frame) bool {
	m.countInner()
	return m.Steps != m.uncountedStep && m.isHooked(f)
}

// reportEntry lends the argument registers to the routine for as long as the event lasts.
func (f *Frame) reportEntry() {
	m := f.M
	f.observed = true
	if m.directWatched && m.trials == 0 {
		m.Reveal()
	}
	f.PC = f.Fn.Addr
	if m.countEvent(f) {
		params := f.Fn.Info.Params
		params = params[:min(len(params), len(m.abi.arguments))]
		var earlier, passed [argumentSlots]uint64
		for i, param := range params {
			earlier[i], passed[i] = m.Register(i), f.Get(param.Slot)
			*m.abi.argument[i] = passed[i]
		}
		m.callHook(Entry, f)
		for i, param := range params {
			if m.Register(i) != passed[i] { // `register write` changes an argument
				f.Set(param.Slot, m.Register(i))
			}
			*m.abi.argument[i] = earlier[i]
		}
	}
	f.PC += lineSize / 2
}

func (f *Frame) reportLine(line Line) {
	if line == 0 {
		return
	}
	f.reportWrites()
	f.PC = uint64(line) - lineSize/2
	if f.M.countEvent(f) {
		f.M.callHook(Statement, f)
	}
	f.PC = uint64(line)
}

// reportWrites fires the watches on the variables that the last statement set.
func (f *Frame) reportWrites() {
	for f.vars != f.own && f.written != 0 {
		v := Var(bits.TrailingZeros32(f.written))
		f.written &^= 1 << v
		f.M.Mem.Touch(f.Addr(v), 8, heap.Write)
	}
}

// reportReturn is Pop with the result register lent, as in reportEntry.
func (f *Frame) reportReturn(result uint64) uint64 {
	m, caller := f.M, f.Caller
	f.reportWrites()
	m.popTo(caller)
	m.setSP(f.entrySP)
	if m.countEvent(caller) && caller.Depth > 0 {
		earlier := m.Result()
		m.SetResult(result)
		m.callHook(Return, caller)
		result = m.Result()
		m.SetResult(earlier)
	}
	return result
}
