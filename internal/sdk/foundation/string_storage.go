package foundation

import (
	"iter"
	"math"
	"slices"

	"rtdb/internal/pick"
	"rtdb/internal/sdk/builtin"
	"rtdb/internal/sdk/foundation/unistr"
)

// A string is read where it lies in the simulated memory. One that may be long is
// read and written a chunk at a time, so that the work and the host's memory follow
// the part that is used, not the whole.

// constantStringClass is the class of a string literal, which the compiler calls
// __CFConstantStringClassReference.
const constantStringClass = "__NSCFConstantString"

// A literal is these four words, as clang emits it. An immutable __NSCFString has
// its characters next, and a mutable one the size of its separate buffer.
// Characters are ASCII bytes or else UTF-16, and end with a zero.
const (
	stringFlags    = 8
	stringData     = 16
	stringLength   = 24
	stringSize     = 32
	stringCapacity = 32

	mutableFlag = 0x001
	wideFlag    = 0x010

	narrowLiteralFlags = 0x7c8
	wideLiteralFlags   = 0x7d0
	heapStringFlags    = 0x780
)

const (
	// chunkLength is how many units are read at a time.
	chunkLength = 1024
	// shortText is how many bytes of text are put together with no Go allocation.
	shortText = 64
)

type text = unistr.Text

// A substring is a range of an NSString, found but not yet read. Go keeps it in registers only up to this size.
type substring struct {
	span
	object uint64
	kind   kind
	wide   bool
}

// stringAt is the whole of any NSString. That of nil is empty.
func stringAt(p *process, object uint64) substring { return stringOfKind(p, object, kindOf(p, object)) }

func stringOfKind(p *process, object uint64, k kind) substring {
	s := substring{object: object, kind: k}
	switch k {
	case taggedString:
		s.length = unistr.PackedLength(taggedPayload(p, object))
	case constantString, heapString:
		s.length = p.Mem.U64(object + stringLength)
		s.wide = p.Mem.U64(object+stringFlags)&wideFlag != 0
	case nothing:
	default:
		s.length, s.wide = p.Send(object, "length"), true
	}
	return s
}

// part is a range of the same string.
func (s substring) part(r span) substring {
	s.span = r
	return s
}

// between is the part of the string from start up to end.
func (s substring) between(start, end uint64) substring { return s.part(span{start, end - start}) }

// first and last are at most that many units of s.
func (s substring) first(n uint64) substring { return s.part(span{s.start, min(n, s.length)}) }
func (s substring) last(n uint64) substring  { return s.between(s.end()-min(n, s.length), s.end()) }

// address is that of the first unit, for a literal or a __NSCFString.
func (s substring) address(p *process) uint64 {
	return p.Mem.U64(s.object+stringData) + s.start*unitSize(s.wide)
}

// read gives the units, which may be the string's own bytes: use them before the program runs again.
func (s substring) read(p *process) text {
	switch s.kind {
	case taggedString:
		return unpack(p, s.object).Slice(int(s.start), int(s.end()))
	case constantString, heapString:
		size := unitSize(s.wide)
		units := p.Mem.View(p.Mem.U64(s.object+stringData)+s.start*size, min(s.length, notFound)*size)
		return text{Bytes: slices.Clip(units), Wide: s.wide}
	}
	return s.readByMessages(p)
}

// unpack gives a tagged string's characters. Many share one Go allocation.
func unpack(p *process, object uint64) text {
	s := stateOf(p)
	if len(s.unpackingRoom) == 0 {
		s.unpackingRoom = make([]byte, 256*unistr.UnpackedRoom)
	}
	room := (*[unistr.UnpackedRoom]byte)(s.unpackingRoom)
	s.unpackingRoom = s.unpackingRoom[unistr.UnpackedRoom:]
	return unistr.Unpack(room, taggedPayload(p, object))
}

// unitAt reads one unit, by its index in the whole string.
func (s substring) unitAt(p *process, index uint64) uint16 {
	if s.kind.hasCharacterData() && !s.wide {
		return uint16(p.Mem.U8(p.Mem.U64(s.object+stringData) + index))
	}
	return s.part(span{index, 1}).read(p).At(0)
}

func (s substring) readByMessages(p *process) text {
	var t text
	for i := range s.length {
		p.Poll()
		t = t.AppendRune(rune(uint16(p.Send(s.object, "characterAtIndex:", s.start+i))))
	}
	return t
}

// chunks reads s a part at a time, and gives how many units came before each.
func (s substring) chunks(p *process) iter.Seq2[uint64, text] {
	return func(yield func(uint64, text) bool) {
		for done := uint64(0); done < s.length; done += chunkLength {
			p.Poll()
			if !yield(done, s.between(s.start+done, s.end()).first(chunkLength).read(p)) {
				return
			}
		}
	}
}

// writeTo copies the units to an address. Unless it is wide, s must not be either.
func (s substring) writeTo(p *process, addr uint64, wide bool) {
	size := unitSize(wide)
	if s.kind.hasCharacterData() && s.wide == wide {
		p.Mem.Copy(addr, s.address(p), s.length*size)
		return
	}
	if s.kind == taggedString && !wide {
		p.Mem.Write(addr, s.read(p).Bytes)
		return
	}
	for done, chunk := range s.chunks(p) {
		if wide {
			chunk = chunk.Widened()
		}
		p.Mem.Write(addr+done*size, chunk.Bytes)
	}
}

func unitSize(wide bool) uint64 {
	if wide {
		return 2
	}
	return 1
}

// String makes an autoreleased immutable string.
func String(p *builtin.Process, s string) uint64 { return p.Autorelease(NewString(p, s)) }

// NewString makes an immutable string, which the caller owns.
func NewString(p *builtin.Process, s string) uint64 { return newString(p, unistr.From(s)) }

// Constant gives the one literal with that text. It needs no pool and is never freed.
func Constant(p *builtin.Process, s string) uint64 {
	constants := stateOf(p).constants
	if constants[s] == 0 {
		t := unistr.From(s)
		flags := pick.If[uint64](t.Wide, wideLiteralFlags, narrowLiteralFlags)
		constants[s] = defineStatic(p, constantString, stringSize+uint64(len(t.Bytes)+t.UnitSize()))
		p.Mem.Write(initInline(p, constants[s], uint64(t.Len()), flags), t.Bytes)
	}
	return constants[s]
}

// Named is the Value of a builtin.Variable that holds that string.
func Named(s string) func(*builtin.Process, uint64) uint64 {
	return func(p *process, _ uint64) uint64 { return Constant(p, s) }
}

// GoString reads any NSString. It gives "" for nil.
func GoString(p *builtin.Process, s uint64) string { return textOf(p, s).String() }

func textOf(p *process, s uint64) text { return stringAt(p, s).read(p) }

func newString(p *process, t text) uint64 {
	t = t.Narrowed()
	if t.Len() == 0 {
		return Constant(p, "")
	}
	if payload, fits := unistr.Pack(t); fits && p.Runtime.TaggedPointersEnabled() {
		return makeTagged(p, taggedString, payload)
	}
	s, data := allocString(p, uint64(t.Len()), t.Wide)
	p.Mem.Write(data, t.Bytes)
	return s
}

// allocString makes an immutable string, whose units the caller writes at data.
func allocString(p *process, length uint64, wide bool) (s, data uint64) {
	flags := uint64(heapStringFlags)
	if wide {
		flags |= wideFlag
	}
	s = newObject(p, heapString, (min(length, math.MaxInt64/4)+1)*unitSize(wide))
	return s, initInline(p, s, length, flags)
}

func initInline(p *process, s, length, flags uint64) (data uint64) {
	p.Mem.SetU64(s+stringFlags, flags)
	p.Mem.SetU64(s+stringData, s+stringSize)
	p.Mem.SetU64(s+stringLength, length)
	return s + stringSize
}

// joinStrings makes an immutable string of the parts, which the caller owns.
func joinStrings(p *process, parts ...substring) uint64 {
	if len(parts) == 1 && parts[0].length <= shortText {
		return newString(p, parts[0].read(p))
	}
	length, wide := uint64(0), false
	for _, part := range parts {
		length += part.length
		wide = wide || part.wide
	}
	if length <= shortText { // it may turn out to be ASCII, and fit a tagged pointer
		joined := text{Bytes: make([]byte, 0, shortText)}
		for _, part := range parts {
			if part.length > 0 {
				joined = joined.Append(part.read(p))
			}
		}
		return newString(p, joined)
	}
	s, data := allocString(p, length, wide)
	for _, part := range parts {
		part.writeTo(p, data, wide)
		data += part.length * unitSize(wide)
	}
	return s
}

func copyString(p *process, s uint64) uint64 {
	if isFixedString(p, s, kindOf(p, s)) {
		return p.Retain(s)
	}
	return joinStrings(p, stringAt(p, s))
}

func newMutableString(p *process, contents substring) uint64 {
	s := newObject(p, heapString, 8)
	p.Mem.SetU64(s+stringFlags, heapStringFlags|mutableFlag)
	spliceString(p, s, span{}, contents)
	return s
}

// isFixedString reports whether an object of that kind is one of Foundation's immutable strings.
func isFixedString(p *process, object uint64, k kind) bool {
	return k.isString() && (k != heapString || p.Mem.U64(object+stringFlags)&mutableFlag == 0)
}

// spliceString replaces a range of a mutable __NSCFString. Appending takes constant time a unit.
func spliceString(p *process, object uint64, old span, with substring) {
	s := stringOfKind(p, object, heapString)
	wide := s.wide || with.wide
	size := unitSize(wide)
	length := s.length - old.length + with.length
	tail := s.between(old.end(), s.length)
	buffer := s.address(p)
	data, needed := buffer, (length+1)*size
	// The old buffer has to outlast the copying if it changes its width or is itself the source.
	moves := needed > p.Mem.U64(object+stringCapacity) || wide != s.wide || with.object == object
	if moves {
		capacity := needed + min(needed/2, p.HeapLimit/16)
		data = p.Malloc(capacity)
		p.Mem.SetU64(object+stringCapacity, capacity)
		s.first(old.start).writeTo(p, data, wide)
	}
	if tail.length > 0 {
		tail.writeTo(p, data+(old.start+with.length)*size, wide)
	}
	with.writeTo(p, data+old.start*size, wide)
	p.Mem.SetUint(data+length*size, size, 0)
	p.Mem.SetU64(object+stringLength, length)
	if moves {
		p.Free(buffer)
		p.Mem.SetU64(object+stringData, data)
	}
	if wide != s.wide {
		p.Mem.SetU64(object+stringFlags, heapStringFlags|mutableFlag|wideFlag)
	}
}

func returnText(c *call, t text) { c.Return(c.Autorelease(newString(c.Process, t))) }

// ReturnString sets an NSString result.
func ReturnString(c *call, s string) { c.Return(String(c.Process, s)) }

func returnJoined(c *call, parts ...substring) {
	c.Return(c.Autorelease(joinStrings(c.Process, parts...)))
}

func wholeString(c *call) substring { return stringAt(c.Process, c.Self()) }
func selfText(c *call) text         { return textOf(c.Process, c.Self()) }
func selfString(c *call) string     { return GoString(c.Process, c.Self()) }

// StringArg is the text of an NSString argument.
func StringArg(c *call, i int) string { return GoString(c.Process, c.Arg(i)) }

// requiredString is a string argument that must not be nil.
func requiredString(c *call, i int) substring { return stringAt(c.Process, requiredArg(c, i)) }

func requiredArg(c *call, i int) uint64 {
	if c.Arg(i) == 0 {
		Raise(c.Process, InvalidArgument, "*** %s: nil argument", methodName(c))
	}
	return c.Arg(i)
}

// firstText reads a method's first argument.
func firstText(c *call) text { return requiredString(c, 2).read(c.Process) }
