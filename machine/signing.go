package machine

import (
	"math/bits"
)

// On arm64e a pointer can carry a signature in its unused high bits, made from the pointer, a secret key and a modifier
// such as the address where it is stored. Using it checks that, so a pointer that was forged or moved faults.

// A Key is one of arm64e's pointer authentication keys.
type Key uint8

// The keys: for instructions and for data, A and B.
const (
	KeyIA Key = iota
	KeyIB
	KeyDA
	KeyDB
)

// A signature takes the bits above the address, except bit 55. A data pointer keeps its top byte too.
const (
	addressBits   = 47
	dataSignature = (1<<55 - 1) &^ (1<<addressBits - 1)
	codeSignature = dataSignature | 0xff<<56
)

func (k Key) signatureBits() uint64 {
	if k <= KeyIB {
		return codeSignature
	}
	return dataSignature
}

// Blend mixes a constant into an address to make a modifier.
func Blend(addr uint64, discriminator uint16) uint64 {
	return addr&(1<<48-1) | uint64(discriminator)<<48
}

// Sign adds a signature, a keyed hash that stands in for the hardware's. Off arm64e, and for null, it does nothing.
func (m *Machine) Sign(pointer uint64, key Key, modifier uint64) uint64 {
	if !m.signs || pointer == 0 {
		return pointer
	}
	mask := key.signatureBits()
	pointer &^= mask
	hash := mix(mix(pointer&(1<<addressBits-1), m.keys[key]), modifier)
	if hash&mask == 0 { // so that a pointer with no signature never passes
		hash = 1 << addressBits
	}
	return pointer | hash&mask
}

func mix(a, b uint64) uint64 {
	hi, lo := bits.Mul64(a^0x9e3779b97f4a7c15, b^0xd1b54a32d192ed03)
	return hi ^ lo
}

// Strip removes a signature without checking it.
func (m *Machine) Strip(pointer uint64, key Key) uint64 {
	if !m.signs {
		return pointer
	}
	return pointer &^ key.signatureBits()
}

// Authenticate removes a signature, and faults if it is wrong.
func (m *Machine) Authenticate(pointer uint64, key Key, modifier uint64) uint64 {
	if m.Sign(pointer, key, modifier) != pointer {
		m.BadAccess(pointer, "pointer authentication failed")
	}
	return m.Strip(pointer, key)
}

// FunctionPointer is the C value of a function's address, such as an IMP.
func (m *Machine) FunctionPointer(addr uint64) uint64 { return m.Sign(addr, KeyIA, 0) }

// CodeAddress is the address that a C function pointer leads to. It faults on a wrong signature.
func (m *Machine) CodeAddress(pointer uint64) uint64 {
	if !m.signs {
		return pointer
	}
	return m.Authenticate(pointer, KeyIA, 0)
}
