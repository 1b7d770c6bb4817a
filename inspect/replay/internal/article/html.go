package article

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"rtdb/inspect/replay/internal/pattern"
)

// isHTML tells a page from Markdown that merely starts with a tag.
func isHTML(text string) bool {
	start := strings.ToLower(strings.TrimSpace(text[:min(len(text), 1024)]))
	if pattern.StartsWithAny(start, "<!doctype", "<html") {
		return true
	}
	return strings.HasPrefix(start, "<") && strings.Contains(text, "</") && !strings.Contains(text, "```")
}

// htmlBlocks reads HTML that starts at this line of its file. It works on
// tokens, not a tree, because only tokens tell where in the file they are.
func htmlBlocks(page string, firstLine int) []block {
	w := htmlWriter{number: firstLine, blocks: []block{{}}}
	for z := html.NewTokenizer(strings.NewReader(page)); z.Next() != html.ErrorToken; {
		after := w.number + strings.Count(string(z.Raw()), "\n")
		switch t := z.Token(); t.Type {
		case html.TextToken:
			w.text(t.Data)
		case html.StartTagToken, html.SelfClosingTagToken, html.EndTagToken:
			w.tag(t)
		}
		w.number = after
	}
	w.endLine()
	return w.blocks
}

// htmlWriter lays text out in lines, as a browser would.
type htmlWriter struct {
	blocks  []block
	current strings.Builder
	start   int // the line of the file at which current began
	number  int // the line of the file being read
	pre     int // open <pre> elements

	hidden atom.Atom // the element whose text is being dropped
	depth  int       // of elements of that kind
}

func (w *htmlWriter) text(text string) {
	if w.depth > 0 {
		return
	}
	// Outside <pre> a browser would join the lines, but a transcript needs them apart.
	for part := range strings.Lines(text) {
		if w.current.Len() == 0 {
			w.start = w.number
		}
		text, ended := strings.CutSuffix(part, "\n")
		w.current.WriteString(text)
		if ended {
			w.endLine()
			w.number++
		}
	}
}

func (w *htmlWriter) endLine() {
	if w.current.Len() > 0 {
		b := &w.blocks[len(w.blocks)-1]
		b.lines = append(b.lines, Line{w.current.String(), w.start})
		w.current.Reset()
	}
}

func (w *htmlWriter) tag(t html.Token) {
	step := 1
	if t.Type == html.EndTagToken {
		step = -1
	}
	if w.depth > 0 {
		if t.DataAtom == w.hidden && t.Type != html.SelfClosingTagToken {
			w.depth += step
		}
		return
	}
	if t.Type == html.StartTagToken && isFurniture(t) {
		w.hidden, w.depth = t.DataAtom, 1
		return
	}
	switch t.DataAtom {
	case atom.Pre:
		w.endLine()
		w.pre = max(w.pre+step, 0)
		w.blocks = append(w.blocks, block{isCode: w.pre > 0})
	case atom.Br, atom.P, atom.Div, atom.Li, atom.Tr, atom.Blockquote, atom.H1, atom.H2, atom.H3, atom.H4, atom.H5,
		atom.H6:
		w.endLine()
	case atom.Code:
		// Some sites wrap each line of a listing in its own <code>.
		if w.pre > 0 {
			w.endLine()
		}
	}
}

// isFurniture reports whether an element is no part of the article's text:
// a script, a button, or a highlighter's column of line numbers.
func isFurniture(t html.Token) bool {
	switch t.DataAtom {
	case atom.Script, atom.Style, atom.Button, atom.Title:
		return true
	case atom.Td, atom.Div, atom.Span, atom.Ul:
		for _, attribute := range t.Attr {
			for class := range strings.FieldsSeq(attribute.Val) {
				switch class {
				case "gutter", "rouge-gutter", "lineno", "linenos", "ln", "lnt", "pre-numbering", "hljs-ln-numbers",
					"copy-code-btn":
					return attribute.Key == "class"
				}
			}
		}
	}
	return false
}
