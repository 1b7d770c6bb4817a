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
	entries []recorded
	// output is what they all printed, one after another.
	output bytes.Buffer
	// inputs has the further lines that some of them read, by the entry's index.
	inputs map[int][]string
	// isOpen tells that the last entry's command is running. A script's commands take the place of the one that runs
	// them.
	isOpen bool
}

type recorded struct {
	command string
	// start is where its part of the output begins.
	start int
}

func (r *record) isFull() bool { return r.output.Len() > maxRecorded }

// dropOpen forgets the command that is running, if there is one.
func (r *record) dropOpen() {
	if r.isOpen && !r.isFull() {
		last := len(r.entries) - 1
		r.output.Truncate(r.entries[last].start)
		r.entries = r.entries[:last]
		delete(r.inputs, last)
	}
	r.isOpen = false
}

// A recorder passes output on, and keeps it for the open command.
type recorder struct {
	to     io.Writer
	record *record
}

func (w recorder) Write(data []byte) (int, error) {
	if r := w.record; r.isOpen && !r.isFull() {
		r.output.Write(data)
	}
	return w.to.Write(data)
}

// runRecorded runs a command that a person or a script gave, as opposed to one of a breakpoint's.
func (s *Session) runRecorded(line string) error {
	r := &s.record
	r.dropOpen()
	if !r.isFull() {
		r.entries = append(r.entries, recorded{command: line, start: r.output.Len()})
		r.isOpen = true
	}
	err := s.reportError(s.dispatch(line))
	r.isOpen = false
	return err
}

func saveSession(s *Session, c *call) error {
	if len(c.Args) != 1 {
		return failure("'session save' takes the name of a file, as in 'session save cache.md'")
	}
	r := &s.record
	if r.isFull() {
		return failf("the session has printed more than %d MiB, which is too much to save", maxRecorded>>20)
	}
	r.dropOpen()
	session := saved.Of(s.debugger)
	session.Entries = make([]saved.Entry, len(r.entries))
	colors, output := regexp.MustCompile("\x1b\\[[0-9;]*m"), r.output.String()
	for i, e := range slices.Backward(r.entries) {
		printed := colors.ReplaceAllString(output[e.start:], "")
		session.Entries[i] = saved.Entry{Command: e.command, Input: r.inputs[i], Output: printed}
		output = output[:e.start]
	}
	if err := s.writeHostFile(c.Args[0], []byte(session.Markdown()), false); err != nil {
		return err
	}
	s.printf("Session's transcripts saved to %s\n", c.Args[0])
	return nil
}

// printUnrecorded is for what only a person at the prompt is told, and a replay would not print.
func (s *Session) printUnrecorded(text string) {
	wasOpen := s.record.isOpen
	s.record.isOpen = false
	s.print(text)
	s.record.isOpen = wasOpen
}
