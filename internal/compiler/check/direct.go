package check

import (
	"rtdb/internal/compiler/ir"
	"rtdb/internal/compiler/lazy"
	"rtdb/internal/compiler/source"
	"rtdb/layout"
)

// A direct method is a C function that is written as a method. The runtime never hears of it, so the function itself
// does what a send would have: it answers nil with zero, and initializes its class.

func directSymbol(class string, m *method) string {
	return m.sign() + "[" + class + " " + m.selector + "]"
}

// checkOverride reports a method that would need a send to choose between it and a direct one.
func (c *checker) checkOverride(m *method) {
	if c.builtin || m.owner.class == "" || !m.direct && !c.file.hasDirect {
		return
	}
	c.file.hasDirect = true
	inherited := c.findMethod(c.findClass(m.owner.class).super, nil, m.methodKey)
	switch {
	case inherited == nil:
	case inherited.direct:
		c.errorf(m.pos, "cannot override a method that is declared direct by a superclass")
	case m.direct:
		c.errorf(m.pos, "methods that override superclass methods cannot be direct")
	}
}

func (c *checker) directCall(r *receiver, m *method, args []ir.Expr, pos source.Pos) ir.Expr {
	switch {
	case r.isSuper:
		return c.fail(pos, "messaging super with a direct method")
	case r.class == nil && r.isClass:
		return c.fail(pos, "messaging a Class with a method that is possibly direct")
	case r.class == nil:
		return c.fail(pos, "messaging unqualified id with a method that is possibly direct")
	}
	symbol := directSymbol(m.owner.class, m)
	t := m.functionType(typeOf(r.value))
	if c.file.linked[symbol] == nil {
		f := &ir.Function{Name: symbol, Symbol: symbol, Type: t}
		lazy.Put(&c.file.linked, symbol, &entity{kind: functionEntity, typ: t, function: f})
	}
	call := &ir.Call{
		Node: node(c.resultOf(r, m), pos), Callee: funcRef(c.file.linked[symbol].function, t, pos),
		Args:  append([]ir.Expr{r.value, &ir.Selector{Node: node(layout.SEL, pos), Name: m.selector}}, args...),
		Fixed: len(t.Func.Params), Variadic: m.variadic,
	}
	if c.arc {
		call.ReturnsRetained = m.convention.ReturnsRetained
		call.Consumed = m.convention.Consumed<<2 | bit(m.convention.ConsumesSelf)
	}
	return c.callResult(call)
}

func (c *checker) directPrologue() {
	fn, at := c.fn, ir.At{Pos: c.fn.compound.Pos}
	self := func() ir.Expr { return valueOf(fn.self, at.Pos) }
	if fn.method.isClass {
		c.eval(discard(c.plainSend(self(), "self", layout.Class, at.Pos)), at.Pos)
	}
	zero := &ir.Return{At: at}
	if !isVoid(fn.result) {
		zero.Value = load(c.temporary(fn.result, at.Pos))
	}
	c.emit(&ir.If{At: at, Cond: unaryOperation(ir.Not, layout.Int, self(), at.Pos), Then: zero})
}
