package rewrite

import (
	"strings"

	"rtdb/internal/compiler/ir"
	"rtdb/internal/lower"
	"rtdb/layout"
)

// Lowering leaves sequences of effects inside expressions, which are hard to read there. So each is hoisted into a
// statement of its own, before the one that it is in. That would change the order if the statement has had a call or an
// assignment already, or if the sequence is conditional. Then it stays where it is, as GNU C's ({ ... }).

// expression is the state of printing one statement.
type expression struct {
	hadEffect bool // the text so far calls or assigns
	enclosed  int  // how many conditional parts are around this point
	// waiting are the declarations of variables that such a part sets, which have to come before the statement.
	waiting []string
}

func (b *body) flushDeclarations() {
	if b.enclosed == 0 {
		b.lines = append(b.lines, b.waiting...)
		b.waiting = nil
	}
}

// whole gives the text of a condition or a result, after the statements that have to come first.
func (b *body) whole(e ir.Expr) string {
	b.hadEffect = false
	x := b.condition(e)
	b.flushDeclarations()
	return x.s
}

// apart is for a conditional part of a statement. What would be hoisted out of it stays inside, in ({ ... }).
func (b *body) apart(print func() text) (x text) {
	hadEffect := b.hadEffect
	b.hadEffect = false
	b.enclosed++
	lines := b.linesOf(func() { x = print() })
	b.enclosed--
	b.hadEffect = b.hadEffect || hadEffect || len(lines) > 0
	if len(lines) == 0 {
		return x
	}
	if x.s != "" {
		lines = append(lines, x.s+";")
	}
	for i, line := range lines {
		lines[i] = strings.TrimSpace(line)
	}
	return text{"({ " + strings.Join(lines, " ") + " })", primary}
}

// inLine is for an expression whose result nobody wants. It has no text if it takes more than one statement.
func (b *body) inLine(e ir.Expr) text {
	lines := b.linesOf(func() { b.statement(e) })
	if len(lines) == 1 {
		return text{strings.TrimSuffix(lines[0], ";"), assignment}
	}
	b.lines = append(b.lines, lines...)
	return text{}
}

// statement prints an expression for its effects.
func (b *body) statement(e ir.Expr) {
	b.hadEffect = false
	switch e := e.(type) {
	case *ir.Const:
	case *ir.Comma:
		b.statement(e.X)
		b.statement(e.Y)
	case *lower.Then:
		b.statement(e.X)
		b.statement(e.Rest)
	case *ir.Convert:
		b.statement(e.X)
	case *ir.Assign:
		if then, ok := e.Value.(*lower.Then); ok && isTemporary(e.Place) {
			b.statement(&ir.Assign{Node: e.Node, Place: e.Place, Value: then.X})
			b.statement(then.Rest)
			break
		}
		b.assignStatement(e.Place, func() string { return b.at(implicit(e.Value), assignment) })
	case *lower.Fill:
		b.fill(e)
	case *ir.StmtExpr:
		b.compoundExpression(e)
	case *ir.Cond:
		if e.Type.Kind != layout.KindVoid {
			b.plainStatement(e)
			break
		}
		b.ifExpression(e)
	default:
		b.plainStatement(e)
	}
	b.hadEffect = false
}

func (b *body) plainStatement(e ir.Expr) {
	x := b.expr(e)
	b.flushDeclarations()
	if b.hadEffect {
		b.line("%s;", x.s)
	} else if e.Info().Pos != 0 {
		b.line("(void)%s;", x.at(unary))
	}
}

// compoundExpression declares outside the braces the temporary in which a statement expression leaves its result.
func (b *body) compoundExpression(e *ir.StmtExpr) {
	for _, s := range e.Body.Stmts {
		if eval, ok := s.(*ir.Eval); ok {
			x := eval.X
			for comma, ok := x.(*ir.Comma); ok; comma, ok = x.(*ir.Comma) {
				x = comma.Y
			}
			if then, ok := x.(*lower.Then); ok {
				x = then.X
			}
			if assign, ok := x.(*ir.Assign); ok && isTemporary(assign.Place) {
				b.expr(assign.Place)
			}
		}
	}
	b.flushDeclarations()
	b.enclose("", e.Body)
}

func (b *body) ifExpression(e *ir.Cond) {
	heading := "if (" + b.condition(e.If).s + ")"
	b.enclosed++
	then := b.linesOf(func() { b.statement(e.Then) })
	otherwise := b.linesOf(func() { b.statement(e.Else) })
	b.enclosed--
	b.flushDeclarations()
	if len(then) == 1 && otherwise == nil {
		b.line("%s %s", heading, then[0])
		return
	}
	b.braces(heading, then)
	if otherwise != nil {
		b.braces("} else", otherwise)
	}
}

// undeclared is the automatic variable that a place is, if this statement can be its declaration.
func (b *body) undeclared(place ir.Expr) *ir.Var {
	ref, ok := place.(*ir.VarRef)
	if ok && ref.Var.Storage == ir.Automatic && !b.declared[ref.Var] && (b.enclosed == 0 || ref.Var.Name != "") {
		return ref.Var
	}
	return nil
}

// assignStatement makes the first assignment to a variable its declaration.
func (b *body) assignStatement(place ir.Expr, value func() string) {
	var left string
	v := b.undeclared(place)
	if v != nil {
		left = b.declaration(v, place.Info().Type)
	}
	right := value()
	if v == nil {
		left = b.at(place, unary)
	}
	b.flushDeclarations()
	b.line("%s = %s;", left, right)
}

func (b *body) fill(e *lower.Fill) {
	t := e.Place.Info().Type
	if b.undeclared(e.Place) != nil || t.IsScalar() {
		b.assignStatement(e.Place, func() string { return b.initializer(t, e.Init) })
		return
	}
	value := "(" + declare(t, "") + ")" + b.initializer(t, e.Init)
	place := b.at(e.Place, unary)
	b.flushDeclarations()
	if t.Kind == layout.KindArray {
		b.line("memcpy(%s, %s, sizeof %[1]s);", place, value)
	} else {
		b.line("%s = %s;", place, value)
	}
}

func isTemporary(place ir.Expr) bool {
	ref, ok := place.(*ir.VarRef)
	return ok && ref.Var.Name == ""
}

// hoisted prints the effects of a sequence as statements, and gives what is left of it.
func (b *body) hoisted(e ir.Expr) text {
	if b.hadEffect {
		return b.apart(func() text { return b.hoisted(e) })
	}
	switch e := e.(type) {
	case *ir.Comma:
		b.statement(e.X)
		return b.expr(e.Y)
	case *ir.Assign:
		b.statement(e)
		return b.expr(e.Place)
	case *lower.Then:
		kept := b.keep(e.X, "")
		b.statement(e.Rest)
		return b.expr(kept)
	case *lower.Exchange:
		value, place := b.keep(e.Value, ""), e.Place
		if hasEffects(place) {
			address := &ir.Addr{Node: ir.Node{Type: layout.PointerTo(e.Type)}, X: place}
			place = &ir.Deref{Node: e.Node, X: b.keep(address, "")}
		}
		old := b.keep(&ir.Load{Node: e.Node, X: place}, "old")
		b.statement(&ir.Assign{Node: e.Node, Place: place, Value: value})
		return b.expr(old)
	}
	b.statement(e)
	return text{"(void)0", unary}
}

// hasEffects looks only as far as places commonly go, and beyond that says yes.
func hasEffects(e ir.Expr) bool {
	switch e := e.(type) {
	case *ir.VarRef, *ir.Const:
		return false
	case *ir.Load:
		return hasEffects(e.X)
	case *ir.Deref:
		return hasEffects(e.X)
	case *ir.Field:
		return hasEffects(e.X)
	case *ir.IvarRef:
		return hasEffects(e.X)
	}
	return true
}

// keep evaluates x now, and gives what stands for it later.
func (b *body) keep(x ir.Expr, hint string) ir.Expr {
	switch x := lower.WithoutBitcasts(x).(type) {
	case *ir.Const:
		return x
	case *ir.Load:
		if isTemporary(x.X) && hint == "" {
			return x
		}
	}
	t := x.Info().Type.Unqualified()
	kept := &ir.VarRef{Node: ir.Node{Type: t}, Var: &ir.Var{Symbol: hint, Type: t}}
	b.statement(&ir.Assign{Node: kept.Node, Place: kept, Value: x})
	return kept
}
