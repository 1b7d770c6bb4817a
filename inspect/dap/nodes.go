package dap

import (
	"cmp"
	"fmt"
	"slices"

	"rtdb/inspect"
	"rtdb/inspect/value"
	"rtdb/layout"
)

// A node is something that the client can expand. It has named children, and elements that are made on demand.
type node struct {
	// named is nil if there are only elements.
	named func() []item
	// The elements have the indexes from first up to end. Only a part of a long sequence starts past 0.
	first, end int
	element    func(index int) item
}

func (n *node) length() int { return n.end - n.first }

// namedItems renames shadowed variables, as clients tell variables apart by name. The innermost keeps its own.
func (n *node) namedItems() []item {
	if n.named == nil {
		return nil
	}
	items, seen := n.named(), map[string]int{}
	for i, it := range slices.Backward(items) {
		seen[it.name]++
		if seen[it.name] > 1 {
			items[i].name, items[i].path = fmt.Sprintf("%s (%d)", it.name, seen[it.name]), ""
		}
	}
	return items
}

// An item is one row of the variables view.
type item struct {
	name string
	// text, if set, is shown in place of the value.
	text  string
	value *inspect.Value
	// path is an expression for the value, if there is one.
	path string
	node *node
}

// ranges cuts the elements from first up to end into at most maxUnpaged parts.
func (n *node) ranges(first, end int) []item {
	size := maxUnpaged
	for size*maxUnpaged < end-first {
		size *= maxUnpaged
	}
	var items []item
	for ; first < end; first += size {
		part := &node{first: first, end: min(first+size, end), element: n.element}
		items = append(items, item{name: fmt.Sprintf("[%d..%d]", first, part.end-1), node: part})
	}
	return items
}

func valueItems(values []*inspect.Value) []item {
	items := make([]item, len(values))
	for i, v := range values {
		items[i] = valueItem(v, true)
	}
	return items
}

func registerItems(d *inspect.Debugger, frame int) (items []item) {
	sets := d.Frame(frame).Registers()
	for _, r := range sets[0].Registers {
		it := item{name: r.Name, value: r, path: "$" + r.Name}
		if note := d.Note(r.Uint()); note != "" {
			it.text = r.Line(inspect.FormatDefault) + "  " + note
		}
		items = append(items, it)
	}
	floating := &node{named: func() []item { return valueItems(d.Frame(frame).Registers()[1].Registers) }}
	return append(items, item{name: sets[1].Name, node: floating})
}

// unwrapped is what an atomic holds, under the atomic's name. Any other value is itself.
func unwrapped(v *inspect.Value) *inspect.Value {
	for inner := v; inner.NumChildren() == 1 && !inner.IsPointer(); inner = inner.Child(0) {
		if inner.IsAtomic() {
			held := *inner.Child(0)
			held.Name = v.Name
			return &held
		}
		if !inner.Child(0).IsBase {
			break
		}
	}
	return v
}

// valueItem makes a value's row. hasPath tells that the value's path is an expression.
func valueItem(outer *inspect.Value, hasPath bool) item {
	v := unwrapped(outer)
	it := item{name: v.Name, value: v}
	if hasPath && v == outer {
		it.path = v.Path()
	}
	fields := &node{named: func() []item { return append(members(v, hasPath), cacheItems(v)...) }}
	switch t := v.Type; {
	case v.Err() != nil || v.IsPointer() && v.Uint() == 0:
	case t.Kind == layout.KindClass:
		if class := v.ClassRecord(); class != nil {
			it.node = &node{named: func() []item { return members(class, false) }}
		}
	case t.Kind == layout.KindPointer && v.HidesChildren():
	case t.Kind == layout.KindObject && !v.IsIndexed(): // it has an isa, so there is no need to count
		it.node = fields
	case v.NumChildren() == 0:
	case v.IsIndexed():
		isArray := t.Kind == layout.KindArray
		it.node = &node{end: v.NumChildren(), element: func(i int) item {
			return valueItem(v.Child(i), hasPath && isArray)
		}}
	default:
		it.node = fields
	}
	return it
}

// members lists a record's fields, with those of its bases and anonymous members in line: an object's isa comes first.
func members(v *inspect.Value, hasPath bool) []item {
	var items []item
	for i := range v.NumChildren() {
		if child := v.Child(i); child.IsBase || child.Name == "" {
			items = append(items, members(child, hasPath)...)
		} else {
			items = append(items, valueItem(child, hasPath))
		}
	}
	return items
}

// cacheItems are what a cache_t's member functions would give: its capacity, and each bucket decoded.
func cacheItems(v *inspect.Value) []item {
	buckets, ok := v.Buckets()
	if !ok {
		return nil
	}
	return []item{
		{name: "capacity", text: fmt.Sprint(buckets.Capacity)},
		{name: "buckets", text: fmt.Sprintf("%d buckets at %#x", buckets.Count, buckets.Address),
			node: &node{end: buckets.Count, element: func(i int) item { return bucketItem(buckets.At(i)) }}},
	}
}

func bucketItem(b value.Bucket) item {
	it := item{name: b.Raw.Name, value: b.Raw, text: "empty"}
	switch {
	case b.IsEndMarker:
		it.text = "end marker"
	case b.SEL.Uint() != 0:
		it.text = b.SEL.Summary() + " " + cmp.Or(b.IMP.Summary(), b.IMP.Line(inspect.FormatDefault))
	}
	it.node = &node{named: func() []item {
		return append([]item{{name: "sel", value: b.SEL}, {name: "imp", value: b.IMP}}, members(b.Raw, false)...)
	}}
	return it
}
