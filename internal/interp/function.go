package interp

import (
	"slices"

	"rtdb/heap"
	"rtdb/internal/compiler/ir"
	"rtdb/internal/lower"
	"rtdb/layout"
	"rtdb/machine"
)

// resultSlots is where a function keeps its result while its cleanups run.
type resultSlots struct {
	value   *place
	address int // of a result returned in memory
	// shared says that compiled code would have one epilogue for all the returns, on the closing brace.
	shared bool
}

func (b *builder) function(lowered *lower.Function) {
	fn, signature := b.Func, b.Func.Type.Func
	params := make([]*layout.Type, len(fn.Params))
	for i, param := range fn.Params {
		params[i] = param.Type
	}
	b.plan = machine.NewPlan(b.m.Target.CPU, signature.Result, params, len(params))
	b.planResult(lowered.Result)
	for _, param := range fn.Params {
		b.storage(param)
	}
	b.prologue = b.receiveArguments()

	b.statements(lowered.Body)
	if b.reachable() {
		var status expr
		if fn.Name == "main" && signature.Result.IsInteger() {
			status = b.deliver(nothing)
		}
		b.leaveFunction(status)
	}
	b.closeFunction()
	b.finish()
	b.Function.Leaf = b.leafOf(lowered.Body)
}

// closeFunction gives the closing brace its address, unless the only return statement has the epilogue.
func (b *builder) closeFunction() {
	if len(b.closing) > 0 {
		addr := b.statementPoint(b.Func.Body.End)
		for _, s := range b.closing {
			s.addr += addr - b.closingPoint()
		}
	}
	b.compileCleanups(nil)
}

func (b *builder) planResult(kept *ir.Var) {
	if kept != nil {
		result := b.storage(kept)
		b.result.value = &result
	}
	if b.plan.Result.Indirect {
		b.result.address = b.word()
	}
	_, endsInReturn := lastOf(b.Func.Body.Stmts).(*ir.Return)
	b.result.shared = !endsInReturn || ir.Count(b.Func.Body, nil).Returns > 1
	if b.plan.Result.Type.Size > 0 && (b.result.shared || b.Func.Name == "main") {
		b.resultPlace() // clang's comes first in the frame
	}
}

func lastOf(stmts []ir.Stmt) ir.Stmt {
	if len(stmts) == 0 {
		return nil
	}
	return stmts[len(stmts)-1]
}

func (b *builder) resultPlace() place {
	t := b.plan.Result.Type.Unqualified()
	if b.plan.Result.Indirect {
		address := b.result.address
		return place{b: b, typ: t, base: func(f *machine.Frame) uint64 { return *slot(f, address) }}
	}
	if b.result.value == nil {
		kept := b.temporary(t)
		b.result.value = &kept
	}
	return *b.result.value
}

// receiveArguments stores the arguments in the frame. It calls nothing, so no register changes under it.
func (b *builder) receiveArguments() expr {
	var parts []expr
	if result := &b.plan.Result; result.Indirect {
		b.shape.Parameters = append(b.shape.Parameters,
			machine.Parameter{Register: b.register(result.Pieces()[0]), Offset: b.result.address, Size: heap.WordSize})
	}
	for i, param := range b.Func.Params {
		from, offset := &b.plan.Args[i], b.storage(param).offset
		if isSimple(from) {
			for _, piece := range from.Pieces() {
				stored := machine.Parameter{
					Register: b.register(piece), Offset: offset + int(piece.Offset), Size: piece.Size,
				}
				b.shape.Parameters = append(b.shape.Parameters, stored)
			}
			continue
		}
		parts = append(parts, func(f *machine.Frame) uint64 {
			f.M.Get(from, f.FP+uint64(offset), f.CFA())
			return 0
		})
	}
	if b.Func.Type.Func.Variadic && !b.m.Target.CPU.VariadicOnStack {
		area := b.reserve(machine.SaveAreaSize, 16)
		b.saveArea = area
		parts = append(parts, func(f *machine.Frame) uint64 {
			f.M.SaveArguments(f.FP + uint64(area))
			return 0
		})
	}
	return sequence(parts...)
}

// isSimple reports whether a value travels in registers, in pieces that one store can take.
func isSimple(p *machine.Place) bool {
	return !p.Indirect && !slices.ContainsFunc(p.Pieces(), func(piece machine.Piece) bool {
		return piece.Bank == machine.OnStack || !slices.Contains([]uint64{1, 2, 4, 8}, piece.Size)
	})
}

// register is the host's address of a piece's register, or of its low half.
func (p *Process) register(piece machine.Piece) *uint64 {
	if piece.Bank == machine.InVector {
		return &p.m.Regs.V[piece.At][0]
	}
	return &p.m.Regs.X[piece.At]
}

func (b *builder) returnStatement(s *ir.Return) {
	addr := b.statementPoint(s.Pos)
	result := nothing
	if s.Value != nil {
		result = b.value(s.Value)
	}
	staysHere := b.cleanups == nil && b.depth == 0
	var deliver expr
	switch {
	case s.Value == nil || b.plan.Result.Type.Kind == layout.KindVoid:
		b.emit(addr, result)
	case staysHere:
		b.emit(addr, b.deliver(result)).use = b.useOfResult()
	default:
		b.emit(addr, b.resultPlace().write(result))
		deliver = b.deliver(b.resultPlace().read())
	}
	if b.result.shared || !staysHere {
		b.leaveFunction(deliver)
	}
	b.pending = nil
}

// leaveFunction runs every cleanup, at the closing brace, and then deliver.
func (b *builder) leaveFunction(deliver expr) {
	x, depth := b.exitAt(b.closingPoint()), b.depth
	for c := b.cleanups; c != nil; c = c.outer {
		if c.finally != nil { // the closing brace comes after that
			x.addr = x.rest
		}
	}
	last := x.leave(nil)
	if b.depth > 0 {
		outside := &label{}
		x.jump(outside)
		b.pendingLabels = append(b.pendingLabels, outside)
	}
	closing := b.emit(b.closingPoint(), orNothing(sequence(last, deliver)))
	if deliver != nil {
		closing.use = b.useOfResult()
	}
	b.pending, b.depth = nil, depth
}

// useOfResult has the step return an integer, a pointer, or the address of a result in memory.
func (b *builder) useOfResult() use {
	t := b.plan.Result.Type
	if b.plan.Result.Indirect || t.IsInteger() && !t.IsWide() || t.IsPointer() || t.Kind == layout.KindReference {
		return returns
	}
	return discards
}

// deliver puts a result where the caller looks for it, except that an integer is left to the step.
func (b *builder) deliver(result expr) expr {
	to := &b.plan.Result
	switch t := to.Type; {
	case to.Indirect:
		return b.resultPlace().write(result)
	case isHeldByAddress(t) || t.IsExtended():
		address := b.inMemory(result, t)
		return func(f *machine.Frame) uint64 {
			f.M.Put(to, address(f), 0)
			return 0
		}
	case t.Kind == layout.KindFloat:
		return func(f *machine.Frame) uint64 {
			f.M.Regs.V[0] = machine.Vector{result(f)}
			return 0
		}
	}
	return result
}
