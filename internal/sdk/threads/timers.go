package threads

import (
	"slices"
	"time"
)

// Timer submits a job at a time.
type Timer struct {
	Due  time.Duration
	Lane *Lane
	Job
	// Repeats says that the job will set another timer, so that waiting for the last is in vain.
	Repeats   bool
	Cancelled bool

	set    time.Duration
	number int
}

// Set starts a timer. Of timers that are due together, the first set is the first to fire.
func (s *Scheduler) Set(t *Timer) {
	if t.Due == Forever {
		return
	}
	t.set = s.p.Uptime()
	t.number = s.timersSet
	s.timersSet++
	s.timers = append(s.timers, t)
	for i := len(s.timers) - 1; i > 0 && t.precedes(s.timers[(i-1)/2]); i = (i - 1) / 2 {
		s.timers[i], s.timers[(i-1)/2] = s.timers[(i-1)/2], t
	}
}

func (t *Timer) precedes(other *Timer) bool {
	return t.Due < other.Due || t.Due == other.Due && t.number < other.number
}

func (s *Scheduler) popTimer() *Timer {
	timers, last := s.timers, len(s.timers)-1
	first := timers[0]
	timers[0], timers[last], s.timers = timers[last], nil, timers[:last]
	for i, child := 0, 1; child < last; i, child = child, 2*child+1 {
		if child+1 < last && timers[child+1].precedes(timers[child]) {
			child++
		}
		if !timers[child].precedes(timers[i]) {
			break
		}
		timers[i], timers[child] = timers[child], timers[i]
	}
	return first
}

func (s *Scheduler) nextTimer() time.Duration {
	for len(s.timers) > 0 && s.timers[0].Cancelled {
		s.popTimer()
	}
	if len(s.timers) == 0 {
		return Forever
	}
	return s.timers[0].Due
}

func (s *Scheduler) releaseTimers() {
	for s.nextTimer() <= s.p.Uptime() {
		t := s.popTimer()
		s.Submit(t.Lane, &t.Job)
	}
}

// HasTimers reports whether a timer is set for the lane.
func (s *Scheduler) HasTimers(lane *Lane) bool {
	return slices.ContainsFunc(s.timers, func(t *Timer) bool { return t.Lane == lane && !t.Cancelled })
}

// rest is a job that waits for the program to have nothing left to do.
type rest struct {
	until time.Duration
	run   func(busy bool)
}

// AtRest has the main run loop call run once nothing is pending. Timers can go
// on for ever, so after span only the single ones that were set by then are
// waited for, and run is told that the program is still busy.
func (s *Scheduler) AtRest(span time.Duration, run func(busy bool)) {
	s.rest = &rest{s.p.Uptime() + span, run}
}

func (s *Scheduler) comeToRest(next time.Duration) bool {
	r := s.rest
	if r == nil || !s.Main.idle || next <= r.until || next == Forever && s.couldGoOn() ||
		slices.ContainsFunc(s.timers, func(t *Timer) bool { return !t.Cancelled && !t.Repeats && t.set <= r.until }) {
		return false
	}
	if w := s.waits[len(s.waits)-1]; w.Until != Forever && w.began <= r.until {
		return false
	}
	s.rest = nil
	s.start(&s.Main.Loop, &Job{Run: func() { r.run(next != Forever) }})
	return true
}

// idleSpan is how long a main loop with repeating timers is kept going.
const idleSpan = time.Minute

// RunMainLoop is the main thread's run loop, which on a Mac never returns. Here
// the process exits once it is at rest, unless AtRest has arranged otherwise.
func (s *Scheduler) RunMainLoop() {
	s.ExitAtRestUnlessArranged()
	s.Wait(&Wait{For: "events", Until: Forever, RunsLoop: true})
}

// ExitAtRestUnlessArranged is ExitAtRest if there is no plan for that time yet, until undo is called.
func (s *Scheduler) ExitAtRestUnlessArranged() (undo func()) {
	if s.rest != nil {
		return func() {}
	}
	s.ExitAtRest()
	return func() { s.rest = nil }
}

// ExitAtRest ends the process with status 0, and a line that says why, once it is at rest.
func (s *Scheduler) ExitAtRest() {
	s.AtRest(idleSpan, func(busy bool) {
		if busy {
			s.p.Note("timers are still repeating after a simulated minute; exiting")
		} else {
			s.p.Note("the main run loop has nothing left to do; exiting")
		}
		s.p.Exit(0)
	})
}
