package view

import (
	"fmt"
	"slices"
	"strings"

	"rtdb/heap"
	"rtdb/inspect"
	"rtdb/inspect/view/report"
	"rtdb/internal/pick"
	"rtdb/layout"
	"rtdb/runtime"
)

// Layout shows where each field of a type lies. Given an expression, or a pointer to a record or object, it adds the
// values.
func Layout(d *inspect.Debugger, subject string, options Options) (*report.Report, error) {
	if !isVariable(d, subject) {
		if t, err := d.LookupType(subject); err == nil {
			return layoutOfType(d, t, options)
		}
	}
	value, err := layoutSubject(d, subject)
	if err != nil {
		return nil, err
	}
	switch t := value.Type; {
	case t.Kind == layout.KindObject || t.Kind == layout.KindClass:
		return showWord(d, fmt.Sprint(value.Uint()), options, (*viewer).layoutOfObject)
	case t.Kind == layout.KindBlock:
		value = d.ValueAt("", value.Uint(), objc4Type(d, "Block_layout"))
	case value.IsPointer() && t.Elem != nil && t.Elem.Record != nil && t.Elem.IsComplete():
		value = d.ValueAt("", value.Uint(), t.Elem)
	}
	return show(d, options, func(v *viewer) { v.layout(value.Type, value) })
}

func objc4Type(d *inspect.Debugger, name string) (t *layout.Type) {
	_ = d.Read(func(rt *runtime.Reader) { t = rt.Types.Type(name) }) // it reads no memory
	return t
}

func layoutSubject(d *inspect.Debugger, text string) (*inspect.Value, error) {
	if cls := classNamed(d, text); cls != 0 {
		return d.ValueOf(cls, layout.Class), nil
	}
	value, err := evaluate(d, text)
	if err != nil {
		obj, err := weakVariable(d, text, err)
		return d.ValueOf(obj, layout.ID), err
	}
	return value, nil
}

func layoutOfType(d *inspect.Debugger, t *layout.Type, options Options) (*report.Report, error) {
	options.needsNoProcess = true
	if t.Kind == layout.KindInterface || t.Kind == layout.KindObject && t.ClassName() != "" {
		return showClass(d, t.ClassName(), options, func(v *viewer, cls uint64) { v.layout(v.instanceType(cls), nil) })
	}
	if !t.IsComplete() || t.Kind == layout.KindFunction {
		return nil, fmt.Errorf("'%s' has no definition here, so it has no layout", t.Display())
	}
	return show(d, options, func(v *viewer) { v.layout(t, nil) })
}

func (v *viewer) layoutOfObject(obj uint64) error {
	cls, err := v.classOf(obj)
	t := v.rt.Types.Type("objc_class")
	switch {
	case v.rt.IsKnownClass(obj):
	case err != nil:
		return err
	case v.rt.IsTagged(obj):
		return fmt.Errorf("%#x is a tagged pointer, with no memory behind it; 'objc object' decodes it", obj)
	case v.rt.IsBlock(obj):
		t = v.rt.Types.Type("Block_layout")
	default:
		t = v.instanceType(cls)
	}
	v.layout(t, v.d.ValueAt("", obj, t))
	return nil
}

// instanceType says so where the offsets are not final, or cannot all be read.
func (v *viewer) instanceType(cls uint64) *layout.Type {
	chain, whole := v.ancestry(cls)
	for _, each := range chain {
		whole = whole && v.attempt("the ivars of "+v.rt.DescribeClass(each), func() {
			for ivar := range v.rt.Ivars(each) {
				v.m.Mem.CString(v.rt.IvarName(ivar))
				v.rt.IvarOffset(ivar)
			}
			v.noteUncertainOffsets(each)
		})
	}
	if !whole {
		v.Problemf("the size and the ivars of %s are unknown", v.rt.DescribeClass(cls))
	}
	return v.d.InstanceType(cls)
}

func (v *viewer) noteUncertainOffsets(cls uint64) {
	super, start := v.rt.Superclass(cls), v.roField(cls, "instanceStart")
	if super == 0 {
		return
	}
	name, module := v.rt.DescribeClass(cls), v.m.ModuleAt(cls)
	isBuiltIn := module != nil && module.Name != v.d.Name()
	if isBuiltIn && v.rt.InstanceSize(cls) > v.rt.InstanceSize(super) {
		v.Notef("%s is built in: its layout is rtdb's own, and may differ from Apple's.", name)
	}
	if !v.rt.IsRealized(cls) && v.roField(super, "instanceSize") > start {
		v.Notef("%s is not realized yet. Its ivars will slide past its superclass's when it is.", name)
	}
}

func (v *viewer) roField(cls uint64, name string) uint64 {
	return uint64(v.m.Mem.U32(v.rt.RO(cls) + v.rt.Types.Offset("class_ro_t", name)))
}

func (v *viewer) layout(t *layout.Type, value *inspect.Value) {
	v.Title = "layout of " + t.Display()
	var addr uint64
	if value != nil {
		var inMemory bool
		addr, inMemory = value.Address()
		if inMemory {
			v.Title += fmt.Sprintf(" at %#x", addr)
		}
	}
	members, isCut := flatten(t, v.Limit)
	v.Add("size", sizeCell(t.Size))
	v.Add("alignment", report.Number(t.Align))
	if t.Kind == layout.KindInterface {
		v.Add("allocated", sizeCell(v.m.Heap.GoodSize(max(t.Size, 2*heap.WordSize))))
	}
	if t.Record == nil && value != nil {
		v.Add("value", report.Text(v.valueText(value, false)))
	}
	v.fields(members, value)
	if isCut {
		v.Notef("More fields are not shown; --all shows them, and --count N that many.")
	}
	v.Digests = layoutDigests(v.Report, members)
	v.Draw = func(p *report.Picture) { drawLayout(p, v.Table("fields"), members, t.Size) }
	v.layoutHow(t, addr)
}

// fields adds the table of members, with their values if there are any.
func (v *viewer) fields(members []member, value *inspect.Value) {
	t := v.table("fields", "offset", "size", "bits", "name", "path", "padding", "type", "from", "value")
	t.DataOnly = []string{"path", "padding"}
	for _, m := range members {
		name, size := report.Text(m.label), report.Number(m.Span())
		name.Indent = m.depth
		var bits, typeName, shown report.Cell
		if m.BitField {
			size, bits = report.Cell{}, report.Text(m.bitRange())
		}
		if !m.isPadding && !m.isAnonymous() {
			typeName = report.Text(m.Type.Display())
		}
		if value != nil && !m.isPadding && !m.isOpened {
			shown = report.Text(v.valueText(value.Field(m.Field), m.inRuntime))
		}
		t.Add(report.Number(m.Offset), size, bits, name, report.Text(m.path), report.Flag(m.isPadding), typeName,
			report.Text(m.owner), shown)
	}
}

// valueText is a field's value on one line. The runtime's own unsigned fields are mostly bits, so they are in hex.
func (v *viewer) valueText(value *inspect.Value, inRuntime bool) string {
	const mostElements = 8
	for value.IsAtomic() || wrapsAtomic(value.Type) {
		value = value.Child(0)
	}
	switch t := value.Type; {
	case value.Err() != nil:
		v.Problemf("some values cannot be read")
		return "<unreadable>"
	case value.IsPointer() && value.Uint() == 0:
		return pick.If(t.IsRetainable(), "nil", "NULL")
	case t.Kind == layout.KindObject:
		return v.objectWithSummary(value.Uint())
	case t.Kind == layout.KindClass:
		return fmt.Sprintf("%#x %s", value.Uint(), v.rt.DescribeClass(value.Uint()&v.rt.Target.Isa.AddressMask))
	case t.IsFunctionPointer():
		return fmt.Sprintf("%#x %s", value.Uint(), v.rt.DescribeFunction(value.Uint()))
	case value.IsPointer():
		return strings.TrimSpace(fmt.Sprintf("%#x %s", value.Uint(), value.Summary()))
	case inRuntime && t.IsInteger() && value.Uint() > 0xff:
		return fmt.Sprintf("%#x", value.Uint()&(1<<(8*t.Size)-1))
	case t.IsScalar() || t.Kind == layout.KindComplex || value.HidesChildren() && !inRuntime:
		return value.Line(inspect.FormatDefault)
	case t.Kind == layout.KindArray && t.Elem.IsScalar():
		var elements []string
		for i := range min(value.NumChildren(), mostElements) {
			elements = append(elements, v.valueText(value.Child(i), inRuntime))
		}
		if value.NumChildren() > mostElements {
			elements = append(elements, "...")
		}
		return "{" + strings.Join(elements, ", ") + "}"
	}
	return "{...}"
}

func layoutDigests(r *report.Report, members []member) []report.Digest {
	whole, fields := report.Digest{Heading: "in all"}, report.Digest{Heading: "field"}
	for _, key := range []string{"size", "alignment"} {
		whole.Add(key, report.Text(key), r.Fact(key))
	}
	for _, m := range members {
		place := fmt.Sprintf("at %d, %s", m.Offset, bytesOf(m.Span()))
		if m.BitField {
			place = fmt.Sprintf("at %d, bits %s", m.Offset, m.bitRange())
		}
		switch {
		case m.isPadding:
			fields.Add(place, report.Text(m.label), report.Text(place))
		case m.BitField:
			fields.Add(m.path, report.Text(m.path), report.Text(place))
		case m.Name != "":
			fields.Add(m.owner+" "+m.path, report.Text(m.path), report.Lines(place, m.Type.Display()))
		}
	}
	return []report.Digest{whole, fields}
}

// NoLayout stands, beside the layouts on other targets, for one that lacks the type.
func NoLayout(subject, target string) *report.Report {
	r := &report.Report{Title: "layout of " + subject, Target: target}
	r.Digests = []report.Digest{{Heading: "in all"}, {Heading: "field"}}
	r.Notef("%s has no %s.", target, subject)
	r.Draw = func(p *report.Picture) { p.Text(point(0, 0), r.Notes[0], report.Faint) }
	return r
}

func (v *viewer) layoutHow(t *layout.Type, addr uint64) {
	switch name := t.Display(); {
	case t.Kind == layout.KindInterface:
		v.Howf("the size", "p (size_t)class_getInstanceSize((Class)objc_getClass(%s))", cString(t.ClassName()))
	case !strings.Contains(name, "("): // an unnamed record cannot be spelled
		v.Howf("the size", "p sizeof(%s)", name)
		v.Howf("the fields", "type lookup %s", name)
	}
	if addr != 0 {
		v.howDump("the bytes", addr, t.Size)
	}
}

// drawLayout puts a bar beside each field, on one scale of bytes, so that unions overlap and padding shows.
func drawLayout(p *report.Picture, t *report.Table, members []member, size uint64) {
	const span, gap, inset = 384, 16, 5
	columns := slices.DeleteFunc([]string{"offset", "bits", "name", "type", "value"}, func(column string) bool {
		return column != "name" && t.IsEmpty(column)
	})
	rows := make([]report.Row, len(members))
	for i, m := range members {
		rows[i].Tone = pick.If(m.isPadding, report.Faint, report.Neutral)
		for _, column := range columns {
			cell := t.Cell(i, column)
			rows[i].Cells = append(rows[i].Cells, strings.Repeat("  ", cell.Indent)+report.Clip(cell.Text, 32))
		}
	}
	left, step := p.Grid(point(0, 0), columns, rows)+gap, uint64(1)
	for size/step > 8 {
		step *= 2
	}
	x := func(bit uint64) int { return left + int(min(float64(bit)/float64(max(size, 1)*8), 1)*span) }
	for tick := uint64(0); tick < size; tick += step {
		p.Text(point(x(tick*8), 0), fmt.Sprint(tick), report.Faint)
		p.Box(point(x(tick*8), report.RowHeight), x((tick+step)*8)-x(tick*8), len(rows)*report.RowHeight,
			report.Faint)
	}
	for i, m := range members {
		tone := report.Blue
		switch {
		case m.isPadding:
			tone = report.Amber
		case m.isOpened:
			tone = report.Neutral
		case m.BitField:
			tone = report.Green
		}
		from, to := m.extent()
		p.Box(point(x(from), (i+1)*report.RowHeight+inset), max(2, x(to)-x(from)), report.RowHeight-2*inset, tone)
	}
	p.Caption(bytesOf(size)+". Fields are blue, bit-fields green and padding amber.", report.Faint)
}
