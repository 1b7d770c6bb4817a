package replay

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"rtdb/arch"
	"rtdb/inspect/replay/internal/output"
	"rtdb/inspect/replay/internal/pattern"
	"rtdb/inspect/replay/internal/transcript"
	"rtdb/internal/pick"
)

// A selector's address decides its bucket, and its place in a sorted method list.
// An attempt notes what the article saw in each bucket and list, and place finds
// addresses under which rtdb sees the same.

// placement is the selectors that replay puts at addresses of its own.
type placement struct {
	hashes map[string]uint32 // the low bits of each one's hash
	mask   uint32            // of those bits
	order  []string          // these are in this order
	notes  []string
}

// sighting is what the article found in one bucket.
type sighting struct {
	table    table
	slot     uint32
	empty    bool
	selector string // "" if it does not say
}

// swap says that where rtdb's method list has one selector, the article has another.
type swap struct {
	list         []string
	ours, theirs string
}

type sightings struct {
	buckets []sighting
	swaps   []swap
}

var bucketMember = pattern.Lazy(`^(?:\([\w *]+\))?(.+)(?:\.|->)(?:sel|imp|key|_sel|_key|_imp)(?:\(.*\))?$`)

// sight notes what a step tells of the author's buckets and lists.
func (pl *player) sight(s *transcript.Step, command string, got printout) {
	want := s.Want
	if want.Kind == output.Memory {
		pl.sightDump(want, got.Output)
		return
	}
	bucket := bucketIn(command)
	if bucket == "" && strings.HasSuffix(want.Type, "bucket_t") {
		bucket = got.name
	}
	if len(want.Facts) == 0 || bucket != "" && pl.sightBucket(bucket, want) {
		return
	}
	if pattern.ContainsAny(want.Type, "property", "ivar", "char", "class_") {
		return // its name is no selector
	}
	for _, name := range []string{"", "name"} {
		theirs, _ := output.Find(want.Facts, name)
		ours, _ := output.Find(got.Facts, name)
		pl.sightSwap(ours.Selector(), theirs.Selector())
	}
}

// bucketIn returns the expression of which a command takes the selector or the IMP, or "".
func bucketIn(command string) string {
	_, operand := transcript.Cut(command)
	m := bucketMember().FindStringSubmatch(operand)
	if m == nil || strings.Contains(m[1], " ") && !pattern.ContainsAny(m[1], "+", "buckets") {
		return ""
	}
	return m[1]
}

func (pl *player) sightBucket(expression string, want output.Output) bool {
	v := pl.process.value(expression)
	if v == nil {
		return false
	}
	addr, _ := v.Address()
	if v.IsPointer() {
		addr = v.Uint()
	}
	seen := sighting{empty: true}
	for _, f := range want.Facts {
		seen.empty = seen.empty && f.IsNull()
		if seen.selector == "" {
			seen.selector = f.Selector()
		}
	}
	return pl.addSighting(addr, seen)
}

func (pl *player) addSighting(addr uint64, seen sighting) (ok bool) {
	seen.table, ok = pl.process.tableAt(addr)
	if ok {
		seen.slot = uint32((addr - seen.table.Buckets) / bucketSize)
		pl.sightings.buckets = append(pl.sightings.buckets, seen)
	}
	return ok
}

// sightDump reads buckets from raw memory. A later step may cast one of the words to a selector.
func (pl *player) sightDump(want, got output.Output) {
	for _, f := range want.Facts {
		addr := got.Address + f.Offset
		if isIMPWord(pl.plan.target, addr) {
			continue
		}
		if !pl.addSighting(addr, sighting{empty: f.IsNull(), selector: pl.selectorAt(f.Number)}) {
			return
		}
	}
}

// selectorAt returns the text that some step of the article shows at one of the author's addresses.
func (s *search) selectorAt(theirs uint64) string {
	hex, decimal := fmt.Sprintf("%x", theirs), fmt.Sprint(theirs)
	for _, step := range s.steps {
		if output.IsAddress(theirs) && len(step.Want.Facts) == 1 && pattern.ContainsAny(step.Operand, hex, decimal) {
			f := step.Want.Facts[0]
			if name := pick.If(step.Describes(), strings.Trim(f.Text, `"`), f.Selector()); name != "" {
				return name
			}
		}
	}
	return ""
}

func (pl *player) sightSwap(ours, theirs string) {
	if ours == "" || theirs == "" { // as for most steps, which need no search of the lists
		return
	}
	if list := pl.process.methodListWith(ours, theirs); list != nil {
		pl.sightings.swaps = append(pl.sightings.swaps, swap{list, ours, theirs})
	}
}

// place returns a placement that would show what the article saw, if it is not the current one.
func (s sightings) place(current placement, target *arch.Target) (placement, bool) {
	next := placement{order: s.order(current.order)}
	var kept []sighting
	for _, seen := range s.buckets[:min(len(s.buckets), maxSightings)] {
		// A sighting that the hash does not allow is left out, and its step differs.
		if hashes, ok := solve(append(kept, seen), &target.Cache); ok {
			kept = append(kept, seen)
			next.hashes = hashes
			next.mask = max(next.mask, seen.table.Mask)
		}
	}
	var placed []string
	for _, name := range slices.Sorted(maps.Keys(next.hashes)) {
		placed = append(placed, fmt.Sprintf("%s in bucket %d", name, next.hashes[name]))
	}
	if placed != nil {
		next.notes = append(next.notes,
			"slots: selectors are placed as the author's linker did, which puts "+strings.Join(placed, ", "))
	}
	if next.order != nil {
		next.notes = append(next.notes,
			"order: selectors are placed so that the methods sort as "+strings.Join(next.order, ", "))
	}
	return next, !maps.Equal(next.hashes, current.hashes) || !slices.Equal(next.order, current.order)
}

// order returns the selectors of the lists that need another order, in that order.
func (s sightings) order(current []string) []string {
	var order []string
	for _, first := range s.swaps {
		if first.ours == first.theirs || slices.Contains(order, first.ours) {
			continue
		}
		wanted := make([]string, len(first.list))
		for _, other := range s.swaps {
			if !slices.Equal(other.list, first.list) {
				continue
			}
			if i := slices.Index(first.list, other.ours); wanted[i] == "" && !slices.Contains(wanted, other.theirs) {
				wanted[i] = other.theirs
			}
		}
		for _, name := range first.list {
			if !slices.Contains(wanted, name) {
				wanted[slices.Index(wanted, "")] = name
			}
		}
		order = append(order, wanted...)
	}
	for _, name := range current {
		if !slices.Contains(order, name) {
			order = append(order, name)
		}
	}
	return order
}

// addresses gives each placed selector a stretch of its own above the debugger's region.
func (p placement) addresses(target *arch.Target) map[string]uint64 {
	const stride = 1 << 16
	addresses := map[string]uint64{}
	for _, name := range slices.Concat(p.order, slices.Sorted(maps.Keys(p.hashes))) {
		if addresses[name] == 0 {
			addr := target.Addresses.Debugger.End + uint64(len(addresses))*stride + stride/2
			for hash, hashed := p.hashes[name]; hashed && target.Cache.Hash(addr, p.mask) != hash; {
				addr++
			}
			addresses[name] = addr
		}
	}
	return addresses
}

const (
	maxSightings = 64
	maxSlots     = 128  // in a table whose slots are placed
	maxTrials    = 2000 // of one search for hashes
)

// solve gives each selector a hash at which every sighting holds. No two share a
// bucket, so that the order in which they were cached does not matter.
func solve(seen []sighting, cache *arch.Cache) (map[string]uint32, bool) {
	var names []string
	var mask uint32
	for _, s := range seen {
		mask = max(mask, s.table.Mask)
		if slices.Contains(s.table.residents, s.selector) {
			names = append(names, s.selector)
		}
	}
	for _, s := range seen {
		names = append(names, s.table.residents...)
	}
	hashes, trials := map[string]uint32{}, 0
	forbids := func(s sighting) bool { return !s.allows(hashes, cache) }
	var assign func(names []string) bool
	assign = func(names []string) bool {
		if len(names) == 0 {
			return true
		}
		if _, done := hashes[names[0]]; done {
			return assign(names[1:])
		}
		for hash := uint32(0); hash <= mask && trials < maxTrials; hash++ {
			trials++
			hashes[names[0]] = hash
			if !slices.ContainsFunc(seen, forbids) && assign(names[1:]) {
				return true
			}
		}
		delete(hashes, names[0])
		return false
	}
	return hashes, mask < maxSlots && assign(names)
}

// allows reports whether a sighting can still hold, given the hashes chosen so far.
func (s sighting) allows(hashes map[string]uint32, cache *arch.Cache) bool {
	var taken [maxSlots]bool
	mask, waiting := s.table.Mask, 0
	if cache.EndMarker == arch.EndMarkerLastSlot {
		taken[mask] = true
	}
	for _, name := range s.table.residents {
		hash, chosen := hashes[name]
		if !chosen {
			waiting++
			continue
		}
		if taken[hash&mask] || name == s.selector && hash&mask != s.slot {
			return false
		}
		taken[hash&mask] = true
	}
	if s.empty {
		return !taken[s.slot]
	}
	return taken[s.slot] || waiting > 0
}
