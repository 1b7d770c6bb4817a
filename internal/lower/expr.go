package lower

import (
	"slices"

	"rtdb/internal/compiler/ir"
	"rtdb/internal/host"
	"rtdb/layout"
)

// Lowering an expression gives a value that is either borrowed or owned, and the code around it asks for the kind that
// it needs. A count that nobody takes is released when the full expression ends. Inside ?:, && or || that release needs
// a flag, since the part that made the count may not have run.

// A value is a lowered expression, with what ARC has to know about it.
type value struct {
	x ir.Expr
	// owned says that it comes with a count, which whoever takes it has to give up.
	owned bool
	// claim is the call in x that took that count from a callee, if any.
	claim *Call
}

func (v value) after(first ir.Expr) value {
	v.x = sequence(first, v.x)
	return v
}

// A fullExpression collects what has to be done around an expression that is part of no other.
type fullExpression struct {
	before    []ir.Expr // these clear the flags of conditional cleanups
	after     []ir.Expr // in the reverse of this order
	withScope []*Defer  // for the block and compound literals
}

func (full *fullExpression) isTrivial() bool { return len(full.after) == 0 && len(full.withScope) == 0 }

// scoped lowers a full expression. It gives too what has to wait until the scope ends.
func (l *lowering) scoped(lower func() ir.Expr) (ir.Expr, []*Defer) {
	outer, conditional := l.full, l.conditional
	l.full, l.conditional = fullExpression{}, 0
	x := lower()
	full := l.full
	l.full, l.conditional = outer, conditional

	slices.Reverse(full.after)
	return sequence(sequence(full.before...), then(x, sequence(full.after...))), full.withScope
}

// fullExpression is scoped for an expression whose literals last no longer than it does.
func (l *lowering) fullExpression(lower func() ir.Expr) ir.Expr {
	x, cleanups := l.scoped(lower)
	for _, cleanup := range slices.Backward(cleanups) {
		x = then(x, cleanup.X)
	}
	return x
}

// maybe lowers a part of an expression that may not be evaluated.
func (l *lowering) maybe(e ir.Expr) ir.Expr {
	l.conditional++
	defer func() { l.conditional-- }()
	return l.value(e)
}

// guarded makes undo depend on whether x was evaluated, where that is not certain.
func (l *lowering) guarded(x, undo ir.Expr) (guardedX, guardedUndo ir.Expr) {
	if l.conditional == 0 {
		return x, undo
	}
	made := temporary("made", layout.Int)
	l.full.before = append(l.full.before, store(made, constant(layout.Int, 0)))
	return then(x, store(made, constant(layout.Int, 1))), when(load(made), undo)
}

// untilScopeEnds arranges for undo, which may be nil, to end the literal that fill makes.
func (l *lowering) untilScopeEnds(fill, undo ir.Expr, onThrow bool) ir.Expr {
	if undo != nil {
		fill, undo = l.guarded(fill, undo)
		l.full.withScope = append(l.full.withScope, &Defer{X: undo, OnThrow: onThrow})
	}
	return fill
}

// value lowers e for someone who only borrows the result.
func (l *lowering) value(e ir.Expr) ir.Expr { return l.borrowed(l.evaluate(e)) }

// ownedValue lowers e for someone who takes a count of the result.
func (l *lowering) ownedValue(e ir.Expr) ir.Expr { return l.owned(l.evaluate(e)) }

// effects lowers e for someone who wants no result.
func (l *lowering) effects(e ir.Expr) ir.Expr {
	switch e := e.(type) {
	case *ir.Convert:
		if e.Kind == ir.ToVoid {
			return l.effects(e.X)
		}
		return l.value(e)
	case *ir.Assign:
		return l.assignment(e, false).x
	}
	if isAccessor(e) {
		return l.value(e)
	}
	if ir.IsPlace(e) {
		return l.place(e)
	}
	return l.unretained(l.evaluate(e))
}

func (l *lowering) evaluate(e ir.Expr) value {
	host.Nest()
	switch e := e.(type) {
	case *ir.Load:
		place := l.place(e.X)
		if place == e.X && l.ownership(place) != layout.Weak {
			return value{x: e}
		}
		return l.read(place, e.Node)
	case *ir.Convert:
		return l.convert(e)
	case *ir.Comma:
		first := l.effects(e.X)
		return l.evaluate(e.Y).after(first)
	case *ir.Let:
		bind := store(variable(e.Var), l.value(e.Value))
		return l.evaluate(e.Body).after(bind)
	case *ir.Assign:
		return l.assignment(e, true)
	case *ir.StmtExpr:
		return l.statementExpression(e)
	case *ir.Call:
		return l.call(e)
	case *ir.Send:
		return l.send(e)
	case *ir.Block:
		return value{x: l.blockLiteral(e)}
	}
	return value{x: l.operator(e)}
}

// reuse gives the checked node itself if lowering has changed nothing in it, as in most plain C.
func reuse[N comparable](checked *N, lowered N) *N {
	if *checked == lowered {
		return checked
	}
	return new(lowered)
}

// operator lowers the operands of an expression that itself stays as it is.
func (l *lowering) operator(e ir.Expr) ir.Expr {
	switch e := e.(type) {
	case *ir.Addr:
		return reuse(e, ir.Addr{Node: e.Node, X: l.place(e.X)})
	case *ir.Unary:
		return reuse(e, ir.Unary{Node: e.Node, Op: e.Op, X: l.value(e.X)})
	case *ir.Binary:
		return reuse(e, ir.Binary{Node: e.Node, Op: e.Op, X: l.value(e.X), Y: l.value(e.Y)})
	case *ir.PtrAdd:
		return reuse(e, ir.PtrAdd{Node: e.Node, X: l.value(e.X), Index: l.value(e.Index), Scale: e.Scale})
	case *ir.Logical:
		return reuse(e, ir.Logical{Node: e.Node, Or: e.Or, X: l.value(e.X), Y: l.maybe(e.Y)})
	case *ir.Cond:
		return reuse(e, ir.Cond{Node: e.Node, If: l.value(e.If), Then: l.maybe(e.Then), Else: l.maybe(e.Else)})
	case *ir.Update:
		update := *e
		update.Operand = l.value(e.Operand)
		update.Place = l.place(e.Place)
		return &update
	case *ir.Intrinsic:
		intrinsic := &ir.Intrinsic{Node: e.Node, Kind: e.Kind}
		for _, arg := range e.Args {
			intrinsic.Args = append(intrinsic.Args, l.value(arg))
		}
		return intrinsic
	}
	return l.place(e)
}

// place leaves alone whatever is not a place.
func (l *lowering) place(e ir.Expr) ir.Expr {
	switch e := e.(type) {
	case *ir.VarRef:
		if e.Var.ByRef {
			return l.Variable(e.Var)
		}
	case *ir.Deref:
		return reuse(e, ir.Deref{Node: e.Node, X: l.value(e.X), Order: e.Order})
	case *ir.Field:
		return reuse(e, ir.Field{Node: e.Node, X: l.value(e.X), Offset: e.Offset, Bits: e.Bits})
	case *ir.IvarRef:
		return reuse(e, ir.IvarRef{Node: e.Node, X: l.value(e.X), Ivar: e.Ivar, Atomic: e.Atomic})
	case *ir.Literal:
		storage := &ir.VarRef{Node: e.Node, Var: e.Var}
		if e.Var.Storage == ir.Static {
			return storage
		}
		fill := l.untilScopeEnds(l.fill(storage, true, e.Init), l.destroy(storage), l.ARCExceptions)
		return pointee(sequence(fill, address(storage)))
	}
	return e
}

func (l *lowering) convert(e *ir.Convert) value {
	retype := func(x ir.Expr) ir.Expr { return &ir.Convert{Node: e.Node, Kind: ir.Bitcast, X: x} }
	switch e.Kind {
	case ir.ToVoid:
		return value{x: &ir.Convert{Node: e.Node, Kind: ir.ToVoid, X: l.effects(e.X)}}
	case ir.BridgeRetained:
		return value{x: retype(l.ownedValue(e.X))}
	case ir.BridgeTransfer:
		return value{x: retype(l.value(e.X)), owned: l.fn.ARC}
	case ir.BlockToObject:
		return value{x: retype(l.extendBlock(e.X)), owned: true}
	}
	v := l.evaluate(e.X)
	if e.Kind == ir.Bitcast && e.Type.IsRetainable() {
		v.x = retype(v.x)
		return v
	}
	if e.Kind == ir.Bitcast && v.claim != nil && WithoutBitcasts(v.x) == v.claim && !isAccessor(e.X) {
		// A result that is bridged to C stays in the pool, or it would not outlive the statement.
		return value{x: retype(unclaim(v.claim))}
	}
	return value{x: reuse(e, ir.Convert{Node: e.Node, Kind: e.Kind, X: l.borrowed(v)})}
}

// extendBlock takes a count of a block that is about to be used as an object. A count that comes with the value will
// do, as from a __weak variable or a call, so such a block is not copied and may still be on the stack.
func (l *lowering) extendBlock(block ir.Expr) ir.Expr {
	switch WithoutBitcasts(block).(type) {
	case *ir.Load, *ir.Call, *ir.Send:
		if !isAccessor(block) {
			return l.ownedValue(block)
		}
	}
	return runtimeCall("objc_retainBlock", typeOf(block), l.value(block))
}

// isAccessor reports whether e reads a property or a subscript. clang settles such a result's count before it knows
// what the result is for.
func isAccessor(e ir.Expr) bool {
	send, ok := WithoutBitcasts(e).(*ir.Send)
	return ok && send.Accessor
}

// statementExpression keeps the result in a temporary, with a count, while the scope ends.
func (l *lowering) statementExpression(e *ir.StmtExpr) value {
	var result value
	l.enclosing++
	body := l.scope(e.Body, func() {
		l.statements(e.Body.Stmts)
		if e.Result == nil {
			return
		}
		kept := temporary("", e.Type)
		result = value{x: load(kept), owned: l.manages(e.Type)}
		l.statement(ir.At{Pos: e.Result.Info().Pos}, func() ir.Expr {
			return store(kept, l.ownedValue(e.Result))
		})
	})
	l.enclosing--
	return result.after(&ir.StmtExpr{Node: ir.Node{Type: layout.Void, Pos: e.Pos}, Body: body})
}
