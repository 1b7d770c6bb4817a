package objc

import (
	"slices"

	"rtdb/arch"
	"rtdb/internal/sdk/builtin"
	"rtdb/layout"
)

// These headers are not in Apple's SDK, but objc4's source has them, and so do projects that build it.
const internalPath = "objc/objc-internal.h"

var abiHeader = builtin.Header{
	Path: "objc/objc-abi.h", Includes: []string{"objc/objc.h", runtimeHeader, "objc/message.h", "malloc/malloc.h"},
	Functions: []row{
		{"id objc_msgSendSuper2(struct objc_super *super, SEL op, ...)", nil},
		{"id objc_getProperty(id self, SEL _cmd, ptrdiff_t offset, BOOL atomic)", nil},
		{
			"void objc_setProperty(id self, SEL _cmd, ptrdiff_t offset, id newValue, BOOL atomic, " +
				"signed char shouldCopy)",
			nil,
		},
		{"void objc_setProperty_atomic(id self, SEL _cmd, id newValue, ptrdiff_t offset)", nil},
		{"void objc_setProperty_nonatomic(id self, SEL _cmd, id newValue, ptrdiff_t offset)", nil},
		{"void objc_setProperty_atomic_copy(id self, SEL _cmd, id newValue, ptrdiff_t offset)", nil},
		{"void objc_setProperty_nonatomic_copy(id self, SEL _cmd, id newValue, ptrdiff_t offset)", nil},
		{
			"void objc_copyStruct(void *dest, const void *src, ptrdiff_t size, BOOL atomic, BOOL hasStrong)",
			func(c *call) {
				c.Mem.Copy(c.Arg(0), c.Arg(1), c.Arg(2))
			},
		},
	},
	Variables: []builtin.Variable{{"struct objc_cache _objc_empty_cache", nil}},
}

// packedIsaPart has a symbol whose address is the mask, which is how Swift code reads it.
var packedIsaPart = builtin.Header{
	Path: "objc/objc-abi.h", Only: func(t *arch.Target) bool { return t.Isa.Packed },
	Text:      []string{"#define OBJC_HAVE_NONPOINTER_ISA 1", "#define OBJC_HAVE_PACKED_NONPOINTER_ISA 1"},
	Variables: []builtin.Variable{{"const char objc_absolute_packed_isa_class_mask", nil}},
}

var internalHeader = builtin.Header{
	Path:     internalPath,
	Includes: []string{"objc/objc.h", runtimeHeader, "objc/NSObject.h", "malloc/malloc.h", "stdbool.h"},
	Text: []string{
		"typedef struct objc_imp_cache_entry { SEL sel; IMP imp; } objc_imp_cache_entry;",
		"typedef void (*_objc_func_willInitializeClass)(void *context, Class cls);",
		"#define _OBJC_ASSOCIATION_SYSTEM_OBJECT (1 << 16)",
		"typedef enum { objc_ivar_memoryUnknown, objc_ivar_memoryStrong, objc_ivar_memoryWeak, " +
			"objc_ivar_memoryUnretained } objc_ivar_memory_management_t;",
	},
	Functions: []row{
		{"void instrumentObjcMessageSends(BOOL flag)", func(c *call) { c.Runtime.LogSends(c.BoolArg(0)) }},
		{"void _objc_autoreleasePoolPrint(void)", func(c *call) { c.Runtime.PrintPools() }},
		{"BOOL objc_sync_try_enter(id obj)", func(c *call) { c.ReturnBool(c.Runtime.TrySync(c.Arg(0))) }},
		{"objc_ivar_memory_management_t _class_getIvarMemoryManagement(Class cls, Ivar ivar)", func(c *call) {
			kinds := []layout.Ownership{layout.NoOwnership, layout.Strong, layout.Weak, layout.Unretained}
			c.ReturnInt(slices.Index(kinds, c.Runtime.IvarOwnership(c.Arg(0), c.Arg(1))))
		}},
		{"void _objc_flush_caches(Class cls)", func(c *call) { c.Runtime.FlushCaches(c.Arg(0)) }},
		{"void _objc_setBadAllocHandler(id (*handler)(Class isa))", func(c *call) {
			c.Runtime.Hooks.BadAlloc = c.Arg(0)
		}},
		{"IMP object_getMethodImplementation(id obj, SEL name)", func(c *call) {
			c.Return(c.Runtime.Implementation(isa(c), c.Arg(1)))
		}},
		{
			"SEL *class_addMethodsBulk(Class cls, const SEL *names, const IMP *imps, const char **types, " +
				"uint32_t count, uint32_t *outFailedCount)",
			func(c *call) { returnList(c, addMethodsBulk(c, false), 1, 5) },
		},
		{
			"void class_replaceMethodsBulk(Class cls, const SEL *names, const IMP *imps, const char **types, " +
				"uint32_t count)",
			func(c *call) { addMethodsBulk(c, true) },
		},
		{"const char *_protocol_getMethodTypeEncoding(Protocol *proto, SEL sel, BOOL isRequiredMethod, " +
			"BOOL isInstanceMethod)", extendedEncoding},

		{"id _objc_rootAlloc(Class cls)", nil},
		{"id _objc_rootAllocWithZone(Class cls, malloc_zone_t *zone)", nil},
		{"id _objc_rootInit(id obj)", nil},
		{"void _objc_rootDealloc(id obj)", nil},
		{"id _objc_rootRetain(id obj)", nil},
		{"void _objc_rootRelease(id obj)", nil},
		{"bool _objc_rootReleaseWasZero(id obj)", func(c *call) {
			c.ReturnBool(c.Runtime.RootReleaseWasZero(c.Self()))
		}},
		{"id _objc_rootAutorelease(id obj)", nil},
		{"uintptr_t _objc_rootRetainCount(id obj)", nil},
		{"bool _objc_rootTryRetain(id obj)", nil},
		{"bool _objc_rootIsDeallocating(id obj)", nil},
		{"uintptr_t _objc_rootHash(id obj)", nil},
		{"malloc_zone_t *_objc_rootZone(id obj)", defaultZone},

		{"id objc_alloc(Class cls)", nil},
		{"id objc_allocWithZone(Class cls)", nil},
		{"id objc_retain(id obj)", nil},
		{"void objc_release(id obj)", nil},
		{"id objc_autorelease(id obj)", nil},
		{"id objc_retainBlock(id block)", nil},
		{"id objc_retainAutorelease(id obj)", nil},
		{"id objc_autoreleaseReturnValue(id obj)", nil},
		{"id objc_retainAutoreleaseReturnValue(id obj)", nil},
		{"id objc_retainAutoreleasedReturnValue(id obj)", nil},
		{"id objc_unsafeClaimAutoreleasedReturnValue(id obj)", nil},
		{"void objc_storeStrong(id *location, id obj)", nil},
		{"id objc_initWeak(id *location, id obj)", nil},
		{"id objc_initWeakOrNil(id *location, id obj)", nil},
		{"id objc_storeWeakOrNil(id *location, id obj)", nil},
		{"id objc_loadWeakRetained(id *location)", nil},
		{"void objc_copyWeak(id *to, id *from)", nil},
		{"void objc_moveWeak(id *to, id *from)", nil},
		{"void objc_destroyWeak(id *location)", nil},
		{"void *objc_autoreleasePoolPush(void)", nil},
		{"void objc_autoreleasePoolPop(void *context)", nil},
		{"void *_objc_autoreleasePoolPush(void)", func(c *call) { c.Return(c.Runtime.PushPool()) }},
		{"void _objc_autoreleasePoolPop(void *context)", func(c *call) { c.Runtime.PopPool(c.Arg(0)) }},
	},
}

var allocInitPart = builtin.Header{
	Path: internalPath, Only: func(t *arch.Target) bool { return t.Shortcuts.AllocInit },
	Functions: []row{{"id objc_alloc_init(Class cls)", nil}},
}

var optPart = builtin.Header{
	Path: internalPath, Only: func(t *arch.Target) bool { return t.Shortcuts.Opt },
	Functions: []row{
		{"id objc_opt_new(Class cls)", nil},
		{"id objc_opt_self(id obj)", nil},
		{"Class objc_opt_class(id obj)", nil},
		{"BOOL objc_opt_isKindOfClass(id obj, Class cls)", nil},
		{"BOOL objc_opt_respondsToSelector(id obj, SEL sel)", nil},
	},
}

// gdbHeader declares what libobjc exports for debuggers. The runtime defines the variables that have no value here.
var gdbHeader = builtin.Header{
	Path: "objc/objc-gdb.h", Includes: []string{"objc/objc.h", "stdint.h"},
	Functions: []row{
		{"Class gdb_class_getClass(Class cls)", func(c *call) { c.Return(namedClassOrNil(c, c.Arg(0))) }},
		{"Class gdb_object_getClass(id obj)", func(c *call) { c.Return(namedClassOrNil(c, isa(c))) }},
	},
	Variables: []builtin.Variable{
		{"const uintptr_t objc_debug_isa_class_mask", nil},
		{"const uintptr_t objc_debug_isa_magic_mask", nil},
		{"const uintptr_t objc_debug_isa_magic_value", nil},
		{"const uintptr_t objc_debug_indexed_isa_magic_mask", builtin.Word(0)},
		{"const uintptr_t objc_debug_indexed_isa_magic_value", builtin.Word(0)},
		{"const uintptr_t objc_debug_indexed_isa_index_mask", builtin.Word(0)},
		{"const uintptr_t objc_debug_indexed_isa_index_shift", builtin.Word(0)},
		{"Class objc_indexed_classes[1]", builtin.Word(0)},
		{"uintptr_t objc_indexed_classes_count", builtin.Word(0)},
		{"uintptr_t objc_debug_taggedpointer_mask", nil},
		{"uintptr_t objc_debug_taggedpointer_obfuscator", nil},
		{"unsigned int objc_debug_taggedpointer_slot_shift", nil},
		{"uintptr_t objc_debug_taggedpointer_slot_mask", nil},
		{"unsigned int objc_debug_taggedpointer_payload_lshift", nil},
		{"unsigned int objc_debug_taggedpointer_payload_rshift", nil},
		{"uintptr_t objc_debug_taggedpointer_ext_mask", nil},
		{"unsigned int objc_debug_taggedpointer_ext_slot_shift", nil},
		{"uintptr_t objc_debug_taggedpointer_ext_slot_mask", nil},
		{"unsigned int objc_debug_taggedpointer_ext_payload_lshift", nil},
		{"unsigned int objc_debug_taggedpointer_ext_payload_rshift", nil},
		{"Class objc_debug_taggedpointer_ext_classes[256]", nil},
	},
}

// tagTablePart declares the table of tagged classes, whose length differs between targets.
func tagTablePart(slotBits uint, decl string) builtin.Header {
	return builtin.Header{
		Path: gdbHeader.Path, Only: func(t *arch.Target) bool { return t.Tags.Slot.Width == slotBits },
		Variables: []builtin.Variable{{decl, nil}},
	}
}

// namedClassOrNil lets through a class that its name leads back to.
func namedClassOrNil(c *call, cls uint64) uint64 {
	if cls == 0 || c.Runtime.WrittenClass(c.ClassName(cls)) != cls {
		return 0
	}
	return c.Runtime.Realize(cls)
}

// lookUpParts let the prompt call the slow path.
var lookUpParts = []builtin.Header{
	{
		Only:      func(t *arch.Target) bool { return t.Lookup.HasBehavior },
		Functions: []row{{"IMP lookUpImpOrForward(id inst, SEL sel, Class cls, int behavior)", nil}},
	},
	{
		Only: func(t *arch.Target) bool { return !t.Lookup.HasBehavior },
		Functions: []row{
			{"IMP lookUpImpOrForward(Class cls, SEL sel, id inst, " +
				"_Bool initialize, _Bool cache, _Bool resolver)", nil},
		},
	},
	{Functions: []row{{"IMP cache_getImp(Class cls, SEL sel)", nil}}},
}

// standardHooksPart is what a hook's installer gets as the old hook, when there was none.
var standardHooksPart = builtin.Header{Functions: []row{
	{"id _objc_default_exception_preprocessor(id exception)", builtin.Identity},
	{"void _objc_default_uncaught_exception_handler(id exception)", builtin.Nothing},
	{"int _objc_default_exception_matcher(Class catch_cls, id exception)", func(c *call) {
		c.ReturnBool(c.Runtime.IsKindOf(c.Arg(1), c.Arg(0)))
	}},
	{"const char *defaultLazyNamer(Class cls)", builtin.Nothing},
	{"BOOL internal_class_getImageName(Class cls, const char **outName)", standardImageName},
	{"BOOL empty_getClass(const char *name, __unsafe_unretained Class *outClass)", func(c *call) {
		c.Mem.SetU64(c.Arg(1), 0)
		c.ReturnBool(false)
	}},
}}
