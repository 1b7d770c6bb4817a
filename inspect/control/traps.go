package control

import "rtdb/machine"

// A trap is an address at which the machine calls the debugger. The location is nil if a plan set it.
type trap struct {
	fn       *machine.Function
	addr     uint64
	location *Location
}

// setTraps makes the machine's traps those of the enabled locations and of the plan. A resume mostly wants the traps
// that the last one did, and comparing them costs far less than setting them again.
func (p *Process) setTraps() {
	if p.hasWantedTraps() {
		return
	}
	for _, t := range p.traps {
		t.fn.SetTrap(t.addr, false)
	}
	p.traps = p.traps[:0]
	clear(p.locationsAt)
	for t := range p.wantedTraps {
		p.setTrap(t)
	}
}

func (p *Process) hasWantedTraps() bool {
	count := 0
	for t := range p.wantedTraps {
		if count == len(p.traps) || p.traps[count] != t {
			return false
		}
		count++
	}
	return count == len(p.traps)
}

func (p *Process) wantedTraps(yield func(trap) bool) {
	for _, b := range p.ctl.breakpoints {
		for _, l := range b.Locations {
			if t, isWanted := p.trapFor(l); isWanted && !yield(t) {
				return
			}
		}
	}
	if p.plan == nil {
		return
	}
	for addr, fn := range p.plan.traps {
		if !yield(trap{fn: fn, addr: addr}) {
			return
		}
	}
}

// trapFor returns a location's trap, which is wanted if the location is enabled and this run has its function there.
func (p *Process) trapFor(l *Location) (t trap, isWanted bool) {
	if l.Disabled || l.Breakpoint.Disabled || !p.heedsBreakpoints() {
		return trap{}, false
	}
	fn := p.M.FunctionAt(l.Address)
	return trap{fn, l.Address, l}, fn != nil && fn.Name == l.Symbol
}

func (p *Process) setTrap(t trap) {
	p.traps = append(p.traps, t)
	if t.location != nil {
		p.locationsAt[t.addr] = append(p.locationsAt[t.addr], t.location)
	}
	t.fn.SetTrap(t.addr, true)
}
