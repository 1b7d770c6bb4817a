package layout

import (
	"rtdb/arch"
	"rtdb/internal/pick"
)

// The flags of class_ro_t, which are the same wherever they exist.
const (
	ROMeta               = 1 << 0
	RORoot               = 1 << 1
	ROHasCxxStructors    = 1 << 2
	ROHidden             = 1 << 4
	ROException          = 1 << 5
	ROSwiftInitializer   = 1 << 6
	ROIsARC              = 1 << 7
	ROHasCxxDtorOnly     = 1 << 8
	ROHasWeakWithoutARC  = 1 << 9
	ROForbidsAssociation = 1 << 10
	ROFromBundle         = 1 << 29
	ROFuture             = 1 << 30
	RORealized           = 1 << 31
)

// The flags of class_rw_t that every target has. ObjC4.Value gives the others.
const (
	RWRealizing              = 1 << 19
	RWInstanceSpecificLayout = 1 << 21
	RWLoaded                 = 1 << 23
	RWConstructed            = 1 << 25
	RWConstructing           = 1 << 26
	RWCopiedRO               = 1 << 27
	RWInitializing           = 1 << 28
	RWInitialized            = 1 << 29
	RWFuture                 = 1 << 30
	RWRealized               = 1 << 31
)

// The header of a method, property or ivar list is entsizeAndFlags and then a count.
const (
	ListHeaderSize  = 8
	MethodListFlags = 0xffff0003 // the bits of entsizeAndFlags that are not the size, once lists can be small
	SmallMethodList = 1 << 31
)

// Sections says where an image keeps its arrays of pointers to metadata, such as __objc_classlist. A non-lazy class
// or category is one with a +load.
type Sections struct {
	Classes, NonLazyClasses       arch.Range
	Categories, NonLazyCategories arch.Range
	Protocols                     arch.Range
}

// constants adds constants of one type.
type constants struct {
	o    *ObjC4
	t    *Type
	skip bool
}

func (d declarer) typed(t *Type) constants { return constants{o: d.ObjC4, t: t} }

// only makes what follows it in a chain conditional.
func (c constants) only(condition bool) constants { return constants{c.o, c.t, !condition} }

func (c constants) add(name string, value uint64) constants {
	if !c.skip {
		c.o.constants = append(c.o.constants, Constant{name, c.t, value})
	}
	return c
}

func (c constants) flag(name string, on bool) constants {
	return c.add(name, pick.If[uint64](on, 1, 0))
}

func (d declarer) allConstants() {
	d.isaConstants()
	d.roAndRWConstants()
	d.fastConstants()
	d.cacheConstants()
	d.tagConstants()
	d.argumentConstants()

	t, ints := d.t, d.typed(Int)
	ints.add("PROTOCOL_FIXED_UP_1", 1<<30).add("PROTOCOL_FIXED_UP_2", 1<<31).add("PROTOCOL_FIXED_UP_MASK", 3<<30)
	ints.only(t.Source.CanonicalProtocols).add("PROTOCOL_IS_CANONICAL", 1<<29)
	d.typed(ULong).add("SIDE_TABLE_WEAKLY_REFERENCED", 1).add("SIDE_TABLE_DEALLOCATING", 2).add("SIDE_TABLE_RC_ONE", 4).
		add("SIDE_TABLE_RC_PINNED", 1<<63).add("SIDE_TABLE_FLAG_MASK", 3)
	ints.add("SIDE_TABLE_RC_SHIFT", 2).add("WEAK_INLINE_COUNT", weakInlineCount).add("REFERRERS_OUT_OF_LINE", 2)
	ints.flag("OBJC_BOOL_IS_BOOL", t.BoolIsBool).only(!t.BoolIsBool).add("OBJC_BOOL_IS_CHAR", 1)
	ints.only(t.Pool.Coalesces).add("SUPPORT_AUTORELEASEPOOL_DEDUP_PTRS", 1)
	d.typed(SizeT).add("AutoreleasePoolPage::SIZE", t.Pool.PageSize)

	small, signed := t.Class.SmallMethods, t.Class.BigSignedMethods
	d.typed(ULong).
		only(small).add("method_t::bigSize", d.Size("method_t::big")).
		add("method_t::smallSize", d.Size("method_t::small"))
	d.typed(Uint32).
		only(small).add(pick.If(signed, "method_list_t::smallMethodListFlag", "method_t::smallMethodListFlag"), 1<<31)
	d.typed(Uintptr).
		only(signed).add("method_list_t::bigSignedMethodListFlag", pick.If[uint64](t.PointerAuth, 1<<63, 0))
}

// argumentConstants adds the bits of lookUpImpOrForward's behavior and of attachCategories' flags.
func (d declarer) argumentConstants() {
	if d.t.Loading.Categories == arch.AfterNonLazyClasses {
		return
	}
	ints, triesCache := d.typed(Int), d.t.Functions.TryCache
	ints.add("LOOKUP_INITIALIZE", 1).add("LOOKUP_RESOLVER", 2)
	ints.only(!triesCache).add("LOOKUP_CACHE", 4).add("LOOKUP_NIL", 8)
	ints.only(triesCache).add("LOOKUP_NIL", 4).add("LOOKUP_NOCACHE", 8)
	ints.add("ATTACH_CLASS", 1).add("ATTACH_METACLASS", 2)
	ints.add("ATTACH_CLASS_AND_METACLASS", 4).add("ATTACH_EXISTING", 8)
}

func (d declarer) isaConstants() {
	i := &d.t.Isa
	source := &d.t.Source
	ints := d.typed(Int)
	ints.flag("SUPPORT_NONPOINTER_ISA", i.Packed).flag("SUPPORT_PACKED_ISA", i.Packed)
	d.typed(ULongLong).
		only(i.Packed).add("ISA_MASK", i.Mask).add("ISA_MAGIC_MASK", i.MagicMask).add("ISA_MAGIC_VALUE", i.MagicValue).
		add("RC_ONE", 1<<i.ExtraRC.Shift).add("RC_HALF", 1<<i.ExtraRC.Width/2).
		only(source.IsaStorage && d.t.CPU.ARM).
		add("ISA_MASK_NOSIG", pick.If(i.Wide, i.AddressMask, source.UnsignedIsaMask))
	ints.only(i.Packed && source.IsaAccessors).flag("ISA_HAS_CXX_DTOR_BIT", !i.Wide)
	ints.only(i.Packed && source.IsaStorage).add("ISA_HAS_INLINE_RC", 1).
		add("RC_HAS_SIDETABLE_BIT", uint64(i.HasSidetableRC.Shift)).add("RC_ONE_BIT", uint64(i.ExtraRC.Shift))
	ints.only(source.IsaAccessors).add("ISA_SIGNING_DISCRIMINATOR", arch.IsaDiscriminator).
		add("ISA_SIGNING_DISCRIMINATOR_CLASS_SUPERCLASS", arch.SuperclassDiscriminator)
}

func (d declarer) roAndRWConstants() {
	c, ints := &d.t.Class, d.typed(Int)
	ints.add("RO_META", ROMeta).add("RO_ROOT", RORoot).add("RO_HAS_CXX_STRUCTORS", ROHasCxxStructors).
		add("RO_HIDDEN", ROHidden).add("RO_EXCEPTION", ROException).add("RO_IS_ARC", ROIsARC).
		add("RO_HAS_CXX_DTOR_ONLY", ROHasCxxDtorOnly).add("RO_HAS_WEAK_WITHOUT_ARC", ROHasWeakWithoutARC).
		add("RO_FROM_BUNDLE", ROFromBundle).add("RO_FUTURE", ROFuture).add("RO_REALIZED", RORealized)
	ints.only(c.SwiftInitializer).add("RO_HAS_SWIFT_INITIALIZER", ROSwiftInitializer)
	ints.only(c.ForbidsAssociated).add("RO_FORBIDS_ASSOCIATED_OBJECTS", ROForbidsAssociation).
		add("RW_FORBIDS_ASSOCIATED_OBJECTS", 1<<20)

	ints.add("RW_REALIZED", RWRealized).add("RW_FUTURE", RWFuture).add("RW_INITIALIZED", RWInitialized).
		add("RW_INITIALIZING", RWInitializing).add("RW_COPIED_RO", RWCopiedRO).add("RW_CONSTRUCTING", RWConstructing).
		add("RW_CONSTRUCTED", RWConstructed).add("RW_LOADED", RWLoaded).
		add("RW_HAS_INSTANCE_SPECIFIC_LAYOUT", RWInstanceSpecificLayout).add("RW_REALIZING", RWRealizing)
	ints.only(!d.t.Isa.Packed).add("RW_INSTANCES_HAVE_ASSOCIATED_OBJECTS", 1<<22)
	ints.only(!d.t.Cache.HasFlags).add("RW_HAS_CXX_CTOR", 1<<18).add("RW_HAS_CXX_DTOR", 1<<17).
		add("RW_HAS_DEFAULT_AWZ", 1<<16).add("RW_REQUIRES_RAW_ISA", 1<<15)
	ints.only(d.t.Cache.Preoptimized).add("RW_NOPREOPT_SELS", 1<<2).add("RW_NOPREOPT_CACHE", 1<<1)
	ints.only(c.MetaInRW).add("RW_META", ROMeta)
}

func (d declarer) fastConstants() {
	c, longs := &d.t.Class, d.typed(ULong)
	longs.add("FAST_IS_SWIFT_LEGACY", 1).add("FAST_IS_SWIFT_STABLE", 2).add("FAST_HAS_DEFAULT_RR", 4).
		add("FAST_DATA_MASK", c.DataMask)
	longs.only(c.RWPointerBit != 0).add("FAST_IS_RW_POINTER", c.RWPointerBit).add("FAST_FLAGS_MASK", 7)
	longs.only(c.DataMask != c.AddressMask).add("DEBUG_DATA_MASK", c.AddressMask)
	if !d.t.Cache.HasFlags {
		return
	}
	dtorFirst, size := d.t.Cache.DtorFlagFirst, pick.If[uint64](c.CustomDealloc, 0x0ff8, 0x1ff8)
	d.typed(Int).add("FAST_CACHE_HAS_CXX_DTOR", pick.If[uint64](dtorFirst, 1, 4)).add("FAST_CACHE_HAS_CXX_CTOR", 2).
		add("FAST_CACHE_META", pick.If[uint64](dtorFirst, 4, 1)).add("FAST_CACHE_REQUIRES_RAW_ISA", 1<<13).
		add("FAST_CACHE_HAS_DEFAULT_AWZ", 1<<14).add("FAST_CACHE_HAS_DEFAULT_CORE", 1<<15).
		add("FAST_CACHE_ALLOC_MASK", size).add("FAST_CACHE_ALLOC_MASK16", size&^8).add("FAST_CACHE_ALLOC_DELTA16", 8).
		only(c.CustomDealloc).add("FAST_CACHE_HAS_CUSTOM_DEALLOC_INITIATION", 1<<12).
		only(d.t.Source.AtomicsAreAuthd).add("FAST_CACHE_FLAGS_MASK", 0xf000)
}

func (d declarer) cacheConstants() {
	const outlined, high16, high16BigAddresses = 1, 2, 4
	c, merged := &d.t.Cache, d.t.Source.MergedCache
	storage := pick.If(c.MaskInBuckets, pick.If[uint64](c.MaskZeroBits > 0, high16, high16BigAddresses), outlined)
	d.typed(Int).
		only(c.HasFlags).add("CACHE_IMP_ENCODING", uint64(c.IMPEncoding)+1).add("CACHE_MASK_STORAGE", storage).
		only(merged).flag("CONFIG_USE_PREOPT_CACHES", c.Preoptimized)
	d.typed(Uintptr).
		only(c.MaskInBuckets || merged).add("cache_t::bucketsMask", c.BucketsMask).
		only(c.MaskInBuckets).add("cache_t::maskShift", uint64(c.MaskShift)).
		add("cache_t::maxMask", 1<<(64-c.MaskShift)-1).
		only(c.MaskZeroBits > 0).add("cache_t::maskZeroBits", uint64(c.MaskZeroBits))
}

func (d declarer) tagConstants() {
	t := &d.t.Tags
	ints := d.typed(Int)
	longs := d.typed(ULong)
	high, newer := t.Mask != 1, d.t.Source.SplitTagSwitch
	ints.flag("OBJC_MSB_TAGGED_POINTERS", high).
		flag("SUPPORT_MSB_TAGGED_POINTERS", high && (newer || d.t.Platform != arch.MacOS))
	ints.only(newer).flag("OBJC_SPLIT_TAGGED_POINTERS", t.Split)
	longs.add("_OBJC_TAG_MASK", t.Mask).add("_OBJC_TAG_EXT_MASK", t.ExtMask).
		only(t.Split).add("_OBJC_TAG_NO_OBFUSCATION_MASK", t.NoObfuscationMask).
		add("_OBJC_TAG_CONSTANT_POINTER_MASK", ^(t.ExtMask | t.ExtSlot.Mask()))
	d.typed(pick.If(newer, ULong, Int)).add("_OBJC_TAG_INDEX_MASK", 1<<t.Index.Width-1).
		add("_OBJC_TAG_SLOT_MASK", 1<<t.Slot.Width-1)
	ints.add("_OBJC_TAG_INDEX_SHIFT", uint64(t.Index.Shift)).add("_OBJC_TAG_SLOT_SHIFT", uint64(t.Slot.Shift)).
		add("_OBJC_TAG_SLOT_COUNT", 1<<t.Slot.Width).add("_OBJC_TAG_PAYLOAD_LSHIFT", uint64(t.PayloadLeftShift)).
		add("_OBJC_TAG_PAYLOAD_RSHIFT", uint64(t.PayloadRightShift)).
		add("_OBJC_TAG_EXT_INDEX_SHIFT", uint64(t.ExtSlot.Shift)).add("_OBJC_TAG_EXT_INDEX_MASK", 1<<t.ExtSlot.Width-1).
		add("_OBJC_TAG_EXT_SLOT_SHIFT", uint64(t.ExtSlot.Shift)).add("_OBJC_TAG_EXT_SLOT_MASK", 1<<t.ExtSlot.Width-1).
		add("_OBJC_TAG_EXT_SLOT_COUNT", 1<<t.ExtSlot.Width).
		add("_OBJC_TAG_EXT_PAYLOAD_LSHIFT", uint64(t.ExtPayloadLeftShift)).
		add("_OBJC_TAG_EXT_PAYLOAD_RSHIFT", uint64(t.ExtPayloadRightShift))
}
