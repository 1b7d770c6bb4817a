package heap

import (
	"bytes"
	"encoding/binary"
	"unsafe"
)

// translations caches the pages that allow one kind of access, as a TLB does.
// A watched page is never entered, so a hit needs no other test.
type translations [translationCount]translation

// Libraries and zones start at round addresses, so a page's low bits would put their hottest
// pages in one slot. The golden ratio spreads them, and keeps neighbours apart.
const (
	translationCount = 1 << translationBits
	translationBits  = 11
	goldenRatio      = 0x9e3779b97f4a7c15
	slotShift        = 64 - translationBits
)

type translation struct {
	base uint64
	data unsafe.Pointer
}

func (t *translations) slot(addr uint64) *translation {
	return &t[addr>>pageShift*goldenRatio>>slotShift]
}

// forget leaves the slot with a base that belongs to another slot, which nothing can match.
func (t *translations) forget(addr uint64) {
	*t.slot(addr) = translation{base: addr&^(PageSize-1) + PageSize}
}

func (m *Memory) forgetTranslations() {
	for _, cache := range []*translations{&m.reads, &m.writes} {
		clear(cache[:])
		cache.forget(0)
	}
}

// Scalar is the set of integer types that Load and Store move.
type Scalar interface {
	int8 | int16 | int32 | uint8 | uint16 | uint32 | uint64
}

// Readable is Load for hot paths: it inlines, never faults, and is nil when the caller has to use Load instead.
func Readable[T Scalar](m *Memory, addr uint64) (p *T) {
	if t := &m.reads[addr>>pageShift*goldenRatio>>slotShift]; addr-t.base <= PageSize-uint64(unsafe.Sizeof(*p)) {
		return (*T)(unsafe.Add(t.data, addr-t.base))
	}
	return nil
}

// Writable is to Store as Readable is to Load.
func Writable[T Scalar](m *Memory, addr uint64) (p *T) {
	if t := &m.writes[addr>>pageShift*goldenRatio>>slotShift]; addr-t.base <= PageSize-uint64(unsafe.Sizeof(*p)) {
		return (*T)(unsafe.Add(t.data, addr-t.base))
	}
	return nil
}

// Word is Readable for eight bytes. It reports false when the caller has to use U64 instead.
func (m *Memory) Word(addr uint64) (uint64, bool) {
	if t := m.reads.slot(addr); addr-t.base <= PageSize-8 {
		return *(*uint64)(unsafe.Add(t.data, addr-t.base)), true
	}
	return 0, false
}

// Pair is Readable for two words.
func (m *Memory) Pair(addr uint64) *[2]uint64 {
	if t := m.reads.slot(addr); addr-t.base <= PageSize-16 {
		return (*[2]uint64)(unsafe.Add(t.data, addr-t.base))
	}
	return nil
}

// SetWord is to SetU64 as Word is to U64.
func (m *Memory) SetWord(addr, value uint64) bool {
	if t := m.writes.slot(addr); addr-t.base <= PageSize-8 {
		*(*uint64)(unsafe.Add(t.data, addr-t.base)) = value
		return true
	}
	return false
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

// U8 reads a byte.
func (m *Memory) U8(addr uint64) uint8 { return Load[uint8](m, addr) }

// U16 reads two bytes.
func (m *Memory) U16(addr uint64) uint16 { return Load[uint16](m, addr) }

// U32 reads four bytes.
func (m *Memory) U32(addr uint64) uint32 { return Load[uint32](m, addr) }

// U64 reads eight bytes. It is not Load, as generic code is slower.
func (m *Memory) U64(addr uint64) uint64 {
	if t := m.reads.slot(addr); addr-t.base <= PageSize-8 {
		return *(*uint64)(unsafe.Add(t.data, addr-t.base))
	}
	return m.Uint(addr, 8)
}

// SetU8 writes a byte.
func (m *Memory) SetU8(addr uint64, value uint8) { Store(m, addr, value) }

// SetU16 writes two bytes.
func (m *Memory) SetU16(addr uint64, value uint16) { Store(m, addr, value) }

// SetU32 writes four bytes.
func (m *Memory) SetU32(addr uint64, value uint32) { Store(m, addr, value) }

// SetU64 writes eight bytes.
func (m *Memory) SetU64(addr, value uint64) {
	if !m.SetWord(addr, value) {
		m.SetUint(addr, 8, value)
	}
}

// Uint reads an unsigned integer of up to eight bytes.
func (m *Memory) Uint(addr, size uint64) uint64 {
	var word [8]byte
	m.Read(addr, word[:size])
	return binary.LittleEndian.Uint64(word[:])
}

// SetUint writes the low size bytes of value.
func (m *Memory) SetUint(addr, size, value uint64) {
	var word [8]byte
	binary.LittleEndian.PutUint64(word[:], value)
	m.Write(addr, word[:size])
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
	t := cache.slot(addr)
	if addr-t.base < PageSize {
		return (*page)(t.data)[addr-t.base:]
	}
	mapped := m.mappingAt(addr)
	if mapped == nil || mapped.Perm&access == 0 {
		fault := Fault{Addr: addr, Access: access, Mapped: mapped != nil}
		if m.OnFault != nil {
			m.OnFault(fault)
		}
		panic(fault)
	}
	data, base := mapped.pageAt(addr), addr&^(PageSize-1)
	if !m.Watched(base, PageSize, access) {
		*t = translation{base: base, data: unsafe.Pointer(data)}
	}
	return data[addr-base:]
}
