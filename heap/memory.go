// Package heap is a simulated 64-bit, little-endian address space: regions with
// permissions, faults, watched ranges, and a malloc with Apple's size classes.
// It knows nothing of Objective-C.
//
// Memory has two faces. U64, SetU64, Read and their kin act as the CPU does: they
// respect permissions, fire watches, and do not return from a fault. Peek and
// Poke act as a debugger does: they ignore both and return an error.
package heap

import (
	"cmp"
	"fmt"
	"slices"
)

// PageSize is the unit in which regions are mapped.
const PageSize = 1 << pageShift

const pageShift = 12

type page [PageSize]byte

// Perm is a set of permissions, or the kinds of an access.
type Perm uint8

// The permissions.
const (
	Read Perm = 1 << iota
	Write
	Execute

	ReadWrite = Read | Write
)

// String gives the set in the form "rw-".
func (p Perm) String() string {
	text := []byte("rwx")
	for i := range text {
		if p&(1<<i) == 0 {
			text[i] = '-'
		}
	}
	return string(text)
}

// A Region is a mapped range of addresses.
type Region struct {
	Name        string
	Start, Size uint64
	Perm        Perm
}

// End is the first address after the region.
func (r Region) End() uint64 { return r.Start + r.Size }

// Contains reports whether addr lies in the region.
func (r Region) Contains(addr uint64) bool { return addr-r.Start < r.Size }

type mapping struct {
	Region
	pages []*page // made on first touch
	flat  []byte  // instead of pages, for MapFlat
}

// A Fault is an access that the address space refused.
type Fault struct {
	Addr   uint64
	Access Perm
	// Mapped tells a missing permission from an address with nothing behind it.
	Mapped bool
}

func (f Fault) Error() string {
	verb := "read"
	if f.Access == Write {
		verb = "write"
	}
	return fmt.Sprintf("memory %s failed for %#x", verb, f.Addr)
}

// Memory is an address space. It is not safe for concurrent use.
type Memory struct {
	reads, writes translations

	// OnFault hears of a refused access and must not return. Without one,
	// the access panics with the Fault.
	OnFault func(Fault)
	// OnWatch is called after an access that touched a watched range.
	OnWatch func(Access)
	// IgnoredBits are those of an address that loads, stores and the debugger do not look at.
	IgnoredBits uint64

	mappings  []*mapping // by address
	watches   []Watch
	copied    uint64 // see copyOut
	unchanged []unchangedPages
}

// New returns an address space with nothing mapped.
func New() *Memory {
	m := new(Memory)
	m.forgetTranslations()
	return m
}

// Map adds a zero-filled region. Its start must be a multiple of PageSize, its
// size is rounded up to one, and it must not overlap another.
func (m *Memory) Map(r Region) error {
	_, err := m.add(r)
	return err
}

// MapFlat is Map for a region held in one piece, which it returns. Access
// through the slice skips permissions and watches.
func (m *Memory) MapFlat(r Region) ([]byte, error) {
	added, err := m.add(r)
	if err != nil {
		return nil, err
	}
	added.flat = make([]byte, added.Size)
	return added.flat, nil
}

func (m *Memory) add(r Region) (*mapping, error) {
	r.Size = RoundUp(r.Size, PageSize)
	if r.Start%PageSize != 0 || r.End() <= r.Start {
		return nil, fmt.Errorf("cannot map %s: %#x to %#x is not a range of pages", r.Name, r.Start, r.End())
	}
	at := m.firstEndingAfter(r.Start)
	if at < len(m.mappings) && m.mappings[at].Start < r.End() {
		return nil, fmt.Errorf("cannot map %s at %#x: it overlaps %s", r.Name, r.Start, m.mappings[at].Name)
	}
	added := &mapping{Region: r}
	m.mappings = slices.Insert(m.mappings, at, added)
	return added, nil
}

// Regions lists what is mapped, by address.
func (m *Memory) Regions() []Region {
	regions := make([]Region, len(m.mappings))
	for i, mapped := range m.mappings {
		regions[i] = mapped.Region
	}
	return regions
}

// RegionAt returns the region that holds addr.
func (m *Memory) RegionAt(addr uint64) (Region, bool) {
	if mapped := m.mappingAt(addr); mapped != nil {
		return mapped.Region, true
	}
	return Region{}, false
}

func (m *Memory) firstEndingAfter(addr uint64) int {
	at, _ := slices.BinarySearchFunc(m.mappings, addr, func(mapped *mapping, addr uint64) int {
		return cmp.Compare(mapped.End()-1, addr)
	})
	return at
}

func (m *Memory) mappingAt(addr uint64) *mapping {
	if at := m.firstEndingAfter(addr); at < len(m.mappings) && m.mappings[at].Contains(addr) {
		return m.mappings[at]
	}
	return nil
}

func (r *mapping) pageAt(addr uint64) *page {
	index := int((addr - r.Start) >> pageShift)
	if r.flat != nil {
		return (*page)(r.flat[index<<pageShift:])
	}
	if index >= len(r.pages) {
		r.pages = append(r.pages, make([]*page, index+1-len(r.pages))...)
	}
	if r.pages[index] == nil {
		r.pages[index] = new(page)
	}
	return r.pages[index]
}

// discard zeroes whole pages. Unless they are few, and so likely to be wanted again, it gives their storage back.
func (m *Memory) discard(r *mapping, start, size uint64) {
	const mostKept = 256 << 10
	m.noteWrite(start, size)
	first := int((start - r.Start) >> pageShift)
	for i := first; i < min(first+int(size>>pageShift), len(r.pages)); i++ {
		if r.pages[i] != nil {
			*r.pages[i] = page{} // see Witness.Holds
		}
		if size > mostKept {
			addr := r.Start + uint64(i)<<pageShift
			r.pages[i] = nil
			m.reads.forget(addr)
			m.writes.forget(addr)
		}
	}
}

// WordSize is the size of a pointer, on every target.
const WordSize = 8

// RoundUp rounds n up to a multiple of unit, a power of two.
func RoundUp(n, unit uint64) uint64 { return (n + unit - 1) &^ (unit - 1) }
