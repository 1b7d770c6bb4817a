package machine

import (
	"maps"
	"slices"
)

// The race detector works as ThreadSanitizer does. Each thread counts the times that it has released something, and
// keeps a vector clock: the latest count of every other thread that it has come to know of, by acquiring what that
// one released. An earlier access happened before this one if its count is within the clock. So a race is found from
// the lack of any such chain, and it does not matter whether the two accesses came close in this schedule.

// A Clock is what has been released into a lock, a queue or a job. The zero value is empty.
type Clock []uint32

func (c *Clock) join(other Clock) {
	if missing := len(other) - len(*c); missing > 0 {
		*c = append(*c, make(Clock, missing)...)
	}
	for i, count := range other {
		(*c)[i] = max((*c)[i], count)
	}
}

// A RaceDetector finds data races. Its methods do nothing on nil, which is what a Machine has without one.
type RaceDetector struct {
	// Locate gives the "file:line" of an address in the program's code, or "".
	Locate func(pc uint64) string
	// OnRace, if set, hears of each race just after it is printed.
	OnRace func(summary string)

	m       *Machine
	columns []column
	free    []uint16 // the columns whose threads have ended, oldest first
	shadow  shadowMemory
	stacks  stackTable
	// reported has the pairs of instructions, and the addresses, that need no second report.
	reported map[[2]uint64]bool
	count    int
}

// A column is one place in every clock. Threads take fresh ones until there are distinctColumns, and then those of
// threads that have ended, which keeps clocks short at the cost of missing a race with the thread that ended.
type column struct {
	clock  Clock // that of its thread
	owners []columnOwner
}

const distinctColumns = 256

type columnOwner struct {
	firstCount     uint32
	thread, parent *Thread
	created        stackID
}

// DetectRaces turns the detector on, before the program starts.
func (m *Machine) DetectRaces(locate func(pc uint64) string) {
	m.Races = &RaceDetector{Locate: locate, m: m, reported: map[[2]uint64]bool{}}
	m.Races.shadow.pages = map[uint64]*shadowPage{}
	m.Races.stacks.init()
	m.Races.addThread(m.MainThread())
}

func (d *RaceDetector) addThread(t *Thread) {
	if d == nil {
		return
	}
	if len(d.columns) < distinctColumns || len(d.free) == 0 {
		t.column = uint16(len(d.columns))
		d.columns = append(d.columns, column{clock: make(Clock, t.column+1)})
	} else {
		t.column, d.free = d.free[0], d.free[1:]
	}
	c := &d.columns[t.column]
	count := c.clock[t.column] + 1
	clear(c.clock)
	c.clock[t.column] = count
	c.owners = append(c.owners, columnOwner{count, t, d.m.Thread(), d.stacks.at(d.m.top)})
	d.Forget(t.Stack.Start, uint64(len(t.room.data)))
}

func (d *RaceDetector) removeThread(t *Thread) {
	if d != nil {
		d.free = append(d.free, t.column)
	}
}

// Release makes all that the running thread has done so far happen before whatever follows an Acquire of c.
func (d *RaceDetector) Release(c *Clock) {
	if d != nil && d.isWatching() {
		own := d.m.Thread().column
		c.join(d.columns[own].clock)
		d.columns[own].clock[own]++
	}
}

// Acquire is the other half of Release.
func (d *RaceDetector) Acquire(c Clock) {
	if d != nil && d.isWatching() {
		d.columns[d.m.Thread().column].clock.join(c)
	}
}

// ReleaseAt is Release for a clock that belongs to an address, until that memory is freed.
func (d *RaceDetector) ReleaseAt(addr uint64) {
	if d != nil {
		d.Release(d.shadow.clockAt(addr))
	}
}

// AcquireAt is the other half of ReleaseAt.
func (d *RaceDetector) AcquireAt(addr uint64) {
	if d != nil {
		d.Acquire(*d.shadow.clockAt(addr))
	}
}

// isWatching is false for the debugger's own code, which neither races nor orders anything.
func (d *RaceDetector) isWatching() bool {
	return d.m.trials == 0 && d.m.task != nil && !d.m.task.isExpression()
}

// An AccessKind is a read or a write, atomic or not.
type AccessKind uint8

// The bits of an AccessKind.
const (
	Reads   AccessKind = 0
	Writes  AccessKind = 1
	Atomics AccessKind = 2
)

func (k AccessKind) conflictsWith(other AccessKind) bool {
	return (k|other)&Writes != 0 && k&other&Atomics == 0
}

// covers reports whether everything that conflicts with other conflicts with k.
func (k AccessKind) covers(other AccessKind) bool {
	return k&Writes >= other&Writes && k&Atomics <= other&Atomics
}

// An access is what the shadow memory remembers of one. With no bytes it is an empty place.
type access struct {
	count  uint32
	stack  stackID
	column uint16
	bytes  uint8 // a bit for each of the word's
	kind   AccessKind
}

// A shadowWord has the latest accesses to eight bytes of memory that a later one could still race with.
type shadowWord [4]access

const shadowPageSize = 1 << 12

type shadowPage struct {
	words  [shadowPageSize / 8]shadowWord
	clocks map[uint64]*Clock // by address
}

type shadowMemory struct {
	pages  map[uint64]*shadowPage
	recent [64]struct {
		number uint64
		page   *shadowPage
	}
}

func (s *shadowMemory) pageAt(addr uint64) *shadowPage {
	number := addr / shadowPageSize
	recent := &s.recent[number*0x9e3779b1>>16%uint64(len(s.recent))]
	if recent.number != number || recent.page == nil {
		if s.pages[number] == nil {
			s.pages[number] = new(shadowPage)
		}
		recent.number, recent.page = number, s.pages[number]
	}
	return recent.page
}

func (s *shadowMemory) clockAt(addr uint64) *Clock {
	page := s.pageAt(addr)
	clock := page.clocks[addr]
	if clock == nil {
		if page.clocks == nil {
			page.clocks = map[uint64]*Clock{}
		}
		clock = new(Clock)
		page.clocks[addr] = clock
	}
	return clock
}

// Forget drops what is known of memory that has been freed.
func (d *RaceDetector) Forget(addr, size uint64) {
	if d == nil {
		return
	}
	for end := addr + size; addr < end; addr += shadowPageSize - addr%shadowPageSize {
		if page := d.shadow.pages[addr/shadowPageSize]; page != nil {
			offset := addr % shadowPageSize
			clear(page.words[offset/8 : min(offset+end-addr, shadowPageSize)/8])
			maps.DeleteFunc(page.clocks, func(at uint64, _ *Clock) bool { return addr <= at && at < end })
		}
	}
}

// Access checks one that the running thread is about to make, and remembers it.
func (d *RaceDetector) Access(addr, size uint64, kind AccessKind) {
	// What comes before the second thread happens before all the rest.
	if d == nil || len(d.columns) == 1 || !d.isWatching() {
		return
	}
	own := d.m.Thread().column
	clock := d.columns[own].clock
	for size > 0 {
		inWord := min(size, 8-addr%8)
		now := access{count: clock[own], column: own, bytes: uint8(1<<inWord-1) << (addr % 8), kind: kind}
		d.accessWord(addr, now, clock)
		addr += inWord
		size -= inWord
		if size > 0 && addr%shadowPageSize == 0 {
			d.m.Mem.U8(addr) // a wild size faults here, before its shadow fills the host's memory
		}
	}
}

func (d *RaceDetector) accessWord(addr uint64, now access, clock Clock) {
	word := &d.shadow.pageAt(addr).words[addr%shadowPageSize/8]
	for i := range word {
		old := &word[i]
		sameSpan := old.column == now.column && old.count == now.count
		if sameSpan && old.bytes&now.bytes == now.bytes && old.kind.covers(now.kind) {
			return
		}
	}
	now.stack = d.stacks.at(d.m.top)
	for i, old := range word {
		if old.bytes&now.bytes == 0 {
			continue
		}
		isOrdered := int(old.column) < len(clock) && old.count <= clock[old.column]
		if !isOrdered && old.kind.conflictsWith(now.kind) {
			d.report(addr&^7, now, old)
		} else if isOrdered && old.bytes&^now.bytes == 0 && now.kind.covers(old.kind) {
			word[i] = access{}
		}
	}
	word[word.victim(now)] = now
}

// victim is the place for an access: an empty one, or else one of its own thread's, or else a read's.
func (w *shadowWord) victim(now access) int {
	best, bestRank := 0, -1
	for i, old := range w {
		rank := 0
		switch {
		case old.bytes == 0:
			return i
		case old.column == now.column && old.kind&Writes == 0:
			rank = 2
		case old.kind&Writes == 0:
			rank = 1
		}
		if rank > bestRank {
			best, bestRank = i, rank
		}
	}
	return best
}

// owner is the thread that made an access.
func (d *RaceDetector) owner(a access) columnOwner {
	owners := d.columns[a.column].owners
	next := slices.IndexFunc(owners, func(o columnOwner) bool { return o.firstCount > a.count })
	if next < 0 {
		next = len(owners)
	}
	return owners[next-1]
}
