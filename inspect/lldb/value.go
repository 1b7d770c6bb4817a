package lldb

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"rtdb/inspect"
	"rtdb/inspect/value"
	"rtdb/layout"
)

// LLDB prints a value as a tree: its type and name, its number or summary, and then its children. Whether those go on
// one line, and how deep pointers are followed, depends on the options and on the types. Articles show the result,
// so the printer here follows the same rules.

// A printer writes values as trees, by LLDB's rules.
type printer struct {
	s       *Session
	command string // for the note on how to see more
	format  value.Format

	describe, types, locations, flat, static, oneLine bool

	maxDepth, maxChildren, pointerDepth, elements int
	rawDepth                                      int  // how many levels have no summaries
	cut                                           bool // some children were left out
}

func (s *Session) newPrinter(command string, c *call) (*printer, error) {
	format, err := c.format()
	p := &printer{
		s: s, command: command, format: format,
		describe: c.Has("object-description"), types: c.Has("show-types"), locations: c.Has("location"),
		flat:         c.Has("flat"),
		maxDepth:     c.Int("depth", s.number("target.max-children-depth")),
		maxChildren:  s.number("target.max-children-count"),
		pointerDepth: c.Int("ptr-depth", 0), elements: c.Int("element-count", 0),
	}
	p.static = strings.HasPrefix(c.TextOr("dynamic-type", s.text("target.prefer-dynamic-value")), "no-d")
	p.oneLine = s.flag("auto-one-line-summaries") && !p.types && !p.locations && !p.flat && !c.Has("raw-output")
	if c.Has("no-summary-depth") {
		p.rawDepth = c.Int("no-summary-depth", 1)
	}
	if c.Has("raw-output") {
		p.rawDepth, p.maxChildren = math.MaxInt, math.MaxInt
	}
	if c.Has("show-all-children") {
		p.maxChildren = math.MaxInt
	}
	return p, err
}

// print writes a value under a name. With no name it writes only the type and the value.
func (p *printer) print(v *inspect.Value, name string) error {
	if p.describe {
		return p.printDescription(v)
	}
	if p.format != value.FormatVoid {
		p.printTree(v, name, 0, p.pointerDepth)
	}
	if p.cut && !p.s.warnedOfCut {
		p.s.warnedOfCut = true
		p.s.println(
			"*** Some of the displayed variables have more members than the debugger will show by default. " +
				"To show all of them, you can " +
				"either use the --show-all-children option to " + p.command +
				" or raise the limit by changing the target.max-children-count setting.")
	}
	return nil
}

func (p *printer) printDescription(v *inspect.Value) error {
	if p.elements == 0 {
		text, err := p.description(v)
		if err == nil {
			p.s.print(text + "\n\n")
		}
		return err
	}
	p.s.println("{")
	defer p.s.println("}")
	for i := 0; i < min(p.elements, p.maxChildren) && !p.s.interrupted.Load(); i++ {
		element, err := v.Element(int64(i))
		if err != nil {
			return err
		}
		text, err := p.description(element)
		if err != nil {
			return err
		}
		p.s.println("  " + text)
	}
	return nil
}

func (p *printer) description(v *inspect.Value) (string, error) {
	if p.format != inspect.FormatDefault && v.Type.IsArithmetic() {
		return v.Text(p.format), nil
	}
	return p.s.debugger.Describe(v)
}

func (p *printer) printTree(v *inspect.Value, name string, depth, pointerDepth int) {
	p.s.tell(func(l Listener) { l.Value(v, depth, p.format) })
	summaries := depth >= p.rawDepth
	count, opens := p.children(v, depth, pointerDepth, summaries)
	line := p.declaration(v, name, depth)
	var text string
	if summaries {
		text = v.Line(p.format)
	} else {
		text = v.Text(p.format)
	}
	if err := v.Err(); err != nil {
		text, count = "<"+err.Error()+">", 0
	}
	if text != "" {
		line += " " + text
	}
	switch {
	case p.flat && !v.Type.IsScalar() && v.Err() == nil:
		p.members(v, count, depth, pointerDepth)
	case count > 0 && depth >= p.maxDepth:
		p.s.println(line + "{...}")
	case count == 0 && text == "" && !v.Type.IsScalar():
		p.s.println(line + " {}")
	case count == 0 || !opens:
		p.s.println(line)
	case p.flat:
		p.s.println(line)
		p.members(v, count, depth, pointerDepth)
	case p.oneLine && pointerDepth == 0 && !p.asArray(v, depth) && fitsOneLine(v, count):
		p.s.println(line + " " + p.inline(v, count, depth))
	default:
		p.s.println(line + " {")
		p.members(v, count, depth, pointerDepth)
		p.s.println(strings.Repeat("  ", depth) + "}")
	}
}

func (p *printer) asArray(v *inspect.Value, depth int) bool {
	return depth == 0 && p.elements > 0 && v.IsPointer()
}

// children returns how many children v has, and whether they are to be shown.
func (p *printer) children(v *inspect.Value, depth, pointerDepth int, summaries bool) (count int, opens bool) {
	switch {
	case p.asArray(v, depth):
		return p.elements, true
	case !v.IsPointer():
		return v.NumChildren(), !summaries || !v.HidesChildren()
	case pointerDepth == 0 && depth < p.maxDepth:
		return 0, false // counting an object's ivars is work that would go unseen
	}
	return v.NumChildren(), v.Uint() != 0
}

func (p *printer) declaration(v *inspect.Value, name string, depth int) string {
	line := ""
	if address, ok := v.Address(); p.locations && ok {
		line = fmt.Sprintf("0x%016x: ", address)
	} else if p.locations {
		line = "scalar: "
	}
	if p.flat {
		name = v.Path()
	} else {
		line += strings.Repeat("  ", depth)
	}
	if p.types || depth == 0 && !p.flat {
		line += "(" + p.typeName(v) + ") "
	}
	if name == "" && depth == 0 {
		return strings.TrimSuffix(line, " ")
	}
	return line + name + " ="
}

func (p *printer) typeName(v *inspect.Value) string {
	if p.static && v.Type.IsObject() {
		return v.Type.Display()
	}
	return v.TypeName()
}

func (p *printer) members(v *inspect.Value, count, depth, pointerDepth int) {
	asArray := p.asArray(v, depth)
	if v.IsPointer() && !asArray {
		pointerDepth--
	}
	for i := 0; i < min(count, p.maxChildren) && !p.s.interrupted.Load(); i++ {
		if !asArray {
			child := v.Child(i)
			p.printTree(child, child.Name, depth+1, pointerDepth)
		} else if element, err := v.Element(int64(i)); err == nil {
			p.printTree(element, "["+strconv.Itoa(i)+"]", depth+1, pointerDepth)
		}
	}
	if count > p.maxChildren {
		p.cut = true
		p.s.println(strings.Repeat("  ", depth+1) + "...")
	}
}

// fitsOneLine is LLDB's test: short names, and no child that has children of its own to show.
func fitsOneLine(v *inspect.Value, count int) bool {
	const maxNames = 50
	if isRectangle(v) {
		return true
	}
	if v.IsAtomic() || count == 0 || count > maxNames {
		return false
	}
	names := 0
	for i := range count {
		child := v.Child(i)
		names += len(child.Name)
		if names > maxNames || child.NeedsOwnLine() {
			return false
		}
	}
	return true
}

// isRectangle reports the one nested record that LLDB has a one-line summary for.
func isRectangle(v *inspect.Value) bool {
	return v.Type.Kind == layout.KindRecord && v.Type.Record.Name == "CGRect"
}

func (p *printer) inline(v *inspect.Value, count, depth int) string {
	parts := make([]string, min(count, p.maxChildren))
	for i := range parts {
		child := v.Child(i)
		p.s.tell(func(l Listener) { l.Value(child, depth+1, p.format) })
		parts[i] = child.Brief(p.format)
		if isRectangle(v) {
			parts[i] = p.inline(child, child.NumChildren(), depth+1)
		}
		if child.Name != "" {
			parts[i] = child.Name + " = " + parts[i]
		}
	}
	if count > len(parts) {
		p.cut = true
		parts = append(parts, "...")
	}
	return "(" + strings.Join(parts, ", ") + ")"
}

// brief is a value as a frame's argument or a watchpoint shows it.
func brief(v *inspect.Value) string {
	switch {
	case v.Err() != nil && !errors.Is(v.Err(), value.ErrUnassigned):
		return "<unavailable>"
	case v.Err() != nil:
	case v.IsPointer() && v.Uint() == 0, v.IsUnrealizedClass():
		return v.Text(inspect.FormatDefault) // not nil, NULL or a name
	case !v.Type.IsScalar() && !v.HidesChildren() && fitsOneLine(v, v.NumChildren()):
		return (&printer{maxChildren: math.MaxInt}).inline(v, v.NumChildren(), 0)
	}
	return v.Brief(inspect.FormatDefault)
}
