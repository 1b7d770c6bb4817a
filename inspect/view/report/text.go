package report

import (
	"slices"
	"strings"
)

const (
	// PageWidth is the columns that text fits in.
	PageWidth = 100
	gap       = "  "
	// narrowest is the width below which no column is squeezed. A word of sixteen digits stays whole.
	narrowest = 18
)

func (r *Report) text() string {
	blocks := []string{hanging("", Printable(r.Title)) + r.textFacts(), joinLines(r.Diagram)}
	for _, t := range r.Tables {
		blocks = append(blocks, t.text())
	}
	var remarks strings.Builder
	for _, problem := range r.Problems {
		remarks.WriteString(hanging("corrupt: ", Printable(problem)))
	}
	for _, note := range r.Notes {
		remarks.WriteString(hanging("", Printable(note)))
	}
	blocks = append(blocks, remarks.String(), joinLines(r.howLines()))
	return strings.Join(slices.DeleteFunc(blocks, func(block string) bool { return block == "" }), "\n")
}

// joinLines ends each line with a newline.
func joinLines(lines []string) string { return strings.Join(append(slices.Clip(lines), ""), "\n") }

// howLines are a script, so that they can be pasted whole.
func (r *Report) howLines() (script []string) {
	for _, step := range r.How {
		script = append(script, "# "+Printable(step.Gives), Printable(step.Command))
	}
	return script
}

// hanging wraps text after a label.
func hanging(label, s string) string {
	if s == "" {
		return ""
	}
	return label + strings.Join(Wrap(s, PageWidth-len(label)), "\n"+strings.Repeat(" ", len(label))) + "\n"
}

func (r *Report) textFacts() string {
	width := 0
	for _, f := range r.Facts {
		width = max(width, len(f.Key))
	}
	var out strings.Builder
	for _, f := range r.Facts {
		out.WriteString(hanging(gap+heading(f.Key)+strings.Repeat(" ", width-len(f.Key))+gap, Printable(f.Text)))
	}
	return out.String()
}

func (t *Table) text() string {
	columns := t.shown()
	if len(columns) == 0 {
		return ""
	}
	widths := t.widths(columns)
	// The page is a list of columns, each a list of lines. A row is as high as its highest cell.
	page, headings := make([][]string, len(columns)), make([]Cell, len(t.Columns))
	add := func(row []Cell) {
		height := 0
		for i, column := range columns {
			page[i] = append(page[i], row[column].wrapped(widths[i])...)
			height = max(height, len(page[i]))
		}
		for i := range page {
			page[i] = append(page[i], make([]string, height-len(page[i]))...)
		}
	}
	for i, key := range t.Columns {
		headings[i] = Text(heading(key))
	}
	add(headings)
	rule := len(page[0])
	for _, row := range t.Rows {
		add(row)
	}
	for i, column := range columns {
		page[i] = aligned(page[i], rule, t.isNumeric(column))
	}
	var out strings.Builder
	out.WriteString(hanging("", Printable(t.Title)))
	for n := range page[0] {
		var line string
		for _, lines := range page {
			line += lines[n] + gap
		}
		out.WriteString(strings.TrimRight(line, " ") + "\n")
	}
	if t.Omitted > 0 {
		out.WriteString("(" + t.cutLine() + ")\n")
	}
	return out.String()
}

// aligned makes a column's lines equally wide, and puts a rule among them.
func aligned(lines []string, rule int, toTheRight bool) []string {
	width := 0
	for _, line := range lines {
		width = max(width, Width(line))
	}
	for i, line := range lines {
		if padding := strings.Repeat(" ", width-Width(line)); toTheRight {
			lines[i] = padding + line
		} else {
			lines[i] = line + padding
		}
	}
	return slices.Insert(lines, rule, strings.Repeat("-", width))
}

// widths takes from the widest columns until the table fits the page. It breaks words only as a last resort, and
// never those of an Unbroken column.
func (t *Table) widths(columns []int) []int {
	widths := make([]int, len(columns))
	longestWords, unbroken := slices.Clone(widths), slices.Clone(widths)
	excess := len(gap)*(len(columns)-1) - PageWidth
	for i, column := range columns {
		widths[i], longestWords[i] = t.measure(column)
		if slices.Contains(t.Unbroken, t.Columns[column]) {
			unbroken[i] = longestWords[i]
		}
		excess += widths[i]
	}
	for _, floors := range [][]int{longestWords, unbroken} {
		for ; excess > 0; excess-- {
			widest := -1
			for i, width := range widths {
				if width > max(floors[i], narrowest) && (widest < 0 || width > widths[widest]) {
					widest = i
				}
			}
			if widest < 0 {
				break
			}
			widths[widest]--
		}
	}
	return widths
}

// measure returns the widths of a column's longest line and longest word.
func (t *Table) measure(column int) (line, word int) {
	line = Width(t.Columns[column])
	word = line
	for _, row := range t.Rows {
		indent := len(row[column].indent())
		for _, text := range row[column].lines() {
			line = max(line, min(PageWidth, indent+Width(text)))
			for w := range strings.SplitSeq(text, " ") {
				word = max(word, indent+Width(w))
			}
		}
	}
	return line, word
}

func (c Cell) indent() string { return strings.Repeat(gap, min(c.Indent, narrowest/3)) }

func (c Cell) wrapped(width int) (all []string) {
	for _, line := range c.lines() {
		for _, part := range Wrap(line, width-len(c.indent())) {
			all = append(all, c.indent()+part)
		}
	}
	return all
}
