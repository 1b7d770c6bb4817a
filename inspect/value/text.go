package value

import (
	"cmp"
	"fmt"
	"math/bits"
	"slices"
	"strings"

	"rtdb/inspect/internal/endian"
	"rtdb/layout"
)

// Text is a scalar in a format. It is empty for a record or an array, and for what cannot be read.
func (v *Value) Text(f Format) string {
	if v.isAggregate() || v.Err() != nil {
		return ""
	}
	f = cmp.Or(f, v.format, defaultFormat(v.Type))
	data := v.extended(f == FormatDecimal || f == FormatEnum && v.Type.Signed)
	switch {
	case f == FormatEnum && v.Type.Enum != nil:
		return enumText(v.Type, v.Uint())
	case f == FormatCString:
		text, err := v.r.memory().PeekCString(endian.Uint(data), MaxSummaryLength)
		if err != nil {
			return ""
		}
		return f.Item([]byte(text))
	case f == FormatBinary && v.width != 0:
		return fmt.Sprintf("0b%0*b", v.width, endian.Uint(data))
	case f == FormatPointer && v.Type.Kind == layout.KindBlock && v.Uint() != 0:
		// LLDB shows a block as the address of its function.
		return cmp.Or(v.Member("__FuncPtr").Text(f), f.Item(data))
	case f == FormatAddress:
		return v.r.FormatItem(data, f)
	}
	return f.whole(data)
}

// Number is Format.Number for what Text shows.
func (v *Value) Number(f Format) (uint64, bool) {
	f = cmp.Or(f, v.format, defaultFormat(v.Type))
	switch {
	case v.isAggregate() || v.Err() != nil:
		return 0, false
	case f == FormatPointer && v.Type.Kind == layout.KindBlock && v.Uint() != 0:
		return v.Member("__FuncPtr").Number(f)
	}
	return f.Number(v.extended(f == FormatDecimal))
}

// FormatItem is Format.Item, with the symbol after an address.
func (r *Reader) FormatItem(data []byte, f Format) string {
	text := f.Item(data)
	if f == FormatAddress {
		if note := r.process.Note(endian.Uint(data)); note != "" {
			return text + " " + note
		}
	}
	return text
}

func defaultFormat(t *layout.Type) Format {
	switch {
	case t.Kind == layout.KindBool:
		return FormatBoolean
	case t.Kind == layout.KindEnum:
		return FormatEnum
	case t.Kind == layout.KindFloat:
		return FormatFloat
	case t.Kind == layout.KindComplex && t.Elem.IsInteger():
		return FormatComplexInteger
	case t.Kind == layout.KindComplex:
		return FormatComplexFloat
	case t.IsChar():
		return FormatChar
	case t.IsNamed("OSType") || t.IsNamed("FourCharCode"):
		return FormatOSType
	case t.IsInteger() && t.Signed:
		return FormatDecimal
	case t.IsInteger():
		return FormatUnsigned
	}
	return FormatPointer
}

// enumText names the value. If every enumerator is one bit or a union of earlier ones, it names the value's parts.
func enumText(t *layout.Type, value uint64) string {
	var covered uint64
	areFlags := true
	for _, e := range t.Enum.Enumerators {
		mask := uint64(e.Value)
		if mask == value {
			return e.Name
		}
		areFlags = areFlags && (bits.OnesCount64(mask) == 1 || mask&^covered == 0)
		covered |= mask
	}
	switch {
	case !areFlags && t.Signed:
		return fmt.Sprint(int64(value))
	case !areFlags:
		return fmt.Sprint(value)
	}
	widestFirst := slices.Clone(t.Enum.Enumerators)
	slices.SortStableFunc(widestFirst, func(a, b layout.Enumerator) int {
		return bits.OnesCount64(uint64(b.Value)) - bits.OnesCount64(uint64(a.Value))
	})
	var names []string
	for _, e := range widestFirst {
		if mask := uint64(e.Value); mask != 0 && value&mask == mask {
			names = append(names, e.Name)
			value &^= mask
		}
	}
	if value != 0 || names == nil {
		names = append(names, fmt.Sprintf("0x%x", value))
	}
	return strings.Join(names, " | ")
}

// Line is all that follows "name = " before any children: the text and the summary, less what LLDB hides of them.
func (v *Value) Line(f Format) string {
	if err := v.Err(); err != nil {
		return "<" + err.Error() + ">"
	}
	if null := v.nullText(); null != "" {
		return null
	}
	summary := v.Summary()
	if f == FormatDefault && summary != "" && v.summaryKind().replacesText() {
		return summary
	}
	text := v.Text(f)
	if text == "" || summary == "" {
		return text + summary
	}
	return text + " " + summary
}

// Brief is the value as a frame's argument or in a one-line record: its summary, else its text, else "TYPE @ ADDRESS".
func (v *Value) Brief(f Format) string {
	if v.Err() != nil {
		return v.Line(f)
	}
	if v.summaryKind() == summaryFunction && v.Type.IsNamed("IMP") {
		return cmp.Or(v.functionSummary(false), v.Text(f))
	}
	if text := cmp.Or(v.Summary(), v.Text(f)); text != "" {
		return text
	}
	name := v.TypeName()
	element, isUnbounded := strings.CutSuffix(name, "[]")
	inCXXRecord := v.parent != nil && v.parent.Type.Record != nil && v.parent.Type.Record.CXX
	if isUnbounded && inCXXRecord && !strings.HasSuffix(element, "*") {
		name = element + " []" // as the walkthroughs show objc4's lists
	}
	return fmt.Sprintf("%s @ 0x%016x", name, v.addr)
}

// nullText is the word that stands for a null pointer in any format. objc4's records, being C++, have none.
func (v *Value) nullText() string {
	switch t := v.Type; {
	case !v.IsPointer() || v.Uint() != 0:
		return ""
	case t.IsObject():
		return "nil"
	case t.Kind == layout.KindPointer && t.Elem.Kind == layout.KindRecord && !t.Elem.Record.CXX && !isSelector(t):
		return "NULL"
	}
	return ""
}

// PlainDescription is a value that is no object, with a record's or an array's members on one line.
func (v *Value) PlainDescription() string {
	if !v.isAggregate() || v.HidesChildren() {
		return v.Brief(FormatDefault)
	}
	const most = 256
	parts := make([]string, min(v.NumChildren(), most))
	for i := range parts {
		child := v.Child(i)
		parts[i] = child.PlainDescription()
		if child.Name != "" {
			parts[i] = child.Name + " = " + parts[i]
		}
	}
	if v.NumChildren() > most {
		parts = append(parts, "...")
	}
	return "(" + strings.Join(parts, ", ") + ")"
}
