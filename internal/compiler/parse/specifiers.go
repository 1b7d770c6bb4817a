package parse

import (
	"slices"
	"strings"

	"rtdb/internal/compiler/ast"
	"rtdb/internal/compiler/token"
)

// place is where specifiers stand.
type place uint8

const (
	inDeclaration place = iota // at file scope or in a record: int may be implied before a name
	inStatement                // or in a cast: where an expression could stand too
	inTypeName                 // a type is required
)

// typeWords counts the keywords of a basic type.
type typeWords [kwUnsigned + 1]uint8

func (k keyword) isBasicType() bool { return kwVoid <= k && k <= kwUnsigned }

// specifiers: (storage class | qualifier | attribute | type specifier)+
func (p *parser) specifiers(where place) *ast.Specifiers {
	s := &ast.Specifiers{At: p.here()}
	var words typeWords
	start := p.taken
	for {
		k := p.tok.keyword
		hasType := s.Base != nil || words != typeWords{}
		switch {
		case k.isBasicType():
			words[k]++
			if s.Base != nil || !words.valid() {
				p.fail("cannot combine '%s' with the type before it", p.tok.Text)
			}
			p.next()
		case p.tok.Text == "auto" && k == kwInferred && p.peek(1).keyword.isBasicType():
			p.next() // C's storage class, which clang still takes in C++
		case k >= kwRecord && k <= kwInferred && hasType:
			p.missingSemicolon(s)
		case k >= kwRecord && k <= kwInferred:
			s.Base = p.compositeType()
		case p.tok.Text == "_Atomic" && p.isAt(1, token.LParen) && !hasType:
			s.Qualifiers |= ast.Atomic
			s.Base = p.typeof()
		case p.modifier(s):
		case p.tok.isName() && !hasType && p.namesType(where, p.taken > start):
			s.Base = p.namedType(where)
		case p.is(token.Less) && p.objc && !hasType:
			s.Base = &ast.Named{At: p.here(), Name: "id", Protocols: p.protocolList()}
		default:
			if !hasType && p.taken == start && where != inDeclaration || k == kwUnsupported {
				p.fail("expected a type")
			}
			if s.Base == nil {
				s.Base = &ast.Basic{At: s.At, Kind: words.kind()}
			}
			return s
		}
	}
}

// missingSemicolon fails on a second type, which most often follows a forgotten semicolon.
func (p *parser) missingSemicolon(s *ast.Specifiers) {
	if tag := definedTag(s); tag != "" {
		p.failAt(ast.At(p.prevEnd), "expected ';' after %s", tag)
	}
	p.fail("cannot combine '%s' with the type before it", p.tok.Text)
}

// definedTag returns "struct", "union" or "enum" if s defines one.
func definedTag(s *ast.Specifiers) string {
	switch base := s.Base.(type) {
	case *ast.Enum:
		if base.Defined {
			return "enum"
		}
	case *ast.Record:
		if base.Defined && base.Union {
			return "union"
		} else if base.Defined {
			return "struct"
		}
	}
	return ""
}

// valid reports whether the words so far are, or can become, a type.
func (w *typeWords) valid() bool {
	sign := w[kwSigned] + w[kwUnsigned]
	size := w[kwShort] + w[kwLong]
	plain := w[kwVoid] + w[kwBool] + w[kwFloat]
	switch {
	case plain+w[kwChar]+w[kwInt]+w[kwInt128]+w[kwDouble] > 1, sign > 1, w[kwLong] > 2, w[kwShort] > 0 && size > 1:
		return false
	case plain > 0:
		return sign+size == 0
	case w[kwDouble] > 0:
		return sign+w[kwShort] == 0 && w[kwLong] < 2
	}
	return w[kwChar]+w[kwInt128] == 0 || size == 0
}

func (w *typeWords) kind() ast.BasicKind {
	// Each unsigned kind follows its signed one.
	unsigned := ast.BasicKind(w[kwUnsigned])
	switch {
	case w[kwVoid] > 0:
		return ast.Void
	case w[kwBool] > 0:
		return ast.Bool
	case w[kwFloat] > 0:
		return ast.Float
	case w[kwDouble] > 0:
		return ast.Double + ast.BasicKind(w[kwLong])
	case w[kwChar] > 0 && w[kwSigned]+w[kwUnsigned] == 0:
		return ast.Char
	case w[kwChar] > 0:
		return ast.SignedChar + unsigned
	case w[kwShort] > 0:
		return ast.Short + unsigned
	case w[kwInt128] > 0:
		return ast.Int128 + unsigned
	case w[kwLong] == 1:
		return ast.Long + unsigned
	case w[kwLong] == 2:
		return ast.LongLong + unsigned
	}
	return ast.Int + unsigned
}

// modifier takes one specifier that is not a type, if one comes next.
func (p *parser) modifier(s *ast.Specifiers) bool {
	switch p.tok.keyword {
	case kwQualifier:
		s.Qualifiers |= qualifierOf(p.tok.Text)
	case kwStorage:
		storage := ast.Storage(slices.Index(storageWords[:], p.tok.Text))
		if s.Storage != ast.NoStorage && s.Storage != storage {
			p.fail("cannot combine '%s' with the storage class before it", p.tok.Text)
		}
		s.Storage = storage
	case kwInline:
		s.Inline = true
	case kwThreadLocal:
		s.ThreadLocal = true
	case kwByRef:
		s.ByRef = true
	case kwNoreturn:
		s.Attributes = append(s.Attributes, &ast.Attribute{At: p.here(), Name: "noreturn"})
	case kwIgnored, kwExtension:
	case kwAlignas:
		s.Attributes = append(s.Attributes, p.alignas())
		return true
	case kwAttribute:
		attributes := p.attributes(nil)
		s.Qualifiers |= ownershipIn(attributes)
		s.ByRef = s.ByRef || attributes.Find("blocks") != nil
		s.Attributes = append(s.Attributes, attributes...)
		return true
	default:
		return false
	}
	p.next()
	return true
}

// storageWords is in the order of the ast.Storages.
var storageWords = [...]string{"", "typedef", "extern", "static", "auto", "register"}

// namesType reports whether the current name is the declaration's type, known
// or not, rather than its declarator with int implied.
func (p *parser) namesType(where place, afterModifier bool) bool {
	_, kind, length := p.nameAt(0)
	if kind >= Type || where == inTypeName || p.builtin {
		return true
	}
	switch p.peek(length).Kind {
	case token.LParen:
		inside := p.peek(length + 1).Kind
		return inside == token.Mul || inside == token.Xor
	case token.Assign, token.Semicolon, token.Comma, token.LBracket:
		return !afterModifier
	default:
		return true
	}
}

// namedType: name [< type-name, ... >] [< protocol, ... >]
func (p *parser) namedType(where place) *ast.Named {
	name, kind, length := p.nameAt(0)
	n := &ast.Named{At: p.here(), Name: name}
	if kind < Type && !p.builtin {
		p.unknownType(name, n.Pos(), where == inStatement)
	}
	p.skip(length)
	if !p.objc || !p.is(token.Less) {
		return n
	}
	if name != "id" && name != "Class" && !p.startsProtocolList() {
		p.next()
		for range p.commas {
			n.TypeArgs = append(n.TypeArgs, p.typeName(inTypeName))
		}
		p.closeAngle()
	}
	n.Protocols = p.protocolList()
	return n
}

// startsProtocolList tells NSObject<NSCopying> from NSArray<ObjectType>.
func (p *parser) startsProtocolList() bool {
	first := *p.peek(1)
	typeGoesOn := slices.Contains([]token.Kind{token.Mul, token.Less, token.Ident, token.LParen}, p.peek(2).Kind)
	if !first.isName() || typeGoesOn {
		return false
	}
	return p.isProtocol(first.Text) || !p.builtin && p.kindOf(first.Text) < Type
}

// protocolList: [< name, ... >]
func (p *parser) protocolList() []ast.Name {
	if !p.accept(token.Less) {
		return nil
	}
	var names []ast.Name
	for range p.commas {
		names = append(names, p.name())
	}
	p.closeAngle()
	return names
}

// closeAngle takes a >, which may be the first half of a longer token.
func (p *parser) closeAngle() {
	switch p.tok.Kind {
	case token.Shr:
		p.tok.Kind = token.Greater
	case token.GreaterEq:
		p.tok.Kind = token.Assign
	case token.ShrAssign:
		p.tok.Kind = token.GreaterEq
	default:
		p.expect(token.Greater)
		return
	}
	p.tok.Text = p.tok.Text[1:]
}

func (p *parser) compositeType() ast.BaseType {
	switch p.tok.keyword {
	case kwRecord:
		return p.recordType()
	case kwEnum:
		return p.enumType()
	case kwTypeof:
		return p.typeof()
	default:
		return &ast.Inferred{At: p.next()}
	}
}

// typeof: typeof ( type-name ) | typeof ( expression ) | typeof unary
func (p *parser) typeof() *ast.Typeof {
	t := &ast.Typeof{At: p.next()}
	if open := p.here(); !p.accept(token.LParen) {
		t.X = p.unary()
	} else {
		t.X, t.Type = p.expressionOrType()
		p.closing(token.RParen, open)
	}
	return t
}

func (p *parser) expressionOrType() (ast.Expr, *ast.TypeName) {
	if p.startsType(0) {
		return nil, p.typeName(inStatement)
	}
	return p.expression(), nil
}

// alignas: _Alignas ( type-name | expression )
func (p *parser) alignas() *ast.Attribute {
	at := p.next()
	open := p.expect(token.LParen)
	x, t := p.expressionOrType()
	p.closing(token.RParen, open)
	if t != nil {
		x = &ast.Sizeof{At: at, Align: true, Type: t}
	}
	return &ast.Attribute{At: at, Name: "aligned", Args: []ast.Expr{x}}
}

// attributes: (__attribute__ (( attribute, ... )))*
func (p *parser) attributes(list ast.Attributes) ast.Attributes {
	for p.tok.keyword == kwAttribute {
		p.next()
		outer, inner := p.expectAfter(token.LParen, "'attribute'"), p.expectAfter(token.LParen, "'('")
		for range p.commas {
			if p.is(token.Ident) {
				list = append(list, p.attribute())
			}
		}
		p.closing(token.RParen, inner)
		p.closing(token.RParen, outer)
	}
	return list
}

func (p *parser) attribute() *ast.Attribute {
	word := p.word()
	a := &ast.Attribute{At: word.At, Name: strings.Trim(word.Text, "_")}
	switch open := p.here(); a.Name {
	case "vector_size", "ext_vector_type", "mode", "ms_struct", "naked":
		p.diags.Errorf(a.Pos(), "the attribute '%s' is not supported by rtdb", a.Name)
	case "objc_method_family", "objc_ownership":
		if p.accept(token.LParen) {
			word = p.word()
			a.Args = []ast.Expr{&ast.Ident{At: word.At, Name: word.Text}}
			p.closing(token.RParen, open)
		}
	case "aligned", "cleanup", "constructor", "destructor", "objc_runtime_name", "section", "alias", "visibility":
		if p.accept(token.LParen) {
			a.Args = p.expressionList(token.RParen)
			p.closing(token.RParen, open)
		}
		if listsMetadata(a) {
			p.diags.Errorf(a.Pos(), "rtdb does not read the runtime's sections, so it cannot load hand-made metadata")
		}
	}
	p.skipParens()
	return a
}

// listsMetadata reports whether an attribute names a section such as __objc_classlist.
func listsMetadata(a *ast.Attribute) bool {
	if a.Name != "section" || len(a.Args) != 1 {
		return false
	}
	name, ok := a.Args[0].(*ast.StringLit)
	return ok && strings.Contains(name.Value, "__objc_") && strings.Contains(name.Value, "list")
}

// ownershipIn returns the qualifier that objc_ownership(...) spells.
func ownershipIn(attributes ast.Attributes) ast.Qualifiers {
	if a := attributes.Find("objc_ownership"); a != nil && len(a.Args) == 1 {
		if word, ok := a.Args[0].(*ast.Ident); ok && word.Name != "none" {
			return qualifierOf("__"+word.Name) & ast.Ownership
		}
		return ast.UnsafeUnretained
	}
	return 0
}
