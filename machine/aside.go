package machine

import (
	"unsafe"

	"rtdb/heap"
)

// A routine leaves no trace, but a call that it makes through the ABI takes steps, and leaves values in the registers
// and below the stack pointer. So that libobjc can leave out such a call too when it knows the outcome, there is a
// pair: Aside makes the call and then puts those values back, and where CanPass allows, only its steps go by. The run
// is the same either way.

// AsideRoom is how much of the stack Aside puts back.
const AsideRoom = 640

// Aside runs body, and then gives the general registers and the stack below SP the values that they had before.
func (m *Machine) Aside(body func()) {
	if m.StackRoom() < AsideRoom {
		body() // the stack is about to overflow
		return
	}
	below := unsafe.Slice((*byte)(m.stackAt(m.SP()-AsideRoom)), AsideRoom)
	var covered [AsideRoom]byte
	copy(covered[:], below)
	general, flags := m.Regs.X, m.Regs.Flags
	body()
	copy(below, covered[:])
	m.Regs.X, m.Regs.Flags = general, flags
}

// MayPass gives the count of Steps before which nothing can look at the process, and no other thread can run.
func (m *Machine) MayPass() (until uint64) {
	if m.Observed() || m.Races != nil {
		return 0
	}
	return min(m.unobservedUntil, m.due.Load(), m.slice.windowsOpen)
}

// StackRoom is how many bytes of the stack are free. It is 0 if the stack pointer is not in the stack.
func (m *Machine) StackRoom() uint64 {
	if free := m.SP() - m.Stack.Start; free <= m.Stack.Size {
		return free
	}
	return 0
}

// CanPass reports whether that many steps may go by in place of an Aside, with nothing able to tell.
func (m *Machine) CanPass(steps uint64) bool {
	return m.Steps+steps < m.MayPass() && m.StackRoom() >= 2*AsideRoom
}

// WitnessTraps has the witness fail once any trap is set or taken away.
func (m *Machine) WitnessTraps(witness *heap.Witness) { witness.Add(&m.trapChanges) }

// HasTraps reports whether any address of the function is trapped.
func (fn *Function) HasTraps() bool { return fn.traps != nil }
