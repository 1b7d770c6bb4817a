package machine

type cpu struct{}

func (c *cpu) forgetInstructions() {}

// execute runs machine code from f.PC, whose Entry event has been delivered; on x86_64 the return
// address is already pushed. It calls reachInstruction before each later instruction, sets f.PC to
// the return point and uses Call for a call, and changes f.Fn on a jump to other machine code. It
// returns the target of a jump to anything else, or 0 for a return.
func (m *Machine) execute(f *Frame) (jump uint64) {
	m.reachInstruction(f, f.PC)
	m.NotSimulated("machine code")
	return 0
}
