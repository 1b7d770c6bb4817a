package leaks

import (
	"slices"
	"strings"
)

// Every cycle lies within one strongly connected component. For each object of a component that is on no cycle yet, a
// breadth-first search finds the shortest one through it.

// links are the edges that own their target: those of node i are to[start[i]:start[i+1]].
type links struct{ start, to []int32 }

func (l *links) from(i int32) []int32 { return l.to[l.start[i]:l.start[i+1]] }

func (g *graph) links() *links {
	l := &links{make([]int32, 1, len(g.nodes)+1), make([]int32, 0, len(g.edges))}
	for i := range g.nodes {
		n := &g.nodes[i]
		for _, e := range g.edges[n.first:n.end] {
			if g.owns(n, e) {
				l.to = append(l.to, e.to)
			}
		}
		if n.isOfLibrary {
			l.to = append(l.to, g.waiting[int32(i)]...)
		}
		l.start = append(l.start, int32(len(l.to)))
	}
	return l
}

// components numbers each node's component from 1, by Tarjan's algorithm with a stack of its own. A node that is on no
// cycle gets -1.
func (l *links) components() []int32 {
	type visit struct{ node, next, order int32 }
	count := int32(len(l.start) - 1)
	component, low := make([]int32, count), make([]int32, count)
	var path []visit
	var open []int32 // the nodes that are in no component yet
	var visited, found int32
	enter := func(i int32) {
		visited++
		low[i] = visited
		path = append(path, visit{i, l.start[i], visited})
		open = append(open, i)
	}
	for root := range count {
		if low[root] == 0 {
			enter(root)
		}
		for len(path) > 0 {
			v := &path[len(path)-1]
			if v.next < l.start[v.node+1] {
				to := l.to[v.next]
				if low[to] == 0 {
					enter(to) // this edge is looked at again on the way back
					continue
				}
				if component[to] == 0 {
					low[v.node] = min(low[v.node], low[to])
				}
				v.next++
				continue
			}
			path = path[:len(path)-1]
			if low[v.node] < v.order {
				continue
			}
			first := len(open) - 1
			for open[first] != v.node {
				first--
			}
			number := int32(-1)
			if first < len(open)-1 || slices.Contains(l.from(v.node), v.node) {
				found++
				number = found
			}
			for _, member := range open[first:] {
				component[member] = number
			}
			open = open[:first]
		}
	}
	return component
}

// shortestCycle returns the nodes of the shortest cycle through one, and how many nodes it looked at.
func (l *links) shortestCycle(start int32, component []int32) (cycle []int32, work int) {
	previous := map[int32]int32{}
	for queue := []int32{start}; ; queue = queue[1:] {
		for _, to := range l.from(queue[0]) {
			if to == start {
				for at := queue[0]; at != start; at = previous[at] {
					cycle = append(cycle, at)
				}
				cycle = append(cycle, start)
				slices.Reverse(cycle)
				return cycle, len(previous) + 1
			}
			if _, seen := previous[to]; !seen && component[to] == component[start] {
				previous[to] = queue[0]
				queue = append(queue, to)
			}
		}
	}
}

func (g *graph) cycles(most int) (cycles []Cycle, more int) {
	l := g.links()
	component := l.components()
	// The search is quadratic at worst, so past a budget the other cycles of a component are only counted.
	budget := 1<<20 + len(g.nodes)
	isOnCycle, isCounted := make([]bool, len(g.nodes)), make([]bool, len(g.nodes)+1)
	for _, start := range g.cycleStarts(component) {
		if isOnCycle[start] {
			continue
		}
		g.rt.Machine.Poll()
		if len(cycles) == most || budget < 0 {
			if !isCounted[component[start]] {
				more++
			}
			isCounted[component[start]] = true
			continue
		}
		path, work := l.shortestCycle(start, component)
		budget -= work
		for _, i := range path {
			isOnCycle[i] = true
		}
		cycles = append(cycles, g.spell(path))
	}
	return cycles, more
}

// cycleStarts lists the objects through which to look for cycles: the program's own that leaked, the others that did,
// and the timers, observers and queues.
func (g *graph) cycleStarts(component []int32) []int32 {
	var own, builtIn, alive []int32
	for i := range g.nodes {
		switch n := &g.nodes[i]; {
		case component[i] < 0 || n.class == nil:
		case !n.isReached && !n.class.isBuiltIn:
			own = append(own, int32(i))
		case !n.isReached:
			builtIn = append(builtIn, int32(i))
		case n.isOfLibrary && g.callsBack(n.class):
			alive = append(alive, int32(i))
		}
	}
	return slices.Concat(own, builtIn, alive)
}

// callsBack reports whether a built-in class's objects keep a target or a block in order to call it later.
func (g *graph) callsBack(c *class) bool {
	name := g.rt.BareName(c.addr)
	return slices.ContainsFunc([]string{"Timer", "Observer", "Operation", "DisplayLink", "OS_dispatch"},
		func(word string) bool { return strings.Contains(name, word) })
}

// spell names the edges of a cycle. A block that is no object, such as a __block variable's, is part of an edge.
func (g *graph) spell(path []int32) (c Cycle) {
	if first := &g.nodes[path[0]]; first.isReached {
		c.Through = first.addr
	}
	for at, i := range path {
		from, to := &g.nodes[i], path[(at+1)%len(path)]
		name, isNamed := "", false
		g.references(from, func(r reference) {
			if r.to == to && !isNamed && g.owns(from, r.edge) {
				name, isNamed = g.describe(r), true
			}
		})
		if !isNamed {
			name = "waiting since " + g.accounts[g.nodes[to].account].via.Name
		}
		if from.class != nil {
			c.Edges = append(c.Edges, Edge{From: from.addr, Name: name})
		}
		last := &c.Edges[len(c.Edges)-1]
		last.To = g.nodes[to].addr
		if last.Name == "" && g.nodes[to].class != nil {
			last.Name = privateEdgeName(from, &g.nodes[to])
		}
	}
	return c
}

// privateEdgeName says what can be told of a reference that a built-in object keeps in no ivar.
func privateEdgeName(from, to *node) string {
	switch {
	case from.class == nil: // the storage of a map table, a cache or the like
		return "one of its entries"
	case to.class.isBlock:
		return "its block"
	}
	return "a private field"
}
