package machine

import (
	"fmt"

	"rtdb/heap"
	"rtdb/internal/pick"
)

// A Reason says why a task is not running.
type Reason uint8

// The reasons. Only Paused and Interrupted can be continued from; resuming any other repeats it.
const (
	Finished Reason = iota
	Paused
	Interrupted
	Exited
	BadAccess
	BadInstruction
	Arithmetic
	Trapped
	Aborted
	NotSimulated
	StepLimit
	Deadlocked

	// switched asks Resume to run another thread.
	switched
)

// A Stop is how a task or trial ended or came to rest.
type Stop struct {
	Reason Reason
	// Status is the exit status, for Exited.
	Status int
	// Code and Addr are the Mach exception's. For BadAccess, code 1 is an unmapped address and 2 a protected one.
	Code int
	Addr uint64
	// Note gives the cause where rtdb knows more than the hardware would.
	Note string
}

// Fatal reports whether the program can go no further.
func (s *Stop) Fatal() bool { return s.Reason > Exited }

// Description is the stop reason as LLDB words it.
func (s *Stop) Description() string {
	switch s.Reason {
	case Interrupted:
		return "signal SIGSTOP"
	case Exited:
		return fmt.Sprintf("exited with status = %d (0x%08x)", s.Status, uint32(s.Status))
	case BadAccess:
		return fmt.Sprintf("EXC_BAD_ACCESS (code=%d, address=%#x)", s.Code, s.Addr)
	case BadInstruction:
		return fmt.Sprintf("EXC_BAD_INSTRUCTION (code=1, subcode=%#x)", s.Addr)
	case Arithmetic:
		return "EXC_ARITHMETIC (code=EXC_I386_DIV, subcode=0x0)"
	case Trapped:
		return fmt.Sprintf("EXC_BREAKPOINT (code=1, subcode=%#x)", s.Addr)
	case Aborted:
		return "signal SIGABRT"
	case NotSimulated:
		return "not simulated"
	case StepLimit:
		return "step limit"
	case Deadlocked:
		return "deadlock"
	}
	return "none"
}

func (s *Stop) Error() string {
	if s.Note != "" {
		return s.Description() + ": " + s.Note
	}
	return s.Description()
}

// ExitStatus is what a shell would report for a process that ended so: 128 plus the signal.
func (s *Stop) ExitStatus() int {
	const sigint, sigill, sigtrap, sigabrt, sigfpe, sigsegv = 2, 4, 5, 6, 8, 11
	switch s.Reason {
	case Finished, Exited:
		return s.Status & 0xff
	case Interrupted:
		return 128 + sigint
	case BadAccess:
		return 128 + sigsegv
	case BadInstruction:
		return 128 + sigill
	case Arithmetic:
		return 128 + sigfpe
	case Trapped:
		return 128 + sigtrap
	case Aborted, Deadlocked:
		return 128 + sigabrt
	}
	return 1
}

// Fail stops for good, with the frames intact. It does not return.
func (m *Machine) Fail(stop Stop) {
	if stop.Note == "" && stop.Fatal() {
		for _, explain := range m.Explainers {
			stop.Note = explain(stop)
			if stop.Note != "" {
				break
			}
		}
	}
	for {
		m.suspend(stop)
	}
}

// Exit ends the process. It does not return.
func (m *Machine) Exit(status int) {
	m.Fail(Stop{Reason: Exited, Status: m.Races.exitStatus(status & 0xff)})
}

// Abort raises SIGABRT. The note may be empty. It does not return.
func (m *Machine) Abort(note string) { m.Fail(Stop{Reason: Aborted, Note: note}) }

// Trap is __builtin_trap. It does not return.
func (m *Machine) Trap(note string) {
	if m.abi.x86 {
		m.Fail(Stop{Reason: BadInstruction, Note: note})
	}
	m.Fail(Stop{Reason: Trapped, Addr: m.top.PC, Note: note})
}

// BadAccess faults as if addr were unmapped. The note may be empty. It does not return.
func (m *Machine) BadAccess(addr uint64, note string) {
	m.Fail(Stop{Reason: BadAccess, Code: 1, Addr: addr, Note: note})
}

// NotSimulated stops at something that rtdb lacks, which the note names. It does not return.
func (m *Machine) NotSimulated(note string) { m.Fail(Stop{Reason: NotSimulated, Note: note}) }

func (m *Machine) memoryFault(fault heap.Fault) {
	m.Fail(Stop{Reason: BadAccess, Code: pick.If(fault.Mapped, 2, 1), Addr: fault.Addr})
}
