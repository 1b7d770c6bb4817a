package rewrite

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"rtdb/internal/compiler/ir"
	"rtdb/internal/lower"
	"rtdb/internal/pick"
	"rtdb/layout"
)

// A body prints the statements of one function. C has no cleanups, so each is written out wherever its scope is left.
type body struct {
	*file
	fn     *ir.Function
	result *ir.Var
	lines  []string

	names    map[*ir.Var]string
	counts   map[string]int   // of the temporaries that share a name
	declared map[*ir.Var]bool // in the scopes that are open
	inScope  []*ir.Var        // the same, in order

	cleanups            []ir.Expr // those in effect, outermost first; nil stands for a @finally
	breakTo, continueTo int       // how many of them stay in effect
	labels              map[*ir.Label][]ir.Expr
	cases               map[*ir.Label]string

	expression
}

func (f *file) newBody(fn *ir.Function) *body {
	return &body{
		file: f, fn: fn, names: map[*ir.Var]string{}, counts: map[string]int{}, declared: map[*ir.Var]bool{},
		labels: map[*ir.Label][]ir.Expr{}, cases: map[*ir.Label]string{},
	}
}

func (b *body) line(format string, args ...any) {
	b.lines = append(b.lines, fmt.Sprintf(format, args...))
}

// linesOf gives the lines that print makes.
func (b *body) linesOf(print func()) []string {
	outer := b.lines
	b.lines = nil
	print()
	lines := b.lines
	b.lines = outer
	return lines
}

// scope is linesOf for lines that will stand between braces.
func (b *body) scope(print func()) []string {
	variables := len(b.inScope)
	lines := b.linesOf(print)
	for _, v := range b.inScope[variables:] {
		delete(b.declared, v)
	}
	b.inScope = b.inScope[:variables]
	return lines
}

// braces prints lines after a heading. One that starts with a brace goes on from the statement before.
func (b *body) braces(heading string, lines []string) {
	if strings.HasPrefix(heading, "}") {
		b.lines = b.lines[:len(b.lines)-1]
	}
	b.lines = append(b.lines, strings.TrimSpace(heading+" {"))
	for _, line := range lines {
		b.lines = append(b.lines, indent+line)
	}
	b.lines = append(b.lines, "}")
}

func (b *body) functionBody() []string {
	lowered := b.unit.Lower(b.fn)
	b.result = lowered.Result
	b.findLabels(lowered.Body, nil)
	for _, param := range b.fn.Params {
		b.declared[param] = true
	}
	byFirstUse := func(x, y ir.Capture) int { return cmp.Compare(x.Order, y.Order) }
	for _, capture := range slices.SortedFunc(slices.Values(b.fn.Captures), byFirstUse) {
		v := capture.Inner
		if v.Type.Ownership != layout.Weak || v.ByRef { // the runtime knows a weak variable by its address
			b.line("%s = __cself->%s; // bound by %s", declare(b.typeOf(v), v.Name), v.Name,
				pick.If(v.ByRef, "ref", "copy"))
		}
	}
	for _, v := range b.fn.Statics {
		if v.Name != "" {
			b.line("%s", b.defineStatic(v))
		}
	}
	if b.result != nil {
		b.line("%s;", b.declaration(b.result, b.result.Type))
	}
	b.statements(lowered.Body)
	return b.lines
}

// findLabels notes the cleanups that are in effect at each label.
func (b *body) findLabels(s ir.Stmt, cleanups []ir.Expr) {
	switch s := s.(type) {
	case *ir.Compound:
		for _, inner := range s.Stmts {
			if deferred, ok := inner.(*lower.Defer); ok {
				cleanups = append(cleanups, deferred.X)
			}
			b.findLabels(inner, cleanups)
		}
	case *ir.Label:
		b.labels[s] = slices.Clone(cleanups)
	case *ir.If:
		b.findLabels(s.Then, cleanups)
		b.findLabels(s.Else, cleanups)
	case *ir.Loop:
		b.findLabels(s.Body, cleanups)
	case *ir.Switch:
		b.findLabels(s.Body, cleanups)
	case *lower.Try:
		if s.Finally != nil {
			b.findLabels(s.Finally, cleanups)
			cleanups = append(cleanups, nil)
		}
		b.findLabels(s.Body, cleanups)
		for _, clause := range s.Catches {
			b.findLabels(clause.Body, cleanups)
		}
	}
}

// statements prints a scope without its braces.
func (b *body) statements(s ir.Stmt) {
	compound, ok := s.(*ir.Compound)
	if !ok {
		b.stmt(s)
		return
	}
	outer := len(b.cleanups)
	for i, inner := range compound.Stmts {
		if last, ok := inner.(*ir.Compound); ok && i == len(compound.Stmts)-1 && (last.Implicit || compound.Implicit) {
			b.statements(last)
		} else {
			b.stmt(inner)
		}
	}
	if !endsInJump(compound) {
		b.leave(outer)
	}
	b.cleanups = b.cleanups[:outer]
}

func endsInJump(s ir.Stmt) bool {
	switch s := s.(type) {
	case *ir.Return, *ir.Break, *ir.Continue, *ir.Goto:
		return true
	case *ir.Compound:
		return len(s.Stmts) > 0 && endsInJump(s.Stmts[len(s.Stmts)-1])
	}
	return false
}

// leave prints the cleanups beyond the first few.
func (b *body) leave(staying int) {
	for _, x := range slices.Backward(b.cleanups[staying:]) {
		if x == nil {
			b.line("// The @finally block runs here.")
		} else {
			b.statement(x)
		}
	}
}

func (b *body) enclose(heading string, s ir.Stmt) {
	b.braces(heading, b.scope(func() { b.statements(s) }))
}

func (b *body) stmt(s ir.Stmt) {
	switch s := s.(type) {
	case *ir.Compound:
		b.enclose("", s)
	case *lower.Declare:
		if s.X != nil {
			b.statement(s.X)
		}
		if !b.declared[s.Var] {
			b.line("%s;", b.declaration(s.Var, b.typeOf(s.Var)))
		}
	case *ir.Eval:
		b.statement(s.X)
	case *lower.Defer:
		b.cleanups = append(b.cleanups, s.X)
	case *ir.If:
		b.enclose("if ("+b.whole(s.Cond)+")", s.Then)
		b.otherwise(s.Else)
	case *ir.Loop:
		b.loop(s)
	case *ir.Switch:
		b.switchStatement(s)
	case *ir.Label:
		b.line("%s:", cmp.Or(b.cases[s], s.Name))
	case *ir.Goto:
		target, staying := b.labels[s.Target], 0
		for staying < min(len(target), len(b.cleanups)) && target[staying] == b.cleanups[staying] {
			staying++
		}
		b.leave(staying)
		b.line("goto %s;", s.Target.Name)
	case *ir.Break:
		b.leave(b.breakTo)
		b.line("break;")
	case *ir.Continue:
		b.leave(b.continueTo)
		b.line("continue;")
	case *ir.Return:
		b.returnStatement(s)
	case *lower.Try:
		b.try(s)
	}
}

// otherwise chains an else to an if that needs no statements before it.
func (b *body) otherwise(s ir.Stmt) {
	if s == nil {
		return
	}
	lines := b.scope(func() { b.statements(s) })
	if _, isIf := s.(*ir.If); isIf && strings.HasPrefix(lines[0], "if (") {
		b.lines[len(b.lines)-1] = "} else " + lines[0]
		b.lines = append(b.lines, lines[1:]...)
		return
	}
	b.braces("} else", lines)
}

func (b *body) loop(s *ir.Loop) {
	var condition, next string
	if s.Cond != nil {
		condition = b.apart(func() text { return b.condition(s.Cond) }).s
	}
	if s.Next != nil {
		next = b.apart(func() text { return b.inLine(s.Next) }).s
	}
	b.flushDeclarations()

	breakTo, continueTo := b.breakTo, b.continueTo
	b.breakTo, b.continueTo = len(b.cleanups), len(b.cleanups)
	switch {
	case s.BodyFirst:
		b.enclose("do", s.Body)
		b.lines[len(b.lines)-1] += " while (" + condition + ");"
	case next == "" && condition != "":
		b.enclose("while ("+condition+")", s.Body)
	default:
		b.enclose("for (; "+condition+"; "+next+")", s.Body)
	}
	b.breakTo, b.continueTo = breakTo, continueTo
}

func (b *body) switchStatement(s *ir.Switch) {
	t := s.Tag.Info().Type
	if written := implicit(s.Tag).Info().Type; written.Enum != nil {
		t = written
	}
	for _, c := range s.Cases {
		b.cases[c.Label] = "case " + integer(c.Low, t)
		if c.High != c.Low {
			b.cases[c.Label] += " ... " + integer(c.High, t)
		}
	}
	b.cases[s.Default] = "default"
	breakTo := b.breakTo
	b.breakTo = len(b.cleanups)
	b.enclose("switch ("+b.whole(s.Tag)+")", s.Body)
	b.breakTo = breakTo
}

func (b *body) returnStatement(s *ir.Return) {
	t := b.fn.Type.Func.Result
	_, isConstant := s.Value.(*ir.Const)
	var result string
	switch {
	case s.Value == nil:
	case t.Kind == layout.KindVoid:
		b.statement(s.Value)
	case b.result != nil || len(b.cleanups) > 0 && !isConstant:
		kept := &ir.VarRef{Node: ir.Node{Type: t}, Var: cmp.Or(b.result, &ir.Var{Symbol: "result", Type: t})}
		b.statement(&ir.Assign{Node: kept.Node, Place: kept, Value: s.Value})
		result = " " + b.name(kept.Var)
	default:
		result = " " + b.whole(implicit(s.Value))
	}
	b.leave(0)
	b.line("return%s;", result)
}

// try borrows C++'s syntax, as clang's rewriter does. The unwinder passes the exception in a variable.
func (b *body) try(s *lower.Try) {
	b.declared[s.Thrown] = true
	thrown := "void *" + b.name(s.Thrown)
	catches := func() {
		b.enclose("try", s.Body)
		for _, clause := range s.Catches {
			b.enclose("} catch ("+thrown+" /* "+cmp.Or(clause.Class, "anything")+" */)", clause.Body)
		}
	}
	if s.Finally == nil {
		catches()
		return
	}
	b.cleanups = append(b.cleanups, nil)
	if len(s.Catches) > 0 {
		b.braces("try", b.scope(catches))
	} else {
		catches()
	}
	b.cleanups = b.cleanups[:len(b.cleanups)-1]
	b.enclose("} catch ("+thrown+" /* anything */)", &ir.Eval{X: s.Unwinding})
	b.enclose("/* @finally */", s.Finally)
}

func (b *body) name(v *ir.Var) string {
	switch {
	case v.Storage == ir.Static:
		if v.Name == "" && v.Defined {
			b.global(v)
		}
		return b.staticName(v)
	case v.Storage == ir.Captured && v.Type.Ownership == layout.Weak && !v.ByRef:
		return "__cself->" + v.Name
	case v.Name != "":
		return v.Name
	case b.fn.Kind == ir.BlockBody && v == b.fn.Params[0]:
		return "__cself"
	}
	b.nameTemporary(v, cmp.Or(v.Symbol, "t"))
	return b.names[v]
}

// nameTemporary numbers those that share a hint.
func (b *body) nameTemporary(v *ir.Var, hint string) {
	if b.names[v] != "" {
		return
	}
	b.counts[hint]++
	b.names[v] = "_" + hint
	if hint == "t" || b.counts[hint] > 1 {
		b.names[v] += fmt.Sprint(b.counts[hint])
	}
}

// typeOf is the type of a variable's own room.
func (b *body) typeOf(v *ir.Var) *layout.Type {
	switch {
	case v.ByRef && v.Storage == ir.Captured:
		return layout.PointerTo(b.byRef(v))
	case v.ByRef:
		return b.byRef(v)
	case b.fn.Kind == ir.BlockBody && v == b.fn.Params[0]:
		return layout.PointerTo(b.unit.Block(b.fn).Record)
	case v.PseudoStrong: // self is const only so that the source cannot assign to it
		return v.Type.Unqualified()
	}
	return v.Type
}

// declaration spells a variable's declaration, which the caller has to print.
func (b *body) declaration(v *ir.Var, t *layout.Type) string {
	b.declared[v] = true
	b.inScope = append(b.inScope, v)
	if v.Name != "" {
		t = b.typeOf(v)
	} else if t.Record != nil && strings.HasPrefix(t.Record.Name, "__") {
		b.defineRecord(t)
		if strings.Contains(t.Record.Name, "_block_impl_") {
			b.nameTemporary(v, "block")
		}
	}
	return declare(t, b.name(v))
}

func (b *body) defineStatic(v *ir.Var) string {
	definition := declare(v.Type, b.staticName(v))
	if v.Linkage == ir.Internal {
		definition = "static " + definition
	}
	if len(v.Init) > 0 {
		definition += " = " + b.initializer(v.Type, v.Init)
	}
	return definition + ";"
}
