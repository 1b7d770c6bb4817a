package heap

import "slices"

// A Witness is some words and what they held. Whatever was worked out from those words can be kept for as long as the
// witness holds, with no need for anyone who writes them to say so.
type Witness struct {
	// The words are checked four at a time, which is all that a send depends on. Copies fill up the last four.
	groups [][4]witnessed
	count  uint
}

type witnessed struct {
	at  *uint64
	was uint64
}

// Read gives the aligned word that holds addr, and adds it to the witness. It fires no watch, and gives 0 for an
// address that is not mapped.
func (w *Witness) Read(m *Memory, addr uint64) uint64 {
	at := Pinned[uint64](m, addr&^(WordSize-1))
	if at == nil {
		return 0
	}
	w.Add(at)
	return *at
}

// Add adds a word of the host's.
func (w *Witness) Add(at *uint64) {
	word := witnessed{at, *at}
	const searched = 8 // a long probe would make a search of every group quadratic
	for _, group := range w.groups[:min(len(w.groups), searched)] {
		if slices.Contains(group[:], word) {
			return
		}
	}
	if w.count%4 == 0 {
		w.groups = append(w.groups, [4]witnessed{word, word, word, word})
	}
	w.groups[w.count/4][w.count%4] = word
	w.count++
}

// Reset takes out all the words.
func (w *Witness) Reset() { w.groups, w.count = w.groups[:0], 0 }

// Holds reports whether no word has changed. The words of a page that a Zone has given up hold zeros.
func (w *Witness) Holds() bool {
	for i := range w.groups {
		g := &w.groups[i]
		if *g[0].at != g[0].was || *g[1].at != g[1].was || *g[2].at != g[2].was || *g[3].at != g[3].was {
			return false
		}
	}
	return true
}
