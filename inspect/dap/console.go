package dap

import (
	"errors"
	"strings"
	"unicode"

	protocol "github.com/google/go-dap"

	"rtdb/inspect"
	"rtdb/inspect/control"
	"rtdb/inspect/lldb"
)

// A console runs rtdb's commands and collects what they print.
type console struct {
	*lldb.Session
	printed strings.Builder
}

func newConsole(d *inspect.Debugger) *console {
	c := &console{}
	c.Session = lldb.New(d, &c.printed, lldb.Options{})
	return c
}

func (c *console) run(line string) (string, error) {
	c.printed.Reset()
	err := c.Execute(line)
	return c.printed.String(), err
}

// runCommands runs those of the breakpoints and watchpoints that were hit.
func (c *console) runCommands(stop *control.Stop) string {
	c.printed.Reset()
	c.RunCommandsOf(stop)
	return c.printed.String()
}

var errNoValue = errors.New("the expression has no value")

// peek evaluates an expression without using up a $N.
func (s *server) peek(expression string, frameID int, readOnly bool) (*inspect.Value, error) {
	f, err := s.frame(frameID)
	if err != nil {
		return nil, err
	}
	s.interruptible.Store(s.d)
	defer s.interruptible.Store(nil)
	result, err := s.d.Evaluate(expression, inspect.EvalOptions{Frame: f, Unnumbered: true, ReadOnly: readOnly})
	if err == nil && result.Value == nil {
		err = errNoValue
	}
	return result.Value, err
}

func (s *server) evaluate(a protocol.EvaluateArguments) (responseBody, error) {
	f, err := s.frame(a.FrameId)
	if err != nil {
		return nil, err
	}
	defer s.noticeMotion(s.d.LastStop())
	if line, ok := s.command(a, f); ok {
		return s.runCommand(line, f)
	}
	// A message would fill the cache that the user is looking at, so a hover must not send one.
	v, err := s.peek(a.Expression, a.FrameId, a.Context == "hover")
	if errors.Is(err, errNoValue) {
		s.invalidate()
		return protocol.EvaluateResponseBody{}, nil // a void call or a statement has run all the same
	}
	if err != nil {
		return nil, err
	}
	variable := s.variable(valueItem(v, false), a.Format)
	return protocol.EvaluateResponseBody{
		Result: variable.Value, Type: variable.Type, MemoryReference: variable.MemoryReference,
		VariablesReference: variable.VariablesReference, IndexedVariables: variable.IndexedVariables,
	}, nil
}

// command tells a command in the debug console from an expression. A line is a command if it starts with a
// backtick, or with a command's name that no variable hides; and "p x" is one even where p is a variable.
func (s *server) command(a protocol.EvaluateArguments, f *inspect.Frame) (string, bool) {
	if a.Context != "repl" {
		return "", false
	}
	line, forced := strings.CutPrefix(strings.TrimSpace(a.Expression), "`")
	word, rest, _ := strings.Cut(line, " ")
	if forced || !s.console.IsCommandName(word) {
		return line, forced
	}
	name, _, hasFormat := strings.Cut(word, "/")
	if !s.isVariable(name, f) {
		return line, true
	}
	// After a variable could come an operator, which has a space after it, as a command's "*p" or "-f" has not.
	next, _, _ := strings.Cut(strings.TrimSpace(rest), " ")
	isOperator := strings.Trim(next, "=+-*/%<>!&|^?") == "" && next != "--"
	return line, next != "" && (hasFormat || !isOperator)
}

func (s *server) isVariable(name string, f *inspect.Frame) bool {
	if f == nil {
		return false
	}
	_, err := f.Variable(name)
	return err == nil
}

func (s *server) runCommand(line string, f *inspect.Frame) (responseBody, error) {
	s.selectFrame(f)
	s.interruptible.Store(s.d)
	printed, err := s.console.run(line)
	s.interruptible.Store(nil)
	printed = strings.TrimRight(printed, "\n")
	if err != nil {
		return nil, errors.New(strings.TrimPrefix(printed, "error: "))
	}
	if _, quit := s.console.Quit(); quit {
		s.laterEvent("terminated", nil)
	}
	s.invalidate()
	return protocol.EvaluateResponseBody{Result: printed}, nil
}

// selectFrame selects a frame of this stop, unless it is nil.
func (s *server) selectFrame(f *inspect.Frame) {
	if f != nil {
		_ = s.d.Select(f.Index)
	}
}

// noticeMotion tells the client if a command or an expression has left the program somewhere else.
func (s *server) noticeMotion(before *control.Stop) {
	if stop := s.d.LastStop(); stop != before && stop != nil {
		s.announceLater(stop)
	}
}

func (s *server) completions(a protocol.CompletionsArguments) (responseBody, error) {
	f, err := s.frame(a.FrameId)
	if err != nil {
		return nil, err
	}
	s.selectFrame(f)
	lines := strings.Split(a.Text, "\n")
	typed := s.client.before(lines[min(max(s.client.ownLine(a.Line)-1, 0), len(lines)-1)], a.Column)
	targets := []protocol.CompletionItem{}
	offer := func(text string, complete func(string) (int, []string)) {
		start, words := complete(text)
		// Clients disagree on where "start" counts from, so it is left out. Some then replace only the letters and
		// digits before the cursor, so an item leaves alone whatever precedes those, such as an option's dashes.
		kept := strings.TrimRightFunc(text[start:], func(r rune) bool {
			return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r)
		})
		for _, word := range words {
			targets = append(targets, protocol.CompletionItem{
				Label: word, Text: strings.TrimPrefix(word, kept), Length: units(text[start+len(kept):]),
			})
		}
	}
	line, forced := strings.CutPrefix(typed, "`")
	offer(line, s.console.Complete)
	if !forced && (len(targets) == 0 || !strings.Contains(line, " ")) {
		offer(line, s.d.Complete)
	}
	return protocol.CompletionsResponseBody{Targets: targets}, nil
}
