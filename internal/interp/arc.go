package interp

import (
	"rtdb/internal/compiler/ir"
	"rtdb/internal/lower"
	"rtdb/machine"
)

// The calls that the compiler adds go to routines, which take their arguments without the ABI. The commonest have their
// usual case in line too. That declines while anything observes, and leaves the call to the routine.

// hiddenCall is nil unless the function is a routine.
func (b *builder) hiddenCall(e *lower.Call) expr {
	fn := b.m.FunctionNamed(e.Runtime)
	if fn == nil || fn.Body == nil {
		return nil
	}
	if e.Runtime == "objc_storeStrong" {
		return b.storeStrong(e, fn)
	}
	args := make([]operand, len(e.Args))
	for i, arg := range e.Args {
		args[i] = b.operand(arg)
	}
	s := b.newSite(e, fn)
	switch e.Runtime {
	case "objc_retain":
		return b.retain(s, &args[0])
	case "objc_release":
		return b.release(s, &args[0])
	case "objc_retainAutoreleasedReturnValue", "objc_claimAutoreleasedReturnValue":
		return b.claim(s, args[0].eval)
	case "objc_autoreleaseReturnValue":
		return b.handOver(s, &args[0])
	case "objc_retainAutoreleaseReturnValue":
		return lend(s, &args[0])
	}
	return func(f *machine.Frame) uint64 {
		var values [3]uint64
		for i := range args {
			values[i] = args[i].get(f)
		}
		return s.run(f, values[:len(args)]...)
	}
}

// run calls the site's routine.
func (s *site) run(f *machine.Frame, args ...uint64) uint64 {
	s.reach(f, args...)
	return s.direct.Call(args...)
}

// reach is the first part of run, for a caller that wants no Go frame between itself and the routine.
func (s *site) reach(f *machine.Frame, args ...uint64) {
	if f.M.Observed() {
		f.ReachCall(s.addr, args)
	}
	f.PC, f.Claims = s.returnAddr, false
}

//go:noinline
func (p *Process) retain(s *site, x *operand) expr {
	return func(f *machine.Frame) uint64 {
		object := x.get(f)
		f.PC = s.returnAddr
		if p.rt.TryRetain(object) || p.rt.SkipsRetain(object) {
			return object
		}
		return s.run(f, object)
	}
}

//go:noinline
func (p *Process) release(s *site, x *operand) expr {
	return func(f *machine.Frame) uint64 {
		object := x.get(f)
		f.PC = s.returnAddr
		if p.rt.TryRelease(object) || p.rt.SkipsRelease(object) {
			return 0
		}
		return s.run(f, object)
	}
}

// claim takes a count for the result of a call: the callee's own, if it handed that over.
//
//go:noinline
func (p *Process) claim(s *site, result expr) expr {
	return func(f *machine.Frame) uint64 {
		object := result(f)
		f.PC, f.Claims = s.returnAddr, false
		if p.rt.TryClaim(object) {
			return object
		}
		return s.run(f, object)
	}
}

// handOver gives up the count of a function's result: to the caller, if that is about to claim it.
//
//go:noinline
func (p *Process) handOver(s *site, result *operand) expr {
	return func(f *machine.Frame) uint64 {
		object := result.get(f)
		if f.Caller.Claims && !f.M.Observed() {
			return p.rt.AutoreleaseResult(object, true)
		}
		return s.run(f, object)
	}
}

// lend returns an object with no count. A caller that is about to claim it will take its own.
//
//go:noinline
func lend(s *site, result *operand) expr {
	return func(f *machine.Frame) uint64 {
		object := result.get(f)
		if f.Caller.Claims && !f.M.Observed() {
			return object
		}
		return s.run(f, object)
	}
}

// A strongStore is a call of objc_storeStrong.
type strongStore struct {
	*site
	p       *Process
	address expr
	offset  int // of a variable of the frame
	object  operand
}

func (b *builder) storeStrong(e *lower.Call, fn *machine.Function) expr {
	to := b.pointee(e.Args[0])
	s := &strongStore{p: b.Process, address: to.address(), offset: to.offset, object: b.operand(e.Args[1])}
	s.site = b.newSite(e, fn)
	b.noteStrongIvar(e, s.site)
	_, takesArgument := e.Args[1].(*lower.Exchange)
	switch {
	case to.inFrame && takesArgument:
		return s.ofArgument()
	case to.inFrame && s.object.isConstant && s.object.constant == 0:
		return s.ofNil()
	}
	return s.ofAnything()
}

//go:noinline
func (s *strongStore) ofArgument() expr {
	return func(f *machine.Frame) uint64 {
		f.PC = s.returnAddr
		if s.p.rt.TryRetain(*slot(f, s.offset)) {
			return 0
		}
		return s.call(f, s.address(f), s.object.eval(f))
	}
}

//go:noinline
func (s *strongStore) ofNil() expr {
	return func(f *machine.Frame) uint64 {
		f.PC = s.returnAddr
		if s.p.rt.TryRelease(*slot(f, s.offset)) {
			*slot(f, s.offset) = 0
			return 0
		}
		return s.call(f, s.address(f), 0)
	}
}

//go:noinline
func (s *strongStore) ofAnything() expr {
	return func(f *machine.Frame) uint64 {
		addr := s.address(f)
		object := s.object.get(f)
		return s.call(f, addr, object)
	}
}

// call passes the routine's hidden third word too, as a call with all its words is quicker.
func (s *strongStore) call(f *machine.Frame, addr, object uint64) uint64 {
	f.PC, f.Claims = s.returnAddr, false
	if !s.p.Concurrent && s.p.rt.TryStoreStrong(addr, object) {
		return 0
	}
	args := [2]uint64{addr, object}
	s.reach(f, args[:]...)
	return s.direct.Call(args[0], args[1], 0)
}

// pointee is the place that a pointer gives.
func (b *builder) pointee(pointer ir.Expr) place {
	if addr, ok := pointer.(*ir.Addr); ok {
		return b.place(addr.X)
	}
	return b.dereference(pointer, pointer.Info().Type.Elem)
}
