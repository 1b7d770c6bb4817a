package foundation

import (
	"bytes"
	"fmt"
	"slices"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

	"rtdb/internal/pick"
	"rtdb/internal/sdk/foundation/unistr"
)

// The values of NSStringEncoding that are simulated.
const (
	asciiEncoding        = 1
	utf8Encoding         = 4
	latin1Encoding       = 5
	utf16Encoding        = 10
	windowsEncoding      = 12
	macRomanEncoding     = 30
	bigEndianEncoding    = 0x90000100
	littleEndianEncoding = 0x94000100
)

var stringEncodingMethods = []row{
	{"+ (instancetype)stringWithUTF8String:(const char *)bytes", func(c *call) {
		if c.Arg(2) == 0 {
			fail(c, InvalidArgument, "NULL cString")
		}
		c.Return(c.Autorelease(initWithCString(c, allocSelf(c), utf8Encoding)))
	}},
	{"+ (instancetype)stringWithCString:(const char *)bytes encoding:(NSStringEncoding)encoding",
		via("initWithCString:encoding:")},
	{"+ (id)stringWithCString:(const char *)bytes", via("initWithCString:")},
	{"- (instancetype)initWithUTF8String:(const char *)bytes", func(c *call) {
		c.Return(initWithCString(c, c.Self(), utf8Encoding))
	}},
	{"- (id)initWithCString:(const char *)bytes", func(c *call) {
		c.Return(initWithCString(c, c.Self(), macRomanEncoding))
	}},
	{"- (instancetype)initWithCString:(const char *)bytes encoding:(NSStringEncoding)encoding", func(c *call) {
		c.Return(initWithCString(c, c.Self(), c.Arg(3)))
	}},
	{"- (instancetype)initWithBytes:(const void *)bytes length:(NSUInteger)length encoding:(NSStringEncoding)encoding",
		func(c *call) {
			c.Return(initWithEncoded(c, c.Self(), c.Mem.Bytes(c.Arg(2), c.Arg(3)), c.Arg(4)))
		}},
	{"- (instancetype)initWithBytesNoCopy:(void *)bytes length:(NSUInteger)length " +
		"encoding:(NSStringEncoding)encoding freeWhenDone:(BOOL)frees", func(c *call) {
		s := initWithEncoded(c, c.Self(), c.Mem.Bytes(c.Arg(2), c.Arg(3)), c.Arg(4))
		if s != 0 && c.BoolArg(5) {
			c.Free(c.Arg(2))
		}
		c.Return(s)
	}},
	{"- (instancetype)initWithData:(NSData *)data encoding:(NSStringEncoding)encoding", func(c *call) {
		c.Return(initWithEncoded(c, c.Self(), bytesOf(c.Process, c.Arg(2)), c.Arg(3)))
	}},
	{"@property (class, readonly) NSStringEncoding defaultCStringEncoding", constant(macRomanEncoding)},

	{"@property (readonly) NS_RETURNS_INNER_POINTER const char *UTF8String", func(c *call) {
		c.Return(cString(c.Process, c.Self(), utf8Encoding))
	}},
	{"@property (readonly) NS_RETURNS_INNER_POINTER const char *fileSystemRepresentation", sends("UTF8String")},
	{"- (const char *)cString", func(c *call) { c.Return(cString(c.Process, c.Self(), macRomanEncoding)) }},
	{"- (const char *)cStringUsingEncoding:(NSStringEncoding)encoding NS_RETURNS_INNER_POINTER", func(c *call) {
		c.Return(cString(c.Process, c.Self(), c.Arg(2)))
	}},
	{"- (BOOL)getCString:(char *)buffer maxLength:(NSUInteger)limit encoding:(NSStringEncoding)encoding",
		func(c *call) {
			encoded, ok := encode(c.Process, selfText(c), c.Arg(4))
			ok = ok && uint64(len(encoded)) < c.Arg(3)
			if ok {
				c.Mem.Write(c.Arg(2), append(slices.Clip(encoded), 0))
			}
			c.ReturnBool(ok)
		}},
	{"- (NSUInteger)lengthOfBytesUsingEncoding:(NSStringEncoding)encoding", func(c *call) {
		encoded, _ := encode(c.Process, selfText(c), c.Arg(2))
		c.ReturnInt(len(encoded))
	}},
	{"- (NSUInteger)maximumLengthOfBytesUsingEncoding:(NSStringEncoding)encoding", func(c *call) {
		letter, _ := encode(c.Process, unistr.From("a"), c.Arg(2))
		c.ReturnInt(selfText(c).Len() * pick.If(c.Arg(2) == utf8Encoding, 3, len(letter)))
	}},
	{"- (BOOL)getBytes:(void *)buffer maxLength:(NSUInteger)limit usedLength:(NSUInteger *)used " +
		"encoding:(NSStringEncoding)encoding options:(NSUInteger)options range:(NSRange)range " +
		"remainingRange:(NSRange *)remaining", getBytes},
	{"- (BOOL)canBeConvertedToEncoding:(NSStringEncoding)encoding", func(c *call) {
		_, ok := encode(c.Process, selfText(c), c.Arg(2))
		c.ReturnBool(ok)
	}},
	{"- (NSData *)dataUsingEncoding:(NSStringEncoding)encoding", dataUsingEncoding},
	{"- (NSData *)dataUsingEncoding:(NSStringEncoding)encoding allowLossyConversion:(BOOL)lossy", func(c *call) {
		dataUsingEncoding(c)
		if c.Result() == 0 && c.BoolArg(3) {
			c.NotSimulated(c.Frame.Fn.Name + ": rtdb has no lossy conversion")
		}
	}},
}

// getBytes converts whole characters until one does not fit or has no code.
func getBytes(c *call) {
	args := c.Frame.Args()
	for range pick.If(c.Target.CPU.ARM, 8, 7) { // the range is not split between arm64's last register and the stack
		args.Int()
	}
	rest, remaining := span{args.Int(), args.Int()}, args.Int()
	buffer, limit := c.Arg(2), c.Arg(3)
	whole := selfText(c)
	if c.Arg(6) != 0 || !rest.within(uint64(whole.Len())) {
		c.NotSimulated(c.Frame.Fn.Name + ": rtdb takes no options, and no range beyond the string")
	}
	var encoded []byte
	for whole = whole.Slice(0, int(rest.end())); rest.length > 0; {
		_, units := whole.RuneAt(int(rest.start))
		letter, ok := encode(c.Process, whole.Slice(int(rest.start), int(rest.start)+units), c.Arg(5))
		if !ok || buffer != 0 && uint64(len(encoded)+len(letter)) > limit {
			break
		}
		encoded = append(encoded, letter...)
		rest = span{rest.start + uint64(units), rest.length - uint64(units)}
	}
	if buffer != 0 {
		c.Mem.Write(buffer, encoded)
	}
	c.SetOut(c.Arg(4), uint64(len(encoded)))
	setRangeOut(c.Process, remaining, rest)
	c.ReturnBool(len(encoded) > 0)
}

func dataUsingEncoding(c *call) {
	encoded, ok := encode(c.Process, selfText(c), c.Arg(2))
	switch {
	case !ok:
		c.Return(0)
	case c.Arg(2) == utf16Encoding:
		c.Return(Data(c.Process, append([]byte(littleEndianMark), encoded...)))
	default:
		c.Return(Data(c.Process, encoded))
	}
}

// The byte order marks of UTF-16.
const littleEndianMark, bigEndianMark = "\xff\xfe", "\xfe\xff"

func initWithCString(c *call, placeholder, encoding uint64) uint64 {
	if c.Arg(2) == 0 {
		Raise(c.Process, InvalidArgument, "*** %s: NULL cString", methodName(c))
	}
	return initWithEncoded(c, placeholder, []byte(c.StringArg(2)), encoding)
}

func initWithEncoded(c *call, placeholder uint64, encoded []byte, encoding uint64) uint64 {
	if t, ok := decode(c.Process, encoded, encoding); ok {
		return finishText(c, placeholder, t)
	}
	return 0
}

// cString gives an immutable ASCII string's own bytes, or else a copy that lasts as long as the pool.
func cString(p *process, s, encoding uint64) uint64 {
	isFixedASCII := kindOf(p, s).hasCharacterData() && p.Mem.U64(s+stringFlags)&(wideFlag|mutableFlag) == 0
	if isFixedASCII && encoding == utf8Encoding {
		return p.Mem.U64(s + stringData)
	}
	encoded, ok := encode(p, textOf(p, s), encoding)
	if !ok {
		return 0
	}
	return p.Mem.U64(Data(p, append(slices.Clip(encoded), 0, 0)) + dataBytes)
}

// encode may give t's own bytes.
func encode(p *process, t text, encoding uint64) (encoded []byte, ok bool) {
	switch encoding {
	case utf16Encoding, littleEndianEncoding:
		return t.Widened().Bytes, true
	case bigEndianEncoding:
		return swapPairs(t.Widened().Bytes), true
	case utf8Encoding:
		if t.Wide {
			return t.AppendUTF8(nil), true
		}
		return t.Bytes, true
	case asciiEncoding:
		t = t.Narrowed()
		if t.Wide {
			return nil, false
		}
		return t.Bytes, true
	}
	encoded, err := characterMap(p, encoding).NewEncoder().Bytes(t.AppendUTF8(nil))
	return encoded, err == nil
}

// decode may keep the bytes.
func decode(p *process, encoded []byte, encoding uint64) (t text, ok bool) {
	switch encoding {
	case utf8Encoding:
		return unistr.FromUTF8(bytes.TrimPrefix(encoded, []byte("\ufeff"))), utf8.Valid(encoded)
	case utf16Encoding:
		if rest, found := bytes.CutPrefix(encoded, []byte(littleEndianMark)); found {
			return decode(p, rest, littleEndianEncoding)
		}
		return decode(p, bytes.TrimPrefix(encoded, []byte(bigEndianMark)), bigEndianEncoding)
	case littleEndianEncoding:
		return text{Bytes: encoded[:len(encoded)&^1], Wide: true}, true
	case bigEndianEncoding:
		return text{Bytes: swapPairs(encoded), Wide: true}, true
	case asciiEncoding:
		encoding = latin1Encoding // Foundation takes the other bytes too
	}
	decoded, err := characterMap(p, encoding).NewDecoder().Bytes(encoded)
	return unistr.FromUTF8(decoded), err == nil
}

func swapPairs(units []byte) []byte {
	swapped := make([]byte, len(units)&^1)
	for i := range swapped {
		swapped[i] = units[i^1]
	}
	return swapped
}

func characterMap(p *process, encoding uint64) *charmap.Charmap {
	switch encoding {
	case latin1Encoding:
		return charmap.ISO8859_1
	case windowsEncoding:
		return charmap.Windows1252
	case macRomanEncoding:
		return charmap.Macintosh
	}
	p.NotSimulated(fmt.Sprintf("rtdb has no string encoding %#x: "+
		"it has ASCII, Latin-1, Windows-1252, Mac OS Roman, UTF-8 and UTF-16", encoding))
	return nil
}
