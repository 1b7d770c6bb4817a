package check

import (
	"slices"

	"rtdb/internal/compiler/ast"
	"rtdb/internal/compiler/ir"
	"rtdb/internal/compiler/lazy"
	"rtdb/internal/pick"
	"rtdb/layout"
)

// The functions behind C++ constructors and destructors.

func (c *checker) callStructor(k construction, s *ast.Structor, object ir.Expr, args []ir.Expr) ir.Expr {
	pos := posOf(object)
	switch {
	case s.Errors != nil:
		c.diags.Merge(s.Errors)
		return invalid()
	case s.Deleted:
		return c.fail(pos, "attempt to use a deleted function")
	}
	e := c.structorEntity(k, s)
	call := &ir.Call{Callee: funcRef(e.function, e.function.Type, pos)}
	call.Args = []ir.Expr{pointerTo(object, layout.PointerTo(k.typ))}
	return c.finishCall(call, callee{e.typ.Func, "function", e.function}, args, &ast.Call{At: ast.At(pos), End: pos})
}

// structorMethod checks the parameters of a constructor or destructor, in its record's scope.
func (c *checker) structorMethod(k construction, s *ast.Structor) (layout.Method, *prototype) {
	outer := c.surroundings
	c.surroundings = surroundings{scope: k.scope}
	p := c.parameters(s.Params)
	c.surroundings = outer
	record := k.typ.Record.LinkageName()
	m := layout.Method{Type: layout.Function(layout.Void, parameterTypes(p.params)...)}
	m.Symbol = record + "::" + onlyIf(s.Destructor, "~") + lastName(record) + parameterList(m.Type)
	return m, p
}

// structorEntity returns the function of a constructor or destructor, and checks its body if that is new.
func (c *checker) structorEntity(k construction, s *ast.Structor) *entity {
	m, p := c.structorMethod(k, s)
	e := c.file.linked[m.Symbol]
	if e == nil {
		e = &entity{kind: functionEntity, typ: m.Type, pos: s.Pos(), function: newMemberFunction(k.typ, m)}
		lazy.Put(&c.file.linked, m.Symbol, e)
	}
	if e.defined || s.Body == nil || c.unevaluated > 0 {
		return e
	}
	e.defined = true
	e.function.Pos = s.Pos()
	e.function.Linkage = ir.Weak
	fn := memberContext(k.typ, m, e.function, p)
	fn.prologue = func() {
		this := maker(func() ir.Expr { return c.thisObject(s.Pos()) })
		if s.Destructor {
			c.destroyMembers(k, this)
		} else {
			c.constructMembers(k, this, s.Inits)
		}
	}
	c.body(fn, p, s.Body)
	return e
}

// defineStructor checks a definition outside its record.
func (c *checker) defineStructor(s *ast.Structor) {
	if t := c.findType(s.Record); t != nil && c.constructionOf(t).typ != nil {
		c.structorEntity(c.constructionOf(t), s)
		return
	}
	c.errorf(s.Pos(), "out-of-line definition of '%s' does not match any declaration in '%[1]s'", s.Record)
}

// constructMembers goes in the order of the fields, whatever that of the initializers.
func (c *checker) constructMembers(k construction, this maker, inits []ast.MemberInit) {
	record := k.typ.Record
	emit := func(object maker, init ast.Expr) {
		if x := c.construct(object, init); !isConstant(x) {
			c.eval(x, c.fn.Pos)
		}
	}
	given := map[int][]ast.MemberInit{}
	for _, init := range inits {
		i, isField := c.fieldIndex(record, init.Text)
		if named := c.findType(init.Text); !isField && named != nil {
			if named.Record == record { // it delegates to another constructor
				emit(this, init.Args)
				return
			}
			i = slices.IndexFunc(record.Fields, func(f layout.Field) bool {
				return f.Base && sameRecord(f.Type, named)
			})
			isField = i >= 0
		}
		if !isField {
			c.errorf(init.Pos(), "member initializer '%s' does not name a non-static data member or base class",
				init.Text)
			return
		}
		given[i] = append(given[i], init)
	}
	for i, f := range record.Fields {
		for _, init := range given[i] {
			inner, _ := k.typ.Field(init.Text) // which may lie in an anonymous member
			emit(this.at(pick.If(f.Base, f, inner)), init.Args)
		}
		if given[i] == nil && (!record.Union || inits == nil && k.defaults[f.Name] != nil) {
			emit(this.at(f), k.defaults[f.Name])
		}
	}
}

// destroyMembers has each member destroyed when the destructor's body is left, the last first.
func (c *checker) destroyMembers(k construction, this maker) {
	for _, f := range k.typ.Record.Fields {
		if c.constructionOf(f.Type).destroys && !k.typ.Record.Union {
			v := c.newLocal("", layout.Int, c.fn.Pos)
			v.Cleanup = c.destroy(this.at(f))
			c.emit(&ir.Declare{At: ir.At{Pos: c.fn.Pos}, Var: v})
		}
	}
}
