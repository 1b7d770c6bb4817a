package image

import (
	"rtdb/arch/asm"
	"rtdb/heap"
	"rtdb/internal/compiler/lazy"
	"rtdb/machine"
)

// Newer linkers save an instruction or two at each send on arm64: the code calls objc_msgSend$wave, a stub that loads
// the selector and jumps to objc_msgSend.

const (
	stubSize                          = 32
	selectorRegister, scratchRegister = 1, 16
)

// SelectorStub is the stub that sends a selector. It is nil if the image has none.
func (l *Loaded) SelectorStub(selector string) *machine.Function { return l.stubs[selector] }

func (l *Loaded) bindStubs() {
	if l.stubsAt == 0 {
		return
	}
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

		stub := &machine.Function{Name: "objc_msgSend$" + selector, Addr: addr, Size: stubSize}
		standInForStub(stub, heap.Pinned[uint64](l.m.Mem, ref), msgSend)
		lazy.Put(&l.stubs, selector, l.m.Define(l.Module, stub))
	}
}

// standInForStub lets the machine leave out a stub's instructions, and usually objc_msgSend's with them.
func standInForStub(stub *machine.Function, selectorRef *uint64, msgSend *machine.Function) {
	load := func(m *machine.Machine) {
		m.Regs.X[selectorRegister], m.Regs.X[scratchRegister] = *selectorRef, msgSend.Addr
	}
	stub.StandIn = func(m *machine.Machine) (*machine.Function, bool) {
		load(m)
		return msgSend, true
	}
	stub.Jump = func(m *machine.Machine) *machine.Function {
		if msgSend.Jump == nil || !m.IsUnobserved(msgSend) {
			return nil
		}
		load(m)
		method := msgSend.Jump(m)
		if method != nil {
			m.Steps++
		}
		return method
	}
}
