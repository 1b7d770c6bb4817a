package report

import (
	"fmt"
	"strings"

	"rtdb/internal/pick"
)

func (r *Report) markdown() string {
	var out strings.Builder
	fmt.Fprintf(&out, "### %s\n", Inert(r.Title))
	separator := "\n"
	for _, f := range r.Facts {
		if f.Text != "" {
			fmt.Fprintf(&out, "%s- %s: %s\n", separator, heading(f.Key), Inert(f.Text))
			separator = ""
		}
	}
	writeFenced(&out, r.Diagram)
	for _, t := range r.Tables {
		t.writeMarkdown(&out)
	}
	for _, problem := range r.Problems {
		fmt.Fprintf(&out, "\n**Corrupt:** %s\n", Inert(problem))
	}
	for _, note := range r.Notes {
		fmt.Fprintf(&out, "\n%s\n", Inert(note))
	}
	writeFenced(&out, r.howLines())
	return out.String()
}

func (t *Table) writeMarkdown(out *strings.Builder) {
	columns := t.shown()
	if len(columns) == 0 {
		return
	}
	if t.Title != "" {
		fmt.Fprintf(out, "\n**%s**\n", Inert(t.Title))
	}
	line := func(cell func(column int) string) {
		for _, column := range columns {
			out.WriteString("| " + cell(column) + " ")
		}
		out.WriteString("|\n")
	}
	out.WriteString("\n")
	line(func(column int) string { return Inert(heading(t.Columns[column])) })
	line(func(column int) string { return pick.If(t.isNumeric(column), "--:", "---") })
	for _, row := range t.Rows {
		line(func(column int) string {
			parts := row[column].lines()
			for i := range parts {
				parts[i] = Inert(parts[i])
			}
			return strings.Repeat("&emsp;", row[column].Indent) + strings.Join(parts, "<br>")
		})
	}
	if t.Omitted > 0 {
		fmt.Fprintf(out, "\n%s\n", t.cutLine())
	}
}

// Inert escapes whatever could begin Markdown's markup, a link or a formula.
func Inert(s string) string {
	var out strings.Builder
	s = Printable(s)
	for i, r := range s {
		startsLink := r == ':' && strings.HasPrefix(s[i:], "://") || r == '.' && strings.HasSuffix(s[:i], "www")
		startsBlock := i == 0 && (r == '-' || r == '+' || r == '=')
		if startsLink || startsBlock || strings.ContainsRune("\\`*_[]<>|&#~$!@", r) {
			out.WriteByte('\\')
		}
		out.WriteRune(r)
	}
	return out.String()
}

// writeFenced uses a fence that nothing in the lines can close.
func writeFenced(out *strings.Builder, lines []string) {
	if len(lines) == 0 {
		return
	}
	body, fence := strings.Join(lines, "\n"), "```"
	for strings.Contains(body, fence) {
		fence += "`"
	}
	fmt.Fprintf(out, "\n%s\n%s\n%s\n", fence, body, fence)
}
