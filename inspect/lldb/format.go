package lldb

import (
	"strconv"
	"strings"

	"rtdb/inspect"
	"rtdb/inspect/internal/cmdline"
	"rtdb/inspect/value"
)

var formatOptions = optionSet{
	textOption('f', "format", "format", "A format's letter or name, such as x, d, binary or c-string."),
	textOption('G', "gdb-format", "letters", "The letters that may also follow a slash, as in p/x or x/4gx."),
}

var displayOptions = optionSet{
	flagOption('O', "object-description", "Print an object's own description."),
	flagOption('T', "show-types", "Show the type of each member."),
	flagOption('L', "location", "Show the address of each member."),
	flagOption('F', "flat", "Show one line for each scalar, with its whole path."),
	flagOption('R', "raw-output", "Show no summaries."),
	flagOption('A', "show-all-children", "Show every element, however many."),
	countOption('D', "depth", "count", "How many levels to show.").RejectedAs("invalid max depth '%s'"),
	countOption('P', "ptr-depth", "count", "How many pointers to follow.").RejectedAs("invalid pointer depth '%s'"),
	countOption('Z', "element-count", "count", "Show a pointer as an array of this many.").
		RejectedAs("invalid element count '%s'"),
	{Short: 'Y', Long: "no-summary-depth", Kind: cmdline.Optional, Value: "count",
		Help: "Show no summaries for this many levels.", Invalid: "invalid pointer depth '%s'"},
	textOption('d', "dynamic-type", "no-dynamic-values|run-target|no-run-target",
		"Whether an object is shown under its real class."),
}

// gdbFormat is what follows the slash of x/4gx. Parts that were left out are zero.
type gdbFormat struct {
	count, size int
	format      value.Format
}

// parseGDBFormat reads a count, then format and size letters in any order. Of two letters of a kind the last wins.
func parseGDBFormat(text string) (g gdbFormat, err error) {
	const formatLetters, sizeLetters = "oxdutfaicsTA", "bhwg"
	meanings := [...]value.Format{
		value.FormatOctal, value.FormatHex, value.FormatDecimal, value.FormatUnsigned, value.FormatBinary,
		value.FormatFloat,
		value.FormatAddress, value.FormatInstruction, value.FormatChar, value.FormatCString,
		value.FormatOSType, value.FormatHexFloat,
	}
	letters := strings.TrimLeft(text, "0123456789")
	valid := text != ""
	if digits := text[:len(text)-len(letters)]; digits != "" {
		count, err := strconv.ParseUint(digits, 10, 31)
		g.count, valid = int(count), err == nil && count > 0
	}
	for _, letter := range letters {
		if i := strings.IndexRune(formatLetters, letter); i >= 0 {
			g.format = meanings[i]
		} else if i := strings.IndexRune(sizeLetters, letter); i >= 0 {
			g.size = 1 << i
		} else {
			valid = false
		}
	}
	if !valid {
		return g, failf("invalid gdb format string '%s'", text)
	}
	return g, nil
}

// format reads formatOptions for a command that shows whole values.
func (c *call) format() (value.Format, error) {
	if c.Has("gdb-format") {
		switch g, err := parseGDBFormat(c.Text("gdb-format")); {
		case err == nil && g.size != 0:
			return 0, failure("this command doesn't support specifying a byte size")
		case err == nil && g.count != 0:
			return 0, failure("this command doesn't support specifying a count")
		default:
			return g.format, err
		}
	}
	if c.Has("format") {
		return value.ParseFormat(c.Text("format"))
	}
	return inspect.FormatDefault, nil
}
