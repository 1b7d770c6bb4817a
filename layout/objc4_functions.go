package layout

import (
	"slices"

	"rtdb/arch"
	"rtdb/internal/pick"
)

// members adds member functions to one record.
type members struct {
	record *Record
	skip   bool
}

func (d declarer) of(record string) members { return members{record: d.ref(record).Record} }

// only makes what follows it in a chain conditional.
func (m members) only(condition bool) members { return members{m.record, !condition} }

// add declares a function. An overload's symbol ends in its parameter list.
func (m members) add(name string, result *Type, params ...*Type) members {
	if m.skip {
		return m
	}
	method := Method{Name: name, Symbol: m.record.Name + "::" + name, Type: Function(result, params...), Const: true}
	if slices.ContainsFunc(m.record.Methods, func(other Method) bool { return other.Name == name }) {
		method.Symbol += "(" + speller{lldb: true, spent: new(0)}.params(method.Type.Func) + ")"
	}
	m.record.Methods = append(m.record.Methods, method)
	return m
}

func (m members) static(name string, result *Type, params ...*Type) members {
	m.add(name, result, params...)
	if !m.skip {
		last := &m.record.Methods[len(m.record.Methods)-1]
		last.Static, last.Const = true, false
	}
	return m
}

// getters declares functions without parameters that have one result type.
func (m members) getters(result *Type, names ...string) members {
	for _, name := range names {
		m.add(name, result)
	}
	return m
}

func (d declarer) memberFunctions() {
	d.objectFunctions()
	d.cacheFunctions()
	d.classDataFunctions()
	d.methodFunctions()
	for _, kind := range [...]string{"method", "ivar", "property"} {
		list := d.of(kind+"_list_t").add("get", ReferenceTo(d.ref(kind+"_t")), Uint32)
		list.add("getOrEnd", ReferenceTo(d.ref(kind+"_t")), Uint32)
		list.getters(Uint32, "entsize", "flags").add("byteSize", SizeT).static("byteSize", SizeT, Uint32, Uint32)
		list.getters(d.record(d.ref(kind + "_list_t").Record.Fields[0].Type.Record.Name+"::iterator",
			field("entsize", Uint32), field("index", Uint32), field("element", d.ptr(kind+"_t"))), "begin", "end")
	}
	d.of("protocol_list_t").
		getters(d.typedef("protocol_list_t::iterator", PointerTo(d.types["protocol_ref_t"])), "begin", "end")
	for _, kind := range [...]string{"method", "property", "protocol"} {
		d.arrayFunctions(kind)
	}
	d.of("method_list_t").add("isFixedUp", Bool)
	d.of("ivar_t").add("alignment", Uint32)
	d.of("protocol_t").getters(CString, "demangledName", "nameForLogging")
	d.of("category_t").add("methodsForMeta", d.ptr("method_list_t"), Bool).
		add("propertiesForMeta", d.ptr("property_list_t"), Bool, opaquePointer("header_info")).
		only(d.t.Loading.Categories != arch.AfterNonLazyClasses).
		add("protocolsForMeta", d.ptr("protocol_list_t"), Bool)
}

func (d declarer) objectFunctions() {
	t := d.t
	decodes := t.Source.IsaAccessors
	d.of("isa_t").
		only(decodes).add("getClass", Class, Bool).add("getDecodedClass", Class, Bool).
		only(decodes && t.Isa.Packed).add("isDeallocating", Bool)

	object := d.of("objc_object").add("ISA", Class, pick.If(decodes, []*Type{Bool}, nil)...).add("getIsa", Class)
	object.getters(Bool, "isTaggedPointer", "isClass", "hasNonpointerIsa", "hasAssociatedObjects", "isWeaklyReferenced",
		"hasCxxDtor")
	object.add("rootRetainCount", Uintptr)
	object.only(t.Source.RawIsaAccessors).add("rawISA", Class).add("isaBits", Uintptr)
	object.only(t.Source.IsaStorage).add("isa", ReferenceTo(d.ref("isa_t")))

	class := d.of("objc_class").add("data", d.ptr("class_rw_t")).add("getMeta", Class).add("instanceSize", SizeT, SizeT)
	class.getters(Bool, "isMetaClass", "isRootClass", "isRootMetaclass", "isRealized", "isInitialized",
		"isInitializing", "isARC",
		"hasCxxCtor", "hasCxxDtor", "hasCustomRR", "hasCustomAWZ", "instancesRequireRawIsa", "canAllocNonpointer")
	class.getters(Uint32, "alignedInstanceSize", "unalignedInstanceSize", "alignedInstanceStart",
		"unalignedInstanceStart")
	class.getters(Bool, "isFuture", "isAnySwift", "isSwiftLegacy", "isSwiftStable").add("getLoadMethod", IMP)
	class.only(t.Class.ForbidsAssociated).getters(Bool, "forbidsAssociatedObjects", "isMetaClassMaybeUnrealized")
	class.only(t.Functions.RealizesInPlace).add("isStubClass", Bool)
	class.getters(CString, "mangledName", "nameForLogging")
	class.add("demangledName", CString, pick.If(t.Source.DemanglesFreely, nil, []*Type{Bool})...)
	class.only(t.Class.DefaultCore).add("hasCustomCore", Bool)
	class.only(decodes).add("getSuperclass", Class).add("nonlazyMangledName", CString)
	class.only(t.Class.RWPointerBit != 0).add("safe_ro", d.constPtr("class_ro_t"))
}

func (d declarer) cacheFunctions() {
	source, mask := &d.t.Source, d.types["mask_t"]
	cache := d.of("cache_t").add("buckets", d.ptr("bucket_t")).getters(mask, "mask", "occupied")
	cache.add("capacity", pick.If(d.t.Cache.HasFlags, UInt, mask)).getters(Bool, "isConstantEmptyCache", "canBeFreed")
	cache.only(d.t.Cache.HasFlags).add("getBit", Bool, Uint16).add("hasFastInstanceSize", Bool, SizeT).
		add("fastInstanceSize", SizeT, SizeT)
	cache.only(source.MergedCache).add("cls", Class)

	bucket := d.of("bucket_t")
	bucket.only(source.BucketKey).add("key", d.types["cache_key_t"]).only(!source.BucketKey).add("sel", SEL)
	switch {
	case source.MergedCache:
		bucket.add("imp", IMP, d.ptr("bucket_t"), Class).add("rawImp", IMP, d.ptr("objc_class"))
	case source.Atomics:
		bucket.add("imp", IMP, Class)
	default:
		bucket.add("imp", IMP)
	}
}

func (d declarer) classDataFunctions() {
	c, ro := &d.t.Class, d.constPtr("class_ro_t")
	bits := d.of("class_data_bits_t").add("data", d.ptr("class_rw_t"))
	bits.only(c.SwiftInitializer).add("safe_ro", ro)
	bits.only(c.RWPointerBit != 0).add("flags", Uint32).only(c.ListUnions).add("has_rw_pointer", Bool)
	bits.only(d.t.Source.AtomicsAreAuthd).static("flags", Uint32, Uintptr).static("has_rw_pointer", Bool, Uintptr)

	if c.HasRWExt {
		d.of("class_rw_t").add("ro", ro).add("ext", d.ptr("class_rw_ext_t")).
			add("methods", d.ref("method_array_t").Qualified(Const)).
			add("properties", d.ref("property_array_t").Qualified(Const)).
			add("protocols", d.ref("protocol_array_t").Qualified(Const))
	}
	d.of("class_ro_t").
		only(!d.t.Source.WrappedMethods).add("baseMethods", d.ptr("method_list_t")).
		only(c.SmallMethods).add("getName", CString).add("getIvarLayout", PointerTo(Uint8.Qualified(Const))).
		add("getNonMetaclass", Class)
}

func (d declarer) methodFunctions() {
	if !d.t.Class.SmallMethods {
		return
	}
	description := d.ptr("objc_method_description")
	method := d.of("method_t").add("big", ReferenceTo(d.ref("method_t::big"))).
		add("small", ReferenceTo(d.ref("method_t::small")))
	method.add("name", SEL).add("types", CString).add("imp", IMP, Bool).add("getDescription", description)
	if kind := d.types["method_t::Kind"]; kind != nil {
		method.add("bigSigned", ReferenceTo(d.ref("method_t::bigSigned"))).add("getKind", kind)
		d.of("method_list_t").add("listKind", kind)
		return
	}
	method.add("getSmallDescription", description).add("isSmall", Bool)
	d.of("method_list_t").add("isSmallList", Bool)
}

func (d declarer) arrayFunctions(kind string) {
	name := kind + "_array_t"
	array, header := d.of(name).add("count", Uint32), d.types[name+"::array_t"]
	iterator := d.types[name+"::ListIterator"]
	if !d.t.Class.ListUnions {
		lists, _ := header.Field("lists")
		iterator = PointerTo(lists.Type.Elem.Qualified(pick.If(d.t.Class.HasRWExt, Const, 0)))
		array.add("countLists", Uint32).add("hasArray", Bool).add("array", PointerTo(header))
	}
	array.getters(iterator, "beginLists", "endLists")
	array.only(kind == "method").add("beginCategoryMethodLists", iterator).
		add("endCategoryMethodLists", iterator, Class)
}
