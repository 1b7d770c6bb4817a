// Package check turns syntax trees into the typed trees of package ir, for programs and for the
// debugger's prompt.
//
// One checker value works on a unit, on one built-in declaration, or on one line typed at the prompt.
// It resolves names as it goes, in source order, except that the bodies inside an @implementation or a
// C++ record wait for its end. An expression with a mistake gets the invalid type, and nothing more is
// said about it. Messages use clang's words. What clang only warns about passes in silence, and so do
// the int and function pointer conversions that older versions only warned about.
package check

import (
	"slices"
	"strings"

	"rtdb/internal/compiler/ast"
	"rtdb/internal/compiler/header"
	"rtdb/internal/compiler/ir"
	"rtdb/internal/compiler/preprocess"
	"rtdb/internal/compiler/source"
	"rtdb/layout"
)

// A File is a checked unit, with the names that it declares.
type File struct {
	*ir.Unit

	scope *scope
	// linked has the functions and variables with linkage, those declared inside functions too.
	linked map[string]*entity
	// locals has the types and enumerators declared inside functions, for the prompt.
	locals map[localName]*entity
	// members has the nested names, static members and member functions of each C++ record.
	members       map[*layout.Record]*scope
	constructions map[*layout.Record]*construction
	// constants has the values of const locals, which clang folds.
	constants map[*ir.Var]ir.Expr
	numbers   map[numberKey]*ir.Var // the constant NSNumbers
	lengths   []*ir.Var             // of variable-length arrays, by their type's Len
	counted   []string              // typedefs of C pointers that a property may retain

	hasDirect bool // some method is direct
	classes   map[string]*class
	protocols map[string]*container
	additions map[string]*additions // by class
	// pool has, for each selector, one method of each signature, for messages to id.
	pool map[methodKey][]*method
	used map[*ir.Protocol]bool
	// copies has this unit's copies of the static functions and variables in built-in headers.
	copies map[*header.Entry]*File
	macros *preprocess.Preprocessor
}

type localName struct {
	owner *ir.Function
	name  string
	isTag bool
}

func newFile(arc bool) *File {
	return &File{Unit: &ir.Unit{ARC: arc}, scope: &scope{}}
}

// language is the dialect that a checker reads.
type language struct {
	objc, cxx    bool
	arc          bool
	weak         bool // __weak works without ARC
	unsignedChar bool
}

// surroundings are what the text being checked stands in.
type surroundings struct {
	scope  *scope
	fn     *function    // nil outside a body
	record *layout.Type // the C++ record being defined, outside its members' bodies
}

type checker struct {
	language
	sys     *System
	diags   *source.Diagnostics
	visible *header.Visible
	file    *File // takes the declarations
	output  *File // takes the definitions; it differs from file inside a built-in header
	surroundings

	inMember bool       // the text declares an ivar or a property
	builtin  bool       // the text is from a built-in header
	session  *promptUse // nil unless the text is from the prompt

	unevaluated int          // depth of sizeof and typeof operands
	lengths     []*ir.Assign // computations of array lengths that wait for a place in the tree
	prototype   *prototype   // the parameters of the function type that was built last
	variable    string       // the file-scope variable being initialized, which names its blocks
	blocks      int          // how many blocks its initializer has had
	delayed     []func()     // bodies that wait for the end of a record or an @implementation
	impl        *container   // the open @implementation
	generic     *container   // the @interface around a C declaration

}

func (c *checker) unit(tree *ast.File) {
	for _, d := range tree.Decls {
		if c.diags.Stopped() {
			return
		}
		c.topLevel(d)
	}
	c.completeTentatives()
	for _, cls := range c.file.classes {
		c.defineInterface(cls)
	}
}

func (c *checker) topLevel(d ast.Decl) {
	switch d := d.(type) {
	case *ast.Declaration:
		c.declaration(d)
	case *ast.Function:
		c.functionDefinition(d)
	case *ast.Structor:
		c.defineStructor(d)
	case *ast.StaticAssert:
		c.staticAssert(d)
	case *ast.ForwardClasses:
		for _, name := range d.Names {
			c.declareClass(name.Text, name.Pos())
		}
	case *ast.ForwardProtocols:
		for _, name := range d.Names {
			c.forwardProtocol(name)
		}
	case *ast.Alias:
		c.classAlias(d)
	case *ast.Interface:
		c.interfaceDecl(d)
	case *ast.Implementation:
		c.implementation(d)
	case *ast.Protocol:
		c.protocolDecl(d)
	}
}

func (c *checker) runDelayed() {
	for len(c.delayed) > 0 {
		bodies := c.delayed
		c.delayed = nil
		for _, body := range bodies {
			body()
		}
	}
}

// errorf reports a mistake. A type among the arguments is quoted as clang does.
func (c *checker) errorf(pos source.Pos, format string, args ...any) *source.Diagnostic {
	for i, arg := range args {
		if t, ok := arg.(*layout.Type); ok {
			args[i] = c.quote(t)
		}
	}
	return c.diags.Errorf(pos, format, args...)
}

// fail reports a mistake and returns the expression that stands for it.
func (c *checker) fail(pos source.Pos, format string, args ...any) ir.Expr {
	c.errorf(pos, format, args...)
	return invalid()
}

// badType is fail for a mistake in a type.
func (c *checker) badType(pos source.Pos, format string, args ...any) *layout.Type {
	c.errorf(pos, format, args...)
	return layout.Invalid
}

// lacks is fail for a language feature that is not simulated.
func (c *checker) lacks(pos source.Pos, feature string, args ...any) ir.Expr {
	return c.fail(pos, "rtdb does not support "+feature, args...)
}

const subsetNote = "rtdb's built-in SDK is a subset of Apple's"

func invalid() ir.Expr { return &ir.Const{Node: ir.Node{Type: layout.Invalid}} }

func typeOf(e ir.Expr) *layout.Type { return e.Info().Type }
func posOf(e ir.Expr) source.Pos    { return e.Info().Pos }
func isBad(t *layout.Type) bool     { return t.Kind == layout.KindInvalid }
func isVoid(t *layout.Type) bool    { return t.Kind == layout.KindVoid }

func failed(list ...ir.Expr) bool {
	return slices.ContainsFunc(list, func(e ir.Expr) bool { return isBad(typeOf(e)) })
}

// sameType reports whether two types are compatible, their qualifiers aside.
func sameType(a, b *layout.Type) bool { return layout.Compatible(a.Unqualified(), b.Unqualified()) }

func node(t *layout.Type, pos source.Pos) ir.Node { return ir.Node{Type: t, Pos: pos} }

// quote spells a type for a message, with its canonical form if that differs.
func (c *checker) quote(t *layout.Type) string {
	name, canonical := t.String(), t.Canonical()
	if c.cxx {
		name, canonical = t.Display(), t.DisplayCanonical()
	}
	lacksOnly := func(keyword string) bool { return strings.Replace(name, keyword, "", 1) == canonical }
	tellsNothing := name == canonical || slices.ContainsFunc([]string{"enum ", "struct ", "union "}, lacksOnly)
	if tellsNothing || strings.Contains(canonical, layout.Omitted) {
		return "'" + name + "'"
	}
	return "'" + name + "' (aka '" + canonical + "')"
}

// mapped returns what f gives for each item, in order.
func mapped[From, To any](items []From, f func(From) To) []To {
	results := make([]To, len(items))
	for i, item := range items {
		results[i] = f(item)
	}
	return results
}
