package heap

import (
	"bytes"
	"encoding/binary"
	"unsafe"
)

// translations caches the pages that allow one kind of access, as a TLB does.
// A watched page is never entered, so a hit needs no other test.
type translations [translationCount]struct {
	base uint64
	page unsafe.Pointer
}

// Libraries and zones start at round addresses, so a page's low bits would put their hottest
// pages in one slot. The golden ratio spreads them, and keeps neighbours apart.
const (
	translationCount = 1 << translationBits
	translationBits  = 11
	goldenRatio      = 0x9e3779b1
	slotShift        = 32 - translationBits
)

func slotOf(addr uint64) uint32 { return uint32(addr>>pageShift) * goldenRatio >> slotShift }

// forget leaves the slot with a base that belongs to another slot, which nothing can match.
func (t *translations) forget(addr uint64) {
	i := slotOf(addr)
	t[i].base, t[i].page = addr&^(PageSize-1)+PageSize, nil
}

func (m *Memory) forgetTranslations() {
	for _, cache := range []*translations{&m.reads, &m.writes} {
		*cache = translations{}
		cache.forget(0)
	}
}

// Scalar is the set of integer types that Load and Store move.
type Scalar interface {
	int8 | int16 | int32 | uint8 | uint16 | uint32 | uint64
}

// Word is U64 for a caller that must not fault or fire a watch. It reports false when it might.
func (m *Memory) Word(addr uint64) (uint64, bool) {
	if t := &m.reads[slotOf(addr)]; addr-t.base <= PageSize-8 {
		return *(*uint64)(unsafe.Add(t.page, addr-t.base)), true
	}
	return 0, false
}

// Prefetch has Readable or Writable succeed for an address, if such an access would neither fault nor be watched.
func (m *Memory) Prefetch(addr uint64, access Perm) {
	cache := &m.reads
	if access == Write {
		cache = &m.writes
	}
	if cache.cached(addr, 1) != nil {
		return
	}
	if mapped := m.mappingAt(addr); mapped != nil && mapped.Perm&access != 0 {
		m.rest(cache, addr, access)
	}
}

// cached is nil unless the whole range lies in one cached page.
func (t *translations) cached(addr, size uint64) []byte {
	if i := slotOf(addr); addr-t[i].base < PageSize && size <= PageSize-addr%PageSize {
		return unsafe.Slice((*byte)(unsafe.Add(t[i].page, addr%PageSize)), size)
	}
	return nil
}

// Readable returns the host's address of a T, or nil if reading it might fault or fire a watch.
func Readable[T Scalar](m *Memory, addr uint64) (p *T) {
	if t := &m.reads[slotOf(addr)]; addr-t.base <= PageSize-uint64(unsafe.Sizeof(*p)) {
		return (*T)(unsafe.Add(t.page, addr-t.base))
	}
	return nil
}

// Writable is Readable for a T that is to be changed.
func Writable[T Scalar](m *Memory, addr uint64) (p *T) {
	if t := &m.writes[slotOf(addr)]; addr-t.base <= PageSize-uint64(unsafe.Sizeof(*p)) {
		return (*T)(unsafe.Add(t.page, addr-t.base))
	}
	return nil
}

// Pinned returns the host's address of a T, which is good for ever outside a Zone. Access
// through it skips permissions and watches. It is nil unless the T lies within one readable page.
func Pinned[T Scalar](m *Memory, addr uint64) (p *T) {
	if rest := m.unchecked(addr); len(rest) >= int(unsafe.Sizeof(*p)) {
		return (*T)(unsafe.Pointer(&rest[0]))
	}
	return nil
}

// Load reads a T.
func Load[T Scalar](m *Memory, addr uint64) (value T) {
	if p := Readable[T](m, addr); p != nil {
		return *p
	}
	return T(m.Uint(addr, uint64(unsafe.Sizeof(value))))
}

// Store writes a T.
func Store[T Scalar](m *Memory, addr uint64, value T) {
	if p := Writable[T](m, addr); p != nil {
		*p = value
		return
	}
	m.SetUint(addr, uint64(unsafe.Sizeof(value)), uint64(value))
}

// Source reads up to eight bytes, and gives the host's address of them or of a copy. That is good until the next read.
func (m *Memory) Source(addr, size uint64) unsafe.Pointer { return m.source(addr, size, copyOut) }

// source and the stores below take the slow way as a parameter because that costs so little of Go's budget that their
// callers inline.
func (m *Memory) source(addr, size uint64, slow func(*Memory, uint64, uint64) unsafe.Pointer) unsafe.Pointer {
	if t := &m.reads[slotOf(addr)]; addr-t.base <= PageSize-size {
		return unsafe.Add(t.page, addr-t.base)
	}
	return slow(m, addr, size)
}

//go:noinline
func copyOut(m *Memory, addr, size uint64) unsafe.Pointer {
	var word [8]byte // a watch may read memory too
	m.Read(addr, word[:size])
	m.copied = binary.LittleEndian.Uint64(word[:])
	return unsafe.Pointer(&m.copied)
}

func (m *Memory) store32(addr uint64, value uint32, slow func(*Memory, uint64, uint64, uint64)) {
	if t := &m.writes[slotOf(addr)]; addr-t.base <= PageSize-4 {
		*(*uint32)(unsafe.Add(t.page, addr%PageSize)) = value
	} else {
		slow(m, addr, 4, uint64(value))
	}
}

func (m *Memory) store64(addr, value uint64, slow func(*Memory, uint64, uint64, uint64)) {
	if t := &m.writes[slotOf(addr)]; addr-t.base <= PageSize-8 {
		*(*uint64)(unsafe.Add(t.page, addr%PageSize)) = value
	} else {
		slow(m, addr, 8, value)
	}
}

// U8 reads a byte.
func (m *Memory) U8(addr uint64) uint8 { return *(*uint8)(m.source(addr, 1, copyOut)) }

// U16 reads two bytes.
func (m *Memory) U16(addr uint64) uint16 { return *(*uint16)(m.source(addr, 2, copyOut)) }

// U32 reads four bytes.
func (m *Memory) U32(addr uint64) uint32 { return *(*uint32)(m.source(addr, 4, copyOut)) }

// U64 reads eight bytes.
func (m *Memory) U64(addr uint64) uint64 { return *(*uint64)(m.source(addr, 8, copyOut)) }

// SetU8 writes a byte.
func (m *Memory) SetU8(addr uint64, value uint8) { Store(m, addr, value) }

// SetU16 writes two bytes.
func (m *Memory) SetU16(addr uint64, value uint16) { Store(m, addr, value) }

// SetU32 writes four bytes.
func (m *Memory) SetU32(addr uint64, value uint32) { m.store32(addr, value, (*Memory).SetUint) }

// SetU64 writes eight bytes.
func (m *Memory) SetU64(addr, value uint64) { m.store64(addr, value, (*Memory).SetUint) }

// Uint reads an unsigned integer of up to eight bytes.
func (m *Memory) Uint(addr, size uint64) uint64 {
	if word, ok := m.Word(addr); ok {
		return word & lowBytes(size)
	}
	return *(*uint64)(copyOut(m, addr, size))
}

// SetUint writes the low size bytes of value.
func (m *Memory) SetUint(addr, size, value uint64) {
	if word := Writable[uint64](m, addr); word != nil {
		*word ^= (*word ^ value) & lowBytes(size)
		return
	}
	var word [8]byte
	binary.LittleEndian.PutUint64(word[:], value)
	m.Write(addr, word[:size])
}

func lowBytes(count uint64) uint64 { return 1<<(8*count) - 1 }

// View is Bytes for a caller that changes nothing, and is done with them before the memory changes.
func (m *Memory) View(addr, size uint64) []byte {
	if data := m.reads.cached(addr, size); data != nil {
		return data
	}
	return m.Bytes(addr, size)
}

// Read fills buf from addr.
func (m *Memory) Read(addr uint64, buf []byte) {
	for done := 0; done < len(buf); {
		done += copy(buf[done:], m.rest(&m.reads, addr+uint64(done), Read))
	}
	m.Touch(addr, uint64(len(buf)), Read)
}

// Write copies data to addr.
func (m *Memory) Write(addr uint64, data []byte) {
	if to := m.writes.cached(addr, uint64(len(data))); to != nil {
		copy(to, data)
		return
	}
	for done := 0; done < len(data); {
		done += copy(m.rest(&m.writes, addr+uint64(done), Write), data[done:])
	}
	m.Touch(addr, uint64(len(data)), Write)
}

// Bytes returns a copy of size bytes. A wild size faults at the end of what is
// mapped, before it costs the host that much memory.
func (m *Memory) Bytes(addr, size uint64) []byte {
	data := make([]byte, 0, min(size, PageSize))
	for done := uint64(0); done < size; done = uint64(len(data)) {
		piece := m.rest(&m.reads, addr+done, Read)
		data = append(data, piece[:min(uint64(len(piece)), size-done)]...)
	}
	m.Touch(addr, size, Read)
	return data
}

// CString reads the bytes up to a NUL.
func (m *Memory) CString(addr uint64) string {
	var text []byte
	for {
		piece, _, found := bytes.Cut(m.rest(&m.reads, addr+uint64(len(text)), Read), []byte{0})
		text = append(text, piece...)
		if found {
			m.Touch(addr, uint64(len(text))+1, Read)
			return string(text)
		}
	}
}

// Fill sets size bytes to value.
func (m *Memory) Fill(addr, size uint64, value byte) {
	if to := m.writes.cached(addr, size); to != nil && value == 0 {
		clear(to)
		return
	}
	for done := uint64(0); done < size; {
		piece := m.rest(&m.writes, addr+done, Write)
		piece = piece[:min(uint64(len(piece)), size-done)]
		if value == 0 {
			clear(piece)
		} else {
			for i := range piece {
				piece[i] = value
			}
		}
		done += uint64(len(piece))
	}
	m.Touch(addr, size, Write)
}

// Copy moves size bytes. The two ranges may overlap.
func (m *Memory) Copy(dst, src, size uint64) {
	if from, to := m.reads.cached(src, size), m.writes.cached(dst, size); from != nil && to != nil {
		copy(to, from)
		return
	}
	if dst > src && dst-src < size {
		m.copyBackwards(dst, src, size)
	} else {
		for done := uint64(0); done < size; {
			from := m.rest(&m.reads, src+done, Read)
			from = from[:min(uint64(len(from)), size-done)]
			done += uint64(copy(m.rest(&m.writes, dst+done, Write), from))
		}
	}
	m.Touch(src, size, Read)
	m.Touch(dst, size, Write)
}

func (m *Memory) copyBackwards(dst, src, size uint64) {
	for size > 0 {
		n := min(size, (dst+size-1)%PageSize+1, (src+size-1)%PageSize+1)
		size -= n
		from := m.rest(&m.reads, src+size, Read)[:n]
		copy(m.rest(&m.writes, dst+size, Write), from)
	}
}

// rest returns the bytes from addr to the end of its page, or faults.
func (m *Memory) rest(cache *translations, addr uint64, access Perm) []byte {
	i := slotOf(addr)
	if addr-cache[i].base < PageSize {
		return (*page)(cache[i].page)[addr%PageSize:]
	}
	mapped := m.mappingAt(addr)
	if mapped == nil && m.mappingAt(addr&^m.IgnoredBits) != nil {
		return m.rest(cache, addr&^m.IgnoredBits, access)
	}
	if mapped == nil || mapped.Perm&access == 0 {
		fault := Fault{Addr: addr, Access: access, Mapped: mapped != nil}
		if m.OnFault != nil {
			m.OnFault(fault)
		}
		panic(fault)
	}
	data, base := mapped.pageAt(addr), addr&^(PageSize-1)
	if access == Write {
		m.noteWrite(base, PageSize)
	}
	if !m.Watched(base, PageSize, access) {
		cache[i].base, cache[i].page = base, unsafe.Pointer(data)
	}
	return data[addr-base:]
}
