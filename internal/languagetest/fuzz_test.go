package languagetest

import (
	"path/filepath"
	"strings"
	"testing"

	"rtdb/internal/check"
)

var suffixes = []string{".c", ".m", ".mm", "-manual.m"}

// Whatever the text, it compiles or is refused, and then runs or stops: nothing panics.
func FuzzProgram(f *testing.F) {
	whole, _ := filepath.Glob("testdata/*.[cm]*")
	for _, path := range whole {
		text := readFile(f, "testdata/expect.h") + readFile(f, path)
		for dialect := range suffixes {
			f.Add(text, uint8(dialect))
		}
	}
	mistaken, _ := filepath.Glob("../check/testdata/*/*")
	for _, path := range mistaken {
		for chunk := range strings.SplitSeq(readFile(f, path), "\n---") {
			f.Add("#import <Foundation/Foundation.h>\n//"+chunk, uint8(len(filepath.Ext(path))-1))
		}
	}
	f.Fuzz(func(t *testing.T, text string, dialect uint8) {
		p, err := compile([]string{"arm64", "x86_64"}[dialect/4%2], "main"+suffixes[dialect%4], text)
		if err == nil {
			_, _, _ = execute(p, 20000) // a program that cannot be loaded is refused too
		}
	})
}

func FuzzPrompt(f *testing.F) {
	for _, text := range []string{
		"(cache_t *)0x100008140", "((bucket_t *)8)[1].imp(nil, Kettle.class)", "struct $S { int n; } $s = {1}; $s.n++", "^{ return made; }()",
		"[[Kettle kettle] sum:1, 2]", "@{@1: @[@\"a\"]}[@1][0]", "for (int i = 0; i < 3; i++) made += i;", "*(Extent (*)[2])&made", "Kettle.new.twin->level",
	} {
		f.Add(text)
	}
	p, err := compile("arm64", "classes.m", readFile(f, "testdata/expect.h")+readFile(f, "testdata/classes.m"))
	if err != nil {
		f.Fatal(err)
	}
	f.Fuzz(func(t *testing.T, text string) {
		e, err := p.System.NewPrompt(p.Files).Expression("<fuzz>", text, check.Scope{})
		if err != nil && !strings.Contains(err.Error(), "error: ") || err == nil && e.Type == nil {
			t.Errorf("got %v, %v", e, err)
		}
	})
}
