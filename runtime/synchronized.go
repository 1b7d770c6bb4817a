package runtime

import (
	"rtdb/heap"
	"rtdb/internal/pick"
	"rtdb/machine"
)

// @synchronized keeps no lock in the object. A SyncData record pairs an object with a recursive mutex, and the records
// hang in a few lists that the object's address chooses between. A record is never freed: one that no thread uses
// serves the next object. Each thread remembers the records that it uses, the first in thread-local storage and the
// rest in a SyncCache, so that taking a lock again, or giving it up, need not search a list.

type synchronization struct {
	find, fetchCache                       *machine.Function
	lists                                  uint64 // sDataLists
	object, kind, threadCount, mutex, size uint64 // in a SyncData
	thread                                 syncThreadState
}

// syncThreadState is a thread's record of the first object that it has locked, and its SyncCache for the others.
type syncThreadState struct{ data, lockCount, cache uint64 }

const (
	syncAcquire, syncRelease = 0, 1 // enum usage
	atSynchronize            = 1    // enum SyncKind
	syncStripeSize           = 64
	syncNotOwner             = ^uint64(0)

	// The offsets in a SyncCache and its items.
	syncCacheUsed, syncCacheList, syncItemCount, syncItemSize = 4, 8, 8, 16
)

func (r *Runtime) defineSynchronization() {
	s, o := &r.sync, r.Types
	s.object, s.threadCount = o.Offset("SyncData", "object"), o.Offset("SyncData", "threadCount")
	s.mutex, s.size = o.Offset("SyncData", "mutex"), o.Size("SyncData")
	if r.hasSyncKinds() {
		s.kind = o.Offset("SyncData", "kind")
	}
	s.lists = r.variable("sDataLists", o.Type("StripedMap<SyncList>"), 0)
	machine.PerThread(r.Machine, &s.thread)
	r.defineFetchCache()
	r.defineID2Data()
	r.defineSyncEnter()
	r.defineSyncExit()
}

// hasSyncKinds is true of the releases in which +initialize uses these locks too.
func (r *Reader) hasSyncKinds() bool { return r.Target.Logs.ClassLocks }

func (r *Runtime) addToCount(addr uint64, change int32) uint32 {
	count := r.mem.U32(addr) + uint32(change)
	r.mem.SetU32(addr, count)
	return count
}

func (r *Runtime) defineFetchCache() {
	const firstRoom = 4
	d := r.declare(&r.sync.fetchCache, "SyncCache *fetch_cache(bool create)", "Gives the thread's SyncCache.")
	const create = 0
	d.step("Find the thread's own data.", "_objc_fetch_pthread_data")
	allocate := d.step("If it has no cache, return nil or, if create, make one for four items.", "if data syncCache")
	grow := d.step("If the cache is full, double it.", "allocated used")
	done := d.step("Return the cache.", "return data syncCache")
	d.does(func(f *machine.Frame) uint64 {
		t := &r.sync.thread
		f.At(allocate)
		if t.cache == 0 && !f.Is(create) {
			return 0
		}
		if t.cache == 0 {
			t.cache = r.calloc(syncCacheList + firstRoom*syncItemSize)
			r.mem.SetU32(t.cache, firstRoom)
		}
		f.At(grow)
		if room := r.mem.U32(t.cache); room == r.mem.U32(t.cache+syncCacheUsed) {
			r.mem.SetU32(t.cache, 2*room)
			t.cache = r.realloc(t.cache, syncCacheList+2*uint64(room)*syncItemSize)
		}
		f.At(done)
		return t.cache
	})
}

// DestroySyncCache frees the current thread's, as it ends.
func (r *Runtime) DestroySyncCache() {
	if cache := r.sync.thread.cache; cache != 0 {
		r.sync.thread.cache = 0
		r.free(cache)
	}
}

func (r *Runtime) defineID2Data() {
	s := &r.sync
	mem := r.mem
	hasKinds := r.hasSyncKinds()
	d := r.declare(&s.find, "SyncData *id2data(id object, usage why"+pick.If(hasKinds, ", SyncKind kind)", ")"),
		"Finds or makes the record that holds an object's lock, and counts this use of it.")
	const object, why, kind = 0, 1, 2
	if hasKinds {
		d.takes(object, kind, why)
	} else {
		d.extra("")
	}
	lockp, listp := d.local("spinlock_t *lockp"), d.local("SyncData **listp")
	result, occupied := d.local("SyncData *result"), d.local("bool fastCacheOccupied")
	data, cache := d.local("SyncData *data"), d.local("SyncCache *cache")
	i, item := d.local("unsigned i"), d.local("SyncCacheItem *item")
	p, firstUnused := d.local("SyncData *p"), d.local("SyncData *firstUnused")

	d.step("listp is the list that the object's address chooses, and lockp its lock.", "lockp LOCK_FOR_OBJ")
	loadFast := d.step("data is the record in this thread's fast cache, if there is one.", "SyncData data")
	testFast := d.step("If that is the object's:", pick.If(hasKinds, "data matches", "data object object"))
	countFast := d.step("  Count one more or one fewer lock. At none, the thread stops using the record.", "switch why")
	fastDone := d.step("  Return it.", "return result")
	fetch := d.step("cache has the other records that this thread uses.", "cache fetch_cache")
	testItem := d.step("For each item of it, go on unless it is the object's.", "item data continue")
	countItem := d.step("  Count one more or one fewer lock. At none, drop the item.", "switch why")
	itemDone := d.step("  Return its record.", "return result")
	search := d.step("Lock the list, which all threads share.", "lockp lock")
	testRecord := d.step("For each record p in it: if it is the object's, one more thread uses it.",
		pick.If(hasKinds, "p matches", "p object object"))
	noteUnused := d.step("  firstUnused is the first that no thread uses.", "firstUnused threadCount")
	giveUp := d.step("A thread that is not acquiring needs no new record.", "why RELEASE CHECK")
	reuse := d.step("If a record is unused, give it to the object.", "if firstUnused NULL")
	allocate := d.step("Otherwise allocate one, with a new mutex.", "posix_memalign")
	link := d.step("  Put it at the head of the list.", "result nextData listp")
	unlock := d.step("Unlock the list. A thread that is releasing did not hold the lock, and gets nil.", "lockp unlock")
	remember := d.step("Keep result in the fast cache or, if that is taken, in the other.", "if fastCacheOccupied")
	done := d.step("Return result.", "return result")

	matches := func(f *machine.Frame, record uint64) bool { return mem.U64(record+s.object) == disguise(f.Get(object)) }
	change := func(f *machine.Frame) int32 { return pick.If[int32](f.Get(why) == syncAcquire, 1, -1) }
	inFastCache := func(f *machine.Frame) bool {
		f.At(loadFast)
		f.Set(data, s.thread.data)
		f.SetBool(occupied, f.Get(data) != 0)
		if !f.Is(occupied) {
			return false
		}
		f.At(testFast)
		if !matches(f, f.Get(data)) {
			return false
		}
		f.Set(result, f.Get(data))
		f.At(countFast)
		s.thread.lockCount += uint64(change(f))
		if s.thread.lockCount == 0 {
			s.thread.data = 0
			r.addToCount(f.Get(result)+s.threadCount, -1)
		}
		f.At(fastDone)
		return true
	}
	inCache := func(f *machine.Frame) bool {
		f.At(fetch)
		f.Set(cache, s.fetchCache.Call(0))
		if f.Get(cache) == 0 {
			return false
		}
		for f.Set(i, 0); f.Get(i) < uint64(mem.U32(f.Get(cache)+syncCacheUsed)); f.Set(i, f.Get(i)+1) {
			r.m.Poll()
			f.Set(item, f.Get(cache)+syncCacheList+f.Get(i)*syncItemSize)
			f.At(testItem)
			if !matches(f, mem.U64(f.Get(item))) {
				continue
			}
			f.Set(result, mem.U64(f.Get(item)))
			f.At(countItem)
			locks := r.addToCount(f.Get(item)+syncItemCount, change(f))
			if locks == 0 {
				last := uint64(r.addToCount(f.Get(cache)+syncCacheUsed, -1))
				mem.Copy(f.Get(item), f.Get(cache)+syncCacheList+last*syncItemSize, syncItemSize)
				r.addToCount(f.Get(result)+s.threadCount, -1)
			}
			f.At(itemDone)
			return true
		}
		return false
	}
	claim := func(f *machine.Frame, record uint64) {
		f.Set(result, record)
		mem.SetU64(record+s.object, disguise(f.Get(object)))
		mem.SetU32(record+s.threadCount, 1)
		if hasKinds {
			mem.SetU32(record+s.kind, uint32(f.Get(kind)))
		}
	}
	findInList := func(f *machine.Frame) {
		f.At(search)
		f.Set(firstUnused, 0)
		for f.Set(p, mem.U64(f.Get(listp))); f.Get(p) != 0; f.Set(p, mem.U64(f.Get(p))) {
			r.m.Poll()
			f.At(testRecord)
			if matches(f, f.Get(p)) {
				f.Set(result, f.Get(p))
				r.addToCount(f.Get(result)+s.threadCount, 1)
				return
			}
			f.At(noteUnused)
			if f.Get(firstUnused) == 0 && mem.U32(f.Get(p)+s.threadCount) == 0 {
				f.Set(firstUnused, f.Get(p))
			}
		}
		f.At(giveUp)
		if f.Get(why) != syncAcquire {
			return
		}
		f.At(reuse)
		if f.Get(firstUnused) != 0 {
			claim(f, f.Get(firstUnused))
			return
		}
		f.At(allocate)
		claim(f, r.Machine.Aligned(s.size, s.size))
		f.At(link)
		mem.SetU64(f.Get(result), mem.U64(f.Get(listp)))
		mem.SetU64(f.Get(listp), f.Get(result))
	}
	d.does(func(f *machine.Frame) uint64 {
		f.Set(listp, s.lists+r.stripe(f.Get(object))*syncStripeSize)
		f.Set(lockp, f.Get(listp)+heap.WordSize)
		f.Set(result, 0)
		if inFastCache(f) || inCache(f) {
			return f.Get(result)
		}
		findInList(f)
		f.At(unlock)
		if f.Get(why) != syncAcquire {
			return 0
		}
		f.At(remember)
		if f.Is(occupied) {
			if f.Get(cache) == 0 {
				f.Set(cache, s.fetchCache.Call(1))
			}
			used := uint64(r.addToCount(f.Get(cache)+syncCacheUsed, 1))
			added := f.Get(cache) + syncCacheList + (used-1)*syncItemSize
			mem.SetU64(added, f.Get(result))
			mem.SetU32(added+syncItemCount, 1)
		} else {
			s.thread.data, s.thread.lockCount = f.Get(result), 1
		}
		f.At(done)
		return f.Get(result)
	})
}

// declareSyncEntry declares objc_sync_enter or objc_sync_exit. Where locks have kinds, that only calls the function
// which is returned, and reports its error.
func (r *Runtime) declareSyncEntry(verb, doc string) declaration {
	name := "objc_sync_" + verb
	d := r.declare(nil, "int "+name+"(id obj)", doc)
	if !r.hasSyncKinds() {
		return d
	}
	var withKind *machine.Function
	result := d.local("int result")
	d.step("result is that of the lock of the kind that @synchronized uses.", "result _"+name+"_kind")
	done := d.step("Return result, after reporting it if it is an error and OBJC_DEBUG_SYNC_ERRORS is set.",
		"return result")
	d.does(func(f *machine.Frame) uint64 {
		f.Set(result, withKind.Call(f.Get(0), atSynchronize))
		f.At(done)
		if f.Get(result) != 0 {
			r.complain(r.env.syncErrors, name+"(%#x) returned error %d", f.Get(0), int32(f.Get(result)))
		}
		return f.Get(result)
	})
	return r.declare(&withKind, "int _"+name+"_kind(id obj, SyncKind kind)", doc)
}

func (r *Runtime) defineSyncEnter() {
	d := r.declareSyncEntry("enter", "Takes the object's recursive lock.")
	const obj = 0
	result, data := d.local("int result"), d.local("SyncData *data")
	d.step("result starts as success.", "result OBJC_SYNC_SUCCESS")
	find := d.step("Unless obj is nil, data is the record that holds its lock.", "id2data ACQUIRE")
	lock := d.step("  Lock its mutex, and wait if another thread has that.", "mutex lock")
	none := d.step("For nil there is no lock: call objc_sync_nil, a place for a breakpoint.", "objc_sync_nil ( )")
	done := d.step("Return result.", "return result")
	d.does(func(f *machine.Frame) uint64 {
		f.Set(result, 0)
		if f.Get(obj) == 0 {
			f.At(none)
			r.syncOnNil()
		} else {
			f.At(find)
			f.Set(data, r.sync.find.Call(f.Get(obj), syncAcquire, atSynchronize))
			f.At(lock)
			r.lockMutex(f.Get(data), f.Get(obj), true)
		}
		f.At(done)
		return f.Get(result)
	})
}

func (r *Runtime) defineSyncExit() {
	d := r.declareSyncEntry("exit", "Gives the object's recursive lock back.")
	const obj = 0
	result, data := d.local("int result"), d.local("SyncData *data")
	d.step("result starts as success.", "result OBJC_SYNC_SUCCESS")
	find := d.step("Unless obj is nil, data is the record of its lock, if this thread uses that.", "id2data RELEASE")
	unlock := d.step("  Unlock its mutex. If this thread does not hold that, result is an error.", "if data")
	done := d.step("Return result.", "return result")
	d.does(func(f *machine.Frame) uint64 {
		f.Set(result, 0)
		if f.Get(obj) != 0 {
			f.At(find)
			f.Set(data, r.sync.find.Call(f.Get(obj), syncRelease, atSynchronize))
			f.At(unlock)
			unlocked := f.Get(data) != 0 && r.unlockMutex(f.Get(data), f.Get(obj))
			if !unlocked {
				f.Set(result, syncNotOwner)
			}
		}
		f.At(done)
		return f.Get(result)
	})
}

// TrySync is objc_sync_try_enter. As in objc4, a thread that fails still counts as using the record.
func (r *Runtime) TrySync(obj uint64) bool {
	if obj == 0 {
		r.syncOnNil()
		return true
	}
	return r.lockMutex(r.sync.find.Call(obj, syncAcquire, atSynchronize), obj, false)
}

func (r *Runtime) syncOnNil() {
	if r.env.nilSync.on {
		r.Inform("NIL SYNC DEBUG: @synchronized(nil); set a breakpoint on objc_sync_nil to debug")
	}
	r.fn.syncNil.Call()
	if r.env.nilSync.fatal {
		r.Fatal("@synchronized(nil) is fatal")
	}
}

// lockMutex takes the mutex of a SyncData. The race detector's clock goes with the object, since the record will serve
// others.
func (r *Runtime) lockMutex(data, obj uint64, waits bool) bool {
	m, mutex := r.Machine, data+r.sync.mutex
	isTaken := m.TryMutex(mutex, true)
	if !isTaken {
		if !waits {
			return false
		}
		m.Wait(machine.Wait{On: mutex, For: "@synchronized on the object", Object: obj, Holder: m.HolderAt(mutex)})
	}
	m.Races.AcquireAt(obj + 1)
	return true
}

func (r *Runtime) unlockMutex(data, obj uint64) bool {
	m, mutex := r.Machine, data+r.sync.mutex
	if !m.Holds(mutex) {
		return false
	}
	isFree := m.UnlockMutex(mutex, true)
	if isFree {
		m.Races.ReleaseAt(obj + 1)
	}
	return true
}
