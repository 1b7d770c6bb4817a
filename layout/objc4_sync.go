package layout

import "rtdb/internal/pick"

// synchronization declares the records behind @synchronized.
func (d declarer) synchronization() {
	hasKinds := d.t.Logs.ClassLocks
	d.enum("usage", "ACQUIRE", "RELEASE", "CHECK")
	word := d.record("os_unfair_lock", field("_os_unfair_lock_opaque", Uint32))
	mutex := d.record("recursive_mutex_t", field(pick.If(d.t.Source.ThreadType, "lock_", "mLock"),
		d.record("os_unfair_recursive_lock", field("ourl_lock", word), field("ourl_count", Uint32))))

	data := d.ptr("SyncData")
	fields := []Field{{Name: "nextData", Type: data, MinAlign: cacheLine},
		field("object", d.ref("DisguisedPtr<objc_object>"))}
	if hasKinds {
		d.enum("SyncKind", "invalid", "atSynchronize", "classInitialize")
		fields = append(fields, field("kind", d.types["SyncKind"]))
	}
	d.record("SyncData", append(fields, field("threadCount", Int32), field("mutex", mutex))...)

	item := d.record("SyncCacheItem", field("data", data), field("lockCount", UInt))
	d.record("SyncCache", field("allocated", UInt), field("used", UInt), field("list", UnboundedArrayOf(item)))

	prefix := pick.If(hasKinds, "_", "")
	d.stripedMap(d.record("SyncList", field(prefix+"data", data), field(prefix+"lock", d.ref("spinlock_t"))))
}
