package heap

import (
	"errors"
	"iter"
)

// Why Free can refuse an address.
var (
	ErrNotAllocated = errors.New("pointer being freed was not allocated")
	ErrDoubleFree   = errors.New("double free")
)

// Apple's size classes: multiples of 16, then of 512, then of a page.
const (
	tinyQuantum  = 16
	tinyLimit    = 1008
	smallQuantum = 512
	tinyClasses  = tinyLimit/tinyQuantum + 1

	blocksPerSmallSpan = 8
)

// ZoneConfig places a Zone and gives its platform's size classes.
type ZoneConfig struct {
	Name string
	// Start and Reserve bound the addresses that the zone may map.
	Start, Reserve uint64
	// Limit is the most bytes that can be allocated at once.
	Limit uint64
	// Requests up to SmallLimit are rounded to 512 bytes, and larger ones to PageSize.
	SmallLimit, PageSize uint64
}

// A Zone is a malloc. Blocks are 16-aligned and have no header. The bookkeeping
// is outside the simulated memory, so no stray write can corrupt it.
type Zone struct {
	// OnChange, if set, hears of each block that has just been allocated, or is about to be freed.
	OnChange func(addr uint64, isLive bool)
	mem      *Memory
	config   ZoneConfig
	mapping  *mapping
	inUse    uint64
	classes  []sizeClass
	units    []*span // by distance from the start
	gaps     []gap   // units that large blocks gave back, by address
}

type sizeClass struct {
	freed   []uint64 // the newest is reused first
	current *span
}

// A Block is one allocation, live or freed and not yet reused.
type Block struct {
	Addr, Size uint64
	Live       bool
}

// NewZone maps an empty zone into mem.
func NewZone(mem *Memory, config ZoneConfig) (*Zone, error) {
	mapped, err := mem.add(Region{Name: config.Name, Start: config.Start, Size: unitSize, Perm: ReadWrite})
	if err != nil {
		return nil, err
	}
	classes := make([]sizeClass, tinyClasses+config.SmallLimit/smallQuantum+1)
	return &Zone{mem: mem, config: config, mapping: mapped, classes: classes}, nil
}

// GoodSize is the size of the block that a request gets.
func (z *Zone) GoodSize(size uint64) uint64 {
	switch {
	case size <= tinyLimit:
		return RoundUp(max(size, 1), tinyQuantum)
	case size <= z.config.SmallLimit:
		return RoundUp(size, smallQuantum)
	}
	return RoundUp(size, z.config.PageSize)
}

// class is nil for a large block.
func (z *Zone) class(blockSize uint64) *sizeClass {
	switch {
	case blockSize <= tinyLimit:
		return &z.classes[blockSize/tinyQuantum]
	case blockSize <= z.config.SmallLimit:
		return &z.classes[tinyClasses+blockSize/smallQuantum]
	}
	return nil
}

// Malloc returns a block that may hold old bytes, or 0 past the limit.
func (z *Zone) Malloc(size uint64) uint64 {
	if size > z.config.Limit {
		return 0
	}
	size = z.GoodSize(size)
	if z.inUse+size > z.config.Limit {
		return 0
	}
	class := z.class(size)
	if class == nil {
		return z.take(z.newSpan(size, 1))
	}
	if last := len(class.freed) - 1; last >= 0 {
		addr := class.freed[last]
		class.freed = class.freed[:last]
		s := z.spanAt(addr)
		s.live[s.index(addr)] = true
		z.inUse += size
		return z.tell(addr, true)
	}
	if class.current == nil || len(class.current.live) == cap(class.current.live) {
		class.current = z.newSpan(size, max(unitSize/size, blocksPerSmallSpan))
	}
	return z.take(class.current)
}

// take hands out the span's next untouched block.
func (z *Zone) take(s *span) uint64 {
	if s == nil {
		return 0
	}
	addr := s.start + uint64(len(s.live))*s.blockSize
	s.live = append(s.live, true)
	z.inUse += s.blockSize
	return z.tell(addr, true)
}

func (z *Zone) tell(addr uint64, isLive bool) uint64 {
	if z.OnChange != nil {
		z.OnChange(addr, isLive)
	}
	return addr
}

// Calloc is Malloc with the whole block zeroed.
func (z *Zone) Calloc(size uint64) uint64 {
	addr := z.Malloc(size)
	if addr == 0 || size > z.config.SmallLimit { // a large block is made of fresh pages
		return addr
	}
	size = z.GoodSize(size)
	if block := z.mem.writes.cached(addr, size); block != nil {
		clear(block)
	} else {
		z.mem.Fill(addr, size, 0)
	}
	return addr
}

// Aligned is Calloc for a block whose address is a multiple of align, a power of two.
func (z *Zone) Aligned(size, align uint64) uint64 {
	if align > unitSize || size > z.config.Limit {
		return 0
	}
	// A span starts on a unit, so its blocks are aligned as their size is.
	return z.Calloc(RoundUp(max(size, 1), align))
}

// Free gives a block back. Its bytes stay as they are until it is reused, unless it is large.
func (z *Zone) Free(addr uint64) error {
	s := z.spanAt(addr)
	if s == nil {
		return ErrNotAllocated
	}
	i := s.index(addr)
	switch {
	case i >= uint64(len(s.live)) || s.start+i*s.blockSize != addr:
		return ErrNotAllocated
	case !s.live[i]:
		return ErrDoubleFree
	}
	z.tell(addr, false)
	s.live[i] = false
	z.inUse -= s.blockSize
	if class := z.class(s.blockSize); class != nil {
		class.freed = append(class.freed, addr)
	} else {
		z.releaseSpan(s)
	}
	return nil
}

// Size is malloc_size: 0 unless addr is the start of a live block.
func (z *Zone) Size(addr uint64) uint64 {
	if block, ok := z.BlockAt(addr); ok && block.Live && block.Addr == addr {
		return block.Size
	}
	return 0
}

// BlockAt returns the block that holds addr.
func (z *Zone) BlockAt(addr uint64) (Block, bool) {
	s := z.spanAt(addr)
	if s == nil || s.index(addr) >= uint64(len(s.live)) {
		return Block{}, false
	}
	return s.block(s.index(addr)), true
}

// Blocks visits the live blocks, by address.
func (z *Zone) Blocks() iter.Seq[Block] {
	return func(yield func(Block) bool) {
		for unit, s := range z.units {
			if s == nil || s.start != z.unitAddr(uint64(unit)) {
				continue
			}
			for i, live := range s.live {
				if live && !yield(s.block(uint64(i))) {
					return
				}
			}
		}
	}
}

// InUse is the total size of the live blocks.
func (z *Zone) InUse() uint64 { return z.inUse }

// Contains reports whether addr lies in what the zone has mapped.
func (z *Zone) Contains(addr uint64) bool { return addr-z.mapping.Start < z.mapping.Size }
