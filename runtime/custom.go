package runtime

import (
	"slices"

	"rtdb/internal/pick"
)

// Functions such as objc_retain and objc_alloc skip the message if the class would only run NSObject's method. Flags in
// the class say so, one for each group of selectors. They are set when +initialize finishes, and cleared for a class
// and its subclasses when a method of the group is added or swizzled. objc4 calls a class that overrides one "custom".

// A selectorGroup is a set of NSObject's methods that libobjc can bypass as long as a class overrides none of them.
type selectorGroup uint8

const (
	allocGroup selectorGroup = iota
	retainGroup
	coreGroup
	selectorGroups
)

// A shortcut is a group of selectors, in a class or in its metaclass.
type shortcut struct {
	group selectorGroup
	meta  bool
}

// isCustom reports whether the group's messages have to be sent. So they do until the class is initialized.
func (r *Reader) isCustom(cls uint64, group selectorGroup) bool {
	switch group {
	case allocGroup:
		return !r.hasFlag(cls, flagDefaultAlloc)
	case coreGroup:
		return !r.hasFlag(cls, flagDefaultCore)
	}
	return r.mem.U64(cls+r.offset.bits)&r.offset.defaultRR == 0
}

// countsItself reports whether an object's class overrides part of reference counting.
func (r *Reader) countsItself(obj uint64) bool {
	return r.mem.U64(r.mem.U64(obj)&r.isa.address+r.offset.bits)&r.offset.defaultRR == 0
}

func (r *Runtime) setCustom(cls uint64, group selectorGroup, custom bool) {
	switch group {
	case allocGroup:
		r.setFlag(cls, flagDefaultAlloc, !custom)
	case coreGroup:
		r.setFlag(cls, flagDefaultCore, !custom)
	default:
		bits := r.mem.U64(cls+r.offset.bits) &^ r.offset.defaultRR
		r.mem.SetU64(cls+r.offset.bits, bits|pick.If(custom, 0, r.offset.defaultRR))
	}
}

// tracks reports whether the target keeps the group's flag for a class, or for a metaclass.
func (r *Reader) tracks(group selectorGroup, meta bool) bool {
	if r.Target.Logs.CustomScansAll {
		return true
	}
	switch group {
	case allocGroup:
		return meta
	case coreGroup:
		return r.Target.Class.DefaultCore
	}
	return !meta || r.Target.Class.DefaultRRInMeta
}

func (r *Runtime) reportCustom(cls uint64, group selectorGroup, inherited bool) {
	if !r.env.printCustom[group] {
		return
	}
	notes := ""
	if r.IsMetaclass(cls) {
		notes += " (meta)"
	}
	if inherited {
		notes += " (inherited)"
	}
	padding := pick.If(r.Target.Logs.CustomIsPadded, "  ", " ")
	r.Inform("CUSTOM %s:%s%s%s", [...]string{"AWZ", "RR", "Core"}[group], padding, r.ClassName(cls), notes)
}

func (r *Runtime) setCustomRecursively(top uint64, group selectorGroup, inherited bool) {
	r.eachInSubtree(top, func(cls uint64) bool {
		if r.isCustom(cls, group) {
			return false
		}
		r.setCustom(cls, group, true)
		named := pick.If(r.Target.Logs.CustomNamesAncestor, top, cls)
		r.reportCustom(named, group, inherited || cls != top)
		return true
	})
}

func (r *Reader) overrides(list uint64, group selectorGroup) bool {
	return slices.ContainsFunc(r.sel.groups[group], func(sel uint64) bool { return r.FindInList(list, sel) != 0 })
}

// nsObject gives NSObject or its metaclass, or 0 in a process that has none.
func (r *Reader) nsObject(meta bool) uint64 {
	if meta && r.classes.nsObject != 0 {
		return r.Isa(r.classes.nsObject)
	}
	return r.classes.nsObject
}

// findDefaults sets the flags of a class whose +initialize has just finished, and of its metaclass.
func (r *Runtime) findDefaults(cls uint64) {
	metaclassLast := r.Target.Logs.CustomScansAll // the order shows in the log
	for group := range selectorGroups {
		r.findDefault(cls, group, false)
		if !metaclassLast {
			r.findDefault(r.Isa(cls), group, true)
		}
	}
	if metaclassLast {
		for group := range selectorGroups {
			r.findDefault(r.Isa(cls), group, true)
		}
	}
}

func (r *Runtime) findDefault(cls uint64, group selectorGroup, meta bool) {
	if !r.tracks(group, meta) {
		return
	}
	super, isNSObject := r.Superclass(cls), cls == r.nsObject(meta)
	inherited := !isNSObject && super != 0 && r.isCustom(super, group)
	isOtherRoot := super == 0 && !isNSObject
	custom := inherited || isOtherRoot || r.swizzled[shortcut{group, meta}]
	for list := range r.Lists(cls, MethodList) {
		hasTheDefaults := isNSObject && list == r.BaseList(cls, MethodList) // its categories can override them
		custom = custom || !hasTheDefaults && r.overrides(list, group)
	}
	if custom {
		r.reportCustom(cls, group, inherited)
	} else {
		r.setCustom(cls, group, false)
	}
}

func (r *Runtime) noteAddedMethods(cls uint64, lists ...uint64) {
	for group := range selectorGroups {
		overrides := func(list uint64) bool { return r.overrides(list, group) }
		if !r.isCustom(cls, group) && slices.ContainsFunc(lists, overrides) {
			r.setCustomRecursively(cls, group, false)
		}
	}
}

// noteChangedMethod ends the shortcuts for every class if the method is one of NSObject's defaults.
func (r *Runtime) noteChangedMethod(method uint64) {
	r.noteReplaced(r.MethodName(method))
	for group := range selectorGroups {
		if !slices.Contains(r.sel.groups[group], r.MethodName(method)) {
			continue
		}
		for _, meta := range [...]bool{false, true} {
			root := r.nsObject(meta)
			belongsToRoot := root != 0 && slices.Contains(slices.Collect(r.Members(root, MethodList)), method)
			if belongsToRoot && r.tracks(group, meta) {
				r.swizzled[shortcut{group, meta}] = true
				r.setCustomRecursively(root, group, false)
			}
		}
	}
}

// Replacements says which of the methods that libraries send all the time the program has changed or added at run
// time. From then on a library has to send them, even where it thought that it knew the answer.
type Replacements struct{ Equality, Copying, DataAccess bool }

func (r *Runtime) noteReplaced(sel uint64) {
	switch r.SelName(sel) {
	case "hash", "isEqual:":
		r.Replaced.Equality = true
	case "copyWithZone:":
		r.Replaced.Copying = true
	case "length", "bytes", "mutableBytes":
		r.Replaced.DataAccess = true
	}
}
