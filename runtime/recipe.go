package runtime

import (
	"rtdb/heap"
	"rtdb/machine"
)

// A recipe is what the ten routines that make an object made of a class and a number of extra bytes.
type recipe struct {
	basis
	extra, blockSize, isa uint64
	// isDefault says that +alloc need not be sent, and hasDefaultCore that +new need not.
	isDefault, hasDefaultCore bool
}

func (r *Runtime) recipeFor(cls, extra uint64) *recipe { return r.recipes.slot(cls + extra<<20) }

// noteRecipe is for an object that has just been made. A signed isa depends on its address, and a constructor is code.
func (r *Runtime) noteRecipe(obj, cls, extra uint64) {
	if r.m.Observed() || r.tracker != nil || r.Target.Signing.Isa || r.hasFlag(cls, flagCxxCtor) {
		return
	}
	known := r.recipeFor(cls, extra)
	known.restart(cls)
	known.extra, known.blockSize = extra, r.m.Heap.Size(obj)
	known.isa, known.isDefault = r.mem.U64(obj), r.hasFlag(r.Isa(cls), flagDefaultAlloc)
	known.hasDefaultCore = !r.isCustom(r.Isa(cls), coreGroup)
	r.witnessFlags(&known.witness, cls)
	r.witnessFlags(&known.witness, known.witness.Read(r.mem, cls)&r.isa.address)
	if !r.Target.Cache.HasFlags || r.storedInstanceSize(cls) == 0 {
		r.witnessSize(&known.witness, cls)
	}
}

// witnessSize adds the words that lead from a realized class's class_rw_t to its instances' size.
func (r *Reader) witnessSize(w *heap.Witness, cls uint64) {
	w.Read(r.mem, r.Data(cls)+r.offset.rw.ro)
	if ext := r.Ext(cls); ext != 0 {
		w.Read(r.mem, ext+r.offset.ext.ro)
	}
	w.Read(r.mem, r.RO(cls)+r.offset.ro.instanceSize)
}

// tryCreate stands in for class_createInstance, or with asAlloc for callAlloc. If it gives 0, it has changed nothing.
func (r *Runtime) tryCreate(cls, extra uint64, asAlloc bool) uint64 {
	known := r.recipeFor(cls, extra)
	if cls == 0 || known.extra != extra || asAlloc && !known.isDefault || r.m.Observed() || !known.holdsFor(cls) {
		return 0
	}
	obj := r.m.Heap.Calloc(known.blockSize)
	if obj != 0 {
		r.mem.SetU64(obj, known.isa)
	}
	return obj
}

// callAlloc is the routine of that name.
func (r *Runtime) callAlloc(cls, checkNil, allocWithZone uint64) uint64 {
	if obj := r.tryCreate(cls, 0, true); obj != 0 {
		return obj
	}
	return r.fn.callAlloc.Call(cls, checkNil, allocWithZone)
}

// standInForAlloc is the usual case of objc_alloc.
func (r *Runtime) standInForAlloc(m *machine.Machine) (*machine.Function, bool) {
	obj := r.tryCreate(m.Register(0), 0, true)
	if obj != 0 {
		m.SetResult(obj)
	}
	return nil, obj != 0
}

// standInForAllocInit is that of objc_alloc_init, for a class that has NSObject's -init.
func (r *Runtime) standInForAllocInit(m *machine.Machine) (next *machine.Function, ok bool) {
	known := r.methodFor(m.Register(0), &r.messages.init)
	if known.role == machine.ReturnsSelf && r.mayPassOver(known) {
		next, ok = r.standInForAlloc(m)
	}
	if ok {
		m.Steps += stepsPerSend
	}
	return next, ok
}

// standInForNew is that of objc_opt_new.
func (r *Runtime) standInForNew(m *machine.Machine) (*machine.Function, bool) {
	cls := m.Register(0)
	if known := r.recipeFor(cls, 0); cls == 0 || known.key != cls || !known.hasDefaultCore {
		return nil, false
	}
	return r.standInForAllocInit(m)
}
