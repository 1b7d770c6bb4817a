package check

import (
	"slices"

	"rtdb/internal/compiler/ast"
	"rtdb/internal/compiler/ir"
	"rtdb/internal/compiler/lazy"
	"rtdb/internal/compiler/source"
	"rtdb/internal/pick"
	"rtdb/layout"
)

// C++'s constructors and destructors become ordinary member functions, which the checker calls where an object's life
// starts and ends. Each is checked only when it is first called, since a mirror struct is pasted with constructors
// that name things which were not, and is then only pointed at or copied.

// construction says what making and ending an object of a record runs.
type construction struct {
	byDefault bool // it runs code with no initializer
	inBraces  bool // it runs code with some initializer
	destroys  bool

	typ          *layout.Type
	scope        *scope
	constructors []*ast.Structor // if the record has none, one is supplied
	isAggregate  bool
	destructor   *ast.Structor
	defaults     map[string]ast.Expr // the default member initializers
}

// maxConstructed bounds the elements of an array that are constructed, since each has a call of its own.
const maxConstructed = 1024

func (c *checker) noteConstruction(t *layout.Type, r *ast.Record, fields []layout.Field) {
	if !c.cxx {
		return
	}
	empty := &ast.Compound{At: r.At, End: r.Pos()}
	k := &construction{typ: t, scope: c.scope, destructor: &ast.Structor{At: r.At, Destructor: true, Body: empty}}
	for _, m := range r.Members {
		switch d := m.Decl.(type) {
		case *ast.Structor:
			if d.Destructor {
				k.destructor, k.destroys = d, !doesNothing(d)
				t.Record.NotPOD = true
			} else {
				k.constructors = append(k.constructors, d)
			}
		case *ast.Declaration:
			for _, declarator := range d.Declarators {
				if declarator.Init != nil && d.Storage == ast.NoStorage {
					lazy.Put(&k.defaults, declarator.Name, declarator.Init)
				}
			}
		}
	}
	k.isAggregate = k.constructors == nil
	k.inBraces = !k.isAggregate || k.defaults != nil
	constructorRuns := !k.isAggregate && !slices.ContainsFunc(k.constructors, doesNothing)
	k.byDefault = k.defaults != nil || constructorRuns
	t.Record.NotPOD = t.Record.NotPOD || k.inBraces
	for _, f := range fields {
		one := c.constructionOf(f.Type)
		k.byDefault = k.byDefault || one.byDefault && !r.Union
		k.inBraces = k.inBraces || one.inBraces
		k.destroys = k.destroys || one.destroys && !r.Union
	}
	if k.isAggregate {
		k.constructors = []*ast.Structor{{At: r.At, TakesNothing: true, Body: empty}}
	}
	if k.inBraces || k.destroys {
		lazy.Put(&c.file.constructions, t.Record, k)
	}
}

func doesNothing(s *ast.Structor) bool {
	return s.TakesNothing && s.Errors == nil && !s.Deleted && s.Body != nil && s.Body.List == nil && s.Inits == nil
}

func (c *checker) constructionOf(t *layout.Type) construction {
	if k := c.file.constructions[t.Element().Record]; k != nil {
		return *k
	}
	return construction{}
}

// refuseCopy reports an object with a destructor in a place where rtdb would not run that.
func (c *checker) refuseCopy(t *layout.Type, pos source.Pos) {
	if c.constructionOf(t).destroys {
		c.lacks(pos, "a parameter, result, capture or temporary of %s, which has a destructor", t)
	}
}

// runsCode reports whether an object with that initializer, which may be nil, needs construct.
func (c *checker) runsCode(t *layout.Type, init ast.Expr) bool {
	k := c.constructionOf(t)
	return pick.If(init == nil, k.byDefault, k.inBraces)
}

func (object maker) at(f layout.Field) maker {
	return func() ir.Expr {
		whole := object()
		return fieldOf(whole, f, posOf(whole))
	}
}

// elementsOf returns the innermost elements of an array, or else the object itself.
func (c *checker) elementsOf(object maker) (all []maker) {
	t := typeOf(object())
	elem := t.Element()
	if t == elem {
		return []maker{object}
	}
	if isVariableArray(t) || t.Size/elem.Size > maxConstructed {
		c.lacks(posOf(object()), "constructing or destroying more than %d elements", maxConstructed)
		return nil
	}
	for offset := uint64(0); offset < t.Size; offset += elem.Size {
		all = append(all, object.at(layout.Field{Type: elem, Offset: offset}))
	}
	return all
}

// construct initializes an object of any type as C++ does. init may be nil.
func (c *checker) construct(object maker, init ast.Expr) ir.Expr {
	t, pos := typeOf(object()), posOf(object())
	result := nothing(pos)
	list, isList := init.(*ast.InitList)
	k := c.constructionOf(t)
	switch {
	case isBad(t) || init == nil && !k.byDefault:
		return result
	case !k.inBraces && t.Kind == layout.KindReference:
		pointer := retyped(object(), layout.PointerTo(t.Elem))
		if isList && len(list.Items) == 1 {
			init = list.Items[0].Value
		}
		return assignment(pointer, c.bindReference(c.expr(init), t))
	case !k.inBraces:
		t, inits := c.initializer(t, init, false)
		return assignment(object(), load(c.temporary(t, pos, inits...)))
	}
	args := c.constructorArguments(t, init)
	switch {
	case failed(args...):
		return invalid()
	case len(args) == 1 && sameRecord(typeOf(args[0]), t):
		return assignment(object(), c.value(args[0]))
	case len(args) > 0 && (k.isAggregate || t.Kind == layout.KindArray):
		return c.lacks(pos, "a list for %s, whose parts have constructors or default member initializers", t)
	case isList && k.isAggregate:
		result = assignment(object(), load(c.temporary(t, pos)))
	}
	for _, element := range c.elementsOf(object) {
		result = sequence(result, c.callConstructor(k, element(), args))
	}
	return result
}

// constructorArguments sees through "A a = A(1, 2)", which makes no temporary.
func (c *checker) constructorArguments(t *layout.Type, init ast.Expr) (args []ir.Expr) {
	switch x := init.(type) {
	case nil:
		return nil
	case *ast.CompoundLit:
		if sameRecord(c.typeName(x.Type), t) {
			return c.constructorArguments(t, x.Init)
		}
	case *ast.Cast:
		if sameRecord(c.typeName(x.Type), t) {
			return c.constructorArguments(t, x.X)
		}
	case *ast.InitList:
		for _, item := range x.Items {
			args = append(args, c.expr(item.Value))
		}
		return args
	}
	return []ir.Expr{c.expr(init)}
}

func (c *checker) constructedTemporary(t *layout.Type, init ast.Expr, pos source.Pos) ir.Expr {
	c.refuseCopy(t, pos)
	if c.fn == nil {
		return c.lacks(pos, "running the C++ constructors of %s here", t)
	}
	storage := c.temporary(t, pos)
	object := func() ir.Expr { return varRef(storage.Var, pos) }
	made := sequence(comma(addressOf(storage), c.construct(object, init)), addressOf(object()))
	if failed(made) {
		return made
	}
	return deref(made, pos)
}

func (c *checker) callConstructor(k construction, object ir.Expr, args []ir.Expr) ir.Expr {
	pos := posOf(object)
	var declared []*ast.Structor
	var candidates []*layout.Type
	for _, s := range k.constructors {
		if s.Errors != nil && s.TakesNothing == (len(args) == 0) {
			c.diags.Merge(s.Errors)
			return invalid()
		}
		if s.Errors == nil && len(s.Params) == len(args) {
			m, _ := c.structorMethod(k, s)
			declared, candidates = append(declared, s), append(candidates, m.Type)
		}
	}
	best, ambiguous := c.bestOverload(candidates, args)
	switch {
	case best < 0:
		return c.fail(pos, "no matching constructor for initialization of %s", k.typ)
	case ambiguous:
		return c.fail(pos, "call to constructor of %s is ambiguous", k.typ)
	default:
		return c.callStructor(k, declared[best], object, slices.Clone(args))
	}
}

// destroy runs an object's destructors. It returns nil if there are none.
func (c *checker) destroy(object maker) (result ir.Expr) {
	k := c.constructionOf(typeOf(object()))
	if !k.destroys {
		return nil
	}
	result = nothing(posOf(object()))
	for _, element := range slices.Backward(c.elementsOf(object)) {
		result = sequence(result, c.callStructor(k, k.destructor, element(), nil))
	}
	return result
}

// constructStatic has a variable at file scope constructed before main, and destroyed at exit.
func (c *checker) constructStatic(v *ir.Var, init ast.Expr) {
	if c.fn != nil {
		c.lacks(v.Pos, "a static local with C++ constructors or destructors")
		return
	}
	object := func() ir.Expr { return varRef(v, v.Pos) }
	define := func(name string, work maker) *ir.Function {
		f := &ir.Function{Name: name, Symbol: name + "." + v.Symbol, Linkage: ir.Internal, Pos: v.Pos}
		f.Type, f.Priority = layout.Function(layout.Void), defaultPriority
		fn := &function{Function: f, result: layout.Void}
		fn.prologue = func() { c.eval(work(), v.Pos) }
		c.body(fn, &prototype{scope: &scope{parent: c.scope}}, &ast.Compound{At: ast.At(v.Pos), End: v.Pos})
		return f
	}
	define("__cxx_global_var_init", func() ir.Expr { return c.construct(object, init) }).Constructor = true
	if c.constructionOf(v.Type).destroys {
		define("__cxx_global_array_dtor", func() ir.Expr { return c.destroy(object) }).Destructor = true
	}
}
