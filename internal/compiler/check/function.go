package check

import (
	"cmp"
	"slices"

	"rtdb/internal/compiler/ast"
	"rtdb/internal/compiler/ir"
	"rtdb/internal/compiler/lazy"
	"rtdb/internal/compiler/source"
	"rtdb/internal/pick"
	"rtdb/layout"
)

// A function is the state of the body being checked.
type function struct {
	*ir.Function
	outer *function // holds this block's literal
	// result is the type to return. It is nil until a block's first return statement gives it.
	result   *layout.Type
	compound *ir.Compound // takes the statements
	inferred bool
	variadic bool
	prologue func() // if set, emits what comes before the first statement

	method *method      // the method around this body, or nil
	self   *ir.Var      // its receiver
	class  *class       // its class
	this   *layout.Type // the C++ record around this body, or nil

	captured map[*ir.Var]*ir.Var // a block's inner variables, by the variable's first declaration
	blocks   int                 // the literals so far, in this function and its blocks

	jumps
}

// outermost returns the function that is not a block around f, or else the outermost block.
func (f *function) outermost() *function {
	for f.outer != nil {
		f = f.outer
	}
	return f
}

func (c *checker) declareFunction(t *layout.Type, s *ast.Specifiers, d *ast.Declarator) *entity {
	if d.Init != nil {
		c.errorf(d.Pos(), "illegal initializer (only variables can be initialized)")
	}
	others := c.overloadsOf(d.Name)
	linked := *d
	if others != nil || attribute(s, d, "overloadable") != nil {
		linked.Name = c.linkName(t, s, d)
	}
	if len(others) > 1 || len(others) == 1 && others[0] != c.file.linked[d.Name] {
		delete(c.scope.names, d.Name) // it is bound again below, with them
	}
	e, ok := c.earlier(functionEntity, t, s, &linked)
	if !ok {
		return nil
	}
	if e == nil {
		f := &ir.Function{Name: d.Name, Symbol: linked.Name, Type: t, Pos: d.Pos(), System: c.builtin}
		f.Linkage = pick.If(s.Storage == ast.Static, ir.Internal, ir.External)
		e = &entity{kind: functionEntity, typ: t, pos: d.Pos(), function: f}
		lazy.Put(&c.file.linked, linked.Name, e)
	} else if !t.Func.Unprototyped {
		e.typ, e.function.Type = t, t
	}
	if !slices.Contains(others, e) {
		others = append(others, e)
	}
	c.bind(d.Name, e)
	if len(others) > 1 {
		c.bind(d.Name, &entity{kind: functionEntity, typ: t, pos: d.Pos(), function: e.function, overloads: others})
	}
	c.functionAttributes(e, s, d)
	return e
}

// defaultPriority puts a constructor after those that have one of their own.
const defaultPriority = 65535

func (c *checker) priority(a *ast.Attribute) int {
	if len(a.Args) == 0 {
		return defaultPriority
	}
	priority, _ := c.integerConstant(a.Args[0])
	return int(priority)
}

func (c *checker) functionAttributes(e *entity, s *ast.Specifiers, d *ast.Declarator) {
	f := e.function
	if d.AsmLabel != "" {
		f.Symbol = symbolOf(d)
	}
	if f.Linkage == ir.External && (s.Inline || attribute(s, d, "weak") != nil) {
		f.Linkage = ir.Weak
	}
	if a := attribute(s, d, "constructor"); a != nil {
		f.Constructor, f.Priority = true, c.priority(a)
	}
	if a := attribute(s, d, "destructor"); a != nil {
		f.Destructor, f.Priority = true, c.priority(a)
	}
	if attribute(s, d, "ns_returns_retained") != nil && e.typ.Func.Result.IsRetainable() {
		e.convention.ReturnsRetained = true
	}
	if n := len(d.Derived); n > 0 {
		e.convention.Consumed |= parametersWith("ns_consumed", d.Derived[n-1].Params)
	}
	if c.arc {
		f.Convention = e.convention
	}
}

func (c *checker) functionDefinition(d *ast.Function) {
	base := c.baseType(d.Specifiers)
	if isQualified(d.Name) {
		c.defineMember(base, d)
		return
	}
	t := c.declaredType(base, d.Specifiers, d.Declarator)
	p := c.prototype
	if t.Kind != layout.KindFunction {
		if c.scope.names[d.Name] == nil {
			c.bind(d.Name, variableEntityOf(newVariable("", layout.Invalid, d.Pos())))
		}
		return
	}
	e := c.declareFunction(t, d.Specifiers, d.Declarator)
	if e == nil {
		return
	}
	if e.defined {
		c.redefinition(d.Name, d.Pos(), e, functionEntity)
		return
	}
	e.defined = true
	e.pos = d.Pos()
	e.function.Pos = d.Pos()
	fn := &function{Function: e.function, result: t.Func.Result, variadic: t.Func.Variadic}
	if c.impl == nil {
		c.body(fn, p, d.Body)
		return
	}
	c.delayed = append(c.delayed, func() { c.body(fn, p, d.Body) })
}

// body checks a function's statements, in the scope of its parameters.
func (c *checker) body(fn *function, p *prototype, body *ast.Compound) {
	fn.ARC = c.arc
	if c.unevaluated == 0 {
		c.output.Functions = append(c.output.Functions, fn.Function)
	}
	outer := c.surroundings
	c.surroundings = surroundings{fn: fn, scope: p.scope}
	fn.Params = append(fn.Params, p.params...)
	for _, v := range fn.Params {
		v.Owner = fn.Function
		c.refuseCopy(v.Type, v.Pos)
		if !v.Type.IsComplete() {
			c.errorf(v.Pos, "variable has incomplete type %s", v.Type)
		}
	}
	c.refuseCopy(cmp.Or(fn.result, layout.Void), fn.Pos)
	if t := fn.result; t != nil && !isVoid(t) && !t.IsComplete() {
		c.errorf(fn.Pos, "incomplete result type %s in function definition", t)
		fn.result = layout.Invalid
	}
	fn.Body = c.openCompound(body.Pos(), body.End)
	for _, length := range p.lengths {
		c.adopt(length.Place.(*ir.VarRef).Var)
		c.eval(length, body.Pos())
	}
	if fn.prologue != nil {
		fn.prologue()
	}
	c.statements(body.List)
	if fn.Name == "main" && fn.result.IsInteger() && !endsInReturn(fn.Body) {
		c.emit(&ir.Return{At: ir.At{Pos: body.End}, Value: constant(fn.result, 0, body.End)})
	}
	c.resolveJumps()
	c.surroundings = outer
}

func endsInReturn(body *ir.Compound) bool {
	if len(body.Stmts) == 0 {
		return false
	}
	_, ok := body.Stmts[len(body.Stmts)-1].(*ir.Return)
	return ok
}

// newLocal adds an automatic variable to the innermost compound statement.
func (c *checker) newLocal(name string, t *layout.Type, pos source.Pos) *ir.Var {
	v := newVariable(name, t, pos)
	c.adopt(v)
	return v
}

func (c *checker) adopt(v *ir.Var) {
	if c.fn != nil {
		v.Owner, v.Scope = c.fn.Function, c.fn.compound
		c.fn.Locals = append(c.fn.Locals, v)
	}
}

// hiddenParameter declares self, _cmd or this.
func hiddenParameter(fn *function, p *prototype, name string, t *layout.Type) *ir.Var {
	v := newVariable(name, t, fn.Pos)
	fn.Params = append(fn.Params, v)
	if p.scope.names[name] == nil {
		lazy.Put(&p.scope.names, name, variableEntityOf(v))
	}
	return v
}

// withHidden returns a function type with more parameters in front.
func withHidden(t *layout.Type, hidden ...*layout.Type) *layout.Type {
	s := *t.Func
	s.Params, s.Unprototyped = append(hidden, s.Params...), false
	return layout.FunctionOf(s)
}

// let gives a value a temporary and builds an expression that may read it many times.
func (c *checker) let(x ir.Expr, body func(read maker) ir.Expr) ir.Expr {
	if failed(x) {
		return x
	}
	if k, ok := x.(*ir.Const); ok {
		return body(func() ir.Expr { return constant(k.Type, k.Value, k.Pos) })
	}
	v := c.newLocal("", typeOf(x), posOf(x))
	result := body(func() ir.Expr { return valueOf(v, posOf(x)) })
	if failed(result) {
		return result
	}
	return &ir.Let{Node: *result.Info(), Var: v, Value: x, Body: result}
}

// materialize puts a value in a temporary that has an address.
func (c *checker) materialize(x ir.Expr) ir.Expr {
	t := c.inferOwnership(typeOf(x))
	return c.temporary(t, posOf(x), ir.Init{Type: t, Value: x})
}

// temporary returns an unnamed object of the current scope.
func (c *checker) temporary(t *layout.Type, pos source.Pos, inits ...ir.Init) *ir.Literal {
	return &ir.Literal{Node: node(t, pos), Var: c.newLocal("", t, pos), Init: inits}
}

// bracedTemporary returns an unnamed object that a list initializes.
func (c *checker) bracedTemporary(t *layout.Type, list *ast.InitList, pos source.Pos) *ir.Literal {
	t, inits := c.initializer(t, list, false)
	return c.temporary(t, pos, inits...)
}

// libraryCall calls a function of the runtime, which no header need declare.
func (c *checker) libraryCall(name string, result *layout.Type, pos source.Pos, args ...ir.Expr) *ir.Call {
	f := c.sys.library[name]
	if f == nil {
		f = systemFunction(name, layout.Function(result, mapped(args, typeOf)...))
		lazy.Put(&c.sys.library, name, f)
	}
	return &ir.Call{Node: node(result, pos), Callee: funcRef(f, f.Type, pos), Args: args, Fixed: len(args)}
}

func systemFunction(name string, t *layout.Type) *ir.Function {
	return &ir.Function{Name: name, Symbol: name, Type: t, System: true}
}
