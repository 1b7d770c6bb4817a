package view

import (
	"fmt"

	"rtdb/inspect"
	"rtdb/inspect/view/report"
	"rtdb/runtime"
)

// Pool shows the pages of the current thread's autorelease pools, and what waits in them.
func Pool(d *inspect.Debugger, options Options) (*report.Report, error) {
	return show(d, options, func(v *viewer) {
		v.Title = "autorelease pools"
		v.Howf("libobjc's own listing", "p (void)_objc_autoreleasePoolPrint()")
		pages, isPlaceholder := v.rt.PoolPages()
		pageTable := v.table("pages", "page", "entries", "hot", "full")
		entries := v.table("entries", "address", "pool", "object", "releases", "holds")
		entries.DataOnly = []string{"object"}
		var pools, releases uint64
		for _, page := range pages {
			if v.hasRoom(pageTable) {
				pageTable.Add(report.Hex(page.Addr), report.Number(len(page.Entries)), report.Flag(page.Hot),
					report.Flag(page.Full))
			}
			for _, e := range page.Entries {
				if e.Object == 0 {
					pools++
				} else {
					releases += e.Count
				}
				if v.hasRoom(entries) {
					v.poolEntry(entries, e, pools)
				}
			}
		}
		if parked := v.rt.ParkedObject(); parked != 0 {
			releases++
			v.Notef("The newest autoreleased object, %s, waits outside the pages until the next one comes.",
				v.objectWithSummary(parked))
		}
		if isPlaceholder {
			pools++
			v.Notef("The only pool is a placeholder: it gets a page when something is autoreleased.")
		}
		v.Draw = func(p *report.Picture) { drawPools(p, pageTable, entries, d.Target().Pool.PageSize) }
		v.Add("pools", report.Number(pools))
		v.Add("pending_releases", report.Number(releases))
	})
}

func (v *viewer) poolEntry(t *report.Table, e runtime.PoolEntry, pool uint64) {
	var object, releases report.Cell
	holds := "(the start of a pool)"
	if e.Object != 0 {
		object = report.Hex(e.Object)
		releases = report.Number(e.Count)
		holds = v.objectWithSummary(e.Object)
	}
	t.Add(report.Hex(e.Addr), report.Number(pool), object, releases, report.Text(holds))
}

// drawPools draws the pages one below another, the coldest first, with an arrow from each to its child.
func drawPools(p *report.Picture, pages, entries *report.Table, pageSize uint64) {
	const gap = 28
	rows, y := gridRows(entries, []string{"address", "pool", "releases", "holds"}, report.Neutral), 0
	for i := range pages.Rows {
		page, title := pages.Cell(i, "page"), ""
		for _, flag := range []string{"full", "hot"} {
			if pages.Cell(i, flag).Number != 0 {
				title += " (" + flag + ")"
			}
		}
		var own []report.Row
		for n, row := range rows {
			if entries.Cell(n, "object").Number == 0 {
				row.Tone = report.Amber
			}
			if entries.Cell(n, "address").Number-page.Number < pageSize {
				own = append(own, row)
			}
		}
		if i > 0 {
			p.Arrow(report.Blue, false, point(gap, y-gap), point(gap, y))
			p.Text(point(gap+report.CharWidth, y-gap), "child", report.Blue)
		}
		p.Bold(point(0, y), "page "+page.Text+title, report.Blue)
		p.Grid(point(0, y+report.RowHeight), []string{"entry", "pool", "releases", "holds"}, own)
		y += (len(own)+2)*report.RowHeight + gap
	}
	caption := "An amber entry starts a pool. Draining it releases all that is below."
	if len(pages.Rows) == 0 {
		caption = "There is no page: nothing has been autoreleased into one."
	}
	if entries.Omitted > 0 {
		caption += fmt.Sprintf(" %d more entries are not drawn; --all draws them.", entries.Omitted)
	}
	p.Caption(caption, report.Faint)
}
