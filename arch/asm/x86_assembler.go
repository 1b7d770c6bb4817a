package asm

import (
	"encoding/binary"

	"rtdb/arch"
	"rtdb/internal/pick"
)

// An instruction is an optional REX prefix, which has the operand size and each register's fourth bit, then the opcode,
// then a ModRM byte that names a register and a second operand. In that byte rsp's number means that an index byte
// follows, and rbp's with no displacement means an address relative to the instruction, so those two need care.

// X86 assembles x86_64. Operands come in Intel's order, the destination first, and size is 4 or 8 bytes.
type X86 struct{ Code }

// Reg returns a general register as an operand.
func Reg(number int) Operand { return Operand{Place: InRegister, Register: uint8(number)} }

// Mem returns the memory at base + offset.
func Mem(base int, offset int64) Operand {
	return Operand{Place: InMemory, Register: uint8(base), Index: NoRegister, Value: uint64(offset)}
}

// Indexed returns the memory at base + index * 8.
func Indexed(base, index int) Operand {
	return Operand{Place: InMemory, Register: uint8(base), Index: uint8(index), Amount: 3}
}

// Absolute returns the memory at addr, which an instruction without an immediate reaches relative to itself.
func Absolute(addr uint64) Operand {
	return Operand{Place: InMemory, Register: NoRegister, Index: NoRegister, Value: addr}
}

// ALU is an arithmetic instruction, numbered as its encoding is.
type ALU byte

// The arithmetic instructions.
const (
	ADD ALU = 0
	OR  ALU = 1
	AND ALU = 4
	SUB ALU = 5
	XOR ALU = 6
	CMP ALU = 7
)

const x86MoveImmediate = 0xb8

func (a *X86) emit(b ...byte)      { a.bytes = append(a.bytes, b...) }
func (a *X86) emit32(value uint32) { a.bytes = binary.LittleEndian.AppendUint32(a.bytes, value) }

func fitsByte(value int64) bool { return value == int64(int8(value)) }

// prefix emits a REX prefix if the size or the registers need one. Byte registers always get one.
func (a *X86) prefix(size, reg int, rm Operand) {
	rex := pick.If[byte](size == 8, 1<<3, 0) | byte(reg>>3)<<2
	if rm.Register != NoRegister {
		rex |= rm.Register >> 3
	}
	if rm.Place == InMemory && rm.Index != NoRegister {
		rex |= rm.Index >> 3 << 1
	}
	if rex != 0 || size == 1 {
		a.emit(0x40 | rex)
	}
}

// instruction emits an opcode with a ModRM byte, whose reg field is a register or a part of the opcode.
func (a *X86) instruction(size, reg int, rm Operand, opcode ...byte) {
	a.prefix(size, reg, rm)
	a.emit(opcode...)
	modRM := byte(reg & 7 << 3)
	base := rm.Register & 7
	offset := int64(rm.Value)
	switch {
	case rm.Place == InRegister:
		a.emit(0xc0 | modRM | base)
		return
	case rm.Register == NoRegister:
		a.emit(modRM | arch.RBP)
		a.emit32(signedBits(int64(rm.Value-a.PC()-4), 32))
		return
	case !fitsByte(offset):
		modRM |= 0x80
	case offset != 0 || base == arch.RBP:
		modRM |= 0x40
	}
	switch {
	case rm.Index != NoRegister:
		a.emit(modRM|arch.RSP, rm.Amount<<6|rm.Index&7<<3|base)
	case base == arch.RSP:
		a.emit(modRM|arch.RSP, arch.RSP<<3|base)
	default:
		a.emit(modRM | base)
	}
	if modRM&0x40 != 0 {
		a.emit(byte(offset))
	} else if modRM&0x80 != 0 {
		a.emit32(signedBits(offset, 32))
	}
}

// Load is d = src.
func (a *X86) Load(d int, src Operand) { a.instruction(8, d, src, 0x8b) }

// Store is dst = r. It is also the usual encoding of a move between registers.
func (a *X86) Store(dst Operand, r int) { a.instruction(8, r, dst, 0x89) }

// Lea is d = the address of src.
func (a *X86) Lea(d int, src Operand) { a.instruction(8, d, src, 0x8d) }

// MovImm is d = value.
func (a *X86) MovImm(d int, value uint64) {
	size := pick.If(value>>32 == 0, 4, 8)
	a.prefix(size, 0, Reg(d))
	a.emit(x86MoveImmediate | byte(d&7))
	a.emit(binary.LittleEndian.AppendUint64(nil, value)[:size]...)
}

// Op is d = d op src.
func (a *X86) Op(op ALU, size, d int, src Operand) {
	if src.Place == InRegister {
		a.instruction(size, int(src.Register), Reg(d), byte(op)<<3|1)
	} else {
		a.instruction(size, d, src, byte(op)<<3|3)
	}
}

// OpImm is dst = dst op value.
func (a *X86) OpImm(op ALU, size int, dst Operand, value int32) {
	if fitsByte(int64(value)) {
		a.instruction(size, int(op), dst, 0x83)
		a.emit(byte(value))
	} else {
		a.instruction(size, int(op), dst, 0x81)
		a.emit32(uint32(value))
	}
}

// Test sets the flags from r.
func (a *X86) Test(r int) { a.instruction(8, r, Reg(r), 0x85) }

// TestByte sets the flags from r's low byte & mask.
func (a *X86) TestByte(r int, mask byte) {
	a.instruction(1, 0, Reg(r), 0xf6)
	a.emit(mask)
}

// Shift shifts r left (LSL), right (LSR), or right keeping the sign (ASR).
func (a *X86) Shift(shift Shift, r int, amount uint) {
	a.instruction(8, [...]int{LSL: 4, LSR: 5, ASR: 7}[shift], Reg(r), 0xc1)
	a.emit(byte(amount))
}

// LoadVector is movdqa into a vector register.
func (a *X86) LoadVector(v int, src Operand) {
	a.emit(0x66)
	a.instruction(4, v, src, 0x0f, 0x6f)
}

// StoreVector is movdqa from a vector register.
func (a *X86) StoreVector(dst Operand, v int) {
	a.emit(0x66)
	a.instruction(4, v, dst, 0x0f, 0x7f)
}

// ZeroVector clears a vector register.
func (a *X86) ZeroVector(v int) { a.instruction(4, v, Reg(v), 0x0f, 0x57) }

// Fldz pushes zero onto the x87 stack.
func (a *X86) Fldz() { a.emit(0xd9, 0xee) }

// Push pushes r.
func (a *X86) Push(r int) {
	a.prefix(4, 0, Reg(r))
	a.emit(0x50 | byte(r&7))
}

// Pop pops r.
func (a *X86) Pop(r int) {
	a.prefix(4, 0, Reg(r))
	a.emit(0x58 | byte(r&7))
}

func (a *X86) branch(to *Label, opcode ...byte) {
	a.emit(opcode...)
	a.emit32(0)
	a.refer(to, a.PC(), func(distance int64) uint32 { return signedBits(distance, 32) })
}

// Jump branches if cond holds.
func (a *X86) Jump(cond Cond, to *Label) {
	if cond == Always {
		a.branch(to, 0xe9)
	} else {
		a.branch(to, 0x0f, 0x80|x86CondCodes[cond])
	}
}

// JumpTo jumps to the address that src holds.
func (a *X86) JumpTo(src Operand) { a.instruction(4, 4, src, 0xff) }

// Call calls.
func (a *X86) Call(to *Label) { a.branch(to, 0xe8) }

// Ret returns.
func (a *X86) Ret() { a.emit(0xc3) }
