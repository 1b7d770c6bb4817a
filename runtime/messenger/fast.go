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

	hits [1 << hitBits]*hit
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
	entry *entry // nil unless the probe succeeded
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
	*fastPath
	entry              *entry
	receiver, selector *uint64 // the registers
	// A receiver that has any of the tag bits is its own key, under tagKey. Any other points at it, under wordKey.
	tag, tagKey, wordOffset, wordKey uint64
	salt                             uint32
}

func (p *fastPath) newSender(e *entry) *sender {
	r, x := p.set.roles(e), &p.set.m.Regs.X
	s := &sender{fastPath: p, entry: e, receiver: &x[r.receiver], selector: &x[r.selector], salt: uint32(e.fn.Addr)}
	switch tags := &p.set.t.Tags; e.source {
	case fromIsa:
		s.tag, s.tagKey = tags.Mask, tags.Mask|tags.Slot.Mask()
		s.wordKey = p.classMask
	case fromArgument:
		s.tag, s.tagKey = allIf(true), allIf(true)
	default:
		s.wordOffset, s.wordKey = p.superClass, allIf(true)
	}
	return s
}

// standIn repeats an earlier hit. Every send comes through here, so all else is left to the calls that end it.
//
//go:noinline
func (s *sender) standIn() machine.StandIn {
	return func(m *machine.Machine) (*machine.Function, bool) {
		var isa uint64
		key, sel := *s.receiver, *s.selector
		if key&s.tag == 0 {
			isa, _ = m.Mem.Word(key + s.wordOffset)
			key = isa & s.wordKey
		} else {
			key &= s.tagKey
		}
		p := s.fastPath
		slot := &p.hits[(uint32(key)*0x85ebca6b+(uint32(sel)+s.salt)*0x9e3779b1)>>(32-hitBits)]
		h := *slot
		if h == nil || h.entry != s.entry || h.key != key || h.sel != sel || !h.witness.Holds() {
			return s.sendAnew(slot, key)
		}
		x := &m.Regs.X
		m.Regs.Flags = h.flags
		*(*[2]uint64)(x[armBuckets:]) = h.x10 // the same two are x86_64's r10 and r11
		if p.isARM {
			x[armBucketSel], x[armIndex] = sel, h.x12
			*(*[2]uint64)(x[armClass:]) = h.x16
			if p.looksAhead {
				x[armIsa], x[armClassCopy] = h.x13, h.x16[0]
			}
			if p.keepsIsa && isa != 0 && s.wordOffset == 0 {
				x[p.armIsa&31] = isa
			}
		}
		if s.entry.source != fromIsa || p.set.OnSend != nil {
			return s.finish(h.method), true
		}
		return h.method, true
	}
}

// sendAnew is for a send that no hit answers. It probes the cache, and if that succeeds, starts again.
func (s *sender) sendAnew(slot **hit, key uint64) (*machine.Function, bool) {
	receiver := *s.receiver
	if receiver == 0 {
		return nil, s.entry.source == fromIsa && s.returnZero(s.entry)
	}
	if _, cached := s.mem.Word(receiver + s.wordOffset); !cached && receiver&s.tag == 0 {
		s.mem.Prefetch(receiver+s.wordOffset, heap.Read)
		_, cached = s.mem.Word(receiver + s.wordOffset)
		if !cached {
			return nil, false
		}
		return s.entry.fn.StandIn(s.set.m)
	}
	if *slot == nil {
		*slot = new(hit)
	}
	h := *slot
	*h = hit{key: key, sel: *s.selector, witness: h.witness[:0]}
	if !s.probe(h, s.entry, s.classFor(h, receiver)) {
		return nil, false
	}
	h.entry = s.entry
	return s.entry.fn.StandIn(s.set.m)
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

// finish does what only some hits need, and gives the function to jump to, if any.
func (s *sender) finish(method *machine.Function) *machine.Function {
	m := s.set.m
	if s.entry.source == fromArgument {
		m.SetResult(m.FunctionPointer(method.Addr))
		if s.signed {
			m.Regs.X[armIMP] = m.Result()
		}
		return nil
	}
	if s.entry.source != fromIsa {
		*s.receiver = s.mem.U64(*s.receiver)
	}
	if s.set.OnSend != nil {
		s.set.report(s.entry, method.Addr)
	}
	return method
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
