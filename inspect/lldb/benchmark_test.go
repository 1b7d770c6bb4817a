package lldb

import (
	"fmt"
	"io"
	"testing"
)

// BenchmarkCommand times whole commands, from text to text. Each expression is new, so none is served from a cache.
func BenchmarkCommand(b *testing.B) {
	for _, command := range []string{"p count + %d", "p *(%d ? robot : robot)", "x/4gx (char*)robot+0*%d", "frame variable -D %d"} {
		b.Run(command, func(b *testing.B) {
			s := stoppedSession(b, io.Discard, Options{})
			b.ReportAllocs()
			for i := 1; b.Loop(); i++ {
				if err := s.Execute(fmt.Sprintf(command, i)); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
