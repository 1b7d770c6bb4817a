package builtin

import "rtdb/machine"

// Send sends a message with up to four integer or pointer arguments, and gives
// the integer result. Pass doubles with SetDouble first, and read one back with Double.
func (p *Process) Send(receiver uint64, selector string, args ...uint64) uint64 {
	return p.SendSel(receiver, p.Sel(selector), args...)
}

// SendBool is Send for a method that returns BOOL.
func (p *Process) SendBool(receiver uint64, selector string, args ...uint64) bool {
	return machine.IsTrue(p.Send(receiver, selector, args...))
}

// SendSel is Send with a SEL.
func (p *Process) SendSel(receiver, sel uint64, args ...uint64) uint64 {
	return p.Runtime.Send(receiver, sel, args...)
}

// SendSuper is [super selector] in a method of that built-in class. For a class
// method, pass the metaclass: ClassOf(Class(name)).
func (p *Process) SendSuper(receiver, class uint64, selector string, args ...uint64) uint64 {
	sp, super := p.SP(), p.Alloca(16)
	p.Mem.SetU64(super, receiver)
	p.Mem.SetU64(super+8, class)
	if p.sendSuper == nil {
		p.sendSuper = p.Function("objc_msgSendSuper2")
	}
	p.SetArgs(super, p.Sel(selector))
	p.SetArgsFrom(2, args)
	p.CallFunction(p.sendSuper)
	p.Machine.Release(sp)
	return p.Result()
}

// CallBlock calls a block with up to five integer or pointer arguments.
func (p *Process) CallBlock(block uint64, args ...uint64) uint64 {
	return p.Runtime.CallBlock(block, args...)
}

// InvokePointer calls a C function pointer with up to six integer or pointer arguments.
func (p *Process) InvokePointer(pointer uint64, args ...uint64) uint64 {
	return p.Invoke(p.CodeAddress(pointer), args...)
}

// InvokeNamed does that for the built-in function with that name.
func (p *Process) InvokeNamed(name string, args ...uint64) uint64 {
	return p.Invoke(p.Function(name).Addr, args...)
}

// SelName is a selector's name.
func (p *Process) SelName(sel uint64) string { return p.Runtime.SelName(sel) }

// ClassOf is object_getClass.
func (p *Process) ClassOf(object uint64) uint64 { return p.Runtime.ClassOf(object) }

// ClassName is class_getName.
func (p *Process) ClassName(class uint64) string { return p.Runtime.ClassName(class) }

// ClassNameOf is object_getClassName.
func (p *Process) ClassNameOf(object uint64) string { return p.ClassName(p.ClassOf(object)) }

// IsKindOf reports, with no message, whether object's class is or inherits from that built-in class.
func (p *Process) IsKindOf(object uint64, class string) bool {
	return p.Runtime.IsKindOf(object, p.Class(class))
}

// Responds is class_respondsToSelector for the object's class, and false for nil.
func (p *Process) Responds(object uint64, selector string) bool {
	return p.Runtime.Responds(p.ClassOf(object), p.Sel(selector), object)
}

// New makes a zeroed instance of a built-in class, with extra bytes after its ivars. It sends no message.
func (p *Process) New(class string, extra uint64) uint64 {
	return p.Runtime.CreateInstance(p.Class(class), extra)
}

// Retain is objc_retain.
func (p *Process) Retain(object uint64) uint64 { return p.Runtime.Retain(object) }

// Release is objc_release. It hides the Release of the machine, which gives back stack.
func (p *Process) Release(object uint64) { p.Runtime.Release(object) }

// Autorelease is objc_autorelease.
func (p *Process) Autorelease(object uint64) uint64 { return p.Runtime.Autorelease(object) }

// CopyBlock is Block_copy, which Release undoes.
func (p *Process) CopyBlock(block uint64) uint64 { return p.Runtime.CopyBlock(block) }

// StoreStrong is objc_storeStrong.
func (p *Process) StoreStrong(addr, object uint64) { p.Runtime.StoreStrong(addr, object) }

// SetWords writes a C array of pointers.
func (p *Process) SetWords(addr uint64, words []uint64) {
	for i, word := range words {
		p.Mem.SetU64(addr+8*uint64(i), word)
	}
}

// SetOut stores through an out parameter, unless that is null.
func (p *Process) SetOut(addr, value uint64) {
	if addr != 0 {
		p.Mem.SetU64(addr, value)
	}
}

// WithPool runs body inside an autorelease pool.
func (p *Process) WithPool(body func()) {
	pool := p.Runtime.PushPool()
	body()
	p.Runtime.PopPool(pool)
}
