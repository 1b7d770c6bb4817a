package foundation

import (
	"iter"
	"math"
)

// A table is the hash table inside a dictionary, a set or a map table. Like
// CoreFoundation's, it probes linearly from the hash modulo a prime, so it
// enumerates in much the same order. A slot also keeps the hash, so that growing
// and removing send no messages.
type table struct {
	p  *process
	at uint64
	holdings
}

// holdings is a record of its own because Go keeps one of at most four fields in registers.
type holdings struct {
	keys, values holding
	// hasFunctions says that two records of pointerFunctions follow the header. The first compares keys.
	hasFunctions bool
}

// A table's header, as offsets from the object that starts with one.
const (
	tableSlots     = 8
	tableCapacity  = 16
	tableCount     = 24
	tableMutations = 32
	tableSharers   = 40
	// tableCursor is the index of the slot where anyKey last found one.
	tableCursor = 48
	tableSize   = 56

	keyFunctions      = tableSize
	valueFunctions    = keyFunctions + functionsSize
	functionTableSize = valueFunctions + functionsSize

	slotKey   = 0
	slotValue = 8
	slotHash  = 16
	slotSize  = 24
)

// tableIn is the table of a concrete dictionary, or for reading, that of a set.
func tableIn(p *process, object uint64) table { return table{p, object, holdings{keys: byCopy}} }

func (t table) get(field uint64) uint64 { return t.p.Mem.U64(t.at + field) }
func (t table) set(field, value uint64) { t.p.Mem.SetU64(t.at+field, value) }
func (t table) count() uint64           { return t.get(tableCount) }
func (t table) mutated()                { t.set(tableMutations, t.get(tableMutations)+1) }

// functionTable is the table of an object that has the two records.
func functionTable(p *process, object uint64) table {
	keys, values := pointerFunctions{p, object + keyFunctions}, pointerFunctions{p, object + valueFunctions}
	return table{p, object, holdings{keys.holding(), values.holding(), true}}
}

func (t table) hash(key uint64) uint64 {
	if t.hasFunctions {
		return pointerFunctions{t.p, t.at + keyFunctions}.hash(key)
	}
	return hashOf(t.p, key)
}

// matches is asked only about two different keys with one hash.
func (t table) matches(stored, key uint64) bool {
	if t.hasFunctions {
		return pointerFunctions{t.p, t.at + keyFunctions}.equal(stored, key)
	}
	return equal(t.p, stored, key)
}

// find returns the slot that holds key, or 0.
func (t table) find(key, hash uint64) uint64 {
	mem := t.p.Mem
	slots, capacity := mem.U64(t.at+tableSlots), mem.U64(t.at+tableCapacity)
	if capacity == 0 {
		return 0
	}
	index := hash % capacity
	for range capacity {
		slot := slots + index*slotSize
		held := mem.U64(slot + slotKey)
		if held == 0 {
			break
		}
		if t.hasFunctions {
			held = t.keys.read(t.p, held)
		}
		if held == key || mem.U64(slot+slotHash) == hash && t.matches(held, key) {
			return slot
		}
		index = next(index, capacity)
	}
	return 0
}

func next(index, capacity uint64) uint64 {
	if index+1 == capacity {
		return 0
	}
	return index + 1
}

func (t table) slotOf(key uint64) uint64 {
	if key == 0 && t.keys != byFunctions || t.count() == 0 {
		return 0
	}
	return t.find(key, t.hash(key))
}

func (t table) has(key uint64) bool { return t.slotOf(key) != 0 }

// member is the stored key that equals key, or nil.
func (t table) member(key uint64) uint64 {
	if slot := t.slotOf(key); slot != 0 {
		return t.keyIn(slot)
	}
	return 0
}

// value is nil for a key that is absent.
func (t table) value(key uint64) uint64 {
	if slot := t.slotOf(key); slot != 0 {
		return t.values.read(t.p, t.p.Mem.U64(slot+slotValue))
	}
	return 0
}

// add leaves an existing entry as it is, and returns its slot; else it returns 0.
func (t table) add(key, value uint64) (existing uint64) {
	t.own()
	hash := t.hash(key)
	if slot := t.find(key, hash); slot != 0 {
		return slot
	}
	key, value = t.keys.acquire(t.p, key, t.at+keyFunctions), t.values.acquire(t.p, value, t.at+valueFunctions)
	count := t.count() + 1
	t.reserve(count)
	t.place(key, value, hash)
	t.set(tableCount, count)
	t.mutated()
	return 0
}

// put adds an entry, or changes its value and keeps its key.
func (t table) put(key, value uint64) {
	if slot := t.add(key, value); slot != 0 {
		old := t.p.Mem.U64(slot + slotValue)
		t.p.Mem.SetU64(slot+slotValue, t.values.acquire(t.p, value, t.at+valueFunctions))
		t.mutated()
		t.values.relinquish(t.p, old, t.at+valueFunctions)
	}
}

func (t table) place(key, value, hash uint64) {
	slots, capacity := t.get(tableSlots), t.get(tableCapacity)
	index := hash % capacity
	for t.p.Mem.U64(slots+index*slotSize+slotKey) != 0 {
		t.p.Poll()
		index = next(index, capacity)
	}
	slot := slots + index*slotSize
	t.p.Mem.SetU64(slot+slotKey, key)
	t.p.Mem.SetU64(slot+slotValue, value)
	t.p.Mem.SetU64(slot+slotHash, hash)
}

// CoreFoundation's first table sizes, and how many entries each takes.
var tableSteps = [...]struct{ capacity, limit uint64 }{
	{0, 0}, {3, 3}, {7, 6}, {13, 11}, {23, 19}, {41, 32}, {71, 52}, {127, 85}, {191, 118}, {251, 155}, {383, 237},
	{631, 390},
}

func (t table) hasRoom(count uint64) bool {
	capacity := t.get(tableCapacity)
	return count*8 <= capacity*5 || capacityFor(count) <= capacity
}

// reserve makes room for that many entries.
func (t table) reserve(count uint64) {
	if !t.hasRoom(count) {
		t.resize(capacityFor(count))
	}
}

func (t table) resize(wanted uint64) {
	slots, capacity := t.get(tableSlots), t.get(tableCapacity)
	t.set(tableSlots, t.p.Calloc(wanted*slotSize))
	t.set(tableCapacity, wanted)
	for slot := slots; slot < slots+capacity*slotSize; slot += slotSize {
		if key := t.p.Mem.U64(slot + slotKey); key != 0 {
			t.place(key, t.p.Mem.U64(slot+slotValue), t.p.Mem.U64(slot+slotHash))
		}
	}
	t.p.Free(slots)
}

// isLarge is true past the sizes that are CoreFoundation's, where the order is rtdb's own anyway.
func (t table) isLarge() bool { return t.get(tableCapacity) > tableSteps[len(tableSteps)-1].capacity }

func capacityFor(count uint64) uint64 {
	for _, step := range tableSteps {
		if count <= step.limit {
			return step.capacity
		}
	}
	candidate := min(count, math.MaxUint32)*3 | 1
	for divisor := uint64(3); divisor*divisor <= candidate; divisor += 2 {
		if candidate%divisor == 0 {
			candidate, divisor = candidate+2, 1
		}
	}
	return candidate
}

func (t table) remove(key uint64) {
	const sparsest = 32 // slots for each entry
	t.own()
	if slot := t.slotOf(key); slot != 0 {
		t.removeSlot(slot)
	}
	if t.isLarge() && t.count()*sparsest < t.get(tableCapacity) {
		t.resize(capacityFor(t.count() + 1))
	}
}

// removeSlot closes the gap by moving back each later entry that probed past it.
func (t table) removeSlot(slot uint64) {
	mem := t.p.Mem
	slots := t.get(tableSlots)
	capacity := t.get(tableCapacity)
	key, value := mem.U64(slot+slotKey), mem.U64(slot+slotValue)
	gap := (slot - slots) / slotSize
	mem.SetU64(slot+slotKey, 0)
	for index := next(gap, capacity); mem.U64(slots+index*slotSize+slotKey) != 0; index = next(index, capacity) {
		t.p.Poll()
		later := slots + index*slotSize
		home := mem.U64(later+slotHash) % capacity
		if (index+capacity-home)%capacity >= (index+capacity-gap)%capacity {
			mem.Copy(slots+gap*slotSize, later, slotSize)
			mem.SetU64(later+slotKey, 0)
			gap = index
		}
	}
	t.set(tableCount, t.count()-1)
	t.mutated()
	t.keys.relinquish(t.p, key, t.at+keyFunctions)
	t.values.relinquish(t.p, value, t.at+valueFunctions)
}

// clear detaches the slots before it releases anything, since a -dealloc may use the table.
func (t table) clear() {
	slots, capacity := t.get(tableSlots), t.get(tableCapacity)
	t.p.SetWords(t.at+tableSlots, []uint64{0, 0, 0})
	t.mutated()
	if stopSharing(t.p, t.at+tableSharers) {
		return
	}
	for slot := slots; slot < slots+capacity*slotSize; slot += slotSize {
		if key := t.p.Mem.U64(slot + slotKey); key != 0 {
			t.keys.relinquish(t.p, key, t.at+keyFunctions)
			t.values.relinquish(t.p, t.p.Mem.U64(slot+slotValue), t.at+valueFunctions)
		}
	}
	t.p.Free(slots)
}

// isDead reports whether a used slot has a weak key or value that is gone.
func (t table) isDead(slot uint64) bool {
	mem := t.p.Mem
	return t.keys == weakly && mem.U64(mem.U64(slot+slotKey)) == 0 ||
		t.values == weakly && mem.U64(mem.U64(slot+slotValue)) == 0
}

// purge removes the dead entries.
func (t table) purge() {
	for index := uint64(0); index < t.get(tableCapacity); {
		slot := t.get(tableSlots) + index*slotSize
		if t.p.Mem.U64(slot+slotKey) != 0 && t.isDead(slot) {
			t.removeSlot(slot)
		} else {
			index++
		}
	}
}

func (t table) entry(slot uint64) (key, value uint64) {
	return t.keys.read(t.p, t.p.Mem.U64(slot+slotKey)), t.values.read(t.p, t.p.Mem.U64(slot+slotValue))
}

func (t table) indexOf(slot uint64) uint64 { return (slot - t.get(tableSlots)) / slotSize }

// usedSlots gives the slots of the live entries, from that index on.
func (t table) usedSlots(first uint64) iter.Seq[uint64] {
	return func(yield func(uint64) bool) {
		slots := t.get(tableSlots)
		for slot, end := slots+first*slotSize, slots+t.get(tableCapacity)*slotSize; slot < end; slot += slotSize {
			isLive := t.p.Mem.U64(slot+slotKey) != 0 && (!t.hasFunctions || !t.isDead(slot))
			if isLive && !yield(slot) {
				return
			}
		}
	}
}

// entries lists the keys and the values, in the order of their slots.
func (t table) entries() (keys, values []uint64) {
	keys, values = newList(t.count()), newList(t.count())
	for slot := range t.usedSlots(0) {
		key, value := t.entry(slot)
		keys, values = append(keys, key), append(values, value)
	}
	return keys, values
}

// liveKeys is the first half of entries.
func (t table) liveKeys() []uint64 {
	keys := newList(t.count())
	for slot := range t.usedSlots(0) {
		keys = append(keys, t.keyIn(slot))
	}
	return keys
}

func (t table) keyIn(slot uint64) uint64 { return t.keys.read(t.p, t.p.Mem.U64(slot+slotKey)) }

// anyKey is the first key, or nil. A large table goes on from where it last found one, so that
// emptying it this way does not pass the same empty slots again and again.
func (t table) anyKey() uint64 {
	for _, first := range [...]uint64{t.get(tableCursor), 0} {
		for slot := range t.usedSlots(first) {
			if t.isLarge() {
				t.set(tableCursor, t.indexOf(slot))
			}
			return t.keyIn(slot)
		}
	}
	return 0
}

// enumerate answers fast enumeration with the next batch of keys.
func (t table) enumerate(c *call) {
	progress, buffer := c.Arg(2)+stateProgress, c.Arg(3)
	var count, last uint64
	for slot := range t.usedSlots(c.Mem.U64(progress)) {
		if count == c.Arg(4) {
			break
		}
		c.Mem.SetU64(buffer+8*count, t.keyIn(slot))
		last = slot
		count++
	}
	if count > 0 {
		c.Mem.SetU64(progress, t.indexOf(last)+1)
	}
	yield(c, buffer, count, t.at+tableMutations)
}
