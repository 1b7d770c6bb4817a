package lldb

import (
	"errors"
	"strconv"
	"strings"

	"rtdb/inspect"
	"rtdb/inspect/internal/cmdline"
	"rtdb/inspect/internal/endian"
	"rtdb/inspect/value"
	"rtdb/internal/pick"
	"rtdb/machine"
)

func writeMemory(s *Session, c *call) error {
	switch {
	case c.Has("infile") && len(c.Args) != 1:
		return failure("memory write takes only a destination address when writing file contents.")
	case !c.Has("infile") && len(c.Args) < 2:
		return failure("memory write takes a destination address and at least one value.")
	}
	address, err := s.debugger.EvaluateAddress(c.Args[0])
	if err != nil {
		return errors.Join(failure("invalid address expression"), err)
	}
	data, err := s.bytesToWrite(c)
	if err != nil {
		return err
	}
	if s.debugger.WriteMemory(address, data) != nil {
		return failf("Memory write to %#x failed: memory write failed for %#[1]x.", address)
	}
	if c.Has("infile") {
		s.printf("%d bytes were written to %#x\n", len(data), address)
	}
	return nil
}

func (s *Session) bytesToWrite(c *call) (data []byte, err error) {
	if c.Has("infile") {
		data, err = s.readHostFile(c.Text("infile"))
		data = data[min(len(data), c.Int("offset", 0)):]
		return data[:min(len(data), c.Int("size", len(data)))], err
	}
	format, err := c.format()
	if err != nil {
		return nil, err
	}
	size := c.Int("size", pick.If(format == value.FormatPointer, 8, 1))
	for _, text := range c.Args[1:] {
		switch format {
		case value.FormatChar, value.FormatCharArray:
			data = append(data, text...)
		case value.FormatCString:
			data = append(append(data, text...), 0)
		default:
			number, err := parseItem(text, format, size)
			if err != nil {
				return nil, err
			}
			data = append(data, endian.Bytes(number, uint64(size))...)
		}
	}
	return data, nil
}

// parseItem reads one value of memory write, and checks that it fits its size.
func parseItem(text string, format value.Format, size int) (number uint64, err error) {
	if size < 1 || size > 8 {
		return 0, failf("cannot write items of %d bytes; the size must be from 1 to 8.", size)
	}
	var kind string
	switch format {
	case inspect.FormatDefault, value.FormatBytes, value.FormatHex, value.FormatUpperHex, value.FormatPointer:
		kind = "hex string"
		number, err = strconv.ParseUint(strings.TrimPrefix(strings.ToLower(text), "0x"), 16, 64)
	case value.FormatBinary:
		kind = "binary string"
		number, err = strconv.ParseUint(strings.TrimPrefix(text, "0b"), 2, 64)
	case value.FormatOctal:
		kind = "octal string"
		number, err = strconv.ParseUint(text, 8, 64)
	case value.FormatUnsigned:
		kind = "unsigned decimal string"
		number, err = strconv.ParseUint(text, 0, 64)
	case value.FormatDecimal:
		return parseSigned(text, size)
	case value.FormatBoolean:
		truth, ok := cmdline.ParseBool(text)
		if !ok {
			return 0, failf("'%s' is not a valid boolean string value.", text)
		}
		number = machine.Bool(truth)
	default:
		return 0, failure("unsupported format for writing memory")
	}
	switch {
	case err != nil:
		return 0, failf("'%s' is not a valid %s value.", text, kind)
	case number>>(8*size) != 0 && kind == "hex string":
		return 0, failf("Value %#x is too large to fit in a %d byte unsigned integer value.", number, size)
	case number>>(8*size) != 0:
		return 0, failf("Value %s is too large to fit in a %d byte unsigned integer value.", text, size)
	}
	return number, nil
}

func parseSigned(text string, size int) (uint64, error) {
	number, err := strconv.ParseInt(text, 0, 8*size)
	if errors.Is(err, strconv.ErrRange) {
		return 0, failf("Value %s is too large or small to fit in a %d byte signed integer value.", text, size)
	} else if err != nil {
		return 0, failf("'%s' is not a valid signed decimal value.", text)
	}
	return uint64(number), nil
}
