// Package objc declares libobjc to programs: the headers under <objc/> and <Block.h>, with NSObject,
// Protocol and the classes of blocks. The work itself is the runtime package's. A row with no Go
// function is one that the runtime defines, because it calls that function itself or compiled code does.
package objc

import (
	"cmp"
	"iter"
	"slices"

	"rtdb/arch"
	"rtdb/heap"
	"rtdb/internal/sdk/builtin"
)

type (
	call = builtin.Call
	row  = builtin.Row
)

// Headers lists libobjc's headers.
func Headers() []builtin.Header {
	headers := []builtin.Header{
		apiHeader, objcHeader, integersHeader, macTypesHeader, nsObjectHeader, protocolHeader,
		typesPart, objectsPart, classesPart, methodsPart, membersPart, protocolsPart, hooksPart, stretRuntimePart,
		messageHeader, stretMessagePart, exceptionHeader, altHandlersPart, syncHeader,
		abiHeader, packedIsaPart, internalHeader, taggedPart, splitTagsPart, allocInitPart, optPart, gdbHeader,
		standardHooksPart, ownCountPart,
		tagTablePart(3, "Class objc_debug_taggedpointer_classes[8]"),
		tagTablePart(4, "Class objc_debug_taggedpointer_classes[16]"),
		blockHeader, blockPrivateHeader, blockClassesPart, directBlockClassesPart, derivedBlockClassesPart,
	}
	headers = slices.Concat(headers, lookUpParts, newerParts, legacyParts)
	for i := range headers {
		headers[i].Module = cmp.Or(headers[i].Module, builtin.LibObjC)
	}
	return headers
}

func hasStret(t *arch.Target) bool { return t.Messenger.Stret }

var apiHeader = builtin.Header{
	Path: "objc/objc-api.h", Includes: []string{"Availability.h", "TargetConditionals.h", "sys/types.h"},
	Text: []string{
		"#define OBJC_API_VERSION 2", "#define OBJC_NO_GC 1",
		"#define OBJC_EXTERN extern", "#define OBJC_EXPORT extern", "#define OBJC_IMPORT extern",
		"#define OBJC_VISIBLE",
		"#define OBJC_INLINE inline", "#define OBJC_ROOT_CLASS __attribute__((objc_root_class))",
		"#define OBJC_AVAILABLE(...)", "#define OBJC_DEPRECATED(...)", "#define OBJC_UNAVAILABLE(...)",
		"#define OBJC2_UNAVAILABLE",
		"#define OBJC_ARC_UNAVAILABLE", "#define OBJC_ISA_AVAILABILITY", "#define OBJC_SWIFT_UNAVAILABLE(text)",
		"#define OBJC_DESIGNATED_INITIALIZER __attribute__((objc_designated_initializer))",
		"#define OBJC_RETURNS_RETAINED __attribute__((ns_returns_retained))",
		"#define OBJC_ENUM(type, name) enum name : type name; enum name : type",
		"#define OBJC_OPTIONS(type, name) enum name : type name; enum name : type",
	},
}

var objcHeader = builtin.Header{
	Path: "objc/objc.h", Includes: []string{"objc/objc-api.h", "stdbool.h"},
	Text: []string{
		// In Objective-C the compiler has these three already; plain C needs them declared.
		"typedef struct objc_class *Class;", "typedef struct objc_object *id;", "typedef struct objc_selector *SEL;",
		"struct objc_object { Class isa; };",
		"typedef void (*IMP)(void);",
		"#if OBJC_OLD_DISPATCH_PROTOTYPES\ntypedef id (*IMP)(id, SEL, ...);\n#endif",
		"typedef const void *objc_objectptr_t;",
		"#define YES __objc_yes", "#define NO __objc_no", "#define nil ((void *)0)", "#define Nil ((void *)0)",
		"#define OBJC_BOOL_DEFINED", "#define OBJC_TYPES_DEFINED 1",
	},
	TargetText: func(t *arch.Target) []string {
		if t.BoolIsBool {
			return []string{"typedef _Bool BOOL;", "#define OBJC_BOOL_IS_BOOL 1"}
		}
		return []string{"typedef signed char BOOL;", "#define OBJC_BOOL_IS_BOOL 0", "#define OBJC_BOOL_IS_CHAR 1"}
	},
	Functions: []row{
		{"const char *sel_getName(SEL sel)", selGetName},
		{"SEL sel_registerName(const char *name)", selRegisterName},
		{"SEL sel_getUid(const char *name)", selRegisterName},
		{"BOOL sel_isMapped(SEL sel)", func(c *call) { c.ReturnBool(c.Runtime.IsSelector(c.Arg(0))) }},
		{"const char *object_getClassName(id obj)", func(c *call) {
			c.Return(className(c, c.ClassOf(c.Arg(0))))
		}},
		{"void *object_getIndexedIvars(id obj)", func(c *call) { c.Return(c.Runtime.IndexedIvars(c.Arg(0))) }},
		{"id objc_retainedObject(objc_objectptr_t pointer) __attribute__((ns_returns_retained))", builtin.Identity},
		{"id objc_unretainedObject(objc_objectptr_t pointer)", builtin.Identity},
		{"objc_objectptr_t objc_unretainedPointer(id obj)", builtin.Identity},
	},
	OnlyRead: []string{"sel_getName"},
}

var integersHeader = builtin.Header{
	Path: "objc/NSObjCRuntime.h", Includes: []string{"objc/objc.h", "limits.h", "MacTypes.h"},
	Text: []string{
		"typedef long NSInteger;", "typedef unsigned long NSUInteger;", "#define NSINTEGER_DEFINED 1",
		"#define NSIntegerMax LONG_MAX", "#define NSIntegerMin LONG_MIN", "#define NSUIntegerMax ULONG_MAX",
		"#define NS_DESIGNATED_INITIALIZER __attribute__((objc_designated_initializer))",
	},
}

var macTypesHeader = builtin.Header{Path: "MacTypes.h", Includes: []string{"stdbool.h", "sys/types.h"}, Text: []string{
	"typedef unsigned char UInt8;", "typedef unsigned short UInt16;", "typedef unsigned int UInt32;",
	"typedef unsigned long long UInt64;",
	"typedef signed char SInt8;", "typedef short SInt16;", "typedef int SInt32;", "typedef long long SInt64;",
	"typedef float Float32;", "typedef double Float64;", "typedef unsigned char Boolean;", "typedef UInt8 Byte;",
	"typedef UInt16 UniChar;", "typedef UInt16 UTF16Char;", "typedef UInt32 UTF32Char;", "typedef UInt8 UTF8Char;",
	"typedef SInt16 OSErr;", "typedef SInt32 OSStatus;", "typedef UInt32 FourCharCode;", "typedef FourCharCode OSType;",
	"enum { noErr = 0 };",
}}

var messageHeader = builtin.Header{
	Path: "objc/message.h", Includes: []string{"objc/objc.h", "objc/runtime.h"},
	Text: []string{"struct objc_super { __unsafe_unretained id receiver; __unsafe_unretained Class super_class; };"},
	// These have the prototypes that Xcode gives them when strict checking of objc_msgSend is off, so
	// that code written for either setting compiles.
	Functions: []row{
		{"id objc_msgSend(id self, SEL op, ...)", nil},
		{"id objc_msgSendSuper(struct objc_super *super, SEL op, ...)", nil},
		{"id method_invoke(id receiver, Method m, ...)", nil},
		{"id _objc_msgForward(id receiver, SEL sel, ...)", nil},
	},
}

var stretMessagePart = builtin.Header{Path: "objc/message.h", Only: hasStret, Functions: []row{
	{"void objc_msgSend_stret(id self, SEL op, ...)", nil},
	{"void objc_msgSendSuper_stret(struct objc_super *super, SEL op, ...)", nil},
	{"void objc_msgSendSuper2_stret(struct objc_super *super, SEL op, ...)", nil},
	{"long double objc_msgSend_fpret(id self, SEL op, ...)", nil},
	{"void objc_msgSend_fp2ret(id self, SEL op, ...)", nil},
	{"void method_invoke_stret(id receiver, Method m, ...)", nil},
	{"void _objc_msgForward_stret(id receiver, SEL sel, ...)", nil},
}}

var exceptionHeader = builtin.Header{
	Path: "objc/objc-exception.h", Includes: []string{"objc/objc.h", "stdint.h"},
	Text: []string{
		"typedef id (*objc_exception_preprocessor)(id exception);",
		"typedef int (*objc_exception_matcher)(Class catch_type, id exception);",
		"typedef void (*objc_uncaught_exception_handler)(id exception);",
	},
	Functions: []row{
		{"void objc_exception_throw(id exception) __attribute__((noreturn))", nil},
		{"objc_exception_matcher objc_setExceptionMatcher(objc_exception_matcher fn)", func(c *call) {
			c.Return(swapHook(c, &c.Runtime.Hooks.ExceptionMatcher, "_objc_default_exception_matcher"))
		}},
		{"void objc_terminate(void) __attribute__((noreturn))", func(c *call) {
			c.Abort("objc_terminate was called")
		}},
		{
			"objc_exception_preprocessor objc_setExceptionPreprocessor(objc_exception_preprocessor fn)",
			func(c *call) {
				c.Return(swapHook(c, &c.Runtime.Hooks.ExceptionPreprocessor, "_objc_default_exception_preprocessor"))
			},
		},
		{
			"objc_uncaught_exception_handler objc_setUncaughtExceptionHandler(objc_uncaught_exception_handler fn)",
			func(c *call) {
				c.Return(swapHook(c, &c.Runtime.Hooks.UncaughtException, "_objc_default_uncaught_exception_handler"))
			},
		},
	},
}

var altHandlersPart = builtin.Header{
	Path: "objc/objc-exception.h", Only: isMac,
	Text: []string{"typedef void (*objc_exception_handler)(id unused, void *context);"},
	Functions: []row{
		{"uintptr_t objc_addExceptionHandler(objc_exception_handler fn, void *context)", func(c *call) {
			c.Return(c.Runtime.AddExceptionHandler(c.Arg(0), c.Arg(1)))
		}},
		{"void objc_removeExceptionHandler(uintptr_t token)", func(c *call) {
			c.Runtime.RemoveExceptionHandler(c.Arg(0))
		}},
	},
}

var syncHeader = builtin.Header{
	Path: "objc/objc-sync.h", Includes: []string{"objc/objc.h"},
	Text:      []string{"enum { OBJC_SYNC_SUCCESS = 0, OBJC_SYNC_NOT_OWNING_THREAD_ERROR = -1 };"},
	Functions: []row{{"int objc_sync_enter(id obj)", nil}, {"int objc_sync_exit(id obj)", nil}},
}

// swapHook installs the first argument, and gives the old hook or else the named function that stands for none.
func swapHook(c *call, hook *uint64, standard string) uint64 {
	old := *hook
	*hook = c.Arg(0)
	if old == 0 {
		return c.FunctionPointer(c.Function(standard).Addr)
	}
	return old
}

type state struct {
	written map[string]uint64 // the strings that libobjc returns and callers do not free
	namer   uint64            // the hook that names lazy classes
}

func (s *state) Init(*builtin.Process) { s.written = map[string]uint64{} }

func stateOf(c *call) *state { return builtin.StateOf[state](c.Process) }

func constant(c *call, text string) uint64 {
	written := stateOf(c).written
	if written[text] == 0 {
		written[text] = c.Runtime.Module.Text.Alloc(uint64(len(text))+1, 1)
		if c.Mem.Poke(written[text], []byte(text)) != nil {
			c.NotSimulated("libobjc has no room for more strings")
		}
	}
	return written[text]
}

func selGetName(c *call) {
	c.Return(c.Arg(0))
	if c.Arg(0) == 0 {
		c.Return(constant(c, c.Runtime.SelName(0)))
	}
}

func selRegisterName(c *call) { c.Return(c.Runtime.RegisterCString(c.Arg(0))) }

func className(c *call, cls uint64) uint64 {
	if cls == 0 {
		return constant(c, "nil")
	}
	return c.Runtime.NamePointer(cls)
}

// orZero makes a row of a reader that the C function does not call with a null first argument.
func orZero(read func(c *call, first uint64) uint64) builtin.Func {
	return func(c *call) {
		c.Return(0)
		if c.Arg(0) != 0 {
			c.Return(read(c, c.Arg(0)))
		}
	}
}

// returnList returns records of some words each, as the copy functions do: in a malloc block with a zeroed
// record at its end, or as null if there is none. It stores their count if the argument at outCount asks for it.
func returnList(c *call, words []uint64, recordWords, outCount int) {
	if out := c.Arg(outCount); out != 0 {
		c.Mem.SetU32(out, uint32(len(words)/recordWords))
	}
	var list uint64
	if len(words) > 0 {
		list = c.Calloc(heap.WordSize * uint64(len(words)+recordWords))
		c.SetWords(list, words)
	}
	c.Return(list)
}

// copies makes a row of the form copySomething(owner, outCount). A null owner has nothing.
func copies(each func(c *call, owner uint64) iter.Seq[uint64]) builtin.Func {
	return func(c *call) {
		var words []uint64
		if c.Arg(0) != 0 {
			words = slices.Collect(each(c, c.Arg(0)))
		}
		returnList(c, words, 1, 1)
	}
}
