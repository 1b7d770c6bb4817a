package leaks

import (
	"cmp"
	"fmt"

	"rtdb/heap"
	"rtdb/inspect"
	"rtdb/layout"
	"rtdb/runtime"
)

// A node is a live block of the heap. There may be millions, so nodes and edges are small and refer by index.
type node struct {
	addr  uint64
	class *class // nil if it is no object
	size  uint32
	// Its edges are edges[first:end]. Those of a block that is no object are read only once something points at it.
	first, end int32
	// certain and possible count the edges that lead here, and fromLibrary the certain ones from built-in objects.
	certain, possible, fromLibrary int32
	account                        int32 // 0 if it is not in question
	isRead, isReached              bool
	knowsWeak                      bool // its weak references are in graph.weak
	isOfLibrary                    bool // a built-in object, or memory that one points at
}

type edge struct {
	to   int32
	hold hold
}

type graph struct {
	d  *inspect.Debugger
	rt *runtime.Reader

	nodes []node
	edges []edge
	index nodeIndex
	// roots are certain, and maybeRoots only words that point at a node.
	roots, maybeRoots []int32
	accounts          []account
	unreadable        []uint64

	classes          map[uint64]*class
	captures         map[uint64][]inspect.Capture // by a block's function
	byrefs           map[uint64]inspect.Capture   // the variable in each __block record
	associated, weak map[uint64]bool
	// waiting has what each queue or other holder keeps outside the simulated memory.
	waiting map[int32][]int32
}

// A nodeIndex finds a node by its address. It has an entry for every 16 bytes, in pages that are made as needed.
type nodeIndex struct {
	start uint64
	pages []*[indexPage]int32 // one more than the node's index
}

const indexPage, granule = 1 << 10, 16

func (x *nodeIndex) add(addr uint64, index int) {
	at := (addr - x.start) / granule
	for uint64(len(x.pages)) <= at/indexPage {
		x.pages = append(x.pages, nil)
	}
	if x.pages[at/indexPage] == nil {
		x.pages[at/indexPage] = new([indexPage]int32)
	}
	x.pages[at/indexPage][at%indexPage] = int32(index + 1)
}

// find returns -1 unless a node starts at the address.
func (x *nodeIndex) find(addr uint64) int32 {
	at := (addr - x.start) / granule
	if addr%granule != 0 || at/indexPage >= uint64(len(x.pages)) || x.pages[at/indexPage] == nil {
		return -1
	}
	return x.pages[at/indexPage][at%indexPage] - 1
}

// nodeAt also takes a pointer into the middle of a block, as C code may keep.
func (g *graph) nodeAt(word uint64) int32 {
	if i := g.index.find(word); i >= 0 || word < g.index.start {
		return i
	}
	if block, ok := g.rt.Machine.Heap.BlockAt(word); ok && block.Live {
		if i := g.index.find(block.Addr); g.nodes[i].class == nil {
			return i
		}
	}
	return -1
}

func (g *graph) readHeap() {
	g.index.start = g.rt.Machine.Addresses.Heap.Start
	count := 0
	for range g.rt.Machine.Heap.Blocks() {
		count++
	}
	g.nodes, g.edges = make([]node, 0, count), make([]edge, 0, count)
	instances, last := g.rt.Instances(), &class{}
	for block := range g.rt.Machine.Heap.Blocks() {
		g.rt.Machine.Poll()
		n := node{addr: block.Addr, size: uint32(min(block.Size, 1<<31))}
		if cls := instances.ClassIn(block); cls != 0 {
			if cls != last.addr {
				g.readOrNote(block.Addr, func() { g.readClass(cls, block.Addr) })
				last = g.classes[cls]
			}
			if !last.isExempt {
				n.class, n.isOfLibrary = last, last.isBuiltIn && !last.isBlock
			}
		}
		g.index.add(block.Addr, len(g.nodes))
		g.nodes = append(g.nodes, n)
	}
	for _, owner := range g.rt.AssociationOwners() {
		g.associated[owner] = true
	}
	var pending []int32
	for i := range g.nodes {
		if g.nodes[i].class != nil {
			pending = g.readAll(append(pending, int32(i)))
		}
	}
}

// readOrNote runs code that reads an object, and notes the object if that faults.
func (g *graph) readOrNote(object uint64, read func()) {
	if g.rt.Attempt(read) != nil {
		g.unreadable = append(g.unreadable, object)
	}
}

// readAll reads the edges of some nodes, and of the blocks other than objects that they lead to.
func (g *graph) readAll(pending []int32) []int32 {
	for len(pending) > 0 {
		from := &g.nodes[pending[len(pending)-1]]
		pending = pending[:len(pending)-1]
		if from.isRead {
			continue
		}
		g.rt.Machine.Poll()
		from.isRead, from.first = true, int32(len(g.edges))
		g.references(from, func(r reference) {
			to := &g.nodes[r.to]
			g.edges = append(g.edges, edge{r.to, r.hold})
			switch {
			case to.class == nil:
				to.isOfLibrary = from.isOfLibrary
				pending = append(pending, r.to)
			case r.hold == possible:
				to.possible++
			case from.isOfLibrary && r.kind != association:
				to.fromLibrary++
				fallthrough
			default:
				to.certain++
			}
		})
		from.end = int32(len(g.edges))
	}
	return pending
}

// A reference is an edge with all that it takes to name it.
type reference struct {
	edge
	kind referenceKind
	name string
	// number is an element's index, a key, or the index of a word within its slot.
	number uint64
}

type referenceKind uint8

const (
	member referenceKind = iota
	element
	key
	valueForKey
	association
)

// references lists a node's edges, always in the same order.
func (g *graph) references(n *node, visit func(reference)) {
	switch c := n.class; {
	case c == nil:
		g.plainReferences(n, visit)
	case !c.isBuiltIn:
		g.slotReferences(n.addr, c.slots, visit)
	default: // what these point at may be corrupt
		g.readOrNote(n.addr, func() { g.builtInReferences(n, visit) })
	}
	if len(g.associated) > 0 && g.associated[n.addr] {
		g.associations(n.addr, visit)
	}
}

func (g *graph) associations(owner uint64, visit func(reference)) {
	for _, a := range g.rt.Associations(owner) {
		if to := g.index.find(a.Value); to >= 0 && a.Retains() {
			visit(reference{edge: edge{to, certain}, kind: association, number: a.Key})
		}
	}
}

func (g *graph) slotReferences(base uint64, slots []slot, visit func(reference)) {
	for i := range slots {
		s := &slots[i]
		for w := uint64(0); w < s.words && s.hold != none; w++ {
			addr := base + s.offset + w*heap.WordSize
			word, _ := g.rt.Machine.Mem.PeekU64(addr) // what cannot be read points at nothing
			if to := g.nodeAt(word); to >= 0 && (s.hold == certain || !g.isWeak(addr, to)) {
				r := reference{edge: edge{to, s.hold}, name: s.name}
				if s.words > 1 {
					r.kind, r.number = element, w
				}
				visit(r)
			}
		}
	}
}

// isWeak reports whether the runtime knows a word to be a weak reference to a node.
func (g *graph) isWeak(addr uint64, to int32) bool {
	n := &g.nodes[to]
	if n.class == nil {
		return false
	}
	if !n.knowsWeak {
		n.knowsWeak = true
		_ = g.rt.Attempt(func() { // with a corrupt weak table, the count still decides
			for _, variable := range g.rt.WeakReferrers(n.addr) {
				g.weak[variable] = true
			}
		})
	}
	return g.weak[addr]
}

func (g *graph) plainReferences(n *node, visit func(reference)) {
	variable, isByref := g.byrefs[n.addr]
	if !isByref {
		g.slotReferences(n.addr, []slot{{words: uint64(n.size) / heap.WordSize, hold: possible}}, visit)
		return
	}
	// Without ARC, a __block variable does not retain.
	addr := g.rt.ByrefVariable(n.addr, variable.Type.Align)
	g.slotReferences(addr, appendSlots(nil, variable.Type, slot{}, none), visit)
}

func (g *graph) builtInReferences(n *node, visit func(reference)) {
	c := n.class
	if c.isBlock {
		g.captureReferences(n.addr, visit)
		return
	}
	var keys, objects []uint64
	if c.isCollection {
		keys, objects, c.isCollection = g.d.Elements(n.addr)
	}
	if !c.isCollection {
		g.slotReferences(n.addr, c.slots, visit)
		return
	}
	add := func(object uint64, kind referenceKind, number uint64) {
		if to := g.index.find(object); to >= 0 {
			visit(reference{edge: edge{to, certain}, kind: kind, number: number})
		}
	}
	for i, object := range objects {
		if keys == nil {
			add(object, element, uint64(i))
		} else {
			add(keys[i], key, 0)
			add(object, valueForKey, keys[i])
		}
	}
}

func (g *graph) captureReferences(block uint64, visit func(reference)) {
	invoke := g.rt.Block(block).Invoke
	captures, isKnown := g.captures[invoke]
	if !isKnown {
		captures = g.d.Captures(invoke)
		g.captures[invoke] = captures
	}
	for _, c := range captures {
		at := slot{offset: c.Offset, words: 1, name: "captures " + c.Name, hold: certain}
		if c.ByRef {
			g.byrefs[g.rt.Machine.Mem.U64(block+c.Offset)] = c
			at.name = "captures __block " + c.Name
			g.slotReferences(block, []slot{at}, visit)
		} else { // a copied block retains even without ARC
			g.slotReferences(block, appendSlots(nil, c.Type, at, certain), visit)
		}
	}
}

// describe names a reference as the source would.
func (g *graph) describe(r reference) string {
	switch r.kind {
	case element:
		return fmt.Sprintf("%s[%d]", r.name, r.number)
	case key:
		return "a key"
	case valueForKey:
		return "[" + cmp.Or(g.d.ValueOf(r.number, layout.ID).Summary(), g.rt.DescribeObject(r.number)) + "]"
	case association:
		return "associated under " + g.keyName(r.number)
	}
	return r.name
}

// keyName names an association's key, which is mostly a selector or the address of a static variable.
func (g *graph) keyName(key uint64) string {
	if g.rt.IsSelector(key) {
		return "@selector(" + g.rt.Text(key) + ")"
	}
	if symbol, ok := g.rt.Machine.SymbolAt(key); ok && symbol.Name != "" {
		return "&" + symbol.Name
	}
	return fmt.Sprintf("%#x", key)
}
