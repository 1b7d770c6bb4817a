package foundation

import (
	"rtdb/internal/sdk/builtin"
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

// makeTagged needs tagged pointers to be turned on. A class gets its tag at first use.
func makeTagged(p *process, k kind, payload uint64) uint64 {
	tag := tags[k]
	if registered := &stateOf(p).tagged[tag]; !*registered {
		*registered = true
		p.Runtime.RegisterTag(tag, p.Class(kinds[k].class))
	}
	return p.Runtime.MakeTagged(tag, payload)
}

// tags has the numbers that objc4 reserves for Foundation's classes.
var tags = [kindCount]uint64{taggedString: runtime.TagString, heapNumber: runtime.TagNumber, indexPath: 4,
	taggedDate: 6}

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

// Implementation names the function that a class has for a selector. It is empty if there is none.
func Implementation(p *builtin.Process, class, sel uint64) string {
	method, _ := p.Runtime.FindMethod(p.Runtime.Realize(class), sel)
	if method == 0 {
		return ""
	}
	if fn := p.FunctionAt(p.CodeAddress(p.Runtime.MethodIMP(method))); fn != nil {
		return fn.Name
	}
	return ""
}
