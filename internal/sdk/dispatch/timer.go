package dispatch

import (
	"math"
	"time"

	"rtdb/internal/sdk/builtin"
	"rtdb/internal/sdk/threads"
)

const timerTarget, timerSelector, timerUserInfo, timerInterval, timerTolerance, timerSize = 8, 16, 24, 32, 40, 48

var timerHeader = builtin.Header{
	Path: "Foundation/NSTimer.h", Module: builtin.Foundation, Includes: foundationBasics,
	Classes: []builtin.Class{{
		Decl: "@interface NSTimer : NSObject", Size: timerSize,
		Ivars: []builtin.Ivar{
			{"id _target", timerTarget}, {"SEL _selector", timerSelector}, {"id _userInfo", timerUserInfo},
			{"NSTimeInterval _timeInterval", timerInterval}, {"NSTimeInterval _tolerance", timerTolerance},
		},
		Methods: []row{
			{"+ (NSTimer *)timerWithTimeInterval:(NSTimeInterval)seconds target:(id)target selector:(SEL)sel " +
				"userInfo:(id)info repeats:(BOOL)repeats",
				func(c *call) { c.Return(targetTimer(c).Object) }},
			{"+ (NSTimer *)scheduledTimerWithTimeInterval:(NSTimeInterval)seconds target:(id)target " +
				"selector:(SEL)sel userInfo:(id)info repeats:(BOOL)repeats",
				func(c *call) { scheduled(c, targetTimer(c)) }},
			{"+ (NSTimer *)timerWithTimeInterval:(NSTimeInterval)seconds repeats:(BOOL)repeats block:(void " +
				"(^)(NSTimer *timer))block",
				func(c *call) { c.Return(blockTimer(c).Object) }},
			{"+ (NSTimer *)scheduledTimerWithTimeInterval:(NSTimeInterval)seconds repeats:(BOOL)repeats block:(void " +
				"(^)(NSTimer *timer))block",
				func(c *call) { scheduled(c, blockTimer(c)) }},
			{"+ (NSTimer *)timerWithTimeInterval:(NSTimeInterval)seconds invocation:(NSInvocation *)invocation " +
				"repeats:(BOOL)repeats",
				func(c *call) { c.Return(invocationTimer(c).Object) }},
			{"+ (NSTimer *)scheduledTimerWithTimeInterval:(NSTimeInterval)seconds invocation:(NSInvocation " +
				"*)invocation repeats:(BOOL)repeats",
				func(c *call) { scheduled(c, invocationTimer(c)) }},
			{"- (instancetype)initWithFireDate:(NSDate *)date interval:(NSTimeInterval)seconds target:(id)target " +
				"selector:(SEL)sel userInfo:(id)info repeats:(BOOL)repeats", initTimerWithTarget},
			{"- (instancetype)initWithFireDate:(NSDate *)date interval:(NSTimeInterval)seconds " +
				"repeats:(BOOL)repeats block:(void (^)(NSTimer *timer))block", initTimerWithBlock},
			{"- (void)fire", fireNow},
			{"- (void)invalidate", func(c *call) { itemArg(c, 0).invalidate() }},
			{"@property (copy) NSDate *fireDate", fireDate},
			{"- (void)setFireDate:(NSDate *)date", func(c *call) { itemArg(c, 0).Move(dateArg(c, 2)) }},
			{"@property (readonly) NSTimeInterval timeInterval", nil},
			{"@property NSTimeInterval tolerance", nil},
			{"@property (readonly, getter=isValid) BOOL valid", isValid},
			{"@property (readonly, retain) id userInfo", nil},
			{"- (void)dealloc", func(c *call) { deallocItem(c, "NSTimer") }},
		},
	}, {Decl: "@interface __NSCFTimer : NSTimer", Hidden: true}},
}

// initTimer makes an NSTimer's Go side. It retains its target, and its run loop retains it, until it is invalidated.
func (s *state) initTimer(object uint64, seconds float64, repeats bool) *item {
	const shortest = 0.0001
	if !(seconds > 0) {
		seconds = shortest
	}
	t := s.newItem(object, threads.Item{Kind: threads.Timer, Once: !repeats, Order: int64(s.After(seconds))})
	if repeats {
		t.Interval = max(t.Due()-s.p.Uptime(), 1)
		s.p.Mem.SetU64(object+timerInterval, math.Float64bits(seconds))
	}
	return t
}

// newTimer makes an autoreleased one, with the interval that the method was given.
func newTimer(c *call, repeats bool) *item {
	seconds := c.Double(0)
	return stateOf(c).initTimer(c.Autorelease(c.New("__NSCFTimer", 0)), seconds, repeats)
}

// newCoreTimer makes one from the date and the interval that a CoreFoundation function was given.
func newCoreTimer(c *call) *item {
	due, interval := absoluteTime(c, c.Double(0)), c.Double(1)
	t := stateOf(c).initTimer(c.New("__NSCFTimer", 0), interval, interval > 0)
	t.Move(due)
	return t
}

// absoluteTime turns a CFAbsoluteTime into a time since launch.
func absoluteTime(c *call, seconds float64) time.Duration {
	return stateOf(c).After(seconds - c.Now().Sub(time.Date(2001, time.January, 1, 0, 0, 0, 0, time.UTC)).Seconds())
}

// takeTarget keeps the target, selector and user info that start at that argument.
func (it *item) takeTarget(c *call, first int) *item {
	c.StoreStrong(it.Object+timerTarget, c.Arg(first))
	c.Mem.SetU64(it.Object+timerSelector, c.Arg(first+1))
	c.StoreStrong(it.Object+timerUserInfo, c.Arg(first+2))
	return it
}

func targetTimer(c *call) *item { return newTimer(c, c.BoolArg(5)).takeTarget(c, 2) }

func blockTimer(c *call) *item {
	t := newTimer(c, c.BoolArg(2))
	t.takeBlock(c.Arg(3))
	return t
}

func invocationTimer(c *call) *item {
	t := newTimer(c, c.BoolArg(3))
	c.Send(c.Arg(2), "retainArguments")
	c.StoreStrong(t.Object+timerTarget, c.Arg(2))
	c.Mem.SetU64(t.Object+timerSelector, c.Sel("invoke"))
	return t
}

func initTimerWithTarget(c *call) {
	stateOf(c).initTimer(c.Self(), c.Double(0), c.BoolArg(6)).takeTarget(c, 3).Move(dateArg(c, 2))
	c.Return(c.Self())
}

func initTimerWithBlock(c *call) {
	t := stateOf(c).initTimer(c.Self(), c.Double(0), c.BoolArg(3))
	t.Move(dateArg(c, 2))
	c.Return(t.takeBlock(c.Arg(4)))
}

func scheduled(c *call, t *item) {
	t.s.Current.Loop().Add(&t.Item, threads.DefaultMode)
	c.Return(t.Object)
}

func fireNow(c *call) {
	if t := itemArg(c, 0); t.valid {
		c.Retain(t.Object)
		t.call(0)
		c.Release(t.Object)
	}
}

func (it *item) fireTimer(block uint64) {
	p := it.s.p
	if it.function != 0 {
		it.callPointer(it.function, it.Object, it.info)
		return
	}
	it.s.callOut(builtin.Foundation, "__NSFireTimer", func() {
		if block != 0 {
			p.CallBlock(block, it.Object)
			return
		}
		target := p.Retain(p.Mem.U64(it.Object + timerTarget))
		p.SendSel(target, p.Mem.U64(it.Object+timerSelector), it.Object)
		p.Release(target)
	})
}

func fireDate(c *call) {
	class, due := c.Class("NSDate"), itemArg(c, 0).Due()
	if due == threads.Forever {
		c.Send(class, "distantFuture")
		return
	}
	c.ReturnDouble((due - c.Uptime()).Seconds())
	c.Send(class, "dateWithTimeIntervalSinceNow:")
}
