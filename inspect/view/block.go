package view

import (
	"fmt"

	"rtdb/heap"
	"rtdb/inspect"
	"rtdb/inspect/view/report"
	"rtdb/internal/pick"
	"rtdb/layout"
	"rtdb/runtime"
)

// block adds what `objc object` shows of a block.
func (v *viewer) block(obj uint64) {
	b := v.rt.Block(obj)
	var names []string
	for _, flag := range [...]struct {
		bit  uint32
		name string
	}{
		{layout.BlockDeallocating, "BLOCK_DEALLOCATING"}, {layout.BlockOnHeap, "BLOCK_NEEDS_FREE"},
		{layout.BlockIsNoEscape, "BLOCK_IS_NOESCAPE"},
		{layout.BlockHasHelpers, "BLOCK_HAS_COPY_DISPOSE"}, {layout.BlockIsGlobal, "BLOCK_IS_GLOBAL"},
		{layout.BlockUsesStret, "BLOCK_USE_STRET"}, {layout.BlockHasSignature, "BLOCK_HAS_SIGNATURE"},
		{layout.BlockHasLayout, "BLOCK_HAS_EXTENDED_LAYOUT"},
	} {
		if b.Flags&flag.bit != 0 {
			names = append(names, flag.name)
		}
	}
	v.addFlags("flags", uint64(b.Flags), names)
	if b.Flags&layout.BlockOnHeap != 0 {
		v.Add("retain_count", report.Number(v.rt.References(obj)))
	}
	invoke := v.rt.DescribeFunction(b.Invoke)
	if line := v.line(v.code(b.Invoke)); line != "" {
		invoke += " at " + line
	}
	v.Add("invoke", report.Text(invoke))
	if b.Signature != 0 {
		types := v.rt.Text(b.Signature)
		v.Add("types", report.Text(types))
		v.Add("signature", report.Text(v.signature(types)))
	}
	v.Add("descriptor", report.Hex(b.Descriptor))
	v.Add("size", sizeCell(b.Size))
	if b.Copy != 0 {
		v.Add("helpers", report.List(v.rt.DescribeFunction(b.Copy), v.rt.DescribeFunction(b.Dispose)))
	}
	v.captures(obj, b)
	v.howDump("isa, flags, invoke and descriptor, then the captures", obj, b.Size)
	v.Howf("the descriptor: reserved, size, any helpers, the signature", "x/5gx %#x", b.Descriptor)
}

// captures names what a block holds. Of one with no source it shows the words.
func (v *viewer) captures(block uint64, b runtime.Block) {
	const largest = 1 << 20
	t := v.table("captures", "offset", "name", "type", "captured_word", "meaning")
	captures := v.d.Captures(b.Invoke)
	if hasSource := v.line(v.code(b.Invoke)) != ""; !hasSource {
		for offset := v.rt.Types.Size("Block_layout"); offset < min(b.Size, largest); offset += heap.WordSize {
			captures = append(captures, inspect.Capture{Type: layout.Uintptr, Offset: offset})
		}
	}
	for _, c := range captures {
		if !v.hasRoom(t) {
			continue
		}
		addr := block + c.Offset
		typeName := c.Type.Display()
		size := min(c.Type.Size, heap.WordSize)
		if c.ByRef {
			typeName, size = "__block "+typeName, heap.WordSize
		}
		word := v.m.Mem.U64(addr) & (1<<(8*size) - 1)
		meaning := v.meaning(word)
		switch {
		case c.ByRef:
			v.attempt("the __block variable "+c.Name, func() { meaning = v.byref(word, c.Type) })
		case c.Name != "":
			meaning = v.valueText(v.d.ValueAt(c.Name, addr, c.Type), false)
		}
		t.Add(report.Number(c.Offset), report.Text(c.Name), report.Text(typeName), report.Word(word),
			report.Text(meaning))
	}
}

// byref gives a __block variable's value, and says where its record's __forwarding leads.
func (v *viewer) byref(record uint64, t *layout.Type) string {
	current := v.m.Mem.U64(record + v.rt.Types.Offset("Block_byref", "forwarding"))
	where := pick.If(v.m.Heap.Contains(current), "on the heap", "on the stack")
	value := v.valueText(v.d.ValueAt("", v.rt.ByrefVariable(current, t.Align), t), false)
	return fmt.Sprintf("%s; __forwarding is %s, %s", value,
		pick.If(current == record, "itself", report.Hex(current).Text), where)
}
