package control

import (
	"cmp"
	"fmt"
	"slices"

	"rtdb/machine"
)

// The machine holds one thread at a time, and whatever looks at a frame or a register looks at that one. So selecting a
// thread is all that it takes for frames, expressions and steps to be about it. The schedule is not the debugger's to
// change: a resumed process goes on with the thread that stopped, and a step only ignores the events of the others.

// A Thread is one of the stopped process's.
type Thread struct {
	// Number is LLDB's index, from 1, and ID the kernel's number.
	Number int
	ID     uint64
	// Name is the program's own for it, and Queue the label of the queue that it is on. Either may be empty.
	Name, Queue string
	// Wait is empty, or a phrase such as "waits for a mutex at 0x100008000, which thread #3 holds".
	Wait string
	// IsIdle tells that it waits only for work.
	IsIdle bool
	// IsNew tells that it has been created but has not run, so it has no frames and cannot be selected.
	IsNew bool
}

func describeThread(t *machine.Thread) Thread {
	wait, _ := t.Waiting()
	return Thread{
		Number: t.Number, ID: t.ID, Name: t.Name, Queue: t.Queue,
		Wait: t.DescribeWait(), IsIdle: wait.Idle, IsNew: t.Top() == nil,
	}
}

// Threads lists, by Number, those that have not ended. It is empty unless the process is stopped.
func (ctl *Controller) Threads() (threads []Thread) {
	if ctl.State() != Stopped {
		return nil
	}
	for _, t := range ctl.process.M.Threads() {
		threads = append(threads, describeThread(t))
	}
	return threads
}

// SelectedThread is the one that frames, expressions and steps are about. Each stop selects the one that stopped.
func (ctl *Controller) SelectedThread() Thread { return describeThread(ctl.Current().M.Thread()) }

// SelectThread selects a thread, with the frame that was last selected in it.
func (ctl *Controller) SelectThread(number int) error {
	if err := ctl.RequireStopped(); err != nil {
		return err
	}
	m := ctl.process.M
	t := m.ThreadNumbered(number)
	switch {
	case t == m.Thread():
		return nil
	case t.Ended():
		return fmt.Errorf("Invalid thread index #%d.", number)
	case t.Top() == nil:
		return fmt.Errorf("thread #%d has not started to run yet", number)
	case ctl.selectedIn == nil:
		ctl.selectedIn = map[int]int{}
	}
	ctl.selectedIn[m.Thread().Number] = ctl.selected
	ctl.selected = ctl.selectedIn[number]
	m.Select(t)
	ctl.version++
	return nil
}

// OnThread calls look with a thread selected, and then selects the earlier one again.
func (ctl *Controller) OnThread(number int, look func()) error {
	earlier := ctl.Current().M.Thread().Number
	if err := ctl.SelectThread(number); err != nil {
		return err
	}
	look()
	return ctl.SelectThread(earlier)
}

// A ThreadFilter limits a breakpoint to some threads. A field that is zero accepts all.
type ThreadFilter struct {
	Number      int
	ID          uint64
	Name, Queue string
}

func (f *ThreadFilter) accepts(t *machine.Thread) bool {
	return cmp.Or(f.Number, t.Number) == t.Number && cmp.Or(f.ID, t.ID) == t.ID &&
		cmp.Or(f.Name, t.Name) == t.Name && cmp.Or(f.Queue, t.Queue) == t.Queue
}

func (f *ThreadFilter) acceptsAll() bool {
	return f.Number == 0 && f.ID == 0 && f.Name == "" && f.Queue == ""
}

// isOn reports whether the location applies to a thread. A filter of its own replaces the breakpoint's.
func (l *Location) isOn(t *machine.Thread) bool {
	if !l.Threads.acceptsAll() {
		return l.Threads.accepts(t)
	}
	return l.Breakpoint.Threads.acceptsAll() || l.Breakpoint.Threads.accepts(t)
}

const raceDescription = "Data race detected"

// onRace is the race detector's hook. A race is a moment of its own, between two events, which a re-run counts alike.
func (p *Process) onRace(string) {
	if p.M.Trying() {
		return
	}
	p.races++
	p.now = moment{Position: machine.Position{Steps: p.M.Steps}, race: p.races}
	if p.mode == searching && p.now != p.goal {
		p.search.found = &landing{at: p.now, reason: ReasonRace, description: raceDescription}
	}
	if slices.Contains(p.awaited(), p.now) || p.stopAtRace() {
		p.M.Pause()
	}
}

func (p *Process) stopAtRace() bool {
	if p.mode == debugging {
		p.stop = &Stop{Reason: ReasonRace, Description: raceDescription}
	}
	return p.stop != nil
}
