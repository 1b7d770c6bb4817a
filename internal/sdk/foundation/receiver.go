package foundation

import (
	"fmt"

	"rtdb/internal/pick"
	"rtdb/internal/sdk/builtin"
)

// MethodName names a message by the class of its receiver, as in -[Robot walk] or +[Robot new].
func MethodName(p *builtin.Process, receiver, sel uint64) string {
	sign := pick.If(p.Runtime.IsMetaclass(p.ClassOf(receiver)), "+", "-")
	return sign + "[" + p.ClassNameOf(receiver) + " " + p.SelName(sel) + "]"
}

func methodName(c *call) string { return MethodName(c.Process, c.Self(), c.Cmd()) }

// Label names an object as NSObject's -description does, but by its true class.
func Label(p *builtin.Process, object uint64) string {
	return fmt.Sprintf("<%s: %#x>", p.ClassNameOf(object), object)
}

func selfKind(c *call) kind { return kindOf(c.Process, c.Self()) }

func selfCount(c *call) uint64 { return countOf(c.Process, c.Self()) }

func retainSelf(c *call) { c.Return(c.Retain(c.Self())) }

// destroy ends the -dealloc of a class whose ancestors below NSObject have none, after releasing the ivars at those
// offsets. NSNull stands for any class whose superclass is NSObject.
func destroy(c *call, offsets ...uint64) { c.FinishDealloc("NSNull", offsets...) }

// releasing is the -dealloc of such a class, whose ivars at these offsets are strong.
func releasing(offsets ...uint64) builtin.Func { return func(c *call) { destroy(c, offsets...) } }

// wrappedObject is where a class that stands for another object keeps that.
const wrappedObject = 8

// askWrapped is a method that passes its message, with one argument, on to that object.
func askWrapped(c *call) { c.SendSel(c.Field(wrappedObject), c.Cmd(), c.Arg(2)) }

// constant is a function or method that always returns that value.
func constant(value uint64) builtin.Func { return func(c *call) { c.Return(value) } }
