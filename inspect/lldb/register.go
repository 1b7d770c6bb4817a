package lldb

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"rtdb/inspect"
	"rtdb/inspect/internal/endian"
	"rtdb/inspect/value"
	"rtdb/layout"
)

var registerCommands = []command{
	{name: "register", help: "Commands for the CPU's registers."},
	{name: "register read", args: "[<register> ...]", needs: needsFrame, run: readRegisters, complete: completeRegister,
		help:    "Show registers, by default the general ones. arg1, arg2 and so on name those that carry arguments.",
		example: "register read x0 x1",
		options: optionSets{formatOptions, {
			flagOption('a', "all", "Show every set."),
			countOption('s', "set", "index", "Show this set."),
		}}},
	{name: "register write", args: "<register> <value>",
		help:  "Change a register. A vector takes its bytes as \"{0x01 0x02 ...}\".",
		needs: needsFrame, run: writeRegister, complete: completeRegister},
}

func completeRegister(s *Session, _ string) (_ int, names []string) {
	for _, r := range s.debugger.Target().CPU.AllRegisters() {
		names = append(names, r.Name)
	}
	return 0, names
}

func readRegisters(s *Session, c *call) error {
	format, err := c.format()
	if err != nil {
		return err
	}
	f := s.debugger.SelectedFrame()
	if len(c.Args) == 0 {
		return s.printRegisterSets(c, f.Registers(), format)
	}
	var failures []error
	for _, name := range c.Args {
		if v, err := f.Register(name); err != nil {
			failures = append(failures, failf("Invalid register name '%s'.", strings.TrimPrefix(name, "$")))
		} else if v.Err() != nil {
			s.printf("%-12s = error: unavailable\n", v.Name)
		} else {
			s.println(s.registerLine(v, format))
		}
	}
	return errors.Join(failures...)
}

func (s *Session) printRegisterSets(c *call, sets []inspect.RegisterSet, format value.Format) error {
	if index := c.Int("set", 0); index >= len(sets) {
		return failf("invalid register set index: %d", index)
	} else if !c.Has("all") {
		sets = sets[index : index+1]
	}
	for _, set := range sets {
		s.println(set.Name + ":")
		unavailable := 0
		for _, v := range set.Registers {
			if v.Err() != nil {
				unavailable++
			} else {
				s.println("  " + s.registerLine(v, format))
			}
		}
		if unavailable > 0 {
			s.printf("%d registers were unavailable.\n", unavailable)
		}
		s.println("")
	}
	return nil
}

func (s *Session) registerLine(v *inspect.Value, format value.Format) string {
	s.tell(func(l Listener) { l.Register(v, format) })
	line := fmt.Sprintf("%8s = %s", v.Name, v.Text(format))
	if v.Type.Size == 8 && v.Type.IsInteger() {
		if note := s.debugger.Note(v.Uint()); note != "" {
			line += "  " + note
		}
	}
	return line
}

func writeRegister(s *Session, c *call) error {
	if len(c.Args) != 2 {
		return failure("register write takes exactly 2 arguments: <reg-name> <value>")
	}
	name, text := strings.TrimPrefix(c.Args[0], "$"), c.Args[1]
	v, err := s.debugger.SelectedFrame().Register(name)
	if err != nil {
		return failf("Register not found for '%s'.", name)
	}
	data, err := registerBytes(v.Type, text)
	if err == nil && s.debugger.Selected() != 0 {
		err = failure("only the registers of frame 0 can be written")
	}
	if err == nil {
		err = s.debugger.WriteRegister(name, data)
	}
	if err != nil {
		return failf("Failed to write register '%s' with value '%s': %v", name, text, err)
	}
	return nil
}

func registerBytes(t *layout.Type, text string) ([]byte, error) {
	if t.Size > 8 {
		return vectorBytes(int(t.Size), text)
	}
	bits, err := strconv.ParseUint(text, 0, 64)
	switch {
	case t.Kind == layout.KindFloat:
		number, err := strconv.ParseFloat(text, 64)
		if err != nil {
			return nil, failf("'%s' is not a valid float string value", text)
		}
		bits = math.Float64bits(number)
		if t.Size == 4 {
			bits = uint64(math.Float32bits(float32(number)))
		}
	case err != nil:
		return nil, failf("'%s' is not a valid unsigned integer string value", text)
	case bits>>(8*t.Size) != 0:
		return nil, failf("value %#x is too large to fit in a %d byte unsigned integer value", bits, t.Size)
	}
	return endian.Bytes(bits, t.Size), nil
}

func vectorBytes(size int, text string) (data []byte, _ error) {
	for field := range strings.FieldsSeq(strings.Trim(text, "{}")) {
		if value, err := strconv.ParseUint(field, 0, 8); err == nil {
			data = append(data, byte(value))
		} else {
			size = -1
		}
	}
	if len(data) != size {
		return nil, failure("unrecognized vector encoding string value.")
	}
	return data, nil
}
