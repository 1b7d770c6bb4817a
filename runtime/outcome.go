package runtime

import "rtdb/heap"

// Most objects live a life that libobjc can foresee from their class: the same allocation, an -init that does nothing,
// the same ivars to release. It keeps each such outcome with the words of memory that decide it, and while nothing
// observes, uses that in place of the routines and messages. Nothing has to announce a change, so a flushed cache, a
// swizzled method and the debugger's write all end an outcome alike.

// A basis is what an outcome was worked out from.
type basis struct {
	key     uint64 // the class, and whatever else is not in the witness
	witness heap.Witness
}

func (b *basis) holdsFor(key uint64) bool { return b.key == key && b.witness.Holds() }

func (b *basis) restart(key uint64) {
	b.key = key
	b.witness.Reset()
}

const outcomeBits = 8

// outcomes has the latest outcome for each of some classes.
type outcomes[T any] [1 << outcomeBits]*T

func (all *outcomes[T]) slot(key uint64) *T {
	slot := &all[uint32(key)*0x9e3779b1>>(32-outcomeBits)]
	if *slot == nil {
		*slot = new(T)
	}
	return *slot
}

// witnessFlags adds the words that hasFlag reads for a class.
func (r *Reader) witnessFlags(w *heap.Witness, cls uint64) {
	w.Read(r.mem, w.Read(r.mem, cls+r.offset.bits)&r.Target.Class.AddressMask)
	if r.offset.cacheFlags != 0 {
		w.Read(r.mem, cls+r.offset.cacheFlags)
	}
}
