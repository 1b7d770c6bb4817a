package check

import (
	"cmp"
	"slices"
	"strconv"

	"rtdb/heap"
	"rtdb/internal/compiler/ast"
	"rtdb/internal/compiler/ir"
	"rtdb/internal/compiler/lazy"
	"rtdb/internal/compiler/source"
	"rtdb/internal/pick"
	"rtdb/layout"
)

// A block's body is checked as a function nested in the one around it. Each use of an outer variable adds a capture, to
// every block on the way in. Then the literal is laid out as clang does: by alignment, and references first.

// blockHeaderSize is the size of what precedes a block's captures.
const blockHeaderSize = 32

func (c *checker) blockLiteral(n *ast.BlockLit) ir.Expr {
	fn := &function{
		Function: &ir.Function{Name: c.blockName(), Kind: ir.BlockBody, Linkage: ir.Internal, Pos: n.Pos()},
		outer:    c.fn, variadic: n.Variadic,
	}
	fn.Symbol, fn.System = fn.Name, c.builtin
	if outer := c.fn; outer != nil {
		fn.Outer = outer.Function
		fn.Class = outer.Class
		fn.Selector = outer.Selector
		fn.method = outer.method
		fn.self = outer.self
		fn.class = outer.class
		fn.this = outer.this
	}
	fn.inferred = n.Result == nil
	if !fn.inferred {
		fn.result = c.typeName(n.Result).Unqualified()
		if !c.returnable(fn.result, n.Pos()) {
			return invalid()
		}
	}
	p := c.parameters(n.Params)
	signature := layout.Signature{Params: parameterTypes(p.params), Variadic: n.Variadic}
	fn.Params = []*ir.Var{newVariable("", layout.VoidPointer, n.Pos())}
	c.body(fn, p, n.Body)
	signature.Result = cmp.Or(fn.result, layout.Void)
	if isBad(signature.Result) || slices.ContainsFunc(signature.Params, isBad) {
		return invalid()
	}
	t := layout.FunctionOf(signature)
	fn.Type = withHidden(t, layout.VoidPointer)
	block := &ir.Block{Node: node(c.blockType(t, n.Pos()), n.Pos()), Func: fn.Function}
	if failed(block) {
		return invalid()
	}
	block.Signature = layout.EncodeBlock(t)
	c.layOutBlock(block)
	return block
}

// blockName follows clang: __main_block_invoke, then __main_block_invoke_2.
func (c *checker) blockName() string {
	prefix, count := c.variable, &c.blocks
	if c.fn != nil && c.fn.outermost().Kind != ir.BlockBody {
		outer := c.fn.outermost()
		prefix, count = "__"+outer.Name, &outer.blocks
		if outer.Selector != "" {
			prefix = "__" + strconv.Itoa(len(outer.Name)) + outer.Name
		}
	}
	*count++
	if *count == 1 {
		return prefix + "_block_invoke"
	}
	return prefix + "_block_invoke_" + strconv.Itoa(*count)
}

// inferResult gives a block the type of its first return statement, and holds the others to it.
func (c *checker) inferResult(x ir.Expr, pos source.Pos) ir.Expr {
	t, first := typeOf(x), c.fn.result
	switch {
	case first == nil:
		c.fn.result = t
	case !isBad(first) && !isBad(t) && !isNull(x) && !interchangeable(t, first):
		return c.fail(pos,
			"return type %s must match previous return type %s when block literal has unspecified explicit return type",
			t, first)
	}
	return x
}

// capture returns the variable through which the current function reaches v.
func (c *checker) capture(v *ir.Var, pos source.Pos) *ir.Var {
	runsInBlock := c.unevaluated == 0 && c.fn != nil && c.fn.Kind == ir.BlockBody
	hasNoFrame := v.Storage == ir.Static || v.Storage == ir.Absolute || v.Storage == ir.Automatic && v.Owner == nil
	if !runsInBlock || hasNoFrame || v.Owner == c.fn.Function {
		return v
	}
	switch {
	case v.Type.Kind == layout.KindArray:
		c.errorf(pos, "cannot refer to declaration with an array type inside block").Notef(v.Pos, "'%s' declared here",
			v.Name)
	case c.constructionOf(v.Type).destroys:
		c.refuseCopy(v.Type, pos)
	case v.Type.Ownership == layout.Autoreleasing:
		c.errorf(pos, "cannot capture __autoreleasing variable in a block").Notef(v.Pos, "'%s' declared here", v.Name)
	case c.file.constants[v] != nil: // clang gives it no room in the literal
		return c.constantCopy(v)
	}
	return c.fn.capture(v)
}

func (c *checker) constantCopy(v *ir.Var) *ir.Var {
	copied := c.fn.captured[v]
	if copied == nil {
		copied = c.anonymousStatic(v.Type)
		copied.Name, copied.Owner = v.Name, c.fn.Function
		copied.Init = []ir.Init{{Type: v.Type, Value: c.fold(c.file.constants[v])}}
		c.fn.Statics = append(c.fn.Statics, copied)
		lazy.Put(&c.fn.captured, v, copied)
	}
	return copied
}

func (f *function) capture(v *ir.Var) *ir.Var {
	if f == nil || f.Kind != ir.BlockBody || v.Owner == f.Function {
		return v
	}
	inner := f.captured[v]
	if inner == nil {
		inner = &ir.Var{
			Name: v.Name, Type: v.Type, Pos: v.Pos, Storage: ir.Captured, Align: v.Type.Align,
			Owner: f.Function, ByRef: v.ByRef,
		}
		lazy.Put(&f.captured, v, inner)
		f.Captures = append(f.Captures, ir.Capture{Outer: f.outer.capture(v), Inner: inner, Order: len(f.Captures)})
	}
	return inner
}

// The order of captures that have one alignment.
const (
	capturedObject = iota
	capturedBlock
	capturedByRef
	capturedWeak
	capturedBytes
)

func (c *checker) captureRank(v *ir.Var) int {
	switch t := v.Type; {
	case v.ByRef:
		return capturedByRef
	case t.Ownership == layout.Weak:
		return capturedWeak
	case t.Ownership == layout.Strong, !c.arc && t.IsRetainable():
		return pick.If(t.Kind == layout.KindBlock, capturedBlock, capturedObject)
	}
	return capturedBytes
}

func capturedType(v *ir.Var) *layout.Type { return pick.If(v.ByRef, layout.VoidPointer, v.Type) }

func (c *checker) layOutBlock(block *ir.Block) {
	const largestInRegisters = 16
	captures, result := block.Func.Captures, block.Func.Type.Func.Result
	slices.SortStableFunc(captures, func(a, b ir.Capture) int {
		return cmp.Or(cmp.Compare(capturedType(b.Inner).Align, capturedType(a.Inner).Align),
			cmp.Compare(c.captureRank(a.Inner), c.captureRank(b.Inner)))
	})
	block.Size, block.Flags = blockHeaderSize, layout.BlockHasSignature
	if !c.sys.target.CPU.VariadicOnStack && result.Kind == layout.KindRecord && result.Size > largestInRegisters {
		block.Flags |= layout.BlockUsesStret // only x86_64 passes the result's address as an argument
	}
	if len(captures) == 0 {
		block.Flags |= layout.BlockIsGlobal
		return
	}
	align := layout.VoidPointer.Align
	for i := range captures {
		v := captures[i].Inner
		t := capturedType(v)
		captures[i].Offset = heap.RoundUp(block.Size, t.Align)
		block.Size, align = captures[i].Offset+t.Size, max(align, t.Align)
		if c.captureRank(v) != capturedBytes || c.traitsOf(t).managed {
			block.Flags |= layout.BlockHasHelpers
		}
	}
	if c.objc {
		block.Flags |= layout.BlockHasLayout
	}
	block.Storage = c.newLocal("", layout.ArrayOf(layout.UChar, block.Size).WithAlign(align), block.Pos)
	isManaged := func(held ir.Capture) bool { return !held.Inner.ByRef && c.traitsOf(held.Inner.Type).managed }
	if c.arc && c.fn != nil && slices.ContainsFunc(captures, isManaged) {
		c.guard(block.Pos, "jump enters lifetime of block which strongly captures a variable")
	}
}

// markNoEscape makes a literal that is passed straight to a noescape parameter what clang makes it: a block that stays
// on the stack but claims to be global, so that copying it does nothing.
func markNoEscape(x ir.Expr) {
	if block, ok := x.(*ir.Block); ok && block.Storage != nil {
		block.Flags = block.Flags&^layout.BlockHasHelpers | layout.BlockIsNoEscape | layout.BlockIsGlobal
	}
}
