package machine

// ReachCall is the event before a call that interpreted code makes at pc. Like a routine's events, it is numbered
// within the step, and is only for when the machine is Observed. The arguments are in place already, except for those
// of a routine: these are lent to the argument registers for as long as the event lasts, and may come back changed.
func (f *Frame) ReachCall(pc uint64, lent []uint64) {
	m := f.M
	f.PC = pc
	if !m.countEvent(f) {
		return
	}
	var earlier [argumentSlots]uint64
	for i, arg := range lent {
		earlier[i], *m.abi.argument[i] = m.Register(i), arg
	}
	m.callHook(Instruction, f)
	for i := range lent {
		lent[i], *m.abi.argument[i] = m.Register(i), earlier[i]
	}
}

// countInnerTrap keeps the machine observed while there is a trap on such an event, as it does for one in a routine.
func (m *Machine) countInnerTrap(added bool) {
	if added {
		m.trappedRoutines++
	} else {
		m.trappedRoutines--
	}
	m.rearm()
}
