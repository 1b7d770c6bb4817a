// Package messenger is objc_msgSend and its kin: machine code in the simulated memory, assembled for the target.
//
// Each entry point also has a shortcut in Go, which stands in for the CPU on a cache hit or a nil receiver while
// nothing observes it. The two leave the same values in every register, so a run is the same either way.
package messenger

import (
	"rtdb/arch"
	"rtdb/arch/asm"
	"rtdb/internal/pick"
	"rtdb/layout"
	"rtdb/machine"
)

// A Set is the messengers of one process. Those for x86_64 alone are nil on arm64.
type Set struct {
	// Send is objc_msgSend. The other sends are found by their names.
	Send *machine.Function
	// GetImp is cache_getImp(cls, sel), and Invoke is method_invoke.
	GetImp, Invoke, InvokeStret            *machine.Function
	ForwardImpcache, Forward, ForwardStret *machine.Function

	// The addresses of the data that the code reads, for the runtime to fill in: the tables of tagged classes, a word
	// for the class that marks an extended tag, and words for the forwarding handlers, which are C function pointers.
	TaggedClasses, TaggedExtClasses, UnrecognizedTag uint64
	ForwardHandler, ForwardStretHandler              uint64

	// ReadMethod gives a small method's IMP, as a C function pointer, and its selector. The runtime sets it.
	ReadMethod func(method uint64) (imp, sel uint64)

	m      *machine.Machine
	t      *arch.Target
	module *machine.Module
	offsets
	fast    *fastPath
	entries []*entry
	onSend  func(receiver, cls, sel uint64, hit bool)
	stages  map[uint64]Stage // by the address at which each starts
}

// offsets are those of objc4's records that the code depends on.
type offsets struct {
	superclass, buckets, mask uint64 // in a class
	sel, imp, bucketSize      uint64 // in a bucket
	superClass                uint64 // in an objc_super, after the receiver
	methodIMP                 uint64 // in a method, after the name
}

// source says where an entry point finds the class to search.
type source uint8

const (
	fromIsa      source = iota
	fromSuper           // an objc_super holds it
	fromSuper2          // an objc_super holds its subclass
	fromArgument        // cache_getImp
	none                // it searches no cache
)

// entry describes one function.
type entry struct {
	name   string
	source source
	stret  bool // the receiver and the selector are one register later
	x87    int  // how many zeros a nil receiver pushes
	fn     *machine.Function
	miss   *machine.Function
	sender *sender
}

// Install defines the messengers and their data in libobjc. lookup is the function that they call on a miss; it returns
// the IMP as a C function pointer.
func Install(m *machine.Machine, libobjc *machine.Module, objc4 *layout.ObjC4, lookup uint64) *Set {
	s := &Set{m: m, t: m.Target, module: libobjc, offsets: offsetsOf(objc4), stages: map[uint64]Stage{}}
	s.fast = newFastPath(s)
	s.defineData()
	if s.t.CPU.ARM {
		s.installARM64(lookup)
	} else {
		s.installX86(lookup)
	}
	m.Explainers = append(m.Explainers, s.explainTrap)
	return s
}

func offsetsOf(o *layout.ObjC4) offsets {
	cache := o.Offset("objc_class", "cache")
	mask, _ := o.Field("cache_t", "_mask", "_maybeMask") // none where the mask is beside the buckets' address
	return offsets{
		superclass: o.Offset("objc_class", "superclass"),
		buckets:    cache + o.Offset("cache_t", "_buckets", "_maskAndBuckets", "_bucketsAndMaybeMask"),
		mask:       cache + mask.Offset,
		sel:        o.Offset("bucket_t", "_sel", "_key"),
		imp:        o.Offset("bucket_t", "_imp"),
		bucketSize: o.Size("bucket_t"),
		superClass: o.Offset("objc_super", "super_class"),
		methodIMP:  o.Offset(o.BigMethod(), "imp"),
	}
}

func (s *Set) defineData() {
	define := func(name string, t *layout.Type) uint64 {
		return s.m.DefineSymbol(s.module, machine.Symbol{Name: name, Size: t.Size, Type: t})
	}
	// With split tags a negative index into the second table reaches the first, so nothing may come between them.
	s.TaggedExtClasses = define("objc_debug_taggedpointer_ext_classes",
		layout.ArrayOf(layout.Class, 1<<s.t.Tags.ExtSlot.Width))
	s.TaggedClasses = define("objc_debug_taggedpointer_classes", layout.ArrayOf(layout.Class, 1<<s.t.Tags.Slot.Width))
	s.UnrecognizedTag = define("_objc_unrecognized_tag_class", layout.Class)
	s.ForwardHandler = define("_objc_forward_handler", layout.VoidPointer)
	if s.t.Messenger.Stret {
		s.ForwardStretHandler = define("_objc_forward_stret_handler", layout.VoidPointer)
	}
}

// define assembles a function at the end of libobjc's text. write fills in code.
func (s *Set) define(e *entry, code *asm.Code, write func()) *machine.Function {
	const alignment = 32
	*code = asm.Code{Origin: s.module.Text.Alloc(0, alignment)}
	write()
	e.fn = s.m.Define(s.module, &machine.Function{Name: e.name, Size: uint64(len(code.Bytes()))})
	if err := s.m.Mem.Poke(e.fn.Addr, code.Bytes()); err != nil {
		panic(err) // the module has just given out these addresses
	}
	if e.source != none {
		e.sender = s.fast.newSender(e)
		e.fn.StandIn = e.sender.standIn
	}
	if e.source < fromArgument {
		e.fn.Jump = e.sender.repeat
		e.fn.OnExit = func(jump uint64) {
			if s.onSend != nil {
				s.report(e, jump)
			}
		}
	}
	s.entries = append(s.entries, e)
	return e.fn
}

// OnSend has listener hear of each send to a receiver other than nil, as the messenger leaves, or with nil no longer.
// cls is the class searched.
func (s *Set) OnSend(listener func(receiver, cls, sel uint64, hit bool)) {
	s.onSend = listener
	for _, e := range s.entries {
		if e.source < fromArgument {
			e.fn.Jump = pick.If(listener == nil, e.sender.repeat, nil) // it would report nothing
		}
	}
}

func (s *Set) report(e *entry, jump uint64) {
	r := s.roles(e)
	if x := &s.m.Regs.X; jump != 0 {
		s.onSend(x[r.receiver], x[r.class], x[r.selector], jump != e.miss.Addr)
	}
}

func (s *Set) entryOf(fn *machine.Function) *entry {
	for _, e := range s.entries {
		if e.fn == fn {
			return e
		}
	}
	return nil
}

func (s *Set) explainTrap(stop machine.Stop) string {
	if stop.Reason == machine.Trapped && s.StageAt(stop.Addr) == Preoptimized {
		return "bit 0 of the cache's first word marks a preoptimized cache, which rtdb does not simulate"
	}
	return ""
}

// lookupBehavior is what a miss passes after the receiver, the selector and the class.
func (s *Set) lookupBehavior() (behavior uint64, passed bool) {
	return s.t.Lookup.Initialize | s.t.Lookup.Resolver, s.t.Lookup.HasBehavior
}
