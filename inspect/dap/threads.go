package dap

import (
	"cmp"
	"fmt"

	protocol "github.com/google/go-dap"

	"rtdb/inspect/control"
)

// A thread's ID is its number. A client asks about all threads at each stop, which must not change the one that the
// console's commands are about. So a request that only looks puts the selection back.

func (s *server) threads(noArguments) (responseBody, error) {
	if s.d == nil || s.d.State() != control.Stopped {
		return s.knownThreads(), nil
	}
	var list []protocol.Thread
	for _, t := range s.d.Threads() {
		name := fmt.Sprint("Thread ", t.Number)
		if label := cmp.Or(t.Name, t.Queue); label != "" {
			name += ": " + label
		}
		list = append(list, protocol.Thread{Id: t.Number, Name: name})
	}
	s.lastThreads.Store(&list)
	return s.knownThreads(), nil
}

// knownThreads can be called from any goroutine, and while the program runs.
func (s *server) knownThreads() protocol.ThreadsResponseBody {
	if list := s.lastThreads.Load(); list != nil {
		return protocol.ThreadsResponseBody{Threads: *list}
	}
	return protocol.ThreadsResponseBody{Threads: []protocol.Thread{{Id: 1, Name: "Thread 1: com.apple.main-thread"}}}
}

// keepingThread makes an action leave the same thread selected.
func (s *server) keepingThread(run action) action {
	return func(arguments []byte) (responseBody, error) {
		defer s.d.SelectThread(s.d.SelectedThread().Number) //nolint:errcheck // with no process there is none
		return run(arguments)
	}
}

// refer numbers a frame or a node of the selected thread.
func (s *server) refer(to referent) int {
	to.thread = s.d.SelectedThread().Number
	return s.references.add(to)
}

// follow finds what a number refers to, and selects its thread.
func (s *server) follow(id int) (referent, bool) {
	to, ok := s.references.get(id)
	return to, ok && (s.d.State() != control.Stopped || s.d.SelectThread(to.thread) == nil)
}
