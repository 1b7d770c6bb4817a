package check

import (
	"cmp"
	"strings"
	"sync"

	"rtdb/arch"
	"rtdb/cause"
	"rtdb/internal/compiler/ast"
	"rtdb/internal/compiler/header"
	"rtdb/internal/compiler/ir"
	"rtdb/internal/compiler/lazy"
	"rtdb/internal/compiler/parse"
	"rtdb/internal/compiler/preprocess"
	"rtdb/internal/compiler/source"
	"rtdb/layout"
)

// Parsing all of Foundation would take longer than most programs run. So an import only makes a header visible, and a
// row is parsed and checked when a name first leads to it. Even a class's methods wait until their selector is sent.

// A System holds the built-in declarations that one program has used. Each is parsed and checked when a
// name first leads to it, and then shared by all the program's units and prompts. A System is safe for
// concurrent use; it checks one thing at a time.
type System struct {
	env    *preprocess.Env
	files  *source.Set
	index  *header.Index
	target *arch.Target
	all    *header.Visible
	objc4  func() *layout.ObjC4

	mu         sync.Mutex
	file       *File
	parsed     map[*header.Entry]ast.Decl
	containers map[*header.Entry]*container
	categories map[*class][]*container
	heads      map[string]*container // for rows that are described one by one
	library    map[string]*ir.Function
	traits     map[*layout.Record]traits
	fields     map[*layout.Record]map[string]int // of large records
	searches   uint64
}

// NewSystem returns the built-in declarations for the program that env reads.
func NewSystem(env *preprocess.Env) *System {
	return &System{
		env: env, files: env.Files, index: env.Headers, target: env.Target, all: env.Headers.All(), file: newFile(true),
		objc4: sync.OnceValue(func() *layout.ObjC4 { return layout.NewObjC4(env.Target) }),
	}
}

// ObjC4 is the target's records, which the prompt and the runtime have to share.
func (s *System) ObjC4() *layout.ObjC4 { return s.objc4() }

// Check checks the tree that was parsed from pp. The result is fit to run only if diags got no error.
func (s *System) Check(tree *ast.File, pp *preprocess.Preprocessor, diags *source.Diagnostics) *File {
	s.mu.Lock()
	defer s.mu.Unlock()
	o := pp.Options
	file := newFile(o.ARC && o.ObjC)
	file.macros = pp
	if pp.Main != nil {
		file.Name = pp.Main.Name
	}
	file.ARCExceptions, file.PlainSends = o.ARCExceptions || o.CPlusPlus, o.PlainSends
	c := s.checker(file, diags)
	c.language = language{objc: o.ObjC, cxx: o.CPlusPlus, arc: file.ARC, weak: o.Weak, unsignedChar: o.UnsignedChar}
	c.visible = pp.Visible
	c.unit(tree)
	return file
}

func (s *System) checker(file *File, diags *source.Diagnostics) *checker {
	return &checker{
		sys: s, diags: diags, visible: s.all, file: file, output: file, surroundings: surroundings{scope: file.scope},
	}
}

// builtinChecker returns a checker for built-in text. It reads that as ARC does, which other units ignore.
func (s *System) builtinChecker(diags *source.Diagnostics) *checker {
	c := s.checker(s.file, diags)
	c.language, c.builtin = language{objc: true, arc: true}, true
	return c
}

// rowDiagnostics takes the errors in a built-in row. The parser reads nothing for a list that has been stopped, and
// later units share the row's tree, so a unit that has had too many errors does not lend its own.
func (c *checker) rowDiagnostics() *source.Diagnostics {
	if c.diags.Stopped() {
		return &source.Diagnostics{Files: c.sys.files}
	}
	return c.diags
}

// parse returns an entry's tree, and whether this is the first time.
func (c *checker) parse(entry *header.Entry) (d ast.Decl, first bool) {
	d, seen := c.sys.parsed[entry]
	if !seen {
		d = parse.Builtin(c.sys.env, entry, c.rowDiagnostics())
		lazy.Put(&c.sys.parsed, entry, d)
	}
	return d, !seen
}

func (c *checker) builtinName(name string) *entity {
	symbol := c.sys.index.Ordinary(name)
	if !c.visible.Sees(symbol.Entry) {
		return nil
	}
	return c.builtinEntity(symbol.Entry, name)
}

// hiddenFunction returns a built-in function even if its header was not imported, or nil.
func (c *checker) hiddenFunction(name string) *entity {
	if symbol := c.sys.index.Ordinary(name); symbol.Entry != nil {
		if e := c.builtinEntity(symbol.Entry, name); e != nil && e.kind == functionEntity {
			return e
		}
	}
	return nil
}

func (c *checker) builtinEntity(entry *header.Entry, name string) *entity {
	if entry.Kind == header.Class || entry.Kind == header.ForwardClass {
		c.builtinClass(name)
		return c.sys.file.scope.names[name]
	}
	d, first := c.parse(entry)
	if hasStorage(d) {
		return c.ownCopy(entry, d, name)
	}
	if first {
		c.sys.builtinChecker(c.diags).builtinDeclaration(d)
	}
	return c.sys.file.scope.names[name]
}

// builtinDeclaration checks a row. A typedef that only mentions a struct comes before the struct's
// definition, which may use it.
func (c *checker) builtinDeclaration(d ast.Decl) {
	if typedef, ok := d.(*ast.Declaration); ok && typedef.Storage == ast.Typedef {
		if r, ok := typedef.Base.(*ast.Record); ok && !r.Defined && c.scope.tags[r.Tag] == nil {
			c.newRecord(r)
			defer c.builtinTag(r.Tag)
		}
	}
	c.topLevel(d)
}

// hasStorage reports whether a row defines an inline function or a static variable.
func hasStorage(d ast.Decl) bool {
	if variable, ok := d.(*ast.Declaration); ok {
		return variable.Storage == ast.Static
	}
	_, ok := d.(*ast.Function)
	return ok
}

// ownCopy compiles a header's definition into the current unit.
func (c *checker) ownCopy(entry *header.Entry, d ast.Decl, name string) *entity {
	file := c.output.copies[entry]
	if file == nil {
		file = newFile(c.output.ARC)
		lazy.Put(&c.output.copies, entry, file)
		inner := c.sys.checker(file, c.diags)
		inner.language = language{objc: true, arc: file.ARC}
		inner.builtin = true
		inner.output = c.output
		inner.topLevel(d)
	}
	e := file.scope.names[name]
	if e != nil && e.kind == functionEntity {
		e.function.Linkage = ir.Internal
	}
	return e
}

func (c *checker) builtinTag(name string) *entity {
	entry := c.sys.index.Tag(name)
	if !c.visible.Sees(entry) {
		return nil
	}
	d, first := c.parse(entry)
	if first && !hasStorage(d) && entry.Kind <= header.Typedef {
		c.sys.builtinChecker(c.diags).topLevel(d)
	}
	return c.sys.file.scope.tags[name]
}

func (c *checker) builtinClass(name string) *class {
	if cls := c.sys.file.classes[name]; cls != nil {
		return cls
	}
	entry := c.sys.index.Class(name)
	if entry == nil {
		return nil
	}
	inner := c.sys.builtinChecker(c.diags)
	cls := inner.newClass(name, source.NoPos)
	d, _ := c.parse(entry)
	if d, ok := d.(*ast.Interface); ok {
		inner.interfaceDecl(d)
		inner.defineInterface(cls)
		c.sys.attach(cls.decl, entry)
	}
	return cls
}

// attach ties a built-in container to its rows.
func (s *System) attach(k *container, entry *header.Entry) {
	lazy.Put(&s.containers, entry, k)
	if k != nil {
		k.entry, k.checked = entry, make([]bool, len(entry.Members))
	}
}

// builtinContainer returns the class, category or protocol of an entry, or nil if it has an error.
func (c *checker) builtinContainer(entry *header.Entry) *container {
	if k, ok := c.sys.containers[entry]; ok {
		return k
	}
	d, _ := c.parse(entry)
	switch d := d.(type) {
	case *ast.Protocol:
		c.sys.attach(c.sys.builtinChecker(c.diags).protocolDecl(d), entry)
	case *ast.Interface:
		c.builtinClass(d.Name)
		if d.IsCategory {
			c.sys.attach(c.sys.builtinChecker(c.diags).categoryDecl(d), entry)
		}
	}
	return c.sys.containers[entry]
}

func (c *checker) builtinProtocol(name string) *container {
	if entry := c.sys.index.Protocol(name); entry != nil {
		return c.builtinContainer(entry)
	}
	return nil
}

func (c *checker) builtinCategories(cls *class) []*container {
	list, ok := c.sys.categories[cls]
	if !ok {
		for _, entry := range c.sys.index.Categories(cls.name) {
			if k := c.builtinContainer(entry); k != nil {
				list = append(list, k)
			}
		}
		lazy.Put(&c.sys.categories, cls, list)
	}
	return list
}

// loadMembers checks the rows of a built-in container that have a selector or a property's name. A
// protocol is checked whole, so that its lists are in order.
func (c *checker) loadMembers(k *container, selector string) {
	if k.entry == nil {
		return
	}
	if k.rows == nil {
		k.rows = make(map[string][]int, len(k.checked))
		for name, row := range k.entry.Selectors() {
			k.rows[name] = append(k.rows[name], row)
		}
	}
	for _, row := range k.rows[selector] {
		switch {
		case k.checked[row]:
		case k.kind == protocolContainer:
			c.loadAllMembers(k)
		default:
			c.loadRows(k, row, row+1)
		}
	}
}

func (c *checker) loadAllMembers(k *container) {
	if k.entry != nil && len(k.order) == 0 {
		c.loadRows(k, 0, len(k.checked))
	}
}

func (c *checker) loadRows(k *container, from, to int) {
	inner, declared := c.sys.builtinChecker(c.diags), len(k.propertyOrder)
	for i := from; i < to; i++ {
		k.checked[i] = true
		member := header.Member{Owner: k.entry, Index: i}
		if member.Text() != "@optional" && member.Text() != "@required" {
			inner.declareMember(k, parse.BuiltinMember(c.sys.env, member, c.rowDiagnostics()))
		}
	}
	for _, p := range k.propertyOrder[declared:] {
		inner.declareAccessors(p)
	}
}

// builtinMethods returns the methods with a selector in the visible headers.
func (c *checker) builtinMethods(key methodKey) []*method {
	var list []*method
	for _, member := range c.sys.index.Selector(key.selector) {
		if !c.visible.Sees(member.Owner) {
			continue
		}
		if k := c.builtinContainer(member.Owner); k != nil {
			c.loadMembers(k, key.selector)
			if k.methods[key] != nil {
				list = append(list, k.methods[key])
			}
		}
	}
	return list
}

// explainMissing adds to an error about an unknown name where that name can be found.
func (c *checker) explainMissing(d *source.Diagnostic, name string) {
	d.Because(cause.NoName, name)
	entry := cmp.Or(c.sys.index.Ordinary(name).Entry, c.sys.index.Macro(name))
	var elsewhere string
	if c.session != nil && !strings.HasPrefix(name, "$") {
		elsewhere = c.sys.objc4().Availability(name)
	}
	switch {
	case elsewhere != "":
		d.Notef(source.NoPos, "%s", elsewhere)
	case entry != nil && !c.visible.Sees(entry) && entry.Header.Name != "":
		d.Notef(source.NoPos, "'%s' is declared in <%s>", name, entry.Header.Name)
	case entry == nil && looksLikeApples(name) && !isQualified(name):
		d.Notef(source.NoPos, "%s, so it may lack '%s'", subsetNote, name)
	}
}
