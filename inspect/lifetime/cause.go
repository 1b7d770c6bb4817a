package lifetime

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"rtdb/inspect"
	"rtdb/machine"
	"rtdb/runtime"
)

// The runtime only says that a count changed. Whose reference it was has to be read from the stack: which of the
// program's calls led to it, whether a library's function came between, and which object that was working for.

// A Cause is what the stack says of one change to an object's count.
type Cause struct {
	// PC is in the innermost function that the user wrote, or is 0 if the system did it all.
	PC uint64
	// Via is what that called: a library's function, or one that the compiler wrote. It may be nil.
	Via *machine.Function
	// Holder is the object on whose behalf it was done, such as the array that it was added to, or 0.
	Holder uint64
	call   call

	// ByLibrary tells that a library took or gave up a reference of its own, and not one of the program's.
	ByLibrary bool
	// isStored tells that the holder came from a library's frame, which only keeps what it stores.
	isStored bool
	// isGenerated tells that a function that the compiler wrote did it, such as a block's helper.
	isGenerated bool
}

// A call tells one activation of a function from all others.
type call struct {
	thread, depth int
	born          uint64
}

// Causes reads the stacks of one run.
type Causes struct {
	functions map[*machine.Function]*traits
}

// traits are what is worked out once for each function.
type traits struct {
	isFramework, isInitializer, movesOwnership, isGenerated, isLoad bool
	// selfOffset is for a function of the program that hasSelf.
	hasSelf    bool
	selfOffset uint64
}

func (s *Causes) traitsOf(f *machine.Frame) *traits {
	fn := f.Fn
	if t := s.functions[fn]; t != nil {
		return t
	}
	if s.functions == nil {
		s.functions = map[*machine.Function]*traits{}
	}
	t := &traits{isFramework: isFramework(fn), isInitializer: family(fn) == "init", movesOwnership: movesOwnership(fn)}
	t.isGenerated = inspect.IsGenerated(fn)
	t.isLoad = isLoad(fn)
	t.selfOffset, t.hasSelf = inspect.SelfOffset(f)
	s.functions[fn] = t
	return t
}

// Of reads the running thread's stack, from the change up to the program's innermost function.
func (s *Causes) Of(rt *runtime.Reader, e runtime.LifeEvent) (c Cause) {
	var inFramework, isPartOfReceiver, isFirstArgument, isHandedOver bool

	f := rt.Machine.Top()
	for ; f != nil && !f.Fn.IsUsers(); f = f.Outer() {
		c.Via = f.Fn
		first := firstArgument(f)
		holder := holderAt(rt, first, e.Object)
		c.Holder = cmp.Or(c.Holder, holder)
		t := s.traitsOf(f)
		if t.isLoad {
			c.Holder = 0
		}
		isRoutine := f.Fn.Module == rt.Module && f.Fn.Body != nil && !isException(f.Fn)
		if t.isFramework && !isRoutine {
			inFramework = true
			isFirstArgument = first == e.Object
			isHandedOver = t.movesOwnership
			// What an initializer allocates is its receiver's. Only a placeholder's makes the result.
			isPartOfReceiver = isPartOfReceiver || t.isInitializer && holder != 0
		}
	}
	c.isStored = c.Holder != 0
	if f != nil && s.traitsOf(f).isLoad && f.Outer() != nil && f.Outer().Fn.IsUsers() {
		c.Via = f.Fn
		f = f.Outer()
	}
	if f != nil {
		c.PC, c.call = f.PC, call{f.Thread.Number, f.Depth, f.Born}
		t := s.traitsOf(f)
		c.isGenerated = t.isGenerated
		if t.hasSelf && c.Holder == 0 {
			self, _ := rt.Machine.Mem.PeekU64(f.FP + t.selfOffset) // what cannot be read is no holder
			c.Holder = holderAt(rt, self, e.Object)
		}
	}
	if inFramework {
		isResult := e.Kind == runtime.Created && !isPartOfReceiver
		isProgramsOwn := f != nil && (isResult || isFirstArgument) && isHandedOver
		c.ByLibrary = !isProgramsOwn
	}
	// The line to show is one that the user wrote. A long chain of deallocations is not followed to its start.
	const reach = 32
	for left := reach; f != nil && left > 0; f, left = f.Outer(), left-1 {
		if f.Fn.IsUsers() && !s.traitsOf(f).isGenerated {
			c.PC = f.PC
			break
		}
		if left == reach {
			c.Via = f.Fn
		}
	}
	return c
}

func firstArgument(f *machine.Frame) uint64 {
	switch {
	case f.Fn.Body != nil:
		return f.Get(0)
	case f.Fn.IsMachineCode():
		return 0
	}
	return f.Arg(0)
}

// holderAt returns the start of the heap block that an argument points into, unless that is the object itself.
func holderAt(rt *runtime.Reader, argument, object uint64) uint64 {
	block, ok := rt.Machine.Heap.BlockAt(argument)
	if !ok || block.Addr == object || rt.IsPoolPage(block) || rt.IsKnownClass(block.Addr) {
		return 0
	}
	return block.Addr
}

// isFramework reports whether a function can keep references of its own. Nearly all of the runtime's only count for
// their caller.
func isFramework(fn *machine.Function) bool {
	if module := fn.Module.Name; module != runtime.ModuleName && module != runtime.BlocksModuleName {
		return true
	}
	return strings.HasPrefix(fn.Name, "imp_") || isException(fn)
}

// isLoad reports whether a function reads a weak variable or a property. Its retain is for its caller, and not for the
// object that it read from.
func isLoad(fn *machine.Function) bool {
	if inspect.IsGenerated(fn) {
		return strings.HasPrefix(fn.Name, "-[") && !strings.ContainsAny(fn.Name, ":.")
	}
	return strings.HasPrefix(fn.Name, "objc_loadWeak") || fn.Name == "objc_getProperty" || fn.Name == "objc_copyWeak"
}

func isException(fn *machine.Function) bool {
	return strings.HasPrefix(fn.Name, "objc_exception_") || fn.Name == "objc_end_catch"
}

// family returns the first word of a method's selector, which by convention says who owns the result.
func family(fn *machine.Function) string {
	_, selector, _ := strings.Cut(fn.Name, " ")
	selector = strings.Replace(strings.TrimLeft(selector, "_"), "mutableCopy", "copy", 1)
	selector = strings.Replace(selector, "tryRetain", "retain", 1)
	end := strings.IndexFunc(selector, func(r rune) bool { return !unicode.IsLower(r) })
	return selector[:max(end, 0)]
}

// movesOwnership reports whether a function's name says that it gives its caller a reference, or takes one away.
func movesOwnership(fn *machine.Function) bool {
	words := []string{"alloc", "new", "copy", "init", "create", "retain", "release", "autorelease"}
	if strings.HasSuffix(fn.Name, "]") {
		return slices.Contains(words, family(fn))
	}
	name := strings.ToLower(fn.Name)
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(name, word) })
}
