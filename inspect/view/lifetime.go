package view

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"rtdb/inspect"
	"rtdb/inspect/lifetime"
	"rtdb/inspect/view/report"
	"rtdb/internal/pick"
	"rtdb/internal/plural"
	"rtdb/runtime"
)

// Lifetime lists all that has changed an object's retain count, and points at what does not balance.
func Lifetime(d *inspect.Debugger, expression string, options Options) (*report.Report, error) {
	lives, err := LivesOf(d, expression, options.Earlier)
	if err != nil {
		return nil, err
	}
	var declared string
	if variable := outerVariable(d, expression); variable != nil {
		declared = variable.Type.ClassName()
	}
	options.needsNoProcess = true
	return show(d, options, func(v *viewer) {
		life := lives[0]
		addr := life.Events[0].Object
		v.Title = fmt.Sprintf("lifetime of <%s: %#x>", cmp.Or(life.Class, "malloc block"), addr)
		last := life.Events[len(life.Events)-1]
		v.Add("state", report.Text(pick.If(life.IsOver(), "freed", "alive")))
		if !life.IsOver() && !life.IsCut && life.Class != "" {
			v.Add("retain_count", report.Number(last.Count))
		}
		v.lifeEvents(life)
		v.judgeLife(life)
		if len(lives) > 1 {
			v.noteEarlier(lives[1:], declared)
		}
		v.Howf("LLDB keeps no history, but it can stop at each change to a count in the isa",
			"watchpoint set expression -s 8 -- %#x", addr)
	})
}

// LivesOf returns the lives at the address that an expression gives, the latest first, without that many of them.
func LivesOf(d *inspect.Debugger, expression string, skipped int) ([]*lifetime.Life, error) {
	addr, err := wordOf(d, expression)
	if variable := outerVariable(d, expression); err != nil && variable != nil {
		addr = variable.Uint()
	} else if err != nil {
		return nil, err
	}
	lives, err := lifetime.Of(d, addr)
	// The libraries' passing use of the memory is of no interest, unless there is nothing else.
	if isObject := func(l *lifetime.Life) bool { return l.Class != "" }; slices.ContainsFunc(lives, isObject) {
		lives = slices.DeleteFunc(lives, func(l *lifetime.Life) bool { return !isObject(l) })
	}
	switch {
	case err != nil:
		return nil, err
	case addr == 0:
		return nil, fmt.Errorf("'%s' is nil, which has no lifetime", expression)
	case lives == nil && d.BlockStart(addr) != addr:
		start := d.BlockStart(addr)
		return nil, fmt.Errorf("%#x is not the start of an object: it is %d bytes into %#x", addr, addr-start, start)
	case lives == nil:
		return nil, fmt.Errorf("%#x was never allocated; a tagged pointer, a constant and a class have no count", addr)
	case skipped >= len(lives):
		return nil, fmt.Errorf("only %s known at %#x", plural.Count(len(lives), "life is", "lives are"), addr)
	}
	return lives[skipped:], nil
}

// outerVariable finds a pointer in the nearest frame that has it, since a crash stops in libobjc's.
func outerVariable(d *inspect.Debugger, path string) *inspect.Value {
	for i := range min(d.NumFrames(), DefaultLimit) {
		if variable, err := d.Frame(i).Variable(path); err == nil && variable.IsPointer() && variable.Err() == nil {
			return variable
		}
	}
	return nil
}

// noteEarlier points to the object that a stale pointer more likely means: the last of its declared class, or the last.
func (v *viewer) noteEarlier(lives []*lifetime.Life, declared string) {
	i := max(0, slices.IndexFunc(lives, func(l *lifetime.Life) bool { return l.Class == declared }))
	v.Notef("The address was used before, by an instance of %s that was allocated %s. If the pointer is that old, "+
		"--earlier %d shows it.", cmp.Or(lives[i].Class, "no class"), v.whereIs(lives[i].Events[0].Cause),
		v.Earlier+i+1)
}

// whereIs says where the program was.
func (v *viewer) whereIs(c lifetime.Cause) string {
	switch line := v.line(c.PC); {
	case v.m.Addresses.Debugger.Contains(c.PC):
		return "at the prompt"
	case line == "":
		return "by the system"
	default:
		return "at " + line
	}
}

// isUnbalanced reports whether nothing balances an event.
func isUnbalanced(e lifetime.Event) bool { return e.Partner < 0 && (e.Takes() || e.Gives()) }

// lifeEvents adds the table. Where it has to be cut, it keeps the events that do not balance, and then the latest.
func (v *viewer) lifeEvents(life *lifetime.Life) {
	t := v.table("events", "n", "event", "count", "thread", "line", "in", "through", "balance", "partner")
	t.DataOnly = []string{"in", "partner"}
	isShown, room := make([]bool, len(life.Events)), v.Limit
	for _, wantsOdd := range []bool{true, false} {
		for i, e := range slices.Backward(life.Events) {
			if room > 0 && !isShown[i] && (i == 0 || isUnbalanced(e) || !wantsOdd) {
				isShown[i] = true
				room--
			}
		}
	}
	for i, e := range life.Events {
		if !isShown[i] {
			t.Omitted++
			continue
		}
		var count, partner, through report.Cell
		if !e.AfterFree && e.Kind != runtime.Deallocated {
			count = report.Number(e.Count)
		}
		if e.Partner >= 0 {
			partner = report.Number(e.Partner + 1)
		}
		if e.Via != nil {
			through = report.Text(e.Via.Name)
		}
		t.Add(report.Number(i+1), report.Text(e.Kind.String()), count, report.Number(e.Thread),
			report.Text(strings.TrimPrefix(v.whereIs(e.Cause), "at ")), report.Text(v.d.PlaceOf(e.PC).Symbol), through,
			report.Text(balanceOf(e, life)), partner)
	}
	if life.IsCut {
		v.Notef("Only the first %d events are kept, so some that balance may not seem to.", lifetime.MaxEvents)
	}
}

func balanceOf(e lifetime.Event, life *lifetime.Life) string {
	var words []string
	switch {
	case e.Kind == runtime.Drained && e.Partner >= 0:
		words = append(words, fmt.Sprint("for ", e.Partner+1))
	case e.Partner >= 0:
		words = append(words, fmt.Sprint("with ", e.Partner+1))
	case e.Gives():
		words = append(words, "<- extra")
	case e.Takes() && life.Class != "":
		words = append(words, "<- still held")
	}
	if e.AfterFree {
		words = append(words, "too late")
	}
	return strings.Join(words, ", ")
}

// judgeLife says in words what the table points at.
func (v *viewer) judgeLife(life *lifetime.Life) {
	const mostNamed = 3
	var extra, held []int
	for i, e := range life.Events {
		if isUnbalanced(e) && e.Gives() {
			extra = append(extra, i)
		} else if isUnbalanced(e) && life.Class != "" {
			held = append(held, i)
		}
	}
	name := func(i int) string {
		return fmt.Sprintf("event %d, the %s %s", i+1, life.Events[i].Kind, v.whereIs(life.Events[i].Cause))
	}
	for _, i := range extra[:min(len(extra), mostNamed)] {
		v.Notef("No retain balances %s. --goto %d goes back to it.", name(i), i+1)
		if twin := twinOf(life, i); twin >= 0 {
			v.Notef("Event %d is the same release on another thread, so the two may race; -fsanitize=thread tells.",
				twin+1)
		}
	}
	for _, i := range held[:min(len(held), mostNamed)] {
		if life.IsOver() {
			v.Notef("When it was freed, the reference from %s, was still held.", name(i))
		} else {
			v.Notef("Nothing has yet balanced %s.", name(i))
		}
	}
	used := slices.IndexFunc(life.Events, func(e lifetime.Event) bool { return e.AfterFree })
	switch {
	case extra != nil || held != nil:
	case used >= 0:
		v.Notef("Every release balances a retain, so %s, has a pointer that never owned the object.", name(used))
	case life.Class != "":
		v.Notef("Every retain is balanced.")
	}
}

// twinOf returns the last release before one that another thread made from the same code, or -1.
func twinOf(life *lifetime.Life, i int) int {
	for j, e := range slices.Backward(life.Events[:i]) {
		if e.Gives() && e.PC == life.Events[i].PC && e.Thread != life.Events[i].Thread {
			return j
		}
	}
	return -1
}
