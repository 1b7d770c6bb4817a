package objc

import (
	"iter"

	"rtdb/internal/sdk/builtin"
	"rtdb/runtime"
)

var protocolsPart = builtin.Header{Path: runtimeHeader, Functions: []row{
	{"Protocol *objc_getProtocol(const char *name)", orZero(func(c *call, _ uint64) uint64 {
		return c.Runtime.FindProtocol(c.StringArg(0))
	})},
	{"Protocol *__unsafe_unretained *objc_copyProtocolList(unsigned int *outCount)", func(c *call) {
		returnList(c, c.Runtime.ProtocolList(), 1, 0)
	}},
	{"BOOL class_conformsToProtocol(Class cls, Protocol *protocol)", func(c *call) {
		c.ReturnBool(c.Runtime.Conforms(c.Runtime.Realize(c.Arg(0)), c.Arg(1)))
	}},
	{"Protocol *__unsafe_unretained *class_copyProtocolList(Class cls, unsigned int *outCount)",
		copiesMembers(runtime.ProtocolList)},
	{"BOOL class_addProtocol(Class cls, Protocol *protocol)", func(c *call) {
		c.ReturnBool(c.Runtime.Adopt(c.Arg(0), c.Arg(1)))
	}},
	{"const char *protocol_getName(Protocol *proto)", protocolName},
	{"BOOL protocol_conformsToProtocol(Protocol *proto, Protocol *other)", func(c *call) {
		c.ReturnBool(c.Runtime.ProtocolConforms(c.Arg(0), c.Arg(1)))
	}},
	{"BOOL protocol_isEqual(Protocol *proto, Protocol *other)", func(c *call) {
		c.ReturnBool(sameProtocol(c, c.Arg(0), c.Arg(1)))
	}},
	{"struct objc_method_description protocol_getMethodDescription(Protocol *proto, SEL aSel, " +
		"BOOL isRequiredMethod, BOOL isInstanceMethod)",
		getMethodDescription},
	{"struct objc_method_description *protocol_copyMethodDescriptionList(Protocol *proto, BOOL isRequiredMethod, " +
		"BOOL isInstanceMethod, " +
		"unsigned int *outCount)", copyMethodDescriptions},
	{"objc_property_t protocol_getProperty(Protocol *proto, const char *name, BOOL isRequiredProperty, " +
		"BOOL isInstanceProperty)", protocolProperty},
	{"objc_property_t *protocol_copyPropertyList(Protocol *proto, unsigned int *outCount)",
		copies(func(c *call, protocol uint64) iter.Seq[uint64] {
			return c.Runtime.Entries(c.Runtime.ProtocolProperties(protocol, false))
		})},
	{"objc_property_t *protocol_copyPropertyList2(Protocol *proto, unsigned int *outCount, " +
		"BOOL isRequiredProperty, BOOL isInstanceProperty)",
		copies(chosenProperties)},
	{"Protocol *__unsafe_unretained *protocol_copyProtocolList(Protocol *proto, unsigned int *outCount)",
		copies(func(c *call, protocol uint64) iter.Seq[uint64] { return c.Runtime.ProtocolParents(protocol) })},
	{"Protocol *objc_allocateProtocol(const char *name)", func(c *call) {
		c.Return(c.Runtime.AllocateProtocol(c.Arg(0)))
	}},
	{"void objc_registerProtocol(Protocol *proto)", func(c *call) { c.Runtime.RegisterProtocol(c.Arg(0)) }},
	{"void protocol_addProtocol(Protocol *proto, Protocol *addition)", func(c *call) {
		c.Runtime.AddProtocolParent(c.Arg(0), c.Arg(1))
	}},
	{"void protocol_addMethodDescription(Protocol *proto, SEL name, const char *types, BOOL isRequiredMethod, " +
		"BOOL isInstanceMethod)",
		func(c *call) { c.Runtime.AddProtocolMethod(c.Arg(0), c.Arg(1), c.Arg(2), methodKind(c, 3)) }},
	{"void protocol_addProperty(Protocol *proto, const char *name, const objc_property_attribute_t *attributes, " +
		"unsigned int attributeCount, " +
		"BOOL isRequiredProperty, BOOL isInstanceProperty)", addProtocolProperty},
}}

var protocolHeader = builtin.Header{Path: "objc/Protocol.h", Includes: []string{"objc/NSObject.h", runtimeHeader},
	Classes: []builtin.Class{
		{Decl: "@interface Protocol : NSObject", Methods: []row{
			{"- (const char *)name", protocolName},
			{"- (BOOL)conformsTo:(Protocol *)other", func(c *call) {
				c.ReturnBool(c.Runtime.ProtocolConforms(c.Self(), c.Arg(2)))
			}},
			{"- (struct objc_method_description *)descriptionForInstanceMethod:(SEL)aSel", describeMethod(false)},
			{"- (struct objc_method_description *)descriptionForClassMethod:(SEL)aSel", describeMethod(true)},
			{"- (BOOL)isEqual:(id)other", func(c *call) {
				c.ReturnBool(c.IsKindOf(c.Arg(2), "Protocol") && sameProtocol(c, c.Self(), c.Arg(2)))
			}},
			{"- (NSUInteger)hash", func(c *call) { c.Return(protocolHash) }},
		}},
		{Decl: "@interface __IncompleteProtocol : NSObject", Hidden: true},
	}}

// protocolHash is the same for all protocols, since equal ones may be different objects.
const protocolHash = 23

// methodKind reads the arguments isRequiredMethod, at first, and isInstanceMethod.
func methodKind(c *call, first int) runtime.MethodKind {
	return runtime.MethodKind{Optional: !c.BoolArg(first), Class: !c.BoolArg(first + 1)}
}

func protocolName(c *call) {
	if c.Arg(0) == 0 {
		c.Return(constant(c, "nil"))
	} else {
		c.Return(c.Runtime.ProtocolNamePointer(c.Arg(0)))
	}
}

func sameProtocol(c *call, a, b uint64) bool {
	return a == b || c.Runtime.ProtocolConforms(a, b) && c.Runtime.ProtocolConforms(b, a)
}

func getMethodDescription(c *call) {
	if method, _ := c.Runtime.ProtocolMethod(c.Arg(0), c.Arg(1), methodKind(c, 2)); method != 0 {
		c.SetResultPair(c.Runtime.MethodName(method), c.Runtime.MethodTypes(method))
	} else {
		c.SetResultPair(0, 0)
	}
}

func describeMethod(class bool) builtin.Func {
	return func(c *call) {
		method, _ := c.Runtime.ProtocolMethod(c.Self(), c.Arg(2), runtime.MethodKind{Class: class})
		c.Return(c.Runtime.MethodDescription(method))
	}
}

func extendedEncoding(c *call) {
	_, extended := c.Runtime.ProtocolMethod(c.Arg(0), c.Arg(1), methodKind(c, 2))
	c.Return(extended)
}

func copyMethodDescriptions(c *call) {
	var words []uint64
	if c.Arg(0) != 0 {
		for method := range c.Runtime.Entries(c.Runtime.ProtocolMethods(c.Arg(0), methodKind(c, 1))) {
			words = append(words, c.Runtime.MethodName(method), c.Runtime.MethodTypes(method))
		}
	}
	returnList(c, words, 2, 3)
}

// libobjc records no optional properties: it finds none and adds none.

func protocolProperty(c *call) {
	c.Return(0)
	if c.Arg(1) != 0 && c.BoolArg(2) {
		c.Return(c.Runtime.ProtocolProperty(c.Arg(0), c.StringArg(1), !c.BoolArg(3)))
	}
}

func chosenProperties(c *call, protocol uint64) iter.Seq[uint64] {
	if !c.BoolArg(2) {
		return c.Runtime.Entries(0)
	}
	return c.Runtime.Entries(c.Runtime.ProtocolProperties(protocol, !c.BoolArg(3)))
}

func addProtocolProperty(c *call) {
	if c.BoolArg(4) {
		c.Runtime.AddProtocolProperty(c.Arg(0), c.Arg(1), attributeString(c), !c.BoolArg(5))
	}
}
