package view

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"rtdb/heap"
	"rtdb/inspect"
	"rtdb/inspect/view/report"
	"rtdb/internal/pick"
	"rtdb/runtime"
)

// Object shows an object's isa, count, ivars, and weak and associated references. It decodes a tagged pointer or a
// block.
func Object(d *inspect.Debugger, expression string, options Options) (*report.Report, error) {
	return showWord(d, expression, options, func(v *viewer, obj uint64) error {
		cls, err := v.classOf(obj)
		if err != nil {
			return err
		}
		v.Title = "object " + v.rt.DescribeObject(obj)
		v.Add("class", v.classCell(cls))
		v.Add("summary", report.Text(v.summary(obj)))
		switch {
		case v.rt.IsTagged(obj):
			v.tagged(obj)
		case v.rt.IsBlock(obj):
			v.attempt("the block", func() { v.block(obj) })
		default:
			v.instance(obj, cls)
		}
		v.attempt("the weak table", func() { v.weakReferences(obj) })
		v.associations(obj)
		v.Draw = v.objectPicture(obj)
		return nil
	})
}

func (v *viewer) instance(obj, cls uint64) {
	isa, t := v.m.Mem.U64(obj), v.rt.Types.Type("objc_class")
	v.Add("isa", report.Word(isa))
	if !v.rt.IsKnownClass(obj) {
		v.attempt("the side table", func() { v.retainCount(obj) })
		t = v.instanceType(cls)
	}
	if size := v.m.Heap.Size(obj); size != 0 {
		v.Add("size", report.Number(t.Size).As("%s, in a block of %d", bytesOf(t.Size), size))
	}
	if bits := &v.rt.Target.Isa; bits.Packed && bits.Nonpointer.Get(isa) != 0 {
		v.isaBits(isa)
	} else {
		v.Notef("This isa is a plain pointer, with no flags and no count in it.")
	}
	members, isCut := flatten(t, v.Limit)
	v.fields(members, v.d.ValueAt("", obj, t))
	if isCut {
		v.Notef("More ivars are not shown; --all shows them, and --count N that many.")
	}
	v.howDump("the isa and the ivars", obj, t.Size)
	v.Howf("the class", "p (Class)(*(unsigned long *)%#x & %#x)", obj, v.rt.Target.Isa.AddressMask)
	if rc := v.rt.Target.Isa.ExtraRC; rc.Width > 0 {
		v.Howf("extra_rc", "p *(unsigned long *)%#x >> %d", obj, rc.Shift)
	}
	v.Howf("the bit fields by name, where libobjc has debug information", "p *(isa_t *)%#x", obj)
}

func (v *viewer) retainCount(obj uint64) {
	if !v.m.Heap.Contains(obj) {
		v.Add("retain_count", report.Cell{}.As("none: it is not on the heap"))
		return
	}
	count := v.rt.Count(obj)
	var parts []string
	if count.Total > count.Inline+count.SideTable {
		parts = append(parts, "1")
	}
	if isa := &v.rt.Target.Isa; isa.Nonpointer.Get(v.m.Mem.U64(obj)) != 0 {
		parts = append(parts, fmt.Sprintf("%d in extra_rc", count.Inline))
	}
	if count.SideTable > 0 || slices.Equal(parts, []string{"1"}) {
		parts = append(parts, fmt.Sprintf("%d in the side table", count.SideTable))
	}
	v.Add("retain_count", report.Number(count.Total).As("%d (%s)", count.Total, strings.Join(parts, " + ")))
	if count.Deallocating {
		v.Notef("The object is being deallocated.")
	}
}

func (v *viewer) isaFields() []member {
	members, _ := flatten(v.rt.Types.Type("isa_t"), DefaultLimit)
	return slices.DeleteFunc(members, func(m member) bool { return !m.BitField || m.isPadding })
}

func (v *viewer) isaBits(isa uint64) {
	t := v.table("isa_bits", "bits", "isa_field", "value", "meaning", "first_bit", "width")
	t.DataOnly = []string{"first_bit", "width"}
	for _, m := range v.isaFields() {
		value, meaning := report.Number(m.Bits().Get(isa)), ""
		switch bits := &v.rt.Target.Isa; m.Bits() {
		case bits.Class:
			value = report.Hex(value.Number)
			meaning = fmt.Sprintf("isa & %#x = %s", bits.AddressMask, v.classAt(isa&bits.AddressMask))
		case bits.Magic:
			value = report.Hex(value.Number)
			if isa&bits.MagicMask != bits.MagicValue {
				v.Problemf("the isa's magic is not %#x", bits.Magic.Get(bits.MagicValue))
			}
		}
		t.Add(report.Text(m.bitRange()), report.Text(m.Name), value, report.Text(meaning), report.Number(m.Bit),
			report.Number(m.Width))
	}
}

func (v *viewer) tagged(obj uint64) {
	tags, plain := &v.rt.Target.Tags, v.rt.DecodeTagged(obj)
	tag, payload, _ := v.rt.Untag(obj)
	v.Add("pointer", report.Word(obj))
	v.Add("unobfuscated", report.Word(plain))
	v.Add("tag", report.Number(tag))
	v.Add("payload", report.Hex(payload))
	v.Notef("A tagged pointer holds its value itself. It has no memory, no isa and no retain count.")
	left, right := tags.PayloadLeftShift, tags.PayloadRightShift
	if tag >= runtime.FirstExtendedTag {
		left, right = tags.ExtPayloadLeftShift, tags.ExtPayloadRightShift
	}
	v.Howf("the payload", "p/x (%#xUL ^ (unsigned long)objc_debug_taggedpointer_obfuscator) << %d >> %d",
		obj, left, right)
}

// IsaChange spells out the fields of an isa that a watchpoint saw change. It is "" for any other word.
func IsaChange(d *inspect.Debugger, before, after uint64) (text string) {
	_, _ = show(d, Options{}, func(v *viewer) { // what cannot be read is left unexplained
		switch was, is := v.isPackedIsa(before), v.isPackedIsa(after); {
		case was && is:
			text = v.isaChange(before, after)
		case is:
			text = v.isaChange(after, after)
		case was:
			text = "no longer that of an instance of " + v.rt.BareName(before&v.rt.Target.Isa.AddressMask)
		}
	})
	return text
}

func (v *viewer) isaChange(before, after uint64) string {
	bits := &v.rt.Target.Isa
	change := func(old, now any) string { return pick.If(old == now, fmt.Sprint(now), fmt.Sprint(old, " -> ", now)) }
	text := change(v.rt.BareName(before&bits.AddressMask), v.rt.BareName(after&bits.AddressMask))
	for _, m := range v.isaFields() {
		field := m.Bits()
		isInEveryIsa := field == bits.Class || field == bits.Magic || field == bits.Nonpointer
		if !isInEveryIsa && (before|after)&field.Mask() != 0 {
			text += fmt.Sprintf(", %s = %s", m.Name, change(field.Get(before), field.Get(after)))
		}
	}
	return text
}

func (v *viewer) weakReferences(obj uint64) {
	t := v.table("weak_references", "weak_reference", "where")
	if v.rt.IsTagged(obj) {
		return
	}
	for _, variable := range v.rt.WeakReferrers(obj) {
		if v.hasRoom(t) {
			t.Add(report.Hex(variable), report.Text(v.locate(variable, heap.WordSize).String()))
		}
	}
}

func (v *viewer) associations(obj uint64) {
	t := v.table("associations", "associated_key", "names", "policy", "value")
	for _, a := range v.rt.Associations(obj) {
		if v.hasRoom(t) {
			t.Add(report.Hex(a.Key), report.Text(v.meaning(a.Key)), report.Text(policyName(a.Policy)),
				report.Text(v.objectWithSummary(a.Value)))
		}
	}
}

func policyName(policy uint64) string {
	names := map[uint64]string{
		0: "assign", 1: "retain, nonatomic", 3: "copy, nonatomic", 0o1401: "retain", 0o1403: "copy",
	}
	return cmp.Or(names[policy], report.Hex(policy).Text)
}
