package sdk

import (
	"slices"

	"rtdb/internal/sdk/builtin"
	"rtdb/internal/sdk/foundation"
	"rtdb/internal/sdk/libc"
	"rtdb/internal/sdk/objc"
)

// allHeaders lists every built-in library, in the order that they are loaded.
func allHeaders() []builtin.Header {
	return slices.Concat(
		libc.Headers(),
		objc.Headers(),
		foundation.Headers(),
	)
}
