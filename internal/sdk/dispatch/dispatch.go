// Package dispatch is GCD and Foundation's threads, run loops, timers,
// operations and locks: the classes and functions over package threads.
package dispatch

import (
	"fmt"

	"rtdb/internal/sdk/builtin"
	"rtdb/internal/sdk/foundation"
	"rtdb/internal/sdk/threads"
)

type (
	call    = builtin.Call
	process = builtin.Process
	row     = builtin.Row
)

// Headers lists the library's headers.
func Headers() []builtin.Header {
	return []builtin.Header{
		queuePart, blockPart, waitingPart, sourcePart, threadHeader, runLoopHeader, portHeader, coreRunLoopHeader,
		qualityPart, timerHeader, notificationQueueHeader, lockHeader, operationHeader,
		{Path: "dispatch/queue.h", Includes: []string{dispatchPath}},
		{Path: "dispatch/once.h", Includes: []string{dispatchPath}},
	}
}

const dispatchPath, clientCallout = "dispatch/dispatch.h", "_dispatch_client_callout"

var foundationBasics = []string{"Foundation/NSObject.h", "Foundation/NSDate.h", "Foundation/NSString.h"}

// state ties objects, by address, to their part in the scheduler.
type state struct {
	*threads.Scheduler
	p *process

	queues            map[uint64]*queue
	mainQueue         *queue
	globalQueues      map[threads.Quality]*queue
	notices           map[uint64][]func() // the jobs to submit, by group
	wrapperDescriptor uint64              // of the blocks that dispatch_block_create makes
	sources           map[uint64]*source
	contexts          map[uint64]objectContext // of queues and sources

	threads      map[*threads.Thread]*thread
	threadOf     map[uint64]*thread // by NSThread and by NSRunLoop
	threadsNamed int
	hasDetached  bool             // an NSThread
	items        map[uint64]*item // timers, observers and sources

	queuedNotifications map[uint64][]*threads.Item // by NSNotificationQueue

	operationQueues map[uint64]*operationQueue
	operations      map[uint64]*operation
	mainOperations  uint64
}

func (s *state) Init(p *process) {
	*s = state{
		Scheduler: threads.Of(p), p: p,
		queues: map[uint64]*queue{}, globalQueues: map[threads.Quality]*queue{},
		notices: map[uint64][]func(){},
		sources: map[uint64]*source{}, contexts: map[uint64]objectContext{},
		queuedNotifications: map[uint64][]*threads.Item{},
		threads:             map[*threads.Thread]*thread{}, threadOf: map[uint64]*thread{}, items: map[uint64]*item{},
		operationQueues: map[uint64]*operationQueue{}, operations: map[uint64]*operation{},
	}
}

func stateOf(c *call) *state { return builtin.StateOf[state](c.Process) }

// liveArg gives the Go side of the object that is the i'th argument, and stops the program if it has none.
func liveArg[T any](c *call, i int, byObject map[uint64]*T, complaint string) *T {
	found := byObject[c.Arg(i)]
	if found == nil {
		c.BadAccess(c.Arg(i), c.Frame.Fn.Name+" "+complaint)
	}
	return found
}

// callOut runs body in an autorelease pool, under a frame of that name.
func (s *state) callOut(module, frameName string, body func()) {
	frame := s.p.EnterNamed(module, frameName)
	s.p.WithPool(body)
	s.p.Leave(frame)
}

// clientJob runs body as GCD runs a block from a queue.
func (s *state) clientJob(body func()) *threads.Job {
	return &threads.Job{Run: func() { s.callOut(builtin.LibDispatch, clientCallout, body) }}
}

// storeBlock keeps a copy of a block in an ivar.
func storeBlock(p *process, addr, block uint64) {
	p.StoreStrong(addr, 0)
	p.Mem.SetU64(addr, p.CopyBlock(block))
}

// flag is the getter of a one-byte ivar.
func flag(offset uint64) builtin.Func {
	return func(c *call) { c.ReturnBool(c.Flag(offset)) }
}

// acquiringFlag is flag for one that says that what was released at self has happened.
func acquiringFlag(offset uint64) builtin.Func {
	return func(c *call) {
		c.Races.AcquireAt(c.Self())
		c.ReturnBool(c.Flag(offset))
	}
}

// describeNamed is NSObject's description, and then in braces some fields, each with its comma, and the name.
func describeNamed(c *call, fields string) {
	name := "nil"
	text := c.Send(c.Self(), "name")
	if text != 0 {
		name = "'" + foundation.GoString(c.Process, text) + "'"
	}
	foundation.ReturnString(c, plainDescription(c)+"{"+fields+"name = "+name+"}")
}

func plainDescription(c *call) string {
	return fmt.Sprintf("<%s: %#x>", c.ClassName(c.Send(c.Self(), "class")), c.Self())
}
