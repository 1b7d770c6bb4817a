// Package machine is a running process: its threads, registers, stack and frames, its symbols, where
// the ABI puts arguments, the count of events that makes a run repeatable, and the ways to
// stop and unwind it. It runs three kinds of function alike: interpreted source, Go, and machine code.
package machine

import (
	"cmp"
	"fmt"
	"hash/maphash"
	"io"
	"math"
	"math/rand/v2"
	"strings"
	"sync/atomic"
	"time"
	"unsafe"

	"rtdb/arch"
	"rtdb/heap"
)

// defaultHeapLimit is how much a program can allocate unless Config says otherwise.
const defaultHeapLimit = 1 << 30

// Config is all that a run depends on, apart from the program.
type Config struct {
	Target *arch.Target
	// Seed decides addresses, the pid, random numbers and signing keys.
	Seed      uint64
	HeapLimit uint64
	// Name is the process's name, as NSLog shows it.
	Name string
	// Args follow the name in argv. Env holds NAME=VALUE.
	Args, Env []string
	// SanitizeThreads asks whoever loads the program to call DetectRaces.
	SanitizeThreads bool
	// Stdin is nil if the program has no input.
	Stdin io.Reader
	// Stdout and Stderr discard if nil.
	Stdout, Stderr io.Writer
}

// A Vector is a 128-bit register, low half first.
type Vector [2]uint64

const vectorSize = 16

// ST0 is where Registers.V keeps the top of the x87 stack, which returns x86_64's long double.
const ST0 = 16

// Registers are numbered as arch.CPU says. The program counter is the top frame's PC.
type Registers struct {
	X     [32]uint64
	V     [32]Vector
	Flags uint64
}

// A Machine is one process. Except for Interrupt, one goroutine uses it at a time.
type Machine struct {
	Regs Registers
	// Steps counts the events of the program so far: see Position.
	Steps uint64
	Mem   *heap.Memory
	Heap  *heap.Zone

	Config
	// Addresses is the target's map, moved as the seed says.
	Addresses arch.AddressMap
	// Stack is that of the thread which the machine holds.
	Stack heap.Region
	PID   int
	Rand  *rand.Rand
	// Slept is the simulated time spent waiting.
	Slept time.Duration
	Roots RootSet
	// Timed are the objects that a timer will call, and so reaches even though it has not retained them.
	Timed RootSet

	// Hook hears of each event that is trapped or past the alarm. It may call Pause and Try.
	Hook func(Event, *Frame)
	// ForcesReturns has to be set before Start if ForceReturn may be called. It makes each call a little slower.
	ForcesReturns bool
	// OnWatch hears of each watched access, just after it. It may call Pause and Try.
	OnWatch func(heap.Access)
	// OnDefine hears of each new function, as built-in classes define theirs late.
	OnDefine func(*Function)
	// Provide is asked for a function or variable that is not defined yet. It may define it.
	Provide func(name string)
	// OnIdle is asked, when no thread can run, before the clock jumps to next, which may be Forever.
	// It reports whether it woke a thread instead. It is bound as Timer.Fire is.
	OnIdle func(next time.Duration) bool
	// Races is nil unless DetectRaces was called.
	Races *RaceDetector
	// Explainers are asked in turn, with the frames intact, for the Note of a fatal stop that has none.
	// They must not fault.
	Explainers []func(Stop) string

	abi           convention
	top           *Frame
	stackData     unsafe.Pointer
	directWatched bool

	due             atomic.Uint64 // the least of alarm, stepLimit and the end of the slice; 0 after Interrupt
	unobservedUntil uint64        // the Steps before which a call meets no alarm, watch or patch
	alarm           uint64
	stepLimit       uint64
	polls           uint64
	interrupted     atomic.Bool
	lastInner       Position
	observedFrom    uint64 // the Steps from which routines have events
	trappedRoutines int
	trapChanges     uint64 // see WitnessTraps
	uncountedStep   uint64 // was interrupted while routines had no events, so it is too late to number them

	threads   threadTable
	schedule  scheduler
	slice     slice
	uncounted uint64 // the Steps of expressions, which took no time

	task       *Task // the innermost of the thread that the machine holds
	innermost  *Task // of those that Start made
	trials     int
	barrier    *Frame // exceptions go no further out than the running task or trial
	unwinding  unwinding
	returnFrom *Frame
	tailCall   *Function

	modules   []*Module
	named     map[string]*Function
	unindexed []*Function
	entries   [1 << entryBits][2]*Function

	cpu     cpu
	patched bool
	signs   bool
	keys    [4]uint64
}

// stackHeadroom is left above the first frame, where a real process has its arguments and loader.
const stackHeadroom = 0xb00

// New returns a process with a stack, a heap and no code.
func New(config Config) (*Machine, error) {
	config.HeapLimit = cmp.Or(config.HeapLimit, defaultHeapLimit)
	config.Name = cmp.Or(config.Name, "main")
	config.Stdout, config.Stderr = cmp.Or(config.Stdout, io.Discard), cmp.Or(config.Stderr, io.Discard)
	t := config.Target
	m := &Machine{
		Config: config, Mem: heap.New(), Addresses: Slide(t, config.Seed),
		Rand: rand.New(rand.NewPCG(config.Seed, 1)), alarm: Never, stepLimit: Never, uncountedStep: Never,
		signs: t.PointerAuth,
	}
	if t.CPU.ARM {
		m.Mem.IgnoredBits = 0xff << 56
	}
	m.abi = conventionOf(t.CPU, &m.Regs)
	m.PID = 1000 + m.Rand.IntN(90000)
	for i := range m.keys {
		m.keys[i] = m.Rand.Uint64()
	}
	if most := t.Addresses.Heap.Size() / 4 * 3; config.HeapLimit > most {
		return nil, fmt.Errorf("the heap limit can be at most %d MiB", most>>20)
	}

	m.slice = slice{end: Never, windowsOpen: Never}
	m.schedule.waiters = map[uint64][]*Task{}
	m.schedule.random = rand.New(rand.NewPCG(config.Seed, 2))
	m.schedule.spin.seed = maphash.MakeSeed()
	err := m.startMainThread()
	if err != nil {
		return nil, err
	}

	m.Heap, err = heap.NewZone(m.Mem, heap.ZoneConfig{
		Name: "malloc", Start: m.Addresses.Heap.Start, Reserve: m.Addresses.Heap.Size(),
		Limit: config.HeapLimit, SmallLimit: t.SmallMallocMax, PageSize: t.PageSize,
	})
	if err != nil {
		return nil, err
	}

	m.Mem.OnFault = m.memoryFault
	m.Mem.OnWatch = func(access heap.Access) {
		if m.trials == 0 && m.OnWatch != nil {
			m.Reveal()
			m.OnWatch(access)
		}
	}
	m.rearm()
	return m, nil
}

// Slide is the target's address map with each part moved by whole pages, as a seed other than 0 says.
func Slide(t *arch.Target, seed uint64) arch.AddressMap {
	const unit, choices = 16 << 10, 256
	slid := t.Addresses
	if seed == 0 {
		return slid
	}
	random := rand.New(rand.NewPCG(seed, 0))
	for _, part := range []*arch.Range{&slid.Image, &slid.LibObjC, &slid.Libraries, &slid.Heap} {
		part.Start += unit * (1 + random.Uint64N(choices))
	}
	down := unit * (1 + random.Uint64N(choices))
	slid.Stack = arch.Range{Start: slid.Stack.Start - down, End: slid.Stack.End - down}
	return slid
}

// SP is the stack pointer.
func (m *Machine) SP() uint64 { return *m.abi.sp }

func (m *Machine) setSP(sp uint64) { *m.abi.sp = sp }

// Register is the i'th integer argument register, as it is now.
func (m *Machine) Register(i int) uint64 { return *m.abi.argument[i] }

// Result is the first integer result register: x0 or rax, number 0 on both CPUs.
func (m *Machine) Result() uint64 { return m.Regs.X[0] }

// SetResult sets what Result reads.
func (m *Machine) SetResult(value uint64) { m.Regs.X[0] = value }

// SetResultPair returns a record of two integers, such as an NSRange.
func (m *Machine) SetResultPair(first, second uint64) {
	m.Regs.X[0], m.Regs.X[m.abi.results[1]] = first, second
}

// Double is the i'th vector register, argument or result, as a double.
func (m *Machine) Double(i int) float64 { return math.Float64frombits(m.Regs.V[i][0]) }

// SetDouble sets what Double reads.
func (m *Machine) SetDouble(i int, value float64) { m.Regs.V[i] = Vector{math.Float64bits(value)} }

// Float is the i'th vector register as a float.
func (m *Machine) Float(i int) float32 { return math.Float32frombits(uint32(m.Regs.V[i][0])) }

// SetFloat sets what Float reads.
func (m *Machine) SetFloat(i int, value float32) {
	m.Regs.V[i] = Vector{uint64(math.Float32bits(value))}
}

// Getenv reads the process's own environment.
func (m *Machine) Getenv(name string) (value string, ok bool) {
	for _, entry := range m.Env {
		if rest, found := strings.CutPrefix(entry, name+"="); found {
			value, ok = rest, true
		}
	}
	return value, ok
}

// Uptime is the simulated time since launch. An event takes a nanosecond.
func (m *Machine) Uptime() time.Duration { return m.Slept + time.Duration(m.Steps-m.uncounted) }

// Now is the simulated date, which is the same at every launch.
func (m *Machine) Now() time.Time {
	return time.Date(2024, time.January, 1, 9, 41, 0, 0, time.UTC).Add(m.Uptime())
}
