package runtime

import (
	"fmt"

	"rtdb/internal/machine"
)

// Throw is objc_exception_throw. It retains the exception for whoever catches it, who has to release it
// when done. It does not return.
func (r *Runtime) Throw(exception uint64) { r.call(r.fn.throw, exception) }

func (r *Runtime) throw(exception uint64) {
	if r.Hooks.ExceptionPreprocessor != 0 {
		exception = r.callPointer(r.Hooks.ExceptionPreprocessor, exception)
	}
	r.Send(exception, r.sel.retain)
	r.Rethrow(exception)
}

// Rethrow sends on an exception that was caught and not released. It does not return.
func (r *Runtime) Rethrow(exception uint64) {
	r.Machine.Throw(exception)
	r.Terminate(exception)
}

// Terminate ends the process over an exception that nothing catches. It does not return.
func (r *Runtime) Terminate(exception uint64) {
	m := r.Machine
	if m.Trying() {
		m.Fail(machine.Stop{Reason: machine.Aborted, Addr: exception, Note: "an Objective-C exception was thrown"})
	}
	m.Enter(r.fn.terminate)
	if handler := r.Hooks.UncaughtException; handler != 0 {
		r.Hooks.UncaughtException = 0 // in case the handler throws too
		defer func() { r.Hooks.UncaughtException = handler }()
		r.callPointer(handler, exception)
	}
	_, _ = fmt.Fprintf(m.Stderr, "libc++abi: terminating due to uncaught exception of type %s\n", r.ClassName(r.ClassOf(exception)))
	m.Abort("")
}

func (r *Runtime) enumerationMutation(collection uint64) {
	if r.Hooks.EnumerationMutation == 0 {
		r.Fatal("mutation detected during 'for(... in ...)'  enumeration of object %#x.", collection)
	}
	r.callPointer(r.Hooks.EnumerationMutation, collection)
}

// A lock is an object's @synchronized state.
type lock struct {
	thread uint64
	depth  int
}

// SyncEnter is objc_sync_enter.
func (r *Runtime) SyncEnter(obj uint64) {
	if obj == 0 {
		if r.env.reportNilSync {
			r.Inform("NIL SYNC DEBUG: @synchronized(nil); set a breakpoint on objc_sync_nil to debug")
		}
		r.call(r.fn.syncNil)
		return
	}
	held := r.locks[obj]
	if held.depth > 0 && held.thread != r.thread() {
		r.Machine.NotSimulated("@synchronized would wait for another thread, but rtdb runs each thread to its end in turn")
	}
	r.locks[obj] = lock{r.thread(), held.depth + 1}
}

// SyncExit is objc_sync_exit. It reports false if the thread does not hold the lock.
func (r *Runtime) SyncExit(obj uint64) bool {
	held := r.locks[obj]
	if held.depth == 0 || held.thread != r.thread() {
		return obj == 0
	}
	if held.depth--; held.depth == 0 {
		delete(r.locks, obj)
	} else {
		r.locks[obj] = held
	}
	return true
}

// LocksHeld returns how many objects are inside @synchronized.
func (r *Runtime) LocksHeld() int { return len(r.locks) }
