package check

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"rtdb/internal/compiler/ir"
	"rtdb/internal/compiler/lazy"
	"rtdb/internal/compiler/source"
	"rtdb/internal/pick"
	"rtdb/layout"
)

// Newer compilers put a number, array or dictionary literal whose contents are constant in the image, as they always
// have a string. Each is a read-only static here, with the layout that Foundation's NSConstant classes have.

// A numberKey tells the constant numbers of a file apart. Equal ones are one object.
type numberKey struct {
	encoding string
	bits     uint64
}

func (c *checker) makesConstantObjects() bool {
	return c.sys.target.Compiler.ConstantLiterals && c.session == nil && c.unevaluated == 0
}

// constantNumber is nil unless the number is a constant.
func (c *checker) constantNumber(x ir.Expr, pos source.Pos) ir.Expr {
	t := typeOf(x)
	if !c.makesConstantObjects() || !t.IsArithmetic() || numberKinds[t.Basic] == "" && t.Kind != layout.KindBool {
		return nil
	}
	key, class := numberKey{encoding: layout.Encode(t)}, "NSConstantIntegerNumber"
	var fields []ir.Expr
	switch x := x.(type) {
	case *ir.Const:
		if t.IsNamed("BOOL") || t.Kind == layout.KindBool {
			return c.systemObject(pick.If(x.Value != 0, "kCFBooleanTrue", "kCFBooleanFalse"), "NSNumber", pos)
		}
		key.bits = x.Value
		fields = []ir.Expr{c.value(c.stringLiteral(key.encoding, pos)), constant(layout.LongLong, x.Value, pos)}
	case *ir.FloatConst:
		key.bits, class = math.Float64bits(x.Value), "NSConstant"+numberKinds[t.Basic]+"Number"
		fields = []ir.Expr{x}
	default:
		return nil
	}
	if c.file.numbers[key] == nil {
		lazy.Put(&c.file.numbers, key, c.constantObject(class, pos, fields...))
	}
	return pointerTo(varRef(c.file.numbers[key], pos), c.instanceOf("NSNumber"))
}

// constantArray is nil unless all the elements are constant objects.
func (c *checker) constantArray(objects []ir.Expr, pos source.Pos) ir.Expr {
	switch {
	case !c.makesConstantObjects() || slices.ContainsFunc(objects, isMadeAtRunTime):
		return nil
	case len(objects) == 0:
		return c.systemObject("__NSArray0__", "NSArray", pos)
	}
	count := sizeConstant(uint64(len(objects)), pos)
	array := c.constantObject("NSConstantArray", pos, count, c.constantList(objects, pos))
	return pointerTo(varRef(array, pos), c.instanceOf("NSArray"))
}

// constantDictionary takes each key and then its value. It is nil unless the keys are different constant strings, which
// it sorts, and the values are constant objects.
func (c *checker) constantDictionary(items []ir.Expr, pos source.Pos) ir.Expr {
	switch {
	case !c.makesConstantObjects() || slices.ContainsFunc(items, isMadeAtRunTime):
		return nil
	case len(items) == 0:
		return c.systemObject("__NSDictionary0__", "NSDictionary", pos)
	}
	entries := map[string][]ir.Expr{}
	for entry := range slices.Chunk(items, 2) {
		key, isString := withoutBitcasts(entry[0]).(*ir.ObjCString)
		if !isString || entries[key.Text] != nil {
			return nil
		}
		entries[key.Text] = entry
	}
	var keys, values []ir.Expr
	for _, text := range slices.Sorted(maps.Keys(entries)) {
		keys, values = append(keys, entries[text][0]), append(values, entries[text][1])
	}
	isSorted, count := sizeConstant(1, pos), sizeConstant(uint64(len(keys)), pos)
	dictionary := c.constantObject("NSConstantDictionary", pos, isSorted, count, c.constantList(keys, pos),
		c.constantList(values, pos))
	return pointerTo(varRef(dictionary, pos), c.instanceOf("NSDictionary"))
}

func withoutBitcasts(x ir.Expr) ir.Expr {
	if conversion, ok := x.(*ir.Convert); ok && conversion.Kind == ir.Bitcast {
		return withoutBitcasts(conversion.X)
	}
	return x
}

// isMadeAtRunTime is false for a string literal and for what this file's functions give.
func isMadeAtRunTime(x ir.Expr) bool {
	switch x := withoutBitcasts(x).(type) {
	case *ir.ObjCString:
		return false
	case *ir.Addr:
		t := typeOf(x.X)
		return t.Record == nil || !strings.HasPrefix(t.Record.Name, "__NSConstant")
	case *ir.Load:
		ref, ok := x.X.(*ir.VarRef)
		return !ok || !ref.Var.IsSystemObject
	}
	return true
}

// systemObject reads the variable that points at one of Foundation's singletons.
func (c *checker) systemObject(symbol, class string, pos source.Pos) ir.Expr {
	t := c.instanceOf(class)
	v := &ir.Var{Name: symbol, Symbol: symbol, Type: t, Storage: ir.Static, System: true, IsSystemObject: true}
	return valueOf(v, pos)
}

// constantObject defines an instance of a class, whose ivars have these values.
func (c *checker) constantObject(class string, pos source.Pos, ivars ...ir.Expr) *ir.Var {
	values := append([]ir.Expr{classRef(class, pos)}, ivars...)
	fields := make([]layout.Field, len(values))
	for i, name := range strings.Fields("isa " + constantIvars[class]) {
		fields[i] = layout.Field{Name: name, Type: typeOf(values[i])}
	}
	v := c.anonymousStatic(layout.Struct("__"+class, fields...).Qualified(layout.Const))
	for i, field := range fields {
		v.Init = append(v.Init, ir.Init{Offset: field.Offset, Type: field.Type, Value: c.linked(values[i])})
	}
	return v
}

var constantIvars = map[string]string{
	"NSConstantIntegerNumber": "_encoding _value", "NSConstantFloatNumber": "_value",
	"NSConstantDoubleNumber": "_value",
	"NSConstantArray":        "_count _objects", "NSConstantDictionary": "_options _count _keys _objects",
}

// constantList defines an array of objects, and gives its address.
func (c *checker) constantList(objects []ir.Expr, pos source.Pos) ir.Expr {
	v := c.anonymousStatic(layout.ArrayOf(layout.ID.Qualified(layout.Const), uint64(len(objects))))
	for i, object := range objects {
		v.Init = append(v.Init, ir.Init{Offset: uint64(i) * layout.ID.Size, Type: layout.ID, Value: c.linked(object)})
	}
	return c.value(varRef(v, pos))
}

// linked gives a constant in the form that static initializers have. The linker itself knows a class and a singleton.
func (c *checker) linked(x ir.Expr) ir.Expr {
	return cmp.Or(c.fold(x), withoutBitcasts(x))
}
