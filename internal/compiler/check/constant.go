package check

import (
	"cmp"
	"math"

	"rtdb/internal/compiler/ast"
	"rtdb/internal/compiler/ir"
	"rtdb/internal/host"
	"rtdb/internal/pick"
	"rtdb/layout"
)

// Folding works out a value before the program runs, for array lengths, case labels and static initializers. A known
// value is a number, or an address that the linker will supply plus an offset. What the CPU decides, such as a division
// by zero, is left for the program to compute.

// integerConstant checks an expression that must be an integer constant.
func (c *checker) integerConstant(x ast.Expr) (uint64, bool) { return c.requireInteger(c.rvalue(x)) }

// integerRange checks GNU's "first ... last", or just first if last is nil.
func (c *checker) integerRange(first, last ast.Expr) (low, high uint64, ok bool) {
	low, ok = c.integerConstant(first)
	high = low
	if ok && last != nil {
		high, ok = c.integerConstant(last)
	}
	return low, high, ok
}

func (c *checker) requireInteger(x ir.Expr) (uint64, bool) {
	value, ok := c.foldInteger(x)
	switch {
	case failed(x):
		return 0, false
	case !typeOf(x).IsInteger():
		c.errorf(posOf(x), "integer constant expression must have integer type, not %s", typeOf(x))
		return 0, false
	case !ok:
		c.errorf(posOf(x), "expression is not an integer constant expression")
	}
	return value, ok
}

func (c *checker) foldInteger(x ir.Expr) (uint64, bool) {
	if k, ok := c.fold(x).(*ir.Const); ok && !failed(k) {
		return k.Value, true
	}
	return 0, false
}

// fold returns a new node for a value that is known before the program runs, or nil. It is one of the
// forms that static initializers have. Like clang, it also sees through const variables.
func (c *checker) fold(x ir.Expr) ir.Expr {
	host.Nest()
	switch x := x.(type) {
	case *ir.Const:
		return new(*x)
	case *ir.FloatConst:
		return new(*x)
	case *ir.ObjCString:
		return new(*x)
	case *ir.StaticAddr:
		return new(*x)
	case *ir.FuncRef:
		return new(*x)
	case *ir.Block:
		if x.Storage == nil {
			return new(*x)
		}
	case *ir.Addr:
		return c.foldAddress(x.X, x.Type)
	case *ir.Load:
		return c.foldLoad(x)
	case *ir.Convert:
		return foldConversion(x.Kind, c.fold(x.X), x.Type)
	case *ir.Unary:
		return foldUnary(x.Op, x.Type, c.fold(x.X))
	case *ir.Binary:
		if left := c.fold(x.X); left != nil {
			return foldBinary(x.Op, x.Type, left, c.fold(x.Y))
		}
	case *ir.PtrAdd:
		if index, ok := c.foldInteger(x.Index); ok {
			return displaced(c.fold(x.X), int64(index)*x.Scale, x.Type)
		}
	case *ir.Logical:
		return c.foldLogical(x)
	case *ir.Cond:
		if holds, ok := truth(c.fold(x.If)); ok {
			return c.fold(pick.If(holds, x.Then, x.Else))
		}
	case *ir.Intrinsic:
		if n := c.foldWide(x); n != nil && !x.Type.IsWide() {
			low, _ := ir.Words(n)
			return constant(x.Type, low, x.Pos)
		}
	case *ir.Comma:
		if c.fold(x.X) != nil {
			return c.fold(x.Y)
		}
	}
	return nil
}

func (c *checker) foldLogical(x *ir.Logical) ir.Expr {
	holds, ok := truth(c.fold(x.X))
	if ok && holds != x.Or {
		holds, ok = truth(c.fold(x.Y))
	}
	if !ok {
		return nil
	}
	return constant(x.Type, bit(holds), x.Pos)
}

// truth tells whether a folded scalar is other than zero.
func truth(x ir.Expr) (holds, known bool) {
	switch x := x.(type) {
	case *ir.Const:
		return x.Value != 0, !failed(x)
	case *ir.FloatConst:
		return x.Value != 0, true
	}
	return true, x != nil
}

func (c *checker) foldAddress(place ir.Expr, t *layout.Type) ir.Expr {
	switch p := place.(type) {
	case *ir.VarRef:
		if p.Var.Storage == ir.Static && !p.Var.ThreadLocal {
			return &ir.StaticAddr{Node: node(t, p.Pos), Base: new(*p)}
		}
	case *ir.String:
		return &ir.StaticAddr{Node: node(t, p.Pos), Base: new(*p)}
	case *ir.Deref:
		return displaced(c.fold(p.X), 0, t)
	case *ir.Field:
		return displaced(c.foldAddress(p.X, t), int64(p.Offset), t)
	}
	return nil
}

// displaced moves a folded pointer by some bytes.
func displaced(x ir.Expr, offset int64, t *layout.Type) ir.Expr {
	switch x := x.(type) {
	case *ir.Const:
		return constant(t, x.Value+uint64(offset), x.Pos)
	case *ir.StaticAddr:
		return &ir.StaticAddr{Node: node(t, x.Pos), Base: x.Base, Offset: x.Offset + offset}
	case *ir.FuncRef:
		return &ir.StaticAddr{Node: node(t, x.Pos), Base: x, Offset: offset}
	}
	return nil
}

func (c *checker) foldLoad(x *ir.Load) ir.Expr {
	if !x.Type.IsScalar() || x.Type.IsWide() || typeOf(x.X).Quals&layout.Volatile != 0 {
		return nil
	}
	if ref, ok := x.X.(*ir.VarRef); ok && c.file.constants[ref.Var] != nil {
		return retyped(c.fold(c.file.constants[ref.Var]), x.Type)
	}
	if field, ok := x.X.(*ir.Field); ok && field.Bits.Width != 0 {
		return nil
	}
	address, ok := c.foldAddress(x.X, layout.VoidPointer).(*ir.StaticAddr)
	if !ok {
		return nil
	}
	switch base := address.Base.(type) {
	case *ir.String:
		if x.Type.IsChar() && uint64(address.Offset) < uint64(len(base.Data)) {
			return constant(x.Type, uint64(base.Data[address.Offset]), x.Pos)
		}
	case *ir.VarRef:
		return c.foldElement(base.Var, uint64(address.Offset), x.Type)
	}
	return nil
}

// foldElement reads a scalar from a const variable's initializer.
func (c *checker) foldElement(v *ir.Var, offset uint64, t *layout.Type) ir.Expr {
	if !v.Type.IsConst() || v.Linkage == ir.Weak || c.session != nil {
		return nil
	}
	for i := len(v.Init) - 1; i >= 0; i-- {
		init := &v.Init[i]
		// An enumeration has the Basic of the integer that it may be read as, and no pointer has one.
		if init.Offset == offset && init.Bits.Width == 0 && init.Type.IsScalar() && init.Type.Basic == t.Basic {
			if value := c.fold(init.Value); value != nil {
				return retyped(value, t)
			}
		}
	}
	return nil
}

// foldConversion converts a constant, and returns nil for anything else.
func foldConversion(kind ir.Conversion, x ir.Expr, t *layout.Type) ir.Expr {
	switch x := x.(type) {
	case *ir.Const:
		return foldFromInteger(kind, x, t)
	case *ir.FloatConst:
		switch kind {
		case ir.ToBool:
			return constant(t, bit(x.Value != 0), x.Pos)
		case ir.FloatToFloat:
			return floatConstant(t, x.Value, x.Pos)
		case ir.FloatToInt:
			return constant(t, t.Saturate(x.Value), x.Pos)
		}
	case *ir.StaticAddr, *ir.ObjCString:
		return foldFromAddress(kind, x, t)
	case *ir.FuncRef:
		if kind != ir.IntToInt {
			return foldFromAddress(kind, x, t)
		}
	case *ir.Block:
		if x.Storage == nil && kind != ir.BlockToObject {
			return foldFromAddress(kind, x, t)
		}
	}
	return nil
}

func foldFromAddress(kind ir.Conversion, x ir.Expr, t *layout.Type) ir.Expr {
	_, isStatic := x.(*ir.StaticAddr)
	switch {
	case kind == ir.ToBool:
		return constant(t, 1, posOf(x))
	case kind == ir.Bitcast, kind == ir.IntToInt && t.Size == 8 && isStatic:
		return retyped(x, t)
	}
	return nil
}

func foldFromInteger(kind ir.Conversion, x *ir.Const, t *layout.Type) ir.Expr {
	switch {
	case kind == ir.ToBool:
		return constant(t, bit(x.Value != 0), x.Pos)
	case kind != ir.IntToFloat:
		return constant(t, x.Value, x.Pos)
	case t.IsExtended() && !isExactInteger(x):
		return nil
	case t.Size == layout.Float.Size: // rounded once, not through a double
		return floatConstant(t, float64(pick.If(x.Type.Signed, float32(int64(x.Value)), float32(x.Value))), x.Pos)
	}
	return floatConstant(t, pick.If(x.Type.Signed, float64(int64(x.Value)), float64(x.Value)), x.Pos)
}

func foldUnary(op ir.Op, t *layout.Type, x ir.Expr) ir.Expr {
	switch x := x.(type) {
	case *ir.Const:
		if op == ir.Not {
			return constant(t, bit(x.Value == 0), x.Pos)
		}
		return constant(t, pick.If(op == ir.Neg, -x.Value, ^x.Value), x.Pos)
	case *ir.FloatConst:
		return floatConstant(t, -x.Value, x.Pos)
	case *ir.StaticAddr:
		if op == ir.Not {
			return constant(t, 0, x.Pos)
		}
	}
	return nil
}

func foldBinary(op ir.Op, t *layout.Type, x, y ir.Expr) ir.Expr {
	switch x := x.(type) {
	case *ir.Const:
		if y, ok := y.(*ir.Const); ok {
			if value, ok := integerOperation(op, x.Type, x.Value, y.Value); ok {
				return constant(t, value, x.Pos)
			}
		}
	case *ir.FloatConst:
		if y, ok := y.(*ir.FloatConst); ok {
			return floatOperation(op, t, x, y.Value)
		}
	case *ir.StaticAddr:
		return addressOperation(op, t, x, y)
	}
	return nil
}

func addressOperation(op ir.Op, t *layout.Type, x *ir.StaticAddr, y ir.Expr) ir.Expr {
	switch y := y.(type) {
	case *ir.Const:
		if op == ir.Add || op == ir.Sub {
			return displaced(x, int64(pick.If(op == ir.Add, y.Value, -y.Value)), t)
		}
		if y.Value == 0 && (op == ir.Eq || op == ir.Ne) {
			return constant(t, bit(op == ir.Ne), x.Pos)
		}
	case *ir.StaticAddr:
		left, _ := x.Base.(*ir.VarRef)
		right, _ := y.Base.(*ir.VarRef)
		if left != nil && right != nil && left.Var == right.Var && (op == ir.Sub || op.IsComparison()) {
			value, _ := integerOperation(op, layout.Long, uint64(x.Offset), uint64(y.Offset))
			return constant(t, value, x.Pos)
		}
	}
	return nil
}

// integerOperation leaves alone what the CPU decides: division by zero and shifts past the width.
func integerOperation(op ir.Op, t *layout.Type, x, y uint64) (uint64, bool) {
	switch op {
	case ir.Add:
		return x + y, true
	case ir.Sub:
		return x - y, true
	case ir.Mul:
		return x * y, true
	case ir.And:
		return x & y, true
	case ir.Or:
		return x | y, true
	case ir.Xor:
		return x ^ y, true
	case ir.Shl:
		return x << y, y < 8*t.Size
	case ir.Shr:
		return pick.If(t.Signed, uint64(int64(x)>>y), x>>y), y < 8*t.Size
	case ir.Div, ir.Rem:
		if y == 0 {
			return 0, false
		}
		if t.Signed {
			return uint64(pick.If(op == ir.Div, int64(x)/int64(y), int64(x)%int64(y))), true
		}
		return pick.If(op == ir.Div, x/y, x%y), true
	}
	return bit(op.Holds(compareAs(t, x, y))), true
}

func floatOperation(op ir.Op, t *layout.Type, x *ir.FloatConst, y float64) ir.Expr {
	switch {
	case !op.IsComparison():
		value := [...]float64{x.Value + y, x.Value - y, x.Value * y, x.Value / y}[op-ir.Add]
		if math.IsNaN(value) {
			value = quietNaN()
		} else if t.IsExtended() && !isExactResult(op, x.Value, y, value) {
			return nil
		}
		return floatConstant(t, value, x.Pos)
	case math.IsNaN(x.Value) || math.IsNaN(y):
		return constant(t, bit(op == ir.Ne), x.Pos)
	}
	return constant(t, bit(op.Holds(cmp.Compare(x.Value, y))), x.Pos)
}

// quietNaN is the NaN that clang makes, whatever the host's arithmetic gives.
func quietNaN() float64 { return math.Float64frombits(0x7ff8 << 48) }
