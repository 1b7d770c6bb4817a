package layout

import (
	"strconv"
	"strings"

	"rtdb/internal/pick"
)

// This file declares objc4's records, each after those that it holds by value.

func (d declarer) lists() {
	d.methods()
	d.record("ivar_t", field("offset", PointerTo(Int32)), field("name", CString), field("type", CString),
		field("alignment_raw", Uint32), field("size", Uint32))
	d.record("property_t", field("name", CString), field("attributes", CString))

	small := d.t.Class.SmallMethods
	d.entsizeList("method", pick.If(small, strconv.FormatUint(MethodListFlags, 10)+", method_t::pointer_modifier", "3"))
	d.entsizeList("ivar", pick.If(small, "0, PointerModifierNop", "0"))
	d.entsizeList("property", pick.If(small, "0, PointerModifierNop", "0"))
	d.record("protocol_list_t", field("count", Uintptr),
		field("list", UnboundedArrayOf(d.typedef("protocol_ref_t", Uintptr))))

	d.listArray("method", "method_t", "method_list_t_authed_ptr")
	d.listArray("property", "property_t", "RawPtr")
	d.listArray("protocol", "unsigned long", "RawPtr")
}

func (d declarer) methods() {
	imp := d.typedef("MethodListIMP", IMP)
	big := func(name string) { d.record(name, field("name", SEL), field("types", CString), field("imp", imp)) }
	d.record("objc_method_description", field("name", SEL), field("types", CharPointer))
	if !d.t.Class.SmallMethods {
		big("method_t")
		return
	}
	d.record("method_t")
	big("method_t::big")
	relative := func(name, to string, nullable bool) Field {
		to += pick.If(d.t.Source.WrappedMethods, ", "+strconv.FormatBool(nullable), "")
		return field(name, d.record("RelativePointer<"+to+">", field("offset", Int32)))
	}
	d.record("method_t::small", relative("name", "const void *", !d.t.Class.ListUnions),
		relative("types", "const char *", true), relative("imp", "void (*)()", false))
	if d.t.Class.BigSignedMethods {
		big("method_t::bigSigned")
		kinds := []Enumerator{{"big", 0}, {"small", 1}, {"bigSigned", 2}, {"bigStripped", 3}}
		d.name("method_t::Kind",
			NewEnum("method_t::Kind", Int)).Enum.Define(kinds[:pick.If(d.t.Source.StrippedMethods, 4, 3)], false)
	}
}

func (d declarer) entsizeList(kind, lastArguments string) {
	element, list := kind+"_t", kind+"_list_t"
	d.record(list, base(d.record("entsize_list_tt<"+element+", "+list+", "+lastArguments+">",
		field("entsizeAndFlags", Uint32), field("count", Uint32),
		when(!d.t.Class.SmallMethods, field("first", d.ref(element))))))
}

func (d declarer) wrapped(name string, pointer *Type) *Type {
	return d.record(name, field("ptr", pointer))
}

func (d declarer) listArray(kind, element, wrapper string) {
	list := kind + "_list_t"
	template, pointer := "list_array_tt<"+element+", "+list+">", d.ptr(list)
	if d.t.Class.SmallMethods {
		template = "list_array_tt<" + element + ", " + list + ", " + wrapper + ">"
		pointer = d.wrapped(wrapper+"<"+list+">", pointer)
	}
	array := d.record(template+"::array_t", field("count", Uint32), field("lists", UnboundedArrayOf(pointer)))
	d.name(kind+"_array_t::array_t", array)

	storage := anonymousUnion(field("list", pointer), field("arrayAndFlag", Uintptr))
	if d.t.Class.ListUnions {
		storage = field("storage",
			d.record("objc::PointerUnion4<"+list+" *, "+template+"::array_t *, relative_list_list_t<"+list+
				"> *, long double *, unsigned long>", field("_value", ULong)))
		// The union's third member, for the shared cache's lists of lists, is left out.
		d.name(kind+"_array_t::ListIterator",
			d.record(template+"::ListIterator", field("listArray", d.constPtr(template)),
				anonymousUnion(field("listPtr", pointer), field("listPtrPtr", PointerTo(pointer)))))
	}
	d.record(kind+"_array_t", base(d.record(template, storage)))
}

// methodsPointer returns how a category or class_ro_t points at a method list.
func (d declarer) methodsPointer() *Type {
	if !d.t.Class.SmallMethods {
		return d.ptr("method_list_t")
	}
	scheme := pick.If(d.t.Source.WrappedMethods, "method_list_t::Ptrauth", "PtrauthStrip")
	return d.wrapped("WrappedPtr<method_list_t, "+scheme+">", d.ptr("method_list_t"))
}

// baseList returns how a class_ro_t points at one of its lists.
func (d declarer) baseList(list, scheme string, plain *Type) *Type {
	if !d.t.Class.ListUnions {
		return plain
	}
	return d.record("objc::PointerUnion<"+list+", relative_list_list_t<"+list+">, "+scheme+", "+scheme+">",
		field("_value", Uintptr))
}

func (d declarer) classRO() {
	c := &d.t.Class
	bytes := PointerTo(Uint8.Qualified(Const))
	ivarLayout, name := field("ivarLayout", bytes), CString
	methods := field("baseMethodList", d.ptr("method_list_t"))
	if c.SmallMethods {
		ivarLayout, name = anonymousUnion(ivarLayout, field("nonMetaclass", Class)), d.atomic(CString)
		methods.Type = VoidPointer
	}
	if d.t.Source.WrappedMethods {
		methods = field("baseMethods", d.baseList("method_list_t", "method_list_t::Ptrauth", d.methodsPointer()))
	}
	initializer := Typedef("_objc_swiftMetadataInitializer", PointerTo(Function(Class, Class, VoidPointer)))
	d.record("class_ro_t",
		field("flags", Uint32), field("instanceStart", Uint32), field("instanceSize", Uint32),
		field("reserved", Uint32),
		ivarLayout, field("name", name), methods,
		field("baseProtocols", d.baseList("protocol_list_t", "PtrauthRaw", d.ptr("protocol_list_t"))),
		field("ivars", d.constPtr("ivar_list_t")), field("weakIvarLayout", bytes),
		field("baseProperties", d.baseList("property_list_t", "PtrauthRaw", d.ptr("property_list_t"))),
		when(c.SwiftInitializer, field("_swiftMetadataInitializer_NEVER_USE", UnboundedArrayOf(initializer))))
}

func (d declarer) classData() {
	d.classRO()
	c := &d.t.Class
	flags, witness := field("flags", Uint32), when(c.HasWitness, field("witness", Uint16))
	ro := field("ro", d.constPtr("class_ro_t"))
	methods, properties := field("methods", d.ref("method_array_t")), field("properties", d.ref("property_array_t"))
	protocols := field("protocols", d.ref("protocol_array_t"))
	subclass, sibling := field("firstSubclass", Class), field("nextSiblingClass", Class)
	demangled := field("demangledName", pick.If(d.t.Source.IsaStorage, CString, CharPointer))
	if c.HasRWExt {
		if c.SmallMethods {
			ro.Type = d.wrapped("class_rw_ext_t::class_ro_t_authed_ptr<const class_ro_t>", ro.Type)
		}
		d.record("class_rw_ext_t", ro, methods, properties, protocols, demangled, field("version", Uint32))
		d.record("class_rw_t", flags, witness, field("ro_or_rw_ext", d.atomic(Uintptr)), subclass, sibling)
	} else {
		d.record("class_rw_t", flags, field("version", pick.If(c.HasWitness, Uint16, Uint32)), witness,
			ro, methods, properties, protocols, subclass, sibling, demangled)
	}
	d.record("class_data_bits_t", field("bits", pick.If(d.t.Source.AtomicsAreAuthd, d.atomic(Uintptr), Uintptr)))

	d.record("category_t", field("name", CString), field("cls", d.typedef("classref_t", opaquePointer("classref"))),
		field("instanceMethods", d.methodsPointer()), field("classMethods", d.methodsPointer()),
		field("protocols", d.ptr("protocol_list_t")),
		field("instanceProperties", d.ptr("property_list_t")), field("_classProperties", d.ptr("property_list_t")))
}

func (d declarer) isa() *Type {
	i := &d.t.Isa
	bit := func(name string, width uint) Field { return bitField(name, Uintptr, width) }
	weak := bit("weakly_referenced", i.WeaklyReferenced.Width)
	packed := anonymousStruct(
		bit("nonpointer", i.Nonpointer.Width), bit("has_assoc", i.HasAssoc.Width),
		bit("has_cxx_dtor", i.HasCxxDtor.Width),
		when(i.Wide, weak), bit(pick.If(i.Wide, "shiftcls_and_sig", "shiftcls"), i.Class.Width),
		bit("magic", i.Magic.Width),
		when(!i.Wide, weak), bit(pick.If(i.CountsFromOne, "unused", "deallocating"), i.Deallocating.Width),
		bit("has_sidetable_rc", i.HasSidetableRC.Width), bit("extra_rc", i.ExtraRC.Width))
	cls, bits := field("cls", Class), field("bits", Uintptr)
	d.ref("isa_t").Record.Union = true
	return d.record("isa_t", when(i.CountsFromOne, bits), cls, when(!i.CountsFromOne, bits), when(i.Packed, packed))
}

func (d declarer) objects() {
	isa := field("isa", d.isa())
	object := d.record("objc_object",
		pick.If(d.t.Source.IsaStorage, field("isa_storage", ArrayOf(Char, isa.Type.Size)), isa))
	d.bucket()
	d.record("objc_class", base(object), field("superclass", Class), field("cache", d.cache()),
		field("bits", d.ref("class_data_bits_t")))

	methods, properties := d.ptr("method_list_t"), d.ptr("property_list_t")
	d.record("protocol_t", base(object), field("mangledName", CString), field("protocols", d.ptr("protocol_list_t")),
		field("instanceMethods", methods), field("classMethods", methods),
		field("optionalInstanceMethods", methods), field("optionalClassMethods", methods),
		field("instanceProperties", properties), field("size", Uint32), field("flags", Uint32),
		field("_extendedMethodTypes", PointerTo(CString)), field("_demangledName", CString),
		field("_classProperties", properties))
	d.record("objc_super", field("receiver", ID), field("super_class", Class))
	d.record("objc_super2", field("receiver", ID), field("current_class", Class))
}

func (d declarer) bucket() {
	sel, imp := field("_sel", d.atomic(SEL)), field("_imp", d.atomic(Uintptr))
	if d.t.Source.BucketKey {
		sel, imp.Type = field("_key", d.typedef("cache_key_t", Uintptr)), d.typedef("MethodCacheIMP", IMP)
	}
	d.record("bucket_t", when(d.t.Cache.IMPFirst, imp), sel, when(!d.t.Cache.IMPFirst, imp))
}

func (d declarer) cache() *Type {
	c, source := &d.t.Cache, &d.t.Source
	mask := d.typedef("mask_t", Uint32)
	flags, occupied := when(c.HasFlags, field("_flags", Uint16)), field("_occupied", pick.If(c.HasFlags, Uint16, mask))
	if !source.MergedCache {
		if c.MaskInBuckets {
			return d.record("cache_t", field("_maskAndBuckets", d.atomic(Uintptr)), field("_mask_unused", mask), flags,
				occupied)
		}
		return d.record("cache_t", field("_buckets", d.atomic(d.ptr("bucket_t"))), field("_mask", d.atomic(mask)),
			flags, occupied)
	}
	header := anonymousStruct(field("_maybeMask", d.atomic(mask)), flags, occupied)
	if c.OccupiedFirst {
		unused := field(pick.If(source.AtomicsAreAuthd, "_disguisedPreoptCacheSignature", "_unused"), Uint32)
		header = anonymousStruct(pick.If(c.MaskInBuckets, unused, field("_mask", d.atomic(mask))), occupied, flags)
	}
	scheme := pick.If(d.t.PointerAuth, "Ptrauth<40191U, (ptrauth_key)2> ", "PtrauthRaw")
	return d.record("cache_t", field("_bucketsAndMaybeMask", d.atomic(Uintptr)),
		anonymousUnion(header, field("_originalPreoptCache", d.signedAtomic(PointerTo(d.preoptCache()), scheme))))
}

func (d declarer) preoptCache() *Type {
	wide := d.t.Source.WidePreoptCache
	entry := d.record("preopt_cache_entry_t", pick.If(d.t.Source.PackedPreoptEntries,
		[]Field{bitField("raw_imp_offs", Int64, 38), bitField("sel_offs", Uint64, 26)},
		[]Field{field("sel_offs", Uint32), field("imp_offs", Uint32)})...)
	return d.record("preopt_cache_t", field("fallback_class_offset", pick.If(wide, Int64, Int32)),
		anonymousUnion(anonymousStruct(bitField("shift", Uint16, 5), bitField("mask", Uint16, 11)),
			field("hash_params", Uint16)),
		bitField("occupied", Uint16, 14), bitField("has_inlines", Uint16, 1),
		when(wide, bitField("padding", Uint16, 1)), when(wide, bitField("unused", Uint32, 31)),
		bitField("bit_one", pick.If(wide, Uint32, Uint16), 1), field("entries", UnboundedArrayOf(entry)))
}

func (d declarer) pools() {
	thread := Typedef(pick.If(d.t.Source.ThreadType, "objc_thread_t", "pthread_t"), opaquePointer("_opaque_pthread_t"))
	page := d.ptr("AutoreleasePoolPage")
	data := d.record(pick.If(d.t.Source.PoolPageData, "AutoreleasePoolPageData", "AutoreleasePoolPage"),
		field("magic", d.record("magic_t", field("m", ArrayOf(Uint32, 4))).Qualified(Const)),
		field("next", PointerTo(ID)),
		field("thread", thread.Qualified(Const)), field("parent", page.Qualified(Const)), field("child", page),
		field("depth", Uint32.Qualified(Const)), field("hiwat", Uint32))
	if d.t.Source.PoolPageData {
		d.record("AutoreleasePoolPage", base(data))
	}
}

const weakInlineCount = 4

func (d declarer) sideTables() {
	disguised := func(t string) *Type {
		name, pointer := "DisguisedPtr<"+t+">", d.ptr("objc_object")
		if strings.HasSuffix(t, "*") {
			pointer = PointerTo(pointer)
		}
		if d.types[name] == nil {
			d.of(name).add("operator->", pointer)
		}
		return d.record(name, field("value", Uintptr))
	}
	referrer := d.typedef("weak_referrer_t", disguised("objc_object *"))
	mask, displacement := field("mask", Uintptr), field("max_hash_displacement", Uintptr)
	entry := d.record("weak_entry_t", field("referent", disguised("objc_object")), anonymousUnion(
		anonymousStruct(field("referrers", PointerTo(referrer)),
			bitField("out_of_line_ness", Uintptr, 2), bitField("num_refs", Uintptr, 62), mask, displacement),
		anonymousStruct(field("inline_referrers", ArrayOf(referrer, weakInlineCount)))))
	weak := d.record("weak_table_t", field("weak_entries", PointerTo(entry)), field("num_entries", SizeT), mask,
		displacement)

	key := disguised(pick.If(d.t.Source.ConstRefcountKeys, "const objc_object", "objc_object"))
	bucket := "objc::detail::DenseMapPair<" + key.Record.Name + ", unsigned long>"
	if !d.t.Source.DenseMapPairs {
		bucket = "objc::DenseMap<DisguisedPtr<objc_object>, unsigned long, true, " +
			"objc::DenseMapInfo<DisguisedPtr<objc_object> > >::BucketT"
	}
	counts := d.denseTable("RefcountMap", PointerTo(d.pair(bucket, key, ULong)))
	lock := d.record("spinlock_t", field("_os_unfair_lock_opaque", Uint32))
	if d.t.Functions.CountVariants {
		d.enum("objc_object::RRVariant", "Full", "Fast", "FastOrMsgSend")
	}
	if d.t.Objects.MovesWeakInPlace {
		d.enum("WeakRegisterDeallocatingOptions", "ReturnNilIfDeallocating", "CrashIfDeallocating",
			"DontCheckDeallocating")
	}
	table := d.record("SideTable", field("slock", lock), field("refcnts", counts), field("weak_table", weak))
	d.stripedMap(table)
	d.of("StripedMap<SideTable>").add("operator[]", ReferenceTo(table), ConstVoidPointer)
	d.of("weak_entry_t").add("out_of_line", Bool)
}

const cacheLine = 64

// stripedMap declares an array of records, each on cache lines of its own.
func (d declarer) stripedMap(value *Type) {
	name := "StripedMap<" + value.Record.Name + ">"
	stripe := d.record(name+"::PaddedT", Field{Name: "value", Type: value, MinAlign: cacheLine})
	d.record(name, field("array", ArrayOf(stripe, d.t.Isa.SideTables)))
}

// enum declares an enumeration whose constants count from 0.
func (d declarer) enum(name string, constants ...string) {
	enumerators := make([]Enumerator, len(constants))
	for i, constant := range constants {
		enumerators[i] = Enumerator{constant, int64(i)}
	}
	d.name(name, NewEnum(name, nil)).Enum.Define(enumerators, false)
}

func (d declarer) blocks() {
	function := func(name string, s Signature) *Type {
		s.Result = Void
		return d.typedef(name, PointerTo(FunctionOf(s)))
	}
	isa, flags := field("isa", VoidPointer), field("flags", Int32.Qualified(Volatile))
	d.record("Block_descriptor_1", field("reserved", Uintptr), field("size", Uintptr))
	d.record("Block_descriptor_2",
		field("copy", function("BlockCopyFunction", Signature{Params: []*Type{VoidPointer, ConstVoidPointer}})),
		field("dispose", function("BlockDisposeFunction", Signature{Params: []*Type{ConstVoidPointer}})))
	d.record("Block_descriptor_3", field("signature", CString), field("layout", CString))
	d.record("Block_layout", isa, flags, field("reserved", Int32),
		field("invoke", function("BlockInvokeFunction", Signature{Params: []*Type{VoidPointer}, Variadic: true})),
		field("descriptor", d.ptr("Block_descriptor_1")))
	d.record("Block_byref", isa, field("forwarding", d.ptr("Block_byref")), flags, field("size", Uint32))
}
