package machine

import (
	"hash/maphash"
	"slices"
	"time"
)

// A step takes a nanosecond, so a thread that spins on a flag while another sleeps for a second would run a thousand
// million steps. To spare them, the state of the running thread and of the memory is sampled now and then. A thread
// that is seen twice in the same state is going round without effect, and if all that could run are, the clock moves
// on. It moves by a small part of the time spun so far, as a loop may be watching the clock itself.

const (
	spinInterval    = 4096
	spinStatesKept  = 64
	leastSpinJump   = time.Millisecond
	spinJumpDivisor = 128
)

type spinDetector struct {
	since, sampled uint64        // counts of Steps: when a thread last waited or spun, and the latest sample
	spun           time.Duration // the jumps since a thread last waited
	seed           maphash.Seed
}

// spinHistory is what the samples have shown of one task.
type spinHistory struct {
	states []uint64
	// memory is the checksum under which the task was last found to be going round, or 0.
	memory uint64
}

func (d *spinDetector) restart(steps uint64) {
	d.since = steps
	d.sampled = steps
	d.spun = 0
}

// skipSpinning takes a sample if one is due. They get rarer while they find nothing, and with a larger heap.
func (m *Machine) skipSpinning() {
	d, next := &m.schedule.spin, m.nextTimer()
	interval := spinInterval + (m.Steps-d.since)/16 + m.Heap.InUse()>>16<<15
	if next == Forever || m.Steps-d.sampled < interval {
		return
	}
	d.sampled = m.Steps
	memory, history := m.sharedChecksum(), &m.task.spin
	state := maphash.Comparable(d.seed, [...]uint64{memory, m.stackChecksum(m.Thread()), m.top.PC, m.Result()})
	if !slices.Contains(history.states, state) {
		history.states = append(history.states[max(len(history.states)-spinStatesKept, 0):], state)
		history.memory = 0
		return
	}
	history.memory, d.since = memory, m.Steps
	if slices.ContainsFunc(m.schedule.ready, func(t *Task) bool { return t.spin.memory != memory }) {
		return
	}
	jump := min(max(d.spun/spinJumpDivisor, leastSpinJump), max(next-m.Uptime(), 0))
	d.spun += jump
	m.Slept += jump
}

// sharedChecksum covers the heap, the program's variables and the stacks of the threads that wait.
func (m *Machine) sharedChecksum() uint64 {
	seed := m.schedule.spin.seed
	sum := m.Mem.Checksum(seed, m.Addresses.Heap.Start)
	if program := m.ModuleAt(m.Addresses.Image.Start); program != nil {
		sum += m.Mem.Checksum(seed, program.Data.Start)
	}
	for _, t := range m.Threads() {
		if _, blocked := t.Waiting(); blocked {
			sum += m.stackChecksum(t)
		}
	}
	return sum | 1
}

func (m *Machine) stackChecksum(t *Thread) uint64 {
	return maphash.Bytes(m.schedule.spin.seed, t.room.data[min(t.SP()-t.Stack.Start, t.Stack.Size):])
}
