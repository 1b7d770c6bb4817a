package foundation

import (
	"fmt"
	"strings"

	"rtdb/internal/sdk/builtin"
)

var mapTableHeader = builtin.Header{
	Path: "Foundation/NSMapTable.h", Module: builtin.Foundation,
	Includes: []string{"Foundation/NSPointerFunctions.h", "Foundation/NSEnumerator.h"},
	Text: []string{
		"enum : NSUInteger { NSMapTableStrongMemory = 0, NSMapTableWeakMemory = 5, " +
			"NSMapTableObjectPointerPersonality = 0x200, NSMapTableCopyIn = 0x10000 };",
	},
	Functions: []row{
		{"void *NSMapGet(NSMapTable *table, const void *key)", messaging("objectForKey:")},
		{"void NSMapInsert(NSMapTable *table, const void *key, const void *value)", func(c *call) {
			roomyTable(c).put(c.Arg(1), c.Arg(2))
		}},
		{"void NSMapRemove(NSMapTable *table, const void *key)", messaging("removeObjectForKey:")},
		{"NSUInteger NSCountMapTable(NSMapTable *table)", messaging("count")},
	},
	Classes: []builtin.Class{{
		Decl: "@interface NSMapTable<KeyType, ObjectType> : NSObject <NSCopying, NSFastEnumeration>",
		Size: functionTableSize,
		Methods: append([]row{
			{"+ (instancetype)allocWithZone:(NSZone *)zone", allocConcrete("NSMapTable", "NSConcreteMapTable")},
			{"+ (NSMapTable<KeyType, ObjectType> *)mapTableWithKeyOptions:(NSPointerFunctionsOptions)keys " +
				"valueOptions:(NSPointerFunctionsOptions)values",
				func(c *call) { makeTable(c, c.Arg(2), c.Arg(3)) }},
			{"+ (NSMapTable<KeyType, ObjectType> *)strongToStrongObjectsMapTable",
				makingTable(strongMemory, strongMemory)},
			{"+ (NSMapTable<KeyType, ObjectType> *)strongToWeakObjectsMapTable", makingTable(strongMemory, weakMemory)},
			{"+ (NSMapTable<KeyType, ObjectType> *)weakToStrongObjectsMapTable", makingTable(weakMemory, strongMemory)},
			{"+ (NSMapTable<KeyType, ObjectType> *)weakToWeakObjectsMapTable", makingTable(weakMemory, weakMemory)},
			{"- (instancetype)initWithKeyOptions:(NSPointerFunctionsOptions)keys " +
				"valueOptions:(NSPointerFunctionsOptions)values capacity:(NSUInteger)capacity",
				initOptions(keyFunctions, valueFunctions)},
			{"- (instancetype)initWithKeyPointerFunctions:(NSPointerFunctions *)keys " +
				"valuePointerFunctions:(NSPointerFunctions *)values capacity:(NSUInteger)capacity",
				initFunctions(keyFunctions, valueFunctions)},
			{"@property (readonly, copy) NSPointerFunctions *keyPointerFunctions", functionsGetter(keyFunctions)},
			{"@property (readonly, copy) NSPointerFunctions *valuePointerFunctions", functionsGetter(valueFunctions)},
			{"- (ObjectType)objectForKey:(KeyType)key", func(c *call) { c.Return(mapTable(c).value(c.Arg(2))) }},
			{"- (void)setObject:(ObjectType)object forKey:(KeyType)key", func(c *call) {
				if c.Arg(2) != 0 && c.Arg(3) != 0 {
					roomyTable(c).put(c.Arg(3), c.Arg(2))
				}
			}},
			{"- (void)removeObjectForKey:(KeyType)key", func(c *call) { mapTable(c).remove(c.Arg(2)) }},
			{"- (NSEnumerator<KeyType> *)keyEnumerator", enumerateSelf},
			{"- (NSEnumerator<ObjectType> *)objectEnumerator", enumerateValues},
			{"- (NSDictionary<KeyType, ObjectType> *)dictionaryRepresentation", func(c *call) {
				keys, values := mapTable(c).entries()
				c.Return(Dictionary(c.Process, keys, values))
			}},
			{"- (BOOL)isEqual:(id)object", func(c *call) {
				if c.IsKindOf(c.Arg(2), "NSMapTable") {
					equalEntries(c)
				} else {
					c.ReturnBool(false)
				}
			}},
			{"- (NSString *)description", func(c *call) { describeTable(c, "NSMapTable") }},
		}, optionTableMethods...),
	}, {Decl: "@interface NSConcreteMapTable : NSMapTable", Hidden: true}},
}

var hashTableHeader = builtin.Header{
	Path: "Foundation/NSHashTable.h", Module: builtin.Foundation, Includes: []string{"Foundation/NSMapTable.h"},
	Text: []string{
		"enum : NSUInteger { NSHashTableStrongMemory = 0, NSHashTableWeakMemory = 5, " +
			"NSHashTableObjectPointerPersonality = 0x200, NSHashTableCopyIn = 0x10000 };",
	},
	Functions: []row{
		{"void *NSHashGet(NSHashTable *table, const void *pointer)", messaging("member:")},
		{"void NSHashInsert(NSHashTable *table, const void *pointer)", messaging("addObject:")},
		{"void NSHashInsertKnownAbsent(NSHashTable *table, const void *pointer)", messaging("addObject:")},
		{"void NSHashRemove(NSHashTable *table, const void *pointer)", messaging("removeObject:")},
		{"NSUInteger NSCountHashTable(NSHashTable *table)", messaging("count")},
	},
	Classes: []builtin.Class{{
		Decl: "@interface NSHashTable<ObjectType> : NSObject <NSCopying, NSFastEnumeration>", Size: functionTableSize,
		Methods: append([]row{
			{"+ (instancetype)allocWithZone:(NSZone *)zone", allocConcrete("NSHashTable", "NSConcreteHashTable")},
			{"+ (NSHashTable<ObjectType> *)hashTableWithOptions:(NSPointerFunctionsOptions)options", func(c *call) {
				makeTable(c, c.Arg(2), 0)
			}},
			{"+ (NSHashTable<ObjectType> *)weakObjectsHashTable", makingTable(weakMemory, strongMemory)},
			{"- (instancetype)initWithOptions:(NSPointerFunctionsOptions)options capacity:(NSUInteger)capacity",
				initOptions(keyFunctions)},
			{"- (instancetype)initWithPointerFunctions:(NSPointerFunctions *)functions capacity:(NSUInteger)capacity",
				initFunctions(keyFunctions)},
			{"@property (readonly, copy) NSPointerFunctions *pointerFunctions", functionsGetter(keyFunctions)},
			{"- (void)unionHashTable:(NSHashTable<ObjectType> *)other", addEach},
			{"- (void)minusHashTable:(NSHashTable<ObjectType> *)other", removeEach},
			{"- (void)intersectHashTable:(NSHashTable<ObjectType> *)other", keepCommon},
			{"- (BOOL)intersectsHashTable:(NSHashTable<ObjectType> *)other", intersects},
			{"- (BOOL)isSubsetOfHashTable:(NSHashTable<ObjectType> *)other", isSubset},
			{"- (BOOL)isEqualToHashTable:(NSHashTable<ObjectType> *)other", equalSets},
			{"- (BOOL)isEqual:(id)object", equalIf("NSHashTable", "isEqualToHashTable:")},
			{"- (void)addObject:(ObjectType)object", func(c *call) {
				if c.Arg(2) != 0 {
					roomyTable(c).add(c.Arg(2), 0)
				}
			}},
			{"- (void)removeObject:(ObjectType)object", func(c *call) { mapTable(c).remove(c.Arg(2)) }},
			{"- (ObjectType)member:(ObjectType)object", func(c *call) { c.Return(mapTable(c).member(c.Arg(2))) }},
			{"- (BOOL)containsObject:(ObjectType)object", func(c *call) { c.ReturnBool(mapTable(c).has(c.Arg(2))) }},
			{"@property (readonly, copy) NSArray<ObjectType> *allObjects", func(c *call) {
				returnArray(c, mapTable(c).liveKeys())
			}},
			{"@property (readonly, copy) NSSet<ObjectType> *setRepresentation", func(c *call) {
				returnSet(c, mapTable(c).liveKeys())
			}},
			{"@property (nonatomic, readonly) ObjectType anyObject", func(c *call) { c.Return(mapTable(c).anyKey()) }},
			{"- (NSEnumerator<ObjectType> *)objectEnumerator", enumerateSelf},
			{"- (NSString *)description", func(c *call) { describeTable(c, "NSHashTable") }},
		}, optionTableMethods...),
	}, {Decl: "@interface NSConcreteHashTable : NSHashTable", Hidden: true}},
}

var optionTableMethods = []row{
	{"@property (readonly) NSUInteger count", builtin.Getter(tableCount)},
	{"- (void)removeAllObjects", func(c *call) { mapTable(c).clear() }},
	{"- (NSUInteger)hash", sends("count")},
	{"- (id)copyWithZone:(NSZone *)zone", func(c *call) { c.Return(copyFunctionTable(c.Process, c.Self())) }},
	{fastEnumeration, func(c *call) { mapTable(c).enumerate(c) }},
	{"- (void)dealloc", deallocTable},
}

// allocConcrete is +allocWithZone: for a public class whose instances are of a private subclass.
func allocConcrete(public, private string) builtin.Func {
	return func(c *call) {
		if c.Self() == c.Class(public) {
			c.Return(c.New(private, 0))
		} else {
			c.Return(c.Runtime.CreateInstance(c.Self(), 0))
		}
	}
}

func makingTable(keys, values uint64) builtin.Func {
	return func(c *call) { makeTable(c, keys, values) }
}

func makeTable(c *call, keys, values uint64) {
	object := allocSelf(c)
	c.Mem.SetU64(object+keyFunctions+functionsOptions, keys)
	c.Mem.SetU64(object+valueFunctions+functionsOptions, values)
	c.Return(c.Autorelease(object))
}

func copyFunctionTable(p *process, original uint64) uint64 {
	duplicate := p.Runtime.CreateInstance(p.ClassOf(original), 0)
	p.Mem.Copy(duplicate+keyFunctions, original+keyFunctions, 2*functionsSize)
	keys, values := functionTable(p, original).entries()
	for i, key := range keys {
		functionTable(p, duplicate).add(key, values[i])
	}
	return duplicate
}

func mapTable(c *call) table { return functionTable(c.Process, c.Self()) }

// roomyTable drops dead entries when the table is about to grow. Until then they count, as they do in Apple's.
func roomyTable(c *call) table {
	t := mapTable(c)
	if !t.hasRoom(t.count() + 1) {
		t.purge()
		t.reserve(t.count() + t.count()/2)
	}
	return t
}

func deallocTable(c *call) {
	mapTable(c).clear()
	destroy(c)
}

func describeTable(c *call, class string) {
	var out strings.Builder
	t := mapTable(c)
	keys, values := t.entries()
	for i, key := range keys {
		fmt.Fprintf(&out, "[%d] %s", t.indexOf(t.slotOf(key)),
			pointerFunctions{c.Process, t.at + keyFunctions}.describe(key))
		if values[i] != 0 {
			out.WriteString(" -> " + pointerFunctions{c.Process, t.at + valueFunctions}.describe(values[i]))
		}
		out.WriteByte('\n')
	}
	ReturnString(c, class+" {\n"+out.String()+"}\n")
}
