package lldb

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"rtdb/inspect"
	"rtdb/inspect/value"
	"rtdb/layout"
)

// The options of `memory read` depend on each other: a format implies an item's size, and both imply how many items
// there are and how many share a line. So the command first settles them into a dump, and then prints that.

var readOptions = optionSet{
	countOption('s', "size", "bytes", "The size of an item.").RejectedAs("invalid uint64_t string value: '%s'"),
	countOption('c', "count", "count", "How many items to show.").RejectedAs("invalid uint64_t string value: '%s'"),
	countOption('l', "num-per-line", "count", "How many items go on a line.").
		RejectedAs("invalid uint64_t string value: '%s'"),
	textOption('t', "type", "type", "Show the items as values of this type."),
	countOption('E', "offset", "count", "With --type, skip this many items."),
	flagOption('r', "force", "Read more than target.max-memory-read-size."),
	textOption('o', "outfile", "file", "Write to this file."),
	flagOption('b', "binary", "With --outfile, write the bytes themselves."),
	flagOption(0, "append-outfile", "With --outfile, add to the file."),
}

// maxForcedRead bounds what even --force reads, since the bytes are held at once.
const maxForcedRead = 1 << 28

// A dump says how to show memory.
type dump struct {
	format               value.Format
	size, count, perLine int
	as                   *layout.Type
}

func (d dump) length() uint64 { return uint64(d.size) * uint64(d.count) }

func (d dump) isWideText() bool {
	return d.as == nil && d.size > 1 && (d.format == value.FormatChar || d.format == value.FormatPrintableChar)
}

// memoryState lets a read with no address go on from the last, and x/ keep the letters that it is not given.
type memoryState struct {
	next, nextRegion uint64
	last             *dump
	gdb              gdbFormat
}

// defaultDump is LLDB's size, count and items per line for a format.
func defaultDump(f value.Format, size int) dump {
	d := dump{format: f, size: 1, count: 8, perLine: 1}
	switch f {
	case value.FormatBytes, value.FormatBytesWithASCII:
		d.count, d.perLine = 32, 16
	case value.FormatChar, value.FormatPrintableChar, value.FormatCharArray:
		d.count, d.perLine = 64, 32
	case value.FormatCString:
		d.size, d.count = 1024, 1
	case value.FormatPointer:
		return dump{format: f, size: 8, count: 8, perLine: 4} // whatever size was asked for
	case value.FormatAddress, value.FormatComplexFloat, value.FormatComplexInteger:
		d.size = 8
	case value.FormatHex:
		d.size = cmp.Or(size, 4)
		if slices.Contains([]int{1, 2, 4, 8}, d.size) {
			d.perLine = min(8, 16/d.size)
		}
	case value.FormatBinary, value.FormatFloat, value.FormatOctal, value.FormatDecimal, value.FormatEnum,
		value.FormatUnsigned,
		value.FormatUnicode8, value.FormatUnicode16, value.FormatUnicode32, value.FormatHexFloat:
		d.size = 4
	default:
		if f >= value.FormatCharVector && f <= value.FormatUint128Vector {
			d.size, d.count = 128, 4
		}
	}
	d.size = cmp.Or(size, d.size)
	return d
}

// dumpFor reads the options of memory read.
func (s *Session) dumpFor(c *call) (d dump, err error) {
	g := gdbFormat{format: value.FormatBytesWithASCII}
	if c.Has("gdb-format") {
		g, err = s.memory.completeGDB(c.Text("gdb-format"))
		if err != nil {
			return d, err
		}
	}
	if c.Has("format") {
		g.format, err = value.ParseFormat(c.Text("format"))
		if err != nil {
			return d, err
		}
	}
	if c.Has("type") {
		return s.typedDump(c, g)
	}
	d = defaultDump(g.format, c.Int("size", g.size))
	d.count = c.Int("count", cmp.Or(g.count, d.count))
	d.perLine = cmp.Or(c.Int("num-per-line", 0), d.perLine)
	hasCount := g.count != 0 || c.Has("count")
	switch {
	case (d.format == value.FormatBytes || d.format == value.FormatBytesWithASCII) && d.size > 1:
		err = failf("display format (bytes/bytes with ASCII) conflicts with the specified byte size %d\n"+
			"\tconsider using a different display format or don't specify the byte size.", d.size)
	case d.isWideText() && (d.count == 1 || !hasCount): // the size then stands for the count
		d.count, d.size = d.size, 1
	}
	return d, err
}

// completeGDB reads the letters of x/, and takes those that are missing from the last time.
func (m *memoryState) completeGDB(text string) (gdbFormat, error) {
	g, err := parseGDBFormat(text)
	if err != nil {
		return g, err
	}
	m.gdb = gdbFormat{format: cmp.Or(g.format, m.gdb.format, value.FormatHex), size: cmp.Or(g.size, m.gdb.size, 4),
		count: cmp.Or(g.count, 1)}
	filled := m.gdb
	switch filled.format {
	case value.FormatAddress:
		filled.size = g.size
	case value.FormatCString, value.FormatInstruction:
		filled.size = 0
	}
	return filled, nil
}

func (s *Session) typedDump(c *call, g gdbFormat) (dump, error) {
	name := c.Text("type")
	t, err := s.debugger.LookupType(strings.NewReplacer("struct ", "", "union ", "", "enum ", "").Replace(name))
	if err != nil {
		return dump{}, failf("unable to find any types that match the raw type '%s' for full type '%s'",
			strings.TrimRight(name, " *"), name)
	}
	if t.Size == 0 {
		return dump{}, failf("unable to get the byte size of the type '%s'", name)
	}
	if !c.Has("format") && !c.Has("gdb-format") {
		g.format = inspect.FormatDefault
	}
	return dump{format: g.format, size: int(t.Size), count: c.Int("count", max(1, g.count)), as: t}, nil
}

func readMemory(s *Session, c *call) error {
	if len(c.Args) > 2 || len(c.Args) == 0 && s.memory.last == nil {
		err := s.reportError(
			failure("memory read takes a start address expression with an optional end address expression."))
		s.warnf("Expressions should be quoted if they contain spaces or other special characters.")
		return errors.Join(err, errReported)
	}
	d, err := s.dumpFor(c)
	if err != nil {
		return err
	}
	if len(c.Args) == 0 && !c.Any() {
		d = *s.memory.last
	}
	start, err := s.readRange(c, &d)
	if err != nil {
		return err
	}
	limit := s.number("target.max-memory-read-size")
	switch {
	case d.format != value.FormatCString && d.length() > uint64(limit) && !c.Has("force"):
		return errors.Join(failf("Normally, 'memory read' will not read over %d bytes of data.", limit),
			failure("Please use --force to override this restriction just once."),
			failure("or set target.max-memory-read-size if you will often need a larger limit."))
	case d.length() > maxForcedRead:
		return failf("'memory read' cannot read over %d bytes at once.", maxForcedRead)
	}
	s.memory.last, s.repeat = &d, "memory read"
	if c.Has("outfile") {
		return s.dumpToFile(c, start, d)
	}
	return s.dump(c, start, d)
}

// readRange finds where a read starts, and fits its count to an end address.
func (s *Session) readRange(c *call, d *dump) (start uint64, err error) {
	if len(c.Args) == 0 {
		return s.memory.next, nil
	}
	start, err = s.debugger.EvaluateAddress(c.Args[0])
	if err != nil {
		return 0, errors.Join(failure("invalid start address expression."), err)
	}
	if d.as != nil {
		start += uint64(c.Int("offset", 0)) * d.as.Size
	}
	if len(c.Args) == 1 {
		return start, nil
	}
	switch end, err := s.debugger.EvaluateAddress(c.Args[1]); {
	case err != nil:
		return 0, errors.Join(failure("invalid end address expression."), err)
	case end <= start:
		return 0, failf("end address (%#x) must be greater than the start address (%#x).", end, start)
	case c.Has("count") || strings.ContainsAny(c.Text("gdb-format"), "123456789"):
		return 0, failf("specify either the end address (%#x) or the count (--count %d), not both.", end, d.count)
	default:
		d.count = int(min(end-start, 1<<32)) / d.size
	}
	return start, nil
}

func (s *Session) dumpToFile(c *call, start uint64, d dump) (err error) {
	var data []byte
	if c.Has("binary") {
		data, err = s.debugger.ReadMemory(start, d.length())
	} else {
		var text bytes.Buffer
		out := s.out
		s.out = &text
		err = s.dump(c, start, d)
		s.out, data = out, text.Bytes()
	}
	if err == nil {
		err = s.writeHostFile(c.Text("outfile"), data, c.Has("append-outfile"))
	}
	if err == nil && c.Has("binary") {
		s.printf("%d bytes written to '%s'\n", len(data), c.Text("outfile"))
	}
	return err
}

func (s *Session) dump(c *call, start uint64, d dump) error {
	switch {
	case d.isWideText():
		return failf("reading memory as characters of size %d is not supported", d.size)
	case d.as == nil && d.format == value.FormatCString:
		return s.dumpStrings(start, d)
	case d.as == nil && d.format == value.FormatInstruction:
		return s.dumpInstructions(start, d.count)
	}
	data, err := s.debugger.ReadMemory(start, d.length())
	if err != nil {
		return err
	}
	s.memory.next = start + uint64(len(data))
	if d.as != nil {
		err = s.dumpValues(c, start, len(data)/d.size, d)
	} else {
		s.dumpItems(start, data, d)
	}
	if uint64(len(data)) < d.length() {
		s.warnf("Not all bytes (%d/%d) were able to be read from %#x.", len(data), d.length(), start)
	}
	return err
}

func (s *Session) dumpItems(address uint64, data []byte, d dump) {
	for row := range slices.Chunk(data[:len(data)-len(data)%d.size], d.size*d.perLine) {
		var items []string
		for item := range slices.Chunk(row, d.size) {
			items = append(items, s.debugger.FormatItem(item, d.format))
		}
		line := strings.Join(items, d.format.Separator())
		if d.format == value.FormatBytesWithASCII {
			line += strings.Repeat(" ", 3*min(d.perLine-len(row), 64)+2)
			for i := range row {
				line += value.FormatPrintableChar.Item(row[i : i+1])
			}
		}
		s.printRow(address, row, d.format, line)
		address += uint64(len(row))
		if s.interrupted.Load() {
			return
		}
	}
}

func (s *Session) printRow(address uint64, data []byte, format value.Format, text string) {
	s.tell(func(l Listener) { l.Memory(address, data, format, text) })
	s.printf("0x%08x: %s\n", address, text)
}

func (s *Session) dumpValues(c *call, start uint64, count int, d dump) error {
	options := &call{Values: c.Values}
	options.Set("gdb-format", "x") // its count and size are spent, and its format is in d
	p, err := s.newPrinter("memory read", options)
	p.format = d.format
	for i := 0; i < count && err == nil && !s.interrupted.Load(); i++ {
		address := start + uint64(i*d.size)
		name := fmt.Sprintf("%#x", address)
		err = p.print(s.debugger.ValueAt(name, address, d.as), name)
	}
	return err
}

func (s *Session) dumpStrings(address uint64, d dump) error {
	for i := 0; i < d.count && !s.interrupted.Load(); i++ {
		data, err := s.debugger.ReadMemory(address, uint64(d.size))
		if err != nil {
			return failf("failed to read memory from %#x.", address)
		}
		text, _, ended := bytes.Cut(data, []byte{0})
		if !ended && len(text) == d.size {
			text = text[:d.size-1]
		}
		s.printRow(address, text, d.format, d.format.Item(text))
		s.memory.next = address + uint64(len(text))
		if !ended {
			s.warnf("unable to find a NULL terminated string at %#x. Consider increasing the maximum read length.",
				address)
			break
		}
		s.memory.next++
		address = s.memory.next
	}
	return nil
}

func (s *Session) dumpInstructions(start uint64, count int) error {
	instructions, err := s.disassemble(start, 0, count)
	for _, in := range instructions {
		s.printf("%s%#x: %s\n", s.marker(in.Address), in.Address, instructionText(in))
		s.memory.next = in.Address + uint64(len(in.Bytes))
	}
	return err
}
