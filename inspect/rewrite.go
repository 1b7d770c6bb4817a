package inspect

import (
	"fmt"
	"strings"

	"rtdb/inspect/control"
	"rtdb/internal/program"
)

// Rewrite returns the sources as the C that they stand for, and the compiler's warnings. They need not make a whole
// program. If they do not compile, the error is a *BuildError.
func Rewrite(options Options) (listing, warnings string, err error) {
	sources, err := options.load()
	if err != nil {
		return "", "", err
	}
	checked, err := program.Check(sources)
	if err != nil {
		return "", "", buildError(err)
	}
	return checked.Listing().All(), checked.Warnings, nil
}

// Rewrite returns a class of the program as C, or the functions that a breakpoint on the name would stop in. With no
// name it is the selected frame's function or, before the program runs, all of it.
func (d *Debugger) Rewrite(name string) (string, error) {
	listing := d.program.Listing()
	var places []control.Place
	switch f := d.SelectedFrame(); {
	case name == "" && f == nil:
		return listing.All(), nil
	case name == "":
		name, places = f.Symbol, []control.Place{f.Place}
	default:
		if class := listing.Class(name); class != "" {
			return class, nil
		}
		places = d.Functions(name)
	}
	var functions []string
	for _, place := range places {
		if code := d.codeAt(place.Address); code != nil {
			functions = append(functions, listing.Function(code.Func))
		}
	}
	if text := strings.Join(functions, "\n"); strings.TrimSpace(text) != "" {
		return text, nil
	}
	return "", fmt.Errorf("'%s' is not a function or a class that the program's source defines", name)
}
