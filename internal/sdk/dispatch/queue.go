package dispatch

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"rtdb/internal/pick"
	"rtdb/internal/sdk/builtin"
	"rtdb/internal/sdk/foundation"
	"rtdb/internal/sdk/threads"
)

// A dispatch queue is an object around a threads.Lane, which does the ordering. What this file adds is GCD's ownership,
// in which a job keeps its block and its queue alive, and its checks of a client's mistakes.

const queueLabel = 8

var queuePart = builtin.Header{
	Path: dispatchPath, Module: builtin.LibDispatch,
	Includes: []string{"objc/NSObject.h", "stdint.h", "stdbool.h", "stddef.h", "unistd.h", "time.h"},
	Text: []string{
		"typedef NSObject<OS_dispatch_object> *dispatch_object_t;",
		"typedef NSObject<OS_dispatch_queue> *dispatch_queue_t;",
		"typedef dispatch_queue_t dispatch_queue_main_t;", "typedef dispatch_queue_t dispatch_queue_global_t;",
		"typedef struct dispatch_queue_attr_s *dispatch_queue_attr_t;", "typedef uint64_t dispatch_time_t;",
		"typedef void (^dispatch_block_t)(void);", "typedef void (*dispatch_function_t)(void *);",
		"typedef dispatch_queue_t dispatch_queue_serial_t;", "typedef dispatch_queue_t dispatch_queue_concurrent_t;",
		"typedef long dispatch_queue_priority_t;", "#define DISPATCH_NOESCAPE",
		"#define OS_OBJECT_USE_OBJC 1", "#define OS_OBJECT_HAVE_OBJC_SUPPORT 1",
		"#define DISPATCH_QUEUE_SERIAL NULL", "#define DISPATCH_QUEUE_CONCURRENT ((dispatch_queue_attr_t)1)",
		"#define DISPATCH_QUEUE_SERIAL_INACTIVE ((dispatch_queue_attr_t)2)",
		"#define DISPATCH_QUEUE_CONCURRENT_INACTIVE ((dispatch_queue_attr_t)3)",
		// Every block has a pool of its own, so there is no other frequency to ask for.
		"typedef enum { DISPATCH_AUTORELEASE_FREQUENCY_INHERIT, DISPATCH_AUTORELEASE_FREQUENCY_WORK_ITEM } " +
			"dispatch_autorelease_frequency_t;",
		"#define DISPATCH_QUEUE_SERIAL_WITH_AUTORELEASE_POOL DISPATCH_QUEUE_SERIAL",
		"#define DISPATCH_QUEUE_CONCURRENT_WITH_AUTORELEASE_POOL DISPATCH_QUEUE_CONCURRENT",
		"#define DISPATCH_QUEUE_PRIORITY_HIGH 2", "#define DISPATCH_QUEUE_PRIORITY_DEFAULT 0",
		"#define DISPATCH_QUEUE_PRIORITY_LOW (-2)", "#define DISPATCH_QUEUE_PRIORITY_BACKGROUND INT16_MIN",
		"#define DISPATCH_CURRENT_QUEUE_LABEL NULL", "#define DISPATCH_TARGET_QUEUE_DEFAULT NULL",
		"#define DISPATCH_APPLY_AUTO NULL",
		"#define DISPATCH_TIME_NOW (0ull)", "#define DISPATCH_TIME_FOREVER (~0ull)",
		"#define NSEC_PER_SEC 1000000000ull", "#define NSEC_PER_MSEC 1000000ull", "#define NSEC_PER_USEC 1000ull",
		"#define USEC_PER_SEC 1000000ull", "#define MSEC_PER_SEC 1000ull",
	},
	Functions: []row{
		{"dispatch_queue_main_t dispatch_get_main_queue(void)", func(c *call) { c.Return(stateOf(c).main().object) }},
		{"dispatch_queue_global_t dispatch_get_global_queue(intptr_t priority, uintptr_t flags)", getGlobalQueue},
		{"dispatch_queue_t dispatch_get_current_queue(void)", func(c *call) {
			c.Return(stateOf(c).currentQueue().object)
		}},
		{"__attribute__((ns_returns_retained)) dispatch_queue_t dispatch_queue_create(const char *label, " +
			"dispatch_queue_attr_t attributes)", createQueue},
		{"__attribute__((ns_returns_retained)) dispatch_queue_t dispatch_queue_create_with_target(const char " +
			"*label, dispatch_queue_attr_t attributes, dispatch_queue_t target)", createWithTarget},
		{"void dispatch_set_target_queue(dispatch_object_t object, dispatch_queue_t target)", setTargetQueue},
		{"dispatch_queue_attr_t dispatch_queue_attr_make_with_autorelease_frequency(dispatch_queue_attr_t " +
			"attributes, dispatch_autorelease_frequency_t frequency)", builtin.Identity},
		{"dispatch_queue_attr_t dispatch_queue_attr_make_initially_inactive(dispatch_queue_attr_t attributes)",
			func(c *call) { c.Return(c.Arg(0) | inactiveAttribute) }},
		{"void dispatch_set_context(dispatch_object_t object, void *context)", setContext},
		{"void *dispatch_get_context(dispatch_object_t object)",
			func(c *call) { c.Return(stateOf(c).contexts[c.Arg(0)].value) }},
		{"void dispatch_set_finalizer_f(dispatch_object_t object, dispatch_function_t finalizer)", setFinalizer},
		{"const char *dispatch_queue_get_label(dispatch_queue_t queue)", getLabel},
		{"void dispatch_queue_set_specific(dispatch_queue_t queue, const void *key, void *value, " +
			"dispatch_function_t destructor)", setSpecific},
		{"void *dispatch_queue_get_specific(dispatch_queue_t queue, const void *key)", func(c *call) {
			c.Return(queueArg(c, 0).specific[c.Arg(1)].value)
		}},
		{"void *dispatch_get_specific(const void *key)", getSpecific},
		{"void dispatch_async(dispatch_queue_t queue, dispatch_block_t block)", async(false)},
		{"void dispatch_barrier_async(dispatch_queue_t queue, dispatch_block_t block)", async(true)},
		{"void dispatch_async_f(dispatch_queue_t queue, void *context, dispatch_function_t work)",
			asyncFunction(false)},
		{"void dispatch_barrier_async_f(dispatch_queue_t queue, void *context, dispatch_function_t work)",
			asyncFunction(true)},
		{"void dispatch_after_f(dispatch_time_t when, dispatch_queue_t queue, void *context, dispatch_function_t work)",
			func(c *call) { stateOf(c).SubmitAt(timeArg(c, 0), queueArg(c, 1).lane, functionJob(c, 2, nil)) }},
		{"void dispatch_sync(dispatch_queue_t queue, dispatch_block_t block)", syncBlock(false)},
		{"void dispatch_barrier_sync(dispatch_queue_t queue, dispatch_block_t block)", syncBlock(true)},
		{"void dispatch_sync_f(dispatch_queue_t queue, void *context, dispatch_function_t work)",
			syncFunction(false)},
		{"void dispatch_barrier_sync_f(dispatch_queue_t queue, void *context, dispatch_function_t work)",
			syncFunction(true)},
		{"void dispatch_async_and_wait(dispatch_queue_t queue, dispatch_block_t block)", syncBlock(false)},
		{"void dispatch_barrier_async_and_wait(dispatch_queue_t queue, dispatch_block_t block)", syncBlock(true)},
		{"void dispatch_apply_f(size_t count, dispatch_queue_t queue, void *context, void (*work)(void *, size_t))",
			func(c *call) { apply(c, func(i uint64) { c.InvokePointer(c.Arg(3), c.Arg(2), i) }) }},
		{"void dispatch_apply(size_t count, dispatch_queue_t queue, void (^block)(size_t))",
			func(c *call) { apply(c, func(i uint64) { c.CallBlock(c.Arg(2), i) }) }},
		{"void dispatch_after(dispatch_time_t when, dispatch_queue_t queue, dispatch_block_t block)", after},
		{"dispatch_time_t dispatch_time(dispatch_time_t when, int64_t nanoseconds)", func(c *call) {
			laterTime(c, timeArg(c, 0))
		}},
		{"dispatch_time_t dispatch_walltime(const struct timespec *when, int64_t nanoseconds)", wallTime},
		{"void dispatch_assert_queue(dispatch_queue_t queue)", func(c *call) { assertQueue(c, true) }},
		{"void dispatch_assert_queue_not(dispatch_queue_t queue)", func(c *call) { assertQueue(c, false) }},
		{"void dispatch_main(void)", func(c *call) { stateOf(c).RunMainLoop(threads.QueueMode) }},
		{"void dispatch_suspend(dispatch_object_t object)", func(c *call) { changeSuspension(c, 1) }},
		{"void dispatch_resume(dispatch_object_t object)", func(c *call) { changeSuspension(c, -1) }},
		{"void dispatch_retain(dispatch_object_t object)", func(c *call) { c.Retain(c.Arg(0)) }},
		{"void dispatch_release(dispatch_object_t object)", func(c *call) { c.Release(c.Arg(0)) }},
	},
	Classes: []builtin.Class{
		{Decl: "@protocol OS_dispatch_object <NSObject>"},
		{Decl: "@protocol OS_dispatch_queue <OS_dispatch_object>"},
		{Decl: "@interface OS_object : NSObject"},
		{Decl: "@interface OS_dispatch_object : OS_object", Hidden: true,
			Methods: []row{{"- (void)dealloc", finalize}}},
		{
			Decl: "@interface OS_dispatch_queue : OS_dispatch_object", Hidden: true, Size: queueLabel + 8,
			Ivars:   []builtin.Ivar{{"const char *dq_label", queueLabel}},
			Methods: []row{{"- (NSString *)description", describeQueue}, {"- (void)dealloc", deallocQueue}},
		},
		{Decl: "@interface OS_dispatch_queue_serial : OS_dispatch_queue", Hidden: true},
		{Decl: "@interface OS_dispatch_queue_concurrent : OS_dispatch_queue", Hidden: true},
		{Decl: "@interface OS_dispatch_queue_global : OS_dispatch_queue", Hidden: true},
		{Decl: "@interface OS_dispatch_queue_main : OS_dispatch_queue_serial", Hidden: true},
	},
}

type queue struct {
	object   uint64
	lane     *threads.Lane
	isGlobal bool // so it ignores barriers and suspension
	// isInactive counts as one suspension, until dispatch_activate.
	isInactive       bool
	relativePriority int8
	specific         map[uint64]objectContext
	target           *queue // retained
}

const clientBug = "BUG IN CLIENT OF LIBDISPATCH: "

func (s *state) newQueue(kind, label string, lane *threads.Lane) *queue {
	q := &queue{object: s.p.New("OS_dispatch_queue_"+kind, 0), lane: lane}
	s.p.Mem.SetU64(q.object+queueLabel, s.p.NewCString(label))
	lane.Object, lane.Label = q.object, label
	s.queues[q.object] = q
	return q
}

func (s *state) main() *queue {
	if s.mainQueue == nil {
		s.mainQueue = s.newQueue("main", s.MainLane.Label, &s.MainLane)
	}
	return s.mainQueue
}

// global gives a queue for each quality, though all take turns alike.
func (s *state) global(quality threads.Quality) *queue {
	if s.globalQueues[quality] == nil {
		label := "com.apple.root." + quality.Name() + "-qos"
		s.globalQueues[quality] = s.newQueue("global", label, &threads.Lane{Quality: quality})
		s.globalQueues[quality].isGlobal = true
	}
	return s.globalQueues[quality]
}

func (s *state) defaultQueue() *queue { return s.global(threads.DefaultQuality) }

// priorityQualities has the quality that each DISPATCH_QUEUE_PRIORITY stands for.
var priorityQualities = map[int64]threads.Quality{
	2: threads.UserInitiated, 0: threads.DefaultQuality, -2: threads.Utility, math.MinInt16: threads.Background,
}

func getGlobalQueue(c *call) {
	quality, isPriority := priorityQualities[int64(c.Arg(0))]
	if !isPriority && c.Arg(0) <= math.MaxUint8 {
		quality = threads.Quality(c.Arg(0))
	}
	if quality.Name() == "" {
		c.Return(0)
	} else {
		c.Return(stateOf(c).global(quality).object)
	}
}

func (s *state) currentQueue() *queue {
	switch lane := s.Current.Lane(); {
	case lane != nil && s.queues[lane.Object] != nil:
		return s.queues[lane.Object]
	case lane != nil && lane.Target != nil: // an operation queue's underlying one
		return s.queues[lane.Target.Object]
	case s.Current == s.Main:
		return s.main()
	}
	return s.defaultQueue()
}

func assertQueue(c *call, expected bool) {
	q := stateOf(c).currentQueue()
	for q != nil && q != queueArg(c, 0) {
		q = q.target
	}
	if isOnQueue := q != nil; isOnQueue != expected {
		c.Trap(clientBug + "Assertion failed: " + c.Frame.Fn.Name + " [" + queueArg(c, 0).lane.Label + "]")
	}
}

func queueArg(c *call, i int) *queue {
	return liveArg(c, i, stateOf(c).queues, "was given something that is not a live queue")
}

// queueOrDefaultArg is queueArg where null stands for the default global queue.
func queueOrDefaultArg(c *call, i int) *queue {
	if c.Arg(i) == 0 {
		return stateOf(c).defaultQueue()
	}
	return queueArg(c, i)
}

func createQueue(c *call) {
	s, attributes := stateOf(c), c.Arg(1)
	lane := &threads.Lane{
		Serial: attributes&concurrentAttribute == 0, Quality: threads.Quality(attributes >> qualityShift),
	}
	label := ""
	if c.Arg(0) != 0 {
		label = c.StringArg(0)
	}
	q := s.newQueue(pick.If(lane.Serial, "serial", "concurrent"), label, lane)
	q.relativePriority = int8(attributes >> relativePriorityShift)
	if attributes&inactiveAttribute != 0 {
		q.isInactive = true
		s.Suspend(lane, 1)
	}
	c.Return(q.object)
}

func getLabel(c *call) {
	object := c.Arg(0)
	if object == 0 {
		object = stateOf(c).currentQueue().object
	}
	c.Return(c.Mem.U64(object + queueLabel))
}

func describeQueue(c *call) {
	label := c.Mem.CString(c.Field(queueLabel))
	if label == "" {
		label = fmt.Sprintf("%#x", c.Self())
	}
	foundation.ReturnString(c, "<"+c.ClassNameOf(c.Self())+": "+label+">")
}

func deallocQueue(c *call) {
	s := stateOf(c)
	if q := s.queues[c.Self()]; q != nil {
		for _, key := range slices.Sorted(maps.Keys(q.specific)) {
			s.dispose(q.specific[key])
		}
		if q.target != nil {
			c.Release(q.target.object)
		}
	}
	delete(s.queues, c.Self())
	c.Free(c.Field(queueLabel))
	c.FinishDealloc("OS_dispatch_queue")
}

func setSpecific(c *call) {
	q := queueArg(c, 0)
	if q.specific == nil {
		q.specific = map[uint64]objectContext{}
	}
	old := q.specific[c.Arg(1)]
	c.Roots.Replace(old.value, c.Arg(2))
	q.specific[c.Arg(1)] = objectContext{c.Arg(2), c.Arg(3)}
	if old.value != 0 && old.destructor != 0 {
		c.InvokePointer(old.destructor, old.value)
	}
}

func changeSuspension(c *call, by int) {
	count := 0
	if source := stateOf(c).sources[c.Arg(0)]; source != nil {
		source.suspended += by
		count = source.suspended
		source.arm()
	} else if q := queueArg(c, 0); !q.isGlobal && q != stateOf(c).mainQueue {
		count = stateOf(c).Suspend(q.lane, by)
		q.isInactive = q.isInactive && count > 0 // a resume activates too
	}
	if count < 0 {
		c.Trap(clientBug + "Over-resume of an object")
	}
}
