package runtime

import (
	"rtdb/heap"
	"rtdb/internal/pick"
	"rtdb/machine"
)

// Pushing a pool adds a boundary to the hot page. Popping it releases every entry above that boundary, and then frees
// the pages that it has emptied. Each has a shortcut for the usual case, which is taken while nothing observes the
// routines.

// PushPool is objc_autoreleasePoolPush.
func (r *Runtime) PushPool() (token uint64) {
	if page := r.pageForBoundary(); page != 0 {
		return r.appendToPage(page, poolBoundary)
	}
	return r.fn.poolPush.Call()
}

// pageForBoundary is unobservedPage, if a pool's boundary simply goes there.
func (r *Runtime) pageForBoundary() uint64 {
	if r.current.parked.obj != 0 || r.env.pagePerPool {
		return 0
	}
	return r.unobservedPage()
}

func (r *Runtime) definePush() {
	const doc = "Adds a boundary to the hot page, and gives its address as the pool's token."
	r.simple(&r.fn.poolPush, "void *objc_autoreleasePoolPush()", doc, "push",
		func(*machine.Frame) uint64 {
			if page := r.pageForBoundary(); page != 0 {
				return r.appendToPage(page, poolBoundary)
			}
			return r.fn.push.Call()
		})

	d := r.declare(&r.fn.push, "void *AutoreleasePoolPage::push()", doc)
	dest := d.local("id *dest")
	settle := d.stepIf(r.Target.Objects.ParksAutorelease, "Move an object that waits outside the pool into it.",
		"moveTLSAutoreleaseToPool")
	add := d.step("Add nil as a boundary; dest is its entry.", "DebugPoolAllocation")
	done := d.step("Return dest, which is the pool's token.", "return dest")
	d.does(func(f *machine.Frame) uint64 {
		f.At(settle)
		r.moveParkedToPool()
		f.At(add)
		if r.env.pagePerPool {
			f.Set(dest, r.fn.newPage.Call(poolBoundary))
		} else {
			f.Set(dest, r.addToPool(poolBoundary))
		}
		f.At(done)
		return f.Get(dest)
	})
}

// PopPool is objc_autoreleasePoolPop.
func (r *Runtime) PopPool(token uint64) {
	if !r.tryPopEmpty(token) {
		r.fn.poolPop.Call(token)
	}
}

// tryPopEmpty leaves the routines out for a pool with nothing in it, such as most of those around an enumeration's
// block.
func (r *Runtime) tryPopEmpty(token uint64) bool {
	page := r.pageForBoundary()
	if page == 0 || r.pageNext(page) != token+heap.WordSize {
		return false
	}
	mayFreePages := token == r.pageBegin(page) || r.pageChild(page) != 0
	if mayFreePages || !r.startsPool(page, token) {
		return false
	}
	r.mem.SetU64(page+r.offset.page.next, token)
	r.mem.SetU64(token, poolScribble)
	return true
}

const popDoc = "Releases every entry above the pool's boundary, newest first."

func (r *Runtime) definePop() {
	r.simple(&r.fn.poolPop, "void objc_autoreleasePoolPop(void *ctxt)", popDoc, "pop",
		func(f *machine.Frame) uint64 { return r.fn.pop.Call(f.Get(0)) })

	d := r.declare(&r.fn.pop, "void AutoreleasePoolPage::pop(void *token)", popDoc)
	const token = 0
	page := d.local("AutoreleasePoolPage *page")
	stop := d.local("id *stop")
	settle := d.stepIf(r.Target.Objects.ParksAutorelease, "Release an object that waits outside the pool.",
		"releaseReturnAutoreleaseTLS")
	placeholder := d.step("If token is the placeholder, the pool starts the first page. With no page, return.",
		"EMPTY_POOL_PLACEHOLDER")
	find := d.step("page is the page that token points into, and stop is token.", "pageForPointer")
	check := d.step("If stop is not a boundary, report a bad pop.", "stop POOL_BOUNDARY")
	finish := r.declarePopPage(d, page, stop)
	d.does(func(f *machine.Frame) uint64 {
		f.At(settle)
		r.releaseParked()
		f.At(placeholder)
		if f.Get(token) == poolPlaceholder {
			if r.hotPage() == 0 {
				r.current.hot = 0
				return void
			}
			f.Set(token, r.pageBegin(r.coldPage()))
		}
		f.At(find)
		f.Set(page, r.pageFor(f.Get(token)))
		f.Set(stop, f.Get(token))
		f.At(check)
		if !r.startsPool(f.Get(page), f.Get(stop)) {
			r.badPop(f.Get(token))
		}
		return finish(f)
	})
}

// declarePopPage ends pop, whose last statements are a function of their own in newer releases.
func (r *Runtime) declarePopPage(pop declaration, page, stop machine.Var) frameBody {
	if !r.Target.Functions.PopsPage {
		return pop.declareEmptying(page, stop)
	}
	d := r.declare(&r.fn.popPage, "void AutoreleasePoolPage::popPage(void *token, AutoreleasePoolPage *page, id *stop)",
		popDoc)
	d.does(d.declareEmptying(1, 2))
	empty := pop.step("Empty the pool.", "popPage")
	return func(f *machine.Frame) uint64 {
		f.At(empty)
		return r.fn.popPage.Call(f.Get(0), f.Get(page), f.Get(stop))
	}
}

func (d declaration) declareEmptying(page, stop machine.Var) frameBody {
	release := d.step("Release every entry above stop.", "releaseUntil")
	trim := d.step("Free the pages after page, but keep a spare one if page is half full.", "if page child")
	return func(f *machine.Frame) uint64 {
		f.At(release)
		d.r.fn.releaseUntil.Call(f.Get(page), f.Get(stop))
		f.At(trim)
		d.r.trimPages(f.Get(page))
		return void
	}
}

// defineReleaseUntil starts from the hot page each time, because a -dealloc may autorelease more.
func (r *Runtime) defineReleaseUntil() {
	counts := r.Target.Pool.Coalesces
	d := r.declare(&r.fn.releaseUntil, "void AutoreleasePoolPage::releaseUntil(AutoreleasePoolPage *this, id *stop)",
		"Releases the newest entry until this page's next is back at stop.")
	const this, stop = 0, 1
	page := d.local("AutoreleasePoolPage *page")
	obj := d.local("id obj")
	count := d.localIf(counts, "int count")
	d.step("Until this page's next is stop:", "next stop")
	find := d.step("  page is the hot page, or the nearest before it that is not empty.", "page hotPage")
	take := d.step("  Move page's next back; obj is the entry there"+pick.If(counts, ", and count its repeats.", "."),
		"page next")
	scribble := d.step("  Fill that word with 0xA3.", "SCRIBBLE")
	release := d.step("  Unless obj is a boundary, release it"+pick.If(counts, " count + 1 times.", "."),
		"obj POOL_BOUNDARY")
	heat := d.step("Make this the hot page.", "setHotPage this")
	d.does(func(f *machine.Frame) uint64 {
		remains := func() bool { return r.pageNext(f.Get(this)) != f.Get(stop) }
		// The last -dealloc may have parked an object, whose own -dealloc may add entries.
		for remains() || r.releaseParked() && remains() {
			f.At(find)
			next := r.pageNext(r.current.hot)
			for next == r.pageBegin(r.current.hot) {
				r.current.hot = r.pageParent(r.current.hot)
				next = r.pageNext(r.current.hot)
				r.m.Poll()
			}
			f.Set(page, r.current.hot)
			f.At(take)
			entry := r.poolEntry(next - heap.WordSize)
			r.mem.SetU64(f.Get(page)+r.offset.page.next, entry.Addr)
			f.Set(obj, entry.Object)
			f.Set(count, entry.Count-1)
			f.At(scribble)
			r.mem.SetU64(entry.Addr, poolScribble)
			f.At(release)
			for i := uint64(0); i <= f.Get(count) && f.Get(obj) != poolBoundary; i++ {
				r.track(Drained, f.Get(obj))
				r.Release(f.Get(obj))
			}
			r.m.Poll()
		}
		f.At(heat)
		r.current.hot = f.Get(this)
		return void
	})
}

func (r *Runtime) defineKillPages() {
	d := r.declare(&r.fn.killPages, "void AutoreleasePoolPage::kill(AutoreleasePoolPage *this)",
		"Frees this page and those after it.")
	const this = 0
	page := d.local("AutoreleasePoolPage *page")
	dead := d.local("AutoreleasePoolPage *deathptr")
	d.step("page is the last of the pages after this one.", "page this")
	unlink := d.step("Until this one is gone, deathptr is page, and page its parent, which loses its child:",
		"deathptr page")
	free := d.step("  Free deathptr.", "delete deathptr")
	d.does(func(f *machine.Frame) uint64 {
		f.Set(page, f.Get(this))
		for r.pageChild(f.Get(page)) != 0 {
			f.Set(page, r.pageChild(f.Get(page)))
			r.m.Poll()
		}
		for more := true; more; more = f.Get(dead) != f.Get(this) {
			f.At(unlink)
			f.Set(dead, f.Get(page))
			f.Set(page, r.pageParent(f.Get(dead)))
			if f.Get(page) != 0 {
				r.mem.SetU64(f.Get(page)+r.offset.page.child, 0)
			}
			f.At(free)
			r.mem.SetU32(f.Get(dead), 0)
			r.free(f.Get(dead))
		}
		return void
	})
}

// startsPool reports whether a token is a boundary in a page, or the start of the first page.
func (r *Reader) startsPool(page, token uint64) bool {
	if r.mem.U32(page) != poolMagicWord || token > r.pageNext(page) {
		return false
	}
	return r.mem.U64(token) == poolBoundary || token == r.pageBegin(page) && r.pageParent(page) == 0
}

func (r *Runtime) badPop(token uint64) {
	const complaint = "Invalid or prematurely-freed autorelease pool %#x."
	if !r.Target.Logs.BadPopWarnsFirst {
		r.Fatal(complaint, token)
	}
	r.Inform(complaint+" Set a breakpoint on objc_autoreleasePoolInvalid to debug. ", token)
	r.fn.invalidPool.Call(token)
	r.Fatal("Invalid autorelease pools are a fatal error")
}

// trimPages frees the pages that a pop has emptied, but keeps a spare one after a page that is half full.
func (r *Runtime) trimPages(page uint64) {
	child := r.pageChild(page)
	keepsNoEmptyPage := r.env.pagePerPool || r.env.missingPools.on && r.pageParent(page) == 0
	switch {
	case keepsNoEmptyPage && r.pageIsEmpty(page):
		r.current.hot = r.pageParent(page)
		r.fn.killPages.Call(page)
	case child == 0:
	case r.pageIsLessThanHalfFull(page):
		r.fn.killPages.Call(child)
	case r.pageChild(child) != 0:
		r.fn.killPages.Call(r.pageChild(child))
	}
}

// DrainPools releases whatever a thread has left in its pools, as it ends.
func (r *Runtime) DrainPools() {
	r.releaseParked()
	if cold := r.coldPage(); cold != 0 {
		r.fn.releaseUntil.Call(cold, r.pageBegin(cold))
		r.fn.killPages.Call(cold)
	}
	r.current.hot = 0
}
