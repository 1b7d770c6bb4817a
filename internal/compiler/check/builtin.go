package check

import (
	"math"
	"slices"
	"strings"

	"rtdb/internal/compiler/ast"
	"rtdb/internal/compiler/ir"
	"rtdb/internal/compiler/source"
	"rtdb/internal/pick"
	"rtdb/layout"
)

// builtinCall checks a call to one of the compiler's own functions, and returns nil for any other name.
func (c *checker) builtinCall(full string, n *ast.Call) ir.Expr {
	for _, prefix := range [...]string{"__c11_atomic_", "__atomic_", "__sync_"} {
		if name, ok := strings.CutPrefix(full, prefix); ok {
			return c.atomicCall(prefix, name, n)
		}
	}
	name, ok := strings.CutPrefix(full, "__builtin_")
	if !ok {
		return nil
	}
	for _, group := range [...]func(string, *ast.Call) ir.Expr{
		c.controlBuiltin, c.variadicBuiltin, c.bitBuiltin, c.floatBuiltin, c.overflowBuiltin,
	} {
		if x := group(name, n); x != nil {
			return x
		}
	}
	if e := c.hiddenFunction(name); e != nil {
		return c.callValue(c.reference(e, name, n.Pos()), n)
	}
	return c.lacks(n.Pos(), "the builtin '%s'", full)
}

// apply checks a builtin's arguments against parameter types, of which nil takes any value, and builds its expression.
func (c *checker) apply(n *ast.Call, params []*layout.Type, build func(args []ir.Expr) ir.Expr) ir.Expr {
	if !c.hasArguments(n, len(params)) {
		return invalid()
	}
	args := mapped(n.Args, c.rvalue)
	for i, t := range params {
		if t != nil {
			args[i] = c.assignable(args[i], t, passing)
		}
	}
	if failed(args...) {
		return invalid()
	}
	return build(args)
}

// intrinsicCall checks a builtin that is one intrinsic.
func (c *checker) intrinsicCall(n *ast.Call, kind ir.IntrinsicKind, t *layout.Type, params ...*layout.Type) ir.Expr {
	return c.apply(n, params, func(args []ir.Expr) ir.Expr { return intrinsic(kind, t, n.Pos(), args...) })
}

func (c *checker) hasArguments(n *ast.Call, want int) bool {
	if have := len(n.Args); have != want {
		c.errorf(n.End, "too %s arguments to function call, expected %d, have %d", pick.If(have < want, "few", "many"),
			want, have)
	}
	return len(n.Args) == want
}

func types(list ...*layout.Type) []*layout.Type { return list }

func (c *checker) controlBuiltin(name string, n *ast.Call) ir.Expr {
	pos := n.Pos()
	switch name {
	case "expect":
		return c.apply(n, types(layout.Long, layout.Long), func(args []ir.Expr) ir.Expr { return args[0] })
	case "trap", "debugtrap", "unreachable":
		return c.intrinsicCall(n, ir.Trap, layout.Void)
	case "assume", "prefetch":
		return nothing(pos)
	case "setjmp":
		return c.intrinsicCall(n, ir.SetJump, layout.Int, layout.VoidPointer)
	case "alloca":
		return c.intrinsicCall(n, ir.Alloca, layout.VoidPointer, layout.ULong)
	case "frame_address":
		return c.intrinsicCall(n, ir.FrameAddress, layout.VoidPointer, layout.UInt)
	case "return_address":
		return c.intrinsicCall(n, ir.ReturnAddress, layout.VoidPointer, layout.UInt)
	case "object_size", "dynamic_object_size":
		return c.apply(n, types(nil, layout.Int), func(args []ir.Expr) ir.Expr {
			mode, _ := c.requireInteger(args[1])
			return sizeConstant(pick.If[uint64](mode&2 == 0, math.MaxUint64, 0), pos) // "unknown"
		})
	case "__CFStringMakeConstantString":
		if len(n.Args) == 1 {
			if text, ok := unparen(n.Args[0]).(*ast.StringLit); ok {
				t := layout.PointerTo(layout.Opaque("__CFString").Qualified(layout.Const))
				return &ir.ObjCString{Node: node(t, pos), Text: text.Value}
			}
		}
		return c.fail(pos, "CFString literal is not a string constant")
	case "constant_p":
		if !c.hasArguments(n, 1) {
			return invalid()
		}
		return constant(layout.Int, bit(c.fold(c.value(c.operand(n.Args[0]))) != nil), pos)
	case "choose_expr":
		if !c.hasArguments(n, 3) {
			return invalid()
		}
		first, _ := c.integerConstant(n.Args[0])
		return c.expr(pick.If(first != 0, n.Args[1], n.Args[2]))
	}
	return nil
}

func (c *checker) variadicBuiltin(name string, n *ast.Call) ir.Expr {
	count := pick.If(name == "va_end", 1, 2)
	if name != "va_start" && name != "va_end" && name != "va_copy" {
		return nil
	}
	if !c.hasArguments(n, count) {
		return invalid()
	}
	list := c.vaList(n.Args[0])
	switch {
	case failed(list):
		return list
	case name == "va_end":
		return discard(list)
	case name == "va_copy":
		from := c.vaList(n.Args[1])
		if failed(from) {
			return from
		}
		return discard(assignment(deref(list, n.Pos()), load(deref(from, n.Pos()))))
	case c.fn == nil || !c.fn.variadic:
		return c.fail(n.Pos(), "'va_start' used in function with fixed args")
	}
	return intrinsic(ir.VaStart, layout.Void, n.Pos(), list)
}

// vaList returns the address of a va_list's state. Where va_list is an array, that is its value.
func (c *checker) vaList(operand ast.Expr) ir.Expr {
	x, t := c.resolved(c.expr(operand)), layout.VaList(c.sys.target)
	switch {
	case !layout.Compatible(decayed(typeOf(x)), decayed(t)):
	case t.Kind == layout.KindArray:
		return c.value(x)
	case isLvalue(x) && typeOf(x).IsPointer():
		return addressOf(x)
	}
	return c.unlessFailed(x, operand.Pos(), "argument is of type %s and not 'va_list'", typeOf(x))
}

func (c *checker) vaArg(n *ast.VaArg) ir.Expr {
	list, t := c.vaList(n.List), c.typeName(n.Type).Unqualified()
	switch {
	case failed(list) || isBad(t):
		return invalid()
	case !t.IsComplete() || t.Kind == layout.KindArray || t.Kind == layout.KindInterface ||
		t.Kind == layout.KindReference:
		return c.fail(n.Type.Pos(), "second argument to 'va_arg' is of incomplete type %s", t)
	}
	return intrinsic(ir.VaArg, t, n.Pos(), list)
}

func (c *checker) bitBuiltin(name string, n *ast.Call) ir.Expr {
	pos := n.Pos()
	swapped := map[string]*layout.Type{"bswap16": layout.UShort, "bswap32": layout.UInt, "bswap64": layout.ULongLong}
	if t := swapped[name]; t != nil {
		return c.apply(n, types(t), func(args []ir.Expr) ir.Expr { return bitOperation(ir.SwapBytes, t, args[0]) })
	}
	stem := strings.TrimSuffix(strings.TrimSuffix(name, "l"), "l")
	params := types([...]*layout.Type{layout.UInt, layout.ULong, layout.ULongLong}[len(name)-len(stem)])
	count := func(kind ir.IntrinsicKind) ir.Expr {
		return c.apply(n, params, func(args []ir.Expr) ir.Expr { return bitOperation(kind, layout.Int, args[0]) })
	}
	switch stem {
	case "clz":
		return count(ir.CountLeadingZeros)
	case "ctz":
		return count(ir.CountTrailingZeros)
	case "popcount":
		return count(ir.CountOnes)
	case "parity":
		return c.operation(ir.And, count(ir.CountOnes), constant(layout.Int, 1, pos), pos)
	case "ffs":
		return c.apply(n, params, func(args []ir.Expr) ir.Expr {
			return c.let(args[0], func(x maker) ir.Expr {
				position := c.operation(ir.Add, bitOperation(ir.CountTrailingZeros, layout.Int, x()),
					constant(layout.Int, 1, pos), pos)
				return c.choose(x(), position, constant(layout.Int, 0, pos), pos)
			})
		})
	}
	return nil
}

func bitOperation(kind ir.IntrinsicKind, t *layout.Type, x ir.Expr) ir.Expr {
	k, ok := x.(*ir.Const)
	if !ok {
		return intrinsic(kind, t, posOf(x), x)
	}
	return constant(t, kind.BitOperation(8*int(k.Type.Size))(k.Value), k.Pos)
}

func (c *checker) floatBuiltin(name string, n *ast.Call) ir.Expr {
	for suffix, kind := range [...]ast.BasicKind{ast.Double, ast.Float, ast.LongDouble} {
		stem, _ := strings.CutSuffix(name, [...]string{"", "f", "l"}[suffix])
		if stem == "inf" || stem == "huge_val" || stem == "nan" {
			return floatConstant(c.arithmeticType(kind), pick.If(stem == "nan", quietNaN(), math.Inf(1)), n.Pos())
		}
	}
	if name != "isnan" && name != "isinf" && name != "isfinite" && name != "signbit" {
		return nil
	}
	return c.apply(n, types(layout.Double), func(args []ir.Expr) ir.Expr {
		const infinity = 0x7ff << 53 // a double's exponent, once the sign is shifted out
		pos := n.Pos()
		word := intrinsic(ir.Reinterpret, layout.ULong, pos, args[0])
		if name == "signbit" {
			return binary(ir.Lt, layout.Int, convert(word, layout.Long), constant(layout.Long, 0, pos), pos)
		}
		magnitude := binary(ir.Shl, layout.ULong, word, constant(layout.Int, 1, pos), pos)
		op := map[string]ir.Op{"isnan": ir.Gt, "isinf": ir.Eq, "isfinite": ir.Lt}[name]
		return binary(op, layout.Int, magnitude, sizeConstant(infinity, pos), pos)
	})
}

// overflowBuiltin checks __builtin_add_overflow and its kin, for operands that the result's type can hold.
func (c *checker) overflowBuiltin(name string, n *ast.Call) ir.Expr {
	stem, ok := strings.CutSuffix(name, "_overflow")
	which := slices.IndexFunc([]string{"add", "sub", "mul"}, func(s string) bool { return strings.Contains(stem, s) })
	if !ok || which < 0 {
		return nil
	}
	op := ir.Add + ir.Op(which)
	return c.apply(n, types(nil, nil, nil), func(args []ir.Expr) ir.Expr {
		out := typeOf(args[2])
		if !typeOf(args[0]).IsInteger() || !typeOf(args[1]).IsInteger() || out.Kind != layout.KindPointer ||
			out.Elem.Kind != layout.KindInt {
			return c.fail(n.Pos(), "operand argument to overflow builtin must be an integer")
		}
		t := out.Elem.Unqualified()
		isGeneric, fits := len(stem) == len("add"), fitsIn(args[0], t) && fitsIn(args[1], t)
		if t.IsWide() || isGeneric && !fits {
			return c.lacks(n.Pos(), "'__builtin_%s' on operands wider than the result, or of another sign", name)
		}
		return c.let(convert(args[0], t), func(x maker) ir.Expr {
			return c.let(convert(args[1], t), func(y maker) ir.Expr {
				stored := assignment(deref(args[2], n.Pos()), convert(c.operation(op, x(), y(), n.Pos()), t))
				return c.let(stored, func(r maker) ir.Expr {
					return convert(c.overflowed(op, x, y, r, n.Pos()), layout.Bool)
				})
			})
		})
	})
}

func fitsIn(x ir.Expr, t *layout.Type) bool {
	from := typeOf(x)
	if k, ok := x.(*ir.Const); ok {
		return t.Extend(k.Value) == k.Value && (from.Signed == t.Signed || int64(k.Value) >= 0)
	}
	return from.Signed == t.Signed && from.Size <= t.Size || !from.Signed && from.Size < t.Size
}

// overflowed tells whether r, the wrapped result of x op y, differs from the true one.
func (c *checker) overflowed(op ir.Op, x, y, r maker, pos source.Pos) ir.Expr {
	t := typeOf(r())
	do := func(op ir.Op, a, b ir.Expr) ir.Expr { return c.operation(op, a, b, pos) }
	number := func(value int64) ir.Expr { return constant(t, uint64(value), pos) }
	switch {
	case op == ir.Mul:
		wrong := do(ir.Ne, do(ir.Div, r(), x()), y())
		if t.Signed { // dividing by -1 could itself overflow
			wrong = c.choose(do(ir.Eq, x(), number(-1)), do(ir.Eq, y(), number(-1<<(8*t.Size-1))), wrong, pos)
		}
		return c.choose(x(), wrong, constant(c.truthType(), 0, pos), pos)
	case !t.Signed:
		return do(pick.If(op == ir.Add, ir.Lt, ir.Gt), r(), x())
	}
	return do(ir.Ne, do(pick.If(op == ir.Add, ir.Lt, ir.Gt), r(), x()), do(ir.Lt, y(), number(0)))
}
