package foundation

import (
	"cmp"

	"rtdb/internal/pick"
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
	d := sortDescriptor{c.Process, c.Self()}
	c.Return(d.compareValues(d.valueOf(c.Arg(2)), d.valueOf(c.Arg(3))))
}

type sortDescriptor struct {
	p      *process
	object uint64
}

func (d sortDescriptor) get(field uint64) uint64 { return d.p.Mem.U64(d.object + field) }

// valueOf is what an object is sorted by. NSNull counts as nil.
func (d sortDescriptor) valueOf(object uint64) uint64 {
	if key := d.get(descriptorKey); key != 0 {
		object = d.p.Send(object, "valueForKeyPath:", key)
	}
	return pick.If(kindOf(d.p, object) == null, 0, object)
}

func (d sortDescriptor) compareValues(a, b uint64) (order uint64) {
	switch block := d.get(descriptorBlock); {
	case a == b:
	case a == 0 || b == 0:
		order = uint64(cmp.Compare(min(a, 1), min(b, 1))) // nil comes first
	case block != 0:
		order = d.p.CallBlock(block, a, b)
	default:
		order = d.p.SendSel(a, d.get(descriptorSelector), b)
	}
	if d.get(descriptorAscending) == 0 {
		order = -order
	}
	return order
}

// comparator orders the objects by their indexes. As Foundation's sort does, it asks each object for its value only
// once, and sends -compareObject:toObject: only to a descriptor that has its own.
func (d sortDescriptor) comparator(objects []uint64) comparator {
	const selector = "compareObject:toObject:"
	p := d.p
	if Implementation(p, p.ClassOf(d.object), p.Sel(selector)) != "-[NSSortDescriptor "+selector+"]" {
		return func(i, j uint64) uint64 { return p.Send(d.object, selector, objects[i], objects[j]) }
	}
	values := make([]uint64, len(objects))
	for i, object := range objects {
		values[i] = d.valueOf(object)
	}
	return func(i, j uint64) uint64 { return d.compareValues(values[i], values[j]) }
}

// sortedByDescriptors turns to a descriptor only once those before it have left a tie.
func sortedByDescriptors(c *call) []uint64 {
	objects, descriptors := selfObjects(c), objectsArg(c, 2)
	var comparators []comparator
	return sortedByKeys(objects, func(i, j uint64) bool {
		for n, descriptor := range descriptors {
			if n == len(comparators) {
				comparators = append(comparators, sortDescriptor{c.Process, descriptor}.comparator(objects))
			}
			if order := int64(comparators[n](i, j)); order != 0 {
				return order > 0
			}
		}
		return false
	})
}

func returnSortedByDescriptors(c *call) { returnArray(c, sortedByDescriptors(c)) }
