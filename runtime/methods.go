package runtime

import (
	"cmp"

	"rtdb/arch"
	"rtdb/heap"
	"rtdb/internal/pick"
	"rtdb/machine"
)

// A method is the address of a method_t. Every function here also takes a Method handle, which arm64e may sign.

// A small method is three 32-bit offsets, each from its own field: to a selector reference, the types and the
// function. It lies in read-only memory, so libobjc keeps a new IMP for it in a table on the side.
const (
	smallMethodTag = 1
	// signedMethodTag marks a bigSigned method, whose name and types are signed as well as its IMP.
	signedMethodTag = 2
	methodTags      = smallMethodTag | signedMethodTag

	smallName, smallTypes, smallIMP = 0, 4, 8
)

func isSmall(method uint64) bool { return method&smallMethodTag != 0 }

func (r *Reader) isSigned(method uint64) bool {
	return r.Target.Classes.SignsAddedMethods && method&methodTags == signedMethodTag
}

// bigField gives the address of one of a big method's fields.
func (r *Reader) bigField(method, offset uint64) uint64 {
	return r.methodAddr(method)&^methodTags + offset
}

// bigPointer reads a big method's name or types. It does not check a signature.
func (r *Reader) bigPointer(method, offset uint64) uint64 {
	pointer := r.mem.U64(r.bigField(method, offset))
	if r.isSigned(method) {
		return r.m.Strip(pointer, machine.KeyDB)
	}
	return pointer
}

// smallField gives what one of a small method's offsets leads to.
func (r *Reader) smallField(method, offset uint64) uint64 {
	field := r.methodAddr(method)&^smallMethodTag + offset
	return field + uint64(int32(r.mem.U32(field)))
}

func (r *Reader) methodAddr(method uint64) uint64 { return r.m.Strip(method, machine.KeyDB) }

// MethodHandle returns the Method that C code holds for a method_t.
func (r *Reader) MethodHandle(method uint64) uint64 {
	if !r.Target.Signing.Method {
		return method
	}
	return r.m.Sign(method, machine.KeyDB, arch.MethodDiscriminator)
}

// MethodDescription is method_getDescription. A plain big method begins with its description; others get a copy.
func (r *Runtime) MethodDescription(method uint64) uint64 {
	method = r.methodAddr(method)
	if !isSmall(method) && !r.isSigned(method) {
		return method
	}
	if r.small.descriptions[method] == 0 {
		description := r.malloc(2 * heap.WordSize)
		r.mem.SetU64(description, r.MethodName(method))
		r.mem.SetU64(description+heap.WordSize, r.MethodTypes(method))
		r.small.descriptions[method] = description
	}
	return r.small.descriptions[method]
}

// smallMethods is what libobjc has no room for in a small method, by the method's address.
type smallMethods struct{ imps, descriptions map[uint64]uint64 }

// MethodName returns a method's selector. In a list that is not yet fixed up, it is the image's own copy of the name.
func (r *Reader) MethodName(method uint64) uint64 {
	if isSmall(method) {
		return r.mem.U64(r.smallField(method, smallName))
	}
	return r.bigPointer(method, 0)
}

// MethodTypes returns the address of a method's type encoding.
func (r *Reader) MethodTypes(method uint64) uint64 {
	if isSmall(method) {
		return r.smallField(method, smallTypes)
	}
	return r.bigPointer(method, r.offset.method.types)
}

// MethodIMP returns a method's IMP. It does not check a signature.
func (r *Reader) MethodIMP(method uint64) uint64 {
	m := r.m
	if isSmall(method) {
		return cmp.Or(r.small.imps[r.methodAddr(method)], m.FunctionPointer(r.smallField(method, smallIMP)))
	}
	return m.FunctionPointer(m.Strip(r.mem.U64(r.bigField(method, r.offset.method.imp)), machine.KeyIA))
}

func (r *Reader) checkedIMP(method uint64) uint64 {
	if isSmall(method) {
		return r.MethodIMP(method)
	}
	m, field := r.m, r.bigField(method, r.offset.method.imp)
	return m.FunctionPointer(m.Authenticate(r.mem.U64(field), machine.KeyIA, field))
}

func (r *Runtime) setMethod(method, sel, types, imp uint64) {
	r.setMethodName(method, sel)
	r.storeSigned(r.isSigned(method), r.bigField(method, r.offset.method.types), types, machine.KeyDB,
		arch.TypesDiscriminator)
	r.setMethodIMP(method, imp)
}

func (r *Runtime) setMethodName(method, sel uint64) {
	r.storeSigned(r.isSigned(method), r.bigField(method, 0), sel, machine.KeyDB, arch.SelectorDiscriminator)
}

func (r *Runtime) setMethodIMP(method, imp uint64) {
	if isSmall(method) {
		r.small.imps[method] = imp
		return
	}
	m, field := r.Machine, r.bigField(method, r.offset.method.imp)
	r.mem.SetU64(field, m.Sign(m.CodeAddress(imp), machine.KeyIA, field))
}

// InstanceMethod is class_getInstanceMethod. It may run the resolver, and fills the cache.
func (r *Runtime) InstanceMethod(cls, sel uint64) uint64 {
	return r.fn.instanceMethod.Call(cls, sel)
}

func (r *Runtime) defineResponds() {
	const inst, sel, cls = 0, 1, 2
	const doc = "Looks the selector up, with the resolver, and says whether there is a method."
	d := r.declare(&r.fn.responds, "BOOL class_respondsToSelector_inst(id inst, SEL sel, Class cls)", doc)
	if !r.Target.Lookup.HasBehavior {
		d.takes(cls, sel, inst)
	}
	d.step(doc, "sel cls")
	d.does(func(f *machine.Frame) uint64 {
		s := search{f.Get(inst), f.Get(sel), f.Get(cls)}
		return machine.Bool(s.cls != 0 && s.sel != 0 && r.lookUpOrNil(s, resolves) != 0)
	})
}

func (r *Runtime) defineMethodQueries() {
	r.defineResponds()
	const cls, sel = 0, 1
	hasBehavior := r.Target.Lookup.HasBehavior
	d := r.declare(&r.fn.instanceMethod, "Method class_getInstanceMethod(Class cls, SEL sel)",
		"Runs a lookup, resolver included, then searches the lists for the Method.")
	d.step("Give nil if there is no class or no selector.", "cls sel return")
	lookUp := d.step("Look sel up, so that the resolver has its chance. That fills the cache too.",
		pick.If(hasBehavior, "lookUpImpOrForward", "lookUpImpOrNil"))
	find := d.step("Return the method that the lists have now.", "_class_getMethod")
	d.does(func(f *machine.Frame) uint64 {
		if f.Get(cls) == 0 || f.Get(sel) == 0 {
			return 0
		}
		f.At(lookUp)
		r.callLookUp(pick.If(hasBehavior, r.fn.lookUp, r.fn.lookUpOrNil), search{0, f.Get(sel), f.Get(cls)}, resolves)
		f.At(find)
		method, _ := r.FindMethod(f.Get(cls), f.Get(sel))
		return r.MethodHandle(method)
	})

	d = r.declare(&r.fn.implementation, "IMP class_getMethodImplementation(Class cls, SEL sel)",
		"Looks the IMP up as a send would, but does not call it.")
	imp := d.local("IMP imp")
	d.step("Give nil if there is no class or no selector.", "cls sel return")
	probe := d.step("imp is what a lookup finds, with +initialize and the resolver.", "imp sel cls")
	done := d.step("Return imp or, if there is none, _objc_msgForward.", "if imp")
	d.does(func(f *machine.Frame) uint64 {
		if f.Get(cls) == 0 || f.Get(sel) == 0 {
			return 0
		}
		f.At(probe)
		f.Set(imp, r.lookUpOrNil(search{0, f.Get(sel), f.Get(cls)}, initializes|resolves))
		f.At(done)
		return cmp.Or(f.Get(imp), r.ForwardIMP(false))
	})
}

// ClassMethod is class_getClassMethod.
func (r *Runtime) ClassMethod(cls, sel uint64) uint64 {
	if cls == 0 || sel == 0 {
		return 0
	}
	return r.InstanceMethod(r.Metaclass(cls), sel)
}

// Responds is class_respondsToSelector. inst is an instance of cls, or nil.
func (r *Runtime) Responds(cls, sel, inst uint64) bool {
	return r.fn.responds.Call(inst, sel, cls) != 0
}

// Implementation is class_getMethodImplementation.
func (r *Runtime) Implementation(cls, sel uint64) uint64 {
	return r.fn.implementation.Call(cls, sel)
}

// A NewMethod is a method to add. Types is a C string, or null.
type NewMethod struct{ Sel, IMP, Types uint64 }

// AddMethod is class_addMethod.
func (r *Runtime) AddMethod(cls uint64, method NewMethod) bool {
	return cls != 0 && r.AddMethods(cls, []NewMethod{method}, false)[0] == 0
}

// ReplaceMethod is class_replaceMethod.
func (r *Runtime) ReplaceMethod(cls uint64, method NewMethod) (old uint64) {
	if cls == 0 {
		return 0
	}
	return r.AddMethods(cls, []NewMethod{method}, true)[0]
}

// AddMethods adds, in one list, the methods that a class lacks, and replaces the others if asked to.
// It gives the IMP that the class had for each, or 0.
func (r *Runtime) AddMethods(cls uint64, methods []NewMethod, replace bool) (old []uint64) {
	r.checkKnown(cls)
	return r.addMethods(r.Realize(cls), methods, replace)
}

func (r *Runtime) addMethods(cls uint64, methods []NewMethod, replace bool) []uint64 {
	var added []NewMethod
	old := make([]uint64, len(methods))
	for i, method := range methods {
		switch existing := r.FindOwnMethod(cls, method.Sel); {
		case existing == 0:
			added = append(added, method)
			r.noteReplaced(method.Sel)
		case replace:
			old[i] = r.fn.setImplementation.Call(cls, existing, method.IMP)
		default:
			old[i] = r.MethodIMP(existing)
		}
	}
	if len(added) > 0 {
		list := r.newMethodList(added)
		r.attachMethods(cls, list)
		r.flushSubtree(cls, flush{reason: "a method was added"})
	}
	return old
}

func (r *Runtime) newMethodList(methods []NewMethod) uint64 {
	count := uint64(len(methods))
	list := r.calloc(r.offset.list.entries + count*r.offset.method.size)
	if r.Target.Classes.SignsAddedMethods {
		list |= signedListFlag
	}
	r.setListHeader(list, r.offset.method.size, count)
	for i, method := range methods {
		r.setMethod(r.ListEntry(list, uint64(i)), method.Sel, r.keepTypes(method.Types), method.IMP)
	}
	r.sortMethods(list, 0)
	r.setFixedUp(list)
	return list
}

func (r *Runtime) keepTypes(types uint64) uint64 {
	if types == 0 {
		return r.emptyString
	}
	return r.keepString(types)
}

// SetImplementation is method_setImplementation.
func (r *Runtime) SetImplementation(method, imp uint64) (old uint64) {
	return r.fn.setImplementation.Call(0, r.methodAddr(method), imp)
}

func (r *Runtime) defineSetImplementation() {
	d := r.declare(&r.fn.setImplementation, "IMP _method_setImplementation(Class cls, method_t *m, IMP imp)",
		"Gives a method a new IMP. cls is nil if the method's class is not known.")
	const cls, m, imp = 0, 1, 2
	old := d.local("IMP old")
	d.step("Give nil if there is no method or no IMP.", "m return nil")
	read := d.step("old is the method's IMP.", "old m imp")
	store := d.step("Store imp in the method.", "setImp or m imp")
	flush := d.step("Flush the stale caches under cls or, if cls is nil, anywhere.", "flushCaches")
	adjust := d.step("If the runtime has a shortcut for this method, turn that off.",
		"adjustCustomFlagsForMethodChange or updateCustomRR_AWZ")
	done := d.step("Return old.", "return old")
	d.does(func(f *machine.Frame) uint64 {
		if f.Get(m) == 0 || f.Get(imp) == 0 {
			return 0
		}
		f.At(read)
		f.Set(old, r.MethodIMP(f.Get(m)))
		f.At(store)
		r.setMethodIMP(f.Get(m), f.Get(imp))
		f.At(flush)
		stale := cacheEntry{r.MethodName(f.Get(m)), f.Get(old)}
		r.flushSubtree(f.Get(cls), r.staleOnly("a method's IMP was replaced", stale))
		f.At(adjust)
		r.noteChangedMethod(f.Get(m))
		f.At(done)
		return f.Get(old)
	})
}

// ExchangeImplementations is method_exchangeImplementations.
func (r *Runtime) ExchangeImplementations(first, second uint64) {
	if first == 0 || second == 0 {
		return
	}
	first, second = r.methodAddr(first), r.methodAddr(second)
	a, b := cacheEntry{r.MethodName(first), r.MethodIMP(first)}, cacheEntry{r.MethodName(second), r.MethodIMP(second)}
	r.setMethodIMP(first, b.imp)
	r.setMethodIMP(second, a.imp)
	r.flushSubtree(0, r.staleOnly("two methods were exchanged", a, b))
	r.noteChangedMethod(first)
	r.noteChangedMethod(second)
}
