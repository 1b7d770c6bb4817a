package inspect

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"sort"

	"rtdb/inspect/control"
	"rtdb/internal/compiler/ir"
	"rtdb/internal/compiler/source"
	"rtdb/internal/interp"
	"rtdb/machine"
)

// This file finds the code of source lines. A pattern can match every line of a large file, so all the lines are
// looked for in one pass over the functions, each of which is indexed once.

// LinePlaces finds the code of a line, or of the next one that has any.
func (d *Debugger) LinePlaces(file string, line int) []control.Place {
	if fn := d.outlined(file); fn != nil {
		places, _ := d.statementPlaces([]*machine.Function{fn}, line) // a line past the end has no code
		return places
	}
	return d.linePlaces(BreakpointSpec{File: file}, []int{line})[0]
}

// linePlaces gives, for each of the ascending lines of spec.File, one place in each function that has code there.
// As in LLDB, a line moves down into a function only from just above it, and a function's first line stands for its
// first statement.
func (d *Debugger) linePlaces(spec BreakpointSpec, lines []int) [][]control.Place {
	places := make([][]control.Place, len(lines))
	if path := d.objc4File(spec.File); path != "" {
		for i, line := range lines {
			places[i] = d.objc4Places(path, line)
		}
		return places
	}
	// chosen has the line that each one has moved to so far.
	chosen := make([]int, len(lines))
	for _, fn := range d.current().Image.Module.Functions() {
		code := codeOf(fn)
		if code == nil {
			continue
		}
		first, end := d.linesWithin(code, spec.File, lines)
		if first >= end {
			continue
		}
		table := d.newLineTable(code)
		for i := first; i < end; i++ {
			addr, line := table.find(lines[i], spec.Column)
			movedTooFar := spec.Exact && line != lines[i] || chosen[i] != 0 && line > chosen[i]
			if addr == 0 || movedTooFar {
				continue
			}
			if line != chosen[i] {
				places[i], chosen[i] = nil, line
			}
			if addr == fn.Addr {
				places[i] = append(places[i], d.breakPlace(fn, spec))
			} else {
				places[i] = append(places[i], d.placeIn(fn, addr))
			}
		}
	}
	return places
}

// linesWithin gives the range of the ascending lines that lie in a function, or just above it.
func (d *Debugger) linesWithin(code *interp.Code, file string, lines []int) (first, end int) {
	start, last := d.program.Sources.Position(code.Func.Pos), d.program.Sources.Position(code.Func.Body.End)
	first, end = sort.SearchInts(lines, start.Line-1), len(lines)
	if last.File == start.File {
		end = sort.SearchInts(lines, last.Line+1)
	}
	if first >= end || start.File == nil || !d.isSameFile(start.File.Name, file) {
		return 0, 0
	}
	return first, end
}

// A lineTable is one function's code by line.
type lineTable struct {
	// starts are its entry and its statements, by line and then in the order of their addresses.
	starts []control.Place
	// statements are in the order of the source.
	statements []interp.Point
	// parts has, for each line, the expression on it that is evaluated first.
	parts map[int]source.Pos
}

func (d *Debugger) newLineTable(code *interp.Code) *lineTable {
	t := &lineTable{parts: map[int]source.Pos{}}
	for i, point := range code.Points() {
		if i == 0 || point.Statement {
			t.starts = append(t.starts, d.placeIn(code.Function, point.Addr))
		}
		if point.Statement {
			t.statements = append(t.statements, point)
		}
	}
	slices.SortStableFunc(t.starts, func(a, b control.Place) int { return cmp.Compare(a.Line, b.Line) })
	slices.SortStableFunc(t.statements, func(a, b interp.Point) int { return cmp.Compare(a.Pos, b.Pos) })
	t.statements = slices.CompactFunc(t.statements, func(a, b interp.Point) bool { return a.Pos == b.Pos })
	ir.Walk(code.Func.Body, func(e ir.Expr) {
		if line := d.program.Sources.Position(e.Info().Pos).Line; t.parts[line] == source.NoPos {
			t.parts[line] = e.Info().Pos
		}
	})
	return t
}

// find gives the address for a line, or 0, and the line that it counts as. A statement is one step, so stopping before
// the code of one of its later lines means stopping at its start.
func (t *lineTable) find(line, column int) (addr uint64, movedTo int) {
	first := t.firstFrom(line, column)
	if first.Line != line {
		part := t.parts[line]
		next := sort.Search(len(t.statements), func(i int) bool { return t.statements[i].Pos > part })
		if next > 0 && part != source.NoPos {
			return t.statements[next-1].Addr, line
		}
	}
	return first.Address, first.Line
}

// firstFrom finds the entry or statement that comes first in the source at or after a line and column.
// With no column, the first of a line's statements to run wins.
func (t *lineTable) firstFrom(line, column int) (first control.Place) {
	from := sort.Search(len(t.starts), func(i int) bool { return t.starts[i].Line >= line })
	for _, place := range t.starts[from:] {
		switch {
		case place.Line == line && place.Column < column:
		case first.Address == 0:
			first = place
		case column == 0 || place.Line > first.Line:
			return first
		case place.Column < first.Column:
			first = place
		}
	}
	return first
}

func (d *Debugger) sourceRegexPlaces(spec BreakpointSpec) (places []control.Place, err error) {
	pattern, err := regexp.Compile(spec.SourceRegex)
	if err != nil {
		return nil, fmt.Errorf("Source text regular expression could not be compiled: %w", err)
	}
	files := spec.Files
	if len(files) == 0 {
		files = d.SourceFiles()
	}
	seen := map[uint64]bool{}
	for _, file := range files {
		path, text, _ := d.SourceLines(file)
		var lines []int
		for i := range text {
			if pattern.MatchString(text[i]) {
				lines = append(lines, i+1)
			}
		}
		spec.File = path
		for _, place := range slices.Concat(d.linePlaces(spec, lines)...) {
			inFunction := func(name string) bool { return namesFunction(name, place.Symbol) }
			if !seen[place.Address] && (spec.Functions == nil || slices.ContainsFunc(spec.Functions, inFunction)) {
				seen[place.Address] = true
				places = append(places, place)
			}
		}
	}
	return places, nil
}
