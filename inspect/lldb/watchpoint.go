package lldb

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"rtdb/inspect"
	"rtdb/inspect/control"
	"rtdb/layout"
)

const watchpointIDs = "[<id> | <id>-<id> ...]"

var watchOptions = optionSet{
	textOption('w', "watch", "read|write|modify|read_write",
		"What to stop at. The default, modify, is a write that changes the value."),
	countOption('s', "size", "bytes", "How many bytes to watch.").RejectedAs("invalid --size option value '%s'"),
}

var watchpointCommands = []command{
	{name: "watchpoint",
		help: "Commands for stopping when memory is read or written, by the program or by the runtime."},
	{name: "watchpoint set", help: "Commands for making a watchpoint. There is no limit on their number or size."},
	{name: "watchpoint set variable", args: "<variable>", help: "Watch a variable, a member or an ivar.",
		example: "watchpoint set variable self->_count",
		options: optionSets{watchOptions}, needs: needsFrame, run: watchVariable, complete: completeExpression},
	{name: "watchpoint set expression", args: "<address>", help: "Watch the bytes at an address, by default eight.",
		input:   raw,
		example: "watchpoint set expression -s 2 -- &((objc_class *)[Robot class])->cache._occupied",
		options: optionSets{watchOptions}, needs: needsFrame, run: watchAddress, complete: completeExpression},
	{name: "watchpoint list", args: watchpointIDs, help: "List watchpoints.", options: optionSets{detailOptions},
		run: listWatchpoints},
	{name: "watchpoint enable", args: watchpointIDs, help: "Enable watchpoints, or all of them.",
		run: switchWatchpoints(false)},
	{name: "watchpoint disable", args: watchpointIDs, help: "Disable watchpoints, or all of them.",
		run: switchWatchpoints(true)},
	{name: "watchpoint delete", args: watchpointIDs, help: "Delete watchpoints, or all of them.",
		options: optionSets{forceOptions}, run: deleteWatchpoints},
	{name: "watchpoint ignore", args: watchpointIDs, help: "Let watchpoints pass some hits.",
		options: optionSets{triggerOptions[1:2]},
		run: func(s *Session, c *call) error {
			if !c.Has("ignore-count") {
				return errCombination
			}
			return s.changeWatchpoints(c, "ignored", "ignored", func(w *control.Watchpoint) {
				w.IgnoreCount = c.Int("ignore-count", 0)
			})
		}},
	{name: "watchpoint modify", args: watchpointIDs,
		help:    "Set or remove the condition of watchpoints, or of the last one made.",
		options: optionSets{triggerOptions[:1]}, run: modifyWatchpoints},
	{name: "watchpoint command", help: "Commands that run when a watchpoint is hit."},
	{name: "watchpoint command add", args: watchpointIDs, options: optionSets{oneLinerOptions},
		run:  addWatchpointCommands,
		help: "Set the commands of watchpoints, or of the last one made. Without -o, read them up to a line DONE."},
	{name: "watchpoint command delete", args: watchpointIDs, help: "Remove the commands of watchpoints.",
		run: func(s *Session, c *call) error {
			chosen, err := s.watchpointsOrLast(c.Args, "to have commands deleted")
			for _, w := range chosen {
				w.Commands = nil
			}
			return err
		}},
	{name: "watchpoint command list", args: watchpointIDs, help: "Show the commands of watchpoints.",
		run: listWatchpointCommands},
}

// watchKinds has the name of each control.WatchKind, and watchLetters its short form.
var (
	watchKinds   = []string{"modify", "write", "read", "read_write"}
	watchLetters = []string{"m", "w", "r", "rw"}
)

func watchVariable(s *Session, c *call) error {
	if len(c.Args) == 0 {
		return failure("required argument missing; specify your program variable to watch for")
	}
	if len(c.Args) > 1 {
		return failure("specify exactly one variable to watch for")
	}
	v, err := s.debugger.SelectedFrame().Variable(c.Args[0])
	if err != nil {
		global, globalErr := s.debugger.Global(c.Args[0])
		if globalErr != nil {
			return err
		}
		v = global
	}
	address, ok := v.Address()
	if !ok {
		return failf("'%s' is not in memory, so it cannot be watched", c.Args[0])
	}
	declared, t := "", v.Type
	if v.DeclaredAt > 0 {
		declared = v.DeclaredIn + ":" + strconv.Itoa(v.DeclaredAt)
	}
	size := uint64(c.Int("size", int(t.Size)))
	if size != t.Size {
		t = nil
	}
	return s.watch(c, address, size, t, c.Args[0], declared)
}

func watchAddress(s *Session, c *call) error {
	if c.raw == "" {
		return failure("required argument missing; specify an expression to evaluate into the address to watch for")
	}
	result, err := s.debugger.Evaluate(c.raw, inspect.EvalOptions{})
	if err != nil {
		return errors.Join(failure("expression evaluation of address to watch failed"),
			failure("expression evaluated: \n"+c.raw), err)
	}
	v := result.Value
	if v == nil || !v.Type.IsInteger() && !v.Type.IsPointer() {
		return failure("expression did not evaluate to an address")
	}
	return s.watch(c, v.Uint(), uint64(c.Int("size", 8)), nil, c.raw, "")
}

func (s *Session) watch(c *call, address, size uint64, t *layout.Type, spec, declared string) error {
	kind := slices.IndexFunc(watchKinds, func(name string) bool { return strings.HasPrefix(name, c.Text("watch")) })
	if kind < 0 {
		return failure(`invalid enumeration value, valid values are: "read", "write", "modify", "read_write"`)
	}
	w, err := s.debugger.SetWatchpoint(address, size, t, control.WatchKind(kind))
	if err != nil {
		return errors.Join(failf("Watchpoint creation failed (addr=%#x, size=%d).", address, size), err)
	}
	w.Spec, w.DeclaredAt = spec, declared
	s.println("Watchpoint created: " + watchpointLine(w))
	s.printWatchpointDetails(w)
	return nil
}

func watchpointLine(w *control.Watchpoint) string {
	return fmt.Sprintf("Watchpoint %d: addr = 0x%08x size = %d state = %s type = %s", w.ID, w.Address, w.Size,
		enabledWord(w.Disabled), watchLetters[w.Kind])
}

func (s *Session) printWatchpointDetails(w *control.Watchpoint) {
	if w.DeclaredAt != "" {
		s.printf("    declare @ '%s'\n", w.DeclaredAt)
	}
	s.printf("    watchpoint spec = '%s'\n", w.Spec)
	if w.Previous != nil {
		s.println("    old value: " + brief(w.Previous))
	}
	if w.Value != nil {
		s.println("    new value: " + brief(w.Value))
	}
	if w.Condition != "" {
		s.printf("    condition = '%s'\n", w.Condition)
	}
	s.printCommands("    watchpoint commands:", w.Commands)
}

// watchpointsNamed reads IDs and ranges. An empty list means all; an ID that is not in use means none.
func (s *Session) watchpointsNamed(args []string) (chosen []*control.Watchpoint, err error) {
	all := s.debugger.Watchpoints()
	if len(args) == 0 {
		return all, nil
	}
	for _, arg := range args {
		from, to := cutRange(arg)
		first, err1 := strconv.Atoi(from)
		last, err2 := strconv.Atoi(to)
		if err1 != nil || err2 != nil {
			return nil, failure("Invalid watchpoints specification.")
		}
		for _, w := range all {
			if w.ID >= first && w.ID <= last && !slices.Contains(chosen, w) {
				chosen = append(chosen, w)
			}
		}
	}
	return chosen, nil
}

// watchpointsOrLast is watchpointsNamed, but an empty list means the newest.
func (s *Session) watchpointsOrLast(args []string, purpose string) ([]*control.Watchpoint, error) {
	all := s.debugger.Watchpoints()
	if len(all) == 0 {
		return nil, failure("No watchpoints exist " + purpose)
	}
	if len(args) == 0 {
		return all[len(all)-1:], nil
	}
	return s.watchpointsNamed(args)
}

func listWatchpoints(s *Session, c *call) error {
	if len(s.debugger.Watchpoints()) == 0 {
		s.println("No watchpoints currently set.")
	} else if len(c.Args) == 0 {
		s.println("Current watchpoints:")
	}
	chosen, err := s.watchpointsNamed(c.Args)
	for _, w := range chosen {
		s.println(watchpointLine(w))
		if !c.Has("brief") {
			s.printWatchpointDetails(w)
		}
		if c.Has("verbose") {
			s.printf("    hit_count = %-4d  ignore_count = %d\n", w.HitCount, w.IgnoreCount)
		}
	}
	return err
}

// changeWatchpoints applies a change and reports it, in the word for some or the word for all.
func (s *Session) changeWatchpoints(c *call, some, all string, change func(*control.Watchpoint)) error {
	if len(s.debugger.Watchpoints()) == 0 {
		return failf("No watchpoints exist to be %s.", some)
	}
	chosen, err := s.watchpointsNamed(c.Args)
	if err != nil {
		return err
	}
	for _, w := range chosen {
		change(w)
	}
	if len(c.Args) == 0 {
		s.printf("All watchpoints %s. (%d watchpoints)\n", all, len(chosen))
	} else {
		s.printf("%d watchpoints %s.\n", len(chosen), some)
	}
	return nil
}

func switchWatchpoints(disabled bool) runner {
	return func(s *Session, c *call) error {
		word := enabledWord(disabled)
		return s.changeWatchpoints(c, word, word, func(w *control.Watchpoint) { w.Disabled = disabled })
	}
}

func deleteWatchpoints(s *Session, c *call) error {
	deletesAll := len(c.Args) == 0 && len(s.debugger.Watchpoints()) > 0
	if deletesAll && !s.mayDeleteAll(c, "watchpoints") {
		return nil
	}
	return s.changeWatchpoints(c, "deleted", "removed", s.debugger.DeleteWatchpoint)
}

func modifyWatchpoints(s *Session, c *call) error {
	chosen, err := s.watchpointsOrLast(c.Args, "to be modified.")
	for _, w := range chosen {
		w.Condition = c.Text("condition")
	}
	if err == nil && len(c.Args) > 0 {
		s.printf("%d watchpoints modified.\n", len(chosen))
	}
	return err
}

func addWatchpointCommands(s *Session, c *call) error {
	chosen, err := s.watchpointsOrLast(c.Args, "to have commands added")
	if err != nil {
		return err
	}
	commands := s.commandList(c)
	for _, w := range chosen {
		w.Commands = commands
	}
	return nil
}

func listWatchpointCommands(s *Session, c *call) error {
	chosen, err := s.watchpointsOrLast(c.Args, "for which to list commands")
	for _, w := range chosen {
		if len(w.Commands) == 0 {
			s.printf("Watchpoint %d does not have an associated command.\n", w.ID)
		}
		s.printCommands(fmt.Sprintf("Watchpoint %d:\n    watchpoint commands:", w.ID), w.Commands)
	}
	return err
}
