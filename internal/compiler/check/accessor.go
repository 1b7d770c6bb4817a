package check

import (
	"rtdb/cause"
	"rtdb/internal/compiler/ast"
	"rtdb/internal/compiler/header"
	"rtdb/internal/compiler/ir"
	"rtdb/internal/compiler/source"
	"rtdb/internal/pick"
	"rtdb/layout"
)

// Whether object.name is a getter's message or a setter's depends on what stands around it. So it is first checked to
// an accessor, which holds both methods, and reading it or assigning to it builds the send.

// An accessor is object.name or object[key] before it is known whether it is read or written.
type accessor struct {
	ir.Node
	*receiver
	key            ir.Expr // nil for a property
	getter, setter *method // either may be nil
	// noGetter and noSetter are the errors for using the one that is missing.
	noGetter, noSetter string
	result             *layout.Type // a property's own type, which may be narrower than its getter's
}

func (c *checker) property(r *receiver, n *ast.Select) ir.Expr {
	if failed(r.value) {
		return invalid()
	}
	isAnyClass := r.isClass && r.class == nil
	if isAnyClass && c.findMethod(c.currentClass(), nil, methodKey{n.Name, true}) != nil {
		r.class = c.fn.class // as in self.class.name
	}
	a := &accessor{receiver: r, noGetter: "no getter method for read from property"}
	var getter, setter string
	if p := c.findProperty(r.class, r.protocols, n.Name, r.isClass); p != nil {
		getter = p.getter
		setter = p.setter
		a.noSetter = "assignment to readonly property"
		a.result = c.specialize(p.typ, r, p.owner)
	} else {
		getter, setter = n.Name, header.SetterFor(n.Name)
		a.noSetter = "no setter method '" + setter + "' for assignment to property"
	}
	a.getter, a.setter = c.declaredMethod(r, getter), c.declaredMethod(r, setter)
	takesAnyMethod := c.session != nil || r.open && (r.isClass || r.class != nil)
	if a.getter == nil && a.setter == nil && takesAnyMethod {
		a.getter, a.setter = c.methodFor(r, getter, nil, n.Pos()), c.firstPooled(methodKey{setter, r.isClass})
	}
	switch {
	case a.getter != nil && c.arc && isCountingSelector(getter):
		return c.fail(n.Pos(), "ARC forbids explicit message send of '%s'", getter)
	case a.getter != nil:
		a.Node = node(pick.If(a.result != nil && a.result.IsObject(), a.result, c.resultOf(r, a.getter)), n.Pos())
	case a.setter != nil:
		a.Node = node(a.setter.params[0], n.Pos())
	default:
		return c.noProperty(r, n)
	}
	return a
}

func (c *checker) firstPooled(key methodKey) *method {
	if all := c.pooled(key); len(all) > 0 {
		return all[0]
	}
	return nil
}

func (c *checker) noProperty(r *receiver, n *ast.Select) ir.Expr {
	t := pick.If(r.isSuper, r.instance, typeOf(r.value))
	if _, named := r.value.(*ir.ClassRef); named {
		t = r.instance.Elem
	}
	switch v := c.findIvar(r.class, n.Name); {
	case r.class != nil && r.class.decl == nil:
		return c.fail(n.Pos(), "property '%s' cannot be found in forward class object '%s'", n.Name, r.class.name)
	case v != nil && !r.isClass && c.fixIt(n.Op, ".", "->"):
		return c.ivarRef(r.value, v, n.Pos())
	case v != nil && !r.isClass:
		return c.fail(n.Pos(),
			"property '%s' not found on object of type %s; did you mean to access instance variable '%[1]s'?",
			n.Name, t)
	}
	d := c.errorf(n.Pos(), "property '%s' not found on object of type %s", n.Name, t)
	d.Because(cause.NoMethod, n.Name)
	if r.class != nil {
		d.Owner = r.class.name
		c.noteSubset(d, r.class)
	}
	return invalid()
}

func (c *checker) subscript(object, key ir.Expr, pos source.Pos) ir.Expr {
	r, t := c.valueReceiver(object), typeOf(key)
	getter, setter := "objectAtIndexedSubscript:", "setObject:atIndexedSubscript:"
	collection := "array"
	switch {
	case failed(r.value):
		return r.value
	case t.IsRetainable() || isVoidPointer(t):
		getter, setter = "objectForKeyedSubscript:", "setObject:forKeyedSubscript:"
		collection = "dictionary"
	case !t.IsInteger():
		return c.fail(posOf(key),
			"indexing expression is invalid because subscript type %s is not an integral or Objective-C pointer type",
			t)
	}
	find := func(selector string) *method {
		if m := c.declaredMethod(r, selector); m != nil || !r.open && c.session == nil {
			return m
		}
		return c.firstPooled(methodKey{selector: selector})
	}
	missing := " " + collection + " element not found on object of type " + c.quote(typeOf(object))
	a := &accessor{
		Node: node(layout.ID, pos), receiver: r, key: key,
		getter: find(getter), setter: find(setter),
		noGetter: "expected method to read" + missing, noSetter: "expected method to write" + missing,
	}
	if a.getter != nil {
		a.Type = c.resultOf(r, a.getter)
	}
	return a
}

// get reads an accessor. r is its receiver, or a copy that reads a temporary.
func (c *checker) get(a *accessor, r *receiver) ir.Expr {
	if a.getter == nil {
		return c.fail(a.Pos, "%s", a.noGetter)
	}
	var args []ir.Expr
	if a.key != nil {
		args = append(args, a.key)
	}
	x := c.send(r, a.getter, args, a.Pos)
	if send, ok := x.(*ir.Send); ok {
		send.Accessor = true
	}
	if typeOf(x).IsObject() && a.Type.IsObject() {
		return retyped(x, a.Type.Unqualified())
	}
	return x
}

// set writes an accessor. The assignment's value is what was given, and not what the getter would return.
func (c *checker) set(a *accessor, r *receiver, value ir.Expr, pos source.Pos, want yield) ir.Expr {
	if a.setter == nil {
		return c.fail(pos, "%s", a.noSetter)
	}
	t := a.setter.params[0]
	value = c.value(value)
	if !typeOf(value).IsRetainable() || !t.IsObject() {
		value = c.assignable(value, t, assigning)
	} else if typeOf(value).Kind == layout.KindBlock && want == yieldNothing { // it is copied whatever gave it
		value = c.let(value, func(block maker) ir.Expr { return c.assignable(block(), t, assigning) })
	}
	// The value comes before the receiver and the key, where that could be told.
	_, isText := value.(*ir.ObjCString)
	if want == yieldNothing && a.key == nil && (isText || isSelf(r.value)) {
		return c.send(r, a.setter, []ir.Expr{value}, a.Pos)
	}
	return c.let(value, func(value maker) ir.Expr {
		args := []ir.Expr{value()}
		if a.key != nil {
			args = append(args, a.key)
		}
		write := c.send(r, a.setter, args, a.Pos)
		if want == yieldNothing {
			return write
		}
		return sequence(write, value())
	})
}

func sequence(x, y ir.Expr) ir.Expr {
	if failed(x, y) {
		return invalid()
	}
	return comma(x, y)
}

// updateAccessor evaluates the receiver once, then the operand, and then sends the getter and the setter.
func (c *checker) updateAccessor(a *accessor, op ir.Op, operand ir.Expr, pos source.Pos, want yield) ir.Expr {
	if a.key != nil {
		return c.fail(pos, "illegal operation on Objective-C container subscripting")
	}
	return c.let(a.value, func(object maker) ir.Expr {
		receiver := func() *receiver {
			again := *a.receiver
			again.value = object()
			return &again
		}
		return c.let(c.value(operand), func(operand maker) ir.Expr {
			change := func(old ir.Expr, want yield) ir.Expr {
				return c.set(a, receiver(), c.operation(op, old, operand(), pos), pos, want)
			}
			old := c.value(c.get(a, receiver()))
			if want != yieldOld {
				return change(old, want)
			}
			return c.let(old, func(old maker) ir.Expr { return sequence(change(old(), yieldNothing), old()) })
		})
	})
}
