package preprocess

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"pgregory.net/rapid"

	"rtdb/arch"
	"rtdb/internal/compiler/header"
	"rtdb/internal/compiler/source"
	"rtdb/internal/compiler/token"
)

var sdk = header.NewIndex([]*header.Header{
	{Name: "objc/objc.h", Entries: []header.Entry{
		{Text: "#define YES __objc_yes"}, {Text: "#if LOOSE\nloose\n#endif"},
	}},
	{
		Name: "Foundation/Foundation.h", Includes: []string{"objc/objc.h"},
		Entries: []header.Entry{{Text: "#define TWICE(x) \\\n x x"}},
	},
})

func memoryEnv(files map[string]string) *Env {
	env := NewEnv(source.InMemory(files), &source.Set{}, sdk, arch.Default())
	return env
}

// drain returns the tokens with spaces between them, and the diagnostics.
func drain(pp *Preprocessor) (tokens, messages string) {
	var texts []string
	for t := pp.Next(); t.Kind != token.EOF; t = pp.Next() {
		texts = append(texts, t.Text)
	}
	return strings.Join(texts, " "), pp.Diagnostics.Error()
}

func run(env *Env, path string, options Options) (tokens, messages string) {
	return drain(env.Unit(path, options, &source.Diagnostics{Files: env.Files}))
}

func runText(text string) (tokens, messages string) {
	return run(memoryEnv(map[string]string{"main.m": text}), "main.m", Options{ObjC: true, ARC: true})
}

func TestExpansionMatchesClang(t *testing.T) {
	t.Parallel()
	archive, err := txtar.ParseFile("testdata/expand.txtar")
	if err != nil {
		t.Fatal(err)
	}
	for _, f := range archive.Files {
		input, output, _ := strings.Cut(string(f.Data), "==>\n")
		got, messages := runText(input)
		if want, _ := runText(output); got != want || want == "" || messages != "" {
			t.Errorf("%s:\n got %s\nwant %s\n%s", f.Name, got, want, messages)
		}
	}
}

func TestHeaderLookup(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	for name, text := range map[string]string{
		"app/Near.h": "near", "other/Far.h": "far", "inc/Near.h": "shadowed", "inc/lib/Dir.h": "dir",
		"prefix.pch": "prefix",
		"app/once.h": "#pragma once\nonce", "app/again.h": "again", "inc/next.h": "first\n#include_next <next.h>",
		"inc2/next.h": "second",
		"app/main.m": `#import "near.H"
			#import "../app/Near.h"
			#import "Far.h"
			#include <LIB/dir.h>
			#include "once.h"
			#include "once.h"
			#define AGAIN "again.h"
			#include AGAIN
			#include AGAIN
			#include <next.h>
			YES
			#import "foundation/foundation.h"
			TWICE(YES) VALUE FLAG`,
	} {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	got, messages := run(NewEnv(source.Disk{}, &source.Set{}, sdk, arch.Default()), filepath.Join(dir, "app/main.m"),
		Options{
			Defines:     []string{"VALUE=1+2", "FLAG", "LOOSE"},
			IncludeDirs: []string{filepath.Join(dir, "inc"), filepath.Join(dir, "inc2")},
			Includes:    []string{filepath.Join(dir, "prefix.pch")},
			Headers:     NewHeaderMap("", []string{filepath.Join(dir, "other/Far.h")}),
		})
	want := "prefix near far dir once again again first second YES loose __objc_yes __objc_yes 1 + 2 1"
	if got != want || messages != "" {
		t.Errorf("got %s\nwant %s\n%s", got, want, messages)
	}
}

func TestMemoryNeverReadsTheDisk(t *testing.T) {
	t.Parallel()
	if _, messages := runText(`#import "lexer.go"`); !strings.Contains(messages, "'lexer.go' file not found") {
		t.Errorf("got %q", messages)
	}
}

func TestTargetMacros(t *testing.T) {
	t.Parallel()
	const text = "__arm64__ __x86_64__ __arm64e__ __OBJC_BOOL_IS_BOOL __SIZEOF_LONG_DOUBLE__ " +
		"TARGET_OS_IPHONE TARGET_OS_SIMULATOR __has_feature(ptrauth_calls)"
	for _, c := range []struct{ cpu, platform, want string }{
		{"arm64", "macos", "1 __x86_64__ __arm64e__ 1 8 0 0 0"},
		{"x86_64", "macos", "__arm64__ 1 __arm64e__ 0 16 0 0 0"},
		{"x86_64", "ios-simulator", "__arm64__ 1 __arm64e__ 1 16 1 1 0"},
		{"arm64e", "ios", "1 __x86_64__ 1 1 8 1 0 1"},
	} {
		env := memoryEnv(map[string]string{"main.m": text})
		var err error
		env.Target, err = arch.New(c.cpu, c.platform, "818.2")
		if err != nil {
			t.Fatal(err)
		}
		if got, _ := run(env, "main.m", Options{}); got != c.want {
			t.Errorf("%s: got %s, want %s", env.Target, got, c.want)
		}
	}
}

func TestPromptSeesTheUnitsMacros(t *testing.T) {
	t.Parallel()
	env := memoryEnv(map[string]string{"main.m": "#define SQUARE(x) x*x\n#define count 3\n#define GONE 1\n#undef GONE"})
	unit := env.Unit("main.m", Options{}, &source.Diagnostics{})
	drain(unit)
	prompt := env.Prompt("<expression>", "SQUARE(2) count GONE YES", unit, &source.Diagnostics{})
	prompt.Shadows = func(name string) bool { return name == "count" }
	if got, _ := drain(prompt); got != "2 * 2 count GONE __objc_yes" {
		t.Errorf("got %s", got)
	}
}

func TestPositions(t *testing.T) {
	t.Parallel()
	env := memoryEnv(map[string]string{"main.m": "#define M(x) \\\n body x\nsp\\\nlit M(\n  arg) end"})
	pp := env.Unit("main.m", Options{}, &source.Diagnostics{})
	var got []string
	for tok := pp.Next(); tok.Kind != token.EOF; tok = pp.Next() {
		got = append(got, fmt.Sprint(tok.Text, "@", env.Files.Position(tok.Pos)))
	}
	if want := []string{"split@main.m:3:1", "body@main.m:4:5", "arg@main.m:5:3", "end@main.m:5:8"}; !slices.Equal(got,
		want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestLimits(t *testing.T) {
	t.Parallel()
	doubling := func(body string) string {
		text := "#define M0\n"
		for i := range 60 {
			text += fmt.Sprintf("#define M%d %s\n", i+1, strings.ReplaceAll(body, "M", fmt.Sprint("M", i)))
		}
		return text + "M60"
	}
	nested := func(n int) string { return strings.Repeat("F(", n) + "x" + strings.Repeat(")", n) }
	for text, want := range map[string]string{
		`#include "main.m"`:                                   "#include nested too deeply",
		doubling("M M"):                                       "macro expansion exceeds the limit",
		"#define F(x) x\n" + nested(1001):                     "nested too deeply",
		"#define F(x) x x\n" + nested(60):                     "macro expansion exceeds the limit",
		"#define G(x) x##x\n#define F(x) G(x)\n" + nested(60): "macro expansion exceeds the limit",
		"#define G(x) #x\n#define F(x) G(x)\n" + nested(60):   "macro expansion exceeds the limit",
		"#if " + strings.Repeat("(", 20000):                   "nested too deeply",
		"#if __INCLUDE_LEVEL__ < 50\n#include \"main.m\"\n#include \"main.m\"\n#endif\n//" +
			strings.Repeat("x", 1<<16): "included text exceeds",
	} {
		if _, messages := runText(text); !strings.Contains(messages, want) {
			t.Errorf("%.40q: got %.200q, want %q", text, messages, want)
		}
	}
}

// However a file is saved, and wherever its lines are continued, its tokens are the same.
func TestSavedFormsAgree(t *testing.T) {
	t.Parallel()
	const clean = "#define ADD(a, b) a + b // sum\n#if ADD(1, 2) == 3\nx = ADD(y, 0x1p-3) /* c */ >>= \"s\";\n#endif\n"
	want, _ := runText(clean)
	rapid.Check(t, func(t *rapid.T) {
		text := clean
		for range rapid.IntRange(0, 5).Draw(t, "continuations") {
			if at := rapid.IntRange(1, len(clean)-1).Draw(t, "at"); !strings.Contains(text[max(0, at-3):at], `\`) {
				text = text[:at] + rapid.SampledFrom([]string{"\\\n", "\\ \n"}).Draw(t, "form") + text[at:]
			}
		}
		text = strings.ReplaceAll(text, " ",
			rapid.SampledFrom([]string{" ", "\t", "\u00a0", "\u3000"}).Draw(t, "space"))
		text = strings.ReplaceAll(text, "\n", rapid.SampledFrom([]string{"\n", "\r\n", "\r"}).Draw(t, "newline"))
		text = rapid.SampledFrom([]string{"", "\ufeff"}).Draw(t, "mark") + text
		if got, messages := runText(text); got != want || strings.Contains(messages, "error") {
			t.Fatalf("%q gives %s\n%s", text, got, messages)
		}
	})
}
