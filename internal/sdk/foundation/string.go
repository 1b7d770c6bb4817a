package foundation

import (
	"slices"

	"rtdb/internal/sdk/builtin"
	"rtdb/internal/sdk/foundation/unistr"
)

var stringHeader = builtin.Header{
	Path: "Foundation/NSString.h", Module: builtin.Foundation, Includes: basics,
	Text: []string{
		"typedef unsigned short unichar;",
		"typedef NSUInteger NSStringEncoding;",
		`enum : NSStringEncoding { NSASCIIStringEncoding = 1, NSUTF8StringEncoding = 4, NSISOLatin1StringEncoding = 5,
			NSNonLossyASCIIStringEncoding = 7, NSUnicodeStringEncoding = 10, NSWindowsCP1252StringEncoding = 12,
			NSMacOSRomanStringEncoding = 30, NSUTF16StringEncoding = 10, NSUTF16BigEndianStringEncoding = 0x90000100,
			NSUTF16LittleEndianStringEncoding = 0x94000100, NSUTF32StringEncoding = 0x8c000100 };`,
		`typedef enum NSStringCompareOptions : NSUInteger { NSCaseInsensitiveSearch = 1, NSLiteralSearch = 2,
			NSBackwardsSearch = 4, NSAnchoredSearch = 8, NSNumericSearch = 64, NSDiacriticInsensitiveSearch = 128,
			NSWidthInsensitiveSearch = 256, NSForcedOrderingSearch = 512,
			NSRegularExpressionSearch = 1024 } NSStringCompareOptions;`,
		`typedef enum NSStringEnumerationOptions : NSUInteger { NSStringEnumerationByLines,
			NSStringEnumerationByParagraphs,
			NSStringEnumerationByComposedCharacterSequences, NSStringEnumerationByWords, NSStringEnumerationBySentences,
			NSStringEnumerationReverse = 256, NSStringEnumerationSubstringNotRequired = 512,
			NSStringEnumerationLocalized = 1024 } NSStringEnumerationOptions;`,
		`typedef enum NSStringEncodingConversionOptions : NSUInteger { NSStringEncodingConversionAllowLossy = 1,
			NSStringEncodingConversionExternalRepresentation = 2 } NSStringEncodingConversionOptions;`,
	},
	Classes: []builtin.Class{
		{Decl: "@interface NSString : NSObject <NSCopying, NSMutableCopying, NSSecureCoding>",
			Methods: slices.Concat(stringMethods, stringSearchMethods, stringSegmentMethods, stringEncodingMethods,
				stringPathMethods)},
		{Decl: "@interface NSMutableString : NSString", Methods: mutableStringMethods},
		{Decl: "@interface NSPlaceholderString : NSString", Hidden: true, Methods: placeholderStringMethods},
		{Decl: "@interface NSPlaceholderMutableString : NSMutableString", Hidden: true,
			Methods: placeholderStringMethods},
		{Decl: "@interface NSTaggedPointerString : NSString", Hidden: true, Methods: immortal(
			row{"- (NSUInteger)length", stringLengthMethod},
			row{"- (unichar)characterAtIndex:(NSUInteger)index", characterAtIndex},
			row{"- (id)copyWithZone:(NSZone *)zone", builtin.Identity},
		)},
	},
}

var concreteStringHeader = builtin.Header{Module: builtin.CoreFoundation, Classes: []builtin.Class{
	{Decl: "@interface __NSCFString : NSMutableString", Hidden: true, Size: stringSize, Methods: []row{
		{"- (NSUInteger)length", stringLengthMethod},
		{"- (unichar)characterAtIndex:(NSUInteger)index", characterAtIndex},
		{"- (NSString *)substringWithRange:(NSRange)range", substringWithRange},
		{"- (void)replaceCharactersInRange:(NSRange)range withString:(NSString *)string", replaceCharacters},
		{"- (void)appendString:(NSString *)string", appendString},
		{"- (void)insertString:(NSString *)string atIndex:(NSUInteger)index", insertString},
		{"- (void)deleteCharactersInRange:(NSRange)range", deleteCharacters},
		{"- (void)dealloc", func(c *call) {
			if c.Field(stringFlags)&mutableFlag != 0 {
				c.Free(c.Field(stringData))
			}
			c.Runtime.Dispose(c.Self()) // a CoreFoundation object never reaches NSObject's -dealloc
		}},
	}, OwnsMore: func(p *process, s uint64) bool {
		flags, isRead := p.Mem.Word(s + stringFlags)
		return !isRead || flags&mutableFlag != 0
	}},
	{Decl: "@interface __NSCFConstantString : __NSCFString", Hidden: true, Methods: immortal(
		row{"- (id)copyWithZone:(NSZone *)zone", builtin.Identity},
	)},
}}

var placeholderStringMethods = immortal(
	row{"- (instancetype)init", func(c *call) { c.Return(finishText(c, c.Self(), text{})) }},
	row{"- (NSUInteger)length", uninitialized},
)

var stringMethods = []row{
	{"@property (readonly) NSUInteger length", abstract},
	{"- (unichar)characterAtIndex:(NSUInteger)index", abstract},

	{"+ (instancetype)allocWithZone:(NSZone *)zone", allocPlaceholder},
	{"+ (instancetype)string", via("init")},
	{"+ (instancetype)stringWithString:(NSString *)string", via("initWithString:")},
	{"+ (instancetype)stringWithCharacters:(const unichar *)characters length:(NSUInteger)length",
		via("initWithCharacters:length:")},
	{"+ (instancetype)stringWithFormat:(NSString *)format, ...", func(c *call) {
		formatted := formatArg(c, c.Varargs(3))
		c.Return(c.Autorelease(finishString(c, c.Send(c.Self(), "allocWithZone:", 0), formatted)))
	}},
	{"- (instancetype)initWithString:(NSString *)string", func(c *call) {
		c.Return(finishString(c, c.Self(), copyString(c.Process, requiredString(c, 2).object)))
	}},
	{"- (instancetype)initWithCharacters:(const unichar *)characters length:(NSUInteger)length", func(c *call) {
		c.Return(finishText(c, c.Self(), text{Bytes: c.Mem.View(c.Arg(2), 2*min(c.Arg(3), notFound)), Wide: true}))
	}},
	{"- (instancetype)initWithFormat:(NSString *)format, ...", func(c *call) {
		c.Return(finishString(c, c.Self(), formatArg(c, c.Varargs(3))))
	}},
	{"- (instancetype)initWithFormat:(NSString *)format arguments:(va_list)arguments", func(c *call) {
		c.Return(finishString(c, c.Self(), formatArg(c, c.VaListArg(3))))
	}},
	{"+ (instancetype)stringWithContentsOfFile:(NSString *)path encoding:(NSStringEncoding)encoding " +
		"error:(NSError **)error", via("initWithContentsOfFile:encoding:error:")},
	{"+ (instancetype)stringWithContentsOfURL:(NSURL *)url encoding:(NSStringEncoding)encoding " +
		"error:(NSError **)error", withFilePath("stringWithContentsOfFile:encoding:error:")},
	{"- (instancetype)initWithContentsOfFile:(NSString *)path encoding:(NSStringEncoding)encoding " +
		"error:(NSError **)error", readStringFile},
	{"- (BOOL)writeToFile:(NSString *)path atomically:(BOOL)atomically encoding:(NSStringEncoding)encoding " +
		"error:(NSError **)error", writeStringFile},

	{"- (id)copyWithZone:(NSZone *)zone", func(c *call) { c.Return(copyString(c.Process, c.Self())) }},
	{"- (id)mutableCopyWithZone:(NSZone *)zone", func(c *call) {
		c.Return(newMutableString(c.Process, wholeString(c)))
	}},
	{"@property (readonly, copy) NSString *description", builtin.Identity},
	{"@property (readonly) NSUInteger hash", func(c *call) { c.Return(hashString(c.Process, wholeString(c))) }},
	{"- (BOOL)isEqual:(id)object", isEqualToString},
	{"- (BOOL)isEqualToString:(NSString *)string", isEqualToString},

	{"- (NSString *)substringFromIndex:(NSUInteger)from", func(c *call) {
		s := stringWithIndex(c)
		returnJoined(c, s.between(c.Arg(2), s.length))
	}},
	{"- (NSString *)substringToIndex:(NSUInteger)to", func(c *call) {
		returnJoined(c, stringWithIndex(c).first(c.Arg(2)))
	}},
	{"- (NSString *)substringWithRange:(NSRange)range", substringWithRange},
	{"- (void)getCharacters:(unichar *)buffer range:(NSRange)range", func(c *call) {
		substringArg(c, 3).writeTo(c.Process, c.Arg(2), true)
	}},
	{"- (void)getCharacters:(unichar *)buffer", func(c *call) { wholeString(c).writeTo(c.Process, c.Arg(2), true) }},
	{"- (NSString *)stringByAppendingString:(NSString *)string", func(c *call) {
		returnJoined(c, wholeString(c), requiredString(c, 2))
	}},
	{"- (NSString *)stringByAppendingFormat:(NSString *)format, ...", func(c *call) {
		tail := formatArg(c, c.Varargs(3))
		joined := joinStrings(c.Process, wholeString(c), stringAt(c.Process, tail))
		c.Release(tail)
		c.Return(c.Autorelease(joined))
	}},
	{"- (NSString *)stringByReplacingCharactersInRange:(NSRange)range withString:(NSString *)string", func(c *call) {
		s, old := wholeString(c), substringArg(c, 2)
		returnJoined(c, s.first(old.start), requiredString(c, 4), s.between(old.end(), s.length))
	}},
	{"- (NSString *)stringByPaddingToLength:(NSUInteger)length withString:(NSString *)pad " +
		"startingAtIndex:(NSUInteger)index", padString},
	{"@property (readonly, copy) NSString *uppercaseString", mappingCase(unistr.UpperCase)},
	{"@property (readonly, copy) NSString *lowercaseString", mappingCase(unistr.LowerCase)},
	{"@property (readonly, copy) NSString *capitalizedString", func(c *call) {
		returnText(c, selfText(c).Capitalized())
	}},

	{"@property (readonly) int intValue", func(c *call) { c.Return(uint64(leadingNumber(c).Int(32))) }},
	{"@property (readonly) NSInteger integerValue", longValue},
	{"@property (readonly) long long longLongValue", longValue},
	{"@property (readonly) double doubleValue", func(c *call) { c.ReturnDouble(leadingNumber(c).Float()) }},
	{"@property (readonly) float floatValue", func(c *call) { c.SetFloat(0, float32(leadingNumber(c).Float())) }},
	{"@property (readonly) BOOL boolValue", func(c *call) { c.ReturnBool(leadingNumber(c).Bool()) }},
}

// finishString is the end of every initializer. It takes over an immutable string,
// and gives the one that the placeholder stands for.
func finishString(c *call, placeholder, contents uint64) uint64 {
	switch kindOf(c.Process, placeholder) {
	case placeholderString:
		return contents
	case placeholderMutableString:
		s := newMutableString(c.Process, stringAt(c.Process, contents))
		c.Release(contents)
		return s
	}
	Raise(c.Process, InvalidArgument, "*** initialization method -initWithCharactersNoCopy:length:freeWhenDone: "+
		"cannot be sent "+
		"to an abstract object of class %s: Create a concrete instance!", c.ClassNameOf(placeholder))
	return 0
}

func finishText(c *call, placeholder uint64, t text) uint64 {
	return finishString(c, placeholder, newString(c.Process, t))
}

func longValue(c *call) { c.Return(uint64(leadingNumber(c).Int(64))) }

// leadingNumber reads enough of the receiver to hold the number that it starts with.
func leadingNumber(c *call) text {
	const undecided = len("e+0")
	s := wholeString(c)
	for length := uint64(shortText); ; length *= 4 {
		t := s.first(length).read(c.Process).WithoutLeadingSpace()
		if length >= s.length || t.FloatLength()+undecided <= t.Len() {
			return t
		}
	}
}

func stringLengthMethod(c *call) { c.Return(wholeString(c).length) }

func characterAtIndex(c *call) {
	s := wholeString(c)
	if c.Arg(2) >= s.length {
		Raise(c.Process, OutOfRange, "%s: Range or index out of bounds", methodName(c))
	}
	c.Return(uint64(s.unitAt(c.Process, c.Arg(2))))
}

func isEqualToString(c *call) {
	isString := publicKindOf(c.Process, c.Arg(2)) == abstractString
	c.ReturnBool(isString && equalStrings(c.Process, wholeString(c), stringAt(c.Process, c.Arg(2))))
}

// stringWithIndex is the receiver, whose length the first argument must not exceed.
func stringWithIndex(c *call) substring {
	s := wholeString(c)
	if c.Arg(2) > s.length {
		Raise(c.Process, OutOfRange, "*** %s: Index %d out of bounds; string length %d", methodName(c), c.Arg(2),
			s.length)
	}
	return s
}

// substringArg is the part of the receiver that a range argument gives.
func substringArg(c *call, i int) substring {
	s, part := wholeString(c), rangeArg(c, i)
	if !part.within(s.length) {
		Raise(c.Process, OutOfRange, "%s: Range %v out of bounds; string length %d", methodName(c), part, s.length)
	}
	return s.part(part)
}

func substringWithRange(c *call) { returnJoined(c, substringArg(c, 2)) }

func padString(c *call) {
	p, length := c.Process, c.Arg(2)
	s, pad := wholeString(c), requiredString(c, 3)
	if length <= s.length {
		returnJoined(c, s.first(length))
		return
	}
	if c.Arg(4) >= pad.length {
		Raise(p, InvalidArgument, "*** %s: out of range padIndex", methodName(c))
	}
	wide := s.wide || pad.wide
	padded, data := allocString(p, length, wide)
	s.writeTo(p, data, wide)
	next := pad.between(c.Arg(4), pad.length)
	for done := s.length; done < length; next = pad {
		c.Poll()
		next.first(length-done).writeTo(p, data+done*unitSize(wide), wide)
		done += next.length
	}
	if length <= shortText {
		returnJoined(c, stringAt(p, c.Autorelease(padded)))
	} else {
		c.Return(c.Autorelease(padded))
	}
}

// Strings makes an autoreleased array of strings.
func Strings(p *builtin.Process, items []string) uint64 {
	objects := make([]uint64, len(items))
	for i, item := range items {
		objects[i] = NewString(p, item)
	}
	return arrayOwning(p, objects)
}

// arrayOwning makes an autoreleased array, which takes over the caller's references to the objects.
func arrayOwning(p *process, objects []uint64) uint64 {
	array, slots := allocArray(p, uint64(len(objects)), false)
	p.SetWords(slots, objects)
	return p.Autorelease(array)
}

// mappingCase is a method that changes case. In ASCII that keeps the length, so a long string goes a chunk at a time.
func mappingCase(to unistr.Case) builtin.Func {
	return func(c *call) {
		var room [shortText]byte
		s := wholeString(c)
		if s.wide || s.length <= chunkLength {
			returnText(c, s.read(c.Process).InCase(to, room[:]))
			return
		}
		changed, data := allocString(c.Process, s.length, false)
		for done, chunk := range s.chunks(c.Process) {
			c.Mem.Write(data+done, chunk.InCase(to, nil).Bytes)
		}
		c.Return(c.Autorelease(changed))
	}
}
