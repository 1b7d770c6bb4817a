package lldb

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"rtdb/inspect/control"
	"rtdb/internal/pick"
)

// A breakpointRef is a breakpoint, or one of its locations.
type breakpointRef struct {
	breakpoint *control.Breakpoint
	location   *control.Location
}

func (r breakpointRef) trigger() *control.Trigger {
	if r.location != nil {
		return &r.location.Trigger
	}
	return &r.breakpoint.Trigger
}

func (r breakpointRef) String() string {
	if r.location != nil {
		return r.location.Number()
	}
	return strconv.Itoa(r.breakpoint.ID)
}

func (s *Session) breakpointsWhere(chosen func(*control.Breakpoint) bool) (refs []breakpointRef) {
	for _, b := range s.debugger.Breakpoints() {
		if chosen(b) {
			refs = append(refs, breakpointRef{b, nil})
		}
	}
	return refs
}

func locationsBetween(b *control.Breakpoint, first, last int) (refs []breakpointRef) {
	for _, l := range b.Locations {
		if l.ID >= first && l.ID <= last {
			refs = append(refs, breakpointRef{b, l})
		}
	}
	return refs
}

// breakpointsNamed reads a list of IDs, ranges and names. An empty list means the last breakpoint made.
func (s *Session) breakpointsNamed(args []string) (refs []breakpointRef, err error) {
	if len(args) == 0 {
		if !slices.Contains(s.debugger.Breakpoints(), s.lastBreakpoint) {
			return nil, failure("No breakpoint specified and no last created breakpoint.")
		}
		return []breakpointRef{{s.lastBreakpoint, nil}}, nil
	}
	for _, arg := range strings.Fields(strings.NewReplacer(" - ", "-", " to ", "-").Replace(strings.Join(args, " "))) {
		found, err := s.breakpointsFor(arg)
		if err != nil {
			return nil, err
		}
		refs = append(refs, found...)
	}
	return refs, nil
}

// breakpointsFor reads one word: "2", "2.1", "2.*", a name, or a range such as "1-3" or "2.1-2.4".
func (s *Session) breakpointsFor(arg string) ([]breakpointRef, error) {
	if whole, all := strings.CutSuffix(arg, ".*"); all {
		ref, err := s.breakpointWithID(whole)
		if err != nil {
			return nil, err
		}
		return locationsBetween(ref.breakpoint, 1, math.MaxInt), nil
	}
	if checkBreakpointName(arg) == nil {
		return s.breakpointsNamedBy(arg), nil
	}
	from, to := cutRange(arg)
	first, firstErr := s.breakpointWithID(from)
	last, lastErr := s.breakpointWithID(to)
	switch err := cmp.Or(firstErr, lastErr); {
	case err != nil:
		return nil, err
	case first.location == nil && last.location == nil:
		return s.breakpointsWhere(func(b *control.Breakpoint) bool {
			return b.ID >= first.breakpoint.ID && b.ID <= last.breakpoint.ID
		}), nil
	case first.location == nil || last.location == nil || first.breakpoint != last.breakpoint:
		return nil, failure("Invalid breakpoint id range:  " +
			"Either both ends of range must specify a location of the same breakpoint, or neither can.")
	}
	return locationsBetween(first.breakpoint, first.location.ID, last.location.ID), nil
}

func (s *Session) breakpointsNamedBy(name string) []breakpointRef {
	return s.breakpointsWhere(func(b *control.Breakpoint) bool { return slices.Contains(b.Names, name) })
}

// cutRange splits "1-3". A single ID is both ends.
func cutRange(text string) (from, to string) {
	from, to, isRange := strings.Cut(text, "-")
	return from, pick.If(isRange, to, from)
}

// breakpointWithID finds "2" or "2.1".
func (s *Session) breakpointWithID(text string) (ref breakpointRef, err error) {
	whole, part, hasLocation := strings.Cut(text, ".")
	id, _ := strconv.Atoi(whole)
	location, _ := strconv.Atoi(part)
	if id <= 0 || hasLocation && location <= 0 {
		return ref, failf("'%s' is not a valid breakpoint ID.", text)
	}
	found := s.breakpointsWhere(func(b *control.Breakpoint) bool { return b.ID == id })
	if found == nil {
		return ref, failf("'%d' is not a currently valid breakpoint ID.", id)
	}
	if hasLocation {
		found = locationsBetween(found[0].breakpoint, location, location)
	}
	if found == nil {
		return ref, failf("'%s' is not a currently valid breakpoint/location id.", text)
	}
	return found[0], nil
}

func checkBreakpointName(name string) error {
	if name == "" || name[0] <= '9' || !isIdentifier(name[0]) {
		return failf("Breakpoint names must start with a character or underscore: %s", name)
	}
	if strings.ContainsAny(name, ".- ") {
		return failf("Breakpoint names cannot contain '.' or '-' or spaces: %q", name)
	}
	return nil
}
