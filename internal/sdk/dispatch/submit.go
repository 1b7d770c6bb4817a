package dispatch

import (
	"time"

	"rtdb/internal/sdk/builtin"
	"rtdb/internal/sdk/threads"
)

// This file turns a block or a C function into a job, and gives that to a queue: now, at a time, or to wait for.

// blockJob owns a copy of the block, and the queue, until it has run. Then it calls done, if that is set.
func (s *state) blockJob(q *queue, block uint64, done func()) *threads.Job {
	p := s.p
	if block == 0 {
		p.BadAccess(0x10, "the block is nil")
	}
	block = p.CopyBlock(block)
	p.Retain(q.object)
	return s.clientJob(func() {
		frame := p.EnterNamed(builtin.LibDispatch, "_dispatch_call_block_and_release", block)
		p.CallBlock(block)
		p.Release(block)
		p.Leave(frame)
		p.Release(q.object)
		if done != nil {
			done()
		}
	})
}

func (s *state) submitBlock(q *queue, block uint64) { s.Submit(q.lane, s.blockJob(q, block, nil)) }

func async(barrier bool) builtin.Func {
	return func(c *call) {
		s, q := stateOf(c), queueArg(c, 0)
		job := s.blockJob(q, c.Arg(1), nil)
		job.Barrier = (barrier || s.isBarrier(c.Arg(1))) && !q.isGlobal
		s.Submit(q.lane, job)
	}
}

// functionJob calls the function that follows the context, which is the i'th argument. Then it calls done, if set.
func functionJob(c *call, i int, done func()) *threads.Job {
	p := c.Process
	context := c.Arg(i)
	work := c.CodeAddress(c.Arg(i + 1))
	p.Roots.Replace(0, context)
	return stateOf(c).clientJob(func() {
		p.Invoke(work, context)
		p.Roots.Replace(context, 0)
		if done != nil {
			done()
		}
	})
}

func asyncFunction(barrier bool) builtin.Func {
	return func(c *call) {
		q := queueArg(c, 0)
		job := functionJob(c, 1, nil)
		job.Barrier = barrier && !q.isGlobal
		stateOf(c).Submit(q.lane, job)
	}
}

func (s *state) sync(q *queue, barrier bool, work func()) {
	if s.Owns(q.lane) {
		s.Under(builtin.LibDispatch, threads.SyncFrames, func() {
			s.p.Trap(clientBug + "dispatch_sync called on queue already owned by current thread (a deadlock)")
		})
	}
	s.Sync(q.lane, &threads.Job{Barrier: barrier && !q.isGlobal, Run: func() {
		s.Under(builtin.LibDispatch, []string{clientCallout}, work)
	}})
}

func syncBlock(barrier bool) builtin.Func {
	return func(c *call) { stateOf(c).sync(queueArg(c, 0), barrier, func() { c.CallBlock(c.Arg(1)) }) }
}

func syncFunction(barrier bool) builtin.Func {
	return func(c *call) {
		stateOf(c).sync(queueArg(c, 0), barrier, func() { c.InvokePointer(c.Arg(2), c.Arg(1)) })
	}
}

func apply(c *call, body func(i uint64)) {
	s, q := stateOf(c), queueOrDefaultArg(c, 1)
	s.sync(q, false, func() { s.Apply(q.lane, c.Arg(0), body) })
}

func after(c *call) {
	s, q := stateOf(c), queueArg(c, 1)
	s.SubmitAt(timeArg(c, 0), q.lane, s.blockJob(q, c.Arg(2), nil))
}

// timeArg reads a dispatch_time_t, which here counts nanoseconds from launch.
func timeArg(c *call, i int) time.Duration {
	if c.Arg(i) == 0 {
		return c.Uptime()
	}
	return time.Duration(min(c.Arg(i), uint64(threads.Forever)))
}

func laterTime(c *call, from time.Duration) {
	delta := time.Duration(c.Arg(1))
	overflows := delta > 0 && from > threads.Forever-delta
	if from == threads.Forever || overflows {
		c.ReturnInt(-1)
	} else {
		c.Return(uint64(max(from+delta, 1)))
	}
}

func wallTime(c *call) {
	from := c.Uptime()
	if spec := c.Arg(0); spec != 0 {
		date := time.Unix(int64(c.Mem.U64(spec)), int64(c.Mem.U64(spec+8)))
		from = stateOf(c).After(date.Sub(c.Now()).Seconds())
	}
	laterTime(c, from)
}
