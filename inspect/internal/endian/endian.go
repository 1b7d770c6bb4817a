// Package endian converts between numbers and little-endian bytes of any length.
package endian

import "encoding/binary"

// Uint reads the first eight bytes, or as many as there are.
func Uint(data []byte) uint64 {
	var word [8]byte
	copy(word[:], data)
	return binary.LittleEndian.Uint64(word[:])
}

// Bytes is the inverse of Uint.
func Bytes(n, size uint64) []byte {
	data := make([]byte, max(size, 8))
	binary.LittleEndian.PutUint64(data, n)
	return data[:size:size]
}

// Words gives eight bytes for each word.
func Words(words ...uint64) (data []byte) {
	for _, word := range words {
		data = binary.LittleEndian.AppendUint64(data, word)
	}
	return data
}
