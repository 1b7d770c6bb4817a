// Package expression evaluates what is typed at the prompt: expressions, conditions and `po`. It keeps the $ variables.
//
// Text is checked as a small function in the scope of a frame, linked into the debugger's own module, and run on top of
// the stop. Code that could change the process becomes part of the history; the rest leaves no trace.
package expression

import (
	"rtdb/inspect/control"
	"rtdb/inspect/value"
	"rtdb/internal/compiler/check"
	"rtdb/internal/interp"
	"rtdb/internal/program"
)

// An Evaluator serves one debugger, through all its processes.
type Evaluator struct {
	ctl       *control.Controller
	values    *value.Reader
	prompt    *check.Prompt
	processes map[*control.Process]*process
	// latest is the one of those that was last asked for.
	latest *process

	area  area
	kept  [maxKeptCode]keptCode
	names names
	// results are $0, $1 and so on, and declared the other $ variables.
	results       []persistent
	declared      map[string]*persistent
	registerSlots []*registerSlot
	// expressions counts the texts so far, which messages name by number.
	expressions int
}

// A process is one in which code can be linked.
type process struct {
	*control.Process
	ev     *Evaluator
	loaded *program.Process
	linked map[*code]*interp.Prompt
	// lastCode is what ran last, and lastLinked its entry in linked. A condition runs again at every hit.
	lastCode   *code
	lastLinked *interp.Prompt
	// checking is set while the object checker runs.
	checking bool
}

// New returns an Evaluator, which needs SetProgram.
func New(ctl *control.Controller, values *value.Reader) *Evaluator {
	ev := &Evaluator{
		ctl: ctl, values: values, processes: map[*control.Process]*process{}, declared: map[string]*persistent{},
	}
	ev.names.prepare()
	return ev
}

// SetProgram says whose names expressions use. The $ variables stay.
func (ev *Evaluator) SetProgram(built *program.Program) {
	ev.prompt = built.System.NewPrompt(built.Files)
	clear(ev.kept[:])
	ev.registerSlots = nil
	ev.WillLaunch()
}

// Attach makes p the process that has just been loaded.
func (ev *Evaluator) Attach(p *control.Process, loaded *program.Process) {
	p.M = loaded.M
	p.Loaded = control.Loaded{
		RT: loaded.RT, Own: loaded.Debugger, Main: loaded.Main, Unload: func() { delete(ev.processes, p) },
	}
	attached := &process{Process: p, ev: ev, loaded: loaded, linked: map[*code]*interp.Prompt{}}
	loaded.Interp.CheckObject = attached.checkObject
	ev.processes[p], ev.latest = attached, attached
}

func (ev *Evaluator) current() *process { return ev.process(ev.ctl.Current()) }

// process spares the map, since a condition comes here at every hit.
func (ev *Evaluator) process(p *control.Process) *process {
	if ev.latest.Process != p {
		ev.latest = ev.processes[p]
	}
	return ev.latest
}

// Loaded is the program in the controller's current process.
func (ev *Evaluator) Loaded() *program.Process { return ev.current().loaded }
