package replay

import (
	"fmt"
	"slices"

	"rtdb/arch"
	"rtdb/inspect"
)

// ruleOut names the steps at which the other targets fail.
func ruleOut(best *attempt, tried []*attempt) (clues []string) {
	var left []*arch.Target
	for _, a := range tried {
		left = append(left, a.plan.target)
	}
	for i, result := range best.results {
		what, before := result.Command, left
		for _, a := range tried {
			if a.failure == nil && result.Verdict == Same && a.results[i].Verdict != Same && a.compare(best) > 0 {
				left = filter(left, func(t *arch.Target) bool { return t != a.plan.target })
				if ds := a.results[i].Differences; len(ds) > 0 && ds[0].Field != "" {
					what = ds[0].Field + " = " + ds[0].Article
				}
			}
		}
		if meaning := describeTargets(left, before); meaning != "" {
			clues = append(clues, fmt.Sprintf("%s in step %d: %s", what, result.Number, meaning))
		}
	}
	return clues
}

// fitting returns the best attempt's target, and those that do as well.
func (s *search) fitting() []*arch.Target {
	targets := []*arch.Target{s.best.plan.target}
	for _, other := range s.tried {
		if other.compare(s.best) == 0 && other.plan.target != targets[0] {
			targets = append(targets, other.plan.target)
		}
	}
	return targets
}

// describe turns the chosen attempt into its part of the report.
func (s *search) describe(clues []string) Session {
	a := s.best
	run := Session{Target: a.plan.target.String(), Clues: clues, Steps: a.results}
	if s.routines == nil { // or another target may fail only because it calls a function more often
		run.Clues = append(clues, ruleOut(a, s.tried)...)
	}
	for _, target := range s.fitting() {
		run.Fits = append(run.Fits, target.String())
	}
	run.Notes = slices.Concat(s.program.Notes, a.plan.placement.notes, a.notes)
	for _, m := range a.plan.moves {
		run.Steps[m.step].Stop = s.stops[m.stop].label
	}
	s.doubtRegisters(run.Steps)
	s.doubtStatements(run.Steps)
	s.withdraw(run.Steps)
	return run
}

// doubtRegisters withdraws what differs in registers, if replay chose the stop and no register bears
// that choice out. They change with every instruction, and the author may have stood at any.
func (s *search) doubtRegisters(results []Step) {
	isBorneOut := len(s.options.At) > 0 || len(s.stops) == 0
	for i, step := range s.steps {
		isBorneOut = isBorneOut || step.ReadsRegisters() && results[i].Verdict == Same
	}
	for i, step := range s.steps {
		if !isBorneOut && step.ReadsRegisters() && results[i].Verdict == Differs {
			results[i].withdraw("replay found no stop with these registers; name it with --at")
		}
	}
}

// resume runs the best plan once more, and hands its debugger over.
func (s *search) resume() (*inspect.Debugger, error) {
	d, err := s.open(s.best.plan)
	if err == nil {
		s.runOn(d, s.best.plan)
		d.SetFS(s.options.Program.FS)
		forgetCommands(d)
	}
	return d, err
}

// forgetCommands drops those that the article attached, which would otherwise run at the user's prompt, which may use
// files.
func forgetCommands(d *inspect.Debugger) {
	for _, b := range d.Breakpoints() {
		b.Commands = nil
		for _, l := range b.Locations {
			l.Commands = nil
		}
	}
	for _, w := range d.Watchpoints() {
		w.Commands = nil
	}
}
