package machine

// Throw, a forced return, a failed trial and an abandoned task share one unwinder: a
// Go panic whose destination is kept in the Machine. A deferred function recovers only
// if it is that destination, and unwinds further only after it has returned, because
// panicking again inside a defer takes time quadratic in the depth.
type unwinding struct {
	target    *Frame
	exception uint64
	thrown    bool
	failure   *Stop
	abandoned bool
}

type unwindingPanic struct{}

func (m *Machine) unwind(to unwinding) {
	m.unwinding = to
	panic(unwindingPanic{})
}

// Handling is what a frame does with an exception.
type Handling uint8

// The kinds of handling.
const (
	Ignores Handling = iota
	CleansUp
	Catches
)

func (f *Frame) handling(exception uint64) Handling {
	if f.catching {
		return Catches
	}
	if source := f.Fn.Source; source != nil {
		return source.Handling(f, exception)
	}
	return Ignores
}

// Throw unwinds to the frame that catches the exception, running cleanups on the way.
// If no frame would catch it, Throw returns, with every frame intact.
func (m *Machine) Throw(exception uint64) {
	if m.Catcher(exception) != nil {
		m.resumeThrow(m.top, exception)
	}
}

// Catcher is the frame that would catch the exception, or nil.
func (m *Machine) Catcher(exception uint64) *Frame {
	for f := m.top; f != m.barrier; f = f.Caller {
		if f.handling(exception) == Catches {
			return f
		}
	}
	return nil
}

// ResumeThrow carries an exception on to the callers of f, which has run its cleanups.
// It returns if the handler that Throw found has since lost interest.
func (f *Frame) ResumeThrow(exception uint64) { f.M.resumeThrow(f.Caller, exception) }

func (m *Machine) resumeThrow(from *Frame, exception uint64) {
	for f := from; f != m.barrier; f = f.Caller {
		if f.handling(exception) != Ignores {
			m.unwind(unwinding{target: f, exception: exception, thrown: true})
		}
	}
}

// IsUnwindTarget reports, in a deferred function, whether that has to recover and call Land. It inlines.
func (f *Frame) IsUnwindTarget() bool { return f.M.unwinding.target == f }

// Jump abandons the expression that f is evaluating, and lands in f with a value that is not 0.
func (f *Frame) Jump(value uint64) { f.M.unwind(unwinding{target: f, exception: value}) }

// Land makes f the innermost frame again. If nothing was thrown, the value is that of a
// Jump, or 0 when the debugger wants f to return at once.
func (f *Frame) Land() (exception uint64, thrown bool) {
	f.Claims = false
	m := f.M
	exception, thrown = m.unwinding.exception, m.unwinding.thrown
	m.unwinding = unwinding{}
	if m.top != f {
		m.setSP(f.callee.entrySP)
		*m.abi.fp = f.FP
		m.popTo(f)
	}
	return exception, thrown
}

// Catch runs body, in the Go function whose frame is f, and catches any exception from it.
// To clean up and let the exception go on, throw it again afterwards.
func (f *Frame) Catch(body func()) (exception uint64, thrown bool) {
	was := f.catching
	f.catching = true
	defer func() {
		f.catching = was
		if f.IsUnwindTarget() {
			Absorb(recover())
			exception, thrown = f.Land()
		}
	}()
	body()
	return 0, false
}

// ForceReturn makes an interpreted frame of the stopped task return as soon as the task
// is resumed, with whatever is then in the result registers and without its cleanups.
// It reports false for any other frame, those of other threads included.
func (m *Machine) ForceReturn(target *Frame) bool {
	for f := m.top; f != m.barrier; f = f.Caller {
		if f == target && f.Fn.Source != nil && m.ForcesReturns && m.task == m.schedule.running {
			m.returnFrom = f
			return true
		}
	}
	return false
}

// Isolate runs body as if on another thread: no frame that is there now catches its exceptions.
func (m *Machine) Isolate(body func()) {
	outer := m.barrier
	m.barrier = m.top
	body()
	m.barrier = outer
}

// Absorb takes what recover gave the unwinder's destination. Any other panic is a Go bug that struck on the way, and
// goes on.
func Absorb(recovered any) {
	if _, ours := recovered.(unwindingPanic); !ours && recovered != nil {
		panic(recovered)
	}
}
