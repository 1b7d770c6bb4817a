package image

import (
	"slices"

	"rtdb/internal/compiler/ir"
	"rtdb/internal/compiler/lazy"
	"rtdb/internal/compiler/source"
	"rtdb/internal/lower"
	"rtdb/layout"
)

// Linking walks each function once, in the order that clang emits them, and notes everything that needs an address.
// The order matters: a selector's address decides its bucket, so it has to come out as a real build's does.

// A set keeps its keys in order of first use, with where that was. Text from the prompt is an image too, and leaves
// most sets empty and the rest tiny. So an empty one is one word, and a tiny one has no index.
type set[K comparable] struct{ *members[K] }

type members[K comparable] struct {
	keys  []K
	uses  []source.Pos
	index map[K]int
}

const fewestIndexed = 8

func (s *set[K]) add(key K, pos source.Pos) (added bool) {
	if s.members == nil {
		s.members = &members[K]{}
	}
	if s.indexOf(key) >= 0 {
		return false
	}
	s.keys, s.uses = append(s.keys, key), append(s.uses, pos)
	if len(s.keys) >= fewestIndexed {
		for i := len(s.index); i < len(s.keys); i++ {
			lazy.Put(&s.index, s.keys[i], i)
		}
	}
	return true
}

func (s set[K]) all() []K {
	if s.members == nil {
		return nil
	}
	return s.keys
}

// indexOf is -1 for a key that is not there.
func (s set[K]) indexOf(key K) int {
	if len(s.all()) < fewestIndexed {
		return slices.Index(s.all(), key)
	}
	if i, known := s.index[key]; known {
		return i
	}
	return -1
}

type classRef struct {
	name string
	meta bool
}

type ivarRef struct{ class, name string }

// references is everything that emitted code needs an address for.
type references struct {
	selectorNames, emittedProtocols set[string]
	selectorRefs, protocolRefs      set[string]
	sentSelectors                   set[string] // those that have stubs
	cStrings, objcStrings           set[string]
	classRefs                       set[classRef]
	ivarRefs                        set[ivarRef]
	importedFunctions               set[*ir.Function]
	importedData                    set[*ir.Var]
	blocks                          []*ir.Block
	helpers                         []*body
	sharedHelpers                   map[string]*body
	deferred                        []*ir.Function
	addresses                       uint64 // that the expressions of the function being emitted may need
}

// A function has an address for each step, each call, and each read or call that starts a line. A statement has at most
// this many of its own.
const (
	addressesPerStatement    = 8
	addressesPerCall         = 2
	statementsPerEnumeration = 3 // that lowering adds
	addressSize              = 4
)

func (img *Image) emitFunction(fn *ir.Function) {
	b := img.bodyOf[fn]
	if b.reached {
		return
	}
	b.reached = true
	outer := img.addresses
	img.addresses = 0
	counts := ir.Count(fn.Body, img.refer)
	for _, ivar := range b.unit.DestroyedIvars(fn) {
		ir.WalkExpr(ivar.Cleanup, img.refer)
	}
	statements := counts.Statements + statementsPerEnumeration*counts.Enumerations
	img.addresses += uint64(addressesPerStatement*statements + addressesPerCall*b.unit.MostOwnCalls(fn))
	b.size = addressSize * img.addresses
	img.addresses = outer

	for _, v := range fn.Locals {
		if v.ByRef {
			img.emitHelpers(b.unit, b.unit.ByRef(v).Helpers)
		}
	}
	if counts.Enumerations > 0 {
		img.referToMessage(ir.EnumerationSelector)
	}
	for _, class := range counts.Caught {
		img.classRefs.add(classRef{name: class}, fn.Pos)
	}
	if fn.CallsSuperDealloc {
		img.referToSelector("dealloc")
		img.classRefs.add(classRef{name: fn.Class}, fn.Pos)
	}
}

func (img *Image) referToSelector(name string) {
	img.selectorNames.add(name, source.NoPos)
	img.selectorRefs.add(name, source.NoPos)
}

func (img *Image) referToMessage(selector string) {
	img.referToSelector(selector)
	if img.target.Compiler.SelectorStubs {
		img.sentSelectors.add(selector, source.NoPos)
	}
}

// emitHelpers emits those that no earlier block has made the same.
func (img *Image) emitHelpers(unit *lower.Unit, helpers lower.Helpers) {
	if helpers.Copy == nil {
		return
	}
	for _, fn := range [...]*ir.Function{helpers.Copy, helpers.Dispose} {
		b := img.sharedHelpers[fn.Name]
		if b == nil || fn.Linkage != ir.Weak {
			addresses := addressesPerStatement*(len(fn.Body.Stmts)+1) + addressesPerCall*unit.MostOwnCalls(fn)
			b = &body{fn: fn, unit: unit, size: addressSize * uint64(addresses), reached: true}
			img.helpers = append(img.helpers, b)
			lazy.Put(&img.sharedHelpers, fn.Name, b)
		}
		img.bodyOf[fn] = b
	}
}

func (img *Image) refer(e ir.Expr) {
	img.addresses += uint64(addressesPerCall * lower.MostCalls(e))
	switch e := e.(type) {
	case *ir.VarRef:
		if v := e.Var; v.Storage == ir.Static && !img.defines(v) {
			img.importedData.add(v, e.Pos)
		}
	case *ir.FuncRef:
		if fn := img.definition(e.Func); fn == nil {
			img.importedFunctions.add(e.Func, e.Pos)
		} else if isDeferred(fn) {
			img.deferred = append(img.deferred, fn)
		}
	case *ir.String:
		img.cStrings.add(e.Data, e.Pos)
	case *ir.ObjCString:
		img.objcStrings.add(e.Text, e.Pos)
	case *ir.Selector:
		img.referToSelector(e.Name)
	case *ir.ClassRef:
		img.classRefs.add(classRef{name: e.Name}, e.Pos)
	case *ir.ProtocolRef:
		img.emitProtocol(e.Protocol)
		img.protocolRefs.add(e.Protocol.Name, e.Pos)
	case *ir.IvarRef:
		img.ivarRefs.add(ivarRef{e.Ivar.Class, e.Ivar.Name}, e.Pos)
	case *ir.Load:
		img.addresses++
	case *ir.Call:
		img.addresses += 1 + addressesPerCall
	case *ir.Send:
		img.addresses += 1 + addressesPerCall
		if e.Super == "" {
			img.referToMessage(e.Selector)
		} else {
			img.referToSelector(e.Selector)
			img.classRefs.add(classRef{e.Super, e.SuperMeta}, e.Pos)
		}
	case *ir.Block:
		img.blocks = append(img.blocks, e)
		img.emitFunction(e.Func)
		if unit := img.bodyOf[e.Func].unit; e.Flags&layout.BlockHasHelpers != 0 {
			img.emitHelpers(unit, unit.Block(e.Func).Helpers)
		}
	}
}

func (img *Image) defines(v *ir.Var) bool {
	if v.Linkage == ir.Internal {
		return img.ownData[v]
	}
	return img.exportedData[v.Symbol] != nil
}
