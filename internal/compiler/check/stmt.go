package check

import (
	"rtdb/internal/compiler/ast"
	"rtdb/internal/compiler/ir"
	"rtdb/internal/compiler/source"
	"rtdb/internal/host"
	"rtdb/layout"
)

func (c *checker) emit(s ir.Stmt) { c.fn.compound.Stmts = append(c.fn.compound.Stmts, s) }

// eval emits the statement that evaluates x.
func (c *checker) eval(x ir.Expr, pos source.Pos) { c.emit(&ir.Eval{At: ir.At{Pos: pos}, X: x}) }

func (c *checker) openCompound(pos, end source.Pos) *ir.Compound {
	c.fn.compound = &ir.Compound{At: ir.At{Pos: pos}, End: end, Parent: c.fn.compound}
	return c.fn.compound
}

// scoped runs fill in a new scope, and returns the statements that it emits.
func (c *checker) scoped(pos, end source.Pos, fill func()) *ir.Compound {
	block, guards := c.openCompound(pos, end), c.fn.guards
	if s := c.scope; s.isBlock && s.names == nil && s.tags == nil {
		// Borrowing an empty scope keeps a lookup short at the end of a long chain of else ifs.
		fill()
		s.names, s.tags = nil, nil
	} else {
		c.openScope()
		c.scope.isBlock = true
		fill()
		c.closeScope()
	}
	c.fn.compound, c.fn.guards = block.Parent, guards
	return block
}

func (c *checker) compound(s *ast.Compound) *ir.Compound {
	return c.scoped(s.Pos(), s.End, func() { c.statements(s.List) })
}

func (c *checker) statements(list []ast.Stmt) {
	for _, s := range list {
		c.statement(s)
	}
}

// implicit is scoped for a statement that is a scope without braces.
func (c *checker) implicit(s ast.Stmt, fill func()) ir.Stmt {
	locals := len(c.fn.Locals)
	block := c.scoped(s.Pos(), s.Pos(), fill)
	block.Implicit, block.End = true, max(block.Pos, c.fn.last)
	if len(block.Stmts) == 1 && len(c.fn.Locals) == locals {
		switch block.Stmts[0].(type) {
		case *ir.Eval, *ir.Return, *ir.Break, *ir.Continue, *ir.Goto:
			return block.Stmts[0]
		}
	}
	return block
}

// substatement checks the body of an if or a loop.
func (c *checker) substatement(s ast.Stmt) ir.Stmt {
	if block, ok := s.(*ast.Compound); ok {
		body := c.compound(block)
		c.fn.last = block.End
		return body
	}
	return c.implicit(s, func() { c.statement(s) })
}

func (c *checker) statement(s ast.Stmt) {
	host.Nest()
	at := ir.At{Pos: s.Pos()}
	c.fn.last = s.Pos()
	switch s := s.(type) {
	case *ast.Declaration:
		c.declaration(s)
	case *ast.StaticAssert:
		c.staticAssert(s)
	case *ast.Compound:
		c.emit(c.substatement(s))
	case *ast.ExprStmt:
		c.eval(c.effect(s.X), at.Pos)
	case *ast.If:
		c.ifStatement(s)
	case *ast.While:
		c.emit(&ir.Loop{At: at, Cond: c.condition(s.Cond), Body: c.loopBody(s.Body)})
	case *ast.DoWhile:
		c.emit(&ir.Loop{At: at, Body: c.loopBody(s.Body), Cond: c.condition(s.Cond), BodyFirst: true})
	case *ast.For:
		c.emit(c.implicit(s, func() { c.forLoop(s) }))
	case *ast.ForIn:
		c.emit(c.implicit(s, func() { c.forIn(s) }))
	case *ast.Switch:
		c.switchStatement(s)
	case *ast.Labeled:
		c.statement(c.labeled(s))
	case *ast.Return:
		c.returnStatement(s)
	case *ast.Goto, *ast.Break, *ast.Continue:
		c.jump(s)
	default:
		c.objcStatement(s)
	}
}

func (c *checker) ifStatement(s *ast.If) {
	stmt := &ir.If{At: ir.At{Pos: s.Pos()}, Cond: c.condition(s.Cond), Then: c.substatement(s.Then)}
	if s.Else != nil {
		stmt.Else = c.substatement(s.Else)
	}
	stmt.Known, _ = c.fold(stmt.Cond).(*ir.Const)
	c.emit(stmt)
}

func (c *checker) loopBody(s ast.Stmt) ir.Stmt {
	c.fn.loops++
	defer func() { c.fn.loops-- }()
	return c.substatement(s)
}

func (c *checker) forLoop(s *ast.For) {
	if s.Init != nil {
		c.statement(s.Init)
	}
	loop := &ir.Loop{At: ir.At{Pos: s.Pos()}}
	if s.Cond != nil {
		loop.Cond = c.condition(s.Cond)
	}
	if s.Post != nil {
		loop.Next = c.effect(s.Post)
	}
	loop.Body = c.loopBody(s.Body)
	c.emit(loop)
}

func (c *checker) returnStatement(s *ast.Return) {
	fn, stmt := c.fn, &ir.Return{At: ir.At{Pos: s.Pos()}}
	c.emit(stmt)
	what := "function '" + fn.Name + "'"
	if fn.Kind == ir.BlockBody {
		what = "block"
	} else if fn.method != nil {
		what = "method '" + fn.Selector + "'"
	}
	if s.X == nil {
		if fn.result == nil {
			fn.result = layout.Void
		} else if !isVoid(fn.result) && !isBad(fn.result) {
			c.errorf(s.Pos(), "non-void %s should return a value", what)
		}
		return
	}
	if list, ok := s.X.(*ast.InitList); ok && fn.result != nil && fn.result.IsComplete() {
		stmt.Value = load(c.bracedTemporary(c.inferOwnership(fn.result), list, s.Pos()))
		return
	}
	x := c.expr(s.X)
	if fn.inferred {
		x = c.inferResult(c.value(x), s.Pos())
	}
	if !isVoid(fn.result) {
		stmt.Value = c.assignable(x, fn.result, returning)
		return
	}
	stmt.Value = c.value(x)
	if !isVoid(typeOf(stmt.Value)) && !failed(stmt.Value) {
		c.errorf(s.Pos(), "void %s should not return a value", what)
	}
}

// statementExpression checks ({ ... }), whose value is that of its last statement.
func (c *checker) statementExpression(x *ast.StmtExpr) ir.Expr {
	if c.fn == nil {
		return c.fail(x.Pos(), "statement expression not allowed at file scope")
	}
	result := &ir.StmtExpr{Node: node(layout.Void, x.Pos())}
	result.Body = c.scoped(x.Body.Pos(), x.Body.End, func() {
		c.guard(x.Pos(), "jump enters a statement expression")
		if last := c.allButResult(x.Body.List); last != nil {
			value := c.rvalue(last)
			result.Type = typeOf(value)
			if isVoid(result.Type) {
				c.eval(value, posOf(value))
			} else {
				result.Result = value
			}
		}
	})
	return result
}

// allButResult checks statements, except that it returns the last one's expression if it is one.
func (c *checker) allButResult(list []ast.Stmt) ast.Expr {
	for len(list) > 0 {
		if _, empty := list[len(list)-1].(*ast.Empty); !empty {
			break
		}
		list = list[:len(list)-1]
	}
	if len(list) == 0 {
		return nil
	}
	c.statements(list[:len(list)-1])
	last := list[len(list)-1]
	if labeled, ok := last.(*ast.Labeled); ok {
		last = c.labeled(labeled)
	}
	if s, ok := last.(*ast.ExprStmt); ok {
		return s.X
	}
	c.statement(last)
	return nil
}
