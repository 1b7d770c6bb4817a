package messenger

import (
	"rtdb/heap"
	"rtdb/machine"
)

// This file searches a cache as each CPU's machine code does. A probe changes no register: it writes down in a hit
// what the registers would hold.

// Cached gives the function that a class's cache has for a selector, or nil. It adds what it read to the witness.
func (s *Set) Cached(cls, sel uint64, witness *heap.Witness) *machine.Function {
	h := hit{sel: sel, witness: *witness}
	found := s.fast.probe(&h, s.entryOf(s.Send), cls)
	*witness = h.witness
	if !found {
		return nil
	}
	return h.method
}

// probe fills in h, and reports whether the class's cache has a function for the selector.
func (p *fastPath) probe(h *hit, e *entry, cls uint64) bool {
	if cls%heap.WordSize != 0 {
		return false
	}
	var imp uint64
	if p.isARM {
		imp = p.probeARM64(h, cls)
	} else {
		imp = p.probeX86(h, e, cls)
	}
	h.method = p.set.m.FunctionStartingAt(imp)
	return h.method != nil
}

// visit gives a bucket's selector, or 0 if that cannot be read. It gives the IMP too if the probe has a use for it.
func (p *fastPath) visit(h *hit, bucket uint64) (sel, imp uint64) {
	if bucket%heap.WordSize != 0 {
		return 0, 0
	}
	sel = h.witness.Read(p.mem, bucket+p.sel)
	if sel == h.sel || sel == endMarker {
		imp = h.witness.Read(p.mem, bucket+p.imp)
	}
	return sel, imp
}

// probeARM64 returns the address to jump to, or 0.
func (p *fastPath) probeARM64(h *hit, cls uint64) (imp uint64) {
	m, word := p.set.m, h.witness.Read(p.mem, cls+p.buckets)
	if word&p.oddBits != 0 {
		return 0
	}
	mask := word >> (p.maskShift & 63)
	x11 := mask
	if p.keepsWord {
		x11 = word
	} else if p.maskShift == 0 {
		x11 = h.witness.Read(p.mem, cls+p.mask)
		mask = uint64(uint32(x11))
	}
	buckets := word & p.bucketsMask
	index := (h.sel ^ h.sel>>7&p.hashMask) & mask
	first := buckets + index*p.bucketSize
	bucket, wrapped := first, false
	key, stored := p.visit(h, bucket)
	for key != h.sel && key != 0 {
		switch {
		case bucket != buckets:
			bucket -= p.bucketSize
		case wrapped:
			return 0
		default:
			bucket, wrapped = buckets+mask*p.bucketSize, true
		}
		key, stored = p.visit(h, bucket)
	}
	if key == 0 || stored == 0 {
		return 0
	}

	imp = stored ^ cls&p.xorMask
	h.flags = machine.EqualFlagsARM64
	h.x10, h.x16 = [2]uint64{buckets, x11}, [2]uint64{cls, imp}
	h.x12 = bucket
	modifierRegister := &h.x12
	if p.looksAhead {
		h.x12, h.x13 = index, bucket-p.bucketSize
		modifierRegister = &h.x10[0]
		if wrapped {
			h.x12 = first
		}
	}
	if !p.signed {
		return imp
	}
	*modifierRegister = p.modifier(buckets, bucket, h.sel, cls)
	if m.Sign(stored, machine.KeyIB, *modifierRegister) != stored {
		return 0
	}
	return m.Strip(stored, machine.KeyIB)
}

func (p *fastPath) modifier(buckets, bucket, sel, cls uint64) uint64 {
	signing := &p.set.t.Signing
	if signing.CacheUsesArray {
		bucket = buckets
	}
	return bucket ^ sel&allIf(signing.CacheUsesSelector) ^ cls&allIf(signing.CacheUsesClass)
}

// probeX86 returns the address to jump to, or 0.
func (p *fastPath) probeX86(h *hit, e *entry, cls uint64) (imp uint64) {
	buckets, mask := h.witness.Read(p.mem, cls+p.buckets), h.witness.Read(p.mem, cls+p.mask)
	if buckets == 0 {
		return 0
	}
	bucket, wrapped := buckets+uint64(uint32(h.sel&mask))*p.bucketSize, false
	key, stored := p.visit(h, bucket)
	for key != h.sel && key != 0 {
		switch {
		case key != endMarker:
			bucket += p.bucketSize
		case wrapped:
			return 0
		default:
			bucket, wrapped = stored, true
		}
		key, stored = p.visit(h, bucket)
	}
	if key == 0 || key == endMarker && wrapped || stored == 0 {
		return 0
	}

	imp = stored ^ cls&p.xorMask
	work, encoded := bucket, p.xorMask != 0
	if encoded && e.source != fromArgument {
		work = imp
	}
	h.x10 = [2]uint64{cls, work}
	switch {
	case encoded == e.stret:
		h.flags = machine.EqualFlagsX86
	case encoded:
		h.flags = machine.LogicFlagsX86(imp)
	default:
		h.flags = machine.LogicFlagsX86(bucket)
	}
	return imp
}
