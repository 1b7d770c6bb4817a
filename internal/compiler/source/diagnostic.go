package source

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"rtdb/cause"

	"github.com/mattn/go-runewidth"
)

// Severity says how grave a diagnostic is.
type Severity uint8

// The severities. A Fatal error ends the work on its file.
const (
	Note Severity = iota
	Warning
	Error
	Fatal
)

// String returns clang's word for s.
func (s Severity) String() string {
	return [...]string{"note", "warning", "error", "fatal error"}[s]
}

// Diagnostic is one message about a place in the source.
type Diagnostic struct {
	cause.Cause
	Severity Severity
	Pos      Pos
	Notes    []Diagnostic
}

func newDiagnostic(severity Severity, pos Pos, format string, args ...any) *Diagnostic {
	return &Diagnostic{Cause: cause.Cause{Message: fmt.Sprintf(format, args...)}, Severity: severity, Pos: pos}
}

// Because says what kind of mistake d is, and which name it is about.
func (d *Diagnostic) Because(kind cause.Kind, name string) *Diagnostic {
	d.Kind, d.Name = kind, name
	return d
}

// Notef attaches a note to d.
func (d *Diagnostic) Notef(pos Pos, format string, args ...any) *Diagnostic {
	d.Notes = append(d.Notes, *newDiagnostic(Note, pos, format, args...))
	return d
}

// Diagnostics collects the messages about one unit or one expression. As an
// error, it reads as clang's output does.
type Diagnostics struct {
	Files *Set
	List  []*Diagnostic

	errors, warnings int
	stopped          bool
}

// Errorf reports an error. One past MaxErrors stops the list.
func (ds *Diagnostics) Errorf(pos Pos, format string, args ...any) *Diagnostic {
	if ds.errors == MaxErrors {
		ds.Fatalf(NoPos, "too many errors emitted, stopping now")
	}
	return ds.add(Error, pos, format, args...)
}

// Fatalf reports an error and stops the list: later messages are dropped.
func (ds *Diagnostics) Fatalf(pos Pos, format string, args ...any) *Diagnostic {
	d := ds.add(Fatal, pos, format, args...)
	ds.stopped = true
	return d
}

// Warnf reports a warning. Those past MaxErrors are dropped.
func (ds *Diagnostics) Warnf(pos Pos, format string, args ...any) *Diagnostic {
	return ds.add(Warning, pos, format, args...)
}

func (ds *Diagnostics) add(severity Severity, pos Pos, format string, args ...any) *Diagnostic {
	d := newDiagnostic(severity, pos, format, args...)
	switch {
	case ds.stopped, severity == Warning && ds.warnings == MaxErrors:
		return d
	case severity == Warning:
		ds.warnings++
	default:
		ds.errors++
	}
	ds.List = append(ds.List, d)
	return d
}

// sortByLine puts each file's messages in the order of its text, whichever stage found them.
// A fatal error stays last.
func (ds *Diagnostics) sortByLine() {
	places := map[*File][]int{}
	for i, d := range ds.List {
		if file := ds.Files.Position(d.Pos).File; file != nil && d.Severity != Fatal {
			places[file] = append(places[file], i)
		}
	}
	found := slices.Clone(ds.List)
	for _, indexes := range places {
		sorted := slices.SortedStableFunc(slices.Values(indexes), func(a, b int) int {
			return cmp.Compare(found[a].Pos, found[b].Pos)
		})
		for i, from := range sorted {
			ds.List[indexes[i]] = found[from]
		}
	}
}

// Merge adds another unit's messages, in order, but not those that a shared header has already given.
func (ds *Diagnostics) Merge(other *Diagnostics) {
	other.sortByLine()
	earlier := ds.List
	for _, d := range other.List {
		if !slices.ContainsFunc(earlier, func(e *Diagnostic) bool { return e.Pos == d.Pos && e.Message == d.Message }) {
			ds.List = append(ds.List, d)
		}
	}
	ds.errors += other.errors
}

// HasErrorAt reports whether there is already an error at a position.
func (ds *Diagnostics) HasErrorAt(pos Pos) bool {
	return slices.ContainsFunc(ds.List, func(d *Diagnostic) bool { return d.Pos == pos && d.Severity >= Error })
}

// ErrorCount returns the number of errors so far.
func (ds *Diagnostics) ErrorCount() int { return ds.errors }

// Stopped reports whether a fatal error has made further work useless.
func (ds *Diagnostics) Stopped() bool { return ds.stopped }

// Err returns ds if it holds an error, and otherwise nil.
func (ds *Diagnostics) Err() error {
	if ds.errors == 0 {
		return nil
	}
	return ds
}

// Unwrap gives the cause of the first error.
func (ds *Diagnostics) Unwrap() error {
	for _, d := range ds.List {
		if d.Severity >= Error {
			return &cause.Error{Cause: d.Cause, Text: d.Message}
		}
	}
	return nil
}

// Error returns every message, warnings included, without a final newline.
func (ds *Diagnostics) Error() string {
	var b strings.Builder
	for _, d := range ds.List {
		b.WriteString(ds.Files.Format(d))
	}
	return strings.TrimSuffix(b.String(), "\n")
}

// Format returns d as clang prints it: the place and message, the source line,
// a caret, and then the notes. The place obeys #line. It ends in a newline.
func (s *Set) Format(d *Diagnostic) string {
	text := fmt.Sprintf("%s: %s\n", d.Severity, printable(d.Message))
	if at := s.Position(d.Pos); at.File != nil {
		mark := at.File.markAt(d.Pos)
		line := at.Line + mark.Shift
		text = fmt.Sprintf("%s:%d:%d: %s%s", printable(mark.Name), line, at.Column, text, at.excerpt(line))
	}
	for i := range d.Notes {
		text += s.Format(&d.Notes[i])
	}
	return text
}

// Excerpt returns two lines: p's source line after its number, and a caret
// under p. It cuts a very long line down to the part around p.
func (p Position) Excerpt() string { return p.excerpt(p.Line) }

func (p Position) excerpt(lineNumber int) string {
	const reach = 160
	line := p.File.Line(p.Line)
	before, after := line[:p.Column-1], line[p.Column-1:]
	if len(before) > reach {
		before = "..." + before[runeStart(before, len(before)-reach):]
	}
	if len(after) > reach {
		after = after[:runeStart(after, reach)] + "..."
	}
	number := fmt.Sprintf("%5d", lineNumber)
	return fmt.Sprintf("%s | %s\n%*s | %*s^\n", number, printable(before+after), len(number), "",
		width(printable(before)), "")
}

// printable expands tabs and replaces what a terminal would obey or garble.
func printable(s string) string {
	var b strings.Builder
	column := 0
	for _, r := range s {
		text := string(r)
		switch {
		case r == '\t':
			text = strings.Repeat(" ", 8-column%8)
		case r != '\n' && !unicode.IsGraphic(r):
			text = fmt.Sprintf("<U+%04X>", r)
		}
		b.WriteString(text)
		column += width(text)
	}
	return b.String()
}

// width counts terminal columns, whatever the locale.
func width(s string) int { return new(runewidth.Condition).StringWidth(s) }
