package unistr

import (
	"cmp"
	"slices"
	"unicode"
)

// Options are the bits of NSStringCompareOptions that this package knows.
type Options uint64

// The options, with Foundation's values.
const (
	CaseInsensitive Options = 1
	Literal         Options = 2
	Backwards       Options = 4
	Anchored        Options = 8
	Numeric         Options = 64
	ForcedOrdering  Options = 512

	Known = CaseInsensitive | Literal | Backwards | Anchored | Numeric | ForcedOrdering
)

func (t Text) folded(options Options) Text {
	if options&CaseInsensitive == 0 {
		return t
	}
	folded := make(Text, len(t))
	for i, unit := range t {
		folded[i] = uint16(unicode.ToLower(rune(unit)))
	}
	return folded
}

// Find gives the place of needle in t, or -1. An empty needle is never found.
func Find(t, needle Text, options Options) int {
	last := len(t) - len(needle)
	if len(needle) == 0 || last < 0 {
		return -1
	}
	t, needle = t.folded(options), needle.folded(options)
	at, step := 0, 1
	if options&Backwards != 0 {
		at, step = last, -1
	}
	for ; at >= 0 && at <= last; at += step {
		if t[at] == needle[0] && slices.Equal(t[at:at+len(needle)], needle) {
			return at
		}
		if options&Anchored != 0 {
			break
		}
	}
	return -1
}

// Replace substitutes with for each match of old, and counts the matches.
func Replace(t, old, with Text, options Options) (result Text, count int) {
	if options&Backwards != 0 {
		result, count = Replace(reversed(t), reversed(old), reversed(with), options&^Backwards)
		return reversed(result), count
	}
	searched, old := t.folded(options), old.folded(options)
	for count == 0 || options&Anchored == 0 {
		at := Find(searched, old, options&Anchored)
		if at < 0 {
			break
		}
		result = append(append(result, t[:at]...), with...)
		t, searched = t[at+len(old):], searched[at+len(old):]
		count++
	}
	return append(result, t...), count
}

func reversed(t Text) Text {
	t = slices.Clone(t)
	slices.Reverse(t)
	return t
}

// Compare orders a and b by code unit, giving -1, 0 or 1.
func Compare(a, b Text, options Options) int {
	compare := slices.Compare[Text]
	if options&Numeric != 0 {
		compare = compareNumerically
	}
	order := compare(a.folded(options), b.folded(options))
	if order == 0 && options&ForcedOrdering != 0 {
		return slices.Compare(a, b)
	}
	return order
}

func compareNumerically(a, b Text) int {
	for len(a) > 0 && len(b) > 0 {
		x, y := countDigits(a), countDigits(b)
		var order int
		if x > 0 && y > 0 {
			m, n := withoutLeadingZeros(a[:x]), withoutLeadingZeros(b[:y])
			order = cmp.Or(cmp.Compare(len(m), len(n)), slices.Compare(m, n))
		} else {
			x, y, order = 1, 1, cmp.Compare(a[0], b[0])
		}
		if order != 0 {
			return order
		}
		a, b = a[x:], b[y:]
	}
	return cmp.Compare(len(a), len(b))
}

func countDigits(t Text) int {
	n := 0
	for n < len(t) && '0' <= t[n] && t[n] <= '9' {
		n++
	}
	return n
}

func withoutLeadingZeros(t Text) Text {
	for len(t) > 0 && t[0] == '0' {
		t = t[1:]
	}
	return t
}
