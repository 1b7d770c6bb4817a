// Package view answers one question about a process with one report: a layout, a cache, a lookup, a class,
// an object, the heap. Package report renders the answer.
//
// A view reads the simulated bytes and changes nothing: it sends no message, realizes no class and uses no $N.
// What it cannot follow, a wild pointer or a cycle, becomes one of the report's Problems.
package view

import (
	"cmp"
	"errors"

	"rtdb/inspect"
	"rtdb/inspect/control"
	"rtdb/inspect/view/report"
	"rtdb/internal/plural"
	"rtdb/layout"
	"rtdb/machine"
	"rtdb/runtime"
)

// DefaultLimit is how many rows of a listing are shown unless Options say otherwise.
const DefaultLimit = 64

// Options adjust a view.
type Options struct {
	// Limit cuts each listing after that many rows. 0 means DefaultLimit.
	Limit int
	// Meta makes a class stand for its metaclass.
	Meta bool
	// Instance makes a class that is Lookup's receiver stand for an instance of it.
	Instance bool
	// Earlier makes Lifetime show what was at the address that many allocations ago.
	Earlier int
	// WithHow keeps the report's plain LLDB commands.
	WithHow bool
	// Width is how many pixels a picture that can wrap should take at most. 0 means the usual.
	Width int

	// needsNoProcess marks a view that is right whether or not the program is running.
	needsNoProcess bool
}

// A viewer writes one report from inside the debugger's Read.
type viewer struct {
	*report.Report
	Options
	d  debugInfo
	rt *runtime.Reader
	m  machine.Reader

	// stackPointer is the stopped program's; Read runs on another part of the stack.
	stackPointer uint64

	atlas     []span // made on first use
	instances *runtime.Instances
}

// debugInfo is the part of an inspect.Debugger that a viewer gets. None of it runs the process or writes to it.
type debugInfo interface {
	Name() string
	LastStop() *control.Stop
	NumFrames() int
	Frame(index int) *inspect.Frame
	PlaceOf(addr uint64) control.Place
	ReadMemory(addr, size uint64) ([]byte, error)
	ValueAt(name string, addr uint64, t *layout.Type) *inspect.Value
	ValueOf(bits uint64, t *layout.Type) *inspect.Value
	InstanceType(class uint64) *layout.Type
	Captures(invoke uint64) []inspect.Capture
}

var errInterrupted = errors.New("Interrupted.") //nolint:staticcheck // LLDB's words

// show runs the body of a view. A fault that the body does not expect ends the report early, with that problem.
func show(d *inspect.Debugger, options Options, body func(*viewer)) (*report.Report, error) {
	options.Limit = cmp.Or(options.Limit, DefaultLimit)
	v := &viewer{Report: &report.Report{Target: d.Target().String()}, Options: options, d: d}
	if f := d.Frame(0); f != nil {
		if sp, err := f.Register("sp"); err == nil {
			v.stackPointer = sp.Uint()
		}
	}
	err := d.Read(func(rt *runtime.Reader) {
		v.rt, v.m = rt, rt.Machine
		v.instances = rt.Instances()
		v.attempt("the rest", func() { body(v) })
	})
	if stop, ok := errors.AsType[*machine.Stop](err); ok && stop.Reason == machine.Interrupted {
		return nil, errInterrupted
	} else if err != nil {
		return nil, err
	}
	switch state := d.State(); {
	case options.needsNoProcess:
	case state == control.NotLaunched:
		v.Notef("The program has not been launched, so this is how it is loaded.")
	case state == control.Exited:
		v.Notef("The process has exited, so this is the program as loaded. Stop it before its end to see what it did.")
	}
	if !options.WithHow {
		v.How = nil
	}
	return v.Report, nil
}

// try reports whether body got to its end without a fault.
func (v *viewer) try(body func()) bool { return v.rt.Attempt(body) == nil }

// attempt is try for one part of a report, which it names if that cannot be read.
func (v *viewer) attempt(what string, body func()) bool {
	switch stop := v.rt.Attempt(body); {
	case stop == nil:
		return true
	case stop.Note == "" && stop.Reason == machine.BadAccess:
		v.Problemf("%s cannot be read: a pointer leads to %#x, where there is nothing to read", what, stop.Addr)
	default:
		v.Problemf("%s cannot be read: %s", what, cmp.Or(stop.Note, stop.Description()))
	}
	return false
}

// table adds an empty table to the report.
func (v *viewer) table(key string, columns ...string) *report.Table {
	t := &report.Table{Key: key, Columns: columns}
	v.Tables = append(v.Tables, t)
	return t
}

// hasRoom reports whether a table takes another row, and if not counts that row as cut.
func (v *viewer) hasRoom(t *report.Table) bool {
	v.m.Poll()
	if len(t.Rows) < v.Limit {
		return true
	}
	t.Omitted++
	return false
}

func bytesOf(n uint64) string { return plural.Count(n, "byte", "bytes") }

func sizeCell(n uint64) report.Cell { return report.Number(n).As("%s", bytesOf(n)) }
