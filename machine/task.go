package machine

import (
	"iter"
	"slices"
)

// The program runs as a coroutine, a Task, so that it can stop at any depth with
// its Go frames intact. Only one goroutine ever runs at a time: the debugger's, or
// that of the task which it resumed. While a task is stopped the debugger may
// start another on top of it, or run code on its own goroutine with Try; either
// uses the simulated stack below the stop, and puts the registers back afterwards.
//
// Each further thread has a task too, which the debugger never sees. To switch threads, a task
// yields to Resume, and that resumes the one which the scheduler chose.

// A Task is a call that can be stopped and resumed.
type Task struct {
	m      *Machine
	thread *Thread
	resume func() (Stop, bool)
	cancel func()
	yield  func(Stop) bool

	wait    Wait
	state   waitState
	timeout Timer
	spin    spinHistory
	// held counts the later tasks of the debugger's that this one must not run beside.
	held int

	// The rest is for a task that Start made.
	started bool
	outer   context
	// below is the task that was started before it, and stopped the one that was running then. Both may be nil.
	below, stopped *Task
	firstStep      uint64
	stoppedSlice   slice
}

// isExpression reports whether the task was started on top of a stop.
func (t *Task) isExpression() bool { return t.below != nil }

// context is what a task or a trial puts back when it ends, and what a thread keeps while another runs.
type context struct {
	regs         Registers
	top, barrier *Frame
	task         *Task
	trials       int
}

func (m *Machine) save(c *context) {
	c.regs = m.Regs
	c.top, c.barrier = m.top, m.barrier
	c.task, c.trials = m.task, m.trials
}

func (m *Machine) restore(c *context) {
	m.Regs = c.regs
	m.top, m.barrier = c.top, c.barrier
	m.task, m.trials = c.task, c.trials
}

func (m *Machine) push(c *context) {
	m.save(c)
	m.barrier = m.top
}

func (m *Machine) pop(c *context) {
	m.popTo(c.top)
	m.restore(c)
	m.unwinding = unwinding{}
	m.rearm()
}

func (m *Machine) newTask(thread *Thread, body func()) *Task {
	t := &Task{m: m, thread: thread}
	t.timeout.Fire = t.timeOut
	t.resume, t.cancel = iter.Pull(func(yield func(Stop) bool) {
		t.yield = yield
		defer m.endUnwinding()
		body()
	})
	return t
}

// Start makes a task on the selected thread, on top of whatever is stopped. It runs when first resumed.
// Tasks end, or are abandoned, innermost first. While one on top of a stop waits, other threads
// run, but not the one that stopped.
func (m *Machine) Start(body func()) *Task {
	t := m.newTask(m.Thread(), body)
	t.started = true
	t.below, t.stopped = m.innermost, m.schedule.running
	t.firstStep, t.stoppedSlice = m.Steps, m.slice
	m.push(&t.outer)
	t.holdOthers(1)
	m.task, m.trials = t, 0
	m.innermost, m.schedule.running = t, t
	m.planSlice(headStart)
	return t
}

func (t *Task) holdOthers(change int) {
	for _, other := range [...]*Task{t.outer.task, t.stopped} {
		if other != nil {
			other.held += change
		}
	}
	if t.isExpression() && t.below.isExpression() {
		t.below.held += change
	}
}

// Resume runs the process to its next stop, on whichever thread that is, and leaves that thread selected. After
// Finished the task is over and the registers are as they were before it, so the body has to save what it wants.
func (t *Task) Resume() Stop {
	m := t.m
	for t == m.innermost {
		running := m.schedule.running
		m.Select(running.thread)
		stop, alive := running.resume()
		switch {
		case alive && stop.Reason != switched:
			return stop
		case !alive && running == t:
			t.Abandon()
		case !alive:
			m.retire(running.thread)
			m.chooseNext()
		}
	}
	return Stop{Reason: Finished}
}

// Abandon unwinds the task without running the program's cleanups and, if it is the outermost, all the other threads.
// It must be called on every task that has not finished, or goroutines stay. It leaves the task's thread selected.
func (t *Task) Abandon() {
	m, s := t.m, &t.m.schedule
	if t != m.innermost {
		return
	}
	if s.running != t && t.isExpression() { // another thread stopped while this one waited
		s.ready = slices.Insert(s.ready, 0, s.running)
	}
	t.end()
	for !t.isExpression() && len(m.Threads()) > 1 {
		last := m.Threads()[len(m.Threads())-1]
		last.task().end()
		m.retire(last)
	}
	m.Select(t.thread)
	t.holdOthers(-1)
	m.innermost, s.running = t.below, t.stopped
	// An expression takes none of the other threads' time, so that looking does not change the schedule.
	if taken := m.Steps - t.firstStep; t.isExpression() && s.inUse {
		m.uncounted += taken
		s.spin.since += taken
		s.spin.sampled += taken
		t.stoppedSlice.postpone(taken)
	}
	m.slice = t.stoppedSlice
	if t.isExpression() && len(s.ready) > 0 && m.slice.end == Never { // it woke a thread
		m.planSlice(headStart)
	}
	m.pop(&t.outer)
	m.endSliceByTimer()
}

func (t *Task) end() {
	m := t.m
	m.Select(t.thread)
	t.cancel()
	m.cancelWait(t)
	m.schedule.ready = slices.DeleteFunc(m.schedule.ready, func(other *Task) bool { return other == t })
}

// Try runs body on the caller's goroutine, on top of whatever is stopped; the Hook may call it too.
// No hook or watch fires, and afterwards the registers and Steps are as they were.
// It returns the fault, exit or interrupt that ended body early, or nil.
func (m *Machine) Try(body func()) (failure *Stop) {
	var outer context
	m.push(&outer)
	steps, inner := m.Steps, m.lastInner
	// The Go stack that the stopped frames have charged is not in the trial's way: it is
	// another goroutine's or, from the hook, one with room for the budget twice.
	charged := m.top.goStack
	m.top.goStack = 0
	m.trials++
	m.rearm()
	defer func() {
		failure = m.unwinding.failure
		if failure != nil {
			Absorb(recover())
		}
		m.Steps = steps
		m.lastInner = inner
		outer.top.goStack = charged
		m.pop(&outer)
	}()
	body()
	return nil
}

// Trying reports whether the running code is inside Try.
func (m *Machine) Trying() bool { return m.trials > 0 }

// Pause, called from Hook or OnWatch, makes the task's Resume return a Paused stop.
func (m *Machine) Pause() { m.suspend(Stop{Reason: Paused}) }

// suspend returns when the task is resumed. A trial cannot be resumed, so it ends.
func (m *Machine) suspend(stop Stop) {
	if m.trials > 0 {
		m.unwind(unwinding{failure: &stop})
	}
	if m.task == nil {
		panic(&stop) // a Go caller that uses neither Start nor Try
	}
	m.Reveal()
	resumed := m.task.yield(stop)
	if !resumed {
		m.unwind(unwinding{abandoned: true})
	}
	if target := m.returnFrom; target != nil {
		m.returnFrom = nil
		m.unwind(unwinding{target: target})
	}
}

func (m *Machine) endUnwinding() {
	if m.unwinding.abandoned {
		Absorb(recover())
	}
}
