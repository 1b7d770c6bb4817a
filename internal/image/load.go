package image

import (
	"cmp"
	"fmt"
	"strings"

	"rtdb/heap"
	"rtdb/internal/compiler/ir"
	"rtdb/internal/compiler/lazy"
	"rtdb/internal/compiler/source"
	"rtdb/internal/lower"
	"rtdb/machine"
	"rtdb/runtime"
)

// A Loaded is an image in a process.
type Loaded struct {
	*Image
	Module *machine.Module
	// The interpreter gives Bodies their code and defines them in Module.
	Bodies []Body

	m           *machine.Machine // nil while the image is only measured
	rt          *runtime.Runtime
	parent      *Loaded
	diagnostics source.Diagnostics
	noRoom      error // set once something has not fitted in Module

	variables    map[*ir.Var]uint64
	ivarOffsets  map[ivarRef]uint64
	linkedBlocks map[*ir.Block]*Block
	stubs        map[string]*machine.Function
	cStringAddrs []uint64
	// Each of these is an array, in the order of its set.
	objcStringsAt, selectorRefsAt, classRefsAt, protocolRefsAt, stubsAt uint64
	// msgSendSlot is the word from which the stubs load the address of objc_msgSend.
	msgSendSlot uint64
}

// A Body is a function that the image defines.
type Body struct {
	Source   *ir.Function
	Unit     *lower.Unit
	Function *machine.Function
}

const (
	// A small program's code starts here and its data at dataStart, which is where walkthroughs see them.
	codeStart = 0x3000
	dataStart = 0x8000
)

// Load maps a program and writes its data and metadata. It runs nothing.
func (img *Image) Load(rt *runtime.Runtime, name string) (*Loaded, error) {
	m := rt.Machine
	text, data := img.sizes(rt)
	text = heap.RoundUp(max(text, dataStart), m.Target.PageSize)
	data = heap.RoundUp(data+heap.PageSize, m.Target.PageSize) // people read past the last class
	if room := m.Addresses.Image.Size(); text+data > room {
		return nil, fmt.Errorf("error: the program's code and static data need %d MiB, past the limit of %d MiB",
			(text+data)>>20, room>>20)
	}
	module, err := m.NewModule(name, m.Addresses.Image.Start, text, data)
	if err != nil {
		return nil, err
	}
	module.Text.Used = codeStart
	return img.load(rt, module, nil)
}

// LoadOver puts text from the prompt in the debugger's module, and resolves its names against the program.
func (img *Image) LoadOver(program *Loaded, module *machine.Module) (*Loaded, error) {
	return img.load(program.rt, module, program)
}

func (img *Image) load(rt *runtime.Runtime, module *machine.Module, parent *Loaded) (*Loaded, error) {
	l := &Loaded{
		Image: img, Module: module,
		m: rt.Machine, rt: rt, parent: parent, diagnostics: source.Diagnostics{Files: img.sources},
	}
	l.placeCodeAndStrings()
	l.bindStrings()
	l.checkSuperclasses()
	if err := cmp.Or(l.noRoom, l.diagnostics.Err()); err != nil {
		return nil, err
	}
	if err := l.writeMetadata(); err != nil {
		return nil, err
	}
	l.placeData()
	if l.noRoom != nil {
		return nil, l.noRoom
	}
	l.bindReferences()
	l.bindStubs()
	l.defineGlobals()
	l.resolveImports()
	l.bindBlocks()
	if err := l.diagnostics.Err(); err != nil {
		return nil, err
	}
	for _, v := range img.globals {
		l.initialize(v)
	}
	return l, nil
}

func (l *Loaded) undefined(pos source.Pos, symbol string, system bool) {
	if l.parent != nil {
		note := ""
		if strings.Contains(symbol, "::") {
			note = "\nnote: an inline member function has code only if the program calls it"
		}
		l.diagnostics.Errorf(source.NoPos, "Couldn't look up symbols:\n  _%s%s", symbol, note)
	} else if system {
		l.diagnostics.Errorf(pos, "'%s' is not simulated", symbol)
	} else {
		l.diagnostics.Errorf(pos,
			"undefined symbol '_%s': no source file defines it, and nor does rtdb's subset of the system libraries",
			symbol)
	}
}

func (l *Loaded) checkSuperclasses() {
	need := func(name string, pos source.Pos) {
		if name != "" && l.classes[name] == nil && l.rt.FindClass(name) == 0 {
			l.undefined(pos, "OBJC_CLASS_$_"+name, false)
		}
	}
	for _, unit := range l.units {
		for _, class := range unit.Classes {
			need(class.Super, class.Pos)
		}
		for _, category := range unit.Categories {
			need(category.Class, category.Pos)
		}
	}
}

func (l *Loaded) writeMetadata() error {
	if l.parent != nil && !l.hasMetadata() {
		return nil
	}
	metadata := l.metadata(func(fn *ir.Function) uint64 { return l.ownFunction(fn).Addr })
	if err := metadata.Write(l.m, l.rt.Types, l.Module, l.rt); err != nil {
		return fmt.Errorf("error: %w", err)
	}
	for _, class := range metadata.Classes {
		for _, ivar := range class.Ivars {
			lazy.Put(&l.ivarOffsets, ivarRef{class.Name, ivar.Name}, ivar.OffsetAddr)
		}
	}
	return nil
}

// bindReferences fills in the words from which the code loads selectors, protocols and classes, as the loader would.
func (l *Loaded) bindReferences() {
	for _, name := range l.selectorRefs.all() {
		l.putWord(l.SelectorRef(name), l.rt.FindSelector(name))
	}
	for i, name := range l.protocolRefs.all() {
		protocol := l.rt.FindProtocol(name)
		if protocol == 0 {
			l.undefined(l.protocolRefs.uses[i], "OBJC_PROTOCOL_$_"+name, false)
		}
		l.putWord(l.ProtocolRef(name), protocol)
	}
	for i, ref := range l.classRefs.all() {
		class := l.rt.FindClass(ref.name)
		if class == 0 {
			l.undefined(l.classRefs.uses[i], "OBJC_CLASS_$_"+ref.name, false)
		} else if ref.meta {
			class = l.rt.Isa(class)
		}
		l.putWord(l.ClassRef(ref.name, ref.meta), class)
	}
}

func (l *Loaded) defineGlobals() {
	for _, v := range l.globals {
		if v.Name != "" {
			l.m.DefineSymbol(l.Module, machine.Symbol{Name: v.Symbol, Addr: l.variables[v], Size: v.Size, Type: v.Type})
		}
	}
}

func (l *Loaded) resolveImports() {
	for i, fn := range l.importedFunctions.all() {
		if l.Function(fn) == nil {
			l.undefined(l.importedFunctions.uses[i], fn.Symbol, fn.System)
		}
	}
	for i, v := range l.importedData.all() {
		if l.Variable(v) == 0 {
			l.undefined(l.importedData.uses[i], v.Symbol, v.System)
		}
	}
	for i, ref := range l.ivarRefs.all() {
		if l.ivarOffset(ref) == 0 {
			l.undefined(l.ivarRefs.uses[i], ref.symbol(), false)
		}
	}
}

// systemData finds a variable or class of the system's that compiled code needs.
func (l *Loaded) systemData(name string, pos source.Pos) uint64 {
	symbol, found := l.m.SymbolNamed(name)
	if !found {
		l.undefined(pos, name, true)
	}
	return symbol.Addr
}
