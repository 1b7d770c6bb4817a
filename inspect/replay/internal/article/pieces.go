package article

import (
	"slices"
	"strings"
	"unicode/utf8"

	"rtdb/inspect/replay/internal/pattern"
)

// PieceKind says what a Piece is.
type PieceKind uint8

// The kinds of piece.
const (
	Interface      PieceKind = iota // or a category's, an extension's or a protocol's
	Implementation                  // or a category's
	Method                          // outside any class
	Main
	Statements // outside any function
	Helper     // a macro, a type or a C function
)

// Piece is one top-level item of an article's code. Articles quote objc4 far more
// than their own program, so most pieces are not meant to be compiled.
type Piece struct {
	Kind PieceKind
	// Names has what it declares: a class, a selector's first word, a helper's names
	// or, for statements, their variables.
	Names    []string
	Category string // "(Name)" or "()", for a category or an extension
	Lines    []Line // without their comments
	// Listing numbers the block of code that holds the piece, and Row is its first line there, from 0.
	Listing, Row int
}

var (
	container   = pattern.Lazy(`^@(interface|implementation|protocol)\s+([\pL_][\pL\w]*)\s*(\(\s*\w*\s*\)|[;,])?`)
	methodStart = pattern.Lazy(`^[-+]\s*\([^)]*\)\s*(\w+)`)
	macroStart  = pattern.Lazy(`^#\s*define\s+(\w+)`)
	typeStart   = pattern.Lazy(`^(?:typedef\b|(?:struct|union|enum)\b[^=;(*]*(?:\{|$))`)
	// A function's head is words and stars, a name and parameters.
	functionStart = pattern.Lazy(`^(?:[A-Za-z_][\w:<>]*[\s*&]+)+([\w:~]+)\s*\([^;]*(?:$|\{)`)
	declared      = pattern.Lazy(`^(?:\w+(?:<[^=;]*>)?[\s*]+)+([\pL_][\pL\w]*)\s*[=;,\[]|^[\w\s*]+\([*^](\w+)\)`)
	typeNames     = pattern.Lazy(
		`^(?:typedef\s+)?(?:struct|union|enum)\s+(\w+)|^typedef\s+NS_\w+\(.*,\s*(\w+)\)|` +
			`^typedef[^{]*\([*^](\w+)\)|(\w+)\s*;\s*$`)
	cut = pattern.Lazy(`^(?:\.{3,}|…+|[\[【]\.{3}[\]】])$`)
)

// findPieces cuts the code into pieces. Outside a listing it takes only what is
// unmistakably code.
func findPieces(blocks []block) []Piece {
	var pieces []Piece
	for listing, b := range blocks {
		lines := withoutComments(b.lines)
		joinable := false
		for i := 0; i < len(lines); i++ {
			if prompt().MatchString(lines[i].code) && b.isCode {
				break
			}
			piece, end, ok := pieceAt(lines, i)
			if !ok {
				joinable = joinable && (b.isCode || lines[i].code == "")
				continue
			}
			piece.Listing, piece.Row = listing, i
			if last := len(pieces) - 1; piece.Kind == Statements && joinable {
				for gap := pieces[last].Row + len(pieces[last].Lines); gap < i; gap++ {
					pieces[last].Lines = append(pieces[last].Lines, Line{Number: lines[gap].Number})
				}
				pieces[last].Names = append(pieces[last].Names, piece.Names...)
				pieces[last].Lines = append(pieces[last].Lines, piece.Lines...)
			} else {
				pieces = append(pieces, piece)
			}
			i, joinable = end, piece.Kind == Statements
		}
	}
	return pieces
}

// codeLine is a line with its comments removed.
type codeLine struct {
	Line
	code   string // also without indentation
	braces int    // opened, less closed
	parens int    // the same for parentheses and square brackets
}

func withoutComments(lines []Line) []codeLine {
	result := make([]codeLine, len(lines))
	inComment := false
	for n, l := range lines {
		var b strings.Builder
		var quote byte
		out := &result[n]
		for i := 0; i < len(l.Text); i++ {
			switch c, rest := l.Text[i], l.Text[i:]; {
			case inComment:
				if strings.HasPrefix(rest, "*/") {
					inComment, i = false, i+1
				}
			case quote == 0 && strings.HasPrefix(rest, "//"):
				i = len(l.Text)
			case quote == 0 && strings.HasPrefix(rest, "/*"):
				inComment, i = true, i+1
			case c == '\\' && len(rest) > 1:
				b.WriteString(rest[:2])
				i++
			default:
				b.WriteByte(c)
				quote = out.count(c, quote)
			}
		}
		out.Line = Line{strings.TrimRight(b.String(), " \t"), l.Number}
		out.code = strings.TrimSpace(out.Text)
		if cut().MatchString(out.code) {
			out.Text, out.code = "", ""
		}
	}
	return result
}

// count notes a bracket, and returns the quote that is open after c.
func (l *codeLine) count(c, quote byte) byte {
	switch {
	case c == quote:
		return 0
	case quote != 0:
	case c == '"' || c == '\'':
		return c
	case c == '{':
		l.braces++
	case c == '}':
		l.braces--
	case c == '(' || c == '[':
		l.parens++
	case c == ')' || c == ']':
		l.parens--
	}
	return quote
}

// pieceAt returns the piece that starts at line i, and its last line.
func pieceAt(lines []codeLine, i int) (piece Piece, end int, ok bool) {
	piece, end, ok = classify(lines, i)
	if !ok {
		return piece, i, false
	}
	if piece.Kind <= Implementation && !strings.Contains(lines[end].code, "@end") {
		lines[end].Text += " @end"
	}
	for _, l := range lines[i : end+1] {
		piece.Lines = append(piece.Lines, l.Line)
		if piece.Kind == Statements {
			piece.Names = append(piece.Names, submatches(declared, l.code)...)
		}
	}
	return piece, end, true
}

// classify tells a piece's kind and names from its first and last lines.
func classify(lines []codeLine, i int) (piece Piece, end int, ok bool) {
	code := lines[i].code
	if code == "" || code[0] >= utf8.RuneSelf && !strings.HasSuffix(code, ";") {
		return piece, i, false
	}
	if m := container().FindStringSubmatch(code); m != nil && m[3] != ";" && m[3] != "," {
		piece = Piece{Names: m[2:3], Category: strings.ReplaceAll(m[3], " ", "")}
		if m[1] == "implementation" {
			piece.Kind = Implementation
		}
		return piece, endOfContainer(lines, i), true
	}
	if names := submatches(macroStart, code); len(names) > 0 {
		for i+1 < len(lines) && strings.HasSuffix(lines[i].code, `\`) {
			i++
		}
		return Piece{Kind: Helper, Names: names}, i, true
	}
	end = endOfBrackets(lines, i)
	last := lines[end].code
	endsBlock, endsStatement := strings.HasSuffix(last, "}"), strings.HasSuffix(last, ";")
	if names := submatches(methodStart, code); len(names) > 0 {
		return Piece{Kind: Method, Names: names}, end, endsBlock
	}
	if typeStart().MatchString(code) {
		names := append(submatches(typeNames, code), submatches(typeNames, last)...)
		return Piece{Kind: Helper, Names: names}, end, true
	}
	if names := submatches(functionStart, code); len(names) > 0 && !startsStatement(code) && !endsStatement {
		if names[0] == "main" {
			return Piece{Kind: Main, Names: names}, end, true
		}
		return Piece{Kind: Helper, Names: names}, end, end > i || endsBlock
	}
	isStatement := endsStatement && code[0] != '@' || endsBlock && startsStatement(code)
	return Piece{Kind: Statements}, end, isStatement && code[0] != '#'
}

// submatches returns the groups of a pattern that match anything in some text.
func submatches(p pattern.Pattern, text string) []string {
	m := p().FindStringSubmatch(text)
	return slices.DeleteFunc(m[min(1, len(m)):], func(s string) bool { return s == "" })
}

func startsStatement(code string) bool {
	word := code[:strings.IndexAny(code+" ", " ({")]
	return pattern.IsOneOf(word, "if else for while switch @autoreleasepool @try")
}

// maxPiece bounds the search for a piece's end, in lines.
const maxPiece = 400

// endOfBrackets returns the line at which the brackets that open at line i, or
// with a brace on the next line, are closed. If a listing ends first, that is its last line.
func endOfBrackets(lines []codeLine, i int) int {
	isHead := lines[i].braces == 0 && lines[i].parens == 0 && !strings.HasSuffix(lines[i].code, ";")
	if isHead && i+1 < len(lines) && strings.HasPrefix(lines[i+1].code, "{") {
		i++
	}
	braces, parens := 0, 0
	for end := i; end < min(len(lines), i+maxPiece); end++ {
		if strings.HasPrefix(lines[end].code, "(lldb)") {
			return max(i, end-1)
		}
		braces, parens = braces+lines[end].braces, parens+lines[end].parens
		if braces <= 0 && parens <= 0 || end == len(lines)-1 {
			return end
		}
	}
	return i
}

// endOfContainer returns the line of the @end or, if that is missing, the last line that belongs.
func endOfContainer(lines []codeLine, i int) int {
	last, braces := i, 0
	for end := i; end < len(lines); end++ {
		code := lines[end].code
		if strings.Contains(code, "@end") {
			return end
		}
		if end > i && (container().MatchString(code) || pattern.StartsWithAny(code, "(lldb)", "int main")) {
			break
		}
		// Statements often follow a class that was cut short.
		belongs := code == "" || braces > 0 || strings.Contains("-+@{", code[:1])
		if belongs && last >= end-1 {
			last, braces = end, braces+lines[end].braces
		}
	}
	return last
}

// Text returns the piece's code.
func (p Piece) Text() string {
	var b strings.Builder
	for _, l := range p.Lines {
		b.WriteString(l.Text + "\n")
	}
	return b.String()
}

// Start is the line of the article at which the piece starts.
func (p Piece) Start() int { return p.Lines[0].Number }

// PieceAfter returns the index of the first piece that starts at or after a line.
func PieceAfter(pieces []Piece, line int) int {
	i, _ := slices.BinarySearchFunc(pieces, line, func(p Piece, line int) int { return p.Start() - line })
	return i
}
