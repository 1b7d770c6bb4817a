package languagetest

import (
	"math/rand/v2"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"rtdb/internal/compiler/check"
	"rtdb/internal/expect"
	"rtdb/machine"
)

const fuzzSteps = 20000

// mutate swaps a few tokens for others of their sort, so that the text mostly still parses. Seed 0 changes nothing.
func mutate(text string, seed uint64) string {
	tokens := regexp.MustCompile(`#.*|//.*|@?"[^"\n]*"|[\w$]+|->|[-+*/%&|^<>=!]+|(?s:.)`).FindAllString(text, -1)
	sortOf := func(token string) int {
		switch first := token[0]; {
		case strings.Contains(
			" if else for while do return switch case default break continue goto in struct union enum "+
				"typedef interface end EXPECT NOTED ", " "+token+" "):
			return 0
		case first == '_' || first == '$' || first == '"' || first|0x20 >= 'a' && first|0x20 <= 'z' ||
			first >= '0' && first <= '9':
			return 1
		case strings.IndexByte("-+*%&|^<>=!.", first) >= 0:
			return 2
		}
		return 0
	}
	random := rand.New(rand.NewPCG(seed, 0))
	for left, tries := seed%4, 0; left > 0 && len(tokens) > 0 && tries < 1000; tries++ {
		at := random.IntN(len(tokens))
		near := min(max(at+random.IntN(400)-200, 0), len(tokens)-1)
		if sort := sortOf(tokens[at]); sort != 0 && sort == sortOf(tokens[near]) {
			tokens[at] = tokens[near]
			left--
		}
	}
	return strings.Join(tokens, "")
}

// Whatever the text, it compiles or is refused, and then runs or stops: nothing panics.
func FuzzProgram(f *testing.F) {
	suffixes := []string{".c", ".m", ".mm", "-manual.m"}
	whole, _ := filepath.Glob("testdata/*.[cm]*")
	for i, path := range whole {
		f.Add(expect.File(f, "testdata/expect.h")+expect.File(f, path), uint8(1+i%3), uint64(i))
	}
	mistaken, _ := filepath.Glob("../check/testdata/*/*")
	for _, path := range mistaken {
		for chunk := range strings.SplitSeq(expect.File(f, path), "\n---") {
			f.Add("#import <Foundation/Foundation.h>\n//"+chunk, uint8(len(filepath.Ext(path))-1), uint64(1))
		}
	}
	f.Fuzz(func(t *testing.T, text string, dialect uint8, seed uint64) {
		p, err := compile([]string{"arm64", "x86_64"}[dialect/4%2], "main"+suffixes[dialect%4], mutate(text, seed))
		if err == nil {
			_, _, _ = execute(p, fuzzSteps) // a program that cannot be loaded is refused too
		} else if !strings.Contains(err.Error(), "error: ") {
			t.Errorf("a refusal with no error: %v", err)
		}
	})
}

func FuzzPrompt(f *testing.F) {
	for _, text := range []string{
		"((cache_t *)((char *)Kettle.class + 16))->buckets()[1].imp(nil, Kettle.class)",
		"struct $S { int n; } $s = {1}; $s.n++",
		"^{ return made; }()", "[[Kettle kettle] sum:1, 2]", `@{@1: @[@"a"]}[@1][0]`,
		"for (int i = 0; i < 3; i++) made += i;",
		"*(Extent (*)[2])&made", "Kettle.new.twin->level", "int n = 2, a[n]; auto &r = a[0]; sizeof a + r",
		"Kettle.class->data()->methods().count()",
	} {
		f.Add(text, uint64(0))
	}
	p, err := compile("arm64", "classes.m", expect.File(f, "testdata/expect.h")+expect.File(f, "testdata/classes.m"))
	if err != nil {
		f.Fatal(err)
	}
	f.Fuzz(func(t *testing.T, text string, seed uint64) {
		e, err := p.System.NewPrompt(p.Files).Expression("<fuzz>", mutate(text, seed), check.Scope{})
		if err != nil {
			if !strings.Contains(err.Error(), "error: ") {
				t.Errorf("a refusal with no error: %v", err)
			}
			return
		}
		process, err := p.Load(machine.Config{}, nil)
		if err != nil {
			t.Fatal(err)
		}
		m := process.M
		m.SetStepLimit(fuzzSteps)
		_ = m.Try(func() { // a fault is a fine answer
			process.RT.Load()
			for _, v := range e.Declared {
				v.Address = m.Calloc(v.Type.Size)
			}
			if code, err := process.Prepare(e, nil); err == nil {
				code.Run(m, nil, m.Calloc(e.Func.Type.Func.Result.Size+16))
			}
		})
	})
}
