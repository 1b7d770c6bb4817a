// Package lifetime tells what happened to one object: its allocation, each change to its count, and its end.
//
// Nothing is recorded while a program runs. Runs repeat exactly, so the package runs it once more, up to the present,
// and listens to that one address. It then pairs each release with the retain that it most likely balances, which
// leaves the odd one out.
package lifetime

import (
	"cmp"
	"slices"

	"rtdb/inspect"
	"rtdb/runtime"
)

// An Event is one step of a life.
type Event struct {
	runtime.LifeEvent
	Cause
	// Count is the retain count afterwards.
	Count  uint64
	Thread int
	// Partner is the index of the event that balances this one, or -1.
	Partner int
	// AfterFree marks what was done to the object when it was already gone.
	AfterFree bool
}

// A Stack is the addresses of a thread's frames, innermost first.
type Stack struct {
	Thread int
	PCs    []uint64
}

// A Life is all that happened at one address between one allocation and the next.
type Life struct {
	// Class is the object's last, or "" if it was never seen to be an object.
	Class  string
	Events []Event
	// Allocated and Freed are where that was done. Freed is empty while the object lives.
	Allocated, Freed Stack
	// IsCut tells that there were more than MaxEvents, and the later ones are left out.
	IsCut bool
}

// The limits on what is kept.
const (
	MaxEvents = 1 << 20
	maxLives  = 16
	maxFrames = 256
)

// IsOver reports whether the object has been freed.
func (l *Life) IsOver() bool { return l.Freed.Thread != 0 }

// Of returns the latest lives at an address, the present one first. There are none if it was never allocated.
func Of(d *inspect.Debugger, addr uint64) ([]*Life, error) {
	var lives []*Life
	var causes Causes
	err := d.Track(runtime.Tracker{
		Follows: func(object uint64) bool { return object == addr },
		Hear: func(rt *runtime.Reader, e runtime.LifeEvent) {
			if e.Kind == runtime.Created {
				lives = slices.Insert(lives[:min(len(lives), maxLives-1)], 0, &Life{Allocated: stackOf(rt)})
			}
			if lives != nil {
				lives[0].hear(rt, e, &causes)
			}
		},
	})
	for _, l := range lives {
		pair(l.Events)
	}
	if err != nil || lives == nil || lives[0].IsOver() || lives[0].Class != "" {
		return lives, err
	}
	// An object that was never retained has not shown its class yet.
	failure := d.AtLastMoment(func() { err = d.Read(lives[0].readClass) })
	return lives, cmp.Or(failure, err)
}

func (l *Life) readClass(rt *runtime.Reader) {
	block, _ := rt.Machine.Heap.BlockAt(l.Events[0].Object)
	if cls := rt.Instances().ClassIn(block); cls != 0 {
		l.Class = rt.BareName(cls)
	}
}

func (l *Life) hear(rt *runtime.Reader, heard runtime.LifeEvent, causes *Causes) {
	e := Event{LifeEvent: heard, Thread: rt.Machine.Thread().Number, Partner: -1, AfterFree: l.IsOver()}
	switch {
	case e.Kind == runtime.Created:
		e.Count = 1
	case e.Kind == runtime.Deallocated:
		l.Freed = stackOf(rt)
		if freed, isObject := rt.FreedObject(e.Object); isObject {
			l.Class = freed.Class
		}
	case !e.AfterFree:
		before := rt.References(e.Object)
		if before == 0 {
			return // what -dealloc does with self changes nothing
		}
		if l.Class == "" {
			l.Class = rt.BareName(rt.ClassOf(e.Object))
		}
		e.Count = before + uint64(e.Kind.Change())
	}
	if len(l.Events) == MaxEvents {
		l.IsCut = true
		return
	}
	e.Cause = causes.Of(rt, heard)
	if n := len(l.Events); n == cap(l.Events) {
		// append would grow a long list by a quarter at a time, and leave four times its size in garbage.
		l.Events = slices.Grow(l.Events, n)
	}
	l.Events = append(l.Events, e)
}

func stackOf(rt *runtime.Reader) Stack {
	s := Stack{Thread: rt.Machine.Thread().Number}
	for f := rt.Machine.Top(); f != nil && len(s.PCs) < maxFrames; f = f.Outer() {
		s.PCs = append(s.PCs, f.PC)
	}
	return s
}
