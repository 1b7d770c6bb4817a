package objc

import (
	"slices"

	"rtdb/heap"
	"rtdb/internal/sdk/builtin"
	"rtdb/machine"
)

const runtimeHeader = "objc/runtime.h"

var typesPart = builtin.Header{
	Path: runtimeHeader, Includes: []string{"objc/objc.h", "stdarg.h", "stdint.h", "stddef.h"},
	Text: []string{
		"typedef struct objc_method *Method;", "typedef struct objc_ivar *Ivar;",
		"typedef struct objc_category *Category;",
		"typedef struct objc_property *objc_property_t;",
		"struct objc_method_description { SEL name; char *types; };",
		"typedef struct { const char *name; const char *value; } objc_property_attribute_t;",
		"typedef uintptr_t objc_AssociationPolicy;",
		"enum { OBJC_ASSOCIATION_ASSIGN = 0, OBJC_ASSOCIATION_RETAIN_NONATOMIC = 1, " +
			"OBJC_ASSOCIATION_COPY_NONATOMIC = 3, " +
			"OBJC_ASSOCIATION_RETAIN = 01401, OBJC_ASSOCIATION_COPY = 01403 };",
		"#define _C_ID '@'", "#define _C_CLASS '#'", "#define _C_SEL ':'", "#define _C_CHR 'c'", "#define _C_UCHR 'C'",
		"#define _C_SHT 's'", "#define _C_USHT 'S'", "#define _C_INT 'i'", "#define _C_UINT 'I'", "#define _C_LNG 'l'",
		"#define _C_ULNG 'L'", "#define _C_LNG_LNG 'q'", "#define _C_ULNG_LNG 'Q'", "#define _C_FLT 'f'",
		"#define _C_DBL 'd'",
		"#define _C_LNG_DBL 'D'", "#define _C_BFLD 'b'", "#define _C_BOOL 'B'", "#define _C_VOID 'v'",
		"#define _C_UNDEF '?'",
		"#define _C_PTR '^'", "#define _C_CHARPTR '*'", "#define _C_ATOM '%'", "#define _C_ARY_B '['",
		"#define _C_ARY_E ']'",
		"#define _C_UNION_B '('", "#define _C_UNION_E ')'", "#define _C_STRUCT_B '{'", "#define _C_STRUCT_E '}'",
		"#define _C_VECTOR '!'", "#define _C_CONST 'r'", "#define _C_COMPLEX 'j'", "#define _C_ATOMIC 'A'",
	},
}

var objectsPart = builtin.Header{Path: runtimeHeader, Functions: []row{
	{"Class object_getClass(id obj)", nil},
	{"Class object_setClass(id obj, Class cls)", func(c *call) {
		c.Return(c.Runtime.SetClass(c.Arg(0), c.Arg(1)))
	}},
	{"BOOL object_isClass(id obj)", func(c *call) { c.ReturnBool(c.Runtime.IsClass(c.Arg(0))) }},
	{"id object_copy(id obj, size_t extraBytes) __attribute__((ns_returns_retained))", func(c *call) {
		c.Return(c.Runtime.CopyObject(c.Arg(0), c.Arg(1)))
	}},
	{"id object_dispose(id obj)", nil},
	{"id class_createInstance(Class cls, size_t extraBytes) __attribute__((ns_returns_retained))", nil},
	{"id objc_constructInstance(Class cls, void *bytes)", func(c *call) {
		c.Return(c.Runtime.ConstructInstance(c.Arg(0), c.Arg(1)))
	}},
	{"void *objc_destructInstance(id obj)", nil},
	{
		"void objc_setAssociatedObject(id object, const void *key, id value, objc_AssociationPolicy policy)",
		func(c *call) {
			c.Runtime.Associate(c.Arg(0), c.Arg(1), c.Arg(2), c.Arg(3))
		},
	},
	{"id objc_getAssociatedObject(id object, const void *key)", func(c *call) {
		c.Return(c.Runtime.Associated(c.Arg(0), c.Arg(1)))
	}},
	{"void objc_removeAssociatedObjects(id object)", func(c *call) { c.Runtime.RemoveAssociations(c.Arg(0)) }},
	{"id objc_loadWeak(id *location)", nil},
	{"id objc_storeWeak(id *location, id obj)", nil},
	{"void objc_enumerationMutation(id obj)", nil},
}, OnlyRead: []string{"object_isClass"}}

var classesPart = builtin.Header{Path: runtimeHeader, Functions: []row{
	{"Class objc_getClass(const char *name)", orZero(classNamed)},
	{"Class objc_lookUpClass(const char *name)", orZero(classNamed)},
	{"Class objc_getRequiredClass(const char *name)", requiredClass},
	{"Class objc_getMetaClass(const char *name)", orZero(metaclassNamed)},
	{"int objc_getClassList(Class *buffer, int bufferCount)", getClassList},
	{"Class *objc_copyClassList(unsigned int *outCount)", func(c *call) {
		returnList(c, c.Runtime.ClassList(), 1, 0)
	}},
	{"const char *class_getName(Class cls)", func(c *call) { c.Return(className(c, c.Arg(0))) }},
	{"BOOL class_isMetaClass(Class cls)", orZero(func(c *call, cls uint64) uint64 {
		return machine.Bool(c.Runtime.IsMetaclass(cls))
	})},
	{"Class class_getSuperclass(Class cls)", orZero(func(c *call, cls uint64) uint64 {
		return c.Runtime.Superclass(cls)
	})},
	{"Class class_setSuperclass(Class cls, Class newSuper)", func(c *call) {
		c.Return(c.Runtime.SetSuperclass(c.Arg(0), c.Arg(1)))
	}},
	{"int class_getVersion(Class cls)", func(c *call) { c.Return(c.Runtime.Version(c.Arg(0))) }},
	{"void class_setVersion(Class cls, int version)", func(c *call) {
		c.Runtime.SetVersion(c.Arg(0), c.Arg(1))
	}},
	{"size_t class_getInstanceSize(Class cls)", orZero(func(c *call, cls uint64) uint64 {
		return c.Runtime.AlignedInstanceSize(cls)
	})},
	{"Class objc_allocateClassPair(Class superclass, const char *name, size_t extraBytes)", func(c *call) {
		c.Return(c.Runtime.AllocateClass(c.Arg(0), c.StringArg(1), c.Arg(2)))
	}},
	{"void objc_registerClassPair(Class cls)", func(c *call) { c.Runtime.RegisterClass(c.Arg(0)) }},
	{"void objc_disposeClassPair(Class cls)", func(c *call) { c.Runtime.DisposeClass(c.Arg(0)) }},
	{"Class objc_duplicateClass(Class original, const char *name, size_t extraBytes)", func(c *call) {
		c.Return(c.Runtime.DuplicateClass(c.Arg(0), c.StringArg(1), c.Arg(2)))
	}},
	{"const char *class_getImageName(Class cls)", orZero(imageNameOf)},
	{"const char **objc_copyImageNames(unsigned int *outCount)", copyImageNames},
	{"const char **objc_copyClassNamesForImage(const char *image, unsigned int *outCount)", copyClassNamesForImage},
}, OnlyRead: []string{"class_getSuperclass", "class_isMetaClass"}}

var hooksPart = builtin.Header{
	Path: runtimeHeader,
	Text: []string{
		"typedef BOOL (*objc_hook_getImageName)(Class cls, const char **outImageName);",
		"typedef BOOL (*objc_hook_getClass)(const char *name, __unsafe_unretained Class *outClass);",
	},
	Functions: []row{
		{"void objc_setEnumerationMutationHandler(void (*handler)(id))", func(c *call) {
			c.Runtime.Hooks.EnumerationMutation = c.Arg(0)
		}},
		{"void objc_setForwardHandler(void *fwd, void *fwd_stret)", func(c *call) {
			c.Runtime.SetForwardHandler(c.Arg(0), c.Arg(1))
		}},
		{
			"void objc_setHook_getImageName(objc_hook_getImageName newValue, objc_hook_getImageName *outOldValue)",
			func(c *call) {
				c.Mem.SetU64(c.Arg(1), swapHook(c, &c.Runtime.Hooks.GetImageName, "internal_class_getImageName"))
			},
		},
	},
}

func classNamed(c *call, name uint64) uint64 { return c.Runtime.GetClass(c.Mem.CString(name)) }

func requiredClass(c *call) {
	cls := classNamed(c, c.Arg(0))
	if cls == 0 {
		c.Runtime.Fatal("link error: class '%s' not found.", c.StringArg(0))
	}
	c.Return(cls)
}

func metaclassNamed(c *call, name uint64) uint64 {
	cls := classNamed(c, name)
	if cls == 0 {
		c.Runtime.Inform("class `%s' not linked into application", c.StringArg(0))
	}
	return c.ClassOf(cls)
}

func getClassList(c *call) {
	classes := c.Runtime.ClassList()
	if c.Arg(0) != 0 {
		c.SetWords(c.Arg(0), classes[:min(len(classes), max(c.IntArg(1), 0))])
	}
	c.ReturnInt(len(classes))
}

// ownImageName is null for a class that was made at run time.
func ownImageName(c *call, cls uint64) uint64 {
	if module := c.ModuleAt(cls); module != nil {
		return constant(c, c.ImagePath(module))
	}
	return 0
}

func imageNameOf(c *call, cls uint64) uint64 {
	hook := c.Runtime.Hooks.GetImageName
	if hook == 0 {
		return ownImageName(c, cls)
	}
	out := c.Alloca(heap.WordSize)
	found := c.InvokePointer(hook, cls, out)
	if machine.IsTrue(found) {
		return c.Mem.U64(out)
	}
	return 0
}

func standardImageName(c *call) {
	name := ownImageName(c, c.Arg(0))
	c.Mem.SetU64(c.Arg(1), name)
	c.ReturnBool(name != 0)
}

func copyImageNames(c *call) {
	var names []uint64
	c.Runtime.System.ProvideAll()
	for _, cls := range c.Runtime.Classes() {
		if name := ownImageName(c, cls); name != 0 && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	returnList(c, names, 1, 0)
}

func copyClassNamesForImage(c *call) {
	names := classesOfImage(c)
	for i, cls := range names {
		names[i] = className(c, cls)
	}
	returnList(c, names, 1, 1)
}

// classesOfImage takes the image's path from the first argument.
func classesOfImage(c *call) (classes []uint64) {
	if c.Arg(0) == 0 {
		return nil
	}
	image := c.StringArg(0)
	c.Runtime.System.ProvideAll()
	for _, cls := range c.Runtime.Classes() {
		if module := c.ModuleAt(cls); module != nil && c.ImagePath(module) == image {
			classes = append(classes, cls)
		}
	}
	return classes
}
