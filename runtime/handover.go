package runtime

// A function that returns an object autoreleases it, and under ARC its caller retains it at once. libobjc saves that
// round trip through the pool: the object waits in thread-local storage, and the caller takes over its reference.
// Older releases hand a result over only if the caller's code shows that it will claim it. Newer ones also park the
// latest autoreleased object, and move it to the pool when the next one comes.

// parked is the newest autoreleased object, on the targets where it waits outside the pool in case its caller claims
// it.
type parked struct {
	obj uint64
	// isResult says that it came from objc_autoreleaseReturnValue, so its class has not been asked to autorelease it.
	isResult bool
	// blocked is set while such an object is being moved to the pool, so that it does not come straight back.
	blocked bool
}

// park reports whether it has kept an object out of the pool for now. The one that was waiting goes in.
func (r *Runtime) park(next parked) bool {
	if !r.Target.Objects.ParksAutorelease || r.current.parked.blocked {
		return false
	}
	r.moveParkedToPool()
	if !r.isInMemory(next.obj) || next.isResult && r.countsItself(next.obj) {
		return false
	}
	r.current.parked = next
	return true
}

func (r *Runtime) moveParkedToPool() {
	waiting := r.current.parked
	switch {
	case waiting.obj == 0:
		return
	case waiting.isResult:
		r.current.parked = parked{blocked: true}
		r.Autorelease(waiting.obj)
	default:
		r.addToPool(waiting.obj)
	}
	r.current.parked = parked{}
}

// releaseParked reports whether an object was waiting. Its -dealloc may have parked another, which is released too.
func (r *Runtime) releaseParked() (released bool) {
	for r.current.parked.obj != 0 {
		obj := r.current.parked.obj
		r.current.parked = parked{}
		r.track(Drained, obj)
		r.Release(obj)
		released = true
	}
	return released
}

// ParkedObject returns the autoreleased object that is in no pool page yet, or 0.
func (r *Reader) ParkedObject() uint64 { return r.current.parked.obj }

// AutoreleaseResult is objc_autoreleaseReturnValue. If the caller claims the result at once,
// which the callee learns from its Frame.Claims, the object never enters a pool.
func (r *Runtime) AutoreleaseResult(obj uint64, claimed bool) uint64 {
	switch {
	case claimed:
		r.moveParkedToPool()
		r.current.handedOver = obj
	case r.park(parked{obj: obj, isResult: true}):
		r.track(Autoreleased, obj)
	default:
		return r.Autorelease(obj)
	}
	return obj
}

// tailCallerClaims is for a runtime function whose result its caller returns as it is.
func (r *Reader) tailCallerClaims() bool {
	f := r.m.Top()
	return f != nil && f.Outer() != nil && f.Caller.Caller.Claims
}

// claim reports whether a result came with a reference.
func (r *Runtime) claim(obj uint64) bool {
	r.moveParkedToPool()
	handed := r.current.handedOver == obj
	r.current.handedOver = 0
	return handed
}

// TryClaim is to objc_retainAutoreleasedReturnValue as TryRetain is to objc_retain.
func (r *Runtime) TryClaim(obj uint64) bool {
	if r.Machine.Observed() || r.current.parked.obj != 0 {
		return false
	}
	if r.current.handedOver != obj && !r.TryRetain(obj) {
		return false
	}
	r.current.handedOver = 0
	return true
}
