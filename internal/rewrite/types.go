package rewrite

import (
	"fmt"
	"slices"
	"strings"

	"rtdb/heap"
	"rtdb/internal/compiler/ir"
	"rtdb/internal/lower"
	"rtdb/internal/pick"
	"rtdb/layout"
)

const indent = "    "

var (
	// A block pointer is written as a function pointer, as clang's rewriter has it.
	objectiveCWords = strings.NewReplacer("(^", "(*", "__kindof ", "")
	ownershipWords  = strings.NewReplacer("__strong ", "", "__weak ", "", "__unsafe_unretained ", "",
		"__autoreleasing ", "",
		"__strong", "", "__weak", "", "__unsafe_unretained", "", "__autoreleasing", "")
)

// declareField keeps the ownership qualifier, which tells what a block's helpers do with the field.
func declareField(t *layout.Type, name string) string {
	before, after, _ := strings.Cut(t.Declare("\x00"), "\x00")
	return strings.TrimSpace(objectiveCWords.Replace(withoutAngles(before)) + name + withoutAngles(after))
}

// declare leaves ownership out, as the listing has the calls that it stood for. The name may be empty.
func declare(t *layout.Type, name string) string {
	before, after, _ := strings.Cut(ownershipWords.Replace(declareField(t, "\x00")), "\x00")
	return strings.TrimSpace(before + name + after)
}

// withoutAngles drops lists of protocols and of type arguments.
func withoutAngles(spelling string) string {
	depth := 0
	return strings.Map(func(r rune) rune {
		switch {
		case r == '<':
			depth++
		case r == '>':
			depth--
		case depth == 0:
			return r
		}
		return -1
	}, spelling)
}

// defineType prints a typedef, a record or an enumeration that the source defines.
func (f *file) defineType(t *layout.Type) {
	switch {
	case t.Aliased != nil:
		f.printf("\ntypedef %s;\n", declareInFull(t.Aliased, t.Name))
	case t.Record != nil && t.Record.Name != "":
		f.defineRecord(t)
	case t.Enum != nil && t.Enum.TypedefName == "":
		f.printf("\n%s;\n", enumBody(t))
	}
}

func (f *file) defineRecord(t *layout.Type) {
	if f.once("struct " + t.Record.Name) {
		f.printf("\n%s;\n", recordBody(t))
	}
}

// declareInFull is declareField that spells out a record or an enumeration with no tag.
func declareInFull(t *layout.Type, name string) string {
	switch inner := t.Element(); {
	case inner.Aliased == nil && inner.Kind == layout.KindRecord && inner.Record.Name == "":
		_, lengths, _ := strings.Cut(t.Declare("\x00"), "\x00")
		return strings.TrimSpace(recordBody(inner) + " " + name + lengths)
	case t.Aliased == nil && t.Enum != nil && t.Enum.Name == "" && t.Enum.TypedefName == name:
		return enumBody(t) + " " + name
	}
	return declareField(t, name)
}

func recordBody(t *layout.Type) string {
	keyword := pick.If(t.Record.Union, "union ", "struct ")
	var lines []string
	for _, field := range t.Record.Fields {
		text := declareInFull(field.Type, field.Name)
		if field.BitField {
			text += fmt.Sprint(" : ", field.Width)
		}
		lines = append(lines, strings.Split(text+";", "\n")...)
	}
	return strings.TrimSpace(keyword+t.Record.Name) + " {\n" + indented(lines) + "}"
}

func enumBody(t *layout.Type) string {
	var lines []string
	for _, e := range t.Enum.Enumerators {
		lines = append(lines, fmt.Sprintf("%s = %d,", e.Name, e.Value))
	}
	return strings.TrimSpace("enum "+t.Enum.Name) + " {\n" + indented(lines) + "}"
}

// classRecord prints the struct of a class's instances, after those of its superclasses.
func (f *file) classRecord(class string) {
	if !f.once(class + "_IMPL") {
		return
	}
	ivars, super := f.Ivars(class)
	if super != "" {
		f.classRecord(super)
	}
	if class != "NSObject" && len(ivars) > 0 && ivars[0].System {
		return
	}
	f.printf("\ntypedef struct objc_object %s;\n%s;\n", class, recordBody(f.instance(class, nil)))
}

// instance is the struct of a class's instances. offset, if it is set, tells where an ivar is now: a subclass's ivars
// can start in its superclass's padding, as they could not in C, and the runtime may have moved them.
func (p *Program) instance(class string, offset func(*ir.Ivar) uint64) *layout.Type {
	ivars, super := p.Ivars(class)
	var fields []layout.Field
	if super != "" {
		fields = append(fields, layout.Field{Name: super + "_IVARS", Type: p.instance(super, offset)})
	}
	inherited := len(fields)
	for _, ivar := range ivars {
		width := uint(ivar.Bits.Width)
		fields = append(fields, layout.Field{Name: ivar.Name, Type: ivar.Type, BitField: width > 0, Width: width})
	}
	t := layout.Struct(class+"_IMPL", fields...)
	if offset == nil {
		return t
	}
	t.Size = 0
	for i := range fields {
		if i >= inherited {
			ivar := ivars[i-inherited]
			fields[i].Offset, fields[i].Bit = offset(ivar), uint(ivar.Bits.Shift)
		}
		t.Size = max(t.Size, heap.RoundUp(fields[i].Offset+fields[i].Span(), t.Align))
	}
	return t
}

// Struct finds a struct of the listing by its tag, or is nil. The file that holds fn, which may be nil, is preferred.
func (p *Program) Struct(tag string, fn *ir.Function, offset func(*ir.Ivar) uint64) *layout.Type {
	if class, isInstance := strings.CutSuffix(tag, "_IMPL"); isInstance {
		if ivars, super := p.Ivars(class); ivars != nil || super != "" {
			return p.instance(class, offset)
		}
		return nil
	}
	if tag == "__block_impl" {
		return lower.BlockHeader()
	}
	if !strings.HasPrefix(tag, "__") || !strings.Contains(tag, "lock_") {
		return metadataRecord(tag)
	}
	var found *layout.Type
	for _, checked := range p.Files {
		t := lower.NewUnit(p.Target, checked.Unit).Record(tag)
		if t != nil && (found == nil || slices.Contains(checked.Functions, fn)) {
			found = t
		}
	}
	return found
}
