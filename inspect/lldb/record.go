package lldb

import (
	"bytes"
	"io"
	"regexp"
	"slices"

	"rtdb/inspect/internal/saved"
)

// maxRecorded bounds the bytes of output that a session keeps for `session save`.
const maxRecorded = 4 << 20

// A record is the commands that were given, with what the debugger printed for each. Like LLDB's, it leaves out what
// the program printed.
type record struct {
	entries []saved.Entry
	// open is the command that is running, or nil. A script's commands take the place of the one that runs them.
	open   *saved.Entry
	output bytes.Buffer
	size   int
}

// A recorder passes output on, and keeps it for the open command.
type recorder struct {
	to     io.Writer
	record *record
}

func (w recorder) Write(data []byte) (int, error) {
	if r := w.record; r.open != nil && r.size <= maxRecorded {
		r.size += len(data)
		r.output.Write(data)
	}
	return w.to.Write(data)
}

// runRecorded runs a command that a person or a script gave, as opposed to one of a breakpoint's.
func (s *Session) runRecorded(line string) error {
	r := &s.record
	r.open = &saved.Entry{Command: line}
	r.output.Reset()
	err := s.complain(s.dispatch(line))
	if r.open != nil && r.size <= maxRecorded {
		r.open.Output = r.output.String()
		r.entries = append(r.entries, *r.open)
	}
	r.open = nil
	return err
}

func saveSession(s *Session, c *call) error {
	if len(c.Args) != 1 {
		return failure("'session save' takes the name of a file, as in 'session save cache.md'")
	}
	if s.record.size > maxRecorded {
		return failf("the session has printed more than %d MiB, which is too much to save", maxRecorded>>20)
	}
	s.record.open = nil
	session := saved.Of(s.debugger)
	session.Entries = slices.Clone(s.record.entries)
	colors := regexp.MustCompile("\x1b\\[[0-9;]*m")
	for i := range session.Entries {
		session.Entries[i].Output = colors.ReplaceAllString(session.Entries[i].Output, "")
	}
	if err := s.writeHostFile(c.Args[0], []byte(session.Markdown()), false); err != nil {
		return err
	}
	s.printf("Session's transcripts saved to %s\n", c.Args[0])
	return nil
}

// printUnrecorded is for what only a person at the prompt is told, and a replay would not print.
func (s *Session) printUnrecorded(text string) {
	open := s.record.open
	s.record.open = nil
	s.print(text)
	s.record.open = open
}
