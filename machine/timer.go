package machine

import (
	"container/heap"
	"slices"
	"time"
)

// Timers use the simulated clock, and wait in a heap. The scheduler fires those that are due between two threads'
// turns, and ends a turn early for the next one.

// MaxPending bounds the timers, and a library's lists of work, which take the host's memory and not the heap's.
const MaxPending = 1 << 20

// A Timer calls a Go function at a simulated time.
type Timer struct {
	Due time.Duration
	// Fire runs between two threads' turns. It may wake and spawn threads, but must not call a function or wait.
	Fire func()
	// Repeats says that another timer will follow this one, so that waiting for the last is in vain.
	Repeats bool

	set      time.Duration
	number   uint64
	position int // in the heap, from 1; 0 if the timer is not set
}

// SetTimer starts or moves a timer. Of timers that are due together, the first set is the first to fire.
func (m *Machine) SetTimer(t *Timer) {
	m.StopTimer(t)
	if t.Due == Forever {
		return
	}
	s := &m.schedule
	if len(s.timers) == MaxPending {
		m.NotSimulated("more than 1,048,576 timers are pending, which is rtdb's limit")
	}
	s.inUse = true
	s.timersSet++
	t.set, t.number = m.Uptime(), s.timersSet
	heap.Push(&s.timers, t)
	m.endSliceByTimer()
}

// StopTimer does nothing to a timer that is not set.
func (m *Machine) StopTimer(t *Timer) {
	if t.position > 0 {
		heap.Remove(&m.schedule.timers, t.position-1)
	}
}

// HasTimerFrom reports whether a timer that does not repeat, or a wait's time limit, was set by then and is still due.
func (m *Machine) HasTimerFrom(by time.Duration) bool {
	return slices.ContainsFunc(m.schedule.timers, func(t *Timer) bool { return !t.Repeats && t.set <= by })
}

func (m *Machine) nextTimer() time.Duration {
	if len(m.schedule.timers) == 0 {
		return Forever
	}
	return m.schedule.timers[0].Due
}

func (m *Machine) fireTimers() {
	for m.nextTimer() <= m.Uptime() {
		t := m.schedule.timers[0]
		m.StopTimer(t)
		t.Fire()
	}
}

// timerHeap has the earliest timer first.
type timerHeap []*Timer

func (h timerHeap) Len() int { return len(h) }

func (h timerHeap) Less(i, j int) bool {
	return h[i].Due < h[j].Due || h[i].Due == h[j].Due && h[i].number < h[j].number
}

func (h timerHeap) Swap(i, j int) {
	h[i], h[j] = h[j], h[i]
	h[i].position, h[j].position = i+1, j+1
}

func (h *timerHeap) Push(item any) {
	t := item.(*Timer)
	*h = append(*h, t)
	t.position = len(*h)
}

func (h *timerHeap) Pop() any {
	t := (*h)[len(*h)-1]
	*h = (*h)[:len(*h)-1]
	t.position = 0
	return t
}
