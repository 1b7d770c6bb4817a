package value

import (
	"fmt"
	"slices"
	"strconv"

	"rtdb/layout"
)

// NumChildren counts as LLDB does: a record's bases and fields, an array's elements, and for a pointer
// its record's or object's members or else the one thing it points at, even when it is null.
// The children of one of Foundation's collections are its contents.
func (v *Value) NumChildren() int {
	if contents, ok := v.collection(); ok {
		return len(contents.objects)
	}
	switch t := v.Shape(); {
	case v.format != FormatDefault || t == nil:
		return 0
	case t.Record != nil:
		return len(shownFields(t))
	case v.IsPointer():
		return 1
	case t.Kind == layout.KindArray:
		return int(t.Len)
	}
	return 0
}

// Child makes one child, or returns nil if there is none at i. Children cost nothing until they are asked for.
func (v *Value) Child(i int) *Value {
	if i < 0 || i >= v.NumChildren() {
		return nil
	}
	if contents, ok := v.collection(); ok {
		child := contents.item(v.r, i)
		child.Name, child.parent = indexName(int64(i)), v
		return child
	}
	t := v.Shape()
	switch {
	case t.Record != nil:
		return v.Field(shownFields(t)[i])
	case v.IsPointer():
		child, _ := v.Dereference()
		return child
	}
	return v.part(indexName(int64(i)), uint64(i)*t.Elem.Size, t.Elem)
}

// IsIndexed reports that the children are elements, of which there may be very many.
func (v *Value) IsIndexed() bool {
	_, isCollection := v.collection()
	return isCollection || v.Type.Kind == layout.KindArray
}

// Shape is the type that gives v its children: its own, or what it points at. It is nil for a pointer that has none.
func (v *Value) Shape() *layout.Type {
	switch t := v.Type; t.Kind {
	case layout.KindObject:
		if class, ok := v.dynamicClass(); ok {
			return v.r.InstanceType(class)
		}
		return v.r.InterfaceType(t.ClassName())
	case layout.KindBlock:
		return blockHeader(t)
	case layout.KindClass, layout.KindSelector:
		return nil
	case layout.KindPointer, layout.KindReference:
		if !t.Elem.IsComplete() || t.Elem.Kind == layout.KindFunction {
			return nil
		}
		return t.Elem
	}
	return v.Type
}

// blockHeader is what LLDB shows of a block.
func blockHeader(block *layout.Type) *layout.Type {
	return layout.Struct("__block_literal_generic",
		layout.Field{Name: "__isa", Type: layout.Class},
		layout.Field{Name: "__flags", Type: layout.Int},
		layout.Field{Name: "__reserved", Type: layout.Int},
		layout.Field{Name: "__FuncPtr", Type: layout.PointerTo(block.Elem)})
}

// shownFields leaves out padding and empty bases, and gives an atomic its one child. Most records have neither, and
// get their own slice back.
func shownFields(t *layout.Type) []layout.Field {
	if isAtomic(t) {
		return []layout.Field{{Name: "Value", Type: t.AtomicValue()}}
	}
	fields := t.Record.Fields
	shown, isCopy := fields, false
	for i, f := range slices.Backward(fields) {
		// LLDB learns of an unnamed bit-field only from the gap before the next one.
		next := &fields[min(i+1, len(fields)-1)]
		unseen := f.BitField && f.Name == "" && (f.Width == 0 || !next.BitField || next.Name == "")
		if !unseen && (!f.Base || len(shownFields(f.Type)) > 0) {
			continue
		}
		if !isCopy {
			shown, isCopy = slices.Clone(fields), true
		}
		shown = slices.Delete(shown, i, i+1)
	}
	return shown
}

// IsAtomic reports a std::atomic, whose one child is "Value". LLDB never puts it on one line.
func (v *Value) IsAtomic() bool { return isAtomic(v.Type) }

func isAtomic(t *layout.Type) bool { return t.AtomicValue() != nil }

// Field is the part of the value, or of what it points at, that f describes.
func (v *Value) Field(f layout.Field) *Value {
	child := &Value{Name: f.Name, Type: f.Type, IsBase: f.Base}
	if f.Base {
		child.Name = f.Type.Display()
	}
	if f.BitField {
		child.bit, child.width = uint8(f.Bit), uint8(f.Width)
	}
	return v.adopt(child, f.Offset)
}

func (v *Value) part(name string, offset uint64, t *layout.Type) *Value {
	return v.adopt(&Value{Name: name, Type: t}, offset)
}

// adopt places a child at an offset in v, or in what v points at.
func (v *Value) adopt(child *Value, offset uint64) *Value {
	child.r, child.parent = v.r, v
	if v.IsPointer() {
		target := v.Uint()
		child.addr = v.r.strip(target) + offset
		child.inMemory = true
		child.err = v.Err()
		if child.err == nil && target == 0 {
			child.err = errParentIsNull
		}
		return child
	}
	child.addr = v.addr + offset
	child.inMemory = v.inMemory
	child.err = v.err
	if size := uint64(len(v.held)); v.held != nil && offset <= size && child.span() <= size-offset {
		child.held = v.held[offset : offset+child.span()]
	} else if !v.inMemory && child.err == nil {
		child.err = fmt.Errorf("offset %d is outside a value that is not in memory", offset)
	}
	return child
}

// Member finds a field or ivar by name, through bases, anonymous members and one pointer. It is nil if there is none.
func (v *Value) Member(name string) *Value {
	t := v.Shape()
	if t == nil || t.Record == nil {
		return nil
	}
	if isAtomic(t) && name == "Value" {
		return v.Child(0)
	}
	f, ok := t.Field(name)
	if !ok {
		return nil
	}
	return v.Field(f)
}

// Dereference is what a pointer points at.
func (v *Value) Dereference() (*Value, error) {
	if !v.IsPointer() {
		return nil, fmt.Errorf("not a pointer or reference type: %s", v.typedPath())
	}
	t := v.Shape()
	if t == nil {
		return nil, fmt.Errorf("dereference failed: %s", v.typedPath())
	}
	child := v.part("*"+v.Name, 0, t)
	child.path = "*(" + v.Path() + ")"
	return child, nil
}

// Element is item i of an array, or of what a pointer points at, as `parray` shows it. Bounds are not checked.
func (v *Value) Element(i int64) (*Value, error) {
	if contents, ok := v.collection(); ok {
		if i < 0 || i >= int64(len(contents.objects)) {
			return nil, fmt.Errorf("array index %d is not valid for \"%s\"", i, v.typedPath())
		}
		return v.Child(int(i)), nil
	}
	switch t := v.Type; {
	case t.Kind == layout.KindArray || t.Kind == layout.KindPointer && v.Shape() != nil:
		return v.part(indexName(i), uint64(i)*t.Elem.Size, t.Elem), nil
	case v.IsPointer():
		return nil, fmt.Errorf("failed to use pointer as array for index %d for \"%s\"", i, v.typedPath())
	}
	return nil, fmt.Errorf("\"%s\" is not an array type", v.typedPath())
}

func indexName(i int64) string { return "[" + strconv.FormatInt(i, 10) + "]" }

// typedPath is how LLDB's errors name a value.
func (v *Value) typedPath() string { return "(" + v.TypeName() + ") " + v.Path() }
