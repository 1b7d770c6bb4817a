package check

import (
	"slices"
	"strings"

	"rtdb/arch"
	"rtdb/internal/compiler/ast"
	"rtdb/internal/compiler/ir"
	"rtdb/internal/compiler/preprocess"
	"rtdb/internal/compiler/source"
	"rtdb/internal/compiler/token"
	"rtdb/internal/pick"
	"rtdb/layout"
)

var nullptrType = layout.Typedef("std::nullptr_t", layout.VoidPointer)

func (c *checker) literal(x ast.Expr) ir.Expr {
	pos := x.Pos()
	switch x := x.(type) {
	case *ast.IntLit:
		return constant(integerLiteralType(x), x.Value, pos)
	case *ast.FloatLit:
		t := c.arithmeticType(x.Kind)
		if x.Rounded && t.IsExtended() && c.unevaluated == 0 {
			return c.lacks(pos, inexactExtended)
		}
		return floatConstant(t, x.Value, pos)
	case *ast.CharLit:
		return c.character(x)
	case *ast.StringLit:
		if x.Encoding == token.Narrow {
			return c.stringLiteral(x.Value, pos)
		}
		return wideString(x)
	case *ast.BoolLit:
		return constant(pick.If(x.ObjC, layout.BOOL(c.sys.target), layout.Bool), bit(x.Value), pos)
	case *ast.Nullptr:
		return constant(nullptrType, 0, pos)
	case *ast.Available:
		return constant(layout.Bool, bit(c.available(x.Versions)), pos)
	}
	return c.objcLiteral(x)
}

// integerLiteralType returns the first type in C's list for the literal's form that holds its value.
func integerLiteralType(x *ast.IntLit) *layout.Type {
	candidates := [...]*layout.Type{
		layout.Int, layout.UInt, layout.Long, layout.ULong, layout.LongLong, layout.ULongLong,
	}
	for _, t := range candidates[2*x.Longs:] {
		allowed := pick.If(t.Signed, !x.Unsigned, x.Unsigned || !x.Decimal)
		if allowed && x.Value>>pick.If(t.Signed, 8*t.Size-1, 8*t.Size) == 0 {
			return t
		}
	}
	return layout.ULongLong
}

func characterType(encoding token.Encoding) *layout.Type {
	return [...]*layout.Type{token.UTF16: layout.UShort, token.UTF32: layout.UInt, token.Wide: layout.Int}[encoding]
}

func (c *checker) character(x *ast.CharLit) ir.Expr {
	switch {
	case x.Encoding != token.Narrow:
		return constant(characterType(x.Encoding), uint64(x.Value), x.Pos())
	case x.Multi:
		return constant(layout.Int, uint64(x.Value), x.Pos())
	}
	return constant(pick.If(c.cxx, c.char(), layout.Int), c.char().Extend(uint64(x.Value)), x.Pos())
}

func (c *checker) stringLiteral(text string, pos source.Pos) *ir.String {
	elem := c.char()
	if c.cxx {
		elem = elem.Qualified(layout.Const)
	}
	return &ir.String{Node: node(layout.ArrayOf(elem, uint64(len(text))+1), pos), Data: text + "\x00"}
}

func wideString(x *ast.StringLit) ir.Expr {
	elem := characterType(x.Encoding)
	var data []byte
	for _, unit := range append(slices.Clip(x.Units), 0) {
		for i := range elem.Size {
			data = append(data, byte(unit>>(8*i)))
		}
	}
	return &ir.String{Node: node(layout.ArrayOf(elem, uint64(len(x.Units))+1), x.Pos()), Data: string(data)}
}

// available answers @available for the system that came with the target's objc4.
func (c *checker) available(versions []ast.PlatformVersion) bool {
	target := c.sys.target
	for _, v := range versions {
		name := strings.ToLower(v.Platform)
		if pick.If(target.Platform == arch.MacOS, name == "macos" || name == "macosx", name == "ios") {
			return slices.Compare(preprocess.VersionParts(target.OSVersion), preprocess.VersionParts(v.Version)) >= 0
		}
	}
	return true
}
