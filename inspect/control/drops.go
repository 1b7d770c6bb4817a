package control

import (
	"fmt"
	"slices"
	"strings"

	"rtdb/heap"
	"rtdb/machine"
	"rtdb/runtime"
)

// A cache loses its methods without a write to any bucket: it is pointed at another table. So, going
// backwards, a watchpoint on a bucket is also hit where the cache let go of that table or took it up.
// A drop is one such change, which the runtime's history of the present process tells of.
type drop struct {
	watchpoint *Watchpoint
	// word is the address of the cache's pointer, which is written at that count of steps.
	word, steps uint64
	note        string
}

func (ctl *Controller) watchedDrops() (drops []drop) {
	if ctl.State() != Stopped || len(ctl.watchpoints) == 0 {
		return nil
	}
	p := ctl.process
	changes, _ := p.RT.History(0)
	bucketSize, cacheOffset := p.RT.Types.Size("bucket_t"), p.RT.Types.Offset("objc_class", "cache")
	for _, w := range ctl.watchpoints {
		if w.Disabled || w.AutoContinue || w.Kind == WatchRead {
			continue
		}
		for _, c := range changes {
			inOld := w.Address-c.OldBuckets < uint64(c.OldCapacity)*bucketSize
			inNew := w.Address-c.NewBuckets < uint64(c.NewCapacity)*bucketSize
			if c.DroppedCount > 0 && (inOld || inNew) {
				drops = append(drops, drop{w, c.Class + cacheOffset, c.Steps, p.dropNote(c)})
			}
		}
	}
	return drops
}

func (p *Process) dropNote(c runtime.CacheChange) (note string) {
	p.Read(func() {
		var names []string
		for _, sel := range c.Dropped {
			names = append(names, p.RT.SelName(sel))
		}
		if more := int(c.DroppedCount) - len(names); more > 0 {
			names = append(names, fmt.Sprintf("and %d more", more))
		}
		what := fmt.Sprintf("grows from %d to %d buckets", c.OldCapacity, c.NewCapacity)
		if c.Kind == runtime.Flushed {
			what = "is flushed (" + c.Reason + ")"
		}
		note = fmt.Sprintf(
			"%s's cache %s here. No bucket is written: the table at 0x%x is replaced by the one at 0x%x, "+
				"which drops %s.",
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
func (s *search) accessDrops(p *Process, f *machine.Frame) {
	for _, drop := range s.drops {
		if access := p.now.access; drop.steps != p.M.Steps || access.Addr != drop.word || access.Kind != heap.Write {
			continue
		}
		w := drop.watchpoint
		if holds, unverified := p.mayHold(&w.Trigger, w.Condition, f); holds {
			hit := w.hit(heap.Access{Kind: heap.Read}, nil, w.seen)
			s.found = &landing{at: p.now, watch: &hit, note: drop.note, unverified: unverified}
		}
	}
}
