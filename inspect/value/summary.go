package value

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"rtdb/internal/pick"
	"rtdb/layout"
)

// summaryKind says which of LLDB's summaries a type has.
type summaryKind uint8

const (
	noSummary summaryKind = iota
	summaryCString
	summaryWideString
	summaryCharArray
	summaryFunction
	summaryObject
	summaryAtomic
	// The rest are shown without the value, unless a format is given.
	summaryClass
	summarySelector
	summaryBOOL
	summaryWideChar
)

func (k summaryKind) replacesText() bool { return k >= summaryClass }

func (v *Value) summaryKind() summaryKind {
	switch t := v.Type; {
	case v.format != FormatDefault:
		return noSummary
	case t.Kind == layout.KindClass:
		return summaryClass
	case isSelector(t):
		return summarySelector
	case t.Kind == layout.KindObject:
		return summaryObject
	case t.IsFunctionPointer():
		return summaryFunction
	case t.Kind == layout.KindPointer && t.Elem.IsChar() && t.Elem.Basic != layout.BasicSChar:
		return summaryCString
	case (t.Kind == layout.KindPointer || t.Kind == layout.KindArray) && t.Elem.IsNamed("wchar_t"):
		return summaryWideString
	case t.Kind == layout.KindArray && t.Elem.IsChar() && t.Len > 0:
		return summaryCharArray
	case t.IsNamed("BOOL"):
		return summaryBOOL
	case t.IsNamed("wchar_t") || t.IsNamed("unichar"):
		return summaryWideChar
	case isAtomic(t):
		return summaryAtomic
	}
	return noSummary
}

func isSelector(t *layout.Type) bool {
	return t.Kind == layout.KindSelector ||
		t.Kind == layout.KindPointer && t.Elem.Kind == layout.KindRecord && t.Elem.Record.Name == "objc_selector"
}

// NeedsOwnLine reports a member that keeps LLDB from printing its parent on one line: one with children
// that no summary stands for, a function pointer, or one of the kinds that have a formatter for their children.
func (v *Value) NeedsOwnLine() bool {
	switch v.summaryKind() {
	case noSummary:
		return v.NumChildren() > 0
	case summaryFunction, summaryAtomic, summaryClass:
		return true
	case summaryObject:
		// These have a summary even when they are nil.
		return !v.HidesChildren() &&
			!slices.Contains([]string{"NSString", "NSMutableString", "NSNumber", "NSData"}, v.Type.ClassName())
	}
	return false
}

// HidesChildren reports that the summary stands for the children, as a char array's does.
func (v *Value) HidesChildren() bool {
	switch v.summaryKind() {
	case noSummary, summaryFunction, summaryAtomic:
		return false
	case summaryObject:
		_, isCollection := v.collection()
		return !isCollection && v.objectSummary() != ""
	}
	return true
}

// Summary is what LLDB says of the value beside its bits: a string, a class, a function. It may be empty.
func (v *Value) Summary() string {
	kind := v.summaryKind()
	if kind == noSummary || v.Err() != nil {
		return ""
	}
	switch kind {
	case summaryCString:
		return v.stringSummary()
	case summaryWideString:
		return v.wideStringSummary()
	case summaryCharArray:
		return v.charArraySummary()
	case summaryFunction:
		return v.functionSummary(true)
	case summaryObject:
		return v.objectSummary()
	case summaryAtomic:
		if inner := v.Child(0); inner.summaryKind() != noSummary {
			return inner.Summary()
		}
	case summaryClass:
		if class, ok := v.r.ClassAt(v.Uint()); ok && !class.IsMeta {
			return class.Name
		}
	case summarySelector:
		return v.selectorSummary()
	case summaryBOOL:
		return boolSummary(int64(v.Uint()))
	case summaryWideChar:
		return v.wideCharSummary()
	}
	return ""
}

// functionSummary says where a function pointer leads.
func (v *Value) functionSummary(withLine bool) string {
	if symbol := v.r.process.Symbol(v.r.strip(v.Uint()), withLine); symbol != "" {
		return "(" + symbol + ")"
	}
	return ""
}

func (v *Value) stringSummary() string {
	text, err := v.r.memory().PeekCString(v.Uint(), MaxSummaryLength+1)
	isWildMember := err != nil && text == "" && v.parent != nil
	if v.Uint() == 0 || isWildMember {
		return ""
	}
	return QuoteLimited(text)
}

func (v *Value) charArraySummary() string {
	head := v.part("", 0, layout.ArrayOf(v.Type.Elem, min(v.Type.Len, MaxSummaryLength+1)))
	data, err := head.storage()
	if err != nil {
		return "<" + err.Error() + ">"
	}
	text := string(bytes.TrimRight(data[:min(len(data), MaxSummaryLength)], "\x00"))
	return Quote(text) + pick.If(len(data) > MaxSummaryLength, "...", "")
}

func (v *Value) wideStringSummary() string {
	var text strings.Builder
	for i := int64(0); text.Len() <= MaxSummaryLength && (v.IsPointer() || uint64(i) < v.Type.Len); i++ {
		c, _ := v.Element(i)
		if c.Err() != nil && i == 0 {
			return ""
		}
		if c.Uint() == 0 {
			break
		}
		text.WriteRune(rune(c.Uint()))
	}
	return "L" + QuoteLimited(text.String())
}

func (v *Value) wideCharSummary() string {
	quoted := Quote(string(rune(v.Uint())))
	character := "'" + quoted[1:len(quoted)-1] + "'"
	if v.Type.Size == 2 {
		return fmt.Sprintf("U+%04x u%s", v.Uint(), character)
	}
	return "L" + character
}

func (v *Value) selectorSummary() string {
	if v.Uint() == 0 {
		return "(null)"
	}
	text, err := v.r.memory().PeekCString(v.Uint(), MaxSummaryLength+1)
	if err != nil {
		return "<no value available>"
	}
	return QuoteLimited(text)
}

func boolSummary(value int64) string {
	switch value {
	case 0:
		return "NO"
	case 1:
		return "YES"
	}
	return fmt.Sprint(value)
}

// objectSummary shows an exception by its reason. That is recalled of LLDB, not looked up.
func (v *Value) objectSummary() string {
	if class, ok := v.dynamicClass(); ok && class.Name == "NSException" && v.Member("reason") != nil {
		v = v.Member("reason")
	}
	return v.r.process.ObjectSummary(v.Uint())
}

// CouldBeObject reports an object, or a word that has no other meaning, which `po` tries as one.
func (v *Value) CouldBeObject() bool {
	t := v.Type
	isWord := (t.IsInteger() || t.Kind == layout.KindPointer) && t.Size == 8
	return t.IsRetainable() || isWord && v.summaryKind() == noSummary
}
