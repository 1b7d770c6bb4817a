package interp

import (
	"rtdb/internal/compiler/ir"
	"rtdb/internal/lower"
	"rtdb/runtime"
)

// noteStrongIvar is for each call of objc_storeStrong. In a .cxx_destruct, those on an ivar itself release it.
func (b *builder) noteStrongIvar(e *lower.Call, s *site) {
	addr, isAddr := lower.WithoutBitcasts(e.Args[0]).(*ir.Addr)
	if !isAddr || b.Unit.DestroyedIvars(b.Func) == nil {
		return
	}
	if ref, isIvar := addr.X.(*ir.IvarRef); isIvar {
		ivar := runtime.StrongIvar{OffsetAt: b.image.IvarOffset(ref.Ivar), PC: s.returnAddr}
		b.strongIvars = append(b.strongIvars, ivar)
	}
}

// StrongIvars implements runtime.Destructor.
func (c *Code) StrongIvars() (ivars []runtime.StrongIvar, steps uint64, ok bool) {
	c.compile()
	calls := 0
	for _, point := range c.points {
		if point.Call != nil {
			calls++
		}
	}
	if calls == 0 || calls != len(c.strongIvars) {
		return nil, 0, false
	}
	return c.strongIvars, c.straightSteps(), true
}
