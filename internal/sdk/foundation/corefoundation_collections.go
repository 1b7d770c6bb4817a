package foundation

import (
	"slices"

	"rtdb/internal/sdk/builtin"
)

// CoreFoundation's collections are subclasses of Foundation's mutable ones, whose callbacks are kept
// as a record of pointerFunctions. Its functions take either kind, so most are a message.

const (
	// A word after the records is set in a collection that was created immutable.
	cfArrayIsFixed = pointerArraySize
	cfTableIsFixed = functionTableSize
)

var cfCollectionsHeader = builtin.Header{
	Path: "CoreFoundation/CoreFoundation.h", Module: builtin.CoreFoundation,
	Text: []string{
		"typedef const struct __CFSet *CFSetRef;", "typedef struct __CFSet *CFMutableSetRef;",
		"typedef const void *(*CFArrayRetainCallBack)(CFAllocatorRef allocator, const void *value);",
		"typedef void (*CFArrayReleaseCallBack)(CFAllocatorRef allocator, const void *value);",
		"typedef CFStringRef (*CFArrayCopyDescriptionCallBack)(const void *value);",
		"typedef Boolean (*CFArrayEqualCallBack)(const void *first, const void *second);",
		"typedef void (*CFArrayApplierFunction)(const void *value, void *context);",
		"typedef CFArrayRetainCallBack CFDictionaryRetainCallBack;", "typedef CFArrayReleaseCallBack " +
			"CFDictionaryReleaseCallBack;",
		"typedef CFArrayEqualCallBack CFDictionaryEqualCallBack;",
		"typedef CFHashCode (*CFDictionaryHashCallBack)(const void *value);",
		"typedef void (*CFDictionaryApplierFunction)(const void *key, const void *value, void *context);",
		"typedef CFArrayApplierFunction CFSetApplierFunction;",
		`typedef struct { CFIndex version; CFArrayRetainCallBack retain; CFArrayReleaseCallBack release;
			CFArrayCopyDescriptionCallBack copyDescription; CFArrayEqualCallBack equal; } CFArrayCallBacks;`,
		`typedef struct { CFIndex version; CFArrayRetainCallBack retain; CFArrayReleaseCallBack release;
			CFArrayCopyDescriptionCallBack copyDescription; CFArrayEqualCallBack equal;
			CFDictionaryHashCallBack hash; } CFDictionaryKeyCallBacks;`,
		"typedef CFArrayCallBacks CFDictionaryValueCallBacks;", "typedef CFDictionaryKeyCallBacks CFSetCallBacks;",
	},
	Variables: []builtin.Variable{
		{"const CFArrayCallBacks kCFTypeArrayCallBacks", typeCallBacks(retainCallBack)},
		{"const CFDictionaryValueCallBacks kCFTypeDictionaryValueCallBacks", typeCallBacks(retainCallBack)},
		{"const CFDictionaryKeyCallBacks kCFTypeDictionaryKeyCallBacks", typeCallBacks(retainCallBack, "CFHash")},
		{"const CFDictionaryKeyCallBacks kCFCopyStringDictionaryKeyCallBacks",
			typeCallBacks("CFStringCreateCopy", "CFHash")},
		{"const CFSetCallBacks kCFTypeSetCallBacks", typeCallBacks(retainCallBack, "CFHash")},
	},
	Functions: slices.Concat(cfArrayFunctions, cfDictionaryFunctions, cfSetFunctions, []row{
		{"const void *__CFTypeCollectionRetain(CFAllocatorRef allocator, const void *value)", func(c *call) {
			c.Return(c.Retain(c.Arg(1)))
		}},
		{"void __CFTypeCollectionRelease(CFAllocatorRef allocator, const void *value)", func(c *call) {
			c.Release(c.Arg(1))
		}},
	}),
	Classes: []builtin.Class{
		{Decl: "@interface __NSCFArray : NSMutableArray", Hidden: true, Size: cfArrayIsFixed + 8, Methods: []row{
			{"- (NSUInteger)count", countDeque},
			{"- (id)objectAtIndex:(NSUInteger)index", func(c *call) {
				requireIndex(c, c.Arg(2), selfDeque(c).count())
				c.Return(pointerAt(c, c.Arg(2)))
			}},
			{"- (void)insertObject:(id)object atIndex:(NSUInteger)index",
				mutating(cfArrayIsFixed, func(c *call) { insertPointer(c, c.Arg(2), c.Arg(3)) })},
			{"- (void)removeObjectAtIndex:(NSUInteger)index", mutating(cfArrayIsFixed, func(c *call) {
				removePointer(c, c.Arg(2))
			})},
			{"- (void)replaceObjectAtIndex:(NSUInteger)index withObject:(id)object",
				mutating(cfArrayIsFixed, replacePointer)},
			{fastEnumeration, enumeratePointers},
			{"- (void)dealloc", deallocPointers},
		}},
		{Decl: "@interface __NSCFDictionary : NSMutableDictionary", Hidden: true, Size: cfTableIsFixed + 8,
			Methods: append([]row{
				{"- (id)objectForKey:(id)key", func(c *call) { c.Return(mapTable(c).value(c.Arg(2))) }},
				{"- (NSEnumerator *)keyEnumerator", enumerateSelf},
				{"- (void)setObject:(id)object forKey:(id)key", mutating(cfTableIsFixed, func(c *call) {
					key := c.Send(keyArg(c, 3), "copyWithZone:", 0)
					mapTable(c).put(key, objectArg(c, 2))
					c.Release(key)
				})},
				{"- (void)removeObjectForKey:(id)key", removeFromCFTable},
			}, cfTableMethods...)},
		{Decl: "@interface __NSCFSet : NSMutableSet", Hidden: true, Size: cfTableIsFixed + 8, Methods: append([]row{
			{"- (id)member:(id)object", func(c *call) { c.Return(mapTable(c).member(c.Arg(2))) }},
			{"- (BOOL)containsObject:(id)object", func(c *call) { c.ReturnBool(mapTable(c).has(c.Arg(2))) }},
			{"- (NSEnumerator *)objectEnumerator", enumerateSelf},
			{"- (void)addObject:(id)object", mutating(cfTableIsFixed, func(c *call) { mapTable(c).add(c.Arg(2), 0) })},
			{"- (void)removeObject:(id)object", removeFromCFTable},
		}, cfTableMethods...)},
	},
}

const retainCallBack = "__CFTypeCollectionRetain"

var removeFromCFTable = mutating(cfTableIsFixed, func(c *call) { mapTable(c).remove(c.Arg(2)) })

var cfTableMethods = []row{
	{"- (NSUInteger)count", builtin.Getter(tableCount)},
	{fastEnumeration, func(c *call) { mapTable(c).enumerate(c) }},
	{"- (void)dealloc", deallocTable},
}

var cfArrayFunctions = []row{
	{"CFMutableArrayRef CFArrayCreateMutable(CFAllocatorRef allocator, CFIndex capacity, " +
		"const CFArrayCallBacks *callBacks)",
		func(c *call) { c.Return(newCFArray(c.Process, c.Arg(2))) }},
	{"CFArrayRef CFArrayCreate(CFAllocatorRef allocator, const void **values, CFIndex count, " +
		"const CFArrayCallBacks *callBacks)",
		func(c *call) {
			array := newCFArray(c.Process, c.Arg(3))
			for i, value := range words(c.Process, c.Arg(1), c.Arg(2)) {
				c.Send(array, "insertObject:atIndex:", value, uint64(i))
			}
			c.Mem.SetU64(array+cfArrayIsFixed, 1)
			c.Return(array)
		}},
	{"CFIndex CFArrayGetCount(CFArrayRef array)", cfCount},
	{"const void *CFArrayGetValueAtIndex(CFArrayRef array, CFIndex index)", messaging("objectAtIndex:")},
	{"void CFArrayGetValues(CFArrayRef array, CFRange range, const void **values)", func(c *call) {
		c.SetWords(c.Arg(3), cfValuesIn(c, 0))
	}},
	{"CFIndex CFArrayGetFirstIndexOfValue(CFArrayRef array, CFRange range, const void *value)", func(c *call) {
		c.ReturnInt(cfIndexOf(c))
	}},
	{"Boolean CFArrayContainsValue(CFArrayRef array, CFRange range, const void *value)", func(c *call) {
		c.ReturnBool(cfIndexOf(c) >= 0)
	}},
	{"void CFArrayApplyFunction(CFArrayRef array, CFRange range, CFArrayApplierFunction function, void *context)",
		func(c *call) {
			for _, value := range cfValuesIn(c, 0) {
				c.InvokePointer(c.Arg(3), value, c.Arg(4))
			}
		}},
	{"void CFArrayAppendValue(CFMutableArrayRef array, const void *value)", func(c *call) { cfAppend(c, c.Arg(1)) }},
	{"void CFArrayAppendArray(CFMutableArrayRef array, CFArrayRef other, CFRange range)", func(c *call) {
		cfAppend(c, cfValuesIn(c, 1)...)
	}},
	{"void CFArrayInsertValueAtIndex(CFMutableArrayRef array, CFIndex index, const void *value)", func(c *call) {
		c.Send(cfArg(c), "insertObject:atIndex:", c.Arg(2), c.Arg(1))
	}},
	{"void CFArraySetValueAtIndex(CFMutableArrayRef array, CFIndex index, const void *value)", func(c *call) {
		c.Send(cfArg(c), "setObject:atIndexedSubscript:", c.Arg(2), c.Arg(1))
	}},
	{"void CFArrayRemoveValueAtIndex(CFMutableArrayRef array, CFIndex index)", messaging("removeObjectAtIndex:")},
	{"void CFArrayRemoveAllValues(CFMutableArrayRef array)", messaging("removeAllObjects")},
}

var cfDictionaryFunctions = []row{
	{"CFMutableDictionaryRef CFDictionaryCreateMutable(CFAllocatorRef allocator, CFIndex capacity, " +
		"const CFDictionaryKeyCallBacks *keyCallBacks, const CFDictionaryValueCallBacks *valueCallBacks)",
		func(c *call) {
			c.Return(newCFTable(c.Process, "__NSCFDictionary", c.Arg(2), c.Arg(3)).at)
		}},
	{"CFDictionaryRef CFDictionaryCreate(CFAllocatorRef allocator, const void **keys, const void **values, " +
		"CFIndex count, " +
		"const CFDictionaryKeyCallBacks *keyCallBacks, const CFDictionaryValueCallBacks *valueCallBacks)",
		func(c *call) {
			t := newCFTable(c.Process, "__NSCFDictionary", c.Arg(4), c.Arg(5))
			c.Return(fillCFTable(t, words(c.Process, c.Arg(1), c.Arg(3)), words(c.Process, c.Arg(2), c.Arg(3))))
		}},
	{"CFIndex CFDictionaryGetCount(CFDictionaryRef dictionary)", cfCount},
	{"const void *CFDictionaryGetValue(CFDictionaryRef dictionary, const void *key)", func(c *call) {
		value, _ := cfLookUp(c)
		c.Return(value)
	}},
	{"Boolean CFDictionaryContainsKey(CFDictionaryRef dictionary, const void *key)", func(c *call) {
		_, found := cfLookUp(c)
		c.ReturnBool(found)
	}},
	{"Boolean CFDictionaryGetValueIfPresent(CFDictionaryRef dictionary, const void *key, const void **value)",
		func(c *call) {
			value, found := cfLookUp(c)
			if found {
				c.SetOut(c.Arg(2), value)
			}
			c.ReturnBool(found)
		}},
	{"void CFDictionaryGetKeysAndValues(CFDictionaryRef dictionary, const void **keys, const void **values)",
		func(c *call) {
			keys, values := Entries(c.Process, cfArg(c))
			for i, list := range [...][]uint64{keys, values} {
				if c.Arg(1+i) != 0 {
					c.SetWords(c.Arg(1+i), list)
				}
			}
		}},
	{"void CFDictionaryApplyFunction(CFDictionaryRef dictionary, CFDictionaryApplierFunction function, " +
		"void *context)", func(c *call) {
		keys, values := Entries(c.Process, cfArg(c))
		for i, key := range keys {
			c.InvokePointer(c.Arg(1), key, values[i], c.Arg(2))
		}
	}},
	{"void CFDictionarySetValue(CFMutableDictionaryRef dictionary, const void *key, const void *value)", cfSetValue},
	{"void CFDictionaryAddValue(CFMutableDictionaryRef dictionary, const void *key, const void *value)", func(c *call) {
		if _, found := cfLookUp(c); !found {
			cfSetValue(c)
		}
	}},
	{"void CFDictionaryReplaceValue(CFMutableDictionaryRef dictionary, const void *key, const void *value)",
		func(c *call) {
			if _, found := cfLookUp(c); found {
				cfSetValue(c)
			}
		}},
	{"void CFDictionaryRemoveValue(CFMutableDictionaryRef dictionary, const void *key)",
		messaging("removeObjectForKey:")},
	{"void CFDictionaryRemoveAllValues(CFMutableDictionaryRef dictionary)", messaging("removeAllObjects")},
}

var cfSetFunctions = []row{
	{"CFMutableSetRef CFSetCreateMutable(CFAllocatorRef allocator, CFIndex capacity, const CFSetCallBacks *callBacks)",
		func(c *call) { c.Return(newCFTable(c.Process, "__NSCFSet", c.Arg(2), 0).at) }},
	{"CFSetRef CFSetCreate(CFAllocatorRef allocator, const void **values, CFIndex count, " +
		"const CFSetCallBacks *callBacks)",
		func(c *call) {
			values := words(c.Process, c.Arg(1), c.Arg(2))
			c.Return(fillCFTable(newCFTable(c.Process, "__NSCFSet", c.Arg(3), 0), values, values))
		}},
	{"CFIndex CFSetGetCount(CFSetRef set)", cfCount},
	{"Boolean CFSetContainsValue(CFSetRef set, const void *value)", messaging("containsObject:")},
	{"const void *CFSetGetValue(CFSetRef set, const void *value)", messaging("member:")},
	{"void CFSetGetValues(CFSetRef set, const void **values)", func(c *call) {
		c.SetWords(c.Arg(1), Elements(c.Process, cfArg(c)))
	}},
	{"void CFSetApplyFunction(CFSetRef set, CFSetApplierFunction function, void *context)", func(c *call) {
		for _, value := range Elements(c.Process, cfArg(c)) {
			c.InvokePointer(c.Arg(1), value, c.Arg(2))
		}
	}},
	{"void CFSetAddValue(CFMutableSetRef set, const void *value)", messaging("addObject:")},
	{"void CFSetRemoveValue(CFMutableSetRef set, const void *value)", messaging("removeObject:")},
	{"void CFSetRemoveAllValues(CFMutableSetRef set)", messaging("removeAllObjects")},
}

// typeCallBacks is the Value of a struct of callbacks for objects.
func typeCallBacks(retain string, hash ...string) func(*process, uint64) uint64 {
	return func(p *process, addr uint64) uint64 {
		for i, name := range append([]string{retain, "__CFTypeCollectionRelease", "CFCopyDescription", "CFEqual"},
			hash...) {
			p.Mem.SetU64(addr+8*uint64(1+i), p.FunctionPointer(p.Function(name).Addr))
		}
		return 0 // the version
	}
}

// takeCallBacks fills in a record from a struct of callbacks, which may be null. Only that of keys has a hash.
func takeCallBacks(p *process, functions, callBacks uint64, hasHash bool) {
	const retain, release, equal, hash = 8, 16, 32, 40
	p.Mem.SetU64(functions+functionsOptions, coreFoundationCalls|opaqueMemory|opaquePersonality)
	if callBacks == 0 {
		return
	}
	p.Mem.Copy(functions+acquireFunction, callBacks+retain, 8)
	p.Mem.Copy(functions+relinquishFunction, callBacks+release, 8)
	p.Mem.Copy(functions+equalFunction, callBacks+equal, 8)
	if hasHash {
		p.Mem.Copy(functions+hashFunction, callBacks+hash, 8)
	}
}

func newCFArray(p *process, callBacks uint64) uint64 {
	array := p.New("__NSCFArray", 0)
	takeCallBacks(p, array+elementFunctions, callBacks, false)
	return array
}

func newCFTable(p *process, class string, keyCallBacks, valueCallBacks uint64) table {
	object := p.New(class, 0)
	takeCallBacks(p, object+keyFunctions, keyCallBacks, true)
	takeCallBacks(p, object+valueFunctions, valueCallBacks, false)
	return functionTable(p, object)
}

// fillCFTable leaves the collection immutable, and gives it.
func fillCFTable(t table, keys, values []uint64) uint64 {
	for i, key := range keys {
		t.add(key, values[i])
	}
	t.set(cfTableIsFixed, 1)
	return t.at
}

// mutating is a method that raises if the word at that offset is set.
func mutating(isFixed uint64, change builtin.Func) builtin.Func {
	return func(c *call) {
		if c.Field(isFixed) != 0 {
			Raise(c.Process, Inconsistency, "%s: mutating method sent to immutable object", c.Frame.Fn.Name)
		}
		change(c)
	}
}

func cfCount(c *call) { c.Return(countOf(c.Process, cfArg(c))) }

// cfValuesIn lists a range of the array that is the i'th argument, which the range follows.
func cfValuesIn(c *call, i int) (values []uint64) {
	for index := range (ranges{rangeArg(c, i+1)}).indexes {
		values = append(values, objectAt(c.Process, c.Arg(i), index))
	}
	return values
}

func cfIndexOf(c *call) int {
	isEqual := func(a, b uint64) bool { return equal(c.Process, a, b) }
	if c.IsKindOf(cfArg(c), "__NSCFArray") {
		isEqual = pointerFunctions{c.Process, c.Arg(0) + elementFunctions}.equal
	}
	for index := range (ranges{rangeArg(c, 1)}).indexes {
		if value := objectAt(c.Process, c.Arg(0), index); value == c.Arg(3) || isEqual(value, c.Arg(3)) {
			return int(index)
		}
	}
	return -1
}

func cfAppend(c *call, values ...uint64) {
	for _, value := range values {
		c.Send(c.Arg(0), "insertObject:atIndex:", value, countOf(c.Process, cfArg(c)))
	}
}

// cfLookUp tells a null value from a key that is absent.
func cfLookUp(c *call) (value uint64, found bool) {
	if kindOf(c.Process, cfArg(c)) != cfDictionary {
		value = objectForKey(c.Process, c.Arg(0), c.Arg(1))
		return value, value != 0
	}
	slot := mapTable(c).slotOf(c.Arg(1))
	if slot != 0 {
		_, value = mapTable(c).entry(slot)
	}
	return value, slot != 0
}

// cfSetValue does not copy the key, as the method does.
func cfSetValue(c *call) {
	if kindOf(c.Process, cfArg(c)) == cfDictionary && c.Field(cfTableIsFixed) == 0 {
		mapTable(c).put(c.Arg(1), c.Arg(2))
	} else {
		c.Send(c.Arg(0), "setObject:forKey:", c.Arg(2), c.Arg(1))
	}
}
