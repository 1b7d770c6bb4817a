package heap

import (
	"bytes"
	"encoding/binary"
	"slices"
)

// Peek fills buf from addr as far as memory is mapped, and returns how far that was.
func (m *Memory) Peek(addr uint64, buf []byte) (int, error) {
	done := 0
	for done < len(buf) {
		piece := m.unchecked(addr + uint64(done))
		if piece == nil {
			return done, Fault{Addr: addr + uint64(done), Access: Read}
		}
		done += copy(buf[done:], piece)
	}
	return done, nil
}

// PeekU64 reads eight bytes as Peek does.
func (m *Memory) PeekU64(addr uint64) (uint64, error) {
	var word [8]byte
	_, err := m.Peek(addr, word[:])
	return binary.LittleEndian.Uint64(word[:]), err
}

// PeekCString reads up to a NUL, or limit bytes if that comes first.
func (m *Memory) PeekCString(addr uint64, limit int) (string, error) {
	var text []byte
	for len(text) < limit {
		piece := m.unchecked(addr + uint64(len(text)))
		if piece == nil {
			return string(text), Fault{Addr: addr + uint64(len(text)), Access: Read}
		}
		piece, _, found := bytes.Cut(piece[:min(len(piece), limit-len(text))], []byte{0})
		text = append(text, piece...)
		if found {
			break
		}
	}
	return string(text), nil
}

// Poke writes data, to read-only memory too. It writes all of it or nothing.
func (m *Memory) Poke(addr uint64, data []byte) error {
	for done := uint64(0); done < uint64(len(data)); done += PageSize - (addr+done)%PageSize {
		if m.unchecked(addr+done) == nil {
			return Fault{Addr: addr + done, Access: Write}
		}
	}
	m.noteWrite(addr&^m.IgnoredBits, uint64(len(data)))
	for done := 0; done < len(data); {
		done += copy(m.unchecked(addr+uint64(done)), data[done:])
	}
	return nil
}

func (m *Memory) unchecked(addr uint64) []byte {
	addr &^= m.IgnoredBits
	if t := &m.reads[slotOf(addr)]; addr-t.base < PageSize {
		return (*page)(t.page)[addr%PageSize:]
	}
	if mapped := m.mappingAt(addr); mapped != nil && mapped.Perm != 0 {
		return mapped.pageAt(addr)[addr%PageSize:]
	}
	return nil
}

// An Access is a read or a write of a range.
type Access struct {
	Addr, Size uint64
	Kind       Perm
}

// A Watch asks to hear of accesses to a range.
type Watch struct {
	Addr, Size uint64
	Kinds      Perm
}

// Covers reports whether the access is one that the watch asked for.
func (w Watch) Covers(a Access) bool {
	return w.Kinds&a.Kind != 0 && a.Size > 0 && (a.Addr-w.Addr < w.Size || w.Addr-a.Addr < a.Size)
}

// SetWatches replaces the watched ranges.
func (m *Memory) SetWatches(watches []Watch) {
	m.watches = slices.Clone(watches)
	m.forgetTranslations()
}

// Watching reports whether there is any watch.
func (m *Memory) Watching() bool { return len(m.watches) > 0 }

// Watched reports whether such an access would fire a watch.
func (m *Memory) Watched(addr, size uint64, kinds Perm) bool {
	for _, watch := range m.watches {
		if watch.Covers(Access{Addr: addr, Size: size, Kind: kinds}) {
			return true
		}
	}
	return false
}

// Touch fires OnWatch if the access is watched. It is for accesses made through MapFlat's slice.
func (m *Memory) Touch(addr, size uint64, kind Perm) {
	if m.Watching() {
		m.notify(Access{Addr: addr &^ m.IgnoredBits, Size: size, Kind: kind})
	}
}

func (m *Memory) notify(a Access) {
	if m.OnWatch != nil && m.Watched(a.Addr, a.Size, a.Kind) {
		m.OnWatch(a)
	}
}
