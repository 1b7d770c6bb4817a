package foundation

import (
	"slices"
	"sort"

	"rtdb/internal/sdk/builtin"
)

// ranges is a set of numbers: spans in order, none empty and no two touching.
// An index set and a character set each keep one in a buffer on the heap.
type ranges []span

const (
	rangesList  = 8
	rangesCount = 16
	rangesTotal = 24 // how many numbers there are
	rangesSize  = 32
)

// with may reuse r's storage, as may without.
func (r ranges) with(s span) ranges {
	if s.length == 0 {
		return r
	}
	first := sort.Search(len(r), func(i int) bool { return r[i].end() >= s.start })
	last := first
	start, end := s.start, s.end()
	for ; last < len(r) && r[last].start <= end; last++ {
		start, end = min(start, r[last].start), max(end, r[last].end())
	}
	return slices.Replace(r, first, last, span{start, end - start})
}

func (r ranges) without(s span) ranges {
	var rest ranges
	for _, part := range r {
		rest = rest.with(part.intersect(span{0, s.start})).with(part.intersect(span{s.end(), ^s.end()}))
	}
	return rest
}

// complement is what r lacks below limit.
func (r ranges) complement(limit uint64) ranges {
	var gaps ranges
	start := uint64(0)
	for _, part := range r {
		gaps, start = gaps.with(span{start, part.start - start}), part.end()
	}
	return gaps.with(span{start, limit - min(start, limit)})
}

func (r ranges) count() (total uint64) {
	for _, part := range r {
		total += part.length
	}
	return total
}

func (r ranges) indexes(yield func(uint64) bool) {
	for _, part := range r {
		for i := range part.length {
			if !yield(part.start + i) {
				return
			}
		}
	}
}

func (r ranges) indexesBackward(yield func(uint64) bool) {
	for _, part := range slices.Backward(r) {
		for i := range part.length {
			if !yield(part.end() - 1 - i) {
				return
			}
		}
	}
}

func storedRange(p *process, set, i uint64) span {
	at := p.Mem.U64(set+rangesList) + 16*i
	return span{p.Mem.U64(at), p.Mem.U64(at + 8)}
}

func rangesOf(p *process, set uint64) ranges {
	if set == 0 {
		return nil
	}
	return storedRanges(p, set, span{0, p.Mem.U64(set + rangesCount)})
}

// storedRanges reads the spans at those places in the list.
func storedRanges(p *process, set uint64, places span) (r ranges) {
	for i := range places.length {
		r = append(r, storedRange(p, set, places.start+i))
	}
	return r
}

// storeRanges replaces the spans at those places in the list.
func storeRanges(p *process, set uint64, places span, r ranges) {
	list, old := p.Mem.U64(set+rangesList), p.Mem.U64(set+rangesCount)
	total := p.Mem.U64(set+rangesTotal) - storedRanges(p, set, places).count() + r.count()
	count := old - places.length + uint64(len(r))
	if 16*count > p.Heap.Size(list) {
		list = p.Realloc(list, 24*count)
	}
	p.Mem.Copy(list+16*(places.start+uint64(len(r))), list+16*places.end(), 16*(old-places.end()))
	for i, part := range r {
		p.SetWords(list+16*(places.start+uint64(i)), []uint64{part.start, part.length})
	}
	p.SetWords(set+rangesList, []uint64{list, count, total})
}

// rangeReaching is the index of the first stored span that ends after n.
func rangeReaching(p *process, set, n uint64) uint64 {
	mem := p.Mem
	list := mem.U64(set + rangesList)
	return uint64(sort.Search(int(mem.U64(set+rangesCount)), func(i int) bool {
		at := list + 16*uint64(i)
		return mem.U64(at)+mem.U64(at+8) > n
	}))
}

func storedContains(p *process, set uint64, s span) bool {
	i := rangeReaching(p, set, s.start)
	return s.length > 0 && i < p.Mem.U64(set+rangesCount) && storedRange(p, set, i).intersect(s) == s
}

// editRanges adds or removes s, and rewrites only the receiver's spans that touch it.
func editRanges(c *call, s span, edit func(ranges, span) ranges) {
	p, set := c.Process, c.Self()
	first := rangeReaching(p, set, max(s.start, 1)-1)
	last := min(rangeReaching(p, set, s.end())+1, c.Field(rangesCount))
	places := span{first, max(last, first) - first}
	storeRanges(p, set, places, edit(storedRanges(p, set, places), s))
}

func editEachRange(c *call, r ranges, edit func(ranges, span) ranges) {
	for _, s := range r {
		editRanges(c, s, edit)
	}
}

func newIndexSet(p *process, class string, r ranges) uint64 {
	set := p.New(class, 0)
	storeRanges(p, set, span{}, r)
	return set
}

func selfRanges(c *call) ranges { return rangesOf(c.Process, c.Self()) }
func setSelfRanges(c *call, r ranges) {
	storeRanges(c.Process, c.Self(), span{0, c.Field(rangesCount)}, r)
}
func rangesArg(c *call) ranges { return rangesOf(c.Process, c.Arg(2)) }
func equalRanges(c *call) {
	c.ReturnBool(c.Arg(2) != 0 && c.Field(rangesTotal) == c.Mem.U64(c.Arg(2)+rangesTotal) &&
		slices.Equal(selfRanges(c), rangesArg(c)))
}
func addRange(c *call)                 { editRanges(c, rangeArg(c, 2), ranges.with) }
func removeRange(c *call)              { editRanges(c, rangeArg(c, 2), ranges.without) }
func addRanges(c *call)                { editEachRange(c, rangesArg(c), ranges.with) }
func copyRanges(c *call, class string) { c.Return(newIndexSet(c.Process, class, selfRanges(c))) }

func deallocRanges(c *call) {
	c.Free(c.Field(rangesList))
	destroy(c)
}

// containsRanges reports whether the receiver has all that the argument has.
func containsRanges(c *call) {
	c.ReturnBool(!slices.ContainsFunc(rangesArg(c), func(s span) bool {
		return !storedContains(c.Process, c.Self(), s)
	}))
}

// Indexes lists an NSIndexSet. It gives none for nil.
func Indexes(p *builtin.Process, set uint64) []uint64 {
	return slices.Collect(rangesOf(p, set).indexes)
}
