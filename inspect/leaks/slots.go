package leaks

import (
	"fmt"
	"slices"
	"strings"

	"rtdb/heap"
	"rtdb/layout"
	"rtdb/runtime"
)

// A hold is how sure it is that a word owns the object that it points at.
type hold uint8

const (
	none     hold = iota // weak or unretained
	possible             // the count decides
	certain
)

// A slot is a word, or a run of words, in a value of some type.
type slot struct {
	offset, words uint64
	name          string
	hold          hold
}

// appendSlots lists where a value may point at the heap. An object pointer from code without ARC holds as unmarked.
func appendSlots(slots []slot, t *layout.Type, at slot, unmarked hold) []slot {
	const mostElements = 1024 // of an array of records; a longer one is taken as bare words
	at.words, at.hold = t.Size/heap.WordSize, possible
	element := t
	for element.Kind == layout.KindArray {
		element = element.Elem
	}
	switch {
	case at.words == 0 || at.offset%heap.WordSize != 0:
		return slots
	case element.IsRetainable():
		at.hold = holdOf(element.Ownership, unmarked)
	case t.Record != nil:
		for _, f := range t.Record.Fields {
			name := strings.Trim(at.name+"."+f.Name, ".")
			slots = appendSlots(slots, f.Type, slot{offset: at.offset + f.Offset, name: name}, unmarked)
		}
		return slots
	case element.Record != nil && t.Size/element.Size <= mostElements:
		for i := range t.Len {
			name := fmt.Sprintf("%s[%d]", at.name, i)
			slots = appendSlots(slots, t.Elem, slot{offset: at.offset + i*t.Elem.Size, name: name}, unmarked)
		}
		return slots
	}
	return append(slots, at)
}

func holdOf(ownership layout.Ownership, unmarked hold) hold {
	switch ownership {
	case layout.Strong:
		return certain
	case layout.Weak, layout.Unretained:
		return none
	}
	return unmarked
}

// A class is what the search needs to know of one, read once.
type class struct {
	addr  uint64
	slots []slot
	// isBuiltIn marks a library's class, and isBlock that of the blocks on the heap.
	isBuiltIn, isBlock bool
	// isExempt marks zombies, and protocols, which libobjc keeps for good.
	isExempt bool
	// isCollection is false once an instance has turned out not to be one.
	isCollection bool
}

// readClass adds a class to g.classes, even if it then faults.
func (g *graph) readClass(addr, instance uint64) {
	if g.classes[addr] != nil {
		return
	}
	c := &class{addr: addr, isBuiltIn: g.isBuiltIn(addr), isBlock: g.rt.IsBlock(instance)}
	c.isCollection = c.isBuiltIn && !c.isBlock
	g.classes[addr] = c
	_, isZombie := g.rt.ZombieOf(instance)
	c.isExempt = isZombie || c.isBuiltIn && strings.HasSuffix(g.rt.BareName(addr), "Protocol")
	t := g.d.InstanceType(addr)
	for cls := range g.rt.Ancestry(addr) {
		var base *layout.Type
		start := len(c.slots)
		for _, f := range t.Record.Fields {
			if f.Base {
				base = f.Type
			} else if f.Offset > 0 {
				c.slots = appendSlots(c.slots, f.Type, slot{offset: f.Offset, name: f.Name}, possible)
			}
		}
		g.applyProperties(cls, c.slots[start:])
		if base == nil {
			break
		}
		if g.isBuiltIn(cls) {
			c.slots = appendUndeclared(c.slots, start, base.Size, t.Size)
		}
		t = base
	}
}

func (g *graph) isBuiltIn(cls uint64) bool {
	module := g.rt.Machine.ModuleAt(cls)
	return module != nil && !g.rt.Machine.Addresses.Image.Contains(cls)
}

// applyProperties tells from a property's attributes what an ivar's type does not say.
func (g *graph) applyProperties(cls uint64, slots []slot) {
	for property := range g.rt.Members(cls, runtime.PropertyList) {
		attributes := g.rt.Text(g.rt.PropertyAttributes(property)) + ","
		isOwning := strings.Contains(attributes, ",&,") || strings.Contains(attributes, ",C,")
		for i := range slots {
			s := &slots[i]
			if s.hold != possible || !strings.HasPrefix(attributes, "T@") ||
				!strings.Contains(attributes, ",V"+s.name+",") {
				continue
			}
			if isOwning {
				s.hold = certain
			} else if !strings.Contains(attributes, ",R,") { // a readonly one need not say that it retains
				s.hold = none
			}
		}
	}
}

// appendUndeclared adds the words between two offsets that none of a built-in class's ivars covers.
func appendUndeclared(slots []slot, own int, from, to uint64) []slot {
	declared := slots[own:]
	for offset := from; offset < to; offset += heap.WordSize {
		covers := func(s slot) bool { return offset-s.offset < s.words*heap.WordSize }
		if !slices.ContainsFunc(declared, covers) {
			slots = append(slots, slot{offset: offset, words: 1, hold: possible})
		}
	}
	return slots
}
