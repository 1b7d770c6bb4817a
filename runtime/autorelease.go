package runtime

import (
	"rtdb/heap"
	"rtdb/machine"
)

// This file has the routines that lead from objc_autorelease to a word in a pool page. objc4 takes up to seven calls to
// get there, and a user can step through each. Nearly always they only fill the next word of the hot page, so while
// nothing observes them the functions named try... do that directly.

type poolRoutines struct {
	autorelease, objectAutorelease, rootAutorelease, rootAutorelease2, pageAutorelease *machine.Function
	autoreleaseFast, fullPage, noPage, newPage, addToPage                              *machine.Function
	poolPush, push, poolPop, pop, popPage, releaseUntil, killPages                     *machine.Function
}

func (r *Runtime) definePoolRoutines() {
	r.defineAutorelease()
	r.defineRootAutorelease()
	r.defineAutoreleaseFast()
	r.defineFullPage()
	r.defineNoPage()
	r.defineAddToPage()
	r.definePush()
	r.definePop()
	r.defineReleaseUntil()
	r.defineKillPages()
}

// Autorelease is objc_autorelease.
func (r *Runtime) Autorelease(obj uint64) uint64 {
	if r.tryAutorelease(obj) {
		return obj
	}
	return r.fn.autorelease.Call(obj)
}

func (r *Runtime) tryAutorelease(obj uint64) bool {
	if !r.isInMemory(obj) {
		return !r.m.Observed()
	}
	return !r.m.Observed() && !r.countsItself(obj) && r.tryRootAutorelease(obj)
}

// tryRootAutorelease leaves the routines out if they would only fill a word of the hot page.
func (r *Runtime) tryRootAutorelease(obj uint64) bool {
	page, waiting := r.unobservedPage(), &r.current.parked
	if page == 0 || waiting.isResult || r.isTracked(obj) {
		return false
	}
	if isa := r.mem.U64(obj); isa&r.isa.packed == 0 || r.isa.isDeallocating(isa) {
		return false
	}
	if r.Target.Objects.ParksAutorelease && !waiting.blocked {
		obj, waiting.obj = waiting.obj, obj // the new object waits, and the one that was waiting goes in
	}
	if obj != 0 {
		r.fillPage(page, obj)
	}
	return true
}

// unobservedPage is the hot page, if it has room and nobody would miss the routines that lead there. Otherwise it is 0.
func (r *Runtime) unobservedPage() uint64 {
	if page := r.hotPage(); page != 0 && !r.m.Observed() && !r.pageIsFull(page) {
		return page
	}
	return 0
}

// addToPool adds an object or a boundary, and gives its entry's address.
func (r *Runtime) addToPool(obj uint64) uint64 {
	if page := r.unobservedPage(); page != 0 {
		return r.fillPage(page, obj)
	}
	return r.fn.autoreleaseFast.Call(obj)
}

func (r *Runtime) defineAutorelease() {
	d := r.declare(&r.fn.autorelease, "id objc_autorelease(id obj)", "Adds the object to the current pool.")
	const obj = 0
	d.step("Return nil or a tagged pointer as it is.", "if obj return")
	pass := d.step("Autorelease the object.", "obj autorelease")
	d.does(func(f *machine.Frame) uint64 {
		if !r.isInMemory(f.Get(obj)) || r.tryAutorelease(f.Get(obj)) {
			return f.Get(obj)
		}
		f.At(pass)
		return r.fn.objectAutorelease.Call(f.Get(obj))
	})

	d = r.declare(&r.fn.objectAutorelease, "id objc_object::autorelease(objc_object *this)",
		"Autoreleases the object, with a message only if its class overrides that.")
	d.step("If the class does not count references itself, do what NSObject's -autorelease would.", "hasCustomRR")
	send := d.step("Otherwise send -autorelease.", "objc_msgSend")
	d.does(func(f *machine.Frame) uint64 {
		if !r.countsItself(f.Get(obj)) {
			return r.fn.rootAutorelease.Call(f.Get(obj))
		}
		f.At(send)
		return r.Send(f.Get(obj), r.sel.autorelease)
	})
}

func (r *Runtime) defineRootAutorelease() {
	rules := &r.Target.Objects
	d := r.declare(&r.fn.rootAutorelease, "id objc_object::rootAutorelease(objc_object *this)",
		"Adds the object to the current pool, unless there is no need.")
	const this = 0
	d.step("Return a tagged pointer as it is.", "isTaggedPointer")
	dying := d.stepIf(rules.SkipsDyingAutorelease, "Return if the object is being deallocated.", "isDeallocating")
	park := d.stepIf(rules.ParksAutorelease,
		"Keep it outside the pool for now, in case the caller claims it. The one that was waiting goes in.",
		"prepareOptimizedReturn")
	class := d.stepIf(!rules.PoolsClasses, "Return a class as it is.", "isClass")
	add := d.step("Add it to the pool.", "rootAutorelease2")
	d.does(func(f *machine.Frame) uint64 {
		if r.IsTagged(f.Get(this)) {
			return f.Get(this)
		}
		f.At(dying)
		isa := r.mem.U64(f.Get(this))
		packed := isa&r.isa.packed != 0
		knowsIfDying := packed || r.hasFlag(r.Isa(f.Get(this)), flagInitiatesDealloc)
		if rules.SkipsDyingAutorelease && knowsIfDying && r.IsDeallocating(f.Get(this)) {
			return f.Get(this)
		}
		f.At(park)
		if r.park(parked{obj: f.Get(this)}) {
			r.track(Autoreleased, f.Get(this))
			return f.Get(this)
		}
		f.At(class)
		if !rules.PoolsClasses && !packed && r.isClassWithRawIsa(isa) {
			return f.Get(this)
		}
		f.At(add)
		r.track(Autoreleased, f.Get(this))
		return r.fn.rootAutorelease2.Call(f.Get(this))
	})

	r.simple(&r.fn.rootAutorelease2, "id objc_object::rootAutorelease2(objc_object *this)",
		"Hands the object to the thread's pool pages.", "AutoreleasePoolPage autorelease",
		func(f *machine.Frame) uint64 { return r.fn.pageAutorelease.Call(f.Get(0)) })
	r.simple(&r.fn.pageAutorelease, "id AutoreleasePoolPage::autorelease(id obj)",
		"Gives the object an entry in a page.", "autoreleaseFast", func(f *machine.Frame) uint64 {
			r.addToPool(f.Get(0))
			return f.Get(0)
		})
}

func (r *Runtime) defineAutoreleaseFast() {
	d := r.declare(&r.fn.autoreleaseFast, "id *AutoreleasePoolPage::autoreleaseFast(id obj)",
		"Adds an object, or nil for a pool's boundary, and gives its entry's address.")
	const obj = 0
	page := d.local("AutoreleasePoolPage *page")
	d.step("page is the thread's hot page, which takes new entries.", "page hotPage")
	room := d.step("If it has room, add obj there.", "page full")
	full := d.step("If it is full, go on to another page.", "autoreleaseFullPage")
	none := d.step("If there is no page yet, start one.", "autoreleaseNoPage")
	d.does(func(f *machine.Frame) uint64 {
		f.Set(page, r.hotPage())
		f.At(room)
		switch {
		case f.Get(page) == 0:
			f.At(none)
			return r.fn.noPage.Call(f.Get(obj))
		case r.pageIsFull(f.Get(page)):
			f.At(full)
			return r.fn.fullPage.Call(f.Get(obj), f.Get(page))
		}
		return r.fn.addToPage.Call(f.Get(page), f.Get(obj))
	})
}

func (r *Runtime) defineFullPage() {
	d := r.declare(&r.fn.fullPage, "id *AutoreleasePoolPage::autoreleaseFullPage(id obj, AutoreleasePoolPage *page)",
		"Adds an entry to the first page after this one that has room.")
	const obj, page = 0, 1
	d.step("Until page has room:", "do")
	next := d.step("  Move page to its child, or make a child if it has none.", "page child")
	heat := d.step("Make page the hot one.", "setHotPage")
	add := d.step("Add obj there.", "page add")
	d.does(func(f *machine.Frame) uint64 {
		for full := true; full; full = r.pageIsFull(f.Get(page)) {
			f.At(next)
			child := r.pageChild(f.Get(page))
			if child == 0 {
				child = r.newPage(f.Get(page))
			}
			f.Set(page, child)
			r.m.Poll()
		}
		f.At(heat)
		r.current.hot = f.Get(page)
		f.At(add)
		return r.fn.addToPage.Call(f.Get(page), f.Get(obj))
	})

	r.simple(&r.fn.newPage, "id *AutoreleasePoolPage::autoreleaseNewPage(id obj)",
		"Adds an entry on a page of its own, as OBJC_DEBUG_POOL_ALLOCATION asks.", "page hotPage",
		func(f *machine.Frame) uint64 {
			if r.hotPage() == 0 {
				return r.fn.noPage.Call(f.Get(obj))
			}
			return r.fn.fullPage.Call(f.Get(obj), r.hotPage())
		})
}

func (r *Runtime) defineNoPage() {
	d := r.declare(&r.fn.noPage, "id *AutoreleasePoolPage::autoreleaseNoPage(id obj)",
		"Adds a thread's first entry. Its first pool gets no page for as long as it is empty.")
	const obj = 0
	extra := d.local("bool pushExtraBoundary")
	page := d.local("AutoreleasePoolPage *page")
	d.step("pushExtraBoundary says whether a pool was pushed that has only the placeholder.", "pushExtraBoundary")
	missing := d.step("If none was, and OBJC_DEBUG_MISSING_POOLS is on, report an object and leak it.",
		"DebugMissingPools")
	placeholder := d.step("If none was and obj is a boundary, return the placeholder.", "DebugPoolAllocation")
	allocate := d.step("page is a new page, and becomes the hot one.", "page new")
	boundary := d.step("If pushExtraBoundary, add the boundary that the placeholder stood for.", "if pushExtraBoundary")
	add := d.step("Add obj.", "page add obj")
	d.does(func(f *machine.Frame) uint64 {
		f.SetBool(extra, r.current.hot == poolPlaceholder)
		if !f.Is(extra) {
			f.At(missing)
			if f.Get(obj) != poolBoundary && r.env.missingPools.on {
				r.reportMissingPool(f.Get(obj))
				return 0
			}
			f.At(placeholder)
			if f.Get(obj) == poolBoundary && !r.env.pagePerPool {
				r.current.hot = poolPlaceholder
				return poolPlaceholder
			}
		}
		f.At(allocate)
		f.Set(page, r.newPage(0))
		r.current.hot = f.Get(page)
		f.At(boundary)
		if f.Is(extra) {
			r.fn.addToPage.Call(f.Get(page), poolBoundary)
		}
		f.At(add)
		return r.fn.addToPage.Call(f.Get(page), f.Get(obj))
	})
}

func (r *Runtime) reportMissingPool(obj uint64) {
	r.Inform("MISSING POOLS: (%#x) Object %#x of class %s autoreleased with no pool in place - just leaking - "+
		"break on objc_autoreleaseNoPool() to debug", r.thread(), obj, r.ClassName(r.Isa(obj)))
	r.fn.noPool.Call(obj)
	if r.env.missingPools.fatal {
		r.Fatal("Missing pools are a fatal error")
	}
}

func (r *Runtime) defineAddToPage() {
	d := r.declare(&r.fn.addToPage, "id *AutoreleasePoolPage::add(AutoreleasePoolPage *this, id obj)",
		"Adds an entry to a page that has room.")
	const this, obj = 0, 1
	ret := d.local("id *ret")
	coalesce := d.stepIf(r.Target.Pool.Coalesces,
		"If one of the last four entries has obj, count it there, move that entry to the top and return it.",
		"DisableAutoreleaseCoalescing")
	store := d.step("ret is next. Store obj there, and move next on.", "ret next")
	done := d.step("Return ret.", "return ret")
	d.does(func(f *machine.Frame) uint64 {
		f.At(coalesce)
		if r.coalesce(f.Get(this), f.Get(obj)) {
			f.Set(ret, r.pageNext(f.Get(this))-heap.WordSize)
		} else {
			f.At(store)
			f.Set(ret, r.appendToPage(f.Get(this), f.Get(obj)))
		}
		f.At(done)
		return f.Get(ret)
	})
}
