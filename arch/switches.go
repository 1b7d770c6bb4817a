package arch

// Target is everything that differs between architectures, platforms and objc4 releases. Treat it as read-only.
type Target struct {
	Arch     Arch
	Platform Platform
	Release  Release
	// NeverShipped marks a combination that Apple never built. It behaves as objc4's source says.
	NeverShipped bool

	CPU              *CPU
	PointerAuth      bool   // arm64e: pointers are signed
	BoolIsBool       bool   // BOOL is bool; otherwise signed char
	LongDoubleSize   uint64 // 16 (x87) or 8
	PageSize         uint64
	StackSize        uint64 // of the main thread
	SmallMallocMax   uint64 // the largest request that malloc rounds to 512 bytes rather than to a page
	OSVersion        string // of the system that came with the release, such as "11.0"
	StartModule      string // the module of the frame below main
	ForwardingPrep   string // LLDB's name for CoreFoundation's forwarding handler
	BlockBaseClasses bool   // __NSMallocBlock and its two kin stand between a block's class and NSBlock
	DescribesBlocks  bool   // a block's debugDescription has its signature and functions
	DescribesLength  bool   // NSData's description gives its length, and abridges its bytes
	PacksDates       bool   // a tagged date has a short exponent; before, it lost its last four bits
	JSONErrorLines   bool   // a JSON error gives a line and a column; before, a character
	Scenes           bool   // UIKit has scenes, and puts two views of its own above the root controller's

	Addresses AddressMap
	Cache     Cache
	Isa       Isa
	Tags      Tags
	Class     ClassData
	Lookup    Lookup
	Functions Functions
	Messenger Messenger
	Shortcuts Shortcuts
	Compiler  Compiler
	Pool      Pool
	Signing   Signing
	Source    Source

	Linker  Linker
	Loading Loading
	Classes Classes
	Objects Objects
	Logs    Logs
}

// Range is the addresses from Start up to, but not including, End.
type Range struct{ Start, End uint64 }

// Contains reports whether addr is in the range.
func (r Range) Contains(addr uint64) bool { return r.Start <= addr && addr < r.End }

// Size returns the range's length in bytes.
func (r Range) Size() uint64 { return r.End - r.Start }

// AddressMap reserves room for each part of a process. A class anywhere but on the stack fits the isa's mask, and a
// bucket array on the heap fits the cache's.
type AddressMap struct {
	Image     Range // the program
	LibObjC   Range // a self-built libobjc; any branch reaches across it
	Debugger  Range // the debugger's own allocations
	Libraries Range // the shared cache: every other system library
	Heap      Range
	Stack     Range // grows down from End
}

// EndMarker says where a bucket array keeps the bucket that sends a probe back to the start.
type EndMarker uint8

// The places of the end marker.
const (
	NoEndMarker       EndMarker = iota
	EndMarkerExtra              // one more bucket after the table
	EndMarkerLastSlot           // the table's last bucket
)

// IMPEncoding says what a bucket stores for an IMP.
type IMPEncoding uint8

// The encodings of a cached IMP.
const (
	IMPPlain    IMPEncoding = iota
	IMPXorClass             // imp ^ cls
	IMPSigned               // signed with key IB; see Signing
)

// Cache is the method cache's policy.
type Cache struct {
	InitialCapacity uint32
	MaxCapacity     uint32 // 0 if growth has no end
	EmptyCapacity   uint32 // the largest capacity that _objc_empty_cache stands for after a flush
	DenseFill       bool   // small tables fill up and the others to 7/8; otherwise 3/4
	EndMarker       EndMarker
	ShiftXorHash    bool // the hash folds in sel >> 7
	ProbeDown       bool
	IMPFirst        bool // a bucket is IMP then selector
	IMPEncoding     IMPEncoding

	MaskInBuckets bool   // word 0 is mask << MaskShift | buckets
	MaskShift     uint   // 0 unless MaskInBuckets
	MaskZeroBits  uint   // bits kept clear below the mask
	BucketsMask   uint64 // takes the buckets' address out of word 0
	Preoptimized  bool   // bit 0 of word 0 would mark one of the shared cache's constant tables

	HasFlags      bool // cache_t has _flags, with class flags and the instance size, and a 16-bit _occupied
	OccupiedFirst bool // _occupied precedes _flags
	DtorFlagFirst bool // in _flags the destructor's bit is 1 and the metaclass's 4, not the reverse

	GrowsOnRepeat  bool // the growth test comes before the test for an entry that is already there
	SelectiveFlush bool // changing an IMP flushes only the caches that hold the old one
}

// Limit returns the most entries that a table of that capacity holds.
func (c *Cache) Limit(capacity uint32) uint32 {
	switch {
	case c.DenseFill && capacity <= 8:
		return capacity
	case c.DenseFill:
		return capacity / 8 * 7
	case c.EndMarker == EndMarkerLastSlot && capacity >= 4:
		return capacity/4*3 - 1
	}
	return capacity / 4 * 3
}

// Hash returns the bucket at which the probe for a selector begins.
func (c *Cache) Hash(sel uint64, mask uint32) uint32 {
	if c.ShiftXorHash {
		sel ^= sel >> 7
	}
	return uint32(sel) & mask
}

// Next returns the bucket that is probed after bucket i.
func (c *Cache) Next(i, mask uint32) uint32 {
	switch {
	case !c.ProbeDown:
		return (i + 1) & mask
	case i == 0:
		return mask
	}
	return i - 1
}

// Bits is a range of bits in a word. The zero value is a field that does not exist: it reads as 0 and ignores writes.
type Bits struct{ Shift, Width uint }

// Mask returns the word with just these bits set.
func (b Bits) Mask() uint64 { return (1<<b.Width - 1) << (b.Shift & 63) }

// Get returns the field's value in word.
func (b Bits) Get(word uint64) uint64 { return word & b.Mask() >> (b.Shift & 63) }

// Set returns word with the field set to value.
func (b Bits) Set(word, value uint64) uint64 { return word&^b.Mask() | value<<(b.Shift&63)&b.Mask() }

// Isa describes an object's first word, and with it the reference count.
type Isa struct {
	Packed bool // an instance's isa holds flags and a count; otherwise it is a plain pointer
	Wide   bool // the class field has room for a signature, at the cost of magic and has_cxx_dtor

	Mask        uint64 // ISA_MASK; all ones for a plain pointer
	AddressMask uint64 // Mask without the bits that a signature may take
	MagicMask   uint64
	MagicValue  uint64

	Nonpointer, HasAssoc, HasCxxDtor, Class, Magic, WeaklyReferenced Bits
	Deallocating                                                     Bits // named unused if CountsFromOne
	HasSidetableRC, ExtraRC                                          Bits

	PackedInClasses bool   // a class's own isa is packed too
	CountsFromOne   bool   // extra_rc is the whole count, and no count at all means deallocating
	SideTables      uint64 // how many side tables there are
}

// Tags describes tagged pointers. A payload is pointer << LeftShift >> RightShift.
type Tags struct {
	Mask  uint64 // the bit that marks a tagged pointer
	Split bool   // the marking bit is the highest and the tag the lowest three, permuted by obfuscation

	Index   Bits   // the tag
	Slot    Bits   // indexes objc_debug_taggedpointer_classes
	ExtMask uint64 // all set in a pointer with an extended tag
	ExtSlot Bits   // indexes objc_debug_taggedpointer_ext_classes

	PayloadLeftShift, PayloadRightShift       uint
	ExtPayloadLeftShift, ExtPayloadRightShift uint
	NoObfuscationMask                         uint64 // bits that the obfuscator leaves alone
}

// ClassData describes class_data_bits_t, class_rw_t, class_ro_t and their lists.
type ClassData struct {
	DataMask     uint64 // FAST_DATA_MASK
	AddressMask  uint64 // the bits of DataMask that are an address
	RWPointerBit uint64 // set in bits once it points at a class_rw_t; 0 if there is no such bit

	HasRWExt   bool // class_rw_t holds ro_or_rw_ext instead of ro and the list arrays
	HasWitness bool
	MetaInRW   bool // RW_META

	SmallMethods     bool   // method_t is empty, with big and small forms, and lists declare no first entry
	BigSignedMethods bool   // method_t::bigSigned
	ListUnions       bool   // a list array is one storage word, and ro's lists are unions
	FixedUpFlags     uint32 // what sorting a method list adds to entsizeAndFlags

	DefaultCore       bool // the flag that lets objc_opt_* skip their message
	DefaultRRInMeta   bool // a metaclass gets FAST_HAS_DEFAULT_RR too
	RawIsaInMeta      bool // realization marks every metaclass as needing a raw isa
	SwiftInitializer  bool // class_ro_t ends in a zero-length array; safe_ro() exists
	ForbidsAssociated bool // RO_ and RW_FORBIDS_ASSOCIATED_OBJECTS
	CustomDealloc     bool // a cache flag for custom dealloc initiation takes a bit from the fast instance size
	MetaNameInExt     bool // class_getName gives a metaclass a class_rw_ext_t, to remember its name in
	DataAsserts       bool // data() asserts that the class is realized
}

// Lookup describes the slow path.
type Lookup struct {
	// HasBehavior says that lookUpImpOrForward takes the bits below, not three booleans. A bit is 0 where it does not
	// exist.
	HasBehavior                               bool
	Initialize, Resolver, Cache, Nil, NoCache uint64

	SkipsFillOnFirstSend bool // nothing is cached if the class was uninitialized on entry
	LinearTail           int  // the binary search scans this many last candidates in order
	MessageLogging       bool // instrumentObjcMessageSends writes a log
}

// Messenger describes the machine code of objc_msgSend and its kin.
type Messenger struct {
	Stret             bool // there are stret, fpret and fp2ret entry points
	FpretUncached     bool // fpret and fp2ret have uncached stubs of their own
	StretSetsZeroFlag bool // _objc_msgForward_impcache takes a set zero flag, not a clear one, for a stret send
	ProbeLooksAhead   bool // arm64: the load steps the bucket pointer, and the probe ends where it began
	IsaInX14          bool // arm64: the raw isa is in x14, not x13
	MarksUncached     bool // the method is entered with bit 1 set in the class register after a miss
}

// Shortcuts lists the calls that the compiler emits in place of a message. objc_alloc, objc_allocWithZone,
// objc_retain, objc_release and objc_autorelease are in every release.
type Shortcuts struct {
	AllocInit bool // objc_alloc_init
	Opt       bool // objc_opt_new, _class, _self, _isKindOfClass and _respondsToSelector
	// CreatesInstance has callAlloc and _objc_rootAllocWithZone each call class_createInstance.
	CreatesInstance bool
}

// Compiler describes the Xcode that came with the release.
type Compiler struct {
	CopiesVariadicBlocks bool // ARC copies a block that is passed to an ellipsis, as NSLog's arguments are
	NamesBlockHelpers    bool // a block's helpers are named after its captures, as in __copy_helper_block_e8_32s
	FindsEscapes         bool // a __block variable is not disposed of unless a block that may escape captures it
	ConstantLiterals     bool // number, array and dictionary literals with constant contents are in the image
	SelectorStubs        bool // a send calls objc_msgSend$selector
	Claims               bool // ARC takes a result with objc_claimAutoreleasedReturnValue
}

// Pool describes autorelease pools.
type Pool struct {
	PageSize  uint64
	Coalesces bool // an entry has a count in its top 16 bits
}

// Signing says which pointers are signed. Everything is false without PointerAuth.
type Signing struct {
	// A cached IMP's modifier is its bucket's address, or its array's, XORed with what these choose.
	CacheUsesArray, CacheUsesSelector, CacheUsesClass bool

	MethodIMP   bool // in a method list: key IA, the field's address
	Isa         bool // and the superclass: key DA, blended with IsaDiscriminator or SuperclassDiscriminator
	MethodLists bool // key DA, blended with MethodListDiscriminator
	RWExt       bool // ro_or_rw_ext
	TagTables   bool // key DB, blended with TagTableDiscriminator
	Method      bool // a Method handle: key DB, MethodDiscriminator
	ClassBits   bool // key DA and RODiscriminator, or key DB and RWDiscriminator
	ListStorage bool // key DB
}

// The constants that arm64e blends into signatures.
const (
	IsaDiscriminator        = 0x6ae1
	SuperclassDiscriminator = 0xb5ab
	MethodListDiscriminator = 0xc310
	TagTableDiscriminator   = 0x8f9d
	MethodDiscriminator     = 0xc1ab
	SelectorDiscriminator   = 0x57c2 // of a bigSigned method's name
	TypesDiscriminator      = 0xdec6 // and of its types
	RODiscriminator         = 0x61f8
	RWDiscriminator         = 0xc93a
)

// Source holds what changes only the names and types in objc4's declarations, and no byte in memory.
type Source struct {
	Asserts AssertLines

	BucketKey       bool // a bucket's selector is the integer _key
	Atomics         bool // cache fields are explicit_atomic
	AtomicsAreAuthd bool // explicit_atomic names its signing scheme
	MergedCache     bool // _bucketsAndMaybeMask, beside a union with _originalPreoptCache
	WrappedMethods  bool // class_ro_t has the wrapped baseMethods, not baseMethodList
	IsaStorage      bool // objc_object holds isa_storage, not isa
	ThreadType      bool // objc_thread_t replaces pthread_t
	DemanglesFreely bool // demangledName() takes no argument

	RawIsaAccessors     bool   // rawISA() and isaBits()
	IsaAccessors        bool   // isa_t has getClass(), ISA() takes an argument, and objc_class has getSuperclass()
	UnsignedIsaMask     uint64 // ISA_MASK_NOSIG on arm64
	PackedPreoptEntries bool   // preopt_cache_entry_t is bit-fields
	StrippedMethods     bool   // method_t::Kind has bigStripped
	WidePreoptCache     bool   // preopt_cache_t has a 64-bit fallback offset
	PoolPageData        bool   // a pool page's header is a base class
	DenseMapPairs       bool   // a side table's bucket is a DenseMapPair
	ConstRefcountKeys   bool   // a side table's keys point at const objects
	CanonicalProtocols  bool   // PROTOCOL_IS_CANONICAL
	SplitTagSwitch      bool   // OBJC_SPLIT_TAGGED_POINTERS is defined
}

// AssertLines are the lines of objc-runtime-new.h on which the member functions that people call have their assertions.
type AssertLines struct{ Get, Big, Small, BigSigned, Data int }
