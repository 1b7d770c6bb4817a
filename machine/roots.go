package machine

import (
	"maps"
	"slices"
)

// A RootSet counts the pointers that libraries keep for the program outside the simulated memory, as
// pthread_setspecific does. A search for leaks takes them for roots.
type RootSet struct{ counts map[uint64]int }

// Replace notes that a library keeps one pointer in place of another. Either may be 0.
func (s *RootSet) Replace(old, now uint64) {
	if s.counts == nil {
		s.counts = map[uint64]int{}
	}
	s.counts[now]++
	s.counts[old]--
	if s.counts[old] <= 0 {
		delete(s.counts, old)
	}
}

// ExternalRoots returns those pointers in order.
func (m *Machine) ExternalRoots() []uint64 { return slices.Sorted(maps.Keys(m.Roots.counts)) }

// TimedObjects returns those that a timer will call, in order.
func (m *Machine) TimedObjects() []uint64 { return slices.Sorted(maps.Keys(m.Timed.counts)) }
