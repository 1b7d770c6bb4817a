package check

import (
	"cmp"
	"math/bits"
	"slices"

	"rtdb/internal/compiler/ast"
	"rtdb/internal/compiler/ir"
	"rtdb/internal/compiler/source"
	"rtdb/internal/pick"
	"rtdb/layout"
)

// A written type has two parts: the specifiers give a base, and the declarator derives pointers, arrays, functions and
// blocks from that, one step at a time. Each step checks what C forbids there, such as an array of functions.

// maxObjectSize is clang's limit on the size of a type.
const maxObjectSize = 1<<61 - 1

// deduced stands for auto where no initializer gives it a type.
var deduced = layout.Typedef("auto", layout.Void)

// A use is what a type is written for, which decides the ownership that ARC infers behind a pointer.
type use uint8

const (
	forObject use = iota
	forParameter
	forTypeName
)

// A prototype is a function declarator's parameters, kept in case a body follows.
type prototype struct {
	scope   *scope
	params  []*ir.Var
	lengths []*ir.Assign
}

func (c *checker) typeName(t *ast.TypeName) *layout.Type { return c.writtenType(t, forTypeName) }

func (c *checker) writtenType(t *ast.TypeName, u use) *layout.Type {
	return c.derive(c.baseType(t.Specifiers), t.Specifiers, t.Derived, u)
}

// baseType returns the type that the specifiers give, with their qualifiers but no ownership.
func (c *checker) baseType(s *ast.Specifiers) *layout.Type {
	var t *layout.Type
	switch base := s.Base.(type) {
	case *ast.Basic:
		t = c.arithmeticType(base.Kind)
	case *ast.Named:
		t = c.namedType(base)
	case *ast.Record:
		t = c.recordType(base)
	case *ast.Enum:
		t = c.enumType(base)
	case *ast.Typeof:
		t = c.typeofType(base)
	default:
		t = deduced
	}
	if s.Qualifiers&ast.Kindof != 0 && (t.Kind == layout.KindInterface || t.Kind == layout.KindObject) {
		t = t.WithKindOf()
	}
	return qualify(t, s.Qualifiers)
}

func qualify(t *layout.Type, q ast.Qualifiers) *layout.Type {
	if isBad(t) || t.Kind == layout.KindFunction || t.Kind == layout.KindReference {
		return t
	}
	return t.Qualified(onlyIf(q&ast.Const != 0, layout.Const) | onlyIf(q&ast.Volatile != 0, layout.Volatile) |
		onlyIf(q&ast.Restrict != 0, layout.Restrict) | onlyIf(q&ast.Atomic != 0, layout.Atomic))
}

func (c *checker) arithmeticType(kind ast.BasicKind) *layout.Type {
	switch kind {
	case ast.Void:
		return layout.Void
	case ast.Char:
		return c.char()
	case ast.Float:
		return layout.Float
	case ast.Double:
		return layout.Double
	case ast.LongDouble:
		return layout.LongDouble(c.sys.target)
	}
	return layout.Integer(layout.BasicBool + layout.Basic(kind-ast.Bool))
}

// plainUnsignedChar is char under -funsigned-char.
var plainUnsignedChar = &layout.Type{Kind: layout.KindInt, Basic: layout.BasicChar, Size: 1, Align: 1}

func (c *checker) char() *layout.Type { return pick.If(c.unsignedChar, plainUnsignedChar, layout.Char) }

func (c *checker) typeofType(t *ast.Typeof) *layout.Type {
	if t.Type != nil {
		return c.typeName(t.Type)
	}
	return c.operandType(t.X)
}

// operandType returns the type of an expression that is not evaluated.
func (c *checker) operandType(x ast.Expr) *layout.Type { return typeOf(c.operand(x)) }

func (c *checker) operand(x ast.Expr) ir.Expr {
	c.unevaluated++
	defer func() { c.unevaluated-- }()
	return c.resolved(c.expr(x))
}

// compilerType returns one of the types that need no header, or nil.
func (c *checker) compilerType(name string) *layout.Type {
	switch name {
	case "id":
		return layout.ID
	case "Class":
		return layout.Class
	case "SEL":
		return layout.SEL
	case "instancetype":
		return layout.Instancetype
	case "__int128_t":
		return layout.Typedef(name, layout.Int128)
	case "__uint128_t":
		return layout.Typedef(name, layout.UInt128)
	case "__builtin_va_list":
		return layout.VaList(c.sys.target)
	}
	return nil
}

// findType returns the type that a name stands for, or nil.
func (c *checker) findType(name string) *layout.Type {
	e := c.lookupLocal(name)
	if e == nil && c.generic != nil {
		e = c.generic.typeParams[name]
	}
	if e == nil {
		if t := c.compilerType(name); t != nil {
			return t
		}
		e = c.lookupGlobal(name)
	}
	if (e == nil || !e.isType()) && c.cxx {
		e = c.lookupTag(name)
	}
	switch {
	case e != nil && e.isType():
		return e.typ
	case name == "Protocol":
		return layout.ObjectOf(name).Elem
	case name == "wchar_t" && c.cxx:
		return layout.Typedef(name, layout.Int)
	}
	return nil
}

func (c *checker) namedType(n *ast.Named) *layout.Type {
	t := c.findType(n.Name)
	switch {
	case t == nil:
		if !c.diags.HasErrorAt(n.Pos()) { // the parser may have said so
			c.explainMissing(c.errorf(n.Pos(), "unknown type name '%s'", n.Name), n.Name)
		}
		return layout.Invalid
	case isBad(t) || n.TypeArgs == nil && n.Protocols == nil:
		return t
	case t.Kind != layout.KindInterface && !t.IsObject():
		return c.badType(n.Pos(), "type arguments cannot be applied to non-class type %s", t)
	}
	if n.TypeArgs != nil {
		t = t.WithTypeArgs(mapped(n.TypeArgs, c.typeArgument))
	}
	if n.Protocols != nil {
		t = t.WithProtocols(slices.Concat(t.Protocols, c.protocolNames(n.Protocols)))
	}
	return t
}

func (c *checker) typeArgument(arg *ast.TypeName) *layout.Type {
	t := c.typeName(arg)
	if t.IsRetainable() {
		return t.Unqualified()
	}
	if !isBad(t) {
		c.errorf(arg.Pos(), "type argument %s is neither an Objective-C object nor a block type", t)
	}
	return layout.ID
}

// derive applies a declarator to its base type. An ownership qualifier among the specifiers goes to the
// first retainable type on the way, as in __weak NSString *s, or to the block that is declared.
func (c *checker) derive(t *layout.Type, s *ast.Specifiers, steps []ast.Derived, u use) *layout.Type {
	pending := s.Qualifiers & ast.Ownership
	lastBlock := -1
	for i, step := range steps {
		if step.Kind == ast.BlockPointer {
			lastBlock = i
		}
	}
	for i := 0; ; i++ {
		if pending != 0 && i > lastBlock && t.Element().IsRetainable() {
			t, pending = c.own(t, pending, s.Pos()), 0
		}
		if i == len(steps) || isBad(t) {
			return t
		}
		t = c.deriveStep(t, &steps[i], pick.If(i == len(steps)-1 || u == forTypeName, u, forObject))
	}
}

func (c *checker) deriveStep(t *layout.Type, step *ast.Derived, u use) *layout.Type {
	switch step.Kind {
	case ast.Array:
		return c.arrayType(t, step, u)
	case ast.Func:
		return c.functionType(t, step)
	case ast.Reference:
		return layout.ReferenceTo(c.ownPointee(t, step.Pos(), u))
	case ast.BlockPointer:
		if t.Kind != layout.KindFunction {
			return c.badType(step.Pos(), "block pointer to non-function type is invalid")
		}
		t = c.blockType(t, step.Pos())
	default:
		if t.Kind == layout.KindReference {
			return c.badType(step.Pos(), "declared as a pointer to a reference of type %s", t)
		}
		t = layout.PointerTo(c.ownPointee(t, step.Pos(), u))
	}
	if t.IsRetainable() && step.Qualifiers&ast.Ownership != 0 {
		t = c.own(t, step.Qualifiers, step.Pos())
	}
	return qualify(t, step.Qualifiers)
}

func (c *checker) blockType(function *layout.Type, pos source.Pos) *layout.Type {
	t := layout.BlockOf(function)
	if t.Spread() > maxSpread {
		return c.badType(pos, "the parameters of this block type, nested ones included, exceed the limit of %d",
			maxSpread)
	}
	return t
}

func (c *checker) arrayType(elem *layout.Type, step *ast.Derived, u use) *layout.Type {
	switch {
	case elem.Kind == layout.KindFunction, elem.Kind == layout.KindReference:
		return c.badType(step.Pos(), "declared as array of %s of type %s",
			pick.If(elem.Func != nil, "functions", "references"), elem)
	case elem.Kind == layout.KindInterface:
		return c.badType(step.Pos(), "array of interface %s is invalid (probably should be an array of pointers)", elem)
	case !elem.IsComplete():
		return c.badType(step.Pos(), "array has incomplete element type %s", elem)
	}
	if u == forParameter {
		elem = c.ownPointee(elem, step.Pos(), u)
	}
	if step.Length == nil {
		return layout.UnboundedArrayOf(elem)
	}
	length := c.rvalue(step.Length)
	if !typeOf(length).IsInteger() {
		return typeOf(c.unlessFailed(length, posOf(length), "size of array has non-integer type %s", typeOf(length)))
	}
	n, ok := c.foldInteger(length)
	switch {
	case !ok:
		return c.variableArray(elem, length)
	case typeOf(length).Signed && int64(n) < 0:
		return c.badType(posOf(length), "array size is negative")
	}
	return c.fixedArray(elem, n, posOf(length))
}

func (c *checker) fixedArray(elem *layout.Type, n uint64, pos source.Pos) *layout.Type {
	if high, size := bits.Mul64(elem.Size, n); high != 0 || size > maxObjectSize {
		return c.badType(pos, "array is too large (%d elements)", n)
	}
	return layout.ArrayOf(elem, n)
}

func (c *checker) functionType(result *layout.Type, step *ast.Derived) *layout.Type {
	if !c.returnable(result, step.Pos()) {
		return layout.Invalid
	}
	p := c.parameters(step.Params)
	s := layout.Signature{
		Result: result.WithOwnership(layout.NoOwnership), Variadic: step.Variadic, Unprototyped: step.NoProto,
	}
	s.Params = parameterTypes(p.params)
	s.NoEscape = parametersWith("noescape", step.Params)
	c.prototype = p
	if slices.ContainsFunc(s.Params, isBad) {
		return layout.Invalid
	}
	return layout.FunctionOf(s)
}

func (c *checker) returnable(t *layout.Type, pos source.Pos) bool {
	switch t.Kind {
	case layout.KindArray, layout.KindFunction:
		c.errorf(pos, "function cannot return %s type %s", pick.If(t.Func != nil, "function", "array"), t)
	case layout.KindInterface:
		c.errorf(pos, "interface type %s cannot be returned by value; did you forget * in %[1]s?", t)
	default:
		return true
	}
	return false
}

func parameterTypes(params []*ir.Var) []*layout.Type {
	return mapped(params, func(p *ir.Var) *layout.Type { return p.Type.Unqualified() })
}

// parameters declares a parameter list in a scope of its own.
func (c *checker) parameters(list []*ast.Param) *prototype {
	outer := c.lengths
	c.lengths = nil
	c.openScope()
	p := &prototype{scope: c.scope, params: make([]*ir.Var, len(list))}
	for i, param := range list {
		p.params[i] = c.parameter(param.Name, c.writtenType(param.Type, forParameter), param.Pos())
	}
	c.closeScope()
	p.lengths, c.lengths = c.lengths, outer
	return p
}

func (c *checker) parameter(name string, written *layout.Type, pos source.Pos) *ir.Var {
	t := c.inferOwnership(c.adjustParameter(written, pos))
	v := newVariable(name, t, pos)
	if old := c.scope.names[name]; old != nil {
		c.errorf(pos, "redefinition of parameter '%s'", name).Notef(old.pos, "previous declaration is here")
	} else if name != "" {
		c.bind(name, variableEntityOf(v))
	}
	return v
}

func (c *checker) adjustParameter(t *layout.Type, pos source.Pos) *layout.Type {
	switch t.Kind {
	case layout.KindArray, layout.KindFunction:
		return decayed(t)
	case layout.KindVoid:
		return c.badType(pos, "argument may not have 'void' type")
	case layout.KindInterface:
		return c.badType(pos, "interface type %s cannot be passed by value; did you forget * in %[1]s?", t)
	}
	return t
}

// alignment returns what the aligned attributes ask for, or 0.
func (c *checker) alignment(lists ...ast.Attributes) uint64 {
	const largestUseful, limit = 16, 1 << 32
	var align uint64
	for _, a := range slices.Concat(lists...) {
		if a.Name != "aligned" {
			continue
		}
		n, ok := uint64(largestUseful), true
		if len(a.Args) > 0 {
			n, ok = c.integerConstant(a.Args[0])
		}
		switch {
		case ok && n&(n-1) != 0:
			c.errorf(a.Pos(), "requested alignment is not a power of 2")
		case ok && n > limit:
			c.errorf(a.Pos(), "requested alignment must be %d bytes or smaller", uint64(limit))
		case ok:
			align = max(align, n)
		}
	}
	return align
}

// declaredType returns the type of one declarator.
func (c *checker) declaredType(base *layout.Type, s *ast.Specifiers, d *ast.Declarator) *layout.Type {
	if a := attribute(s, d, "alias"); a != nil {
		c.errorf(a.Pos(), "aliases are not supported on darwin")
	}
	return c.derive(base, s, d.Derived, forObject)
}

// attribute finds an attribute of a declarator or of its specifiers.
func attribute(s *ast.Specifiers, d *ast.Declarator, name string) *ast.Attribute {
	return cmp.Or(d.Attributes.Find(name), s.Attributes.Find(name))
}
