package inspect

import (
	"errors"
	"fmt"
	"slices"

	"rtdb/cause"
	"rtdb/inspect/control"
	"rtdb/inspect/internal/expression"
	"rtdb/inspect/value"
	"rtdb/internal/compiler/check"
	"rtdb/internal/compiler/ir"
	"rtdb/internal/interp"
	"rtdb/layout"
)

// Variables are the frame's arguments, then the locals in scope, outermost first.
func (f *Frame) Variables() []*Value { return f.variables(true) }

func (f *Frame) variables(withLocals bool) (values []*Value) {
	if code := codeOf(f.raw.Fn); code != nil {
		for _, v := range check.Variables(code.Func, code.PointAt(f.raw.PC).Pos) {
			if withLocals || isParameter(v) {
				values = append(values, f.d.declaredAs(v, f.locate(code, v)))
			}
		}
	}
	for _, v := range expression.RuntimeVariables(f.raw) {
		found := f.d.ValueAt(v.Name, v.Addr, v.Type)
		found.Scope = v.Scope
		if !f.raw.IsAssigned(v.Variable) {
			found.MarkUnassigned()
		}
		values = append(values, found)
	}
	return values
}

// locate finds a variable in the frame. A variable-length array is shown as the array, not as the pointer that stands
// for it.
func (f *Frame) locate(code *interp.Code, v *ir.Var) *Value {
	var addr uint64
	m, t := f.raw.M, v.Type
	found := f.d.Current().Read(func() {
		addr = code.VariableAddress(f.raw, v)
		if v.Length == nil {
			return
		}
		length := m.Mem.U64(code.VariableAddress(f.raw, v.Length))
		if length > f.raw.Thread.Stack.Size/max(t.Elem.Size, 1) {
			length = 0 // it has not been computed yet
		}
		addr = m.Mem.U64(addr)
		t = layout.Typedef(layout.UnboundedArrayOf(t.Elem).Display(), layout.ArrayOf(t.Elem, length))
	})
	if !found {
		return f.d.values.Unavailable(v.Name, t, errors.New("variable not available"))
	}
	return f.d.ValueAt(v.Name, addr, t)
}

// Arguments are the frame's parameters, with their current values. A block's start with its literal.
func (f *Frame) Arguments() []*Value {
	arguments := slices.DeleteFunc(f.variables(false), func(v *Value) bool { return v.Scope != value.ScopeArgument })
	if code := codeOf(f.raw.Fn); code != nil && code.Func.Kind == ir.BlockBody {
		literal := f.locate(code, code.Func.Params[0])
		literal.Name, literal.Type = ".block_descriptor", layout.VoidPointer
		return slices.Insert(arguments, 0, literal)
	}
	return arguments
}

func isParameter(v *ir.Var) bool { return v.Owner != nil && slices.Contains(v.Owner.Params, v) }

// declaredAs notes in a value where and how its variable was declared.
func (d *Debugger) declaredAs(v *ir.Var, found *Value) *Value {
	if at := d.program.Sources.Position(v.Pos); at.File != nil {
		found.DeclaredIn, found.DeclaredAt = at.File.Name, at.Line
	}
	switch {
	case v.Storage == ir.Static && v.Linkage == ir.Internal:
		found.Scope = value.ScopeStatic
	case v.Storage == ir.Static:
		found.Scope = value.ScopeGlobal
	case isParameter(v):
		found.Scope = value.ScopeArgument
	default:
		found.Scope = value.ScopeLocal
	}
	return found
}

// Variable follows a path as `frame variable` does: "shape->corner.y", "*p", "&a[1]". Its errors are LLDB's.
func (f *Frame) Variable(path string) (*Value, error) {
	return f.d.values.FollowPath(path, func(name string) (*Value, error) {
		variables := f.Variables()
		for _, v := range slices.Backward(variables) {
			if v.Name == name {
				return v, nil
			}
		}
		for _, v := range variables {
			if v.Name == "self" || v.Name == "this" {
				if member := v.Member(name); member != nil {
					return member, nil
				}
			}
		}
		if v := f.d.global(name, f.File); v != nil {
			return v, nil
		}
		return nil, cause.New(cause.NoName, name, "no variable named '"+name+"' found in this frame")
	})
}

// Globals are the program's variables with static storage, in one file or, for "", in all.
func (d *Debugger) Globals(file string) (values []*Value) {
	p := d.current()
	for _, unit := range d.program.Files {
		if file != "" && !d.isSameFile(unit.Name, file) {
			continue
		}
		for _, v := range unit.Globals {
			if v.Name != "" && v.Owner == nil && !v.System {
				addr := p.M.Thread().Local(p.Image.Variable(v))
				values = append(values, d.declaredAs(v, d.ValueAt(v.Name, addr, v.Type)))
			}
		}
	}
	return values
}

// Global follows a path as `target variable` does. It works before a launch too.
func (d *Debugger) Global(path string) (*Value, error) {
	var file string
	if f := d.SelectedFrame(); f != nil {
		file = f.File
	}
	return d.values.FollowPath(path, func(name string) (*Value, error) {
		if v := d.global(name, file); v != nil {
			return v, nil
		}
		return nil, fmt.Errorf("can't find global variable '%s'", name)
	})
}

// global looks in that file, then in the others, then in the system's libraries.
func (d *Debugger) global(name, file string) *Value {
	for _, in := range []string{file, ""} {
		values := d.Globals(in)
		if i := slices.IndexFunc(values, func(v *Value) bool { return v.Name == name }); i >= 0 {
			return values[i]
		}
	}
	d.Current().Define(func(p *control.Process) { p.M.SymbolNamed(name) })
	if symbol, ok := d.current().M.SymbolNamed(name); ok && symbol.Type != nil {
		v := d.ValueAt(name, symbol.Addr, symbol.Type)
		v.Scope = value.ScopeGlobal
		return v
	}
	return nil
}
