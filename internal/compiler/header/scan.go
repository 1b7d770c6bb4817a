package header

import (
	"cmp"
	"strings"
)

// role is what a declaration does with a name.
type role uint8

const (
	valueName role = iota
	typeName
	macroName
	className
	extendedClass
	protocolName
	definedTag
	mentionedTag
)

// namespace gives one role for all those whose names hide each other.
func (r role) namespace() role {
	switch r {
	case typeName, className:
		return valueName
	case mentionedTag:
		return definedTag
	}
	return r
}

// scanner cuts a row into words and single punctuation marks.
type scanner struct {
	text string
	at   int
}

func isWordByte(c byte) bool { return (c|0x20)-'a' < 26 || c == '_' || c-'0' < 10 }

func isWord(s string) bool { return s != "" && isWordByte(s[0]) }

// peek returns the first byte of the next item, or 0 at the end.
func (s *scanner) peek() byte {
	for ; s.at < len(s.text); s.at++ {
		if c := s.text[s.at]; c > ' ' {
			return c
		}
	}
	return 0
}

// next returns the next item, or "" at the end.
func (s *scanner) next() string {
	c := s.peek()
	if c == 0 {
		return ""
	}
	start, end := s.at, s.at+1
	if isWordByte(c) {
		for end < len(s.text) && isWordByte(s.text[end]) {
			end++
		}
	}
	s.at = end
	return s.text[start:end]
}

// skipGroup skips past the bracket that closes the one just read.
func (s *scanner) skipGroup(open, closer byte) {
	for depth := 1; depth > 0 && s.at < len(s.text); s.at++ {
		switch s.text[s.at] {
		case open:
			depth++
		case closer:
			depth--
		}
	}
}

// skipIf skips a bracketed group if one comes next.
func (s *scanner) skipIf(open, closer byte) {
	if s.peek() == open {
		s.at++
		s.skipGroup(open, closer)
	}
}

// scanDecl reports each name that a row declares, and returns the row's kind.
func scanDecl(text string, found func(role, string)) Kind {
	s := scanner{text: text}
	if s.peek() == '#' {
		s.next()
		s.next()
		found(macroName, s.next())
		return Macro
	}
	// Attributes may stand before @interface.
	if at := strings.IndexByte(text, '@'); at >= 0 {
		objc := scanner{text, at + 1}
		if kind, ok := objc.objcDecl(found); ok {
			return kind
		}
	}
	return s.cDecl(found)
}

func (s *scanner) objcDecl(found func(role, string)) (Kind, bool) {
	switch keyword, name := s.next(), s.next(); keyword {
	case "interface":
		s.skipIf('<', '>')
		if s.peek() == '(' {
			found(extendedClass, name)
			return Category, true
		}
		found(className, name)
		return Class, true
	case "protocol":
		if isWord(name) {
			found(protocolName, name)
			return Protocol, true
		}
	case "class":
		for ; isWord(name); name = s.next() {
			found(typeName, name)
			s.skipIf('<', '>')
			s.next()
		}
		return ForwardClass, true
	}
	return Value, false
}

// cDecl takes for a declarator's name the last word before its parameters, its
// brackets, its initializer or its end.
func (s *scanner) cDecl(found func(role, string)) Kind {
	kind, role := Value, valueName
	name, named := "", false
	flush := func() {
		if name != "" && !named {
			found(role, name)
			named = true
		}
	}
	for {
		switch item := s.next(); item {
		case "", ";", "{", "=":
			flush()
			return kind
		case ",":
			flush()
			name, named = "", false
		case "typedef":
			kind, role = Typedef, typeName
		case "struct", "union", "enum":
			s.tag(item == "enum", found)
		case "NS_ENUM", "NS_OPTIONS", "NS_CLOSED_ENUM", "CF_ENUM", "CF_OPTIONS":
			s.enumMacro(found)
		case "__attribute__", "__asm__", "_Atomic", "__typeof__", "typeof":
			s.skipIf('(', ')')
		case "<":
			s.skipGroup('<', '>')
		case "[":
			flush()
			s.skipGroup('[', ']')
		case "(":
			if c := s.peek(); c != '*' && c != '^' {
				flush()
				if kind == Value && named { // a function, which has its row to itself
					return kind
				}
				s.skipGroup('(', ')')
			}
		case ")":
			flush()
		default:
			if isWord(item) {
				name = item
			}
		}
	}
}

// tag reads what follows struct, union or enum.
func (s *scanner) tag(isEnum bool, found func(role, string)) {
	name := ""
	for name == "" && isWordByte(s.peek()) {
		name = s.next()
		if name == "__attribute__" {
			name = ""
			s.skipIf('(', ')')
		}
	}
	if s.peek() == ':' {
		for s.next(); isWordByte(s.peek()); {
			s.next()
		}
	}
	role := mentionedTag
	switch {
	case s.peek() != '{':
	case isEnum:
		role = definedTag
		s.enumerators(found)
	default:
		role = definedTag
		s.skipIf('{', '}')
	}
	if name != "" {
		found(role, name)
	}
}

// enumMacro reads what follows NS_ENUM: (Type, Name) { ... }.
func (s *scanner) enumMacro(found func(role, string)) {
	for item := s.next(); item != ")" && item != ""; item = s.next() {
		if item == "," {
			name := s.next()
			found(typeName, name)
			found(definedTag, name)
		}
	}
	if s.peek() == '{' {
		s.enumerators(found)
	}
}

func (s *scanner) enumerators(found func(role, string)) {
	for item := s.next(); item != "}" && item != ""; item = s.next() {
		switch {
		case item == "(":
			s.skipGroup('(', ')')
		case (item == "{" || item == ",") && isWordByte(s.peek()):
			found(valueName, s.next())
		}
	}
}

// Name returns the name that a row declares: that of a function, a variable, a
// typedef, a macro, a class or a protocol. For a category it is the class's.
func Name(text string) string {
	last := ""
	scanDecl(text, func(role role, name string) {
		if role != mentionedTag && role != definedTag {
			last = name
		}
	})
	return last
}

// MethodSelector returns the selector of a row that starts with - or +, and ""
// for any other.
func MethodSelector(text string) string {
	s := scanner{text: text}
	if sign := s.next(); sign != "-" && sign != "+" {
		return ""
	}
	s.skipIf('(', ')')
	s.peek()
	start, piece := s.at, s.piece()
	if s.peek() != ':' {
		return piece
	}
	first := text[start : s.at+1]
	var buffer [96]byte
	selector := buffer[:0]
	for s.peek() == ':' {
		selector = append(append(selector, piece...), ':')
		s.next()
		s.skipIf('(', ')')
		s.next()
		piece = s.piece()
	}
	if first == string(selector) {
		return first // saves a copy
	}
	return string(selector)
}

// firstWordOfMethod gives what stands before the first colon of a method's selector.
func firstWordOfMethod(text string) string {
	s := scanner{text: text}
	s.next()
	s.skipIf('(', ')')
	return s.piece()
}

// piece reads the word before a selector's colon, which may be missing.
func (s *scanner) piece() string {
	if isWordByte(s.peek()) {
		return s.next()
	}
	return ""
}

// Property is what a @property row tells at a glance.
type Property struct {
	Name, Getter string
	Setter       string // "" if it is readonly
	IsClass      bool
}

// ScanProperty reads a row that declares one property.
func ScanProperty(text string) Property {
	var p Property
	s := scanner{text, len("@property")}
	readonly := false
	if s.peek() == '(' {
		for item := s.next(); item != ")" && item != ""; item = s.next() {
			switch item {
			case "readonly":
				readonly = true
			case "class":
				p.IsClass = true
			case "getter":
				s.next()
				p.Getter = s.next()
			case "setter":
				s.next()
				p.Setter = s.next() + ":"
			}
		}
	}
	s.cDecl(func(role role, name string) {
		if role == valueName {
			p.Name = name
		}
	})
	p.Getter = cmp.Or(p.Getter, p.Name)
	if p.Setter == "" && !readonly && p.Name != "" {
		p.Setter = SetterFor(p.Name)
	}
	return p
}

// SetterFor returns the selector that sets a property, unless that names another.
func SetterFor(name string) string {
	if first := name[0]; 'a' <= first && first <= 'z' {
		return "set" + strings.ToUpper(name[:1]) + name[1:] + ":"
	}
	return "set" + name + ":"
}
