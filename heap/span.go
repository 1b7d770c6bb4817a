package heap

import (
	"cmp"
	"slices"
)

// A zone's addresses are cut into units, and a run of units is a span, whose blocks all have one size. So an address
// alone tells its block, and nothing of malloc's lies in the simulated memory for a program to overwrite. A large block
// has a span to itself, and freeing it leaves a gap that a later span can take.

const unitSize = 16 << 10

// A span is a run of units cut into blocks of one size.
type span struct {
	start, blockSize uint64
	// reciprocal turns the division by blockSize, on every free, into a multiplication.
	reciprocal uint64
	live       []bool // one for each block handed out so far
}

type gap struct{ first, count uint64 }

const reciprocalShift = 40

func (s *span) index(addr uint64) uint64 {
	if cap(s.live) == 1 {
		return (addr - s.start) / s.blockSize
	}
	return (addr - s.start) * s.reciprocal >> reciprocalShift
}

func (s *span) block(i uint64) Block {
	return Block{Addr: s.start + i*s.blockSize, Size: s.blockSize, Live: s.live[i]}
}

func unitsFor(size uint64) uint64 { return RoundUp(size, unitSize) / unitSize }

func (z *Zone) unitAddr(unit uint64) uint64 { return z.config.Start + unit*unitSize }

func (z *Zone) spanAt(addr uint64) *span {
	if unit := (addr - z.config.Start) / unitSize; unit < uint64(len(z.units)) {
		return z.units[unit]
	}
	return nil
}

// newSpan returns zeroed units for that many blocks, or nil when the addresses have run out.
func (z *Zone) newSpan(blockSize, blocks uint64) *span {
	count := unitsFor(blockSize * blocks)
	first, ok := z.reserve(count)
	if !ok {
		return nil
	}
	s := &span{
		start:      z.unitAddr(first),
		blockSize:  blockSize,
		reciprocal: 1<<reciprocalShift/blockSize + 1,
		live:       make([]bool, 0, blocks),
	}
	for i := range count {
		z.units[first+i] = s
	}
	z.mem.discard(z.mapping, s.start, count*unitSize)
	return s
}

func (z *Zone) reserve(count uint64) (first uint64, ok bool) {
	for i, g := range z.gaps {
		if g.count > count {
			z.gaps[i] = gap{first: g.first + count, count: g.count - count}
			return g.first, true
		}
		if g.count == count {
			z.gaps = slices.Delete(z.gaps, i, i+1)
			return g.first, true
		}
	}
	first = uint64(len(z.units))
	size := (first + count + 1) * unitSize // one spare unit: people read past the last block
	if size > z.config.Reserve {
		return 0, false
	}
	z.units = append(z.units, make([]*span, count)...)
	z.mapping.Size = size
	return first, true
}

// releaseSpan makes a large block's units available, joined to their free neighbours.
func (z *Zone) releaseSpan(s *span) {
	freed := gap{first: (s.start - z.config.Start) / unitSize, count: unitsFor(s.blockSize)}
	clear(z.units[freed.first : freed.first+freed.count])
	z.mem.discard(z.mapping, s.start, freed.count*unitSize)

	from, _ := slices.BinarySearchFunc(z.gaps, freed.first, func(g gap, first uint64) int {
		return cmp.Compare(g.first, first)
	})
	to := from
	if to < len(z.gaps) && z.gaps[to].first == freed.first+freed.count {
		freed.count += z.gaps[to].count
		to++
	}
	if from > 0 && z.gaps[from-1].first+z.gaps[from-1].count == freed.first {
		from--
		freed = gap{first: z.gaps[from].first, count: z.gaps[from].count + freed.count}
	}
	z.gaps = slices.Replace(z.gaps, from, to, freed)
}
