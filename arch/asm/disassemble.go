package asm

import (
	"encoding/binary"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/arch/arm64/arm64asm"
	"golang.org/x/arch/x86/x86asm"

	"rtdb/arch"
	"rtdb/internal/pick"
)

// golang.org/x/arch decodes the bytes, but spells them as GNU's tools do. Articles show LLDB's spelling, which is
// LLVM's, so this file rewrites mnemonics and operands where the two differ.

// Line is an instruction in LLDB's syntax.
type Line struct {
	Len                int
	Mnemonic, Operands string
	// Comment is what LLDB adds without looking at symbols, such as "=3 ".
	Comment string
	// Target is the address that the instruction branches to or, on x86_64, reads relative to itself; or 0.
	Target uint64
}

// Text lays the line out in LLDB's columns.
func (l Line) Text() string {
	if l.Comment == "" {
		return fmt.Sprintf("%-6s %s", l.Mnemonic, l.Operands)
	}
	return fmt.Sprintf("%-6s %-25s ; %s", l.Mnemonic, l.Operands, l.Comment)
}

// Disassemble spells the instruction at the start of code, whose address is pc. code must not be empty.
func Disassemble(cpu *arch.CPU, code []byte, pc uint64) Line {
	if cpu.ARM && len(code) >= arm64Len {
		return disassembleARM64(code, pc)
	}
	if parsed, ok := parseX86(code); ok && !cpu.ARM {
		return disassembleX86(&parsed, pc)
	}
	return Line{Len: 1, Mnemonic: ".byte", Operands: fmt.Sprintf("0x%02x", code[0]), Comment: "unknown opcode"}
}

func lower(s fmt.Stringer) string   { return strings.ToLower(s.String()) }
func list(operands []string) string { return strings.Join(operands, ", ") }

func disassembleARM64(code []byte, pc uint64) Line {
	word := binary.LittleEndian.Uint32(code)
	if _, line, ok := decodePointerAuth(word); ok {
		return line
	}
	if word>>16 == 0 {
		return Line{Len: arm64Len, Mnemonic: "udf", Operands: fmt.Sprintf("#%#x", word)}
	}
	parsed, err := parseARM64(code)
	if err != nil {
		return Line{Len: arm64Len, Mnemonic: ".long", Operands: fmt.Sprintf("0x%08x", word), Comment: "unknown opcode"}
	}
	line := Line{Len: arm64Len, Mnemonic: lower(parsed.Op)}
	var operands []string
	for i, arg := range parsed.Args {
		if _, conditional := arg.(arm64asm.Cond); conditional && i == 0 {
			line.Mnemonic += "." + line.arm64Operand(parsed, arg, pc)
		} else if arg != nil && (parsed.Op != arm64asm.RET || arg != arm64asm.X30) {
			operands = append(operands, line.arm64Operand(parsed, arg, pc))
		}
	}
	line.Operands = list(operands)
	return line
}

func (l *Line) arm64Operand(parsed arm64asm.Inst, arg arm64asm.Arg, pc uint64) string {
	text := lower(arg)
	o, known := arm64Operand(parsed, arg, pc)
	switch arg := arg.(type) {
	case arm64asm.Cond:
		return strings.NewReplacer("cs", "hs", "cc", "lo").Replace(text)
	case arm64asm.PCRel:
		if parsed.Op == arm64asm.ADRP {
			return strconv.FormatInt(int64(arg)/adrpPage, 10)
		}
		l.Target = o.Value
		return fmt.Sprintf("%#x", o.Value)
	case arm64asm.Imm, arm64asm.Imm64:
		return l.arm64Immediate(parsed, o.Value, text)
	case arm64asm.ImmShift:
		if known && o.Amount == 12 {
			l.Comment = fmt.Sprintf("=%#x ", o.Value<<o.Amount)
		}
	case arm64asm.MemImmediate:
		// arm64asm writes "[x13],#-16".
		if before, after, found := strings.Cut(text, "#"); found {
			digits := strings.TrimRight(after, "]!")
			offset, _ := strconv.ParseInt(digits, 10, 64)
			text = fmt.Sprintf("%s#%#x%s", before, offset, after[len(digits):])
		}
	}
	return strings.ReplaceAll(strings.ReplaceAll(text, ", ", ","), ",", ", ")
}

func (l *Line) arm64Immediate(parsed arm64asm.Inst, value uint64, plain string) string {
	switch parsed.Op {
	case arm64asm.MOV:
		signed := int64(value)
		if first, _ := arm64Register(parsed.Args[0]); first.Size == 4 {
			signed = int64(int32(value))
		}
		l.Comment = fmt.Sprintf("=%d ", signed)
		return fmt.Sprintf("#%#x", signed)
	case arm64asm.MOVI:
		if value == 0 {
			return "#0000000000000000"
		}
		return fmt.Sprintf("#0x%014x", value)
	case arm64asm.TBZ, arm64asm.TBNZ:
		return fmt.Sprintf("#%#x", value)
	}
	return plain
}

func disassembleX86(parsed *x86asm.Inst, pc uint64) Line {
	line := Line{Len: parsed.Len, Mnemonic: x86Mnemonic(parsed)}
	if line.Mnemonic == "" { // GNU's spelling is the nearest for the rest
		mnemonic, operands, _ := strings.Cut(x86asm.GNUSyntax(*parsed, pc, nil), " ")
		line.Mnemonic = mnemonic
		line.Operands = strings.NewReplacer(",%", ", %", ",(", ", (", ",0", ", 0", ",-", ", -").Replace(operands)
		return line
	}
	var operands []string
	for _, arg := range slices.Backward(parsed.Args[:]) {
		if arg != nil && parsed.Op != x86asm.INT {
			operands = append(operands, line.x86Operand(parsed, arg, pc+uint64(parsed.Len)))
		}
	}
	line.Operands = list(operands)
	return line
}

// x86Mnemonic spells the instructions that Decode knows, and returns "" for the others.
func x86Mnemonic(parsed *x86asm.Inst) string {
	inst, ok := lowerX86(parsed, 0)
	name, suffixes := lower(parsed.Op), [...]string{1: "b", 2: "w", 4: "l", 8: "q", 16: ""}
	hasWideImmediate := inst.A.Place == Immediate && inst.Size == 8 && parsed.Opcode>>27 == x86MoveImmediate>>3
	switch {
	case parsed.Op == x86asm.LEAVE:
		return name
	case !ok || inst.Op == Nop && parsed.Args[0] != nil:
		return ""
	case inst.Op == Trap:
		return "int3"
	case inst.Op == Call || inst.Op == Return:
		return name + "q"
	case inst.Op == Jump && inst.A.Place == Immediate:
		return name
	case parsed.Op == x86asm.MOVZX:
		return "movz" + suffixes[inst.A.Size] + suffixes[inst.Size]
	case parsed.Op == x86asm.MOV && hasWideImmediate:
		return "movabsq"
	}
	return name + suffixes[inst.Size]
}

func (l *Line) x86Operand(parsed *x86asm.Inst, arg x86asm.Arg, next uint64) string {
	o, _ := x86Operand(parsed, arg, next)
	indirect := pick.If(parsed.Op == x86asm.JMP || parsed.Op == x86asm.CALL, "*", "")
	switch arg := arg.(type) {
	case x86asm.Rel:
		l.Target = o.Value
		return fmt.Sprintf("%#x", o.Value)
	case x86asm.Imm:
		switch value := int64(arg); {
		case value >= -256 && value <= 255:
		case value == int64(int16(value)):
			l.Comment = fmt.Sprintf("imm = 0x%X ", uint16(value))
		case value == int64(int32(value)):
			l.Comment = fmt.Sprintf("imm = 0x%X ", uint32(value))
		default:
			l.Comment = fmt.Sprintf("imm = 0x%X ", uint64(value))
		}
		return fmt.Sprintf("$%#x", int64(arg))
	case x86asm.Mem:
		if arg.Base == x86asm.RIP {
			l.Target = o.Value
		}
		return indirect + x86Memory(arg)
	}
	return indirect + x86RegisterName(arg.(x86asm.Reg))
}

func x86RegisterName(r x86asm.Reg) string {
	name := lower(r)
	switch {
	case r >= x86asm.SPB && r <= x86asm.DIB:
		name = name[:2] + "l"
	case r >= x86asm.R8L && r <= x86asm.R15L:
		name = strings.TrimSuffix(name, "l") + "d"
	case r >= x86asm.X0 && r <= x86asm.X15:
		name = "xmm" + name[1:]
	}
	return "%" + name
}

func x86Memory(m x86asm.Mem) string {
	var text, registers string
	if m.Base != 0 {
		registers = x86RegisterName(m.Base)
	}
	if m.Index != 0 {
		registers += "," + x86RegisterName(m.Index)
		if m.Scale > 1 {
			registers += "," + strconv.Itoa(int(m.Scale))
		}
	}
	if m.Disp != 0 || registers == "" {
		text = fmt.Sprintf("%#x", displacement(m))
	}
	if registers != "" {
		text += "(" + registers + ")"
	}
	return text
}
