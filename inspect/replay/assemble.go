package replay

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"rtdb/arch"
	"rtdb/inspect"
	"rtdb/inspect/replay/internal/article"
	"rtdb/inspect/replay/internal/pattern"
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
	identifier  = pattern.Lazy(`[\pL_][\pL\w]*`)
	quotedName  = pattern.Lazy(`'(?:const )?(?:struct |union |enum )?([\pL_][\pL\w]*)[ *]*'`)
	declaration = pattern.Lazy(`^\s*[-+]\s*\(([^)]*)\)[^;{]*`)
)

func pieceText(p article.Piece) string {
	var b strings.Builder
	for _, l := range p.Lines {
		b.WriteString(l.Text + "\n")
	}
	return b.String()
}

// assembler chooses pieces for one run.
type assembler struct {
	pieces []article.Piece // the nearest to the run first
	wanted []string        // the names in the run's commands and results
	end    int             // the line of the run's last command

	entry   article.Piece
	chosen  []article.Piece
	classes map[string]bool
	notes   []string
}

// assemble returns the programs that the article offers for a run, the likeliest first, or says what the article lacks.
func (r *replayer) assemble(steps []*step, target *arch.Target) (programs []*program, missing string) {
	a := assembler{pieces: byNearness(r.pieces, steps), end: steps[len(steps)-1].Line}
	// An entry between this run and a later one is that one's.
	a.pieces = slices.DeleteFunc(a.pieces, func(p article.Piece) bool {
		return (p.Kind == article.Main || p.Kind == article.Statements) && p.Lines[0].Number > a.end && p.Lines[0].Number < r.lastLine
	})
	for _, p := range a.pieces {
		r.work += 1 + len(pieceText(p))/256
	}
	for _, s := range steps {
		a.wanted = append(a.wanted, s.names()...)
		a.wanted = append(a.wanted, identifier().FindAllString(s.want.Type, -1)...)
		for _, f := range s.want.Facts {
			a.wanted = append(a.wanted, identifier().FindAllString(f.Text, 8)...)
		}
	}
	slices.Sort(a.wanted)
	a.wanted = slices.Compact(a.wanted)
	for _, entry := range a.entries() {
		built, failure := a.tryEntry(entry, r.options.Program, target)
		if missing = cmp.Or(missing, failure); built != nil {
			built.doubtful, programs = missing != "", append(programs, built)
		}
	}
	if programs == nil {
		empty := article.Piece{Kind: article.Main, Listing: -1, Lines: []article.Line{{Text: "int main(void) { return 0; }"}}}
		if built, _ := a.tryEntry(empty, r.options.Program, target); built != nil && len(a.chosen) > 1 {
			built.notes[0], built.doubtful = "program: the article's classes; it has no main that compiles, and its commands need none", true
			programs = append(programs, built)
		}
	}
	missing = cmp.Or(missing, "the article shows no main, viewDidLoad or statements that make what its commands look at")
	return programs, missing + ". Name the sources: rtdb replay ARTICLE SOURCE..."
}

// byNearness puts first what comes just before the run, then what is inside it or after it.
func byNearness(pieces []article.Piece, steps []*step) []article.Piece {
	after, _ := slices.BinarySearchFunc(pieces, steps[0].Line, func(p article.Piece, line int) int { return p.Lines[0].Number - line })
	first := max(0, after-maxNear)
	sorted := slices.Clone(pieces[first:min(len(pieces), after+maxNear)])
	slices.Reverse(sorted[:after-first])
	return sorted
}

func isSystemClass(name string) bool {
	return strings.HasPrefix(name, "NS") || strings.HasPrefix(name, "UI") || strings.HasPrefix(name, "_") || name == "Protocol" || name == "Object"
}

func isClassPiece(p article.Piece) bool {
	return p.Kind == article.Interface || p.Kind == article.Implementation
}

// entries returns the pieces that could start the program, the likeliest first.
func (a *assembler) entries() []article.Piece {
	type candidate struct {
		article.Piece
		score int
	}
	var candidates []candidate
	for _, p := range a.pieces {
		text := pieceText(p)
		if p.Kind != article.Main && p.Kind != article.Statements && !strings.Contains(text, "viewDidLoad") || strings.Contains(text, "UIApplicationMain") {
			continue
		}
		// objc4's own statements share names such as cls with the commands, but send no messages.
		if p.Kind == article.Statements && !message().MatchString(text) {
			continue
		}
		names := identifier().FindAllString(text, -1)
		slices.Sort(names)
		score := 0
		for _, name := range slices.Compact(names) {
			if _, ok := slices.BinarySearch(a.wanted, name); ok && !isSystemClass(name) && (len(name) > 1 || slices.Contains(p.Names, name) || p.Kind != article.Statements) && !isCommonWord(name) {
				score++
			}
		}
		if score > 0 || p.Kind != article.Statements {
			candidates = append(candidates, candidate{p, min(score, 2)})
		}
	}
	slices.SortStableFunc(candidates, func(x, y candidate) int { return y.score - x.score })
	var entries []article.Piece
	for _, c := range candidates[:min(len(candidates), maxEntries)] {
		entries = append(entries, c.Piece)
	}
	return entries
}

var message = pattern.Lazy(`\[[\pL\w.]+ +\w+[\]:]|\.(?:class|new|alloc)\b|@["(\[{\d]`)

func isCommonWord(name string) bool {
	return strings.Contains(" class Class const int long unsigned char void id nil self struct SEL IMP ", " "+name+" ")
}

// tryEntry builds a program around one entry, or says why it does not compile.
func (a *assembler) tryEntry(entry article.Piece, options inspect.Options, target *arch.Target) (*program, string) {
	a.entry, a.chosen, a.classes, a.notes = entry, nil, map[string]bool{}, nil
	a.take(entry)
	for _, name := range a.wanted {
		a.takeClass(name)
		if p, ok := a.find(name, article.Helper); ok && strings.HasPrefix(strings.TrimSpace(p.Lines[0].Text), "#") && !strings.HasSuffix(name, "_MASK") {
			a.take(p)
		}
	}
	for repairs := 0; ; repairs++ {
		built := a.write(options)
		_, err := built.build(target)
		if err == nil {
			built.notes = append([]string{fmt.Sprintf("program: the article's own code, from line %d", entry.Lines[0].Number)}, a.notes...)
			return built, ""
		}
		failure := inspect.Diagnostic{Message: strings.TrimSpace(err.Error())}
		if build, ok := errors.AsType[*inspect.BuildError](err); ok && len(build.Diagnostics) > 0 {
			failure = build.Diagnostics[0]
		}
		if repairs == maxRepairs || !a.repair(failure.Message) {
			line := cmp.Or(built.articleLine(failure.File, failure.Line), entry.Lines[0].Number)
			return nil, fmt.Sprintf("the article's code is incomplete at line %d: %s", line, failure.Message)
		}
	}
}

func (a *assembler) has(p article.Piece) bool {
	return slices.ContainsFunc(a.chosen, func(q article.Piece) bool { return q.Listing == p.Listing && q.Row == p.Row })
}

// find returns the nearest piece of these kinds that declares a name and is not yet chosen.
func (a *assembler) find(name string, kinds ...article.PieceKind) (article.Piece, bool) {
	i := slices.IndexFunc(a.pieces, func(p article.Piece) bool {
		return slices.Contains(kinds, p.Kind) && slices.Contains(p.Names, name) && !a.has(p)
	})
	if i < 0 {
		return article.Piece{}, false
	}
	return a.pieces[i], true
}

// take adds a piece, after the classes that it names.
func (a *assembler) take(p article.Piece) {
	if p.Kind == article.Implementation && p.Category == "" {
		a.takeClass(p.Names[0])
	}
	for _, name := range identifier().FindAllString(pieceText(p), -1) {
		a.takeClass(name)
	}
	if !a.has(p) {
		a.chosen = append(a.chosen, p)
	}
}

// takeClass adds the nearest version of each part of a class or protocol.
func (a *assembler) takeClass(name string) {
	if _, seen := a.classes[name]; seen || isSystemClass(name) {
		return
	}
	a.classes[name] = true
	var parts []article.Piece
	for _, p := range append([]article.Piece{a.entry}, a.pieces...) {
		if isClassPiece(p) && p.Names[0] == name && !slices.ContainsFunc(parts, func(q article.Piece) bool { return q.Kind == p.Kind && q.Category == p.Category }) {
			parts = append(parts, p)
		}
	}
	parts = a.contemporaries(parts)
	slices.SortStableFunc(parts, func(x, y article.Piece) int {
		return cmp.Or(cmp.Compare(x.Kind, y.Kind), cmp.Compare(min(len(x.Category), 3), min(len(y.Category), 3)))
	})
	for _, p := range parts {
		a.take(p)
	}
	if len(parts) > 0 && !slices.ContainsFunc(parts, func(p article.Piece) bool { return p.Kind == article.Implementation && p.Category == "" }) {
		a.standIn(parts[0])
	}
}

// contemporaries drops the categories that belong to another version of a class: those
// that the article adds after the run, and those from before this declaration.
func (a *assembler) contemporaries(parts []article.Piece) []article.Piece {
	isMain := func(p article.Piece) bool { return p.Kind == article.Interface && p.Category == "" }
	i := slices.IndexFunc(parts, isMain)
	if i < 0 || parts[i].Lines[0].Number > a.end {
		return parts
	}
	declared := parts[i].Lines[0].Number
	return slices.DeleteFunc(parts, func(p article.Piece) bool {
		line := p.Lines[0].Number
		return p.Category != "" && (line > a.end || line < declared)
	})
}

// standIn gives empty bodies to the methods of a class that the article only declares.
func (a *assembler) standIn(declared article.Piece) {
	if !strings.Contains(declared.Lines[0].Text, "@interface") {
		return
	}
	name := declared.Names[0]
	p := article.Piece{Kind: article.Implementation, Names: declared.Names, Listing: -2 - len(a.chosen)}
	p.Lines = []article.Line{{Text: "@implementation " + name}}
	for _, l := range declared.Lines {
		if m := declaration().FindStringSubmatch(l.Text); m != nil && strings.TrimSpace(m[1]) == "void" {
			p.Lines = append(p.Lines, article.Line{Text: m[0] + " {}", Number: l.Number})
		} else if m != nil {
			p.Lines = append(p.Lines, article.Line{Text: m[0] + " { return 0; }", Number: l.Number})
		}
	}
	if len(p.Lines) > 1 {
		a.notes = append(a.notes, fmt.Sprintf("  the @implementation of %s is missing; empty methods stand in for it", name))
	}
	p.Lines = append(p.Lines, article.Line{Text: "@end"})
	a.chosen = append(a.chosen, p)
}

// repair adds the piece that declares a name in the compiler's message, if there is one.
func (a *assembler) repair(message string) bool {
	for _, m := range quotedName().FindAllStringSubmatch(message, -1) {
		p, ok := a.find(m[1], article.Helper)
		if !ok && strings.Contains(message, "undeclared identifier") && a.entry.Kind == article.Statements {
			p, ok = a.find(m[1], article.Statements)
		}
		if !ok && strings.Contains(message, "selector") {
			p, ok = a.findMethod(m[1])
		}
		if ok {
			a.take(p)
			// What was missed must come before what missed it.
			a.chosen = append([]article.Piece{p}, a.chosen[:len(a.chosen)-1]...)
			return true
		}
	}
	return false
}

// findMethod returns a loose method, or a category of a system class, that defines a selector.
func (a *assembler) findMethod(word string) (article.Piece, bool) {
	for _, p := range a.pieces {
		if p.Kind == article.Implementation && p.Category != "" && !a.has(p) && strings.Contains(pieceText(p), word) {
			return p, true
		}
	}
	return a.find(word, article.Method)
}

// sourceFile is a file being put together.
type sourceFile struct {
	text    strings.Builder
	origins []int
}

func (f *sourceFile) add(lines ...article.Line) {
	for _, l := range lines {
		f.text.WriteString(l.Text + "\n")
		f.origins = append(f.origins, l.Number)
	}
}

// write lays the chosen pieces out. Those of the entry's listing keep their line
// numbers in main.m, since the transcript may set breakpoints by them.
func (a *assembler) write(options inspect.Options) *program {
	var rest, main sourceFile
	var own, bodies []article.Piece
	for _, p := range a.chosen {
		switch {
		case p.Listing == a.entry.Listing:
			own = append(own, p)
		case p.Kind == article.Implementation || p.Kind == article.Method:
			bodies = append(bodies, p)
		default:
			rest.add(p.Lines...)
		}
	}
	slices.SortFunc(own, func(x, y article.Piece) int { return x.Row - y.Row })
	for _, p := range own {
		main.add(make([]article.Line, max(0, p.Row-len(main.origins)))...)
		main.add(p.Lines...)
	}
	for _, p := range bodies {
		main.add(p.Lines...)
	}
	main.add(article.Line{Text: "// Bare statements end here."})
	options.Pasted, options.Name = true, "demo"
	options.Files = []inspect.File{{Name: mainFile, Text: main.text.String()}, {Name: restFile, Text: rest.text.String()}}
	options.Includes = []string{restFile}
	built := newProgram(options)
	built.origins = map[string][]int{mainFile: main.origins, restFile: rest.origins}
	return built
}
