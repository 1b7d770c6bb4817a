package view

import (
	"encoding/json"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"rtdb/inspect"
	"rtdb/inspect/view/report"
	"rtdb/machine"
	"rtdb/runtime"
)

// The runtime tells when a send starts and what its slow path finds, but not when it returns. So the tracer takes a
// send to be under way for as long as its sender's frame stays at the call, and gets the nesting from that.

// A Tracer writes a line for each message that the program sends, indented under the send that led to it.
type Tracer struct {
	// Format is text unless it is set to Markdown or JSON.
	Format report.Format

	out     io.Writer
	pattern *regexp.Regexp
	rt      *runtime.Reader
	active  []tracedSend
	// held is a miss, which waits to say what the slow path found.
	held *traceLine
}

// A traceLine is what is written of a send. A miss has a second one if other sends came before its answer.
type traceLine struct {
	Depth    int    `json:"depth"`
	Send     string `json:"send"`
	Receiver string `json:"receiver"`
	// Cache is "hit", "miss" or, on a second line, "".
	Cache     string `json:"cache,omitempty"`
	Outcome   string `json:"outcome,omitempty"`
	Forwarded bool   `json:"forwarded"`
}

// A tracedSend lasts while its sender's frame stays at the call.
type tracedSend struct {
	traceLine
	sender              *machine.Frame
	senderDepth         int
	born, pc            uint64
	class, sel          uint64
	isShown, isSearched bool
	wasResolved         bool
}

// Trace reports sends from now on, in later launches too, until the debugger's Observe is called again. With a pattern,
// it reports those whose "-[Class selector]" contains that; a * in it stands for any text.
func Trace(d *inspect.Debugger, out io.Writer, pattern string) (*Tracer, error) {
	compiled, err := regexp.Compile(strings.ReplaceAll(regexp.QuoteMeta(pattern), `\*`, ".*"))
	if err != nil {
		return nil, err
	}
	t := &Tracer{out: out, pattern: compiled}
	d.Observe(t.hear)
	return t, nil
}

// Flush writes the line of a send that is still in the slow path.
func (t *Tracer) Flush() {
	if t.held != nil {
		_, _ = io.WriteString(t.out, t.held.render(t.Format)+"\n") // a trace has nowhere to report a failure
		t.held = nil
	}
}

func (l *traceLine) render(format report.Format) string {
	const deepest = 24
	if format == report.JSON {
		data, _ := json.Marshal(l) // it has only strings, numbers and flags
		return string(data)
	}
	indent, result := strings.Repeat("  ", min(l.Depth, deepest)), l.Cache
	if l.Cache == "" {
		result = "... " + l.Outcome
	} else if l.Outcome != "" {
		result += ", " + l.Outcome
	}
	text := report.Printable(l.Send + "  " + result)
	if l.Depth > deepest {
		text = fmt.Sprintf("(%d) %s", l.Depth, text)
	}
	if format == report.Markdown {
		return indent + "- " + report.Inert(text)
	}
	return indent + text
}

func (t *Tracer) hear(rt *runtime.Reader, e runtime.Event) {
	if t.rt != rt {
		t.Flush()
		t.rt, t.active = rt, nil
	}
	for len(t.active) > 0 && !t.active[len(t.active)-1].encloses(e.Depth) {
		t.active = t.active[:len(t.active)-1]
	}
	sender := rt.Machine.Top()
	for sender != nil && sender.Depth > e.Depth {
		sender = sender.Outer()
	}
	stop := rt.Machine.Try(func() {
		if e.Kind == runtime.Sent {
			t.sent(e, sender)
		} else {
			t.slowPath(e)
		}
	})
	if stop != nil && stop.Reason == machine.Interrupted {
		rt.Machine.Interrupt() // it was meant for the program
	}
}

func (s *tracedSend) encloses(depth int) bool {
	return depth > s.senderDepth && (s.sender == nil || s.sender.Born == s.born && s.sender.PC == s.pc)
}

func (t *Tracer) sent(e runtime.Event, sender *machine.Frame) {
	t.Flush()
	s := tracedSend{sender: sender, senderDepth: e.Depth, class: e.Class, sel: e.Sel, isSearched: e.Hit}
	s.Send, s.Receiver = t.rt.DescribeMethod(e.Class, t.rt.Text(e.Sel)), report.Hex(e.Receiver).Text
	s.isShown = t.pattern.MatchString(s.Send)
	if sender != nil {
		s.born, s.pc = sender.Born, sender.PC
	}
	if n := len(t.active); n > 0 {
		s.Depth = t.active[n-1].Depth
		if t.active[n-1].isShown {
			s.Depth++
		}
	}
	t.active = append(t.active, s)
	if !s.isShown {
		return
	}
	t.held = &s.traceLine
	t.held.Cache = "miss"
	if !e.Hit {
		return
	}
	t.held.Cache = "hit"
	c := t.rt.Cache(e.Class)
	if path, hit := t.rt.Probe(c, e.Sel); hit {
		t.finish("", t.rt.Bucket(c, path[len(path)-1]).IMP)
	}
	t.Flush()
}

// finish writes the held line, and adds to its outcome where the IMP does not lead to a plain method.
func (t *Tracer) finish(outcome string, imp uint64) {
	var remark string
	switch function := t.rt.DescribeFunction(imp); {
	case strings.HasPrefix(function, "_objc_msgForward"):
		remark, t.held.Forwarded = "forwarded", true
	case t.rt.BlockBehind(imp) != 0:
		remark = function
	}
	t.held.Outcome = strings.Trim(outcome+", "+remark, ", ")
	t.Flush()
}

// slowPath adds to the line of the send that is being looked up, or gives it another if sends came between.
func (t *Tracer) slowPath(e runtime.Event) {
	const reach = 4 // a resolver's own sends may lie above it
	recent := t.active[max(0, len(t.active)-reach):]
	i := slices.IndexFunc(recent, func(s tracedSend) bool {
		return !s.isSearched && s.class == e.Class && s.sel == e.Sel
	})
	if i < 0 || !recent[i].isShown {
		return
	}
	s, implementer := &recent[i], t.rt.BareName(e.Implementer)
	outcome := "found in " + implementer
	switch {
	case e.Kind == runtime.Resolving:
		outcome, s.wasResolved = "resolving", true
	case e.Forwards:
		outcome = ""
	case s.wasResolved:
		outcome = "resolved in " + implementer
	case t.rt.FindOwnMethod(e.Implementer, e.Sel) == 0:
		outcome = "found in the cache of " + implementer
	}
	s.isSearched = e.Kind == runtime.Searched
	if t.held == nil || t.held.Send != s.Send {
		t.Flush()
		t.held = new(s.traceLine)
	}
	t.finish(outcome, e.IMP)
}
