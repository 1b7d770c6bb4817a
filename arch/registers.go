package arch

import (
	"slices"
	"strconv"
	"strings"
	"sync"

	"rtdb/internal/pick"
)

// CPU is an instruction set with its calling convention. A general register's number indexes one [32]uint64, and is
// the number that instructions encode. Vector registers are numbered likewise.
type CPU struct {
	ARM bool // arm64 or arm64e; otherwise x86_64

	Args    []int // the integer argument registers, in order
	Results []int // the integer result registers
	// Floating-point arguments and results use this many vector registers, from number 0.
	FloatArgs, FloatResults int
	// IndirectResult holds the address for a result in memory. On x86_64 it is Args[0], and the arguments move up.
	IndirectResult int
	// VariadicOnStack says that every variadic argument goes on the stack in 8-byte slots, and that named stack
	// arguments are packed to their own alignment.
	VariadicOnStack bool

	SP, FP int
	LR     int // -1 where a call pushes its return address

	General int // how many general registers there are
	Vectors int
}

// The numbers of arm64's named registers. Register xN is number N.
const (
	FP = 29
	LR = 30
	SP = 31
)

// The numbers of x86_64's registers.
const (
	RAX = iota
	RCX
	RDX
	RBX
	RSP
	RBP
	RSI
	RDI
	R8
	R9
	R10
	R11
	R12
	R13
	R14
	R15
)

var (
	arm64CPU = CPU{
		ARM: true, Args: []int{0, 1, 2, 3, 4, 5, 6, 7}, Results: []int{0, 1}, FloatArgs: 8, FloatResults: 4,
		IndirectResult: 8, VariadicOnStack: true, SP: SP, FP: FP, LR: LR, General: 32, Vectors: 32,
	}
	x86CPU = CPU{
		Args: []int{RDI, RSI, RDX, RCX, R8, R9}, Results: []int{RAX, RDX}, FloatArgs: 8, FloatResults: 2,
		IndirectResult: RDI, SP: RSP, FP: RBP, LR: -1, General: 16, Vectors: 16,
	}
)

// Bank says where a register lives.
type Bank uint8

// The banks. The program counter and the flags are one register each.
const (
	General Bank = iota
	Vector
	PC
	Flags
)

// Register is a whole register or a named part of one.
type Register struct {
	Name   string // the name that LLDB prints
	Bank   Bank
	Number int
	Size   int // in bytes
	Offset int // of its lowest byte: 1 for ah, bh, ch and dh
}

// Name returns the name of a whole general register.
func (c *CPU) Name(number int) string {
	switch {
	case !c.ARM:
		return x86Name(number, 8)
	case number >= FP:
		return [...]string{"fp", "lr", "sp"}[number-FP]
	}
	return "x" + strconv.Itoa(number)
}

func x86Name(number, size int) string {
	if number >= R8 {
		return "r" + strconv.Itoa(number) + [...]string{1: "l", 2: "w", 4: "d", 8: ""}[size]
	}
	stem := [...]string{"ax", "cx", "dx", "bx", "sp", "bp", "si", "di"}[number]
	if size == 1 {
		return strings.TrimSuffix(stem, "x") + "l"
	}
	return [...]string{2: "", 4: "e", 8: "r"}[size] + stem
}

// Registers lists the general registers, the program counter and the flags, in the order of `register read`.
func (c *CPU) Registers() []Register {
	var all []Register
	if c.ARM {
		for n := range c.General {
			all = append(all, Register{Name: c.Name(n), Number: n, Size: 8})
		}
		return append(all, Register{Name: "pc", Bank: PC, Size: 8}, Register{Name: "cpsr", Bank: Flags, Size: 4})
	}
	for _, n := range [...]int{RAX, RBX, RCX, RDX, RDI, RSI, RBP, RSP, R8, R9, R10, R11, R12, R13, R14, R15} {
		all = append(all, Register{Name: c.Name(n), Number: n, Size: 8})
	}
	return append(all, Register{Name: "rip", Bank: PC, Size: 8}, Register{Name: "rflags", Bank: Flags, Size: 8})
}

// AllRegisters lists Registers, then their named parts, then the vector registers and their parts.
func (c *CPU) AllRegisters() []Register {
	all := c.Registers()
	series := func(prefix string, bank Bank, count, size int) {
		for n := range count {
			all = append(all, Register{Name: prefix + strconv.Itoa(n), Bank: bank, Number: n, Size: size})
		}
	}
	if c.ARM {
		series("w", General, FP, 4)
		series("v", Vector, c.Vectors, 16)
		series("s", Vector, c.Vectors, 4)
		series("d", Vector, c.Vectors, 8)
		return all
	}
	for _, size := range [...]int{4, 2, 1} {
		for _, whole := range all[:c.General] {
			all = append(all, Register{Name: x86Name(whole.Number, size), Number: whole.Number, Size: size})
		}
	}
	for n, name := range [...]string{"ah", "ch", "dh", "bh"} {
		all = append(all, Register{Name: name, Number: n, Size: 1, Offset: 1})
	}
	series("xmm", Vector, c.Vectors, 16)
	return all
}

// An expression asks about a register several times, so the lists are kept.
var (
	arm64Registers = sync.OnceValue(arm64CPU.AllRegisters)
	x86Registers   = sync.OnceValue(x86CPU.AllRegisters)
)

// Lookup finds a register by its name, without a $, or by one of LLDB's aliases: arg1, pc, sp, fp, ra, flags, x29...
func (c *CPU) Lookup(name string) (Register, bool) {
	name = c.resolveAlias(name)
	all := pick.If(c.ARM, arm64Registers, x86Registers)()
	if i := slices.IndexFunc(all, func(r Register) bool { return r.Name == name }); i >= 0 {
		return all[i], true
	}
	return Register{}, false
}

func (c *CPU) resolveAlias(name string) string {
	isArgument := len(name) == 4 && name[:3] == "arg" && name[3] >= '1' && int(name[3]-'1') < len(c.Args)
	switch {
	case isArgument:
		return c.Name(c.Args[name[3]-'1'])
	case name == "pc":
		return pick.If(c.ARM, "pc", "rip")
	case name == "flags":
		return pick.If(c.ARM, "cpsr", "rflags")
	case name == "sp":
		return c.Name(c.SP)
	case name == "fp", c.ARM && name == "x29":
		return c.Name(c.FP)
	case c.ARM && (name == "ra" || name == "x30"):
		return "lr"
	}
	return name
}
