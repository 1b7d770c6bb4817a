package preprocess

import (
	"strconv"
	"strings"

	"rtdb/internal/compiler/lazy"
	"rtdb/internal/compiler/source"
	"rtdb/internal/compiler/token"
)

// condition is an #if whose #endif is still to come.
type condition struct {
	pos     source.Pos
	taken   bool // one of its branches has been chosen
	sawElse bool
}

// directive obeys the line whose # has just been read.
func (pp *Preprocessor) directive() {
	in := pp.input
	in.inDirective = true
	skip := false
	switch name := in.next(); name.Text {
	case "":
	case "define":
		if name, ok := pp.macroName(); ok {
			lazy.Put(&pp.macros, name, readMacro(&in.lexer))
		}
	case "undef":
		if name, ok := pp.macroName(); ok {
			lazy.Put(&pp.macros, name, nil)
		}
	case "include", "import", "include_next":
		pp.include(name)
	case "if", "ifdef", "ifndef":
		holds := pp.test(name.Text)
		in.conditions = append(in.conditions, condition{pos: name.Pos, taken: holds})
		skip = !holds
	case "elif", "elifdef", "elifndef", "else", "endif":
		skip = !pp.branch(name)
	case "pragma":
		pp.pragma(&in.lexer, name.Pos)
	case "error":
		pp.Diagnostics.Errorf(name.Pos, "%s", strings.TrimSpace(in.restOfLine()))
	case "warning", "ident", "sccs":
		in.restOfLine()
	case "line":
		pp.line(pp.expanded())
	default:
		if name.Kind == token.Number {
			pp.line(name)
		} else {
			pp.Diagnostics.Errorf(name.Pos, "invalid preprocessing directive")
		}
	}
	pp.endDirective(in)
	if skip {
		pp.skipBranch()
	}
}

// endDirective drops the rest of the line, and of any macro used on it.
func (pp *Preprocessor) endDirective(in *input) {
	for _, e := range pp.expansions {
		e.macro.active = false
	}
	pp.expansions = pp.expansions[:0]
	for in.next().Kind != token.EOF {
		continue
	}
	in.inDirective = false
}

func (pp *Preprocessor) macroName() (string, bool) {
	switch t := pp.input.next(); {
	case t.Kind == token.EOF:
		pp.Diagnostics.Errorf(t.Pos, "macro name missing")
	case t.Kind != token.Ident:
		pp.Diagnostics.Errorf(t.Pos, "macro name must be an identifier")
	case t.Text == "defined":
		pp.Diagnostics.Errorf(t.Pos, "'defined' cannot be used as a macro name")
	default:
		return t.Text, true
	}
	return "", false
}

// test evaluates the rest of an #if, #ifdef or #ifndef line.
func (pp *Preprocessor) test(directive string) bool {
	if directive == "if" {
		return pp.evaluate()
	}
	name, ok := pp.macroName()
	return ok && (pp.lookup(name) != nil) == (directive == "ifdef")
}

// branch obeys #elif, #else or #endif, and reports whether what follows is read.
func (pp *Preprocessor) branch(name token.Token) bool {
	in := pp.input
	last := len(in.conditions) - 1
	if last < 0 {
		pp.Diagnostics.Errorf(name.Pos, "#%s without #if", name.Text)
		return true
	}
	c := &in.conditions[last]
	switch {
	case name.Text == "endif":
		in.conditions = in.conditions[:last]
		return true
	case c.sawElse:
		pp.Diagnostics.Errorf(name.Pos, "#%s after #else", name.Text)
		return false
	}
	c.sawElse = name.Text == "else"
	if c.taken {
		return false
	}
	c.taken = c.sawElse || pp.test(strings.TrimPrefix(name.Text, "el"))
	return c.taken
}

// skipBranch skips lines up to the branch that is taken, or past the #endif.
func (pp *Preprocessor) skipBranch() {
	in := pp.input
	for depth := 0; !pp.Diagnostics.Stopped(); {
		t := in.next()
		if t.Kind == token.EOF {
			return
		}
		if t.Kind != token.Hash || t.Flags&token.LineStart == 0 {
			continue
		}
		in.inDirective = true
		done := false
		switch name := in.next(); name.Text {
		case "if", "ifdef", "ifndef":
			depth++
		case "elif", "elifdef", "elifndef", "else", "endif":
			if depth == 0 {
				done = pp.branch(name)
			} else if name.Text == "endif" {
				depth--
			}
		}
		pp.endDirective(in)
		if done {
			return
		}
	}
}

// line obeys #line. It moves __LINE__, __FILE__ and diagnostics.
// Breakpoints and backtraces stay with the lines that the user sees.
func (pp *Preprocessor) line(number token.Token) {
	n, err := strconv.ParseUint(number.Text, 10, 31)
	if err != nil {
		pp.Diagnostics.Errorf(number.Pos, "#line directive requires a positive integer argument")
		return
	}
	in := pp.input
	if name := pp.expanded(); name.Kind == token.String {
		_, body := token.SplitQuoted(name.Text)
		in.name, _ = token.UnescapeBytes(body)
	}
	in.lineShift = int(n) - in.file.Position(in.pos()).Line - 1
	in.file.Mark(source.LineMark{Pos: in.pos(), Name: in.name, Shift: in.lineShift})
}
