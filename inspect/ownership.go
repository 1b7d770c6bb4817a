package inspect

import (
	"slices"

	"rtdb/heap"
	"rtdb/internal/compiler/ir"
	"rtdb/internal/interp"
	"rtdb/layout"
	"rtdb/machine"
)

// A Capture is a variable that a block holds.
type Capture struct {
	Name string
	Type *layout.Type
	// Offset is from the start of the block. With ByRef, what is there is a pointer to a __block variable's record.
	Offset uint64
	ByRef  bool
}

// Captures lists what the blocks with that function hold, by offset.
func (d *Debugger) Captures(invoke uint64) (captures []Capture) {
	code := d.codeAt(d.strip(invoke))
	if code == nil {
		return nil
	}
	for _, c := range code.Func.Captures {
		captures = append(captures, Capture{c.Inner.Name, c.Inner.Type, c.Offset, c.Inner.ByRef})
	}
	return captures
}

// SelfOffset tells where the frames of a method or block of the program keep self or the block, from their FP.
// It is false for a function whose first parameter is no pointer.
func SelfOffset(f *machine.Frame) (offset uint64, ok bool) {
	code := codeOf(f.Fn)
	if code == nil || len(code.Func.Params) == 0 || code.Func.Params[0].Type.Size != heap.WordSize {
		return 0, false
	}
	return code.VariableAddress(f, code.Func.Params[0]) - f.FP, true
}

// IsGenerated reports whether the compiler wrote a function of the program: an accessor, a destructor or a helper.
func IsGenerated(fn *machine.Function) bool {
	code := codeOf(fn)
	return code != nil && (code.Func.Synthesized || code.Func.Kind == ir.Helper)
}

// StackContents lists the variables in scope on every thread, and the other words of the stacks and registers that
// point into the heap and may still be in use.
func (d *Debugger) StackContents() (variables []*Value, words []uint64) {
	m := d.current().M
	for _, thread := range m.Threads() {
		bottom := thread.SP()
		for raw := thread.Top(); raw != nil; raw = raw.Outer() {
			var own []*Value
			// Beside its variables, a frame has ARC's temporaries or a library function's arguments.
			code := codeOf(raw.Fn)
			if code != nil {
				frame := &Frame{d: d, raw: raw}
				own = frame.Variables()
				variables = append(variables, own...)
				own = append(own, frame.unretainedLocals(code)...)
			}
			if code == nil || code.Func.ARC {
				words = d.appendUnnamed(words, bottom, raw.CFA(), own)
			}
			bottom = raw.CFA()
		}
	}
	// What a finished statement has left in a register is of no more use.
	if stop := d.LastStop(); stop.Returned != nil && stop.Returned.IsPointer() {
		words = append(words, stop.Returned.Uint())
	} else if top := m.Top(); top != nil && !top.Fn.IsUsers() {
		words = append(words, m.Regs.X[:]...)
	}
	return variables, words
}

// unretainedLocals lists the pointers that nothing clears when their scope ends, whether it has ended or not.
func (f *Frame) unretainedLocals(code *interp.Code) (locals []*Value) {
	for _, v := range code.Func.Locals {
		isPlainPointer := v.Type.Kind == layout.KindPointer && !v.Type.IsRetainable()
		isUnretained := isPlainPointer || v.Type.Ownership == layout.Unretained
		if v.Name != "" && !v.ByRef && v.Length == nil && isUnretained {
			locals = append(locals, f.locate(code, v))
		}
	}
	return locals
}

// appendUnnamed adds the pointers into the heap that lie in a range of a stack, and in none of the variables.
func (d *Debugger) appendUnnamed(words []uint64, from, to uint64, variables []*Value) []uint64 {
	m := d.current().M
	for addr := from; addr < to && to-from <= m.MainThread().Stack.Size; addr += heap.WordSize {
		isInVariable := func(v *Value) bool {
			start, _ := v.Address()
			return addr-start < v.Type.Size
		}
		if word, _ := m.Mem.PeekU64(addr); m.Heap.Contains(word) && !slices.ContainsFunc(variables, isInVariable) {
			words = append(words, word)
		}
	}
	return words
}

// BlockStart returns the start of the heap's block, live or freed, that holds an address, or else the address.
func (d *Debugger) BlockStart(addr uint64) uint64 {
	if block, ok := d.current().M.Heap.BlockAt(addr); ok {
		return block.Addr
	}
	return addr
}
