package machine

// A mutex is 32 bits of simulated memory: 0, or its owner's Number. A recursive one counts its further acquisitions in
// the next 32. Unlocking hands it to the thread that has waited longest on its address, so none starves.

const depthOffset = 4

// Holds reports whether the current thread has locked the mutex.
func (m *Machine) Holds(mutex uint64) bool { return int(m.Mem.U32(mutex)) == m.Thread().Number }

// LockDepth is how many times a recursive mutex is locked.
func (m *Machine) LockDepth(mutex uint64) uint32 {
	if m.Mem.U32(mutex) == 0 {
		return 0
	}
	return 1 + m.Mem.U32(mutex+depthOffset)
}

// TryMutex takes a mutex if that needs no wait. A thread that waits on it instead has it when it is woken.
func (m *Machine) TryMutex(mutex uint64, recursive bool) bool {
	switch owner := int(m.Mem.U32(mutex)); {
	case owner == 0:
		m.Mem.SetU32(mutex, uint32(m.Thread().Number))
	case recursive && owner == m.Thread().Number:
		m.Mem.SetU32(mutex+depthOffset, m.Mem.U32(mutex+depthOffset)+1)
	default:
		return false
	}
	return true
}

// UnlockMutex undoes one acquisition, and reports whether that was the thread's last.
func (m *Machine) UnlockMutex(mutex uint64, recursive bool) bool {
	if recursive && m.Mem.U32(mutex+depthOffset) > 0 {
		m.Mem.SetU32(mutex+depthOffset, m.Mem.U32(mutex+depthOffset)-1)
		return false
	}
	owner := 0
	if next := m.WakeOne(mutex); next != nil {
		owner = next.Number
	}
	m.Mem.SetU32(mutex, uint32(owner))
	return true
}

// HolderAt is the Holder of a wait for the mutex.
func (m *Machine) HolderAt(mutex uint64) func() *Thread {
	return func() *Thread {
		word, _ := m.Mem.PeekU64(mutex)
		if uint32(word) == 0 {
			return nil
		}
		return m.ThreadNumbered(int(uint32(word)))
	}
}
