package interp

import (
	"rtdb/internal/image"
	"rtdb/internal/ir"
	"rtdb/internal/machine"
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
}

// Code is one interpreted function.
type Code struct {
	Func     *ir.Function
	Unit     *ir.Unit
	Function *machine.Function

	p       *Process
	image   *image.Loaded
	source  machine.Source
	stopped *Code // whose variables code from the prompt can use
	// stoppedFP is the frame pointer of the stopped frame, while code from the prompt runs.
	stoppedFP uint64

	*lowered
}

type lowered struct {
	frameSize uint64
	goCost    int
	offsets   map[*ir.Var]int // from the frame pointer
	// inRegisters are the parameters that are simply stored; prologue does all else, and may be nil.
	inRegisters []registerParameter
	prologue    expr
	first       *step
	points      []Point
	landings    []*label // where a Jump can go, from 1
}

type registerParameter struct {
	register uint8
	narrow   bool // four bytes, not eight
	offset   int
}

func (c *Code) lower() {
	if c.lowered == nil {
		newBuilder(c).function()
	}
}

func (c *Code) run(f *machine.Frame) {
	c.lower()
	m := f.M
	f.Open(c.frameSize, c.goCost)
	if m.Tick(f, f.PC) {
		m.Notify(machine.Entry, f)
	}
	for _, param := range c.inRegisters {
		if value := m.Regs.X[param.register&31]; param.narrow {
			*(*uint32)(f.Local(param.offset)) = uint32(value)
		} else {
			*(*uint64)(f.Local(param.offset)) = value
		}
	}
	if c.prologue != nil {
		c.prologue(f)
	}
	if landed := execute(f, c.first); landed.happened {
		c.recover(f, landed, 0)
	}
}

// A landing is how the unwinder came to a frame.
type landing struct {
	happened, thrown bool
	value            uint64
}

// execute runs steps until they are over or the unwinder lands in f.
func execute(f *machine.Frame, s *step) (landed landing) {
	defer func() {
		if f.IsUnwindTarget() {
			_ = recover()
			landed.value, landed.thrown = f.Land()
			landed.happened = true
		}
	}()
	for m := f.M; s != nil; {
		if m.Tick(f, s.addr) {
			m.Notify(machine.Statement, f)
		}
		if choice := s.eval(f); s.branches == nil {
			s = s.next
		} else {
			s = s.branches[choice]
		}
	}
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
		landed = execute(f, c.landings[jump-1].resolve())
	}
}
