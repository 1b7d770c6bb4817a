package leaks

import (
	"slices"

	"rtdb/heap"
	"rtdb/inspect"
	"rtdb/machine"
)

// readRoots finds what the program's variables, the registers and the pools point at. Unlike a plain scan, it passes
// over a variable that is out of scope, and over what a finished statement left in a register.
func (g *graph) readRoots(variables []*inspect.Value, words []uint64) {
	m := g.rt.Machine
	for _, module := range m.Modules() {
		if m.Addresses.Image.Contains(module.Data.Start) {
			g.readGlobals(module)
		}
	}
	for _, v := range variables {
		if addr, inMemory := v.Address(); inMemory {
			g.slotReferences(addr, appendSlots(nil, v.Type, slot{}, certain), g.addReference)
		}
	}
	g.addRoot(g.rt.ParkedObject(), certain)
	for _, object := range m.TimedObjects() {
		g.addRoot(object, certain)
	}
	for _, word := range append(words, m.ExternalRoots()...) {
		// A __block variable's record on the stack goes on pointing at its copy after its scope has ended.
		if _, isByref := g.byrefs[word]; !isByref {
			g.addRoot(word, possible)
		}
	}
	for i := range g.nodes {
		if n := &g.nodes[i]; g.rt.IsPoolPage(heap.Block{Addr: n.addr, Size: uint64(n.size)}) {
			for _, entry := range g.rt.PoolEntries(n.addr) {
				g.addRoot(entry.Object, certain)
			}
		}
	}
	for owner := range g.associated {
		if i := g.index.find(owner); i < 0 || g.nodes[i].class == nil { // a class or a constant, which never dies
			g.associations(owner, g.addReference)
		}
	}
	g.readAll(slices.Concat(g.roots, g.maybeRoots))
}

func (g *graph) addRoot(word uint64, h hold) {
	if to := g.nodeAt(word); to >= 0 {
		g.addReference(reference{edge: edge{to, h}})
	}
}

func (g *graph) addReference(r reference) {
	if r.hold == certain {
		g.roots = append(g.roots, r.to)
	} else {
		g.maybeRoots = append(g.maybeRoots, r.to)
	}
}

func (g *graph) readGlobals(module *machine.Module) {
	for _, symbol := range module.Symbols() {
		if symbol.Type == nil {
			continue
		}
		slots := appendSlots(nil, symbol.Type, slot{}, certain)
		g.slotReferences(symbol.Addr, slots, g.addReference)
		for _, thread := range g.rt.Machine.Threads() {
			if own := thread.Local(symbol.Addr); own != symbol.Addr {
				g.slotReferences(own, slots, g.addReference)
			}
		}
	}
}

// mark reaches all that some nodes hold.
func (g *graph) mark(pending []int32) {
	for len(pending) > 0 {
		n := &g.nodes[pending[len(pending)-1]]
		pending = pending[:len(pending)-1]
		if n.isReached {
			continue
		}
		n.isReached = true
		for _, e := range g.edges[n.first:n.end] {
			if !g.nodes[e.to].isReached && g.holds(n, e) {
				pending = append(pending, e.to)
			}
		}
	}
}
