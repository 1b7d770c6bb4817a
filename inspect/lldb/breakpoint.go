package lldb

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"

	"rtdb/inspect/control"
	"rtdb/internal/plural"
)

const breakpointIDs = "[<id> | <id>.<location> | <id>-<id> | <name> ...]"

var triggerOptions = optionSet{
	textOption('c', "condition", "expression", "Stop only if this is true."),
	countOption('i', "ignore-count", "count", "Pass this many hits first."),
	boolOption('o', "one-shot", "Delete it when it first stops."),
	boolOption('G', "auto-continue", "Go on after running its commands."),
	textOption('C', "command", "command", "A command to run at each hit. It may be repeated."),
	flagOption('d', "disable", "Disable it."),
}

var threadFilterOptions = optionSet{
	countOption('x', "thread-index", "index", "Stop only on the thread with this index."),
	textOption('t', "thread-id", "tid", "Stop only on the thread with this ID, or on the 'current' one."),
	textOption('T', "thread-name", "name", "Stop only on threads with this name."),
	textOption('q', "queue-name", "label", "Stop only on the queue with this label."),
}

var breakpointNameOptions = optionSet{textOption('N', "name", "name", "The name.")}

var breakpointCommands = []command{
	{name: "breakpoint", help: "Commands for breakpoints. 'help b' shows the short forms."},
	{name: "breakpoint set",
		help:    "Stop at a line, function, method, selector or address, in the program or in the runtime.",
		run:     setBreakpoint,
		example: "breakpoint set -n lookUpImpOrForward -c 'sel == @selector(wave)'",
		options: optionSets{placeOptions, triggerOptions, threadFilterOptions}},
	{name: "breakpoint list", args: breakpointIDs, help: "List breakpoints.", run: listBreakpoints,
		options: optionSets{detailOptions}},
	{name: "breakpoint modify", args: breakpointIDs, run: modifyBreakpoints,
		help:    "Change breakpoints, or the last one made. An empty condition removes the condition.",
		options: optionSets{triggerOptions, threadFilterOptions, {flagOption('e', "enable", "Enable it.")}}},
	{name: "breakpoint enable", args: breakpointIDs, help: "Enable breakpoints, or all of them.",
		run: func(s *Session, c *call) error { return s.switchBreakpoints(c, false) }},
	{name: "breakpoint disable", args: breakpointIDs, help: "Disable breakpoints, or all of them.",
		run: func(s *Session, c *call) error { return s.switchBreakpoints(c, true) }},
	{name: "breakpoint delete", args: breakpointIDs,
		help: "Delete breakpoints, or all of them. A single location is only disabled.", run: deleteBreakpoints,
		options: optionSets{forceOptions,
			{flagOption('d', "disabled", "Delete the disabled ones, except any that are named.")}}},
	{name: "breakpoint clear", help: "Delete the breakpoints on a line.", run: clearBreakpoints,
		options: optionSets{placeOptions[:2]}},
	{name: "breakpoint command", help: "Commands that run when a breakpoint is hit."},
	{name: "breakpoint command add", args: breakpointIDs, options: optionSets{oneLinerOptions},
		run:  addBreakpointCommands,
		help: "Set the commands of breakpoints, or of the last one made. Without -o, read them up to a line DONE."},
	{name: "breakpoint command delete", args: breakpointIDs, help: "Remove the commands of breakpoints.",
		run: deleteBreakpointCommands},
	{name: "breakpoint command list", args: breakpointIDs, help: "Show the commands of breakpoints.",
		run: listBreakpointCommands},
	{name: "breakpoint name", help: "Commands for names, each of which stands for a group of breakpoints."},
	{name: "breakpoint name add", args: breakpointIDs, help: "Give breakpoints a name.",
		options: optionSets{breakpointNameOptions},
		run:     func(s *Session, c *call) error { return s.nameBreakpoints(c, true) }},
	{name: "breakpoint name delete", args: breakpointIDs, help: "Take a name from breakpoints.",
		options: optionSets{breakpointNameOptions},
		run:     func(s *Session, c *call) error { return s.nameBreakpoints(c, false) }},
	{name: "breakpoint name list", help: "List the names and their breakpoints.", run: listBreakpointNames},
}

var forceOptions = optionSet{flagOption('f', "force", "Do not ask first.")}

// threadID reads --thread-id. It is 0 if that is empty or absent.
func (s *Session) threadID(c *call) (uint64, error) {
	text := c.Text("thread-id")
	if text == "current" && s.debugger.State() == control.Stopped {
		return s.debugger.SelectedThread().ID, nil
	}
	id, err := strconv.ParseUint(cmp.Or(text, "0"), 0, 64)
	if err != nil {
		return 0, failf("Invalid value ('%s') for -t (thread-id): Failed to parse as integer", text)
	}
	return id, nil
}

// changeTrigger applies the triggerOptions and threadFilterOptions that were given.
func changeTrigger(t *control.Trigger, c *call, threadID uint64) {
	t.Threads.Number = c.Int("thread-index", t.Threads.Number)
	if c.Has("thread-id") {
		t.Threads.ID = threadID
	}
	t.Threads.Name = c.TextOr("thread-name", t.Threads.Name)
	t.Threads.Queue = c.TextOr("queue-name", t.Threads.Queue)
	t.Condition = c.TextOr("condition", t.Condition)
	if c.Has("command") {
		t.Commands = c.All("command")
	}
	t.IgnoreCount = c.Int("ignore-count", t.IgnoreCount)
	t.OneShot = c.Bool("one-shot", t.OneShot)
	t.AutoContinue = c.Bool("auto-continue", t.AutoContinue)
	t.Disabled = c.Has("disable") || t.Disabled && !c.Has("enable")
}

func modifyBreakpoints(s *Session, c *call) error {
	threadID, err := s.threadID(c)
	if err != nil {
		return err
	}
	refs, err := s.breakpointsNamed(c.Args)
	for _, ref := range refs {
		changeTrigger(ref.trigger(), c, threadID)
	}
	return err
}

func (s *Session) switchBreakpoints(c *call, disabled bool) error {
	all, word := s.debugger.Breakpoints(), enabledWord(disabled)
	if len(all) == 0 {
		return failf("No breakpoints exist to be %s.", word)
	}
	if len(c.Args) == 0 {
		for _, b := range all {
			b.Disabled = disabled
		}
		s.printf("All breakpoints %s. (%d breakpoints)\n", word, len(all))
		return nil
	}
	refs, err := s.breakpointsNamed(c.Args)
	if err != nil {
		return err
	}
	for _, ref := range refs {
		ref.trigger().Disabled = disabled
	}
	s.printf("%d breakpoints %s.\n", len(refs), word)
	return nil
}

func deleteBreakpoints(s *Session, c *call) (err error) {
	all := s.debugger.Breakpoints()
	if len(all) == 0 {
		return failure("No breakpoints exist to be deleted.")
	}
	var refs []breakpointRef
	switch {
	case len(c.Args) > 0:
		refs, err = s.breakpointsNamed(c.Args)
		if err != nil {
			return err
		}
	case c.Has("disabled"):
	case !s.mayDeleteAll(c, "breakpoints"):
		return nil
	default:
		for _, b := range all {
			s.debugger.DeleteBreakpoint(b)
		}
		s.printf("All breakpoints removed. (%s)\n", plural.Count(len(all), "breakpoint", "breakpoints"))
		return nil
	}
	if spared := refs; c.Has("disabled") {
		refs = s.breakpointsWhere(func(b *control.Breakpoint) bool {
			return b.Disabled && !slices.Contains(spared, breakpointRef{b, nil})
		})
		if refs == nil {
			return failure("No disabled breakpoints.")
		}
	}
	disabled := 0
	for _, ref := range refs {
		if ref.location != nil {
			ref.location.Disabled = true
			disabled++
		} else {
			s.debugger.DeleteBreakpoint(ref.breakpoint)
		}
	}
	s.printf("%d breakpoints deleted; %d breakpoint locations disabled.\n", len(all)-len(s.debugger.Breakpoints()),
		disabled)
	return nil
}

// mayDeleteAll asks, unless --force was given.
func (s *Session) mayDeleteAll(c *call, what string) bool {
	agreed := c.Has("force") || s.confirm("About to delete all "+what+", do you want to do that?")
	if !agreed {
		s.println("Operation cancelled...")
	}
	return agreed
}

func clearBreakpoints(s *Session, c *call) error {
	if !c.Has("line") {
		return errCombination
	}
	refs := s.breakpointsWhere(func(b *control.Breakpoint) bool {
		isInFile := !c.Has("file") || filepath.Base(b.Spec.File) == filepath.Base(c.Text("file"))
		return isInFile && b.Spec.Line == c.Int("line", 0)
	})
	if refs == nil {
		return failure("Breakpoint clear: No breakpoint cleared.")
	}
	s.printf("%d breakpoints cleared:\n", len(refs))
	for _, ref := range refs {
		s.println(s.breakpointLine(ref.breakpoint))
		s.debugger.DeleteBreakpoint(ref.breakpoint)
	}
	return nil
}

func addBreakpointCommands(s *Session, c *call) error {
	if len(s.debugger.Breakpoints()) == 0 {
		return failure("No breakpoints exist to have commands added")
	}
	refs, err := s.breakpointsNamed(c.Args)
	if err != nil {
		return err
	}
	commands := s.commandList(c)
	for _, ref := range refs {
		ref.trigger().Commands = commands
	}
	return nil
}

func deleteBreakpointCommands(s *Session, c *call) error {
	if len(s.debugger.Breakpoints()) == 0 {
		return failure("No breakpoints exist to have commands deleted")
	}
	if len(c.Args) == 0 {
		return failure("No breakpoint specified from which to delete the commands")
	}
	refs, err := s.breakpointsNamed(c.Args)
	for _, ref := range refs {
		ref.trigger().Commands = nil
	}
	return err
}

func listBreakpointCommands(s *Session, c *call) error {
	if len(s.debugger.Breakpoints()) == 0 {
		return failure("No breakpoints exist for which to list commands")
	}
	if len(c.Args) == 0 {
		return failure("No breakpoint specified for which to list the commands")
	}
	refs, err := s.breakpointsNamed(c.Args)
	for _, ref := range refs {
		if commands := ref.trigger().Commands; len(commands) > 0 {
			s.printCommands(fmt.Sprintf("Breakpoint %s:\n    Breakpoint commands:", ref), commands)
		} else {
			s.printf("Breakpoint %s does not have an associated command.\n", ref)
		}
	}
	return err
}

func (s *Session) nameBreakpoints(c *call, add bool) error {
	if !c.Has("name") {
		return failure("No name option provided.")
	}
	name := c.Text("name")
	refs, err := s.breakpointsNamed(c.Args)
	err = errors.Join(checkBreakpointName(name), err)
	if err != nil {
		return err
	}
	for _, ref := range refs {
		b := ref.breakpoint
		b.Names = slices.DeleteFunc(b.Names, func(other string) bool { return other == name })
		if add {
			b.Names = append(b.Names, name)
		}
	}
	return nil
}
