// Package rewrite prints a program as the C that it stands for, under the names that clang -rewrite-objc uses. The
// functions' bodies are what package lower made of them, which is also what runs, so the listing decides nothing about
// them. It is for reading: the system's declarations are left out, and constants are shown by value.
package rewrite

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"rtdb/arch"
	"rtdb/internal/compiler/check"
	"rtdb/internal/compiler/ir"
	"rtdb/internal/compiler/source"
	"rtdb/internal/lower"
	"rtdb/internal/pick"
	"rtdb/layout"
)

// A Program is checked files, which need not link.
type Program struct {
	Target  *arch.Target
	Sources *source.Set
	Files   []*check.File
	Ivars   check.IvarFinder
}

// A file prints parts of one unit. What a part refers to and no earlier one did, it prints first.
type file struct {
	*Program
	unit *lower.Unit
	out  *strings.Builder

	printed map[string]bool
	strings map[string]string // the names of the constant string objects, by their text
	methods map[*ir.Function]string
}

func (p *Program) file(unit *ir.Unit, out *strings.Builder) *file {
	f := &file{
		Program: p, unit: lower.NewUnit(p.Target, unit), out: out,
		printed: map[string]bool{}, strings: map[string]string{}, methods: map[*ir.Function]string{},
	}
	for _, class := range unit.Classes {
		f.nameMethods(class.Name, &class.Members)
	}
	for _, category := range unit.Categories {
		f.nameMethods(category.Class+"_"+category.Name, &category.Members)
	}
	return f
}

func (f *file) nameMethods(owner string, members *ir.Members) {
	for prefix, methods := range map[string][]ir.Method{"_I_": members.InstanceMethods, "_C_": members.ClassMethods} {
		for _, method := range methods {
			f.methods[method.Function] = prefix + owner + "_" + identifier(method.Selector)
		}
	}
}

// identifier puts an underscore for each character that a C name cannot have.
func identifier(text string) string {
	return strings.Map(func(r rune) rune {
		if strings.ContainsRune(":.-+ ", r) {
			return '_'
		}
		return r
	}, text)
}

func (f *file) printf(format string, args ...any) { fmt.Fprintf(f.out, format, args...) }

// once reports whether this is the first time that it is asked about a name.
func (f *file) once(name string) bool {
	first := !f.printed[name]
	f.printed[name] = true
	return first
}

// All prints every file.
func (p *Program) All() string {
	var out strings.Builder
	for _, checked := range p.Files {
		if out.Len() > 0 {
			out.WriteByte('\n')
		}
		p.file(checked.Unit, &out).all(checked.Types())
	}
	return out.String()
}

func (f *file) all(types []*layout.Type) {
	f.printf("// %s as C, for %s %s. The system's declarations are left out.\n", filepath.Base(f.unit.Name), f.Target,
		pick.If(f.unit.ARC, "with ARC", "without ARC"))
	for _, t := range types {
		f.defineType(t)
	}
	for _, class := range f.unit.Classes {
		f.classRecord(class.Name)
	}
	for _, v := range f.unit.Globals {
		if v.Owner == nil && v.Name != "" {
			f.global(v)
		}
	}
	for _, fn := range f.unit.Functions {
		if fn.Kind != ir.BlockBody && !fn.System {
			f.function(fn)
		}
	}
	for _, class := range f.unit.Classes {
		f.class(class)
	}
	for _, category := range f.unit.Categories {
		f.category(category)
	}
	f.labels()
}

// Function prints one function with its blocks. For a block, it prints the function around that.
func (p *Program) Function(fn *ir.Function) string {
	for fn.Outer != nil {
		fn = fn.Outer
	}
	var out strings.Builder
	for _, checked := range p.Files {
		if slices.Contains(checked.Functions, fn) {
			p.file(checked.Unit, &out).function(fn)
		}
	}
	return strings.TrimPrefix(out.String(), "\n")
}

// Class prints a class's struct, methods and records, and those of its categories. It is empty if the program
// implements neither.
func (p *Program) Class(name string) string {
	var out strings.Builder
	for _, unit := range p.Files {
		f := p.file(unit.Unit, &out)
		for _, class := range unit.Classes {
			if class.Name == name {
				f.classRecord(name)
				f.functionsOf(&class.Members)
				f.class(class)
			}
		}
		for _, category := range unit.Categories {
			if category.Class == name {
				f.functionsOf(&category.Members)
				f.category(category)
			}
		}
	}
	return strings.TrimPrefix(out.String(), "\n")
}

func (f *file) functionsOf(members *ir.Members) {
	for _, method := range slices.Concat(members.InstanceMethods, members.ClassMethods) {
		f.function(method.Function)
	}
}

// functionName is what the listing calls a function.
func (f *file) functionName(fn *ir.Function) string {
	if block := f.unit.Block(fn); block != nil {
		return block.Name("func")
	}
	return cmp.Or(f.methods[fn], fn.Name)
}

func (f *file) function(fn *ir.Function) {
	if !f.once(f.functionName(fn) + " " + fn.Symbol) {
		return
	}
	b := f.newBody(fn)
	lines := b.functionBody()

	var params []string
	for _, param := range fn.Params {
		params = append(params, declare(b.typeOf(param), b.name(param)))
	}
	if fn.Type.Func.Variadic {
		params = append(params, "...")
	}
	heading := declare(fn.Type.Func.Result, f.functionName(fn)+"("+cmp.Or(strings.Join(params, ", "), "void")+")")
	if fn.Linkage == ir.Internal || fn.Kind == ir.Helper || fn.Selector != "" {
		heading = "static " + heading
	}
	f.printf("\n// %s", fn.Name)
	if at := f.Sources.Position(fn.Pos); at.File != nil {
		f.printf(", %s:%d", filepath.Base(at.File.Name), at.Line)
	}
	f.printf("\n%s {\n%s}\n", heading, indented(lines))
}

func indented(lines []string) string {
	var text strings.Builder
	for _, line := range lines {
		text.WriteString(indent + line + "\n")
	}
	return text.String()
}

func (f *file) global(v *ir.Var) {
	if f.once(f.staticName(v)) {
		if record := v.Type.Record; record != nil && strings.HasPrefix(record.Name, "__NSConstant") {
			f.defineRecord(v.Type)
		}
		f.printf("\n%s\n", f.newBody(nil).defineStatic(v))
	}
}

// staticName is a name for a variable that has none too, as a compound literal outside any function does.
func (f *file) staticName(v *ir.Var) string {
	if v.Name == "" {
		return fmt.Sprint("__literal_", slices.Index(f.unit.Globals, v))
	}
	return v.Name
}

// stringObject gives the name of the constant that an @"..." is.
func (f *file) stringObject(text string) string {
	name, known := f.strings[text]
	if known {
		return name
	}
	name = fmt.Sprintf("__NSConstantStringImpl_%s_%d", identifier(filepath.Base(f.unit.Name)), len(f.strings))
	f.strings[text] = name
	flags := "0x7c8"
	quoted := quote(text)
	length := len(text)
	if strings.ContainsFunc(text, func(r rune) bool { return r == 0 || r >= utf8.RuneSelf }) {
		flags, quoted = "0x7d0", "u"+quoted
		length = len(utf16.Encode([]rune(text)))
	}
	f.printf("\nstatic __NSConstantStringImpl %s = {__CFConstantStringClassReference, %s, %s, %d};\n",
		name, flags, quoted, length)
	return name
}

// block prints all that belongs to a block literal, and gives its description.
func (f *file) block(e *ir.Block) *lower.Block {
	block := f.unit.Block(e.Func)
	if !f.once(block.Name("func")) {
		return block
	}
	for _, capture := range e.Func.Captures {
		if capture.Inner.ByRef {
			f.byRef(capture.Inner)
		}
	}
	f.defineRecord(lower.BlockHeader())
	f.defineRecord(block.Record)
	f.function(e.Func)

	field, _ := block.Record.Field("Desc")
	descriptor, values := field.Type.Elem, []string{"0", fmt.Sprint(e.Size)}
	if e.Flags&layout.BlockHasHelpers != 0 {
		f.methods[block.Copy], f.methods[block.Dispose] = block.Name("copy"), block.Name("dispose")
		f.function(block.Copy)
		f.function(block.Dispose)
		values = append(values, block.Name("copy"), block.Name("dispose"))
	}
	values = append(values, quote(e.Signature))
	f.printf("\nstatic %s %s_DATA = {%s};\n", recordBody(descriptor), block.Name("desc"), strings.Join(values, ", "))
	if e.Storage == nil {
		f.printf("\nstatic struct %s __global%s = {{&_NSConcreteGlobalBlock, %#x, 0, %s}, &%s_DATA};\n",
			block.Name("impl"), block.Name("impl")[1:], e.Flags, block.Name("func"), block.Name("desc"))
	}
	return block
}

// byRef prints a __block variable's record and its helpers, and gives the record.
func (f *file) byRef(v *ir.Var) *layout.Type {
	described := f.unit.ByRef(v)
	f.defineRecord(described.Record)
	if described.Copy != nil {
		name := described.Record.Record.Name
		f.methods[described.Copy], f.methods[described.Dispose] = name+"_copy", name+"_dispose"
		f.function(described.Copy)
		f.function(described.Dispose)
	}
	return described.Record
}
