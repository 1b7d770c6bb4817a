// Package output reduces what the author's LLDB printed to facts: named values, in order, without the layout and
// wrappers that differ from one Xcode to the next.
package output

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"rtdb/cause"
	"rtdb/inspect/replay/internal/pattern"
)

// Kind is the shape of an output.
type Kind uint8

// The kinds. Nothing is also for text that is no result, such as the prose after a command.
const (
	Nothing Kind = iota
	Result
	Memory
	Registers
	Frames
	Text // what po prints
	Code // a disassembly
	Error
)

// Output is one command's output.
type Output struct {
	Kind    Kind
	Type    string // of a Result
	Number  int    // N of "$N =", or -1
	Address uint64 // the first of Memory
	Facts   []Fact
	Logs    []string    // the program's own lines, without NSLog's prefix
	Failure cause.Cause // of an Error
	// Status has what a command that steers the program reports, beside any frames.
	Status []Fact
}

// Pointer returns the value of a result, or where a dump starts.
func (out Output) Pointer() uint64 {
	if out.Kind == Result && len(out.Facts) > 0 {
		return out.Facts[0].Number
	}
	return out.Address
}

// Find returns the first fact with a name.
func Find(facts []Fact, name string) (Fact, bool) {
	i := slices.IndexFunc(facts, func(f Fact) bool { return f.Name == name })
	if i < 0 {
		return Fact{}, false
	}
	return facts[i], true
}

// Fact is one value in an output.
type Fact struct {
	// Name is a field's or a register's. It is "" for the whole result, a word of memory, a frame or a line of text.
	Name string
	Value
	// Optional marks what only some versions of LLDB show: the fields behind a pointer.
	Optional bool
	// Offset and Size place a word of Memory, from Address.
	Offset, Size uint64
	// Module is a frame's.
	Module string
}

// IsInLibrary reports whether a frame is in one of the system's modules.
func (f Fact) IsInLibrary() bool { return systemModule().MatchString(f.Module) }

var (
	logPrefix    = pattern.Lazy(`^[^\[\]]*\[\d+:[0-9a-f]+\] ?`)
	memoryRow    = pattern.Lazy(`^0x([0-9a-fA-F]+) ?: *(.*)`)
	codeRow      = pattern.Lazy(`^(?:-> +)?0x[0-9a-f]+ <\+\d+>:|^-> +0x[0-9a-f]+:`)
	frameRow     = pattern.Lazy("frame #\\d+:.*?([^ `]+)`(.*)")
	systemModule = pattern.Lazy(`\.dylib$|^(?:dyld|Core|UIKit|AppKit|Foundation|Graphics|Quartz|FrontBoard|HIToolbox)`)
	register     = pattern.Lazy(`^(\w+) = (0x[0-9a-f]+.*)`)
)

// Parse reads the lines after a command. With text set, the command is one such
// as po, whose output has no shape of its own.
func Parse(lines []string, text bool) Output {
	out := Output{Number: -1}
	var rest []string
	for _, line := range lines {
		line = strings.TrimSpace(line)
		if prefix := logPrefix().FindString(line); prefix != "" {
			out.Logs = append(out.Logs, line[len(prefix):])
		} else if !isNoise(line) {
			rest = append(rest, line)
		}
	}
	out.Status = parseStatus(rest)
	// What the program printed, or a stray remark, may come first.
	for i, line := range rest {
		if out.parse(line, rest[i:], text) {
			break
		}
	}
	return out
}

// isNoise reports whether a line is empty, a cut, or one of the debugger's asides.
func isNoise(line string) bool {
	isCut := strings.Trim(line, ".…[]【】 ") == "" && line != "[" && line != "]"
	return isCut || pattern.StartsWithAny(line, "warning: ", "note: ") ||
		strings.Contains(line, "was compiled with optimization")
}

// parse reads the output that starts at line, and reports whether one does.
func (out *Output) parse(line string, lines []string, text bool) bool {
	switch {
	case strings.HasPrefix(line, "error:"):
		out.Kind, out.Failure = Error, parseFailure(lines[:min(len(lines), 3)])
	case text:
		out.Kind = Text
		for _, line := range lines {
			out.Facts = append(out.Facts, Fact{Value: Value{Text: cutRemark(line)}})
		}
	case line[0] == '(':
		return out.parseResult(lines)
	case codeRow().MatchString(line):
		out.Kind = Code
	case memoryRow().MatchString(line):
		out.parseMemory(lines)
	case frameRow().MatchString(line):
		out.parseFrames(lines)
	case register().MatchString(line):
		out.Kind = Registers
		for _, line := range lines {
			if m := register().FindStringSubmatch(cutRemark(line)); m != nil {
				out.Facts = append(out.Facts, Fact{Name: m[1], Value: ParseValue(m[2])})
			}
		}
	default:
		return false
	}
	return true
}

// parseFrames keeps the name of each function.
func (out *Output) parseFrames(lines []string) {
	out.Kind = Frames
	for _, line := range lines {
		if m := frameRow().FindStringSubmatch(line); m != nil {
			_, inlined, ok := strings.Cut(m[2], "[inlined] ")
			if !ok {
				inlined = m[2]
			}
			out.Facts = append(out.Facts, Fact{Value: Function(inlined), Optional: ok, Module: m[1]})
		}
	}
}

// parseMemory joins the items of a dump into words of up to eight bytes, so that
// a pointer is one fact however it was printed.
func (out *Output) parseMemory(lines []string) {
	out.Kind = Memory
	out.Address, _, _ = cutAddress(lines[0])
	second, _, _ := cutAddress(lines[min(1, len(lines)-1)])
	for _, line := range lines {
		address, row, isRow := cutAddress(line)
		if !isRow {
			return
		}
		offset, items := address-out.Address, memoryItems(row)
		if v := ParseValue(row); items == nil && v.HasNumber && v.Summary == "" && second-out.Address == 4 {
			items = []string{fmt.Sprintf("%08x", uint32(v.Number))} // x/dw prints one to a row
		} else if items == nil {
			out.Facts = append(out.Facts, Fact{Value: v, Offset: offset})
		}
		for _, item := range items {
			size := uint64(len(item)+1) / 2
			n, _ := strconv.ParseUint(item, 16, 64)
			out.addItem(Fact{Value: Word(n), Offset: offset, Size: size})
			offset += size
		}
	}
}

// addItem adds an item to the word that it continues, or else starts a word with it.
func (out *Output) addItem(item Fact) {
	if n := len(out.Facts); n > 0 && item.Offset%8 != 0 {
		if word := &out.Facts[n-1]; word.Offset+word.Size == item.Offset {
			word.Value = Word(word.Number | item.Number<<(8*word.Size))
			word.Size += item.Size
			return
		}
	}
	out.Facts = append(out.Facts, item)
}

// cutAddress parts a row of a dump from its address.
func cutAddress(line string) (address uint64, row string, isRow bool) {
	m := memoryRow().FindStringSubmatch(cutRemark(line))
	if m == nil {
		return 0, "", false
	}
	address, _ = strconv.ParseUint(m[1], 16, 64)
	return address, m[2], true
}

var hexItem = pattern.Lazy(`0x([0-9a-fA-F]{16}|[0-9a-fA-F]{8}|[0-9a-fA-F]{4}|[0-9a-fA-F]{2})\b`)

// memoryItems returns the digits of each item in a row, passing over remarks between them.
func memoryItems(row string) []string {
	var items []string
	if strings.HasPrefix(row, "0x") {
		for _, m := range hexItem().FindAllStringSubmatch(row, -1) {
			items = append(items, m[1])
		}
		return items
	}
	for field := range strings.FieldsSeq(row) {
		if _, err := strconv.ParseUint(field, 16, 8); err != nil || len(field) != 2 || len(items) == 16 {
			break
		}
		items = append(items, field)
	}
	if len(items) < 8 {
		return nil // decimal numbers
	}
	return items
}

// cutRemark drops the author's comment at the end of a line.
func cutRemark(line string) string { return pattern.CutRemark(line, `"`, "//", " #", " <-", "←") }
