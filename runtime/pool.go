package runtime

import "rtdb/heap"

// A thread's autorelease pools share one stack of pointers, kept in a doubly linked list of pages. A pool is only a nil
// entry, its boundary, and its token is that entry's address. The hot page takes new entries; the cold one is the
// first. Newer releases count repeats of an object in the top 16 bits of its entry.

const (
	// poolPlaceholder is the token of a thread's first pool while that is empty and has no page.
	poolPlaceholder = 1

	poolBoundary   = 0
	poolMagic      = "\xa1\xa1\xa1\xa1AUTORELEASE!"
	poolMagicWord  = 0xa1a1a1a1
	poolScribble   = 0xa3a3a3a3a3a3a3a3
	entryCountOne  = 1 << 48
	entryCountMask = 0xffff << 48
	coalesceReach  = 4
)

// threadState is libobjc's thread-local storage.
type threadState struct {
	hot uint64 // the page that takes new entries, poolPlaceholder or 0
	// handedOver is an object being returned with the reference that its caller is about to claim.
	handedOver  uint64
	altHandlers []altHandler
	caught      []uint64 // the exceptions whose handlers are running
	parked      parked
}

func (r *Reader) thread() uint64 { return r.Machine.Thread().Handle }

func (r *Reader) hotPage() uint64 {
	if r.current.hot == poolPlaceholder {
		return 0
	}
	return r.current.hot
}

func (r *Reader) coldPage() uint64 {
	page := r.hotPage()
	for page != 0 && r.pageParent(page) != 0 {
		page = r.pageParent(page)
		r.m.Poll()
	}
	return page
}

func (r *Reader) pageBegin(page uint64) uint64  { return page + r.offset.page.entries }
func (r *Reader) pageEnd(page uint64) uint64    { return page + r.Target.Pool.PageSize }
func (r *Reader) pageNext(page uint64) uint64   { return r.mem.U64(page + r.offset.page.next) }
func (r *Reader) pageParent(page uint64) uint64 { return r.mem.U64(page + r.offset.page.parent) }
func (r *Reader) pageChild(page uint64) uint64  { return r.mem.U64(page + r.offset.page.child) }
func (r *Reader) pageIsFull(page uint64) bool   { return r.pageNext(page) == r.pageEnd(page) }
func (r *Reader) pageIsEmpty(page uint64) bool  { return r.pageNext(page) == r.pageBegin(page) }

func (r *Reader) pageFor(addr uint64) uint64 { return addr &^ (r.Target.Pool.PageSize - 1) }

func (r *Reader) pageIsLessThanHalfFull(page uint64) bool {
	used := (r.pageNext(page) - r.pageBegin(page)) / heap.WordSize
	capacity := (r.pageEnd(page) - r.pageBegin(page)) / heap.WordSize
	return used < capacity/2
}

func (r *Runtime) newPage(parent uint64) uint64 {
	at, size := &r.offset.page, r.Target.Pool.PageSize
	page := r.Machine.Aligned(size, size)
	r.mem.Write(page, []byte(poolMagic))
	r.mem.SetU64(page+at.next, r.pageBegin(page))
	r.mem.SetU64(page+at.thread, r.thread())
	if parent != 0 {
		r.mem.SetU64(page+at.parent, parent)
		r.mem.SetU64(parent+at.child, page)
		r.mem.SetU32(page+at.depth, r.mem.U32(parent+at.depth)+1)
	}
	return page
}

// coalesce counts obj in an entry near the top that already has it, and moves that entry to the top.
func (r *Runtime) coalesce(page, obj uint64) bool {
	turnedOff := r.env.noCoalescing && r.env.noCoalescingLRU
	if obj == poolBoundary || !r.Target.Pool.Coalesces || turnedOff {
		return false
	}
	top := r.pageNext(page) - heap.WordSize
	lowest := max(top-(coalesceReach-1)*heap.WordSize, r.pageBegin(page)+heap.WordSize)
	if r.env.noCoalescingLRU {
		lowest = max(top, r.pageBegin(page))
	}
	for at := top; at >= lowest; at -= heap.WordSize {
		entry := r.mem.U64(at)
		if entry == poolBoundary {
			break
		}
		if entry&^entryCountMask == obj && entry&entryCountMask != entryCountMask {
			r.mem.Copy(at, at+heap.WordSize, top-at)
			r.mem.SetU64(top, entry+entryCountOne)
			return true
		}
	}
	return false
}

// fillPage is all that AutoreleasePoolPage::add does.
func (r *Runtime) fillPage(page, obj uint64) uint64 {
	if r.coalesce(page, obj) {
		return r.pageNext(page) - heap.WordSize
	}
	return r.appendToPage(page, obj)
}

func (r *Runtime) appendToPage(page, obj uint64) uint64 {
	next := r.pageNext(page)
	r.mem.SetU64(next, obj)
	r.mem.SetU64(page+r.offset.page.next, next+heap.WordSize)
	return next
}
