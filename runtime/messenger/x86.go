package messenger

import (
	"slices"

	"rtdb/arch"
	"rtdb/arch/asm"
	"rtdb/internal/pick"
	"rtdb/machine"
)

// The messengers for x86_64 have the same stages as arm64's. They differ in two ways. The probe goes up through the
// buckets, and an end marker leads it back to the first. And a struct that is returned in memory takes the first
// argument register, so each entry point has a twin, ending in _stret, that finds the receiver one register later.

// The scratch registers. r11 is in turn the selector, the index, the bucket's address and the IMP.
const (
	x86Class = arch.R10
	x86Work  = arch.R11
)

// endMarker is the selector word of the bucket that ends a table.
const endMarker = 1

type x86Writer struct {
	*Set
	asm.X86
}

func (s *Set) installX86(lookup uint64) {
	w := &x86Writer{Set: s}
	define := func(e *entry, write func(*entry)) *machine.Function {
		return s.define(e, &w.Code, func() { write(e) })
	}
	s.Forward = define(&entry{name: "_objc_msgForward", source: none}, w.forward)
	s.ForwardStret = define(&entry{name: "_objc_msgForward_stret", source: none, stret: true}, w.forward)
	s.ForwardImpcache = define(&entry{name: "_objc_msgForward_impcache", source: none}, w.chooseForward)

	uncached := func(name string, stret bool) *machine.Function {
		return define(&entry{name: name, source: none, stret: stret}, func(e *entry) { w.uncached(e, lookup) })
	}
	miss := uncached("_objc_msgSend_uncached", false)
	stretMiss := uncached("_objc_msgSend_stret_uncached", true)
	fpretMiss, fp2retMiss := miss, miss
	if s.t.Messenger.FpretUncached {
		fpretMiss = uncached("_objc_msgSend_fpret_uncached", false)
		fp2retMiss = uncached("_objc_msgSend_fp2ret_uncached", false)
	}
	s.Send = define(&entry{name: "objc_msgSend", miss: miss}, w.send)
	define(&entry{name: "objc_msgSendSuper", source: fromSuper, miss: miss}, w.sendSuper)
	define(&entry{name: "objc_msgSendSuper2", source: fromSuper2, miss: miss}, w.sendSuper)
	define(&entry{name: "objc_msgSend_fpret", x87: 1, miss: fpretMiss}, w.send)
	define(&entry{name: "objc_msgSend_fp2ret", x87: 2, miss: fp2retMiss}, w.send)
	define(&entry{name: "objc_msgSend_stret", stret: true, miss: stretMiss}, w.send)
	define(&entry{name: "objc_msgSendSuper_stret", source: fromSuper, stret: true, miss: stretMiss}, w.sendSuper)
	define(&entry{name: "objc_msgSendSuper2_stret", source: fromSuper2, stret: true, miss: stretMiss}, w.sendSuper)
	s.GetImp = define(&entry{name: "cache_getImp", source: fromArgument}, w.getImp)
	s.Invoke = define(&entry{name: "method_invoke", source: none}, w.invoke)
	s.InvokeStret = define(&entry{name: "method_invoke_stret", source: none, stret: true}, w.invoke)
}

func (w *x86Writer) stage(stage Stage) { w.begin(&w.Code, stage) }

func (w *x86Writer) move(to, from int) { w.Store(asm.Reg(to), from) }

func at(base int, offset uint64) asm.Operand { return asm.Mem(base, int64(offset)) }

func (w *x86Writer) send(e *entry) {
	var isNil, tagged, haveClass asm.Label
	receiver, lowTags := w.roles(e).receiver, w.t.Tags.Mask == 1
	w.stage(TestReceiver)
	w.Test(receiver)
	if lowTags {
		w.Jump(asm.Equal, &isNil)
		w.TestByte(receiver, 1)
		w.Jump(asm.NotEqual, &tagged)
	} else {
		w.Jump(asm.LessOrEqual, &tagged)
	}

	w.stage(ReadIsa)
	if w.t.Isa.Packed {
		w.MovImm(x86Class, w.t.Isa.Mask)
		w.Op(asm.AND, 8, x86Class, at(receiver, 0))
	} else {
		w.Load(x86Class, at(receiver, 0))
	}
	w.Bind(&haveClass)
	w.probe(e, asm.At(e.miss.Addr))

	w.Bind(&tagged)
	if !lowTags {
		w.Jump(asm.Equal, &isNil)
	}
	w.stage(ReadTag)
	w.taggedClass(receiver, w.TaggedClasses, w.t.Tags.Slot)
	w.Op(asm.CMP, 8, x86Class, asm.Absolute(w.UnrecognizedTag))
	w.Jump(asm.NotEqual, &haveClass)
	w.taggedClass(receiver, w.TaggedExtClasses, w.t.Tags.ExtSlot)
	w.Jump(asm.Always, &haveClass)

	w.Bind(&isNil)
	w.returnNil(e)
}

func (w *x86Writer) taggedClass(receiver int, table uint64, slot arch.Bits) {
	w.move(x86Work, receiver)
	if slot.Shift > 0 {
		w.Shift(asm.LSR, x86Work, slot.Shift)
	}
	if slot.Shift+slot.Width < 64 {
		w.OpImm(asm.AND, 4, asm.Reg(x86Work), 1<<slot.Width-1)
	}
	w.Lea(x86Class, asm.Absolute(table))
	w.Load(x86Class, asm.Indexed(x86Class, x86Work))
}

func (w *x86Writer) returnNil(e *entry) {
	w.stage(ReturnNil)
	if e.stret {
		w.move(arch.RAX, w.t.CPU.IndirectResult)
		w.Ret()
		return
	}
	for range e.x87 {
		w.Fldz()
	}
	for _, r := range w.t.CPU.Results {
		w.Op(asm.XOR, 4, r, asm.Reg(r))
	}
	for v := range w.t.CPU.FloatResults {
		w.ZeroVector(v)
	}
	w.Ret()
}

func (w *x86Writer) sendSuper(e *entry) {
	super := w.roles(e).receiver
	w.stage(ReadSuper)
	w.Load(x86Class, at(super, w.superClass))
	w.Load(super, at(super, 0))
	if e.source == fromSuper2 {
		w.Load(x86Class, at(x86Class, w.superclass))
	}
	w.probe(e, asm.At(e.miss.Addr))
}

func (w *x86Writer) getImp(e *entry) {
	var miss asm.Label
	w.move(x86Class, w.roles(e).receiver)
	w.probe(e, &miss)
	w.Bind(&miss)
	w.Op(asm.XOR, 4, arch.RAX, asm.Reg(arch.RAX))
	w.Ret()
}

// probe searches the cache of the class in r10, and leaves by a hit or through miss.
func (w *x86Writer) probe(e *entry, miss *asm.Label) {
	var first, hit, other, wrap, second asm.Label
	selector, work := w.roles(e).selector, asm.Reg(x86Work)
	compareBucket := func(loop *asm.Label) {
		w.Bind(loop)
		w.stage(Probe)
		w.Op(asm.CMP, 8, selector, at(x86Work, w.sel))
	}
	stepUp := func(loop, atMarker *asm.Label) {
		w.OpImm(asm.CMP, 8, at(x86Work, w.sel), endMarker)
		w.Jump(asm.Below, miss)
		w.Jump(asm.Equal, atMarker)
		w.OpImm(asm.ADD, 8, work, int32(w.bucketSize))
		w.Jump(asm.Always, loop)
	}
	w.stage(Hash)
	w.Store(work, selector)
	w.Op(asm.AND, 4, x86Work, at(x86Class, w.mask))
	w.Shift(asm.LSL, x86Work, w.bucketShift())
	w.Op(asm.ADD, 8, x86Work, at(x86Class, w.buckets))

	compareBucket(&first)
	w.Jump(asm.NotEqual, &other)
	w.Bind(&hit)
	w.hit(e, miss)
	w.Bind(&other)
	stepUp(&first, &wrap)

	w.Bind(&wrap)
	w.stage(Wrap)
	w.Load(x86Work, at(x86Work, w.imp))
	compareBucket(&second)
	w.Jump(asm.Equal, &hit)
	stepUp(&second, miss)
}

func (w *x86Writer) hit(e *entry, miss *asm.Label) {
	w.stage(Hit)
	target, encoded := at(x86Work, w.imp), w.t.Cache.IMPEncoding == arch.IMPXorClass
	if e.source == fromArgument {
		w.Load(arch.RAX, target)
		if encoded {
			w.Test(arch.RAX)
			w.Jump(asm.Equal, miss)
			w.Op(asm.XOR, 8, arch.RAX, asm.Reg(x86Class))
		}
		w.Ret()
		return
	}
	if encoded {
		w.Load(x86Work, target)
		w.Op(asm.XOR, 8, x86Work, asm.Reg(x86Class))
		target = asm.Reg(x86Work)
	}
	if e.stret { // otherwise the compare or the xor has left the flag right
		w.announce(e)
	}
	w.JumpTo(target)
}

// announce tells _objc_msgForward_impcache, through the zero flag, whether the send is a stret one. r11 is not zero.
func (w *x86Writer) announce(e *entry) {
	if e.stret == w.t.Messenger.StretSetsZeroFlag {
		w.Op(asm.CMP, 8, x86Work, asm.Reg(x86Work))
	} else {
		w.Test(x86Work)
	}
}

func (w *x86Writer) chooseForward(*entry) {
	stret := pick.If(w.t.Messenger.StretSetsZeroFlag, asm.Equal, asm.NotEqual)
	w.Jump(stret, asm.At(w.ForwardStret.Addr))
	w.Jump(asm.Always, asm.At(w.Forward.Addr))
}

func (w *x86Writer) forward(e *entry) {
	handler := pick.If(e.stret, w.ForwardStretHandler, w.ForwardHandler)
	w.stage(Forward)
	w.Load(x86Work, asm.Absolute(handler))
	w.JumpTo(asm.Reg(x86Work))
}

func (w *x86Writer) uncached(e *entry, lookup uint64) {
	args, vectors := w.t.CPU.Args, w.t.CPU.FloatArgs
	saved := append([]int{arch.RAX, x86Class}, args...) // al counts a variadic call's vectors
	slot := func(v int) asm.Operand { return asm.Mem(arch.RBP, int64(16*(v-vectors))) }

	w.stage(Miss)
	w.Push(arch.RBP)
	w.move(arch.RBP, arch.RSP)
	w.OpImm(asm.SUB, 8, asm.Reg(arch.RSP), int32(16*vectors))
	for v := range vectors {
		w.StoreVector(slot(v), v)
	}
	for _, r := range saved {
		w.Push(r)
	}
	if e.stret {
		w.move(args[0], args[1])
		w.move(args[1], args[2])
	}
	w.move(args[2], x86Class)
	if behavior, passed := w.lookupBehavior(); passed {
		w.MovImm(args[3], behavior)
	}
	w.Call(asm.At(lookup))

	w.stage(Resume)
	w.move(x86Work, arch.RAX)
	for _, r := range slices.Backward(saved) {
		w.Pop(r)
	}
	for v := range vectors {
		w.LoadVector(v, slot(v))
	}
	w.move(arch.RSP, arch.RBP)
	w.Pop(arch.RBP)
	if w.t.Messenger.MarksUncached {
		w.OpImm(asm.OR, 8, asm.Reg(x86Class), 2)
	}
	w.announce(e)
	w.JumpTo(asm.Reg(x86Work))
}

// invoke puts a method's selector in place of the method, and jumps to its IMP.
func (w *x86Writer) invoke(e *entry) {
	method := w.roles(e).selector
	w.Load(x86Work, at(method, w.methodIMP))
	w.Load(method, at(method, 0))
	w.JumpTo(asm.Reg(x86Work))
}
