package keyvalue

import (
	"slices"
	"strings"

	"rtdb/internal/sdk/builtin"
	"rtdb/internal/sdk/foundation"
	"rtdb/layout"
	"rtdb/runtime"
)

// Observing an object changes its isa to a subclass that is made for the purpose. That overrides each observed key's
// setter, to announce the change around a call of the original, and -class, to hide itself.

// setterKinds pairs encodings with the names in _NSSetIntValueAndNotify and its kin, which people look for.
const setterKinds = " @Object #Object BBool cChar CUnsignedChar sShort SUnsignedShort iInt IUnsignedInt qLongLong " +
	"QUnsignedLongLong fFloat dDouble "

func setterFunctionName(a *accessor) string {
	if a.valueType.Kind == layout.KindRecord {
		switch name := a.valueType.Record.Name; name {
		case "CGPoint", "CGSize", "CGRect":
			return "_NSSet" + name[len("CG"):] + "ValueAndNotify"
		case "_NSRange":
			return "_NSSetRangeValueAndNotify"
		}
		return "NSKVOForwardInvocation"
	}
	_, name, _ := strings.Cut(setterKinds, " "+a.encoding[:1])
	name, _, _ = strings.Cut(name, " ")
	return "_NSSet" + name + "ValueAndNotify"
}

// notifyingClass is an NSKVONotifying_ subclass. It stays registered for good.
type notifyingClass struct {
	class, original uint64
	keys            map[string]bool            // those that notify automatically
	setters         map[uint64]notifyingSetter // by selector
	mutators        map[uint64]notifyingMutator
	// sendsChanges is what overridesChange said of the original. Like Apple's, it asks only once.
	sendsChanges bool
}

type notifyingSetter struct {
	*accessor
	key uint64
}

// notifyingClassOf looks through any subclass that another library has put on top.
func (s *state) notifyingClassOf(object uint64) *notifyingClass {
	for class := range s.p.Runtime.Ancestry(s.p.ClassOf(object)) {
		if n := s.notifying[class]; n != nil && n.class == class {
			return n
		}
	}
	return nil
}

func (s *state) originalClass(object uint64) uint64 {
	if n := s.notifyingClassOf(object); n != nil {
		return n.original
	}
	return s.p.ClassOf(object)
}

func (s *state) notifiesAutomatically(object uint64, key string) bool {
	if s.observed[object] == nil {
		return false
	}
	n := s.notifyingClassOf(object)
	return n != nil && n.keys[key]
}

// swizzle makes an object's setter for the key notify, unless its class does that by hand.
func (s *state) swizzle(object uint64, key string) {
	p, original := s.p, s.originalClass(object)
	name := foundation.Constant(p, key)
	if p.IsKindOf(object, "NSDictionary") || p.IsKindOf(object, "NSUserDefaults") {
		foundation.AnnounceChanges(p, object, true)
		return
	}
	isUnchangeable := p.Runtime.IsMetaclass(original) || p.IsKindOf(object, "NSArray") || p.IsKindOf(object, "NSString")
	if isUnchangeable || !p.SendBool(original, "automaticallyNotifiesObserversForKey:", name) {
		return
	}
	n := s.subclass(original)
	if n == nil {
		return
	}
	if !n.keys[key] {
		n.keys[key] = true
		setter := findMethod(p, original, key, true)
		if setter != nil && setter.plan.Result.Type.Kind == layout.KindVoid {
			n.setters[setter.sel] = notifyingSetter{setter, name}
			n.override(p, setter.sel, setterFunctionName(setter), setAndNotify)
		}
		for _, m := range implementedMutators(p, object, key) {
			sel := p.Sel(accessorName(m.pattern, key))
			n.mutators[sel] = notifyingMutator{m, name}
			n.override(p, sel, "NSKVO"+m.function+"AndNotify", mutateAndNotify)
		}
	}
	if p.ClassOf(object) == original {
		p.Runtime.SetClass(object, n.class)
	}
}

func (s *state) subclass(original uint64) *notifyingClass {
	if n := s.notifying[original]; n != nil {
		return n
	}
	p, name := s.p, NotifyingPrefix+s.p.ClassName(original)
	class := p.Runtime.AllocateClass(original, name, 0)
	if class == 0 {
		foundation.Log(p, "[general] KVO failed to allocate class pair for name "+name+
			", automatic key-value observing will not work for this class")
		return nil
	}
	p.Runtime.RegisterClass(class)
	n := &notifyingClass{
		class: class, original: original, sendsChanges: overridesChange(p, original),
		keys: map[string]bool{}, setters: map[uint64]notifyingSetter{}, mutators: map[uint64]notifyingMutator{},
	}
	s.notifying[class], s.notifying[original] = n, n
	n.override(p, p.Sel("_isKVOA"), "NSKVOIsAutonotifying", builtin.Yes)
	n.override(p, p.Sel("dealloc"), "NSKVODeallocate", deallocate)
	n.override(p, p.Sel("class"), "NSKVOClass", func(c *call) { c.Return(stateOf(c).originalClass(c.Self())) })
	return n
}

// override adds a method, with the types of the one that it hides. The only new one returns BOOL.
func (n *notifyingClass) override(p *process, sel uint64, function string, body builtin.Func) {
	method := runtime.NewMethod{Sel: sel, IMP: p.FunctionPointer(p.Internal(builtin.Foundation, function, body).Addr)}
	if hidden, _ := p.Runtime.FindMethod(n.original, sel); hidden != 0 {
		method.Types = p.Runtime.MethodTypes(hidden)
	} else {
		method.Types = p.NewCString(layout.EncodeMethod(layout.Param{Type: layout.BOOL(p.Target)}, nil, false))
	}
	p.Runtime.AddMethod(n.class, method)
}

func setAndNotify(c *call) {
	n := stateOf(c).notifyingClassOf(c.Self())
	if n == nil || n.setters[c.Cmd()].accessor == nil {
		abortUnknownKey(c)
	}
	setter := n.setters[c.Cmd()]
	value := c.Alloca(setter.valueType.Size)
	c.Get(&setter.plan.Args[2], value, c.Frame.CFA())
	if n.sendsChanges {
		c.Send(c.Self(), "willChangeValueForKey:", setter.key)
		setter.call(n.original, c.Self(), value)
		c.Send(c.Self(), "didChangeValueForKey:", setter.key)
		return
	}
	const category = "-[NSObject(NSKeyValueObservingPrivate) "
	outer := c.EnterNamed(builtin.Foundation, category+"_changeValueForKey:key:key:usingBlock:]", c.Self())
	inner := c.EnterNamed(builtin.Foundation,
		category+"_changeValueForKeys:count:maybeOldValuesDict:maybeNewValuesDict:usingBlock:]", c.Self())
	willChange(c, setter.key, plainSetting)
	setter.call(n.original, c.Self(), value)
	didChange(c, setter.key)
	c.Leave(inner)
	c.Leave(outer)
}

// overridesChange reports whether a class has its own -willChangeValueForKey: or -didChangeValueForKey:. If not,
// Foundation does not send them.
func overridesChange(p *process, class uint64) bool {
	return slices.ContainsFunc([]string{"willChangeValueForKey:", "didChangeValueForKey:"}, func(selector string) bool {
		name := foundation.Implementation(p, class, p.Sel(selector))
		return !strings.HasPrefix(name, "-[NSObject(NSKeyValueObserverNotification) ")
	})
}

// deallocate forgets the observers that are left after the class's own dealloc, as recent systems do.
func deallocate(c *call) {
	s, object := stateOf(c), c.Self()
	target := s.observed[object]
	callOriginal(c, s.originalClass(object))
	if target == nil || s.observed[object] != target {
		return
	}
	delete(s.observed, object)
	for _, o := range target.registered {
		s.remove(o)
	}
}

func abortUnknownKey(c *call) {
	c.Abort(c.Frame.Fn.Name + " does not know the key for " + c.SelName(c.Cmd()) + ": the method was swizzled, " +
		"or the object is not observed")
}

// callOriginal runs the method that the running one overrides, whose arguments are at most two integers.
func callOriginal(c *call, class uint64) {
	method, _ := c.Runtime.FindMethod(class, c.Cmd())
	c.InvokePointer(c.Runtime.MethodIMP(method), c.Self(), c.Cmd(), c.Arg(2), c.Arg(3))
}
