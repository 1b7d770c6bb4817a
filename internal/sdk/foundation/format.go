package foundation

import (
	"fmt"
	"slices"

	"golang.org/x/text/encoding/charmap"

	"rtdb/internal/sdk/builtin"
	"rtdb/internal/sdk/foundation/unistr"
	"rtdb/internal/sdk/printf"
)

// Formats are filled in by package printf. This file adds what is Foundation's own: the description that %@ stands
// for, and the encoding in which %s is read.

// Describe is an object's description, as Foundation puts it in a message or a collection's own.
func Describe(p *builtin.Process, object uint64) string {
	return GoString(p, description(p, object, implements))
}

// description gives a string. responds is how to learn whether the object has a method.
func description(p *process, object uint64, responds func(*process, uint64, string) bool) uint64 {
	switch k := kindOf(p, object); {
	case k == nothing:
	case k.isString():
		return object
	case k.isNumber(), k.isArray(), k.isDictionary(), responds(p, object, "descriptionWithLocale:"):
		object = p.Send(object, "descriptionWithLocale:", 0)
	default:
		object = p.Send(object, "description")
	}
	if object == 0 {
		return Constant(p, "(null)")
	}
	return object
}

// askForFormat asks what Apple's %@ does. The questions fill the class's cache and reach its resolver.
func askForFormat(p *process, object uint64, selector string) bool {
	if kindOf(p, object) != other || !p.IsKindOf(object, "NSObject") {
		return implements(p, object, selector)
	}
	p.Send(object, "respondsToSelector:", p.Sel("_dynamicContextEvaluation:patternString:"))
	return p.SendBool(object, "respondsToSelector:", p.Sel(selector))
}

// systemEncoded reads each %s in the system's encoding, Mac OS Roman, which garbles UTF-8 as it does on a Mac.
type systemEncoded struct{ printf.Arguments }

func (args systemEncoded) AppendString(dst []byte, addr uint64, unit, limit int) []byte {
	start := len(dst)
	dst = args.Arguments.AppendString(dst, addr, unit, limit)
	if unit == 1 && unistr.FromUTF8(dst[start:]).Wide {
		decoded, _ := charmap.Macintosh.NewDecoder().Bytes(dst[start:]) // every byte has a character
		dst = append(dst[:start], decoded...)
	}
	return dst
}

// Format is -[NSString initWithFormat:arguments:], as Go text.
func Format(p *builtin.Process, format uint64, args printf.Arguments) string {
	f := takeFormatting(p)
	result := string(f.apply(format, args))
	f.putBack()
	return result
}

// A formatting has what it takes to fill in a format. It is reused, so a short result costs no Go allocation.
type formatting struct {
	p      *process
	format string
	args   systemEncoded
	room   [4 * shortText]byte
	// describe is appendDescription, bound once.
	describe func([]byte, uint64) []byte
}

// takeFormatting gives one that nothing else is using: a -description, or another thread, may format too.
func takeFormatting(p *process) *formatting {
	s := stateOf(p)
	f := s.idleFormatting
	s.idleFormatting = nil
	if f == nil {
		f = &formatting{p: p}
		f.describe = f.appendDescription
	}
	return f
}

func (f *formatting) putBack() { stateOf(f.p).idleFormatting = f }

// apply gives bytes that are good until putBack.
func (f *formatting) apply(format uint64, args printf.Arguments) []byte {
	if t := textOf(f.p, format); t.Wide || string(t.Bytes) != f.format {
		f.format = t.String()
	}
	f.args.Arguments = args
	return f.p.AppendFormat(f.room[:0], f.format, &f.args, f.describe)
}

func (f *formatting) appendDescription(dst []byte, object uint64) []byte {
	p := f.p
	s := stringAt(p, description(p, object, askForFormat))
	if s.length > chunkLength {
		// The host holds the text as well as the heap does, so both count against the limit.
		requireRoom(p, 2*(uint64(len(dst))+s.length))
		dst = slices.Grow(dst, int(s.length))
	}
	if s.wide {
		return s.read(p).AppendUTF8(dst)
	}
	for _, chunk := range s.chunks(p) {
		dst = chunk.AppendUTF8(dst)
	}
	return dst
}

// formatArg formats a method's first argument. The caller owns the string.
func formatArg(c *call, args printf.Arguments) uint64 {
	if c.Arg(2) == 0 {
		Raise(c.Process, InvalidArgument, "*** -[NSPlaceholderString initWithFormat:locale:arguments:]: nil argument")
	}
	f := takeFormatting(c.Process)
	result := newString(c.Process, unistr.FromUTF8(f.apply(c.Arg(2), args)))
	f.putBack()
	return result
}

// Log writes a line as NSLog does.
func Log(p *builtin.Process, line string) {
	p.TakeLong()
	if line == "" || line[len(line)-1] != '\n' {
		line += "\n"
	}
	fmt.Fprintf(p.Stderr, "%s %s[%d:%d] %s", p.Now().Format("2006-01-02 15:04:05.000000-0700"), p.Name, p.PID,
		p.ThreadID(), line)
}

// logFormatted is NSLog, which leaves nothing in its caller's pool.
func logFormatted(c *call, args printf.Arguments) {
	if c.Arg(0) != 0 {
		c.WithPool(func() { Log(c.Process, Format(c.Process, c.Arg(0), args)) })
	}
}
