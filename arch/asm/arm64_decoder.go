package asm

import (
	"encoding/binary"
	"sync"

	"golang.org/x/arch/arm64/arm64asm"

	"rtdb/arch"
	"rtdb/internal/pick"
)

// arm64asm tells which instruction a word is, but it was made for printing: it hides most operands' numbers, and knows
// no pointer authentication. So this file takes those from the word's own bits.

const (
	arm64Len = 4
	// zeroOrSP is the register number that means either, depending on the instruction.
	zeroOrSP = 31
)

// arm64asm.Decode writes to a variable of its package.
var arm64Decoder sync.Mutex

func parseARM64(code []byte) (arm64asm.Inst, error) {
	arm64Decoder.Lock()
	defer arm64Decoder.Unlock()
	return arm64asm.Decode(code)
}

func field(word uint32, shift, width uint) uint8 { return uint8(word >> shift & (1<<width - 1)) }

func signedField(word uint32, shift, width uint) int64 {
	return int64(int32(word<<(32-shift-width)) >> (32 - width))
}

// pointerAuth lists the pointer authentication instructions, which arm64asm does not know. Each operand is a letter:
// d, n and m for the register in bits 0, 5 and 0 (n and m as modifiers may be sp), l for lr, s for sp, z for zero.
var pointerAuth = [...]struct {
	mnemonic        string
	bits            uint32
	op              Op
	key             Key
	value, modifier byte
}{
	{"pacia", 0xdac10000, Sign, IA, 'd', 'n'}, {"pacib", 0xdac10400, Sign, IB, 'd', 'n'},
	{"pacda", 0xdac10800, Sign, DA, 'd', 'n'}, {"pacdb", 0xdac10c00, Sign, DB, 'd', 'n'},
	{"autia", 0xdac11000, Check, IA, 'd', 'n'}, {"autib", 0xdac11400, Check, IB, 'd', 'n'},
	{"autda", 0xdac11800, Check, DA, 'd', 'n'}, {"autdb", 0xdac11c00, Check, DB, 'd', 'n'},
	{"paciza", 0xdac123e0, Sign, IA, 'd', 'z'}, {"autiza", 0xdac133e0, Check, IA, 'd', 'z'},
	{"xpaci", 0xdac143e0, Strip, IA, 'd', 'z'}, {"xpacd", 0xdac147e0, Strip, DA, 'd', 'z'},
	{"braa", 0xd71f0800, Jump, IA, 'n', 'm'}, {"brab", 0xd71f0c00, Jump, IB, 'n', 'm'},
	{"braaz", 0xd61f081f, Jump, IA, 'n', 'z'}, {"brabz", 0xd61f0c1f, Jump, IB, 'n', 'z'},
	{"blraa", 0xd73f0800, Call, IA, 'n', 'm'}, {"blraaz", 0xd63f081f, Call, IA, 'n', 'z'},
	{"pacibsp", 0xd503237f, Sign, IB, 'l', 's'}, {"autibsp", 0xd50323ff, Check, IB, 'l', 's'},
	{"retab", 0xd65f0fff, Return, IB, 'l', 's'},
}

// authShift gives the position of the register that an operand letter of pointerAuth stands for.
func authShift(letter byte) (shift uint, encoded bool) {
	if letter == 'n' {
		return 5, true
	}
	return 0, letter == 'd' || letter == 'm'
}

func decodePointerAuth(word uint32) (inst Inst, line Line, ok bool) {
	for _, form := range pointerAuth {
		fixed := word
		var operands [2]Operand
		var names []string
		for i, letter := range [...]byte{form.value, form.modifier} {
			shift, encoded := authShift(letter)
			switch {
			case encoded:
				fixed &^= zeroOrSP << shift
				number := arm64asm.X0 + arm64asm.Reg(field(word, shift, 5))
				arg := [...]arm64asm.Arg{number, arm64asm.RegSP(number)}[i]
				operands[i], _ = arm64Register(arg)
				names = append(names, lower(arg))
			case letter == 'l':
				operands[i] = Operand{Place: InRegister, Size: 8, Register: arch.LR}
			case letter == 's':
				operands[i] = Operand{Place: InRegister, Size: 8, Register: arch.SP}
			}
		}
		if fixed != form.bits {
			continue
		}
		inst = Inst{Op: form.op, Len: arm64Len, Size: 8, Cond: Always, Key: form.key, A: operands[0], B: operands[1]}
		inst.Authenticates = form.op == Jump || form.op == Call || form.op == Return
		if !inst.Authenticates {
			inst.Dst = inst.A
		}
		return inst, Line{Len: arm64Len, Mnemonic: form.mnemonic, Operands: list(names)}, true
	}
	return Inst{}, Line{}, false
}

// isPointerAuth is a quick test that every form in pointerAuth passes.
func isPointerAuth(word uint32) bool { return word>>16 == 0xdac1 || word>>26 == 0xd4>>2 }

func decodeARM64(code []byte, pc uint64) (Inst, bool) {
	if len(code) < arm64Len {
		return Inst{}, false
	}
	if word := binary.LittleEndian.Uint32(code); isPointerAuth(word) {
		if inst, _, ok := decodePointerAuth(word); ok {
			return inst, true
		}
	}
	parsed, err := parseARM64(code)
	if err != nil {
		return Inst{}, false
	}
	var args [len(parsed.Args)]Operand
	for i, arg := range parsed.Args {
		var ok bool
		args[i], ok = arm64Operand(parsed, arg, pc)
		if !ok {
			return Inst{}, false
		}
	}
	inst := arm64Operation(parsed, args)
	inst.Len, inst.Size = arm64Len, args[0].Size
	onlyMoves := inst.Op == Move || inst.Op == LoadPair || inst.Op == StorePair // all that vectors can do here
	return inst, inst.Op != 0 && (onlyMoves || args[0].Place != InVector)
}

var arm64Arithmetic = [...]struct {
	op, withFlags, onlyFlags arm64asm.Op
	does                     Op
}{
	{arm64asm.ADD, arm64asm.ADDS, arm64asm.CMN, Add}, {arm64asm.SUB, arm64asm.SUBS, arm64asm.CMP, Subtract},
	{arm64asm.AND, arm64asm.ANDS, arm64asm.TST, And}, {op: arm64asm.ORR, does: Or}, {op: arm64asm.EOR, does: Xor},
	{op: arm64asm.LSL, does: ShiftLeft}, {op: arm64asm.LSR, does: ShiftRight}, {op: arm64asm.ASR, does: ShiftSigned},
}

func arm64Operation(parsed arm64asm.Inst, args [5]Operand) Inst {
	for _, a := range arm64Arithmetic {
		switch parsed.Op {
		case a.op, a.withFlags:
			return Inst{Op: a.does, SetsFlags: parsed.Op == a.withFlags, Dst: args[0], A: args[1], B: args[2]}
		case a.onlyFlags:
			return Inst{Op: a.does, SetsFlags: true, A: args[0], B: args[1]}
		}
	}
	switch parsed.Op {
	case arm64asm.NOP:
		return Inst{Op: Nop}
	case arm64asm.BRK:
		return Inst{Op: Trap}
	case arm64asm.MOV, arm64asm.MOVZ, arm64asm.MOVI, arm64asm.ADR, arm64asm.ADRP:
		return Inst{Op: Move, Dst: args[0], A: args[1]}
	case arm64asm.LDR, arm64asm.LDUR:
		if args[1].Place != InMemory {
			return Inst{}
		}
		return Inst{Op: Move, Dst: args[0], A: args[1]}
	case arm64asm.STR, arm64asm.STUR:
		return Inst{Op: Move, Dst: args[1], A: args[0]}
	case arm64asm.MOVK:
		return Inst{Op: Insert, Dst: args[0], A: args[1]}
	case arm64asm.LDP:
		return Inst{Op: LoadPair, Dst: args[0], A: args[2], B: args[1]}
	case arm64asm.STP:
		return Inst{Op: StorePair, Dst: args[2], A: args[0], B: args[1]}
	case arm64asm.UBFX:
		args[1].Shift, args[1].Amount = LSR, uint8(args[2].Value)
		return Inst{Op: And, Dst: args[0], A: args[1], B: immediate(1<<args[3].Value - 1)}
	case arm64asm.CSEL:
		return Inst{Op: Select, Dst: args[0], A: args[1], B: args[2], Cond: Cond(args[3].Value)}
	}
	return arm64Branch(parsed, args)
}

func arm64Branch(parsed arm64asm.Inst, args [5]Operand) Inst {
	test := pick.If(parsed.Op == arm64asm.CBNZ || parsed.Op == arm64asm.TBNZ, NotEqual, Equal)
	switch parsed.Op {
	case arm64asm.B, arm64asm.BR:
		if parsed.Args[1] != nil {
			return Inst{Op: Jump, Cond: Cond(args[0].Value), A: args[1]}
		}
		return Inst{Op: Jump, Cond: Always, A: args[0]}
	case arm64asm.CBZ, arm64asm.CBNZ:
		return Inst{Op: JumpZero, Cond: test, A: args[1], B: args[0], Mask: ^uint64(0)}
	case arm64asm.TBZ, arm64asm.TBNZ:
		return Inst{Op: JumpZero, Cond: test, A: args[2], B: args[0], Mask: 1 << args[1].Value}
	case arm64asm.BL, arm64asm.BLR:
		return Inst{Op: Call, A: args[0]}
	case arm64asm.RET:
		return Inst{Op: Return, A: args[0]}
	}
	return Inst{}
}

// arm64Operand takes from the instruction's bits what arm64asm keeps to itself.
func arm64Operand(parsed arm64asm.Inst, arg arm64asm.Arg, pc uint64) (Operand, bool) {
	word := parsed.Enc
	switch arg := arg.(type) {
	case nil:
		return Operand{}, true
	case arm64asm.Imm:
		return immediate(uint64(arg.Imm)), true
	case arm64asm.Imm64:
		return immediate(arg.Imm), true
	case arm64asm.Cond:
		return immediate(uint64(arg.Value)), true
	case arm64asm.PCRel:
		if parsed.Op == arm64asm.ADRP {
			pc &^= adrpPage - 1
		}
		return immediate(pc + uint64(arg)), true
	case arm64asm.ImmShift:
		return arm64Shifted(word)
	case arm64asm.RegExtshiftAmount:
		return arm64ShiftedRegister(word)
	case arm64asm.MemImmediate:
		return arm64Memory(parsed, arg)
	case arm64asm.MemExtend:
		data, _ := arm64Register(parsed.Args[0])
		memory := Operand{Place: InMemory, Size: data.Size, Register: field(word, 5, 5), Index: field(word, 16, 5)}
		if !arg.ShiftMustBeZero {
			memory.Amount = arg.Amount
		}
		const lsl = 3
		return memory, field(word, 13, 3) == lsl && memory.Index != zeroOrSP
	}
	return arm64Register(arg)
}

// arm64Banks has the first of each run of 32 in arm64asm's numbers for registers.
var arm64Banks = [...]struct {
	first arm64asm.Reg
	place Place
	size  uint8
}{
	{arm64asm.W0, InRegister, 4}, {arm64asm.X0, InRegister, 8},
	{arm64asm.S0, InVector, 4}, {arm64asm.D0, InVector, 8}, {arm64asm.Q0, InVector, 16},
}

func arm64Register(arg arm64asm.Arg) (Operand, bool) {
	r, plain := arg.(arm64asm.Reg)
	if orSP, ok := arg.(arm64asm.RegSP); ok {
		r = arm64asm.Reg(orSP)
	} else if !plain {
		return Operand{}, false
	}
	for _, bank := range arm64Banks {
		if number := r - bank.first; number <= zeroOrSP {
			if number == zeroOrSP && plain && bank.place == InRegister {
				return Operand{Size: bank.size}, true
			}
			return Operand{Place: bank.place, Size: bank.size, Register: uint8(number)}, true
		}
	}
	return Operand{}, false
}

// arm64Shifted reads the immediate of add, sub, cmp, movz or movk.
func arm64Shifted(word uint32) (Operand, bool) {
	const addOrSubtract, moveWide = 0x22, 0x25
	o := immediate(uint64(word >> 10 & 0xfff))
	o.Amount = 12 * field(word, 22, 1)
	if field(word, 23, 6) == moveWide {
		o.Value, o.Amount = uint64(word>>5&0xffff), 16*field(word, 21, 2)
		return o, true
	}
	return o, field(word, 23, 6) == addOrSubtract
}

func arm64ShiftedRegister(word uint32) (Operand, bool) {
	const addOrSubtract, uxtw, uxtx = 0x0b, 2, 3
	o := Operand{Place: InRegister, Size: 4 << field(word, 31, 1), Register: field(word, 16, 5)}
	if o.Register == zeroOrSP {
		o.Place = Nowhere
	}
	if field(word, 24, 5) == addOrSubtract && field(word, 21, 1) == 1 {
		extension := field(word, 13, 3)
		o.Size, o.Amount = min(o.Size, 1<<(extension&3)), field(word, 10, 3)
		return o, extension == uxtw || extension == uxtx
	}
	o.Shift, o.Amount = Shift(field(word, 22, 2)), field(word, 10, 6)
	return o, o.Shift <= ASR
}

func arm64Memory(parsed arm64asm.Inst, arg arm64asm.MemImmediate) (Operand, bool) {
	word := parsed.Enc
	data, ok := arm64Register(parsed.Args[0])
	o := Operand{Place: InMemory, Size: data.Size, Register: field(word, 5, 5), Index: NoRegister}
	switch {
	case parsed.Op == arm64asm.LDP || parsed.Op == arm64asm.STP:
		o.Value = uint64(signedField(word, 15, 7)) * uint64(data.Size)
	case field(word, 24, 1) == 1:
		o.Value = uint64(word>>10&0xfff) * uint64(data.Size)
	default:
		o.Value = uint64(signedField(word, 12, 9))
	}
	switch arg.Mode {
	case arm64asm.AddrPreIndex:
		o.Writeback = PreIndex
	case arm64asm.AddrPostIndex:
		o.Writeback = PostIndex
	}
	return o, ok
}
