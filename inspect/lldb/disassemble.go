package lldb

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"rtdb/arch/asm"
	"rtdb/inspect"
	"rtdb/inspect/control"
	"rtdb/inspect/value"
)

var disassembleCommands = []command{
	{name: "disassemble", run: disassemble, example: "disassemble -n objc_msgSend",
		help: "Show machine code, by default the selected frame's function. objc_msgSend and its kin have some. " +
			"Of the program's own functions it lists the calls, those that the compiler adds too.",
		options: optionSets{{
			textOption('n', "name", "function", "The function of this name."),
			textOption('a', "address", "address", "The function that holds this address."),
			flagOption('f', "frame", "The selected frame's function."),
			flagOption('l', "line", "The selected frame's line of source."),
			flagOption('p', "pc", "From the current instruction."),
			textOption('s', "start-address", "address", "From this address."),
			textOption('e', "end-address", "address", "With -s, up to this address."),
			countOption('c', "count", "count", "How many instructions to show.").
				RejectedAs(`invalid num of instructions string: "%s"`),
			flagOption('m', "mixed", "Show each line of source before its calls."),
			flagOption('b', "bytes", "Show each instruction's bytes."),
		}}},
}

// maxInstructions bounds a listing, which is held whole so that its columns line up.
const maxInstructions = 1 << 16

type addressRange struct{ start, end uint64 }

func functionRange(p control.Place) addressRange {
	return addressRange{p.Address - p.Offset, p.Address - p.Offset + p.Size}
}

func disassemble(s *Session, c *call) error {
	ranges, err := s.disassemblyRanges(c)
	if err != nil {
		return err
	}
	count := c.Int("count", 0)
	if c.Has("pc") {
		count = cmp.Or(count, 4)
	}
	f := s.debugger.SelectedFrame()
	var failures []error
	for _, r := range ranges {
		instructions, err := s.disassemble(r.start, r.end, count)
		if f != nil && c.Has("line") {
			instructions = slices.DeleteFunc(instructions, func(in inspect.Instruction) bool {
				return in.Line != f.Line
			})
		}
		if err == nil && (len(instructions) == 0 || instructions[0].IsInterpreted()) {
			s.printf("Only calls are listed: rtdb runs %s from its source, so it has no other instructions.\n",
				s.debugger.PlaceOf(r.start).Symbol)
		}
		s.printInstructions(instructions, c)
		failures = append(failures, err)
	}
	return errors.Join(failures...)
}

func (s *Session) disassemblyRanges(c *call) (ranges []addressRange, err error) {
	d := s.debugger
	switch f := d.SelectedFrame(); {
	case c.Has("name"):
		for _, p := range d.Functions(c.Text("name")) {
			ranges = append(ranges, functionRange(p))
		}
		if ranges == nil {
			err = failf("Unable to find symbol with name '%s'.", c.Text("name"))
		}
		return ranges, err
	case c.Has("address"):
		address, err := d.EvaluateAddress(c.Text("address"))
		p := d.PlaceOf(address)
		if err == nil && !p.IsFunction {
			err = failf("Could not find function bounds for address %#x", address)
		}
		return []addressRange{functionRange(p)}, err
	case c.Has("start-address"):
		start, err := d.EvaluateAddress(c.Text("start-address"))
		end := start + 32
		if err == nil && c.Has("end-address") {
			end, err = d.EvaluateAddress(c.Text("end-address"))
			if err == nil && end <= start {
				err = failure("End address before start address.")
			}
		}
		return []addressRange{{start, end}}, err
	case c.Has("end-address"):
		return nil, errCombination
	case f == nil:
		return nil, failure(
			"Cannot disassemble around the current function without a selected frame: no currently running process.")
	case c.Has("pc"):
		return []addressRange{{f.Address, 0}}, nil
	default:
		return []addressRange{functionRange(f.Place)}, nil
	}
}

func (s *Session) disassemble(start, end uint64, count int) ([]inspect.Instruction, error) {
	if count > maxInstructions || count == 0 && end-start > 4*maxInstructions {
		return nil, failf("rtdb disassembles at most %d instructions at once.", maxInstructions)
	}
	instructions, err := s.debugger.Disassemble(start, end, count)
	switch {
	case errors.Is(err, inspect.ErrInterpreted):
		p := s.debugger.PlaceOf(start)
		return nil, failf("%s`%s has no machine code: rtdb simulates it step by step. "+
			"objc_msgSend has some: try 'disassemble -n objc_msgSend'.", p.Module, p.Symbol)
	case err != nil:
		return nil, failf("Failed to disassemble memory at 0x%08x.", start)
	}
	return instructions, nil
}

// marker is the arrow before the current instruction, or as much space.
func (s *Session) marker(address uint64) string {
	if f := s.debugger.SelectedFrame(); f != nil && f.Address == address {
		return s.paint(yellow, "->") + "  "
	}
	return "    "
}

func instructionText(in inspect.Instruction) string {
	return strings.TrimSpace(asm.Line{Mnemonic: in.Mnemonic, Operands: in.Operands, Comment: in.Comment}.Text())
}

// printSourceOf shows the line that an instruction belongs to, as LLDB's mixed listing does.
func (s *Session) printSourceOf(in inspect.Instruction) {
	_, lines, ok := s.debugger.SourceLines(in.File)
	if !ok || in.Line == 0 || in.Line > len(lines) {
		return
	}
	mark := "**"
	if f := s.debugger.SelectedFrame(); f != nil && f.File == in.File && f.Line == in.Line {
		mark = s.paint(yellow, "->")
	}
	s.printf("\n%s %-4d\t%s\n\n", mark, in.Line, lines[in.Line-1])
}

// printInstructions heeds the call's --bytes and --mixed.
func (s *Session) printInstructions(instructions []inspect.Instruction, c *call) {
	labels, encodings := make([]string, len(instructions)), make([]string, len(instructions))
	labelWidth, encodingWidth := 0, 0
	for i, in := range instructions {
		labels[i] = fmt.Sprintf("%#x:", in.Address)
		if in.Symbol != "" {
			labels[i] = fmt.Sprintf("%#x <+%d>:", in.Address, in.Offset)
		}
		withBytes := c.Has("bytes") && !in.IsInterpreted()
		if withBytes && s.debugger.Target().CPU.ARM {
			encodings[i] = value.FormatHex.Item(in.Bytes) + "   "
		} else if withBytes {
			encodings[i] = fmt.Sprintf("% x  ", in.Bytes)
		}
		labelWidth = max(labelWidth, len(labels[i]))
		encodingWidth = max(encodingWidth, len(encodings[i]))
	}
	for i, in := range instructions {
		if in.Symbol != "" && (i == 0 || in.Symbol != instructions[i-1].Symbol) {
			s.printf("%s`%s:\n", in.Module, in.Symbol)
		}
		if c.Has("mixed") && (i == 0 || in.Line != instructions[i-1].Line) {
			s.printSourceOf(in)
		}
		s.printf("%s%-*s %-*s%s\n", s.marker(in.Address), labelWidth, labels[i], encodingWidth, encodings[i],
			instructionText(in))
	}
}
