package runtime

import (
	"rtdb/heap"
	"rtdb/layout"
	"rtdb/machine"
)

// This file has the routines that move blocks and __block variables to the heap. They are libclosure's, not objc4's,
// so their statements have no identifiers.

type blockRoutines struct {
	copyBlock, releaseBlock, copyByref, releaseByref, assignCapture, disposeCapture *machine.Function
}

func (r *Runtime) defineBlockRoutines(module *machine.Module) {
	r.defineCopyBlock(module)
	r.defineReleaseBlock(module)
	r.defineCopyByref(module)
	r.defineReleaseByref(module)
	r.defineAssignCapture(module)
	r.defineDisposeCapture(module)
}

// CopyBlock is _Block_copy.
func (r *Runtime) CopyBlock(block uint64) uint64 { return r.fn.copyBlock.Call(block) }

func (r *Runtime) defineCopyBlock(module *machine.Module) {
	d := r.declareIn(module, &r.fn.copyBlock, "void *_Block_copy(const void *arg)",
		"Moves a stack block to the heap, or counts another reference to one that is there.")
	const arg = 0
	aBlock := d.local("Block_layout *aBlock")
	result := d.local("Block_layout *result")
	d.step("aBlock is arg. Return null if that is.", "")
	onHeap := d.step("If it is on the heap, count another reference in its flags and return it.", "")
	global := d.step("If it is global, return it.", "")
	allocate := d.step("It is on the stack. result is new memory of the size that its descriptor gives.", "")
	move := d.step("Copy its bytes there, with what it has captured.", "")
	mark := d.step("Mark result as being on the heap, with one reference.", "")
	helper := d.step("Call its copy helper, if it has one, which takes hold of the captures.", "")
	class := d.step("Make result a __NSMallocBlock__.", "")
	done := d.step("Return result.", "")
	d.does(func(f *machine.Frame) uint64 {
		if f.Get(arg) == 0 {
			return 0
		}
		f.Set(aBlock, f.Get(arg))
		f.At(onHeap)
		if r.blockFlags(f.Get(aBlock))&layout.BlockOnHeap != 0 {
			r.track(Retained, f.Get(aBlock))
			r.addBlockReference(f.Get(aBlock) + r.blocks.flags)
			return f.Get(aBlock)
		}
		f.At(global)
		if r.blockFlags(f.Get(aBlock))&layout.BlockIsGlobal != 0 {
			return f.Get(aBlock)
		}
		f.At(allocate)
		b := r.Block(f.Get(aBlock))
		f.Set(result, r.malloc(b.Size))
		f.At(move)
		r.mem.Copy(f.Get(result), f.Get(aBlock), b.Size)
		f.At(mark)
		kept := r.blockFlags(f.Get(result)) &^ (layout.BlockCountMask | layout.BlockDeallocating)
		r.mem.SetU32(f.Get(result)+r.blocks.flags, kept|layout.BlockOnHeap|blockCountOne)
		f.At(helper)
		if b.Copy != 0 {
			r.callPointer(b.Copy, f.Get(result), f.Get(aBlock))
		}
		f.At(class)
		r.setRawIsa(f.Get(result), r.blocks.heap)
		f.At(done)
		return f.Get(result)
	})
}

func (r *Reader) blockFlags(block uint64) uint32 { return r.mem.U32(block + r.blocks.flags) }
func (r *Reader) byrefFlags(byref uint64) uint32 { return r.mem.U32(byref + r.blocks.byref.flags) }

// ReleaseBlock is _Block_release.
func (r *Runtime) ReleaseBlock(block uint64) { r.fn.releaseBlock.Call(block) }

func (r *Runtime) defineReleaseBlock(module *machine.Module) {
	d := r.declareIn(module, &r.fn.releaseBlock, "void _Block_release(const void *arg)",
		"Drops a reference to a heap block, and frees it with the last.")
	const arg = 0
	aBlock := d.local("Block_layout *aBlock")
	d.step("aBlock is arg. Return if that is null.", "")
	drop := d.step("If it is on the heap, take one from the count in its flags. If that was the last:", "")
	helper := d.step("  Call its dispose helper, if it has one, which lets go of the captures.", "")
	destruct := d.step("  Release its associated objects and clear weak references to it.", "")
	free := d.step("  Free it.", "")
	d.does(func(f *machine.Frame) uint64 {
		if f.Get(arg) == 0 {
			return void
		}
		f.Set(aBlock, f.Get(arg))
		f.At(drop)
		r.track(Released, f.Get(aBlock))
		wasLast := r.dropBlockReference(f.Get(aBlock) + r.blocks.flags)
		if !wasLast {
			return void
		}
		f.At(helper)
		if dispose := r.Block(f.Get(aBlock)).Dispose; dispose != 0 {
			r.callPointer(dispose, f.Get(aBlock))
		}
		f.At(destruct)
		r.fn.destructInstance.Call(f.Get(aBlock))
		f.At(free)
		r.freeObject(f.Get(aBlock))
		return void
	})
}

func (r *Runtime) defineCopyByref(module *machine.Module) {
	at := &r.blocks.byref
	d := r.declareIn(module, &r.fn.copyByref, "Block_byref *_Block_byref_copy(const void *arg)",
		"Moves a __block variable to the heap the first time, and gives its record there.")
	const arg = 0
	src := d.local("Block_byref *src")
	moved := d.local("Block_byref *copy")
	src2 := d.local("Block_byref_2 *src2")
	copy2 := d.local("Block_byref_2 *copy2")
	d.step("src is the record of the variable.", "")
	test := d.step("If the record that it forwards to has no references, it is still on the stack:", "")
	allocate := d.step("  copy is a new record on the heap, with one reference for the stack and one for the block.",
		"")
	forward := d.step("  Make both records forward to copy.", "")
	helper := d.step("  If src has helpers, copy them, and call byref_keep to move the variable.", "")
	bytes := d.step("  Otherwise copy the variable's bytes.", "")
	count := d.step("Otherwise count another reference to the record on the heap.", "")
	done := d.step("Return the record that src forwards to.", "")
	d.does(func(f *machine.Frame) uint64 {
		current := func() uint64 { return r.mem.U64(f.Get(src) + at.forwarding) }
		f.Set(src, f.Get(arg))
		f.At(test)
		if flags := r.byrefFlags(current()); flags&layout.BlockCountMask != 0 {
			f.At(count)
			if flags&layout.BlockOnHeap != 0 {
				r.addBlockReference(current() + at.flags)
			}
			f.At(done)
			return current()
		}
		f.At(allocate)
		flags, size := r.byrefFlags(f.Get(src)), uint64(r.mem.U32(f.Get(src)+at.size))
		f.Set(moved, r.calloc(size))
		r.mem.SetU32(f.Get(moved)+at.flags, flags|layout.BlockOnHeap|2*blockCountOne)
		r.mem.SetU32(f.Get(moved)+at.size, uint32(size))
		f.At(forward)
		r.mem.SetU64(f.Get(moved)+at.forwarding, f.Get(moved))
		r.mem.SetU64(f.Get(src)+at.forwarding, f.Get(moved))
		f.At(helper)
		if flags&layout.BlockHasHelpers != 0 {
			f.Set(src2, f.Get(src)+at.helpers)
			f.Set(copy2, f.Get(moved)+at.helpers)
			r.mem.Copy(f.Get(copy2), f.Get(src2), r.ByrefVariable(f.Get(src), 1)-f.Get(src2))
			r.callPointer(r.mem.U64(f.Get(src2)), f.Get(moved), f.Get(src))
		} else {
			f.At(bytes)
			r.mem.Copy(f.Get(moved)+at.helpers, f.Get(src)+at.helpers, max(size, at.helpers)-at.helpers)
		}
		f.At(done)
		return current()
	})
}

func (r *Runtime) defineReleaseByref(module *machine.Module) {
	at := &r.blocks.byref
	d := r.declareIn(module, &r.fn.releaseByref, "void _Block_byref_release(const void *arg)",
		"Drops a reference to a __block variable on the heap, and frees it with the last.")
	const arg = 0
	byref := d.local("Block_byref *byref")
	d.step("byref is the record that arg forwards to.", "")
	drop := d.step("If it is on the heap, take one from the count in its flags. If that was the last:", "")
	helper := d.step("  If it has helpers, call byref_destroy.", "")
	free := d.step("  Free it.", "")
	d.does(func(f *machine.Frame) uint64 {
		f.Set(byref, r.mem.U64(f.Get(arg)+at.forwarding))
		f.At(drop)
		wasLast := r.dropBlockReference(f.Get(byref) + at.flags)
		if !wasLast {
			return void
		}
		f.At(helper)
		if r.byrefFlags(f.Get(byref))&layout.BlockHasHelpers != 0 {
			r.callPointer(r.mem.U64(f.Get(byref)+at.helpers+heap.WordSize), f.Get(byref))
		}
		f.At(free)
		r.free(f.Get(byref))
		return void
	})
}

func (r *Runtime) defineAssignCapture(module *machine.Module) {
	d := r.declareIn(module, &r.fn.assignCapture,
		"void _Block_object_assign(void *destArg, const void *object, int flags)",
		"Keeps one captured object, block or __block variable alive for a heap block.")
	const destArg, object, flags = 0, 1, 2
	d.step("flags says what kind of capture object is:", "")
	retain := d.step("  3, an object: retain it, and store it at destArg.", "")
	block := d.step("  7, a block: store a copy of it.", "")
	byref := d.step("  8 or 24, a __block variable: store its record on the heap.", "")
	plain := d.step("  128 and more, the contents of a __block variable: store it as it is.", "")
	d.does(func(f *machine.Frame) uint64 {
		switch uint8(f.Get(flags)) {
		case layout.CaptureObject:
			f.At(retain)
			r.Retain(f.Get(object))
			r.mem.SetU64(f.Get(destArg), f.Get(object))
		case layout.CaptureBlock:
			f.At(block)
			r.mem.SetU64(f.Get(destArg), r.CopyBlock(f.Get(object)))
		case layout.CaptureByref, layout.CaptureByref | layout.CaptureWeak:
			f.At(byref)
			r.mem.SetU64(f.Get(destArg), r.fn.copyByref.Call(f.Get(object)))
		default:
			f.At(plain)
			r.mem.SetU64(f.Get(destArg), f.Get(object))
		}
		return void
	})
}

func (r *Runtime) defineDisposeCapture(module *machine.Module) {
	d := r.declareIn(module, &r.fn.disposeCapture, "void _Block_object_dispose(const void *object, int flags)",
		"Lets go of one captured object, block or __block variable.")
	const object, flags = 0, 1
	d.step("flags says what kind of capture object is:", "")
	byref := d.step("  8 or 24, a __block variable: drop a reference to its record.", "")
	block := d.step("  7, a block: release it.", "")
	release := d.step("  3, an object: release it.", "")
	d.does(func(f *machine.Frame) uint64 {
		switch uint8(f.Get(flags)) {
		case layout.CaptureByref, layout.CaptureByref | layout.CaptureWeak:
			f.At(byref)
			r.fn.releaseByref.Call(f.Get(object))
		case layout.CaptureBlock:
			f.At(block)
			r.ReleaseBlock(f.Get(object))
		case layout.CaptureObject:
			f.At(release)
			r.Release(f.Get(object))
		}
		return void
	})
}
