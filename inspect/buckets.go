package inspect

import (
	"fmt"
	"slices"
	"strings"

	"rtdb/arch"
	"rtdb/heap"
	"rtdb/internal/machine"
	"rtdb/layout"
	"rtdb/runtime"
)

// Buckets is a method cache's table.
type Buckets struct {
	Address uint64
	// Count is Capacity, plus one where the end marker has a bucket of its own.
	Capacity, Count int

	d     *Debugger
	cache runtime.Cache
}

// A Bucket is one slot: its bucket_t, and what sel() and imp() make of that.
type Bucket struct {
	Raw, SEL, IMP *Value
	IsEndMarker   bool
}

// Buckets reads the table of a cache_t that is in memory. It reports false for any other value.
func (v *Value) Buckets() (b Buckets, ok bool) {
	if v.Type.Record == nil || v.Type.Record.Name != "cache_t" || !v.Type.Record.CXX {
		return b, false
	}
	p, addr := v.d.current(), v.addr
	if v.IsPointer() || !v.inMemory || !p.read(func() { b.cache = p.RT.Cache(addr - p.cacheOffset()) }) {
		return b, false
	}
	b.d, b.Address, b.Capacity = v.d, b.cache.Buckets, int(b.cache.Capacity())
	if b.Count = b.Capacity; b.Count > 0 && b.cache.Occupied > 0 && p.m.Target.Cache.EndMarker == arch.EndMarkerExtra {
		b.Count++
	}
	return b, true
}

// At decodes one slot.
func (b Buckets) At(i int) Bucket {
	p := b.d.current()
	t := p.RT.Types.Type("bucket_t")
	var decoded runtime.Bucket
	p.read(func() { decoded = p.RT.Bucket(b.cache, uint32(i)) })
	return Bucket{
		Raw:         b.d.ValueAt(indexName(int64(i)), b.Address+uint64(i)*t.Size, t),
		SEL:         b.d.heldValue("sel", littleEndian(decoded.Sel, 8), layout.SEL),
		IMP:         b.d.heldValue("imp", littleEndian(decoded.IMP, 8), layout.IMP),
		IsEndMarker: decoded.Sel == runtime.EndMarker,
	}
}

func (p *process) cacheOffset() uint64 { return p.RT.Types.Offset("objc_class", "cache") }

// A cache loses its methods without a write to any bucket: it is pointed at another table. So, going
// backwards, a watchpoint on a bucket is also hit where the cache let go of that table or took it up.
// A drop is one such change, which the runtime's history of the present process tells of.
type drop struct {
	watchpoint *Watchpoint
	// word is the address of the cache's pointer, which is written at that count of steps.
	word, steps uint64
	note        string
}

func (d *Debugger) watchedDrops() (drops []drop) {
	if d.State() != Stopped || len(d.watchpoints) == 0 {
		return nil
	}
	p := d.process
	changes, _ := p.RT.History(0)
	bucketSize := p.RT.Types.Size("bucket_t")
	for _, w := range d.watchpoints {
		if w.Disabled || w.AutoContinue || w.Kind == WatchRead {
			continue
		}
		for _, c := range changes {
			inOld := w.Address-c.OldBuckets < uint64(c.OldCapacity)*bucketSize
			inNew := w.Address-c.NewBuckets < uint64(c.NewCapacity)*bucketSize
			if c.DroppedCount > 0 && (inOld || inNew) {
				drops = append(drops, drop{w, c.Class + p.cacheOffset(), c.Steps, p.dropNote(c)})
			}
		}
	}
	return drops
}

func (p *process) dropNote(c runtime.CacheChange) (note string) {
	p.read(func() {
		names := make([]string, len(c.Dropped))
		for i, sel := range c.Dropped {
			names[i] = p.RT.SelName(sel)
		}
		if more := int(c.DroppedCount) - len(names); more > 0 {
			names = append(names, fmt.Sprintf("and %d more", more))
		}
		what := fmt.Sprintf("grows from %d to %d buckets", c.OldCapacity, c.NewCapacity)
		if c.Kind == runtime.Flushed {
			what = "is flushed (" + c.Reason + ")"
		}
		note = fmt.Sprintf("%s's cache %s here. No bucket is written: the table at 0x%x is replaced by the one at 0x%x, which drops %s.",
			p.RT.ClassName(c.Class), what, c.OldBuckets, c.NewBuckets, strings.Join(names, ", "))
	})
	return note
}

func (s *search) watches() (watches []heap.Watch) {
	for _, drop := range s.drops {
		if w := (heap.Watch{Addr: drop.word, Size: 8, Kinds: heap.Write}); !slices.Contains(watches, w) {
			watches = append(watches, w)
		}
	}
	return watches
}

// accessDrops keeps the current access if it is one of the drops.
func (s *search) accessDrops(p *process, f *machine.Frame) {
	for _, drop := range s.drops {
		if access := p.now.access; drop.steps != p.m.Steps || access.Addr != drop.word || access.Kind != heap.Write {
			continue
		}
		w := drop.watchpoint
		if holds, unverified := p.mayHold(&w.Trigger, w.Condition, f); holds {
			hit := w.hit(heap.Access{Kind: heap.Read}, nil, w.seen)
			s.found = &landing{at: p.now, watch: &hit, note: drop.note, unverified: unverified}
		}
	}
}
