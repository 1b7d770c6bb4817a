package inspect

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"

	"rtdb/inspect/control"
)

// noteOn says why a new breakpoint may not stop where its user expects, or returns "".
func (d *Debugger) noteOn(b *control.Breakpoint) string {
	if path := d.objc4File(b.Spec.File); path != "" && b.Spec.Line > 0 {
		return d.objc4Note(b, path)
	}
	if len(b.Locations) == 1 && b.Spec.Line > 0 && b.Locations[0].Statement > 0 {
		return d.describeStatement(b.Locations[0])
	}
	if len(b.Locations) == 0 && isObjC4File(b.Spec.File) {
		return "libobjc has source lines only with --objc4-source DIR. " +
			"Or name the function instead, as in: b lookUpImpOrForward"
	}
	if len(b.Locations) == 0 && len(b.Spec.Names) > 0 {
		name := b.Spec.Names[0]
		return cmp.Or(d.framelessNote(name), d.accessorNote(name), d.shortcutNote(b.Spec))
	}
	return d.shortcutNote(b.Spec)
}

func (d *Debugger) describeStatement(l *control.Location) string {
	sentence := outlineText(d.current().M.FunctionAt(l.Address))[l.Statement-1]
	return fmt.Sprintf("statement %d of %s: %s", l.Statement, l.Symbol, strings.TrimSpace(sentence))
}

// shortcutNote warns of a breakpoint that compiled code can go past without sending the message.
func (d *Debugger) shortcutNote(spec BreakpointSpec) string {
	for _, name := range append([]string{spec.Selector}, spec.Names...) {
		method := parseMethodName(name)
		selector := cmp.Or(method.selector, name)
		shortcut := d.shortcutFor(selector)
		if shortcut == "" || method.class != "" && method.class != "NSObject" {
			continue
		}
		return fmt.Sprintf("compiled code calls %[1]s instead of sending %[2]s, and that skips NSObject's method "+
			"once the class is initialized, unless the class overrides it. To stop at each call: b %[1]s",
			shortcut, selector)
	}
	return ""
}

func isObjC4File(path string) bool {
	name := filepath.Base(path)
	return name == "NSObject.mm" || strings.HasPrefix(name, "objc-")
}

func (d *Debugger) shortcutFor(selector string) string {
	switch selector {
	case "alloc", "allocWithZone:", "retain", "release", "autorelease":
		return "objc_" + strings.TrimSuffix(selector, ":")
	case "new", "class", "self", "isKindOfClass:", "respondsToSelector:":
		if d.Target().Shortcuts.Opt {
			return "objc_opt_" + strings.TrimSuffix(selector, ":")
		}
	}
	return ""
}
