package inspect

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"

	"rtdb/arch/asm"
	"rtdb/inspect/control"
	"rtdb/internal/interp"
	"rtdb/internal/pick"
	"rtdb/internal/rewrite"
	"rtdb/layout"
)

// longestInstruction is x86_64's.
const longestInstruction = 15

// An Instruction is one line of a disassembly.
type Instruction struct {
	control.Place
	Bytes []byte
	// Comment is what follows "; ": a branch's target, an immediate's value.
	Mnemonic, Operands, Comment string
}

// IsInterpreted reports whether the line is a call, or a stop, in a function that runs from its source.
func (in Instruction) IsInterpreted() bool { return in.Bytes == nil }

// ErrInterpreted is Disassemble's answer for a function of the system's that has no instructions.
var ErrInterpreted = errors.New("this function has no machine code")

// Disassemble decodes from start: count instructions if count is positive, else up to end.
// It ends early at unreadable memory and at a function with no instructions. Of the program's own functions, which have
// none, it lists the calls.
func (d *Debugger) Disassemble(start, end uint64, count int) (listing []Instruction, err error) {
	const most = 1 << 20
	wantsMore := func(addr uint64) bool { return len(listing) < count || count <= 0 && addr < end }
	if code := d.codeAt(start); code != nil {
		for _, point := range code.Points() {
			if point.Addr >= start && wantsMore(point.Addr) {
				listing = append(listing, d.instructionsAt(code, point)...)
			}
		}
		return listing, nil
	}
	for addr := start; len(listing) < most && wantsMore(addr); {
		var code []byte
		if fn := d.current().M.FunctionAt(addr); fn != nil && !fn.IsMachineCode() {
			err = ErrInterpreted
		} else {
			code, err = d.ReadMemory(addr, longestInstruction)
		}
		if err != nil {
			return listing, pick.If(listing == nil, err, nil)
		}
		line, place := asm.Disassemble(d.Target().CPU, code, addr), d.PlaceOf(addr)
		listing = append(listing, Instruction{
			Place: place, Bytes: code[:min(line.Len, len(code))], Mnemonic: line.Mnemonic, Operands: line.Operands,
			Comment: cmp.Or(d.targetComment(place, line.Target), line.Comment),
		})
		addr += uint64(line.Len)
	}
	return listing, nil
}

// targetComment is an offset for an address in the same function, and a symbol for any other.
func (d *Debugger) targetComment(from control.Place, target uint64) string {
	switch to := d.PlaceOf(target); {
	case to.Symbol == "":
		return ""
	case to.Symbol == from.Symbol:
		return fmt.Sprintf("<+%d>", to.Offset)
	case to.Offset != 0:
		return fmt.Sprintf("%s + %d", to.Symbol, to.Offset)
	default:
		return to.Symbol
	}
}

// instructionsAt gives a line for a call, or for where the selected frame is between calls, and otherwise none.
func (d *Debugger) instructionsAt(code *interp.Code, point interp.Point) []Instruction {
	switch f := d.SelectedFrame(); {
	case point.Call != nil:
		return []Instruction{d.callInstruction(code, point)}
	case f != nil && f.Address == point.Addr:
		return []Instruction{{Place: f.Place, Mnemonic: "..."}}
	}
	return nil
}

func (d *Debugger) callInstruction(code *interp.Code, point interp.Point) Instruction {
	callee, isARM := point.Callee, d.Target().CPU.ARM
	in := Instruction{Place: d.placeIn(code.Function, point.Addr), Mnemonic: pick.If(isARM, "bl", "callq")}
	if callee == nil {
		isBlock := point.Call.Callee.Info().Type.Kind == layout.KindBlock
		in.Operands, in.Comment = "*", pick.If(isBlock, "through a block", "through a function pointer")
		if isARM {
			in.Mnemonic, in.Operands = "blr", ""
		}
		return in
	}
	in.Operands, in.Comment = fmt.Sprintf("%#x", callee.Addr), callee.Name
	if to := d.placeIn(callee, callee.Addr); callee.Module != code.Function.Module {
		in.Comment = "symbol stub for: " + cmp.Or(point.Call.Runtime, callee.Name)
	} else if to.Line > 0 {
		in.Comment += fmt.Sprintf(" at %s:%d", filepath.Base(to.File), to.Line)
	}
	if point.Call.Message != nil {
		in.Comment += "  " + rewrite.Message(point.Call.Message)
	}
	return in
}
