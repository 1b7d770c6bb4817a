package lldb

import (
	"strings"

	"rtdb/inspect/control"
)

var objcCommands = []command{
	{name: "objc", help: "Commands that LLDB lacks, for watching the Objective-C runtime at work."},
	{name: "objc step", needs: needsFrame, repeats: true, run: stepDispatch, example: "objc step --all",
		help: "Run one stage of a message send and say what it did, " +
			"from objc_msgSend through the slow path and forwarding to the method. " +
			"Outside a send, run to the next one.",
		options: optionSets{{
			countOption('c', "count", "count", "How many stages to run.").RejectedAs("invalid step count '%s'"),
			flagOption('a', "all", "Go on until the send reaches its method."),
		}}},
	{name: "objc rewrite", args: "[<function>|<class>]", input: verbatim, run: showAsC, example: "objc rewrite main",
		help: "Show a function or a class as the C that it stands for, by default the selected frame's function. " +
			"The listing's structs, such as __main_block_impl_0, are types in expressions."},
}

func showAsC(s *Session, c *call) error {
	listing, err := s.debugger.Rewrite(strings.Trim(c.raw, ` "'`))
	s.print(listing)
	return err
}

func stepDispatch(s *Session, c *call) error {
	for left := c.Int("count", 1); ; left-- {
		stop, err := s.debugger.StepDispatch()
		if err != nil || stop.Reason != control.ReasonStep {
			return s.follow(stop, err)
		}
		inside := s.debugger.InDispatch()
		more := left > 1 || inside && c.Has("all")
		isFullStop := !more && (!inside || s.stops.inCommands)
		if isFullStop || s.interrupted.Load() {
			return s.follow(stop, nil)
		}
		s.printNarration(stop)
		if !more {
			s.println("    " + s.frameLine(s.debugger.SelectedFrame()))
			return nil
		}
	}
}

func (s *Session) printNarration(stop *control.Stop) {
	for _, line := range stop.Narration {
		s.println(line)
	}
}
