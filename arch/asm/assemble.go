package asm

import "encoding/binary"

// Code is machine code being assembled for one address. The assemblers trust their caller: a value that does not fit
// its instruction is a bug, and panics.
type Code struct {
	Origin uint64
	bytes  []byte
}

// Label is a place in the code. Branches may refer to it before Bind gives it an address.
type Label struct {
	addr    uint64
	waiting []func(addr uint64)
}

// At returns the label of a known address.
func At(addr uint64) *Label { return &Label{addr: addr} }

// PC returns the address of the next instruction.
func (c *Code) PC() uint64 { return c.Origin + uint64(len(c.bytes)) }

// Bytes returns the code so far.
func (c *Code) Bytes() []byte { return c.bytes }

// Bind puts the label at the next instruction.
func (c *Code) Bind(l *Label) {
	l.addr = c.PC()
	for _, fix := range l.waiting {
		fix(l.addr)
	}
	l.waiting = nil
}

// refer ORs into the last four bytes what encode makes of the label's distance from the address from.
func (c *Code) refer(l *Label, from uint64, encode func(distance int64) uint32) {
	at := len(c.bytes) - 4
	fix := func(addr uint64) {
		word := c.bytes[at:]
		binary.LittleEndian.PutUint32(word, binary.LittleEndian.Uint32(word)|encode(int64(addr-from)))
	}
	if l.addr != 0 {
		fix(l.addr)
	} else {
		l.waiting = append(l.waiting, fix)
	}
}

// signedBits returns value as a two's complement field of that width.
func signedBits(value int64, width uint) uint32 {
	if value<<(64-width)>>(64-width) != value {
		panic("asm: a value does not fit its instruction")
	}
	return uint32(value & (1<<width - 1))
}
