package machine

import (
	"cmp"
	"fmt"
	"slices"

	"rtdb/arch/asm"
	"rtdb/heap"
	"rtdb/internal/pick"
	"rtdb/layout"
)

// A Module is the program or one system library.
type Module struct {
	Name       string
	Text, Data Section

	functions []*Function // by address
	symbols   []Symbol
}

// A Section is a range of a module that is handed out from the bottom up.
type Section struct {
	Start, Size uint64
	Used        uint64
}

// Alloc reserves size bytes and returns their address, or 0 if the section is full.
func (s *Section) Alloc(size, align uint64) uint64 {
	at := heap.RoundUp(s.Used, align)
	if at > s.Size || size > s.Size-at {
		return 0
	}
	s.Used = at + size
	return s.Start + at
}

// Contains reports whether addr lies in the section.
func (s *Section) Contains(addr uint64) bool { return addr-s.Start < s.Size }

// A Function is anything that can be called: interpreted source, Go, or machine code.
// It belongs to one Machine.
//
// What a call reads comes first, so that it takes few of the processor's cache lines.
type Function struct {
	Addr uint64
	// Body is the body of a routine, which needs an Info too. Machine code has neither Run nor Body.
	Body       func(*Frame) uint64
	machine    *Machine
	spare      *Frame // see MakeLeaf
	arguments  uint   // Info.Arguments
	passed     uint32 // a bit for each of those
	plainWords uint8  // see countPlainWords
	shape      Shape  // found at the first call
	// Run is the body of a function that is called through the ABI. It finds the arguments in the registers.
	Run func(*Frame)
	// Leaf may be set beside Run.
	Leaf *Leaf
	// Source is set for interpreted functions.
	Source Source
	traps  []bool // by distance from Addr; nil if there is none
	// Jump and StandIn may be set for machine code, and a StandIn that returns for a routine.
	Jump    Jump
	StandIn StandIn
	// OnExit, for machine code, hears of how each run on the CPU ended: the address that it jumped to, or 0.
	OnExit func(jump uint64)

	Name string
	// Alias is a second name that breakpoints accept.
	Alias string
	// Exported, if set, is the name that the process itself finds for the function, as in an exception's call stack.
	Exported string
	Module   *Module
	Size     uint64

	// Shortcut marks what the compiler calls in place of a message, such as objc_alloc. In a system's libobjc it ends
	// in a jump, and leaves no frame.
	Shortcut bool
	// Role is set for the few built-in methods whose outcome libobjc can know without calling them.
	Role Role
	// OwnsMore, for DeallocatesSelf, may pick out the objects for which the method has more to do. It must not fault.
	OwnsMore func(obj uint64) bool
	// OnlyReads marks a library function that people use to look: it allocates nothing, realizes no class and fills no
	// cache. Calling one at the prompt does not change the run.
	OnlyReads bool

	// Info describes a Go function that has debug information.
	Info         *Info
	trapTable    *trapTable
	instructions []*asm.Inst // those decoded so far, by distance from Addr
}

// A Role is all that a method does.
type Role uint8

// The roles. The zero Role is that of any other function.
const (
	ReturnsSelf Role = iota + 1
	ReturnsZero
	// DeallocatesSelf is a call of _objc_rootDealloc.
	DeallocatesSelf
	// RetainsObject and ReleasesObject are NSObject's counting, and the next two are _Block_copy and _Block_release.
	RetainsObject
	ReleasesObject
	RetainsBlock
	ReleasesBlock
)

// Result is the role of a method that returns the same and does nothing else. It is 0 if that is not known.
func (r Role) Result() Role {
	switch r {
	case ReturnsSelf, RetainsObject, RetainsBlock:
		return ReturnsSelf
	case ReturnsZero, ReleasesObject, ReleasesBlock:
		return ReturnsZero
	}
	return 0
}

// A StandIn does what some machine code would, while nothing observes that. It gives the function to jump to, or nil
// after setting the results and so returning. It must change nothing when it reports false.
type StandIn func(*Machine) (next *Function, ok bool)

// A Jump is the commonest case of a StandIn, which is tried first. It gives the function to jump to, or else nil.
type Jump func(*Machine) *Function

// Source is the interpreter's side of a function.
type Source interface {
	// Prepare comes before the first call.
	Prepare() Shape
	// IsInner reports whether the event at an address exists only while the machine is Observed.
	IsInner(addr uint64) bool
	// Handling tells what the frame does with an exception thrown at its PC.
	Handling(f *Frame, exception uint64) Handling
}

// Info is a Go function's debug information. It holds no process state, so it can be shared.
type Info struct {
	// Doc says in a line what the function is about to do.
	Doc string
	// Params are the integer and pointer arguments, in order.
	Params []Variable
	Locals []Variable
	// Words is the size of a routine's variables, and Arguments how many of those words its callers pass.
	// Either may count some that Params and Locals leave out.
	Words, Arguments int
	// Outline has a routine's statements, in order.
	Outline []Sentence
	Result  *layout.Type
	// Inlined marks a function that is compiled into its callers, whose name a backtrace then gives too.
	Inlined bool
}

// A Variable is a parameter or local of a Go function.
type Variable struct {
	Name string
	Type *layout.Type
	Slot Var
}

// A Sentence describes one statement of a routine.
type Sentence struct {
	// Text begins with two spaces for each loop or branch that the statement is in.
	Text string
	// Identifiers are words, with spaces between them, that the real statement has on one line of its source.
	// Where releases differ, " or " separates the choices.
	Identifiers string
}

// IsMachineCode reports whether there are instructions at the function's address.
func (fn *Function) IsMachineCode() bool { return fn.Run == nil && fn.Body == nil }

// IsUsers reports whether the function is the program's own, or the prompt's, and not a library's.
func (fn *Function) IsUsers() bool { return fn.Source != nil }

// Contains reports whether addr lies in the function.
func (fn *Function) Contains(addr uint64) bool { return addr-fn.Addr < fn.Size }

// A Symbol names data.
type Symbol struct {
	Name       string
	Module     *Module
	Addr, Size uint64
	// Type is nil if the symbol has no debug information.
	Type *layout.Type
}

// GoFunctionSize is the address range of a Go function. Its calls return to the middle.
const GoFunctionSize = 0x40

// NewModule maps a module at start: text, which is read-only (fill it with Mem.Poke), and then data.
func (m *Machine) NewModule(name string, start, textSize, dataSize uint64) (*Module, error) {
	textSize, dataSize = heap.RoundUp(textSize, heap.PageSize), heap.RoundUp(dataSize, heap.PageSize)
	module := &Module{Name: name, Text: Section{Start: start, Size: textSize},
		Data: Section{Start: start + textSize, Size: dataSize}}
	for _, region := range []heap.Region{
		{Name: name + " __TEXT", Start: start, Size: textSize, Perm: heap.Read | heap.Execute},
		{Name: name + " __DATA", Start: start + textSize, Size: dataSize, Perm: heap.ReadWrite},
	} {
		if err := m.Mem.Map(region); err != nil {
			return nil, err
		}
	}
	m.modules = append(m.modules, module)
	return module, nil
}

// Modules lists the modules in the order that they were made.
func (m *Machine) Modules() []*Module { return m.modules }

// ModuleNamed returns nil if there is no such module.
func (m *Machine) ModuleNamed(name string) *Module {
	for _, module := range m.modules {
		if module.Name == name {
			return module
		}
	}
	return nil
}

// ModuleAt returns nil if addr is in no module.
func (m *Machine) ModuleAt(addr uint64) *Module {
	for _, module := range m.modules {
		if module.Text.Contains(addr) || module.Data.Contains(addr) {
			return module
		}
	}
	return nil
}

// Functions lists the module's functions by address.
func (module *Module) Functions() []*Function { return module.functions }

// Symbols lists the module's data symbols.
func (module *Module) Symbols() []Symbol { return module.symbols }

// Define adds fn to a module and returns it. Without an Addr, it takes the next
// addresses of the module's text, and without a Size, those of a Go function.
func (m *Machine) Define(module *Module, fn *Function) *Function {
	fn.Module, fn.machine = module, m
	if fn.Body != nil {
		fn.Size = RoutineSize
		fn.arguments = uint(fn.Info.Arguments)
		fn.plainWords = m.countPlainWords(fn.Info.Params)
		fn.passed = 1<<fn.arguments - 1
		fn.shape.Size = routinePadding + heap.RoundUp(8*uint64(fn.Info.Words), 16)
	}
	fn.Size = cmp.Or(fn.Size, GoFunctionSize)
	if fn.Addr == 0 {
		fn.Addr = module.Text.Alloc(fn.Size, 16)
		if fn.Addr == 0 {
			m.NotSimulated(fmt.Sprintf("%s has no room for more functions", module.Name))
		}
	}
	at := len(module.functions)
	if at > 0 && module.functions[at-1].Addr > fn.Addr {
		at = module.firstFunctionAfter(fn.Addr)
	}
	module.functions = slices.Insert(module.functions, at, fn)
	m.unindexed = append(m.unindexed, fn)
	if m.OnDefine != nil {
		m.OnDefine(fn)
	}
	return fn
}

// Undefine removes a function that nothing will call again, so that its memory can go.
func (m *Machine) Undefine(fn *Function) {
	remove := func(list []*Function) []*Function {
		for i, other := range slices.Backward(list) {
			if other == fn {
				return slices.Delete(list, i, i+1)
			}
		}
		return list
	}
	fn.Module.functions, m.unindexed = remove(fn.Module.functions), remove(m.unindexed)
}

// DefineSymbol names data in a module. Without an Addr, it takes Size zeroed bytes of the module's data.
func (m *Machine) DefineSymbol(module *Module, symbol Symbol) uint64 {
	symbol.Module = module
	if symbol.Addr == 0 {
		symbol.Addr = module.Data.Alloc(symbol.Size, 16)
		if symbol.Addr == 0 {
			m.NotSimulated(fmt.Sprintf("%s has no room for more data", module.Name))
		}
	}
	module.symbols = append(module.symbols, symbol)
	return symbol.Addr
}

func (module *Module) firstFunctionAfter(addr uint64) int {
	at, _ := slices.BinarySearchFunc(module.functions, addr, func(fn *Function, addr uint64) int {
		return pick.If(fn.Addr <= addr, -1, 1)
	})
	return at
}

// FunctionAt returns the function that contains addr, or nil.
func (m *Machine) FunctionAt(addr uint64) *Function {
	module := m.ModuleAt(addr)
	if module == nil {
		return nil
	}
	if at := module.firstFunctionAfter(addr); at > 0 && module.functions[at-1].Contains(addr) {
		return module.functions[at-1]
	}
	return nil
}

// FunctionNamed returns the first Go or machine-code function with that name or alias, or nil.
// The program's own functions are the linker's to resolve.
func (m *Machine) FunctionNamed(name string) *Function {
	if m.definedFunction(name) == nil && m.Provide != nil {
		m.Provide(name)
	}
	return m.definedFunction(name)
}

func (m *Machine) definedFunction(name string) *Function {
	if m.named == nil {
		m.named = make(map[string]*Function, len(m.unindexed))
	}
	for _, fn := range m.unindexed {
		for _, known := range [...]string{fn.Name, fn.Alias} {
			if known != "" && fn.Source == nil && m.named[known] == nil {
				m.named[known] = fn
			}
		}
	}
	m.unindexed = m.unindexed[:0]
	return m.named[name]
}

// SymbolNamed finds a data symbol.
func (m *Machine) SymbolNamed(name string) (Symbol, bool) {
	matches := func(s *Symbol) bool { return s.Name == name }
	if symbol, ok := m.findSymbol(m.modules, matches); ok || m.Provide == nil {
		return symbol, ok
	}
	m.Provide(name)
	return m.findSymbol(m.modules, matches)
}

// SymbolAt finds the data symbol that contains addr.
func (m *Machine) SymbolAt(addr uint64) (Symbol, bool) {
	module := m.ModuleAt(addr)
	if module == nil {
		return Symbol{}, false
	}
	return m.findSymbol([]*Module{module}, func(s *Symbol) bool { return addr-s.Addr < max(s.Size, 1) })
}

func (m *Machine) findSymbol(modules []*Module, matches func(*Symbol) bool) (Symbol, bool) {
	for _, module := range modules {
		for i := range module.symbols {
			if matches(&module.symbols[i]) {
				return module.symbols[i], true
			}
		}
	}
	return Symbol{}, false
}
