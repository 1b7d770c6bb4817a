package foundation

import (
	"slices"

	"rtdb/internal/pick"
	"rtdb/internal/sdk/builtin"
)

var setHeader = builtin.Header{Path: "Foundation/NSSet.h", Module: builtin.CoreFoundation, Includes: collectionBasics,
	Classes: []builtin.Class{
		{Decl: "@interface NSSet<__covariant ObjectType> : NSObject " +
			"<NSCopying, NSMutableCopying, NSSecureCoding, NSFastEnumeration>", Methods: setMethods},
		{Decl: "@interface NSMutableSet<ObjectType> : NSSet<ObjectType>", Methods: mutableSetMethods},
		{Decl: "@interface NSCountedSet<ObjectType> : NSMutableSet<ObjectType>", Size: tableSize, Ivars: tableIvars,
			Methods: slices.Concat(countedSetMethods, storedSetMethods)},
		{Decl: "@interface __NSPlaceholderSet : NSMutableSet", Hidden: true, Methods: immortal(
			row{"- (instancetype)init", initEmpty},
			row{"- (instancetype)initWithCapacity:(NSUInteger)capacity", initEmpty},
			row{"- (instancetype)initWithObjects:(const id *)objects count:(NSUInteger)count", func(c *call) {
				c.Return(newSet(c.Process, checkedObjects(c), pick.If(wantsMutable(c), mutableSet, fixedSet)))
			}},
			row{"- (NSUInteger)count", uninitialized},
		)},
		{Decl: "@interface __NSSingleObjectSetI : NSSet", Hidden: true, Size: tableSize, Ivars: tableIvars,
			Methods: fixedSetMethods},
		{Decl: "@interface __NSSetI : NSSet", Hidden: true, Size: tableSize, Ivars: tableIvars,
			Methods: fixedSetMethods},
		{Decl: "@interface __NSSetM : NSMutableSet", Hidden: true, Size: tableSize, Ivars: tableIvars,
			Methods: append([]row{
				{"- (void)addObject:(id)object", func(c *call) { selfSet(c).add(objectArg(c, 2), 1) }},
				{"- (void)removeObject:(id)object", func(c *call) { selfSet(c).remove(objectArg(c, 2)) }},
				{"- (void)removeAllObjects", clearSet},
			}, storedSetMethods...)},
	}}

var setMethods = []row{
	{"@property (readonly) NSUInteger count", abstract},
	{"- (ObjectType)member:(ObjectType)object", abstract},
	{"- (NSEnumerator<ObjectType> *)objectEnumerator", abstract},
	{"- (instancetype)initWithObjects:(const id *)objects count:(NSUInteger)count", abstract},

	{"+ (instancetype)allocWithZone:(NSZone *)zone", allocPlaceholder},
	{"+ (instancetype)set", via("init")},
	{"+ (instancetype)setWithObject:(ObjectType)object", via("initWithObject:")},
	{"+ (instancetype)setWithObjects:(ObjectType)first, ...", makeWithList},
	{"+ (instancetype)setWithObjects:(const id *)objects count:(NSUInteger)count", via("initWithObjects:count:")},
	{"+ (instancetype)setWithArray:(NSArray<ObjectType> *)array", via("initWithArray:")},
	{"+ (instancetype)setWithSet:(NSSet<ObjectType> *)set", via("initWithSet:")},
	{"- (instancetype)initWithObject:(ObjectType)object", initWithObject},
	{"- (instancetype)initWithObjects:(ObjectType)first, ...", initWithList},
	{"- (instancetype)initWithArray:(NSArray<ObjectType> *)array", initWithCollection},
	{"- (instancetype)initWithSet:(NSSet<ObjectType> *)set", initWithCollection},
	{"- (instancetype)initWithSet:(NSSet<ObjectType> *)set copyItems:(BOOL)copies", initWithCopies},

	{"- (id)copyWithZone:(NSZone *)zone", func(c *call) { copySet(c, fixedSet) }},
	{"- (id)mutableCopyWithZone:(NSZone *)zone", func(c *call) { copySet(c, mutableSet) }},
	{"- (NSUInteger)hash", sends("count")},
	{"- (BOOL)isEqual:(id)object", equalIf("NSSet", "isEqualToSet:")},
	{"- (BOOL)isEqualToSet:(NSSet<ObjectType> *)other", equalSets},
	{"@property (readonly, copy) NSString *description", describeAtTop},
	{"- (NSString *)descriptionWithLocale:(id)locale", describeAtTop},
	{"- (NSString *)descriptionWithLocale:(id)locale indent:(NSUInteger)level", describeSet},

	{"@property (readonly, copy) NSArray<ObjectType> *allObjects", func(c *call) { returnArray(c, selfObjects(c)) }},
	{"- (ObjectType)anyObject", func(c *call) {
		if selfKind(c).isSet() {
			c.Return(selfSet(c).anyKey())
		} else {
			c.Send(c.Send(c.Self(), "objectEnumerator"), "nextObject")
		}
	}},
	{"- (BOOL)containsObject:(ObjectType)object", func(c *call) {
		c.ReturnBool(c.Send(c.Self(), "member:", c.Arg(2)) != 0)
	}},
	{"- (BOOL)intersectsSet:(NSSet<ObjectType> *)other", intersects},
	{"- (BOOL)isSubsetOfSet:(NSSet<ObjectType> *)other", isSubset},
	{"- (NSSet<ObjectType> *)setByAddingObject:(ObjectType)object", func(c *call) {
		returnSet(c, append(selfObjects(c), objectArg(c, 2)))
	}},
	{"- (NSSet<ObjectType> *)setByAddingObjectsFromSet:(NSSet<ObjectType> *)other", setByAdding},
	{"- (NSSet<ObjectType> *)setByAddingObjectsFromArray:(NSArray<ObjectType> *)other", setByAdding},
	{"- (NSSet<ObjectType> *)filteredSetUsingPredicate:(NSPredicate *)predicate", func(c *call) {
		returnSet(c, filtered(c))
	}},
	{"- (void)makeObjectsPerformSelector:(SEL)selector", makeObjectsPerform},
	{"- (void)makeObjectsPerformSelector:(SEL)selector withObject:(id)argument", makeObjectsPerform},
	{"- (NSArray<ObjectType> *)sortedArrayUsingDescriptors:(NSArray<NSSortDescriptor *> *)descriptors",
		returnSortedByDescriptors},

	{fastEnumeration, func(c *call) { enumerateVia(c, "objectEnumerator") }},
	{"- (void)enumerateObjectsUsingBlock:(void (^)(ObjectType object, BOOL *stop))block", func(c *call) {
		visitMembers(c, c.Arg(2), false)
	}},
	{"- (NSSet<ObjectType> *)objectsPassingTest:(BOOL (^)(ObjectType object, BOOL *stop))test", func(c *call) {
		returnSet(c, visitMembers(c, c.Arg(2), false))
	}},
	{"- (void)enumerateObjectsWithOptions:(NSEnumerationOptions)options " +
		"usingBlock:(void (^)(ObjectType object, BOOL *stop))block", func(c *call) {
		visitMembersWithOptions(c, false)
	}},
	{"- (NSSet<ObjectType> *)objectsWithOptions:(NSEnumerationOptions)options " +
		"passingTest:(BOOL (^)(ObjectType object, BOOL *stop))test", func(c *call) {
		returnSet(c, visitMembersWithOptions(c, false))
	}},
}

var mutableSetMethods = []row{
	{"- (void)addObject:(ObjectType)object", abstract},
	{"- (void)removeObject:(ObjectType)object", abstract},
	{"- (instancetype)initWithCapacity:(NSUInteger)capacity", abstract},

	{"+ (instancetype)setWithCapacity:(NSUInteger)capacity", via("initWithCapacity:")},
	{"- (void)addObjectsFromArray:(NSArray<ObjectType> *)array", addEach},
	{"- (void)unionSet:(NSSet<ObjectType> *)other", addEach},
	{"- (void)minusSet:(NSSet<ObjectType> *)other", removeEach},
	{"- (void)intersectSet:(NSSet<ObjectType> *)other", keepCommon},
	{"- (void)removeAllObjects", func(c *call) { sendEach(c, "removeObject:", selfObjects(c)) }},
	{"- (void)filterUsingPredicate:(NSPredicate *)predicate", func(c *call) {
		sendEach(c, "removeObject:", slices.DeleteFunc(selfObjects(c), func(object uint64) bool {
			return satisfies(c, object)
		}))
	}},
	{"- (void)setSet:(NSSet<ObjectType> *)other", func(c *call) {
		kept := newArray(c.Process, objectsArg(c, 2))
		c.Send(c.Self(), "removeAllObjects")
		sendEach(c, "addObject:", Elements(c.Process, kept))
		c.Release(kept)
	}},
}

var fixedSetMethods = append([]row{{"- (id)copyWithZone:(NSZone *)zone", retainSelf}}, storedSetMethods...)

var storedSetMethods = []row{
	{"- (NSUInteger)count", builtin.Getter(tableCount)},
	{"- (id)member:(id)object", func(c *call) { c.Return(selfSet(c).member(c.Arg(2))) }},
	{"- (BOOL)containsObject:(id)object", func(c *call) { c.ReturnBool(selfSet(c).has(c.Arg(2))) }},
	{"- (NSEnumerator *)objectEnumerator", enumerateSelf},
	{fastEnumeration, func(c *call) { selfSet(c).enumerate(c) }},
	{"- (void)dealloc", func(c *call) {
		clearSet(c)
		destroy(c)
	}},
}

var countedSetMethods = []row{
	{"- (instancetype)initWithCapacity:(NSUInteger)capacity", builtin.Identity},
	{"- (instancetype)initWithObjects:(const id *)objects count:(NSUInteger)count", func(c *call) {
		sendEach(c, "addObject:", checkedObjects(c))
		c.Return(c.Self())
	}},
	{"- (NSUInteger)countForObject:(ObjectType)object", func(c *call) { c.Return(selfSet(c).value(c.Arg(2))) }},
	{"- (void)addObject:(ObjectType)object", func(c *call) {
		selfSet(c).put(objectArg(c, 2), selfSet(c).value(c.Arg(2))+1)
	}},
	{"- (void)removeObject:(ObjectType)object", func(c *call) {
		if count := selfSet(c).value(objectArg(c, 2)); count > 1 {
			selfSet(c).put(c.Arg(2), count-1)
		} else {
			selfSet(c).remove(c.Arg(2))
		}
	}},
	{"- (void)removeAllObjects", clearSet},
	{"- (NSString *)descriptionWithLocale:(id)locale indent:(NSUInteger)level", describeCountedSet},
	{"- (id)copyWithZone:(NSZone *)zone", copyCountedSet},
	{"- (id)mutableCopyWithZone:(NSZone *)zone", copyCountedSet},
}

// setIn is the table of a concrete set. A value is how often its key was added.
func setIn(p *process, object uint64) table { return table{p, object, holdings{values: opaquely}} }

func selfSet(c *call) table { return setIn(c.Process, c.Self()) }

// checkedObjects reads the arguments of -initWithObjects:count:.
func checkedObjects(c *call) []uint64 {
	requireObjects(c, c.Arg(2), c.Arg(3))
	return words(c.Process, c.Arg(2), c.Arg(3))
}

func newSet(p *process, objects []uint64, k kind) uint64 {
	if k == fixedSet && len(objects) == 1 {
		k = singleSet
	}
	t := setIn(p, newObject(p, k, 0))
	t.reserve(uint64(len(objects)))
	for _, object := range objects {
		t.add(object, 1)
	}
	return t.at
}

func copyCountedSet(c *call) {
	t := setIn(c.Process, newObject(c.Process, countedSet, 0))
	objects, counts := selfSet(c).entries()
	for i, object := range objects {
		t.add(object, counts[i])
	}
	c.Return(t.at)
}

// Set makes an autoreleased immutable set.
func Set(p *builtin.Process, objects ...uint64) uint64 {
	return p.Autorelease(newSet(p, objects, fixedSet))
}

func returnSet(c *call, objects []uint64) { c.Return(Set(c.Process, objects...)) }

func clearSet(c *call)    { selfSet(c).clear() }
func describeSet(c *call) { describeList(c, "{(", ")}") }
func setByAdding(c *call) { returnSet(c, append(selfObjects(c), objectsArg(c, 2)...)) }
func addEach(c *call)     { sendEach(c, "addObject:", objectsArg(c, 2)) }
func intersects(c *call) {
	small, large := c.Self(), c.Arg(2)
	if countOf(c.Process, small) > countOf(c.Process, large) {
		small, large = large, small
	}
	c.ReturnBool(anyElement(c.Process, small, func(object uint64) bool {
		return c.SendBool(large, "containsObject:", object)
	}))
}
func isSubset(c *call) { c.ReturnBool(isSubsetOfArgument(c)) }

func argumentHas(c *call, object uint64) bool { return c.SendBool(c.Arg(2), "containsObject:", object) }

func isSubsetOfArgument(c *call) bool {
	return !anyElement(c.Process, c.Self(), func(object uint64) bool { return !argumentHas(c, object) })
}

// anyElement stops at the first that matches.
func anyElement(p *process, collection uint64, matches func(object uint64) bool) bool {
	for object := range fastEnumerated(p, collection) {
		if matches(object) {
			return true
		}
	}
	return false
}

func copySet(c *call, k kind) {
	if selfKind(c) == mutableSet && selfSet(c).count() >= smallestShared {
		c.Return(sharedTable(c.Process, c.Self(), k))
	} else {
		c.Return(newSet(c.Process, selfObjects(c), k))
	}
}

func equalSets(c *call) {
	c.ReturnBool(c.Arg(2) != 0 && selfCount(c) == countOf(c.Process, c.Arg(2)) && isSubsetOfArgument(c))
}

func removeEach(c *call) { sendEach(c, "removeObject:", objectsArg(c, 2)) }

func keepCommon(c *call) {
	sendEach(c, "removeObject:", slices.DeleteFunc(selfObjects(c), func(object uint64) bool {
		return argumentHas(c, object)
	}))
}
