package foundation

import (
	"errors"
	"iter"
	"slices"
	"strings"

	"rtdb/internal/sdk/builtin"
	"rtdb/internal/sdk/foundation/unistr"
)

const (
	regexPattern = 8
	regexOptions = 16

	// A result is its expression, how many ranges it has, and then those.
	resultRegex  = 8
	resultCount  = 16
	resultRanges = 24

	// The bits of NSMatchingOptions, and of the NSMatchingFlags that a block is given.
	reportsCompletion = 2
	matchesAnchored   = 4
	changesBounds     = 8 | 16
	matchingCompleted = 2

	badPatternError = 2048
)

var regexHeader = builtin.Header{
	Path: "Foundation/NSRegularExpression.h", Module: builtin.Foundation, Includes: []string{"Foundation/NSString.h"},
	Text: []string{
		`typedef enum NSRegularExpressionOptions : NSUInteger { NSRegularExpressionCaseInsensitive = 1,
			NSRegularExpressionAllowCommentsAndWhitespace = 2, NSRegularExpressionIgnoreMetacharacters = 4,
			NSRegularExpressionDotMatchesLineSeparators = 8, NSRegularExpressionAnchorsMatchLines = 16,
			NSRegularExpressionUseUnixLineSeparators = 32 } NSRegularExpressionOptions;`,
		`typedef enum NSMatchingOptions : NSUInteger { NSMatchingReportProgress = 1, NSMatchingReportCompletion = 2,
			NSMatchingAnchored = 4, NSMatchingWithTransparentBounds = 8,
			NSMatchingWithoutAnchoringBounds = 16 } NSMatchingOptions;`,
		"typedef enum NSMatchingFlags : NSUInteger { NSMatchingProgress = 1, " +
			"NSMatchingCompleted = 2 } NSMatchingFlags;",
	},
	Classes: []builtin.Class{{
		Decl: "@interface NSTextCheckingResult : NSObject", Size: resultRanges, Methods: []row{
			{"@property (readonly) NSRange range", func(c *call) { returnGroup(c, 0) }},
			{"@property (readonly) NSUInteger numberOfRanges", builtin.Getter(resultCount)},
			{"@property (readonly, copy) NSRegularExpression *regularExpression", builtin.Getter(resultRegex)},
			{"- (NSRange)rangeAtIndex:(NSUInteger)index", func(c *call) { returnGroup(c, c.Arg(2)) }},
			{"- (NSRange)rangeWithName:(NSString *)name", func(c *call) {
				if index := slices.Index(regexOf(c.Process, c.Field(resultRegex)).Groups, StringArg(c, 2)); index > 0 {
					returnGroup(c, uint64(index))
				} else {
					returnRange(c, missing)
				}
			}},
			{"- (void)dealloc", releasing(resultRegex)},
		},
	}, {
		Decl: "@interface NSRegularExpression : NSObject <NSCopying, NSSecureCoding>", Size: regexOptions + 8,
		Ivars:   []builtin.Ivar{{"NSString *_pattern", regexPattern}, {"NSUInteger _options", regexOptions}},
		Methods: regexMethods,
	}},
}

// Most of these methods take a string, options and a range first.
const matchingArguments = "InString:(NSString *)string options:(NSMatchingOptions)options range:(NSRange)range"

var regexMethods = []row{
	{"+ (NSRegularExpression *)regularExpressionWithPattern:(NSString *)pattern " +
		"options:(NSRegularExpressionOptions)options " +
		"error:(NSError **)error", via("initWithPattern:options:error:")},
	{"- (instancetype)initWithPattern:(NSString *)pattern options:(NSRegularExpressionOptions)options " +
		"error:(NSError **)error",
		func(c *call) {
			if compileRegex(c.Process, firstText(c).String(), unistr.RegexOptions(c.Arg(3))) == nil {
				setCocoaError(c.Process, c.Arg(4), badPatternError, Constant(c.Process, "NSInvalidValue"), c.Arg(2))
				c.FailInit()
				return
			}
			c.SetWords(c.Self()+regexPattern, []uint64{copyString(c.Process, c.Arg(2)), c.Arg(3)})
			c.Return(c.Self())
		}},
	{"@property (readonly, copy) NSString *pattern", nil},
	{"@property (readonly) NSRegularExpressionOptions options", nil},
	{"@property (readonly) NSUInteger numberOfCaptureGroups", func(c *call) {
		c.ReturnInt(len(regexOf(c.Process, c.Self()).Groups) - 1)
	}},
	{"+ (NSString *)escapedPatternForString:(NSString *)string", escaping(`*?+[(){}^$|\./`)},
	{"+ (NSString *)escapedTemplateForString:(NSString *)string", escaping(`$\`)},
	{"- (id)copyWithZone:(NSZone *)zone", retainSelf},

	{"- (void)enumerateMatches" + matchingArguments +
		" usingBlock:(void (^)(NSTextCheckingResult *result, NSMatchingFlags flags, BOOL *stop))block", func(c *call) {
		v := newVisitor(c, c.Arg(6))
		for groups := range selfMatches(c) {
			v.visit(matchResult(c, groups), 0)
			if v.stopped() {
				return
			}
		}
		if c.Arg(3)&reportsCompletion != 0 {
			v.visit(0, matchingCompleted)
		}
	}},
	{"- (NSArray<NSTextCheckingResult *> *)matches" + matchingArguments, func(c *call) {
		var results []uint64
		for groups := range selfMatches(c) {
			results = append(results, matchResult(c, groups))
		}
		returnArray(c, results)
	}},
	{"- (NSUInteger)numberOfMatches" + matchingArguments, func(c *call) {
		c.ReturnInt(len(slices.Collect(selfMatches(c))))
	}},
	{"- (NSTextCheckingResult *)firstMatch" + matchingArguments, func(c *call) {
		var result uint64
		for groups := range selfMatches(c) {
			result = matchResult(c, groups)
			break
		}
		c.Return(result)
	}},
	{"- (NSRange)rangeOfFirstMatch" + matchingArguments, func(c *call) { returnRange(c, firstMatch(selfMatches(c))) }},
	{"- (NSString *)stringByReplacingMatches" + matchingArguments + " withTemplate:(NSString *)replacement",
		func(c *call) {
			parts, _ := replaceMatches(c.Process, stringAt(c.Process, c.Arg(2)), selfMatches(c), requiredString(c, 6))
			returnJoined(c, parts...)
		}},
	{"- (NSUInteger)replaceMatches" + matchingArguments + " withTemplate:(NSString *)replacement", func(c *call) {
		parts, count := replaceMatches(c.Process, stringAt(c.Process, c.Arg(2)), selfMatches(c), requiredString(c, 6))
		c.Send(c.Arg(2), "setString:", c.Autorelease(joinStrings(c.Process, parts...)))
		c.ReturnInt(count)
	}},
}

type regexKey struct {
	pattern string
	options unistr.RegexOptions
}

// regexes has those that were compiled lately.
type regexes map[regexKey]*unistr.Regex

// Init implements builtin.State.
func (r *regexes) Init(*process) { *r = regexes{} }

// compileRegex gives nil for a pattern that is wrong.
func compileRegex(p *process, pattern string, options unistr.RegexOptions) *unistr.Regex {
	const mostKept = 256
	known, key := *builtin.StateOf[regexes](p), regexKey{pattern, options}
	if known[key] == nil {
		compiled, err := unistr.CompileRegex(pattern, options)
		if errors.Is(err, unistr.ErrBadPattern) {
			return nil
		}
		simulated(p, err)
		if len(known) == mostKept {
			clear(known)
		}
		known[key] = compiled
	}
	return known[key]
}

func regexOf(p *process, object uint64) *unistr.Regex {
	regex := compileRegex(p, GoString(p, p.Mem.U64(object+regexPattern)),
		unistr.RegexOptions(p.Mem.U64(object+regexOptions)))
	if regex == nil {
		Raise(p, InvalidArgument, "%#x is not a regular expression that has a pattern", object)
	}
	return regex
}

// A tokenizer searches what remains of one long string for each token, so decoding that each time would take time with
// the square of its length. A searchedRange keeps a range that was decoded, for as long as memory holds the same text.
type searchedRange struct {
	start   uint64
	text    text
	decoded unistr.Decoded
}

func decodeForSearch(p *process, s substring) unistr.Decoded {
	const bytesPerUnit, mostKept = 10, 8
	if s.length <= chunkLength || !s.kind.hasCharacterData() {
		return unistr.Decode(s.read(p))
	}
	searched := stateOf(p).searched
	known := searched[s.object]
	offset := int(s.start - known.start)
	part, isWithin := known.decoded.Slice(offset, offset+int(s.length))
	if isWithin && known.isStillIn(p, stringAt(p, s.object)) {
		return part
	}
	requireRoom(p, bytesPerUnit*s.length)
	if len(searched) == mostKept {
		clear(searched)
	}
	t := s.read(p).Clone()
	searched[s.object] = searchedRange{s.start, t, unistr.Decode(t)}
	return searched[s.object].decoded
}

func (r *searchedRange) isStillIn(p *process, whole substring) bool {
	was := span{r.start, uint64(r.text.Len())}
	isAlike := was.within(whole.length) && whole.wide == r.text.Wide
	return isAlike && p.Mem.Equals(whole.part(was).address(p), r.text.Bytes)
}

// regexMatches gives the places, in the whole string, of each match's groups. An anchored match must follow the last.
func regexMatches(p *process, regex *unistr.Regex, s substring, isAnchored bool) iter.Seq[[]span] {
	return func(yield func([]span) bool) {
		count := 0
		for groups, err := range regex.Matches(decodeForSearch(p, s), isAnchored) {
			simulated(p, err)
			count++
			limitList(p, count)
			places := slices.Repeat([]span{missing}, len(groups))
			for i, group := range groups {
				if group.Start >= 0 {
					places[i] = s.spanOf(group)
				}
			}
			if !yield(places) {
				return
			}
		}
	}
}

// selfMatches reads the matchingArguments.
func selfMatches(c *call) iter.Seq[[]span] {
	s, part := requiredString(c, 2), rangeArg(c, 4)
	if !part.within(s.length) {
		fail(c, OutOfRange, "Range or index out of bounds")
	}
	if c.Arg(3)&changesBounds != 0 && part != s.span {
		c.NotSimulated(c.Frame.Fn.Name + ": rtdb's regular expressions do not see past the ends of their range")
	}
	return regexMatches(c.Process, regexOf(c.Process, c.Self()), s.part(part), c.Arg(3)&matchesAnchored != 0)
}

// patternMatches searches s for a string's first argument, as NSRegularExpressionSearch does. A wrong pattern finds
// nothing.
func patternMatches(c *call, s substring, options unistr.Options) iter.Seq[[]span] {
	var regexOptions unistr.RegexOptions
	if options&unistr.CaseInsensitive != 0 {
		regexOptions = unistr.RegexIgnoresCase
	}
	regex := compileRegex(c.Process, firstText(c).String(), regexOptions)
	if regex == nil {
		return slices.Values([][]span{})
	}
	return regexMatches(c.Process, regex, s, options&unistr.Anchored != 0)
}

func firstMatch(matches iter.Seq[[]span]) span {
	for groups := range matches {
		return groups[0]
	}
	return missing
}

// replaceMatches gives the parts of s with the template filled in for each match, and counts those.
func replaceMatches(p *process, s substring, matches iter.Seq[[]span],
	template substring) (parts []substring, count int) {
	start := s.start
	for groups := range matches {
		parts = append(parts, s.between(start, groups[0].start))
		for _, part := range unistr.Template(template.read(p), len(groups)) {
			if part.Group < 0 {
				parts = append(parts, template.part(template.spanOf(part.Range)))
			} else if part.Group < len(groups) && groups[part.Group] != missing {
				parts = append(parts, s.part(groups[part.Group]))
			}
			limitList(p, len(parts))
		}
		start = groups[0].end()
		count++
	}
	return append(parts, s.between(start, s.end())), count
}

func matchResult(c *call, groups []span) uint64 {
	result := c.New("NSTextCheckingResult", 16*uint64(len(groups)))
	c.SetWords(result+resultRegex, []uint64{c.Retain(c.Self()), uint64(len(groups))})
	for i, group := range groups {
		setRangeOut(c.Process, result+resultRanges+16*uint64(i), group)
	}
	return c.Autorelease(result)
}

func returnGroup(c *call, index uint64) {
	if index >= c.Field(resultCount) {
		fail(c, OutOfRange, "index %d out of bounds", index)
	}
	returnRange(c, span{c.Field(resultRanges + 16*index), c.Field(resultRanges + 16*index + 8)})
}

// escaping is a class method that puts a backslash before each of those characters.
func escaping(special string) builtin.Func {
	return func(c *call) {
		var escaped []rune
		for _, character := range StringArg(c, 2) {
			if strings.ContainsRune(special, character) {
				escaped = append(escaped, '\\')
			}
			escaped = append(escaped, character)
		}
		ReturnString(c, string(escaped))
	}
}
