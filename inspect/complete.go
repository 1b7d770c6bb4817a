package inspect

import (
	"slices"
	"strings"

	"rtdb/inspect/internal/cmdline"
	"rtdb/inspect/value"
	"rtdb/internal/pick"
	"rtdb/layout"
	"rtdb/machine"
	"rtdb/runtime"
)

// Complete returns the words that can end an unfinished expression, and where in it the last word starts.
// It changes nothing in the process.
func (d *Debugger) Complete(expression string) (start int, words []string) {
	before := strings.TrimRightFunc(expression, value.IsIdentifierRune)
	beforeSelector := strings.TrimRightFunc(before, isSelectorRune)
	start = len(before)
	switch operand := strings.TrimRight(before, " "); {
	case strings.HasSuffix(before, "->"):
		words = d.memberNames(lastOperand(before[:start-2]), false)
	case strings.HasSuffix(before, "."):
		words = d.memberNames(lastOperand(before[:start-1]), true)
	case strings.HasSuffix(beforeSelector, "@selector("):
		start = len(beforeSelector)
		words = d.current().RT.SelectorNames()
	case operand != before && endsInReceiver(operand):
		words = d.selectorsOf(lastOperand(operand))
	default:
		words = d.names()
	}
	return start, cmdline.Starting(words, expression[start:])
}

// endsInReceiver reports text such as "[robot", after which a selector is due.
func endsInReceiver(text string) bool {
	receiver := lastOperand(text)
	return receiver != "" && strings.HasSuffix(text, "["+receiver)
}

func isSelectorRune(r rune) bool { return r == ':' || value.IsIdentifierRune(r) }

// lastOperand is the postfix expression that text ends in, such as "$1->buckets()[2]".
func lastOperand(text string) string {
	depth := 0
	for i := len(text) - 1; i >= 0; i-- {
		switch c := text[i]; {
		case c == ')' || c == ']':
			depth++
		case (c == '(' || c == '[') && depth > 0:
			depth--
		case depth > 0 || c == '.' || c >= 0x80 || value.IsIdentifierRune(rune(c)):
		case c == '>' && i > 0 && text[i-1] == '-':
			i--
		default:
			return text[i+1:]
		}
	}
	return text
}

func (d *Debugger) typeOf(text string) *layout.Type {
	return d.expressions.TypeOf(text, d.SelectedFrame().call())
}

func (d *Debugger) memberNames(operand string, dot bool) []string {
	t := d.typeOf(operand)
	switch {
	case dot && (t == nil || t.IsObject()):
		// Dot syntax sends any message that has no arguments.
		return slices.DeleteFunc(d.selectorsOf(operand), func(selector string) bool {
			return strings.Contains(selector, ":")
		})
	case t == nil:
		return nil
	case t.Kind == layout.KindObject:
		t = d.values.InterfaceType(t.ClassName())
	case t.Kind == layout.KindPointer:
		t = t.Elem
	}
	return fieldNames(t)
}

func fieldNames(t *layout.Type) (names []string) {
	if t == nil || t.Record == nil {
		return nil
	}
	for _, f := range t.Record.Fields {
		names = append(names, f.Name)
		if f.Base || f.IsAnonymous() {
			names = append(names, fieldNames(f.Type)...)
		}
	}
	for _, method := range t.Record.Methods {
		names = append(names, method.Name+pick.If(len(method.Type.Func.Params) == 0, "()", "("))
	}
	return names
}

// selectorsOf lists the methods of a receiver, which is a class's name or an expression.
func (d *Debugger) selectorsOf(receiver string) (selectors []string) {
	p := d.current()
	var class string
	object := p.RT.WrittenClass(receiver)
	if object == 0 {
		if t := d.typeOf(receiver); t != nil {
			class = t.ClassName()
		}
		result, _ := d.Evaluate(receiver, EvalOptions{Unnumbered: true, ReadOnly: true}) // its type has to do then
		if result.Value != nil {
			object = result.Value.Uint()
		}
	}
	start := p.RT.WrittenClass(class)
	if dynamic, ok := d.values.ClassOf(object); ok {
		start = dynamic.Addr
	}
	d.Current().Read(func() {
		for cls := range p.RT.Ancestry(start) {
			for method := range p.RT.Members(cls, runtime.MethodList) {
				selectors = append(selectors, p.RT.SelName(p.RT.MethodName(method)))
			}
		}
	})
	return slices.DeleteFunc(selectors, func(selector string) bool { return strings.HasPrefix(selector, ".") })
}

// names lists what an expression can start with.
func (d *Debugger) names() []string {
	p := d.current()
	names := append(d.expressions.DollarNames(), p.RT.Types.TypeNames()...)
	values := d.Globals("")
	if f := d.SelectedFrame(); f != nil {
		values = append(values, f.Variables()...)
		for _, r := range d.Target().CPU.Registers() {
			names = append(names, "$"+r.Name)
		}
	}
	for _, v := range values {
		names = append(names, v.Name)
		if v.Name == "self" || v.Name == "this" {
			names = append(names, fieldNames(v.Shape())...)
		}
	}
	for _, fn := range d.functions(func(*machine.Function) bool { return true }) {
		names = append(names, fn.Name)
	}
	d.Current().Read(func() {
		for _, class := range p.RT.Classes() {
			names = append(names, p.RT.ClassName(class))
		}
	})
	return slices.DeleteFunc(names, func(name string) bool { return strings.ContainsAny(name, " <:") })
}
