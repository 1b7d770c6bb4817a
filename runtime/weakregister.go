package runtime

import (
	"rtdb/heap"
	"rtdb/internal/pick"
	"rtdb/machine"
)

// This file has the routines that add a weak variable to its object's list, take it off, and clear the list.

func (r *Runtime) defineWeakRegister() {
	option := pick.If(r.Target.Objects.MovesWeakInPlace, "WeakRegisterDeallocatingOptions deallocatingOptions",
		"bool crashIfDeallocating")
	d := r.declare(&r.fn.weakRegister,
		"id weak_register_no_lock(weak_table_t *weak_table, id referent_id, id *referrer_id, "+option+")",
		"Adds a weak variable to the list of those that point at an object.")
	const table, referentID, referrerID, dying = 0, 1, 2, 3
	referent := d.local("objc_object *referent")
	referrer := d.local("objc_object **referrer")
	deallocating := d.local("bool deallocating")
	entry := d.local("weak_entry_t *entry")
	newEntry := d.local("weak_entry_t new_entry")
	d.step("referent is the object, and referrer the address of the variable.", "referent referent_id")
	skip := d.step("Nil and a tagged pointer never go away, so they are not listed.", "return referent_id")
	ask := d.step("deallocating says whether the object is on its way out, or refuses weak references.", "hasCustomRR")
	refuse := d.step("If so, crash or give nil, as the caller asked.", "if deallocating")
	find := d.step("entry is the object's entry in the table, if it has one.", "weak_entry_for_referent")
	add := d.step("  Add referrer to that.", "append_referrer")
	create := d.step("Otherwise new_entry lists just referrer.", "weak_entry_t new_entry")
	grow := d.step("  Make room in the table, if need be.", "weak_grow_maybe")
	insert := d.step("  Copy new_entry into it.", "weak_entry_insert")
	done := d.step("Return the object.", "return referent_id")
	d.does(func(f *machine.Frame) uint64 {
		f.Set(referent, f.Get(referentID))
		f.Set(referrer, f.Get(referrerID))
		f.At(skip)
		if !r.isInMemory(f.Get(referent)) {
			return f.Get(referentID)
		}
		if f.Get(dying) != dyingIsNotChecked {
			f.At(ask)
			f.SetBool(deallocating, !r.allowsWeak(f.Get(referent)))
			f.At(refuse)
			if f.Is(deallocating) && f.Get(dying) == dyingCrashes {
				r.Fatal("Cannot form weak reference to instance (%#x) of class %s. It is possible that this object "+
					"was over-released, or is in the process of deallocation.",
					f.Get(referent), r.ClassName(r.Isa(f.Get(referent))))
			}
			if f.Is(deallocating) {
				return 0
			}
		}
		f.At(find)
		f.Set(entry, r.weakEntry(f.Get(table), f.Get(referent)))
		if f.Get(entry) != 0 {
			f.At(add)
			r.fn.appendReferrer.Call(f.Get(entry), f.Get(referrer))
		} else {
			f.At(create)
			f.Set(newEntry, r.onStack(disguise(f.Get(referent)), disguise(f.Get(referrer)), 0, 0, 0))
			f.At(grow)
			r.fn.growWeakTable.Call(f.Get(table))
			f.At(insert)
			r.fn.insertEntry.Call(f.Get(table), f.Get(newEntry))
		}
		f.At(done)
		return f.Get(referentID)
	})
}

func (r *Runtime) allowsWeak(obj uint64) bool {
	if r.countsItself(obj) {
		return r.askWeak(obj, r.sel.allowsWeak)
	}
	return r.fn.isDeallocating.Call(obj) == 0
}

func (r *Runtime) defineWeakUnregister() {
	d := r.declare(&r.fn.weakUnregister,
		"void weak_unregister_no_lock(weak_table_t *weak_table, id referent_id, id *referrer_id)",
		"Takes a weak variable off the list of those that point at an object.")
	const table, referentID, referrerID = 0, 1, 2
	referent := d.local("objc_object *referent")
	referrer := d.local("objc_object **referrer")
	entry := d.local("weak_entry_t *entry")
	empty := d.local("bool empty")
	d.step("referent is the object, and referrer the address of the variable.", "referent referent_id")
	find := d.step("entry is the object's entry in the table. With none, there is nothing to do.",
		"weak_entry_for_referent")
	remove := d.step("Take referrer out of entry.", "remove_referrer")
	test := d.step("empty says whether entry lists no variable now.", "bool empty")
	drop := d.step("If so, take entry out of the table.", "if empty")
	d.does(func(f *machine.Frame) uint64 {
		f.Set(referent, f.Get(referentID))
		f.Set(referrer, f.Get(referrerID))
		if f.Get(referent) == 0 {
			return void
		}
		f.At(find)
		f.Set(entry, r.weakEntry(f.Get(table), f.Get(referent)))
		if f.Get(entry) == 0 {
			return void
		}
		f.At(remove)
		r.fn.removeReferrer.Call(f.Get(entry), f.Get(referrer))
		f.At(test)
		f.SetBool(empty, r.isEmptyEntry(f.Get(entry)))
		f.At(drop)
		if f.Is(empty) {
			r.fn.removeEntry.Call(f.Get(table), f.Get(entry))
		}
		return void
	}).MakeLeaf()
}

func (r *Runtime) defineWeakClear() {
	d := r.declare(&r.fn.weakClear, "void weak_clear_no_lock(weak_table_t *weak_table, id referent_id)",
		"Sets every weak variable that points at the object to nil.")
	const table, referentID = 0, 1
	referent := d.local("objc_object *referent")
	entry := d.local("weak_entry_t *entry")
	referrers := d.local("weak_referrer_t *referrers")
	count := d.local("size_t count")
	i := d.local("size_t i")
	referrer := d.local("objc_object **referrer")
	d.step("referent is the object.", "referent referent_id")
	find := d.step("entry is its entry in the table. With none, there is nothing to do.", "weak_entry_for_referent")
	list := d.step("referrers is the entry's list, in line or not, which has room for count.", "out_of_line")
	next := d.step("For each i, referrer is the address of a variable, or nil:", "referrer referrers i")
	reset := d.step("  Set the variable to nil, or complain if it points at another object.", "referrer referent")
	remove := d.step("Take entry out of the table.", "weak_entry_remove")
	d.does(func(f *machine.Frame) uint64 {
		f.Set(referent, f.Get(referentID))
		f.At(find)
		f.Set(entry, r.weakEntry(f.Get(table), f.Get(referent)))
		if f.Get(entry) == 0 {
			return void
		}
		f.At(list)
		first, size := r.referrerSpan(f.Get(entry))
		f.Set(referrers, first)
		f.Set(count, size)
		for range counting(f, i, count) {
			f.At(next)
			f.Set(referrer, disguise(r.mem.U64(f.Get(referrers)+heap.WordSize*f.Get(i))))
			if f.Get(referrer) != 0 {
				f.At(reset)
				r.clearWeakVariable(f.Get(referrer), f.Get(referent))
			}
		}
		f.At(remove)
		return r.fn.removeEntry.Call(f.Get(table), f.Get(entry))
	})
}

func (r *Runtime) clearWeakVariable(variable, obj uint64) {
	if held := r.mem.U64(variable); held == obj {
		r.mem.SetU64(variable, 0)
	} else if held != 0 {
		r.weakError("__weak variable at %#x holds %#x instead of %#x.", variable, held, obj)
	}
}

func (r *Runtime) weakError(format string, args ...any) {
	format += " This is probably incorrect use of objc_storeWeak() and objc_loadWeak()."
	if !r.env.weakErrors.fatal {
		format += " Break on objc_weak_error to debug."
	}
	if !r.Target.Logs.HasLevels {
		format += "\n"
	}
	r.complain(r.env.weakErrors, format, args...)
	r.fn.weakError.Call()
}
