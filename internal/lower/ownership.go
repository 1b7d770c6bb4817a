package lower

import (
	"slices"

	"rtdb/internal/compiler/ir"
	"rtdb/internal/pick"
	"rtdb/layout"
)

// ARC's rules: who owns a value, and how each ownership qualifier wants loads, stores and the end of a variable's life.

// manages reports whether ARC counts values of type t.
func (l *lowering) manages(t *layout.Type) bool {
	return l.fn.ARC && (t.IsRetainable() || t.Kind == layout.KindRecord && l.needsDestroying(t))
}

// qualifier is what the qualifier of type t means here. LLDB knows nothing of them.
func (l *lowering) qualifier(t *layout.Type) layout.Ownership {
	if t.IsRetainable() && (l.fn.ARC || t.Ownership == layout.Weak && l.fn.Kind != ir.Prompt) {
		return t.Ownership
	}
	return layout.NoOwnership
}

func (l *lowering) ownership(place ir.Expr) layout.Ownership {
	if ref, ok := place.(*ir.VarRef); ok && ref.Var.PseudoStrong {
		return layout.NoOwnership
	}
	return l.qualifier(typeOf(place))
}

// owned gives v with a count that the taker has to give up. It changes nothing that ARC does not manage.
func (l *lowering) owned(v value) ir.Expr {
	t := typeOf(v.x)
	if v.owned || isNil(v.x) || !l.manages(t) {
		return v.x
	}
	if call, ok := WithoutBitcasts(v.x).(*Call); ok && !call.IsHidden() && typeOf(call).IsRetainable() {
		return cast(l.claim(call), t)
	}
	switch t.Kind {
	case layout.KindBlock:
		return runtimeCall("objc_retainBlock", t, v.x)
	case layout.KindRecord:
		copied := temporary("", t)
		return then(store(copied, v.x), l.retainMembers(copied))
	}
	return retain(v.x)
}

// borrowed gives v, and gives up any count that it came with when the full expression ends.
func (l *lowering) borrowed(v value) ir.Expr {
	if !v.owned {
		return v.x
	}
	kept := temporary("", typeOf(v.x))
	x, undo := store(kept, v.x), release(load(kept))
	switch {
	case kept.Type.Kind == layout.KindRecord:
		x, undo = l.guarded(x, l.destroy(kept))
	case l.conditional > 0: // the temporary serves as its own flag
		l.full.before = append(l.full.before, store(kept, null(kept.Type)))
		undo = when(load(kept), undo)
	}
	l.full.after = append(l.full.after, undo)
	return x
}

// unretained is borrowed for someone who does not need the object to stay alive. A call's result is then not touched,
// unless the callee handed over a count.
func (l *lowering) unretained(v value) ir.Expr {
	if v.claim == nil {
		return l.borrowed(v)
	}
	v.claim.Runtime = "objc_unsafeClaimAutoreleasedReturnValue"
	return v.x
}

// autoreleased gives v so that it lives as long as the current pool.
func (l *lowering) autoreleased(v value) ir.Expr {
	t := typeOf(v.x)
	switch {
	case !l.fn.ARC || isNil(v.x):
		return v.x
	case v.owned || t.Kind == layout.KindBlock:
		return runtimeCall("objc_autorelease", t, l.owned(v))
	}
	return runtimeCall("objc_retainAutorelease", t, v.x)
}

func (l *lowering) read(place ir.Expr, at ir.Node) value {
	switch {
	case l.ownership(place) != layout.Weak:
		return value{x: &ir.Load{Node: at, X: place}}
	case l.fn.ARC:
		return value{x: runtimeCall("objc_loadWeakRetained", at.Type, address(place)), owned: true}
	}
	return value{x: runtimeCall("objc_loadWeak", at.Type, address(place))}
}

// plain is what to store in a place of type t that holds nothing yet and is not weak.
func (l *lowering) plain(t *layout.Type, v value) ir.Expr {
	switch {
	case l.qualifier(t) == layout.Strong, t.Kind == layout.KindRecord:
		return l.owned(v)
	case l.qualifier(t) == layout.Autoreleasing:
		return l.autoreleased(v)
	}
	return l.borrowed(v)
}

// initialize stores into a place that holds nothing yet.
func (l *lowering) initialize(place ir.Expr, v value) ir.Expr {
	if l.ownership(place) == layout.Weak && !isNil(v.x) {
		return runtimeCall("objc_initWeak", typeOf(place), address(place), l.borrowed(v))
	}
	return store(place, l.plain(typeOf(place), v))
}

// fill is nil if there is nothing to do. The weak parts come last.
func (l *lowering) fill(place ir.Expr, zero bool, inits []ir.Init) ir.Expr {
	if !zero && len(inits) == 0 {
		return nil
	}
	fill := &Fill{Node: typed(layout.Void), Place: place, Zero: zero}
	var weak ir.Expr
	for _, init := range inits {
		if l.qualifier(init.Type) == layout.Weak {
			weak = sequence(weak, l.initializeWeak(part(place, init.Offset, init.Type), init.Value))
			continue
		}
		v := l.evaluate(init.Value)
		if l.qualifier(init.Type) == layout.Unretained && typeOf(place).IsScalar() {
			init.Value = l.unretained(v)
		} else {
			init.Value = l.plain(init.Type, v)
		}
		fill.Init = append(fill.Init, init)
	}
	return sequence(fill, weak)
}

func (l *lowering) initializeWeak(place, e ir.Expr) ir.Expr {
	if from := loadedPlace(e); from != nil && l.fn.ARC && l.ownership(from) == layout.Weak {
		return copyWeak(place, l.place(from))
	}
	return l.initialize(place, l.evaluate(e))
}

func (l *lowering) assignment(e *ir.Assign, wanted bool) value {
	v := l.evaluate(e.Value)
	place := func() ir.Expr { return l.place(e.Place) }
	switch ownership := l.ownership(e.Place); {
	case ownership != layout.Unretained:
		return value{x: l.assign(ownership, place, v, wanted)}
	case !wanted:
		v = value{x: l.unretained(v)}
	}
	v.x = store(place(), v.x)
	return v
}

// assignTo is assign for a place that is lowered already, and a result that nobody wants.
func (l *lowering) assignTo(place ir.Expr, v value) ir.Expr {
	return l.assign(l.ownership(place), func() ir.Expr { return place }, v, false)
}

// assign evaluates v and then the place. If it is wanted, it gives the stored value, with no count.
func (l *lowering) assign(ownership layout.Ownership, lowerPlace func() ir.Expr, v value, wanted bool) ir.Expr {
	t := typeOf(v.x)
	switch {
	case ownership == layout.Strong && (v.owned || t.Kind == layout.KindBlock || isCall(v.x)):
		first, object := keepIf(wanted, l.owned(v))
		return sequence(first, release(exchange(lowerPlace(), object)), pick.If(wanted, object, nil))
	case ownership == layout.Strong:
		place := lowerPlace()
		first, object := keepIf(wanted || !isSettled(place) && !isSettled(v.x), v.x)
		return sequence(first, storeStrong(place, object), pick.If(wanted, object, nil))
	case ownership == layout.Weak:
		object := l.borrowed(v)
		place := lowerPlace()
		first, object := keepIf(!isSettled(place) && !isSettled(object), object)
		return sequence(first, runtimeCall("objc_storeWeak", t, address(place), object))
	case ownership == layout.Autoreleasing:
		object := l.autoreleased(v)
		return store(lowerPlace(), object)
	case t.Kind == layout.KindRecord && l.manages(t):
		first, fresh := keepIf(true, l.owned(v))
		second, pointer := keepIf(true, address(lowerPlace()))
		place, old := pointee(pointer), temporary("old", t)
		return then(sequence(first, second, store(old, load(place)), store(place, fresh)), l.destroy(old))
	}
	object := l.borrowed(v)
	return store(lowerPlace(), object)
}

func isCall(x ir.Expr) bool {
	call, ok := WithoutBitcasts(x).(*Call)
	return ok && !call.IsHidden()
}

// keepIf puts x in a temporary if need be. It gives the store, or nil, and what to use in place of x.
func keepIf(needed bool, x ir.Expr) (first, kept ir.Expr) {
	if _, isConstant := x.(*ir.Const); isConstant || !needed {
		return nil, x
	}
	place := temporary("", typeOf(x))
	return store(place, x), load(place)
}

// isSettled reports whether it cannot matter when e is evaluated: it is a constant, a variable's place, or an ivar's
// of self.
func isSettled(e ir.Expr) bool {
	switch e := e.(type) {
	case *ir.Const, *ir.ObjCString, *ir.VarRef:
		return true
	case *ir.Field:
		return isSettled(e.X)
	case *ir.IvarRef:
		v := loadedVariable(e.X)
		return v != nil && v.Name == "self"
	}
	return false
}

func (l *lowering) needsDestroying(t *layout.Type) bool {
	return l.holds(t, layout.Strong) || l.holds(t, layout.Weak)
}

func (l *lowering) holds(t *layout.Type, ownership layout.Ownership) bool {
	switch t.Kind {
	case layout.KindArray:
		return t.Size > 0 && l.holds(t.Elem, ownership)
	case layout.KindRecord:
		fieldHolds := func(f layout.Field) bool { return l.holds(f.Type, ownership) }
		return !t.Record.Union && slices.ContainsFunc(t.Record.Fields, fieldHolds)
	}
	return l.qualifier(t) == ownership
}

// destroyWithScope leaves strong references alone when an exception passes, as ARC does by default.
func (l *lowering) destroyWithScope(place ir.Expr) {
	if destroy := l.destroy(place); destroy != nil {
		l.onExit(destroy, l.ARCExceptions || l.holds(typeOf(place), layout.Weak))
	}
}

// destroy is nil if the place owns nothing.
func (l *lowering) destroy(place ir.Expr) ir.Expr {
	return l.eachReference(place, func(reference ir.Expr) ir.Expr {
		if l.ownership(reference) == layout.Weak {
			return runtimeCall("objc_destroyWeak", layout.Void, address(reference))
		}
		return storeStrong(reference, null(layout.ID))
	})
}

func (l *lowering) retainMembers(place ir.Expr) ir.Expr {
	return l.eachReference(place, func(reference ir.Expr) ir.Expr {
		if l.ownership(reference) == layout.Weak {
			return &NotSimulated{Node: typed(layout.Void), What: "copying a struct that has a __weak member"}
		}
		return retain(load(reference))
	})
}

// eachReference does something to each strong or weak reference in a place. An array goes last element first.
func (l *lowering) eachReference(place ir.Expr, do func(reference ir.Expr) ir.Expr) ir.Expr {
	t := typeOf(place)
	switch {
	case !l.needsDestroying(t):
		return nil
	case t.Kind == layout.KindRecord:
		var all ir.Expr
		for _, field := range t.Record.Fields {
			all = sequence(all, l.eachReference(part(place, field.Offset, field.Type), do))
		}
		return all
	case t.Kind != layout.KindArray:
		return do(place)
	}
	left := temporary("i", layout.ULong)
	each := sequence(step(ir.Sub, left), l.eachReference(element(firstElement(place), load(left)), do))
	loop := &ir.Compound{Stmts: []ir.Stmt{
		&ir.Eval{X: store(left, constant(layout.ULong, t.Len))},
		&ir.Loop{Cond: load(left), Body: &ir.Eval{X: each}},
	}}
	return &ir.StmtExpr{Node: typed(layout.Void), Body: loop}
}
