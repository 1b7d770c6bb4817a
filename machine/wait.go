package machine

import (
	"fmt"
	"slices"
	"time"
)

// Every lock, condition and sleep is built on one primitive, as in a kernel: a thread waits on an address until
// another wakes that address. No thread is preempted inside Go code, so testing a state and then waiting is atomic.

// A Wait is what a thread is waiting for.
type Wait struct {
	// On is the address that wakes the thread.
	On uint64
	// For completes "waits for", as "a mutex" does. Object, if not 0, is the address of that thing.
	For    string
	Object uint64
	// Holder, if set, gives the thread that has the thing now, or nil.
	Holder func() *Thread
	// Idle marks a thread that only has nothing to do, and so is no part of a deadlock.
	Idle bool
	// Repeats is the time limit's Timer.Repeats.
	Repeats bool
}

// Wait blocks the running thread until it is woken.
func (m *Machine) Wait(w Wait) { m.WaitUntil(w, Forever) }

// WaitUntil is Wait with a time limit. It reports whether the thread was woken first.
func (m *Machine) WaitUntil(w Wait, until time.Duration) bool {
	if m.trials > 0 || m.task == nil {
		return m.waitInTrial(w, until)
	}
	s, t := &m.schedule, m.task
	t.wait, t.state = w, waiting
	if w.On != 0 {
		s.waiters[w.On] = append(s.waiters[w.On], t)
	}
	t.timeout.Due, t.timeout.Repeats = until, w.Repeats
	m.SetTimer(&t.timeout)
	s.spin.restart(m.Steps)
	m.switchAway()
	if t.state == waiting { // only a deadlock chooses a task that still waits
		m.failDeadlock()
	}
	return t.state == woken
}

// waitInTrial can only let time pass: a trial has no coroutine to suspend.
func (m *Machine) waitInTrial(w Wait, until time.Duration) bool {
	if until == Forever || len(m.schedule.ready) > 0 || m.nextTimer() < until {
		m.NotSimulated("this would wait for " + w.For + ", and no other thread can run here; try expression -a true")
	}
	m.Slept += max(until-m.Uptime(), 0)
	return false
}

type waitState uint8

const (
	woken waitState = iota
	waiting
	timedOut
)

// TimeOut ends the thread's wait, if it is in one, as if the time were up.
func (t *Thread) TimeOut() {
	if _, blocked := t.Waiting(); blocked {
		t.task().timeOut()
	}
}

func (t *Task) timeOut() {
	t.m.cancelWait(t)
	t.state = timedOut
	t.m.wake(t)
}

func (m *Machine) cancelWait(t *Task) {
	m.StopTimer(&t.timeout)
	queue := m.schedule.waiters[t.wait.On]
	switch at := slices.Index(queue, t); {
	case at < 0:
	case len(queue) == 1:
		delete(m.schedule.waiters, t.wait.On)
	default:
		copy(queue[1:], queue[:at])
		m.schedule.waiters[t.wait.On] = queue[1:]
	}
}

// WakeOne wakes the thread that has waited longest on addr, and returns it, or nil if none waits.
func (m *Machine) WakeOne(addr uint64) *Thread {
	if !m.HasWaiters(addr) {
		return nil
	}
	t := m.schedule.waiters[addr][0]
	m.cancelWait(t)
	t.state = woken
	m.wake(t)
	return t.thread
}

// WakeAll wakes every thread that waits on addr.
func (m *Machine) WakeAll(addr uint64) {
	for m.HasWaiters(addr) {
		m.WakeOne(addr)
	}
}

// HasWaiters reports whether any thread waits on addr.
func (m *Machine) HasWaiters(addr uint64) bool { return len(m.schedule.waiters[addr]) > 0 }

// Waiting tells what the thread is blocked in, if anything.
func (t *Thread) Waiting() (w Wait, blocked bool) {
	task := t.task()
	if task == nil || task.state != waiting {
		return Wait{}, false
	}
	return task.wait, true
}

func (t *Thread) blocker() *Thread {
	if w, blocked := t.Waiting(); blocked && w.Holder != nil {
		return w.Holder()
	}
	return nil
}

// DescribeWait gives a phrase such as "waits for a mutex at 0x100008000, which thread #3 holds", or "".
func (t *Thread) DescribeWait() string {
	w, blocked := t.Waiting()
	if !blocked {
		return ""
	}
	text := "waits for " + w.For
	if w.Object != 0 {
		text += fmt.Sprintf(" at %#x", w.Object)
	}
	if symbol, ok := t.m.SymbolAt(w.Object); ok {
		text += " (" + symbol.Name + ")"
	}
	switch holder := t.blocker(); {
	case holder == t:
		text += ", which it holds itself"
	case holder != nil && holder.ended:
		text += ", which " + holder.String() + " held when it ended"
	case holder != nil:
		text += ", which " + holder.String() + " holds"
	}
	return text
}
