package foundation

import (
	"slices"

	"rtdb/internal/pick"
	"rtdb/internal/sdk/builtin"
)

// An ordered set is a deque for the order, and then a table that owns the objects. An object's
// value there is where it was last seen: its index, plus how many have left the front since the
// set began. That stays right unless the middle changes, and is checked before it is believed.
const (
	orderedTable = dequeSize - tableSlots
	orderedShift = orderedTable + tableSize
	orderedSize  = orderedShift + 8
)

var orderedSetHeader = builtin.Header{Path: "Foundation/NSOrderedSet.h", Module: builtin.CoreFoundation,
	Includes: collectionBasics, Classes: []builtin.Class{
		{Decl: "@interface NSOrderedSet<__covariant ObjectType> : NSObject " +
			"<NSCopying, NSMutableCopying, NSSecureCoding, NSFastEnumeration>",
			Methods: slices.Concat(orderedSetMethods, sequenceMethods)},
		{Decl: "@interface NSMutableOrderedSet<ObjectType> : NSOrderedSet<ObjectType>", Methods: append([]row{
			{"+ (instancetype)orderedSetWithCapacity:(NSUInteger)capacity", via("initWithCapacity:")},
			{"- (void)unionOrderedSet:(NSOrderedSet<ObjectType> *)other", addEach},
			{"- (void)unionSet:(NSSet<ObjectType> *)other", addEach},
			{"- (void)minusOrderedSet:(NSOrderedSet<ObjectType> *)other", subtract},
			{"- (void)minusSet:(NSSet<ObjectType> *)other", subtract},
			{"- (void)intersectOrderedSet:(NSOrderedSet<ObjectType> *)other", intersect},
			{"- (void)intersectSet:(NSSet<ObjectType> *)other", intersect},
		}, mutableSequenceMethods...)},
		{Decl: "@interface __NSPlaceholderOrderedSet : NSMutableOrderedSet", Hidden: true, Methods: immortal(
			row{"- (instancetype)init", initEmpty},
			row{"- (instancetype)initWithCapacity:(NSUInteger)capacity", initEmpty},
			row{"- (instancetype)initWithObjects:(const id *)objects count:(NSUInteger)count", func(c *call) {
				c.Return(newOrderedSet(c.Process, checkedObjects(c), wantsMutable(c)))
			}},
			row{"- (NSUInteger)count", uninitialized},
		)},
		{Decl: "@interface __NSOrderedSetI : NSOrderedSet", Hidden: true, Size: orderedSize,
			Methods: append([]row{{"- (id)copyWithZone:(NSZone *)zone", retainSelf}}, storedOrderedSetMethods...)},
		{Decl: "@interface __NSOrderedSetArrayProxy : NSArray", Hidden: true, Size: viewedSet + 8, Methods: []row{
			{"- (NSUInteger)count", askWrapped},
			{"- (id)objectAtIndex:(NSUInteger)index", askWrapped},
			{"- (void)dealloc", releasing(viewedSet)},
		}},
		{Decl: "@interface __NSOrderedSetSetProxy : NSSet", Hidden: true, Size: viewedSet + 8, Methods: []row{
			{"- (NSUInteger)count", askWrapped},
			{"- (NSEnumerator *)objectEnumerator", askWrapped},
			{"- (id)member:(id)object", func(c *call) {
				if index := c.Send(c.Field(viewedSet), "indexOfObject:", c.Arg(2)); index != notFound {
					c.Return(objectAt(c.Process, c.Field(viewedSet), index))
				} else {
					c.Return(0)
				}
			}},
			{"- (void)dealloc", releasing(viewedSet)},
		}},
		{Decl: "@interface __NSOrderedSetM : NSMutableOrderedSet", Hidden: true, Size: orderedSize,
			Methods: append([]row{
				{"- (void)insertObject:(id)object atIndex:(NSUInteger)index", func(c *call) {
					requireInsertionIndex(c, c.Arg(3))
					insertOrdered(c.Process, c.Self(), objectArg(c, 2), c.Arg(3))
				}},
				{"- (void)removeObjectAtIndex:(NSUInteger)index", func(c *call) { removeOrdered(c, c.Arg(2)) }},
				{"- (void)removeObject:(id)object", func(c *call) {
					if index := orderedIndex(c); index != notFound {
						c.Send(c.Self(), "removeObjectAtIndex:", index)
					}
				}},
				{"- (void)exchangeObjectAtIndex:(NSUInteger)first withObjectAtIndex:(NSUInteger)second",
					exchangeStored},
				{"- (void)replaceObjectAtIndex:(NSUInteger)index withObject:(id)object", func(c *call) {
					if !orderedMembers(c).has(objectArg(c, 3)) {
						removeOrdered(c, c.Arg(2))
						insertOrdered(c.Process, c.Self(), c.Arg(3), c.Arg(2))
					}
				}},
			}, storedOrderedSetMethods...)},
	}}

var orderedSetMethods = []row{
	{"+ (instancetype)orderedSet", via("init")},
	{"+ (instancetype)orderedSetWithObject:(ObjectType)object", via("initWithObject:")},
	{"+ (instancetype)orderedSetWithObjects:(ObjectType)first, ...", makeWithList},
	{"+ (instancetype)orderedSetWithArray:(NSArray<ObjectType> *)array", via("initWithArray:")},
	{"+ (instancetype)orderedSetWithSet:(NSSet<ObjectType> *)set", via("initWithSet:")},
	{"+ (instancetype)orderedSetWithOrderedSet:(NSOrderedSet<ObjectType> *)set", via("initWithOrderedSet:")},
	{"+ (instancetype)orderedSetWithOrderedSet:(NSOrderedSet<ObjectType> *)set range:(NSRange)range " +
		"copyItems:(BOOL)copies", func(c *call) {
		part := c.Send(c.Send(c.Arg(2), "array"), "subarrayWithRange:", c.Arg(3), c.Arg(4))
		if c.BoolArg(5) {
			part = c.Autorelease(c.Send(c.Send(c.Class("NSArray"), "alloc"), "initWithArray:copyItems:", part, 1))
		}
		c.Send(c.Self(), "orderedSetWithArray:", part)
	}},
	{"- (instancetype)initWithSet:(NSSet<ObjectType> *)set", initWithCollection},
	{"- (instancetype)initWithOrderedSet:(NSOrderedSet<ObjectType> *)set", initWithCollection},

	{"- (id)copyWithZone:(NSZone *)zone", func(c *call) { c.Return(newOrderedSet(c.Process, selfObjects(c), false)) }},
	{"- (id)mutableCopyWithZone:(NSZone *)zone", func(c *call) {
		c.Return(newOrderedSet(c.Process, selfObjects(c), true))
	}},
	{"- (BOOL)isEqual:(id)object", equalIf("NSOrderedSet", "isEqualToOrderedSet:")},
	{"- (BOOL)isEqualToOrderedSet:(NSOrderedSet<ObjectType> *)other", equalSequences},
	{"- (NSString *)descriptionWithLocale:(id)locale indent:(NSUInteger)level", describeSet},

	{"@property (readonly, strong) NSArray<ObjectType> *array", orderedView("__NSOrderedSetArrayProxy")},
	{"@property (readonly, strong) NSSet<ObjectType> *set", orderedView("__NSOrderedSetSetProxy")},
	{"@property (readonly, copy) NSOrderedSet<ObjectType> *reversedOrderedSet", func(c *call) {
		objects := selfObjects(c)
		slices.Reverse(objects)
		c.Return(c.Autorelease(newOrderedSet(c.Process, objects, false)))
	}},
	{"- (NSOrderedSet<ObjectType> *)filteredOrderedSetUsingPredicate:(NSPredicate *)predicate", func(c *call) {
		c.Return(c.Autorelease(newOrderedSet(c.Process, filtered(c), false)))
	}},
	{"- (BOOL)intersectsOrderedSet:(NSOrderedSet<ObjectType> *)other", intersects},
	{"- (BOOL)intersectsSet:(NSSet<ObjectType> *)other", intersects},
	{"- (BOOL)isSubsetOfOrderedSet:(NSOrderedSet<ObjectType> *)other", isSubset},
	{"- (BOOL)isSubsetOfSet:(NSSet<ObjectType> *)other", isSubset},
}

var storedOrderedSetMethods = []row{
	{"- (NSUInteger)count", countDeque},
	{"- (id)objectAtIndex:(NSUInteger)index", storedObjectAt(fixedOrderedSet)},
	{"- (BOOL)containsObject:(id)object", func(c *call) { c.ReturnBool(orderedMembers(c).has(c.Arg(2))) }},
	{"- (NSUInteger)indexOfObject:(id)object", func(c *call) { c.Return(orderedIndex(c)) }},
	{"- (void)dealloc", func(c *call) {
		orderedMembers(c).clear()
		selfDeque(c).free()
		destroy(c)
	}},
}

func orderedMembers(c *call) table { return setIn(c.Process, c.Self()+orderedTable) }

func newOrderedSet(p *process, objects []uint64, mutable bool) uint64 {
	set := newObject(p, pick.If(mutable, mutableOrderedSet, fixedOrderedSet), 0)
	for _, object := range objects {
		insertOrdered(p, set, object, deque{p, set}.count())
	}
	return set
}

func insertOrdered(p *process, set, object, index uint64) {
	shift := p.Mem.U64(set + orderedShift)
	if index == 0 {
		shift--
	}
	if setIn(p, set+orderedTable).add(object, index+shift) == 0 {
		p.Mem.SetU64(deque{p, set}.open(index, 1), object)
		p.Mem.SetU64(set+orderedShift, shift)
	}
}

// orderedIndex finds the first argument in the receiver.
func orderedIndex(c *call) uint64 {
	t, d := orderedMembers(c), selfDeque(c)
	slot := t.slotOf(c.Arg(2))
	if slot == 0 {
		return notFound
	}
	object, seenAt := t.entry(slot)
	slots, count := d.slot(0), d.count()
	guess := min(seenAt-c.Field(orderedShift), count-1)
	for distance := range count {
		for _, index := range [...]uint64{guess - distance, guess + distance, distance} {
			if index < count && c.Mem.U64(slots+8*index) == object {
				c.Mem.SetU64(slot+slotValue, index+c.Field(orderedShift))
				return index
			}
		}
	}
	return notFound
}

func removeOrdered(c *call, index uint64) {
	d := selfDeque(c)
	requireIndex(c, index, d.count())
	object := c.Mem.U64(d.slot(index))
	d.close(span{index, 1})
	if index == 0 {
		c.SetField(orderedShift, c.Field(orderedShift)+1)
	}
	orderedMembers(c).remove(object)
}

// An ordered set's array and set are views of it, which follow its changes.
const viewedSet = wrappedObject

func orderedView(class string) builtin.Func {
	return func(c *call) {
		view := c.New(class, 0)
		c.Mem.SetU64(view+viewedSet, c.Retain(c.Self()))
		c.Return(c.Autorelease(view))
	}
}
