package dispatch

import (
	"rtdb/internal/pick"
	"rtdb/internal/sdk/builtin"
	"rtdb/machine"
)

const (
	// A semaphore's value or a group's count, and what the semaphore began with.
	counter, initialCount = 8, 16

	timedOut = 49 // KERN_OPERATION_TIMED_OUT
)

var waitingPart = builtin.Header{
	Path: dispatchPath, Module: builtin.LibDispatch,
	Text: []string{
		"typedef intptr_t dispatch_once_t;",
		"typedef NSObject<OS_dispatch_semaphore> *dispatch_semaphore_t;",
		"typedef NSObject<OS_dispatch_group> *dispatch_group_t;",
	},
	Functions: []row{
		{"void dispatch_once(dispatch_once_t *predicate, dispatch_block_t block)", func(c *call) {
			once(c, func() { c.CallBlock(c.Arg(1)) })
		}},
		{"void dispatch_once_f(dispatch_once_t *predicate, void *context, dispatch_function_t work)", onceFunction},
		{"__attribute__((ns_returns_retained)) dispatch_semaphore_t dispatch_semaphore_create(intptr_t value)",
			createSemaphore},
		{"intptr_t dispatch_semaphore_wait(dispatch_semaphore_t semaphore, dispatch_time_t timeout)", waitOnSemaphore},
		{"intptr_t dispatch_semaphore_signal(dispatch_semaphore_t semaphore)", signalSemaphore},
		{"__attribute__((ns_returns_retained)) dispatch_group_t dispatch_group_create(void)", func(c *call) {
			c.Return(c.New("OS_dispatch_group", 0))
		}},
		{"void dispatch_group_enter(dispatch_group_t group)", func(c *call) { stateOf(c).enter(c.Arg(0)) }},
		{"void dispatch_group_leave(dispatch_group_t group)", func(c *call) { stateOf(c).leave(c.Arg(0)) }},
		{"void dispatch_group_async(dispatch_group_t group, dispatch_queue_t queue, dispatch_block_t block)",
			groupAsync},
		{"void dispatch_group_async_f(dispatch_group_t group, dispatch_queue_t queue, void *context, " +
			"dispatch_function_t work)", groupAsyncFunction},
		{"void dispatch_group_notify(dispatch_group_t group, dispatch_queue_t queue, dispatch_block_t block)",
			func(c *call) { groupNotify(c, c.Arg(0)) }},
		{"intptr_t dispatch_group_wait(dispatch_group_t group, dispatch_time_t timeout)",
			func(c *call) { waitOnGroup(c, c.Arg(0)) }},
	},
	Classes: []builtin.Class{
		{Decl: "@protocol OS_dispatch_semaphore <OS_dispatch_object>"},
		{Decl: "@protocol OS_dispatch_group <OS_dispatch_object>"},
		{
			Decl: "@interface OS_dispatch_semaphore : OS_dispatch_object", Hidden: true, Size: initialCount + 8,
			Ivars:   []builtin.Ivar{{"long dsema_value", counter}, {"long dsema_orig", initialCount}},
			Methods: []row{{"- (void)dealloc", deallocSemaphore}},
		},
		{Decl: "@interface OS_dispatch_group : OS_dispatch_object", Hidden: true, Size: counter + 8,
			Ivars: []builtin.Ivar{{"long dg_value", counter}}},
	},
}

func once(c *call, work func()) {
	s := stateOf(c)
	if s.IsDoingOnce(c.Arg(0)) {
		c.Trap(clientBug + "trying to lock recursively: dispatch_once was called from its own block (a deadlock)")
	}
	s.Once(c.Arg(0), "dispatch_once", func() { s.Under(builtin.LibDispatch, []string{clientCallout}, work) })
}

func onceFunction(c *call) { once(c, func() { c.InvokePointer(c.Arg(2), c.Arg(1)) }) }

func createSemaphore(c *call) {
	c.Return(0)
	if int64(c.Arg(0)) >= 0 {
		semaphore := c.New("OS_dispatch_semaphore", 0)
		c.SetWords(semaphore+counter, []uint64{c.Arg(0), c.Arg(0)})
		c.Return(semaphore)
	}
}

func waitOnSemaphore(c *call) {
	isTaken := stateOf(c).WaitSemaphore(c.Arg(0)+counter, timeArg(c, 1))
	c.ReturnInt(pick.If(isTaken, 0, timedOut))
}

func signalSemaphore(c *call) { c.ReturnBool(stateOf(c).SignalSemaphore(c.Arg(0) + counter)) }

func deallocSemaphore(c *call) {
	if int64(c.Field(counter)) < int64(c.Field(initialCount)) {
		c.Trap(clientBug + "Semaphore object deallocated while in use")
	}
	c.FinishDealloc("OS_dispatch_semaphore")
}

func (s *state) enter(group uint64) {
	s.Add(group+counter, 1)
	s.p.Retain(group)
}

func (s *state) leave(group uint64) {
	left := s.Add(group+counter, -1)
	if left < 0 {
		s.p.Trap(clientBug + "Unbalanced call to dispatch_group_leave()")
	}
	s.p.Races.ReleaseAt(group)
	s.notify(group)
	s.p.Release(group)
}

func (s *state) notify(group uint64) {
	if s.p.Mem.U64(group+counter) != 0 {
		return
	}
	for _, submit := range s.notices[group] {
		submit()
		s.p.Retain(group) // until the job has acquired it
	}
	delete(s.notices, group)
	s.p.WakeAll(group)
}

func groupAsync(c *call) {
	s := stateOf(c)
	group := c.Arg(0)
	q := queueArg(c, 1)
	s.enter(group)
	s.Submit(q.lane, s.blockJob(q, c.Arg(2), func() { s.leave(group) }))
}

func groupAsyncFunction(c *call) {
	s, group := stateOf(c), c.Arg(0)
	s.enter(group)
	s.Submit(queueArg(c, 1).lane, functionJob(c, 2, func() { s.leave(group) }))
}

func groupNotify(c *call, group uint64) {
	s := stateOf(c)
	q := queueArg(c, 1)
	job := s.blockJob(q, c.Arg(2), nil)
	run := job.Run
	job.Run = func() {
		s.p.Races.AcquireAt(group)
		s.p.Release(group)
		run()
	}
	s.notices[group] = append(s.notices[group], s.Prepare(q.lane, job))
	s.notify(group)
}

func waitOnGroup(c *call, group uint64) {
	until := timeArg(c, 1)
	isEmpty := c.Mem.U64(group+counter) == 0
	if !isEmpty {
		isEmpty = stateOf(c).Wait("__ulock_wait", machine.Wait{On: group, For: "a group"}, until)
	}
	if !isEmpty {
		c.Return(timedOut)
		return
	}
	c.Races.AcquireAt(group)
	c.Return(0)
}
