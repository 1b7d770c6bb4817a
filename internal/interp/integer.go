package interp

import (
	"math"
	"unsafe"

	"rtdb/heap"
	"rtdb/internal/compiler/ir"
	"rtdb/layout"
	"rtdb/machine"
)

// Integer arithmetic. Calling a closure costs more than any operation, so the commonest shapes, such as a local
// variable compared with a constant, each have one closure that does all of it.

// An extension wraps a result to a type's width and extends it again, without a branch.
type extension struct {
	shift uint8
	mask  uint64
}

func (x extension) of(bits uint64) uint64 {
	return uint64(int64(bits<<(x.shift&63))>>(x.shift&63)) & x.mask
}

func extensionOfBits(width uint64, signed bool) extension {
	if signed {
		return extension{shift: uint8(64 - width), mask: math.MaxUint64}
	}
	return extension{mask: math.MaxUint64 >> (64 - width)}
}

func extensionOf(t *layout.Type) extension { return extensionOfBits(8*min(t.Size, 8), isSigned(t)) }

// keepsBits reports whether converting between two integer types changes none of the 64 bits.
func keepsBits(from, to *layout.Type) bool {
	same := to.Size == from.Size && to.Signed == from.Signed
	widens := to.Size > from.Size && (to.Signed || !from.Signed)
	return to.Size == 8 || same || widens
}

func (b *builder) unary(e *ir.Unary) expr {
	if e.Op == ir.Not {
		return b.compareWithConstant(ir.Eq, e.X, 0)
	}
	x, wrap := b.value(e.X), extensionOf(e.Type)
	switch {
	case e.Type.Kind == layout.KindFloat:
		sign := floatBits(math.Copysign(0, -1), e.Type)
		return func(f *machine.Frame) uint64 { return x(f) ^ sign }
	case e.Op == ir.Neg:
		return func(f *machine.Frame) uint64 { return wrap.of(-x(f)) }
	}
	return func(f *machine.Frame) uint64 { return wrap.of(^x(f)) }
}

func (b *builder) binary(e *ir.Binary) expr {
	t := e.X.Info().Type
	if y, ok := e.Y.(*ir.Const); ok && e.Op.IsComparison() {
		return b.compareWithConstant(e.Op, e.X, y.Value)
	}
	x := b.operand(e.X)
	return b.operate(e.Op, t, x, b.operand(e.Y))
}

func (b *builder) operate(op ir.Op, t *layout.Type, x, y operand) expr {
	switch {
	case t.Kind == layout.KindFloat:
		return floatOperation(op, t, x, y)
	case op.IsComparison():
		return compare(op, signBias(t), &x, &y)
	case y.isConstant:
		if special := operateWithConstant(op, t, x, y.constant); special != nil {
			return special
		}
	}
	if op == ir.Div || op == ir.Rem {
		return b.divide(op, t, x.eval, y.eval)
	}
	switch {
	case t.Size == 8:
		return arithmetic[uint64](op, t, &x, &y)
	case t.Signed:
		return arithmetic[int32](op, t, &x, &y)
	}
	return arithmetic[uint32](op, t, &x, &y)
}

// arithmetic wraps its results to T, which has the size of t.
//
//go:noinline
func arithmetic[T int32 | uint32 | uint64](op ir.Op, t *layout.Type, x, y *operand) expr {
	switch op {
	case ir.Add:
		return func(f *machine.Frame) uint64 { return uint64(T(x.get(f) + y.get(f))) }
	case ir.Sub:
		return func(f *machine.Frame) uint64 { return uint64(T(x.get(f) - y.get(f))) }
	case ir.Mul:
		return func(f *machine.Frame) uint64 { return uint64(T(x.get(f) * y.get(f))) }
	}
	return bitwise(op, t, x.eval, y.eval)
}

// bitwise masks a shift's count, as both CPUs do.
func bitwise(op ir.Op, t *layout.Type, x, y expr) expr {
	wrap, counts := extensionOf(t), 8*t.Size-1
	switch {
	case op == ir.And:
		return func(f *machine.Frame) uint64 { return x(f) & y(f) }
	case op == ir.Or:
		return func(f *machine.Frame) uint64 { return x(f) | y(f) }
	case op == ir.Xor:
		return func(f *machine.Frame) uint64 { return x(f) ^ y(f) }
	case op == ir.Shl:
		return func(f *machine.Frame) uint64 { return wrap.of(x(f) << (y(f) & counts)) }
	case t.Signed:
		return func(f *machine.Frame) uint64 { return uint64(int64(x(f)) >> (y(f) & counts)) }
	}
	return func(f *machine.Frame) uint64 { return x(f) >> (y(f) & counts) }
}

// operateWithConstant is nil where knowing the constant gains nothing.
func operateWithConstant(op ir.Op, t *layout.Type, left operand, c uint64) expr {
	x, wrap := left.eval, extensionOf(t)
	switch divides := t.Signed && int64(c) > 0; {
	case op == ir.Add:
		return addConstant(wrap, left, c)
	case op == ir.Sub:
		return addConstant(wrap, left, -c)
	case op == ir.Mul:
		return func(f *machine.Frame) uint64 { return wrap.of(x(f) * c) }
	case op == ir.And:
		return func(f *machine.Frame) uint64 { return x(f) & c }
	case op == ir.Div && divides:
		return func(f *machine.Frame) uint64 { return uint64(int64(x(f)) / int64(c)) }
	case op == ir.Rem && divides:
		return func(f *machine.Frame) uint64 { return uint64(int64(x(f)) % int64(c)) }
	}
	return nil
}

func addConstant(wrap extension, left operand, c uint64) expr {
	switch left.localSize {
	case 4:
		return addToLocal[int32](wrap, left.offset, c)
	case 8:
		return addToLocal[uint64](wrap, left.offset, c)
	}
	x := left.eval
	return func(f *machine.Frame) uint64 { return wrap.of(x(f) + c) }
}

//go:noinline
func addToLocal[T heap.Scalar](wrap extension, offset int, c uint64) expr {
	return func(f *machine.Frame) uint64 {
		sum := wrap.of(local[T](f, offset) + c)
		if f.M.DirectWatched() {
			return touched(f, offset, sizeOf[T](), heap.Read, sum)
		}
		return sum
	}
}

// divide does what the CPU does with no quotient to give: x86_64 traps, and arm64 carries on.
//
//go:noinline
func (b *builder) divide(op ir.Op, t *layout.Type, x, y expr) expr {
	wrap, signed := extensionOf(t), t.Signed
	traps := !b.m.Target.CPU.ARM
	return func(f *machine.Frame) uint64 {
		dividend, divisor := x(f), y(f)
		var quotient uint64
		switch {
		case divisor == 0:
		case signed:
			quotient = wrap.of(uint64(int64(dividend) / int64(divisor)))
		default:
			quotient = dividend / divisor
		}
		overflowed := signed && int64(dividend&divisor&quotient) < 0
		if traps && (divisor == 0 || overflowed) {
			f.M.Fail(machine.Stop{Reason: machine.Arithmetic})
		}
		if op == ir.Div {
			return quotient
		}
		return wrap.of(dividend - quotient*divisor)
	}
}

// compare makes each of the six comparisons from one of three, whose result it may negate.
//
//go:noinline
func compare(op ir.Op, bias uint64, x, y *operand) expr {
	negate := machine.Bool(op == ir.Ne || op == ir.Ge || op == ir.Le)
	switch {
	case op == ir.Eq || op == ir.Ne:
		return func(f *machine.Frame) uint64 { return machine.Bool(x.get(f) == y.get(f)) ^ negate }
	case op == ir.Gt || op == ir.Le:
		return func(f *machine.Frame) uint64 { return machine.Bool(x.get(f)^bias > y.get(f)^bias) ^ negate }
	case x.localSize == 4 && y.localSize == 4:
		return localBelow[int32](x.offset, y.offset, bias, negate)
	case x.localSize == 8 && y.localSize == 8:
		return localBelow[uint64](x.offset, y.offset, bias, negate)
	}
	return func(f *machine.Frame) uint64 { return machine.Bool(x.get(f)^bias < y.get(f)^bias) ^ negate }
}

//go:noinline
func localBelow[T heap.Scalar](left, right int, bias, negate uint64) expr {
	return func(f *machine.Frame) uint64 {
		holds := machine.Bool(local[T](f, left)^bias < local[T](f, right)^bias) ^ negate
		if f.M.DirectWatched() {
			return touched(f, right, sizeOf[T](), heap.Read, touched(f, left, sizeOf[T](), heap.Read, holds))
		}
		return holds
	}
}

// compareWithConstant turns each comparison into one test: is x within span of low?
func (b *builder) compareWithConstant(op ir.Op, e ir.Expr, c uint64) expr {
	least := signBias(e.Info().Type)
	low, span := c, uint64(0)
	negate := machine.Bool(op == ir.Ne || op == ir.Lt || op == ir.Gt)
	switch op {
	case ir.Ge, ir.Lt:
		span = least - 1 - c
	case ir.Le, ir.Gt:
		low, span = least, c-least
	}
	left := b.operand(e)
	switch left.localSize {
	case 4:
		return localWithin[int32](left.offset, low, span, negate)
	case 8:
		return localWithin[uint64](left.offset, low, span, negate)
	}
	x := left.eval
	return func(f *machine.Frame) uint64 { return machine.Bool(x(f)-low <= span) ^ negate }
}

//go:noinline
func localWithin[T heap.Scalar](offset int, low, span, negate uint64) expr {
	return func(f *machine.Frame) uint64 {
		holds := machine.Bool(local[T](f, offset)-low <= span) ^ negate
		if f.M.DirectWatched() {
			return touched(f, offset, sizeOf[T](), heap.Read, holds)
		}
		return holds
	}
}

func (b *builder) pointerAdd(e *ir.PtrAdd) expr {
	pointer := b.operand(e.X)
	return scaledAdd(pointer, b.operand(e.Index), uint64(e.Scale))
}

func scaledAdd(pointer, index operand, scale uint64) expr {
	switch {
	case index.isConstant:
		return addConstant(extensionOf(layout.ULong), pointer, index.constant*scale)
	case index.localSize == 4:
		return indexByLocal[int32](&indexing{pointer, index.offset, scale})
	case index.localSize == 8:
		return indexByLocal[uint64](&indexing{pointer, index.offset, scale})
	}
	x, i := pointer.eval, index.eval
	if pointer.isConstant {
		start := pointer.constant
		return func(f *machine.Frame) uint64 { return start + i(f)*scale }
	}
	return func(f *machine.Frame) uint64 { return x(f) + i(f)*scale }
}

// An indexing is the address of an element whose index is a variable of the frame.
type indexing struct {
	pointer operand
	index   int
	scale   uint64
}

//go:noinline
func indexByLocal[T int32 | uint64](x *indexing) expr {
	return func(f *machine.Frame) uint64 {
		addr := x.pointer.constant
		if !x.pointer.isConstant {
			addr = x.pointer.get(f)
		}
		addr += uint64(*(*T)(f.Local(x.index))) * x.scale
		if f.M.DirectWatched() {
			return touched(f, x.index, uint64(unsafe.Sizeof(T(0))), heap.Read, addr)
		}
		return addr
	}
}
