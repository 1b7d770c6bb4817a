package lldb

import (
	"errors"
	"io/fs"
	"strconv"
	"strings"

	"rtdb/internal/compiler/source"
)

var sessionCommands = []command{
	{name: "quit", args: "[<exit-code>]", help: "Leave rtdb.", run: quit},
	{name: "session", help: "Commands for the record of this debugging session."},
	{name: "session history", run: showHistory,
		help: "List the commands so far. !N runs number N again, !-N the Nth from the end, and !! the last.",
		options: optionSets{{
			countOption('c', "count", "count", "How many to list."),
			countOption('s', "start-index", "index", "The first to list."),
			countOption('e', "end-index", "index", "The last to list."),
			flagOption('C', "clear", "Forget them all."),
		}}},
	{name: "session save", args: "<file>", run: saveSession, example: "session save cache.md",
		help: "Save the program, the commands and their output as Markdown, which 'rtdb replay' can check."},
	{name: "version", help: "Show rtdb's version.", run: func(s *Session, _ *call) error {
		s.println(Version())
		return nil
	}},
}

// Source runs a script, echoing each command after the prompt. It ends at the first command that fails, and returns
// that error, unless interpreter.stop-command-source-on-error is false.
func (s *Session) Source(script string) error {
	s.interrupted.Store(false)
	return s.source(script, &call{})
}

// ScriptLines splits a script, whatever system saved it. Empty lines stay, as one may end an expression.
func ScriptLines(script string) ([]string, error) {
	if strings.ContainsRune(script, 0) {
		return nil, failure("the script holds NUL bytes; if it was saved as UTF-16, save it as UTF-8")
	}
	script, err := source.Normalize(script)
	return strings.Split(script, "\n"), err
}

func (s *Session) source(script string, c *call) error {
	lines, err := ScriptLines(script)
	if err != nil {
		return s.reportError(err)
	}
	outer := s.options
	defer func() { s.options = outer }()
	s.options.Interactive = false
	s.options.ReadLine = func(string) (line string, ok bool) {
		ok = len(lines) > 0
		if ok {
			line, lines = lines[0], lines[1:]
		}
		return line, ok
	}
	for len(lines) > 0 && !s.quit {
		line, _ := s.options.ReadLine("")
		line = tidy(line)
		if line == "" {
			continue
		}
		echo := s.flag("interpreter.echo-commands") && (line[0] != '#' || s.flag("interpreter.echo-comment-commands"))
		if !c.Bool("silent-run", !echo) {
			s.print(s.Prompt(), line, "\n")
		}
		before := s.debugger.LastStop()
		err := s.execute(line)
		switch {
		case s.interrupted.Load():
			return errInterrupted
		case err != nil && c.Bool("stop-on-error", s.flag("interpreter.stop-command-source-on-error")):
			return err
		case c.Bool("stop-on-continue", false) && s.debugger.LastStop() != before:
			return nil
		}
	}
	return nil
}

func sourceFile(s *Session, c *call) error {
	if len(c.Args) != 1 {
		return failure("'command source' takes exactly one executable filename argument.")
	}
	script, err := s.readHostFile(c.Args[0])
	if errors.Is(err, fs.ErrNotExist) {
		return failf("Error reading commands from file %s - file not found.", c.Args[0])
	} else if err != nil {
		return err
	}
	s.Protect(HostPath(c.Args[0]))
	s.printf("Executing commands in '%s'.\n", c.Args[0])
	if s.source(string(script), c) != nil {
		return errReported
	}
	return nil
}

func quit(s *Session, c *call) error {
	if len(c.Args) > 1 {
		return failure("Too many arguments for 'quit'. Only an optional exit code is allowed")
	}
	if len(c.Args) == 1 {
		status, err := strconv.ParseInt(c.Args[0], 0, 32)
		if err != nil {
			return failf("Couldn't parse '%s' as integer for exit code.", c.Args[0])
		}
		s.quitStatus = int(status)
	}
	s.quit = true
	return nil
}

func showHistory(s *Session, c *call) error {
	if c.Has("clear") {
		s.history = nil
	}
	count := c.Int("count", len(s.history))
	first := c.Int("start-index", max(0, c.Int("end-index", 0)+1-count))
	for i := first; i < min(len(s.history), first+count, c.Int("end-index", len(s.history))+1); i++ {
		s.printf("%4d: %s\n", i, s.history[i])
	}
	return nil
}

// recall finds the command that !N, !-N or !! stands for.
func (s *Session) recall(line string) (string, error) {
	index, err := strconv.Atoi(strings.Replace(line[1:], "!", "-1", 1))
	if index < 0 {
		index += len(s.history)
	}
	if err != nil || index < 0 || index >= len(s.history) {
		return "", failf("Could not find entry: %s in history", line)
	}
	return s.history[index], nil
}
