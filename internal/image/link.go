// Package image is the linker and loader. Link resolves the names of checked units against each
// other and finds what they refer to; Load lays all that out in a process, as clang and ld would.
// Text typed at the prompt is an image too, loaded on top of the program's.
package image

import (
	"slices"

	"rtdb/arch"
	"rtdb/internal/compiler/ir"
	"rtdb/internal/compiler/lazy"
	"rtdb/internal/compiler/source"
	"rtdb/internal/lower"
)

// An Image is linked units. It holds no process state.
type Image struct {
	target  *arch.Target
	sources *source.Set
	units   []*ir.Unit

	bodies  []*body // those that are emitted, in link order
	bodyOf  map[*ir.Function]*body
	globals []*ir.Var
	// exported and exportedData give the definition that an external name means.
	exported     map[string]*ir.Function
	exportedData map[string]*ir.Var
	ownData      map[*ir.Var]bool // with internal linkage
	classes      map[string]*ir.Class

	references
}

type body struct {
	fn      *ir.Function
	unit    *lower.Unit
	size    uint64
	reached bool
	// index is its place among the bodies that are emitted.
	index int
}

// Link resolves names among the units, which are in link order.
func Link(target *arch.Target, sources *source.Set, units []*ir.Unit) (*Image, error) {
	img := &Image{target: target, sources: sources, units: units, bodyOf: map[*ir.Function]*body{}}
	diagnostics := &source.Diagnostics{Files: sources}
	for _, unit := range units {
		img.define(lower.NewUnit(target, unit), diagnostics)
	}
	if err := diagnostics.Err(); err != nil {
		return nil, err
	}
	for _, unit := range units {
		img.emit(unit)
	}
	for _, unit := range units {
		for _, fn := range unit.Functions {
			if b := img.bodyOf[fn]; b.reached {
				img.bodies = append(img.bodies, b)
			}
		}
	}
	img.bodies = append(img.bodies, img.helpers...)
	for i, b := range img.bodies {
		b.index = i
	}
	return img, nil
}

func (img *Image) define(unit *lower.Unit, diagnostics *source.Diagnostics) {
	duplicate := func(symbol string, pos, earlier source.Pos) {
		diagnostics.Errorf(pos, "duplicate symbol '_%s'", symbol).Notef(earlier, "also defined here")
	}
	bodies := make([]body, len(unit.Functions))
	for i, fn := range unit.Functions {
		bodies[i] = body{fn: fn, unit: unit}
		img.bodyOf[fn] = &bodies[i]
		if !isShared(fn) {
			continue
		}
		if earlier := img.exported[fn.Symbol]; earlier == nil || earlier.Linkage == ir.Weak && fn.Linkage != ir.Weak {
			lazy.Put(&img.exported, fn.Symbol, fn)
		} else if fn.Linkage != ir.Weak {
			duplicate(fn.Symbol, fn.Pos, earlier.Pos)
		}
	}
	for _, v := range unit.Globals {
		if v.Linkage == ir.Internal {
			lazy.Put(&img.ownData, v, true)
			continue
		}
		if earlier := img.exportedData[v.Symbol]; earlier == nil || overrides(v, earlier) {
			lazy.Put(&img.exportedData, v.Symbol, v)
		} else if v.Linkage != ir.Weak {
			duplicate(v.Symbol, v.Pos, earlier.Pos)
		}
	}
	for _, class := range unit.Classes {
		if earlier := img.classes[class.Name]; earlier != nil {
			duplicate("OBJC_CLASS_$_"+class.Name, class.Pos, earlier.Pos)
		}
		lazy.Put(&img.classes, class.Name, class)
	}
}

// overrides reports whether a definition wins over an earlier one: a strong one over a weak, or the larger of two weak.
func overrides(v, earlier *ir.Var) bool {
	return earlier.Linkage == ir.Weak && (v.Linkage != ir.Weak || v.Size > earlier.Size)
}

func isShared(fn *ir.Function) bool {
	return fn.Linkage != ir.Internal && fn.Kind != ir.Helper && fn.Kind != ir.Prompt
}

// definition is nil if the image does not define fn.
func (img *Image) definition(fn *ir.Function) *ir.Function {
	if isShared(fn) {
		return img.exported[fn.Symbol]
	}
	if b := img.bodyOf[fn]; b != nil {
		return b.fn
	}
	return nil
}

// Main returns the program's main function, or nil.
func (img *Image) Main() *ir.Function { return img.exported["main"] }

// emit goes through a unit in the order that clang does, which decides the selectors' addresses.
// Static and inline functions come last, and only if something refers to them.
func (img *Image) emit(unit *ir.Unit) {
	for _, v := range unit.Globals {
		if v.Linkage == ir.Internal || img.exportedData[v.Symbol] == v {
			img.globals = append(img.globals, v)
			for _, init := range v.Init {
				ir.WalkExpr(init.Value, img.refer)
			}
		}
	}
	implementations := implementationsOf(unit)
	for _, fn := range unit.Functions {
		if fn.Kind != ir.BlockBody && !isDeferred(fn) {
			img.emitFunction(fn)
		}
		if finished := implementations[fn]; finished != nil {
			img.emitMembers(finished)
		}
	}
	for len(img.deferred) > 0 {
		fn := img.deferred[0]
		img.deferred = img.deferred[1:]
		img.emitFunction(fn)
	}
}

// isDeferred reports whether fn is emitted only if something refers to it.
func isDeferred(fn *ir.Function) bool {
	isCalledByName := fn.Kind == ir.Plain || fn.Kind == ir.MemberFunction
	return isCalledByName && fn.Linkage != ir.External && !fn.Constructor && !fn.Destructor
}

// implementationsOf finds each @implementation by its last method.
func implementationsOf(unit *ir.Unit) map[*ir.Function]*ir.Members {
	if len(unit.Classes)+len(unit.Categories) == 0 {
		return nil
	}
	order := make(map[*ir.Function]int, len(unit.Functions))
	for i, fn := range unit.Functions {
		order[fn] = i + 1
	}
	byLast := map[*ir.Function]*ir.Members{}
	add := func(members *ir.Members) {
		var last *ir.Function
		for _, method := range slices.Concat(members.ClassMethods, members.InstanceMethods) {
			if order[method.Function] > order[last] {
				last = method.Function
			}
		}
		byLast[last] = members
	}
	for _, class := range unit.Classes {
		add(&class.Members)
	}
	for _, category := range unit.Categories {
		add(&category.Members)
	}
	return byLast
}

func (img *Image) emitMembers(members *ir.Members) {
	img.emitSelectors(members.ClassMethods)
	for _, protocol := range members.Protocols {
		img.emitProtocol(protocol)
	}
	img.emitSelectors(members.InstanceMethods)
}

func (img *Image) emitProtocol(protocol *ir.Protocol) {
	if protocol.System || !img.emittedProtocols.add(protocol.Name, source.NoPos) {
		return
	}
	for _, parent := range protocol.Protocols {
		img.emitProtocol(parent)
	}
	img.emitSelectors(protocol.InstanceMethods, protocol.ClassMethods, protocol.OptionalInstanceMethods,
		protocol.OptionalClassMethods)
}

func (img *Image) emitSelectors(lists ...[]ir.Method) {
	for _, method := range slices.Concat(lists...) {
		img.selectorNames.add(method.Selector, source.NoPos)
	}
}
