package dap

import (
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"sort"
	"strings"

	protocol "github.com/google/go-dap"

	"rtdb/inspect"
)

// What one response holds at most. The protocol lets readMemory return less than was asked for.
const (
	maxRead         = 1 << 20
	maxInstructions = 10000
)

// slotSize is the size of a row of the disassembly where there is no instruction.
const slotSize = 4

func (s *server) readMemory(a protocol.ReadMemoryArguments) (responseBody, error) {
	addr, err := parseReference(a.MemoryReference, a.Offset)
	if err != nil || a.Count < 0 {
		return nil, cmp.Or(err, errors.New("the count is negative"))
	}
	count := min(a.Count, maxRead)
	data, _ := s.d.ReadMemory(addr, uint64(count)) // the response says what was unreadable
	return protocol.ReadMemoryResponseBody{
		Address: memoryReference(addr), Data: base64.StdEncoding.EncodeToString(data),
		UnreadableBytes: count - len(data),
	}, nil
}

func (s *server) writeMemory(a protocol.WriteMemoryArguments) (responseBody, error) {
	addr, err := parseReference(a.MemoryReference, a.Offset)
	if err != nil {
		return nil, err
	}
	data, err := base64.StdEncoding.DecodeString(a.Data)
	if err != nil {
		return nil, err
	}
	if err := s.d.WriteMemory(addr, data); err != nil {
		return nil, err
	}
	s.invalidate()
	return protocol.WriteMemoryResponseBody{BytesWritten: len(data)}, nil
}

// invalidate tells a client that can hear it to fetch variables again.
func (s *server) invalidate() {
	if s.client.invalidates {
		s.laterEvent("invalidated", protocol.InvalidatedEventBody{Areas: []protocol.InvalidatedAreas{"variables"}})
	}
}

// disassemble returns exactly as many rows as were asked for, as the protocol demands. Those
// outside the function at the reference, and those of a function with no instructions, are fillers.
func (s *server) disassemble(a protocol.DisassembleArguments) (responseBody, error) {
	addr, err := parseReference(a.MemoryReference, a.Offset)
	if err != nil {
		return nil, err
	}
	if a.InstructionCount < 0 || a.InstructionCount > maxInstructions {
		return nil, fmt.Errorf("the instruction count must be from 0 to %d", maxInstructions)
	}
	start := addr
	end := addr
	anchor := 0
	place := s.d.PlaceOf(addr)
	code, err := s.d.Disassemble(addr-place.Offset, addr-place.Offset+place.Size, 0)
	if err == nil && len(code) > 0 {
		start, end = code[0].Address, code[0].Address+place.Size
		anchor = sort.Search(len(code), func(i int) bool {
			return addr < code[i].Address+max(uint64(len(code[i].Bytes)), 1)
		})
	}
	rows := make([]protocol.DisassembledInstruction, a.InstructionCount)
	for n := range rows {
		switch i := anchor + a.InstructionOffset + n; {
		case i < 0:
			rows[n] = s.filler(start + uint64(i*slotSize))
		case i >= len(code):
			rows[n] = s.filler(end + uint64((i-len(code))*slotSize))
		default:
			rows[n] = s.instructionRow(code[i])
		}
	}
	return protocol.DisassembleResponseBody{Instructions: rows}, nil
}

func (s *server) instructionRow(in inspect.Instruction) protocol.DisassembledInstruction {
	text := strings.TrimSpace(fmt.Sprintf("%-6s %s", in.Mnemonic, in.Operands))
	if in.Comment != "" {
		text += " ; " + in.Comment
	}
	row := protocol.DisassembledInstruction{
		Address: memoryReference(in.Address), InstructionBytes: fmt.Sprintf("% x", in.Bytes), Instruction: text,
		Symbol: in.Symbol,
	}
	if in.Line > 0 {
		row.Location, row.Line = s.client.source(in.File), s.client.line(in.Line)
	}
	return row
}

func (s *server) filler(addr uint64) protocol.DisassembledInstruction {
	row := protocol.DisassembledInstruction{Address: memoryReference(addr), Instruction: "??"}
	if place := s.d.PlaceOf(addr); place.Line > 0 {
		row.Instruction, row.Symbol = "(only calls are listed)", place.Symbol
		row.Location, row.Line = s.client.source(place.File), s.client.line(place.Line)
	}
	return row
}
