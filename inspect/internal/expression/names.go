package expression

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"rtdb/arch"
	"rtdb/inspect/value"
	"rtdb/layout"
	"rtdb/machine"
)

// A RuntimeVariable is a parameter or a local of one of the runtime's functions.
type RuntimeVariable struct {
	machine.Variable
	Addr  uint64
	Scope value.Scope
}

// RuntimeVariables lists those of a frame.
func RuntimeVariables(f *machine.Frame) []RuntimeVariable {
	info := f.Fn.Info
	if info == nil || f.Fn.IsMachineCode() {
		return nil
	}
	var variables []RuntimeVariable
	for _, v := range info.Params {
		variables = append(variables, RuntimeVariable{v, f.VariableAddr(v), value.ScopeArgument})
	}
	for _, v := range info.Locals {
		variables = append(variables, RuntimeVariable{v, f.VariableAddr(v), value.ScopeLocal})
	}
	return variables
}

// LookupRegister finds a register by any of its names.
func LookupRegister(cpu *arch.CPU, name string) (arch.Register, error) {
	name = strings.TrimPrefix(name, "$")
	r, ok := cpu.Lookup(strings.ToLower(name))
	if !ok {
		return r, fmt.Errorf("Invalid register name '%s'.", name)
	}
	return r, nil
}

// RegisterType is the type that a register has in an expression.
func RegisterType(r arch.Register) *layout.Type {
	switch {
	case r.Bank == arch.Vector && r.Size == 4:
		return layout.Float
	case r.Bank == arch.Vector && r.Size == 8:
		return layout.Double
	}
	return value.UnsignedOfSize(uint64(r.Size))
}

// LookupType finds a type by the name that the prompt knows it by in a frame, which may be nil.
func (ev *Evaluator) LookupType(name string, f *machine.Frame) (*layout.Type, error) {
	t, err := ev.prompt.Type(name, ev.scopeOf(f, &code{}))
	if err != nil {
		return nil, promptError(err)
	}
	return t, nil
}

// TypeOf checks an expression without running it. It is nil if that fails.
func (ev *Evaluator) TypeOf(text string, f *machine.Frame) *layout.Type {
	checked, err := ev.prompt.Expression("<completion>", text, ev.scopeOf(f, &code{}))
	if err != nil {
		return nil
	}
	return checked.Type
}

// DollarNames lists the results and the variables that were declared at the prompt.
func (ev *Evaluator) DollarNames() []string {
	names := slices.Collect(maps.Keys(ev.declared))
	for _, p := range ev.results {
		if p.result != nil {
			names = append(names, p.result.Name)
		}
	}
	return names
}

// DeclaredIvars has the names and types that the source gives a class's ivars.
func (ev *Evaluator) DeclaredIvars(class string) (fields []layout.Field) {
	declared, _ := ev.prompt.Ivars(class)
	for _, ivar := range declared {
		fields = append(fields, layout.Field{
			Name: ivar.Name, Type: ivar.Type,
			BitField: ivar.Bits.Width != 0, Bit: uint(ivar.Bits.Shift), Width: uint(ivar.Bits.Width),
		})
	}
	return fields
}
