package messenger

import (
	"math/bits"

	"rtdb/arch"
	"rtdb/arch/asm"
	"rtdb/internal/pick"
	"rtdb/machine"
)

// The messengers for arm64 and arm64e are assembled here from one set of stages: find the class, load the cache, walk
// the buckets, and jump to the IMP or to the slow lookup. The target's switches choose the form of each stage.

// The scratch registers. x0 and x1 are the receiver and the selector throughout.
const (
	armBucketSel = 9
	armBuckets   = 10
	armMask      = 11 // or the cache word that holds it
	armIndex     = 12
	armIsa       = 13
	armClassCopy = 15
	armClass     = 16
	armIMP       = 17
)

type armWriter struct {
	*Set
	asm.ARM64
}

func whole(register int) asm.Shifted { return asm.Shifted{Register: register} }

func (s *Set) installARM64(lookup uint64) {
	w := &armWriter{Set: s}
	plain := func(name string, write func()) *machine.Function {
		return s.define(&entry{name: name, source: none}, &w.Code, write)
	}
	s.Forward = plain("_objc_msgForward", func() {
		w.stage(Forward)
		w.Ldr(armIMP, armIMP, w.Adrp(armIMP, s.ForwardHandler))
		w.jumpToPointer()
	})
	s.ForwardImpcache = plain("_objc_msgForward_impcache", func() { w.B(asm.Always, asm.At(s.Forward.Addr)) })
	uncached := plain("_objc_msgSend_uncached", func() { w.uncached(lookup) })
	searcher := func(name string, from source) *machine.Function {
		e := &entry{name: name, source: from, miss: uncached}
		return s.define(e, &w.Code, func() { w.search(e) })
	}
	s.Send = searcher("objc_msgSend", fromIsa)
	searcher("objc_msgSendSuper", fromSuper)
	searcher("objc_msgSendSuper2", fromSuper2)
	s.GetImp = searcher("cache_getImp", fromArgument)
	readSmall := s.m.Define(s.module, &machine.Function{
		Name: "_method_getImplementationAndName",
		Run:  func(f *machine.Frame) { s.m.SetResultPair(s.ReadMethod(f.Arg(0))) },
	})
	s.Invoke = plain("method_invoke", func() { w.invoke(readSmall.Addr) })
}

func (w *armWriter) stage(stage Stage) { w.begin(&w.Code, stage) }

func (w *armWriter) stripIf(signed bool, register int) {
	if signed {
		w.Auth("xpacd", register)
	}
}

// jumpToPointer jumps to the C function pointer in x17.
func (w *armWriter) jumpToPointer() {
	if w.t.PointerAuth {
		w.Auth("braaz", armIMP)
	} else {
		w.Br(armIMP)
	}
}

func (w *armWriter) search(e *entry) {
	miss := asm.At(e.miss.Addr)
	switch e.source {
	case fromIsa:
		w.send(e, miss)
	case fromArgument:
		miss = new(asm.Label)
		w.Mov(armClass, 0)
		w.probe(e, miss)
		w.Bind(miss)
		w.MovImm(0, 0)
		w.Ret()
	default:
		w.stage(ReadSuper)
		w.Ldp(asm.Pair{First: 0, Second: armClass, Base: 0})
		if e.source == fromSuper2 {
			w.Ldr(armClass, armClass, w.superclass)
			w.stripIf(w.t.Signing.Isa, armClass)
		}
		w.probe(e, miss)
	}
}

func (w *armWriter) send(e *entry, miss *asm.Label) {
	var notPlain, isNil, haveClass asm.Label
	w.stage(TestReceiver)
	w.CmpImm(0, 0)
	w.B(asm.LessOrEqual, &notPlain)

	w.stage(ReadIsa)
	w.Ldr(w.fast.armIsa, 0, 0)
	if w.t.Isa.Packed {
		w.AndImm(armClass, w.fast.armIsa, w.t.Isa.Mask)
	} else {
		w.Mov(armClass, w.fast.armIsa)
	}
	w.stripIf(w.t.Signing.Isa, armClass)
	w.Bind(&haveClass)
	w.probe(e, miss)

	w.Bind(&notPlain)
	w.B(asm.Equal, &isNil)
	w.stage(ReadTag)
	w.taggedClass(&haveClass)

	w.Bind(&isNil)
	w.stage(ReturnNil)
	w.MovImm(1, 0)
	for v := range w.t.CPU.FloatResults {
		w.ZeroDouble(v)
	}
	w.Ret()
}

func (w *armWriter) taggedClass(done *asm.Label) {
	const table, slot, chosen = 10, 11, 12
	tags := &w.t.Tags
	load := func(classes uint64, index int) {
		w.AddImm(table, table, w.Adrp(table, classes))
		w.LdrIndexed(armClass, table, index)
	}
	if tags.Split {
		w.AndImm(table, 0, tags.Slot.Mask())
		w.Asr(slot, 0, tags.ExtSlot.Shift) // negative, which reaches back into the extended table
		w.CmpImm(table, tags.Slot.Mask())
		w.Csel(chosen, slot, table, asm.Equal)
		load(w.TaggedClasses, chosen)
		w.stripIf(w.t.Signing.TagTables, armClass)
	} else {
		w.Ubfx(slot, 0, tags.Slot.Shift, tags.Slot.Width)
		load(w.TaggedClasses, slot)
		w.Ldr(table, table, w.Adrp(table, w.UnrecognizedTag))
		w.Cmp(armClass, table)
		w.B(asm.NotEqual, done)
		w.Ubfx(slot, 0, tags.ExtSlot.Shift, tags.ExtSlot.Width)
		load(w.TaggedExtClasses, slot)
	}
	w.B(asm.Always, done)
}

// probe searches the cache of the class in x16, and leaves by a hit or through miss.
func (w *armWriter) probe(e *entry, miss *asm.Label) {
	var preoptimized asm.Label
	w.stage(ReadCache)
	mask := w.readCache(&preoptimized)

	w.stage(Hash)
	hashed := 1
	if w.t.Cache.ShiftXorHash {
		hashed = armIndex
		w.Eor(hashed, 1, asm.Shifted{Register: 1, Shift: asm.LSR, Amount: 7})
	}
	if w.t.Cache.MaskInBuckets {
		w.And(armIndex, hashed, mask)
	} else {
		w.And32(armIndex, hashed, armMask)
	}
	w.bucketAt(w.fast.armBucket, armIndex)

	if w.t.Messenger.ProbeLooksAhead {
		w.walkAhead(e, miss)
	} else {
		w.walk(e, miss)
	}
	if w.t.Cache.Preoptimized {
		w.Bind(&preoptimized)
		w.stage(Preoptimized)
		w.Brk(1)
	}
}

// readCache loads the buckets' address, and returns the operand that gives the mask.
func (w *armWriter) readCache(preoptimized *asm.Label) (mask asm.Shifted) {
	c := &w.t.Cache
	if w.t.Messenger.ProbeLooksAhead {
		w.Mov(armClassCopy, armClass)
	}
	switch {
	case !c.MaskInBuckets:
		w.Ldp(asm.Pair{First: armBuckets, Second: armMask, Base: armClass, Offset: int64(w.buckets)})
	case c.MaskZeroBits == 0:
		w.Ldr(armBuckets, armClass, w.buckets)
		w.Ubfx(armMask, armBuckets, c.MaskShift, 64-c.MaskShift)
		w.AndImm(armBuckets, armBuckets, c.BucketsMask)
	default:
		w.Ldr(armMask, armClass, w.buckets)
		w.AndImm(armBuckets, armMask, c.BucketsMask)
		if c.Preoptimized {
			w.Tbnz(armMask, 0, preoptimized)
		}
		return asm.Shifted{Register: armMask, Shift: asm.LSR, Amount: c.MaskShift}
	}
	return whole(armMask)
}

func (o *offsets) bucketShift() uint { return uint(bits.TrailingZeros64(o.bucketSize)) }

func (w *armWriter) bucketAt(d, index int) {
	w.Add(d, armBuckets, asm.Shifted{Register: index, Amount: w.bucketShift()})
}

func (w *armWriter) wrapToLastBucket() {
	w.stage(Wrap)
	switch c, bucket := &w.t.Cache, w.fast.armBucket; {
	case !c.MaskInBuckets:
		w.AddLow32(bucket, armBuckets, armMask, w.bucketShift())
	case c.MaskZeroBits == 0:
		w.bucketAt(bucket, armMask)
	default: // the zero bits below the mask do the multiplying
		w.Add(bucket, armBuckets, asm.Shifted{Register: armMask, Shift: asm.LSR, Amount: c.MaskShift - c.MaskZeroBits})
	}
}

// compareBucket starts a turn of the loop at the label, and leaves the flags equal if the bucket has the selector.
func (w *armWriter) compareBucket(loop *asm.Label) {
	w.Bind(loop)
	w.stage(Probe)
	load := asm.Pair{First: armIMP, Second: armBucketSel, Base: w.fast.armBucket}
	if w.t.Messenger.ProbeLooksAhead {
		load.Offset, load.Writeback = -int64(w.bucketSize), asm.PostIndex
	}
	w.Ldp(load)
	w.Cmp(armBucketSel, 1)
}

// walk goes down to bucket 0, and then down from the last bucket. Reaching bucket 0 again is a miss.
func (w *armWriter) walk(e *entry, miss *asm.Label) {
	var first, hit, other, wrap, second asm.Label
	bucket := w.fast.armBucket
	stepDown := func(loop, atBucket0 *asm.Label) {
		w.Cbz(armBucketSel, miss)
		w.Cmp(bucket, armBuckets)
		w.B(asm.Equal, atBucket0)
		w.SubImm(bucket, bucket, w.bucketSize)
		w.B(asm.Always, loop)
	}
	w.compareBucket(&first)
	w.B(asm.NotEqual, &other)
	w.Bind(&hit)
	w.hit(e, miss)
	w.Bind(&other)
	stepDown(&first, &wrap)

	w.Bind(&wrap)
	w.wrapToLastBucket()
	w.compareBucket(&second)
	w.B(asm.Equal, &hit)
	stepDown(&second, miss)
}

// walkAhead is walk with the step made by the load. Reaching the bucket where it began is a miss.
func (w *armWriter) walkAhead(e *entry, miss *asm.Label) {
	var first, hit, other, second asm.Label
	bucket := w.fast.armBucket
	w.compareBucket(&first)
	w.B(asm.NotEqual, &other)
	w.Bind(&hit)
	w.hit(e, miss)
	w.Bind(&other)
	w.Cbz(armBucketSel, miss)
	w.Cmp(bucket, armBuckets)
	w.B(asm.AboveOrEqual, &first)

	w.wrapToLastBucket()
	w.bucketAt(armIndex, armIndex)
	w.compareBucket(&second)
	w.B(asm.Equal, &hit)
	w.Cbz(armBucketSel, miss)
	w.Cmp(bucket, armIndex)
	w.B(asm.Above, &second)
	w.B(asm.Always, miss)
}

func (w *armWriter) hit(e *entry, miss *asm.Label) {
	w.stage(Hit)
	returns, signed := e.source == fromArgument, w.t.Cache.IMPEncoding == arch.IMPSigned
	if returns {
		w.Cbz(armIMP, miss)
	}
	modifier := pick.If(w.t.Messenger.ProbeLooksAhead, armBuckets, armIndex)
	if w.t.Signing.CacheUsesSelector {
		w.Eor(modifier, modifier, whole(1))
	}
	if w.t.Signing.CacheUsesClass {
		w.Eor(modifier, modifier, whole(armClass))
	}
	if w.t.Cache.IMPEncoding == arch.IMPXorClass {
		w.Eor(armIMP, armIMP, whole(armClass))
	}
	switch {
	case returns:
		if signed {
			w.Auth("autib", armIMP, modifier)
			w.Auth("paciza", armIMP)
		}
		w.Mov(0, armIMP)
		w.Ret()
	case signed:
		w.Auth("brab", armIMP, modifier)
	default:
		w.Br(armIMP)
	}
}

// saveArea holds the argument registers across a call into libobjc: eight vectors, and then ten words.
const vectorBytes, saveArea = 8 * 16, 8*16 + 10*8

// transferArguments stores the argument registers in the save area, or loads them.
func (w *armWriter) transferArguments(transfer func(asm.Pair)) {
	for r := 0; r < len(w.t.CPU.Args); r += 2 {
		transfer(asm.Pair{First: r, Second: r + 1, Base: arch.SP, Offset: int64(16 * r), Vectors: true})
	}
	for r := 0; r < len(w.t.CPU.Args); r += 2 {
		transfer(asm.Pair{First: r, Second: r + 1, Base: arch.SP, Offset: int64(vectorBytes + 8*r)})
	}
	transfer(asm.Pair{First: w.t.CPU.IndirectResult, Second: armClass, Base: arch.SP, Offset: saveArea - 16})
}

// enterFrame makes a frame with a save area, and stores the arguments there.
func (w *armWriter) enterFrame() {
	if w.t.PointerAuth {
		w.Auth("pacibsp")
	}
	w.Stp(asm.Pair{First: arch.FP, Second: arch.LR, Base: arch.SP, Offset: -16, Writeback: asm.PreIndex})
	w.AddImm(arch.FP, arch.SP, 0)
	w.SubImm(arch.SP, arch.SP, saveArea)
	w.transferArguments(w.Stp)
}

// leaveFrame undoes enterFrame, and jumps to the C function pointer in x17.
func (w *armWriter) leaveFrame() {
	w.AddImm(arch.SP, arch.FP, 0)
	w.Ldp(asm.Pair{First: arch.FP, Second: arch.LR, Base: arch.SP, Offset: 16, Writeback: asm.PostIndex})
	if w.t.PointerAuth {
		w.Auth("autibsp")
	}
	w.jumpToPointer()
}

func (w *armWriter) uncached(lookup uint64) {
	w.stage(Miss)
	w.enterFrame()
	w.Mov(2, armClass)
	if behavior, passed := w.lookupBehavior(); passed {
		w.MovImm(3, uint16(behavior))
	}
	w.Bl(asm.At(lookup))

	w.stage(Resume)
	w.Mov(armIMP, 0)
	w.transferArguments(w.Ldp)
	if w.t.Messenger.MarksUncached {
		w.OrrImm(armClass, armClass, 2)
	}
	w.leaveFrame()
}

// invoke puts a method's selector in place of the method, and jumps to its IMP. The low two bits of a method's address
// give its kind. A small method's IMP may be in libobjc's side table, so the function at readSmall is asked for it.
func (w *armWriter) invoke(readSmall uint64) {
	const field, kindBits = 16, 3
	var small asm.Label
	if w.t.Class.SmallMethods {
		w.Tbnz(1, 0, &small)
	}
	w.stripIf(w.t.Signing.Method, 1)
	if w.t.Class.BigSignedMethods {
		w.AndImm(1, 1, ^uint64(kindBits))
	}
	w.AddImm(field, 1, w.methodIMP)
	w.Ldr(armIMP, field, 0)
	w.Ldr(1, 1, 0)
	w.stripIf(w.t.Classes.SignsAddedMethods, 1)
	if w.t.Signing.MethodIMP {
		w.Auth("braa", armIMP, field)
	} else {
		w.Br(armIMP)
	}
	if !w.t.Class.SmallMethods {
		return
	}
	w.Bind(&small)
	w.enterFrame()
	w.Mov(0, 1)
	w.Bl(asm.At(readSmall))
	w.Mov(armIMP, 0)
	w.Mov(armClassCopy, 1)
	w.transferArguments(w.Ldp)
	w.Mov(1, armClassCopy)
	w.leaveFrame()
}
