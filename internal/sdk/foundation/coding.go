package foundation

import (
	"encoding/binary"
	"slices"
	"strings"

	"rtdb/internal/sdk/builtin"
)

// This file has NSCoding for Foundation's own classes. The keys that start with NS are those of Apple's archives.

var codingHeader = builtin.Header{Module: builtin.Foundation, Classes: []builtin.Class{
	coding("NSString", "NSMutableString", encodeString, initFrom("initWithString:", "NS.string")),
	coding("NSData", "NSMutableData", encodeData, initFrom("initWithData:", "NS.data")),
	coding("NSArray", "NSMutableArray", encodeElements, decodeElements),
	coding("NSSet", "NSMutableSet", encodeElements, decodeElements),
	coding("NSOrderedSet", "NSMutableOrderedSet", encodeElements, decodeElements),
	coding("NSCountedSet", "", encodeCountedSet, decodeElements),
	coding("NSDictionary", "NSMutableDictionary", encodeDictionary, decodeDictionary),
	coding("NSNull", "", builtin.Nothing, builtin.Identity),
	coding("NSNumber", "", func(c *call) { encodeScalar(c, "NS.number", c.Self()) }, func(c *call) {
		if selfKind(c) == placeholderValue { // which is a subclass of NSNumber
			decodeValue(c)
		} else {
			c.Return(c.Retain(decodeKey(c, "NS.number")))
		}
	}),
	coding("NSDecimalNumber", "", encodeGetters("description"), initFrom("initWithString:", "description")),
	coding("NSValue", "", encodeValue, decodeValue),
	coding("NSDate", "", func(c *call) {
		encodeScalar(c, "NS.time", Double(c.Process, selfSeconds(c)))
	}, func(c *call) {
		c.Send(decodeKey(c, "NS.time"), "doubleValue")
		initDate(c, c.Double(0))
	}),
	coding("NSURL", "", func(c *call) { encodeKey(c, "NS.relative", c.Send(c.Self(), "absoluteString")) },
		initFrom("initWithString:", "NS.relative")),
	coding("NSLocale", "", encodeGetters("localeIdentifier"),
		initFrom("initWithLocaleIdentifier:", "localeIdentifier")),
	coding("NSTimeZone", "", encodeGetters("NS.name"), initFrom("initWithName:", "NS.name")),
	coding("NSUUID", "", encodeGetters("UUIDString"), initFrom("initWithUUIDString:", "UUIDString")),
	coding("NSException", "", encodeGetters("NS.name", "NS.reason", "NS.userInfo"),
		initFrom("initWithName:reason:userInfo:", "NS.name", "NS.reason", "NS.userInfo")),
	coding("NSNotification", "", encodeGetters("NS.name", "NS.object", "NS.userInfo"),
		initFrom("initWithName:object:userInfo:", "NS.name", "NS.object", "NS.userInfo")),
	coding("NSError", "", encodeError, func(c *call) {
		code := c.Send(decodeKey(c, "NSCode"), "integerValue")
		c.Send(c.Self(), "initWithDomain:code:userInfo:", decodeKey(c, "NSDomain"), code, decodeKey(c, "NSUserInfo"))
	}),
	coding("NSIndexPath", "", func(c *call) {
		encodeWords(c, pathArg(c, 0))
	}, func(c *call) { initPath(c, decodeWords(c)) }),
	coding("NSAttributedString", "NSMutableAttributedString", encodeRuns, decodeRuns),
	coding("NSRegularExpression", "", func(c *call) {
		encodeKey(c, "pattern", c.Send(c.Self(), "pattern"))
		encodeKey(c, "options", c.Send(c.Self(), "valueForKey:", Constant(c.Process, "options")))
	}, func(c *call) {
		options := c.Send(decodeKey(c, "options"), "integerValue")
		c.Send(c.Self(), "initWithPattern:options:error:", requiredKey(c, "pattern"), options, 0)
	}),
	coding("NSIndexSet", "NSMutableIndexSet", encodeRanges, decodeRanges),
	coding("NSCharacterSet", "NSMutableCharacterSet", encodeRanges, decodeRanges),
}}

// coding is a category on a class. Its private subclasses are archived as it, or as its mutable subclass.
func coding(class, mutable string, encode, decode builtin.Func) builtin.Class {
	classForCoder := func(c *call) {
		switch k := selfKind(c); {
		case isFixedString(c.Process, c.Self(), k):
			c.Return(c.Class(class))
		case mutable != "" && c.IsKindOf(c.Self(), mutable):
			c.Return(c.Class(mutable))
		case mutable == "" && c.Runtime.SystemClass(c.ClassNameOf(c.Self())) == 0:
			c.Send(c.Self(), "class")
		default:
			c.Return(c.Class(class))
		}
	}
	return builtin.Class{Decl: "@interface " + class + " (NSCoding)", Hidden: true, Methods: []row{
		{"+ (BOOL)supportsSecureCoding", builtin.Yes},
		{"- (Class)classForCoder", classForCoder},
		{"- (void)encodeWithCoder:(NSCoder *)coder", encode},
		{"- (instancetype)initWithCoder:(NSCoder *)coder", decode},
	}}
}

// In each function below, the call's first argument is the coder.

func encodeKey(c *call, key string, object uint64) {
	c.Send(c.Arg(2), "encodeObject:forKey:", object, Constant(c.Process, key))
}

func encodeScalar(c *call, key string, value uint64) {
	c.Send(c.Arg(2), "_encodeScalar:forKey:", value, Constant(c.Process, key))
}

func encodeList(c *call, key string, objects []uint64) {
	c.Send(c.Arg(2), "_encodeArrayOfObjects:forKey:", Array(c.Process, objects...), Constant(c.Process, key))
}

// decodeKey takes an object of any class, since a record of Foundation's own may hold any.
func decodeKey(c *call, key string) uint64 {
	return c.Send(c.Arg(2), "decodeObjectOfClass:forKey:", c.Class("NSObject"), Constant(c.Process, key))
}

// requiredKey stops at a record that Apple's Foundation wrote with other keys.
func requiredKey(c *call, key string) uint64 {
	object := decodeKey(c, key)
	if object == 0 {
		c.NotSimulated(c.Frame.Fn.Name + ": rtdb reads this class only from archives that it wrote")
	}
	return object
}

func decodeList(c *call, key string) uint64 {
	return c.Send(c.Arg(2), "_decodeArrayOfObjectsForKey:", Constant(c.Process, key))
}

// encodeGetters encodes what the getter that each key names gives.
func encodeGetters(keys ...string) builtin.Func {
	return func(c *call) {
		for _, key := range keys {
			encodeKey(c, key, c.Send(c.Self(), strings.TrimPrefix(key, "NS.")))
		}
	}
}

// initFrom sends an initializer the objects for those keys.
func initFrom(initializer string, keys ...string) builtin.Func {
	return func(c *call) {
		args := []uint64{requiredKey(c, keys[0])}
		for _, key := range keys[1:] {
			args = append(args, decodeKey(c, key))
		}
		c.Send(c.Self(), initializer, args...)
	}
}

func encodeString(c *call) {
	encodeScalar(c, "NS.string", c.Autorelease(copyString(c.Process, c.Self())))
}
func encodeData(c *call) { encodeScalar(c, "NS.data", Data(c.Process, selfBytes(c))) }

func encodeElements(c *call) { encodeList(c, "NS.objects", selfObjects(c)) }

func encodeCountedSet(c *call) {
	var all []uint64
	objects, counts := selfSet(c).entries()
	for i, object := range objects {
		all = append(all, slices.Repeat([]uint64{object}, int(counts[i]))...)
	}
	encodeList(c, "NS.objects", all)
}

// startMutable makes a mutable collection before its contents are decoded, since they may refer back to it.
// It gives nil for an immutable one.
func startMutable(c *call) uint64 {
	if k := selfKind(c); k == other || k != countedSet && !wantsMutable(c) {
		return 0
	}
	collection := c.Send(c.Self(), "init")
	replaceDecoded(c.Process, c.Arg(2), collection)
	return collection
}

func decodeElements(c *call) {
	if collection := startMutable(c); collection != 0 {
		c.Send(collection, "addObjectsFromArray:", decodeList(c, "NS.objects"))
		c.Return(collection)
	} else {
		c.Send(c.Self(), "initWithArray:", decodeList(c, "NS.objects"))
	}
}

func encodeDictionary(c *call) {
	keys, values := Entries(c.Process, c.Self())
	encodeList(c, "NS.keys", keys)
	encodeList(c, "NS.objects", values)
}

func decodeDictionary(c *call) {
	dictionary := startMutable(c)
	keys, values := decodeList(c, "NS.keys"), decodeList(c, "NS.objects")
	if countOf(c.Process, keys) != countOf(c.Process, values) { // the coder has refused one
		keys, values = 0, 0
	}
	if dictionary == 0 {
		c.Send(c.Self(), "initWithObjects:forKeys:", values, keys)
		return
	}
	c.Send(dictionary, "addEntriesFromDictionary:",
		Dictionary(c.Process, Elements(c.Process, keys), Elements(c.Process, values)))
	c.Return(dictionary)
}

func encodeValue(c *call) {
	encodeScalar(c, "type", String(c.Process, typeOfValue(c.Process, c.Self())))
	encodeScalar(c, "bytes", Data(c.Process, bytesOfValue(c.Process, c.Self())))
}

func decodeValue(c *call) {
	encoding := GoString(c.Process, requiredKey(c, "type"))
	c.Return(valueOfBytes(c.Process, encoding, bytesOf(c.Process, decodeKey(c, "bytes"))))
}

func encodeError(c *call) {
	encodeScalar(c, "NSCode", Int(c.Process, int64(c.Field(errorCode))))
	encodeKey(c, "NSDomain", c.Field(errorDomain))
	encodeKey(c, "NSUserInfo", c.Field(errorUserInfo))
}

func encodeWords(c *call, values []uint64) {
	encoded, _ := binary.Append(nil, binary.LittleEndian, values) // the type is one that it takes
	encodeScalar(c, "words", Data(c.Process, encoded))
}

func decodeWords(c *call) []uint64 {
	data := requiredKey(c, "words")
	return words(c.Process, c.Send(data, "bytes"), c.Send(data, "length")/8)
}

func encodeRanges(c *call) {
	encodeWords(c, words(c.Process, c.Field(rangesList), 2*c.Field(rangesCount)))
}

func decodeRanges(c *call) {
	var all ranges
	for fields := decodeWords(c); len(fields) >= 2; fields = fields[2:] {
		all = all.with(span{fields[0], fields[1]})
	}
	initRanges(c, all)
}

// encodeRuns lists each run's text, and then its attributes.
func encodeRuns(c *call) {
	var list []uint64
	whole := c.Send(c.Self(), "string")
	for _, run := range allRuns(c.Process, c.Self()) {
		list = append(list, c.Send(whole, "substringWithRange:", run.start, run.length), run.value)
	}
	encodeKey(c, "runs", Array(c.Process, list...))
}

func decodeRuns(c *call) {
	whole := c.Autorelease(c.Send(c.Class("NSMutableAttributedString"), "new"))
	for run := range slices.Chunk(Elements(c.Process, requiredKey(c, "runs")), 2) {
		piece := c.Send(c.Class("NSAttributedString"), "alloc")
		piece = c.Send(piece, "initWithString:attributes:", run[0], run[len(run)-1])
		c.Send(whole, "appendAttributedString:", c.Autorelease(piece))
	}
	c.Send(c.Self(), "initWithAttributedString:", whole)
}
