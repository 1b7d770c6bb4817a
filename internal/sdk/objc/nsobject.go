package objc

import (
	"math"

	"rtdb/heap"
	"rtdb/internal/sdk/builtin"
)

var nsObjectHeader = builtin.Header{
	Path: "objc/NSObject.h", Includes: []string{"objc/objc.h", "objc/NSObjCRuntime.h"},
	Text: []string{"@class NSString;", "@class NSMethodSignature;", "@class NSInvocation;"},
	Classes: []builtin.Class{
		{Decl: "@protocol NSObject", Methods: nsObjectProtocol},
		{Decl: "@interface NSObject <NSObject>", Size: heap.WordSize, Ivars: []builtin.Ivar{{"Class isa", 0}},
			Methods: nsObjectMethods},
	},
}

var nsObjectProtocol = []row{
	{"- (BOOL)isEqual:(id)object", nil},
	{"@property (readonly) NSUInteger hash", nil},
	{"@property (readonly) Class superclass", nil},
	{"- (Class)class", nil},
	{"- (instancetype)self", nil},
	{"- (id)performSelector:(SEL)aSelector", nil},
	{"- (id)performSelector:(SEL)aSelector withObject:(id)object", nil},
	{"- (id)performSelector:(SEL)aSelector withObject:(id)object1 withObject:(id)object2", nil},
	{"- (BOOL)isProxy", nil},
	{"- (BOOL)isKindOfClass:(Class)aClass", nil},
	{"- (BOOL)isMemberOfClass:(Class)aClass", nil},
	{"- (BOOL)conformsToProtocol:(Protocol *)aProtocol", nil},
	{"- (BOOL)respondsToSelector:(SEL)aSelector", nil},
	{"- (instancetype)retain", nil},
	{"- (oneway void)release", nil},
	{"- (instancetype)autorelease", nil},
	{"- (NSUInteger)retainCount", nil},
	{"- (struct _NSZone *)zone", nil},
	{"@property (readonly, copy) NSString *description", nil},
	{"@optional", nil},
	{"@property (readonly, copy) NSString *debugDescription", nil},
}

// These are libobjc's methods. CoreFoundation replaces those that need strings or invocations, with a category.
var nsObjectMethods = []row{
	{"+ (void)load", builtin.Nothing},
	{"+ (void)initialize", builtin.Nothing},
	{"+ (instancetype)alloc", func(c *call) { c.Return(c.Runtime.Alloc(c.Self())) }},
	{"+ (instancetype)allocWithZone:(struct _NSZone *)zone", func(c *call) {
		c.Return(c.Runtime.AllocWithZone(c.Self()))
	}},
	{"+ (instancetype)new", func(c *call) { c.Return(c.Runtime.New(c.Self())) }},
	{"- (instancetype)init", builtin.RootInit},
	{"+ (id)init", builtin.Identity},
	{"- (void)dealloc", builtin.RootDealloc},
	{"+ (void)dealloc", builtin.Nothing},
	{"- (void)finalize", builtin.Nothing},
	{"- (id)copy", func(c *call) { c.Return(c.Send(c.Self(), "copyWithZone:", 0)) }},
	{"+ (id)copy", builtin.Identity},
	{"+ (id)copyWithZone:(struct _NSZone *)zone", builtin.Identity},
	{"- (id)mutableCopy", func(c *call) { c.Return(c.Send(c.Self(), "mutableCopyWithZone:", 0)) }},
	{"+ (id)mutableCopy", builtin.Identity},
	{"+ (id)mutableCopyWithZone:(struct _NSZone *)zone", builtin.Identity},
	{"- (struct _NSZone *)zone", defaultZone},
	{"+ (struct _NSZone *)zone", defaultZone},

	{"- (instancetype)self", builtin.Identity},
	{"+ (id)self", builtin.Identity},
	{"- (Class)class", func(c *call) { c.Return(c.Runtime.ObjectClass(c.Self())) }},
	{"+ (Class)class", builtin.Identity},
	{"@property (readonly) NSUInteger hash", rootHash},
	{"+ (NSUInteger)hash", rootHash},
	{"@property (readonly) Class superclass", superclassOf(askedClass)},
	{"+ (Class)superclass", superclassOf(receiver)},
	{"@property (readonly, copy) NSString *description", builtin.Nothing},
	{"+ (NSString *)description", builtin.Nothing},
	{"@property (readonly, copy) NSString *debugDescription", debugDescription},
	{"+ (NSString *)debugDescription", debugDescription},
	{"- (BOOL)isEqual:(id)object", isSame(receiver)},
	{"+ (BOOL)isEqual:(id)object", isSame(receiver)},
	{"- (BOOL)isMemberOfClass:(Class)aClass", isSame(askedClass)},
	{"+ (BOOL)isMemberOfClass:(Class)aClass", isSame(isa)},
	{"- (BOOL)isKindOfClass:(Class)aClass", inherits(askedClass)},
	{"+ (BOOL)isKindOfClass:(Class)aClass", inherits(isa)},
	{"+ (BOOL)isSubclassOfClass:(Class)aClass", inherits(receiver)},
	{"+ (BOOL)isAncestorOfObject:(NSObject *)object", func(c *call) {
		c.ReturnBool(c.Runtime.Inherits(c.Send(c.Arg(2), "class"), c.Self()))
	}},
	{"- (BOOL)conformsToProtocol:(Protocol *)aProtocol", conforms(askedClass)},
	{"+ (BOOL)conformsToProtocol:(Protocol *)aProtocol", conforms(receiver)},
	{"- (BOOL)isProxy", builtin.Nothing},
	{"+ (BOOL)isProxy", builtin.Nothing},
	{"- (BOOL)isFault", builtin.Nothing},
	{"+ (BOOL)isFault", builtin.Nothing},

	{"- (BOOL)respondsToSelector:(SEL)aSelector", responds(askedClass)},
	{"+ (BOOL)respondsToSelector:(SEL)aSelector", responds(isa)},
	{"+ (BOOL)instancesRespondToSelector:(SEL)aSelector", func(c *call) {
		c.ReturnBool(c.Runtime.Responds(c.Self(), c.Arg(2), 0))
	}},
	{"- (IMP)methodForSelector:(SEL)aSelector", implementationIn(isa)},
	{"+ (IMP)methodForSelector:(SEL)aSelector", implementationIn(isa)},
	{"+ (IMP)instanceMethodForSelector:(SEL)aSelector", implementationIn(receiver)},
	{"- (id)performSelector:(SEL)aSelector", perform},
	{"+ (id)performSelector:(SEL)aSelector", perform},
	{"- (id)performSelector:(SEL)aSelector withObject:(id)object", perform},
	{"+ (id)performSelector:(SEL)aSelector withObject:(id)object", perform},
	{"- (id)performSelector:(SEL)aSelector withObject:(id)object1 withObject:(id)object2", perform},
	{"+ (id)performSelector:(SEL)aSelector withObject:(id)object1 withObject:(id)object2", perform},

	{"+ (BOOL)resolveInstanceMethod:(SEL)sel", builtin.Nothing},
	{"+ (BOOL)resolveClassMethod:(SEL)sel", builtin.Nothing},
	{"- (id)forwardingTargetForSelector:(SEL)aSelector", builtin.Nothing},
	{"+ (id)forwardingTargetForSelector:(SEL)aSelector", builtin.Nothing},
	{"- (NSMethodSignature *)methodSignatureForSelector:(SEL)aSelector", needsCoreFoundation},
	{"+ (NSMethodSignature *)methodSignatureForSelector:(SEL)aSelector", needsCoreFoundation},
	{"+ (NSMethodSignature *)instanceMethodSignatureForSelector:(SEL)aSelector", needsCoreFoundation},
	{"- (void)forwardInvocation:(NSInvocation *)anInvocation", refuseInvocation},
	{"+ (void)forwardInvocation:(NSInvocation *)anInvocation", refuseInvocation},
	{"- (void)doesNotRecognizeSelector:(SEL)aSelector", doesNotRecognize("-")},
	{"+ (void)doesNotRecognizeSelector:(SEL)aSelector", doesNotRecognize("+")},

	{"- (instancetype)retain", builtin.RootRetain},
	{"+ (id)retain", builtin.Identity},
	{"- (oneway void)release", builtin.RootRelease},
	{"+ (oneway void)release", builtin.Nothing},
	{"- (instancetype)autorelease", func(c *call) { c.Return(c.Runtime.RootAutorelease(c.Self())) }},
	{"+ (id)autorelease", builtin.Identity},
	{"- (NSUInteger)retainCount", func(c *call) { c.Return(c.Runtime.RootRetainCount(c.Self())) }},
	{"+ (NSUInteger)retainCount", func(c *call) { c.Return(math.MaxUint64) }},
	{"- (BOOL)_tryRetain", func(c *call) { c.ReturnBool(c.Runtime.RootTryRetain(c.Self())) }},
	{"+ (BOOL)_tryRetain", builtin.Yes},
	{"- (BOOL)_isDeallocating", func(c *call) { c.ReturnBool(c.Runtime.RootIsDeallocating(c.Self())) }},
	{"+ (BOOL)_isDeallocating", builtin.Nothing},
	{"- (BOOL)allowsWeakReference", func(c *call) { c.ReturnBool(!c.SendBool(c.Self(), "_isDeallocating")) }},
	{"+ (BOOL)allowsWeakReference", builtin.Yes},
	{"- (BOOL)retainWeakReference", func(c *call) { c.Return(c.Send(c.Self(), "_tryRetain")) }},
	{"+ (BOOL)retainWeakReference", builtin.Yes},
}

// A subject is what a method asks its question of. Instance methods send -class, so that a class can disguise itself.
type subject func(*call) uint64

func receiver(c *call) uint64   { return c.Self() }
func isa(c *call) uint64        { return c.ClassOf(c.Self()) }
func askedClass(c *call) uint64 { return c.Send(c.Self(), "class") }

func superclassOf(class subject) builtin.Func {
	return func(c *call) { c.Return(c.Runtime.Superclass(class(c))) }
}

func isSame(value subject) builtin.Func {
	return func(c *call) { c.ReturnBool(value(c) == c.Arg(2)) }
}

func inherits(class subject) builtin.Func {
	return func(c *call) { c.ReturnBool(c.Runtime.Inherits(class(c), c.Arg(2))) }
}

func conforms(class subject) builtin.Func {
	return func(c *call) { c.ReturnBool(c.Arg(2) != 0 && inheritsProtocol(c, class(c), c.Arg(2))) }
}

func inheritsProtocol(c *call, cls, protocol uint64) bool {
	return c.Runtime.InheritsProtocol(c.Runtime.Realize(cls), protocol)
}

func responds(class subject) builtin.Func {
	return func(c *call) { c.ReturnBool(c.Runtime.Responds(class(c), c.Arg(2), c.Self())) }
}

// selectorArgument refuses a null one.
func selectorArgument(c *call) uint64 {
	if c.Arg(2) == 0 {
		c.Send(c.Self(), "doesNotRecognizeSelector:", 0)
	}
	return c.Arg(2)
}

func implementationIn(class subject) builtin.Func {
	return func(c *call) { c.Return(c.Runtime.Implementation(class(c), selectorArgument(c))) }
}

// perform passes on two objects whether it was given them or not, as the registers would.
func perform(c *call) { c.Return(c.SendSel(c.Self(), selectorArgument(c), c.Arg(3), c.Arg(4))) }

func debugDescription(c *call) { c.Return(c.Send(c.Self(), "description")) }

func refuseInvocation(c *call) {
	c.Send(c.Self(), "doesNotRecognizeSelector:", c.Send(c.Arg(2), "selector"))
}

func doesNotRecognize(sign string) builtin.Func {
	return func(c *call) {
		c.Runtime.Fatal("%s[%s %s]: unrecognized selector sent to instance %#x", sign, c.ClassName(isa(c)),
			c.Runtime.SelName(c.Arg(2)), c.Self())
	}
}

func needsCoreFoundation(c *call) {
	c.Runtime.Fatal("%s not available without CoreFoundation", c.Frame.Fn.Name)
}

func defaultZone(c *call) { c.Return(c.InvokeNamed("malloc_default_zone")) }

func rootHash(c *call) { c.Return(c.Runtime.RootHash(c.Self())) }
