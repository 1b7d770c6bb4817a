package replay

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"rtdb/arch"
	"rtdb/inspect/replay/internal/guess"
	"rtdb/inspect/replay/internal/pattern"
	"rtdb/inspect/replay/internal/transcript"
)

// The search is greedy. It finds the best first stop on the likeliest target, lets the program move on wherever that
// mends a step, and then tries those stops on every other target. Only a few targets that fail in a new way get a
// search of their own, and all of it is charged to one budget.

// plan is one guess at what the transcript leaves unsaid.
type plan struct {
	target    *arch.Target
	moves     []move // none if the transcript launches the program itself
	placement placement
}

func (p plan) lastMove() move { return p.moves[len(p.moves)-1] }

// move brings the program to a stop just before a step. Both are indexes.
type move struct{ step, stop int }

// search finds the best plan for one run.
type search struct {
	*replayer
	inside
	home    *arch.Target // on which the stops were found
	program *guess.Program
	steps   []*transcript.Step
	stops   []stop
	endless map[*transcript.Step]bool // these used up the budget once, and are not run again
	rebuilt bool                      // the author's program has changed since the last run, and ours has not

	best  *attempt
	tried []*attempt // the best one's stops, on each target
}

const (
	// maxWork bounds the search over a whole article, in commands run. Past it, each run gets one attempt.
	maxWork = 150_000

	// maxRefinements is how many targets get a search of their own for the stops.
	maxRefinements = 3
	maxLookahead   = 16 // stops tried for one move
)

func (s *search) isOverBudget() bool { return s.work > maxWork }

// compare is negative if a fits the article better than b. A step that differs beats
// one that is skipped, or a wrong value could hide at a stop where it cannot be read.
func (a *attempt) compare(b *attempt) int {
	return cmp.Or(b.same-a.same, a.skipped-b.skipped, a.wrong-b.wrong)
}

func better(a, b *attempt) *attempt {
	if a == nil || b.compare(a) < 0 {
		return b
	}
	return a
}

// firstFlaw returns the first step from this one on that another plan might improve, or the number of steps.
func (a *attempt) firstFlaw(from int) int {
	for from < len(a.results) && !a.flawed[from] {
		from++
	}
	return from
}

func (a *attempt) isFlawless() bool { return a.failure == nil && a.firstFlaw(0) == len(a.results) }

// isConvincing reports whether no step is flawed, and most of them ran.
func (a *attempt) isConvincing() bool { return a.isFlawless() && (a.same+a.silent)*2 > len(a.results) }

// try runs a plan and, if only the selectors' addresses stand in the way, places them and runs it again.
func (s *search) try(p plan) *attempt {
	best := s.run(p)
	for range 3 {
		next, ok := best.sightings.place(best.plan.placement, p.target)
		if best.isFlawless() || !ok {
			break
		}
		p.placement = next
		again := s.run(p)
		if again.compare(best) >= 0 {
			break
		}
		best = again
	}
	return best
}

// chooseStops finds the stops for one target.
func (s *search) chooseStops(target *arch.Target) *attempt {
	if len(s.stops) == 0 {
		return s.try(plan{target: target})
	}
	var best, furthest *attempt
	for _, start := range s.starts() {
		a := s.try(plan{target: target, moves: []move{{0, start}}})
		best = better(best, a)
		if a.isFlawless() || s.isOverBudget() {
			return best
		}
		// An author who moves on starts at the earliest stop that explains the first steps.
		if furthest == nil || cmp.Or(a.firstFlaw(0)-furthest.firstFlaw(0), furthest.plan.moves[0].stop-start) > 0 {
			furthest = a
		}
	}
	moved := s.moveOn(furthest)
	if best != furthest && !moved.isFlawless() {
		moved = better(moved, s.moveOn(best))
	}
	return better(best, moved)
}

// moveOn lets the program go on before each flawed step, where that mends it.
func (s *search) moveOn(a *attempt) *attempt {
	for flaw := a.firstFlaw(0); flaw < len(s.steps) && !s.isOverBudget(); flaw = a.firstFlaw(flaw + 1) {
		if moved := s.bestMove(a, flaw); moved != nil && s.isMoveJustified(a, moved, flaw) {
			a = moved
		} else if a.results[flaw].isOutOfScope {
			a = s.moveIntoScope(a, flaw)
		}
	}
	return a
}

// bestMove returns the attempt with one more move that gets furthest past a flawed step, or nil.
func (s *search) bestMove(a *attempt, flaw int) (best *attempt) {
	last := a.plan.lastMove()
	for _, at := range s.movePoints(last.step, flaw) {
		for _, next := range s.nextStops(last.stop, at) {
			p := a.plan
			p.moves = append(slices.Clip(p.moves), move{at, next})
			b := s.try(p)
			if b.firstFlaw(at) <= flaw {
				continue
			}
			if best == nil || cmp.Or(b.firstFlaw(flaw)-best.firstFlaw(flaw), s.lastDepth(best)-s.lastDepth(b)) > 0 {
				best = b
			}
			if best.firstFlaw(flaw) == len(s.steps) && s.lastDepth(best) <= s.lastDepth(a) {
				break
			}
		}
	}
	return best
}

// nextStops returns the stops to which the program may have gone on from one, for a step.
func (s *search) nextStops(from, step int) []int {
	var lines []int
	for i := from + 1; i < len(s.stops) && len(lines) < maxLookahead; i++ {
		if s.stops[i].statement == nil {
			lines = append(lines, i)
		}
	}
	return append(s.likeliestStatements(from+1, step, maxLookahead), lines...)
}

// isMoveJustified asks for more evidence than the one value that a move mends, since any wrong count is right at some
// other moment.
func (s *search) isMoveJustified(before, after *attempt, flaw int) bool {
	isTold := len(s.options.At) > 0 || s.steps[after.plan.lastMove().step].MovedOn
	mendsMore := before.results[flaw].Verdict == Skipped || after.wrong < before.wrong-1
	return isTold || mendsMore || s.steps[flaw].Revisits || s.isStepping(before.plan.lastMove(), after.plan.lastMove())
}

// lastDepth is how deep the stack is at an attempt's last stop. Authors stay in the outer function.
func (s *search) lastDepth(a *attempt) int {
	return s.stops[a.plan.lastMove().stop].depth
}

// movePoints returns the steps before which a move could mend a flaw: the last one that follows a pause and, if
// the user has listed stops or the author steps through libobjc, the flawed one itself.
func (s *search) movePoints(lastMove, flaw int) []int {
	var points []int
	for at := flaw; at > lastMove; at-- {
		if s.steps[at].AfterBreak || len(s.steps[at-1].Want.Logs) > 0 {
			points = append(points, at)
			break
		}
	}
	isAnywhere := len(s.options.At) > 0 || s.routines != nil
	if isAnywhere && flaw > lastMove && !slices.Contains(points, flaw) {
		points = append(points, flaw)
	}
	return points
}

// chooseTarget finds the best attempt over all targets.
func (s *search) chooseTarget(targets []*arch.Target) {
	best := s.chooseStops(targets[0])
	tried := s.tryOthers(best, targets)
	refined, refinements := []string{best.signature()}, maxRefinements
	if s.program.Doubt != "" || s.routines != nil {
		refinements = 1
	}
	for _, a := range slices.SortedStableFunc(slices.Values(tried), (*attempt).compare) {
		if best.isFlawless() || len(refined) > refinements || s.isOverBudget() {
			break
		}
		if a.isFlawless() {
			best = a
		} else if !slices.Contains(refined, a.signature()) && a.failure == nil {
			refined = append(refined, a.signature())
			best = better(best, better(a, s.chooseStops(a.plan.target)))
		}
	}
	if !slices.Equal(best.plan.moves, tried[0].plan.moves) {
		tried = s.tryOthers(best, targets)
	}
	s.best, s.tried = better(best, slices.MinFunc(tried, (*attempt).compare)), tried
}

// hintsAtARC reports whether a step differs in what ARC changes: flags, or the list that holds .cxx_destruct.
func hintsAtARC(result Step) bool {
	return slices.ContainsFunc(result.mismatches, func(m mismatch) bool {
		subject := cmp.Or(m.field, result.Command)
		return pattern.ContainsAny(subject, "flags", "count", "cxx_dtor", "Layout", "name", "+0x")
	})
}

// tryOthers runs an attempt's stops on every target.
func (s *search) tryOthers(a *attempt, targets []*arch.Target) []*attempt {
	tried := []*attempt{a}
	for _, target := range targets {
		if target != a.plan.target && !s.isOverBudget() {
			tried = append(tried, s.try(plan{target: target, moves: a.plan.moves, placement: a.plan.placement}))
		}
	}
	return tried
}

// signature is equal for attempts that go wrong in the same places, on targets whose caches grow alike.
func (a *attempt) signature() string {
	var b strings.Builder
	cache := &a.plan.target.Cache
	fmt.Fprint(&b, cache.InitialCapacity, cache.Limit(4), cache.Limit(8))
	for _, result := range a.results {
		fmt.Fprint(&b, result.Verdict, len(result.Differences))
	}
	return b.String()
}
