package foundation

import (
	"bytes"
	"strings"

	"rtdb/internal/sdk/builtin"
)

// An NSConcreteValue is its size, its bytes, and then its type as a C string.
const (
	valueSize  = 8
	valueBytes = 16

	rangeEncoding = "{_NSRange=QQ}"
)

var valueHeader = builtin.Header{Path: "Foundation/NSValue.h", Module: builtin.Foundation, Includes: basics,
	Text: []string{`typedef struct { signed int _exponent : 8; unsigned int _length : 4; unsigned int _isNegative : 1;
		unsigned int _isCompact : 1; unsigned int _reserved : 18; unsigned short _mantissa[8]; } NSDecimal;`},

	Classes: []builtin.Class{
		{Decl: "@interface NSValue : NSObject <NSCopying, NSSecureCoding>", Methods: append([]row{
			{"@property (readonly) NS_RETURNS_INNER_POINTER const char *objCType", abstract},
			{"- (void)getValue:(void *)value", abstract},
			{"+ (instancetype)allocWithZone:(NSZone *)zone", allocPlaceholder},
			{"- (id)copyWithZone:(NSZone *)zone", retainSelf},
			{"- (instancetype)initWithBytes:(const void *)value objCType:(const char *)type", func(c *call) {
				c.Return(newValue(c.Process, c.StringArg(3), c.Arg(2)))
			}},
			{"+ (NSValue *)valueWithBytes:(const void *)value objCType:(const char *)type",
				via("initWithBytes:objCType:")},
			{"+ (NSValue *)value:(const void *)value withObjCType:(const char *)type", via("initWithBytes:objCType:")},
			{"+ (NSValue *)valueWithPointer:(const void *)pointer", ValueWith("^v")},
			{"+ (NSValue *)valueWithNonretainedObject:(id)object", ValueWith("^v")},
			{"+ (NSValue *)valueWithRange:(NSRange)range", ValueWith(rangeEncoding)},
			{"@property (readonly) void *pointerValue", StructValue("^v")},
			{"@property (readonly) id nonretainedObjectValue", StructValue("^v")},
			{"@property (readonly) NSRange rangeValue", StructValue(rangeEncoding)},
			{"- (void)getValue:(void *)value size:(NSUInteger)size", func(c *call) {
				encoding := typeOfValue(c.Process, c.Self())
				if t, _ := decodeType(c.Process, encoding); t.Size != c.Arg(3) {
					Raise(c.Process, InvalidArgument,
						"Cannot get value with size %d. The type encoded as %s is expected to be %d bytes",
						c.Arg(3), encoding, t.Size)
				}
				c.Send(c.Self(), "getValue:", c.Arg(2))
			}},
			{"- (BOOL)isEqualToValue:(NSValue *)value", sends("isEqual:")},
		}, geometryValueMethods...)},
		{Decl: "@interface NSNumber : NSValue", Methods: append(typedNumberMethods(), numberMethods...)},
		{Decl: "@interface NSPlaceholderValue : NSNumber", Hidden: true,
			Methods: immortal(row{"- (instancetype)init", builtin.Nothing})},
		{Decl: "@interface NSPlaceholderNumber : NSPlaceholderValue", Hidden: true},
		{Decl: "@interface NSConcreteValue : NSValue", Hidden: true, Size: valueBytes, Methods: []row{
			{"- (const char *)objCType", func(c *call) { c.Return(c.Self() + valueBytes + c.Field(valueSize)) }},
			{"- (void)getValue:(void *)value", func(c *call) {
				c.Mem.Copy(c.Arg(2), c.Self()+valueBytes, c.Field(valueSize))
			}},
			{"- (NSUInteger)hash", func(c *call) { c.Return(hashBytes(bytesOfValue(c.Process, c.Self()))) }},
			{"- (BOOL)isEqual:(id)object", func(c *call) {
				p, a := c.Process, c.Self()
				b := c.Arg(2)
				c.ReturnBool(p.IsKindOf(b, "NSValue") && typeOfValue(p, a) == typeOfValue(p, b) &&
					bytes.Equal(bytesOfValue(p, a), bytesOfValue(p, b)))
			}},
			{"- (NSString *)description", describeValue},
		}},
	}}

// newValue copies the C value at addr.
func newValue(p *process, encoding string, addr uint64) uint64 {
	return valueOfBytes(p, encoding, p.Mem.Bytes(addr, structType(p, encoding).Size))
}

func valueOfBytes(p *process, encoding string, contents []byte) uint64 {
	value := newObject(p, concreteValue, uint64(len(contents)+len(encoding)+1))
	p.Mem.SetU64(value+valueSize, uint64(len(contents)))
	p.Mem.Write(value+valueBytes, append(contents, encoding...))
	return value
}

func typeOfValue(p *process, value uint64) string { return p.Mem.CString(p.Send(value, "objCType")) }

// bytesOfValue reads any NSValue.
func bytesOfValue(p *process, value uint64) []byte {
	size := structType(p, typeOfValue(p, value)).Size
	buffer := p.Calloc(size)
	p.Send(value, "getValue:", buffer)
	contents := p.Mem.Bytes(buffer, size)
	p.Free(buffer)
	return contents
}

func describeValue(c *call) {
	contents := bytesOfValue(c.Process, c.Self())
	switch encoding := typeOfValue(c.Process, c.Self()); encoding {
	case rangeEncoding:
		ReturnString(c, "NSRange: "+span{c.Field(valueBytes), c.Field(valueBytes + 8)}.String())
	case pointEncoding, sizeEncoding, rectEncoding:
		name, _, _ := strings.Cut(strings.TrimPrefix(encoding, "{CG"), "=")
		ReturnString(c, "NS"+name+": "+geometryText(doubles(contents)))
	default:
		ReturnString(c, describeBytes(c.Process, contents))
	}
}

// Box makes an autoreleased NSNumber or NSValue of the C value at addr, which has that type encoding.
func Box(p *builtin.Process, encoding string, addr uint64) uint64 {
	if len(encoding) == 1 && scalarSize(encoding[0]) != 0 {
		return box(p, scalar(encoding[0], p.Mem.Uint(addr, scalarSize(encoding[0]))))
	}
	return p.Autorelease(newValue(p, encoding, addr))
}

// Unbox is the reverse of Box. Like key-value coding, it sends the accessor that suits the
// type, such as -intValue, so a string converts too, and anything else does not recognize it.
func Unbox(p *builtin.Process, object uint64, encoding string, addr uint64) {
	accessors := [...]string{
		"boolValue", "charValue", "unsignedCharValue", "shortValue", "unsignedShortValue", "intValue",
		"unsignedIntValue",
		"longValue", "unsignedLongValue", "floatValue", "longLongValue", "unsignedLongLongValue", "doubleValue",
	}
	i := strings.Index(scalarEncodings, encoding)
	if len(encoding) != 1 || i < 0 {
		p.Send(object, "getValue:", addr)
		return
	}
	bits := p.Send(object, accessors[i])
	if encoding == "f" || encoding == "d" {
		bits = p.Regs.V[0][0]
	}
	p.Mem.SetUint(addr, scalarSize(encoding[0]), bits)
}
