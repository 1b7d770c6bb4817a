package image

import (
	"rtdb/heap"
	"rtdb/internal/compiler/ir"
	"rtdb/internal/compiler/lazy"
	"rtdb/internal/compiler/source"
	"rtdb/machine"
)

// Function returns what a declaration means: the image's own function, the program's, or the system's. It is nil if
// there is none.
func (l *Loaded) Function(fn *ir.Function) *machine.Function {
	switch own := l.definition(fn); {
	case own != nil:
		return l.ownFunction(own)
	case l.parent != nil:
		return l.parent.Function(fn)
	case fn.Linkage == ir.Internal:
		return nil
	}
	return l.m.FunctionNamed(fn.Symbol)
}

// ownFunction is nil for a function of the image that nothing refers to.
func (l *Loaded) ownFunction(fn *ir.Function) *machine.Function {
	if b := l.bodyOf[fn]; b.reached {
		return l.Bodies[b.index].Function
	}
	return nil
}

// Variable is Function for a variable with static storage. It is 0 if there is none.
func (l *Loaded) Variable(v *ir.Var) uint64 {
	if own := l.exportedData[v.Symbol]; own != nil && v.Linkage != ir.Internal {
		v = own
	}
	switch addr, known := l.variables[v]; {
	case known:
		return addr
	case l.parent != nil:
		return l.parent.Variable(v)
	case v.Linkage == ir.Internal:
		return 0
	}
	symbol, _ := l.m.SymbolNamed(v.Symbol)
	lazy.Put(&l.variables, v, symbol.Addr)
	return symbol.Addr
}

// IvarOffset is the address of the variable that holds an ivar's offset, or 0.
func (l *Loaded) IvarOffset(ivar *ir.Ivar) uint64 {
	return l.ivarOffset(ivarRef{ivar.Class, ivar.Name})
}

func (ref ivarRef) symbol() string { return "OBJC_IVAR_$_" + ref.class + "." + ref.name }

func (l *Loaded) ivarOffset(ref ivarRef) uint64 {
	if addr, known := l.ivarOffsets[ref]; known {
		return addr
	}
	if l.parent != nil {
		return l.parent.ivarOffset(ref)
	}
	l.rt.FindClass(ref.class) // a built-in class is written when first wanted
	symbol, _ := l.m.SymbolNamed(ref.symbol())
	lazy.Put(&l.ivarOffsets, ref, symbol.Addr)
	return symbol.Addr
}

// Line is the number of a position's line, or 0.
func (l *Loaded) Line(pos source.Pos) int { return l.sources.Position(pos).Line }

// CString is the address of a string literal.
func (l *Loaded) CString(s *ir.String) uint64 { return l.cStringAddrs[l.cStrings.indexOf(s.Data)] }

// ObjCString is the address of a constant string object.
func (l *Loaded) ObjCString(text string) uint64 {
	return l.objcStringsAt + constantStringSize*uint64(l.objcStrings.indexOf(text))
}

// SelectorRef is the address of the word from which the image's code loads a selector.
func (l *Loaded) SelectorRef(name string) uint64 {
	return l.selectorRefsAt + heap.WordSize*uint64(l.selectorRefs.indexOf(name))
}

// ClassRef is SelectorRef for a class or its metaclass.
func (l *Loaded) ClassRef(name string, meta bool) uint64 {
	return l.classRefsAt + heap.WordSize*uint64(l.classRefs.indexOf(classRef{name, meta}))
}

// ProtocolRef is SelectorRef for a protocol.
func (l *Loaded) ProtocolRef(name string) uint64 {
	return l.protocolRefsAt + heap.WordSize*uint64(l.protocolRefs.indexOf(name))
}
