package check

import (
	"slices"
	"strings"

	"rtdb/cause"
	"rtdb/internal/compiler/ast"
	"rtdb/internal/compiler/ir"
	"rtdb/internal/compiler/source"
	"rtdb/internal/pick"
	"rtdb/layout"
)

// A receiver is what a message is sent to, with what is known about its class.
type receiver struct {
	value     ir.Expr
	class     *class // where the search for the method starts; nil for id and Class
	protocols []string
	isClass   bool
	// instance is the type of an instance of the receiver's class: what instancetype stands for.
	instance *layout.Type
	isSuper  bool
	open     bool // any known method will do: it is id, Class or __kindof
}

// namedReceiver returns the receiver that super or a class's name is, or nil for another name.
func (c *checker) namedReceiver(name *ast.Ident) *receiver {
	pos := name.Pos()
	if e := c.lookupLocal(name.Name); e != nil && !e.isType() {
		return nil
	}
	if m := c.currentMethod(); name.Name == "super" && m != nil {
		cls := c.fn.class
		r := &receiver{
			value: c.self(pos), class: c.superOf(cls), isClass: m.isClass, instance: cls.pointer, isSuper: true,
		}
		if r.class == nil {
			r.value = c.fail(pos, "'%s' cannot use 'super' because it is a root class", cls.name)
		}
		return r
	}
	if !c.objc || c.findIvar(c.currentClass(), name.Name) != nil {
		return nil
	}
	if t := c.findType(name.Name); t != nil && t.Kind == layout.KindInterface {
		return c.classReceiver(t, pos)
	}
	return nil
}

func (c *checker) classReceiver(t *layout.Type, pos source.Pos) *receiver {
	if t.Kind != layout.KindInterface {
		return &receiver{value: c.unlessFailed(constant(t, 0, pos), pos, "receiver type %s is not an Objective-C class",
			t)}
	}
	r := &receiver{
		class: c.findClass(t.ClassName()), protocols: t.Protocols, isClass: true,
		instance: layout.PointerTo(t.Unqualified()),
	}
	r.value = classRef(t.ClassName(), pos)
	switch {
	case !c.arc:
	case t.Record.Name == "NSAutoreleasePool":
		r.value = c.fail(pos, "'NSAutoreleasePool' is unavailable: not available in automatic reference counting mode")
	case r.class != nil && r.class.decl == nil:
		r.value = c.fail(pos, "receiver '%s' for class message is a forward declaration", t.Record.Name)
	}
	return r
}

func (c *checker) valueReceiver(x ir.Expr) *receiver {
	t := typeOf(x)
	r := &receiver{
		value: x, protocols: t.Protocols, instance: t, open: t.KindOf || t.ClassName() == "" && len(t.Protocols) == 0,
	}
	switch {
	case isBad(t):
	case t.Kind == layout.KindClass:
		r.isClass = true
		r.instance = layout.ID
		r.open = true
		if m := c.currentMethod(); m != nil && m.isClass && isSelf(x) {
			r.class, r.instance = c.fn.class, c.fn.class.pointer
		}
	case t.Kind == layout.KindObject:
		r.class = c.findClass(t.ClassName())
		if c.arc && r.class != nil && r.class.decl == nil {
			r.value = c.fail(posOf(x), "receiver type '%s' for instance message is a forward declaration", r.class.name)
		}
		r.open = r.open || r.class == nil && t.Elem != nil
	case t.Kind == layout.KindBlock:
		r.instance = layout.ID
	case !c.arc && (t.IsPointer() || t.IsInteger()), isNull(x):
		r.value, r.instance = bitcast(x, layout.ID), layout.ID
	default:
		r.value = c.fail(posOf(x), "bad receiver type %s", t)
	}
	return r
}

func isSelf(x ir.Expr) bool {
	if read, ok := x.(*ir.Load); ok {
		ref, ok := read.X.(*ir.VarRef)
		return ok && ref.Var.Name == "self" && ref.Var.Scope == nil
	}
	return false
}

// message checks a send. unknown is the result's type if no method is declared.
func (c *checker) message(n *ast.Message, unknown *layout.Type) ir.Expr {
	var r *receiver
	if name, ok := n.Receiver.(*ast.Ident); ok {
		r = c.namedReceiver(name)
	}
	switch {
	case n.Class != nil:
		r = c.classReceiver(c.typeName(n.Class), n.Class.Pos())
	case r == nil:
		r = c.valueReceiver(c.rvalue(n.Receiver))
	}
	args := c.operands(n.Args, true)
	if failed(r.value) || failed(args...) {
		return invalid()
	}
	if c.arc && (isCountingSelector(n.Selector) || n.Selector == "dealloc" && !r.isClass) {
		return c.fail(n.SelectorPos, "ARC forbids explicit message send of '%s'", n.Selector)
	}
	m := c.methodFor(r, n.Selector, args, n.SelectorPos)
	switch {
	case m == nil && c.arc:
		return c.noMethod(r, n.Selector, n.SelectorPos)
	case m == nil:
		m = &method{methodKey: methodKey{selector: n.Selector}, result: unknown}
	case len(args) > len(m.params) && !m.variadic:
		return c.fail(start(n.Args[len(m.params)]), "too many arguments to method call, expected %d, have %d",
			len(m.params), len(args))
	case m.unavailable && c.session == nil && (c.impl == nil || c.impl.class != m.owner.class):
		return c.fail(n.SelectorPos, "'%s' is unavailable", n.Selector)
	}
	return c.send(r, m, args, n.Pos())
}

func (c *checker) noMethod(r *receiver, selector string, pos source.Pos) ir.Expr {
	var d *source.Diagnostic
	if r.class != nil && !r.isClass {
		d = c.errorf(pos, "no visible @interface for '%s' declares the selector '%s'", r.class.name, selector)
	} else {
		d = c.errorf(pos, "no known %s method for selector '%s'", pick.If(r.isClass, "class", "instance"), selector)
	}
	c.noteSubset(d.Because(cause.NoMethod, selector), r.class)
	return invalid()
}

// noteSubset says why a member may be missing from a class that is, or leans on, a built-in one.
func (c *checker) noteSubset(d *source.Diagnostic, cls *class) {
	for cls != nil && !cls.system && cls.super != nil && cls.super.super != nil {
		cls = cls.super
	}
	if cls == nil || cls.system {
		d.Notef(source.NoPos, "%s, so it may lack this one", subsetNote)
	}
}

// declaredMethod finds a method that the receiver's static type has.
func (c *checker) declaredMethod(r *receiver, selector string) *method {
	m := c.findMethod(r.class, r.protocols, methodKey{selector, r.isClass})
	if m == nil && r.class == nil && !r.isClass {
		return c.findMethod(nil, r.protocols, methodKey{selector, true}) // an id<P> may be a class
	}
	if m != nil || !r.isClass || r.class == nil {
		return m
	}
	root := r.class
	for root.super != nil {
		root = root.super
	}
	return c.findMethod(root, nil, methodKey{selector: selector}) // a class is an instance of its root
}

func (c *checker) methodFor(r *receiver, selector string, args []ir.Expr, pos source.Pos) *method {
	if m := c.declaredMethod(r, selector); m != nil || c.arc && !r.open {
		return m
	}
	candidates := c.pooled(methodKey{selector, r.isClass})
	if len(candidates) == 0 {
		candidates = c.pooled(methodKey{selector, !r.isClass})
	}
	if len(candidates) == 0 {
		return nil
	}
	fitting := slices.DeleteFunc(slices.Clone(candidates), func(m *method) bool {
		return !c.accepts(m.signature(), args)
	})
	if len(fitting) == 0 {
		return candidates[0]
	}
	if c.session != nil { // LLDB knows the program's methods best
		return fitting[len(fitting)-1]
	}
	first := fitting[0]
	for _, other := range fitting[1:] {
		bothGiveIntegers := first.result.IsInteger() && other.result.IsInteger()
		if c.arc && other.owner.entry == nil && !first.matches(other) && !bothGiveIntegers {
			c.errorf(pos, "multiple methods named '%s' found with mismatched result, parameter type or attributes",
				selector).Notef(other.pos, "one possibility")
			break
		}
	}
	return first
}

// pooled returns the known methods with a selector, the built-in ones first.
func (c *checker) pooled(key methodKey) []*method {
	all := append(c.builtinMethods(key), c.file.pool[key]...)
	for _, f := range c.programFiles() {
		all = append(all, f.pool[key]...)
	}
	return all
}

// send builds a message whose method is known. args are not yet converted.
func (c *checker) send(r *receiver, m *method, args []ir.Expr, pos source.Pos) ir.Expr {
	if isBad(m.result) {
		return invalid()
	}
	args = c.arguments(callee{Signature: m.signature(), noun: "method"}, args, sending)
	if failed(args...) {
		return invalid()
	}
	if m.direct {
		return c.directCall(r, m, args, pos)
	}
	s := c.plainSend(r.value, m.selector, c.resultOf(r, m), pos, args...)
	s.Variadic = m.variadic
	if m.variadic {
		s.Fixed = len(m.params)
	}
	current := c.currentMethod()
	if r.isSuper {
		s.Super, s.SuperMeta = c.fn.class.name, r.isClass
	}
	if c.arc {
		s.Convention = m.convention
		inInitializer := current != nil && current.family == initFamily && c.fn.Kind != ir.BlockBody
		s.DelegateInit = inInitializer && m.family == initFamily && isSelf(r.value)
	}
	return c.callResult(s)
}

func (c *checker) plainSend(to ir.Expr, selector string, result *layout.Type, pos source.Pos,
	args ...ir.Expr) *ir.Send {
	return &ir.Send{
		Node: node(result, pos), Receiver: to, Selector: selector, Args: args, Fixed: len(args),
		Typed: c.session != nil,
	}
}

// resultOf returns a method's result type for this receiver.
func (c *checker) resultOf(r *receiver, m *method) *layout.Type {
	if m.related && (m.result.IsID() || r.instance.Elem != nil) {
		return r.instance
	}
	return c.specialize(m.result, r, m.owner)
}

// specialize replaces the type parameters of owner's class in t with the receiver's type arguments.
func (c *checker) specialize(t *layout.Type, r *receiver, owner *container) *layout.Type {
	if owner == nil || owner.typeParams == nil {
		return t
	}
	args := r.instance.TypeArgs
	for cls := c.findClass(r.instance.ClassName()); cls != nil && cls.name != owner.class; cls = cls.super {
		args = substituteAll(cls.superArgs, args)
	}
	return substitute(t, args)
}

func substitute(t *layout.Type, args []*layout.Type) *layout.Type {
	switch {
	case t.TypeParam > len(args) && t.Elem != nil:
		return t.Aliased.WithKindOf()
	case t.TypeParam > len(args):
		return t.Aliased
	case t.TypeParam > 0:
		return args[t.TypeParam-1]
	case len(t.TypeArgs) > 0 && t.Aliased == nil:
		return t.WithTypeArgs(onlyIf(len(args) > 0, substituteAll(t.TypeArgs, args)))
	}
	return t
}

func substituteAll(types, args []*layout.Type) []*layout.Type {
	return mapped(types, func(t *layout.Type) *layout.Type { return substitute(t, args) })
}

// looksLikeApples reports whether a name has the prefix of one of Apple's frameworks.
func looksLikeApples(name string) bool {
	return slices.ContainsFunc([]string{
		"NS", "UI", "CF", "CG", "CA", "WK", "AV", "kCF", "kCG", "dispatch_",
		"DISPATCH_", "objc_", "os_", "pthread_", "mach_",
	}, func(prefix string) bool {
		return strings.HasPrefix(name, prefix)
	})
}
