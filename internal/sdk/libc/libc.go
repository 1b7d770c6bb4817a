// Package libc is the C library and the Darwin headers, sealed off from the
// host: the only files are the three standard streams, time is the
// simulated clock, and the environment and random numbers come from the launch.
package libc

import (
	"rtdb/internal/sdk/builtin"
	"rtdb/machine"
)

type (
	call    = builtin.Call
	process = builtin.Process
	row     = builtin.Row
)

// alias is a header that only includes another.
func alias(path, other string) builtin.Header {
	return builtin.Header{Path: path, Includes: []string{other}}
}

// Headers lists the library's headers.
func Headers() []builtin.Header {
	return append([]builtin.Header{
		stddefHeader, stdboolHeader, stdalignHeader, stdnoreturnHeader, stdargHeader, stdintHeader, inttypesHeader,
		limitsHeader, floatHeader, sysTypesHeader, sysParamHeader, cdefsHeader, availabilityHeader, conditionalsHeader,
		stdioHeader, stdlibHeader, allocationHeader, mallocHeader, stringHeader, ctypeHeader, mathHeader, assertHeader,
		errnoHeader,
		timeHeader, sysTimeHeader, unistdHeader, signalHeader, libgenHeader, machHeader, machSemaphoreHeader,
		posixSemaphoreHeader,
		machTimeHeader, dlfcnHeader,
		execinfoHeader,
		pthreadHeader, pthreadLocksHeader, pthreadCancelHeader,
		osLockHeader, spinLockHeader, stdatomicHeader, osAtomicHeader, ptrauthHeader,
		alias("strings.h", "string.h"),
		alias("memory.h", "string.h"),
		alias("alloca.h", "stdlib.h"),
		alias("tgmath.h", "math.h"),
		alias("sys/errno.h", "errno.h"),
		alias("sys/signal.h", "signal.h"),
		alias("sys/semaphore.h", "semaphore.h"),
		alias("sched.h", "pthread.h"),
		alias("pthread/pthread.h", "pthread.h"),
		alias("mach/semaphore.h", "mach/mach.h"),
		alias("mach/vm_param.h", "mach/mach.h"),
		alias("AvailabilityInternal.h", "Availability.h"),
		alias("AvailabilityMacros.h", "Availability.h"),
		alias("os/availability.h", "Availability.h"),
	}, standardHeaders()...)
}

// state is what the library keeps between calls and no program inspects.
type state struct {
	scratch      []byte            // for formatting
	statics      map[string]uint64 // buffers that functions return
	environment  map[string]uint64
	exitHandlers []uint64
	nextToken    uint64 // where strtok goes on
	loaderError  uint64
	alarm        machine.Timer
	generators
}

func (s *state) Init(*process) {
	s.statics = map[string]uint64{}
	s.init()
}

func stateOf(p *process) *state { return builtin.StateOf[state](p) }

// static is the library's own buffer with that name.
func static(p *process, name string, size uint64) uint64 {
	s := stateOf(p)
	if s.statics[name] == 0 {
		s.statics[name] = p.Calloc(size)
	}
	return s.statics[name]
}

// putString writes text and a terminator.
func putString(p *process, addr uint64, text string) uint64 {
	p.Mem.Write(addr, append([]byte(text), 0))
	return addr
}
