package view

import (
	"fmt"

	"rtdb/arch"
	"rtdb/heap"
	"rtdb/inspect"
	"rtdb/inspect/view/report"
	"rtdb/internal/pick"
	"rtdb/internal/plural"
	"rtdb/runtime"
)

// Cache shows a class's method cache, bucket by bucket.
func Cache(d *inspect.Debugger, class string, options Options) (*report.Report, error) {
	return showClass(d, class, options, func(v *viewer, cls uint64) {
		v.Title = "cache of " + v.classAt(cls)
		c := v.rt.Cache(cls)
		v.cacheFacts(c)
		buckets := v.buckets(c, v.rt.DescribeSelector)
		v.cacheHow(c, buckets)
		record := v.classRecord(c)
		v.Draw = func(p *report.Picture) { drawCache(p, record, buckets, &d.Target().Cache) }
	})
}

func (v *viewer) cacheFacts(c runtime.Cache) {
	policy, table := &v.rt.Target.Cache, report.Hex(c.Buckets)
	left := report.Number(policy.Limit(c.Capacity()) - min(c.Occupied, policy.Limit(c.Capacity())))
	switch {
	case v.rt.IsConstantEmpty(c):
		capacity := max(c.Capacity(), policy.InitialCapacity)
		table = table.As("%#x, the shared empty table", c.Buckets)
		left = report.Number(policy.Limit(capacity))
		left = left.As("%d; the first allocates %d buckets", left.Number, capacity)
	case left.Number == 0:
		left = left.As("0; the next replaces the table and drops every entry")
	default:
		left = left.As("%d before it grows", left.Number)
	}
	v.Add("table", table)
	v.Add("mask", report.Number(c.Mask))
	v.Add("occupied", report.Number(c.Occupied))
	v.Add("capacity", report.Number(c.Capacity()))
	v.Add("inserts_left", left)
	v.Add("hash", report.Text(hashRule(policy)))
	if c.Mask&(c.Mask+1) != 0 {
		v.Problemf("the mask, %#x, is not one less than a power of two", c.Mask)
	}
	v.attempt("the class's flags", func() {
		if !v.rt.IsInitialized(c.Class) {
			v.Notef("%s has not finished +initialize, and until then nothing is cached.", v.rt.BareName(c.Class))
		}
	})
}

func hashFormula(policy *arch.Cache, sel, mask string) string {
	if policy.ShiftXorHash {
		return fmt.Sprintf("(%s ^ %[1]s >> 7) & %s", sel, mask)
	}
	return sel + " & " + mask
}

func hashRule(policy *arch.Cache) string {
	return hashFormula(policy, "sel", "mask") + ", probing " + pick.If(policy.ProbeDown, "down", "up")
}

// slots is how many buckets a cache's table has, with an end marker that has its own.
func (v *viewer) slots(c runtime.Cache) uint64 {
	switch isShared := v.rt.IsConstantEmpty(c); {
	case isShared && c.Mask == 0:
		return 0
	case !isShared && v.rt.Target.Cache.EndMarker == arch.EndMarkerExtra:
		return uint64(c.Mask) + 2
	}
	return uint64(c.Mask) + 1
}

// readableSlots is slots, but no more than the table's memory holds.
func (v *viewer) readableSlots(c runtime.Cache) uint64 {
	region, _ := v.m.Mem.RegionAt(c.Buckets)
	end := max(region.End(), c.Buckets)
	if block, ok := v.m.Heap.BlockAt(c.Buckets); ok {
		end = block.Addr + block.Size
	}
	return min(v.slots(c), (end-c.Buckets)/v.rt.Types.Size("bucket_t"))
}

// The states of a row of buckets.
const (
	inUse     = "used"
	vacant    = "empty"
	endMarker = "end marker"
)

// buckets adds the table of a cache's buckets. In a large one, empty neighbours share a row.
func (v *viewer) buckets(c runtime.Cache, nameOf func(sel uint64) string) *report.Table {
	const largestSpelledOut = 17
	t := v.table("buckets", "slot", "slots", "state", "address", "selector", "sel", "home", "probes", "stored", "imp",
		"function")
	t.DataOnly = []string{"slots", "state", "sel", "function"}
	count := v.readableSlots(c)
	used := uint32(0)
	hasVacancy := false
	if count < v.slots(c) {
		v.Problemf("the mask asks for %d buckets at %#x, but the memory there holds %d", v.slots(c), c.Buckets, count)
	}
	isWhole := v.attempt("the table", func() {
		for i := uint64(0); i < count; i++ {
			b, first := v.rt.Bucket(c, uint32(i)), i
			if b.Sel > runtime.EndMarker {
				used++
			}
			hasVacancy = hasVacancy || b.Sel == 0
			for count > largestSpelledOut && isBlank(b) && i+1 < count && isBlank(v.rt.Bucket(c, uint32(i+1))) {
				i++
				v.m.Poll()
			}
			if v.hasRoom(t) {
				t.Add(v.bucketRow(c, b, first, i, nameOf)...)
			}
		}
	})
	if !isWhole || count < v.slots(c) || count == 0 {
		return t
	}
	if used != c.Occupied {
		v.Problemf("occupied is %d, but %s in use", c.Occupied, plural.Count(used, "bucket is", "buckets are"))
	}
	if !hasVacancy && c.Occupied < v.rt.Target.Cache.Limit(c.Capacity()) {
		v.Problemf("no bucket is empty, so the next insert will abort")
	}
	return t
}

func isBlank(b runtime.Bucket) bool { return b.Sel == 0 && b.Stored == 0 }

func (v *viewer) bucketRow(c runtime.Cache, b runtime.Bucket, slot, last uint64,
	nameOf func(uint64) string) []report.Cell {
	var none report.Cell
	row := []report.Cell{report.Number(slot), report.Number(last - slot + 1), report.Text(vacant), report.Hex(b.Addr)}
	switch {
	case last > slot:
		row[0] = row[0].As("%d-%d", slot, last)
		fallthrough
	case isBlank(b):
		return append(row, none.As("(empty)"))
	case b.Sel == 0:
		return append(row, none.As("(empty)"), none, none, none, report.Hex(b.Stored))
	case b.Sel == runtime.EndMarker:
		row[2] = report.Text(endMarker)
		if b.Stored != c.Buckets {
			v.Problemf("the end marker in bucket %d leads to %#x, not to bucket 0", slot, b.Stored)
		}
		return append(row, none.As("(end marker)"), report.Hex(b.Sel), none, none, report.Hex(b.Stored),
			none.As("(back to bucket 0)"))
	}
	row[2] = report.Text(inUse)
	var probes report.Cell
	v.try(func() {
		if path, hit := v.rt.Probe(c, b.Sel); hit && uint64(path[len(path)-1]) == slot {
			probes = report.Number(len(path))
		}
	})
	if probes.Number == 0 {
		v.Problemf("no probe for its selector reaches bucket %d", slot)
	}
	if !v.try(func() { v.rt.CheckBucket(c, b) }) {
		v.Problemf("the IMP in bucket %d has a wrong signature, so a send will fault", slot)
	}
	imp, function := v.code(b.IMP), v.rt.DescribeFunction(b.IMP)
	if v.m.FunctionAt(imp) == nil {
		v.Problemf("the IMP in bucket %d is not a function", slot)
	}
	return append(row, report.Text(nameOf(b.Sel)), report.Hex(b.Sel),
		report.Number(v.rt.Target.Cache.Hash(b.Sel, c.Mask)), probes,
		report.Hex(b.Stored), report.Hex(imp).As("%#x %s", imp, function), report.Text(function))
}

func (v *viewer) cacheHow(c runtime.Cache, buckets *report.Table) {
	types, policy := v.rt.Types, &v.rt.Target.Cache
	at := types.Offset("objc_class", "cache")
	word := fmt.Sprintf("*(unsigned long *)(%#x + %#x)", c.Class, at)
	v.howClass(c.Class)
	if policy.MaskInBuckets {
		v.Howf("the table", "p/x %s & %#x", word, policy.BucketsMask)
		v.Howf("the mask", "p %s >> %d", word, policy.MaskShift)
	} else {
		v.Howf("the table", "p/x %s", word)
		v.Howf("the mask", "p *(unsigned int *)(%#x + %#x)", c.Class, at+heap.WordSize)
	}
	occupied, _ := types.Field("cache_t", "_occupied")
	v.Howf("occupied", "p *(%s *)(%#x + %#x)", occupied.Type.DisplayCanonical(), c.Class, at+occupied.Offset)
	order := pick.If(policy.IMPFirst, "IMP, then selector", "selector, then IMP")
	if count := v.slots(c); count > 0 {
		v.Howf("the buckets: "+order, "x/%dgx %#x", 2*min(count, DefaultLimit), c.Buckets)
	}
	for i := range buckets.Rows {
		if buckets.Cell(i, "state").Text == inUse {
			slot, stored := buckets.Cell(i, "slot").Text, buckets.Cell(i, "stored").Number
			v.Howf("the selector in bucket "+slot, "p (SEL)%#x", buckets.Cell(i, "sel").Number)
			v.Howf("its IMP", "p (IMP)(%s)", v.decodingOf(stored, c.Class))
			break
		}
	}
	v.Howf("the same by name, where libobjc has debug information", "p ((objc_class *)%#x)->cache", c.Class)
}

// decodingOf is the expression that turns a bucket's word into an address.
func (v *viewer) decodingOf(stored, cls uint64) string {
	switch v.rt.Target.Cache.IMPEncoding {
	case arch.IMPXorClass:
		return fmt.Sprintf("%#x ^ %#x", stored, cls)
	case arch.IMPSigned:
		return fmt.Sprintf("%#x & %#x", stored, v.code(1<<55-1))
	}
	return fmt.Sprintf("%#x", stored)
}

// classRecord is the fields of a class, with its cache's taken apart.
func (v *viewer) classRecord(c runtime.Cache) []report.Row {
	row := func(tone report.Tone, name, value string) report.Row {
		return report.Row{Tone: tone, Cells: []string{name, value}}
	}
	return []report.Row{
		row(report.Neutral, "isa", report.Clip(v.rt.DescribeClass(v.rt.Isa(c.Class)), 24)),
		row(report.Neutral, "superclass", report.Clip(v.rt.DescribeClass(v.rt.Superclass(c.Class)), 24)),
		row(report.Blue, "buckets", report.Hex(c.Buckets).Text),
		row(report.Blue, "mask", fmt.Sprint(c.Mask)),
		row(report.Blue, "occupied", fmt.Sprint(c.Occupied)),
		row(report.Neutral, "bits", report.Hex(v.classWord(c.Class, "bits")).Text),
	}
}

func drawCache(p *report.Picture, record []report.Row, buckets *report.Table, policy *arch.Cache) {
	const gap, pointerRow = 56, 3
	right := p.Grid(point(0, 0), []string{"objc_class", ""}, record)
	from, to := pointerRow*report.RowHeight+report.RowHeight/2, report.RowHeight*3/2
	bend := right + gap/2
	p.Arrow(report.Blue, false, point(right, from), point(bend, from), point(bend, to), point(right+gap, to))
	drawBuckets(p, point(right+gap, 0), buckets, "slot", "address", "selector", "home", "function")
	p.Caption("A selector's home is "+hashRule(policy)+" from there. Green entries are at home. "+
		"Amber ones found it taken, and an arrow leads from it.", report.Faint)
}

// drawBuckets draws some columns of a table of buckets, with an arrow from each displaced entry's home.
func drawBuckets(p *report.Picture, at report.Point, t *report.Table, columns ...string) {
	const lane, lanes = 12, 6
	rows := gridRows(t, columns, report.Faint)
	middle := map[uint64]int{}
	for i := range rows {
		switch probes := t.Cell(i, "probes").Number; {
		case probes > 1:
			rows[i].Tone = report.Amber
		case probes == 1:
			rows[i].Tone = report.Green
		case t.Cell(i, "state").Text == inUse: // no probe reaches it
			rows[i].Tone = report.Red
		}
		middle[t.Cell(i, "slot").Number] = at.Y + (i+1)*report.RowHeight + report.RowHeight/2
	}
	if len(rows) == 0 {
		p.Grid(at, []string{""}, []report.Row{{Tone: report.Faint, Cells: []string{"the shared empty table"}}})
		return
	}
	right, arrows := at.X+p.Grid(at, columns, rows), 0
	for i, row := range rows {
		if home, isShown := middle[t.Cell(i, "home").Number]; isShown && row.Tone == report.Amber {
			x, y := right+lane*(2+arrows%lanes), middle[t.Cell(i, "slot").Number]
			p.Arrow(report.Amber, false, point(right, home+5), point(x, home+5), point(x, y-3), point(right, y-3))
			arrows++
		}
	}
	if t.Omitted > 0 {
		p.Caption(fmt.Sprintf("%d more rows are not drawn; --all draws them.", t.Omitted), report.Faint)
	}
}
