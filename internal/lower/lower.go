// Package lower turns a checked function into the plain C that it stands for. It is the one place that decides which
// calls the compiler adds: ARC's retains and releases, the messengers and their shortcuts, and the work behind blocks,
// pools, locks and for-in loops. The interpreter runs the result, and the listings print it.
//
// The calls and their order are those of clang without optimization, and the tests compare the two.
//
// The result is a tree of ir's nodes and this package's. It has no ir.Call, Send, Let, Literal, Writeback, Declare,
// ForIn, Try, Throw, Synchronized or Pool, and its only ir.Blocks are global. Ownership qualifiers mean nothing in it:
// a load only reads, and an assignment only writes. A VarRef of a __block variable is its record or, once captured,
// the pointer to that. What the source did not write has no position. Unlike ir's, a node may appear twice. The
// two trees share the nodes that are the same in both, so nothing may change one.
package lower

import (
	"rtdb/arch"
	"rtdb/internal/compiler/ir"
	"rtdb/layout"
)

// A Unit is a checked file with the records and helper functions of its blocks. It does not change once it is made.
type Unit struct {
	*ir.Unit
	Target *arch.Target

	blocks map[*ir.Function]*Block
	byRefs map[*ir.Var]*ByRef
	ivars  map[string][]*ir.Ivar // by class
}

// NewUnit prepares to lower a file's functions.
func NewUnit(target *arch.Target, source *ir.Unit) *Unit {
	u := &Unit{Unit: source, Target: target}
	u.describeBlocks()
	if len(source.Classes) > 0 {
		u.ivars = make(map[string][]*ir.Ivar, len(source.Classes))
	}
	for _, class := range source.Classes {
		u.ivars[class.Name] = class.Ivars
	}
	return u
}

// A Function is a lowered body.
type Function struct {
	Body *ir.Compound
	// Result, if it is set, is where a Return has to keep its value, because a cleanup works on it there.
	Result *ir.Var
}

// A lowering is the state of one function's.
type lowering struct {
	*Unit
	fn *ir.Function

	out       []ir.Stmt // the scope so far
	enclosing int       // how many cleanups, @finally clauses and statement expressions are around this point
	result    *ir.Var
	returns   int // in the whole function

	full        fullExpression
	conditional int // how many ?:, && and || are around the expression
}

// Lower lowers one of the unit's functions.
func (u *Unit) Lower(fn *ir.Function) *Function {
	if fn.Kind == ir.Helper {
		return &Function{Body: fn.Body}
	}
	l := &lowering{Unit: u, fn: fn}
	if fn.ARC {
		l.returns = ir.Count(fn.Body, nil).Returns
	}
	l.prologue()
	l.statements(fn.Body.Stmts)

	body := *fn.Body
	body.Stmts = l.out
	if l.result != nil {
		result := variable(l.result)
		handOver := &Defer{X: store(result, runtimeCall("objc_autoreleaseReturnValue", result.Type, load(result)))}
		body.Stmts = append([]ir.Stmt{handOver}, l.out...)
	}
	return &Function{Body: &body, Result: l.result}
}

func (l *lowering) prologue() {
	fn := l.fn
	for i, param := range fn.Params {
		if fn.ARC && !param.PseudoStrong {
			l.ownArgument(param, l.consumes(i))
			l.endWithScope(param)
		}
	}
	if fn.CallsSuperDealloc {
		super := &ir.Send{Node: typed(layout.Void), Receiver: l.self(), Selector: "dealloc", Super: fn.Class}
		l.onExit(l.send(super).x, l.ARCExceptions)
	}
	for _, ivar := range l.DestroyedIvars(fn) {
		l.destroyWithScope(&ir.IvarRef{Node: typed(ivar.Type), X: l.self(), Ivar: ivar})
		if ivar.Cleanup != nil {
			l.onExit(l.whole(ivar.Cleanup, l.effects), true)
		}
	}
}

// DestroyedIvars lists the ivars of fn's class if fn is its .cxx_destruct.
func (u *Unit) DestroyedIvars(fn *ir.Function) []*ir.Ivar {
	if fn.Selector != ir.CxxDestruct || fn.Kind != ir.InstanceMethod {
		return nil
	}
	return u.ivars[fn.Class]
}

func (l *lowering) self() ir.Expr { return load(variable(l.fn.Params[0])) }

// ownArgument makes a parameter hold its argument as its ownership says. A block is not copied, which would defeat
// passing it on the stack.
func (l *lowering) ownArgument(param *ir.Var, consumed bool) {
	place := variable(param)
	switch ownership := l.ownership(place); {
	case ownership == layout.Strong && !consumed:
		l.emitHidden(storeStrong(place, exchange(place, null(param.Type))))
	case ownership == layout.Weak, ownership != layout.Strong && consumed:
		argument := value{x: load(place), owned: consumed}
		l.statement(ir.At{}, func() ir.Expr { return l.initialize(place, argument) })
	}
}

func (l *lowering) consumes(param int) bool {
	switch l.fn.Kind {
	case ir.InstanceMethod, ir.ClassMethod:
		if param == 0 {
			return l.fn.ConsumesSelf
		}
		param -= 2
	case ir.BlockBody, ir.MemberFunction:
		param--
	}
	return param >= 0 && l.fn.Consumed>>param&1 != 0
}

// returnStatement gives the caller an object with a count if the convention says so. Otherwise the count goes to
// objc_autoreleaseReturnValue, after the function's cleanups.
func (l *lowering) returnStatement(s *ir.Return) {
	lowered := &ir.Return{At: s.At}
	if s.Value != nil {
		lowered.Value = l.fullExpression(func() ir.Expr { return l.returned(s.Value) })
	}
	l.emit(lowered)
}

func (l *lowering) returned(e ir.Expr) ir.Expr {
	t := l.fn.Type.Func.Result
	switch {
	case t.Kind == layout.KindVoid:
		return l.effects(e)
	case !l.manages(t):
		return l.value(e)
	case l.fn.ReturnsRetained || t.Kind == layout.KindRecord:
		return l.ownedValue(e)
	case l.returns == 1 && (isNil(e) || l.isOwnSelf(e)):
		return l.value(e)
	}
	object := l.ownedValue(e)
	if l.returns == 1 && l.enclosing == 0 && l.full.isTrivial() {
		return autoreleaseAtOnce(object)
	}
	if l.result == nil {
		l.result = newVar("result", t)
	}
	return object
}

// autoreleaseAtOnce is for a function's only result, with no cleanup to come. The compiler then merges the autorelease
// with a retain that is just before it, and cancels it against a claim.
func autoreleaseAtOnce(object ir.Expr) ir.Expr {
	t := typeOf(object)
	if last, ok := WithoutBitcasts(object).(*Call); ok && last.IsHidden() {
		if last.Runtime == "objc_retain" {
			return runtimeCall("objc_retainAutoreleaseReturnValue", t, last.Args[0])
		}
		if last.isClaim() {
			return cast(unclaim(last), t)
		}
	}
	return runtimeCall("objc_autoreleaseReturnValue", t, object)
}

// isOwnSelf reports whether e is self in a method that cannot change it, which the caller keeps alive.
func (l *lowering) isOwnSelf(e ir.Expr) bool {
	v := loadedVariable(e)
	return v != nil && v.PseudoStrong && len(l.fn.Params) > 0 && v == l.fn.Params[0]
}
