package replay

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"rtdb/cause"
	"rtdb/inspect/lldb"
	"rtdb/inspect/replay/internal/guess"
	"rtdb/inspect/replay/internal/output"
	"rtdb/inspect/replay/internal/pattern"
	"rtdb/inspect/replay/internal/transcript"
	"rtdb/inspect/value"
	"rtdb/machine"
	"rtdb/runtime"
)

// A step is the same only if something was compared and all of it agreed. One that cannot be compared is skipped with
// the reason, which says whose gap it is: the article's, the program's or rtdb's.

// judge compares what a step printed with what the article shows.
func (pl *player) judge(s *transcript.Step, got printout) Step {
	if got.err != nil {
		return pl.judgeFailure(s, got)
	}
	if reason := pl.whyIncomparable(s, got); reason != "" {
		return skipped(s, reason)
	}
	c := comparison{player: pl, operand: s.Operand, reported: pl.addresses.misfits, want: s.Want, got: got}
	c.compare(s)
	switch {
	case c.mismatches == nil && c.compared > 0:
		return outcome(s, Same, c.reason)
	case c.mismatches == nil:
		result := skipped(s, "it ran, but the article shows nothing of it that replay can compare")
		result.isSilent = true
		return result
	case s.Describes() && pl.isMisreadAsTagged(s, c.mismatches[0].theirs):
		return skipped(s,
			"the author's LLDB took this number for a tagged pointer, and printed what its random key made of it")
	}
	return differs(s, cmp.Or(c.reason, pl.explain(c.mismatches[0], got)), c.mismatches...)
}

// whyIncomparable says why the output of a command that succeeded can prove nothing, or returns "".
func (pl *player) whyIncomparable(s *transcript.Step, got printout) string {
	switch want := s.Want; {
	case want.Kind == output.Error && !isAboutTheProgram(want.Failure):
		return "the author's LLDB refused it, and rtdb does not: " + want.Failure.Message
	case want.Kind == output.Code && !s.Controls():
		return "rtdb's machine code is its own, and is not compared"
	case s.Operand == "objc_debug_taggedpointer_obfuscator" && s.Want.Pointer() != 0:
		return "each process draws this number at random"
	case want.Kind == output.Result && (pl.isStray(got) || isFalseList(got.Output)):
		return "it reads past the end of an allocation or a list, where anything may lie"
	}
	return ""
}

// judgeFailure decides a step at which rtdb gives an error.
func (pl *player) judgeFailure(s *transcript.Step, got printout) Step {
	theirs, ours := s.Want.Failure, got.Failure
	switch {
	case errors.Is(got.err, lldb.ErrSealed):
		return skipped(s, "it would read or write a file of this computer")
	case s.Want.Kind == output.Error && isSameFailure(theirs, ours):
		return outcome(s, Same, "")
	case got.halt().Reason == machine.NotSimulated:
		what, _, _ := strings.Cut(got.halt().Note, "\n")
		return skipped(s, "rtdb cannot run it: "+what)
	case errors.Is(got.err, value.ErrUnassigned):
		result := skipped(s, ours.Message)
		result.isOutOfScope = true
		return result
	}
	if result, isMissing := pl.judgeMissing(s, ours); isMissing {
		return result
	}
	switch {
	case !s.Evaluates() || s.Want.Kind == output.Nothing || !isAboutTheProgram(ours):
		return skipped(s, "rtdb cannot run it: "+ours.Message)
	case s.Want.Kind == output.Error && !isAboutTheProgram(theirs):
		return skipped(s, "the author's LLDB refused it for another reason than rtdb's: "+ours.Message)
	}
	result := differs(s, "", textMismatch("", brief(s.Want), brief(got.Output)))
	result.hasFailed = true
	return result
}

// judgeMissing decides a step that names something which is not there, and says who lacks it.
func (pl *player) judgeMissing(s *transcript.Step, f cause.Cause) (result Step, isMissing bool) {
	types := pl.types()
	record, _, _ := strings.Cut(f.Owner, "<")
	if f.Kind == cause.NoMember && types.Has(record) {
		// rtdb has every field of objc4's records, but not every member function.
		isLacking := strings.Contains(s.Operand, f.Name+"(") && types.Availability(record+"::"+f.Name) == ""
		return skipped(s, fmt.Sprintf("rtdb lacks %s::%s, so it cannot check this", record, f.Name)), isLacking
	}
	if f.Kind != cause.NoName && f.Kind != cause.NoMethod && f.Kind != cause.NoMember {
		return result, false
	}
	name := cmp.Or(f.Name, pl.firstUnlisted(s.Names()))
	switch {
	case name == "" || pl.mentions(name):
		result = skipped(s, "not in the program at this stop: "+f.Message)
	case types.Availability(name) != "":
		result = skipped(s, types.Availability(name))
	case isSystemName(name) || isSystemName(f.Owner):
		return skipped(s, fmt.Sprintf("rtdb lacks %s, so it cannot check this", name)), true
	case slices.Contains(pl.names, name):
		result = skipped(s, fmt.Sprintf("%s is a variable inside libobjc, and replay found no stop there for it", name))
	default:
		result = skipped(s, fmt.Sprintf("the program has no %s; if it is the system's, rtdb lacks it", name))
		result.unknown = name
	}
	result.isOutOfScope = true
	return result, true
}

// firstUnlisted returns the first name that is neither in the program's source nor a class of the system.
func (pl *player) firstUnlisted(names []string) string {
	for _, name := range names {
		if !pl.mentions(name) && !isSystemName(name) && !guess.IsCommonWord(name) {
			return name
		}
	}
	return ""
}

// mentions reports whether a word stands anywhere in the program's source.
func (pl *player) mentions(word string) bool {
	word, _, _ = strings.Cut(word, ":")
	for _, file := range pl.process.SourceFiles() {
		_, lines, _ := pl.process.SourceLines(file)
		for _, line := range lines {
			if pattern.Mentions(line, word) {
				return true
			}
		}
	}
	return false
}

// isSystemName reports whether a name has one of the prefixes of Apple's libraries.
func isSystemName(name string) bool {
	const prefixes = "NS UI CF CG CA objc_ object_ class_ method_ sel_ ivar_ property_ protocol_ imp_ dispatch_ " +
		"dyld_ malloc_ Block_ OBJC_"
	return pattern.StartsWithAny(strings.TrimLeft(name, "_"), strings.Fields(prefixes)...)
}

// isAboutTheProgram reports whether an error tells of objc4's records or of memory, and not of what a debugger can
// parse or look up.
func isAboutTheProgram(f cause.Cause) bool {
	return f.Kind == cause.NoMember || f.Kind >= cause.BadArgCount
}

func isSameFailure(theirs, ours cause.Cause) bool {
	switch {
	case theirs.Kind != ours.Kind:
		return false
	case ours.Kind == cause.Other:
		return theirs.Message == ours.Message
	}
	return ours.Kind >= cause.BadArgCount || theirs.Name == ours.Name
}

// isMisreadAsTagged reports whether `po NUMBER` gave the author another number, as it does for a packed isa on Intel.
func (pl *player) isMisreadAsTagged(s *transcript.Step, shown output.Value) bool {
	typed, _, _ := transcript.Literal(s.Operand)
	looksTagged := output.HoldsAddress(typed) && typed&pl.plan.target.Tags.Mask != 0
	return shown.IsNumeric() && shown.Number != typed && looksTagged && !pl.process.isTagged(typed)
}

// brief stands for a whole output in a difference.
func brief(out output.Output) string {
	switch {
	case out.Kind == output.Error:
		return "an error: " + out.Failure.Message
	case len(out.Facts) > 0 && out.Facts[0].Name == "":
		return out.Facts[0].Text
	case out.Kind == output.Nothing:
		return "no value"
	}
	return "a " + cmp.Or(out.Type, "value")
}

// isStray reports whether a result was read from the heap outside any one allocation.
func (pl *player) isStray(got printout) bool {
	return pl.process.onHeap(got.source) && !pl.process.extentOf(got.source).holds(got.source)
}

// isFalseList reports whether a result is a list's header read from where no list starts.
func isFalseList(got output.Output) bool {
	const sizeBits, largest = 0xfffc, 32
	return len(got.Facts) > 0 && got.Facts[0].Name == "entsizeAndFlags" && got.Facts[0].Number&sizeBits > largest
}

// explain gives the reason for a difference in a class's own record, where the process tells it.
func (pl *player) explain(first mismatch, got printout) (reason string) {
	class := pl.process.extentOf(cmp.Or(got.source, got.Address))
	if !class.isClass {
		return ""
	}
	pl.process.read(func(r *runtime.Reader) {
		name := r.ClassName(class.start)
		switch {
		case !r.IsRealized(class.start):
			reason = fmt.Sprintf("at this stop %s has had no message, so it is not realized", name)
		case first.field == "_flags":
			reason = fmt.Sprintf("the flags include the instance size; in this program a %s has %d bytes", name,
				r.InstanceSize(class.start))
		case first.isOfCache():
			residents := cmp.Or(strings.Join(readTable(r, class.start).residents, ", "), "nothing")
			reason = fmt.Sprintf("at this stop the cache of %s, with an instance size of %d, holds: %s",
				name, r.InstanceSize(class.start), residents)
		}
	})
	return reason
}
