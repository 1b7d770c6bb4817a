package forwarding

import (
	"rtdb/internal/sdk/builtin"
	"rtdb/internal/sdk/foundation"
)

// NSProxy has no -init, so that is forwarded like any other message.
var proxyHeader = builtin.Header{
	Path: "Foundation/NSProxy.h", Module: builtin.Foundation, Includes: []string{"Foundation/NSInvocation.h"},
	Classes: []builtin.Class{{
		Decl: "@interface NSProxy <NSObject>", Size: 8, Ivars: []builtin.Ivar{{"Class isa", 0}},
		Methods: []row{
			{"+ (id)alloc", func(c *call) { c.Return(c.Send(c.Self(), "allocWithZone:", 0)) }},
			{"+ (id)allocWithZone:(NSZone *)zone", root("_objc_rootAllocWithZone")},
			{"+ (void)initialize", builtin.Nothing},
			{"+ (Class)class", builtin.Identity},
			{"+ (Class)superclass", func(c *call) { c.Return(c.Runtime.Superclass(c.Self())) }},
			{"+ (BOOL)respondsToSelector:(SEL)sel", func(c *call) {
				c.ReturnBool(c.Runtime.Responds(c.ClassOf(c.Self()), c.Arg(2), c.Self()))
			}},
			{"+ (BOOL)instancesRespondToSelector:(SEL)sel", func(c *call) {
				c.ReturnBool(c.Runtime.Responds(c.Self(), c.Arg(2), 0))
			}},
			{"+ (BOOL)isSubclassOfClass:(Class)other", func(c *call) {
				c.ReturnBool(c.Runtime.Inherits(c.Self(), c.Arg(2)))
			}},
			{"+ (BOOL)isKindOfClass:(Class)other", func(c *call) {
				c.ReturnBool(c.Runtime.Inherits(c.ClassOf(c.Self()), c.Arg(2)))
			}},
			{"+ (BOOL)conformsToProtocol:(Protocol *)protocol", classConforms},
			{"+ (NSMethodSignature *)methodSignatureForSelector:(SEL)sel", signatureForReceiver},
			{"+ (void)doesNotRecognizeSelector:(SEL)sel", doesNotRecognize},
			{"+ (NSString *)description", func(c *call) { foundation.ReturnString(c, c.ClassName(c.Self())) }},
			{"+ (id)retain", builtin.Identity},
			{"+ (oneway void)release", builtin.Nothing},
			{"+ (id)autorelease", builtin.Identity},
			{"+ (id)copyWithZone:(NSZone *)zone", builtin.Identity},

			{"- (void)forwardInvocation:(NSInvocation *)invocation", abstract},
			{"- (NSMethodSignature *)methodSignatureForSelector:(SEL)sel", abstract},
			{"- (void)doesNotRecognizeSelector:(SEL)sel", proxyDoesNotRecognize},
			{"- (BOOL)isKindOfClass:(Class)other", askTarget},
			{"- (BOOL)isMemberOfClass:(Class)other", askTarget},
			{"- (BOOL)conformsToProtocol:(Protocol *)protocol", askTarget},
			{"- (BOOL)respondsToSelector:(SEL)sel", askTarget},
			{"- (BOOL)isProxy", builtin.Yes},
			{"- (Class)class", func(c *call) { c.Return(c.ClassOf(c.Self())) }},
			{"- (Class)superclass", func(c *call) { c.Return(c.Runtime.Superclass(c.Send(c.Self(), "class"))) }},
			{"- (instancetype)self", builtin.Identity},
			{"- (NSUInteger)hash", builtin.Identity},
			{"- (BOOL)isEqual:(id)other", func(c *call) { c.ReturnBool(c.Self() == c.Arg(2)) }},
			{"@property (readonly, copy) NSString *description", describeProxy},
			{"@property (readonly, copy) NSString *debugDescription", func(c *call) {
				c.Return(c.Send(c.Self(), "description"))
			}},
			{"- (id)performSelector:(SEL)sel", perform},
			{"- (id)performSelector:(SEL)sel withObject:(id)object", perform},
			{"- (id)performSelector:(SEL)sel withObject:(id)first withObject:(id)second", perform},
			{"- (instancetype)retain", root("_objc_rootRetain")},
			{"- (oneway void)release", root("_objc_rootRelease")},
			{"- (instancetype)autorelease", root("_objc_rootAutorelease")},
			{"- (NSUInteger)retainCount", root("_objc_rootRetainCount")},
			{"- (BOOL)retainWeakReference", root("_objc_rootTryRetain")},
			{"- (BOOL)allowsWeakReference", allowsWeakReference},
			{"- (void)dealloc", root("_objc_rootDealloc")},
		},
	}},
}

// root is a method that one of libobjc's functions for root classes does.
func root(function string) builtin.Func {
	return func(c *call) { c.InvokeNamed(function, c.Self(), 0) }
}

func allowsWeakReference(c *call) {
	c.ReturnBool(!c.Runtime.IsDeallocating(c.Self()))
}

func classConforms(c *call) {
	c.ReturnBool(c.Runtime.InheritsProtocol(c.Self(), c.Arg(2)))
}

func perform(c *call) { c.SendSel(c.Self(), c.Arg(2), c.Arg(3), c.Arg(4)) }

func abstract(c *call) {
	foundation.Raise(c.Process, foundation.InvalidArgument, "*** -[NSProxy %s] called!", c.SelName(c.Cmd()))
}

func proxyDoesNotRecognize(c *call) {
	foundation.Raise(c.Process, foundation.InvalidArgument, "*** -[NSProxy doesNotRecognizeSelector:%s] called!",
		c.SelName(c.Arg(2)))
}

// askTarget goes straight to the last stage of forwarding.
func askTarget(c *call) {
	signatureObject := c.Send(c.Self(), "methodSignatureForSelector:", c.Cmd())
	if signatureObject == 0 {
		c.Send(c.Self(), "doesNotRecognizeSelector:", c.Cmd())
	}
	inv := newInvocation(c.Process, signatureObject)
	for i := range min(len(inv.arguments), 3) {
		c.Mem.SetU64(inv.argument(i), c.Arg(i))
	}
	c.Send(c.Self(), "forwardInvocation:", inv.object)
	c.ReturnBool(c.Mem.U8(inv.argument(resultIndex)) != 0)
}

func describeProxy(c *call) {
	foundation.ReturnString(c, foundation.Label(c.Process, c.Self()))
}
