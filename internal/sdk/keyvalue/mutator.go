package keyvalue

import (
	"slices"

	"rtdb/internal/sdk/foundation"
)

// A mutator is a method by which an object lets a to-many key be changed, such as
// insertObject:inItemsAtIndex:. Observing overrides each, as it does a setter.
type mutator struct {
	pattern string // for accessorName
	// function is the name of the override.
	function string
	kind     changeKind  // for an array or an ordered set
	mutation setMutation // for a set
	// objectsAt and indexesAt say which arguments those are, or are 0.
	objectsAt, indexesAt int
	isPlural             bool
}

// setMutation is an NSKeyValueSetMutationKind.
type setMutation uint64

const (
	unionMutation setMutation = iota + 1
	minusMutation
	intersectMutation
	replaceMutation
)

var (
	insertOne   = mutator{"insertObject:in%sAtIndex:", "InsertObjectAtIndex", insertion, 0, 2, 3, false}
	insertMany  = mutator{"insert%s:atIndexes:", "InsertObjectsAtIndexes", insertion, 0, 2, 3, true}
	removeOne   = mutator{"removeObjectFrom%sAtIndex:", "RemoveObjectAtIndex", removal, 0, 0, 2, false}
	removeMany  = mutator{"remove%sAtIndexes:", "RemoveObjectsAtIndexes", removal, 0, 0, 2, true}
	replaceOne  = mutator{"replaceObjectIn%sAtIndex:withObject:", "ReplaceObjectAtIndex", replacement, 0, 3, 2, false}
	replaceMany = mutator{"replace%sAtIndexes:with%s:", "ReplaceObjectsAtIndexes", replacement, 0, 3, 2, true}

	addMember     = mutator{"add%sObject:", "AddObject", 0, unionMutation, 2, 0, false}
	addMembers    = mutator{"add%s:", "UnionSet", 0, unionMutation, 2, 0, true}
	removeMember  = mutator{"remove%sObject:", "RemoveObject", 0, minusMutation, 2, 0, false}
	removeMembers = mutator{"remove%s:", "MinusSet", 0, minusMutation, 2, 0, true}
	keepMembers   = mutator{"intersect%s:", "IntersectSet", 0, intersectMutation, 2, 0, true}
	// No class has a method for this one.
	setMembers = mutator{mutation: replaceMutation, objectsAt: 2, isPlural: true}

	indexedMutators = []*mutator{&insertOne, &insertMany, &removeOne, &removeMany, &replaceOne, &replaceMany}
	setMutators     = []*mutator{&addMember, &addMembers, &removeMember, &removeMembers, &keepMembers}
)

func (m *mutator) isImplemented(p *process, object uint64, key string) bool {
	return hasMethod(p, object, accessorName(m.pattern, key))
}

// implementedMutators lists those of each family in which the object can both add and remove.
func implementedMutators(p *process, object uint64, key string) (found []*mutator) {
	for _, family := range [...][]*mutator{indexedMutators, setMutators} {
		// Looking for methods that are not there should not reach the resolver.
		implemented := slices.DeleteFunc(slices.Clone(family), func(m *mutator) bool {
			method, _ := p.Runtime.FindMethod(p.ClassOf(object), p.Runtime.FindSelector(accessorName(m.pattern, key)))
			return method == 0
		})
		adds := slices.Contains(implemented, family[0]) || slices.Contains(implemented, family[1])
		removes := slices.Contains(implemented, family[2]) || slices.Contains(implemented, family[3])
		if adds && removes {
			found = append(found, implemented...)
		}
	}
	return found
}

// An edit is one change to a to-many key, in the plural: a collection of objects, and an NSIndexSet.
type edit struct {
	*mutator
	objects, indexes uint64
}

// plainSetting is the change of a whole value, which has no details.
var plainSetting = edit{mutator: &mutator{kind: setting}}

func oneIndex(c *call, index uint64) uint64 {
	return c.Send(c.Class("NSIndexSet"), "indexSetWithIndex:", index)
}

// edit reads the arguments of a call of the mutator.
func (m *mutator) edit(c *call) edit {
	e := edit{mutator: m}
	if m.objectsAt != 0 {
		e.objects = c.Arg(m.objectsAt)
	}
	if m.indexesAt != 0 {
		e.indexes = c.Arg(m.indexesAt)
	}
	switch {
	case m.isPlural:
	case m.mutation != 0:
		e.objects = c.Send(c.Class("NSSet"), "setWithObject:", e.objects)
	default:
		e.objects = foundation.Array(c.Process, orNull(c.Process, e.objects))
		e.indexes = oneIndex(c, e.indexes)
	}
	return e
}

// sendTo makes the edit through the container's mutators, and reports whether it has one for that.
func (e edit) sendTo(p *process, container uint64, key string) bool {
	suitable := slices.DeleteFunc(implementedMutators(p, container, key), func(m *mutator) bool {
		return m.kind != e.kind || m.mutation != e.mutation
	})
	if len(suitable) == 0 {
		return false
	}
	m := suitable[0]
	if slices.Contains(suitable, e.mutator) {
		m = e.mutator
	}
	send := func(objects, indexes uint64) {
		var args [4]uint64
		args[m.objectsAt], args[m.indexesAt] = objects, indexes
		p.Send(container, accessorName(m.pattern, key), args[2:]...)
	}
	if m.isPlural {
		send(e.objects, e.indexes)
		return true
	}
	objects, indexes := foundation.Elements(p, e.objects), foundation.Indexes(p, e.indexes)
	if e.kind == removal {
		slices.Reverse(indexes)
	}
	// Pad the list that this kind of edit has no use for.
	count := max(len(objects), len(indexes))
	objects = append(objects, make([]uint64, count)...)
	indexes = append(indexes, make([]uint64, count)...)
	for i := range count {
		send(objects[i], indexes[i])
	}
	return true
}

// announce makes a change between the two messages that tell observers of it.
func (e edit) announce(p *process, object, key uint64, change func()) {
	if e.mutation != 0 {
		p.Send(object, "willChangeValueForKey:withSetMutation:usingObjects:", key, uint64(e.mutation), e.objects)
		change()
		p.Send(object, "didChangeValueForKey:withSetMutation:usingObjects:", key, uint64(e.mutation), e.objects)
		return
	}
	p.Send(object, "willChange:valuesAtIndexes:forKey:", uint64(e.kind), e.indexes, key)
	change()
	p.Send(object, "didChange:valuesAtIndexes:forKey:", uint64(e.kind), e.indexes, key)
}

// A notifyingMutator is one that a notifying class overrides.
type notifyingMutator struct {
	*mutator
	key uint64
}

func mutateAndNotify(c *call) {
	n := stateOf(c).notifyingClassOf(c.Self())
	if n == nil || n.mutators[c.Cmd()].mutator == nil {
		abortUnknownKey(c)
	}
	m := n.mutators[c.Cmd()]
	m.edit(c).announce(c.Process, c.Self(), m.key, func() { callOriginal(c, n.original) })
}

// setChange works out, from a set as it is before a mutation, what observers are going to hear.
func setChange(p *process, mutation setMutation, current, objects uint64) (kind changeKind, removed, added uint64) {
	filtered := func(from, other uint64, inOther bool) uint64 {
		return foundation.Set(p, slices.DeleteFunc(foundation.Elements(p, from), func(object uint64) bool {
			return p.SendBool(other, "containsObject:", object) != inOther
		})...)
	}
	switch mutation {
	case unionMutation:
		return insertion, 0, filtered(objects, current, false)
	case minusMutation:
		return removal, filtered(objects, current, true), 0
	case intersectMutation:
		return removal, filtered(current, objects, false), 0
	}
	return replacement, filtered(current, objects, false), filtered(objects, current, false)
}
