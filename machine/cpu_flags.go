package machine

import (
	"math/bits"

	"rtdb/arch/asm"
)

// The bits of arm64's cpsr and of x86_64's rflags.
const (
	armOverflow = 1 << (28 + iota)
	armCarry
	armZero
	armNegative

	x86Carry     = 1 << 0
	x86Parity    = 1 << 2
	x86HalfCarry = 1 << 4
	x86Zero      = 1 << 6
	x86Negative  = 1 << 7
	x86Overflow  = 1 << 11
	x86Fixed     = 0x202 // bit 1, and interrupts enabled
)

// The flags after comparing equal values.
const (
	EqualFlagsARM64 = armZero | armCarry
	EqualFlagsX86   = x86Fixed | x86Zero | x86Parity
)

func flag(on bool, bit uint64) uint64 {
	if on {
		return bit
	}
	return 0
}

// LogicFlagsX86 returns rflags after an and, or, xor or test with that 64-bit result.
func LogicFlagsX86(result uint64) uint64 {
	isEven := bits.OnesCount8(uint8(result))%2 == 0
	return x86Fixed | flag(result == 0, x86Zero) | flag(int64(result) < 0, x86Negative) | flag(isEven, x86Parity)
}

func (m *Machine) arithmetic(inst *asm.Inst) uint64 {
	size, top := inst.Size, 8*inst.Size-1
	a, b := truncate(m.read(&inst.A), size), truncate(m.read(&inst.B), size)
	var result, carries, overflows, halfCarry uint64 // carries and overflows count in their top bit
	switch inst.Op {
	case asm.Add:
		result = a + b
		carries = a&b | (a|b)&^result
		overflows = (a ^ result) & (b ^ result)
		halfCarry = (a ^ b ^ result) & x86HalfCarry
	case asm.Subtract:
		result = a - b
		carries = ^a&b | ^(a^b)&result
		overflows = (a ^ b) & (a ^ result)
		halfCarry = (a ^ b ^ result) & x86HalfCarry
		if !m.abi.x86 { // arm64's carry is "no borrow"
			carries = ^carries
		}
	case asm.And:
		result = a & b
	case asm.Or:
		result = a | b
	case asm.Xor:
		result = a ^ b
	default:
		b &= uint64(max(top, 31))
		if b == 0 {
			return a
		}
		result, carries, overflows = shift(inst.Op, a, b, size)
	}
	if !inst.SetsFlags {
		return result
	}
	signed := signExtend(result, size)
	carry := carries>>top&1 != 0
	overflow := overflows>>top&1 != 0
	if m.abi.x86 {
		m.Regs.Flags = LogicFlagsX86(uint64(signed)) | flag(carry, x86Carry) | flag(overflow, x86Overflow) | halfCarry
	} else {
		m.Regs.Flags = flag(signed < 0, armNegative) | flag(signed == 0, armZero) | flag(carry, armCarry) |
			flag(overflow, armOverflow)
	}
	return result
}

// shift also gives x86_64's flags: the carry is the last bit shifted out.
func shift(op asm.Op, a, count uint64, size uint8) (result, carries, overflows uint64) {
	switch top := 8*size - 1; op {
	case asm.ShiftLeft:
		return a << count, a << (count - 1), a<<count ^ a<<(count-1)
	case asm.ShiftRight:
		return a >> count, a >> (count - 1) << top, a
	default:
		return uint64(signExtend(a, size) >> count), uint64(signExtend(a, size)>>(count-1)) << top, 0
	}
}

func (m *Machine) holds(cond asm.Cond) bool {
	if cond >= asm.Always {
		return true
	}
	f := m.Regs.Flags
	zero := f&armZero != 0
	negative := f&armNegative != 0
	noBorrow := f&armCarry != 0
	overflow := f&armOverflow != 0
	if m.abi.x86 {
		zero = f&x86Zero != 0
		negative = f&x86Negative != 0
		noBorrow = f&x86Carry == 0
		overflow = f&x86Overflow != 0
	}
	var even bool // conditions come in pairs, and the odd one of each is the opposite of the even one
	switch cond &^ 1 {
	case asm.Equal:
		even = zero
	case asm.AboveOrEqual:
		even = noBorrow
	case asm.Negative:
		even = negative
	case asm.Overflow:
		even = overflow
	case asm.Above:
		even = noBorrow && !zero
	case asm.GreaterOrEqual:
		even = negative == overflow
	default:
		even = negative == overflow && !zero
	}
	return even == (cond&1 == 0)
}
