package threads

// Cancelling a thread only leaves it a request. It ends at its next cancellation point: a sleep, a join, or a wait on a
// condition or a POSIX semaphore. If it is in one already, that wait is cut short as if its time were up.

// Cancelled is PTHREAD_CANCELED, the Result of a thread that was cancelled.
const Cancelled = 1

// Cancellation is a thread's part in pthread_cancel.
type Cancellation struct {
	// CancelDisabled holds a request back.
	CancelDisabled bool
	// Cleanups run, the last first, if the thread exits or is cancelled.
	Cleanups []func()

	cancelRequested, atCancellationPoint bool
}

func (c *Cancellation) mustEnd() bool { return c.cancelRequested && !c.CancelDisabled }

// Cancel asks a thread to end.
func (s *Scheduler) Cancel(t *Thread) {
	t.cancelRequested = true
	if t.mustEnd() && t.atCancellationPoint {
		t.TimeOut()
	}
}

// TestCancel ends the current thread if it has been asked to. The debugger's expressions are not the thread's own code.
func (s *Scheduler) TestCancel() {
	if s.Current.mustEnd() && !s.p.Trying() {
		s.Exit(Cancelled)
	}
}

// Cancellable does a wait that a request skips or cuts short. TestCancel has to follow.
func (s *Scheduler) Cancellable(wait func()) {
	t := s.Current
	if t.mustEnd() && !s.p.Trying() {
		return
	}
	t.atCancellationPoint = true
	wait()
	t.atCancellationPoint = false
}

// PopCleanup removes the latest of the current thread's Cleanups, which must have one, and returns it.
func (c *Cancellation) PopCleanup() func() { return popLast(&c.Cleanups) }

func popLast(stack *[]func()) func() {
	last := len(*stack) - 1
	top := (*stack)[last]
	*stack = (*stack)[:last]
	return top
}
