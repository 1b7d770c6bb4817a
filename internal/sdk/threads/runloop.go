package threads

import (
	"cmp"
	"slices"
	"time"

	"rtdb/machine"
)

// A run loop holds timers, observers, sources and blocks, each in some modes. It runs in one mode at a time, and then
// sees only that mode's. This file is what a loop holds, and run.go is how it goes round.

// The modes that every loop knows. CommonModes stands for all that were declared common.
const (
	DefaultMode = "kCFRunLoopDefaultMode"
	CommonModes = "kCFRunLoopCommonModes"
	// QueueMode is dispatch_main's, which serves the main queue and nothing else.
	QueueMode = "the main queue"
)

// An Activity is a point in a run that observers can hear of. These are CFRunLoopActivity's values.
type Activity uint64

// The activities.
const (
	Entry         Activity = 1 << 0
	BeforeTimers  Activity = 1 << 1
	BeforeSources Activity = 1 << 2
	BeforeWaiting Activity = 1 << 5
	AfterWaiting  Activity = 1 << 6
	Exit          Activity = 1 << 7
)

// A Kind is one of the things that a loop holds.
type Kind uint8

// The kinds.
const (
	Timer Kind = iota
	Observer
	Source
	Block
	kindCount
)

// An Item is a timer, an observer, a source or a block.
type Item struct {
	Kind Kind
	// Object, if not 0, is retained while the item is in a loop.
	Object uint64
	// Call is the callback. Only an observer's is given an activity.
	Call func(Activity)
	// Once has the loop drop the item when it calls it.
	Once bool
	// Order sorts the items of a kind. A timer's is when it is due, which Move changes.
	Order      int64
	Interval   time.Duration
	Activities Activity
	// Loop is the one that holds the item, or nil.
	Loop *Loop

	modes              []string
	number             int
	added              time.Duration
	signalled, calling bool
	clock              machine.Clock
}

// Loop is one thread's run loop.
type Loop struct {
	// Mode is the one that the loop is running in, or "".
	Mode string
	// Common lists the modes that CommonModes stands for.
	Common []string
	// DrainsPool makes each run keep an autorelease pool, and drain it before it sleeps.
	DrainsPool bool

	s                      *Scheduler
	thread                 *Thread
	items                  [kindCount][]*Item // by Order, and then as they came
	added, idleRuns        int
	stopped, woken, asleep bool
}

// Loop is the thread's run loop, which is made when it is first needed.
func (t *Thread) Loop() *Loop {
	if t.loop == nil {
		t.loop = &Loop{s: t.s, thread: t, Common: []string{DefaultMode}}
		t.s.loops = append(t.s.loops, t.loop)
		t.AtExit(t.loop.close)
	}
	return t.loop
}

func (l *Loop) close() {
	l.s.loops = slices.DeleteFunc(l.s.loops, func(other *Loop) bool { return other == l })
	for _, item := range slices.Concat(l.items[:]...) {
		item.Drop()
	}
}

// Add puts an item in some modes. One that is in another thread's loop is left there.
func (l *Loop) Add(item *Item, modes ...string) {
	for _, mode := range modes {
		l.addInMode(item, mode)
	}
}

func (l *Loop) addInMode(item *Item, mode string) {
	if item.Loop == nil {
		if len(l.items[item.Kind]) == machine.MaxPending {
			l.s.p.NotSimulated("more than 1,048,576 things are pending in one run loop, which is rtdb's limit")
		}
		l.added++
		item.Loop, item.number = l, l.added
		item.added = l.s.p.Uptime()
		l.insert(item)
		l.s.p.Retain(item.Object)
	}
	if item.Loop == l && !slices.Contains(item.modes, mode) {
		item.modes = append(item.modes, mode)
		l.s.p.Races.Release(&item.clock)
		l.thread.WakeUp()
	}
}

// Remove takes an item out of a mode.
func (l *Loop) Remove(item *Item, mode string) {
	if item.Loop != l {
		return
	}
	item.modes = slices.DeleteFunc(item.modes, func(other string) bool { return other == mode })
	if len(item.modes) == 0 {
		item.Drop()
	}
}

// Drop takes an item out of every mode.
func (item *Item) Drop() {
	if l := item.Loop; l != nil {
		l.unlink(item)
		item.Loop, item.modes = nil, nil
		l.thread.WakeUp()
		l.s.p.Release(item.Object)
	}
}

// Move changes when a timer is due.
func (item *Item) Move(due time.Duration) {
	l := item.Loop
	if l == nil {
		item.Order = int64(due)
		return
	}
	l.unlink(item)
	item.Order = int64(due)
	l.insert(item)
	l.thread.WakeUp()
}

// Due is when a timer next fires.
func (item *Item) Due() time.Duration { return time.Duration(item.Order) }

// Signal marks a source to be called in its loop's next turn. It does not wake the loop.
func (s *Scheduler) Signal(source *Item) {
	source.signalled = true
	s.p.Races.Release(&source.clock)
}

// Post has the loop call body once, as a source in those modes, and wakes it.
func (l *Loop) Post(modes []string, body func()) {
	l.Add(&Item{Kind: Source, Once: true, signalled: true, Call: func(Activity) { body() }}, modes...)
	l.Wake()
}

func (l *Loop) place(item *Item) int {
	at, _ := slices.BinarySearchFunc(l.items[item.Kind], item, func(a, b *Item) int {
		return cmp.Or(cmp.Compare(a.Order, b.Order), a.number-b.number)
	})
	return at
}

func (l *Loop) insert(item *Item) {
	l.items[item.Kind] = slices.Insert(l.items[item.Kind], l.place(item), item)
}

func (l *Loop) unlink(item *Item) {
	items := l.items[item.Kind]
	if at := l.place(item); at == 0 { // as it mostly is, which must not cost a copy
		l.items[item.Kind] = items[1:]
	} else {
		l.items[item.Kind] = slices.Delete(items, at, at+1)
	}
}

// Has reports whether an item is in a mode of the loop.
func (l *Loop) Has(item *Item, mode string) bool {
	if item.Loop != l {
		return false
	}
	return slices.Contains(item.modes, mode) ||
		slices.Contains(item.modes, CommonModes) && slices.Contains(l.Common, mode)
}

// Wake ends the loop's sleep, or the next one.
func (l *Loop) Wake() {
	l.woken = true
	l.thread.WakeUp()
}

// Stop ends the innermost run, if there is one.
func (l *Loop) Stop() {
	if l.Mode != "" {
		l.stopped = true
		l.Wake()
	}
}

// Thread is the one that the loop belongs to.
func (l *Loop) Thread() *Thread { return l.thread }

// Modes lists those that the item was added in.
func (item *Item) Modes() []string { return slices.Clone(item.modes) }

// AllModes lists the common modes, and those that hold something now.
func (l *Loop) AllModes() []string {
	modes := slices.Clone(l.Common)
	for _, item := range slices.Concat(l.items[:]...) {
		for _, mode := range item.modes {
			if mode != CommonModes && !slices.Contains(modes, mode) {
				modes = append(modes, mode)
			}
		}
	}
	return modes
}

// IsAsleep reports whether the thread is waiting for something to do.
func (l *Loop) IsAsleep() bool { return l.asleep }
