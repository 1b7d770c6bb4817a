package unistr

import (
	"bytes"
	"cmp"
	"iter"
	"strings"
	"unicode"
	"unicode/utf16"

	"golang.org/x/text/unicode/norm"
)

// Unless a search is literal, Foundation takes text that looks the same to be the
// same: é as one character equals e followed by an accent. So both sides are first
// folded, to decomposed form and without whatever the options ignore, and the folded
// texts are compared exactly. A match must not cut a letter from its accents.

// Options are the bits of NSStringCompareOptions.
type Options uint64

// The options, with Foundation's values.
const (
	CaseInsensitive      Options = 1
	Literal              Options = 2
	Backwards            Options = 4
	Anchored             Options = 8
	Numeric              Options = 64
	DiacriticInsensitive Options = 128
	WidthInsensitive     Options = 256
	ForcedOrdering       Options = 512
	RegularExpression    Options = 1024
)

// Range is the units from Start up to End.
type Range struct{ Start, End int }

// folded is text that is ready to be compared exactly.
type folded struct {
	Text
	// origins has, for each unit and for the end, its index in the original, or -1
	// inside a character. It is nil if every unit is where it was.
	origins []int32
}

func (f folded) origin(i int) int {
	if f.origins == nil {
		return i
	}
	return int(f.origins[i])
}

func fold(t Text, options Options) folded {
	switch {
	case !t.Wide && options&CaseInsensitive != 0:
		return folded{Text: t.lower()}
	case !t.Wide, options&(Literal|CaseInsensitive|DiacriticInsensitive|WidthInsensitive) == Literal:
		return folded{Text: t}
	}
	room := t.Len() + t.Len()/4 + 1 // some letters become several units
	f := folded{Text{make([]byte, 0, 2*room), true}, make([]int32, 0, room)}
	scratch := make([]byte, 0, 16)
	for start := 0; start < t.Len(); {
		end := t.endOfLetter(start, options)
		before := f.Len()
		f.Text = f.appendFolded(t.Slice(start, end), options, scratch)
		for origin := int32(start); before < f.Len(); before++ {
			f.origins = append(f.origins, origin)
			origin = -1
		}
		start = end
	}
	f.origins = append(f.origins, int32(t.Len()))
	return f
}

// Folded is t without the distinctions that the options ignore.
func (t Text) Folded(options Options) Text { return From(norm.NFC.String(fold(t, options).String())) }

// endOfLetter skips one character and, unless the search is literal, its accents.
func (t Text) endOfLetter(start int, options Options) int {
	_, units := t.RuneAt(start)
	end := start + units
	for options&(Literal|DiacriticInsensitive) != Literal && end < t.Len() {
		r, units := t.RuneAt(end)
		if r < firstAccent || !unicode.IsMark(r) {
			break
		}
		end += units
	}
	return end
}

const (
	firstAccent = 0x300
	// The block of half-width and full-width forms.
	firstWidthForm, lastWidthForm = 0xff00, 0xffef
)

func (t Text) appendFolded(letter Text, options Options, scratch []byte) Text {
	first, units := letter.RuneAt(0)
	if utf16.IsSurrogate(first) {
		return t.Append(letter)
	}
	isAlone := letter.Len() == units
	if isAlone && first <= unicode.MaxASCII && options&CaseInsensitive == 0 {
		return t.AppendRune(first)
	}
	runes := letter.AppendUTF8(scratch[:0])
	switch {
	case options&WidthInsensitive != 0 && firstWidthForm <= first && first <= lastWidthForm:
		runes = norm.NFKD.Bytes(runes)
	case options&(Literal|DiacriticInsensitive) == Literal:
	case !isAlone || unicode.Is(unicode.Hangul, first):
		runes = norm.NFD.Bytes(runes)
	default: // the table has the whole answer
		if parts := norm.NFD.Properties(runes).Decomposition(); parts != nil {
			runes = parts
		}
	}
	for i, r := range string(runes) {
		switch {
		case options&DiacriticInsensitive != 0 && i > 0 && unicode.Is(unicode.Mn, r):
		case options&CaseInsensitive == 0:
			t = t.AppendRune(r)
		case r == 'ß':
			t = t.Append(From("ss"))
		default:
			t = t.AppendRune(unicode.ToLower(unicode.ToUpper(r)))
		}
	}
	return t
}

// Matches gives the places of needle in t that do not overlap, in the direction
// of the search. An empty needle is never found.
func Matches(t, needle Text, options Options) iter.Seq[Range] {
	return func(yield func(Range) bool) {
		searched := fold(t, options)
		haystack, wanted := sameWidth(searched.Text, fold(needle, options).Text)
		size := haystack.UnitSize()
		isBackwards := options&Backwards != 0
		// The bytes from low up to high are yet to be searched.
		low, high := 0, len(haystack.Bytes)
		if options&Anchored != 0 && isBackwards {
			low = max(0, high-len(wanted.Bytes))
		} else if options&Anchored != 0 {
			high = min(high, len(wanted.Bytes))
		}
		index := bytes.Index
		if isBackwards {
			index = bytes.LastIndex
		}
		for len(wanted.Bytes) > 0 {
			at := index(haystack.Bytes[low:high], wanted.Bytes)
			if at < 0 {
				return
			}
			start := low + at
			end := start + len(wanted.Bytes)
			match := Range{searched.origin(start / size), searched.origin(end / size)}
			passed := 1
			if start%size == 0 && match.Start >= 0 && match.End >= 0 {
				if !yield(match) {
					return
				}
				passed = len(wanted.Bytes)
			}
			if isBackwards {
				high = end - passed
			} else {
				low = start + passed
			}
		}
	}
}

// Find gives the first of Matches.
func Find(t, needle Text, options Options) (Range, bool) {
	for match := range Matches(t, needle, options) {
		return match, true
	}
	return Range{}, false
}

// Compare orders a and b, giving -1, 0 or 1.
func Compare(a, b Text, options Options) int {
	if !a.Wide && !b.Wide && options&(CaseInsensitive|Numeric) == 0 {
		return bytes.Compare(a.Bytes, b.Bytes)
	}
	order := compareUnits(fold(a, options).Text, fold(b, options).Text, options&Numeric != 0)
	if order == 0 && options&ForcedOrdering != 0 {
		return compareUnits(a, b, false)
	}
	return order
}

// CompareStart is Compare where b is only the start of a string, and so may a be. It gives 0
// unless the rest could make no difference. The options must not include Numeric.
func CompareStart(a, b Text, aIsWhole bool, options Options) int {
	y := fold(b, options).withoutLastLetter()
	x := fold(a, options)
	if aIsWhole && x.Len() < y.Len() {
		return compareUnits(x.Text, y, false)
	}
	start := x.withoutLastLetter()
	common := min(start.Len(), y.Len())
	return compareUnits(start.Slice(0, common), y.Slice(0, common), false)
}

// withoutLastLetter leaves out what may have been cut from its accents.
func (f folded) withoutLastLetter() Text {
	end := max(f.Len()-1, 0)
	for end > 0 && f.origin(end) < 0 {
		end--
	}
	return f.Slice(0, end)
}

func compareUnits(a, b Text, isNumeric bool) int {
	i, j := 0, 0
	for i < a.Len() && j < b.Len() {
		order := cmp.Compare(a.At(i), b.At(j))
		if isNumeric && isDigit(a.At(i)) && isDigit(b.At(j)) {
			x, y := a.Slice(i, a.skipAll(i, digits)), b.Slice(j, b.skipAll(j, digits))
			i += x.Len() - 1
			j += y.Len() - 1
			x, y = x.Tail(x.skipAll(0, "0")), y.Tail(y.skipAll(0, "0"))
			order = cmp.Or(cmp.Compare(x.Len(), y.Len()), compareUnits(x, y, false))
		}
		if order != 0 {
			return order
		}
		i++
		j++
	}
	return cmp.Compare(a.Len()-i, b.Len()-j)
}

// punctuationOrder is how Unicode's default collation sorts ASCII's other characters. Digits follow, then letters.
const punctuationOrder = "\t\n\v\f\r _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$"

// Collate orders two ASCII texts as an English dictionary does: case only breaks a tie, lower case first.
func Collate(a, b Text, options Options) int {
	sortKey := func(t Text) Text {
		key := t.lower()
		for i, b := range key.Bytes {
			if rank := strings.IndexByte(punctuationOrder, b); rank >= 0 {
				key.Bytes[i] = byte(rank)
			}
		}
		return key
	}
	order := compareUnits(sortKey(a), sortKey(b), options&Numeric != 0)
	if order == 0 && options&CaseInsensitive == 0 {
		return compareUnits(b, a, false)
	}
	return order
}
