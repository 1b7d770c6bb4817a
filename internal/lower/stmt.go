package lower

import (
	"rtdb/internal/compiler/ir"
	"rtdb/internal/host"
	"rtdb/layout"
)

// Statements are lowered into the scope that is being built. Whatever has to happen when a scope is left, such as a
// release, an unlock or a pool's pop, becomes a Defer at the point where the need arises, so that every way out runs
// it.

func (l *lowering) emit(s ir.Stmt) { l.out = append(l.out, s) }

// emitAt emits an expression as a statement that a breakpoint can stop at, and emitHidden as one that it cannot.
func (l *lowering) emitAt(at ir.At, x ir.Expr) { l.emit(&ir.Eval{At: at, X: x}) }
func (l *lowering) emitHidden(x ir.Expr)       { l.emit(&ir.Eval{X: x}) }

// onExit has x evaluated when the current scope is left.
func (l *lowering) onExit(x ir.Expr, onThrow bool) {
	l.emit(&Defer{X: x, OnThrow: onThrow})
	l.enclosing++
}

func (l *lowering) onExitAll(cleanups []*Defer) {
	for _, cleanup := range cleanups {
		l.onExit(cleanup.X, cleanup.OnThrow)
	}
}

// statement emits one full expression. Its block and compound literals last as long as the scope.
func (l *lowering) statement(at ir.At, lower func() ir.Expr) {
	x, cleanups := l.scoped(lower)
	l.emitAt(at, x)
	l.onExitAll(cleanups)
}

// statements leaves out those that follow a jump and that nothing can reach, as clang does even without optimizing.
// A declaration stays, because a later label may lead to a use of its variable.
func (l *lowering) statements(list []ir.Stmt) {
	isReachable := true
	for _, s := range list {
		isReachable = isReachable || hasLabel(s)
		if _, declares := s.(*ir.Declare); isReachable || declares {
			l.stmt(s)
		}
		isReachable = isReachable && !isJump(s)
	}
}

func isJump(s ir.Stmt) bool {
	switch s.(type) {
	case *ir.Return, *ir.Throw, *ir.Goto, *ir.Break, *ir.Continue:
		return true
	}
	return false
}

func hasLabel(s ir.Stmt) bool { return ir.Count(s, nil).Labels > 0 }

// scope gives a compound like that one, with the statements that fill emits.
func (l *lowering) scope(like *ir.Compound, fill func()) *ir.Compound {
	outer, enclosing := l.out, l.enclosing
	l.out = make([]ir.Stmt, 0, len(like.Stmts))
	fill()
	lowered := *like
	lowered.Stmts = l.out
	l.out, l.enclosing = outer, enclosing
	return &lowered
}

func (l *lowering) compound(s *ir.Compound) *ir.Compound {
	return l.scope(s, func() {
		if v, loop := l.ownedElement(s); v != nil {
			l.forIn(loop, v)
		} else {
			l.statements(s.Stmts)
		}
	})
}

// implicitScope is for a statement that is a scope without having braces.
func (l *lowering) implicitScope(s ir.Stmt, fill func()) ir.Stmt {
	lowered := l.scope(&ir.Compound{At: ir.At{Pos: s.Start()}, End: s.Start(), Implicit: true}, fill)
	if len(lowered.Stmts) == 1 {
		return lowered.Stmts[0]
	}
	return lowered
}

// body lowers a branch or a loop's body, which may be nil.
func (l *lowering) body(s ir.Stmt) ir.Stmt {
	if s == nil {
		return nil
	}
	return l.implicitScope(s, func() { l.stmt(s) })
}

// whole lowers a full expression, which may be nil, with one of value and effects. It keeps the position.
func (l *lowering) whole(e ir.Expr, lower func(ir.Expr) ir.Expr) ir.Expr {
	if e == nil {
		return nil
	}
	x := l.fullExpression(func() ir.Expr { return lower(e) })
	if pos := e.Info().Pos; x.Info().Pos != pos {
		return &ir.Convert{Node: ir.Node{Type: typeOf(x), Pos: pos}, Kind: ir.Bitcast, X: x}
	}
	return x
}

func (l *lowering) stmt(s ir.Stmt) {
	host.Nest()
	switch s := s.(type) {
	case *ir.Compound:
		l.emit(l.compound(s))
	case *ir.Declare:
		l.declare(s)
	case *ir.Eval:
		l.statement(s.At, func() ir.Expr { return l.effects(s.X) })
	case *ir.If:
		l.emit(l.implicitScope(s, func() { l.ifStatement(s) }))
	case *ir.Loop:
		loop := *s
		loop.Cond = l.whole(s.Cond, l.value)
		loop.Body = l.body(s.Body)
		loop.Next = l.whole(s.Next, l.effects)
		l.emit(&loop)
	case *ir.ForIn:
		l.emit(l.implicitScope(s, func() { l.forIn(s, nil) }))
	case *ir.Switch:
		choice := *s
		choice.Tag = l.whole(s.Tag, l.value)
		choice.Body = l.body(s.Body)
		l.emit(&choice)
	case *ir.Return:
		l.returnStatement(s)
	case *ir.Try:
		l.try(s)
	case *ir.Throw:
		l.throw(s)
	case *ir.Synchronized:
		l.bracket(s.Body, func() { l.lock(s) })
	case *ir.Pool:
		l.bracket(s.Body, func() { l.pushPool(s) })
	default:
		l.emit(s)
	}
}

// ifStatement lets the condition's block literals last through the branches.
func (l *lowering) ifStatement(s *ir.If) {
	condition, cleanups := l.scoped(func() ir.Expr { return l.value(s.Cond) })
	if len(cleanups) > 0 {
		holds := temporary("holds", typeOf(condition))
		l.emitAt(s.At, store(holds, condition))
		l.onExitAll(cleanups)
		condition = load(holds)
	}
	then, otherwise := s.Then, s.Else
	switch {
	case s.Known == nil:
	case s.Known.Value == 0 && !hasLabel(then):
		then = &ir.Compound{At: s.At, End: s.Pos, Implicit: true}
	case s.Known.Value != 0 && !hasLabel(otherwise):
		otherwise = nil
	}
	l.emit(&ir.If{At: s.At, Cond: condition, Then: l.body(then), Else: l.body(otherwise)})
}

func (l *lowering) declare(s *ir.Declare) {
	v := s.Var
	x, cleanups := l.scoped(func() ir.Expr {
		place := l.Variable(v)
		var prepare ir.Expr
		if v.ByRef {
			prepare = l.initializeByRef(v)
		}
		isStrong := l.ownership(place) == layout.Strong
		canMove := v.ByRef && v.Type.IsScalar()
		if !isStrong && !canMove || len(s.Init) != 1 || !refersTo(s.Init[0].Value, v) {
			return sequence(prepare, l.fill(place, s.Zero, s.Init))
		}
		// The initializer may store something in the variable, or move it to the heap, so it is evaluated first.
		prepare = sequence(prepare, l.fill(place, true, nil))
		if isStrong {
			return sequence(prepare, release(exchange(place, l.ownedValue(s.Init[0].Value))))
		}
		return sequence(prepare, l.assignTo(place, l.evaluate(s.Init[0].Value)))
	})
	l.emit(&Declare{At: s.At, Var: v, X: x})
	l.onExitAll(cleanups)
	l.endWithScope(v)
}

// refersTo reports whether e names v, or has a block that captures it.
func refersTo(e ir.Expr, v *ir.Var) (found bool) {
	ir.WalkExpr(e, func(inner ir.Expr) {
		switch inner := inner.(type) {
		case *ir.VarRef:
			found = found || inner.Var == v
		case *ir.Block:
			for _, capture := range inner.Func.Captures {
				found = found || capture.Outer == v
			}
		}
	})
	return found
}

// endWithScope arranges for what a variable needs when its scope ends. For a __block variable that is done to the
// original, as a copy on the heap has its own helper.
func (l *lowering) endWithScope(v *ir.Var) {
	if v.ByRef {
		l.destroyWithScope(l.ByRef(v).variableIn(l.storage(v)))
	} else if !v.PseudoStrong {
		l.destroyWithScope(variable(v))
	}
	if v.Cleanup != nil {
		l.onExit(l.whole(v.Cleanup, l.effects), true)
	}
	if v.ByRef && (l.ByRef(v).escapes || !l.Target.Compiler.FindsEscapes) {
		l.onExit(disposeCapture(address(l.storage(v)), layout.CaptureByref), true)
	}
}

// bracket lowers a statement that does something before its body, and undoes it however the body is left.
func (l *lowering) bracket(body *ir.Compound, open func()) {
	scope := l.scope(body, func() {
		open()
		l.statements(body.Stmts)
	})
	scope.Implicit = true
	l.emit(scope)
}

// hold keeps an object in a temporary until the scope ends. use gives what else the statement does with it.
func (l *lowering) hold(at ir.At, hint string, object ir.Expr, use func(held ir.Expr) ir.Expr) (held ir.Expr) {
	place := temporary(hint, layout.ID)
	x, cleanups := l.scoped(func() ir.Expr { return store(place, l.ownedValue(object)) })
	l.emitAt(at, sequence(x, use(load(place))))
	l.onExitAll(cleanups)
	if l.fn.ARC {
		l.onExit(release(load(place)), l.ARCExceptions)
	}
	return load(place)
}

func (l *lowering) lock(s *ir.Synchronized) {
	enter := func(object ir.Expr) ir.Expr { return runtimeCall("objc_sync_enter", layout.Int, object) }
	object := l.hold(s.At, "lock", s.Object, enter)
	l.onExit(runtimeCall("objc_sync_exit", layout.Int, object), true)
}

// pushPool makes a pool that an exception does not drain, as the exception may be in it.
func (l *lowering) pushPool(s *ir.Pool) {
	token := temporary("pool", layout.VoidPointer)
	l.emitAt(s.At, store(token, runtimeCall("objc_autoreleasePoolPush", token.Type)))
	l.onExit(runtimeCall("objc_autoreleasePoolPop", layout.Void, load(token)), false)
}

func (l *lowering) try(s *ir.Try) {
	thrown := temporary("thrown", layout.VoidPointer)
	try := &Try{At: s.At, Thrown: thrown.Var}
	beginCatch := func() ir.Expr { return runtimeCall("objc_begin_catch", layout.ID, load(thrown)) }

	l.enclosing++
	try.Body = l.compound(s.Body)
	for _, clause := range s.Catches {
		body := l.scope(clause.Body, func() { l.catch(clause, beginCatch()) })
		try.Catches = append(try.Catches, ir.Catch{Pos: clause.Pos, Class: clause.Class, Body: body})
	}
	l.enclosing--

	if s.Finally != nil {
		unwinding := temporary("unwinding", layout.Int)
		l.emitHidden(store(unwinding, constant(layout.Int, 0)))
		try.Unwinding = sequence(beginCatch(), store(unwinding, constant(layout.Int, 1)))
		try.Finally = l.scope(s.Finally, func() {
			l.onExit(when(load(unwinding), runtimeCall("objc_end_catch", layout.Void)), true)
			l.emit(l.compound(s.Finally))
			l.emitHidden(when(load(unwinding), runtimeCall("objc_exception_rethrow", layout.Void)))
		})
		try.Finally.FreesStack = false
	}
	l.emit(try)
}

func (l *lowering) catch(clause ir.Catch, beginCatch ir.Expr) {
	if clause.Var == nil {
		l.emitHidden(beginCatch)
	} else {
		caught := value{x: cast(beginCatch, clause.Var.Type)}
		x := l.fullExpression(func() ir.Expr { return l.initialize(variable(clause.Var), caught) })
		l.emit(&Declare{At: ir.At{Pos: clause.Pos}, Var: clause.Var, X: x})
	}
	l.onExit(runtimeCall("objc_end_catch", layout.Void), true)
	if clause.Var != nil {
		l.endWithScope(clause.Var)
	}
	l.statements(clause.Body.Stmts)
}

func (l *lowering) throw(s *ir.Throw) {
	if s.Value == nil {
		l.emitAt(s.At, runtimeCall("objc_exception_rethrow", layout.Void))
		return
	}
	exception := l.fullExpression(func() ir.Expr { return l.autoreleased(l.evaluate(s.Value)) })
	l.emitAt(s.At, runtimeCall("objc_exception_throw", layout.Void, exception))
}
