package machine

import (
	"rtdb/heap"
)

// StepsPerCall counts the Entry and the Return of a call through the ABI.
const StepsPerCall = 2

// Call runs what is at addr, an unsigned address, with the arguments already in place.
// It returns to the innermost frame's PC.
func (m *Machine) Call(addr uint64) { m.CallFunction(m.entryAt(addr)) }

// CallPointer is Call for a C function pointer, which arm64e signs.
func (m *Machine) CallPointer(pointer uint64) { m.CallFunction(m.FunctionCalledBy(pointer)) }

// FunctionCalledBy is where a call through a C function pointer leads. It faults as that call would.
func (m *Machine) FunctionCalledBy(pointer uint64) *Function {
	return m.entryAt(m.CodeAddress(pointer))
}

// CallFunction is Call for a function that is already known.
func (m *Machine) CallFunction(fn *Function) { m.call(fn, wholeCall) }

// callWithoutRun is call for a routine, and for machine code that its Jump has not dealt with.
func (m *Machine) callWithoutRun(fn *Function) {
	if fn.Body != nil {
		m.runFromRegisters(fn)
		return
	}
	for fn != nil && fn.IsMachineCode() {
		fn = m.passThrough(fn)
	}
	if fn != nil {
		m.CallFunction(fn)
		return
	}
	*m.abi.lr = m.top.PC
	m.returnTo(m.top)
}

// passThrough runs machine code or its stand-in. It gives the function that was jumped to, or nil after a return.
func (m *Machine) passThrough(fn *Function) *Function {
	if fn.StandIn != nil && m.IsUnobserved(fn) {
		if next, ok := fn.StandIn(m); ok {
			m.Steps++
			return next
		}
	}
	if jump := m.runMachineCode(fn); jump != 0 {
		return m.entryAt(jump)
	}
	return nil
}

// IsUnobserved reports whether a call of fn that takes a step or two would meet no trap, alarm, watch or patch.
func (m *Machine) IsUnobserved(fn *Function) bool {
	return fn.traps == nil && m.Steps < m.unobservedUntil
}

// TailCall, as the last act of a Go function, has fn run in its place, with the registers as they are and the same
// stack arguments.
func (m *Machine) TailCall(fn *Function) { m.tailCall = fn }

// runMachineCode returns where the code jumped to, or 0 if it returned.
func (m *Machine) runMachineCode(fn *Function) uint64 {
	f := m.pushFrame(fn)
	*m.abi.lr = f.Caller.PC
	f.FP, f.goStack = *m.abi.fp, f.Caller.goStack+goFunctionCost
	var covered uint64
	if m.abi.x86 {
		m.setSP(m.SP() - 8)
		if !m.Stack.Contains(m.SP()) {
			m.overflowStack(m.SP(), "")
		}
		covered = *(*uint64)(m.stackAt(m.SP()))
		m.Mem.SetU64(m.SP(), f.Caller.PC)
	}
	if m.Tick(f, fn.Addr) {
		m.Notify(Entry, f)
	}
	jump := m.execute(f)
	if fn.OnExit != nil {
		fn.OnExit(jump)
	}
	if m.abi.x86 { // a stand-in pushes no return address, so this leaves none behind
		*(*uint64)(m.stackAt(f.entrySP - 8)) = covered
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
			m.rearm()
			m.cpu.forgetInstructions()
			break
		}
	}
	return nil
}

const entryBits = 11

// entrySlot is an address's place in the cache of call targets. It multiplies, as libraries lay their functions out
// alike. It holds the latest target and the one before, since two busy functions may share it.
func (m *Machine) entrySlot(addr uint64) *[2]*Function {
	return &m.entries[uint32(addr)*0x9e3779b1>>(32-entryBits)]
}

// FunctionStartingAt returns the function whose entry is at addr, or nil.
func (m *Machine) FunctionStartingAt(addr uint64) *Function {
	slot := m.entrySlot(addr)
	if fn := slot[0]; fn != nil && fn.Addr == addr {
		return fn
	}
	fn := slot[1]
	if fn == nil || fn.Addr != addr {
		fn = m.FunctionAt(addr)
	}
	if fn == nil || fn.Addr != addr {
		return nil
	}
	slot[0], slot[1] = fn, slot[0]
	return fn
}

// entryAt is FunctionStartingAt for a call, which faults if there is none.
func (m *Machine) entryAt(addr uint64) *Function {
	if fn := m.entrySlot(addr)[0]; fn != nil && fn.Addr == addr {
		return fn
	}
	return m.findEntry(addr)
}

func (m *Machine) findEntry(addr uint64) *Function {
	if fn := m.FunctionStartingAt(addr); fn != nil {
		return fn
	}
	if fn := m.FunctionAt(addr); fn != nil {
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
	m.call(fn, onlyPrologue)
	return m.top
}

// Leave returns from f. Set the result first.
func (m *Machine) Leave(f *Frame) {
	if !f.hasItsReturnAddress() {
		m.returnAstray(f, (*[2]uint64)(f.record)[1])
	}
	m.popFrame(f)
	if m.tailCall != nil {
		m.jumpOn(f.Caller, m.tailCall)
	} else {
		m.returnTo(f.Caller)
	}
}

func (f *Frame) hasItsReturnAddress() bool { return (*[2]uint64)(f.record)[1] == f.Caller.PC }

func (m *Machine) popFrame(f *Frame) {
	*m.abi.fp = *(*uint64)(f.record)
	m.setSP(f.entrySP)
	m.top = f.Caller
}

// jumpOn makes a tail call. That takes no simulated stack but does take Go's, so a chain of them has a limit.
func (m *Machine) jumpOn(caller *Frame, fn *Function) {
	const longestChain = 10_000
	m.tailCall = nil
	if caller.tailCalls == longestChain {
		m.NotSimulated(
			"one message has been passed on 10,000 times, which is rtdb's limit: " +
				"do the forwarding targets form a cycle?")
	}
	caller.tailCalls++
	defer func() { caller.tailCalls-- }()
	m.CallFunction(fn)
}

func (m *Machine) returnAstray(f *Frame, addr uint64) {
	if m.FunctionAt(addr) != nil {
		m.NotSimulated("returning from " + f.Fn.Name + " to an address other than its caller's is not simulated")
	}
	m.BadAccess(addr, "the return address of "+f.Fn.Name+" was overwritten on the stack")
}

// returnTo counts the step of a return.
func (m *Machine) returnTo(f *Frame) {
	if m.Tick(f, f.PC) && f.Depth > 0 {
		m.Notify(Return, f)
	}
}

// SetArgs puts integer arguments, at most six, in their registers.
func (m *Machine) SetArgs(args ...uint64) {
	// Unlike a loop, these tests vanish where the call is inlined.
	if len(args) > 0 {
		*m.abi.argument[0] = args[0]
	}
	if len(args) > 1 {
		*m.abi.argument[1] = args[1]
	}
	for i := 2; i < len(args); i++ {
		*m.abi.argument[i] = args[i]
	}
}

// SetArgsFrom is SetArgs for the arguments from number first on.
func (m *Machine) SetArgsFrom(first int, args []uint64) {
	for i, arg := range args {
		*m.abi.argument[first+i] = arg
	}
}

// InvokeFunction is Invoke for a function that is already known.
func (m *Machine) InvokeFunction(fn *Function, args ...uint64) uint64 {
	m.SetArgs(args...)
	m.CallFunction(fn)
	return m.Result()
}

// Invoke calls addr with up to six integer arguments and returns the integer result.
func (m *Machine) Invoke(addr uint64, args ...uint64) uint64 {
	m.SetArgs(args...)
	m.Call(addr)
	return m.Result()
}
