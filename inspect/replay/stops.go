package replay

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"rtdb/arch"
	"rtdb/inspect"
	"rtdb/inspect/control"
	"rtdb/inspect/replay/internal/output"
	"rtdb/internal/pick"
)

// stop is a moment of the run: so many times that it has reached a line or a function.
type stop struct {
	spec      inspect.BreakpointSpec
	hit       int // from 1
	label     string
	variables []string   // in scope
	depth     int        // of the stack
	statement *statement // nil unless it is at one of libobjc's
}

const (
	maxStops       = 400 // noted in one run
	maxHitsOfLine  = 4
	maxHitsOfEntry = 24 // of a function of the runtime
	maxStarts      = 24 // tried as the first stop
)

// findStops runs the program once, and notes the stops at which the transcript may have been made.
func (s *search) findStops(target *arch.Target) error {
	s.home = target
	for _, step := range s.steps {
		if step.Launches() {
			return nil // the transcript steers the program itself
		}
		if step.Evaluates() && step.Want.Kind != output.Nothing {
			break
		}
	}
	d, err := s.program.Open(target, nil)
	if err != nil {
		return err
	}
	defer d.Close()
	if len(s.options.At) > 0 {
		return s.followUser(d)
	}
	for _, spec := range append(s.likelyPlaces(), s.statements()...) {
		if _, err := d.SetBreakpoint(spec); err != nil {
			return err
		}
	}
	_, err = d.Launch()
	limit := pick.If(s.routines == nil, maxStops, maxStopsInside)
	for err == nil && len(s.stops) < limit {
		var hit *control.Stop
		hit, err = d.Continue()
		if err != nil || hit.Reason != control.ReasonBreakpoint {
			// A crash is a place to look around in, too.
			if err == nil && hit.Reason == control.ReasonCrash {
				s.addStop(d, stop{label: "the crash: " + hit.Description})
			}
			break
		}
		for _, at := range hit.Locations {
			switch {
			case strings.Contains(at.Symbol, " .cxx_"):
				at.Disabled = true // the compiler's own
			case at.Breakpoint.Spec.Line > 0:
				s.noteStatement(d, at)
			default:
				s.noteStop(d, at)
			}
		}
	}
	return err
}

// likelyPlaces returns every line of the program, and the runtime's functions in
// which the transcript shows signs of standing.
func (s *search) likelyPlaces() []inspect.BreakpointSpec {
	var functions []string
	for _, step := range s.steps {
		if step.Moves() {
			break
		}
		if step.Want.Kind == output.Frames {
			functions = append(functions, step.Want.Facts[0].Summary)
		} else if step.ReadsRegisters() {
			functions = append(functions, "objc_msgSend", "lookUpImpOrForward")
		}
	}
	slices.Sort(functions)
	specs := []inspect.BreakpointSpec{{SourceRegex: `\S`}}
	for _, name := range slices.Compact(functions) {
		if name != "" && name != "main" && !strings.HasSuffix(name, "]") {
			specs = append(specs, inspect.BreakpointSpec{Names: []string{name}})
		}
	}
	return specs
}

func (s *search) noteStop(d *inspect.Debugger, at *control.Location) {
	found, limit := stop{spec: at.Breakpoint.Spec, hit: at.Breakpoint.HitCount}, maxHitsOfEntry
	if at.Breakpoint.Spec.SourceRegex == "" {
		found.label = found.spec.Names[0]
	} else {
		found.spec = inspect.BreakpointSpec{File: at.File, Line: at.Line, Exact: true}
		found.hit = 1
		limit = maxHitsOfLine
		for _, earlier := range s.stops {
			if earlier.spec.File == at.File && earlier.spec.Line == at.Line {
				found.hit++
			}
		}
		found.label = s.program.Label(d, at.File, at.Line)
	}
	if found.hit > 1 {
		found.label += fmt.Sprintf(" (reached %d times)", found.hit)
	}
	at.Disabled = found.hit >= limit
	s.addStop(d, found)
}

// addStop notes a stop, with what the debugger sees there.
func (s *search) addStop(d *inspect.Debugger, at stop) {
	at.depth = d.NumFrames()
	if frame := d.SelectedFrame(); frame != nil {
		for _, v := range frame.Variables() {
			at.variables = append(at.variables, v.Name)
		}
	}
	s.stops = append(s.stops, at)
}

// followUser finds the stops of --at: each is the first time at its line after the one before.
func (s *search) followUser(d *inspect.Debugger) error {
	var breakpoints []*control.Breakpoint
	for _, given := range s.options.At {
		at := given
		if s.program.IsFromArticle() && filepath.Base(at.File) == filepath.Base(s.options.Name) {
			at.File, at.Number = s.program.SourceLine(at.Number)
		}
		if at.Number == 0 || len(d.LinePlaces(at.File, at.Number)) == 0 {
			return fmt.Errorf("--at %s:%d: the program has no code there", given.File, given.Number)
		}
		b, err := d.SetBreakpoint(inspect.BreakpointSpec{File: at.File, Line: at.Number})
		if err != nil {
			return err
		}
		breakpoints = append(breakpoints, b)
	}
	if _, err := d.Launch(); err != nil {
		return err
	}
	for i, b := range breakpoints {
		if why := runTo(d, b); why != "" {
			return fmt.Errorf("--at %s:%d: %s", s.options.At[i].File, s.options.At[i].Number, why)
		}
		place := d.SelectedFrame().Place
		s.addStop(d, stop{spec: b.Spec, hit: b.HitCount, label: s.program.Label(d, place.File, place.Line)})
	}
	return nil
}

// runTo continues until a breakpoint is hit or, if it is nil, until a crash. It says what went wrong, if anything.
func runTo(d *inspect.Debugger, b *control.Breakpoint) string {
	isWanted := func(l *control.Location) bool { return l.Breakpoint == b }
	for {
		hit, err := d.Continue()
		switch {
		case err != nil:
			return err.Error()
		case slices.ContainsFunc(hit.Locations, isWanted), b == nil && hit.Reason == control.ReasonCrash:
			return ""
		case hit.Reason == control.ReasonBudget:
			return fmt.Sprintf("the program did not get there within the budget of %d steps", stepBudget)
		case hit.Reason == control.ReasonCrash:
			return "the program crashed before it got there: " + hit.Description
		case hit.Reason == control.ReasonExit:
			return "the program ended before it got there"
		}
	}
}

// starts returns the indexes of the stops to try first, the likeliest first:
// those with the most of the transcript's variables in scope, in the outermost function, and late.
func (s *search) starts() []int {
	if len(s.options.At) > 0 {
		return []int{0}
	}
	used := map[string]bool{}
	for _, step := range s.steps {
		for _, name := range step.Names() {
			used[name] = true
		}
	}
	var order []int
	inScope := make([]int, len(s.stops))
	for i, at := range s.stops {
		if at.statement == nil {
			order = append(order, i)
		}
		for _, name := range at.variables {
			if used[name] {
				inScope[i]++
			}
		}
	}
	isLine := func(i int) int { return min(s.stops[i].spec.Line, 1) }
	slices.SortFunc(order, func(i, j int) int {
		if isLine(i)+isLine(j) == 0 {
			return i - j
		}
		return cmp.Or(isLine(i)-isLine(j), inScope[j]-inScope[i], s.stops[i].depth-s.stops[j].depth, j-i)
	})
	functions := slices.IndexFunc(order, func(i int) bool { return isLine(i) == 1 })
	order = order[:min(len(order), max(functions, 0)+maxStarts)]
	return append(s.likeliestStatements(0, 0, maxStarts), order...)
}
