package parse

import (
	"slices"

	"rtdb/internal/compiler/ast"
	"rtdb/internal/compiler/lazy"
	"rtdb/internal/compiler/source"
	"rtdb/internal/compiler/token"
)

// objcDeclaration parses what starts with an @ at the top level, after any attributes.
func (p *parser) objcDeclaration(decls []ast.Decl) []ast.Decl {
	attributes := p.attributes(nil)
	directive, at := p.directive(), p.here()
	if !p.objc {
		p.fail("expected identifier or '('; Objective-C needs a .m or .mm file")
	}
	switch directive {
	case "import":
		p.importModule()
		return decls
	case "class":
		return append(decls, p.forwardClasses())
	case "interface":
		return append(decls, p.classInterface(attributes))
	case "implementation":
		return append(decls, p.implementation(attributes))
	case "protocol":
		return append(decls, p.protocol(attributes))
	case "compatibility_alias":
		p.skip(2)
		alias := &ast.Alias{At: at, Name: p.name(), Class: p.name()}
		p.scopes.declareGlobal(alias.Name.Text, Class)
		p.semicolon("after @compatibility_alias")
		return append(decls, alias)
	case "end":
		p.diags.Errorf(at.Pos(), "'@end' must appear in an Objective-C context")
		p.skip(2)
		return decls
	}
	p.fail("unexpected '@' in program")
	return nil
}

// importModule: @import name (. name)* ;
//
// The module's text must come next, so nothing past the semicolon is read before the import.
func (p *parser) importModule() {
	p.skip(2)
	module := p.word()
	var parts []string
	for p.accept(token.Dot) {
		parts = append(parts, p.word().Text)
	}
	if !p.pp.ImportModule(module.Text, parts...) {
		p.diags.Fatalf(module.Pos(), "module '%s' not found", module.Text).
			Notef(source.NoPos, "rtdb's built-in SDK is a subset of Apple's, and has no such module")
	}
	p.semicolon("after module name")
}

// forwardClasses: @class name [type-parameters], ... ;
func (p *parser) forwardClasses() ast.Decl {
	d := &ast.ForwardClasses{At: p.here()}
	p.skip(2)
	for range p.commas {
		name := p.name()
		d.Names = append(d.Names, name)
		p.scopes.declareGlobal(name.Text, Class)
		if p.is(token.Less) {
			p.typeParams()
		}
	}
	p.semicolon("after @class")
	return d
}

// container takes an @ directive and the name after it.
func (p *parser) container(attributes ast.Attributes) ast.Container {
	p.skip(2)
	attributes = p.attributes(attributes)
	name := p.name()
	return ast.Container{At: name.At, Name: name.Text, Attributes: attributes}
}

// typeParams: < [variance] name [: type-name], ... >
func (p *parser) typeParams() []ast.TypeParam {
	var params []ast.TypeParam
	p.next()
	for range p.commas {
		p.acceptWord("__covariant")
		p.acceptWord("__contravariant")
		param := ast.TypeParam{Name: p.name()}
		if p.accept(token.Colon) {
			param.Bound = p.typeName(inTypeName)
		}
		params = append(params, param)
	}
	p.closeAngle()
	return params
}

// classInterface: @interface name [type-parameters] [: superclass | ( [category] )] [protocols] [ivars] members @end
func (p *parser) classInterface(attributes ast.Attributes) ast.Decl {
	d := &ast.Interface{Container: p.container(attributes)}
	p.scopes.declareGlobal(d.Name, Class)
	// Without a superclass or a category after it, <...> lists a root class's protocols.
	if n := p.afterAngles(0); n > 0 {
		goesOn := p.isAt(n, token.Colon) || p.isAt(n, token.LParen) || p.isAt(n, token.Less)
		if goesOn || !p.startsProtocolList() {
			d.TypeParams = p.typeParams()
		}
	}
	shadowed := make([]NameKind, len(d.TypeParams))
	for i, param := range d.TypeParams {
		shadowed[i] = p.scopes.kinds[param.Text]
		p.scopes.declareGlobal(param.Text, Type)
	}
	d.Category, d.IsCategory = p.category()
	if !d.IsCategory {
		d.Super = p.superclass(d.Name)
		if d.Super != nil {
			d.Protocols, d.Super.Protocols = d.Super.Protocols, nil
		}
	}
	d.Protocols = append(d.Protocols, p.protocolList()...)
	if p.is(token.LBrace) {
		d.Ivars = p.members(true)
	}
	p.interfaceMembers(&d.Container)
	for i, param := range d.TypeParams {
		p.scopes.declareGlobal(param.Text, shadowed[i])
	}
	return d
}

// category: [( [name] )]
func (p *parser) category() (name string, ok bool) {
	open := p.here()
	if !p.accept(token.LParen) {
		return "", false
	}
	if !p.is(token.RParen) {
		name = p.word().Text
	}
	p.closing(token.RParen, open)
	return name, true
}

// superclass: [: name [type-arguments] [protocols]]
func (p *parser) superclass(of string) *ast.Named {
	if !p.accept(token.Colon) {
		return nil
	}
	if !p.tok.isName() {
		p.fail("expected identifier")
	}
	if name := p.tok.Text; !p.builtin && p.kindOf(name) < Type {
		p.explainMissing(p.diags.Errorf(p.tok.Pos, "cannot find interface declaration for '%s', superclass of '%s'",
			name, of), name)
	}
	return p.namedType(inTypeName)
}

// protocol: @protocol name, ... ; | @protocol name [protocols] members @end
func (p *parser) protocol(attributes ast.Attributes) ast.Decl {
	d := &ast.Protocol{Container: p.container(attributes)}
	lazy.Put(&p.protocols, d.Name, true)
	if !p.is(token.Semicolon) && !p.is(token.Comma) {
		d.Protocols = p.protocolList()
		p.interfaceMembers(&d.Container)
		return d
	}
	forward := &ast.ForwardProtocols{At: d.At, Names: []ast.Name{{At: d.At, Text: d.Name}}}
	for p.accept(token.Comma) {
		name := p.name()
		p.protocols[name.Text] = true
		forward.Names = append(forward.Names, name)
	}
	p.semicolon("after @protocol")
	return forward
}

// atEnd takes the @end of c, or reports that it is missing, if c goes no further.
func (p *parser) atEnd(c *ast.Container) bool {
	c.End = p.tok.Pos
	switch directive := p.directive(); {
	case directive == "end":
		p.skip(2)
	case directive != "interface" && directive != "implementation" && !p.is(token.EOF):
		return false
	case !p.openEnded && p.pasted == nil:
		p.errorHere("missing '@end'").Notef(c.Pos(), "'%s' started here", c.Name)
	}
	return true
}

func (p *parser) interfaceMembers(c *ast.Container) {
	for optional := false; !p.atEnd(c); {
		if directive := p.directive(); directive == "optional" || directive == "required" {
			optional = directive == "optional"
			p.skip(2)
			continue
		}
		p.recovering(func() { c.Members = p.interfaceMember(c.Members, optional) })
	}
}

func (p *parser) interfaceMember(members []ast.Decl, optional bool) []ast.Decl {
	switch {
	case p.isSign():
		m := p.method()
		m.Optional = optional
		p.semicolon("after method prototype")
		return append(members, m)
	case p.directive() == "property":
		property := p.property()
		property.Optional = optional
		return append(members, property)
	case p.is(token.At):
		p.fail("illegal interface qualifier")
	}
	return p.nestedTopLevel(members)
}

// nestedTopLevel parses a C declaration among the members of a class.
func (p *parser) nestedTopLevel(members []ast.Decl) []ast.Decl {
	p.enter()
	members = p.topLevel(members)
	p.depth--
	return members
}

// implementation: @implementation name [: superclass | ( category )] [ivars] members @end
func (p *parser) implementation(attributes ast.Attributes) ast.Decl {
	d := &ast.Implementation{Container: p.container(attributes)}
	p.scopes.declareGlobal(d.Name, Class)
	var isCategory bool
	d.Category, isCategory = p.category()
	if !isCategory {
		d.Super = p.superclass(d.Name)
	} else if d.Category == "" {
		p.diags.Errorf(p.prevEnd-1, "expected identifier")
	}
	if p.is(token.LBrace) {
		d.Ivars = p.members(true)
	}
	for !p.atEnd(&d.Container) {
		p.recovering(func() {
			switch directive := p.directive(); {
			case p.isSign():
				d.Members = append(d.Members, p.methodDefinition())
			case directive == "synthesize" || directive == "dynamic":
				d.Members = p.propertyImpls(d.Members)
			default:
				d.Members = p.nestedTopLevel(d.Members)
			}
		})
	}
	return d
}

// method: (- | +) [method-type] (word | ([word] : [method-type] name)+ [, ...])
func (p *parser) method() *ast.Method {
	m := &ast.Method{IsClass: p.is(token.Add)}
	m.At = p.next()
	m.Result = p.methodType()
	m.Attributes = p.attributes(nil)
	if !p.tok.isWord() && !p.is(token.Colon) {
		p.fail("expected selector for Objective-C method")
	}
	m.Selector = p.selectorWith(func() {
		t := p.methodType()
		t.Attributes = p.attributes(t.Attributes)
		m.Params = append(m.Params, p.namedParameter(t))
		m.Attributes = p.attributes(m.Attributes)
	})
	if len(m.Params) > 0 && p.accept(token.Comma) {
		p.expect(token.Ellipsis)
		m.Variadic = true
	}
	m.Attributes = p.attributes(m.Attributes)
	return m
}

// methodDefinition: method [;] compound
func (p *parser) methodDefinition() *ast.Method {
	m := p.method()
	p.accept(token.Semicolon)
	if !p.is(token.LBrace) {
		p.fail("expected method body")
	}
	m.Body = p.body(m.Params)
	return m
}

// methodType: [( method-qualifier* [type-name] )]
func (p *parser) methodType() *ast.TypeName {
	var qualifiers ast.Qualifiers
	var t *ast.TypeName
	open := p.here()
	if p.accept(token.LParen) {
		for ; methodQualifierOf(p.tok.Text) != 0; p.next() {
			qualifiers |= methodQualifierOf(p.tok.Text)
		}
		if !p.is(token.RParen) {
			t = p.typeName(inTypeName)
			t.Attributes = p.attributes(t.Attributes)
		}
		p.closing(token.RParen, open)
	}
	if t == nil {
		t = &ast.TypeName{Specifiers: &ast.Specifiers{At: open, Base: &ast.Named{At: open, Name: "id"}}}
	}
	t.Qualifiers |= qualifiers
	return t
}

// property: @property [( attribute, ... )] declaration
func (p *parser) property() *ast.Property {
	d := &ast.Property{At: p.here()}
	p.skip(2)
	if open := p.here(); p.accept(token.LParen) {
		for range p.commasUntil(token.RParen) {
			p.propertyAttribute(d)
		}
		p.closing(token.RParen, open)
	}
	if !p.is(token.Ident) {
		p.fail("expected a type")
	}
	var ok bool
	d.Decl, ok = p.declaration(inProperty).(*ast.Declaration)
	if !ok || len(d.Decl.Declarators) == 0 {
		p.diags.Errorf(d.Pos(), "property requires fields to be named")
	}
	return d
}

// propertyFlags has the words in the order of ast.PropertyFlags' bits.
var propertyFlags = [...]string{
	"readonly", "readwrite", "assign", "retain", "strong", "copy", "weak", "unsafe_unretained", "atomic", "nonatomic",
	"class", "direct",
}

func (p *parser) propertyAttribute(d *ast.Property) {
	switch word := p.word(); word.Text {
	case "nullable", "nonnull", "null_unspecified", "null_resettable":
	case "getter":
		p.expectAfter(token.Assign, "'getter'")
		d.Getter = p.word().Text
	case "setter":
		p.expectAfter(token.Assign, "'setter'")
		d.Setter = p.word().Text + ":"
		if !p.accept(token.Colon) {
			p.fail("method name referenced in property setter attribute must end with ':'")
		}
	default:
		if bit := slices.Index(propertyFlags[:], word.Text); bit >= 0 {
			d.Flags |= 1 << bit
		} else {
			p.diags.Errorf(word.Pos(), "unknown property attribute '%s'", word.Text)
		}
	}
}

// propertyImpls: @synthesize name [= ivar], ... ; | @dynamic [(class)] name, ... ;
func (p *parser) propertyImpls(members []ast.Decl) []ast.Decl {
	directive := p.directive()
	p.skip(2)
	_, isClass := p.category()
	for range p.commas {
		name := p.word()
		impl := &ast.PropertyImpl{At: name.At, Name: name.Text, Dynamic: directive == "dynamic", IsClass: isClass}
		if !impl.Dynamic && p.accept(token.Assign) {
			impl.Ivar = p.name().Text
		}
		members = append(members, impl)
	}
	p.semicolon("after @" + directive)
	return members
}
