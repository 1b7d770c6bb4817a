package view

import (
	"fmt"
	"path/filepath"
	"strings"

	"rtdb/heap"
	"rtdb/inspect/value"
	"rtdb/inspect/view/report"
	"rtdb/layout"
	"rtdb/machine"
)

// classAt is a class's name and address.
func (v *viewer) classAt(cls uint64) string {
	if !v.rt.IsKnownClass(cls) {
		return v.rt.DescribeClass(cls)
	}
	return fmt.Sprintf("%s (%#x)", v.rt.DescribeClass(cls), cls)
}

func (v *viewer) classCell(cls uint64) report.Cell { return report.Text(v.rt.DescribeClass(cls)) }

// classWord reads the word at which a field of a class starts.
func (v *viewer) classWord(cls uint64, field string) uint64 {
	return v.m.Mem.U64(cls + v.rt.Types.Offset("objc_class", field))
}

// code is the address that a function pointer leads to.
func (v *viewer) code(pointer uint64) uint64 { return v.m.Strip(pointer, machine.KeyIA) }

// line is "main.m:17" for an address in the program's code, and otherwise empty.
func (v *viewer) line(pc uint64) string {
	if place := v.d.PlaceOf(pc); place.Line != 0 {
		return fmt.Sprintf("%s:%d", filepath.Base(place.File), place.Line)
	}
	return ""
}

// summary is what LLDB says of a string, a number or a collection.
func (v *viewer) summary(obj uint64) string { return v.d.ValueOf(obj, layout.ID).Summary() }

func (v *viewer) objectWithSummary(obj uint64) string {
	return strings.TrimSpace(v.rt.DescribeObject(obj) + " " + v.summary(obj))
}

// ancestry returns a class and its superclasses as far as they are sound, and reports whether that is to the root.
func (v *viewer) ancestry(cls uint64) (chain []uint64, whole bool) {
	seen := map[uint64]bool{}
	for ; cls != 0; cls = v.rt.Superclass(cls) {
		if v.rt.IsKnownClass(cls) && !seen[cls] {
			chain = append(chain, cls)
			seen[cls] = true
			continue
		}
		if chain == nil {
			v.Problemf("%#x is not a class", cls)
		} else if last := v.rt.DescribeClass(chain[len(chain)-1]); seen[cls] {
			v.Problemf("the superclass of %s is %s, which makes a cycle", last, v.rt.DescribeClass(cls))
		} else {
			v.Problemf("the superclass of %s is %#x, which is not a class", last, cls)
		}
		return chain, false
	}
	return chain, true
}

// flagNames spells the bits of a word with the target's constants that have a prefix. Bits with no name come last, in
// hex.
func (v *viewer) flagNames(word uint64, prefix string) (names []string) {
	for _, c := range v.rt.Types.Constants() {
		isOneBit := c.Value&(c.Value-1) == 0
		if strings.HasPrefix(c.Name, prefix) && isOneBit && word&c.Value != 0 {
			names = append(names, c.Name)
			word &^= c.Value
		}
	}
	if word != 0 {
		names = append(names, fmt.Sprintf("%#x", word))
	}
	return names
}

// howClass is the first step of any walk that starts at a class.
func (v *viewer) howClass(cls uint64) {
	function := "objc_getClass"
	if v.rt.IsKnownMetaclass(cls) {
		function = "objc_getMetaClass"
	}
	v.Howf(fmt.Sprintf("the class, here %#x; each address below comes from the step before", cls),
		"p/x (Class)%s(%s)", function, cString(v.rt.BareName(cls)))
}

// howDump is a step that reads so many bytes as words, or the start of them.
func (v *viewer) howDump(gives string, addr, size uint64) {
	v.Howf(gives, "x/%dgx %#x", min(max(1, (size+heap.WordSize-1)/heap.WordSize), DefaultLimit), addr)
}

// cString is text as a literal inside a command, where a backtick would start an expression.
func cString(text string) string { return strings.ReplaceAll(value.Quote(text), "`", `\140`) }
