package interp

import (
	"rtdb/heap"
	"rtdb/internal/compiler/ir"
	"rtdb/internal/host"
	"rtdb/internal/lower"
	"rtdb/layout"
	"rtdb/machine"
)

func (b *builder) nest() (done func()) {
	host.Nest()
	b.nesting++
	b.deepest = max(b.deepest, b.nesting)
	return func() { b.nesting-- }
}

// value compiles an expression. For a place it gives the address.
func (b *builder) value(e ir.Expr) expr {
	const deep = 100
	defer b.nest()()
	x := b.valueByKind(e)
	if host.IsBrowser && b.nesting > deep {
		return func(f *machine.Frame) uint64 {
			host.Nest()
			return x(f)
		}
	}
	return x
}

func (b *builder) valueByKind(e ir.Expr) expr {
	switch e := e.(type) {
	case *ir.Load:
		reach := b.reachLine(e.Pos)
		return sequence(reach, b.accessed(e.X, machine.Reads).read())
	case *ir.Assign:
		stored := b.operand(e.Value)
		return b.accessed(e.Place, machine.Writes).assign(stored)
	case *ir.Addr:
		b.noteEscape(e.X)
		return b.place(e.X).address()
	case *ir.Convert:
		return b.convert(e)
	case *ir.Unary:
		return b.unary(e)
	case *ir.Binary:
		return b.binary(e)
	case *ir.PtrAdd:
		return b.pointerAdd(e)
	case *ir.Logical:
		return b.logical(e)
	case *ir.Cond:
		return b.choose(e)
	case *ir.Comma:
		return sequence(b.inOrder(nil, e)...)
	case *ir.Update:
		return b.update(e)
	case *ir.StmtExpr:
		return b.statementExpression(e)
	case *ir.Intrinsic:
		return b.intrinsic(e)
	case *lower.Call:
		return b.call(e)
	case *lower.Then:
		x := b.value(e.X)
		return then(x, b.value(e.Rest))
	case *lower.Exchange:
		return b.exchange(e)
	case *lower.Fill:
		return b.fill(e)
	case *lower.CheckReceiver:
		return b.checkReceiver(e)
	case *lower.NotSimulated:
		return b.notSimulated(e.What)
	}
	if known, ok := b.leaf(e); ok {
		return known.eval
	}
	return b.place(e).address()
}

// leaf compiles a constant, or a reference that the loader fills in.
func (b *builder) leaf(e ir.Expr) (known operand, ok bool) {
	switch e := e.(type) {
	case *ir.Const:
		known = constantOperand(e.Value)
	case *ir.FloatConst:
		known = constantOperand(floatBits(e.Value, e.Type))
	case *ir.ObjCString:
		known = constantOperand(b.image.ObjCString(e.Text))
	case *ir.FuncRef:
		known = constantOperand(b.m.FunctionPointer(b.image.Function(e.Func).Addr))
	case *ir.Block:
		known = constantOperand(b.image.Block(e).Global)
	case *lower.StackBlockClass:
		known = constantOperand(b.image.Block(e.Block).StackClass)
	case *lower.Descriptor:
		known = constantOperand(b.image.Block(e.Block).Descriptor)
	case *ir.Selector:
		known = b.wordAt(b.image.SelectorRef(e.Name))
	case *ir.ClassRef:
		known = b.wordAt(b.image.ClassRef(e.Name, false))
	case *lower.Metaclass:
		known = b.wordAt(b.image.ClassRef(e.Name, true))
	case *ir.ProtocolRef:
		known = b.wordAt(b.image.ProtocolRef(e.Protocol.Name))
	}
	return known, known.eval != nil
}

// inOrder appends the parts of a comma expression.
func (b *builder) inOrder(parts []expr, e ir.Expr) []expr {
	if comma, ok := e.(*ir.Comma); ok {
		return b.inOrder(b.inOrder(parts, comma.X), comma.Y)
	}
	return append(parts, b.value(e))
}

// condition gives 0 or 1.
func (b *builder) condition(e ir.Expr) expr {
	switch e := e.(type) {
	case *ir.Logical:
		return b.value(e)
	case *ir.Unary:
		if e.Op == ir.Not {
			return b.value(e)
		}
	case *ir.Binary:
		if e.Op.IsComparison() {
			return b.value(e)
		}
	case *ir.Convert:
		if e.Kind == ir.ToBool {
			return b.value(e)
		}
	}
	return b.compareWithConstant(ir.Ne, e, 0)
}

func (b *builder) logical(e *ir.Logical) expr {
	x := b.condition(e.X)
	y := b.condition(e.Y)
	decisive := machine.Bool(e.Or)
	return func(f *machine.Frame) uint64 {
		if x(f) == decisive {
			return decisive
		}
		return y(f)
	}
}

func (b *builder) choose(e *ir.Cond) expr {
	test := b.condition(e.If)
	ifTrue := b.operand(e.Then)
	return choice(test, &[2]operand{b.operand(e.Else), ifTrue})
}

//go:noinline
func choice(test expr, values *[2]operand) expr {
	return func(f *machine.Frame) uint64 {
		if test(f) != 0 {
			return values[1].get(f)
		}
		return values[0].get(f)
	}
}

// then evaluates x, then rest, and gives x.
//
//go:noinline
func then(x, rest expr) expr {
	return func(f *machine.Frame) uint64 {
		value := x(f)
		rest(f)
		return value
	}
}

func (b *builder) exchange(e *lower.Exchange) expr {
	incoming := b.operand(e.Value)
	to := b.place(e.Place)
	a, concurrent := to.access(incoming), b.Concurrent
	address := to.address()
	anywhere := func(f *machine.Frame) uint64 {
		pointer := a.value.get(f)
		addr := address(f)
		old := f.M.Mem.U64(addr)
		if concurrent {
			f.M.BeforeStore(addr, 8)
		}
		f.M.Mem.SetU64(addr, pointer)
		return old
	}
	if concurrent || !to.inFrame {
		return anywhere
	}
	return exchangeLocal(a)
}

//go:noinline
func exchangeLocal(a *access) expr {
	return func(f *machine.Frame) uint64 {
		pointer := a.value.get(f)
		variable := slot(f, int(a.offset))
		old := *variable
		if f.M.DirectWatched() {
			touched(f, int(a.offset), 8, heap.Read, 0)
			f.M.Mem.SetU64(f.FP+a.offset, pointer)
		} else {
			*variable = pointer
		}
		return old
	}
}

func (b *builder) fill(e *lower.Fill) expr {
	whole := b.place(e.Place)
	var parts []expr
	if e.Zero {
		parts = append(parts, whole.clear())
	}
	for _, init := range e.Init {
		part := whole.at(init.Offset, init.Type)
		part.bits = init.Bits
		if text, ok := init.Value.(*ir.String); ok && init.Type.Kind == layout.KindArray {
			parts = append(parts, part.copyFrom(b.value(text), min(init.Type.Size, uint64(len(text.Data)))))
		} else {
			parts = append(parts, part.assign(b.operand(init.Value)))
		}
	}
	return orNothing(sequence(parts...))
}
