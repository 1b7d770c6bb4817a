package machine

import (
	"fmt"
	"strings"

	"rtdb/arch/asm"
)

// A small CPU runs the only machine code there is: the messengers. Package asm decodes both instruction sets to the
// same few operations, so one loop serves both. Whatever it does not know is an error that names the instruction.

// cpu remembers which functions hold decoded instructions. Every cache miss runs on the CPU, and decoding costs
// a hundred times what running does.
type cpu struct{ decoded []*Function }

func (c *cpu) forgetInstructions() {
	for _, fn := range c.decoded {
		fn.instructions = nil
	}
	c.decoded = nil
}

// execute runs machine code from f.PC, whose Entry event has been delivered; on x86_64 the return
// address is already pushed. It returns the target of a jump out of the function, or 0 for a return.
func (m *Machine) execute(f *Frame) (jump uint64) {
	for {
		inst := m.fetch(f.Fn, f.PC)
		next := f.PC + uint64(inst.Len)
		switch inst.Op {
		case asm.Jump, asm.JumpZero:
			if m.takes(inst) {
				next = m.destination(inst)
			}
		case asm.Call:
			to := m.destination(inst)
			f.PC, f.FP = next, *m.abi.fp
			m.Call(to)
			continue // the Return event stands for the next instruction's
		case asm.Return:
			m.checkReturn(f, inst)
			return 0
		default:
			m.compute(inst)
		}
		if next == 0 {
			m.entryAt(next) // faults, where the caller would take 0 for a return
		}
		if !f.Fn.Contains(next) {
			return next
		}
		m.reachInstruction(f, next)
	}
}

func (m *Machine) fetch(fn *Function, pc uint64) *asm.Inst {
	if at := pc - fn.Addr; at < uint64(len(fn.instructions)) && fn.instructions[at] != nil {
		return fn.instructions[at]
	}
	return m.decode(fn, pc)
}

func (m *Machine) decode(fn *Function, pc uint64) *asm.Inst {
	if !fn.Contains(pc) {
		m.NotSimulated("moving the program counter out of " + fn.Name)
	}
	var buffer [asm.MaxLen]byte
	n, _ := m.Mem.Peek(pc, buffer[:]) // the function's own first byte is mapped, and a short instruction needs no more
	inst, ok := asm.Decode(m.Target.CPU, buffer[:n], pc)
	if !ok {
		m.refuseInstruction(asm.Disassemble(m.Target.CPU, buffer[:n], pc), pc)
	}
	if fn.instructions == nil {
		fn.instructions = make([]*asm.Inst, fn.Size)
		m.cpu.decoded = append(m.cpu.decoded, fn)
	}
	fn.instructions[pc-fn.Addr] = &inst
	return &inst
}

func (m *Machine) refuseInstruction(line asm.Line, pc uint64) {
	text := strings.TrimSpace(line.Mnemonic + " " + line.Operands)
	if line.Mnemonic == "udf" || line.Mnemonic == "ud2" {
		m.Fail(Stop{Reason: BadInstruction, Note: fmt.Sprintf("%s at %#x is an undefined instruction", text, pc)})
	}
	m.NotSimulated(fmt.Sprintf("rtdb's CPU does not know the instruction at %#x: %s", pc, text))
}

func (m *Machine) takes(inst *asm.Inst) bool {
	if inst.Op == asm.JumpZero {
		return (m.read(&inst.B)&inst.Mask == 0) == (inst.Cond == asm.Equal)
	}
	return m.holds(inst.Cond)
}

func (m *Machine) destination(inst *asm.Inst) uint64 {
	if inst.Authenticates {
		return m.Authenticate(m.read(&inst.A), Key(inst.Key), m.read(&inst.B))
	}
	return m.read(&inst.A)
}

// checkReturn refuses a return to anywhere but the caller, which is Go or interpreted code and cannot be entered
// midway.
func (m *Machine) checkReturn(f *Frame, inst *asm.Inst) {
	to := m.destination(inst)
	if m.abi.x86 {
		to = m.Mem.U64(m.SP())
	}
	if to != f.Caller.PC {
		m.NotSimulated(fmt.Sprintf("a return from %s to %#x, which is not where it was called from", f.Fn.Name, to))
	}
}

// compute runs an instruction that does not branch.
func (m *Machine) compute(inst *asm.Inst) {
	switch inst.Op {
	case asm.Nop:
	case asm.Move:
		m.store(&inst.Dst, 0, m.load(&inst.A, 0))
		m.writeBack(&inst.Dst)
		m.writeBack(&inst.A)
	case asm.LoadPair:
		m.loadPair(inst)
	case asm.StorePair:
		m.store(&inst.Dst, 0, m.load(&inst.A, 0))
		m.store(&inst.Dst, uint64(inst.Size), m.load(&inst.B, 0))
		m.writeBack(&inst.Dst)
	case asm.Address:
		m.write(&inst.Dst, m.address(&inst.A))
	case asm.Insert:
		m.write(&inst.Dst, m.read(&inst.Dst)&^(0xffff<<inst.A.Amount)|m.read(&inst.A))
	case asm.Select:
		chosen := &inst.B
		if m.holds(inst.Cond) {
			chosen = &inst.A
		}
		m.write(&inst.Dst, m.read(chosen))
	case asm.Push:
		m.Mem.SetU64(m.SP()-8, m.read(&inst.A))
		m.setSP(m.SP() - 8)
	case asm.Pop:
		value := m.Mem.U64(m.SP())
		m.setSP(m.SP() + 8)
		m.write(&inst.Dst, value)
	case asm.Sign:
		m.write(&inst.Dst, m.Sign(m.read(&inst.A), Key(inst.Key), m.read(&inst.B)))
	case asm.Check:
		m.write(&inst.Dst, m.Authenticate(m.read(&inst.A), Key(inst.Key), m.read(&inst.B)))
	case asm.Strip:
		m.write(&inst.Dst, m.Strip(m.read(&inst.A), Key(inst.Key)))
	case asm.PushZero:
		m.Regs.V[ST0+1], m.Regs.V[ST0] = m.Regs.V[ST0], Vector{}
	case asm.Trap:
		m.Fail(Stop{Reason: Trapped, Addr: m.top.PC})
	default:
		m.write(&inst.Dst, m.arithmetic(inst))
	}
}
