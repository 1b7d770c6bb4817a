package lldb

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"rtdb/inspect/control"
	"rtdb/inspect/internal/cmdline"
	"rtdb/internal/pick"
)

const threadArgument, threadArguments = "[<thread-index>]", "[<thread-index> ... | all]"

const othersRunToo = "the other threads run too: rtdb keeps to one schedule, so that it can go backwards."

var threadCommands = []command{
	{name: "thread", help: "Commands for threads, their call stacks, and stepping."},
	{name: "thread backtrace", args: "[<thread-index> ... | all | unique]", needs: needsFrame, run: backtrace,
		help: "Show the call stack, with the runtime's own frames. With 'unique', show each different stack once.",
		options: optionSets{{
			{Short: 'c', Long: "count", Kind: cmdline.Integer, Value: "count", Help: "How many frames to show.",
				Invalid: "invalid integer value for option 'c': %s"},
			countOption('s', "start", "index", "The first frame to show.").
				RejectedAs("invalid integer value for option 's': %s"),
		}}},
	{name: "thread list", help: "List the threads.", needs: needsProcess, run: func(s *Session, _ *call) error {
		s.printf("Process %d stopped\n", s.debugger.PID())
		return s.eachThread([]string{"all"}, func(isSelected bool) { s.println(star(isSelected) + s.threadLine()) })
	}},
	{name: "thread info", args: threadArguments, help: "Show threads, and what each is waiting for.",
		needs: needsProcess, run: func(s *Session, c *call) error {
			return s.eachThread(c.Args, func(bool) {
				s.println(s.threadLine())
				if wait := s.debugger.SelectedThread().Wait; wait != "" {
					s.println("  It " + wait + ".")
				}
				s.printReturnValue()
				s.println("")
			})
		}},
	{name: "thread select", args: "<thread-index>", needs: needsProcess, run: selectThread,
		help: "Select the thread that frames, expressions and steps are about."},
}

func star(isSelected bool) string { return pick.If(isSelected, "* ", "  ") }

func selectThread(s *Session, c *call) error {
	if len(c.Args) != 1 {
		return failure("'thread select' takes exactly one thread index argument")
	}
	number, err := strconv.ParseUint(c.Args[0], 0, 31)
	if err != nil {
		return failf("Invalid thread index '%s'", c.Args[0])
	}
	if err := s.debugger.SelectThread(int(number)); err != nil {
		return err
	}
	s.printThread(true)
	return nil
}

// threadsNamed reads a command's thread indexes. With none it gives the selected thread's.
func (s *Session) threadsNamed(args []string) (numbers []int, _ error) {
	if len(args) == 0 {
		return []int{s.debugger.SelectedThread().Number}, nil
	}
	var all []int
	for _, t := range s.debugger.Threads() {
		all = append(all, t.Number)
	}
	for _, arg := range args {
		switch number, err := strconv.ParseUint(arg, 0, 31); {
		case arg == "all" || arg == "unique":
			return all, nil
		case err != nil:
			return nil, failf("invalid thread index '%s'.", arg)
		case !slices.Contains(all, int(number)):
			return nil, failf("Thread index %s is out of range (valid values are 0 - %d).", arg, all[len(all)-1])
		default:
			numbers = append(numbers, int(number))
		}
	}
	return numbers, nil
}

// onNamedThread has a step first select the thread that it names, if it names one.
func onNamedThread(step runner) runner {
	return func(s *Session, c *call) error {
		numbers, err := s.threadsNamed(c.Args)
		if len(numbers) == 1 {
			err = s.debugger.SelectThread(numbers[0])
		}
		if err != nil {
			return err
		}
		if c.Text("run-mode") == "this-thread" && len(s.debugger.Threads()) > 1 {
			s.warnf(othersRunToo)
		}
		return step(s, c)
	}
}

// eachThread calls show with each of the named threads selected in turn. It is told which is the user's own selection.
// A thread that has not started gets a line of its own instead.
func (s *Session) eachThread(args []string, show func(isSelected bool)) error {
	numbers, err := s.threadsNamed(args)
	selected, threads := s.debugger.SelectedThread().Number, s.debugger.Threads()
	for _, number := range numbers {
		if s.interrupted.Load() {
			return errInterrupted
		}
		at, _ := slices.BinarySearchFunc(threads, number, func(t control.Thread, n int) int { return t.Number - n })
		if t := threads[at]; t.IsNew {
			s.printf("  thread #%d: tid = %#x, not started%s\n", t.Number, t.ID, s.threadStatus(t))
			continue
		}
		err = cmp.Or(err, s.debugger.OnThread(number, func() { show(number == selected) }))
	}
	return err
}

// threadLine is the selected thread as `thread list` has it.
func (s *Session) threadLine() string {
	t := s.debugger.SelectedThread()
	line := fmt.Sprintf("thread #%d: tid = %#x", t.Number, t.ID)
	if f := s.debugger.Frame(0); f != nil {
		line += fmt.Sprintf(", 0x%016x %s", f.Address, s.function(f))
	}
	return line + s.threadStatus(t)
}

func (s *Session) threadStatus(t control.Thread) (status string) {
	if t.Name != "" {
		status += ", name = '" + t.Name + "'"
	}
	if t.Queue != "" {
		status += ", queue = '" + t.Queue + "'"
	}
	if stop := s.debugger.LastStop(); stop.Thread == t.Number {
		s.tell(func(l Listener) { l.Stop(stop) })
		status += ", stop reason = " + s.paint(red, stop.Description)
	}
	return status
}

func (s *Session) printThreadHeader(isSelected bool) {
	t := s.debugger.SelectedThread()
	s.printf("%sthread #%d%s\n", star(isSelected), t.Number, s.threadStatus(t))
	s.printReturnValue()
}

func (s *Session) printThread(isSelected bool) {
	s.printThreadHeader(isSelected)
	if f := s.debugger.SelectedFrame(); f != nil {
		s.print("    ", s.frameLine(f), "\n")
		s.printSurroundings(f)
	}
}

func backtrace(s *Session, c *call) (err error) {
	show := func(isSelected bool) { err = cmp.Or(err, s.printBacktrace(c, isSelected)) }
	if !slices.Contains(c.Args, "unique") {
		return cmp.Or(s.eachThread(c.Args, show), err)
	}
	for _, alike := range s.threadsByStack() {
		s.printf("%d thread(s) #%s \n", len(alike), strings.Join(alike, " #"))
		err = cmp.Or(s.eachThread(alike[:1], show), err)
	}
	return err
}

// threadsByStack groups the indexes of the threads whose frames are at the same addresses.
func (s *Session) threadsByStack() (groups [][]string) {
	known := map[string]int{}
	_ = s.eachThread([]string{"all"}, func(bool) { // an interrupt is reported when the stacks are shown
		var stack []byte
		for _, f := range s.debugger.Frames() {
			stack = fmt.Appendf(stack, "%x ", f.Address)
		}
		group, ok := known[string(stack)]
		if !ok {
			group = len(groups)
			known[string(stack)] = group
			groups = append(groups, nil)
		}
		groups[group] = append(groups[group], strconv.Itoa(s.debugger.SelectedThread().Number))
	})
	return groups
}

func (s *Session) printBacktrace(c *call, isSelected bool) error {
	s.printThreadHeader(isSelected)
	first, count := c.Int("start", 0), c.Int("count", -1)
	end := s.debugger.NumFrames()
	if first > 0 && first >= end {
		return failf(`error displaying backtrace for thread: "0x%04x"`, s.debugger.SelectedThread().Number)
	}
	if count > 0 {
		end = min(end, first+count)
	}
	for i := first; i < end; i++ {
		if s.interrupted.Load() {
			return errInterrupted
		}
		s.println("  " + star(isSelected && count != 1 && i == s.debugger.Selected()) +
			s.frameLine(s.debugger.Frame(i)))
	}
	return nil
}
