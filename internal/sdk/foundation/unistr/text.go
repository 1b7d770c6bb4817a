// Package unistr holds NSString's algorithms: hashing, searching, quoting,
// scanning, paths and the tagged-pointer payload. It knows nothing of the
// simulated process.
package unistr

import (
	"bytes"
	"encoding/binary"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"

	"rtdb/internal/pick"
)

// Text is a sequence of UTF-16 code units, which is what NSString counts. It has
// the form that a string has in memory, so that one can be worked on where it lies.
type Text struct {
	// Bytes has one byte for each unit if all are ASCII, or if Wide is set two, the low one first.
	Bytes []byte
	Wide  bool
}

// From converts UTF-8.
func From(s string) Text { return FromUTF8([]byte(s)) }

// FromUTF8 converts UTF-8. The result may share its bytes.
func FromUTF8(chars []byte) Text {
	if isASCII(chars) {
		return Text{Bytes: chars}
	}
	t := Text{Bytes: make([]byte, 0, 2*utf8.RuneCount(chars)), Wide: true}
	for _, r := range string(chars) {
		t = t.AppendRune(r)
	}
	return t
}

func isASCII(chars []byte) bool {
	var all uint64
	for ; len(chars) >= 8; chars = chars[8:] {
		all |= binary.LittleEndian.Uint64(chars)
	}
	for _, b := range chars {
		all |= uint64(b)
	}
	return all&0x8080808080808080 == 0
}

// UnitSize is how many bytes a unit takes.
func (t Text) UnitSize() int {
	if t.Wide {
		return 2
	}
	return 1
}

// Len counts the units.
func (t Text) Len() int {
	if t.Wide {
		return len(t.Bytes) / 2
	}
	return len(t.Bytes)
}

// At is the unit at an index.
func (t Text) At(i int) uint16 {
	if t.Wide {
		return binary.LittleEndian.Uint16(t.Bytes[2*i:])
	}
	return uint16(t.Bytes[i])
}

// RuneAt decodes the character that starts at i, and gives its length in units.
func (t Text) RuneAt(i int) (rune, int) {
	if t.Wide && i+1 < t.Len() {
		if r := utf16.DecodeRune(rune(t.At(i)), rune(t.At(i+1))); r != unicode.ReplacementChar {
			return r, 2
		}
	}
	return rune(t.At(i)), 1
}

// Slice shares the units from start up to end. Appending to the result leaves t alone.
func (t Text) Slice(start, end int) Text {
	size := t.UnitSize()
	return Text{t.Bytes[start*size : end*size : end*size], t.Wide}
}

// Tail is the slice from start to the end.
func (t Text) Tail(start int) Text { return t.Slice(start, t.Len()) }

// Clone copies t.
func (t Text) Clone() Text { return Text{bytes.Clone(t.Bytes), t.Wide} }

// Widened is t with two bytes for each unit.
func (t Text) Widened() Text {
	if t.Wide {
		return t
	}
	wide := make([]byte, 2*len(t.Bytes))
	for i, b := range t.Bytes {
		wide[2*i] = b
	}
	return Text{wide, true}
}

// Narrowed is t with one byte for each unit, if all are ASCII.
func (t Text) Narrowed() Text {
	if !t.Wide {
		return t
	}
	for i := range t.Len() {
		if t.At(i) > unicode.MaxASCII {
			return t
		}
	}
	narrow := make([]byte, t.Len())
	for i := range narrow {
		narrow[i] = t.Bytes[2*i]
	}
	return Text{Bytes: narrow}
}

// sameWidth widens one text if the other is wide.
func sameWidth(a, b Text) (Text, Text) {
	if a.Wide == b.Wide {
		return a, b
	}
	return a.Widened(), b.Widened()
}

// Append adds more text. Like Go's append, it may use the room after t.
func (t Text) Append(more Text) Text {
	t, more = sameWidth(t, more)
	return Text{append(t.Bytes, more.Bytes...), t.Wide}
}

// AppendRune adds a character, or half of a surrogate pair.
func (t Text) AppendRune(r rune) Text {
	switch {
	case r <= unicode.MaxASCII && !t.Wide:
		return Text{Bytes: append(t.Bytes, byte(r))}
	case utf16.RuneLen(r) == 2:
		high, low := utf16.EncodeRune(r)
		return t.AppendRune(high).AppendRune(low)
	}
	return Text{binary.LittleEndian.AppendUint16(t.Widened().Bytes, uint16(r)), true}
}

// AppendUTF8 adds t to dst. Half of a surrogate pair becomes U+FFFD.
func (t Text) AppendUTF8(dst []byte) []byte {
	if !t.Wide {
		return append(dst, t.Bytes...)
	}
	for i := 0; i < t.Len(); {
		r, units := t.RuneAt(i)
		dst = utf8.AppendRune(dst, r)
		i += units
	}
	return dst
}

// String converts to UTF-8.
func (t Text) String() string {
	if t.Wide {
		return string(t.AppendUTF8(nil))
	}
	return string(t.Bytes)
}

// Equal reports whether two texts have the same units.
func Equal(a, b Text) bool {
	a, b = sameWidth(a, b)
	return bytes.Equal(a.Bytes, b.Bytes)
}

// HashedPart is how many units count in the hash of a long string, at each of its start, middle and end.
const HashedPart = 32

// Hash is -[NSString hash], for a string of that length whose units that count are
// given. It decides the order in which a set or dictionary is enumerated.
func Hash(length uint64, parts ...Text) uint64 {
	hash := length
	for _, t := range parts {
		// Four units are taken at a time. Their sum wraps at 32 bits, and the factor
		// is 257^4 cut to 32 bits, so it is not the same as four single steps.
		i, count := 0, t.Len()
		for ; i+4 <= count; i += 4 {
			var four uint32
			if t.Wide {
				four = sumOfFour(t.At(i), t.At(i+1), t.At(i+2), t.At(i+3))
			} else {
				units := t.Bytes[i : i+4]
				four = sumOfFour(units[0], units[1], units[2], units[3])
			}
			hash = hash*67503105 + uint64(four)
		}
		for ; i < count; i++ {
			hash = hash*257 + uint64(t.At(i))
		}
	}
	return hash + hash<<(length&31)
}

func sumOfFour[Unit uint8 | uint16](a, b, c, d Unit) uint32 {
	return uint32(a)*(257*257*257) + uint32(b)*(257*257) + uint32(c)*257 + uint32(d)
}

// A Case is the first of its ASCII letters.
type Case byte

// The cases.
const (
	UpperCase Case = 'A'
	LowerCase Case = 'a'
)

// InCase is -uppercaseString or -lowercaseString. An ASCII result goes in room, if that is large enough.
func (t Text) InCase(to Case, room []byte) Text {
	if t.Wide {
		caser := pick.If(to == UpperCase, cases.Upper, cases.Lower)
		return From(caser(language.Und).String(t.String()))
	}
	const caseBit = 'a' - 'A'
	changed, from := append(room[:0], t.Bytes...), byte(to)^caseBit
	for i, b := range changed {
		if b-from <= 'z'-'a' {
			changed[i] = b ^ caseBit
		}
	}
	return Text{Bytes: changed}
}

// lower is a copy of t in lower case.
func (t Text) lower() Text { return t.InCase(LowerCase, nil) }

// Capitalized is -capitalizedString: a word starts at any letter that has no
// cased letter before it, apart from an apostrophe.
func (t Text) Capitalized() Text {
	inWord := false
	return From(strings.Map(func(r rune) rune {
		mapped := unicode.ToTitle(r)
		if inWord {
			mapped = unicode.ToLower(r)
		}
		if r != '\'' && r != '’' && !unicode.Is(unicode.Mn, r) {
			inWord = unicode.IsUpper(r) || unicode.IsLower(r) || unicode.IsTitle(r)
		}
		return mapped
	}, t.String()))
}
