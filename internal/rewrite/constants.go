package rewrite

import (
	"encoding/binary"
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"rtdb/internal/compiler/ir"
	"rtdb/internal/lower"
	"rtdb/internal/pick"
	"rtdb/layout"
)

func (b *body) constant(e ir.Expr) text {
	switch e := e.(type) {
	case *ir.Const:
		// The most negative number cannot be written as one, since its magnitude is of a wider type.
		if t := e.Type; t.Signed && t.Size >= 4 && int64(e.Value) == -1<<(8*t.Size-1) {
			return text{integer(e.Value+1, t) + suffix(t) + " - 1", sum}
		}
		return signed(integer(e.Value, e.Type) + suffix(e.Type))
	case *ir.FloatConst:
		return signed(floating(e))
	case *ir.ObjCString:
		return text{"(NSString *)&" + b.stringObject(e.Text), unary}
	case *ir.FuncRef:
		return word("%s", b.functionName(e.Func))
	case *ir.StaticAddr:
		base := b.address(&ir.Addr{Node: e.Node, X: e.Base})
		if e.Offset == 0 {
			return base
		}
		return text{fmt.Sprintf("(void *)((char *)%s + %d)", base.at(unary), e.Offset), unary}
	case *ir.Selector:
		return word("sel_registerName(%s)", quote(e.Name))
	case *ir.ClassRef:
		return word("objc_getClass(%s)", quote(e.Name))
	case *lower.Metaclass:
		return word("objc_getMetaClass(%s)", quote(e.Name))
	case *ir.ProtocolRef:
		return text{"(Protocol *)" + b.protocol(e.Protocol), unary}
	case *ir.Block:
		return castTo(e.Type, text{"&__global" + b.block(e).Name("impl")[1:], unary})
	case *lower.Descriptor:
		return text{"&" + b.block(e.Block).Name("desc") + "_DATA", unary}
	case *lower.StackBlockClass:
		b.block(e.Block)
		isGlobal := e.Block.Flags&layout.BlockIsGlobal != 0
		return text{pick.If(isGlobal, "&_NSConcreteGlobalBlock", "&_NSConcreteStackBlock"), unary}
	}
	return word("/* %T */", e)
}

func signed(number string) text {
	return text{number, pick.If(strings.HasPrefix(number, "-"), unary, primary)}
}

// integer spells a constant without its type. Large ones with few bits set are most likely flags.
func integer(value uint64, t *layout.Type) string {
	if t.Enum != nil {
		for _, e := range t.Enum.Enumerators {
			if uint64(e.Value) == value {
				return e.Name
			}
		}
	}
	switch {
	case t.Signed && int64(value) < 0:
		return strconv.FormatInt(int64(value), 10)
	case value > math.MaxUint16 && (value%(1<<16) == 0 || t.IsPointer()):
		return fmt.Sprintf("%#x", value)
	}
	return strconv.FormatUint(value, 10)
}

func suffix(t *layout.Type) string {
	if t.Kind != layout.KindInt || t.Size < 4 {
		return ""
	}
	return pick.If(t.Signed, "", "U") + pick.If(t.Size > 4, "L", "")
}

func floating(e *ir.FloatConst) string {
	if math.IsInf(e.Value, 0) || math.IsNaN(e.Value) {
		return strings.NewReplacer("+", "", "Inf", "INFINITY", "NaN", "NAN").Replace(fmt.Sprint(e.Value))
	}
	digits := strconv.FormatFloat(e.Value, 'g', -1, int(8*min(e.Type.Size, 8)))
	if !strings.ContainsAny(digits, ".e") {
		digits += ".0"
	}
	if e.Type.Size == 4 {
		digits += "f"
	}
	return digits
}

// quote makes a C string literal. It uses octal escapes, as a hexadecimal one would run on into a digit.
func quote(data string) string {
	var quoted strings.Builder
	for data != "" {
		r, size := utf8.DecodeRuneInString(data)
		if i := strings.IndexRune("\"\\\n\t\r", r); i >= 0 {
			quoted.WriteString(`\` + `"\ntr`[i:i+1])
		} else if unicode.IsPrint(r) && r != utf8.RuneError {
			quoted.WriteRune(r)
		} else {
			for _, b := range []byte(data[:size]) {
				fmt.Fprintf(&quoted, `\%03o`, b)
			}
		}
		data = data[size:]
	}
	return `"` + quoted.String() + `"`
}

func stringLiteral(e *ir.String) text {
	size := int(e.Type.Elem.Size)
	data := e.Data[:len(e.Data)-size]
	if size == 1 {
		return text{quote(data), primary}
	}
	var units []uint16
	var runes []rune
	for ; data != ""; data = data[size:] {
		unit := binary.LittleEndian.Uint32([]byte(data[:size] + "\x00\x00"))
		units = append(units, uint16(unit))
		runes = append(runes, rune(unit))
	}
	if size == 2 {
		return text{"u" + quote(string(utf16.Decode(units))), primary}
	}
	return text{"L" + quote(string(runes)), primary}
}
