// Package report is what a view returns, and the renderers that turn it into text, Markdown, JSON or SVG.
// A report holds users' names as they are; each renderer makes them safe for its format.
package report

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// A Report is the answer to one question. Its parts are shown in the order of the fields.
type Report struct {
	Title  string
	Target string
	Facts  []Fact
	// Diagram is a drawing in characters, a line each.
	Diagram []string
	Tables  []*Table
	// Problems say what is corrupt, and Notes anything else that the reader should know.
	Problems, Notes []string
	How             []Step

	// Draw makes the picture. It is nil for a view that has none.
	Draw func(*Picture)
	// Digests are what SideBySide compares.
	Digests []Digest
	// Parts are the reports of several targets, which JSON lists and SVG draws in place of this one.
	Parts []*Report
}

// A Fact is one named value. Text shows its key with spaces for underscores.
type Fact struct {
	Key string
	Cell
}

// A Step is a plain LLDB command that reaches some of the same bytes.
type Step struct{ Command, Gives string }

// Add appends a fact.
func (r *Report) Add(key string, value Cell) { r.Facts = append(r.Facts, Fact{key, value}) }

// Notef appends a note.
func (r *Report) Notef(format string, args ...any) {
	r.Notes = append(r.Notes, fmt.Sprintf(format, args...))
}

// Problemf appends a problem, unless it is there already.
func (r *Report) Problemf(format string, args ...any) {
	if text := fmt.Sprintf(format, args...); !slices.Contains(r.Problems, text) {
		r.Problems = append(r.Problems, text)
	}
}

// Howf appends a step.
func (r *Report) Howf(gives, format string, args ...any) {
	r.How = append(r.How, Step{fmt.Sprintf(format, args...), gives})
}

// Fact returns the value with that key, or the empty cell.
func (r *Report) Fact(key string) Cell {
	if i := slices.IndexFunc(r.Facts, func(f Fact) bool { return f.Key == key }); i >= 0 {
		return r.Facts[i].Cell
	}
	return Cell{}
}

// Table returns the table with that key, or nil.
func (r *Report) Table(key string) *Table {
	if i := slices.IndexFunc(r.Tables, func(t *Table) bool { return t.Key == key }); i >= 0 {
		return r.Tables[i]
	}
	return nil
}

// A Table is a listing. Text and Markdown leave out one that has no rows, and any column that is empty.
type Table struct {
	Key, Title string
	// Columns are keys, shown as a Fact's are.
	Columns []string
	// DataOnly names the columns that only JSON has.
	DataOnly []string
	// Unbroken names the columns whose words stay whole, even if the table is then wider than the page.
	Unbroken []string
	Rows     [][]Cell
	// Omitted counts the rows that were cut.
	Omitted int
}

// Add appends a row. Cells left out at its end are empty.
func (t *Table) Add(cells ...Cell) {
	t.Rows = append(t.Rows, append(cells, make([]Cell, len(t.Columns)-len(cells))...))
}

// Cell returns a row's value in the named column.
func (t *Table) Cell(row int, column string) Cell {
	return t.Rows[row][slices.Index(t.Columns, column)]
}

// IsEmpty reports whether people see nothing in the named column.
func (t *Table) IsEmpty(column string) bool {
	i := slices.Index(t.Columns, column)
	return !slices.ContainsFunc(t.Rows, func(row []Cell) bool { return row[i].Text != "" })
}

// shown returns the indexes of the columns that people see.
func (t *Table) shown() (columns []int) {
	for i, key := range t.Columns {
		if !slices.Contains(t.DataOnly, key) && !t.IsEmpty(key) {
			columns = append(columns, i)
		}
	}
	return columns
}

func (t *Table) isNumeric(column int) bool {
	return !slices.ContainsFunc(t.Rows, func(row []Cell) bool {
		return row[column].kind != number && row[column].Text != ""
	})
}

func (t *Table) cutLine() string {
	return fmt.Sprintf("%d more not shown; --all shows them, and --count N that many.", t.Omitted)
}

// heading leaves a target, such as x86_64/macos/818.2, as it is.
func heading(key string) string {
	if strings.Contains(key, "/") {
		return key
	}
	return strings.ReplaceAll(key, "_", " ")
}

type kind uint8

const (
	null kind = iota
	text
	number
	hex
	flag
	list
	numbers
	lines
)

// A Cell is one value. The zero Cell is empty, and null in JSON.
type Cell struct {
	// Text is what people see.
	Text   string
	Number uint64
	Items  []string
	// Indent is a depth of nesting, which only people see.
	Indent int
	kind   kind
}

// Text is a string, or the empty cell for "".
func Text(s string) Cell {
	if s == "" {
		return Cell{}
	}
	return Cell{Text: s, kind: text}
}

// Textf is Text with a format.
func Textf(format string, args ...any) Cell { return Text(fmt.Sprintf(format, args...)) }

// Number is a count, an offset or an index: a number in JSON.
func Number[T int | uint | uint32 | uint64](n T) Cell {
	return Cell{Text: strconv.FormatUint(uint64(n), 10), Number: uint64(n), kind: number}
}

// Hex is an address or a word: a string in JSON, whose numbers may lose the low bits.
func Hex(word uint64) Cell {
	return Cell{Text: "0x" + strconv.FormatUint(word, 16), Number: word, kind: hex}
}

// Word is Hex with all sixteen digits.
func Word(word uint64) Cell {
	return Cell{Text: fmt.Sprintf("0x%016x", word), Number: word, kind: hex}
}

// Flag is yes or no.
func Flag(on bool) Cell {
	if on {
		return Cell{Text: "yes", Number: 1, kind: flag}
	}
	return Cell{Text: "no", kind: flag}
}

// List is several strings, separated by commas.
func List(items ...string) Cell {
	return Cell{Text: strings.Join(items, ", "), Items: items, kind: list}
}

// Numbers is a List of numbers.
func Numbers(all []uint32) Cell {
	items := make([]string, len(all))
	for i, n := range all {
		items[i] = strconv.FormatUint(uint64(n), 10)
	}
	c := List(items...)
	c.kind = numbers
	return c
}

// Lines is several strings, one below another.
func Lines(items ...string) Cell {
	return Cell{Text: strings.Join(items, " "), Items: items, kind: lines}
}

// As changes what people see of a cell that is not a string. JSON keeps the value.
func (c Cell) As(format string, args ...any) Cell {
	c.Text = fmt.Sprintf(format, args...)
	return c
}

// lines returns what people see, with nothing in it that a terminal would obey.
func (c Cell) lines() []string {
	if c.kind != lines {
		return []string{Printable(c.Text)}
	}
	all := make([]string, len(c.Items))
	for i, item := range c.Items {
		all[i] = Printable(item)
	}
	return all
}

// A Format is a renderer's name.
type Format string

// The formats.
const (
	Plain    Format = "text"
	Markdown Format = "markdown"
	JSON     Format = "json"
	SVG      Format = "svg"
)

// foreignExtensions promise a kind of file that no renderer writes.
const foreignExtensions = ".png .jpg .jpeg .gif .webp .bmp .tif .tiff .heic .pdf .eps .svgz .dot .htm .html .xml " +
	".csv .tsv .yaml .yml .rtf .doc .docx .xlsx"

// ParseFormat reads the name of a format. With none, the name of the file to be written, if any, decides.
func ParseFormat(name, file string) (Format, error) {
	extension := strings.ToLower(filepath.Ext(file))
	switch {
	case slices.Contains(strings.Fields(foreignExtensions), extension):
		return "", fmt.Errorf("rtdb cannot write a %s file; name a .svg for a picture, or a .txt, .md or .json",
			extension)
	case name == "":
		byExtension := map[string]Format{".md": Markdown, ".markdown": Markdown, ".json": JSON, ".svg": SVG}
		return cmp.Or(byExtension[extension], Plain), nil
	case slices.Contains([]Format{Plain, Markdown, JSON, SVG}, Format(name)):
		return Format(name), nil
	}
	return "", fmt.Errorf("'%s' is not a format; choose text, markdown, json or svg", name)
}

// ErrNoPicture is the answer to SVG from a view that draws nothing.
var ErrNoPicture = errors.New("this view draws no picture; choose text, markdown or json")

// Render writes the report in a format.
func (r *Report) Render(format Format) (string, error) {
	switch format {
	case Markdown:
		return r.markdown(), nil
	case JSON:
		return r.json()
	case SVG:
		return r.svg()
	}
	return r.text(), nil
}
