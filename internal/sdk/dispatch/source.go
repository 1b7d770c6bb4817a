package dispatch

import (
	"time"

	"rtdb/internal/pick"
	"rtdb/internal/sdk/builtin"
	"rtdb/internal/sdk/threads"
	"rtdb/machine"
)

const sourceHandler, sourceCancelHandler, sourceRegistrationHandler, sourceQueue = 8, 16, 24, 32

var sourcePart = builtin.Header{
	Path: dispatchPath, Module: builtin.LibDispatch,
	Text: []string{
		"typedef NSObject<OS_dispatch_source> *dispatch_source_t;",
		"typedef const struct dispatch_source_type_s *dispatch_source_type_t;",
		"#define DISPATCH_SOURCE_TYPE_TIMER ((dispatch_source_type_t)1)", "#define DISPATCH_TIMER_STRICT 1",
		"#define DISPATCH_SOURCE_TYPE_DATA_ADD ((dispatch_source_type_t)2)",
		"#define DISPATCH_SOURCE_TYPE_DATA_OR ((dispatch_source_type_t)3)",
		"#define DISPATCH_SOURCE_TYPE_DATA_REPLACE ((dispatch_source_type_t)4)",
	},
	Functions: []row{
		{"__attribute__((ns_returns_retained)) dispatch_source_t dispatch_source_create(dispatch_source_type_t " +
			"type, uintptr_t handle, uintptr_t mask, dispatch_queue_t queue)", createSource},
		{"void dispatch_source_set_timer(dispatch_source_t source, dispatch_time_t start, uint64_t interval, " +
			"uint64_t leeway)", setTimer},
		{"void dispatch_source_set_event_handler(dispatch_source_t source, dispatch_block_t handler)",
			func(c *call) { setHandler(c, sourceHandler) }},
		{"void dispatch_source_set_cancel_handler(dispatch_source_t source, dispatch_block_t handler)",
			func(c *call) { setHandler(c, sourceCancelHandler) }},
		{"void dispatch_source_set_registration_handler(dispatch_source_t source, dispatch_block_t handler)",
			func(c *call) {
				setHandler(c, sourceRegistrationHandler)
				sourceArg(c).arm()
			}},
		{"void dispatch_source_cancel(dispatch_source_t source)", cancelSource},
		{"void dispatch_cancel(dispatch_source_t source)", cancelSource},
		{"intptr_t dispatch_source_testcancel(dispatch_source_t source)", func(c *call) {
			c.ReturnBool(sourceArg(c).cancelled)
		}},
		{"void dispatch_source_merge_data(dispatch_source_t source, uintptr_t value)", mergeData},
		{"uintptr_t dispatch_source_get_data(dispatch_source_t source)", func(c *call) { c.Return(sourceArg(c).data) }},
		{"void dispatch_activate(dispatch_object_t object)", activate},
	},
	Classes: []builtin.Class{
		{Decl: "@protocol OS_dispatch_source <OS_dispatch_object>"},
		{Decl: "@interface OS_dispatch_source : OS_dispatch_object", Hidden: true, Size: sourceQueue + 8,
			Methods: []row{{"- (void)dealloc", deallocSource}}},
	},
}

// The values of the DISPATCH_SOURCE_TYPE macros.
const timerSource, addingSource, orSource = 1, 2, 3

// source is a timer source or a data source. Its queue does not retain it, so one that is released stops.
type source struct {
	s      *state
	object uint64
	queue  *queue
	kind   uint64
	// pending is what has been merged since the handler last began, and data what that was given.
	pending, data     uint64
	next, interval    time.Duration
	suspended         int
	active, cancelled bool
	running           bool // its handler, which never runs beside itself or the cancel handler
	timer             machine.Timer
	// armed counts the changes to the timer, so that a job from before one does nothing.
	armed int
	// timed is object while the source can fire, and else 0.
	timed uint64
}

func createSource(c *call) {
	s := stateOf(c)
	made := &source{s: s, object: c.New("OS_dispatch_source", 0), queue: queueOrDefaultArg(c, 3), next: threads.Forever,
		suspended: 1, kind: c.Arg(0), interval: threads.Forever}
	c.StoreStrong(made.object+sourceQueue, made.queue.object)
	s.sources[made.object] = made
	c.Return(made.object)
}

func sourceArg(c *call) *source {
	return liveArg(c, 0, stateOf(c).sources, "was given something that is not a live source")
}

func setHandler(c *call, offset uint64) {
	storeBlock(c.Process, sourceArg(c).object+offset, c.Arg(1))
	c.Races.ReleaseAt(c.Arg(0))
}

func setTimer(c *call) {
	src := sourceArg(c)
	src.next = timeArg(c, 1)
	src.interval = time.Duration(min(max(c.Arg(2), 1), uint64(threads.Forever)))
	src.arm()
}

// mergeData makes a data source due, as if it were a timer that fires once.
func mergeData(c *call) {
	src, value := sourceArg(c), c.Arg(1)
	switch src.kind {
	case addingSource:
		src.pending += value
	case orSource:
		src.pending |= value
	default:
		src.pending = value
	}
	c.Races.ReleaseAt(src.object)
	if src.pending != 0 && src.next == threads.Forever {
		src.next = c.Uptime()
		src.arm()
	}
}

func activate(c *call) {
	s := stateOf(c)
	if src := s.sources[c.Arg(0)]; src != nil && !src.active {
		changeSuspension(c, -1)
	} else if q := s.queues[c.Arg(0)]; q != nil && q.isInactive {
		q.isInactive = false
		s.Suspend(q.lane, -1)
	}
}

// arm makes the machine's timer agree with the source.
func (src *source) arm() {
	s := src.s
	s.p.StopTimer(&src.timer)
	src.armed++
	src.active = src.active || src.suspended == 0
	src.setTimed(src.suspended == 0 && !src.cancelled)
	if src.suspended > 0 || src.cancelled || src.running {
		return
	}
	if handler := s.p.Mem.U64(src.object + sourceRegistrationHandler); handler != 0 {
		s.submitBlock(src.queue, handler)
		s.p.StoreStrong(src.object+sourceRegistrationHandler, 0)
	}
	armed := src.armed
	src.timer.Due, src.timer.Repeats = src.next, src.interval != threads.Forever
	src.timer.Fire = s.Prepare(src.queue.lane, s.clientJob(func() {
		if src.armed == armed {
			src.fire()
		}
	}))
	s.p.SetTimer(&src.timer)
}

// setTimed makes a source that can still fire reachable through its timer, so that it does not count as a leak.
func (src *source) setTimed(canFire bool) {
	now := pick.If(canFire, src.object, 0)
	src.s.p.Timed.Replace(src.timed, now)
	src.timed = now
}

func (src *source) fire() {
	p := src.s.p
	p.Retain(src.object)
	src.data, src.pending = src.pending, 0
	if src.kind == timerSource { // the number of times that it was due
		src.data = 1 + uint64((p.Uptime()-src.next)/src.interval)
	}
	src.next = threads.NextFiring(src.next, src.interval, p.Uptime())
	src.running = true
	p.Races.AcquireAt(src.object)
	handler := p.Retain(p.Mem.U64(src.object + sourceHandler))
	if handler != 0 {
		p.CallBlock(handler)
		p.Release(handler)
	}
	src.running = false
	src.arm()
	if src.cancelled {
		src.finishCancelling()
	}
	p.Release(src.object)
}

func cancelSource(c *call) {
	src := sourceArg(c)
	src.cancelled = true
	src.arm()
	if !src.running {
		src.finishCancelling()
	}
}

func (src *source) finishCancelling() {
	s, p := src.s, src.s.p
	if handler := p.Mem.U64(src.object + sourceCancelHandler); handler != 0 {
		s.submitBlock(src.queue, handler)
	}
	p.Retain(src.object)
	p.StoreStrong(src.object+sourceCancelHandler, 0)
	p.StoreStrong(src.object+sourceHandler, 0)
	p.Release(src.object)
}

func deallocSource(c *call) {
	src := sourceArg(c)
	if !src.active {
		c.Trap(clientBug + "Release of an inactive object")
	} else if src.suspended > 0 {
		c.Trap(clientBug + "Release of a suspended object")
	}
	src.cancelled = true
	src.arm()
	delete(stateOf(c).sources, c.Self())
	c.FinishDealloc("OS_dispatch_source", sourceHandler, sourceCancelHandler, sourceRegistrationHandler, sourceQueue)
}
