package inspect

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"rtdb/inspect/control"
	"rtdb/internal/compiler/source"
	"rtdb/internal/objc4source"
	"rtdb/machine"
	"rtdb/runtime"
)

// With a copy of objc4, each of libobjc's statements that is found in it has a file and a line. What runs is the same.

func (d *Debugger) openObjC4() (err error) {
	if d.options.ObjC4Source == "" {
		return nil
	}
	d.objc4, err = objc4source.Open(source.Disk{FS: d.options.FS}, d.options.ObjC4Source, d.Target())
	return err
}

// objc4Warning names the release of a copy that is not the target's.
func (d *Debugger) objc4Warning() string {
	if d.objc4 == nil || d.objc4.Release == d.Target().Release {
		return ""
	}
	looks, advice := "older than any release that rtdb has", ""
	if release := string(d.objc4.Release); release != "" {
		looks, advice = "like objc4-"+release, " To match it: --objc4 "+release
	}
	return fmt.Sprintf("warning: %s looks %s, but this is objc4-%s. Where they differ, a stop shows the outline.%s\n",
		d.options.ObjC4Source, looks, d.Target().Release, advice)
}

// inObjC4 finds a function in the copy, or gives nil.
func (d *Debugger) inObjC4(fn *machine.Function) *objc4source.Place {
	if d.objc4 == nil || fn.Module.Name != runtime.ModuleName {
		return nil
	}
	return d.objc4.Find(fn)
}

// objc4Line gives the file and line of a statement, or nothing. A function without statements has its first line.
func (d *Debugger) objc4Line(fn *machine.Function, statement int) (path string, line int) {
	switch found := d.inObjC4(fn); {
	case found == nil:
	case statement == 0:
		return found.Path, found.Line
	case found.Statements[statement-1] != 0:
		return found.Path, found.Statements[statement-1]
	}
	return "", 0
}

// objc4File gives the path of the copy's file that a name stands for, or "". The program's own files come first.
func (d *Debugger) objc4File(name string) string {
	if d.objc4 == nil || d.sourceFile(name) != nil {
		return ""
	}
	for _, path := range slices.Sorted(maps.Keys(d.objc4.Files)) {
		if d.isSameFile(path, name) {
			return path
		}
	}
	return ""
}

// objc4Places finds the code that stands for a line of the copy. A template has several instances.
func (d *Debugger) objc4Places(path string, line int) (places []control.Place) {
	name := d.objc4.FunctionAt(path, line)
	if name == "" {
		return nil
	}
	d.current().M.FunctionNamed(name) // which makes one of the public functions, if need be
	for _, fn := range d.current().RT.Module.Functions() {
		found := d.inObjC4(fn)
		switch {
		case found == nil || found.Path != path || line < found.Line || line > found.End || isAccessor(fn):
		case len(found.Statements) == 0:
			places = append(places, d.placeIn(fn, fn.Addr))
		default:
			places = append(places, d.placeIn(fn, fn.LineAddr(found.StatementAt(line))))
		}
	}
	return places
}

// objc4Note explains a breakpoint on a line of the copy that is not one of rtdb's statements.
func (d *Debugger) objc4Note(b *control.Breakpoint, path string) string {
	line := fmt.Sprintf("%s:%d", filepath.Base(path), b.Spec.Line)
	name := d.objc4.FunctionAt(path, b.Spec.Line)
	switch {
	case name == "":
		return line + " is in no function."
	case len(b.Locations) == 0:
		return cmp.Or(d.framelessNote(name), d.accessorNote(name), line+" is in "+name+", which rtdb's libobjc lacks.")
	}
	switch l := b.Locations[0]; {
	case l.Line == b.Spec.Line || l.Statement == 1 && l.Line > b.Spec.Line:
		return ""
	case l.Statement == 0:
		return name + " is one step in rtdb, so this stops at its start."
	}
	return "rtdb has no statement of its own at " + line + ", and runs no code that was added to the copy. " +
		"This stops at " + d.describeStatement(b.Locations[0])
}
