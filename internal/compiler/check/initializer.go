package check

import (
	"slices"

	"rtdb/internal/compiler/ast"
	"rtdb/internal/compiler/ir"
	"rtdb/internal/compiler/lazy"
	"rtdb/internal/pick"
	"rtdb/layout"
)

// C lets an initializer leave out inner braces, and lets a designator jump anywhere and go on from there. So a cursor
// keeps the path from the object down to the part that comes next, and each value becomes one store at an offset.
// Later stages see only that flat list.

// maxInits limits the values that the range designators of one initializer stand for.
const maxInits = 1 << 20

// A part is an object being initialized, or a piece of one.
type part struct {
	typ    *layout.Type
	offset uint64
	bits   ir.BitRange
}

// A level is an aggregate and the index of the element or field that comes next in it.
type level struct {
	part
	index uint64
}

// An initializer flattens nested braces into a list of stores.
type initializer struct {
	*checker
	inits    []ir.Init
	entered  map[part]bool // the aggregates that have been given something
	repeats  uint64        // values that range designators have added
	flexible bool          // a flexible array member may be initialized
}

// initializer checks the initializer of an object of type t. It returns the type too, as an array may
// learn its length.
func (c *checker) initializer(t *layout.Type, value ast.Expr, static bool) (*layout.Type, []ir.Init) {
	in := initializer{checker: c, flexible: static}
	length := in.object(part{typ: t}, value)
	if t.Kind == layout.KindArray && t.Bound == layout.Unbounded {
		t = c.fixedArray(t.Elem, length, value.Pos())
	}
	return t, in.inits
}

// object initializes all of p. For an array it returns how many elements that takes.
func (in *initializer) object(p part, value ast.Expr) uint64 {
	if list, ok := value.(*ast.InitList); ok {
		return in.list(p, list)
	}
	if literal, ok := unparen(value).(*ast.CompoundLit); ok && p.typ.Kind == layout.KindArray {
		t := in.typeName(literal.Type)
		if t.Kind == layout.KindArray && interchangeable(t.Elem, p.typ.Elem) { // GNU takes it for its list
			return max(in.list(p, literal.Init), t.Len)
		}
	}
	x := in.expr(value)
	switch {
	case isStringFor(p.typ, x):
		return in.text(p, x.(*ir.String))
	case p.typ.Kind != layout.KindArray:
		in.store(p, x)
	case !failed(x):
		in.errorf(value.Pos(), "array initializer must be an initializer list%s",
			onlyIf(p.typ.Elem.IsChar(), " or string literal"))
	}
	return 1
}

func isStringFor(t *layout.Type, x ir.Expr) bool {
	s, ok := x.(*ir.String)
	return ok && t.Kind == layout.KindArray && t.Elem.Kind == layout.KindInt && t.Elem.Size == s.Type.Elem.Size
}

func (in *initializer) text(p part, s *ir.String) uint64 {
	if p.typ.Bound == layout.Unbounded {
		p.typ = layout.ArrayOf(p.typ.Elem, s.Type.Len)
	}
	in.forget(p)
	in.add(p, s)
	return s.Type.Len
}

func (in *initializer) store(p part, x ir.Expr) {
	x = in.assignable(x, p.typ, initializing)
	if p.typ.Kind == layout.KindReference {
		p.typ = typeOf(x)
	}
	in.add(p, x)
}

func (in *initializer) add(p part, x ir.Expr) {
	in.inits = append(in.inits, ir.Init{Offset: p.offset, Bits: p.bits, Type: p.typ, Value: x})
}

// forget drops what earlier designators stored inside an aggregate that is initialized anew.
func (in *initializer) forget(p part) {
	if in.entered[p] {
		in.inits = slices.DeleteFunc(in.inits, func(old ir.Init) bool {
			return old.Offset >= p.offset && old.Offset < p.offset+p.typ.Size
		})
	}
}

func isAggregate(t *layout.Type) bool {
	return t.Kind == layout.KindArray || t.Kind == layout.KindRecord
}

func (in *initializer) list(p part, list *ast.InitList) uint64 {
	if !isAggregate(p.typ) {
		in.scalarList(p, list)
		return 1
	}
	if in.constructionOf(p.typ).inBraces {
		in.lacks(list.Pos(), "running the C++ constructors of %s here", p.typ.Element())
		return 1
	}
	if p.typ.Kind == layout.KindArray && p.typ.Elem.Kind == layout.KindInt && isBracedString(list) {
		return in.object(p, list.Items[0].Value)
	}
	in.forget(p)
	cur := cursor{initializer: in, path: []level{{part: p}}}
	for _, item := range list.Items {
		if item.Designators != nil {
			cur.path = cur.path[:1]
		}
		cur.designate(item.Designators, item.Value)
	}
	return cur.length
}

func isBracedString(list *ast.InitList) bool {
	if len(list.Items) != 1 || list.Items[0].Designators != nil {
		return false
	}
	_, ok := unparen(list.Items[0].Value).(*ast.StringLit)
	return ok
}

func (in *initializer) scalarList(p part, list *ast.InitList) {
	switch {
	case isBad(p.typ):
	case len(list.Items) == 0:
		in.store(p, constant(layout.Int, 0, list.Pos()))
	case list.Items[0].Designators != nil:
		in.errorf(list.Pos(), "initialization of non-aggregate type %s with a designated initializer list", p.typ)
	default:
		in.object(p, list.Items[0].Value)
	}
}

// A cursor walks the parts of one braced list's object. Its path goes down through elided braces and
// designators.
type cursor struct {
	*initializer
	path   []level
	length uint64 // how many elements of the outermost array have been reached
}

func (cur *cursor) top() *level { return &cur.path[len(cur.path)-1] }

// current returns the part at l's index, first skipping bit-fields that only pad.
func (l *level) current() (part, bool) {
	t := l.typ
	if t.Kind == layout.KindArray {
		return part{typ: t.Elem, offset: l.offset + l.index*t.Elem.Size}, t.Bound == layout.Unbounded || l.index < t.Len
	}
	for ; l.index < uint64(len(t.Record.Fields)); l.index++ {
		if f := t.Record.Fields[l.index]; f.Name != "" || !f.BitField {
			offset, bits := placeOf(f)
			return part{f.Type, l.offset + offset, bits}, true
		}
	}
	return part{}, false
}

func (l *level) advance() {
	l.index++
	if l.typ.Kind == layout.KindRecord && l.typ.Record.Union {
		l.index = uint64(len(l.typ.Record.Fields))
	}
}

// next returns the part that the next value goes to, leaving the aggregates that are full.
func (cur *cursor) next() (part, bool) {
	for {
		p, ok := cur.top().current()
		if ok {
			cur.length = max(cur.length, cur.path[0].index+1)
		}
		if ok || len(cur.path) == 1 {
			return p, ok
		}
		cur.path = cur.path[:len(cur.path)-1]
		cur.top().advance()
	}
}

// place stores one item. Items past the end are dropped, which clang only warns about.
func (cur *cursor) place(value ast.Expr) {
	list, isList := value.(*ast.InitList)
	var x ir.Expr
	if !isList {
		x = cur.resolved(cur.expr(value))
	}
	for {
		p, ok := cur.next()
		switch {
		case !ok:
			return
		case p.typ.Bound == layout.Unbounded && !cur.flexible && (!isList || len(list.Items) > 0):
			cur.errorf(value.Pos(), "initialization of flexible array member is not allowed")
		case isList:
			cur.list(p, list)
		case isStringFor(p.typ, x):
			cur.text(p, x.(*ir.String))
		case !isAggregate(p.typ) || p.typ.Kind == layout.KindRecord && sameRecord(typeOf(x), p.typ):
			cur.store(p, x)
		case isEmpty(p.typ):
			cur.errorf(value.Pos(), "initializer for aggregate with no elements requires explicit braces")
		default:
			cur.enter(p)
			continue
		}
		if isAggregate(p.typ) {
			lazy.Put(&cur.entered, p, true)
		}
		cur.top().advance()
		return
	}
}

func (cur *cursor) enter(p part) {
	lazy.Put(&cur.entered, p, true)
	cur.path = append(cur.path, level{part: p})
}

func isEmpty(t *layout.Type) bool {
	_, ok := (&level{part: part{typ: t}}).current()
	return !ok
}

func sameRecord(a, b *layout.Type) bool {
	return a.Kind == layout.KindRecord && b.Kind == layout.KindRecord &&
		sameType(a, b)
}

// designate follows designators down from the top of the path, and stores the value there.
func (cur *cursor) designate(designators []ast.Designator, value ast.Expr) {
	if len(designators) == 0 {
		cur.place(value)
		return
	}
	d := &designators[0]
	if d.Field != "" {
		if cur.findField(d) {
			cur.descend(designators[1:], value)
		}
		return
	}
	first, last, ok := cur.indexRange(d)
	depth, errors := len(cur.path), cur.diags.ErrorCount()
	for i := first; ok && i <= last && errors == cur.diags.ErrorCount(); i++ {
		if i > first {
			cur.repeats++
		}
		if cur.repeats > maxInits || last-first > maxInits {
			cur.errorf(d.Pos(), "the initializer's ranges exceed the limit of %d values", maxInits)
			return
		}
		cur.path = cur.path[:depth]
		cur.top().index = i
		cur.descend(designators[1:], value)
	}
}

func (cur *cursor) descend(rest []ast.Designator, value ast.Expr) {
	if len(rest) > 0 {
		p, _ := cur.next()
		if !isAggregate(p.typ) {
			cur.wrongDesignator(&rest[0], p.typ)
			return
		}
		cur.enter(p)
	}
	cur.designate(rest, value)
}

func (cur *cursor) wrongDesignator(d *ast.Designator, t *layout.Type) {
	switch {
	case isBad(t):
	case d.Field != "":
		cur.errorf(d.Pos(), "field designator cannot initialize a non-struct, non-union type %s", t)
	default:
		cur.errorf(d.Pos(), "array designator cannot initialize non-array type %s", t)
	}
}

// findField points the path at a field, through the anonymous members that hold it.
func (cur *cursor) findField(d *ast.Designator) bool {
	t := cur.top().typ
	if t.Kind != layout.KindRecord {
		cur.wrongDesignator(d, t)
		return false
	}
	i, ok := cur.fieldIndex(t.Record, d.Field)
	if !ok {
		cur.errorf(d.Pos(), "field designator '%s' does not refer to any field in type %s", d.Field, t)
		return false
	}
	cur.top().index = uint64(i)
	if t.Record.Fields[i].Name == d.Field {
		return true
	}
	p, _ := cur.next()
	cur.enter(p)
	return cur.findField(d)
}

func (cur *cursor) indexRange(d *ast.Designator) (first, last uint64, ok bool) {
	t := cur.top().typ
	if t.Kind != layout.KindArray {
		cur.wrongDesignator(d, t)
		return 0, 0, false
	}
	first, last, ok = cur.integerRange(d.Index, d.Last)
	switch {
	case !ok:
	case int64(first) < 0 || int64(last) < 0:
		cur.errorf(d.Pos(), "array designator value '%d' is negative", min(int64(first), int64(last)))
	case last < first:
		cur.errorf(d.Pos(), "array designator range [%d, %d] is empty", first, last)
	case t.Bound == layout.Fixed && last >= t.Len:
		cur.errorf(d.Pos(), "array designator index (%d) exceeds array bounds (%d)", last, t.Len)
	default:
		return first, last, true
	}
	return 0, 0, false
}

// initializeStatic gives a static variable its constant initializer.
func (c *checker) initializeStatic(v *ir.Var, value ast.Expr) {
	t, inits := c.initializer(v.Type, value, true)
	v.Type, v.Size = t, t.Size
	var folded []ir.Init
	for _, init := range inits {
		var ok bool
		folded, ok = c.appendFolded(folded, init)
		if !ok {
			switch {
			case init.Type.IsExtended():
				c.lacks(posOf(init.Value), inexactExtended+", or one that is not constant")
			case c.cxx, init.Type.IsWide():
				c.lacks(posOf(init.Value), "initializing a static variable with a value that is not constant")
			default:
				c.errorf(posOf(init.Value), "initializer element is not a compile-time constant")
			}
			return
		}
		v.Size = max(v.Size, init.Offset+pick.If(init.Bits.Width == 0, init.Type.Size, 0))
	}
	v.Init = folded
}

func (c *checker) appendFolded(list []ir.Init, init ir.Init) ([]ir.Init, bool) {
	x := init.Value
	if cast, ok := x.(*ir.Convert); ok && cast.Kind == ir.BlockToObject {
		x = cast.X // a global block is its own copy
	}
	switch init.Type.Kind {
	case layout.KindArray:
		return append(list, init), true
	case layout.KindRecord:
		parts, ok := constantParts(x)
		for i := 0; ok && i < len(parts); i++ {
			inner := parts[i]
			inner.Offset += init.Offset
			list, ok = c.appendFolded(list, inner)
		}
		return list, ok || failed(x)
	}
	if init.Type.IsWide() {
		return c.appendWide(list, init)
	}
	init.Value = c.fold(x)
	return append(list, init), init.Value != nil
}

// constantParts returns the initializer of a compound literal or of a const variable.
func constantParts(x ir.Expr) ([]ir.Init, bool) {
	if read, ok := x.(*ir.Load); ok {
		switch place := read.X.(type) {
		case *ir.Literal:
			return place.Init, true
		case *ir.VarRef:
			v := place.Var
			return v.Init, v.Defined && (v.Name == "" || v.Type.IsConst())
		}
	}
	return nil, false
}

func (c *checker) compoundLiteral(x *ast.CompoundLit) ir.Expr {
	t := c.inferOwnership(c.typeName(x.Type))
	switch {
	case isBad(t):
		return invalid()
	case c.constructionOf(t).inBraces && c.fn != nil:
		return c.constructedTemporary(t, x.Init, x.Pos())
	case isVariableArray(t):
		return c.fail(x.Pos(), "variable-sized object may not be initialized")
	case !t.IsComplete() && t.Kind != layout.KindArray:
		return c.fail(x.Pos(), "variable has incomplete type %s", t)
	case c.fn == nil && c.unevaluated == 0:
		v := c.anonymousStatic(t)
		c.initializeStatic(v, x.Init)
		return varRef(v, x.Pos())
	}
	c.refuseCopy(t, x.Pos())
	return c.bracedTemporary(t, x.Init, x.Pos())
}
