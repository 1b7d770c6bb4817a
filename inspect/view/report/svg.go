package report

import (
	"cmp"
	"fmt"
	"html"
	"math"
	"strings"

	"rtdb/internal/pick"
)

// A Tone is the part that a shape or a text plays, which decides its colour.
type Tone string

// The tones. Neutral text is the usual ink, and a Neutral box is only an outline.
const (
	Neutral Tone = "neutral"
	Faint   Tone = "faint"
	Blue    Tone = "blue"
	Green   Tone = "green"
	Amber   Tone = "amber"
	Red     Tone = "red"
)

// A picture brings its own background, so it can be read on any page, and follows the reader's colour scheme where it
// can.
type palette struct {
	page, edge string
	tones      []colors
}

type colors struct {
	Tone
	ink, line, fill string
}

func styleSheet() string {
	light := palette{"#ffffff", "#d0d7de", []colors{
		{Neutral, "#1f2328", "#afb8c1", "#ffffff"}, {Faint, "#626b75", "#c8d0d8", "#f3f5f7"},
		{Blue, "#0a58ca", "#6ca6ee", "#e1efff"}, {Green, "#15712f", "#5fb878", "#dff7e5"},
		{Amber, "#8a5a00", "#d4a72c", "#fff4cc"}, {Red, "#c01c28", "#f08c8c", "#ffe9e7"},
	}}
	dark := palette{"#0d1117", "#30363d", []colors{
		{Neutral, "#e6edf3", "#4d5661", "#0d1117"}, {Faint, "#98a2ad", "#3a424c", "#171c24"},
		{Blue, "#79b8ff", "#3470bd", "#13294a"}, {Green, "#6fdd8b", "#2f8246", "#12301d"},
		{Amber, "#eac54f", "#9a7417", "#362a0d"}, {Red, "#ff8f87", "#b2423c", "#3d1618"},
	}}
	return "text{font:13px ui-monospace,Menlo,Consolas,'DejaVu Sans Mono',monospace;white-space:pre}\n" +
		"text.bold{font-weight:bold}\npath{fill:none;stroke-width:1.5;stroke-linejoin:round}\n" +
		"path.dashed{stroke-dasharray:5 4}\n" +
		light.css() + "@media (prefers-color-scheme:dark){\n" + dark.css() + "}\n"
}

func (p palette) css() string {
	css := fmt.Sprintf(".page{fill:%s;stroke:%s}\n", p.page, p.edge)
	for _, t := range p.tones {
		css += fmt.Sprintf(
			"rect.%[1]s{fill:%[4]s;stroke:%[3]s} text.%[1]s,polygon.%[1]s{fill:%[2]s} path.%[1]s{stroke:%[2]s}\n",
			t.Tone, t.ink, t.line, t.fill)
	}
	return css
}

// The measures of a picture, in pixels.
const (
	CharWidth = 8
	RowHeight = 26
	margin    = 20
)

// Room is how wide a drawing may be in a picture of that width, or for 0 of the usual one.
func Room(width int) int {
	const usual, narrowest, widest = 760, 340, 1200
	return min(max(cmp.Or(width, usual), narrowest), widest) - 2*margin
}

// A Point is a position in a picture, from its top left corner.
type Point struct{ X, Y int }

// A Picture collects shapes, and grows to hold them.
type Picture struct {
	shapes strings.Builder
	// top is where the part being drawn starts.
	top, width, height int
}

func (p *Picture) reach(x, y int) { p.width, p.height = max(p.width, x), max(p.height, p.top+y) }

// Box draws a rectangle.
func (p *Picture) Box(at Point, width, height int, tone Tone) {
	fmt.Fprintf(&p.shapes, `<rect class="%s" x="%d" y="%d" width="%d" height="%d"/>`+"\n", tone, at.X, p.top+at.Y,
		width, height)
	p.reach(at.X+width, at.Y+height)
}

// Text writes one line in the row whose top left corner is given.
func (p *Picture) Text(at Point, s string, tone Tone) { p.write(at, s, string(tone)) }

// Bold is Text in heavier letters.
func (p *Picture) Bold(at Point, s string, tone Tone) { p.write(at, s, string(tone)+" bold") }

func (p *Picture) write(at Point, s, class string) {
	const baseline = RowHeight/2 + 5
	s = Printable(s)
	if s != "" {
		fmt.Fprintf(&p.shapes, `<text class="%s" x="%d" y="%d">%s</text>`+"\n", class, at.X, p.top+at.Y+baseline,
			html.EscapeString(s))
		p.reach(at.X+Width(s)*CharWidth, at.Y+RowHeight)
	}
}

// Arrow draws a line through the points, with a head at the last.
func (p *Picture) Arrow(tone Tone, dashed bool, points ...Point) {
	const headLength, headHalf = 9, 4
	class, path := string(tone), ""
	if dashed {
		class += " dashed"
	}
	for _, at := range points[:len(points)-1] {
		path += fmt.Sprintf("%d %d L", at.X, p.top+at.Y)
		p.reach(at.X, at.Y)
	}
	from, tip := points[len(points)-2], points[len(points)-1]
	sin, cos := math.Sincos(math.Atan2(float64(tip.Y-from.Y), float64(tip.X-from.X)))
	near := func(back, aside float64) string {
		return fmt.Sprintf("%d %d", tip.X-int(math.Round(back*cos+aside*sin)),
			p.top+tip.Y-int(math.Round(back*sin-aside*cos)))
	}
	fmt.Fprintf(&p.shapes, `<path class="%s" d="M%s%s"/><polygon class="%s" points="%s %s %s"/>`+"\n",
		class, path, near(headLength, 0), tone, near(0, 0), near(headLength, headHalf), near(headLength, -headHalf))
}

// A Row is one line of a grid.
type Row struct {
	Tone  Tone
	Cells []string
}

// Grid draws headings and, below them, a box for each row. It returns its width.
func (p *Picture) Grid(at Point, headings []string, rows []Row) (width int) {
	const padding, widest = 10, 44
	lefts := make([]int, len(headings))
	for i, title := range headings {
		columns := Width(title)
		for _, row := range rows {
			columns = max(columns, Width(Clip(row.Cells[i], widest)))
		}
		lefts[i] = at.X + width + padding
		width += columns*CharWidth + 2*padding
		p.Text(Point{lefts[i], at.Y}, title, Faint)
	}
	for n, row := range rows {
		y := at.Y + (n+1)*RowHeight
		ink := pick.If(row.Tone == Faint, Faint, Neutral)
		p.Box(Point{at.X, y}, width, RowHeight, row.Tone)
		for i, cell := range row.Cells {
			p.Text(Point{lefts[i], y}, Clip(cell, widest), ink)
		}
	}
	return width
}

// Caption writes a paragraph below all that has been drawn.
func (p *Picture) Caption(s string, tone Tone) {
	const leading, shortest = 19, 64
	y := p.height - p.top + 6
	for i, line := range Wrap(Printable(s), max(p.width/CharWidth, shortest)) {
		p.Text(Point{0, y + i*leading}, line, tone)
	}
}

func (r *Report) svg() (string, error) {
	parts := r.Parts
	if parts == nil {
		parts = []*Report{r}
	}
	var p Picture
	for i, part := range parts {
		if part.Draw == nil {
			return "", ErrNoPicture
		}
		if i > 0 {
			p.top = p.height + RowHeight
		}
		title := Clip(part.Title, PageWidth)
		p.Bold(Point{}, title, Neutral)
		p.Text(Point{X: (Width(title) + 2) * CharWidth}, part.Target, Faint)
		p.top += RowHeight + 8
		part.Draw(&p)
		for _, problem := range part.Problems {
			p.Caption("corrupt: "+problem, Red)
		}
	}
	width, height := p.width+2*margin, p.height+2*margin
	return fmt.Sprintf(
			`<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" viewBox="0 0 %[1]d %[2]d"`+
				` role="img" xml:space="preserve">
<title>%s</title>
<style>
%s</style>
<rect class="page" x="0.5" y="0.5" width="%d" height="%d" rx="8"/>
<g transform="translate(%d.5 %[7]d.5)">
%s</g>
</svg>
`, width, height, html.EscapeString(Printable(r.Title)), styleSheet(), width-1, height-1, margin, p.shapes.String()),
		nil
}
