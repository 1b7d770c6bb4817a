package control

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"rtdb/heap"
	"rtdb/inspect/value"
	"rtdb/internal/pick"
	"rtdb/layout"
	"rtdb/machine"
)

// maxWatchSize bounds a watchpoint, whose bytes are compared at every hit.
const maxWatchSize = 1 << 20

// WatchKind is the accesses that a watchpoint stops at.
type WatchKind uint8

// The kinds. WatchModify is a write that changes the value.
const (
	WatchModify WatchKind = iota
	WatchWrite
	WatchRead
	WatchReadWrite
)

// A Watchpoint stops the process after an access to a range of memory.
type Watchpoint struct {
	ID            int
	Address, Size uint64
	Kind          WatchKind
	// Spec is what the user typed, and DeclaredAt a variable's file and line. The engine only keeps them.
	Spec, DeclaredAt string
	Trigger
	// Value is the contents at the last hit, or when it was set. Previous is what they were before that hit.
	Value, Previous *value.Value

	// seen is the contents before the access that is being considered.
	seen []byte
	// reported is the contents that the user last heard of, once a condition or an ignore count has let a hit pass.
	// LLDB shows those as the old value.
	reported []byte
	// blank is the contents while a routine's variable has no value, if this is one.
	blank []byte
	// owner is the call whose local variable this is, if it is one.
	owner Call
}

// A WatchHit is a watchpoint's part in a stop. Old is nil for a read.
type WatchHit struct {
	Watchpoint *Watchpoint
	Old, New   *value.Value
}

// SetWatchpoint watches size bytes. They are shown as t, or if that is nil as unsigned bytes of that size.
// A watchpoint with a type on the stack is a local variable's, and is disabled once its function has returned.
func (ctl *Controller) SetWatchpoint(addr, size uint64, t *layout.Type, kind WatchKind) (*Watchpoint, error) {
	if err := ctl.RequireStopped(); err != nil {
		return nil, err
	}
	if size == 0 {
		return nil, errors.New("cannot set a watchpoint with watch_size of 0")
	}
	if size > maxWatchSize {
		return nil, fmt.Errorf("a watchpoint can cover at most %d bytes", maxWatchSize)
	}
	w := &Watchpoint{Address: addr, Size: size, Kind: kind, seen: make([]byte, size)}
	if _, err := ctl.process.M.Mem.Peek(addr, w.seen); err != nil {
		return nil, fmt.Errorf("invalid watch address: 0x%x is not mapped", addr)
	}
	if f := ctl.process.frameOwning(addr); f != nil && t != nil {
		w.owner = CallOf(f)
	}
	if t == nil || t.Size != size {
		t = value.UnsignedOfSize(size)
	}
	w.blank = ctl.process.blankOf(addr, size)
	w.Value = ctl.values.At("", addr, t) // holding takes the type and the address from it
	w.Value = w.holding(w.seen)
	ctl.lastWatchpoint++
	w.ID = ctl.lastWatchpoint
	ctl.watchpoints = append(ctl.watchpoints, w)
	return w, nil
}

// frameOwning finds the frame in which addr lies, or gives nil.
func (p *Process) frameOwning(addr uint64) *machine.Frame {
	for _, t := range p.M.Threads() {
		for f := t.Top(); f != nil && t.Stack.Contains(addr); f = f.Outer() {
			if addr < f.CFA() {
				return f
			}
		}
	}
	return nil
}

// Watchpoints lists the watchpoints by ID.
func (ctl *Controller) Watchpoints() []*Watchpoint { return slices.Clone(ctl.watchpoints) }

// DeleteWatchpoint removes a watchpoint.
func (ctl *Controller) DeleteWatchpoint(w *Watchpoint) {
	w.Disabled = true
	// It works on a copy, since a one-shot watchpoint is deleted from inside a loop over them all.
	ctl.watchpoints = slices.DeleteFunc(ctl.Watchpoints(), func(other *Watchpoint) bool { return other == w })
}

func (w *Watchpoint) watch() heap.Watch {
	// Writes always matter, as they change what the next hit compares with.
	return heap.Watch{Addr: w.Address, Size: w.Size, Kinds: pick.If(w.Kind >= WatchRead, heap.ReadWrite, heap.Write)}
}

// watching is what a process keeps for watchpoints.
type watching struct {
	watches  []heap.Watch
	accesses accessCounts
	lastHit  moment
	oldBytes []byte
}

// accessCounts tells how often each watched access has been made since an event.
type accessCounts struct {
	since machine.Position
	// Most events have only one, which is kept out of the map.
	first      heap.Access
	firstCount int
	others     map[heap.Access]int
}

func (c *accessCounts) add(since machine.Position, access heap.Access) int {
	if since != c.since || c.firstCount == 0 {
		*c = accessCounts{since: since, first: access}
	}
	if access == c.first {
		c.firstCount++
		return c.firstCount
	}
	if c.others == nil {
		c.others = map[heap.Access]int{}
	}
	c.others[access]++
	return c.others[access]
}

// setWatches makes the machine's watches those of the enabled watchpoints, and of any access that is awaited now.
func (p *Process) setWatches() {
	var watches []heap.Watch
	for _, w := range p.ctl.watchpoints {
		if !w.Disabled && p.heedsBreakpoints() {
			watches = append(watches, w.watch())
			clear(w.seen)
			_, _ = p.M.Mem.Peek(w.Address, w.seen) // what is not mapped yet will start as zeros
		}
	}
	for _, awaited := range p.awaited() {
		if a := awaited.access; awaited.nth > 0 && awaited.Steps == p.M.Steps {
			watches = append(watches, heap.Watch{Addr: a.Addr, Size: a.Size, Kinds: a.Kind})
		}
	}
	if p.mode == searching {
		watches = append(watches, p.search.watches()...)
	}
	if !slices.Equal(watches, p.watches) {
		p.watches = watches
		p.M.SetWatches(watches)
	}
}

// onAccess is the machine's watch hook.
func (p *Process) onAccess(access heap.Access) {
	position := p.M.Position()
	p.now = moment{Position: position, access: access, nth: p.accesses.add(position, access)}
	// This comes first, before the history's changes at this moment hide what the access did.
	p.watchAccess()
	if slices.Contains(p.awaited(), p.now) || p.stopAtAccess() {
		p.M.Pause()
	}
}

// watchAccess collects in p.deferred the watchpoints that the access hits.
func (p *Process) watchAccess() {
	switch f := p.M.Top(); p.mode {
	case searching:
		p.search.access(p, f)
	case debugging:
		for _, w := range p.ctl.watchpoints {
			if old, ok := p.triggers(w); ok {
				p.hitWatchpoint(w, old, f)
			}
		}
	}
}

// stopAtAccess reports whether to stop at the current access, and leaves the reason in p.stop.
// A store that ends a statement stops at the next one, where the processor's trap would, unless another thread
// would come first.
func (p *Process) stopAtAccess() bool {
	if p.deferred == nil || p.mode != debugging {
		return false
	}
	p.lastHit = p.now
	if p.now.access.Kind&heap.Write != 0 && p.pointAt(p.M.Top()).EndsStatement && !p.M.SwitchIsDue() {
		p.setAlarm()
		return false
	}
	p.stop, p.deferred = p.deferred, nil
	return true
}

// triggers reports whether the current access is one that w asks for, and gives the earlier contents.
// They are good until the next call.
func (p *Process) triggers(w *Watchpoint) (old []byte, ok bool) {
	access := p.now.access
	if w.Disabled || !w.watch().Covers(access) {
		return nil, false
	}
	old = append(p.oldBytes[:0], w.seen...)
	p.oldBytes = old
	_, _ = p.M.Mem.Peek(w.Address, w.seen)
	if w.owner != (Call{}) && !w.owner.isActive(p.M) {
		w.Disabled = p.mode != searching && p.M.Steps > w.owner.born
		return nil, false
	}
	switch w.Kind {
	case WatchModify:
		return old, !bytes.Equal(old, w.seen)
	case WatchRead:
		return old, access.Kind&heap.Read != 0
	}
	return old, true
}

func (p *Process) hitWatchpoint(w *Watchpoint, old []byte, f *machine.Frame) {
	if w.reported == nil {
		w.reported = slices.Clone(old)
	}
	holds, err := p.holds(&w.Trigger, w.Condition, f)
	if !holds && err == nil {
		return
	}
	w.HitCount++
	continues := err == nil && w.AutoContinue
	if err == nil && w.ignores() {
		return
	}
	old, w.reported = w.reported, nil
	if continues && len(w.Commands) == 0 {
		return
	}
	if w.OneShot {
		p.ctl.DeleteWatchpoint(w)
	}
	p.deferred = p.deferred.also(continues)
	p.deferred.addWatch(w.hit(p.now.access, old, w.seen), err)
}

func (w *Watchpoint) hit(access heap.Access, before, after []byte) WatchHit {
	hit := WatchHit{Watchpoint: w, New: w.holding(after)}
	if access.Kind&heap.Write != 0 {
		hit.Old = w.holding(before)
	}
	return hit
}

func (w *Watchpoint) holding(contents []byte) *value.Value {
	v := w.Value.Holding(contents)
	if bytes.Equal(contents, w.blank) {
		v.MarkUnassigned()
	}
	return v
}

func (s *Stop) addWatch(hit WatchHit, conditionErr error) {
	w := hit.Watchpoint
	if conditionErr != nil {
		s.noteBadCondition(fmt.Sprint("watchpoint ", w.ID), w.Condition, conditionErr)
	}
	if i := slices.IndexFunc(s.Watches, func(other WatchHit) bool { return other.Watchpoint == w }); i >= 0 {
		s.Watches[i].New, w.Value = hit.New, hit.New
		return
	}
	w.Previous, w.Value = hit.Old, hit.New
	s.Watches = append(s.Watches, hit)
	s.Reason, s.Description = ReasonWatchpoint, fmt.Sprintf("watchpoint %d", s.Watches[0].Watchpoint.ID)
}
