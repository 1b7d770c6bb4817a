package machine

import (
	"unsafe"

	"rtdb/heap"
)

// A call that calls nothing else is two events: Entry and Return.
const eventsPerCall = 2

// Call runs what is at addr, an unsigned address, with the arguments already in place.
// It returns to the innermost frame's PC.
func (m *Machine) Call(addr uint64) { m.CallFunction(m.entryAt(addr)) }

// CallPointer is Call for a C function pointer, which arm64e signs.
func (m *Machine) CallPointer(pointer uint64) { m.CallFunction(m.entryAt(m.CodeAddress(pointer))) }

// CallFunction is Call for a function that is already known.
func (m *Machine) CallFunction(fn *Function) {
	if f := m.Begin(fn); f != nil {
		f.Fn.Run(f)
		m.Leave(f)
	}
}

// dispatch runs machine code, such as a messenger, until it jumps to another kind of function. It is nil if the code returned.
func (m *Machine) dispatch(fn *Function) *Function {
	for fn.Run == nil {
		jump, ok := uint64(0), false
		if fn.Shortcut != nil && !m.Observed(fn) && !m.patched {
			m.Steps++
			if jump, ok = fn.Shortcut(m); !ok {
				m.Steps--
			}
		}
		if !ok {
			jump = m.runMachineCode(fn)
		}
		if jump == 0 {
			if f := m.top; m.Tick(f, f.PC) {
				m.notifyReturn(f)
			}
			return nil
		}
		if fn = *m.entrySlot(jump); fn == nil || fn.Addr != jump {
			fn = m.entryAt(jump)
		}
	}
	return fn
}

// TailCall, as the last act of a Go function, has fn run in its place, with the registers as they are and the same stack arguments.
func (m *Machine) TailCall(fn *Function) { m.tailCall = fn }

// runMachineCode returns where the code jumped to, or 0 if it returned.
func (m *Machine) runMachineCode(fn *Function) uint64 {
	f := m.pushFrame(fn)
	m.Regs.X[m.abi.lr&31] = f.Caller.PC
	f.FP, f.goStack = m.Regs.X[m.abi.fp&31], f.Caller.goStack+goFunctionCost
	if m.abi.x86 {
		m.setSP(m.SP() - 8)
		m.Mem.SetU64(m.SP(), f.Caller.PC)
	}
	if m.Tick(f, fn.Addr) {
		m.Notify(Entry, f)
	}
	jump := m.execute(f)
	if fn.OnExit != nil {
		fn.OnExit(jump)
	}
	m.setSP(f.entrySP)
	m.top = f.Caller
	return jump
}

// Patch is the debugger's write: Mem.Poke, after which the CPU runs changed code as it now reads.
func (m *Machine) Patch(addr uint64, data []byte) error {
	if err := m.Mem.Poke(addr, data); err != nil {
		return err
	}
	for i := range data {
		if fn := m.FunctionAt(addr + uint64(i)); fn != nil && fn.IsMachineCode() {
			m.patched = true
			m.cpu.forgetInstructions()
			break
		}
	}
	return nil
}

const entryBits = 12

// entrySlot is an address's place in the cache of call targets. It multiplies, as libraries lay their functions out alike.
func (m *Machine) entrySlot(addr uint64) **Function {
	return &m.entries[addr*0x9e3779b97f4a7c15>>(64-entryBits)]
}

func (m *Machine) entryAt(addr uint64) *Function {
	slot := m.entrySlot(addr)
	if fn := *slot; fn != nil && fn.Addr == addr {
		return fn
	}
	*slot = m.findEntry(addr)
	return *slot
}

func (m *Machine) findEntry(addr uint64) *Function {
	fn := m.FunctionAt(addr)
	if fn != nil && fn.Addr == addr {
		return fn
	}
	if fn != nil {
		m.NotSimulated("a jump into the middle of " + fn.Name)
	}
	region, mapped := m.Mem.RegionAt(addr)
	if region.Perm&heap.Execute != 0 {
		m.Fail(Stop{Reason: BadInstruction, Note: "a call to an address that holds no function"})
	}
	m.memoryFault(heap.Fault{Addr: addr, Access: heap.Execute, Mapped: mapped})
	return nil
}

// Enter pushes a frame for a Go function that its caller runs in line, with these integer arguments
// in the registers. Leave pops it. There is no need to defer that: the unwinder pops frames itself.
func (m *Machine) Enter(fn *Function, args ...uint64) *Frame {
	m.SetArgs(args...)
	return m.Begin(fn)
}

// Leave returns from f. Set the result first.
func (m *Machine) Leave(f *Frame) {
	caller, record := f.Caller, (*[2]uint64)(f.record)
	if record[1] != caller.PC {
		m.returnAstray(f, record[1])
		return
	}
	m.Regs.X[m.abi.fp&31] = record[0]
	m.setSP(f.entrySP)
	m.top = caller
	if fn := m.tailCall; fn != nil {
		m.tailCall = nil
		m.CallFunction(fn)
	} else if m.Tick(caller, caller.PC) {
		m.notifyReturn(caller)
	}
}

func (m *Machine) returnAstray(f *Frame, addr uint64) {
	if m.FunctionAt(addr) != nil {
		m.NotSimulated("returning from " + f.Fn.Name + " to an address other than its caller's is not simulated")
	}
	m.BadAccess(addr, "the return address of "+f.Fn.Name+" was overwritten on the stack")
}

func (m *Machine) notifyReturn(f *Frame) {
	if f != &m.bottom {
		m.Notify(Return, f)
	}
}

// SetArgs puts integer arguments, at most six, in their registers.
func (m *Machine) SetArgs(args ...uint64) {
	for i, arg := range args {
		m.Regs.X[m.abi.arguments[i]&31] = arg
	}
}

// Invoke calls addr with up to six integer arguments and returns the integer result.
func (m *Machine) Invoke(addr uint64, args ...uint64) uint64 {
	m.SetArgs(args...)
	m.Call(addr)
	return m.Result()
}

// SkipCall counts a call whose effect the caller had in line, because it was not Observed.
func (m *Machine) SkipCall() { m.Steps += eventsPerCall }

// InvokeQuietly is Invoke for a Go function of up to two arguments that is sometimes skipped. It
// leaves nothing of its own in the registers or on the stack, so the run is the same either way.
func (m *Machine) InvokeQuietly(fn *Function, first, second uint64) uint64 {
	const used = frameRecordSize + goArgumentsAt
	x, at := &m.Regs.X, m.SP()-used-m.Stack.Start
	if at > m.Stack.Size-used {
		m.overflowStack(m.SP()-used, "")
	}
	frame := (*[used]byte)(unsafe.Add(m.stackData, at))
	a, b, lr := m.abi.arguments[0]&31, m.abi.arguments[1]&31, m.abi.lr&31
	stack, wasA, wasB, wasLR, wasResult := *frame, x[a], x[b], x[lr], x[0]
	x[a], x[b] = first, second
	m.CallFunction(fn)
	result := m.Result()
	*frame, x[a], x[b], x[lr], x[0] = stack, wasA, wasB, wasLR, wasResult
	return result
}
