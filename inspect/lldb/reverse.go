package lldb

import "rtdb/inspect"

var reverseCommands = []command{
	{name: "reverse-continue", repeats: true, run: backwards((*inspect.Debugger).ReverseContinue),
		help: "Run backwards to the last breakpoint or watchpoint hit, or to the start. " +
			"A watchpoint on a bucket also stops where its cache grew or was flushed. " +
			"It works from a crash and after an exit."},
	{name: "reverse-next", repeats: true, run: backwards((*inspect.Debugger).ReverseStepOver),
		help: "Go back one line, stepping over calls. From the middle of a line, go to its start."},
	{name: "reverse-step", repeats: true, run: backwards((*inspect.Debugger).ReverseStepIn),
		help: "Go back one line, into the last line of any function that has source."},
	{name: "reverse-stepi", repeats: true, run: backwards((*inspect.Debugger).ReverseStepInstruction),
		help: "Go back one instruction. In a function that has none, go back one step, call or return."},
	{name: "reverse-finish", repeats: true, needs: needsProcess, run: backwards((*inspect.Debugger).ReverseStepOut),
		help: "Go back to just before the selected frame was called."},
}

func backwards(move motion) runner {
	return func(s *Session, _ *call) error {
		if err := s.require(needsLaunch); err != nil {
			return err
		}
		return s.follow(move(s.debugger))
	}
}
