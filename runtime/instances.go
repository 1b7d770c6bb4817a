package runtime

import "rtdb/heap"

// Instances tells objects from the other blocks of the heap. It remembers what it has read of each class.
type Instances struct {
	r     *Reader
	rules map[uint64]*instanceRule
	last  *instanceRule
}

// An instanceRule tells a class's instances from other blocks that start with its address.
type instanceRule struct {
	class, size uint64
	isPacked    bool
}

// Instances starts a survey of the heap, which is good until the process changes.
func (r *Reader) Instances() *Instances {
	return &Instances{r, map[uint64]*instanceRule{}, &instanceRule{}}
}

// ClassIn returns the class of the object that a live block holds, or 0.
func (s *Instances) ClassIn(block heap.Block) uint64 {
	r := s.r
	isa := r.mem.U64(block.Addr)
	cls := isa & r.isa.address
	if cls != s.last.class {
		if !r.IsKnownClass(cls) || r.IsKnownMetaclass(cls) {
			return 0
		}
		if s.rules[cls] == nil {
			rule := &instanceRule{class: cls}
			_ = r.Attempt(func() { // a corrupt class has no instances
				rule.size, rule.isPacked = r.InstanceSize(cls), !r.RequiresRawIsa(cls) && !r.IsBlock(block.Addr)
			})
			s.rules[cls] = rule
		}
		s.last = s.rules[cls]
	}
	if block.Size < s.last.size || s.last.isPacked && isa&r.isa.packed == 0 {
		return 0
	}
	return cls
}
