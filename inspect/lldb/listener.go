package lldb

import (
	"rtdb/inspect"
	"rtdb/inspect/control"
	"rtdb/inspect/value"
)

// A Listener is told what the commands print, as values, so that a program need not read their text.
type Listener interface {
	// Value is called for each value of a printed tree, a parent before its children. The root's depth is 0.
	Value(v *inspect.Value, depth int, format value.Format)
	Register(v *inspect.Value, format value.Format)
	// Memory is called for each row of a dump. The text is what follows the address.
	Memory(address uint64, data []byte, format value.Format, text string)
	Frame(*inspect.Frame)
	// Stop is called wherever the reason for a stop or the status of an exit is shown.
	Stop(*control.Stop)
	// Breakpoint is called for one that has just been set.
	Breakpoint(*control.Breakpoint)
}

// tell calls the listener, if there is one. The printer of a frame's arguments has no session, and tells nothing.
func (s *Session) tell(call func(Listener)) {
	if s != nil && s.options.Listener != nil {
		call(s.options.Listener)
	}
}
