package lldb

import (
	"cmp"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/mattn/go-runewidth"

	"rtdb/inspect/control"
)

var sourceCommands = []command{
	{name: "source", help: "Commands for the program's source code."},
	{name: "source list", help: "Show source code. With no place, go on from what was last shown.", run: listSource,
		options: optionSets{{
			textOption('f', "file", "source-file", "The file."),
			countOption('l', "line", "line", "The first line.").RejectedAs("invalid line number: '%s'"),
			countOption('c', "count", "count", "How many lines.").RejectedAs("invalid line count: '%s'"),
			textOption('n', "name", "function", "Around the start of this function."),
			textOption('a', "address", "address", "Around this address."),
			flagOption('r', "reverse", "Go back from what was last shown."),
		}}},
	{name: "source info", help: "Show the file, line and column of the selected frame.", needs: needsFrame,
		run: func(s *Session, _ *call) error {
			f := s.debugger.SelectedFrame()
			if f.Line == 0 {
				return failure("No debug info for the selected frame.")
			}
			s.printf("Lines found in module `%s\n[%s-%s): %s:%s\n", f.Module, pointerText(f.Address),
				pointerText(s.endOfLine(f.Place)), f.File, lineAndColumn(f.Place))
			return nil
		}},
}

// listing is the part of a file that was last shown.
type listing struct {
	file         string
	first, count int
	// source is the last of the files that was not an outline.
	source string
}

func isOutline(file string) bool { return strings.HasPrefix(file, "<outline") }

const defaultListing = 10

// endOfLine returns the first address after p that belongs to another line or column.
func (s *Session) endOfLine(p control.Place) uint64 {
	end := p.Address + 1
	for ; end < functionRange(p).end; end++ {
		if next := s.debugger.PlaceOf(end); next.Line != p.Line || next.Column != p.Column {
			break
		}
	}
	return end
}

// mainPlace is where a listing starts if nothing has been shown yet.
func (s *Session) mainPlace() control.Place {
	for _, p := range s.debugger.Functions("main") {
		if p.Line > 0 {
			return p
		}
	}
	if files := s.debugger.SourceFiles(); len(files) > 0 {
		return control.Place{File: files[0], Line: 1}
	}
	return control.Place{}
}

// currentFile is the source file that was last shown, or else the selected frame's or main's.
func (s *Session) currentFile() string {
	if s.listing.source != "" {
		return s.listing.source
	}
	if f := s.debugger.SelectedFrame(); f != nil && f.File != "" {
		return f.File
	}
	return s.mainPlace().File
}

// fileOfLine is what a bare line number refers to: the outline that was last shown, if the process is in libobjc and
// the outline is that long, or else the current file.
func (s *Session) fileOfLine(line int) string {
	_, lines, _ := s.debugger.SourceLines(s.listing.file)
	f := s.debugger.SelectedFrame()
	if isOutline(s.listing.file) && line <= len(lines) && f != nil && f.Statement > 0 {
		return s.listing.file
	}
	return s.currentFile()
}

func listSource(s *Session, c *call) error {
	count := cmp.Or(c.Int("count", 0), defaultListing)
	s.repeat = "source list"
	switch {
	case c.Has("name"):
		return s.listFunction(c.Text("name"), count)
	case c.Has("address"):
		address, err := s.debugger.EvaluateAddress(c.Text("address"))
		if err != nil {
			return err
		}
		p := s.debugger.PlaceOf(address)
		if p.Line == 0 {
			return failf("address resolves to %s, but there is no line table information available for this address.",
				cmp.Or(p.String(), pointerText(address)))
		}
		s.println(p.String())
		s.printSource(p.File, max(1, p.Line-min(count/2, 5)), count+1, p)
	case c.Has("file"):
		if _, _, ok := s.debugger.SourceLines(c.Text("file")); !ok {
			return failf("Could not find source file %q.", c.Text("file"))
		}
		s.printSource(c.Text("file"), max(1, c.Int("line", 1)), count+1, control.Place{})
	case c.Int("line", 0) > 0:
		s.printSource(s.fileOfLine(c.Int("line", 0)), c.Int("line", 0), count, control.Place{})
	default:
		s.listMore(c.Int("count", 0), c.Has("reverse"))
	}
	return nil
}

func (s *Session) listMore(count int, reverse bool) {
	last := s.listing
	count = cmp.Or(count, last.count, defaultListing)
	switch {
	case last.file == "":
		start := s.mainPlace()
		s.printSource(start.File, start.Line, count, control.Place{})
	case isOutline(last.file):
		// an outline is short, so show it whole
		s.printSource(last.file, 1, math.MaxInt16, s.selectedPlaceIn(last.file))
	case !reverse:
		s.printSource(last.file, last.first+last.count, count, control.Place{})
	case last.first > 1:
		s.repeat = "source list --reverse"
		s.printSource(last.file, max(1, last.first-count), count, control.Place{})
	}
}

func (s *Session) listFunction(name string, count int) error {
	found := false
	for _, p := range s.debugger.Functions(name) {
		if outline, _ := p.Listing(); isOutline(outline) {
			s.println(p.Symbol + ": " + p.Doc)
			s.printSource(outline, 1, math.MaxInt16, s.selectedPlaceIn(outline))
			found = true
		}
		if p.Line == 0 {
			continue
		}
		last := s.debugger.PlaceOf(functionRange(p).end - 1).Line
		before := min(count/2, 5)
		first, shown := max(1, p.Line-before), count
		if last >= p.Line && count > last-first {
			shown = last - first + before
		}
		s.println("File: " + p.File)
		s.printSource(p.File, first, shown+1, control.Place{})
		found = true
	}
	if !found {
		return failf("Could not find function named: %q.", name)
	}
	return nil
}

// selectedPlaceIn is where the selected frame is, if that is in the outline.
func (s *Session) selectedPlaceIn(outline string) control.Place {
	if f := s.debugger.SelectedFrame(); f != nil && control.OutlineName(f.Symbol) == outline {
		return f.Place
	}
	return control.Place{}
}

// printSource shows count lines of a file, with an arrow at the current place if that is among them.
func (s *Session) printSource(file string, first, count int, current control.Place) {
	path, lines, ok := s.debugger.SourceLines(file)
	if !ok || first > len(lines) {
		return
	}
	source, gap := path, "\t"
	if isOutline(path) {
		source, gap = s.listing.source, ""
	}
	s.listing = listing{path, first, count, source}
	_, currentLine := current.Listing()
	for i, text := range lines[first-1 : min(len(lines), first-1+count)] {
		marker := "  "
		if first+i == currentLine {
			marker, text = s.paint(yellow, "->"), s.markColumn(text, current.Column-1)
		}
		number := strconv.Itoa(first + i) // every step comes here, and printf would be much of its cost
		s.print(marker, " ", number, strings.Repeat(" ", max(0, 4-len(number))), gap, text, "\n")
	}
}

// markColumn underlines the word at a byte offset, or adds a line with a caret below it.
func (s *Session) markColumn(text string, at int) string {
	style := s.text("stop-show-column")
	if at < 0 || at >= len(text) || style == "none" {
		return text
	}
	if style != "caret" && s.flag("use-color") {
		_, size := utf8.DecodeRuneInString(text[at:])
		end := at + size
		for isIdentifier(text[at]) && end < len(text) && isIdentifier(text[end]) {
			end++
		}
		return text[:at] + s.paint(underline, text[at:end]) + text[end:]
	}
	if style == "ansi" {
		return text
	}
	parts := strings.Split(text[:at], "\t")
	for i, part := range parts {
		parts[i] = strings.Repeat(" ", runewidth.StringWidth(part))
	}
	return text + "\n    \t" + strings.Join(parts, "\t") + "^"
}
