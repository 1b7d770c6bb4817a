package check

import (
	"fmt"

	"rtdb/internal/compiler/ast"
	"rtdb/internal/compiler/header"
	"rtdb/internal/compiler/ir"
	"rtdb/internal/compiler/lazy"
	"rtdb/internal/compiler/parse"
	"rtdb/internal/compiler/source"
	"rtdb/internal/pick"
	"rtdb/layout"
)

// What the built-in libraries need to know about their own rows, including those that no header shows.

// describe runs f with a checker whose declarations are thrown away.
func (s *System) describe(row string, f func(c *checker) bool) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	diags := &source.Diagnostics{Files: s.files}
	c := s.checker(newFile(true), diags)
	c.language, c.builtin = language{objc: true, arc: true}, true
	if f(c) || diags.Err() != nil {
		return diags.Err()
	}
	return fmt.Errorf("the row %q is not the kind of declaration that was expected", row)
}

func detached(text string, members ...string) *header.Entry {
	return &header.Entry{Text: text, Members: members, Header: &header.Header{Name: "built-in"}}
}

// rowContainer checks one member row in a container of its own.
func (c *checker) rowContainer(head, row string) *container {
	entry := detached(head, row)
	params := c.sys.heads[head]
	if params == nil {
		params = &container{}
		if d, ok := parse.Builtin(c.sys.env, entry, c.diags).(*ast.Interface); ok {
			params.typeParams = c.typeParameters(d.TypeParams)
		}
		lazy.Put(&c.sys.heads, head, params)
	}
	k := &container{typeParams: params.typeParams}
	d := parse.BuiltinMember(c.sys.env, header.Member{Owner: entry}, c.diags)
	c.declareMembers(k, []ast.Decl{d})
	return k
}

// Member describes a method or a @property row of the class or protocol whose declaration begins with head.
// A property gives its getter and, unless it is readonly, its setter.
func (s *System) Member(head, row string) (methods []ir.Method, property *ir.Property, err error) {
	err = s.describe(row, func(c *checker) bool {
		k := c.rowContainer(head, row)
		if c.diags.Err() != nil {
			return false
		}
		methods = mapped(k.order, (*method).declaration)
		for _, p := range k.propertyOrder {
			property = &ir.Property{Name: p.name, Attributes: p.attributeString(nil)}
		}
		return len(methods) > 0
	})
	return methods, property, err
}

// Declaration returns the name and type that a function's or a variable's row declares, and a function's
// parameter names.
func (s *System) Declaration(row string) (name string, t *layout.Type, params []string, err error) {
	err = s.describe(row, func(c *checker) bool {
		d, ok := parse.Builtin(s.env, detached(row), c.diags).(*ast.Declaration)
		if !ok || len(d.Declarators) != 1 {
			return false
		}
		declarator := d.Declarators[0]
		name, t = declarator.Name, c.declaredType(c.baseType(d.Specifiers), d.Specifiers, declarator)
		if t.Kind == layout.KindFunction && len(declarator.Derived) > 0 {
			params = mapped(ast.FunctionStep(declarator.Derived).Params, func(p *ast.Param) string { return p.Name })
		}
		return true
	})
	return name, t, params, err
}

// Ivar describes an instance variable's row: its Name, Type and Encoding.
func (s *System) Ivar(row string) (*ir.Ivar, error) {
	name, t, _, err := s.Declaration(row)
	if err != nil {
		return nil, err
	}
	return &ir.Ivar{Name: name, Type: t, Encoding: layout.EncodeIvar(layout.Field{Type: t}), System: true}, nil
}

// Protocol returns a built-in protocol's metadata, or nil.
func (s *System) Protocol(name string) (metadata *ir.Protocol) {
	err := s.describe(name, func(c *checker) bool {
		if p := c.builtinProtocol(name); p != nil {
			metadata = c.useProtocol(p)
		}
		return true
	})
	return pick.If(err == nil, metadata, nil)
}
