package libc

import (
	"math"
	"time"

	"rtdb/internal/sdk/builtin"
	"rtdb/internal/sdk/threads"
)

var machSemaphoreHeader = builtin.Header{
	Path: "mach/mach.h", Module: threads.LibKernel,
	Text: []string{
		"typedef mach_port_t semaphore_t;", "#define SYNC_POLICY_FIFO 0", "#define KERN_INVALID_ARGUMENT 4",
		"#define KERN_OPERATION_TIMED_OUT 49",
		"typedef struct mach_timespec { unsigned int tv_sec; int tv_nsec; } mach_timespec_t;",
	},
	Functions: []row{
		{"kern_return_t semaphore_create(task_t task, semaphore_t *semaphore, int policy, int value)", createSemaphore},
		{"kern_return_t semaphore_destroy(task_t task, semaphore_t semaphore)", func(c *call) {
			delete(builtin.StateOf[semaphores](c.Process).counts, uint32(c.Arg(1)))
			c.Return(0)
		}},
		{"kern_return_t semaphore_signal(semaphore_t semaphore)", func(c *call) {
			if count := semaphoreArg(c); count != 0 {
				threads.Of(c.Process).SignalSemaphore(count)
				c.Return(0)
			}
		}},
		{"kern_return_t semaphore_wait(semaphore_t semaphore)", func(c *call) { waitSemaphore(c, math.Inf(1)) }},
		{"kern_return_t semaphore_timedwait(semaphore_t semaphore, mach_timespec_t span)", func(c *call) {
			waitSemaphore(c, float64(uint32(c.Arg(1)))+float64(c.Arg(1)>>32)/1e9)
		}},
	},
}

// As on a Mac, only named POSIX semaphores work. No other process shares them here.
var posixSemaphoreHeader = builtin.Header{
	Path: "semaphore.h", Module: threads.LibKernel, Includes: []string{"sys/types.h"},
	Text: []string{
		"typedef int sem_t;", "#define SEM_FAILED ((sem_t *)-1)", "#define O_CREAT 0x00000200",
		"#define O_EXCL 0x00000800",
	},
	Functions: []row{
		{"sem_t *sem_open(const char *name, int flags, ...)", openSemaphore},
		{"int sem_close(sem_t *semaphore)", builtin.Nothing},
		{"int sem_unlink(const char *name)", func(c *call) {
			named := builtin.StateOf[semaphores](c.Process).named
			failUnless(c, named[c.StringArg(0)] != 0, eNoEntry)
			delete(named, c.StringArg(0))
		}},
		{"int sem_wait(sem_t *semaphore)", func(c *call) { waitPOSIX(c, threads.Forever) }},
		{"int sem_trywait(sem_t *semaphore)", func(c *call) { waitPOSIX(c, 0) }},
		{"int sem_post(sem_t *semaphore)", func(c *call) {
			count := semaphoreArg(c)
			if count != 0 {
				threads.Of(c.Process).SignalSemaphore(count)
			}
			failUnless(c, count != 0, eBadFile)
		}},
		{"int sem_init(sem_t *semaphore, int shared, unsigned value)", func(c *call) {
			c.Note("sem_init fails with ENOSYS, as on a Mac; use sem_open or dispatch_semaphore_create")
			failUnless(c, false, eNotImplemented)
		}},
		{"int sem_destroy(sem_t *semaphore)", func(c *call) { failUnless(c, false, eNotImplemented) }},
	},
}

// failUnless returns 0, or else -1 with errno set.
func failUnless(c *call, ok bool, number uint32) {
	c.Return(0)
	if !ok {
		setErrno(c.Process, number)
		c.ReturnInt(-1)
	}
}

func openSemaphore(c *call) {
	const create, exclusive = 0x200, 0x800
	args, s := c.Varargs(2), builtin.StateOf[semaphores](c.Process)
	name, flags := c.StringArg(0), c.IntArg(1)
	switch exists := s.named[name] != 0; {
	case exists && flags&(create|exclusive) == create|exclusive:
		failUnless(c, false, eExists)
	case exists:
		c.Return(uint64(s.named[name]))
	case flags&create == 0:
		failUnless(c, false, eNoEntry)
	default:
		args.Int() // the mode
		s.named[name] = s.add(c, uint64(uint32(args.Int())))
		c.Return(uint64(s.named[name]))
	}
}

func waitPOSIX(c *call, until time.Duration) {
	if count := semaphoreArg(c); count == 0 {
		failUnless(c, false, eBadFile)
	} else if s := threads.Of(c.Process); until == 0 {
		failUnless(c, s.WaitSemaphore(count, 0), eAgain)
	} else {
		taken := false
		s.Cancellable(func() { taken = s.WaitSemaphore(count, until) })
		if !taken {
			s.TestCancel()
		}
		failUnless(c, taken, eAgain)
	}
}

const eNoEntry, eBadFile, eExists, eNotImplemented = 2, 9, 17, 78

const kernInvalidArgument, kernTimedOut = 4, 49

// semaphores has the address of each one's count, by its port.
type semaphores struct {
	counts   map[uint32]uint64
	named    map[string]uint32 // a sem_t pointer is a port too
	lastPort uint32
}

func (s *semaphores) Init(*process) {
	*s = semaphores{counts: map[uint32]uint64{}, named: map[string]uint32{}, lastPort: 0x1003}
}

func (s *semaphores) add(c *call, value uint64) (port uint32) {
	s.lastPort += 0x100
	s.counts[s.lastPort] = c.Malloc(8)
	c.Mem.SetU64(s.counts[s.lastPort], value)
	return s.lastPort
}

func createSemaphore(c *call) {
	port := builtin.StateOf[semaphores](c.Process).add(c, uint64(c.IntArg(3)))
	storeAndSucceed(c, c.Arg(1), 4, uint64(port))
}

// semaphoreArg gives 0, and leaves the error as the result, if the first argument is no semaphore.
func semaphoreArg(c *call) uint64 {
	c.Return(kernInvalidArgument)
	return builtin.StateOf[semaphores](c.Process).counts[uint32(c.Arg(0))]
}

func waitSemaphore(c *call, seconds float64) {
	if s, count := threads.Of(c.Process), semaphoreArg(c); count != 0 {
		succeedIf(c, s.WaitSemaphore(count, s.After(seconds)), kernTimedOut)
	}
}
