package lldb

import (
	"cmp"
	"slices"

	"rtdb/inspect/control"
	"rtdb/inspect/view"
	"rtdb/internal/pick"
)

// stopState is what a session keeps for the commands that run by themselves at a stop.
type stopState struct {
	hooks    []*stopHook
	lastHook int
	// While such commands run, one that resumes the program leaves its stop here. follow's loop takes it up, so a
	// breakpoint that ends in "continue" can be hit any number of times without nesting.
	inCommands bool
	next       *control.Stop
}

// follow takes the result of running the program, does what each stop calls for, and reports where it ends up.
// Every command that resumes the program ends with it.
func (s *Session) follow(stop *control.Stop, err error) error {
	if s.stops.inCommands {
		s.stops.next = stop
		return err
	}
	for err == nil {
		s.printNarration(stop)
		s.printNotes(stop)
		next := s.runAtStop(breakpointCommandsOf(stop), true)
		for _, hit := range stop.Watches {
			if next == nil && !stop.Backwards {
				next = s.runAtStop(hit.Watchpoint.Commands, false)
			}
			s.printWatchHit(hit)
		}
		if next == nil && !stop.AutoContinue && stop.Reason != control.ReasonExit {
			next = s.runStopHooks()
		}
		switch {
		case next != nil:
			stop = next
		case stop.AutoContinue && !s.interrupted.Load() && !s.quit:
			stop, err = s.debugger.Resume()
		default:
			s.printStop(stop)
			return nil
		}
	}
	return err
}

// RunCommandsOf runs the commands of the breakpoints and watchpoints that a stop hit, for a front end that
// resumed the program itself. If one of them resumes it again, the debugger's last stop is the new one.
func (s *Session) RunCommandsOf(stop *control.Stop) {
	if stop.Backwards {
		return
	}
	s.interrupted.Store(false)
	commands := breakpointCommandsOf(stop)
	for _, hit := range stop.Watches {
		commands = append(commands, hit.Watchpoint.Commands...)
	}
	s.runAtStop(commands, false)
}

func breakpointCommandsOf(stop *control.Stop) (commands []string) {
	if stop.Backwards {
		return nil
	}
	for _, l := range stop.Locations {
		commands = append(commands, pick.If(l.Commands != nil, l.Commands, l.Breakpoint.Commands)...)
	}
	return commands
}

// runAtStop runs commands until one fails or resumes the program, and returns the new stop if there is one.
func (s *Session) runAtStop(commands []string, echo bool) *control.Stop {
	outer, repeat := s.options, s.repeat
	s.options.ReadLine, s.options.Interactive = nil, false
	s.stops.inCommands, s.stops.next = true, nil
	defer func() {
		s.options = outer
		s.repeat = repeat
		s.stops.inCommands = false
	}()
	for _, line := range commands {
		if s.interrupted.Load() || s.quit {
			break
		}
		if echo && s.flag("interpreter.echo-commands") {
			s.println(s.Prompt() + " " + line)
		}
		var err error
		if !s.debugger.RunAtStop(line, func() { err = s.execute(line) }) {
			s.printf("note: '%s' is not run again: what it did here is part of the past.\n", line)
		}
		if err != nil || s.stops.next != nil {
			break
		}
	}
	return s.stops.next
}

func (s *Session) runStopHooks() *control.Stop {
	enabled := slices.DeleteFunc(slices.Clone(s.stops.hooks), func(h *stopHook) bool { return h.disabled })
	for _, hook := range enabled {
		if len(enabled) > 1 && len(hook.commands) == 1 {
			s.printf("\n- Hook %d (%s)\n", hook.id, hook.commands[0])
		} else if len(enabled) > 1 {
			s.printf("\n- Hook %d\n", hook.id)
		}
		if next := s.runAtStop(hook.commands, false); next != nil {
			return next
		}
	}
	return nil
}

func (s *Session) printNotes(stop *control.Stop) {
	for _, note := range stop.Notes {
		s.printError(note)
	}
}

func (s *Session) printWatchHit(hit control.WatchHit) {
	if hit.Watchpoint.Kind == control.WatchRead {
		return // LLDB shows values only where they can have changed
	}
	s.printf("\nWatchpoint %d hit:\n", hit.Watchpoint.ID)
	if hit.Old != nil {
		s.println("old value: " + brief(hit.Old))
	}
	s.println("new value: " + brief(hit.New))
	if hit.New.Type.Size == 8 && hit.New.Type.IsScalar() {
		if fields := view.IsaChange(s.debugger, cmp.Or(hit.Old, hit.New).Uint(), hit.New.Uint()); fields != "" {
			s.println("isa: " + fields)
		}
	}
}

func (s *Session) printStop(stop *control.Stop) {
	if stop.Reason == control.ReasonExit {
		s.tell(func(l Listener) { l.Stop(stop) })
		s.printf("Process %d exited with status = %d (0x%08[2]x) %s\n", s.debugger.PID(), stop.Status, stop.Description)
		return
	}
	s.printf("Process %d stopped\n", s.debugger.PID())
	isSelected := s.debugger.SelectedThread().Number == stop.Thread
	_ = s.debugger.OnThread(stop.Thread, func() { s.printThread(isSelected) }) // it has not run since
}

func (s *Session) printReturnValue() {
	stop := s.debugger.LastStop()
	if v := stop.Returned; v != nil && stop.Thread == s.debugger.SelectedThread().Number {
		p, _ := s.newPrinter("expression", &call{}) // only options can be wrong
		s.print("Return value: ")
		p.printTree(v, v.Name, 0, 0)
		s.println("")
	}
}
