package dispatch

import (
	"slices"

	"rtdb/internal/sdk/builtin"
	"rtdb/internal/sdk/foundation"
	"rtdb/internal/sdk/threads"
)

// CoreFoundation's timers, observers and sources are objects, each with a Go side that a threads.Loop holds. An NSTimer
// is the same thing as a CFRunLoopTimer, and an NSRunLoop as a CFRunLoop, so the two interfaces can be mixed.

var coreRunLoopHeader = builtin.Header{
	Path: "CoreFoundation/CFRunLoop.h", Module: builtin.CoreFoundation,
	Includes: []string{"CoreFoundation/CoreFoundation.h"},
	Text: []string{
		"typedef struct __CFRunLoop *CFRunLoopRef;", "typedef CFStringRef CFRunLoopMode;",
		"typedef struct __CFRunLoopObserver *CFRunLoopObserverRef;",
		"typedef struct __CFRunLoopSource *CFRunLoopSourceRef;", "typedef struct __CFRunLoopTimer *CFRunLoopTimerRef;",
		"typedef enum CFRunLoopRunResult : SInt32 { kCFRunLoopRunFinished = 1, kCFRunLoopRunStopped, " +
			"kCFRunLoopRunTimedOut, kCFRunLoopRunHandledSource } CFRunLoopRunResult;",
		"typedef enum CFRunLoopActivity : CFOptionFlags { kCFRunLoopEntry = 1, kCFRunLoopBeforeTimers = 2, " +
			"kCFRunLoopBeforeSources = 4, kCFRunLoopBeforeWaiting = 32, kCFRunLoopAfterWaiting = 64, " +
			"kCFRunLoopExit = 128, kCFRunLoopAllActivities = 0x0fffffff } CFRunLoopActivity;",
		"typedef struct { " + contextFields + " } CFRunLoopObserverContext;",
		"typedef struct { " + contextFields + " } CFRunLoopTimerContext;",
		"typedef struct { " + contextFields +
			" Boolean (*equal)(const void *, const void *); CFHashCode (*hash)(const void *); " +
			"void (*schedule)(void *, CFRunLoopRef, CFRunLoopMode); void (*cancel)(void *, CFRunLoopRef, " +
			"CFRunLoopMode); void (*perform)(void *); } CFRunLoopSourceContext;",
		"typedef void (*CFRunLoopObserverCallBack)(CFRunLoopObserverRef, CFRunLoopActivity, void *);",
		"typedef void (*CFRunLoopTimerCallBack)(CFRunLoopTimerRef, void *);",
	},
	Variables: []builtin.Variable{
		{"const CFRunLoopMode kCFRunLoopDefaultMode", foundation.Named(threads.DefaultMode)},
		{"const CFRunLoopMode kCFRunLoopCommonModes", foundation.Named(threads.CommonModes)},
	},
	Functions: slices.Concat(itemRows("Observer"), itemRows("Source"), itemRows("Timer"), []row{
		{"CFRunLoopRef CFRunLoopGetCurrent(void)", currentRunLoop},
		{"CFRunLoopRef CFRunLoopGetMain(void)", mainRunLoop},
		{"void CFRunLoopRun(void)", func(c *call) {
			stateOf(c).Current.Loop().Run(threads.DefaultMode, threads.Forever, false)
		}},
		{"CFRunLoopRunResult CFRunLoopRunInMode(CFRunLoopMode mode, CFTimeInterval seconds, Boolean once)", runInMode},
		{"void CFRunLoopStop(CFRunLoopRef loop)", func(c *call) { loopArg(c).Stop() }},
		{"void CFRunLoopWakeUp(CFRunLoopRef loop)", func(c *call) { loopArg(c).Wake() }},
		{"Boolean CFRunLoopIsWaiting(CFRunLoopRef loop)", func(c *call) { c.ReturnBool(loopArg(c).IsAsleep()) }},
		{"CFRunLoopMode CFRunLoopCopyCurrentMode(CFRunLoopRef loop)", currentMode},
		{"CFArrayRef CFRunLoopCopyAllModes(CFRunLoopRef loop)", func(c *call) {
			var modes uint64
			c.WithPool(func() { modes = c.Retain(foundation.Strings(c.Process, loopArg(c).AllModes())) })
			c.Return(modes)
		}},
		{"void CFRunLoopAddCommonMode(CFRunLoopRef loop, CFRunLoopMode mode)", func(c *call) {
			loopArg(c).Common = append(loopArg(c).Common, modeArg(c, 1))
		}},
		{"void CFRunLoopPerformBlock(CFRunLoopRef loop, CFTypeRef modes, void (^block)(void))",
			func(c *call) { performBlock(c, modesArg(c, 1), c.Arg(2)) }},

		{"CFRunLoopObserverRef CFRunLoopObserverCreate(CFAllocatorRef allocator, CFOptionFlags activities, " +
			"Boolean repeats, CFIndex order, CFRunLoopObserverCallBack callback, CFRunLoopObserverContext *context)",
			func(c *call) { c.Return(newObserver(c).takeFunction(c.Arg(4), c.Arg(5))) }},
		{"CFRunLoopObserverRef CFRunLoopObserverCreateWithHandler(CFAllocatorRef allocator, " +
			"CFOptionFlags activities, Boolean repeats, CFIndex order, void (^block)(CFRunLoopObserverRef, " +
			"CFRunLoopActivity))",
			func(c *call) { c.Return(newObserver(c).takeBlock(c.Arg(4))) }},
		{"CFRunLoopSourceRef CFRunLoopSourceCreate(CFAllocatorRef allocator, CFIndex order, " +
			"CFRunLoopSourceContext *context)",
			createLoopSource},
		{"void CFRunLoopSourceSignal(CFRunLoopSourceRef source)",
			func(c *call) { stateOf(c).Signal(&itemArg(c, 0).Item) }},
		{"CFRunLoopTimerRef CFRunLoopTimerCreate(CFAllocatorRef allocator, CFAbsoluteTime date, " +
			"CFTimeInterval interval, CFOptionFlags flags, CFIndex order, CFRunLoopTimerCallBack callback, " +
			"CFRunLoopTimerContext *context)",
			func(c *call) { c.Return(newCoreTimer(c).takeFunction(c.Arg(3), c.Arg(4))) }},
		{"CFRunLoopTimerRef CFRunLoopTimerCreateWithHandler(CFAllocatorRef allocator, CFAbsoluteTime date, " +
			"CFTimeInterval interval, CFOptionFlags flags, CFIndex order, void (^block)(CFRunLoopTimerRef))",
			func(c *call) { c.Return(newCoreTimer(c).takeBlock(c.Arg(3))) }},
		{"void CFRunLoopTimerSetNextFireDate(CFRunLoopTimerRef timer, CFAbsoluteTime date)",
			func(c *call) { itemArg(c, 0).Move(absoluteTime(c, c.Double(0))) }},
	}),
	Classes: []builtin.Class{{
		Decl: "@interface __NSCFRunLoopItem : NSObject", Hidden: true,
		Methods: []row{{"- (void)dealloc", func(c *call) { deallocItem(c, "__NSCFRunLoopItem") }}},
	}},
}

const (
	contextFields = "CFIndex version; void *info; const void *(*retain)(const void *); " +
		"void (*release)(const void *); " +
		"CFStringRef (*copyDescription)(const void *);"
	contextInfo, contextRetain, contextRelease = 8, 16, 24
	contextSchedule                            = 56
	contextCancel                              = 64
	contextPerform                             = 72
)

// itemRows declares the functions that observers, sources and timers all have.
func itemRows(kind string) []row {
	item := "CFRunLoop" + kind + "Ref item"
	inLoop := kind + "(CFRunLoopRef loop, " + item + ", CFRunLoopMode mode)"
	return []row{
		{"void CFRunLoopAdd" + inLoop, func(c *call) { addItem(c, 1) }},
		{"void CFRunLoopRemove" + inLoop, removeItem},
		{"Boolean CFRunLoopContains" + inLoop, func(c *call) {
			c.ReturnBool(loopArg(c).Has(&itemArg(c, 1).Item, modeArg(c, 2)))
		}},
		{"void CFRunLoop" + kind + "Invalidate(" + item + ")", func(c *call) { itemArg(c, 0).invalidate() }},
		{"Boolean CFRunLoop" + kind + "IsValid(" + item + ")", isValid},
	}
}

// An item is the Go side of a timer, an observer or a source. It keeps its callback until it is invalidated.
type item struct {
	threads.Item
	s     *state
	valid bool
	// The callback is a block, a C function with its info, or a message to a timer's target.
	block, function, info uint64
	// These are the context's functions.
	release, schedule, cancel uint64
}

func (s *state) newItem(object uint64, settings threads.Item) *item {
	it := &item{Item: settings, s: s, valid: true}
	it.Object, it.Call = object, it.call
	s.items[object] = it
	return it
}

func itemArg(c *call, i int) *item {
	return liveArg(c, i, stateOf(c).items, "needs a timer, observer or source that is live and initialized")
}

func isValid(c *call) { c.ReturnBool(itemArg(c, 0).valid) }

func (it *item) takeBlock(block uint64) (object uint64) {
	it.block = it.s.p.CopyBlock(block)
	return it.Object
}

func (it *item) takeFunction(function, context uint64) (object uint64) {
	p := it.s.p
	it.function = function
	if context != 0 {
		it.info, it.release = p.Mem.U64(context+contextInfo), p.Mem.U64(context+contextRelease)
		if retain := p.Mem.U64(context + contextRetain); retain != 0 {
			it.info = p.InvokePointer(retain, it.info)
		}
	}
	return it.Object
}

func newObserver(c *call) *item {
	return stateOf(c).newItem(c.New("__NSCFRunLoopItem", 0), threads.Item{
		Kind: threads.Observer, Activities: threads.Activity(c.Arg(1)), Once: !c.BoolArg(2), Order: int64(c.Arg(3)),
	})
}

func createLoopSource(c *call) {
	context := c.Arg(2)
	if c.Mem.U64(context) != 0 {
		c.NotSimulated("a run loop source of version 1 needs a Mach port, which rtdb does not simulate")
	}
	it := stateOf(c).newItem(c.New("__NSCFRunLoopItem", 0), threads.Item{Kind: threads.Source, Order: int64(c.Arg(1))})
	it.schedule, it.cancel = c.Mem.U64(context+contextSchedule), c.Mem.U64(context+contextCancel)
	c.Return(it.takeFunction(c.Mem.U64(context+contextPerform), context))
}

// callPointer calls a C function, unless that is null.
func (it *item) callPointer(function uint64, args ...uint64) {
	if function != 0 {
		it.s.p.InvokePointer(function, args...)
	}
}

func (it *item) call(activity threads.Activity) {
	p := it.s.p
	block := p.Retain(it.block)
	switch {
	case it.Kind == threads.Source:
		it.callPointer(it.function, it.info)
	case it.Kind == threads.Timer:
		it.fireTimer(block)
	case block != 0:
		p.CallBlock(block, it.Object, uint64(activity))
	default:
		it.callPointer(it.function, it.Object, uint64(activity), it.info)
	}
	p.Release(block)
	if it.Once {
		it.invalidate()
	}
}

// addItem adds the item that is the i'th argument, in the mode that follows it.
func addItem(c *call, i int) {
	if it := itemArg(c, i); it.valid {
		loopArg(c).Add(&it.Item, modeArg(c, i+1))
		it.callPointer(it.schedule, it.info, c.Arg(0), c.Arg(i+1))
	}
}

func removeItem(c *call) {
	if it := itemArg(c, 1); loopArg(c).Has(&it.Item, modeArg(c, 2)) {
		it.callPointer(it.cancel, it.info, c.Arg(0), c.Arg(2))
		loopArg(c).Remove(&it.Item, modeArg(c, 2))
	}
}

func (it *item) invalidate() {
	p := it.s.p
	p.Retain(it.Object)
	if it.Loop != nil && it.cancel != 0 {
		loop := it.s.runLoopObject(it.Loop.Thread())
		for _, mode := range it.Modes() {
			it.callPointer(it.cancel, it.info, loop, foundation.Constant(p, mode))
		}
	}
	it.Drop()
	it.releaseCallback()
	p.Release(it.Object)
}

func (it *item) releaseCallback() {
	if !it.valid {
		return
	}
	it.valid = false
	it.s.p.Release(it.block)
	it.callPointer(it.release, it.info)
	if it.Kind == threads.Timer {
		it.s.p.StoreStrong(it.Object+timerTarget, 0)
		it.s.p.StoreStrong(it.Object+timerUserInfo, 0)
	}
}

func deallocItem(c *call, class string) {
	if it := stateOf(c).items[c.Self()]; it != nil {
		it.releaseCallback()
		delete(stateOf(c).items, c.Self())
	}
	c.FinishDealloc(class)
}

func runInMode(c *call) {
	s := stateOf(c)
	until := s.After(c.Double(0))
	c.Return(uint64(s.Current.Loop().Run(modeArg(c, 0), until, c.BoolArg(1))))
}
