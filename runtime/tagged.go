package runtime

import (
	"math/bits"
	"math/rand/v2"

	"rtdb/arch"
	"rtdb/heap"
	"rtdb/layout"
	"rtdb/machine"
)

// Tags that have a meaning. Those from 0 to 6 have a 60-bit payload, and those from FirstExtendedTag a 52-bit one.
const (
	TagString, TagNumber = 2, 3

	extendedMarker   = 7
	FirstExtendedTag = 8
	LastExtendedTag  = FirstExtendedTag + 255
)

// tagVariables are the addresses of the exported variables that decide how pointers are tagged.
type tagVariables struct {
	mask, obfuscator, permutations uint64
	// These are the host's addresses of the last two, which every use of a tagged pointer reads.
	obfuscatorAt, permutationsAt *uint64
	unrecognized                 uint64 // the class
}

// tagIndex and withTagIndex are Tags.Index's Get and Set, made cheaper by knowing its width.
func tagIndex(t *arch.Tags, word uint64) uint64 { return word >> (t.Index.Shift & 63) & extendedMarker }

func withTagIndex(t *arch.Tags, word, index uint64) uint64 {
	return word ^ (tagIndex(t, word)^index)&extendedMarker<<(t.Index.Shift&63)
}

func (r *Runtime) setUpTags() {
	t, v := &r.Target.Tags, &r.tags
	enabled := machine.Bool(!r.env.noTaggedPointers)
	word := func(name string, value uint64) uint64 {
		return r.variable("objc_debug_taggedpointer_"+name, layout.Uintptr, value*enabled)
	}
	shift := func(name string, value uint) {
		r.variable("objc_debug_taggedpointer_"+name, layout.UInt, uint64(value)*enabled)
	}
	v.mask = word("mask", t.Mask)
	word("slot_mask", 1<<t.Slot.Width-1)
	word("ext_mask", t.ExtMask)
	word("ext_slot_mask", 1<<t.ExtSlot.Width-1)
	shift("slot_shift", t.Slot.Shift)
	shift("ext_slot_shift", t.ExtSlot.Shift)
	shift("payload_lshift", t.PayloadLeftShift)
	shift("payload_rshift", t.PayloadRightShift)
	shift("ext_payload_lshift", t.ExtPayloadLeftShift)
	shift("ext_payload_rshift", t.ExtPayloadRightShift)

	random, order := rand.New(rand.NewPCG(r.Machine.Seed, 2)), []byte{0, 1, 2, 3, 4, 5, 6, extendedMarker}
	var obfuscator uint64
	if !r.env.noObfuscation {
		obfuscator = random.Uint64() &^ t.NoObfuscationMask
		random.Shuffle(extendedMarker, func(i, j int) { order[i], order[j] = order[j], order[i] })
	}
	v.obfuscator = word("obfuscator", obfuscator)
	v.obfuscatorAt, v.permutationsAt = heap.Pinned[uint64](r.mem, v.obfuscator), new(uint64)
	if t.Split {
		orderType := layout.ArrayOf(layout.Uint8, uint64(len(order)))
		v.permutations = r.variable("objc_debug_tag60_permutations", orderType, 0)
		r.mem.Write(v.permutations, order)
		v.permutationsAt = heap.Pinned[uint64](r.mem, v.permutations)
	}
	v.unrecognized = r.reserveClass("__NSUnrecognizedTaggedPointer", "")
	r.mem.SetU64(r.Messengers.UnrecognizedTag, v.unrecognized)
}

// IsTagged reports whether a pointer has the bit that marks a tagged one.
func (r *Reader) IsTagged(obj uint64) bool { return obj&r.isa.tag != 0 }

// TaggedPointersEnabled reports whether Foundation may make tagged pointers.
func (r *Reader) TaggedPointersEnabled() bool { return r.mem.U64(r.tags.mask) != 0 }

// reportTagReads fires any watch on the variables that encoding or decoding is about to read.
func (r *Reader) reportTagReads() {
	r.mem.Touch(r.tags.obfuscator, heap.WordSize, heap.Read)
	r.mem.Touch(r.tags.permutations, heap.WordSize, heap.Read)
}

// obfuscate is its own inverse. On the split scheme it leaves the upper half of the extended tags alone.
func obfuscate(t *arch.Tags, word, obfuscator uint64) uint64 {
	if t.Split && word&t.NoObfuscationMask == t.NoObfuscationMask {
		return word
	}
	return word ^ obfuscator
}

// MakeTagged returns what _objc_makeTaggedPointer does. The payload is cut to fit.
func (r *Reader) MakeTagged(tag, payload uint64) uint64 {
	if r.mem.Watching() {
		r.reportTagReads()
	}
	t := &r.Target.Tags
	word := withTagIndex(t, t.Mask, tag) | payload<<(t.PayloadRightShift&63)>>(t.PayloadLeftShift&63)
	if tag >= FirstExtendedTag {
		word = t.ExtSlot.Set(t.ExtMask, tag-FirstExtendedTag) | payload<<t.ExtPayloadRightShift>>t.ExtPayloadLeftShift
	}
	word = obfuscate(t, word, *r.tags.obfuscatorAt)
	if t.Split {
		word = withTagIndex(t, word, *r.tags.permutationsAt>>(8*tagIndex(t, word)))
	}
	return word
}

// DecodeTagged returns a tagged pointer's bits as they were before obfuscation.
func (r *Reader) DecodeTagged(obj uint64) uint64 {
	if r.mem.Watching() {
		r.reportTagReads()
	}
	t := &r.Target.Tags
	word := obfuscate(t, obj, *r.tags.obfuscatorAt)
	if t.Split {
		word = withTagIndex(t, word, unpermute(tagIndex(t, word), *r.tags.permutationsAt))
	}
	return word
}

// unpermute gives the position of the first byte of the permutation that equals the index.
func unpermute(index, permutation uint64) uint64 {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	differences := permutation ^ ones*index
	return uint64(bits.TrailingZeros64((differences-ones)&^differences&highs|1<<63)) / 8
}

// Untag returns a tagged pointer's tag, and its payload both zero-extended and sign-extended.
func (r *Reader) Untag(obj uint64) (tag, payload uint64, signed int64) {
	if r.mem.Watching() {
		r.reportTagReads()
	}
	t := &r.Target.Tags
	word := obfuscate(t, obj, *r.tags.obfuscatorAt)
	tag = tagIndex(t, word)
	if t.Split {
		tag = unpermute(tag, *r.tags.permutationsAt)
	}
	left, right := t.PayloadLeftShift, t.PayloadRightShift
	if tag == extendedMarker {
		tag = FirstExtendedTag + t.ExtSlot.Get(word)
		left = t.ExtPayloadLeftShift
		right = t.ExtPayloadRightShift
	}
	word <<= left & 63
	return tag, word >> (right & 63), int64(word) >> (right & 63)
}

func (r *Reader) basicSlot(obj uint64) uint64 {
	return r.Messengers.TaggedClasses + heap.WordSize*r.Target.Tags.Slot.Get(obj)
}

func (r *Reader) extendedSlot(obj uint64) uint64 {
	return r.Messengers.TaggedExtClasses + heap.WordSize*r.Target.Tags.ExtSlot.Get(obj)
}

func (r *Reader) taggedClass(obj uint64) uint64 {
	if cls := r.m.Strip(r.mem.U64(r.basicSlot(obj)), machine.KeyDA); cls != r.tags.unrecognized {
		return cls
	}
	return r.dataPointer(r.extendedSlot(obj))
}

// tagSlot gives the entry of the class tables for a tag, or 0 for an invalid one.
func (r *Reader) tagSlot(tag uint64) uint64 {
	switch {
	case tag < extendedMarker:
		return r.basicSlot(r.MakeTagged(tag, 0))
	case tag >= FirstExtendedTag && tag <= LastExtendedTag:
		return r.extendedSlot(r.MakeTagged(tag, 0))
	}
	return 0
}

// ClassForTag returns what _objc_getClassForTag does.
func (r *Reader) ClassForTag(tag uint64) uint64 {
	if slot := r.tagSlot(tag); slot != 0 {
		return r.dataPointer(slot)
	}
	return 0
}

// RegisterTag is _objc_registerTaggedPointerClass.
func (r *Runtime) RegisterTag(tag, cls uint64) {
	slot, old := r.tagSlot(tag), r.ClassForTag(tag)
	switch {
	case !r.TaggedPointersEnabled():
		r.Fatal("tagged pointers are disabled")
	case slot == 0:
		r.Fatal("tag index %d is invalid", tag)
	case cls != 0 && old != 0 && cls != old:
		r.Fatal("tag index %d used for two different classes (was %#x %s, now %#x %s)", tag, old, r.ClassName(old), cls,
			r.ClassName(cls))
	}
	store := func(slot, cls uint64) {
		r.storeSigned(r.Target.Signing.TagTables, slot, cls, machine.KeyDB, arch.TagTableDiscriminator)
	}
	store(slot, cls)
	if tag >= FirstExtendedTag {
		store(r.basicSlot(r.MakeTagged(tag, 0)), r.tags.unrecognized)
	}
}
