package lldb

import (
	"errors"
	"slices"

	"rtdb/inspect"
	"rtdb/inspect/control"
)

var processCommands = []command{
	{name: "process", help: "Commands for starting, resuming and ending the program."},
	{name: "process launch", args: "[<argument> ...]", run: launch,
		help: "Start the program from the beginning. Breakpoints and $ variables stay; " +
			"every address is the same as in the last run.",
		options: optionSets{{
			flagOption('s', "stop-at-entry", "Stop before anything has run."),
			flagOption('m', "stop-at-user-entry", "Stop in main."),
			textOption('E', "environment", "name=value", "Set an environment variable for this run."),
		}}},
	{name: "process continue", help: "Run to the next stop.", needs: needsProcess, repeats: true, run: resume,
		options: optionSets{{
			countOption('i', "ignore-count", "count", "Pass the current breakpoint this many times."),
			flagOption('R', "reverse", "Run backwards, as reverse-continue does."),
			flagOption('F', "forward", "Run forwards, which is the default."),
		}}},
	{name: "process status", help: "Show where the program is stopped, or how it ended.",
		needs: needsLaunch, run: func(s *Session, _ *call) error {
			s.printStop(s.debugger.LastStop())
			return nil
		}},
	{name: "process kill", help: "End the program.", needs: needsProcess, run: func(s *Session, _ *call) error {
		return s.follow(s.debugger.Kill())
	}},
	{name: "process interrupt",
		help:  "Stop the running program. Press Ctrl-C for that: commands are read only while it is stopped.",
		needs: needsProcess,
		run:   func(*Session, *call) error { return failure("Failed to halt process: Process is not running.") }},
}

func launch(s *Session, c *call) error {
	d := s.debugger
	if d.State() == control.Stopped {
		if !s.confirm("There is a running process, kill it and restart?") {
			return nil
		}
		stop, err := d.Kill()
		if err != nil {
			return err
		}
		s.printStop(stop)
	}
	if err := s.rebuild(); err != nil {
		return err
	}
	if len(c.Args) > 0 {
		s.settings["target.run-args"] = c.Args
	}
	d.SetArgs(s.settings["target.run-args"])
	d.SetEnv(slices.Concat(s.settings["target.env-vars"], c.All("environment")))
	stop, err := d.Launch()
	if err != nil {
		return err
	}
	s.printf("Process %d launched: '%s' (%s)\n", d.PID(), d.Name(), d.Target().Arch)
	if c.Has("stop-at-entry") {
		return s.follow(stop, nil)
	}
	if c.Has("stop-at-user-entry") {
		b, err := d.SetBreakpoint(inspect.BreakpointSpec{Names: []string{"main"}})
		if err != nil {
			return err
		}
		b.OneShot = true
	}
	return s.follow(d.Continue())
}

// rebuild makes sure that the program which is about to run is the one in the user's files.
func (s *Session) rebuild() error {
	watched := len(s.debugger.Watchpoints()) > 0
	rebuilt, err := s.debugger.Rebuild()
	if build, ok := errors.AsType[*inspect.BuildError](err); ok {
		s.printError(build.Text)
		return failure("the source has changed and does not build, so nothing was launched.")
	}
	if !rebuilt {
		return err
	}
	s.printf("The source has changed, so '%s' was built again.\n", s.debugger.Name())
	if warnings := s.debugger.Warnings(); warnings != "" {
		s.printError(warnings)
	}
	for _, b := range s.debugger.Breakpoints() {
		if len(b.Locations) == 0 {
			s.warnf("breakpoint %d has no locations in the new program.", b.ID)
		}
	}
	if watched {
		s.warnf("the watchpoints were deleted, since their addresses were the old program's.")
	}
	return nil
}

func resume(s *Session, c *call) error {
	if c.Has("ignore-count") {
		for _, l := range s.debugger.LastStop().Locations {
			l.Breakpoint.IgnoreCount = c.Int("ignore-count", 0)
		}
	}
	s.printResuming()
	if c.Has("reverse") {
		return s.follow(s.debugger.ReverseContinue())
	}
	return s.follow(s.debugger.Continue())
}

func (s *Session) printResuming() { s.printf("Process %d resuming\n", s.debugger.PID()) }
