package foundation

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"time"

	"howett.net/plist"

	"rtdb/internal/plistfile"
	"rtdb/internal/sdk/builtin"
)

// Property lists are read and written by package plist, whose values are of type any.

// The values of NSPropertyListFormat.
const (
	openStepFormat = 1
	xmlFormat      = 100
	binaryFormat   = 200
)

const (
	mutableContainersAndLeaves = 2
	deepestPropertyList        = plistfile.MaxDepth
)

var propertyListHeader = builtin.Header{
	Path: "Foundation/NSPropertyList.h", Module: builtin.Foundation, Includes: basics,
	Text: []string{
		`typedef enum NSPropertyListFormat : NSUInteger { NSPropertyListOpenStepFormat = 1,
			NSPropertyListXMLFormat_v1_0 = 100, NSPropertyListBinaryFormat_v1_0 = 200 } NSPropertyListFormat;`,
		`typedef enum NSPropertyListMutabilityOptions : NSUInteger { NSPropertyListImmutable,
			NSPropertyListMutableContainers, NSPropertyListMutableContainersAndLeaves } NSPropertyListReadOptions;`,
	},
	Classes: []builtin.Class{{Decl: "@interface NSPropertyListSerialization : NSObject", Methods: []row{
		{"+ (BOOL)propertyList:(id)list isValidForFormat:(NSPropertyListFormat)format", func(c *call) {
			c.ReturnBool(plistValue(c.Process, c.Arg(2), 0) != nil)
		}},
		{"+ (NSData *)dataWithPropertyList:(id)list format:(NSPropertyListFormat)format options:(NSUInteger)options " +
			"error:(NSError **)error", func(c *call) {
			data := plistData(c.Process, plistValue(c.Process, c.Arg(2), 0), c.Arg(3))
			if data == 0 {
				setDebugError(c.Process, c.Arg(5), invalidListError, fmt.Sprintf("Property list invalid for format: "+
					"%d", c.Arg(3)))
			}
			c.Return(data)
		}},
		{"+ (id)propertyListWithData:(NSData *)data options:(NSPropertyListReadOptions)options " +
			"format:(NSPropertyListFormat *)format error:(NSError **)error", func(c *call) {
			value, format, err := parsePlist(c.Process, c.Arg(2))
			if err != nil {
				setDebugError(c.Process, c.Arg(5), malformedError, err.Error())
				c.Return(0)
				return
			}
			c.SetOut(c.Arg(4), format)
			c.Return(plistObject(c.Process, value, c.Arg(3)))
		}},
	}}},
}

func parsePlist(p *process, data uint64) (value any, format uint64, err error) {
	contents := bytesOf(p, data)
	if len(contents) == 0 {
		return nil, 0, errors.New("cannot parse a NULL or zero-length data")
	}
	found, err := plistfile.Unmarshal(contents, &value)
	if errors.Is(err, plistfile.ErrLimit) {
		p.NotSimulated(err.Error())
	}
	switch found {
	case plist.XMLFormat:
		return value, xmlFormat, err
	case plist.BinaryFormat:
		return value, binaryFormat, err
	default:
		return value, openStepFormat, err
	}
}

// plistValue converts an object. It gives nil if that, or anything in it, cannot be in a property list.
func plistValue(p *process, object uint64, depth int) any {
	p.Poll()
	if depth > deepestPropertyList {
		return nil
	}
	switch publicKindOf(p, object) {
	case abstractString:
		return GoString(p, object)
	case abstractNumber:
		return plistNumber(numberOf(p, object))
	case abstractData:
		return bytesOf(p, object)
	case abstractDate:
		return toTime(dateSeconds(p, object))
	case abstractArray:
		items := []any{}
		for _, element := range Elements(p, object) {
			item := plistValue(p, element, depth+1)
			if item == nil {
				return nil
			}
			items = append(items, item)
		}
		return items
	case abstractDictionary:
		entries := map[string]any{}
		keys, values := Entries(p, object)
		for i, key := range keys {
			item := plistValue(p, values[i], depth+1)
			if item == nil || !p.IsKindOf(key, "NSString") {
				return nil
			}
			entries[GoString(p, key)] = item
		}
		return entries
	}
	return nil
}

func plistNumber(n number) any {
	switch n.typ {
	case 'B':
		return n.bits != 0
	case 'f':
		return float32(n.float())
	case 'd':
		return n.float()
	case 'Q':
		return n.bits
	}
	return int64(n.bits)
}

// plistData gives an autoreleased NSData, or nil.
func plistData(p *process, value any, format uint64) uint64 {
	formats := map[uint64]int{xmlFormat: plist.XMLFormat, binaryFormat: plist.BinaryFormat}
	if value == nil || formats[format] == 0 {
		return 0
	}
	encoded, err := plist.MarshalIndent(value, formats[format], "\t")
	if err != nil {
		return 0
	}
	return Data(p, encoded)
}

// plistObject is the reverse of plistValue, and gives an autoreleased object.
func plistObject(p *process, value any, mutability uint64) uint64 {
	p.Poll()
	leaf := func(object uint64) uint64 {
		if mutability == mutableContainersAndLeaves {
			return p.Autorelease(p.Send(object, "mutableCopy"))
		}
		return object
	}
	var items []uint64
	switch value := value.(type) {
	case string:
		return leaf(String(p, value))
	case []byte:
		return leaf(Data(p, value))
	case bool:
		return Bool(p, value)
	case int64:
		return Int(p, value)
	case uint64:
		return box(p, scalar('Q', value))
	case plist.UID:
		return container(p, []uint64{Constant(p, "CF$UID"), Int(p, int64(value))}, true, false)
	case float32:
		return box(p, scalar('f', uint64(math.Float32bits(value))))
	case float64:
		return Double(p, value)
	case time.Time:
		return Date(p, fromTime(value))
	case []any:
		for _, item := range value {
			items = append(items, plistObject(p, item, mutability))
		}
		return container(p, items, false, mutability != 0)
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			items = append(items, String(p, key), plistObject(p, value[key], mutability))
		}
		return container(p, items, true, mutability != 0)
	}
	return 0
}

// initWithPlistFile is an initializer of an array or a dictionary, which it finishes with that one.
func initWithPlistFile(class, initializer string) builtin.Func {
	return func(c *call) {
		value, _, _ := parsePlist(c.Process, readFile(c, c.Arg(2))) // any error gives nil
		if object := plistObject(c.Process, value, mutableContainers); c.IsKindOf(object, class) {
			c.Send(c.Self(), initializer, object)
		} else {
			c.FailInit()
		}
	}
}

func writePlistFile(c *call) {
	c.Send(plistData(c.Process, plistValue(c.Process, c.Self(), 0), xmlFormat), "writeToFile:atomically:", c.Arg(2),
		c.Arg(3))
}
