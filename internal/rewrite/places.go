package rewrite

import (
	"cmp"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"rtdb/internal/compiler/ir"
	"rtdb/layout"
)

// A place is an expression that stands for memory. The tree gives a member or an ivar as an offset, so the listing has
// to find the names again.

func (b *body) place(e ir.Expr) text {
	switch e := e.(type) {
	case *ir.VarRef:
		if v := e.Var; v.Storage == ir.Automatic && !b.declared[v] {
			b.waiting = append(b.waiting, b.declaration(v, e.Type)+";")
		}
		return text{b.name(e.Var), primary}
	case *ir.String:
		return stringLiteral(e)
	case *ir.IvarRef:
		return word("(*(%s)((char *)%s + %s))%s", declare(layout.PointerTo(e.Type), ""), b.at(e.X, unary),
			ivarOffset(e.Ivar),
			bitsNote(e.Ivar.Bits))
	case *ir.Field:
		whole := b.expr(e.X)
		path, found := designator(e.X.Info().Type, e.Offset, e.Type, e.Bits)
		if !found {
			return word("(*(%s)((char *)&%s + %d))", declare(layout.PointerTo(e.Type), ""), whole.at(unary), e.Offset)
		}
		if pointer, ok := strings.CutPrefix(whole.s, "*"); ok && strings.HasPrefix(path, ".") && isPrimary(pointer) {
			return word("%s->%s", pointer, path[1:])
		}
		return word("%s%s", whole.at(primary), path)
	}
	pointer := e.(*ir.Deref).X
	if sum, ok := pointer.(*ir.PtrAdd); ok && sum.Scale == int64(e.Info().Type.Size) {
		return word("%s[%s]", b.at(sum.X, primary), b.expr(widened(sum.Index)).s)
	}
	x := b.expr(pointer)
	if variable, ok := strings.CutPrefix(x.s, "&"); ok && x.binding == unary && isPrimary(variable) {
		return text{variable, primary}
	}
	return prefixed("*", x)
}

// isPrimary reports whether the operand of a prefix operator has no prefix operator or cast of its own.
func isPrimary(operand string) bool {
	r, _ := utf8.DecodeRuneInString(operand)
	return r == '_' || unicode.IsLetter(r)
}

func bitsNote(bits ir.BitRange) string {
	if bits.Width == 0 {
		return ""
	}
	return fmt.Sprintf(" /* %d bits from bit %d */", bits.Width, bits.Shift)
}

// designator is the way from a value of type whole to a part of it, such as ".origin.x" or "[2]".
func designator(whole *layout.Type, offset uint64, part *layout.Type, bits ir.BitRange) (path string, found bool) {
	isSameType := whole.Kind == part.Kind && whole.Size == part.Size && whole.Record == part.Record
	if offset == 0 && bits.Width == 0 && isSameType {
		return "", true
	}
	if whole.Kind == layout.KindArray && whole.Elem.Size > 0 {
		path, found = designator(whole.Elem, offset%whole.Elem.Size, part, bits)
		return fmt.Sprintf("[%d]%s", offset/whole.Elem.Size, path), found
	}
	if whole.Record == nil {
		return "", false
	}
	for _, field := range whole.Record.Fields {
		switch {
		case field.BitField:
			if 8*field.Offset+uint64(field.Bit) == 8*offset+uint64(bits.Shift) && field.Width == uint(bits.Width) {
				return "." + field.Name, true
			}
		case offset >= field.Offset && (offset < field.Offset+field.Type.Size || field.Type.Size == 0):
			path, found = designator(field.Type, offset-field.Offset, part, bits)
			if found {
				return strings.TrimSuffix("."+field.Name, ".") + path, true
			}
		}
	}
	return "", false
}

// initializer lists values by position while they fill the members in order, and from then on by designator.
func (b *body) initializer(t *layout.Type, inits []ir.Init) string {
	var values []string
	inOrder := true
	for i, init := range inits {
		value := b.at(implicit(init.Value), assignment)
		path, _ := designator(t, init.Offset, init.Type, init.Bits)
		if path == "" {
			return value
		}
		inOrder = inOrder && path == nthMember(t, i)
		if !inOrder {
			value = path + " = " + value
		}
		values = append(values, value)
	}
	if t.IsScalar() {
		return "0"
	}
	return "{" + cmp.Or(strings.Join(values, ", "), "0") + "}"
}

func nthMember(t *layout.Type, n int) string {
	if t.Record != nil && n < len(t.Record.Fields) {
		return "." + t.Record.Fields[n].Name
	}
	return fmt.Sprintf("[%d]", n)
}

func (b *body) address(e *ir.Addr) text {
	x, t := b.expr(e.X), e.X.Info().Type
	_, isFunction := e.X.(*ir.FuncRef)
	decays := t.Kind == layout.KindArray && (e.Type.Elem == nil || e.Type.Elem.Size != t.Size || t.Len == 1)
	if isFunction || decays {
		return x
	}
	if pointer, ok := strings.CutPrefix(x.s, "(*("); ok && strings.HasSuffix(pointer, "))") { // an ivar
		return text{"(" + strings.TrimSuffix(pointer, ")"), unary}
	}
	if pointer, ok := strings.CutPrefix(x.s, "*"); ok {
		return text{pointer, unary}
	}
	return prefixed("&", x)
}
