package guess

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"rtdb/cause"
	"rtdb/inspect"
	"rtdb/inspect/replay/internal/article"
	"rtdb/inspect/replay/internal/pattern"
	"rtdb/inspect/replay/internal/transcript"
)

// draft is one program being put together.
type draft struct {
	entry        article.Piece
	chosen       []article.Piece
	classes      map[string]bool
	notes        []string
	invented     bool // a variable
	emptyMethods bool
	standIns     []*standIn
	copied       map[*transcript.Step]string
	dropped      []int // lines of the article
}

// notef adds a remark below the line that says where the program came from.
func (d *draft) notef(format string, args ...any) {
	d.notes = append(d.notes, "  "+fmt.Sprintf(format, args...))
}

var structPointer = pattern.Lazy(`\bstruct +(\w+) *\*`)

// begin starts a draft with an entry, if it has lines, and the classes and macros that the run names.
func (a *Assembler) begin(entry article.Piece) {
	a.draft = draft{entry: entry, classes: map[string]bool{}, copied: map[*transcript.Step]string{}}
	if entry.Lines != nil {
		a.take(entry)
	}
	// A pointer to a struct compiles without it, but the commands will want its fields.
	for _, m := range structPointer().FindAllStringSubmatch(entry.Text(), -1) {
		if p, ok := a.find(m[1], article.Helper); ok && a.Types.Type(m[1]) == nil {
			a.chosen = slices.Insert(a.chosen, 0, p)
		}
	}
	for _, name := range a.wanted {
		a.takeClass(name)
		// A mask is objc4's own, quoted for each CPU, and the target has the right one.
		if p, ok := a.find(name, article.Helper); ok && isMacro(p) && !strings.HasSuffix(name, "_MASK") {
			a.take(p)
		}
	}
}

func isMacro(p article.Piece) bool { return strings.HasPrefix(strings.TrimSpace(p.Text()), "#") }

// compile builds the draft, adding what the compiler misses, or says why it cannot. With
// mayInvent, stand-ins supply what no listing has, and a statement that still fails is left out.
func (a *Assembler) compile(mayInvent bool) (*Program, string) {
	for repairs := 0; ; repairs++ {
		built := a.write()
		*a.Work += LaunchWork
		mayRepair := repairs < maxRepairs
		d, err := built.Open(a.Target, nil)
		if err == nil {
			isMended := mayRepair && a.standIns != nil && a.addUnrecognized(d)
			d.Close()
			if isMended {
				continue
			}
			a.describe(built)
			return built, ""
		}
		failure, line := cause.Of(err), 0
		if build, ok := errors.AsType[*inspect.BuildError](err); ok && len(build.Diagnostics) > 0 {
			line = built.articleLine(build.Diagnostics[0].File, build.Diagnostics[0].Line)
		}
		if !mayRepair || !a.mend(failure, line, mayInvent) {
			return nil, fmt.Sprintf("the article's code is incomplete at line %d: %s",
				cmp.Or(line, a.entry.Start()), failure.Message)
		}
	}
}

// mend tries each remedy for an error at a line of the article, the most faithful first.
func (a *Assembler) mend(f cause.Cause, line int, mayInvent bool) bool {
	if a.repair(f) {
		return true
	}
	lines := a.linesFrom(line)
	return mayInvent && (a.invent(f, lines[0].Text) || a.drop(lines))
}

// linesFrom returns a chosen line of the article, and the rest of its piece.
func (a *Assembler) linesFrom(number int) []article.Line {
	for _, p := range a.chosen {
		i := slices.IndexFunc(p.Lines, func(l article.Line) bool { return l.Number == number })
		if i >= 0 && number > 0 {
			return p.Lines[i:]
		}
	}
	return []article.Line{{}}
}

// drop leaves out the statement that these lines start with, if it is one line or a block.
func (a *Assembler) drop(lines []article.Line) bool {
	first := lines[0]
	if slices.Contains(a.dropped, first.Number) || !wholeStatement().MatchString(first.Text) {
		return false
	}
	depth := 0
	for i, l := range lines {
		depth += strings.Count(l.Text, "{") - strings.Count(l.Text, "}")
		if depth == 0 {
			for _, l := range lines[:i+1] {
				a.dropped = append(a.dropped, l.Number)
			}
			a.notef("the statement at line %d does not compile, and is left out", first.Number)
			return true
		}
	}
	return false
}

var wholeStatement = pattern.Lazy(`;$|^\s*(?:for|if|while|switch)\b.*\{$`)

// describe tells a program where it came from.
func (a *Assembler) describe(built *Program) {
	first := fmt.Sprintf("program: the article's own code, from line %d", a.entry.Start())
	if a.entry.Listing < 0 {
		first = "program: the article lists none that fits, so replay wrote " +
			strings.ReplaceAll(strings.TrimSpace(a.entry.Text()), "\n", " ")
	}
	for _, c := range a.standIns {
		a.notef("%s is not listed; a subclass of %s stands in for it, with the members that the article uses",
			c.name, c.super)
	}
	built.Notes = append([]string{first}, a.notes...)
	built.EmptyMethods = a.emptyMethods
	built.FromExcerpts = a.emptyMethods || a.entry.Kind == article.Statements
	built.Copied = a.copied
}

// sourceFile is a file being put together.
type sourceFile struct {
	text    strings.Builder
	origins []int
	dropped []int
}

func (f *sourceFile) add(lines ...article.Line) {
	for _, l := range lines {
		if slices.Contains(f.dropped, l.Number) {
			l.Text = ""
		}
		f.text.WriteString(l.Text + "\n")
		f.origins = append(f.origins, l.Number)
	}
}

// write lays the chosen pieces out. Those of the entry's listing keep their line
// numbers in main.m, since the transcript may set breakpoints by them.
func (a *Assembler) write() *Program {
	options := a.Options
	rest := sourceFile{dropped: a.dropped}
	main := sourceFile{dropped: a.dropped}
	for _, c := range a.standIns {
		rest.add(article.Line{Text: c.source()})
	}
	var own, bodies []article.Piece
	for _, p := range a.chosen {
		switch {
		case p.Listing == a.entry.Listing:
			own = append(own, p)
		case p.Kind == article.Statements:
			main.add(p.Lines...) // from an earlier listing, which made what the entry uses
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
	options.Files = []inspect.File{{Name: mainFile, Text: main.text.String()},
		{Name: restFile, Text: rest.text.String()}}
	options.Includes = []string{restFile}
	return &Program{Options: options, origins: map[string][]int{mainFile: main.origins, restFile: rest.origins}}
}
