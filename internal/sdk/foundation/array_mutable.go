package foundation

import "slices"

var mutableArrayMethods = []row{
	{"+ (instancetype)arrayWithCapacity:(NSUInteger)capacity", via("initWithCapacity:")},
	{"- (void)removeLastObject", func(c *call) {
		if count := selfCount(c); count > 0 {
			editSequence(c, span{count - 1, 1}, nil)
		}
	}},
	{"- (void)setArray:(NSArray<ObjectType> *)other", func(c *call) {
		editSequence(c, wholeArray(c), objectsArg(c, 2))
	}},
	{"- (void)replaceObjectsInRange:(NSRange)range withObjectsFromArray:(NSArray<ObjectType> *)other", func(c *call) {
		editSequence(c, arrayRangeArg(c, 2), objectsArg(c, 4))
	}},
	{"- (void)removeObjectIdenticalTo:(ObjectType)object", func(c *call) {
		removeWhere(c, wholeArray(c), func(object uint64) bool { return object == c.Arg(2) })
	}},
	{"- (void)removeObject:(ObjectType)object inRange:(NSRange)range", func(c *call) {
		removeEqual(c, arrayRangeArg(c, 3))
	}},
	{"- (void)filterUsingPredicate:(NSPredicate *)predicate", func(c *call) {
		removeWhere(c, wholeArray(c), func(object uint64) bool { return !satisfies(c, object) })
	}},
	{"- (void)sortUsingSelector:(SEL)comparator", func(c *call) { rearrange(c, sortedBySelector(c)) }},
	{"- (void)sortUsingFunction:(NSInteger (*)(id, id, void *))comparator context:(void *)context", func(c *call) {
		rearrange(c, sorted(c, byFunction(c)))
	}},
}

// mutableSequenceMethods are those of both NSMutableArray and NSMutableOrderedSet.
var mutableSequenceMethods = []row{
	{"- (void)insertObject:(ObjectType)object atIndex:(NSUInteger)index", abstract},
	{"- (void)removeObjectAtIndex:(NSUInteger)index", abstract},
	{"- (void)replaceObjectAtIndex:(NSUInteger)index withObject:(ObjectType)object", abstract},
	{"- (instancetype)initWithCapacity:(NSUInteger)capacity", abstract},

	{"- (void)addObject:(ObjectType)object", func(c *call) { editSequence(c, atEnd(c), []uint64{objectArg(c, 2)}) }},
	{"- (void)addObjectsFromArray:(NSArray<ObjectType> *)other", func(c *call) {
		editSequence(c, atEnd(c), objectsArg(c, 2))
	}},
	{"- (void)setObject:(ObjectType)object atIndexedSubscript:(NSUInteger)index", func(c *call) {
		if c.Arg(3) == selfCount(c) {
			c.Send(c.Self(), "insertObject:atIndex:", c.Arg(2), c.Arg(3))
		} else {
			c.Send(c.Self(), "replaceObjectAtIndex:withObject:", c.Arg(3), c.Arg(2))
		}
	}},
	{"- (void)exchangeObjectAtIndex:(NSUInteger)first withObjectAtIndex:(NSUInteger)second", func(c *call) {
		objects := selfObjects(c)
		i, j := c.Arg(2), c.Arg(3)
		requireIndex(c, max(i, j), uint64(len(objects)))
		objects[i], objects[j] = objects[j], objects[i]
		rearrange(c, objects)
	}},
	{"- (void)removeAllObjects", func(c *call) { editSequence(c, wholeArray(c), nil) }},
	{"- (void)removeObjectsInRange:(NSRange)range", func(c *call) { editSequence(c, arrayRangeArg(c, 2), nil) }},
	{"- (void)removeObject:(ObjectType)object", func(c *call) { removeEqual(c, wholeArray(c)) }},
	{"- (void)removeObjectsInArray:(NSArray<ObjectType> *)other", subtract},
	{"- (void)removeObjectsAtIndexes:(NSIndexSet *)indexes", func(c *call) {
		for _, index := range slices.Backward(indexesArg(c, 2, selfCount(c))) {
			editSequence(c, span{index, 1}, nil)
		}
	}},
	{"- (void)insertObjects:(NSArray<ObjectType> *)objects atIndexes:(NSIndexSet *)indexes", func(c *call) {
		objects := objectsArg(c, 2)
		editAtIndexes(c, indexesArg(c, 3, selfCount(c)+uint64(len(objects))), objects, 0)
	}},
	{"- (void)replaceObjectsAtIndexes:(NSIndexSet *)indexes withObjects:(NSArray<ObjectType> *)objects", func(c *call) {
		editAtIndexes(c, indexesArg(c, 2, selfCount(c)), objectsArg(c, 3), 1)
	}},
	{"- (void)sortUsingComparator:(NSComparator)comparator", func(c *call) { rearrange(c, sorted(c, byBlock(c, 2))) }},
	{"- (void)sortWithOptions:(NSSortOptions)options usingComparator:(NSComparator)comparator", func(c *call) {
		rearrange(c, sorted(c, byBlock(c, 3)))
	}},
	{"- (void)sortUsingDescriptors:(NSArray<NSSortDescriptor *> *)descriptors", func(c *call) {
		rearrange(c, sortedByDescriptors(c))
	}},
}

func atEnd(c *call) span { return span{selfCount(c), 0} }

// editSequence replaces a range of the receiver, by its primitive methods unless it is an __NSArrayM.
func editSequence(c *call, old span, objects []uint64) {
	if selfKind(c) == mutableArray && old.within(selfDeque(c).count()) {
		selfDeque(c).splice(old, objects)
		return
	}
	kept := newArray(c.Process, objects) // some may be among those removed
	for i := old.end(); i > old.start; i-- {
		c.Send(c.Self(), "removeObjectAtIndex:", i-1)
	}
	after := selfCount(c) - old.start
	for _, object := range objects {
		// An ordered set may refuse one, so count from the end.
		c.Send(c.Self(), "insertObject:atIndex:", object, selfCount(c)-after)
	}
	c.Release(kept)
}

func editAtIndexes(c *call, indexes, objects []uint64, replaced uint64) {
	if len(indexes) != len(objects) {
		fail(c, InvalidArgument, "count of array (%d) differs from count of index set (%d)", len(objects), len(indexes))
	}
	for i, index := range indexes {
		editSequence(c, span{index, replaced}, objects[i:i+1])
	}
}

// rearrange puts the receiver's own objects in another order.
func rearrange(c *call, objects []uint64) {
	d := selfDeque(c)
	if selfKind(c) != mutableArray || d.get(dequeCount) != uint64(len(objects)) {
		editSequence(c, wholeArray(c), objects)
		return
	}
	d.own()
	d.mutated()
	c.SetWords(d.slot(0), objects)
}

// removeWhere asks about every object before it removes any, which could free what they are compared with.
func removeWhere(c *call, part span, matches func(object uint64) bool) {
	objects := objectsIn(c, part)
	first := slices.IndexFunc(objects, matches)
	if first < 0 {
		return
	}
	kept := slices.DeleteFunc(objects[first+1:], matches)
	if len(kept) == len(objects)-first-1 {
		editSequence(c, span{part.start + uint64(first), 1}, nil)
	} else {
		editSequence(c, span{part.start + uint64(first), part.length - uint64(first)}, kept)
	}
}

func removeEqual(c *call, part span) {
	removeWhere(c, part, func(object uint64) bool { return equal(c.Process, c.Arg(2), object) })
}

// removeMembers removes the objects that are, or that are not, in the collection given as the argument.
func removeMembers(c *call, inIt bool) {
	set := newSet(c.Process, objectsArg(c, 2), mutableSet)
	removeWhere(c, wholeArray(c), func(object uint64) bool { return tableIn(c.Process, set).has(object) == inIt })
	c.Release(set)
}

func subtract(c *call)  { removeMembers(c, true) }
func intersect(c *call) { removeMembers(c, false) }
