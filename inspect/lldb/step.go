package lldb

import (
	"slices"
	"strconv"
	"strings"

	"rtdb/inspect"
	"rtdb/inspect/control"
)

var stepOptions = optionSet{
	countOption('c', "count", "count", "How many instructions to step.").RejectedAs("invalid step count '%s'"),
	textOption('m', "run-mode", "this-thread|all-threads|while-stepping",
		"Accepted. Other threads always run as the schedule has them."),
}

var stepCommands = []command{
	{name: "thread step-over", args: threadArgument, help: "Run to the next line, without stopping in calls.",
		needs: needsFrame, repeats: true,
		options: optionSets{stepOptions}, run: stepLine((*inspect.Debugger).StepOver)},
	{name: "thread step-in", args: threadArgument,
		help: "Run to the next line, or into a function or method that has source.", needs: needsFrame, repeats: true,
		options: optionSets{stepOptions, {
			textOption('t', "step-in-target", "function", "Stop only in this one."),
			textOption('e', "end-linenumber", "line|block", "Go on up to this line, or to the end of the block."),
			boolOption('a', "step-in-avoids-no-debug", "With false, go from the program's own code into libobjc too."),
		}}, run: stepIn},
	{name: "thread step-out", args: threadArgument, help: "Run until the selected frame returns, and show its result.",
		needs: needsFrame, repeats: true,
		options: optionSets{stepOptions}, run: stepLine((*inspect.Debugger).StepOut)},
	{name: "thread step-inst", args: threadArgument, needs: needsFrame, repeats: true, options: optionSets{stepOptions},
		help: "Run one instruction. In the program's own code, run to the next statement or into the next call: " +
			"at a send, objc_msgSend.",
		run: stepInstructions(false)},
	{name: "thread step-inst-over", args: threadArgument,
		help: "Run one instruction, without stopping in calls. " +
			"In the program's own code, run to just before the next call.",
		needs: needsFrame, repeats: true,
		options: optionSets{stepOptions}, run: stepInstructions(true)},
	{name: "thread until", args: "<line> ...", help: "Run until the frame reaches one of the lines, or returns.",
		needs: needsFrame, run: until,
		options: optionSets{{
			textOption('a', "address", "address", "Stop at this address too."),
			countOption('f', "frame", "index", "The frame to follow."),
		}}},
	{name: "thread return", args: "[<expression>]", input: raw, needs: needsFrame, run: returnEarly,
		complete: completeExpression,
		help: "Make the selected frame return at once, with a value if one is given. " +
			"'thread return -x' abandons an expression that is stopped."},
	{name: "thread continue", args: threadArgument, help: "Run to the next stop.", needs: needsFrame, repeats: true,
		run: onNamedThread(func(s *Session, c *call) error {
			if len(s.debugger.Threads()) > 1 && !slices.Contains(c.Args, "all") {
				s.warnf(othersRunToo)
			}
			return resume(s, c)
		})},
}

// A motion runs the program, forwards or backwards.
type motion = func(*inspect.Debugger) (*control.Stop, error)

func stepLine(step motion) runner {
	return onNamedThread(func(s *Session, c *call) error {
		if c.Int("count", 1) > 1 {
			defer s.warnf("step operation does not support iteration count.")
		}
		return s.follow(step(s.debugger))
	})
}

func stepIn(s *Session, c *call) error {
	earlier := s.debugger.StepsIntoRuntime
	defer func() { s.debugger.StepsIntoRuntime = earlier }()
	avoids := !earlier && s.flag("target.process.thread.step-in-avoid-nodebug")
	s.debugger.StepsIntoRuntime = !c.Bool("step-in-avoids-no-debug", avoids)

	target, end := c.Text("step-in-target"), c.Text("end-linenumber")
	line, err := strconv.Atoi(end)
	if end == "block" {
		line = inspect.EndOfBlock
	} else if end != "" && (err != nil || line < 0) {
		return failf("invalid end line number '%s'", end)
	}
	return stepLine(func(d *inspect.Debugger) (*control.Stop, error) {
		if end == "" {
			return d.StepIn(target)
		}
		return d.StepInUpTo(line, target)
	})(s, c)
}

func stepInstructions(over bool) runner {
	return onNamedThread(func(s *Session, c *call) error {
		for left := c.Int("count", 1); ; left-- {
			stop, err := s.debugger.StepInstruction(over)
			if err != nil || left <= 1 || stop.Reason != control.ReasonStep || s.interrupted.Load() {
				return s.follow(stop, err)
			}
		}
	})
}

func until(s *Session, c *call) error {
	var lines []int
	var addresses []uint64
	for _, arg := range c.Args {
		line, err := strconv.ParseUint(arg, 0, 31)
		if err != nil {
			return failf("invalid line number: '%s'.", arg)
		}
		lines = append(lines, int(line))
	}
	for _, text := range c.All("address") {
		address, err := s.debugger.EvaluateAddress(text)
		if err != nil {
			return err
		}
		addresses = append(addresses, address)
	}
	if lines == nil && addresses == nil {
		return failure("No line number or address provided:\nthread until <cmd-options> <linenum>")
	}
	if c.Has("frame") {
		if _, err := s.debugger.SelectFrame(c.Int("frame", 0)); err != nil {
			return failf("Frame index %d is out of range for thread id %d.", c.Int("frame", 0),
				s.debugger.SelectedThread().Number)
		}
	}
	stop, err := s.debugger.StepUntil(lines, addresses)
	if err == nil {
		s.printResuming()
	}
	return s.follow(stop, err)
}

func returnEarly(s *Session, c *call) (err error) {
	var stop *control.Stop
	if c.raw == "-x" || c.raw == "--from-expression" {
		stop, err = s.debugger.UnwindExpression()
	} else {
		stop, err = s.debugger.Return(strings.TrimPrefix(c.raw, "-- "))
	}
	if err != nil || stop.Reason == control.ReasonExit {
		return s.follow(stop, err)
	}
	s.printThread(true)
	return nil
}
