package threads

import (
	"slices"
	"time"

	"rtdb/internal/sdk/builtin"
	"rtdb/machine"
)

// A job passes through lanes as a block passes through GCD's queues. It waits in its own lane until that admits it,
// then in that lane's target, and so on, and it occupies every one of them until it has run. From the last it goes
// to the main thread, to the thread that is waiting to run it, or to a worker.

// Lane is a queue of jobs.
type Lane struct {
	Serial bool
	// Label is what the debugger shows for a thread that runs one of the lane's jobs.
	Label string
	// Object is the dispatch queue or operation queue that the lane belongs to, if any.
	Object uint64
	// Target, if set, is the lane that admitted jobs go on to.
	Target  *Lane
	Quality Quality

	suspended int
	waiting   []*Job
	admitted  int
	exclusive *Job // the admitted one, if that runs alone
	// exclusiveDone is for all later jobs to acquire, and allDone for the next that runs alone.
	exclusiveDone, allDone machine.Clock
}

// Job is something to do on a lane.
type Job struct {
	Run func()
	// Barrier makes the job run alone in its own lane.
	Barrier bool
	// Quality, if it is not set, comes from the lane.
	Quality Quality

	lane     *Lane
	occupied []*Lane
	caller   *Thread // that waits in Sync
	runner   *Thread
	finished bool
	clock    machine.Clock
}

// Submit adds a job to the end of a lane.
func (s *Scheduler) Submit(lane *Lane, job *Job) {
	if max(len(lane.waiting), len(s.backlog)) >= machine.MaxPending {
		s.p.NotSimulated("more than 1,048,576 blocks are waiting in one queue, which is rtdb's limit")
	}
	s.Prepare(lane, job)()
}

// Prepare is Submit for later. What it returns may be a timer's Fire.
func (s *Scheduler) Prepare(lane *Lane, job *Job) (submit func()) {
	job.lane = lane
	if job.Quality == Unspecified {
		job.Quality = s.qualityFor(lane)
	}
	s.p.Races.Release(&job.clock)
	return func() { s.enqueue(lane, job) }
}

// SubmitAt is Submit at a time.
func (s *Scheduler) SubmitAt(due time.Duration, lane *Lane, job *Job) {
	s.p.SetTimer(&machine.Timer{Due: due, Fire: s.Prepare(lane, job)})
}

// Suspend adds change to the count of a lane's suspensions, and gives the new count.
func (s *Scheduler) Suspend(lane *Lane, change int) int {
	lane.suspended += change
	if lane.suspended == 0 {
		s.p.WakeAll(lane.Object)
		s.admit(lane)
	}
	return lane.suspended
}

func (s *Scheduler) enqueue(lane *Lane, job *Job) {
	lane.waiting = append(lane.waiting, job)
	s.admit(lane)
}

func (job *Job) runsAloneIn(lane *Lane) bool { return lane.Serial || job.Barrier && lane == job.lane }

// admit passes on as many of the lane's first jobs as can run together.
func (s *Scheduler) admit(lane *Lane) {
	for len(lane.waiting) > 0 && lane.suspended == 0 && lane.exclusive == nil {
		job := lane.waiting[0]
		if job.runsAloneIn(lane) {
			if lane.admitted > 0 {
				return
			}
			lane.exclusive = job
		}
		lane.waiting[0] = nil // so that the array does not keep the job alive
		lane.waiting = lane.waiting[1:]
		lane.admitted++
		job.occupied = append(job.occupied, lane)
		switch {
		case lane.Target != nil:
			s.enqueue(lane.Target, job)
		case lane == &s.MainLane:
			s.mainJob = job
			s.Main.WakeUp()
		case job.caller != nil:
			job.runner = job.caller
			job.caller.WakeUp()
		default:
			s.giveToWorker(job)
		}
	}
}

// run runs an admitted job on the current thread. GCD ends the process at any exception from it.
func (s *Scheduler) run(job *Job) {
	t, races := s.Current, s.p.Races
	races.Acquire(job.clock)
	for _, lane := range job.occupied {
		races.Acquire(lane.exclusiveDone)
		if lane.exclusive == job {
			races.Acquire(lane.allDone)
		}
	}
	outerLabel := t.Queue
	job.runner = t
	t.Queue = job.lane.Label
	t.jobs = append(t.jobs, job)
	// This is deferred because the debugger can abandon an expression at any depth.
	defer func() { t.Queue, t.jobs = outerLabel, t.jobs[:len(t.jobs)-1] }()
	s.p.Isolate(job.Run)
	for _, lane := range job.occupied {
		races.Release(&lane.allDone)
		if lane.exclusive == job {
			races.Release(&lane.exclusiveDone)
		}
	}
	if job.caller != nil {
		races.Release(&job.clock)
	}
}

// vacate takes a job that is over out of its lanes.
func (s *Scheduler) vacate(job *Job) {
	job.finished = true
	for _, lane := range slices.Backward(job.occupied) {
		lane.admitted--
		lane.exclusive = nil
		s.admit(lane)
	}
	if job.caller != nil {
		job.caller.WakeUp()
	}
}

// drainMainLane runs the main queue's jobs, but not those that they add.
func (s *Scheduler) drainMainLane() {
	for count := 1 + len(s.MainLane.waiting); count > 0 && s.mainJob != nil; count-- {
		job := s.mainJob
		s.mainJob = nil
		s.run(job)
		s.vacate(job)
	}
}

// Lane is the one whose job the thread is running, or nil.
func (t *Thread) Lane() *Lane {
	if len(t.jobs) == 0 {
		return nil
	}
	return t.jobs[len(t.jobs)-1].lane
}

// blocker is the thread that a job for the lane would have to wait for, if one is known.
func (s *Scheduler) blocker(lane *Lane) *Thread {
	for ; lane != nil; lane = lane.Target {
		if lane.exclusive != nil && lane.exclusive.runner != nil {
			return lane.exclusive.runner
		}
		if lane == &s.MainLane {
			return s.Main
		}
	}
	return nil
}

// Owns reports whether a job that the current thread waited for in the lane could never start.
func (s *Scheduler) Owns(lane *Lane) bool { return s.blocker(lane) == s.Current }

// SyncFrames are where dispatch_sync waits for its turn.
var SyncFrames = []string{"_dispatch_sync_f_slow", "__DISPATCH_WAIT_FOR_QUEUE__"}

// Sync runs a job in its turn and returns after it. That is on the current thread, unless it ends in the main queue.
func (s *Scheduler) Sync(lane *Lane, job *Job) {
	t := s.Current
	job.caller = t
	s.Submit(lane, job)
	isDue := func() bool { return job.runner == t || job.finished }
	if !isDue() {
		w := machine.Wait{On: t.WakePort(), For: "the queue '" + lane.Label + "'", Holder: func() *machine.Thread {
			if blocker := s.blocker(lane); blocker != nil {
				return blocker.Thread
			}
			return nil
		}}
		s.Under(builtin.LibDispatch, SyncFrames, func() { s.WaitFor("__ulock_wait", w, Forever, isDue) })
	}
	if job.finished {
		s.p.Races.Acquire(job.clock)
		return
	}
	defer s.vacate(job)
	s.run(job)
}

// Cores is how many threads share the calls of an Apply.
const Cores = 8

// Apply calls body with each number below count, and returns after them all. If the lane lets jobs run together,
// workers take some of the calls.
func (s *Scheduler) Apply(lane *Lane, count uint64, body func(i uint64)) {
	caller, races := s.Current, s.p.Races
	var taken, finished uint64
	var clock machine.Clock
	share := func() {
		for first := true; taken < count; first = false {
			i := taken
			taken++
			if first {
				s.p.Yield() // or the first thread would be through a short loop before the next began
			}
			s.p.WithPool(func() { body(i) })
			finished++
		}
		races.Release(&clock)
		caller.WakeUp()
	}
	// The caller has been admitted already, so its helpers do not queue behind a barrier that came since.
	helpers := &Lane{Label: lane.Label, Object: lane.Object, Quality: lane.Quality}
	for i := uint64(1); i < min(count, Cores) && !lane.isOneAtATime(); i++ {
		s.Submit(helpers, &Job{Run: share})
	}
	share()
	w := machine.Wait{On: caller.WakePort(), For: "the other calls of dispatch_apply"}
	s.WaitFor("__ulock_wait", w, Forever, func() bool { return finished == count })
	races.Acquire(clock)
}

func (lane *Lane) isOneAtATime() bool {
	return lane.Serial || lane.Target != nil && lane.Target.isOneAtATime()
}
