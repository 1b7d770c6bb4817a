package builtin

import (
	"unsafe"

	"rtdb/machine"
	"rtdb/runtime"
)

// Process is one running program, as the built-in libraries see it.
type Process struct {
	*machine.Machine
	Runtime *runtime.Runtime
	// Foundation is that library's State, which it needs too often to search for.
	Foundation State

	sendSuper *machine.Function
	states    []State
	internal  map[string]*machine.Function
	selectors nameCache
	classes   nameCache
}

// NewProcess returns the libraries' view of the process that has that runtime.
func NewProcess(rt *runtime.Runtime) *Process {
	return &Process{Machine: rt.Machine, Runtime: rt, internal: map[string]*machine.Function{}}
}

// ThreadID is the current thread's number as the kernel and NSLog give it.
func (p *Process) ThreadID() uint64 { return p.Thread().ID }

// State is a library's Go-side state in one process.
type State interface {
	// Init runs once, on the zero value, when the state is first needed.
	Init(*Process)
}

// StateOf returns the process's one S, making it at first use: StateOf[queues](p).
func StateOf[S any, P interface {
	*S
	State
}](p *Process) P {
	for _, state := range p.states {
		if found, ok := state.(P); ok {
			return found
		}
	}
	made := P(new(S))
	p.states = append(p.states, made)
	made.Init(p)
	return made
}

// A nameCache remembers what some names stand for. Nearly all are constants in the Go code, so it goes by where a
// name's bytes are, and never reads them.
type nameCache [1 << nameBits]cachedName

type cachedName struct {
	name  string
	value uint64
}

const nameBits = 9

func (entry *cachedName) has(name string) bool {
	return unsafe.StringData(entry.name) == unsafe.StringData(name) && len(entry.name) == len(name) && entry.value != 0
}

func (cache *nameCache) slot(name string) *cachedName {
	return &cache[uint32(uintptr(unsafe.Pointer(unsafe.StringData(name))))*0x9e3779b1>>(32-nameBits)]
}

// Sel is the selector with that name.
func (p *Process) Sel(name string) uint64 {
	entry := p.selectors.slot(name)
	if !entry.has(name) {
		*entry = cachedName{name, p.Runtime.Sel(name)}
	}
	return entry.value
}

// Class is the built-in class with that name, even if the program has one of its own.
func (p *Process) Class(name string) uint64 {
	entry := p.classes.slot(name)
	if !entry.has(name) {
		class := p.Runtime.SystemClass(name)
		if class == 0 {
			p.NotSimulated("rtdb has no class " + name)
		}
		*entry = cachedName{name, class}
	}
	return entry.value
}

// Function is the built-in function with that name.
func (p *Process) Function(name string) *machine.Function {
	fn := p.FunctionNamed(name)
	if fn == nil {
		p.NotSimulated("rtdb has no function " + name)
	}
	return fn
}

// Global is the value of the built-in variable with that name, such as NSDefaultRunLoopMode.
func (p *Process) Global(name string) uint64 {
	symbol, ok := p.SymbolNamed(name)
	if !ok {
		p.NotSimulated("rtdb has no variable " + name)
	}
	return p.Mem.U64(symbol.Addr)
}

// Word is the Value of a Variable that holds a number.
func Word(value uint64) func(*Process, uint64) uint64 {
	return func(*Process, uint64) uint64 { return value }
}
