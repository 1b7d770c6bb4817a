package check

import (
	"cmp"
	"slices"
	"strconv"

	"rtdb/internal/compiler/ast"
	"rtdb/internal/compiler/ir"
	"rtdb/internal/compiler/lazy"
	"rtdb/internal/compiler/source"
	"rtdb/internal/pick"
	"rtdb/layout"
)

// A jump may leave any scope, but may not enter one past the start of something that has to be ended, such as a strong
// variable. Each such point adds a guard to a chain. A jump is allowed if its target's chain is a part of its own.

// jumps is what a function needs to check its gotos, cases, breaks and continues.
type jumps struct {
	guards          *guard
	labels          map[string]*label
	gotos           []pendingGoto
	innermostSwitch *openSwitch
	loops           int
	catches         int
	last            source.Pos // of the latest statement, expression or closing brace
}

// A guard is a point that no jump may pass on its way in, such as the declaration of a strong variable.
type guard struct {
	parent *guard
	depth  int
	pos    source.Pos
	note   string
}

type label struct {
	*ir.Label
	guards  *guard
	defined bool
}

type pendingGoto struct {
	target *label
	pos    source.Pos
	guards *guard
}

type openSwitch struct {
	*ir.Switch
	guards *guard
}

func (g *guard) level() int {
	if g == nil {
		return 0
	}
	return g.depth
}

// guard protects the rest of the current scope.
func (c *checker) guard(pos source.Pos, note string) {
	c.fn.guards = &guard{c.fn.guards, c.fn.guards.level() + 1, pos, note}
}

func (c *checker) guardVariable(v *ir.Var) {
	switch t := v.Type.Element(); {
	case v.ByRef:
		c.guard(v.Pos, "jump bypasses setup of __block variable")
	case v.Cleanup != nil:
		c.guard(v.Pos, "jump bypasses initialization of variable with __attribute__((cleanup))")
	case t.Ownership == layout.Strong || t.Ownership == layout.Weak:
		c.guard(v.Pos,
			"jump bypasses initialization of "+pick.If(t.Ownership == layout.Weak, "__weak", "__strong")+" variable")
	case c.traitsOf(t).managed:
		c.guard(v.Pos, "jump bypasses initialization of variable of non-trivial C struct type")
	}
}

// checkJump reports a jump that enters a guarded scope.
func (c *checker) checkJump(from, to *guard, pos source.Pos, message string) {
	for from.level() > to.level() {
		from = from.parent
	}
	if from != to {
		c.errorf(pos, "%s", message).Notef(to.pos, "%s", to.note)
	}
}

func (c *checker) namedLabel(name string) *label {
	l := c.fn.labels[name]
	if l == nil {
		l = &label{Label: &ir.Label{Name: name}}
		lazy.Put(&c.fn.labels, name, l)
	}
	return l
}

func (c *checker) jump(s ast.Stmt) {
	at := ir.At{Pos: s.Pos()}
	switch s := s.(type) {
	case *ast.Goto:
		l := c.namedLabel(s.Label.Text)
		c.fn.gotos = append(c.fn.gotos, pendingGoto{l, s.Pos(), c.fn.guards})
		c.emit(&ir.Goto{At: at, Target: l.Label})
	case *ast.Break:
		if c.fn.loops == 0 && c.fn.innermostSwitch == nil {
			c.errorf(at.Pos, "'break' statement not in loop or switch statement")
		}
		c.emit(&ir.Break{At: at})
	default:
		if c.fn.loops == 0 {
			c.errorf(at.Pos, "'continue' statement not in loop statement")
		}
		c.emit(&ir.Continue{At: at})
	}
}

func (c *checker) resolveJumps() {
	for _, g := range c.fn.gotos {
		if !g.target.defined {
			c.errorf(g.pos, "use of undeclared label '%s'", g.target.Name)
			continue
		}
		c.checkJump(g.guards, g.target.guards, g.pos, "cannot jump from this goto statement to its label")
	}
}

// labeled emits a statement's labels, and returns the statement after them.
func (c *checker) labeled(s *ast.Labeled) ast.Stmt {
	for i := range s.Labels {
		c.label(&s.Labels[i])
	}
	return s.Body
}

func (c *checker) label(n *ast.Label) {
	if n.Name == "" {
		c.caseLabel(n)
		return
	}
	l := c.namedLabel(n.Name)
	if l.defined {
		c.errorf(n.Pos(), "redefinition of label '%s'", n.Name).Notef(l.Pos, "previous definition is here")
		return
	}
	l.defined = true
	l.guards = c.fn.guards
	l.Pos = n.Pos()
	c.emit(l.Label)
}

func (c *checker) caseLabel(n *ast.Label) {
	s := c.fn.innermostSwitch
	if s == nil {
		c.errorf(n.Pos(), "'%s' statement not in switch statement", pick.If(n.Low == nil, "default", "case"))
		return
	}
	l := &ir.Label{At: ir.At{Pos: n.Pos()}}
	c.emit(l)
	c.checkJump(s.guards, c.fn.guards, n.Pos(), "cannot jump from switch statement to this case label")
	if n.Low == nil {
		if s.Default != nil {
			c.errorf(n.Pos(), "multiple default labels in one switch").
				Notef(s.Default.Pos, "previous case defined here")
		}
		s.Default = l
		return
	}
	t := typeOf(s.Tag)
	low, high, ok := c.integerRange(n.Low, n.High)
	low, high = t.Extend(low), t.Extend(high)
	if ok && compareAs(t, low, high) <= 0 {
		s.Cases = append(s.Cases, ir.Case{Low: low, High: high, Label: l})
	}
}

func compareAs(t *layout.Type, x, y uint64) int {
	return pick.If(t.Signed, cmp.Compare(int64(x), int64(y)), cmp.Compare(x, y))
}

func (c *checker) switchStatement(s *ast.Switch) {
	tag := c.rvalue(s.X)
	if typeOf(tag).IsWide() {
		c.lacks(s.Pos(), "a switch on an __int128")
	} else if typeOf(tag).IsInteger() {
		tag = c.promote(tag)
	} else if !failed(tag) {
		tag = c.fail(s.Pos(), "statement requires expression of integer type (%s invalid)", typeOf(tag))
	}
	stmt, outer := &ir.Switch{At: ir.At{Pos: s.Pos()}, Tag: tag}, c.fn.innermostSwitch
	c.fn.innermostSwitch = &openSwitch{stmt, c.fn.guards}
	stmt.Body = c.substatement(s.Body)
	c.fn.innermostSwitch = outer
	c.emit(stmt)

	t, cases := typeOf(tag), slices.Clone(stmt.Cases)
	slices.SortStableFunc(cases, func(a, b ir.Case) int { return compareAs(t, a.Low, b.Low) })
	for i := 1; i < len(cases); i++ {
		if low := cases[i].Low; compareAs(t, low, cases[i-1].High) <= 0 {
			value := pick.If(t.Signed, strconv.FormatInt(int64(low), 10), strconv.FormatUint(low, 10))
			c.errorf(cases[i].Label.Pos, "duplicate case value '%s'", value).
				Notef(cases[i-1].Label.Pos, "previous case defined here")
		}
	}
}
