package value

import (
	"rtdb/arch"
	"rtdb/layout"
	"rtdb/runtime"
)

// Buckets is a method cache's table.
type Buckets struct {
	Address uint64
	// Count is Capacity, plus one where the end marker has a bucket of its own.
	Capacity, Count int

	r     *Reader
	cache runtime.Cache
}

// A Bucket is one slot: its bucket_t, and what sel() and imp() make of that.
type Bucket struct {
	Raw, SEL, IMP *Value
	IsEndMarker   bool
}

// Buckets reads the table of a cache_t that is in memory. It reports false for any other value.
func (v *Value) Buckets() (b Buckets, ok bool) {
	record := v.Type.Record
	if record == nil || record.Name != "cache_t" || !record.CXX || v.IsPointer() || !v.inMemory {
		return b, false
	}
	rt := v.r.process.Runtime()
	ok = v.r.process.Read(func() { b.cache = rt.Cache(v.addr - rt.Types.Offset("objc_class", "cache")) })
	b.r = v.r
	b.Address = b.cache.Buckets
	b.Capacity = int(b.cache.Capacity())
	b.Count = b.Capacity
	if b.Count > 0 && b.cache.Occupied > 0 && rt.Target.Cache.EndMarker == arch.EndMarkerExtra {
		b.Count++
	}
	return b, ok
}

// At decodes one slot.
func (b Buckets) At(i int) Bucket {
	r := b.r
	rt := r.process.Runtime()
	t := rt.Types.Type("bucket_t")
	var decoded runtime.Bucket
	r.process.Read(func() { decoded = rt.Bucket(b.cache, uint32(i)) })
	return Bucket{
		Raw:         r.At(indexName(int64(i)), b.Address+uint64(i)*t.Size, t),
		SEL:         r.Of(decoded.Sel, layout.SEL),
		IMP:         r.Of(decoded.IMP, layout.IMP),
		IsEndMarker: decoded.Sel == runtime.EndMarker,
	}
}
