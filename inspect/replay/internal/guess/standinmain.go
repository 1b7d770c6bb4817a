package guess

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"rtdb/inspect/replay/internal/article"
	"rtdb/inspect/replay/internal/output"
	"rtdb/inspect/replay/internal/pattern"
	"rtdb/inspect/replay/internal/transcript"
)

// unnamedClass stands in for a class that the article does not even name.
const unnamedClass = "Unnamed"

var (
	// receiver finds a variable that a command treats as an object.
	receiver = pattern.Lazy(`\[ *([a-z]\w*) +\w|(?:^|[( ])([a-z]\w*)(?:->isa|\.class)\b|` +
		`object_getClass\(([a-z]\w*)\)|imp\((?:[^,]*, *)?([a-z]\w*)\)|objc_class *\*\) *([a-z]\w*)\b(?:[^(]|$)`)
	// typedMessage finds a message with no arguments, as a whole command.
	typedMessage = pattern.Lazy(`^\[ *([a-z]\w*) +(\w+) *\];?$`)
)

// objectIn returns the variable that a step shows to be an object or a class, or "".
func objectIn(s *transcript.Step) string {
	if m := receiver().FindStringSubmatch(s.Operand); m != nil {
		return strings.Join(m[1:], "")
	}
	name, want := s.Operand, s.Want
	isVariable := s.Evaluates() && pattern.IsIdentifier(name) && !isOwnClass(name) &&
		!strings.HasSuffix(want.Type, "_t")
	showsObject := want.Kind == output.Memory || want.Type == "NSObject *" || want.Type == "Class" ||
		len(classesIn(s)) > 0
	if isVariable && (showsObject || transcript.IsClassVariable(name)) {
		return name
	}
	return ""
}

// classValue returns what a variable's name, such as rootMetaClass, says that it holds.
func classValue(name, class string) string {
	name = strings.ToLower(name)
	if strings.Contains(name, "root") {
		class = "NSObject"
	}
	value := "[" + class + " class]"
	if strings.Contains(name, "meta") {
		value = "object_getClass(" + value + ")"
	}
	if strings.Contains(name, "super") {
		value = "class_getSuperclass(" + value + ")"
	}
	return value
}

// classOf works out the class of the variable that step i uses first: from a
// declaration anywhere in the article, from its name, or from the next class that is shown.
func (a *Assembler) classOf(name string, i int) string {
	var shown []string
	for _, s := range slices.Concat(a.Steps[i:], a.Steps[:i]) {
		shown = append(shown, classesIn(s)...)
	}
	if len(classesIn(a.Steps[i])) > 0 {
		return shown[0]
	}
	declared := regexp.MustCompile(`(\w+) *\* *` + name + ` *=|Class +` + name + ` *= *\[?([A-Z]\w+)`)
	for _, m := range declared.FindAllStringSubmatch(pattern.Around(a.Text, name+" ="), -1) {
		class := m[1] + m[2]
		if slices.Contains(shown, class) || class == "NSObject" || shown == nil && isOwnClass(class) {
			return class
		}
	}
	var listed []string
	for _, p := range a.pieces {
		if isClassPiece(p) && isOwnClass(p.Names[0]) {
			listed = append(listed, p.Names[0])
		}
	}
	stem := strings.NewReplacer("class", "", "cls", "", "meta", "").Replace(strings.ToLower(name))
	for _, class := range slices.Concat(shown, listed, []string{"NSObject"}) {
		if len(stem) > 3 && strings.HasSuffix(strings.ToLower(class), stem) {
			return class
		}
	}
	return slices.Concat(shown, listed, []string{unnamedClass})[0]
}

// inventObject makes an object that the entry's statements use and no listing declares.
func (a *Assembler) inventObject(name string) bool {
	declaresIt := func(p article.Piece) bool { return p.Kind == article.Statements && slices.Contains(p.Names, name) }
	if slices.ContainsFunc(a.chosen, declaresIt) {
		return false
	}
	class := a.classOf(name, 0)
	a.standInFor(class)
	text := fmt.Sprintf("%s *%s = [%[1]s alloc];", class, name)
	made := article.Piece{Kind: article.Statements, Names: []string{name}, Listing: -2 - len(a.chosen),
		Lines: []article.Line{{Text: text}}}
	a.chosen = slices.Insert(a.chosen, 0, made)
	a.notef("no listing declares %s; replay wrote %s", name, text)
	a.invented = true
	return true
}

// writeMain returns a main that makes the transcript's variables with a message such
// as alloc, and sends the first object each message that its buckets show.
func (a *Assembler) writeMain(maker string) article.Piece {
	const maxVariables = 32
	a.readClasses()
	var lines, made []string
	classes := map[string]string{}
	declare := func(name, class string) {
		if classes[name] != "" || len(classes) == maxVariables || name == "self" || name == "nil" {
			return
		}
		classes[name] = class
		a.standInFor(class)
		if transcript.IsClassVariable(name) {
			lines = append(lines, fmt.Sprintf("Class %s = %s;", name, classValue(name, class)))
		} else {
			lines = append(lines, fmt.Sprintf("%s *%s = [%[1]s %[3]s];", class, name, maker))
			made = append(made, class)
		}
	}
	for i, s := range a.Steps {
		if name := objectIn(s); name != "" && classes[name] == "" && len(classes) < maxVariables {
			declare(name, a.classOf(name, i))
		}
		if m := typedMessage().FindStringSubmatch(s.Operand); m != nil && s.Want.Kind == output.Nothing {
			if c := a.standInFor(classes[m[1]]); c != nil {
				c.add(member{kind: method, name: "-" + m[2]})
			}
		}
	}
	for _, s := range a.Steps {
		for _, class := range classesIn(s) {
			if !slices.Contains(made, class) {
				declare(fmt.Sprint("unnamed", len(made)), class)
			}
		}
	}
	// A transcript may know its object or class by an address alone, or by a variable inside libobjc.
	needsObject := func(s *transcript.Step) bool { return s.HasAddress() || lines == nil && s.Variables != nil }
	if made == nil && slices.ContainsFunc(a.Steps, needsObject) {
		declare("unnamed", a.classOf("unnamed", 0))
	}
	a.readClasses() // members whose class only a variable has brought
	a.fillLists()
	lines = append(lines, a.cachedSends(classes)...)
	main := article.Piece{Kind: article.Main, Listing: -1}
	for _, text := range slices.Concat([]string{"int main(void) {"}, lines, []string{"return 0;", "}"}) {
		main.Lines = append(main.Lines, article.Line{Text: text})
	}
	return main
}

// cachedSends returns a send for each method that the transcript finds in a bucket and does not send itself.
func (a *Assembler) cachedSends(classes map[string]string) (sends []string) {
	var typed string
	for _, s := range a.Steps {
		typed += s.Operand
		m, class, ok := memberIn(s)
		isPlainMessage := ok && strings.HasPrefix(m.name, "-") && !strings.Contains(m.name, ":")
		if !isPlainMessage || s.ShowsMembers() || strings.Contains(typed, m.name[1:]+"]") {
			continue
		}
		object := ""
		for name, of := range classes {
			if of == class && !transcript.IsClassVariable(name) {
				object = min(cmp.Or(object, name), name)
			}
		}
		if send := fmt.Sprintf("[%s %s];", object, m.name[1:]); object != "" && !slices.Contains(sends, send) {
			sends = append(sends, send)
			a.noteCopy(m.name[1:])
		}
	}
	return sends
}
