package foundation

import (
	"slices"
	"sort"

	"rtdb/internal/sdk/builtin"
)

var arrayHeader = builtin.Header{Path: "Foundation/NSArray.h", Module: builtin.CoreFoundation,
	Includes: collectionBasics, Classes: []builtin.Class{
		{Decl: "@interface NSArray<__covariant ObjectType> : NSObject " +
			"<NSCopying, NSMutableCopying, NSSecureCoding, NSFastEnumeration>",
			Methods: slices.Concat(arrayMethods, sequenceMethods)},
		{Decl: "@interface NSMutableArray<ObjectType> : NSArray<ObjectType>",
			Methods: slices.Concat(mutableArrayMethods, mutableSequenceMethods)},
	}}

var arrayMethods = []row{
	{"+ (instancetype)array", via("init")},
	{"+ (instancetype)arrayWithObject:(ObjectType)object", via("initWithObject:")},
	{"+ (instancetype)arrayWithObjects:(ObjectType)first, ...", makeWithList},
	{"+ (instancetype)arrayWithObjects:(const id *)objects count:(NSUInteger)count", via("initWithObjects:count:")},
	{"+ (instancetype)arrayWithArray:(NSArray<ObjectType> *)array", via("initWithArray:")},
	{"- (BOOL)writeToFile:(NSString *)path atomically:(BOOL)atomically", writePlistFile},
	{"+ (instancetype)arrayWithContentsOfFile:(NSString *)path", via("initWithContentsOfFile:")},
	{"+ (instancetype)arrayWithContentsOfURL:(NSURL *)url", via("initWithContentsOfURL:")},
	{"- (instancetype)initWithContentsOfFile:(NSString *)path", initWithPlistFile("NSArray", "initWithArray:")},
	{"- (instancetype)initWithContentsOfURL:(NSURL *)url", withFilePath("initWithContentsOfFile:")},

	{"- (id)copyWithZone:(NSZone *)zone", func(c *call) { c.Return(copyArray(c.Process, c.Self(), false)) }},
	{"- (id)mutableCopyWithZone:(NSZone *)zone", func(c *call) { c.Return(copyArray(c.Process, c.Self(), true)) }},
	{"- (BOOL)isEqual:(id)object", equalIf("NSArray", "isEqualToArray:")},
	{"- (BOOL)isEqualToArray:(NSArray<ObjectType> *)other", equalSequences},
	{"- (NSString *)descriptionWithLocale:(id)locale indent:(NSUInteger)level", func(c *call) {
		describeList(c, "(", ")")
	}},
	{"- (NSString *)debugDescription", debugDescribeArray},

	{"- (NSArray<ObjectType> *)arrayByAddingObject:(ObjectType)object", func(c *call) {
		returnArray(c, append(selfObjects(c), objectArg(c, 2)))
	}},
	{"- (NSArray<ObjectType> *)arrayByAddingObjectsFromArray:(NSArray<ObjectType> *)other", func(c *call) {
		returnArray(c, append(selfObjects(c), objectsArg(c, 2)...))
	}},
	{"- (NSArray<ObjectType> *)subarrayWithRange:(NSRange)range", func(c *call) {
		returnArray(c, objectsIn(c, arrayRangeArg(c, 2)))
	}},
	{"- (NSString *)componentsJoinedByString:(NSString *)separator", func(c *call) {
		objects, separator := selfObjects(c), stringAt(c.Process, c.Arg(2))
		for i, object := range objects {
			objects[i] = description(c.Process, object, implements)
		}
		parts := make([]substring, 0, 2*len(objects))
		for _, object := range objects {
			parts = append(parts, separator, stringAt(c.Process, object))
		}
		returnJoined(c, parts[min(1, len(parts)):]...)
	}},
	{"- (NSUInteger)indexOfObjectIdenticalTo:(ObjectType)object", func(c *call) {
		c.Return(findObject(c, wholeArray(c), func(object, _ uint64) bool { return object == c.Arg(2) }))
	}},
	{"- (NSUInteger)indexOfObject:(ObjectType)object inRange:(NSRange)range", func(c *call) {
		c.Return(indexOfObject(c, arrayRangeArg(c, 3)))
	}},
	{"- (NSUInteger)indexOfObject:(ObjectType)object inSortedRange:(NSRange)range " +
		"options:(NSBinarySearchingOptions)options usingComparator:(NSComparator)comparator", searchSorted},
	{"- (ObjectType)firstObjectCommonWithArray:(NSArray<ObjectType> *)other", func(c *call) {
		index := findObject(c, wholeArray(c), func(object, _ uint64) bool {
			return c.SendBool(c.Arg(2), "containsObject:", object)
		})
		c.Return(objectOrNil(c, index))
	}},
	{"- (NSArray<ObjectType> *)filteredArrayUsingPredicate:(NSPredicate *)predicate", func(c *call) {
		returnArray(c, filtered(c))
	}},
	{"- (void)makeObjectsPerformSelector:(SEL)selector", makeObjectsPerform},
	{"- (void)makeObjectsPerformSelector:(SEL)selector withObject:(id)argument", makeObjectsPerform},
	{"- (NSArray<ObjectType> *)sortedArrayUsingSelector:(SEL)comparator", func(c *call) {
		returnArray(c, sortedBySelector(c))
	}},
	{"- (NSArray<ObjectType> *)sortedArrayUsingFunction:(NSInteger (*)(id, id, void *))comparator " +
		"context:(void *)context", func(c *call) {
		returnArray(c, sorted(c, byFunction(c)))
	}},
}

// sequenceMethods are those of both NSArray and NSOrderedSet.
var sequenceMethods = []row{
	{"@property (readonly) NSUInteger count", abstract},
	{"- (ObjectType)objectAtIndex:(NSUInteger)index", abstract},
	{"- (instancetype)initWithObjects:(const id *)objects count:(NSUInteger)count", abstract},

	{"+ (instancetype)allocWithZone:(NSZone *)zone", allocPlaceholder},
	{"- (instancetype)initWithObject:(ObjectType)object", initWithObject},
	{"- (instancetype)initWithObjects:(ObjectType)first, ...", initWithList},
	{"- (instancetype)initWithArray:(NSArray<ObjectType> *)array", initWithCollection},
	{"- (instancetype)initWithArray:(NSArray<ObjectType> *)array copyItems:(BOOL)copies", initWithCopies},

	{"- (NSUInteger)hash", sends("count")},
	{"@property (readonly, copy) NSString *description", describeAtTop},
	{"- (NSString *)descriptionWithLocale:(id)locale", describeAtTop},

	{"- (ObjectType)objectAtIndexedSubscript:(NSUInteger)index", sends("objectAtIndex:")},
	{"@property (nonatomic, readonly) ObjectType firstObject", func(c *call) { c.Return(objectOrNil(c, 0)) }},
	{"@property (nonatomic, readonly) ObjectType lastObject", func(c *call) {
		c.Return(objectOrNil(c, selfCount(c)-1))
	}},
	{"- (BOOL)containsObject:(ObjectType)object", func(c *call) {
		c.ReturnBool(indexOfObject(c, wholeArray(c)) != notFound)
	}},
	{"- (NSUInteger)indexOfObject:(ObjectType)object", func(c *call) { c.Return(indexOfObject(c, wholeArray(c))) }},
	{"- (void)getObjects:(__unsafe_unretained id *)objects range:(NSRange)range", func(c *call) {
		c.SetWords(c.Arg(2), objectsIn(c, arrayRangeArg(c, 3)))
	}},
	{"- (NSArray<ObjectType> *)objectsAtIndexes:(NSIndexSet *)indexes", func(c *call) {
		objects := indexesArg(c, 2, selfCount(c))
		for i, index := range objects {
			objects[i] = objectAt(c.Process, c.Self(), index)
		}
		returnArray(c, objects)
	}},

	{fastEnumeration, enumerateSequence},
	{"- (NSEnumerator<ObjectType> *)objectEnumerator", enumerateSelf},
	{"- (NSEnumerator<ObjectType> *)reverseObjectEnumerator", func(c *call) {
		c.Return(reverseEnumerator(c.Process, c.Self()))
	}},
	{"- (void)enumerateObjectsUsingBlock:(void (^)(ObjectType object, NSUInteger index, BOOL *stop))block",
		func(c *call) { visitAll(c, sequenceVisit{c.Arg(2), 0, everyIndex(c)}) }},
	{"- (void)enumerateObjectsWithOptions:(NSEnumerationOptions)options " +
		"usingBlock:(void (^)(ObjectType object, NSUInteger index, BOOL *stop))block", func(c *call) {
		visitAll(c, sequenceVisit{c.Arg(3), c.Arg(2), everyIndex(c)})
	}},
	{"- (NSUInteger)indexOfObjectPassingTest:(BOOL (^)(ObjectType object, NSUInteger index, BOOL *stop))test",
		func(c *call) { firstPassing(c, sequenceVisit{c.Arg(2), 0, everyIndex(c)}) }},
	{"- (NSIndexSet *)indexesOfObjectsPassingTest:(BOOL (^)(ObjectType object, NSUInteger index, BOOL *stop))test",
		func(c *call) { allPassing(c, sequenceVisit{c.Arg(2), 0, everyIndex(c)}) }},
	{"- (void)enumerateObjectsAtIndexes:(NSIndexSet *)indexes options:(NSEnumerationOptions)options " +
		"usingBlock:(void (^)(ObjectType object, NSUInteger index, BOOL *stop))block", func(c *call) {
		visitAll(c, visitOfIndexes(c))
	}},
	{"- (NSUInteger)indexOfObjectWithOptions:(NSEnumerationOptions)options " +
		"passingTest:(BOOL (^)(ObjectType object, NSUInteger index, BOOL *stop))test", func(c *call) {
		firstPassing(c, sequenceVisit{c.Arg(3), c.Arg(2), everyIndex(c)})
	}},
	{"- (NSUInteger)indexOfObjectAtIndexes:(NSIndexSet *)indexes options:(NSEnumerationOptions)options " +
		"passingTest:(BOOL (^)(ObjectType object, NSUInteger index, BOOL *stop))test", func(c *call) {
		firstPassing(c, visitOfIndexes(c))
	}},
	{"- (NSIndexSet *)indexesOfObjectsWithOptions:(NSEnumerationOptions)options " +
		"passingTest:(BOOL (^)(ObjectType object, NSUInteger index, BOOL *stop))test", func(c *call) {
		allPassing(c, sequenceVisit{c.Arg(3), c.Arg(2), everyIndex(c)})
	}},
	{"- (NSIndexSet *)indexesOfObjectsAtIndexes:(NSIndexSet *)indexes options:(NSEnumerationOptions)options " +
		"passingTest:(BOOL (^)(ObjectType object, NSUInteger index, BOOL *stop))test", func(c *call) {
		allPassing(c, visitOfIndexes(c))
	}},

	{"- (NSArray<ObjectType> *)sortedArrayUsingComparator:(NSComparator)comparator", func(c *call) {
		returnArray(c, sorted(c, byBlock(c, 2)))
	}},
	{"- (NSArray<ObjectType> *)sortedArrayWithOptions:(NSSortOptions)options usingComparator:(NSComparator)comparator",
		func(c *call) {
			returnArray(c, sorted(c, byBlock(c, 3)))
		}},
	{"- (NSArray<ObjectType> *)sortedArrayUsingDescriptors:(NSArray<NSSortDescriptor *> *)descriptors",
		returnSortedByDescriptors},
}

func selfObjects(c *call) []uint64          { return Elements(c.Process, c.Self()) }
func objectsArg(c *call, i int) []uint64    { return Elements(c.Process, c.Arg(i)) }
func returnArray(c *call, objects []uint64) { c.Return(Array(c.Process, objects...)) }
func wholeArray(c *call) span               { return span{0, selfCount(c)} }

func objectsIn(c *call, part span) []uint64 {
	if slots, count := storedObjects(c.Process, c.Self(), selfKind(c)); part.within(count) {
		return words(c.Process, slots+8*part.start, part.length)
	}
	var objects []uint64
	for i := range part.length {
		objects = append(objects, objectAt(c.Process, c.Self(), part.start+i))
	}
	return objects
}

func objectOrNil(c *call, index uint64) uint64 {
	if slots, count := storedObjects(c.Process, c.Self(), selfKind(c)); index < count {
		return c.Mem.U64(slots + 8*index)
	}
	if index >= selfCount(c) {
		return 0
	}
	return objectAt(c.Process, c.Self(), index)
}

func findObject(c *call, part span, matches func(object, index uint64) bool) uint64 {
	for i := part.start; i < part.end(); i++ {
		c.Poll()
		if matches(objectAt(c.Process, c.Self(), i), i) {
			return i
		}
	}
	return notFound
}

func searchSorted(c *call) {
	const lastEqual, insertionIndex = 1 << 9, 1 << 10
	part, options := arrayRangeArg(c, 3), c.Arg(5)
	order := func(i int) int64 {
		return int64(c.CallBlock(c.Arg(6), objectAt(c.Process, c.Self(), part.start+uint64(i)), c.Arg(2)))
	}
	// The equal objects, if there are any, begin at this place or, with lastEqual, end at it.
	place := sort.Search(int(part.length), func(i int) bool {
		relation := order(i)
		return relation > 0 || relation == 0 && options&lastEqual == 0
	})
	if options&(lastEqual|insertionIndex) == lastEqual {
		place--
	}
	if options&insertionIndex != 0 || place >= 0 && place < int(part.length) && order(place) == 0 {
		c.Return(part.start + uint64(place))
	} else {
		c.Return(notFound)
	}
}

func indexOfObject(c *call, part span) uint64 {
	return findObject(c, part, func(object, _ uint64) bool { return equal(c.Process, c.Arg(2), object) })
}

func equalSequences(c *call) {
	p, other := c.Process, c.Arg(2)
	differs := func(object, index uint64) bool { return !equal(p, object, objectAt(p, other, index)) }
	c.ReturnBool(other != 0 && countOf(p, other) == countOf(p, c.Self()) &&
		findObject(c, wholeArray(c), differs) == notFound)
}

func makeObjectsPerform(c *call) {
	for _, object := range selfObjects(c) {
		c.SendSel(object, c.Arg(2), c.Arg(3))
	}
}
