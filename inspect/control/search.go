package control

import (
	"slices"

	"rtdb/machine"
)

// A search keeps the latest moment of a re-run that is worth going back to.
type search struct {
	// from is the count of steps at which the plan starts to see events.
	from  uint64
	found *landing
	// lines has, by depth, the line on which each frame was last seen.
	lines []lineVisit
	drops []drop
}

type lineVisit struct {
	call Call
	line uint64
}

// A landing is a moment to go back to, and what to say there.
type landing struct {
	at          moment
	reason      Reason
	description string
	location    *Location
	watch       *WatchHit
	note        string
	// unverified is a condition that has yet to be evaluated there.
	unverified *condition
}

// arrive describes the landing once the process is there.
func (l *landing) arrive(p *Process) *Stop {
	stop := &Stop{Reason: l.reason, Description: l.description, Backwards: true}
	for _, w := range p.ctl.watchpoints {
		w.reported = nil
	}
	if l.location != nil {
		stop.addLocation(l.location, nil)
	}
	if l.watch != nil {
		p.lastHit = l.at
		stop.addWatch(*l.watch, nil)
	}
	if l.note != "" {
		stop.Notes = append(stop.Notes, l.note)
	}
	return stop
}

// keep notes the current event, unless it is a hit already. It returns false, as a plan that goes on does.
func (p *Process) keep() bool {
	switch s := p.search; {
	case s.found == nil:
		s.found = &landing{}
	case s.found.at == p.now && s.found.unverified == nil:
		return false
	}
	*p.search.found = landing{at: p.now, reason: ReasonStep, description: p.plan.description}
	return false
}

// keepLineStart is keep for an event at which a step forwards would have stopped.
func (p *Process) keepLineStart(f *machine.Frame, inRoutines bool) bool {
	s := p.search
	if inRoutines && p.startsOutlineStatement(f) {
		return p.keep()
	}
	if !p.StartsStatement(f) {
		return false
	}
	if f.Depth >= len(s.lines) {
		s.lines = append(s.lines, make([]lineVisit, f.Depth+1-len(s.lines))...)
	}
	last, visit := s.lines[f.Depth], lineVisit{CallOf(f), p.lineAt(f)}
	s.lines[f.Depth] = visit
	switch {
	case last == visit:
	case last.call != visit.call && f.Born < s.from:
		// The line may have started before the search did.
		s.found = nil
	default:
		p.keep()
	}
	return false
}

func (s *search) breakpoints(p *Process, locations []*Location, f *machine.Frame) {
	for _, l := range locations {
		if l.AutoContinue || l.Breakpoint.AutoContinue || !l.isOn(f.Thread) {
			continue
		}
		if holds, unverified := p.mayHold(&l.Trigger, l.condition(), f); holds {
			s.found = &landing{at: p.now, location: l, unverified: unverified}
			if unverified == nil {
				return
			}
		}
	}
}

func (s *search) access(p *Process, f *machine.Frame) {
	if p.now == p.goal {
		return
	}
	for _, w := range p.ctl.watchpoints {
		old, ok := p.triggers(w)
		if !ok || w.AutoContinue {
			continue
		}
		if holds, unverified := p.mayHold(&w.Trigger, w.Condition, f); holds {
			hit := w.hit(p.now.access, slices.Clone(old), w.seen)
			s.found = &landing{at: p.now, watch: &hit, unverified: unverified}
		}
	}
	s.accessDrops(p, f)
}
