package view

import (
	"fmt"
	"slices"
	"strings"

	"rtdb/heap"
	"rtdb/internal/pick"
	"rtdb/layout"
)

// A member is a field at any depth of a record, or padding. Its Offset is from the start of the outermost record.
type member struct {
	layout.Field
	label, path string
	// owner is the class that declares an ivar.
	owner string
	depth int
	// isOpened marks a record whose own members follow, and inRuntime a field of one of objc4's.
	isPadding, isOpened, inRuntime bool
}

// extent is in bits.
func (m member) extent() (from, to uint64) {
	from = m.Offset * 8
	if m.BitField {
		return from + uint64(m.Bit), from + uint64(m.Bit+m.Width)
	}
	return from, from + m.Type.Size*8
}

// isAnonymous is not true of every field with no name: a stray write can empty that of an ivar.
func (m member) isAnonymous() bool { return m.Name == "" && m.Type.Kind == layout.KindRecord }

func (m member) bitRange() string {
	if m.Width == 1 {
		return fmt.Sprint(m.Bit)
	}
	return fmt.Sprintf("%d-%d", m.Bit, m.Bit+m.Width-1)
}

// opens reports a type whose members are worth showing. An atomic is shown as its value.
func opens(t *layout.Type) bool {
	return t.Record != nil && t.AtomicValue() == nil && len(t.Record.Fields) > 0 && !wrapsAtomic(t)
}

func wrapsAtomic(t *layout.Type) bool {
	return t.Record != nil && len(t.Record.Fields) == 1 && t.Record.Fields[0].Base &&
		t.Record.Fields[0].Type.AtomicValue() != nil
}

// ownMembers lists a record's fields with those of its bases in their place.
func ownMembers(t *layout.Type, offset uint64) (members []member) {
	owner := t.ClassName()
	for _, f := range t.Record.Fields {
		f.Offset += offset
		switch {
		case f.Base:
			members = append(members, ownMembers(f.Type, f.Offset)...)
		case !f.BitField || f.Name != "":
			members = append(members, member{Field: f, label: f.Name, owner: owner, inRuntime: t.Record.CXX})
		}
	}
	// A built-in class may keep data that no ivar describes, which is not padding.
	end := offset
	if n := len(members); n > 0 {
		end = heap.RoundUp(members[n-1].Offset+members[n-1].Span(), heap.WordSize)
	}
	if t.Kind == layout.KindInterface && end < offset+t.Size {
		words := layout.ArrayOf(layout.Uintptr, (offset+t.Size-end)/heap.WordSize)
		members = append(members,
			member{Field: layout.Field{Offset: end, Type: words}, label: "(no ivar)", owner: owner, inRuntime: true})
	}
	return members
}

// flatten lists up to limit members of a type, each before those inside it.
func flatten(t *layout.Type, limit int) (members []member, isCut bool) {
	var open func(t *layout.Type, parent member)
	open = func(t *layout.Type, parent member) {
		end := parent.Offset * 8
		pad := func(to uint64) {
			for _, f := range padding(end, to) {
				// Spare bits are counted from where those of the bit-field before them are.
				if n := len(members); f.BitField && n > 0 {
					if last := members[n-1]; last.BitField && f.Offset-last.Offset < last.Type.Size {
						f.Offset, f.Bit = last.Offset, f.Bit+8*uint(f.Offset-last.Offset)
					}
				}
				members = append(members, member{Field: f, label: "(padding)", depth: parent.depth, isPadding: true})
			}
		}
		for _, m := range ownMembers(t, parent.Offset) {
			isCut = isCut || len(members) >= limit
			if isCut {
				return
			}
			from, to := m.extent()
			pad(from)
			end = max(end, to)
			m.depth = parent.depth
			m.isOpened = opens(m.Type)
			m.path = strings.Trim(parent.path+"."+m.Name, ".")
			if m.isAnonymous() {
				m.label = pick.If(m.Type.Record.Union, "union", "struct")
			}
			members = append(members, m)
			if m.isOpened {
				m.depth++
				open(m.Type, m)
			}
		}
		if !isCut {
			pad((parent.Offset + t.Size) * 8)
		}
	}
	if t.Record != nil {
		open(t, member{})
	}
	return members, isCut
}

// padding covers a range of bits with the rest of a byte, whole bytes, and the start of a byte.
func padding(from, to uint64) (fields []layout.Field) {
	for from < to {
		f := layout.Field{Offset: from / 8, Type: layout.ArrayOf(layout.UChar, (to-from)/8)}
		size := f.Type.Size * 8
		if from%8 != 0 || size == 0 {
			size = min(to-from, 8-from%8)
			f.Type = layout.UChar
			f.BitField = true
			f.Bit = uint(from % 8)
			f.Width = uint(size)
		}
		fields = append(fields, f)
		from += size
	}
	return fields
}

// fieldsAt names what a type has in the size bytes at an offset, such as "cache._flags". In a union the first member
// counts.
func fieldsAt(t *layout.Type, offset, size uint64) (paths []string) {
	if t == nil {
		return nil
	}
	if t.Kind == layout.KindArray && !t.Elem.IsChar() && t.Elem.Size > 0 {
		return within(fmt.Sprintf("[%d]", offset/t.Elem.Size), fieldsAt(t.Elem, offset%t.Elem.Size, size))
	}
	if !opens(t) || t.Record.Name == "isa_t" {
		return nil
	}
	for _, m := range ownMembers(t, 0) {
		if from, to := m.extent(); to > offset*8 && from < (offset+size)*8 {
			start := max(offset, m.Offset)
			inner := fieldsAt(m.Type, start-m.Offset, offset+size-start)
			paths = append(paths, within(m.Name, inner)...)
			if t.Record.Union {
				break
			}
		}
	}
	return slices.DeleteFunc(paths, func(path string) bool { return path == "" })
}

func within(outer string, inner []string) []string {
	if inner == nil {
		return []string{outer}
	}
	for i, path := range inner {
		inner[i] = outer + "." + path
		if outer == "" || path[0] == '[' {
			inner[i] = outer + path
		}
	}
	return inner
}
