package machine

import (
	"slices"
	"strconv"
	"unsafe"

	"rtdb/arch"
	"rtdb/heap"
)

// A thread has its own registers, frames and simulated stack, and runs as a coroutine. The machine holds one
// thread at a time: Regs, Stack and Top are that thread's, and Select puts them away and fetches another's. So the
// code that runs or inspects a thread need not know that there are others. schedule.go decides which one runs.

const (
	// MaxThreads is how many threads a process can have at once, as on a Mac.
	MaxThreads = 2048
	// DefaultStackSize is what a thread other than the main one gets unless it asks otherwise.
	DefaultStackSize = 512 << 10

	// maxStackTotal bounds what the stacks of those threads cost the host.
	maxStackTotal = 2 << 30
	// controlSize is the room at a thread's Handle for libc, below its thread-local variables.
	controlSize = 256
	// guardSize is left unmapped below each stack.
	guardSize = 16 << 10
)

// A Thread is one of the process's threads.
type Thread struct {
	// Number is what LLDB shows after '#': 1 for the main thread, and then in order of creation.
	Number int
	// ID is the kernel's number for the thread, which NSLog prints.
	ID uint64
	// Handle is the pthread_t.
	Handle uint64
	// Name is what the program called the thread, and Queue the label of the queue that it is on. Either may be empty.
	Name, Queue string
	Stack       heap.Region
	// IsWorker marks a thread of GCD's.
	IsWorker bool
	// Joinable keeps the stack, and so the Handle, from being used again until Detach.
	Joinable bool

	m      *Machine
	saved  context // while the machine holds another thread
	bottom Frame
	room   *stackRoom
	ended  bool
	column uint16 // in the race detector's clocks
}

// A stackRoom is a mapped stack. One whose thread has ended serves the next that wants that size.
type stackRoom struct {
	region heap.Region
	data   []byte // the stack, and above it the control block and the thread-local variables
	index  int
}

// threadTable is the machine's part that knows the threads.
type threadTable struct {
	current      *Thread
	all          []*Thread // those that have not ended, oldest first
	made         int
	rooms, spare []*stackRoom
	stackTotal   uint64
	nextStack    uint64
	// swaps exchange the variables given to PerThread.
	swaps []func(from, to *Thread)
	// locals gives the offset of each thread-local variable, by the main thread's address for it, within localData.
	locals    map[uint64]uint64
	localData []byte
}

// Thread is the one that the machine holds: the running one or, at a stop, the one that was last selected.
func (m *Machine) Thread() *Thread { return m.threads.current }

// MainThread is the one that runs main.
func (m *Machine) MainThread() *Thread { return m.threads.all[0] }

// Threads lists those that have not ended, by Number. The caller must not change or keep the slice.
func (m *Machine) Threads() []*Thread { return m.threads.all }

// ThreadNumbered finds a thread by its Number. If there is none now, the result has only that, and has Ended.
func (m *Machine) ThreadNumbered(number int) *Thread {
	if at, found := m.threadIndex(number); found {
		return m.threads.all[at]
	}
	return &Thread{Number: number, m: m, ended: true}
}

func (m *Machine) threadIndex(number int) (at int, found bool) {
	return slices.BinarySearchFunc(m.threads.all, number, func(t *Thread, number int) int { return t.Number - number })
}

// Ended reports whether the thread is over. Its frames are gone then.
func (t *Thread) Ended() bool { return t.ended }

// Top is the thread's innermost frame, or nil if it has not started.
func (t *Thread) Top() *Frame {
	top := t.saved.top
	if t == t.m.Thread() {
		top = t.m.top
	}
	if t.ended || top.Depth == 0 {
		return nil
	}
	return top
}

// SP is the thread's stack pointer.
func (t *Thread) SP() uint64 {
	if t == t.m.Thread() {
		return t.m.SP()
	}
	return t.saved.regs.X[t.m.Target.CPU.SP]
}

// String names the thread in a sentence.
func (t *Thread) String() string {
	if t.Number == 1 {
		return "the main thread"
	}
	return "thread #" + strconv.Itoa(t.Number)
}

func (t *Thread) task() *Task {
	if t == t.m.Thread() {
		return t.m.task
	}
	return t.saved.task
}

// Select makes the machine hold that thread, so that Regs, Top, Try and Start are about it. The schedule does not
// change: a resumed process goes on with the thread that stopped. It is not for use inside Hook or Try.
func (m *Machine) Select(to *Thread) {
	from := m.threads.current
	if to == from {
		return
	}
	m.save(&from.saved)
	m.restore(&to.saved)
	m.hold(to)
	for _, swap := range m.threads.swaps {
		swap(from, to)
	}
	if from.ended && !from.Joinable {
		m.threads.spare = append(m.threads.spare, from.room)
	}
}

// Detach undoes Joinable.
func (m *Machine) Detach(t *Thread) {
	if t.ended && t.Joinable {
		m.threads.spare = append(m.threads.spare, t.room)
	}
	t.Joinable = false
}

func (m *Machine) hold(t *Thread) {
	m.threads.current = t
	m.Stack = t.Stack
	m.stackData = unsafe.Pointer(unsafe.SliceData(t.room.data))
}

// PerThread makes a library's variable thread-local: it always has the value of the thread that the machine holds,
// and on a new thread it starts as zero.
func PerThread[T any](m *Machine, variable *T) {
	var parked []T // by stack
	m.threads.swaps = append(m.threads.swaps, func(from, to *Thread) {
		if missing := len(m.threads.rooms) - len(parked); missing > 0 {
			parked = append(parked, make([]T, missing)...)
		}
		if !from.ended {
			parked[from.room.index] = *variable
		}
		*variable = parked[to.room.index]
		parked[to.room.index] = *new(T)
	})
}

func (m *Machine) startMainThread() error {
	stack := m.Addresses.Stack
	room, err := m.mapStack(stack.Start, stack.Size(), 0)
	if err != nil {
		return err
	}
	main := m.newThread(room, stackHeadroom)
	main.Queue = "com.apple.main-thread"
	m.restore(&main.saved)
	m.hold(main)
	m.threads.nextStack = 0x700000100000
	if m.Target.CPU.ARM {
		m.threads.nextStack = stack.End
	}
	return nil
}

func (m *Machine) mapStack(start, size, extra uint64) (*stackRoom, error) {
	region := heap.Region{Name: "stack", Start: start, Size: size + extra, Perm: heap.ReadWrite}
	data, err := m.Mem.MapFlat(region)
	if err != nil {
		return nil, err
	}
	region.Size = size
	room := &stackRoom{region: region, data: data, index: len(m.threads.rooms)}
	m.threads.rooms = append(m.threads.rooms, room)
	m.directWatched = m.directWatched || m.Mem.Watched(start, size, heap.Write)
	return room, nil
}

func (m *Machine) newThread(room *stackRoom, headroom uint64) *Thread {
	t := &Thread{
		Number: m.threads.made + 1, ID: uint64(m.PID*16 + m.threads.made), Handle: room.region.End(),
		Stack: room.region, m: m, room: room,
	}
	t.bottom = Frame{M: m, Thread: t, Fn: &Function{}}
	t.saved.top, t.saved.barrier = &t.bottom, &t.bottom
	t.saved.regs.X[m.Target.CPU.SP] = t.Stack.End() - headroom
	m.threads.made++
	m.threads.all = append(m.threads.all, t)
	return t
}

// Spawn makes a thread that will run body, which has to push its first frame. It gives nil if the process has
// MaxThreads already, or no room for the stack.
func (m *Machine) Spawn(stackSize uint64, body func()) *Thread {
	if len(m.threads.all) == MaxThreads || stackSize > maxStackTotal {
		return nil
	}
	room := m.findStack(heap.RoundUp(stackSize, m.Target.PageSize))
	if room == nil {
		return nil
	}
	above := room.data[room.region.Size:]
	clear(above[:controlSize])
	copy(above[controlSize:], m.threads.localData)
	t := m.newThread(room, frameRecordSize)
	t.saved.task = m.newTask(t, body)
	m.Races.addThread(t)
	m.wake(t.saved.task)
	return t
}

func (m *Machine) findStack(size uint64) *stackRoom {
	table := &m.threads
	extra := heap.RoundUp(controlSize+uint64(len(table.localData)), guardSize)
	for i, room := range slices.Backward(table.spare) {
		if room.region.Size == size && uint64(len(room.data)) == size+extra {
			table.spare = slices.Delete(table.spare, i, i+1)
			return room
		}
	}
	if table.stackTotal+size+extra > maxStackTotal {
		return nil
	}
	start := table.nextStack + guardSize
	parts := []arch.Range{m.Addresses.LibObjC, m.Addresses.Libraries, m.Addresses.Heap}
	overlaps := func(part arch.Range) bool { return start < part.End && part.Start < start+size+extra }
	for slices.ContainsFunc(parts, overlaps) {
		start = parts[slices.IndexFunc(parts, overlaps)].End + guardSize
	}
	room, err := m.mapStack(start, size, extra)
	if err != nil {
		return nil
	}
	table.nextStack = start + size + extra
	table.stackTotal += size + extra
	return room
}

// EndThread ends the running thread, which is not the main one, with none of its frames' cleanups. It does not return.
func (m *Machine) EndThread() {
	if m.trials > 0 || m.task.started {
		m.NotSimulated("an expression cannot end its thread")
	}
	m.unwind(unwinding{abandoned: true})
}

// retire forgets a thread whose coroutine has ended.
func (m *Machine) retire(t *Thread) {
	t.ended = true
	at, _ := m.threadIndex(t.Number)
	m.threads.all = slices.Delete(m.threads.all, at, at+1)
	m.unwinding = unwinding{}
	m.Races.removeThread(t)
}

// DefineThreadLocal declares that each thread has its own copy of a variable, which starts as the variable is now.
// The main thread's is the one at addr. It has to come before any other thread exists.
func (m *Machine) DefineThreadLocal(addr, size, align uint64) {
	table := &m.threads
	if table.locals == nil {
		table.locals = map[uint64]uint64{}
	}
	used := uint64(len(table.localData))
	offset := heap.RoundUp(controlSize+used, align) - controlSize
	table.locals[addr] = offset
	table.localData = slices.Concat(table.localData, make([]byte, offset-used), m.Mem.Bytes(addr, size))
}

// Local is the address of the thread's copy of the variable at addr, or addr itself if all threads share that.
func (t *Thread) Local(addr uint64) uint64 {
	offset, isLocal := t.m.threads.locals[addr]
	if !isLocal || t.Number == 1 {
		return addr
	}
	return t.Handle + controlSize + offset
}
