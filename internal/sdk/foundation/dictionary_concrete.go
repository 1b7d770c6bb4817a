package foundation

import (
	"rtdb/internal/pick"
	"rtdb/internal/sdk/builtin"
)

var concreteDictionaryHeader = builtin.Header{Module: builtin.CoreFoundation, Classes: []builtin.Class{
	{Decl: "@interface __NSPlaceholderDictionary : NSMutableDictionary", Hidden: true, Methods: immortal(
		row{"- (instancetype)init", initEmptyDictionary},
		row{"- (instancetype)initWithCapacity:(NSUInteger)capacity", initEmptyDictionary},
		row{"- (instancetype)initWithObjects:(const id *)objects forKeys:(const id *)keys count:(NSUInteger)count",
			func(c *call) {
				requireObjects(c, c.Arg(3), c.Arg(4))
				requireObjects(c, c.Arg(2), c.Arg(4))
				t := allocDictionary(c.Process, c.Arg(4), wantedDictionary(c))
				for i := range c.Arg(4) {
					t.add(c.Mem.U64(c.Arg(3)+8*i), c.Mem.U64(c.Arg(2)+8*i))
				}
				c.Return(t.at)
			}},
		row{"- (NSUInteger)count", uninitialized},
	)},
	{Decl: "@interface __NSDictionary0 : NSDictionary", Hidden: true, Methods: immortal(fixedDictionaryMethods...)},
	{Decl: "@interface __NSSingleEntryDictionaryI : NSDictionary", Hidden: true, Size: tableSize, Ivars: tableIvars,
		Methods: fixedDictionaryMethods},
	{Decl: "@interface __NSDictionaryI : NSDictionary", Hidden: true, Size: tableSize, Ivars: tableIvars,
		Methods: fixedDictionaryMethods},
	{Decl: "@interface __NSFrozenDictionaryM : NSDictionary", Hidden: true, Size: tableSize, Ivars: tableIvars,
		Methods: fixedDictionaryMethods},
	{Decl: "@interface __NSDictionaryM : NSMutableDictionary", Hidden: true, Size: tableSize, Ivars: tableIvars,
		Methods: append([]row{
			{"- (id)copyWithZone:(NSZone *)zone", func(c *call) { copyDictionary(c, frozenDictionary) }},
			{"- (void)setObject:(id)object forKey:(id)key", func(c *call) {
				key := keyArg(c, 3)
				if c.Arg(2) == 0 {
					fail(c, InvalidArgument, "object cannot be nil (key: %s)", Describe(c.Process, key))
				}
				changeEntry(c, selfTable(c), key, c.Arg(2))
			}},
			{"- (void)setObject:(id)object forKeyedSubscript:(id)key", func(c *call) {
				changeEntry(c, selfTable(c), keyArg(c, 3), c.Arg(2))
			}},
			{"- (void)removeObjectForKey:(id)key", func(c *call) { changeEntry(c, selfTable(c), keyArg(c, 2), 0) }},
			{"- (void)removeAllObjects", func(c *call) {
				if isAnnouncing(c) {
					sendEach(c, "removeObjectForKey:", selfObjects(c))
				}
				selfTable(c).clear()
			}},
		}, storedDictionaryMethods...)},
}}

var tableIvars = []builtin.Ivar{
	{"void *_buffer", tableSlots}, {"NSUInteger _size", tableCapacity}, {"NSUInteger _used", tableCount},
	{"unsigned long _mutations", tableMutations}, {"void *_cow", tableSharers},
}

var fixedDictionaryMethods = append([]row{{"- (id)copyWithZone:(NSZone *)zone", retainSelf}},
	storedDictionaryMethods...)

var storedDictionaryMethods = []row{
	{"- (NSUInteger)count", builtin.Getter(tableCount)},
	{"- (id)objectForKey:(id)key", storedObjectForKey},
	{"- (id)objectForKeyedSubscript:(id)key", storedObjectForKey},
	{"- (NSEnumerator *)keyEnumerator", enumerateSelf},
	{fastEnumeration, func(c *call) { selfTable(c).enumerate(c) }},
	{"- (void)dealloc", func(c *call) {
		AnnounceChanges(c.Process, c.Self(), false)
		selfTable(c).clear()
		destroy(c)
	}},
}

func selfTable(c *call) table { return tableIn(c.Process, c.Self()) }

func storedObjectForKey(c *call) { c.Return(selfTable(c).value(c.Arg(2))) }

// AnnounceChanges says whether a dictionary or the user defaults tells key-value observing of each change.
func AnnounceChanges(p *builtin.Process, object uint64, isObserved bool) {
	if isObserved {
		stateOf(p).announcing[object] = true
	} else {
		delete(stateOf(p).announcing, object)
	}
}

func isAnnouncing(c *call) bool {
	announcing := stateOf(c.Process).announcing
	return len(announcing) > 0 && announcing[c.Self()]
}

// changeEntry sets a key of the receiver's table or, if the value is nil, removes it.
func changeEntry(c *call, t table, key, value uint64) {
	announces := isAnnouncing(c) && c.IsKindOf(key, "NSString")
	if announces {
		c.Send(c.Self(), "willChangeValueForKey:", c.Autorelease(c.Retain(key)))
	}
	if value == 0 {
		t.remove(key)
	} else {
		t.put(key, value)
	}
	if announces {
		c.Send(c.Self(), "didChangeValueForKey:", key)
	}
}

func keyArg(c *call, i int) uint64 {
	if c.Arg(i) == 0 {
		fail(c, InvalidArgument, "key cannot be nil")
	}
	return c.Arg(i)
}

func wantedDictionary(c *call) kind {
	return pick.If(wantsMutable(c), mutableDictionary, fixedDictionary)
}

func initEmptyDictionary(c *call) { c.Return(allocDictionary(c.Process, 0, wantedDictionary(c)).at) }

// allocDictionary makes a dictionary with room for that many entries, which the caller adds.
func allocDictionary(p *process, count uint64, k kind) table {
	if k == fixedDictionary && count == 0 {
		return tableIn(p, staticObject(p, emptyDictionary, false))
	}
	if k == fixedDictionary && count == 1 {
		k = singleDictionary
	}
	t := tableIn(p, newObject(p, k, 0))
	t.reserve(count)
	return t
}

// newDictionary copies the keys. Of two that are equal, the first wins, as in a literal.
func newDictionary(p *process, keys, values []uint64, k kind) uint64 {
	t := allocDictionary(p, uint64(len(keys)), k)
	for i, key := range keys {
		t.add(key, values[i])
	}
	return t.at
}

// Dictionary makes an autoreleased immutable dictionary. No key or value may be nil.
func Dictionary(p *builtin.Process, keys, values []uint64) uint64 {
	return p.Autorelease(newDictionary(p, keys, values, fixedDictionary))
}

// MutableDictionary makes an autoreleased mutable dictionary.
func MutableDictionary(p *builtin.Process, keys, values []uint64) uint64 {
	return p.Autorelease(newDictionary(p, keys, values, mutableDictionary))
}

// objectForKey looks in any NSDictionary.
func objectForKey(p *builtin.Process, dictionary, key uint64) uint64 {
	if kindOf(p, dictionary).isDictionary() {
		return tableIn(p, dictionary).value(key)
	}
	return p.Send(dictionary, "objectForKey:", key)
}

// Entries lists any NSDictionary. It retains nothing.
func Entries(p *builtin.Process, dictionary uint64) (keys, values []uint64) {
	if kindOf(p, dictionary).isDictionary() {
		return tableIn(p, dictionary).entries()
	}
	keys = Elements(p, dictionary)
	return keys, valuesFor(p, dictionary, keys)
}

func valuesFor(p *process, dictionary uint64, keys []uint64) []uint64 {
	values := make([]uint64, len(keys))
	for i, key := range keys {
		values[i] = objectForKey(p, dictionary, key)
	}
	return values
}
