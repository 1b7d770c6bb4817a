package foundation

import (
	"slices"
	"strconv"
	"strings"

	"rtdb/internal/sdk/builtin"
)

// A coder of the program's own needs only the first three methods: the others reach it as objects.
var coderHeader = builtin.Header{Path: "Foundation/NSCoder.h", Module: builtin.Foundation, Includes: basics,
	Classes: []builtin.Class{{
		Decl: "@interface NSCoder : NSObject", Methods: []row{
			{"- (void)encodeObject:(id)object forKey:(NSString *)key", abstract},
			{"- (id)decodeObjectForKey:(NSString *)key", abstract},
			{"- (BOOL)containsValueForKey:(NSString *)key", abstract},
			{"@property (readonly) BOOL allowsKeyedCoding", builtin.Yes},
			{"@property (readonly) BOOL requiresSecureCoding", builtin.Nothing},
			{"- (void)encodeConditionalObject:(id)object forKey:(NSString *)key", sends("encodeObject:forKey:")},
			{"- (void)_encodeScalar:(id)value forKey:(NSString *)key", sends("encodeObject:forKey:")},
			{"- (void)_encodeArrayOfObjects:(NSArray *)objects forKey:(NSString *)key", func(c *call) {
				for i, object := range objectsArg(c, 2) {
					c.Send(c.Self(), "encodeObject:forKey:", object, numberedKey(c, c.Arg(3), i))
				}
			}},
			{"- (NSArray *)_decodeArrayOfObjectsForKey:(NSString *)key", decodeNumbered},
			{"- (void)encodeBytes:(const uint8_t *)bytes length:(NSUInteger)length forKey:(NSString *)key",
				func(c *call) {
					c.Send(c.Self(), "_encodeScalar:forKey:", Data(c.Process, c.Mem.Bytes(c.Arg(2), c.Arg(3))),
						c.Arg(4))
				}},
			{"- (const uint8_t *)decodeBytesForKey:(NSString *)key returnedLength:(NSUInteger *)length", func(c *call) {
				data := c.Send(c.Self(), "decodeObjectForKey:", c.Arg(2))
				c.SetOut(c.Arg(3), c.Send(data, "length"))
				c.Send(data, "bytes")
			}},

			{"- (id)decodeObjectOfClass:(Class)cls forKey:(NSString *)key", decodeSecurely},
			{"- (id)decodeObjectOfClasses:(NSSet<Class> *)classes forKey:(NSString *)key", decodeSecurely},
			{"- (void)encodeBool:(BOOL)value forKey:(NSString *)key", encodingNumber('B', 3)},
			{"- (void)encodeInt:(int)value forKey:(NSString *)key", encodingNumber('i', 3)},
			{"- (void)encodeInt32:(int32_t)value forKey:(NSString *)key", encodingNumber('i', 3)},
			{"- (void)encodeInt64:(int64_t)value forKey:(NSString *)key", encodingNumber('q', 3)},
			{"- (void)encodeInteger:(NSInteger)value forKey:(NSString *)key", encodingNumber('q', 3)},
			{"- (void)encodeFloat:(float)value forKey:(NSString *)key", encodingNumber('f', 2)},
			{"- (void)encodeDouble:(double)value forKey:(NSString *)key", encodingNumber('d', 2)},
			{"- (BOOL)decodeBoolForKey:(NSString *)key", decodingNumber("boolValue")},
			{"- (int)decodeIntForKey:(NSString *)key", decodingNumber("intValue")},
			{"- (int32_t)decodeInt32ForKey:(NSString *)key", decodingNumber("intValue")},
			{"- (int64_t)decodeInt64ForKey:(NSString *)key", decodingNumber("longLongValue")},
			{"- (NSInteger)decodeIntegerForKey:(NSString *)key", decodingNumber("integerValue")},
			{"- (float)decodeFloatForKey:(NSString *)key", decodingNumber("floatValue")},
			{"- (double)decodeDoubleForKey:(NSString *)key", decodingNumber("doubleValue")},
		},
	}}}

func decodeSecurely(c *call) { c.Send(c.Self(), "decodeObjectForKey:", c.Arg(3)) }

// numberedKey is the key of one of a list of objects.
func numberedKey(c *call, list uint64, i int) uint64 {
	return String(c.Process, strings.TrimSuffix(GoString(c.Process, list), "s")+"."+strconv.Itoa(i))
}

// encodingNumber is a method that encodes a number of that type. The key is that integer argument.
func encodingNumber(encoding byte, key int) builtin.Func {
	return func(c *call) {
		c.Send(c.Self(), "_encodeScalar:forKey:", box(c.Process, numberArg(c, encoding)), c.Arg(key))
	}
}

// decodingNumber is a method that sends that getter to the object for a key.
func decodingNumber(getter string) builtin.Func {
	return func(c *call) { c.Send(c.Send(c.Self(), "decodeObjectForKey:", c.Arg(2)), getter) }
}

func decodeNumbered(c *call) {
	var objects []uint64
	for c.SendBool(c.Self(), "containsValueForKey:", numberedKey(c, c.Arg(2), len(objects))) {
		objects = append(objects, c.Send(c.Self(), "decodeObjectForKey:", numberedKey(c, c.Arg(2), len(objects))))
	}
	returnArray(c, WithoutNil(objects))
}

// WithoutNil drops each nil, in place.
func WithoutNil(objects []uint64) []uint64 {
	return slices.DeleteFunc(objects, func(object uint64) bool { return object == 0 })
}
