package control

import (
	"rtdb/machine"
	"rtdb/runtime"
)

// Track runs the program again, up to the present, for a tracker to hear. The stopped process is left as it is.
func (ctl *Controller) Track(tracker runtime.Tracker) error {
	if ctl.State() == NotLaunched {
		return ErrNoProcess
	}
	return ctl.inRerun(&tracker, func() {})
}

// AtLastMoment calls body with the process as it is now or, if it has exited, with one that has just done so and still
// has its memory.
func (ctl *Controller) AtLastMoment(body func()) error {
	if ctl.State() == Exited {
		return ctl.inRerun(nil, body)
	}
	body()
	return nil
}

func (ctl *Controller) inRerun(tracker *runtime.Tracker, body func()) error {
	ctl.interrupted.Store(false)
	ctl.saveOwnMemory()
	present, goal := ctl.process, ctl.history.end
	if ctl.State() == Stopped {
		goal = present.now
	}
	defer ctl.adopt(present)
	p, err := ctl.rerun(runRequest{mode: repeating, goal: goal, tracker: tracker})
	if err != nil {
		return err
	}
	defer p.close()
	body()
	return nil
}

// GoBackTo goes back to the start of the step with that count, which a tracker has heard of.
func (ctl *Controller) GoBackTo(steps uint64, description string) (*Stop, error) {
	return ctl.land(func() (*landing, error) {
		at := moment{Position: machine.Position{Steps: max(steps, ctl.history.start.Steps)}}
		return &landing{at: at, reason: ReasonStep, description: description}, nil
	})
}
