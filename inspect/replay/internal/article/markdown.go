package article

import (
	"fmt"
	"strings"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/text"
	"github.com/yuin/goldmark/v2/util"

	"rtdb/inspect/replay/internal/pattern"
)

// maxMarkers bounds the quote and list markers that start one line. The parser's
// time grows with the square of their number.
const maxMarkers = 200

// markdownBlocks takes from Markdown only where its listings are. All else stays
// as it was written, since plain text comes this way too, and "- (void)run" or
// "p *$1" is no list or emphasis.
func markdownBlocks(document string) ([]block, error) {
	lines := splitLines(document, 1)
	starts := make([]int, len(lines)+1)
	for i, l := range lines {
		starts[i+1] = starts[i] + len(l.Text) + 1
		lead := l.Text[:len(l.Text)-len(strings.TrimLeft(l.Text, ">-+*0123456789.) \t"))]
		if strings.Count(lead, ">")+len(strings.Fields(lead)) > maxMarkers {
			return nil,
				fmt.Errorf("line %d: quotes or lists are nested too deeply; the limit is %d", l.Number, maxMarkers)
		}
	}
	var blocks []block
	done := 0 // lines
	lineAt := func(offset int) int {
		i := done
		for i < len(lines)-1 && starts[i+1] <= offset {
			i++
		}
		return i
	}
	bytes := []byte(document)
	root := blockParser().Parse(bytes)
	err := ast.Walk(root, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		var listing text.Lines
		html, isHTML := node.(*ast.HTMLBlock)
		if isHTML {
			listing = html.Value
		} else if code, ok := node.(*ast.CodeBlock); ok && code.CodeBlockKind == ast.CodeBlockKindFenced {
			listing = code.Value
		}
		if !entering || len(listing.Segments()) == 0 {
			return ast.WalkContinue, nil
		}
		first, content := lineAt(listing.Segments()[0].Start), listing.Str(bytes)
		inner := []block{{splitLines(content, first+1), true}}
		if isHTML {
			inner = htmlBlocks(content, first+1)
		}
		blocks = append(append(blocks, block{lines: lines[done:first]}), inner...)
		done = min(first+strings.Count(strings.TrimSuffix(content, "\n"), "\n")+1, len(lines))
		return ast.WalkContinue, nil
	})
	blocks = append(blocks, block{lines: lines[done:]})
	for _, b := range blocks {
		for i := range b.lines {
			if !b.isCode {
				b.lines[i].Text = unquote(b.lines[i].Text)
			}
		}
	}
	return blocks, err
}

// blockParser knows CommonMark's blocks, tried in goldmark's usual order, and nothing of what stands inside a line.
func blockParser() parser.Parser {
	options := []parser.Option{parser.WithDefaultParsers(false)}
	for priority, kind := range []parser.BlockParser{
		parser.NewSetextHeadingParser(), parser.NewThematicBreakParser(), parser.NewListParser(),
		parser.NewListItemParser(), parser.NewCodeBlockParser(), parser.NewATXHeadingParser(),
		parser.NewFencedCodeBlockParser(), parser.NewBlockquoteParser(), parser.NewHTMLBlockParser(),
		parser.NewParagraphParser(),
	} {
		options = append(options, parser.WithBlockParsers(util.Prioritized(kind, priority)))
	}
	return parser.New(options...)
}

// unquote undoes what an editor does to console text that is pasted as a
// quotation, in bold or as inline code.
func unquote(s string) string {
	inner := strings.TrimSpace(strings.TrimLeft(s, "> \t"))
	if len(inner) > 2 && inner[0] == '`' && inner[len(inner)-1] == '`' {
		return strings.Trim(inner, "`")
	}
	bold := strings.HasPrefix(inner, "**")
	if !bold && !strings.HasPrefix(strings.TrimSpace(s), ">") && !pattern.ContainsAny(s, `\*`, `\$`, `\_`) {
		return s
	}
	if bold {
		// An escaped star may stand next to the markers, as in **p \***.
		inner = strings.ReplaceAll(strings.ReplaceAll(inner, `\*`, "&#42;"), "**", "")
	}
	inner = strings.TrimSuffix(inner, "<br>")
	return string(text.NewDecoder().Decode([]byte(inner)))
}
