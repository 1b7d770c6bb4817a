package foundation

import (
	"math"
	"slices"
	"strings"

	"rtdb/internal/sdk/builtin"
	"rtdb/internal/sdk/foundation/unistr"
)

// CoreFoundation's types are toll-free bridged, so most of its functions are a message.
var coreFoundationHeader = builtin.Header{
	Path: "CoreFoundation/CoreFoundation.h", Module: builtin.CoreFoundation,
	Includes: []string{
		"MacTypes.h", "Availability.h", "TargetConditionals.h", "Block.h", "dispatch/dispatch.h", "assert.h", "ctype.h",
		"errno.h", "float.h",
		"inttypes.h", "limits.h", "math.h", "stdarg.h", "stdbool.h", "stddef.h", "stdint.h", "stdio.h", "stdlib.h",
		"string.h", "time.h",
		"unistd.h", "sys/types.h", "sys/param.h", "sys/time.h",
	},
	Text: []string{
		"#define TRUE 1", "#define FALSE 0", "#define CF_EXPORT extern", "#define CF_INLINE static inline",
		"#define CF_RETURNS_RETAINED __attribute__((cf_returns_retained))", "#define CF_RETURNS_NOT_RETAINED",
		"#define CF_ENUM(type, name) enum name : type name; enum name : type",
		"#define CF_OPTIONS(type, name) CF_ENUM(type, name)",
		"#define CF_ASSUME_NONNULL_BEGIN", "#define CF_ASSUME_NONNULL_END",
		`#define CFSTR(literal) ((__bridge CFStringRef)@"" literal)`,
		"typedef const void *CFTypeRef;", "typedef long CFIndex;", "typedef unsigned long CFTypeID;",
		"typedef unsigned long CFHashCode;",
		"typedef unsigned long CFOptionFlags;", "typedef double CFTimeInterval;",
		"typedef CFTimeInterval CFAbsoluteTime;",
		"typedef const struct __CFAllocator *CFAllocatorRef;", "typedef const struct __CFString *CFStringRef;",
		"typedef struct __CFString *CFMutableStringRef;", "typedef const struct __CFNumber *CFNumberRef;",
		"typedef const struct __CFBoolean *CFBooleanRef;", "typedef const struct __CFNull *CFNullRef;",
		"typedef const struct __CFData *CFDataRef;",
		"typedef const struct __CFArray *CFArrayRef;", "typedef struct __CFArray *CFMutableArrayRef;",
		"typedef const struct __CFDictionary *CFDictionaryRef;",
		"typedef struct __CFDictionary *CFMutableDictionaryRef;",
		"typedef const struct __CFDate *CFDateRef;", "typedef const struct __CFURL *CFURLRef;",
		"typedef struct { CFIndex location; CFIndex length; } CFRange;", "enum : CFIndex { kCFNotFound = -1 };",
		`typedef enum CFComparisonResult : CFIndex { kCFCompareLessThan = -1, kCFCompareEqualTo,
			kCFCompareGreaterThan } CFComparisonResult;`,
		"enum : CFOptionFlags { kCFCompareCaseInsensitive = 1, kCFCompareNonliteral = 16, " +
			"kCFCompareNumerically = 64 };",
		"typedef UInt32 CFStringEncoding;",
		"enum : CFStringEncoding { kCFStringEncodingMacRoman, kCFStringEncodingASCII = 0x600, " +
			"kCFStringEncodingUTF8 = 0x08000100 };",
		`typedef enum CFNumberType : CFIndex { kCFNumberSInt8Type = 1, kCFNumberSInt16Type, kCFNumberSInt32Type,
			kCFNumberSInt64Type,
			kCFNumberFloat32Type, kCFNumberFloat64Type, kCFNumberCharType, kCFNumberShortType, kCFNumberIntType,
			kCFNumberLongType,
			kCFNumberLongLongType, kCFNumberFloatType, kCFNumberDoubleType, kCFNumberCFIndexType,
			kCFNumberNSIntegerType,
			kCFNumberCGFloatType } CFNumberType;`,
	},
	Variables: []builtin.Variable{
		{"const CFAllocatorRef kCFAllocatorDefault", nil},
		{"const CFAllocatorRef kCFAllocatorSystemDefault", nil},
		{"const CFBooleanRef kCFBooleanTrue", func(p *process, _ uint64) uint64 { return Bool(p, true) }},
		{"const CFBooleanRef kCFBooleanFalse", func(p *process, _ uint64) uint64 { return Bool(p, false) }},
		{"const CFNullRef kCFNull", func(p *process, _ uint64) uint64 { return Null(p) }},
	},
	Functions: []row{
		{"CFTypeRef CFRetain(CFTypeRef cf)", func(c *call) { c.Return(c.Retain(cfArg(c))) }},
		{"void CFRelease(CFTypeRef cf)", func(c *call) { c.Release(cfArg(c)) }},
		{"CFTypeRef CFAutorelease(CFTypeRef cf)", func(c *call) { c.Return(c.Autorelease(cfArg(c))) }},
		{"CFIndex CFGetRetainCount(CFTypeRef cf)", cfRetainCount},
		{"Boolean CFEqual(CFTypeRef first, CFTypeRef second)", func(c *call) {
			c.ReturnBool(equal(c.Process, cfArg(c), c.Arg(1)))
		}},
		{"CFHashCode CFHash(CFTypeRef cf)", func(c *call) { c.Return(hashOf(c.Process, cfArg(c))) }},
		{"CFTypeID CFGetTypeID(CFTypeRef cf)", func(c *call) {
			i := slices.IndexFunc(typeIDs, func(t typeID) bool {
				return t.class == "" || c.IsKindOf(cfArg(c), t.class)
			})
			c.Return(typeIDs[i].id)
		}},
		{"CFTypeID CFStringGetTypeID(void)", constant(stringTypeID)},
		{"CFTypeID CFDictionaryGetTypeID(void)", constant(dictionaryTypeID)},
		{"CFTypeID CFArrayGetTypeID(void)", constant(arrayTypeID)},
		{"CFTypeID CFBooleanGetTypeID(void)", constant(booleanTypeID)},
		{"CFTypeID CFNumberGetTypeID(void)", constant(numberTypeID)},
		{"CFAbsoluteTime CFAbsoluteTimeGetCurrent(void)", func(c *call) { c.ReturnDouble(now(c.Process)) }},

		{"CFStringRef CFStringCreateWithCString(CFAllocatorRef allocator, const char *bytes, " +
			"CFStringEncoding encoding)", func(c *call) {
			c.Send(c.Send(c.Class("NSString"), "alloc"), "initWithCString:encoding:", c.Arg(1), encodingArg(c, 2))
		}},
		{"CFMutableStringRef CFStringCreateMutable(CFAllocatorRef allocator, CFIndex limit)", func(c *call) {
			c.Send(c.Class("NSMutableString"), "new")
		}},
		{"void CFStringAppend(CFMutableStringRef string, CFStringRef tail)", func(c *call) {
			c.Send(cfArg(c), "appendString:", c.Arg(1))
		}},
		{
			"void CFStringAppendCString(CFMutableStringRef string, const char *tail, CFStringEncoding encoding)",
			func(c *call) {
				tail := c.Send(c.Send(c.Class("NSString"), "alloc"), "initWithCString:encoding:", c.Arg(1),
					encodingArg(c, 2))
				c.Send(cfArg(c), "appendString:", tail)
				c.Release(tail)
			},
		},
		{"CFIndex CFStringGetLength(CFStringRef string)", func(c *call) {
			c.Return(stringAt(c.Process, c.Arg(0)).length)
		}},
		{"CFStringRef CFStringCreateCopy(CFAllocatorRef allocator, CFStringRef string)", func(c *call) {
			c.Return(copyString(c.Process, c.Arg(1)))
		}},
		{"CFStringRef CFStringCreateWithFormat(CFAllocatorRef allocator, CFDictionaryRef options, " +
			"CFStringRef format, ...)", func(c *call) { c.Return(formatArg(c, c.Varargs(3))) }},
		{
			"CFComparisonResult CFStringCompare(CFStringRef first, CFStringRef second, CFOptionFlags options)",
			func(c *call) {
				const nonliteral = 16 // Foundation has the opposite option
				options := unistr.Options(c.Arg(2) &^ nonliteral)
				if c.Arg(2)&nonliteral == 0 {
					options |= unistr.Literal
				}
				c.Send(cfArg(c), "compare:options:", c.Arg(1), uint64(options))
			},
		},
		{
			"Boolean CFStringGetCString(CFStringRef string, char *buffer, CFIndex size, CFStringEncoding encoding)",
			func(c *call) {
				c.Send(cfArg(c), "getCString:maxLength:encoding:", c.Arg(1), c.Arg(2), encodingArg(c, 3))
			},
		},
		{"CFStringEncoding CFStringConvertNSStringEncodingToEncoding(unsigned long encoding)", func(c *call) {
			c.Return(uint64(knownEncoding(c, func(e cfEncoding) bool { return e.foundation == c.Arg(0) }).number))
		}},
		{"CFStringRef CFStringConvertEncodingToIANACharSetName(CFStringEncoding encoding)", func(c *call) {
			encoding := knownEncoding(c, func(e cfEncoding) bool { return e.number == uint32(c.Arg(0)) })
			c.Return(Constant(c.Process, encoding.name))
		}},
		{"CFStringRef CFURLCreateStringByAddingPercentEscapes(CFAllocatorRef allocator, CFStringRef string, " +
			"CFStringRef kept, CFStringRef escaped, CFStringEncoding encoding)", func(c *call) {
			kept, escaped := StringArg(c, 2), StringArg(c, 3)
			encoded, _ := encode(c.Process, textOf(c.Process, c.Arg(1)), encodingArg(c, 4))
			c.Return(NewString(c.Process, percentEscaped(encoded, func(b byte) bool {
				return strings.IndexByte(kept+urlQueryCharacters, b) >= 0 && strings.IndexByte(escaped, b) < 0
			})))
		}},
		{"CFRange CFRangeMake(CFIndex location, CFIndex length)", func(c *call) { returnRange(c, rangeArg(c, 0)) }},
		{"CFAllocatorRef CFAllocatorGetDefault(void)", builtin.Nothing},
		{"Boolean CFBooleanGetValue(CFBooleanRef boolean)", messaging("boolValue")},
		{"CFStringRef CFCopyDescription(CFTypeRef cf)", func(c *call) {
			c.Return(c.Retain(description(c.Process, c.Arg(0), implements)))
		}},
		{"CFNumberRef CFNumberCreate(CFAllocatorRef allocator, CFNumberType type, const void *value)", func(c *call) {
			encoding := numberTypeArg(c)
			c.Return(newNumber(c.Process, scalar(encoding, c.Mem.Uint(c.Arg(2), scalarSize(encoding)))))
		}},
		{"Boolean CFNumberGetValue(CFNumberRef number, CFNumberType type, void *value)", func(c *call) {
			n, encoding := numberOf(c.Process, c.Arg(0)), numberTypeArg(c)
			c.Mem.SetUint(c.Arg(2), scalarSize(encoding), n.as(encoding))
			c.ReturnBool(scalar(encoding, n.as(encoding)).compare(n) == 0)
		}},
	},
}

const (
	objectTypeID     = 1
	stringTypeID     = 7
	dictionaryTypeID = 18
	arrayTypeID      = 19
	booleanTypeID    = 21
	numberTypeID     = 22
)

type typeID = struct {
	class string
	id    uint64
}

var typeIDs = []typeID{
	{"NSString", stringTypeID}, {"NSDictionary", dictionaryTypeID}, {"NSArray", arrayTypeID},
	{"__NSCFBoolean", booleanTypeID}, {"NSNumber", numberTypeID}, {"", objectTypeID},
}

func cfArg(c *call) uint64 {
	if c.Arg(0) == 0 {
		c.Trap("*** " + c.Frame.Fn.Name + "() called with NULL ***")
	}
	return c.Arg(0)
}

func cfRetainCount(c *call) {
	switch {
	case c.Runtime.IsTagged(cfArg(c)):
		c.Return(math.MaxInt64)
	case kindOf(c.Process, c.Arg(0)) == constantString:
		c.Return(1<<60 - 1)
	default:
		c.Send(c.Arg(0), "retainCount")
	}
}

func numberTypeArg(c *call) byte {
	const encodings = "csiqfdcsiqqfdqqd"
	if c.Arg(1)-1 >= uint64(len(encodings)) {
		c.Trap(c.Frame.Fn.Name + ": not a CFNumberType")
	}
	return encodings[c.Arg(1)-1]
}

type cfEncoding struct {
	number     uint32
	foundation uint64
	name       string
}

var cfEncodings = []cfEncoding{
	{0, macRomanEncoding, "macintosh"}, {0x600, asciiEncoding, "us-ascii"}, {0x08000100, utf8Encoding, "utf-8"},
}

func knownEncoding(c *call, matches func(cfEncoding) bool) cfEncoding {
	i := slices.IndexFunc(cfEncodings, matches)
	if i < 0 {
		c.NotSimulated("Core Foundation has only the encodings Mac OS Roman, ASCII and UTF-8 here")
	}
	return cfEncodings[i]
}

// encodingArg turns a CFStringEncoding into Foundation's number for it.
func encodingArg(c *call, i int) uint64 {
	for _, encoding := range cfEncodings {
		if encoding.number == uint32(c.Arg(i)) {
			return encoding.foundation
		}
	}
	return uint64(uint32(c.Arg(i))) | 1<<31
}
