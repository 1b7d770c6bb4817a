package asm

import (
	"slices"

	"golang.org/x/arch/x86/x86asm"
)

func parseX86(code []byte) (x86asm.Inst, bool) {
	parsed, err := x86asm.Decode(code, 64)
	return parsed, err == nil && parsed.Op != 0 // truncated input gives no error
}

// x86Jumps and x86CondCodes are indexed by Cond.
var (
	x86Jumps = [...]x86asm.Op{
		x86asm.JE, x86asm.JNE, x86asm.JAE, x86asm.JB, x86asm.JS, x86asm.JNS, x86asm.JO, x86asm.JNO,
		x86asm.JA, x86asm.JBE, x86asm.JGE, x86asm.JL, x86asm.JG, x86asm.JLE, x86asm.JMP,
	}
	x86CondCodes = [...]byte{4, 5, 3, 2, 8, 9, 0, 1, 7, 6, 13, 12, 15, 14}
)

var x86Arithmetic = [...]struct {
	op, onlyFlags x86asm.Op
	does          Op
}{
	{op: x86asm.ADD, does: Add}, {x86asm.SUB, x86asm.CMP, Subtract}, {x86asm.AND, x86asm.TEST, And},
	{op: x86asm.OR, does: Or}, {op: x86asm.XOR, does: Xor},
	{op: x86asm.SHL, does: ShiftLeft}, {op: x86asm.SHR, does: ShiftRight}, {op: x86asm.SAR, does: ShiftSigned},
}

func decodeX86(code []byte, pc uint64) (Inst, bool) {
	parsed, ok := parseX86(code)
	if !ok {
		return Inst{}, false
	}
	return lowerX86(&parsed, pc)
}

func lowerX86(parsed *x86asm.Inst, pc uint64) (inst Inst, ok bool) {
	if parsed.Op == x86asm.NOP {
		return Inst{Op: Nop, Len: uint8(parsed.Len)}, true
	}
	var args [2]Operand
	for i := range args {
		args[i], ok = x86Operand(parsed, parsed.Args[i], pc+uint64(parsed.Len))
		if !ok {
			return Inst{}, false
		}
	}
	inst = x86Operation(parsed.Op, args[0], args[1])
	inst.Len, inst.Size = uint8(parsed.Len), args[0].Size
	return inst, inst.Op != 0
}

func x86Operation(op x86asm.Op, first, second Operand) Inst {
	if cond := slices.Index(x86Jumps[:], op); cond >= 0 {
		return Inst{Op: Jump, Cond: Cond(cond), A: first}
	}
	for _, a := range x86Arithmetic {
		switch op {
		case a.op:
			return Inst{Op: a.does, SetsFlags: true, Dst: first, A: first, B: second}
		case a.onlyFlags:
			return Inst{Op: a.does, SetsFlags: true, A: first, B: second}
		}
	}
	switch whole := first.Size == 8; {
	case op == x86asm.MOV, op == x86asm.MOVZX, op == x86asm.MOVDQA, op == x86asm.MOVDQU, op == x86asm.MOVAPS,
		op == x86asm.MOVUPS:
		return Inst{Op: Move, Dst: first, A: second}
	case op == x86asm.XORPS && first == second:
		return Inst{Op: Move, Dst: first}
	case op == x86asm.LEA:
		return Inst{Op: Address, Dst: first, A: second}
	case op == x86asm.PUSH && whole:
		return Inst{Op: Push, A: first}
	case op == x86asm.POP && whole:
		return Inst{Op: Pop, Dst: first}
	case op == x86asm.CALL:
		return Inst{Op: Call, A: first}
	case op == x86asm.RET && first.Place == Nowhere:
		return Inst{Op: Return}
	case op == x86asm.FLDZ:
		return Inst{Op: PushZero}
	case op == x86asm.INT && first.Value == 3:
		return Inst{Op: Trap}
	}
	return Inst{}
}

func x86Operand(parsed *x86asm.Inst, arg x86asm.Arg, next uint64) (Operand, bool) {
	switch arg := arg.(type) {
	case nil:
		return Operand{}, true
	case x86asm.Imm:
		return immediate(uint64(arg)), true
	case x86asm.Rel:
		return immediate(next + uint64(arg)), true
	case x86asm.Reg:
		return x86Register(arg)
	case x86asm.Mem:
		o := Operand{Place: InMemory, Size: uint8(parsed.MemBytes), Register: NoRegister, Index: NoRegister,
			Value: uint64(displacement(arg))}
		if arg.Base == x86asm.RIP {
			o.Value += next
		} else if arg.Base != 0 {
			o.Register = uint8(arg.Base - x86asm.RAX)
		}
		if arg.Index != 0 {
			o.Index, o.Amount = uint8(arg.Index-x86asm.RAX), [...]uint8{2: 1, 4: 2, 8: 3}[arg.Scale]
		}
		return o, arg.Segment == 0 && parsed.AddrSize == 64
	}
	return Operand{}, false
}

// displacement extends the sign of a 32-bit displacement, which x86asm does not.
func displacement(m x86asm.Mem) int64 {
	if m.Disp>>32 == 0 {
		return int64(int32(m.Disp))
	}
	return m.Disp
}

// x86Banks has each run of x86asm's numbers for registers, with the number that instructions give its first.
var x86Banks = [...]struct {
	first, last  x86asm.Reg
	place        Place
	size, number uint8
}{
	{x86asm.AL, x86asm.BL, InRegister, 1, 0}, {x86asm.SPB, x86asm.R15B, InRegister, 1, 4},
	{x86asm.AX, x86asm.R15W, InRegister, 2, 0}, {x86asm.EAX, x86asm.R15L, InRegister, 4, 0},
	{x86asm.RAX, x86asm.R15, InRegister, 8, 0}, {x86asm.X0, x86asm.X15, InVector, 16, 0},
}

func x86Register(r x86asm.Reg) (Operand, bool) {
	for _, bank := range x86Banks {
		if bank.first <= r && r <= bank.last {
			return Operand{Place: bank.place, Size: bank.size, Register: bank.number + uint8(r-bank.first)}, true
		}
	}
	return Operand{}, false
}
