package check_test

import (
	"slices"
	"strings"
	"testing"

	"rtdb/internal/compiler/check"
	"rtdb/internal/compiler/ir"
	"rtdb/internal/compiler/source"
	"rtdb/layout"
)

const stoppedProgram = `
struct Item { int id; struct Item *next; unsigned small : 3; unsigned long wide : 44; };
enum Color { Red, Green };
typedef unsigned long Word;
#define TWICE(x) ((x) * 2)
int add(int a, int b) { return a + b; }
@interface Kettle : NSObject { int heat; }
@property double volume;
@end
@implementation Kettle
- (char)secret { return 1; }
- (void)boil:(int)number {
    struct Local { short n; } local;
    struct Item item, *pointer = &item;
    const int fixed = 1;
    char hidden;
    Word word;
    for (long hidden = 0; hidden < 1; hidden++)
        /*stop*/ add(1, 2);
    { int elsewhere; }
}
@end
`

func stopped(t testing.TB) (*check.Prompt, check.Scope) {
	system, file, diags := sample{name: "main.m", text: stoppedProgram}.check(t)
	if diags.Err() != nil {
		t.Fatal(diags)
	}
	fn := file.Functions[slices.IndexFunc(file.Functions, func(f *ir.Function) bool { return f.Selector == "boil:" })]
	pos := diags.Files.File(fn.Pos).Base + source.Pos(strings.Index(stoppedProgram, "add(1, 2)"))
	result := &ir.Var{Name: "$0", Type: layout.Long, Storage: ir.Absolute}
	lookup := func(name string) *ir.Var {
		if name == result.Name {
			return result
		}
		return nil
	}
	return system.NewPrompt([]*check.File{file}), check.Scope{Func: fn, Pos: pos, Lookup: lookup}
}

// The types follow from Objective-C++'s rules and objc4's declarations, spelled as LLDB spells them.
func TestPromptTypes(t *testing.T) {
	t.Parallel()
	prompt, scope := stopped(t)
	for _, test := range []struct{ text, want string }{
		{"'a'", "char"}, {"1 < 2", "bool"}, {"!pointer", "bool"}, {`"text"`, "const char[5] place"},
		{"0x80000000", "unsigned int"},
		{"hidden", "long place"}, {"fixed", "const int place"}, {"fixed + 0", "int"}, {"word + 8", "Word"},
		{"word + 8ul", "unsigned long"},
		{"item.small", "unsigned int"}, {"item.small + 1", "int"}, {"item.wide << 2", "unsigned long"},
		{"*pointer", "Item place"},
		{"(Item *)0", "Item *"}, {"(enum Color)1", "enum Color"}, {"Green", "Color"}, {"(Local *)0", "Local *"},
		{"add", "int (*)(int, int)"},
		{"TWICE(1.0)", "double"}, {"$0", "long place"}, {"int n = 1; n", "int"}, {"int a[2] = {1}; a", "int[2]"},
		{"if (number) heat++;", "void"},
		{"heat", "int place"}, {"self.volume", "double"}, {"[(id)self secret]", "char"}, {"[self anything]", "id"},
		{"(float)[self anything]", "float"},
		{"Kettle.class", "Class"}, {"self->isa", "Class place"}, {"Kettle.class->superclass", "Class place"},
		{"*self", "Kettle place"},
		{"*(cache_t *)$0", "cache_t place"}, {"((cache_t *)$0)->buckets()[1].imp(0, Kettle.class)", "IMP"},
		{"((class_rw_t *)$0)->methods()", "const method_array_t"},
		{"((class_rw_t *)$0)->ro()->ivars", "const ivar_list_t *const place"},
		{"((const method_list_t *)$0)->get(0).big()", "method_t::big place"}, {"ISA_MASK", "unsigned long long"},
		{"struct $Kept { int n; };", "void"}, {"($Kept *)0", "$Kept *"},
	} {
		e, err := prompt.Expression("<e>", test.text, scope)
		if err != nil {
			t.Errorf("%s: %v", test.text, err)
			continue
		}
		got := e.Type.Display()
		if e.IsPlace {
			got += " place"
		}
		if got != test.want {
			t.Errorf("%s: got %s, want %s", test.text, got, test.want)
		}
	}
}

func TestPromptErrors(t *testing.T) {
	t.Parallel()
	prompt, scope := stopped(t)
	for _, test := range []struct{ text, want string }{
		{"elsewhere", "error: <e>:1:1: use of undeclared identifier 'elsewhere'\n    1 | elsewhere\n      | ^"},
		{"$99", "use of undeclared identifier '$99'"},
		{"missing(1)", "use of undeclared identifier 'missing'"},
		{"pointer->size", "no member named 'size' in 'Item'"},
		{"add(1)", "no matching function for call to 'add'"},
		{"add(pointer, 1)", "no matching function for call to 'add'"},
		{"pointer = 5", "incompatible integer to pointer conversion assigning to 'Item *' from 'int'"},
		{"(cache_t)0x100008140", "no matching conversion for C-style cast from 'long' to 'cache_t'"},
		{"((bucket_t *)$0)->imp()", "too few arguments to function call, expected 2, have 0"},
		{"((cache_t *)$0)->_bucketsAndMaybeMask.Value", "no member named 'Value' in 'explicit_atomic<unsigned long>'"},
		{"((bucket_t *)$0)->_key", "note: 'bucket_t::_key' exists in objc4 750"},
		{"((class_rw_t *)$0)->methods().begin()", "not all of objc4's member functions are simulated"},
		{"1 and 2", "error: "}, // as in LLDB 19, which leaves C++'s operator words off
		{"FAST_IS_RW_POINTER", "exists in objc4 866.9"},
		{"int $0 = 1", "reserved"},
	} {
		if _, err := prompt.Expression("<e>", test.text, scope); err == nil ||
			!strings.Contains(err.Error(), test.want) {
			t.Errorf("%s: got %v, want %s", test.text, err, test.want)
		}
	}
}

func TestFixIts(t *testing.T) {
	t.Parallel()
	prompt, scope := stopped(t)
	for text, want := range map[string]string{
		"pointer.next.id":         "pointer->next->id",
		"item->id + item.id":      "item.id + item.id",
		"((cache_t *)$0).buckets": "((cache_t *)$0)->buckets()",
		"self.heat":               "self->heat",
		"item.id":                 "",
	} {
		if e, err := prompt.Expression("<e>", text, scope); err != nil || e.Fixed != want {
			t.Errorf("%s: got %+v, %v; want %q", text, e, err, want)
		}
	}
}

func TestVariablesInScope(t *testing.T) {
	t.Parallel()
	_, scope := stopped(t)
	var names []string
	for _, v := range check.Variables(scope.Func, scope.Pos) {
		names = append(names, v.Name)
	}
	if got, want := strings.Join(names, " "),
		"self _cmd number local item pointer fixed hidden word hidden"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func BenchmarkExpression(b *testing.B) {
	prompt, scope := stopped(b)
	b.ReportAllocs()
	for b.Loop() {
		if _, err := prompt.Expression("<e>", "pointer->id + number * 2", scope); err != nil {
			b.Fatal(err)
		}
	}
}
