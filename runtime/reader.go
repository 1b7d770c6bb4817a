package runtime

import (
	"fmt"

	"rtdb/arch"
	"rtdb/heap"
	"rtdb/layout"
	"rtdb/machine"
	"rtdb/runtime/messenger"
)

// A Reader is the part of libobjc that only looks: it allocates nothing, realizes no class and runs none of the
// program's code. Views, hovers and summaries get no more than this.
//
// Its methods follow pointers in the simulated memory, so call them inside Machine.Try, which turns a wild pointer or
// a cycle into an error. Those in this file never fault: what cannot be read gets a name in angle brackets.
type Reader struct {
	Machine machine.Reader
	Target  *arch.Target
	Types   *layout.ObjC4
	Module  *machine.Module
	// Messengers are objc_msgSend and its kin.
	Messengers *messenger.Set
	Stages     Stages

	// Locate gives the "file:line" of an address in the program's code. It may be nil.
	Locate func(pc uint64) string
	// BlockIMPs has the block behind each IMP that was made from one, by the address of its code.
	BlockIMPs map[uint64]uint64

	mem    *heap.Memory
	offset offsets
	isa    isaBits
	env    switches
	sel    knownSelectors

	selectors map[string]uint64

	classes      classTable
	loader       loader
	small        smallMethods
	forwardEntry uint64
	caches       cacheState
	history      history
	logSends     bool

	sideTables   sideTables
	tags         tagVariables
	blocks       blockLayout
	current      threadState
	denseMaps    denseMapOffsets
	associations uint64 // the address of the map of all objects
	freed        freedSites

	m       *machine.Machine
	search  searchRoutines
	helpers helpers
	// fail is Runtime.Fatal, for a reader that libobjc itself calls on corrupt memory.
	fail func(format string, args ...any)
}

// Attempt returns the fault that ended body, or nil. An interrupt goes on to end the trial around it.
func (r *Reader) Attempt(body func()) *machine.Stop {
	stop := r.m.Try(body)
	if stop != nil && (stop.Reason == machine.Interrupted || stop.Reason == machine.StepLimit) {
		r.m.Fail(*stop)
	}
	return stop
}

// Text returns the start of a C string, which may be null.
func (r *Reader) Text(addr uint64) string {
	const longest = 1024
	if addr == 0 {
		return ""
	}
	text, err := r.mem.PeekCString(addr, longest)
	if err != nil {
		return fmt.Sprintf("<bad pointer %#x>", addr)
	}
	return text
}

// DescribeSelector returns a selector's name.
func (r *Reader) DescribeSelector(sel uint64) string {
	if !r.IsSelector(sel) {
		return fmt.Sprintf("<not a selector: %#x>", sel)
	}
	return r.Text(sel)
}

// IsKnownMetaclass goes by the table of classes, which no stray write can reach.
func (r *Reader) IsKnownMetaclass(cls uint64) bool {
	return r.IsKnownClass(cls) && r.NonMetaclass(cls) != cls
}

// BareName returns the name that a class and its metaclass share.
func (r *Reader) BareName(cls uint64) (name string) {
	switch {
	case cls == 0:
		return "nil"
	case !r.IsKnownClass(cls):
		return fmt.Sprintf("<not a class: %#x>", cls)
	}
	fault := r.Attempt(func() { name = r.Text(r.mangledName(cls)) })
	if fault != nil || name == "" {
		return fmt.Sprintf("<corrupt class %#x>", cls)
	}
	return name
}

// DescribeClass returns a class's name, and says if it is a metaclass.
func (r *Reader) DescribeClass(cls uint64) string {
	if r.IsKnownMetaclass(cls) {
		return r.BareName(cls) + " metaclass"
	}
	return r.BareName(cls)
}

// DescribeMethod returns a method's name as a backtrace has it.
func (r *Reader) DescribeMethod(cls uint64, selector string) string {
	if r.IsKnownMetaclass(cls) {
		return "+[" + r.BareName(cls) + " " + selector + "]"
	}
	return "-[" + r.BareName(cls) + " " + selector + "]"
}

// DescribeFunction returns the name of what a function pointer or an IMP leads to.
func (r *Reader) DescribeFunction(pointer uint64) string {
	addr := r.m.Strip(pointer, machine.KeyIA)
	switch fn := r.m.FunctionAt(addr); {
	case fn == nil:
		return "<not a function>"
	case fn.Addr != addr:
		return fmt.Sprintf("%s + %d", fn.Name, addr-fn.Addr)
	case r.BlockIMPs[addr] != 0:
		return r.describeBlock(r.BlockIMPs[addr])
	default:
		return fn.Name
	}
}

// BlockBehind returns the block from which an IMP was made, or 0.
func (r *Reader) BlockBehind(imp uint64) uint64 { return r.BlockIMPs[r.m.Strip(imp, machine.KeyIA)] }

func (r *Reader) describeBlock(block uint64) string {
	text := fmt.Sprintf("the block %#x", block)
	invoke, _ := r.mem.PeekU64(block + r.blocks.invoke) // 0 is no function
	if fn := r.m.FunctionAt(r.m.Strip(invoke, machine.KeyIA)); fn != nil && fn.IsUsers() && r.Locate != nil {
		text += fmt.Sprintf(", %s at %s", fn.Name, r.Locate(fn.Addr))
	}
	return text
}

// DescribeObject returns an object's class and address.
func (r *Reader) DescribeObject(obj uint64) string {
	if obj == 0 || r.IsKnownClass(obj) {
		return r.DescribeClass(obj)
	}
	var cls uint64
	fault := r.Attempt(func() { cls = r.ClassOf(obj) })
	if fault == nil && r.IsKnownClass(cls) {
		return fmt.Sprintf("<%s: %#x>", r.BareName(cls), obj)
	}
	if freed, ok := r.FreedObject(obj); ok {
		return fmt.Sprintf("<freed %s: %#x>", freed.Class, obj)
	}
	return fmt.Sprintf("<not an object: %#x>", obj)
}
