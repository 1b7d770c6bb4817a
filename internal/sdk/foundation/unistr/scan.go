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

// Int reads the decimal integer that t starts with, or 0. A value that does not
// fit in that many bits becomes the nearest that does.
func (t Text) Int(bits int) int64 {
	t = t.withoutLeadingSpace()
	end := t.skip(0, "+-")
	end += countDigits(t[end:])
	value, _ := strconv.ParseInt(t[:end].String(), 10, bits) // it gives 0 or the limit with its error
	return value
}

// Float reads the decimal number that t starts with, or 0.
func (t Text) Float() float64 {
	t = t.withoutLeadingSpace()
	end := t.skip(0, "+-")
	end += countDigits(t[end:])
	end = t.skip(end, ".")
	end += countDigits(t[end:])
	if mark := t.skip(end, "eE"); mark > end {
		if exponent := t.skip(mark, "+-"); countDigits(t[exponent:]) > 0 {
			end = exponent + countDigits(t[exponent:])
		}
	}
	value, _ := strconv.ParseFloat(t[:end].String(), 64) // it gives 0 or an infinity with its error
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
