package layout

import (
	"rtdb/arch"
)

// This file declares the records that only the variables of libobjc's own functions have.

func (d declarer) innerRecords() {
	header := opaquePointer("header_info")
	entry := d.record("locstamped_category_t", field("cat", d.ptr("category_t")), field("hi", header))
	if d.t.Loading.Categories == arch.AfterNonLazyClasses {
		d.typedef("category_list", d.record("locstamped_category_list_t", field("count", Uint32),
			field("list", UnboundedArrayOf(entry))))
	}
	d.record("loadable_class", field("cls", Class), field("method", IMP))
	d.record("loadable_category", field("cat", d.typedef("Category", d.ptr("category_t"))), field("method", IMP))

	byref := d.ptr("Block_byref")
	d.record("Block_byref_2",
		field("byref_keep", d.typedef("BlockByrefKeepFunction", PointerTo(Function(Void, byref, byref)))),
		field("byref_destroy", d.typedef("BlockByrefDestroyFunction", PointerTo(Function(Void, byref)))))
	d.record("Block_byref_3", field("layout", CString))

	d.associations()
	d.poolFunctions()
}

// associations declares the two levels of DenseMap. Before those, the maps were the C++ library's, which are left out.
func (d declarer) associations() {
	association := d.record("objc::ObjcAssociation", field("_policy", Uintptr), field("_value", ID))
	d.name("ObjcAssociation", association)
	if !d.t.Source.DenseMapPairs {
		return
	}
	refs := d.denseMap("ObjectAssociationMap", ConstVoidPointer, association)
	all := d.denseMap("AssociationsHashMap", d.ref("DisguisedPtr<objc_object>"), refs)
	d.name("AssociationsManager", d.record("objc::AssociationsManager"))
	d.of("objc::AssociationsManager").add("get", ReferenceTo(all))
	d.of("objc::ObjcAssociation").add("policy", Uintptr).add("value", ID)
}

// denseMap declares a map with its iterator, and as NAME::emplaced the pair that try_emplace returns.
func (d declarer) denseMap(name string, key, value *Type) *Type {
	arguments := key.Display() + ", " + value.Display()
	bucket := PointerTo(d.pair("objc::detail::DenseMapPair<"+arguments+">", key, value))
	iterator := d.record("objc::DenseMapIterator<"+arguments+">", field("Ptr", bucket), field("End", bucket))
	d.name(name+"::iterator", iterator)
	d.of(iterator.Record.Name).add("operator->", bucket)
	d.name(name+"::emplaced", d.pair("std::pair<"+iterator.Display()+", bool>", iterator, Bool))
	return d.name(name, d.denseTable("objc::"+name, bucket))
}

// denseTable declares the record of a DenseMap itself.
func (d declarer) denseTable(name string, buckets *Type) *Type {
	d.of(name).getters(UInt, "size", "getNumBuckets").add("empty", Bool)
	return d.record(name, field("Buckets", buckets), field("NumEntries", UInt), field("NumTombstones", UInt),
		field("NumBuckets", UInt))
}

func (d declarer) pair(name string, first, second *Type) *Type {
	return d.record(name, field("first", first), field("second", second))
}

func (d declarer) poolFunctions() {
	page := d.ptr("AutoreleasePoolPage")
	d.of("AutoreleasePoolPage").
		getters(PointerTo(ID), "begin", "end").
		getters(Bool, "empty", "full", "lessThanHalfFull").
		add("print", Void).
		static("printAll", Void).
		static("hotPage", page).
		static("coldPage", page).
		static("pageForPointer", page, ConstVoidPointer)
}
