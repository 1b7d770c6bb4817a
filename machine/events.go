package machine

import (
	"math"

	"rtdb/heap"
	"rtdb/internal/host"
	"rtdb/internal/pick"
)

// An Event is a point at which the debugger can look at the process.
type Event uint8

// The events. Each advances Steps, except for instructions and what happens in routines.
const (
	// Statement comes before a step of an interpreted function, and before a statement of a routine.
	Statement Event = iota
	// Entry comes when a Go function or machine code is entered, with the arguments in the registers.
	Entry
	// Return comes in the caller, at the call's return point, with the results in the registers.
	Return
	// Instruction comes before the CPU runs any instruction but a function's first, and before a call in interpreted
	// code.
	Instruction
)

// Never is an alarm that does not go off.
const Never = math.MaxUint64

// A Position identifies an event within a run, whatever is observing.
type Position struct {
	Steps uint64
	// Inner is how many events of machine code and of routines there have been since Steps last advanced.
	// Routines count theirs only while they are observed, so it is exact at an event but not at a fault.
	Inner uint64
}

// Position is that of the latest event.
func (m *Machine) Position() Position {
	if m.lastInner.Steps == m.Steps {
		return m.lastInner
	}
	return Position{Steps: m.Steps}
}

// SetAlarm has Hook called for every event from that count of Steps on: 0 for all, or Never.
func (m *Machine) SetAlarm(steps uint64) {
	m.alarm = steps
	m.rearm()
}

// SetStepLimit ends whatever is running, with a StepLimit stop, at that count of Steps. The default is Never.
func (m *Machine) SetStepLimit(steps uint64) {
	m.stepLimit, m.polls = steps, 0
	m.rearm()
}

// Interrupt asks for an Interrupted stop. It is the one method that any goroutine may call.
func (m *Machine) Interrupt() {
	m.interrupted.Store(true)
	m.due.Store(0)
}

// ClearInterrupt forgets an Interrupt that came while nothing was running.
func (m *Machine) ClearInterrupt() {
	m.interrupted.Store(false)
	m.rearm()
}

// stepsBetweenYields is how often a run in a browser looks whether it is time to give way.
const stepsBetweenYields = 1 << 12

func (m *Machine) rearm() {
	due := m.stepLimit
	if m.trials == 0 {
		due = min(due, m.alarm)
	}
	m.unobservedUntil = due - min(due, StepsPerCall)
	if m.patched || m.Mem.Watching() {
		m.unobservedUntil = 0
	}
	switch {
	case m.trials > 0:
		m.observedFrom = Never
	case m.trappedRoutines > 0 || m.Mem.Watching():
		m.observedFrom = 0
	default:
		m.observedFrom = m.alarm
	}
	if m.trials == 0 {
		due = min(due, m.slice.end)
	}
	if host.IsBrowser {
		due = min(due, heap.RoundUp(m.Steps+1, stepsBetweenYields))
	}
	if m.due.Load() != due {
		m.due.Store(due)
	}
	if m.interrupted.Load() {
		m.due.Store(0)
	}
}

// SetTrap has Hook called, or no longer called, for events at an address of fn.
func (fn *Function) SetTrap(addr uint64, on bool) {
	if fn.trapped(addr) == on {
		return
	}
	m := fn.machine
	if fn.Source != nil && fn.Source.IsInner(addr) {
		m.countInnerTrap(on)
	}
	m.trapChanges++
	if fn.trapTable == nil {
		fn.trapTable = &trapTable{at: make([]bool, fn.Size)}
	}
	table, change := fn.trapTable, pick.If(on, 1, -1)
	table.at[addr-fn.Addr] = on
	table.count += change
	hadTraps := fn.HasTraps()
	fn.traps = pick.If(table.count > 0, table.at, nil)
	if fn.Body != nil && fn.HasTraps() != hadTraps {
		m.trappedRoutines += change
		m.rearm()
	}
}

// A trapTable outlasts a function's traps, since each step of the debugger sets some and clears them again.
type trapTable struct {
	at    []bool
	count int
}

func (fn *Function) trapped(addr uint64) bool {
	i := addr - fn.Addr
	return i < uint64(len(fn.traps)) && fn.traps[i]
}

// Tick counts an event at pc in f, and reports whether Notify has to be called. It inlines.
func (m *Machine) Tick(f *Frame, pc uint64) bool {
	f.PC = pc
	m.Steps++
	return m.Steps >= m.due.Load() || f.Fn.traps != nil && f.Fn.trapped(pc)
}

// Notify delivers an event that Tick found to be due.
func (m *Machine) Notify(event Event, f *Frame) {
	if event == Statement && m.Steps >= m.slice.end && m.trials == 0 && m.task != nil {
		m.Steps-- // the event is counted again when the thread goes on
		m.preempt()
	}
	m.checkLimits(0)
	if m.isHooked(f) {
		m.callHook(event, f)
	}
}

func (m *Machine) isHooked(f *Frame) bool {
	return (m.Steps >= m.alarm || f.Fn.trapped(f.PC)) && m.trials == 0 && m.Hook != nil
}

func (m *Machine) callHook(event Event, f *Frame) {
	m.Reveal()
	m.Hook(event, f)
}

func (m *Machine) countInner() { m.lastInner = Position{Steps: m.Steps, Inner: m.Position().Inner + 1} }

// reachInstruction is the CPU's Tick and Notify.
func (m *Machine) reachInstruction(f *Frame, pc uint64) {
	f.PC = pc
	m.countInner()
	m.Poll()
	if m.Steps >= m.due.Load() || f.Fn.trapped(pc) {
		m.Notify(Instruction, f)
	}
}

// Poll belongs in every Go loop whose length the simulated memory decides: it lets an interrupt or the step limit end
// it.
func (m *Machine) Poll() {
	m.polls++
	if m.polls%1024 == 0 {
		if m.interrupted.Load() && !m.Observed() {
			m.uncountedStep = m.Steps
		}
		m.checkLimits(m.polls)
	}
}

func (m *Machine) checkLimits(extraSteps uint64) {
	if host.IsBrowser {
		host.GiveWay()
		m.rearm()
	}
	if m.interrupted.Load() {
		m.ClearInterrupt()
		m.suspend(Stop{Reason: Interrupted})
	}
	if m.Steps+extraSteps >= m.stepLimit {
		m.Fail(Stop{Reason: StepLimit, Note: "the step limit was reached"})
	}
}
