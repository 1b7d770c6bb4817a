package libc

import (
	"cmp"
	"maps"
	"slices"

	"rtdb/internal/sdk/builtin"
	"rtdb/internal/sdk/threads"
	"rtdb/machine"
)

var pthreadHeader = builtin.Header{
	Path: "pthread.h", Module: threads.LibPthread, Includes: []string{"sys/types.h", "time.h"},
	Text: []string{
		"typedef struct _opaque_pthread_t *pthread_t;", "typedef unsigned long pthread_key_t;",
		"typedef struct _opaque_pthread_attr_t { long __sig; char __opaque[56]; } pthread_attr_t;",
		"typedef struct _opaque_pthread_mutex_t { long __sig; char __opaque[56]; } pthread_mutex_t;",
		"typedef struct _opaque_pthread_mutexattr_t { long __sig; char __opaque[8]; } pthread_mutexattr_t;",
		"typedef struct _opaque_pthread_cond_t { long __sig; char __opaque[40]; } pthread_cond_t;",
		"typedef struct _opaque_pthread_condattr_t { long __sig; char __opaque[8]; } pthread_condattr_t;",
		"typedef struct _opaque_pthread_rwlock_t { long __sig; char __opaque[192]; } pthread_rwlock_t;",
		"typedef struct _opaque_pthread_rwlockattr_t { long __sig; char __opaque[16]; } pthread_rwlockattr_t;",
		"typedef struct _opaque_pthread_once_t { long __sig; char __opaque[8]; } pthread_once_t;",
		"#define PTHREAD_MUTEX_NORMAL 0", "#define PTHREAD_MUTEX_ERRORCHECK 1", "#define PTHREAD_MUTEX_RECURSIVE 2",
		"#define PTHREAD_MUTEX_DEFAULT 0",
		"#define PTHREAD_MUTEX_INITIALIZER {0x32aaaba7, {0}}",
		"#define PTHREAD_ERRORCHECK_MUTEX_INITIALIZER {0x32aaaba1, {0}}",
		"#define PTHREAD_RECURSIVE_MUTEX_INITIALIZER {0x32aaaba2, {0}}",
		"#define PTHREAD_COND_INITIALIZER {0x3cb0b1bb, {0}}",
		"#define PTHREAD_RWLOCK_INITIALIZER {0x2da8b3b4, {0}}", "#define PTHREAD_ONCE_INIT {0x30b1bcba, {0}}",
		"#define PTHREAD_STACK_MIN 16384", "#define PTHREAD_KEYS_MAX 512",
		"#define PTHREAD_CREATE_JOINABLE 1", "#define PTHREAD_CREATE_DETACHED 2",
	},
	Functions: []row{
		{"int pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*start)(void *), " +
			"void *argument)", pthreadCreate},
		{"int pthread_join(pthread_t thread, void **result)", pthreadJoin},
		{"void pthread_exit(void *result)", func(c *call) { threads.Of(c.Process).Exit(c.Arg(0)) }},
		{"int pthread_detach(pthread_t thread)", pthreadDetach},
		{"pthread_t pthread_self(void)", func(c *call) { c.Return(c.Thread().Handle) }},
		{"int pthread_equal(pthread_t a, pthread_t b)", func(c *call) { c.ReturnBool(c.Arg(0) == c.Arg(1)) }},
		{"int pthread_main_np(void)", func(c *call) { c.ReturnBool(c.Thread() == c.MainThread()) }},
		{"int pthread_setname_np(const char *name)", func(c *call) {
			c.Thread().Name = c.StringArg(0)
			c.Return(0)
		}},
		{"int pthread_getname_np(pthread_t thread, char *name, size_t size)", withThread(getThreadName)},
		{"int pthread_threadid_np(pthread_t thread, uint64_t *id)",
			withThread(func(c *call, t *machine.Thread) {
				storeAndSucceed(c, c.Arg(1), 8, t.ID)
			})},
		{"size_t pthread_get_stacksize_np(pthread_t thread)",
			withThread(func(c *call, t *machine.Thread) { c.Return(t.Stack.Size) })},
		{"void *pthread_get_stackaddr_np(pthread_t thread)",
			withThread(func(c *call, t *machine.Thread) { c.Return(t.Stack.End()) })},
		{"unsigned pthread_mach_thread_np(pthread_t thread)",
			withThread(func(c *call, t *machine.Thread) { c.ReturnInt(t.Number<<8 | 3) })},
		{"int sched_yield(void)", yield},
		{"void pthread_yield_np(void)", yield},

		{"int pthread_attr_init(pthread_attr_t *attributes)", func(c *call) {
			c.Mem.SetU64(c.Arg(0)+stackSizeOffset, machine.DefaultStackSize)
			storeAndSucceed(c, c.Arg(0)+detachOffset, 4, joinable)
		}},
		{"int pthread_attr_destroy(pthread_attr_t *attributes)", builtin.Nothing},
		{"int pthread_attr_setdetachstate(pthread_attr_t *attributes, int state)",
			func(c *call) { storeAndSucceed(c, c.Arg(0)+detachOffset, 4, c.Arg(1)) }},
		{"int pthread_attr_getdetachstate(const pthread_attr_t *attributes, int *state)",
			func(c *call) { storeAndSucceed(c, c.Arg(1), 4, c.Mem.U64(c.Arg(0)+detachOffset)) }},
		{"int pthread_attr_setstacksize(pthread_attr_t *attributes, size_t size)", setStackSize},
		{"int pthread_attr_getstacksize(const pthread_attr_t *attributes, size_t *size)",
			func(c *call) { storeAndSucceed(c, c.Arg(1), 8, c.Mem.U64(c.Arg(0)+stackSizeOffset)) }},

		{"int pthread_once(pthread_once_t *once, void (*routine)(void))", func(c *call) {
			threads.Of(c.Process).Once(c.Arg(0)+afterSignature, "pthread_once", func() { c.CallPointer(c.Arg(1)) })
			c.Return(0)
		}},
		{"int pthread_key_create(pthread_key_t *key, void (*destructor)(void *))", pthreadKeyCreate},
		{"int pthread_key_delete(pthread_key_t key)", pthreadKeyDelete},
		{"void *pthread_getspecific(pthread_key_t key)", func(c *call) { c.Return(pthreadsOf(c).specific[c.Arg(0)]) }},
		{"int pthread_setspecific(pthread_key_t key, const void *value)", pthreadSetSpecific},
	},
}

const (
	// Each pthread object starts with a signature, and its state follows.
	afterSignature                = 8
	stackSizeOffset, detachOffset = 8, 16
	joinable                      = 1
	firstKey                      = 256 // the system has those below
)

type pthreads struct {
	// joinable has those that pthread_create made, by pthread_t, until they are joined or detached.
	joinable    map[uint64]*threads.Thread
	running     map[uint64]*threads.Thread // the same, until they end
	destructors []uint64                   // by key
	// specific is the current thread's values, by key.
	specific map[uint64]uint64
}

func (all *pthreads) Init(p *process) {
	all.joinable, all.running = map[uint64]*threads.Thread{}, map[uint64]*threads.Thread{}
	machine.PerThread(p.Machine, &all.specific)
}

func pthreadsOf(c *call) *pthreads { return builtin.StateOf[pthreads](c.Process) }

func storeAndSucceed(c *call, addr, size, value uint64) {
	c.Mem.SetUint(addr, size, value)
	c.Return(0)
}

func setStackSize(c *call) {
	if size := c.Arg(1); size == 0 || size%c.Target.PageSize != 0 {
		c.Return(eInvalid)
		return
	}
	storeAndSucceed(c, c.Arg(0)+stackSizeOffset, 8, c.Arg(1))
}

func pthreadCreate(c *call) {
	p, s := c.Process, threads.Of(c.Process)
	start, argument := c.Arg(2), c.Arg(3)
	stackSize, isJoinable := uint64(machine.DefaultStackSize), true
	if attributes := c.Arg(1); attributes != 0 {
		stackSize, isJoinable = c.Mem.U64(attributes+stackSizeOffset), c.Mem.U32(attributes+detachOffset) == joinable
	}
	all, t := pthreadsOf(c), s.NewThread()
	if !s.Start(t, stackSize, func() { t.Result = p.InvokePointer(start, argument) }) {
		c.Return(eAgain)
		return
	}
	all.running[t.Handle] = t
	t.AtExit(func() { delete(all.running, t.Handle) })
	if isJoinable {
		t.Joinable, all.joinable[t.Handle] = true, t
	}
	storeAndSucceed(c, c.Arg(0), 8, t.Handle)
}

// liveThread is the thread with that pthread_t, or nil.
func liveThread(c *call, handle uint64) *machine.Thread {
	if at := slices.IndexFunc(c.Threads(), func(t *machine.Thread) bool { return t.Handle == handle }); at >= 0 {
		return c.Threads()[at]
	}
	return nil
}

// withThread makes the body of a function whose first argument is a thread, or null for the current one.
func withThread(body func(*call, *machine.Thread)) builtin.Func {
	return func(c *call) {
		if t := liveThread(c, cmp.Or(c.Arg(0), c.Thread().Handle)); t != nil {
			body(c, t)
		} else {
			c.Return(eNoProcess)
		}
	}
}

func getThreadName(c *call, t *machine.Thread) {
	if size := c.Arg(2); size > 0 {
		putString(c.Process, c.Arg(1), t.Name[:min(uint64(len(t.Name)), size-1)])
	}
	c.Return(0)
}

// joinableArg gives nil, and sets the result to the error, unless the first argument is a joinable thread.
func joinableArg(c *call) *threads.Thread {
	t := pthreadsOf(c).joinable[c.Arg(0)]
	switch {
	case t != nil:
	case liveThread(c, c.Arg(0)) != nil:
		c.Return(eInvalid)
	default:
		c.Return(eNoProcess)
	}
	return t
}

func pthreadJoin(c *call) {
	if c.Arg(0) == c.Thread().Handle {
		c.Return(eDeadlock)
		return
	}
	if t := joinableArg(c); t != nil {
		threads.Of(c.Process).Join(t)
		c.SetOut(c.Arg(1), t.Result)
		pthreadDetach(c)
	}
}

func pthreadDetach(c *call) {
	if t := joinableArg(c); t != nil {
		delete(pthreadsOf(c).joinable, t.Handle)
		c.Detach(t.Thread)
		c.Return(0)
	}
}

func yield(c *call) {
	c.Yield()
	c.Return(0)
}

func pthreadKeyCreate(c *call) {
	all := pthreadsOf(c)
	all.destructors = append(all.destructors, c.Arg(1))
	storeAndSucceed(c, c.Arg(0), 8, firstKey+uint64(len(all.destructors)-1))
}

func (all *pthreads) hasKey(key uint64) bool { return key-firstKey < uint64(len(all.destructors)) }

func pthreadKeyDelete(c *call) {
	c.Return(eInvalid)
	if all := pthreadsOf(c); all.hasKey(c.Arg(0)) {
		all.destructors[c.Arg(0)-firstKey] = 0
		c.Return(0)
	}
}

func pthreadSetSpecific(c *call) {
	p, all := c.Process, pthreadsOf(c)
	if !all.hasKey(c.Arg(0)) {
		c.Return(eInvalid)
		return
	}
	if all.specific == nil {
		all.specific = map[uint64]uint64{}
		threads.Of(p).Current.AtExit(func() { all.destroySpecific(p) })
	}
	p.Roots.Replace(all.specific[c.Arg(0)], c.Arg(1))
	all.specific[c.Arg(0)] = c.Arg(1)
	c.Return(0)
}

// destroySpecific goes round again for the values that destructors set, as often as POSIX asks.
func (all *pthreads) destroySpecific(p *process) {
	const rounds = 4
	for range rounds {
		for _, key := range slices.Sorted(maps.Keys(all.specific)) {
			value, destructor := all.specific[key], all.destructors[key-firstKey]
			delete(all.specific, key)
			p.Roots.Replace(value, 0)
			if value != 0 && destructor != 0 {
				p.InvokePointer(destructor, value)
			}
		}
	}
}
