package foundation

import (
	"bytes"
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"rtdb/internal/pick"
	"rtdb/internal/sdk/builtin"
)

// Immutable data has its bytes after these fields, and mutable data a buffer of its own.
const (
	dataLength = 8
	dataBytes  = 16
	dataOwned  = 24 // a buffer to free with the data
	dataSize   = 32
)

var dataHeader = builtin.Header{
	Path: "Foundation/NSData.h", Module: builtin.Foundation, Includes: basics,
	Text: []string{
		"typedef enum NSDataReadingOptions : NSUInteger { NSDataReadingMappedIfSafe = 1, " +
			"NSDataReadingUncached } NSDataReadingOptions;",
		`typedef enum NSDataBase64EncodingOptions : NSUInteger { NSDataBase64Encoding64CharacterLineLength = 1,
			NSDataBase64Encoding76CharacterLineLength = 2, NSDataBase64EncodingEndLineWithCarriageReturn = 16,
			NSDataBase64EncodingEndLineWithLineFeed = 32 } NSDataBase64EncodingOptions;`,
		"typedef enum NSDataSearchOptions : NSUInteger { NSDataSearchBackwards = 1, NSDataSearchAnchored } " +
			"NSDataSearchOptions;",
		"typedef enum NSDataBase64DecodingOptions : " +
			"NSUInteger { NSDataBase64DecodingIgnoreUnknownCharacters = 1 } NSDataBase64DecodingOptions;",
	},
	Classes: []builtin.Class{
		{Decl: "@interface NSData : NSObject <NSCopying, NSMutableCopying, NSSecureCoding>", Methods: dataMethods},
		{Decl: "@interface NSMutableData : NSData", Methods: mutableDataMethods},
		{Decl: "@interface _NSPlaceholderData : NSMutableData", Hidden: true, Methods: immortal(
			row{"- (instancetype)init", func(c *call) { finishData(c, nil) }},
		)},
		{Decl: "@interface NSConcreteData : NSData", Hidden: true, Size: dataSize, Methods: []row{
			{"- (NSUInteger)length", builtin.Getter(dataLength)},
			{"- (const void *)bytes", builtin.Getter(dataBytes)},
			{"- (id)copyWithZone:(NSZone *)zone", retainSelf},
			{"- (void)dealloc", func(c *call) {
				c.Free(c.Field(dataOwned))
				destroy(c)
			}},
		}},
		{Decl: "@interface NSConcreteMutableData : NSMutableData", Hidden: true, Size: dataSize, Methods: []row{
			{"- (NSUInteger)length", builtin.Getter(dataLength)},
			{"- (const void *)bytes", builtin.Getter(dataBytes)},
			{"- (void *)mutableBytes", builtin.Getter(dataBytes)},
			{"- (void)setLength:(NSUInteger)length", func(c *call) { resizeData(c.Process, c.Self(), c.Arg(2)) }},
			{"- (void)dealloc", func(c *call) {
				c.Free(c.Field(dataBytes))
				destroy(c)
			}},
		}},
	},
}

var dataMethods = []row{
	{"@property (readonly) NSUInteger length", abstract},
	{"@property (readonly) NS_RETURNS_INNER_POINTER const void *bytes", abstract},

	{"+ (instancetype)allocWithZone:(NSZone *)zone", allocPlaceholder},
	{"+ (instancetype)data", via("init")},
	{"+ (instancetype)dataWithBytes:(const void *)bytes length:(NSUInteger)length", via("initWithBytes:length:")},
	{"+ (instancetype)dataWithData:(NSData *)data", via("initWithData:")},
	{"+ (instancetype)dataWithContentsOfFile:(NSString *)path", via("initWithContentsOfFile:")},
	{"+ (instancetype)dataWithContentsOfURL:(NSURL *)url", withFilePath("dataWithContentsOfFile:")},
	{"+ (instancetype)dataWithContentsOfFile:(NSString *)path options:(NSDataReadingOptions)options " +
		"error:(NSError **)error", func(c *call) {
		requireFile(c, c.Arg(4))
		c.Send(c.Self(), "dataWithContentsOfFile:", c.Arg(2))
	}},
	{"+ (instancetype)dataWithBytesNoCopy:(void *)bytes length:(NSUInteger)length", via("initWithBytesNoCopy:length:")},
	{"+ (instancetype)dataWithBytesNoCopy:(void *)bytes length:(NSUInteger)length freeWhenDone:(BOOL)frees",
		via("initWithBytesNoCopy:length:freeWhenDone:")},
	{"- (instancetype)initWithBytesNoCopy:(void *)bytes length:(NSUInteger)length", func(c *call) {
		adoptBytes(c, true)
	}},
	{"- (instancetype)initWithBytesNoCopy:(void *)bytes length:(NSUInteger)length freeWhenDone:(BOOL)frees",
		func(c *call) { adoptBytes(c, c.BoolArg(4)) }},
	{"- (instancetype)initWithContentsOfURL:(NSURL *)url", withFilePath("initWithContentsOfFile:")},
	{"- (instancetype)initWithBytes:(const void *)bytes length:(NSUInteger)length", func(c *call) {
		finishData(c, c.Mem.Bytes(c.Arg(2), c.Arg(3)))
	}},
	{"- (instancetype)initWithData:(NSData *)data", func(c *call) { finishData(c, bytesOf(c.Process, c.Arg(2))) }},
	{"- (instancetype)initWithContentsOfFile:(NSString *)path", func(c *call) {
		if contents := readFile(c, c.Arg(2)); contents == 0 {
			c.Return(0)
		} else {
			finishData(c, bytesOf(c.Process, contents))
		}
	}},
	{"- (instancetype)initWithBase64EncodedString:(NSString *)string options:(NSDataBase64DecodingOptions)options",
		initWithBase64},

	{"- (id)copyWithZone:(NSZone *)zone", func(c *call) { c.Return(newData(c.Process, selfBytes(c))) }},
	{"- (id)mutableCopyWithZone:(NSZone *)zone", func(c *call) { c.Return(newMutableData(c.Process, selfBytes(c))) }},
	{"- (NSUInteger)hash", func(c *call) {
		c.Return(hashBytes(c.Mem.View(selfAddress(c), min(selfLength(c), hashedBytes))))
	}},
	{"- (BOOL)isEqual:(id)object", equalIf("NSData", "isEqualToData:")},
	{"- (BOOL)isEqualToData:(NSData *)other", equalData},
	{"@property (readonly, copy) NSString *description", func(c *call) {
		ReturnString(c, describeBytes(c.Process, selfBytes(c)))
	}},
	{"- (NSString *)debugDescription", func(c *call) { ReturnString(c, "<"+hexWords(selfBytes(c))+">") }},

	{"- (void)getBytes:(void *)buffer length:(NSUInteger)length", func(c *call) {
		length := min(c.Arg(3), selfLength(c))
		c.Mem.Copy(c.Arg(2), selfAddress(c), length)
	}},
	{"- (void)getBytes:(void *)buffer range:(NSRange)range", func(c *call) { c.Mem.Write(c.Arg(2), bytesIn(c, 3)) }},
	{"- (NSRange)rangeOfData:(NSData *)wanted options:(NSDataSearchOptions)options range:(NSRange)range", findBytes},
	{"- (NSData *)base64EncodedDataWithOptions:(NSDataBase64EncodingOptions)options", func(c *call) {
		c.Return(Data(c.Process,
			[]byte(GoString(c.Process, c.Send(c.Self(), "base64EncodedStringWithOptions:", c.Arg(2))))))
	}},
	{"- (NSData *)subdataWithRange:(NSRange)range", func(c *call) { c.Return(Data(c.Process, bytesIn(c, 2))) }},
	{"- (NSString *)base64EncodedStringWithOptions:(NSDataBase64EncodingOptions)options", base64String},
	{"- (BOOL)writeToFile:(NSString *)path atomically:(BOOL)atomically", func(c *call) {
		writeFile(c, c.Arg(2), selfBytes(c))
	}},
}

var mutableDataMethods = []row{
	{"@property (readonly) NS_RETURNS_INNER_POINTER void *mutableBytes", abstract},
	{"@property NSUInteger length", abstract},
	{"- (void)setLength:(NSUInteger)length", abstract},

	{"+ (instancetype)dataWithCapacity:(NSUInteger)capacity", via("init")},
	{"+ (instancetype)dataWithLength:(NSUInteger)length", via("initWithLength:")},
	{"- (instancetype)initWithCapacity:(NSUInteger)capacity", sends("init")},
	{"- (instancetype)initWithLength:(NSUInteger)length", func(c *call) {
		data := c.Send(c.Self(), "init")
		c.Send(data, "setLength:", c.Arg(2))
		c.Return(data)
	}},
	{"- (void)appendBytes:(const void *)bytes length:(NSUInteger)length", func(c *call) {
		contents := c.Mem.Bytes(c.Arg(2), c.Arg(3)) // they may be the receiver's own, which are about to move
		c.Mem.Write(extendData(c, c.Arg(3)), contents)
	}},
	{"- (void)increaseLengthBy:(NSUInteger)extra", func(c *call) { extendData(c, c.Arg(2)) }},
	{"- (void)resetBytesInRange:(NSRange)range", func(c *call) {
		c.Mem.Fill(overwrittenBytes(c), rangeArg(c, 2).length, 0)
	}},
	{"- (void)replaceBytesInRange:(NSRange)range withBytes:(const void *)bytes length:(NSUInteger)length", spliceBytes},
	{"- (void)appendData:(NSData *)other", func(c *call) { appendData(c, c.Arg(2)) }},
	{"- (void)setData:(NSData *)other", func(c *call) {
		if c.Arg(2) != c.Self() {
			c.Send(c.Self(), "setLength:", 0)
			appendData(c, c.Arg(2))
		}
	}},
	{"- (void)replaceBytesInRange:(NSRange)range withBytes:(const void *)bytes", func(c *call) {
		contents := c.Mem.Bytes(c.Arg(4), rangeArg(c, 2).length)
		c.Mem.Write(overwrittenBytes(c), contents)
	}},
}

// Data makes an autoreleased NSData.
func Data(p *builtin.Process, contents []byte) uint64 { return p.Autorelease(newData(p, contents)) }

func newData(p *process, contents []byte) uint64 {
	data := newObject(p, fixedData, uint64(len(contents)))
	p.Mem.SetU64(data+dataLength, uint64(len(contents)))
	p.Mem.SetU64(data+dataBytes, data+dataSize)
	p.Mem.Write(data+dataSize, contents)
	return data
}

func newMutableData(p *process, contents []byte) uint64 {
	data := newObject(p, mutableData, 0)
	resizeData(p, data, uint64(len(contents)))
	p.Mem.Write(p.Mem.U64(data+dataBytes), contents)
	return data
}

func resizeData(p *process, data, length uint64) {
	old, buffer := p.Mem.U64(data+dataLength), p.Mem.U64(data+dataBytes)
	if length > p.Heap.Size(buffer) {
		buffer = p.Realloc(buffer, max(length, old+old/2))
		p.Mem.SetU64(data+dataBytes, buffer)
	}
	if length > old {
		p.Mem.Fill(buffer+old, length-old, 0)
	}
	p.Mem.SetU64(data+dataLength, length)
}

func finishData(c *call, contents []byte) {
	switch {
	case selfKind(c) != placeholderData:
		abstract(c)
	case wantsMutable(c):
		c.Return(newMutableData(c.Process, contents))
	default:
		c.Return(newData(c.Process, contents))
	}
}

// adoptBytes makes immutable data that lies in the caller's buffer. Mutable data copies it, as Apple's does.
func adoptBytes(c *call, frees bool) {
	owned := pick.If(frees, c.Arg(2), 0)
	if selfKind(c) == placeholderData && !wantsMutable(c) {
		data := newObject(c.Process, fixedData, 0)
		c.SetWords(data+dataLength, []uint64{c.Arg(3), c.Arg(2), owned})
		c.Return(data)
		return
	}
	contents := c.Mem.Bytes(c.Arg(2), c.Arg(3))
	c.Free(owned)
	finishData(c, contents)
}

// lengthOf is -length, for any NSData.
func lengthOf(p *process, data uint64) uint64 { return dataField(p, data, dataLength, "length") }

// addressOf is -bytes.
func addressOf(p *process, data uint64) uint64 { return dataField(p, data, dataBytes, "bytes") }

func mutableBytes(c *call) uint64 { return dataField(c.Process, c.Self(), dataBytes, "mutableBytes") }

// dataField reads concrete data directly, unless the getter may be swizzled. It sends that to any other.
func dataField(p *process, data, offset uint64, getter string) uint64 {
	k := kindOf(p, data)
	if (k == fixedData || k == mutableData) && !p.Runtime.Replaced.DataAccess {
		return p.Mem.U64(data + offset)
	}
	return p.Send(data, getter)
}

func selfLength(c *call) uint64  { return lengthOf(c.Process, c.Self()) }
func selfAddress(c *call) uint64 { return addressOf(c.Process, c.Self()) }

func bytesOf(p *process, data uint64) []byte {
	return p.Mem.Bytes(addressOf(p, data), lengthOf(p, data))
}

func selfBytes(c *call) []byte { return bytesOf(c.Process, c.Self()) }

// bytesIn reads the range of the receiver that an argument gives.
func bytesIn(c *call, i int) []byte {
	part := dataRangeArg(c, i)
	return c.Mem.Bytes(selfAddress(c)+part.start, part.length)
}

func dataRangeArg(c *call, i int) span {
	part, length := rangeArg(c, i), selfLength(c)
	if !part.within(length) {
		Raise(c.Process, OutOfRange, "*** %s: range %v exceeds data length %d", methodName(c), part, length)
	}
	return part
}

// overwrittenBytes lengthens the receiver to hold the range that is the first argument, and gives its address.
func overwrittenBytes(c *call) uint64 {
	part, length := rangeArg(c, 2), selfLength(c)
	if part.start > length {
		Raise(c.Process, OutOfRange, "*** %s: location %d exceeds data length %d", methodName(c), part.start, length)
	}
	c.Send(c.Self(), "setLength:", max(length, part.end()))
	return mutableBytes(c) + part.start
}

func spliceBytes(c *call) {
	old, length := dataRangeArg(c, 2), selfLength(c)
	contents, final := c.Mem.Bytes(c.Arg(4), c.Arg(5)), length-old.length+c.Arg(5)
	c.Send(c.Self(), "setLength:", max(length, final))
	start := mutableBytes(c) + old.start
	c.Mem.Copy(start+c.Arg(5), start+old.length, length-old.end())
	c.Mem.Write(start, contents)
	c.Send(c.Self(), "setLength:", final)
}

func findBytes(c *call) {
	const backwards, anchored = 1, 2
	wanted := bytesOf(c.Process, c.Arg(2))
	part := dataRangeArg(c, 4)
	options := c.Arg(3)
	index := pick.If(options&backwards != 0, bytes.LastIndex, bytes.Index)
	if size := min(uint64(len(wanted)), part.length); options == anchored {
		part.length = size
	} else if options == anchored|backwards {
		part = span{part.end() - size, size}
	}
	found := missing
	if at := index(c.Mem.View(selfAddress(c)+part.start, part.length), wanted); at >= 0 && len(wanted) > 0 {
		found = span{part.start + uint64(at), uint64(len(wanted))}
	}
	returnRange(c, found)
}

// extendData lengthens the receiver, and gives the address of the new bytes.
func extendData(c *call, by uint64) uint64 {
	length := selfLength(c)
	c.Send(c.Self(), "setLength:", length+by)
	return mutableBytes(c) + length
}

func appendData(c *call, other uint64) {
	length := c.Send(other, "length")
	end := extendData(c, length)
	c.Mem.Copy(end, c.Send(other, "bytes"), length)
}

func equalData(c *call) {
	length := selfLength(c)
	same := c.Arg(2) != 0 && c.Send(c.Arg(2), "length") == length
	a, b := selfAddress(c), c.Send(c.Arg(2), "bytes")
	for done := uint64(0); same && done < length; done += chunkLength {
		size := min(chunkLength, length-done)
		same = bytes.Equal(c.Mem.View(a+done, size), c.Mem.View(b+done, size))
	}
	c.ReturnBool(same)
}

const hashedBytes = 80

// hashBytes is the ELF hash of the first bytes, as CFData's is.
func hashBytes(contents []byte) uint64 {
	var hash uint32
	for _, b := range contents[:min(len(contents), hashedBytes)] {
		hash = hash<<4 + uint32(b)
		top := hash & 0xf0000000
		hash = (hash ^ top>>24) &^ top
	}
	return uint64(hash)
}

func hexWords(contents []byte) string {
	var groups []string
	for group := range slices.Chunk(contents, 4) {
		groups = append(groups, hex.EncodeToString(group))
	}
	return strings.Join(groups, " ")
}

func describeBytes(p *process, contents []byte) string {
	if !p.Target.DescribesLength {
		return "<" + hexWords(contents) + ">"
	}
	const head, tail = 16, 8
	if n := len(contents); n > head+tail {
		return fmt.Sprintf("{length = %d, bytes = 0x%s ... %s }", n, hexWords(contents[:head]),
			hexWords(contents[n-tail:]))
	}
	return fmt.Sprintf("{length = %d, bytes = 0x%x}", len(contents), contents)
}

func base64String(c *call) {
	const short, long, carriageReturn, lineFeed = 1, 2, 16, 32
	encoded, options := base64.StdEncoding.AppendEncode(nil, selfBytes(c)), c.Arg(2)
	width, lineEnd := len(encoded)+1, "\r\n"
	if options&short != 0 {
		width = 64
	} else if options&long != 0 {
		width = 76
	}
	switch options & (carriageReturn | lineFeed) {
	case carriageReturn:
		lineEnd = "\r"
	case lineFeed:
		lineEnd = "\n"
	}
	ReturnString(c, string(bytes.Join(slices.Collect(slices.Chunk(encoded, width)), []byte(lineEnd))))
}

func initWithBase64(c *call) {
	given := firstText(c).String()
	known := strings.Map(func(r rune) rune {
		isDigit := r <= unicode.MaxASCII && (unicode.IsLetter(r) || '/' <= r && r <= '9' || r == '+' || r == '=')
		return pick.If(isDigit, r, -1)
	}, given)
	if contents, err := base64.StdEncoding.DecodeString(known); err != nil || known != given && c.Arg(3)&1 == 0 {
		c.Return(0)
	} else {
		finishData(c, contents)
	}
}
