// Package builtin is what the built-in libraries are written with: the rows
// that declare them, and the handle that a row's Go function is called with.
//
// A function or method is declared once, as its C text beside its Go function.
// The header that programs import, the method list in the simulated memory and
// the symbol that breakpoints use all derive from that row. Rows are static
// data, so a library costs nothing until a program uses it.
package builtin

import (
	"rtdb/arch"
	"rtdb/runtime"
)

// Func is the body of a built-in function or method.
type Func func(c *Call)

// Row is one function, method or property, with no final semicolon:
//
//	{"size_t strlen(const char *s)", strlen}
//	{"- (NSUInteger)length", length}
//	{"@property (readonly) NSUInteger length", length}
//
// A property's Run is its getter, and a setter is a row of its own. A property
// with a nil Run and an ivar of its name after an underscore gets synthesized
// accessors. Any other row with a nil Run is only declared.
//
// Row and its kin are aliases so that go vet accepts rows without field names.
type Row = struct {
	Decl string
	Run  Func
}

// Variable is an exported variable, declared without "extern". Value runs
// once, when the variable is first needed, and gives its first eight bytes; a
// nil Value leaves zeros. A larger variable's Value may fill in the rest itself.
//
//	{"NSString *const NSRangeException", rangeException}
type Variable = struct {
	Decl  string
	Value func(p *Process, addr uint64) uint64
}

// Ivar is an instance variable and the offset at which the Go code expects it.
// A test holds the offset equal to the compiler's.
//
//	{"NSString *_name", nameOffset}
type Ivar = struct {
	Decl   string
	Offset uint64
}

// Class is a class, a category or a protocol.
type Class struct {
	// Decl is the first line of the declaration:
	//
	//	@interface NSArray<ObjectType> : NSObject <NSCopying>
	//	@interface NSObject (NSKeyValueCoding)
	//	@protocol NSCopying
	Decl string
	// Hidden keeps a class such as __NSArrayI, or a category of private
	// methods, out of the header. It still exists at run time.
	Hidden bool
	// Size is where the last ivar ends; 0 means the superclass's size.
	Size  uint64
	Ivars []Ivar
	// Methods holds methods and properties, and in a protocol also the rows
	// "@optional" and "@required".
	Methods []Row
	// OwnsMore, if set, says that the class's -dealloc only disposes of the object, unless this reports true of it.
	// libobjc can then leave that message out. It must not fault.
	OwnsMore func(p *Process, obj uint64) bool
}

// Header is a header file, or a part of one: parts with one Path are joined.
type Header struct {
	// Path is what a program imports, such as "Foundation/NSString.h". Rows
	// under an empty Path are exported, but a program must declare them itself.
	Path string
	// Module is the library that backtraces name, such as Foundation.
	Module string
	// Only, if set, says which targets have this part.
	Only     func(*arch.Target) bool
	Includes []string
	// Text holds macros, typedefs, enums, structs and inline functions, as they
	// would stand in the file: one directive or top-level declaration a row.
	Text []string
	// TargetText, if set, gives more such rows that depend on the target.
	TargetText func(*arch.Target) []string
	Functions  []Row
	// OnlyRead names those of the Functions that change nothing: see machine.Function.OnlyReads.
	OnlyRead  []string
	Variables []Variable
	Classes   []Class
	// Start, if set, runs at every launch before any of the program's code, so it must be quick.
	Start func(*Process)
}

// The modules that built-in code belongs to.
const (
	LibObjC        = runtime.ModuleName
	LibC           = "libsystem_c.dylib"
	LibDispatch    = "libdispatch.dylib"
	LibBlocks      = runtime.BlocksModuleName
	CoreFoundation = "CoreFoundation"
	Foundation     = "Foundation"
	UIKit          = "UIKitCore"
)
