package threads

import (
	"time"

	"rtdb/machine"
)

// A Mutex is one of the machine's, with the words by which the debugger describes a wait for it.
type Mutex struct {
	// Addr is that of the mutex itself, and Object that of the thing which the program knows.
	Addr, Object uint64
	// Kind completes "waits for", and SystemCall is where that happens.
	Kind, SystemCall string
	Recursive        bool
}

// MutexWait is the SystemCall of a pthread mutex, and of the locks that are built on one.
const MutexWait = "__psynch_mutexwait"

// TryLock takes a mutex if that needs no wait.
func (s *Scheduler) TryLock(m Mutex) bool {
	isTaken := s.p.TryMutex(m.Addr, m.Recursive)
	if isTaken {
		s.p.Races.AcquireAt(m.Addr)
	}
	return isTaken
}

// Lock takes a mutex, unless the time is up first.
func (s *Scheduler) Lock(m Mutex, until time.Duration) bool {
	if s.TryLock(m) {
		return true
	}
	w := machine.Wait{On: m.Addr, For: m.Kind, Object: m.Object, Holder: s.p.HolderAt(m.Addr)}
	isTaken := s.Wait(m.SystemCall, w, until)
	if isTaken {
		s.p.Races.AcquireAt(m.Addr)
	}
	return isTaken
}

// Unlock gives a mutex up.
func (s *Scheduler) Unlock(m Mutex) {
	isFree := s.p.UnlockMutex(m.Addr, m.Recursive)
	if isFree {
		s.p.Races.ReleaseAt(m.Addr)
	}
}

// Await gives up a mutex until the condition at that address is woken, which it reports, or the time is up.
func (s *Scheduler) Await(condition uint64, m Mutex, until time.Duration) (woken bool) {
	s.Unlock(m)
	s.Cancellable(func() { woken = s.Wait("__psynch_cvwait", machine.Wait{On: condition, For: "a condition"}, until) })
	s.Lock(m, Forever)
	if !woken { // a signal must not be lost with the thread
		s.TestCancel()
	}
	return woken
}

// onceDone is a once-flag's value in the end.
const onceDone = ^uint64(0)

// portShift makes a thread's number its Mach port without the low bits, which a once-flag holds while the work runs.
const portShift = 8

// IsDoingOnce reports whether the current thread is in the work of the once-flag at that address.
func (s *Scheduler) IsDoingOnce(flag uint64) bool {
	return s.p.Mem.U64(flag) == uint64(s.p.Thread().Number)<<portShift
}

// Once does the work unless the 64 bits at flag say that it is done. Other threads wait until it is.
func (s *Scheduler) Once(flag uint64, kind string, work func()) {
	mem := s.p.Mem
	if mem.U64(flag) == 0 {
		mem.SetU64(flag, uint64(s.p.Thread().Number)<<portShift)
		s.p.Isolate(work)
		s.p.Races.ReleaseAt(flag)
		mem.SetU64(flag, onceDone)
		s.p.WakeAll(flag)
	}
	for mem.U64(flag) != onceDone {
		holder := func() *machine.Thread {
			port, _ := mem.PeekU64(flag)
			return s.p.ThreadNumbered(int(uint32(port) >> portShift))
		}
		s.Wait("__ulock_wait", machine.Wait{On: flag, For: kind, Object: flag, Holder: holder}, Forever)
	}
	s.p.Races.AcquireAt(flag)
}

// A semaphore is 64 bits of simulated memory: a count, which is negative while threads wait.

// WaitSemaphore takes one from the count at addr, unless the time is up first.
func (s *Scheduler) WaitSemaphore(addr uint64, until time.Duration) bool {
	left := s.Add(addr, -1)
	if left < 0 {
		w := machine.Wait{On: addr, For: "a semaphore"}
		woken := until > s.p.Uptime() && s.Wait("semaphore_wait_trap", w, until)
		if !woken {
			s.Add(addr, 1)
			return false
		}
	}
	s.p.Races.AcquireAt(addr)
	return true
}

// SignalSemaphore adds one to the count at addr, and reports whether that woke a thread.
func (s *Scheduler) SignalSemaphore(addr uint64) bool {
	s.Add(addr, 1)
	s.p.Races.ReleaseAt(addr)
	return s.p.WakeOne(addr) != nil
}

// Add changes the 64-bit count at addr, and gives its new value.
func (s *Scheduler) Add(addr uint64, change int64) int64 {
	value := int64(s.p.Mem.U64(addr)) + change
	s.p.Mem.SetU64(addr, uint64(value))
	return value
}
