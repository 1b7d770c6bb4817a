package view

import (
	"strings"

	"rtdb/inspect"
	"rtdb/inspect/view/report"
	"rtdb/runtime"
)

// History shows every insert, growth and flush of a class's cache, with its cause. A long one is cut at its start.
func History(d *inspect.Debugger, class string, options Options) (*report.Report, error) {
	return showClass(d, class, options, func(v *viewer, cls uint64) {
		v.Title = "history of the cache of " + v.classAt(cls)
		changes, forgotten := v.rt.History(cls)
		t := v.table("changes", "n", "event", "selector", "slot", "mask", "occupied", "dropped", "cause")
		t.Unbroken = []string{"selector", "dropped", "cause"}
		t.Omitted = max(0, len(changes)-v.Limit)
		if t.Omitted > 0 {
			t.Title = "the latest changes"
		}
		for i, c := range changes[t.Omitted:] {
			t.Add(append([]report.Cell{report.Number(t.Omitted + i + 1)}, v.changeRow(c)...)...)
		}
		if len(changes) == 0 && forgotten == 0 {
			v.Notef("Nothing has been cached here yet.")
		}
		if forgotten > 0 {
			v.Notef("Only the latest %d changes to all caches are kept; %d older ones are forgotten.",
				runtime.HistoryLimit, forgotten)
		}
		cache, _ := v.rt.Types.Field("objc_class", "cache")
		occupied, _ := cache.Type.Field("_occupied")
		v.howClass(cls)
		v.Howf("LLDB keeps no history, but it can stop at each change to occupied",
			"watchpoint set expression -s %d -- %#x + %#x", occupied.Type.Size, cls, cache.Offset+occupied.Offset)
	})
}

func (v *viewer) changeRow(c runtime.CacheChange) []report.Cell {
	var selector, slot, dropped report.Cell
	event := [...]string{runtime.Inserted: "insert", runtime.Allocated: "allocate", runtime.Grew: "grow",
		runtime.Flushed: "flush"}[c.Kind]
	mask, cause := report.Number(max(c.NewCapacity, 1)-1), v.cause(c.Cause)
	if c.Kind != runtime.Flushed {
		selector = report.Text(v.rt.DescribeSelector(c.Sel))
	}
	switch c.Kind {
	case runtime.Inserted:
		slot = report.Number(c.Slot)
		if c.IMP == v.rt.ForwardEntry() {
			cause += "; it has no method, so the forwarding entry is cached"
		}
	case runtime.Grew:
		mask = mask.As("%d -> %d", max(c.OldCapacity, 1)-1, mask.Number)
	case runtime.Flushed:
		cause += ": " + c.Reason
	}
	if c.DroppedCount > 0 {
		dropped = droppedNames(c, v.rt.DescribeSelector)
	}
	return []report.Cell{report.Text(event), selector, slot, mask, report.Number(c.Occupied), dropped,
		report.Text(cause)}
}

func droppedNames(c runtime.CacheChange, nameOf func(uint64) string) report.Cell {
	var names []string
	for _, sel := range c.Dropped {
		names = append(names, nameOf(sel))
	}
	cell := report.List(names...)
	if more := int(c.DroppedCount) - len(names); more > 0 {
		return cell.As("%s and %d more", cell.Text, more)
	}
	return cell
}

func (v *viewer) cause(c runtime.Cause) string {
	var parts []string
	if c.Actor != "" {
		parts = append(parts, c.Actor)
	}
	if line := v.line(c.PC); line != "" && !strings.HasPrefix(line, "<") {
		parts = append(parts, line)
	}
	switch {
	case c.Via == nil || strings.HasPrefix(c.Via.Name, "_objc_msgSend"):
	case c.Via.Shortcut:
		parts = append(parts, "shortcut "+c.Via.Name)
	default:
		parts = append(parts, "in "+c.Via.Name)
	}
	if parts == nil {
		return "the system"
	}
	return strings.Join(parts, ", ")
}
