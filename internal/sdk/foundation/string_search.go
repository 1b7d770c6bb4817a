package foundation

import (
	"slices"

	"golang.org/x/text/unicode/norm"

	"rtdb/internal/sdk/builtin"
	"rtdb/internal/sdk/foundation/unistr"
)

var stringSearchMethods = []row{
	{"- (NSComparisonResult)compare:(NSString *)string", func(c *call) { compareString(c, wholeString(c), 0) }},
	{"- (NSComparisonResult)compare:(NSString *)string options:(NSStringCompareOptions)options", func(c *call) {
		compareString(c, wholeString(c), optionsArg(c, 3))
	}},
	{"- (NSComparisonResult)compare:(NSString *)string options:(NSStringCompareOptions)options range:(NSRange)range",
		func(c *call) { compareString(c, substringArg(c, 4), optionsArg(c, 3)) }},
	{"- (NSComparisonResult)caseInsensitiveCompare:(NSString *)string", func(c *call) {
		compareString(c, wholeString(c), unistr.CaseInsensitive)
	}},
	{"- (NSComparisonResult)localizedCaseInsensitiveCompare:(NSString *)string", collating(unistr.CaseInsensitive)},
	{"- (NSComparisonResult)localizedCompare:(NSString *)string", collating(0)},
	{"- (NSComparisonResult)localizedStandardCompare:(NSString *)string", collating(unistr.Numeric)},

	{"- (BOOL)hasPrefix:(NSString *)string", func(c *call) { hasAffix(c, wholeString(c).first) }},
	{"- (BOOL)hasSuffix:(NSString *)string", func(c *call) { hasAffix(c, wholeString(c).last) }},
	{"- (NSString *)commonPrefixWithString:(NSString *)other options:(NSStringCompareOptions)options", func(c *call) {
		s, other := wholeString(c), stringAt(c.Process, c.Arg(2))
		rest := s
		for rest.length > 0 {
			letter, _ := firstSegment(c, rest, byComposedCharacters)
			match := search(c.Process, other, letter.read(c.Process), optionsArg(c, 3)|unistr.Anchored)
			if match == missing {
				break
			}
			rest, other = rest.last(rest.length-letter.length), other.last(other.length-match.length)
		}
		returnJoined(c, s.first(rest.start))
	}},
	{"- (BOOL)containsString:(NSString *)string", containing(0)},
	{"- (BOOL)localizedCaseInsensitiveContainsString:(NSString *)string", containing(unistr.CaseInsensitive)},
	{"- (BOOL)localizedStandardContainsString:(NSString *)string",
		containing(unistr.CaseInsensitive | unistr.DiacriticInsensitive)},
	{"- (NSRange)rangeOfString:(NSString *)string", func(c *call) { returnRange(c, findString(c, wholeString(c), 0)) }},
	{"- (NSRange)rangeOfString:(NSString *)string options:(NSStringCompareOptions)options", func(c *call) {
		returnRange(c, findString(c, wholeString(c), optionsArg(c, 3)))
	}},
	{"- (NSRange)rangeOfString:(NSString *)string options:(NSStringCompareOptions)options range:(NSRange)range",
		func(c *call) { returnRange(c, findString(c, substringArg(c, 4), optionsArg(c, 3))) }},
	{"- (NSString *)stringByReplacingOccurrencesOfString:(NSString *)target withString:(NSString *)replacement",
		func(c *call) { returnReplaced(c, wholeString(c), 0) }},
	{"- (NSString *)stringByReplacingOccurrencesOfString:(NSString *)target withString:(NSString *)replacement " +
		"options:(NSStringCompareOptions)options range:(NSRange)range", func(c *call) {
		returnReplaced(c, substringArg(c, 5), optionsArg(c, 4))
	}},
	{"- (NSArray<NSString *> *)componentsSeparatedByString:(NSString *)separator", func(c *call) {
		returnComponents(c, appendOccurrences(make([]span, 0, fewMatches), c, wholeString(c), unistr.Literal))
	}},

	{"- (NSRange)rangeOfCharacterFromSet:(NSCharacterSet *)set", func(c *call) { findCharacter(c, wholeString(c), 0) }},
	{"- (NSRange)rangeOfCharacterFromSet:(NSCharacterSet *)set options:(NSStringCompareOptions)options", func(c *call) {
		findCharacter(c, wholeString(c), optionsArg(c, 3))
	}},
	{"- (NSRange)rangeOfCharacterFromSet:(NSCharacterSet *)set options:(NSStringCompareOptions)options " +
		"range:(NSRange)range", func(c *call) { findCharacter(c, substringArg(c, 4), optionsArg(c, 3)) }},
	{"- (NSString *)stringByTrimmingCharactersInSet:(NSCharacterSet *)set", func(c *call) {
		p, set := c.Process, requiredArg(c, 2)
		s := wholeString(c)
		s = s.last(s.length - leadingRun(p, s, set, true))
		returnJoined(c, s.first(s.length-trailingRun(p, s, set, true)))
	}},
	{"- (NSArray<NSString *> *)componentsSeparatedByCharactersInSet:(NSCharacterSet *)set", func(c *call) {
		var separators []span
		for rest := wholeString(c); ; {
			rest = rest.last(rest.length - leadingRun(c.Process, rest, requiredArg(c, 2), false))
			if rest.length == 0 {
				break
			}
			_, units := firstCharacter(c.Process, rest)
			separators = append(separators, span{rest.start, units})
			rest = rest.last(rest.length - units)
		}
		returnComponents(c, separators)
	}},

	{"@property (readonly, copy) NSString *precomposedStringWithCanonicalMapping", normalizing(norm.NFC)},
	{"@property (readonly, copy) NSString *decomposedStringWithCanonicalMapping", normalizing(norm.NFD)},
	{"@property (readonly, copy) NSString *precomposedStringWithCompatibilityMapping", normalizing(norm.NFKC)},
	{"@property (readonly, copy) NSString *decomposedStringWithCompatibilityMapping", normalizing(norm.NFKD)},
}

func optionsArg(c *call, i int) unistr.Options { return unistr.Options(c.Arg(i)) }

func normalizing(form norm.Form) builtin.Func {
	return func(c *call) { ReturnString(c, form.String(selfString(c))) }
}

func compareString(c *call, s substring, options unistr.Options) {
	p := c.Process
	other := stringAt(p, c.Arg(2))
	short, long := s, other
	sign := 1
	if s.length > other.length {
		short, long = other, s
		sign = -1
	}
	// Most long strings differ early.
	for length := uint64(shortText); length < long.length && options&unistr.Numeric == 0; length *= 4 {
		order := unistr.CompareStart(short.first(length).read(p), long.first(length).read(p), short.length <= length,
			options)
		if order != 0 {
			c.ReturnInt(sign * order)
			return
		}
	}
	c.ReturnInt(unistr.Compare(s.read(p), other.read(p), options))
}

func collating(options unistr.Options) builtin.Func {
	return func(c *call) {
		a, b := selfText(c).Narrowed(), textOf(c.Process, c.Arg(2)).Narrowed()
		if a.Wide || b.Wide {
			c.NotSimulated(c.Frame.Fn.Name + ": rtdb has no collation tables, so it orders only ASCII text this way")
		}
		c.ReturnInt(unistr.Collate(a, b, options))
	}
}

// hasAffix is given the receiver's first or last.
func hasAffix(c *call, end func(length uint64) substring) {
	affix := requiredString(c, 2)
	c.ReturnBool(affix.length > 0 && equalStrings(c.Process, end(affix.length), affix))
}

func containing(options unistr.Options) builtin.Func {
	return func(c *call) { c.ReturnBool(findString(c, wholeString(c), options) != missing) }
}

func findString(c *call, s substring, options unistr.Options) span {
	if options&unistr.RegularExpression != 0 {
		return firstMatch(patternMatches(c, s, options))
	}
	return search(c.Process, s, firstText(c), options)
}

// search reads more and more of s from the end where it starts, so that its time follows the distance to the match.
func search(p *process, s substring, needle text, options unistr.Options) span {
	// A letter with accents is longer when decomposed, but never by this much.
	for length := 8 * uint64(needle.Len()+1); ; length *= 4 {
		window := s.first(length)
		if options&unistr.Backwards != 0 {
			window = s.last(length)
		}
		match, found := unistr.Find(window.read(p), needle, options)
		at := window.spanOf(match)
		// What lies beyond the window may be an accent, or the letter of one.
		isCut := at.start == window.start && window.start > s.start ||
			at.end() == window.end() && window.end() < s.end()
		if found && !isCut {
			return at
		}
		if window.span == s.span || options&unistr.Anchored != 0 {
			return missing
		}
	}
}

// spanOf gives the place in the whole string of a range of s.
func (s substring) spanOf(r unistr.Range) span {
	return span{s.start + uint64(r.Start), uint64(r.End - r.Start)}
}

// fewMatches is how many are dealt with in Go's stack, with no allocation.
const fewMatches = 8

// appendOccurrences finds the first argument in s, and adds its places to an empty list, from left to right.
func appendOccurrences(found []span, c *call, s substring, options unistr.Options) []span {
	for match := range unistr.Matches(s.read(c.Process), firstText(c), options) {
		found = append(found, s.spanOf(match))
		limitList(c.Process, len(found))
	}
	if options&unistr.Backwards != 0 {
		slices.Reverse(found)
	}
	return found
}

// appendReplaced adds the parts of s, with the second argument in place of the first, and counts the places.
func appendReplaced(parts []substring, c *call, s substring, options unistr.Options) ([]substring, int) {
	if options&unistr.RegularExpression != 0 {
		pieces, count := replaceMatches(c.Process, s, patternMatches(c, s, options), requiredString(c, 3))
		return append(parts, pieces...), count
	}
	found, replacement := appendOccurrences(make([]span, 0, fewMatches), c, s, options), requiredString(c, 3)
	start := s.start
	for _, match := range found {
		parts = append(parts, s.between(start, match.start), replacement)
		start = match.end()
	}
	return append(parts, s.between(start, s.end())), len(found)
}

func returnReplaced(c *call, s substring, options unistr.Options) {
	before := append(make([]substring, 0, fewMatches), s.between(0, s.start))
	parts, count := appendReplaced(before, c, s, options)
	if count == 0 {
		c.Return(c.Autorelease(copyString(c.Process, c.Self())))
		return
	}
	returnJoined(c, append(parts, s.between(s.end(), wholeString(c).length))...)
}

func returnComponents(c *call, separators []span) {
	s, start := wholeString(c), uint64(0)
	components := make([]uint64, 0, len(separators)+1)
	for _, separator := range separators {
		components = append(components, joinStrings(c.Process, s.between(start, separator.start)))
		start = separator.end()
	}
	components = append(components, joinStrings(c.Process, s.between(start, s.length)))
	c.Return(arrayOwning(c.Process, components))
}

func firstCharacter(p *process, s substring) (character rune, units uint64) {
	if !s.wide {
		return rune(s.unitAt(p, s.start)), 1
	}
	character, n := s.first(2).read(p).RuneAt(0)
	return character, uint64(n)
}

func lastCharacter(p *process, s substring) (character rune, units uint64) {
	character, units = firstCharacter(p, s.last(2))
	if units == 2 {
		return character, units
	}
	return firstCharacter(p, s.last(1))
}

// leadingRun counts the units at the start of s whose characters are, or are not, in the set.
func leadingRun(p *process, s substring, set uint64, inIt bool) (length uint64) {
	for length < s.length {
		character, units := firstCharacter(p, s.last(s.length-length))
		if hasCharacter(p, set, character) != inIt {
			break
		}
		length += units
	}
	return length
}

// trailingRun is leadingRun from the other end.
func trailingRun(p *process, s substring, set uint64, inIt bool) (length uint64) {
	for length < s.length {
		character, units := lastCharacter(p, s.first(s.length-length))
		if hasCharacter(p, set, character) != inIt {
			break
		}
		length += units
	}
	return length
}

func findCharacter(c *call, s substring, options unistr.Options) {
	p, set := c.Process, requiredArg(c, 2)
	run := leadingRun
	if options&unistr.Backwards != 0 {
		run = trailingRun
	}
	switch passed := run(p, s, set, false); {
	case passed == s.length, passed > 0 && options&unistr.Anchored != 0:
		returnRange(c, missing)
	case options&unistr.Backwards != 0:
		_, units := lastCharacter(p, s.first(s.length-passed))
		returnRange(c, span{s.end() - passed - units, units})
	default:
		_, units := firstCharacter(p, s.last(s.length-passed))
		returnRange(c, span{s.start + passed, units})
	}
}
