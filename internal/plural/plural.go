// Package plural puts a count before a noun.
package plural

import "fmt"

// Count gives "1 entry" or "2 entries".
func Count[T int | uint32 | uint64](n T, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return fmt.Sprint(n, " ", many)
}
