package keyvalue

import (
	"strings"

	"rtdb/internal/pick"
	"rtdb/internal/sdk/foundation"
	"rtdb/layout"
	"rtdb/machine"
)

// Key-value coding finds a key's value by name: it tries a few selectors, and then a few ivars. A method may take or
// give any scalar or struct, so the call is planned from its type encoding, and the value is boxed or unboxed on the
// way.

// accessor is a method or an ivar that holds a key's value.
type accessor struct {
	p         *process
	sel, ivar uint64
	valueType *layout.Type
	encoding  string
	plan      *machine.Plan
	// ownMethod, if set, is the method that the compiler gave the class owner. Nothing added later can hide it.
	owner, ownMethod uint64
}

func capitalized(key string) string {
	if key != "" && 'a' <= key[0] && key[0] <= 'z' {
		return strings.ToUpper(key[:1]) + key[1:]
	}
	return key
}

// newAccessor gives nil for a type that cannot be boxed.
func newAccessor(p *process, t *layout.Type) *accessor {
	isNumber := t.IsArithmetic() && t.Size <= 8
	if !t.IsRetainable() && t.Kind != layout.KindRecord && !isNumber {
		return nil
	}
	return &accessor{p: p, valueType: t, encoding: layout.Encode(t)}
}

// findMethod takes the first of a key's getters, or of its setters, that the class has. The search reaches the
// resolver.
func findMethod(p *process, class uint64, key string, isSetter bool) *accessor {
	for _, name := range pick.If(isSetter, setterNames, getterNames)(key) {
		sel := p.Runtime.RegisterName(name)
		method := p.Runtime.InstanceMethod(class, sel)
		if method == 0 || p.Runtime.MethodTypes(method) == 0 {
			continue
		}
		signature, err := layout.DecodeMethod(p.Target, p.Mem.CString(p.Runtime.MethodTypes(method)))
		if err != nil || !takesArguments(signature, strings.Count(name, ":")) {
			continue
		}
		t := signature.Result
		if isSetter {
			t = signature.Params[2]
		}
		if a := newAccessor(p, t); a != nil {
			a.sel = sel
			a.plan = machine.NewPlan(p.Target.CPU, signature.Result, signature.Params, len(signature.Params))
			return a
		}
	}
	return nil
}

// takesArguments reports whether a method has self, _cmd and that many more.
func takesArguments(signature layout.Signature, count int) bool {
	params := signature.Params
	return len(params) == 2+count && params[0].IsPointer() && params[1].IsPointer()
}

func findIvar(p *process, object uint64, key string) *accessor {
	class := p.ClassOf(object)
	if !p.SendBool(p.Runtime.NonMetaclass(class), "accessInstanceVariablesDirectly") {
		return nil
	}
	for _, name := range [...]string{"_" + key, "_is" + capitalized(key), key, "is" + capitalized(key)} {
		ivar := p.Runtime.FindIvar(class, name)
		if ivar == 0 || p.Runtime.IvarEncoding(ivar) == 0 {
			continue
		}
		encoding := p.Mem.CString(p.Runtime.IvarEncoding(ivar))
		t, _, err := layout.Decode(p.Target, encoding)
		if err != nil || strings.HasPrefix(encoding, "b") {
			return nil
		}
		a := newAccessor(p, t)
		if a != nil {
			a.ivar = ivar
		}
		return a
	}
	return nil
}

func setterNames(key string) []string {
	tail := capitalized(key) + ":"
	return []string{"set" + tail, "_set" + tail, "setIs" + tail}
}

func getterNames(key string) []string {
	upper := capitalized(key)
	return []string{"get" + upper, key, "is" + upper, "_get" + upper, "_" + key}
}

func (s *state) getter(object uint64, key string) *accessor { return s.accessor(object, key, false) }
func (s *state) setter(object uint64, key string) *accessor { return s.accessor(object, key, true) }

func (s *state) accessor(object uint64, key string, isSetter bool) *accessor {
	known, at := pick.If(isSetter, s.setters, s.getters), classKey{s.p.ClassOf(object), key}
	found := known[at]
	if found == nil {
		found = findMethod(s.p, at.class, key, isSetter)
		if found == nil {
			found = findIvar(s.p, object, key)
		}
		known[at] = found
	}
	return found
}

func (a *accessor) methodIn(class uint64) uint64 {
	p := a.p
	if class == a.owner {
		return a.ownMethod
	}
	method, implementer := p.Runtime.FindMethod(class, a.sel)
	if method == 0 {
		p.NotSimulated(p.ClassName(class) + " has lost the method " + p.SelName(a.sel) +
			" that key-value coding found in it")
	}
	if implementer == class && p.Addresses.Image.Contains(method) {
		a.owner, a.ownMethod = class, method
	}
	return method
}

// call runs the class's method, with no message. The value, if it is an argument, is at addr, and if it is the result
// goes there.
func (a *accessor) call(class, object, addr uint64) {
	p, plan := a.p, a.plan
	sp := p.SP()
	method := a.methodIn(class)
	isSetter, result := len(plan.Args) > 2, addr
	if isSetter {
		result = p.Alloca(plan.Result.Type.Size)
	}
	stack := p.Alloca(plan.StackSize)
	p.PutScalar(plan.Args[0].Pieces()[0], object, stack)
	p.PutScalar(plan.Args[1].Pieces()[0], a.sel, stack)
	if isSetter {
		p.Put(&plan.Args[2], addr, stack)
	}
	if plan.Result.Indirect {
		p.Put(&plan.Result, result, 0)
	}
	p.CallPointer(p.Runtime.MethodIMP(method))
	if !plan.Result.Indirect {
		p.Get(&plan.Result, result, 0)
	}
	p.Machine.Release(sp)
}

// get gives the value, boxed if it is no object.
func (a *accessor) get(object uint64) uint64 {
	p, isObject := a.p, a.valueType.IsRetainable()
	switch {
	case a.ivar != 0 && p.Runtime.IvarOffset(a.ivar) == 0: // the isa, which may be packed
		return p.ClassOf(object)
	case a.ivar != 0 && isObject:
		return p.Runtime.GetIvar(object, a.ivar)
	case a.ivar != 0:
		return foundation.Box(p, a.encoding, object+p.Runtime.IvarOffset(a.ivar))
	}
	value := p.Alloca(a.valueType.Size)
	a.call(p.ClassOf(object), object, value)
	if isObject {
		return p.Mem.U64(value)
	}
	return foundation.Box(p, a.encoding, value)
}

// set uses that class's method. A value that is to be unboxed must not be nil.
func (a *accessor) set(class, object, value uint64) {
	p, isObject := a.p, a.valueType.IsRetainable()
	switch {
	case a.ivar != 0 && isObject:
		p.Runtime.SetIvar(object, a.ivar, value, true)
	case a.ivar != 0:
		foundation.Unbox(p, value, a.encoding, object+p.Runtime.IvarOffset(a.ivar))
	default:
		argument := p.Alloca(a.valueType.Size)
		if isObject {
			p.Mem.SetU64(argument, value)
		} else {
			foundation.Unbox(p, value, a.encoding, argument)
		}
		a.call(class, object, argument)
	}
}
