package inspect

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"rtdb/arch"
	"rtdb/layout"
	"rtdb/machine"
)

// Articles read objc4's private records by copying their declarations under another name, such as my_cache_t, and
// casting a class to that. Such a mirror fits only the CPU and release that it was copied for, and elsewhere the
// program follows a wild pointer. So a crash in a function that uses one says where it would fit.

// explainMirror is the note for such a crash, or "".
func explainMirror(m *machine.Machine, stop machine.Stop) string {
	if stop.Reason != machine.BadAccess || m.Trying() {
		return ""
	}
	f := m.Top()
	for f != nil && !f.Fn.IsUsers() {
		f = f.Outer()
	}
	if f == nil {
		return ""
	}
	found := mirrors{}
	fn := codeOf(f.Fn).Func
	for _, v := range slices.Concat(fn.Params, fn.Locals) {
		found.collect(v.Type, map[*layout.Record]bool{})
	}
	if len(found) == 0 {
		return ""
	}
	return found.explain(m.Target)
}

// mirrors has the program's copy of each of objc4's records, by the name of the real one.
type mirrors map[string]*layout.Type

func (found mirrors) collect(t *layout.Type, seen map[*layout.Record]bool) {
	for t.Elem != nil {
		t = t.Elem
	}
	if t.Kind != layout.KindRecord || seen[t.Record] {
		return
	}
	seen[t.Record] = true
	for _, name := range strings.Fields("cache_t bucket_t objc_class class_rw_t class_ro_t method_t") {
		if strings.HasSuffix(t.Record.Name, name) && t.Record.Complete {
			found[name] = t
		}
	}
	for _, f := range t.Record.Fields {
		found.collect(f.Type, seen)
	}
}

func (found mirrors) explain(current *arch.Target) string {
	var types []*layout.ObjC4
	for _, t := range arch.All() {
		if !t.NeverShipped {
			types = append(types, layout.NewObjC4(t))
		}
	}
	misfit := found.misfit(layout.NewObjC4(current), types)
	if misfit == "" {
		return ""
	}
	var fitting []*arch.Target
	for _, each := range types {
		if found.misfit(each, types) == "" {
			fitting = append(fitting, each.Target)
		}
	}
	note := fmt.Sprintf("The program has its own copy of objc4's records, which does not fit %s: %s.", current, misfit)
	if fitting == nil {
		return note + " No target has that layout; 'layout cache_t' shows this one's."
	}
	isSameRelease := func(t *arch.Target) bool { return t.Release == current.Release }
	best := fitting[max(0, slices.IndexFunc(fitting, isSameRelease))]
	return fmt.Sprintf("%s\nIt fits %s. Try: --arch %s --platform %s --objc4 %s",
		note, listTargets(fitting), best.Arch, best.Platform, best.Release)
}

// misfit names the first field that a target does not have as the mirror has it, or returns "". A name that no release
// has is the author's own, and tells nothing.
func (found mirrors) misfit(here *layout.ObjC4, everywhere []*layout.ObjC4) string {
	for _, record := range slices.Sorted(maps.Keys(found)) {
		mirror := found[record]
		for _, f := range mirror.Record.Fields {
			isKnown := slices.ContainsFunc(everywhere, func(o *layout.ObjC4) bool {
				_, has := realField(o, record, f.Name)
				return has
			})
			real, has := realField(here, record, f.Name)
			isBucketsPointer := f.Type.Kind == layout.KindPointer && commonName(f.Name) == "buckets"
			switch name := mirror.Record.Name + "." + f.Name; {
			case !isKnown:
			case isBucketsPointer && here.Target.Cache.MaskInBuckets:
				return name + " is not a plain pointer there, but has the mask in its top bits"
			case !has:
				return fmt.Sprintf("%s has nothing like %s", record, name)
			case real.Offset != f.Offset:
				return fmt.Sprintf("%s is at offset %d, and the real one at %d", name, f.Offset, real.Offset)
			}
		}
	}
	return ""
}

// commonName is the same for the names that one field has had.
func commonName(field string) string {
	field = strings.ToLower(strings.TrimLeft(field, "_"))
	renamed := map[string]string{
		"bucketsandmaybemask": "buckets", "maskandbuckets": "buckets", "maybemask": "mask", "mask_unused": "mask",
		"key": "sel", "ro_or_rw_ext": "ro",
	}
	return cmp.Or(renamed[field], field)
}

func realField(o *layout.ObjC4, record, name string) (layout.Field, bool) {
	return findField(cmp.Or(o.Type(record+"::big"), o.Type(record)), commonName(name))
}

// findField also looks in anonymous members and in bases.
func findField(t *layout.Type, name string) (layout.Field, bool) {
	for _, f := range t.Record.Fields {
		if f.Name != "" && commonName(f.Name) == name {
			return f, true
		}
		if f.Name != "" || f.Type.Record == nil {
			continue
		}
		if inner, ok := findField(f.Type, name); ok {
			inner.Offset += f.Offset
			return inner, true
		}
	}
	return layout.Field{}, false
}

// listTargets gives each system with its first and last release. It uses the slice up.
func listTargets(targets []*arch.Target) string {
	var parts []string
	for len(targets) > 0 {
		first := targets[0]
		isSameSystem := func(t *arch.Target) bool { return t.System() == first.System() }
		releases := first.Release
		for _, later := range targets[1:] {
			if isSameSystem(later) {
				releases = first.Release + " to " + later.Release
			}
		}
		parts = append(parts, fmt.Sprintf("%s (objc4 %s)", first.System(), releases))
		targets = slices.DeleteFunc(targets, isSameSystem)
	}
	return strings.Join(parts, ", ")
}
