package foundation

import (
	"strings"

	"rtdb/internal/sdk/builtin"
)

// In a class cluster, +alloc on the public class gives a shared placeholder, and the placeholder's initializer makes
// an instance of the private class that suits the contents. This file has the methods that the clusters share.

// allocPlaceholder is +allocWithZone: in a class cluster. The initializer, not
// this, chooses the concrete class.
func allocPlaceholder(c *call) {
	if info := &kinds[kindOfClass(c.Process, c.Self())]; info.placeholder != other {
		c.Return(staticObject(c.Process, info.placeholder, info.mutable))
		return
	}
	c.Return(c.Runtime.CreateInstance(c.Self(), 0))
}

// wantsMutable reports whether a placeholder stands for a mutable object.
func wantsMutable(c *call) bool { return c.Field(staticVariant) != 0 }

func allocSelf(c *call) uint64 { return c.Send(c.Self(), "alloc") }

// via is a class method that passes its integer arguments to that initializer.
func via(initializer string) builtin.Func {
	return func(c *call) {
		c.Return(c.Autorelease(c.Send(allocSelf(c), initializer, c.Arg(2), c.Arg(3), c.Arg(4), c.Arg(5))))
	}
}

// sends is a method that is another name for that one.
func sends(selector string) builtin.Func {
	return func(c *call) { c.Send(c.Self(), selector, c.Arg(2), c.Arg(3), c.Arg(4), c.Arg(5)) }
}

// messaging is a C function that sends its first argument that message, with the others.
func messaging(selector string) builtin.Func {
	return func(c *call) { c.Send(c.Arg(0), selector, c.Arg(1), c.Arg(2)) }
}

// abstract is a primitive method, which each concrete class has to supply.
func abstract(c *call) {
	_, selector, _ := strings.Cut(strings.TrimSuffix(c.Frame.Fn.Name, "]"), " ")
	Raise(c.Process, InvalidArgument, "*** %s: method only defined for abstract class.  Define -[%s %s]!",
		c.Frame.Fn.Name, c.ClassNameOf(c.Self()), selector)
}

// uninitialized is a primitive method of a placeholder.
func uninitialized(c *call) {
	Raise(c.Process, InvalidArgument, "*** %s: method sent to an uninitialized object", c.Frame.Fn.Name)
}

// nilTerminated reads a method's first argument and the variadic ones after it, up to a nil.
func nilTerminated(c *call) []uint64 {
	var objects []uint64
	rest := c.Varargs(3)
	for object := c.Arg(2); object != 0; object = rest.Int() {
		objects = append(objects, object)
	}
	return objects
}

// initWithObjects sends the designated initializer of an array, a set or an ordered set.
func initWithObjects(p *process, receiver uint64, objects []uint64) uint64 {
	return withWords(p, objects, func(addr uint64) uint64 {
		return p.Send(receiver, "initWithObjects:count:", addr, uint64(len(objects)))
	})
}

// The constructors that those three share.

func initEmpty(c *call)      { c.Return(initWithObjects(c.Process, c.Self(), nil)) }
func initWithObject(c *call) { c.Return(initWithObjects(c.Process, c.Self(), []uint64{c.Arg(2)})) }
func initWithList(c *call)   { c.Return(initWithObjects(c.Process, c.Self(), nilTerminated(c))) }

func initWithCollection(c *call) {
	c.Return(initWithObjects(c.Process, c.Self(), objectsArg(c, 2)))
}

func initWithCopies(c *call) {
	if !c.BoolArg(3) {
		initWithCollection(c)
		return
	}
	objects := copies(c.Process, objectsArg(c, 2))
	made := initWithObjects(c.Process, c.Self(), objects)
	releaseAll(c.Process, objects)
	c.Return(made)
}

func makeWithList(c *call) {
	objects := nilTerminated(c)
	c.Return(c.Autorelease(initWithObjects(c.Process, allocSelf(c), objects)))
}

// requireObjects raises if a C array given to an initializer holds a nil.
func requireObjects(c *call, addr, count uint64) {
	for i := range count {
		if c.Mem.U64(addr+8*i) == 0 {
			fail(c, InvalidArgument, "attempt to insert nil object from objects[%d]", i)
		}
	}
}

func copies(p *process, objects []uint64) []uint64 {
	for i, object := range objects {
		objects[i] = p.Send(object, "copyWithZone:", 0)
	}
	return objects
}

func releaseAll(p *process, objects []uint64) {
	for _, object := range objects {
		p.Release(object)
	}
}
