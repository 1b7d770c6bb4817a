package control

import (
	"cmp"
	"time"

	"rtdb/inspect/value"
	"rtdb/machine"
)

// The program is a coroutine. A method that runs it resumes the innermost task and gets control back
// when the task pauses, faults or ends; in between, the machine calls onEvent and onAccess on the task's
// goroutine. Those two decide whether to stop, evaluating conditions as they go, so a breakpoint that
// does not stop costs no switch. Whatever the history has to apply is left to drive, outside the task.

// Reason is why a process stopped.
type Reason uint8

// The reasons.
const (
	ReasonEntry Reason = iota
	ReasonBreakpoint
	ReasonWatchpoint
	ReasonStep
	ReasonInterrupt
	ReasonBudget
	// ReasonCrash is a bad access, an abort, an uncaught exception, a deadlock or something not simulated.
	ReasonCrash
	ReasonExit
	// ReasonHistoryStart is the end of the way backwards.
	ReasonHistoryStart
	// ReasonRace is a data race that the thread sanitizer has just reported.
	ReasonRace
)

// A Stop says why the process stopped or ended.
type Stop struct {
	Reason Reason
	// Description is LLDB's stop reason: "breakpoint 1.1", "step over", "signal SIGABRT".
	Description string
	// Thread is the Number of the one that stopped.
	Thread int
	// Status is the exit status, or for a crash what it would be (134, 139).
	Status int
	// Locations are the breakpoints that were hit, and Watches the watchpoints.
	Locations []*Location
	Watches   []WatchHit
	// Returned is the result, already numbered, of the function that a step out left or of the expression that ended.
	Returned *value.Value
	// Notes are things to tell the user, such as the cause of a crash or a condition that failed to evaluate.
	Notes []string
	// Narration says what the stages of a send did, a line each.
	Narration []string
	// AutoContinue is set when the process stopped only so that the Commands of what it hit can be run. Resume goes on.
	AutoContinue bool
	// Backwards is set when the process came here from later on. No breakpoint's or watchpoint's commands are due.
	Backwards bool

	// Halt is the machine's own account of a crash.
	Halt machine.Stop
}

// LastStop is the current stop, or the exit. It is nil before a launch.
func (ctl *Controller) LastStop() *Stop { return ctl.stop }

// Continue runs to the next stop. After an abort it ends the process, as the signal would.
func (ctl *Controller) Continue() (*Stop, error) { return ctl.Follow(nil) }

// Resume carries on with the step or continue that an AutoContinue stop or an Interrupt cut short.
func (ctl *Controller) Resume() (*Stop, error) {
	if err := ctl.RequireStopped(); err != nil {
		return nil, err
	}
	return ctl.Follow(ctl.process.plan)
}

// Interrupt stops a running program or expression. It is safe to call at any time, from any goroutine.
func (ctl *Controller) Interrupt() {
	ctl.interrupted.Store(true)
	if !ctl.inCondition.Load() {
		ctl.interruptible.Load().Interrupt()
	}
	// A breakpoint's condition is left to finish, unless it seems that it never will.
	time.AfterFunc(conditionGrace, func() {
		if ctl.interrupted.Load() && ctl.inCondition.Load() {
			ctl.interruptible.Load().Interrupt()
		}
	})
}

// InterruptAt has runs stop at a count of steps as if they were interrupted there, or with 0 no longer.
// Runs repeat exactly, so this repeats an interrupt.
func (ctl *Controller) InterruptAt(steps uint64) { ctl.interruptAt = steps }

// Steps is how many steps the process has taken.
func (ctl *Controller) Steps() uint64 { return ctl.Current().M.Steps }

// ForgetInterrupt drops an interrupt that came while nothing was running.
func (ctl *Controller) ForgetInterrupt() {
	ctl.interrupted.Store(false)
	ctl.Current().M.ClearInterrupt()
}

// RequireStopped gives the error for a request that needs a stopped process, or nil if there is one.
func (ctl *Controller) RequireStopped() error {
	switch ctl.State() {
	case NotLaunched:
		return ErrNoProcess
	case Exited:
		return ErrNotStopped
	}
	return nil
}

// Follow resumes the process until the plan, which may be nil, is done or something else stops it.
func (ctl *Controller) Follow(plan *Plan) (*Stop, error) {
	if err := ctl.RequireStopped(); err != nil {
		return nil, err
	}
	if ctl.stop.Halt.Reason == machine.Aborted && len(ctl.process.tasks) == 1 {
		const sigabrt = 6
		return ctl.stopAt(&Stop{Reason: ReasonExit, Status: sigabrt, Description: "Terminated due to signal 6"}), nil
	}
	return ctl.resumeWith(plan)
}

// resumeWith is Follow for a process that is known to be able to go on.
func (ctl *Controller) resumeWith(plan *Plan) (*Stop, error) {
	ctl.ForgetInterrupt()
	if plan != nil {
		plan.thread = cmp.Or(plan.thread, ctl.process.M.Thread().Number)
	}
	stop := ctl.process.runWith(runRequest{plan: plan})
	if plan != nil {
		stop.Narration, plan.narration = plan.narration, nil
	}
	return ctl.stopAt(stop), nil
}

// NoteExit records that the process exited in a call that the debugger made.
func (ctl *Controller) NoteExit(halt machine.Stop) { ctl.stopAt(ending(halt)) }

// stopAt makes a stop the current one.
func (ctl *Controller) stopAt(stop *Stop) *Stop {
	ctl.stop = stop
	ctl.version++
	ctl.selected, ctl.selectedIn = 0, nil
	stop.Thread = cmp.Or(stop.Thread, ctl.process.M.Thread().Number)
	if stop.Reason == ReasonExit {
		ctl.history.end = ctl.process.now
		ctl.dropProcess()
	}
	return stop
}

// drive runs the process to a stop, applying the history's changes as it comes to them.
// It returns nil on reaching the goal.
func (p *Process) drive() *Stop {
	p.setTraps()
	for retries := 0; !p.catchUp(true); {
		p.arm()
		p.stop = nil
		switch halt := p.innermost().Resume(); {
		case halt.Reason == machine.Paused:
			if p.stop != nil || !p.catchUp(false) && p.considerAfterCatchingUp() {
				return p.stop
			}
		case halt.Reason == machine.Interrupted:
			// An interrupt can land inside a loop of the runtime, where no re-run could find it
			// again. So go on to the next event, unless there seems to be none.
			const patience = 1000
			retries++
			if retries > patience || p.isRerun() {
				p.now, p.deferred = moment{Position: p.M.Position()}, nil
				return interruption()
			}
			p.deferred = cmp.Or(p.deferred, interruption())
			p.M.Interrupt()
		case halt.Reason == machine.Finished && len(p.tasks) > 1:
			if stop := p.endExpression(); stop != nil {
				return stop
			}
		default:
			p.now = moment{Position: machine.Position{Steps: p.M.Steps}, final: true}
			// A re-run gets past a crash the way that the user did.
			if !p.catchUp(false) && (!p.isRerun() || p.dueChange() == nil) {
				return ending(halt)
			}
		}
	}
	return nil
}

func interruption() *Stop {
	halt := machine.Stop{Reason: machine.Interrupted}
	return &Stop{Reason: ReasonInterrupt, Description: halt.Description(), Status: halt.ExitStatus()}
}

// ending describes an exit or a crash.
func ending(halt machine.Stop) *Stop {
	stop := &Stop{Reason: ReasonCrash, Description: halt.Description(), Status: halt.ExitStatus(), Halt: halt}
	switch halt.Reason {
	case machine.Finished, machine.Exited:
		stop.Reason, stop.Description = ReasonExit, ""
	case machine.StepLimit:
		stop.Reason = ReasonBudget
	}
	if halt.Note != "" {
		stop.Notes = []string{halt.Note}
	}
	return stop
}

// arm asks the machine for the events and accesses that matter next.
func (p *Process) arm() {
	p.awaitedSteps = machine.Never
	for _, awaited := range p.awaited() {
		if !awaited.final {
			p.awaitedSteps = min(p.awaitedSteps, awaited.Steps)
		}
	}
	p.setWatches()
	p.setAlarm()
}

func (p *Process) setAlarm() {
	alarm := p.awaitedSteps
	if p.plan != nil {
		alarm = min(alarm, p.plan.alarm)
	}
	if p.deferred != nil {
		alarm = 0
	}
	alarm = min(alarm, p.plannedInterrupt())
	p.M.SetAlarm(alarm)
}

// plannedInterrupt is the count that InterruptAt gave, unless this is a re-run.
func (p *Process) plannedInterrupt() uint64 {
	if p.ctl.interruptAt == 0 || p.isRerun() {
		return machine.Never
	}
	return p.ctl.interruptAt
}

// onEvent is the machine's hook.
func (p *Process) onEvent(event machine.Event, f *machine.Frame) {
	p.Event, p.now = event, moment{Position: p.M.Position()}
	if p.M.Steps >= p.awaitedSteps || p.considerEvent(f) {
		p.M.Pause()
	}
}

func (p *Process) considerAfterCatchingUp() bool {
	if p.now.race > 0 {
		return p.stopAtRace()
	}
	if p.now.nth > 0 {
		return p.stopAtAccess()
	}
	return p.considerEvent(p.M.Top())
}

// considerEvent reports whether to stop at the event, and leaves the reason in p.stop.
func (p *Process) considerEvent(f *machine.Frame) bool {
	stop := p.deferred
	if stop != nil {
		p.deferred = nil
		p.setAlarm()
	}
	if locations := p.locationsAt[f.PC]; locations != nil {
		stop = p.hitBreakpoints(stop, locations, f)
	}
	if p.plan != nil && p.plan.done(p, f) {
		if stop == nil || stop.AutoContinue || stop.Reason == ReasonInterrupt {
			stop = p.plan.stop(stop)
		}
		stop.Returned = p.plan.returned
	}
	if stop == nil && p.M.Steps >= p.plannedInterrupt() {
		stop = interruption()
	}
	p.stop = stop
	return stop != nil
}
