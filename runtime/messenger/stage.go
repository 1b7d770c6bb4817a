package messenger

import (
	"slices"

	"rtdb/arch"
	"rtdb/arch/asm"
	"rtdb/machine"
)

// A Stage is a run of instructions that does one thing.
type Stage uint8

// The stages, in the order of a send.
const (
	NoStage      Stage = iota
	TestReceiver       // for nil and for a tag
	ReturnNil
	ReadTag   // to find a tagged pointer's class
	ReadIsa   // and mask it
	ReadSuper // to find the receiver and the class in an objc_super
	ReadCache // arm64 only: x86_64 reads the mask and the buckets as it needs them
	Preoptimized
	Hash // and find that bucket
	Probe
	Wrap
	Hit
	Miss    // save the arguments and call the slow path
	Resume  // restore them and jump to what it found
	Forward // jump to the forwarding handler
)

// begin says that the next instruction starts a stage.
func (s *Set) begin(code *asm.Code, stage Stage) { s.stages[code.PC()] = stage }

// StageAt returns the stage that starts at addr, or NoStage.
func (s *Set) StageAt(addr uint64) Stage { return s.stages[addr] }

// IsSend reports whether fn is objc_msgSend or one of its variants.
func (s *Set) IsSend(fn *machine.Function) bool {
	e := s.entryOf(fn)
	return e != nil && e.source < fromArgument
}

// Dispatches reports whether fn stands between a send and its method: a messenger, its stub for a miss, or a step on
// the way to forwarding, the handlers included.
func (s *Set) Dispatches(fn *machine.Function) bool {
	if fn.IsMachineCode() {
		return s.entryOf(fn) != nil && fn != s.GetImp && fn != s.Invoke && fn != s.InvokeStret
	}
	return slices.ContainsFunc([]uint64{s.ForwardHandler, s.ForwardStretHandler}, func(variable uint64) bool {
		handler, _ := s.m.Mem.PeekU64(variable) // arm64 lacks the second
		return s.m.Strip(handler, machine.KeyIA) == fn.Addr
	})
}

// roles says which register holds what.
type roles struct{ receiver, selector, class, bucket int }

func (s *Set) roles(e *entry) roles {
	if s.t.CPU.ARM {
		return roles{receiver: 0, selector: 1, class: armClass, bucket: s.fast.armBucket}
	}
	args := s.t.CPU.Args
	if e.stret {
		args = args[1:]
	}
	return roles{receiver: args[0], selector: args[1], class: arch.R10, bucket: arch.R11}
}

// State is what a messenger's registers hold at the start of a stage.
type State struct {
	Receiver uint64 // before ReadSuper, the address of an objc_super
	Selector uint64
	Class    uint64 // from ReadCache or Hash on
	Bucket   uint64 // at Probe: the address of the bucket about to be read
	Stored   uint64 // at Hit: the IMP as the bucket holds it
}

// State reads the registers of fn, a function of the set that is the innermost frame.
func (s *Set) State(fn *machine.Function) State {
	r, x := s.roles(s.entryOf(fn)), &s.m.Regs.X
	state := State{Receiver: x[r.receiver], Selector: x[r.selector], Class: x[r.class], Bucket: x[r.bucket],
		Stored: x[armIMP]}
	if !s.t.CPU.ARM {
		state.Stored, _ = s.m.Mem.PeekU64(state.Bucket + s.imp) // at other stages it need be no address
	}
	return state
}
