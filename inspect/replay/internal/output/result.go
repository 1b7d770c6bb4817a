package output

import (
	"strconv"
	"strings"

	"rtdb/inspect/replay/internal/pattern"
)

var (
	// resultName is what follows a result's type. Newer versions of LLDB print none.
	resultName = pattern.Lazy(`^(\$?[\pL\w.>\[\]*-]+) =(?: |$)`)
	fieldRow   = pattern.Lazy(`^([\w\[\]:<>*, ]*?) ?= ?(.*)`)
	inlineItem = pattern.Lazy(`([\w\[\]]+) = ((?:@?"(?:[^"\\]|\\.)*"|[^,"])*)`)
)

// parseResult reads "(type) $N = value", with the fields that follow.
func (out *Output) parseResult(lines []string) bool {
	first := cutRemark(lines[0])
	end := closingParen(first)
	if end < 2 || !strings.HasPrefix(first[end:], ") ") {
		return false
	}
	rest := strings.TrimSpace(first[end+1:])
	if m := resultName().FindStringSubmatch(rest); m != nil {
		if n, err := strconv.Atoi(strings.TrimPrefix(m[1], "$")); err == nil && n >= 0 {
			out.Number = n
		}
		rest = rest[len(m[0]):]
	}
	out.Kind, out.Type = Result, first[1:end]
	r := record{out: out}
	r.field("", rest)
	for i, line := range lines[1:] {
		if len(r.open) == 0 {
			out.moreVariables(lines[1+i:])
			break
		}
		if !r.line(cutRemark(line)) {
			break
		}
	}
	return true
}

// moreVariables adds the variables after the first, as `frame variable` prints them.
func (out *Output) moreVariables(lines []string) {
	for _, line := range lines {
		line = cutRemark(line)
		end := closingParen(line)
		if end < 0 || line[0] != '(' || out.Number >= 0 {
			return
		}
		rest := strings.TrimSpace(line[end+1:])
		if m := resultName().FindStringSubmatch(rest); m != nil && m[1][0] != '$' {
			out.Facts = append(out.Facts, Fact{Name: m[1], Value: ParseValue(rest[len(m[0]):]), Optional: true})
		}
	}
}

func closingParen(s string) int {
	depth := 0
	for i := range len(s) {
		switch s[i] {
		case '(':
			depth++
		case ')':
			depth--
			if depth == 0 {
				return i
			}
		}
	}
	return -1
}

// record reads fields by their braces, since indentation is often lost.
type record struct {
	out  *Output
	open []level
}

type level struct {
	name     string
	optional bool // its fields are behind a pointer
	fact     int  // 1 + the index of the value that stands on its own line, or 0
}

// line reads one line inside braces, and reports whether it belongs there.
func (r *record) line(line string) bool {
	if strings.HasPrefix(line, "}") {
		r.close(line)
		return true
	}
	m := fieldRow().FindStringSubmatch(line)
	if m != nil {
		r.field(strings.TrimSpace(m[1]), m[2])
	}
	return m != nil
}

func (r *record) close(braces string) {
	r.open = r.open[:max(0, len(r.open)-strings.Count(braces, "}"))]
}

// IsWrapper reports whether a child only holds its parent's value, or is a base class.
func IsWrapper(name string) bool {
	return pattern.IsOneOf(name, "Value ptr __a_value _value") || strings.ContainsAny(name, "<:")
}

func (r *record) field(name, text string) {
	var parent level
	if len(r.open) > 0 {
		parent = r.open[len(r.open)-1]
	}
	text, opens := strings.CutSuffix(text, "{")
	value := strings.TrimRight(text, "} ")
	closers := text[len(value):]
	if rest, empty := strings.CutSuffix(value, "{"); empty {
		value, closers = strings.TrimSpace(rest), strings.Replace(closers, "}", "", 1)
	}
	here := level{name: name, optional: parent.optional}
	if IsWrapper(name) {
		here = parent
	}
	switch {
	case value == "":
	case value[0] == '(' && strings.HasSuffix(value, ")") && inlineItem().MatchString(value):
		for _, m := range inlineItem().FindAllStringSubmatch(value[1:len(value)-1], -1) {
			if IsWrapper(m[1]) {
				m[1] = here.name
			}
			r.out.Facts = append(r.out.Facts, Fact{Name: m[1], Value: ParseValue(m[2]), Optional: here.optional})
		}
	case here.fact > 0:
		// An atomic's line has shown the summary, and its Value shows the number too.
		r.out.Facts[here.fact-1].Value = ParseValue(value)
	default:
		r.out.Facts = append(r.out.Facts, Fact{Name: here.name, Value: ParseValue(value), Optional: here.optional})
		here.fact, here.optional = len(r.out.Facts), true
	}
	if opens {
		r.open = append(r.open, here)
	}
	r.close(closers)
}
