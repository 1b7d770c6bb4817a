package heap

// A Witness is some words and what they held. Whatever was worked out from those words can be kept for as long as the
// witness holds, with no need for anyone who writes them to say so.
type Witness []witnessed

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
func (w *Witness) Add(at *uint64) { *w = append(*w, witnessed{at, *at}) }

// Holds reports whether no word has changed. The words of a page that a Zone has given up hold zeros.
func (w Witness) Holds() bool {
	for _, word := range w {
		if *word.at != word.was {
			return false
		}
	}
	return true
}
