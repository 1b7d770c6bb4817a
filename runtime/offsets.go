package runtime

import (
	"rtdb/internal/pick"
	"rtdb/layout"
)

// offsets holds what the runtime needs of the target's records, so that no use costs a look-up by name.
type offsets struct {
	superclass, cache, bits, classSize uint64

	// These count from the start of the class, not of its cache_t.
	cacheMask, cacheOccupied, cacheFlags uint64
	bucketSel, bucketIMP, bucketSize     uint64

	rw struct {
		size, ro, firstSubclass, nextSibling uint64
	}
	// ext is class_rw_ext_t or, where there is none, the same fields of class_rw_t.
	ext struct {
		size, ro, version, demangledName uint64
		lists                            [listKinds]uint64
	}
	ro struct {
		size, instanceStart, instanceSize, name, ivars, ivarLayout, weakIvarLayout uint64
		lists                                                                      [listKinds]uint64
	}
	list     struct{ count, entries, arrayLists uint64 }
	method   struct{ size, types, imp uint64 }
	property struct{ size, attributes uint64 }
	ivar     struct{ size, name, encoding, alignment, width uint64 }
	protocol struct {
		size, name, protocols, declaredSize, flags, extendedTypes, demangledName uint64
		methods                                                                  [protocolMethodKinds]uint64
		properties                                                               sides
	}
	category struct {
		class, protocols    uint64
		methods, properties sides
	}
	page struct{ next, thread, parent, child, depth, entries uint64 }

	flags                       [classFlags]classFlagBits
	inSet                       [classFlags]flagSet
	defaultRR                   uint64
	fastSizeMask, fastSizeDelta uint64
}

// sides are the offsets of a list for instances and of its twin for the class.
type sides struct{ instance, class uint64 }

func (s sides) of(class bool) uint64 { return pick.If(class, s.class, s.instance) }

// fieldsOf gives the offset of a record's field, by any of the names that releases have for it.
func fieldsOf(o *layout.ObjC4, record string) func(names ...string) uint64 {
	return func(names ...string) uint64 { return o.Offset(record, names...) }
}

func offsetsOf(o *layout.ObjC4) (at offsets) {
	at.setClass(o)
	at.setClassData(o)
	at.setLists(o)
	at.setProtocolAndCategory(o)
	at.setFlags(o)
	page := fieldsOf(o, "AutoreleasePoolPage")
	at.page.next = page("next")
	at.page.thread = page("thread")
	at.page.parent = page("parent")
	at.page.child = page("child")
	at.page.depth = page("depth")
	at.page.entries = o.Size("AutoreleasePoolPage")
	return at
}

func (at *offsets) setClass(o *layout.ObjC4) {
	at.classSize = o.Size("objc_class")
	at.superclass = o.Offset("objc_class", "superclass")
	at.cache = o.Offset("objc_class", "cache")
	at.bits = o.Offset("objc_class", "bits")
	at.cacheOccupied = at.cache + o.Offset("cache_t", "_occupied")
	if !o.Target.Cache.MaskInBuckets {
		at.cacheMask = at.cache + o.Offset("cache_t", "_mask", "_maybeMask")
	}
	if o.Target.Cache.HasFlags {
		at.cacheFlags = at.cache + o.Offset("cache_t", "_flags")
	}
	at.bucketSize = o.Size("bucket_t")
	at.bucketSel = o.Offset("bucket_t", "_sel", "_key")
	at.bucketIMP = o.Offset("bucket_t", "_imp")
}

func (at *offsets) setClassData(o *layout.ObjC4) {
	rw := fieldsOf(o, "class_rw_t")
	at.rw.size = o.Size("class_rw_t")
	at.rw.ro = rw("ro", "ro_or_rw_ext")
	at.rw.firstSubclass = rw("firstSubclass")
	at.rw.nextSibling = rw("nextSiblingClass")

	extName := pick.If(o.Target.Class.HasRWExt, "class_rw_ext_t", "class_rw_t")
	ext := fieldsOf(o, extName)
	at.ext.size = o.Size(extName)
	at.ext.ro = ext("ro")
	at.ext.version = ext("version")
	at.ext.demangledName = ext("demangledName")
	at.ext.lists = [...]uint64{ext("methods"), ext("properties"), ext("protocols")}

	ro := fieldsOf(o, "class_ro_t")
	at.ro.size = o.Size("class_ro_t")
	at.ro.instanceStart = ro("instanceStart")
	at.ro.instanceSize = ro("instanceSize")
	at.ro.name = ro("name")
	at.ro.ivars = ro("ivars")
	at.ro.ivarLayout = ro("ivarLayout")
	at.ro.weakIvarLayout = ro("weakIvarLayout")
	at.ro.lists = [...]uint64{ro("baseMethodList", "baseMethods"), ro("baseProperties"), ro("baseProtocols")}
}

func (at *offsets) setLists(o *layout.ObjC4) {
	at.list.count = o.Offset("method_list_t", "count")
	at.list.entries = o.Offset("protocol_list_t", "list")
	at.list.arrayLists = o.Offset("method_array_t::array_t", "lists")
	method := o.BigMethod()
	at.method.size = o.Size(method)
	at.method.types = o.Offset(method, "types")
	at.method.imp = o.Offset(method, "imp")
	at.property.size = o.Size("property_t")
	at.property.attributes = o.Offset("property_t", "attributes")
	ivar := fieldsOf(o, "ivar_t")
	at.ivar.size = o.Size("ivar_t")
	at.ivar.name = ivar("name")
	at.ivar.encoding = ivar("type")
	at.ivar.alignment = ivar("alignment_raw")
	at.ivar.width = ivar("size")
}

func (at *offsets) setProtocolAndCategory(o *layout.ObjC4) {
	p, protocol := &at.protocol, fieldsOf(o, "protocol_t")
	p.size = o.Size("protocol_t")
	p.name = protocol("mangledName")
	p.protocols = protocol("protocols")
	p.declaredSize = protocol("size")
	p.flags = protocol("flags")
	p.extendedTypes = protocol("_extendedMethodTypes")
	p.demangledName = protocol("_demangledName")
	p.methods = [...]uint64{
		protocol("instanceMethods"), protocol("classMethods"), protocol("optionalInstanceMethods"),
		protocol("optionalClassMethods"),
	}
	p.properties = sides{protocol("instanceProperties"), protocol("_classProperties")}

	c, category := &at.category, fieldsOf(o, "category_t")
	c.class = category("cls")
	c.protocols = category("protocols")
	c.methods = sides{category("instanceMethods"), category("classMethods")}
	c.properties = sides{category("instanceProperties"), category("_classProperties")}
}

func (at *offsets) setFlags(o *layout.ObjC4) {
	names := [...]string{
		flagCxxCtor: "HAS_CXX_CTOR", flagCxxDtor: "HAS_CXX_DTOR", flagDefaultAlloc: "HAS_DEFAULT_AWZ",
		flagDefaultCore: "HAS_DEFAULT_CORE", flagRawIsa: "REQUIRES_RAW_ISA", flagMeta: "META",
		flagForbidsAssociations: "FORBIDS_ASSOCIATED_OBJECTS", flagHasAssociations: "INSTANCES_HAVE_ASSOCIATED_OBJECTS",
		flagInitiatesDealloc: "HAS_CUSTOM_DEALLOC_INITIATION",
	}
	for flag, name := range names {
		at.flags[flag] = classFlagBits{cache: uint16(o.Value("FAST_CACHE_" + name)), rw: uint32(o.Value("RW_" + name))}
		at.inSet[flag] = at.flags[flag].inSet()
	}
	at.defaultRR = o.Value("FAST_HAS_DEFAULT_RR")
	at.fastSizeMask, at.fastSizeDelta = o.Value("FAST_CACHE_ALLOC_MASK"), o.Value("FAST_CACHE_ALLOC_DELTA16")
}
