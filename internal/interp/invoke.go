package interp

import (
	"rtdb/machine"
)

// The closures that place a call's arguments and make it.

// A site is what a call needs at run time.
type site struct {
	direct *machine.Function
	// pointer, for a call that is not direct, gives a function pointer. It only reads memory.
	pointer          expr
	addr, returnAddr uint64
	claims           bool
	wrap             extension
}

// target makes the frame ready for the call, once the arguments are in place, and gives the function to call.
func (s *site) target(f *machine.Frame) *machine.Function { return s.targetOr(f, (*site).findTarget) }

// targetOr takes find as a parameter because that costs so little of Go's budget for inlining.
func (s *site) targetOr(f *machine.Frame, find func(*site, *machine.Frame) *machine.Function) *machine.Function {
	if s.direct == nil || f.M.ObservesCalls() {
		return find(s, f)
	}
	f.PC, f.Claims = s.returnAddr, s.claims
	return s.direct
}

func (s *site) findTarget(f *machine.Frame) *machine.Function {
	var pointer uint64
	if s.direct == nil {
		pointer = s.pointer(f)
	}
	if f.M.ObservesCalls() {
		f.ReachCall(s.addr, nil)
	}
	f.PC, f.Claims = s.returnAddr, s.claims
	if s.direct == nil {
		return f.M.FunctionCalledBy(pointer)
	}
	return s.direct
}

// A registerSite is a call whose arguments each take one register.
type registerSite struct {
	site
	args  [6]registerArgument
	count int
}

type registerArgument struct {
	operand
	to *uint64
	// upper is the other half of a vector register, and otherwise nil.
	upper *uint64
}

// registerCall is the common case, a few arguments in registers. It is nil for any other.
func (p *Process) registerCall(at *site, c *call, plan *machine.Plan) expr {
	s := &registerSite{site: *at, count: len(c.args)}
	if plan.Result.Indirect || s.count > len(s.args) {
		return nil
	}
	hasVectors := false
	for i := range plan.Args {
		pieces := plan.Args[i].Pieces()
		if isHeldByAddress(c.types[i]) || c.types[i].IsExtended() || len(pieces) != 1 ||
			pieces[0].Bank == machine.OnStack {
			return nil
		}
		s.args[i] = registerArgument{operand: c.args[i], to: p.register(pieces[0])}
		if pieces[0].Bank == machine.InVector {
			s.args[i].upper, hasVectors = &p.m.Regs.V[pieces[0].At][1], true
		}
	}
	if hasVectors {
		return s.withAny()
	}
	return s.withIntegers()
}

// withIntegers has no loop for the usual numbers of arguments. All are evaluated before any is put in its register.
//
//go:noinline
func (s *registerSite) withIntegers() expr {
	switch s.count {
	case 1:
		return func(f *machine.Frame) uint64 {
			x := s.args[0].get(f)
			*s.args[0].to = x
			f.M.CallFunction(s.target(f))
			return s.wrap.of(f.M.Result())
		}
	case 2:
		return func(f *machine.Frame) uint64 {
			x := s.args[0].get(f)
			y := s.args[1].get(f)
			*s.args[0].to, *s.args[1].to = x, y
			f.M.CallFunction(s.target(f))
			return s.wrap.of(f.M.Result())
		}
	case 3, 4:
		return func(f *machine.Frame) uint64 {
			x := s.args[0].get(f)
			y := s.args[1].get(f)
			z := s.args[2].get(f)
			if s.count == 4 {
				last := s.args[3].get(f)
				*s.args[3].to = last
			}
			*s.args[0].to, *s.args[1].to = x, y
			*s.args[2].to = z
			f.M.CallFunction(s.target(f))
			return s.wrap.of(f.M.Result())
		}
	}
	return s.withAny()
}

//go:noinline
func (s *registerSite) withAny() expr {
	return func(f *machine.Frame) uint64 {
		var values [len(s.args)]uint64
		args := s.args[:s.count]
		for i := range args {
			values[i] = args[i].get(f)
		}
		for i := range args {
			*args[i].to = values[i]
			if args[i].upper != nil {
				*args[i].upper = 0
			}
		}
		f.M.CallFunction(s.target(f))
		return s.wrap.of(f.M.Result())
	}
}

// An argument is an operand with its place. byAddress says that it gives the value's address.
type argument struct {
	operand
	place     *machine.Place
	piece     machine.Piece
	byAddress bool
}

//go:noinline
func (p *Process) generalCall(s *site, c *call, plan *machine.Plan, resultOffset int) expr {
	m := p.m
	args := make([]argument, len(c.args))
	for i, t := range c.types {
		byAddress := isHeldByAddress(t) || t.IsExtended()
		args[i] = argument{operand: c.args[i], place: &plan.Args[i], byAddress: byAddress}
		if !byAddress {
			args[i].piece = plan.Args[i].Pieces()[0]
		}
	}
	return func(f *machine.Frame) uint64 {
		var room [8]uint64
		values := room[:0]
		for i := range args {
			values = append(values, args[i].get(f))
		}
		sp, stack := m.SP(), uint64(0)
		if plan.StackSize > 0 {
			stack = m.Alloca(plan.StackSize)
		}
		for i, v := range values {
			if arg := &args[i]; arg.byAddress {
				m.Put(arg.place, v, stack)
			} else {
				m.PutScalar(arg.piece, v, stack)
			}
		}
		if plan.Result.Indirect {
			m.PutScalar(plan.Result.Pieces()[0], f.FP+uint64(resultOffset), 0)
		}
		m.CallFunction(s.target(f))
		m.Release(sp)
		return s.wrap.of(m.Result())
	}
}
