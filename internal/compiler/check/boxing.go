package check

import (
	"rtdb/heap"
	"rtdb/internal/compiler/ast"
	"rtdb/internal/compiler/ir"
	"rtdb/internal/compiler/source"
	"rtdb/internal/pick"
	"rtdb/layout"
)

func (c *checker) objcLiteral(x ast.Expr) ir.Expr {
	pos := x.Pos()
	switch x := x.(type) {
	case *ast.ObjCString:
		if c.session != nil && !c.session.isCondition {
			return c.promptString(x.Value, pos)
		}
		return &ir.ObjCString{Node: node(c.instanceOf("NSString"), pos), Text: x.Value}
	case *ast.SelectorExpr:
		if c.arc && (isCountingSelector(x.Name) || x.Name == "dealloc") {
			return c.fail(pos, "ARC forbids use of '%s' in a @selector", x.Name)
		}
		return &ir.Selector{Node: node(layout.SEL, pos), Name: x.Name}
	case *ast.ProtocolExpr:
		return c.protocolExpr(x)
	case *ast.Boxed:
		return c.box(x)
	case *ast.ArrayLit:
		items := mapped(x.Items, c.collectionElement)
		if array := c.constantArray(items, pos); array != nil {
			return array
		}
		return c.factory("NSArray", "arrayWithObjects:count:", pos, c.elements(pos, items),
			sizeConstant(uint64(len(x.Items)), pos))
	case *ast.DictionaryLit:
		return c.dictionary(x)
	}
	return c.fail(pos, "expected expression")
}

// instanceOf returns a pointer to a class that a literal needs, whether or not it was imported.
func (c *checker) instanceOf(class string) *layout.Type {
	if cls := c.findClass(class); cls != nil {
		return cls.pointer
	}
	return layout.ObjectOf(class)
}

func (c *checker) protocolExpr(x *ast.ProtocolExpr) ir.Expr {
	p := c.findProtocol(x.Name.Text)
	switch {
	case p == nil:
		c.protocolNames([]ast.Name{x.Name})
		return invalid()
	case p.forward:
		return c.fail(x.Name.Pos(), "@protocol is using a forward protocol declaration of '%s'", p.name)
	}
	return &ir.ProtocolRef{Node: node(c.instanceOf("Protocol"), x.Pos()), Protocol: c.useProtocol(p)}
}

// factory sends the class message that makes a literal.
func (c *checker) factory(class, selector string, pos source.Pos, args ...ir.Expr) ir.Expr {
	if failed(args...) {
		return invalid()
	}
	return c.plainSend(classRef(class, pos), selector, c.instanceOf(class), pos,
		args...)
}

func (c *checker) box(n *ast.Boxed) ir.Expr {
	x, pos := c.rvalue(n.X), n.Pos()
	if _, ok := unparen(n.X).(*ast.CharLit); ok && x.(*ir.Const).Value+128 < 256 {
		x = convert(x, layout.Char)
	}
	if number := c.constantNumber(x, pos); number != nil {
		return number
	}
	switch t := typeOf(x); {
	case t.IsNamed("BOOL") || t.Kind == layout.KindBool:
		return c.factory("NSNumber", "numberWithBool:", pos, convert(x, layout.BOOL(c.sys.target)))
	case t.IsNamed("NSInteger") || t.IsNamed("NSUInteger"):
		return c.factory("NSNumber", pick.If(t.Signed, "numberWithInteger:", "numberWithUnsignedInteger:"), pos, x)
	case t.IsArithmetic() && numberKinds[t.Basic] != "":
		return c.factory("NSNumber", "numberWith"+numberKinds[t.Basic]+":", pos, x)
	case t.Kind == layout.KindPointer && t.Elem.Basic == layout.BasicChar:
		if text, ok := unparen(n.X).(*ast.StringLit); ok {
			return &ir.ObjCString{Node: node(c.instanceOf("NSString"), pos), Text: text.Value}
		}
		return c.factory("NSString", "stringWithUTF8String:", pos, x)
	case t.Kind == layout.KindRecord:
		return c.factory("NSValue", "valueWithBytes:objCType:", pos, addressOf(c.materialize(x)),
			c.value(c.stringLiteral(layout.Encode(t), pos)))
	default:
		return c.unlessFailed(x, pos, "illegal type %s used in a boxed expression", t)
	}
}

var numberKinds = [layout.BasicLongDouble + 1]string{
	layout.BasicChar: "Char", layout.BasicSChar: "Char", layout.BasicUChar: "UnsignedChar",
	layout.BasicShort: "Short", layout.BasicUShort: "UnsignedShort", layout.BasicInt: "Int",
	layout.BasicUInt: "UnsignedInt",
	layout.BasicLong: "Long", layout.BasicULong: "UnsignedLong", layout.BasicLongLong: "LongLong",
	layout.BasicULongLong: "UnsignedLongLong",
	layout.BasicFloat:     "Float", layout.BasicDouble: "Double",
}

// elements evaluates a collection's objects into a temporary array, and gives its address.
func (c *checker) elements(pos source.Pos, items []ir.Expr) ir.Expr {
	slot := layout.ID.WithOwnership(onlyIf(c.arc, layout.Unretained))
	t := layout.ArrayOf(slot, uint64(max(len(items), 1)))
	array := &ir.Literal{Node: node(t, pos), Var: c.newLocal("", t, pos)}
	for i, x := range items {
		if failed(x) {
			array.Type = layout.Invalid
		}
		array.Init = append(array.Init, ir.Init{Offset: uint64(i) * slot.Size, Type: slot, Value: x})
	}
	return c.value(array)
}

func (c *checker) collectionElement(item ast.Expr) ir.Expr {
	x := c.rvalue(item)
	if typeOf(x).IsRetainable() {
		return c.pointerCast(x, layout.ID)
	}
	switch item.(type) {
	case *ast.IntLit, *ast.FloatLit:
		return c.fail(item.Pos(), "numeric literal must be prefixed by '@' in a collection")
	case *ast.StringLit:
		return c.fail(item.Pos(), "string literal must be prefixed by '@' in a collection")
	}
	return c.unlessFailed(x, start(item), "collection element of type %s is not an Objective-C object", typeOf(x))
}

// dictionary evaluates each key and then its value, into the two halves of one array.
func (c *checker) dictionary(n *ast.DictionaryLit) ir.Expr {
	pos, count := n.Pos(), uint64(len(n.Keys))
	items := make([]ast.Expr, 0, 2*count)
	for i, key := range n.Keys {
		items = append(items, key, n.Values[i])
	}
	objects := mapped(items, c.collectionElement)
	if dictionary := c.constantDictionary(objects, pos); dictionary != nil {
		return dictionary
	}
	keys := c.elements(pos, objects)
	if failed(keys) {
		return keys
	}
	inits := keys.(*ir.Addr).X.(*ir.Literal).Init
	for i := range inits {
		inits[i].Offset = (uint64(i%2)*count + uint64(i/2)) * heap.WordSize
	}
	return c.let(keys, func(keys maker) ir.Expr {
		return c.factory("NSDictionary", "dictionaryWithObjects:forKeys:count:", pos,
			c.pointerSum(keys(), sizeConstant(count, pos), false, pos), keys(), sizeConstant(count, pos))
	})
}
