package libc

import (
	"encoding/binary"
	"math"
	"strings"

	"rtdb/internal/sdk/builtin"
)

// A scanner is one call of scanf or its kin. It takes from the input only what it matches, so the next read
// starts at the first byte that did not.
type scanner struct {
	*call
	args     *builtin.Varargs
	in       *input
	format   string // what is left of it
	start    int    // how much of the input earlier calls took
	assigned int
}

// scan reads by the format that is the i'th argument.
func scan(c *call, args *builtin.Varargs, in *input, i int) {
	s := scanner{call: c, args: args, in: in, format: c.StringArg(i), start: in.taken}
	for s.format != "" {
		if s.directive() {
			continue
		}
		if s.assigned == 0 && in.rest() == "" {
			s.assigned = endOfFile
		}
		break
	}
	c.ReturnInt(s.assigned)
}

func stringInput(c *call) *input { return &input{p: c.Process, line: c.StringArg(0)} }

func (s *scanner) accept(prefix string) (ok bool) {
	s.format, ok = strings.CutPrefix(s.format, prefix)
	return ok
}

func (s *scanner) next() byte {
	first := s.format[0]
	s.format = s.format[1:]
	return first
}

// takeSet reads at most limit bytes that are members or, if negated, that are not.
func (s *scanner) takeSet(limit uint64, members string, negated bool) []byte {
	return s.in.take(limit, func(rest string) (count int) {
		for count < len(rest) && strings.IndexByte(members, rest[count]) >= 0 != negated {
			count++
		}
		return count
	})
}

func (s *scanner) skipSpaces() { s.takeSet(noLimit, spaces, false) }

// directive follows the next part of the format, and reports whether the input matched it.
func (s *scanner) directive() bool {
	first := s.next()
	switch {
	case strings.IndexByte(spaces, first) >= 0:
		s.skipSpaces()
		return true
	case first == '%' && !s.accept("%"):
		return s.conversion()
	case first == '%':
		s.skipSpaces()
	}
	return len(s.takeSet(1, string([]byte{first}), false)) == 1
}

func (s *scanner) conversion() bool {
	assigns := !s.accept("*")
	digits := s.format[:len(s.format)-len(skipDigits(s.format, 10))]
	s.accept(digits)
	width, _, _ := parseInteger(digits, 10, true)
	size := s.lengthModifiers()
	if s.format == "" {
		return false
	}
	verb := s.next()
	if !strings.ContainsRune("c[n", rune(verb)) {
		s.skipSpaces()
	}
	if width == 0 {
		width = noLimit
		if verb == 'c' {
			width = 1
		}
	}
	value := s.convert(verb, width, size)
	if len(value) == 0 {
		return false
	}
	if assigns {
		s.Mem.Write(s.args.Int(), value)
		if verb != 'n' {
			s.assigned++
		}
	}
	return true
}

// lengthModifiers gives the size of the number to store.
func (s *scanner) lengthModifiers() uint64 {
	size := uint64(4)
	for s.format != "" && strings.Contains("hlqjzt", s.format[:1]) {
		if s.next() == 'h' {
			size = max(size/2, 1)
		} else {
			size = 8
		}
	}
	return size
}

// convert reads a field and gives the bytes to store, or none if the field does not match.
func (s *scanner) convert(verb byte, width, size uint64) []byte {
	switch {
	case strings.ContainsRune("cs[", rune(verb)) && size == 8:
		s.NotSimulated("rtdb's scanf reads no wide characters")
	case verb == 'c':
		return s.in.take(width, everything)
	case verb == 's':
		return terminated(s.takeSet(width, spaces, true))
	case verb == '[':
		negated := s.accept("^")
		return terminated(s.takeSet(width, s.setMembers(), negated))
	case verb == 'n':
		return littleEndian(uint64(s.in.taken-s.start), size)
	case verb == 'p':
		size = 8
	}
	field := s.in.rest()
	bits, used := s.parseNumber(verb, field[:min(uint64(len(field)), width)], size)
	if used == 0 {
		return nil
	}
	s.in.skip(used)
	return littleEndian(bits, size)
}

func terminated(text []byte) []byte {
	if len(text) == 0 {
		return nil
	}
	return append(text, 0)
}

func littleEndian(bits, size uint64) []byte {
	return binary.LittleEndian.AppendUint64(nil, bits)[:size]
}

func (s *scanner) parseNumber(verb byte, field string, size uint64) (bits uint64, used int) {
	switch verb {
	case 'd', 'u':
		bits, used, _ = parseInteger(field, 10, verb == 'd')
	case 'i':
		bits, used, _ = parseInteger(field, 0, true)
	case 'o':
		bits, used, _ = parseInteger(field, 8, false)
	case 'x', 'X', 'p':
		bits, used, _ = parseInteger(field, 16, false)
	case 'f', 'e', 'g', 'a', 'F', 'E', 'G', 'A':
		x, used, _ := parseFloat(field, int(8*size))
		if size < 8 {
			return uint64(math.Float32bits(float32(x))), used
		}
		return math.Float64bits(x), used
	default:
		s.NotSimulated("rtdb's scanf has no %" + string(verb))
	}
	return bits, used
}

// setMembers reads what follows %[ or %[^ in the format.
func (s *scanner) setMembers() string {
	var members []byte
	for i := 0; i < len(s.format); i++ {
		switch b := s.format[i]; {
		case b == ']' && i > 0:
			s.format = s.format[i+1:]
			return string(members)
		case b == '-' && i > 0 && i+1 < len(s.format) && s.format[i+1] != ']':
			for between := s.format[i-1]; between < s.format[i+1]; between++ {
				members = append(members, between)
			}
		default:
			members = append(members, b)
		}
	}
	return ""
}
