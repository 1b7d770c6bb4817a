package machine

import (
	"math"
	"math/rand/v2"
	"slices"
	"time"
)

// One thread runs at a time, until it waits or its slice of steps is over, and then the one that has been ready
// longest. The lengths of the slices come from the seed, so the schedule depends on that and on the count of steps
// alone, and going backwards stays a re-run. For the same reason a thread is preempted only at points that exist
// whether or not anything observes them: before a statement, and in a window between a load and its store.
//
// The slices are short, so that races show. But a thread that wakes another gets a head start, because on a Mac
// the other takes microseconds to begin. When no thread is ready, the clock jumps to the next timer.

const (
	// A slice is this many steps or up to twice as many more. They grow as switches add up, which bounds their cost.
	shortestSlice      = 24
	switchesPerGrowth  = 512
	greatestGrowth     = 32
	headStart          = 2000
	longestTurn        = 10 * headStart
	expressionSlice    = 10_000_000 // the debugger's expressions run alone for so long, as LLDB's do
	headStartVariation = 12         // other seeds halve the head start fewer times than this
)

// Forever is a time that the clock never reaches. Times count from launch.
const Forever time.Duration = math.MaxInt64

type scheduler struct {
	running *Task
	ready   []*Task
	waiters map[uint64][]*Task // by Wait.On, in order of arrival
	timers  timerHeap
	random  *rand.Rand
	// inUse is set once there has been a second thread or a timer.
	inUse       bool
	inWindow    bool // the next slice is within another thread's window
	timersSet   uint64
	preemptions uint64
	spin        spinDetector
}

// A slice is the running thread's turn, in counts of Steps.
type slice struct {
	start, end uint64
	// windowsOpen is when MaySwitch begins to end the slice early.
	windowsOpen uint64
	isHeadStart bool
}

func (s *slice) postpone(steps uint64) {
	for _, bound := range [...]*uint64{&s.start, &s.end, &s.windowsOpen} {
		if *bound != Never {
			*bound += steps
		}
	}
}

// RunningThread is the thread that stopped, and that goes on first when the process is resumed.
func (m *Machine) RunningThread() *Thread {
	if m.schedule.running == nil {
		return m.MainThread()
	}
	return m.schedule.running.thread
}

// MaySwitch marks the window between a load and the store to addr that follows from it, where the hardware would let
// another thread in. A slice that is nearly over ends here, as that is where races are. It inlines.
func (m *Machine) MaySwitch(addr uint64) {
	if m.MightSwitch() {
		m.switchInWindow(addr)
	}
}

// BeforeStore is MaySwitch for a library's plain store on the program's behalf, which the race detector checks too.
func (m *Machine) BeforeStore(addr, size uint64) {
	if m.Races != nil && !m.Stack.Contains(addr) {
		m.Races.Access(addr, size, Writes)
	}
	m.MaySwitch(addr)
}

// MightSwitch reports whether a caller must not take a shortcut past MaySwitch.
func (m *Machine) MightSwitch() bool { return m.Steps >= m.slice.windowsOpen }

// SwitchIsDue reports whether another thread may run before this one's next statement.
func (m *Machine) SwitchIsDue() bool { return m.Steps+1 >= m.slice.end }

// switchInWindow lets just one other thread in, and briefly. On a Mac the window lasts nanoseconds, and a store that
// waited for every other thread's turn would undo far more than a Mac ever loses.
func (m *Machine) switchInWindow(addr uint64) {
	s := &m.schedule
	if m.trials > 0 || m.Stack.Contains(addr) || len(s.ready) == 0 {
		return
	}
	s.preemptions++
	s.inWindow = true
	s.ready = slices.Insert(s.ready, 1, m.task)
	m.switchAway()
}

// Yield lets the threads that are ready run first.
func (m *Machine) Yield() {
	if m.trials == 0 && m.task != nil && len(m.schedule.ready) > 0 {
		m.preempt()
	}
}

// TakeLong is for a call that is one step here but slow on a Mac. Other threads get a turn before the next statement,
// unless this one has a head start.
func (m *Machine) TakeLong() {
	if m.trials == 0 && len(m.schedule.ready) > 0 && !m.slice.isHeadStart && !m.task.isExpression() {
		m.slice.end = m.Steps
		m.rearm()
	}
}

func (m *Machine) preempt() {
	s := &m.schedule
	s.preemptions++
	m.skipSpinning()
	m.fireTimers()
	s.ready = append(s.ready, m.task)
	m.switchAway()
}

// switchAway returns when the running task, which has joined the ready ones or the waiters, is next chosen.
// Going on is a step of its own, so that no two threads' events share a Position.
func (m *Machine) switchAway() {
	if m.Hook != nil { // the debugger may stop in another thread, and look at this one
		m.Reveal()
	}
	m.chooseNext()
	if m.schedule.running != m.task {
		resumed := m.task.yield(Stop{Reason: switched})
		if !resumed {
			m.unwind(unwinding{abandoned: true})
		}
	}
	m.Steps++
}

// chooseNext sets the running task, after as much time as has to pass for one to be ready.
func (m *Machine) chooseNext() {
	s := &m.schedule
	s.running = nil
	m.fireTimers()
	for !s.takeReady() {
		next := m.nextTimer()
		switch {
		case m.OnIdle != nil && m.OnIdle(next):
		case m.isDeadlocked(next):
			m.reportDeadlock()
			return
		default:
			m.Slept += next - m.Uptime()
		}
		m.fireTimers()
	}
	m.slice.start = m.Steps
	switch length := shortestSlice * min(1+s.preemptions/switchesPerGrowth, greatestGrowth); {
	case s.running.isExpression():
		m.planSlice(0)
	case s.inWindow:
		m.planSlice(shortestSlice + s.random.Uint64N(shortestSlice))
		m.slice.windowsOpen = Never
	default:
		m.planSlice(length + s.random.Uint64N(2*length))
	}
	s.inWindow, m.slice.isHeadStart = false, false
}

func (s *scheduler) takeReady() bool {
	at := slices.IndexFunc(s.ready, func(t *Task) bool { return t.held == 0 })
	if at < 0 {
		return false
	}
	s.running = s.ready[at]
	copy(s.ready[1:], s.ready[:at])
	s.ready = s.ready[1:]
	return true
}

// planSlice lets the running thread have that many more steps, or all that it wants while no other could run.
func (m *Machine) planSlice(length uint64) {
	s := &m.schedule
	m.slice.end, m.slice.windowsOpen = Never, Never
	switch {
	case s.running != nil && s.running.isExpression():
		m.slice.end = m.Steps + expressionSlice
	case len(s.ready) > 0:
		m.slice.end = m.Steps + length
		m.slice.windowsOpen = m.slice.end - s.random.Uint64N(min(length, shortestSlice)/2+1)
	}
	m.endSliceByTimer()
}

func (m *Machine) endSliceByTimer() {
	running := m.schedule.running
	if next := m.nextTimer(); next != Forever && running != nil && !running.isExpression() {
		m.slice.end = min(m.slice.end, m.Steps+min(uint64(max(next-m.Uptime(), 0)), spinInterval))
	}
	m.rearm()
}

// wake makes a task ready, and gives the one that woke it a head start.
func (m *Machine) wake(t *Task) {
	s := &m.schedule
	if len(s.ready) == 0 {
		m.slice.start = m.Steps
	}
	s.inUse = true
	s.ready = append(s.ready, t)
	if s.running == nil {
		return
	}
	length := uint64(headStart)
	if m.Seed != 0 {
		length >>= s.random.IntN(headStartVariation)
	}
	used := min(m.Steps-m.slice.start, longestTurn)
	m.planSlice(min(length, longestTurn-used))
	m.slice.isHeadStart = true
}

// HasOtherWork reports whether another thread is ready, or a timer is set.
func (m *Machine) HasOtherWork() bool { return len(m.schedule.ready)+len(m.schedule.timers) > 0 }
