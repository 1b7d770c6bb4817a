package replay

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"rtdb/inspect/replay/internal/output"
	"rtdb/inspect/replay/internal/pattern"
	"rtdb/inspect/replay/internal/transcript"
	"rtdb/runtime"
)

// Authors cut the start of a walk, or show it in a screenshot, so a $N or an address may come from nowhere. What a
// command does with it tells which object, class or part of a class it is.

// A part is one way to reach a record of a class, written C. Releases spell some differently.
type part struct{ name, path string }

var parts = []part{
	{"bits", "&C->bits"},
	{"class_rw_t", "C->data()"},
	{"class_ro_t", "C->data()->ro()"},
	{"class_ro_t", "C->data()->ro"},
	{"method list", "C->data()->methods().beginLists()[0].ptr"},
	{"method list", "C->data()->methods().beginLists()[0]"},
	{"method list", "C->data()->methods.beginLists()[0]"},
	{"ivar list", "C->data()->ro()->ivars"},
	{"ivar list", "C->data()->ro->ivars"},
	{"property list", "C->data()->properties().beginLists()[0].ptr"},
	{"property list", "C->data()->properties().beginLists()[0]"},
	{"property list", "C->data()->properties.beginLists()[0]"},
	{"cache", "&C->cache"},
	{"buckets", "C->cache.buckets()"},
}

// guessResult binds a $N that the article never shows to the first part of a class with which a
// step gives a value of the right type, and runs the step. It prefers one with which the step agrees.
func (pl *player) guessResult(s *transcript.Step, n int) (result Step, ok bool) {
	if s.Want.Kind != output.Result || len(s.Uses) != 1 || s.Operand == fmt.Sprint("$", n) || pl.isOverBudget() {
		return result, false
	}
	var note, chosen string
search:
	for _, class := range pl.classesByMention(s) {
		for _, p := range parts {
			path := "(" + strings.Replace(p.path, "C->", fmt.Sprintf("((objc_class *)%#x)->", class.address), 1) + ")"
			pl.work++
			if pl.process.value(path) == nil {
				continue
			}
			pl.bound[n] = binding{ours: path}
			before := pl.addresses.clone()
			tried := pl.checkGuess(s)
			pl.addresses = before
			if tried.typeName != s.Want.Type || chosen != "" && tried.Verdict != Same {
				continue
			}
			chosen, note = path, p.name+" of "+class.name
			if tried.Verdict == Same {
				break search
			}
		}
	}
	if chosen == "" {
		delete(pl.bound, n)
		return result, false
	}
	pl.bound[n] = binding{ours: chosen}
	pl.notes = append(pl.notes, fmt.Sprintf("result: the article does not show $%d; it is taken for the %s", n, note))
	pl.hasAssumed = true
	return pl.checkGuess(s), true
}

// checkGuess runs a step after a guess. It gives no verdict if the step has another unknown.
func (pl *player) checkGuess(s *transcript.Step) Step {
	command, missing := pl.rewrite(s.Command)
	if missing != nil {
		return Step{}
	}
	return pl.check(s, command)
}

// classesByMention lists the realized classes that the transcript names most, each with its metaclass.
func (pl *player) classesByMention(s *transcript.Step) (list []candidate) {
	const maxClasses = 2
	classes := pl.process.classes()
	pl.process.read(func(r *runtime.Reader) {
		pl.sortByMention(r, classes, s)
		for _, cls := range classes {
			if name := r.ClassName(cls); r.IsRealized(cls) && len(list) < 2*maxClasses {
				list = append(list, candidate{name: name, address: cls},
					candidate{name: name + "'s metaclass", address: r.Metaclass(cls)})
			}
		}
	})
	return list
}

// candidate is something that an address from nowhere may be.
type candidate struct {
	name    string
	address uint64
	offset  uint64 // of the author's address from it
}

// guess handles a command with an address that no output has shown: the author
// had it from a log or from Xcode's window. It takes the first class or object
// with which the step comes out the same.
func (pl *player) guess(s *transcript.Step, missing *unknown) Step {
	if missing.result != "" {
		reason := fmt.Sprintf("it uses %s, which the article does not show", missing.result)
		if n, _ := transcript.ResultNumber(missing.result); pl.bound[n].shown != nil {
			reason = fmt.Sprintf("it uses %s, which step %d did not produce", missing.result, pl.bound[n].shown.Number)
		} else if result, ok := pl.guessResult(s, n); ok {
			return result
		}
		return skipped(s, reason)
	}
	result := skipped(s, fmt.Sprintf("no earlier output shows what %#x is", missing.address))
	for _, c := range pl.candidates(s, missing.address) {
		before, start := pl.addresses.clone(), missing.address-c.offset
		pl.addresses.learn(start, c.address)
		tried := pl.checkGuess(s)
		if tried.Verdict == Same {
			pl.notes = append(pl.notes, fmt.Sprintf("address: no output shows %#x; it is taken for %s", start, c.name))
			return tried
		}
		if tried.Verdict == Differs && !result.Doubtful {
			tried.withdraw(result.Reason + ", and " + c.name + " does not fit")
			result = tried
		}
		pl.addresses = before
	}
	return result
}

// lose notes the addresses that a skipped step shows. They are of things that the program lacks, so they are never
// guessed.
func (pl *player) lose(s *transcript.Step) {
	pl.lost = append(pl.lost, s.Want.Address)
	if len(s.Want.Facts) > 0 {
		pl.lost = append(pl.lost, s.Want.Facts[0].Number)
	}
}

// innerRecord matches a cast to something that is neither an object nor part of a class.
var innerRecord = pattern.Lazy(
	`\((?:const )?(?:class_r[ow]\w*|\w*(?:list|array|method|ivar|property|protocol|bucket)_t|char|IMP)\b`)

// candidates lists what an address may be, those that the transcript names first.
func (pl *player) candidates(s *transcript.Step, theirs uint64) (list []candidate) {
	const classSize, maxGuesses = 0x28, 12
	isLost := slices.ContainsFunc(pl.lost, func(lost uint64) bool { return theirs-lost <= classSize })
	if !output.IsAddress(theirs) || !s.Evaluates() || isLost {
		return nil
	}
	if strings.Contains(s.Operand, "(SEL)") {
		return pl.selectorCandidates(theirs)
	}
	offset := pl.offsetInClass(s)
	// One that is known is the start of something else, past whose end the author has gone.
	_, isKnown := pl.addresses.words[theirs-offset]
	if isKnown || theirs%8 != 0 || innerRecord().MatchString(s.Operand) {
		return nil
	}
	shown, knownName := strings.Join(s.Output, " "), pl.classes[theirs-offset]
	add := func(name, class string, address uint64) {
		// A description runs the program, so it is not tried on anything of another class.
		if cmp.Or(knownName, name) == name && (!s.Describes() || strings.Contains(shown, class)) {
			list = append(list, candidate{name, address, offset})
		}
	}
	// The program's own image comes first in the address space, and the heap after it.
	mayBeObject := offset == 0 && theirs%16 == 0 && theirs > 0x100100000 &&
		!strings.Contains(strings.ToLower(s.Operand), "class")
	if frame := pl.process.SelectedFrame(); frame != nil && mayBeObject {
		for _, v := range frame.Variables() {
			if v.IsPointer() && pl.process.onHeap(v.Uint()) {
				add(v.Name, "<"+strings.TrimSuffix(v.TypeName(), " *"), v.Uint())
			}
		}
	}
	classes := pl.process.classes()
	pl.process.read(func(r *runtime.Reader) {
		pl.sortByMention(r, classes, s)
		for _, cls := range append(classes, r.WrittenClass("NSObject")) {
			name := r.ClassName(cls)
			add(name, name, cls)
			add("the metaclass of "+name, name, r.Metaclass(cls))
		}
	})
	return list[:min(len(list), maxGuesses)]
}

func (pl *player) selectorCandidates(theirs uint64) (list []candidate) {
	name := pl.selectorAt(theirs)
	pl.process.read(func(r *runtime.Reader) {
		if sel := r.FindSelector(name); sel != 0 {
			list = []candidate{{name: "the selector " + name, address: sel}}
		}
	})
	return list
}

// offsetInClass is how far into a class an address is, if the command casts it to one of a class's members.
func (pl *player) offsetInClass(s *transcript.Step) uint64 {
	for member, record := range map[string]string{"cache": "cache_t", "bits": "class_data_bits_t"} {
		if strings.Contains(s.Operand, "("+record) && !strings.Contains(s.Operand, "+") {
			return pl.types().Offset("objc_class", member)
		}
	}
	return 0
}

func (pl *player) sortByMention(r *runtime.Reader, classes []uint64, from *transcript.Step) {
	slices.SortStableFunc(classes, func(x, y uint64) int {
		return pl.countMentions(r.ClassName(y), from) - pl.countMentions(r.ClassName(x), from)
	})
}

// countMentions counts the steps, from this one on, that name a class.
func (pl *player) countMentions(class string, from *transcript.Step) (n int) {
	for _, s := range pl.steps[slices.Index(pl.steps, from):] {
		if strings.Contains(s.Command+strings.Join(s.Output, " "), class) {
			n++
		}
	}
	return n
}
