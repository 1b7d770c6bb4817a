// Package runtime is libobjc: selectors, classes, method caches, the messengers, lookup and
// resolution, reference counts, weak references, autorelease pools and blocks.
//
// Whatever has a layout that people inspect lives in the simulated memory and nowhere else, and
// is read from there on every use. Objects, classes, selectors and IMPs are all addresses. An IMP
// is the value that C code would hold, so on arm64e it is signed.
//
// A Reader answers questions and cannot change anything. A Runtime is a Reader that can also act.
package runtime

import (
	"rtdb/heap"
	"rtdb/layout"
	"rtdb/machine"
)

// ModuleName is the library that backtraces name for the runtime's functions.
const ModuleName = "libobjc.A.dylib"

const (
	libraryTextSize = 16 << 20
	libraryDataSize = 16 << 20
	// The system's selector names share one section at the start of the library's text.
	selectorSectionSize = 256 << 10
)

// System is the built-in libraries, which write a class or protocol only when it is first wanted.
type System interface {
	// HasSelector reports whether a system class has a method of that name.
	HasSelector(name string) bool
	// ProvideClass writes the system class of that name, with its categories, if there is one.
	ProvideClass(name string)
	// ProvideProtocol is ProvideClass for a protocol.
	ProvideProtocol(name string)
	// ProvideAll writes every system class and protocol that is not written yet.
	ProvideAll()
}

// Options are the inputs of a launch that the machine does not hold. The zero value will do.
type Options struct {
	// Types are the target's objc4 records, if the caller already has them.
	Types *layout.ObjC4
	// Selectors puts these selectors at these addresses, which are mapped if need be.
	Selectors map[string]uint64
}

// A Runtime is one process's libobjc. Its methods do what the libobjc function named in their comment does, and may
// run the program's code.
type Runtime struct {
	Reader
	// Machine is the whole of the process that the Reader has a view of.
	Machine *machine.Machine

	// System may be nil, when every class is written beforehand.
	System System
	// Actor is set while the debugger runs code of its own, to what cache history should blame.
	Actor string
	// HasFrameworks says that libraries above libobjc are linked. Their start-up initializes NSObject.
	HasFrameworks bool
	// Hooks are the C function pointers that a program can install.
	Hooks Hooks
	// OnNoMemory is called when malloc refuses a request, to set errno. It may be nil.
	OnNoMemory func()
	// Replaced only ever gains.
	Replaced Replacements

	fn          entryPoints
	parsedTypes map[string]*layout.Type
	flushing    flush // the one in progress

	selectorSection machine.Section
	emptyString     uint64

	protocols protocolTable
	pending   pendingInitializations
	swizzled  map[shortcut]bool // those whose method in NSObject, or in its metaclass, was changed
	observer  func(Event)
	tracker   *Tracker
	draining  uint64 // the tracked object that a pool is about to release
	fatal     string // what Fatal reported

	recipes   outcomes[recipe]
	messages  messages
	teardowns teardowns
	// quickRetain and quickRelease are the isa's changes, or while there is a tracker, changes that no isa can take.
	quickRetain, quickRelease countChange

	sync synchronization
}

// Hooks are the C function pointers that libobjc calls. Zero stands for its own behaviour.
type Hooks struct {
	ExceptionPreprocessor, UncaughtException uint64
	ExceptionMatcher                         uint64
	EnumerationMutation                      uint64
	BadAlloc                                 uint64
	GetClass, GetImageName                   uint64
}

// New maps libobjc into a process. No class exists until an Image is written.
func New(m *machine.Machine, options Options) (*Runtime, error) {
	module, err := m.NewModule(ModuleName, m.Addresses.LibObjC.Start, libraryTextSize, libraryDataSize)
	if err != nil {
		return nil, err
	}
	r := &Runtime{Machine: m, swizzled: map[shortcut]bool{}}
	r.Reader = Reader{
		Machine: m.Reader(), Target: m.Target, Types: options.Types, Module: module, m: m, mem: m.Mem, fail: r.Fatal,
	}
	if r.Types == nil {
		r.Types = layout.NewObjC4(m.Target)
	}
	r.offset, r.isa = offsetsOf(r.Types), isaBitsOf(m.Target)
	m.MainThread().Handle = module.Data.Alloc(heap.WordSize, 64)
	machine.PerThread(m, &r.current)
	machine.PerThread(m, &r.freed.releasing)
	machine.PerThread(m, &r.freed.releasedAt)
	r.pending.threads = map[uint64]*machine.Thread{}
	r.readSwitches()
	if err := r.setUpSelectors(options.Selectors); err != nil {
		return nil, err
	}
	r.setUpMessages()
	r.quickRetain, r.quickRelease = r.isa.up, r.isa.down
	r.setUpClasses()
	r.setUpCaches()
	r.setUpSideTables()
	r.setUpBlocks()
	r.parsedTypes = r.basicTypes()
	if err := r.defineEntryPoints(); err != nil {
		return nil, err
	}
	r.defineMessengers()
	r.setUpTags()
	r.setUpMembers()
	r.defineSynchronization()
	m.Explainers = append(m.Explainers, r.explainFreed)
	return r, nil
}

// variable defines one of libobjc's exported words.
func (r *Runtime) variable(name string, t *layout.Type, value uint64) uint64 {
	addr := r.Machine.DefineSymbol(r.Module, machine.Symbol{Name: name, Size: t.Size, Type: t})
	if value != 0 {
		r.mem.SetU64(addr, value)
	}
	return addr
}

// callPointer calls a C function pointer with integer arguments, and gives its integer result.
func (r *Runtime) callPointer(pointer uint64, args ...uint64) uint64 {
	return r.m.InvokeFunction(r.m.FunctionCalledBy(pointer), args...)
}

// writeCString stores text and a terminator at addr, and gives addr.
func (r *Runtime) writeCString(addr uint64, text string) uint64 {
	r.mem.Write(addr, append([]byte(text), 0))
	return addr
}

// keepString is strdupIfMutable: it copies a C string unless it lies in read-only memory.
func (r *Runtime) keepString(text uint64) uint64 {
	if text == 0 || r.isReadOnly(text) {
		return text
	}
	return r.strdup(r.mem.CString(text))
}

func (r *Reader) isReadOnly(addr uint64) bool {
	region, mapped := r.mem.RegionAt(addr)
	return mapped && region.Perm&heap.Write == 0
}

// freeIfOwned frees what malloc handed out, and leaves alone what the compiler emitted.
func (r *Runtime) freeIfOwned(addr uint64) {
	if r.Machine.Heap.Size(addr) != 0 {
		r.free(addr)
	}
}

// stringAt reads a C string, or gives "" for a null pointer.
func (r *Reader) stringAt(addr uint64) string {
	if addr == 0 {
		return ""
	}
	return r.mem.CString(addr)
}
