package view

import (
	"cmp"
	"maps"
	"slices"

	"rtdb/heap"
	"rtdb/inspect"
	"rtdb/inspect/view/report"
)

// Heap counts the live objects by class, the most bytes first.
func Heap(d *inspect.Debugger, options Options) (*report.Report, error) {
	type tally struct{ class, count, bytes uint64 }
	return show(d, options, func(v *viewer) {
		v.Title = "heap"
		tallies := map[uint64]*tally{0: {}}
		for block := range v.m.Heap.Blocks() {
			v.m.Poll()
			cls := v.instances.ClassIn(block)
			if tallies[cls] == nil {
				tallies[cls] = &tally{class: cls}
			}
			tallies[cls].count++
			tallies[cls].bytes += block.Size
		}
		others := tallies[0]
		delete(tallies, 0)
		t, total := v.table("classes", "class", "count", "bytes"), uint64(0)
		largestFirst := slices.SortedFunc(maps.Values(tallies), func(a, b *tally) int {
			return cmp.Or(cmp.Compare(b.bytes, a.bytes), cmp.Compare(a.class, b.class))
		})
		for _, each := range largestFirst {
			total += each.count
			if v.hasRoom(t) {
				t.Add(v.classCell(each.class), report.Number(each.count), report.Number(each.bytes))
			}
		}
		v.Add("objects", report.Number(total).As("%d, in %s", total, bytesOf(v.m.Heap.InUse()-others.bytes)))
		v.Add("other_blocks", report.Number(others.count).As("%d, in %s", others.count, bytesOf(others.bytes)))
		v.heapHow("objc_refs lists a class's instances")
	})
}

func (v *viewer) heapHow(what string) {
	v.Howf("no plain expression searches the heap; on a Mac this adds commands that do: "+what,
		"command script import lldb.macosx.heap")
}

// Instances lists the live instances of a class and of its subclasses.
func Instances(d *inspect.Debugger, class string, options Options) (*report.Report, error) {
	return showClass(d, class, options, func(v *viewer, wanted uint64) {
		v.Title = "instances of " + v.rt.DescribeClass(wanted)
		t := v.table("instances", "address", "class", "bytes", "retain_count", "summary")
		inherits := map[uint64]bool{0: false}
		for block := range v.m.Heap.Blocks() {
			v.m.Poll()
			cls := v.instances.ClassIn(block)
			if _, known := inherits[cls]; !known {
				chain, _ := v.ancestry(cls)
				inherits[cls] = slices.Contains(chain, wanted)
			}
			if !inherits[cls] || !v.hasRoom(t) {
				continue
			}
			var count report.Cell
			v.try(func() { count = report.Number(v.rt.References(block.Addr)) })
			t.Add(report.Hex(block.Addr), v.classCell(cls), report.Number(block.Size), count,
				report.Text(v.summary(block.Addr)))
		}
		v.Add("objects", report.Number(len(t.Rows)+t.Omitted))
		v.heapHow("objc_refs lists a class's instances")
	})
}

// Refs lists the words that point at an object or any other address: in the heap, on the stack and in the images' data.
func Refs(d *inspect.Debugger, expression string, options Options) (*report.Report, error) {
	return showWord(d, expression, options, func(v *viewer, target uint64) error {
		if target == 0 {
			_, err := v.classOf(target)
			return err
		}
		v.Title = "references to " + cmp.Or(v.meaning(target), report.Hex(target).Text)
		t, kinds := v.table("references", "address", "kind", "where"), v.referenceKinds(target)
		scan := func(kind string, start, end uint64) {
			for addr := start; addr+heap.WordSize <= end; addr += heap.WordSize {
				v.m.Poll()
				word := v.m.Mem.U64(addr)
				hasCountOnTop := word<<16 == target<<16 && kinds[addr] != "" // as a pool's entry may
				if (word == target || hasCountOnTop) && v.hasRoom(t) {
					t.Add(report.Hex(addr), report.Text(cmp.Or(kinds[addr], kind)),
						report.Text(v.locate(addr, heap.WordSize).String()))
				}
			}
		}
		for _, thread := range v.m.Threads() {
			if thread != v.m.Thread() && thread.Top() != nil {
				scan("stack", thread.SP(), thread.Stack.End())
			} else if thread == v.m.Thread() && v.d.NumFrames() > 0 {
				scan("stack", v.stackPointer, thread.Stack.End())
			}
		}
		for _, module := range v.m.Modules() {
			if !v.m.Addresses.Debugger.Contains(module.Data.Start) {
				scan("data", module.Data.Start, module.Data.Start+module.Data.Used)
			}
		}
		for block := range v.m.Heap.Blocks() {
			scan("heap", block.Addr, block.Addr+block.Size)
		}
		for _, owner := range v.rt.AssociationOwners() {
			for _, a := range v.rt.Associations(owner) {
				if a.Value == target && v.hasRoom(t) {
					t.Add(report.Cell{}, report.Text("associated"), report.Textf("%s, under the key %#x (%s)",
						v.rt.DescribeObject(owner), a.Key, policyName(a.Policy)))
				}
			}
		}
		v.Add("found", report.Number(len(t.Rows)+t.Omitted))
		v.heapHow("ptr_refs lists the pointers to an address")
		return nil
	})
}

// referenceKinds names the words that the runtime knows to be references to an object.
func (v *viewer) referenceKinds(obj uint64) map[uint64]string {
	kinds := map[uint64]string{}
	v.attempt("the weak table", func() {
		for _, variable := range v.rt.WeakReferrers(obj) {
			kinds[variable] = "weak"
		}
	})
	v.attempt("the autorelease pools", func() {
		pages, _ := v.rt.PoolPages()
		for _, page := range pages {
			for _, entry := range page.Entries {
				if entry.Object == obj {
					kinds[entry.Addr] = "autoreleased"
				}
			}
		}
	})
	return kinds
}
