package lldb

import (
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"rtdb/inspect"
	"rtdb/inspect/control"
	"rtdb/inspect/internal/cmdline"
	"rtdb/inspect/value"
)

var variableOptions = optionSet{
	flagOption('r', "regex", "Take each argument as a regular expression for names."),
	flagOption('s', "scope", "Say whether each is an argument, a local, a static or a global."),
	flagOption('c', "show-declaration", "Say where each is declared."),
}

var frameCommands = []command{
	{name: "frame", help: "Commands for the frames of the call stack."},
	{name: "frame info", help: "Show the selected frame.", needs: needsFrame, run: func(s *Session, _ *call) error {
		s.println(s.frameLine(s.debugger.SelectedFrame()))
		return nil
	}},
	{name: "frame select", args: "[<index>]", help: "Select the frame in which variables are found, and show it.",
		needs: needsFrame, run: selectFrame,
		options: optionSets{{{Short: 'r', Long: "relative", Kind: cmdline.Integer, Value: "offset",
			Help:    "Move by this many frames; older ones are positive.",
			Invalid: "invalid frame offset argument '%s'"}}}},
	{name: "frame variable", args: "[<variable> ...]", needs: needsFrame, run: frameVariable,
		complete: completeExpression,
		help: "Show the frame's arguments and locals, or the named ones. A name may go on with members, indexes, " +
			"* and &. " +
			"It runs no code and numbers no results.",
		example: "frame variable -T self->_name",
		options: optionSets{formatOptions, displayOptions, variableOptions, {
			flagOption('a', "no-args", "Leave out the arguments."),
			flagOption('l', "no-locals", "Leave out the locals."),
			flagOption('g', "show-globals", "Add the statics and globals of the frame's file."),
		}}},
}

// function names a frame's function with its arguments, or with its offset if it has no debug information.
func (s *Session) function(f *inspect.Frame) string {
	if !f.HasVariables {
		return f.String()
	}
	text := f.Module + "`" + f.Symbol
	if f.InlinedIn != "" {
		text = f.Module + "`" + f.InlinedIn + " [inlined] " + f.Symbol
	}
	var arguments []string
	for _, v := range f.Arguments() {
		arguments = append(arguments, v.Name+"="+brief(v))
	}
	if arguments != nil {
		text += "(" + strings.Join(arguments, ", ") + ")"
	}
	if f.Line > 0 {
		text += " at " + s.paint(cyan, filepath.Base(f.File)) + ":" + s.paint(yellow, lineAndColumn(f.Place))
	}
	return text
}

func lineAndColumn(p control.Place) string {
	if p.Column == 0 {
		return strconv.Itoa(p.Line)
	}
	return fmt.Sprintf("%d:%d", p.Line, p.Column)
}

func (s *Session) frameLine(f *inspect.Frame) string {
	s.tell(func(l Listener) { l.Frame(f) })
	return strings.TrimSpace(fmt.Sprintf("frame #%d: 0x%016x %s", f.Index, f.Address, s.function(f)))
}

// printSurroundings shows where a frame is: its source, its outline, its instructions, or else what it does.
func (s *Session) printSurroundings(f *inspect.Frame) {
	before, after := s.number("stop-line-count-before"), s.number("stop-line-count-after")
	switch {
	case f.Line > 0:
		if first := max(1, f.Line-before); before+after > 0 {
			s.printSource(f.File, first, f.Line+after+1-first, f.Place)
		}
	case f.Statement > 0:
		outline, _ := f.Listing()
		if _, lines, _ := s.debugger.SourceLines(outline); f.Offset == 0 && lines[0] != f.Doc {
			s.println(f.Symbol + ": " + f.Doc)
		}
		first := max(1, f.Statement-before)
		s.printSource(outline, first, f.Statement+after+1-first, f.Place)
	case !f.HasCode && f.Doc != "":
		s.println(s.paint(yellow, "->") + " " + f.Symbol + ": " + f.Doc)
	}
	count, display := s.number("stop-disassembly-count"), s.text("stop-disassembly-display")
	showsCode := display == "always" || display != "never" && f.HasCode
	if showsCode && count > 0 {
		if instructions, err := s.debugger.Disassemble(f.Address, 0, count); err == nil {
			s.printInstructions(instructions, &call{})
		}
	}
}

func selectFrame(s *Session, c *call) error {
	index, last := s.debugger.SelectedFrame().Index, s.debugger.NumFrames()-1
	switch offset := c.Int("relative", 0); {
	case offset < 0 && index == 0:
		return failure("Already at the bottom of the stack.")
	case offset > 0 && index == last:
		return failure("Already at the top of the stack.")
	case offset != 0:
		index = max(0, min(index+offset, last))
	case len(c.Args) > 1:
		return failf("too many arguments; expected frame-index, saw '%s'.", c.Args[0])
	case len(c.Args) == 1:
		n, err := strconv.ParseUint(c.Args[0], 0, 32)
		if err != nil {
			return failf("invalid frame index argument '%s'.", c.Args[0])
		}
		index = int(n)
	}
	f, err := s.debugger.SelectFrame(index)
	if err == nil {
		s.println(s.frameLine(f))
		s.printSurroundings(f)
	}
	return err
}

func frameVariable(s *Session, c *call) error {
	p, err := s.newPrinter("frame variable", c)
	if err != nil {
		return err
	}
	f := s.debugger.SelectedFrame()
	if len(c.Args) > 0 && !c.Has("regex") {
		return p.printPaths(c, f.Variable)
	}
	all := slices.DeleteFunc(f.Variables(), func(v *inspect.Value) bool {
		switch v.Scope {
		case value.ScopeArgument:
			return c.Has("no-args")
		case value.ScopeStatic:
			return !c.Has("show-globals")
		}
		return c.Has("no-locals")
	})
	if c.Has("show-globals") && f.File != "" {
		all = append(all, s.debugger.Globals(f.File)...)
	}
	return p.printMatching(c, all)
}

// printPaths shows the variable that each argument names.
func (p *printer) printPaths(c *call, find func(path string) (*inspect.Value, error)) error {
	var failures []error
	for _, path := range c.Args {
		v, err := find(path)
		if err == nil {
			err = p.printVariable(c, v)
		}
		failures = append(failures, err)
	}
	return errors.Join(failures...)
}

// printMatching shows the variables that each argument's pattern matches, or with no arguments all of them.
func (p *printer) printMatching(c *call, all []*inspect.Value) error {
	patterns := c.Args
	if len(patterns) == 0 {
		patterns = []string{""}
	}
	var failures []error
	for _, text := range patterns {
		pattern, err := regexp.Compile(text)
		if err != nil {
			return err
		}
		found := text == ""
		for _, v := range all {
			if pattern.MatchString(v.Name) {
				found = true
				failures = append(failures, p.printVariable(c, v))
			}
		}
		if !found {
			failures = append(failures, failf("no variables matched the regular expression '%s'.", text))
		}
	}
	return errors.Join(failures...)
}

func (p *printer) printVariable(c *call, v *inspect.Value) error {
	if c.Has("scope") {
		p.s.print([...]string{value.ScopeArgument: "ARG: ", value.ScopeLocal: "LOCAL: ",
			value.ScopeStatic: "STATIC: ", value.ScopeGlobal: "GLOBAL: "}[v.Scope])
	}
	if c.Has("show-declaration") && v.DeclaredAt > 0 {
		p.s.printf("%s:%d: ", filepath.Base(v.DeclaredIn), v.DeclaredAt)
	}
	return p.print(v, v.Name)
}
