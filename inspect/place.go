package inspect

import (
	"slices"
	"strings"

	"rtdb/inspect/control"
	"rtdb/internal/interp"
	"rtdb/machine"
)

// PlaceOf describes an address.
func (d *Debugger) PlaceOf(addr uint64) control.Place {
	p := d.current()
	if fn := p.M.FunctionAt(addr); fn != nil {
		return d.placeIn(fn, addr)
	}
	if symbol, ok := p.M.SymbolAt(addr); ok {
		return symbolPlace(symbol, addr)
	}
	return modulePlace(p.M.ModuleAt(addr), addr)
}

func modulePlace(module *machine.Module, addr uint64) control.Place {
	if module == nil {
		return control.Place{Address: addr}
	}
	name, section := "__DATA", &module.Data
	if module.Text.Contains(addr) {
		name, section = "__TEXT", &module.Text
	}
	return control.Place{Address: addr, Module: module.Name, Section: name, SectionOffset: addr - section.Start}
}

func symbolPlace(symbol machine.Symbol, addr uint64) control.Place {
	place := modulePlace(symbol.Module, addr)
	place.Symbol = symbol.Name
	place.Offset = addr - symbol.Addr
	place.Size = symbol.Size
	return place
}

func (d *Debugger) placeIn(fn *machine.Function, addr uint64) control.Place {
	place := symbolPlace(machine.Symbol{Name: fn.Name, Addr: fn.Addr, Size: fn.Size, Module: fn.Module}, addr)
	place.IsFunction = true
	if fn.Info != nil {
		place.Doc, place.Statement = fn.Info.Doc, fn.LineAt(addr)
	}
	place.File, place.Line = d.objc4Line(fn, place.Statement)
	if code := codeOf(fn); code != nil {
		if at := d.program.Sources.Position(code.PointAt(addr).Pos); at.File != nil {
			place.File, place.Line = at.File.Name, at.Line
			if addr != fn.Addr {
				place.Column = at.Column
			}
		}
	}
	return place
}

// codeOf is the interpreter's side of a function, or nil if it is not interpreted.
func codeOf(fn *machine.Function) *interp.Code {
	code, _ := fn.Source.(*interp.Code)
	return code
}

// codeAt is codeOf the function that holds an address, if one does.
func (d *Debugger) codeAt(addr uint64) *interp.Code {
	if fn := d.current().M.FunctionAt(addr); fn != nil {
		return codeOf(fn)
	}
	return nil
}

// A Module is a loaded image.
type Module struct {
	Name, Path string
	Address    uint64
}

// Modules lists the images, the program's first.
func (d *Debugger) Modules() (modules []Module) {
	for i, module := range d.modules() {
		path := "/System/Library/Frameworks/" + module.Name + ".framework/" + module.Name
		switch {
		case i == 0:
			path = module.Name
		case strings.HasPrefix(module.Name, "libsystem") || strings.HasPrefix(module.Name, "libd"):
			path = "/usr/lib/system/" + module.Name
		case strings.HasPrefix(module.Name, "lib") || module.Name == "dyld":
			path = "/usr/lib/" + module.Name
		}
		modules = append(modules, Module{Name: module.Name, Path: path, Address: module.Text.Start})
	}
	return modules
}

// modules leaves out the debugger's own.
func (d *Debugger) modules() []*machine.Module {
	p := d.current()
	others := slices.DeleteFunc(slices.Clone(p.M.Modules()), func(m *machine.Module) bool {
		return m == p.Debugger || m == p.Image.Module
	})
	return append([]*machine.Module{p.Image.Module}, others...)
}

// Symbols finds functions and data whose name the test accepts.
func (d *Debugger) Symbols(match func(name string) bool) (places []control.Place) {
	for _, module := range d.modules() {
		for _, fn := range module.Functions() {
			if match(fn.Name) {
				places = append(places, d.placeIn(fn, fn.Addr))
			}
		}
		for _, symbol := range module.Symbols() {
			if match(symbol.Name) {
				places = append(places, symbolPlace(symbol, symbol.Addr))
			}
		}
	}
	return places
}

// SelectorOf returns "wave" for the symbol "-[Robot wave]". It reports false for one that is not a method's.
func SelectorOf(symbol string) (string, bool) {
	_, selector, _ := strings.Cut(symbol, " ")
	return strings.CutSuffix(selector, "]")
}
