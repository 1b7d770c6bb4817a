package view

import (
	"cmp"
	"fmt"

	"rtdb/inspect"
	"rtdb/inspect/control"
	"rtdb/inspect/leaks"
	"rtdb/inspect/view/report"
	"rtdb/internal/pick"
	"rtdb/internal/plural"
)

// Leaks lists the objects that nothing can reach, and the retain cycles. After an exit, it looks at the last moment.
func Leaks(d *inspect.Debugger, options Options) (r *report.Report, err error) {
	if d.State() == control.NotLaunched {
		return nil, control.ErrNoProcess
	}
	options.needsNoProcess = true
	failure := d.AtLastMoment(func() {
		var found *leaks.Result
		found, err = leaks.Find(d, cmp.Or(options.Limit, DefaultLimit))
		if err == nil {
			r, err = show(d, options, func(v *viewer) { v.leaks(found) })
		}
	})
	return r, cmp.Or(failure, err)
}

func (v *viewer) leaks(found *leaks.Result) {
	v.Title = "leaks"
	t := v.table("leaked", "class", "count", "bytes", "allocated_at", "first", "addresses")
	t.DataOnly = []string{"addresses"}
	var objects, bytes uint64
	for _, g := range found.Groups {
		objects += uint64(len(g.Objects))
		bytes += g.Bytes
		if !v.hasRoom(t) {
			continue
		}
		var addresses []string
		for _, object := range g.Objects[:min(len(g.Objects), v.Limit)] {
			addresses = append(addresses, report.Hex(object).Text)
		}
		t.Add(v.classCell(g.Class), report.Number(len(g.Objects)), report.Number(g.Bytes),
			report.Text(v.line(g.PC)), report.Hex(g.Objects[0]), report.List(addresses...))
	}
	v.Add("objects", report.Number(objects).As("%d, in %s", objects, bytesOf(bytes)))
	cycles := v.cycles(found)
	for _, object := range found.Unreadable[:min(len(found.Unreadable), v.Limit)] {
		v.Problemf("the references of %s cannot all be read", v.rt.DescribeObject(object))
	}
	switch hasLeakedCycle := len(found.Cycles) > 0 && found.Cycles[0].Through == 0; {
	case objects == 0:
		v.Notef("Nothing has leaked.")
	case !hasLeakedCycle:
		v.Notef("No cycle holds these, so a release is missing. 'objc lifetime ADDRESS' shows for which retain.")
	}
	v.heapHow("ptr_refs lists the pointers to an address; the leaks tool finds the rest")
	v.Draw = func(p *report.Picture) { drawLeaks(p, t, cycles) }
}

// cycles adds a table with a row for each edge.
func (v *viewer) cycles(found *leaks.Result) *report.Table {
	t := v.table("cycles", "cycle", "leaked", "object", "holds_through", "from", "to")
	t.Title = "retain cycles: each object holds the next, and the last one the first"
	t.DataOnly = []string{"from", "to"}
	for i, c := range found.Cycles {
		for _, e := range c.Edges[:min(len(c.Edges), v.Limit)] {
			t.Add(report.Number(i+1), report.Flag(c.Through == 0), report.Text(v.withBlockLine(e.From)),
				report.Text(e.Name), report.Hex(e.From), report.Hex(e.To))
		}
		t.Omitted += max(0, len(c.Edges)-v.Limit)
		if c.Through != 0 {
			v.Notef("Cycle %d can still be reached, but its objects cannot go until %s lets go of its target or block.",
				i+1, v.rt.DescribeObject(c.Through))
		}
	}
	if found.MoreCycles > 0 {
		v.Notef("At least %s not shown.", plural.Count(found.MoreCycles, "more cycle is", "more cycles are"))
	}
	return t
}

// withBlockLine names an object, and says of a block where its code is.
func (v *viewer) withBlockLine(obj uint64) string {
	name := v.rt.DescribeObject(obj)
	v.try(func() {
		if v.rt.IsBlock(obj) {
			name += " from " + cmp.Or(v.line(v.code(v.rt.Block(obj).Invoke)), "the system")
		}
	})
	return name
}

// drawLeaks draws each cycle as a column of boxes, with an arrow from the last back to the first.
func drawLeaks(p *report.Picture, groups, cycles *report.Table) {
	const padding, step, lane, gap = 10, 2*report.RowHeight + 8, 28, 20
	label := func(row int, column string) string { return report.Clip(cycles.Cell(row, column).Text, 72) }
	y := 0
	if len(groups.Rows) > 0 {
		rows := gridRows(groups, groups.Columns[:4], report.Red)
		p.Grid(point(0, 0), []string{"class", "count", "bytes", "allocated at"}, rows)
		y = (len(groups.Rows)+1)*report.RowHeight + gap
	}
	for first, end := 0, 0; first < len(cycles.Rows); first = end {
		width := 0
		for ; end < len(cycles.Rows) && cycles.Cell(end, "cycle").Number == cycles.Cell(first, "cycle").Number; end++ {
			width = max(width, report.Width(label(end, "object"))*report.CharWidth)
		}
		tone := pick.If(cycles.Cell(first, "leaked").Number != 0, report.Red, report.Amber)
		top := y + report.RowHeight/2
		x := lane + 2*padding
		for i := first; i < end; i++ {
			below := y + report.RowHeight
			p.Box(point(lane, y), width+2*padding, report.RowHeight, tone)
			p.Text(point(lane+padding, y), label(i, "object"), report.Neutral)
			p.Text(point(x+padding, below+2), label(i, "holds_through"), tone)
			y += step
			path := []report.Point{point(x, below), point(x, y)}
			if i == end-1 {
				path = append(path, point(0, y), point(0, top), point(lane, top))
			}
			p.Arrow(tone, false, path...)
		}
		y += gap
	}
	p.Caption(fmt.Sprintf("Red has leaked, and amber can still be reached. An arrow is a strong reference. %s.",
		plural.Count(len(groups.Rows)+groups.Omitted, "line leaks", "lines leak")), report.Faint)
}
