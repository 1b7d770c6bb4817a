// Package forwarding is what CoreFoundation adds to the runtime: the second and
// third stages of forwarding, NSMethodSignature, NSInvocation and NSProxy.
package forwarding

import (
	"fmt"

	"rtdb/internal/pick"
	"rtdb/internal/sdk/builtin"
	"rtdb/internal/sdk/foundation"
	"rtdb/machine"
	"rtdb/runtime"
)

// A send that finds no method jumps to the forward handler with its arguments still in place. The handler saves the
// registers and asks the receiver for another target. If there is one, it restores them and sends again. If not, it
// packs them into an NSInvocation by the method's signature, and returns what forwardInvocation: leaves there.

type (
	call    = builtin.Call
	process = builtin.Process
	row     = builtin.Row
)

// Headers lists the library's headers.
func Headers() []builtin.Header {
	return []builtin.Header{signatureHeader, invocationHeader, proxyHeader, handlerPart}
}

// NSObject's header declares these methods, and libobjc's versions only report that CoreFoundation is missing.
var handlerPart = builtin.Header{Module: builtin.CoreFoundation, Start: installHandlers, Classes: []builtin.Class{{
	Decl: "@interface NSObject (NSObject)", Hidden: true,
	Methods: []row{
		{"- (NSMethodSignature *)methodSignatureForSelector:(SEL)sel", signatureForReceiver},
		{"+ (NSMethodSignature *)methodSignatureForSelector:(SEL)sel", signatureForReceiver},
		{"+ (NSMethodSignature *)instanceMethodSignatureForSelector:(SEL)sel", func(c *call) {
			signatureInClass(c, c.Self())
		}},
		{"- (void)doesNotRecognizeSelector:(SEL)sel", doesNotRecognize},
		{"+ (void)doesNotRecognizeSelector:(SEL)sel", doesNotRecognize},
	},
}}}

func installHandlers(p *process) {
	define := func(exported, private string, stret bool) uint64 {
		fn := &machine.Function{Name: private, Alias: exported, Exported: exported, Run: p.Bind(func(c *call) {
			forward(c, stret)
		})}
		if p.Target.ForwardingPrep == exported {
			fn.Name, fn.Alias = exported, private
		}
		return p.FunctionPointer(p.Define(p.Module(builtin.CoreFoundation), fn).Addr)
	}
	var stretHandler uint64
	handler := define("_CF_forwarding_prep_0", "__forwarding_prep_0___", false)
	if p.Target.Messenger.Stret {
		stretHandler = define("_CF_forwarding_prep_1", "__forwarding_prep_1___", true)
	}
	p.Runtime.SetForwardHandler(handler, stretHandler)
	p.Announce(builtin.CoreFoundation, "___forwarding___", "__methodDescriptionForSelector", "__invoking___")
}

// message is a send that found no method, as it arrived.
type message struct {
	*builtin.Process
	receiver, sel uint64
	registers     machine.Registers
	stack         uint64
	stret         bool // on x86_64 the result's address comes before the receiver
}

func forward(c *call, stret bool) {
	first := pick.If(stret, 1, 0) // which argument is the receiver
	m := message{c.Process, c.Arg(first), c.Arg(first + 1), c.Regs, c.Frame.CFA(), stret}
	frame := c.EnterNamed(builtin.CoreFoundation, "___forwarding___")
	if class, isZombie := c.Runtime.ZombieOf(m.receiver); isZombie {
		selector := c.SelName(m.sel)
		foundation.Log(c.Process,
			fmt.Sprintf("*** -[%s %s]: message sent to deallocated instance %#x", class, selector, m.receiver))
		c.Trap(c.Runtime.NoteUseAfterFree(m.receiver, selector))
	}
	target := m.forwardingTarget()
	if target == 0 {
		invocation := m.forwardInvocation()
		c.Leave(frame)
		invocation.returnTo(m.registers.X[c.Target.CPU.IndirectResult])
		return
	}
	c.Leave(frame)
	c.Regs = m.registers
	c.Regs.X[c.Target.CPU.Args[first]] = target
	c.TailCall(messenger(c.Process, stret))
}

func messenger(p *process, stret bool) *machine.Function {
	if stret {
		return p.Function("objc_msgSend_stret")
	}
	return p.Runtime.Messengers.Send
}

func (m *message) forwardingTarget() uint64 {
	if !m.Responds(m.receiver, "forwardingTargetForSelector:") {
		return 0
	}
	target := m.Send(m.receiver, "forwardingTargetForSelector:", m.sel)
	return pick.If(target == m.receiver, 0, target)
}

// forwardInvocation returns only if the receiver took the invocation.
func (m *message) forwardInvocation() invocation {
	var signatureObject uint64
	if m.Responds(m.receiver, "methodSignatureForSelector:") {
		signatureObject = m.Send(m.receiver, "methodSignatureForSelector:", m.sel)
	} else {
		m.warn("methodSignatureForSelector: -- trouble ahead")
	}
	if signatureObject != 0 {
		inv := m.capture(signatureObject)
		// Only CoreFoundation's own classes have this method, but the question reaches the resolver.
		m.Responds(m.receiver, "_forwardStackInvocation:")
		if m.Responds(m.receiver, "forwardInvocation:") {
			m.Send(m.receiver, "forwardInvocation:", inv.object)
		} else {
			m.warn("forwardInvocation: -- dropping message")
		}
		return inv
	}
	if m.Responds(m.receiver, "doesNotRecognizeSelector:") {
		m.Send(m.receiver, "doesNotRecognizeSelector:", m.sel)
	} else {
		m.warn("doesNotRecognizeSelector: -- abort")
	}
	m.Trap("nothing handled the message " + m.SelName(m.sel) + ", and doesNotRecognizeSelector: did not throw")
	return invocation{}
}

func (m *message) warn(missing string) {
	foundation.Log(m.Process, fmt.Sprintf("*** NSForwarding: warning: object %#x of class '%s' does not implement %s",
		m.receiver, m.ClassNameOf(m.receiver), missing))
}

// capture copies the arguments into a new invocation, from where the signature says that they are.
func (m *message) capture(signatureObject uint64) invocation {
	inv := newInvocation(m.Process, signatureObject)
	if inv.isStret != m.stret {
		m.NotSimulated("the signature for " + m.SelName(m.sel) +
			" and its sender disagree on whether it returns a struct in memory")
	}
	now := m.Regs
	m.Regs = m.registers
	for i := range inv.plan.Args {
		m.Get(&inv.plan.Args[i], inv.argument(i), m.stack)
	}
	m.Regs = now
	return inv
}

func signatureForReceiver(c *call) { signatureInClass(c, c.ClassOf(c.Self())) }

func signatureInClass(c *call, class uint64) {
	sel := c.Arg(2)
	c.Return(0)
	if sel == 0 {
		return
	}
	frame := c.EnterNamed(builtin.CoreFoundation, "__methodDescriptionForSelector", class, sel)
	types := declaredTypes(c.Runtime, class, sel)
	if types == 0 {
		method := c.InvokeNamed("class_getInstanceMethod", class, sel)
		if method != 0 {
			types = c.Runtime.MethodTypes(method)
		}
	}
	c.Leave(frame)
	c.Return(0)
	if types != 0 {
		c.Return(signatureFor(c.Process, c.Mem.CString(types)).object)
	}
}

// declaredTypes looks in the protocols that a class adopts, so that an optional method has a signature even if it is
// missing.
func declaredTypes(rt *runtime.Runtime, class, sel uint64) uint64 {
	isClass := rt.IsMetaclass(class)
	for each := range rt.Ancestry(class) {
		for protocol := range rt.Members(each, runtime.ProtocolList) {
			for _, optional := range [...]bool{false, true} {
				method, _ := rt.ProtocolMethod(protocol, sel, runtime.MethodKind{Class: isClass, Optional: optional})
				if method != 0 {
					return rt.MethodTypes(method)
				}
			}
		}
	}
	return 0
}

func doesNotRecognize(c *call) {
	class := c.ClassOf(c.Self())
	name := c.ClassName(class)
	reason := fmt.Sprintf("%s: unrecognized selector sent to %s %#x",
		foundation.MethodName(c.Process, c.Self(), c.Arg(2)),
		pick.If(c.Runtime.IsMetaclass(class), "class", "instance"), c.Self())
	foundation.Log(c.Process, reason)
	if name != "NSObject" && c.Runtime.SystemClass(name) == c.Runtime.NonMetaclass(class) {
		c.Note("note: " + name +
			" is built in, and rtdb's Foundation is a subset of Apple's, which may have this method")
	}
	foundation.Raise(c.Process, foundation.InvalidArgument, "%s", reason)
}
