package control

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"rtdb/machine"
)

// ThrowFunction is where every Objective-C exception starts.
const ThrowFunction = "objc_exception_throw"

// A BreakpointSpec says where to stop. One way of saying it is used.
type BreakpointSpec struct {
	// File, Line and Column name a place in the source. The file may be the end of a path, or an OutlineName.
	// With Names in place of a File, Line is a statement of one of the runtime's functions.
	File         string
	Line, Column int
	// Exact keeps a line with no code from moving to the next.
	Exact bool
	// Names are functions, methods ("-[Robot wave]") or bare selectors.
	Names []string
	// Members are C++ member functions.
	Members     []string
	Selector    string
	Regex       string
	SourceRegex string
	Address     uint64
	// AtEntry puts a breakpoint on a function at its first address, and not past its prologue.
	AtEntry bool
	// Exception stops where an Objective-C exception is thrown.
	Exception bool
	// Files and Modules, if there are any, limit the search for functions and for SourceRegex.
	Files, Modules []string
	// Functions, if there are any, limit SourceRegex.
	Functions []string
}

// Trigger is what breakpoints, their locations and watchpoints share. Its fields may be changed at any stop.
type Trigger struct {
	Disabled  bool
	Condition string
	// Threads counts for breakpoints alone.
	Threads ThreadFilter
	// IgnoreCount is how many more hits go by without a stop.
	IgnoreCount  int
	OneShot      bool
	AutoContinue bool
	// Commands are the front end's, to run at a stop. The engine only keeps them.
	Commands []string
	// HitCount counts the hits at which the condition held.
	HitCount int

	compiled []*condition
}

// ignores uses up one of the hits that are to be ignored.
func (t *Trigger) ignores() bool {
	if t.IgnoreCount <= 0 {
		return false
	}
	t.IgnoreCount--
	return true
}

// A Breakpoint is a request to stop, and the places that it found.
type Breakpoint struct {
	ID   int
	Spec BreakpointSpec
	Trigger
	// Names are LLDB's breakpoint names.
	Names     []string
	Locations []*Location
	// Note warns of a surprise, such as a compiler shortcut that skips the method.
	Note string

	// Matches is set for a breakpoint on functions, some of which the runtime may define later.
	Matches func(*machine.Function) bool
}

// A Location is one address of a breakpoint. A condition of its own replaces the breakpoint's.
type Location struct {
	Breakpoint *Breakpoint
	ID         int
	Place
	Trigger
}

// Number is, for example, "2.1".
func (l *Location) Number() string { return fmt.Sprintf("%d.%d", l.Breakpoint.ID, l.ID) }

func (l *Location) condition() string { return cmp.Or(l.Condition, l.Breakpoint.Condition) }

// AddBreakpoint puts a breakpoint in force, and gives it the next ID unless it has one.
func (ctl *Controller) AddBreakpoint(b *Breakpoint) {
	b.ID = cmp.Or(b.ID, ctl.lastBreakpoint+1)
	ctl.lastBreakpoint = b.ID
	ctl.breakpoints = append(ctl.breakpoints, b)
}

// Breakpoints lists the breakpoints by ID.
func (ctl *Controller) Breakpoints() []*Breakpoint { return slices.Clone(ctl.breakpoints) }

// DeleteBreakpoint removes a breakpoint.
func (ctl *Controller) DeleteBreakpoint(b *Breakpoint) {
	b.Disabled = true
	ctl.breakpoints = slices.DeleteFunc(ctl.breakpoints, func(other *Breakpoint) bool { return other == b })
}

// Bind replaces the locations. One keeps its own settings if it is still in the same function.
func (b *Breakpoint) Bind(places []Place) {
	old := b.Locations
	b.Locations, b.compiled = nil, nil
	for i, place := range places {
		l := b.addLocation(place)
		if i < len(old) && old[i].Symbol == l.Symbol {
			l.Trigger = old[i].Trigger
			l.compiled = nil
		}
	}
}

func (b *Breakpoint) addLocation(place Place) *Location {
	l := &Location{Breakpoint: b, ID: len(b.Locations) + 1, Place: place}
	b.Locations = append(b.Locations, l)
	return l
}

// onDefine gives breakpoints a function that the runtime has just made. Its address can differ from run to run.
func (p *Process) onDefine(fn *machine.Function) {
	for _, b := range p.ctl.breakpoints {
		if b.Matches == nil || fn.Module == p.Own || !b.Matches(fn) {
			continue
		}
		place := p.ctl.program.BreakPlace(fn, b.Spec)
		known := slices.IndexFunc(b.Locations, func(l *Location) bool {
			return l.Symbol == place.Symbol && l.Module == place.Module
		})
		if known < 0 {
			known = b.addLocation(place).ID - 1
		}
		b.Locations[known].Place = place
		if t, isWanted := p.trapFor(b.Locations[known]); isWanted {
			p.setTrap(t)
		}
	}
}

func (p *Process) heedsBreakpoints() bool { return p.mode == debugging || p.mode == searching }

// hitBreakpoints adds to stop, which may be nil, the locations that want the process to stop.
func (p *Process) hitBreakpoints(stop *Stop, locations []*Location, f *machine.Frame) *Stop {
	if p.mode == searching {
		p.search.breakpoints(p, locations, f)
		return nil
	}
	for _, l := range locations {
		if !l.isOn(f.Thread) {
			continue
		}
		b := l.Breakpoint
		holds, err := p.holds(&l.Trigger, l.condition(), f)
		if !holds && err == nil || b.Disabled {
			continue
		}
		l.HitCount++
		b.HitCount++
		if err == nil && (l.ignores() || b.ignores()) {
			continue
		}
		if l.OneShot || b.OneShot {
			p.ctl.DeleteBreakpoint(b)
		}
		continues := err == nil && (l.AutoContinue || b.AutoContinue)
		if continues && len(l.Commands)+len(b.Commands) == 0 {
			continue
		}
		stop = stop.also(continues)
		stop.addLocation(l, err)
	}
	return stop
}

// also returns the stop, or a new one, after one more hit. It goes on by itself only if every hit does.
func (s *Stop) also(continues bool) *Stop {
	if s == nil {
		return &Stop{AutoContinue: continues}
	}
	s.AutoContinue = s.AutoContinue && continues
	return s
}

func (s *Stop) noteBadCondition(owner, condition string, err error) {
	s.Notes = append(s.Notes,
		fmt.Sprintf("error: stopped due to an error evaluating condition of %s: \"%s\"\n%v", owner, condition, err))
}

func (s *Stop) addLocation(l *Location, conditionErr error) {
	s.Locations = append(s.Locations, l)
	if conditionErr != nil {
		s.noteBadCondition("breakpoint "+l.Number(), l.condition(), conditionErr)
	}
	if len(s.Watches) > 0 {
		return
	}
	var numbers []string
	for _, hit := range s.Locations {
		if !hit.Breakpoint.OneShot {
			numbers = append(numbers, hit.Number())
		}
	}
	s.Reason, s.Description = ReasonBreakpoint, "breakpoint "+strings.Join(numbers, " ")
	if numbers == nil {
		s.Description = fmt.Sprintf("one-shot breakpoint %d", l.Breakpoint.ID)
	}
}
