package runtime

import (
	"rtdb/internal/pick"
	"rtdb/machine"
)

// This file has the routines that store and load weak variables. weakregister.go lists them, in the
// tables of weaktable.go.

type weakRoutines struct {
	storeWeak, exportedStoreWeak, initWeak, destroyWeak, loadWeak, loadWeakRetained, copyWeak *machine.Function
	weakRegister, weakUnregister, weakClear, setWeaklyReferenced                              *machine.Function
	insertEntry, removeEntry, growWeakTable, compactWeakTable, resizeWeakTable                *machine.Function
	appendReferrer, removeReferrer, growReferrers                                             *machine.Function
}

// What registering does with an object that is being deallocated, as WeakRegisterDeallocatingOptions numbers it.
// Older releases have a bool for the first two.
const (
	dyingGivesNil = iota
	dyingCrashes
	dyingIsNotChecked
)

// StoreWeak is objc_storeWeak.
func (r *Runtime) StoreWeak(variable, obj uint64) uint64 {
	return r.fn.exportedStoreWeak.Call(variable, obj)
}

// LoadWeak is objc_loadWeak.
func (r *Runtime) LoadWeak(variable uint64) uint64 { return r.fn.loadWeak.Call(variable) }

func (r *Runtime) defineWeakRoutines() {
	const location, newObj = 0, 1
	store := func(into **machine.Function, name, doc string, haveOld, dying uint64) {
		r.simple(into, "id "+name+"(id *location, id newObj)", doc, "storeWeak", func(f *machine.Frame) uint64 {
			if haveOld == 0 && f.Get(newObj) == 0 {
				r.mem.SetU64(f.Get(location), 0)
				return 0
			}
			return r.fn.storeWeak.Call(f.Get(location), f.Get(newObj), haveOld, 1, dying)
		})
	}
	const initDoc = "Registers a new weak variable in its object's side table."
	store(&r.fn.initWeak, "objc_initWeak", initDoc, 0, dyingCrashes)
	store(nil, "objc_initWeakOrNil", initDoc, 0, dyingGivesNil)
	store(&r.fn.exportedStoreWeak, "objc_storeWeak", storeWeakDoc, 1, dyingCrashes)
	store(nil, "objc_storeWeakOrNil", storeWeakDoc, 1, dyingGivesNil)
	r.simple(&r.fn.destroyWeak, "void objc_destroyWeak(id *location)", "Unregisters a weak variable.", "storeWeak",
		func(f *machine.Frame) uint64 { return r.fn.storeWeak.Call(f.Get(location), 0, 1, 0, dyingGivesNil) })
	r.simple(&r.fn.loadWeak, "id objc_loadWeak(id *location)", "Reads a weak variable and autoreleases its object.",
		"objc_loadWeakRetained",
		func(f *machine.Frame) uint64 { return r.Autorelease(r.fn.loadWeakRetained.Call(f.Get(location))) })
	r.defineStoreWeak()
	r.defineLoadWeakRetained()
	r.defineCopyWeak()
	r.defineMoveWeak()
	r.defineWeakRegister()
	r.defineWeakUnregister()
	r.defineWeakClear()
	r.defineSetWeaklyReferenced()
	r.defineWeakTableRoutines()
}

const storeWeakDoc = "Unregisters a weak variable from its old object and registers it with the new one."

func (r *Runtime) defineStoreWeak() {
	d := r.declare(&r.fn.storeWeak, "id storeWeak(id *location, objc_object *newObj)", storeWeakDoc)
	const location, newObj = 0, 1
	haveOld := d.extra("bool haveOld")
	haveNew := d.extra("bool haveNew")
	crash := d.extra("bool crashIfDeallocating")
	oldObj := d.local("id oldObj")
	oldTable := d.local("SideTable *oldTable")
	newTable := d.local("SideTable *newTable")
	cls := d.local("Class cls")
	d.step("If haveOld, oldObj is what the variable holds, and oldTable is its side table.", "if haveOld")
	findNew := d.step("If haveNew, newTable is the side table of newObj.", "if haveNew")
	initialize := d.step("If newObj's class cls is not yet initialized, send it +initialize.", "haveNew newObj")
	unregister := d.step("If haveOld, take the variable off the list of oldObj.", "weak_unregister_no_lock")
	register := d.step("If haveNew, put it on the list of newObj. That gives nil for an object that refuses.",
		"weak_register_no_lock")
	mark := d.step("  Mark newObj as weakly referenced.", "setWeaklyReferenced_nolock")
	store := d.step("  Store newObj in the variable, without retaining it.", "location newObj")
	done := d.step("Return newObj.", "return newObj")
	d.does(func(f *machine.Frame) uint64 {
		f.Set(oldTable, 0)
		if f.Is(haveOld) {
			f.Set(oldObj, r.mem.U64(f.Get(location)))
			f.Set(oldTable, r.sideTableFor(f.Get(oldObj)))
		}
		f.At(findNew)
		f.Set(newTable, 0)
		if f.Is(haveNew) {
			f.Set(newTable, r.sideTableFor(f.Get(newObj)))
		}
		f.At(initialize)
		if f.Get(newObj) != 0 {
			f.Set(cls, r.ClassOf(f.Get(newObj)))
			if f.Get(cls) != 0 && r.isCustom(f.Get(cls), retainGroup) { // only an initialized class has the defaults
				r.initializeIfNeeded(r.Realize(f.Get(cls)), f.Get(newObj))
			}
		}
		f.At(unregister)
		if f.Is(haveOld) && f.Get(oldTable) != 0 {
			r.fn.weakUnregister.Call(f.Get(oldTable)+r.sideTables.weakTable, f.Get(oldObj), f.Get(location))
		}
		f.At(register)
		if f.Is(haveNew) {
			table := f.Get(newTable) + r.sideTables.weakTable
			f.Set(newObj, r.fn.weakRegister.Call(table, f.Get(newObj), f.Get(location), f.Get(crash)))
			f.At(mark)
			if r.isInMemory(f.Get(newObj)) {
				r.fn.setWeaklyReferenced.Call(f.Get(newObj))
			}
			f.At(store)
			r.mem.SetU64(f.Get(location), f.Get(newObj))
			r.Machine.Races.ReleaseAt(f.Get(location))
		}
		f.At(done)
		if r.isInMemory(f.Get(newObj)) {
			r.notifyOwnCounter(f.Get(newObj), "_setWeaklyReferenced")
		}
		return f.Get(newObj)
	})
}

// notifyOwnCounter calls a method of an instance that does its own counting, if it has or can resolve one.
func (r *Runtime) notifyOwnCounter(obj uint64, selector string) {
	if !r.Target.Objects.NotifiesOwnCounters || !r.countsItself(obj) || r.IsClass(obj) {
		return
	}
	sel := r.Sel(selector)
	imp := r.Implementation(r.Isa(obj), sel)
	if imp != r.ForwardIMP(false) {
		r.callPointer(imp, obj, sel)
	}
}

// askWeak asks an object that does its own counting, by a direct call. One with no such method says no.
func (r *Runtime) askWeak(obj, sel uint64) bool {
	if !r.Target.Objects.NotifiesOwnCounters {
		imp := r.Implementation(r.Isa(obj), sel)
		return imp != r.ForwardIMP(false) && machine.IsTrue(r.callPointer(imp, obj, sel))
	}
	imp := r.callLookUp(r.fn.lookUpOrForward, search{obj, sel, r.Isa(obj)}, 0)
	return imp != r.forwardEntry && machine.IsTrue(r.callPointer(imp, obj, sel))
}

func (r *Runtime) defineLoadWeakRetained() {
	checks := r.Target.Objects.ChecksWeakLoads
	d := r.declare(&r.fn.loadWeakRetained, "id objc_loadWeakRetained(id *location)",
		"Retains a weak variable's object, or gives nil if that is being deallocated.")
	const location = 0
	obj := d.local("id obj")
	result := d.local("id result")
	cls := d.local("Class cls")
	table := d.local("SideTable *table")
	d.step("obj is what the variable holds. Nil and a tagged pointer are returned as they are.", "obj location")
	find := d.step("table is its side table.", "table SideTables")
	check := d.stepIf(checks, "Report a variable that the table does not know of.", "weak_entry_for_referent")
	start := d.step("result starts as obj, and cls is its class.", "result obj")
	plain := d.step("If the class overrides no part of counting, try to retain obj.", "hasCustomRR")
	ask := d.step("Otherwise send it -retainWeakReference.", "isInitialized")
	done := d.step("Return result, which is nil if obj was not retained.", "return result")
	d.does(func(f *machine.Frame) uint64 {
		r.Machine.Races.AcquireAt(f.Get(location))
		f.Set(obj, r.mem.U64(f.Get(location)))
		if !r.isInMemory(f.Get(obj)) {
			return f.Get(obj)
		}
		f.At(find)
		f.Set(table, r.sideTableFor(f.Get(obj)))
		f.At(check)
		if checks && r.weakEntry(f.Get(table)+r.sideTables.weakTable, f.Get(obj)) == 0 {
			r.scanWeakTables()
			r.Inform("Weak reference loaded from %#x contains %#x which is not in the weak references table",
				f.Get(location), f.Get(obj))
			return r.Retain(f.Get(obj))
		}
		f.At(start)
		f.Set(result, f.Get(obj))
		f.Set(cls, r.Isa(f.Get(obj)))
		f.At(plain)
		var retained bool
		if !r.isCustom(f.Get(cls), retainGroup) {
			retained = r.fn.tryRetain.Call(f.Get(obj)) != 0
		} else {
			f.At(ask)
			r.initializeIfNeeded(r.Realize(f.Get(cls)), f.Get(obj))
			retained = r.askWeak(f.Get(obj), r.sel.retainWeak)
		}
		if !retained {
			f.Set(result, 0)
		}
		f.At(done)
		return f.Get(result)
	})
}

func (r *Runtime) defineCopyWeak() {
	d := r.declare(&r.fn.copyWeak, "void objc_copyWeak(id *dst, id *src)",
		"Registers a new weak variable with another's object.")
	const dst, src = 0, 1
	obj := d.local("id obj")
	d.step("obj is the object of src, retained.", "objc_loadWeakRetained")
	register := d.step("Make dst a weak reference to it.", "objc_initWeak")
	release := d.step("Release obj.", "objc_release")
	d.does(func(f *machine.Frame) uint64 {
		f.Set(obj, r.fn.loadWeakRetained.Call(f.Get(src)))
		f.At(register)
		r.fn.initWeak.Call(f.Get(dst), f.Get(obj))
		f.At(release)
		r.Release(f.Get(obj))
		return void
	})
}

func (r *Runtime) defineMoveWeak() {
	inPlace := r.Target.Objects.MovesWeakInPlace
	d := r.declare(nil, "void objc_moveWeak(id *dst, id *src)", "Registers a new weak variable in place of another.")
	const dst, src = 0, 1
	obj := d.localIf(inPlace, "id obj")
	d.step(pick.If(inPlace, "obj is what src holds.", "Copy src to dst."), pick.If(inPlace, "obj src", "objc_copyWeak"))
	unregister := d.step("Unregister src.", pick.If(inPlace, "weak_unregister_no_lock", "objc_destroyWeak"))
	register := d.stepIf(inPlace, "Register dst, and store obj there.", "weak_register_no_lock")
	reset := d.step("Set src to nil.", "src nil")
	d.does(func(f *machine.Frame) uint64 {
		if inPlace {
			f.Set(obj, r.mem.U64(f.Get(src)))
			f.At(unregister)
			table := r.sideTableFor(f.Get(obj)) + r.sideTables.weakTable
			r.fn.weakUnregister.Call(table, f.Get(obj), f.Get(src))
			f.At(register)
			r.mem.SetU64(f.Get(dst), r.fn.weakRegister.Call(table, f.Get(obj), f.Get(dst), dyingIsNotChecked))
		} else {
			r.fn.copyWeak.Call(f.Get(dst), f.Get(src))
			f.At(unregister)
			r.fn.destroyWeak.Call(f.Get(src))
		}
		f.At(reset)
		r.mem.SetU64(f.Get(src), 0)
		return void
	})
}

func (r *Reader) isWeaklyReferenced(obj uint64) bool {
	if isa := r.mem.U64(obj); isa&r.isa.packed != 0 {
		return isa&r.isa.weak != 0
	}
	return r.sideTableBits(obj)&sideTableWeak != 0
}

func (r *Runtime) defineSetWeaklyReferenced() {
	d := r.declare(&r.fn.setWeaklyReferenced, "void objc_object::setWeaklyReferenced_nolock(objc_object *this)",
		"Marks the object, so that its weak references are cleared when it goes.")
	const this = 0
	oldisa := d.local("isa_t oldisa")
	newisa := d.local("isa_t newisa")
	d.step("oldisa is the object's isa, and newisa a copy to change.", "oldisa LoadExclusive")
	raw := d.step("With a raw isa, the mark goes in the side table.", "nonpointer")
	mark := d.step("Unless weakly_referenced is set already, set it in newisa.", "if weakly_referenced")
	store := d.step("Store newisa in the object.", "StoreExclusive")
	d.does(func(f *machine.Frame) uint64 {
		f.Set(oldisa, r.mem.U64(f.Get(this)))
		f.Set(newisa, f.Get(oldisa))
		f.At(raw)
		if f.Get(newisa)&r.isa.packed == 0 {
			value := r.sideTableValue(r.sideTableFor(f.Get(this)), f.Get(this))
			r.mem.SetU64(value, r.mem.U64(value)|sideTableWeak)
			return void
		}
		f.At(mark)
		if f.Get(newisa)&r.isa.weak == 0 {
			f.Set(newisa, f.Get(newisa)|r.isa.weak)
			f.At(store)
			r.mem.SetU64(f.Get(this), f.Get(newisa))
		}
		return void
	}).MakeLeaf()
}

// scanWeakTables logs each weak variable that no longer holds the object that it is registered for.
func (r *Runtime) scanWeakTables() {
	s := &r.sideTables
	for stripe := range r.Target.Isa.SideTables {
		table := s.base + stripe*s.size + s.weakTable
		for i := range r.hashSize(&s.table, table) {
			obj := disguise(r.mem.U64(r.mem.U64(table+s.table.slots) + i*s.table.slotSize))
			if obj == 0 {
				continue
			}
			for _, variable := range r.WeakReferrers(obj) {
				if held := r.mem.U64(variable); held != obj {
					r.Inform("Weak reference at %#x contains %#x, should contain %#x", variable, held, obj)
				}
			}
		}
	}
}
