package lldb

import (
	"fmt"

	"rtdb/inspect/lifetime"
	"rtdb/inspect/view"
)

var pastCommands = []command{
	{name: "memory history", args: "<address>", needs: needsProcess, run: showMemoryHistory,
		help: "Show the stacks that allocated and freed the memory at an address. It needs no sanitizer."},
	{name: "thread exception", needs: needsFrame, run: showException,
		help: "Show the exception that is being thrown or handled, and the stack that threw it."},
}

var gotoOption = optionSet{
	countOption(0, "goto", "event", "Go back to just before the event with this number."),
}

func showException(s *Session, _ *call) error {
	exception, thrownAt := s.debugger.Exception()
	if exception == nil {
		return nil // as in LLDB
	}
	p, err := s.newPrinter("expression", &call{})
	if err != nil {
		return err
	}
	err = p.print(exception, exception.Name)
	s.printPastThread(0, "", thrownAt)
	return err
}

// showMemoryHistory prints the two stacks that LLDB gets from AddressSanitizer. rtdb finds them by running again.
func showMemoryHistory(s *Session, c *call) error {
	if len(c.Args) != 1 {
		return failure("memory history takes an address expression")
	}
	addr, err := s.debugger.EvaluateAddress(c.Args[0])
	if err != nil {
		return err
	}
	lives, err := lifetime.Of(s.debugger, s.debugger.BlockStart(addr))
	if err != nil || lives == nil {
		return err
	}
	s.printMemoryEvent("deallocated", lives[0].Freed)
	s.printMemoryEvent("allocated", lives[0].Allocated)
	return nil
}

func (s *Session) printMemoryEvent(what string, at lifetime.Stack) {
	if at.Thread != 0 {
		s.printPastThread(at.Thread, fmt.Sprintf(", name = 'Memory %s by Thread %d'", what, at.Thread), at.PCs)
	}
}

// printPastThread prints a recorded stack as LLDB does: as a thread that has no number.
func (s *Session) printPastThread(id int, name string, pcs []uint64) {
	for i, pc := range pcs {
		place := s.debugger.PlaceOf(pc)
		if i == 0 {
			s.printf("  thread #4294967295: tid = %#04x, 0x%016x %s%s\n", id, pc, place, name)
		}
		s.printf("    frame #%d: 0x%016x %s\n", i, pc, place)
	}
}

// showLifetime is the view, or with --goto goes back to one of its events.
func showLifetime(s *Session, c *call) error {
	if !c.Has("goto") {
		return viewOf(view.Lifetime)(s, c)
	}
	lives, err := view.LivesOf(s.debugger, c.raw, c.Int("earlier", 0))
	if err != nil {
		return err
	}
	n, events := c.Int("goto", 0), lives[0].Events
	if n < 1 || n > len(events) {
		return failf("up to this stop the events are 1 to %d; 'continue' goes on to later ones", len(events))
	}
	event := events[n-1]
	return s.follow(s.debugger.GoBackTo(event.Steps, fmt.Sprintf("before event %d, %s", n, event.Kind)))
}
