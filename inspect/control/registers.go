package control

import (
	"fmt"

	"rtdb/arch"
	"rtdb/inspect/internal/endian"
	"rtdb/machine"
)

// ReadRegister gives a register, moved down to bit 0, as the frame will find it.
func ReadRegister(f *machine.Frame, r arch.Register) (bits machine.Vector, ok bool) {
	m, cpu := f.M, f.M.Target.CPU
	innermost := f == m.Top()
	switch {
	case r.Bank == arch.PC:
		return machine.Vector{f.PC}, true
	case r.Bank == arch.Flags:
		return machine.Vector{m.Regs.Flags}, innermost
	case r.Bank == arch.Vector:
		return m.Regs.V[r.Number], innermost
	case innermost || isPreserved(cpu, r.Number):
		bits[0] = m.Regs.X[r.Number]
	case r.Number == cpu.FP:
		bits[0] = f.FP
	case r.Number == cpu.SP:
		bits[0] = OuterAt(m.Top(), f.Depth+1).CFA()
	case r.Number == cpu.LR:
		bits[0] = f.PC
	default:
		return bits, false
	}
	return machine.Vector{bits[0] >> (8 * r.Offset)}, true
}

// isPreserved reports the callee-saved registers, less those that make the frame.
func isPreserved(cpu *arch.CPU, number int) bool {
	if cpu.ARM {
		return number >= 19 && number <= 28
	}
	return number == arch.RBX || number >= arch.R12
}

// CanWrite refuses what would have no effect: only machine code can be sent elsewhere by its pc.
func (p *Process) CanWrite(r arch.Register, value uint64) error {
	f := p.M.Top()
	canGoThere := value == f.PC || f.Fn.IsMachineCode() && f.Fn.Contains(value)
	if r.Bank == arch.PC && !canGoThere {
		return fmt.Errorf("%s can be moved only within a function that has machine code", r.Name)
	}
	return nil
}

// WriteRegister sets a register of the innermost frame. It belongs inside Perform.
func (p *Process) WriteRegister(r arch.Register, data []byte) {
	merge := func(word *uint64, part []byte, offset int) {
		all := endian.Bytes(*word, 8)
		copy(all[offset:], part)
		*word = endian.Uint(all)
	}
	switch regs := &p.M.Regs; r.Bank {
	case arch.PC:
		p.M.Top().PC = endian.Uint(data)
	case arch.Flags:
		regs.Flags = endian.Uint(data)
	case arch.General:
		merge(&regs.X[r.Number], data, r.Offset)
	case arch.Vector:
		merge(&regs.V[r.Number][0], data, 0)
		merge(&regs.V[r.Number][1], data[min(len(data), 8):], 0)
	}
}
