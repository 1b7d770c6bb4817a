package inspect

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"rtdb/cause"
	"rtdb/inspect/internal/expression"
	"rtdb/layout"
	"rtdb/machine"
)

// ErrCouldChange is the refusal of an expression under EvalOptions.ReadOnly.
var ErrCouldChange = expression.ErrCouldChange

// A RunError is an expression that crashed, was interrupted or used up its budget, and was unwound. Its text is LLDB's.
type RunError struct {
	error
	Halt machine.Stop
}

// Unwrap gives the cause.
func (e *RunError) Unwrap() error { return e.error }

// EvalOptions adjust Evaluate. The zero value is LLDB's `expression --`.
type EvalOptions struct {
	// Frame is the scope; nil means the selected frame, or none when there is no process.
	Frame *Frame
	// Unnumbered uses no $N, as for a hover or a view's argument. A result that is in memory then stays live.
	Unnumbered bool
	// ReadOnly refuses an expression that could change the process.
	ReadOnly bool
	// StopAtBreakpoints (-i false) and KeepOnError (-u false) leave the process stopped inside the expression.
	StopAtBreakpoints, KeepOnError bool
	// AllThreads (-a true) lets the other threads run while the expression waits.
	AllThreads bool
	NoFixIts   bool
}

// A Result is what an expression gave.
type Result struct {
	// Value is nil for void, a declaration or a statement.
	Value *Value
	// Fixed is the expression after Fix-Its, if any were applied. It comes with a run-time error too.
	Fixed string
}

// Evaluate compiles and runs an expression, or statements. An error's text is what LLDB prints after "error: ".
// An expression that faults or is interrupted is unwound, and the stop stays as it was.
func (d *Debugger) Evaluate(text string, options EvalOptions) (Result, error) {
	result, err := d.expressions.Evaluate(text, cmp.Or(options.Frame, d.SelectedFrame()).call(), expression.Options{
		Unnumbered: options.Unnumbered, ReadOnly: options.ReadOnly, NoFixIts: options.NoFixIts,
		StopAtBreakpoints: options.StopAtBreakpoints, KeepOnError: options.KeepOnError, AllThreads: options.AllThreads,
	})
	if result.Halt != nil {
		err = &RunError{err, *result.Halt}
	}
	return Result{Value: result.Value, Fixed: result.Fixed}, err
}

// Describe is what `po` prints. It sends debugDescription to an object, which runs the program.
func (d *Debugger) Describe(v *Value) (string, error) { return d.expressions.Describe(v) }

// Assign gives v the value of an expression, converted as C would. It writes the bits and does no more: under ARC no
// count changes.
func (d *Debugger) Assign(v *Value, text string) error {
	data, err := d.evaluateAs(text, v.Type, EvalOptions{Unnumbered: true})
	switch {
	case err != nil:
		return err
	case v.IsRegister():
		return d.WriteRegister(v.Name, data)
	}
	return v.Store(data, d.WriteMemory)
}

// evaluateAs gives the bytes of an expression's value as type t.
func (d *Debugger) evaluateAs(text string, t *layout.Type, options EvalOptions) ([]byte, error) {
	result, err := d.Evaluate(text, options)
	if err != nil || result.Value == nil {
		return nil, cmp.Or(err, errors.New("the expression has no value"))
	}
	return result.Value.BytesAs(t)
}

// EvaluateAddress reads the address argument of a command: a number, which uses no $N, or an expression.
func (d *Debugger) EvaluateAddress(text string) (uint64, error) {
	text = strings.TrimSpace(text)
	if addr, err := strconv.ParseUint(text, 0, 64); err == nil {
		return d.strip(addr), nil
	}
	result, err := d.Evaluate(text, EvalOptions{})
	if err != nil || result.Value == nil {
		if addr, ok := d.symbolicAddress(text); ok {
			return addr, nil
		}
		failure := fmt.Errorf(`address expression "%s" evaluation failed`, text)
		if known, ok := errors.AsType[*cause.Error](err); ok && known.Kind != cause.Other {
			return 0, &cause.Error{Cause: known.Cause, Text: failure.Error()} // LLDB's words do not tell the cause
		}
		return 0, failure
	}
	if v := result.Value; !v.Type.IsInteger() && !v.IsPointer() {
		return 0, fmt.Errorf(
			`address expression "%s" resulted in a value whose type can't be converted to an address: %s`,
			text, v.TypeName())
	}
	return d.strip(result.Value.Uint()), nil
}

// symbolicAddress reads what is not C but is an address to LLDB: a register or any function's name, plus or minus a
// number.
func (d *Debugger) symbolicAddress(text string) (uint64, bool) {
	var offset int64
	if at := strings.LastIndexAny(text, "+-"); at > 0 {
		n, err := strconv.ParseInt(strings.ReplaceAll(text[at:], " ", ""), 0, 64)
		if err == nil {
			text, offset = strings.TrimSpace(text[:at]), n
		}
	}
	if f := d.SelectedFrame(); f != nil {
		if r, err := f.Register(text); err == nil && r.Err() == nil {
			return r.Uint() + uint64(offset), true
		}
	}
	if places := d.Symbols(func(name string) bool { return name == text }); len(places) > 0 {
		return places[0].Address + uint64(offset), true
	}
	return 0, false
}

// LookupType finds a type by the name that the prompt knows it by, such as "Mixed", "cache_t" or "int *".
func (d *Debugger) LookupType(name string) (*layout.Type, error) {
	t, err := d.expressions.LookupType(name, d.SelectedFrame().call())
	if err != nil {
		return nil, err
	}
	if t.Kind == layout.KindInterface && d.current().RT.WrittenClass(t.ClassName()) != 0 {
		return d.values.InterfaceType(t.ClassName()), nil
	}
	return t, nil
}
