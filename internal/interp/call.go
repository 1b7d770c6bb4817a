package interp

import (
	"cmp"

	"rtdb/internal/compiler/ir"
	"rtdb/internal/lower"
	"rtdb/layout"
	"rtdb/machine"
)

// A call is a call through the ABI, being put together.
type call struct {
	args  []operand
	types []*layout.Type
}

func (c *call) add(arg operand, t *layout.Type) {
	c.args, c.types = append(c.args, arg), append(c.types, t)
}

func (b *builder) call(e *lower.Call) expr {
	if e.IsHidden() && e.Runtime != "" {
		if hidden := b.hiddenCall(e); hidden != nil {
			return hidden
		}
	}
	var c call
	var direct *machine.Function
	var first, pointer expr
	switch ref, isDirect := lower.WithoutBitcasts(e.Callee).(*ir.FuncRef); {
	case e.Runtime != "":
		direct = b.m.FunctionNamed(e.Runtime)
		if direct == nil {
			return b.notSimulated(e.Runtime)
		}
		if e.ThroughStub {
			direct = cmp.Or(b.image.SelectorStub(e.Message.Selector), direct)
		}
	case isDirect:
		direct = b.image.Function(ref.Func)
	default:
		callee := b.temporary(layout.VoidPointer)
		first, pointer = callee.write(b.value(e.Callee)), callee.read()
		if e.Callee.Info().Type.Kind == layout.KindBlock {
			c.add(operand{eval: first}, layout.VoidPointer)
			first, pointer = nil, callee.pointee(layout.Void).at(b.blockInvoke, layout.VoidPointer).read()
		}
	}
	fixed := len(c.args) + e.Fixed
	for i, arg := range e.Args {
		b.addArgument(&c, arg, i >= e.Fixed)
	}
	if last := len(c.args) - 1; last >= 0 {
		if reach := b.reachLine(e.Pos); reach != nil {
			c.args[last] = operand{eval: then(c.args[last].eval, reach)}
		}
	}
	s := b.newSite(e, direct)
	s.pointer = pointer
	plan := machine.NewPlan(b.m.Target.CPU, e.Type, c.types, fixed)
	if !isUnchecked(e, direct) {
		return sequence(first, b.invoke(e, s, &c, plan))
	}
	assumed := &prototype{cpu: b.m.Target.CPU, plan: plan, fixed: fixed}
	b.lastPoint().prototype = assumed
	return sequence(first, b.checkPrototype(assumed, b.invoke(e, s, &c, plan)))
}

func (b *builder) addArgument(c *call, arg ir.Expr, variadic bool) {
	switch t := arg.Info().Type; {
	case isHeldByAddress(t): // the callee may change its copy
		c.add(operand{eval: b.temporary(t).write(b.value(arg))}, t)
	case t.IsExtended():
		c.add(operand{eval: b.inMemory(b.value(arg), t)}, t)
	case variadic && t.IsInteger() && t.Size == 4:
		// Both CPUs zero the upper half of the slot, which a %ld given an int then reads.
		narrow := b.value(arg)
		c.add(operand{eval: func(f *machine.Frame) uint64 { return uint64(uint32(narrow(f))) }}, layout.ULong)
	default:
		c.add(b.operand(arg), t)
	}
}

// newSite gives a call two addresses: its own, and the one that it returns to.
func (b *builder) newSite(e *lower.Call, direct *machine.Function) *site {
	s := &site{direct: direct, claims: e.Claimed, wrap: extensionOf(e.Type), addr: b.newPoint(e.Pos, false)}
	call := b.lastPoint()
	call.Call = e
	call.Callee = direct
	call.inner, b.makesCalls = true, true
	s.returnAddr = b.newPoint(e.Pos, false)
	b.lastPoint().inner = e.IsHidden()
	return s
}

// invoke makes the call, and takes its result from where the ABI has it.
func (b *builder) invoke(e *lower.Call, s *site, c *call, plan *machine.Plan) expr {
	t, from := e.Type, &plan.Result
	var kept place
	if from.Indirect || isHeldByAddress(t) || t.IsExtended() {
		kept = b.temporary(t)
	}
	invoke := b.registerCall(s, c, plan)
	if invoke == nil {
		invoke = b.generalCall(s, c, plan, kept.offset)
	}
	switch {
	case from.Indirect && e.Message != nil: // a send to nil leaves the result alone
		return sequence(kept.clear(), invoke, kept.address())
	case from.Indirect:
		return sequence(invoke, kept.address())
	case kept.typ != nil:
		read, offset := kept.read(), uint64(kept.offset)
		return func(f *machine.Frame) uint64 {
			invoke(f)
			f.M.Get(from, f.FP+offset, 0)
			return read(f)
		}
	case t.Kind == layout.KindFloat:
		wrap := s.wrap
		return func(f *machine.Frame) uint64 {
			invoke(f)
			return wrap.of(f.M.Regs.V[0][0])
		}
	}
	return invoke
}

func (b *builder) checkReceiver(e *lower.CheckReceiver) expr {
	p := b.Process
	receiver, selector := b.value(e.Receiver), b.value(e.Selector)
	return func(f *machine.Frame) uint64 {
		if p.CheckObject != nil {
			p.CheckObject(receiver(f), selector(f))
		}
		return 0
	}
}
