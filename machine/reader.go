package machine

import (
	"rtdb/arch"
	"rtdb/heap"
)

// A Reader is what can be asked of a Machine without changing the process.
type Reader struct {
	Mem       heap.Reader
	Heap      heap.ZoneReader
	Addresses arch.AddressMap
	questions
}

type questions interface {
	Position() Position
	Top() *Frame
	Threads() []*Thread
	ExternalRoots() []uint64
	TimedObjects() []uint64
	Thread() *Thread
	Modules() []*Module
	ModuleAt(addr uint64) *Module
	FunctionAt(addr uint64) *Function
	SymbolAt(addr uint64) (Symbol, bool)
	Strip(pointer uint64, key Key) uint64

	// These start and end a trial.
	Try(body func()) *Stop
	Poll()
	Interrupt()
	BadAccess(addr uint64, note string)
}

// Reader gives the process to code that must only look.
func (m *Machine) Reader() Reader {
	return Reader{Mem: m.Mem, Heap: m.Heap, Addresses: m.Addresses, questions: m}
}
