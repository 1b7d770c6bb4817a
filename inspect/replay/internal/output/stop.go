package output

import "rtdb/inspect/replay/internal/pattern"

// The names of the facts of a Status.
const (
	ExitStatus = "exit status"
	StopReason = "stop reason"
	Place      = "place" // of a new breakpoint
)

// statusLines find what the commands that steer a program report. Line numbers, addresses, and the numbers of
// processes and breakpoints are left out, since they are each side's own.
var statusLines = []struct {
	name    string
	pattern pattern.Pattern
}{
	{ExitStatus, pattern.Lazy(`^Process \d+ exited with status = (-?\d+)`)},
	{StopReason, pattern.Lazy(`^\*? ?thread #.*stop reason = (signal \w+|[A-Za-z_]+)`)},
	{Place, pattern.Lazy("^Breakpoint \\d+: (?:where = [^`]*`(.*)|(no) locations|\\d+ (locations))")},
}

// parseStatus returns what the lines say of a breakpoint, a stop or an exit.
func parseStatus(lines []string) (facts []Fact) {
	for _, line := range lines {
		for _, s := range statusLines {
			m := s.pattern().FindStringSubmatch(line)
			if m == nil {
				continue
			}
			v := Value{Text: m[1], Summary: m[1]}
			if s.name == Place {
				v = PlaceOf(m[1], m[2] != "")
			}
			facts = append(facts, Fact{Name: s.name, Value: v})
		}
	}
	return facts
}

// Nowhere is the Place of a breakpoint that has no location. The Summary of one with several is "".
const Nowhere = "no locations"

// PlaceOf is the Place of a breakpoint: its function, if it has one location.
func PlaceOf(where string, isPending bool) Value {
	switch {
	case isPending:
		return Value{Text: Nowhere, Summary: Nowhere}
	case where == "":
		return Value{Text: "several locations"}
	}
	return Function(where)
}
