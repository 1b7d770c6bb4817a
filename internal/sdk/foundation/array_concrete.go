package foundation

import (
	"fmt"
	"slices"

	"rtdb/internal/sdk/builtin"
)

var concreteArrayHeader = builtin.Header{Module: builtin.CoreFoundation, Classes: []builtin.Class{
	{Decl: "@interface __NSPlaceholderArray : NSMutableArray", Hidden: true, Methods: immortal(
		row{"- (instancetype)init", initEmptyArray},
		row{"- (instancetype)initWithCapacity:(NSUInteger)capacity", initEmptyArray},
		row{"- (instancetype)initWithArray:(NSArray *)array", func(c *call) {
			if sharesStorage(c.Process, c.Arg(2)) {
				c.Return(copyArray(c.Process, c.Arg(2), wantsMutable(c)))
			} else {
				initWithCollection(c)
			}
		}},
		row{"- (instancetype)initWithObjects:(const id *)objects count:(NSUInteger)count", initArray},
		row{"- (NSUInteger)count", uninitialized},
	)},
	{Decl: "@interface __NSArray0 : NSArray", Hidden: true, Methods: immortal(
		row{"- (NSUInteger)count", builtin.Nothing},
		row{"- (id)objectAtIndex:(NSUInteger)index", func(c *call) {
			fail(c, OutOfRange, "index %d beyond bounds for empty NSArray", c.Arg(2))
		}},
		row{"- (id)copyWithZone:(NSZone *)zone", builtin.Identity},
	)},
	{Decl: "@interface __NSSingleObjectArrayI : NSArray", Hidden: true, Size: singleObject + 8,
		Ivars: []builtin.Ivar{{"id _object", singleObject}},
		Methods: []row{
			{"- (NSUInteger)count", builtin.Yes},
			{"- (id)objectAtIndex:(NSUInteger)index", storedObjectAt(singleArray)},
			{"- (id)copyWithZone:(NSZone *)zone", retainSelf},
			{"- (void)dealloc", releasing(singleObject)},
		}},
	{Decl: "@interface __NSArrayI : NSArray", Hidden: true, Size: fixedObjects,
		Ivars: []builtin.Ivar{{"NSUInteger _used", fixedCount}},
		Methods: []row{
			{"- (NSUInteger)count", builtin.Getter(fixedCount)},
			{"- (id)objectAtIndex:(NSUInteger)index", storedObjectAt(fixedArray)},
			{"- (id)objectAtIndexedSubscript:(NSUInteger)index", storedObjectAt(fixedArray)},
			{"- (id)copyWithZone:(NSZone *)zone", retainSelf},
			{"- (void)dealloc", func(c *call) {
				releaseStored(c, fixedArray)
				destroy(c)
			}},
		}},
	{Decl: "@interface __NSFrozenArrayM : NSArray", Hidden: true, Size: dequeSize, Ivars: dequeIvars,
		Methods: append([]row{{"- (id)copyWithZone:(NSZone *)zone", retainSelf}}, dequeMethods...)},
	{Decl: "@interface __NSArrayM : NSMutableArray", Hidden: true, Size: dequeSize, Ivars: dequeIvars,
		Methods: append([]row{
			{"- (void)addObject:(id)object", func(c *call) {
				c.Send(c.Self(), "insertObject:atIndex:", c.Arg(2), selfDeque(c).count())
			}},
			{"- (void)insertObject:(id)object atIndex:(NSUInteger)index", func(c *call) {
				insertStored(c, objectArg(c, 2), c.Arg(3))
			}},
			{"- (void)replaceObjectAtIndex:(NSUInteger)index withObject:(id)object", func(c *call) {
				replaceStored(c, objectArg(c, 3), c.Arg(2))
			}},
			{"- (void)setObject:(id)object atIndexedSubscript:(NSUInteger)index", func(c *call) {
				if c.Arg(3) == selfDeque(c).count() {
					insertStored(c, objectArg(c, 2), c.Arg(3))
				} else {
					replaceStored(c, objectArg(c, 2), c.Arg(3))
				}
			}},
			{"- (void)removeObjectAtIndex:(NSUInteger)index", func(c *call) {
				c.Send(c.Self(), "removeObjectsInRange:", c.Arg(2), 1)
			}},
			{"- (void)removeObjectsInRange:(NSRange)range", func(c *call) {
				selfDeque(c).splice(arrayRangeArg(c, 2), nil)
			}},
			{"- (void)exchangeObjectAtIndex:(NSUInteger)first withObjectAtIndex:(NSUInteger)second", exchangeStored},
		}, dequeMethods...)},
}}

var dequeMethods = []row{
	{"- (NSUInteger)count", countDeque},
	{"- (id)objectAtIndex:(NSUInteger)index", storedObjectAt(mutableArray)},
	{"- (id)objectAtIndexedSubscript:(NSUInteger)index", storedObjectAt(mutableArray)},
	{"- (void)dealloc", func(c *call) {
		if !stopSharing(c.Process, c.Self()+dequeSharers) {
			releaseStored(c, mutableArray)
			selfDeque(c).free()
		}
		destroy(c)
	}},
}

var dequeIvars = []builtin.Ivar{
	{"void *_cow", dequeSharers}, {"id *_list", dequeList}, {"uint32_t _offset", dequeOffset},
	{"uint32_t _size", dequeCapacity},
	{"uint32_t _mutations", dequeMutations}, {"uint32_t _used", dequeCount},
}

func selfDeque(c *call) deque { return deque{c.Process, c.Self()} }

func initEmptyArray(c *call) {
	array, _ := allocArray(c.Process, 0, wantsMutable(c))
	c.Return(array)
}

func initArray(c *call) {
	objects, count := c.Arg(2), c.Arg(3)
	requireObjects(c, objects, count)
	array, slots := allocArray(c.Process, count, wantsMutable(c))
	for i := range count {
		c.Mem.SetU64(slots+8*i, c.Retain(c.Mem.U64(objects+8*i)))
	}
	c.Return(array)
}

// storedObjectAt is -objectAtIndex: for the concrete class of that kind.
func storedObjectAt(k kind) builtin.Func {
	return func(c *call) {
		slots, count := storedObjects(c.Process, c.Self(), k)
		requireIndex(c, c.Arg(2), count)
		c.Return(c.Mem.U64(slots + 8*c.Arg(2)))
	}
}

func releaseStored(c *call, k kind) {
	slots, count := storedObjects(c.Process, c.Self(), k)
	for i := range count {
		c.Release(c.Mem.U64(slots + 8*i))
	}
}

func insertStored(c *call, object, index uint64) {
	d := selfDeque(c)
	requireInsertionIndex(c, index)
	c.Retain(object)
	c.Mem.SetU64(d.open(index, 1), object)
}

func replaceStored(c *call, object, index uint64) {
	d := selfDeque(c)
	requireIndex(c, index, d.count())
	d.own()
	d.mutated()
	c.StoreStrong(d.slot(index), object)
}

func exchangeStored(c *call) {
	d := selfDeque(c)
	requireIndex(c, c.Arg(2), d.count())
	requireIndex(c, c.Arg(3), d.count())
	d.own()
	first, second := d.slot(c.Arg(2)), d.slot(c.Arg(3))
	a, b := c.Mem.U64(first), c.Mem.U64(second)
	c.Mem.SetU64(first, b)
	c.Mem.SetU64(second, a)
	d.mutated()
}

// objectArg is an argument that must not be nil.
func objectArg(c *call, i int) uint64 {
	if c.Arg(i) == 0 {
		fail(c, InvalidArgument, "object cannot be nil")
	}
	return c.Arg(i)
}

func bounds(count uint64) string {
	if count == 0 {
		return "bounds for empty array"
	}
	return fmt.Sprintf("bounds [0 .. %d]", count-1)
}

func requireIndex(c *call, index, count uint64) {
	if index >= count {
		fail(c, OutOfRange, "index %d beyond %s", index, bounds(count))
	}
}

// requireInsertionIndex also allows the index after the last of the receiver, which is a deque.
func requireInsertionIndex(c *call, index uint64) {
	if count := selfDeque(c).count(); index != count {
		requireIndex(c, index, count)
	}
}

// arrayRangeArg is a range argument that must lie within the receiver.
func arrayRangeArg(c *call, i int) span {
	part, count := rangeArg(c, i), selfCount(c)
	if !part.within(count) {
		fail(c, OutOfRange, "range %v extends beyond %s", part, bounds(count))
	}
	return part
}

// indexRangesArg reads an NSIndexSet argument, whose indexes must be below count.
func indexRangesArg(c *call, i int, count uint64) ranges {
	if c.Arg(i) == 0 {
		fail(c, InvalidArgument, "index set cannot be nil")
	}
	indexes := rangesOf(c.Process, c.Arg(i))
	if n := len(indexes); n > 0 && indexes[n-1].end() > count {
		fail(c, OutOfRange, "index %d in index set beyond %s", indexes[n-1].end()-1, bounds(count))
	}
	return indexes
}

func indexesArg(c *call, i int, count uint64) []uint64 {
	return slices.Collect(indexRangesArg(c, i, count).indexes)
}

// sharesStorage reports whether an array's copy would.
func sharesStorage(p *process, array uint64) bool {
	k := kindOf(p, array)
	return (k == mutableArray || k == frozenArray) && countOf(p, array) >= smallestShared
}

func copyArray(p *process, array uint64, mutable bool) uint64 {
	switch shares := sharesStorage(p, array); {
	case shares && mutable:
		return sharedArray(p, array, mutableArray)
	case shares:
		return sharedArray(p, array, frozenArray)
	case mutable:
		return newMutableArray(p, Elements(p, array))
	}
	return newArray(p, Elements(p, array))
}
