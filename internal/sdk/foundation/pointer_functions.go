package foundation

import (
	"bytes"
	"cmp"
	"fmt"

	"rtdb/internal/sdk/builtin"
	"rtdb/machine"
)

// A map table, a hash table, a pointer array and CoreFoundation's collections can hold any pointer.
// Each has a record that says how to keep, compare and let go of one: NSPointerFunctions'
// options, and the functions that the program gave in place of the usual ones.
type pointerFunctions struct {
	p  *process
	at uint64
}

// The fields of that record.
const (
	functionsOptions = 8 * iota
	hashFunction
	equalFunction
	sizeFunction
	acquireFunction
	relinquishFunction
	descriptionFunction
	functionsSize
)

// NSPointerFunctionsOptions are a kind of memory, a personality and a flag.
const (
	memoryMask   = 0xff
	strongMemory = 0
	opaqueMemory = 2
	mallocMemory = 3
	weakMemory   = 5

	personalityMask    = 0xff00
	objectPersonality  = 0
	opaquePersonality  = 0x100
	pointerPersonality = 0x200
	cStringPersonality = 0x300
	structPersonality  = 0x400
	integerPersonality = 0x500

	copyIn = 1 << 16
	// coreFoundationCalls is rtdb's own: the functions are CoreFoundation's callbacks, which take an allocator first.
	coreFoundationCalls = 1 << 32
)

// ownFunctions is where an NSPointerFunctions has its record.
const ownFunctions = 8

var pointerFunctionsHeader = builtin.Header{
	Path: "Foundation/NSPointerFunctions.h", Module: builtin.Foundation, Includes: basics,
	Text: []string{
		`typedef enum NSPointerFunctionsOptions : NSUInteger { NSPointerFunctionsStrongMemory,
			NSPointerFunctionsZeroingWeakMemory, NSPointerFunctionsOpaqueMemory, NSPointerFunctionsMallocMemory,
			NSPointerFunctionsWeakMemory = 5, NSPointerFunctionsObjectPersonality = 0,
			NSPointerFunctionsOpaquePersonality = 0x100, NSPointerFunctionsObjectPointerPersonality = 0x200,
			NSPointerFunctionsCStringPersonality = 0x300, NSPointerFunctionsStructPersonality = 0x400,
			NSPointerFunctionsIntegerPersonality = 0x500,
			NSPointerFunctionsCopyIn = 0x10000 } NSPointerFunctionsOptions;`,
		"typedef NSUInteger (*_NSSizeFunction)(const void *item);",
		"typedef NSUInteger (*_NSHashFunction)(const void *item, _NSSizeFunction size);",
		"typedef BOOL (*_NSIsEqualFunction)(const void *first, const void *second, _NSSizeFunction size);",
		"typedef void *(*_NSAcquireFunction)(const void *item, _NSSizeFunction size, BOOL copies);",
		"typedef NSString *(*_NSDescriptionFunction)(const void *item);",
		"typedef void (*_NSRelinquishFunction)(const void *item, _NSSizeFunction size);",
	},
	Classes: []builtin.Class{{
		Decl: "@interface NSPointerFunctions : NSObject <NSCopying>", Size: ownFunctions + functionsSize,
		Ivars: []builtin.Ivar{
			{"NSUInteger _options", ownFunctions + functionsOptions},
			{"void *_hashFunction", ownFunctions + hashFunction},
			{"void *_isEqualFunction", ownFunctions + equalFunction},
			{"void *_sizeFunction", ownFunctions + sizeFunction},
			{"void *_acquireFunction", ownFunctions + acquireFunction},
			{"void *_relinquishFunction", ownFunctions + relinquishFunction},
			{"void *_descriptionFunction", ownFunctions + descriptionFunction},
		},
		Methods: []row{
			{"+ (NSPointerFunctions *)pointerFunctionsWithOptions:(NSPointerFunctionsOptions)options",
				via("initWithOptions:")},
			{"- (instancetype)initWithOptions:(NSPointerFunctionsOptions)options", initOptions(ownFunctions)},
			{"@property _NSHashFunction hashFunction", nil},
			{"@property _NSIsEqualFunction isEqualFunction", nil},
			{"@property _NSSizeFunction sizeFunction", nil},
			{"@property _NSAcquireFunction acquireFunction", nil},
			{"@property _NSRelinquishFunction relinquishFunction", nil},
			{"@property _NSDescriptionFunction descriptionFunction", nil},
			{"- (id)copyWithZone:(NSZone *)zone", func(c *call) { c.Return(newFunctions(c, ownFunctions)) }},
		},
	}},
}

// initOptions is an initializer whose arguments are the options of the records at those offsets.
func initOptions(records ...uint64) builtin.Func {
	return func(c *call) {
		for i, offset := range records {
			c.SetField(offset+functionsOptions, c.Arg(2+i))
		}
		c.Return(c.Self())
	}
}

// initFunctions is an initializer whose arguments are NSPointerFunctions for the records at those offsets.
func initFunctions(records ...uint64) builtin.Func {
	return func(c *call) {
		for i, offset := range records {
			c.Mem.Copy(c.Self()+offset, objectArg(c, 2+i)+ownFunctions, functionsSize)
		}
		c.Return(c.Self())
	}
}

// newFunctions makes an NSPointerFunctions from the receiver's record at that offset.
func newFunctions(c *call, offset uint64) uint64 {
	object := c.New("NSPointerFunctions", 0)
	c.Mem.Copy(object+ownFunctions, c.Self()+offset, functionsSize)
	return object
}

func functionsGetter(offset uint64) builtin.Func {
	return func(c *call) { c.Return(c.Autorelease(newFunctions(c, offset))) }
}

func (f pointerFunctions) get(field uint64) uint64 { return f.p.Mem.U64(f.at + field) }
func (f pointerFunctions) has(flag uint64) bool    { return f.get(functionsOptions)&flag != 0 }
func (f pointerFunctions) memory() uint64          { return f.get(functionsOptions) & memoryMask }
func (f pointerFunctions) personality() uint64     { return f.get(functionsOptions) & personalityMask }

func (f pointerFunctions) isObject() bool {
	return f.personality() == objectPersonality || f.personality() == pointerPersonality
}

func (f pointerFunctions) call(function uint64, args ...uint64) uint64 {
	return f.p.InvokePointer(f.get(function), args...)
}

func (f pointerFunctions) holding() holding {
	if f.memory() == weakMemory {
		return weakly
	}
	return byFunctions
}

// contents are the bytes of a C string or a struct.
func (f pointerFunctions) contents(item uint64) []byte {
	if f.personality() == cStringPersonality {
		return append([]byte(f.p.Mem.CString(item)), 0)
	}
	return f.p.Mem.Bytes(item, f.call(sizeFunction, item))
}

func (f pointerFunctions) hasContents() bool {
	return f.personality() == cStringPersonality || f.personality() == structPersonality
}

func (f pointerFunctions) hash(item uint64) uint64 {
	switch {
	case f.get(hashFunction) != 0:
		return f.call(hashFunction, item, f.get(sizeFunction))
	case f.personality() == objectPersonality:
		return hashOf(f.p, item)
	case f.hasContents():
		return hashBytes(f.contents(item))
	}
	return item
}

// equal is asked only about two different pointers.
func (f pointerFunctions) equal(a, b uint64) bool {
	switch {
	case f.get(equalFunction) != 0:
		return machine.IsTrue(f.call(equalFunction, a, b, f.get(sizeFunction)))
	case f.personality() == objectPersonality:
		return equal(f.p, a, b)
	}
	return f.hasContents() && bytes.Equal(f.contents(a), f.contents(b))
}

func (f pointerFunctions) acquire(item uint64) uint64 {
	switch {
	case f.get(acquireFunction) != 0 && f.has(coreFoundationCalls):
		return f.call(acquireFunction, 0, item)
	case f.get(acquireFunction) != 0:
		return f.call(acquireFunction, item, f.get(sizeFunction), machine.Bool(f.has(copyIn)))
	case f.hasContents() && f.has(copyIn):
		contents := f.contents(item)
		item = f.p.Malloc(uint64(len(contents)))
		f.p.Mem.Write(item, contents)
	case f.isObject() && f.has(copyIn):
		return f.p.Send(item, "copyWithZone:", 0)
	case f.isObject() && f.memory() == strongMemory:
		return f.p.Retain(item)
	}
	return item
}

func (f pointerFunctions) relinquish(item uint64) {
	switch {
	case f.get(relinquishFunction) != 0 && f.has(coreFoundationCalls):
		f.call(relinquishFunction, 0, item)
	case f.get(relinquishFunction) != 0:
		f.call(relinquishFunction, item, f.get(sizeFunction))
	case f.memory() == mallocMemory:
		f.p.Free(item)
	case f.isObject() && f.memory() == strongMemory:
		f.p.Release(item)
	}
}

func (f pointerFunctions) describe(item uint64) string {
	switch {
	case f.get(descriptionFunction) != 0:
		return GoString(f.p, f.call(descriptionFunction, item))
	case f.isObject():
		return Describe(f.p, item)
	case f.personality() == integerPersonality:
		return fmt.Sprint(int64(item))
	case f.personality() == cStringPersonality:
		return f.p.Mem.CString(item)
	}
	return fmt.Sprintf("%#x", item)
}

// holding is how a collection keeps its keys or its values.
type holding uint8

const (
	strongly holding = iota
	byCopy
	// weakly keeps the address of a weak variable on the heap, which can stay put as slots move.
	weakly
	opaquely
	// byFunctions follows a record of pointerFunctions. It can hold a null pointer.
	byFunctions
)

// heldNull stands for a null pointer, since zero marks an empty slot.
const heldNull = 0xa7baadb1_a7baadb1

// acquire gives what is to be stored for an item. Only byFunctions needs the address of a record.
func (h holding) acquire(p *process, item, functions uint64) uint64 {
	switch h {
	case strongly:
		return p.Retain(item)
	case byCopy:
		k := kindOf(p, item)
		if (k.isNumber() || isFixedString(p, item, k)) && !p.Runtime.Replaced.Copying {
			return p.Retain(item)
		}
		return p.Send(item, "copyWithZone:", 0)
	case weakly:
		cell := p.Calloc(8)
		p.Runtime.StoreWeak(cell, item)
		return cell
	case byFunctions:
		return cmp.Or(pointerFunctions{p, functions}.acquire(item), heldNull)
	}
	return item
}

func (h holding) read(p *process, held uint64) uint64 {
	switch {
	case h == weakly:
		return p.Mem.U64(held)
	case held == heldNull:
		return 0
	}
	return held
}

func (h holding) relinquish(p *process, held, functions uint64) {
	switch h {
	case strongly, byCopy:
		p.Release(held)
	case weakly:
		p.Runtime.StoreWeak(held, 0)
		p.Free(held)
	case byFunctions:
		pointerFunctions{p, functions}.relinquish(h.read(p, held))
	}
}
