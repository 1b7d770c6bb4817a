package value

import (
	"rtdb/inspect/internal/endian"
	"rtdb/layout"
)

// A collection is the contents of an array, a set or, with keys, a dictionary.
type collection struct {
	object        uint64
	keys, objects []uint64
}

func (v *Value) collection() (*collection, bool) {
	if v.Type.Kind != layout.KindObject {
		return nil, false
	}
	known, object := v.r.remembered(), v.Uint()
	if known.collection == nil || known.collection.object != object {
		keys, objects, ok := v.r.process.Elements(object)
		if !ok {
			return nil, false
		}
		known.collection = &collection{object, keys, objects}
	}
	return known.collection, true
}

func (c *collection) item(r *Reader, i int) *Value {
	if len(c.keys) == 0 {
		return r.Of(c.objects[i], layout.ID)
	}
	pair := layout.Struct("__lldb_autogen_nspair",
		layout.Field{Name: "key", Type: layout.ID}, layout.Field{Name: "value", Type: layout.ID})
	return r.Held("", endian.Words(c.keys[i], c.objects[i]), pair)
}
