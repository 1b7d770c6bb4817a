package check

import (
	"cmp"
	"iter"
	"slices"

	"rtdb/internal/compiler/ast"
	"rtdb/internal/compiler/header"
	"rtdb/internal/compiler/ir"
	"rtdb/internal/compiler/lazy"
	"rtdb/internal/compiler/source"
	"rtdb/internal/pick"
	"rtdb/layout"
)

// An @interface, a class extension, a category and a @protocol all declare methods and properties, and adopt
// protocols. So one type, the container, stands for each, and finding a method is a search through containers.

type containerKind uint8

const (
	interfaceContainer containerKind = iota
	extensionContainer
	categoryContainer
	protocolContainer
	implementationContainer
)

// A container is an @interface, a @protocol or an @implementation.
type container struct {
	kind       containerKind
	class      string // empty for a protocol
	name       string // of a category or a protocol
	pos        source.Pos
	protocols  []string
	typeParams map[string]*entity

	methods       map[methodKey]*method
	order         []*method
	properties    map[methodKey]*property // by name
	propertyOrder []*property
	// merged, for one of a class's additions, takes its members too.
	merged *container

	// entry is set for a built-in one, whose members are checked when they are first looked for.
	entry   *header.Entry
	rows    map[string][]int // the members, by selector and by property name
	checked []bool

	direct   bool         // objc_direct_members
	forward  bool         // a protocol that has only been named
	metadata *ir.Protocol // made when the protocol is first used
	visit    uint64       // the latest search that has seen it

	backings []*backing // an implementation's @synthesize and @dynamic items
	backed   map[methodKey]*backing
}

type methodKey struct {
	selector string
	isClass  bool
}

type method struct {
	methodKey
	pos   source.Pos
	owner *container

	result   *layout.Type
	params   []*layout.Type
	variadic bool
	noEscape uint64
	// written has the result and then the parameters, as type encodings want them.
	written []layout.Param

	family      family
	convention  ir.Convention
	annotated   bool // attributes have changed its family or convention
	related     bool // its result has the receiver's type
	optional    bool
	unavailable bool
	direct      bool // it is called as a function, and is in no method list

	function *ir.Function // in an implementation
}

func (m *method) sign() string { return pick.If(m.isClass, "+", "-") }

func (m *method) signature() *layout.Signature {
	return &layout.Signature{Result: m.result, Params: m.params, Variadic: m.variadic, NoEscape: m.noEscape}
}

// functionType is the type of the method's implementation, with self and _cmd.
func (m *method) functionType(self *layout.Type) *layout.Type {
	params := append([]*layout.Type{self, layout.SEL}, m.params...)
	return layout.FunctionOf(layout.Signature{Result: m.result, Params: params, Variadic: m.variadic})
}

// declaration gives the entry that a protocol has for the method.
func (m *method) declaration() ir.Method {
	return ir.Method{Selector: m.selector, Types: m.encode(false), ExtendedTypes: m.encode(true)}
}

func (m *method) encode(extended bool) string {
	return layout.EncodeMethod(m.written[0], m.written[1:], extended)
}

func (c *checker) newContainer(kind containerKind, class string, d *ast.Container) *container {
	return &container{
		kind: kind, class: class, pos: d.Pos(), protocols: c.protocolNames(d.Protocols),
		direct: d.Attributes.Find("objc_direct_members") != nil,
	}
}

// within runs f where a container's type parameters are in scope.
func (c *checker) within(k *container, f func()) {
	if k.typeParams == nil {
		f()
		return
	}
	outer := c.scope
	c.scope = &scope{parent: outer, names: k.typeParams}
	f()
	c.scope = outer
}

func (c *checker) declareMembers(k *container, members []ast.Decl) {
	for _, d := range members {
		c.declareMember(k, d)
	}
	for _, p := range k.propertyOrder {
		c.declareAccessors(p)
	}
}

func (c *checker) declareMember(k *container, d ast.Decl) {
	switch d := d.(type) {
	case *ast.Method:
		c.within(k, func() {
			m, _ := c.newMethod(k, d)
			c.checkOverride(m)
			c.addMethod(m)
		})
	case *ast.Property:
		c.within(k, func() { c.declareProperties(k, d) })
	case *ast.PropertyImpl:
		c.errorf(d.Pos(), "missing context for property implementation declaration")
	default:
		c.generic = k // a C declaration has file scope, but may use the type parameters
		c.topLevel(d)
		c.generic = nil
	}
}

func modifiers(q ast.Qualifiers) string {
	var letters string
	for i, flag := range [...]ast.Qualifiers{ast.In, ast.Inout, ast.Out, ast.Bycopy, ast.Byref, ast.Oneway} {
		if q&flag != 0 {
			letters += "nNoORV"[i : i+1]
		}
	}
	return letters
}

// newMethod checks a method's declaration. The prototype is for its body.
func (c *checker) newMethod(k *container, d *ast.Method) (*method, *prototype) {
	m := &method{
		methodKey: methodKey{d.Selector, d.IsClass}, pos: d.Pos(), owner: k, variadic: d.Variadic, optional: d.Optional,
	}
	result := c.writtenType(d.Result, forParameter)
	if !c.returnable(result, d.Pos()) {
		result = layout.Invalid
	}
	m.result = result.WithOwnership(layout.NoOwnership)
	m.written = append(make([]layout.Param, 0, 1+len(d.Params)),
		layout.Param{Type: result, Modifiers: modifiers(d.Result.Qualifiers)})
	c.openScope()
	p := &prototype{scope: c.scope}
	for _, param := range d.Params {
		t := c.writtenType(param.Type, forParameter)
		m.written = append(m.written, layout.Param{Type: t, Modifiers: modifiers(param.Type.Qualifiers)})
		mayRepeat := d.Body == nil && c.scope.names[param.Name] != nil // a mere declaration may use a name twice
		p.params = append(p.params, c.parameter(pick.If(mayRepeat, "", param.Name), t, param.Pos()))
	}
	c.closeScope()
	p.lengths, c.lengths = c.lengths, nil
	m.params = parameterTypes(p.params)
	m.convention.Consumed = parametersWith("ns_consumed", d.Params)
	m.noEscape = parametersWith("noescape", d.Params)
	m.annotated = m.convention.Consumed != 0
	m.unavailable = d.Attributes.Find("unavailable") != nil && !c.builtin
	m.classify(d.Attributes)
	m.direct = d.Attributes.Find("objc_direct") != nil || k.direct && k.kind != implementationContainer
	if m.direct && k.kind == protocolContainer {
		c.errorf(m.pos, "'objc_direct' attribute cannot be applied to methods declared in an Objective-C protocol")
	}
	return m, p
}

// addMethod enters a method in its container, unless that has one of its name.
func (c *checker) addMethod(m *method) bool {
	k := m.owner
	if old := k.methods[m.methodKey]; old != nil {
		if k.kind == implementationContainer || !m.matches(old) {
			c.errorf(m.pos, "duplicate declaration of method '%s'", m.selector).
				Notef(old.pos, "previous declaration is here")
		}
		return false
	}
	lazy.Put(&k.methods, m.methodKey, m)
	k.order = append(k.order, m)
	if all := k.merged; all != nil && all.methods[m.methodKey] == nil {
		lazy.Put(&all.methods, m.methodKey, m)
	}
	if pool := c.file.pool[m.methodKey]; !c.builtin && !slices.ContainsFunc(pool, m.matches) {
		lazy.Put(&c.file.pool, m.methodKey, append(pool, m))
	}
	return true
}

// matches reports whether one call would do for both methods.
func (m *method) matches(other *method) bool {
	return m.variadic == other.variadic && passedAlike(m.result, other.result) &&
		slices.EqualFunc(m.params, other.params, passedAlike)
}

func passedAlike(a, b *layout.Type) bool {
	switch {
	case a.IsPointer():
		return b.IsPointer() && a.IsRetainable() == b.IsRetainable()
	case a.IsInteger():
		return b.IsInteger() && a.Size == b.Size
	}
	return isBad(a) || isBad(b) || a.Kind == b.Kind && a.Size == b.Size
}

func (c *checker) findProtocol(name string) *container {
	p := c.file.protocols[name]
	if p != nil && !p.forward {
		return p
	}
	for _, f := range c.programFiles() {
		if p := f.protocols[name]; p != nil && !p.forward {
			return p
		}
	}
	return cmp.Or(c.builtinProtocol(name), p)
}

func (c *checker) forwardProtocol(name ast.Name) {
	if c.file.protocols[name.Text] == nil {
		lazy.Put(&c.file.protocols, name.Text,
			&container{kind: protocolContainer, name: name.Text, pos: name.Pos(), forward: true})
	}
}

func (c *checker) protocolNames(list []ast.Name) []string {
	var names []string
	for _, name := range list {
		if c.builtin || c.sys.index.Protocol(name.Text) != nil {
			names = append(names, name.Text)
		} else if p := c.findProtocol(name.Text); p != nil {
			names = append(names, p.name)
		} else {
			c.explainMissing(c.errorf(name.Pos(), "cannot find protocol declaration for '%s'", name.Text), name.Text)
		}
	}
	return names
}

func (c *checker) protocolDecl(d *ast.Protocol) *container {
	if old := c.file.protocols[d.Name]; old != nil && !old.forward {
		return old // clang warns, and ignores the second definition
	}
	c.forwardProtocol(ast.Name{At: d.At, Text: d.Name})
	p := c.newContainer(protocolContainer, "", &d.Container)
	p.name = cmp.Or(runtimeName(d.Attributes), d.Name)
	if !c.builtin && c.adopts(p.protocols, p.name) {
		c.errorf(d.Pos(), "protocol has circular dependency")
		p.protocols = nil
	}
	c.file.protocols[d.Name], c.file.protocols[p.name] = p, p
	c.declareMembers(p, d.Members)
	return p
}

// protocolClosure returns the protocols with all that they adopt, each before its parents.
func (c *checker) protocolClosure(names []string) []*container {
	c.sys.searches++
	return c.appendProtocols(nil, names)
}

// adopts reports whether a protocol is among some others, or among those that they adopt.
func (c *checker) adopts(protocols []string, name string) bool {
	return slices.ContainsFunc(c.protocolClosure(protocols), func(p *container) bool { return p.name == name })
}

func (c *checker) appendProtocols(list []*container, names []string) []*container {
	for _, name := range names {
		if p := c.findProtocol(name); p != nil && p.visit != c.sys.searches {
			p.visit = c.sys.searches
			list = c.appendProtocols(append(list, p), p.protocols)
		}
	}
	return list
}

// search yields what declares the methods of a class and its superclasses, nearest first, and then some more
// protocols. Implementations come last, as in clang.
func (c *checker) search(cls *class, protocols []string) iter.Seq[*container] {
	return func(yield func(*container) bool) {
		var implementations, list []*container
		for ; cls != nil; cls = c.superOf(cls) {
			var adopted []string
			list = c.appendContainers(list[:0], cls)
			for _, k := range list {
				if k.kind == implementationContainer {
					implementations = append(implementations, k)
				} else if !yield(k) {
					return
				}
				adopted = append(adopted, k.protocols...)
			}
			for _, k := range c.protocolClosure(adopted) {
				if !yield(k) {
					return
				}
			}
		}
		slices.Values(append(c.protocolClosure(protocols), implementations...))(yield)
	}
}

func (c *checker) findMethod(cls *class, protocols []string, key methodKey) *method {
	for k := range c.search(cls, protocols) {
		c.loadMembers(k, key.selector)
		if m := k.methods[key]; m != nil {
			return m
		}
	}
	return nil
}

// findProperty prefers an extension's readwrite declaration to the public readonly one.
func (c *checker) findProperty(cls *class, protocols []string, name string, isClass bool) *property {
	for k := range c.search(cls, protocols) {
		c.loadMembers(k, name)
		if p := k.properties[methodKey{name, isClass}]; p != nil {
			return cmp.Or(p.reopened, p)
		}
	}
	return nil
}
