package forwarding

import (
	"fmt"
	"slices"
	"strings"

	"rtdb/arch"
	"rtdb/internal/pick"
	"rtdb/internal/sdk/foundation"
	"rtdb/layout"
	"rtdb/machine"
)

func describeSignature(c *call) {
	s := selfSignature(c)
	cpu := c.Target.CPU
	text := fmt.Sprintf(
		"<NSMethodSignature: %#x>\n    number of arguments = %d\n"+
			"    frame size = %d\n    is special struct return? %s\n",
		s.object, len(s.arguments), s.frameLength(), pick.If(s.isStret, "YES", "NO"))
	text += s.result.describe("return value", framePlace(cpu, &s.plan.Result, true))
	for i, argument := range s.arguments {
		text += argument.describe(fmt.Sprint("argument ", i), framePlace(cpu, &s.plan.Args[i], false))
	}
	foundation.ReturnString(c, text)
}

// describe leaves out the lines about Apple's private descriptors if frame is empty.
func (s slot) describe(title, frame string) string {
	lines := []string{"    " + title + ": -------- -------- -------- --------",
		fmt.Sprintf("type encoding (%c) '%s'", s.code(), s.encoding)}
	if flags, known := s.flags(); known && frame != "" {
		lines = append(lines, "flags {"+flags+"}", "modifiers {}", frame)
	}
	return strings.Join(append(lines, fmt.Sprintf("memory {offset = 0, size = %d}\n", s.Size)), "\n        ")
}

func (s slot) flags() (flags string, known bool) {
	switch code := s.encoding[0]; {
	case strings.HasPrefix(s.encoding, "@?"):
		return "isObject, isBlock", true
	case code == '@':
		return "isObject", true
	case strings.IndexByte("csilq", code) >= 0:
		return "isSigned", true
	case code == 'f' || code == 'd':
		return "isFloat", true
	default:
		return "", strings.IndexByte("v:BCSILQ", code) >= 0
	}
}

// framePlace says where a scalar lies among the saved registers. It is empty where no published output shows that.
func framePlace(cpu *arch.CPU, place *machine.Place, isResult bool) string {
	const armVectors, x86ResultVectors = 80, 16
	var offset, size uint64
	switch pieces := place.Pieces(); {
	case place.Type.Kind == layout.KindVoid:
	case len(pieces) != 1 || pieces[0].Bank == machine.OnStack:
		return ""
	case pieces[0].Bank == machine.InGeneral && isResult:
		size = 8
	case pieces[0].Bank == machine.InGeneral:
		offset, size = 8*uint64(slices.Index(cpu.Args, int(pieces[0].At))), 8
	case cpu.ARM && !isResult:
		offset, size = armVectors+16*pieces[0].At, 16
	case !cpu.ARM && isResult:
		offset, size = x86ResultVectors, 16
	default:
		return ""
	}
	return fmt.Sprintf("frame {offset = %d, offset adjust = 0, size = %d, size adjust = %d}", offset, size,
		int64(place.Type.Size-size))
}
