package image

import (
	"rtdb/heap"
	"rtdb/internal/compiler/ir"
	"rtdb/internal/compiler/lazy"
	"rtdb/internal/pick"
	"rtdb/layout"
)

// A Block is what the image holds for a block literal.
type Block struct {
	Descriptor uint64
	// Global is the literal itself if it captures nothing. StackClass is the literal's isa.
	Global, StackClass uint64
}

// Block returns what belongs to a block literal.
func (l *Loaded) Block(e *ir.Block) *Block { return l.linkedBlocks[e] }

// placeBlocks writes each block's descriptor, and the literal of a global block. Their pointers to code and to the
// block's class are null until bindBlocks.
func (l *Loaded) placeBlocks() {
	for _, block := range l.blocks {
		descriptor := []uint64{0, block.Size}
		if block.Flags&layout.BlockHasHelpers != 0 {
			descriptor = append(descriptor, 0, 0)
		}
		descriptor = append(descriptor, l.putText(block.Signature+"\x00", 1), l.captureLayout(block))
		linked := &Block{Descriptor: l.putRecord(descriptor...)}
		if block.Storage == nil {
			linked.Global = l.putRecord(0, 0, 0, linked.Descriptor)
		}
		lazy.Put(&l.linkedBlocks, block, linked)
	}
}

func (l *Loaded) bindBlocks() {
	for _, block := range l.blocks {
		linked := l.Block(block)
		if block.Flags&layout.BlockHasHelpers != 0 {
			helpers := l.bodyOf[block.Func].unit.Block(block.Func).Helpers
			l.putWord(linked.Descriptor, 0, block.Size, l.pointerTo(helpers.Copy), l.pointerTo(helpers.Dispose))
		}
		isGlobal := block.Flags&layout.BlockIsGlobal != 0 // as one that cannot escape claims to be
		class := pick.If(isGlobal, "_NSConcreteGlobalBlock", "_NSConcreteStackBlock")
		linked.StackClass = l.systemData(class, block.Pos)
		if block.Storage == nil {
			l.putWord(linked.Global, linked.StackClass, uint64(block.Flags), l.pointerTo(block.Func))
		}
	}
}

// pointerTo gives a function's address as the program holds it, signed if the target signs pointers.
func (l *Loaded) pointerTo(fn *ir.Function) uint64 { return l.m.FunctionPointer(l.Function(fn).Addr) }

func (l *Loaded) putRecord(words ...uint64) uint64 {
	addr := l.reserve(&l.Module.Text, heap.WordSize*uint64(len(words)), heap.WordSize)
	l.putWord(addr, words...)
	return addr
}

// The operators of an extended block layout. Each byte is one of them and a count less one.
const (
	layoutWords      = 2
	layoutStrong     = 3
	layoutByRef      = 4
	layoutWeak       = 5
	layoutUnretained = 6
	longestRun       = 16
)

// captureLayout tells memory tools which captures are references: as the three counts 0xXYZ
// when they are just strong, then __block, then weak ones, and otherwise as a string.
func (l *Loaded) captureLayout(block *ir.Block) uint64 {
	var runs []byte
	add := func(operator byte, count uint64) {
		for ; count > 0; count-- {
			if last := len(runs) - 1; last >= 0 && runs[last]>>4 == operator && runs[last]%longestRun < longestRun-1 {
				runs[last]++
			} else {
				runs = append(runs, operator<<4)
			}
		}
	}
	end := l.rt.Types.Size("Block_layout")
	for _, capture := range block.Func.Captures {
		if operator := layoutOperator(capture.Inner); operator != 0 {
			add(layoutWords, (capture.Offset-end)/heap.WordSize)
			add(operator, 1)
			end = capture.Offset + heap.WordSize
		}
	}
	var counts uint64
	for i, run := range runs {
		operator, count := run>>4, uint64(run%longestRun)+1
		hasNibble := layoutStrong <= operator && operator <= layoutWeak && count < longestRun
		inOrder := i == 0 || operator > runs[i-1]>>4
		if !hasNibble || !inOrder {
			return l.putText(string(runs)+"\x00", 1)
		}
		counts |= count << (4 * (layoutWeak - operator))
	}
	return counts
}

func layoutOperator(captured *ir.Var) byte {
	switch t := captured.Type; {
	case captured.ByRef:
		return layoutByRef
	case !t.IsRetainable():
		return 0
	case t.Ownership == layout.Weak:
		return layoutWeak
	case t.Ownership == layout.Unretained:
		return layoutUnretained
	}
	return layoutStrong
}
