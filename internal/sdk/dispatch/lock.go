package dispatch

import (
	"fmt"
	"time"

	"rtdb/internal/sdk/builtin"
	"rtdb/internal/sdk/threads"
	"rtdb/machine"
)

const lockName, lockMutex, lockCondition, lockSize = 8, 16, 24, 32

var lockIvars = []builtin.Ivar{{"NSString *_name", lockName}, {"uint64_t _mutex", lockMutex},
	{"NSInteger _condition", lockCondition}}

var lockHeader = builtin.Header{Path: "Foundation/NSLock.h", Module: builtin.Foundation, Includes: foundationBasics,
	Classes: []builtin.Class{
		{Decl: "@protocol NSLocking", Methods: []row{{"- (void)lock", nil}, {"- (void)unlock", nil}}},
		lockClass("NSLock", false, describeLock, nil),
		lockClass("NSRecursiveLock", true, describeRecursiveLock, nil),
		lockClass("NSCondition", false, describeLock, []row{
			{"- (void)wait", func(c *call) { await(c, threads.Forever) }},
			{"- (BOOL)waitUntilDate:(NSDate *)limit", func(c *call) { await(c, dateArg(c, 2)) }},
			{"- (void)signal", func(c *call) { c.WakeOne(c.Self() + lockCondition) }},
			{"- (void)broadcast", func(c *call) { c.WakeAll(c.Self() + lockCondition) }},
		}),
		lockClass("NSConditionLock", false, describeConditionLock, []row{
			{"- (instancetype)initWithCondition:(NSInteger)condition", setCondition},
			{"@property (readonly) NSInteger condition", nil},
			{"- (void)lockWhenCondition:(NSInteger)condition", func(c *call) { lockWhen(c, threads.Forever) }},
			{"- (BOOL)lockWhenCondition:(NSInteger)condition beforeDate:(NSDate *)limit",
				func(c *call) { lockWhen(c, dateArg(c, 3)) }},
			{"- (BOOL)tryLockWhenCondition:(NSInteger)condition", func(c *call) { lockWhen(c, 0) }},
			{"- (void)unlockWithCondition:(NSInteger)condition", unlockWithCondition},
		}),
	}}

// lockClass declares a class with the methods that every lock has, and then its own.
func lockClass(name string, recursive bool, describe builtin.Func, own []row) builtin.Class {
	shared := []row{
		{"- (void)lock", func(c *call) { stateOf(c).Lock(mutexOf(c, recursive), threads.Forever) }},
		{"- (void)unlock", func(c *call) { unlock(c, recursive) }},
		{"- (BOOL)tryLock", func(c *call) { c.ReturnBool(stateOf(c).TryLock(mutexOf(c, recursive))) }},
		{"- (BOOL)lockBeforeDate:(NSDate *)limit", func(c *call) {
			c.ReturnBool(stateOf(c).Lock(mutexOf(c, recursive), dateArg(c, 2)))
		}},
		{"@property (copy) NSString *name", nil},
		{"- (NSString *)description", describe},
	}
	return builtin.Class{
		Decl: "@interface " + name + " : NSObject <NSLocking>", Size: lockSize, Ivars: lockIvars,
		Methods: append(shared, own...),
	}
}

func describeLock(c *call) { describeNamed(c, "") }

func describeRecursiveLock(c *call) {
	describeNamed(c, fmt.Sprintf("recursion count = %d, ", c.LockDepth(c.Self()+lockMutex)))
}

func describeConditionLock(c *call) {
	describeNamed(c, fmt.Sprintf("condition = %d, ", int64(c.Field(lockCondition))))
}

func await(c *call, until time.Duration) {
	c.ReturnBool(stateOf(c).Await(c.Self()+lockCondition, mutexOf(c, false), until))
}

func setCondition(c *call) {
	c.SetField(lockCondition, c.Arg(2))
	c.Return(c.Self())
}

func unlockWithCondition(c *call) {
	setCondition(c)
	unlock(c, false)
}

func mutexOf(c *call, recursive bool) threads.Mutex {
	return threads.Mutex{
		Addr: c.Self() + lockMutex, Object: c.Self(), Kind: "a lock", SystemCall: threads.MutexWait,
		Recursive: recursive,
	}
}

// unlock also wakes those that wait in lockWhen, on the object itself.
func unlock(c *call, recursive bool) {
	stateOf(c).Unlock(mutexOf(c, recursive))
	c.WakeAll(c.Self())
}

func lockWhen(c *call, until time.Duration) {
	s, mutex := stateOf(c), mutexOf(c, false)
	w := machine.Wait{On: c.Self(), For: "the condition of a lock", Object: c.Self(), Holder: c.HolderAt(mutex.Addr)}
	c.ReturnBool(s.WaitFor("__psynch_cvwait", w, until, func() bool {
		return c.Field(lockCondition) == c.Arg(2) && s.TryLock(mutex)
	}))
}
