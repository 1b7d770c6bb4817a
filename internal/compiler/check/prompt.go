package check

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"rtdb/cause"
	"rtdb/internal/compiler/ast"
	"rtdb/internal/compiler/ir"
	"rtdb/internal/compiler/lazy"
	"rtdb/internal/compiler/parse"
	"rtdb/internal/compiler/preprocess"
	"rtdb/internal/compiler/source"
	"rtdb/internal/pick"
	"rtdb/layout"
)

// A Prompt checks what is typed in one debugging session, as Objective-C++ without ARC, which is how
// LLDB reads it. It remembers the $ types declared there.
type Prompt struct {
	sys   *System
	files []*File
	homes map[*ir.Function]*File
	kept  scope
	work  workspace
}

// A workspace is what checking one text needs, and nothing refers to afterwards. Making these anew would be a tenth
// of the cost of an expression, so a Prompt uses one for all.
type workspace struct {
	checker checker
	use     promptUse
	fn      function
	file    File
	global  scope
	diags   source.Diagnostics
}

// NewPrompt returns a prompt that knows the program's files, objc4's private records and all the
// built-in headers.
func (s *System) NewPrompt(files []*File) *Prompt { return &Prompt{sys: s, files: files} }

// A Scope is where an expression is evaluated. The zero Scope has only globals.
type Scope struct {
	// Func and Pos are the selected frame's function and position, if it is the program's.
	Func *ir.Function
	Pos  source.Pos
	// Lookup, if set, is asked first about each name, and gives nil for one that it does not know. It
	// supplies $0, $name and registers (ir.Absolute) and the variables of a Go frame (ir.FrameSlot).
	// If it knows "this", that record's members are in scope too.
	Lookup func(name string) *ir.Var
	// HasClass, if set, tells of classes that no source or header declares, such as those made at run time.
	HasClass func(name string) bool
	// Private, if set, is asked last, and supplies libobjc's own variables, which no header declares.
	Private func(name string) *ir.Var
	// Routine, if set, gives the type of one of libobjc's own functions that no header declares, or nil.
	Routine func(name string) *layout.Type
	// Struct, if set, gives the structs that only a listing of the program declares, such as Robot_IMPL, or nil.
	// It must use the function that it is given in place of Ivars, which would wait for the checker.
	Struct func(tag string, ivars IvarFinder) *layout.Type
}

// An Expression is checked text from the prompt.
type Expression struct {
	// Func takes no arguments. It returns the result or, if IsPlace is set, the result's address. An array
	// that is not a place comes back inside a struct.
	Func    *ir.Function
	Type    *layout.Type // of the result; void if there is none
	IsPlace bool
	// Unit has Func, the functions of its blocks, and the statics and protocols that they use.
	Unit *ir.Unit
	// Declared has the $ variables that the text declares. They are ir.Absolute: give each an Address
	// before Func is lowered.
	Declared []*ir.Var
	// Fixed is the text after Fix-Its, or empty if it needed none.
	Fixed string
}

// Expression checks statements, the last of which gives the result. name is what messages call the
// text, such as "<user expression 3>". An error reads as LLDB's does, starting with "error: ".
func (p *Prompt) Expression(name, text string, scope Scope) (*Expression, error) {
	return p.check(name, text, scope, (*checker).promptResult)
}

// Condition is Expression with the result converted to a bool value.
func (p *Prompt) Condition(name, text string, scope Scope) (*Expression, error) {
	return p.check(name, text, scope, func(c *checker, last ast.Expr) ir.Expr {
		c.session.isCondition = true
		if last == nil {
			return c.fail(c.fn.Pos, "expression did not return a result")
		}
		return convert(c.condition(last), layout.Bool)
	})
}

// Type returns the type that text spells: "cache_t", "struct Item *", "Kettle".
func (p *Prompt) Type(text string, scope Scope) (*layout.Type, error) {
	var t *layout.Type
	_, err := p.check("<type>", "sizeof("+text+")", scope, func(c *checker, last ast.Expr) ir.Expr {
		if query, ok := last.(*ast.Sizeof); ok && query.Type != nil {
			t = c.session.completed(c.typeName(query.Type))
		}
		return nil
	})
	if err != nil || t == nil {
		message := fmt.Sprintf("error: no type was found matching '%s'", text)
		if elsewhere := p.sys.objc4().Availability(text); elsewhere != "" {
			message += "\nnote: " + elsewhere
		}
		return nil, errors.New(message)
	}
	return t, nil
}

// Ivars returns the instance variables that the program or a built-in header declares for a class
// itself, and the name of its superclass.
func (p *Prompt) Ivars(class string) (ivars []*ir.Ivar, super string) {
	p.sys.mu.Lock()
	defer p.sys.mu.Unlock()
	return p.ivars(class)
}

// An IvarFinder is Ivars.
type IvarFinder = func(class string) (ivars []*ir.Ivar, super string)

func (p *Prompt) ivars(class string) (ivars []*ir.Ivar, super string) {
	cls := p.start(&workspace{}, Scope{}).findClass(class)
	if cls == nil {
		return nil, ""
	}
	for _, v := range cls.ivars {
		if v.Name != "" {
			ivars = append(ivars, v.Ivar)
		}
	}
	if cls.super != nil {
		super = cls.super.name
	}
	return ivars, super
}

// start clears a workspace, and returns its checker.
func (p *Prompt) start(w *workspace, scope Scope) *checker {
	*w = workspace{}
	w.diags.Files = p.sys.files
	w.file.Unit, w.file.scope = &ir.Unit{}, &w.global
	w.use = promptUse{Prompt: p, checker: &w.checker, scope: scope, stopped: p.home(scope.Func)}
	w.checker = *p.sys.checker(&w.file, &w.diags)
	w.checker.language = language{objc: true, cxx: true, weak: true}
	w.checker.session = &w.use
	return &w.checker
}

// home returns the file that defines a function, or nil.
func (p *Prompt) home(fn *ir.Function) *File {
	if len(p.files) == 1 {
		return p.files[0]
	}
	file, known := p.homes[fn]
	if !known && fn != nil {
		if i := slices.IndexFunc(p.files, func(f *File) bool { return slices.Contains(f.Functions, fn) }); i >= 0 {
			file = p.files[i]
		}
		lazy.Put(&p.homes, fn, file)
	}
	return file
}

// check checks text. result gets the last statement's expression, or nil, and gives the value to return.
func (p *Prompt) check(name, text string, scope Scope, result func(*checker, ast.Expr) ir.Expr) (*Expression, error) {
	p.sys.mu.Lock()
	defer p.sys.mu.Unlock()
	c := p.start(&p.work, scope)
	use := c.session
	c.fn = &p.work.fn
	use.prepare(c.fn)
	var macros *preprocess.Preprocessor
	if use.stopped != nil {
		macros = use.stopped.macros
	}
	pp := p.sys.env.Prompt(name, text, macros, c.diags)
	statements := parse.Prompt(pp, use.nameKind)
	word := strings.Trim(text, " \t;")
	if c.diags.ErrorCount() == 0 && !strings.ContainsAny(word, " .->[(*&") && use.nameKind(word) == parse.Class {
		c.errorf(pp.Main.Base, "unexpected interface name '%s': expected expression", word)
	}
	if c.diags.ErrorCount() == 0 {
		c.promptBody(statements, pp.Main, result)
	}
	if c.diags.ErrorCount() > 0 {
		return nil, lldbError(c.diags)
	}
	use.keepTypes()
	use.result.Func = c.fn.Function
	use.result.Unit = c.file.Unit
	use.result.Fixed = use.fixed(pp.Main)
	return new(use.result), nil
}

func (c *checker) promptBody(statements []ast.Stmt, text *source.File, result func(*checker, ast.Expr) ir.Expr) {
	fn := c.fn
	fn.Pos = text.Base
	fn.Body = c.openCompound(text.Base, text.Base+source.Pos(len(text.Text)))
	c.file.Functions = append(c.file.Functions, fn.Function)
	c.openScope()
	value := result(c, c.allButResult(statements))
	c.resolveJumps()
	fn.Type = layout.Function(layout.Void)
	if value != nil {
		fn.Type.Func.Result = typeOf(value)
		c.emit(&ir.Return{At: ir.At{Pos: fn.Pos}, Value: value})
	}
	if c.session.result.Type == nil {
		c.session.result.Type = fn.Type.Func.Result
	}
}

// promptResult gives the address of an object that outlives the expression, and otherwise a value.
func (c *checker) promptResult(last ast.Expr) ir.Expr {
	if last == nil {
		return nil
	}
	x := c.resolved(c.expr(last))
	t, result := typeOf(x), &c.session.result
	switch {
	case !ir.IsPlace(x) || t.Kind == layout.KindFunction || isVoid(t):
		return c.value(x)
	case !t.IsComplete() && t.Kind != layout.KindArray && t.Kind != layout.KindInterface:
		return c.value(x)
	}
	result.Type = t
	switch {
	case bitWidth(x) == 0 && !c.isTransient(x):
		result.IsPlace = true
		return addressOf(x)
	case t.Kind == layout.KindArray:
		return load(deref(pointerTo(x, layout.PointerTo(layout.Struct("", layout.Field{Name: "elements", Type: t}))),
			posOf(x)))
	}
	return load(x)
}

// promptString makes @"text" at run time, as LLDB does, so a short one is a tagged pointer.
func (c *checker) promptString(text string, pos source.Pos) ir.Expr {
	const utf8 = 0x08000100
	return c.libraryCall("CFStringCreateWithCString", c.instanceOf("NSString"), pos,
		constant(layout.VoidPointer, 0, pos), c.value(c.stringLiteral(text, pos)), constant(layout.UInt, utf8, pos))
}

// isTransient reports whether a place ends with the expression.
func (c *checker) isTransient(x ir.Expr) bool {
	switch x := x.(type) {
	case *ir.Field:
		return c.isTransient(x.X)
	case *ir.VarRef:
		return x.Var.Storage == ir.Automatic && x.Var.Owner == c.fn.Function
	case *ir.Deref:
		pointer := x.X
		if sum, ok := pointer.(*ir.PtrAdd); ok {
			pointer = sum.X
		}
		address, ok := pointer.(*ir.Addr)
		return ok && c.isTransient(address.X)
	case *ir.IvarRef, *ir.String:
		return false
	}
	return true
}

// persistentVariable declares a $ variable, which lives in the debugger's memory.
func (c *checker) persistentVariable(t *layout.Type, s *ast.Specifiers, d *ast.Declarator) {
	t = c.objectType(t, s, d)
	switch rest := strings.TrimLeft(d.Name[1:], "0123456789"); {
	case rest == "" && d.Name != "$":
		c.errorf(d.Pos(), "Names starting with $0, $1, ... are reserved for use as result names")
	case c.session.local(d.Name) != nil:
		c.errorf(d.Pos(), "redefinition of persistent variable '%s'", d.Name)
	case isVariablyModified(t):
		c.errorf(d.Pos(), "variable length array declaration cannot have 'static' storage duration")
	case c.requireComplete(t, d):
		v := &ir.Var{Name: d.Name, Type: t, Pos: d.Pos(), Storage: ir.Absolute, Align: t.Align}
		e := variableEntityOf(v)
		c.declare(d.Name, e)
		c.session.result.Declared = append(c.session.result.Declared, v)
		if d.Init != nil {
			c.initializePersistent(e, d.Init)
		}
	}
}

func (c *checker) initializePersistent(e *entity, value ast.Expr) {
	v := e.variable
	t, inits := c.initializer(v.Type, value, false)
	v.Type, e.typ = t, t
	for _, init := range inits {
		place := &ir.Field{Node: node(init.Type, v.Pos), X: varRef(v, v.Pos), Offset: init.Offset, Bits: init.Bits}
		var store ir.Expr = assignment(place, init.Value)
		if text, ok := init.Value.(*ir.String); ok {
			size := sizeConstant(min(init.Type.Size, uint64(len(text.Data))), v.Pos)
			store = c.libraryCall("memcpy", layout.VoidPointer, v.Pos, addressOf(place), addressOf(text), size)
		}
		c.eval(store, v.Pos)
	}
}

// lldbError words diagnostics as LLDB does, with the severity in front.
func lldbError(diags *source.Diagnostics) error {
	var text strings.Builder
	write := func(d *source.Diagnostic) {
		severity := pick.If(d.Severity == source.Fatal, source.Error, d.Severity)
		if at := diags.Files.Position(d.Pos); at.File != nil {
			fmt.Fprintf(&text, "%s: %s: %s\n%s", severity, at, d.Message, at.Excerpt())
		} else {
			fmt.Fprintf(&text, "%s: %s\n", severity, d.Message)
		}
	}
	for _, d := range diags.List {
		write(d)
		for i := range d.Notes {
			write(&d.Notes[i])
		}
	}
	return &cause.Error{Cause: cause.Of(diags), Text: strings.TrimSuffix(text.String(), "\n")}
}
