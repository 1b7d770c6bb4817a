// Package plural words several things: a count before its noun, or a list of them.
package plural

import "fmt"

// Count gives "1 entry" or "2 entries".
func Count[T int | uint32 | uint64](n T, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return fmt.Sprint(n, " ", many)
}

// List gives "a, b and c", with conjunction in place of "and".
func List[S ~string](items []S, conjunction string) (text string) {
	for i, item := range items {
		switch i {
		case 0:
		case len(items) - 1:
			text += " " + conjunction + " "
		default:
			text += ", "
		}
		text += string(item)
	}
	return text
}
