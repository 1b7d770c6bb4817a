package runtime

import (
	"cmp"
	"slices"

	"rtdb/heap"
	"rtdb/layout"
	"rtdb/machine"
)

// classTable finds classes. It holds no fact that a class's own bytes do.
type classTable struct {
	named, system map[string]uint64
	// known maps each class to itself and each metaclass to its class.
	known      map[uint64]uint64
	all        []uint64 // classes, oldest first; disposed ones are dropped late
	roots      []uint64 // realized root classes, oldest first
	reserved   []reservedClass
	nsObject   uint64
	generation uint64 // the address of the counter, if the release has one

	lookups []string // the names that the getClass hook is looking for
}

// A reservedClass is a system class whose address is needed before it is written.
type reservedClass struct {
	name string
	addr uint64
}

func (r *Runtime) setUpClasses() {
	r.classes = classTable{named: map[string]uint64{}, system: map[string]uint64{}, known: map[uint64]uint64{}}
	r.protocols.named = map[string]uint64{}
	r.loader = loader{
		loaded: map[uint64]bool{}, unattached: map[uint64][]uint64{},
		deferred: map[uint64]func() error{}, listCategory: map[uint64]uint64{},
	}
	r.small = smallMethods{map[uint64]uint64{}, map[uint64]uint64{}}
	r.pending.waiting = map[uint64][]uint64{}
	if r.Target.Classes.HasIntrospection {
		r.classes.generation = r.variable("objc_debug_realized_class_generation_count", layout.Uintptr, 0)
	}
	isa := &r.Target.Isa
	if isa.Packed {
		r.Machine.DefineSymbol(r.Module, machine.Symbol{Name: "objc_absolute_packed_isa_class_mask", Addr: isa.Mask})
	}
	classMask := isa.Mask &^ 7
	var magicMask, magicValue uint64
	if isa.Packed && !r.env.noPackedIsa {
		const addresses = 1<<47 - 1 // a debugger's mask has to drop a signature too
		classMask = isa.AddressMask & addresses
		magicMask, magicValue = isa.MagicMask, isa.MagicValue
	}
	r.variable("objc_debug_isa_class_mask", layout.Uintptr, classMask)
	r.variable("objc_debug_isa_magic_mask", layout.Uintptr, magicMask)
	r.variable("objc_debug_isa_magic_value", layout.Uintptr, magicValue)
}

// reserveClass sets room aside for a system class. The symbol, if any, is another name for it.
func (r *Runtime) reserveClass(name, symbol string) uint64 {
	addr := r.Module.Data.Alloc(r.offset.classSize, heap.WordSize)
	if symbol != "" {
		r.Machine.DefineSymbol(r.Module, machine.Symbol{Name: symbol, Addr: addr, Size: r.offset.classSize})
	}
	r.classes.reserved = append(r.classes.reserved, reservedClass{name, addr})
	return addr
}

// ReservedClass returns the address that is set aside for a system class, or 0.
func (r *Reader) ReservedClass(name string) uint64 {
	for _, reserved := range r.classes.reserved {
		if reserved.name == name {
			return reserved.addr
		}
	}
	return 0
}

func (r *Runtime) addClass(cls, meta uint64) {
	r.classes.known[cls] = cls
	if r.classes.known[meta] == 0 { // a duplicated class shares its metaclass
		r.classes.known[meta] = cls
	}
	r.classes.all = append(r.classes.all, cls)
}

func (r *Runtime) addClassName(name string, cls uint64, system bool) {
	table := r.classes.named
	if system {
		table = r.classes.system
	}
	if table[name] == 0 {
		table[name] = cls
	}
	if name == "NSObject" && (system || r.System == nil) {
		r.classes.nsObject = cls
	}
}

// WrittenClass returns the class of that name if it is in memory already, or 0.
func (r *Reader) WrittenClass(name string) uint64 {
	return cmp.Or(r.classes.named[name], r.classes.system[name])
}

// FindClass gives the class of that name, or 0, as a reference in compiled code would: it writes a
// system class that is not in memory yet, but realizes nothing.
func (r *Runtime) FindClass(name string) uint64 {
	if cls := r.classes.named[name]; cls != 0 {
		return cls
	}
	return r.SystemClass(name)
}

// SystemClass is FindClass among the system's classes alone.
func (r *Runtime) SystemClass(name string) uint64 {
	if r.classes.system[name] == 0 && r.System != nil {
		r.System.ProvideClass(name)
	}
	return r.classes.system[name]
}

// GetClass is objc_getClass. It realizes the class.
func (r *Runtime) GetClass(name string) uint64 {
	cls := r.FindClass(name)
	if mangled, ok := swiftMangle(name, false); cls == 0 && ok {
		cls = r.FindClass(mangled)
	}
	if cls != 0 {
		return r.Realize(cls)
	}
	if r.Hooks.GetClass == 0 || slices.Contains(r.classes.lookups, name) {
		return 0
	}
	return r.askGetClassHook(name)
}

func (r *Runtime) askGetClassHook(name string) (cls uint64) {
	outer, sp := r.classes.lookups, r.m.SP()
	r.classes.lookups = append(outer, name)
	defer func() { r.classes.lookups = outer }()
	out := r.m.Alloca(heap.WordSize + uint64(len(name)) + 1) // the answer, and then the name
	r.mem.SetU64(out, 0)
	r.writeCString(out+heap.WordSize, name)
	found := r.callPointer(r.Hooks.GetClass, out+heap.WordSize, out)
	if machine.IsTrue(found) {
		cls = r.mem.U64(out)
	}
	r.m.Release(sp)
	return cls
}

func (r *Reader) isSystemClass(cls uint64) bool { return r.classes.system[r.ClassName(cls)] == cls }

// IsKnownClass reports whether addr is a class or a metaclass. It never faults.
func (r *Reader) IsKnownClass(addr uint64) bool { return r.classes.known[addr] != 0 }

// NonMetaclass returns the class that a metaclass belongs to, a class itself, and 0 for anything else.
func (r *Reader) NonMetaclass(cls uint64) uint64 { return r.classes.known[cls] }

// checkKnown lets through what libobjc does: its own classes, and anything in an image's data.
func (r *Reader) checkKnown(cls uint64) {
	if r.IsKnownClass(cls) {
		return
	}
	if module := r.m.ModuleAt(cls); module == nil || !module.Data.Contains(cls) {
		r.fail("Attempt to use unknown class %#x.", cls)
	}
}

// Classes returns every class that is in memory, realized or not, oldest first.
func (r *Reader) Classes() []uint64 {
	// A disposed class's address may have been used again, and then it is listed twice.
	seen := make(map[uint64]bool, len(r.classes.all))
	return slices.DeleteFunc(slices.Clone(r.classes.all), func(cls uint64) bool {
		drop := seen[cls] || r.classes.known[cls] != cls
		seen[cls] = true
		return drop
	})
}

// ClassList is objc_copyClassList. It realizes every class.
func (r *Runtime) ClassList() []uint64 {
	if r.System != nil {
		r.System.ProvideAll()
	}
	for _, cls := range r.Classes() {
		r.Realize(cls)
	}
	return r.RealizedClasses()
}
