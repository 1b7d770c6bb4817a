package runtime

import (
	"rtdb/heap"
	"rtdb/internal/pick"
	"rtdb/machine"
)

// A side table keeps what an object's isa has no room for: the part of a packed count that overflowed, or for a raw isa
// the whole count and two flags. There are a few tables, and an object's address chooses one. Each also has a weak
// table.

// The bits of an object's value in a side table. Above them is its count.
const (
	sideTableWeak         = 1
	sideTableDeallocating = 2
	sideTableOne          = 4
)

// sideTables is where the array of SideTable is, and the layout of its parts.
type sideTables struct {
	base, size, refcounts, weakTable uint64
	table, entry                     weakHash
	referrers                        uint64
}

func (r *Runtime) setUpSideTables() {
	o, s := r.Types, &r.sideTables
	array := o.Type("StripedMap<SideTable>")
	s.size = array.Size / r.Target.Isa.SideTables
	s.base = r.Module.Data.Alloc(array.Size, s.size)
	r.Machine.DefineSymbol(r.Module, machine.Symbol{Name: "SideTablesMap", Addr: s.base, Size: array.Size, Type: array})
	refcounts, _ := o.Field("SideTable", "refcnts")
	s.refcounts, s.weakTable = refcounts.Offset, o.Offset("SideTable", "weak_table")
	r.denseMaps = denseMapOffsetsOf(refcounts.Type)
	hash := func(record, slots, count string, slotSize, countOne uint64) weakHash {
		return weakHash{
			slots: o.Offset(record, slots), count: o.Offset(record, count), mask: o.Offset(record, "mask"),
			displacement: o.Offset(record, "max_hash_displacement"), slotSize: slotSize, countOne: countOne,
		}
	}
	s.table = hash("weak_table_t", "weak_entries", "num_entries", o.Size("weak_entry_t"), 1)
	s.entry = hash("weak_entry_t", "referrers", "out_of_line_ness", heap.WordSize, 1<<referrerCountShift)
	s.table.hash, s.entry.hash = &r.helpers.hashObject, &r.helpers.hashVariable
	s.referrers = o.Offset("weak_entry_t", "inline_referrers")
}

// SideTable returns the address of the SideTable that serves an object.
func (r *Reader) SideTable(obj uint64) uint64 {
	return r.sideTables.base + r.stripe(obj)*r.sideTables.size
}

// stripe is the element of a StripedMap that serves an address.
func (r *Reader) stripe(addr uint64) uint64 { return (addr>>4 ^ addr>>9) % r.Target.Isa.SideTables }

// refcounts is a side table's map from an object to its value.
func (r *Reader) refcounts(table uint64) denseMap {
	return denseMap{Reader: r, addr: table + r.sideTables.refcounts, pairSize: 2 * heap.WordSize, disguised: true}
}

func (r *Runtime) eraseCount(table, obj uint64) {
	if pair := r.refcounts(table).get(obj); pair != 0 {
		r.erasePair(r.refcounts(table), pair)
	}
}

// sideTableBits gives an object's value in its side table, or 0.
func (r *Reader) sideTableBits(obj uint64) uint64 {
	if pair := r.refcounts(r.SideTable(obj)).get(obj); pair != 0 {
		return r.mem.U64(valueIn(pair))
	}
	return 0
}

// sideTableValue gives the address of an object's value in a side table, adding one if need be.
func (r *Runtime) sideTableValue(table, obj uint64) uint64 {
	pair, _ := r.emplace(r.refcounts(table), obj)
	return valueIn(pair)
}

// moveToSideTable keeps what a packed isa held, for an object that is getting a raw one.
func (r *Runtime) moveToSideTable(obj, isa uint64) {
	count := r.Count(obj)
	stored := (max(count.Total, 1) - 1) * sideTableOne
	if count.Deallocating {
		stored |= sideTableDeallocating
	}
	if isa&r.isa.weak != 0 {
		stored |= sideTableWeak
	}
	r.mem.SetU64(r.sideTableValue(r.SideTable(obj), obj), stored)
}

// sideTable declares the local that most functions of a side table begin by setting.
func (d declaration) sideTable() machine.Var {
	d.step("table is the side table that the object's address chooses.", "SideTables")
	return d.local("SideTable &table")
}

func (r *Runtime) defineSideTableRoutines() {
	r.defineSideRetain(&r.fn.sideRetain, "id objc_object::sidetable_retain", false)
	r.defineSideRetain(&r.fn.sideTryRetain, "bool objc_object::sidetable_tryRetain", true)
	r.defineSideRelease()
	r.defineAddRC()
	r.defineTakeRC()
}

func (r *Runtime) defineSideRetain(into **machine.Function, head string, mayFail bool) {
	d := r.declare(into, head+"(objc_object *this)", "Adds one to the count of an object whose isa is raw.")
	const this = 0
	table := d.sideTable()
	storage := d.localIf(!mayFail, "size_t &refcntStorage")
	find := d.step("Find the object's word in the table, or add one.", "refcnts this")
	dying := d.stepIf(mayFail, "Fail if it is marked as being deallocated.", "if SIDE_TABLE_DEALLOCATING")
	add := d.step("Add one to the count, which is above the word's two flags.", "SIDE_TABLE_RC_ONE")
	d.does(func(f *machine.Frame) uint64 {
		f.Set(table, r.sideTableFor(f.Get(this)))
		f.At(find)
		f.Set(storage, r.sideTableValue(f.Get(table), f.Get(this)))
		f.At(dying)
		if mayFail && r.mem.U64(f.Get(storage))&sideTableDeallocating != 0 {
			return 0
		}
		f.At(add)
		r.mem.SetU64(f.Get(storage), r.mem.U64(f.Get(storage))+sideTableOne)
		return pick.If(mayFail, 1, f.Get(this))
	})
}

func (r *Runtime) defineSideRelease() {
	d := r.declare(&r.fn.sideRelease,
		"uintptr_t objc_object::sidetable_release(objc_object *this, bool performDealloc)",
		"Takes one from the count of an object whose isa is raw, or ends its life.")
	const this, performDealloc = 0, 1
	table := d.sideTable()
	last := d.local("bool do_dealloc")
	refcnt := d.localIf(r.Target.Source.DenseMapPairs, "size_t &refcnt")
	find := d.step("Find the object's word in the table, or add one.", "refcnts this")
	test := d.step("If it has no count, mark it as being deallocated, and set do_dealloc.",
		"if SIDE_TABLE_DEALLOCATING")
	subtract := d.step("Otherwise take one from the count.", "SIDE_TABLE_RC_ONE")
	dealloc := d.step("If do_dealloc and performDealloc, send -dealloc.", "do_dealloc performDealloc")
	d.does(func(f *machine.Frame) uint64 {
		f.Set(table, r.sideTableFor(f.Get(this)))
		f.SetBool(last, false)
		f.At(find)
		f.Set(refcnt, r.sideTableValue(f.Get(table), f.Get(this)))
		f.At(test)
		if stored := r.mem.U64(f.Get(refcnt)); stored < sideTableDeallocating {
			f.SetBool(last, true)
			r.mem.SetU64(f.Get(refcnt), stored|sideTableDeallocating)
		} else if stored >= sideTableOne {
			f.At(subtract)
			r.mem.SetU64(f.Get(refcnt), r.mem.U64(f.Get(refcnt))-sideTableOne)
		}
		f.At(dealloc)
		if f.Is(last) && f.Is(performDealloc) {
			r.sendDealloc(f.Get(this))
		}
		return f.Get(last)
	})
}

func (r *Runtime) defineAddRC() {
	d := r.declare(&r.fn.addRC, "bool objc_object::sidetable_addExtraRC_nolock(objc_object *this, size_t delta_rc)",
		"Adds to the part of a packed isa's count that the side table keeps.")
	const this, delta = 0, 1
	table := d.sideTable()
	storage := d.local("size_t &refcntStorage")
	oldRefcnt := d.local("size_t oldRefcnt")
	newRefcnt := d.local("size_t newRefcnt")
	find := d.step("refcntStorage is the object's word in the table, and oldRefcnt what it holds.", "refcnts this")
	add := d.step("newRefcnt has delta_rc added, above the word's two flags.", "size_t newRefcnt")
	store := d.step("Store newRefcnt.", "refcntStorage newRefcnt")
	d.does(func(f *machine.Frame) uint64 {
		f.Set(table, r.sideTableFor(f.Get(this)))
		f.At(find)
		f.Set(storage, r.sideTableValue(f.Get(table), f.Get(this)))
		f.Set(oldRefcnt, r.mem.U64(f.Get(storage)))
		f.At(add)
		f.Set(newRefcnt, f.Get(oldRefcnt)+f.Get(delta)*sideTableOne)
		f.At(store)
		r.mem.SetU64(f.Get(storage), f.Get(newRefcnt))
		return 0
	})
}

func (r *Runtime) defineTakeRC() {
	d := r.declare(&r.fn.takeRC, "size_t objc_object::sidetable_subExtraRC_nolock(objc_object *this, size_t delta_rc)",
		"Takes back a part of the count that the side table keeps for a packed isa.")
	const this, delta = 0, 1
	table := d.sideTable()
	oldRefcnt := d.local("size_t oldRefcnt")
	newRefcnt := d.local("size_t newRefcnt")
	find := d.step("oldRefcnt is the object's word in the table. If there is no count, return 0.", "refcnts find")
	subtract := d.step("newRefcnt has delta_rc taken off.", "size_t newRefcnt")
	store := d.step("Store newRefcnt, and return what was taken.", "second newRefcnt")
	d.does(func(f *machine.Frame) uint64 {
		f.Set(table, r.sideTableFor(f.Get(this)))
		f.At(find)
		f.Set(oldRefcnt, r.sideTableBits(f.Get(this)))
		if f.Get(oldRefcnt) < sideTableOne {
			return 0
		}
		f.At(subtract)
		taken := min(f.Get(delta), f.Get(oldRefcnt)/sideTableOne)
		f.Set(newRefcnt, f.Get(oldRefcnt)-taken*sideTableOne)
		f.At(store)
		r.mem.SetU64(r.sideTableValue(f.Get(table), f.Get(this)), f.Get(newRefcnt))
		return taken
	})
}
