package parse

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"rtdb/arch"
	"rtdb/internal/compiler/ast"
	"rtdb/internal/compiler/header"
	"rtdb/internal/compiler/preprocess"
	"rtdb/internal/compiler/source"
)

var sdk = header.NewIndex([]*header.Header{{Name: "Kit/Kit.h", Entries: []header.Entry{
	{Text: "#define NS_ENUM(type, name) enum name : type name; enum name : type"},
	{Text: "typedef unsigned long size_t"},
	{Text: "@protocol Copying"},
	{Text: "@interface Box<__covariant Item> : Root <Copying> { int _count; }", Members: []string{
		"- (Box<Item> *)map:(Item (^)(Item, size_t))block",
		"@property (readonly) Item first",
	}},
}}})

func newEnv(files map[string]string) *preprocess.Env {
	env := preprocess.NewEnv(source.InMemory(files), &source.Set{}, sdk, arch.Default())
	return env
}

func parseText(name, text string) (*ast.File, *source.Diagnostics) {
	env := newEnv(map[string]string{name: text})
	diags := &source.Diagnostics{Files: env.Files}
	extension := filepath.Ext(name)
	return File(env.Unit(name, preprocess.Options{ObjC: extension != ".c", CPlusPlus: extension == ".mm"}, diags)),
		diags
}

func chunks(t testing.TB, pattern string) []txtar.File {
	paths, _ := filepath.Glob(filepath.Join("testdata", pattern))
	var files []txtar.File
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			t.Fatal(err)
		}
		files = append(files, archive.Files...)
	}
	if files == nil {
		t.Fatalf("no cases match %s", pattern)
	}
	return files
}

// In testdata/*.txtar, a line that has an error ends in "// COLUMN: the start of the message".
func TestErrors(t *testing.T) {
	t.Parallel()
	expectation := regexp.MustCompile(`// (\d+: .*)`)
	for _, f := range chunks(t, "*.txtar") {
		var want, got []string
		for i, line := range strings.Split(string(f.Data), "\n") {
			if m := expectation.FindStringSubmatch(line); m != nil {
				want = append(want, fmt.Sprintf("%d:%s", i+1, m[1]))
			}
		}
		_, diags := parseText(f.Name, string(f.Data))
		for _, d := range diags.List {
			at := diags.Files.Position(d.Pos)
			got = append(got, fmt.Sprintf("%d:%d: %s", at.Line, at.Column, d.Message))
		}
		if !slices.EqualFunc(got, want, strings.HasPrefix) {
			t.Errorf("%s:\n got %s\nwant %s", f.Name, strings.Join(got, "\n     "), strings.Join(want, "\n     "))
		}
	}
}

func TestOtherEncodingsAreNamed(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{
		"\xff\xfei\x00n\x00t\x00":   "UTF-16",
		"i\x00n\x00t\x00":           "UTF-16",
		"int \xb2\xe8;":             "not valid UTF-8",
		"char *s = \"\xb2\xe8\";":   "save the file as UTF-8",
		"// \xb2\xe8\nint x = 1 1;": "2:10: error: expected ';'",
	} {
		if _, diags := parseText("main.m", text); !strings.Contains(diags.Error(), want) {
			t.Errorf("%q: got %q, want %q", text, diags.Error(), want)
		}
	}
}

func TestDepthLimits(t *testing.T) {
	t.Parallel()
	const tooMany, fine = source.MaxTreeDepth + 1, source.MaxTreeDepth - 100
	for _, c := range [][3]string{
		{"x", " + x", ";"}, {"x", ", x", ";"}, {"x", " = x", ";"}, {"x", " ? x : x", ";"}, {"x", ".f", ";"},
		{"x", "()", ";"},
		{"", "!", "x;"}, {"", "(int)", "x;"}, {"", "sizeof ", "x;"}, {"", "if (x) x; else ", ";"},
		{"", "while (x) ", ";"},
	} {
		for count, want := range map[int]bool{fine: false, tooMany: true} {
			_, diags := parseText("main.m", "void f() {"+c[0]+strings.Repeat(c[1], count)+c[2]+"}")
			if got := strings.Contains(diags.Error(), "too deeply"); got != want || diags.ErrorCount() > 1 {
				t.Errorf("%d times %q: %.200s", count, c[1], diags.Error())
			}
		}
	}
	// Each chain is short, but each is the first operand of the next.
	chains := strings.Repeat("(", 200) + "x" + strings.Repeat(strings.Repeat("+x", 100)+")", 200)
	for text, want := range map[string]string{
		"int x = " + chains + ";":                     "too deeply",
		"int x = " + strings.Repeat("(", 257):         "bracket nesting level exceeded maximum of 256",
		"void f() " + strings.Repeat("{", 257):        "bracket nesting level exceeded maximum of 256",
		"int " + strings.Repeat("*", 257) + "p;":      "too deeply",
		strings.Repeat("@interface A\n@class B;", 30): "too many errors",
		"@class A; " + strings.Repeat("A<", 20000):    "too deeply",
	} {
		if _, diags := parseText("main.m", text); !strings.Contains(diags.Error(), want) {
			t.Errorf("%.30q: got %.200q, want %q", text, diags.Error(), want)
		}
	}
	if _, diags := parseText("main.m",
		"void f() { switch (0) {"+strings.Repeat("case 1: ", tooMany)+";} }"); diags.Err() != nil {
		t.Errorf("labels are a flat list, but: %.200v", diags)
	}
}

func FuzzParse(f *testing.F) {
	for _, chunk := range chunks(f, "*.txtar") {
		f.Add(string(chunk.Data))
	}
	for _, chunk := range chunks(f, "../../preprocess/testdata/*.txtar") {
		f.Add(string(chunk.Data))
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, name := range []string{"main.c", "main.m", "main.mm"} {
			if _, diags := parseText(name, text); diags.Err() != nil && diags.Error() == "" {
				t.Error("an error has no text")
			}
		}
		env := newEnv(map[string]string{"main.m": text})
		Fragment(env.Unit("main.m", preprocess.Options{ObjC: true, Fragment: true}, &source.Diagnostics{}), nil)
		Prompt(env.Prompt("<expression>", text, nil, &source.Diagnostics{}), nil)
	})
}

func BenchmarkClasses(b *testing.B) {
	for _, classes := range []int{200, 2000, 20000} {
		var text strings.Builder
		for c := range classes {
			fmt.Fprintf(&text, "@interface C%d\n@end\n@implementation C%d\n", c, c)
			for m := range 20 {
				fmt.Fprintf(&text, "- (int)m%d:(int)x { return [self m0:x + %d]; }\n", m, m)
			}
			text.WriteString("@end\n")
		}
		b.Run(fmt.Sprint(classes), func(b *testing.B) {
			b.SetBytes(int64(text.Len()))
			b.ReportAllocs()
			for b.Loop() {
				if _, diags := parseText("main.m", text.String()); diags.Err() != nil {
					b.Fatal(diags)
				}
			}
		})
	}
}
