// Package leaks finds the objects that nothing can reach, and the retain cycles that hold them.
//
// Most references are known from types: a strong ivar, a block's capture, a collection's element. The rest are only
// words that look like one: in a built-in object, in a block from malloc, in an ivar without ARC. The retain count
// decides those. If known references account for all of an object's count, no other word owns it.
//
// What a library holds may be in no simulated memory at all, as a block is while it waits in a queue. So the program
// is run once more for the objects that are still in question. That shows which of them a library has retained and not
// yet released, and also where each was allocated.
package leaks

import (
	"cmp"
	"slices"

	"rtdb/inspect"
	"rtdb/runtime"
)

// A Group is the leaked objects of one class from one line.
type Group struct {
	Class uint64
	// PC is where the program allocated them, or 0.
	PC      uint64
	Objects []uint64
	Bytes   uint64
}

// An Edge is one strong reference.
type Edge struct {
	From, To uint64
	// Name is the ivar, capture, element or key through which From holds To.
	Name string
}

// A Cycle is a path that ends where it began.
type Cycle struct {
	Edges []Edge
	// Through is the timer, observer or queue in a cycle that can still be reached, and 0 in one that has leaked.
	Through uint64
}

// A Result is what Find found.
type Result struct {
	// Groups are in order of their bytes, the most first.
	Groups []Group
	// Cycles has those that leaked first. MoreCycles is at least how many others there are.
	Cycles     []Cycle
	MoreCycles int
	// Unreadable has the objects whose references could not all be read, so that what they hold may seem leaked.
	Unreadable []uint64
}

// Find searches a stopped process, and spells out up to maxCycles cycles.
func Find(d *inspect.Debugger, maxCycles int) (*Result, error) {
	g := &graph{
		d: d, classes: map[uint64]*class{}, associated: map[uint64]bool{}, weak: map[uint64]bool{},
		captures: map[uint64][]inspect.Capture{}, byrefs: map[uint64]inspect.Capture{},
	}
	variables, words := d.StackContents()
	err := d.Read(func(rt *runtime.Reader) {
		g.rt = rt
		g.readHeap()
		g.readRoots(variables, words)
		g.mark(g.roots)
	})
	if err == nil {
		err = g.audit()
	}
	if err != nil {
		return nil, err
	}
	result := &Result{}
	err = d.Read(func(*runtime.Reader) {
		g.settle()
		result.Groups, result.Unreadable = g.groups(), g.unreadable
		result.Cycles, result.MoreCycles = g.cycles(maxCycles)
	})
	return result, err
}

func (g *graph) groups() (groups []Group) {
	type site struct{ class, pc uint64 }
	type line struct {
		class  uint64
		file   string
		number int
	}
	bySite, byLine := map[site]int{}, map[line]int{}
	for i := range g.nodes {
		n := &g.nodes[i]
		if n.isReached || n.class == nil {
			continue
		}
		at := site{n.class.addr, g.accounts[n.account].pc}
		index, isKnown := bySite[at]
		if !isKnown {
			place := g.d.PlaceOf(at.pc)
			key := line{at.class, place.File, place.Line}
			if _, isKnown := byLine[key]; !isKnown {
				byLine[key] = len(groups)
				groups = append(groups, Group{Class: at.class, PC: at.pc})
			}
			index = byLine[key]
			bySite[at] = index
		}
		groups[index].Objects = append(groups[index].Objects, n.addr)
		groups[index].Bytes += uint64(n.size)
	}
	slices.SortStableFunc(groups, func(a, b Group) int { return cmp.Compare(b.Bytes, a.Bytes) })
	return groups
}
