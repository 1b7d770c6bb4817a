package machine

import (
	"unsafe"

	"rtdb/arch"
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

// A Go function's locals: its integer arguments, then Info.Locals or, with no Info, room for its vector arguments.
// libobjc's frames stay small this way, so that freeing a long chain of objects fits the stack as it does on a device.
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
func (m *Machine) pushFrame(fn *Function, sp uint64) *Frame {
	caller := m.top
	if caller.callee == nil {
		caller.callee = &Frame{M: m, Caller: caller, Depth: caller.Depth + 1}
	}
	f := caller.callee
	f.Fn, f.Born, f.entrySP, f.Claims = fn, m.Steps, sp, false
	m.top = f
	return f
}

// Begin is the first part of CallFunction, for a caller that wants no Go frame between itself and the callee:
// the processor predicts only so many returns. It goes through any machine code and the prologue, which keeps
// the integer arguments in the frame as a debug build does. It is nil if the call is already over.
func (m *Machine) Begin(fn *Function) *Frame {
	if fn.Run == nil {
		if fn = m.dispatch(fn); fn == nil {
			return nil
		}
	}
	shape := &fn.shape
	if shape.GoStack == 0 {
		fn.shape = fn.findShape()
	}
	x, sp, fp := &m.Regs.X, m.abi.sp&31, m.abi.fp&31
	returnAddr, goStack := m.top.PC, m.top.goStack+shape.GoStack
	f := m.pushFrame(fn, x[sp])
	base := x[sp] - frameRecordSize
	at := base - m.Stack.Start
	f.FP, f.goStack = base, goStack
	if at < shape.Size || at > m.Stack.Size-frameRecordSize || goStack > goStackBudget {
		f.PC = fn.Addr
		m.overflowStack(base - shape.Size)
	}
	record := unsafe.Add(m.stackData, at)
	f.record = record
	*(*uint64)(record), *(*uint64)(unsafe.Add(record, 8)) = x[fp], returnAddr
	x[fp], x[sp], x[m.abi.lr&31] = base, base-shape.Size, returnAddr

	// With no debug information the event comes first, so that `register write` still changes an argument.
	due := m.Tick(f, fn.Addr)
	if due && fn.Info == nil {
		m.Notify(Entry, f)
	}
	if fn.Source != nil {
		for _, param := range shape.Parameters {
			if value := x[param.Register&31]; param.Narrow {
				*(*uint32)(unsafe.Add(record, param.Offset)) = uint32(value)
			} else {
				*(*uint64)(unsafe.Add(record, param.Offset)) = value
			}
		}
		return f
	}
	if s := (*[argumentSlots]uint64)(unsafe.Add(record, -goArgumentsAt)); m.abi.x86 {
		s[0], s[1], s[2], s[3], s[4], s[5] = x[arch.RDI], x[arch.RSI], x[arch.RDX], x[arch.RCX], x[arch.R8], x[arch.R9]
	} else {
		for i := 0; i < argumentSlots; i += 4 { // not a copy, whose wide loads would stall on the fresh stores
			s[i], s[i+1], s[i+2], s[i+3] = x[i], x[i+1], x[i+2], x[i+3]
		}
	}
	if fn.Info != nil {
		for i := range fn.Info.Locals {
			*f.localSlot(i) = 0
		}
		if due {
			m.Notify(Entry, f)
		}
	}
	f.PC = fn.Addr + GoFunctionSize/2
	return f
}

// A Shape is what a function's prologue does.
type Shape struct {
	// Size is the room for locals, a multiple of 16.
	Size uint64
	// GoStack estimates the bytes of Go's stack that a call needs.
	GoStack int
	// Parameters are those of an interpreted function that are simply stored.
	Parameters []Parameter
}

// A Parameter goes from a general register to an offset from the frame pointer.
type Parameter struct {
	Register uint8
	Narrow   bool // four bytes, not eight
	Offset   int
}

func (fn *Function) findShape() Shape {
	if fn.Source != nil {
		return fn.Source.Prepare()
	}
	shape := Shape{Size: goVectorsAt, GoStack: goFunctionCost}
	if fn.Info != nil {
		shape.Size = goArgumentsAt + heap.RoundUp(uint64(len(fn.Info.Locals))*8, 16)
	}
	return shape
}

func (m *Machine) overflowStack(sp uint64) {
	if !m.Stack.Contains(m.SP()) && m.SP() != m.Stack.Start {
		m.BadAccess(sp, "the stack pointer is outside the stack")
	}
	m.Fail(Stop{Reason: BadAccess, Code: 2, Addr: m.Stack.Start - 8, Note: "stack overflow"})
}

// Local is the host's address of the byte at FP+offset, which must be within the function's Shape.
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

func (f *Frame) localSlot(i int) *uint64 { return (*uint64)(f.Local(-goArgumentsAt - 8*(i+1))) }

// ParamAddr is the address of a Go function's i'th integer argument.
func (f *Frame) ParamAddr(i int) uint64 {
	if inRegisters := len(f.M.abi.arguments); i >= inRegisters {
		return f.entrySP + 8*uint64(i-inRegisters)
	}
	return f.FP - goArgumentsAt + 8*uint64(i)
}

// LocalAddr is the address of a Go function's Info.Locals[i].
func (f *Frame) LocalAddr(i int) uint64 { return f.FP - goArgumentsAt - 8*uint64(i+1) }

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
