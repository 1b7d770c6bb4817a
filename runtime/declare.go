package runtime

import (
	"iter"
	"slices"
	"strconv"
	"strings"

	"rtdb/heap"
	"rtdb/layout"
	"rtdb/machine"
)

// Each of libobjc's functions is a machine routine, and one Go function both describes it and gives its body:
//
//	d := r.declare(&r.fn.twice, "int twice(int n)", "Doubles a number.")
//	const n = 0 // the parameters are numbered in order
//	sum := d.local("int sum")
//	add := d.step("sum is n plus n.", "sum n")
//	done := d.step("Return sum.", "return sum")
//	d.does(func(f *machine.Frame) uint64 {
//		f.At(add)
//		f.Set(sum, f.Get(n)+f.Get(n))
//		f.At(done)
//		return f.Get(sum)
//	})
//
// The steps are the outline that the debugger lists, in the order of the release's source. Go refuses a step or a local
// that the body does not use, so the listing cannot drift from the code. The body keeps no copy of a variable from one
// step to the next, because the user may assign to it at any stop. It must not read one that it has not set.

// void is the result of a routine that has none.
const void = 0

// A frameBody is what a routine does. It gives the result.
type frameBody = func(f *machine.Frame) uint64

// onArgument is the body of a routine that hands its one argument to a Go function, and has no result.
func onArgument(do func(uint64)) frameBody {
	return func(f *machine.Frame) uint64 {
		do(f.Get(0))
		return void
	}
}

// A declaration is a routine that is being described.
type declaration struct {
	r  *Runtime
	fn *machine.Function
}

// declare starts a routine from its C prototype, in which a member function lists `this`. into may be nil.
func (r *Runtime) declare(into **machine.Function, prototype, doc string) declaration {
	return r.declareIn(r.Module, into, prototype, doc)
}

func (r *Runtime) declareIn(module *machine.Module, into **machine.Function, prototype, doc string) declaration {
	head, params, _ := strings.Cut(strings.TrimSuffix(prototype, ")"), "(")
	name, result := r.parseDeclarator(head)
	info := &machine.Info{Doc: doc, Result: result}
	d := declaration{r, &machine.Function{Name: name, Module: module, Info: info}}
	d.fn.Addr = module.Text.Alloc(machine.RoutineSize, 16)
	if params != "" {
		for param := range strings.SplitSeq(params, ", ") {
			d.add(&info.Params, param)
		}
	}
	info.Arguments = info.Words
	if into != nil {
		*into = d.fn
	}
	return d
}

// simple defines a routine of one statement, which the doc describes.
func (r *Runtime) simple(into **machine.Function, prototype, doc, identifiers string,
	body frameBody) *machine.Function {
	d := r.declare(into, prototype, doc)
	d.step(doc, identifiers)
	return d.does(body)
}

// add gives a variable the next word. One with no declarator is hidden from the debugger.
func (d declaration) add(list *[]machine.Variable, declarator string) machine.Var {
	slot := machine.Var(d.fn.Info.Words)
	d.fn.Info.Words++
	if declarator != "" {
		name, t := d.r.parseDeclarator(declarator)
		*list = append(*list, machine.Variable{Name: name, Type: t, Slot: slot})
	}
	return slot
}

// takes says which of the prototype's parameters this release has, and in what order. Callers still pass them all.
func (d declaration) takes(slots ...machine.Var) {
	all := slices.Clone(d.fn.Info.Params)
	d.fn.Info.Params = d.fn.Info.Params[:0]
	for _, slot := range slots {
		d.fn.Info.Params = append(d.fn.Info.Params, all[slot])
	}
}

// extra declares a word that callers pass after the parameters: a template's argument, which shows as a local, or with
// no declarator something that only rtdb needs.
func (d declaration) extra(declarator string) machine.Var {
	d.fn.Info.Arguments++
	return d.local(declarator)
}

// local declares a variable. The word of one that is larger than a word holds its address, as onStack gives it.
func (d declaration) local(declarator string) machine.Var {
	return d.add(&d.fn.Info.Locals, declarator)
}

// localIf is local for a variable that the debugger sees only in some releases.
func (d declaration) localIf(exists bool, declarator string) machine.Var {
	if !exists {
		declarator = ""
	}
	return d.local(declarator)
}

// step declares the next statement. Its text is indented by two spaces inside a loop or a branch. The identifiers are
// words that stand on one line of the real statement. The routine's entry is the stop for its first statement, so that
// one must run on every call, and only once.
func (d declaration) step(text, identifiers string) machine.Line {
	info := d.fn.Info
	info.Outline = append(info.Outline, machine.Sentence{Text: text, Identifiers: identifiers})
	if len(info.Outline) == 1 {
		return 0
	}
	return d.fn.Line(len(info.Outline))
}

// stepIf is step for a statement that only some releases have.
func (d declaration) stepIf(exists bool, text, identifiers string) machine.Line {
	if !exists {
		return 0
	}
	return d.step(text, identifiers)
}

// does gives the routine its body, and defines it.
func (d declaration) does(body frameBody) *machine.Function {
	d.fn.Body = body
	return d.r.Machine.Define(d.fn.Module, d.fn)
}

// counting is the loop `for (i = 0; i < limit; i++)` over two of a routine's variables.
func counting(f *machine.Frame, i, limit machine.Var) iter.Seq[uint64] {
	return func(yield func(uint64) bool) {
		f.Set(i, 0)
		for f.Get(i) < f.Get(limit) && yield(f.Get(i)) {
			f.M.Poll()
			f.Set(i, f.Get(i)+1)
		}
	}
}

// onStack puts words in the simulated stack until the routine in progress returns, and gives their address.
func (r *Runtime) onStack(words ...uint64) uint64 {
	addr := r.m.Alloca(heap.WordSize * uint64(len(words)))
	for i, word := range words {
		r.mem.SetU64(addr+heap.WordSize*uint64(i), word)
	}
	return addr
}

// textOnStack is onStack for a C string.
func (r *Runtime) textOnStack(text string) uint64 {
	return r.writeCString(r.m.Alloca(uint64(len(text))+1), text)
}

// parseDeclarator takes a type's name, perhaps with const, then any * or &, then a name, perhaps with an array's
// length.
func (r *Runtime) parseDeclarator(text string) (name string, t *layout.Type) {
	at := strings.LastIndexAny(text, " *&") + 1
	name, t = text[at:], r.parseType(strings.TrimSpace(text[:at]))
	if array, length, isArray := strings.Cut(strings.TrimSuffix(name, "]"), "["); isArray {
		count, _ := strconv.ParseUint(length, 10, 64)
		return array, layout.ArrayOf(t, count)
	}
	return name, t
}

func (r *Runtime) parseType(text string) *layout.Type {
	t := r.parsedTypes[text]
	if t != nil {
		return t
	}
	switch rest := strings.TrimSpace(text[:len(text)-1]); {
	case strings.HasSuffix(text, "*"):
		t = layout.PointerTo(r.parseType(rest))
	case strings.HasSuffix(text, "&"):
		t = layout.ReferenceTo(r.parseType(rest))
	case strings.HasPrefix(text, "const "):
		t = r.parseType(strings.TrimPrefix(text, "const ")).Qualified(layout.Const)
	default:
		t = r.Types.Type(text)
	}
	if t == nil {
		panic("runtime: a routine is declared with the unknown type " + text)
	}
	r.parsedTypes[text] = t
	return t
}

// basicTypes are those that prototypes name beside objc4's own records.
func (r *Runtime) basicTypes() map[string]*layout.Type {
	return map[string]*layout.Type{
		"void": layout.Void, "id": layout.ID, "Class": layout.Class, "SEL": layout.SEL, "IMP": layout.IMP,
		"bool": layout.Bool, "BOOL": layout.BOOL(r.Target), "char": layout.Char, "signed char": layout.SChar,
		"int": layout.Int, "unsigned": layout.UInt, "uint32_t": layout.Uint32, "size_t": layout.SizeT,
		"uintptr_t": layout.Uintptr, "ptrdiff_t": layout.Typedef("ptrdiff_t", layout.Long),
		"Method":      layout.Typedef("Method", layout.PointerTo(layout.Opaque("objc_method"))),
		"header_info": layout.Opaque("header_info"), "mach_header": layout.Opaque("mach_header"),
		"objc::UnattachedCategories": layout.Opaque("objc::UnattachedCategories"),
	}
}

// RoutineType returns the type of one of libobjc's functions that is no member, or nil.
func (r *Reader) RoutineType(name string) *layout.Type {
	if name == undisguise {
		return layout.Function(layout.ID, layout.Uintptr)
	}
	for _, fn := range r.Module.Functions() {
		if fn.Name != name || fn.Body == nil || strings.Contains(name, "::") {
			continue
		}
		var params []*layout.Type
		for _, param := range fn.Info.Params {
			params = append(params, param.Type)
		}
		return layout.Function(fn.Info.Result, params...)
	}
	return nil
}
