package image

import (
	"rtdb/arch/asm"
	"rtdb/heap"
	"rtdb/internal/compiler/lazy"
	"rtdb/machine"
)

// Newer linkers save an instruction or two at each send on arm64: the code calls objc_msgSend$wave, a stub that loads
// the selector and jumps to objc_msgSend.

const stubSize = 32

// SelectorStub is the stub that sends a selector. It is nil if the image has none.
func (l *Loaded) SelectorStub(selector string) *machine.Function { return l.stubs[selector] }

func (l *Loaded) bindStubs() {
	if l.stubsAt == 0 {
		return
	}
	const selectorRegister, scratchRegister = 1, 16
	msgSend := l.m.FunctionNamed("objc_msgSend")
	l.putWord(l.msgSendSlot, msgSend.Addr)
	for i, selector := range l.sentSelectors.keys {
		addr, ref := l.stubsAt+stubSize*uint64(i), l.SelectorRef(selector)
		code := asm.ARM64{Code: asm.Code{Origin: addr}}
		code.Ldr(selectorRegister, selectorRegister, code.Adrp(selectorRegister, ref))
		code.Ldr(scratchRegister, scratchRegister, code.Adrp(scratchRegister, l.msgSendSlot))
		code.Br(scratchRegister)
		for len(code.Bytes()) < stubSize {
			code.Brk(1)
		}
		l.put(addr, code.Bytes())

		pinned := heap.Pinned[uint64](l.m.Mem, ref)
		standIn := func(m *machine.Machine) (*machine.Function, bool) {
			m.Regs.X[selectorRegister], m.Regs.X[scratchRegister] = *pinned, msgSend.Addr
			return m.StandInFor(msgSend)
		}
		stub := &machine.Function{Name: "objc_msgSend$" + selector, Addr: addr, Size: stubSize, StandIn: standIn}
		lazy.Put(&l.stubs, selector, l.m.Define(l.Module, stub))
	}
}
