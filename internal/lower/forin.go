package lower

import (
	"rtdb/internal/compiler/ir"
	"rtdb/layout"
)

// enumerationBatch is how many elements fit the buffer that clang offers the collection.
const enumerationBatch = 16

func enumerationState() *layout.Type {
	return layout.Struct("__objcFastEnumerationState",
		newField("state", layout.ULong),
		newField("itemsPtr", layout.PointerTo(layout.ID)),
		newField("mutationsPtr", layout.PointerTo(layout.ULong)),
		newField("extra", layout.ArrayOf(layout.ULong, 5)))
}

// forIn asks the collection for a batch of elements at a time. Before each element it checks that the collection's
// count of mutations is still what it was. owner, if it is not nil, is a variable that lasts one time round.
func (l *lowering) forIn(s *ir.ForIn, owner *ir.Var) {
	state := temporary("state", enumerationState())
	buffer := temporary("items", layout.ArrayOf(layout.ID, enumerationBatch))
	index, count := temporary("index", layout.ULong), temporary("count", layout.ULong)
	mutations := load(pointee(load(member(state, "mutationsPtr"))))
	mutationsWere := temporary("mutations", layout.ULong)

	fetch := func(collection ir.Expr) ir.Expr {
		args := []ir.Expr{address(state), firstElement(buffer), constant(layout.ULong, enumerationBatch)}
		message := &ir.Send{Node: typed(layout.ULong), Receiver: collection, Selector: ir.EnumerationSelector,
			Args: args}
		batch := l.send(message).x.(*Call)
		message.Receiver = s.Collection // as listings name it
		return sequence(store(index, null(layout.ULong)), store(count, batch))
	}
	collection := l.hold(s.At, "collection", s.Collection, func(collection ir.Expr) ir.Expr {
		return sequence(l.fill(state, true, nil), fetch(collection), when(load(count), store(mutationsWere, mutations)))
	})

	body := l.scope(&ir.Compound{At: s.At, End: s.Pos, Implicit: true}, func() {
		mutated := compare(ir.Ne, mutations, load(mutationsWere))
		complain := runtimeCall("objc_enumerationMutation", layout.Void, collection)
		item := load(element(load(member(state, "itemsPtr")), load(index)))
		if owner == nil {
			l.emitHidden(sequence(when(mutated, complain), l.assignElement(s.Element, item)))
		} else {
			l.emitHidden(when(mutated, complain))
			l.declare(&ir.Declare{Var: owner, Zero: true, Init: []ir.Init{{Type: owner.Type, Value: item}}})
		}
		l.emit(l.body(s.Body))
	})
	next := when(compare(ir.Ge, step(ir.Add, index), load(count)), fetch(collection))
	next.Info().Pos = s.Pos
	l.emit(&ir.Loop{At: s.At, Cond: load(count), Next: next, Body: body})
	if s.ResetsElement { // a break leaves some of the batch
		l.emitHidden(when(not(load(count)), l.assignElement(s.Element, null(layout.ID))))
	}
}

// ownedElement recognizes the scope around a loop that declares a variable with a life of its own, such as a __strong
// one.
func (l *lowering) ownedElement(s *ir.Compound) (*ir.Var, *ir.ForIn) {
	if !s.Implicit || len(s.Stmts) != 2 {
		return nil, nil
	}
	declared, isDeclaration := s.Stmts[0].(*ir.Declare)
	loop, isLoop := s.Stmts[1].(*ir.ForIn)
	if !isDeclaration || !isLoop {
		return nil, nil
	}
	if v := declared.Var; !v.PseudoStrong && (v.ByRef || l.needsDestroying(v.Type)) {
		return v, loop
	}
	return nil, nil
}

func (l *lowering) assignElement(element, object ir.Expr) ir.Expr {
	return l.fullExpression(func() ir.Expr {
		return l.assign(l.ownership(element), func() ir.Expr { return l.place(element) }, value{x: object}, false)
	})
}
