package forwarding

import (
	"fmt"
	"math"
	"strings"

	"rtdb/internal/sdk/builtin"
	"rtdb/internal/sdk/foundation"
	"rtdb/layout"
)

// An invocation keeps each argument as plain bytes. Forwarding copies them there from the registers and
// the stack, and -invoke copies them back, both by the plan that the signature has for the CPU.
const (
	invocationFrame     = 8
	invocationSignature = 16
	invocationContainer = 24 // an array of what it retains
	invocationRetains   = 32
	invocationSize      = 33
)

var invocationHeader = builtin.Header{
	Path: "Foundation/NSInvocation.h", Module: builtin.CoreFoundation,
	Includes: []string{"Foundation/NSMethodSignature.h"},
	Classes: []builtin.Class{{
		Decl: "@interface NSInvocation : NSObject", Size: invocationSize,
		Ivars: []builtin.Ivar{
			{"void *_frame", invocationFrame}, {"id _signature", invocationSignature},
			{"id _container", invocationContainer}, {"uint8_t _retainedArgs", invocationRetains},
		},
		Methods: []row{
			{"+ (NSInvocation *)invocationWithMethodSignature:(NSMethodSignature *)signature", func(c *call) {
				c.Return(newInvocation(c.Process, c.Arg(2)).object)
			}},
			{"@property (readonly, retain) NSMethodSignature *methodSignature", builtin.Getter(invocationSignature)},
			{"@property (assign) id target", func(c *call) { c.Return(c.Mem.U64(selfInvocation(c).argument(0))) }},
			{"- (void)setTarget:(id)target", func(c *call) { selfInvocation(c).set(0, c.Frame.ParamAddr(2)) }},
			{"@property SEL selector", func(c *call) { c.Return(c.Mem.U64(selfInvocation(c).argument(1))) }},
			{"- (void)setSelector:(SEL)selector", func(c *call) { selfInvocation(c).set(1, c.Frame.ParamAddr(2)) }},
			{"- (void)getArgument:(void *)place atIndex:(NSInteger)index", func(c *call) {
				selfInvocation(c).get(int(c.Arg(3)), c.Arg(2))
			}},
			{"- (void)setArgument:(void *)place atIndex:(NSInteger)index", func(c *call) {
				selfInvocation(c).set(int(c.Arg(3)), c.Arg(2))
			}},
			{"- (void)getReturnValue:(void *)place", func(c *call) { selfInvocation(c).get(resultIndex, c.Arg(2)) }},
			{"- (void)setReturnValue:(void *)place", func(c *call) { selfInvocation(c).set(resultIndex, c.Arg(2)) }},
			{"- (void)retainArguments", retainArguments},
			{"@property (readonly) BOOL argumentsRetained", func(c *call) {
				c.ReturnBool(selfInvocation(c).retains())
			}},
			{"- (void)invoke", func(c *call) { selfInvocation(c).invoke(0) }},
			{"- (void)invokeWithTarget:(id)target", invokeWithTarget},
			{"- (void)invokeUsingIMP:(IMP)imp", func(c *call) { selfInvocation(c).invoke(c.Arg(2)) }},
			{"- (NSString *)debugDescription", describeInvocation},
			{"- (void)dealloc", deallocInvocation},
		},
	}},
}

// invocation is a view of an NSInvocation. Its buffer has the result, then each argument.
type invocation struct {
	*builtin.Process
	*signature
	object, buffer uint64
}

// resultIndex is the argument index that Apple's NSInvocation takes for the result.
const resultIndex = -1

// newInvocation makes an autoreleased one.
func newInvocation(p *process, signatureObject uint64) invocation {
	if signatureObject == 0 {
		foundation.Raise(p, foundation.InvalidArgument,
			"+[NSInvocation _invocationWithMethodSignature:frame:]: method signature argument cannot be nil")
	}
	s := signatureOf(p, signatureObject)
	inv := invocation{p, s, p.New("NSInvocation", 0), p.Calloc(s.size)}
	p.Mem.SetU64(inv.object+invocationFrame, inv.buffer)
	p.Mem.SetU64(inv.object+invocationSignature, signatureObject)
	p.Autorelease(inv.object)
	return inv
}

func selfInvocation(c *call) invocation {
	return invocation{c.Process, signatureOf(c.Process, c.Field(invocationSignature)), c.Self(),
		c.Field(invocationFrame)}
}

func deallocInvocation(c *call) {
	c.Free(c.Field(invocationFrame))
	c.FinishDealloc("NSInvocation", invocationContainer)
}

func (inv invocation) slot(index int, selector string) slot {
	if index == resultIndex {
		return inv.result
	}
	if index < 0 || index >= len(inv.arguments) {
		foundation.Raise(inv.Process, foundation.InvalidArgument,
			"-[NSInvocation %s]: index (%d) out of bounds [-1, %d]", selector, index, len(inv.arguments)-1)
	}
	return inv.arguments[index]
}

const getSelector, setSelector = "getArgument:atIndex:", "setArgument:atIndex:"

func (inv invocation) argument(index int) uint64 {
	return inv.buffer + inv.slot(index, getSelector).offset
}

func (inv invocation) get(index int, to uint64) {
	s := inv.slot(index, getSelector)
	inv.requireAddress(to, getSelector)
	inv.Mem.Copy(to, inv.buffer+s.offset, s.Size)
}

func (inv invocation) set(index int, from uint64) {
	s := inv.slot(index, setSelector)
	inv.requireAddress(from, setSelector)
	inv.Mem.Copy(inv.buffer+s.offset, from, s.Size)
	if index == resultIndex && inv.hasNarrowResult() {
		inv.Mem.Fill(inv.buffer+s.offset+s.Size, 8-s.Size, 0)
	}
	inv.keep(s)
}

func (inv invocation) requireAddress(addr uint64, selector string) {
	if addr == 0 {
		foundation.Raise(inv.Process, foundation.InvalidArgument, "-[NSInvocation %s]: NULL address argument",
			selector)
	}
}

func (inv invocation) retains() bool { return inv.Mem.U8(inv.object+invocationRetains) != 0 }

// keep, once the invocation retains its arguments, has it own an object or a copy of a block or a C string.
func (inv invocation) keep(s slot) {
	if !inv.retains() || !s.IsRetainable() && s.code() != '*' {
		return
	}
	place := inv.buffer + s.offset
	value := inv.Mem.U64(place)
	owner := value
	switch {
	case value == 0:
		return
	case s.Kind == layout.KindBlock:
		// Mocking libraries pass a matcher in a block's place, and count on its being sent copy.
		value = inv.Autorelease(inv.Send(value, "copy"))
		owner = value
	case s.code() == '*':
		text := append([]byte(inv.Mem.CString(value)), 0)
		owner = inv.Autorelease(inv.New("NSObject", uint64(len(text))))
		value = owner + 8
		inv.Mem.Write(value, text)
	}
	inv.Mem.SetU64(place, value)
	inv.Send(inv.Mem.U64(inv.object+invocationContainer), "addObject:", owner)
}

func retainArguments(c *call) {
	inv := selfInvocation(c)
	if inv.retains() {
		return
	}
	c.Mem.SetU8(inv.object+invocationRetains, 1)
	c.StoreStrong(inv.object+invocationContainer, foundation.MutableArray(c.Process))
	for _, argument := range inv.arguments {
		inv.keep(argument)
	}
	inv.keep(inv.result)
}

func invokeWithTarget(c *call) {
	selfInvocation(c).set(0, c.Frame.ParamAddr(2))
	c.Send(c.Self(), "invoke")
}

// invoke sends the message or, if imp is set, calls that. A block as the target of its own signature is called.
func (inv invocation) invoke(imp uint64) {
	target := inv.Mem.U64(inv.argument(0))
	plan := inv.plan
	result := inv.buffer + inv.result.offset
	if target == 0 {
		inv.Mem.Fill(result, inv.result.Size, 0)
		return
	}
	if inv.arguments[0].Kind == layout.KindBlock {
		imp = inv.Runtime.Block(target).Invoke
	}
	callee := messenger(inv.Process, inv.isStret)
	frame := inv.EnterNamed(builtin.CoreFoundation, "__invoking___")
	// The callee may change what it gets by address, so that is a copy.
	copies := inv.Alloca(inv.size)
	inv.Mem.Copy(copies, inv.buffer, inv.size)
	stack := inv.Alloca(plan.StackSize)
	for i, argument := range inv.arguments {
		inv.Put(&plan.Args[i], copies+argument.offset, stack)
	}
	if plan.Result.Indirect {
		inv.Put(&plan.Result, result, 0)
	}
	if imp != 0 {
		inv.CallPointer(imp)
	} else {
		inv.CallFunction(callee)
	}
	if inv.hasNarrowResult() {
		inv.Mem.SetU64(result, inv.Result())
	} else if !plan.Result.Indirect {
		inv.Get(&plan.Result, result, 0)
	}
	inv.Leave(frame)
	inv.keep(inv.result)
}

// hasNarrowResult reports whether the result is an integer that does not fill its register. The whole register is
// passed on even so, and Expecta returns a block through a signature that says BOOL.
func (inv invocation) hasNarrowResult() bool {
	return strings.IndexByte("BcCsSiI", inv.result.code()) >= 0
}

// returnTo makes the invocation's result the current function's. One in memory goes to indirect.
func (inv invocation) returnTo(indirect uint64) {
	result := inv.buffer + inv.result.offset
	inv.SetResult(0)
	if inv.plan.Result.Indirect {
		inv.Mem.Copy(indirect, result, inv.result.Size)
		inv.SetResult(indirect)
	} else if inv.hasNarrowResult() && inv.Mem.U64(result)>>(8*inv.result.Size) != 0 {
		inv.SetResult(inv.Mem.U64(result))
	} else {
		inv.Put(&inv.plan.Result, result, 0)
	}
}

func describeInvocation(c *call) {
	inv := selfInvocation(c)
	text := fmt.Sprintf("<NSInvocation: %#x>\n", inv.object) + inv.describe("return value", inv.result)
	for i, argument := range inv.arguments {
		title := fmt.Sprint("argument ", i)
		if i == 0 {
			title = "target"
		} else if i == 1 && argument.Kind == layout.KindSelector {
			title = "selector"
		}
		text += inv.describe(title, argument)
	}
	foundation.ReturnString(c, text)
}

func (inv invocation) describe(title string, s slot) string {
	place, value := inv.buffer+s.offset, ""
	switch bits := inv.Mem.U64(place); {
	case s.Kind == layout.KindVoid:
		value = "void"
	case s.Kind == layout.KindSelector && bits == 0:
		value = "null"
	case s.Kind == layout.KindSelector:
		value = inv.SelName(bits)
	case s.IsPointer():
		value = fmt.Sprintf("%#x", bits)
	case s.IsInteger() && s.Signed:
		value = fmt.Sprint(int64(s.Extend(bits)))
	case s.IsInteger():
		value = fmt.Sprint(s.Extend(bits))
	case s.code() == 'f':
		value = fmt.Sprintf("%f", math.Float32frombits(uint32(bits)))
	case s.code() == 'd':
		value = fmt.Sprintf("%f", math.Float64frombits(bits))
	}
	return fmt.Sprintf("%s: {%s} %s\n", title, s.encoding, value)
}
