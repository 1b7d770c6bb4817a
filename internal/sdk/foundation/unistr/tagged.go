package unistr

import (
	"encoding/binary"
	"strings"
)

// alphabet holds the characters of a tagged string of 8 or 9, most frequent
// first. A string of 10 or 11 can use only its first half.
const alphabet = "eilotrm.apdnsIc ufkMShjTRxgC4013bDNvwyUL2O856P-B79AFKEWV_zGJ/HYX"

const (
	maxPlain   = 7
	maxSixBit  = 9
	maxFiveBit = 11
)

func bitsPerCharacter(length int) int {
	if length <= maxSixBit {
		return 6
	}
	return 5
}

// Pack gives the payload of the NSTaggedPointerString for t, if t fits one.
func Pack(text Text) (payload uint64, ok bool) {
	t := text.Bytes
	if len(t) > maxFiveBit || text.Wide {
		return 0, false
	}
	bits := bitsPerCharacter(len(t))
	for i, unit := range t {
		if len(t) <= maxPlain {
			if unit == 0 {
				return 0, false
			}
			payload |= uint64(unit) << (8 * i)
			continue
		}
		index := strings.IndexByte(alphabet[:1<<bits], unit)
		if index < 0 {
			return 0, false
		}
		payload = payload<<bits | uint64(index)
	}
	return payload<<4 | uint64(len(t)), true
}

// PackedLength is the length of the string in a payload.
func PackedLength(payload uint64) uint64 { return payload & 0xf }

// UnpackedRoom is how many bytes Unpack needs.
const UnpackedRoom = 16

// Unpack gives the characters of a payload, which it puts in room.
func Unpack(room *[UnpackedRoom]byte, payload uint64) Text {
	length, characters := int(PackedLength(payload)), payload>>4
	if length <= maxPlain {
		binary.LittleEndian.PutUint64(room[:], characters)
	} else {
		bits := bitsPerCharacter(length)
		for i := length - 1; i >= 0; i-- {
			room[i] = alphabet[characters&(1<<bits-1)]
			characters >>= bits
		}
	}
	return Text{Bytes: room[:length:length]}
}
