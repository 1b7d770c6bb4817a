package foundation

import (
	"cmp"

	"rtdb/internal/sdk/builtin"
	"rtdb/machine"
)

const (
	descriptorAscending = 8
	descriptorKey       = 16
	descriptorSelector  = 24
	descriptorBlock     = 32
)

var sortDescriptorHeader = builtin.Header{Path: "Foundation/NSSortDescriptor.h", Module: builtin.Foundation,
	Includes: basics, Classes: []builtin.Class{{
		Decl: "@interface NSSortDescriptor : NSObject <NSCopying>", Size: descriptorBlock + 8,
		Ivars: []builtin.Ivar{
			{"NSUInteger _sortDescriptorFlags", descriptorAscending}, {"NSString *_key", descriptorKey},
			{"SEL _selector", descriptorSelector}, {"id _selectorOrBlock", descriptorBlock},
		},
		Methods: []row{
			{"+ (instancetype)sortDescriptorWithKey:(NSString *)key ascending:(BOOL)ascending",
				via("initWithKey:ascending:")},
			{"+ (instancetype)sortDescriptorWithKey:(NSString *)key ascending:(BOOL)ascending selector:(SEL)selector",
				via("initWithKey:ascending:selector:")},
			{"+ (instancetype)sortDescriptorWithKey:(NSString *)key ascending:(BOOL)ascending " +
				"comparator:(NSComparator)comparator",
				via("initWithKey:ascending:comparator:")},
			{"- (instancetype)initWithKey:(NSString *)key ascending:(BOOL)ascending", func(c *call) {
				initDescriptor(c, c.Sel("compare:"), 0)
			}},
			{"- (instancetype)initWithKey:(NSString *)key ascending:(BOOL)ascending selector:(SEL)selector",
				func(c *call) {
					initDescriptor(c, c.Arg(4), 0)
				}},
			{"- (instancetype)initWithKey:(NSString *)key ascending:(BOOL)ascending " +
				"comparator:(NSComparator)comparator",
				func(c *call) {
					initDescriptor(c, 0, c.CopyBlock(c.Arg(4)))
				}},
			{"@property (readonly, copy) NSString *key", builtin.Getter(descriptorKey)},
			{"@property (readonly) BOOL ascending", builtin.Getter(descriptorAscending)},
			{"@property (readonly) SEL selector", builtin.Getter(descriptorSelector)},
			{"- (NSComparisonResult)compareObject:(id)first toObject:(id)second", compareByDescriptor},
			{"- (id)copyWithZone:(NSZone *)zone", retainSelf},
			{"- (void)dealloc", releasing(descriptorKey, descriptorBlock)},
		},
	}}}

func initDescriptor(c *call, selector, block uint64) {
	c.SetWords(c.Self()+descriptorAscending,
		[]uint64{machine.Bool(c.BoolArg(3)), c.Send(c.Arg(2), "copy"), selector, block})
	c.Return(c.Self())
}

func compareByDescriptor(c *call) {
	a, b := c.Arg(2), c.Arg(3)
	if key := c.Field(descriptorKey); key != 0 {
		a, b = c.Send(a, "valueForKeyPath:", key), c.Send(b, "valueForKeyPath:", key)
	}
	var order uint64
	switch block := c.Field(descriptorBlock); {
	case block != 0:
		order = c.CallBlock(block, a, b)
	case a == 0 || b == 0:
		order = uint64(cmp.Compare(min(a, 1), min(b, 1))) // nil comes first
	default:
		order = c.SendSel(a, c.Field(descriptorSelector), b)
	}
	if c.Field(descriptorAscending) == 0 {
		order = -order
	}
	c.Return(order)
}
