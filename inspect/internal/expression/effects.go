package expression

import (
	"slices"

	"rtdb/internal/compiler/check"
	"rtdb/internal/compiler/ir"
	"rtdb/layout"
	"rtdb/machine"
)

// effects is what an expression may do. One that cannot change the process needs no
// place in the history, can be run in the past without ending the future, and is safe in a hover.
type effects struct {
	changesProcess bool
	calls          bool
	// defines tells that linking may register a selector, or make one of the system's classes or variables.
	defines bool
}

// findEffects errs on the side of a change.
func (c *code) findEffects(ev *Evaluator) {
	e, found := c.Expression, &c.effects
	// isPrivate tells the expression's own variables, and the $ variables that are in the debugger's memory.
	isPrivate := func(place ir.Expr) bool {
		v := ir.VariableOf(place)
		if slices.Contains(c.variables, v) {
			return !ev.persistent(v.Name).isTied()
		}
		return v != nil && (v.Owner == e.Func || slices.Contains(e.Declared, v))
	}
	found.changesProcess = !isPlain(e.Func.Body)
	ir.Walk(e.Func.Body, func(x ir.Expr) {
		changes := false
		switch x := x.(type) {
		case *ir.Assign:
			changes = !isPrivate(x.Place)
		case *ir.Update:
			changes = !isPrivate(x.Place)
		case *ir.Load:
			changes = x.X.Info().Type.Ownership == layout.Weak
		case *ir.Call:
			callee, isDirect := x.Callee.(*ir.FuncRef)
			found.calls, changes = true, !isDirect || !onlyReads(ev.current().M, callee.Func)
		case *ir.Send:
			found.calls, changes = true, true
		case *ir.Selector, *ir.ClassRef, *ir.ObjCString, *ir.IvarRef:
			found.defines = true
		case *ir.VarRef:
			found.defines = found.defines || x.Var.System
		case *ir.Block, *ir.StmtExpr, *ir.ProtocolRef, *ir.Writeback:
			changes = true
		}
		found.changesProcess = found.changesProcess || changes
	})
}

// isPlain reports statements that do nothing beyond what their expressions do.
func isPlain(s ir.Stmt) bool {
	switch s := s.(type) {
	case nil, *ir.Eval, *ir.Return, *ir.Break, *ir.Continue:
		return true
	case *ir.Declare:
		return s.Var.Type.Ownership == layout.NoOwnership && !s.Var.ByRef
	case *ir.If:
		return isPlain(s.Then) && isPlain(s.Else)
	case *ir.Loop:
		return isPlain(s.Body)
	case *ir.Compound:
		return !slices.ContainsFunc(s.Stmts, func(inner ir.Stmt) bool { return !isPlain(inner) })
	}
	return false
}

// variablesRead counts the uses of each variable, other than to assign to it or to take its address.
func variablesRead(e *check.Expression) map[*ir.Var]int {
	uses := map[*ir.Var]int{}
	var last ir.Expr
	ir.Walk(e.Func.Body, func(x ir.Expr) {
		last = x
		switch x := x.(type) {
		case *ir.VarRef:
			uses[x.Var]++
		case *ir.Assign:
			uses[ir.VariableOf(x.Place)]--
		case *ir.Addr:
			uses[ir.VariableOf(x.X)]--
		}
	})
	if result, ok := last.(*ir.Addr); ok && e.IsPlace { // the debugger reads the result from there
		uses[ir.VariableOf(result.X)]++
	}
	return uses
}

func onlyReads(m *machine.Machine, callee *ir.Function) bool {
	if !callee.System {
		return false
	}
	fn := m.FunctionNamed(callee.Symbol)
	return fn != nil && fn.OnlyReads
}
