package replay

import (
	"maps"
	"slices"

	"rtdb/inspect/replay/internal/output"
)

// The author's addresses are not rtdb's, so each is learned where an output first shows it, and must keep its meaning
// afterwards. Any address may stand for any other, but not every number about it may: its alignment, its offset within
// one object and the flags packed beside it all have to agree.

// pair is one of the author's addresses with rtdb's.
type pair struct{ theirs, ours uint64 }

// addressBook learns what the author's numbers stand for.
type addressBook struct {
	process process
	words   map[uint64]uint64 // every number learned, such as a packed isa
	anchors []pair            // those that are addresses, oldest first
	misfits []pair            // words whose addresses agree and whose flags do not
}

// maxAnchors keeps each search of the anchors short.
const maxAnchors = 1024

func newAddressBook(p process) addressBook {
	return addressBook{process: p, words: map[uint64]uint64{}}
}

func (b *addressBook) clone() addressBook {
	return addressBook{b.process, maps.Clone(b.words), slices.Clone(b.anchors), slices.Clone(b.misfits)}
}

// areAddresses reports whether both sides have an address. Only rtdb's can be followed to make sure.
func (b *addressBook) areAddresses(theirs, ours uint64) bool {
	return output.IsAddress(theirs) && b.process.isPointer(ours)
}

// learn ties two numbers together, whatever either stood for before.
func (b *addressBook) learn(theirs, ours uint64) {
	b.words[theirs] = ours
	if b.areAddresses(theirs, ours) {
		b.anchors = slices.DeleteFunc(b.anchors, func(a pair) bool { return a.theirs == theirs })
		b.anchors = append(b.anchors[max(0, len(b.anchors)-maxAnchors):], pair{theirs, ours})
	}
}

// translate returns rtdb's number for the author's: one that was learned, or an
// address that the author worked out from one, within the same object.
func (b *addressBook) translate(theirs uint64) (ours uint64, ok bool) {
	if ours, ok := b.words[theirs]; ok {
		return ours, true
	}
	if i := slices.IndexFunc(b.misfits, func(m pair) bool { return m.theirs == theirs }); i >= 0 {
		return b.misfits[i].ours, true
	}
	nearest := uint64(0x400) // no offset is taken to be larger
	for _, a := range slices.Backward(b.anchors) {
		// What lies beside a selector is the linker's choice.
		if distance(theirs, a.theirs) >= nearest || b.process.isSelector(a.ours) {
			continue
		}
		moved := a.ours + theirs - a.theirs
		// Just past the end counts, since authors try that too.
		object := b.process.extentOf(a.ours)
		if object.holds(moved) || moved == object.end || object.end == 0 && theirs > a.theirs {
			ours, ok = moved, true
			nearest = distance(theirs, a.theirs)
		}
	}
	return ours, ok
}

// matchAddress reports whether two addresses can stand for each other, and if so learns it.
func (b *addressBook) matchAddress(theirs, ours uint64) bool {
	p := b.process
	if b.words[theirs] == ours {
		return true
	}
	// A pointer to the heap or to a class is aligned, so its low bits are flags.
	object := p.extentOf(ours)
	if (p.onHeap(ours) || object.isClass) && (theirs^ours)&7 != 0 && !p.isSelector(ours) {
		b.learn(theirs&^7, ours&^7) // so that one wrong flag does not end the walk
		b.misfits = append(b.misfits, pair{theirs, ours})
		return false
	}
	if slices.ContainsFunc(b.anchors, func(a pair) bool { return b.contradicts(a, pair{theirs, ours}, object) }) {
		return false
	}
	if p.onHeap(ours) {
		b.learn(theirs&^7, ours&^7)
	}
	b.learn(theirs, ours)
	return true
}

// contradicts reports whether a known pair rules out a new one, whose address on rtdb's side is in an object.
func (b *addressBook) contradicts(known, next pair, object extent) bool {
	// The heap's addresses are used again, but nothing else moves.
	if known.theirs == next.theirs && known.ours != next.ours && !b.process.onHeap(known.ours) {
		return true
	}
	reach := uint64(0x40) // within which two of the author's addresses are taken to be in one object
	if !b.process.onHeap(next.ours) {
		reach += object.end - object.start
	} else if known.ours == next.ours {
		return false
	}
	hasOtherOffset := next.theirs-known.theirs != next.ours-known.ours
	return object.holds(known.ours) && hasOtherOffset && distance(next.theirs, known.theirs) < reach
}

func distance(x, y uint64) uint64 { return max(x, y) - min(x, y) }

// matchWord reports whether two numbers agree, given that any address in them is each side's own.
func (b *addressBook) matchWord(theirs, ours uint64) bool {
	switch known, isKnown := b.words[theirs]; {
	case b.areAddresses(theirs, ours):
		return b.matchAddress(theirs, ours)
	case isKnown && known == ours:
		return true
	case !output.HoldsAddress(theirs):
		return theirs == ours
	}
	looksTagged := theirs&b.process.Target().Tags.Mask != 0 && !output.IsAddress(theirs)
	matches := theirs == ours || b.matchPacked(theirs, ours) || looksTagged && b.process.isTagged(ours)
	if matches {
		b.learn(theirs, ours)
	}
	return matches
}

// matchPacked matches words that hold an address among other bits: an isa, a
// cache's mask and buckets, a class's bits, a signed pointer. The other bits must be equal.
func (b *addressBook) matchPacked(theirs, ours uint64) bool {
	t := b.process.Target()
	type packing struct{ address, ignored uint64 }
	packings := []packing{{t.Isa.AddressMask, t.Isa.Mask}, {t.Cache.BucketsMask, 0}, {t.Class.DataMask, 0}}
	if t.PointerAuth {
		packings = append(packings, packing{t.Isa.AddressMask | 7, ^uint64(0)})
	}
	for _, k := range packings {
		if !b.areAddresses(theirs&k.address, ours&k.address) {
			continue
		}
		flagsAgree := (theirs^ours)&^(k.address|k.ignored) == 0
		isIsa := ours&1 == 1 && b.process.extentOf(ours&k.address).isClass
		if !flagsAgree && !isIsa {
			continue
		}
		// An isa with a wrong flag still tells where its class is, and is not taken for a signed pointer.
		addressesAgree := b.matchAddress(theirs&k.address, ours&k.address)
		if addressesAgree && !flagsAgree {
			b.misfits = append(b.misfits, pair{theirs, ours})
		}
		if addressesAgree || isIsa {
			return addressesAgree && flagsAgree
		}
	}
	return false
}

// forgetIfMoved starts afresh if something that the author names has a new
// address: they have built or launched the program again.
func (b *addressBook) forgetIfMoved(theirs, ours uint64) {
	if known := b.words[theirs]; known != ours && b.process.extentOf(known).isClass {
		return // it is the address of another class
	}
	wasElsewhere := func(a pair) bool { return a.ours == ours && a.theirs != theirs }
	if output.IsAddress(theirs) && slices.ContainsFunc(b.anchors, wasElsewhere) {
		*b = newAddressBook(b.process)
	}
}
