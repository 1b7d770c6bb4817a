package runtime

import (
	"fmt"
	"strings"

	"rtdb/heap"
	"rtdb/internal/pick"
	"rtdb/layout"
	"rtdb/machine"
)

// People type cache_t::buckets() and its kin at the prompt, as they would in a debug build of libobjc. The layout
// package declares those member functions, and here each gets a body, which is mostly the Go function that dispatch
// itself uses.

// A memberBody is one of objc4's C++ member functions. A static one has its first argument as this.
type memberBody = func(this, first, second uint64) uint64

// undisguise is a static member of every DisguisedPtr. Articles call it without saying which.
const undisguise = "undisguise"

// setUpMembers has the member functions that the target's records declare, such as cache_t::buckets, defined
// when they are first asked for by symbol. Each has its own address, so the debugger's asking moves nothing else.
func (r *Runtime) setUpMembers() {
	const slotSize, slots = 0x40, 256
	first := r.Module.Text.Alloc(slots*slotSize, slotSize)
	define := func(symbol string, slot uint64, onlyReads bool, body memberBody) {
		r.Machine.Define(r.Module, &machine.Function{
			Name: symbol, Addr: first + slot*slotSize, Size: slotSize, OnlyReads: onlyReads,
			Run: func(f *machine.Frame) { f.Return(body(f.Arg(0), f.Arg(1), f.Arg(2))) },
		})
	}
	r.Machine.Provide = func(symbol string) {
		if symbol == undisguise {
			define(symbol, slots-1, true, getter(disguise))
		}
		record, _, qualified := strings.Cut(strings.TrimPrefix(symbol, "objc::"), "::")
		if !qualified {
			return
		}
		for i, method := range r.Types.Methods() {
			if method.Symbol != symbol {
				continue
			}
			if body := r.memberBody(record, method); body != nil {
				define(symbol, uint64(i), onlyReads(method.Name), body)
			}
		}
	}
}

func (r *Runtime) memberBody(record string, method layout.Method) memberBody {
	if strings.HasPrefix(record, "DenseMapIterator<") {
		return getter(r.mem.U64) // operator-> gives the pair, whose address comes first
	}
	switch name := method.Name; record {
	case "isa_t", "objc_object":
		return r.objectMember(name)
	case "objc_class":
		return r.classMember(name)
	case "cache_t", "bucket_t":
		return r.cacheMember(name)
	case "class_data_bits_t":
		return r.bitsMember(name, method.Static)
	case "class_rw_t", "class_ro_t":
		return r.classDataMember(name)
	case "method_t":
		return r.methodMember(name)
	case "method_list_t", "ivar_list_t", "property_list_t":
		return r.listMember(name, method.Static)
	case "method_array_t", "property_array_t":
		return r.arrayMember(name, MethodList)
	case "protocol_array_t":
		return r.arrayMember(name, ProtocolList)
	case "protocol_list_t":
		return getter(func(list uint64) uint64 {
			if name == "end" {
				return list + heap.WordSize*(1+r.mem.U64(list))
			}
			return list + heap.WordSize
		})
	case "StripedMap<SideTable>":
		return func(_, obj, _ uint64) uint64 { return r.SideTable(obj) }
	case "DisguisedPtr<objc_object>", "DisguisedPtr<objc_object *>", "DisguisedPtr<const objc_object>":
		return getter(func(this uint64) uint64 { return disguise(r.mem.U64(this)) })
	case "weak_entry_t":
		return predicate(r.isOutOfLine)
	case "ivar_t":
		return getter(r.ivarAlignment)
	case "protocol_t":
		return getter(r.ProtocolNamePointer)
	case "AutoreleasePoolPage":
		return r.pageMember(name)
	case "AssociationsManager":
		return getter(func(uint64) uint64 { return r.associations })
	case "AssociationsHashMap", "ObjectAssociationMap", "RefcountMap":
		return r.denseMapMember(name)
	case "ObjcAssociation":
		return getter(func(this uint64) uint64 {
			return pick.If(name == "policy", r.associationAt(this).Policy, r.associationAt(this).Value)
		})
	case "category_t":
		kind := map[string]ListKind{
			"methodsForMeta": MethodList, "propertiesForMeta": PropertyList, "protocolsForMeta": ProtocolList,
		}[name]
		return func(this, meta, _ uint64) uint64 { return r.categoryLists(this, machine.IsTrue(meta))[kind] }
	}
	return nil
}

// denseMapMember serves any DenseMap, since the counts lie at the same offsets in all of them.
func (r *Runtime) denseMapMember(name string) memberBody {
	switch name {
	case "size":
		return getter(func(this uint64) uint64 { return r.keyMap(this).size() })
	case "getNumBuckets":
		return getter(func(this uint64) uint64 { return r.keyMap(this).capacity() })
	case "empty":
		return predicate(func(this uint64) bool { return r.keyMap(this).size() == 0 })
	}
	return nil
}

// onlyReads tells the members that change nothing from those that remember a name, or print.
func onlyReads(member string) bool {
	return member != "demangledName" && member != "nameForLogging" && !strings.HasPrefix(member, "print")
}

func getter(get func(this uint64) uint64) memberBody {
	return func(this, _, _ uint64) uint64 { return get(this) }
}

func predicate(test func(this uint64) bool) memberBody {
	return func(this, _, _ uint64) uint64 { return machine.Bool(test(this)) }
}

func self(this, _, _ uint64) uint64 { return this }

// assert is objc4's ASSERT in a debug build.
func (r *Runtime) assert(holds bool, condition, function string, line int) {
	if !holds {
		r.failAssertion(condition, function, line, "")
	}
}

func (r *Runtime) failAssertion(condition, function string, line int, note string) {
	fmt.Fprintf(r.Machine.Stderr, "Assertion failed: (%s), function %s, file objc-runtime-new.h, line %d.\n",
		condition, function, line)
	r.Machine.Abort(note)
}

func (r *Runtime) pageMember(name string) memberBody {
	switch name {
	case "begin":
		return getter(r.pageBegin)
	case "end":
		return getter(r.pageEnd)
	case "empty":
		return predicate(r.pageIsEmpty)
	case "full":
		return predicate(r.pageIsFull)
	case "lessThanHalfFull":
		return predicate(r.pageIsLessThanHalfFull)
	case "hotPage":
		return getter(func(uint64) uint64 { return r.hotPage() })
	case "coldPage":
		return getter(func(uint64) uint64 { return r.coldPage() })
	case "pageForPointer":
		return getter(r.pageFor)
	case "print":
		return getter(func(page uint64) uint64 {
			r.printPage(page)
			return void
		})
	case "printAll":
		return getter(func(uint64) uint64 {
			r.PrintPools()
			return void
		})
	}
	return nil
}

func (r *Runtime) objectMember(name string) memberBody {
	ofIsa := func(test func(isa uint64) bool) memberBody {
		return predicate(func(obj uint64) bool { return test(r.mem.U64(obj)) })
	}
	switch name {
	case "getClass", "getDecodedClass", "ISA":
		return getter(r.Isa)
	case "getIsa":
		return getter(r.ClassOf)
	case "rawISA", "isaBits":
		return getter(r.mem.U64)
	case "isa":
		return self
	case "isDeallocating":
		return ofIsa(r.isa.isDeallocating)
	case "isTaggedPointer":
		return predicate(r.IsTagged)
	case "isClass":
		return predicate(r.IsClass)
	case "hasNonpointerIsa":
		return ofIsa(func(isa uint64) bool { return isa&r.isa.packed != 0 })
	case "hasAssociatedObjects":
		return predicate(r.mayHaveAssociations)
	case "isWeaklyReferenced":
		return predicate(r.isWeaklyReferenced)
	case "hasCxxDtor":
		return ofIsa(r.hasDestructor)
	}
	return nil
}
