package guess

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"rtdb/cause"
	"rtdb/inspect"
	"rtdb/inspect/control"
	"rtdb/inspect/replay/internal/article"
	"rtdb/inspect/replay/internal/output"
	"rtdb/inspect/replay/internal/pattern"
	"rtdb/inspect/replay/internal/transcript"
	"rtdb/runtime"
)

// Many articles never list their class, or their main. Much of a transcript holds
// for any class, so replay writes a stand-in from what the article does with it.
// A step from whose output it takes a name cannot then count as the same.

// standIn is a class that the article does not list.
type standIn struct {
	name, super string
	members     []member
	isShown     bool // by a step
}

type memberKind uint8

const (
	variable memberKind = iota
	property
	method
)

type member struct {
	kind memberKind
	name string // a method's starts with - or +
	// declaration is a variable's or a property's, up to its name.
	declaration string
}

var (
	classWord    = pattern.Lazy(`^[A-Z]\w*[a-z]\w*$`)
	classUse     = pattern.Lazy(`\[ *([A-Z]\w+) +\w|\b([A-Z]\w+)\.(?:class|new|alloc|self)\b|Class\(@?"(\w+)"\)`)
	description  = pattern.Lazy(`^(?:<(\w+): 0x\w+>|(\w+))$`)
	methodSymbol = pattern.Lazy(`^([-+])\[(\w+)(?:\(\w*\))? ([\w:]+)\]$`)
)

func isOwnClass(name string) bool {
	return classWord().MatchString(name) && !isSystemClass(name) && name != "Class"
}

// classesIn returns the program's classes that a step names, in its command and then in its output.
func classesIn(s *transcript.Step) (names []string) {
	for _, m := range classUse().FindAllStringSubmatch(s.Operand, -1) {
		names = append(names, m[1]+m[2]+m[3])
	}
	if name, ok := strings.CutSuffix(s.Want.Type, " *"); ok {
		names = append(names, name)
	}
	for i, f := range s.Want.Facts {
		holdsClass := s.Want.Type == "Class" || pattern.IsOneOf(f.Name, "cls isa superclass firstSubclass")
		if m := methodSymbol().FindStringSubmatch(f.Summary); m != nil {
			names = append(names, m[2])
		} else if m := description().FindStringSubmatch(f.Text); m != nil && i == 0 && s.Want.Kind == output.Text {
			names = append(names, m[1]+m[2])
		} else if holdsClass {
			names = append(names, f.Summary)
		}
	}
	return slices.DeleteFunc(names, func(name string) bool { return !isOwnClass(name) })
}

// superclassOf returns the superclass that an article gives a class in passing.
func superclassOf(text, name string) string {
	said := regexp.MustCompile(`\b` + regexp.QuoteMeta(name) +
		"[`* 类]*(?::|继承[自于了]?|inherits from|is a subclass of)[`* ]*([A-Z]\\w+)")
	if m := said.FindStringSubmatch(pattern.Around(text, name)); m != nil {
		return m[1]
	}
	return ""
}

func (c *standIn) add(m member) (isNew bool) {
	const maxMembers = 128
	covers := func(old member) bool { return old.name == m.name || old.brings(m) }
	if len(c.members) == maxMembers || slices.ContainsFunc(c.members, covers) {
		return false
	}
	c.members = append(slices.DeleteFunc(c.members, m.brings), m)
	return true
}

// brings reports whether m is a property for which the compiler makes the other member.
func (m member) brings(other member) bool {
	setter := "-set" + strings.ToUpper(m.name[:1]) + m.name[1:] + ":"
	return m.kind == property && slices.Contains([]string{"_" + m.name, "-" + m.name, setter}, other.name)
}

var attributeWords = map[string]string{"N": "nonatomic", "C": "copy", "&": "strong", "W": "weak"}

// memberIn returns the member that a step's output shows and, if it tells, the class.
func memberIn(s *transcript.Step) (m member, class string, ok bool) {
	text := map[string]string{}
	for _, f := range s.Want.Facts {
		if symbol := methodSymbol().FindStringSubmatch(f.Summary); symbol != nil && s.Want.Kind == output.Result {
			return member{kind: method, name: symbol[1] + symbol[3]}, symbol[2], true
		}
		text[f.Name], _ = strconv.Unquote(f.Summary) // anything but a string is left empty
	}
	if !pattern.IsIdentifier(text["name"]) {
		return m, "", false
	}
	if encoded, isProperty := strings.CutPrefix(text["attributes"], "T"); isProperty {
		encoding, attributes, _ := strings.Cut(encoded, ",")
		words := []string{"readwrite"}
		for attribute := range strings.SplitSeq(attributes, ",") {
			if word := attributeWords[attribute]; word != "" {
				words = append(words, word)
			}
		}
		return member{property, text["name"], "(" + strings.Join(words, ", ") + ") " + typeFor(encoding)}, "", true
	}
	return member{variable, text["name"], typeFor(text["type"])}, "", text["type"] != ""
}

// typeFor returns a type with an encoding, or id.
func typeFor(encoding string) string {
	if class := strings.Trim(encoding, `@"`); strings.HasPrefix(class, "NS") && pattern.IsIdentifier(class) {
		return class + " *"
	}
	return cmp.Or(map[string]string{
		"c": "char", "s": "short", "i": "int", "q": "long", "f": "float", "d": "double", "B": "bool",
		"C": "unsigned char", "S": "unsigned short", "I": "unsigned", "Q": "unsigned long",
	}[encoding], "id")
}

// typeOfValue returns the declaration for a property that is assigned this text.
func typeOfValue(value string) string {
	isNumber := strings.IndexAny(value, "-0123456789YN'") == 0 // YES and NO too
	switch {
	case strings.HasPrefix(value, `@"`):
		return "(nonatomic, copy) NSString *"
	case isNumber && strings.Contains(value, "."):
		return "(nonatomic) double"
	case isNumber:
		return "(nonatomic) long"
	}
	return "(nonatomic, strong) id"
}

// source writes the class out.
func (c *standIn) source() string {
	var variables, declarations, bodies strings.Builder
	for _, m := range c.members {
		switch m.kind {
		case variable:
			fmt.Fprintf(&variables, "%s %s; ", m.declaration, m.name)
		case property:
			fmt.Fprintf(&declarations, "@property %s %s; ", m.declaration, m.name)
		case method:
			head := m.name[:1] + " (void)"
			for i, word := range strings.SplitAfter(m.name[1:], ":") {
				head += word
				if strings.HasSuffix(word, ":") {
					head += fmt.Sprintf("(id)argument%d ", i)
				}
			}
			declarations.WriteString(head + "; ")
			bodies.WriteString(head + " {} ")
		}
	}
	return fmt.Sprintf("@interface %s : %s { @public %s} %s@end @implementation %[1]s %[5]s@end", c.name, c.super,
		&variables, &declarations, &bodies)
}

// standInFor returns the stand-in for a class, making it and its superclasses if need be. It is nil for a listed class.
func (a *Assembler) standInFor(name string) *standIn {
	const maxStandIns = 16
	if i := slices.IndexFunc(a.standIns, func(c *standIn) bool { return c.name == name }); i >= 0 {
		return a.standIns[i]
	}
	if !isOwnClass(name) || len(a.standIns) >= maxStandIns {
		return nil
	}
	a.takeClass(name)
	listsIt := func(p article.Piece) bool { return isClassPiece(p) && p.Names[0] == name && p.Category == "" }
	if slices.ContainsFunc(a.chosen, listsIt) {
		return nil
	}
	c, at := &standIn{name: name}, len(a.standIns)
	a.standIns = append(a.standIns, c)
	// A superclass goes first. One that still waits for its own would close a circle.
	if super := a.standInFor(superclassOf(a.Text, name)); super != nil && super.super != "" {
		c.super = super.name
		a.standIns = append(slices.Delete(a.standIns, at, at+1), c)
	}
	c.super = cmp.Or(c.super, "NSObject")
	return c
}

// readClasses makes stand-ins for the classes that the transcript names, with the members that it shows.
func (a *Assembler) readClasses() {
	var current *standIn
	for _, s := range a.Steps {
		for _, name := range classesIn(s) {
			if c := a.standInFor(name); c != nil {
				current = c
				if !c.isShown && a.isOnlyInOutput(name) {
					a.noteCopy(name)
				}
				c.isShown = true
			}
		}
		m, class, ok := memberIn(s)
		owner := current
		if class != "" {
			owner = a.standInFor(class)
		} else if ok && owner == nil && len(a.standIns) > 0 {
			owner = a.standIns[len(a.standIns)-1]
		}
		if ok && owner != nil && m.name != "-init" && owner.add(m) {
			a.noteCopy(strings.TrimLeft(m.name, "-+"))
		}
	}
}

// fillLists gives the last stand-in a member for each kind of list that the transcript walks to without showing an
// entry.
func (a *Assembler) fillLists() {
	if len(a.standIns) == 0 {
		return
	}
	c := a.standIns[len(a.standIns)-1]
	for _, s := range a.Steps {
		filler := member{kind: method, name: "-unknown"}
		if strings.Contains(s.Want.Type, "property_") {
			filler = member{property, "unknown", "(nonatomic) id"}
		} else if strings.Contains(s.Want.Type, "ivar_") {
			filler = member{variable, "_unknown", "id"}
		} else if !strings.Contains(s.Want.Type, "method_") {
			continue
		}
		has := func(m member) bool { return m.kind == filler.kind || m.kind == property }
		isFilled := slices.ContainsFunc(a.standIns, func(c *standIn) bool {
			return slices.ContainsFunc(c.members, has)
		})
		if !isFilled && output.IsAddress(s.Want.Pointer()) && c.add(filler) {
			a.copied[s] = "a list"
		}
	}
}

// isOnlyInOutput reports whether nothing in the article but the run's outputs has a name.
func (a *Assembler) isOnlyInOutput(name string) bool {
	count := strings.Count(a.Text, name)
	for _, s := range a.Steps {
		count -= strings.Count(strings.Join(s.Output, "\n"), name)
	}
	return count <= 0
}

// noteCopy marks the steps that a stand-in's name comes from: the first to show it, and the first to show its
// declaration.
func (a *Assembler) noteCopy(name string) {
	showsName := func(f output.Fact) bool { return f.Selector() == name || pattern.Mentions(f.Text, name) }
	isFirst, wasDeclared := true, false
	for _, s := range a.Steps {
		if !slices.ContainsFunc(s.Want.Facts, showsName) {
			continue
		}
		m, _, isMember := memberIn(s)
		declares := isMember && strings.TrimLeft(m.name, "-+") == name
		if isFirst || declares && !wasDeclared && s.ShowsMembers() {
			a.copied[s] = name
		}
		isFirst = false
		wasDeclared = wasDeclared || declares
	}
}

// invent gives a stand-in what the compiler misses on a line, and reports whether it could.
func (a *Assembler) invent(f cause.Cause, line string) bool {
	name := f.Name
	isReceiver := pattern.ContainsAny(line, "object_getClass("+name+")", "["+name+" ")
	switch {
	case f.Kind == cause.NoMethod && pattern.IsIdentifier(name): // only a property's is an error
		_, value, _ := strings.Cut(line, "=")
		c := a.standInFor(f.Owner)
		return c != nil && c.add(member{property, name, typeOfValue(strings.TrimSpace(value))})
	case f.Kind != cause.NoName || isSystemClass(name) || strings.Contains(line, name+"("):
		return false
	case a.entry.Kind == article.Statements && isReceiver && !isOwnClass(name):
		return a.inventObject(name)
	}
	before := len(a.standIns)
	return a.standInFor(name) != nil && len(a.standIns) > before
}

// addUnrecognized runs the program, and gives a stand-in the method for want of which it crashes.
// The compiler does not tell, since pasted code may send what nothing declares.
func (a *Assembler) addUnrecognized(d *inspect.Debugger) bool {
	var class, name string
	d.Observe(func(rt *runtime.Reader, e runtime.Event) {
		if e.Forwards && name == "" {
			class, name = rt.ClassName(e.Class), "-"+rt.SelName(e.Sel)
			if rt.IsMetaclass(e.Class) {
				name = "+" + name[1:]
			}
		}
	})
	stop, err := d.Run()
	if err != nil || stop.Reason != control.ReasonCrash {
		return false
	}
	c := a.standInFor(class)
	return c != nil && c.add(member{kind: method, name: name})
}
