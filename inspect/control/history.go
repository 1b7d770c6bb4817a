package control

import (
	"io"
	"slices"

	"rtdb/heap"
	"rtdb/machine"
)

// A moment is a point of a run that a re-run can find again.
type moment struct {
	machine.Position
	// If nth is not 0, the moment is just after the nth such access since the event.
	access heap.Access
	nth    int
	// If race is not 0, the moment is that of the run's race with this number.
	race int
	// final marks the crash or exit that follows the event.
	final bool
}

// reachedBy reports whether a process that is at now has come to m.
func (m moment) reachedBy(now moment) bool { return now == m || now.Steps > m.Steps }

// A change is something that the debugger did to the process.
type change struct {
	at moment
	// thread is the one that was selected.
	thread int
	// apply must work on any process that has come to the same moment.
	apply func(*Process)
	// moves tells that the process has to run for the change to be whole.
	moves bool
	// isLookUp tells that it only made what was not in memory yet, so that doing it twice is harmless.
	isLookUp bool
	// verdict is set if the change is the evaluation of a condition.
	verdict *verdict
	// command is set if a command that runs by itself at a stop made the change.
	command string
}

// A history is all that it takes to repeat a run: the launch, and the debugger's changes in order.
type history struct {
	args, env []string
	changes   []change
	// printed is how many bytes of the run's output the user has seen.
	printed uint64
	// start is the first event, and end where the run exited, if it has.
	start, end moment
}

// progress is how far a process has come through its history.
type progress struct {
	history *history
	// applied counts the changes that have been made to the process, and written its bytes of output.
	applied int
	written uint64
	// replayed has the changes that were made again at the moment replayedAt.
	replayed   []change
	replayedAt moment
	// awaitedSteps is the count at which the next of the awaited moments comes.
	awaitedSteps  uint64
	awaitedBuffer [2]moment
}

// Perform makes a change that needs no call into the process. apply is called again in each re-run.
func (p *Process) Perform(apply func(*Process)) { p.perform(change{apply: apply}) }

// PerformCall is Perform for a call into the process, which is unwound if it fails. Afterwards the registers are as
// they were, and then after, which may be nil, is called. The actor is who the runtime's history says did it.
func (p *Process) PerformCall(actor string, body, after func(*Process)) (failure *machine.Stop) {
	budget := p.ctl.stepBudget
	p.Perform(func(p *Process) {
		start := p.M.Steps
		var used uint64
		p.RT.Actor = actor
		defer func() { p.RT.Actor = "" }()
		failure = p.tryWithin(budget, func() {
			defer func() { used = p.M.Steps - start }()
			body(p)
		})
		if failure != nil && failure.Reason == machine.Interrupted {
			budget = max(used, 1) // a re-run gets as far, and no further
		}
		if after != nil {
			after(p)
		}
	})
	return failure
}

// perform is the one way in which the debugger writes to the process or calls into it. It logs
// the change, so that a re-run makes it too. A change made in the past starts another future.
func (p *Process) perform(c change) {
	p.log(c)
	p.apply(&c)
}

func (p *Process) log(c change) {
	h := p.history
	c.at, c.command = p.now, p.ctl.command
	c.thread = p.M.Thread().Number
	h.changes = append(h.changes[:p.applied], c)
	h.printed = p.written
	p.applied++
	p.ctl.version++
}

// Define is perform for a look-up by name, which makes what it finds if that is not in memory yet.
// It is a change only then, as what is made later will be at other addresses.
func (p *Process) Define(lookUp func(*Process)) {
	before := p.footprint()
	lookUp(p)
	if p.footprint() != before && p.mode != searching {
		p.log(change{apply: lookUp, isLookUp: true})
	}
}

// footprint grows with everything that is made on demand.
func (p *Process) footprint() uint64 {
	size := p.M.Heap.InUse() + uint64(p.RT.NumSelectors())
	for _, module := range p.M.Modules() {
		if module != p.Own {
			size += module.Data.Used
		}
	}
	return size
}

// catchUp applies the changes that were made at this moment, and reports whether it is the goal.
// Unless the process is leaving the moment, it stops short of one that moves.
func (p *Process) catchUp(leaving bool) bool {
	p.replayed, p.replayedAt = p.replayed[:0], p.now
	for c := p.dueChange(); c != nil; c = p.dueChange() {
		if c.moves && (!leaving || p.atGoal()) {
			break
		}
		p.applied++
		p.M.Select(p.M.ThreadNumbered(c.thread))
		p.apply(c)
		p.M.Select(p.M.RunningThread())
		p.replayed = append(p.replayed, *c)
	}
	return p.atGoal()
}

// replayedHere lists the changes that catchUp has made again at this moment.
func (p *Process) replayedHere() []change {
	if p.replayedAt != p.now {
		return nil
	}
	return p.replayed
}

// RunAtStop calls run, which stands for a command that runs by itself at a stop, as a breakpoint's does. If the run
// has been here before and the command changed the process then, the history has made that change again. So it is left
// out, and RunAtStop reports false.
func (ctl *Controller) RunAtStop(command string, run func()) bool {
	madeIt := func(c change) bool { return c.command == command && c.verdict == nil && !c.isLookUp }
	if command != "" && ctl.process != nil && slices.ContainsFunc(ctl.process.replayedHere(), madeIt) {
		return false
	}
	ctl.command = command
	defer func() { ctl.command = "" }()
	run()
	return true
}

func (p *Process) atGoal() bool { return p.isRerun() && p.goal.reachedBy(p.now) }

func (p *Process) dueChange() *change {
	if changes := p.history.changes; p.applied < len(changes) && changes[p.applied].at.reachedBy(p.now) {
		return &changes[p.applied]
	}
	return nil
}

// awaited lists the moments at which the process has to pause: the next change's, and the goal.
func (p *Process) awaited() []moment {
	moments := p.awaitedBuffer[:0]
	if p.applied < len(p.history.changes) {
		moments = append(moments, p.history.changes[p.applied].at)
	}
	if p.isRerun() {
		moments = append(moments, p.goal)
	}
	return moments
}

// An output passes on only what no earlier run through the same history has printed.
type output struct {
	p  *Process
	to *io.Writer
}

func (o output) Write(data []byte) (int, error) {
	p, h := o.p, o.p.history
	p.written += uint64(len(data))
	if p.written <= h.printed {
		return len(data), nil
	}
	fresh := data[len(data)-int(min(p.written-h.printed, uint64(len(data)))):]
	h.printed = p.written
	if *o.to == nil {
		return len(data), nil
	}
	_, err := (*o.to).Write(fresh)
	return len(data), err
}
