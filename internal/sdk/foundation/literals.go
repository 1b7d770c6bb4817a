package foundation

import (
	"math"
	"sort"
	"strings"

	"rtdb/internal/sdk/builtin"
)

// The classes of the literals that newer compilers put in the program's image. The compiler decides their layout. A
// dictionary's keys are strings in the order of their bytes.
const (
	literalEncoding, literalInteger = 8, 16
	literalFloat                    = 8
	literalCount, literalObjects    = 8, 16

	literalOptions, literalEntries, literalKeys, literalValues = 8, 16, 24, 32
)

var literalNumberHeader = builtin.Header{Module: builtin.Foundation, Classes: []builtin.Class{
	{Decl: "@interface NSConstantIntegerNumber : NSNumber", Hidden: true, Size: literalInteger + 8,
		Ivars: []builtin.Ivar{{"const char *_encoding", literalEncoding}, {"long long _value", literalInteger}},
		Methods: immortal(
			row{"- (const char *)objCType", builtin.Getter(literalEncoding)},
			row{"- (void)getValue:(void *)value", func(c *call) {
				c.Mem.Copy(c.Arg(2), c.Self()+literalInteger, scalarSize(c.Mem.U8(c.Field(literalEncoding))))
			}},
		)},
	{Decl: "@interface NSConstantFloatNumber : NSNumber", Hidden: true, Size: literalFloat + 4,
		Ivars: []builtin.Ivar{{"float _value", literalFloat}}, Methods: staticNumberMethods},
	{Decl: "@interface NSConstantDoubleNumber : NSNumber", Hidden: true, Size: literalFloat + 8,
		Ivars: []builtin.Ivar{{"double _value", literalFloat}}, Methods: staticNumberMethods},
}}

var literalCollectionHeader = builtin.Header{Module: builtin.CoreFoundation,
	Variables: []builtin.Variable{
		{"const id __NSArray0__", func(p *process, _ uint64) uint64 { return staticObject(p, emptyArray, false) }},
		{"const id __NSDictionary0__", func(p *process, _ uint64) uint64 {
			return staticObject(p, emptyDictionary, false)
		}},
	},
	Classes: []builtin.Class{
		{Decl: "@interface NSConstantArray : NSArray", Hidden: true, Size: literalObjects + 8,
			Ivars: []builtin.Ivar{{"unsigned long long _count", literalCount}, {"const id *_objects", literalObjects}},
			Methods: immortal(
				row{"- (NSUInteger)count", builtin.Getter(literalCount)},
				row{"- (id)objectAtIndex:(NSUInteger)index", storedObjectAt(constantArray)},
				row{"- (id)objectAtIndexedSubscript:(NSUInteger)index", storedObjectAt(constantArray)},
				row{"- (id)copyWithZone:(NSZone *)zone", builtin.Identity},
			)},
		{Decl: "@interface NSConstantDictionary : NSDictionary", Hidden: true, Size: literalValues + 8,
			Ivars: []builtin.Ivar{
				{"unsigned long long _options", literalOptions}, {"unsigned long long _count", literalEntries},
				{"const id *_keys", literalKeys}, {"const id *_objects", literalValues},
			},
			Methods: immortal(
				row{"- (NSUInteger)count", builtin.Getter(literalEntries)},
				row{"- (id)objectForKey:(id)key", literalObjectForKey},
				row{"- (id)objectForKeyedSubscript:(id)key", literalObjectForKey},
				row{"- (NSEnumerator *)keyEnumerator", func(c *call) {
					keys := words(c.Process, c.Field(literalKeys), c.Field(literalEntries))
					c.Return(c.Send(Array(c.Process, keys...), "objectEnumerator"))
				}},
				row{"- (id)copyWithZone:(NSZone *)zone", builtin.Identity},
			)},
	}}

func readLiteralNumber(p *process, object uint64, k kind) number {
	switch k {
	case constantFloat:
		return scalar('f', uint64(p.Mem.U32(object+literalFloat)))
	case constantDouble:
		return scalar('d', p.Mem.U64(object+literalFloat))
	}
	return scalar(p.Mem.U8(p.Mem.U64(object+literalEncoding)), p.Mem.U64(object+literalInteger))
}

func literalObjectForKey(c *call) {
	if !c.IsKindOf(c.Arg(2), "NSString") {
		c.Return(0)
		return
	}
	wanted, keys := StringArg(c, 2), c.Field(literalKeys)
	index, found := sort.Find(int(min(c.Field(literalEntries), math.MaxInt32)), func(i int) int {
		return strings.Compare(wanted, GoString(c.Process, c.Mem.U64(keys+8*uint64(i))))
	})
	var value uint64
	if found {
		value = c.Mem.U64(c.Field(literalValues) + 8*uint64(index))
	}
	c.Return(value)
}

func peekLiteralDictionary(p *process, object, limit uint64) Contents {
	count := p.Mem.U64(object + literalEntries)
	list := func(offset uint64) []uint64 { return words(p, p.Mem.U64(object+offset), min(count, limit)) }
	return Contents{Family: DictionaryFamily, Count: count, Keys: list(literalKeys), Objects: list(literalValues)}
}
