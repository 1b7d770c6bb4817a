package runtime

import (
	"rtdb/heap"
	"rtdb/internal/pick"
	"rtdb/machine"
)

// This file has the routines that change a count in the isa, and move half of it to or from the side table.

type countingRoutines struct {
	retain, objectRetain, rootRetain, retainOverflow      *machine.Function
	release, objectRelease, rootRelease, releaseUnderflow *machine.Function
	performDealloc, retainCount, storeStrong              *machine.Function
	sideRetain, sideTryRetain, sideRelease, addRC, takeRC *machine.Function
	tryRetain, isDeallocating, setProperty                *machine.Function

	root rootMethods
}

// A variant says how far rootRetain and rootRelease may go. The values are those of objc_object::RRVariant.
const (
	variantFull          = iota // it handles the side table
	variantFast                 // it calls itself again, as variantFull, for that
	variantFastOrMessage        // it also sends the message if the class overrides it
)

// variant is the word for one. Older releases have a bool in its place, which is true for variantFull.
func (r *Runtime) variant(v uint64) uint64 {
	if r.Target.Functions.CountVariants {
		return v
	}
	return machine.Bool(v == variantFull)
}

func (r *Runtime) variantParam(older string) string {
	return pick.If(r.Target.Functions.CountVariants, "objc_object::RRVariant variant", "bool "+older)
}

func (r *Runtime) defineCountingRoutines() {
	r.defineCounting(&r.fn.retain, &r.fn.objectRetain, &r.fn.rootRetain, &r.messages.retain,
		"Adds one to the count, or sends -retain if the class overrides it.")
	r.defineCounting(&r.fn.release, &r.fn.objectRelease, &r.fn.rootRelease, &r.messages.release,
		"Takes one from the count and sends -dealloc at zero, or sends -release if the class overrides it.")
	r.defineRootRetain()
	r.defineRootRelease()
	r.defineRetainCount()
	r.defineStoreStrong()
	r.defineSideTableRoutines()
	r.defineAccessors()
	r.defineRootMethods()

	full := r.variant(variantFull)
	r.simple(&r.fn.retainOverflow, "id objc_object::rootRetain_overflow(objc_object *this, bool tryRetain)",
		"Retains again, this time with the side table.", "rootRetain",
		func(f *machine.Frame) uint64 { return r.fn.rootRetain.Call(f.Get(0), f.Get(1), full) })
	r.simple(&r.fn.releaseUnderflow, "bool objc_object::rootRelease_underflow(objc_object *this, bool performDealloc)",
		"Releases again, this time with the side table.", "rootRelease",
		func(f *machine.Frame) uint64 { return r.fn.rootRelease.Call(f.Get(0), f.Get(1), full) })
	if r.Target.Functions.PerformDealloc {
		r.simple(&r.fn.performDealloc, "void objc_object::performDealloc(objc_object *this)", "Sends -dealloc.",
			"objc_msgSend dealloc", r.performDealloc)
	}
}

// defineCounting defines objc_retain or objc_release, and the member function that it calls on the way to the root one.
func (r *Runtime) defineCounting(entry, member, root **machine.Function, msg *message, doc string) {
	const obj = 0
	name, releases := r.SelName(msg.sel), msg.sel == r.sel.release
	result, rootName := pick.If(releases, "void ", "id "), pick.If(releases, "rootRelease", "rootRetain")
	second := machine.Bool(releases) // performDealloc is true, and tryRetain false

	d := r.declare(entry, result+"objc_"+name+"(id obj)", doc)
	d.step("Nil and tagged pointers are not counted.", "obj")
	count := d.step("Have the object "+name+" itself.", "obj "+name+" or _objc_"+name)
	d.does(func(f *machine.Frame) uint64 {
		result := f.Get(obj)
		if r.isInMemory(f.Get(obj)) {
			f.At(count)
			r.countsItself(f.Get(obj)) // a freed object faults here, in the frame that crash logs show
			result = (*member).Call(f.Get(obj))
		}
		return pick.If(releases, void, result)
	})

	prototype := result + "objc_object::" + name + "(objc_object *this)"
	if r.Target.Functions.CountVariants {
		r.simple(member, prototype, doc, rootName,
			func(f *machine.Frame) uint64 { return (*root).Call(f.Get(obj), second, variantFastOrMessage) })
		return
	}
	d = r.declare(member, prototype, doc)
	d.step("If the class overrides no part of counting, change the count directly.", "hasCustomRR")
	send := d.step("Otherwise send -"+name+".", "objc_msgSend")
	d.does(func(f *machine.Frame) uint64 {
		if !r.countsItself(f.Get(obj)) {
			return (*root).Call(f.Get(obj), second, r.variant(variantFast))
		}
		f.At(send)
		return r.sendUnlessIdle(f.Get(obj), msg)
	})
}

func (r *Runtime) defineRootRetain() {
	isa, variants := &r.isa, r.Target.Functions.CountVariants
	d := r.declare(&r.fn.rootRetain,
		"id objc_object::rootRetain(objc_object *this, bool tryRetain, "+r.variantParam("handleOverflow")+")",
		"Adds one to the count in the isa. When that is full, half of it moves to the side table.")
	const this, tryRetain, variant = 0, 1, 2
	transcribe := d.local("bool transcribeToSideTable")
	oldisa := d.local("isa_t oldisa")
	newisa := d.local("isa_t newisa")
	carry := d.local("uintptr_t carry")
	d.step("A tagged pointer is not counted.", "isTaggedPointer")
	load := d.step("oldisa is the object's isa, and newisa a copy to change.", "oldisa LoadExclusive")
	custom := d.stepIf(variants, "If variant is FastOrMsgSend and the class overrides counting, send -retain.",
		"variant FastOrMsgSend")
	raw := d.step("With a raw isa, the count is in the side table. A class has none.", "newisa nonpointer")
	dying := d.step(pick.If(variants, "An object that is being deallocated is not retained.",
		"If tryRetain, an object that is being deallocated gives nil."),
		pick.If(variants, "isDeallocating", "tryRetain deallocating"))
	add := d.step("Add 1 to extra_rc in newisa. carry says that it overflowed.", "addc RC_ONE")
	overflow := d.step("If carry:", "if carry")
	again := d.step("  Unless this call may use the side table, start again with one that may.",
		pick.If(variants, "variant Full", "handleOverflow"))
	halve := d.step("  Keep half of the count in newisa, and set has_sidetable_rc.", "extra_rc RC_HALF")
	store := d.step("Store newisa in the object.", "StoreExclusive")
	move := d.step("If it overflowed, add the other half to the side table.", "if transcribeToSideTable")
	d.does(func(f *machine.Frame) uint64 {
		if r.IsTagged(f.Get(this)) {
			return f.Get(this)
		}
		f.SetBool(transcribe, false)
		f.At(load)
		f.Set(oldisa, r.mem.U64(f.Get(this)))
		f.Set(newisa, f.Get(oldisa))
		f.At(custom)
		if variants && f.Get(variant) == variantFastOrMessage && r.countsItself(f.Get(this)) {
			return r.sendUnlessIdle(f.Get(this), &r.messages.retain)
		}
		if f.Get(variant) != r.variant(variantFull) { // that is the second try at the same one
			r.track(Retained, f.Get(this))
		}
		f.At(raw)
		if f.Get(newisa)&isa.packed == 0 {
			if r.isClassWithRawIsa(f.Get(newisa)) {
				return f.Get(this)
			}
			return pick.If(f.Is(tryRetain), r.fn.sideTryRetain, r.fn.sideRetain).Call(f.Get(this))
		}
		f.At(dying)
		if isa.isDeallocating(f.Get(newisa)) && (f.Is(tryRetain) || isa.countsFromOne) {
			return pick.If(f.Is(tryRetain), 0, f.Get(this))
		}
		f.At(add)
		f.SetBool(carry, f.Get(newisa)&isa.count == isa.count)
		f.Set(newisa, f.Get(newisa)+isa.countOne)
		f.At(overflow)
		if f.Get(carry) != 0 {
			f.At(again)
			if f.Get(variant) != r.variant(variantFull) {
				return r.fn.retainOverflow.Call(f.Get(this), f.Get(tryRetain))
			}
			f.At(halve)
			f.SetBool(transcribe, true)
			f.Set(newisa, f.Get(newisa)&^isa.count|r.halfCount()*isa.countOne|isa.inSideTable)
		}
		f.At(store)
		r.mem.SetU64(f.Get(this), f.Get(newisa))
		f.At(move)
		if f.Is(transcribe) {
			r.fn.addRC.Call(f.Get(this), r.halfCount())
		}
		return f.Get(this)
	})
}

func (r *Runtime) defineRootRelease() {
	isa, variants := &r.isa, r.Target.Functions.CountVariants
	d := r.declare(&r.fn.rootRelease,
		"bool objc_object::rootRelease(objc_object *this, bool performDealloc, "+r.variantParam("handleUnderflow")+")",
		"Takes one from the count in the isa, refills that from the side table, or ends the object's life.")
	const this, performDealloc, variant = 0, 1, 2
	oldisa := d.local("isa_t oldisa")
	newisa := d.local("isa_t newisa")
	carry := d.local("uintptr_t carry")
	borrowed := d.localIf(!variants, "size_t borrowed")
	d.step("A tagged pointer is not counted.", "isTaggedPointer")
	load := d.step("oldisa is the object's isa, and newisa a copy to change.", "oldisa LoadExclusive")
	custom := d.stepIf(variants, "If variant is FastOrMsgSend and the class overrides counting, send -release.",
		"variant FastOrMsgSend")
	raw := d.step("With a raw isa, the count is in the side table. A class has none.", "newisa nonpointer")
	dying := d.stepIf(variants, "An object that is being deallocated is left alone.", "newisa isDeallocating")
	subtract := d.step("Take 1 from extra_rc in newisa. carry says that it was 0.", "subc RC_ONE")
	store := d.step("Unless carry, store newisa in the object.", "StoreReleaseExclusive")
	last := d.step(pick.If(variants, "  If a count is left, return. Otherwise go on to deallocate.", "  Return."),
		pick.If(variants, "newisa isDeallocating", "return false"))
	underflow := d.step("The isa had no count to take. If the side table has some:", "newisa has_sidetable_rc")
	again := d.step("  Unless this call may use the side table, start again with one that may.",
		pick.If(variants, "variant Full", "handleUnderflow"))
	borrow := d.step("  Borrow half of what the isa can hold.", "sidetable_subExtraRC_nolock")
	refill := d.step("  Store that, less one, in the isa, and return.", "extra_rc borrowed")
	over := d.stepIf(!variants, "If the object is being deallocated already, report an over-release.",
		"if deallocating")
	mark := d.stepIf(!variants, "Set deallocating in the isa.", "deallocating true")
	dealloc := d.step("If performDealloc, send -dealloc.", "if performDealloc")

	// afterUnderflow reports whether the object's life is over.
	afterUnderflow := func(f *machine.Frame) bool {
		f.Set(newisa, f.Get(oldisa))
		f.At(underflow)
		if f.Get(newisa)&isa.inSideTable != 0 {
			f.At(borrow)
			f.Set(borrowed, r.fn.takeRC.Call(f.Get(this), r.halfCount()))
			f.At(refill)
			if f.Get(borrowed) != 0 {
				f.Set(newisa, f.Get(newisa)+(f.Get(borrowed)-1)*isa.countOne)
				if variants && r.sideTableBits(f.Get(this)) == 0 {
					r.eraseCount(r.SideTable(f.Get(this)), f.Get(this))
					f.Set(newisa, f.Get(newisa)&^isa.inSideTable)
				}
				r.mem.SetU64(f.Get(this), f.Get(newisa))
				return false
			}
		}
		f.At(over)
		if isa.isDeallocating(f.Get(newisa)) {
			r.reportOverrelease(f.Get(this))
			return false
		}
		f.At(mark)
		f.Set(newisa, f.Get(newisa)|isa.deallocating)
		r.mem.SetU64(f.Get(this), f.Get(newisa))
		return true
	}
	d.does(func(f *machine.Frame) uint64 {
		if r.IsTagged(f.Get(this)) {
			return 0
		}
		f.At(load)
		f.Set(oldisa, r.mem.U64(f.Get(this)))
		f.Set(newisa, f.Get(oldisa))
		f.At(custom)
		if variants && f.Get(variant) == variantFastOrMessage && r.countsItself(f.Get(this)) {
			r.sendUnlessIdle(f.Get(this), &r.messages.release)
			return 1
		}
		if f.Get(variant) != r.variant(variantFull) { // that is the second try at the same one
			r.track(Released, f.Get(this))
		}
		f.At(raw)
		if f.Get(newisa)&isa.packed == 0 {
			if r.isClassWithRawIsa(f.Get(newisa)) {
				return 0
			}
			return r.fn.sideRelease.Call(f.Get(this), f.Get(performDealloc))
		}
		f.At(dying)
		if variants && isa.isDeallocating(f.Get(newisa)) {
			return 0
		}
		f.At(subtract)
		f.SetBool(carry, f.Get(newisa)&isa.count == 0)
		f.Set(newisa, f.Get(newisa)-isa.countOne)
		f.At(store)
		switch {
		case f.Get(carry) == 0:
			r.mem.SetU64(f.Get(this), f.Get(newisa))
			f.At(last)
			if !variants || !isa.isDeallocating(f.Get(newisa)) {
				return 0
			}
		case f.Get(oldisa)&isa.inSideTable != 0 && f.Get(variant) != r.variant(variantFull):
			f.At(underflow)
			f.At(again)
			return r.fn.releaseUnderflow.Call(f.Get(this), f.Get(performDealloc))
		case !afterUnderflow(f):
			return 0
		}
		f.At(dealloc)
		if f.Is(performDealloc) {
			r.sendDealloc(f.Get(this))
		}
		return 1
	})
}

func (r *Runtime) reportOverrelease(obj uint64) {
	r.Inform("%s object %#x overreleased while already deallocating; "+
		"break on objc_overrelease_during_dealloc_error to debug", r.ClassName(r.Isa(obj)), obj)
	r.fn.overrelease.Call()
}

func (r *Runtime) defineRetainCount() {
	d := r.declare(&r.fn.retainCount, "uintptr_t objc_object::rootRetainCount(objc_object *this)",
		"Adds up the count in the isa and the one in the side table.")
	const this = 0
	bits := d.local("isa_t bits")
	rc := d.local("uintptr_t rc")
	d.step("A tagged pointer gives itself.", "isTaggedPointer")
	load := d.step("bits is the object's isa.", "isa_t bits")
	inline := d.step(pick.If(r.isa.countsFromOne, "rc is extra_rc, or 1 if the isa is raw.",
		"rc is 1, and extra_rc if the isa is packed."), "rc extra_rc")
	rest := d.step("Add what the side table has.", "has_sidetable_rc")
	done := d.step("Return rc.", "return rc")
	d.does(func(f *machine.Frame) uint64 {
		if r.IsTagged(f.Get(this)) {
			return f.Get(this)
		}
		f.At(load)
		f.Set(bits, r.mem.U64(f.Get(this)))
		f.At(inline)
		count := r.countIn(f.Get(this), f.Get(bits))
		f.Set(rc, count.Total-count.SideTable)
		f.At(rest)
		f.Set(rc, f.Get(rc)+count.SideTable)
		f.At(done)
		return f.Get(rc)
	})
}

func (r *Runtime) defineStoreStrong() {
	poisons := r.Target.Objects.PoisonsStrongStore
	d := r.declare(&r.fn.storeStrong, "void objc_storeStrong(id *location, id obj)",
		"Retains the new value, stores it, and releases the old one.")
	const location, obj = 0, 1
	locked := d.extra("")
	prev := d.local("id prev")
	d.step("prev is what the variable holds.", "prev location")
	same := d.step("If that is obj already, there is nothing to do.", "obj prev")
	poison := d.stepIf(poisons, "Put a bad pointer in the variable, so that a race crashes.", "location BAD_OBJECT")
	retain := d.step("Retain obj.", "objc_retain")
	store := d.step("Store obj in the variable.", "location obj")
	release := d.step("Release prev.", "objc_release")
	d.does(func(f *machine.Frame) uint64 {
		f.Set(prev, r.mem.U64(f.Get(location)))
		f.At(same)
		if f.Get(obj) == f.Get(prev) {
			return void
		}
		f.At(poison)
		if poisons {
			const badObject = 0x400000000000bad0
			r.mem.SetU64(f.Get(location), badObject)
		}
		f.At(retain)
		if !f.Is(locked) { // two threads can load one old value, and both release it
			r.Machine.BeforeStore(f.Get(location), heap.WordSize)
		}
		if f.Get(obj) != 0 || r.m.Observed() {
			r.Retain(f.Get(obj))
		}
		f.At(store)
		r.mem.SetU64(f.Get(location), f.Get(obj))
		f.At(release)
		r.Release(f.Get(prev))
		return void
	})
}
