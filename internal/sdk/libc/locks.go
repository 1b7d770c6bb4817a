package libc

import (
	"time"

	"rtdb/internal/pick"
	"rtdb/internal/sdk/builtin"
	"rtdb/internal/sdk/threads"
	"rtdb/machine"
)

const libPlatform = "libsystem_platform.dylib"

var pthreadLocksHeader = builtin.Header{
	Path: "pthread.h", Module: threads.LibPthread,
	Text: []string{
		"#define PTHREAD_PRIO_NONE 0", "#define PTHREAD_PRIO_INHERIT 1", "#define PTHREAD_PRIO_PROTECT 2",
		"#define PTHREAD_PROCESS_SHARED 1", "#define PTHREAD_PROCESS_PRIVATE 2",
	},
	Functions: []row{
		{"int pthread_mutexattr_init(pthread_mutexattr_t *attributes)", zeroing(16)},
		{"int pthread_mutexattr_settype(pthread_mutexattr_t *attributes, int type)",
			func(c *call) { storeAndSucceed(c, c.Arg(0), 4, c.Arg(1)) }},
		{"int pthread_mutexattr_gettype(const pthread_mutexattr_t *attributes, int *type)",
			func(c *call) { storeAndSucceed(c, c.Arg(1), 4, uint64(c.Mem.U32(c.Arg(0)))) }},
		{"int pthread_mutexattr_setprotocol(pthread_mutexattr_t *attributes, int protocol)", builtin.Nothing},
		{"int pthread_mutexattr_setpshared(pthread_mutexattr_t *attributes, int sharing)", builtin.Nothing},
		{"int pthread_mutexattr_destroy(pthread_mutexattr_t *attributes)", builtin.Nothing},
		{"int pthread_mutex_init(pthread_mutex_t *mutex, const pthread_mutexattr_t *attributes)", mutexInit},
		{"int pthread_mutex_destroy(pthread_mutex_t *mutex)",
			func(c *call) { succeedIf(c, c.Mem.U32(c.Arg(0)+afterSignature) == 0, eBusy) }},
		{"int pthread_mutex_lock(pthread_mutex_t *mutex)", mutexLock},
		{"int pthread_mutex_trylock(pthread_mutex_t *mutex)",
			func(c *call) { succeedIf(c, threads.Of(c.Process).TryLock(mutexArg(c, 0)), eBusy) }},
		{"int pthread_mutex_unlock(pthread_mutex_t *mutex)", mutexUnlock},

		{"int pthread_condattr_init(pthread_condattr_t *attributes)", zeroing(16)},
		{"int pthread_condattr_destroy(pthread_condattr_t *attributes)", builtin.Nothing},
		{"int pthread_cond_init(pthread_cond_t *condition, const pthread_condattr_t *attributes)", zeroing(48)},
		{"int pthread_cond_destroy(pthread_cond_t *condition)",
			func(c *call) { succeedIf(c, !c.HasWaiters(c.Arg(0)), eBusy) }},
		{"int pthread_cond_wait(pthread_cond_t *condition, pthread_mutex_t *mutex)",
			func(c *call) { await(c, threads.Forever) }},
		{"int pthread_cond_timedwait(pthread_cond_t *condition, pthread_mutex_t *mutex, const struct timespec *until)",
			func(c *call) { awaitSince(c, c.Now()) }},
		{"int pthread_cond_timedwait_relative_np(pthread_cond_t *condition, pthread_mutex_t *mutex, " +
			"const struct timespec *span)",
			func(c *call) { awaitSince(c, time.Unix(0, 0)) }},
		{"int pthread_cond_signal(pthread_cond_t *condition)", func(c *call) {
			c.WakeOne(c.Arg(0))
			c.Return(0)
		}},
		{"int pthread_cond_broadcast(pthread_cond_t *condition)", func(c *call) {
			c.WakeAll(c.Arg(0))
			c.Return(0)
		}},

		{"int pthread_rwlockattr_init(pthread_rwlockattr_t *attributes)", zeroing(24)},
		{"int pthread_rwlockattr_destroy(pthread_rwlockattr_t *attributes)", builtin.Nothing},
		{"int pthread_rwlock_init(pthread_rwlock_t *lock, const pthread_rwlockattr_t *attributes)", zeroing(200)},
		{"int pthread_rwlock_destroy(pthread_rwlock_t *lock)", builtin.Nothing},
		{"int pthread_rwlock_rdlock(pthread_rwlock_t *lock)", func(c *call) { readLock(c, threads.Forever) }},
		{"int pthread_rwlock_tryrdlock(pthread_rwlock_t *lock)", func(c *call) { readLock(c, 0) }},
		{"int pthread_rwlock_wrlock(pthread_rwlock_t *lock)", func(c *call) { writeLock(c, threads.Forever) }},
		{"int pthread_rwlock_trywrlock(pthread_rwlock_t *lock)", func(c *call) { writeLock(c, 0) }},
		{"int pthread_rwlock_unlock(pthread_rwlock_t *lock)", readWriteUnlock},
	},
}

var osLockHeader = builtin.Header{
	Path: "os/lock.h", Module: libPlatform, Includes: []string{"stdint.h", "stdbool.h", "stddef.h"},
	Text: []string{
		"typedef struct os_unfair_lock_s { uint32_t _os_unfair_lock_opaque; } os_unfair_lock, *os_unfair_lock_t;",
		"#define OS_UNFAIR_LOCK_INIT ((os_unfair_lock){0})",
	},
	Functions: []row{
		{"void os_unfair_lock_lock(os_unfair_lock_t lock)", unfairLock},
		{"bool os_unfair_lock_trylock(os_unfair_lock_t lock)", tryWordLock},
		{"void os_unfair_lock_unlock(os_unfair_lock_t lock)", unfairUnlock},
		{"void os_unfair_lock_assert_owner(const os_unfair_lock *lock)", func(c *call) { assertOwner(c, true) }},
		{"void os_unfair_lock_assert_not_owner(const os_unfair_lock *lock)", func(c *call) { assertOwner(c, false) }},
	},
}

var spinLockHeader = builtin.Header{
	Path: "libkern/OSAtomic.h", Module: libPlatform,
	Text: []string{"typedef int32_t OSSpinLock;", "#define OS_SPINLOCK_INIT 0"},
	Functions: []row{
		{"void OSSpinLockLock(volatile OSSpinLock *lock)",
			func(c *call) { threads.Of(c.Process).Lock(wordLockArg(c), threads.Forever) }},
		{"bool OSSpinLockTry(volatile OSSpinLock *lock)", tryWordLock},
		{"void OSSpinLockUnlock(volatile OSSpinLock *lock)",
			func(c *call) { threads.Of(c.Process).Unlock(wordLockArg(c)) }},
	},
}

func zeroing(size uint64) builtin.Func {
	return func(c *call) {
		c.Mem.Fill(c.Arg(0), size, 0)
		c.Return(0)
	}
}

func succeedIf(c *call, ok bool, otherwise uint64) { c.Return(pick.If(ok, 0, otherwise)) }

// A mutex's signature is the base plus its type.
const mutexSignatureBase, errorCheckMutex, recursiveMutex = 0x32aaaba0, 1, 2

func mutexInit(c *call) {
	zeroing(64)(c)
	if c.Arg(1) != 0 {
		c.Mem.SetU32(c.Arg(0), mutexSignatureBase+c.Mem.U32(c.Arg(1)))
	}
}

func mutexType(c *call, i int) uint64 { return c.Mem.U64(c.Arg(i)) - mutexSignatureBase }

func mutexArg(c *call, i int) threads.Mutex {
	return threads.Mutex{
		Addr: c.Arg(i) + afterSignature, Object: c.Arg(i), Kind: "a mutex", SystemCall: threads.MutexWait,
		Recursive: mutexType(c, i) == recursiveMutex,
	}
}

func mutexLock(c *call) {
	s, mutex := threads.Of(c.Process), mutexArg(c, 0)
	isRefused := mutexType(c, 0) == errorCheckMutex && c.Holds(mutex.Addr)
	succeedIf(c, !isRefused && s.Lock(mutex, threads.Forever), eDeadlock)
}

func mutexUnlock(c *call) {
	s, mutex := threads.Of(c.Process), mutexArg(c, 0)
	if (mutex.Recursive || mutexType(c, 0) == errorCheckMutex) && !c.Holds(mutex.Addr) {
		c.Return(ePerm)
		return
	}
	s.Unlock(mutex)
	c.Return(0)
}

func await(c *call, until time.Duration) {
	succeedIf(c, threads.Of(c.Process).Await(c.Arg(0), mutexArg(c, 1), until), eTimedOut)
}

// awaitSince waits for as long as its timespec is after now.
func awaitSince(c *call, now time.Time) {
	date := time.Unix(int64(c.Mem.U64(c.Arg(2))), int64(c.Mem.U64(c.Arg(2)+8)))
	await(c, threads.Of(c.Process).After(date.Sub(now).Seconds()))
}

// A read-write lock has its writer's number, a count of its readers and a count of the writers that wait.
// New readers wait for those too, so that writers do not starve.
const writerOffset, readersOffset, waitingWritersOffset = 8, 16, 24

func addToCount(c *call, offset uint64, change int32) {
	c.Mem.SetU32(c.Arg(0)+offset, c.Mem.U32(c.Arg(0)+offset)+uint32(change))
}

// awaitReadWriteLock waits until the lock has no writer and the count at offset is 0. It sets the result.
func awaitReadWriteLock(c *call, systemCall string, offset uint64, until time.Duration) bool {
	s, lock := threads.Of(c.Process), c.Arg(0)
	if until != 0 && c.Holds(lock+writerOffset) {
		c.Return(eDeadlock)
		return false
	}
	w := machine.Wait{On: lock, For: "a read-write lock", Object: lock, Holder: c.HolderAt(lock + writerOffset)}
	isFree := s.WaitFor(systemCall, w, until, func() bool {
		return c.Mem.U32(lock+writerOffset) == 0 && c.Mem.U32(lock+offset) == 0
	})
	succeedIf(c, isFree, eBusy)
	return isFree
}

func readLock(c *call, until time.Duration) {
	if awaitReadWriteLock(c, "__psynch_rw_rdlock", waitingWritersOffset, until) {
		addToCount(c, readersOffset, 1)
		c.Races.AcquireAt(c.Arg(0) + writerOffset)
	}
}

func writeLock(c *call, until time.Duration) {
	addToCount(c, waitingWritersOffset, 1)
	if awaitReadWriteLock(c, "__psynch_rw_wrlock", readersOffset, until) {
		c.Mem.SetU32(c.Arg(0)+writerOffset, uint32(c.Thread().Number))
		c.Races.AcquireAt(c.Arg(0) + writerOffset)
		c.Races.AcquireAt(c.Arg(0) + readersOffset)
	}
	addToCount(c, waitingWritersOffset, -1)
}

func readWriteUnlock(c *call) {
	lock := c.Arg(0)
	if c.Mem.U32(lock+readersOffset) > 0 {
		c.Races.ReleaseAt(lock + readersOffset)
		addToCount(c, readersOffset, -1)
	} else {
		c.Races.ReleaseAt(lock + writerOffset)
		c.Mem.SetU32(lock+writerOffset, 0)
	}
	c.WakeAll(lock)
	c.Return(0)
}

// wordLockArg is for a lock of 32 bits.
func wordLockArg(c *call) threads.Mutex {
	return threads.Mutex{Addr: c.Arg(0), Object: c.Arg(0), Kind: "a lock", SystemCall: "__ulock_wait"}
}

func tryWordLock(c *call) { c.ReturnBool(threads.Of(c.Process).TryLock(wordLockArg(c))) }

func unfairLock(c *call) {
	s := threads.Of(c.Process)
	if c.Holds(c.Arg(0)) {
		c.Trap("BUG IN CLIENT OF LIBPLATFORM: Trying to recursively lock an os_unfair_lock")
	}
	s.Lock(wordLockArg(c), threads.Forever)
}

func assertOwner(c *call, expected bool) {
	if c.Holds(c.Arg(0)) != expected {
		c.Trap("BUG IN CLIENT OF LIBPLATFORM: Assertion failed: Lock unexpectedly " +
			pick.If(expected, "not owned", "owned") + " by current thread")
	}
}

func unfairUnlock(c *call) {
	s := threads.Of(c.Process)
	if !c.Holds(c.Arg(0)) {
		c.Trap("BUG IN CLIENT OF LIBPLATFORM: Unlock of an os_unfair_lock not owned by current thread")
	}
	s.Unlock(wordLockArg(c))
}
