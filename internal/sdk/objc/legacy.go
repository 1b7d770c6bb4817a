package objc

import (
	"rtdb/arch"
	"rtdb/internal/sdk/builtin"
)

// legacyParts are what the SDK still has for old code.
var legacyParts = []builtin.Header{
	{Path: "objc/objc-runtime.h", Includes: []string{runtimeHeader, "objc/message.h"}},
	{Path: "objc/objc-class.h", Includes: []string{runtimeHeader, "objc/message.h"}},
	{Path: "objc/objc-load.h", Includes: []string{"objc/objc-class.h", "mach-o/loader.h"}},
	{Path: "objc/Object.h", Includes: []string{"stdarg.h", "objc/objc-runtime.h"}},
	{Path: "objc/List.h"},
	collectorHeader,
	{
		Path: runtimeHeader,
		Functions: []row{
			{"IMP class_lookupMethod(Class cls, SEL sel)", forwardsTo("class_getMethodImplementation")},
			{"BOOL class_respondsToMethod(Class cls, SEL sel)", forwardsTo("class_respondsToSelector")},
			{"Class objc_getFutureClass(const char *name)", getFutureClass},
		},
	},
	{
		Path: runtimeHeader, Only: isMac,
		Functions: []row{
			{"id class_createInstanceFromZone(Class cls, size_t extraBytes, void *zone) " +
				"__attribute__((ns_returns_retained))", forwardsTo("class_createInstance")},
			{
				"id object_copyFromZone(id obj, size_t extraBytes, void *zone) __attribute__((ns_returns_retained))",
				forwardsTo("object_copy"),
			},
		},
	},
}

func isMac(t *arch.Target) bool { return t.Platform == arch.MacOS }

// forwardsTo passes the first two arguments on.
func forwardsTo(name string) builtin.Func {
	return func(c *call) { c.Return(c.InvokeNamed(name, c.Arg(0), c.Arg(1))) }
}

func getFutureClass(c *call) {
	cls := c.InvokeNamed("objc_lookUpClass", c.Arg(0))
	if cls == 0 {
		c.NotSimulated("objc_getFutureClass cannot reserve a class, because no library is loaded after the launch")
	}
	c.Return(cls)
}

// collectorHeader is what is left of garbage collection.
var collectorHeader = builtin.Header{
	Path: "objc/objc-auto.h", Includes: []string{"objc/objc.h", "malloc/malloc.h", "string.h", "libkern/OSAtomic.h"},
	Text: []string{
		"enum { OBJC_RATIO_COLLECTION, OBJC_GENERATIONAL_COLLECTION, OBJC_FULL_COLLECTION, " +
			"OBJC_EXHAUSTIVE_COLLECTION, OBJC_COLLECT_IF_NEEDED = 8, OBJC_WAIT_UNTIL_DONE = 16, " +
			"OBJC_CLEAR_RESIDENT_STACK = 1 };",
		"#define objc_assign_strongCast(value, place) (*(place) = (value))",
		"#define objc_assign_global objc_assign_strongCast", "#define objc_assign_threadlocal objc_assign_strongCast",
		"#define objc_assign_weak objc_assign_strongCast", "#define objc_read_weak(place) (*(place))",
		"#define objc_assign_ivar(value, obj, offset) (*(id *)((char *)(obj) + (offset)) = (value))",
		"#define objc_memmove_collectable memmove",
		"#define objc_atomicCompareAndSwapPtr(old, value, place) " +
			"OSAtomicCompareAndSwapPtrBarrier((void *)(old), (void *)(value), (void *volatile *)(place))",
		"#define objc_atomicCompareAndSwapPtrBarrier objc_atomicCompareAndSwapPtr",
		"#define objc_atomicCompareAndSwapGlobal objc_atomicCompareAndSwapPtr",
		"#define objc_atomicCompareAndSwapGlobalBarrier objc_atomicCompareAndSwapPtr",
		"#define objc_atomicCompareAndSwapInstanceVariable objc_atomicCompareAndSwapPtr",
		"#define objc_atomicCompareAndSwapInstanceVariableBarrier objc_atomicCompareAndSwapPtr",
	},
	Functions: []row{
		{"BOOL objc_collectingEnabled(void)", builtin.Nothing},
		{"BOOL objc_is_finalized(void *pointer)", builtin.Nothing},
		{"malloc_zone_t *objc_collectableZone(void)", builtin.Nothing},
		{"void objc_collect(unsigned long options)", builtin.Nothing},
		{"void objc_clear_stack(unsigned long options)", builtin.Nothing},
		{"void objc_setCollectionThreshold(size_t threshold)", builtin.Nothing},
		{"void objc_setCollectionRatio(size_t ratio)", builtin.Nothing},
		{"void objc_startCollectorThread(void)", builtin.Nothing},
		{"void objc_finalizeOnMainThread(Class cls)", builtin.Nothing},
		{"void objc_registerThreadWithCollector(void)", builtin.Nothing},
		{"void objc_unregisterThreadWithCollector(void)", builtin.Nothing},
		{"void objc_assertRegisteredThreadWithCollector(void)", builtin.Nothing},
	},
}

// ownCountPart has the macros with which a class keeps its count in an int ivar: twice the references beyond the
// first, -2 when the last has gone, and 1 once it is being deallocated.
var ownCountPart = builtin.Header{
	Path: internalPath, Includes: []string{"dispatch/dispatch.h", "pthread.h"},
	Text: []string{
		"#define _OBJC_SUPPORTED_INLINE_REFCNT(count) _OBJC_SUPPORTED_INLINE_REFCNT_LOGIC(count, 0)",
		"#define _OBJC_SUPPORTED_INLINE_REFCNT_WITH_DEALLOC2MAIN(count) _OBJC_SUPPORTED_INLINE_REFCNT_LOGIC(count, 1)",
		"#define _OBJC_SUPPORTED_INLINE_REFCNT_LOGIC(count, onMain) " +
			"- (id)retain { if (__sync_fetch_and_add(&count, 2) < -2) __builtin_trap(); return self; } " +
			"- (oneway void)release { int had = __sync_fetch_and_sub(&count, 2); if (had > 0) return; " +
			"if (had < 0 || !__sync_bool_compare_and_swap(&count, -2, 1)) __builtin_trap(); " +
			"if (!(onMain) || pthread_main_np()) [self dealloc]; " +
			"else dispatch_async_f(dispatch_get_main_queue(), self, _objc_deallocOnMainThreadHelper); } " +
			"- (NSUInteger)retainCount { return (NSUInteger)(count + 2) >> 1; } " +
			"- (BOOL)_isDeallocating { return count == -2 || count & 1; } " +
			"- (BOOL)_tryRetain { for (int had = count; had != -2 && !(had & 1); had = count) " +
			"if (__sync_bool_compare_and_swap(&count, had, had + 2)) return YES; return NO; }",
	},
	Functions: []row{
		{"void _objc_deallocOnMainThreadHelper(void *obj)", func(c *call) { c.Send(c.Arg(0), "dealloc") }},
	},
}
