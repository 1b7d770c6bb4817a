package interp

import (
	"rtdb/internal/compiler/ir"
	"rtdb/internal/image"
	"rtdb/internal/lower"
	"rtdb/machine"
	"rtdb/runtime"
)

// An expr evaluates one expression in a frame.
type expr func(*machine.Frame) uint64

// A step is a statement, a condition or some cleanups.
type step struct {
	addr uint64
	eval expr
	// next follows, or else the one of branches that eval chose. With neither, the steps are over.
	next     *step
	branches []*step
	// givesResult has eval's value go to the integer result register.
	givesResult bool
	// onward runs the steps from this one on. It is made when execute first needs it.
	onward func(*machine.Frame)
}

// Code is one interpreted function.
type Code struct {
	Func     *ir.Function
	Unit     *lower.Unit
	Function *machine.Function

	p       *Process
	image   *image.Loaded
	stopped *Code // whose variables code from the prompt can use
	// stoppedFP is the frame pointer of the stopped frame, while code from the prompt runs.
	stoppedFP uint64

	*compiled
}

type compiled struct {
	shape   machine.Shape
	plan    *machine.Plan
	offsets map[*ir.Var]int // from the frame pointer
	// prologue stores the arguments that the shape cannot, and may be nil.
	prologue    expr
	first       *step
	points      []Point
	makesCalls  bool
	landings    []*label             // where the unwinder can go, from 1
	strongIvars []runtime.StrongIvar // of a .cxx_destruct
	// unwindsTo is set if there are landings, or cleanups for an exception.
	unwindsTo bool
}

func (c *Code) compile() {
	if c.compiled == nil {
		newBuilder(c).function(c.Unit.Lower(c.Func))
	}
}

// Prepare implements machine.Source.
func (c *Code) Prepare() machine.Shape {
	c.compile()
	if c.prologue == nil && !c.unwindsTo {
		// All that can land in such a function is the debugger's forced return.
		c.Function.Run = runFrom(c.first, c.p.m.Hook != nil)
	}
	return c.shape
}

// run will do for the body of any interpreted function. Prepare gives most of them a quicker one.
func run(f *machine.Frame) {
	c := f.Fn.Source.(*Code)
	if c.prologue != nil {
		c.prologue(f)
	}
	c.recover(f, c.execute(f, c.first), 0)
}

// runFrom makes a function that runs steps until they are over. With lands, the unwinder can end it too.
//
//go:noinline
func runFrom(first *step, lands bool) func(*machine.Frame) {
	return func(f *machine.Frame) {
		if lands {
			defer func() {
				if f.IsUnwindTarget() {
					machine.Absorb(recover())
					f.Land()
				}
			}()
		}
		for s := first; s != nil; {
			if f.M.Tick(f, s.addr) {
				f.M.Notify(machine.Statement, f)
			}
			value := s.eval(f)
			if s.branches != nil {
				s = s.branches[value]
				continue
			}
			if s.givesResult {
				f.M.SetResult(value)
			}
			s = s.next
		}
	}
}

// A landing is how the unwinder came to a frame.
type landing struct {
	happened, thrown bool
	value            uint64
}

// execute runs steps until they are over or the unwinder lands in f.
func (c *Code) execute(f *machine.Frame, s *step) (landed landing) {
	defer func() {
		if f.IsUnwindTarget() {
			machine.Absorb(recover())
			landed.value, landed.thrown = f.Land()
			landed.happened = true
		}
	}()
	if s == nil {
		return landing{}
	}
	if s.onward == nil {
		s.onward = runFrom(s, false)
	}
	s.onward(f)
	return landing{}
}

// recover goes on after a landing. depth counts the statement expressions around the steps that were running.
func (c *Code) recover(f *machine.Frame, landed landing, depth int) {
	for landed.happened {
		jump := landed.value
		if landed.thrown {
			jump = c.findHandler(f, landed.value).landing
		}
		switch {
		case depth > 0 && (jump == 0 || c.landings[jump-1].depth < depth):
			f.Jump(jump)
		case jump == 0: // the debugger forced a return
			return
		}
		landed = c.execute(f, c.landings[jump-1].resolve())
	}
}
