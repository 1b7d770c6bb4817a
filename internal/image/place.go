package image

import (
	"fmt"
	"math"
	"slices"

	"rtdb/heap"
	"rtdb/internal/compiler/ir"
	"rtdb/internal/compiler/lazy"
	"rtdb/internal/pick"
	"rtdb/layout"
	"rtdb/machine"
	"rtdb/runtime"
)

// A module has to be mapped before anything is written into it, and the size of its text decides where its data
// begins. So loading has two parts. Placing gives everything its address, and needs no process: it runs once on
// sections without an end, to learn their sizes, and then for real. Binding fills in the pointers to other modules.

// sizes returns how much text and data the image takes, from the start of its module.
func (img *Image) sizes(rt *runtime.Runtime) (text, data uint64) {
	endless := machine.Section{Start: heap.PageSize, Size: math.MaxInt64}
	l := &Loaded{Image: img, rt: rt, Module: &machine.Module{Text: endless, Data: endless}}
	l.Module.Text.Used = codeStart
	l.placeCodeAndStrings()
	text, data = img.metadata(nil).Sizes(rt.Types)
	l.reserve(&l.Module.Text, text, heap.WordSize)
	l.reserve(&l.Module.Data, data, heap.WordSize)
	l.placeData()
	return l.Module.Text.Used, l.Module.Data.Used
}

// reserve hands out room, or else gives 0. A program's module was made to measure, so only the debugger's fills up.
func (l *Loaded) reserve(section *machine.Section, size, align uint64) uint64 {
	const beyondAnyModule = 1 << 40 // so that no sum of sizes overflows
	addr := section.Alloc(min(size, beyondAnyModule), align)
	if addr == 0 {
		l.noRoom = fmt.Errorf("error: the debugger's %d MiB for expressions are used up",
			(l.Module.Text.Size+l.Module.Data.Size)>>20)
	}
	return addr
}

func (l *Loaded) reserveWords(count int) uint64 {
	return l.reserve(&l.Module.Data, heap.WordSize*uint64(count), heap.WordSize)
}

// placeCodeAndStrings places what comes before the class metadata.
func (l *Loaded) placeCodeAndStrings() {
	align := pick.If[uint64](l.target.CPU.ARM, addressSize, 16)
	functions := make([]machine.Function, len(l.bodies))
	l.Bodies = make([]Body, len(l.bodies))
	for i, b := range l.bodies {
		functions[i] = machine.Function{Name: b.fn.Name, Addr: l.reserve(&l.Module.Text, b.size, align), Size: b.size}
		l.Bodies[i] = Body{Source: b.fn, Unit: b.unit, Function: &functions[i]}
	}
	l.placeStrings()
}

// placeData places what comes after the class metadata.
func (l *Loaded) placeData() {
	l.selectorRefsAt = l.reserveWords(len(l.selectorRefs.all()))
	l.protocolRefsAt = l.reserveWords(len(l.protocolRefs.all()))
	l.classRefsAt = l.reserveWords(len(l.classRefs.all()))
	if count := len(l.sentSelectors.all()); count > 0 && l.parent == nil {
		l.msgSendSlot = l.reserveWords(1)
		l.stubsAt = l.reserve(&l.Module.Text, stubSize*uint64(count), stubSize)
	}
	globals := slices.Clone(l.globals)
	slices.SortStableFunc(globals, func(a, b *ir.Var) int { return sectionOrder(a) - sectionOrder(b) })
	for _, v := range globals {
		section := pick.If(isReadOnly(v), &l.Module.Text, &l.Module.Data)
		lazy.Put(&l.variables, v, l.reserve(section, max(v.Size, 1), max(v.Align, 1)))
	}
	l.placeBlocks()
}

func isReadOnly(v *ir.Var) bool { return v.Type.IsConst() && v.Type.Quals&layout.Volatile == 0 }

// sectionOrder follows the linker: __data, then the variables that start as zero, in __bss if they are static and else
// in __common.
func sectionOrder(v *ir.Var) int {
	isSet := func(init ir.Init) bool {
		constant, ok := init.Value.(*ir.Const)
		return !ok || constant.Value != 0
	}
	switch {
	case isReadOnly(v) || slices.ContainsFunc(v.Init, isSet):
		return 0
	case v.Linkage == ir.Internal:
		return 1
	}
	return 2
}
