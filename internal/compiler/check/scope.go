package check

import (
	"rtdb/internal/compiler/ir"
	"rtdb/internal/compiler/lazy"
	"rtdb/internal/compiler/source"
	"rtdb/layout"
)

type entityKind uint8

const (
	variableEntity entityKind = iota
	functionEntity
	constantEntity
	typeEntity // a typedef or a tag
	classEntity
)

// An entity is what a name means.
type entity struct {
	kind entityKind
	typ  *layout.Type
	pos  source.Pos

	variable   *ir.Var
	function   *ir.Function
	convention ir.Convention // of a function, whether or not its unit uses ARC
	value      uint64        // of a constant
	enum       *layout.Type  // that a constant belongs to, which is its type in C++
	overloads  []*entity     // of a name that several functions have, in place of the rest
	defined    bool          // it has had its initializer or body
}

func variableEntityOf(v *ir.Var) *entity { return &entity{typ: v.Type, pos: v.Pos, variable: v} }

func (e *entity) isType() bool { return e.kind == typeEntity || e.kind == classEntity }

type scope struct {
	parent  *scope
	names   map[string]*entity
	tags    map[string]*entity
	isBlock bool
}

func (c *checker) openScope()  { c.scope = &scope{parent: c.scope} }
func (c *checker) closeScope() { c.scope = c.scope.parent }

// bind gives a name its meaning in the current scope.
func (c *checker) bind(name string, e *entity) {
	lazy.Put(&c.scope.names, name, e)
	c.publish(name, e, false)
}

func (c *checker) bindTag(name string, e *entity) {
	s := c.scope
	if c.record != nil && c.fn == nil {
		s = c.file.scope // so that its bare name works outside too, as in C
	}
	lazy.Put(&s.tags, name, e)
	c.publish(name, e, true)
}

// publish lets qualified names and the prompt reach a name that is not at file scope.
func (c *checker) publish(name string, e *entity, isTag bool) {
	switch {
	case c.record != nil && c.scope == c.file.members[c.record.Record]:
		lazy.Put(&c.file.scope.names, c.record.Record.LinkageName()+"::"+name, e)
	case c.fn != nil && (e.kind == typeEntity || e.kind == constantEntity):
		lazy.Put(&c.file.locals, localName{c.fn.Function, name, isTag}, e)
		lazy.Put(&c.file.locals, localName{nil, name, isTag}, e)
	}
}

// lookupLocal searches the scopes inside the file's.
func (c *checker) lookupLocal(name string) *entity {
	for s := c.scope; s != nil && s != c.file.scope; s = s.parent {
		if e := s.names[name]; e != nil {
			return e
		}
	}
	if c.session != nil {
		return c.session.local(name)
	}
	return nil
}

// lookupGlobal searches the file's scope and then the built-in headers.
func (c *checker) lookupGlobal(name string) *entity {
	if e := c.file.scope.names[name]; e != nil {
		return e
	}
	if c.session != nil {
		if e := c.session.global(name); e != nil {
			return e
		}
	}
	return c.builtinName(name)
}

func (c *checker) lookupTag(name string) *entity {
	if e := c.lookupOwnTag(name); e != nil {
		return e
	}
	if c.session != nil {
		if e := c.session.tag(name); e != nil {
			return e
		}
	}
	return c.builtinTag(name)
}

// redefinition reports a second declaration of a name.
func (c *checker) redefinition(name string, pos source.Pos, old *entity, kind entityKind) {
	format := "redefinition of '%s'"
	if old.kind != kind {
		format += " as different kind of symbol"
	}
	c.errorf(pos, format, name).Notef(old.pos, "previous definition is here")
}

// declare binds a name that the current scope must not have yet.
func (c *checker) declare(name string, e *entity) {
	if old := c.scope.names[name]; old != nil {
		c.redefinition(name, e.pos, old, e.kind)
		return
	}
	c.bind(name, e)
}
