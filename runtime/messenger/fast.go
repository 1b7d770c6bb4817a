package messenger

import (
	"rtdb/arch"
	"rtdb/heap"
	"rtdb/machine"
)

// fastPath is the messengers in Go, for hits and nil. Whatever else it meets, it leaves to the machine code with
// nothing changed. The target's switches are turned into masks, so that the common path has few branches.
type fastPath struct {
	set *Set
	mem *heap.Memory
	offsets

	classMask uint64 // takes the class out of an isa
	superMask uint64 // strips a superclass pointer
	xorMask   uint64 // all ones if a stored IMP is XORed with the class

	armIsa, armBucket         int
	bucketsMask               uint64
	oddBits                   uint64 // of the cache's first word: those that no ordinary table sets
	hashMask                  uint64 // all ones for the shift-xor hash
	maskShift                 uint   // 0 if the mask has a field of its own
	keepsWord                 bool   // x11 is the whole first word, not just the mask
	keepsIsa                  bool   // in a register of its own
	isARM, looksAhead, signed bool
}

func allIf(condition bool) uint64 {
	if condition {
		return ^uint64(0)
	}
	return 0
}

func newFastPath(s *Set) *fastPath {
	t, c := s.t, &s.t.Cache
	p := &fastPath{
		set: s, mem: s.m.Mem, offsets: s.offsets,
		superMask: allIf(true), isARM: t.CPU.ARM,
		xorMask: allIf(c.IMPEncoding == arch.IMPXorClass), hashMask: allIf(c.ShiftXorHash),
		armIsa: armIsa, armBucket: armIndex,
		bucketsMask: c.BucketsMask, maskShift: c.MaskShift,
		oddBits:   (1<<c.MaskShift-1)&^c.BucketsMask | 1&allIf(c.Preoptimized),
		keepsWord: c.MaskZeroBits > 0, looksAhead: t.Messenger.ProbeLooksAhead, signed: c.IMPEncoding == arch.IMPSigned,
	}
	if t.Signing.Isa {
		p.superMask = s.m.Strip(p.superMask, machine.KeyDA)
	}
	p.classMask = t.Isa.Mask & p.superMask
	if p.looksAhead {
		p.armBucket = armIsa
	}
	if t.Messenger.IsaInX14 {
		p.armIsa++
	}
	p.keepsIsa = p.armIsa != p.armBucket
	return p
}

// A hit is what a successful probe read, and what the machine code would have left in the registers. The same key and
// selector give the same outcome for as long as memory still holds the same words, which each use reads again.
type hit struct {
	// key is what decides the class: an isa's class bits, a tag, an objc_super's class, or the class itself.
	key, sel uint64
	witness  heap.Witness
	method   *machine.Function

	// These are the scratch registers, by arm64's names. A pair holds the next register too.
	x10, x16 [2]uint64
	x12, x13 uint64
	flags    uint64
}

const hitBits = 12

// A sender is an entry point's stand-in.
type sender struct {
	fastPath
	entry              *entry
	receiver, selector *uint64 // the registers
	// A receiver that has any of the tag bits is its own key, under tagKey. Any other points at it, under wordKey.
	tag, tagKey, wordOffset, wordKey uint64
	isSuper                          bool

	repeat       machine.Jump
	spareWitness heap.Witness // room for the next probe, so that a miss allocates nothing
	hits         [1 << hitBits]*hit
}

func (p *fastPath) newSender(e *entry) *sender {
	r, x := p.set.roles(e), &p.set.m.Regs.X
	s := &sender{fastPath: *p, entry: e, receiver: &x[r.receiver], selector: &x[r.selector]}
	s.repeat = s.repeater()
	switch tags := &p.set.t.Tags; e.source {
	case fromIsa:
		s.tag, s.tagKey = tags.Mask, tags.Mask|tags.Slot.Mask()
		s.wordKey = p.classMask
	case fromArgument:
		s.tag, s.tagKey = allIf(true), allIf(true)
	default:
		s.wordOffset, s.wordKey = p.superClass, allIf(true)
		s.isSuper = true
	}
	return s
}

// keyOf gives what decides the class to search, and the word of memory that it came from, if it did.
func (s *sender) keyOf(receiver uint64) (key, word uint64) {
	if receiver&s.tag != 0 {
		return receiver & s.tagKey, 0
	}
	word, _ = s.mem.Word(receiver + s.wordOffset)
	return word & s.wordKey, word
}

func (s *sender) slot(key, sel uint64) **hit {
	return &s.hits[(uint32(key)*0x85ebca6b+uint32(sel)*0x9e3779b1)>>(32-hitBits)]
}

// repeater makes the function that repeats an earlier hit, and gives its method. Every send comes through that, so
// it calls nothing, which spares it a Go frame.
//
//go:noinline
func (s *sender) repeater() machine.Jump {
	return func(m *machine.Machine) *machine.Function {
		sel := *s.selector
		key, isa := s.keyOf(*s.receiver)
		h := *s.slot(key, sel)
		if h == nil || h.key != key || h.sel != sel || !h.witness.Holds() {
			return nil
		}
		if s.isSuper {
			self, cached := s.mem.Word(*s.receiver)
			if !cached {
				return nil
			}
			*s.receiver, isa = self, 0
		}
		x := &m.Regs.X
		m.Regs.Flags = h.flags
		*(*[2]uint64)(x[armBuckets:]) = h.x10 // the same two are x86_64's r10 and r11
		if s.isARM {
			x[armBucketSel], x[armIndex] = sel, h.x12
			*(*[2]uint64)(x[armClass:]) = h.x16
			if s.looksAhead {
				x[armIsa], x[armClassCopy] = h.x13, h.x16[0]
			}
			if s.keepsIsa && isa != 0 {
				x[s.armIsa&31] = isa
			}
		}
		return h.method
	}
}

// standIn does the whole of an entry point's work, for a hit or a nil receiver.
func (s *sender) standIn(m *machine.Machine) (next *machine.Function, ok bool) {
	if *s.receiver == 0 {
		return nil, s.entry.source == fromIsa && s.returnZero(s.entry)
	}
	method := s.repeat(m)
	if method == nil && s.learn() {
		method = s.repeat(m)
	}
	switch {
	case method == nil:
		return nil, false
	case s.entry.source == fromArgument:
		m.SetResult(m.FunctionPointer(method.Addr))
		if s.signed {
			m.Regs.X[armIMP] = m.Result()
		}
		return nil, true
	case s.set.onSend != nil:
		s.set.report(s.entry, method.Addr)
	}
	return method, true
}

// learn probes the cache for the send in the registers, and reports whether that has given a hit to repeat.
func (s *sender) learn() bool {
	receiver, sel := *s.receiver, *s.selector
	if receiver&s.tag == 0 {
		s.mem.Prefetch(receiver, heap.Read)
		s.mem.Prefetch(receiver+s.wordOffset, heap.Read)
	}
	key, _ := s.keyOf(receiver)
	slot := s.slot(key, sel)
	s.spareWitness.Reset()
	found := hit{key: key, sel: sel, witness: s.spareWitness}
	isHit := s.probe(&found, s.entry, s.classFor(&found, receiver))
	s.spareWitness = found.witness
	if !isHit {
		return false
	}
	if *slot == nil {
		*slot = new(hit)
	}
	s.spareWitness = (*slot).witness
	**slot = found
	return true
}

// classFor gives the class to search. It is 0, whose cache cannot be read, for an extended tag or a bad objc_super.
func (s *sender) classFor(h *hit, receiver uint64) uint64 {
	switch source := s.entry.source; {
	case source == fromSuper2:
		return h.witness.Read(s.mem, h.key+s.superclass) & s.superMask
	case source == fromIsa && receiver&s.tag != 0:
		return s.taggedClass(h, receiver)
	}
	return h.key
}

// returnZero is a send to nil. It reports false for the entry points whose results need more than the registers.
func (p *fastPath) returnZero(e *entry) bool {
	regs := &p.set.m.Regs
	switch {
	case p.isARM:
		regs.X[1], regs.Flags = 0, machine.EqualFlagsARM64
		clear(regs.V[:4])
	case e.stret || e.x87 > 0:
		return false
	default:
		regs.X[arch.RAX], regs.X[arch.RDX] = 0, 0
		regs.Flags = machine.EqualFlagsX86
		clear(regs.V[:2])
	}
	return true
}

func (p *fastPath) taggedClass(h *hit, receiver uint64) uint64 {
	s, tags := p.set, &p.set.t.Tags
	cls := h.witness.Read(p.mem, s.TaggedClasses+8*tags.Slot.Get(receiver))
	extended := receiver&tags.ExtMask == tags.ExtMask
	if !tags.Split {
		extended = cls == h.witness.Read(p.mem, s.UnrecognizedTag)
	}
	switch {
	case extended:
		return 0
	case s.t.Signing.TagTables:
		return s.m.Strip(cls, machine.KeyDB)
	}
	return cls
}
