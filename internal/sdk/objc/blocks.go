package objc

import (
	"rtdb/arch"
	"rtdb/internal/sdk/builtin"
	"rtdb/layout"
	"rtdb/runtime"
)

var blockHeader = builtin.Header{
	Path: "Block.h", Module: builtin.LibBlocks,
	Text: []string{
		"#define Block_copy(...) ((__typeof__(__VA_ARGS__))_Block_copy((const void *)(__VA_ARGS__)))",
		"#define Block_release(...) _Block_release((const void *)(__VA_ARGS__))",
	},
	Functions: []row{
		{"void *_Block_copy(const void *aBlock)", nil},
		{"void _Block_release(const void *aBlock)", nil},
		{"void _Block_object_assign(void *destination, const void *object, const int flags)", nil},
		{"void _Block_object_dispose(const void *object, const int flags)", nil},
	},
	Variables: []builtin.Variable{
		{"void *_NSConcreteGlobalBlock[32]", nil}, {"void *_NSConcreteStackBlock[32]", nil},
		{"void *_NSConcreteMallocBlock[32]", nil},
	},
}

var blockPrivateHeader = builtin.Header{
	Path: "Block_private.h", Module: builtin.LibBlocks,
	Includes: []string{"Block.h", "stdbool.h", "stdint.h", "stddef.h"},
	Text: []string{
		"enum { BLOCK_DEALLOCATING = 1, BLOCK_REFCOUNT_MASK = 0xfffe, BLOCK_IS_NOESCAPE = 1 << 23, " +
			"BLOCK_NEEDS_FREE = 1 << 24, " +
			"BLOCK_HAS_COPY_DISPOSE = 1 << 25, BLOCK_HAS_CTOR = 1 << 26, BLOCK_IS_GC = 1 << 27, " +
			"BLOCK_IS_GLOBAL = 1 << 28, " +
			"BLOCK_USE_STRET = 1 << 29, BLOCK_HAS_SIGNATURE = 1 << 30, BLOCK_HAS_EXTENDED_LAYOUT = (int)(1u << 31) };",
		"enum { BLOCK_FIELD_IS_OBJECT = 3, BLOCK_FIELD_IS_BLOCK = 7, BLOCK_FIELD_IS_BYREF = 8, " +
			"BLOCK_FIELD_IS_WEAK = 16, BLOCK_BYREF_CALLER = 128 };",
	},
	Functions: []row{
		{"size_t Block_size(void *aBlock)", func(c *call) { c.Return(c.Runtime.Block(c.Arg(0)).Size) }},
		{"const char *_Block_signature(void *aBlock)", func(c *call) {
			c.Return(c.Runtime.Block(c.Arg(0)).Signature)
		}},
		{"bool _Block_has_signature(void *aBlock)", func(c *call) {
			c.ReturnBool(c.Runtime.Block(c.Arg(0)).Signature != 0)
		}},
		{"bool _Block_use_stret(void *aBlock)", func(c *call) {
			c.ReturnBool(usesStret(c.Runtime.Block(c.Arg(0))))
		}},
	},
}

// Blocks get their classes from CoreFoundation. They count their references themselves, in their flags.
var blockClassesPart = builtin.Header{Module: builtin.CoreFoundation, Includes: []string{"objc/NSObject.h"},
	Classes: []builtin.Class{
		{Decl: "@interface NSBlock : NSObject", Hidden: true, Methods: []row{
			{"- (id)copy", builtin.CopyBlock},
			{"- (id)copyWithZone:(struct _NSZone *)zone", builtin.CopyBlock},
			{"- (void)invoke", func(c *call) { c.CallBlock(c.Self()) }},
		}},
	}}

var directBlockClassesPart = builtin.Header{
	Module: builtin.CoreFoundation, Only: func(t *arch.Target) bool { return !t.BlockBaseClasses },
	Classes: []builtin.Class{
		{Decl: "@interface __NSStackBlock__ : NSBlock", Hidden: true, Methods: uncountedBlockMethods},
		{Decl: "@interface __NSGlobalBlock__ : NSBlock", Hidden: true, Methods: uncountedBlockMethods},
		{Decl: "@interface __NSMallocBlock__ : NSBlock", Hidden: true, Methods: heapBlockMethods},
	},
}

var derivedBlockClassesPart = builtin.Header{
	Module: builtin.CoreFoundation, Only: func(t *arch.Target) bool { return t.BlockBaseClasses },
	Classes: []builtin.Class{
		{Decl: "@interface __NSStackBlock : NSBlock", Hidden: true, Methods: uncountedBlockMethods},
		{Decl: "@interface __NSGlobalBlock : NSBlock", Hidden: true, Methods: uncountedBlockMethods},
		{Decl: "@interface __NSMallocBlock : NSBlock", Hidden: true, Methods: heapBlockMethods},
		{Decl: "@interface __NSStackBlock__ : __NSStackBlock", Hidden: true},
		{Decl: "@interface __NSGlobalBlock__ : __NSGlobalBlock", Hidden: true},
		{Decl: "@interface __NSMallocBlock__ : __NSMallocBlock", Hidden: true},
	},
}

var heapBlockMethods = []row{
	{"- (instancetype)retain", builtin.CopyBlock},
	{"- (oneway void)release", builtin.ReleaseBlock},
	{"- (NSUInteger)retainCount", builtin.Yes},
	{"- (BOOL)_tryRetain", func(c *call) { c.ReturnBool(c.Runtime.TryRetainBlock(c.Self())) }},
	{"- (BOOL)_isDeallocating", func(c *call) {
		c.ReturnBool(c.Runtime.Block(c.Self()).Flags&layout.BlockDeallocating != 0)
	}},
}

var uncountedBlockMethods = []row{
	{"- (instancetype)retain", builtin.Identity},
	{"- (oneway void)release", builtin.Nothing},
	{"- (instancetype)autorelease", builtin.Identity},
	{"- (NSUInteger)retainCount", builtin.Yes},
	{"- (BOOL)_tryRetain", builtin.Yes},
	{"- (BOOL)_isDeallocating", builtin.Nothing},
}

func usesStret(block runtime.Block) bool {
	const both = layout.BlockHasSignature | layout.BlockUsesStret
	return block.Flags&both == both
}
