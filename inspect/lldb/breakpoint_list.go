package lldb

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"rtdb/inspect"
	"rtdb/inspect/control"
	"rtdb/internal/pick"
)

var detailOptions = optionSet{
	flagOption('b', "brief", "One line each."),
	flagOption('f', "full", "With their details. This is the default."),
	flagOption('v', "verbose", "With all that is known."),
}

func listBreakpoints(s *Session, c *call) (err error) {
	refs := s.breakpointsWhere(func(*control.Breakpoint) bool { return true })
	switch {
	case refs == nil:
		s.println("No breakpoints currently set.")
	case len(c.Args) == 0:
		s.println("Current breakpoints:")
	default:
		refs, err = s.breakpointsNamed(c.Args)
		if err != nil {
			return errors.Join(err, failure("Invalid breakpoint ID."))
		}
	}
	for _, ref := range refs {
		b := ref.breakpoint
		if c.Has("verbose") {
			s.printf("%d: %s%s\n", b.ID, describeSpec(b.Spec), triggerOptionsText(&b.Trigger))
		} else {
			s.println(s.breakpointLine(b))
		}
		if !c.Has("brief") {
			s.printBreakpointDetails(b, c.Has("verbose"))
		}
	}
	return nil
}

func describeSpec(spec inspect.BreakpointSpec) (text string) {
	exact := pick.If(spec.Exact, 1, 0)
	spec.Names = slices.Concat(spec.Names, spec.Members)
	switch {
	case spec.Exception:
		text = "Exception breakpoint (catch: off throw: on) using: name = 'objc_exception_throw'"
	case spec.File != "" && spec.Column > 0:
		text = fmt.Sprintf("file = '%s', line = %d, column = %d, exact_match = %d", spec.File, spec.Line, spec.Column,
			exact)
	case spec.File != "":
		text = fmt.Sprintf("file = '%s', line = %d, exact_match = %d", spec.File, spec.Line, exact)
	case spec.Line > 0:
		text = fmt.Sprintf("name = '%s', statement = %d", strings.Join(spec.Names, "', '"), spec.Line)
	case len(spec.Names) > 1:
		text = "names = {'" + strings.Join(spec.Names, "', '") + "'}"
	case len(spec.Names) == 1 || spec.Selector != "":
		text = "name = '" + strings.Join(spec.Names, "") + spec.Selector + "'"
	case spec.Regex != "":
		text = "regex = '" + spec.Regex + "'"
	case spec.SourceRegex != "":
		text = fmt.Sprintf(`source regex = "%s", exact_match = %d`, spec.SourceRegex, exact)
	default:
		text = fmt.Sprintf("address = 0x%016x", spec.Address)
	}
	if spec.Modules != nil {
		text += ", module = " + strings.Join(spec.Modules, ", ")
	}
	return text
}

// isResolved is LLDB's word for a location that is, or last was, in force in a process.
func (s *Session) isResolved(l *control.Location) bool {
	return s.debugger.State() != control.NotLaunched && !l.Disabled && !l.Breakpoint.Disabled
}

func (s *Session) breakpointLine(b *control.Breakpoint) string {
	line := fmt.Sprintf("%d: %s, locations = %d", b.ID, describeSpec(b.Spec), len(b.Locations))
	resolved := 0
	for _, l := range b.Locations {
		if s.isResolved(l) {
			resolved++
		}
	}
	if len(b.Locations) == 0 {
		line += " (pending)"
	} else if resolved > 0 {
		line += fmt.Sprintf(", resolved = %d, hit count = %d", resolved, b.HitCount)
	}
	return line + triggerOptionsText(&b.Trigger)
}

func triggerOptionsText(t *control.Trigger) string {
	threads := threadFilterText(t.Threads)
	if threads == "" && t.IgnoreCount == 0 && !t.Disabled && !t.OneShot && !t.AutoContinue {
		return ""
	}
	text := " Options: "
	if t.IgnoreCount > 0 {
		text += fmt.Sprintf("ignore: %d ", t.IgnoreCount)
	}
	text += enabledWord(t.Disabled)
	if t.OneShot {
		text += " one-shot"
	}
	if t.AutoContinue {
		text += " auto-continue"
	}
	return text + threads
}

func threadFilterText(f control.ThreadFilter) (text string) {
	if f.ID != 0 {
		text += fmt.Sprintf(" tid: %#x", f.ID)
	}
	if f.Number != 0 {
		text += fmt.Sprintf(" index: %d", f.Number)
	}
	if f.Name != "" {
		text += ` thread name: "` + f.Name + `"`
	}
	if f.Queue != "" {
		text += ` queue name: "` + f.Queue + `"`
	}
	return text
}

func (s *Session) printTriggerDetails(t *control.Trigger) {
	if len(t.Commands) > 0 {
		s.printCommands("    Breakpoint commands:", t.Commands)
		s.println("")
	}
	if t.Condition != "" {
		s.printf("Condition: %s\n\n", t.Condition)
	}
}

func (s *Session) printBreakpointDetails(b *control.Breakpoint, verbose bool) {
	s.printTriggerDetails(&b.Trigger)
	if len(b.Names) > 0 {
		s.printf("  Names:\n    %s\n\n", strings.Join(b.Names, "\n    "))
	}
	for _, l := range b.Locations {
		address := pointerText(l.Address)
		if s.debugger.State() == control.NotLaunched && l.Module != "" {
			address = l.Module + "[" + address + "]"
		}
		if verbose {
			s.printLocationVerbosely(l, address)
		} else {
			s.printf("  %s: %saddress = %s, %s, hit count = %d%s\n", l.Number(), where(l), address,
				pick.If(s.isResolved(l), "resolved", "unresolved"),
				l.HitCount, triggerOptionsText(&l.Trigger))
		}
		s.printTriggerDetails(&l.Trigger)
	}
	s.println("")
}

func (s *Session) printLocationVerbosely(l *control.Location, address string) {
	s.printf("    %s:\n      module = %s\n", l.Number(), l.Module)
	if l.Line > 0 {
		s.printf("      compile unit = %s\n      function = %s\n      location = %s:%s\n", filepath.Base(l.File),
			l.Symbol, l.File, lineAndColumn(l.Place))
	} else {
		s.printf("      symbol = %s\n", l.Symbol)
	}
	s.printf("      address = %s\n      resolved = %t\n      hardware = false\n      hit count = %d\n", address,
		s.isResolved(l), l.HitCount)
}

func listBreakpointNames(s *Session, _ *call) error {
	var names []string
	for _, b := range s.debugger.Breakpoints() {
		names = append(names, b.Names...)
	}
	if names == nil {
		s.println("No breakpoint names found.")
	}
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		s.println("Name: " + name)
		for _, ref := range s.breakpointsNamedBy(name) {
			s.println(s.breakpointLine(ref.breakpoint))
		}
	}
	return nil
}
