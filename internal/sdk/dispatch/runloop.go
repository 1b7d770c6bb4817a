package dispatch

import (
	"slices"
	"time"

	"rtdb/internal/sdk/builtin"
	"rtdb/internal/sdk/foundation"
	"rtdb/internal/sdk/threads"
)

var runLoopHeader = builtin.Header{
	Path: "Foundation/NSRunLoop.h", Module: builtin.Foundation,
	Includes: []string{"Foundation/NSTimer.h", "Foundation/NSPort.h", "CoreFoundation/CFRunLoop.h"},
	Text:     []string{"typedef NSString *NSRunLoopMode;"},
	Variables: []builtin.Variable{
		{"const NSRunLoopMode NSDefaultRunLoopMode", foundation.Named(threads.DefaultMode)},
		{"const NSRunLoopMode NSRunLoopCommonModes", foundation.Named(threads.CommonModes)},
	},
	Classes: []builtin.Class{{
		Decl: "@interface NSRunLoop : NSObject",
		Methods: []row{
			{"@property (class, readonly, strong) NSRunLoop *currentRunLoop", currentRunLoop},
			{"@property (class, readonly, strong) NSRunLoop *mainRunLoop", mainRunLoop},
			{"@property (readonly, copy) NSRunLoopMode currentMode", currentMode},
			{"- (CFRunLoopRef)getCFRunLoop", builtin.Identity},
			{"- (void)addTimer:(NSTimer *)timer forMode:(NSRunLoopMode)mode", func(c *call) { addItem(c, 2) }},
			{"- (void)addPort:(NSPort *)port forMode:(NSRunLoopMode)mode", addPort},
			{"- (void)removePort:(NSPort *)port forMode:(NSRunLoopMode)mode", removePort},
			{"- (void)run", func(c *call) { runUntil(c, threads.Forever) }},
			{"- (void)runUntilDate:(NSDate *)limit", func(c *call) { runUntil(c, dateArg(c, 2)) }},
			{"- (BOOL)runMode:(NSRunLoopMode)mode beforeDate:(NSDate *)limit", runMode},
			{"- (void)performBlock:(void (^)(void))block", func(c *call) {
				performBlock(c, defaultModes, c.Arg(2))
				loopArg(c).Wake()
			}},
			{"- (void)performSelector:(SEL)sel target:(id)target argument:(id)argument order:(NSUInteger)order " +
				"modes:(NSArray<NSRunLoopMode> *)modes", performInOrder},
			{"- (void)performInModes:(NSArray<NSRunLoopMode> *)modes block:(void (^)(void))block",
				func(c *call) {
					performBlock(c, modesArg(c, 2), c.Arg(3))
					loopArg(c).Wake()
				}},
		},
	}, {
		Decl: "@interface NSObject (NSDelayedPerforming)",
		Methods: []row{
			{"- (void)performSelector:(SEL)sel withObject:(id)argument afterDelay:(NSTimeInterval)delay",
				func(c *call) { performAfter(c, c.Double(0), defaultModes) }},
			{"- (void)performSelector:(SEL)sel withObject:(id)argument afterDelay:(NSTimeInterval)delay " +
				"inModes:(NSArray<NSRunLoopMode> *)modes",
				func(c *call) { performAfter(c, c.Double(0), modesArg(c, 4)) }},
			{"+ (void)cancelPreviousPerformRequestsWithTarget:(id)target", func(c *call) { cancelPerforms(c, false) }},
			{"+ (void)cancelPreviousPerformRequestsWithTarget:(id)target selector:(SEL)sel object:(id)argument",
				func(c *call) { cancelPerforms(c, true) }},
		},
	}},
}

// A port here only keeps a run loop from finishing.
var portHeader = builtin.Header{
	Path: "Foundation/NSPort.h", Module: builtin.Foundation, Includes: foundationBasics,
	Classes: []builtin.Class{
		{Decl: "@interface NSPort : NSObject", Methods: []row{
			{"+ (NSPort *)port", func(c *call) { c.Return(c.Autorelease(c.New("NSMachPort", 0))) }},
		}},
		{Decl: "@interface NSMachPort : NSPort"},
	},
}

// runLoopObject is the thread's NSRunLoop, which serves as its CFRunLoopRef too.
func (s *state) runLoopObject(running *threads.Thread) uint64 {
	t := s.foundationPart(running)
	if t.runLoop == 0 {
		t.runLoop = s.p.New("NSRunLoop", 0)
		s.threadOf[t.runLoop] = t
	}
	return t.runLoop
}

func currentRunLoop(c *call) { c.Return(stateOf(c).runLoopObject(stateOf(c).Current)) }

func mainRunLoop(c *call) { c.Return(stateOf(c).runLoopObject(stateOf(c).Main)) }

// loopArg is for the run loop that is self, or the first argument.
func loopArg(c *call) *threads.Loop { return threadArg(c, 0).Loop() }

func modeArg(c *call, i int) string { return foundation.StringArg(c, i) }

// modesArg reads one mode or an array of them.
func modesArg(c *call, i int) (modes []string) {
	if c.IsKindOf(c.Arg(i), "NSString") {
		return []string{modeArg(c, i)}
	}
	for _, mode := range foundation.Elements(c.Process, c.Arg(i)) {
		modes = append(modes, foundation.GoString(c.Process, mode))
	}
	return modes
}

func currentMode(c *call) {
	var name uint64
	if mode := loopArg(c).Mode; mode != "" && mode != threads.QueueMode {
		name = foundation.Constant(c.Process, mode)
	}
	c.Return(name)
}

func addPort(c *call) {
	t := threadArg(c, 0)
	if t.ports[c.Arg(2)] == nil {
		t.ports[c.Arg(2)] = &threads.Item{Kind: threads.Source, Object: c.Arg(2)}
	}
	t.Loop().Add(t.ports[c.Arg(2)], modeArg(c, 3))
}

func removePort(c *call) {
	if port := threadArg(c, 0).ports[c.Arg(2)]; port != nil {
		loopArg(c).Remove(port, modeArg(c, 3))
	}
}

// runUntil runs the loop again and again, as Foundation does, so CFRunLoopStop does not end it.
// Like the next, it runs the current thread's loop, whichever was sent the message.
func runUntil(c *call, until time.Duration) {
	s := stateOf(c)
	s.KeepMainLoop(until, func() {
		for again := true; again; {
			c.WithPool(func() { again = s.Current.Loop().Run(threads.DefaultMode, until, true) != threads.Finished })
			again = again && c.Uptime() < until
		}
	})
}

func runMode(c *call) {
	c.ReturnBool(stateOf(c).Current.Loop().Run(modeArg(c, 2), dateArg(c, 3), true) != threads.Finished)
}

func performBlock(c *call, modes []string, block uint64) {
	p := c.Process
	copied := c.CopyBlock(block)
	item := &threads.Item{Kind: threads.Block, Object: copied, Once: true}
	item.Call = func(threads.Activity) { p.CallBlock(copied) }
	loopArg(c).Add(item, modes...)
	c.Release(copied)
}

// performInOrder sends a message as the loop's next turn starts.
func performInOrder(c *call) {
	p, sel := c.Process, c.Arg(2)
	target := c.Arg(3)
	argument := c.Retain(c.Arg(4))
	item := &threads.Item{
		Kind: threads.Observer, Activities: threads.Entry | threads.BeforeTimers, Object: target, Once: true,
		Order: int64(c.Arg(5)),
	}
	item.Call = func(threads.Activity) {
		p.SendSel(target, sel, argument)
		p.Release(argument)
	}
	loopArg(c).Add(item, modesArg(c, 6)...)
}

// A delayedPerform is a timer that retains the receiver and the argument.
type delayedPerform struct {
	threads.Item
	sel, argument uint64
}

func performAfter(c *call, delay float64, modes []string) {
	s, p := stateOf(c), c.Process
	t, receiver := currentThread(c), c.Self()
	request := &delayedPerform{sel: c.Arg(2), argument: c.Retain(c.Arg(3))}
	request.Item = threads.Item{Kind: threads.Timer, Object: receiver, Once: true, Order: int64(s.After(delay))}
	request.Call = func(threads.Activity) {
		t.forget(receiver, request)
		s.callOut(builtin.Foundation, "__NSFireDelayedPerform", func() {
			p.SendSel(receiver, request.sel, request.argument)
			p.Release(request.argument)
		})
	}
	t.delayed[receiver] = append(t.delayed[receiver], request)
	t.Loop().Add(&request.Item, modes...)
}

func (t *thread) forget(receiver uint64, request *delayedPerform) {
	switch requests := t.delayed[receiver]; {
	case len(requests) == 1:
		delete(t.delayed, receiver)
	case requests[0] == request: // as it mostly is, which must not cost a copy
		t.delayed[receiver] = requests[1:]
	default:
		t.delayed[receiver] = slices.DeleteFunc(requests, func(other *delayedPerform) bool { return other == request })
	}
}

func cancelPerforms(c *call, exactly bool) {
	t, receiver := currentThread(c), c.Arg(2)
	matches := func(request *delayedPerform) bool {
		return request.sel == c.Arg(3) &&
			(request.argument == c.Arg(4) || c.SendBool(request.argument, "isEqual:", c.Arg(4)))
	}
	for _, request := range slices.Clone(t.delayed[receiver]) {
		if request.Loop != nil && (!exactly || matches(request)) {
			t.forget(receiver, request)
			request.Drop()
			c.Release(request.argument)
		}
	}
}
