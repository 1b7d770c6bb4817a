package unistr

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
)

func (t Text) withoutLeadingSpace() Text {
	for len(t) > 0 && unicode.IsSpace(rune(t[0])) {
		t = t[1:]
	}
	return t
}

// skip returns the index after t[i] if that is one of the characters, and else i.
func (t Text) skip(i int, characters string) int {
	if i < len(t) && strings.ContainsRune(characters, rune(t[i])) {
		return i + 1
	}
	return i
}

// IntLength is the length of the decimal integer that t starts with, or 0.
func (t Text) IntLength() int {
	sign := t.skip(0, "+-")
	if digits := countDigits(t[sign:]); digits > 0 {
		return sign + digits
	}
	return 0
}

// FloatLength is the length of the decimal number that t starts with, or 0.
func (t Text) FloatLength() int {
	sign := t.skip(0, "+-")
	whole := countDigits(t[sign:])
	end := t.skip(sign+whole, ".")
	fraction := countDigits(t[end:])
	if whole+fraction == 0 {
		return 0
	}
	end += fraction
	if mark := t.skip(end, "eE"); mark > end && t[mark:].IntLength() > 0 {
		end = mark + t[mark:].IntLength()
	}
	return end
}

// Int reads the decimal integer that t starts with, or 0. A value that does not
// fit in that many bits becomes the nearest that does.
func (t Text) Int(bits int) int64 {
	t = t.withoutLeadingSpace()
	value, _ := strconv.ParseInt(t[:t.IntLength()].String(), 10, bits) // it gives 0 or the limit with its error
	return value
}

// Float reads the decimal number that t starts with, or 0.
func (t Text) Float() float64 {
	t = t.withoutLeadingSpace()
	value, _ := strconv.ParseFloat(t[:t.FloatLength()].String(), 64) // it gives 0 or an infinity with its error
	return value
}

// Bool is -boolValue: true if t starts with Y, T or a number that is not zero.
func (t Text) Bool() bool {
	t = t.withoutLeadingSpace()
	if t.skip(0, "YyTt") > 0 {
		return true
	}
	t = t[t.skip(0, "+-"):]
	return slices.ContainsFunc(t[:countDigits(t)], func(digit uint16) bool { return digit != '0' })
}
