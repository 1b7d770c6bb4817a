package foundation

import (
	"slices"
	"unicode"

	"rtdb/internal/sdk/builtin"
)

const codePoints = unicode.MaxRune + 1

var characterSetHeader = builtin.Header{Path: "Foundation/NSCharacterSet.h", Module: builtin.CoreFoundation,
	Includes: basics, Classes: []builtin.Class{{
		Decl: "@interface NSCharacterSet : NSObject <NSCopying, NSMutableCopying, NSSecureCoding>", Size: rangesSize,
		Methods: []row{
			{"+ (instancetype)whitespaceCharacterSet", standardSet("\t", unicode.Zs)},
			{"+ (instancetype)newlineCharacterSet", standardSet(newlines)},
			{"+ (instancetype)whitespaceAndNewlineCharacterSet", standardSet("\t"+newlines, unicode.Z)},
			{"+ (instancetype)decimalDigitCharacterSet", standardSet("", unicode.Nd)},
			{"+ (instancetype)letterCharacterSet", standardSet("", unicode.L, unicode.M)},
			{"+ (instancetype)lowercaseLetterCharacterSet", standardSet("", unicode.Ll)},
			{"+ (instancetype)uppercaseLetterCharacterSet", standardSet("", unicode.Lu, unicode.Lt)},
			{"+ (instancetype)alphanumericCharacterSet", standardSet("", unicode.L, unicode.M, unicode.N)},
			{"+ (instancetype)punctuationCharacterSet", standardSet("", unicode.P)},
			{"+ (instancetype)symbolCharacterSet", standardSet("", unicode.S)},
			{"+ (instancetype)controlCharacterSet", standardSet("", unicode.Cc, unicode.Cf)},
			{"+ (instancetype)URLQueryAllowedCharacterSet", standardSet(urlQueryCharacters)},
			{"+ (instancetype)characterSetWithCharactersInString:(NSString *)string", func(c *call) {
				returnCharacterSet(c, charactersIn(StringArg(c, 2)))
			}},
			{"+ (instancetype)characterSetWithRange:(NSRange)range", func(c *call) {
				returnCharacterSet(c, ranges{}.with(rangeArg(c, 2)))
			}},
			{"- (BOOL)characterIsMember:(unichar)character", func(c *call) { isMember(c, uint64(uint16(c.Arg(2)))) }},
			{"- (BOOL)longCharacterIsMember:(UTF32Char)character", func(c *call) {
				isMember(c, uint64(uint32(c.Arg(2))))
			}},
			{"@property (readonly, copy) NSCharacterSet *invertedSet", func(c *call) {
				c.Return(c.Autorelease(newIndexSet(c.Process, "NSCharacterSet", selfRanges(c).complement(codePoints))))
			}},
			{"- (BOOL)isSupersetOfSet:(NSCharacterSet *)other", containsRanges},
			{"- (BOOL)isEqual:(id)object", func(c *call) {
				c.ReturnBool(c.IsKindOf(c.Arg(2), "NSCharacterSet") && slices.Equal(selfRanges(c), rangesArg(c)))
			}},
			{"- (NSUInteger)hash", builtin.Getter(rangesTotal)},
			{"- (id)copyWithZone:(NSZone *)zone", func(c *call) { copyRanges(c, "NSCharacterSet") }},
			{"- (id)mutableCopyWithZone:(NSZone *)zone", func(c *call) { copyRanges(c, "NSMutableCharacterSet") }},
			{"- (void)dealloc", deallocRanges},
		},
	}, {
		Decl: "@interface NSMutableCharacterSet : NSCharacterSet", Methods: []row{
			{"- (void)addCharactersInRange:(NSRange)range", addRange},
			{"- (void)removeCharactersInRange:(NSRange)range", removeRange},
			{"- (void)formUnionWithCharacterSet:(NSCharacterSet *)other", addRanges},
			{"- (void)addCharactersInString:(NSString *)string", func(c *call) {
				editEachRange(c, charactersIn(StringArg(c, 2)), ranges.with)
			}},
			{"- (void)removeCharactersInString:(NSString *)string", func(c *call) {
				editEachRange(c, charactersIn(StringArg(c, 2)), ranges.without)
			}},
			{"- (void)invert", func(c *call) { setSelfRanges(c, selfRanges(c).complement(codePoints)) }},
		},
	}}}

const (
	newlines           = "\n\v\f\r\u0085\u2028\u2029"
	urlQueryCharacters = "!$&'()*+,-./0123456789:;=?@ABCDEFGHIJKLMNOPQRSTUVWXYZ_abcdefghijklmnopqrstuvwxyz~"
)

func charactersIn(s string) ranges {
	var set ranges
	for _, character := range s {
		set = set.with(span{uint64(character), 1})
	}
	return set
}

// standardSet is a class method that gives one shared set, or to a subclass one of its own.
func standardSet(characters string, categories ...*unicode.RangeTable) builtin.Func {
	return func(c *call) {
		if c.Self() != c.Class("NSCharacterSet") {
			returnCharacterSet(c, categoryRanges(characters, categories))
			return
		}
		shared, name := stateOf(c.Process).shared, c.Frame.Fn.Name
		if shared[name] == 0 {
			shared[name] = newIndexSet(c.Process, "NSCharacterSet", categoryRanges(characters, categories))
		}
		c.Return(shared[name])
	}
}

func categoryRanges(characters string, categories []*unicode.RangeTable) ranges {
	set := charactersIn(characters)
	add := func(low, high, stride uint64) {
		if stride == 1 {
			set = set.with(span{low, high - low + 1})
			return
		}
		for ; low <= high; low += stride {
			set = set.with(span{low, 1})
		}
	}
	for _, category := range categories {
		for _, r := range category.R16 {
			add(uint64(r.Lo), uint64(r.Hi), uint64(r.Stride))
		}
		for _, r := range category.R32 {
			add(uint64(r.Lo), uint64(r.Hi), uint64(r.Stride))
		}
	}
	return set
}

// hasCharacter asks any NSCharacterSet. Nil has none.
func hasCharacter(p *process, set uint64, character rune) bool {
	p.Poll()
	if kindOf(p, set) == characterSet {
		return storedContains(p, set, span{uint64(character), 1})
	}
	return p.SendBool(set, "longCharacterIsMember:", uint64(character))
}

func returnCharacterSet(c *call, r ranges) {
	set := allocSelf(c)
	storeRanges(c.Process, set, span{}, r)
	c.Return(c.Autorelease(set))
}

func isMember(c *call, character uint64) {
	c.ReturnBool(storedContains(c.Process, c.Self(), span{character, 1}))
}
