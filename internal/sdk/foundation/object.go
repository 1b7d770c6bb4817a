package foundation

import (
	"fmt"

	"rtdb/arch"
	"rtdb/internal/sdk/builtin"
)

var objectHeader = builtin.Header{
	Path: "Foundation/NSObject.h", Module: builtin.Foundation,
	Includes: []string{"objc/NSObject.h", "Foundation/NSObjCRuntime.h", "CoreFoundation/CoreFoundation.h"},
	Text: []string{
		"typedef struct _NSZone NSZone;",
		"#define CFBridgingRetain(object) __builtin_choose_expr(__has_feature(objc_arc), " +
			"(__bridge_retained CFTypeRef)(id)(object), __CFRetainOrNull((__bridge CFTypeRef)(id)(object)))",
		"#define CFBridgingRelease(ref) __builtin_choose_expr(__has_feature(objc_arc), " +
			"(__bridge_transfer id)(CFTypeRef)(ref), (__bridge id)__CFAutoreleaseOrNull(ref))",
	},
	Functions: []row{
		{"CFTypeRef __CFRetainOrNull(CFTypeRef ref)", func(c *call) { c.Return(c.Retain(c.Arg(0))) }},
		{"CFTypeRef __CFAutoreleaseOrNull(CFTypeRef ref)", func(c *call) { c.Return(c.Autorelease(c.Arg(0))) }},
		{"NSZone *NSDefaultMallocZone(void)", builtin.Nothing},
		{"id NSAllocateObject(Class cls, NSUInteger extraBytes, NSZone *zone) __attribute__((ns_returns_retained))",
			func(c *call) { c.Return(c.Runtime.CreateInstance(c.Arg(0), c.Arg(1))) }},
		{"void NSDeallocateObject(id object)", func(c *call) { c.InvokeNamed("object_dispose", c.Arg(0)) }},
		{"NSUInteger NSExtraRefCount(id object)", func(c *call) { c.Return(c.Send(c.Arg(0), "retainCount") - 1) }},
	},
	Classes: []builtin.Class{
		{Decl: "@protocol NSCopying", Methods: []row{{"- (id)copyWithZone:(NSZone *)zone", nil}}},
		{Decl: "@protocol NSMutableCopying", Methods: []row{{"- (id)mutableCopyWithZone:(NSZone *)zone", nil}}},
		{Decl: "@protocol NSCoding", Methods: []row{
			{"- (void)encodeWithCoder:(NSCoder *)coder", nil},
			{"- (instancetype)initWithCoder:(NSCoder *)coder", nil},
		}},
		{Decl: "@protocol NSSecureCoding <NSCoding>",
			Methods: []row{{"@property (class, readonly) BOOL supportsSecureCoding", nil}}},
		{Decl: "@interface NSObject (NSObject)", Methods: []row{
			{"+ (NSInteger)version", func(c *call) { c.ReturnInt(int(int32(c.Runtime.Version(c.Self())))) }},
			{"+ (void)setVersion:(NSInteger)version", func(c *call) { c.Runtime.SetVersion(c.Self(), c.Arg(2)) }},
			{"@property (readonly) Class classForCoder", sends("class")},
			{"@property (readonly, copy) NSString *className", func(c *call) {
				ReturnString(c, c.ClassName(c.Send(c.Self(), "class")))
			}},
			{"- (BOOL)isEqualTo:(id)object", sends("isEqual:")},
		}},
	},
}

// libobjc's own -description returns nil, since it has no strings. CoreFoundation replaces it.
var rootCategoriesHeader = builtin.Header{Module: builtin.CoreFoundation, Classes: []builtin.Class{
	{Decl: "@interface NSObject (NSObject)", Hidden: true, Methods: []row{
		{"- (NSString *)description", func(c *call) {
			ReturnString(c, fmt.Sprintf("<%s: %#x>", c.ClassName(c.Runtime.CompiledClass(c.Self())), c.Self()))
		}},
		{"+ (NSString *)description", func(c *call) { ReturnString(c, c.ClassName(c.Self())) }},
	}},
}}

var blockDescriptionHeader = builtin.Header{
	Module: builtin.CoreFoundation, Only: func(t *arch.Target) bool { return t.DescribesBlocks },
	Classes: []builtin.Class{{Decl: "@interface NSBlock (NSBlock)", Hidden: true,
		Methods: []row{{"- (NSString *)debugDescription", describeBlock}}}},
}

func describeBlock(c *call) {
	block := c.Runtime.Block(c.Self())
	text := Label(c.Process, c.Self())
	if block.Signature != 0 {
		text += "\n signature: \"" + c.Mem.CString(block.Signature) + `"`
	}
	labels := [...]string{"invoke", "copy", "dispose"}
	for i, pointer := range [...]uint64{block.Invoke, block.Copy, block.Dispose} {
		if pointer == 0 {
			continue
		}
		addr := c.CodeAddress(pointer)
		text += fmt.Sprintf("\n %-9s: %#x", labels[i], addr)
		if fn := c.FunctionAt(addr); fn != nil {
			text += " (" + fn.Module.Name + "`" + fn.Name + ")"
		}
	}
	ReturnString(c, text)
}
