package builtin

import (
	"reflect"

	"rtdb/machine"
)

// Call is one call of a built-in function. It is good until that returns.
//
// Floating-point arguments are still in their registers: read them with Double
// or Float before calling anything. Frame.Args reads records.
type Call struct {
	*Process
	Frame *machine.Frame
	rest  Varargs
}

// Bind makes the body of a machine.Function from a row's.
//
//go:noinline
func (p *Process) Bind(run Func) func(*machine.Frame) {
	return func(f *machine.Frame) {
		c, isMade := f.Handle.(*Call)
		if !isMade {
			c = &Call{Process: p, Frame: f}
			f.Handle = c
		}
		run(c)
	}
}

// Arg is the i'th integer or pointer argument, counting no others. In a method,
// 0 is self, 1 is _cmd and 2 the first that is declared. It stays good across calls.
func (c *Call) Arg(i int) uint64 { return c.Frame.Arg(i) }

// Self is a method's receiver.
func (c *Call) Self() uint64 { return c.Frame.Arg(0) }

// Field is the word at that offset in a method's receiver.
func (c *Call) Field(offset uint64) uint64 { return c.Mem.U64(c.Self() + offset) }

// SetField writes the word at that offset in a method's receiver.
func (c *Call) SetField(offset, value uint64) { c.Mem.SetU64(c.Self()+offset, value) }

// Flag is the BOOL at that offset in a method's receiver.
func (c *Call) Flag(offset uint64) bool { return c.Mem.U8(c.Self()+offset) != 0 }

// Cmd is a method's selector.
func (c *Call) Cmd() uint64 { return c.Frame.Arg(1) }

// IntArg is an argument of type int.
func (c *Call) IntArg(i int) int { return int(int32(c.Frame.Arg(i))) }

// BoolArg is an argument of type BOOL or bool.
func (c *Call) BoolArg(i int) bool { return machine.IsTrue(c.Frame.Arg(i)) }

// StringArg is an argument of type char *. A null one faults.
func (c *Call) StringArg(i int) string { return c.Mem.CString(c.Frame.Arg(i)) }

// Return sets an integer or pointer result. Set a result last: calls overwrite it.
func (c *Call) Return(value uint64) { c.SetResult(value) }

// ReturnInt sets a signed result.
func (c *Call) ReturnInt(value int) { c.SetResult(uint64(value)) }

// ReturnBool sets a BOOL or bool result.
func (c *Call) ReturnBool(value bool) { c.SetResult(machine.Bool(value)) }

// ReturnDouble sets a double result.
func (c *Call) ReturnDouble(value float64) { c.SetDouble(0, value) }

// FinishDealloc releases the ivars at those offsets, and sends dealloc to the superclass of a built-in class.
func (c *Call) FinishDealloc(class string, offsets ...uint64) {
	for _, offset := range offsets {
		c.StoreStrong(c.Self()+offset, 0)
	}
	c.SendSuper(c.Self(), c.Class(class), "dealloc")
}

// FailInit ends an initializer that gives nil.
func (c *Call) FailInit() {
	c.Release(c.Self())
	c.Return(0)
}

// Getter is the body of a method that returns the word at that offset.
func Getter(offset uint64) Func { return func(c *Call) { c.Return(c.Field(offset)) } }

// Nothing is the body of a function that does nothing, and returns 0, NO or nil.
func Nothing(c *Call) { c.Return(0) }

// Yes is the body of a function that returns YES.
func Yes(c *Call) { c.Return(1) }

// Identity is the body of a function that returns its first argument, or self.
func Identity(c *Call) { c.Return(c.Arg(0)) }

// RootInit is the body of -[NSObject init].
func RootInit(c *Call) { c.Return(c.Runtime.RootInit(c.Self())) }

// RootDealloc is the body of -[NSObject dealloc].
func RootDealloc(c *Call) { c.Runtime.Dealloc(c.Self()) }

// RootRetain is the body of -[NSObject retain].
func RootRetain(c *Call) { c.Return(c.Runtime.RootRetain(c.Self())) }

// RootRelease is the body of -[NSObject release].
func RootRelease(c *Call) { c.Runtime.RootRelease(c.Self()) }

// CopyBlock is the body of a block's -copy, and of a heap block's -retain.
func CopyBlock(c *Call) { c.Return(c.Runtime.CopyBlock(c.Self())) }

// ReleaseBlock is the body of a heap block's -release.
func ReleaseBlock(c *Call) { c.Runtime.ReleaseBlock(c.Self()) }

// RoleOf tells libobjc which methods have one of the bodies above.
func RoleOf(body Func) machine.Role {
	address := func(f Func) uintptr { return reflect.ValueOf(f).Pointer() } // Go cannot compare functions
	switch address(body) {
	case address(Identity), address(RootInit):
		return machine.ReturnsSelf
	case address(Nothing):
		return machine.ReturnsZero
	case address(RootDealloc):
		return machine.DeallocatesSelf
	case address(RootRetain):
		return machine.RetainsObject
	case address(RootRelease):
		return machine.ReleasesObject
	case address(CopyBlock):
		return machine.RetainsBlock
	case address(ReleaseBlock):
		return machine.ReleasesBlock
	}
	return 0
}

// HostAccess is the body of a function that would reach outside the simulation.
func HostAccess(c *Call) {
	c.NotSimulated(c.Frame.Fn.Name +
		" is not available: a simulated program cannot reach the host's files, network or processes")
}
