package inspect

import (
	"cmp"
	"fmt"

	"rtdb/inspect/value"
	"rtdb/internal/pick"
	"rtdb/internal/plural"
	"rtdb/internal/sdk/foundation"
	"rtdb/layout"
)

// peek reads one of Foundation's objects, and up to limit of its characters or elements, without a message.
func (d *Debugger) peek(object, limit uint64) (contents foundation.Contents, ok bool) {
	if _, isObject := d.values.ClassOf(object); isObject {
		d.Current().Read(func() { contents, ok = foundation.Peek(d.current().SDK, object, limit) })
	}
	return contents, ok
}

// ObjectSummary is in the words of LLDB's formatter for the object's class. Those for collections and data are
// recalled, not looked up.
func (h host) ObjectSummary(object uint64) string {
	contents, ok := h.peek(object, value.MaxSummaryLength+1)
	if !ok {
		return ""
	}
	switch contents.Family {
	case foundation.StringFamily:
		return "@" + value.QuoteLimited(contents.Text)
	case foundation.NumberFamily:
		return numberSummary(contents)
	case foundation.BooleanFamily:
		return pick.If(contents.Value != 0, "YES", "NO")
	case foundation.ArrayFamily:
		return `@"` + plural.Count(contents.Count, "element", "elements") + `"`
	case foundation.DictionaryFamily:
		return plural.Count(contents.Count, "key/value pair", "key/value pairs")
	case foundation.SetFamily:
		return plural.Count(contents.Count, "element", "elements")
	case foundation.IndexSetFamily:
		return plural.Count(contents.Count, "index", "indexes")
	case foundation.NamedFamily:
		return h.stringSummary(contents.Objects[0])
	case foundation.ErrorFamily:
		return fmt.Sprintf("domain: %s - code: %d", cmp.Or(h.stringSummary(contents.Objects[0]), "nil"),
			int64(contents.Count))
	case foundation.DateFamily, foundation.DecimalFamily:
		return contents.Text
	}
	return plural.Count(contents.Count, "byte", "bytes")
}

func (h host) stringSummary(object uint64) string {
	if contents, _ := h.peek(object, 0); contents.Family != foundation.StringFamily {
		return ""
	}
	return h.ObjectSummary(object)
}

// Exception returns what the selected thread is throwing or handling, or nil, and the stack that first threw it.
func (d *Debugger) Exception() (exception *Value, thrownAt []uint64) {
	p := d.current()
	var object uint64
	d.Current().Read(func() {
		object = p.RT.Exception()
		thrownAt = foundation.ThrowingStack(p.SDK, object)
	})
	if object == 0 {
		return nil, nil
	}
	exception = d.ValueOf(object, layout.ID)
	exception.Name = "exception"
	return exception, thrownAt
}

// Elements lists the objects of one of Foundation's arrays, sets or dictionaries, and the last one's keys.
func (d *Debugger) Elements(object uint64) (keys, objects []uint64, ok bool) {
	switch contents, _ := d.peek(object, 0); contents.Family {
	case foundation.ArrayFamily, foundation.DictionaryFamily, foundation.SetFamily:
		contents, _ = d.peek(object, contents.Count)
		return contents.Keys, contents.Objects, true
	}
	return nil, nil, false
}

func numberSummary(number foundation.Contents) string {
	switch number.CType {
	case "float":
		return fmt.Sprintf("(float)%f", number.Value)
	case "double":
		return fmt.Sprintf("(double)%.6g", number.Value)
	}
	return "(" + number.CType + ")" + number.Text
}
