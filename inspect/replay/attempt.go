package replay

import (
	"fmt"
	"strings"
	"testing/fstest"

	"rtdb/inspect"
	"rtdb/inspect/control"
	"rtdb/inspect/lldb"
	"rtdb/inspect/replay/internal/guess"
	"rtdb/inspect/replay/internal/output"
	"rtdb/inspect/replay/internal/transcript"
	"rtdb/layout"
	"rtdb/machine"
)

// attempt is the outcome of running the steps under one plan.
type attempt struct {
	plan       plan
	results    []Step
	flawed     []bool // the step is not the same, and under another plan it might be
	same       int
	silent     int // steps that ran, with nothing to compare
	skipped    int // for any other reason
	wrong      int // values that differ
	notes      []string
	hasAssumed bool  // what a $N is
	failure    error // the program does not build for this target

	sightings sightings
}

// player runs one attempt.
type player struct {
	*search
	*attempt
	session  *lldb.Session
	listener printout
	printed  clipped // by the debugger
	logged   clipped // by the program

	process      process
	addresses    addressBook
	bound        map[int]binding // by the author's N
	unseen       map[int]string  // the operands of po and x that may have taken an N without showing it
	nextN        int             // the author's, as far as is known
	lost         []uint64        // the author's addresses that skipped steps show
	hasDescribed bool            // a po has run
	stranded     string          // why the program is not at its stop
}

// clipped keeps the start of what is written to it.
type clipped struct{ strings.Builder }

func (c *clipped) Write(p []byte) (int, error) {
	const limit = 256 << 10
	c.Builder.Write(p[:min(len(p), max(0, limit-c.Len()))])
	return len(p), nil
}

func (c *clipped) WriteString(s string) (int, error) { return c.Write([]byte(s)) }

// run makes one attempt.
func (s *search) run(p plan) *attempt {
	s.work += guess.LaunchWork + len(s.steps)
	if s.routines != nil {
		s.work += 3 * guess.LaunchWork // a run is slower while libobjc's statements are events
	}
	d, err := s.open(p)
	if err != nil {
		return &attempt{plan: p, same: -1, failure: err}
	}
	defer d.Close()
	return s.runOn(d, p)
}

func (s *search) open(p plan) (*inspect.Debugger, error) {
	return s.program.Open(p.target, p.placement.addresses(p.target))
}

func (s *search) runOn(d *inspect.Debugger, p plan) *attempt {
	pl := &player{
		search: s, attempt: &attempt{plan: p}, process: process{d},
		addresses: newAddressBook(process{d}), bound: map[int]binding{}, unseen: map[int]string{},
	}
	pl.session = lldb.New(d, &pl.printed, lldb.Options{Listener: &pl.listener})
	d.SetFS(fstest.MapFS{}) // an article's commands may use no file of the host
	d.SetOutput(&pl.logged, &pl.logged)
	pl.play(d)
	return pl.attempt
}

// types are objc4's records on the attempt's target.
func (pl *player) types() *layout.ObjC4 { return pl.targets.typesOf(pl.plan.target) }

func (pl *player) play(d *inspect.Debugger) {
	breakpoints, err := pl.setBreakpoints()
	if err != nil {
		pl.stranded = err.Error()
	}
	if len(breakpoints) > 0 {
		_, _ = d.Launch() // runTo reports a failure
	}
	next := 0
	for i, step := range pl.steps {
		if next < len(breakpoints) && pl.plan.moves[next].step == i {
			pl.stranded = runTo(d, breakpoints[next])
			if breakpoints[next] != nil {
				d.DeleteBreakpoint(breakpoints[next])
			}
			next++
		}
		pl.count(step, pl.playStep(step))
	}
}

// setBreakpoints returns one for each move, or nil for a move to the crash.
func (pl *player) setBreakpoints() ([]*control.Breakpoint, error) {
	breakpoints := make([]*control.Breakpoint, len(pl.plan.moves))
	for i, m := range pl.plan.moves {
		at := pl.stops[m.stop]
		if at.hit == 0 {
			continue
		}
		spec, err := pl.specOn(pl.process.Debugger, at)
		if err == nil {
			breakpoints[i], err = pl.process.SetBreakpoint(spec)
		}
		if err != nil {
			return nil, err
		}
		breakpoints[i].IgnoreCount = at.hit - 1
	}
	return breakpoints, nil
}

// count adds a step's result to the attempt.
func (pl *player) count(s *transcript.Step, result Step) {
	pl.results = append(pl.results, result)
	pl.flawed = append(pl.flawed, pl.stranded != "" || pl.isFlawed(result))
	pl.wrong += len(result.Differences)
	if result.hasFailed {
		pl.wrong += len(s.Want.Facts) // an error in place of a record is not one wrong value, but all of them
	}
	switch {
	case result.Verdict == Same || pl.isExcused(result):
		pl.same++
	case result.isSilent:
		pl.silent++
	case result.Verdict == Skipped:
		pl.skipped++
		pl.lose(s)
	}
}

// isExcused reports whether a step agrees as far as a stand-in's class allows, which is as well as any plan can do.
func (s *search) isExcused(result Step) bool {
	return s.program.Doubt != "" && result.differsOnlyInShape()
}

// isFlawed reports whether another plan might do better at a step.
func (pl *player) isFlawed(result Step) bool {
	isNowhere := result.unknown != "" && pl.routines != nil // not in libobjc either
	if result.isArithmetic || isNowhere || pl.isExcused(result) {
		return false
	}
	return result.Verdict == Differs || result.isOutOfScope
}

// playStep runs and judges one step.
func (pl *player) playStep(s *transcript.Step) Step {
	if s.Want.Number >= 0 {
		pl.nextN = s.Want.Number + 1
	}
	switch {
	case pl.stranded != "":
		return skipped(s, pl.stranded)
	case pl.endless[s]:
		return overBudget(s)
	}
	command, missing := pl.rewrite(s.Command)
	if result, isArithmetic := pl.checkArithmetic(s); isArithmetic {
		// The sum is also done with rtdb's numbers, for the steps that use its result.
		var got printout
		if missing == nil {
			got = pl.execute(s, command)
			if got.err == nil && output.HoldsAddress(s.Want.Pointer()) {
				pl.addresses.learn(s.Want.Pointer(), got.Pointer())
			}
			result.Ran, result.Output = command, got.text
		}
		pl.bind(s, got.name)
		return result
	}
	if missing == nil {
		return pl.check(s, command)
	}
	result := pl.guess(s, missing)
	if result.Verdict == Skipped {
		pl.bind(s, "")
	}
	return result
}

func overBudget(s *transcript.Step) Step {
	return skipped(s, fmt.Sprintf("it did not end within the budget of %d steps", stepBudget))
}

// check runs a command that has been rewritten, and compares its output.
func (pl *player) check(s *transcript.Step, command string) Step {
	before := pl.process.LastStop()
	got := pl.execute(s, command)
	after := pl.process.LastStop()
	programIsEndless := after != before && after != nil && after.Reason == control.ReasonBudget
	if programIsEndless || got.halt().Reason == machine.StepLimit {
		pl.endless[s] = true
		return overBudget(s)
	}
	pl.bind(s, got.name)
	result := pl.judge(s, got)
	pl.sight(s, command, got)
	if result.Verdict == Skipped && s.Want.Number >= 0 {
		pl.bind(s, "") // what follows from it cannot be compared either
	}
	result.Ran, result.Output = command, got.text
	result.typeName = got.Type
	return result
}
