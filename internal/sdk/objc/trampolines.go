package objc

import (
	"rtdb/internal/pick"
	"rtdb/internal/sdk/builtin"
	"rtdb/machine"
)

// imp_implementationWithBlock has to give each block an IMP of its own. That is a trampoline, which puts the block
// where the receiver was and the receiver where the selector was, and jumps to the block's function.

// A trampoline is an IMP that calls a block with the receiver in place of the selector.
type trampoline struct {
	fn    *machine.Function
	block uint64 // 0 once it is removed
	// receiver is the number of the argument that holds it: 1 where the result's address comes first.
	receiver int
}

type trampolines struct {
	byIMP  map[uint64]*trampoline
	unused []*trampoline
}

func (s *trampolines) Init(p *builtin.Process) {
	s.byIMP = map[uint64]*trampoline{}
	p.Runtime.BlockIMPs = map[uint64]uint64{}
}

func (s *trampolines) take(p *builtin.Process) *trampoline {
	if last := len(s.unused) - 1; last >= 0 {
		t := s.unused[last]
		s.unused = s.unused[:last]
		return t
	}
	t := new(trampoline)
	t.fn = p.Define(p.Runtime.Module, &machine.Function{Name: "_objc_blockTrampolineImpl", Run: func(f *machine.Frame) {
		invoke := p.CodeAddress(p.Runtime.Block(t.block).Invoke)
		registers := p.Target.CPU.Args[t.receiver:]
		p.Regs.X[registers[0]], p.Regs.X[registers[1]] = t.block, f.Arg(t.receiver)
		fn := p.FunctionAt(invoke)
		if fn == nil || fn.Addr != invoke {
			p.BadAccess(invoke, "the block behind this IMP has no function")
		}
		p.TailCall(fn)
	}})
	s.byIMP[p.FunctionPointer(t.fn.Addr)] = t
	return t
}

func implementationWithBlock(c *call) {
	block := c.Runtime.CopyBlock(c.Arg(0))
	stret := c.Target.Messenger.Stret && usesStret(c.Runtime.Block(block))
	t := builtin.StateOf[trampolines](c.Process).take(c.Process)
	t.block = block
	t.receiver = pick.If(stret, 1, 0)
	c.Runtime.BlockIMPs[t.fn.Addr] = block
	c.Return(c.FunctionPointer(t.fn.Addr))
}

func getBlock(c *call) {
	if t := builtin.StateOf[trampolines](c.Process).byIMP[c.Arg(0)]; t != nil {
		c.Return(t.block)
	} else {
		c.Return(0)
	}
}

func removeBlock(c *call) {
	s := builtin.StateOf[trampolines](c.Process)
	t := s.byIMP[c.Arg(0)]
	found := t != nil && t.block != 0
	if found {
		block := t.block
		t.block = 0
		s.unused = append(s.unused, t)
		delete(c.Runtime.BlockIMPs, t.fn.Addr)
		c.Runtime.ReleaseBlock(block)
	}
	c.ReturnBool(found)
}
