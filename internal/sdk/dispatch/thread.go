package dispatch

import (
	"fmt"
	"math"
	"time"

	"rtdb/internal/pick"
	"rtdb/internal/sdk/builtin"
	"rtdb/internal/sdk/foundation"
	"rtdb/internal/sdk/threads"
	"rtdb/machine"
)

const (
	threadName, threadTarget, threadSelector, threadArgument, threadBlock = 8, 16, 24, 32, 40
	threadDictionary, threadPriority, threadStackSize                     = 48, 56, 64
	threadExecuting, threadFinished, threadCancelled, threadSize          = 72, 73, 74, 75
)

const (
	threadWillExit          = "NSThreadWillExitNotification"
	willBecomeMultiThreaded = "NSWillBecomeMultiThreadedNotification"
)

var threadHeader = builtin.Header{
	Path: "Foundation/NSThread.h", Module: builtin.Foundation, Includes: foundationBasics,
	Text: []string{
		"typedef NS_ENUM(NSInteger, NSQualityOfService) { NSQualityOfServiceUserInteractive = 0x21, " +
			"NSQualityOfServiceUserInitiated = 0x19, " +
			"NSQualityOfServiceUtility = 0x11, NSQualityOfServiceBackground = 0x09, NSQualityOfServiceDefault = -1 };",
	},
	Variables: []builtin.Variable{
		{"NSString *const " + threadWillExit, foundation.Named(threadWillExit)},
		{"NSString *const " + willBecomeMultiThreaded, foundation.Named(willBecomeMultiThreaded)},
	},
	Classes: []builtin.Class{{
		Decl: "@interface NSThread : NSObject", Size: threadSize,
		Ivars: []builtin.Ivar{
			{"NSString *_name", threadName}, {"id _target", threadTarget}, {"SEL _selector", threadSelector},
			{"id _argument", threadArgument},
			{"id _block", threadBlock}, {"id _dictionary", threadDictionary},
			{"double _threadPriority", threadPriority},
			{"NSUInteger _stackSize", threadStackSize},
			{"BOOL _executing", threadExecuting}, {"BOOL _finished", threadFinished},
			{"BOOL _cancelled", threadCancelled},
		},
		Methods: []row{
			{"@property (class, readonly, strong) NSThread *currentThread", func(c *call) {
				c.Return(stateOf(c).threadObject(stateOf(c).Current))
			}},
			{"@property (class, readonly, strong) NSThread *mainThread", func(c *call) {
				c.Return(stateOf(c).threadObject(stateOf(c).Main))
			}},
			{"@property (class, readonly) BOOL isMainThread", func(c *call) {
				c.ReturnBool(c.Thread() == c.MainThread())
			}},
			{"@property (readonly) BOOL isMainThread", func(c *call) {
				c.ReturnBool(threadArg(c, 0).Thread == stateOf(c).Main)
			}},
			{"@property (class, readonly, copy) NSArray<NSString *> *callStackSymbols", func(c *call) {
				c.Return(foundation.CallStackSymbols(c.Process, c.Frame.Outer()))
			}},
			{"@property (class, readonly, copy) NSArray<NSNumber *> *callStackReturnAddresses", func(c *call) {
				c.Return(foundation.CallStack(c.Process, c.Frame.Outer()))
			}},
			{"+ (void)sleepForTimeInterval:(NSTimeInterval)seconds", func(c *call) {
				stateOf(c).Sleep(stateOf(c).After(c.Double(0)))
			}},
			{"+ (void)sleepUntilDate:(NSDate *)date", func(c *call) { stateOf(c).Sleep(dateArg(c, 2)) }},
			{"+ (void)detachNewThreadSelector:(SEL)sel toTarget:(id)target withObject:(id)argument",
				func(c *call) { detach(c, c.Arg(3), c.Arg(2), c.Arg(4)) }},
			{"+ (void)detachNewThreadWithBlock:(void (^)(void))block", detachBlock},
			{"+ (void)exit", func(c *call) { stateOf(c).Exit(0) }},
			{"+ (BOOL)isMultiThreaded", func(c *call) { c.ReturnBool(stateOf(c).hasDetached) }},
			{"- (instancetype)init", initThread},
			{"- (instancetype)initWithTarget:(id)target selector:(SEL)sel object:(id)argument", initThreadWithTarget},
			{"- (instancetype)initWithBlock:(void (^)(void))block", initThreadWithBlock},
			{"- (void)start", startThread},
			{"- (void)main", threadMain},
			{"- (void)cancel", func(c *call) { c.Mem.SetU8(c.Self()+threadCancelled, 1) }},
			{"@property (copy) NSString *name", nil},
			{"- (void)setName:(NSString *)name", setThreadName},
			{"@property NSUInteger stackSize", nil},
			{"@property double threadPriority", nil},
			{"+ (double)threadPriority", func(c *call) { c.Send(c.Send(c.Self(), "currentThread"), "threadPriority") }},
			{"+ (BOOL)setThreadPriority:(double)priority", func(c *call) {
				priority := math.Float64bits(c.Double(0))
				c.Mem.SetU64(c.Send(c.Self(), "currentThread")+threadPriority, priority)
				c.ReturnBool(true)
			}},
			{"@property NSQualityOfService qualityOfService",
				func(c *call) { returnService(c, threadArg(c, 0).Quality) }},
			{"- (void)setQualityOfService:(NSQualityOfService)quality", func(c *call) {
				if t := threadArg(c, 0); t.Thread.Thread == nil { // it is fixed once the thread has started
					t.Quality = serviceArg(c)
				}
			}},
			{"@property (readonly, getter=isExecuting) BOOL executing", nil},
			{"@property (readonly, getter=isFinished) BOOL finished", acquiringFlag(threadFinished)},
			{"@property (readonly, getter=isCancelled) BOOL cancelled", nil},
			{"@property (readonly, retain) NSMutableDictionary *threadDictionary", dictionaryOfThread},
			{"- (NSString *)description", describeThread},
			{"- (void)dealloc", deallocThread},
		},
	}, {Decl: "@interface _NSMainThread : NSThread", Hidden: true}, {
		Decl: "@interface NSObject (NSThreadPerformAdditions)",
		Methods: []row{
			{"- (void)performSelectorOnMainThread:(SEL)sel withObject:(id)argument waitUntilDone:(BOOL)wait",
				func(c *call) { performOn(c, stateOf(c).Main, 3, commonModes) }},
			{"- (void)performSelectorOnMainThread:(SEL)sel withObject:(id)argument waitUntilDone:(BOOL)wait " +
				"modes:(NSArray<NSString *> *)modes",
				func(c *call) { performOn(c, stateOf(c).Main, 3, modesArg(c, 5)) }},
			{"- (void)performSelector:(SEL)sel onThread:(NSThread *)thread withObject:(id)argument " +
				"waitUntilDone:(BOOL)wait",
				func(c *call) { performOn(c, threadArg(c, 3).Thread, 4, commonModes) }},
			{"- (void)performSelector:(SEL)sel onThread:(NSThread *)thread withObject:(id)argument " +
				"waitUntilDone:(BOOL)wait modes:(NSArray<NSString *> *)modes",
				func(c *call) { performOn(c, threadArg(c, 3).Thread, 4, modesArg(c, 6)) }},
			{"- (void)performSelectorInBackground:(SEL)sel withObject:(id)argument", func(c *call) {
				detach(c, c.Self(), c.Arg(2), c.Arg(3))
			}},
		},
	}},
}

// thread is what Foundation adds to a thread. Its objects are made when they are first asked for.
type thread struct {
	*threads.Thread
	object, runLoop   uint64
	notificationQueue uint64
	number            int
	ports             map[uint64]*threads.Item
	delayed           map[uint64][]*delayedPerform // by receiver
}

func (s *state) foundationPart(running *threads.Thread) *thread {
	t := s.threads[running]
	if t != nil {
		return t
	}
	t = &thread{Thread: running, number: 1, ports: map[uint64]*threads.Item{}, delayed: map[uint64][]*delayedPerform{}}
	s.threads[running] = t
	if running != s.Main {
		s.threadsNamed++
		t.number += s.threadsNamed
		running.AtExit(func() { s.endThread(t) })
	}
	return t
}

func currentThread(c *call) *thread { return stateOf(c).foundationPart(stateOf(c).Current) }

// endThread gives up the objects that a thread keeps while it runs.
func (s *state) endThread(t *thread) {
	p := s.p
	if t.object != 0 {
		s.announce(threadWillExit, t.object)
		p.Races.ReleaseAt(t.object)
		p.Mem.SetU8(t.object+threadExecuting, 0)
		p.Mem.SetU8(t.object+threadFinished, 1)
		for _, offset := range [...]uint64{threadTarget, threadArgument, threadBlock, threadDictionary} {
			p.StoreStrong(t.object+offset, 0)
		}
		p.WakeAll(t.object)
	}
	delete(s.threads, t.Thread)
	p.Release(t.notificationQueue)
	p.Release(t.object)
}

func (s *state) announce(name string, sender uint64) {
	p := s.p
	p.WithPool(func() {
		p.Send(defaultCenter(p), "postNotificationName:object:", foundation.Constant(p, name), sender)
	})
}

func (s *state) adopt(t *thread, object uint64) {
	t.object = object
	s.threadOf[object] = t
	foundation.SetDoubles(s.p, object+threadPriority, 0.5)
	s.p.Mem.SetU64(object+threadStackSize, machine.DefaultStackSize)
}

func (s *state) threadObject(running *threads.Thread) uint64 {
	t := s.foundationPart(running)
	if t.object != 0 {
		return t.object
	}
	class := pick.If(running == s.Main && s.p.Target.Objects.MainThreadClass, "_NSMainThread", "NSThread")
	s.adopt(t, s.p.New(class, 0))
	s.p.Mem.SetU8(t.object+threadExecuting, 1)
	if running == s.Main {
		s.p.Mem.SetU64(t.object+threadName, foundation.Constant(s.p, "main"))
	}
	return t.object
}

func setThreadName(c *call) {
	c.Runtime.SetCopyProperty(c.Self(), threadName, c.Arg(2))
	if t := threadArg(c, 0); t.Thread == stateOf(c).Current {
		t.Name = foundation.StringArg(c, 2)
	}
}

// threadArg reads an NSThread or an NSRunLoop.
func threadArg(c *call, i int) *thread {
	return liveArg(c, i, stateOf(c).threadOf, "needs a thread or run loop that is live and initialized")
}

// dateArg reads an NSDate as a time since launch. nil is now.
func dateArg(c *call, i int) time.Duration {
	c.Send(c.Arg(i), "timeIntervalSinceNow")
	return stateOf(c).After(c.Double(0))
}

func initThread(c *call) {
	s := stateOf(c)
	s.adopt(s.foundationPart(s.NewThread()), c.Self())
	c.Return(c.Self())
}

func initThreadWithTarget(c *call) {
	c.StoreStrong(c.Self()+threadTarget, c.Arg(2))
	c.SetField(threadSelector, c.Arg(3))
	c.StoreStrong(c.Self()+threadArgument, c.Arg(4))
	c.Send(c.Self(), "init")
}

func initThreadWithBlock(c *call) {
	storeBlock(c.Process, c.Self()+threadBlock, c.Arg(2))
	c.Send(c.Self(), "init")
}

func detach(c *call, target, sel, argument uint64) {
	startAndRelease(c, c.Send(c.New("NSThread", 0), "initWithTarget:selector:object:", target, sel, argument))
}

func detachBlock(c *call) {
	startAndRelease(c, c.Send(c.New("NSThread", 0), "initWithBlock:", c.Arg(2)))
}

func startAndRelease(c *call, object uint64) {
	c.Send(object, "start")
	c.Release(object)
}

func startThread(c *call) {
	s, p := stateOf(c), c.Process
	t := threadArg(c, 0)
	if t.Thread.Thread != nil {
		foundation.Raise(p, foundation.InvalidArgument, "*** -[NSThread start]: attempt to start the thread again")
	}
	if !s.hasDetached {
		s.announce(willBecomeMultiThreaded, 0)
	}
	const leastStack = 16 << 10
	started := s.Start(t.Thread, max(p.Mem.U64(t.object+threadStackSize), leastStack), func() {
		s.callOut(builtin.Foundation, "__NSThread__start__", func() {
			if p.Mem.U8(t.object+threadCancelled) == 0 {
				p.Mem.SetU8(t.object+threadExecuting, 1)
				p.Send(t.object, "main")
			}
		})
	})
	if !started {
		foundation.Log(p, "[NSThread start]: Thread creation failed with error 35")
		return
	}
	p.Retain(t.object)
	s.hasDetached = true
	t.Name = foundation.GoString(p, p.Mem.U64(t.object+threadName))
}

func threadMain(c *call) {
	if block := c.Field(threadBlock); block != 0 {
		c.CallBlock(block)
	} else if sel := c.Field(threadSelector); sel != 0 {
		c.SendSel(c.Field(threadTarget), sel, c.Field(threadArgument))
	}
}

func dictionaryOfThread(c *call) {
	if c.Field(threadDictionary) == 0 {
		c.StoreStrong(c.Self()+threadDictionary, foundation.MutableDictionary(c.Process, nil, nil))
	}
	c.Return(c.Field(threadDictionary))
}

func describeThread(c *call) {
	foundation.ReturnString(c, fmt.Sprintf("%s{number = %d, name = %s}", plainDescription(c),
		threadArg(c, 0).number, foundation.Describe(c.Process, c.Field(threadName))))
}

func deallocThread(c *call) {
	s := stateOf(c)
	if t := s.threadOf[c.Self()]; t != nil {
		delete(s.threads, t.Thread)
		delete(s.threadOf, c.Self())
	}
	c.FinishDealloc("NSThread", threadTarget, threadArgument, threadBlock, threadDictionary)
}

var defaultModes, commonModes = []string{threads.DefaultMode}, []string{threads.CommonModes}

// performOn has a thread's run loop send a message. Its argument is the i'th, and whether to wait comes next.
func performOn(c *call, t *threads.Thread, i int, modes []string) {
	s, p := stateOf(c), c.Process
	receiver, sel := c.Self(), c.Arg(2)
	argument, waits := c.Arg(i), c.BoolArg(i+1)
	if waits && t == s.Current {
		c.SendSel(receiver, sel, argument)
		return
	}
	var done bool
	var clock machine.Clock
	if !t.Finished {
		object := s.threadObject(t)
		p.Retain(receiver)
		p.Retain(argument)
		t.Loop().Post(modes, func() {
			s.callOut(builtin.Foundation, "__NSThreadPerformPerform", func() {
				p.SendSel(receiver, sel, argument)
				p.Release(receiver)
				p.Release(argument)
			})
			p.Races.Release(&clock)
			done = true
			p.WakeAll(object)
		})
		p.Retain(object)
		w := machine.Wait{On: object, For: "another thread's run loop to perform " + c.SelName(sel)}
		s.WaitFor("__psynch_cvwait", w, threads.Forever, func() bool {
			return !waits || done || p.Mem.U8(object+threadFinished) != 0
		})
		p.Release(object)
	}
	p.Races.Acquire(clock)
	if waits && !done {
		foundation.Raise(p, "NSDestinationInvalidException",
			"*** -[%s performSelector:onThread:withObject:waitUntilDone:modes:]: target thread exited while waiting "+
				"for the perform", c.ClassNameOf(receiver))
	}
}
