package lower

import (
	"slices"
	"strconv"
	"strings"

	"rtdb/internal/compiler/ir"
	"rtdb/layout"
)

// Helpers are the functions that the blocks runtime calls when it copies a record to the heap, and when it frees that
// copy. A record that owns nothing has none. Those with Weak linkage can be shared by name.
type Helpers struct{ Copy, Dispose *ir.Function }

// needsHelpers reports whether a variable of type t takes more than its bytes to copy. Without ARC, a block on the heap
// still retains the objects that it captures.
func (l *lowering) needsHelpers(t *layout.Type) bool {
	return l.needsDestroying(t) || !l.fn.ARC && t.IsRetainable() && t.Ownership != layout.Unretained
}

// helper makes a function of pointers to records. body is given the records.
func helper(name string, record *layout.Type, params []string, body func(records []ir.Expr) []ir.Expr) *ir.Function {
	fn := &ir.Function{Name: name, Symbol: name, Kind: ir.Helper, Linkage: ir.Internal, Body: &ir.Compound{}}
	pointer := layout.PointerTo(record)
	fn.Type = layout.Function(layout.Void, slices.Repeat([]*layout.Type{pointer}, len(params))...)
	var records []ir.Expr
	for _, name := range params {
		param := &ir.Var{Name: name, Type: pointer, Align: pointer.Align, Owner: fn}
		fn.Params = append(fn.Params, param)
		records = append(records, pointee(load(variable(param))))
	}
	for _, x := range body(records) {
		fn.Body.Stmts = append(fn.Body.Stmts, &ir.Eval{X: x})
	}
	return fn
}

func (u *Unit) blockHelpers(fn *ir.Function, record *layout.Type) Helpers {
	l := &lowering{Unit: u, fn: fn}
	var owned []ir.Capture
	var copyName, disposeName string
	for _, capture := range fn.Captures {
		if capture.Inner.ByRef || l.needsHelpers(capture.Inner.Type) {
			owned = append(owned, capture)
			offset := strconv.FormatUint(capture.Offset, 10)
			copyName += offset + l.captureLetter(capture.Inner, true)
			disposeName += offset + l.captureLetter(capture.Inner, false)
		}
	}
	if owned == nil {
		return Helpers{}
	}
	if u.Target.Compiler.NamesBlockHelpers {
		prefix := "e" // exceptions are on
		if u.ARCExceptions {
			prefix += "a"
		}
		prefix += strconv.FormatUint(record.Align, 10) + "_"
		copyName, disposeName = prefix+copyName, prefix+disposeName
	} else {
		copyName, disposeName = "", ""
	}

	field := func(record ir.Expr, capture ir.Capture) ir.Expr {
		return part(record, capture.Offset, typeOf(u.storage(capture.Inner)))
	}
	copyAll := func(records []ir.Expr) (body []ir.Expr) {
		for _, capture := range owned {
			body = append(body, l.copyCapture(field(records[0], capture), field(records[1], capture)))
		}
		return body
	}
	disposeAll := func(records []ir.Expr) (body []ir.Expr) {
		for _, capture := range slices.Backward(owned) {
			body = append(body, l.dispose(field(records[0], capture), 0))
		}
		return body
	}
	helpers := Helpers{
		Copy:    helper("__copy_helper_block_"+copyName, record, []string{"dst", "src"}, copyAll),
		Dispose: helper("__destroy_helper_block_"+disposeName, record, []string{"src"}, disposeAll),
	}
	if copyName != "" && !strings.Contains(copyName, "n") { // the names tell all that they do
		helpers.Copy.Linkage, helpers.Dispose.Linkage = ir.Weak, ir.Weak
	}
	return helpers
}

// captureLetter is how a helper's name tells what it does with a capture.
func (l *lowering) captureLetter(v *ir.Var, copying bool) string {
	switch t := v.Type; {
	case v.ByRef:
		return "r"
	case !t.IsRetainable():
		return "n"
	case l.qualifier(t) == layout.Weak:
		return "w"
	case t.Kind == layout.KindBlock && (copying || !l.fn.ARC):
		return "b"
	case l.fn.ARC:
		return "s"
	}
	return "o"
}

// CaptureFlags tells _Block_object_assign and _Block_object_dispose what a field of type t holds.
func CaptureFlags(t *layout.Type) uint64 {
	switch t.Kind {
	case layout.KindBlock:
		return layout.CaptureBlock
	case layout.KindPointer:
		return layout.CaptureByref
	}
	return layout.CaptureObject
}

func assignCapture(to, from ir.Expr, flags uint64) ir.Expr {
	return runtimeCall("_Block_object_assign", layout.Void, address(to), load(from), constant(layout.Int, flags))
}

func disposeCapture(held ir.Expr, flags uint64) ir.Expr {
	return runtimeCall("_Block_object_dispose", layout.Void, held, constant(layout.Int, flags))
}

// copyCapture comes after the runtime has copied the bytes.
func (l *lowering) copyCapture(to, from ir.Expr) ir.Expr {
	switch t := typeOf(to); {
	case !t.IsScalar():
		return l.retainMembers(to)
	case l.ownership(to) == layout.Weak:
		return copyWeak(to, from)
	case l.ownership(to) == layout.Strong && t.Kind != layout.KindBlock:
		return sequence(store(to, null(t)), storeStrong(to, load(from)))
	default:
		return assignCapture(to, from, CaptureFlags(t))
	}
}

func (l *lowering) dispose(field ir.Expr, caller uint64) ir.Expr {
	if l.needsDestroying(typeOf(field)) {
		return l.destroy(field)
	}
	return disposeCapture(load(field), CaptureFlags(typeOf(field))|caller)
}

func (l *lowering) byRefHelpers(b *ByRef) Helpers {
	move := func(records []ir.Expr) []ir.Expr {
		return []ir.Expr{l.moveByRef(b.variableIn(records[0]), b.variableIn(records[1]))}
	}
	dispose := func(records []ir.Expr) []ir.Expr {
		return []ir.Expr{l.dispose(b.variableIn(records[0]), layout.CaptureFromByref)}
	}
	return Helpers{
		Copy:    helper("__Block_byref_object_copy_", b.Record, []string{"dst", "src"}, move),
		Dispose: helper("__Block_byref_object_dispose_", b.Record, []string{"src"}, dispose),
	}
}

// moveByRef takes a __block variable to the heap. The original is still destroyed when its scope ends.
func (l *lowering) moveByRef(to, from ir.Expr) ir.Expr {
	switch t := typeOf(to); {
	case l.holds(t, layout.Weak) && !t.IsScalar():
		return l.retainMembers(to)
	case !t.IsScalar():
		return sequence(store(to, load(from)), l.fill(from, true, nil))
	case l.ownership(to) == layout.Weak:
		return runtimeCall("objc_moveWeak", layout.Void, address(to), address(from))
	case l.ownership(to) != layout.Strong:
		return assignCapture(to, from, CaptureFlags(t)|layout.CaptureFromByref)
	case t.Kind == layout.KindBlock:
		return store(to, runtimeCall("objc_retainBlock", t, load(from)))
	default:
		return sequence(store(to, null(t)), storeStrong(to, load(from)), storeStrong(from, null(t)))
	}
}
