package check

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"rtdb/cause"
	"rtdb/internal/compiler/ast"
	"rtdb/internal/compiler/ir"
	"rtdb/internal/compiler/source"
	"rtdb/internal/pick"
	"rtdb/internal/plural"
	"rtdb/layout"
)

func (c *checker) call(n *ast.Call) ir.Expr {
	switch f := unparen(n.Func).(type) {
	case *ast.Ident:
		return c.namedCall(f, n)
	case *ast.Select:
		if name, isName := f.X.(*ast.Ident); c.cxx && (!isName || c.namedReceiver(name) == nil) {
			return c.selectedCall(f, n)
		}
	}
	return c.callValue(c.expr(n.Func), n)
}

func (c *checker) namedCall(name *ast.Ident, n *ast.Call) ir.Expr {
	if strings.HasPrefix(name.Name, "__") {
		if x := c.builtinCall(name.Name, n); x != nil {
			return x
		}
	}
	if c.cxx && c.lookupLocal(name.Name) == nil {
		if x := c.unqualifiedMemberCall(name, n); x != nil {
			return x
		}
	}
	if e := cmp.Or(c.lookupLocal(name.Name), c.lookupGlobal(name.Name)); e != nil && e.overloads != nil {
		return c.overloadedCall(e.overloads, name, n)
	}
	if callee := c.findName(name.Name, name.Pos()); callee != nil {
		return c.callValue(callee, n)
	}
	// Older compilers declared a library function whose header was forgotten.
	if e := c.hiddenFunction(name.Name); e != nil {
		return c.callValue(c.reference(e, name.Name, name.Pos()), n)
	}
	message := "call to undeclared function '%s'; ISO C99 and later do not support implicit function declarations"
	if c.cxx {
		message = "use of undeclared identifier '%s'"
	}
	d := c.errorf(name.Pos(), message, name.Name)
	c.explainMissing(d, name.Name)
	if len(d.Notes) == 0 {
		d.Notef(source.NoPos, "if '%s' is a system function: %s", name.Name, subsetNote)
	}
	return invalid()
}

// A callee is what the arguments of a call are checked against.
type callee struct {
	*layout.Signature
	noun     string       // "function", "block" or "method"
	function *ir.Function // if it is called by name
}

func (c *checker) callValue(x ir.Expr, n *ast.Call) ir.Expr {
	call, target := &ir.Call{}, callee{noun: "function"}
	if d, ok := x.(*ir.Deref); ok {
		if known, ok := d.X.(*knownFunction); ok {
			target.function, call.Convention = known.Func, onlyIf(c.arc, known.convention)
		}
	}
	call.Callee = c.value(x)
	t := typeOf(call.Callee)
	switch {
	case t.Kind == layout.KindBlock:
		target.noun = "block"
	case !t.IsFunctionPointer():
		return c.unlessFailed(call.Callee, n.Pos(), "called object type %s is not a function or function pointer", t)
	}
	target.Signature = t.Elem.Func
	return c.finishCall(call, target, c.operands(n.Args, target.function != nil && isAudited(target.function)), n)
}

// operands checks arguments before they are converted. With lends set, ARC lets one be an object cast to a C pointer
// with no bridge, as it does for a message and for Core Foundation's functions.
func (c *checker) operands(list []ast.Expr, lends bool) []ir.Expr {
	return mapped(list, func(arg ast.Expr) ir.Expr {
		if cast, ok := unparen(arg).(*ast.Cast); ok {
			return c.cast(cast, lends)
		}
		return c.expr(arg)
	})
}

func (c *checker) finishCall(call *ir.Call, target callee, args []ir.Expr, n *ast.Call) ir.Expr {
	if failed(args...) || !c.countArguments(target, args, n) {
		return invalid()
	}
	args = c.arguments(target, args, passing)
	if failed(args...) {
		return invalid()
	}
	hidden := len(call.Args)
	call.Args, call.Variadic = append(call.Args, args...), target.Variadic
	call.Fixed = hidden + pick.If(target.Variadic, len(target.Params), len(args))
	call.Node = node(target.Result, n.Pos())
	return c.callResult(call)
}

// callResult settles the type of a call or a message.
func (c *checker) callResult(x ir.Expr) ir.Expr {
	switch t := typeOf(x); {
	case t.Kind == layout.KindReference:
		return referent(x)
	case !t.IsComplete() && !isVoid(t):
		return c.fail(posOf(x), "calling function with incomplete return type %s", t)
	case t.Kind == layout.KindRecord && c.cxx: // a class keeps its const
		return x
	default:
		return retyped(x, t.Unqualified())
	}
}

// isLenient reports whether the prompt is calling a function for which LLDB has no debug information,
// and so checks nothing.
func (c *checker) isLenient(target callee) bool {
	return c.session != nil && (target.noun == "method" ||
		target.function != nil && target.function.System && target.function.Kind == ir.Plain)
}

func (c *checker) countArguments(target callee, args []ir.Expr, n *ast.Call) bool {
	want, have := len(target.Params), len(args)
	f := target.function
	overloadable := c.cxx && f != nil && f.Kind == ir.Plain && !c.isLenient(target)
	switch {
	case have < want, have > want && !target.Variadic && !target.Unprototyped:
	case !overloadable || c.accepts(target.Signature, args):
		return true
	}
	if overloadable {
		c.errorf(n.Pos(), "no matching function for call to '%s'", f.Name).
			Notef(source.NoPos, "candidate function not viable: %s", c.whyNotViable(target.Signature, args))
		return false
	}
	pos := n.End
	if have > want {
		pos = start(n.Args[want])
	}
	d := c.errorf(pos, "too %s arguments to %s call, expected %s%d, have %d", pick.If(have < want, "few", "many"),
		target.noun, onlyIf(target.Variadic, "at least "), want, have)
	d.Kind = cause.BadArgCount
	if f != nil {
		d.Notef(pick.If(f.System, source.NoPos, f.Pos), "'%s' declared here", lastName(f.Name))
	}
	return false
}

func (c *checker) whyNotViable(s *layout.Signature, args []ir.Expr) string {
	want, have := len(s.Params), len(args)
	for i := 0; i < want && (have == want || have > want && s.Variadic); i++ {
		if c.closeness(args[i], s.Params[i]) == unsuited {
			return fmt.Sprintf("no known conversion from %s to %s for %s argument", c.quote(typeOf(args[i])),
				c.quote(s.Params[i]), ordinal(i+1))
		}
	}
	return fmt.Sprintf("requires %s%s, but %s provided", onlyIf(s.Variadic, "at least "),
		plural.Count(want, "argument", "arguments"), plural.Count(have, "was", "were"))
}

func ordinal(n int) string {
	if last := n % 10; last >= 1 && last <= 3 && n%100/10 != 1 {
		return strconv.Itoa(n) + [...]string{"st", "nd", "rd"}[last-1]
	}
	return strconv.Itoa(n) + "th"
}

// arguments converts the arguments, whose number is right.
func (c *checker) arguments(target callee, args []ir.Expr, why purpose) []ir.Expr {
	for i, x := range args {
		if i >= len(target.Params) {
			args[i] = c.variadicArgument(x)
			continue
		}
		t := target.Params[i]
		if target.NoEscape>>i&1 != 0 {
			markNoEscape(x)
		}
		from := decayed(typeOf(x))
		mixesIntegerAndPointer := from.IsInteger() && t.IsPointer() || from.IsPointer() && t.IsInteger()
		if mixesIntegerAndPointer && c.isLenient(target) {
			x = convert(c.value(x), t)
		}
		if t.Kind != layout.KindReference && !t.IsComplete() {
			x = c.unlessFailed(x, posOf(x), "argument type %s is incomplete", t)
		}
		if t.Kind == layout.KindRecord && t.Record.Transparent && !sameRecord(typeOf(x), t) {
			x = c.asMember(x, t)
		}
		c.refuseCopy(t, posOf(x))
		args[i] = c.assignable(x, t, why)
	}
	return args
}

// asMember puts an argument in the member of a transparent union that suits it best.
func (c *checker) asMember(x ir.Expr, union *layout.Type) ir.Expr {
	if len(union.Record.Fields) == 0 || failed(x) {
		return x
	}
	member := slices.MaxFunc(union.Record.Fields, func(a, b layout.Field) int {
		return c.closeness(x, a.Type) - c.closeness(x, b.Type)
	}).Type
	return c.temporary(union, posOf(x), ir.Init{Type: member, Value: c.assignable(x, member, passing)})
}
