package objc

import (
	"slices"
	"strings"

	"rtdb/arch"
	"rtdb/heap"
	"rtdb/internal/sdk/builtin"
	"rtdb/layout"
	"rtdb/machine"
)

// newerParts are the functions that the oldest release does not have.
var newerParts = []builtin.Header{
	{Path: runtimeHeader, Only: hasLookUpHook, Functions: []row{
		{
			"void objc_setHook_getClass(objc_hook_getClass newValue, objc_hook_getClass *outOldValue)",
			func(c *call) {
				c.Mem.SetU64(c.Arg(1), swapHook(c, &c.Runtime.Hooks.GetClass, "empty_getClass"))
			},
		},
	}},
	{Path: internalPath, Only: hasLookUpHook, Functions: []row{
		{"bool _objc_isDebugBuild(void)", builtin.Yes},
	}},
	{Path: internalPath, Only: hasIntrospection, Functions: []row{
		{
			"void _objc_addWillInitializeClassFunc(_objc_func_willInitializeClass func, void *context)",
			func(c *call) {
				c.Runtime.OnInitialize(c.Arg(0), c.Arg(1))
			},
		},
		{"Class *objc_copyRealizedClassList(unsigned int *outCount)", func(c *call) {
			returnList(c, c.Runtime.RealizedClasses(), 1, 0)
		}},
		{"objc_imp_cache_entry *class_copyImpCache(Class cls, int *outCount)", copyImpCache},
	}},
	{
		Path: internalPath, Only: func(t *arch.Target) bool { return t.Classes.LooksUpSelectors },
		Functions: []row{{"SEL sel_lookUpByName(const char *name)", orZero(lookUpSelector)}},
	},
	{
		Path: internalPath, Only: func(t *arch.Target) bool { return t.Objects.HasUniquenessTest },
		Functions: []row{{"bool objc_isUniquelyReferenced(id obj)", orZero(isUniquelyReferenced)}},
	},
	{
		Path: runtimeHeader, Only: hasIntrospection,
		Includes:  []string{"mach-o/loader.h"},
		Text:      []string{"typedef void (*objc_func_loadImage)(const struct mach_header *header);"},
		Functions: []row{{"void objc_addLoadImageFunc(objc_func_loadImage func)", addLoadImageFunc}},
	},
	{
		// Every class that can exist here has a name, so the hook is never asked for one.
		Path: runtimeHeader, Only: hasSmallMethods,
		Text: []string{"typedef const char *(*objc_hook_lazyClassNamer)(Class cls);"},
		Functions: []row{
			{"void objc_setHook_lazyClassNamer(objc_hook_lazyClassNamer newValue, " +
				"objc_hook_lazyClassNamer *oldOutValue)", func(c *call) {
				c.Mem.SetU64(c.Arg(1), swapHook(c, &stateOf(c).namer, "defaultLazyNamer"))
			}},
		},
	},
	{Path: internalPath, Only: func(t *arch.Target) bool { return t.Class.CustomDealloc }, Functions: []row{
		{"void _class_setCustomDeallocInitiation(Class cls)", func(c *call) {
			c.Runtime.InitiateDeallocs(c.Arg(0))
		}},
	}},
	{Path: internalPath, Only: hasSmallMethods, Functions: []row{
		{"void _method_setImplementationRawUnsafe(Method m, IMP imp)", func(c *call) {
			c.Runtime.SetImplementationRaw(c.Arg(0), c.Arg(1))
		}},
		{"Class *objc_copyClassesForImage(const char *image, unsigned int *outCount)", copyClassesForImage},
	}},
	{
		Path: runtimeHeader, Only: func(t *arch.Target) bool { return t.Classes.Enumerates },
		Text: []string{"#define OBJC_DYNAMIC_CLASSES ((const void *)-1)"},
		Functions: []row{
			{"void objc_enumerateClasses(const void *image, const char *namePrefix, Protocol *conformingTo, " +
				"Class subclassing, void (^block)(Class aClass, BOOL *stop))", enumerateClasses},
		},
	},
}

func lookUpSelector(c *call, text uint64) uint64 {
	name := c.Mem.CString(text)
	if c.Runtime.System.HasSelector(name) {
		return c.Runtime.Sel(name)
	}
	return c.Runtime.FindSelector(name)
}

func isUniquelyReferenced(c *call, obj uint64) uint64 {
	return machine.Bool(!c.Runtime.IsTagged(obj) && c.Send(obj, "retainCount") == 1)
}

// enumerateClasses goes through the program's classes, or those that were made at run time.
func enumerateClasses(c *call) {
	const dynamicClasses = ^uint64(0)
	image := c.Arg(0)
	if image != 0 && image != dynamicClasses && image != c.Addresses.Image.Start {
		c.NotSimulated("objc_enumerateClasses takes NULL, the program's header or OBJC_DYNAMIC_CLASSES for its image")
	}
	stop := c.Alloca(heap.WordSize)
	c.Mem.SetU64(stop, 0)
	for _, cls := range c.Runtime.Classes() {
		inImage := c.Addresses.Image.Contains(cls)
		if image == dynamicClasses {
			inImage = c.Mem.U32(c.Runtime.Data(cls))&layout.RWConstructed != 0
		}
		if inImage && c.Mem.U8(stop) == 0 && isEnumerated(c, cls) {
			c.CallBlock(c.Arg(4), c.Runtime.Realize(cls), stop)
		}
	}
}

func isEnumerated(c *call, cls uint64) bool {
	rt := c.Runtime
	protocol, ancestor := c.Arg(2), c.Arg(3)
	if c.Arg(1) != 0 && !strings.HasPrefix(rt.ClassName(cls), c.StringArg(1)) {
		return false
	}
	if ancestor != 0 && !rt.Inherits(rt.Superclass(cls), ancestor) {
		return false
	}
	return protocol == 0 || inheritsProtocol(c, cls, protocol)
}

func hasSmallMethods(t *arch.Target) bool  { return t.Class.SmallMethods }
func hasLookUpHook(t *arch.Target) bool    { return t.Classes.HasLookUpHook }
func hasIntrospection(t *arch.Target) bool { return t.Classes.HasIntrospection }

func copyClassesForImage(c *call) {
	classes := classesOfImage(c)
	for _, cls := range classes {
		c.Runtime.Realize(cls)
	}
	returnList(c, classes, 1, 1)
}

// addLoadImageFunc tells of the images that have classes. None is loaded later.
func addLoadImageFunc(c *call) {
	for _, image := range c.Images() {
		if slices.ContainsFunc(c.Runtime.Classes(), func(cls uint64) bool { return c.ModuleAt(cls) == image }) {
			c.InvokePointer(c.Arg(0), image.Text.Start)
		}
	}
}
