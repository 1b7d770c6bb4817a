// Package lldb is LLDB's command language over rtdb's engine: the same names, prefixes, options, output and errors.
// A Session takes lines and writes text, so the prompt, scripts, replay and an editor's console all share it.
//
// Each family of commands is a file with its own rows; table.go lists the families, and help and
// docs/commands.md are made from the rows.
package lldb

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"sync/atomic"

	"rtdb/inspect"
	"rtdb/inspect/control"
)

// Options adjust a Session. The zero value suits a script.
type Options struct {
	// Errors receives errors and warnings. By default they go with the rest of the output.
	Errors io.Writer

	// Color turns on terminal colours.
	Color bool
	// ReadLine asks for one more line, for a command that takes several. It returns false if there is none.
	ReadLine func(prompt string) (string, bool)
	// Interactive says that a person answers ReadLine, so that commands may ask before they destroy something.
	Interactive bool
	// Args and Env are what the debugger was opened with, which target.run-args and target.env-vars start from.
	Args, Env []string
	// Listener, if set, is told what is printed.
	Listener Listener
}

// A Session runs commands on one debugger. Only Interrupt may be called from another goroutine.
type Session struct {
	debugger *inspect.Debugger
	out      io.Writer
	scratch  []byte // print's
	options  Options

	root     *node
	aliases  aliasTable
	settings map[string][]string
	history  []string
	record   record
	scripts  []string // the files that commands came from
	repeat   string   // what an empty line runs
	depth    int      // of commands running commands

	interrupted atomic.Bool
	quit        bool
	quitStatus  int

	stops          stopState
	memory         memoryState
	listing        listing
	lastBreakpoint *control.Breakpoint
	warnedOfCut    bool
}

// New makes a session that writes to out. The program's own output goes wherever the debugger sends it.
func New(debugger *inspect.Debugger, out io.Writer, options Options) *Session {
	s := &Session{debugger: debugger, options: options, root: commandTree(), aliases: standardAliases()}
	s.out = recorder{out, &s.record}
	s.options.Errors = s.out
	if options.Errors != nil {
		s.options.Errors = recorder{options.Errors, &s.record}
	}
	s.record.inputs = map[int][]string{}
	s.settings = map[string][]string{"target.run-args": options.Args, "target.env-vars": options.Env}
	if options.Color {
		s.settings["use-color"] = []string{"true"}
	}
	return s
}

// Successor returns a function that makes a session to take this one's place, on another debugger, with the settings,
// aliases, history and stop hooks as they are now. It may be called while another goroutine is in a command.
func (s *Session) Successor() func(*inspect.Debugger, io.Writer, Options) *Session {
	settings := maps.Clone(s.settings)
	aliases := aliasTable{maps.Clone(s.aliases.expansions), maps.Clone(s.aliases.help)}
	history, stops := slices.Clip(s.history), s.stops
	return func(debugger *inspect.Debugger, out io.Writer, options Options) *Session {
		next := New(debugger, out, options)
		next.settings, next.aliases = settings, aliases
		next.history, next.stops = history, stops
		return next
	}
}

// Execute runs one command line. If it fails, the error has already been printed.
func (s *Session) Execute(line string) error {
	s.interrupted.Store(false)
	return s.execute(line)
}

// Repeat does what an empty line does at the prompt: the last step again, or more of the last listing.
func (s *Session) Repeat() error {
	if s.repeat == "" || !s.flag("interpreter.repeat-previous-command") {
		return nil
	}
	s.interrupted.Store(false)
	return s.runRecorded(s.repeat)
}

// Interrupt stops the running program, expression or script. It is safe to call from any goroutine.
func (s *Session) Interrupt() {
	s.interrupted.Store(true)
	s.debugger.Interrupt()
}

// Quit reports whether the quit command has run, and the exit status that it gave.
func (s *Session) Quit() (status int, quit bool) { return s.quitStatus, s.quit }

// Prompt is the text to show before a command.
func (s *Session) Prompt() string { return s.text("prompt") }

func (s *Session) execute(line string) error {
	line = tidy(line)
	if line == "" || line[0] == '#' {
		return nil
	}
	if line[0] == '!' {
		var err error
		line, err = s.recall(line)
		if err != nil {
			return s.reportError(err)
		}
	}
	if s.stops.inCommands {
		return s.reportError(s.dispatch(line))
	}
	s.history = append(s.history, line)
	return s.runRecorded(line)
}

// A failure is an error in LLDB's own words, capitals and full stops included.
type failure string

func (f failure) Error() string { return string(f) }

func failf(format string, args ...any) error { return failure(fmt.Sprintf(format, args...)) }

// A bareFailure is a failure that LLDB prints without "error: ".
type bareFailure string

func (r bareFailure) Error() string { return string(r) }

const (
	errNoProcess   = failure("Command requires a current process.")
	errNotStopped  = failure("Command requires a process which is currently stopped.")
	errNotLaunched = failure("Process must be launched.")
	errCombination = failure("invalid combination of options for the given command")
	errInterrupted = failure("Interrupted.")
	errReported    = bareFailure("") // what went wrong has been printed already
)

// reportError prints err, if there is one, and returns it. Each of several joined errors gets its own line.
func (s *Session) reportError(err error) error {
	if err == nil || errors.Is(err, errReported) {
		return err
	}
	var several interface{ Unwrap() []error }
	var plain bareFailure
	switch {
	case errors.As(err, &several):
		for _, each := range several.Unwrap() {
			_ = s.reportError(each)
		}
	case errors.As(err, &plain):
		s.printError(string(plain))
	default:
		s.printError(s.paint(red, "error: ") + err.Error())
	}
	return err
}

func (s *Session) printError(text string) {
	_, _ = io.WriteString(s.options.Errors, strings.TrimSuffix(text, "\n")+"\n")
}

func (s *Session) warnf(format string, args ...any) {
	s.printError(s.paint(magenta, "warning: ") + fmt.Sprintf(format, args...))
}

// print drops output errors: there is nowhere left to report them.
func (s *Session) print(pieces ...string) {
	s.scratch = s.scratch[:0]
	for _, piece := range pieces {
		s.scratch = append(s.scratch, piece...)
	}
	_, _ = s.out.Write(s.scratch)
}

func (s *Session) println(text string)               { s.print(text, "\n") }
func (s *Session) printf(format string, args ...any) { _, _ = fmt.Fprintf(s.out, format, args...) }

// The terminal's codes for the styles that LLDB uses.
const (
	red       = "1;31"
	magenta   = "1;35"
	yellow    = "33"
	cyan      = "36"
	underline = "4"
)

func (s *Session) paint(style, text string) string {
	if !s.flag("use-color") {
		return text
	}
	return "\x1b[" + style + "m" + text + "\x1b[0m"
}

// readLines reads the lines of a command that takes several, up to the given last line.
func (s *Session) readLines(instructions, last string) (lines []string) {
	if s.options.Interactive {
		s.printUnrecorded(instructions + "\n")
	}
	for s.options.ReadLine != nil {
		line, ok := s.options.ReadLine("> ")
		line = tidy(line)
		if s.record.isOpen && ok {
			last := len(s.record.entries) - 1
			s.record.inputs[last] = append(s.record.inputs[last], line)
		}
		if !ok || line == last {
			break
		}
		lines = append(lines, line)
	}
	return lines
}

// confirm asks a question whose answer is yes by default, and always yes in a script.
func (s *Session) confirm(question string) bool {
	if !s.options.Interactive || s.flag("auto-confirm") {
		return true
	}
	for {
		answer, ok := s.options.ReadLine(question + ": [Y/n] ")
		switch strings.ToLower(strings.TrimSpace(answer)) {
		case "", "y", "yes":
			return ok
		case "n", "no":
			s.record.dropOpen() // a replay would not be asked
			return false
		}
	}
}
