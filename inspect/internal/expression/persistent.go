package expression

import (
	"errors"

	"rtdb/inspect/control"
	"rtdb/inspect/value"
	"rtdb/internal/compiler/ir"
	"rtdb/layout"
)

// An area is how much is in use of the debugger's own module, which holds the code of expressions, their literals, and
// the $ variables. No address in it is used twice.
type area struct{ textUsed, dataUsed uint64 }

// OwnMemory is the contents of the area.
func (ev *Evaluator) OwnMemory(p *control.Process) []control.Saved {
	return []control.Saved{p.Save(p.Own.Text.Start, ev.area.textUsed), p.Save(p.Own.Data.Start, ev.area.dataUsed)}
}

// reserve finds room in the area for a value.
func (ev *Evaluator) reserve(t *layout.Type) (uint64, error) {
	section := ev.current().Own.Data
	section.Used = ev.area.dataUsed
	addr := section.Alloc(max(t.Size, 1), max(t.Align, 8))
	if addr == 0 {
		return 0, errors.New("the debugger has no room left for a value of that size")
	}
	ev.area.dataUsed = section.Used
	return addr, nil
}

// inputsOf is the $ variables' contents as code finds them.
func (p *process) inputsOf(c *code) (inputs []control.Saved) {
	for _, known := range c.variables {
		if v := known.variable; v != nil && p.Own.Data.Contains(v.Address) {
			inputs = append(inputs, p.Save(v.Address, v.Type.Size))
		}
	}
	return inputs
}

// A persistent is a $N or a variable that was declared at the prompt.
type persistent struct {
	// result is a $N as it was first shown.
	result *value.Value
	// variable is what expressions use. A $N gets one when it is first used.
	variable *ir.Var
}

// isTied reports a result that came from an lvalue, through which expressions reach the live object.
func (p *persistent) isTied() (inMemory bool) {
	if p.result != nil {
		_, inMemory = p.result.Address()
	}
	return inMemory
}

// value is what the bare name prints.
func (p *persistent) value(ev *Evaluator) *value.Value {
	if p.isTied() || p.variable == nil {
		return p.result
	}
	return ev.values.At(p.variable.Name, p.variable.Address, p.variable.Type).Snapshot()
}

func (p *persistent) bind(ev *Evaluator) *ir.Var {
	if p.variable != nil {
		return p.variable
	}
	addr, _ := p.result.Address()
	v := &ir.Var{Name: p.result.Name, Type: p.result.Type, Storage: ir.Absolute, Address: addr}
	if !p.isTied() {
		var err error
		v.Address, err = ev.reserve(v.Type)
		if err != nil {
			return nil
		}
		ev.current().Restore(control.Saved{Addr: v.Address, Data: p.result.Bytes()})
	}
	p.variable = v
	return v
}

// declare gives storage to the $ variables that code declares.
func (ev *Evaluator) declare(c *code) (err error) {
	for _, v := range c.Declared {
		v.Address, err = ev.reserve(v.Type)
		if err != nil {
			return err
		}
	}
	for _, v := range c.Declared {
		ev.persistents[v.Name] = &persistent{variable: v}
	}
	return nil
}

// WillLaunch makes the results plain copies, as the objects that they came from are about to go.
func (ev *Evaluator) WillLaunch() {
	for _, p := range ev.persistents {
		if p.isTied() {
			p.result, p.variable = p.result.Copy(), nil
		}
	}
}
