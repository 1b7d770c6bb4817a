package check

import (
	"strconv"
	"strings"

	"rtdb/internal/compiler/ast"
	"rtdb/internal/compiler/ir"
	"rtdb/internal/compiler/lazy"
	"rtdb/internal/pick"
	"rtdb/layout"
)

// C lets one variable be declared many times, in several scopes, and defined once or only tentatively. So a declaration
// with linkage first looks for an earlier one, and tentative definitions are completed at the end of the unit.

// declaration declares its names. Inside a function it emits their statements.
func (c *checker) declaration(d *ast.Declaration) {
	r, isRecord := d.Base.(*ast.Record)
	isForward := isRecord && len(d.Declarators) == 0 && !r.Defined
	if isForward && c.fn != nil && c.scope.tags[r.Tag] == nil {
		c.newRecord(r) // "struct S;" hides an outer S
		return
	}
	base := c.baseType(d.Specifiers)
	for _, declarator := range d.Declarators {
		own := base
		if _, ok := d.Base.(*ast.Inferred); ok {
			own, declarator = c.deduce(d.Specifiers, declarator)
		}
		t := c.declaredType(own, d.Specifiers, declarator)
		c.emitLengths(declarator)
		switch {
		case d.Storage == ast.Typedef:
			c.typedef(t, d.Specifiers, declarator)
		case t.Kind == layout.KindFunction:
			c.declareFunction(t, d.Specifiers, declarator)
		case c.session != nil && strings.HasPrefix(declarator.Name, "$"):
			c.persistentVariable(t, d.Specifiers, declarator)
		case c.fn != nil && d.Storage != ast.Static && d.Storage != ast.Extern:
			c.localVariable(t, d.Specifiers, declarator)
		default:
			c.staticVariable(t, d.Specifiers, declarator)
		}
	}
}

func (c *checker) typedef(t *layout.Type, s *ast.Specifiers, d *ast.Declarator) {
	if d.Init != nil {
		c.errorf(d.Pos(), "illegal initializer (only variables can be initialized)")
	}
	switch {
	case t.Aliased != nil:
	case t.Kind == layout.KindRecord && t.Record.LinkageName() == "":
		t.Record.TypedefName = d.Name
	case t.Kind == layout.KindEnum && t.Enum.Name == "" && t.Enum.TypedefName == "":
		t.Enum.TypedefName = d.Name
	}
	if old := c.scope.names[d.Name]; old != nil && old.kind == typeEntity {
		if !layout.Compatible(old.typ, t) && !isBad(t) && !isBad(old.typ) {
			c.errorf(d.Pos(), "typedef redefinition with different types (%s vs %s)", t, old.typ.Aliased).
				Notef(old.pos, "previous definition is here")
		}
		return
	}
	if !isBad(t) {
		t = layout.Typedef(d.Name, t)
		if align := c.alignment(s.Attributes, d.Attributes); align != 0 {
			t = t.WithAlign(align)
		}
		if t.Kind == layout.KindRecord && attribute(s, d, "transparent_union") != nil {
			t.Record.Transparent = true
		}
		if attribute(s, d, "NSObject") != nil {
			c.file.counted = append(c.file.counted, d.Name)
		}
	}
	c.declare(d.Name, &entity{kind: typeEntity, typ: t, pos: d.Pos()})
}

func (c *checker) staticAssert(d *ast.StaticAssert) {
	x := c.condition(d.Cond)
	value, ok := c.foldInteger(x)
	switch {
	case failed(x):
	case !ok:
		c.errorf(posOf(x), "static assertion expression is not an integral constant expression")
	case value == 0:
		c.errorf(d.Pos(), "static assertion failed%s", pick.If(d.Message == "", "", ": "+d.Message))
	}
}

// objectType settles a variable's type as far as that can be done before its initializer.
func (c *checker) objectType(t *layout.Type, s *ast.Specifiers, d *ast.Declarator) *layout.Type {
	switch {
	case s.ThreadLocal && c.fn != nil && s.Storage != ast.Static && s.Storage != ast.Extern:
		c.errorf(s.Pos(), "'_Thread_local' variables must have global storage")
	case t.Kind == layout.KindInterface:
		c.errorf(d.Pos(), "interface type cannot be statically allocated")
	case t.Kind == layout.KindReference && d.Init == nil && s.Storage != ast.Extern:
		c.errorf(d.Pos(), "declaration of reference variable '%s' requires an initializer", d.Name)
	case t.ClassName() == "NSAutoreleasePool" && c.arc && !c.builtin:
		c.errorf(s.Pos(), "'NSAutoreleasePool' is unavailable: not available in automatic reference counting mode")
	default:
		return c.inferOwnership(t)
	}
	return layout.Invalid
}

// A checked is an initializer that has already been checked, to deduce its variable's type.
type checked struct {
	ast.Expr
	result ir.Expr
}

// deduce returns what auto stands for, and a copy of the declarator that keeps the checked initializer.
func (c *checker) deduce(s *ast.Specifiers, d *ast.Declarator) (*layout.Type, *ast.Declarator) {
	if _, isList := d.Init.(*ast.InitList); d.Init == nil || isList {
		c.errorf(d.Pos(), "declaration of variable '%s' with deduced type 'auto' requires an initializer", d.Name)
		return layout.Invalid, d
	}
	d = new(*d)
	x := c.resolved(c.expr(d.Init))
	d.Init = &checked{d.Init, x}
	t := typeOf(x)
	if len(d.Derived) == 0 || d.Derived[0].Kind != ast.Reference {
		t = decayed(t)
	}
	for _, step := range d.Derived {
		if step.Kind == ast.Pointer && t.Elem != nil {
			t = t.Elem
		}
	}
	return qualify(t, s.Qualifiers), d
}

// requireComplete reports a variable whose size is unknown.
func (c *checker) requireComplete(t *layout.Type, d *ast.Declarator) bool {
	switch {
	case t.IsComplete() || t.Kind == layout.KindArray && d.Init != nil:
		return !isBad(t)
	case t.Kind == layout.KindArray:
		c.errorf(d.Pos(), "definition of variable with array type needs an explicit size or an initializer")
	default:
		needsDefinition(c.errorf(d.Pos(), "variable has incomplete type %s", t), t)
	}
	return false
}

func (c *checker) localVariable(t *layout.Type, s *ast.Specifiers, d *ast.Declarator) {
	t = c.objectType(t, s, d)
	if !c.requireComplete(t, d) {
		c.declare(d.Name, variableEntityOf(newVariable("", layout.Invalid, d.Pos())))
		return
	}
	v := c.newLocal(d.Name, t, d.Pos())
	v.Align, v.ByRef = max(v.Align, c.alignment(s.Attributes, d.Attributes)), s.ByRef
	e := variableEntityOf(v)
	c.declare(d.Name, e)
	object := func() ir.Expr { return varRef(v, v.Pos) }
	constructs := c.runsCode(t, d.Init)
	if isVariableArray(t) && !constructs {
		c.declareVariableArray(v, d)
		return
	}
	stmt := &ir.Declare{
		At: ir.At{Pos: d.Pos()}, Var: v, Zero: c.traitsOf(t).managed || t.Ownership != layout.NoOwnership,
	}
	if d.Init != nil && !constructs {
		v.Type, stmt.Init = c.initializer(t, d.Init, false)
		e.typ = v.Type
		isOneWholeStore := len(stmt.Init) == 1 && stmt.Init[0].Type.Size == v.Type.Size && stmt.Init[0].Bits.Width == 0
		stmt.Zero = stmt.Zero || !isOneWholeStore || v.Type.Kind == layout.KindArray
		c.rememberConstant(v, stmt.Init)
	}
	v.Cleanup = c.destroy(object)
	if a := attribute(s, d, "cleanup"); a != nil {
		v.Cleanup = c.cleanupCall(v, a)
	}
	c.emit(stmt)
	if constructs {
		c.eval(c.construct(object, d.Init), stmt.Pos)
	}
	c.guardVariable(v)
}

func (c *checker) rememberConstant(v *ir.Var, inits []ir.Init) {
	neverChanges := v.Type.Quals&(layout.Const|layout.Volatile) == layout.Const && !v.ByRef
	if !neverChanges || !v.Type.IsArithmetic() || len(inits) != 1 {
		return
	}
	if value := c.fold(inits[0].Value); value != nil {
		lazy.Put(&c.file.constants, v, value)
	}
}

func (c *checker) cleanupCall(v *ir.Var, a *ast.Attribute) ir.Expr {
	if len(a.Args) != 1 {
		return c.fail(a.Pos(), "'cleanup' attribute takes one argument")
	}
	callee := c.rvalue(a.Args[0])
	ref, ok := callee.(*ir.FuncRef)
	switch {
	case failed(callee):
		return callee
	case !ok:
		return c.fail(a.Pos(), "'cleanup' argument is not a function")
	case len(ref.Type.Elem.Func.Params) != 1 || !ref.Type.Elem.Func.Params[0].IsPointer():
		return c.fail(a.Pos(), "'cleanup' function '%s' must take 1 parameter", ref.Func.Name)
	}
	address := bitcast(addressOf(varRef(v, v.Pos)), ref.Type.Elem.Func.Params[0])
	return &ir.Call{Node: node(ref.Type.Elem.Func.Result, v.Pos), Callee: ref, Args: []ir.Expr{address}, Fixed: 1}
}

// symbolOf returns the linker's name for a declarator.
func symbolOf(d *ast.Declarator) string {
	return pick.If(d.AsmLabel != "", strings.TrimPrefix(d.AsmLabel, "_"), d.Name)
}

// earlier returns the previous declaration of a name with linkage. ok is false if they conflict.
func (c *checker) earlier(kind entityKind, t *layout.Type, s *ast.Specifiers,
	d *ast.Declarator) (old *entity, ok bool) {
	old = c.file.linked[d.Name]
	if here := c.scope.names[d.Name]; here != nil && here != old {
		c.redefinition(d.Name, d.Pos(), here, kind)
		return nil, false
	}
	switch {
	case old == nil || isBad(t) || isBad(old.typ):
		return nil, true
	case old.kind != kind:
		c.redefinition(d.Name, d.Pos(), old, kind)
	case layout.Compatible(old.typ, t) && (s.Storage != ast.Static || old.linkage() == ir.Internal):
		return old, true
	case layout.Compatible(old.typ, t):
		c.errorf(d.Pos(), "static declaration of '%s' follows non-static declaration", d.Name).
			Notef(old.pos, "previous declaration is here")
	case kind == variableEntity:
		c.errorf(d.Pos(), "redefinition of '%s' with a different type: %s vs %s", d.Name, t, old.typ).
			Notef(old.pos, "previous definition is here")
	default:
		c.errorf(d.Pos(), "conflicting types for '%s'", d.Name).Notef(old.pos, "previous declaration is here")
	}
	return nil, false
}

func (e *entity) linkage() ir.Linkage {
	if e.kind == functionEntity {
		return e.function.Linkage
	}
	return e.variable.Linkage
}

// staticVariable declares a variable at file scope, or a static or extern one in a function.
func (c *checker) staticVariable(t *layout.Type, s *ast.Specifiers, d *ast.Declarator) {
	t = c.objectType(t, s, d)
	switch {
	case s.ThreadLocal && c.arc && (t.Ownership == layout.Strong || t.Ownership == layout.Weak):
		c.errorf(d.Pos(), "thread-local variable has non-trivial ownership: type is %s", t)
	case s.ByRef:
		c.errorf(d.Pos(), "__block attribute not allowed, only allowed on local variables")
	case t.Ownership == layout.Autoreleasing:
		c.errorf(d.Pos(), "global variables cannot have __autoreleasing ownership")
	case isVariableArray(t):
		if c.fn != nil { // at file scope its length has been reported
			c.errorf(d.Pos(), "variable length array declaration cannot have 'static' storage duration")
		}
		t = layout.Invalid
	case c.fn != nil && s.Storage == ast.Extern && d.Init != nil:
		c.errorf(d.Pos(), "declaration of block scope identifier with linkage cannot have an initializer")
	}
	var e *entity
	if c.fn != nil && s.Storage == ast.Static {
		e = c.staticLocal(t, d)
	} else {
		e = c.linkedVariable(t, s, d)
	}
	if e == nil {
		return
	}
	v := e.variable
	v.ThreadLocal = v.ThreadLocal || s.ThreadLocal
	v.Align = max(v.Align, c.alignment(s.Attributes, d.Attributes))
	if s.Storage == ast.Extern && d.Init == nil {
		return
	}
	if (c.fn != nil || d.Init != nil) && !c.requireComplete(e.typ, d) {
		e.typ, v.Type = layout.Invalid, layout.Invalid
		return
	}
	c.defineStatic(e, s, d)
}

func (c *checker) defineStatic(e *entity, s *ast.Specifiers, d *ast.Declarator) {
	v := e.variable
	if !v.Defined {
		v.Defined, v.Pos = true, d.Pos()
		c.addGlobal(v)
	}
	if v.Linkage != ir.Internal && !e.defined {
		v.Linkage = pick.If(d.Init == nil || attribute(s, d, "weak") != nil, ir.Weak, ir.External)
	}
	switch {
	case d.Init != nil && e.defined:
		c.redefinition(d.Name, d.Pos(), e, variableEntity)
	case c.runsCode(v.Type, d.Init) || c.constructionOf(v.Type).destroys:
		e.defined = true
		c.constructStatic(v, d.Init)
	case d.Init != nil:
		e.defined, e.pos = true, d.Pos()
		if c.fn == nil {
			c.variable, c.blocks = d.Name, 0
		}
		c.initializeStatic(v, d.Init)
		e.typ = v.Type
	}
}

func (c *checker) addGlobal(v *ir.Var) {
	v.Size, v.Align = max(v.Size, v.Type.Size), max(v.Align, v.Type.Align)
	c.output.Globals = append(c.output.Globals, v)
}

// anonymousStatic defines storage that has no name in the source.
func (c *checker) anonymousStatic(t *layout.Type) *ir.Var {
	v := &ir.Var{Type: t, Storage: ir.Static, Linkage: ir.Internal, Defined: true}
	v.Symbol = ".literal." + strconv.Itoa(len(c.output.Globals))
	c.addGlobal(v)
	return v
}

func (c *checker) staticLocal(t *layout.Type, d *ast.Declarator) *entity {
	v := &ir.Var{
		Name: d.Name, Type: t, Pos: d.Pos(), Storage: ir.Static, Linkage: ir.Internal,
		Owner: c.fn.Function, Scope: c.fn.compound, Symbol: c.fn.Name + "." + d.Name,
	}
	c.fn.Statics = append(c.fn.Statics, v)
	e := variableEntityOf(v)
	c.declare(d.Name, e)
	return e
}

func (c *checker) linkedVariable(t *layout.Type, s *ast.Specifiers, d *ast.Declarator) *entity {
	e, ok := c.earlier(variableEntity, t, s, d)
	if !ok {
		return nil
	}
	if e == nil {
		v := &ir.Var{Name: d.Name, Type: t, Pos: d.Pos(), Storage: ir.Static, Symbol: symbolOf(d), System: c.builtin}
		if s.Storage == ast.Static || c.cxx && t.IsConst() && s.Storage != ast.Extern {
			v.Linkage = ir.Internal
		}
		e = variableEntityOf(v)
		lazy.Put(&c.file.linked, d.Name, e)
	} else if t.IsComplete() {
		e.typ, e.variable.Type = t, t
	}
	c.bind(d.Name, e)
	return e
}

// completeTentatives sizes the variables whose types were incomplete when they were defined.
func (c *checker) completeTentatives() {
	for _, v := range c.output.Globals {
		if v.Type.Kind == layout.KindArray && v.Type.Bound == layout.Unbounded {
			v.Type = layout.ArrayOf(v.Type.Elem, 1)
		}
		if !v.Type.IsComplete() {
			c.errorf(v.Pos, "tentative definition has type %s that is never completed", v.Type)
		}
		v.Size, v.Align = max(v.Size, v.Type.Size), max(v.Align, v.Type.Align)
	}
}
