package dispatch

// An objectContext is a pointer that the program keeps in a dispatch object, with the function that disposes of it.
type objectContext struct{ value, destructor uint64 }

func setContext(c *call) {
	contexts := stateOf(c).contexts
	old := contexts[c.Arg(0)]
	c.Roots.Replace(old.value, c.Arg(1))
	contexts[c.Arg(0)] = objectContext{c.Arg(1), old.destructor}
}

func setFinalizer(c *call) {
	contexts := stateOf(c).contexts
	contexts[c.Arg(0)] = objectContext{contexts[c.Arg(0)].value, c.Arg(1)}
}

func finalize(c *call) {
	s := stateOf(c)
	s.dispose(s.contexts[c.Self()])
	delete(s.contexts, c.Self())
	c.FinishDealloc("OS_dispatch_object")
}

// dispose has a worker call the destructor.
func (s *state) dispose(context objectContext) {
	p := s.p
	if context.value == 0 || context.destructor == 0 {
		p.Roots.Replace(context.value, 0)
		return
	}
	s.Submit(s.defaultQueue().lane, s.clientJob(func() {
		p.InvokePointer(context.destructor, context.value)
		p.Roots.Replace(context.value, 0)
	}))
}
