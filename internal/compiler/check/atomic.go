package check

import (
	"slices"
	"strings"

	"rtdb/internal/compiler/ast"
	"rtdb/internal/compiler/ir"
	"rtdb/internal/compiler/source"
	"rtdb/internal/pick"
	"rtdb/layout"
)

// atomicCall checks the three families of atomic builtins. They become plain reads and writes of an object
// that is marked with its memory order. No thread is preempted between those.
func (c *checker) atomicCall(prefix, name string, n *ast.Call) ir.Expr {
	pos := n.Pos()
	switch name {
	case "thread_fence", "signal_fence", "synchronize":
		return nothing(pos)
	case "is_lock_free", "always_lock_free":
		return constant(layout.Bool, 1, pos)
	}
	args := mapped(n.Args, c.rvalue)
	if prefix == "__atomic_" && slices.Contains([]string{"load", "store", "exchange", "compare_exchange"}, name) {
		name += " by address" // not supported, unlike the forms that end in _n
	}
	name = strings.TrimSuffix(name, "_n")
	values := pick.If(strings.Contains(name, "compare"), 2, 1)
	if name == "load" || name == "lock_release" {
		values = 0
	}
	switch {
	case failed(args...):
		return invalid()
	case len(args) <= values:
		return c.fail(n.End, "too few arguments to function call, expected at least %d, have %d", values+1, len(args))
	case typeOf(args[0]).Kind == layout.KindPointer && typeOf(args[0]).Elem.IsWide():
		return c.lacks(pos, "atomic operations on an __int128")
	case typeOf(args[0]).Kind != layout.KindPointer || !typeOf(args[0]).Elem.IsScalar():
		return c.fail(pos, "address argument to atomic builtin must be a pointer to integer or pointer (%s invalid)",
			typeOf(args[0]))
	}
	a := atomicObject{checker: c, n: n, order: ir.Sequential}
	if prefix != "__sync_" && len(args) > values+1 {
		a.order = c.memoryOrder(args[values+1:])
	}
	return a.let(args[0], func(address maker) ir.Expr {
		a.address = address
		if x := a.operate(prefix, name, args[1:]); x != nil {
			return x
		}
		return c.lacks(pos, "the builtin '%s'", unparen(n.Func).(*ast.Ident).Name)
	})
}

type atomicObject struct {
	*checker
	n       *ast.Call
	address maker
	order   ir.Order
}

// memoryOrder is the strongest of those among the arguments. One that is not a constant counts as sequential.
func (c *checker) memoryOrder(args []ir.Expr) ir.Order {
	orders := [...]ir.Order{0, ir.Acquires, ir.Acquires, ir.Releases}
	order := ir.Relaxed
	for _, arg := range args {
		known, ok := c.fold(arg).(*ir.Const)
		if !ok || known.Value >= uint64(len(orders)) {
			return ir.Sequential
		}
		order |= orders[known.Value]
	}
	return order
}

func (a atomicObject) place() ir.Expr { return a.at(a.address()) }

func (a atomicObject) at(address ir.Expr) ir.Expr {
	object := deref(address, a.n.Pos())
	object.Order = a.order
	return object
}

// let gives reads that are on no line. One on another line would be a step, at which a thread can be preempted.
func (a atomicObject) let(x ir.Expr, body func(read maker) ir.Expr) ir.Expr {
	return a.checker.let(x, func(read maker) ir.Expr {
		return body(func() ir.Expr {
			value := read()
			value.Info().Pos = source.NoPos
			return value
		})
	})
}

func (a atomicObject) converted(x ir.Expr) ir.Expr {
	return a.assignable(x, typeOf(a.place()), passing)
}

func (a atomicObject) operate(prefix, name string, args []ir.Expr) ir.Expr {
	switch name {
	case "load":
		return load(a.place())
	case "store", "init":
		return discard(assignment(a.place(), a.converted(args[0])))
	case "lock_release":
		return discard(assignment(a.place(), a.converted(constant(layout.Int, 0, a.n.Pos()))))
	case "exchange", "lock_test_and_set", "swap":
		return a.let(a.converted(args[0]), func(value maker) ir.Expr {
			return a.let(load(a.place()), func(old maker) ir.Expr {
				return comma(assignment(a.place(), value()), old())
			})
		})
	case "bool_compare_and_swap", "val_compare_and_swap":
		return a.let(a.converted(args[0]), func(expected maker) ir.Expr {
			return a.swap(expected, args[1], func(swapped, old ir.Expr) ir.Expr {
				return pick.If(name[0] == 'b', swapped, old)
			})
		})
	case "compare_exchange", "compare_exchange_strong", "compare_exchange_weak":
		pointer := a.assignable(args[0], layout.PointerTo(typeOf(a.place()).Unqualified()), passing)
		return a.let(pointer, func(address maker) ir.Expr {
			expected := func() ir.Expr { return deref(address(), a.n.Pos()) }
			return a.swap(func() ir.Expr { return load(expected()) }, args[1], func(swapped, old ir.Expr) ir.Expr {
				return comma(assignment(expected(), old), swapped)
			})
		})
	}
	return a.fetch(prefix, name, args[0])
}

// swap stores desired if the object equals expected. finish gets whether it did, and the earlier value.
func (a atomicObject) swap(expected maker, desired ir.Expr,
	finish func(swapped, old ir.Expr) ir.Expr) ir.Expr {
	pos := a.n.Pos()
	return a.let(a.converted(desired), func(desired maker) ir.Expr {
		return a.let(load(a.place()), func(old maker) ir.Expr {
			stored := comma(assignment(a.place(), desired()), constant(layout.Bool, 1, pos))
			swapped := &ir.Cond{
				Node: node(layout.Bool, pos), If: a.operation(ir.Eq, old(), expected(), pos),
				Then: stored, Else: constant(layout.Bool, 0, pos),
			}
			return a.let(swapped, func(swapped maker) ir.Expr { return finish(swapped(), old()) })
		})
	})
}

func (a atomicObject) fetch(prefix, name string, operand ir.Expr) ir.Expr {
	ops := [...]ir.Op{ir.Add, ir.Sub, ir.And, ir.Or, ir.Xor}
	for i, word := range [...]string{"add", "sub", "and", "or", "xor"} {
		first := name == "fetch_"+word || name == "fetch_and_"+word
		if !first && name != word+"_fetch" && name != word+"_and_fetch" {
			continue
		}
		place := a.place()
		t := typeOf(place).Unqualified()
		if t.IsPointer() && prefix != "__c11_atomic_" { // GCC's forms count bytes
			place = a.at(pointerTo(place, layout.PointerTo(layout.Uintptr)))
		}
		return convert(a.update(place, ops[i], operand, a.n.Pos(), pick.If(first, yieldOld, yieldNew)), t)
	}
	return nil
}
