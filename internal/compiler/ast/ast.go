// Package ast is the syntax tree of C, Objective-C and a little C++.
//
// The tree records what was written. Names are not resolved and nothing has a
// type yet, but literals are decoded and declarators are turned inside out. The
// parser leaves out a statement or declaration that has a syntax error, so a
// tree has no nil in a required place; check it only if there was no error. No
// tree is deeper than source.MaxTreeDepth, so it is safe to walk by recursion.
package ast

import "rtdb/internal/compiler/source"

// Node is any part of the tree.
type Node interface {
	// Pos is where a diagnostic about the node points: an operator, the name in
	// a declarator, a member access or a method, and otherwise the first token.
	Pos() source.Pos
}

// A node embeds one of these to say which sort it is. A declaration may be a statement too.
type (
	isExpr     struct{}
	isStmt     struct{}
	isDecl     struct{}
	isBaseType struct{}
)

func (isExpr) expr()         {}
func (isStmt) stmt()         {}
func (isDecl) decl()         {}
func (isBaseType) baseType() {}

// At gives a node its position.
type At source.Pos

// Pos returns the position.
func (a At) Pos() source.Pos { return source.Pos(a) }

// Name is an identifier that is not an expression.
type Name struct {
	At
	Text string
}

// File is a translation unit.
type File struct {
	Decls []Decl
}

// Attribute is one item of __attribute__((...)). Name has no surrounding
// underscores: "packed", "aligned", "cleanup", "constructor", "objc_root_class",
// "objc_method_family", "ns_returns_retained". Args is parsed only for the
// attributes whose arguments change a program's meaning, and a bare word is an
// *Ident. _Alignas(x) arrives as aligned(x).
type Attribute struct {
	At
	Name string
	Args []Expr
}

// Attributes is a list of attributes.
type Attributes []*Attribute

// Find returns the first attribute with this name, or nil.
func (as Attributes) Find(name string) *Attribute {
	for _, a := range as {
		if a.Name == name {
			return a
		}
	}
	return nil
}
