package runtime

import (
	"rtdb/heap"
	"rtdb/machine"
)

// Setting an association takes hold of the new value first, swaps it into the maps, and releases the old one last,
// because that may run a -dealloc which uses the maps too. objc4 rewrote the function along with its maps, so there are
// two outlines.

// Associate is objc_setAssociatedObject.
func (r *Runtime) Associate(obj, key, value, policy uint64) {
	if !r.tryReplaceAssociation(obj, Association{key, value, policy}) {
		r.fn.setAssociation.Call(obj, key, value, policy)
	}
}

// tryReplaceAssociation stands in for the routine while nothing observes it, if the key has a value already and none
// of the program's code would run. It changes nothing when it reports false.
func (r *Runtime) tryReplaceAssociation(obj uint64, a Association) bool {
	if r.m.Observed() || a.Value == 0 || a.Policy&setterMask > setterRetains {
		return false
	}
	_, pair := r.findAssociation(obj, a.Key)
	if pair == 0 || r.hasFlag(r.ClassOf(obj), flagForbidsAssociations) {
		return false
	}
	old := r.associationAt(valueIn(pair))
	if a.Retains() && !r.TryRetain(a.Value) {
		return false
	}
	if old.Retains() && !r.TryRelease(old.Value) {
		r.releaseAssociation(a)
		return false
	}
	r.Machine.Races.ReleaseAt(obj)
	r.storeAssociation(valueIn(pair), a)
	return true
}

const (
	setAssociation    = "void _object_set_associative_reference(id object, const void *key, id value, uintptr_t policy)"
	setAssociationDoc = "Stores a value under the object and a key, or with nil takes one out."
)

func (r *Runtime) defineSetAssociation() {
	marksLast := r.Target.Objects.SystemAssociations
	d := r.declare(&r.fn.setAssociation, setAssociation, setAssociationDoc)
	const object, key, value, policy = 0, 1, 2, 3
	disguised := d.local("DisguisedPtr<objc_object> disguised")
	association := d.local("ObjcAssociation association")
	isFirst := d.localIf(marksLast, "bool isFirstAssociation")
	associations := d.local("AssociationsHashMap &associations")
	refsResult := d.local("AssociationsHashMap::emplaced refs_result")
	refs := d.local("ObjectAssociationMap &refs")
	result := d.local("ObjectAssociationMap::emplaced result")
	refsIt := d.local("AssociationsHashMap::iterator refs_it")
	it := d.local("ObjectAssociationMap::iterator it")
	d.step("Return if object and value are nil. Abort if the class forbids associations.", "if object value")
	wrap := d.step("disguised stands for object, and association holds policy and value.", "DisguisedPtr disguised")
	acquire := d.step("Retain or copy the value, as the policy says.", "acquireValue")
	open := d.step("associations is the process's map, which has a map for each object.", "AssociationsHashMap")
	addOwner := d.step("If there is a value, find the object's map or add one:", "refs_result try_emplace")
	own := d.step("  refs is that map. refs_result.second says whether it is new.", "if refs_result second")
	addKey := d.step("  If refs lacks key, move association there. result.second says so.", "result try_emplace key")
	replace := d.step("  Otherwise swap association with the one that is there.", "if result second")
	findOwner := d.step("If value is nil, find the object's map, refs:", "refs_it find")
	findKey := d.step("  Find key in it.", "it refs find key")
	eraseKey := d.step("  Swap association with the one that is there, and erase key.", "association swap it")
	eraseOwner := d.step("  If refs is now empty, erase the object too.", "refs size")
	mark := d.stepIf(marksLast, "If this is the object's first association, note that in its isa.",
		"if isFirstAssociation")
	release := d.step("Release the old value, which association now holds, if its policy retained it.",
		"releaseHeldValue")

	store := func(f *machine.Frame) {
		f.At(addOwner)
		owners := r.ownerMap(f.Get(associations))
		owner, added := r.emplace(owners, disguise(f.Get(disguised)))
		f.Set(refsResult, r.onStack(owner, owners.end(), machine.Bool(added)))
		f.At(own)
		f.SetBool(isFirst, added)
		if added && !marksLast {
			r.fn.markAssociated.Call(f.Get(object))
		}
		f.Set(refs, valueIn(owner))
		f.At(addKey)
		pair, added := r.emplace(r.keyMap(f.Get(refs)), f.Get(key))
		f.Set(result, r.onStack(pair, r.keyMap(f.Get(refs)).end(), machine.Bool(added)))
		if added {
			r.swapAssociations(f.Get(association), valueIn(pair))
		}
		f.At(replace)
		if !added {
			r.swapAssociations(f.Get(association), valueIn(pair))
		}
	}
	remove := func(f *machine.Frame) {
		f.At(findOwner)
		owners := r.ownerMap(f.Get(associations))
		owner := r.findOnStack(f, refsIt, owners, disguise(f.Get(disguised)))
		if owner == 0 {
			return
		}
		f.Set(refs, valueIn(owner))
		f.At(findKey)
		pair := r.findOnStack(f, it, r.keyMap(f.Get(refs)), f.Get(key))
		if pair == 0 {
			return
		}
		f.At(eraseKey)
		r.swapAssociations(f.Get(association), valueIn(pair))
		r.erasePair(r.keyMap(f.Get(refs)), pair)
		f.At(eraseOwner)
		if r.keyMap(f.Get(refs)).size() == 0 {
			r.erasePair(owners, owner)
		}
	}
	d.does(func(f *machine.Frame) uint64 {
		if !r.checkAssociation(f.Get(object), f.Get(value)) {
			return void
		}
		f.At(wrap)
		f.Set(disguised, disguise(f.Get(object)))
		f.Set(association, r.onStack(f.Get(policy), f.Get(value)))
		f.At(acquire)
		r.mem.SetU64(f.Get(association)+heap.WordSize, r.acquire(r.associationAt(f.Get(association))))
		f.SetBool(isFirst, false)
		f.At(open)
		r.Machine.Races.ReleaseAt(f.Get(object))
		f.Set(associations, r.associations)
		if f.Get(value) != 0 {
			store(f)
		} else {
			remove(f)
		}
		f.At(mark)
		if marksLast && f.Is(isFirst) {
			r.fn.markAssociated.Call(f.Get(object))
		}
		f.At(release)
		r.releaseAssociation(r.associationAt(f.Get(association)))
		return void
	})
}

func (r *Runtime) defineOlderSetAssociation() {
	d := r.declare(&r.fn.setAssociation, setAssociation, setAssociationDoc)
	const object, key, value, policy = 0, 1, 2, 3
	old := d.local("ObjcAssociation old_association")
	newValue := d.local("id new_value")
	disguised := d.local("uintptr_t disguised_object")
	d.step("old_association is empty for now.", "old_association 0 nil")
	acquire := d.step("new_value is value, retained or copied as the policy says.", "new_value acquireValue")
	hide := d.step("disguised_object stands for object in the process's map.", "disguised_object DISGUISE")
	store := d.step("If there is a new_value, store it under key in the object's map, which may be new.",
		"if new_value")
	remove := d.step("Otherwise erase key. Either way old_association is what was there.", "refs erase")
	release := d.step("Release its value, if its policy retained it.", "old_association hasValue")
	d.does(func(f *machine.Frame) uint64 {
		if !r.checkAssociation(f.Get(object), f.Get(value)) {
			return void
		}
		f.Set(old, r.onStack(0, 0))
		f.At(acquire)
		f.Set(newValue, r.acquire(Association{Value: f.Get(value), Policy: f.Get(policy)}))
		f.At(hide)
		r.Machine.Races.ReleaseAt(f.Get(object))
		f.Set(disguised, ^f.Get(object))
		f.At(store)
		if f.Get(newValue) != 0 {
			pair := r.addAssociation(^f.Get(disguised), f.Get(key))
			r.swapAssociations(f.Get(old), valueIn(pair))
			r.storeAssociation(valueIn(pair), Association{Value: f.Get(newValue), Policy: f.Get(policy)})
		} else {
			f.At(remove)
			if refs, pair := r.findAssociation(^f.Get(disguised), f.Get(key)); pair != 0 {
				r.swapAssociations(f.Get(old), valueIn(pair))
				r.erasePair(refs, pair)
			}
		}
		f.At(release)
		r.releaseAssociation(r.associationAt(f.Get(old)))
		return void
	})
}

// checkAssociation reports whether there is anything to set.
func (r *Runtime) checkAssociation(obj, value uint64) bool {
	if obj == 0 && value == 0 {
		return false
	}
	if cls := r.ClassOf(obj); r.hasFlag(cls, flagForbidsAssociations) {
		r.Fatal("objc_setAssociatedObject called on instance (%#x) of class %s which does not allow associated objects",
			obj, r.ClassName(cls))
	}
	return true
}

// acquire gives the value that an association is to keep.
func (r *Runtime) acquire(a Association) uint64 {
	switch {
	case a.Value != 0 && a.Policy&setterMask == setterRetains:
		return r.Retain(a.Value)
	case a.Value != 0 && a.Policy&setterMask == setterCopies:
		return r.Send(a.Value, r.sel.copy)
	}
	return a.Value
}

func (r *Runtime) swapAssociations(a, b uint64) {
	was := r.associationAt(a)
	r.mem.Copy(a, b, associationSize)
	r.storeAssociation(b, was)
}

func (r *Runtime) storeAssociation(addr uint64, a Association) {
	r.mem.SetU64(addr, a.Policy)
	r.mem.SetU64(addr+heap.WordSize, a.Value)
}

// addAssociation gives a key's pair in an object's map. Either may be new.
func (r *Runtime) addAssociation(obj, key uint64) uint64 {
	owner, added := r.emplace(r.ownerMap(r.associations), obj)
	pair, _ := r.emplace(r.keyMap(valueIn(owner)), key)
	if added {
		r.fn.markAssociated.Call(obj)
	}
	return pair
}

// noteFirstAssociation is setHasAssociatedObjects.
func (r *Runtime) noteFirstAssociation(obj uint64) {
	if r.IsTagged(obj) {
		return
	}
	isa := r.mem.U64(obj)
	if isa&r.isa.packed != 0 {
		r.mem.SetU64(obj, isa|r.isa.hasAssoc)
		return
	}
	if !r.Target.Isa.Packed {
		r.setFlag(r.Realize(isa), flagHasAssociations, true)
	}
	r.notifyOwnCounter(obj, "_noteAssociatedObjects")
}
