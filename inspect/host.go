package inspect

import (
	"rtdb/inspect/control"
	"rtdb/layout"
	"rtdb/machine"
	"rtdb/runtime"
)

// A host is the debugger as the packages beneath it see it: their control.Program and their value.Process.
type host struct{ *Debugger }

func (h host) Load(p *control.Process, config machine.Config) error {
	loaded, err := h.program.Load(config, h.options.Selectors)
	if err == nil {
		h.expressions.Attach(p, loaded)
		p.M.Explainers = append(p.M.Explainers, func(stop machine.Stop) string { return explainMirror(p.M, stop) })
	}
	return err
}

func (h host) PointAt(f *machine.Frame) control.Point {
	code := codeOf(f.Fn)
	if code == nil {
		return control.Point{}
	}
	at := code.PointAt(f.PC)
	return control.Point{
		Statement: at.Statement, EndsStatement: at.EndsStatement, Discards: at.Discards, MakesCalls: code.MakesCalls(),
	}
}

// LineAt is the position of the line's first byte.
func (h host) LineAt(f *machine.Frame) uint64 {
	if codeOf(f.Fn) == nil {
		return 0
	}
	pos := codeOf(f.Fn).PointAt(f.PC).Pos
	return uint64(pos) - uint64(h.program.Sources.Position(pos).Column)
}

func (h host) ResultType(fn *machine.Function) *layout.Type {
	if code := codeOf(fn); code != nil {
		return code.Func.Type.Func.Result
	}
	if fn.Info != nil {
		return fn.Info.Result
	}
	return nil
}

func (h host) BreakPlace(fn *machine.Function, spec BreakpointSpec) control.Place {
	return h.breakPlace(fn, spec)
}

func (h host) Runtime() *runtime.Reader                  { return &h.Current().RT.Reader }
func (h host) Read(body func()) bool                     { return h.Current().Read(body) }
func (h host) DeclaredIvars(class string) []layout.Field { return h.expressions.DeclaredIvars(class) }

func (h host) Symbol(addr uint64, withLine bool) string {
	place := h.PlaceOf(addr)
	if !withLine {
		place.Line, place.Column = 0, 0
	}
	if place.Symbol == "" {
		return ""
	}
	return place.String()
}
