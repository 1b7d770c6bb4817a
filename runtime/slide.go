package runtime

import (
	"rtdb/heap"
	"rtdb/machine"
)

// A superclass in another library may have grown since the class was compiled. Compiled code reads each ivar's offset
// from a variable, so realizing the class can slide all its ivars past the superclass's by rewriting those variables.

func (r *Runtime) defineReconcileIvars() {
	d := r.declare(&r.fn.reconcileIvars,
		"void reconcileInstanceVariables(Class cls, Class supercls, const class_ro_t *ro)",
		"Moves a class's ivars past a superclass that is larger than the compiler knew.")
	const cls, supercls, ro = 0, 1, 2
	rw := d.local("class_rw_t *rw")
	superRO := d.local("const class_ro_t *super_ro")
	writable := d.local("class_ro_t *ro_w")
	d.step("rw is the class's data, and super_ro the superclass's class_ro_t.", "rw cls data")
	test := d.step("If the ivars start at or after the end of the superclass's, return.", "instanceStart super_ro")
	duplicate := d.step("ro_w is a copy of ro that can be written, and becomes ro.", "class_ro_t ro_w")
	move := d.step("Move the ivars past the superclass's.", "moveIvars")
	done := d.step("Tell a debugger that the class has changed.", "gdb_objc_class_changed")
	d.does(func(f *machine.Frame) uint64 {
		superSize := func() uint32 { return r.mem.U32(f.Get(superRO) + r.offset.ro.instanceSize) }
		f.Set(rw, r.Data(f.Get(cls)))
		f.Set(superRO, r.RO(f.Get(supercls)))
		f.At(test)
		if r.mem.U32(f.Get(ro)+r.offset.ro.instanceStart) >= superSize() {
			return void
		}
		f.At(duplicate)
		f.Set(writable, r.writableRO(f.Get(cls)))
		f.Set(ro, f.Get(writable))
		f.At(move)
		r.fn.moveIvars.Call(f.Get(writable), uint64(superSize()))
		f.At(done)
		return void
	})
}

func (r *Runtime) defineMoveIvars() {
	d := r.declare(&r.fn.moveIvars, "void moveIvars(class_ro_t *ro, uint32_t superSize)",
		"Adds the same amount to each ivar's offset, so that they all lie past superSize.")
	const ro, superSize = 0, 1
	diff := d.local("uint32_t diff")
	maxAlignment := d.local("uint32_t maxAlignment")
	ivar := d.local("const ivar_t &ivar")
	oldOffset := d.local("uint32_t oldOffset")
	newOffset := d.local("uint32_t newOffset")
	d.step("diff is how far the superclass reaches into the ivars.", "diff superSize")
	align := d.step("maxAlignment is the strictest of the ivars' alignments.", "maxAlignment 1")
	round := d.step("Round diff up to a multiple of that.", "diff alignMask")
	each := d.step("For each ivar, newOffset is oldOffset plus diff:", "oldOffset ivar offset")
	store := d.step("  Store newOffset in the variable that compiled code reads.", "ivar offset newOffset")
	grow := d.step("Add diff to the class's instanceStart and instanceSize.", "instanceStart diff")
	d.does(func(f *machine.Frame) uint64 {
		ivars := r.ivarsIn(r.mem.U64(f.Get(ro) + r.offset.ro.ivars))
		f.Set(diff, f.Get(superSize)-uint64(r.mem.U32(f.Get(ro)+r.offset.ro.instanceStart)))
		f.At(align)
		f.Set(maxAlignment, 1)
		for entry := range ivars {
			f.Set(maxAlignment, max(f.Get(maxAlignment), r.ivarAlignment(entry)))
		}
		f.At(round)
		f.Set(diff, heap.RoundUp(f.Get(diff), f.Get(maxAlignment)))
		for entry := range ivars {
			f.Set(ivar, entry)
			f.At(each)
			f.Set(oldOffset, uint64(r.mem.U32(r.mem.U64(entry))))
			f.Set(newOffset, f.Get(oldOffset)+f.Get(diff))
			f.At(store)
			r.mem.SetU32(r.mem.U64(entry), uint32(f.Get(newOffset)))
		}
		f.At(grow)
		for _, offset := range [...]uint64{r.offset.ro.instanceStart, r.offset.ro.instanceSize} {
			field := f.Get(ro) + offset
			r.mem.SetU32(field, r.mem.U32(field)+uint32(f.Get(diff)))
		}
		return void
	})
}
