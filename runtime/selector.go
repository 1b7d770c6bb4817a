package runtime

import (
	"fmt"
	"maps"
	"slices"

	"rtdb/heap"
	"rtdb/machine"
)

// A selector is the address of the one copy of its name. That address decides its bucket in every cache, so it matters
// whose copy wins: the system's if it has such a method, then an image's own, and only then one on the heap.

// knownSelectors are those that libobjc itself sends or looks for.
type knownSelectors struct {
	load, initialize, resolveInstance, resolveClass, cxxConstruct, cxxDestruct uint64
	alloc, allocWithZone, init, dealloc, copy, copyWithZone, mutableCopy       uint64
	retain, release, autorelease, allowsWeak, retainWeak                       uint64
	new, self, class, isKindOf, respondsTo                                     uint64

	groups [selectorGroups][]uint64
}

func (r *Runtime) setUpSelectors(placed map[string]uint64) error {
	r.selectors = make(map[string]uint64, 512)
	r.selectorSection = machine.Section{Start: r.Module.Text.Alloc(selectorSectionSize, 1), Size: selectorSectionSize}
	r.emptyString = r.Module.Text.Alloc(1, 1)
	for _, name := range slices.Sorted(maps.Keys(placed)) {
		if err := r.placeSelector(name, placed[name]); err != nil {
			return err
		}
	}
	s, sel := &r.sel, r.Sel
	s.load, s.initialize = sel("load"), sel("initialize")
	s.resolveInstance, s.resolveClass = sel("resolveInstanceMethod:"), sel("resolveClassMethod:")
	s.cxxConstruct, s.cxxDestruct = sel(".cxx_construct"), sel(".cxx_destruct")
	s.retain = sel("retain")
	s.release = sel("release")
	s.autorelease = sel("autorelease")
	s.allowsWeak, s.retainWeak = sel("allowsWeakReference"), sel("retainWeakReference")
	s.alloc = sel("alloc")
	s.allocWithZone = sel("allocWithZone:")
	s.init = sel("init")
	s.dealloc = sel("dealloc")
	s.copy = sel("copy")
	s.copyWithZone = sel("copyWithZone:")
	s.mutableCopy = sel("mutableCopyWithZone:")
	s.new = sel("new")
	s.self = sel("self")
	s.class = sel("class")
	s.isKindOf, s.respondsTo = sel("isKindOfClass:"), sel("respondsToSelector:")
	s.groups = [...][]uint64{
		allocGroup: {s.alloc, s.allocWithZone},
		retainGroup: {
			s.retain, s.release, s.autorelease, s.allowsWeak, s.retainWeak, sel("retainCount"), sel("_tryRetain"),
			sel("_isDeallocating"),
		},
		coreGroup: {s.new, s.self, s.class, s.isKindOf, s.respondsTo},
	}
	return nil
}

func (r *Runtime) placeSelector(name string, addr uint64) error {
	for page := addr &^ (heap.PageSize - 1); page <= addr+uint64(len(name)); page += heap.PageSize {
		if _, mapped := r.mem.RegionAt(page); mapped {
			continue
		}
		err := r.mem.Map(heap.Region{Name: "selectors", Start: page, Size: heap.PageSize, Perm: heap.Read})
		if err != nil {
			return err
		}
	}
	if err := r.mem.Poke(addr, append([]byte(name), 0)); err != nil {
		return fmt.Errorf("cannot place the selector %s: %w", name, err)
	}
	r.selectors[name] = addr
	return nil
}

// FindSelector returns the selector of that name, or 0 if none is registered.
func (r *Reader) FindSelector(name string) uint64 { return r.selectors[name] }

// NumSelectors returns how many selectors are registered.
func (r *Reader) NumSelectors() int { return len(r.selectors) }

// SelectorNames returns the names of the registered selectors, sorted.
func (r *Reader) SelectorNames() []string { return slices.Sorted(maps.Keys(r.selectors)) }

// SelName returns the text at a selector's address, registered or not.
func (r *Reader) SelName(sel uint64) string {
	if sel == 0 {
		return "<null selector>"
	}
	return r.mem.CString(sel)
}

// IsSelector reports whether addr is a registered selector. It never faults.
func (r *Reader) IsSelector(addr uint64) bool {
	const longest = 4096
	name, err := r.mem.PeekCString(addr, longest)
	return err == nil && r.selectors[name] == addr
}

// Sel registers a selector on behalf of a system library, which keeps its text.
func (r *Runtime) Sel(name string) uint64 {
	sel, known := r.selectors[name]
	if !known {
		sel = r.selectorSection.Alloc(uint64(len(name))+1, 1)
		isWritten := sel != 0 && r.mem.Poke(sel, []byte(name)) == nil
		if !isWritten { // the section is full
			sel = r.strdup(name)
		}
		r.selectors[name] = sel
	}
	return sel
}

// RegisterName is sel_registerName for a name that the program made at run time, which goes on the heap.
func (r *Runtime) RegisterName(name string) uint64 {
	return r.unique(name, func() uint64 { return r.strdup(name) })
}

// RegisterCString is sel_registerName. A new name in read-only memory becomes the selector itself.
func (r *Runtime) RegisterCString(text uint64) uint64 {
	if text == 0 {
		return 0
	}
	return r.unique(r.mem.CString(text), func() uint64 { return r.keepString(text) })
}

// unique gives the one selector with that name. The system's libraries were loaded first, so theirs win.
func (r *Runtime) unique(name string, fresh func() uint64) uint64 {
	if sel, known := r.selectors[name]; known {
		return sel
	}
	if r.System != nil && r.System.HasSelector(name) {
		return r.Sel(name)
	}
	sel := fresh()
	r.selectors[name] = sel
	return sel
}
