package dap

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	protocol "github.com/google/go-dap"

	"rtdb/inspect"
	"rtdb/inspect/control"
)

type stepArguments struct {
	ThreadID    int                          `json:"threadId"`
	Granularity protocol.SteppingGranularity `json:"granularity"`
}

func (a stepArguments) byInstruction() bool { return a.Granularity == "instruction" }

func (s *server) resume(a stepArguments) (responseBody, error) {
	if s.d.State() == control.Stopped && s.d.LastStop().Reason == control.ReasonCrash {
		// The same fault would only come again, and an editor has no other way to let the program die.
		status := s.d.LastStop().Status
		s.motion = func() (*control.Stop, error) {
			_, err := s.d.Kill()
			return &control.Stop{Reason: control.ReasonExit, Status: status}, err
		}
		return protocol.ContinueResponseBody{AllThreadsContinued: true}, nil
	}
	return protocol.ContinueResponseBody{AllThreadsContinued: true}, s.forwards(a, s.d.Continue)
}

func (s *server) next(a stepArguments) (responseBody, error) {
	if a.byInstruction() {
		return nil, s.forwards(a, func() (*control.Stop, error) { return s.d.StepInstruction(true) })
	}
	return nil, s.forwards(a, s.d.StepOver)
}

func (s *server) stepIn(a stepArguments) (responseBody, error) {
	if a.byInstruction() {
		return nil, s.forwards(a, func() (*control.Stop, error) { return s.d.StepInstruction(false) })
	}
	return nil, s.forwards(a, func() (*control.Stop, error) { return s.d.StepIn("") })
}

func (s *server) stepOut(a stepArguments) (responseBody, error) {
	return nil, s.forwards(a, s.d.StepOut)
}

func (s *server) stepBack(a stepArguments) (responseBody, error) {
	if a.byInstruction() {
		return nil, s.backwards(a, s.d.ReverseStepInstruction)
	}
	return nil, s.backwards(a, s.d.ReverseStepOver)
}

func (s *server) reverseContinue(a stepArguments) (responseBody, error) {
	return nil, s.backwards(a, s.d.ReverseContinue)
}

// forwards has the program run once the request is answered. Steps start from the innermost frame.
func (s *server) forwards(a stepArguments, motion func() (*control.Stop, error)) error {
	if err := s.d.SelectThread(cmp.Or(a.ThreadID, s.d.SelectedThread().Number)); err != nil {
		return err
	}
	if err := s.d.Select(0); err != nil {
		return err
	}
	s.motion = motion
	return nil
}

// backwards is forwards for a motion that an interrupt would undo.
func (s *server) backwards(a stepArguments, motion func() (*control.Stop, error)) error {
	return s.forwards(a, func() (*control.Stop, error) {
		s.resumable.Store(false)
		return motion()
	})
}

func (s *server) pause(noArguments) (responseBody, error) {
	if s.motion != nil {
		s.motion = nil
		s.announceLater(s.d.LastStop())
	}
	return nil, nil
}

// move runs the program, and either tells the client of a stop or leaves another motion to go on with.
func (s *server) move() {
	s.references.expire()
	s.resumable.Store(true)
	s.interruptible.Store(s.d)
	stop, err := s.motion()
	for err == nil {
		s.runCommands(stop)
		if s.d.LastStop() != stop && stop.Reason != control.ReasonExit {
			stop = s.d.LastStop()
		} else if stop.AutoContinue {
			stop, err = s.d.Resume()
		} else {
			break
		}
	}
	s.interruptible.Store(nil)
	s.resumable.Store(false)
	s.motion, s.yielded = nil, false
	switch {
	case err != nil:
		s.out.print("console", "error: "+err.Error()+"\n")
		s.out.event("stopped",
			protocol.StoppedEventBody{Reason: "pause", ThreadId: s.d.SelectedThread().Number, AllThreadsStopped: true})
	case stop.Reason == control.ReasonInterrupt:
		s.motion, s.yielded = s.d.Resume, true
	default:
		s.announce(stop)
	}
}

// announce tells the client of a stop or an exit.
func (s *server) announce(stop *control.Stop) {
	s.references.expire()
	s.reportNewLocations()
	for _, note := range stop.Notes {
		s.out.print("console", note+"\n")
	}
	if stop.Reason == control.ReasonExit {
		s.out.event("exited", protocol.ExitedEventBody{ExitCode: stop.Status})
		s.out.event("terminated", nil)
		return
	}
	if s.noDebug && stop.Reason == control.ReasonCrash {
		s.out.print("stderr", stop.Description+"\n")
		s.announce(&control.Stop{Reason: control.ReasonExit, Status: stop.Status})
		return
	}
	body := protocol.StoppedEventBody{
		Reason: s.reasonOf(stop), Description: stop.Description, Text: strings.Join(stop.Notes, "\n"),
		ThreadId: stop.Thread, AllThreadsStopped: true,
	}
	for _, b := range s.breakpoints.hitBy(stop) {
		body.HitBreakpointIds = append(body.HitBreakpointIds, b.id)
	}
	s.out.event("stopped", body)
}

func (s *server) reasonOf(stop *control.Stop) string {
	switch stop.Reason {
	case control.ReasonBreakpoint:
		if slices.ContainsFunc(stop.Locations, func(l *control.Location) bool { return l.Breakpoint == s.entry }) {
			return "entry"
		}
		switch spec := stop.Locations[0].Breakpoint.Spec; {
		case spec.Exception:
			return "exception"
		case spec.Address != 0:
			return "instruction breakpoint"
		case len(spec.Names) > 0:
			return "function breakpoint"
		}
		return "breakpoint"
	case control.ReasonWatchpoint:
		return "data breakpoint"
	case control.ReasonStep:
		return "step"
	case control.ReasonCrash, control.ReasonRace:
		return "exception"
	case control.ReasonEntry, control.ReasonHistoryStart:
		return "entry"
	}
	return "pause"
}

func (s *server) exceptionInfo(noArguments) (responseBody, error) {
	stop := s.d.LastStop()
	if stop == nil || s.reasonOf(stop) != "exception" {
		return nil, errors.New("the program is not stopped at an exception")
	}
	if stop.Reason != control.ReasonBreakpoint {
		return protocol.ExceptionInfoResponseBody{ExceptionId: stop.Description,
			Description: strings.Join(stop.Notes, "\n"), BreakMode: "unhandled"}, nil
	}
	info := protocol.ExceptionInfoResponseBody{ExceptionId: "Objective-C exception", BreakMode: "always"}
	_ = s.d.SelectThread(stop.Thread) // it has not run since
	thrown, err := s.d.Evaluate("(id)$arg1", inspect.EvalOptions{Frame: s.d.Frame(0), Unnumbered: true})
	if err == nil {
		info.ExceptionId = strings.TrimSuffix(thrown.Value.TypeName(), " *")
		info.Description = thrown.Value.Summary()
	}
	return info, err
}
