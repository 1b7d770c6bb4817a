// Package source holds a program's text, positions in it, and diagnostics in
// clang's format.
package source

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"sort"
	"strings"
	"sync"
	"unicode/utf8"
)

// Pos is a byte's place among all the files of a Set. Within one file,
// positions compare like offsets.
type Pos uint32

// NoPos is the zero Pos, which is in no file.
const NoPos Pos = 0

// File is one text, with LF line ends and no byte order mark.
type File struct {
	Name string // the path as the user wrote it
	Text string
	Base Pos // the position of Text[0]

	once  sync.Once
	lines []int32 // the offset of each line's first byte

	marksMu sync.Mutex // units that share a header are preprocessed side by side
	marks   []LineMark // by position
}

// A LineMark is what a #line directive says: from Pos on, the file goes by Name, and Shift is added to its lines.
type LineMark struct {
	Pos   Pos
	Name  string
	Shift int
}

// Mark notes a #line directive for the diagnostics after it. A file that is included twice keeps the first.
func (f *File) Mark(mark LineMark) {
	f.marksMu.Lock()
	defer f.marksMu.Unlock()
	if i, found := f.findMark(mark.Pos); !found {
		f.marks = slices.Insert(f.marks, i, mark)
	}
}

func (f *File) findMark(pos Pos) (int, bool) {
	return slices.BinarySearchFunc(f.marks, pos, func(m LineMark, pos Pos) int { return cmp.Compare(m.Pos, pos) })
}

// markAt gives the last mark before pos, or one that changes nothing.
func (f *File) markAt(pos Pos) LineMark {
	f.marksMu.Lock()
	defer f.marksMu.Unlock()
	if i, _ := f.findMark(pos); i > 0 {
		return f.marks[i-1]
	}
	return LineMark{Name: f.Name}
}

// Position is a Pos for people. Line and Column count from 1, and Column counts
// bytes, as clang's does. File is nil for NoPos.
type Position struct {
	File         *File
	Line, Column int
}

// String returns "file:line:column".
func (p Position) String() string {
	if p.File == nil {
		return "<unknown>"
	}
	return fmt.Sprintf("%s:%d:%d", p.File.Name, p.Line, p.Column)
}

func (f *File) lineStarts() []int32 {
	f.once.Do(func() {
		f.lines = make([]int32, 1, strings.Count(f.Text, "\n")+1)
		at := 0
		for line := range strings.Lines(f.Text) {
			at += len(line)
			if line[len(line)-1] == '\n' {
				f.lines = append(f.lines, int32(at))
			}
		}
	})
	return f.lines
}

// Contains reports whether pos is in f or just past its last byte.
func (f *File) Contains(pos Pos) bool { return pos >= f.Base && int(pos-f.Base) <= len(f.Text) }

// Position converts a position that f contains.
func (f *File) Position(pos Pos) Position {
	starts, offset := f.lineStarts(), int32(pos-f.Base)
	i, exact := slices.BinarySearch(starts, offset)
	if !exact {
		i--
	}
	return Position{f, i + 1, int(offset-starts[i]) + 1}
}

// Line returns line n without its newline, or "" if there is no such line.
func (f *File) Line(n int) string {
	starts := f.lineStarts()
	if n < 1 || n > len(starts) {
		return ""
	}
	line, _, _ := strings.Cut(f.Text[starts[n-1]:], "\n")
	return line
}

// Set is the files of one program, built-in declarations and prompt text
// included. The zero value is ready, and it is safe for concurrent use.
type Set struct {
	mu    sync.RWMutex
	files []*File
	used  Pos
}

// Add adds text as people save it: it drops a UTF-8 byte order mark and turns
// CRLF and CR into LF. It refuses UTF-16 and text past MaxFileSize.
func (s *Set) Add(name, text string) (*File, error) {
	if len(text) > MaxFileSize {
		return nil, tooLarge(name)
	}
	text, err := Normalize(text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if uint64(s.used)+uint64(len(text))+2 > math.MaxUint32 {
		return nil, fmt.Errorf("%s: the program's text exceeds the limit of 4 GiB", name)
	}
	f := &File{Name: name, Text: text, Base: s.used + 1}
	s.used += Pos(len(text)) + 1
	s.files = append(s.files, f)
	return f, nil
}

// Normalize drops a UTF-8 byte order mark and turns CRLF and CR into LF. It
// refuses text that has the byte order mark of another encoding.
func Normalize(text string) (string, error) {
	if strings.HasPrefix(text, "\xff\xfe") || strings.HasPrefix(text, "\xfe\xff") {
		return "", errors.New("UTF-16 byte order mark detected, but that encoding is not supported; " +
			"save the file as UTF-8")
	}
	text = strings.TrimPrefix(text, "\ufeff")
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n"), nil
}

// File returns the file that contains pos, or nil.
func (s *Set) File(pos Pos) *File {
	s.mu.RLock()
	defer s.mu.RUnlock()
	i := sort.Search(len(s.files), func(i int) bool { return s.files[i].Base > pos })
	if i == 0 || !s.files[i-1].Contains(pos) {
		return nil
	}
	return s.files[i-1]
}

// Files returns the files in the order in which they were added.
func (s *Set) Files() []*File {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return slices.Clip(s.files)
}

// Position converts pos.
func (s *Set) Position(pos Pos) Position {
	f := s.File(pos)
	if f == nil {
		return Position{}
	}
	return f.Position(pos)
}

// runeStart moves i back to the first byte of the character that holds it.
func runeStart(s string, i int) int {
	for i > 0 && i < len(s) && !utf8.RuneStart(s[i]) {
		i--
	}
	return i
}
