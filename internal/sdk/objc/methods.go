package objc

import (
	"iter"
	"strings"

	"rtdb/heap"
	"rtdb/internal/sdk/builtin"
	"rtdb/runtime"
)

var methodsPart = builtin.Header{Path: runtimeHeader, Functions: []row{
	{"BOOL sel_isEqual(SEL lhs, SEL rhs)", func(c *call) { c.ReturnBool(c.Arg(0) == c.Arg(1)) }},
	{"Method class_getInstanceMethod(Class cls, SEL name)", nil},
	{"Method class_getClassMethod(Class cls, SEL name)", func(c *call) {
		c.Return(c.Runtime.ClassMethod(c.Arg(0), c.Arg(1)))
	}},
	{"IMP class_getMethodImplementation(Class cls, SEL name)", nil},
	{"BOOL class_respondsToSelector(Class cls, SEL sel)", func(c *call) {
		c.ReturnBool(c.Runtime.Responds(c.Arg(0), c.Arg(1), 0))
	}},
	{"Method *class_copyMethodList(Class cls, unsigned int *outCount)", copies(methodHandles)},
	{"BOOL class_addMethod(Class cls, SEL name, IMP imp, const char *types)", func(c *call) {
		c.ReturnBool(c.Runtime.AddMethod(c.Arg(0), runtime.NewMethod{Sel: c.Arg(1), IMP: c.Arg(2), Types: c.Arg(3)}))
	}},
	{"IMP class_replaceMethod(Class cls, SEL name, IMP imp, const char *types)", func(c *call) {
		c.Return(c.Runtime.ReplaceMethod(c.Arg(0), runtime.NewMethod{Sel: c.Arg(1), IMP: c.Arg(2), Types: c.Arg(3)}))
	}},
	{"SEL method_getName(Method m)", reads((*runtime.Runtime).MethodName)},
	{"IMP method_getImplementation(Method m)", reads((*runtime.Runtime).MethodIMP)},
	{"const char *method_getTypeEncoding(Method m)", reads((*runtime.Runtime).MethodTypes)},
	{"struct objc_method_description *method_getDescription(Method m)", reads((*runtime.Runtime).MethodDescription)},
	{"IMP method_setImplementation(Method m, IMP imp)", func(c *call) {
		c.Return(c.Runtime.SetImplementation(c.Arg(0), c.Arg(1)))
	}},
	{"void method_exchangeImplementations(Method m1, Method m2)", func(c *call) {
		c.Runtime.ExchangeImplementations(c.Arg(0), c.Arg(1))
	}},
	{"unsigned int method_getNumberOfArguments(Method m)", func(c *call) {
		c.ReturnInt(max(len(methodTypes(c))-1, 0))
	}},
	{"char *method_copyReturnType(Method m)", func(c *call) { copyType(c, 0) }},
	{"char *method_copyArgumentType(Method m, unsigned int index)", func(c *call) {
		copyType(c, argumentIndex(c))
	}},
	{"void method_getReturnType(Method m, char *dst, size_t dst_len)", func(c *call) {
		getType(c, 0, c.Arg(1), c.Arg(2))
	}},
	{"void method_getArgumentType(Method m, unsigned int index, char *dst, size_t dst_len)", func(c *call) {
		getType(c, argumentIndex(c), c.Arg(2), c.Arg(3))
	}},
	{"IMP imp_implementationWithBlock(id block)", implementationWithBlock},
	{"id imp_getBlock(IMP anImp)", getBlock},
	{"BOOL imp_removeBlock(IMP anImp)", removeBlock},
}, OnlyRead: []string{"method_getName", "method_getImplementation", "method_getTypeEncoding", "sel_isEqual"}}

var stretRuntimePart = builtin.Header{Path: runtimeHeader, Only: hasStret, Functions: []row{
	{"IMP class_getMethodImplementation_stret(Class cls, SEL name)", func(c *call) {
		c.Return(stretImplementation(c, c.Arg(0)))
	}},
	{"IMP object_getMethodImplementation_stret(id obj, SEL name)", func(c *call) {
		c.Return(stretImplementation(c, c.ClassOf(c.Arg(0))))
	}},
}}

// reads makes a row of one of the runtime's readers. A null argument gives 0.
func reads(read func(*runtime.Runtime, uint64) uint64) builtin.Func {
	return orZero(func(c *call, first uint64) uint64 { return read(c.Runtime, first) })
}

func methodHandles(c *call, cls uint64) iter.Seq[uint64] {
	noteStandIn(c, cls)
	return func(yield func(uint64) bool) {
		for method := range c.Runtime.Members(c.Runtime.Realize(cls), runtime.MethodList) {
			if !yield(c.Runtime.MethodHandle(method)) {
				return
			}
		}
	}
}

func stretImplementation(c *call, cls uint64) uint64 {
	imp := c.Runtime.Implementation(cls, c.Arg(1))
	if imp == c.Runtime.ForwardIMP(false) {
		return c.Runtime.ForwardIMP(true)
	}
	return imp
}

// methodTypes splits the encoding of the first argument, a Method, into its result's type and its arguments'.
func methodTypes(c *call) []string {
	if c.Arg(0) == 0 || c.Runtime.MethodTypes(c.Arg(0)) == 0 {
		return nil
	}
	return splitTypes(c.Mem.CString(c.Runtime.MethodTypes(c.Arg(0))))
}

// splitTypes drops the offsets. As in libobjc, it matches brackets and validates nothing.
func splitTypes(encoding string) (types []string) {
	for len(types) == 0 || encoding != "" {
		length := typeLength(encoding)
		types = append(types, encoding[:length])
		encoding = strings.TrimLeft(strings.TrimPrefix(strings.TrimPrefix(encoding[length:], "+"), "-"), "0123456789")
	}
	return types
}

func typeLength(encoding string) int {
	const qualifiersAndPointer = "OonNrV^"
	start := len(encoding) - len(strings.TrimLeft(encoding, qualifiersAndPointer))
	if strings.HasPrefix(encoding[start:], "@?") {
		return start + 2
	}
	depth := 0
	for i := start; i < len(encoding); i++ {
		switch encoding[i] {
		case '[', '{', '(':
			depth++
		case ']', '}', ')':
			depth--
		}
		if depth <= 0 {
			return i + 1
		}
	}
	return len(encoding)
}

func argumentIndex(c *call) int { return int(uint32(c.Arg(1))) + 1 }

func copyType(c *call, i int) {
	if types := methodTypes(c); i < len(types) {
		c.Return(c.NewCString(types[i]))
	} else {
		c.Return(0)
	}
}

// getType fills a buffer as strncpy does.
func getType(c *call, i int, buffer, size uint64) {
	if buffer == 0 {
		return
	}
	c.Mem.Fill(buffer, size, 0)
	if types := methodTypes(c); i < len(types) {
		c.Mem.Write(buffer, []byte(types[i][:min(uint64(len(types[i])), size)]))
	}
}

// addMethodsBulk is class_addMethodsBulk, or with replace class_replaceMethodsBulk. It gives the selectors that were
// there already.
func addMethodsBulk(c *call, replace bool) (existing []uint64) {
	if c.Arg(0) == 0 {
		return nil
	}
	var methods []runtime.NewMethod
	for i := range uint64(uint32(c.Arg(4))) {
		element := func(array int) uint64 { return c.Mem.U64(c.Arg(array) + heap.WordSize*i) }
		methods = append(methods, runtime.NewMethod{Sel: element(1), IMP: element(2), Types: element(3)})
	}
	for i, old := range c.Runtime.AddMethods(c.Arg(0), methods, replace) {
		if old != 0 {
			existing = append(existing, methods[i].Sel)
		}
	}
	return existing
}

func copyImpCache(c *call) {
	var words []uint64
	for _, entry := range c.Runtime.CachedEntries(c.Runtime.Cache(c.Arg(0))) {
		words = append(words, entry.Sel, entry.IMP)
	}
	returnList(c, words, 2, 1)
}
