package lldb

import (
	"io"

	"rtdb/inspect"
)

// How many frames a crash report keeps at each end of a long stack.
const innerFrames, outerFrames = 20, 5

// ReportCrash writes why a program stopped short of its end, then its frames, innermost first.
func ReportCrash(debugger *inspect.Debugger, out io.Writer) {
	s := New(debugger, out, Options{})
	stop := debugger.LastStop()
	s.printf("rtdb: %s stopped: %s\n", debugger.Name(), stop.Description)
	s.printNotes(stop)
	count := debugger.NumFrames()
	for i := 0; i < count; i++ {
		if skipped := count - innerFrames - outerFrames; i == innerFrames && skipped > 1 {
			s.printf("    ... %d more frames ...\n", skipped)
			i += skipped
		}
		s.println("    " + s.frameLine(debugger.Frame(i)))
	}
}
