package format

import (
	"encoding/binary"
	"fmt"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Value shows all of a variable's little-endian bytes. Formats made for characters take the bytes one by one.
func Value(f Format, data []byte) string {
	switch f {
	case Char, Printable, CharArray:
		if f == Char && len(data) == 1 {
			return "'" + Item(f, data) + "'"
		}
		return each(f, data, 1, "")
	case Bytes:
		return each(f, data, 1, " ")
	case BytesWithASCII:
		return WithASCII(data, max(8, len(data)))
	case Unicode16:
		return each(f, data, 2, " ")
	case Unicode32:
		return each(f, data, 4, " ")
	}
	return Item(f, data)
}

func each(f Format, data []byte, size int, separator string) string {
	var items []string
	for ; len(data) >= size; data = data[size:] {
		items = append(items, Item(f, data[:size]))
	}
	return strings.Join(items, separator)
}

// WithASCII shows bytes in hex, padded to a line of width bytes, and then as text.
func WithASCII(data []byte, width int) string {
	return each(Bytes, data, 1, " ") + strings.Repeat(" ", 3*(width-len(data))+2) + each(Printable, data, 1, "")
}

// Item shows data as one item, as memory read does.
func Item(f Format, data []byte) string {
	if vector := formats[f]; f.IsVector() {
		separator := " "
		if f == VectorChar {
			separator = ""
		}
		return "{" + each(vector.element, data, vector.size, separator) + "}"
	}
	half := len(data) / 2
	switch f {
	case Boolean:
		return strconv.FormatBool(slices.ContainsFunc(data, func(b byte) bool { return b != 0 }))
	case Binary:
		return "0b" + padded(digits(data, 2, false), 8*len(data))
	case Bytes, BytesWithASCII:
		return hex(data)
	case Char, CharArray:
		return character(data[0])
	case Printable:
		if isPrintable(data[0]) {
			return string(data[:1])
		}
		return "."
	case Decimal, Enumeration:
		return digits(data, 10, true)
	case Unsigned:
		return digits(data, 10, false)
	case Octal:
		return "0" + digits(data, 8, true)
	case UpperHex:
		return "0x" + strings.ToUpper(hex(data))
	case Pointer:
		return "0x" + padded(hex(data), 16)
	case Float:
		return decimalFloat(data)
	case HexFloat:
		return hexFloat(data)
	case ComplexFloat:
		return decimalFloat(data[:half]) + " + " + decimalFloat(data[half:]) + "i"
	case ComplexInteger:
		return digits(data[:half], 10, false) + " + " + digits(data[half:], 10, false) + "i"
	case OSType:
		return "'" + each(CharArray, reversed(data), 1, "") + "'"
	case Unicode16:
		return "U+" + hex(data)
	case Unicode32:
		return "U+0x" + hex(data)
	}
	return "0x" + hex(data)
}

func reversed(data []byte) []byte {
	data = slices.Clone(data)
	slices.Reverse(data)
	return data
}

func hex(data []byte) string {
	const numerals = "0123456789abcdef"
	text := make([]byte, 0, 32)
	for _, b := range slices.Backward(data) {
		text = append(text, numerals[b>>4], numerals[b&15])
	}
	return string(text)
}

func padded(text string, width int) string {
	return strings.Repeat("0", max(0, width-len(text))) + text
}

// Uint reads up to eight little-endian bytes.
func Uint(data []byte) uint64 {
	var word [8]byte
	copy(word[:], data)
	return binary.LittleEndian.Uint64(word[:])
}

// Int is Uint with the sign extended.
func Int(data []byte) int64 {
	unused := 64 - 8*min(len(data), 8)
	return int64(Uint(data)) << unused >> unused
}

// digits writes data in a base. Only decimal has a minus sign; octal shows the extended sign's bits.
func digits(data []byte, base int, signed bool) string {
	switch {
	case len(data) > 8:
		n := new(big.Int).SetBytes(reversed(data))
		if bits := 8 * len(data); signed && base == 10 && n.Bit(bits-1) == 1 {
			n.Sub(n, new(big.Int).Lsh(big.NewInt(1), uint(bits)))
		}
		return n.Text(base)
	case !signed:
		return strconv.FormatUint(Uint(data), base)
	case base == 10:
		return strconv.FormatInt(Int(data), base)
	}
	return strconv.FormatUint(uint64(Int(data)), base)
}

func isPrintable(c byte) bool { return c >= ' ' && c < 0x7f }

const controls, controlLetters = "\x00\a\b\f\n\r\t\v", "0abfnrtv"

func character(c byte) string {
	if i := strings.IndexByte(controls, c); i >= 0 {
		return `\` + controlLetters[i:i+1]
	}
	switch {
	case c == 0x1b:
		return `\e`
	case isPrintable(c):
		return string(rune(c))
	}
	return `\x` + hex([]byte{c})
}

// MemoryString quotes text as memory read does, byte by byte.
func MemoryString(text []byte) string { return `"` + each(CharArray, text, 1, "") + `"` }

// Quote quotes UTF-8 text as a value's summary does.
func Quote(text string) string {
	quoted := append(make([]byte, 0, len(text)+2), '"')
	for len(text) > 0 {
		r, size := utf8.DecodeRuneInString(text)
		control := strings.IndexRune(controls, r)
		switch {
		case r == utf8.RuneError && size == 1:
			quoted = fmt.Appendf(quoted, `\x%02x`, text[0])
		case control >= 0:
			quoted = append(quoted, '\\', controlLetters[control])
		case r == '"' || r == '\\':
			quoted = append(quoted, '\\', byte(r))
		case unicode.IsGraphic(r) || unicode.Is(unicode.Cf, r):
			quoted = append(quoted, text[:size]...)
		default:
			quoted = fmt.Appendf(quoted, `\U%08x`, r)
		}
		text = text[size:]
	}
	return string(append(quoted, '"'))
}
