package view

import (
	"fmt"

	"rtdb/heap"
	"rtdb/inspect/view/report"
)

// objectPicture draws what Object has reported: an instance's bytes and the fields of its isa, or else the facts.
func (v *viewer) objectPicture(obj uint64) func(*report.Picture) {
	room := report.Room(v.Width)
	fields, bits := v.Table("fields"), v.Table("isa_bits")
	if fields == nil {
		facts := v.Facts
		return func(p *report.Picture) { drawFacts(p, facts, room) }
	}
	rows, isa := v.byteRows(obj, fields, room), v.Fact("isa").Number
	count := v.Fact("retain_count").Text
	return func(p *report.Picture) {
		p.Grid(point(0, -8), []string{"at", "bytes", "field"}, rows)
		if bits != nil {
			drawIsa(p, (len(rows)+1)*report.RowHeight, isa, bits, room)
		}
		if count != "" {
			p.Caption("retain count "+count, report.Neutral)
		}
	}
}

func drawFacts(p *report.Picture, facts []report.Fact, room int) {
	const nameWidth = 14 * report.CharWidth
	y := 0
	for _, fact := range facts {
		if fact.Text != "" {
			p.Text(point(0, y), fact.Key, report.Faint)
			p.Text(point(nameWidth, y), report.Clip(fact.Text, (room-nameWidth)/report.CharWidth), report.Neutral)
			y += report.RowHeight
		}
	}
}

// byteRows has a row for each field, with its first eight bytes in the order of their addresses.
func (v *viewer) byteRows(obj uint64, fields *report.Table, room int) (rows []report.Row) {
	const otherColumns, shortest = 35, 12
	for i := range fields.Rows {
		column := func(name string) report.Cell { return fields.Cell(i, name) }
		offset, size := column("offset").Number, max(column("size").Number, 1)
		tone, label := report.Neutral, column("name").Text
		switch {
		case column("padding").Number != 0:
			tone = report.Faint
		case offset == 0:
			tone = report.Blue
		case column("value").Text != "":
			label += " = " + column("value").Text
		}
		data, _ := v.d.ReadMemory(obj+offset, min(size, heap.WordSize)) // the report says if some cannot be read
		label = report.Clip(label, max(room/report.CharWidth-otherColumns, shortest))
		rows = append(rows,
			report.Row{Tone: tone, Cells: []string{fmt.Sprint(offset), fmt.Sprintf("% x", data), label}})
	}
	return rows
}

// drawIsa draws the word bit by bit, the highest first, in the colours of the list of fields below it.
func drawIsa(p *report.Picture, y int, isa uint64, fields *report.Table, room int) {
	const bits, entryWidth, leading = 64, 300, 21
	perRow := bits
	if room < bits*(report.CharWidth+1) {
		perRow /= 2
	}
	bitWidth := min(room/perRow, 12)
	p.Text(point(0, y), fmt.Sprintf("isa = %#016x", isa), report.Neutral)
	y += report.RowHeight + 2
	legendY := y + bits/perRow*(report.RowHeight+4) + 2
	perLegendRow := max(1, room/entryWidth)
	for i := range fields.Rows {
		column := func(name string) report.Cell { return fields.Cell(i, name) }
		low, width := int(column("first_bit").Number), int(column("width").Number)
		tone := isaTone(column("meaning").Text != "", width, column("value").Number)
		for high := low + width - 1; high >= low; {
			place := bits - 1 - high
			run := min(high-low+1, perRow-place%perRow)
			at := point(place%perRow*bitWidth, y+place/perRow*(report.RowHeight+4))
			p.Box(at, run*bitWidth, report.RowHeight, tone)
			for n := range run {
				x := at.X + n*bitWidth + (bitWidth-report.CharWidth)/2
				p.Text(point(x, at.Y), fmt.Sprint(isa>>(high-n)&1), report.Neutral)
			}
			high -= run
		}
		n := len(fields.Rows) - 1 - i
		at := point(n%perLegendRow*(room/perLegendRow), legendY+n/perLegendRow*leading)
		p.Text(at, fmt.Sprintf("%5s", column("bits").Text), report.Faint)
		at.X += 6 * report.CharWidth
		p.Text(at, column("isa_field").Text+" = "+column("value").Text, tone)
	}
}

func isaTone(isClass bool, width int, value uint64) report.Tone {
	switch {
	case isClass:
		return report.Blue
	case value == 0:
		return report.Faint
	case width == 1:
		return report.Green
	}
	return report.Amber
}
