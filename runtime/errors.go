package runtime

import (
	"fmt"

	"rtdb/internal/pick"
	"rtdb/machine"
)

// Inform writes a line to standard error as libobjc does. Inside Machine.Try it writes nothing.
func (r *Runtime) Inform(format string, args ...any) {
	if m := r.Machine; !r.isBeingRead() {
		fmt.Fprintf(m.Stderr, "objc[%d]: %s\n", m.PID, fmt.Sprintf(format, args...))
	}
}

// Fatal is _objc_fatal. It does not return.
func (r *Runtime) Fatal(format string, args ...any) {
	m := r.Machine
	if r.isBeingRead() {
		m.Abort(fmt.Sprintf(format, args...))
	}
	m.Push(r.fn.fatal)
	r.fatal = fmt.Sprintf(format, args...)
	r.Inform("%s", r.fatal)
	if r.env.exitOnFatal {
		r.Inform("HALTED")
		m.Exit(1)
	}
	m.Abort("")
}

// isBeingRead tells the debugger's own reading, which must print nothing, from an expression that the user typed.
func (r *Runtime) isBeingRead() bool { return r.Machine.Trying() && r.Actor == "" }

type failureRoutines struct {
	throw, terminate, fatal, defaultForward, defaultForwardStret *machine.Function
	noop, weakError, overrelease, noPool, invalidPool, syncNil   *machine.Function
}

func (r *Runtime) defineFailureRoutines() {
	fn := &r.fn
	refuse := func(f *machine.Frame) uint64 { // the runtime pushes these frames itself, and never leaves them
		r.m.NotSimulated(f.Fn.Name + " can be stopped in, but only the runtime can call it")
		return void
	}
	r.declare(&fn.terminate, "void _objc_terminate()", "Reports an exception that nothing catches, and aborts.").
		does(refuse)
	r.declare(&fn.fatal, "void _objc_fatal()", "Reports an error that libobjc cannot go on from, and aborts.").
		does(refuse)
	r.declare(nil, "void objc_enumerationMutation(id obj)",
		"Reports a collection that changed while it was being enumerated.").does(onArgument(r.enumerationMutation))

	const ends = "Ends the process, as nothing has installed a forward handler."
	r.declare(&fn.defaultForward, "void objc_defaultForwardHandler()", ends).does(r.refuseForward(0))
	r.declare(&fn.defaultForwardStret, "void objc_defaultForwardStretHandler()", ends).does(r.refuseForward(1))
	r.declare(&fn.noop, "id objc_noop_imp(id self)", "Does nothing.").
		does(func(f *machine.Frame) uint64 { return f.Get(0) })

	mark := func(into **machine.Function, prototype string) {
		r.declare(into, prototype, "Does nothing. It is here for a breakpoint.").
			does(func(*machine.Frame) uint64 { return void })
	}
	mark(&fn.weakError, "void objc_weak_error()")
	mark(&fn.overrelease, "void objc_overrelease_during_dealloc_error()")
	mark(&fn.noPool, "void objc_autoreleaseNoPool(id obj)")
	mark(&fn.invalidPool, "void objc_autoreleasePoolInvalid(void *token)")
	mark(&fn.syncNil, "void objc_sync_nil()")
}

// methodTitle is the form -[Class selector], for libobjc's own logs. Unlike DescribeMethod it faults on a wild pointer,
// as they do.
func (r *Reader) methodTitle(cls, sel uint64) string {
	return r.sign(cls) + "[" + r.ClassName(cls) + " " + r.SelName(sel) + "]"
}

func (r *Reader) sign(cls uint64) string {
	return pick.If(r.IsMetaclass(cls), "+", "-")
}
