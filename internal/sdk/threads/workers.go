package threads

import (
	"rtdb/internal/pick"
	"rtdb/internal/sdk/builtin"
	"rtdb/machine"
)

// A job that its lanes have admitted goes to an idle worker, or to a new one while GCD would make more, or else to the
// backlog, from which the next worker that is free takes it.

// pool is GCD's worker threads. One that has been made stays, idle, to the end.
type pool struct {
	workers int
	idle    []*Thread
	backlog []*Job // admitted, but with no worker yet
}

// GCD has this many workers for concurrent queues, and makes more only for serial ones.
const mostWorkers, mostWithSerial = 64, 512

func (s *Scheduler) giveToWorker(job *Job) {
	if last := len(s.idle) - 1; last >= 0 {
		worker := s.idle[last]
		s.idle = s.idle[:last]
		worker.next = job
		worker.WakeUp()
		return
	}
	if s.workers < mostWorkers || s.workers < mostWithSerial && job.lane.Serial {
		worker := &Thread{s: s, next: job}
		worker.Thread = s.p.Spawn(machine.DefaultStackSize, func() { s.work(worker) })
		if worker.Thread != nil {
			worker.IsWorker, worker.Queue = true, job.lane.Label
			s.workers++
			return
		}
	}
	s.backlog = append(s.backlog, job)
}

var (
	concurrentFrames = []string{"_dispatch_worker_thread2", "_dispatch_root_queue_drain"}
	serialFrames     = []string{
		"_dispatch_workloop_worker_thread", "_dispatch_lane_invoke", "_dispatch_lane_serial_drain",
	}
)

// work is the life of a worker.
func (s *Scheduler) work(t *Thread) {
	s.Current, t.Queue = t, ""
	s.p.EnterNamed(LibPthread, "start_wqthread")
	s.p.EnterNamed(LibPthread, "_pthread_wqthread")
	for {
		for t.next == nil {
			s.Wait("__workq_kernreturn", machine.Wait{On: t.WakePort(), For: "work", Idle: true}, Forever)
		}
		job := t.next
		t.Quality = job.Quality
		frames := pick.If(job.lane.Serial, serialFrames, concurrentFrames)
		for job.lane.suspended > 0 { // since it admitted the job
			s.Wait("__workq_kernreturn", machine.Wait{On: job.lane.Object, For: "work", Idle: true}, Forever)
		}
		s.Under(builtin.LibDispatch, frames, func() { s.run(job) })
		// The worker is free before the job's lanes are, so that it goes on with a serial one itself.
		if len(s.backlog) > 0 {
			t.next = s.backlog[0]
			s.backlog[0] = nil
			s.backlog = s.backlog[1:]
		} else {
			t.next = nil
			s.idle = append(s.idle, t)
		}
		s.vacate(job)
	}
}
