package check

import (
	"math"

	"rtdb/internal/compiler/ast"
	"rtdb/layout"
)

func (c *checker) enumType(n *ast.Enum) *layout.Type {
	declares := n.Defined || n.Underlying != nil && c.lookupOwnTag(n.Tag) == nil
	e := c.existingTag(n.Tag, declares, n.Pos(), func(t *layout.Type) bool { return t.Kind == layout.KindEnum })
	if e == nil {
		e = &entity{kind: typeEntity, typ: layout.NewEnum(n.Tag, c.underlyingType(n.Underlying)), pos: n.Pos()}
		if n.Tag != "" {
			c.bindTag(n.Tag, e)
		}
	}
	switch {
	case isBad(e.typ):
	case n.Defined:
		e.defined = true
		c.defineEnum(e.typ, n)
	case c.session != nil:
		return layout.Typedef("enum "+n.Tag, e.typ) // LLDB keeps a keyword that was typed
	}
	return e.typ
}

// lookupOwnTag is lookupTag without the built-in headers.
func (c *checker) lookupOwnTag(name string) *entity {
	for s := c.scope; s != nil; s = s.parent {
		if e := s.tags[name]; e != nil {
			return e
		}
	}
	return nil
}

func (c *checker) underlyingType(name *ast.TypeName) *layout.Type {
	if name == nil {
		return nil
	}
	t := c.typeName(name)
	if t.IsWide() {
		c.lacks(name.Pos(), "an enumeration of type __int128")
	} else if t.IsInteger() {
		return t.Unqualified()
	} else if !isBad(t) {
		c.errorf(name.Pos(), "non-integral type %s is an invalid underlying type", t)
	}
	return layout.Int
}

func (c *checker) defineEnum(t *layout.Type, n *ast.Enum) {
	list := make([]layout.Enumerator, len(n.Enumerators))
	entities := make([]*entity, len(n.Enumerators))
	value := uint64(math.MaxUint64)
	valueType := layout.Int
	huge := false
	for i, item := range n.Enumerators {
		value++
		if item.Value != nil {
			x := c.rvalue(item.Value)
			if v, ok := c.requireInteger(x); ok {
				value, valueType = v, promotedType(typeOf(x))
			}
		} else if valueType.Extend(value) != value {
			valueType = layout.Long
		}
		e := &entity{kind: constantEntity, typ: valueType, value: value, pos: item.Pos()}
		switch {
		case t.Enum.Fixed:
			e.typ, e.value = t, t.Extend(value)
		case layout.Int.Extend(value) == value && (valueType.Signed || int64(value) >= 0):
			e.typ, valueType = layout.Int, layout.Int
		default:
			huge = huge || !valueType.Signed && int64(value) < 0
		}
		c.declare(item.Name, e)
		list[i], entities[i] = layout.Enumerator{Name: item.Name, Value: int64(e.value)}, e
	}
	if huge {
		// A value above LONG_MAX would read as negative, so the type is settled by one that needs an unsigned long.
		t.Enum.Define([]layout.Enumerator{{Value: math.MaxInt64}}, false)
		t.Enum.Enumerators = list
	} else {
		t.Enum.Define(list, n.Attributes.Find("packed") != nil)
	}
	for _, e := range entities {
		e.enum = t
		if e.typ != layout.Int && !t.Enum.Fixed {
			e.typ = layout.Integer(t.Basic)
		}
	}
}
