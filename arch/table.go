package arch

import (
	"slices"
	"strings"

	"rtdb/internal/pick"
)

// This file is the target table: the only code that compares releases.

// row is a target being filled in.
type row struct {
	*Target
	arm, device, intelMac bool
	age                   int
}

// from reports whether the row's release is r or a later one.
func (r row) from(release Release) bool { return r.age >= slices.Index(releases[:], release) }

var releases = [...]Release{"750", "756.2", "779.1", "781", "818.2", "838", "866.9", "906", "951.1"}

// The systems that came with each release, in the order of releases.
var (
	macOSVersions = [len(releases)]string{"10.14", "10.14.4", "10.15", "10.15.1", "11.0", "12.0", "13.0", "14.0",
		"26.0"}
	iOSVersions = [len(releases)]string{"12.0", "12.2", "13.0", "13.2", "14.0", "15.0", "16.0", "17.0", "26.0"}
)

// landmarks has, for each release, a name that first appears in its objc-runtime-new.mm.
var landmarks = [len(releases)]string{
	"checkIsKnownClass", "realizeClassWithoutSwift", "resolveMethod_locked", "class_rw_ext_t",
	"lookUpImpOrForwardTryCache",
	"_method_auth", "objc_enumerateClasses", "loadAllCategoriesIfNeeded", "_class_createInstance_realized",
}

// ReleaseOfSource returns the newest release whose additions the text of an objc-runtime-new.mm has, or "".
func ReleaseOfSource(text string) (release Release) {
	for i, landmark := range landmarks {
		if !strings.Contains(text, landmark) {
			break
		}
		release = releases[i]
	}
	return release
}

var assertLines = [len(releases)]AssertLines{
	{Get: 117}, {Get: 140}, {Get: 432}, {Get: 438}, {Get: 624, Big: 787, Small: 761}, {Get: 629, Big: 811, Small: 780},
	{Get: 698, Big: 977, Small: 953, BigSigned: 982}, {Get: 723, Big: 1046, Small: 1022, BigSigned: 1052},
	{Get: 718, Big: 1013, Small: 989, BigSigned: 1019, Data: 2454},
}

func build(a Arch, p Platform, release Release) *Target {
	r := row{
		Target: &Target{Arch: a, Platform: p, Release: release},
		arm:    a != X86_64, device: p == IOS, intelMac: a == X86_64 && p == MacOS,
		age: slices.Index(releases[:], release),
	}
	r.system()
	r.cache()
	r.isa()
	r.tags()
	r.addresses()
	r.classData()
	r.lookup()
	r.functions()
	r.signing()
	r.Messenger = Messenger{
		Stret:             !r.arm,
		FpretUncached:     !r.arm && r.from("951.1"),
		StretSetsZeroFlag: !r.arm && r.from("779.1"),
		ProbeLooksAhead:   r.arm && r.from("818.2"),
		IsaInX14:          r.arm && r.from("866.9"),
		MarksUncached:     r.from("818.2"),
	}
	r.Shortcuts = Shortcuts{AllocInit: r.from("756.2"), Opt: r.from("779.1"), CreatesInstance: !r.from("779.1")}
	r.Compiler = Compiler{
		CopiesVariadicBlocks: r.from("779.1"),
		NamesBlockHelpers:    r.from("756.2"),
		FindsEscapes:         r.from("756.2"),
		SelectorStubs:        r.arm && r.from("866.9"),
		Claims:               r.arm && r.from("866.9"),
		ConstantLiterals:     r.from("838"),
	}
	r.Pool = Pool{PageSize: pick.If(r.from("779.1"), 4096, r.PageSize), Coalesces: r.from("818.2")}
	r.source()
	r.loading()
	r.behavior()
	return r.Target
}

func (r row) loading() {
	// The linkers are ld64-530 and earlier up to 781, ld64-609 for 818.2, and ld64-711 and later from 838.
	r.Linker = Linker{
		CountsLoads:           r.from("818.2"),
		MergesOnOthersClasses: r.from("818.2"),
		MergesLeftovers:       r.from("838"),
		SmallMethodLists:      r.from("818.2") && r.arm,
	}
	r.Loading = Loading{
		LoadsCategoriesIfNeeded:  r.from("906"),
		RegistersCallbacks:       r.from("866.9"),
		SaysWhoAddsMethods:       r.from("818.2"),
		KeysCategoryLists:        r.from("951.1"),
		PassesImageInfo:          r.from("906"),
		ReallocatesLists:         !r.from("818.2"),
		MetaclassAdoptsProtocols: !r.from("779.1"),
	}
	switch {
	case r.from("781"):
		r.Loading.Categories = InLoadImages
	case r.from("779.1"):
		r.Loading.Categories = BeforeNonLazyClasses
	}
}

func (r row) behavior() {
	r.Classes = Classes{
		HasLookUpHook:             r.from("756.2"),
		SetClassLooksUpInitialize: r.from("756.2"),
		KeepsFirstProtocol:        r.from("779.1"),
		SortsAddedProtocolMethods: r.from("838"),
		DisposesAssociations:      r.from("951.1"),
		DisposesRootsQuietly:      r.from("951.1"),
		RealizesSuperclass:        r.from("951.1"),
		ValidatesData:             r.from("818.2") && r.Platform == MacOS,
		ValidatesExactSize:        !r.from("838"),
		SignsAddedMethods:         r.from("866.9") && r.PointerAuth,
		BigPassesAsSigned:         r.from("906") && !r.PointerAuth,
		HasIntrospection:          r.from("779.1"),
		LooksUpSelectors:          r.from("838"),
		Enumerates:                r.from("866.9"),
	}
	r.Objects = Objects{
		NewSendsAllocWithZone: !r.from("818.2"),
		PoolsClasses:          !r.from("838"),
		SkipsDyingAutorelease: r.from("866.9"),
		ParksAutorelease:      r.from("866.9") && r.arm,
		PoisonsStrongStore:    r.from("951.1"),
		ChecksClassBits:       r.from("951.1"),
		MainThreadClass:       r.from("838"),
		HasUniquenessTest:     r.from("866.9"),
		NotifiesOwnCounters:   r.from("818.2"),
		MovesWeakInPlace:      r.from("818.2"),
		ChecksWeakLoads:       r.from("951.1"),
		SystemAssociations:    r.from("818.2"),
		CreateInstance:        pick.If(r.from("906"), "_class_createInstance", "_class_createInstanceFromZone"),
		Dispose:               "object_dispose",
		Destruct:              "objc_destructInstance",
	}
	if r.from("951.1") {
		r.Objects.CreateInstance = "_class_createInstance_realized"
		r.Objects.Dispose = "_object_dispose_nonnull_realized"
		r.Objects.Destruct = "objc_destructInstance_nonnull_realized"
	}
	r.Logs = Logs{
		HasLevels:           r.from("906"),
		HasFaultLevels:      r.from("951.1"),
		BadPopWarnsFirst:    r.from("906"),
		SetInitialized:      r.from("818.2"),
		ClassLocks:          r.from("906"),
		CustomIsPadded:      !r.from("779.1"),
		CustomNamesAncestor: r.from("779.1") && !r.from("906"),
		CustomScansAll:      r.from("906"),
	}
}

func (r row) source() {
	r.Source = Source{
		Asserts:         assertLines[r.age],
		BucketKey:       !r.from("756.2"),
		Atomics:         r.from("779.1"),
		AtomicsAreAuthd: r.from("951.1"),
		MergedCache:     r.from("818.2"),
		WrappedMethods:  r.from("838"),
		IsaStorage:      r.from("866.9"),
		ThreadType:      r.from("866.9"),
		DemanglesFreely: r.from("756.2") && !r.from("781"),

		RawIsaAccessors:     r.from("779.1"),
		IsaAccessors:        r.from("818.2"),
		UnsignedIsaMask:     r.unsignedIsaMask(),
		PackedPreoptEntries: r.from("838"),
		StrippedMethods:     r.from("906") && !r.from("951.1"),
		WidePreoptCache:     r.from("866.9"),
		PoolPageData:        r.from("779.1"),
		DenseMapPairs:       r.from("779.1"),
		ConstRefcountKeys:   r.from("906"),
		CanonicalProtocols:  r.from("779.1"),
		SplitTagSwitch:      r.from("818.2"),
	}
}

func (r row) system() {
	r.NeverShipped = r.arm && !r.device && !r.from("818.2")
	r.CPU = pick.If(r.arm, &arm64CPU, &x86CPU)
	r.PointerAuth = r.Arch == ARM64E
	r.BoolIsBool = !r.intelMac
	r.LongDoubleSize = pick.If[uint64](r.arm, 8, 16)
	r.PageSize = pick.If[uint64](r.arm, 16<<10, 4<<10)
	r.StackSize = pick.If[uint64](r.device, 1<<20, 8<<20)
	r.SmallMallocMax = pick.If[uint64](r.device, 15<<10, 32<<10)
	r.OSVersion = pick.If(r.Platform == MacOS, macOSVersions, iOSVersions)[r.age]
	r.StartModule = pick.If(r.from("838"), "dyld", "libdyld.dylib")
	r.ForwardingPrep = pick.If(r.arm, "_CF_forwarding_prep_0", "__forwarding_prep_0___")
	r.BlockBaseClasses = !r.from("818.2")
	r.DescribesBlocks = r.from("779.1")
	r.DescribesLength = r.from("779.1")
	r.PacksDates = r.from("779.1")
	r.JSONErrorLines = r.from("838")
	r.Scenes = r.from("779.1")
}

func (r row) cache() {
	c := &r.Cache
	c.DenseFill = r.arm && r.from("818.2")
	c.InitialCapacity = pick.If[uint32](c.DenseFill, 2, 4)
	c.MaxCapacity = pick.If[uint32](r.from("779.1"), 1<<16, 0)
	c.EmptyCapacity = 8
	if !r.arm {
		c.EndMarker = pick.If(r.from("781"), EndMarkerLastSlot, EndMarkerExtra)
	}
	c.Preoptimized = r.device && r.from("818.2")
	c.ShiftXorHash = c.Preoptimized || r.arm && r.Platform == MacOS && r.from("951.1")
	c.ProbeDown, c.IMPFirst = r.arm, r.arm
	c.IMPEncoding = pick.If(r.PointerAuth, IMPSigned, pick.If(r.from("779.1"), IMPXorClass, IMPPlain))
	c.BucketsMask = ^uint64(0)
	if r.arm && r.from("779.1") {
		c.MaskInBuckets, c.MaskShift = true, 48
		c.MaskZeroBits = pick.If[uint](r.device || !r.from("818.2"), 4, 0)
		c.BucketsMask = 1<<(c.MaskShift-c.MaskZeroBits) - 1
	}
	c.HasFlags = r.from("779.1")
	c.OccupiedFirst = r.from("866.9")
	c.DtorFlagFirst = r.arm
	c.GrowsOnRepeat = r.from("779.1")
	c.SelectiveFlush = r.from("818.2")
}

func (r row) isa() {
	i := &r.Isa
	i.Wide = r.from("818.2") && (r.PointerAuth || r.arm && r.Platform == Simulator)
	i.Packed = i.Wide || r.Platform != Simulator
	i.PackedInClasses = i.Packed && !r.from("779.1")
	i.CountsFromOne = r.from("818.2")
	i.SideTables = pick.If[uint64](r.device, 8, 64)
	if !i.Packed {
		i.Mask, i.AddressMask = ^uint64(0), ^uint64(0)
		return
	}
	var used uint
	next := func(width uint) Bits {
		used += width
		return Bits{used - width, width}
	}
	i.Nonpointer = next(1)
	i.HasAssoc = next(1)
	if i.Wide {
		i.WeaklyReferenced = next(1)
		i.Class = next(52)
	} else {
		i.HasCxxDtor = next(1)
		i.Class = next(pick.If[uint](r.arm, 33, 44))
		i.Magic = next(6)
		i.WeaklyReferenced = next(1)
		i.Deallocating = next(1)
	}
	i.HasSidetableRC = next(1)
	i.ExtraRC = next(64 - used)
	i.Mask, i.AddressMask = i.Class.Mask(), i.Class.Mask()
	if i.Wide && r.PointerAuth {
		i.AddressMask = r.unsignedIsaMask()
	}
	i.MagicMask = i.Magic.Mask() | 1
	i.MagicValue = i.Magic.Set(1, pick.If[uint64](r.arm, 0x1a, 0x3b))
}

func (r row) unsignedIsaMask() uint64 { return pick.If[uint64](r.device, 0xffffffff8, 0x7ffffffffff8) }

func (r row) tags() {
	switch {
	case r.intelMac:
		r.Tags = Tags{Mask: 1, Index: Bits{1, 3}, Slot: Bits{0, 4}, ExtSlot: Bits{4, 8}}
	case r.arm && r.from("818.2"):
		r.Tags = Tags{
			Mask: 1 << 63, Split: true, Index: Bits{0, 3}, Slot: Bits{0, 3}, ExtSlot: Bits{55, 8},
			PayloadLeftShift: 1, ExtPayloadLeftShift: 9, NoObfuscationMask: 1<<62 | 7,
		}
	default:
		r.Tags = Tags{
			Mask: 1 << 63, Index: Bits{60, 3}, Slot: Bits{60, 4}, ExtSlot: Bits{52, 8},
			PayloadLeftShift: 4, ExtPayloadLeftShift: 12,
		}
	}
	t := &r.Tags
	t.PayloadRightShift, t.ExtPayloadRightShift = 4, 12
	t.ExtMask = t.Mask | t.Index.Mask()
	t.NoObfuscationMask |= t.Mask
}

// addresses starts each part at another distance from a multiple of 4 MiB, so that their first pages do not compete
// in a direct-mapped cache of translations.
func (r row) addresses() {
	const nanoZone, deviceHeap = 0x600000100000, 0x280100000
	fitsTheMasks := nanoZone&r.Isa.AddressMask&r.Cache.BucketsMask == nanoZone
	heap := pick.If[uint64](fitsTheMasks, nanoZone, deviceHeap)
	libraries := pick.If[uint64](r.arm, 0x180300000, 0x7fff20300000)
	stack := pick.If[uint64](r.arm, 0x16fe00000, 0x7ffeefc00000)
	r.Addresses = AddressMap{
		Image:     Range{0x100000000, 0x120000000},
		LibObjC:   Range{0x120200000, 0x124000000},
		Debugger:  Range{0x130000000, 0x140000000},
		Libraries: Range{libraries, libraries + 1<<30},
		Heap:      Range{heap, heap + 4<<30},
		Stack:     Range{stack - r.StackSize, stack},
	}
}

func (r row) classData() {
	address := pick.If[uint64](r.device && r.from("866.9"), 0x7ffffffff8, 0x7ffffffffff8)
	r.Class = ClassData{
		DataMask:          address | pick.If[uint64](r.from("906"), 0x0f<<56, 0),
		AddressMask:       address,
		RWPointerBit:      pick.If[uint64](r.from("866.9"), 1<<63, 0),
		HasRWExt:          r.from("781"),
		HasWitness:        r.from("779.1"),
		MetaInRW:          r.from("781"),
		SmallMethods:      r.from("818.2"),
		BigSignedMethods:  r.from("866.9"),
		ListUnions:        r.from("906"),
		FixedUpFlags:      pick.If[uint32](r.from("818.2"), 3, 2),
		DefaultCore:       r.from("779.1"),
		DefaultRRInMeta:   r.from("779.1") && r.Isa.Packed,
		RawIsaInMeta:      r.from("779.1") && r.Isa.Packed,
		SwiftInitializer:  r.from("756.2"),
		ForbidsAssociated: r.from("756.2"),
		CustomDealloc:     r.from("866.9"),
		MetaNameInExt:     r.from("818.2"),
		DataAsserts:       r.from("951.1"),
	}
}

func (r row) lookup() {
	l := &r.Lookup
	switch {
	case r.from("818.2"):
		*l = Lookup{HasBehavior: true, Initialize: 1, Resolver: 2, Nil: 4, NoCache: 8, SkipsFillOnFirstSend: true}
	case r.from("779.1"):
		*l = Lookup{HasBehavior: true, Initialize: 1, Resolver: 2, Cache: 4, Nil: 8}
	}
	l.LinearTail = pick.If(r.from("906"), 4, 0)
	l.MessageLogging = r.Platform == MacOS
}

func (r row) signing() {
	if !r.PointerAuth {
		return
	}
	r.Signing = Signing{
		CacheUsesSelector: r.from("756.2"),
		CacheUsesClass:    r.from("779.1"),
		CacheUsesArray:    r.from("818.2"),
		MethodIMP:         true,
		Isa:               r.from("818.2"),
		MethodLists:       r.from("818.2"),
		RWExt:             r.from("818.2"),
		TagTables:         r.from("838"),
		Method:            r.from("838"),
		ClassBits:         r.from("866.9"),
		ListStorage:       r.from("906"),
	}
}

func (r row) functions() {
	r.Functions = Functions{
		PopsPage:           r.from("779.1"),
		SpellsAssociations: r.from("866.9"),
		SwiftWrappers:      r.from("756.2"),
		CacheInsert:        r.from("779.1"),
		InlineSearch:       r.from("779.1"),
		RealizesInPlace:    r.from("779.1"),
		CallsRootExports:   r.from("779.1"),
		CacheMembers:       r.from("818.2"),
		TryCache:           r.from("818.2"),
		CountVariants:      r.from("818.2"),
		MethodPointers:     r.from("838"),
		PerformDealloc:     r.from("866.9"),
		SearchesListArray:  r.from("906"),
		MallocInstance:     r.from("906"),
	}
}
