package view

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"rtdb/inspect"
	"rtdb/inspect/view/report"
	"rtdb/layout"
	"rtdb/runtime"
)

// bareClass turns "[Robot class]" and "Robot.class" into "Robot", which needs no message.
func bareClass(text string) string {
	if words := strings.Fields(strings.Trim(text, "[]")); len(words) == 2 && words[1] == "class" {
		return words[0]
	}
	return strings.TrimSuffix(text, ".class")
}

// classNamed finds the class in memory that text names, or 0.
func classNamed(d *inspect.Debugger, text string) (cls uint64) {
	if name := bareClass(text); !isVariable(d, name) {
		_ = d.Read(func(rt *runtime.Reader) { cls = rt.WrittenClass(name) }) // it reads no memory
	}
	return cls
}

func isVariable(d *inspect.Debugger, name string) bool {
	if f := d.SelectedFrame(); f != nil {
		_, err := f.Variable(name)
		return err == nil
	}
	return false
}

// evaluate refuses an expression that could change the process.
func evaluate(d *inspect.Debugger, text string) (*inspect.Value, error) {
	result, err := d.Evaluate(text, inspect.EvalOptions{Unnumbered: true, ReadOnly: true})
	switch {
	case err != nil:
		return nil, explainRefusal(d, text, err)
	case result.Value == nil:
		return nil, fmt.Errorf("'%s' has no value", text)
	}
	return result.Value, nil
}

// explainRefusal words an expression's error for someone who may have meant a class.
func explainRefusal(d *inspect.Debugger, text string, err error) error {
	name := bareClass(text)
	t, notAType := d.LookupType(name)
	isName := !strings.ContainsFunc(text, func(r rune) bool { return r != '_' && !unicode.In(r, unicode.L, unicode.N) })
	switch {
	case notAType == nil && t.Kind == layout.KindInterface && !isVariable(d, name):
		return fmt.Errorf("the class %s is not in memory: nothing has used it yet", t.ClassName())
	case errors.Is(err, inspect.ErrCouldChange):
		return fmt.Errorf("a view changes nothing, and '%s' could; run 'p %[1]s' and give the view its $ result", text)
	case isName && notAType != nil && !isVariable(d, name):
		_, note, _ := strings.Cut(err.Error(), "\nnote:")
		message := fmt.Sprintf("no class, type or variable here is named '%s'\n%s", text, strings.TrimSpace(note))
		return errors.New(strings.TrimSpace(message))
	}
	return err
}

// wordOf reads an argument that is a number, a class's name or an expression.
func wordOf(d *inspect.Debugger, text string) (uint64, error) {
	if n, err := strconv.ParseUint(text, 0, 64); err == nil {
		return n, nil
	}
	if cls := classNamed(d, text); cls != 0 {
		return cls, nil
	}
	// "Robot + 0x10" is not C, but it is how views name a place in a class.
	name, after, _ := strings.Cut(text, "+")
	if offset, err := strconv.ParseUint(strings.TrimSpace(after), 0, 64); err == nil {
		if cls := classNamed(d, strings.TrimSpace(name)); cls != 0 {
			return cls + offset, nil
		}
	}
	value, err := evaluate(d, text)
	if err != nil {
		if object, isRead := storedProperty(d, text); isRead {
			return object, nil
		}
		return weakVariable(d, text, err)
	}
	if addr, inMemory := value.Address(); inMemory && !value.Type.IsScalar() {
		return addr, nil
	}
	if !value.IsPointer() && !value.Type.IsInteger() {
		return 0, fmt.Errorf("'%s' is a %s, not an address", text, value.TypeName())
	}
	return value.Uint(), nil
}

// weakVariable reads a variable without the retain that loading a weak one takes. Other text gives the refusal.
func weakVariable(d *inspect.Debugger, text string, refusal error) (uint64, error) {
	if f := d.SelectedFrame(); f != nil {
		if value, err := f.Variable(text); err == nil && value.Type.Ownership == layout.Weak && value.Err() == nil {
			return value.Uint(), nil
		}
	}
	return 0, refusal
}

// showWord is show for a view whose argument is one word.
func showWord(d *inspect.Debugger, text string, options Options,
	body func(v *viewer, word uint64) error) (*report.Report, error) {
	word, err := wordOf(d, text)
	if err != nil {
		return nil, err
	}
	var refusal error
	r, err := show(d, options, func(v *viewer) { refusal = body(v, word) })
	if refusal != nil {
		return nil, refusal
	}
	return r, err
}

// showClass is show for a view of a class. The argument may also be an instance, or an isa.
func showClass(d *inspect.Debugger, text string, options Options,
	body func(v *viewer, cls uint64)) (*report.Report, error) {
	return showWord(d, bareClass(text), options, func(v *viewer, word uint64) error {
		cls, err := v.classFrom(word)
		if err == nil {
			body(v, cls)
		}
		return err
	})
}

func (v *viewer) classFrom(word uint64) (cls uint64, err error) {
	cls = word & v.rt.Target.Isa.AddressMask
	if !v.rt.IsKnownClass(cls) {
		cls, err = v.classOf(word)
		if err != nil {
			return 0, err
		}
	}
	if v.Meta && !v.rt.IsKnownMetaclass(cls) {
		return v.classOf(cls)
	}
	return cls, nil
}

// classOf says why, if obj is not an object.
func (v *viewer) classOf(obj uint64) (cls uint64, err error) {
	if obj == 0 {
		return 0, errors.New("that is nil, which has no class")
	}
	if freed, ok := v.freed(obj); ok {
		return 0, fmt.Errorf("%#x is %s", obj, freed)
	}
	if !v.try(func() { cls = v.rt.ClassOf(obj) }) {
		return 0, fmt.Errorf("%#x is not an object or a class: there is nothing to read there", obj)
	}
	if !v.rt.IsKnownClass(cls) && v.rt.IsTagged(obj) {
		return 0, fmt.Errorf("%#x is not an object: it looks like a tagged pointer, but no class has its tag", obj)
	}
	if !v.rt.IsKnownClass(cls) {
		return 0, fmt.Errorf("%#x is not a sound object: its isa leads to %#x, which is not a class", obj, cls)
	}
	return cls, nil
}

func (v *viewer) freed(obj uint64) (string, bool) {
	freed, ok := v.rt.FreedObject(obj)
	text := "freed memory; it was an instance of " + freed.Class
	if line := v.line(freed.PC); line != "" {
		text += ", deallocated at " + line
	}
	return text, ok
}
