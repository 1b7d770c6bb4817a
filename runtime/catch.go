package runtime

import "rtdb/machine"

// defineExceptionRoutines defines what the compiler calls in @throw, @catch and @finally.
func (r *Runtime) defineExceptionRoutines() {
	r.declare(&r.fn.throw, "void objc_exception_throw(id obj)", "Retains the exception and looks for a handler.").
		does(onArgument(r.throw))
	r.declare(nil, "id objc_begin_catch(void *exc_gen)",
		"Notes that a handler has the exception, and gives its object.").
		does(func(f *machine.Frame) uint64 {
			r.current.caught = append(r.current.caught, f.Get(0))
			return f.Get(0)
		})
	r.declare(nil, "void objc_end_catch()", "Ends a handler, and gives up the reference that throwing took.").
		does(r.endCatch)
	r.declare(nil, "void objc_exception_rethrow()", "Throws the exception of the innermost handler again.").
		does(r.rethrowCaught)
}

func (r *Runtime) endCatch(*machine.Frame) uint64 {
	if last := len(r.current.caught) - 1; last >= 0 {
		ended := r.current.caught[last]
		r.current.caught = r.current.caught[:last]
		r.Release(ended)
	}
	return void
}

func (r *Runtime) rethrowCaught(*machine.Frame) uint64 {
	last := len(r.current.caught) - 1
	if last < 0 {
		r.Machine.Abort("objc_exception_rethrow was called outside a handler")
	}
	r.Rethrow(r.Retain(r.current.caught[last]))
	return void
}

// Exception returns the object that the current thread is throwing, or else the one that it is handling, or 0.
func (r *Reader) Exception() uint64 {
	for f := r.m.Top(); f != nil; f = f.Outer() {
		if f.Fn.Name == "objc_exception_throw" {
			return f.Get(0)
		}
	}
	if last := len(r.current.caught) - 1; last >= 0 {
		return r.current.caught[last]
	}
	return 0
}
