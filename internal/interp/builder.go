package interp

import (
	"rtdb/heap"
	"rtdb/internal/compiler/ir"
	"rtdb/internal/compiler/source"
	"rtdb/layout"
	"rtdb/machine"
)

// The builder makes a function's steps in the order of the source, as an assembler would. A step's successor is often
// not made yet, so the builder keeps the links and labels that wait for the next step, and resolves jumps at the end.

// Estimates of the Go stack that a call needs, and each level of an expression.
const (
	goCallCost    = 640
	goNestingCost = 192
)

// A builder compiles one lowered function.
type builder struct {
	*Code
	*Process

	used uint64 // bytes of the frame so far

	// pending and pendingLabels lead to whichever step comes next.
	pending       []**step
	pendingLabels []*label
	links         []link
	tables        []*table
	labels        map[*ir.Label]*label
	gotos         []pendingGoto
	closing       []*step // those at the closing brace

	cleanups            *cleanup
	breakTo, continueTo *label
	depth               int // of statement expressions

	line             int // of the latest point, or 0 in a cleanup and in text from the prompt
	nesting, deepest int

	result resultSlots
	// saveArea holds the argument registers of a variadic function on x86_64.
	saveArea int
	// escaped has the local variables that the race detector checks.
	escaped map[*ir.Var]bool
}

// A label is a step that may not exist yet.
type label struct {
	step     *step
	alias    *label // if a jump follows at once
	cleanups *cleanup
	depth    int
	landing  uint64 // its number in Code.landings, or 0
}

func (l *label) resolve() *step {
	for l.alias != nil {
		l = l.alias
	}
	return l.step
}

type link struct {
	from **step
	to   *label
}

// A table is a step that chooses among labels.
type table struct {
	step    *step
	choices []*label
}

func newBuilder(c *Code) *builder {
	const fewestPoints = 4 // the entry, one statement and the closing brace
	c.compiled = &compiled{points: make([]Point, 0, fewestPoints)}
	b := &builder{Code: c, Process: c.p}
	b.pending = []**step{&c.first}
	b.newPoint(c.Func.Pos, false)
	return b
}

// newPoint gives the next address. Code with no position has that of the code before it.
func (b *builder) newPoint(pos source.Pos, statement bool) uint64 {
	if pos == source.NoPos && len(b.points) > 0 {
		pos, statement = b.lastPoint().Pos, false
	}
	addr := b.Function.Addr + pointSize*uint64(len(b.points))
	if addr >= b.closingPoint() {
		b.m.NotSimulated(b.Func.Name + " makes more calls than rtdb left it addresses for")
	}
	b.points = append(b.points, Point{Addr: addr, Pos: pos, Statement: statement, cleanups: b.cleanups})
	return addr
}

func (b *builder) lastPoint() *Point { return &b.points[len(b.points)-1] }

// statementPoint also reserves the address after it, for any further steps of the statement.
func (b *builder) statementPoint(pos source.Pos) uint64 {
	addr := b.newPoint(pos, true)
	b.newPoint(pos, false)
	if pos != source.NoPos && b.Func.Kind != ir.Prompt {
		b.line = b.image.Line(pos)
	}
	return addr
}

// leavesLine reports whether pos is on another line of the statement being lowered.
func (b *builder) leavesLine(pos source.Pos) bool {
	if b.line == 0 || pos == source.NoPos {
		return false
	}
	line := b.image.Line(pos)
	return line != 0 && line != b.line
}

// reachLine is the event for a read or a call on another line of a statement, or else nil.
func (b *builder) reachLine(pos source.Pos) expr {
	if !b.leavesLine(pos) {
		return nil
	}
	addr := b.newPoint(pos, true)
	b.line = b.image.Line(pos)
	return func(f *machine.Frame) uint64 {
		if f.M.Tick(f, addr) {
			f.M.Notify(machine.Statement, f)
		}
		return 0
	}
}

// closingPoint stands for the function's closing brace, which every return shares, until that has its address.
func (b *builder) closingPoint() uint64 { return b.Function.Addr + b.Function.Size - 2*pointSize }

func (b *builder) emit(addr uint64, eval expr) *step {
	s := &step{addr: addr, eval: eval}
	if addr >= b.closingPoint() {
		b.closing = append(b.closing, s)
	}
	for _, from := range b.pending {
		*from = s
	}
	for _, l := range b.pendingLabels {
		l.step = s
	}
	b.pending, b.pendingLabels = append(b.pending[:0], &s.next), nil
	return s
}

// mark emits a step that does nothing, where compiled code would have only a jump.
func (b *builder) mark(pos source.Pos) { b.emit(b.statementPoint(pos), nothing) }

func nothing(*machine.Frame) uint64 { return 0 }

// branch emits a step that goes to the label that eval chooses.
func (b *builder) branch(addr uint64, eval expr, choices ...*label) {
	b.dispatch(addr, eval, &table{choices: choices})
}

// dispatch is branch with a table that can still grow.
func (b *builder) dispatch(addr uint64, eval expr, t *table) {
	t.step = b.emit(addr, eval)
	b.tables = append(b.tables, t)
	b.pending = nil
}

func (b *builder) reachable() bool { return len(b.pending) > 0 || len(b.pendingLabels) > 0 }

func (b *builder) newLabel() *label { return &label{cleanups: b.cleanups, depth: b.depth} }

func (b *builder) bind(l *label) {
	l.cleanups, l.depth = b.cleanups, b.depth
	b.pendingLabels = append(b.pendingLabels, l)
}

// jump sends control to l, and runs no cleanups.
func (b *builder) jump(l *label) {
	for _, from := range b.pending {
		b.links = append(b.links, link{from: from, to: l})
	}
	for _, here := range b.pendingLabels {
		here.alias = l
	}
	b.pending, b.pendingLabels = nil, nil
}

// landingNumber lets the unwinder go to l.
func (b *builder) landingNumber(l *label) uint64 {
	if l.landing == 0 {
		b.landings = append(b.landings, l)
		l.landing, b.unwindsTo = uint64(len(b.landings)), true
	}
	return l.landing
}

func (b *builder) finish() {
	b.finishGotos()
	for _, link := range b.links {
		*link.from = link.to.resolve()
	}
	for _, t := range b.tables {
		steps := make([]*step, len(t.choices))
		for i, choice := range t.choices {
			steps[i] = choice.resolve()
		}
		if s := t.step; len(steps) == 2 {
			s.use = tests
			s.next, s.ifTrue = steps[0], steps[1]
		} else {
			s.use, s.cases = switches, steps
		}
	}
	b.shape.Size = heap.RoundUp(b.used, 16)
	b.shape.GoStack = goCallCost + goNestingCost*b.deepest
}

// reserve takes room in the frame, downwards in order of appearance as clang does, and returns its offset.
func (b *builder) reserve(size, align uint64) int {
	const beyondAnyStack = 1 << 40
	b.used = min(heap.RoundUp(b.used+min(size, beyondAnyStack), min(max(align, 1), 16)), beyondAnyStack)
	return -int(b.used)
}

func (b *builder) temporary(t *layout.Type) place {
	return place{b: b, typ: t, inFrame: true, offset: b.reserve(t.Size, t.Align)}
}

func (b *builder) word() int { return b.reserve(8, 8) }

// slot is a word of the frame that the program cannot name, so no watch is fired.
func slot(f *machine.Frame, offset int) *uint64 { return (*uint64)(f.Local(offset)) }

func constant(value uint64) expr { return func(*machine.Frame) uint64 { return value } }

// sequence evaluates the parts that are not nil, and gives the value of the last. It is nil if they all are.
func sequence(parts ...expr) expr {
	var kept []expr
	for _, part := range parts {
		if part != nil {
			kept = append(kept, part)
		}
	}
	switch len(kept) {
	case 0:
		return nil
	case 1:
		return kept[0]
	case 2:
		first, second := kept[0], kept[1]
		return func(f *machine.Frame) uint64 {
			first(f)
			return second(f)
		}
	case 3:
		three := [3]expr(kept)
		return func(f *machine.Frame) uint64 {
			three[0](f)
			three[1](f)
			return three[2](f)
		}
	}
	return func(f *machine.Frame) (value uint64) {
		for _, part := range kept {
			value = part(f)
		}
		return value
	}
}

func orNothing(e expr) expr {
	if e == nil {
		return nothing
	}
	return e
}

func (b *builder) notSimulated(what string) expr {
	return func(f *machine.Frame) uint64 {
		f.M.NotSimulated(what + " is not simulated")
		return 0
	}
}
