package heap

import (
	"bytes"
	"slices"
)

// A caller that keeps a copy of a long range wants to know, again and again, whether that is still right. So the memory
// remembers the pages that were lately found equal to a copy, and takes them out of its cache of writable pages. A
// write to any of them then takes the slow way, which forgets them.

// unchangedPages are whole pages that hold the same bytes as a copy.
type unchangedPages struct {
	start uint64
	copy  []byte
}

// Equals reports whether the memory at addr holds those bytes, which the caller never changes. Asking again about the
// same ones takes no time for the pages that lie wholly among them, unless one has been written.
func (m *Memory) Equals(addr uint64, data []byte) bool {
	size := uint64(len(data))
	first := min(RoundUp(addr, PageSize)-addr, size)
	last := first + (size-first)&^(PageSize-1)
	endsEqual := m.equals(addr, data[:first]) && m.equals(addr+last, data[last:])
	return endsEqual && m.pagesEqual(addr+first, data[first:last])
}

func (m *Memory) equals(addr uint64, data []byte) bool {
	return len(data) == 0 || bytes.Equal(m.View(addr, uint64(len(data))), data)
}

func (m *Memory) pagesEqual(start uint64, data []byte) bool {
	isKnown := func(pages unchangedPages) bool {
		return pages.start == start && len(pages.copy) == len(data) && &pages.copy[0] == &data[0]
	}
	if len(data) == 0 || slices.ContainsFunc(m.unchanged, isKnown) {
		return true
	}
	for done := 0; done < len(data); done += PageSize {
		if !m.equals(start+uint64(done), data[done:done+PageSize]) {
			return false
		}
		m.writes.forget(start + uint64(done))
	}
	if mapped := m.mappingAt(start); mapped != nil && mapped.flat == nil { // writes to a flat region are not seen
		const mostKept = 8
		m.unchanged = append(m.unchanged[max(0, len(m.unchanged)+1-mostKept):], unchangedPages{start, data})
	}
	return true
}

// noteWrite is for each write that does not go through the cache of pages.
func (m *Memory) noteWrite(addr, size uint64) {
	m.unchanged = slices.DeleteFunc(m.unchanged, func(pages unchangedPages) bool {
		return addr-pages.start < uint64(len(pages.copy)) || pages.start-addr < size
	})
}
