package machine

import (
	"rtdb/arch"
	"rtdb/heap"
	"rtdb/internal/pick"
	"rtdb/layout"
)

// This file works out where a call's arguments and result go, by Apple's arm64 convention or by System V's. Both cut a
// value into parts of a register's size, and give it either all the registers that it needs or the stack. The answer
// depends only on the types, so a caller makes a Plan once and uses it for every call.

// convention is arch.CPU in the form that a call wants.
type convention struct {
	x86                bool
	sp, fp, lr         *uint64
	argument           [argumentSlots]*uint64
	arguments, results []int
	goParameters       []Parameter
}

// spareRegister takes the return address on x86_64, which has no link register, so that calls need no branch.
const spareRegister = 31

func conventionOf(cpu *arch.CPU, regs *Registers) convention {
	x := &regs.X
	c := convention{x86: !cpu.ARM, sp: &x[cpu.SP], fp: &x[cpu.FP], lr: &x[spareRegister], arguments: cpu.Args,
		results: cpu.Results}
	for i, register := range cpu.Args {
		c.argument[i] = &x[register]
		c.goParameters = append(c.goParameters, Parameter{Register: &x[register], Offset: 8*i - goArgumentsAt, Size: 8})
	}
	if cpu.LR >= 0 {
		c.lr = &x[cpu.LR]
	}
	return c
}

// A Bank is a kind of place for an argument.
type Bank uint8

// The banks.
const (
	InGeneral Bank = iota
	InVector
	OnStack
)

// A Piece is where some bytes of a value go.
type Piece struct {
	Bank Bank
	// At is a register's number, or the distance from the stack pointer at the call.
	At uint64
	// Offset and Size are the bytes' within the value.
	Offset, Size uint64
}

// A Place is where an argument or a result goes.
type Place struct {
	Type *layout.Type
	// Indirect says that the one piece holds the address of the value.
	Indirect bool
	pieces   [4]Piece
	count    int
}

// Pieces is empty for void and for an empty record.
func (p *Place) Pieces() []Piece { return p.pieces[:p.count] }

func (p *Place) add(piece Piece) {
	p.pieces[p.count] = piece
	p.count++
}

// A Plan places a call's arguments and its result. It depends only on the CPU and the types.
type Plan struct {
	Args   []Place
	Result Place
	// StackSize is what the arguments take on the stack, a multiple of 16.
	StackSize uint64
	// Rest is where a further argument would go.
	Rest Cursor
}

// NewPlan places a call. The arguments from index fixed on match an ellipsis.
func NewPlan(cpu *arch.CPU, result *layout.Type, args []*layout.Type, fixed int) *Plan {
	plan := &Plan{Args: make([]Place, len(args)), Result: PlaceResult(cpu, result), Rest: Cursor{CPU: cpu}}
	if plan.Result.Indirect && !cpu.ARM {
		plan.Rest.General++
	}
	for i, t := range args {
		plan.Args[i] = plan.Rest.Next(t, i >= fixed)
	}
	plan.StackSize = heap.RoundUp(plan.Rest.Stack, 16)
	return plan
}

// A Cursor counts the registers and the bytes of stack that earlier arguments took.
type Cursor struct {
	CPU              *arch.CPU
	General, Vectors int
	Stack            uint64
}

// Next places one argument.
func (c *Cursor) Next(t *layout.Type, variadic bool) Place {
	place := Place{Type: t}
	parts, inMemory := classify(c.CPU, t)
	size, align := t.Size, t.Align
	if inMemory && c.CPU.ARM {
		place.Indirect = true
		inMemory = false
		size = 8
		align = 8
		parts = single(InGeneral, 8)
	}
	if !inMemory && parts.count == 0 {
		return place
	}
	mustUseStack := inMemory || variadic && c.CPU.VariadicOnStack
	if !mustUseStack && c.takeRegisters(&place, &parts) {
		return place
	}
	// Apple's arm64 gives a named argument on the stack only its own size, unless it is a record of integers.
	packed := c.CPU.VariadicOnStack && !variadic && (t.Kind != layout.KindRecord || parts.pieces[0].Bank == InVector)
	slot := size
	if !packed {
		slot, align = heap.RoundUp(size, 8), max(align, 8)
	}
	place.add(c.takeStack(size, slot, align))
	return place
}

// nextScalar is Next for a value of up to eight bytes. It is quick for what printf and its kin read on arm64.
func (c *Cursor) nextScalar(t *layout.Type, variadic bool) Piece {
	if variadic && c.CPU.VariadicOnStack {
		return c.takeStack(t.Size, 8, 8)
	}
	return c.Next(t, variadic).pieces[0]
}

func (c *Cursor) takeStack(size, slot, align uint64) Piece {
	at := heap.RoundUp(c.Stack, min(align, 16))
	c.Stack = at + slot
	return Piece{Bank: OnStack, At: at, Size: size}
}

// takeRegisters gives a value all the registers that it needs, or none.
func (c *Cursor) takeRegisters(place, parts *Place) bool {
	general, vectors := c.General, c.Vectors
	for _, part := range parts.Pieces() {
		if part.Bank == InGeneral {
			general++
		} else {
			vectors++
		}
	}
	if general > len(c.CPU.Args) || vectors > c.CPU.FloatArgs {
		if c.CPU.ARM { // there, no later argument takes the registers that are left
			c.General, c.Vectors = min(general, len(c.CPU.Args)), min(vectors, c.CPU.FloatArgs)
		}
		return false
	}
	for _, part := range parts.Pieces() {
		if part.Bank == InGeneral {
			part.At = uint64(c.CPU.Args[c.General])
			c.General++
		} else {
			part.At = uint64(c.Vectors)
			c.Vectors++
		}
		place.add(part)
	}
	return true
}

// PlaceResult places a result. The piece of an indirect one is the register that brings in its address.
func PlaceResult(cpu *arch.CPU, t *layout.Type) Place {
	place := Place{Type: t}
	if isOnlyExtended(t) {
		place.add(Piece{Bank: InVector, At: ST0, Size: t.Size})
		return place
	}
	parts, inMemory := classify(cpu, t)
	if inMemory {
		place.Indirect = true
		place.add(Piece{Bank: InGeneral, At: uint64(cpu.IndirectResult), Size: 8})
		return place
	}
	general, vectors := 0, uint64(0)
	for _, part := range parts.Pieces() {
		if part.Bank == InGeneral {
			part.At = uint64(cpu.Results[general])
			general++
		} else {
			part.At = vectors
			vectors++
		}
		place.add(part)
	}
	return place
}

func isOnlyExtended(t *layout.Type) bool {
	found := false
	if t.Size == 16 {
		visitScalars(t, 0, func(scalar *layout.Type, _, _ uint64) { found = found || scalar.IsExtended() })
	}
	return found
}

func single(bank Bank, size uint64) (parts Place) {
	parts.add(Piece{Bank: bank, Size: size})
	return parts
}

// classify cuts a value into register-sized parts, unless it travels in memory.
func classify(cpu *arch.CPU, t *layout.Type) (parts Place, inMemory bool) {
	switch {
	case t.Size == 0:
		return parts, false
	case t.Size > 32 || t.IsExtended():
		return parts, true
	case t.Kind == layout.KindFloat:
		return single(InVector, t.Size), false
	case t.Size <= 8 && t.Kind != layout.KindRecord:
		return single(InGeneral, t.Size), false
	case cpu.ARM:
		return classifyARM(t)
	}
	return classifyX86(t)
}

func classifyARM(t *layout.Type) (parts Place, inMemory bool) {
	var member uint64
	homogeneous := true
	visitScalars(t, 0, func(scalar *layout.Type, _, _ uint64) {
		homogeneous = homogeneous && scalar.Kind == layout.KindFloat && (member == 0 || member == scalar.Size)
		member = scalar.Size
	})
	bank, unit := InGeneral, uint64(8)
	if homogeneous && member > 0 && t.Size <= 4*member && t.Align <= member {
		bank, unit = InVector, member
	} else if t.Size > 16 {
		return parts, true
	}
	for offset := uint64(0); offset < t.Size; offset += unit {
		parts.add(Piece{Bank: bank, Offset: offset, Size: min(unit, t.Size-offset)})
	}
	return parts, false
}

func classifyX86(t *layout.Type) (parts Place, inMemory bool) {
	if t.Size > 16 {
		return parts, true
	}
	var used, integer [2]bool
	visitScalars(t, 0, func(scalar *layout.Type, offset, bitFieldSpan uint64) {
		size := scalar.Size
		if bitFieldSpan > 0 {
			size = bitFieldSpan
		} else if offset%scalar.Align != 0 || scalar.IsExtended() {
			inMemory = true
		}
		for word := offset / 8; word <= (offset+size-1)/8 && word < 2; word++ {
			used[word] = true
			integer[word] = integer[word] || scalar.Kind != layout.KindFloat
		}
	})
	for word := range uint64(2) {
		if used[word] {
			bank := pick.If(integer[word], InGeneral, InVector)
			parts.add(Piece{Bank: bank, Offset: 8 * word, Size: min(8, t.Size-8*word)})
		}
	}
	return parts, inMemory
}

func visitScalars(t *layout.Type, offset uint64, visit func(scalar *layout.Type, offset, bitFieldSpan uint64)) {
	switch {
	case t.Size == 0:
	case t.Kind == layout.KindRecord:
		for _, field := range t.Record.Fields {
			if !field.BitField {
				visitScalars(field.Type, offset+field.Offset, visit)
			} else if field.Name != "" {
				visit(field.Type, offset+field.Offset, field.Span())
			}
		}
	case t.Kind == layout.KindArray || t.Kind == layout.KindComplex:
		for at := uint64(0); at < t.Size; at += t.Elem.Size {
			visitScalars(t.Elem, offset+at, visit)
		}
	default:
		visit(t, offset, 0)
	}
}
