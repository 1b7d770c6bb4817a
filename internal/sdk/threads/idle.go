package threads

import (
	"slices"
	"time"

	"rtdb/machine"
)

// On a Mac the main run loop never returns, and the user quits the program. Here the program is idle once
// every thread waits and nothing is due but timers that repeat, and then rtdb does what that user would.

// An idlePlan is what to do at that moment.
type idlePlan struct {
	until time.Duration
	act   func(busy bool)
	// reached is set when the main thread has been woken to act, and busy if timers were still repeating then.
	reached, busy bool
}

// idleSpan is how long a main loop with repeating timers is kept going.
const idleSpan = time.Minute

// WhenIdle has the main run loop call act once nothing is pending. Timers can go on for ever, so after span only
// the single ones that were set by then are waited for, and act is told that the program is still busy.
func (s *Scheduler) WhenIdle(span time.Duration, act func(busy bool)) {
	s.idlePlan = &idlePlan{until: s.p.Uptime() + span, act: act}
}

// becomeIdle is the machine's OnIdle.
func (s *Scheduler) becomeIdle(next time.Duration) bool {
	plan := s.idlePlan
	if plan == nil || plan.reached || !s.Main.Loop().asleep {
		return false
	}
	if next <= plan.until || s.hasSingleTimerFrom(plan.until) { // something is still to come
		return false
	}
	plan.reached, plan.busy = true, next != Forever
	s.Main.WakeUp()
	return true
}

func (s *Scheduler) hasSingleTimerFrom(by time.Duration) bool {
	return s.p.HasTimerFrom(by) || slices.ContainsFunc(s.loops, func(l *Loop) bool {
		return l.asleep && slices.ContainsFunc(l.items[Timer], func(timer *Item) bool {
			return timer.Once && timer.added <= by && timer.Due() != Forever && l.canCall(timer)
		})
	})
}

func (s *Scheduler) actIfIdle() {
	if plan := s.idlePlan; plan != nil && plan.reached {
		s.idlePlan = nil
		plan.act(plan.busy)
	}
}

// ExitWhenIdle ends the process with status 0, and a line that says why, once it is idle.
func (s *Scheduler) ExitWhenIdle() {
	s.WhenIdle(idleSpan, func(busy bool) {
		s.p.CheckDeadlock()
		for _, t := range s.p.Threads() {
			if w, blocked := t.Waiting(); blocked && w.Holder != nil {
				s.p.Note(t.String() + " still " + t.DescribeWait())
			}
		}
		if busy {
			s.p.Note("timers are still repeating after a simulated minute; exiting")
		} else {
			s.p.Note("the main run loop has nothing left to do; exiting")
		}
		s.p.Exit(0)
	})
}

// KeepMainLoop has the process exit if it becomes idle within run, which runs a loop until that time.
// That is only for a main loop that has no end, and no other plan for that.
func (s *Scheduler) KeepMainLoop(until time.Duration, run func()) {
	if s.Current == s.Main && until == Forever && s.idlePlan == nil {
		s.ExitWhenIdle()
		defer func() { s.idlePlan = nil }()
	}
	run()
}

// RunMainLoop runs the main thread's loop in a mode, for good.
func (s *Scheduler) RunMainLoop(mode string) {
	if s.Current != s.Main {
		s.p.Trap(s.p.Top().Fn.Name + " must be called on the main thread")
	}
	for {
		s.Main.Loop().Run(mode, Forever, false)
	}
}

// WaitForUser gives the other threads the time that a person would take to type: until they have nothing left to do,
// or have had a simulated minute or many steps. Programs end with getchar so that their background work can finish.
func (s *Scheduler) WaitForUser() {
	const mostSteps, interval = 50_000_000, 10 * time.Millisecond
	p := s.p
	until, lastStep := p.Uptime()+idleSpan, p.Steps+mostSteps
	for p.HasOtherWork() && !p.Trying() && p.Uptime() < until && p.Steps < lastStep {
		s.Wait("__read_nocancel", machine.Wait{For: "input"}, p.Uptime()+interval)
	}
}
