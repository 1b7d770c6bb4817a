package parse

import (
	"slices"

	"rtdb/internal/compiler/ast"
)

// keyword is the meaning of a reserved word, which may have several spellings.
type keyword uint8

const (
	notKeyword keyword = iota

	// These may start a type's name.
	kwVoid
	kwBool
	kwChar
	kwShort
	kwInt
	kwLong
	kwInt128
	kwFloat
	kwDouble
	kwSigned
	kwUnsigned
	kwRecord
	kwEnum
	kwTypeof
	kwInferred
	kwQualifier
	kwAttribute

	// These may start a declaration.
	kwStorage
	kwInline
	kwThreadLocal
	kwByRef
	kwAlignas
	kwNoreturn
	kwIgnored
	kwStaticAssert
	kwUsing

	kwIf
	kwElse
	kwSwitch
	kwCase
	kwDefault
	kwWhile
	kwDo
	kwFor
	kwGoto
	kwBreak
	kwContinue
	kwReturn
	kwAsm
	kwSizeof
	kwAlignof
	kwGeneric
	kwExtension
	kwBridge
	kwNamedCast
	kwTruth
	kwNullptr
	kwVaArg
	kwOffsetof
	kwTypesCompatible
	kwAvailable
	kwAccess
	kwUnsupported
)

func (p *parser) keywordOf(word string) keyword {
	if p.cpp {
		// The prompt is C++, but must reach an Objective-C variable called class or new.
		if k := cppKeyword(word); k != notKeyword && (p.outer == nil || p.outer(word) != Value) {
			return k
		}
	}
	if word[0] == '_' {
		return reservedKeyword(word)
	}
	return cKeyword(word)
}

func cKeyword(word string) keyword {
	switch word {
	case "void":
		return kwVoid
	case "char":
		return kwChar
	case "short":
		return kwShort
	case "int":
		return kwInt
	case "long":
		return kwLong
	case "float":
		return kwFloat
	case "double":
		return kwDouble
	case "signed":
		return kwSigned
	case "unsigned":
		return kwUnsigned
	case "struct", "union":
		return kwRecord
	case "enum":
		return kwEnum
	case "typeof":
		return kwTypeof
	case "const", "volatile", "restrict":
		return kwQualifier
	case "typedef", "extern", "static", "auto", "register":
		return kwStorage
	case "inline":
		return kwInline
	case "if":
		return kwIf
	case "else":
		return kwElse
	case "switch":
		return kwSwitch
	case "case":
		return kwCase
	case "default":
		return kwDefault
	case "while":
		return kwWhile
	case "do":
		return kwDo
	case "for":
		return kwFor
	case "goto":
		return kwGoto
	case "break":
		return kwBreak
	case "continue":
		return kwContinue
	case "return":
		return kwReturn
	case "asm":
		return kwAsm
	case "sizeof":
		return kwSizeof
	}
	return notKeyword
}

// reservedKeyword classifies a word that starts with an underscore.
func reservedKeyword(word string) keyword {
	switch word {
	case "_Bool":
		return kwBool
	case "__int128":
		return kwInt128
	case "__signed", "__signed__":
		return kwSigned
	case "__typeof", "__typeof__":
		return kwTypeof
	case "__auto_type":
		return kwInferred
	case "__attribute__", "__attribute":
		return kwAttribute
	case "__inline", "__inline__":
		return kwInline
	case "_Thread_local", "__thread":
		return kwThreadLocal
	case "__block":
		return kwByRef
	case "_Alignas":
		return kwAlignas
	case "_Noreturn":
		return kwNoreturn
	case "__private_extern__":
		return kwIgnored
	case "_Static_assert":
		return kwStaticAssert
	case "__asm", "__asm__":
		return kwAsm
	case "_Alignof", "__alignof", "__alignof__":
		return kwAlignof
	case "_Generic":
		return kwGeneric
	case "__extension__":
		return kwExtension
	case "__bridge", "__bridge_transfer", "__bridge_retained":
		return kwBridge
	case "__objc_yes", "__objc_no":
		return kwTruth
	case "__null":
		return kwNullptr
	case "__builtin_va_arg":
		return kwVaArg
	case "__builtin_offsetof":
		return kwOffsetof
	case "__builtin_types_compatible_p":
		return kwTypesCompatible
	case "__builtin_available":
		return kwAvailable
	}
	if qualifierOf(word) != 0 {
		return kwQualifier
	}
	if unsupported(word, false) != "" {
		return kwUnsupported
	}
	return notKeyword
}

func cppKeyword(word string) keyword {
	switch word {
	case "bool":
		return kwBool
	case "class":
		return kwRecord
	case "decltype":
		return kwTypeof
	case "auto":
		return kwInferred
	case "constexpr":
		return kwQualifier
	case "thread_local":
		return kwThreadLocal
	case "alignas":
		return kwAlignas
	case "mutable", "explicit":
		return kwIgnored
	case "static_assert":
		return kwStaticAssert
	case "using":
		return kwUsing
	case "alignof":
		return kwAlignof
	case "static_cast", "reinterpret_cast", "const_cast":
		return kwNamedCast
	case "true", "false":
		return kwTruth
	case "nullptr":
		return kwNullptr
	case "public", "protected", "private":
		return kwAccess
	}
	if unsupported(word, true) != "" {
		return kwUnsupported
	}
	return notKeyword
}

// unsupported names the feature that a word brings in, if rtdb lacks it.
func unsupported(word string, cpp bool) string {
	switch word {
	case "_Complex", "__complex__", "_Imaginary", "__real__", "__imag__":
		return "complex numbers are"
	case "_Float16", "__fp16", "__bf16", "__float128", "_BitInt":
		return "the type " + word + " is"
	case "__label__":
		return "local labels are"
	}
	if !cpp {
		return ""
	}
	switch word {
	case "template", "typename":
		return "C++ templates are"
	case "namespace":
		return "C++ namespaces are"
	case "virtual":
		return "C++ virtual functions and bases are"
	case "operator":
		return "C++ operator overloading is"
	case "try", "catch", "throw":
		return "C++ exceptions are"
	case "new", "delete", "friend", "dynamic_cast", "typeid":
		return "C++'s '" + word + "' is"
	}
	return ""
}

func qualifierOf(word string) ast.Qualifiers {
	switch word {
	case "const", "__const", "__const__", "constexpr":
		return ast.Const
	case "volatile", "__volatile", "__volatile__":
		return ast.Volatile
	case "restrict", "__restrict", "__restrict__":
		return ast.Restrict
	case "_Atomic":
		return ast.Atomic
	case "__strong":
		return ast.Strong
	case "__weak":
		return ast.Weak
	case "__unsafe_unretained":
		return ast.UnsafeUnretained
	case "__autoreleasing":
		return ast.Autoreleasing
	case "__kindof":
		return ast.Kindof
	case "_Nullable", "__nullable", "_Nullable_result":
		return ast.Nullable
	case "_Nonnull", "__nonnull":
		return ast.Nonnull
	case "_Null_unspecified", "__null_unspecified":
		return ast.NullUnspecified
	}
	return 0
}

// methodQualifiers qualify only a method's types. They are in the order of their bits, from ast.Nullable up.
var methodQualifiers = [...]string{
	"nullable", "nonnull", "null_unspecified", "in", "inout", "out", "bycopy", "byref", "oneway",
}

func methodQualifierOf(word string) ast.Qualifiers {
	if i := slices.Index(methodQualifiers[:], word); i >= 0 {
		return ast.Nullable << i
	}
	return 0
}
