package runtime

import (
	"rtdb/arch"
	"rtdb/heap"
	"rtdb/internal/pick"
	"rtdb/layout"
	"rtdb/machine"
)

// This file has the member functions of a class, of its cache and of its data.

func (r *Runtime) classMember(name string) memberBody {
	switch name {
	case "data":
		return getter(r.assertedData)
	case "safe_ro":
		return getter(r.RO)
	case "getSuperclass":
		return getter(r.Superclass)
	case "getMeta":
		return getter(r.Metaclass)
	case "mangledName", "nonlazyMangledName", "nameForLogging":
		return getter(r.mangledName)
	case "demangledName":
		return getter(r.NamePointer)
	case "getLoadMethod":
		return getter(r.classLoadIMP)
	case "unalignedInstanceSize":
		return getter(r.UnalignedSize)
	case "alignedInstanceStart":
		return getter(func(cls uint64) uint64 { return heap.RoundUp(r.unalignedStart(cls), heap.WordSize) })
	case "unalignedInstanceStart":
		return getter(r.unalignedStart)
	}
	if test := r.classPredicate(name); test != nil {
		return predicate(test)
	}
	return nil
}

func (r *Runtime) classPredicate(name string) func(cls uint64) bool {
	has := func(flag classFlag) func(uint64) bool {
		return func(cls uint64) bool { return r.hasFlag(cls, flag) }
	}
	overrides := func(group selectorGroup) func(uint64) bool {
		return func(cls uint64) bool { return r.isCustom(cls, group) }
	}
	switch name {
	case "isMetaClass", "isMetaClassMaybeUnrealized":
		return r.IsMetaclass
	case "isFuture", "isAnySwift", "isSwiftLegacy", "isSwiftStable", "isStubClass": // rtdb has none of these kinds
		return func(uint64) bool { return false }
	case "forbidsAssociatedObjects":
		return has(flagForbidsAssociations)
	case "isRootClass":
		return func(cls uint64) bool { return r.Superclass(cls) == 0 }
	case "isRootMetaclass":
		return func(cls uint64) bool { return r.Isa(cls) == cls }
	case "isRealized":
		return r.IsRealized
	case "isInitialized":
		return r.IsInitialized
	case "isInitializing":
		return r.IsInitializing
	case "isARC":
		return func(cls uint64) bool { return r.roFlags(cls)&layout.ROIsARC != 0 }
	case "hasCxxCtor":
		return has(flagCxxCtor)
	case "hasCxxDtor":
		return has(flagCxxDtor)
	case "hasCustomRR":
		return overrides(retainGroup)
	case "hasCustomAWZ":
		return overrides(allocGroup)
	case "hasCustomCore":
		return overrides(coreGroup)
	case "instancesRequireRawIsa":
		return r.RequiresRawIsa
	case "canAllocNonpointer":
		return func(cls uint64) bool { return !r.RequiresRawIsa(cls) }
	}
	return nil
}

func (r *Runtime) assertedData(cls uint64) uint64 {
	if r.Target.Class.DataAsserts {
		r.assert(r.mem.U64(cls+r.offset.bits)&r.Target.Class.RWPointerBit != 0, "has_rw_pointer()", "data",
			r.Target.Source.Asserts.Data)
	}
	return r.Data(cls)
}

func (r *Runtime) cacheMember(name string) memberBody {
	ofCache := func(get func(Cache) uint64) memberBody {
		return getter(func(this uint64) uint64 { return get(r.cacheAt(this)) })
	}
	switch name {
	case "buckets":
		return ofCache(func(c Cache) uint64 { return c.Buckets })
	case "mask":
		return ofCache(func(c Cache) uint64 { return uint64(c.Mask) })
	case "occupied":
		return ofCache(func(c Cache) uint64 { return uint64(c.Occupied) })
	case "capacity":
		return ofCache(func(c Cache) uint64 { return uint64(c.Capacity()) })
	case "cls":
		return getter(func(this uint64) uint64 { return this - r.offset.cache })
	case "isConstantEmptyCache":
		return ofCache(func(c Cache) uint64 { return machine.Bool(r.IsConstantEmpty(c)) })
	case "canBeFreed":
		return ofCache(func(c Cache) uint64 { return machine.Bool(!r.IsConstantEmpty(c)) })
	case "getBit":
		return func(this, bits, _ uint64) uint64 {
			return machine.Bool(r.mem.U16(this-r.offset.cache+r.offset.cacheFlags)&uint16(bits) != 0)
		}
	case "hasFastInstanceSize":
		return predicate(func(this uint64) bool { return r.storedInstanceSize(this-r.offset.cache) != 0 })
	case "sel", "key":
		return getter(func(bucket uint64) uint64 { return r.mem.U64(bucket + r.offset.bucketSel) })
	case "rawImp":
		return func(bucket, cls, _ uint64) uint64 {
			if r.Target.Cache.IMPEncoding == arch.IMPSigned {
				return r.mem.U64(bucket + r.offset.bucketIMP)
			}
			return r.uncheckedIMP(r.mem.U64(bucket+r.offset.bucketIMP), cls)
		}
	case "imp":
		return r.bucketIMP
	}
	return nil
}

// bucketIMP is bucket_t::imp, which takes the class and before that, in newer releases, the array.
func (r *Runtime) bucketIMP(bucket, first, second uint64) uint64 {
	slot := cacheSlot{cls: first, bucket: bucket, sel: r.mem.U64(bucket + r.offset.bucketSel)}
	if r.Target.Source.MergedCache {
		slot.buckets, slot.cls = first, second
	}
	return r.decodeIMP(r.mem.U64(bucket+r.offset.bucketIMP), slot)
}

func (r *Runtime) bitsMember(name string, static bool) memberBody {
	class := &r.Target.Class
	word := r.mem.U64
	if static {
		word = func(bits uint64) uint64 { return bits }
	}
	switch name {
	case "data":
		return getter(func(this uint64) uint64 { return r.assertedData(this - r.offset.bits) })
	case "safe_ro":
		return getter(func(this uint64) uint64 { return r.RO(this - r.offset.bits) })
	case "flags":
		return getter(func(this uint64) uint64 { return uint64(r.mem.U32(word(this) & class.AddressMask)) })
	case "has_rw_pointer":
		return predicate(func(this uint64) bool { return word(this)&class.RWPointerBit != 0 })
	}
	return nil
}

func (r *Runtime) classDataMember(name string) memberBody {
	// A list array is one word, and is returned by value.
	lists := func(kind ListKind) memberBody {
		return getter(func(rw uint64) uint64 {
			if ext := r.extOfRW(rw); ext != 0 {
				return r.dataPointer(ext + r.offset.ext.lists[kind])
			}
			return r.baseList(r.roOfRW(rw), kind)
		})
	}
	// In a metaclass the ivar layout's word may hold its class instead.
	layoutWord := func(meta bool) memberBody {
		return getter(func(ro uint64) uint64 {
			isMeta := r.mem.U32(ro)&layout.ROMeta != 0
			return pick.If(isMeta == meta, r.mem.U64(ro+r.offset.ro.ivarLayout), 0)
		})
	}
	switch name {
	case "ro":
		return getter(r.roOfRW)
	case "ext":
		return getter(r.extOfRW)
	case "methods":
		return lists(MethodList)
	case "properties":
		return lists(PropertyList)
	case "protocols":
		return lists(ProtocolList)
	case "baseMethods":
		return getter(func(ro uint64) uint64 { return r.baseList(ro, MethodList) })
	case "getName":
		return getter(func(ro uint64) uint64 { return r.mem.U64(ro + r.offset.ro.name) })
	case "getIvarLayout":
		return layoutWord(false)
	case "getNonMetaclass":
		return layoutWord(true)
	}
	return nil
}
