package view

import (
	"fmt"
	"slices"

	"rtdb/inspect/view/report"
	"rtdb/runtime"
)

// A strip is a cache drawn as a row of buckets, with the way that one selector took through them.
type strip struct {
	heading string
	cells   []stripCell
	// story is a line for each thing that happened: its name, and the details.
	story []report.Row
}

type stripCell struct {
	// first is the bucket's index. In a large table one cell stands for several that are empty.
	first, count             uint64
	slot, mark, name, detail string
	tone                     report.Tone
}

// bucketStrip draws a class's cache with the send that is under way, or else with the latest change.
func (v *viewer) bucketStrip(cls uint64, current send) {
	c := v.rt.Cache(cls)
	v.Title = "cache of " + v.rt.DescribeClass(cls)
	s := &strip{heading: fmt.Sprintf("mask %d   occupied %d   buckets %#x", c.Mask, c.Occupied, c.Buckets)}
	s.addCells(v.buckets(c, v.rt.DescribeSelector))
	changes := v.latestChanges(cls)
	if current.sel == 0 && len(changes) > 0 && changes[0].Kind != runtime.Flushed {
		current = send{sel: changes[0].Sel, isHashed: true}
		s.tell(report.Neutral, "last miss", "%s%s", v.rt.DescribeSelector(current.sel), v.atLine(changes[0].PC))
	} else if current.sel != 0 {
		s.tell(report.Neutral, "send", "%s", v.rt.DescribeSelector(current.sel))
		// An insert belongs to this send only once the slow path has run. A later send of the same selector is a hit.
		if len(changes) > 0 && (changes[0].Sel != current.sel || !v.isLatestSend(changes[0])) {
			changes = nil
		}
	}
	isInserted := false
	for _, change := range changes {
		isInserted = isInserted || change.Kind == runtime.Inserted
		v.tellTableChange(s, change)
	}
	if current.isHashed {
		v.try(func() { v.tellProbes(s, c, current, isInserted) })
	}
	width := v.Width
	v.Draw = func(p *report.Picture) { s.draw(p, width) }
}

// isLatestSend reports whether the program has taken next to no step since a change, so that no other send came
// between.
func (v *viewer) isLatestSend(change runtime.CacheChange) bool {
	if f := v.d.Frame(0); f.HasCode {
		return v.m.Position().Steps == change.Steps
	}
	return v.m.Top().Born <= change.Steps+1
}

// latestChanges is a flush, or what one miss did to a cache: perhaps a new table, and then an insert.
func (v *viewer) latestChanges(cls uint64) []runtime.CacheChange {
	changes, _ := v.rt.History(cls)
	last := len(changes) - 1
	if last < 1 {
		return changes
	}
	madeRoom := changes[last-1].Kind == runtime.Allocated || changes[last-1].Kind == runtime.Grew
	if madeRoom && changes[last].Kind == runtime.Inserted {
		return changes[last-1:]
	}
	return changes[last:]
}

// atLine is ", at main.m:17", or empty outside the program's code.
func (v *viewer) atLine(pc uint64) string {
	if line := v.line(pc); line != "" {
		return ", at " + line
	}
	return ""
}

func (s *strip) addCells(buckets *report.Table) {
	for i := range buckets.Rows {
		column := func(name string) report.Cell { return buckets.Cell(i, name) }
		cell := stripCell{first: column("slot").Number, count: column("slots").Number, slot: column("slot").Text,
			name: column("state").Text, tone: report.Faint}
		if cell.name == inUse {
			cell.name = column("selector").Text
			cell.detail = column("function").Text
			cell.tone = report.Neutral
		}
		s.cells = append(s.cells, cell)
	}
	if buckets.Omitted > 0 {
		s.tell(report.Faint, "not drawn", "%d more buckets", buckets.Omitted)
	}
}

func (s *strip) tell(tone report.Tone, name, format string, args ...any) {
	s.story = append(s.story, report.Row{Tone: tone, Cells: []string{name, fmt.Sprintf(format, args...)}})
}

func (s *strip) mark(slot uint32, tone report.Tone, mark string) {
	holds := func(cell stripCell) bool { return uint64(slot)-cell.first < cell.count }
	if i := slices.IndexFunc(s.cells, holds); i >= 0 {
		s.cells[i].tone, s.cells[i].mark = tone, mark
	}
}

func (v *viewer) tellTableChange(s *strip, change runtime.CacheChange) {
	const mostNamed = 4
	dropped := fmt.Sprintf("%d entries", change.DroppedCount)
	if change.DroppedCount > 0 && change.DroppedCount <= mostNamed {
		dropped = droppedNames(change, v.rt.DescribeSelector).Text
	}
	switch change.Kind {
	case runtime.Allocated:
		s.tell(report.Amber, "allocate", "a table of %d buckets", change.NewCapacity)
	case runtime.Grew:
		s.tell(report.Amber, "grow", "from %d buckets to %d, dropping %s", change.OldCapacity, change.NewCapacity,
			dropped)
	case runtime.Flushed:
		s.tell(report.Red, "flush", "dropped %s%s", dropped, v.atLine(change.PC))
	}
}

func (v *viewer) tellProbes(s *strip, c runtime.Cache, current send, isInserted bool) {
	const mostTold = 4
	policy := &v.rt.Target.Cache
	s.tell(report.Blue, "hash", "%s = %d", hashFormula(policy, fmt.Sprintf("%#x", current.sel), fmt.Sprint(c.Mask)),
		policy.Hash(current.sel, c.Mask))
	path, hit := v.rt.Probe(c, current.sel)
	for i, slot := range path {
		b := v.rt.Bucket(c, slot)
		tone := report.Amber
		name := fmt.Sprintf("probe %d", i+1)
		finding := "holds another selector"
		isLast := i == len(path)-1
		hasWrapped := i > 0 && (slot > path[i-1]) == policy.ProbeDown // it went against the direction of the probe
		switch {
		case b.Addr == current.next || current.isWrapping && hasWrapped:
			s.mark(slot, report.Blue, name)
			s.tell(report.Blue, name, "bucket %d is read next", slot)
			return
		case isLast && hit && isInserted:
			tone, name = report.Green, "insert"
			finding = "was free, and now holds " + v.rt.DescribeSelector(b.Sel)
		case isLast && hit:
			tone, name = report.Green, "hit"
			finding = "holds " + v.rt.DescribeSelector(b.Sel)
		case b.Sel == 0:
			tone, name = report.Red, "miss"
			finding = "is empty"
		case b.Sel == runtime.EndMarker:
			finding = "is the end marker"
		}
		s.mark(slot, tone, name)
		if i < mostTold || isLast {
			s.tell(tone, name, "bucket %d %s", slot, finding)
		}
	}
}

func (s *strip) draw(p *report.Picture, width int) {
	const narrowest, widest, gap, height, padding, leading = 132, 200, 8, 72, 10, 21
	const nameWidth = 11 * report.CharWidth
	room := report.Room(width)
	p.Text(point(0, -8), s.heading, report.Neutral)
	cells := s.cells
	if len(cells) == 0 {
		cells = []stripCell{{name: "no table yet", detail: "only the shared one", tone: report.Faint}}
	}
	perRow := min(len(cells), max(2, (room+gap)/(narrowest+gap)))
	if perRow < len(cells) && perRow > 4 {
		perRow -= perRow % 4 // so that a table's rows come out even
	}
	cellWidth := min(widest, (room+gap)/perRow-gap)
	columns := (cellWidth - 2*padding) / report.CharWidth
	y := 0
	for i, cell := range cells {
		x := i % perRow * (cellWidth + gap)
		y = report.RowHeight + i/perRow*(height+gap)
		p.Box(point(x, y), cellWidth, height, cell.tone)
		left, top := x+padding, y+1
		p.Text(point(left, top), cell.slot, report.Faint)
		p.Bold(point(x+cellWidth-padding-len(cell.mark)*report.CharWidth, top), cell.mark, cell.tone)
		name := report.Clip(cell.name, columns)
		if cell.detail == "" || cell.tone == report.Faint {
			p.Text(point(left, top+leading), name, report.Faint)
		} else {
			p.Bold(point(left, top+leading), name, report.Neutral)
		}
		p.Text(point(left, top+2*leading), report.Clip(cell.detail, columns), report.Faint)
	}
	y += height + gap
	for _, line := range s.story {
		p.Bold(point(0, y), line.Cells[0], line.Tone)
		for _, part := range report.Wrap(report.Printable(line.Cells[1]), (room-nameWidth)/report.CharWidth) {
			p.Text(point(nameWidth, y), part, report.Neutral)
			y += leading
		}
	}
}
