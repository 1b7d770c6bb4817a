package replay_test

import (
	"errors"
	"fmt"
	"html"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"rtdb/arch"
	"rtdb/inspect"
	"rtdb/inspect/control"
	"rtdb/inspect/replay"
)

func load(t testing.TB, name string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func run(t testing.TB, text string, options replay.Options) (*replay.Report, string) {
	t.Helper()
	report, err := replay.Run(text, options)
	if err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	if err := report.WriteText(&out); err != nil {
		t.Fatal(err)
	}
	return report, out.String()
}

func expect(t *testing.T, out string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if text, isUnwanted := strings.CutPrefix(part, "!"); strings.Contains(out, text) == isUnwanted {
			t.Errorf("%q does not hold of\n%s", part, out)
		}
	}
}

// intel spares a test the search for the target.
func intel() replay.Options {
	return replay.Options{Targets: []*arch.Target{arch.MustParse("x86_64/macos/818.2")}}
}

func TestArticles(t *testing.T) {
	t.Parallel()
	for name, parts := range map[string][]string{
		"cache.md": {"target: x86_64/macos/818.2", "boil in bucket 2, init in bucket 0",
			"\n12 same, 0 differ, 0 skipped\n"},
		"growth.md": {"target: x86_64/macos/781", "@implementation of Bell is missing", "[bell toll];",
			"taken for Bell", "sort as toll, dong, ding", "\n11 same, 0 differ, 0 skipped\n"},
		"arm64.md": {"_imp before _sel: arm64", "target: arm64/macos/818.2", "tap in bucket 1",
			"\n8 same, 0 differ, 0 skipped\n"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			_, out := run(t, load(t, name), replay.Options{})
			expect(t, out, parts...)
		})
	}
}

// eachTranscript rewrites the listings of cache.md that have commands, with their fences.
func eachTranscript(text string, rewrite func(listing string) string) string {
	return regexp.MustCompile("(?s)```\n\\(lldb\\).*?```\n").ReplaceAllStringFunc(text, func(fenced string) string {
		return rewrite(strings.TrimSuffix(strings.TrimPrefix(fenced, "```\n"), "```\n"))
	})
}

func fenced(listing string) string { return "```\n" + listing + "```\n" }

func eachLine(listing, format string) string {
	var b strings.Builder
	for i, line := range strings.Split(strings.TrimSuffix(listing, "\n"), "\n") {
		b.WriteString(strings.NewReplacer("LINE", line, "NUMBER", fmt.Sprint(i+1)).Replace(format) + "\n")
	}
	return b.String()
}

func TestPastedForms(t *testing.T) {
	t.Parallel()
	clean := load(t, "cache.md")
	sub := func(text, pattern, replacement string) string {
		return regexp.MustCompile("(?m)"+pattern).ReplaceAllString(text, replacement)
	}
	listings := func(rewrite func(string) string) string { return eachTranscript(clean, rewrite) }
	page := func(listing func(string) string) string {
		parts := regexp.MustCompile("(?m)^```.*\n").Split(clean, -1)
		for i := range parts {
			parts[i] = html.EscapeString(parts[i])
			if i%2 == 1 {
				parts[i] = listing(strings.ReplaceAll(parts[i], "{", "&#123;"))
			}
		}
		return "<!DOCTYPE html><html><script>'(lldb) p 1'</script><body>" + strings.Join(parts, "\n") + "</body></html>"
	}
	code := strings.Split(clean, "```")[1][len("objc"):]
	transcript := ""
	listings(func(l string) string { transcript += l; return "" })
	for name, text := range map[string]string{
		"tagged fences": listings(func(l string) string { return "~~~ruby\n" + l + "~~~\n" }),
		"in a list":     listings(func(l string) string { return "1. Next:\n\n" + eachLine(fenced(l), "   LINE") }),
		"indented":      listings(func(l string) string { return eachLine(l, "    LINE") }),
		"a fence a step": listings(func(l string) string {
			return sub(fenced(l), `^(\(lldb\).*)`, "```\n\nThen:\n\n```\n$1\n```\n\ngives\n\n```")
		}),
		"scraped": sub(clean, "^```.*\n|^ +", ""),
		"a quotation": listings(func(l string) string {
			return eachLine(strings.NewReplacer("*", `\*`, "_", `\_`, "[", `\[`, "`", "\\`").Replace(l), ">**LINE**\n>")
		}),
		"html": page(func(l string) string {
			return "<pre><code>" + strings.TrimSpace(l) + "复制代码</code></pre>"
		}),
		"html paragraphs": page(func(l string) string {
			return "<p>" + strings.ReplaceAll(strings.ReplaceAll(l, " ", "&nbsp;"), "\n", "<br>") + "</p>"
		}),
		"html gutter": page(func(l string) string {
			return `<table><tr><td class="gutter"><pre>` + eachLine(l, "NUMBER<br>") + `</pre></td><td><pre>` +
				strings.ReplaceAll(eachLine(l, `<span class="line">LINE</span><br>`), "\n", "") +
				"</pre></td></tr></table>"
		}),
		"html in markdown": listings(func(l string) string {
			return "<pre>\n" + html.EscapeString(l) + "Copy the code</pre>\n"
		}),
		"a block comment": code + "/*\n" + eachLine(transcript, " LINE") + " */\n",
		"line comments":   eachLine(transcript, "/// LINE") + code,
		"a ruled gutter":  listings(func(l string) string { return eachLine(l, "NUMBER | LINE |") }),
		"line numbers":    listings(func(l string) string { return fenced(eachLine(l, "NUMBER  LINE")) }),
		"remarks": listings(func(l string) string {
			return fenced(strings.Replace(sub(eachLine(l, "LINE // 注释 = 5"), `^(\(lldb\).*) //`, "# next\n$1 #"),
				"85f1 //", "85f1（isa） //", 1))
		}),
		"no prompts":      sub(clean, `^\(lldb\) `, ""),
		"clipped prompts": sub(clean, `^\(lldb\)`, "lldb)"),
		"commented prompts": listings(func(l string) string {
			return fenced(sub(l, `^\(lldb\)`, "# (lldb)") + "(lldb)\n")
		}),
		"one line":  sub(sub(clean, `kettle\n0x`, "kettle: 0x"), `(Value.*)\n +\}\n +\}\n +\}\n\}`, "$1}}}}"),
		"continued": sub(clean, `85f1 & `, "85f1 \\\n  & "),
		"cuts": sub(sub(sub(clean, `^ +_flags.*`, "【...】"), `^ +Value = 3357760`, "[...]"), `^\}\n\(lldb`,
			"...\n(lldb"),
		"logs": sub(clean, `^(\(lldb\) p.*)`,
			"$1\n2021-07-04 02:37:14.269170+0800 厨房[26446:4843266] hello"),
		"windows": "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"),
	} {
		t.Run(name, func(t *testing.T) {
			if text == clean {
				t.Fatal("the article has not changed")
			}
			_, out := run(t, text, intel())
			expect(t, out, "\n12 same, 0 differ, 0 skipped")
		})
	}
}

func TestOneAlteredValueIsFoundAtItsStep(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		article, old, altered string
		step                  int
	}{
		{"cache.md", "Value = 3\n", "Value = 7\n", 5},
		{"cache.md", "_occupied = 2", "_occupied = 1", 5},
		{"cache.md", "_flags = 32784", "_flags = 32792", 5},
		{"cache.md", "f1\n(lldb) p/x 0x011d8001000085f1", "f5\n(lldb) p/x 0x011d8001000085f5", 1},
		{"cache.md", "$13 = 3", "$13 = 7", 12},
		{"cache.md", `= "boil"`, `= "pour"`, 10},
		{"cache.md", `= "init"`, `= (null)`, 8},
		{"cache.md", "-[Kettle boil] at", "-[Kettle pour] at", 11},
		{"cache.md", "$3 = 0x0000000100008600", "$3 = 0x0000000100008608", 4},
		{"cache.md", "\nKettle\n", "\nNSObject\n", 3},
		{"growth.md", "$4 = 2", "$4 = 3", 5},
		{"arm64.md", "0x0001801000000000", "0x0002801000000000", 2},
		{"arm64.md", "$3 = 0x0000000000000001", "$3 = 0x0000000000000003", 5},
		{"arm64.md", "Band`main", "libobjc.A.dylib`lookUpImpOrForward", 7},
	} {
		t.Run(c.altered, func(t *testing.T) {
			t.Parallel()
			report, out := run(t, strings.Replace(load(t, c.article), c.old, c.altered, 1), replay.Options{})
			if report.Differ != 1 || report.Skipped != 0 || report.Runs[0].Steps[c.step-1].Verdict != replay.Differs ||
				report.Passed() {
				t.Errorf("want only step %d to differ:\n%s", c.step, out)
			}
		})
	}
}

func TestValuesThatAreWrongTogetherGetNoVerdict(t *testing.T) {
	t.Parallel()
	const article = "@implementation Lamp\n@end\nLamp *lamp = [Lamp new];\n(lldb) x/1gx lamp\n" +
		"0x10064b3a0: 0x011d8001000085f1\n" +
		"(lldb) x/4gx Lamp.class\n0x1000085f0: 0x00000001000085c8 0x000000010036a140\n" +
		"0x100008600: 0x0000000100644c00 %s\n"
	for word, want := range map[string]string{
		"0x0001801000000003": "2 same, 0 differ, 0 skipped",
		"0x0005801000000003": "1 same, 1 differ, 0 skipped",
		"0x000180100000000f": "1 same, 1 differ, 0 skipped",
		"0x000580100000000f": "no verdict: several values fit no stop",
	} {
		_, out := run(t, fmt.Sprintf(article, word), replay.Options{})
		expect(t, out, want)
	}
}

const counting = `int spin(void) { for (;;) {} }
int main(void) {
    int n = 1;
    n = 2;
    n = 3;
    spin();
    return n;
}
`

func onCounting(at ...int) replay.Options {
	options := intel()
	options.Program.Files = []inspect.File{{Name: "main.c", Text: counting}}
	for _, line := range at {
		options.At = append(options.At, replay.Line{File: "main.c", Number: line})
	}
	return options
}

func TestStops(t *testing.T) {
	t.Parallel()
	const moving = "(lldb) p n\n(int) $0 = 1\n(lldb) p n + 0\n(int) $1 = 3\n"
	_, out := run(t, moving, onCounting(4, 6))
	expect(t, out, "stop: main.c:4: n = 2;\n  1 same", "stop: main.c:6: spin();\n  2 same")
	// With no sign that the author moved on, one of the two must be wrong.
	_, out = run(t, moving, onCounting())
	expect(t, out, "1 same, 1 differ")
	_, out = run(t, "(lldb) b main.c:5\n(lldb) run\n(lldb) p n\n(int) $0 = 2\n(lldb) n\n(lldb) p n\n(int) 3\n",
		onCounting())
	expect(t, out, "2 same, 0 differ, 3 skipped")
	for line, want := range map[int]string{7: "budget", 99: "no code there"} {
		if _, err := replay.Run(moving, onCounting(line)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("--at main.c:%d: %v", line, err)
		}
	}
}

func TestAStopThatIsNeverReached(t *testing.T) {
	t.Parallel()
	for call, want := range map[string]string{"abort()": "crashed before", "exit(0)": "ended before"} {
		options := intel()
		options.Name, options.At = "a.md", []replay.Line{{File: "a.md", Number: 3}}
		text := "int main(void) {\n" + call + ";\nputs(\"never\");\n}\n(lldb) p 1\n"
		if _, err := replay.Run(text, options); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("after %s: %v", call, err)
		}
	}
}

func TestTheUsersChoiceOfARCStands(t *testing.T) {
	t.Parallel()
	const code = "@interface Lamp : NSObject\n@property id name;\n@end\n@implementation Lamp\n@end\n" +
		"int main(void) {\n[Lamp alloc];\n}\n"
	const steps = "(lldb) p ((objc_class *)Lamp.class)->cache._flags\n(uint16_t) $0 = 32792\n"
	forced, named := intel(), intel()
	forced.Program.ForceARC = true
	named.Program.Files = []inspect.File{{Name: "main.m", Text: "#import <Foundation/Foundation.h>\n" + code}}
	for _, options := range []replay.Options{forced, named} {
		_, out := run(t, code+steps, options)
		expect(t, out, "1 differs")
	}
}

func TestAnArticleIsNotTrusted(t *testing.T) {
	t.Parallel()
	dump := filepath.Join(t.TempDir(), "dump")
	report, out := run(t, fmt.Sprintf("(lldb) memory read -o '%s' &n\n(lldb) command source testdata/cache.md\n"+
		"(lldb) p spin()\n(int) $0 = 1\n(lldb) p $0\n(int) $0 = 1\n(lldb) p n\x1b[2J\n"+
		"(lldb) breakpoint set -n spin -C 'command source x'\n", dump), onCounting(4))
	expect(t, out, "1 skipped", "2 skipped", "a file of this computer", "did not end within the budget")
	if _, err := os.Stat(dump); err == nil || strings.Contains(out, "\x1b") {
		t.Errorf("the article wrote a file or reached the terminal:\n%s", out)
	}
	d, err := report.Debugger()
	if err != nil {
		t.Fatal(err)
	}
	defer d.Close()
	if result, err := d.Evaluate("n", inspect.EvalOptions{}); err != nil || result.Value.Uint() != 1 {
		t.Errorf("the debugger is not at the stop: %v", err)
	}
	if bs := d.Breakpoints(); len(bs) != 1 || slices.ContainsFunc(bs, func(b *control.Breakpoint) bool {
		return b.Commands != nil
	}) {
		t.Error("the article's breakpoint should be kept, without its commands")
	}
	_, out = run(t,
		"```\nint main() {\n#include \"testdata/cache.md\"\n    return 0;\n}\n```\n(lldb) p 1\n(int) $0 = 1\n", intel())
	expect(t, out, "1 same") // the header was not read, or it would not compile
}

func TestWhatIsMissingIsNamed(t *testing.T) {
	t.Parallel()
	const transcript = "```\n(lldb) po lamp\n<Lamp: 0x100701000>\n```\n"
	_, out := run(t, transcript, intel())
	expect(t, out, "no main", "Lamp *lamp = [Lamp alloc];", "took Lamp for its stand-in from this output",
		"0 same, 0 differ, 1 skipped")
	_, out = run(t, "```\nLamp *lamp = [Lamp new];\n```\n"+transcript, intel())
	expect(t, out, "incomplete at line 2", "'Lamp'")
	if _, err := replay.Run("Only prose, and (lldb) in passing.", intel()); !errors.Is(err, replay.ErrNoTranscript) {
		t.Errorf("got %v", err)
	}
}

func Example() {
	const article = `
    @implementation Kettle
    @end

    Kettle *kettle = [Kettle alloc];

    (lldb) x/1gx kettle
    0x10064b3a0: 0x001d8001000085f1
    (lldb) po 0x1000085f0
    Kettle
    (lldb) p sizeof(cache_t)
    (unsigned long) $2 = 24
`
	report, err := replay.Run(article, replay.Options{})
	if err != nil {
		fmt.Println(err)
		return
	}
	for _, step := range report.Runs[0].Steps {
		fmt.Println(step.Verdict, step.Command, step.Differences)
	}
	// Output:
	// same x/1gx kettle []
	// same po 0x1000085f0 []
	// differs p sizeof(cache_t) [{ 24 16}]
}

func FuzzRun(f *testing.F) {
	for _, name := range []string{"cache.md", "growth.md", "arm64.md"} {
		f.Add(load(f, name))
	}
	f.Fuzz(func(t *testing.T, text string) {
		if report, err := replay.Run(text, replay.Options{Targets: []*arch.Target{arch.Default()}}); err == nil &&
			len(report.Runs) == 0 {
			t.Error("a report with no run")
		}
	})
}

// BenchmarkFortySteps replays an article of 40 steps with the search for its target, stop and slots.
func BenchmarkFortySteps(b *testing.B) {
	text := load(b, "cache.md")
	for n := range 28 {
		text += fmt.Sprintf("(lldb) p $3->buckets()[%d].sel()\n(SEL) $%d = %s\n", n%3, 14+n,
			[]string{`"init"`, "(null)", `"boil"`}[n%3])
	}
	for name, text := range map[string]string{"right": text,
		"altered": strings.Replace(text, "_occupied = 2", "_occupied = 1", 1)} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if report, out := run(b, text, replay.Options{}); report.Same < 39 {
					b.Fatal(out)
				}
			}
		})
	}
}

func TestAReportHoldsOneBuild(t *testing.T) {
	live := func() int64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	before := live()
	report, _ := run(t, load(t, "arm64.md"), replay.Options{})
	if held := live() - before; held > 40<<20 {
		t.Errorf("a search over every target leaves %d MiB", held>>20)
	}
	runtime.KeepAlive(report)
}
