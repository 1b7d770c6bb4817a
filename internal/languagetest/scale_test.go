package languagetest

import (
	"fmt"
	"strings"
	"testing"
)

func repeated(n int, format string) string {
	var b strings.Builder
	for i := range n {
		b.WriteString(strings.NewReplacer("#", fmt.Sprint(i), "%", fmt.Sprint(i+1)).Replace(format))
	}
	return b.String()
}

const foundation = "#import <Foundation/Foundation.h>\n"

// Each shape has n of something, and exits with 0.
var shapes = []struct {
	name string
	text func(n int) string
}{
	{"classes", func(n int) string {
		methods := repeated(20, "- (int)m#:(int)x { return x + self.p + #; }\n")
		return foundation + repeated(n/20, "@interface C# : NSObject\n@property int p;\n@end\n@implementation C#\n"+
			methods+"@end\n") + "int main() { return [[C0 new] m0:0]; }"
	}},
	{"categories", func(n int) string {
		const category = "@interface NSObject (C#)\n@property (readonly) int p#;\n@end\n" +
			"@implementation NSObject (C#)\n- (int)p# { return self.p0 * #; }\n@end\n"
		return foundation + repeated(n, category) + "int main() {}"
	}},
	{"properties", func(n int) string {
		return foundation + "@interface C : NSObject\n" + repeated(n, "@property id p#;\n") +
			"@end\n@implementation C\n@end\nint main() { return !![C new].p0; }"
	}},
	{"functions", func(n int) string {
		return "int f0() { return 0; }\n" + repeated(n, "int f%() { return f#(); }\n") + "int main() { return f1(); }"
	}},
	{"locals", func(n int) string {
		return "int main() { int v0 = 0;\n" + repeated(n, "int v% = v#;\n") + "return v1; }"
	}},
	{"strong locals", func(n int) string {
		return "int main() { id v0 = 0;\n" + repeated(n, "id v% = v#;\n") + "return !!v1; }"
	}},
	{"fields", func(n int) string {
		return "struct {\n" + repeated(n, "int f#;\n") + "} s = {" + repeated(n, ".f# = 0,\n") + "};\nint main() {\n" +
			repeated(n, "s.f#++;\n") + "}"
	}},
	{"enumerators", func(n int) string {
		return "enum E {" + repeated(n, "E#,\n") + "};\nint main(int c) { switch (c) {" +
			repeated(n, "case E#: return 0;\n") + "} }"
	}},
	{"elements", func(n int) string {
		return "const struct { int a, b; } table[] = {" + repeated(n, "[99999999 / 1000 - # / 4] = {#, %},\n") +
			"};\nint main() { return table[0].a; }"
	}},
	{"labels", func(n int) string { return "int main() {" + repeated(n, "goto l#; l#:\n") + "return 0; }" }},
	{"blocks", func(n int) string { return "int main(int c) {" + repeated(n, "^{ return c; }();\n") + "}" }},
	{"literal", func(n int) string { return foundation + "int main() { return !@[" + repeated(n, "@#,\n") + "]; }" }},
}

// Each shape should take about ten times as long at ten times the size.
func BenchmarkScale(b *testing.B) {
	for _, shape := range shapes {
		for _, n := range []int{4000, 40000} {
			b.Run(fmt.Sprint(shape.name, "/", n), func(b *testing.B) {
				text := shape.text(n)
				for b.Loop() {
					p, err := compile("arm64", "main.m", text)
					if err != nil {
						b.Fatal(err)
					}
					if _, stop, err := execute(p, 1e9); err != nil || stop.ExitStatus() != 0 {
						b.Fatal(stop, err)
					}
				}
			})
		}
	}
}

func nested(n int, open, middle, closing string) string {
	return strings.Repeat(open, n) + middle + strings.Repeat(closing, n)
}

// Just below each limit a program runs, and far above it the refusal names the limit.
func TestLimits(t *testing.T) {
	t.Parallel()
	inMain := func(body string) string { return "int main(int c) { " + body + "; return 0; }" }
	for _, test := range []struct {
		name         string
		text         func(n int) string
		below, above int
		refusal      string
	}{
		{"parentheses", func(n int) string { return inMain(nested(n, "(", "c", ")")) }, 250, 100000, "256"},
		{"braces", func(n int) string { return inMain(nested(n, "{", "c++;", "}")) }, 250, 100000, "256"},
		{"blocks", func(n int) string { return inMain(nested(n, "^{", "(void)c;", "}();")) }, 250, 100000, "256"},
		{"deduced types", func(n int) string {
			return inMain(nested(n, "({ __auto_type v = ", "c", "; v; })"))
		}, 120, 100000, "256"},
		{"operators", func(n int) string { return inMain("c = c" + strings.Repeat(" + c", n)) }, 9900, 200000, "10000"},
		{"else ifs", func(n int) string { return inMain(strings.Repeat("if (0) 1; else ", n)) }, 9900, 200000, "10000"},
		{"conditionals", func(n int) string {
			return inMain("c = " + strings.Repeat("!c ? 1 : ", n) + "0")
		}, 9900, 200000, "10000"},
		{"pointers", func(n int) string {
			return inMain("int " + strings.Repeat("*", n) + "p = 0")
		}, 250, 200000, "256"},
		{"nested members", func(n int) string {
			text := "struct S0 { char c; };"
			for i := range n {
				text += fmt.Sprintf("struct S%d { struct S%d a, b; };", i+1, i)
			}
			return text + inMain("")
		}, 18, 40, "1048576"},
		{"ranges", func(n int) string {
			return fmt.Sprintf("struct { int n; } a[] = {[1 ... %d] = {}};", n) + inMain("")
		}, 1 << 20, 1 << 40, "1048576"},
		{"macro tokens", func(n int) string {
			return "#define M0 ;\n" + strings.ReplaceAll(repeated(n, "$define M% M# M#\n"), "$", "#") +
				inMain(fmt.Sprint("M", n))
		}, 17, 60, "limit"},
	} {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			p, err := compile("arm64", "main.m", test.text(test.below))
			if err != nil {
				t.Fatalf("%.300v", err)
			}
			if _, stop, err := execute(p, 1e6); err != nil || stop.ExitStatus() != 0 {
				t.Errorf("below the limit: %v %v", stop, err)
			}
			if _, err := compile("arm64", "main.m", test.text(test.above)); err == nil ||
				!strings.Contains(err.Error(), test.refusal) {
				t.Errorf("above the limit: %.300v", err)
			}
		})
	}
}

// Each typedef here triples the size of a type, so nothing may walk the whole of one.
func TestNestedTypedefs(t *testing.T) {
	t.Parallel()
	chain := func(name, form string) string {
		text := "typedef id " + name + "0;\n"
		for i := range 60 {
			text += strings.NewReplacer("OLD", fmt.Sprint(name, i), "NEW", fmt.Sprint(name, i+1)).Replace(form)
		}
		return text
	}
	const function, block = "typedef OLD (*NEW)(OLD, OLD);\n", "typedef OLD (^NEW)(OLD, OLD);\n"
	const generic = "typedef NSDictionary<OLD, OLD> *NEW;\n"
	for text, want := range map[string]string{
		chain("A", function) + chain("B", function) + "A60 x; B60 x; A60 y = 1.0;":        "initializing 'A60' with",
		"id A0;" + repeated(60, "int (*A%)(typeof(A#), typeof(A#));") + "double d = A60;": "<...>",
		chain("A", generic) + "A60 y = 1.0;":                                              "initializing",
		chain("A", block) + "id x = ^(A60 b) {};":                                         "exceed the limit",
	} {
		_, err := compile("arm64", "main.m", text+"int main() {}")
		if got := fmt.Sprint(err); !strings.Contains(got, want) || len(got) > 10000 {
			t.Errorf("want %s, got %d bytes: %.500s", want, len(got), got)
		}
	}
}

// The linker leaves a function its addresses before it is lowered. Repeating one construct uses up any that are spare.
func TestEveryFunctionHasEnoughAddresses(t *testing.T) {
	t.Parallel()
	const n = 30
	text := foundation + "typedef struct { id a, b[2]; } Pair; id strong; __weak id weak; Pair pair;\n"
	var calls string
	add := func(params, arguments, body string) {
		name := fmt.Sprint("f", len(text))
		text += fmt.Sprintf("void %s(int first%s) { %s }\n", name, repeated(n, params), repeated(n, body))
		calls += fmt.Sprintf("%s(0%s);\n", name, repeated(n, arguments))
	}
	for _, kind := range []string{"id", "__weak id", "dispatch_block_t", "__attribute__((ns_consumed)) __weak id"} {
		add(", "+kind+" a#", ", nil", "")
	}
	add(", Pair a#", ", pair", "")
	for _, statement := range []string{
		"__block __weak id a#;", "Pair a#[2];", "weak = strong = weak ?: @[@(first)];", "@synchronized(strong) {}",
		"for (__strong id x in (id)weak);", "@try {}" + strings.Repeat("@catch (NSString *e) {}", n),
	} {
		add("", "", statement)
	}
	expectOutput(t, "main.m", text+"int main() {"+calls+"}", "")
}

// A program's module is made to measure, so one whose last string ends at any distance from a page's end must load.
func TestAnImageOfAnySizeFitsItsModule(t *testing.T) {
	t.Parallel()
	const program = foundation + `
		@interface C : NSObject
		@property id p;
		@end
		@implementation C
		@end
		const char filler[%d] = {1};
		int main() { id s = @"é"; return ^{ return [s length] + !![C new].p; }() - strlen("a"); }`
	for size := 1 << 15; size < 1<<15+1<<14; size += 397 {
		p, err := compile("arm64/866.9", "main.m", fmt.Sprintf(program, size))
		if err != nil {
			t.Fatal(err)
		}
		if _, stop, err := execute(p, 1e6); err != nil || stop.ExitStatus() != 0 {
			t.Fatalf("with %d bytes: %v %v", size, stop, err)
		}
	}
	p, err := compile("arm64", "main.m", "char a[1L << 60], b[1L << 60]; int main() {}")
	if err != nil {
		t.Fatal(err)
	}
	if _, _, err := execute(p, 1e6); err == nil || !strings.Contains(err.Error(), "limit of 512 MiB") {
		t.Errorf("too large a program gave %v", err)
	}
}
