package runtime

import (
	"iter"
	"math"
	"slices"

	"rtdb/heap"
	"rtdb/internal/pick"
	"rtdb/layout"
)

// IvarList returns a class's ivar_list_t, or 0.
func (r *Reader) IvarList(cls uint64) uint64 { return r.mem.U64(r.RO(cls) + r.offset.ro.ivars) }

// Ivars returns the addresses of a class's own ivar_t records, without those of unnamed bit-fields.
func (r *Reader) Ivars(cls uint64) iter.Seq[uint64] { return r.ivarsIn(r.IvarList(cls)) }

func (r *Reader) ivarsIn(list uint64) iter.Seq[uint64] {
	return func(yield func(uint64) bool) {
		for ivar := range r.Entries(list) {
			if r.mem.U64(ivar) != 0 && !yield(ivar) {
				return
			}
		}
	}
}

// IvarName returns the address of an ivar's name.
func (r *Reader) IvarName(ivar uint64) uint64 { return r.mem.U64(ivar + r.offset.ivar.name) }

// IvarEncoding returns the address of an ivar's type encoding.
func (r *Reader) IvarEncoding(ivar uint64) uint64 { return r.mem.U64(ivar + r.offset.ivar.encoding) }

// IvarOffset returns what an ivar's offset variable holds.
func (r *Reader) IvarOffset(ivar uint64) uint64 { return uint64(int32(r.mem.U32(r.mem.U64(ivar)))) }

// IvarSize returns an ivar's size.
func (r *Reader) IvarSize(ivar uint64) uint64 { return uint64(r.mem.U32(ivar + r.offset.ivar.width)) }

// ivarAlignment returns an ivar's alignment in bytes.
func (r *Reader) ivarAlignment(ivar uint64) uint64 {
	if raw := r.mem.U32(ivar + r.offset.ivar.alignment); raw != math.MaxUint32 {
		return 1 << (raw % 32)
	}
	return heap.WordSize
}

func (r *Reader) findOwnIvar(cls uint64, name string) uint64 {
	for ivar := range r.Ivars(cls) {
		if text := r.IvarName(ivar); text != 0 && r.mem.CString(text) == name {
			return ivar
		}
	}
	return 0
}

// FindIvar returns what class_getInstanceVariable does.
func (r *Reader) FindIvar(cls uint64, name string) uint64 {
	for c := range r.Ancestry(cls) {
		if ivar := r.findOwnIvar(c, name); ivar != 0 {
			return ivar
		}
	}
	return 0
}

// AddIvar is class_addIvar. name and encoding are C strings, or null.
func (r *Runtime) AddIvar(cls, name, size uint64, alignmentLog uint8, encoding uint64) bool {
	if cls == 0 {
		return false
	}
	r.checkKnown(cls)
	text := r.stringAt(name)
	takesIvars := !r.IsMetaclass(cls) && r.dataFlags(cls)&layout.RWConstructing != 0
	if !takesIvars || text != "" && r.findOwnIvar(cls, text) != 0 || size > math.MaxUint32 {
		return false
	}
	offset := heap.RoundUp(r.UnalignedSize(cls), 1<<(alignmentLog%32))
	offsetAddr := r.calloc(heap.WordSize)
	r.mem.SetU32(offsetAddr, uint32(offset))
	ivar := r.appendEntry(r.RO(cls)+r.offset.ro.ivars, r.offset.ivar.size)
	r.mem.SetU64(ivar, offsetAddr)
	r.mem.SetU64(ivar+r.offset.ivar.name, r.keepString(pick.If(text == "", 0, name)))
	r.mem.SetU64(ivar+r.offset.ivar.encoding, r.keepTypes(encoding))
	r.mem.SetU32(ivar+r.offset.ivar.alignment, uint32(alignmentLog))
	r.mem.SetU32(ivar+r.offset.ivar.width, uint32(size))
	r.setInstanceSize(cls, offset+size)
	return true
}

func (r *Reader) ivarLayoutField(cls uint64, weak bool) uint64 {
	if weak {
		return r.RO(cls) + r.offset.ro.weakIvarLayout
	}
	return r.RO(cls) + r.offset.ro.ivarLayout
}

// IvarLayout returns the address of a class's layout string for its strong ivars, or for its weak ones.
func (r *Reader) IvarLayout(cls uint64, weak bool) uint64 {
	return r.mem.U64(r.ivarLayoutField(cls, weak))
}

// SetIvarLayout is class_setIvarLayout or class_setWeakIvarLayout.
func (r *Runtime) SetIvarLayout(cls uint64, weak bool, text uint64) {
	if r.dataFlags(cls)&layout.RWConstructing == 0 {
		r.Inform("*** Can't set ivar layout for already-registered class '%s'", r.ClassName(cls))
		return
	}
	old := r.IvarLayout(cls, weak)
	r.mem.SetU64(r.ivarLayoutField(cls, weak), r.keepString(text))
	r.freeIfOwned(old)
}

// hasIvarLayouts are the flags of a class_ro_t whose layout strings can be trusted.
const hasIvarLayouts = layout.ROIsARC | layout.ROHasWeakWithoutARC

// scannedOffsets decodes a layout string, each byte of which skips its high nibble's words and takes its low nibble's.
func (r *Reader) scannedOffsets(cls uint64, weak bool) (offsets []uint64) {
	offset := heap.RoundUp(r.unalignedStart(cls), heap.WordSize)
	for _, run := range []byte(r.stringAt(r.IvarLayout(cls, weak))) {
		offset += heap.WordSize * uint64(run>>4)
		for range run & 0xf {
			offsets = append(offsets, offset)
			offset += heap.WordSize
		}
	}
	return offsets
}

// IvarOwnership returns how ARC manages an ivar of cls or of a superclass, or NoOwnership if the class does not say.
func (r *Reader) IvarOwnership(cls, ivar uint64) layout.Ownership {
	for owner := range r.Ancestry(cls) {
		list, flags := r.IvarList(owner), r.roFlags(owner)
		declares := list != 0 && list <= ivar && ivar < r.ListEntry(list, r.ListCount(list))
		if !declares || flags&hasIvarLayouts == 0 {
			continue
		}
		switch offset := r.IvarOffset(ivar) &^ (heap.WordSize - 1); {
		case slices.Contains(r.scannedOffsets(owner, false), offset):
			return layout.Strong
		case slices.Contains(r.scannedOffsets(owner, true), offset):
			return layout.Weak
		case flags&layout.ROIsARC != 0:
			return layout.Unretained
		}
	}
	return layout.NoOwnership
}

// GetIvar is object_getIvar.
func (r *Runtime) GetIvar(obj, ivar uint64) uint64 {
	if ivar == 0 || !r.isInMemory(obj) {
		return 0
	}
	if r.IvarOwnership(r.Isa(obj), ivar) == layout.Weak {
		return r.LoadWeak(obj + r.IvarOffset(ivar))
	}
	return r.mem.U64(obj + r.IvarOffset(ivar))
}

// SetIvar is object_setIvar, or with strongDefault object_setIvarWithStrongDefault.
func (r *Runtime) SetIvar(obj, ivar, value uint64, strongDefault bool) {
	if ivar == 0 || !r.isInMemory(obj) {
		return
	}
	switch location, ownership := obj+r.IvarOffset(ivar), r.IvarOwnership(r.Isa(obj), ivar); {
	case ownership == layout.Weak:
		r.StoreWeak(location, value)
	case ownership == layout.Strong || ownership == layout.NoOwnership && strongDefault:
		r.StoreStrong(location, value)
	default:
		r.mem.SetU64(location, value)
	}
}
