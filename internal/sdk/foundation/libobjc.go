package foundation

import (
	"rtdb/runtime"
)

// installHooks gives libobjc the handlers that CoreFoundation installs as it loads.
func installHooks(p *process) {
	pointer := func(name string) uint64 { return p.FunctionPointer(p.Function(name).Addr) }
	hooks := &p.Runtime.Hooks
	hooks.ExceptionPreprocessor = pointer("__exceptionPreprocess")
	hooks.UncaughtException = pointer("__handleUncaughtException")
	hooks.EnumerationMutation = pointer("__NSFastEnumerationMutationHandler")
}

// makeTagged reports false if tagged pointers are turned off. A class gets its tag at first use.
func makeTagged(p *process, k kind, payload uint64) (uint64, bool) {
	if !p.Runtime.TaggedPointersEnabled() {
		return 0, false
	}
	tag := uint64(runtime.TagNumber)
	if k == taggedString {
		tag = runtime.TagString
	}
	if registered := &stateOf(p).tagged[tag]; !*registered {
		*registered = true
		p.Runtime.RegisterTag(tag, p.Class(kinds[k].class))
	}
	return p.Runtime.MakeTagged(tag, payload), true
}

func taggedPayload(p *process, object uint64) uint64 {
	_, payload, _ := p.Runtime.Untag(object)
	return payload
}

// implements reports whether the object has that method. Unlike -respondsToSelector:,
// it leaves no trace in the cache of the program's class.
func implements(p *process, object uint64, selector string) bool {
	if object == 0 {
		return false
	}
	method, _ := p.Runtime.FindMethod(p.Runtime.Realize(p.ClassOf(object)), p.Sel(selector))
	return method != 0
}
