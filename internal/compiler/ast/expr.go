package ast

import (
	"rtdb/internal/compiler/source"
	"rtdb/internal/compiler/token"
)

// Expr is an expression.
type Expr interface {
	Node
	expr()
}

// The expressions of C.
type (
	// Ident is a name. These are names too: self, super, _cmd, this, __func__ and
	// its kin, $0, "A::b", a __builtin_ function that takes only expressions, and
	// a class before a dot or as a receiver.
	Ident struct {
		isExpr
		At
		Name string
	}
	// IntLit is an integer constant.
	IntLit struct {
		isExpr
		At
		token.Integer
	}
	// FloatLit is a floating constant. Kind is Float, Double or LongDouble.
	FloatLit struct {
		isExpr
		At
		Value float64
		Kind  BasicKind
		// Rounded says that a long double of 64 bits' precision would differ from Value.
		Rounded bool
	}
	// CharLit is a character constant. For a plain one of one byte, Value is that
	// byte, from 0 to 255: the sign of char is the checker's to apply.
	CharLit struct {
		isExpr
		At
		token.Character
	}
	// StringLit is adjacent string literals, joined and without the final zero.
	// Value holds the bytes of a narrow one, and Units the elements of a wide one.
	StringLit struct {
		isExpr
		At
		Value    string
		Units    []uint32
		Encoding token.Encoding
	}
	// BoolLit is C++'s true or false or, with ObjC set, __objc_yes or __objc_no.
	BoolLit struct {
		isExpr
		At
		Value, ObjC bool
	}
	// Nullptr is nullptr or __null.
	Nullptr struct {
		isExpr
		At
	}
	// Paren is (X).
	Paren struct {
		isExpr
		At
		X Expr
	}
	// Unary is Op X, where Op is Add, Sub, Not, Tilde, Mul, And, Inc or Dec.
	Unary struct {
		isExpr
		At
		Op token.Kind
		X  Expr
	}
	// Postfix is X++ or X--.
	Postfix struct {
		isExpr
		At
		Op token.Kind
		X  Expr
	}
	// Binary is X Op Y, including &&, || and the comma.
	Binary struct {
		isExpr
		At
		Op   token.Kind
		X, Y Expr
	}
	// Assign is X = Y or a compound assignment; see token.Kind.Operator.
	Assign struct {
		isExpr
		At
		Op   token.Kind
		X, Y Expr
	}
	// Conditional is Cond ? Then : Else. Then is nil in a ?: b.
	Conditional struct {
		isExpr
		At
		Cond, Then, Else Expr
	}
	// Cast is (Type)X, and also C++'s Type(X) and named casts.
	Cast struct {
		isExpr
		At
		Kind CastKind
		Type *TypeName
		X    Expr
	}
	// Sizeof is sizeof or, with Align set, _Alignof. One of X and Type is set.
	Sizeof struct {
		isExpr
		At
		Align bool
		X     Expr
		Type  *TypeName
	}
	// Call is Func(Args). Its position is Func's.
	Call struct {
		isExpr
		At
		Func Expr
		Args []Expr
		End  source.Pos // of )
	}
	// Index is X[Index].
	Index struct {
		isExpr
		At
		X, Index Expr
	}
	// Select is X.Name or X->Name.
	Select struct {
		isExpr
		At
		X     Expr
		Name  string
		Arrow bool
		Op    source.Pos // of . or ->
	}
	// InitList is { Items }. It occurs only as an initializer.
	InitList struct {
		isExpr
		At
		Items []InitItem
	}
	// CompoundLit is (Type){ ... }, or C++'s Type{ ... } and Type().
	CompoundLit struct {
		isExpr
		At
		Type *TypeName
		Init *InitList
	}
	// StmtExpr is ({ ... }).
	StmtExpr struct {
		isExpr
		At
		Body *Compound
	}
	// Generic is _Generic(X, Cases).
	Generic struct {
		isExpr
		At
		X     Expr
		Cases []GenericCase
	}
	// VaArg is __builtin_va_arg(List, Type).
	VaArg struct {
		isExpr
		At
		List Expr
		Type *TypeName
	}
	// Offsetof is __builtin_offsetof(Type, Path).
	Offsetof struct {
		isExpr
		At
		Type *TypeName
		Path []Designator
	}
	// TypesCompatible is __builtin_types_compatible_p(A, B).
	TypesCompatible struct {
		isExpr
		At
		A, B *TypeName
	}
)

// The expressions of Objective-C.
type (
	// Message is [Receiver Selector Args]. Args has one item for each colon, and
	// then the variadic ones. A class, a typedef of one, and super are *Ident
	// receivers. Class is set in place of Receiver only for a type that is more
	// than a name: [NSArray<NSString *> new], [typeof(*self) new].
	Message struct {
		isExpr
		At
		Receiver    Expr
		Class       *TypeName
		Selector    string
		SelectorPos source.Pos
		Args        []Expr
	}
	// ObjCString is @"...". Value is UTF-8.
	ObjCString struct {
		isExpr
		At
		Value string
	}
	// Boxed is @(X), @42, @-1.5, @'c' or @YES.
	Boxed struct {
		isExpr
		At
		X Expr
	}
	// ArrayLit is @[Items].
	ArrayLit struct {
		isExpr
		At
		Items []Expr
	}
	// DictionaryLit is @{Keys[0]: Values[0], ...}.
	DictionaryLit struct {
		isExpr
		At
		Keys, Values []Expr
	}
	// SelectorExpr is @selector(Name).
	SelectorExpr struct {
		isExpr
		At
		Name string
	}
	// ProtocolExpr is @protocol(Name).
	ProtocolExpr struct {
		isExpr
		At
		Name Name
	}
	// Encode is @encode(Type).
	Encode struct {
		isExpr
		At
		Type *TypeName
	}
	// Available is @available(iOS 13.0, *) or __builtin_available.
	Available struct {
		isExpr
		At
		Versions []PlatformVersion
	}
	// BlockLit is ^Result(Params){ ... }. Result is nil if it is to be inferred.
	BlockLit struct {
		isExpr
		At
		Result     *TypeName
		Params     []*Param
		Variadic   bool
		Attributes Attributes
		Body       *Compound
	}
)

// CastKind tells the casts apart.
type CastKind uint8

// The casts.
const (
	PlainCast CastKind = iota
	Bridge
	BridgeTransfer
	BridgeRetained
	StaticCast
	ReinterpretCast
	ConstCast
)

// InitItem is one item of an InitList. Value may be an *InitList.
type InitItem struct {
	Designators []Designator
	Value       Expr
}

// Designator is .Field, [Index] or [Index ... Last].
type Designator struct {
	At
	Field       string
	Index, Last Expr
}

// GenericCase is one association of a Generic. Type is nil for default.
type GenericCase struct {
	Type  *TypeName
	Value Expr
}

// PlatformVersion is one item of an Available, such as "macOS" and "10.15".
type PlatformVersion struct{ Platform, Version string }
