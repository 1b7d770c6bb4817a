// Package parse builds the syntax tree of C, Objective-C and a little C++.
//
// It is a recursive-descent parser that looks ahead and never goes back. It keeps
// just enough of each scope to tell a type's name from a value's. A syntax error
// unwinds to the enclosing statement or declaration, which is skipped, so one run
// reports several. Messages are clang's where clang has one.
package parse

import (
	"rtdb/internal/compiler/ast"
	"rtdb/internal/compiler/header"
	"rtdb/internal/compiler/preprocess"
	"rtdb/internal/compiler/source"
	"rtdb/internal/compiler/token"
)

// File parses a translation unit. Errors go to pp.Diagnostics.
func File(pp *preprocess.Preprocessor) *ast.File {
	p := newParser(pp, nil)
	file := &ast.File{}
	for p.tok.Kind != token.EOF {
		p.recovering(func() { file.Decls = p.topLevel(file.Decls) })
	}
	return file
}

// Pasted is the top level of a fragment.
type Pasted struct {
	Nodes []ast.Node // declarations, methods and statements, in order
	// UsedOutside and UsedInside hold the names, other than locals, that are used outside and inside functions, methods
	// and static initializers.
	UsedOutside, UsedInside map[string]bool

	names     []string       // those of the item being parsed
	Discarded []*ast.Message // the messages, at any depth, that are whole statements
}

// Fragment parses text pasted from an article, in which these classes may be
// named before they are declared.
func Fragment(pp *preprocess.Preprocessor, classes []string) *Pasted {
	p := newParser(pp, nil)
	for _, name := range classes {
		p.scopes.declareGlobal(name, Class)
	}
	p.pasted = &Pasted{UsedOutside: map[string]bool{}, UsedInside: map[string]bool{}}
	for p.tok.Kind != token.EOF {
		p.recovering(p.pastedItem)
	}
	return p.pasted
}

func (p *parser) pastedItem() {
	out, uses := p.pasted, p.pasted.UsedInside
	out.names = nil
	switch {
	case p.isSign():
		out.Nodes = append(out.Nodes, p.methodDefinition())
	case p.directive() == "end":
		p.skip(2)
	case p.startsTopLevel():
		for _, d := range p.topLevel(nil) {
			out.Nodes = append(out.Nodes, d)
			if v, isVariable := d.(*ast.Declaration); isVariable && v.Storage == ast.NoStorage {
				uses = out.UsedOutside
			}
		}
	default:
		out.Nodes, uses = append(out.Nodes, p.statement()), out.UsedOutside
	}
	for _, name := range out.names {
		uses[name] = true
	}
}

// Builtin parses one declaration of a built-in header. A class, category or
// protocol comes without its members. The result is nil after an error.
func Builtin(env *preprocess.Env, entry *header.Entry, diags *source.Diagnostics) ast.Decl {
	return builtinRow(env.Builtin(entry.Header, entry.Text, diags), func(p *parser) []ast.Decl {
		return p.topLevel(nil)
	})
}

// BuiltinMember parses a built-in method or property, and returns an
// *ast.Method, an *ast.Property, or nil after an error.
func BuiltinMember(env *preprocess.Env, member header.Member, diags *source.Diagnostics) ast.Decl {
	return builtinRow(env.Builtin(member.Owner.Header, member.Text(), diags), func(p *parser) []ast.Decl {
		return p.interfaceMember(nil, member.Optional())
	})
}

// joinEnum makes one declaration of the two that NS_ENUM gives: a typedef, and then the enumeration's definition.
func joinEnum(first ast.Decl, rest []ast.Decl) {
	if typedef, ok := first.(*ast.Declaration); ok && len(rest) == 1 {
		if definition, ok := rest[0].(*ast.Declaration); ok {
			typedef.Base = definition.Base
		}
	}
}

func builtinRow(pp *preprocess.Preprocessor, rule func(*parser) []ast.Decl) ast.Decl {
	p := newParser(pp, nil)
	p.builtin, p.openEnded = true, true
	var decl ast.Decl
	p.recovering(func() {
		decls := rule(p)
		if len(decls) == 1 && p.is(token.Ident) && p.tok.Text == "enum" {
			joinEnum(decls[0], rule(p))
		}
		p.accept(token.Semicolon)
		if len(decls) != 1 || !p.is(token.EOF) {
			p.fail("a built-in row must hold one declaration")
		}
		decl = decls[0]
	})
	return decl
}

// Prompt parses statements typed at the prompt; the last needs no semicolon.
// Scope, which may be nil, tells what a name means where the program has stopped.
// It is asked before the built-in headers, and also about whole C++ names such
// as "method_t::big".
func Prompt(pp *preprocess.Preprocessor, scope func(name string) NameKind) []ast.Stmt {
	if scope != nil {
		pp.Shadows = func(name string) bool { return scope(name) == Value }
	}
	p := newParser(pp, scope)
	p.openEnded = true
	var list []ast.Stmt
	for !p.is(token.EOF) && pp.Diagnostics.ErrorCount() == 0 {
		p.recovering(func() { list = append(list, p.statement()) })
	}
	return list
}
