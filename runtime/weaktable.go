package runtime

import (
	"rtdb/heap"
	"rtdb/internal/pick"
	"rtdb/machine"
)

// A weak table maps each weakly referenced object to a weak_entry_t, which lists the variables that
// point at it: four in line, or more in a table of their own. Both tables are open-addressed and
// record their longest displacement instead of leaving tombstones.

const (
	inlineReferrers = 4
	// outOfLine is the low two bits of an entry's count field, which no disguised pointer has.
	outOfLine, referrerCountShift = 2, 2

	firstWeakTableSize = 64
	shrinkableSize     = 1024
)

// A weakHash is the layout of either table. A slot begins with its key, a disguised pointer, or 0.
type weakHash struct {
	slots, count, mask, displacement uint64
	slotSize, countOne               uint64
	hash                             *helper
}

func (r *Reader) hashSize(h *weakHash, addr uint64) uint64 {
	if mask := r.mem.U64(addr + h.mask); mask != 0 {
		return mask + 1
	}
	return 0
}

func (r *Reader) hashCount(h *weakHash, addr uint64) uint64 {
	return r.mem.U64(addr+h.count) / h.countOne
}

func (r *Runtime) addHashCount(h *weakHash, addr uint64, delta int) {
	r.mem.SetU64(addr+h.count, r.mem.U64(addr+h.count)+uint64(delta)*h.countOne)
}

// resetHash points a table at new slots, which it counts as empty.
func (r *Runtime) resetHash(h *weakHash, addr, slots, size uint64) {
	r.mem.SetU64(addr+h.slots, slots)
	r.mem.SetU64(addr+h.mask, size-1)
	r.mem.SetU64(addr+h.displacement, 0)
	r.mem.SetU64(addr+h.count, r.mem.U64(addr+h.count)%h.countOne)
}

// A weakProbe is the variables and statements of the loop that four routines have in common.
type weakProbe struct {
	r                          *Runtime
	h                          *weakHash
	free                       bool // it looks for a free slot, not for the pointer
	begin, index, displacement machine.Var
	hash, test, next           machine.Line
}

func (d declaration) weakProbe(h *weakHash, free bool) *weakProbe {
	p := &weakProbe{r: d.r, h: h, free: free}
	p.begin = d.local("size_t begin")
	p.index = d.local("size_t index")
	p.displacement = d.local("size_t hash_displacement")
	p.hash = d.step("begin and index are the pointer's hash under the mask.", "size_t begin")
	p.test = d.step(pick.If(free, "While slot index is in use:", "While slot index does not hold the pointer:"),
		"while index")
	p.next = d.step(pick.If(free, "  Move index on, and count that in hash_displacement.",
		"  Move index on. Give up once hash_displacement passes the longest on record."), "index mask")
	return p
}

// run gives the slot that the probe ends at, or 0.
func (p *weakProbe) run(f *machine.Frame, addr, pointer uint64) (slot uint64) {
	mem, h := p.r.mem, p.h
	f.At(p.hash)
	f.Set(p.begin, p.r.compute(h.hash, pointer, 0)&mem.U64(addr+h.mask))
	f.Set(p.index, f.Get(p.begin))
	f.Set(p.displacement, 0)
	for {
		f.At(p.test)
		slot = mem.U64(addr+h.slots) + f.Get(p.index)*h.slotSize
		if mem.U64(slot) == pick.If(p.free, 0, disguise(pointer)) {
			return slot
		}
		f.At(p.next)
		f.Set(p.index, (f.Get(p.index)+1)&mem.U64(addr+h.mask))
		f.Set(p.displacement, f.Get(p.displacement)+1)
		if f.Get(p.displacement) > mem.U64(addr+h.mask) {
			p.r.fail("bad weak table at %#x. This may be a runtime bug or a memory error somewhere else.", addr)
		}
		if !p.free && f.Get(p.displacement) > mem.U64(addr+h.displacement) {
			return 0
		}
		p.r.m.Poll()
	}
}

// count records that the slot which the probe ended at is now in use.
func (p *weakProbe) count(f *machine.Frame, addr uint64) {
	p.r.addHashCount(p.h, addr, 1)
	if longest := addr + p.h.displacement; f.Get(p.displacement) > p.r.mem.U64(longest) {
		p.r.mem.SetU64(longest, f.Get(p.displacement))
	}
}

func (r *Reader) weakEntry(table, obj uint64) uint64 { return r.search.weakEntry.Call(table, obj) }

func (r *Reader) isOutOfLine(entry uint64) bool {
	return r.mem.U64(entry+r.sideTables.entry.count)%r.sideTables.entry.countOne == outOfLine
}

// referrerSpan gives where an entry's variables are listed, and how many there is room for.
func (r *Reader) referrerSpan(entry uint64) (first, size uint64) {
	if h := &r.sideTables.entry; r.isOutOfLine(entry) {
		return r.mem.U64(entry + h.slots), r.hashSize(h, entry)
	}
	return entry + r.sideTables.referrers, inlineReferrers
}

// inlineSlot gives the first of an entry's in-line slots that holds key, or 0.
func (r *Reader) inlineSlot(entry, key uint64) uint64 {
	for i := range uint64(inlineReferrers) {
		if slot := entry + r.sideTables.referrers + heap.WordSize*i; r.mem.U64(slot) == key {
			return slot
		}
	}
	return 0
}

// isEmptyEntry looks at the in-line slots even of an entry that has outgrown them, as libobjc does. There they hold its
// table's address, so such an entry stays until its object goes.
func (r *Reader) isEmptyEntry(entry uint64) bool {
	var held uint64
	for i := range uint64(inlineReferrers) {
		held |= r.mem.U64(entry + r.sideTables.referrers + heap.WordSize*i)
	}
	return held == 0
}

// WeakReferrers returns the addresses of the weak variables that point at an object.
func (r *Reader) WeakReferrers(obj uint64) (variables []uint64) {
	entry := r.weakEntry(r.SideTable(obj)+r.sideTables.weakTable, obj)
	if entry == 0 {
		return nil
	}
	first, size := r.referrerSpan(entry)
	for i := range size {
		if key := r.mem.U64(first + heap.WordSize*i); key != 0 {
			variables = append(variables, disguise(key))
		}
		r.m.Poll()
	}
	return variables
}

func (r *Runtime) defineWeakTableRoutines() {
	r.defineFindEntry()
	r.defineInsertEntry()
	r.defineRemoveEntry()
	r.defineResizeMaybe(&r.fn.growWeakTable, "weak_grow_maybe",
		"If the table is three quarters full, double it. The first has 64 entries.", func(size, count uint64) uint64 {
			return pick.If(count >= size*3/4, max(size*2, firstWeakTableSize), size)
		})
	r.defineResizeMaybe(&r.fn.compactWeakTable, "weak_compact_maybe",
		"If it has 1,024 entries or more and is at most a sixteenth full, shrink it to an eighth.",
		func(size, count uint64) uint64 {
			return pick.If(size >= shrinkableSize && size/16 >= count, size/8, size)
		})
	r.defineResize()
	r.defineAppendReferrer()
	r.defineRemoveReferrer()
	r.defineGrowReferrers()
}

func (r *Runtime) defineFindEntry() {
	h := &r.sideTables.table
	d := r.declare(&r.search.weakEntry,
		"weak_entry_t *weak_entry_for_referent(weak_table_t *weak_table, objc_object *referent)",
		"Finds the entry that lists an object's weak variables.")
	const table, referent = 0, 1
	entries := d.local("weak_entry_t *weak_entries")
	d.step("weak_entries is the table's array. With none, return nil.", "weak_entries weak_table")
	probe := d.weakProbe(h, false)
	done := d.step("Return the entry at index.", "return weak_entries index")
	d.does(func(f *machine.Frame) uint64 {
		f.Set(entries, r.mem.U64(f.Get(table)+h.slots))
		if f.Get(entries) == 0 || probe.run(f, f.Get(table), f.Get(referent)) == 0 {
			return 0
		}
		f.At(done)
		return f.Get(entries) + f.Get(probe.index)*h.slotSize
	}).MakeLeaf()
}

func (r *Runtime) defineInsertEntry() {
	h := &r.sideTables.table
	d := r.declare(&r.fn.insertEntry, "void weak_entry_insert(weak_table_t *weak_table, weak_entry_t *new_entry)",
		"Copies an entry into a table that has room for it.")
	const table, newEntry = 0, 1
	entries := d.local("weak_entry_t *weak_entries")
	d.step("weak_entries is the table's array.", "weak_entries weak_table")
	probe := d.weakProbe(h, true)
	store := d.step("Copy new_entry to index, count it, and keep the longest displacement.", "weak_entries new_entry")
	d.does(func(f *machine.Frame) uint64 {
		f.Set(entries, r.mem.U64(f.Get(table)+h.slots))
		probe.run(f, f.Get(table), disguise(r.mem.U64(f.Get(newEntry))))
		f.At(store)
		r.mem.Copy(f.Get(entries)+f.Get(probe.index)*h.slotSize, f.Get(newEntry), h.slotSize)
		probe.count(f, f.Get(table))
		return void
	}).MakeLeaf()
}

func (r *Runtime) defineRemoveEntry() {
	h := &r.sideTables.table
	d := r.declare(&r.fn.removeEntry, "void weak_entry_remove(weak_table_t *weak_table, weak_entry_t *entry)",
		"Takes an entry out of the table.")
	const table, entry = 0, 1
	d.step("If the entry has a table of its own, free that.", "out_of_line")
	erase := d.step("Zero the entry, and count one fewer.", "entry sizeof")
	compact := d.step("Shrink the table if it is nearly empty.", "weak_compact_maybe")
	d.does(func(f *machine.Frame) uint64 {
		if r.isOutOfLine(f.Get(entry)) {
			r.free(r.mem.U64(f.Get(entry) + r.sideTables.entry.slots))
		}
		f.At(erase)
		r.mem.Fill(f.Get(entry), h.slotSize, 0)
		r.addHashCount(h, f.Get(table), -1)
		f.At(compact)
		return r.fn.compactWeakTable.Call(f.Get(table))
	}).MakeLeaf()
}

// defineResizeMaybe defines a routine that resizes a weak table if the rule gives it another size.
func (r *Runtime) defineResizeMaybe(into **machine.Function, name, text string, rule func(size, count uint64) uint64) {
	h := &r.sideTables.table
	d := r.declare(into, "void "+name+"(weak_table_t *weak_table)", "Keeps the table's size in step with its entries.")
	const table = 0
	oldSize := d.local("size_t old_size")
	d.step("old_size is how many entries the table has room for.", "old_size TABLE_SIZE")
	resize := d.step(text, "if old_size")
	d.does(func(f *machine.Frame) uint64 {
		f.Set(oldSize, r.hashSize(h, f.Get(table)))
		f.At(resize)
		if size := rule(f.Get(oldSize), r.hashCount(h, f.Get(table))); size != f.Get(oldSize) {
			r.fn.resizeWeakTable.Call(f.Get(table), size)
		}
		return void
	}).MakeLeaf()
}

func (r *Runtime) defineResize() {
	h := &r.sideTables.table
	d := r.declare(&r.fn.resizeWeakTable, "void weak_resize(weak_table_t *weak_table, size_t new_size)",
		"Moves every entry to a new array.")
	const table, newSize = 0, 1
	oldSize := d.local("size_t old_size")
	oldEntries := d.local("weak_entry_t *old_entries")
	newEntries := d.local("weak_entry_t *new_entries")
	entry := d.local("weak_entry_t *entry")
	d.step("old_entries is the present array, of old_size.", "old_size TABLE_SIZE")
	allocate := d.step("new_entries is a zeroed array of new_size.", "new_entries")
	install := d.step("Point the table at it, with no entries.", "mask new_size")
	move := d.step("Insert again each entry of the old array that is in use.", "weak_entry_insert")
	release := d.step("Free the old array.", "free old_entries")
	d.does(func(f *machine.Frame) uint64 {
		f.Set(oldSize, r.hashSize(h, f.Get(table)))
		f.Set(oldEntries, r.mem.U64(f.Get(table)+h.slots))
		f.At(allocate)
		f.Set(newEntries, r.fn.calloc.Call(f.Get(newSize), h.slotSize))
		f.At(install)
		r.resetHash(h, f.Get(table), f.Get(newEntries), f.Get(newSize))
		if f.Get(oldEntries) == 0 {
			return void
		}
		for i := range f.Get(oldSize) {
			f.Set(entry, f.Get(oldEntries)+i*h.slotSize)
			if r.mem.U64(f.Get(entry)) != 0 {
				f.At(move)
				r.fn.insertEntry.Call(f.Get(table), f.Get(entry))
			}
			r.m.Poll()
		}
		f.At(release)
		r.free(f.Get(oldEntries))
		return void
	})
}

func (r *Runtime) defineAppendReferrer() {
	h := &r.sideTables.entry
	d := r.declare(&r.fn.appendReferrer, "void append_referrer(weak_entry_t *entry, objc_object **new_referrer)",
		"Adds a weak variable to an entry.")
	const entry, referrer = 0, 1
	moved := d.local("weak_referrer_t *new_referrers")
	d.step("If the entry's variables are in line, take the first of the four slots that is free.", "out_of_line")
	move := d.step("  If none is, move the four to new_referrers, on the heap.", "weak_referrer_t new_referrers")
	grow := d.step("If that table is three quarters full, grow it and add the variable there.", "num_refs TABLE_SIZE")
	probe := d.weakProbe(h, true)
	store := d.step("Store new_referrer at index, count it, and keep the longest displacement.", "ref new_referrer")
	d.does(func(f *machine.Frame) uint64 {
		if !r.isOutOfLine(f.Get(entry)) {
			if slot := r.inlineSlot(f.Get(entry), 0); slot != 0 {
				r.mem.SetU64(slot, disguise(f.Get(referrer)))
				return void
			}
			f.At(move)
			f.Set(moved, r.fn.calloc.Call(inlineReferrers, heap.WordSize))
			r.mem.Copy(f.Get(moved), f.Get(entry)+r.sideTables.referrers, inlineReferrers*heap.WordSize)
			r.resetHash(h, f.Get(entry), f.Get(moved), inlineReferrers)
			r.mem.SetU64(f.Get(entry)+h.count, inlineReferrers*h.countOne|outOfLine)
		}
		f.At(grow)
		if r.hashCount(h, f.Get(entry)) >= r.hashSize(h, f.Get(entry))*3/4 {
			return r.fn.growReferrers.Call(f.Get(entry), f.Get(referrer))
		}
		probe.run(f, f.Get(entry), f.Get(referrer))
		f.At(store)
		r.mem.SetU64(r.mem.U64(f.Get(entry)+h.slots)+f.Get(probe.index)*heap.WordSize, disguise(f.Get(referrer)))
		probe.count(f, f.Get(entry))
		return void
	})
}

func (r *Runtime) defineRemoveReferrer() {
	h := &r.sideTables.entry
	d := r.declare(&r.fn.removeReferrer, "void remove_referrer(weak_entry_t *entry, objc_object **old_referrer)",
		"Takes a weak variable out of an entry, or complains that it is not there.")
	const entry, referrer = 0, 1
	d.step("If the entry's variables are in line, clear the slot that holds old_referrer.", "out_of_line")
	probe := d.weakProbe(h, false)
	erase := d.step("Clear slot index, and count one fewer.", "referrers index nil")
	d.does(func(f *machine.Frame) uint64 {
		var slot uint64
		isInline := !r.isOutOfLine(f.Get(entry))
		if isInline {
			slot = r.inlineSlot(f.Get(entry), disguise(f.Get(referrer)))
		} else {
			slot = probe.run(f, f.Get(entry), f.Get(referrer))
		}
		switch {
		case slot == 0:
			r.weakError("Attempted to unregister unknown __weak variable at %#x.", f.Get(referrer))
		case isInline:
			r.mem.SetU64(slot, 0)
		default:
			f.At(erase)
			r.mem.SetU64(slot, 0)
			r.addHashCount(h, f.Get(entry), -1)
		}
		return void
	}).MakeLeaf()
}

func (r *Runtime) defineGrowReferrers() {
	h := &r.sideTables.entry
	d := r.declare(&r.fn.growReferrers, "void grow_refs_and_insert(weak_entry_t *entry, objc_object **new_referrer)",
		"Doubles an entry's table of weak variables, and adds one.")
	const entry, referrer = 0, 1
	oldSize := d.local("size_t old_size")
	newSize := d.local("size_t new_size")
	oldRefs := d.local("weak_referrer_t *old_refs")
	i := d.local("size_t i")
	d.step("old_refs is the present table, of old_size; new_size is twice that.", "old_size TABLE_SIZE")
	allocate := d.step("Give the entry an empty table of new_size.", "mask new_size")
	move := d.step("Add again each variable i of old_refs.", "append_referrer old_refs")
	add := d.step("Add new_referrer.", "append_referrer new_referrer")
	release := d.step("Free old_refs.", "free old_refs")
	d.does(func(f *machine.Frame) uint64 {
		f.Set(oldSize, r.hashSize(h, f.Get(entry)))
		f.Set(newSize, max(f.Get(oldSize)*2, 2*inlineReferrers))
		f.Set(oldRefs, r.mem.U64(f.Get(entry)+h.slots))
		f.At(allocate)
		r.resetHash(h, f.Get(entry), r.fn.calloc.Call(f.Get(newSize), heap.WordSize), f.Get(newSize))
		for range counting(f, i, oldSize) {
			if key := r.mem.U64(f.Get(oldRefs) + heap.WordSize*f.Get(i)); key != 0 {
				f.At(move)
				r.fn.appendReferrer.Call(f.Get(entry), disguise(key))
			}
		}
		f.At(add)
		r.fn.appendReferrer.Call(f.Get(entry), f.Get(referrer))
		f.At(release)
		r.free(f.Get(oldRefs))
		return void
	})
}
