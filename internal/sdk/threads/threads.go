// Package threads is what libc, GCD, Foundation and UIKit share above the machine's threads: starting and ending
// one, mutexes and conditions, queues with their pool of workers, and run loops. It knows none of their classes.
package threads

import (
	"math"
	"slices"
	"time"

	"rtdb/internal/sdk/builtin"
	"rtdb/machine"
)

// Forever is a time that the clock never reaches. Times count from launch.
const Forever = machine.Forever

// The libraries whose frames are on every thread.
const (
	LibPthread = "libsystem_pthread.dylib"
	LibKernel  = "libsystem_kernel.dylib"
)

// Scheduler holds one process's threads and queues.
type Scheduler struct {
	p *builtin.Process
	// Main runs main, and Current the code that is running.
	Main, Current *Thread
	// MainLane is the main queue.
	MainLane Lane

	pool
	mainJob  *Job // the one that MainLane has admitted, until the main thread takes it
	loops    []*Loop
	idlePlan *idlePlan
}

// Thread is a thread with what the libraries keep for it. The machine's part is nil until it starts.
type Thread struct {
	*machine.Thread
	// Finished is set once the thread has nothing left to run.
	Finished bool
	// Result is what pthread_join gives.
	Result  uint64
	Quality Quality
	Cancellation

	s      *Scheduler
	loop   *Loop
	jobs   []*Job // that it is running, outermost first
	next   *Job   // for a worker, the one that it has been given
	atExit []func()
	done   machine.Clock
}

// Of returns the process's scheduler.
func Of(p *builtin.Process) *Scheduler { return builtin.StateOf[Scheduler](p) }

// Init implements builtin.State.
func (s *Scheduler) Init(p *builtin.Process) {
	s.p = p
	s.Main = &Thread{Thread: p.MainThread(), s: s, Quality: UserInteractive}
	s.Current = s.Main
	s.MainLane = Lane{Serial: true, Label: s.Main.Queue, Quality: UserInteractive}
	machine.PerThread(p.Machine, &s.Current)
	p.OnIdle = s.becomeIdle
}

// NewThread returns a thread that has not started.
func (s *Scheduler) NewThread() *Thread { return &Thread{s: s} }

// Start has a new thread run body. It reports false if the process can have no more threads.
func (s *Scheduler) Start(t *Thread, stackSize uint64, body func()) bool {
	var creation machine.Clock
	s.p.Races.Release(&creation)
	t.Thread = s.p.Spawn(stackSize, func() {
		s.Current = t
		s.p.Races.Acquire(creation)
		s.Under(LibPthread, []string{"thread_start", "_pthread_start"}, func() {
			body()
			s.finishThread()
		})
	})
	return t.Thread != nil
}

// Under runs body beneath frames with those names, the outermost first.
func (s *Scheduler) Under(module string, names []string, body func()) {
	if len(names) == 0 {
		body()
		return
	}
	frame := s.p.EnterNamed(module, names[0])
	s.Under(module, names[1:], body)
	s.p.Leave(frame)
}

// AtExit has the thread call cleanUp as it ends, before those that were added earlier.
func (t *Thread) AtExit(cleanUp func()) { t.atExit = append(t.atExit, cleanUp) }

func (s *Scheduler) finishThread() {
	t := s.Current
	t.CancelDisabled = true
	s.p.Runtime.DrainPools()
	for len(t.atExit) > 0 {
		cleanUp := popLast(&t.atExit)
		cleanUp()
		s.p.Runtime.DrainPools()
	}
	s.p.Runtime.DestroySyncCache()
	s.p.Races.Release(&t.done)
	t.Finished = true
	s.p.WakeAll(t.Handle)
}

// Exit ends the current thread, with its Cleanups but none of its frames' own.
// The main thread waits for the others, and then ends the process.
func (s *Scheduler) Exit(result uint64) {
	t := s.Current
	if t.IsWorker {
		s.p.Trap("BUG IN CLIENT OF LIBPTHREAD: pthread_exit() called from a thread not created by pthread_create()")
	}
	t.Result, t.CancelDisabled = result, true
	for len(t.Cleanups) > 0 {
		t.PopCleanup()()
	}
	s.finishThread()
	if t != s.Main {
		s.p.EndThread()
	}
	for {
		at := slices.IndexFunc(s.p.Threads()[1:], func(other *machine.Thread) bool { return !other.IsWorker })
		if at < 0 {
			s.p.InvokeNamed("exit", 0)
		}
		s.waitForEnd(s.p.Threads()[1+at])
	}
}

// Join waits until a thread has finished.
func (s *Scheduler) Join(t *Thread) {
	for !t.Finished {
		s.Cancellable(func() { s.waitForEnd(t.Thread) })
		s.TestCancel()
	}
	s.p.Races.Acquire(t.done)
}

func (s *Scheduler) waitForEnd(t *machine.Thread) {
	s.Wait("__ulock_wait", machine.Wait{On: t.Handle, For: "the end of " + t.String()}, Forever)
}

// Wait is the machine's WaitUntil, in the frame of the system call that a Mac would be in.
func (s *Scheduler) Wait(systemCall string, w machine.Wait, until time.Duration) (woken bool) {
	frame := s.p.EnterNamed(LibKernel, systemCall)
	woken = s.p.WaitUntil(w, until)
	s.p.Leave(frame)
	return woken
}

// WaitFor waits until done gives true, which it reports, or the time is up. done must not call the program:
// a wake-up could be lost in between.
func (s *Scheduler) WaitFor(systemCall string, w machine.Wait, until time.Duration, done func() bool) bool {
	for !done() {
		if s.p.Uptime() >= until {
			return false
		}
		s.Wait(systemCall, w, until)
	}
	return true
}

// WakePort is the address on which the thread waits for things that have none of their own.
func (t *Thread) WakePort() uint64 { return t.Handle + 1 }

// WakeUp wakes the thread if it waits on its WakePort.
func (t *Thread) WakeUp() {
	if t.Thread != nil && !t.Finished {
		t.s.p.WakeAll(t.WakePort())
	}
}

// Sleep waits until a time.
func (s *Scheduler) Sleep(until time.Duration) {
	s.Cancellable(func() { s.Wait("__semwait_signal", machine.Wait{For: "the end of a sleep"}, until) })
	s.TestCancel()
}

// After is the time that many seconds from now.
func (s *Scheduler) After(seconds float64) time.Duration {
	const century = 100 * 365 * 24 * 60 * 60
	switch {
	case seconds > century:
		return Forever
	case seconds > 0:
		return s.p.Uptime() + time.Duration(math.Round(seconds*float64(time.Second)))
	}
	return s.p.Uptime()
}

// NextFiring keeps a repeating timer to its schedule, and skips the firings that were missed.
func NextFiring(last, interval, now time.Duration) time.Duration {
	if interval > Forever/2 {
		return Forever
	}
	return last + (max(now-last, 0)/interval+1)*interval
}
