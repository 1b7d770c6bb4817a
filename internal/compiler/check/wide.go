package check

import (
	"math/big"

	"rtdb/internal/compiler/ir"
	"rtdb/internal/compiler/source"
	"rtdb/layout"
)

// An __int128 follows C's rules like any integer, but the tree's constants and operators hold 64 bits. So whatever is
// done to one becomes an intrinsic.

func wideOperation(op ir.Op, t *layout.Type, x, y ir.Expr, pos source.Pos) ir.Expr {
	return intrinsic(ir.OperateWide, t, pos, x, y, constant(layout.Int, uint64(op), pos))
}

// narrowed makes an integer fit to be an index or a shift's count.
func narrowed(x ir.Expr) ir.Expr {
	if typeOf(x).IsWide() {
		return convert(x, layout.Long)
	}
	return x
}

// updateWide checks place op= operand, where either is wide.
func (c *checker) updateWide(place ir.Expr, op ir.Op, operand ir.Expr, pos source.Pos, want yield) ir.Expr {
	if bitWidth(place) != 0 {
		return c.lacks(pos, "updating a bit-field by an __int128")
	}
	return c.let(addressOf(place), func(address maker) ir.Expr {
		return c.let(load(deref(address(), pos)), func(old maker) ir.Expr {
			value := c.assignable(c.operation(op, old(), operand, pos), typeOf(place), assigning)
			stored := assignment(deref(address(), pos), value)
			if want == yieldOld {
				return comma(stored, old())
			}
			return stored
		})
	})
}

// foldWide returns the value of an integer constant of any width, or nil.
func (c *checker) foldWide(x ir.Expr) *big.Int {
	wide, _ := x.(*ir.Intrinsic)
	var n *big.Int
	switch t := typeOf(x); {
	case !t.IsInteger():
	case wide == nil:
		if value, ok := c.foldInteger(x); ok {
			n = new(big.Int).SetUint64(value)
		}
	case wide.Kind == ir.ConvertWide:
		n = c.foldWide(wide.Args[0])
	case wide.Kind == ir.OperateWide:
		if a, b := c.foldWide(wide.Args[0]), c.foldWide(wide.Args[1]); a != nil && b != nil {
			n = ir.Op(wide.Args[2].(*ir.Const).Value).Wide(a, b)
		}
	}
	if n == nil {
		return nil
	}
	return ir.Wrap(n, typeOf(x))
}

// appendWide appends a wide static initializer, as its two words.
func (c *checker) appendWide(list []ir.Init, init ir.Init) ([]ir.Init, bool) {
	n := c.foldWide(init.Value)
	if n == nil {
		return list, false
	}
	low, high := ir.Words(n)
	word := func(offset, value uint64) ir.Init {
		return ir.Init{
			Offset: init.Offset + offset, Type: layout.ULong, Value: sizeConstant(value, source.NoPos),
		}
	}
	return append(list, word(0, low), word(layout.ULong.Size, high)), true
}
