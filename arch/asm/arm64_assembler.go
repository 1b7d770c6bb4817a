package asm

import (
	"encoding/binary"
	"math/bits"
)

// adrpPage is the unit in which adrp counts.
const adrpPage = 4096

// ARM64 assembles arm64 and arm64e. A register is its number, and stands for the whole 64 bits unless a method's name
// says otherwise. The methods are named after the instructions; those ending in Imm take an immediate.
type ARM64 struct{ Code }

// Shifted is an instruction's last register, shifted by some bits.
type Shifted struct {
	Register int
	Shift    Shift
	Amount   uint
}

func (a *ARM64) emit(opcode uint32, d, n, m int) {
	a.bytes = binary.LittleEndian.AppendUint32(a.bytes, opcode|uint32(m<<16|n<<5|d))
}

func (a *ARM64) shifted(opcode uint32, d, n int, m Shifted) {
	a.emit(opcode|uint32(m.Shift)<<22|uint32(m.Amount)<<10, d, n, m.Register)
}

// Add is d = n + m.
func (a *ARM64) Add(d, n int, m Shifted) { a.shifted(0x8b000000, d, n, m) }

// AddLow32 is d = n + (the low half of m) << amount.
func (a *ARM64) AddLow32(d, n, m int, amount uint) { a.emit(0x8b204000|uint32(amount)<<10, d, n, m) }

// And is d = n & m.
func (a *ARM64) And(d, n int, m Shifted) { a.shifted(0x8a000000, d, n, m) }

// And32 is And on the low halves.
func (a *ARM64) And32(d, n, m int) { a.emit(0x0a000000, d, n, m) }

// Eor is d = n ^ m.
func (a *ARM64) Eor(d, n int, m Shifted) { a.shifted(0xca000000, d, n, m) }

// Cmp sets the flags from n - m.
func (a *ARM64) Cmp(n, m int) { a.emit(0xeb000000, zeroOrSP, n, m) }

// Mov is d = m, where neither is sp.
func (a *ARM64) Mov(d, m int) { a.emit(0xaa000000, d, zeroOrSP, m) }

// MovImm is d = value.
func (a *ARM64) MovImm(d int, value uint16) { a.emit(0xd2800000|uint32(value)<<5, d, 0, 0) }

// ZeroDouble clears vector register d.
func (a *ARM64) ZeroDouble(d int) { a.emit(0x2f00e400, d, 0, 0) }

func unsigned12(value uint64) uint32 { return signedBits(int64(value), 13) << 10 }

// AddImm is d = n + value. Either register may be sp.
func (a *ARM64) AddImm(d, n int, value uint64) { a.emit(0x91000000|unsigned12(value), d, n, 0) }

// SubImm is d = n - value. Either register may be sp.
func (a *ARM64) SubImm(d, n int, value uint64) { a.emit(0xd1000000|unsigned12(value), d, n, 0) }

// CmpImm sets the flags from n - value.
func (a *ARM64) CmpImm(n int, value uint64) { a.emit(0xf1000000|unsigned12(value), zeroOrSP, n, 0) }

// bitRun encodes one unbroken run of ones as a logical immediate.
func bitRun(mask uint64) uint32 {
	low, count := bits.TrailingZeros64(mask), bits.OnesCount64(mask)
	if count%64 == 0 || mask>>low != 1<<count-1 {
		panic("asm: a mask is not one run of ones")
	}
	return uint32((64-low)%64<<16 | (count-1)<<10)
}

// AndImm is d = n & mask, for a mask that is one run of ones.
func (a *ARM64) AndImm(d, n int, mask uint64) { a.emit(0x92400000|bitRun(mask), d, n, 0) }

// OrrImm is d = n | mask, for a mask that is one run of ones.
func (a *ARM64) OrrImm(d, n int, mask uint64) { a.emit(0xb2400000|bitRun(mask), d, n, 0) }

// Ubfx is d = the width bits of n from bit low up. With the top bit among them it is lsr.
func (a *ARM64) Ubfx(d, n int, low, width uint) {
	a.emit(0xd3400000|uint32(low<<16|(low+width-1)<<10), d, n, 0)
}

// Asr is d = n >> amount, keeping the sign.
func (a *ARM64) Asr(d, n int, amount uint) { a.emit(0x9340fc00|uint32(amount)<<16, d, n, 0) }

// Csel is d = n if cond holds, else m.
func (a *ARM64) Csel(d, n, m int, cond Cond) { a.emit(0x9a800000|uint32(cond)<<12, d, n, m) }

// Ldr loads d from base + offset.
func (a *ARM64) Ldr(d, base int, offset uint64) { a.emit(0xf9400000|unsigned12(offset/8), d, base, 0) }

// LdrIndexed loads d from base + index * 8.
func (a *ARM64) LdrIndexed(d, base, index int) { a.emit(0xf8607800, d, base, index) }

// Pair is two registers, and the memory that ldp loads them from or stp stores them to.
type Pair struct {
	First, Second, Base int
	Offset              int64
	Writeback           Writeback
	Vectors             bool // whole q registers
}

// Ldp loads a pair.
func (a *ARM64) Ldp(p Pair) { a.pair(1<<22, p) }

// Stp stores a pair.
func (a *ARM64) Stp(p Pair) { a.pair(0, p) }

func (a *ARM64) pair(load uint32, p Pair) {
	opcode, size := uint32(0xa8000000), int64(8)
	if p.Vectors {
		opcode, size = 0xac000000, 16
	}
	mode := [...]uint32{NoWriteback: 2, PreIndex: 3, PostIndex: 1}[p.Writeback]
	a.emit(opcode|mode<<23|load|signedBits(p.Offset/size, 7)<<15|uint32(p.Second)<<10, p.First, p.Base, 0)
}

// Adrp puts the page of addr in d, and returns addr's offset in the page.
func (a *ARM64) Adrp(d int, addr uint64) (offset uint64) {
	pages := signedBits(int64(addr/adrpPage-a.PC()/adrpPage), 21)
	a.emit(0x90000000|pages&3<<29|pages>>2<<5, d, 0, 0)
	return addr % adrpPage
}

func (a *ARM64) branch(opcode uint32, to *Label, shift, width uint) {
	from := a.PC()
	a.emit(opcode, 0, 0, 0)
	a.refer(to, from, func(distance int64) uint32 { return signedBits(distance/arm64Len, width) << shift })
}

// B branches if cond holds.
func (a *ARM64) B(cond Cond, to *Label) {
	if cond == Always {
		a.branch(0x14000000, to, 0, 26)
	} else {
		a.branch(0x54000000|uint32(cond), to, 5, 19)
	}
}

// Bl calls.
func (a *ARM64) Bl(to *Label) { a.branch(0x94000000, to, 0, 26) }

// Cbz branches if r is zero.
func (a *ARM64) Cbz(r int, to *Label) { a.branch(0xb4000000|uint32(r), to, 5, 19) }

// Tbnz branches if a bit in the low half of r is set.
func (a *ARM64) Tbnz(r int, bit uint, to *Label) {
	a.branch(0x37000000|uint32(bit)<<19|uint32(r), to, 5, 14)
}

// Br jumps to the address in r.
func (a *ARM64) Br(r int) { a.emit(0xd61f0000, 0, r, 0) }

// Ret returns.
func (a *ARM64) Ret() { a.emit(0xd65f03c0, 0, 0, 0) }

// Brk traps.
func (a *ARM64) Brk(code uint16) { a.emit(0xd4200000|uint32(code)<<5, 0, 0, 0) }

// Auth assembles the pointer authentication instruction with that mnemonic, such as "brab" or "xpacd".
func (a *ARM64) Auth(mnemonic string, registers ...int) {
	for _, form := range pointerAuth {
		if form.mnemonic == mnemonic {
			word := form.bits
			for i, r := range registers {
				shift, _ := authShift([...]byte{form.value, form.modifier}[i])
				word |= uint32(r) << shift
			}
			a.emit(word, 0, 0, 0)
			return
		}
	}
	panic("asm: no instruction " + mnemonic)
}
