package runtime

import (
	"rtdb/heap"
	"rtdb/layout"
)

// BlocksModuleName is the library that backtraces name for the blocks runtime.
const BlocksModuleName = "libsystem_blocks.dylib"

const blockCountOne = 2

// blockLayout holds the classes of blocks and the offsets of the blocks ABI.
type blockLayout struct {
	stack, global, heap       uint64
	flags, invoke, descriptor uint64
	size, helpers, helperSize uint64 // in a descriptor
	byref                     struct{ forwarding, flags, size, helpers uint64 }
}

func (r *Runtime) setUpBlocks() {
	o, b := r.Types, &r.blocks
	b.stack = r.reserveClass("__NSStackBlock__", "_NSConcreteStackBlock")
	b.global = r.reserveClass("__NSGlobalBlock__", "_NSConcreteGlobalBlock")
	b.heap = r.reserveClass("__NSMallocBlock__", "_NSConcreteMallocBlock")
	b.flags = o.Offset("Block_layout", "flags")
	b.invoke = o.Offset("Block_layout", "invoke")
	b.descriptor = o.Offset("Block_layout", "descriptor")
	b.size = o.Offset("Block_descriptor_1", "size")
	b.helpers = o.Size("Block_descriptor_1")
	b.helperSize = o.Size("Block_descriptor_2")
	b.byref.forwarding, b.byref.flags = o.Offset("Block_byref", "forwarding"), o.Offset("Block_byref", "flags")
	b.byref.size, b.byref.helpers = o.Offset("Block_byref", "size"), o.Size("Block_byref")
}

// A Block is the header of a block and its descriptor. The functions are C function pointers.
type Block struct {
	Flags                    uint32
	Invoke, Descriptor, Size uint64
	// Copy, Dispose and Signature, a C string, are 0 if the flags say that it has none.
	Copy, Dispose, Signature uint64
}

// IsBlock reports whether an object's class is one of the three that blocks have.
func (r *Reader) IsBlock(obj uint64) bool {
	cls := r.ClassOf(obj)
	return cls == r.blocks.stack || cls == r.blocks.global || cls == r.blocks.heap
}

// Block returns a block's header.
func (r *Reader) Block(block uint64) Block {
	at := &r.blocks
	b := Block{Flags: r.blockFlags(block), Invoke: r.mem.U64(block + at.invoke)}
	b.Descriptor = r.mem.U64(block + at.descriptor)
	b.Size = r.mem.U64(b.Descriptor + at.size)
	next := b.Descriptor + at.helpers
	if b.Flags&layout.BlockHasHelpers != 0 {
		b.Copy, b.Dispose = r.mem.U64(next), r.mem.U64(next+heap.WordSize)
		next += at.helperSize
	}
	if b.Flags&layout.BlockHasSignature != 0 {
		b.Signature = r.mem.U64(next)
	}
	return b
}

// CallBlock calls a block with up to five integer or pointer arguments.
func (r *Runtime) CallBlock(block uint64, args ...uint64) uint64 {
	invoke := r.mem.U64(block + r.blocks.invoke)
	r.Machine.SetArgsFrom(1, args)
	return r.callPointer(invoke, block)
}

func (r *Runtime) addBlockReference(flagsAt uint64) {
	if flags := r.mem.U32(flagsAt); flags&layout.BlockCountMask != layout.BlockCountMask {
		r.mem.SetU32(flagsAt, flags+blockCountOne)
	}
}

func (r *Runtime) dropBlockReference(flagsAt uint64) (last bool) {
	flags := r.mem.U32(flagsAt)
	switch count := flags & layout.BlockCountMask; {
	case flags&layout.BlockOnHeap == 0 || count == 0 || count == layout.BlockCountMask:
	case flags&(layout.BlockCountMask|layout.BlockDeallocating) == blockCountOne:
		r.mem.SetU32(flagsAt, flags-blockCountOne|layout.BlockDeallocating)
		return true
	default:
		r.mem.SetU32(flagsAt, flags-blockCountOne)
	}
	return false
}

// TryRetainBlock is _Block_tryRetain.
func (r *Runtime) TryRetainBlock(block uint64) bool {
	alive := r.blockFlags(block)&layout.BlockDeallocating == 0
	if alive {
		r.track(Retained, block)
		r.addBlockReference(block + r.blocks.flags)
	}
	return alive
}

// ByrefVariable returns where in a __block variable's record the variable itself is, given its alignment.
func (r *Reader) ByrefVariable(byref, align uint64) uint64 {
	const layoutKind, extendedLayout = 0xf << 28, 1 << 28
	flags, offset := r.byrefFlags(byref), r.blocks.byref.helpers
	if flags&layout.BlockHasHelpers != 0 {
		offset += r.blocks.helperSize
	}
	if flags&layoutKind == extendedLayout {
		offset += heap.WordSize
	}
	return byref + heap.RoundUp(offset, max(align, 1))
}
