package view

import (
	"cmp"
	"fmt"
	"slices"
	"sort"
	"strings"

	"rtdb/heap"
	"rtdb/internal/pick"
	"rtdb/layout"
	"rtdb/runtime"
)

// To say what an address is, a view needs to know where each class keeps its records, lists and buckets. The runtime
// only has pointers the other way, so the first question walks every class and sorts what it finds into an atlas.

// A span is memory that a class's metadata takes: a record, or a header and then entries.
type span struct {
	start, size uint64
	class       uint64
	record      string
	entry       string
	list        uint64 // the pointer to a list, which may have a flag
}

// spans finds the metadata of every class, by address.
func (v *viewer) spans() []span {
	if v.atlas == nil {
		for _, cls := range v.rt.Classes() {
			v.m.Poll()
			v.try(func() { v.addSpans(cls) })
			if meta := v.rt.Isa(cls); v.rt.IsKnownMetaclass(meta) {
				v.try(func() { v.addSpans(meta) })
			}
		}
		slices.SortStableFunc(v.atlas, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	}
	return v.atlas
}

func (v *viewer) addSpans(cls uint64) {
	rt := v.rt
	record := func(name string, addr uint64) {
		if addr != 0 {
			v.atlas = append(v.atlas, span{start: addr, size: rt.Types.Size(name), class: cls, record: name})
		}
	}
	list := func(kind string, addr uint64) {
		if addr != 0 {
			size := rt.ListSize(addr, rt.ListCount(addr))
			v.atlas = append(v.atlas, span{rt.ListAddress(addr), size, cls, kind + "_list_t", kind + "_t", addr})
		}
	}
	record("objc_class", cls)
	if c := rt.Cache(cls); !rt.IsConstantEmpty(c) {
		v.atlas = append(v.atlas,
			span{start: c.Buckets, size: v.readableSlots(c) * rt.Types.Size("bucket_t"), class: cls, entry: "bucket_t"})
	}
	if rt.IsRealized(cls) {
		record("class_rw_t", rt.Data(cls))
		record("class_rw_ext_t", rt.Ext(cls))
	}
	record("class_ro_t", rt.RO(cls))
	list("ivar", rt.IvarList(cls))
	for _, methods := range v.methodLists(cls) {
		list("method", methods)
	}
	for properties := range rt.Lists(cls, runtime.PropertyList) {
		list("property", properties)
	}
}

func (v *viewer) spanAt(addr uint64) (span, bool) {
	spans := v.spans()
	i := sort.Search(len(spans), func(i int) bool { return spans[i].start > addr })
	if i > 0 && addr-spans[i-1].start < spans[i-1].size {
		return spans[i-1], true
	}
	return span{}, false
}

// A location is where an address lies: so far into something, in these of its fields.
type location struct {
	owner  string
	offset uint64
	fields []string
	// bucket is the class whose cache has a bucket here.
	bucket uint64
}

func (l location) String() string {
	text := l.owner
	if l.offset != 0 {
		text += fmt.Sprintf(" + %#x", l.offset)
	}
	if len(l.fields) > 0 {
		text += ": " + strings.Join(l.fields, ", ")
	}
	return text
}

// locate says what the size bytes at an address are part of. The owner is empty if nothing is mapped there.
func (v *viewer) locate(addr, size uint64) (l location) {
	region, isMapped := v.m.Mem.RegionAt(addr)
	if !isMapped {
		return l
	}
	l = location{owner: region.Name, offset: addr - region.Start}
	for _, thread := range v.m.Threads() {
		if thread.Stack.Contains(addr) {
			l = location{owner: fmt.Sprintf("the stack of thread #%d", thread.Number)}
		}
	}
	v.try(func() {
		s, isMetadata := v.spanAt(addr)
		block, inHeap := v.m.Heap.BlockAt(addr)
		switch {
		case isMetadata:
			l = v.locateInSpan(s, addr-s.start, size)
		case inHeap:
			l = v.locateInBlock(block, addr-block.Addr, size)
		case v.m.Heap.Contains(addr):
			l = location{owner: "unallocated heap"}
		case v.m.Thread().Stack.Contains(addr):
			l = v.locateOnStack(addr, size)
		case v.m.ModuleAt(addr) != nil:
			l = v.locateInModule(addr, size)
		}
	})
	return l
}

func (v *viewer) locateInSpan(s span, offset, size uint64) location {
	types, class := v.rt.Types, v.rt.DescribeClass(s.class)
	if s.entry == "bucket_t" {
		t := types.Type(s.entry)
		return location{fmt.Sprintf("bucket %d of %s", offset/t.Size, class), offset % t.Size,
			fieldsAt(t, offset%t.Size, size), s.class}
	}
	header := s.size
	if s.entry != "" {
		header = v.rt.ListSize(s.start, 0)
	}
	if offset < header {
		owner := pick.If(s.record == "objc_class", class, s.record+" of "+class)
		return location{owner: owner, offset: offset, fields: fieldsAt(types.Type(s.record), offset, size)}
	}
	t := cmp.Or(types.Type(s.entry+"::big"), types.Type(s.entry))
	stride := (s.size - header) / v.rt.ListCount(s.start)
	name, _ := t.Field("name")
	nameOf := func(entry uint64) uint64 { return v.m.Mem.U64(entry + name.Offset) }
	if s.entry == "method_t" {
		nameOf = v.rt.MethodName
	}
	if v.rt.IsSmallList(s.start) {
		t = types.Type("method_t::small")
	}
	offset -= header
	entry := v.rt.ListEntry(s.list, offset/stride)
	owner := fmt.Sprintf("%s %s of %s", s.entry, v.rt.Text(nameOf(entry)), class)
	return location{owner: owner, offset: offset % stride, fields: fieldsAt(t, offset%stride, size)}
}

func (v *viewer) locateInBlock(block heap.Block, offset, size uint64) location {
	l := location{owner: fmt.Sprintf("malloc block of %d bytes", block.Size), offset: offset}
	if !block.Live {
		l.owner = "freed " + l.owner
		if freed, ok := v.freed(block.Addr); ok {
			l.owner = freed
		}
		return l
	}
	var t *layout.Type
	switch cls := v.instances.ClassIn(block); {
	case cls != 0 && v.rt.IsBlock(block.Addr):
		l.owner, t = v.rt.DescribeObject(block.Addr), v.rt.Types.Type("Block_layout")
	case cls != 0:
		l.owner, t = v.rt.DescribeObject(block.Addr), v.d.InstanceType(cls)
	case v.rt.IsSelector(block.Addr):
		l.owner = "selector " + v.rt.Text(block.Addr)
	case v.rt.IsPoolPage(block):
		l.owner, t = "autorelease pool page", v.rt.Types.Type("AutoreleasePoolPage")
	}
	l.fields = fieldsAt(t, offset, size)
	return l
}

func (v *viewer) locateOnStack(addr, size uint64) location {
	frames := v.d.NumFrames()
	if frames == 0 || addr < v.stackPointer {
		return location{owner: "unused stack"}
	}
	raw, index := v.m.Top(), 0
	for raw.Outer() != nil && addr >= raw.CFA() {
		raw, index = raw.Outer(), index+1
	}
	frame := v.d.Frame(index)
	in := fmt.Sprintf("frame #%d, %s", index, frame.Symbol)
	for _, variable := range frame.Variables() {
		if start, ok := variable.Address(); ok && addr-start < variable.Type.Size {
			return location{owner: variable.Name + " in " + in, offset: addr - start,
				fields: fieldsAt(variable.Type, addr-start, size)}
		}
	}
	return location{owner: "a slot with no variable in " + in}
}

func (v *viewer) locateInModule(addr, size uint64) location {
	place := v.d.PlaceOf(addr)
	symbol, isData := v.m.SymbolAt(addr)
	switch {
	case v.rt.IsSelector(addr):
		return location{owner: "selector " + v.rt.Text(addr)}
	case v.rt.BlockBehind(addr) != 0:
		return location{owner: "an IMP made from " + v.rt.DescribeFunction(addr)}
	case place.IsFunction:
		return location{owner: place.Symbol, offset: place.Offset}
	case isData:
		return location{owner: symbol.Name, offset: place.Offset, fields: fieldsAt(symbol.Type, place.Offset, size)}
	}
	if cls, err := v.classOf(addr); err == nil && addr%heap.WordSize == 0 && v.isConstantClass(cls) {
		return location{owner: v.rt.DescribeObject(addr)}
	}
	return location{owner: place.Module + " " + place.Section, offset: place.SectionOffset}
}

// isConstantClass tells the objects that the compiler emits from its other words that hold a class.
func (v *viewer) isConstantClass(cls uint64) bool {
	name := v.rt.DescribeClass(cls)
	return name == "__NSCFConstantString" || name == "__NSGlobalBlock__" || name == "Protocol"
}
