// Package asm assembles, decodes and disassembles arm64 and x86_64 machine code.
//
// The assemblers and Decode cover the integer moves, arithmetic and branches that objc_msgSend is made of, with
// pointer authentication. Decode gives both CPUs' instructions one form, so one loop can run them. Disassemble takes
// whatever golang.org/x/arch knows.
package asm

import "rtdb/arch"

// MaxLen is the length of the longest instruction.
const MaxLen = 15

// Op is what an instruction does.
type Op uint8

// The operations, in terms of an Inst's operands.
const (
	Nop     Op = iota + 1
	Move       // Dst = A
	Address    // Dst = the address of A
	Insert     // the 16 bits of Dst at A.Amount = A.Value
	Add        // Dst = A + B, and likewise down to ShiftSigned
	Subtract
	And
	Or
	Xor
	ShiftLeft
	ShiftRight
	ShiftSigned
	Select    // Dst = A if Cond holds, else B
	LoadPair  // Dst, B = the two values at A
	StorePair // the two values at Dst = A, B
	Push      // A
	Pop       // Dst
	Jump      // to A, if Cond holds
	JumpZero  // to A, if B & Mask is zero (Cond is Equal) or is not (NotEqual)
	Call      // A
	Return    // to A, or without one to the address on the stack
	Sign      // Dst, with Key and the modifier B
	Check     // authenticate Dst, with Key and the modifier B
	Strip     // Dst's signature
	PushZero  // onto the x87 stack
	Trap      // a breakpoint instruction
)

// Cond is a test of the flags, numbered as arm64 does. Flipping the low bit gives the opposite.
type Cond uint8

// The conditions.
const (
	Equal Cond = iota
	NotEqual
	AboveOrEqual
	Below
	Negative
	NotNegative
	Overflow
	NoOverflow
	Above
	BelowOrEqual
	GreaterOrEqual
	Less
	Greater
	LessOrEqual
	Always
)

// Key is a pointer authentication key.
type Key uint8

// The keys.
const (
	IA Key = iota
	IB
	DA
	DB
)

// Inst is a decoded instruction.
type Inst struct {
	Op        Op
	Len       uint8
	Size      uint8 // of the operation, in bytes
	SetsFlags bool
	Cond      Cond
	// Authenticates says that a Jump, Call or Return first checks A, with Key and the modifier B.
	Authenticates bool
	Key           Key
	Mask          uint64
	Dst, A, B     Operand
}

// Place is where an operand is.
type Place uint8

// The places. An operand that is Nowhere reads as 0, and a result written to it is dropped.
const (
	Nowhere Place = iota
	InRegister
	InVector
	Immediate
	InMemory
)

// Shift is how a register operand is shifted before use.
type Shift uint8

// The shifts, numbered as arm64 does.
const (
	LSL Shift = iota
	LSR
	ASR
)

// Writeback says when a memory operand adds its displacement to its base register.
type Writeback uint8

// The kinds of writeback.
const (
	NoWriteback Writeback = iota
	PreIndex
	PostIndex
)

// NoRegister is the base or index of a memory operand that has none.
const NoRegister = 0xff

// Operand is a register, an immediate, or the memory at Register + Index << Amount + Value.
type Operand struct {
	Place     Place
	Size      uint8 // in bytes
	Register  uint8
	Index     uint8
	Shift     Shift
	Amount    uint8
	Writeback Writeback
	Value     uint64
}

func immediate(value uint64) Operand { return Operand{Place: Immediate, Size: 8, Value: value} }

// Decode decodes the instruction at the start of code, whose address is pc. It reports false for bytes that are no
// instruction, or one that Inst cannot express.
func Decode(cpu *arch.CPU, code []byte, pc uint64) (Inst, bool) {
	if cpu.ARM {
		return decodeARM64(code, pc)
	}
	return decodeX86(code, pc)
}
