package replay

import (
	"fmt"
	"slices"
	"strings"

	"rtdb/inspect"
	"rtdb/inspect/replay/internal/output"
	"rtdb/inspect/replay/internal/pattern"
	"rtdb/inspect/replay/internal/transcript"
	"rtdb/layout"
)

// A program that is not the author's can prove nothing wrong. So a step that disagrees gets no verdict if there is a
// reason to think so: the article shows only excerpts, or replay had to guess. Wrong values alone, however many, are
// no such reason: with a complete program, each is a difference.

// disagreements counts the steps of an attempt that differ, by what they show.
type disagreements struct {
	values  int // a cache's mask and its count are two
	classes int // steps that follow from a class's declaration
	counts  int // of a class's members
	caches  int
}

func (s *search) disagreements() (d disagreements) {
	for i, result := range s.best.results {
		if result.Verdict != Differs || holdsAnywhere(s.steps[i], result) {
			continue
		}
		d.values++
		if hasOtherMaskAndCount(result.mismatches) {
			d.values++
		}
		switch {
		case result.differsOnlyInShape():
			d.classes++
		case s.steps[i].ShowsMembers():
			d.classes++
			if slices.ContainsFunc(result.mismatches, func(m mismatch) bool { return m.field == "count" }) {
				d.counts++
			}
		case slices.ContainsFunc(result.mismatches, mismatch.isOfCache):
			d.caches++
		}
	}
	return d
}

// suspicion says why the best attempt's program or stop is unlikely to be the author's, or returns "".
func (s *search) suspicion() string {
	wrong := s.disagreements()
	p, guessedStop := s.program, len(s.options.At) == 0
	switch {
	case wrong.classes > 1 && p.FromExcerpts:
		return "several steps show a class of another size or with other members than the excerpts give"
	case wrong.classes > 0 && s.rebuilt:
		return "the class has moved since the last run, so the author changed it, and no listing shows how"
	case wrong.values > 0 && s.best.hasAssumed:
		return "replay had to guess a result that the article does not show"
	case wrong.caches > 0 && slices.ContainsFunc(p.Options.Files, usesKeys):
		return "key-value coding fills the cache, and what Apple's Foundation sends for it is not known"
	case wrong.counts > 0 && p.EmptyMethods:
		return "the class's @implementation is missing, and may have more in it"
	case wrong.values > 1 && guessedStop && (s.standsInRuntime() || tellsOfRuntimeBreakpoint(s.text)):
		return "replay found no stop inside the runtime that fits"
	case wrong.values > 1 && guessedStop && s.targets.isFree && p.FromExcerpts:
		return "several values fit no stop, so the author's program did more than its excerpts show"
	}
	return ""
}

// hasOtherMaskAndCount reports whether both of a cache's numbers differ, in a record or in one word of a dump.
func hasOtherMaskAndCount(mismatches []mismatch) bool {
	var mask, count bool
	for _, m := range mismatches {
		switch theirs, ours := m.theirs.Number, m.ours.Number; {
		case m.field == "_mask" || m.field == "_maybeMask":
			mask = true
		case m.field == "_occupied":
			count = true
		case m.field == cacheCountsField && output.IsConstant(theirs) && output.IsConstant(ours):
			mask, count = uint32(theirs) != uint32(ours), theirs>>32 != ours>>32
		}
	}
	return mask && count
}

func (s *search) standsInRuntime() bool {
	return slices.ContainsFunc(s.best.plan.moves, func(m move) bool { return s.stops[m.stop].spec.Names != nil })
}

func (m mismatch) isOfCache() bool {
	return m.field == cacheCountsField || pattern.ContainsAny(strings.ToLower(m.field), "mask", "occupied")
}

func usesKeys(f inspect.File) bool {
	return pattern.ContainsAny(f.Text, "valueForKey", "forKeyPath:") ||
		strings.Contains(f.Text, "setValue:") && strings.Contains(f.Text, "forKey:")
}

// tellsOfRuntimeBreakpoint reports whether an article's words put a breakpoint in one of objc4's functions.
func tellsOfRuntimeBreakpoint(text string) bool {
	return pattern.ContainsAny(pattern.Around(text, "断点")+pattern.Around(text, "reakpoint"),
		"_objc_init", "_read_images", "realizeClass", "methodizeClass", "initIsa", "lookUpImpOrForward", "cache_fill",
		"::insert")
}

// holdsAnywhere reports whether a step's result is the same in every program:
// arithmetic, and the size of one of objc4's records.
func holdsAnywhere(s *transcript.Step, result Step) bool {
	return result.isArithmetic || strings.HasPrefix(s.Operand, "sizeof(") && strings.HasSuffix(s.Operand, "_t)")
}

// withdraw skips the steps that a program in doubt cannot decide.
func (s *search) withdraw(results []Step) {
	for i := range results {
		r, step := &results[i], s.steps[i]
		if name := s.program.Copied[step]; name != "" && r.Verdict == Same {
			r.Verdict, r.Reason = Skipped,
				fmt.Sprintf("replay took %s for its stand-in from this output, so agreeing proves nothing", name)
		} else if s.program.Doubt != "" && r.Verdict == Differs && !holdsAnywhere(step, *r) {
			r.withdraw(s.program.Doubt)
		}
	}
}

// proven counts the steps that agree, without those that could do nothing else.
func (s *search) proven() (n int) {
	for i, result := range s.best.results {
		if (result.Verdict == Same || s.isExcused(result)) && s.program.Copied[s.steps[i]] == "" {
			n++
		}
	}
	return n
}

// shapeBits returns the bits of a cache's flags that follow from a class's instance
// variables, and their place in the cache's second word.
func shapeBits(types *layout.ObjC4) (flags, shift uint64) {
	if !types.Has("FAST_CACHE_ALLOC_MASK") {
		return 0, 0
	}
	flags = types.Value("FAST_CACHE_ALLOC_MASK") | types.Value("FAST_CACHE_HAS_CXX_DTOR") |
		types.Value("FAST_CACHE_HAS_CXX_CTOR")
	return flags, (types.Offset("cache_t", "_flags") - 8) * 8
}

// cacheWord is the name under which a record shows a cache's mask, flags and count as one word.
const cacheWord = "_originalPreoptCache"

// isShape reports whether two values of a field differ only in the instance size or in having a destructor.
func (c *comparison) isShape(field string, theirs, ours output.Fact) bool {
	changed := theirs.Number ^ ours.Number
	flags, shift := shapeBits(c.types())
	switch field {
	case "_flags":
		return changed&^flags == 0
	case cacheWord:
		return changed&^(flags<<shift) == 0
	case "has_cxx_dtor":
		return true
	}
	isa := &c.plan.target.Isa
	isOnlyDestructor := changed&^isa.Mask == isa.HasCxxDtor.Mask()
	return isOnlyDestructor && slices.Contains(c.addresses.misfits, pair{theirs.Number, ours.Number})
}
