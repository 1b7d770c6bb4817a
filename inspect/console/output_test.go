package console

import (
	"io"
	"strings"
	"testing"
)

func TestOutputKeepsOrderAndEndsTheProgramsLine(t *testing.T) {
	var screen strings.Builder
	o := NewOutput(&screen, &screen)
	stdout, stderr := o.Program()
	debugger, _ := o.Debugger()
	for i, w := range []io.Writer{stdout, stderr, stdout, debugger, debugger} {
		_, _ = w.Write([]byte{'a' + byte(i)})
	}
	if err := o.Flush(); err != nil || screen.String() != "abc\nde" {
		t.Errorf("got %q, %v", screen.String(), err)
	}
}
