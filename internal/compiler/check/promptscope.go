package check

import (
	"cmp"
	"slices"
	"strings"

	"rtdb/internal/compiler/ir"
	"rtdb/internal/compiler/lazy"
	"rtdb/internal/compiler/parse"
	"rtdb/internal/compiler/source"
	"rtdb/internal/pick"
	"rtdb/layout"
)

// A promptUse is the state of checking one text from the prompt. It supplies the names that the text
// does not declare: the frame's, then those of the program's files, then objc4's.
type promptUse struct {
	*Prompt
	checker *checker
	scope   Scope
	stopped *File // holds the stopped function; may be nil
	fixes   []fix
	result  Expression
	// isCondition marks text that runs at every hit of a breakpoint.
	isCondition bool
}

// programFiles gives the units that the prompt can see. A unit sees none but itself.
func (c *checker) programFiles() []*File {
	if c.session == nil {
		return nil
	}
	return c.session.files
}

// A fix is a Fix-It: old, at pos, becomes replacement.
type fix struct {
	pos              source.Pos
	old, replacement string
}

// fixIt repairs a slip at the prompt, and reports whether it did.
func (c *checker) fixIt(pos source.Pos, old, replacement string) bool {
	if c.session == nil {
		return false
	}
	if f := (fix{pos, old, replacement}); !slices.Contains(c.session.fixes, f) {
		c.session.fixes = append(c.session.fixes, f)
	}
	return true
}

func (u *promptUse) fixed(file *source.File) string {
	if len(u.fixes) == 0 {
		return ""
	}
	slices.SortFunc(u.fixes, func(a, b fix) int { return cmp.Compare(b.pos, a.pos) })
	text := file.Text
	for _, f := range u.fixes {
		if at := int(f.pos - file.Base); file.Contains(f.pos) && strings.HasPrefix(text[at:], f.old) {
			text = text[:at] + f.replacement + text[at+len(f.old):]
		}
	}
	return text
}

// prepare sets up the expression's function, inside the stopped method or member function.
func (u *promptUse) prepare(fn *function) {
	fn.Function = &ir.Function{Name: "$__lldb_expr", Symbol: "$__lldb_expr", Kind: ir.Prompt, Linkage: ir.Internal}
	fn.result = layout.Void
	stopped := u.scope.Func
	if stopped != nil && stopped.Class != "" {
		fn.self = u.variable("self")
	}
	if fn.self != nil && fn.self.Type.IsObject() {
		outer := stopped
		for outer.Outer != nil {
			outer = outer.Outer
		}
		fn.class = u.checker.findClass(stopped.Class)
		fn.method = &method{methodKey: methodKey{stopped.Selector, outer.Kind == ir.ClassMethod}}
	}
	if this := u.variable("this"); this != nil && pointsToRecord(this.Type) {
		fn.this = this.Type.Elem
	}
}

// keepTypes remembers the $ types that the text declared.
func (u *promptUse) keepTypes() {
	for name, e := range u.checker.scope.names {
		if strings.HasPrefix(name, "$") && e.kind != variableEntity {
			lazy.Put(&u.kept.names, name, e)
		}
	}
	for name, e := range u.checker.scope.tags {
		if strings.HasPrefix(name, "$") {
			lazy.Put(&u.kept.tags, name, e)
		}
	}
}

func (u *promptUse) nameKind(name string) parse.NameKind {
	if u.variable(name) != nil {
		return parse.Value
	}
	c := u.checker
	e := u.declared(name)
	if e == nil {
		if fn := c.fn; c.findIvar(fn.class, name) != nil {
			return parse.Value
		} else if fn.this != nil {
			if _, ok := fn.this.Field(name); ok {
				return parse.Value
			}
		}
		e = u.global(name)
	}
	if e == nil && c.sys.index.Ordinary(name).Entry == nil {
		e = c.lookupTag(name)
	}
	switch {
	case e == nil:
		return parse.Unknown
	case e.kind == classEntity:
		return parse.Class
	}
	return pick.If(e.isType(), parse.Type, parse.Value)
}

// variable finds a variable of the debugger's or of the stopped frame.
func (u *promptUse) variable(name string) *ir.Var {
	if u.scope.Lookup != nil {
		if v := u.scope.Lookup(name); v != nil {
			return v
		}
	}
	if u.scope.Func == nil {
		return nil
	}
	var found *ir.Var
	eachVariable(u.scope.Func, func(v *ir.Var) {
		if v.Name == name && isInScope(v, u.scope.Pos) && (found == nil || depth(v) >= depth(found)) {
			found = v
		}
	})
	return found
}

func (u *promptUse) local(name string) *entity {
	if v := u.variable(name); v != nil {
		return variableEntityOf(v)
	}
	return u.declared(name)
}

// declared finds a type or an enumerator of the prompt's or of the stopped function's.
func (u *promptUse) declared(name string) *entity {
	if e := u.kept.names[name]; e != nil {
		return e
	}
	return u.localType(name, false)
}

// localType finds what the stopped function, or one around it, declares.
func (u *promptUse) localType(name string, isTag bool) *entity {
	for fn := u.scope.Func; fn != nil && u.stopped != nil; fn = fn.Outer {
		if e := u.stopped.locals[localName{fn, name, isTag}]; e != nil {
			return e
		}
	}
	return nil
}

// inFiles returns the first definition that find gives, starting with the stopped file, or else the first
// mere declaration.
func (u *promptUse) inFiles(find func(*File) *entity) *entity {
	var declared *entity
	for _, files := range [...][]*File{{u.stopped}, u.files} {
		for _, file := range files {
			if file == nil {
				continue
			}
			e := find(file)
			if e != nil && e.isDefinition() {
				return e
			}
			declared = cmp.Or(declared, e)
		}
	}
	return declared
}

func (e *entity) isDefinition() bool {
	switch e.kind {
	case variableEntity:
		return e.variable.Defined
	case functionEntity:
		return e.defined
	}
	return e.typ.IsComplete()
}

func (u *promptUse) global(name string) *entity {
	e := u.inFiles(func(f *File) *entity { return cmp.Or(f.scope.names[name], f.locals[localName{nil, name, false}]) })
	if e != nil {
		return e
	}
	if u.sys.index.Ordinary(name).Entry != nil {
		return nil
	}
	if k, ok := u.sys.objc4().Constant(name); ok {
		return &entity{kind: constantEntity, typ: k.Type, value: k.Value}
	}
	if t := u.runtimeType(name); t != nil && u.programTag(name) == nil {
		return &entity{kind: typeEntity, typ: t}
	}
	if u.scope.HasClass != nil && u.scope.HasClass(name) {
		return &entity{kind: classEntity, typ: layout.ObjectOf(name).Elem}
	}
	if u.scope.Private != nil {
		if v := u.scope.Private(name); v != nil {
			return variableEntityOf(v)
		}
	}
	return u.routine(name)
}

func (u *promptUse) routine(name string) *entity {
	if u.scope.Routine == nil {
		return nil
	}
	t := u.scope.Routine(name)
	if t == nil {
		return nil
	}
	return &entity{kind: functionEntity, typ: t, function: systemFunction(name, t)}
}

func (u *promptUse) programTag(name string) *entity {
	if e := cmp.Or(u.kept.tags[name], u.localType(name, true)); e != nil {
		return e
	}
	e := u.inFiles(func(f *File) *entity { return cmp.Or(f.scope.tags[name], f.locals[localName{nil, name, true}]) })
	if e != nil && !e.typ.IsComplete() && u.runtimeType(name) != nil {
		return nil
	}
	return e
}

func (u *promptUse) tag(name string) *entity {
	if e := u.programTag(name); e != nil {
		return e
	}
	if t := u.runtimeType(name); t != nil && t.Aliased == nil {
		return &entity{kind: typeEntity, typ: t}
	}
	if u.scope.Struct != nil && strings.Contains(name, "_") {
		if t := u.scope.Struct(name, u.ivars); t != nil {
			return &entity{kind: typeEntity, typ: t}
		}
	}
	return nil
}

// runtimeType finds one of objc4's types. The spaces in a template's name do not count.
func (u *promptUse) runtimeType(name string) *layout.Type {
	objc4 := u.sys.objc4()
	if t := objc4.Type(name); t != nil || !strings.Contains(name, "<") {
		return t
	}
	bare := strings.ReplaceAll(name, " ", "")
	for _, full := range objc4.TypeNames() {
		other := strings.ReplaceAll(full, " ", "")
		hasMoreArguments := strings.HasSuffix(other, ">") && strings.HasPrefix(other, strings.TrimSuffix(bare, ">")+",")
		if other == bare || hasMoreArguments {
			return objc4.Type(full)
		}
	}
	return nil
}

func (u *promptUse) isRuntimeRecord(t *layout.Type) bool {
	own := u.sys.objc4().Type(t.Record.Name)
	return own != nil && own.Record == t.Record
}

func (u *promptUse) definedFunction(symbol string) *ir.Function {
	if e := u.inFiles(func(f *File) *entity { return f.linked[symbol] }); e != nil {
		return e.function
	}
	return nil
}

// class returns the fullest view of a class: that of the unit with its implementation.
func (u *promptUse) class(name string) *class {
	var best *class
	for _, f := range u.files {
		if cls := f.classes[name]; cls != nil && (best == nil || cls.impl != nil || best.decl == nil) {
			best = cls
		}
	}
	return best
}

// completed returns the definition of a record or class that one unit only declares. The runtime's
// opaque structs are libobjc's own records.
func (u *promptUse) completed(t *layout.Type) *layout.Type {
	if t.Kind == layout.KindInterface {
		if cls := u.checker.findClass(t.Record.Name); cls != nil {
			return cls.typ
		}
	}
	if t.Kind != layout.KindRecord || t.Record.Complete {
		return t
	}
	name := t.Record.Name
	if kind, ok := strings.CutPrefix(name, "objc_"); ok && u.runtimeType(name) == nil {
		name = kind + "_t" // method_t, ivar_t, property_t, category_t
	}
	if e := u.tag(name); e != nil && e.typ.Kind == layout.KindRecord {
		return e.typ.Qualified(t.Quals)
	}
	return t
}

// openObject gives a pointer the fullest type for what it points to.
func (u *promptUse) openObject(x ir.Expr) ir.Expr {
	switch t := typeOf(x); {
	case t.IsID(), t.Kind == layout.KindClass:
		return bitcast(x, layout.PointerTo(u.runtimeType(pick.If(t.IsID(), "objc_object", "objc_class"))))
	case t.Kind == layout.KindObject, t.Kind == layout.KindPointer:
		if full := u.completed(t.Elem); full != t.Elem {
			return bitcast(x, layout.PointerTo(full))
		}
	}
	return x
}

// openRuntimeRecord lets id and Class reach the members of objc_object and objc_class. Their isa stays a Class.
func (u *promptUse) openRuntimeRecord(x ir.Expr, member string) ir.Expr {
	if member == "isa" && typeOf(x).IsObject() {
		return x
	}
	return u.openObject(x)
}

func eachVariable(fn *ir.Function, visit func(*ir.Var)) {
	for _, v := range fn.Params {
		visit(v)
	}
	for _, held := range fn.Captures {
		visit(held.Inner)
	}
	for _, v := range fn.Statics {
		visit(v)
	}
	for _, v := range fn.Locals {
		visit(v)
	}
}

func isInScope(v *ir.Var, pos source.Pos) bool {
	s := v.Scope
	return s == nil || s.Parent == nil || s.Pos <= pos && pos <= s.End
}

func depth(v *ir.Var) int {
	n := 0
	for s := v.Scope; s != nil; s = s.Parent {
		n++
	}
	return n
}

// Variables returns the named variables that are in scope at pos in fn, as "frame variable" lists
// them: parameters, a block's captures, and then locals (static ones too) from the outermost scope inwards.
func Variables(fn *ir.Function, pos source.Pos) []*ir.Var {
	var list []*ir.Var
	eachVariable(fn, func(v *ir.Var) {
		if v.Name != "" && isInScope(v, pos) {
			list = append(list, v)
		}
	})
	slices.SortStableFunc(list, func(a, b *ir.Var) int { return cmp.Compare(depth(a), depth(b)) })
	return list
}
