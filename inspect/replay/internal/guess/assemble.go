package guess

import (
	"cmp"
	"slices"
	"strings"

	"rtdb/arch"
	"rtdb/cause"
	"rtdb/inspect"
	"rtdb/inspect/replay/internal/article"
	"rtdb/inspect/replay/internal/pattern"
	"rtdb/inspect/replay/internal/transcript"
	"rtdb/internal/pick"
	"rtdb/layout"
)

// Most of an article's code is objc4's, and the rest comes in several versions.
// So a program starts from one entry (a main, a viewDidLoad or bare statements)
// and takes the nearest version of each class that it names. Anything else is
// added only when the compiler misses it.

const (
	maxEntries = 3   // tried for one run
	maxRepairs = 24  // pieces added to one entry
	maxNear    = 500 // pieces looked at on each side of a run
	mainFile   = "main.m"
	restFile   = "article.h"
)

var (
	declaration = pattern.Lazy(`^\s*[-+]\s*\(([^)]*)\)[^;{]*`)
	message     = pattern.Lazy(`\[[\pL\w.]+ +\w+[\]:]|\.(?:class|new|alloc)\b|@["(\[{\d]|= *object_getClass\(`)
)

// Evidence is all that there is to go on for one run.
type Evidence struct {
	Text   string // the whole article
	Pieces []article.Piece
	Steps  []*transcript.Step
	// LastLine is that of the article's last command.
	LastLine int
	Options  inspect.Options
	Target   *arch.Target
	Types    *layout.ObjC4
	// Work counts what the guessing costs, in commands.
	Work *int
}

// LaunchWork is about how many commands cost as much as a build or a launch.
const LaunchWork = 20

// An Assembler chooses pieces for one run.
type Assembler struct {
	Evidence
	pieces []article.Piece // the nearest to the run first
	wanted []string        // the names in the run's commands and results
	end    int             // the line of the run's last command
	// passOver takes the second nearest version of each part of a class, and passedOver tells that there was one.
	passOver, passedOver bool

	draft
}

// NewAssembler reads the evidence.
func NewAssembler(e Evidence) *Assembler {
	steps := e.Steps
	a := &Assembler{Evidence: e, pieces: byNearness(e.Pieces, steps[0].Line), end: steps[len(steps)-1].Line}
	// An entry between this run and a later one is that one's.
	a.pieces = slices.DeleteFunc(a.pieces, func(p article.Piece) bool {
		return (p.Kind == article.Main || p.Kind == article.Statements) && p.Start() > a.end && p.Start() < e.LastLine
	})
	for _, p := range a.pieces {
		*a.Work += 1 + len(p.Text())/256
	}
	for _, s := range steps {
		a.wanted = append(a.wanted, s.Names()...)
		a.wanted = append(a.wanted, pattern.Identifiers(s.Want.Type)...)
		for _, f := range s.Want.Facts {
			a.wanted = append(a.wanted, pattern.Identifiers(f.Text)...)
		}
	}
	slices.Sort(a.wanted)
	a.wanted = slices.Compact(a.wanted)
	*a.Work += len(a.Text) / 4096
	return a
}

// Listed returns the programs that the article's listings make as they are, the likeliest first, and what the others
// lack.
func (a *Assembler) Listed() (programs []*Program, missing string) {
	for _, entry := range a.entries() {
		a.begin(entry)
		built, failure := a.compile(false)
		if built != nil && missing != "" {
			built.Doubt = "the listing nearest to the transcript does not compile, and this is another"
		}
		missing = cmp.Or(missing, failure)
		if built != nil {
			programs = append(programs, built)
		}
	}
	const noEntry = "the article shows no main, viewDidLoad or statements that make what its commands look at"
	return programs, cmp.Or(missing, noEntry)
}

// OtherVersions returns the listed programs with other versions of their classes, if the article has any.
func (a *Assembler) OtherVersions() []*Program {
	a.passOver = true
	programs, _ := a.Listed()
	a.passOver = false
	if !a.passedOver {
		return nil
	}
	return programs
}

// Sketched returns programs with stand-ins for what the article lacks: its entries made to compile, then mains of
// replay's own.
func (a *Assembler) Sketched() (programs []*Program) {
	keep := func(doubt string) {
		built, _ := a.compile(true)
		isAsListed := a.standIns == nil && a.dropped == nil && !a.invented && a.entry.Listing >= 0
		if built != nil && !isAsListed {
			built.Doubt, built.HasStandIns = doubt, true
			programs = append(programs, built)
		}
	}
	for _, entry := range a.entries() {
		a.begin(entry)
		a.readClasses()
		a.fillLists()
		keep("the article does not list all of its program")
	}
	for _, maker := range []string{"alloc", "new"} {
		a.begin(article.Piece{})
		a.entry = a.writeMain(maker)
		a.take(a.entry)
		keep("the article does not list the program that it ran")
	}
	return programs
}

// byNearness puts first what comes just before a line, then what comes after it.
func byNearness(pieces []article.Piece, line int) []article.Piece {
	after := article.PieceAfter(pieces, line)
	first := max(0, after-maxNear)
	sorted := slices.Clone(pieces[first:min(len(pieces), after+maxNear)])
	slices.Reverse(sorted[:after-first])
	return sorted
}

func isSystemClass(name string) bool {
	return pattern.StartsWithAny(name, "NS", "UI", "_") || name == "Protocol" || name == "Object"
}

func isClassPiece(p article.Piece) bool {
	return p.Kind == article.Interface || p.Kind == article.Implementation
}

// entries returns the pieces that could start the program, the likeliest first.
func (a *Assembler) entries() []article.Piece {
	const enough = 2 // shared names, beyond which nearness decides
	var byShared [enough + 1][]article.Piece
	for _, p := range a.pieces {
		if !canStart(p) {
			continue
		}
		if shared := min(a.sharedNames(p), enough); shared > 0 || p.Kind != article.Statements {
			byShared[shared] = append(byShared[shared], p)
		}
	}
	slices.Reverse(byShared[:])
	entries := slices.Concat(byShared[:]...)
	return entries[:min(len(entries), maxEntries)]
}

func canStart(p article.Piece) bool {
	switch text := p.Text(); {
	case strings.Contains(text, "UIApplicationMain"):
		return false
	case p.Kind == article.Statements:
		// objc4's own statements share names such as cls with the commands, but send no messages.
		return message().MatchString(text)
	default:
		return p.Kind == article.Main || strings.Contains(text, "viewDidLoad")
	}
}

// sharedNames counts the program's own names that a piece has in common with the run.
func (a *Assembler) sharedNames(p article.Piece) (n int) {
	names := pattern.Identifiers(p.Text())
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		_, isWanted := slices.BinarySearch(a.wanted, name)
		// One letter is in any statement, so it counts only where it is declared.
		isTelling := len(name) > 1 || p.Kind != article.Statements || slices.Contains(p.Names, name)
		if isWanted && isTelling && !isSystemClass(name) && !IsCommonWord(name) {
			n++
		}
	}
	return n
}

// IsCommonWord reports whether a name is one that any program has.
func IsCommonWord(name string) bool {
	return pattern.IsOneOf(name, "class Class const int long unsigned char void id nil self sizeof struct SEL IMP")
}

func (a *Assembler) has(p article.Piece) bool {
	return slices.ContainsFunc(a.chosen, func(q article.Piece) bool { return q.Listing == p.Listing && q.Row == p.Row })
}

// find returns the nearest piece of a kind that declares a name and is not yet chosen.
func (a *Assembler) find(name string, kind article.PieceKind) (article.Piece, bool) {
	i := slices.IndexFunc(a.pieces, func(p article.Piece) bool {
		return p.Kind == kind && slices.Contains(p.Names, name) && !a.has(p)
	})
	if i < 0 {
		return article.Piece{}, false
	}
	return a.pieces[i], true
}

// take adds a piece, after the classes that it names.
func (a *Assembler) take(p article.Piece) {
	for _, name := range pattern.Identifiers(p.Text()) {
		a.takeClass(name)
	}
	if !a.has(p) {
		a.chosen = append(a.chosen, p)
	}
}

// takeClass adds the nearest version of each part of a class or protocol.
func (a *Assembler) takeClass(name string) {
	if a.classes[name] || isSystemClass(name) {
		return
	}
	a.classes[name] = true
	parts := a.contemporaries(a.partsOf(name))
	// Declarations go first, and a class and its extension, "()", before its categories.
	rank := func(p article.Piece) int { return min(len(p.Category), len("()")+1) }
	slices.SortStableFunc(parts, func(x, y article.Piece) int {
		return cmp.Or(cmp.Compare(x.Kind, y.Kind), rank(x)-rank(y))
	})
	for _, p := range parts {
		a.take(p)
	}
	if len(parts) > 0 && !slices.ContainsFunc(parts, isClassBody) {
		a.implement(parts[0])
	}
}

func isClassBody(p article.Piece) bool { return p.Kind == article.Implementation && p.Category == "" }

// partsOf returns one version of each part of a class.
func (a *Assembler) partsOf(name string) (parts []article.Piece) {
	replaced := map[int]bool{}
	for _, p := range append([]article.Piece{a.entry}, a.pieces...) {
		if p.Lines == nil || !isClassPiece(p) || p.Names[0] != name {
			continue
		}
		i := slices.IndexFunc(parts, func(q article.Piece) bool { return q.Kind == p.Kind && q.Category == p.Category })
		if i < 0 {
			parts = append(parts, p)
			continue
		}
		isOtherVersion := parts[i].Listing != a.entry.Listing && p.Text() != parts[i].Text()
		if a.passOver && !replaced[i] && isOtherVersion {
			parts[i] = p
			replaced[i] = true
			a.passedOver = true
			a.notef("%s is taken from line %d, which fits the output better than its nearest listing", name, p.Start())
		}
	}
	return parts
}

// contemporaries drops the categories that belong to another version of a class: those
// that the article adds after the run, and those from before this declaration.
func (a *Assembler) contemporaries(parts []article.Piece) []article.Piece {
	isMain := func(p article.Piece) bool { return p.Kind == article.Interface && p.Category == "" }
	i := slices.IndexFunc(parts, isMain)
	if i < 0 || parts[i].Start() > a.end {
		return parts
	}
	declared := parts[i].Start()
	return slices.DeleteFunc(parts, func(p article.Piece) bool {
		return p.Category != "" && (p.Start() > a.end || p.Start() < declared)
	})
}

// implement gives empty bodies to the methods of a class that the article only declares.
func (a *Assembler) implement(declared article.Piece) {
	if !strings.Contains(declared.Lines[0].Text, "@interface") {
		return
	}
	name := declared.Names[0]
	a.emptyMethods = true
	p := article.Piece{Kind: article.Implementation, Names: declared.Names, Listing: -2 - len(a.chosen)}
	p.Lines = []article.Line{{Text: "@implementation " + name}}
	for _, l := range declared.Lines {
		if m := declaration().FindStringSubmatch(l.Text); m != nil {
			l.Text = m[0] + pick.If(strings.TrimSpace(m[1]) == "void", " {}", " { return 0; }")
			p.Lines = append(p.Lines, l)
		}
	}
	if len(p.Lines) > 1 {
		a.notef("the @implementation of %s is missing; empty methods stand in for it", name)
	}
	p.Lines = append(p.Lines, article.Line{Text: "@end"})
	a.chosen = append(a.chosen, p)
}

// repair adds the piece that declares a name in the compiler's message, if there is one.
func (a *Assembler) repair(f cause.Cause) bool {
	for _, name := range []string{f.Name, f.Owner} {
		p, found := a.find(name, article.Helper)
		if !found && f.Kind == cause.NoName {
			// Bare statements may go on from an earlier listing, but a main has only the globals of its own.
			p, found = a.find(name, article.Statements)
			found = found && (a.entry.Kind == article.Statements || p.Listing == a.entry.Listing)
		}
		if found {
			a.take(p)
			// What was missed must come before what missed it.
			a.chosen = slices.Insert(a.chosen[:len(a.chosen)-1], 0, p)
			return true
		}
	}
	return false
}
