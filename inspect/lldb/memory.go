package lldb

import (
	"bytes"
	"fmt"
	"math"
	"strings"

	"rtdb/heap"
	"rtdb/inspect"
	"rtdb/inspect/value"
	"rtdb/internal/pick"
)

var memoryCommands = []command{
	{name: "memory", help: "Commands for the program's memory."},
	{name: "memory read", args: "<address> [<end-address>]", run: readMemory, complete: completeExpression,
		help: "Show memory. In x/4gx the count comes first, then a size (b, h, w, g) and a format (x, d, u, o, t, " +
			"f, a, c, s, i). " +
			"With no address, go on from the last read.",
		example: "x/4gx robot", options: optionSets{formatOptions, readOptions, displayOptions}},
	{name: "memory write", args: "<address> <value> ...", needs: needsProcess, run: writeMemory,
		complete: completeExpression,
		help:     "Change memory. Values are hexadecimal bytes unless options say otherwise.",
		example:  "memory write -s 4 -f d &count 1000",
		options: optionSets{formatOptions[:1], readOptions[:1], {
			textOption('i', "infile", "file", "Write this file's bytes."),
			countOption('o', "offset", "bytes", "With --infile, skip this many."),
		}}},
	{name: "memory find", args: "<address> <end-address>", help: "Search memory for text or a value.",
		needs: needsProcess, run: findInMemory,
		complete: completeExpression, options: optionSets{{
			textOption('s', "string", "text", "The text to find."),
			textOption('e', "expression", "expression", "The value whose bytes to find."),
			countOption('c', "count", "count", "How many matches to show."),
			countOption('o', "dump-offset", "bytes", "Show memory from this far past each match."),
		}}},

	{name: "memory region", args: "[<address>]",
		help: "Show the mapping that holds an address. With none, show the next.", needs: needsProcess,
		run: showRegion, complete: completeExpression,
		options: optionSets{{flagOption('a', "all", "Show every mapping.")}}},
}

func findInMemory(s *Session, c *call) error {
	if c.Has("string") == c.Has("expression") {
		return errCombination
	}
	if len(c.Args) != 2 {
		return failure("two addresses needed for memory find")
	}
	low, err := s.debugger.EvaluateAddress(c.Args[0])
	if err != nil {
		return failure("invalid low address")
	}
	high, err := s.debugger.EvaluateAddress(c.Args[1])
	if err != nil {
		return failure("invalid high address")
	}
	if high <= low {
		return failure("starting address must be smaller than ending address")
	}
	needle, err := s.needle(c)
	if err != nil {
		return err
	}
	for i := 0; i < c.Int("count", 1) && !s.interrupted.Load(); i++ {
		found, ok := s.search(low, high, needle)
		if !ok {
			s.println(pick.If(i == 0, "data not found within the range.", "no more matches within the range."))
			break
		}
		s.printf("data found at location: %#x\n", found)
		start := found + uint64(c.Int("dump-offset", 0))
		if data, err := s.debugger.ReadMemory(start, 32); err == nil {
			s.dumpItems(start, data, defaultDump(value.FormatBytesWithASCII, 1))
		}
		low = found + 1
	}
	return nil
}

func (s *Session) needle(c *call) ([]byte, error) {
	if c.Has("string") {
		if c.Text("string") == "" {
			return nil, failure("search string must have non-zero length.")
		}
		return []byte(c.Text("string")), nil
	}
	result, err := s.debugger.Evaluate(c.Text("expression"), inspect.EvalOptions{})
	if err != nil || result.Value == nil || len(result.Value.Bytes()) == 0 {
		return nil, failure("expression evaluation failed. pass a string instead")
	}
	if len(result.Value.Bytes()) > 8 {
		return nil, failure("result size larger than 8 bytes. pass a string instead")
	}
	return result.Value.Bytes(), nil
}

// search finds the first needle in the mapped parts of a range.
func (s *Session) search(low, high uint64, needle []byte) (uint64, bool) {
	const chunk = 1 << 16
	for _, region := range s.debugger.Regions() {
		for at := max(low, region.Start); at < min(high, region.End()) && !s.interrupted.Load(); at += chunk {
			data, err := s.debugger.ReadMemory(at, min(high-at, chunk+uint64(len(needle))-1))
			if err != nil {
				break
			}
			if i := bytes.Index(data, needle); i >= 0 {
				return at + uint64(i), true
			}
		}
	}
	return 0, false
}

func showRegion(s *Session, c *call) (err error) {
	address := s.memory.nextRegion
	switch {
	case len(c.Args) > 1 || len(c.Args) == 1 && c.Has("all"):
		return failure("'memory region' takes one argument or \"--all\" option")
	case c.Has("all"):
		address = 0
	case len(c.Args) == 1:
		address, err = s.debugger.EvaluateAddress(c.Args[0])
		if err != nil {
			return failf("invalid address argument %q: %v", c.Args[0], err)
		}
	}
	for {
		region := s.regionAt(address)
		s.println(strings.TrimSpace(
			fmt.Sprintf("[0x%016x-0x%016x) %s %s", region.Start, region.End(), region.Perm, region.Name)))
		address = region.End()
		if address == math.MaxUint64 || !c.Has("all") {
			s.memory.nextRegion, s.repeat = address, "memory region"
			return nil
		}
	}
}

func pointerText(address uint64) string { return fmt.Sprintf("0x%016x", address) }

// regionAt returns the mapping that holds an address, or the gap between two.
func (s *Session) regionAt(address uint64) heap.Region {
	var gapStart uint64
	for _, region := range s.debugger.Regions() {
		if region.Contains(address) {
			return region
		}
		if region.Start > address {
			return heap.Region{Start: gapStart, Size: region.Start - gapStart}
		}
		gapStart = region.End()
	}
	return heap.Region{Start: gapStart, Size: math.MaxUint64 - gapStart}
}
