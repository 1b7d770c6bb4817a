package runtime

import "iter"

// This file has a class's property_t records, which only describe. The accessors that do the work are in property.go.

// PropertyName returns the address of a property's name.
func (r *Reader) PropertyName(property uint64) uint64 { return r.mem.U64(property) }

// PropertyAttributes returns the address of a property's attribute string.
func (r *Reader) PropertyAttributes(property uint64) uint64 {
	return r.mem.U64(property + r.offset.property.attributes)
}

func (r *Reader) propertyNamed(properties iter.Seq[uint64], name string) uint64 {
	for property := range properties {
		if r.mem.CString(r.PropertyName(property)) == name {
			return property
		}
	}
	return 0
}

// FindProperty returns what class_getProperty does.
func (r *Reader) FindProperty(cls uint64, name string) uint64 {
	for c := range r.Ancestry(cls) {
		if property := r.propertyNamed(r.Members(c, PropertyList), name); property != 0 {
			return property
		}
	}
	return 0
}

// AddProperty is class_addProperty, or with replace class_replaceProperty. name is a C string.
func (r *Runtime) AddProperty(cls, name uint64, attributes string, replace bool) bool {
	property := r.FindProperty(r.Realize(cls), r.mem.CString(name))
	switch {
	case property == 0:
		list := r.calloc(r.offset.list.entries + r.offset.property.size)
		r.setListHeader(list, r.offset.property.size, 1)
		r.attachLists(r.ensureExt(cls), PropertyList, list)
		r.setProperty(r.ListEntry(list, 0), name, attributes)
	case replace:
		r.freeIfOwned(r.PropertyAttributes(property))
		r.mem.SetU64(property+r.offset.property.attributes, r.strdup(attributes))
	}
	return property == 0 || replace
}

func (r *Runtime) setProperty(property, name uint64, attributes string) {
	r.mem.SetU64(property, r.keepString(name))
	r.mem.SetU64(property+r.offset.property.attributes, r.strdup(attributes))
}
