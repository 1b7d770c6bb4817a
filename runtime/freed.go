package runtime

import (
	"fmt"
	"maps"
	"strings"

	"rtdb/machine"
)

// Freeing an object overwrites its isa, as malloc's free list does. The new value is an unmapped
// address that numbers a pair of the class and the line that freed it. So any use of the class
// faults, at no cost to sound code, and the fault's address leads back to the pair.
const (
	firstFreedIsa = 0xdead0000
	freedIsaStep  = 64 // wider than a class, whichever of its fields is read
	freedSiteMax  = (1<<32 - firstFreedIsa) / freedIsaStep
)

type freedSite struct{ cls, pc uint64 }

// A Freed describes an object that has been freed.
type Freed struct {
	Class string
	// PC is where the program released it for the last time, or 0.
	PC uint64
}

const recentSiteBits = 8

type freedSites struct {
	all    []Freed
	number map[freedSite]uint64
	recent [1 << recentSiteBits]struct {
		freedSite
		isa uint64
	}
	// releasing is the object whose last release is in progress, and releasedAt where that was.
	releasing, releasedAt uint64
	// zombies has, for each, the isa that freeing it would have left.
	zombies map[uint64]uint64
}

// nearestPC gives the address in the program's innermost function, if that is close by.
func (r *Reader) nearestPC() uint64 {
	const reach = 12
	for f, left := r.m.Top(), reach; f != nil && left > 0; f = f.Outer() {
		if f.Fn.IsUsers() {
			return f.PC
		}
		if f.Fn.Body == nil { // how many routines there are depends on who is looking
			left--
		}
	}
	return 0
}

// lastReleasePC is the line to blame for a release that ends an object's life.
func (r *Runtime) lastReleasePC() uint64 {
	if pc := r.nearestPC(); pc != 0 || r.freed.releasing == 0 {
		return pc
	}
	return r.freed.releasedAt
}

// sendDealloc notes the line of an object's last release, which its -dealloc would hide.
func (r *Runtime) sendDealloc(obj uint64) {
	s := &r.freed
	outer, outerAt := s.releasing, s.releasedAt
	s.releasedAt = r.lastReleasePC()
	s.releasing = obj
	send := func() {
		if r.fn.performDealloc != nil {
			r.fn.performDealloc.Call(obj)
		} else {
			r.Send(obj, r.sel.dealloc)
		}
	}
	if isa, _ := r.mem.PeekU64(obj); r.teardownFor(isa).isPlain {
		r.m.Aside(send)
	} else {
		send()
	}
	s.releasing, s.releasedAt = outer, outerAt
}

// retire gives an object's memory back, or makes a zombie of it.
func (r *Runtime) retire(obj uint64) {
	s := &r.freed
	site := freedSite{r.Isa(obj), s.releasedAt}
	if s.releasing != obj {
		site.pc = r.nearestPC()
	}
	isa := r.freedIsa(site)
	if r.env.zombies && !r.IsBlock(obj) {
		r.makeZombie(obj, isa)
		return
	}
	r.mem.SetU64(obj, isa)
	r.Machine.Free(obj)
}

func (r *Runtime) freedIsa(site freedSite) uint64 {
	recent := &r.freed.recent[uint32(site.cls+site.pc)*0x9e3779b1>>(32-recentSiteBits)]
	if recent.freedSite != site || recent.isa == 0 {
		recent.isa, recent.freedSite = r.numberSite(site), site
	}
	return recent.isa
}

func (r *Runtime) numberSite(site freedSite) uint64 {
	s := &r.freed
	n, known := s.number[site]
	if !known {
		n = uint64(len(s.all))
		if n < freedSiteMax {
			if s.number == nil {
				s.number = map[freedSite]uint64{}
			}
			s.all = append(s.all, Freed{r.ClassName(site.cls), site.pc})
			s.number[site] = n
		}
	}
	return firstFreedIsa + n*freedIsaStep
}

// forgetFreedClass is for a class whose address may become another's.
func (r *Runtime) forgetFreedClass(cls uint64) {
	clear(r.freed.recent[:])
	maps.DeleteFunc(r.freed.number, func(site freedSite, _ uint64) bool { return site.cls == cls })
}

func (r *Reader) freedByIsa(isa uint64) (Freed, bool) {
	if n := (isa - firstFreedIsa) / freedIsaStep; n < uint64(len(r.freed.all)) {
		return r.freed.all[n], true
	}
	return Freed{}, false
}

// FreedObject describes the object that was at addr, if it was freed and its first word is not yet overwritten. It
// never faults.
func (r *Reader) FreedObject(addr uint64) (Freed, bool) {
	block, inHeap := r.m.Heap.BlockAt(addr)
	isa, err := r.mem.PeekU64(addr)
	if zombie, ok := r.freed.zombies[addr]; ok {
		return r.freedByIsa(zombie)
	}
	if !inHeap || block.Addr != addr || err != nil || isa%freedIsaStep != 0 {
		return Freed{}, false
	}
	return r.freedByIsa(isa)
}

// explainFreed gives the cause of a fault at a freed object's isa.
func (r *Runtime) explainFreed(stop machine.Stop) string {
	freed, ok := r.freedByIsa(stop.Addr)
	if stop.Reason != machine.BadAccess || !ok {
		return ""
	}
	const reach = 8 // frames of libobjc's between the fault and the one that has the object as its argument
	for f, left := r.Machine.Top(), reach; f != nil && left > 0; f, left = f.Outer(), left-1 {
		if r.Messengers.IsSend(f.Fn) {
			state := r.Messengers.State(f.Fn)
			return r.NoteUseAfterFree(state.Receiver, r.Text(state.Selector))
		}
		if f.Fn.Body == nil {
			break
		}
		if _, isFreed := r.FreedObject(f.Get(0)); isFreed && isEntry(f.Fn.Name) {
			return r.NoteUseAfterFree(f.Get(0), strings.TrimPrefix(f.Fn.Name, "objc_"))
		}
	}
	return r.describeFreed("an object", freed) + "; 'objc lifetime' of the pointer shows who released it"
}

// isEntry tells a function such as objc_release from the members of objc_object that it calls.
func isEntry(name string) bool {
	return strings.HasPrefix(name, "objc_") && !strings.Contains(name, "::")
}

// NoteUseAfterFree tells any tracker of a message to a freed object, and explains it to the user.
func (r *Runtime) NoteUseAfterFree(obj uint64, selector string) string {
	switch selector {
	case "release":
		r.track(Released, obj)
	case "autorelease":
		r.track(Autoreleased, obj)
	default:
		r.track(Used, obj)
	}
	freed, _ := r.FreedObject(obj)
	subject := fmt.Sprintf("the receiver of '%s', %#x,", selector, obj)
	return r.describeFreed(subject, freed) + fmt.Sprintf("\nTo see who released it: objc lifetime %#x", obj)
}

func (r *Runtime) describeFreed(subject string, freed Freed) string {
	note := fmt.Sprintf("%s was already freed: it was an instance of %s", subject, freed.Class)
	if r.Locate != nil && freed.PC != 0 {
		if where := r.Locate(freed.PC); where != "" {
			note += ", deallocated at " + where
		}
	}
	return note
}
