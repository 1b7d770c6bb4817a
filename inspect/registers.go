package inspect

import (
	"slices"

	"rtdb/arch"
	"rtdb/inspect/control"
	"rtdb/inspect/internal/endian"
	"rtdb/inspect/internal/expression"
)

// A RegisterSet is a heading of `register read --all` and its registers.
type RegisterSet struct {
	Name      string
	Registers []*Value
}

// Registers lists the frame's registers, the general ones first. In an outer frame those
// that a call does not preserve have an Err. Their default format is hex.
func (f *Frame) Registers() []RegisterSet {
	cpu := f.d.Target().CPU
	general, floating := RegisterSet{Name: "General Purpose Registers"}, RegisterSet{Name: "Floating Point Registers"}
	for _, r := range cpu.Registers() {
		general.Registers = append(general.Registers, f.registerValue(r))
	}
	for _, r := range cpu.AllRegisters() {
		if r.Bank == arch.Vector {
			floating.Registers = append(floating.Registers, f.registerValue(r))
		}
	}
	return []RegisterSet{general, floating}
}

// Register finds a register by any of its names ("x1", "$rsi", "arg1", "w0"). The Value has the real name.
func (f *Frame) Register(name string) (*Value, error) {
	r, err := expression.LookupRegister(f.d.Target().CPU, name)
	if err != nil {
		return nil, err
	}
	return f.registerValue(r), nil
}

func (f *Frame) registerValue(r arch.Register) *Value {
	var data []byte
	if bits, ok := control.ReadRegister(f.raw, r); ok {
		data = endian.Words(bits[:]...)[:r.Size]
	}
	return f.d.values.Register(r.Name, data, expression.RegisterType(r))
}

// WriteRegister sets a register of frame 0 to little-endian bytes.
func (d *Debugger) WriteRegister(name string, data []byte) error {
	if err := d.RequireStopped(); err != nil {
		return err
	}
	r, err := expression.LookupRegister(d.Target().CPU, name)
	if err != nil {
		return err
	}
	if err := d.Current().CanWrite(r, endian.Uint(data)); err != nil {
		return err
	}
	data = append(slices.Clone(data), make([]byte, r.Size)...)[:r.Size]
	d.Current().Perform(func(p *control.Process) { p.WriteRegister(r, data) })
	return nil
}
