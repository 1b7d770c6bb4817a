package unistr

import (
	"strconv"
	"strings"
	"unicode"
)

const digits = "0123456789"

func isDigit(unit uint16) bool { return '0' <= unit && unit <= '9' }

// WithoutLeadingSpace is the slice from the first character that is not white space.
func (t Text) WithoutLeadingSpace() Text {
	i := 0
	for i < t.Len() && unicode.IsSpace(rune(t.At(i))) {
		i++
	}
	return t.Tail(i)
}

// skip returns i+1 if the unit at i is one of the characters, and else i.
func (t Text) skip(i int, characters string) int {
	if i < t.Len() && t.At(i) <= unicode.MaxASCII && strings.IndexByte(characters, byte(t.At(i))) >= 0 {
		return i + 1
	}
	return i
}

// skipAll returns the first index from i whose unit is none of the characters.
func (t Text) skipAll(i int, characters string) int {
	for t.skip(i, characters) > i {
		i++
	}
	return i
}

// IntLength is the length of the decimal integer that t starts with, or 0.
func (t Text) IntLength() int {
	sign := t.skip(0, "+-")
	if end := t.skipAll(sign, digits); end > sign {
		return end
	}
	return 0
}

// FloatLength is the length of the decimal number that t starts with, or 0.
func (t Text) FloatLength() int {
	sign := t.skip(0, "+-")
	point := t.skipAll(sign, digits)
	fraction := t.skip(point, ".")
	end := t.skipAll(fraction, digits)
	if point == sign && end == fraction {
		return 0
	}
	if exponent := t.skip(end, "eE"); exponent > end && t.Tail(exponent).IntLength() > 0 {
		return exponent + t.Tail(exponent).IntLength()
	}
	return end
}

// Int reads the decimal integer that t starts with, or 0. A value that does not
// fit in that many bits becomes the nearest that does.
func (t Text) Int(bits int) int64 {
	t = t.WithoutLeadingSpace()
	value, _ := strconv.ParseInt(t.Slice(0, t.IntLength()).String(), 10, bits) // an error comes with 0 or the limit
	return value
}

// Hex reads the hexadecimal number that t starts with, which may follow 0x. The length is 0 if there is none.
func (t Text) Hex(bits int) (value uint64, length int) {
	const hexDigits = digits + "abcdefABCDEF"
	start := 0
	if t.skip(0, "0") == 1 && t.skip(1, "xX") == 2 && t.skip(2, hexDigits) == 3 {
		start = 2
	}
	length = t.skipAll(start, hexDigits)
	value, _ = strconv.ParseUint(t.Slice(start, length).String(), 16, bits) // an error comes with 0 or the limit
	return value, length
}

// Float reads the decimal number that t starts with, or 0.
func (t Text) Float() float64 {
	t = t.WithoutLeadingSpace()
	value, _ := strconv.ParseFloat(t.Slice(0, t.FloatLength()).String(), 64) // an error comes with 0 or an infinity
	return value
}

// Bool is -boolValue: true if t starts with Y, T or a number that is not zero.
func (t Text) Bool() bool { return t.WithoutLeadingSpace().skip(0, "YyTt") > 0 || t.Int(64) != 0 }
