// Package unistr holds NSString's algorithms, on plain UTF-16 text: hashing,
// searching, quoting, scanning, paths and the tagged-pointer payload. It knows
// nothing of the simulated process.
package unistr

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"
)

// Text is a sequence of UTF-16 code units, which is what NSString counts.
type Text []uint16

// From converts UTF-8.
func From(s string) Text { return Append(make(Text, 0, len(s)), s) }

// Append adds UTF-8 to t.
func Append(t Text, s string) Text {
	for _, r := range s {
		if r <= unicode.MaxASCII {
			t = append(t, uint16(r))
		} else {
			t = utf16.AppendRune(t, r)
		}
	}
	return t
}

// String converts to UTF-8. Half of a surrogate pair becomes U+FFFD.
func (t Text) String() string {
	if !t.IsASCII() {
		return string(utf16.Decode(t))
	}
	var room [128]byte
	ascii := room[:0]
	for _, unit := range t {
		ascii = append(ascii, byte(unit))
	}
	return string(ascii)
}

// IsASCII reports whether t fits in seven bits a unit.
func (t Text) IsASCII() bool { return IsASCII(t) }

// A Unit is a UTF-16 code unit, or a byte that stands for one.
type Unit interface{ byte | uint16 }

// IsASCII is Text.IsASCII for either kind of unit.
func IsASCII[U Unit](t []U) bool {
	var all U
	for ; len(t) >= 4; t = t[4:] {
		all |= t[0] | t[1] | t[2] | t[3]
	}
	for _, unit := range t {
		all |= unit
	}
	return all <= unicode.MaxASCII
}

// Widen appends a unit for each byte.
func Widen(t Text, narrow []byte) Text {
	t = slices.Grow(t, len(narrow))
	added := t[len(t) : len(t)+len(narrow)][:len(narrow)]
	for i, unit := range narrow {
		added[i] = uint16(unit)
	}
	return t[:len(t)+len(narrow)]
}

// Hash is -[NSString hash]. It decides the order in which a set or dictionary
// is enumerated. A long string counts only its first, middle and last 32 units.
func (t Text) Hash() uint64 { return Hash(t) }

// Hash is Text.Hash for either kind of unit.
func Hash[U Unit](t []U) uint64 {
	const part = 32
	hash := uint64(len(t))
	if n := len(t); n <= 3*part {
		hash = mix(hash, t)
	} else {
		hash = mix(mix(mix(hash, t[:part]), t[n/2-part/2:][:part]), t[n-part:])
	}
	return hash + hash<<(len(t)&31)
}

// mix takes four units at a time. Their sum wraps at 32 bits, and the factor is
// 257^4 cut to 32 bits, so it is not the same as four single steps.
func mix[U Unit](hash uint64, t []U) uint64 {
	for ; len(t) >= 4; t = t[4:] {
		four := ((uint32(t[0])*257+uint32(t[1]))*257+uint32(t[2]))*257 + uint32(t[3])
		hash = hash*67503105 + uint64(four)
	}
	for _, unit := range t {
		hash = hash*257 + uint64(unit)
	}
	return hash
}

// Upper is -uppercaseString.
func (t Text) Upper() Text { return From(strings.ReplaceAll(strings.ToUpper(t.String()), "ß", "SS")) }

// Lower is -lowercaseString.
func (t Text) Lower() Text { return From(strings.ToLower(t.String())) }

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

// Split is -componentsSeparatedByString:.
func (t Text) Split(separator Text) []Text {
	var parts []Text
	for at := Find(t, separator, 0); at >= 0; at = Find(t, separator, 0) {
		parts = append(parts, t[:at])
		t = t[at+len(separator):]
	}
	return append(parts, t)
}

// Lines splits t at line ends, which the lines do not keep.
func (t Text) Lines() []Text {
	var lines []Text
	for len(t) > 0 {
		end := slices.IndexFunc(t, func(u uint16) bool {
			return u == '\n' || u == '\r' || u == 0x85 || u == 0x2028 || u == 0x2029
		})
		if end < 0 {
			return append(lines, t)
		}
		lines = append(lines, t[:end])
		if t[end] == '\r' && end+1 < len(t) && t[end+1] == '\n' {
			end++
		}
		t = t[end+1:]
	}
	return lines
}

// RuneAt decodes the character that starts at i, and gives its length in units.
func (t Text) RuneAt(i int) (rune, int) {
	if i+1 < len(t) {
		if r := utf16.DecodeRune(rune(t[i]), rune(t[i+1])); r != unicode.ReplacementChar {
			return r, 2
		}
	}
	return rune(t[i]), 1
}
