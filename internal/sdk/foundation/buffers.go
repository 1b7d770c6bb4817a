package foundation

// words reads a C array of pointers.
func words(p *process, addr, count uint64) []uint64 {
	values := newList(count)
	for i := range count {
		values = append(values, p.Mem.U64(addr+8*i))
	}
	return values
}

// newList has room for that many words, within reason: a count that comes from the program may be wild.
func newList(count uint64) []uint64 { return make([]uint64, 0, min(count, 1<<16)) }

// withWords lends use a C array of the values.
func withWords(p *process, values []uint64, use func(addr uint64) uint64) uint64 {
	const stackLimit = 256
	sp, size := p.SP(), 8*uint64(len(values))
	var addr, allocated uint64
	if len(values) > stackLimit {
		allocated = p.Malloc(size)
		addr = allocated
	} else {
		addr = p.Alloca(size)
	}
	p.SetWords(addr, values)
	result := use(addr)
	p.Free(allocated)
	p.Machine.Release(sp)
	return result
}

// limitList is called as a Go list grows with the program's data. The heap limit ends one that is too long.
func limitList(p *process, length int) {
	const interval, bytesPerItem = 1 << 16, 128
	p.Poll()
	if length%interval == 0 {
		requireRoom(p, uint64(length)*bytesPerItem)
	}
}

// requireRoom stops the program, before the host has paid, if a result of that size could not be allocated.
func requireRoom(p *process, size uint64) { p.Free(p.Malloc(size)) }

// A growthCheck holds text that grows in the host's memory to the heap's limit. The zero value is ready for use.
type growthCheck struct{ allowed int }

func (g *growthCheck) allow(p *process, length int) {
	p.Poll()
	if length > max(2*g.allowed, chunkLength) {
		g.allowed = length
		requireRoom(p, uint64(length))
	}
}
