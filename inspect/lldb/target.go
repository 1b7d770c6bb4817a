package lldb

import (
	"slices"
	"strconv"

	"rtdb/internal/pick"
)

var targetCommands = []command{
	{name: "target", help: "Commands for the program as a whole."},
	{name: "target list", help: "Show the program and what it is built for.", run: func(s *Session, _ *call) error {
		s.printf("Current targets:\n* target #0: %s ( %s )\n", s.debugger.Name(), s.debugger.Target())
		return nil
	}},
	{name: "target variable", args: "[<variable> ...]",
		help:    "Show global and static variables, also before the program runs.",
		options: optionSets{formatOptions, displayOptions, variableOptions}, run: targetVariable,
		complete: completeExpression},
	{name: "target stop-hook", help: "Commands that run at every stop."},
	{name: "target stop-hook add", help: "Add commands to run at every stop. Without -o, read them up to a line DONE.",
		run:     addStopHook,
		options: optionSets{oneLinerOptions}},
	{name: "target stop-hook list", help: "List the stop hooks.", run: listStopHooks},
	{name: "target stop-hook delete", args: "[<id> ...]", help: "Delete stop hooks, or all of them.",
		run: changeStopHooks(func(s *Session, hook *stopHook) {
			s.stops.hooks = slices.DeleteFunc(s.stops.hooks, func(h *stopHook) bool { return h == hook })
		})},
	{name: "target stop-hook enable", args: "[<id> ...]", help: "Enable stop hooks, or all of them.",
		run: changeStopHooks(func(_ *Session, hook *stopHook) { hook.disabled = false })},
	{name: "target stop-hook disable", args: "[<id> ...]", help: "Disable stop hooks, or all of them.",
		run: changeStopHooks(func(_ *Session, hook *stopHook) { hook.disabled = true })},
}

func targetVariable(s *Session, c *call) error {
	p, err := s.newPrinter("target variable", c)
	if err != nil {
		return err
	}
	if len(c.Args) > 0 && !c.Has("regex") {
		return p.printPaths(c, s.debugger.Global)
	}
	file := ""
	if f := s.debugger.SelectedFrame(); len(c.Args) == 0 && f != nil && f.File != "" {
		file = f.File
		s.printf("Global variables for %s in %s:\n", file, s.debugger.Name())
	}
	return p.printMatching(c, s.debugger.Globals(file))
}

type stopHook struct {
	id       int
	commands []string
	disabled bool
}

var oneLinerOptions = optionSet{
	textOption('o', "one-liner", "command", "A command to run. It may be repeated."),
}

// commandList returns the commands given with -o, or else reads them.
func (s *Session) commandList(c *call) []string {
	if c.Has("one-liner") {
		return c.All("one-liner")
	}
	lines := s.readLines("Enter your debugger command(s).  Type 'DONE' to end.", "DONE")
	return slices.DeleteFunc(lines, func(line string) bool { return line == "" })
}

func addStopHook(s *Session, c *call) error {
	commands := s.commandList(c)
	if len(commands) == 0 {
		return failure("stop hook aborted, no commands.")
	}
	s.stops.lastHook++
	s.stops.hooks = append(s.stops.hooks, &stopHook{id: s.stops.lastHook, commands: commands})
	s.printf("Stop hook #%d added.\n", s.stops.lastHook)
	return nil
}

func enabledWord(disabled bool) string { return pick.If(disabled, "disabled", "enabled") }

func listStopHooks(s *Session, _ *call) error {
	if len(s.stops.hooks) == 0 {
		s.println("No stop hooks.")
	}
	for _, hook := range s.stops.hooks {
		s.printf("Hook: %d\n  State: %s\n", hook.id, enabledWord(hook.disabled))
		s.printCommands("  Commands:", hook.commands)
		s.println("")
	}
	return nil
}

func (s *Session) printCommands(heading string, commands []string) {
	if len(commands) > 0 {
		s.println(heading)
	}
	for _, line := range commands {
		s.println("      " + line)
	}
}

// changeStopHooks makes a command that changes the hooks which it names, or all of them.
func changeStopHooks(change func(*Session, *stopHook)) runner {
	return func(s *Session, c *call) error {
		var chosen []*stopHook
		if len(c.Args) == 0 {
			chosen = slices.Clone(s.stops.hooks)
		}
		for _, arg := range c.Args {
			i := slices.IndexFunc(s.stops.hooks, func(h *stopHook) bool { return strconv.Itoa(h.id) == arg })
			if i < 0 {
				return failf("unknown stop hook id: %q.", arg)
			}
			chosen = append(chosen, s.stops.hooks[i])
		}
		for _, hook := range chosen {
			change(s, hook)
		}
		return nil
	}
}
