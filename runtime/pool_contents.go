package runtime

import (
	"rtdb/heap"
	"rtdb/internal/pick"
)

// This file reads the pool pages, for the views and for _objc_autoreleasePoolPrint.

// A PoolEntry is a word of a pool page.
type PoolEntry struct {
	Addr uint64
	// Object is 0 at the boundary that begins a pool.
	Object uint64
	// Count is how many releases the entry stands for.
	Count uint64
}

func (r *Reader) poolEntry(addr uint64) PoolEntry {
	word := r.mem.U64(addr)
	if !r.Target.Pool.Coalesces {
		return PoolEntry{addr, word, 1}
	}
	return PoolEntry{addr, word &^ entryCountMask, word/entryCountOne + 1}
}

// A PoolPage is an AutoreleasePoolPage.
type PoolPage struct {
	Addr      uint64
	Hot, Full bool
	Entries   []PoolEntry
}

// IsPoolPage reports whether a block of the heap is a page of some thread's pools.
func (r *Reader) IsPoolPage(block heap.Block) bool {
	return block.Size == r.Target.Pool.PageSize && r.mem.U32(block.Addr) == poolMagicWord
}

// PoolEntries returns the entries of one page.
func (r *Reader) PoolEntries(page uint64) (entries []PoolEntry) {
	for at := r.pageBegin(page); at < min(r.pageNext(page), r.pageEnd(page)); at += heap.WordSize {
		entries = append(entries, r.poolEntry(at))
	}
	return entries
}

// PoolPages returns the current thread's pages, coldest first, and whether it has just the placeholder.
func (r *Reader) PoolPages() (pages []PoolPage, placeholder bool) {
	most := r.m.Heap.InUse() / r.Target.Pool.PageSize
	for addr := r.coldPage(); addr != 0; addr = r.pageChild(addr) {
		if uint64(len(pages)) > most {
			r.fail("autorelease pool page %#x corrupted", addr)
		}
		page := PoolPage{Addr: addr, Hot: addr == r.current.hot, Full: r.pageIsFull(addr)}
		page.Entries = r.PoolEntries(addr)
		pages = append(pages, page)
	}
	return pages, r.current.hot == poolPlaceholder
}

// What PrintPools has in the column of an object.
const pageMark, poolMark = "................", "################"

// PrintPools is _objc_autoreleasePoolPrint.
func (r *Runtime) PrintPools() {
	const rule = "##############"
	pages, placeholder := r.PoolPages()
	pending := 0
	for _, page := range pages {
		pending += len(page.Entries)
	}
	r.Inform(rule)
	r.Inform("AUTORELEASE POOLS for thread %#x", r.thread())
	r.Inform("%d releases pending.", pending)
	if placeholder {
		r.Inform("[%#x]  %s  PAGE (placeholder)", poolPlaceholder, pageMark)
		r.Inform("[%#x]  %s  POOL (placeholder)", poolPlaceholder, poolMark)
	}
	for _, page := range pages {
		r.printPage(page.Addr)
	}
	r.Inform(rule)
}

func (r *Runtime) printPage(page uint64) {
	r.Inform("[%#x]  %s  PAGE %s %s %s", page, pageMark, pick.If(r.pageIsFull(page), "(full)", ""),
		pick.If(page == r.hotPage(), "(hot)", ""), pick.If(r.pageParent(page) == 0, "(cold)", ""))
	for _, entry := range r.PoolEntries(page) {
		switch {
		case entry.Object == poolBoundary:
			r.Inform("[%#x]  %s  POOL %#x", entry.Addr, poolMark, entry.Addr)
		case entry.Count > 1:
			r.Inform("[%#x]  %#16x  %s  autorelease count %d", entry.Addr, entry.Object,
				r.ClassName(r.Isa(entry.Object)), entry.Count)
		default:
			r.Inform("[%#x]  %#16x  %s", entry.Addr, entry.Object, r.ClassName(r.Isa(entry.Object)))
		}
	}
}
