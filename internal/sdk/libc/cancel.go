package libc

import (
	"rtdb/internal/pick"
	"rtdb/internal/sdk/builtin"
	"rtdb/internal/sdk/threads"
	"rtdb/machine"
)

var pthreadCancelHeader = builtin.Header{
	Path: "pthread.h", Module: threads.LibPthread,
	Text: []string{
		"#define PTHREAD_CANCEL_ENABLE 1", "#define PTHREAD_CANCEL_DISABLE 0", "#define PTHREAD_CANCEL_DEFERRED 2",
		"#define PTHREAD_CANCEL_ASYNCHRONOUS 0", "#define PTHREAD_CANCELED ((void *)1)",
		"#define pthread_cleanup_push(routine, argument) { __pthread_cleanup_push(routine, argument);",
		"#define pthread_cleanup_pop(execute) __pthread_cleanup_pop(execute); }",
	},
	Functions: []row{
		{"int pthread_cancel(pthread_t thread)", pthreadCancel},
		{"void pthread_testcancel(void)", func(c *call) { threads.Of(c.Process).TestCancel() }},
		{"int pthread_setcancelstate(int state, int *old)", setCancelState},
		{"int pthread_setcanceltype(int type, int *old)", setCancelType},
		{"void __pthread_cleanup_push(void (*routine)(void *), void *argument)", pushCleanup},
		{"void __pthread_cleanup_pop(int execute)", popCleanup},
	},
}

const cancelDisable, cancelEnable, cancelAsynchronous, cancelDeferred = 0, 1, 0, 2

func pthreadCancel(c *call) {
	s, t := threads.Of(c.Process), pthreadsOf(c).running[c.Arg(0)]
	switch {
	case c.Arg(0) == s.Main.Handle:
		s.Cancel(s.Main)
	case t != nil:
		s.Cancel(t)
	case pthreadsOf(c).joinable[c.Arg(0)] != nil: // it has ended already
	case liveThread(c, c.Arg(0)) != nil:
		c.NotSimulated("pthread_cancel of a thread that pthread_create did not make")
	default:
		c.Return(eNoProcess)
		return
	}
	c.Return(0)
}

func setCancelState(c *call) {
	t, state := threads.Of(c.Process).Current, c.IntArg(0)
	if state != cancelDisable && state != cancelEnable {
		c.Return(eInvalid)
		return
	}
	returnOld(c, pick.If[uint32](t.CancelDisabled, cancelDisable, cancelEnable))
	t.CancelDisabled = state == cancelDisable
}

func setCancelType(c *call) {
	switch c.IntArg(0) {
	case cancelAsynchronous:
		c.NotSimulated("rtdb cancels a thread only at a cancellation point, so not with PTHREAD_CANCEL_ASYNCHRONOUS")
	case cancelDeferred:
		returnOld(c, cancelDeferred)
	default:
		c.Return(eInvalid)
	}
}

// returnOld succeeds, and stores a setting through the second argument unless that is null.
func returnOld(c *call, setting uint32) {
	if c.Arg(1) != 0 {
		c.Mem.SetU32(c.Arg(1), setting)
	}
	c.Return(0)
}

func pushCleanup(c *call) {
	p, t := c.Process, threads.Of(c.Process).Current
	routine, argument := c.Arg(0), c.Arg(1)
	if len(t.Cleanups) == machine.MaxPending {
		c.NotSimulated("a thread has more than 1,048,576 cleanup handlers, which is rtdb's limit")
	}
	t.Cleanups = append(t.Cleanups, func() { p.InvokePointer(routine, argument) })
}

func popCleanup(c *call) {
	t := threads.Of(c.Process).Current
	if len(t.Cleanups) == 0 {
		return
	}
	cleanUp := t.PopCleanup()
	if c.IntArg(0) != 0 {
		cleanUp()
	}
}
