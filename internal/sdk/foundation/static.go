package foundation

import (
	"math"

	"rtdb/internal/sdk/builtin"
	"rtdb/machine"
)

// A static object lies in CoreFoundation's data and is never freed. Where a
// class has two, the word after the isa tells them apart.
const (
	staticVariant = 8
	staticSize    = 64 // room for any class's ivars
)

func staticObject(p *process, k kind, variant bool) uint64 {
	object := &stateOf(p).statics[k][machine.Bool(variant)]
	if *object == 0 {
		*object = defineStatic(p, k, staticSize)
		p.Mem.SetU64(*object+staticVariant, machine.Bool(variant))
	}
	return *object
}

func defineStatic(p *process, k kind, size uint64) uint64 {
	class := p.Class(kinds[k].class)
	object := p.DefineSymbol(p.Module(builtin.CoreFoundation),
		machine.Symbol{Name: "__kCF" + kinds[k].class, Size: size})
	p.Mem.SetU64(object, class)
	return object
}

// immortal gives a class of static objects these methods and no reference count.
func immortal(methods ...row) []row {
	return append(methods,
		row{"- (instancetype)retain", builtin.Identity},
		row{"- (oneway void)release", builtin.Nothing},
		row{"- (instancetype)autorelease", builtin.Identity},
		row{"- (NSUInteger)retainCount", constant(math.MaxUint64)},
		row{"- (BOOL)_tryRetain", builtin.Yes},
		row{"- (BOOL)_isDeallocating", builtin.Nothing},
	)
}

// shared returns the one instance of a built-in class, such as the default notification center.
func shared(p *process, class string) uint64 {
	s := stateOf(p)
	if s.shared[class] == 0 {
		s.shared[class] = p.Send(p.Class(class), "new")
	}
	return s.shared[class]
}

func sharedInstance(class string) builtin.Func {
	return func(c *call) { c.Return(shared(c.Process, class)) }
}
