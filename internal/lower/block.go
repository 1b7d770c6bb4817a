package lower

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"rtdb/internal/compiler/ir"
	"rtdb/layout"
)

// A block literal is a record in its function's frame: a header, and then a copy of each variable that it captures. A
// __block variable lives in a record of its own, which the block points at. Copying the block to the heap moves that
// record too, so every access goes through the record's forwarding pointer. The records have the names that
// clang -rewrite-objc gives them, and the layout that compiled code has.

// A Block describes a block literal.
type Block struct {
	// Record is the literal's struct, such as __main_block_impl_0.
	Record *layout.Type
	Helpers

	owner  string
	number int
}

// Name gives the name of one of the block's parts, such as "func" for __main_block_func_0.
func (b *Block) Name(part string) string {
	return "__" + b.owner + "_block_" + part + "_" + strconv.Itoa(b.number)
}

// A ByRef describes a __block variable.
type ByRef struct {
	// Record is the variable's struct, such as __Block_byref_n_0. The variable is its last field.
	Record *layout.Type
	Helpers

	flags uint64
	// escapes says that a block which may be copied captures the variable. Otherwise it never leaves the stack.
	escapes bool
}

// The flags of a ByRef's record that say what its variable is.
const (
	byRefExtended   = 1 << 28
	byRefNonObject  = 2 << 28
	byRefStrong     = 3 << 28
	byRefWeak       = 4 << 28
	byRefUnretained = 5 << 28
)

// Block describes the literal whose function is fn.
func (u *Unit) Block(fn *ir.Function) *Block { return u.blocks[fn] }

// ByRef describes a __block variable, or a block's capture of one.
func (u *Unit) ByRef(v *ir.Var) *ByRef {
	for v.Storage == ir.Captured {
		i := slices.IndexFunc(v.Owner.Captures, func(capture ir.Capture) bool { return capture.Inner == v })
		v = v.Owner.Captures[i].Outer
	}
	if described := u.byRefs[v]; described != nil {
		return described
	}
	return u.describeByRef(v, 0) // text at the prompt uses the variables of another unit
}

// Record finds the struct of a block, of a block's descriptor or of a __block variable by its tag, or is nil.
func (u *Unit) Record(tag string) *layout.Type {
	for _, block := range u.blocks {
		switch tag {
		case block.Name("impl"):
			return block.Record
		case block.Name("desc"):
			descriptor, _ := block.Record.Field("Desc")
			return descriptor.Type.Elem
		}
	}
	for _, byRef := range u.byRefs {
		if byRef.Record.Record.Name == tag {
			return byRef.Record
		}
	}
	return nil
}

// describeBlocks numbers the __block variables through the file, and the blocks through each function, inner ones
// first.
func (u *Unit) describeBlocks() {
	var variables []*ir.Var
	var blocks []*ir.Function
	for _, fn := range u.Functions {
		for _, v := range fn.Locals {
			if v.ByRef {
				variables = append(variables, v)
			}
		}
		if fn.Kind == ir.BlockBody {
			blocks = append(blocks, fn)
		}
	}
	if len(variables)+len(blocks) == 0 {
		return
	}

	u.blocks, u.byRefs = map[*ir.Function]*Block{}, map[*ir.Var]*ByRef{}
	slices.SortStableFunc(variables, func(a, b *ir.Var) int { return cmp.Compare(a.Pos, b.Pos) })
	for i, v := range variables {
		u.byRefs[v] = u.describeByRef(v, i)
	}
	if len(variables) > 0 {
		u.findEscapes()
	}
	slices.SortStableFunc(blocks, func(a, b *ir.Function) int { return cmp.Compare(a.Body.End, b.Body.End) })
	counts := map[string]int{}
	for _, fn := range blocks {
		owner := ownerName(fn)
		u.blocks[fn] = u.describeBlock(fn, &Block{owner: owner, number: counts[owner]})
		counts[owner]++
	}
}

func (u *Unit) findEscapes() {
	for _, fn := range u.Functions {
		ir.Walk(fn.Body, func(e ir.Expr) {
			block, ok := e.(*ir.Block)
			if !ok || block.Flags&layout.BlockIsNoEscape != 0 {
				return
			}
			for _, capture := range block.Func.Captures {
				if capture.Inner.ByRef {
					u.ByRef(capture.Inner).escapes = true
				}
			}
		})
	}
}

// ownerName stands for the function, method or global variable that holds a block.
func ownerName(block *ir.Function) string {
	outermost := block
	for outermost.Outer != nil {
		outermost = outermost.Outer
	}
	if outermost.Selector != "" {
		return outermost.Class + "__" + strings.ReplaceAll(outermost.Selector, ":", "_")
	}
	name, _, _ := strings.Cut(outermost.Name, "_block_invoke")
	return strings.ReplaceAll(name, ":", "_")
}

// BlockHeader is the struct that every block starts with.
func BlockHeader() *layout.Type {
	return layout.Struct("__block_impl",
		newField("isa", layout.VoidPointer),
		newField("Flags", layout.Int),
		newField("Reserved", layout.Int),
		newField("FuncPtr", layout.VoidPointer))
}

func (u *Unit) describeBlock(fn *ir.Function, b *Block) *Block {
	b.Record = layout.NewRecord(b.Name("impl"), false)
	descriptor := layout.NewRecord(b.Name("desc"), false)
	fields := []layout.Field{newField("impl", BlockHeader()), newField("Desc", layout.PointerTo(descriptor))}
	for _, capture := range fn.Captures {
		fields = append(fields, newField(capture.Inner.Name, typeOf(u.storage(capture.Inner))))
	}
	b.Record.Record.Define(fields)
	b.Helpers = u.blockHelpers(fn, b.Record)

	fields = []layout.Field{newField("reserved", layout.ULong), newField("Block_size", layout.ULong)}
	if b.Copy != nil {
		fields = append(fields, newField("copy", layout.PointerTo(b.Copy.Type)),
			newField("dispose", layout.PointerTo(b.Dispose.Type)))
	}
	descriptor.Record.Define(append(fields, newField("signature", layout.CString)))
	return b
}

func (u *Unit) describeByRef(v *ir.Var, number int) *ByRef {
	b := &ByRef{Record: layout.NewRecord("__Block_byref_"+v.Name+"_"+strconv.Itoa(number), false)}
	fields := []layout.Field{
		newField("__isa", layout.VoidPointer), newField("__forwarding", layout.PointerTo(b.Record)),
		newField("__flags", layout.Int), newField("__size", layout.Int),
	}
	l := &lowering{Unit: u, fn: v.Owner}
	if l.needsHelpers(v.Type) {
		b.flags = layout.BlockHasHelpers
		pointer := layout.VoidPointer
		fields = append(fields,
			newField("__Block_byref_id_object_copy", layout.PointerTo(layout.Function(layout.Void, pointer, pointer))),
			newField("__Block_byref_id_object_dispose", layout.PointerTo(layout.Function(layout.Void, pointer))))
	}
	switch t := v.Type; {
	case t.Kind == layout.KindRecord:
		b.flags |= byRefExtended
		fields = append(fields, newField("__layout", layout.VoidPointer))
	case !t.IsRetainable():
		b.flags |= byRefNonObject
	case t.Ownership == layout.Strong:
		b.flags |= byRefStrong
	case t.Ownership == layout.Weak:
		b.flags |= byRefWeak
	default:
		b.flags |= byRefUnretained
	}
	b.Record.Record.Define(append(fields, layout.Field{Name: v.Name, Type: v.Type, MinAlign: v.Align}))
	if b.flags&layout.BlockHasHelpers != 0 {
		b.Helpers = l.byRefHelpers(b)
	}
	return b
}

func (b *ByRef) variableIn(record ir.Expr) ir.Expr {
	fields := b.Record.Record.Fields
	field := fields[len(fields)-1]
	return part(record, field.Offset, field.Type)
}

// storage is a variable's own room. For a __block variable that is its record or, once captured, a pointer to it.
func (u *Unit) storage(v *ir.Var) ir.Expr {
	room := variable(v)
	if v.ByRef {
		room.Type = u.ByRef(v).Record
		if v.Storage == ir.Captured {
			room.Type = layout.PointerTo(room.Type)
		}
	}
	return room
}

// byRefAddress is the address of the record that a __block variable started in, or that a block has of it.
func (u *Unit) byRefAddress(v *ir.Var) ir.Expr {
	if v.Storage == ir.Captured {
		return load(u.storage(v))
	}
	return address(u.storage(v))
}

// Variable is the place where a variable's value is now.
func (u *Unit) Variable(v *ir.Var) ir.Expr {
	record := u.storage(v)
	if !v.ByRef {
		return record
	}
	if v.Storage == ir.Captured {
		record = pointee(load(record))
	}
	return u.ByRef(v).variableIn(pointee(load(member(record, "__forwarding"))))
}

func (l *lowering) initializeByRef(v *ir.Var) ir.Expr {
	b, record := l.ByRef(v), l.storage(v)
	header := []ir.Expr{
		null(layout.VoidPointer), address(record), constant(layout.Int, b.flags), constant(layout.Int, b.Record.Size),
	}
	if b.Copy != nil {
		header = append(header, functionAddress(b.Copy), functionAddress(b.Dispose))
	}
	if v.Type.Kind == layout.KindRecord {
		header = append(header, null(layout.VoidPointer))
	}
	return fillFields(record, header...)
}

func functionAddress(fn *ir.Function) ir.Expr {
	return &ir.FuncRef{Node: typed(layout.PointerTo(fn.Type)), Func: fn}
}

func (l *lowering) blockLiteral(e *ir.Block) ir.Expr {
	if e.Storage == nil {
		return e
	}
	literal := &ir.VarRef{Node: typed(l.Block(e.Func).Record), Var: e.Storage}
	header, descriptor := member(literal, "impl"), member(literal, "Desc")
	fill := sequence(
		store(member(header, "isa"), &StackBlockClass{Node: typed(layout.VoidPointer), Block: e}),
		store(member(header, "Flags"), constant(layout.UInt, uint64(e.Flags))),
		store(member(header, "Reserved"), null(layout.Int)),
		store(member(header, "FuncPtr"), functionAddress(e.Func)),
		store(descriptor, &Descriptor{Node: typed(typeOf(descriptor)), Block: e}))

	byFirstUse := func(a, b ir.Capture) int { return cmp.Compare(a.Order, b.Order) }
	for _, capture := range slices.SortedFunc(slices.Values(e.Func.Captures), byFirstUse) {
		field := part(literal, capture.Offset, typeOf(l.storage(capture.Inner)))
		onThrow := l.ARCExceptions || l.holds(typeOf(field), layout.Weak)
		fill = sequence(fill, l.untilScopeEnds(l.capture(field, capture.Outer), l.destroy(field), onThrow))
	}
	return sequence(fill, cast(address(literal), e.Type))
}

func (l *lowering) capture(field ir.Expr, v *ir.Var) ir.Expr {
	switch from := variable(v); {
	case v.ByRef:
		return store(field, l.byRefAddress(v))
	case l.ownership(field) == layout.Weak:
		return copyWeak(field, from)
	case l.ownership(field) == layout.Strong:
		return store(field, retain(load(from)))
	default:
		return then(store(field, load(from)), l.retainMembers(field))
	}
}
