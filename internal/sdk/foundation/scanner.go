package foundation

import (
	"rtdb/internal/sdk/builtin"
	"rtdb/internal/sdk/foundation/unistr"
)

const (
	scannerString        = 8
	scannerSkipped       = 16
	scannerLocation      = 24
	scannerCaseSensitive = 32
)

var scannerHeader = builtin.Header{Path: "Foundation/NSScanner.h", Module: builtin.Foundation, Includes: basics,
	Classes: []builtin.Class{{
		Decl: "@interface NSScanner : NSObject", Size: scannerCaseSensitive + 1,
		Ivars: []builtin.Ivar{
			{"NSString *_string", scannerString}, {"NSCharacterSet *_charactersToBeSkipped", scannerSkipped},
			{"NSUInteger _scanLocation", scannerLocation},
			{"BOOL _caseSensitive", scannerCaseSensitive},
		},
		Methods: []row{
			{"+ (instancetype)scannerWithString:(NSString *)string", via("initWithString:")},
			{"- (instancetype)initWithString:(NSString *)string", func(c *call) {
				c.SetField(scannerString, c.Send(c.Arg(2), "copy"))
				c.StoreStrong(c.Self()+scannerSkipped,
					c.Send(c.Class("NSCharacterSet"), "whitespaceAndNewlineCharacterSet"))
				c.Return(c.Self())
			}},
			{"@property (readonly, copy) NSString *string", nil},
			{"@property (copy) NSCharacterSet *charactersToBeSkipped", nil},
			{"@property NSUInteger scanLocation", nil},
			{"@property BOOL caseSensitive", nil},
			{"@property (getter=isAtEnd, readonly) BOOL atEnd", func(c *call) {
				c.ReturnBool(unscanned(c).length == 0)
			}},
			{"- (BOOL)scanString:(NSString *)string intoString:(NSString **)result", func(c *call) {
				rest := unscanned(c)
				match := search(c.Process, rest, firstText(c), scanOptions(c)|unistr.Anchored)
				scanString(c, rest.first(match.length))
			}},
			{"- (BOOL)scanUpToString:(NSString *)string intoString:(NSString **)result", func(c *call) {
				rest := unscanned(c)
				scanString(c, rest.first(search(c.Process, rest, firstText(c), scanOptions(c)).start-rest.start))
			}},
			{"- (BOOL)scanCharactersFromSet:(NSCharacterSet *)set intoString:(NSString **)result", func(c *call) {
				scanCharacters(c, true)
			}},
			{"- (BOOL)scanUpToCharactersFromSet:(NSCharacterSet *)set intoString:(NSString **)result", func(c *call) {
				scanCharacters(c, false)
			}},
			{"- (BOOL)scanInt:(int *)result", scanningNumber('i')},
			{"- (BOOL)scanInteger:(NSInteger *)result", scanningNumber('q')},
			{"- (BOOL)scanLongLong:(long long *)result", scanningNumber('q')},
			{"- (BOOL)scanFloat:(float *)result", scanningNumber('f')},
			{"- (BOOL)scanDouble:(double *)result", scanningNumber('d')},
			{"- (BOOL)scanHexInt:(unsigned *)result", func(c *call) { scanHex(c, 4) }},
			{"- (BOOL)scanHexLongLong:(unsigned long long *)result", func(c *call) { scanHex(c, 8) }},
		},
	}}}

func scanOptions(c *call) unistr.Options {
	if c.Flag(scannerCaseSensitive) {
		return 0
	}
	return unistr.CaseInsensitive
}

func scanCharacters(c *call, inSet bool) {
	rest := unscanned(c)
	scanString(c, rest.first(leadingRun(c.Process, rest, c.Arg(2), inSet)))
}

// unscanned is the rest of the string, after the characters to be skipped.
func unscanned(c *call) substring {
	s := stringAt(c.Process, c.Field(scannerString))
	s = s.between(min(c.Field(scannerLocation), s.length), s.length)
	return s.last(s.length - leadingRun(c.Process, s, c.Field(scannerSkipped), true))
}

// advance returns from a scan, which has failed if it took nothing.
func advance(c *call, taken span) {
	if taken.length > 0 {
		c.SetField(scannerLocation, taken.end())
	}
	c.ReturnBool(taken.length > 0)
}

func scanString(c *call, taken substring) {
	if taken.length > 0 && c.Arg(3) != 0 {
		c.Mem.SetU64(c.Arg(3), c.Autorelease(joinStrings(c.Process, taken)))
	}
	advance(c, taken.span)
}

const longestNumber = 400

func scanHex(c *call, size uint64) {
	rest := unscanned(c)
	value, length := rest.first(longestNumber).read(c.Process).Hex(8 * int(size))
	finishNumber(c, span{rest.start, uint64(length)}, size, value)
}

// scanningNumber is a method that reads a number of that type.
func scanningNumber(encoding byte) builtin.Func {
	return func(c *call) {
		rest := unscanned(c)
		t, size := rest.first(longestNumber).read(c.Process), scalarSize(encoding)
		n, length := integer(t.Int(8*int(size))), t.IntLength()
		if encoding == 'f' || encoding == 'd' {
			n, length = double(t.Float()), t.FloatLength()
		}
		finishNumber(c, span{rest.start, uint64(length)}, size, n.as(encoding))
	}
}

func finishNumber(c *call, taken span, size, bits uint64) {
	if taken.length > 0 && c.Arg(2) != 0 {
		c.Mem.SetUint(c.Arg(2), size, bits)
	}
	advance(c, taken)
}
