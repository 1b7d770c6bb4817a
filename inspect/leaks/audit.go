package leaks

import (
	"rtdb/inspect/lifetime"
	"rtdb/machine"
	"rtdb/runtime"
)

// An account is what the second run shows of an object in question.
type account struct {
	pc uint64 // of its allocation
	// library is how many references libraries have taken and not given up.
	library int32
	// kept is how many times the program has retained it, or allocated it on behalf of another object.
	kept int32
	// via and holder are of the library's last retain.
	via    *machine.Function
	holder uint64
	// isLibraryMade marks an object that a library allocated, for itself or for the program.
	isLibraryMade bool
}

// audit runs the program again for the objects that no certain reference reaches.
func (g *graph) audit() error {
	count := int32(0)
	for i := range g.nodes {
		if n := &g.nodes[i]; n.class != nil && !n.isReached {
			count++
			n.account = count
		}
	}
	g.accounts = make([]account, count+1)
	if count == 0 {
		return nil
	}
	var causes lifetime.Causes
	return g.d.Track(runtime.Tracker{
		Follows: func(addr uint64) bool {
			i := g.index.find(addr)
			return i >= 0 && g.nodes[i].account != 0
		},
		Hear: func(rt *runtime.Reader, e runtime.LifeEvent) {
			n := &g.nodes[g.index.find(e.Object)]
			g.accounts[n.account].hear(e.Kind, causes.Of(rt, e), n.isOfLibrary)
		},
	})
}

func (a *account) hear(kind runtime.LifeEventKind, cause lifetime.Cause, isBuiltIn bool) {
	if kind == runtime.Created {
		*a = account{pc: cause.PC, isLibraryMade: isBuiltIn}
	}
	takes := kind == runtime.Created || kind == runtime.Retained
	switch {
	case takes && cause.ByLibrary:
		a.library++
		a.via, a.holder = cause.Via, cause.Holder
	case cause.ByLibrary && (kind == runtime.Released || kind == runtime.Autoreleased):
		a.library--
	case kind == runtime.Retained || takes && cause.Holder != 0:
		a.kept++
	}
}

// spare is how much of an object's count no certain reference accounts for.
func (g *graph) spare(n *node) int32 {
	return int32(min(g.rt.References(n.addr), 1<<30)) - n.certain
}

// holds reports whether an edge keeps its target alive.
func (g *graph) holds(from *node, e edge) bool {
	to := &g.nodes[e.to]
	switch {
	case e.hold == certain || to.class == nil:
		return true
	case g.accounts == nil || g.spare(to) <= 0: // before the audit, only what is certain counts
		return false
	case !from.isOfLibrary || to.account == 0:
		return true
	}
	a := &g.accounts[to.account]
	return a.library > to.fromLibrary || a.isLibraryMade
}

// owns is holds for a cycle, where a pointer back that was never retained must not pass for an edge.
func (g *graph) owns(from *node, e edge) bool {
	to := &g.nodes[e.to]
	if e.hold == certain || to.class == nil {
		return true
	}
	wasRetained := from.isOfLibrary || to.account == 0 || g.accounts[to.account].kept >= to.possible
	return g.holds(from, e) && wasRetained && to.possible <= g.spare(to)
}

// settle reaches the rest: what a library holds, and what a word that is not certain must own.
func (g *graph) settle() {
	var reached []int32
	for _, i := range g.maybeRoots {
		if g.holds(&node{}, edge{i, possible}) {
			reached = append(reached, i)
		}
	}
	inMemory := make([]int32, len(g.accounts)) // references that built-in objects may have
	for i := range g.nodes {
		n := &g.nodes[i]
		for _, e := range g.edges[n.first:n.end] {
			if e.hold == possible && n.isOfLibrary {
				inMemory[g.nodes[e.to].account]++
			}
			if e.hold == possible && n.isReached && g.holds(n, e) {
				reached = append(reached, e.to)
			}
		}
	}
	g.waiting = map[int32][]int32{}
	for i := range g.nodes {
		n := &g.nodes[i]
		if n.account == 0 {
			continue
		}
		a := &g.accounts[n.account]
		isHeldOutside := a.library > n.fromLibrary+inMemory[n.account]
		if holder := g.index.find(a.holder); isHeldOutside && holder >= 0 {
			g.waiting[holder] = append(g.waiting[holder], int32(i))
		}
		isDeallocating := g.rt.References(n.addr) == 0
		if isHeldOutside || isDeallocating || g.rt.Machine.Addresses.Debugger.Contains(a.pc) {
			reached = append(reached, int32(i))
		}
	}
	g.mark(reached)
}
