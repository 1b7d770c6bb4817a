package threads

import (
	"slices"
	"time"

	"rtdb/internal/sdk/builtin"
	"rtdb/machine"
)

// One turn of a run loop goes as CFRunLoop's does: the observers hear of timers and of sources, the blocks and the
// signalled sources run, the thread sleeps unless a source ran, and then it serves what woke it, a timer or the main
// queue. Each callback runs under the frames that CoreFoundation would have, since people read those backtraces.

// A Result says why a run ended. These are CFRunLoopRunResult's values.
type Result uint64

// The results.
const (
	Finished Result = iota + 1
	Stopped
	TimedOut
	HandledSource
)

var callouts = [kindCount][]string{
	Timer: {"__CFRunLoopDoTimers", "__CFRunLoopDoTimer",
		"__CFRUNLOOP_IS_CALLING_OUT_TO_A_TIMER_CALLBACK_FUNCTION__"},
	Observer: {"__CFRunLoopDoObservers", "__CFRUNLOOP_IS_CALLING_OUT_TO_AN_OBSERVER_CALLBACK_FUNCTION__"},
	Source: {
		"__CFRunLoopDoSources0", "__CFRunLoopDoSource0", "__CFRUNLOOP_IS_CALLING_OUT_TO_A_SOURCE0_PERFORM_FUNCTION__",
	},
	Block: {"__CFRunLoopDoBlocks", "__CFRUNLOOP_IS_CALLING_OUT_TO_A_BLOCK__"},
}

func (l *Loop) servesMainQueue(mode string) bool {
	return l.thread == l.s.Main && (mode == QueueMode || slices.Contains(l.Common, mode))
}

// isEmpty is true of a mode that has nothing to wait for. Observers do not count.
func (l *Loop) isEmpty(mode string) bool {
	inMode := func(item *Item) bool { return l.Has(item, mode) }
	return !l.servesMainQueue(mode) && !slices.ContainsFunc(l.items[Timer], inMode) &&
		!slices.ContainsFunc(l.items[Source], inMode) && !slices.ContainsFunc(l.items[Block], inMode)
}

// Run is CFRunLoopRunInMode, on the loop's own thread. If once is set, it returns when it has handled a source.
func (l *Loop) Run(mode string, until time.Duration, once bool) (result Result) {
	polls := until <= l.s.p.Uptime()
	if mode == CommonModes || l.isEmpty(mode) {
		l.passIdleTime()
		return Finished
	}
	l.s.KeepMainLoop(until, func() { result = l.run(mode, until, once) })
	if polls && result == TimedOut {
		l.passIdleTime()
	} else {
		l.idleRuns = 0
	}
	return result
}

// passIdleTime makes a run that did not wait take some microseconds, and more when it is one of many. Programs wait
// by running the loop over and over, and at a nanosecond a step a second of that would take minutes.
func (l *Loop) passIdleTime() {
	const longest = 100 * time.Microsecond
	l.idleRuns++
	if !l.s.p.Trying() {
		l.s.Sleep(l.s.p.Uptime() + min(time.Duration(l.idleRuns)*time.Microsecond, longest))
	}
}

func (l *Loop) run(mode string, until time.Duration, once bool) (result Result) {
	p := l.s.p
	outerMode, outerStopped := l.Mode, l.stopped
	l.Mode, l.stopped = mode, false
	defer func() { l.Mode, l.stopped = outerMode, outerStopped }()
	r := &run{Loop: l, until: until, polls: until <= p.Uptime()}
	r.mayTakeQueueFirst = l.DrainsPool // that is UIKit's loop, in whose earlier turn an app is launched
	outer := p.EnterNamed(builtin.CoreFoundation, "CFRunLoopRunSpecific")
	r.pushPool()
	l.notify(Entry)
	inner := p.EnterNamed(builtin.CoreFoundation, "__CFRunLoopRun")
	for result == 0 {
		p.Poll()
		handled := r.turn()
		switch {
		case handled && once:
			result = HandledSource
		case p.Uptime() >= until:
			result = TimedOut
		case l.stopped:
			result = Stopped
		case l.isEmpty(mode):
			result = Finished
		}
	}
	p.Leave(inner)
	l.notify(Exit)
	r.popPool()
	p.Leave(outer)
	return result
}

// A run is one call of Run.
type run struct {
	*Loop
	until time.Duration
	// polls is set if the time was up from the start, so that there is no sleep.
	polls bool
	// mayTakeQueueFirst is set after a turn that did not serve the main queue, which then need not wait for a sleep.
	mayTakeQueueFirst bool
	pool              uint64
}

func (r *run) pushPool() {
	if r.DrainsPool {
		r.pool = r.s.p.Runtime.PushPool()
	}
}

func (r *run) popPool() {
	if r.pool != 0 {
		r.s.p.Runtime.PopPool(r.pool)
	}
}

// turn goes round once, and reports whether a source or the main queue was served.
func (r *run) turn() (handled bool) {
	r.notify(BeforeTimers)
	r.notify(BeforeSources)
	r.callEach(Block, 0, nil)
	handled = r.callEach(Source, 0, func(source *Item) bool { return source.signalled })
	if handled {
		r.callEach(Block, 0, nil)
	}
	queueFirst := r.mayTakeQueueFirst && r.hasMainJob()
	if !handled && !r.polls && !queueFirst {
		r.notify(BeforeWaiting)
		r.popPool()
		r.pushPool()
		r.sleep()
		r.notify(AfterWaiting)
	}
	r.woken = false
	r.mayTakeQueueFirst = true
	switch now := r.s.p.Uptime(); {
	case !queueFirst && r.nextTimer() <= now:
		r.fireTimers(now)
	case r.hasMainJob():
		handled = true
		r.mayTakeQueueFirst = false
		r.s.Under(builtin.CoreFoundation, []string{"__CFRUNLOOP_IS_SERVICING_THE_MAIN_DISPATCH_QUEUE__"}, func() {
			r.s.Under(builtin.LibDispatch, []string{"_dispatch_main_queue_callback_4CF"}, r.s.drainMainLane)
		})
	}
	r.callEach(Block, 0, nil)
	return handled
}

func (r *run) hasMainJob() bool { return r.s.mainJob != nil && r.servesMainQueue(r.Mode) }

func (r *run) sleep() {
	s := r.s
	frame := s.p.EnterNamed(builtin.CoreFoundation, "__CFRunLoopServiceMachPort")
	w := machine.Wait{On: r.thread.WakePort(), For: "its run loop to have work", Idle: true,
		Repeats: r.until == Forever}
	for !r.woken && !r.hasMainJob() && s.p.Uptime() < min(r.until, r.nextTimer()) {
		r.asleep = true
		s.Wait("mach_msg_trap", w, min(r.until, r.nextTimer()))
		r.asleep = false
		if r.thread == s.Main {
			s.actIfIdle()
		}
	}
	s.p.Leave(frame)
}

func (l *Loop) canCall(item *Item) bool { return !item.calling && l.Has(item, l.Mode) }

func (l *Loop) nextTimer() time.Duration {
	if at := slices.IndexFunc(l.items[Timer], l.canCall); at >= 0 {
		return l.items[Timer][at].Due()
	}
	return Forever
}

func (l *Loop) fireTimers(now time.Duration) {
	count := l.place(&Item{Kind: Timer, Order: int64(now) + 1})
	for _, timer := range slices.Clone(l.items[Timer][:count]) {
		due := timer.Due()
		if !l.canCall(timer) || due > now {
			continue
		}
		l.call(timer, 0)
		if timer.Loop == l && timer.Due() <= due { // the callback did not put it off
			timer.Move(NextFiring(due, timer.Interval, l.s.p.Uptime()))
		}
	}
}

func (l *Loop) notify(activity Activity) {
	l.callEach(Observer, activity, func(observer *Item) bool { return observer.Activities&activity != 0 })
}

// callEach calls the items of a kind that are there now and are wanted, and reports whether there were any.
func (l *Loop) callEach(kind Kind, activity Activity, wanted func(*Item) bool) (called bool) {
	for _, item := range slices.Clone(l.items[kind]) {
		if l.canCall(item) && (wanted == nil || wanted(item)) {
			l.call(item, activity)
			called = true
		}
	}
	return called
}

func (l *Loop) call(item *Item, activity Activity) {
	p := l.s.p
	p.Races.Acquire(item.clock)
	p.Retain(item.Object)
	if item.Once {
		item.Drop()
	}
	item.signalled, item.calling = false, true
	defer func() { item.calling = false }()
	l.s.Under(builtin.CoreFoundation, callouts[item.Kind], func() { item.Call(activity) })
	p.Release(item.Object)
}
