package replay

import (
	"slices"
	"strconv"

	"rtdb/arch"
	"rtdb/inspect"
	"rtdb/inspect/replay/internal/output"
	"rtdb/runtime"
)

// process answers questions about rtdb's side of a comparison. None changes the program.
type process struct{ *inspect.Debugger }

// read leaves the caller's results as they were if memory cannot be read.
func (p process) read(body func(*runtime.Reader)) { _ = p.Read(body) }

// isPointer reports whether a word points at something in the process.
func (p process) isPointer(word uint64) (mapped bool) {
	if output.IsAddress(word) {
		p.read(func(r *runtime.Reader) { _, mapped = r.Machine.Mem.RegionAt(word) })
	}
	return mapped
}

func (p process) onHeap(addr uint64) bool { return p.Target().Addresses.Heap.Contains(addr) }

func (p process) inProgram(addr uint64) bool { return p.Target().Addresses.Image.Contains(addr) }

// extent is the bytes of one object.
type extent struct {
	start, end           uint64
	isClass, isMetaclass bool
}

func (e extent) holds(addr uint64) bool { return addr >= e.start && addr < e.end }

// extentOf returns the heap block, class or variable that holds an address. It is empty if there is none.
func (p process) extentOf(addr uint64) (e extent) {
	p.read(func(r *runtime.Reader) {
		size := r.Types.Size("objc_class")
		for start := addr &^ 7; start+size > addr && start > 0; start -= 8 {
			if r.IsKnownClass(start) {
				e = extent{start, start + size, true, r.IsMetaclass(start)}
				return
			}
		}
		if block, ok := r.Machine.Heap.BlockAt(addr); ok && block.Live {
			e = extent{start: block.Addr, end: block.Addr + block.Size}
		}
	})
	if e.end == 0 && !p.onHeap(addr) {
		if place := p.PlaceOf(addr); place.Offset < place.Size {
			e = extent{start: addr - place.Offset, end: addr - place.Offset + place.Size}
		}
	}
	return e
}

func (p process) isSelector(word uint64) (is bool) {
	p.read(func(r *runtime.Reader) { is = r.IsSelector(word) })
	return is
}

// value evaluates an expression without using a $N. It is nil after an error.
func (p process) value(expression string) *inspect.Value {
	result, _ := p.Evaluate(expression, inspect.EvalOptions{Unnumbered: true})
	return result.Value
}

// isTagged reports whether a word is a well-formed tagged pointer.
func (p process) isTagged(word uint64) bool {
	if word&p.Target().Tags.Mask == 0 || word < 1<<32 {
		return false
	}
	v := p.value("(id)" + strconv.FormatUint(word, 10) + "UL")
	return v != nil && v.Summary() != "" && v.TypeName() != "id"
}

// classes returns the program's own classes.
func (p process) classes() (classes []uint64) {
	p.read(func(r *runtime.Reader) {
		classes = slices.DeleteFunc(slices.Clone(r.Classes()), func(cls uint64) bool { return !p.inProgram(cls) })
	})
	return classes
}

// table is a method cache at one moment.
type table struct {
	runtime.Cache
	residents []string
}

// tableAt returns the cache whose buckets hold an address.
func (p process) tableAt(addr uint64) (t table, ok bool) {
	if !p.onHeap(addr) { // the shared empty table is no class's own
		return t, false
	}
	p.read(func(r *runtime.Reader) {
		for _, class := range r.Classes() {
			for _, cls := range []uint64{class, r.Metaclass(class)} {
				if c := r.Cache(cls); addr >= c.Buckets && addr < c.Buckets+uint64(c.Capacity())*bucketSize {
					t, ok = readTable(r, cls), true
					return
				}
			}
		}
	})
	return t, ok
}

const bucketSize = 16

// isIMPWord reports which of its two words an address in a bucket is.
func isIMPWord(t *arch.Target, addr uint64) bool { return (addr%bucketSize == 0) == t.Cache.IMPFirst }

func readTable(r *runtime.Reader, cls uint64) table {
	t := table{Cache: r.Cache(cls)}
	for _, b := range r.CachedEntries(t.Cache) {
		t.residents = append(t.residents, r.SelName(b.Sel))
	}
	slices.Sort(t.residents)
	return t
}

// methodListWith returns the selectors, in order, of the program's method list that has both of these.
func (p process) methodListWith(first, second string) (found []string) {
	classes := p.classes()
	p.read(func(r *runtime.Reader) {
		for _, class := range classes {
			for _, cls := range []uint64{class, r.Metaclass(class)} {
				if !r.IsRealized(cls) {
					continue
				}
				for list := range r.Lists(cls, runtime.MethodList) {
					var names []string
					for method := range r.Entries(list) {
						names = append(names, r.SelName(r.MethodName(method)))
					}
					if slices.Contains(names, first) && slices.Contains(names, second) {
						found = names
					}
				}
			}
		}
	})
	return found
}

// classAt names a class, even before it is realized, and reports whether the program defined or made it.
func (p process) classAt(cls uint64) (name string, isOwn bool) {
	p.read(func(r *runtime.Reader) {
		isOwn = p.inProgram(cls) || p.onHeap(cls)
		name = r.ClassName(cls)
	})
	return name, isOwn
}
