package inspect

import (
	"fmt"
	"slices"

	"rtdb/cause"
	"rtdb/heap"
	"rtdb/inspect/control"
	"rtdb/inspect/value"
	"rtdb/layout"
	"rtdb/machine"
	"rtdb/runtime"
)

func (d *Debugger) memory() *heap.Memory { return d.current().M.Mem }

// strip removes arm64e's signature from a pointer to code or data.
func (d *Debugger) strip(pointer uint64) uint64 { return d.current().M.Strip(pointer, machine.KeyIA) }

// ReadMemory returns up to size bytes, and at most 64 MiB. It fails only if it can read none.
// Without a process it reads the program as loaded.
func (d *Debugger) ReadMemory(addr, size uint64) ([]byte, error) {
	data := make([]byte, min(size, value.MaxSize))
	n, err := d.memory().Peek(addr, data)
	if n == 0 && err != nil {
		return nil, cause.New(cause.BadAccess, "", fmt.Sprintf("memory read failed for %#x", addr))
	}
	return data[:n], nil
}

// WriteMemory writes all of data or nothing, whatever the permissions.
func (d *Debugger) WriteMemory(addr uint64, data []byte) error {
	if err := d.RequireStopped(); err != nil {
		return err
	}
	if n, err := d.memory().Peek(addr, make([]byte, len(data))); err != nil {
		return fmt.Errorf("memory write failed for 0x%x", addr+uint64(n))
	}
	data = slices.Clone(data)
	d.Current().Perform(func(p *control.Process) { _ = p.M.Patch(addr, data) }) // it is all mapped
	return nil
}

// Regions lists the mapped memory, by address.
func (d *Debugger) Regions() []heap.Region { return d.memory().Regions() }

// Read gives a function the process's runtime, or with no process that of the program as loaded.
// A wild pointer or an interrupt ends it with an error.
func (d *Debugger) Read(body func(*runtime.Reader)) error {
	p := d.Current()
	d.ForgetInterrupt()
	if failure := p.TryReading(func() { body(&p.RT.Reader) }); failure != nil {
		return failure
	}
	return nil
}

// Call is Read for a function that changes the stopped process or runs its code. It becomes part of
// the history, so going backwards calls it again, with another runtime: it must depend on nothing else.
func (d *Debugger) Call(body func(*runtime.Runtime)) error {
	if err := d.RequireStopped(); err != nil {
		return err
	}
	return d.expressions.Call(func(p *control.Process) { body(p.RT) })
}

// ValueAt is the value of a type at an address.
func (d *Debugger) ValueAt(name string, addr uint64, t *layout.Type) *Value {
	return d.values.At(name, addr, t)
}

// ValueOf is a value of a scalar type that has these bits and is in no memory.
func (d *Debugger) ValueOf(bits uint64, t *layout.Type) *Value { return d.values.Of(bits, t) }

// FormatItem shows one item of a memory dump, with the symbol after an address.
func (d *Debugger) FormatItem(data []byte, f value.Format) string {
	return d.values.FormatItem(data, f)
}

// InstanceType is the layout of a class's instances now. It has no fields if the class cannot be read.
func (d *Debugger) InstanceType(class uint64) *layout.Type {
	known, _ := d.values.ClassAt(class)
	return d.values.InstanceType(known)
}

// Note is what `register read` adds after a value: a symbol, a string, a class. It may be empty.
func (d *Debugger) Note(addr uint64) string {
	p, place := d.current(), d.PlaceOf(d.strip(addr))
	as := func(t *layout.Type) *Value { return d.values.Of(addr, t) }
	if class, ok := d.values.ClassAt(addr); ok && class.Addr == addr {
		isa, _ := p.M.Mem.PeekU64(addr)
		return fmt.Sprintf("(void *)0x%016x: %s", isa, class.Name)
	}
	switch {
	case p.RT.IsSelector(addr):
		return as(layout.SEL).Summary()
	case place.Symbol != "" && !place.IsFunction && place.Offset == 0 && place.Module == d.Name():
		return place.Symbol
	case place.Symbol != "":
		return place.String()
	case place.Section == "__DATA":
		return as(layout.ID).Summary()
	case place.Section == "__TEXT" && as(layout.CString).Summary() != `""`:
		return as(layout.CString).Summary()
	}
	return ""
}
