package interp

import (
	"rtdb/internal/compiler/ir"
	"rtdb/layout"
	"rtdb/machine"
)

// An operand is an expression with its shape, for the closures that save a call by knowing it.
type operand struct {
	eval       expr
	isConstant bool
	constant   uint64
	// localSize is 4 for an int and 8 for any 64-bit variable in the frame, and otherwise 0.
	localSize uint64
	offset    int
	// fixed, if set, is where the value is.
	fixed *uint64
	// isStored says that the value is a word of the frame, or is at fixed.
	isStored bool
}

// get is eval, in line for a value that only has to be loaded.
func (o *operand) get(f *machine.Frame) uint64 { return o.loadOr(f, o.eval) }

// loadOr takes eval as a parameter because Go would not inline a call of the field.
func (o *operand) loadOr(f *machine.Frame, eval expr) uint64 {
	if !o.isStored || f.M.DirectWatched() {
		return eval(f)
	}
	if o.localSize == 8 {
		return *(*uint64)(f.Local(o.offset))
	}
	return *o.fixed
}

func constantOperand(value uint64) operand {
	return operand{eval: constant(value), isConstant: true, constant: value, fixed: &value, isStored: true}
}

func (b *builder) operand(e ir.Expr) operand {
	if known, ok := b.leaf(e); ok {
		return known
	}
	switch e := e.(type) {
	case *ir.Convert:
		from := e.X.Info().Type
		if e.Kind == ir.IntToInt && keepsBits(from, e.Type) || e.Kind == ir.Bitcast && from.IsPointer() {
			return b.operand(e.X)
		}
	case *ir.Addr:
		b.noteEscape(e.X)
		p := b.place(e.X)
		if p.base == nil && !p.inFrame {
			return constantOperand(uint64(p.offset))
		}
		return operand{eval: p.address()}
	case *ir.Load:
		if !b.leavesLine(e.Pos) {
			defer b.nest()()
			return b.accessed(e.X, machine.Reads).operand()
		}
	}
	return operand{eval: b.value(e)}
}

func (b *builder) wordAt(addr uint64) operand {
	return place{b: b, typ: layout.ULong, offset: int(addr)}.operand()
}

func (p place) operand() operand {
	o, t := operand{eval: p.read(), offset: p.offset}, p.typ
	switch {
	case p.bits.Width > 0 || !t.IsScalar():
	case p.inFrame && (t.Size == 8 || t.Size == 4 && isSigned(t)):
		o.localSize = t.Size
	case !p.inFrame && p.base == nil && t.Size == 8:
		o.fixed = pin[uint64](p)
	}
	o.isStored = o.localSize == 8 || o.fixed != nil
	return o
}
