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
	// next follows, unless the step's use of its value says otherwise. At nil the steps are over.
	next   *step
	use    use
	ifTrue *step   // of a test
	cases  []*step // of a switch
	// onward runs the steps from this one on. It is made when execute first needs it.
	onward func(*machine.Frame)
}

// A use is what a step does with the value that it has evaluated.
type use uint8

const (
	discards use = iota
	tests
	switches
	returns // it is the function's integer result
)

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
		c.Function.Run = runFrom(c.first)
		if c.p.m.ForcesReturns {
			c.Function.Run = landable(c.Function.Run)
		}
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

// runFrom makes a function that runs steps until they are over.
//
//go:noinline
func runFrom(first *step) func(*machine.Frame) {
	return func(f *machine.Frame) {
		for s := first; s != nil; {
			if f.M.Tick(f, s.addr) {
				f.M.Notify(machine.Statement, f)
			}
			value := s.eval(f)
			if s.use != discards {
				if s.use == tests && value != 0 {
					s = s.ifTrue
					continue
				}
				if s.use == returns {
					f.M.SetResult(value)
				} else if s.use == switches {
					s = s.cases[value]
					continue
				}
			}
			s = s.next
		}
	}
}

// landable is body for a function in which only the debugger's forced return can land.
//
//go:noinline
func landable(body func(*machine.Frame)) func(*machine.Frame) {
	return func(f *machine.Frame) {
		defer func() {
			if f.IsUnwindTarget() {
				machine.Absorb(recover())
				f.Land()
			}
		}()
		body(f)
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
		s.onward = runFrom(s)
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

// straightSteps counts the steps of a function that has no branch.
func (c *Code) straightSteps() (steps uint64) {
	for s := c.first; s != nil; s = s.next {
		steps++
	}
	return steps
}
