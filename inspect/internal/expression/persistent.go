package expression

import (
	"errors"
	"strconv"
	"strings"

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
	for _, v := range c.variables {
		if p.Own.Data.Contains(v.Address) {
			inputs = append(inputs, p.Save(v.Address, v.Type.Size))
		}
	}
	return inputs
}

// A persistent is a $N or a variable that was declared at the prompt.
type persistent struct {
	// result is a $N as it was first shown. One that could not be read has neither field.
	result *value.Value
	// variable is what expressions use. A $N gets one when it is first used.
	variable *ir.Var
}

// persistent finds a $ variable, or gives nil. The pointer is good until the next result is numbered.
func (ev *Evaluator) persistent(name string) *persistent {
	digits, ok := strings.CutPrefix(name, "$")
	if !ok {
		return nil
	}
	n, err := strconv.Atoi(digits)
	if err != nil || n < 0 || n >= len(ev.results) {
		return ev.declared[name]
	}
	if p := &ev.results[n]; p.result != nil && p.result.Name == name {
		return p
	}
	return nil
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
	return ev.values.At(p.variable.Name, p.variable.Address, p.variable.Type).Freeze()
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
		ev.declared[v.Name] = &persistent{variable: v}
	}
	return nil
}

// WillLaunch makes the results plain copies, as the objects that they came from are about to go.
func (ev *Evaluator) WillLaunch() {
	for i, p := range ev.results {
		if p.isTied() {
			ev.results[i] = persistent{result: new(*p.result).Detach()}
		}
	}
}
