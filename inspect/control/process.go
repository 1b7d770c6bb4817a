package control

import (
	"slices"

	"rtdb/heap"
	"rtdb/machine"
	"rtdb/runtime"
)

// State is where a process is in its life.
type State uint8

// The states that a caller can see.
const (
	NotLaunched State = iota
	Stopped
	Exited
)

// A Process is one run through a history.
type Process struct {
	Loaded
	M *machine.Machine
	// Event is the latest that the debugger was told of, and LastFault the latest bad access.
	Event     machine.Event
	LastFault heap.Fault

	ctl *Controller
	// tasks is empty until the process is started. The first is the program.
	tasks []*task
	throw *machine.Function
	now   moment
	races int
	runRequest
	// stop is why the hook paused, and deferred a stop that waits for the next event.
	stop, deferred *Stop

	progress
	// traps are those that the machine has, and locationsAt has their locations by address.
	traps       []trap
	locationsAt map[uint64][]*Location
	watching
	// isReading is set during TryReading.
	isReading bool
}

// A runRequest says what a process is running for.
type runRequest struct {
	mode mode
	// plan may be nil.
	plan *Plan
	// goal is where a re-run ends, and search what it has found on the way.
	goal   moment
	search *search
	// tracker, which may be nil, hears of a re-run's retains and releases.
	tracker *runtime.Tracker
}

type mode uint8

const (
	debugging mode = iota
	ignoringBreakpoints
	// The rest are re-runs. One only repeats the history; the other also notes the hits, without stopping at them.
	repeating
	searching
)

func (r *runRequest) isRerun() bool { return r.mode >= repeating }

// runWith runs the process as requested. Only a plan of the user's outlasts that, for Resume.
func (p *Process) runWith(request runRequest) *Stop {
	p.runRequest = request
	stop := p.drive()
	if request.mode != debugging {
		p.runRequest = runRequest{}
	}
	p.ctl.version++
	return stop
}

// State tells whether there is a process.
func (ctl *Controller) State() State {
	switch {
	case ctl.stop == nil:
		return NotLaunched
	case ctl.stop.Reason == ReasonExit:
		return Exited
	}
	return Stopped
}

// PID is the simulated process's number.
func (ctl *Controller) PID() int { return ctl.pid }

// Launch starts a new process, ending any earlier one, and stops it before anything has run. Continue runs it.
// Breakpoints start counting again and, as in LLDB, watchpoints are disabled.
func (ctl *Controller) Launch() (*Stop, error) {
	h := ctl.newHistory()
	if !ctl.process.isUnused(h) {
		if err := ctl.replaceProcess(h); err != nil {
			return nil, err
		}
	}
	for _, b := range ctl.breakpoints {
		b.HitCount = 0
		for _, l := range b.Locations {
			l.HitCount = 0
		}
	}
	for _, w := range ctl.watchpoints {
		w.Disabled, w.HitCount = true, 0
		w.reported = nil
	}
	ctl.evaluator.WillLaunch()
	ctl.ForgetInterrupt()

	p := ctl.process
	ctl.history, p.history = h, h
	p.start()
	first := &Plan{reason: ReasonEntry, description: interruption().Description, visit: always}
	stop := p.runWith(runRequest{mode: ignoringBreakpoints, plan: first})
	h.start = p.now
	return ctl.stopAt(stop), nil
}

// isUnused reports whether p, which may be nil, is as a launch with that history would load it.
func (p *Process) isUnused(h *history) bool {
	return p != nil && len(p.tasks) == 0 && p.applied == 0 && slices.Equal(p.M.Args, h.args) &&
		slices.Equal(p.M.Env, h.env)
}

// Run runs the program to its end, past any breakpoints. A crash comes back as a Stop with its frames
// intact; Stop.Status is what a shell would report in either case. It is quicker than Launch and Continue, as
// it gives up ForceReturn.
func (ctl *Controller) Run() (*Stop, error) {
	if _, err := ctl.Launch(); err != nil {
		return nil, err
	}
	ctl.process.M.ForcesReturns = false
	return ctl.stopAt(ctl.process.runWith(runRequest{mode: ignoringBreakpoints})), nil
}

// Kill ends the process with status 9.
func (ctl *Controller) Kill() (*Stop, error) {
	if err := ctl.RequireStopped(); err != nil {
		return nil, err
	}
	const sigkill = 9
	return ctl.stopAt(&Stop{Reason: ReasonExit, Status: sigkill, Description: "killed"}), nil
}

func (ctl *Controller) newHistory() *history {
	return &history{args: ctl.config.Args, env: ctl.config.Env}
}

// load maps the program into a process that has not started.
func (ctl *Controller) load(h *history) (*Process, error) {
	p := &Process{ctl: ctl, locationsAt: map[uint64][]*Location{}}
	p.history = h
	config := ctl.config
	config.Args, config.Env = h.args, h.env
	config.Stdin = ctl.newStdin()
	config.Stdout, config.Stderr = output{p, &ctl.config.Stdout}, output{p, &ctl.config.Stderr}
	if err := ctl.program.Load(p, config); err != nil {
		return nil, err
	}
	p.M.Hook = p.onEvent
	p.M.ForcesReturns = true
	p.M.OnWatch = p.onAccess
	p.M.OnDefine = p.onDefine
	if p.M.Races != nil {
		p.M.Races.OnRace = p.onRace
	}
	onFault := p.M.Mem.OnFault
	p.M.Mem.OnFault = func(fault heap.Fault) {
		p.LastFault = fault
		onFault(fault)
	}
	if ctl.stepBudget != 0 {
		p.M.SetStepLimit(ctl.stepBudget)
	}
	p.Restore(ctl.ownMemory...)
	p.connectObserver()
	return p, nil
}

func (p *Process) start() {
	p.throw = p.M.FunctionNamed(ThrowFunction)
	p.tasks = []*task{{Task: p.M.Start(p.Main)}}
}

// close unwinds the process, so that its goroutines end.
func (p *Process) close() {
	for _, t := range slices.Backward(p.tasks) {
		t.Abandon()
	}
	p.tasks = nil
	p.Unload()
}

// adopt makes p, which may be nil, the process that the debugger works on.
func (ctl *Controller) adopt(p *Process) {
	ctl.process = p
	ctl.version++
	if p != nil {
		ctl.pid = p.M.PID
		ctl.interruptible.Store(p.M)
	}
}

func (ctl *Controller) saveOwnMemory() {
	if ctl.process != nil {
		ctl.ownMemory = ctl.evaluator.OwnMemory(ctl.process)
	}
}

func (ctl *Controller) dropProcess() {
	if ctl.process != nil {
		ctl.saveOwnMemory()
		ctl.process.close()
		ctl.process = nil
	}
}

// Current is the stopped process or, if there is none, the program as loaded.
func (ctl *Controller) Current() *Process {
	if ctl.process == nil {
		if err := ctl.replaceProcess(&history{}); err != nil {
			panic(err) // it loaded when it was opened, and loading repeats exactly
		}
	}
	return ctl.process
}
