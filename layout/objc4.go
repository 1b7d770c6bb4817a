package layout

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"rtdb/arch"
	"rtdb/internal/pick"
	"rtdb/internal/plural"
)

// ObjC4 is libobjc's private types, constants and member functions on one target. It never changes, so goroutines
// may share it.
type ObjC4 struct {
	Target *arch.Target

	types     map[string]*Type
	typeNames []string
	constants []Constant
}

// Constant is one of objc4's macros or static members.
type Constant struct {
	Name  string
	Type  *Type
	Value uint64 // zero-extended from the type's size
}

// NewObjC4 declares everything for the target.
func NewObjC4(t *arch.Target) *ObjC4 {
	o := &ObjC4{Target: t, types: make(map[string]*Type, 128), constants: make([]Constant, 0, 128)}
	d := declarer{o, t}
	d.lists()
	d.classData()
	d.objects()
	d.pools()
	d.sideTables()
	d.synchronization()
	d.blocks()
	d.memberFunctions()
	d.innerRecords()
	d.allConstants()
	return o
}

// Type returns the record, typedef or enum of that name, such as "cache_t" or "method_t::big", or nil. A template is
// spelled as Display spells it, and may leave out its last arguments.
func (o *ObjC4) Type(name string) *Type {
	if t := o.types[name]; t != nil || !strings.HasSuffix(name, ">") {
		return t
	}
	for _, full := range o.typeNames {
		if strings.HasPrefix(full, name[:len(name)-1]+",") && strings.HasSuffix(full, ">") {
			return o.types[full]
		}
	}
	return nil
}

// TypeNames lists every name that Type knows, in order of declaration.
func (o *ObjC4) TypeNames() []string { return slices.Clone(o.typeNames) }

// Constant returns the constant of that name, such as "ISA_MASK" or "cache_t::maskShift".
func (o *ObjC4) Constant(name string) (Constant, bool) {
	for _, c := range o.constants {
		if c.Name == name {
			return c, true
		}
	}
	return Constant{}, false
}

// Constants lists the constants. Those of a family, such as RW_*, stand together.
func (o *ObjC4) Constants() []Constant { return slices.Clone(o.constants) }

// Value returns a constant's value, or 0 if the target lacks it: a flag that does not exist is never set.
func (o *ObjC4) Value(name string) uint64 {
	c, _ := o.Constant(name)
	return c.Value
}

// Size returns a record's size, or 0 if the target lacks it.
func (o *ObjC4) Size(record string) uint64 {
	if t := o.types[record]; t != nil {
		return t.Size
	}
	return 0
}

// Field returns the first of the named fields that the record has on this target. Several names serve a field that
// was renamed: Field("class_ro_t", "baseMethodList", "baseMethods").
func (o *ObjC4) Field(record string, names ...string) (Field, bool) {
	if t := o.types[record]; t != nil {
		for _, name := range names {
			if f, ok := t.Field(name); ok {
				return f, true
			}
		}
	}
	return Field{}, false
}

// Offset returns the offset of what Field finds. It panics if there is none: ask the target's switches first.
func (o *ObjC4) Offset(record string, names ...string) uint64 {
	f, ok := o.Field(record, names...)
	if !ok {
		panic(fmt.Sprintf("layout: %s has no field %v on %s", record, names, o.Target))
	}
	return f.Offset
}

// Methods lists the member functions of all the records. Each has a Symbol of its own.
func (o *ObjC4) Methods() []Method {
	var all []Method
	for _, name := range o.typeNames {
		if t := o.types[name]; t.Record != nil && t.Record.Name == name {
			all = append(all, t.Record.Methods...)
		}
	}
	return all
}

// Has reports whether name is a type, a constant, or a member written as "record::member".
func (o *ObjC4) Has(name string) bool {
	if _, ok := o.Constant(name); ok || o.Type(name) != nil {
		return true
	}
	at := strings.LastIndex(name, "::")
	if at < 0 || o.types[name[:at]] == nil {
		return false
	}
	record, member := o.types[name[:at]], name[at+2:]
	_, isField := record.Field(member)
	overloads, _ := record.Methods(member)
	return isField || overloads != nil
}

// Availability says where else a name that Has rejects can be found, as a note for an error: "'class_rw_ext_t' exists
// in objc4 781, 818.2...". It returns "" if no target has the name.
func (o *ObjC4) Availability(name string) string {
	if releases := releasesWith(o.Target, name); len(releases) > 0 {
		return fmt.Sprintf("'%s' exists in objc4 %s; this is %s (choose with --objc4)", name,
			plural.List(releases, "and"), o.Target.Release)
	}
	var systems []string
	for _, t := range arch.All() {
		if t.Release == o.Target.Release && otherObjC4(t).Has(name) {
			systems = append(systems, t.System())
		}
	}
	if len(systems) == 0 {
		return ""
	}
	return fmt.Sprintf("'%s' exists on %s; this is %s (choose with --arch and --platform)", name,
		plural.List(systems, "and"), o.Target.System())
}

// declaredElsewhere holds an ObjC4 by its target's name, since each error about a missing name looks through a dozen.
var declaredElsewhere sync.Map

func otherObjC4(t *arch.Target) *ObjC4 {
	o, ok := declaredElsewhere.Load(t.String())
	if !ok {
		o, _ = declaredElsewhere.LoadOrStore(t.String(), NewObjC4(t))
	}
	return o.(*ObjC4)
}

// releasesWith lists the releases that have the name, in the sense of Has, on t's architecture and platform.
func releasesWith(t *arch.Target, name string) []arch.Release {
	return slices.DeleteFunc(arch.Releases(), func(r arch.Release) bool {
		return !otherObjC4(t.WithRelease(r)).Has(name)
	})
}

const atomicPrefix = "std::__1::atomic<"

// AtomicValue returns T if t is std::atomic<T>, whose value LLDB shows as a child named Value. Otherwise it returns
// nil.
func (t *Type) AtomicValue() *Type {
	if t.Kind == KindRecord && t.Record.CXX && strings.HasPrefix(t.Record.Name, atomicPrefix) {
		return t.Record.Fields[0].Type
	}
	return nil
}

// BigMethod returns the name of the record for a method of three pointers.
func (o *ObjC4) BigMethod() string {
	return pick.If(o.Target.Class.SmallMethods, "method_t::big", "method_t")
}
