package runtime

import (
	"iter"
	"slices"

	"rtdb/heap"
	"rtdb/internal/pick"
)

// A protocol is an object with four method lists, two property lists and the protocols that it adopts. Several images
// may each have a copy of one, so two protocols are the same if their names are.

type protocolTable struct {
	named map[string]uint64
	all   []uint64
}

// A MethodKind picks one of a protocol's four method lists.
type MethodKind struct{ Class, Optional bool }

const (
	protocolMethodKinds = 4
	protocolFixedUp     = 1 << 31
)

// index is the list's place in a protocol_t: instance before class methods, and required before optional ones.
func (k MethodKind) index() uint64 {
	return pick.If[uint64](k.Optional, 2, 0) + pick.If[uint64](k.Class, 1, 0)
}

func (r *Runtime) addProtocolName(name string, protocol uint64) {
	r.protocols.named[name] = protocol
	r.protocols.all = append(r.protocols.all, protocol)
}

// FindProtocol is objc_getProtocol. It writes a system protocol that is not in memory yet.
func (r *Runtime) FindProtocol(name string) uint64 {
	if r.protocols.named[name] == 0 && r.System != nil {
		r.System.ProvideProtocol(name)
	}
	if mangled, ok := swiftMangle(name, true); ok && r.protocols.named[name] == 0 {
		name = mangled
	}
	return r.protocols.named[name]
}

// ProtocolList is objc_copyProtocolList.
func (r *Runtime) ProtocolList() []uint64 {
	if r.System != nil {
		r.System.ProvideAll()
	}
	return slices.Clone(r.protocols.all)
}

// ProtocolName returns a protocol's name.
func (r *Reader) ProtocolName(protocol uint64) string {
	return r.mem.CString(r.mem.U64(protocol + r.offset.protocol.name))
}

// ProtocolNamePointer is protocol_getName for a protocol that is not nil. It remembers the answer in the protocol.
func (r *Runtime) ProtocolNamePointer(protocol uint64) uint64 {
	return r.demangledName(protocol+r.offset.protocol.demangledName, r.mem.U64(protocol+r.offset.protocol.name), true)
}

// ProtocolParents returns the protocols that a protocol adopts.
func (r *Reader) ProtocolParents(protocol uint64) iter.Seq[uint64] {
	return r.protocolsIn(r.mem.U64(protocol + r.offset.protocol.protocols))
}

// protocolFamily gives a protocol and then all that it inherits, depth first and each once. It takes nil.
func (r *Reader) protocolFamily(protocol uint64) (family []uint64) {
	for pending := []uint64{protocol}; len(pending) > 0; {
		next := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		if next == 0 || slices.Contains(family, next) {
			continue
		}
		family = append(family, next)
		first := len(pending)
		pending = slices.AppendSeq(pending, r.ProtocolParents(next))
		slices.Reverse(pending[first:])
	}
	return family
}

// ProtocolConforms returns what protocol_conformsToProtocol does.
func (r *Reader) ProtocolConforms(protocol, other uint64) bool {
	if protocol == 0 || other == 0 {
		return false
	}
	if protocol == other {
		return true
	}
	name := r.ProtocolName(other)
	return slices.ContainsFunc(r.protocolFamily(protocol), func(p uint64) bool {
		return p == other || r.ProtocolName(p) == name
	})
}

// Conforms returns what class_conformsToProtocol does: it leaves superclasses out.
func (r *Reader) Conforms(cls, protocol uint64) bool {
	if cls == 0 {
		return false
	}
	for adopted := range r.Members(cls, ProtocolList) {
		if r.ProtocolConforms(adopted, protocol) {
			return true
		}
	}
	return false
}

// InheritsProtocol is Conforms for a class or any of its superclasses.
func (r *Reader) InheritsProtocol(cls, protocol uint64) bool {
	for c := range r.Ancestry(cls) {
		if r.Conforms(c, protocol) {
			return true
		}
	}
	return false
}

// Adopt is class_addProtocol.
func (r *Runtime) Adopt(cls, protocol uint64) bool {
	if cls == 0 || r.Conforms(r.Realize(cls), protocol) {
		return false
	}
	r.attachLists(r.ensureExt(cls), ProtocolList, r.appendProtocol(0, protocol))
	return true
}

func (r *Runtime) appendProtocol(list, protocol uint64) uint64 {
	var count uint64
	if list != 0 {
		count = r.mem.U64(list)
	}
	list = r.realloc(list, r.offset.list.entries+heap.WordSize*(count+1))
	r.mem.SetU64(list, count+1)
	r.mem.SetU64(list+r.offset.list.entries+heap.WordSize*count, protocol)
	return list
}

func (r *Reader) protocolMethodList(protocol, index uint64) uint64 {
	return r.dataPointer(protocol + r.offset.protocol.methods[index])
}

// extendedTypes gives the address of the extended encodings of one of a protocol's method lists, or 0.
func (r *Reader) extendedTypes(protocol, index uint64) uint64 {
	types := r.mem.U64(protocol + r.offset.protocol.extendedTypes)
	for earlier := uint64(0); types != 0 && earlier < index; earlier++ {
		types += heap.WordSize * r.ListCount(r.protocolMethodList(protocol, earlier))
	}
	return types
}

// ProtocolMethods gives one of a protocol's method lists, or 0. The first call sorts them.
func (r *Runtime) ProtocolMethods(protocol uint64, kind MethodKind) uint64 {
	if flags := protocol + r.offset.protocol.flags; r.mem.U32(flags)&protocolFixedUp == 0 {
		for index := range uint64(protocolMethodKinds) {
			if list := r.protocolMethodList(protocol, index); list != 0 && !r.isFixedUp(list) {
				r.fn.fixupMethodList.Call(list, 1, 1, r.extendedTypes(protocol, index))
			}
		}
		r.mem.SetU32(flags, r.mem.U32(flags)|protocolFixedUp)
	}
	return r.protocolMethodList(protocol, kind.index())
}

// ProtocolMethod finds a method of a protocol or of one that it inherits. extended is its extended encoding, or null.
func (r *Runtime) ProtocolMethod(protocol, sel uint64, kind MethodKind) (method, extended uint64) {
	for _, p := range r.protocolFamily(protocol) {
		list := r.ProtocolMethods(p, kind)
		method = r.FindInList(list, sel)
		if method == 0 {
			continue
		}
		if types := r.extendedTypes(p, kind.index()); types != 0 {
			extended = r.mem.U64(types + heap.WordSize*((method-r.ListEntry(list, 0))/r.offset.method.size))
		}
		return method, extended
	}
	return 0, 0
}

// ProtocolProperties returns a protocol's list of instance properties or of class properties, or 0.
func (r *Reader) ProtocolProperties(protocol uint64, class bool) uint64 {
	return r.mem.U64(protocol + r.offset.protocol.properties.of(class))
}

// ProtocolProperty returns a property of a protocol or of one that it inherits, or 0.
func (r *Reader) ProtocolProperty(protocol uint64, name string, class bool) uint64 {
	for _, p := range r.protocolFamily(protocol) {
		if property := r.propertyNamed(r.Entries(r.ProtocolProperties(p, class)), name); property != 0 {
			return property
		}
	}
	return 0
}

func (r *Runtime) isIncomplete(protocol uint64) bool {
	return r.Isa(protocol) == r.SystemClass("__IncompleteProtocol")
}

// AllocateProtocol is objc_allocateProtocol. name is a C string.
func (r *Runtime) AllocateProtocol(name uint64) uint64 {
	if r.FindProtocol(r.mem.CString(name)) != 0 {
		return 0
	}
	at := &r.offset.protocol
	protocol := r.calloc(at.size)
	r.initIsa(protocol, r.Realize(r.SystemClass("__IncompleteProtocol"))) // packed, unlike that of one in an image
	r.mem.SetU32(protocol+at.declaredSize, uint32(at.size))
	r.mem.SetU64(protocol+at.name, r.keepString(name))
	return protocol
}

// RegisterProtocol is objc_registerProtocol.
func (r *Runtime) RegisterProtocol(protocol uint64) {
	name := r.ProtocolName(protocol)
	if !r.isIncomplete(protocol) {
		r.Inform("objc_registerProtocol: protocol '%s' was already registered!", name)
		return
	}
	r.SetClass(protocol, r.Realize(r.SystemClass("Protocol"))) // this keeps its count
	switch old := r.protocols.named[name]; {
	case old == 0:
		r.addProtocolName(name, protocol)
	case !r.Target.Classes.KeepsFirstProtocol:
		r.protocols.named[name] = protocol
		r.protocols.all[slices.Index(r.protocols.all, old)] = protocol
	}
}

// underConstruction complains on behalf of a function unless the protocol can still be changed.
func (r *Runtime) underConstruction(protocol uint64, function string) bool {
	if protocol != 0 && !r.isIncomplete(protocol) {
		r.Inform("%s protocol '%s' is not under construction!", function, r.ProtocolName(protocol))
		return false
	}
	return protocol != 0
}

// AddProtocolParent is protocol_addProtocol.
func (r *Runtime) AddProtocolParent(protocol, parent uint64) {
	if parent == 0 || !r.underConstruction(protocol, "protocol_addProtocol: modified") {
		return
	}
	if r.isIncomplete(parent) {
		r.Inform("protocol_addProtocol: added protocol '%s' is still under construction!", r.ProtocolName(parent))
		return
	}
	field := protocol + r.offset.protocol.protocols
	r.mem.SetU64(field, r.appendProtocol(r.mem.U64(field), parent))
}

// AddProtocolMethod is protocol_addMethodDescription.
func (r *Runtime) AddProtocolMethod(protocol, sel, types uint64, kind MethodKind) {
	if !r.underConstruction(protocol, "protocol_addMethodDescription:") {
		return
	}
	field := protocol + r.offset.protocol.methods[kind.index()]
	r.setMethod(r.appendEntry(field, r.offset.method.size), sel, r.keepTypes(types), 0)
	if !r.Target.Classes.SortsAddedProtocolMethods {
		r.setFixedUp(r.mem.U64(field))
	}
}

// AddProtocolProperty is protocol_addProperty for a required property. name is a C string.
func (r *Runtime) AddProtocolProperty(protocol, name uint64, attributes string, class bool) {
	if name != 0 && r.underConstruction(protocol, "protocol_addProperty:") {
		list := protocol + r.offset.protocol.properties.of(class)
		r.setProperty(r.appendEntry(list, r.offset.property.size), name, attributes)
	}
}
