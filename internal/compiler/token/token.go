// Package token defines the tokens of C and Objective-C.
package token

import "rtdb/internal/compiler/source"

// Kind is a token's class.
type Kind uint8

// The kinds. A keyword is an Ident: which words are reserved is up to the parser.
const (
	EOF     Kind = iota
	Ident        // also $0 and 茶壶
	Number       // a preprocessing number, not yet checked
	Char         // with its prefix and quotes
	String       // with its prefix and quotes
	Invalid      // a stray character or an unclosed quote

	LParen     // (
	RParen     // )
	LBracket   // [
	RBracket   // ]
	LBrace     // {
	RBrace     // }
	Dot        // .
	Arrow      // ->
	Ellipsis   // ...
	Comma      // ,
	Semicolon  // ;
	Colon      // :
	ColonColon // ::
	Question   // ?
	At         // @
	Hash       // #
	HashHash   // ##
	Inc        // ++
	Dec        // --
	Not        // !
	Tilde      // ~

	Add // +
	Sub // -
	Mul // *
	Div // /
	Rem // %
	And // &
	Or  // |
	Xor // ^
	Shl // <<
	Shr // >>

	AddAssign // +=
	SubAssign // -=
	MulAssign // *=
	DivAssign // /=
	RemAssign // %=
	AndAssign // &=
	OrAssign  // |=
	XorAssign // ^=
	ShlAssign // <<=
	ShrAssign // >>=
	Assign    // =

	AndAnd    // &&
	OrOr      // ||
	Equal     // ==
	NotEqual  // !=
	Less      // <
	Greater   // >
	LessEq    // <=
	GreaterEq // >=
)

var spellings = [...]string{
	"end of file", "identifier", "number", "character", "string", "invalid token",
	"(", ")", "[", "]", "{", "}", ".", "->", "...", ",", ";", ":", "::", "?", "@", "#", "##", "++", "--", "!", "~",
	"+", "-", "*", "/", "%", "&", "|", "^", "<<", ">>",
	"+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>=", "=",
	"&&", "||", "==", "!=", "<", ">", "<=", ">=",
}

// OperatorWords are the words that C++ has for operators. Such a token keeps its Text.
var OperatorWords = map[string]Kind{
	"and": AndAnd, "or": OrOr, "not": Not, "not_eq": NotEqual, "compl": Tilde,
	"bitand": And, "bitor": Or, "xor": Xor, "and_eq": AndAssign, "or_eq": OrAssign, "xor_eq": XorAssign,
}

// String returns a punctuator's spelling, or the name of another kind.
func (k Kind) String() string { return spellings[k] }

// IsAssign reports whether k is = or a compound assignment.
func (k Kind) IsAssign() bool { return k >= AddAssign && k <= Assign }

// Operator returns Add for AddAssign, and so on. Any other kind is its own operator.
func (k Kind) Operator() Kind {
	if k >= AddAssign && k < Assign {
		return k - AddAssign + Add
	}
	return k
}

// Precedence returns a binary operator's precedence, from 1 for || to 10 for *.
// It is 0 for other kinds, the comma and assignments among them.
func (k Kind) Precedence() int {
	switch k {
	case OrOr:
		return 1
	case AndAnd:
		return 2
	case Or:
		return 3
	case Xor:
		return 4
	case And:
		return 5
	case Equal, NotEqual:
		return 6
	case Less, Greater, LessEq, GreaterEq:
		return 7
	case Shl, Shr:
		return 8
	case Add, Sub:
		return 9
	case Mul, Div, Rem:
		return 10
	default:
		return 0
	}
}

// Flags describe a token's surroundings.
type Flags uint8

// The flags.
const (
	LineStart  Flags = 1 << iota // the first token of its line
	AfterSpace                   // white space or a comment comes before it
	Expanded                     // from a macro's body; Pos is where the macro was used
	NoExpand                     // a macro's name met inside that macro, never to be expanded
)

// Token is one token.
type Token struct {
	Text  string
	Pos   source.Pos
	Kind  Kind
	Flags Flags
}
