package runtime

import (
	"math/bits"

	"rtdb/heap"
	"rtdb/machine"
)

// MallocModuleName is the library that backtraces name for malloc and free.
const MallocModuleName = "libsystem_malloc.dylib"

// AbsurdSize is a request that a real malloc refuses too. A smaller one that passes rtdb's heap limit stops the
// program, since on a Mac it would succeed.
const AbsurdSize = 1 << 47

// mallocRoutines serve libobjc and the program alike, so that a breakpoint on one is hit by both.
type mallocRoutines struct{ malloc, calloc, realloc, free *machine.Function }

// Whose block free is given. The program passes no such word, which makes it 0.
const programsBlock, librarysBlock, objectsBlock = 0, 1, 2

func (r *Runtime) malloc(size uint64) uint64         { return r.fn.malloc.Call(size) }
func (r *Runtime) realloc(block, size uint64) uint64 { return r.fn.realloc.Call(block, size) }
func (r *Runtime) free(block uint64)                 { r.fn.free.Call(block, librarysBlock) }

// calloc and freeObject serve every object, so they leave the call out while nothing observes it.
func (r *Runtime) calloc(size uint64) uint64 {
	if !r.m.Observed() && size < AbsurdSize {
		return r.m.Calloc(size)
	}
	return r.fn.calloc.Call(1, size)
}

// freeObject is free for an object, whose isa then says that it is gone.
func (r *Runtime) freeObject(obj uint64) {
	if r.m.Observed() {
		r.fn.free.Call(obj, objectsBlock)
	} else {
		r.retire(obj)
	}
}

// strdup copies text to the heap, with a terminator.
func (r *Runtime) strdup(text string) uint64 {
	return r.writeCString(r.malloc(uint64(len(text))+1), text)
}

func (r *Runtime) defineMalloc(module *machine.Module) {
	m := r.Machine
	refuse := func() uint64 {
		if r.OnNoMemory != nil {
			r.OnNoMemory()
		}
		return 0
	}
	r.declareIn(module, &r.fn.malloc, "void *malloc(size_t size)", "Allocates a block of the size's class.").
		does(func(f *machine.Frame) uint64 {
			if f.Get(0) >= AbsurdSize {
				return refuse()
			}
			return m.Malloc(f.Get(0))
		}).MakeLeaf()
	r.declareIn(module, &r.fn.calloc, "void *calloc(size_t count, size_t size)", "Allocates a zeroed block.").
		does(func(f *machine.Frame) uint64 {
			overflow, size := bits.Mul64(f.Get(0), f.Get(1))
			if overflow != 0 || size >= AbsurdSize {
				return refuse()
			}
			return m.Calloc(size)
		}).MakeLeaf()
	r.declareIn(module, &r.fn.realloc, "void *realloc(void *ptr, size_t size)", "Resizes a block, which may move.").
		does(func(f *machine.Frame) uint64 {
			if f.Get(1) >= AbsurdSize {
				return refuse()
			}
			return m.Realloc(f.Get(0), f.Get(1))
		}).MakeLeaf()

	d := r.declareIn(module, &r.fn.free, "void free(void *ptr)", "Gives a block back.")
	whose := d.extra("")
	d.does(func(f *machine.Frame) uint64 {
		block := f.Get(0)
		if f.Get(whose) == objectsBlock {
			r.retire(block)
			return void
		}
		if f.Get(whose) == programsBlock && m.Races != nil { // it races with a use on another thread
			m.Races.Access(block, min(m.Heap.Size(block), heap.PageSize), machine.Writes)
		}
		m.Free(block)
		return void
	}).MakeLeaf()
}
