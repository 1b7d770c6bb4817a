package machine

import (
	"math"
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

// The locals of a Go function that is called through the ABI: its integer arguments, then room for its vector ones.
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
//
// What every call touches comes first, where it fills two of the processor's cache lines.
type Frame struct {
	M      *Machine
	Fn     *Function
	Caller *Frame
	// PC is the latest event's address or, during a call, its return point.
	PC uint64
	FP uint64
	// Born is Steps when the frame was pushed. With Depth it identifies the call.
	Born    uint64
	record  unsafe.Pointer // the host's address of FP
	entrySP uint64
	goStack int
	callee  *Frame
	routineState
	// Claims is set during a call whose result ARC will claim at once. The real
	// callee learns this from the instruction at its return address.
	Claims    bool
	catching  bool
	tailCalls int32 // so far, in the call that it is making
	// Handle is the built-in libraries' view of the frame, which is reused along with it.
	Handle any

	Thread *Thread
	// Depth is 1 for the outermost frame.
	Depth   int
	callers callerStack
	// revealedBirth is one more than the Born of the last call here that Reveal passed.
	revealedBirth uint64
	_             [16]byte // makes the size whole lines, so that Go starts each frame on one
}

// Top is the innermost frame, or nil.
func (m *Machine) Top() *Frame {
	if m.top.Depth == 0 {
		return nil
	}
	return m.top
}

// Outer is the calling frame, or nil.
func (f *Frame) Outer() *Frame {
	if f.Depth == 1 {
		return nil
	}
	return f.Caller
}

// CFA is the stack pointer before the call: the address of the first stack argument.
func (f *Frame) CFA() uint64 { return f.entrySP }

func (m *Machine) nextFrame() *Frame {
	caller := m.top
	if caller.callee == nil {
		caller.callee = &Frame{M: m, Thread: caller.Thread, Caller: caller, Depth: caller.Depth + 1}
	}
	return caller.callee
}

// pushFrame records a call of fn and leaves the simulated stack alone.
func (m *Machine) pushFrame(fn *Function) *Frame {
	f := m.nextFrame()
	f.Fn, f.PC, f.Born, f.entrySP, f.Claims = fn, fn.Addr, m.Steps, m.SP(), false
	m.top = f
	return f
}

func (m *Machine) overflowGoStack(fn *Function) {
	m.overflowStack(m.SP(), ": calling "+fn.Name+" passes rtdb's limit on nested calls and expressions")
}

func (m *Machine) overflowStack(sp uint64, detail string) {
	const overrun = 64 << 10 // routines reserve their room without a check
	if m.SP() < m.Stack.Start-overrun || m.SP() >= m.Stack.End() {
		m.BadAccess(sp, "the stack pointer is outside the stack")
	}
	m.Fail(Stop{Reason: BadAccess, Code: 2, Addr: m.Stack.Start - 8, Note: "stack overflow" + detail})
}

// stackAt is the host's address of a byte of the stack.
func (m *Machine) stackAt(addr uint64) unsafe.Pointer {
	return unsafe.Add(m.stackData, addr-m.Stack.Start)
}

// Local is the host's address of the byte at FP+offset, which must be within the function's Shape.
// It bypasses watches: see DirectWatched.
func (f *Frame) Local(offset int) unsafe.Pointer { return unsafe.Add(f.record, offset) }

// DirectWatched reports whether a watch might miss an access through Local, or a read through heap.Pinned.
func (m *Machine) DirectWatched() bool { return m.directWatched }

// SetWatches replaces the watched ranges.
func (m *Machine) SetWatches(watches []heap.Watch) {
	m.Mem.SetWatches(watches)
	m.rearm()
	m.directWatched = m.Mem.Watched(0, math.MaxUint64, heap.Read)
	for _, room := range m.threads.rooms {
		m.directWatched = m.directWatched || m.Mem.Watched(room.region.Start, room.region.Size, heap.Write)
	}
}

// Alloca reserves stack, 16-aligned, that lasts until the innermost frame returns.
func (m *Machine) Alloca(size uint64) uint64 {
	sp := m.SP()
	if size > m.Stack.Size || sp-heap.RoundUp(size, 16) < m.Stack.Start {
		m.overflowStack(sp-size, "")
	}
	sp -= heap.RoundUp(size, 16)
	m.setSP(sp)
	return sp
}

// Release gives back the stack below sp, an earlier value of SP.
func (m *Machine) Release(sp uint64) { m.setSP(sp) }

// ParamAddr is the address of a Go function's i'th integer argument.
func (f *Frame) ParamAddr(i int) uint64 { return f.FP - goArgumentsAt + 8*uint64(i) }

// Arg is one of a Go function's first eight integer or pointer arguments, counting no others. It stays
// good across calls. The bits above a narrow argument's width are unspecified. Any others need Args.
func (f *Frame) Arg(i int) uint64 { return (*[argumentSlots]uint64)(f.Local(-goArgumentsAt))[i] }

// Return sets the integer or pointer result.
func (f *Frame) Return(value uint64) { f.M.SetResult(value) }

// IsTrue reads a register that holds a BOOL or a bool.
func IsTrue(register uint64) bool { return uint8(register) != 0 }

// Bool is the register for a BOOL or a bool.
func Bool(value bool) uint64 {
	if value {
		return 1
	}
	return 0
}
