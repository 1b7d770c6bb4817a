package lower

import (
	"strings"

	"rtdb/internal/compiler/ir"
	"rtdb/internal/pick"
	"rtdb/layout"
	"rtdb/machine"
)

// A send becomes a call of a messenger, or of the function that clang calls in its place, such as objc_alloc. Under ARC
// each call is then wrapped in what its convention asks for: counts for the arguments that it consumes, copies for
// variables that it writes back to, and a claim of an autoreleased result.

// A call is a Call being put together.
type call struct {
	*Call
	convention ir.Convention
	// first comes before the arguments are evaluated, and last when the result has been claimed.
	first, last ir.Expr
	consumed    []ir.Expr // what reads each argument that the callee consumes
}

func (l *lowering) call(e *ir.Call) value {
	c := &call{Call: &Call{Node: e.Node, Callee: l.value(e.Callee)}, convention: e.Convention}
	l.addArguments(c, e.Args, e.Fixed, e.Variadic)
	return l.finish(c)
}

func (l *lowering) addArguments(c *call, args []ir.Expr, fixed int, variadic bool) {
	c.Fixed = len(c.Args) + len(args)
	if variadic {
		c.Fixed = len(c.Args) + fixed
	}
	for i, arg := range args {
		var x ir.Expr
		switch back, isWriteback := arg.(*ir.Writeback); {
		case isWriteback:
			x = l.writeback(c, back)
		case typeOf(arg).Kind == layout.KindRecord:
			x = l.ownedValue(arg)
		case c.convention.Consumed>>i&1 != 0:
			kept := temporary("", typeOf(arg))
			x = store(kept, l.ownedValue(arg))
			c.consumed = append(c.consumed, load(kept))
		default:
			x = l.value(arg)
		}
		c.Args = append(c.Args, x)
	}
}

// writeback passes an __autoreleasing copy of a variable, and assigns that to the variable after the call.
func (l *lowering) writeback(c *call, e *ir.Writeback) ir.Expr {
	copied := variable(e.Temp)
	pass := func(original ir.Expr) (argument, back ir.Expr) {
		fill := store(copied, l.borrowed(l.read(original, typed(copied.Type))))
		back = l.assignTo(original, value{x: load(copied)})
		return sequence(fill, cast(address(copied), e.Type)), back
	}
	if addr, ok := e.X.(*ir.Addr); ok {
		argument, back := pass(l.place(addr.X))
		c.last = sequence(c.last, back)
		return argument
	}

	pointer := temporary("", typeOf(e.X))
	test := store(pointer, l.value(e.X))
	l.conditional++
	argument, back := pass(pointee(load(pointer)))
	l.conditional--
	c.last = sequence(c.last, when(load(pointer), back))
	return &ir.Cond{Node: e.Node, If: test, Then: argument, Else: null(e.Type)}
}

// finish takes the call's result as ARC does. A Class needs no count, and -performSelector: may call a method that
// returns no object.
func (l *lowering) finish(c *call) value {
	result := value{x: c.Call}
	switch t := c.Type; {
	case !l.manages(t):
	case c.convention.ReturnsRetained || t.Kind == layout.KindRecord:
		result.owned = true
	case t.Kind != layout.KindClass && !c.isPerformSelector():
		result.claim = l.claim(c.Call)
		result.x, result.owned = result.claim, true
	}
	result.x = then(result.x, c.last)
	return result.after(c.first)
}

func (c *Call) isPerformSelector() bool {
	return c.Message != nil && strings.HasPrefix(c.Message.Selector+":", "performSelector:")
}

// claim takes a count of a call's autoreleased result: the callee's own, if it hands that over.
func (l *lowering) claim(c *Call) *Call {
	c.Claimed = true
	if l.Target.Compiler.Claims {
		return runtimeCall("objc_claimAutoreleasedReturnValue", c.Type, c)
	}
	return runtimeCall("objc_retainAutoreleasedReturnValue", c.Type, c)
}

func (c *Call) isClaim() bool { return strings.HasSuffix(c.Runtime, "AutoreleasedReturnValue") }

// unclaim gives the call whose result was to be claimed.
func unclaim(claim *Call) *Call {
	c := claim.Args[0].(*Call)
	c.Claimed = false
	return c
}

func (l *lowering) send(e *ir.Send) value {
	c := &call{Call: &Call{Node: e.Node}, convention: e.Convention}
	if function, receiver, args := l.shortcut(e); function != "" {
		c.Runtime, c.Args = function, []ir.Expr{l.value(receiver)}
		l.addArguments(c, args, 0, false)
		return l.finish(c)
	}

	c.Runtime, c.Message = l.messenger(e), e
	c.ThroughStub = l.Target.Compiler.SelectorStubs && c.Runtime == "objc_msgSend" && !e.Typed
	receiver := l.receiver(e)
	selector := &ir.Selector{Node: typed(layout.SEL), Name: e.Selector}
	if e.Super != "" {
		c.first, receiver = superArgument(receiver, e)
	} else if e.Typed || e.Consumed != 0 || e.DelegateInit {
		c.first, receiver = keepIf(true, receiver)
	}
	if e.Typed && e.Super == "" {
		c.first = sequence(c.first, &CheckReceiver{Node: typed(layout.Void), Receiver: receiver, Selector: selector})
	}
	c.Args = []ir.Expr{receiver, selector}
	l.addArguments(c, e.Args, e.Fixed, e.Variadic)

	if e.Super == "" { // a nil receiver consumes nothing
		for _, argument := range c.consumed {
			c.last = sequence(c.last, when(not(receiver), release(argument)))
		}
	}
	if e.DelegateInit {
		return l.delegateInit(c, l.place(loadedPlace(e.Receiver)))
	}
	return l.finish(c)
}

// delegateInit passes self's count to the callee, and takes the result's in its place.
func (l *lowering) delegateInit(c *call, self ir.Expr) value {
	for i := 2; i < len(c.Args); i++ {
		first, argument := keepIf(true, c.Args[i])
		c.first = sequence(c.first, first)
		c.Args[i] = argument
	}
	first := sequence(c.first, store(self, null(typeOf(self))))
	c.first = nil
	return value{x: cast(store(self, l.finish(c).x), c.Type)}.after(first)
}

func (l *lowering) receiver(e *ir.Send) ir.Expr {
	switch {
	case e.ConsumesSelf && !e.DelegateInit:
		return l.ownedValue(e.Receiver)
	case e.InnerPointer && e.Super == "" && !l.isHeldPrecisely(e.Receiver):
		// The result points into the receiver, so that has to outlive its variable.
		return runtimeCall("objc_retainAutorelease", typeOf(e.Receiver), l.value(e.Receiver))
	}
	return l.value(e.Receiver)
}

// isHeldPrecisely reports whether e reads a strong place that ARC may not empty early, which is any but a local's.
func (l *lowering) isHeldPrecisely(e ir.Expr) bool {
	switch place := loadedPlace(e).(type) {
	case *ir.IvarRef, *ir.Field:
		return l.ownership(place) == layout.Strong
	case *ir.VarRef:
		return l.ownership(place) == layout.Strong && place.Var.Storage == ir.Static
	}
	return false
}

func (l *lowering) messenger(e *ir.Send) string {
	name := pick.If(e.Super == "", "objc_msgSend", "objc_msgSendSuper2")
	switch {
	case !l.Target.Messenger.Stret:
	case machine.PlaceResult(l.Target.CPU, e.Type).Indirect:
		name += "_stret"
	case e.Type.IsExtended() && e.Super == "":
		name += "_fpret"
	}
	return name
}

// superArgument builds what objc_msgSendSuper2 takes: the receiver, and the class above which the search starts.
func superArgument(receiver ir.Expr, e *ir.Send) (fill, argument ir.Expr) {
	var class ir.Expr = &ir.ClassRef{Node: typed(layout.Class), Name: e.Super}
	if e.SuperMeta {
		class = &Metaclass{Node: typed(layout.Class), Name: e.Super}
	}
	pair := temporary("super", layout.Struct("objc_super2",
		newField("receiver", layout.ID), newField("current_class", layout.Class)))
	return fillFields(pair, receiver, class), address(pair)
}

// fillFields initializes a record's first fields, in order.
func fillFields(record ir.Expr, values ...ir.Expr) ir.Expr {
	fill := &Fill{Node: typed(layout.Void), Place: record}
	for i, field := range typeOf(record).Record.Fields[:len(values)] {
		fill.Init = append(fill.Init, ir.Init{Offset: field.Offset, Type: field.Type, Value: values[i]})
	}
	return fill
}

// shortcut names the function that Apple's clang calls in place of a send, if any, with what it passes.
func (l *lowering) shortcut(e *ir.Send) (function string, receiver ir.Expr, args []ir.Expr) {
	if e.Super != "" || e.Typed || e.DelegateInit || l.PlainSends {
		return "", nil, nil
	}
	has, toClass := l.Target.Shortcuts, isClass(e.Receiver)
	switch givesObject := e.Type.IsObject(); e.Selector {
	case "alloc":
		if toClass && givesObject {
			return "objc_alloc", e.Receiver, nil
		}
	case "allocWithZone:":
		if isNil(e.Args[0]) && toClass && givesObject {
			return "objc_allocWithZone", e.Receiver, nil
		}
	case "init":
		if inner, ok := WithoutBitcasts(e.Receiver).(*ir.Send); ok && has.AllocInit && givesObject {
			if function, class, _ := l.shortcut(inner); function == "objc_alloc" {
				return "objc_alloc_init", class, nil
			}
		}
	case "retain", "autorelease":
		if givesObject {
			return "objc_" + e.Selector, e.Receiver, nil
		}
	case "release":
		if e.Type.Kind == layout.KindVoid {
			return "objc_release", e.Receiver, nil
		}
	case "new", "class", "self":
		if has.Opt && givesObject && (toClass || e.Selector != "new") {
			return "objc_opt_" + e.Selector, e.Receiver, nil
		}
	case "isKindOfClass:", "respondsToSelector:":
		if has.Opt && e.Type.IsInteger() {
			return "objc_opt_" + strings.TrimSuffix(e.Selector, ":"), e.Receiver, e.Args
		}
	}
	return "", nil, nil
}

func isClass(e ir.Expr) bool {
	_, named := WithoutBitcasts(e).(*ir.ClassRef)
	return named || typeOf(e).Kind == layout.KindClass
}
