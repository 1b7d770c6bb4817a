package console

import (
	"io"
	"sync"
	"time"
)

const (
	bufferSize = 64 << 10
	// flushDelay is how long output may wait, so that a program that prints and then computes is seen to have printed.
	flushDelay = 20 * time.Millisecond
)

// An Output buffers standard output and standard error together, so that they stay in order when both go to one place.
type Output struct {
	mu      sync.Mutex
	streams [2]io.Writer
	pending []byte
	current int  // the stream that pending is for
	midLine bool // the program's last line has no end yet
	timer   *time.Timer
	err     error
	// session counts the sessions, from 1. What an earlier one still writes is dropped.
	session int
}

// NewOutput returns an Output over two streams. Call Flush before leaving.
func NewOutput(stdout, stderr io.Writer) *Output {
	return &Output{streams: [2]io.Writer{stdout, stderr}, session: 1}
}

// Program returns the streams for the simulated program.
func (o *Output) Program() (stdout, stderr io.Writer) {
	return o.pair(stream{program: true, owner: o.session})
}

// Debugger returns the streams for rtdb's own text, which starts on a new line if the program left one unfinished.
func (o *Output) Debugger() (stdout, stderr io.Writer) { return o.pair(stream{}) }

// sessionStreams is Debugger for streams that last only until dropSession.
func (o *Output) sessionStreams() (stdout, stderr io.Writer) { return o.pair(stream{owner: o.session}) }

func (o *Output) pair(stdout stream) (_, _ io.Writer) {
	stdout.Output = o
	stderr := stdout
	stderr.index = 1
	return stdout, stderr
}

func (o *Output) dropSession() {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.session++
}

// Flush writes what is waiting, and returns the first error that any write has had.
func (o *Output) Flush() error {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.flush()
	if o.timer != nil {
		o.timer.Stop()
		o.timer = nil
	}
	return o.err
}

func (o *Output) flush() {
	if len(o.pending) == 0 {
		return
	}
	if _, err := o.streams[o.current].Write(o.pending); o.err == nil {
		o.err = err
	}
	o.pending = o.pending[:0]
}

type stream struct {
	*Output
	index   int
	program bool
	// owner is the session that the stream belongs to, or 0.
	owner int
}

func (s stream) Write(p []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.owner != 0 && s.owner != s.session {
		return len(p), nil
	}
	if s.midLine && !s.program {
		s.pending = append(s.pending, '\n')
		s.midLine = false
	}
	if s.index != s.current || len(s.pending) >= bufferSize {
		s.flush()
	}
	s.current = s.index
	s.pending = append(s.pending, p...)
	if s.program && len(p) > 0 {
		s.midLine = p[len(p)-1] != '\n'
	}
	if s.timer == nil {
		s.timer = time.AfterFunc(flushDelay, func() { _ = s.Flush() }) // the last Flush reports the error
	}
	return len(p), nil
}
