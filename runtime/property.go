package runtime

// GetProperty is objc_getProperty.
func (r *Runtime) GetProperty(self, offset uint64, atomic bool) uint64 {
	if offset == 0 {
		return r.ClassOf(self)
	}
	value := r.mem.U64(self + offset)
	if !atomic {
		return value
	}
	return r.AutoreleaseResult(r.Retain(value), r.tailCallerClaims())
}

// A Copying says what a setter stores.
type Copying uint8

// The kinds of setter, numbered as objc_setProperty's last argument is.
const (
	Retains Copying = iota
	Copies
	CopiesMutably
)

// SetProperty is objc_setProperty.
func (r *Runtime) SetProperty(self, offset, value uint64, copying Copying) {
	switch {
	case offset == 0:
		r.SetClass(self, value)
		return
	case copying == CopiesMutably:
		value = r.Send(value, r.sel.mutableCopy, 0)
	case copying != Retains:
		value = r.Send(value, r.sel.copyWithZone, 0)
	case r.mem.U64(self+offset) == value:
		return
	default:
		value = r.Retain(value)
	}
	old := r.mem.U64(self + offset)
	r.mem.SetU64(self+offset, value)
	r.Release(old)
}
