package runtime

import (
	"cmp"
	"slices"

	"rtdb/heap"
	"rtdb/internal/pick"
	"rtdb/machine"
)

// One map leads from each object to a map of its own, which leads from a key to a policy and a value. They are
// DenseMaps. The releases that had the C++ library's maps get the same ones, but no variable shows them.

// The bits of an objc_AssociationPolicy.
const (
	setterMask, setterRetains, setterCopies = 0xff, 1, 3
	getterRetains, getterAutoreleases       = 1 << 8, 1 << 9
	// systemAssociation survives objc_removeAssociatedObjects, and is released last.
	systemAssociation = 1 << 16
)

// associationSize is that of an ObjcAssociation: a policy and then a value.
const associationSize = 2 * heap.WordSize

type associationRoutines struct {
	setAssociation, getAssociation, removeAssociations, markAssociated *machine.Function
}

func (r *Runtime) defineAssociationRoutines() {
	r.associations = r.Module.Data.Alloc(r.denseMaps.size, heap.WordSize)
	if r.Target.Source.DenseMapPairs {
		r.Machine.DefineSymbol(r.Module, machine.Symbol{Name: "objc::AssociationsManager::_mapStorage",
			Addr: r.associations, Size: r.denseMaps.size, Type: r.Types.Type("AssociationsHashMap")})
		r.defineSetAssociation()
	} else {
		r.defineOlderSetAssociation()
	}
	r.simple(&r.fn.markAssociated, "void objc_object::setHasAssociatedObjects(objc_object *this)",
		"Notes in the isa that the object has had an association, so that dealloc looks for them.", "isTaggedPointer",
		onArgument(r.noteFirstAssociation))
	r.defineGetAssociation()
	r.defineRemoveAssociations()
}

// An Association is one of an object's associated objects.
type Association struct{ Key, Value, Policy uint64 }

// Retains reports whether the association owns its value.
func (a Association) Retains() bool { return a.Policy&setterRetains != 0 }

func (r *Reader) ownerMap(addr uint64) denseMap {
	return denseMap{Reader: r, addr: addr, pairSize: heap.WordSize + r.denseMaps.size, disguised: true}
}

func (r *Reader) keyMap(addr uint64) denseMap {
	return denseMap{Reader: r, addr: addr, pairSize: heap.WordSize + associationSize}
}

// associationAt reads an ObjcAssociation, which has no key.
func (r *Reader) associationAt(addr uint64) Association {
	return Association{Policy: r.mem.U64(addr), Value: r.mem.U64(addr + heap.WordSize)}
}

// associationsIn gives what one object's map holds, in the order in which libobjc goes through it.
func (r *Reader) associationsIn(refs uint64) (all []Association) {
	for pair := range r.keyMap(refs).pairs() {
		a := r.associationAt(valueIn(pair))
		a.Key = r.mem.U64(pair)
		all = append(all, a)
	}
	if !r.Target.Source.DenseMapPairs {
		slices.SortFunc(all, byKey)
	}
	return all
}

func byKey(a, b Association) int { return cmp.Compare(a.Key, b.Key) }

// Associations returns an object's associated objects, by key.
func (r *Reader) Associations(obj uint64) []Association {
	owner := r.ownerMap(r.associations).get(obj)
	if owner == 0 {
		return nil
	}
	return slices.SortedFunc(slices.Values(r.associationsIn(valueIn(owner))), byKey)
}

// AssociationOwners returns the objects that have associated objects, by address.
func (r *Reader) AssociationOwners() (owners []uint64) {
	all := r.ownerMap(r.associations)
	for pair := range all.pairs() {
		owners = append(owners, all.key(pair))
	}
	slices.Sort(owners)
	return owners
}

func (r *Reader) mayHaveAssociations(obj uint64) bool {
	if r.IsTagged(obj) {
		return true
	}
	isa := r.mem.U64(obj)
	if !r.Target.Isa.Packed {
		return r.hasFlag(isa, flagHasAssociations)
	}
	return isa&r.isa.packed == 0 || isa&r.isa.hasAssoc != 0
}

// findOnStack sets an iterator as find would, and gives the key's pair or 0.
func (r *Runtime) findOnStack(f *machine.Frame, iterator machine.Var, d denseMap, key uint64) uint64 {
	pair := d.get(key)
	f.Set(iterator, r.onStack(cmp.Or(pair, d.end()), d.end()))
	return pair
}

// findAssociation gives an object's map and a key's pair in it, which is 0 if there is none.
func (r *Reader) findAssociation(obj, key uint64) (refs denseMap, pair uint64) {
	owner := r.ownerMap(r.associations).get(obj)
	if owner == 0 {
		return refs, 0
	}
	refs = r.keyMap(valueIn(owner))
	return refs, refs.get(key)
}

func (r *Runtime) releaseAssociation(a Association) {
	if a.Value != 0 && a.Retains() {
		r.Release(a.Value)
	}
}

// Associated is objc_getAssociatedObject.
func (r *Runtime) Associated(obj, key uint64) uint64 {
	r.Machine.Races.AcquireAt(obj)
	if !r.m.Observed() {
		_, pair := r.findAssociation(obj, key)
		if pair == 0 {
			return 0
		}
		if a := r.associationAt(valueIn(pair)); a.Policy&(getterRetains|getterAutoreleases) == 0 {
			return a.Value
		}
	}
	return r.fn.getAssociation.Call(obj, key)
}

func (r *Runtime) defineGetAssociation() {
	shown := r.Target.Source.DenseMapPairs
	d := r.declare(&r.fn.getAssociation, "id _object_get_associative_reference(id object, const void *key)",
		"Gives the value that is stored under the object and a key, or nil.")
	const object, key = 0, 1
	association := d.localIf(shown, "ObjcAssociation association")
	associations := d.localIf(shown, "AssociationsHashMap &associations")
	i := d.localIf(shown, "AssociationsHashMap::iterator i")
	refs := d.localIf(shown, "ObjectAssociationMap &refs")
	j := d.localIf(shown, "ObjectAssociationMap::iterator j")
	d.step("Take the process's map, which has a map for each object.", "AssociationsHashMap associations")
	findOwner := d.step("Find the object's map.", "i associations find")
	findKey := d.step("If it has one, find key in that.", "j refs find")
	take := d.step("If key is there, take its value, and retain that if its policy is atomic.", "j second")
	done := d.step("Return the value or nil. One that was retained is autoreleased.",
		pick.If(shown, "autoreleaseReturnedValue", "OBJC_ASSOCIATION_GETTER_AUTORELEASE"))
	d.does(func(f *machine.Frame) uint64 {
		f.Set(association, r.onStack(0, 0))
		f.Set(associations, r.associations)
		f.At(findOwner)
		pair := r.findOnStack(f, i, r.ownerMap(f.Get(associations)), f.Get(object))
		if pair != 0 {
			f.Set(refs, valueIn(pair))
			f.At(findKey)
			pair = r.findOnStack(f, j, r.keyMap(f.Get(refs)), f.Get(key))
		}
		if pair != 0 {
			f.At(take)
			r.mem.Copy(f.Get(association), valueIn(pair), associationSize)
			if a := r.associationAt(f.Get(association)); a.Policy&getterRetains != 0 {
				r.Retain(a.Value)
			}
		}
		f.At(done)
		a := r.associationAt(f.Get(association))
		if a.Policy&getterAutoreleases != 0 {
			r.Autorelease(a.Value)
		}
		return a.Value
	})
}

// RemoveAssociations is objc_removeAssociatedObjects.
func (r *Runtime) RemoveAssociations(obj uint64) {
	if obj != 0 && r.mayHaveAssociations(obj) {
		r.removeAssociations(obj, false)
	}
}

func (r *Runtime) removeAssociations(obj uint64, deallocating bool) {
	r.fn.removeAssociations.Call(obj, machine.Bool(deallocating))
}

func (r *Runtime) defineRemoveAssociations() {
	shown, keepsSystem := r.Target.Source.DenseMapPairs, r.Target.Objects.SystemAssociations
	name := pick.If(r.Target.Functions.SpellsAssociations, "_object_remove_associations", "_object_remove_assocations")
	d := r.declare(&r.fn.removeAssociations, "void "+name+"(id object, bool deallocating)",
		"Takes out all of an object's associations, and releases their values.")
	const object, deallocating = 0, 1
	if !keepsSystem {
		d.takes(object)
	}
	refs := d.localIf(shown, "ObjectAssociationMap refs")
	associations := d.localIf(shown, "AssociationsHashMap &associations")
	i := d.localIf(shown, "AssociationsHashMap::iterator i")
	d.step("Take the process's map, which has a map for each object.", "AssociationsHashMap associations")
	find := d.step("Find the object's map.", "i associations find")
	take := d.step("If it has one, take that out.", "i second")
	release := d.step("Release each value that its policy retained.", pick.If(shown, "for auto i refs", "ReleaseValue"))
	d.does(func(f *machine.Frame) uint64 {
		f.Set(associations, r.associations)
		f.At(find)
		owners := r.ownerMap(f.Get(associations))
		owner := r.findOnStack(f, i, owners, f.Get(object))
		if owner == 0 {
			return void
		}
		f.At(take)
		f.Set(refs, r.m.Alloca(r.denseMaps.size))
		r.mem.Copy(f.Get(refs), valueIn(owner), r.denseMaps.size)
		r.erasePair(owners, owner)
		f.At(release)
		var system []Association
		for _, a := range r.associationsIn(f.Get(refs)) {
			if keepsSystem && a.Policy&systemAssociation != 0 {
				system = append(system, a)
			} else {
				r.releaseAssociation(a)
			}
		}
		for _, a := range system {
			if f.Is(deallocating) {
				r.releaseAssociation(a)
			} else {
				r.storeAssociation(valueIn(r.addAssociation(f.Get(object), a.Key)), a)
			}
		}
		r.freeIfOwned(r.mem.U64(f.Get(refs)))
		return void
	})
}
