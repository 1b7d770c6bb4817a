package foundation

import (
	"rtdb/internal/sdk/builtin"
	"rtdb/layout"
)

var runtimeHeader = builtin.Header{
	Path: "Foundation/NSObjCRuntime.h", Module: builtin.Foundation,
	Includes: []string{"objc/NSObjCRuntime.h", "objc/objc.h", "Availability.h", "TargetConditionals.h", "stdarg.h",
		"stdint.h", "limits.h"},
	Text: []string{
		"@class NSString, NSArray, NSDictionary, NSSet, NSData, NSDate, NSError, NSCoder, NSIndexSet, " +
			"NSCharacterSet, NSURL, NSPredicate, Protocol;",
		"#define NS_ENUM(...) __NS_PICK(__VA_ARGS__, __NS_NAMED_ENUM, __NS_PLAIN_ENUM, )(__VA_ARGS__)",
		"#define __NS_PICK(first, second, chosen, ...) chosen",
		"#define __NS_NAMED_ENUM(type, name) enum name : type name; enum name : type",
		"#define __NS_PLAIN_ENUM(type) enum : type",
		"#define NS_OPTIONS(type, name) __NS_NAMED_ENUM(type, name)",
		"#define NS_CLOSED_ENUM(type, name) __NS_NAMED_ENUM(type, name)",
		"#define NS_ERROR_ENUM(domain, name) __NS_NAMED_ENUM(NSInteger, name)",
		"#define NS_ASSUME_NONNULL_BEGIN", "#define NS_ASSUME_NONNULL_END", "#define NS_HEADER_AUDIT_BEGIN(...)",
		"#define NS_HEADER_AUDIT_END(...)",
		"#define FOUNDATION_EXPORT extern", "#define FOUNDATION_EXTERN extern", "#define FOUNDATION_IMPORT extern",
		"#define NS_INLINE static inline", "#define FOUNDATION_STATIC_INLINE static inline",
		"#define FOUNDATION_EXTERN_INLINE extern inline",
		"#define NS_RETURNS_RETAINED __attribute__((ns_returns_retained))",
		"#define NS_RETURNS_NOT_RETAINED __attribute__((ns_returns_not_retained))",
		"#define NS_RELEASES_ARGUMENT __attribute__((ns_consumed))",
		"#define NS_REPLACES_RECEIVER __attribute__((ns_consumes_self)) NS_RETURNS_RETAINED",
		"#define NS_VALID_UNTIL_END_OF_SCOPE __attribute__((objc_precise_lifetime))",
		"#define NS_NOESCAPE __attribute__((noescape))", "#define NS_ROOT_CLASS __attribute__((objc_root_class))",
		"#define NS_UNAVAILABLE __attribute__((unavailable))",
		"#define NS_RETURNS_INNER_POINTER __attribute__((objc_returns_inner_pointer))",
		"#define NS_REQUIRES_SUPER", "#define NS_REQUIRES_NIL_TERMINATION",
		"#define NS_REQUIRES_PROPERTY_DEFINITIONS", "#define NS_PROTOCOL_REQUIRES_EXPLICIT_IMPLEMENTATION",
		"#define NS_FORMAT_FUNCTION(format, first)", "#define NS_FORMAT_ARGUMENT(format)",
		"#define NS_WARN_UNUSED_RESULT",
		"#define NS_BLOCKS_AVAILABLE 1", "#define NS_AUTOMATED_REFCOUNT_UNAVAILABLE",
		"#define NS_NONATOMIC_IOSONLY nonatomic",
		"#define NS_STRING_ENUM", "#define NS_EXTENSIBLE_STRING_ENUM", "#define NS_TYPED_ENUM",
		"#define NS_TYPED_EXTENSIBLE_ENUM",
		"#define NS_SWIFT_NAME(...)", "#define NS_SWIFT_UNAVAILABLE(text)", "#define NS_REFINED_FOR_SWIFT",
		"#define NS_SWIFT_NOTHROW",
		"#define NS_SWIFT_SENDABLE", "#define NS_SWIFT_UI_ACTOR",
		"#define NS_AVAILABLE(macos, ios)", "#define NS_AVAILABLE_MAC(macos)", "#define NS_AVAILABLE_IOS(ios)",
		"#define NS_CLASS_AVAILABLE(macos, ios)", "#define NS_CLASS_AVAILABLE_MAC(macos)",
		"#define NS_CLASS_AVAILABLE_IOS(ios)",
		"#define NS_ENUM_AVAILABLE(macos, ios)", "#define NS_ENUM_AVAILABLE_MAC(macos)",
		"#define NS_ENUM_AVAILABLE_IOS(ios)",
		"#define NS_DEPRECATED(...)", "#define NS_DEPRECATED_MAC(...)", "#define NS_DEPRECATED_IOS(...)",
		"#define NS_CLASS_DEPRECATED_IOS(...)", "#define NS_ENUM_DEPRECATED_IOS(...)",
		"#define NS_EXTENSION_UNAVAILABLE_IOS(text)",
		"#define MIN(a, b) ({ __typeof__(a) __first = (a); __typeof__(b) __second = (b); __first " +
			"< __second ? __first : __second; })",
		"#define MAX(a, b) ({ __typeof__(a) __first = (a); __typeof__(b) __second = (b); __first " +
			"< __second ? __second : __first; })",
		"#define ABS(a) ({ __typeof__(a) __value = (a); __value < 0 ? -__value : __value; })",
		"enum : NSInteger { NSNotFound = NSIntegerMax };",
		"typedef double NSTimeInterval;", "typedef NSString *NSExceptionName;",
		"typedef enum NSComparisonResult : NSInteger { NSOrderedAscending = -1, NSOrderedSame, " +
			"NSOrderedDescending } NSComparisonResult;",
		"typedef NSComparisonResult (^NSComparator)(id first, id second);",
		"typedef enum NSEnumerationOptions : NSUInteger { NSEnumerationConcurrent = 1, " +
			"NSEnumerationReverse = 2 } NSEnumerationOptions;",
		"typedef enum NSSortOptions : NSUInteger { NSSortConcurrent = 1, NSSortStable = 16 } NSSortOptions;",
		"typedef enum NSBinarySearchingOptions : NSUInteger { NSBinarySearchingFirstEqual = 1 << 8, " +
			"NSBinarySearchingLastEqual = 1 << 9, NSBinarySearchingInsertionIndex = 1 " +
			"<< 10 } NSBinarySearchingOptions;",
	},
	Functions: []row{
		{"void NSLog(NSString *format, ...)", func(c *call) { logFormatted(c, c.Varargs(1)) }},
		{"void NSLogv(NSString *format, va_list arguments)", func(c *call) { logFormatted(c, c.VaListArg(1)) }},
		{"NSString *NSStringFromClass(Class cls)", func(c *call) { nameOf(c, c.ClassName) }},
		{"NSString *NSStringFromSelector(SEL selector)", func(c *call) { nameOf(c, c.SelName) }},
		{"NSString *NSStringFromProtocol(Protocol *protocol)", func(c *call) { nameOf(c, c.Runtime.ProtocolName) }},
		{"Class NSClassFromString(NSString *name)", func(c *call) { named(c, c.Runtime.GetClass) }},
		{"SEL NSSelectorFromString(NSString *name)", func(c *call) { named(c, c.Runtime.RegisterName) }},
		{"Protocol *NSProtocolFromString(NSString *name)", func(c *call) { named(c, c.Runtime.FindProtocol) }},
		{"const char *NSGetSizeAndAlignment(const char *type, NSUInteger *size, NSUInteger *alignment)", func(c *call) {
			encoding := c.StringArg(0)
			t, rest := decodeType(c.Process, encoding)
			c.SetOut(c.Arg(1), t.Size)
			c.SetOut(c.Arg(2), t.Align)
			c.Return(c.Arg(0) + uint64(len(encoding)-len(rest)))
		}},
	},
}

// nameOf returns the name of a class, a selector or a protocol, or nil for none.
func nameOf(c *call, name func(uint64) string) {
	if c.Arg(0) == 0 {
		c.Return(0)
		return
	}
	ReturnString(c, name(c.Arg(0)))
}

func named(c *call, lookUp func(string) uint64) {
	if c.Arg(0) == 0 {
		c.Return(0)
		return
	}
	c.Return(lookUp(StringArg(c, 0)))
}

func decodeType(p *process, encoding string) (t *layout.Type, rest string) {
	t, rest, err := layout.Decode(p.Target, encoding)
	if err != nil {
		Raise(p, InvalidArgument, "NSGetSizeAndAlignment(): unsupported type encoding spec '%.1s' at '%s' in '%s'",
			encoding, encoding, encoding)
	}
	return t, rest
}
