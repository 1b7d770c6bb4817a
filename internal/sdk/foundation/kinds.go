package foundation

import (
	"slices"

	"rtdb/internal/sdk/builtin"
	"rtdb/layout"
)

// A kind is a class whose instances this package can read directly. Any other
// object, a program's subclass included, is reached through its primitive methods.
type kind uint8

const (
	other kind = iota
	nothing

	abstractString
	abstractMutableString
	placeholderString
	placeholderMutableString
	constantString
	taggedString
	heapString

	abstractNumber
	placeholderNumber
	heapNumber // a tagged one too
	constantInteger
	constantFloat
	constantDouble
	boolean
	abstractValue
	placeholderValue
	concreteValue
	null

	abstractArray
	abstractMutableArray
	placeholderArray
	emptyArray
	singleArray
	constantArray
	fixedArray
	frozenArray
	mutableArray

	abstractDictionary
	abstractMutableDictionary
	placeholderDictionary
	emptyDictionary
	singleDictionary
	fixedDictionary
	frozenDictionary
	mutableDictionary
	constantDictionary // it has no table

	abstractSet
	abstractMutableSet
	placeholderSet
	singleSet
	fixedSet
	mutableSet
	countedSet

	abstractOrderedSet
	abstractMutableOrderedSet
	placeholderOrderedSet
	fixedOrderedSet
	mutableOrderedSet

	abstractData
	abstractMutableData
	placeholderData
	fixedData
	mutableData

	cfDictionary
	decimalNumber
	characterSet
	indexPath
	abstractDate
	placeholderDate
	heapDate
	taggedDate

	kindCount
)

type kindInfo = struct {
	class string
	// placeholder is what +alloc gives, and mutable is what that will make.
	placeholder kind
	mutable     bool
}

var kinds = [kindCount]kindInfo{
	abstractString:           {"NSString", placeholderString, false},
	abstractMutableString:    {"NSMutableString", placeholderMutableString, true},
	placeholderString:        {class: "NSPlaceholderString"},
	placeholderMutableString: {class: "NSPlaceholderMutableString"},
	constantString:           {constantStringClass, placeholderString, false},
	taggedString:             {"NSTaggedPointerString", placeholderString, false},
	heapString:               {"__NSCFString", placeholderMutableString, true},

	abstractNumber:    {"NSNumber", placeholderNumber, false},
	placeholderNumber: {class: "NSPlaceholderNumber"},
	heapNumber:        {"__NSCFNumber", placeholderNumber, false},
	constantInteger:   {"NSConstantIntegerNumber", placeholderNumber, false},
	constantFloat:     {"NSConstantFloatNumber", placeholderNumber, false},
	constantDouble:    {"NSConstantDoubleNumber", placeholderNumber, false},
	boolean:           {"__NSCFBoolean", placeholderNumber, false},
	abstractValue:     {"NSValue", placeholderValue, false},
	placeholderValue:  {class: "NSPlaceholderValue"},
	concreteValue:     {"NSConcreteValue", placeholderValue, false},
	null:              {"NSNull", null, false},

	abstractArray:        {"NSArray", placeholderArray, false},
	abstractMutableArray: {"NSMutableArray", placeholderArray, true},
	placeholderArray:     {class: "__NSPlaceholderArray"},
	emptyArray:           {"__NSArray0", placeholderArray, false},
	singleArray:          {"__NSSingleObjectArrayI", placeholderArray, false},
	constantArray:        {"NSConstantArray", placeholderArray, false},
	fixedArray:           {"__NSArrayI", placeholderArray, false},
	frozenArray:          {"__NSFrozenArrayM", placeholderArray, false},
	mutableArray:         {"__NSArrayM", placeholderArray, true},

	abstractDictionary:        {"NSDictionary", placeholderDictionary, false},
	abstractMutableDictionary: {"NSMutableDictionary", placeholderDictionary, true},
	placeholderDictionary:     {class: "__NSPlaceholderDictionary"},
	emptyDictionary:           {"__NSDictionary0", placeholderDictionary, false},
	singleDictionary:          {"__NSSingleEntryDictionaryI", placeholderDictionary, false},
	constantDictionary:        {"NSConstantDictionary", placeholderDictionary, false},
	fixedDictionary:           {"__NSDictionaryI", placeholderDictionary, false},
	frozenDictionary:          {"__NSFrozenDictionaryM", placeholderDictionary, false},
	mutableDictionary:         {"__NSDictionaryM", placeholderDictionary, true},

	abstractSet:        {"NSSet", placeholderSet, false},
	abstractMutableSet: {"NSMutableSet", placeholderSet, true},
	placeholderSet:     {class: "__NSPlaceholderSet"},
	singleSet:          {"__NSSingleObjectSetI", placeholderSet, false},
	fixedSet:           {"__NSSetI", placeholderSet, false},
	mutableSet:         {"__NSSetM", placeholderSet, true},
	countedSet:         {class: "NSCountedSet"},

	abstractOrderedSet:        {"NSOrderedSet", placeholderOrderedSet, false},
	abstractMutableOrderedSet: {"NSMutableOrderedSet", placeholderOrderedSet, true},
	placeholderOrderedSet:     {class: "__NSPlaceholderOrderedSet"},
	fixedOrderedSet:           {"__NSOrderedSetI", placeholderOrderedSet, false},
	mutableOrderedSet:         {"__NSOrderedSetM", placeholderOrderedSet, true},

	abstractData:        {"NSData", placeholderData, false},
	abstractMutableData: {"NSMutableData", placeholderData, true},
	placeholderData:     {class: "_NSPlaceholderData"},
	fixedData:           {"NSConcreteData", placeholderData, false},
	mutableData:         {"NSConcreteMutableData", placeholderData, true},

	cfDictionary:    {class: "__NSCFDictionary"},
	decimalNumber:   {class: "NSDecimalNumber"},
	characterSet:    {class: "NSCharacterSet"},
	indexPath:       {class: "NSIndexPath"},
	abstractDate:    {"NSDate", placeholderDate, false},
	placeholderDate: {class: "__NSPlaceholderDate"},
	heapDate:        {"__NSDate", placeholderDate, false},
	taggedDate:      {"__NSTaggedDate", placeholderDate, false},
}

func (k kind) isString() bool { return k >= constantString && k <= heapString }
func (k kind) isNumber() bool { return k >= heapNumber && k <= boolean }
func (k kind) isArray() bool  { return k >= emptyArray && k <= mutableArray }

func (k kind) isDictionary() bool { return k >= emptyDictionary && k <= mutableDictionary }
func (k kind) isSet() bool        { return k >= singleSet && k <= countedSet }
func (k kind) isOrderedSet() bool { return k == fixedOrderedSet || k == mutableOrderedSet }

// hasCharacterData is true of the strings whose characters lie in memory, so not of a tagged one.
func (k kind) hasCharacterData() bool { return k == constantString || k == heapString }

const recentBits = 9

// state is what Foundation keeps outside the simulated memory: only where to find things in it.
type state struct {
	recent [1 << recentBits]struct {
		class uint64
		kind  kind
	}
	classes   [kindCount]uint64
	statics   [kindCount][2]uint64
	tagged    [8]bool
	constants map[string]uint64
	shared    map[string]uint64
	// announcing has the dictionaries and user defaults whose keys are being observed.
	announcing map[uint64]bool
	resources  Resources
	structs    map[string]*layout.Type // by encoding

	idleFormatting *formatting
	// unpackingRoom is what is left of a buffer that is cut up for the characters of tagged strings.
	unpackingRoom []byte
	// searched has the long strings that regular expressions have searched lately.
	searched map[uint64]searchedRange
}

// Init implements builtin.State.
func (s *state) Init(p *process) {
	p.Foundation = s
	s.announcing = map[uint64]bool{}
	s.structs = map[string]*layout.Type{}
	s.constants = map[string]uint64{}
	s.shared = map[string]uint64{}
	s.searched = map[uint64]searchedRange{}
}

func stateOf(p *process) *state {
	if s, ok := p.Foundation.(*state); ok {
		return s
	}
	return builtin.StateOf[state](p)
}

func recentSlot(class uint64) uint32 { return uint32(class) * 0x9e3779b1 >> (32 - recentBits) }

func kindOf(p *process, object uint64) kind {
	if object == 0 {
		return nothing
	}
	class := p.Runtime.ClassOf(object)
	if s, ok := p.Foundation.(*state); ok && s.recent[recentSlot(class)].class == class {
		return s.recent[recentSlot(class)].kind
	}
	return kindOfClass(p, class)
}

// publicKinds are the classes that a property list or JSON is made of.
var publicKinds = [...]kind{
	abstractString, abstractNumber, abstractArray, abstractDictionary, abstractData, abstractDate, null,
}

// publicKindOf gives the one of those that an object's class inherits from, or else other.
func publicKindOf(p *process, object uint64) kind {
	switch k := kindOf(p, object); {
	case k.isString():
		return abstractString
	case k.isNumber():
		return abstractNumber
	case k.isArray():
		return abstractArray
	case k.isDictionary():
		return abstractDictionary
	}
	for _, k := range publicKinds {
		if p.IsKindOf(object, kinds[k].class) {
			return k
		}
	}
	return other
}

func kindOfClass(p *process, class uint64) kind {
	entry := &stateOf(p).recent[recentSlot(class)]
	if entry.class != class {
		name, found := p.ClassName(class), other
		i := slices.IndexFunc(kinds[:], func(info kindInfo) bool { return info.class == name })
		if i > 0 && !p.Runtime.IsMetaclass(class) {
			found = kind(i)
		}
		entry.class, entry.kind = class, found
	}
	return entry.kind
}

// newObject makes an instance with extra bytes after its ivars. The caller owns it.
func newObject(p *process, k kind, extra uint64) uint64 {
	class := &stateOf(p).classes[k]
	if *class == 0 {
		*class = p.Class(kinds[k].class)
	}
	return p.Runtime.CreateInstance(*class, extra)
}
