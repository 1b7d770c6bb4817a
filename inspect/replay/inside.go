package replay

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"rtdb/arch"
	"rtdb/inspect"
	"rtdb/inspect/control"
	"rtdb/inspect/replay/internal/output"
	"rtdb/inspect/replay/internal/pattern"
	"rtdb/inspect/replay/internal/transcript"
	"rtdb/inspect/value"
	"rtdb/internal/pick"
	"rtdb/layout"
)

// An author with a build of objc4 stops inside it, and the transcript tells where only by the variables that it prints.
// So if a search ends with names that the program does not have, a second one adds the statements of the runtime's
// functions that have them. Those are far too many to try, so each stop notes what its variables hold, and the ones
// that look most like the transcript go first.

const (
	routinesPerName     = 3
	maxRoutines         = 12
	maxHitsOfStatement  = 512
	maxStopsOfStatement = 32
	maxStopsInside      = 2000
)

// inside is what a search knows of the runtime's functions. It is zero in a search that stays in the program.
type inside struct {
	routines []inspect.Routine
	noted    map[*control.Breakpoint]int // how many stops each statement has given
	names    []string                    // that the transcript uses, and one of the routines has
}

// lookInside returns the functions that have names which the best attempt missed.
func (s *search) lookInside() (in inside) {
	var missing, used []string
	for i, step := range s.steps {
		used = append(used, step.Variables...)
		if name := s.best.results[i].unknown; name != "" && !slices.Contains(missing, name) {
			missing = append(missing, name)
		}
	}
	slices.Sort(used)
	used = slices.Compact(used)
	var ranks [routinesPerName][]inspect.Routine // each name's first choice goes before any second
	for _, name := range missing {
		for rank, r := range s.routinesWith(name, used) {
			ranks[rank] = append(ranks[rank], r)
		}
	}
	for _, r := range slices.Concat(ranks[:]...) {
		isNew := !slices.ContainsFunc(in.routines, func(old inspect.Routine) bool { return old.Name == r.Name })
		if isNew && len(in.routines) < maxRoutines {
			in.routines = append(in.routines, r)
		}
	}
	in.noted = map[*control.Breakpoint]int{}
	in.names = slices.DeleteFunc(used, func(name string) bool {
		return !slices.ContainsFunc(in.routines, func(r inspect.Routine) bool { return r.Has(name) })
	})
	return in
}

// routinesWith returns the likeliest functions to have given the transcript a name. One as common as i or size needs
// more evidence: another of the function's variables, or its name in the article.
func (s *search) routinesWith(name string, used []string) (likeliest []inspect.Routine) {
	type candidate struct {
		inspect.Routine
		shared, distance int
	}
	var all []candidate
	first := slices.IndexFunc(s.steps, func(step *transcript.Step) bool { return slices.Contains(step.Names(), name) })
	for _, r := range s.routinesOf(s.home) {
		if r.Has(name) && first >= 0 {
			shared := len(slices.DeleteFunc(slices.Clone(used), func(name string) bool { return !r.Has(name) }))
			all = append(all, candidate{r, shared, s.linesSince(r.Name, s.steps[first].Line)})
		}
	}
	isPlainWord := !strings.Contains(name, "_") && name == strings.ToLower(name)
	if isPlainWord && len(all) > 2 {
		all = slices.DeleteFunc(all, func(c candidate) bool { return c.shared == 1 && c.distance == never })
	}
	slices.SortStableFunc(all, func(a, b candidate) int {
		if min(a.distance, b.distance) <= justAbove {
			return cmp.Compare(a.distance, b.distance)
		}
		return cmp.Or(b.shared-a.shared, cmp.Compare(a.distance, b.distance))
	})
	for _, c := range all[:min(len(all), routinesPerName)] {
		likeliest = append(likeliest, c.Routine)
	}
	return likeliest
}

// Distances in lines from a function's name to a step.
const (
	justAbove = 6
	never     = 1 << 30
)

// linesSince returns how far above a line the article last names a function.
func (r *replayer) linesSince(function string, line int) int {
	if r.lineWords == nil {
		r.lineWords = map[string][]int{}
		for i, text := range strings.Split(r.text, "\n") {
			for _, word := range pattern.Identifiers(text) {
				r.lineWords[word] = append(r.lineWords[word], i+1)
			}
		}
	}
	lines := r.lineWords[function[strings.LastIndex(function, ":")+1:]]
	if after, _ := slices.BinarySearch(lines, line+1); after > 0 {
		return line - lines[after-1]
	}
	return never
}

// statements returns a breakpoint for each statement of the routines.
func (in inside) statements() (specs []inspect.BreakpointSpec) {
	for _, r := range in.routines {
		for i := range r.Outline {
			specs = append(specs, inspect.BreakpointSpec{Names: []string{r.Name}, Line: i + 1})
		}
	}
	return specs
}

// A statement is what a stop inside the runtime adds to any other.
type statement struct {
	// sentence finds it again in another release, where it may have another number.
	sentence string
	// values has the transcript's names and paths that can be read there. A member function's or a record's is blank.
	values map[string]output.Value
	// subjects counts its arguments that hold one of the program's classes, and those that the transcript shows.
	subjects int
}

func (s *search) noteStatement(d *inspect.Debugger, at *control.Location) {
	s.work++
	b := at.Breakpoint
	words, subjects, isOfSystem := s.readArguments(d)
	if !isOfSystem {
		r := s.routines[slices.IndexFunc(s.routines, func(r inspect.Routine) bool { return r.Name == b.Spec.Names[0] })]
		s.stops = append(s.stops, stop{
			spec: b.Spec, hit: b.HitCount, depth: d.NumFrames(),
			label:     fmt.Sprintf("%s(%s), statement %d", r.Name, strings.Join(words, ", "), b.Spec.Line),
			statement: &statement{r.Outline[b.Spec.Line-1], s.readValues(r, d.SelectedFrame()), subjects},
		})
		s.noted[b]++
	}
	at.Disabled = b.HitCount >= maxHitsOfStatement || s.noted[b] >= maxStopsOfStatement
}

func (s *search) readValues(r inspect.Routine, frame *inspect.Frame) map[string]output.Value {
	values := map[string]output.Value{}
	for _, name := range s.names {
		if !r.Has(name) {
			continue
		}
		if v, err := frame.Variable(name); err != nil {
			values[name] = output.Value{}
		} else if !errors.Is(v.Err(), value.ErrUnassigned) {
			values[name] = plainValue(v)
		}
	}
	for _, step := range s.steps {
		if names := step.Variables; len(names) == 1 && r.Has(names[0]) && step.Operand != names[0] {
			if v, err := frame.Variable(step.Operand); err == nil && v.Err() == nil {
				values[step.Operand] = plainValue(v)
			}
		}
	}
	return values
}

// readArguments spells the classes and selectors that tell one call from another. It also reports whether the call is
// only about classes of the system that the transcript does not show, as hundreds are before main.
func (s *search) readArguments(d *inspect.Debugger) (words []string, subjects int, isOfSystem bool) {
	for _, v := range d.SelectedFrame().Arguments() {
		held, isClass := plainValue(v), v.Type.Kind == layout.KindClass
		if v.Uint() == 0 || !isClass && v.Type.Kind != layout.KindSelector {
			continue
		}
		if isClass {
			var isOwn bool
			held.Summary, isOwn = process{d}.classAt(v.Uint())
			if isOwn {
				subjects++
			}
			isOfSystem = true
		}
		if slices.ContainsFunc(s.steps, func(step *transcript.Step) bool { return shows(step, held) }) {
			subjects++
		}
		words = append(words, v.Name+"="+held.Summary)
	}
	return words, subjects, isOfSystem && subjects == 0
}

// plainValue returns as much of a variable as would be the same in the author's process.
func plainValue(v *inspect.Value) output.Value {
	switch {
	case v.Type.IsInteger() && output.IsConstant(v.Uint()):
		return output.Value{Number: v.Uint(), HasNumber: true}
	case v.Type.Kind == layout.KindPointer && v.Type.Elem.IsChar():
		return output.Value{Summary: v.Summary()}
	case v.Type.Kind == layout.KindClass || v.Type.Kind == layout.KindSelector:
		return output.Value{Summary: v.Brief(value.FormatDefault)}
	}
	return output.Value{}
}

// shows reports whether a step's output has a value.
func shows(s *transcript.Step, v output.Value) bool {
	return slices.ContainsFunc(s.Want.Facts, func(f output.Fact) bool {
		if v.HasNumber {
			return f.HasNumber && f.Number == v.Number
		}
		return v.Summary != "" && (f.Summary == v.Summary || f.Text == v.Summary)
	})
}

// canRead reports whether a stop has all of the runtime's variables that a step uses. A line of the program may have
// its own of the same names.
func (s *search) canRead(at stop, step *transcript.Step) bool {
	return !slices.ContainsFunc(step.Variables, func(name string) bool {
		return slices.Contains(s.names, name) && !at.has(name)
	})
}

func (at stop) has(name string) bool {
	if at.statement == nil {
		return slices.Contains(at.variables, name)
	}
	_, ok := at.statement.values[name]
	return ok
}

// likeness says how well a statement's variables fit the listing that starts at a step. It is 0 if they add nothing.
func (s *search) likeness(at stop, from int) (points int) {
	const forFirstStep, forReading, forAgreeing = 100, 2, 3
	for i, step := range s.steps[from:] {
		isOtherStop := step.AfterBreak || step.Revisits
		if points > 0 && isOtherStop || points == 0 && i > 0 && !s.canRead(at, step) {
			break
		}
		if slices.ContainsFunc(step.Variables, at.has) && s.canRead(at, step) {
			points += pick.If(i == 0, forFirstStep, forReading)
		}
		if held, ok := at.statement.values[step.Operand]; ok && shows(step, held) {
			points += forAgreeing
		}
	}
	return points
}

// likeliestStatements returns up to limit stops inside the runtime, from index first on, for a step and those after it.
func (s *search) likeliestStatements(first, step, limit int) (order []int) {
	points := map[int]int{}
	for i := first; i < len(s.stops); i++ {
		if at := s.stops[i]; at.statement != nil && s.likeness(at, step) > 0 {
			order = append(order, i)
			points[i] = s.likeness(at, step) + at.statement.subjects
		}
	}
	slices.SortStableFunc(order, func(i, j int) int { return points[j] - points[i] })
	return order[:min(len(order), limit)]
}

// specOn returns a stop's breakpoint in a debugger that may simulate another release. It fails if that has no such
// statement.
func (s *search) specOn(d *inspect.Debugger, at stop) (inspect.BreakpointSpec, error) {
	spec := at.spec
	if at.statement == nil {
		return spec, nil
	}
	for _, r := range s.routinesOf(d.Target()) {
		if r.Name != spec.Names[0] {
			continue
		}
		if spec.Line > len(r.Outline) || r.Outline[spec.Line-1] != at.statement.sentence {
			spec.Line = slices.Index(r.Outline, at.statement.sentence) + 1
		}
		if spec.Line > 0 {
			return spec, nil
		}
	}
	return spec, fmt.Errorf("this release has no such statement in %s", spec.Names[0])
}

// doubtStatements withdraws what differs at a stop inside the runtime, unless something that can be read only there
// bears the stop out. Otherwise the author may have stood in any call, at any line.
func (s *search) doubtStatements(results []Step) {
	moves := s.best.plan.moves
	for i, m := range moves {
		end := len(results)
		if i+1 < len(moves) {
			end = moves[i+1].step
		}
		at, isBorneOut := s.stops[m.stop], false
		for j := m.step; j < end; j++ {
			isBorneOut = isBorneOut || results[j].Verdict == Same && slices.ContainsFunc(s.steps[j].Variables, at.has)
		}
		for j := m.step; j < end && at.statement != nil; j++ {
			// What the author shows again has changed, so it is from a later stop that replay did not find.
			isElsewhere := !isBorneOut || s.steps[j].Revisits && j > m.step
			if r := &results[j]; r.Verdict == Differs && isElsewhere && !holdsAnywhere(s.steps[j], *r) {
				r.withdraw("replay found no stop inside the runtime with this value")
			}
		}
	}
}

// routinesOf lists a release's functions. There are none if the program does not build for it.
func (s *search) routinesOf(target *arch.Target) []inspect.Routine {
	if _, isKnown := s.catalog[target]; !isKnown {
		if d, err := s.program.Open(target, nil); err == nil {
			defer d.Close()
			s.catalog[target] = d.Routines()
		}
	}
	return s.catalog[target]
}

// isStepping reports whether a move stays in one of the runtime's functions, after a pause. That is what an author
// stops there for.
func (s *search) isStepping(from, to move) bool {
	a, b := s.stops[from.stop], s.stops[to.stop]
	isInside := a.statement != nil && b.statement != nil
	return isInside && a.spec.Names[0] == b.spec.Names[0] && a.spec.Line < b.spec.Line && s.steps[to.step].AfterBreak
}

// moveIntoScope goes on to a statement at which a step can be read, though it agrees at none. Left out of scope, a
// wrong value would pass unseen.
func (s *search) moveIntoScope(a *attempt, step int) *attempt {
	const tries = 4
	p, best := a.plan, a
	if step <= p.lastMove().step {
		return a
	}
	for _, next := range s.likeliestStatements(p.lastMove().stop+1, step, tries) {
		p.moves = append(slices.Clip(a.plan.moves), move{step, next})
		if moved := s.try(p); moved.results != nil && moved.results[step].Verdict == Differs {
			best = better(best, moved)
		}
	}
	return best
}
