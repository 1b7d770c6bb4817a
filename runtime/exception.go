package runtime

import (
	"fmt"
	"slices"

	"rtdb/machine"
)

// The machine's unwinder carries an exception to its handler. libobjc adds what happens around that: the hooks that a
// program can install, the alternate handlers of macOS, which hear of an exception that reaches a @try, and the end of
// the process when nothing catches it.

// Throw is objc_exception_throw. It retains the exception for whoever catches it, who has to release it
// when done. It does not return.
func (r *Runtime) Throw(exception uint64) { r.fn.throw.Call(exception) }

func (r *Runtime) throw(exception uint64) {
	if r.Hooks.ExceptionPreprocessor != 0 {
		exception = r.callPointer(r.Hooks.ExceptionPreprocessor, exception)
	}
	r.Send(exception, r.sel.retain)
	r.Rethrow(exception)
}

// Rethrow sends on an exception that was caught and not released. It does not return.
func (r *Runtime) Rethrow(exception uint64) {
	if len(r.current.altHandlers) > 0 {
		r.callAltHandlers(r.Machine.Catcher(exception))
	}
	r.Machine.Throw(exception)
	r.terminate(exception)
}

// guarded is the Source of a function that may have a @try.
type guarded interface {
	// TryAt tells the innermost @try around an address from the function's others.
	TryAt(pc uint64) (try int, ok bool)
}

// A guard is one @try of one call.
type guard struct {
	depth, try int
	born       uint64
}

func guardOf(f *machine.Frame) (g guard, ok bool) {
	if source, isGuarded := f.Fn.Source.(guarded); isGuarded {
		g.try, ok = source.TryAt(f.PC)
	}
	g.depth, g.born = f.Depth, f.Born
	return g, ok
}

// An altHandler is a function to call if an exception reaches a @try. A removed one is the zero value.
type altHandler struct {
	guard
	function, context uint64
}

// AddExceptionHandler is objc_addExceptionHandler. The token is 0 outside any @try.
func (r *Runtime) AddExceptionHandler(function, context uint64) (token uint64) {
	for f := r.Machine.Top(); f != nil; f = f.Outer() {
		if g, ok := guardOf(f); ok {
			i := slices.Index(r.current.altHandlers, altHandler{})
			if i < 0 {
				i = len(r.current.altHandlers)
				r.current.altHandlers = append(r.current.altHandlers, altHandler{})
			}
			r.current.altHandlers[i] = altHandler{g, function, context}
			return uint64(i) + 1
		}
	}
	return 0
}

// Catches reports whether a @catch for a class takes an exception.
func (r *Runtime) Catches(cls, exception uint64) bool {
	if matcher := r.Hooks.ExceptionMatcher; matcher != 0 {
		return uint32(r.callPointer(matcher, cls, exception)) != 0
	}
	return r.IsKindOf(exception, cls)
}

// RemoveExceptionHandler is objc_removeExceptionHandler.
func (r *Runtime) RemoveExceptionHandler(token uint64) {
	handlers := r.current.altHandlers
	if token == 0 {
		return
	}
	if token > uint64(len(handlers)) || handlers[token-1] == (altHandler{}) {
		const complaint = "objc_removeExceptionHandler() called with unknown alt handler; " +
			"this is probably a bug in multithreaded AppKit use. "
		r.Inform(complaint + "Set environment variable OBJC_DEBUG_ALT_HANDLERS=YES or break in " +
			"objc_alt_handler_error() to debug.")
		r.Fatal(complaint)
	}
	handlers[token-1] = altHandler{}
}

// callAltHandlers calls and removes the handlers of the frames that an exception is about to pass, as far as the
// catcher.
func (r *Runtime) callAltHandlers(catcher *machine.Frame) {
	for f := r.Machine.Top(); catcher != nil && f != nil && f.Depth >= catcher.Depth; f = f.Outer() {
		g, ok := guardOf(f)
		for i := 0; ok && i < len(r.current.altHandlers); i++ {
			if handler := r.current.altHandlers[i]; handler.guard == g {
				r.current.altHandlers[i] = altHandler{}
				if handler.function != 0 {
					r.callPointer(handler.function, 0, handler.context)
				}
			}
		}
	}
}

// terminate ends the process over an exception that nothing catches. It does not return.
func (r *Runtime) terminate(exception uint64) {
	m := r.Machine
	if m.Trying() {
		m.Fail(machine.Stop{Reason: machine.Aborted, Addr: exception, Note: "an Objective-C exception was thrown"})
	}
	m.Push(r.fn.terminate)
	if handler := r.Hooks.UncaughtException; handler != 0 {
		r.Hooks.UncaughtException = 0 // in case the handler throws too
		defer func() { r.Hooks.UncaughtException = handler }()
		r.callPointer(handler, exception)
	}
	fmt.Fprintf(m.Stderr, "libc++abi: terminating due to uncaught exception of type %s\n",
		r.ClassName(r.ClassOf(exception)))
	m.Abort("")
}

func (r *Runtime) enumerationMutation(collection uint64) {
	if r.Hooks.EnumerationMutation == 0 {
		r.Fatal("mutation detected during 'for(... in ...)'  enumeration of object %#x.", collection)
	}
	r.callPointer(r.Hooks.EnumerationMutation, collection)
}
