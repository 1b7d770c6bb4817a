// Package lazy makes a map when it gets its first entry. A line at the prompt goes through the whole compiler, and
// leaves most of its maps empty.
package lazy

// Put stores into a map that may be nil.
func Put[K comparable, V any](table *map[K]V, key K, value V) {
	if *table == nil {
		*table = map[K]V{}
	}
	(*table)[key] = value
}
