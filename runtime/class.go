package runtime

import (
	"iter"

	"rtdb/arch"
	"rtdb/heap"
	"rtdb/internal/pick"
	"rtdb/layout"
	"rtdb/machine"
)

// This file reads and writes a class's records. Its bits point at the compiler's class_ro_t until it is realized, and
// then at a class_rw_t, which points at the class_ro_t. Newer releases keep the lists that can change in a third
// record, class_rw_ext_t, which only a class that needs one gets.

// A classFlag is a fact about a class that releases keep in different places.
type classFlag uint8

const (
	flagCxxCtor classFlag = iota
	flagCxxDtor
	flagDefaultAlloc
	flagDefaultCore
	flagRawIsa
	flagMeta
	flagForbidsAssociations
	flagHasAssociations
	flagInitiatesDealloc
	classFlags
)

// classFlagBits are a flag's bits in the cache's flags and in class_rw_t's. Either may be 0.
type classFlagBits struct {
	cache uint16
	rw    uint32
}

// A flagSet is a class's flags read at once: the cache's, and above them class_rw_t's.
type flagSet uint64

const rwFlagsShift = 16

func (bits classFlagBits) inSet() flagSet {
	if bits.cache != 0 {
		return flagSet(bits.cache)
	}
	return flagSet(bits.rw) << rwFlagsShift
}

func (r *Reader) flagsOf(cls uint64) flagSet {
	flags := flagSet(r.mem.U32(r.mem.U64(cls+r.offset.bits)&r.Target.Class.AddressMask)) << rwFlagsShift
	if r.offset.cacheFlags != 0 {
		flags |= flagSet(r.mem.U16(cls + r.offset.cacheFlags))
	}
	return flags
}

func (r *Reader) has(flags flagSet, flag classFlag) bool { return flags&r.offset.inSet[flag] != 0 }

// extTag marks a class_rw_ext_t in ro_or_rw_ext.
const extTag = 1

// Superclass returns a class's superclass.
func (r *Reader) Superclass(cls uint64) uint64 {
	return r.m.Strip(r.mem.U64(cls+r.offset.superclass), machine.KeyDA)
}

func (r *Runtime) setSuperclass(cls, super uint64) {
	field := cls + r.offset.superclass
	r.storeSigned(r.Target.Signing.Isa, field, super, machine.KeyDA, arch.SuperclassDiscriminator)
}

// storeSigned writes a pointer, signed for its field if the target signs that kind.
func (r *Runtime) storeSigned(signed bool, field, pointer uint64, key machine.Key, discriminator uint16) {
	if signed {
		pointer = r.Machine.Sign(pointer, key, machine.Blend(field, discriminator))
	}
	r.mem.SetU64(field, pointer)
}

// dataPointer reads a pointer that may be signed with a data key.
func (r *Reader) dataPointer(field uint64) uint64 {
	return r.m.Strip(r.mem.U64(field), machine.KeyDA)
}

// Ancestry returns a class and its superclasses. A cycle is a fatal error.
func (r *Reader) Ancestry(cls uint64) iter.Seq[uint64] {
	return func(yield func(uint64) bool) {
		steps := r.unreasonableCount()
		for c := cls; c != 0 && yield(c); c = r.Superclass(c) {
			steps--
			if steps == 0 {
				r.corruptClassList()
			}
		}
	}
}

// Inherits reports whether cls is ancestor or one of its subclasses.
func (r *Reader) Inherits(cls, ancestor uint64) bool {
	for c := range r.Ancestry(cls) {
		if c == ancestor {
			return true
		}
	}
	return false
}

// Data returns what a class's bits point at: its class_rw_t, or before realization its class_ro_t.
func (r *Reader) Data(cls uint64) uint64 {
	return r.mem.U64(cls+r.offset.bits) & r.Target.Class.AddressMask
}

// initClass gives a zeroed class the empty cache and its class_ro_t.
func (r *Runtime) initClass(cls, ro uint64) {
	r.mem.SetU64(cls+r.offset.cache, r.caches.empty)
	r.storeSigned(r.Target.Signing.ClassBits, cls+r.offset.bits, ro, machine.KeyDA, arch.RODiscriminator)
}

// newRW allocates a class_rw_t around ro and points the class's bits at it.
func (r *Runtime) newRW(cls, ro uint64, flags uint32) uint64 {
	rw, field := r.calloc(r.offset.rw.size), cls+r.offset.bits
	meta := r.mem.U32(ro)&layout.ROMeta != 0
	r.mem.SetU32(rw, flags)
	r.setRO(rw, ro)
	if meta && !r.Target.Class.HasRWExt {
		r.mem.SetU16(rw+r.offset.ext.version, metaclassVersion)
	}
	const flagBits = 7
	pointer := rw
	if r.Target.Signing.ClassBits {
		pointer = r.Machine.Sign(rw, machine.KeyDB, machine.Blend(field, arch.RWDiscriminator))
	}
	r.mem.SetU64(field, pointer|r.mem.U64(field)&flagBits|r.Target.Class.RWPointerBit)
	if meta {
		r.setFlag(cls, flagMeta, true)
	}
	return rw
}

func (r *Reader) dataFlags(cls uint64) uint32 { return r.mem.U32(r.Data(cls)) }

func (r *Runtime) changeDataFlags(cls uint64, set, clear uint32) {
	rw := r.Data(cls)
	r.mem.SetU32(rw, r.mem.U32(rw)&^clear|set)
}

// IsRealized reports whether the class has its class_rw_t.
func (r *Reader) IsRealized(cls uint64) bool { return r.dataFlags(cls)&layout.RWRealized != 0 }

// RO returns a class's class_ro_t, realized or not.
func (r *Reader) RO(cls uint64) uint64 {
	data := r.Data(cls)
	if r.mem.U32(data)&layout.RWRealized == 0 {
		return data
	}
	return r.roOfRW(data)
}

func (r *Reader) roOfRW(rw uint64) uint64 {
	if ext := r.extOfRW(rw); ext != 0 {
		return r.dataPointer(ext + r.offset.ext.ro)
	}
	return r.dataPointer(rw + r.offset.rw.ro)
}

// The constants that sign ro_or_rw_ext and class_rw_ext_t's ro are not published; any will do.
const roPointerDiscriminator = 1

func (r *Runtime) setRO(rw, ro uint64) {
	field := rw + r.offset.rw.ro
	if ext := r.extOfRW(rw); ext != 0 {
		field = ext + r.offset.ext.ro
	}
	r.storeSigned(r.Target.Signing.RWExt, field, ro, machine.KeyDB, roPointerDiscriminator)
}

// Ext returns a class's class_rw_ext_t, or 0 if it has none.
func (r *Reader) Ext(cls uint64) uint64 {
	if !r.Target.Class.HasRWExt {
		return 0
	}
	return r.listOwner(cls)
}

// listOwner is extOfRW for a class, which may not be realized.
func (r *Reader) listOwner(cls uint64) uint64 {
	if !r.IsRealized(cls) {
		return 0
	}
	return r.extOfRW(r.Data(cls))
}

// extOfRW gives the record that holds the list arrays, or 0. Before class_rw_ext_t that is rw itself.
func (r *Reader) extOfRW(rw uint64) uint64 {
	if !r.Target.Class.HasRWExt {
		return rw
	}
	if word := r.dataPointer(rw + r.offset.rw.ro); word&extTag != 0 {
		return word &^ extTag
	}
	return 0
}

func (r *Runtime) attachBaseLists(ext, ro uint64) {
	for kind := range listKinds {
		if list := r.baseList(ro, kind); list != 0 {
			r.attachLists(ext, kind, list)
		}
	}
}

// writableRO moves a class's class_ro_t to the heap, unless it is there already.
func (r *Runtime) writableRO(cls uint64) uint64 {
	if r.dataFlags(cls)&layout.RWCopiedRO == 0 {
		r.setRO(r.Data(cls), r.duplicateRO(r.RO(cls)))
		r.changeDataFlags(cls, layout.RWCopiedRO, 0)
	}
	return r.RO(cls)
}

func (r *Runtime) duplicateRO(ro uint64) uint64 {
	duplicate := r.malloc(r.offset.ro.size)
	r.mem.Copy(duplicate, ro, r.offset.ro.size)
	r.setListPointer(duplicate+r.offset.ro.lists[MethodList], MethodList, r.baseList(ro, MethodList))
	return duplicate
}

func (r *Reader) hasFlag(cls uint64, flag classFlag) bool {
	bits := r.offset.flags[flag]
	if bits.cache != 0 {
		return r.mem.U16(cls+r.offset.cacheFlags)&bits.cache != 0
	}
	return bits.rw != 0 && r.dataFlags(cls)&bits.rw != 0
}

func (r *Runtime) setFlag(cls uint64, flag classFlag, on bool) {
	bits := r.offset.flags[flag]
	if bits.cache != 0 {
		flags := r.mem.U16(cls+r.offset.cacheFlags) &^ bits.cache
		r.mem.SetU16(cls+r.offset.cacheFlags, flags|pick.If(on, bits.cache, 0))
	}
	if bits.rw != 0 {
		r.changeDataFlags(cls, pick.If(on, bits.rw, 0), bits.rw)
	}
}

func (r *Reader) roFlags(cls uint64) uint32 { return r.mem.U32(r.RO(cls)) }

// IsMetaclass reports whether cls is a metaclass.
func (r *Reader) IsMetaclass(cls uint64) bool { return r.roFlags(cls)&layout.ROMeta != 0 }

// Metaclass returns a class's metaclass, and a metaclass itself.
func (r *Reader) Metaclass(cls uint64) uint64 {
	if r.IsMetaclass(cls) {
		return cls
	}
	return r.Isa(cls)
}

// IsInitialized reports whether the class's +initialize has finished.
func (r *Reader) IsInitialized(cls uint64) bool {
	return r.dataFlags(r.Metaclass(cls))&layout.RWInitialized != 0
}

// IsInitializing reports whether the class's +initialize has begun and does not yet count as finished.
func (r *Reader) IsInitializing(cls uint64) bool {
	return r.dataFlags(r.Metaclass(cls))&layout.RWInitializing != 0
}

// RequiresRawIsa reports whether a class's instances have a plain pointer for an isa.
func (r *Reader) RequiresRawIsa(cls uint64) bool {
	return !r.Target.Isa.Packed || r.hasFlag(cls, flagRawIsa)
}

// ClassName returns the name in a class's class_ro_t, or "nil".
func (r *Reader) ClassName(cls uint64) string {
	if cls == 0 {
		return "nil"
	}
	return r.mem.CString(r.mangledName(cls))
}

func (r *Reader) mangledName(cls uint64) uint64 { return r.mem.U64(r.RO(cls) + r.offset.ro.name) }

// NamePointer is class_getName for a class that is not 0. Like it, it may remember the answer in the class.
func (r *Runtime) NamePointer(cls uint64) uint64 {
	mangled, data := r.mangledName(cls), &r.Target.Class
	remembers := r.IsRealized(cls) && (!data.HasRWExt || data.MetaNameInExt && r.IsMetaclass(cls))
	if !remembers {
		return mangled
	}
	return r.demangledName(r.ensureExt(cls)+r.offset.ext.demangledName, mangled, false)
}

// UnalignedSize returns the instanceSize in a class's ro, where its last ivar ends.
func (r *Reader) UnalignedSize(cls uint64) uint64 {
	return uint64(r.mem.U32(r.RO(cls) + r.offset.ro.instanceSize))
}

func (r *Reader) unalignedStart(cls uint64) uint64 {
	return uint64(r.mem.U32(r.RO(cls) + r.offset.ro.instanceStart))
}

// InstanceSize returns what class_getInstanceSize does.
func (r *Reader) InstanceSize(cls uint64) uint64 {
	if cls == 0 {
		return 0
	}
	return heap.RoundUp(r.UnalignedSize(cls), heap.WordSize)
}

func (r *Runtime) setInstanceSize(cls, size uint64) {
	if r.UnalignedSize(cls) != size {
		r.mem.SetU32(r.writableRO(cls)+r.offset.ro.instanceSize, uint32(size))
	}
	if mask := r.offset.fastSizeMask; mask != 0 {
		flags := uint64(r.mem.U16(cls+r.offset.cacheFlags)) &^ mask
		if stored := heap.RoundUp(size, heap.WordSize) + r.offset.fastSizeDelta; stored <= mask {
			flags |= stored
		}
		r.mem.SetU16(cls+r.offset.cacheFlags, uint16(flags))
	}
}

const metaclassVersion = 7

// versionSize is 2 where the witness took half of the field.
func (r *Reader) versionSize() uint64 {
	field, _ := r.Types.Field("class_rw_t", "version", "flags")
	return field.Type.Size
}

// Version returns what class_getVersion does.
func (r *Reader) Version(cls uint64) uint64 {
	if cls == 0 {
		return 0
	}
	if ext := r.listOwner(cls); ext != 0 {
		return r.mem.Uint(ext+r.offset.ext.version, r.versionSize())
	}
	return pick.If[uint64](r.IsMetaclass(cls), metaclassVersion, 0)
}

// SetVersion is class_setVersion.
func (r *Runtime) SetVersion(cls, version uint64) {
	if cls != 0 {
		r.mem.SetUint(r.ensureExt(r.Realize(cls))+r.offset.ext.version, r.versionSize(), version)
	}
}
