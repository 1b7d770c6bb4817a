package runtime

import (
	"slices"

	"rtdb/arch"
	"rtdb/heap"
	"rtdb/internal/pick"
	"rtdb/machine"
)

// isaBits are the target's isa fields as masks. On a target whose isa is a plain pointer, all but address are 0.
type isaBits struct {
	address, tag                                 uint64
	packed, hasAssoc, hasDtor, weak, inSideTable uint64
	deallocating                                 uint64 // 0 where having no count means that
	count, countOne                              uint64
	fresh                                        uint64 // a new object's isa without its class
	// of these bits, a live object with a packed isa has only the lowest
	liveness       uint64
	up, down       countChange
	needsDispose   uint64
	lastMask, last uint64 // see isLastReference
	countsFromOne  bool
}

// A countChange is a retain or a release. The count is the top of the isa, so the isas that can take it are a range.
type countChange struct{ delta, least, span uint64 }

func (c *countChange) fits(word uint64) bool { return word-c.least <= c.span }

// takes reports whether a change stays within an isa, and leaves the object alive.
func (b *isaBits) takes(isa uint64, change *countChange) bool {
	return isa&b.liveness == 1 && change.fits(isa)
}

func isaBitsOf(t *arch.Target) isaBits {
	i := &t.Isa
	b := isaBits{
		address: i.AddressMask, tag: t.Tags.Mask, packed: i.Nonpointer.Mask(), hasAssoc: i.HasAssoc.Mask(),
		hasDtor: i.HasCxxDtor.Mask(),
		weak:    i.WeaklyReferenced.Mask(), inSideTable: i.HasSidetableRC.Mask(), count: i.ExtraRC.Mask(),
		countOne: i.ExtraRC.Set(0, 1),
		fresh:    i.MagicValue, countsFromOne: i.CountsFromOne,
	}
	if i.CountsFromOne {
		b.fresh |= b.countOne
	} else {
		b.deallocating = i.Deallocating.Mask()
	}
	one, two := b.fresh&b.count, b.fresh&b.count+b.countOne
	b.up, b.down = countChange{b.countOne, one, ^two}, countChange{-b.countOne, two, ^two}
	b.liveness = b.packed | b.deallocating
	b.needsDispose = b.hasAssoc | b.hasDtor | b.weak | b.inSideTable
	b.lastMask, b.last = b.liveness|b.count|b.needsDispose&^b.hasDtor, 1|one
	return b
}

func (b *isaBits) isDeallocating(isa uint64) bool {
	if b.countsFromOne {
		return isa&(b.count|b.inSideTable) == 0
	}
	return isa&b.deallocating != 0
}

// isLastReference reports whether a packed isa shows one reference, and nothing to clean up but ivars.
func (b *isaBits) isLastReference(isa uint64) bool { return isa&b.lastMask == b.last }

// Isa returns the class in the first word of an object that is neither nil nor tagged.
func (r *Reader) Isa(obj uint64) uint64 { return r.mem.U64(obj) & r.isa.address }

// ClassOf returns what object_getClass does.
func (r *Reader) ClassOf(obj uint64) uint64 {
	switch {
	case obj == 0:
		return 0
	case r.IsTagged(obj):
		return r.taggedClass(obj)
	}
	return r.mem.U64(obj) & r.isa.address
}

// CompiledClass is [obj class] as the release's compiler builds it, which may send no message. obj is not nil.
func (r *Runtime) CompiledClass(obj uint64) uint64 {
	switch cls := r.ClassOf(obj); {
	case !r.Target.Shortcuts.Opt || r.isCustom(cls, coreGroup):
		return r.Send(obj, r.sel.class)
	case r.hasFlag(cls, flagMeta):
		return obj
	default:
		return cls
	}
}

// IsKindOf reports, without any message, whether an object's class is cls or inherits from it.
func (r *Reader) IsKindOf(obj, cls uint64) bool { return r.Inherits(r.ClassOf(obj), cls) }

// IsClass reports whether an object is a class or a metaclass.
func (r *Reader) IsClass(obj uint64) bool { return r.isInMemory(obj) && r.IsMetaclass(r.Isa(obj)) }

func (r *Reader) isInMemory(obj uint64) bool { return obj != 0 && !r.IsTagged(obj) }

func (r *Reader) signedClass(obj, cls uint64) uint64 {
	if cls&^r.Target.Isa.Mask != 0 && r.Target.Objects.ChecksClassBits {
		r.fail("Invalid class pointer %#x has bits set outside of ISA_MASK", cls)
	}
	if !r.Target.Signing.Isa {
		return cls
	}
	return r.m.Sign(cls, machine.KeyDA, machine.Blend(obj, arch.IsaDiscriminator))
}

func (r *Runtime) setRawIsa(obj, cls uint64) { r.mem.SetU64(obj, r.signedClass(obj, cls)) }

// SetClass is object_setClass.
func (r *Runtime) SetClass(obj, cls uint64) (old uint64) {
	if obj == 0 {
		return 0
	}
	switch {
	case r.IsInitialized(cls):
	case r.Target.Classes.SetClassLooksUpInitialize:
		r.lookUpOrNil(search{0, r.sel.initialize, cls}, initializes)
	default:
		r.initializeIfNeeded(r.Realize(cls), 0)
	}
	b, isa := &r.isa, r.mem.U64(obj)
	old = isa & b.address
	switch packed := isa&b.packed != 0; {
	case isa == 0:
		r.initIsa(obj, cls)
	case packed && !r.RequiresRawIsa(cls):
		kept := isa &^ (r.Target.Isa.Mask | b.hasDtor)
		r.mem.SetU64(obj, kept|r.signedClass(obj, cls)|pick.If(r.hasFlag(cls, flagCxxDtor), b.hasDtor, 0))
	case packed:
		r.moveToSideTable(obj, isa)
		r.setRawIsa(obj, cls)
	default:
		r.setRawIsa(obj, cls)
		if r.hasFlag(old, flagHasAssociations) {
			r.setFlag(cls, flagHasAssociations, true)
		}
	}
	return old
}

// IndexedIvars returns what object_getIndexedIvars does.
func (r *Reader) IndexedIvars(obj uint64) uint64 {
	switch {
	case !r.isInMemory(obj):
		return 0
	case r.IsClass(obj):
		return obj + r.offset.classSize
	}
	return obj + r.InstanceSize(r.Isa(obj))
}

// ConstructInstance is objc_constructInstance.
func (r *Runtime) ConstructInstance(cls, bytes uint64) uint64 {
	if cls == 0 || bytes == 0 {
		return 0
	}
	r.initIsa(bytes, r.Realize(cls))
	failed := r.hasFlag(cls, flagCxxCtor) && r.fn.construct.Call(bytes, cls) == 0
	if failed {
		return 0
	}
	return bytes
}

// construct runs each .cxx_construct from the root down. If one fails, it undoes the others.
func (r *Runtime) construct(obj, cls uint64) bool {
	var chain []uint64
	for c := range r.Ancestry(cls) {
		if r.hasFlag(c, flagCxxCtor) {
			chain = append(chain, c)
		}
	}
	for _, c := range slices.Backward(chain) {
		constructor := r.fn.structor.Call(c, r.sel.cxxConstruct)
		failed := constructor != r.forwardEntry && r.callPointer(constructor, obj) == 0
		if failed {
			r.fn.cxxDestructFrom.Call(obj, r.Superclass(c))
			return false
		}
	}
	return true
}

// CopyObject is object_copy. It retains and registers the strong and weak ivars that ARC laid out.
func (r *Runtime) CopyObject(obj, extra uint64) uint64 {
	if !r.isInMemory(obj) {
		return obj
	}
	cls := r.Realize(r.Isa(obj))
	duplicate := r.fn.createInstance.Call(cls, extra, 0, 0, 0, 0)
	if duplicate == 0 {
		return 0
	}
	r.mem.Copy(duplicate+heap.WordSize, obj+heap.WordSize, r.fn.instanceSize.Call(cls, extra)-heap.WordSize)
	for c := range r.Ancestry(cls) {
		if r.roFlags(c)&hasIvarLayouts == 0 {
			continue
		}
		for _, offset := range r.scannedOffsets(c, false) {
			r.Retain(r.mem.U64(duplicate + offset))
		}
		for _, offset := range r.scannedOffsets(c, true) {
			r.fn.copyWeak.Call(duplicate+offset, obj+offset)
		}
	}
	return duplicate
}
