package runtime

import (
	"rtdb/arch"
	"rtdb/internal/pick"
	"rtdb/layout"
	"rtdb/machine"
)

// The last part of realizing a class makes its lists ready to search, and attaches the categories that wait for it. In
// newer releases the lists stay in the class_ro_t until something adds to them, and only then is a class_rw_ext_t made.

func (r *Runtime) defineMethodize() {
	hasExt, keepsLists := r.Target.Class.HasRWExt, r.Target.Loading.Categories == arch.AfterNonLazyClasses
	d := r.declare(&r.fn.methodize, "void methodizeClass(Class cls, Class previously)",
		"Sorts the class's methods by selector address and attaches its categories.")
	const cls = 0
	if !r.Target.Functions.RealizesInPlace {
		d.takes(cls)
	}
	isMeta := d.local("bool isMeta")
	rw := d.local("class_rw_t *rw")
	ro := d.local("const class_ro_t *ro")
	rwe := d.localIf(hasExt, "class_rw_ext_t *rwe")
	list := d.local("method_list_t *list")
	proplist := d.localIf(!r.Target.Class.ListUnions, "property_list_t *proplist")
	protolist := d.localIf(!r.Target.Class.ListUnions, "protocol_list_t *protolist")
	cats := d.localIf(keepsLists, "category_list *cats")
	d.step("isMeta says if this is a metaclass; rw and ro are its data.", "isMeta isMetaClass")
	read := d.step("list is the methods that the compiler gave the class.", "list baseMethods")
	prepare := d.step("If there are any, sort them.", "prepareMethodLists")
	attach := d.stepIf(!hasExt, "Attach ro's methods, properties and protocols to rw.", "methods attachLists")
	root := d.step("Give a root metaclass a +initialize that does nothing, unless it has one.", "isRootMetaclass")
	take := d.stepIf(keepsLists, "cats is the categories that wait for the class.", "unattachedCategoriesForClass")
	categories := d.step("Attach the categories that wait for the class.",
		pick.If(keepsLists, "attachCategories", "attachToClass cls cls"))
	d.does(func(f *machine.Frame) uint64 {
		f.SetBool(isMeta, r.IsMetaclass(f.Get(cls)))
		f.Set(rw, r.Data(f.Get(cls)))
		f.Set(ro, r.RO(f.Get(cls)))
		f.Set(rwe, r.extOfRW(f.Get(rw)))
		f.At(read)
		f.Set(list, r.baseList(f.Get(ro), MethodList))
		f.At(prepare)
		if f.Get(list) != 0 {
			r.fn.prepareMethodLists.Call(f.Get(cls), r.onStack(f.Get(list)), 1, 1, 0)
		}
		f.Set(proplist, r.baseList(f.Get(ro), PropertyList))
		f.Set(protolist, r.baseList(f.Get(ro), ProtocolList))
		if !hasExt {
			f.At(attach)
			r.attachBaseLists(f.Get(rw), f.Get(ro))
		}
		f.At(root)
		if r.Isa(f.Get(cls)) == f.Get(cls) {
			r.addMethods(f.Get(cls), []NewMethod{{Sel: r.sel.initialize, IMP: r.pointerTo(r.fn.noop)}}, false)
		}
		if !keepsLists {
			f.At(categories)
			return r.fn.attachToClass.Call(r.loader.unattachedAddr, f.Get(cls), f.Get(cls),
				attachSide(f.Is(isMeta)))
		}
		f.At(take)
		f.Set(cats, r.takeCategoryList(f.Get(cls)))
		f.At(categories)
		return r.fn.attachCategories.Call(f.Get(cls), f.Get(cats), 0)
	})
}

// ensureExt gives the record that holds a realized class's list arrays. In older releases that is its class_rw_t.
func (r *Runtime) ensureExt(cls uint64) uint64 {
	if !r.Target.Class.HasRWExt {
		return r.Data(cls)
	}
	return r.fn.extAllocIfNeeded.Call(r.Data(cls))
}

func (r *Runtime) defineExtAlloc() {
	r.simple(&r.fn.extAllocIfNeeded, "class_rw_ext_t *class_rw_t::extAllocIfNeeded(class_rw_t *this)",
		"Gives the class's class_rw_ext_t, and allocates one if it has none.", "get_ro_or_rwe",
		func(f *machine.Frame) uint64 {
			if ext := r.extOfRW(f.Get(0)); ext != 0 {
				return ext
			}
			return r.fn.extAlloc.Call(f.Get(0), r.roOfRW(f.Get(0)))
		})

	d := r.declare(&r.fn.extAlloc, "class_rw_ext_t *class_rw_t::extAlloc(class_rw_t *this, const class_ro_t *ro)",
		"Allocates the record that lets a class's lists change.")
	const this, ro = 0, 1
	rwe := d.local("class_rw_ext_t *rwe")
	d.step("rwe is a new class_rw_ext_t.", "rwe class_rw_ext_t")
	attach := d.step("Attach ro's methods, properties and protocols to rwe.", "baseMethods")
	install := d.step("Point this at rwe in place of ro, and rwe at ro.", "set_ro_or_rwe")
	d.does(func(f *machine.Frame) uint64 {
		f.Set(rwe, r.calloc(r.offset.ext.size))
		if r.mem.U32(f.Get(ro))&layout.ROMeta != 0 {
			r.mem.SetU32(f.Get(rwe)+r.offset.ext.version, metaclassVersion)
		}
		f.At(attach)
		r.attachBaseLists(f.Get(rwe), f.Get(ro))
		f.At(install)
		r.storeSigned(r.Target.Signing.RWExt, f.Get(this)+r.offset.rw.ro, f.Get(rwe)|extTag, machine.KeyDB,
			roPointerDiscriminator)
		r.setRO(f.Get(this), f.Get(ro))
		return f.Get(rwe)
	})
}
