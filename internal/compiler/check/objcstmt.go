package check

import (
	"rtdb/internal/compiler/ast"
	"rtdb/internal/compiler/ir"
	"rtdb/layout"
)

func (c *checker) objcStatement(s ast.Stmt) {
	at := ir.At{Pos: s.Pos()}
	switch s := s.(type) {
	case *ast.AutoreleasePool:
		c.emit(&ir.Pool{At: at, Body: c.guarded(s.Body, "jump bypasses auto release push of @autoreleasepool block")})
	case *ast.Synchronized:
		object := c.objectOperand(s.X, "@synchronized")
		c.emit(&ir.Synchronized{
			At: at, Object: object, Body: c.guarded(s.Body, "jump bypasses initialization of @synchronized block"),
		})
	case *ast.Throw:
		stmt := &ir.Throw{At: at}
		if s.X != nil {
			stmt.Value = c.objectOperand(s.X, "@throw")
		} else if c.fn.catches == 0 {
			c.errorf(at.Pos, "@throw (rethrow) used outside of a @catch block")
		}
		c.emit(stmt)
	case *ast.Try:
		stmt := &ir.Try{At: at, Body: c.guarded(s.Body, "jump bypasses initialization of @try block")}
		for _, clause := range s.Catches {
			stmt.Catches = append(stmt.Catches, c.catchClause(clause))
		}
		if s.Finally != nil {
			stmt.Finally = c.guarded(s.Finally, "jump bypasses initialization of @finally block")
		}
		c.emit(stmt)
	}
}

// guarded checks a block that no jump may enter.
func (c *checker) guarded(body *ast.Compound, note string) *ir.Compound {
	block := c.scoped(body.Pos(), body.End, func() {
		c.guard(body.Pos(), note)
		c.statements(body.List)
	})
	c.fn.last = body.End
	return block
}

func (c *checker) objectOperand(operand ast.Expr, keyword string) ir.Expr {
	x := c.rvalue(operand)
	if t := typeOf(x); !t.IsRetainable() && !isVoidPointer(t) && !isBad(t) {
		return c.fail(posOf(x), "%s requires an Objective-C object type (%s invalid)", keyword, t)
	}
	return x
}

func (c *checker) catchClause(s *ast.Catch) ir.Catch {
	clause := ir.Catch{Pos: s.Pos()}
	clause.Body = c.scoped(s.Body.Pos(), s.Body.End, func() {
		c.guard(s.Pos(), "jump bypasses initialization of @catch block")
		if p := s.Param; p != nil {
			t := c.inferOwnership(c.writtenType(p.Type, forObject))
			if t.Kind != layout.KindObject && !isBad(t) {
				c.errorf(p.Pos(), "@catch parameter is not a pointer to an interface type")
			}
			clause.Class, clause.Var = t.ClassName(), c.newLocal(p.Name, t, p.Pos())
			c.bind(p.Name, variableEntityOf(clause.Var))
		}
		c.fn.catches++
		c.openScope()
		c.statements(s.Body.List)
		c.closeScope()
		c.fn.catches--
	})
	c.fn.last = s.Body.End
	return clause
}

func (c *checker) forIn(s *ast.ForIn) {
	loop := &ir.ForIn{At: ir.At{Pos: s.Pos()}, Collection: c.rvalue(s.Collection), Element: invalid()}
	if t := typeOf(loop.Collection); !t.IsObject() && !isBad(t) {
		c.errorf(s.Pos(), "the type %s is not a pointer to a fast-enumerable object", t)
	}
	switch element := s.Element.(type) {
	case *ast.Declaration:
		loop.Element = c.loopVariable(element)
	case *ast.ExprStmt:
		loop.Element, loop.ResetsElement = c.expr(element.X), true
		if !failed(loop.Element) && !c.modifiable(loop.Element, element.Pos()) {
			loop.Element = invalid()
		}
	}
	if t := typeOf(loop.Element); !t.IsRetainable() && !isBad(t) {
		c.errorf(s.Pos(), "selector element type %s is not a valid object", t)
	}
	c.guard(s.Pos(), "jump enters Objective-C fast enumeration loop")
	loop.Body = c.loopBody(s.Body)
	c.emit(loop)
}

func (c *checker) loopVariable(d *ast.Declaration) ir.Expr {
	declarator := d.Declarators[0]
	written := c.declaredType(c.baseType(d.Specifiers), d.Specifiers, declarator)
	if _, ok := d.Base.(*ast.Inferred); ok {
		written = layout.ID
	}
	t, pos := c.inferOwnership(written), declarator.Pos()
	v := c.newLocal(declarator.Name, t, pos)
	v.ByRef = d.ByRef
	v.PseudoStrong = t.Ownership == layout.Strong && written.Ownership == layout.NoOwnership && !v.ByRef
	c.declare(v.Name, variableEntityOf(v))
	c.emit(&ir.Declare{At: ir.At{Pos: pos}, Var: v, Zero: true})
	return varRef(v, pos)
}
