package interp

import (
	"rtdb/heap"
	"rtdb/internal/compiler/ir"
	"rtdb/layout"
	"rtdb/machine"
)

// A place is memory that an expression designates: offset bytes from the frame pointer, from
// what base gives, or with neither from 0.
type place struct {
	b       *builder
	typ     *layout.Type
	bits    ir.BitRange
	inFrame bool
	base    expr
	offset  int
	// pointer, if set, says what base does: it reads a variable of the frame and adds the int at displacement.
	// That lets p->x, an ivar and a capture be one closure.
	pointer *localPointer
}

type localPointer struct {
	offset       int
	displacement *int32
}

func (p localPointer) target(f *machine.Frame) uint64 {
	return *slot(f, p.offset) + uint64(*p.displacement)
}

var noDisplacement int32

func (b *builder) behind(pointer operand, t *layout.Type) place {
	p := place{b: b, typ: t, base: pointer.eval}
	if pointer.localSize == 8 {
		p.pointer = &localPointer{offset: pointer.offset, displacement: &noDisplacement}
	}
	return p
}

// at is the part of p that is that many bytes in.
func (p place) at(offset uint64, t *layout.Type) place {
	p.offset += int(offset)
	p.typ, p.bits = t, ir.BitRange{}
	return p
}

// pointee is what the pointer in p points at.
func (p place) pointee(t *layout.Type) place {
	return p.b.behind(p.at(0, layout.VoidPointer).operand(), t)
}

func (p place) address() expr {
	base, offset := p.base, uint64(p.offset)
	switch {
	case p.inFrame:
		return func(f *machine.Frame) uint64 { return f.FP + offset }
	case base == nil:
		return constant(offset)
	case p.pointer != nil:
		pointer := *p.pointer
		return func(f *machine.Frame) uint64 {
			if f.M.DirectWatched() {
				return base(f) + offset
			}
			return pointer.target(f) + offset
		}
	case offset == 0:
		return base
	}
	return func(f *machine.Frame) uint64 { return base(f) + offset }
}

// pinned is p with its address worked out once, by the returned expression, which may be nil.
func (p place) pinned() (place, expr) {
	if p.base == nil || p.pointer != nil {
		return p, nil
	}
	kept := p.b.temporary(layout.VoidPointer)
	pin := kept.write(p.base)
	p.base = kept.read()
	return p, pin
}

func (b *builder) place(e ir.Expr) place {
	defer b.nest()()
	switch e := e.(type) {
	case *ir.VarRef:
		p := b.storage(e.Var)
		p.typ = e.Type
		return p
	case *ir.Deref:
		return b.dereference(e.X, e.Type)
	case *ir.Field:
		p := b.record(e.X).at(e.Offset, e.Type)
		p.bits = e.Bits
		return p
	case *ir.IvarRef:
		return b.ivar(b.operand(e.X), e.Ivar, e.Type)
	case *ir.String:
		return place{b: b, typ: e.Type, offset: int(b.image.CString(e))}
	}
	return place{b: b, typ: e.Info().Type, base: b.notSimulated("this kind of lvalue")}
}

func (b *builder) record(e ir.Expr) place {
	if ir.IsPlace(e) {
		return b.place(e)
	}
	return place{b: b, typ: e.Info().Type, base: b.value(e)}
}

func (b *builder) dereference(pointer ir.Expr, t *layout.Type) place {
	if sum, ok := pointer.(*ir.PtrAdd); ok {
		if index, ok := sum.Index.(*ir.Const); ok {
			return b.behind(b.operand(sum.X), t).at(index.Value*uint64(sum.Scale), t)
		}
	}
	return b.behind(b.operand(pointer), t)
}

// ivar reads the offset variable on every access, as realization may have moved the ivar.
func (b *builder) ivar(object operand, ivar *ir.Ivar, t *layout.Type) place {
	variable := b.image.IvarOffset(ivar)
	p, offset := b.behind(object, t), place{b: b, typ: layout.Int, offset: int(variable)}.read()
	p.bits = ivar.Bits
	p.base = func(f *machine.Frame) uint64 { return object.eval(f) + offset(f) }
	if p.pointer != nil {
		p.pointer.displacement = heap.Pinned[int32](b.mem, variable)
	}
	return p
}

// storage is a variable's own room. For a __block variable that is its Block_byref or, once captured, a pointer to it.
func (b *builder) storage(v *ir.Var) place {
	switch v.Storage {
	case ir.Static:
		if v.ThreadLocal {
			addr := b.image.Variable(v)
			return place{b: b, typ: v.Type, base: func(f *machine.Frame) uint64 { return f.Thread.Local(addr) }}
		}
		return place{b: b, typ: v.Type, offset: int(b.image.Variable(v))}
	case ir.Absolute:
		return place{b: b, typ: v.Type, offset: int(v.Address)}
	case ir.FrameSlot:
		return b.inStoppedFrame(v, int(v.Address))
	case ir.Captured:
		for _, capture := range v.Owner.Captures {
			if capture.Inner == v {
				return b.storage(v.Owner.Params[0]).pointee(v.Type).at(capture.Offset, v.Type)
			}
		}
	}
	if stopped := b.stopped; stopped != nil && v.Owner == stopped.Func {
		stopped.compile()
		return b.inStoppedFrame(v, stopped.offsets[v])
	}
	return b.automatic(v)
}

func (b *builder) automatic(v *ir.Var) place {
	size, align := v.Type.Size, max(v.Align, v.Type.Align)
	if v.ByRef {
		record := b.Unit.ByRef(v).Record
		size, align = record.Size, record.Align
	} else if v.Type.Kind == layout.KindArray && size >= 16 && !b.m.Target.CPU.ARM {
		align = max(align, 16)
	}
	slack := max(align, 16) - 16 // the frame pointer is only 16-aligned
	offset, known := b.offsets[v]
	if !known {
		offset = b.reserve(size+slack, align)
		if b.offsets == nil { // most text from the prompt has no variables
			b.offsets = map[*ir.Var]int{}
		}
		b.offsets[v] = offset
	}
	if slack > 0 {
		return place{b: b, typ: v.Type, base: func(f *machine.Frame) uint64 {
			return heap.RoundUp(f.FP+uint64(offset), align)
		}}
	}
	return place{b: b, typ: v.Type, inFrame: true, offset: offset}
}

func (b *builder) inStoppedFrame(v *ir.Var, offset int) place {
	code, align := b.Code, uint64(1)
	if v.Align > 16 {
		align = v.Align
	}
	return place{b: b, typ: v.Type, base: func(*machine.Frame) uint64 {
		return heap.RoundUp(code.stoppedFP+uint64(offset), align)
	}}
}
