package parse

import (
	"slices"
	"strings"

	"rtdb/cause"
	"rtdb/internal/compiler/ast"
	"rtdb/internal/compiler/header"
	"rtdb/internal/compiler/lazy"
	"rtdb/internal/compiler/source"
	"rtdb/internal/compiler/token"
)

// C cannot be parsed without knowing which names are types: "a * b;" declares b if a is one, and multiplies if not. So
// the parser keeps that much of each scope, and guesses from the tokens that follow when a name is unknown.

// NameKind is what the parser needs to know about a name.
type NameKind uint8

// The kinds of name.
const (
	Unknown NameKind = iota
	Value            // a variable, a function or an enumerator
	Type             // a typedef or, in C++, a tag
	Class            // an Objective-C class
)

// scopes holds the names in sight, and how to undo each inner declaration.
type scopes struct {
	kinds  map[string]NameKind
	undo   []shadowed
	levels int
}

type shadowed struct {
	name string
	kind NameKind
}

type scopeMark struct{ undo, levels int }

func (s *scopes) mark() scopeMark { return scopeMark{len(s.undo), s.levels} }

// push opens a scope; pass the result to restore.
func (s *scopes) push() scopeMark {
	m := s.mark()
	s.levels++
	return m
}

func (s *scopes) restore(m scopeMark) {
	for i := len(s.undo) - 1; i >= m.undo; i-- {
		s.kinds[s.undo[i].name] = s.undo[i].kind
	}
	s.undo, s.levels = s.undo[:m.undo], m.levels
}

func (s *scopes) declare(name string, kind NameKind) {
	if s.levels > 0 {
		s.undo = append(s.undo, shadowed{name, s.kinds[name]})
	}
	s.declareGlobal(name, kind)
}

func (s *scopes) isLocal(name string) bool {
	return slices.ContainsFunc(s.undo, func(inner shadowed) bool { return inner.name == name })
}

func (s *scopes) declareGlobal(name string, kind NameKind) { lazy.Put(&s.kinds, name, kind) }

// kindOf looks a name up in the text so far, at the prompt's stop, and in the SDK.
func (p *parser) kindOf(name string) NameKind {
	if kind := p.scopes.kinds[name]; kind != Unknown {
		return kind
	}
	if p.outer != nil {
		if kind := p.outer(name); kind != Unknown {
			return kind
		}
	}
	switch name {
	case "__builtin_va_list", "__int128_t", "__uint128_t":
		return Type
	case "id", "Class", "SEL", "Protocol", "instancetype":
		if p.objc {
			return Type
		}
	}
	return p.builtinKind(name)
}

func (p *parser) builtinKind(name string) NameKind {
	visible := p.pp.Visible
	switch symbol := visible.Index.Ordinary(name); {
	case !visible.Sees(symbol.Entry):
	case symbol.Kind == header.Class || symbol.Kind == header.ForwardClass:
		if p.objc {
			return Class
		}
	case symbol.IsType:
		return Type
	default:
		return Value
	}
	if p.cpp && visible.Sees(visible.Index.Tag(name)) {
		return Type
	}
	return Unknown
}

func (p *parser) isProtocol(name string) bool {
	return p.protocols[name] || p.pp.Visible.Sees(p.pp.Visible.Index.Protocol(name))
}

// nameAt returns the name that starts n tokens ahead, its kind, and its length
// in tokens. In C++ that takes in :: and, if they name a type, template arguments.
func (p *parser) nameAt(n int) (name string, kind NameKind, length int) {
	name = p.peek(n).Text
	if !p.cpp {
		return name, p.kindOf(name), 1
	}
	if after := p.peek(n + 1).Kind; after != token.Less && after != token.ColonColon {
		return name, p.kindOf(name), 1
	}
	name, length = p.spellName(n, true)
	if p.kindOf(name) >= Type {
		return name, p.kindOf(name), length
	}
	name, length = p.spellName(n, false)
	return name, p.kindOf(name), length
}

// longestName bounds the look ahead for a C++ name, in tokens.
const longestName = 128

func (p *parser) spellName(start int, templates bool) (name string, length int) {
	end := start + 1
	for end-start < longestName {
		if p.peek(end).Kind == token.ColonColon && p.peek(end+1).isName() {
			end += 2
		} else if after := p.afterAngles(end); templates && after != end {
			end = after
		} else {
			break
		}
	}
	var b strings.Builder
	for i := start; i < end; i++ {
		t := *p.peek(i)
		if i > start {
			before := p.peek(i - 1).Kind
			standsApart := t.Kind == token.Ident || t.Kind == token.Mul || t.Kind == token.And
			if before == token.Comma || before == token.Ident && standsApart {
				b.WriteByte(' ')
			}
		}
		b.WriteString(t.Text)
	}
	return b.String(), end - start
}

// afterAngles returns the index after the <...> that starts n tokens ahead, or
// n if there is none that could hold types.
func (p *parser) afterAngles(n int) int {
	if p.peek(n).Kind != token.Less {
		return n
	}
	for i, depth := n, 0; i < n+longestName; i++ {
		switch p.peek(i).Kind {
		case token.Less:
			depth++
		case token.Greater:
			depth--
		case token.Shr:
			depth -= 2
		case token.Ident, token.Number, token.Comma, token.Mul, token.And, token.Colon, token.ColonColon:
		default:
			return n
		}
		if depth == 0 {
			return i + 1
		} else if depth < 0 {
			break
		}
	}
	return n
}

// startsType reports whether a type's name starts n tokens ahead, where an
// expression could too.
func (p *parser) startsType(n int) bool {
	t, length := *p.peek(n), 1
	switch {
	case t.Kind != token.Ident || t.keyword > kwAttribute:
		return false
	case t.keyword > kwUnsigned:
		return true
	case t.keyword == notKeyword:
		var kind NameKind
		_, kind, length = p.nameAt(n)
		if kind < Type {
			return kind == Unknown && p.looksLikeType(n+length)
		}
	}
	switch p.peek(n + length).Kind {
	case token.Dot:
		return false // a class property
	case token.LBrace:
		return !p.cpp
	case token.LParen:
		// C++'s uintptr_t(x) is a cast, but void (*f)(void) is not.
		inside := p.peek(n + length + 1)
		return !p.cpp || t.keyword == kwVoid || inside.Kind == token.Mul || inside.Kind == token.Xor ||
			inside.keyword == kwAttribute
	default:
		return true
	}
}

// looksLikeType reports whether the tokens from n on, after an unknown name,
// make sense only if that name is a type.
func (p *parser) looksLikeType(n int) bool {
	if t := p.peek(n); t.Kind == token.Ident {
		return t.Text != "in" && !t.startsLine() && t.keyword <= kwAttribute
	}
	n = p.afterAngles(n)
	stars := n
	for p.peek(n).Kind == token.Mul && n-stars < longestName {
		n++
	}
	if n == stars {
		return false
	}
	t := *p.peek(n)
	return t.Kind == token.RParen || t.keyword == kwQualifier || t.isName() && p.peek(n+1).Kind == token.Assign
}

// unknownType reports a name that is used as a type and is none.
func (p *parser) unknownType(name string, at source.Pos, mayBeValue bool) {
	switch {
	case strings.HasPrefix(name, "std::"):
		p.failAt(ast.At(at), "the C++ standard library is not supported by rtdb")
	case mayBeValue:
		p.explainMissing(p.diags.Errorf(at, "use of undeclared identifier '%s'", name), name)
	default:
		p.explainMissing(p.diags.Errorf(at, "unknown type name '%s'", name), name)
	}
}

// explainMissing says what the SDK knows of a missing type. From then on the
// name counts as a type, so that it is reported once.
func (p *parser) explainMissing(d *source.Diagnostic, name string) {
	d.Because(cause.NoName, name)
	p.scopes.declareGlobal(name, Type)
	if symbol := p.pp.Visible.Index.Ordinary(name); symbol.IsType {
		d.Notef(source.NoPos, "'%s' is declared in <%s>", name, symbol.Header.Name)
	} else if len(name) > 2 && strings.Contains(" NS UI CF CG CA WK AV ", " "+name[:2]+" ") {
		d.Notef(source.NoPos, "rtdb's built-in SDK is a subset of Apple's, and has no '%s'", name)
	}
}
