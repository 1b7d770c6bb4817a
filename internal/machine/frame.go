package machine

import (
	"unsafe"

	"rtdb/heap"
)

// On both CPUs a frame has this shape, from high addresses to low:
//
//	FP+16   arguments passed on the stack
//	FP+8    the return address
//	FP      the caller's FP
//	FP-n    locals
//
// Machine code builds its own frame, or none.
const frameRecordSize = 16

// A Go function's locals: its integer arguments, room for its vector arguments, then Info.Locals.
const (
	argumentSlots = 8
	goArgumentsAt = argumentSlots * 8
	goVectorsAt   = goArgumentsAt + argumentSlots*vectorSize
)

// Go cannot recover from overflowing its own stack, which deep expressions would do before
// the simulated one is full. So each call charges an estimate of its Go frames to a budget.
const (
	goStackBudget  = 400 << 20
	goFunctionCost = 2 << 10
)

// A Frame is one active call. Frames are reused, so a pointer to one is good only until it returns.
type Frame struct {
	M      *Machine
	Fn     *Function
	Caller *Frame
	// PC is the latest event's address or, during a call, its return point.
	PC uint64
	FP uint64
	// Depth is 1 for the outermost frame.
	Depth int
	// Born is Steps when the frame was pushed. With Depth it identifies the call.
	Born uint64
	// Claims is set during a call whose result ARC will claim at once. The real
	// callee learns this from the instruction at its return address.
	Claims bool

	record   unsafe.Pointer // the host's address of FP
	entrySP  uint64
	goStack  int
	callee   *Frame
	catching bool
}

// Top is the innermost frame, or nil.
func (m *Machine) Top() *Frame {
	if m.top == &m.bottom {
		return nil
	}
	return m.top
}

// Outer is the calling frame, or nil.
func (f *Frame) Outer() *Frame {
	if f.Caller == &f.M.bottom {
		return nil
	}
	return f.Caller
}

// CFA is the stack pointer before the call: the address of the first stack argument.
func (f *Frame) CFA() uint64 { return f.entrySP }

// pushFrame records a call of fn and leaves the simulated stack alone.
func (m *Machine) pushFrame(fn *Function) *Frame {
	caller := m.top
	f := caller.callee
	if f == nil {
		f = &Frame{M: m, Caller: caller, Depth: caller.Depth + 1}
		caller.callee = f
	}
	f.Fn, f.PC, f.Born, f.entrySP, f.Claims = fn, fn.Addr, m.Steps, m.SP(), false
	m.Regs.X[m.abi.lr&31] = caller.PC
	m.top = f
	return f
}

// Open builds the frame record and reserves size bytes, a multiple of 16, for locals.
// The interpreter calls it first thing; goCost is its estimate of the Go stack that it needs.
func (f *Frame) Open(size uint64, goCost int) {
	m := f.M
	f.FP = f.entrySP - frameRecordSize
	f.goStack = f.Caller.goStack + goCost
	at := f.FP - m.Stack.Start
	if at < size || at > m.Stack.Size-frameRecordSize || f.goStack > goStackBudget {
		m.overflowStack(f.FP - size)
	}
	f.record = unsafe.Add(m.stackData, at)
	*(*[2]uint64)(f.record) = [2]uint64{m.Regs.X[m.abi.fp&31], f.Caller.PC}
	m.Regs.X[m.abi.fp&31] = f.FP
	m.setSP(f.FP - size)
}

func (m *Machine) overflowStack(sp uint64) {
	if !m.Stack.Contains(m.SP()) && m.SP() != m.Stack.Start {
		m.BadAccess(sp, "the stack pointer is outside the stack")
	}
	m.Fail(Stop{Reason: BadAccess, Code: 2, Addr: m.Stack.Start - 8, Note: "stack overflow"})
}

// Local is the host's address of the byte at FP+offset, which must be within what Open reserved.
// It bypasses watches: see StackWatched.
func (f *Frame) Local(offset int) unsafe.Pointer { return unsafe.Add(f.record, offset) }

// StackWatched reports whether access through Local has to be followed by Mem.Touch.
func (m *Machine) StackWatched() bool { return m.stackWatched }

// SetWatches replaces the watched ranges.
func (m *Machine) SetWatches(watches []heap.Watch) {
	m.Mem.SetWatches(watches)
	m.stackWatched = m.Mem.Watched(m.Stack.Start, m.Stack.Size, heap.ReadWrite)
}

// Alloca reserves stack, 16-aligned, that lasts until the innermost frame returns.
func (m *Machine) Alloca(size uint64) uint64 {
	sp := m.SP()
	if size > m.Stack.Size || sp-heap.RoundUp(size, 16) < m.Stack.Start {
		m.overflowStack(sp - size)
	}
	sp -= heap.RoundUp(size, 16)
	m.setSP(sp)
	return sp
}

// Release gives back the stack below sp, an earlier value of SP.
func (m *Machine) Release(sp uint64) { m.setSP(sp) }

// openGoFunction keeps the integer arguments in the frame, as a debug build does.
func (f *Frame) openGoFunction() {
	m, info := f.M, f.Fn.Info
	size := uint64(goVectorsAt)
	if info != nil {
		size += heap.RoundUp(uint64(len(info.Locals))*8, 16)
	}
	f.Open(size, goFunctionCost)
	due := m.Tick(f, f.Fn.Addr)
	if due && info == nil { // before the prologue, so `register write` still changes an argument
		m.Notify(Entry, f)
	}
	slots := (*[argumentSlots]uint64)(f.Local(-goArgumentsAt))
	for i, register := range m.abi.arguments {
		slots[i&(argumentSlots-1)] = m.Regs.X[register&31]
	}
	if info != nil {
		for i := range info.Locals {
			*f.localSlot(i) = 0
		}
		if due {
			m.Notify(Entry, f)
		}
	}
	f.PC = f.Fn.Addr + GoFunctionSize/2
}

func (f *Frame) localSlot(i int) *uint64 { return (*uint64)(f.Local(-goVectorsAt - 8*(i+1))) }

// ParamAddr is the address of a Go function's i'th integer argument.
func (f *Frame) ParamAddr(i int) uint64 {
	if inRegisters := len(f.M.abi.arguments); i >= inRegisters {
		return f.entrySP + 8*uint64(i-inRegisters)
	}
	return f.FP - goArgumentsAt + 8*uint64(i)
}

// LocalAddr is the address of a Go function's Info.Locals[i].
func (f *Frame) LocalAddr(i int) uint64 { return f.FP - goVectorsAt - 8*uint64(i+1) }

// Arg is a Go function's i'th integer or pointer argument, counting no others. It stays good across
// calls. The bits above a narrow argument's width are unspecified. Variadic ones need Args.
func (f *Frame) Arg(i int) uint64 {
	if i >= len(f.M.abi.arguments) {
		return f.M.Mem.U64(f.ParamAddr(i))
	}
	return *(*uint64)(f.Local(8*i - goArgumentsAt))
}

// SetArg changes what the debugger shows for one of the first six arguments.
func (f *Frame) SetArg(i int, value uint64) { *(*uint64)(f.Local(8*i - goArgumentsAt)) = value }

// SetLocal sets what the debugger shows for Info.Locals[i].
func (f *Frame) SetLocal(i int, value uint64) {
	_ = f.Fn.Info.Locals[i]
	*f.localSlot(i) = value
}

// Return sets the integer or pointer result.
func (f *Frame) Return(value uint64) { f.M.SetResult(value) }

// ReturnBool sets a BOOL or bool result.
func (f *Frame) ReturnBool(value bool) {
	if f.M.SetResult(0); value {
		f.M.SetResult(1)
	}
}
