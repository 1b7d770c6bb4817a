package check

import (
	"cmp"
	"slices"
	"strings"

	"rtdb/internal/compiler/ast"
	"rtdb/internal/compiler/ir"
	"rtdb/internal/compiler/lazy"
	"rtdb/internal/compiler/source"
	"rtdb/internal/pick"
	"rtdb/layout"
)

// The little C++ that mirror structs use: bases, member functions, static members and references.

func isQualified(name string) bool { return strings.Contains(name, "::") }

// lastName gives what follows the last :: of a name, or else all of it.
func lastName(name string) string { return name[strings.LastIndex(name, ":")+1:] }

func splitQualified(name string) (record, member string) {
	at := strings.LastIndex(name, "::")
	return name[:at], name[at+len("::"):]
}

// enterRecord opens a record's scope. The function that it returns closes it, and after the outermost
// record checks the bodies of member functions.
func (c *checker) enterRecord(t *layout.Type) (leave func()) {
	record := c.record
	scope := c.scope
	delayed := c.delayed
	c.openScope()
	lazy.Put(&c.file.members, t.Record, c.scope)
	c.record = t
	if record == nil {
		c.delayed = nil
	}
	return func() {
		c.record, c.scope = record, scope
		if record == nil {
			c.runDelayed()
			c.delayed = delayed
		}
	}
}

func (c *checker) baseClass(list *fieldList, name *ast.Named) {
	switch t := c.namedType(name); {
	case isBad(t):
	case t.Kind != layout.KindRecord || t.Record.Union:
		c.errorf(name.Pos(), "base specifier must name a class")
	case !t.IsComplete():
		c.errorf(name.Pos(), "base class has incomplete type")
	default:
		c.addField(list, layout.Field{Type: t.Unqualified(), Base: true}, name.Pos())
	}
}

// baseOffset finds a base class inside a record that derives from it.
func baseOffset(derived, base *layout.Type) (uint64, bool) {
	if derived.Kind != layout.KindRecord || base.Kind != layout.KindRecord {
		return 0, false
	}
	for _, f := range derived.Record.Fields {
		if !f.Base {
			break
		}
		if offset, ok := baseOffset(f.Type, base); ok || f.Type.Record == base.Record {
			return f.Offset + offset, true
		}
	}
	return 0, false
}

// adjustPointer moves between a record and its base, and keeps a null pointer null.
func (c *checker) adjustPointer(x ir.Expr, t *layout.Type, offset int64) ir.Expr {
	pos := posOf(x)
	return c.let(x, func(pointer maker) ir.Expr {
		moved := &ir.PtrAdd{Node: node(t, pos), X: pointer(), Index: constant(layout.Long, 1, pos), Scale: offset}
		return &ir.Cond{Node: node(t, pos), If: pointer(), Then: moved, Else: constant(t, 0, pos)}
	})
}

// bindReference gives the pointer that a reference holds.
func (c *checker) bindReference(x ir.Expr, reference *layout.Type) ir.Expr {
	x = c.resolved(x)
	t, pointer := reference.Elem, layout.PointerTo(reference.Elem)
	_, isBase := baseOffset(typeOf(x), t)
	switch {
	case failed(x):
		return x
	case isLvalue(x) && bitWidth(x) == 0 && (isBase || sameType(typeOf(x), t)):
		return c.pointerCast(c.address(x, posOf(x)), pointer)
	case !t.IsConst():
		return c.fail(posOf(x), "non-const lvalue reference to type %s cannot bind to a %s type %s",
			t, pick.If(isLvalue(x), "value of unrelated", "temporary of"), typeOf(x))
	}
	x = c.assignable(x, t, initializing)
	if failed(x) {
		return x
	}
	return pointerTo(c.materialize(x), pointer)
}

func (c *checker) staticMember(base *layout.Type, s *ast.Specifiers, d *ast.Declarator) {
	name := c.record.Record.LinkageName() + "::" + d.Name
	t := c.objectType(c.declaredType(base, s, d), s, d)
	v := &ir.Var{Name: name, Symbol: name, Type: t, Pos: d.Pos(), Storage: ir.Static, Align: t.Align}
	e := variableEntityOf(v)
	c.declare(d.Name, e)
	lazy.Put(&c.file.linked, name, e)
	if d.Init != nil && c.requireComplete(t, d) {
		v.Linkage = ir.Internal
		c.defineStatic(e, s, d)
	}
}

// staticMemberOf finds a record's static member, enumerator or nested type.
func (c *checker) staticMemberOf(t *layout.Type, name string) *entity {
	if !t.Record.CXX {
		return nil
	}
	if e := c.lookupGlobal(t.Record.LinkageName() + "::" + name); e != nil {
		return e
	}
	for _, f := range t.Record.Fields {
		if f.Base {
			if e := c.staticMemberOf(f.Type, name); e != nil {
				return e
			}
		}
	}
	return nil
}

func (c *checker) memberFunction(base *layout.Type, s *ast.Specifiers, d *ast.Declarator, body *ast.Compound) {
	record, t := c.record, c.declaredType(base, s, d)
	p := c.prototype
	if record == nil || t.Kind != layout.KindFunction {
		return
	}
	m := layout.Method{
		Name: d.Name, Type: t, Static: s.Storage == ast.Static,
		Const: ast.FunctionStep(d.Derived).Qualifiers&ast.Const != 0,
	}
	name := record.Record.LinkageName() + "::" + d.Name
	m.Symbol = name
	for _, other := range record.Record.Methods {
		if other.Name != m.Name {
			continue
		}
		if layout.Identical(other.Type, t) && other.Const == m.Const {
			c.errorf(d.Pos(), "class member cannot be redeclared")
			return
		}

		m.Symbol = name + parameterList(t) + onlyIf(m.Const, " const")
	}
	record.Record.Methods = append(record.Record.Methods, m)
	f := newMemberFunction(record, m)
	f.Pos, f.Linkage = d.Pos(), ir.Weak
	lazy.Put(&c.file.linked, m.Symbol,
		&entity{kind: functionEntity, typ: t, pos: d.Pos(), function: f, defined: body != nil})
	if body != nil {
		c.delayed = append(c.delayed, func() { c.body(memberContext(record, m, f, p), p, body) })
	}
}

func thisType(record *layout.Type, m layout.Method) *layout.Type {
	return layout.PointerTo(record.Unqualified().Qualified(pick.If(m.Const, layout.Const, 0)))
}

func newMemberFunction(record *layout.Type, m layout.Method) *ir.Function {
	name, _, _ := strings.Cut(m.Symbol, "(")
	f := &ir.Function{Name: name, Symbol: m.Symbol, Kind: ir.MemberFunction, Type: m.Type}
	if !m.Static {
		f.Type = withHidden(m.Type, thisType(record, m))
	}
	return f
}

// memberContext prepares to check a member function's body, and declares this.
func memberContext(record *layout.Type, m layout.Method, f *ir.Function, p *prototype) *function {
	fn := &function{Function: f, result: m.Type.Func.Result, this: record, variadic: m.Type.Func.Variadic}
	if !m.Static {
		hiddenParameter(fn, p, "this", thisType(record, m))
	}
	return fn
}

// defineMember checks a member function's definition outside its record.
func (c *checker) defineMember(base *layout.Type, d *ast.Function) {
	recordName, name := splitQualified(d.Name)
	record := c.findType(recordName)
	if record == nil || record.Kind != layout.KindRecord || c.file.members[record.Record] == nil {
		c.errorf(d.Pos(), "use of undeclared identifier '%s'", recordName)
		return
	}
	outer := c.scope
	c.scope = c.file.members[record.Record]
	t := c.declaredType(base, d.Specifiers, d.Declarator)
	c.scope = outer
	if isBad(t) {
		return
	}
	isConst := ast.FunctionStep(d.Derived).Qualifiers&ast.Const != 0
	i := slices.IndexFunc(record.Record.Methods, func(m layout.Method) bool {
		return m.Name == name && m.Const == isConst && layout.Compatible(m.Type, t)
	})
	if i < 0 {
		c.errorf(d.Pos(), "out-of-line definition of '%s' does not match any declaration in %s", name, record)
		return
	}
	m := record.Record.Methods[i]
	e := c.file.linked[m.Symbol]
	if e.defined {
		c.redefinition(name, d.Pos(), e, functionEntity)
		return
	}
	e.defined, e.function.Pos = true, d.Pos()
	c.body(memberContext(record, m, e.function, c.prototype), c.prototype, d.Body)
}

// thisObject returns *this.
func (c *checker) thisObject(pos source.Pos) ir.Expr {
	e := c.lookupLocal("this")
	if e == nil {
		return c.fail(pos, "invalid use of a member in a static member function")
	}
	return deref(c.value(c.reference(e, "this", pos)), pos)
}

// selectedCall checks x.f(...) and x->f(...) in C++.
func (c *checker) selectedCall(f *ast.Select, n *ast.Call) ir.Expr {
	owner := c.owner(f, c.expr(f.X))
	t := typeOf(owner)
	if t.Kind != layout.KindRecord {
		return c.callValue(c.objectMember(f, owner), n)
	}
	if overloads, _ := t.Methods(f.Name); overloads != nil {
		return c.memberCall(t, owner, f.Name, n)
	}
	if c.session != nil && f.Name == "load" && isAtomicRecord(t) && len(n.Args) <= 1 {
		// there is one thread, so the memory order decides nothing
		return c.value(c.recordMember(owner, "__a_", f.Pos()))
	}
	if _, isField := t.Field(f.Name); !isField && c.session != nil && c.session.isRuntimeRecord(t) && t.IsComplete() {
		if d := c.noMember(t, f.Name, f.Pos()); d.Notes == nil {
			d.Notef(source.NoPos, "not all of objc4's member functions are simulated, so rtdb may lack '%s'", f.Name)
		}
		return invalid()
	}
	return c.callValue(c.recordMember(owner, f.Name, f.Pos()), n)
}

// unqualifiedMemberCall checks f(...) inside a member function and A::f(...), or returns nil.
func (c *checker) unqualifiedMemberCall(f *ast.Ident, n *ast.Call) ir.Expr {
	var record, this *layout.Type
	if c.fn != nil {
		record, this = c.fn.this, c.fn.this
	}
	name := f.Name
	if isQualified(name) {
		var recordName string
		recordName, name = splitQualified(name)
		record = c.findType(recordName)
	}
	if record == nil {
		return nil
	}
	if overloads, _ := record.Methods(name); overloads == nil {
		return nil
	}
	var owner ir.Expr
	if this != nil && c.lookupLocal("this") != nil {
		if offset, isBase := baseOffset(this, record); isBase || this.Record == record.Record {
			owner = &ir.Field{Node: node(record, f.Pos()), X: c.thisObject(f.Pos()), Offset: offset}
		}
	}
	return c.memberCall(record, owner, name, n)
}

// uncalledMember handles a member function without its parentheses, which the prompt adds.
func (c *checker) uncalledMember(owner ir.Expr, n *ast.Select) ir.Expr {
	overloads, _ := typeOf(owner).Methods(n.Name)
	takesNothing := slices.ContainsFunc(overloads, func(m layout.Method) bool { return len(m.Type.Func.Params) == 0 })
	if takesNothing && c.fixIt(n.Pos(), n.Name, n.Name+"()") {
		return c.memberCall(typeOf(owner), owner, n.Name, &ast.Call{At: n.At, End: n.Pos()})
	}
	return c.fail(n.Pos(), "reference to non-static member function must be called%s",
		onlyIf(takesNothing, "; did you mean to call it with no arguments?"))
}

// memberCall calls a record's member function on owner, which is nil if there is no object.
func (c *checker) memberCall(record *layout.Type, owner ir.Expr, name string, n *ast.Call) ir.Expr {
	overloads, offset := record.Methods(name)
	args := c.operands(n.Args, false)
	if failed(args...) {
		return invalid()
	}
	// Of two that differ only in const, the first is taken.
	slices.SortStableFunc(overloads, func(a, b layout.Method) int {
		return cmp.Compare(bit(a.Const != record.IsConst()), bit(b.Const != record.IsConst()))
	})
	best, _ := c.bestOverload(mapped(overloads, func(m layout.Method) *layout.Type { return m.Type }), args)
	if best < 0 && len(overloads) > 1 {
		return c.fail(n.Pos(), "no matching member function for call to '%s'", name)
	}
	m := overloads[max(best, 0)]
	f := c.memberSymbol(record, m)
	call := &ir.Call{Callee: funcRef(f, f.Type, n.Pos())}
	switch {
	case m.Static:
	case owner == nil:
		return c.fail(n.Pos(), "call to non-static member function without an object argument")
	default:
		call.Args = []ir.Expr{pointerTo(&ir.Field{Node: node(record, n.Pos()), X: owner, Offset: offset},
			f.Type.Func.Params[0])}
	}
	return c.finishCall(call, callee{m.Type.Func, "function", f}, args, n)
}

// memberSymbol returns the function behind a member: the program's, or else libobjc's.
func (c *checker) memberSymbol(record *layout.Type, m layout.Method) *ir.Function {
	if e := c.file.linked[m.Symbol]; e != nil {
		return e.function
	}
	if c.session != nil && !c.session.isRuntimeRecord(record) {
		if f := c.session.definedFunction(m.Symbol); f != nil {
			return f
		}
	}
	f := newMemberFunction(record, m)
	f.System = true
	return f
}

func isAtomicRecord(t *layout.Type) bool {
	fields := t.Record.Fields
	return t.AtomicValue() != nil || len(fields) == 1 && fields[0].Base && isAtomicRecord(fields[0].Type)
}

// runtimeOperator calls an operator of one of objc4's records. It is nil if the record has no such operator.
func (c *checker) runtimeOperator(x ir.Expr, name string, pos source.Pos, args ...ast.Expr) ir.Expr {
	t := typeOf(x)
	if overloads, _ := t.Methods(name); overloads == nil {
		return nil
	}
	if !ir.IsPlace(x) {
		x = c.materialize(x)
	}
	return c.memberCall(t, x, name, &ast.Call{At: ast.At(pos), Args: args, End: pos})
}

// unwrapped gives the pointer inside one of objc4's wrappers and iterators, which overload * and ->.
func (c *checker) unwrapped(x ir.Expr) ir.Expr {
	t, pos := typeOf(x), posOf(x)
	if t.Kind != layout.KindRecord || len(t.Record.Fields) == 0 || !c.session.isRuntimeRecord(t) {
		return x
	}
	if pointer := c.runtimeOperator(x, "operator->", pos); pointer != nil {
		return pointer
	}
	inner := t.Record.Fields[len(t.Record.Fields)-1].Name
	if inner != "ptr" && inner != "element" {
		return x
	}
	if !ir.IsPlace(x) {
		x = c.materialize(x)
	}
	pointer := c.value(c.recordMember(x, inner, pos))
	if c.sys.target.PointerAuth {
		const dataKey = 2
		return c.libraryCall("__ptrauth_strip", typeOf(pointer), pos, pointer, constant(layout.Int, dataKey, pos))
	}
	return pointer
}
