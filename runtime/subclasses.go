package runtime

import (
	"slices"

	"rtdb/machine"
)

// The realized classes form a tree: each class_rw_t points at its first subclass and at its next sibling. A change to a
// class reaches its subclasses that way. The links are in the simulated memory and may be corrupt, so each walk counts
// its steps.

// RealizedClasses returns the realized classes, each before its subclasses and otherwise newest first.
func (r *Reader) RealizedClasses() (classes []uint64) {
	r.eachRealized(func(cls uint64) bool {
		if r.IsMetaclass(cls) {
			return false
		}
		classes = append(classes, cls)
		return true
	})
	return classes
}

func (r *Reader) eachRealized(visit func(cls uint64) (descend bool)) {
	for _, root := range slices.Backward(r.classes.roots) {
		r.eachInSubtree(root, visit)
	}
}

// eachInSubtree visits a realized class and then its realized subclasses, by the links in their class_rw_t.
func (r *Reader) eachInSubtree(top uint64, visit func(cls uint64) (descend bool)) {
	cls, descending := top, true
	for steps := r.unreasonableCount(); ; steps-- {
		if steps == 0 {
			r.corruptClassList()
		}
		if descending && visit(cls) {
			if child := r.firstSubclass(cls); child != 0 {
				cls = child
				continue
			}
		}
		if cls == top {
			return
		}
		if sibling := r.nextSibling(cls); sibling != 0 {
			cls, descending = sibling, true
		} else {
			cls, descending = r.Superclass(cls), false
		}
	}
}

// unreasonableCount is more steps than any walk over sound classes takes.
func (r *Reader) unreasonableCount() int { return (len(r.classes.known) + 1) * 8 }

func (r *Reader) corruptClassList() { r.fail("Memory corruption in class list.") }

// firstSubclass returns the most recently realized subclass of a realized class.
func (r *Reader) firstSubclass(cls uint64) uint64 {
	return r.mem.U64(r.Data(cls) + r.offset.rw.firstSubclass)
}

// nextSibling returns the subclass of a realized class's superclass that was realized before it.
func (r *Reader) nextSibling(cls uint64) uint64 {
	return r.mem.U64(r.Data(cls) + r.offset.rw.nextSibling)
}

// addSubclass links a realized class under its superclass, or among the roots.
func (r *Runtime) addSubclass(super, cls uint64) {
	r.countGeneration()
	if super == 0 {
		r.fn.addRootClass.Call(cls)
	} else {
		r.fn.addSubclass.Call(super, cls)
	}
}

func (r *Runtime) defineAddSubclass() {
	r.simple(&r.fn.addRootClass, "void addRootClass(Class cls)", "Puts a class first in the list of root classes.",
		"nextSiblingClass", func(f *machine.Frame) uint64 {
			if n := len(r.classes.roots); n > 0 {
				r.mem.SetU64(r.Data(f.Get(0))+r.offset.rw.nextSibling, r.classes.roots[n-1])
			}
			r.classes.roots = append(r.classes.roots, f.Get(0))
			return void
		})

	d := r.declare(&r.fn.addSubclass, "void addSubclass(Class supercls, Class subcls)",
		"Puts a class first among its superclass's subclasses, and hands flags down to it.")
	const supercls, subcls = 0, 1
	d.step("The superclass's first subclass becomes subcls's next sibling.", "nextSiblingClass")
	first := d.step("subcls becomes the first subclass.", "firstSubclass subcls")
	inherit := d.step("Hand down the superclass's flags, such as that it overrides retain.", "hasCxxCtor")
	d.does(func(f *machine.Frame) uint64 {
		r.mem.SetU64(r.Data(f.Get(subcls))+r.offset.rw.nextSibling, r.firstSubclass(f.Get(supercls)))
		f.At(first)
		r.mem.SetU64(r.Data(f.Get(supercls))+r.offset.rw.firstSubclass, f.Get(subcls))
		f.At(inherit)
		r.inheritFlags(f.Get(supercls), f.Get(subcls))
		return void
	})
}

func (r *Runtime) inheritFlags(super, cls uint64) {
	for _, flag := range [...]classFlag{flagCxxCtor, flagCxxDtor, flagForbidsAssociations, flagInitiatesDealloc} {
		if r.hasFlag(super, flag) {
			r.setFlag(cls, flag, true)
		}
	}
	for group := range selectorGroups {
		if r.isCustom(super, group) && !r.isCustom(cls, group) {
			r.setCustomRecursively(cls, group, true)
		}
	}
	// A root class's need for a raw isa would reach every metaclass, so it is not handed down.
	if r.hasFlag(super, flagRawIsa) && r.Superclass(super) != 0 {
		r.eachInSubtree(cls, func(c uint64) bool {
			had := r.hasFlag(c, flagRawIsa)
			r.setFlag(c, flagRawIsa, true)
			return !had
		})
	}
}

func (r *Runtime) removeSubclass(super, cls uint64) {
	r.countGeneration()
	if super == 0 {
		if i := slices.Index(r.classes.roots, cls); i >= 0 {
			r.classes.roots = slices.Delete(r.classes.roots, i, i+1)
			if i < len(r.classes.roots) {
				r.mem.SetU64(r.Data(r.classes.roots[i])+r.offset.rw.nextSibling, r.nextSibling(cls))
			}
		}
		return
	}
	link := r.Data(super) + r.offset.rw.firstSubclass
	for steps := r.unreasonableCount(); r.mem.U64(link) != cls; steps-- {
		if steps == 0 || r.mem.U64(link) == 0 {
			r.corruptClassList()
		}
		link = r.Data(r.mem.U64(link)) + r.offset.rw.nextSibling
	}
	r.mem.SetU64(link, r.nextSibling(cls))
}

// countGeneration tells a debugger that the list of realized classes has changed.
func (r *Runtime) countGeneration() {
	if counter := r.classes.generation; counter != 0 {
		r.mem.SetU64(counter, r.mem.U64(counter)+1)
	}
}
