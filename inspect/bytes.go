package inspect

import (
	"math/big"
	"slices"
)

func reversed(data []byte) []byte {
	out := slices.Clone(data)
	slices.Reverse(out)
	return out
}

// unsigned reads the first eight bytes, or as many as there are.
func unsigned(data []byte) (n uint64) {
	for i, b := range data[:min(len(data), 8)] {
		n |= uint64(b) << (8 * i)
	}
	return n
}

func signed(data []byte) int64 {
	spare := 64 - 8*min(len(data), 8)
	return int64(unsigned(data)<<spare) >> spare
}

func integer(data []byte, isSigned bool) *big.Int {
	n := new(big.Int).SetBytes(reversed(data))
	if isSigned && n.BitLen() == 8*len(data) && len(data) > 0 {
		n.Sub(n, new(big.Int).Lsh(big.NewInt(1), uint(n.BitLen())))
	}
	return n
}

// littleEndian is the inverse of unsigned.
func littleEndian(n, size uint64) []byte {
	data := make([]byte, size)
	for i := range min(size, 8) {
		data[i] = byte(n >> (8 * i))
	}
	return data
}
