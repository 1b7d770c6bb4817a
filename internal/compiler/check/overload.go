package check

import (
	"slices"
	"strings"

	"rtdb/internal/compiler/ast"
	"rtdb/internal/compiler/ir"
	"rtdb/layout"
)

// Several functions may share a name: C++'s, and C's that have the overloadable attribute. A call takes the one that
// suits every argument at least as well as each other one does, and some argument better.

// How well an argument suits a parameter, the worst first.
const (
	unsuited         = iota
	unrelatedPointer // which older compilers only warned about
	pointerToBool
	converted
	toAnyPointer        // id or void *
	promoted     = 1000 // a pointer to a superclass or a base ranks below this, by its distance
	qualified    = promoted + 1
	exact        = promoted + 2
)

// closeness ranks the conversion of an argument to a parameter's type.
func (c *checker) closeness(x ir.Expr, t *layout.Type) int {
	if t.Kind == layout.KindReference {
		t = t.Elem
	}
	from, t := decayed(typeOf(x)), decayed(t)
	_, isBase := baseOffset(from, t)
	switch {
	case from.Kind == t.Kind && layout.Compatible(from, t):
		return exact
	case from.IsInteger() && t.Kind == layout.KindInt && c.promotion(x).Basic == t.Basic,
		from.Basic == layout.BasicFloat && t.Basic == layout.BasicDouble:
		return promoted
	case from.IsArithmetic() && t.IsArithmetic(), isNull(x) && t.IsScalar(), isBase:
		return converted
	case from.IsPointer() && t.Kind == layout.KindBool:
		return pointerToBool
	case from.IsPointer() && t.IsPointer():
		return c.pointerCloseness(from, t)
	}
	return unsuited
}

func (c *checker) pointerCloseness(from, t *layout.Type) int {
	if areCPointers(from, t) {
		_, isBase := baseOffset(from.Elem, t.Elem)
		switch {
		case from.Elem.Quals&^t.Elem.Quals != 0:
			return unrelatedPointer
		case sameType(from.Elem, t.Elem):
			return qualified
		case isBase:
			return promoted - 1
		case isVoid(t.Elem):
			return toAnyPointer
		}
	}
	rank := promoted
	for cls := c.findClass(from.ClassName()); cls != nil; cls = c.superOf(cls) {
		if cls.name == t.ClassName() {
			return max(rank, toAnyPointer+1)
		}
		rank--
	}
	if t.IsID() && from.IsRetainable() || from.IsID() && t.IsRetainable() {
		return toAnyPointer
	}
	return unrelatedPointer
}

// accepts reports whether C++ can convert each argument to its parameter.
func (c *checker) accepts(s *layout.Signature, args []ir.Expr) bool {
	if len(args) < len(s.Params) || len(args) > len(s.Params) && !s.Variadic {
		return false
	}
	return !slices.Contains(c.ranks(s, args)[:len(s.Params)], unsuited)
}

// ranks gives each argument's closeness. One that matches an ellipsis has the least.
func (c *checker) ranks(s *layout.Signature, args []ir.Expr) []int {
	ranks := make([]int, len(args))
	for i, t := range s.Params {
		ranks[i] = c.closeness(args[i], t)
	}
	return ranks
}

// bestOverload returns the index of the function type to call, or -1. Of those that rank alike it takes the first.
func (c *checker) bestOverload(candidates []*layout.Type, args []ir.Expr) (best int, ambiguous bool) {
	losesSomewhere := func(a, b int) bool {
		theirs := c.ranks(candidates[b].Func, args)
		for i, rank := range c.ranks(candidates[a].Func, args) {
			if rank < theirs[i] {
				return true
			}
		}
		return false
	}
	beats := func(a, b int) bool { return losesSomewhere(b, a) && !losesSomewhere(a, b) }
	var viable []int
	best = -1
	for i, t := range candidates {
		if c.accepts(t.Func, args) {
			viable = append(viable, i)
			if best < 0 || beats(i, best) {
				best = i
			}
		}
	}
	isRival := func(other int) bool {
		return !beats(best, other) && !layout.Identical(candidates[best], candidates[other])
	}
	return best, slices.ContainsFunc(viable, isRival)
}

// parameterList spells "(int, char *)", which tells overloads apart for the linker.
func parameterList(t *layout.Type) string {
	s := layout.Signature{Result: layout.Void, Params: t.Func.Params, Variadic: t.Func.Variadic}
	return strings.TrimPrefix(layout.FunctionOf(s).DisplayCanonical(), "void ")
}

// overloadsOf returns the functions that a name has stood for so far.
func (c *checker) overloadsOf(name string) []*entity {
	e := c.scope.names[name]
	switch {
	case e == nil || e.kind != functionEntity:
		return nil
	case e.overloads == nil:
		return []*entity{e}
	}
	return e.overloads
}

// linkName returns the name by which a function is linked. An overload's has its parameters, unless it is the one
// unmarked function of that name.
func (c *checker) linkName(t *layout.Type, s *ast.Specifiers, d *ast.Declarator) string {
	long := d.Name + parameterList(t)
	plain := c.file.linked[d.Name]
	switch {
	case c.file.linked[long] != nil:
		return long
	case plain != nil && (plain.kind != functionEntity || parameterList(plain.typ) == parameterList(t)):
		return d.Name
	case plain != nil && c.cxx, attribute(s, d, "overloadable") != nil:
		return long
	}
	return d.Name
}

func (c *checker) overloadedCall(overloads []*entity, name *ast.Ident, n *ast.Call) ir.Expr {
	args := c.operands(n.Args, false)
	if failed(args...) {
		return invalid()
	}
	best, ambiguous := c.bestOverload(mapped(overloads, func(e *entity) *layout.Type { return e.typ }), args)
	switch {
	case best < 0:
		return c.fail(n.Pos(), "no matching function for call to '%s'", name.Name)
	case ambiguous:
		return c.fail(n.Pos(), "call to '%s' is ambiguous", name.Name)
	}
	e := overloads[best]
	call := &ir.Call{Callee: funcRef(e.function, e.typ, n.Pos()), Convention: onlyIf(c.arc, e.convention)}
	return c.finishCall(call, callee{e.typ.Func, "function", e.function}, args, n)
}
