// Package pattern compiles regular expressions at their first use, so that
// rtdb's other commands do not pay for those of replay.
package pattern

import (
	"regexp"
	"sync"
)

// Lazy returns a function that gives the compiled expression.
func Lazy(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}
