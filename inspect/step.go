package inspect

import (
	"fmt"
	"slices"
	"strings"

	"rtdb/inspect/control"
	"rtdb/inspect/internal/narration"
	"rtdb/internal/compiler/check"
	"rtdb/internal/compiler/ir"
	"rtdb/internal/compiler/source"
	"rtdb/layout"
	"rtdb/machine"
)

// These are the steps that need the source or an expression. Package control has the others.

// EndOfBlock, as the line of StepInUpTo, is the end of the innermost block that has variables, or of the function.
const EndOfBlock = -1

// StepInUpTo is StepIn for all the lines from the selected frame's up to, but not including, another.
func (d *Debugger) StepInUpTo(line int, target string) (*control.Stop, error) {
	from, err := d.SelectedCall()
	if err != nil {
		return nil, err
	}
	code, start := codeOf(from.Fn), from.PC
	switch {
	case line == EndOfBlock && code == nil:
		return d.StepInThrough(target, func(*machine.Frame) bool { return true })
	case line == EndOfBlock:
		end := blockEnd(code.Func, code.PointAt(start).Pos)
		return d.StepInThrough(target, func(f *machine.Frame) bool {
			return f.PC >= start && code.PointAt(f.PC).Pos <= end
		})
	}
	file, here := d.PlaceOf(start).Listing()
	if line < here {
		return nil, fmt.Errorf("invalid end-line option: end line option %d must be after the current line: %d.", line,
			here)
	}
	places := d.LinePlaces(file, line)
	i := slices.IndexFunc(places, func(place control.Place) bool { return from.Fn.Contains(place.Address) })
	if i < 0 {
		return nil, fmt.Errorf(
			"invalid end-line option: end line number %d is not contained within the current function.", line)
	}
	return d.StepInThrough(target, func(f *machine.Frame) bool {
		return f.PC >= start && f.PC < places[i].Address
	})
}

func blockEnd(fn *ir.Function, pos source.Pos) source.Pos {
	end := fn.Body.End
	for _, v := range check.Variables(fn, pos) {
		if v.Owner == fn && v.Scope != nil {
			end = min(end, v.Scope.End)
		}
	}
	return end
}

// StepUntil runs until the selected frame reaches one of the lines or addresses, or returns.
func (d *Debugger) StepUntil(lines []int, addresses []uint64) (*control.Stop, error) {
	from, err := d.SelectedCall()
	if err != nil {
		return nil, err
	}
	targets := slices.Clone(addresses)
	file, _ := d.PlaceOf(from.PC).Listing()
	for _, line := range lines {
		for _, place := range d.LinePlaces(file, line) {
			targets = append(targets, place.Address)
		}
	}
	return d.RunUntil(targets)
}

// Return makes the selected frame return at once, with the expression's value if there is one.
func (d *Debugger) Return(text string) (*control.Stop, error) {
	return d.ForceReturn(func(t *layout.Type) ([]byte, error) {
		if strings.TrimSpace(text) == "" || t.Kind == layout.KindVoid {
			return nil, nil
		}
		data, err := d.evaluateAs(text, t, EvalOptions{})
		if err != nil {
			return nil, fmt.Errorf("Error evaluating result expression: %w", err)
		}
		return data, nil
	})
}

// StepDispatch runs one stage of a message send: a few instructions of the messenger, or one job of the slow path or
// of forwarding. The last stage ends in the method. Outside a send it runs to the program's next one. The Stop's
// Narration says what happened.
func (d *Debugger) StepDispatch() (*control.Stop, error) {
	if err := d.RequireStopped(); err != nil {
		return nil, err
	}
	return d.Follow(narration.Step(d.Current()))
}

// InDispatch reports whether the process is stopped between a send and its method.
func (d *Debugger) InDispatch() bool {
	return d.State() == control.Stopped && narration.InDispatch(d.Current(), d.Current().M.Top())
}
