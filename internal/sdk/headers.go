package sdk

import (
	"rtdb/internal/sdk/builtin"
	"rtdb/internal/sdk/dispatch"
	"rtdb/internal/sdk/forwarding"
	"rtdb/internal/sdk/foundation"
	"rtdb/internal/sdk/keyvalue"
	"rtdb/internal/sdk/libc"
	"rtdb/internal/sdk/objc"
	"rtdb/internal/sdk/uikit"
	"rtdb/internal/sdk/xctest"
)

// allHeaders lists the headers of each built-in library, in the order that they are loaded.
func allHeaders() [][]builtin.Header {
	return [][]builtin.Header{
		libc.Headers(),
		objc.Headers(),
		foundation.Headers(),
		forwarding.Headers(),
		keyvalue.Headers(),
		dispatch.Headers(),
		uikit.Headers(),
		xctest.Headers(),
	}
}
