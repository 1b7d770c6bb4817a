package machine

import (
	"maps"
	"slices"
)

// Entrusted counts the pointers that libraries keep for the program outside the simulated memory, as
// pthread_setspecific does. A search for leaks takes them for roots.
type Entrusted struct{ counts map[uint64]int }

// Replace notes that a library keeps one pointer in place of another. Either may be 0.
func (e *Entrusted) Replace(old, now uint64) {
	if e.counts == nil {
		e.counts = map[uint64]int{}
	}
	e.counts[now]++
	e.counts[old]--
	if e.counts[old] <= 0 {
		delete(e.counts, old)
	}
}

// EntrustedPointers returns those pointers in order.
func (m *Machine) EntrustedPointers() []uint64 { return slices.Sorted(maps.Keys(m.Entrusted.counts)) }

// TimedObjects returns those that a timer will call, in order.
func (m *Machine) TimedObjects() []uint64 { return slices.Sorted(maps.Keys(m.Timed.counts)) }
